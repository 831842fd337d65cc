//! How a schema appears in generated code. This layer alone decides names, plurals, flattening and input against output
//! types, and records why.
//!
//! `Projection` answers for single fields and is cheap. `Sdk` says where entries live in each language. `Graph` is the
//! table of types that printers read, and `Names` spells it in one language.

mod build;
pub mod casing;
mod companions;
mod constants;
mod graph;
mod inflect;
mod language;
mod loose;
mod modules;
mod names;
mod scope;
mod sdk;
mod sharing;
mod terraform;
#[cfg(test)]
mod tests;
mod why;

pub use graph::{Companion, Def, DefId, Graph, Kind, Member, Token, Type};
pub use inflect::{plural, singular};
pub use language::Language;
pub use modules::{Module, Package};
pub use names::Names;
pub use sdk::{EntryName, Sdk};
pub use terraform::read_bridge_metadata;

use crate::schema::{Catalog, Entry, EntryKind, Family, Field, RETURN_VALUE, Schema, SchemaId, Shape, Side, Step};
use why::Reason;

/// What every field of one entry becomes.
#[derive(Clone, Debug, Default)]
pub struct Projection {
    /// By `SchemaId`; nodes that are no field have nothing.
    nodes: Vec<Option<Outcome>>,
}

#[derive(Clone, Debug)]
struct Outcome {
    property: Option<Projected>,
    reasons: [Option<Reason>; 2],
}

/// A field as a property of the SDK.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Projected {
    /// The name in the Pulumi schema, and so in TypeScript and YAML. `Language::member` spells it for the others.
    pub name: String,
    pub shape: PulumiShape,
    pub side: Side,
    /// The wire has a list here, and the SDK its only item.
    pub flattened: bool,
    /// The dump cannot tell whether the published SDK flattens it.
    pub uncertain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PulumiShape {
    Object,
    Array,
    Map,
    Scalar,
    Any,
}

impl PulumiShape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Array => "array",
            Self::Map => "map",
            Self::Scalar => "scalar",
            Self::Any => "any",
        }
    }

    fn of(catalog: &Catalog, schema: &Schema) -> Self {
        let resolved = |schema| catalog.target(schema).map_or(schema, |entry| catalog.resolve(entry, entry.schema()).1);
        match &resolved(schema).shape {
            Shape::Union(variants) => {
                let mut shapes = variants.iter().map(|variant| Self::of_plain(resolved(variant)));
                shapes.next().filter(|first| shapes.all(|shape| shape == *first)).unwrap_or(Self::Any)
            }
            _ => Self::of_plain(resolved(schema)),
        }
    }

    fn of_plain(schema: &Schema) -> Self {
        match &schema.shape {
            Shape::String | Shape::Integer | Shape::Number | Shape::Boolean | Shape::IntOrString => Self::Scalar,
            Shape::List(_) => Self::Array,
            Shape::Map(_) => Self::Map,
            Shape::Object(_) | Shape::Asset | Shape::Archive => Self::Object,
            Shape::Any | Shape::Union(_) | Shape::Ref(_) | Shape::External(_) => Self::Any,
        }
    }
}

impl Projection {
    /// `root` is the entry's tree, kept or not.
    pub fn of(catalog: &Catalog, entry: &Entry, root: &Schema) -> Self {
        let mut projection = Self::default();
        match entry.family() {
            Family::Terraform if !entry.kind.is_in_sdk() => projection.leave_out(root, Reason::NotBridged),
            Family::Terraform => terraform::project(catalog, entry, root, &mut projection),
            Family::Kubernetes | Family::Pulumi => projection.keep_names(catalog, entry, root, None),
        }
        projection
    }

    /// Every field under its own name and in its own shape, as plain types have it.
    pub fn of_wire(catalog: &Catalog, entry: &Entry, root: &Schema) -> Self {
        let mut projection = Self::default();
        projection.keep_names(catalog, entry, root, None);
        projection
    }

    /// The property that a field's node becomes. None for other nodes, and for a field that the SDK leaves out.
    pub fn field(&self, id: SchemaId) -> Option<&Projected> {
        self.outcome(id)?.property.as_ref()
    }

    /// The name of the type made for a node, in any language, before `Args` and the like and before collisions are
    /// settled: `InstanceEbsBlockDevice`. `entry_stem` is that of the entry, from `Sdk::stem`.
    pub fn type_stem(&self, entry_stem: &str, entry: &Entry, id: SchemaId) -> String {
        let trail = entry.schema().trail_to(id);
        let pieces = trail.iter().filter_map(|child| self.field(child.schema.id));
        pieces.fold(entry_stem.to_owned(), |stem, property| stem + &type_piece(entry.family(), property))
    }

    fn outcome(&self, id: SchemaId) -> Option<&Outcome> {
        self.nodes.get(id.0 as usize)?.as_ref()
    }

    fn record(&mut self, id: SchemaId, property: Option<Projected>, reasons: [Option<Reason>; 2]) {
        let index = id.0 as usize;
        if self.nodes.len() <= index {
            self.nodes.resize(index + 1, None);
        }
        self.nodes[index] = Some(Outcome { property, reasons });
    }

    fn leave_out(&mut self, schema: &Schema, reason: Reason) {
        self.record(schema.id, None, [Some(reason), None]);
        schema.children().for_each(|child| self.leave_out(child.schema, reason));
    }

    /// Kubernetes and Pulumi fields keep their names and shapes.
    fn keep_names(&mut self, catalog: &Catalog, entry: &Entry, schema: &Schema, inherited: Option<Side>) {
        let is_resource_root = schema.id == SchemaId(0) && entry.kube.is_some() && entry.kind == EntryKind::Resource;
        for child in schema.children() {
            if entry.kind == EntryKind::Function && child.step == Some(Step::Field(RETURN_VALUE)) {
                self.leave_out(child.schema, Reason::ReturnValue);
                continue;
            }
            let mut side = inherited;
            if let Some(field) = child.field {
                let reason = match child.step {
                    Some(Step::Field("status")) if is_resource_root && !field.required => Some(Reason::Status),
                    Some(Step::Field("metadata")) if is_resource_root => Some(Reason::ObjectMeta),
                    _ => None,
                };
                side = side.or((reason == Some(Reason::Status)).then_some(Side::Output));
                let is_metadata = reason == Some(Reason::ObjectMeta);
                let property = Projected {
                    name: field.name.clone(),
                    shape: if is_metadata { PulumiShape::Object } else { PulumiShape::of(catalog, &field.schema) },
                    side: side.unwrap_or(field.side),
                    flattened: false,
                    uncertain: false,
                };
                self.record(field.schema.id, Some(property), [reason, None]);
            }
            self.keep_names(catalog, entry, child.schema, side);
        }
    }
}

/// What a property adds to its parent's type name.
fn type_piece(family: Family, property: &Projected) -> String {
    let name = &property.name;
    match family {
        Family::Terraform if property.shape == PulumiShape::Array => casing::pascal(&singular(name)),
        Family::Kubernetes if name.eq_ignore_ascii_case("arg") || name.eq_ignore_ascii_case("args") => {
            "Arguments".into()
        }
        _ => Some(casing::pascal(name)).filter(|piece| !piece.is_empty()).unwrap_or_else(|| casing::spelled_out(name)),
    }
}

/// Whether this is a numeric input that is likely fed from another resource's `id`, which in Pulumi is a string.
pub fn takes_string_id(entry: &Entry, field: &Field) -> bool {
    let names_an_id = ["Id", "Ids", "_id", "_ids"].iter().any(|ending| field.name.ends_with(ending));
    let numeric = matches!(field.schema.innermost().shape, Shape::Integer | Shape::Number);
    entry.family() != Family::Kubernetes && field.side.is_input() && names_an_id && numeric
}
