//! Where a written value goes.

use serde_json::Value;

use crate::doc::Node;
use crate::migrate::Cause;
use crate::migrate::change::path::Followed;
use crate::migrate::change::{FieldChange, Move, Transfer, ValueChange};
use crate::schema::Side;

#[derive(Clone)]
pub struct Slot<'a> {
    pub value: ValueChange<'a>,
    /// The field that a change of this value is listed under. `None` for a root, and for most items.
    pub field: Option<FieldChange<'a>>,
    /// The field whose `Move` brings the value here.
    pub origin: Option<FieldChange<'a>>,
}

impl<'a> From<ValueChange<'a>> for Slot<'a> {
    fn from(value: ValueChange<'a>) -> Self {
        Slot { value, field: None, origin: None }
    }
}

impl<'a> From<FieldChange<'a>> for Slot<'a> {
    fn from(field: FieldChange<'a>) -> Self {
        Slot { value: field.value.clone(), field: Some(field), origin: None }
    }
}

impl<'a> Slot<'a> {
    /// Where a path leads.
    pub fn at_end(followed: &Followed<'a>) -> Option<Self> {
        let value = followed.end.clone()?;
        let field = followed
            .field
            .as_ref()
            .map(FieldChange::carried)
            .filter(|it| it.value.pair.key() == value.pair.key())
            .cloned();
        Some(Slot { value, field, origin: None })
    }

    /// Whether a value that is carried here whole, or from here, may be wrong now.
    pub fn is_affected_on(&self, side: Side) -> bool {
        let mut value = self.value.clone();
        value.side = side;
        value.is_affected() || self.recodes()
    }

    /// What is inside this list, or inside the list that this becomes.
    pub fn item(&self, value: ValueChange<'a>) -> Self {
        // A list of numbers that became one of strings is a change of the field, and so is one of other values.
        let field =
            self.field.clone().filter(|_| !self.value.form().is_reshaped() && self.value.conversion().is_some());
        Slot { value, field, origin: self.origin.clone().filter(|_| self.recodes()) }
    }

    fn way(&self) -> Option<&Move<'a>> {
        way_of(self.origin.as_ref()?)
    }

    /// Whether the same thing is said with other values here.
    pub fn recodes(&self) -> bool {
        self.way().is_some_and(Move::recodes)
    }

    /// What the scalar `node` is written as here, if that is another value.
    pub fn recode(&self, node: Node<'_>) -> Option<Value> {
        self.way()?.recode(&node.to_json())
    }

    pub fn cause(&self) -> Cause {
        self.origin.as_ref().or(self.field.as_ref()).map_or_else(|| self.value.cause(), FieldChange::cause)
    }

    /// What to check where `literal`, or a value that is not shown, is put in a list or taken out of one.
    pub fn doubt_of_reshaping(&self, literal: Option<Node<'_>>) -> Option<String> {
        let text = literal.and_then(Node::as_str).filter(|text| !text.contains(['$', '{']));
        self.value.doubt().or_else(|| self.field.as_ref()?.doubt_of_joining(text.as_deref()))
    }
}

pub fn way_of<'f, 'a>(field: &'f FieldChange<'a>) -> Option<&'f Move<'a>> {
    match field.transfer()? {
        Transfer::Move(way) => Some(way),
        Transfer::Drop => None,
    }
}

/// Whether the field is only deprecated, and its successor only a suggestion.
pub fn is_optional(field: &FieldChange) -> bool {
    let value = &field.carried().value;
    value.deprecation().is_some() && value.doubt().is_some()
}
