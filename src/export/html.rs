//! One page that needs nothing else. Schemas reach it as JSON, and its script only ever sets text.

use std::io::{self, Write};

use serde::Serialize;

use super::{Scope, fields};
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
    /// Inputs, then outputs: lines of pieces, each led by the letter of its class.
    code: [Vec<Vec<String>>; 2],
}

#[derive(Serialize)]
struct PageNode {
    name: String,
    path: String,
    label: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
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
    write!(out, "{}[", head.replace("@STYLE@", STYLE).replace("@TITLE@", &title))?;
    let sdk = Sdk::new(scope.catalog);
    for (position, entry) in scope.with_references().into_iter().enumerate() {
        let data = serde_json::to_string(&page_entry(scope, &sdk, entry))?;
        // Without a `<`, no text can end the script element that holds it.
        write!(out, "{}\n{}", if position > 0 { "," } else { "" }, data.replace('<', "\\u003c"))?;
    }
    write!(out, "]{}", tail.replace("@SCRIPT@", SCRIPT))
}

fn page_entry<'c>(scope: &Scope<'c>, sdk: &Sdk, entry: &'c Entry) -> PageEntry<'c> {
    let index = scope.catalog.index_of(&entry.id).unwrap_or_default();
    let printed =
        [Side::Input, Side::Output].map(|side| emit::preview(scope.catalog, sdk, index, Language::TypeScript, side));
    let projection = Projection::of(scope.catalog, entry, entry.schema());
    let builder = Builder { scope, entry, index, printed: &printed, projection };
    let mut root = builder.node(None, &scope.tree(entry), String::new());
    root.label = entry.kube.as_ref().map_or_else(|| entry.noun().to_owned(), |kube| kube.api_version());
    PageEntry { id: &entry.id, root, code: printed.each_ref().map(pieces) }
}

struct Builder<'a> {
    scope: &'a Scope<'a>,
    entry: &'a Entry,
    index: usize,
    printed: &'a [Printed; 2],
    projection: Projection,
}

impl Builder<'_> {
    fn node(&self, field: Option<&Field>, schema: &Schema, path: String) -> PageNode {
        let mut facts = fields::facts(schema);
        facts.extend(self.projection.why(self.entry, schema.id).into_iter().map(|why| ("in code", why)));
        let children = fields::nested(schema, &path)
            .into_iter()
            .map(|one| self.node(Some(one.field), &one.field.schema, one.path));
        PageNode {
            name: field.map_or(self.entry.name(), |field| &field.name).to_owned(),
            label: schema.type_label(),
            marks: field.into_iter().flat_map(fields::marks).collect(),
            description: schema.prose().map(str::to_owned),
            facts,
            target: self.scope.catalog.target(schema.innermost()).map(|target| target.id.clone()),
            lines: self
                .printed
                .each_ref()
                .map(|code| code.lines_of(self.index, schema.id).map(|lines| (lines.start, lines.end))),
            children: children.collect(),
            path,
        }
    }
}

fn pieces(printed: &Printed) -> Vec<Vec<String>> {
    let letter = |class: Class| match class {
        Class::Keyword => 'k',
        Class::Type => 't',
        Class::Literal => 'l',
        Class::Comment => 'c',
        _ => 'p',
    };
    let line = |number: usize| {
        let mut pieces: Vec<String> = Vec::new();
        for (text, class) in printed.line(number) {
            match pieces.last_mut() {
                Some(last) if last.starts_with(letter(class)) => last.push_str(text),
                _ => pieces.push(format!("{}{text}", letter(class))),
            }
        }
        pieces
    };
    (0..printed.line_count()).map(line).collect()
}
