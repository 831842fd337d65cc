//! The fields of an entry that an upgrade changes, worked out once for all the blocks and references that meet them.

use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value;

use crate::diff::Evidence;
use crate::migrate::change::{FieldChange, Form, Kind, Transfer, ValueChange};
use crate::schema::{self, Field, Schema, Shape, Side};

/// Ordered by how much it matters to code that takes an object whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    None,
    /// Only some uses of a field notice.
    Slight,
    Removal,
    Reshaping,
}

/// A field that changed, or that holds one that did.
pub struct ChangedField<'a> {
    change: FieldChange<'a>,
    pub old: &'a Field,
    pub new: Option<&'a Field>,
    pub form: Form,
    /// Of the field itself, leaving aside what is inside it.
    pub impact: Impact,
    /// The object that the field holds, alone or in collections.
    pub inner: Rc<ChangedObject<'a>>,
    /// For a field whose value moves, the same field beside the one that takes the value.
    pub moved: Option<Box<ChangedField<'a>>>,
}

pub struct ChangedObject<'a> {
    pub value: ValueChange<'a>,
    pub old: &'a Schema,
    pub new: &'a Schema,
    pub fields: Vec<Rc<ChangedField<'a>>>,
    /// The fields that have to be given now, each in its new form.
    pub required: Vec<(FieldChange<'a>, &'a Field)>,
    /// The new fields to which an answer gives a value.
    pub settings: Vec<(FieldChange<'a>, &'a Field, Value)>,
    /// On what is read from it, at any depth.
    pub impact: Impact,
}

impl<'a> Deref for ChangedField<'a> {
    type Target = FieldChange<'a>;

    fn deref(&self) -> &FieldChange<'a> {
        &self.change
    }
}

pub fn is_block(field: &Field) -> bool {
    field.form == schema::Form::Block
}

/// Without its blocks, a list is empty. Without its value, an attribute is null unless the provider gives it one.
pub fn is_never_null(field: &Field) -> bool {
    is_block(field) || field.always_output
}

/// What is left of `value` inside all lists and maps.
pub fn innermost<'a>(value: &ValueChange<'a>) -> Option<ValueChange<'a>> {
    if value.form().element().is_some() { innermost(&value.element()?) } else { Some(value.clone()) }
}

pub fn is_scalar(schema: &Schema) -> bool {
    matches!(schema.shape, Shape::String | Shape::Number | Shape::Boolean)
}

/// A map of scalars, which stands where an object does.
pub fn is_open_object(schema: &Schema) -> bool {
    matches!(&schema.shape, Shape::Map(values) if is_scalar(values))
}

/// Whether a value of the field's object type has to name it, if only as null.
pub fn is_mandatory_key(field: &Field) -> bool {
    field.form == schema::Form::Property && field.always_output
}

/// Whether the field is paired with another that takes its place, and not with itself under a new spelling.
fn has_successor(change: &FieldChange) -> bool {
    matches!(change.both.evidence, Evidence::Answer | Evidence::Successor)
}

impl<'a> ChangedObject<'a> {
    pub fn of(value: ValueChange<'a>) -> ChangedObject<'a> {
        let (mut fields, mut required, mut settings) = (Vec::new(), Vec::new(), Vec::new());
        for change in value.fields() {
            let was_mandatory = change.both.old.is_some_and(|old| is_mandatory_key(old.field));
            if let Some(new) = change.both.new.filter(|new| new.side.is_input())
                && (change.both.is_newly_required() || is_mandatory_key(new.field))
                && !was_mandatory
            {
                required.push((change.clone(), new.field));
            }
            settings
                .extend(change.both.new.zip(change.setting()).map(|(new, value)| (change.clone(), new.field, value)));
            fields.extend(ChangedField::of(change).filter(ChangedField::matters).map(Rc::new));
        }
        let own = if value.closes() { Impact::Slight } else { Impact::None };
        let impact = fields.iter().map(|field| field.impact.max(field.inner.impact)).fold(own, Impact::max);
        ChangedObject {
            old: value.pair.old.schema,
            new: value.pair.new.schema,
            value,
            fields,
            required,
            settings,
            impact,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.required.is_empty() && self.settings.is_empty() && self.impact == Impact::None
    }

    /// By its old name, or by its new one unless that was another field's before.
    pub fn field(&self, name: &str) -> Option<&Rc<ChangedField<'a>>> {
        let by_new_name =
            || self.fields.iter().find(|field| field.new_name() == name && self.old.field(name).is_none());
        self.fields.iter().find(|field| field.old.name == name).or_else(by_new_name)
    }

    /// The changes at any depth that have `impact` on a reader.
    pub fn with_impact(&self, impact: Impact) -> Vec<&ChangedField<'a>> {
        let below = self.fields.iter().filter(|field| field.impact.max(field.inner.impact) >= impact);
        below.flat_map(|it| if it.impact == impact { vec![&**it] } else { it.inner.with_impact(impact) }).collect()
    }

    /// Whether `object[KEY].name` can meet a change, for any key and any further indexes after it.
    pub fn changes_behind_key(&self, name: &str) -> bool {
        self.fields.iter().any(|field| {
            let breaks_holder = field.impact >= Impact::Removal && field.inner.old.field(name).is_some();
            breaks_holder || field.inner.field(name).is_some() || field.inner.changes_behind_key(name)
        })
    }
}

impl<'a> ChangedField<'a> {
    /// `None` for a field that was added.
    fn of(change: FieldChange<'a>) -> Option<ChangedField<'a>> {
        let (old, new) = (change.both.old?.field, change.both.new.map(|new| new.field));
        let inner = Rc::new(ChangedObject::of(innermost(&change.value)?));
        let moved = match change.transfer() {
            Some(Transfer::Move(way)) => ChangedField::of(way.field.clone()).map(Box::new),
            _ => None,
        };
        let form = change.value.form();
        let impact = match form {
            _ if change.kind().is_none() && change.deprecation("").is_none() => Impact::None,
            // The old field is still there for whoever reads it.
            _ if change.kind().is_none() || change.cause().kind == Kind::Deprecated => Impact::Slight,
            _ if change.is_removed() || has_successor(&change) => Impact::Removal,
            Form::ToObject(()) | Form::ToList(()) | Form::Retyped => Impact::Reshaping,
            _ if change.both.renamed_to().is_some() => Impact::Reshaping,
            _ if change.value.kind().is_some() => Impact::Slight,
            _ => Impact::None,
        };
        Some(ChangedField { change, old, new, form, impact, inner, moved })
    }

    /// Whether a configuration has to mind it. A new kind of change is let in here.
    fn matters(&self) -> bool {
        self.impact > Impact::None
            || self.obstacle(Side::Input).is_some()
            || self.takes_fewer_items()
            || self.new.is_some_and(|new| new.form != self.old.form)
            || !self.inner.is_empty()
    }

    /// Whether a read of it has to be spelt differently.
    pub fn is_respelt(&self) -> bool {
        self.moved.is_some()
            || self.new_name() != self.old.name
            || self.form.is_reshaped()
            || self.form == Form::Retyped
    }

    /// Whether a second run can tell from its new syntax that the configuration is migrated. The old schema may have
    /// had a successor already.
    pub fn shows_migration(&self) -> bool {
        !has_successor(self) && self.value.entry.id == self.value.pair.new.entry.id
    }

    /// The old name if the field is gone, or if it is a function's parameter, which no call names.
    pub fn new_name(&self) -> &'a str {
        &self.new.filter(|_| self.both.evidence != Evidence::Position).unwrap_or(self.old).name
    }

    /// Whether `name` is one that only the new schema has, so that the code around it is migrated already.
    pub fn is_new_name(&self, name: &str) -> bool {
        name != self.old.name
    }

    /// Whether a list became its one element.
    pub fn was_unwrapped(&self) -> bool {
        self.form == Form::ToObject(())
    }

    pub fn was_wrapped(&self) -> bool {
        self.form == Form::ToList(())
    }

    pub fn is_set(&self) -> bool {
        self.value.sets()[1]
    }

    /// Whether a list became a set.
    pub fn loses_order(&self) -> bool {
        self.form == Form::List(()) && self.value.sets() == [false, true]
    }

    pub fn gains_order(&self) -> bool {
        self.form == Form::List(()) && self.value.sets() == [true, false]
    }

    /// Whether a value that was right for it as an attribute may be wrong now.
    pub fn troubles_writers(&self) -> bool {
        let inside = !self.inner.required.is_empty() || self.inner.fields.iter().any(|it| it.troubles_writers());
        let is_refused = self.impact != Impact::Slight && self.settable().is_none();
        self.old.side.is_input() && (self.impact >= Impact::Removal || is_refused || inside)
    }

    /// The new field, if what was given to the old one can be carried over to it.
    pub fn settable(&self) -> Option<&'a Field> {
        self.new.filter(|_| self.obstacle(Side::Input).is_none())
    }

    /// Whether what was given to it is written as blocks now.
    pub fn takes_blocks(&self) -> bool {
        self.settable().is_some_and(is_block)
    }

    /// How many blocks the new field takes, if there is a limit.
    pub fn most_blocks(&self) -> Option<i64> {
        let schema = &self.new?.schema;
        if schema.element().is_some() { schema.facts().max_items } else { Some(1) }
    }

    /// Whether the old schema let it hold one element at most.
    pub fn held_at_most_one(&self) -> bool {
        self.old.schema.facts().max_items == Some(1) || !matches!(self.old.schema.shape, Shape::List(_))
    }
}
