//! YAML and JSON as one vector of nodes with byte spans over the unchanged text.

mod json;
pub mod markdown;
mod node;
pub mod prose;
mod scalar;
mod slot;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod yaml;

use std::ops::Range;
use std::sync::OnceLock;

use self::slot::{JSON_ESCAPED, Slot, VERBATIM};
use crate::error::{Error, Position, Result};

pub use node::{Member, Node};
pub use scalar::yaml_string;
pub use text::{closest, count, decode, printable, printable_lines, wrapped};

/// A file of this size, after unpacking, is no longer read.
pub const MAX_BYTES: usize = 512 << 20;
/// The deepest nesting of maps and lists, aliases followed.
pub const MAX_DEPTH: usize = 256;
/// The most files that a core takes on at once. Rayon's own pieces are so large that one core is left to finish alone.
pub const FILES_AT_ONCE: usize = 8;
/// Above this, text that is almost JSON is not tried as YAML: nobody wrote it by hand.
const MAX_FLOW_YAML_BYTES: usize = 4 << 20;

/// A range of bytes in a text.
pub type Span = Range<usize>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
}

/// What a node is once scalars are resolved as kubectl resolves them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Integer,
    Float,
    String,
    List,
    Map,
}

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    /// A `|` or `>` scalar, or a collection without brackets.
    Block,
    /// A collection in brackets.
    Flow,
    Alias,
}

#[derive(Clone, Debug, Default)]
struct Tree {
    slots: Vec<Slot>,
    roots: Vec<NodeId>,
    /// The values of YAML scalars that are not a slice of the text.
    decoded: Vec<Box<str>>,
}

/// Why a text was not read, at a byte offset.
struct Fault {
    offset: usize,
    cause: String,
    hint: &'static str,
}

impl Fault {
    fn too_deep(offset: usize) -> Self {
        let cause = format!("nested more than {MAX_DEPTH} levels deep");
        Self { offset, cause, hint: "No real schema comes near this limit; check what wrote the file." }
    }
}

/// A parsed file, which may hold several documents. Aliases are known to expand within the limits.
#[derive(Debug)]
pub struct Doc {
    name: String,
    text: String,
    syntax: Syntax,
    tree: Tree,
    templates: Vec<Span>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Doc {
    /// Reads YAML or JSON, whichever the text is. `name` is what errors call the file.
    pub fn parse(name: impl Into<String>, text: String) -> Result<Self> {
        let name = name.into();
        if text.len() >= MAX_BYTES {
            return Err(too_large(&name));
        }
        let from_yaml = |(tree, templates)| (Syntax::Yaml, tree, templates);
        let parsed = match json::start(&text).map(|start| json::parse(&text, start)) {
            Some(Ok(tree)) => Ok((Syntax::Json, tree, Vec::new())),
            Some(Err(fault)) if text.len() > MAX_FLOW_YAML_BYTES => Err(fault),
            // kubectl, too, reads what only begins like JSON as YAML.
            Some(Err(fault)) => template::parse_yaml(&text).map(from_yaml).or(Err(fault)),
            None => template::parse_yaml(&text).map(from_yaml),
        };
        match parsed {
            Ok((syntax, tree, templates)) => {
                Ok(Self { name, text, syntax, tree, templates, line_starts: OnceLock::new() })
            }
            Err(fault) => {
                Err(Error::new(fault.cause).in_file(name).at(Position::of(&text, fault.offset)).hint(fault.hint))
            }
        }
    }

    /// `None` for anything but strict JSON.
    pub fn parse_json(text: &str) -> Option<Self> {
        Self::parse("", text.to_owned()).ok().filter(|doc| doc.syntax == Syntax::Json)
    }

    /// The same nodes for a program that is not kubectl: every key is a string, and so is a bare `on` or `y`, but as the
    /// value of one of `flags`.
    pub fn with_words_as_strings(&self, flags: &[&str]) -> Self {
        let mut tree = self.tree.clone();
        for (index, slot) in tree.slots.iter_mut().enumerate() {
            let node = self.node(NodeId(index as u32));
            let Some(text) = node.text() else { continue };
            let is_key = self.tree.slots.get(index + 1).is_some_and(|next| next.has_key());
            let is_flag = || node.key().and_then(Node::text).is_some_and(|key| flags.contains(&&*key));
            let is_word = node.kind() == Kind::Bool && !matches!(&*text.to_lowercase(), "true" | "false");
            if is_key || (is_word && !is_flag()) {
                *slot =
                    Slot::new(slot.span(), Kind::String, slot.style(), slot.link(), slot.has_key(), slot.has_anchor());
            }
        }
        let (name, text, templates) = (self.name.clone(), self.text.clone(), self.templates.clone());
        Self { name, text, syntax: self.syntax, tree, templates, line_starts: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The Helm template actions that were set aside to read the rest.
    pub fn templates(&self) -> &[Span] {
        &self.templates
    }

    /// The documents of the file, without the empty ones.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.roots.iter().map(|&id| self.node(id)).filter(|root| !root.is_null())
    }

    /// `id` must come from this Doc.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id)
    }

    /// The byte offset at which each line begins.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline as u32 + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset)
    }

    /// A line, counted from 1, without its ending. Empty past the end.
    pub fn line(&self, number: usize) -> &str {
        let start_of = |index: usize| self.line_starts().get(index).map_or(self.text.len(), |&start| start as usize);
        self.text[start_of(number.saturating_sub(1))..start_of(number)].trim_end_matches(['\n', '\r'])
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = self.line_starts()[line - 1] as usize;
        Position { line, column: self.text[start..self.text.floor_char_boundary(offset)].chars().count() + 1 }
    }

    pub fn error_at(&self, offset: usize, cause: impl std::fmt::Display) -> Error {
        Error::new(cause).in_file(&self.name).at(self.position(offset))
    }
}

pub fn too_large(name: &str) -> Error {
    Error::new(format!("larger than the limit of {} MB", MAX_BYTES >> 20))
        .in_file(name)
        .hint("Split the file, or dump fewer providers at once.")
}
