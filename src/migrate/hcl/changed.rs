//! The fields of an entry that an upgrade changes, worked out once for all the blocks and references that meet them.

use std::ops::Deref;
use std::rc::Rc;

use crate::diff::Evidence;
use crate::migrate::change::{FieldChange, Form, ValueChange};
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
}

pub struct ChangedObject<'a> {
    pub value: ValueChange<'a>,
    pub old: &'a Schema,
    pub new: &'a Schema,
    pub fields: Vec<Rc<ChangedField<'a>>>,
    /// The fields that have to be given now, each in its new form.
    pub required: Vec<(FieldChange<'a>, &'a Field)>,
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

impl<'a> ChangedObject<'a> {
    pub fn of(value: ValueChange<'a>) -> ChangedObject<'a> {
        let (mut fields, mut required) = (Vec::new(), Vec::new());
        for change in value.fields() {
            let was_mandatory = change.both.old.is_some_and(|old| is_mandatory_key(old.field));
            if let Some(new) = change.both.new.filter(|new| new.side.is_input())
                && (change.both.is_newly_required() || is_mandatory_key(new.field))
                && !was_mandatory
            {
                required.push((change.clone(), new.field));
            }
            fields.extend(ChangedField::of(change).map(Rc::new));
        }
        let own = if value.closes() { Impact::Slight } else { Impact::None };
        let impact = fields.iter().map(|field| field.impact.max(field.inner.impact)).fold(own, Impact::max);
        ChangedObject { old: value.pair.old.schema, new: value.pair.new.schema, value, fields, required, impact }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.required.is_empty() && self.impact == Impact::None
    }

    /// By its old name or its new one.
    pub fn field(&self, name: &str) -> Option<&Rc<ChangedField<'a>>> {
        self.fields.iter().find(|field| field.old.name == name || field.new_name() == name)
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
    /// `None` for a field that no configuration has to mind. A new kind of change is let in here.
    fn of(change: FieldChange<'a>) -> Option<ChangedField<'a>> {
        let (old, new) = (change.both.old?.field, change.both.new.map(|new| new.field));
        let mut innermost = change.value.clone();
        while innermost.form().element().is_some() {
            innermost = innermost.element()?;
        }
        let inner = ChangedObject::of(innermost);
        let is_changed = change.kind().is_some()
            || change.obstacle(Side::Input).is_some()
            || change.takes_fewer_items()
            || new.is_some_and(|new| new.form != old.form);
        if !is_changed && inner.is_empty() {
            return None;
        }
        let form = change.value.form();
        let impact = match form {
            _ if change.is_removed() => Impact::Removal,
            Form::ToObject(()) | Form::ToList(()) | Form::Retyped => Impact::Reshaping,
            _ if change.both.renamed_to().is_some() => Impact::Reshaping,
            _ if change.value.kind().is_some() => Impact::Slight,
            _ => Impact::None,
        };
        Some(ChangedField { change, old, new, form, impact, inner: Rc::new(inner) })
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
        self.old.side.is_input() && (self.impact >= Impact::Removal || self.settable().is_none() || inside)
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
