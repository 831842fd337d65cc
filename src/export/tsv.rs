//! One row for each declared property.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;

use super::Scope;
use crate::projection::Projection;
use crate::schema::{Entry, Schema, SchemaId};

/// Enough entries to keep the cores busy, and few enough to hold their rows.
const BATCH: usize = 32;

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>) -> io::Result<()> {
    writeln!(out, "entry\tpath\ttype\trequired\tpulumi_name\tpulumi_shape\tside")?;
    for batch in scope.entries().chunks(BATCH) {
        let tables: Vec<String> = batch.par_iter().map(|entry| rows(scope, entry)).collect();
        tables.iter().try_for_each(|table| out.write_all(table.as_bytes()))?;
    }
    Ok(())
}

fn rows<'c>(scope: &Scope<'c>, entry: &'c Entry) -> String {
    let tree = scope.tree(entry);
    let whole = if scope.focus.is_some() { entry.schema() } else { &tree };
    let projection = Projection::of(scope.catalog, entry, whole);
    let mut table = Table { entry: &entry.id, projection, first: scope.first_node(entry), text: String::new() };
    table.add_below(&tree, &mut String::new());
    table.text
}

struct Table<'e> {
    entry: &'e str,
    projection: Projection,
    first: SchemaId,
    text: String,
}

impl Table<'_> {
    fn add_below(&mut self, schema: &Schema, path: &mut String) {
        for child in schema.children() {
            let length = path.len();
            child.step.into_iter().for_each(|step| step.spell_onto(path));
            if let Some(field) = child.field.filter(|_| child.schema.id >= self.first) {
                let projected = self.projection.field(child.schema.id);
                let cells = [
                    self.entry,
                    path,
                    &child.schema.type_name(),
                    if field.required { "true" } else { "false" },
                    projected.map_or("-", |projected| &projected.name),
                    projected.map_or("-", |projected| projected.shape.name()),
                    field.side.name(),
                ];
                self.text.push_str(&cells.map(cell).join("\t"));
                self.text.push('\n');
            }
            self.add_below(child.schema, path);
            path.truncate(length);
        }
    }
}

/// Whatever some reader takes for the end of a cell or a row is written as its escape.
fn cell(text: &str) -> Cow<'_, str> {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    if !text.contains(breaks) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if breaks(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}
