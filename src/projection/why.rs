//! Why a node projects as it does, in words.

use super::casing::bridge_camel;
use super::terraform::array_name;
use super::{Projection, plural};
use crate::schema::{Child, Entry, EntryKind, Family, Schema, SchemaId, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    OneItem,
    PinnedFlat,
    PinnedList,
    FrameworkBlock,
    Plural,
    PluralTaken,
    BuiltInId,
    Timeouts,
    Reserved,
    Status,
    ObjectMeta,
    NotBridged,
    ReturnValue,
}

impl Projection {
    /// A sentence for each way in which generated code differs from the schema here, or says less than one expects.
    pub fn why(&self, entry: &Entry, id: SchemaId) -> Vec<String> {
        let root = entry.schema();
        let trail = root.trail_to(id);
        let mut sentences = Vec::new();
        // The items of a list are explained by the list.
        if let Some(at) = trail.iter().rposition(|child| child.field.is_some()) {
            let parent = at.checked_sub(1).map_or(root, |above| trail[above].schema);
            let reasons = self.outcome(trail[at].schema.id).map(|outcome| outcome.reasons).unwrap_or_default();
            sentences
                .extend(reasons.into_iter().flatten().filter_map(|reason| self.explain(reason, parent, trail[at])));
            if reasons[0] == Some(Reason::ObjectMeta) {
                return sentences;
            }
        }
        let (field, schema) = trail.last().map_or((None, root), |child| (child.field, child.schema));
        sentences.extend(untyped_because(schema).map(|because| format!("Untyped: {because}.")));
        if !schema.fields().is_empty() && schema.preserves_unknown {
            sentences.push("Open: the declared fields are typed, and other keys are accepted.".into());
        }
        if !schema.fields().is_empty() && !schema.facts().constraints.is_empty() {
            sentences.push("The constraint does not change the type: every declared field stays typed.".into());
        }
        let is_required_name = trail.len() == 1 && field.is_some_and(|field| field.name == "name" && field.required);
        if entry.family() == Family::Terraform && entry.kind == EntryKind::Resource && is_required_name {
            sentences.push("Most Pulumi providers make a name up if none is given, and so have it optional.".into());
        }
        if entry.family() == Family::Terraform
            && entry.kind.is_in_sdk()
            && (schema.secret || field.is_some_and(|field| field.write_only))
        {
            sentences.push("A secret in Pulumi, as it is sensitive or write-only.".into());
        }
        sentences
    }

    fn explain(&self, reason: Reason, parent: &Schema, child: Child<'_>) -> Option<String> {
        let field = child.field?;
        let name = self.field(field.schema.id).map_or("", |property| &property.name);
        let as_array = || array_name(parent, field).0;
        Some(match reason {
            Reason::OneItem => format!(
                "Flattened: max_items is 1, so `{name}` is an object. If max_items rises, it becomes the array `{}`.",
                as_array()
            ),
            Reason::PinnedFlat => format!(
                "Flattened: the bridge metadata pins `{name}` to one item. Unpinned and with more items, it becomes the \
                 array `{}`.",
                as_array()
            ),
            Reason::PinnedList => format!("An array: the bridge metadata pins `{name}` as a list."),
            Reason::FrameworkBlock => format!(
                "The shape is uncertain: a dump hides the size limit of a Plugin Framework block, so this is the array \
                 `{name}` or the object `{}`. --bridge-metadata settles it.",
                bridge_camel(&field.name)
            ),
            Reason::Plural => format!("A list gets a plural name: `{name}`."),
            Reason::PluralTaken => format!("Not made plural, as a sibling is called `{}`.", plural(&field.name)),
            Reason::BuiltInId => "Not a property: every Pulumi resource has a string `id` of its own.".into(),
            Reason::Timeouts => "Not a property: Pulumi has the resource option `customTimeouts` for it.".into(),
            Reason::Reserved if name.is_empty() => format!("Not a property: Pulumi reserves `{}`.", field.name),
            Reason::Reserved => format!("Renamed to `{name}`, as Pulumi reserves `{}`.", field.name),
            Reason::NotBridged => "Not in Pulumi: only resources and data sources are predicted.".into(),
            Reason::ReturnValue => "Not a property: it is the function's whole result.".into(),
            Reason::Status => "An output only: the controller writes it.".into(),
            Reason::ObjectMeta => "The Kubernetes SDK's own ObjectMeta.".into(),
        })
    }
}

/// Why a node, or what it holds, is `any`.
pub(super) fn untyped_because(schema: &Schema) -> Option<&'static str> {
    let inner = schema.innermost();
    let has_values = !inner.facts().enum_values.is_empty();
    match &inner.shape {
        Shape::Any if has_values => None,
        Shape::Any if inner.facts().other.contains_key("type") => Some("its type in the schema is not a known one"),
        Shape::Any if inner.preserves_unknown => Some("the schema keeps unknown content and gives it no type"),
        Shape::Any => Some("the schema gives no type"),
        Shape::Object(object) if object.fields.is_empty() && object.rest.is_none() => {
            Some("the schema declares no fields")
        }
        Shape::External(_) => Some("it is defined in another package"),
        _ => None,
    }
}
