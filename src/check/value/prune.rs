//! What the server makes of a value before it validates: unknown fields go, and defaults come.

use serde_json::{Map, Value};

use super::{EMBEDDED, PRESERVE, field_schema, is_meta};
use crate::check::cursor::{Cursor, Lookup};
use crate::check::decode::{Shape, Unknown};
use crate::check::finding::Findings;
use crate::check::metadata;
use crate::check::wording::{did_you_mean, listed};

/// How many values defaults may add to one object. Defaults inside defaulted lists multiply.
const MOST_DEFAULTED: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pruning {
    /// As in a request with strict field validation.
    Strict,
    /// As the server reads what it has stored, which is not refused.
    Stored,
    /// As in a `default`, where nulls stay and `metadata` may have any fields.
    Default,
    /// As under a v1beta1 CRD, which keeps every field.
    Off,
}

impl Pruning {
    /// Reports the fields that the schema does not know, and returns the value without them.
    pub fn apply(self, at: &Cursor, schema: &Value, is_resource: bool, findings: &mut Findings) -> Value {
        self.pruned(at, schema, is_resource, false, findings)
    }

    /// A list that keeps unknown fields hands that on to its items, as `inherits`.
    fn pruned(self, at: &Cursor, schema: &Value, is_resource: bool, inherits: bool, findings: &mut Findings) -> Value {
        let keeps = || inherits || self == Pruning::Off || schema.field(PRESERVE) == true;
        if at.value.is_array() {
            return at
                .items()
                .map(|item| self.pruned(&item, schema.field("items"), false, keeps(), findings))
                .collect();
        }
        // Below a field that should be no object, the wrong type is the one thing to report.
        let is_misplaced = || schema.field("type").as_str().is_some_and(|name| !matches!(name, "object" | ""));
        if !at.value.is_object() || (self != Pruning::Stored && is_misplaced()) {
            return at.value.clone();
        }
        let is_resource = is_resource || schema.field(EMBEDDED) == true;
        let mut kept = Map::with_capacity(at.value.as_object().map_or(0, Map::len));
        for (name, field) in at.entries() {
            let value = match field_schema(schema, name) {
                Some(inner)
                    if matches!(self, Pruning::Strict | Pruning::Stored)
                        && is_unwanted_null(field.value, inner)
                        && inner.field("default").is_null() =>
                {
                    continue;
                }
                _ if is_resource && is_meta(name) => self.meta(name, &field, findings),
                Some(inner) => self.pruned(&field, inner, false, false, findings),
                None if keeps() => field.value.clone(),
                None => {
                    let hint = if findings.is_flooded() {
                        "remove it, or correct its name".to_owned()
                    } else {
                        unknown_field_hint(name, schema)
                    };
                    findings.error("unknown-field", &field, format!("unknown field `{name}`")).on_key().hint(hint);
                    continue;
                }
            };
            kept.insert(name.to_owned(), value);
        }
        Value::Object(kept)
    }

    fn meta(self, name: &str, at: &Cursor, findings: &mut Findings) -> Value {
        if name == "metadata" {
            return metadata::decoded(
                at,
                if self == Pruning::Default { Unknown::Dropped } else { Unknown::Refused },
                findings,
            );
        }
        Shape::Text.decode(at, Unknown::Refused, findings);
        at.value.clone()
    }
}

fn unknown_field_hint(name: &str, schema: &Value) -> String {
    let fields = || Cursor::new(schema.field("properties")).entries();
    let is_home = |field: &Value| field["properties"].get(name).or(field["items"]["properties"].get(name)).is_some();
    did_you_mean(name, fields().map(|(name, _)| name)).unwrap_or_else(|| {
        match fields().find(|(_, field)| is_home(field.value)) {
            Some((home, _)) => format!("`{home}` has a field of this name; check the indentation"),
            None if fields().next().is_none() => "remove it: the schema declares no fields here".to_owned(),
            None => format!("the fields here are {}", listed(fields().map(|(name, _)| name.to_owned()))),
        }
    })
}

fn is_unwanted_null(value: &Value, schema: &Value) -> bool {
    value.is_null() && schema.is_object() && schema.field("nullable") != true
}

/// Returns false if the defaults grow past anything that a server would store.
pub fn fill_defaults(value: &mut Value, schema: &Value) -> bool {
    let mut room = MOST_DEFAULTED;
    fill(value, schema, &mut room).is_some()
}

fn fill(value: &mut Value, schema: &Value, room: &mut usize) -> Option<()> {
    let mut default_of = |schema: &Value| {
        *room = room.checked_sub(weight(schema.field("default")))?;
        Some(schema.field("default").clone())
    };
    if is_unwanted_null(value, schema) {
        *value = default_of(schema)?;
    }
    match value {
        Value::Object(fields) => {
            for (name, inner) in schema.field("properties").as_object().into_iter().flatten() {
                if !inner.field("default").is_null() && !fields.contains_key(name) {
                    fields.insert(name.clone(), default_of(inner)?);
                }
            }
            fields.iter_mut().try_for_each(|(name, field)| {
                field_schema(schema, name).map_or(Some(()), |inner| fill(field, inner, room))
            })
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, schema.field("items"), room)),
        _ => Some(()),
    }
}

fn weight(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 64,
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().map(|(name, field)| name.len() / 64 + weight(field)).sum(),
        _ => 0,
    }
}
