//! The fields that a map does not give: an answer sets them, they are required now, or their default is another.

use serde_json::Value;

use super::Values;
use crate::diff::{Memo, PairKey};
use crate::migrate::Note;
use crate::migrate::change::{FieldChange, Kind, ValueChange};
use crate::migrate::yaml::arrivals::Hop;
use crate::migrate::yaml::script::Load;
use crate::migrate::yaml::slot::way_of;
use crate::migrate::yaml::{Draft, Operation, Spot};

/// A type may hold itself, with a default at every level.
const DEEPEST_DEFAULT: usize = 8;

/// Whether an absent field can matter in an object, by its schemas, entry and path. All documents may share it.
pub type Absences = Memo<(PairKey, String, String), bool>;

pub struct Absent<'a, 'd> {
    map: Spot<'d>,
    /// From `map` to the field's object, where that is not written yet.
    way: Vec<Hop>,
    field: FieldChange<'a>,
}

impl<'a, 'd> Values<'a, 'd> {
    /// Notes the fields of `object` that are not given. It is `map`, or is yet to be written at the end of `way`.
    pub fn note_absent(&mut self, map: &Spot<'d>, way: &[Hop], object: &ValueChange<'a>) {
        if !self.minds_absence(object) {
            return;
        }
        let gives = |name: &str| way.is_empty() && map.node().get(name).is_some_and(|value| !value.is_null());
        let absent =
            object.fields().filter(|field| !gives(field.name()) && !field.both.renamed_to().is_some_and(gives));
        self.absent.extend(absent.map(|field| Absent { map: map.clone(), way: way.to_vec(), field }));
    }

    /// Most fields are absent. Unless one may be required or set by an answer, only a default makes that matter.
    fn minds_absence(&self, object: &ValueChange<'a>) -> bool {
        if self.validates || self.is_answered {
            return true;
        }
        let matters = |field: FieldChange| way_of(&field).is_some() || !other_defaults(field, 0).is_empty();
        let ask = || object.fields().any(matters);
        let key = || (object.pair.key(), object.entry.id.clone(), object.path());
        object.pair.has_defaults() && self.absences.map_or_else(ask, |known| known.get_or(key(), ask))
    }

    /// For when every value that moves has arrived.
    pub fn settle_absent(&mut self, draft: &mut Draft<'d>) {
        for Absent { map, mut way, field } in std::mem::take(&mut self.absent) {
            let Some(new) = field.both.new else {
                self.note_moved_default(draft, &map, &field);
                continue;
            };
            let is_in_map = way.is_empty();
            way.push(Hop::key(new.name));
            if draft.gains(&map, &way) {
                continue;
            }
            let is_required = field.both.is_newly_required();
            if let Some(value) = field.setting().filter(|_| draft.reserve(&map, &way)) {
                // Safe on a person's answer.
                let cause = field.cause_of(if is_required { Kind::NowRequired } else { Kind::Answered });
                let put = Operation::Put(way, Load::Value(self.escaped(value)));
                draft.rewrite(&map, [put], cause, format!("`{}` is added.", new.name), field.doubt());
                let null = map.members().find(|it| is_in_map && it.name() == new.name && it.node().is_null());
                null.iter().for_each(|null| draft.and(null, Operation::Remove));
            } else if self.validates && is_required {
                draft.manual(map.span(), field.cause_of(Kind::NowRequired), format!("Give `{}` a value.", new.name));
            } else {
                self.defaulted.extend(other_defaults(field, 0).into_iter().map(|field| (map.clone(), field)));
            }
        }
    }

    /// A field that moves has the default of its new place, which has to say what the old one said.
    fn note_moved_default(&mut self, draft: &Draft<'d>, map: &Spot<'d>, field: &FieldChange<'a>) {
        let Some(way) = way_of(field).filter(|way| way.field.value.deprecation().is_none()) else { return };
        let [old, new] = [way.field.both.old, way.field.both.new].map(|it| it?.field.schema.facts().default.as_ref());
        let (Some(old), Some(new), Some(name)) = (old, new, way.field.both.new.map(|new| new.name)) else { return };
        let is_given = way.is_in_place() && (map.node().get(name).is_some() || draft.gains(map, &[Hop::key(name)]));
        if way.recode(old).as_ref().unwrap_or(old) != new && !is_given {
            self.defaulted.push((map.clone(), way.field.clone()));
        }
    }

    /// A manual site for a field that `map` leaves out and whose default is another, or else a note.
    pub fn report_default(draft: &mut Draft<'d>, map: &Spot<'d>, field: &FieldChange, notes: &mut Vec<Note>) {
        let (cause, name) = (field.cause_of(Kind::Default), field.both.renamed_to().unwrap_or(field.name()));
        if let [Some(old), Some(new)] =
            [field.both.old, field.both.new].map(|it| it?.field.schema.facts().default.as_ref())
        {
            let message = format!("`{name}` is left out, so it goes from {old} to {new}. Give the one you want.");
            draft.mention(map.span(), cause, message);
        } else {
            // A default that comes or goes often only writes down what happens anyway.
            notes.push(Note { place: None, message: format!("{}.", cause.summary) });
        }
    }
}

/// The fields that get another default if `field` is left out.
fn other_defaults(field: FieldChange<'_>, depth: usize) -> Vec<FieldChange<'_>> {
    let Some(new) = field.both.new.filter(|new| new.side.is_input() && depth < DEEPEST_DEFAULT) else {
        return Vec::new();
    };
    if field.both.defaults().is_some() {
        return vec![field];
    }
    // The fields of a default such as `{}` get their own defaults in turn.
    let Some(Value::Object(given)) = &new.field.schema.facts().default else { return Vec::new() };
    let absent = field.value.fields().filter(|inner| !given.contains_key(inner.name()));
    absent.flat_map(|inner| other_defaults(inner, depth + 1)).collect()
}
