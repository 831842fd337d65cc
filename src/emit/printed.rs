//! A preview: text, the class of each token, and the lines that show each node of the entry.

use std::ops::Range;

use super::writer::{Line, Writer};
use crate::projection::casing::listed;
use crate::projection::{Graph, Language};
use crate::schema::{Schema, SchemaId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Plain,
    Keyword,
    Type,
    /// The name of a property.
    Name,
    Literal,
    Comment,
    Punctuation,
}

/// The words that the printers use, in any language.
const KEYWORDS: &str = "as class const declare def enum export extends final func function get interface partial \
    private pub public readonly sealed set static struct type";
const PRIMITIVES: &str =
    "any bool boolean double float float64 i32 i64 int map null number object str string undefined";

#[derive(Clone, Debug, Default)]
pub struct Printed {
    text: String,
    lines: Vec<Line>,
    language: Language,
    entry: usize,
    /// By `SchemaId`.
    links: Vec<Link>,
    /// By line.
    nodes: Vec<Option<SchemaId>>,
}

#[derive(Clone, Debug, Default)]
struct Link {
    lines: Option<Range<usize>>,
    /// The lines of the type that was made for the node, or for what it holds.
    declaration: Option<Range<usize>>,
}

impl Printed {
    pub(super) fn new(w: Writer, graph: &Graph, entry: usize, root: &Schema) -> Self {
        let nodes = vec![None; w.lines.len()];
        let mut printed = Self { text: w.text, lines: w.lines, language: w.language, entry, links: Vec::new(), nodes };
        for (id, lines) in w.declarations {
            printed.nodes[lines.clone()].fill(Some(graph[id].id));
            printed.link(graph[id].id).declaration = Some(lines);
        }
        for (id, lines) in w.members {
            printed.nodes[lines.clone()].fill(Some(id));
            printed.link(id).lines = Some(lines);
        }
        // A repeated shape is shown once, and every use of it leads there.
        let own = graph.defs.iter().filter(|def| def.entry == entry);
        for (def, original) in own.filter_map(|def| Some((def, &graph[def.same_as?]))) {
            let shown = printed.link(original.id).declaration.clone();
            let own = printed.link(def.id);
            own.declaration = own.declaration.take().or(shown);
            for (own, shown) in def.members.iter().zip(&original.members).filter_map(|(a, b)| a.id.zip(b.id)) {
                let shown = printed.link(shown).lines.clone();
                let own = printed.link(own);
                own.lines = own.lines.take().or(shown);
            }
        }
        printed.link_nameless(root, None);
        printed
    }

    fn link(&mut self, id: SchemaId) -> &mut Link {
        let index = id.0 as usize;
        if self.links.len() <= index {
            self.links.resize(index + 1, Link::default());
        }
        &mut self.links[index]
    }

    /// Items, values and variants have no line of their own: they lead to their type, or else to their holder's line.
    fn link_nameless(&mut self, schema: &Schema, holder: Option<Range<usize>>) {
        let link = self.link(schema.id);
        link.lines = link.lines.take().or(link.declaration.clone()).or(holder);
        let lines = link.lines.clone();
        for child in schema.children() {
            self.link_nameless(child.schema, lines.clone().filter(|_| child.field.is_none()));
        }
        if let Some(element) = schema.element() {
            self.link(schema.id).declaration = self.link(element.id).declaration.clone();
        }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The tokens of a line, counted from 0. Only the lines on screen are ever split.
    pub fn line(&self, number: usize) -> impl Iterator<Item = (&str, Class)> {
        let mut tokens = Vec::new();
        if let Some(line) = self.lines.get(number) {
            let text = &self.text[line.bytes.clone()];
            if line.is_comment {
                tokens.push((text, Class::Comment));
            } else {
                self.split(&text[..line.name.start], &mut tokens);
                tokens.extend((!line.name.is_empty()).then(|| (&text[line.name.clone()], Class::Name)));
                self.split(&text[line.name.end..], &mut tokens);
            }
        }
        tokens.into_iter()
    }

    /// None for a node that this side, or the SDK, leaves out.
    pub fn lines_of(&self, entry: usize, id: SchemaId) -> Option<Range<usize>> {
        self.links.get(id.0 as usize).filter(|_| entry == self.entry)?.lines.clone()
    }

    /// The type that was made for a node; for one that has none, its line in the type that holds it.
    pub fn declaration_of(&self, entry: usize, id: SchemaId) -> Option<&str> {
        let own = self.lines_of(entry, id)?;
        let lines = self.links[id.0 as usize].declaration.clone().unwrap_or(own);
        Some(self.text[self.lines[lines.start].bytes.start..self.lines[lines.end - 1].bytes.end].trim_start())
    }

    /// The entry and the node that a line shows.
    pub fn node_at(&self, line: usize) -> Option<(usize, SchemaId)> {
        Some((self.entry, (*self.nodes.get(line)?)?))
    }

    fn split<'t>(&self, mut code: &'t str, tokens: &mut Vec<(&'t str, Class)>) {
        let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        while let Some(first) = code.chars().next() {
            let up_to = |ends: &dyn Fn(char) -> bool| code.find(ends).unwrap_or(code.len());
            let (length, class) = match first {
                '"' => (string_length(code), Class::Literal),
                '`' if self.language == Language::Go => (code.len(), Class::Literal),
                ' ' => (up_to(&|letter| letter != ' '), Class::Plain),
                _ if in_word(first) => {
                    let word = &code[..up_to(&|letter| !in_word(letter))];
                    (word.len(), class_of_word(word, first))
                }
                _ => (first.len_utf8(), Class::Punctuation),
            };
            tokens.push((&code[..length], class));
            code = &code[length..];
        }
    }
}

fn class_of_word(word: &str, first: char) -> Class {
    match first {
        '0'..='9' => Class::Literal,
        _ if first.is_uppercase() || listed(PRIMITIVES, word) => Class::Type,
        _ if listed(KEYWORDS, word) => Class::Keyword,
        _ => Class::Plain,
    }
}

fn string_length(code: &str) -> usize {
    let mut bytes = code.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => return at + 1,
            _ => {}
        }
    }
    code.len()
}
