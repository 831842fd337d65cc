//! The changes of a field that no rewrite makes up for, and what to tell whoever meets one.

use super::{Cause, FieldChange, Form, Kind, ValueChange};
use crate::diff::{Member, ValueKind};
use crate::schema::{Side, Step};

impl FieldChange<'_> {
    /// What keeps code that sets the field, or that reads it, from being carried over.
    pub fn obstacle(&self, side: Side) -> Option<Kind> {
        let Some((old, new)) = self.both.old.zip(self.both.new) else {
            return self.is_removed().then_some(Kind::Removed);
        };
        if side == Side::Input && old.side.is_input() && !new.side.is_input() {
            return Some(Kind::NowReadOnly);
        }
        (self.value.form() == Form::Retyped).then_some(Kind::Retyped)
    }

    /// What to tell someone whose code has the field as `written`, and meets `obstacle`.
    pub fn advice(&self, obstacle: Kind, written: &str) -> String {
        match obstacle {
            Kind::Removed => self.removal(written),
            Kind::NowReadOnly => format!("`{written}` is now worked out by the provider. Take it out."),
            _ => format!("`{written}` has another type now. Write this for the new one."),
        }
    }

    pub fn takes_fewer_items(&self) -> bool {
        let limit = |member: Member| member.field.schema.facts().max_items.unwrap_or(i64::MAX);
        self.both.old.zip(self.both.new).is_some_and(|(old, new)| limit(new) < limit(old))
    }
}

impl<'a> ValueChange<'a> {
    /// Whether a map, which took any key, became an object, which takes only its fields.
    pub fn closes(&self) -> bool {
        self.pair.old.kind() == ValueKind::Map && self.form() == Form::Object
    }

    /// The removal of the key `name`, if the map became an object without such a field.
    pub fn lost_key(&self, name: &'a str) -> Option<Cause> {
        let is_lost = self.closes() && self.pair.new.member(name, self.side).is_none();
        is_lost.then(|| self.below(Some(Step::Field(name)), self.pair).cause_of(Kind::Removed))
    }
}
