//! What is known of an expression's value: where in it there is something that the upgrade changes.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::migrate::hcl::changed::{ChangedField, ChangedObject, Impact, is_open_object};
use crate::schema::{Schema, Shape};

/// Values can double in size with each local that holds the last one twice.
const MOST_PARTS: usize = 200_000;
const MOST_LEVELS: usize = 200;

#[derive(Clone)]
pub enum Value<'a> {
    /// Holds nothing that changed.
    Plain,
    Null,
    /// `[]` or `{}`.
    Empty,
    /// An object of the provider's.
    Object(Rc<ChangedObject<'a>>),
    /// A field that became a list or stopped being one, by the number of the place where it was read.
    Reshaped(usize),
    /// A field of another type, which Terraform converts to the old one for most uses.
    Coerced(Rc<ChangedField<'a>>),
    List(Rc<Value<'a>>),
    Map(Rc<Value<'a>>),
    Record(Rc<Record<'a>>),
    /// The outputs of a module.
    Module(usize),
    /// One of these. Collections of one sort are joined, so they are few.
    Mixed(Rc<[Value<'a>]>),
}

/// An object whose keys are known. What takes a look at every member is kept, since many references may ask for it.
#[derive(Clone, Default)]
pub struct Record<'a> {
    members: BTreeMap<&'a str, Value<'a>>,
    extent: Extent,
    /// Any one of the members.
    pub element: OnceCell<Value<'a>>,
    /// The provider's objects in it, at any depth.
    pub objects: OnceCell<Vec<Rc<ChangedObject<'a>>>>,
}

/// How much is inside a value.
#[derive(Clone, Copy, Default)]
struct Extent {
    parts: usize,
    levels: usize,
}

impl Extent {
    fn with(self, part: &Value) -> Extent {
        let inner = part.extent();
        Extent {
            parts: self.parts.saturating_add(inner.parts).saturating_add(1),
            levels: self.levels.max(inner.levels + 1),
        }
    }
}

impl<'a> Record<'a> {
    pub fn members(&self) -> &BTreeMap<&'a str, Value<'a>> {
        &self.members
    }

    pub fn insert(&mut self, name: &'a str, value: Value<'a>) {
        (self.element, self.objects) = Default::default();
        self.extent = self.extent.with(&value);
        if let Some(replaced) = self.members.insert(name, value) {
            self.extent.parts = self.extent.parts.saturating_sub(Extent::default().with(&replaced).parts);
        }
    }
}

impl<'a> FromIterator<(&'a str, Value<'a>)> for Record<'a> {
    fn from_iter<I: IntoIterator<Item = (&'a str, Value<'a>)>>(members: I) -> Record<'a> {
        let mut record = Record::default();
        members.into_iter().for_each(|(name, value)| record.insert(name, value));
        record
    }
}

impl<'a> Value<'a> {
    pub fn object(change: &Rc<ChangedObject<'a>>) -> Value<'a> {
        if change.impact == Impact::None { Value::Plain } else { Value::Object(Rc::clone(change)) }
    }

    /// A value of the type `schema`, with the object of `change` innermost.
    pub fn of_type(schema: &Schema, change: &Rc<ChangedObject<'a>>) -> Value<'a> {
        match &schema.shape {
            Shape::List(items) => Value::of_type(items, change).in_list(),
            Shape::Map(values) if !is_open_object(schema) => Value::of_type(values, change).in_map(),
            _ => Value::object(change),
        }
    }

    pub fn in_list(self) -> Value<'a> {
        if matches!(self, Value::Plain) { self } else { Value::List(Rc::new(self)) }
    }

    pub fn in_map(self) -> Value<'a> {
        if matches!(self, Value::Plain) { self } else { Value::Map(Rc::new(self)) }
    }

    pub fn record(members: impl IntoIterator<Item = (&'a str, Value<'a>)>) -> Value<'a> {
        let record = Record::from_iter(members);
        match record.members.values().all(|member| matches!(member, Value::Plain | Value::Null | Value::Empty)) {
            true if record.members.is_empty() => Value::Empty,
            true => Value::Plain,
            false => Value::Record(Rc::new(record)),
        }
    }

    /// `each`, or the iterator of a `dynamic` block.
    pub fn entry(self) -> Value<'a> {
        Value::record([("key", Value::Plain), ("value", self)])
    }

    /// The values directly inside it, or that it may be.
    pub fn parts(&self) -> Vec<&Value<'a>> {
        match self {
            Value::List(element) | Value::Map(element) => vec![element],
            Value::Record(record) => record.members.values().collect(),
            Value::Mixed(choices) => choices.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn choices(&self) -> &[Value<'a>] {
        match self {
            Value::Mixed(choices) => choices,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether the two are known to be the same. It may say no of two that are.
    pub fn is(&self, other: &Value<'a>) -> bool {
        match (self, other) {
            (Value::Plain, Value::Plain) => true,
            (Value::Object(a), Value::Object(b)) => Rc::ptr_eq(a, b),
            (Value::Coerced(a), Value::Coerced(b)) => Rc::ptr_eq(a, b),
            (Value::Record(a), Value::Record(b)) => Rc::ptr_eq(a, b),
            (Value::Mixed(a), Value::Mixed(b)) => Rc::ptr_eq(a, b),
            (Value::Reshaped(a), Value::Reshaped(b)) | (Value::Module(a), Value::Module(b)) => a == b,
            (Value::List(a), Value::List(b)) | (Value::Map(a), Value::Map(b)) => a.is(b),
            _ => false,
        }
    }

    /// Whether the two are collections of one sort, so that one such collection can stand for both.
    pub fn is_like(&self, other: &Value<'a>) -> bool {
        use Value::{List, Map, Record};
        matches!((self, other), (List(_), List(_)) | (Map(_), Map(_)) | (Record(_), Record(_)))
    }

    fn extent(&self) -> Extent {
        match self {
            Value::Record(record) => record.extent,
            _ => self.parts().into_iter().fold(Extent::default(), Extent::with),
        }
    }

    pub fn is_too_large(&self) -> bool {
        let Extent { parts, levels } = self.extent();
        parts > MOST_PARTS || levels > MOST_LEVELS
    }
}
