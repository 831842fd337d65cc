//! The sites that reads and writes have in common.

use super::ast::Name;
use super::changed::{ChangedField, ChangedObject};
use super::module::At;
use crate::migrate::change::{FieldChange, Kind, entry};
use crate::migrate::{Edit, Recipe, Site, Span};
use crate::schema::{Entry, EntryKind, Side};

/// A manual site, until it is given a rewrite.
fn on(side: Side, at: At, span: &Span, recipe: Recipe, change: &FieldChange, message: String) -> Site {
    let verb = if side == Side::Input { "sets" } else { "reads" };
    let why = format!("It {verb} {}.", change.value.title());
    Site::new(at.file.id, span.clone(), recipe, change.cause(), message).because(why)
}

pub fn reading(at: At, span: &Span, recipe: Recipe, change: &FieldChange, message: impl Into<String>) -> Site {
    on(Side::Output, at, span, recipe, change, message.into())
}

pub fn setting(at: At, span: &Span, recipe: Recipe, change: &FieldChange, message: impl Into<String>) -> Site {
    on(Side::Input, at, span, recipe, change, message.into())
}

/// The edit that gives `name` the new name of its field, unless it has that.
pub fn new_name(at: At, name: &Name, change: &ChangedField) -> Option<Edit> {
    (name.text != change.new_name()).then(|| Edit::replace(at.file.id, name.span.clone(), change.new_name()))
}

pub fn renaming(side: Side, at: At, name: &Name, change: &ChangedField, edits: Vec<Edit>) -> Site {
    let message = format!("`{}` becomes `{}`.", name.text, change.new_name());
    // Safe on the plural or another spelling of the name. Any other pairing has a doubt.
    on(side, at, &name.span, Recipe::Renamed, change, message).rewrite_unless(change.doubt(), edits)
}

/// The site of code that names a field which cannot be set, or read, as it was.
pub fn obstacle(side: Side, at: At, name: &Name, change: &ChangedField) -> Option<Site> {
    let kind = change.obstacle(side)?;
    if kind == Kind::Retyped && change.is_new_name(name.text) {
        return None;
    }
    let site = on(side, at, &name.span, kind.recipe(), change, change.advice(kind, name.text));
    Some(Site { cause: change.cause_of(kind).into(), ..site })
}

/// The site of a key that a map took, and that the object in its place lacks.
pub fn lost_key<'a>(at: At, name: &Name<'a>, object: &ChangedObject<'a>) -> Option<Site> {
    let cause = object.value.lost_key(name.text)?;
    Some(Site::new(at.file.id, name.span.clone(), Recipe::Removed, cause, entry::removal(name.text, None)))
}

/// The site of code at `span` that lacks a field which is required now.
pub fn missing(at: At, span: &Span, change: &FieldChange) -> Site {
    let name = change.both.renamed_to().unwrap_or(change.name());
    let message = format!("`{name}` is now required. Give it a value.");
    Site::new(at.file.id, span.clone(), Recipe::NowRequired, change.cause_of(Kind::NowRequired), message)
}

/// The site of a block or a call whose entry was removed.
pub fn gone(at: At, span: &Span, old: &Entry, successor: Option<&Entry>) -> Site {
    let mut message = entry::removal(old.terraform_type(), old.schema().facts().deprecated.as_deref());
    message.extend(successor.map(|new| format!(" `{}` looks like its successor.", new.terraform_type())));
    if successor.is_some() && old.kind == EntryKind::Resource {
        message += " Change the type, and move the state with it.";
    }
    Site::new(at.file.id, span.clone(), Recipe::Removed, entry::cause(old, None), message)
}
