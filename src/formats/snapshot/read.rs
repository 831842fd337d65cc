//! A snapshot as a source.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{FORMAT, FORMAT_VERSION};
use crate::doc::{Doc, Member, Node};
use crate::error::{Error, Result};
use crate::formats::{json_schema, pulumi};
use crate::schema::{
    Combinator, Constraint, Definition, Entry, EntryKind, EnumValue, Field, Form, Format, Kube, Object, Package,
    Schema, Shape, Side,
};

pub fn recognises(root: Node<'_>) -> bool {
    root.get_str("format").as_deref() == Some(FORMAT)
}

pub(in crate::formats) fn entries(doc: &Arc<Doc>, root: Node<'_>) -> Result<Vec<Entry>> {
    let version = root.get("format_version").ok_or_else(|| damaged(root, "format_version"))?;
    if version.as_i64() != Some(FORMAT_VERSION) {
        return Err(version
            .error(format!(
                "this snapshot has format version {}, and this release reads {FORMAT_VERSION}",
                version.source()
            ))
            .hint("Upgrade schemaview."));
    }
    let packages: Vec<Arc<Package>> = list(root, "packages").map(package).map(Arc::new).collect();
    root.get("entries")
        .ok_or_else(|| damaged(root, "entries"))?
        .items()
        .map(|node| entry(doc, node, &packages))
        .collect()
}

fn damaged(node: Node<'_>, key: &str) -> Error {
    node.error(format!("the snapshot has no valid `{key}` here")).hint("Write it again with `schemaview snapshot`.")
}

fn text(node: Node<'_>, key: &str) -> Option<String> {
    node.get_str(key).map(Cow::into_owned)
}

fn list<'d>(node: Node<'d>, key: &str) -> impl Iterator<Item = Node<'d>> + use<'d> {
    node.get(key).into_iter().flat_map(Node::items)
}

fn strings(node: Node<'_>, key: &str) -> Vec<String> {
    node.get(key).map(Node::strings).unwrap_or_default()
}

fn json_members(node: Node<'_>) -> Map<String, Value> {
    node.members().into_iter().map(|member| (member.name.into_owned(), member.value.to_json())).collect()
}

/// The one of `all` that is written under `key`.
fn named<T: Copy>(node: Node<'_>, key: &str, all: &[T], name: fn(T) -> &'static str) -> Option<T> {
    let written = node.get_str(key)?;
    all.iter().copied().find(|&one| name(one) == written)
}

fn package(node: Node<'_>) -> Package {
    Package {
        name: text(node, "name").unwrap_or_default(),
        version: text(node, "version"),
        address: text(node, "address"),
        settings: node.get("settings").map(json_members).unwrap_or_default(),
    }
}

fn entry(doc: &Arc<Doc>, node: Node<'_>, packages: &[Arc<Package>]) -> Result<Entry> {
    const FORMATS: [Format; 6] =
        [Format::Crd, Format::CrdV1beta1, Format::Xrd, Format::OpenApi, Format::Terraform, Format::Pulumi];
    let id = text(node, "id").ok_or_else(|| damaged(node, "id"))?;
    let kind = named(node, "kind", &EntryKind::ALL, EntryKind::name).ok_or_else(|| damaged(node, "kind"))?;
    let format = named(node, "source", &FORMATS, Format::name).ok_or_else(|| damaged(node, "source"))?;
    let root = node.get("schema").ok_or_else(|| damaged(node, "schema"))?;
    let listed = |position: Node<'_>| {
        let package = position.as_i64().and_then(|position| packages.get(usize::try_from(position).ok()?));
        package.cloned().ok_or_else(|| damaged(position, "package"))
    };
    let package = node.get("package").map(listed).transpose()?;
    let own = package.clone();
    let mut entry = Entry::new(id, kind, format, doc, root.id(), move |root| root_schema(root, own.as_ref()));
    entry.package = package;
    entry.kube = node.get("kubernetes").map(kube);
    entry.aliases = strings(node, "aliases");
    Ok(entry)
}

/// Format 1 may also hold a Pulumi function's plain result as it was written, under `other`.
fn root_schema(node: Node<'_>, package: Option<&Arc<Package>>) -> Schema {
    let mut root = schema(node);
    if let (Some(result), Some(package), Shape::Object(object)) =
        (node.get_in(&["other", "returnType"]), package, &mut root.shape)
    {
        object.fields.extend(pulumi::return_value(package, result));
        root.facts_mut().other.remove("returnType");
    }
    root
}

fn kube(node: Node<'_>) -> Kube {
    Kube {
        group: text(node, "group").unwrap_or_default(),
        version: text(node, "version").unwrap_or_default(),
        kind: text(node, "kind").unwrap_or_default(),
        plural: text(node, "plural"),
        singular: text(node, "singular"),
        short_names: strings(node, "shortNames"),
        scope: text(node, "scope"),
        served: node.flag("served"),
        storage: node.flag("storage"),
        stored_versions: strings(node, "storedVersions"),
        status_subresource: node.flag("statusSubresource"),
        conversion: text(node, "conversion"),
        definition: Definition {
            settings: node.get("definition").map(json_members).unwrap_or_default(),
            is_whole: false,
        },
    }
}

fn field(node: Node<'_>) -> Field {
    Field {
        name: text(node, "name").unwrap_or_default(),
        schema: schema(node),
        side: named(node, "side", &[Side::Input, Side::Output], Side::name).unwrap_or_default(),
        form: named(node, "form", &[Form::Attribute, Form::NestedAttribute, Form::Block], Form::name)
            .unwrap_or_default(),
        required: node.flag("required"),
        always_output: node.flag("alwaysOutput"),
        computed: node.flag("computed"),
        write_only: node.flag("writeOnly"),
    }
}

fn schema(node: Node<'_>) -> Schema {
    let mut schema = Schema::new(node.id(), shape(node));
    for Member { name, value, .. } in node.members() {
        match &*name {
            "markdown" => schema.markdown = value.as_bool() == Some(true),
            "secret" => schema.secret = value.as_bool() == Some(true),
            "deprecated" => schema.facts_mut().deprecated = value.as_str().map(Cow::into_owned),
            "enum" => schema.facts_mut().enum_values = value.items().map(enum_value).collect(),
            "undeclaredRequired" => schema.facts_mut().undeclared_required = value.strings(),
            "constraints" => schema.facts_mut().constraints = value.items().filter_map(constraint).collect(),
            "other" => schema.facts_mut().other = json_members(value),
            _ => drop(json_schema::describe(&mut schema, &name, value)),
        }
    }
    schema
}

fn shape(node: Node<'_>) -> Shape {
    let element = || Box::new(node.get("element").map_or_else(|| Schema::new(node.id(), Shape::Any), schema));
    match &*node.get_str("type").unwrap_or_default() {
        "string" => Shape::String,
        "integer" => Shape::Integer,
        "number" => Shape::Number,
        "boolean" => Shape::Boolean,
        "int-or-string" => Shape::IntOrString,
        "asset" => Shape::Asset,
        "archive" => Shape::Archive,
        "list" => Shape::List(element()),
        "map" => Shape::Map(element()),
        "object" => Shape::Object(Object {
            fields: list(node, "fields").map(field).collect(),
            rest: node.get("rest").map(schema).map(Box::new),
        }),
        "union" => Shape::Union(list(node, "variants").map(schema).collect()),
        "ref" => Shape::Ref(text(node, "target").unwrap_or_default()),
        "external" => Shape::External(text(node, "target").unwrap_or_default()),
        _ => Shape::Any,
    }
}

fn enum_value(node: Node<'_>) -> EnumValue {
    EnumValue {
        value: node.get("value").map(Node::to_json).unwrap_or_default(),
        name: text(node, "name"),
        description: text(node, "description"),
        deprecated: text(node, "deprecated"),
    }
}

fn constraint(node: Node<'_>) -> Option<Constraint> {
    Combinator::ALL.into_iter().find_map(|combinator| {
        Some(Constraint { combinator, branches: node.get(combinator.keyword())?.items().map(Node::to_json).collect() })
    })
}
