//! The fields that a map does not give: an answer sets them, they are required now, or their default is another.

use serde_json::Value;

use super::Values;
use crate::diff::Place;
use crate::migrate::Note;
use crate::migrate::change::{FieldChange, Kind, ValueChange};
use crate::migrate::yaml::arrivals::Hop;
use crate::migrate::yaml::script::Load;
use crate::migrate::yaml::slot::way_of;
use crate::migrate::yaml::{Draft, Operation, Spot};
use crate::schema::Field;

/// A type may hold itself, with a default at every level.
const DEEPEST_DEFAULT: usize = 8;

pub struct Absent<'a, 'd> {
    map: Spot<'d>,
    /// From `map` to the field's object, where that is not written yet.
    way: Vec<Hop>,
    field: FieldChange<'a>,
}

fn has_default(field: &Field) -> bool {
    field.schema.facts().default.is_some()
}

impl<'a, 'd> Values<'a, 'd> {
    /// Notes the fields of `object` that are not given. It is `map`, or is yet to be written at the end of `way`.
    pub fn note_absent(&mut self, map: &Spot<'d>, way: &[Hop], object: &ValueChange<'a>) {
        // Most fields are absent, and unless one may be required or set by an answer, only a default makes it matter.
        let minds_all = self.validates || object.upgrade.has_answers();
        let has_defaults = |place: Place| place.schema.fields().iter().any(has_default);
        if !(self.validates || self.minds_absence)
            || !(minds_all || [object.pair.old, object.pair.new].into_iter().any(has_defaults))
        {
            return;
        }
        let matters = |field: &FieldChange| {
            minds_all || [field.both.old, field.both.new].into_iter().flatten().any(|member| has_default(member.field))
        };
        let gives = |name: &str| way.is_empty() && map.node().get(name).is_some_and(|value| !value.is_null());
        let absent = object
            .fields()
            .filter(|field| matters(field) && !gives(field.name()) && !field.both.renamed_to().is_some_and(gives));
        self.absent.extend(absent.map(|field| Absent { map: map.clone(), way: way.to_vec(), field }));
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
                self.note_default(&map, field, 0);
            }
        }
    }

    fn note_default(&mut self, map: &Spot<'d>, field: FieldChange<'a>, depth: usize) {
        let Some(new) = field.both.new.filter(|new| new.side.is_input() && depth < DEEPEST_DEFAULT) else { return };
        if field.both.defaults().is_some() {
            return self.defaulted.push((map.clone(), field));
        }
        // The fields of a default such as `{}` get their own defaults in turn.
        if let Some(Value::Object(given)) = &new.field.schema.facts().default {
            let absent = field.value.fields().filter(|inner| !given.contains_key(inner.name()));
            absent.for_each(|inner| self.note_default(map, inner, depth + 1));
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
