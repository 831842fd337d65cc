//! A catalog, or a part of it, as a document for scripts and readers.

mod explain;
mod scope;
mod tsv;

use std::io::{self, Write};

use crate::formats::snapshot;
use crate::schema::{Catalog, Selection};

pub use explain::explain;
use scope::Scope;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Tsv,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Json, Self::Tsv];

    /// As `--format` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Tsv => "tsv",
        }
    }

    /// For a file of this format that is about `selection`.
    pub fn extension(self, _selection: Option<&Selection<'_>>) -> &'static str {
        self.name()
    }
}

pub fn write(out: &mut dyn Write, format: Format, catalog: &Catalog, selection: Option<&Selection<'_>>) -> io::Result<()> {
    let scope = Scope::new(catalog, selection);
    match format {
        Format::Json => snapshot::write(out, &scope.with_references(), |entry| scope.tree(entry)),
        Format::Tsv => tsv::write(out, &scope),
    }
}

pub fn render(format: Format, catalog: &Catalog, selection: Option<&Selection<'_>>) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail, and only text is written.
    let _ = write(&mut bytes, format, catalog, selection);
    String::from_utf8(bytes).unwrap_or_default()
}
