//! A catalog, or a part of it, as a document for scripts and readers.

mod example;
mod explain;
mod fields;
mod html;
mod json_schema;
mod known;
mod markdown;
mod scope;
mod tsv;

use std::io::{self, Write};

use crate::formats::snapshot;
use crate::schema::{Catalog, Family, Selection};

pub use example::Example;
pub use explain::explain;
use scope::Scope;

/// Enough entries to keep the cores busy, and few enough to hold their text.
const BATCH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Tsv,
    Markdown,
    Html,
    JsonSchema,
    Example,
}

impl Format {
    pub const ALL: [Self; 6] = [Self::Json, Self::Tsv, Self::Markdown, Self::Html, Self::JsonSchema, Self::Example];

    /// As `--format` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Tsv => "tsv",
            Self::Markdown => "markdown",
            Self::Html => "html",
            Self::JsonSchema => "json-schema",
            Self::Example => "example",
        }
    }

    /// For a file of this format that is about `selection`.
    pub fn extension(self, selection: Option<&Selection<'_>>) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::JsonSchema => "schema.json",
            Self::Example if selection.is_some_and(|selection| selection.owner.family() == Family::Terraform) => "tf",
            Self::Example => "yaml",
            _ => self.name(),
        }
    }
}

pub fn write(
    out: &mut dyn Write,
    format: Format,
    catalog: &Catalog,
    selection: Option<&Selection<'_>>,
) -> io::Result<()> {
    let scope = Scope::new(catalog, selection);
    match format {
        Format::Json => snapshot::write(out, &scope.with_references(), |entry| scope.tree(entry)),
        Format::Tsv => tsv::write(out, &scope),
        Format::Markdown => markdown::write(out, &scope),
        Format::Html => html::write(out, &scope),
        Format::JsonSchema => json_schema::write(out, &scope),
        Format::Example => example::write(out, &scope, selection),
    }
}

pub fn render(format: Format, catalog: &Catalog, selection: Option<&Selection<'_>>) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail, and only text is written.
    let _ = write(&mut bytes, format, catalog, selection);
    String::from_utf8(bytes).unwrap_or_default()
}
