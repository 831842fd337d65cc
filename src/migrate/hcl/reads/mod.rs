//! Follows values from the resources that they are read from, and rewrites the reads that the upgrade breaks.
//!
//! Every expression is evaluated once, to a [`Value`] that says where in it something has changed.

mod escapes;
mod expressions;
mod functions;
mod moves;
mod names;
mod paths;
mod reshaped;
mod steps;
mod value;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
pub use value::Value;

use self::reshaped::{Expects, Origins};
use self::value::Record;
use super::ast::Expr;
use super::entries::Entries;
use super::ledger::Ledger;
use super::module::{At, Modules};
use super::retype::AllRetyped;
use crate::migrate::{Span, Unread};

const MOST_MEMBERS_COPIED: usize = 500;

/// The variables that `for`, `dynamic` and the block bind, the innermost last.
pub type Scope<'a> = Vec<(&'a str, Value<'a>)>;

pub struct Evaluator<'a> {
    pub modules: &'a Modules<'a>,
    pub entries: Entries<'a>,
    pub ledger: Ledger<'a>,
    pub retyped: AllRetyped<'a>,
    origins: Origins<'a>,
    /// The values of the expressions that a name stands for.
    named: FxHashMap<*const Expr<'a>, Value<'a>>,
    /// By module and name.
    variables: FxHashMap<(usize, &'a str), Value<'a>>,
    /// All the outputs of a module, as one record.
    outputs: FxHashMap<usize, Value<'a>>,
    /// The modules whose outputs are being searched. Two calls of one module can make it seem to hold itself.
    searched: FxHashSet<usize>,
    depth: usize,
    /// Where a chain of references was too long to follow, each with its configuration.
    cut_off: Vec<(usize, Unread)>,
    /// The configurations that refer to an object with a change in it.
    affected: FxHashSet<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(modules: &'a Modules<'a>, entries: Entries<'a>) -> Evaluator<'a> {
        let (ledger, retyped, origins, named, variables, outputs, searched, depth, cut_off, affected) =
            Default::default();
        Evaluator {
            modules,
            entries,
            ledger,
            retyped,
            origins,
            named,
            variables,
            outputs,
            searched,
            depth,
            cut_off,
            affected,
        }
    }

    /// Once every file has been through.
    pub fn close(mut self) -> Ledger<'a> {
        self.origins.settle(&mut self.ledger);
        let cut_off = self.cut_off.into_iter().filter(|(configuration, _)| self.affected.contains(configuration));
        self.ledger.findings.unread.extend(cut_off.map(|(_, unread)| unread));
        self.ledger
    }

    /// A value that may be either.
    pub fn join(&mut self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        match (a, b) {
            (a, b) if a.is(&b) => a,
            (Value::Null, other) | (other, Value::Null) => other,
            (reshaped @ Value::Reshaped(_), other) | (other, reshaped @ Value::Reshaped(_)) => {
                let [a, b] = [reshaped, other].map(|value| self.restore(value, Expects::Either));
                self.join(a, b)
            }
            (Value::Empty, other) | (other, Value::Empty) => other,
            (Value::List(a), Value::List(b)) => self.join(Rc::unwrap_or_clone(a), Rc::unwrap_or_clone(b)).in_list(),
            (Value::Map(a), Value::Map(b)) => self.join(Rc::unwrap_or_clone(a), Rc::unwrap_or_clone(b)).in_map(),
            // Each of many references would copy it, so its keys are given up.
            (Value::Record(large), other @ Value::Record(_)) | (other @ Value::Record(_), Value::Record(large))
                if large.members().len() > MOST_MEMBERS_COPIED && Rc::strong_count(&large) > 1 =>
            {
                let element = self.any_member(&large);
                let other = match other {
                    Value::Record(record) if record.members().len() > MOST_MEMBERS_COPIED => {
                        self.any_member(&record).in_map()
                    }
                    small => small,
                };
                self.join(element.in_map(), other)
            }
            (Value::Record(mut a), Value::Record(b)) => {
                for (&name, value) in b.members() {
                    let own = a.members().get(name).cloned().unwrap_or(Value::Null);
                    let joined = self.join(own.clone(), value.clone());
                    if !joined.is(&own) {
                        Rc::make_mut(&mut a).insert(name, joined);
                    }
                }
                Value::Record(a)
            }
            (a, b) => {
                let mut choices = a.choices().to_vec();
                // Frees a record among the choices to grow in place.
                drop(a);
                for choice in b.choices().iter().cloned() {
                    let known = choices.iter().position(|known| known.is(&choice) || known.is_like(&choice));
                    let known = known.map_or(Value::Null, |position| choices.remove(position));
                    choices.push(self.join(known, choice));
                }
                Value::Mixed(choices.into())
            }
        }
    }

    fn join_all(&mut self, values: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        values.into_iter().fold(Value::Null, |all, value| self.join(all, value))
    }

    fn any_member(&mut self, record: &Record<'a>) -> Value<'a> {
        record.element.get_or_init(|| self.join_all(record.members().values().cloned())).clone()
    }

    /// Any one element of the collection `value`, which is written at `span`.
    pub fn element(&mut self, at: At<'a>, span: &Span, value: Value<'a>) -> Value<'a> {
        match self.restore(value, Expects::Either) {
            Value::List(element) | Value::Map(element) => (*element).clone(),
            Value::Record(record) => self.any_member(&record),
            Value::Module(module) => {
                let outputs = self.outputs(module);
                self.element(at, span, outputs)
            }
            Value::Mixed(choices) => {
                let elements: Vec<Value> =
                    choices.iter().map(|choice| self.element(at, span, choice.clone())).collect();
                self.join_all(elements)
            }
            Value::Null | Value::Empty => Value::Null,
            other => {
                self.escape(at, span, &other, "is read by keys that are computed");
                Value::Plain
            }
        }
    }
}
