//! One row for each declared property.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Map, Value};

use super::{BATCH, Scope};
use crate::projection::Projection;
use crate::schema::{Entry, Schema, SchemaId, Side, Step};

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
                let pulumi = projected.map_or(["-", "-"], |projected| [&projected.name, projected.shape.name()]);
                add_row(
                    &mut self.text,
                    self.entry,
                    path,
                    &child.schema.type_name(),
                    field.required,
                    pulumi,
                    field.side,
                );
            }
            self.add_below(child.schema, path);
            path.truncate(length);
        }
        if schema.id >= self.first {
            self.add_ignored(&schema.facts().other, path);
        }
    }

    /// Properties written under a type that has none are declared all the same, but never reach any code.
    fn add_ignored(&mut self, keywords: &Map<String, Value>, path: &str) {
        let properties = keywords.get("properties").and_then(Value::as_object).into_iter().flatten();
        let elements = [("items", Step::Items), ("additionalProperties", Step::Values)];
        let elements = elements.into_iter().filter_map(|(keyword, step)| Some((step, keywords.get(keyword)?)));
        for (step, below) in properties.map(|(name, below)| (Step::Field(name.as_str()), below)).chain(elements) {
            let mut path = path.to_owned();
            step.spell_onto(&mut path);
            if let Step::Field(_) = step {
                let type_name = below["type"].as_str().unwrap_or("any");
                add_row(&mut self.text, self.entry, &path, type_name, false, ["-", "-"], Side::Both);
            }
            below.as_object().into_iter().for_each(|below| self.add_ignored(below, &path));
        }
    }
}

fn add_row(text: &mut String, entry: &str, path: &str, type_name: &str, required: bool, pulumi: [&str; 2], side: Side) {
    let required = if required { "true" } else { "false" };
    text.push_str(&[entry, path, type_name, required, pulumi[0], pulumi[1], side.name()].map(cell).join("\t"));
    text.push('\n');
}

/// Whatever some reader takes for the end of a cell or a row, or for the start of a formula, is written as its escape.
fn cell(text: &str) -> Cow<'_, str> {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    // A spreadsheet may drop a quote or a blank, and look at what follows. A lone `-` stands for none.
    let starts_formula = text != "-" && text.starts_with(|c: char| "=+-@\"＝＋－＠".contains(c) || c.is_whitespace());
    if !starts_formula && !text.contains(breaks) {
        return Cow::Borrowed(text);
    }
    let spell = |(at, c): (usize, char)| {
        if breaks(c) || at == 0 && starts_formula { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }
    };
    text.char_indices().map(spell).collect()
}
