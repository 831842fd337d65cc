//! The tree of one entry.

use std::sync::Arc;

use super::{Facts, Path, Step};
use crate::doc::NodeId;

/// The name of the output that stands for a function's whole result, where that is no object of its own.
pub const RETURN_VALUE: &str = "return-value";

/// A node's number within its entry: 0 for the root, then in the order of `Schema::children`, depth first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchemaId(pub u32);

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub id: SchemaId,
    /// Where it is written, in its entry's Doc.
    pub origin: NodeId,
    pub shape: Shape,
    pub description: Option<String>,
    /// Whether the description is Markdown.
    pub markdown: bool,
    pub nullable: bool,
    /// `x-kubernetes-preserve-unknown-fields`.
    pub preserves_unknown: bool,
    /// `x-kubernetes-embedded-resource`.
    pub embedded_resource: bool,
    /// Terraform's `sensitive`, Pulumi's `secret`.
    pub secret: bool,
    /// Most nodes have none, and many have the same.
    pub(super) facts: Option<Arc<Facts>>,
}

#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// The schema gives no type.
    #[default]
    Any,
    String,
    Integer,
    /// Every Terraform number too: a dump does not tell integers apart.
    Number,
    Boolean,
    IntOrString,
    /// A set too: see `Facts::list_type`.
    List(Box<Schema>),
    Map(Box<Schema>),
    Object(Object),
    /// Alternatives that each have a type of their own.
    Union(Vec<Schema>),
    /// The id of another entry, which a broken schema may lack.
    Ref(String),
    /// A reference into another document or package, as written.
    External(String),
    Asset,
    Archive,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// A Pulumi property whose input and output differ in type is here twice, the input first.
    pub fields: Vec<Field>,
    /// `additionalProperties` beside `properties`.
    pub rest: Option<Box<Schema>>,
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub name: String,
    pub schema: Schema,
    pub side: Side,
    pub form: Form,
    /// As an input; for a field that is only an output, what its declaration says.
    pub required: bool,
    /// Whether a reader of outputs can count on it being there.
    pub always_output: bool,
    /// Terraform's `computed`.
    pub computed: bool,
    /// Terraform's `write_only`.
    pub write_only: bool,
}

/// Who sets a field. Whatever is inside an output, or inside an input, is on that side too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Input,
    Output,
    #[default]
    Both,
}

/// How Terraform declares a field, which decides how HCL spells it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    /// Any field outside Terraform, and a field of a Terraform object type.
    #[default]
    Property,
    /// An attribute with a `type`.
    Attribute,
    /// An attribute with a `nested_type`.
    NestedAttribute,
    Block,
}

/// A node directly below another. A union's variant has no step: it stands at the union's path.
#[derive(Clone, Copy, Debug)]
pub struct Child<'s> {
    pub step: Option<Step<&'s str>>,
    pub field: Option<&'s Field>,
    pub schema: &'s Schema,
}

impl Field {
    pub fn return_value(schema: Schema) -> Self {
        let name = RETURN_VALUE.to_owned();
        Self { name, schema, side: Side::Output, required: true, always_output: true, ..Self::default() }
    }
}

impl Side {
    pub fn is_input(self) -> bool {
        self != Self::Output
    }

    pub fn is_output(self) -> bool {
        self != Self::Input
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Both => "both",
        }
    }
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::NestedAttribute => "nested-attribute",
            Self::Block => "block",
        }
    }
}

impl Schema {
    pub fn new(origin: NodeId, shape: Shape) -> Self {
        Self { origin, shape, ..Self::default() }
    }

    pub fn facts(&self) -> &Facts {
        self.facts.as_deref().unwrap_or(Facts::none())
    }

    pub fn has_facts(&self) -> bool {
        self.facts.is_some()
    }

    pub fn facts_mut(&mut self) -> &mut Facts {
        Arc::make_mut(self.facts.get_or_insert_default())
    }

    pub(crate) fn share_facts(&mut self, facts: &Arc<Facts>) {
        self.facts = Some(Arc::clone(facts));
    }

    /// An object's fields; empty for any other shape.
    pub fn fields(&self) -> &[Field] {
        match &self.shape {
            Shape::Object(object) => &object.fields,
            _ => &[],
        }
    }

    /// Of two declarations, the input.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    /// A list's items or a map's values.
    pub fn element(&self) -> Option<&Schema> {
        match &self.shape {
            Shape::List(element) | Shape::Map(element) => Some(element),
            _ => None,
        }
    }

    /// What is left inside all lists and maps.
    pub fn innermost(&self) -> &Schema {
        self.element().map_or(self, Schema::innermost)
    }

    /// References are not followed.
    pub fn children(&self) -> impl Iterator<Item = Child<'_>> {
        let (element, variants) = match &self.shape {
            Shape::List(items) => (Some((Step::Items, &**items)), &[][..]),
            Shape::Map(values) => (Some((Step::Values, &**values)), &[][..]),
            Shape::Object(object) => (object.rest.as_deref().map(|rest| (Step::Values, rest)), &[][..]),
            Shape::Union(variants) => (None, &variants[..]),
            _ => (None, &[][..]),
        };
        let fields = self.fields().iter().map(|field| Child {
            step: Some(Step::Field(field.name.as_str())),
            field: Some(field),
            schema: &field.schema,
        });
        fields
            .chain(element.map(|(step, schema)| Child { step: Some(step), field: None, schema }))
            .chain(variants.iter().map(|schema| Child { step: None, field: None, schema }))
    }

    /// Every node below this one, depth first, with its path from here.
    pub fn walk<'s>(&'s self, visit: &mut impl FnMut(&Path, Child<'s>)) {
        self.walk_from(&mut Path::default(), visit);
    }

    fn walk_from<'s>(&'s self, path: &mut Path, visit: &mut impl FnMut(&Path, Child<'s>)) {
        for child in self.children() {
            let depth = path.0.len();
            path.0.extend(child.step.map(Step::into_owned));
            visit(path, child);
            child.schema.walk_from(path, visit);
            path.0.truncate(depth);
        }
    }

    /// The nodes that lead from here down to `id`, without this one. Empty if `id` is not below it.
    pub fn trail_to(&self, id: SchemaId) -> Vec<Child<'_>> {
        let mut trail: Vec<Child<'_>> = Vec::new();
        let mut at = self;
        while at.id != id {
            let Some(child) = at.children().take_while(|child| child.schema.id <= id).last() else { return Vec::new() };
            trail.push(child);
            at = child.schema;
        }
        trail
    }

    /// The type in a few characters: `string`, `object[]`, `map<integer>`, `ObjectMeta`.
    pub fn type_label(&self) -> String {
        self.spell_type(true)
    }

    /// As `type_label`, with references in full.
    pub fn type_name(&self) -> String {
        self.spell_type(false)
    }

    fn spell_type(&self, short: bool) -> String {
        match &self.shape {
            Shape::Any => "any".into(),
            Shape::String => "string".into(),
            Shape::Integer => "integer".into(),
            Shape::Number => "number".into(),
            Shape::Boolean => "boolean".into(),
            Shape::IntOrString => "int-or-string".into(),
            Shape::Asset => "asset".into(),
            Shape::Archive => "archive".into(),
            Shape::Object(_) => "object".into(),
            Shape::List(items) if matches!(items.shape, Shape::Union(_)) => format!("({})[]", items.spell_type(short)),
            Shape::List(items) => format!("{}[]", items.spell_type(short)),
            Shape::Map(values) => format!("map<{}>", values.spell_type(short)),
            Shape::Union(variants) => variants.iter().map(|one| one.spell_type(short)).collect::<Vec<_>>().join(" | "),
            Shape::Ref(id) | Shape::External(id) if short => super::entry::short_name(id).into(),
            Shape::Ref(id) | Shape::External(id) => id.clone(),
        }
    }

    /// Numbers the nodes, and hands a one-sided field's side down to everything inside it.
    pub(super) fn settle(&mut self, next: &mut u32, side: Side) {
        self.id = SchemaId(*next);
        *next += 1;
        match &mut self.shape {
            Shape::List(element) | Shape::Map(element) => element.settle(next, side),
            Shape::Union(variants) => variants.iter_mut().for_each(|variant| variant.settle(next, side)),
            Shape::Object(object) => {
                for field in &mut object.fields {
                    if side != Side::Both {
                        field.side = side;
                    }
                    field.schema.settle(next, field.side);
                }
                object.rest.iter_mut().for_each(|rest| rest.settle(next, side));
            }
            _ => {}
        }
    }
}
