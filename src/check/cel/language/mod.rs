//! The CEL language as the API server's cel-go 0.26 reads, types and runs it.

pub mod ast;
mod checker;
mod hints;
pub mod interpreter;
mod lexer;
mod literals;
mod macros;
pub mod parser;
pub mod types;
pub mod value;

use std::ops::Range;

use ast::Expr;
use types::Type;

/// Why an expression did not compile.
#[derive(Debug, Clone)]
pub struct Flaw {
    pub kind: FlawKind,
    /// Bytes of the expression's text.
    pub span: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FlawKind {
    Syntax,
    UnknownField,
    UnknownName,
    Type,
    Literal,
    /// The server may accept the expression, but it is beyond what is modelled here.
    Unjudged,
}

impl Flaw {
    fn new(kind: FlawKind, span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { kind, span: span.clone(), message: message.into(), hint: None }
    }

    fn with_hint(self, hint: Option<impl Into<String>>) -> Self {
        Self { hint: hint.map(Into::into), ..self }
    }
}

/// Parses and checks an expression that sees the given variables and must give a value of type `result`.
pub fn compile(source: &str, variables: &[(&str, Type)], result: &Type) -> Result<Expr, Vec<Flaw>> {
    let mut expr = parser::parse(source).map_err(|flaw| vec![flaw])?;
    checker::check(&mut expr, variables, result)?;
    literals::check(&mut expr).map_err(|flaw| vec![flaw])?;
    Ok(expr)
}
