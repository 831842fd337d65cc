//! One page that needs nothing else. Schemas reach it as JSON, and its script only ever sets text.

use std::io::{self, Write};

use indexmap::IndexSet;
use serde::Serialize;

use super::{Scope, fields, known};
use crate::doc::prose::{self, Piece};
use crate::emit::{self, Class, Printed};
use crate::projection::{Language, Projection, Sdk};
use crate::schema::{Entry, Field, Schema, Side};

const PAGE: &str = include_str!("../../assets/page/page.html");
const STYLE: &str = include_str!("../../assets/page/page.css");
const SCRIPT: &str = include_str!("../../assets/page/page.js");

/// The fields of `page.js`'s types of the same names.
#[derive(Serialize)]
struct PageEntry<'c> {
    id: &'c str,
    root: PageNode,
    /// The lines of the inputs, then of the outputs.
    code: [Vec<usize>; 2],
}

/// The lines of code and the paragraphs of the whole page, each once. Their pieces are led by the letter of a class.
type Lines = IndexSet<Vec<String>>;

#[derive(Serialize)]
struct PageNode {
    name: String,
    /// From the node above it.
    path: String,
    label: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    description: Vec<usize>,
    /// Its page in the manual of Kubernetes.
    #[serde(skip_serializing_if = "Option::is_none")]
    manual: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<(&'static str, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    lines: [Option<(usize, usize)>; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<PageNode>,
}

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>) -> io::Result<()> {
    let (head, tail) = PAGE.split_once("@DATA@").unwrap_or_default();
    let title = scope.title().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    write!(out, "{}{{\"entries\": [", head.replace("@STYLE@", STYLE).replace("@TITLE@", &title))?;
    let (sdk, mut lines) = (Sdk::new(scope.catalog), Lines::new());
    for (position, entry) in scope.with_references().into_iter().enumerate() {
        let data = embedded(&page_entry(scope, &sdk, entry, &mut lines))?;
        write!(out, "{}\n{data}", if position > 0 { "," } else { "" })?;
    }
    write!(out, "],\n\"lines\": {}}}{}", embedded(&Vec::from_iter(lines))?, tail.replace("@SCRIPT@", SCRIPT))
}

/// Without a `<`, no text can end the script element that holds it.
fn embedded(data: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}

fn page_entry<'c>(scope: &Scope<'c>, sdk: &Sdk, entry: &'c Entry, lines: &mut Lines) -> PageEntry<'c> {
    let index = scope.catalog.index_of(&entry.id).unwrap_or_default();
    let printed =
        [Side::Input, Side::Output].map(|side| emit::preview(scope.catalog, sdk, index, Language::TypeScript, side));
    let projection = Projection::of(scope.catalog, entry, entry.schema());
    let builder = Builder { scope, entry, index, printed: &printed, projection };
    let mut root = builder.node(None, &scope.tree(entry), "", 0, lines);
    root.label = entry.kube.as_ref().map_or_else(|| entry.noun().to_owned(), |kube| kube.api_version());
    let numbered = |code: &Printed| (0..code.line_count()).map(|at| lines.insert_full(code_line(code, at)).0).collect();
    PageEntry { id: &entry.id, root, code: printed.each_ref().map(numbered) }
}

struct Builder<'a> {
    scope: &'a Scope<'a>,
    entry: &'a Entry,
    index: usize,
    printed: &'a [Printed; 2],
    projection: Projection,
}

impl Builder<'_> {
    /// The path of the node above it is the first `above` bytes of `path`.
    fn node(&self, field: Option<&Field>, schema: &Schema, path: &str, above: usize, lines: &mut Lines) -> PageNode {
        let mut facts = fields::facts(schema);
        facts.extend(self.projection.why(self.entry, schema.id).into_iter().map(|why| ("in code", why)));
        let known = known::likeness(self.entry, schema).filter(known::Likeness::is_exact);
        let target = self.scope.catalog.target(schema.innermost()).map(|target| target.id.clone());
        let is_metadata = self.entry.kube.is_some() && path == "metadata" && target.is_none();
        let (label, manual) = match known {
            Some(likeness) => (likeness.label(schema), Some(likeness.known.address())),
            None if is_metadata => (known::OBJECT_META.name.to_owned(), Some(known::OBJECT_META.address())),
            None => (schema.type_label(), None),
        };
        let paragraphs = prose::paragraphs(schema.prose().unwrap_or_default());
        let description = paragraphs.iter().map(|words| lines.insert_full(paragraph(words)).0).collect();
        let child = |one: fields::Nested| self.node(Some(one.field), &one.field.schema, &one.path, path.len(), lines);
        PageNode {
            name: field.map_or(self.entry.name(), |field| &field.name).to_owned(),
            path: path[above..].to_owned(),
            label,
            marks: field.into_iter().flat_map(fields::marks).collect(),
            description,
            manual,
            facts,
            target,
            lines: self
                .printed
                .each_ref()
                .map(|code| code.lines_of(self.index, schema.id).map(|lines| (lines.start, lines.end))),
            children: fields::nested(schema, path).into_iter().map(child).collect(),
        }
    }
}

fn paragraph(words: &str) -> Vec<String> {
    let spell = |piece| match piece {
        Piece::Text(text) => format!("p{text}"),
        Piece::Code(code) => format!("m{code}"),
        Piece::Link { address, label } => format!("a{address} {}", label.replace('`', "")),
    };
    prose::pieces(words).into_iter().map(spell).collect()
}

fn code_line(printed: &Printed, number: usize) -> Vec<String> {
    let letter = |class: Class| match class {
        Class::Keyword => 'k',
        Class::Type => 't',
        Class::Literal => 'l',
        Class::Comment => 'c',
        _ => 'p',
    };
    let mut pieces: Vec<String> = Vec::new();
    for (text, class) in printed.line(number) {
        match pieces.last_mut() {
            Some(last) if last.starts_with(letter(class)) => last.push_str(text),
            _ => pieces.push(format!("{}{text}", letter(class))),
        }
    }
    pieces
}
