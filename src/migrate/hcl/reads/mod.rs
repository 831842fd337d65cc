//! Follows values from the resources that they are read from, and rewrites the reads that the upgrade breaks.
//!
//! Every expression is evaluated once, to a [`Value`] that says where in it something has changed.

mod expressions;
mod functions;
mod names;
mod paths;
mod shifted;
mod steps;
mod value;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
pub use value::Value;

use self::shifted::{Certainty, Origins};
use super::ast::Expr;
use super::change::{FieldChange, Impact};
use super::entries::Entries;
use super::ledger::{Ledger, site};
use super::module::{At, Modules};
use crate::migrate::{Recipe, Span};

const CHANGES_NAMED: usize = 4;

/// The variables that `for`, `dynamic` and the block bind, the innermost last.
pub type Scope<'a> = Vec<(&'a str, Value<'a>)>;

pub struct Flow<'a> {
    pub modules: &'a Modules<'a>,
    pub entries: Entries<'a>,
    pub ledger: Ledger<'a>,
    origins: Origins<'a>,
    /// The values of the expressions that a name stands for.
    named: FxHashMap<*const Expr<'a>, Value<'a>>,
    /// By module and name.
    variables: FxHashMap<(usize, &'a str), Value<'a>>,
    depth: usize,
}

impl<'a> Flow<'a> {
    pub fn new(modules: &'a Modules<'a>, entries: Entries<'a>) -> Flow<'a> {
        let (ledger, origins, named, variables, depth) = Default::default();
        Flow { modules, entries, ledger, origins, named, variables, depth }
    }

    /// Once every file has been through.
    pub fn close(mut self) -> Ledger<'a> {
        self.origins.settle(&mut self.ledger);
        self.ledger
    }

    /// Evaluates `expr`, whose value goes where it cannot be followed. `fate` ends "This value ...".
    pub fn consume(&mut self, at: At<'a>, scope: &mut Scope<'a>, expr: &'a Expr<'a>, fate: &str) {
        let value = self.evaluate(at, scope, expr);
        self.escape(at, &expr.span, &value, fate);
    }

    /// Gives the fields in `value` their old shape back, and reports the objects in it, which cannot be given theirs.
    pub fn escape(&mut self, at: At<'a>, span: &Span, value: &Value<'a>, fate: &str) {
        self.leave(at, span, value, fate, Impact::Removal);
    }

    /// As `escape`, for a value that is handed out as data, where a field less is only worth a note.
    pub fn export(&mut self, at: At<'a>, span: &Span, value: &Value<'a>, fate: &str) {
        self.leave(at, span, value, fate, Impact::Reshaping);
    }

    fn leave(&mut self, at: At<'a>, span: &Span, value: &Value<'a>, fate: &str, least_reported: Impact) {
        if matches!(value, Value::Plain) {
            return;
        }
        let (mut waiting, mut objects, mut modules) = (vec![value.clone()], Vec::new(), BTreeSet::new());
        while let Some(value) = waiting.pop() {
            match value {
                Value::Object(change) => objects.push(change),
                Value::Shifted(_) | Value::Recast(_) => waiting.push(self.restore(value, Certainty::Doubtful)),
                Value::Module(module) if modules.insert(module) => waiting.extend(self.outputs(module).into_values()),
                _ => waiting.extend(value.parts().into_iter().cloned()),
            }
        }
        let Some(impact) = objects.iter().map(|object| object.impact).max() else { return };
        let changes: Vec<&FieldChange> = objects.iter().flat_map(|object| object.with_impact(impact)).collect();
        let titles: Vec<String> =
            BTreeSet::from_iter(changes.iter().map(|change| change.title())).into_iter().collect();
        let (named, rest) = titles.split_at(titles.len().min(CHANGES_NAMED));
        let named =
            named.join(", ") + &if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        match (impact, changes.first()) {
            (_, Some(first)) if impact >= least_reported => {
                let what = if impact == Impact::Removal { "no longer exists" } else { "changed shape" };
                let message = format!("This value {fate}, and {named} {what} inside it. Check what reads it there.");
                let why = "It holds an object of the provider's whole.";
                self.ledger.add(site(at, span, Recipe::UnfollowedValue, first, message).because(why));
            }
            (Impact::Removal, _) => {
                self.ledger.note(at, span.start, format!("This value {fate}, and no longer holds {named}."));
            }
            _ => {}
        }
    }

    /// A value that may be either.
    pub fn join(&mut self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        match (a, b) {
            (a, b) if a.is(&b) => a,
            (Value::Null, other) | (other, Value::Null) => other,
            (shifted @ Value::Shifted(_), other) | (other, shifted @ Value::Shifted(_)) => {
                let [a, b] = [shifted, other].map(|value| self.restore(value, Certainty::Doubtful));
                self.join(a, b)
            }
            (Value::Empty, other) | (other, Value::Empty) => other,
            (Value::List(a), Value::List(b)) => self.join((*a).clone(), (*b).clone()).in_list(),
            (Value::Map(a), Value::Map(b)) => self.join((*a).clone(), (*b).clone()).in_map(),
            (Value::Record(a), Value::Record(b)) => {
                let mut members = std::rc::Rc::unwrap_or_clone(a);
                for (&name, value) in b.iter() {
                    let own = members.remove(name).unwrap_or(Value::Null);
                    members.insert(name, self.join(own, value.clone()));
                }
                Value::record(members)
            }
            (a, b) => {
                let added = b.choices().iter().filter(|choice| !a.choices().iter().any(|known| known.is(choice)));
                Value::Mixed(a.choices().iter().chain(added).cloned().collect())
            }
        }
    }

    fn join_all(&mut self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        values.into_iter().fold(Value::Null, |all, value| self.join(all, value))
    }

    /// Any one element of the collection `value`, which is written at `span`.
    pub fn element(&mut self, at: At<'a>, span: &Span, value: Value<'a>) -> Value<'a> {
        let elements: Vec<Value> = match self.restore(value, Certainty::Doubtful) {
            Value::List(element) | Value::Map(element) => return (*element).clone(),
            Value::Record(members) => members.values().cloned().collect(),
            Value::Module(module) => self.outputs(module).into_values().collect(),
            Value::Mixed(choices) => choices.iter().map(|choice| self.element(at, span, choice.clone())).collect(),
            Value::Null | Value::Empty => return Value::Null,
            other => {
                self.escape(at, span, &other, "is read by keys that are computed");
                return Value::Plain;
            }
        };
        self.join_all(elements)
    }
}
