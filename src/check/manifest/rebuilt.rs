//! A structural schema for a kind that has none written out: one from an OpenAPI document or a snapshot.

use std::sync::Arc;

use serde_json::{Value, json};

use super::built_in;
use crate::check::value::{
    CALLED_REQUIRED, EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, VALIDATIONS,
};
use crate::doc::MAX_DEPTH;
use crate::schema::{Catalog, CelRule, Entry, Format, Schema, Shape};

/// References are written out in place until the schema has this many nodes. A Pod has about 1,500.
const MOST_NODES: usize = 50_000;

/// `is_whole` says that the entry's own fields are as a CRD wrote them, though it is in an OpenAPI document.
pub fn schema(catalog: &Catalog, entry: &Arc<Entry>, is_whole: bool) -> Value {
    let is_openapi = entry.format == Format::OpenApi;
    Builder { catalog, open: vec![&entry.id], nodes: 0, is_openapi, is_whole }.node(entry.schema(), 0)
}

struct Builder<'c> {
    catalog: &'c Catalog,
    /// The entries that are being written out.
    open: Vec<&'c str>,
    nodes: usize,
    is_openapi: bool,
    is_whole: bool,
}

impl<'c> Builder<'c> {
    /// Whether the type that is being written out is described loosely, as the server's Go structs are.
    fn is_built_in(&self) -> bool {
        self.is_openapi && !(self.is_whole && self.open.len() == 1)
    }

    fn node(&mut self, schema: &'c Schema, depth: usize) -> Value {
        self.nodes += 1;
        let mut node = self.shape(schema, depth + 1);
        let facts = schema.facts();
        let rule = |rule: &CelRule| {
            json!({
                "rule": rule.rule, "message": rule.message, "messageExpression": rule.message_expression,
                "reason": rule.reason, "fieldPath": rule.field_path, "optionalOldSelf": rule.optional_old_self,
            })
        };
        // A built-in kind publishes Go's zero values as defaults, and may repeat the keys of a list.
        let is_zero = |value: &Value| *value == "" || *value == 0 || *value == false || *value == json!({});
        let keywords = json!({
            "default": facts.default.as_ref().filter(|value| !(self.is_built_in() && is_zero(value))),
            LIST_TYPE: facts.list_type.as_ref().filter(|_| !self.is_built_in()),
            LIST_KEYS: facts.list_map_keys, MAP_TYPE: facts.map_type,
            "nullable": schema.nullable, PRESERVE: schema.preserves_unknown, EMBEDDED: schema.embedded_resource,
            "format": facts.format, "pattern": facts.pattern, "multipleOf": facts.multiple_of,
            "minimum": facts.minimum, "exclusiveMinimum": facts.exclusive_minimum,
            "maximum": facts.maximum, "exclusiveMaximum": facts.exclusive_maximum,
            "minLength": facts.min_length, "maxLength": facts.max_length,
            "minItems": facts.min_items, "maxItems": facts.max_items,
            "minProperties": facts.min_properties, "maxProperties": facts.max_properties,
            "enum": facts.enum_values.iter().map(|choice| &choice.value).collect::<Vec<_>>(),
            VALIDATIONS: facts.rules.iter().map(rule).collect::<Vec<_>>(),
        });
        for (key, value) in keywords.as_object().into_iter().flatten() {
            if (key == "default" || (*value != false && *value != json!([]))) && !value.is_null() {
                node[key] = value.clone();
            }
        }
        for constraint in &facts.constraints {
            let keyword = constraint.combinator.keyword();
            node[keyword] =
                if keyword == "not" { json!(constraint.branches.first()) } else { json!(constraint.branches) };
        }
        node
    }

    fn shape(&mut self, schema: &'c Schema, depth: usize) -> Value {
        let anything = || json!({ PRESERVE: true });
        match &schema.shape {
            Shape::String | Shape::Integer | Shape::Number | Shape::Boolean => json!({"type": schema.type_name()}),
            Shape::IntOrString => json!({ INT_OR_STRING: true }),
            Shape::List(items) => json!({"type": "array", "items": self.node(items, depth)}),
            Shape::Map(values) => json!({"type": "object", "additionalProperties": self.node(values, depth)}),
            // Such as `RawExtension`, which decodes itself.
            Shape::Object(object) if self.is_built_in() && object.fields.is_empty() => {
                json!({"type": "object", PRESERVE: true})
            }
            Shape::Object(object) => {
                let required = object.fields.iter().filter(|field| field.required).map(|field| &field.name);
                let owner = self.open.last().copied().unwrap_or_default();
                let (required, called_required): (Vec<_>, Vec<_>) = required
                    .chain(&schema.facts().undeclared_required)
                    .partition(|name| !self.is_built_in() || built_in::enforces(owner, name));
                let mut node = json!({"type": "object", "required": required, CALLED_REQUIRED: called_required});
                for field in &object.fields {
                    node["properties"][&field.name] = self.node(&field.schema, depth);
                }
                if let Some(rest) = &object.rest {
                    node["additionalProperties"] = self.node(rest, depth);
                }
                node
            }
            Shape::Union(variants) => {
                json!({PRESERVE: true, "anyOf": variants.iter().map(|variant| self.node(variant, depth)).collect::<Vec<_>>()})
            }
            // OpenAPI v2 cannot say that a quantity may also be a number.
            Shape::Ref(id) if id.ends_with(".api.resource.Quantity") => {
                json!({PRESERVE: true, "anyOf": [{"type": "string"}, {"type": "number"}]})
            }
            Shape::Ref(id) if self.nodes < MOST_NODES && depth < MAX_DEPTH && !self.open.contains(&id.as_str()) => {
                self.open.push(id);
                let node = self.catalog.get(id).map_or_else(anything, |target| self.node(target.schema(), depth));
                self.open.pop();
                node
            }
            _ => anything(),
        }
    }
}
