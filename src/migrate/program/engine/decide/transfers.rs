//! Values that are dropped, go to another object, or are spelt with other values there.
//!
//! ```text
//! { zone: "north", insecure: true }   ->   { network: { zone: "north" }, verify: false }
//! web.zone                            ->   web.network.zone
//! ```

use serde_json::Value as Json;

use super::inputs::Visit;
use super::rearrange::Addition;
use super::{Attempt, Decider, Fix, Subject};
use crate::diff::Member;
use crate::migrate::Edit;
use crate::migrate::change::{FieldChange, Move, Transfer};
use crate::migrate::program::engine::flow::{Origin, Part};
use crate::migrate::program::engine::surface::{PropertyId, ShapeId};
use crate::migrate::program::model::{Fragment, Hop, Kind, NodeId, Step};

impl<'a> Decider<'a> {
    /// `entry` sets a property that has a transfer. `has_other_users` says that its record is not for that alone.
    pub(super) fn transfer_entry(&mut self, entry: NodeId, visit: Visit, has_other_users: bool) {
        let field = self.flow.surface.change(visit.property).clone();
        let key = self.program.key(entry).unwrap_or(field.name());
        let attempt = match field.transfer() {
            Some(Transfer::Move(way)) => self.carry_value(visit, way).map(|fix| (fix, Some(&**way))),
            _ => Ok((Fix::default(), None)),
        };
        let stays = |(fix, way): &(Fix, Option<&Move>)| {
            fix.edits.is_empty() && way.is_some_and(|way| way.is_in_place() && way.field.both.renamed_to().is_none())
        };
        let result = match attempt {
            Ok(attempt) if stays(&attempt) => return,
            Ok(_) if has_other_users => None,
            Ok((fix, way)) if !matches!(self.program.kind(entry), Kind::Entry { .. }) => {
                way.and_then(|way| self.rename_store(entry, visit, fix, way))
            }
            Ok((fix, way)) => self.place_value(entry, visit, fix, way),
            Err(message) => return self.sites.push(self.entry_site(entry, visit, message)),
        };
        let site = |message| self.entry_site(entry, visit, message);
        let site = match (result, field.target()) {
            (Some(fix), None) if matches!(field.transfer(), Some(Transfer::Drop)) => {
                self.fixed(site(format!("Takes `{key}` out.")), fix, visit.property)
            }
            (Some(fix), None) => self.fixed(site(format!("Gives `{key}` its new value.")), fix, visit.property),
            (Some(fix), Some(target)) => self.fixed(site(format!("Gives it as `{target}`.")), fix, visit.property),
            (None, _) => site(field.removal(key)),
        };
        self.site_of_input.insert(visit.value, self.sites.len());
        self.sites.push(site);
    }

    /// The edits that make the value of `visit` fit where `way` leads.
    fn carry_value(&mut self, visit: Visit, way: &Move<'a>) -> Attempt {
        let shape = self.flow.surface.property(visit.property).shape;
        if !way.values.is_empty() {
            return self.map_literals(visit.value, way);
        }
        if !way.negate {
            return self.fix_value(visit);
        }
        self.negate(visit.value, shape)
    }

    fn negate(&mut self, node: NodeId, shape: Option<ShapeId>) -> Attempt {
        let is_absent = |branch| self.program.is_null(branch);
        match *self.program.kind(node) {
            Kind::Conditional { then, otherwise, .. } if is_absent(otherwise) => return self.negate(then, shape),
            Kind::Conditional { then, otherwise, .. } if is_absent(then) => return self.negate(otherwise, shape),
            _ => {}
        }
        let values = self.flow.values(node);
        let optional = values.iter().any(|it| it.is_absent() || (it.origin == Origin::Unknown && it.ty.is_none()));
        self.spell(node, Step::Negate, Subject { timing: values.timing(), optional, ..Subject::PLAIN }, shape)
    }

    /// Replaces the literals that `node` may be or hold, which must all be written inside it.
    fn map_literals(&mut self, node: NodeId, way: &Move) -> Attempt {
        let (program, values, mut fix) = (self.program, self.flow.values(node), Fix::default());
        let leaves = values.union(&self.flow.elements_of_literals(&values));
        let problem = format!("Its values change, and {} is not written out here. Map it by hand.", self.quoted(node));
        for value in leaves.iter().filter(|it| !matches!(it.origin, Origin::Absent | Origin::List(_))) {
            let Origin::Literal(literal) = value.origin else { return Err(problem) };
            let old = match program.kind(literal) {
                Kind::Text(_) => program.key(literal).map(Json::from),
                Kind::Number => program.text(literal).parse().ok(),
                _ => None,
            };
            let old = old.ok_or_else(|| problem.clone())?;
            let Some(new) = way.recode(&old) else {
                if way.refuses(&old) {
                    return Err(format!("{old} is not allowed any more, and no answer says what takes its place."));
                }
                continue;
            };
            let is_inside =
                literal.module == node.module && program.node(node).extent.contains(program.node(literal).extent);
            // A wrapper such as `pulumi.String` would have to change with the type.
            let keeps_type = new.is_string() == matches!(program.kind(literal), Kind::Text(_));
            if !is_inside || (!keeps_type && program.conventions.is_statically_typed()) {
                return Err(problem);
            }
            let text = program.adapter.compose(program, literal, Fragment::Literal(&new), &mut fix.edits)?;
            fix.edits.push(Edit::replace(program.file(literal).id, program.span(literal), text));
        }
        Ok(fix)
    }

    /// Gives the assignment or the call of a setter at `store` its new name, if the value stays in its object.
    fn rename_store(&mut self, store: NodeId, visit: Visit, mut fix: Fix, way: &Move<'a>) -> Option<Fix> {
        let old_key = self.program.key(store).filter(|_| way.is_in_place() && store != visit.value)?;
        let key = self.key_for(way.field.both.new?, self.flow.facts.custom_resources.contains_key(&visit.route.sink));
        if key != old_key && self.given_keys.contains(&(self.flow.surface.property(visit.property).object, &key)) {
            return None;
        }
        fix.edits.extend(self.rekey(store, &key, false));
        Some(fix)
    }

    /// Gives `entry` its new name, or asks for it to be taken out of its record and put where `way` leads.
    fn place_value(&mut self, entry: NodeId, visit: Visit, mut fix: Fix, way: Option<&Move<'a>>) -> Option<Fix> {
        let (program, site) = (self.program, self.sites.len());
        let home = program.parent(entry)?;
        let Some(way) = way else {
            self.rearranging(home, site).removed.push(entry);
            return Some(fix);
        };
        let is_untyped = self.flow.facts.custom_resources.contains_key(&visit.route.sink);
        let (new, outer) = (way.field.both.new?, (0..way.up).try_fold(home, |inner, _| self.record_around(inner))?);
        let (record, missing) = self.descend(outer, &way.parents, is_untyped)?;
        let key = self.key_for(new, is_untyped);
        if missing.is_empty() && self.entry_in(record, &key)?.is_some_and(|other| other != entry) {
            return None;
        }
        let outermost = way.parents.first().map_or_else(|| key.clone(), |&parent| self.key_for(parent, is_untyped));
        let shape = (outer == home).then_some(self.flow.surface.property(visit.property).object);
        if program.key(entry) != Some(&outermost) && self.has_rival(outer, shape, &outermost) {
            return None;
        }
        if way.is_in_place() {
            fix.edits.extend(self.rekey(entry, &key, !fix.edits.is_empty()));
            return Some(fix);
        }
        self.rearranging(home, site).removed.push(entry);
        let value = vec![program.span(visit.value).into()];
        self.rearranging(record, site).added.push(Addition {
            from: Some(entry),
            parents: missing.to_vec(),
            key,
            value,
            is_untyped,
        });
        Some(fix)
    }

    pub(super) fn key_for(&self, member: Member, is_untyped: bool) -> String {
        if is_untyped { member.name.to_owned() } else { self.flow.surface.spelled(member) }
    }

    /// The record of inputs in which `record` is written, as the value of an entry or the only item of one.
    fn record_around(&self, record: NodeId) -> Option<NodeId> {
        let program = self.program;
        let is_casing = |outer: &NodeId| match program.kind(*outer) {
            Kind::List { items, .. } => items.len() == 1,
            kind => matches!(kind, Kind::Group(_) | Kind::Cast { .. }),
        };
        let entry = program.ancestors(record).find(|outer| !is_casing(outer))?;
        program.parent(entry).filter(|_| matches!(program.kind(entry), Kind::Entry { .. }))
    }

    /// Follows `parents` down from `record` as far as they are written. Gives the last record, and those that it lacks.
    fn descend<'p>(
        &mut self,
        mut record: NodeId,
        mut parents: &'p [Member<'a>],
        is_untyped: bool,
    ) -> Option<(NodeId, &'p [Member<'a>])> {
        let program = self.program;
        while let [parent, rest @ ..] = parents
            && let Some(entry) = self.entry_in(record, &self.key_for(*parent, is_untyped))?
        {
            let Kind::Entry { value, .. } = *program.kind(entry) else { return None };
            record = match program.kind(program.bare(value)) {
                Kind::List { items, .. } if items.len() == 1 => program.bare(items[0]),
                _ => program.bare(value),
            };
            if !self.flow.values(record).iter().any(|it| it.origin == Origin::Record(record) || it.sdk().is_some())
                || !matches!(program.kind(record), Kind::Record { .. } | Kind::Call { .. })
            {
                return None;
            }
            parents = rest;
        }
        Some((record, parents))
    }

    /// The entry of `record` under `key`. `None` if it may have one that is not written in it.
    fn entry_in(&mut self, record: NodeId, key: &str) -> Option<Option<NodeId>> {
        let mut found = None;
        for (part, stored_by) in self.flow.parts(record) {
            match part {
                Part::Entry { at, key: own, .. } if own == key => {
                    found = Some(Some(at).filter(|_| stored_by.is_none())?)
                }
                Part::Spread(source) if !self.all_lack(source, key) => return None,
                Part::Computed { .. } => return None,
                _ => {}
            }
        }
        Some(found)
    }

    /// Makes the read `node` take the value from where `way` leads, as the old field had it.
    pub(super) fn redirect_read(&mut self, node: NodeId, property: PropertyId, subject: Subject) -> Attempt {
        let field: FieldChange = self.flow.surface.change(property).clone();
        let problem = field.removal(self.program.key(node).unwrap_or(field.name()));
        let Some(Transfer::Move(way)) = field.transfer() else { return Err(problem) };
        if !way.values.is_empty() {
            return Err(format!("{} gives other values now. Adapt the code that uses it by hand.", self.quoted(node)));
        }
        let base = (0..=way.up).try_fold(node, |read, _| self.read_from(read)).ok_or_else(|| problem.clone())?;
        let hop = |member: &Member| Hop {
            key: self.flow.surface.spelled(*member),
            is_list: member.value.items().is_some(),
            is_optional: !member.field.always_output,
        };
        let last = way.field.both.new.map(|new| Hop { is_list: false, ..hop(&new) });
        let hops: Vec<Hop> = way.parents.iter().map(hop).chain(last).collect();
        let is_of_resource =
            self.flow.values(base).iter().filter_map(|it| it.sdk()).any(|it| self.flow.surface.is_resource(it.shape));
        let shape = self.flow.surface.property(property).shape;
        let fix = self.spell(node, Step::Redirect { base, hops: &hops, is_of_resource }, subject, shape)?;
        if way.negate { Ok(fix.and(self.spell(node, Step::Negate, subject, None)?)) } else { Ok(fix) }
    }

    /// The object whose property the expression `read` is: `a` for `a.b`, and for `a.b[0]` and `a.B()` too.
    fn read_from(&self, read: NodeId) -> Option<NodeId> {
        let program = self.program;
        match *program.kind(program.bare(read)) {
            Kind::Index { object, .. } if program.key(program.bare(read)).is_none() => self.read_from(object),
            Kind::Member { object, .. } | Kind::Index { object, .. } => Some(object),
            Kind::Call { callee, ref args } if args.is_empty() => self.read_from(callee),
            _ => None,
        }
    }
}
