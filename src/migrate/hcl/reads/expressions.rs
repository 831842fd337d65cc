//! Evaluates each kind of expression.

use super::{Evaluator, Expects, Scope, Value};
use crate::migrate::change::{Form, Scalar};
use crate::migrate::hcl::ast::{Attribute, Expr, For, Kind};
use crate::migrate::hcl::changed::ChangedField;
use crate::migrate::hcl::module::At;
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, Recipe, Safety, Unread};

/// Of expressions inside each other, counted through the names that lead from one to the next.
const DEEPEST_CHAIN: usize = 5000;

impl<'a> Evaluator<'a> {
    pub fn evaluate(&mut self, at: At<'a>, scope: &mut Scope<'a>, expr: &'a Expr<'a>) -> Value<'a> {
        if self.depth >= DEEPEST_CHAIN {
            let reason = format!("has a chain of references over {DEEPEST_CHAIN} long; migrate it by hand");
            self.cut_off.push((at.configuration, Unread::at(at.file, expr.span.start, reason)));
            return Value::Plain;
        }
        self.depth += 1;
        let mut value = self.evaluate_kind(at, scope, expr);
        self.depth -= 1;
        if matches!(expr.kind, Kind::Object(_)) && value.is_too_large() {
            self.escape(at, &expr.span, &std::mem::replace(&mut value, Value::Plain), "is too large to follow");
        }
        value
    }

    fn evaluate_kind(&mut self, at: At<'a>, scope: &mut Scope<'a>, expr: &'a Expr<'a>) -> Value<'a> {
        match &expr.kind {
            Kind::Null => Value::Null,
            Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) => Value::Plain,
            Kind::Enclosed(inner) => self.evaluate(at, scope, inner),
            Kind::Variable(name) => self.root(at, scope, name, &[]).0,
            Kind::Traversal(base, steps) => {
                let (value, taken) = match base.kind {
                    Kind::Variable(name) => self.root(at, scope, name, steps),
                    _ => (self.evaluate(at, scope, base), 0),
                };
                self.traverse(at, scope, expr, value, steps.get(taken..).unwrap_or_default())
            }
            Kind::Template(parts) => {
                parts.iter().for_each(|part| self.consume_scalar(at, scope, part));
                Value::Plain
            }
            Kind::Tuple(elements) if elements.is_empty() => Value::Empty,
            Kind::Tuple(elements) => {
                let elements = self.evaluate_all(at, scope, elements);
                self.join_all(elements).in_list()
            }
            Kind::Object(members) => self.object(at, scope, members),
            Kind::Call(name, arguments) => self.call(at, scope, expr, name, arguments),
            Kind::Expanded(list) => {
                let value = self.evaluate(at, scope, list);
                self.element(at, &list.span, value)
            }
            Kind::For(each) => self.repeat(at, scope, each),
            Kind::Conditional(parts) => {
                let mut values = self.evaluate_all(at, scope, &**parts);
                self.restore(values.remove(0), Expects::Either);
                self.join_all(values)
            }
            Kind::Operation(operands) => {
                self.operate(at, scope, operands);
                Value::Plain
            }
        }
    }

    pub(super) fn evaluate_all(&mut self, at: At<'a>, scope: &mut Scope<'a>, exprs: &'a [Expr<'a>]) -> Vec<Value<'a>> {
        exprs.iter().map(|expr| self.evaluate(at, scope, expr)).collect()
    }

    fn object(&mut self, at: At<'a>, scope: &mut Scope<'a>, members: &'a [Attribute<'a>]) -> Value<'a> {
        let keys: Vec<&Expr> = members.iter().filter_map(|member| member.computed_key.as_deref()).collect();
        keys.iter().for_each(|key| self.consume_scalar(at, scope, key));
        let values: Vec<Value> = members.iter().map(|member| self.evaluate(at, scope, &member.value)).collect();
        if keys.is_empty() {
            Value::record(members.iter().map(|member| member.name.text).zip(values))
        } else {
            self.join_all(values).in_map()
        }
    }

    /// An element of `collection`, for a loop that may use each one's key too.
    pub fn iterate(&mut self, at: At<'a>, scope: &mut Scope<'a>, collection: &'a Expr<'a>, keyed: bool) -> Value<'a> {
        let value = self.evaluate(at, scope, collection);
        if let Value::Coerced(change) = &value
            && keyed
            && (change.loses_order() || change.gains_order())
        {
            let message =
                "The key is a position in a list, and the element itself in a set. Check how the loop uses it.";
            self.ledger.add(sites::reading(at, &collection.span, Recipe::TypeChanged, change, message));
        }
        self.element(at, &collection.span, value)
    }

    fn repeat(&mut self, at: At<'a>, scope: &mut Scope<'a>, each: &'a For<'a>) -> Value<'a> {
        let depth = scope.len();
        let element = self.iterate(at, scope, &each.collection, each.key_name.is_some_and(|name| name != "_"));
        scope.extend(each.key_name.map(|name| (name, Value::Plain)));
        scope.push((each.value_name, element));
        each.key.iter().chain(&each.condition).for_each(|expr| self.consume_scalar(at, scope, expr));
        let value = self.evaluate(at, scope, &each.value);
        scope.truncate(depth);
        match each.key {
            Some(_) if each.grouped => value.in_list().in_map(),
            Some(_) => value.in_map(),
            None => value.in_list(),
        }
    }

    /// Equality is the one operation that does not convert its operands.
    fn operate(&mut self, at: At<'a>, scope: &mut Scope<'a>, operands: &'a [(&'a str, Expr<'a>)]) {
        let operator = |position: usize| operands.get(position).map_or("", |(operator, _)| operator);
        let values: Vec<Value> = operands.iter().map(|(_, operand)| self.evaluate(at, scope, operand)).collect();
        for (position, (_, operand)) in operands.iter().enumerate() {
            let other = match (operator(position), operator(position + 1)) {
                ("==" | "!=", "" | "&&" | "||") => position.checked_sub(1),
                ("" | "&&" | "||", "==" | "!=") => Some(position + 1),
                _ => None,
            };
            match (&values[position], other.map(|other| (&operands[other].1, &values[other]))) {
                (Value::Coerced(change), Some((other, Value::Plain))) => self.compare(at, operand, change, other),
                (value @ Value::Reshaped(_), Some((other, _))) if other.is_scalar_literal() => {
                    self.restore(value.clone(), Expects::Single);
                }
                (value @ Value::Reshaped(_), _) => drop(self.restore(value.clone(), Expects::Either)),
                (_, Some((_, Value::Null | Value::Empty))) => {}
                (value, Some((other, _))) if !other.is_scalar_literal() => {
                    self.escape(at, &operand.span, value, "is compared whole");
                }
                (value, _) => self.escape_as_scalars(value),
            }
        }
    }

    /// `operand`, a field of another type now, is compared with `other`.
    fn compare(&mut self, at: At<'a>, operand: &Expr, change: &ChangedField, other: &Expr) {
        let Form::Scalar { old, .. } = change.form else { return };
        let is_text = matches!(other.bare().kind, Kind::Text(_) | Kind::Template(_));
        // A literal of another type than the old one was written for the new one.
        if other.is_scalar_literal() && is_text != (old == Scalar::Text) {
            return;
        }
        let function = match old {
            Scalar::Text => "tostring",
            Scalar::Number => "tonumber",
            Scalar::Bool => "tobool",
        };
        let message =
            format!("A comparison does not convert, so `{function}` is added. Check that the value is never empty.");
        let edit = Edit::wrap(at.file.id, operand.span.clone(), format!("{function}("), ")");
        let site = sites::reading(at, &operand.span, Recipe::IntegerString, change, message);
        self.ledger.add(site.rewrite(Safety::Review, vec![edit]));
    }
}
