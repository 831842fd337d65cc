//! Walks a written value beside the old and the new schema, and decides what becomes of it.
//!
//! A change of a value's shape or type is an arm of `Values::judge`. A change of its key is in `Values::settle_member`.

use serde_json::Value;

use super::{Draft, Operation, Spot};
use crate::diff::{Effect, Pair, Place, ValueKind};
use crate::doc::{self, Node};
use crate::migrate::change::path::Followed;
use crate::migrate::change::{FieldChange, Form, Kind, ValueChange};
use crate::migrate::{Cause, Note};
use crate::schema::{Side, Step};

/// A type may hold itself, with a default at every level.
const DEEPEST_DEFAULT: usize = 8;

/// Where a value goes.
#[derive(Clone)]
pub struct Slot<'a> {
    pub value: ValueChange<'a>,
    /// The field that a change of this value is listed under. `None` for a root, and for most items.
    pub field: Option<FieldChange<'a>>,
}

/// What becomes of a value itself, apart from what is inside it.
enum Verdict {
    Stays,
    /// With what it does, and what to check.
    Rewrite(Operation, &'static str, Option<String>),
    /// An empty list, where there is no list now.
    Vanishes,
    Manual(Cause, String),
}

pub struct Values<'a, 'd> {
    /// Whether a node stands for a value that it does not show.
    is_expression: fn(Node<'_>) -> bool,
    /// Whether to report missing inputs and values outside an enum, for which a manifest has validation.
    validates: bool,
    has_other_defaults: bool,
    /// The expressions that were met, for the caller to follow.
    pub expressions: Vec<(Spot<'d>, Slot<'a>)>,
    /// The fields that are left out and have another default now, each with the map that leaves it out.
    pub defaulted: Vec<(Spot<'d>, FieldChange<'a>)>,
    /// How many keys the old schema does not declare.
    pub undeclared: usize,
}

impl<'a> From<ValueChange<'a>> for Slot<'a> {
    fn from(value: ValueChange<'a>) -> Self {
        Slot { value, field: None }
    }
}

impl<'a> From<FieldChange<'a>> for Slot<'a> {
    fn from(field: FieldChange<'a>) -> Self {
        Slot { value: field.value.clone(), field: Some(field) }
    }
}

impl<'a> Slot<'a> {
    /// Where a path leads.
    pub fn at_end(followed: &Followed<'a>) -> Option<Self> {
        let value = followed.end.clone()?;
        Some(Slot { field: followed.field.clone().filter(|field| field.value.pair.key() == value.pair.key()), value })
    }

    /// Whether a value that is carried here whole, or from here, may be wrong now.
    pub fn is_affected_on(&self, side: Side) -> bool {
        let mut value = self.value.clone();
        value.side = side;
        value.is_affected()
    }

    pub fn cause(&self) -> Cause {
        self.field.as_ref().map_or_else(|| self.value.cause(), FieldChange::cause)
    }

    /// What to check where `literal`, or a value that is not shown, is put in a list or taken out of one.
    pub fn doubt_of_reshaping(&self, literal: Option<Node<'_>>) -> Option<String> {
        let text = literal.and_then(Node::as_str).filter(|text| !text.contains(['$', '{']));
        self.value.doubt().or_else(|| self.field.as_ref()?.doubt_of_joining(text.as_deref()))
    }
}

impl<'a, 'd> Values<'a, 'd> {
    /// For values at or below `root`.
    pub fn new(root: &ValueChange<'a>, is_expression: fn(Node<'_>) -> bool) -> Self {
        let has_other_defaults = root.upgrade.effects(root.pair, root.side).any(&[Effect::Default]);
        let (expressions, defaulted, undeclared) = Default::default();
        Self { is_expression, validates: false, has_other_defaults, expressions, defaulted, undeclared }
    }

    pub fn validating(self) -> Self {
        Self { validates: true, ..self }
    }

    /// A value that is in its new shape already is left as it is, so a second run changes nothing.
    pub fn value(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, slot: &Slot<'a>) {
        match self.judge(draft, spot, slot) {
            Verdict::Stays => return,
            Verdict::Rewrite(operation, message, doubt) => {
                draft.rewrite(spot, [operation], slot.cause(), message, doubt)
            }
            Verdict::Vanishes => {
                draft.manual(spot.span(), slot.cause(), "The list is empty, and there is no list now. Leave it out.")
            }
            Verdict::Manual(cause, message) => draft.manual(spot.span(), cause, message),
        };
    }

    /// A key and its value, which are rewritten in one site.
    pub fn member(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) {
        let verdict = if field.is_removed() { Verdict::Stays } else { self.judge(draft, spot, &field.clone().into()) };
        Self::settle_member(draft, spot, field, verdict);
    }

    /// A key alone.
    pub fn key(draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) {
        Self::settle_member(draft, spot, field, Verdict::Stays);
    }

    fn settle_member(draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>, verdict: Verdict) {
        // A stack's configuration has the provider's name before the field's.
        let prefix = spot.name().strip_suffix(field.name()).unwrap_or_default();
        let new_key = field.both.renamed_to().map(|name| format!("{prefix}{name}"));
        let is_given = |key: &str| spot.parent().is_some_and(|map| map.node().get(key).is_some());
        let (at, cause) = (|| spot.span(), || field.cause());
        match (verdict, new_key) {
            _ if field.is_removed() => draft.manual(at(), cause(), field.removal(spot.name())),
            (Verdict::Stays, None) => return,
            (Verdict::Manual(cause, message), _) => draft.manual(at(), cause, message),
            (_, Some(key)) if is_given(&key) => {
                draft.manual(at(), cause(), format!("`{key}` is given too. Keep one of the two."))
            }
            (Verdict::Vanishes, _) => return Self::leave_out(draft, spot, field),
            // Safe where one name is the other's plural or another spelling of it.
            (Verdict::Stays, Some(key)) => {
                let message = format!("The key becomes `{key}`.");
                draft.rewrite(spot, [Operation::Rename(key)], cause(), message, field.doubt())
            }
            (Verdict::Rewrite(operation, message, doubt), key) => {
                let operations = [operation].into_iter().chain(key.map(Operation::Rename));
                draft.rewrite(spot, operations, cause(), message, field.doubt().or(doubt))
            }
        };
    }

    /// Takes out a member whose list is empty. Safe where nothing fills in an absent field.
    pub fn leave_out(draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) {
        let must_be_given = field.both.new.is_some_and(|new| new.field.required) && field.doubt_of_absence().is_none();
        if must_be_given {
            draft.manual(spot.span(), field.cause(), "The list is empty, and the new schema wants a value. Give one.");
            return;
        }
        let doubt = field.doubt().or_else(|| field.doubt_of_absence());
        draft.rewrite(spot, [Operation::Remove], field.cause(), "The empty list is left out.", doubt);
    }

    /// Deals with what is inside the value, and returns what becomes of the value itself.
    fn judge(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, slot: &Slot<'a>) -> Verdict {
        let (node, Pair { old, new }) = (spot.node(), slot.value.pair);
        if (self.is_expression)(node) || is_placeholder(node, slot.value.pair) {
            self.expressions.push((spot.clone(), slot.clone()));
            return Verdict::Stays;
        }
        match (slot.value.form(), node.kind()) {
            (_, doc::Kind::Null) => Verdict::Stays,
            (Form::ToObject(()), doc::Kind::List) => {
                self.items(draft, spot, slot);
                unwrapped(node, slot)
            }
            (form @ (Form::ToObject(()) | Form::ToList(())), kind) if kind != doc::Kind::List => {
                slot.value.element().into_iter().for_each(|element| self.value(draft, spot, &element.into()));
                if form == Form::ToObject(()) {
                    return Verdict::Stays;
                }
                // The same value under the same name, as a list of one.
                Verdict::Rewrite(Operation::Wrap, "The value is put in a list.", slot.doubt_of_reshaping(Some(node)))
            }
            (Form::Retyped, _) if !takes(new, node) => converted(node, slot),
            (Form::Scalar { .. }, _) if old.kind() != new.kind() && !takes(new, node) => converted(node, slot),
            (_, doc::Kind::List) => {
                self.items(draft, spot, slot);
                Verdict::Stays
            }
            (_, doc::Kind::Map) => {
                self.map(draft, spot, &slot.value);
                Verdict::Stays
            }
            _ if self.validates => within_enum(node, &slot.value),
            _ => Verdict::Stays,
        }
    }

    fn items(&mut self, draft: &mut Draft<'d>, list: &Spot<'d>, slot: &Slot<'a>) {
        let lists = variant(&slot.value, ValueKind::List);
        let Some(value) = lists.element().filter(|_| lists.pair.items().is_some()) else { return };
        // A list of numbers that became one of strings is a change of the field.
        let item = Slot { value, field: slot.field.clone().filter(|_| lists.conversion().is_some()) };
        list.items().for_each(|spot| self.value(draft, &spot, &item));
    }

    fn map(&mut self, draft: &mut Draft<'d>, map: &Spot<'d>, value: &ValueChange<'a>) {
        let object = variant(value, ValueKind::Object);
        let values = variant(value, ValueKind::Map).pair.values();
        let other_keys = values.map(|pair| Slot::from(value.below(Some(Step::Values), pair)));
        for member in map.members() {
            match (object.field(member.name()), &other_keys) {
                (Some(field), _) => self.member(draft, &member, &field),
                (None, Some(slot)) => self.value(draft, &member, slot),
                (None, None) => self.undeclared += usize::from(!object.pair.old.schema.fields().is_empty()),
            }
        }
        self.left_out(draft, map, &object);
    }

    /// Looks at the fields that `map` does not give.
    pub fn left_out(&mut self, draft: &mut Draft<'d>, map: &Spot<'d>, object: &ValueChange<'a>) {
        if !self.validates && !self.has_other_defaults {
            return;
        }
        let gives = |name: &str| map.node().get(name).is_some_and(|value| !value.is_null());
        for field in object.fields().filter(|field| !gives(field.name()) && !field.both.renamed_to().is_some_and(gives))
        {
            if self.validates && field.both.is_newly_required() {
                let name = field.both.renamed_to().unwrap_or(field.name());
                draft.manual(map.span(), field.cause_of(Kind::NowRequired), format!("Give `{name}` a value."));
            } else {
                self.note_default(map, field, 0);
            }
        }
    }

    /// A manual site for a field that `map` leaves out and whose default is another, or else a note.
    pub fn report_default(draft: &mut Draft<'d>, map: &Spot<'d>, field: &FieldChange, notes: &mut Vec<Note>) {
        let (cause, name) = (field.cause_of(Kind::Default), field.both.renamed_to().unwrap_or(field.name()));
        if let Some([Some(old), Some(new)]) = field.both.defaults() {
            let message = format!("`{name}` is left out, so it goes from {old} to {new}. Give the one you want.");
            draft.manual(map.span(), cause, message);
        } else {
            // A default that comes or goes often only writes down what happens anyway.
            notes.push(Note { place: None, message: format!("{}.", cause.summary) });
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
}

fn unwrapped(list: Node<'_>, slot: &Slot) -> Verdict {
    match list.items().count() {
        0 => Verdict::Vanishes,
        // The same value under the same name, and the text shows that there is no other.
        1 => {
            let doubt = slot.doubt_of_reshaping(list.items().next());
            Verdict::Rewrite(Operation::Unwrap, "The only item takes the list's place.", doubt)
        }
        length => Verdict::Manual(
            slot.cause(),
            format!("The list has {length} items, and the new schema has room for one. Choose it, or merge them."),
        ),
    }
}

/// Only an integer and its plain digits stand for each other without loss.
fn converted(node: Node<'_>, slot: &Slot) -> Verdict {
    let new = slot.value.pair.new;
    let integer = |text: &str| text.parse::<i64>().ok().filter(|number| number.to_string() == text);
    let rewrite = match (node.kind(), new.kind()) {
        (doc::Kind::Integer, ValueKind::String) => {
            node.as_number().map(|number| (number.to_string().into(), "The number is written as a string."))
        }
        (doc::Kind::String, ValueKind::Integer | ValueKind::Number) => {
            node.as_str().and_then(|text| integer(&text)).map(|it| (it.into(), "The string is written as a number."))
        }
        _ => None,
    };
    if let Some((value, message)) = rewrite {
        return Verdict::Rewrite(Operation::Become(value), message, slot.value.doubt());
    }
    // A fraction where an integer is wanted now is no change of `Form`.
    let cause = if slot.value.kind().is_some() { slot.cause() } else { slot.value.cause_of(Kind::Retyped) };
    Verdict::Manual(cause, format!("Write this value as {}.", new.type_label()))
}

fn within_enum(node: Node<'_>, value: &ValueChange) -> Verdict {
    let allows = |place: Place| {
        let members = &place.schema.facts().enum_values;
        members.is_empty() || members.iter().any(|member| member.value == node.to_json())
    };
    let Pair { old, new } = value.pair;
    if new.variants().into_iter().any(allows) || !old.variants().into_iter().any(allows) {
        return Verdict::Stays;
    }
    Verdict::Manual(
        value.cause_of(Kind::FewerValues),
        "The new schema does not allow this value. Choose another.".into(),
    )
}

/// A scalar that some tool replaces, such as `${BACKUP}`, where neither schema takes a scalar.
fn is_placeholder(node: Node<'_>, Pair { old, new }: Pair) -> bool {
    let is_scalar = !matches!(node.kind(), doc::Kind::Null | doc::Kind::List | doc::Kind::Map);
    is_scalar && !old.kind().is_scalar() && !takes(old, node) && !takes(new, node)
}

/// Of a union, the one alternative of some kind.
fn variant<'a>(value: &ValueChange<'a>, kind: ValueKind) -> ValueChange<'a> {
    let alike: Vec<Pair> = value.pair.variants().into_iter().filter(|variant| variant.old.kind() == kind).collect();
    value.below(None, if let [only] = alike[..] { only } else { value.pair })
}

fn takes(place: Place<'_>, node: Node<'_>) -> bool {
    use doc::Kind::{Bool, Float, Integer, List, Map, String};
    let fits = |kind: ValueKind| match (kind, node.kind()) {
        (ValueKind::Any | ValueKind::Opaque, _) => true,
        (ValueKind::Integer, Integer | Float) => node.as_i64().is_some(),
        (ValueKind::Number, Integer | Float) | (ValueKind::Object | ValueKind::Map, Map) => true,
        (ValueKind::String, String) | (ValueKind::Boolean, Bool) | (ValueKind::List, List) => true,
        _ => false,
    };
    fits(place.kind()) || place.kinds().into_iter().any(fits)
}
