//! An API reference: a section for each entry, and a table for each shape of object, where it first occurs.

use std::io::{self, Write};

use indexmap::IndexMap;
use sha2::{Digest, Sha256};

use super::fields::{self, Nested};
use super::{Scope, known};
use crate::doc::markdown::{code, prose, text};
use crate::doc::prose::paragraphs;
use crate::schema::{Catalog, Entry, Field, Schema, Shape, Side};

/// How many other places of a shape are named.
const MOST_PLACES: usize = 3;

/// What is said of an object's fields. Objects of which the same is said share one.
#[derive(PartialEq, Eq, Hash)]
struct Table {
    /// How the object differs from a type of Kubernetes, if the rows are only that.
    preface: Option<String>,
    rows: Vec<Row>,
}

#[derive(PartialEq, Eq, Hash)]
struct Row {
    name: String,
    label: String,
    link: Link,
    about: String,
}

#[derive(PartialEq, Eq, Hash)]
enum Link {
    None,
    Address(String),
    Table(usize),
}

/// Where a table's object stands.
struct Places<'c> {
    /// The first few, as an entry and a path.
    first: Vec<(&'c Entry, String)>,
    count: usize,
    is_written: bool,
}

struct Tables<'c> {
    catalog: &'c Catalog,
    all: IndexMap<Table, Places<'c>>,
}

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>) -> io::Result<()> {
    let entries = scope.with_references();
    writeln!(out, "# {}", text(&scope.title()))?;
    if entries.len() > 1 {
        writeln!(out)?;
        for entry in &entries {
            writeln!(out, "- [{}](#{}) {}", text(entry.name()), anchor(entry, ""), place(entry))?;
        }
    }
    let mut tables = Tables { catalog: scope.catalog, all: IndexMap::new() };
    let section = |entry| {
        let tree = scope.tree(entry);
        (introduction(entry, &tree), tables.of_root(entry, &tree))
    };
    for (introduction, table) in Vec::from_iter(entries.into_iter().map(section)) {
        write!(out, "{introduction}")?;
        let inner = tables.write_rows(out, &table)?;
        tables.write_each(out, inner)?;
    }
    Ok(())
}

fn introduction(entry: &Entry, tree: &Schema) -> String {
    let mut parts = vec![format!("\n<a id=\"{}\"></a>\n\n## {}", anchor(entry, ""), text(entry.name())), place(entry)];
    parts.extend(description(tree, false));
    let mut facts = fact_lines(tree, false);
    if !matches!(tree.shape, Shape::Object(_)) {
        facts.insert(0, format!("**type**: {}", code(&tree.type_label(), false)));
    }
    parts.extend((!facts.is_empty()).then(|| format!("- {}", facts.join("\n- "))));
    parts.join("\n\n") + "\n"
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

impl<'c> Tables<'c> {
    fn of_root(&mut self, entry: &'c Entry, tree: &Schema) -> Table {
        let row = |one: &Nested| {
            let mut row = self.row(entry, one, Side::Both);
            let Some(kube) = &entry.kube else { return row };
            let value = match one.path.as_str() {
                "apiVersion" => kube.api_version(),
                "kind" => kube.kind.clone(),
                "metadata" if row.link == Link::None => {
                    let known = &known::OBJECT_META;
                    return Row { label: code(known.name, true), link: Link::Address(known.address()), ..row };
                }
                _ => return row,
            };
            // Their descriptions are the same for every kind, and leave out the one thing to know.
            row.about = code(&value, true);
            row
        };
        Table { preface: None, rows: fields::nested(tree, "").iter().map(row).collect() }
    }

    /// `around` is the side of the object that has the field.
    fn row(&mut self, entry: &'c Entry, Nested { field, path }: &Nested<'_>, around: Side) -> Row {
        let schema = &field.schema;
        let marks = fields::marks_within(field, around).map(|mark| format!("<br>*{mark}*")).collect::<String>();
        let about = [description(schema, true), fact_lines(schema, true)].concat().join("<br>");
        let (label, link) = match self.catalog.target(schema.innermost()) {
            Some(target) => (schema.type_label(), Link::Address(format!("#{}", anchor(target, "")))),
            None => self.type_of(entry, field, path),
        };
        Row { name: code(&field.name, true) + &marks, label: code(&label, true), link, about }
    }

    fn type_of(&mut self, entry: &'c Entry, field: &Field, path: &str) -> (String, Link) {
        let (mut label, mut preface) = (field.schema.type_label(), None);
        let mut inner = fields::nested(&field.schema, path);
        if let Some(likeness) = known::likeness(entry, &field.schema) {
            label = likeness.label(&field.schema);
            if likeness.is_exact() {
                return (label, Link::Address(likeness.known.address()));
            }
            inner.retain(|one| likeness.differing.contains(&one.field.name.as_str()));
            preface = Some(differences(&likeness));
        } else if inner.is_empty() {
            return (label, Link::None);
        }
        let table = Table { preface, rows: inner.iter().map(|one| self.row(entry, one, field.side)).collect() };
        let found = self.all.entry(table);
        let index = found.index();
        let places = found.or_insert(Places { first: Vec::new(), count: 0, is_written: false });
        places.count += 1;
        places.first.extend((places.count <= 1 + MOST_PLACES).then(|| (entry, path.to_owned())));
        (label, Link::Table(index))
    }

    /// Gives the tables that the rows link to.
    fn write_rows(&self, out: &mut dyn Write, table: &Table) -> io::Result<Vec<usize>> {
        if !table.rows.is_empty() {
            writeln!(out, "\n| Field | Type | Description |\n|---|---|---|")?;
        }
        let mut inner = Vec::new();
        for Row { name, label, link, about } in &table.rows {
            let typed = match link {
                Link::None => label.clone(),
                Link::Address(address) => format!("[{label}]({address})"),
                &Link::Table(index) => {
                    inner.push(index);
                    let (entry, path) = &self.all[index].first[0];
                    format!("[{label}](#{})", anchor(entry, path))
                }
            };
            writeln!(out, "| {name} | {typed} | {about} |")?;
        }
        Ok(inner)
    }

    /// Those that are not written yet, each followed by the tables inside it.
    fn write_each(&mut self, out: &mut dyn Write, indices: Vec<usize>) -> io::Result<()> {
        for index in indices {
            if std::mem::replace(&mut self.all[index].is_written, true) {
                continue;
            }
            let Some((table, places)) = self.all.get_index(index) else { continue };
            let (entry, path) = &places.first[0];
            writeln!(out, "\n<a id=\"{}\"></a>\n\n### {}", anchor(entry, path), spelled(entry, path, entry))?;
            for line in table.preface.iter().chain(&other_places(places)) {
                writeln!(out, "\n{line}")?;
            }
            let inner = self.write_rows(out, table)?;
            self.write_each(out, inner)?;
        }
        Ok(())
    }
}

fn differences(likeness: &known::Likeness) -> String {
    let mut words = format!("As Kubernetes' [{}]({})", likeness.known.name, likeness.known.address());
    if !likeness.missing.is_empty() {
        words += &format!(", without `{}`", likeness.missing.join("`, `"));
    }
    words + if likeness.differing.is_empty() { "." } else { ", with the fields below added or changed." }
}

fn other_places(Places { first, count, .. }: &Places) -> Option<String> {
    let [(home, _), others @ ..] = &first[..] else { return None };
    let named = Vec::from_iter(others.iter().map(|(entry, path)| spelled(entry, path, home))).join(", ");
    match count - first.len() {
        _ if others.is_empty() => None,
        0 => Some(format!("Also at {named}.")),
        more => Some(format!("Also at {named} and {more} more.")),
    }
}

/// A place, as the section of `home` calls it.
fn spelled(entry: &Entry, path: &str, home: &Entry) -> String {
    let dot = if path.starts_with(['[', '{']) { "" } else { "." };
    let place = code(&format!("{}{dot}{path}", entry.name()), false);
    let is_namesake = entry.name() == home.name() && entry.id != home.id;
    match entry.kube.as_ref().filter(|_| is_namesake) {
        Some(kube) => format!("{place} of {}", text(&kube.version)),
        None => place,
    }
}

fn description(schema: &Schema, in_table: bool) -> Vec<String> {
    paragraphs(schema.prose().unwrap_or_default()).iter().map(|paragraph| prose(paragraph, in_table)).collect()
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
