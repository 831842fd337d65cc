//! What the built-in functions do with a value. One that is not known here takes it out of sight.

use std::rc::Rc;

use super::super::ast::{Expr, Kind};
use super::super::change::Shift;
use super::super::module::At;
use super::steps::Reading;
use super::{Certainty, Flow, Scope, Value};
use crate::migrate::Edit;

impl<'a> Flow<'a> {
    pub(super) fn call(
        &mut self,
        at: At<'a>,
        scope: &mut Scope<'a>,
        call: &'a Expr<'a>,
        name: &str,
        arguments: &'a [Expr<'a>],
    ) -> Value<'a> {
        let depth = self.origins.tried.len();
        match (name, arguments) {
            // Failing and being null come to the same here.
            ("try", [tried, fallback]) if fallback.is_null() && tried.reference().is_some() => {}
            ("try", [tried @ .., _]) | ("can", tried) => {
                self.origins.tried.extend(tried.iter().map(|it| (at.file.id, it.span.clone())))
            }
            _ => {}
        }
        let values = self.evaluate_all(at, scope, arguments);
        self.origins.tried.truncate(depth);
        if values.iter().all(|value| matches!(value, Value::Plain)) {
            return Value::Plain;
        }
        let closing = call.span.end - 1..call.span.end;
        let reading = Reading { at, span: call.span.clone(), step: closing, next: None, splat: None };
        self.apply(&reading, name, arguments, values)
    }

    fn apply(
        &mut self,
        call: &Reading<'a>,
        name: &str,
        arguments: &'a [Expr<'a>],
        mut values: Vec<Value<'a>>,
    ) -> Value<'a> {
        let (at, span, first) = (call.at, &call.span, values[0].clone());
        if matches!(name, "element" | "slice" | "concat" | "index" | "coalescelist") {
            values.iter().for_each(|value| self.require_order(at, span, value));
        }
        match (name, arguments) {
            ("sensitive" | "nonsensitive" | "ephemeralasnull", _) => first,
            ("try", _) => self.join_all(values),
            ("can" | "issensitive", _) => {
                if let Value::Shifted(origin) = first {
                    self.origins.take_either_way(origin);
                }
                Value::Plain
            }
            ("length" | "keys", _) => {
                self.restore(first, Certainty::Doubtful);
                Value::Plain
            }
            ("one", [list]) => self.only_element(call, list, first, true),
            ("element", [list, position]) => self.only_element(call, list, first, position.is_zero()),
            ("coalesce" | "tomap", _) => self.join_restored(values, Certainty::Doubtful),
            ("merge", _) => {
                // An object that is written out adds its own keys, and no others.
                for (argument, value) in arguments.iter().zip(&mut values) {
                    if let (Some(members), Value::Plain) = (argument.members(), &value) {
                        *value =
                            Value::Record(Rc::new(members.iter().map(|it| (it.name.text, Value::Plain)).collect()));
                    }
                }
                self.join_restored(values, Certainty::Doubtful)
            }
            ("concat" | "coalescelist" | "setunion", _) => self.join_restored(values, Certainty::List),
            ("tolist" | "toset" | "reverse" | "distinct" | "slice", _) => self.restore(first, Certainty::List),
            ("values", _) => self.element(at, span, first).in_list(),
            ("setproduct", _) => {
                let elements: Vec<Value> = values.into_iter().map(|value| self.element(at, span, value)).collect();
                self.join_all(elements).in_list().in_list()
            }
            ("jsonencode" | "yamlencode", [data]) => {
                self.export(at, &data.span, &first, &format!("goes to `{name}`"));
                Value::Plain
            }
            ("zipmap", [_, _]) => self.element(at, span, values.remove(1)).in_map(),
            ("flatten", _) => self.flatten(first).in_list(),
            ("lookup", [_, key, ..]) => {
                let found = match &key.kind {
                    Kind::Text(name) => {
                        let object = self.restore(first, Certainty::Doubtful);
                        self.member(call, object, name)
                    }
                    _ => self.element(at, span, first),
                };
                self.join(found, values.get(2).cloned().unwrap_or(Value::Null))
            }
            _ => {
                let fate = format!("goes to `{name}`");
                arguments
                    .iter()
                    .zip(&values)
                    .for_each(|(argument, value)| self.escape(at, &argument.span, value, &fate));
                Value::Plain
            }
        }
    }

    fn join_restored(&mut self, values: Vec<Value<'a>>, certainty: Certainty) -> Value<'a> {
        let values: Vec<Value> = values.into_iter().map(|value| self.restore(value, certainty)).collect();
        self.join_all(values)
    }

    /// `one(list)` or `element(list, ...)`. Of what is no longer a list, the first element is the value itself.
    fn only_element(&mut self, call: &Reading<'a>, list: &Expr, value: Value<'a>, is_first: bool) -> Value<'a> {
        let file = call.at.file;
        let around = [call.span.start..list.span.start, list.span.end..call.span.end];
        let is_bare =
            list.takes_a_step() && !around.into_iter().any(|span| file.slice(span).contains(['#', '/', '\n']));
        match value {
            Value::Shifted(origin)
                if self.origins.all[origin].change.shift == Shift::Unwrapped && is_first && is_bare =>
            {
                let edit = Edit::new(file.id, call.span.clone(), vec![list.span.clone().into()]);
                match file.text[call.span.end..]
                    .strip_prefix('.')
                    .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
                {
                    true => self.origins.take_member(origin, call, edit),
                    false => self.origins.take_first(origin, call, edit),
                }
            }
            _ => {
                let list = self.restore(value, Certainty::List);
                self.element(call.at, &call.span, list)
            }
        }
    }

    /// An element of the flattened `value`.
    fn flatten(&mut self, value: Value<'a>) -> Value<'a> {
        match self.restore(value, Certainty::Doubtful) {
            Value::List(element) => self.flatten((*element).clone()),
            Value::Mixed(choices) => {
                let elements: Vec<Value> = choices.iter().map(|choice| self.flatten(choice.clone())).collect();
                self.join_all(elements)
            }
            Value::Empty => Value::Null,
            other => other,
        }
    }
}
