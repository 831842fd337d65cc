//! What makes a schema structural: every field has a type, and branches only constrain values.

use serde_json::Value;

use super::keywords::{self, items};
use super::shapes::SCHEMA;
use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::value::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, VALIDATIONS, is_meta};
use crate::check::wording::did_you_mean;

/// Where a schema stands relative to the fields that every resource has.
#[derive(Clone, Copy, Default)]
pub struct Position {
    is_root: bool,
    in_meta: bool,
    /// Why a default is not allowed here.
    no_defaults: Option<&'static str>,
}

pub fn check_root(root: &Cursor, has_status: bool, findings: &mut Findings) {
    const RULE: &str = "root-schema";
    check(root, Position { is_root: true, ..Position::default() }, findings);
    if !matches!(root.text("type"), "" | "object") {
        findings.error(RULE, &root.at("type"), "the root must be an object").hint("write `type: object`");
    }
    for (key, at) in root.entries().filter(|(_, at)| !at.value.is_null()) {
        let (fault, hint) = match key {
            "nullable" if at.value == true => ("", "remove it"),
            "additionalProperties" => ("", "declare fields under `properties`, or keep unknown ones"),
            EMBEDDED | INT_OR_STRING if at.value == false => continue,
            "allOf" | "anyOf" | "oneOf" | "not" | "enum" | "default" | "minProperties" | "maxProperties"
            | "definitions" | "patternProperties" | EMBEDDED | INT_OR_STRING | LIST_KEYS | LIST_TYPE | MAP_TYPE
                if has_status =>
            {
                (" of a version with the status subresource", "move it down to `spec`, or use a CEL rule")
            }
            _ => continue,
        };
        findings.error(RULE, &at, format!("`{key}` is not allowed at the root{fault}")).on_key().hint(hint);
    }
    if let Some(metadata) = root.at("properties").get("metadata") {
        root_metadata(&metadata, findings);
    }
    // The server compares branches with the declared fields only at the root.
    for branch in branches(root) {
        declared(&branch, root.value, findings);
    }
}

pub fn check(schema: &Cursor, position: Position, findings: &mut Findings) {
    if !schema.value.is_object() && !schema.value.is_null() {
        return;
    }
    keywords::check(schema, findings);
    typed(schema, position, findings);
    if let Some(reason) = position.no_defaults.filter(|_| schema.has("default")) {
        findings
            .error("metadata-schema", &schema.at("default"), format!("a default is not allowed {reason}"))
            .hint("remove it");
    }
    check_branches(schema, Exempt { any_of: true, first_all_of: true }, findings);

    let below = Position { is_root: false, ..position };
    if let Some(items) = items(schema) {
        check(&items, below, findings);
    }
    if let Some(values) = schema.get("additionalProperties").filter(|values| values.value.is_object()) {
        let no_defaults = below.no_defaults.or(position.in_meta.then_some("for the values of a map in metadata"));
        check(&values, Position { no_defaults, ..below }, findings);
    }
    let is_resource = position.is_root || schema.flag(EMBEDDED);
    for (name, field) in schema.get("properties").iter().flat_map(Cursor::entries) {
        let mut inner = below;
        if is_resource && is_meta(name) {
            let wanted = if name == "metadata" { "object" } else { "string" };
            if field.text("type") != wanted {
                findings
                    .error("metadata-schema", &field.at("type"), format!("`{name}` must have `type: {wanted}`"))
                    .hint("every resource has this field, so it can also be left out");
            }
            inner.in_meta = true;
            inner.no_defaults = inner.no_defaults.or(position.is_root.then_some("in apiVersion, kind or metadata"));
        }
        check(&field, inner, findings);
    }
}

fn typed(schema: &Cursor, position: Position, findings: &mut Findings) {
    let type_name = schema.text("type");
    let untyped = !schema.has("type") || schema.value["type"] == "";
    if schema.flag(EMBEDDED) {
        embedded(schema, position, findings);
    } else if untyped && !schema.flag(INT_OR_STRING) && !schema.flag(PRESERVE) && !schema.has("$ref") {
        let hint = if position.is_root || schema.has("properties") || schema.has("additionalProperties") {
            "add `type: object`".to_owned()
        } else if schema.has("items") {
            "add `type: array`".to_owned()
        } else {
            format!("add `type`, or `{PRESERVE}: true` if it takes any value")
        };
        findings.error("missing-type", schema, format!("{} has no type", schema.name())).on_key().hint(hint);
    }
    let is_tuple = || schema.value["items"].as_array().is_some_and(|items| !items.is_empty());
    if type_name == "array" && !schema.value["items"].is_object() && !is_tuple() {
        findings
            .error("array-items", &schema.at("type"), "an array needs a schema for its items")
            .hint("add `items`, such as `items: {type: string}`");
    }
    for key in [PRESERVE, EMBEDDED].into_iter().filter(|key| schema.flag(INT_OR_STRING) && schema.flag(key)) {
        findings
            .error("int-or-string", &schema.at(key), format!("`{key}` cannot stand beside `{INT_OR_STRING}`"))
            .on_key()
            .hint("remove one of them");
    }
}

fn embedded(schema: &Cursor, position: Position, findings: &mut Findings) {
    let (fault, hint) = if position.in_meta {
        ("cannot lie inside metadata", format!("remove `{EMBEDDED}`"))
    } else if schema.text("type") != "object" {
        ("must be an object", "write `type: object`".to_owned())
    } else if schema.has("additionalProperties") {
        ("cannot have `additionalProperties`", format!("use `{PRESERVE}: true`"))
    } else if !schema.flag(PRESERVE) && schema.at("properties").is_empty() {
        ("would have every field pruned", format!("add `properties`, or `{PRESERVE}: true`"))
    } else {
        return;
    };
    findings
        .error("embedded-resource", &schema.at(EMBEDDED), format!("an embedded resource {fault}"))
        .on_key()
        .hint(hint);
}

/// Whether a keyword leaves a trace in the server's structural form of a schema, which it compares exactly.
fn leaves_trace(key: &str, at: &Cursor) -> bool {
    match (key, at.value) {
        ("example" | "externalDocs", _) | (_, Value::Null) => false,
        _ if !SCHEMA.fields().iter().any(|(name, _)| *name == key) => false,
        ("default" | "additionalProperties" | LIST_TYPE | MAP_TYPE, _) => true,
        ("items", value) => value.is_object(),
        ("enum" | "allOf" | "anyOf" | "oneOf" | "definitions" | "patternProperties", _) => !at.is_empty(),
        (_, value) => value != false && value != "",
    }
}

fn root_metadata(metadata: &Cursor, findings: &mut Findings) {
    let keywords = metadata
        .entries()
        .filter(|(key, at)| !matches!(*key, "type" | "default" | "properties") && leaves_trace(key, at));
    let fields = metadata.at("properties").entries().filter(|(name, _)| !matches!(*name, "name" | "generateName"));
    for (key, at) in keywords.chain(fields) {
        findings
            .error("metadata-schema", &at, format!("the schema of `metadata` cannot have `{key}`"))
            .on_key()
            .hint("remove it: only the fields `name` and `generateName` can be constrained");
    }
}

fn branches<'v>(schema: &Cursor<'v>) -> impl Iterator<Item = Cursor<'v>> {
    let lists = ["allOf", "anyOf", "oneOf"].map(|key| schema.get(key));
    lists.into_iter().flatten().flat_map(|list| list.items()).chain(schema.get("not"))
}

/// The places where `anyOf: [{type: integer}, {type: string}]` may stand.
#[derive(Clone, Copy, Default)]
struct Exempt {
    any_of: bool,
    first_all_of: bool,
}

fn is_int_or_string(any_of: &Cursor) -> bool {
    let is_only = |branch: Cursor, wanted| {
        let is_silent =
            |key, at: &Cursor| !leaves_trace(key, at) || (key == "additionalProperties" && at.value == false);
        branch.text("type") == wanted && branch.entries().all(|(key, at)| key == "type" || is_silent(key, &at))
    };
    any_of.items().count() == 2
        && any_of.items().zip(["integer", "string"]).all(|(branch, wanted)| is_only(branch, wanted))
}

fn check_branches(schema: &Cursor, exempt: Exempt, findings: &mut Findings) {
    for key in ["allOf", "anyOf", "oneOf"] {
        let Some(list) = schema.get(key) else { continue };
        let is_exempt = key == "anyOf" && exempt.any_of && is_int_or_string(&list);
        for (index, at) in list.items().enumerate() {
            if is_exempt {
                keywords::check(&at, findings);
            } else {
                let any_of = exempt.first_all_of && key == "allOf" && index == 0;
                branch(&at, Exempt { any_of, first_all_of: false }, findings);
            }
        }
    }
    if let Some(not) = schema.get("not") {
        branch(&not, Exempt::default(), findings);
    }
}

fn branch(schema: &Cursor, exempt: Exempt, findings: &mut Findings) {
    keywords::check(schema, findings);
    check_branches(schema, exempt, findings);
    for (key, at) in schema.entries().filter(|(key, at)| leaves_trace(key, at)) {
        let hint = match key {
            "type" => "give the type outside the branch; for several types, see `x-kubernetes-int-or-string`",
            "additionalProperties" if at.value == false => continue,
            LIST_KEYS | VALIDATIONS if at.is_empty() => continue,
            "description"
            | "title"
            | "default"
            | "nullable"
            | "additionalProperties"
            | PRESERVE
            | EMBEDDED
            | INT_OR_STRING
            | LIST_KEYS
            | LIST_TYPE
            | MAP_TYPE
            | VALIDATIONS => "move it to the schema outside the branch",
            _ => continue,
        };
        findings
            .error("branch-keyword", &at, format!("`{key}` is not allowed inside allOf, anyOf, oneOf or not"))
            .on_key()
            .hint(hint);
    }
    if let Some(items) = items(schema) {
        branch(&items, Exempt::default(), findings);
    }
    for (name, field) in schema.at("properties").entries() {
        if name == "metadata" {
            findings
                .error("branch-keyword", &field, "a branch cannot constrain a field called `metadata`")
                .on_key()
                .hint("use a CEL rule");
        }
        branch(&field, Exempt::default(), findings);
    }
}

fn declared(branch: &Cursor, schema: &Value, findings: &mut Findings) {
    for inner in branches(branch) {
        declared(&inner, schema, findings);
    }
    let fields = &schema["properties"];
    let items = items(branch).map(|at| ("items", at, schema.get("items").filter(|items| items.is_object())));
    for (name, at, outside) in
        branch.at("properties").entries().map(|(name, at)| (name, at, fields.get(name))).chain(items)
    {
        match outside {
            Some(outside) => declared(&at, outside, findings),
            None => {
                let hint = did_you_mean(name, Cursor::new(fields).entries().map(|(name, _)| name));
                findings
                    .error("branch-field", &at, format!("`{name}` is declared only inside a branch"))
                    .on_key()
                    .hint(hint.unwrap_or("declare it, with its type, outside the branch as well".to_owned()));
            }
        }
    }
}
