//! Runs a checked expression, counting its cost as the server does.

use std::collections::HashMap;
use std::sync::Arc;

use super::ast::{ACCUMULATOR, Call, Element, Expr, Kind, Loop, Selection};
use super::value::{Map, Value};
use crate::check::cel::cost::actual;
use crate::check::cel::library;
use crate::check::pattern::{self, Pattern};
use crate::check::release::Release;

/// The server stops one expression at this cost.
pub const COST_LIMIT: u64 = 1_000_000;
/// Some operations cost the server one unit however large their operands are, so real work is bounded as well.
const WORK_LIMIT: u64 = 200_000_000;
/// The weight of the largest value that a rule may build.
const WEIGHT_LIMIT: u64 = 4_000_000;
const WORK_PER_PATTERN: u64 = 20_000;

#[derive(Debug)]
pub enum Fault {
    /// An error in CEL's own sense, which `&&` and `||` may absorb.
    Error(String),
    /// The same, for a field or key that is not there.
    NoKey(String),
    CostLimit,
    /// The server would give an answer, but it cannot be worked out here.
    Unjudged(&'static str),
}

impl Fault {
    pub fn error(reason: impl Into<String>) -> Self {
        Self::Error(reason.into())
    }
}

pub type Outcome<T = Value> = Result<T, Fault>;

/// What evaluation has used so far.
#[derive(Default)]
pub struct Meter {
    /// Of the latest expression.
    pub cost: u64,
    pub release: Release,
    /// Whether an invalid value stands for one that is there, and not known.
    pub has_unknowns: bool,
    work: u64,
    patterns: HashMap<Arc<str>, Result<Arc<Pattern>, String>>,
}

impl Meter {
    pub fn new(release: Release) -> Self {
        Self { release, ..Self::default() }
    }

    fn charge(&mut self, cost: u64) -> Outcome<()> {
        self.cost = self.cost.saturating_add(cost);
        if self.cost > COST_LIMIT { Err(Fault::CostLimit) } else { self.work(1) }
    }

    pub fn work(&mut self, steps: u64) -> Outcome<()> {
        self.work = self.work.saturating_add(steps);
        if self.is_exhausted() { Err(Fault::Unjudged("it takes too many steps")) } else { Ok(()) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work > WORK_LIMIT
    }

    /// To be asked before building a value of this weight.
    pub fn build(&mut self, weight: u64) -> Outcome<()> {
        if weight > WEIGHT_LIMIT { Err(Fault::Unjudged("it builds too large a value")) } else { self.work(weight) }
    }

    /// The pattern, for a search of `subject`. The server's cost grows only with the pattern's text, not its repeats.
    pub fn search(&mut self, pattern: &Arc<str>, subject: &str) -> Outcome<Arc<Pattern>> {
        let pattern = self.pattern(pattern)?;
        self.work(pattern.weight.saturating_mul(subject.len() as u64) / 2)?;
        Ok(pattern)
    }

    fn pattern(&mut self, text: &Arc<str>) -> Outcome<Arc<Pattern>> {
        if !self.patterns.contains_key(text) {
            self.work(WORK_PER_PATTERN)?;
        }
        match self.patterns.entry(text.clone()).or_insert_with(|| pattern::compile(text).map(Arc::new)) {
            Ok(pattern) if pattern.is_usable() => Ok(pattern.clone()),
            Ok(_) => Err(Fault::Unjudged("its regular expression is too large")),
            Err(reason) => Err(Fault::error(format!("invalid regular expression: {reason}"))),
        }
    }
}

pub fn evaluate(expr: &Expr, variables: &[(&'static str, Value)], meter: &mut Meter) -> Outcome {
    meter.cost = 0;
    Interpreter { scope: variables.to_vec(), meter }.evaluate(expr)
}

struct Interpreter<'a> {
    /// Innermost last.
    scope: Vec<(&'a str, Value)>,
    meter: &'a mut Meter,
}

impl<'a> Interpreter<'a> {
    fn evaluate(&mut self, expr: &'a Expr) -> Outcome {
        self.evaluate_path(expr, 1)
    }

    /// The server charges `path_cost` once for a variable or a result together with all the selections on it.
    fn evaluate_path(&mut self, expr: &'a Expr, path_cost: u64) -> Outcome {
        self.meter.work(1)?;
        if let Some(value) = &expr.constant {
            return Ok(value.clone());
        }
        match &expr.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Variable(name) => self.meter.charge(path_cost).and_then(|()| self.variable(name)),
            Kind::Select { operand, field, mode } => {
                let operand = self.operand(operand, if *mode == Selection::Presence { 0 } else { path_cost })?;
                self.qualify(&operand, &Value::string(field), *mode)
            }
            Kind::Call(call) => self.call(call, path_cost),
            Kind::List(items) => {
                self.meter.charge(10)?;
                let items: Outcome<Vec<_>> = items.iter().filter_map(|item| self.element(item).transpose()).collect();
                Ok(Value::list(items?))
            }
            Kind::Map(entries) => {
                self.meter.charge(30)?;
                let mut map = Map::default();
                for (key, value) in entries {
                    if let (key, Some(value)) = (self.evaluate(key)?, self.element(value)?) {
                        self.meter.work(key.weight())?;
                        map.insert(key, value);
                    }
                }
                Ok(Value::Map(Arc::new(map)))
            }
            Kind::Loop(each) => self.scoped(|interpreter| interpreter.each(each)),
            Kind::Bind { name, value, body } => self.scoped(|interpreter| {
                let value = interpreter.evaluate(value)?;
                interpreter.scope.push((name, value));
                interpreter.evaluate(body)
            }),
        }
    }

    fn scoped(&mut self, run: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = self.scope.len();
        let outcome = run(self);
        self.scope.truncate(outer);
        outcome
    }

    /// Evaluates, keeping an error as a value for whoever reads it.
    fn deferred(&mut self, expr: &'a Expr) -> Outcome {
        match self.evaluate(expr) {
            Err(Fault::Error(reason) | Fault::NoKey(reason)) => Ok(Value::Invalid(reason.into())),
            outcome => outcome,
        }
    }

    fn variable(&mut self, name: &str) -> Outcome {
        match self.scope.iter_mut().rev().find(|(variable, _)| *variable == name) {
            // A step reads the collection so far only once. Moving it out lets the step extend it without a copy.
            Some((ACCUMULATOR, value @ (Value::List(_) | Value::Map(_)))) => Ok(std::mem::replace(value, Value::Null)),
            Some((_, value)) => value.read(),
            None => Err(Fault::error(format!("`{name}` has no value"))),
        }
    }

    fn element(&mut self, element: &'a Element) -> Outcome<Option<Value>> {
        match self.evaluate(&element.value)? {
            value if !element.is_optional => Ok(Some(value)),
            Value::Optional(content) => Ok(content.as_deref().cloned()),
            other => Err(Fault::error(format!("`?` needs an optional, not {}", other.type_name()))),
        }
    }

    /// What a field or an index is taken from.
    fn operand(&mut self, expr: &'a Expr, path_cost: u64) -> Outcome {
        let is_path = match &expr.kind {
            Kind::Call(call) => matches!(&*call.function, "[]" | "[?]" | "?:"),
            kind => matches!(kind, Kind::Variable(_) | Kind::Select { .. }),
        };
        self.meter.charge(if is_path { 0 } else { path_cost })?;
        self.evaluate_path(expr, path_cost)
    }

    fn qualify(&mut self, operand: &Value, key: &Value, mode: Selection) -> Outcome {
        let (container, is_optional) = match operand {
            Value::Optional(content) => (content.as_deref(), true),
            other => (Some(other), mode == Selection::Optional),
        };
        self.meter.work(key.weight())?;
        let found = match container {
            Some(Value::Map(map)) => map.get(key),
            Some(Value::List(list)) => match key.as_double().filter(|index| index.fract() == 0.0) {
                Some(index) => list.items.get(index as usize).filter(|_| index >= 0.0),
                None => return Err(Fault::error(format!("a list cannot be indexed by {}", key.type_name()))),
            },
            _ => None,
        };
        self.meter.charge(u64::from(found.is_some() || !is_optional))?;
        if mode == Selection::Presence && self.meter.has_unknowns {
            return Ok(Value::Bool(found.is_some()));
        }
        match found.map(Value::read).transpose()? {
            found if mode == Selection::Presence => Ok(Value::Bool(found.is_some())),
            found if is_optional => Ok(Value::optional(found)),
            Some(value) => Ok(value),
            None => {
                let key = library::to_text(key).unwrap_or_default();
                Err(match container {
                    Some(Value::List(_)) => Fault::error(format!("index out of bounds: {key}")),
                    _ => Fault::NoKey(format!("no such key: {key}")),
                })
            }
        }
    }

    fn call(&mut self, call: &'a Call, path_cost: u64) -> Outcome {
        match (&*call.function, &call.arguments[..]) {
            ("&&" | "||", operands) => self.logic(operands, call.function == "||"),
            ("?:", [condition, if_true, if_false]) => match self.evaluate(condition)? {
                Value::Bool(holds) => self.evaluate_path(if holds { if_true } else { if_false }, 0),
                other => Err(library::no_overload("?:", &[other])),
            },
            (function @ ("[]" | "[?]"), [operand, index]) => {
                let (operand, index) = (self.operand(operand, path_cost)?, self.evaluate_path(index, 0)?);
                self.qualify(&operand, &index, if function == "[]" { Selection::Value } else { Selection::Optional })
            }
            (function @ ("or" | "orValue"), [optional, fallback]) => match self.evaluate(optional)? {
                Value::Optional(None) => self.evaluate(fallback),
                Value::Optional(Some(content)) if function == "orValue" => content.read(),
                other => Ok(other),
            },
            ("@not_false", [condition]) => {
                self.meter.charge(1)?;
                Ok(Value::Bool(!matches!(self.deferred(condition)?, Value::Bool(false))))
            }
            (function, arguments) => {
                let extends =
                    matches!(arguments.first(), Some(Expr { kind: Kind::Variable(name), .. }) if name == ACCUMULATOR);
                let values: Vec<Value> =
                    arguments.iter().map(|argument| self.deferred(argument)).collect::<Outcome<_>>()?;
                if let Some(invalid) = values.iter().find(|value| matches!(value, Value::Invalid(_))) {
                    // The server charges for a call even when an argument is an error.
                    return self.meter.charge(actual::of_call(call, &values)).and_then(|()| invalid.read());
                }
                if extends && matches!(values[0], Value::List(_) | Value::Map(_)) {
                    return self.extend(values);
                }
                self.meter.work(actual::work_of_call(function, &values))?;
                if self.meter.has_unknowns && function != "size" && values.iter().any(Value::has_unreadable_part) {
                    return Err(Fault::error("a part of the value is not known yet"));
                }
                self.meter.charge(actual::of_call(call, &values))?;
                let result = library::call(call, &values, self.meter)?;
                self.meter.charge(actual::of_result(function, &result))?;
                Ok(result)
            }
        }
    }

    /// One operand equal to `decisive` settles the result, even if another is an error.
    fn logic(&mut self, operands: &'a [Expr], decisive: bool) -> Outcome {
        let mut fault = None;
        for operand in operands {
            match self.evaluate(operand) {
                Ok(Value::Bool(value)) if value == decisive => return Ok(Value::Bool(decisive)),
                Ok(Value::Bool(_)) => {}
                Ok(other) => {
                    fault = fault.or_else(|| Some(library::no_overload(if decisive { "||" } else { "&&" }, &[other])))
                }
                Err(error @ (Fault::Error(_) | Fault::NoKey(_))) => fault = fault.or(Some(error)),
                Err(stop) => return Err(stop),
            }
        }
        fault.map_or(Ok(Value::Bool(!decisive)), Err)
    }

    /// Adds to the list or map that a loop is gathering, which is the first of the values.
    fn extend(&mut self, mut values: Vec<Value>) -> Outcome {
        self.meter.charge(1)?;
        let mut gathered = values.remove(0);
        let entries = match (&mut gathered, &values[..]) {
            (Value::List(list), [Value::List(more)]) => {
                more.items.iter().for_each(|item| Arc::make_mut(list).push(item.clone()));
                Vec::new()
            }
            (_, [key, value]) => vec![(key.clone(), value)],
            (_, [Value::Map(more)]) => more.iter().collect(),
            _ => return Err(library::no_overload("transformMapEntry", &values)),
        };
        for (key, value) in entries {
            self.meter.work(key.weight().saturating_mul(16))?;
            if let Value::Map(map) = &mut gathered
                && !Arc::make_mut(map).insert(key.clone(), value.clone())
            {
                return Err(Fault::error(format!(
                    "the key {} occurs twice",
                    library::to_text(&key).unwrap_or_default()
                )));
            }
        }
        Ok(gathered)
    }

    fn each(&mut self, each: &'a Loop) -> Outcome {
        let range = self.evaluate(&each.range)?;
        let has_key = each.variables.len() == 2;
        let rows: Box<dyn Iterator<Item = [Value; 2]>> = match &range {
            Value::List(list) if has_key => {
                Box::new(list.items.iter().zip(0..).map(|(item, at)| [Value::Int(at), item.clone()]))
            }
            Value::List(list) => Box::new(list.items.iter().map(|item| [item.clone(), Value::Null])),
            Value::Map(map) => Box::new(map.iter().map(|(key, value)| [key, value.clone()])),
            other => return Err(Fault::error(format!("{} cannot be looped over", other.type_name()))),
        };
        let initial = self.evaluate(&each.initial)?;
        let accumulator = self.scope.len();
        self.scope.push((ACCUMULATOR, initial));
        for row in rows {
            if matches!(self.evaluate(&each.condition)?, Value::Bool(false)) {
                break;
            }
            self.scope.extend(each.variables.iter().map(String::as_str).zip(row));
            self.scope[accumulator].1 = self.deferred(&each.step)?;
            self.scope.truncate(accumulator + 1);
        }
        self.evaluate(&each.result)
    }
}
