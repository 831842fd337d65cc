//! Rewrites the entries that reach the SDK: in place, or at the use where their record has other users.

use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::Visit;
use super::{Attempt, Decider, Fix, Subject, tie_to};
use crate::migrate::change;
use crate::migrate::program::engine::flow::{Found, Origin, Part, Values};
use crate::migrate::program::engine::surface::{Form, Naming, PropertyId};
use crate::migrate::program::model::{Kind, NodeId, Step, Timing, layout};
use crate::migrate::{Recipe, Site};

impl<'a> Decider<'a> {
    pub(super) fn rewrite_entries(&mut self) {
        let mut readers = FxHashMap::<NodeId, Vec<NodeId>>::default();
        for (&read, hits) in &self.flow.facts.reads {
            for hit in hits {
                if let Found::Entry(entry) = hit {
                    readers.entry(*entry).or_default().push(read);
                }
            }
        }
        let all = std::mem::take(&mut self.visits);
        self.sdk_entries.extend(all.keys());
        let mut overridden = FxHashMap::default();
        let mut restored = FxHashSet::default();
        for (&entry, visits) in &all {
            let mut reads = readers.remove(&entry).unwrap_or_default();
            reads.sort_unstable();
            self.report_deprecation(entry, visits[0].property);
            if let Some(&visit) = visits.iter().find(|it| self.flow.surface.change(it.property).transfer().is_some()) {
                let has_other_users = !reads.is_empty()
                    || self.shared.contains_key(&visit.record)
                    || self.pinned.contains_key(&entry)
                    || visits.iter().any(|other| other.property != visit.property);
                self.transfer_entry(entry, visit, has_other_users);
                continue;
            }
            // One fix serves all the visits that end in the same property.
            let mut properties: Vec<(PropertyId, Visit)> =
                visits.iter().map(|&visit| (visit.property, visit)).collect();
            properties.sort_by_key(|&(property, _)| property);
            properties.dedup_by_key(|&mut (property, _)| property);
            let attempts: Vec<_> =
                properties.into_iter().map(|(_, visit)| (visit, self.fix_entry(entry, visit))).collect();
            let is_needed = |(_, attempt): &(Visit, Attempt)| !attempt.as_ref().is_ok_and(|fix| fix.edits.is_empty());
            let Some((visit, attempt)) =
                attempts.into_iter().filter(is_needed).min_by_key(|(_, attempt)| attempt.is_ok())
            else {
                continue;
            };
            let fix = match attempt {
                Ok(fix) => fix,
                Err(message) => {
                    self.sites.push(self.entry_site(entry, visit, message));
                    continue;
                }
            };
            let other = visits.iter().find(|other| self.treatment(other.property) != self.treatment(visit.property));
            let obstacle = match (other, self.shared.get(&visit.record), self.pinned.get(&entry)) {
                (Some(other), ..) => Some(format!(
                    "is also given to {}, which did not change alike",
                    self.flow.surface.label(self.flow.surface.property(other.property).object)
                )),
                (_, Some(&node), _) => Some(format!("is also used whole at {}", self.place(node))),
                (.., Some(&field)) => Some(format!("has a type that declares this key at {}", self.place(field))),
                _ => None,
            };
            let alike = |read: &NodeId| {
                self.flow.facts.reads[read].iter().all(|hit| match hit {
                    Found::Entry(other) => all.get(other).is_some_and(|others| {
                        others.iter().all(|it| self.treatment(it.property) == self.treatment(visit.property))
                    }),
                    hit => *hit == Found::Missing,
                })
            };
            let obstacle = obstacle
                .or_else(|| Some(format!("is also read at {}", self.place(*reads.iter().find(|read| !alike(read))?))));
            if obstacle.is_none() && reads.is_empty() {
                self.add_input_site(entry, visit, fix, None);
            } else if let Some(sites) = self.override_uses(entry, visits, &mut overridden) {
                self.sites.extend(sites);
            } else if let Some(obstacle) = obstacle.or_else(|| self.grows_later(visit)) {
                let message = format!(
                    "The object that holds this {obstacle}, so it is left as it is. Give the SDK a copy with the new shape."
                );
                self.sites.push(self.entry_site(entry, visit, message));
            } else {
                let keys: Vec<String> = reads.iter().map(|&read| tie_to(self.program, read)).collect();
                self.add_input_site(entry, visit, fix, Some(keys));
                for read in reads.into_iter().filter(|&read| restored.insert(read)) {
                    self.restore_entry_read(read, visit.property);
                }
            }
        }
    }

    /// A list that is added to through its record cannot be replaced by its element.
    fn grows_later(&mut self, visit: Visit) -> Option<String> {
        let lists = self.flow.values(visit.value);
        let stored_by = lists.iter().find_map(|list| match list.origin {
            Origin::List(made) => self.flow.parts(made).into_iter().find_map(|(_, by)| by),
            _ => None,
        });
        stored_by.map(|by| format!("has a list that is added to at {}", self.place(by)))
    }

    pub(super) fn entry_site(&self, entry: NodeId, visit: Visit, message: String) -> Site {
        let surface = &self.flow.surface;
        let target = format!(
            "`{}` of {}",
            surface.path(visit.property),
            surface.shape(surface.property(visit.property).object).change.entry.name()
        );
        let why = match self.program.node(visit.route.sink).extent.contains(self.program.node(entry).extent)
            && visit.route.sink.module == entry.module
        {
            true => format!("This sets {target}."),
            false => format!("This reaches {target} at {}.", self.place(visit.route.sink)),
        };
        let mut site = self.property_site(entry, visit.property, message).because(why);
        site.span.start = self.start_of_key(entry);
        if !surface.is_changed(visit.property) && self.holds_id(visit.value) {
            site.recipe = Recipe::IdToInteger;
            site.cause = surface.change(visit.property).cause_of(change::Kind::TakesId).into();
        } else if let Some(cause) =
            self.cause_of_conversion(visit.value).filter(|_| !surface.is_changed(visit.property))
        {
            site.recipe = Recipe::IntegerString;
            site.cause = cause;
        }
        site
    }

    fn add_input_site(&mut self, entry: NodeId, visit: Visit, fix: Fix, keys: Option<Vec<String>>) {
        let nodes = fix.nodes.iter().chain([&visit.value]);
        self.site_of_input.extend(nodes.map(|&node| (node, self.sites.len())));
        let message = self.describe_input(entry, visit, !fix.nodes.is_empty());
        let site = self.fixed(self.entry_site(entry, visit, message), fix, visit.property);
        self.sites.push(keys.into_iter().flatten().fold(site, Site::together_with));
    }

    fn describe_input(&self, entry: NodeId, visit: Visit, value_changes: bool) -> String {
        let surface = &self.flow.surface;
        let written = self.program.key(entry).unwrap_or_default();
        let key =
            if visit.naming == Naming::Old { surface.new_key(visit.property, written) } else { written.to_owned() };
        match surface.property_form(visit.property) {
            _ if !value_changes => format!("Gives the value as `{key}`."),
            Form::ToObject(_) => format!("Gives the list's one element as `{key}`, and nothing for an empty list."),
            Form::ToList(_) => format!("Gives the value in a list as `{key}`."),
            _ => format!("Converts the value to the type that `{key}` takes."),
        }
    }

    /// The edits that migrate `entry` where it is written.
    fn fix_entry(&mut self, entry: NodeId, visit: Visit) -> Attempt {
        let (program, property) = (self.program, self.flow.surface.property(visit.property));
        let key = program.key(entry).filter(|_| entry != visit.value).unwrap_or(property.name());
        if property.shape.is_none() {
            return Err(self.flow.surface.change(visit.property).removal(key));
        }
        let new_key = if visit.naming == Naming::Old { self.spelled_key(visit, key) } else { key.to_owned() };
        let has_both = |(part, _): &(Part, _)| matches!(part, Part::Entry { key: other, .. } if *other == new_key);
        if new_key != key && self.flow.parts(visit.record).iter().any(has_both) {
            return Err(format!("`{new_key}` takes the place of `{key}`, and is given too. Keep one of the two."));
        }
        let count = program.call_of(entry).map_or(0, |setter| program.arguments(setter).len());
        if count > 1 && matches!(self.flow.surface.property_form(visit.property), Form::ToObject(_)) {
            return Err(format!("This gives {count} elements. Only one can be given now: decide which."));
        }
        let mut fix = self.fix_value(visit)?;
        // An entry that is left without a value goes altogether.
        let is_cleared = program.is_empty_list(visit.value)
            && !fix.edits.is_empty()
            && matches!(self.flow.surface.property_form(visit.property), Form::ToObject(_));
        if is_cleared
            && matches!(program.kind(entry), Kind::Entry { .. })
            && self.replaces_nothing(visit)
            && let Some(removal) = layout::remove_entry(program, entry)
        {
            return Ok(Fix { edits: vec![removal], ..fix });
        }
        // An argument that is given by position has no key.
        if entry == visit.value {
            return Ok(fix);
        }
        fix.edits.extend(self.rekey(entry, &new_key, !fix.edits.is_empty()));
        Ok(fix)
    }

    /// The edits that give the value of `visit` its new shape or type.
    pub(super) fn fix_value(&mut self, visit: Visit) -> Attempt {
        let Some(shape) = self.flow.surface.property(visit.property).shape else { return Ok(Fix::default()) };
        let fix = match self.flow.surface.form(shape) {
            Form::ToList(_) | Form::ToObject(_) => self.reshape(visit.value, visit, shape)?,
            Form::Retyped => self.check_retyped(visit.value, shape)?,
            _ => self.convert(visit.value, visit.property, shape)?.and(self.retype_input(visit)?),
        };
        self.require_given(visit);
        Ok(fix)
    }

    /// Whether the record of `visit` is merged with no other, whose entry would show if this one went.
    fn replaces_nothing(&mut self, Visit { record, route, .. }: Visit) -> bool {
        let is_alone = record == route.sink
            || self.program.parent(record) == Some(route.sink)
            || matches!(self.program.parent_kind(record), Some(Kind::Entry { .. } | Kind::List { .. }));
        is_alone
            && route.via.is_none()
            && self.flow.parts(record).iter().all(|(part, _)| !matches!(part, Part::Spread(_)))
    }

    /// An untyped custom resource passes its keys on as they are.
    fn spelled_key(&self, visit: Visit, key: &str) -> String {
        match self.flow.surface.property(visit.property).field.new {
            Some(new) if self.flow.facts.custom_resources.contains_key(&visit.route.sink) => new.name.to_owned(),
            _ => self.flow.surface.new_key(visit.property, key),
        }
    }

    fn require_given(&mut self, visit: Visit) {
        let values = self.flow.values(visit.value);
        let is_loosened = values
            .iter()
            .filter_map(|value| value.sdk())
            .any(|sdk| sdk.loosened && self.flow.surface.conversion(sdk.shape).is_none());
        if !is_loosened || self.flow.surface.property_form(visit.property).is_reshaped() {
            return;
        }
        if self.flow.surface.property(visit.property).is_optional {
            // To some type checkers, an input that may be absent is not an output of something that may.
            if values.timing() != Timing::Output || self.program.conventions.is_statically_typed() {
                return;
            }
            self.optional_inputs.insert(visit.value);
        }
        self.flow.facts.needed.insert(visit.value);
    }

    /// Leaves the record of `entry` alone, and replaces the entry wherever the record is handed to the SDK.
    fn override_uses(
        &mut self,
        entry: NodeId,
        visits: &[Visit],
        done: &mut FxHashMap<NodeId, PropertyId>,
    ) -> Option<Vec<Site>> {
        let key = self.program.key(entry)?;
        let (mut sites, mut uses) = (Vec::new(), Vec::new());
        for &visit in visits.iter().filter(|visit| self.flow.surface.is_changed(visit.property)).collect::<Vec<_>>() {
            let via = visit.route.via.filter(|&via| visit.route.is_direct && self.program.is_repeatable(via))?;
            match done.get(&via) {
                Some(&property) if property == visit.property => continue,
                Some(_) => return None,
                None => uses.push((via, visit.property)),
            }
            let fix = self.override_at(via, key, visit)?;
            let message = format!(
                "Gives the SDK a copy with the new shape of `{key}`, because {} has other users.",
                self.quoted(via)
            );
            let why = format!("{} holds the `{key}` that is written at {}.", self.quoted(via), self.place(entry));
            sites.push(self.fixed(self.property_site(via, visit.property, message).because(why), fix, visit.property));
        }
        let any_changed = visits.iter().any(|visit| self.flow.surface.is_changed(visit.property));
        done.extend(uses);
        any_changed.then_some(sites)
    }

    fn override_at(&mut self, via: NodeId, old_key: &'a str, visit: Visit) -> Option<Fix> {
        let (records, property) = (self.flow.values(via), self.flow.surface.property(visit.property));
        let is_plain =
            records.iter().all(|value| matches!(value.origin, Origin::Record(_))) && records.timing() == Timing::Plain;
        let key = self.spelled_key(visit, old_key);
        if !is_plain || !(visit.route.is_top || key == old_key) || visit.naming == Naming::New {
            return None;
        }
        let values: Values = self.flow.member(&records, old_key);
        let wrap = match self.flow.surface.property_form(visit.property) {
            Form::ToList(_) if self.all_single(&values) => true,
            Form::ToObject(_)
                if values.timing() == Timing::Plain && self.length(&values).is_some_and(|(_, most)| most <= 1) =>
            {
                false
            }
            _ => return None,
        };
        let entry_optional = values.iter().any(|value| value.is_absent())
            || (!wrap && self.length(&values).is_some_and(|(least, _)| least == 0));
        let subject = Subject { absence_allowed: property.is_optional, ..Subject::PLAIN };
        let mut fix = self
            .spell(via, Step::Override { old_key, key: &key, wrap, entry_optional }, subject, property.shape)
            .ok()?;
        fix.edits
            .extend(self.program.shorthand_of(via).and_then(|entry| self.rekey(entry, self.program.text(via), true)));
        Some(fix)
    }
}
