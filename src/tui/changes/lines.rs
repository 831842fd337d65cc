//! Where in the two sources a change is written.

use serde_json::Value;

use crate::diff::{Change, ChangeKind as Kind};
use crate::doc::{self, Node, Span};
use crate::schema::{Path, Schema, Selection, Step};

const RULES: &str = "x-kubernetes-validations";
/// These hold other nodes, which have changes of their own.
const HOLDERS: &str = "properties inputProperties inputs outputs items additionalProperties block block_types \
    attributes nested_type schema versions";

/// The keywords that can make such a change, in any format. Empty where any may.
fn keywords(kind: Kind) -> &'static str {
    match kind {
        Kind::NowRequired | Kind::NowOptional | Kind::NowAlwaysSet | Kind::NowReadOnly | Kind::NowWritable => {
            "required requiredInputs optional computed min_items"
        }
        Kind::EnumImposed | Kind::EnumLifted | Kind::EnumValueRemoved | Kind::EnumValueAdded => "enum",
        Kind::BoundTightened | Kind::BoundLoosened => {
            "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems \
             minProperties maxProperties uniqueItems min_items max_items"
        }
        Kind::PatternChanged => "pattern",
        Kind::FormatChanged => "format",
        Kind::NullableChanged => "nullable",
        Kind::DefaultChanged => "default const",
        Kind::CombinatorChanged => "oneOf anyOf allOf not",
        Kind::ListTypeChanged => "x-kubernetes-list-type x-kubernetes-list-map-keys nesting_mode type",
        Kind::MapTypeChanged => "x-kubernetes-map-type",
        Kind::UnknownFieldsChanged => "x-kubernetes-preserve-unknown-fields additionalProperties",
        Kind::SecretChanged => "sensitive secret",
        Kind::WriteOnlyChanged => "write_only",
        Kind::DeprecationChanged => "deprecated deprecationMessage deprecation_message deprecationWarning",
        Kind::DescriptionChanged => "description",
        Kind::ScopeChanged => "scope",
        Kind::NamesChanged => "names claimNames",
        Kind::ServedChanged => "served",
        Kind::StorageVersionMoved | Kind::StoredVersionRemoved => "storage referenceable",
        Kind::ConversionChanged => "conversion",
        Kind::SubresourceChanged => "subresources",
        Kind::SelectableFieldChanged => "selectableFields",
        Kind::ColumnChanged => "additionalPrinterColumns",
        _ => "",
    }
}

/// What a change is about on one side.
pub struct Subject<'c> {
    at: Selection<'c>,
    /// A selection ends at a field, and a change may be of its items.
    pub schema: &'c Schema,
}

impl<'c> Subject<'c> {
    /// `None` if the selection ends short of `path`.
    pub fn new(at: Selection<'c>, path: &Path) -> Option<Self> {
        let inward = path.0.iter().rev().take_while(|step| !matches!(step, Step::Field(_)));
        let schema = inward.fold(at.schema, |schema, _| schema.element().unwrap_or(schema));
        at.path.names().eq(path.names()).then_some(()).map(|()| Self { at, schema })
    }

    fn node(&self) -> Node<'c> {
        self.at.owner.doc.node(self.schema.origin)
    }

    pub fn span(&self) -> Span {
        self.node().span_with_key()
    }

    /// Where its keywords may stand: with it, in its Terraform block, and for a kind, in its version and definition.
    fn places(&self) -> [Option<Node<'c>>; 4] {
        let entry = self.at.owner;
        let kube = entry.kube.as_ref().filter(|_| self.at.field.is_none());
        let spec = kube.and_then(|_| entry.doc.node(entry.definition).get("spec"));
        let is_own = |version: &Node<'_>| version.get_str("name").as_deref() == kube.map(|kube| &*kube.version);
        let version = spec.and_then(|spec| spec.get("versions")?.items().find(is_own));
        [Some(self.node()), self.node().get("block"), version, spec]
    }

    /// Its name in the lists of required fields around it.
    fn requirements(&self, keywords: &str) -> Vec<Span> {
        let (root, Some(field)) = (self.at.owner.schema(), self.at.field) else { return Vec::new() };
        let parent = root.trail_to(field.schema.id).iter().rev().nth(1).map_or(root, |child| child.schema);
        let lists = keywords.split(' ').filter_map(|keyword| self.at.owner.doc.node(parent.origin).get(keyword));
        lists
            .flat_map(Node::items)
            .filter(|item| item.as_str().as_deref() == Some(&field.name))
            .map(Node::span)
            .collect()
    }
}

/// What `own` has and `other` lacks: the items of a list, the members of a map, or else all of it.
fn beyond(own: Node<'_>, other: Option<Node<'_>>) -> Vec<Span> {
    match (own.kind(), other.filter(|other| other.kind() == own.kind())) {
        (doc::Kind::List, Some(other)) => {
            let theirs: rustc_hash::FxHashSet<Value> = other.items().map(Node::to_json).collect();
            own.items().filter(|item| !theirs.contains(&item.to_json())).map(Node::span).collect()
        }
        (doc::Kind::Map, Some(other)) => {
            own.members().iter().flat_map(|it| beyond(it.value, other.get(&it.name))).collect()
        }
        (_, Some(other)) if other.to_json() == own.to_json() => Vec::new(),
        _ => vec![own.span_with_key()],
    }
}

/// The bytes on one side that make the change. `rule` is that side's of `Change::rules`.
pub fn of(change: &Change, own: &Subject<'_>, other: &Subject<'_>, rule: Option<usize>) -> Vec<Span> {
    if change.rules != [None; 2] {
        return Vec::from_iter(rule.and_then(|rule| own.node().get(RULES)?.items().nth(rule)).map(Node::span));
    }
    let keywords = keywords(change.kind);
    let is_among = |list: &str, name: &str| list.split(' ').any(|word| word == name);
    let is_meant = |name: &str| match keywords {
        "" => !is_among(HOLDERS, name) && !is_among("description required name", name),
        _ => is_among(keywords, name),
    };
    let mut spans = if other.requirements(keywords).is_empty() { own.requirements(keywords) } else { Vec::new() };
    for (place, counterpart) in own.places().into_iter().zip(other.places()) {
        for member in place.map(Node::members).unwrap_or_default().iter().filter(|member| is_meant(&member.name)) {
            // An object's own list is about its fields.
            if member.name != "required" || member.value.kind() != doc::Kind::List {
                spans.extend(beyond(member.value, counterpart.and_then(|place| place.get(&member.name))));
            }
        }
    }
    spans
}
