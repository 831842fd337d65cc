//! The compiled rules of a schema, in a tree that holds only the places with rules at or below them.

use std::sync::Arc;

use serde_json::Value as Json;

use super::escaping::unescape;
use super::language::ast::{Expr, Kind};
use super::language::types::Type;
use super::language::{self, Flaw};
use super::shape::{Limit, Shape, has_type, place_of};
use super::{availability, field_path};
use crate::check::cursor::Lookup;
use crate::check::release::Release;
use crate::check::value::{EMBEDDED, VALIDATIONS};

pub type Compiled = Result<Expr, Vec<Flaw>>;

#[derive(Debug)]
pub struct Rule {
    pub text: String,
    pub condition: Compiled,
    pub message: String,
    pub message_expression: Option<Compiled>,
    /// The keys from the rule's place to the field that a failure is reported at.
    pub field_path: Result<Vec<String>, field_path::Fault>,
    /// The fields of its value that it looks at. `None` if it takes the value as a whole.
    pub fields_read: Option<Vec<String>>,
    pub uses_old_self: bool,
    pub has_optional_old_self: bool,
}

#[derive(Debug)]
pub struct Place {
    pub name: String,
    /// Absent where the schema has no type, or where no rule sees the value.
    pub shape: Option<Arc<Shape>>,
    /// One for each item of the keyword, if there is a shape.
    pub rules: Vec<Rule>,
    /// What bounds the number of times that each place below occurs, if it can occur more than once.
    pub repeats: Option<Limit>,
    /// The server compiles the rules below a value without a type, but never runs them.
    pub is_reached: bool,
    pub below: Vec<(Way, Place)>,
}

#[derive(Debug)]
pub enum Way {
    Property(String),
    Items,
    Values,
}

impl Rule {
    fn new(rule: &Json, schema: &Json, ty: &Type, release: Release) -> Self {
        let text = |key: &str| rule[key].as_str().unwrap_or_default();
        let has_optional_old_self = rule["optionalOldSelf"] == true;
        let old = if has_optional_old_self { Type::optional(ty.clone()) } else { ty.clone() };
        let variables = [("self", ty.clone()), ("oldSelf", old)];
        let compile =
            |source: &str, result: &Type| availability::check(language::compile(source, &variables, result)?, release);
        let mut condition = compile(text("rule"), &Type::Bool);
        let fields_read = condition.as_mut().ok().and_then(fields_read);
        let mut uses_old_self = false;
        if let Ok(expr) = &mut condition {
            expr.walk(&mut |expr| uses_old_self |= matches!(&expr.kind, Kind::Variable(name) if name == "oldSelf"));
        }
        let message_expression = Some(text("messageExpression")).filter(|source| !source.is_empty());
        Self {
            text: text("rule").trim().to_owned(),
            condition,
            message: text("message").trim().to_owned(),
            message_expression: message_expression.map(|source| compile(source, &Type::String)),
            field_path: field_path::parse(text("fieldPath"), schema),
            fields_read,
            uses_old_self,
            has_optional_old_self,
        }
    }
}

fn fields_read(condition: &mut Expr) -> Option<Vec<String>> {
    let is_value = |expr: &Expr| matches!(&expr.kind, Kind::Variable(name) if name == "self" || name == "oldSelf");
    let (mut uses, mut fields) = (0, Vec::new());
    condition.walk(&mut |expr| match &expr.kind {
        Kind::Select { operand, field, .. } if is_value(operand) => fields.extend(unescape(field)),
        _ => uses += usize::from(is_value(expr)),
    });
    (uses == fields.len()).then_some(fields)
}

impl Place {
    /// `None` for a schema without rules.
    pub fn root(schema: &Json, is_resource: bool, release: Release) -> Option<Self> {
        Self::new(schema, String::new(), None, is_resource, release)
    }

    /// `inherited` is the shape that a rule further up sees here.
    fn new(
        schema: &Json,
        name: String,
        inherited: Option<&Arc<Shape>>,
        is_resource: bool,
        release: Release,
    ) -> Option<Self> {
        let written = schema.field(VALIDATIONS).as_array().map_or(&[][..], Vec::as_slice);
        let own_shape = || if written.is_empty() { None } else { Shape::new(schema, &name, is_resource, release) };
        let shape = inherited.cloned().or_else(own_shape);
        let content = shape.as_ref().and_then(|shape| shape.content());

        let mut below = Vec::new();
        let child = |schema: &Json, name, inherited| {
            Self::new(schema, name, inherited, schema.field(EMBEDDED) == true, release)
        };
        for (key, property) in schema.field("properties").as_object().into_iter().flatten() {
            let inherited = shape.as_ref().and_then(|shape| shape.property(key));
            let place = child(property, place_of(&name, key), inherited);
            below.extend(place.map(|place| (Way::Property(key.clone()), place)));
        }
        for (way, keyword, mark) in [(Way::Items, "items", "[]"), (Way::Values, "additionalProperties", "{}")] {
            let inner = schema.get(keyword).filter(|inner| inner.is_object());
            below.extend(inner.and_then(|inner| child(inner, format!("{name}{mark}"), content)).map(|at| (way, at)));
        }
        if written.is_empty() && below.is_empty() {
            return None;
        }
        let rules = shape
            .iter()
            .flat_map(|shape| written.iter().map(|rule| Rule::new(rule, schema, &shape.ty, release)))
            .collect();
        let repeats = match schema.field("type").as_str() {
            Some("array") => Some(Limit::new("maxItems", schema, &name)),
            Some("object") if !schema.field("additionalProperties").is_null() => {
                Some(Limit::new("maxProperties", schema, &name))
            }
            _ => None,
        };
        Some(Self { name, shape, rules, repeats, is_reached: has_type(schema), below })
    }
}
