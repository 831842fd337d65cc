//! Values that go where they cannot be followed.
//!
//! A reshaped field in one is given its old shape back. A whole object of the provider's cannot be, so it is reported.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Evaluator, Expects, Scope, Value};
use crate::migrate::hcl::ast::Expr;
use crate::migrate::hcl::changed::{ChangedField, ChangedObject, Impact};
use crate::migrate::hcl::module::At;
use crate::migrate::hcl::sites;
use crate::migrate::{Recipe, Span};

const CHANGES_NAMED: usize = 4;

/// "a, b, c, d and 2 more".
fn some_titles(changes: &[&ChangedField]) -> String {
    let titles = Vec::from_iter(BTreeSet::from_iter(changes.iter().map(|change| change.value.title())));
    match titles.split_at(titles.len().min(CHANGES_NAMED)) {
        (named, []) => named.join(", "),
        (named, rest) => format!("{} and {} more", named.join(", "), rest.len()),
    }
}

impl<'a> Evaluator<'a> {
    /// Evaluates `expr`, whose value escapes. `how` ends the sentence "This value ...".
    pub fn consume(&mut self, at: At<'a>, scope: &mut Scope<'a>, expr: &'a Expr<'a>, how: &str) {
        let value = self.evaluate(at, scope, expr);
        self.escape(at, &expr.span, &value, how);
    }

    /// Evaluates `expr`, which Terraform only takes as a string, a number or a bool.
    pub(super) fn consume_scalar(&mut self, at: At<'a>, scope: &mut Scope<'a>, expr: &'a Expr<'a>) {
        let value = self.evaluate(at, scope, expr);
        let value = self.restore(value, Expects::Single);
        self.escape_as_scalars(&value);
    }

    /// For a place that takes only scalars. An object that seems to be in `value` would fail there under both schemas.
    pub fn escape_as_scalars(&mut self, value: &Value<'a>) {
        self.restore_all(value);
    }

    pub fn escape(&mut self, at: At<'a>, span: &Span, value: &Value<'a>, how: &str) {
        self.report_objects(at, span, value, how, Impact::Removal);
    }

    /// As `escape`, for a value that is handed out as data, where a field less is only worth a note.
    pub fn export(&mut self, at: At<'a>, span: &Span, value: &Value<'a>, how: &str) {
        self.report_objects(at, span, value, how, Impact::Reshaping);
    }

    /// Whether code that is given `value` could notice the upgrade.
    pub fn holds_change(&mut self, value: &Value<'a>) -> bool {
        match value {
            Value::Object(_) | Value::Reshaped(_) | Value::Coerced(_) => true,
            Value::Module(module) => self.search_outputs(*module, Self::holds_change),
            _ => value.parts().into_iter().any(|part| self.holds_change(part)),
        }
    }

    /// Gives every field in `value` its old shape back, and returns the provider's objects in it, each once.
    pub(super) fn restore_all(&mut self, value: &Value<'a>) -> Vec<Rc<ChangedObject<'a>>> {
        match value {
            Value::Object(object) => return vec![Rc::clone(object)],
            Value::Reshaped(_) | Value::Coerced(_) => {
                let restored = self.restore(value.clone(), Expects::Either);
                return self.restore_all(&restored);
            }
            Value::Module(module) => return self.search_outputs(*module, Self::restore_all),
            Value::Record(record) => {
                if let Some(objects) = record.objects.get() {
                    return objects.clone();
                }
            }
            _ => {}
        }
        let mut objects = Vec::new();
        for object in value.parts().into_iter().flat_map(|part| self.restore_all(part)) {
            if !objects.iter().any(|known| Rc::ptr_eq(known, &object)) {
                objects.push(object);
            }
        }
        if let Value::Record(record) = value {
            record.objects.get_or_init(|| objects.clone());
        }
        objects
    }

    fn search_outputs<T: Default>(&mut self, module: usize, search: fn(&mut Self, &Value<'a>) -> T) -> T {
        let outputs = self.outputs(module);
        if !self.searched.insert(module) {
            return T::default();
        }
        let found = search(self, &outputs);
        self.searched.remove(&module);
        found
    }

    fn report_objects(&mut self, at: At<'a>, span: &Span, value: &Value<'a>, how: &str, least_reported: Impact) {
        let objects = self.restore_all(value);
        let Some(impact) = objects.iter().map(|object| object.impact).max().filter(|&it| it >= Impact::Removal) else {
            return;
        };
        let changes: Vec<&ChangedField> = objects.iter().flat_map(|object| object.with_impact(impact)).collect();
        let (Some(first), titles) = (changes.first(), some_titles(&changes)) else { return };
        if impact < least_reported {
            return self.ledger.note(at, span.start, format!("This value {how}, and no longer holds {titles}."));
        }
        let what = if impact == Impact::Removal { "no longer exists" } else { "changed shape" };
        let message = format!("This value {how}, and {titles} {what} inside it. Check what reads it there.");
        let site = sites::reading(at, span, Recipe::UnfollowedValue, first, message);
        self.ledger.add(site.because("It holds an object of the provider's whole."));
    }
}
