//! What the Terraform bridge makes of a provider's fields by default.

use serde_json::Value;

use super::casing::bridge_camel;
use super::why::Reason;
use super::{Projected, Projection, PulumiShape, plural};
use crate::doc::Doc;
use crate::error::{Error, Result};
use crate::schema::{Catalog, Entry, EntryKind, Field, Form, Schema, Shape, Side};

/// The part of a provider's `bridge-metadata.json` that records tokens and flattened lists.
pub fn read_bridge_metadata(doc: &Doc) -> Result<Value> {
    let history = doc.roots().next().and_then(|root| root.get("auto-aliasing")).map(|node| node.to_json());
    history.filter(Value::is_object).ok_or_else(|| {
        Error::new("no bridge metadata here: it has no `auto-aliasing`").in_file(doc.name()).hint(
            "Give the bridge-metadata.json under provider/cmd in the Pulumi provider's repository. If this is that file, \
             the provider records no shapes: use its Pulumi schema as the source.",
        )
    })
}

/// What the bridge metadata records of an entry.
pub(super) fn history<'c>(catalog: &'c Catalog, entry: &Entry) -> Option<&'c Value> {
    let section = match entry.kind {
        EntryKind::Resource => "resources",
        EntryKind::Function => "datasources",
        _ => return None,
    };
    catalog.bridge_metadata.as_ref()?.get(section)?.get(entry.terraform_type())
}

/// `instance` for `aws_instance` and `data.aws_instance`.
pub(super) fn without_provider(entry: &Entry) -> &str {
    let name = entry.terraform_type();
    let own_prefix = name.strip_prefix(entry.group()).and_then(|rest| rest.strip_prefix('_'));
    own_prefix.or_else(|| Some(name.split_once('_')?.1)).unwrap_or(name)
}

pub(super) fn project(catalog: &Catalog, entry: &Entry, root: &Schema, projection: &mut Projection) {
    let mut bridge = Bridge { catalog, entry, sdk_v2: looks_like_sdk_v2(root), projection };
    bridge.object(root, history(catalog, entry), true);
}

/// Only the older SDK puts `max_items` in a dump, and it adds an optional, computed `id` to every resource.
fn looks_like_sdk_v2(root: &Schema) -> bool {
    fn limits_a_block(schema: &Schema) -> bool {
        let limited = |block: &Field| block.schema.facts().max_items.is_some() && block.schema.element().is_some();
        let mut blocks = schema.innermost().fields().iter().filter(|field| field.form == Form::Block);
        blocks.any(|block| limited(block) || limits_a_block(&block.schema))
    }
    let has_nested_attribute = root.fields().iter().any(|field| field.form == Form::NestedAttribute);
    !has_nested_attribute && (root.field("id").is_some_and(is_implicit_id) || limits_a_block(root))
}

fn is_implicit_id(id: &Field) -> bool {
    id.computed && id.side.is_input() && matches!(id.schema.shape, Shape::String)
}

struct Bridge<'a> {
    catalog: &'a Catalog,
    entry: &'a Entry,
    sdk_v2: bool,
    projection: &'a mut Projection,
}

impl Bridge<'_> {
    fn object(&mut self, object: &Schema, history: Option<&Value>, top: bool) {
        for field in object.fields() {
            let history = history.and_then(|history| history.get("fields")?.get(&field.name));
            let special = if top { self.special(object, field) } else { None };
            if let Some((None, reason)) = special {
                self.projection.leave_out(&field.schema, reason);
                continue;
            }
            let (mut property, mut reasons) = self.property(object, field, history);
            if let Some((Some(name), reason)) = special {
                (property.name, reasons[1]) = (bridge_camel(&name), Some(reason));
            }
            // Both sides share a nested type, which lists its computed fields too.
            property.side = if top { field.side } else { Side::Both };
            self.projection.record(field.schema.id, Some(property), reasons);
            let (mut inner, mut history) = (&field.schema, history);
            while let Some(element) = inner.element() {
                (inner, history) = (element, history.and_then(|history| history.get("elem")));
            }
            // A single block is a collection of one to the bridge.
            self.object(inner, history.map(|history| history.get("elem").unwrap_or(history)), false);
        }
    }

    fn property(&self, parent: &Schema, field: &Field, history: Option<&Value>) -> (Projected, [Option<Reason>; 2]) {
        let mut property = Projected {
            name: String::new(),
            shape: PulumiShape::of(self.catalog, &field.schema),
            side: field.side,
            flattened: false,
            uncertain: false,
        };
        let Shape::List(items) = &field.schema.shape else {
            return (Projected { name: bridge_camel(&field.name), ..property }, [None, None]);
        };
        let is_block = field.form == Form::Block;
        let max_items = field.schema.facts().max_items;
        let shape_reason = match history.and_then(|history| history.get("maxItemsOne")?.as_bool()) {
            Some(true) => Some(Reason::PinnedFlat),
            Some(false) => Some(Reason::PinnedList),
            None if is_block && max_items == Some(1) => Some(Reason::OneItem),
            None if is_block && !self.sdk_v2 && max_items.is_none() => Some(Reason::FrameworkBlock),
            None => None,
        };
        property.uncertain = shape_reason == Some(Reason::FrameworkBlock);
        property.flattened = matches!(shape_reason, Some(Reason::PinnedFlat | Reason::OneItem));
        if property.flattened {
            let shape = PulumiShape::of(self.catalog, items);
            return (Projected { name: bridge_camel(&field.name), shape, ..property }, [shape_reason, None]);
        }
        let (name, name_reason) = array_name(parent, field);
        (Projected { name, ..property }, [shape_reason, name_reason])
    }

    /// A top-level field that Pulumi has its own use for: its new Terraform name, or none if it is left out.
    fn special(&self, root: &Schema, field: &Field) -> Option<(Option<String>, Reason)> {
        let is_resource = self.entry.kind == EntryKind::Resource;
        let provider = self.entry.group();
        match field.name.as_str() {
            "timeouts" if field.form == Form::Block && self.sdk_v2 => Some((None, Reason::Timeouts)),
            "id" if is_resource => {
                let output_string = !field.side.is_input() && matches!(field.schema.shape, Shape::String);
                if output_string || is_implicit_id(field) {
                    return Some((None, Reason::BuiltInId));
                }
                let own = without_provider(self.entry);
                let names = [
                    format!("{own}_id"),
                    format!("{provider}_{own}_id"),
                    "resource_id".into(),
                    format!("{provider}_id"),
                ];
                Some((names.into_iter().find(|name| root.field(name).is_none()), Reason::Reserved))
            }
            "urn" if is_resource => Some((Some(format!("{}_urn", provider.replace('-', "_"))), Reason::Reserved)),
            "pulumi" => Some((Some("pulumi_info".into()), Reason::Reserved)),
            _ => None,
        }
    }
}

/// The name of a list that is not flattened.
pub(super) fn array_name(parent: &Schema, field: &Field) -> (String, Option<Reason>) {
    let many = plural(&field.name);
    if many == field.name {
        (bridge_camel(&many), None)
    } else if parent.field(&many).is_some() {
        (bridge_camel(&field.name), Some(Reason::PluralTaken))
    } else {
        (bridge_camel(&many), Some(Reason::Plural))
    }
}
