//! A value against a structural schema, in the server's stages: prune, default, validate.

mod branches;
mod constraints;
mod numbers;
mod prune;
mod unique;
mod update;

pub use constraints::{Constraints, Dialect, Server};
pub use numbers::truncated;
pub use prune::{Pruning, fill_defaults};
pub use update::Update;

use serde_json::Value;

use super::cursor::{Cursor, Lookup};
use super::finding::Findings;
use super::metadata;

pub const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub const LIST_TYPE: &str = "x-kubernetes-list-type";
pub const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub const MAP_TYPE: &str = "x-kubernetes-map-type";
pub const VALIDATIONS: &str = "x-kubernetes-validations";
/// Ours: what a built-in type calls required, though the server is not known to ask for it.
pub const CALLED_REQUIRED: &str = "x-called-required";
pub const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// Whether every resource has a field of this name.
pub fn is_meta(name: &str) -> bool {
    matches!(name, "apiVersion" | "kind" | "metadata")
}

/// The schema of an object's field: its own, or that of the map's values, which may be a boolean.
pub fn field_schema<'s>(schema: &'s Value, name: &str) -> Option<&'s Value> {
    let own = schema.field("properties").find(name);
    own.or_else(|| schema.find("additionalProperties").filter(|values| !values.is_null()))
}

/// Visits a list or an object, and each one inside it that has a schema.
fn walk(at: &Cursor, schema: &Value, visit: &mut impl FnMut(&Cursor, &Value)) {
    let has_parts = |value: &Value| value.is_object() || value.is_array();
    if !schema.is_object() || !has_parts(at.value) {
        return;
    }
    visit(at, schema);
    at.items().for_each(|item| walk(&item, schema.field("items"), visit));
    for (name, field) in at.entries().filter(|(_, field)| has_parts(field.value)) {
        walk(&field, field_schema(schema, name).unwrap_or(&Value::Null), visit);
    }
}

pub fn has_embedded_resources(schema: &Value) -> bool {
    let fields = schema.field("properties").as_object().into_iter().flat_map(|fields| fields.values());
    let others = ["items", "additionalProperties"].into_iter().filter_map(|keyword| schema.find(keyword));
    schema.field(EMBEDDED) == true || fields.chain(others).any(has_embedded_resources)
}

pub fn check_embedded_resources(at: &Cursor, schema: &Value, findings: &mut Findings) {
    walk(at, schema, &mut |at, schema| {
        if at.value.is_object() && schema.field(EMBEDDED) == true {
            metadata::check_embedded(at, findings);
        }
    });
}

pub fn check_lists(at: &Cursor, schema: &Value, findings: &mut Findings) {
    walk(at, schema, &mut |at, schema| unique::check(at, schema, findings));
}

/// Whether the value is too far from its schema for CEL rules, which rely on its types and limits.
pub fn blocks_rules(findings: &Findings) -> bool {
    let blocking = ["wrong-type", "missing-field", "not-in-enum", "wrong-size", "format-mismatch"];
    findings.0.iter().any(|finding| blocking.contains(&finding.rule))
}
