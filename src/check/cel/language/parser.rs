//! Builds the expression tree, within the server's limits on length and nesting.

use std::ops::Range;

use super::ast::{Element, Expr, Kind, Selection};
use super::lexer::{Token, tokenize};
use super::macros::Expander;
use super::value::Value;
use super::{Flaw, FlawKind};
use crate::check::cel::escaping::is_reserved;

const MAX_CHARACTERS: usize = 100_000;
/// Applies separately to brackets within brackets and to operations on the results of operations.
const MAX_DEPTH: usize = 250;

/// Binary operators, loosest first.
const PRECEDENCE: [&[&str]; 5] =
    [&["||"], &["&&"], &["<", "<=", ">", ">=", "==", "!=", "in"], &["+", "-"], &["*", "/", "%"]];

pub fn parse(source: &str) -> Result<Expr, Flaw> {
    if source.chars().count() > MAX_CHARACTERS {
        let message = format!("the expression is longer than {MAX_CHARACTERS} characters");
        return Err(Flaw::new(FlawKind::Syntax, &(0..0), message).with_hint(Some("split it into several rules")));
    }
    let mut tokens = tokenize(source)?;
    tokens.reverse();
    let mut parser = Parser { source, tokens, end: 0, nesting: 0, depth: 0, macros: Expander::default() };
    let expr = parser.expression()?;
    match parser.peek() {
        Token::End => Ok(expr),
        _ => Err(parser.expected("an operator or the end of the expression")),
    }
}

struct Parser<'a> {
    source: &'a str,
    /// What is left to read, last token first.
    tokens: Vec<(Token<'a>, Range<usize>)>,
    /// Where the last token read ends.
    end: usize,
    nesting: usize,
    /// The longest chain of operations in what has been read of the current operand.
    depth: usize,
    macros: Expander,
}

type Parsed<T = Expr> = Result<T, Flaw>;

impl<'a> Parser<'a> {
    fn look(&self, ahead: usize) -> &Token<'a> {
        self.tokens.iter().rev().nth(ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn peek(&self) -> &Token<'a> {
        self.look(0)
    }

    fn next_span(&self) -> Range<usize> {
        self.tokens.last().map_or(self.end..self.end, |(_, span)| span.clone())
    }

    fn advance(&mut self) {
        self.end = self.next_span().end;
        self.tokens.pop();
    }

    fn at(&self, symbol: &str) -> bool {
        matches!(self.peek(), Token::Symbol(next) if *next == symbol)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.at(symbol).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> Flaw {
        let span = self.next_span();
        let found = &self.source[span.clone()];
        let hint = match found {
            "and" | "AND" => Some("write `&&`"),
            "or" | "OR" => Some("write `||`"),
            "not" => Some("write `!(...)`"),
            _ => None,
        };
        let found = if found.is_empty() { "the expression ends".to_owned() } else { format!("found `{found}`") };
        Flaw::new(FlawKind::Syntax, &span, format!("expected {what}, but {found}")).with_hint(hint)
    }

    fn too_deep(&self) -> Flaw {
        Flaw::new(FlawKind::Syntax, &self.next_span(), format!("the expression nests more than {MAX_DEPTH} deep"))
            .with_hint(Some("split it into several rules"))
    }

    /// Counts one operation on all that has been read of the current operand.
    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(self.too_deep()) } else { Ok(()) }
    }

    /// Reads something that lies beside what came before it, not on top of it.
    fn sibling(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let before = std::mem::take(&mut self.depth);
        let expr = read(self)?;
        self.depth = self.depth.max(before);
        Ok(expr)
    }

    fn expression(&mut self) -> Parsed {
        self.nesting += 1;
        if self.nesting > MAX_DEPTH {
            return Err(self.too_deep());
        }
        let expr = self.sibling(Self::conditional);
        self.nesting -= 1;
        expr
    }

    fn conditional(&mut self) -> Parsed {
        let start = self.next_span().start;
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let if_true = self.sibling(|parser| parser.binary(0))?;
        self.expect(":")?;
        let if_false = self.expression()?;
        self.deepen()?;
        Ok(Expr::call("?:", false, vec![condition, if_true, if_false], start..self.end))
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = PRECEDENCE.get(level) else { return self.unary() };
        let start = self.next_span().start;
        let mut operands = vec![self.binary(level + 1)?];
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            operands.push(self.sibling(|parser| parser.binary(level + 1))?);
            if !matches!(*operator, "&&" | "||") {
                self.deepen()?;
            } else if self.at(operator) {
                continue;
            }
            operands = vec![Expr::call(operator, false, operands, start..self.end)];
        }
        Ok(operands.remove(0))
    }

    fn at_negative_number(&self) -> bool {
        self.at("-") && matches!(self.look(1), Token::Integer(_) | Token::Literal(Value::Double(_)))
    }

    fn unary(&mut self) -> Parsed {
        let start = self.next_span().start;
        let operator = if self.at("-") && !self.at_negative_number() { "-" } else { "!" };
        let mut is_applied = false;
        while self.eat(operator) {
            is_applied = !is_applied;
        }
        let operand = self.member()?;
        Ok(if is_applied { Expr::call(operator, false, vec![operand], start..self.end) } else { operand })
    }

    fn member(&mut self) -> Parsed {
        let start = self.next_span().start;
        let mut expr = self.primary()?;
        loop {
            expr = if self.eat(".") {
                let mode = if self.eat("?") { Selection::Optional } else { Selection::Value };
                let field = self.name("a field name")?;
                if mode == Selection::Value && self.eat("(") {
                    self.call(field, Some(expr), start)?
                } else {
                    Expr::new(Kind::Select { operand: Box::new(expr), field: field.to_owned(), mode }, start..self.end)
                }
            } else if self.eat("[") {
                let operator = if self.eat("?") { "[?]" } else { "[]" };
                let index = self.expression()?;
                self.expect("]")?;
                Expr::call(operator, false, vec![expr, index], start..self.end)
            } else if self.at("{") && expr.dotted_name().is_some_and(|name| name.starts_with("google.protobuf.")) {
                return Err(Flaw::new(FlawKind::Unjudged, &expr.span, "it builds a protocol buffer message"));
            } else {
                return Ok(expr);
            };
            self.deepen()?;
        }
    }

    fn name(&mut self, what: &str) -> Parsed<&'a str> {
        let Token::Name(name) = *self.peek() else {
            let word = &self.source[self.next_span()];
            let flaw = self.expected(what);
            let hint = is_reserved(word).then(|| format!("a property called `{word}` is written `__{word}__`"));
            return Err(flaw.with_hint(hint));
        };
        self.advance();
        Ok(name)
    }

    /// Reads the arguments, after the `(`.
    fn call(&mut self, function: &str, target: Option<Expr>, start: usize) -> Parsed {
        let is_method = target.is_some();
        let mut arguments = Vec::from_iter(target);
        if !self.eat(")") {
            arguments.push(self.expression()?);
            while self.eat(",") {
                arguments.push(self.expression()?);
            }
            self.expect(")")?;
        }
        self.macros.call(function, is_method, arguments, start..self.end)
    }

    fn primary(&mut self) -> Parsed {
        let start = self.next_span().start;
        let kind = if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        } else if self.eat("[") {
            Kind::List(self.elements("]", |_, value, is_optional| Ok(Element { value, is_optional }))?)
        } else if self.eat("{") {
            Kind::Map(self.elements("}", |parser, key, is_optional| {
                parser.expect(":")?;
                Ok((key, Element { value: parser.expression()?, is_optional }))
            })?)
        } else if self.eat(".") || matches!(self.peek(), Token::Name(_)) {
            let is_rooted = self.end > start;
            let name = self.name("a name")?;
            if is_reserved(name) {
                return Err(Flaw::new(FlawKind::Syntax, &(start..self.end), format!("`{name}` is a reserved word")));
            }
            if self.eat("(") {
                // A leading dot makes it a function, never a macro.
                return self.call(if is_rooted && name == "has" { ".has" } else { name }, None, start);
            }
            Kind::Variable(name.to_owned())
        } else {
            Kind::Literal(self.literal()?)
        };
        Ok(Expr::new(kind, start..self.end))
    }

    fn elements<T>(&mut self, close: &str, finish: fn(&mut Self, Expr, bool) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        let mut is_open = !self.eat(",");
        while is_open && !self.at(close) {
            let is_optional = self.eat("?");
            let first = self.expression()?;
            elements.push(finish(self, first, is_optional)?);
            is_open = self.eat(",");
        }
        self.expect(close)?;
        Ok(elements)
    }

    fn literal(&mut self) -> Parsed<Value> {
        let sign = if self.at_negative_number() && self.eat("-") { -1 } else { 1 };
        let value = match self.peek() {
            Token::Integer(magnitude) => i64::try_from(i128::from(*magnitude) * i128::from(sign))
                .map(Value::Int)
                .map_err(|_| Flaw::new(FlawKind::Syntax, &self.next_span(), "this number is out of range"))?,
            Token::Literal(Value::Double(number)) => Value::Double(number * f64::from(sign)),
            Token::Literal(value) => value.clone(),
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        Ok(value)
    }
}
