//! Lowers annotations from their text, since any part of one may be written inside a string.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::model::{Builder, Kind, NodeId, TypeForm};
use crate::migrate::{Span, syntax};

impl Lowering<'_, '_> {
    pub fn annotation(&mut self, node: Option<Node>) -> Option<NodeId> {
        node.map(|node| Reader { out: self.out, rest: node.byte_range() }.union(0))
    }
}

struct Reader<'b, 'a> {
    out: &'b mut Builder<'a>,
    rest: Span,
}

impl<'a> Reader<'_, 'a> {
    /// What is left, from its next token on.
    fn peek(&mut self) -> &'a str {
        let mut text = self.out.text(self.rest.clone());
        loop {
            text = text.trim_start_matches(|letter: char| letter.is_whitespace() || "\"'()\\".contains(letter));
            match text.strip_prefix('#') {
                Some(comment) => text = comment.trim_start_matches(|letter| letter != '\n'),
                None => break,
            }
        }
        self.rest.start = self.rest.end - text.len();
        text
    }

    fn eat(&mut self, token: char) -> bool {
        let found = self.peek().starts_with(token);
        self.rest.start += usize::from(found);
        found
    }

    fn word(&mut self) -> Span {
        let text = self.peek();
        let length = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
        self.rest.start += length;
        self.rest.start - length..self.rest.start
    }

    fn union(&mut self, depth: usize) -> NodeId {
        let (start, mut members) = (self.rest.start, vec![self.one(depth)]);
        while self.eat('|') {
            members.push(self.one(depth));
        }
        match members[..] {
            [only] => only,
            _ => self.out.add(Kind::Type(TypeForm::Union, members.into()), start..self.rest.start),
        }
    }

    fn one(&mut self, depth: usize) -> NodeId {
        let word = self.word();
        let (start, name) = (word.start, self.out.text(word.clone()));
        let mut form = match name {
            "" => TypeForm::Any,
            "None" => TypeForm::Absent,
            "str" => TypeForm::Text,
            "int" | "float" => TypeForm::Number,
            "bool" => TypeForm::Bool,
            "list" | "set" => TypeForm::List,
            "dict" => TypeForm::Map,
            _ => TypeForm::Applied,
        };
        let mut parts = Vec::new();
        if form == TypeForm::Applied {
            let mut object = self.out.name(word);
            while self.eat('.') {
                let name = self.word();
                object = self.out.add(Kind::Member { object, name: name.clone().into() }, start..name.end);
                if name.is_empty() {
                    break;
                }
            }
            if !self.peek().starts_with('[') {
                return object;
            }
            parts.push(object);
        }
        if depth < syntax::MAX_DEPTH && self.eat('[') {
            parts.push(self.union(depth + 1));
            while self.eat(',') && !self.peek().starts_with(']') {
                parts.push(self.union(depth + 1));
            }
            if !self.eat(']') {
                form = TypeForm::Any;
            }
        }
        if form == TypeForm::Map && parts.len() == 2 {
            parts.remove(0);
        }
        self.out.add(Kind::Type(form, parts.into()), start..self.rest.start)
    }
}
