//! How the server pairs the parts of an object with those of the one that it replaces.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{LIST_KEYS, LIST_TYPE, field_schema};
use crate::check::cursor::Lookup;

/// Knows the parts of the new object by their addresses, so that object must stay as and where it is.
#[derive(Default)]
pub struct Update<'v> {
    old: FxHashMap<*const Value, &'v Value>,
    unchanged: FxHashSet<*const Value>,
}

impl<'v> Update<'v> {
    pub fn new(new: &'v Value, old: &'v Value, schema: &Value) -> Self {
        let mut update = Self::default();
        update.pair(new, old, schema);
        // The server's own fields in `metadata` have no schema, so it never finds it, or the whole, unchanged.
        for part in [new, &new["metadata"], &new["apiVersion"], &new["kind"]] {
            update.unchanged.remove(&std::ptr::from_ref(part));
        }
        update
    }

    pub fn forgiving_nothing(self) -> Self {
        Self { unchanged: FxHashSet::default(), ..self }
    }

    /// What a rule sees as `oldSelf`.
    pub fn old(&self, part: &Value) -> Option<&'v Value> {
        self.old.get(&std::ptr::from_ref(part)).copied().filter(|old| !old.is_null())
    }

    /// Whether the server forgives the faults in this part, which it calls ratcheting.
    pub fn is_unchanged(&self, part: &Value) -> bool {
        self.unchanged.contains(&std::ptr::from_ref(part))
    }

    fn pair(&mut self, new: &'v Value, old: &'v Value, schema: &Value) -> bool {
        let is_unchanged = match (new, old) {
            (Value::Object(fields), Value::Object(before)) => {
                // A field without a schema has no counterpart, and so counts as changed.
                let same = fields.iter().filter(|(name, field)| {
                    let inner = field_schema(schema, name).filter(|inner| inner.is_object());
                    inner.zip(before.get(*name)).is_some_and(|(inner, old)| self.pair(field, old, inner))
                });
                same.count() == fields.len() && fields.len() == before.len()
            }
            (Value::Array(items), Value::Array(before)) if schema.field(LIST_TYPE) == "map" => {
                // Of two old items with one key, the first counts.
                let by_key: FxHashMap<_, _> =
                    before.iter().rev().filter_map(|item| Some((key_of(item, schema)?, item))).collect();
                let same = items.iter().filter(|item| {
                    let old = key_of(item, schema).and_then(|key| by_key.get(&key).copied());
                    old.is_some_and(|old| self.pair(item, old, schema.field("items")))
                });
                same.count() == items.len() && items.len() == before.len()
            }
            _ => new == old,
        };
        self.old.insert(std::ptr::from_ref(new), old);
        if is_unchanged {
            self.unchanged.insert(std::ptr::from_ref(new));
        }
        is_unchanged
    }
}

fn key_of<'v>(item: &'v Value, list: &Value) -> Option<Vec<&'v Value>> {
    let scalar = |name: &Value| {
        item.get(name.as_str()?).filter(|key| matches!(key, Value::Bool(_) | Value::Number(_) | Value::String(_)))
    };
    list.field(LIST_KEYS).as_array()?.iter().map(scalar).collect()
}
