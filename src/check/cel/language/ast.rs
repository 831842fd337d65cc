//! The expression tree. Operators are calls, and macros are already expanded into loops.

use std::ops::Range;

use super::types::Type;
use super::value::Value;
use crate::check::cel::library::Overload;

/// The variable in which a loop gathers its result. No expression can spell this name.
pub const ACCUMULATOR: &str = "@result";

#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Set by the checker.
    pub ty: Type,
    /// The value, where the server works it out once before running the rule.
    pub constant: Option<Value>,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Literal(Value),
    Variable(String),
    Select {
        operand: Box<Expr>,
        field: String,
        mode: Selection,
    },
    Call(Call),
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    Loop(Box<Loop>),
    /// `body` with `name` standing for `value`.
    Bind {
        name: String,
        value: Box<Expr>,
        body: Box<Expr>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    /// `a.b`
    Value,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

#[derive(Debug, Clone)]
pub struct Call {
    /// A name, or an operator such as `+`, `[]` or `?:`. `&&` and `||` take any number of arguments.
    pub function: String,
    /// Whether the first argument is written before a dot.
    pub is_method: bool,
    pub arguments: Vec<Expr>,
    /// The overloads that fit the arguments' types. Set by the checker.
    pub overloads: Vec<&'static Overload>,
}

/// A list item or map value; `?value` is left out when it is an empty optional.
#[derive(Debug, Clone)]
pub struct Element {
    pub value: Expr,
    pub is_optional: bool,
}

/// Starts [`ACCUMULATOR`] as `initial` and replaces it by `step` for each item of `range` while `condition` holds.
#[derive(Debug, Clone)]
pub struct Loop {
    pub range: Expr,
    /// One variable is a list's item or a map's key; two are the index or key, and the value.
    pub variables: Vec<String>,
    pub initial: Expr,
    pub condition: Expr,
    pub step: Expr,
    pub result: Expr,
}

impl Expr {
    pub fn new(kind: Kind, span: Range<usize>) -> Self {
        Self { kind, span, ty: Type::Dyn, constant: None }
    }

    pub fn call(function: &str, is_method: bool, arguments: Vec<Self>, span: Range<usize>) -> Self {
        let call = Call { function: function.to_owned(), is_method, arguments, overloads: Vec::new() };
        Self::new(Kind::Call(call), span)
    }

    /// `a.b.c`, if the expression is nothing but names and dots.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.kind {
            Kind::Variable(name) => Some(name.clone()),
            Kind::Select { operand, field, mode: Selection::Value } => Some(operand.dotted_name()? + "." + field),
            _ => None,
        }
    }

    pub fn children(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            Kind::Literal(_) | Kind::Variable(_) => Vec::new(),
            Kind::Select { operand, .. } => vec![operand],
            Kind::Call(call) => call.arguments.iter_mut().collect(),
            Kind::List(items) => items.iter_mut().map(|item| &mut item.value).collect(),
            Kind::Map(entries) => entries.iter_mut().flat_map(|(key, entry)| [key, &mut entry.value]).collect(),
            Kind::Loop(each) => {
                vec![&mut each.range, &mut each.initial, &mut each.condition, &mut each.step, &mut each.result]
            }
            Kind::Bind { value, body, .. } => vec![value, body],
        }
    }

    /// Calls `visit` on this expression and all within it.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }
}

impl Call {
    /// The argument types of the overload, if only one fits.
    pub fn parameters(&self) -> Option<&'static [Type]> {
        match self.overloads[..] {
            [only] => Some(&only.parameters),
            _ => None,
        }
    }
}
