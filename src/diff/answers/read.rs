//! Reads an answers file, and checks each answer against both catalogs.

use std::sync::Arc;

use serde_json::Value;

use super::{Answer, Answers, FORMAT_VERSION, Given, Says, fit};
use crate::diff::{Pair, Place, Upgrade, ValueKind, View};
use crate::doc::{Doc, Kind, Member, Node, closest};
use crate::error::{Error, Result};
use crate::schema::{Catalog, Entry, EntryKind, Path, Selection, Side, Step};

const KEYS: [&str; 8] = ["at", "move", "negate", "values", "drop", "set", "entry", "manual"];
/// Each of these is an answer by itself.
const ALONE: [&str; 4] = ["drop", "set", "entry", "manual"];
const HOW: &str = "An answer has `at` and one of `move`, `values`, `drop`, `set`, `entry` and `manual`.";

impl Answers {
    /// `name` is what errors call the file.
    pub fn read(name: &str, text: &str, old: &Catalog, new: &Catalog) -> Result<Self> {
        let mut answers = Self::default();
        answers.add(name, text, old, new)?;
        Ok(answers)
    }

    /// Reads and merges more answers, which may build on these, as a `move` does on an `entry`. On an error, none is added.
    pub fn add(&mut self, name: &str, text: &str, old: &Catalog, new: &Catalog) -> Result<()> {
        let doc = Doc::parse(name, text.to_owned())?;
        let items = items(&doc)?;
        items.iter().try_for_each(|item| check_keys(*item))?;
        // A move leads into the entry that an answer names, and new values belong where their object moved.
        let round = |item: &Node| ["entry", "move"].iter().position(|key| item.get(key).is_some()).unwrap_or(2);
        let (mut all, mut read) = (self.clone(), Vec::<(Node, Given)>::new());
        for current in 0..3 {
            let reader = Reader { upgrade: Upgrade::answered(old, new, &all) };
            for &item in items.iter().filter(|item| round(item) == current) {
                let given = reader.given(item)?;
                if let Some((other, _)) = read.iter().find(|(_, known)| known.is_at_place_of(&given)) {
                    let cause = format!("line {} answers this too", doc.line_of(other.span().start));
                    return Err(item.error(cause).hint("Keep one. `move` and `values` can stand in one answer."));
                }
                read.push((item, given));
            }
            read.sort_by_key(|(item, _)| item.span().start);
            all = self.clone();
            all.merge(Self(read.iter().map(|(_, given)| given.clone()).collect()));
        }
        *self = all;
        Ok(())
    }
}

fn items(doc: &Doc) -> Result<Vec<Node<'_>>> {
    let begin = format!("An answers file has `format_version: {FORMAT_VERSION}` and the list `answers`.");
    if doc.roots().next().is_none() {
        return Err(doc.error_at(0, "the file is empty").hint(begin));
    }
    let mut items = Vec::new();
    for root in doc.roots() {
        let version =
            root.get("format_version").ok_or_else(|| root.error("`format_version` is missing").hint(&begin))?;
        if version.as_i64() != Some(FORMAT_VERSION) {
            let cause = format!("this program reads format_version {FORMAT_VERSION}, not {}", version.source());
            return Err(version.error(cause).hint("Upgrade schemaview, or correct the number."));
        }
        refuse_repeated_keys(root)?;
        for Member { name, key, value } in root.members() {
            match (&*name, value.kind()) {
                ("format_version", _) => {}
                ("answers", Kind::List | Kind::Null) => items.extend(value.items()),
                ("answers", _) => return Err(key.error("`answers` must be a list").hint("Begin each with a dash.")),
                _ => return Err(key.error(format!("unknown key `{name}`")).hint(&begin)),
            }
        }
    }
    Ok(items)
}

/// YAML lets the last one win, which would lose an answer without a word.
fn refuse_repeated_keys(map: Node) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    match map.written_members().find(|member| !seen.insert(member.name.clone())) {
        Some(Member { name, key, .. }) => Err(key.error(format!("`{name}` is given twice")).hint("Keep one.")),
        None => Ok(()),
    }
}

fn check_keys(item: Node) -> Result<()> {
    refuse_repeated_keys(item)?;
    let members = item.members();
    for Member { name, key, value } in &members {
        if !KEYS.contains(&&**name) {
            let hint = closest(name, KEYS).map_or(HOW.to_owned(), |known| format!("Did you mean `{known}`?"));
            return Err(key.error(format!("unknown key `{name}` in an answer")).hint(hint));
        }
        let (fits, wanted) = match &**name {
            "set" => (!value.is_null(), "a value"),
            "values" => (!value.members().is_empty(), "a map from old values to new ones"),
            "negate" => (value.as_bool().is_some(), "true or false"),
            "drop" => (value.as_bool() == Some(true), "true"),
            _ => (!value.is_null() && value.text().is_some_and(|text| !text.trim().is_empty()), "text"),
        };
        if !fits {
            return Err(key.error(format!("`{name}` must be {wanted}")).hint("Fill it in, or take the answer out."));
        }
    }
    let has = |key: &str| item.get(key).is_some();
    let cause = match ALONE.into_iter().find(|key| has(key)) {
        _ if !has("at") => "this answer has no `at`".to_owned(),
        Some(key) if members.len() > 2 => format!("`{key}` cannot stand beside another answer"),
        None if !has("move") && item.flag("negate") => "`negate` needs `move`".to_owned(),
        None if !has("move") && !has("values") => "this answer says nothing".to_owned(),
        None if item.flag("negate") && has("values") => "`negate` cannot stand beside `values`".to_owned(),
        _ => return Ok(()),
    };
    Err(item.error(cause).hint(HOW))
}

/// An error about a selector or a value, put at the node that holds it.
fn at(node: Node, error: Error) -> Error {
    Error { hint: error.hint, ..node.error(error.cause) }
}

fn text(node: Node) -> String {
    node.text().unwrap_or_default().trim().to_owned()
}

/// A field or an entry. `list[]` stands for the field `list`.
fn select<'c>(catalog: &'c Catalog, selector: &str, schema: &str) -> Result<Selection<'c>> {
    let in_schema = |error: Error| Error { cause: format!("in the {schema} schema, {}", error.cause), ..error };
    let mut selection = catalog.select(selector).map_err(in_schema)?;
    while matches!(selection.path.0.last(), Some(Step::Items | Step::Values)) {
        selection.path.0.pop();
        selection = catalog.select(&selection.spelled())?;
    }
    Ok(selection)
}

fn place<'c>(catalog: &'c Catalog, selection: &Selection<'c>) -> Place<'c> {
    Place::new(catalog, selection.owner, selection.schema, None)
}

/// Whether it is an input, in every object on the way.
fn is_input(catalog: &Catalog, selection: &Selection) -> bool {
    place(catalog, &Selection::root(selection.entry)).follow(&selection.path, Side::Input).is_some()
}

struct Reader<'c> {
    upgrade: Upgrade<'c>,
}

impl<'c> Reader<'c> {
    fn given(&self, item: Node) -> Result<Given> {
        let selector = item.get("at").unwrap_or(item);
        let (catalog, schema) = match item.get("set") {
            Some(_) => (self.upgrade.new_catalog(), "new"),
            None => (self.upgrade.old_catalog(), "old"),
        };
        let subject = select(catalog, &text(selector), schema).map_err(|error| at(selector, error))?;
        let says = if let Some(manual) = item.get("manual") {
            Says::Answer(Answer { manual: Some(text(manual)), ..Answer::default() })
        } else if let Some(entry) = item.get("entry") {
            Says::Entry(self.entry(&subject, &text(entry)).map_err(|error| at(entry, error))?)
        } else if subject.path.is_root() {
            let cause = format!("`{}` is a whole {}", subject.entry.id, subject.entry.noun());
            return Err(selector.error(cause).hint("Name one of its fields, or answer with `entry` or `manual`."));
        } else if let Some(value) = item.get("set") {
            Says::Set(self.setting(&subject, value.to_json()).map_err(|error| at(value, error))?)
        } else if item.flag("drop") {
            Says::Answer(Answer { drop: true, ..Answer::default() })
        } else {
            Says::Answer(self.change(&subject, item)?)
        };
        Ok(Given { entry: subject.entry.id.clone(), path: subject.path, says })
    }

    fn entry(&self, old: &Selection, selector: &str) -> Result<String> {
        let new = select(self.upgrade.new_catalog(), selector, "new")?;
        if let Some(field) = [old, &new].into_iter().find(|it| !it.path.is_root()) {
            return Err(
                Error::new(format!("`{}` is a field", field.spelled())).hint("For a field, answer with `move`.")
            );
        }
        let (old, new) = (old.entry, new.entry);
        if old.kind == EntryKind::Type {
            return Err(Error::new(format!("`{}` is a named type", old.id)).hint("Answer for the field that holds it."));
        }
        if (old.kind, old.family()) != (new.kind, new.family()) {
            let cause =
                format!("the {} `{}` cannot take the place of the {} `{}`", new.noun(), new.id, old.noun(), old.id);
            return Err(Error::new(cause).hint(format!("Name another {}, or answer with `manual`.", old.noun())));
        }
        Ok(new.id.clone())
    }

    fn setting(&self, new: &Selection, value: Value) -> Result<Value> {
        let catalog = self.upgrade.new_catalog();
        if new.entry.kind == EntryKind::Type {
            return Err(Error::new("`set` does not apply to a named type")
                .hint("Name the field from the resource or function that uses the type."));
        }
        if !is_input(catalog, new) {
            return Err(Error::new(format!("`{}` is only an output", new.spelled())).hint("Name an input."));
        }
        fit::check(&value, place(catalog, new))?;
        Ok(value)
    }

    /// The entries that `old` may be migrated to, the likeliest first.
    fn destinations(&self, old: &Arc<Entry>) -> Vec<&'c Arc<Entry>> {
        if old.kind == EntryKind::Type {
            return self.upgrade.type_partners(old);
        }
        let is_version =
            |new: &&Arc<Entry>| old.kube.is_some() && (new.group(), new.name()) == (old.group(), old.name());
        let versions = self.upgrade.new_catalog().entries().iter().filter(is_version);
        let [replacement, partner] =
            [self.upgrade.replacement(old), self.upgrade.partner(old)].map(|it| Some(it?.entry));
        replacement.into_iter().chain(versions).chain(partner).collect()
    }

    /// A `move`, `values` or both, for the first entry that they fit.
    fn change(&self, old: &Selection, item: Node) -> Result<Answer> {
        let mut first_error = None;
        for entry in self.destinations(old.entry) {
            match self.change_into(old, entry, item) {
                Ok(answer) => return Ok(answer),
                Err(error) => first_error = first_error.or(Some(error)),
            }
            // The version that a manifest leaves would take any of its old values.
            if entry.kube.as_ref().is_some_and(|kube| kube.served) && entry.schema().facts().deprecated.is_none() {
                break;
            }
        }
        Err(first_error.unwrap_or_else(|| {
            item.error(format!("`{}` is removed", old.entry.id)).hint("Say what takes its place, with `entry`.")
        }))
    }

    fn change_into(&self, old: &Selection, entry: &Arc<Entry>, item: Node) -> Result<Answer> {
        let (before, after) = (self.upgrade.old_catalog(), self.upgrade.new_catalog());
        let root = self.upgrade.between(old.entry, entry, View::Wire);
        let mut answer = Answer { negate: item.flag("negate"), ..Answer::default() };
        let node = item.get("move").or(item.get("values")).unwrap_or(item);
        let path = match item.get("move") {
            Some(path) => Path::parse(&text(path)).map_err(|error| at(node, error))?,
            None => self.upgrade.new_path(root, &old.path.steps(), Side::Both).ok_or_else(|| {
                node.error(format!("`{}` is removed", old.spelled())).hint("Say where it went, with `move`.")
            })?,
        };
        let new = Selection { path, ..Selection::root(entry) };
        let new = select(after, &new.spelled(), "new").map_err(|error| at(node, error))?;
        if new.path.is_root() || (is_input(before, old) && !is_input(after, &new)) {
            return Err(node.error(format!("`{}` is no input", new.spelled())).hint("Name a field that can be given."));
        }
        let values = Pair { old: place(before, old), new: place(after, &new) };
        if answer.negate && [values.old, values.new].iter().any(|it| it.kind() != ValueKind::Boolean) {
            return Err(node.error("only a boolean can be negated").hint("Take `negate` out, or give `values`."));
        }
        match item.get("values") {
            Some(map) => answer.values = replaced_values(map, values)?,
            None if fit::types_fit(values) => {}
            None => {
                let [was, is] = [values.old, values.new].map(Place::type_label);
                return Err(node
                    .error(format!("`{}` is `{was}`, and `{}` is `{is}`", old.path, new.path))
                    .hint("Name another field, say what each value becomes with `values`, or answer with `manual`."));
            }
        }
        answer.to = item.get("move").map(|_| new.path);
        Ok(answer)
    }
}

fn replaced_values(map: Node, fields: Pair) -> Result<Vec<(Value, Value)>> {
    refuse_repeated_keys(map)?;
    let [old, new] = [fields.old, fields.new].map(fit::element);
    let pair = |Member { key, value, .. }: Member| {
        // JSON has every key in quotes, and YAML takes a bare `on` for true.
        let written = key.text().unwrap_or_default();
        let from = match old.kind() {
            ValueKind::String => Value::from(written),
            ValueKind::Boolean | ValueKind::Integer | ValueKind::Number => written.parse().unwrap_or(key.to_json()),
            _ => key.to_json(),
        };
        let to = value.to_json();
        if to.is_null() || to.is_array() || to.is_object() {
            return Err(key.error("a new value must be a string, a number or a boolean").hint("Give a single value."));
        }
        let of = |schema: &str, error: Error| {
            at(key, Error { cause: format!("in the {schema} schema, {}", error.cause), ..error })
        };
        fit::check(&from, old).map_err(|error| of("old", error))?;
        fit::check(&to, new).map_err(|error| of("new", error))?;
        Ok((from, to))
    };
    map.members().into_iter().map(pair).collect()
}
