//! Entries as JSON that holds no file name, line or time, so that it changes only when the schema does.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::{Map, Value};

use super::{FORMAT, FORMAT_VERSION};
use crate::schema::{CelRule, Entry, EnumValue, Facts, Field, Form, Kube, Package, Schema, Shape, Side};

/// A JSON object that leaves out what is absent, false or empty.
#[derive(Default)]
struct Sparse(Map<String, Value>);

impl Sparse {
    fn with(self, key: &str, value: impl Into<Value>) -> Self {
        let says_something = |value: &Value| match value {
            Value::Null | Value::Bool(false) => false,
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            _ => true,
        };
        self.with_exactly(key, Some(value.into()).filter(says_something))
    }

    fn with_exactly(mut self, key: &str, value: Option<Value>) -> Self {
        self.0.extend(value.map(|value| (key.to_owned(), value)));
        self
    }
}

impl From<Sparse> for Value {
    fn from(sparse: Sparse) -> Self {
        Self::Object(sparse.0)
    }
}

/// One entry at a time, so that a whole provider needs little memory.
pub fn write<'c>(
    out: &mut dyn Write,
    entries: &[&'c Entry],
    tree: impl Fn(&'c Entry) -> Cow<'c, Schema>,
) -> io::Result<()> {
    let mut packages: Vec<&Package> = Vec::new();
    for package in entries.iter().filter_map(|entry| entry.package.as_deref()) {
        if !packages.iter().any(|known| std::ptr::eq(*known, package) || *known == package) {
            packages.push(package);
        }
    }
    write!(out, "{{\n  \"format\": \"{FORMAT}\",\n  \"format_version\": {FORMAT_VERSION},\n  \"packages\": ")?;
    write_list(out, packages.iter().map(|one| package(one)))?;
    write!(out, ",\n  \"entries\": ")?;
    let position = |own: &Package| packages.iter().position(|known| std::ptr::eq(*known, own) || *known == own);
    write_list(out, entries.iter().map(|one| entry(one, one.package.as_deref().and_then(position), &tree(one))))?;
    writeln!(out, "\n}}")
}

fn write_list(out: &mut dyn Write, items: impl Iterator<Item = Value>) -> io::Result<()> {
    let mut opening = "[";
    for item in items {
        write!(out, "{opening}")?;
        opening = ",";
        for line in serde_json::to_string_pretty(&item)?.split('\n') {
            out.write_all(b"\n    ").and_then(|()| out.write_all(line.as_bytes()))?;
        }
    }
    write!(out, "{}", if opening == "[" { "[]" } else { "\n  ]" })
}

fn package(package: &Package) -> Value {
    let Package { name, version, address, settings } = package.clone();
    Sparse::default()
        .with("name", name)
        .with("version", version)
        .with("address", address)
        .with("settings", settings)
        .into()
}

fn entry(entry: &Entry, package: Option<usize>, root: &Schema) -> Value {
    Sparse::default()
        .with("id", entry.id.as_str())
        .with("kind", entry.kind.name())
        .with("source", entry.format.name())
        .with("package", package)
        .with("kubernetes", entry.kube.clone().map(kube))
        .with("aliases", entry.aliases.as_slice())
        .with("schema", node(Sparse::default(), root))
        .into()
}

fn kube(kube: Kube) -> Sparse {
    Sparse::default()
        .with("group", kube.group)
        .with("version", kube.version)
        .with("kind", kube.kind)
        .with("plural", kube.plural)
        .with("singular", kube.singular)
        .with("shortNames", kube.short_names)
        .with("scope", kube.scope)
        .with("served", kube.served)
        .with("storage", kube.storage)
        .with("storedVersions", kube.stored_versions)
        .with("statusSubresource", kube.status_subresource)
        .with("conversion", kube.conversion)
        .with("definition", kube.definition.lasting())
}

fn field(field: &Field) -> Sparse {
    let head = Sparse::default()
        .with("name", field.name.as_str())
        .with("side", (field.side != Side::Both).then(|| field.side.name()))
        .with("form", (field.form != Form::Property).then(|| field.form.name()))
        .with("required", field.required)
        .with("alwaysOutput", field.always_output)
        .with("computed", field.computed)
        .with("writeOnly", field.write_only);
    node(head, &field.schema)
}

fn node(head: Sparse, schema: &Schema) -> Sparse {
    let type_name = match &schema.shape {
        Shape::List(_) => "list".to_owned(),
        Shape::Map(_) => "map".to_owned(),
        Shape::Union(_) => "union".to_owned(),
        Shape::Ref(_) => "ref".to_owned(),
        Shape::External(_) => "external".to_owned(),
        _ => schema.type_name(),
    };
    let head = head
        .with("type", type_name)
        .with("description", schema.description.as_deref())
        .with("markdown", schema.markdown)
        .with("secret", schema.secret)
        .with("nullable", schema.nullable)
        .with("x-kubernetes-preserve-unknown-fields", schema.preserves_unknown)
        .with("x-kubernetes-embedded-resource", schema.embedded_resource);
    let head = if schema.has_facts() { facts(head, schema.facts().clone()) } else { head };
    let inner = |inner: &Schema| node(Sparse::default(), inner);
    match &schema.shape {
        Shape::List(element) | Shape::Map(element) => head.with("element", inner(element)),
        Shape::Object(object) => head
            .with("fields", object.fields.iter().map(field).collect::<Vec<_>>())
            .with("rest", object.rest.as_deref().map(inner)),
        Shape::Union(variants) => head.with("variants", variants.iter().map(inner).collect::<Vec<_>>()),
        Shape::Ref(target) | Shape::External(target) => head.with("target", target.as_str()),
        _ => head,
    }
}

/// In OpenAPI's words where it has them.
fn facts(head: Sparse, facts: Facts) -> Sparse {
    let one_value = |one: EnumValue| {
        let value = Sparse::default().with_exactly("value", Some(one.value));
        value.with("name", one.name).with("description", one.description).with("deprecated", one.deprecated)
    };
    let constraints = facts
        .constraints
        .into_iter()
        .map(|one| Sparse::default().with_exactly(one.combinator.keyword(), Some(one.branches.into())));
    head.with("deprecated", facts.deprecated)
        .with("format", facts.format)
        .with_exactly("default", facts.default)
        .with_exactly("example", facts.example)
        .with_exactly("const", facts.constant)
        .with("enum", facts.enum_values.into_iter().map(one_value).collect::<Vec<_>>())
        .with("pattern", facts.pattern)
        .with("minimum", facts.minimum)
        .with("exclusiveMinimum", facts.exclusive_minimum)
        .with("maximum", facts.maximum)
        .with("exclusiveMaximum", facts.exclusive_maximum)
        .with("multipleOf", facts.multiple_of)
        .with("minLength", facts.min_length)
        .with("maxLength", facts.max_length)
        .with("minItems", facts.min_items)
        .with("maxItems", facts.max_items)
        .with("minProperties", facts.min_properties)
        .with("maxProperties", facts.max_properties)
        .with("uniqueItems", facts.unique_items)
        .with("x-kubernetes-list-type", facts.list_type)
        .with("x-kubernetes-list-map-keys", facts.list_map_keys)
        .with("x-kubernetes-map-type", facts.map_type)
        .with("x-kubernetes-validations", facts.rules.into_iter().map(rule).collect::<Vec<_>>())
        .with("undeclaredRequired", facts.undeclared_required)
        .with("constraints", constraints.collect::<Vec<_>>())
        .with("other", facts.other)
}

fn rule(rule: CelRule) -> Sparse {
    Sparse::default()
        .with("rule", rule.rule)
        .with("message", rule.message)
        .with("messageExpression", rule.message_expression)
        .with("reason", rule.reason)
        .with("fieldPath", rule.field_path)
        .with_exactly("optionalOldSelf", rule.optional_old_self.map(Value::from))
}
