//! The sites that reads and writes have in common.

use super::ast::Name;
use super::changed::{ChangedField, ChangedObject};
use super::module::At;
use crate::migrate::change::entry::{self, EntryChange};
use crate::migrate::change::{FieldChange, Kind};
use crate::migrate::{Edit, Recipe, Site, Span};
use crate::schema::Side;

/// A manual site, until it is given a rewrite.
fn on(side: Side, at: At, span: &Span, recipe: Recipe, change: &FieldChange, message: String) -> Site {
    let verb = if side == Side::Input { "sets" } else { "reads" };
    let why = format!("It {verb} {}.", change.value.title());
    let site = Site::new(at.file.id, span.clone(), recipe, change.cause(), message).because(why);
    match side {
        Side::Input => tied_in_block(at, site),
        _ => tied_to_read(at, site),
    }
}

/// Following a deprecation is optional, so all that it takes in one block is done, or nothing.
pub fn tied_in_block(at: At, site: Site) -> Site {
    tied(site, &format!("block {} {}", at.file.id.0, at.block))
}

/// A read that only fits a new type goes with that. Which block it reads is not known, so it goes with them all.
pub fn tied_to_read(at: At, site: Site) -> Site {
    let place = match site.cause.path.is_empty() {
        true => format!("configuration {}", at.configuration),
        false => format!("line {} {}", at.file.id.0, at.file.line(site.span.start)),
    };
    tied(site, &place)
}

fn tied(site: Site, place: &str) -> Site {
    if site.cause.kind != Kind::Deprecated {
        return site;
    }
    let key = format!("hcl deprecation {} {} in {place}", site.cause.entry, site.cause.path);
    site.together_with(key)
}

/// The site of a mention of a deprecated field that has no rewrite.
pub fn deprecation(at: At, name: &Name, change: &FieldChange) -> Option<Site> {
    let (cause, message) = change.deprecation(name.text)?;
    Some(Site::new(at.file.id, name.span.clone(), cause.recipe(), cause, message))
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
    // A field that counts as removed may only be deprecated, or have moved.
    let cause = if kind == Kind::Removed { change.cause() } else { change.cause_of(kind) };
    Some(Site { recipe: cause.recipe(), cause: cause.into(), ..site })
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
    tied_in_block(
        at,
        Site::new(at.file.id, span.clone(), Recipe::NowRequired, change.cause_of(Kind::NowRequired), message),
    )
}

/// The site of code at `span` that lacks a field to which an answer gives a value.
pub fn answered(at: At, span: &Span, change: &FieldChange) -> Site {
    let name = change.both.renamed_to().unwrap_or(change.name());
    let cause = change.cause_of(if change.both.is_newly_required() { Kind::NowRequired } else { Kind::Answered });
    let message = format!("`{name}` is given the value of its answer.");
    tied_in_block(at, Site::new(at.file.id, span.clone(), cause.recipe(), cause, message))
}

/// The site of a field whose new name `holder` has already.
pub fn given_twice(at: At, name: &Name, change: &ChangedField) -> Site {
    let message = format!("`{}` gives way to `{}`, which is given too. Keep one value.", name.text, change.new_name());
    setting(at, &name.span, Recipe::Renamed, change, message)
}

/// The site of a block or a call whose entry is removed, deprecated or flagged, and has no new type.
pub fn entry_advice(at: At, span: &Span, change: &EntryChange) -> Option<Site> {
    let (message, cause) = (change.advice(change.old.terraform_type())?, change.cause());
    Some(Site::new(at.file.id, span.clone(), cause.recipe(), cause, message))
}
