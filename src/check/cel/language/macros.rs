//! Expands `has`, `all`, `map` and the rest. The expansions have the server's shape, since it is they that are costed.

use std::ops::Range;

use super::ast::{ACCUMULATOR, Element, Expr, Kind, Loop, Selection};
use super::value::Value;
use super::{Flaw, FlawKind};

/// `optMap` repeats its target, so a chain of them doubles at every link.
const MAX_COPIED_NODES: usize = 100_000;

/// How each macro is written, for hints.
pub const USAGES: [(&str, &str); 13] = [
    ("has", "has(object.field)"),
    ("all", "list.all(x, condition)"),
    ("exists", "list.exists(x, condition)"),
    ("exists_one", "list.exists_one(x, condition)"),
    ("existsOne", "list.existsOne(i, x, condition)"),
    ("map", "list.map(x, result)"),
    ("filter", "list.filter(x, condition)"),
    ("transformList", "list.transformList(i, x, result)"),
    ("transformMap", "map.transformMap(key, value, result)"),
    ("transformMapEntry", "map.transformMapEntry(key, value, {newKey: newValue})"),
    ("sortBy", "list.sortBy(x, key)"),
    ("optMap", "optional.optMap(x, result)"),
    ("optFlatMap", "optional.optFlatMap(x, optionalResult)"),
];

#[derive(Default)]
pub struct Expander {
    copied_nodes: usize,
}

impl Expander {
    /// The expansion if the call is a macro, and otherwise the call itself. A method's target is the first argument.
    pub fn call(
        &mut self,
        name: &str,
        is_method: bool,
        mut arguments: Vec<Expr>,
        span: Range<usize>,
    ) -> Result<Expr, Flaw> {
        let variable_count = match (name, is_method, arguments.len()) {
            ("has", false, 1) => return presence(arguments.remove(0), span),
            (
                "all" | "exists" | "exists_one" | "existsOne" | "filter" | "optMap" | "optFlatMap" | "sortBy",
                true,
                3,
            )
            | ("map", true, 3 | 4) => 1,
            ("all" | "exists" | "exists_one" | "existsOne", true, 4)
            | ("transformList" | "transformMap" | "transformMapEntry", true, 4 | 5) => 2,
            _ => return Ok(Expr::call(name, is_method, arguments, span)),
        };
        let mut target = arguments.remove(0);
        let mut variables = Vec::new();
        for argument in arguments.drain(..variable_count) {
            match argument.kind {
                Kind::Variable(name) if name != "__result__" && !variables.contains(&name) => variables.push(name),
                _ => {
                    let message = format!("`{name}` needs a new variable name here");
                    return Err(Flaw::new(FlawKind::Syntax, &argument.span, message).with_hint(usage(name)));
                }
            }
        }
        let body = arguments.remove(arguments.len() - 1);
        let build = Builder { span };
        if name == "sortBy" {
            return Ok(build.sort_by(target, variables, body));
        }
        if !name.starts_with("opt") {
            return Ok(build.each(name, target, variables, arguments.pop(), body));
        }
        target.walk(&mut |_| self.copied_nodes += 1);
        if self.copied_nodes > MAX_COPIED_NODES {
            return Err(Flaw::new(FlawKind::Unjudged, &build.span, format!("its chain of `{name}` calls is too long")));
        }
        Ok(build.optional_map(target, variables.remove(0), body, name == "optFlatMap"))
    }
}

pub fn usage(name: &str) -> Option<String> {
    USAGES.iter().find(|(known, _)| *known == name).map(|(_, usage)| format!("it is written `{usage}`"))
}

fn presence(argument: Expr, span: Range<usize>) -> Result<Expr, Flaw> {
    match argument.kind {
        Kind::Select { operand, field, mode: Selection::Value | Selection::Presence } => {
            Ok(Expr::new(Kind::Select { operand, field, mode: Selection::Presence }, span))
        }
        _ => Err(Flaw::new(FlawKind::Syntax, &argument.span, "`has` takes a field selection, such as `self.name`")
            .with_hint(Some("test a map's key with `'key' in map`, and a list's index with `size(list)`"))),
    }
}

/// Makes expressions that all have the macro's span.
struct Builder {
    span: Range<usize>,
}

impl Builder {
    fn expr(&self, kind: Kind) -> Expr {
        Expr::new(kind, self.span.clone())
    }

    fn call<const N: usize>(&self, function: &str, arguments: [Expr; N]) -> Expr {
        Expr::call(function, matches!(function, "hasValue" | "value"), arguments.into(), self.span.clone())
    }

    fn each(&self, name: &str, range: Expr, variables: Vec<String>, mut filter: Option<Expr>, body: Expr) -> Expr {
        let literal = |value| self.expr(Kind::Literal(value));
        let so_far = || self.expr(Kind::Variable(ACCUMULATOR.to_owned()));
        let first_variable = || self.expr(Kind::Variable(variables[0].clone()));
        let append =
            |value| self.call("+", [so_far(), self.expr(Kind::List(vec![Element { value, is_optional: false }]))]);
        let (no_items, no_entries) = (self.expr(Kind::List(Vec::new())), self.expr(Kind::Map(Vec::new())));
        let (mut condition, mut result) = (literal(Value::Bool(true)), so_far());
        let (initial, mut step) = match name {
            "all" => {
                condition = self.call("@not_false", [so_far()]);
                (literal(Value::Bool(true)), self.call("&&", [so_far(), body]))
            }
            "exists" => {
                condition = self.call("@not_false", [self.call("!", [so_far()])]);
                (literal(Value::Bool(false)), self.call("||", [so_far(), body]))
            }
            "exists_one" | "existsOne" => {
                filter = Some(body);
                result = self.call("==", [so_far(), literal(Value::Int(1))]);
                (literal(Value::Int(0)), self.call("+", [so_far(), literal(Value::Int(1))]))
            }
            "filter" => {
                filter = Some(body);
                (no_items, append(first_variable()))
            }
            "transformMap" => (no_entries, self.call("@insert", [so_far(), first_variable(), body])),
            "transformMapEntry" => (no_entries, self.call("@insert", [so_far(), body])),
            _ => (no_items, append(body)),
        };
        if let Some(filter) = filter {
            step = self.call("?:", [filter, step, so_far()]);
        }
        self.expr(Kind::Loop(Box::new(Loop { range, variables, initial, condition, step, result })))
    }

    fn sort_by(&self, target: Expr, variables: Vec<String>, key: Expr) -> Expr {
        const INPUT: &str = "@input";
        let input = || self.expr(Kind::Variable(INPUT.to_owned()));
        let sorted = self.call("@sortBy", [input(), self.each("map", input(), variables, None, key)]);
        self.expr(Kind::Bind { name: INPUT.to_owned(), value: Box::new(target), body: Box::new(sorted) })
    }

    fn optional_map(&self, target: Expr, name: String, body: Expr, is_flat: bool) -> Expr {
        let value = Box::new(self.call("value", [target.clone()]));
        let bound = self.expr(Kind::Bind { name, value, body: Box::new(body) });
        let present = if is_flat { bound } else { self.call("optional.of", [bound]) };
        self.call("?:", [self.call("hasValue", [target]), present, self.call("optional.none", [])])
    }
}
