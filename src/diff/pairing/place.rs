//! One node of one catalog, with references followed and in one view.

use std::sync::Arc;

use crate::projection::Projection;
use crate::schema::{Catalog, Entry, Field, Schema, SchemaId, Shape, Side};

#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The entry whose tree holds `schema`: behind a reference, the named type.
    pub entry: &'a Arc<Entry>,
    /// A reference only if that dangles. For a list that the view flattens, its item.
    pub schema: &'a Schema,
    catalog: &'a Catalog,
    /// Only where the view differs from the wire.
    projection: Option<&'a Projection>,
}

/// A field of an object, as the view has it.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub name: &'a str,
    pub field: &'a Field,
    pub side: Side,
    pub value: Place<'a>,
    /// Its name and shape in this view are a prediction that the schema cannot confirm.
    pub uncertain: bool,
}

/// What sort of value a node takes. An enum, or a union of enums and their scalar, is that scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Any,
    String,
    Integer,
    Number,
    Boolean,
    List,
    Map,
    Object,
    /// Several of the others, int-or-string among them.
    Union,
    /// An asset, an archive, or a type that is defined elsewhere.
    Opaque,
}

impl ValueKind {
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::String | Self::Integer | Self::Number | Self::Boolean)
    }
}

impl<'a> Place<'a> {
    pub fn new(
        catalog: &'a Catalog,
        entry: &'a Arc<Entry>,
        schema: &'a Schema,
        projection: Option<&'a Projection>,
    ) -> Self {
        let (entry, schema) = catalog.resolve(entry, schema);
        Self { entry, schema, catalog, projection }
    }

    fn at(self, schema: &'a Schema) -> Self {
        Self::new(self.catalog, self.entry, schema, self.projection)
    }

    /// Whether this is a whole entry, as it is behind a reference.
    pub fn is_root(self) -> bool {
        self.schema.id == SchemaId(0)
    }

    pub(super) fn is_projected(self) -> bool {
        self.projection.is_some()
    }

    /// Without looking into a union.
    fn own_kind(self) -> ValueKind {
        match self.schema.shape {
            Shape::Any => ValueKind::Any,
            Shape::String => ValueKind::String,
            Shape::Integer => ValueKind::Integer,
            Shape::Number => ValueKind::Number,
            Shape::Boolean => ValueKind::Boolean,
            Shape::List(_) => ValueKind::List,
            Shape::Map(_) => ValueKind::Map,
            Shape::Object(_) => ValueKind::Object,
            Shape::IntOrString | Shape::Union(_) => ValueKind::Union,
            // Old Pulumi schemas refer to enums that they do not define, with the scalar's type beside the reference.
            Shape::Ref(_) if self.entry.doc.node(self.schema.origin).get_str("type").as_deref() == Some("string") => {
                ValueKind::String
            }
            Shape::Ref(_) | Shape::External(_) | Shape::Asset | Shape::Archive => ValueKind::Opaque,
        }
    }

    pub fn kind(self) -> ValueKind {
        let Shape::Union(variants) = &self.schema.shape else { return self.own_kind() };
        let mut kinds = variants.iter().map(|variant| self.at(variant).own_kind());
        kinds.next().filter(|first| first.is_scalar() && kinds.all(|kind| kind == *first)).unwrap_or(ValueKind::Union)
    }

    /// Every kind of value that it takes: one, unless it is a union.
    pub fn kinds(self) -> Vec<ValueKind> {
        let of = |variant: Self| match variant.schema.shape {
            Shape::IntOrString => vec![ValueKind::Integer, ValueKind::String],
            _ => vec![variant.kind()],
        };
        self.variants().into_iter().flat_map(of).collect()
    }

    /// A union's alternatives; for anything else, itself.
    pub fn variants(self) -> Vec<Self> {
        match &self.schema.shape {
            Shape::Union(variants) => variants.iter().map(|variant| self.at(variant)).collect(),
            _ => vec![self],
        }
    }

    /// A list's items.
    pub fn items(self) -> Option<Self> {
        match &self.schema.shape {
            Shape::List(items) => Some(self.at(items)),
            _ => None,
        }
    }

    /// A map's values, or those of an object's undeclared keys.
    pub fn values(self) -> Option<Self> {
        match &self.schema.shape {
            Shape::Map(values) => Some(self.at(values)),
            Shape::Object(object) => object.rest.as_deref().map(|rest| self.at(rest)),
            _ => None,
        }
    }

    /// A list's items; for anything else, itself.
    pub fn single(self) -> Self {
        self.items().unwrap_or(self)
    }

    /// An object's fields on `side`. On `Side::Both`, a Pulumi property with two declarations comes twice.
    pub fn members(self, side: Side) -> impl Iterator<Item = Member<'a>> {
        self.members_among(side, |_| true)
    }

    /// As `members`, but quicker than filtering those.
    pub(super) fn members_among(self, side: Side, test: impl Fn(&&Field) -> bool) -> impl Iterator<Item = Member<'a>> {
        let on_side = move |member: &Member| side == Side::Both || member.side == Side::Both || member.side == side;
        self.schema.fields().iter().filter(test).filter_map(move |field| self.as_member(field)).filter(on_side)
    }

    pub fn member(self, name: &str, side: Side) -> Option<Member<'a>> {
        self.members_among(side, |field| self.projection.is_some() || field.name == name)
            .find(|member| member.name == name)
    }

    fn as_member(self, field: &'a Field) -> Option<Member<'a>> {
        let value = self.at(&field.schema);
        let Some(projection) = self.projection else {
            return Some(Member { name: &field.name, field, side: field.side, value, uncertain: false });
        };
        let property = projection.field(field.schema.id)?;
        let value = if property.flattened { value.single() } else { value };
        Some(Member { name: &property.name, field, side: property.side, value, uncertain: property.uncertain })
    }

    /// The type in a few characters, whatever its named types are called: `string`, `object[]`, `map<integer>`.
    pub fn type_label(self) -> String {
        self.label_within(4)
    }

    /// The bound ends a type that is a list of itself.
    fn label_within(self, depth: usize) -> String {
        let inner = |place: Self| if depth == 0 { "...".to_owned() } else { place.label_within(depth - 1) };
        match (&self.schema.shape, self.kind()) {
            (Shape::List(items), _) if self.at(items).kind() == ValueKind::Union => {
                format!("({})[]", inner(self.at(items)))
            }
            (Shape::List(items), _) => format!("{}[]", inner(self.at(items))),
            (Shape::Map(values), _) => format!("map<{}>", inner(self.at(values))),
            (Shape::Union(_), _) => {
                let mut labels: Vec<String> = self.variants().into_iter().map(inner).collect();
                labels.dedup();
                labels.join(" | ")
            }
            _ => self.schema.type_label(),
        }
    }
}

impl std::fmt::Debug for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}#{}", self.entry.id, self.schema.id.0)
    }
}
