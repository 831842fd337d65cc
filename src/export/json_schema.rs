//! JSON Schema, draft 7, for editors and kubeconform. It refuses unknown fields, and nothing that the API server takes.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::Scope;
use crate::schema::{Catalog, Combinator, Entry, EntryKind, Facts, Family, Field, Object, Schema, Shape};

const METADATA: &str = "ObjectMeta";

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>) -> io::Result<()> {
    let is_root = |entry: &&Entry| entry.kind != EntryKind::Type && entry.kube.as_ref().is_none_or(|kube| kube.served);
    let roots: Vec<&Entry> = scope.entries().into_iter().filter(is_root).collect();
    let mut document = Map::from_iter([("$schema".to_owned(), "http://json-schema.org/draft-07/schema#".into())]);
    document.insert("title".into(), scope.title().into());
    let body = match (scope.focus, roots.as_slice()) {
        (Some((entry, schema)), _) if schema.id != entry.schema().id => {
            Converter::of(scope.catalog, entry).node(schema)
        }
        (Some((only, _)), _) | (None, &[only]) => keywords(json!({"allOf": [reference(&only.id)]})),
        (None, several) => choice(several),
    };
    document.extend(body);
    let head = serde_json::to_string_pretty(&document)?;
    // The definitions are written one at a time, so that a whole provider needs little memory.
    write!(out, "{},\n  \"definitions\": {{", head.trim_end_matches('}').trim_end())?;
    for entry in scope.with_references() {
        let definition = serde_json::to_string_pretty(&Converter::of(scope.catalog, entry).root(entry))?;
        write!(out, "\n    {}: {},", Value::from(entry.id.as_str()), definition.replace('\n', "\n    "))?;
    }
    writeln!(
        out,
        "\n    \"{METADATA}\": {}\n  }}\n}}",
        serde_json::to_string_pretty(&metadata())?.replace('\n', "\n    ")
    )
}

fn keywords(value: Value) -> Map<String, Value> {
    if let Value::Object(keywords) = value { keywords } else { Map::new() }
}

fn reference(id: &str) -> Value {
    const IN_FRAGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');
    let pointer = id.replace('~', "~0").replace('/', "~1");
    json!({"$ref": format!("#/definitions/{}", utf8_percent_encode(&pointer, IN_FRAGMENT))})
}

/// Kinds are told apart by `apiVersion` and `kind`. Other entries have no such mark, so each is a key.
fn choice(entries: &[&Entry]) -> Map<String, Value> {
    let is_this = |entry: &&Entry| {
        let kube = entry.kube.as_ref()?;
        Some(json!({"properties": {"apiVersion": {"const": kube.api_version()}, "kind": {"const": kube.kind}}}))
    };
    match entries.iter().map(is_this).collect::<Option<Vec<Value>>>().filter(|kinds| !kinds.is_empty()) {
        Some(kinds) => {
            let cases: Value =
                kinds.iter().zip(entries).map(|(is, entry)| json!({"if": is, "then": reference(&entry.id)})).collect();
            keywords(json!({"type": "object", "required": ["apiVersion", "kind"], "anyOf": kinds, "allOf": cases}))
        }
        None => {
            let properties: Value = entries.iter().map(|entry| (entry.id.as_str(), reference(&entry.id))).collect();
            keywords(json!({"type": "object", "properties": properties, "additionalProperties": false}))
        }
    }
}

/// A CRD says only that `metadata` is an object.
fn metadata() -> Value {
    let typed = |name: &str| json!({"type": [name, "null"]});
    let texts = [
        "name",
        "generateName",
        "namespace",
        "selfLink",
        "uid",
        "resourceVersion",
        "creationTimestamp",
        "deletionTimestamp",
    ];
    let mut properties: Map<String, Value> = texts.into_iter().map(|name| (name.to_owned(), typed("string"))).collect();
    let strings = json!({"type": ["object", "null"], "additionalProperties": typed("string")});
    properties.extend(keywords(json!({
        "labels": strings,
        "annotations": strings,
        "generation": typed("integer"),
        "deletionGracePeriodSeconds": typed("integer"),
        "finalizers": typed("array"),
        "ownerReferences": typed("array"),
        "managedFields": typed("array"),
    })));
    json!({"type": ["object", "null"], "properties": properties, "additionalProperties": false})
}

struct Converter<'c> {
    catalog: &'c Catalog,
    family: Family,
}

impl<'c> Converter<'c> {
    fn of(catalog: &'c Catalog, entry: &Entry) -> Self {
        Self { catalog, family: entry.family() }
    }

    fn root(&self, entry: &Entry) -> Map<String, Value> {
        let schema = entry.schema_once();
        let mut converted = self.node(&schema);
        if let Some(kube) = &entry.kube {
            let own = json!({"apiVersion": {"const": kube.api_version()}, "kind": {"const": kube.kind}});
            add_object_header(&mut converted, &schema, keywords(own));
        }
        converted
    }

    fn node(&self, schema: &Schema) -> Map<String, Value> {
        let inner = |inner: &Schema, may_be_null: bool| or_null(self.node(inner), may_be_null || inner.nullable);
        let mut converted = keywords(match &schema.shape {
            Shape::String | Shape::Integer | Shape::Number | Shape::Boolean => json!({"type": schema.type_name()}),
            Shape::IntOrString => json!({"type": ["integer", "string"]}),
            Shape::List(items) => json!({"type": "array", "items": inner(items, items.facts().default.is_some())}),
            Shape::Map(values) => json!({"type": "object", "additionalProperties": inner(values, true)}),
            Shape::Object(object) => self.object(schema, object),
            Shape::Union(variants) => json!({"anyOf": variants.iter().map(|one| inner(one, false)).collect::<Value>()}),
            Shape::Ref(id) if self.catalog.get(id).is_some() => json!({"allOf": [reference(id)]}),
            Shape::Any | Shape::Ref(_) | Shape::External(_) | Shape::Asset | Shape::Archive => json!({}),
        });
        if schema.embedded_resource {
            add_object_header(
                &mut converted,
                schema,
                keywords(json!({"apiVersion": {"type": "string"}, "kind": {"type": "string"}})),
            );
        }
        converted.extend(schema.prose().map(|prose| ("description".to_owned(), prose.into())));
        if schema.has_facts() {
            add_facts(&mut converted, schema.facts());
        }
        converted
    }

    fn object(&self, schema: &Schema, object: &Object) -> Value {
        // Outside Kubernetes, an output cannot be written.
        let fields = || object.fields.iter().filter(|field| field.side.is_input() || self.family == Family::Kubernetes);
        // The server fills in defaults, and drops nulls, before it looks for what is required.
        let is_needed =
            |field: &&Field| field.required && field.side.is_input() && field.schema.facts().default.is_none();
        let property = |field: &Field| {
            (field.name.clone(), or_null(self.node(&field.schema), !is_needed(&field) || field.schema.nullable))
        };
        let mut converted = json!({"type": "object", "properties": fields().map(property).collect::<Value>()});
        let required: Vec<&str> = fields().filter(is_needed).map(|field| field.name.as_str()).collect();
        if !required.is_empty() {
            converted["required"] = required.into();
        }
        converted["additionalProperties"] = match &object.rest {
            Some(rest) => or_null(self.node(rest), true),
            // OpenAPI writes a free-form value such as RawExtension as an object without fields.
            None => (schema.preserves_unknown || object.fields.is_empty()).into(),
        };
        converted
    }
}

fn add_object_header(converted: &mut Map<String, Value>, schema: &Schema, mut header: Map<String, Value>) {
    if !schema.field("metadata").is_some_and(|metadata| matches!(metadata.schema.shape, Shape::Ref(_))) {
        header.insert("metadata".into(), reference(METADATA));
    }
    if let Some(properties) = converted.entry("properties").or_insert(json!({})).as_object_mut() {
        properties.extend(header);
    }
    if let Some(required) = converted.entry("required").or_insert(json!([])).as_array_mut() {
        required.retain(|name| name != "apiVersion" && name != "kind");
        required.extend(["apiVersion".into(), "kind".into()]);
    }
}

fn or_null(mut converted: Map<String, Value>, may_be_null: bool) -> Value {
    if !may_be_null {
        return converted.into();
    }
    if ["allOf", "anyOf", "const"].iter().any(|keyword| converted.contains_key(*keyword)) {
        let description = converted.shift_remove_entry("description");
        return description
            .into_iter()
            .chain([("if".into(), json!({"type": "null"})), ("else".into(), converted.into())])
            .collect();
    }
    match converted.get_mut("type") {
        Some(Value::Array(types)) => types.push("null".into()),
        Some(only) => *only = json!([only.take(), "null"]),
        None => {}
    }
    if let Some(Value::Array(values)) =
        converted.get_mut("enum").filter(|values| values.as_array().is_some_and(|all| !all.contains(&Value::Null)))
    {
        values.push(Value::Null);
    }
    converted.into()
}

/// Formats are left out: Kubernetes gives their names other meanings than validators do.
fn add_facts(converted: &mut Map<String, Value>, facts: &Facts) {
    let values: Vec<Value> = facts.enum_values.iter().map(|one| one.value.clone()).collect();
    let stated = [
        ("default", facts.default.clone().into()),
        ("const", facts.constant.clone().into()),
        ("enum", (!values.is_empty()).then_some(values).into()),
        ("pattern", facts.pattern.as_deref().filter(|pattern| is_portable(pattern)).into()),
        (if facts.exclusive_minimum { "exclusiveMinimum" } else { "minimum" }, facts.minimum.clone().into()),
        (if facts.exclusive_maximum { "exclusiveMaximum" } else { "maximum" }, facts.maximum.clone().into()),
        ("multipleOf", facts.multiple_of.clone().into()),
        ("minLength", facts.min_length.into()),
        ("maxLength", facts.max_length.into()),
        ("minItems", facts.min_items.into()),
        ("maxItems", facts.max_items.into()),
        ("minProperties", facts.min_properties.into()),
        ("maxProperties", facts.max_properties.into()),
        ("uniqueItems", (facts.unique_items || facts.list_type.as_deref() == Some("set")).then_some(true).into()),
        (
            "deprecationMessage",
            facts.deprecated.as_deref().map(|why| if why.is_empty() { "Deprecated." } else { why }).into(),
        ),
    ];
    converted.extend(
        stated
            .into_iter()
            .filter(|(_, value): &(_, Value)| !value.is_null())
            .map(|(key, value)| (key.to_owned(), value)),
    );
    for constraint in facts.constraints.iter().filter(|constraint| constraint.branches.iter().all(means_the_same)) {
        let branches = match constraint.combinator {
            Combinator::Not => constraint.branches.first().cloned().unwrap_or(false.into()),
            _ => constraint.branches.clone().into(),
        };
        if let Some(all) = converted.entry("allOf").or_insert(json!([])).as_array_mut() {
            all.push(json!({constraint.combinator.keyword(): branches}));
        }
    }
}

/// Whether JavaScript and Python read a pattern of Go's as Go does.
fn is_portable(pattern: &str) -> bool {
    let go_only = ["[:", r"\A", r"\z", r"\Q", r"\p", r"\P", r"\x{"];
    !go_only.iter().any(|mark| pattern.contains(mark))
        && pattern.split("(?").skip(1).all(|group| group.starts_with(':'))
}

/// Whether a branch, as OpenAPI wrote it, says the same in draft 7. A constraint with any other branch is left out.
fn means_the_same(branch: &Value) -> bool {
    let all = |branches: &Value| branches.as_array().is_some_and(|branches| branches.iter().all(means_the_same));
    branch.as_object().is_some_and(|keywords| {
        keywords.iter().all(|(keyword, value)| match keyword.as_str() {
            "format" | "exclusiveMinimum" | "exclusiveMaximum" | "nullable" | "$ref" => false,
            "pattern" => value.as_str().is_some_and(is_portable),
            "properties" => value.as_object().is_some_and(|properties| properties.values().all(means_the_same)),
            "items" | "not" => means_the_same(value),
            "oneOf" | "anyOf" | "allOf" => all(value),
            _ => true,
        })
    })
}
