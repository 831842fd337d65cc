//! The most that an expression can cost, as the server works it out from the sizes that the schema allows.

use std::ops::Range;

use super::calls::{self, Operand, Size};
use super::paths::{Path, Paths, Step, Target};
use crate::check::cel::language::ast::{ACCUMULATOR, Call, Expr, Kind, Loop, Selection};
use crate::check::cel::language::types::{Generic, Type};
use crate::check::cel::language::value::Value;
use crate::check::cel::shape::{Limit, Shape};
use crate::check::release::{Feature, Release};

const LIST_COST: u64 = 10;
const MAP_COST: u64 = 30;
/// A cost or size this large comes from a size that the server could not tell.
pub const UNBOUNDED: u64 = u64::MAX / 16;

/// Values for limits, to see what a rule would cost with them.
pub type Trial<'a> = [(&'a Limit, u64)];

pub struct Estimate<'a> {
    pub cost: u64,
    /// The limits that the estimate looked at.
    pub limits: Vec<&'a Limit>,
    /// The first value that is charged by a size which the server cannot tell.
    pub unsized_span: Option<Range<usize>>,
}

pub fn estimate<'a>(expr: &'a Expr, root: &'a Shape, trial: &Trial, release: Release) -> Estimate<'a> {
    let found = Estimate { cost: 0, limits: Vec::new(), unsized_span: None };
    let mut estimator = Estimator { root, trial, release, paths: Paths::default(), scope: Vec::new(), found };
    Estimate { cost: estimator.visit(expr).cost, ..estimator.found }
}

/// The sizes within a list or map that the expression itself builds.
#[derive(Clone, Copy)]
struct Entries {
    is_list: bool,
    key: Size,
    value: Size,
}

fn either(a: Option<Entries>, b: Option<Entries>) -> Option<Entries> {
    a.zip(b).map(|(a, b)| Entries { key: a.key.or(b.key), value: a.value.or(b.value), ..a })
}

/// What is known of an expression.
#[derive(Clone, Copy, Default)]
struct Facts {
    cost: u64,
    path: Path,
    size: Option<Size>,
    /// A variable's size, which counts only if neither its path nor its type gives one.
    last_resort: Option<Size>,
    entries: Option<Entries>,
}

struct Estimator<'a, 't> {
    root: &'a Shape,
    trial: &'t Trial<'t>,
    release: Release,
    paths: Paths<'a>,
    scope: Vec<(&'a str, Facts)>,
    found: Estimate<'a>,
}

impl<'a> Estimator<'a, '_> {
    fn size_in_schema(&mut self, shape: &'a Shape) -> Size {
        let Some(limit) = &shape.limit else { return Size::up_to(shape.max_size) };
        if !self.found.limits.iter().any(|known| std::ptr::eq(*known, limit)) {
            self.found.limits.push(limit);
        }
        let tried = self.trial.iter().find(|(tried, _)| *tried == limit);
        Size::up_to(tried.map_or(shape.max_size, |(_, value)| shape.size_within(*value)))
    }

    fn size(&mut self, facts: &Facts, ty: &Type) -> Option<Size> {
        let is_small = is_scalar(ty) && (!ty.is(Generic::Optional) || self.release.has(Feature::SizedOptionals));
        let by_path = || match self.paths.follow(facts.path, self.root)? {
            Target::Shape(shape) => Some(self.size_in_schema(shape)),
            Target::Key => Some(Size::exactly(0)),
        };
        facts.size.or_else(by_path).or(is_small.then_some(Size::exactly(1))).or(facts.last_resort)
    }

    /// Visits an expression and settles its size at once.
    fn sized(&mut self, expr: &'a Expr) -> Facts {
        let facts = self.visit(expr);
        Facts { size: self.size(&facts, &expr.ty), ..facts }
    }

    fn visit(&mut self, expr: &'a Expr) -> Facts {
        match &expr.kind {
            Kind::Literal(Value::Type(name)) => self.variable(name),
            Kind::Literal(value) => Facts { size: Some(Size::exactly(value.size() as u64)), ..Facts::default() },
            Kind::Variable(name) => self.variable(name),
            Kind::Select { operand, field, mode } => {
                let Facts { cost, path, .. } = self.visit(operand);
                let has_fields = operand.ty.is(Generic::Map) || matches!(operand.ty, Type::Object(_));
                let (own, path) = match mode {
                    Selection::Value => (has_fields.into(), self.paths.append(path, Step::Field(field))),
                    Selection::Optional => (1, Path::default()),
                    Selection::Presence => (0, Path::default()),
                };
                Facts { cost: cost.saturating_add(own), path, ..Facts::default() }
            }
            Kind::Call(call) => self.call(call),
            Kind::List(items) => self.literal(true, items.iter().map(|item| (None, &item.value)).collect()),
            Kind::Map(entries) => {
                self.literal(false, entries.iter().map(|(key, entry)| (Some(key), &entry.value)).collect())
            }
            Kind::Loop(each) => self.each(each),
            Kind::Bind { name, value, body } => {
                let value = self.sized(value);
                self.bind(name, value);
                let body = self.sized(body);
                self.scope.pop();
                Facts { cost: total([LIST_COST, value.cost, body.cost]), path: Path::default(), ..body }
            }
        }
    }

    fn bind(&mut self, name: &'a str, value: Facts) {
        self.scope.push((name, Facts { cost: 1, size: None, last_resort: value.size, ..value }));
    }

    fn variable(&mut self, name: &'a str) -> Facts {
        match self.scope.iter().rev().find(|(variable, _)| *variable == name) {
            Some((_, facts)) => *facts,
            None => Facts { cost: 1, path: self.paths.append(Path::default(), Step::Field(name)), ..Facts::default() },
        }
    }

    fn literal(&mut self, is_list: bool, elements: Vec<(Option<&'a Expr>, &'a Expr)>) -> Facts {
        let mut cost = if is_list { LIST_COST } else { MAP_COST };
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (key, value) in &elements {
            for (expr, sizes) in [(*key, &mut keys), (Some(*value), &mut values)] {
                if let Some(facts) = expr.map(|expr| self.sized(expr)) {
                    cost = cost.saturating_add(facts.cost);
                    sizes.push(facts.size.unwrap_or(Size::UNKNOWN));
                }
            }
        }
        let [key, value] = [keys, values].map(|sizes| sizes.into_iter().reduce(Size::or).unwrap_or(Size::exactly(0)));
        let entries = Entries { is_list, key: if is_list { Size::exactly(1) } else { key }, value };
        Facts { cost, size: Some(Size::exactly(elements.len() as u64)), entries: Some(entries), ..Facts::default() }
    }

    fn call(&mut self, call: &'a Call) -> Facts {
        // A method's target is visited last.
        let (target, rest) = call.arguments.split_at(call.is_method.into());
        let mut facts: Vec<Facts> = rest.iter().chain(target).map(|argument| self.sized(argument)).collect();
        facts.rotate_right(target.len());
        let arguments_cost = total(facts.iter().map(|facts| facts.cost));
        let size_of = |facts: &Facts| facts.size.unwrap_or(Size::UNKNOWN);
        match (&*call.function, &facts[..]) {
            ("&&" | "||", _) => return Facts { cost: arguments_cost, ..Facts::default() },
            ("dyn", [only]) => return Facts { cost: only.cost.saturating_add(1), path: Path::default(), ..*only },
            ("?:", [condition, a, b]) => {
                let (cost, size) = (condition.cost.saturating_add(a.cost.max(b.cost)), size_of(a).or(size_of(b)));
                return Facts { cost, size: Some(size), entries: either(a.entries, b.entries), ..Facts::default() };
            }
            _ => {}
        }
        let mut operands: Vec<Operand> = call
            .arguments
            .iter()
            .zip(&facts)
            .map(|(expr, facts)| Operand { expr, size: size_of(facts), item: Size::UNKNOWN })
            .collect();
        if calls::reads_items(&call.function)
            && let Some(Target::Shape(list)) = self.paths.follow(facts[0].path, self.root)
            && let Some(item) = list.content()
        {
            operands[0].item = self.size_in_schema(item);
        }

        let mut result = Facts::default();
        for overload in &call.overloads {
            let (cost, size) = calls::estimate(&call.function, overload, &operands, self.release);
            result.cost = result.cost.max(cost);
            result.size = result.size.into_iter().chain(size).reduce(Size::or);
            match (&*call.function, overload.parameters.first(), &facts[..]) {
                ("[]", Some(Type::Generic(Generic::List | Generic::Map, _)), [container, _]) => {
                    result.size = container.entries.map(|entries| entries.value);
                    result.path = self.paths.append(container.path, Step::Content);
                }
                ("+", _, [a, b]) => result.entries = either(b.entries, a.entries),
                _ => {}
            }
        }
        if result.cost >= UNBOUNDED {
            let culprit = operands.iter().find(|operand| operand.size.max >= UNBOUNDED).or(operands.first());
            self.note_unsized(culprit.map(|operand| operand.expr));
        }
        Facts { cost: result.cost.saturating_add(arguments_cost), ..result }
    }

    fn note_unsized(&mut self, expr: Option<&Expr>) {
        self.found.unsized_span = self.found.unsized_span.take().or(expr.map(|expr| expr.span.clone()));
    }

    fn each(&mut self, each: &'a Loop) -> Facts {
        let range = self.visit(&each.range);
        let initial = self.sized(&each.initial);
        self.bind(ACCUMULATOR, initial);
        let is_list = range.entries.map_or(each.range.ty.is(Generic::List), |entries| entries.is_list);
        let key = (if is_list { Step::Indices } else { Step::Keys }, range.entries.map(|entries| entries.key));
        let value = (Step::Content, range.entries.map(|entries| entries.value));
        let roles = if is_list && each.variables.len() == 1 { [value, key] } else { [key, value] };
        for (name, (step, size)) in each.variables.iter().zip(roles) {
            let path = self.paths.append(range.path, step);
            self.bind(name, Facts { path, size, ..Facts::default() });
        }
        let (condition, step) = (self.visit(&each.condition), self.visit(&each.step));
        self.scope.truncate(self.scope.len() - each.variables.len());
        let result = self.visit(&each.result);
        self.scope.pop();

        let count = self.size(&range, &each.range.ty).unwrap_or(Size::UNKNOWN);
        if count.max == u64::MAX {
            self.note_unsized(Some(&each.range));
        }
        let body_cost = count.max.saturating_mul(step.cost.saturating_add(condition.cost));
        let cost = total([range.cost, initial.cost, result.cost, body_cost]);
        match each.initial.kind {
            Kind::Literal(_) => Facts { cost, size: initial.size, ..Facts::default() },
            _ => Facts { cost, size: Some(count), entries: step.entries, ..Facts::default() },
        }
    }
}

pub fn total(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp)
        || ty.content(Generic::Optional).is_some_and(is_scalar)
}
