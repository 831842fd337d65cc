//! What is known of an expression's value: where in it there is something that the upgrade changes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::change::{FieldChange, Impact, ObjectChange, is_open_object};
use crate::schema::{Schema, Shape};

/// Values can double in size with each local that holds the last one twice.
const MOST_PARTS: usize = 20_000;

#[derive(Clone)]
pub enum Value<'a> {
    /// Holds nothing that changed.
    Plain,
    Null,
    /// `[]` or `{}`.
    Empty,
    /// An object of the provider's.
    Object(Rc<ObjectChange<'a>>),
    /// A field that became a list or stopped being one, by the number of the place where it was read.
    Shifted(usize),
    /// A field whose new type does for most uses.
    Recast(Rc<FieldChange<'a>>),
    List(Rc<Value<'a>>),
    Map(Rc<Value<'a>>),
    Record(Rc<BTreeMap<&'a str, Value<'a>>>),
    /// The outputs of a module.
    Module(usize),
    /// One of these.
    Mixed(Rc<[Value<'a>]>),
}

impl<'a> Value<'a> {
    pub fn object(change: &Rc<ObjectChange<'a>>) -> Value<'a> {
        if change.impact == Impact::None { Value::Plain } else { Value::Object(Rc::clone(change)) }
    }

    /// A value of the old type `schema`, with the object of `change` innermost.
    pub fn of_type(schema: &Schema, change: &Rc<ObjectChange<'a>>) -> Value<'a> {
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

    pub fn record(members: BTreeMap<&'a str, Value<'a>>) -> Value<'a> {
        match members.values().all(|member| matches!(member, Value::Plain | Value::Null | Value::Empty)) {
            true if members.is_empty() => Value::Empty,
            true => Value::Plain,
            false => Value::Record(Rc::new(members)),
        }
    }

    /// `each`, or the iterator of a `dynamic` block.
    pub fn entry(self) -> Value<'a> {
        Value::record(BTreeMap::from([("key", Value::Plain), ("value", self)]))
    }

    /// The values directly inside it, or that it may be.
    pub fn parts(&self) -> Vec<&Value<'a>> {
        match self {
            Value::List(element) | Value::Map(element) => vec![element],
            Value::Record(members) => members.values().collect(),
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
            (Value::Recast(a), Value::Recast(b)) => Rc::ptr_eq(a, b),
            (Value::Record(a), Value::Record(b)) => Rc::ptr_eq(a, b),
            (Value::Shifted(a), Value::Shifted(b)) | (Value::Module(a), Value::Module(b)) => a == b,
            (Value::List(a), Value::List(b)) | (Value::Map(a), Value::Map(b)) => a.is(b),
            _ => false,
        }
    }

    pub fn is_too_large(&self) -> bool {
        let (mut waiting, mut seen) = (self.parts(), 0);
        while let Some(part) = waiting.pop().filter(|_| seen <= MOST_PARTS) {
            waiting.extend(part.parts());
            seen += 1;
        }
        seen > MOST_PARTS
    }
}
