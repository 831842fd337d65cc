//! A node and its fields in words, in the manner of `kubectl explain`.

use std::io::{self, Write};
use std::sync::Arc;

use super::fields;
use crate::doc::{printable, wrapped};
use crate::projection::Projection;
use crate::schema::{Catalog, Entry, Field, Schema, Selection, Shape};

const WIDTH: usize = 100;

/// Without a selection, lists the entries.
pub fn explain(
    out: &mut dyn Write,
    catalog: &Catalog,
    selection: Option<&Selection<'_>>,
    recursive: bool,
    colour: bool,
) -> io::Result<()> {
    let mut page = Page { out, catalog, colour, expanded: Vec::new() };
    match selection {
        Some(selection) => page.node(selection, recursive),
        None if recursive => catalog.entries().iter().try_for_each(|entry| {
            writeln!(page.out, "{}", page.styled(BOLD, &entry.id))?;
            page.outline(None, &entry.schema_once(), 1)
        }),
        None => page.entries(),
    }
}

const BOLD: &str = "1";
const TYPE: &str = "36";
const MARK: &str = "33";

struct Page<'a, 'c> {
    out: &'a mut dyn Write,
    catalog: &'c Catalog,
    colour: bool,
    /// The named types that the outline has shown; each is shown once, which keeps it finite and small.
    expanded: Vec<&'c str>,
}

impl<'c> Page<'_, 'c> {
    fn styled(&self, style: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{style}m{}\x1b[0m", printable(text)) } else { printable(text).into_owned() }
    }

    fn entries(&mut self) -> io::Result<()> {
        let width = self.catalog.entries().iter().map(|entry| entry.noun().len()).fold(12, usize::max);
        for entry in self.catalog.entries() {
            writeln!(self.out, "{:<width$} {}", entry.noun(), printable(&entry.id))?;
        }
        Ok(())
    }

    fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out, "\n{}", self.styled(BOLD, text))
    }

    fn paragraph(&mut self, indent: usize, text: &str) -> io::Result<()> {
        for line in wrapped(text, WIDTH - indent) {
            writeln!(self.out, "{:indent$}{line}", "", indent = if line.is_empty() { 0 } else { indent })?;
        }
        Ok(())
    }

    fn node(&mut self, selection: &Selection<'c>, recursive: bool) -> io::Result<()> {
        let Selection { owner, schema, field, .. } = *selection;
        writeln!(self.out, "{}", self.signature(&selection.spelled(), field, schema))?;
        let line = owner.doc.line_of(owner.span_of(schema).start);
        writeln!(self.out, "{} in {}:{line}", owner.noun(), printable(owner.doc.name()))?;
        if let Some(ancestor) = &selection.deprecated_ancestor {
            writeln!(self.out, "inside {}, which is {}", printable(ancestor), self.styled(MARK, "deprecated"))?;
        }
        let (_, named) = self.catalog.resolve(owner, schema);
        let mut described = vec![schema];
        described.extend(Some(named).filter(|named| !std::ptr::eq(*named, schema)));
        let mut descriptions: Vec<&str> = described.iter().filter_map(|schema| schema.prose()).collect();
        descriptions.dedup();
        if !descriptions.is_empty() {
            self.heading("DESCRIPTION")?;
            self.paragraph(2, &descriptions.join("\n\n"))?;
        }
        let facts: Vec<_> = described.into_iter().flat_map(fields::facts).collect();
        if !facts.is_empty() {
            self.heading("FACTS")?;
            self.facts(2, &facts)?;
        }
        let why = Projection::of(self.catalog, owner, owner.schema()).why(owner, schema.id);
        if !why.is_empty() {
            self.heading("IN GENERATED CODE")?;
            self.paragraph(2, &why.join("\n"))?;
        }
        let inside = self.fields_inside(owner, schema);
        if !inside.is_empty() {
            self.heading("FIELDS")?;
        }
        if recursive {
            self.expanded.push(&owner.id);
            return inside.into_iter().try_for_each(|field| self.outline_field(Some(owner), field, 1));
        }
        for (index, field) in inside.into_iter().enumerate() {
            let gap = if index > 0 && field.schema.prose().is_some() { "\n" } else { "" };
            writeln!(self.out, "{gap}  {}", self.signature(&field.name, Some(field), &field.schema))?;
            self.paragraph(4, field.schema.prose().unwrap_or_default())?;
            self.facts(4, &fields::facts(&field.schema))?;
        }
        Ok(())
    }

    fn facts(&mut self, indent: usize, facts: &[(&str, String)]) -> io::Result<()> {
        facts.iter().try_for_each(|(label, text)| writeln!(self.out, "{:indent$}{label}: {}", "", printable(text)))
    }

    fn signature(&self, name: &str, field: Option<&Field>, schema: &Schema) -> String {
        let mut line = format!("{}  {}", self.styled(BOLD, name), self.styled(TYPE, &schema.type_label()));
        for mark in field.into_iter().flat_map(fields::marks) {
            line = format!("{line}  {}", self.styled(MARK, mark));
        }
        line
    }

    /// The fields of the objects that a node holds, through lists, maps, unions and references.
    fn fields_inside(&self, owner: &'c Arc<Entry>, schema: &'c Schema) -> Vec<&'c Field> {
        let object = |schema: &'c Schema| self.catalog.resolve(owner, schema.innermost()).1.innermost();
        match &object(schema).shape {
            Shape::Union(variants) => variants.iter().flat_map(|variant| object(variant).fields()).collect(),
            _ => object(schema).fields().iter().collect(),
        }
    }

    /// References are followed only with an `owner`.
    fn outline(&mut self, owner: Option<&'c Arc<Entry>>, schema: &Schema, depth: usize) -> io::Result<()> {
        for child in schema.children() {
            match child.field {
                Some(field) => self.outline_field(owner, field, depth)?,
                None => self.outline(owner, child.schema, depth)?,
            }
        }
        let Some(target) = owner.and(self.catalog.target(schema)) else { return Ok(()) };
        if self.expanded.contains(&target.id.as_str()) || depth > crate::doc::MAX_DEPTH {
            let has_fields = !target.schema().fields().is_empty();
            return if has_fields {
                writeln!(self.out, "{:indent$}(as above)", "", indent = 2 * depth)
            } else {
                Ok(())
            };
        }
        self.expanded.push(&target.id);
        self.outline(Some(target), target.schema(), depth)
    }

    fn outline_field(&mut self, owner: Option<&'c Arc<Entry>>, field: &Field, depth: usize) -> io::Result<()> {
        let line = self.signature(&field.name, Some(field), &field.schema);
        writeln!(self.out, "{:indent$}{line}", "", indent = 2 * depth)?;
        self.outline(owner, &field.schema, depth + 1)
    }
}
