//! A field that is removed, deprecated or answered, and where its value goes.
//!
//! A successor beside the field that takes the value as it is needs nothing from a rewriter: the field is paired with
//! it, like any that was renamed. Every other way is a [`Transfer`], and the field counts as removed until a rewriter
//! has spelt that.

use std::sync::Arc;

use serde_json::Value;

use super::{Cause, FieldChange, Form, Kind, ValueChange, entry};
use crate::diff::{Answer, Effect, Evidence, FieldPair, Member, Pair, Successor};
use crate::schema::{Path, Step};

pub struct Departure<'a> {
    pub(super) kind: Kind,
    /// What the schemas say of it. It may be empty.
    notice: Option<&'a str>,
    candidates: Arc<[Successor]>,
    /// What a person asks to be told in place of any rewrite.
    manual: Option<String>,
    /// The new path of a value that is carried over.
    pub(super) target: Option<Path>,
    transfer: Option<Transfer<'a>>,
}

pub enum Transfer<'a> {
    /// What is given to it is taken out. A read of it has no rewrite.
    Drop,
    Move(Box<Move<'a>>),
}

/// `settings.tier` goes to `plan.size` by leaving one object, entering `plan`, and taking the name `size`.
pub struct Move<'a> {
    /// How many objects the value leaves.
    pub up: usize,
    /// The new fields that it then enters. Each is an object, or a list that has one.
    pub parents: Vec<Member<'a>>,
    /// The old field beside the one that takes its value. Its name, its reshaping and its doubt are as for any field.
    pub field: FieldChange<'a>,
    pub negate: bool,
    /// Old values, each with the one that takes its place. Any other stays.
    pub values: Vec<(Value, Value)>,
}

/// A successor that is followed, which all that is below it inherits.
#[derive(Default)]
pub(super) struct Succession<'a> {
    /// What to check, unless a person chose it.
    pub doubt: Option<String>,
    /// Following it is optional, since what it replaces is only deprecated. All changes on the way have this cause.
    pub deprecation: Option<Cause>,
    /// The roots of a deprecated entry in both versions, which is what the code has if it does not follow.
    pub kept: Option<Pair<'a>>,
}

impl Move<'_> {
    pub fn is_in_place(&self) -> bool {
        self.up == 0 && self.parents.is_empty()
    }

    /// Whether the new field says the same thing with other values.
    pub fn recodes(&self) -> bool {
        self.negate || !self.values.is_empty()
    }

    /// Whether the new field has an enum that lacks `value`.
    pub fn refuses(&self, value: &Value) -> bool {
        let allowed = &self.field.value.pair.new.single().schema.facts().enum_values;
        !allowed.is_empty() && allowed.iter().all(|member| member.value != *value)
    }

    /// What the scalar `value` becomes, if that is another.
    pub fn recode(&self, value: &Value) -> Option<Value> {
        let listed = self.values.iter().find(|(old, _)| old == value).map(|(_, new)| new.clone());
        listed.or(value.as_bool().filter(|_| self.negate).map(|flag| Value::Bool(!flag)))
    }
}

impl<'a> FieldChange<'a> {
    /// Only for a field that counts as removed.
    pub fn transfer(&self) -> Option<&Transfer<'a>> {
        self.departure.as_ref()?.transfer.as_ref()
    }

    /// The field beside the one that takes its value, wherever that is.
    pub fn carried(&self) -> &FieldChange<'a> {
        if let Some(Transfer::Move(way)) = self.transfer() { &way.field } else { self }
    }

    /// The field `name` of this object, which is gone itself. What it held may have a successor all the same.
    pub fn orphan(&self, name: &str) -> Option<FieldChange<'a>> {
        let is_flagged = self.departure.as_ref().is_some_and(|it| it.manual.is_some());
        if !self.is_removed() || self.transfer().is_some() || is_flagged {
            return None;
        }
        let old = Some(self.value.pair.old.member(name, self.value.side)?);
        Some(FieldChange::new(&self.value, FieldPair { old, new: None, evidence: Evidence::SameName }))
    }

    /// The new path of its successor, if that is followed.
    pub fn target(&self) -> Option<&Path> {
        self.departure.as_ref()?.target.as_ref()
    }

    /// What to tell someone whose code has the field as `written`, if it is removed and there is no rewrite.
    pub fn removal(&self, written: &str) -> String {
        let Some(departure) = &self.departure else { return entry::removal(written, None) };
        if let Some(manual) = &departure.manual {
            return manual.clone();
        }
        let start = match departure.kind {
            Kind::Deprecated => entry::deprecation(written, departure.notice),
            Kind::FewerValues => {
                return format!("`{written}` has other values now, and the source does not show this one.");
            }
            _ => entry::removal(written, departure.notice),
        };
        match &departure.target {
            Some(target) => format!("{start} `{target}` takes its place: change this by hand."),
            None if matches!(self.transfer(), Some(Transfer::Drop)) => start + " Take it out by hand.",
            None => start + &entry::candidates(departure.candidates.iter().map(|it| it.name(&self.value.entry.id))),
        }
    }

    /// The cause and the message for a mention of a field that is still there, is deprecated, and has no rewrite.
    /// The mention is migrated like any other besides.
    pub fn deprecation(&self, written: &str) -> Option<(Cause, String)> {
        let departure = self.departure.as_ref().filter(|it| it.kind == Kind::Deprecated && it.target.is_none())?;
        let cause = || self.value.cause_worded(departure.kind, &self.value.wording(departure.kind));
        (!self.is_removed()).then(|| (cause(), self.removal(written)))
    }

    /// The value that an answer gives the new field wherever its parent is there and it is not.
    pub fn setting(&self) -> Option<Value> {
        let settings = self.value.upgrade.settings(self.value.root).into_iter();
        let mut here = settings.filter(|(path, _)| path.names().eq(self.value.new_names.iter().copied()));
        here.next().map(|(_, value)| value).filter(|_| !self.is_removed())
    }

    /// This field with what the schemas and the answers say about its going.
    pub(super) fn departing(self, object: &ValueChange<'a>) -> Self {
        let (Some(old), ValueChange { upgrade, root, side, .. }) = (self.both.old, &self.value) else { return self };
        let answer = upgrade.answer(*root, &self.value.path);
        let deprecation = self.both.new.and_then(|new| new.deprecation()).filter(|_| upgrade.follows_deprecations);
        let kind = match (&answer, deprecation) {
            _ if self.is_removed() => Kind::Removed,
            (_, Some(_)) => Kind::Deprecated,
            (Some(_), _) => Kind::Answered,
            _ => return self.unless_lost_anyway(),
        };
        let candidates = upgrade.successors(*root, &self.value.path, *side);
        let notice = deprecation.or(old.deprecation());
        let mut departure = Departure { kind, notice, candidates, manual: None, target: None, transfer: None };
        // What has to change anyway comes first, and a successor that is only optional waits for the next run.
        let may_follow = self.is_removed() || (self.kind().is_none() && !self.value.is_affected());
        let offer = departure.candidates.iter().find(|it| it.offered && may_follow);
        let (answer, doubt) = match (answer, offer) {
            (Some(answer), _) => (answer, None),
            (None, Some(offer)) => {
                let answer = Answer { to: Some(offer.path.clone()), negate: offer.negate, ..Answer::default() };
                (answer, Some(entry::suggestion(&offer.evidence, notice)))
            }
            (None, None) => return self.with(departure),
        };
        if answer.manual.is_some() || answer.drop {
            (departure.manual, departure.transfer) = (answer.manual, answer.drop.then_some(Transfer::Drop));
            return self.gone().with(departure);
        }
        let Some(mut way) = self.way(object, &answer) else { return self.with(departure) };
        departure.target = Some(answer.to.clone().unwrap_or_default()).filter(|path| !path.is_root());
        departure.kind = match kind {
            Kind::Deprecated => kind,
            _ if answer.to.is_none() => Kind::FewerValues,
            _ if way.is_in_place() && !way.recodes() => way.field.kind().unwrap_or(Kind::Renamed),
            _ => Kind::Moved,
        };
        let cause = self.value.cause_worded(departure.kind, &departure.wording(&self.value));
        way.field.value.follow(doubt, (kind == Kind::Deprecated).then_some(cause));
        if way.is_in_place() && !way.recodes() {
            return way.field.with(departure);
        }
        departure.transfer = Some(Transfer::Move(way.into()));
        self.gone().with(departure)
    }

    fn with(self, departure: Departure<'a>) -> Self {
        FieldChange { departure: Some(departure.into()), ..self }
    }

    fn gone(self) -> Self {
        FieldChange { both: FieldPair { new: None, ..self.both }, ..self }
    }

    /// A field that the successor of a deprecated entry has, while the entry itself lost or changed it.
    fn unless_lost_anyway(self) -> Self {
        if self.kind().is_some() || !self.value.breaks_if_kept() {
            return self;
        }
        let manual =
            format!("`{}` changed in the deprecated type, but not in its successor. Take the new type.", self.name());
        let (kind, candidates) = (Kind::Removed, Arc::default());
        self.gone().with(Departure {
            kind,
            notice: None,
            candidates,
            manual: Some(manual),
            target: None,
            transfer: None,
        })
    }

    /// How the value gets from its `object` to where `answer` wants it. `None` if it does not fit there.
    fn way(&self, object: &ValueChange<'a>, answer: &Answer) -> Option<Move<'a>> {
        let (mut trail, mut at) = (Vec::new(), self.value.root.new);
        let wanted: Vec<&str> = answer.to.as_ref().map_or(self.value.new_names.clone(), |to| to.names().collect());
        for name in wanted {
            let member = at.single().values().filter(|_| at.schema.fields().is_empty()).unwrap_or(at.single());
            let member = member.member(name, self.value.side)?;
            at = member.value;
            trail.push(member);
        }
        let new = trail.pop()?;
        let shared = object.new_names.iter().zip(&trail).take_while(|(name, parent)| **name == parent.name).count();
        let up = object.new_names.len() - shared;
        // An object that has moved itself is not where its new path says.
        let old_depth = object.path.iter().filter(|step| matches!(step, Step::Field(_))).count();
        if up > 0 && old_depth != object.new_names.len() {
            return None;
        }
        let both = FieldPair { old: self.both.old, new: Some(new), evidence: Evidence::Answer };
        let mut field = FieldChange::paired(object, both);
        field.value.new_names = trail.iter().chain([&new]).map(|member| member.name).collect();
        let fits = field.value.form() != Form::Retyped || !answer.values.is_empty();
        let parents = trail.split_off(shared);
        fits.then(|| Move { up, parents, field, negate: answer.negate, values: answer.values.clone() })
    }
}

impl Departure<'_> {
    pub(super) fn wording(&self, value: &ValueChange) -> String {
        match (self.kind, &self.target) {
            (Kind::Deprecated, Some(target)) => format!("is deprecated for {target}"),
            (_, Some(target)) => format!("gives way to {target}"),
            (kind, None) => value.wording(kind),
        }
    }
}

impl<'a> ValueChange<'a> {
    /// The old names of the fields of this object whose value goes to its new field `name`, or into it.
    pub fn sources_of(&self, name: &str) -> Vec<&'a str> {
        let goes_there = |field: &FieldChange| match field.transfer() {
            Some(Transfer::Move(way)) if way.up == 0 => {
                way.parents.first().or(way.field.both.new.as_ref()).is_some_and(|new| new.name == name)
            }
            _ => field.both.new.is_some_and(|new| new.name == name),
        };
        self.fields().filter(goes_there).map(|field| field.name()).collect()
    }

    /// Whether a field at or below this is deprecated or answered, which `is_affected` does not say.
    pub fn has_departures(&self) -> bool {
        self.upgrade.is_answered_below(self.root, &self.path)
            || (self.upgrade.follows_deprecations
                && self.upgrade.effects(self.pair, self.side).any(&[Effect::Deprecated]))
    }

    /// The deprecation whose successor this is a part of. Its sites in one place are all applied, or none.
    pub fn deprecation(&self) -> Option<&Cause> {
        self.succession.as_ref()?.deprecation.as_ref().filter(|_| !self.breaks_if_kept())
    }

    pub(super) fn follow(&mut self, doubt: Option<String>, deprecation: Option<Cause>) {
        let outer = self.succession.take().unwrap_or_default();
        let (doubt, deprecation) = (outer.doubt.clone().or(doubt), outer.deprecation.clone().or(deprecation));
        self.succession = Some(Succession { doubt, deprecation, kept: outer.kept }.into());
    }

    /// Whether this is in a deprecated entry, and is removed or reshaped there too.
    fn breaks_if_kept(&self) -> bool {
        let Some(mut at) = self.succession.as_ref().and_then(|it| it.kept) else { return false };
        for step in &self.path {
            let Step::Field(name) = step else {
                at = at.items().or(at.values()).unwrap_or(at);
                continue;
            };
            let Some(field) = at.field(name, self.side) else { return false };
            match field.values().filter(|_| field.renamed_to().is_none()) {
                Some(values) if self.below(None, values).kind().is_none() => at = values,
                _ => return true,
            }
        }
        false
    }
}
