//! What a rule makes of every value that an earlier schema allowed, where that follows from the schema alone.
//!
//! The rule is run once, on sets of values instead of on a value: `self.mode` is "one of the old enum", and
//! `size(self.items)` is "0 to the old `maxItems`". Whatever could fail, or is not modelled, is `Unknown`.

use serde_json::Number;

use super::language::ast::{ACCUMULATOR, Expr, Kind, Loop, Selection};
use super::language::parser::parse;
use super::language::value::Value;
use crate::schema::{Field, Schema, Shape};

/// Doubles tell whole numbers apart up to here.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

/// Whether a rule on `new` holds for all values of `old`, or for none. `None` if that depends, or cannot be told.
pub fn verdict_on_old_values(rule: &str, old: &Schema, new: &Schema) -> Option<bool> {
    let rule = parse(rule).ok()?;
    let mut scope = Scope { variables: vec![("self", Values::of(old, new))], present: Vec::new() };
    match scope.eval(&rule) {
        Values::Bool(verdict) => verdict,
        _ => None,
    }
}

#[derive(Clone)]
enum Values<'s> {
    /// Any value, or an error.
    Unknown,
    /// `None` is either.
    Bool(Option<bool>),
    /// From the first to the second.
    Numbers(f64, f64),
    Strings(Vec<String>),
    /// A list that the rule spells out.
    List(Vec<Values<'s>>),
    /// Any other value of the old node, with the new node that declares it now.
    Node(&'s Schema, &'s Schema),
}

impl<'s> Values<'s> {
    fn of(old: &'s Schema, new: &'s Schema) -> Self {
        let facts = old.facts();
        let is_retyped = std::mem::discriminant(&old.shape) != std::mem::discriminant(&new.shape);
        if is_retyped || old.nullable || facts.default != new.facts().default {
            return Self::Unknown;
        }
        let bound = |limit: &Option<Number>, open: f64| {
            limit.as_ref().and_then(Number::as_f64).filter(|limit| limit.abs() < LARGEST_EXACT).unwrap_or(open)
        };
        let (least, most) = (bound(&facts.minimum, f64::NEG_INFINITY), bound(&facts.maximum, f64::INFINITY));
        let listed: Option<Vec<String>> =
            facts.enum_values.iter().map(|one| Some(one.value.as_str()?.to_owned())).collect();
        match (&old.shape, listed) {
            (Shape::Boolean, _) => Self::Bool(None),
            (Shape::Integer | Shape::Number, None) => {
                let numbers = || facts.enum_values.iter().filter_map(|one| one.value.as_f64());
                Self::Numbers(numbers().fold(f64::INFINITY, f64::min), numbers().fold(f64::NEG_INFINITY, f64::max))
            }
            (Shape::Integer, _) => Self::Numbers(
                if facts.exclusive_minimum { least.floor() + 1.0 } else { least },
                if facts.exclusive_maximum { most.ceil() - 1.0 } else { most },
            ),
            (Shape::Number, _) => Self::Numbers(least, most),
            // A format can make a string a timestamp, a duration or bytes.
            (Shape::String, _) if new.facts().format.is_some() => Self::Unknown,
            (Shape::String, Some(listed)) if !listed.is_empty() => Self::Strings(listed),
            (Shape::String | Shape::List(_) | Shape::Map(_) | Shape::Object(_), _) => Self::Node(old, new),
            _ => Self::Unknown,
        }
    }

    fn exactly(number: f64) -> Self {
        if number.abs() < LARGEST_EXACT { Self::Numbers(number, number) } else { Self::Unknown }
    }

    fn size(&self) -> Self {
        let Self::Node(old, _) = self else {
            return if let Self::List(items) = self { Self::exactly(items.len() as f64) } else { Self::Unknown };
        };
        let facts = old.facts();
        let (least, most) = match old.shape {
            Shape::String => (facts.min_length, facts.max_length),
            Shape::List(_) => (facts.min_items, facts.max_items),
            Shape::Map(_) => (facts.min_properties, facts.max_properties),
            _ => return Self::Unknown,
        };
        Self::Numbers(least.unwrap_or(0) as f64, most.map_or(f64::INFINITY, |most| most as f64))
    }

    fn not(self) -> Self {
        if let Self::Bool(verdict) = self { Self::Bool(verdict.map(|holds| !holds)) } else { Self::Unknown }
    }

    /// Whether each of these is one of `others`, or none is.
    fn is_among(&self, others: &[Self]) -> Self {
        let (Self::Strings(these), Some(named)) =
            (self, others.iter().map(Self::only_string).collect::<Option<Vec<_>>>())
        else {
            return any_of(others.iter().map(|other| self.equals(other)));
        };
        let found = these.iter().filter(|one| named.contains(&one.as_str())).count();
        decided(found == these.len(), found == 0)
    }

    fn only_string(&self) -> Option<&str> {
        if let Self::Strings(all) = self
            && let [only] = all.as_slice()
        {
            Some(only)
        } else {
            None
        }
    }

    fn equals(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Strings(a), Self::Strings(b)) => {
                decided(a.len() == 1 && a == b, !a.iter().any(|one| b.contains(one)))
            }
            (&Self::Numbers(a, b), &Self::Numbers(c, d)) => decided(a == d && b == c, b < c || d < a),
            (Self::Bool(a), Self::Bool(b)) => Self::Bool(a.zip(*b).map(|(a, b)| a == b)),
            (Self::Node(..) | Self::Strings(_), Self::Node(..) | Self::Strings(_)) => Self::Bool(None),
            _ => Self::Unknown,
        }
    }

    fn is_below(&self, other: &Self) -> Self {
        let (&Self::Numbers(a, b), &Self::Numbers(c, d)) = (self, other) else { return Self::Unknown };
        decided(b < c, a >= d)
    }

    /// Whether both are one and the same value.
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(a), Self::List(b)) => a.is_empty() && b.is_empty(),
            _ => matches!(self.equals(other), Self::Bool(Some(true))),
        }
    }
}

fn decided<'s>(always: bool, never: bool) -> Values<'s> {
    Values::Bool((always || never).then_some(always))
}

/// As `||`: one that is true outweighs even an error.
fn any_of<'s>(operands: impl Iterator<Item = Values<'s>>) -> Values<'s> {
    operands.fold(Values::Bool(Some(false)), |so_far, next| match (so_far, next) {
        (Values::Bool(Some(true)), _) | (_, Values::Bool(Some(true))) => Values::Bool(Some(true)),
        (Values::Bool(a), Values::Bool(b)) => Values::Bool(a.and(b)),
        _ => Values::Unknown,
    })
}

struct Scope<'e, 's> {
    variables: Vec<(&'e str, Values<'s>)>,
    /// The optional fields that a `has` has shown to be there, by their declarations and their spelling.
    present: Vec<(&'s Field, String)>,
}

impl<'e, 's> Scope<'e, 's> {
    fn eval(&mut self, expr: &'e Expr) -> Values<'s> {
        match &expr.kind {
            Kind::Literal(Value::Bool(holds)) => Values::Bool(Some(*holds)),
            Kind::Literal(Value::Int(number)) => Values::exactly(*number as f64),
            Kind::Literal(Value::Double(number)) => Values::exactly(*number),
            Kind::Literal(Value::String(text)) => Values::Strings(vec![text.to_string()]),
            Kind::Variable(name) => {
                self.variables.iter().rfind(|(known, _)| known == name).map_or(Values::Unknown, |(_, it)| it.clone())
            }
            Kind::List(items) if items.iter().all(|item| !item.is_optional) => {
                let items: Vec<Values> = items.iter().map(|item| self.eval(&item.value)).collect();
                if items.iter().any(|item| matches!(item, Values::Unknown)) {
                    Values::Unknown
                } else {
                    Values::List(items)
                }
            }
            Kind::Select { operand, field, mode } => self.select(operand, field, *mode).unwrap_or(Values::Unknown),
            Kind::Call(call) => self.call(&call.function, &call.arguments),
            Kind::Loop(each) => self.each(each),
            _ => Values::Unknown,
        }
    }

    fn select(&mut self, operand: &'e Expr, name: &str, mode: Selection) -> Option<Values<'s>> {
        let Values::Node(old, new) = self.eval(operand) else { return None };
        let (before, after) = (old.field(name), new.field(name)?);
        let has_default = after.schema.facts().default.is_some();
        let Some(before) = before else {
            let was_kept = old.preserves_unknown
                || old.children().any(|child| child.field.is_none())
                || matches!(name, "apiVersion" | "kind" | "metadata");
            return (mode == Selection::Presence)
                .then_some(Values::Bool((has_default || !was_kept).then_some(has_default)));
        };
        let is_shown = self
            .present
            .iter()
            .any(|(field, holder)| std::ptr::eq(*field, before) && operand.dotted_name().as_ref() == Some(holder));
        let is_there = is_shown || (!before.schema.nullable && (before.required || has_default));
        match mode {
            Selection::Presence => Some(decided(is_there, false)),
            Selection::Value if is_there => Some(Values::of(&before.schema, &after.schema)),
            _ => None,
        }
    }

    /// Notes the fields that are there if `test` has this `outcome`.
    fn assume(&mut self, test: &'e Expr, outcome: bool) {
        match &test.kind {
            Kind::Select { operand, field, mode: Selection::Presence } if outcome => {
                if let Values::Node(old, _) = self.eval(operand) {
                    self.present.extend(old.field(field).zip(operand.dotted_name()));
                }
            }
            Kind::Call(call) if call.function == "!" => call.arguments.iter().for_each(|it| self.assume(it, !outcome)),
            Kind::Call(call) if call.function == if outcome { "&&" } else { "||" } => {
                call.arguments.iter().for_each(|operand| self.assume(operand, outcome));
            }
            _ => {}
        }
    }

    fn eval_assuming(&mut self, test: &'e Expr, outcome: bool, expr: &'e Expr) -> Values<'s> {
        let known = self.present.len();
        self.assume(test, outcome);
        let values = self.eval(expr);
        self.present.truncate(known);
        values
    }

    /// `a || b` needs `b` only where `a` is false, and `a && b` where it is true.
    fn chain(&mut self, operands: &'e [Expr], is_and: bool) -> Values<'s> {
        let flip = |values: Values<'s>| if is_and { values.not() } else { values };
        let known = self.present.len();
        let verdict = any_of(operands.iter().map(|operand| {
            let values = self.eval(operand);
            // An operand that fails shows nothing.
            if matches!(values, Values::Bool(_)) {
                self.assume(operand, is_and);
            }
            flip(values)
        }));
        self.present.truncate(known);
        flip(verdict)
    }

    fn call(&mut self, function: &str, arguments: &'e [Expr]) -> Values<'s> {
        match (function, arguments) {
            ("&&" | "||", _) => return self.chain(arguments, function == "&&"),
            ("?:", [test, yes, no]) => {
                let Values::Bool(outcome) = self.eval(test) else { return Values::Unknown };
                if let Some(outcome) = outcome {
                    return self.eval_assuming(test, outcome, if outcome { yes } else { no });
                }
                let (yes, no) = (self.eval_assuming(test, true, yes), self.eval_assuming(test, false, no));
                return match (&yes, &no) {
                    _ if yes.is_same(&no) => yes,
                    (Values::Bool(_), Values::Bool(_)) => Values::Bool(None),
                    _ => Values::Unknown,
                };
            }
            _ => {}
        }
        let values: Vec<Values> = arguments.iter().map(|argument| self.eval(argument)).collect();
        match (function, values.as_slice()) {
            ("!", [a]) => a.clone().not(),
            ("size", [a]) => a.size(),
            ("==", [a, b]) => a.equals(b),
            ("!=", [a, b]) => a.equals(b).not(),
            ("<", [a, b]) | (">", [b, a]) => a.is_below(b),
            (">=", [a, b]) | ("<=", [b, a]) => a.is_below(b).not(),
            ("in", [Values::Unknown, _]) => Values::Unknown,
            ("in", [a, Values::List(others)]) => a.is_among(others),
            ("in", [a, Values::Node(old, new)]) => match a.equals(&item(old, new)) {
                Values::Bool(verdict) => decided(false, verdict == Some(false)),
                _ => Values::Unknown,
            },
            _ => Values::Unknown,
        }
    }

    /// Known only if no item changes what the loop gathers, as when a filter lets none through.
    fn each(&mut self, each: &'e Loop) -> Values<'s> {
        let (Values::Node(old, new), [variable]) = (self.eval(&each.range), each.variables.as_slice()) else {
            return Values::Unknown;
        };
        let (initial, outer) = (self.eval(&each.initial), self.variables.len());
        self.variables.extend([(ACCUMULATOR, initial.clone()), (variable.as_str(), item(old, new))]);
        // What was shown of an outer variable of this name says nothing about the item.
        let present = self.present.clone();
        self.present.retain(|(_, holder)| holder.split('.').next() != Some(variable));
        let result = if self.eval(&each.step).is_same(&initial) { self.eval(&each.result) } else { Values::Unknown };
        self.variables.truncate(outer);
        self.present = present;
        result
    }
}

fn item<'s>(old: &'s Schema, new: &'s Schema) -> Values<'s> {
    match (&old.shape, &new.shape) {
        (Shape::List(old), Shape::List(new)) => Values::of(old, new),
        _ => Values::Unknown,
    }
}
