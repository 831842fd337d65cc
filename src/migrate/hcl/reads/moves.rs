//! Reads of a field whose value has moved.
//!
//! | Before | After |
//! |---|---|
//! | `x.max_size` | `one(x.scaling[*].max_size)`, which is null without the block |
//! | `x.settings[0].days` | `x.days` |
//! | `x.hidden` | `!x.listed` |

use super::steps::Reading;
use super::{Evaluator, Value};
use crate::diff::Member;
use crate::migrate::change::{Move, Transfer};
use crate::migrate::hcl::ast::Name;
use crate::migrate::hcl::changed::{ChangedField, is_never_null};
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, Piece};
use crate::schema::Shape;

fn is_list(parent: &Member) -> bool {
    matches!(parent.field.schema.shape, Shape::List(_))
}

/// The steps into the new parents, and what goes around the reference so that a parent may be absent.
fn entering(parents: &[Member]) -> Option<(String, [&'static str; 2])> {
    let is_set = |parent: &Member| parent.field.schema.facts().list_type.as_deref() == Some("set");
    let is_certain = parents.iter().all(|parent| parent.field.required && !is_set(parent));
    match parents {
        _ if parents.iter().any(|parent| matches!(parent.field.schema.shape, Shape::Map(_))) => None,
        // A splat refuses a list that is null, which only an attribute can be.
        [only] if !is_certain && (!is_list(only) || is_never_null(only.field)) => {
            Some((format!(".{}[*]", only.name), ["one(", ")"]))
        }
        _ if parents.iter().any(is_set) => None,
        _ => {
            let steps =
                parents.iter().map(|parent| format!(".{}{}", parent.name, if is_list(parent) { "[0]" } else { "" }));
            Some((steps.collect(), if is_certain { ["", ""] } else { ["try(", ", null)"] }))
        }
    }
}

/// `None` where the reference cannot be made to give the old value.
fn edits(reading: &Reading, name: &Name, way: &Move, moved: &ChangedField) -> Option<Vec<Edit>> {
    if !way.values.is_empty() || moved.value.kind().is_some() {
        return None;
    }
    let (file, whole) = (reading.at.file.id, || Piece::from(reading.span.clone()));
    let (steps, [open, close]) = entering(&way.parents)?;
    let mut edits = Vec::new();
    if way.is_in_place() {
        edits.extend(sites::new_name(reading.at, name, moved));
    } else {
        // The step of `lookup(x, "name")` is its closing bracket.
        let is_step = reading.step.contains(&name.span.start) && reading.dotted_splat().is_none();
        let left = reading.parents.get(reading.parents.len().checked_sub(way.up)?);
        let span = left.copied().unwrap_or(reading.step.start)..reading.step.end;
        edits.push(is_step.then(|| Edit::replace(file, span, format!("{steps}.{}", moved.new_name())))?);
    }
    if open.is_empty() && !way.negate {
        return Some(edits);
    }
    let read = || [open.into(), whole(), close.into()];
    let pieces = match moved.new.is_some_and(|new| new.always_output) && open.is_empty() {
        _ if !way.negate => read().to_vec(),
        true => ["!".into()].into_iter().chain(read()).collect(),
        false => [&["(".into()][..], &read(), &[" == null ? null : !".into()], &read(), &[")".into()]].concat(),
    };
    edits.push(Edit::new(file, reading.span.clone(), pieces));
    // Under a splat the reference is a list of such values.
    reading.splat.is_none().then_some(edits)
}

impl<'a> Evaluator<'a> {
    /// `None` if the field has not moved, or the read cannot follow it.
    pub(super) fn moved_field(
        &mut self,
        reading: &Reading<'a>,
        change: &ChangedField<'a>,
        name: &Name,
    ) -> Option<Value<'a>> {
        let (Transfer::Move(way), Some(moved)) = (change.transfer()?, &change.moved) else { return None };

        let edits = edits(reading, name, way, moved)?;
        let negated = if way.negate { ", negated" } else { "" };
        let message = format!("`{}` is now read from `{}`{negated}.", name.text, moved.new_name());
        let site = sites::reading(reading.at, &name.span, change.cause().recipe(), change, message);
        // Safe on an answer. A successor that the schemas suggest has a doubt.
        self.ledger.add(site.rewrite_unless(moved.doubt(), edits));
        Some(Value::of_type(&change.old.schema, &moved.inner))
    }
}
