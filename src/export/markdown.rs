//! An API reference: a section for each entry, and a table for each object in it.

use std::io::{self, Write};

use sha2::{Digest, Sha256};

use super::Scope;
use super::fields::{self, Nested};
use crate::doc::markdown::{code, prose, text};
use crate::schema::{Entry, Schema, Shape};

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>) -> io::Result<()> {
    let entries = scope.with_references();
    writeln!(out, "# {}", text(&scope.title()))?;
    if entries.len() > 1 {
        writeln!(out)?;
        for entry in &entries {
            writeln!(out, "- [{}](#{}) {}", text(entry.name()), anchor(entry, ""), place(entry))?;
        }
    }
    for entry in entries {
        let tree = scope.tree(entry);
        writeln!(out, "\n<a id=\"{}\"></a>\n\n## {}\n\n{}", anchor(entry, ""), text(entry.name()), place(entry))?;
        if let Some(description) = tree.prose() {
            writeln!(out, "\n{}", paragraphs(description, false).join("\n\n"))?;
        }
        let mut facts = fact_lines(&tree, false);
        if !matches!(tree.shape, Shape::Object(_)) {
            facts.insert(0, format!("**type**: {}", code(&tree.type_label(), false)));
        }
        if !facts.is_empty() {
            writeln!(out, "\n- {}", facts.join("\n- "))?;
        }
        table(out, scope, entry, "", &fields::nested(&tree, ""))?;
    }
    Ok(())
}

fn place(entry: &Entry) -> String {
    let Some(kube) = &entry.kube else { return format!("{} {}", entry.noun(), code(&entry.id, false)) };
    let notes = [kube.scope.as_deref(), kube.storage.then_some("stored"), (!kube.served).then_some("not served")];
    notes
        .into_iter()
        .flatten()
        .fold(code(&kube.api_version(), false), |line, note| format!("{line}, {}", text(&note.to_lowercase())))
}

/// Readable, and distinct even for names that differ only in case or punctuation.
fn anchor(entry: &Entry, path: &str) -> String {
    let spelled = format!("{} {path}", entry.name()).to_lowercase();
    let words: Vec<&str> =
        spelled.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let digest = Sha256::digest(format!("{}\n{path}", entry.id));
    format!("{}-{:02x}{:02x}{:02x}", words.join("-"), digest[0], digest[1], digest[2])
}

fn table(out: &mut dyn Write, scope: &Scope<'_>, entry: &Entry, path: &str, fields: &[Nested<'_>]) -> io::Result<()> {
    if fields.is_empty() {
        return Ok(());
    }
    if !path.is_empty() {
        writeln!(out, "\n<a id=\"{}\"></a>\n\n### {}", anchor(entry, path), code(path, false))?;
    }
    writeln!(out, "\n| Field | Type | Description |\n|---|---|---|")?;
    let below: Vec<Vec<Nested<'_>>> = fields.iter().map(|one| fields::nested(&one.field.schema, &one.path)).collect();
    for (Nested { field, path }, inner) in fields.iter().zip(&below) {
        let label = code(&field.schema.type_label(), true);
        let link = match scope.catalog.target(field.schema.innermost()) {
            Some(target) => Some(anchor(target, "")),
            None => (!inner.is_empty()).then(|| anchor(entry, path)),
        };
        let marks = fields::marks(field).map(|mark| format!("<br>*{mark}*")).collect::<String>();
        let mut about = paragraphs(field.schema.prose().unwrap_or_default(), true);
        about.extend(fact_lines(&field.schema, true));
        let typed = link.map_or(label.clone(), |link| format!("[{label}](#{link})"));
        writeln!(out, "| {}{marks} | {typed} | {} |", code(&field.name, true), about.join("<br>"))?;
    }
    fields.iter().zip(&below).try_for_each(|(one, inner)| table(out, scope, entry, &one.path, inner))
}

/// Lines that were only wrapped are joined; the items of a list stay apart.
fn paragraphs(description: &str, in_table: bool) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut after_blank = true;
    for line in description.lines().map(str::trim) {
        match paragraphs.last_mut() {
            _ if line.is_empty() => {}
            Some(open) if !after_blank && !line.starts_with("- ") && !line.starts_with("* ") => {
                open.extend([" ", line])
            }
            _ => paragraphs.push(line.to_owned()),
        }
        after_blank = line.is_empty();
    }
    paragraphs.iter().map(|paragraph| prose(paragraph, in_table)).collect()
}

fn fact_lines(schema: &Schema, in_table: bool) -> Vec<String> {
    let spell = |(label, fact): (&str, String)| match label {
        "default" | "always" | "enum" | "pattern" | "rule" | "example" | "format" => {
            format!("**{label}**: {}", code(&fact, in_table))
        }
        _ => format!("**{label}**: {}", prose(&fact, in_table)),
    };
    fields::facts(schema).into_iter().map(spell).collect()
}
