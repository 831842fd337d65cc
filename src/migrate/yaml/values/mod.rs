//! Walks a written value beside the old and the new schema, and decides what becomes of it.
//!
//! A change of a value's shape or type is an arm of `Values::judge`. What becomes of its key is in `members`, and of the
//! fields that are not given in `absent`.

mod absent;
mod members;

use std::borrow::Cow;

use serde_json::Value;

use super::{Draft, Operation, Slot, Spot};
use crate::diff::{Pair, Place, ValueKind};
use crate::doc::{self, Node};
use crate::migrate::Cause;
use crate::migrate::change::{FieldChange, Form, Kind, ValueChange};
use crate::schema::Step;
pub use absent::Absences;
use absent::Absent;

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
    /// How an answer's text is written so that it stays text.
    pub escape: fn(&str) -> String,
    /// Whether to report missing inputs and values outside an enum, for which a manifest has validation.
    pub validates: bool,
    /// Whether a deprecated field is rewritten to its successor, or only reported. What has to change comes first.
    pub follows_deprecations: bool,
    /// Whether an answer may set a field that is not given.
    is_answered: bool,
    pub absences: Option<&'a Absences>,
    /// The objects around the value being walked, the innermost last.
    pub objects: Vec<(Spot<'d>, ValueChange<'a>)>,
    /// The expressions that were met, for the caller to follow.
    pub expressions: Vec<(Spot<'d>, Slot<'a>)>,
    /// The fields that are not given. They wait for `settle_absent`, since a value may yet move there.
    pub absent: Vec<Absent<'a, 'd>>,
    /// The fields that are left out and have another default now, each with the map that leaves it out.
    pub defaulted: Vec<(Spot<'d>, FieldChange<'a>)>,
    /// How many keys the old schema does not declare.
    pub undeclared: usize,
}

impl<'a, 'd> Values<'a, 'd> {
    /// For values at or below `root`.
    pub fn new(root: &ValueChange<'a>, is_expression: fn(Node<'_>) -> bool) -> Self {
        Self {
            is_expression,
            escape: str::to_owned,
            validates: false,
            follows_deprecations: false,
            is_answered: root.upgrade.has_answers() && root.has_departures(),
            absences: None,
            objects: Vec::new(),
            expressions: Vec::new(),
            absent: Vec::new(),
            defaulted: Vec::new(),
            undeclared: 0,
        }
    }

    /// `value`, which an answer gives, as it has to be written.
    fn escaped(&self, value: Value) -> Value {
        match value {
            Value::String(text) => (self.escape)(&text).into(),
            Value::Array(items) => items.into_iter().map(|item| self.escaped(item)).collect(),
            Value::Object(map) => {
                map.into_iter().map(|(key, value)| ((self.escape)(&key), self.escaped(value))).collect()
            }
            _ => value,
        }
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

    /// Deals with what is inside the value, and returns what becomes of the value itself.
    fn judge(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, slot: &Slot<'a>) -> Verdict {
        let (node, Pair { old, new }) = (spot.node(), slot.value.pair);
        if (self.is_expression)(node) || is_placeholder(node, slot.value.pair) {
            self.expressions.push((spot.clone(), slot.clone()));
            return Verdict::Stays;
        }
        let is_scalar = !matches!(node.kind(), doc::Kind::List | doc::Kind::Map);
        if is_scalar
            && slot.value.form() != Form::ToList(())
            && let Some(value) = slot.recode(node)
        {
            let message = "The value is replaced by the one that means the same now.";
            return Verdict::Rewrite(Operation::Become(self.escaped(value)), message, slot.value.doubt());
        }
        match (slot.value.form(), node.kind()) {
            (_, doc::Kind::Null) => Verdict::Stays,
            (Form::ToObject(()), doc::Kind::List) => {
                self.items(draft, spot, slot);
                unwrapped(node, slot)
            }
            (form @ (Form::ToObject(()) | Form::ToList(())), kind) if kind != doc::Kind::List => {
                slot.value.element().into_iter().for_each(|element| self.value(draft, spot, &slot.item(element)));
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
                self.map(draft, spot, slot);
                Verdict::Stays
            }
            _ if self.validates => within_enum(node, &slot.value),
            _ => Verdict::Stays,
        }
    }

    fn items(&mut self, draft: &mut Draft<'d>, list: &Spot<'d>, slot: &Slot<'a>) {
        let lists = variant(&slot.value, ValueKind::List);
        let Some(value) = lists.element().filter(|_| lists.pair.items().is_some()) else { return };
        let item = slot.item(value);
        list.items().for_each(|spot| self.value(draft, &spot, &item));
    }

    fn map(&mut self, draft: &mut Draft<'d>, map: &Spot<'d>, slot: &Slot<'a>) {
        let value = &slot.value;
        let object = variant(value, ValueKind::Object);
        let values = variant(value, ValueKind::Map).pair.values();
        let other_keys = values.map(|pair| slot.item(value.below(Some(Step::Values), pair)));
        let (outer, has_fields) = (self.objects.len(), !object.pair.old.schema.fields().is_empty());
        self.objects.extend(has_fields.then(|| (map.clone(), ValueChange::clone(&object))));
        for member in map.members() {
            match (object.field(member.name()), &other_keys) {
                (Some(field), _) => self.member(draft, &member, &field),
                (None, Some(slot)) => self.value(draft, &member, slot),
                (None, None) => self.undeclared += usize::from(has_fields),
            }
        }
        self.objects.truncate(outer);
        self.note_absent(map, &[], &object);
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
fn variant<'v, 'a>(value: &'v ValueChange<'a>, kind: ValueKind) -> Cow<'v, ValueChange<'a>> {
    let alike: Vec<Pair> = value.pair.variants().into_iter().filter(|variant| variant.old.kind() == kind).collect();
    if let [only] = alike[..] { Cow::Owned(value.below(None, only)) } else { Cow::Borrowed(value) }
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
