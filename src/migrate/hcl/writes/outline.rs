//! What the source shows of a value that is not written out: through locals and the types of variables.

use crate::migrate::hcl::ast::{Expr, Kind, Step};
use crate::migrate::hcl::module::Module;

/// Enough for any real chain of locals, and an end to one that is circular.
const MOST_EXPRESSIONS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outer {
    Unknown,
    Null,
    List,
    /// An object, a map or a scalar.
    Single,
}

#[derive(Clone)]
pub struct Outline<'a> {
    pub outer: Outer,
    pub nullable: bool,
    /// The keys of the object, or of every object in the list. `None` if they are not known, or differ.
    pub keys: Option<Vec<&'a str>>,
    /// Whether it may be a string that is empty, or that has commas in it.
    pub is_joined: bool,
    /// Whether there is no object to have keys, as in `null` and `[]`.
    vacant: bool,
}

impl<'a> Outline<'a> {
    const UNKNOWN: Outline<'static> =
        Outline { outer: Outer::Unknown, nullable: true, keys: None, is_joined: false, vacant: false };
    const NULL: Outline<'static> =
        Outline { outer: Outer::Null, nullable: true, keys: None, is_joined: false, vacant: true };

    pub fn of(expr: &Expr<'a>, module: &Module<'a>) -> Outline<'a> {
        Sketcher { module, budget: MOST_EXPRESSIONS }.expression(expr)
    }

    /// The same objects, in a value that is certainly there.
    fn shaped(self, outer: Outer) -> Outline<'a> {
        Outline { outer, nullable: false, ..self }
    }

    fn or(self, other: Outline<'a>) -> Outline<'a> {
        let outer = match (self.outer, other.outer) {
            (Outer::Null, outer) | (outer, Outer::Null) => outer,
            (a, b) if a == b => a,
            // Both branches of a conditional have one type.
            (Outer::Unknown, outer) | (outer, Outer::Unknown) => outer,
            _ => Outer::Unknown,
        };
        let keys = if self.vacant {
            other.keys
        } else {
            self.keys.filter(|keys| other.vacant || other.keys.as_ref() == Some(keys))
        };
        Outline {
            outer,
            nullable: self.nullable || other.nullable,
            keys,
            is_joined: self.is_joined || other.is_joined,
            vacant: self.vacant && other.vacant,
        }
    }

    fn of_type(constraint: &Expr<'a>) -> Outline<'a> {
        match &constraint.kind {
            Kind::Call("list" | "set", items) => {
                items.first().map_or(Outline::UNKNOWN, Outline::of_type).shaped(Outer::List)
            }
            Kind::Call("tuple", _) => Outline::UNKNOWN.shaped(Outer::List),
            Kind::Call("object", fields) => fields.first().map_or(Outline::UNKNOWN, Outline::of_object),
            Kind::Call("map", _) | Kind::Variable("string" | "number" | "bool") => {
                Outline::UNKNOWN.shaped(Outer::Single)
            }
            _ => Outline::UNKNOWN,
        }
    }

    fn of_string(is_joined: bool) -> Outline<'a> {
        Outline { is_joined, ..Outline::UNKNOWN.shaped(Outer::Single) }
    }

    fn of_object(object: &Expr<'a>) -> Outline<'a> {
        let keys = object.members().map(|members| members.iter().map(|member| member.name.text).collect());
        Outline { keys, ..Outline::UNKNOWN.shaped(Outer::Single) }
    }
}

struct Sketcher<'m, 'a> {
    module: &'m Module<'a>,
    budget: usize,
}

impl<'a> Sketcher<'_, 'a> {
    fn any(&mut self, exprs: &[Expr<'a>]) -> Outline<'a> {
        exprs
            .iter()
            .take(self.budget + 1)
            .map(|expr| self.expression(expr))
            .reduce(Outline::or)
            .unwrap_or(Outline::NULL)
    }

    fn expression(&mut self, expr: &Expr<'a>) -> Outline<'a> {
        let Some(budget) = self.budget.checked_sub(1) else { return Outline::UNKNOWN };
        self.budget = budget;
        match &expr.bare().kind {
            Kind::Null => Outline::NULL,
            Kind::Object(_) => Outline::of_object(expr),
            Kind::Tuple(elements) => self.any(elements).shaped(Outer::List),
            Kind::For(each) if each.key.is_none() => self.expression(&each.value).shaped(Outer::List),
            Kind::Conditional(parts) => self.any(&parts[1..]),
            Kind::Call("one", list) => Outline { nullable: true, ..self.any(list).shaped(Outer::Single) },
            Kind::Call("concat" | "tolist" | "toset" | "distinct" | "reverse", lists) => {
                self.any(lists).shaped(Outer::List)
            }
            Kind::Call("flatten" | "values" | "split" | "compact" | "slice" | "sort" | "keys" | "setunion", _) => {
                Outline::UNKNOWN.shaped(Outer::List)
            }
            Kind::Call("merge" | "tomap" | "zipmap", _) => Outline::UNKNOWN.shaped(Outer::Single),
            Kind::Traversal(base, steps) if matches!(steps.as_slice(), [only] if only.is_splat()) => {
                self.expression(base).shaped(Outer::List)
            }
            Kind::Traversal(_, steps) if steps.iter().any(Step::is_splat) => {
                let Some((_, before)) = steps.split_last().filter(|(last, _)| last.is_splat()) else {
                    let is_indexed = steps.last().and_then(Step::index).is_some();
                    return if is_indexed { Outline::UNKNOWN } else { Outline::UNKNOWN.shaped(Outer::List) };
                };
                self.name(expr.bare(), before).shaped(Outer::List)
            }
            Kind::Traversal(_, steps) => self.name(expr.bare(), steps),
            Kind::Text(text) => Outline::of_string(text.text.is_empty() || text.text.contains(',')),
            Kind::Call("join", arguments) => Outline::of_string(
                arguments.first().and_then(Expr::text).is_some_and(|separator| separator.contains(',')),
            ),
            Kind::Bool(_) | Kind::Number(_) | Kind::Template(_) | Kind::Operation(_) | Kind::For(_) => {
                Outline::UNKNOWN.shaped(Outer::Single)
            }
            _ => Outline::UNKNOWN,
        }
    }

    fn name(&mut self, reference: &Expr<'a>, steps: &[Step<'a>]) -> Outline<'a> {
        let (Some((root, _)), [step]) = (reference.reference(), steps) else { return Outline::UNKNOWN };
        let name = step.member().unwrap_or_default();
        match (root, self.module.locals.get(name).map(Vec::as_slice), self.module.variables.get(name)) {
            ("local", Some([(_, value)]), _) => self.expression(value),
            ("var", _, Some(variable)) => {
                let nullable =
                    variable.attribute("nullable").is_none_or(|flag| !matches!(flag.kind, Kind::Bool(false)));
                Outline { nullable, ..variable.attribute("type").map_or(Outline::UNKNOWN, Outline::of_type) }
            }
            _ => Outline::UNKNOWN,
        }
    }
}
