//! The rules that hold for every schema of a CRD, inside and outside branches.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::pattern;
use crate::check::value::{LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, TYPES};
use crate::check::wording::{did_you_mean, shown};

pub fn items<'v>(schema: &Cursor<'v>) -> Option<Cursor<'v>> {
    schema.get("items").filter(|items| items.value.is_object())
}

pub fn check(schema: &Cursor, findings: &mut Findings) {
    for (key, at) in schema.entries().filter(|(_, at)| !at.value.is_null()) {
        match key {
            "type" => type_name(&at, findings),
            "pattern" => {
                if let Err(reason) = pattern::check(at.as_text()) {
                    findings
                        .error("pattern-syntax", &at, format!("the pattern is not valid in Go: {reason}"))
                        .hint("use RE2 syntax; `not` or a CEL rule can stand in for lookaround");
                }
            }
            "items" if at.value.is_array() && !at.is_empty() => {
                findings.error("array-items", &at, "`items` must be one schema, not a list").hint("remove the `- `");
            }
            "additionalProperties" if at.value != true && !schema.at("properties").is_empty() => {
                let hint = match at.value {
                    Value::Bool(_) => "remove it: unknown fields are refused anyway",
                    _ => "move the map into a field of its own",
                };
                findings
                    .error("properties-and-map", &at, "`additionalProperties` cannot stand beside `properties`")
                    .on_key()
                    .hint(hint);
            }
            PRESERVE if at.value == false => {
                findings
                    .error("preserve-unknown-fields", &at, format!("`{PRESERVE}` cannot be false"))
                    .hint("remove it: unknown fields are pruned by default");
            }
            MAP_TYPE => {
                findings.one_of("map-type", &at, &["atomic", "granular"]);
                needs_type("map-type", schema, &at, "object", findings);
            }
            LIST_TYPE => list_type(schema, &at, findings),
            LIST_KEYS if !at.is_empty() && schema.text(LIST_TYPE) != "map" => {
                findings
                    .error("list-map-keys", &at, "the list has keys, but is not a map")
                    .hint(format!("write `{LIST_TYPE}: map`"));
            }
            _ => unsupported(key, &at, findings),
        }
    }
}

fn type_name(at: &Cursor, findings: &mut Findings) {
    let hint = match at.as_text() {
        "" => return,
        "null" => "give the type of the other values, and `nullable: true`",
        "int" | "int32" | "int64" | "long" => "write `integer`",
        "float" | "double" => "write `number`",
        "bool" => "write `boolean`",
        "list" => "write `array`",
        "map" | "dict" => "write `object`, with the values' schema under `additionalProperties`",
        _ => return findings.one_of("unknown-type", at, &TYPES),
    };
    findings.error("unknown-type", at, format!("`type` cannot be {}", shown(at.value))).hint(hint);
}

fn unsupported(key: &str, at: &Cursor, findings: &mut Findings) {
    let hint = match key {
        "$ref" => "write the schema out in place; a YAML anchor can repeat it",
        "definitions" if !at.is_empty() => "write each schema out where it is used",
        "id" | "$schema" if at.value != "" => "remove it",
        "additionalItems" => "remove it: `items` covers every item",
        "dependencies" => "use a CEL rule, such as `!has(self.a) || has(self.b)`",
        "patternProperties" if !at.is_empty() => "use `additionalProperties`, and a CEL rule for the keys",
        "uniqueItems" if at.value == true => "write `x-kubernetes-list-type: set`",
        _ => return,
    };
    findings.error("unsupported-keyword", at, format!("`{key}` is not allowed in a CRD")).on_key().hint(hint);
}

fn needs_type(rule: &'static str, schema: &Cursor, at: &Cursor, wanted: &str, findings: &mut Findings) {
    if schema.text("type") != wanted {
        findings
            .error(rule, at, format!("{} needs `type: {wanted}`", at.name()))
            .on_key()
            .hint("remove it, or change the type");
    }
}

fn list_type(schema: &Cursor, at: &Cursor, findings: &mut Findings) {
    findings.one_of("list-type", at, &["atomic", "set", "map"]);
    needs_type("list-type", schema, at, "array", findings);
    let Some(items) = items(schema) else { return };
    match (at.as_text(), items.text("type")) {
        ("set", "array") if items.has(LIST_TYPE) && items.text(LIST_TYPE) != "atomic" => {
            findings
                .error("list-type", &items.at(LIST_TYPE), "a list inside a set must be atomic")
                .hint("write `atomic`");
        }
        ("set", "object") if items.text(MAP_TYPE) != "atomic" => {
            findings
                .error("list-type", &items.at(MAP_TYPE), "an object inside a set must be atomic")
                .hint(format!("give the items `{MAP_TYPE}: atomic`, or make the list a map with keys"));
        }
        ("map", "object") => list_keys(schema, &items, findings),
        ("map", _) => {
            findings
                .error("list-type", &items.at("type"), "the items of a list of type `map` must be objects")
                .hint("for unique scalars, use `set`");
        }
        _ => {}
    }
    if items.flag("nullable") && matches!(at.as_text(), "set" | "map") {
        findings
            .error("list-type", &items.at("nullable"), format!("the items of a {} cannot be nullable", at.as_text()))
            .hint("remove `nullable`");
    }
}

fn list_keys(schema: &Cursor, items: &Cursor, findings: &mut Findings) {
    const RULE: &str = "list-map-keys";
    let (keys, fields) = (schema.at(LIST_KEYS), items.at("properties"));
    if keys.is_empty() {
        findings
            .error(RULE, &schema.at(LIST_TYPE), "a list of type `map` needs keys")
            .hint(format!("name the fields that identify an item in `{LIST_KEYS}`"));
    }
    let required: FxHashSet<&str> = items.at("required").items().map(|name| name.as_text()).collect();
    let mut seen = FxHashSet::default();
    for key in keys.items() {
        let name = key.as_text();
        let field = fields.at(name);
        let (fault, hint) = if !seen.insert(name) {
            ("is listed twice", "remove one".to_owned())
        } else if fields.value.get(name).is_none() {
            let hint = did_you_mean(name, fields.entries().map(|(name, _)| name));
            ("is not a field of the items", hint.unwrap_or("declare it under `items.properties`".to_owned()))
        } else if matches!(field.text("type"), "array" | "object") {
            ("is not a scalar", "choose a string, a number or a boolean".to_owned())
        } else if field.flag("nullable") {
            ("is nullable", "remove `nullable` from the field".to_owned())
        } else if !required.contains(name) && !field.has("default") {
            ("may be absent", format!("add `{name}` to `required` of the items, or give it a default"))
        } else {
            continue;
        };
        findings.error(RULE, &key, format!("the key `{name}` {fault}")).hint(hint);
    }
}
