//! The output of `terraform providers schema -json`.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use crate::doc::{Doc, Kind, Member, Node};
use crate::error::{Error, Result};
use crate::schema::{Entry, EntryKind, Facts, Field, Form, Format, Object, Package, Schema, Shape, Side, UNREAD};

/// What most blocks say, without and with `min_items`. One resource can have tens of thousands of them.
static ONE_ITEM: LazyLock<[Arc<Facts>; 2]> = LazyLock::new(|| {
    [None, Some(1)].map(|min_items| Arc::new(Facts { min_items, max_items: Some(1), ..Facts::default() }))
});

const SECTIONS: [(&str, EntryKind); 8] = [
    ("resource_schemas", EntryKind::Resource),
    ("data_source_schemas", EntryKind::Function),
    ("ephemeral_resource_schemas", EntryKind::EphemeralResource),
    ("list_resource_schemas", EntryKind::ListResource),
    ("action_schemas", EntryKind::Action),
    ("functions", EntryKind::ProviderFunction),
    ("state_store_schemas", EntryKind::StateStore),
    ("resource_identity_schemas", EntryKind::Identity),
];

pub(super) fn recognises(root: Node<'_>) -> bool {
    root.get("provider_schemas").is_some_and(|providers| providers.kind() == Kind::Map)
}

pub(super) fn entries(doc: &Arc<Doc>, root: Node<'_>) -> Result<Vec<Entry>> {
    if let Some(version) = root.get("format_version")
        && let Some(text) = version.text().filter(|text| !matches!(text.split('.').next(), Some("0" | "1")))
    {
        return Err(version.error(format!("dumps of format {text} are not known")).hint("Upgrade schemaview."));
    }
    let mut entries = Vec::new();
    for Member { name: address, value: provider, .. } in
        root.get("provider_schemas").map(Node::members).unwrap_or_default()
    {
        let name = address.rsplit('/').next().unwrap_or_default().to_owned();
        let package = Arc::new(Package { name, address: Some(address.into_owned()), ..Package::default() });
        let mut add = |name: &str, kind: EntryKind, node: Node<'_>| {
            let id = match kind {
                EntryKind::ProviderFunction => format!("provider::{}::{name}", package.name),
                _ => format!("{}{name}", kind.terraform_prefix()),
            };
            let lower = match kind {
                EntryKind::ProviderFunction => function,
                EntryKind::Identity => identity,
                _ => |node: Node<'_>| block(node, None),
            };
            let mut entry = Entry::new(id, kind, Format::Terraform, doc, node.id(), lower);
            if !matches!(kind, EntryKind::ProviderFunction | EntryKind::Identity) {
                entry.lower_beside = Some(|node, twin| block(node, Some(twin)));
            }
            entry.package = Some(Arc::clone(&package));
            entries.push(entry);
        };
        if let Some(configuration) = map(provider)?.get("provider") {
            add(&package.name, EntryKind::Provider, configuration);
        }
        for (key, kind) in SECTIONS {
            let Some(section) = provider.get(key) else { continue };
            for member in map(section)?.members() {
                add(&member.name, kind, map(member.value)?);
            }
        }
    }
    Ok(entries)
}

fn map(node: Node<'_>) -> Result<Node<'_>> {
    if matches!(node.kind(), Kind::Map | Kind::Null) {
        return Ok(node);
    }
    Err(node
        .error("the dump is damaged: an object belongs here")
        .hint("Write it again with `terraform providers schema -json`."))
}

/// A newer Terraform may write sections of which nothing is known here.
pub(super) fn unknown_sections(root: Node<'_>) -> impl Iterator<Item = Error> {
    let providers = root.get("provider_schemas").map(Node::members).unwrap_or_default();
    let is_known = |name: &str| name == "provider" || SECTIONS.iter().any(|(known, _)| *known == name);
    let sections = providers.into_iter().flat_map(|provider| provider.value.members());
    sections.filter(move |section| !is_known(&section.name) && section.value.kind() == Kind::Map).map(
        |Member { name, value, .. }| {
            value
                .error(format!("the section `{name}` is not known, and was not read"))
                .hint("Correct its name, or upgrade schemaview.")
        },
    )
}

/// `holder` is a resource, or an item of `block_types`.
/// A large block that is written just as in `twin` is left without its fields.
fn block<'d>(holder: Node<'d>, twin: Option<Node<'_>>) -> Schema {
    const LARGE: usize = 2048;
    let Some(block) = holder.get("block") else { return object(holder, Vec::new()) };
    let [attributes, block_types] = ["attributes", "block_types"].map(|key| block.get(key));
    let members = |map: Option<Node<'d>>| map.map(Node::members).unwrap_or_default().into_iter();
    let twins = twin.and_then(|twin| twin.get_in(&["block", "block_types"]));
    let blocks = members(block_types).map(|member| {
        let twin = twins.filter(|_| member.value.span().len() > LARGE).and_then(|twins| twins.get(&member.name));
        nested_block(member, twin)
    });
    let fields = match twin.is_some_and(|twin| twin.source() == holder.source()) {
        true => Vec::new(),
        false => members(attributes).map(attribute).chain(blocks).collect(),
    };
    let mut schema = object(holder, fields);
    describe(&mut schema, block);
    for node in [Some(block), attributes, block_types].into_iter().flatten() {
        if !matches!(node.kind(), Kind::Map | Kind::Null) {
            keep_unread(&mut schema, &node.key().and_then(Node::text).unwrap_or_default(), Some(node));
        }
    }
    schema
}

/// Its parameters in order, then its result. The variadic parameter is an optional list.
fn function(node: Node<'_>) -> Schema {
    let parameter = |parameter: Node<'_>, is_variadic: bool| {
        let mut schema = value_type(parameter.get("type").unwrap_or(parameter));
        schema.nullable = parameter.flag("is_nullable");
        if is_variadic {
            schema = Schema::new(parameter.id(), Shape::List(Box::new(schema)));
        }
        schema.origin = parameter.id();
        describe(&mut schema, parameter);
        let name = parameter.get_str("name").unwrap_or_default().into_owned();
        Field { name, schema, side: Side::Input, required: !is_variadic, ..Field::default() }
    };
    let fixed = node.get("parameters").into_iter().flat_map(Node::items).map(|one| parameter(one, false));
    let variadic = node.get("variadic_parameter").filter(|one| !one.is_null()).map(|one| parameter(one, true));
    let result = Field::return_value(value_type(node.get("return_type").unwrap_or(node)));
    let fields = fixed.chain(variadic).chain([result]).collect();
    let mut schema = Schema::new(node.id(), Shape::Object(Object { fields, rest: None }));
    let text = |key: &str| node.get_str(key).filter(|text| !text.is_empty()).map(Cow::into_owned);
    schema.description = text("description").or_else(|| text("summary"));
    if let Some(notice) = text("deprecation_message") {
        schema.facts_mut().deprecated = Some(notice);
    }
    schema
}

fn identity(node: Node<'_>) -> Schema {
    let part = |member: Member<'_>| Field { required: member.value.flag("required_for_import"), ..attribute(member) };
    object(node, node.get("attributes").map(Node::members).unwrap_or_default().into_iter().map(part).collect())
}

/// Keeps what Terraform would not have written, so that `check` and `diff` can say so.
fn keep_unread(schema: &mut Schema, keyword: &str, written: Option<Node<'_>>) {
    let unread = schema.facts_mut().other.entry(UNREAD).or_insert(serde_json::Value::Null);
    unread[keyword] = written.map(Node::to_json).unwrap_or_default();
}

fn object(origin: Node<'_>, mut fields: Vec<Field>) -> Schema {
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    Schema::new(origin.id(), Shape::Object(Object { fields, rest: None }))
}

fn describe(schema: &mut Schema, node: Node<'_>) {
    schema.description = node.get_str("description").filter(|text| !text.is_empty()).map(Cow::into_owned);
    schema.markdown = schema.description.is_some() && node.get_str("description_kind").as_deref() == Some("markdown");
    if node.flag("deprecated") {
        schema.facts_mut().deprecated = Some(node.get_str("deprecation_message").unwrap_or_default().into_owned());
    }
}

fn attribute(Member { name, value: node, .. }: Member<'_>) -> Field {
    let (form, mut schema) = match node.get("nested_type") {
        Some(nested) => {
            let fields = nested.get("attributes").map(Node::members).unwrap_or_default().into_iter().map(attribute);
            (Form::NestedAttribute, nest(object(nested, fields.collect()), nested))
        }
        None => (Form::Attribute, value_type(node.get("type").unwrap_or(node))),
    };
    schema.origin = node.id();
    describe(&mut schema, node);
    let [secret, required, optional, computed, write_only] =
        ["sensitive", "required", "optional", "computed", "write_only"].map(|keyword| {
            let Some(written) = node.get(keyword).filter(|written| !written.is_null()) else { return false };
            written.as_bool().unwrap_or_else(|| {
                keep_unread(&mut schema, keyword, Some(written));
                false
            })
        });
    schema.secret = secret;
    let side = if computed && !required && !optional { Side::Output } else { Side::Both };
    let always_output = (required || computed) && !write_only;
    Field { name: name.into_owned(), schema, side, form, required, always_output, computed, write_only }
}

fn nested_block(Member { name, value: node, .. }: Member<'_>, twin: Option<Node<'_>>) -> Field {
    let schema = nest(block(node, twin), node);
    let required = node.get("min_items").and_then(Node::as_i64).is_some_and(|least| least > 0);
    let always_output = required || node.get_str("nesting_mode").as_deref() == Some("group");
    Field { name: name.into_owned(), schema, form: Form::Block, required, always_output, ..Field::default() }
}

/// Wraps an object as its `nesting_mode` says. What describes the block describes the field, not its items.
fn nest(mut inner: Schema, node: Node<'_>) -> Schema {
    let mode = node.get_str("nesting_mode").unwrap_or_default();
    if !matches!(&*mode, "single" | "group" | "list" | "set" | "map") {
        keep_unread(&mut inner, "nesting_mode", node.get("nesting_mode"));
    }
    if !matches!(&*mode, "list" | "set" | "map") {
        return inner;
    }
    let items = Box::new(Schema::new(inner.origin, std::mem::take(&mut inner.shape)));
    inner.shape = if mode == "map" { Shape::Map(items) } else { Shape::List(items) };
    let mut limit = |keyword: &str| {
        let written = node.get(keyword).filter(|written| !written.is_null())?;
        let limit = written.as_i64().filter(|&limit| limit >= 0);
        if limit.is_none() {
            keep_unread(&mut inner, keyword, Some(written));
        }
        limit.filter(|&limit| limit > 0)
    };
    let (least, most, list_type) = (limit("min_items"), limit("max_items"), (mode == "set").then(|| mode.into_owned()));
    if let (None | Some(1), Some(1), None, false) = (least, most, &list_type, inner.has_facts()) {
        inner.share_facts(&ONE_ITEM[usize::from(least.is_some())]);
    } else if least.or(most).is_some() || list_type.is_some() {
        let facts = inner.facts_mut();
        (facts.min_items, facts.max_items, facts.list_type) = (least, most, list_type);
    }
    inner
}

/// A type as cty writes it: `"string"`, `["list", T]`, `["object", {name: T}, [optional names]]`.
fn value_type(node: Node<'_>) -> Schema {
    let mut parts = node.items();
    let (name, argument, optional) =
        (parts.next().unwrap_or(node).as_str().unwrap_or_default(), parts.next(), parts.next());
    let shape = match (&*name, argument) {
        ("string", _) => Shape::String,
        ("number", _) => Shape::Number,
        ("bool", _) => Shape::Boolean,
        ("list" | "set", Some(items)) => Shape::List(Box::new(value_type(items))),
        ("map", Some(values)) => Shape::Map(Box::new(value_type(values))),
        ("tuple", Some(items)) if items.kind() == Kind::List => {
            let variants = Shape::Union(items.items().map(value_type).collect());
            Shape::List(Box::new(Schema::new(
                items.id(),
                if items.items().next().is_some() { variants } else { Shape::Any },
            )))
        }
        ("object", Some(fields)) if fields.kind() == Kind::Map => {
            let optional = optional.map(Node::strings).unwrap_or_default();
            let field = |Member { name, value, .. }: Member<'_>| {
                let always_output = !optional.iter().any(|optional| *optional == name);
                Field { name: name.into_owned(), schema: value_type(value), always_output, ..Field::default() }
            };
            return object(node, fields.members().into_iter().map(field).collect());
        }
        _ => Shape::Any,
    };
    let mut schema = Schema::new(node.id(), shape);
    if matches!(schema.shape, Shape::Any) && name != "dynamic" {
        schema.facts_mut().other.insert("type".into(), name.as_ref().into());
    }
    if name == "set" {
        schema.facts_mut().list_type = Some(name.into_owned());
    }
    schema
}
