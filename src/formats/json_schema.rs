//! OpenAPI's dialect of JSON Schema, as CRDs and Kubernetes documents use it. A bad keyword is kept as written.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::doc::{Kind, Member, Node};
use crate::schema::{CelRule, Combinator, Constraint, EnumValue, Field, Object, Schema, Shape};

/// The keywords that together decide a node's shape.
#[derive(Default)]
struct Structure<'d> {
    type_name: Option<Cow<'d, str>>,
    reference: Option<Cow<'d, str>>,
    properties: Option<Node<'d>>,
    required: Vec<String>,
    items: Option<Node<'d>>,
    additional: Option<Node<'d>>,
    int_or_string: bool,
    combinators: Vec<(Combinator, Vec<Node<'d>>)>,
}

/// `target` gives the shape that a `$ref` stands for.
pub(super) fn lower(node: Node<'_>, target: &dyn Fn(&str) -> Shape) -> Schema {
    let mut schema = Schema::new(node.id(), Shape::Any);
    let mut structure = Structure::default();
    for Member { name, value, .. } in node.members() {
        if !value.is_null() && structure.take(&name, value).is_none() && describe(&mut schema, &name, value).is_none() {
            schema.facts_mut().other.insert(name.into_owned(), value.to_json());
        }
    }
    schema.shape = structure.shape(&mut schema, node, target);
    for (keyword, ignored) in structure.ignored_by(&schema.shape) {
        schema.facts_mut().other.insert(keyword.to_owned(), ignored.to_json());
    }
    let declared: FxHashSet<&str> = schema.fields().iter().map(|field| field.name.as_str()).collect();
    structure.required.retain(|name| !declared.contains(name.as_str()));
    if !structure.required.is_empty() {
        schema.facts_mut().undeclared_required = structure.required;
    }
    structure.combinators.sort_by_key(|(combinator, _)| *combinator);
    for (combinator, branches) in structure.combinators {
        let branches = branches.into_iter().map(Node::to_json).collect();
        schema.facts_mut().constraints.push(Constraint { combinator, branches });
    }
    schema
}

fn of_kind(node: Node<'_>, kind: Kind) -> Option<Node<'_>> {
    (node.kind() == kind).then_some(node)
}

fn owned(node: Node<'_>) -> Option<String> {
    node.as_str().map(Cow::into_owned)
}

impl<'d> Structure<'d> {
    fn take(&mut self, keyword: &str, value: Node<'d>) -> Option<()> {
        const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];
        match keyword {
            "type" => self.type_name = Some(value.as_str().filter(|name| TYPES.contains(&&**name))?),
            "$ref" => self.reference = Some(value.as_str()?),
            "properties" => self.properties = Some(of_kind(value, Kind::Map)?),
            "required" => self.required = of_kind(value, Kind::List)?.strings(),
            "items" => self.items = Some(of_kind(value, Kind::Map)?),
            "additionalProperties" if value.kind() == Kind::Map || value.as_bool()? => self.additional = Some(value),
            "x-kubernetes-int-or-string" => self.int_or_string = value.as_bool()?,
            "not" => self.combinators.push((Combinator::Not, vec![of_kind(value, Kind::Map)?])),
            _ => {
                let combinator = Combinator::ALL.into_iter().find(|one| one.keyword() == keyword)?;
                self.combinators.push((combinator, of_kind(value, Kind::List)?.items().collect()));
            }
        }
        Some(())
    }

    fn shape(&mut self, schema: &mut Schema, node: Node<'_>, target: &dyn Fn(&str) -> Shape) -> Shape {
        if let Some(reference) = &self.reference {
            return target(reference);
        }
        if self.int_or_string || schema.facts().format.as_deref() == Some("int-or-string") {
            self.combinators.retain(|(_, branches)| !only_says_int_or_string(branches));
            return Shape::IntOrString;
        }
        let implied =
            if self.properties.or(self.additional).is_some() { Some("object") } else { self.items.and(Some("array")) };
        let inner = |inner: Node<'_>| Box::new(lower(inner, target));
        match self.type_name.as_deref().or(implied) {
            Some("string") => Shape::String,
            Some("integer") => Shape::Integer,
            Some("number") => Shape::Number,
            Some("boolean") => Shape::Boolean,
            Some("array") => {
                Shape::List(self.items.map_or_else(|| Box::new(Schema::new(node.id(), Shape::Any)), inner))
            }
            Some(_) => match (self.fields(target), self.additional.map(inner)) {
                (fields, Some(values)) if fields.is_empty() => Shape::Map(values),
                (fields, rest) => Shape::Object(Object { fields, rest }),
            },
            None => self.shape_of_branches(target),
        }
    }

    /// What was written for another type than the node has, such as `properties` on a string.
    fn ignored_by(&self, shape: &Shape) -> impl Iterator<Item = (&'static str, Node<'d>)> + use<'d> {
        let (is_object, is_list) = (matches!(shape, Shape::Object(_) | Shape::Map(_)), matches!(shape, Shape::List(_)));
        let keywords = [
            ("properties", self.properties.filter(|_| !is_object)),
            ("additionalProperties", self.additional.filter(|_| !is_object)),
            ("items", self.items.filter(|_| !is_list)),
        ];
        keywords.into_iter().filter_map(|(keyword, node)| Some((keyword, node?)))
    }

    fn fields(&self, target: &dyn Fn(&str) -> Shape) -> Vec<Field> {
        let required: FxHashSet<&str> = self.required.iter().map(String::as_str).collect();
        let field = |Member { name, value, .. }: Member<'_>| {
            let required = required.contains(&*name);
            Field {
                name: name.into_owned(),
                schema: lower(value, target),
                required,
                always_output: required,
                ..Field::default()
            }
        };
        self.properties.map(Node::members).unwrap_or_default().into_iter().map(field).collect()
    }

    /// Without a type of its own, a node is what its branches are, if each of them has one.
    fn shape_of_branches(&mut self, target: &dyn Fn(&str) -> Shape) -> Shape {
        let is_typed = |branch: &Node<'_>| ["type", "$ref"].iter().any(|keyword| branch.get(keyword).is_some());
        let gives_type = |(combinator, branches): &(Combinator, Vec<Node<'_>>)| match combinator {
            Combinator::OneOf | Combinator::AnyOf => !branches.is_empty() && branches.iter().all(is_typed),
            // OpenAPI v3 wraps a reference so that it can have a description.
            Combinator::AllOf => matches!(branches.as_slice(), [only] if only.get("$ref").is_some()),
            Combinator::Not => false,
        };
        let Some(index) = self.combinators.iter().position(gives_type) else { return Shape::Any };
        let (combinator, branches) = self.combinators.remove(index);
        match (combinator, branches.as_slice()) {
            (Combinator::AllOf, [only]) => lower(*only, target).shape,
            _ if only_says_int_or_string(&branches) => Shape::IntOrString,
            _ => Shape::Union(branches.into_iter().map(|branch| lower(branch, target)).collect()),
        }
    }
}

fn only_says_int_or_string(branches: &[Node<'_>]) -> bool {
    let only = |branch: &Node<'_>, keyword: &str| {
        branch.get(keyword).filter(|_| branch.members().len() == 1).map(Node::to_json)
    };
    match branches {
        [wrapper] => {
            wrapper.members().len() == 1
                && wrapper.get("anyOf").is_some_and(|inner| only_says_int_or_string(&inner.items().collect::<Vec<_>>()))
        }
        [a, b] => {
            let types = [only(a, "type"), only(b, "type")];
            ["integer", "string"].iter().all(|name| types.contains(&Some(Value::from(*name))))
        }
        _ => false,
    }
}

/// Takes a keyword that says something about a value. None if it is unknown, or its value is of the wrong kind.
pub(super) fn describe(schema: &mut Schema, keyword: &str, value: Node<'_>) -> Option<()> {
    match keyword {
        "description" => schema.description = Some(value.text()?.into_owned()).filter(|text| !text.is_empty()),
        "nullable" => schema.nullable = value.as_bool()?,
        "x-kubernetes-preserve-unknown-fields" => schema.preserves_unknown = value.as_bool()?,
        "x-kubernetes-embedded-resource" => schema.embedded_resource = value.as_bool()?,
        _ => constrain(schema, keyword, value)?,
    }
    Some(())
}

fn constrain(schema: &mut Schema, keyword: &str, value: Node<'_>) -> Option<()> {
    match keyword {
        "format" => schema.facts_mut().format = Some(owned(value)?),
        "default" => schema.facts_mut().default = Some(value.to_json()),
        "example" => schema.facts_mut().example = Some(value.to_json()),
        "const" => schema.facts_mut().constant = Some(value.to_json()),
        "enum" => {
            let one = |item: Node<'_>| EnumValue { value: item.to_json(), ..EnumValue::default() };
            schema.facts_mut().enum_values = of_kind(value, Kind::List)?.items().map(one).collect();
        }
        "pattern" => schema.facts_mut().pattern = Some(owned(value)?),
        "minimum" => schema.facts_mut().minimum = Some(value.as_number()?),
        "maximum" => schema.facts_mut().maximum = Some(value.as_number()?),
        "exclusiveMinimum" => schema.facts_mut().exclusive_minimum = value.as_bool()?,
        "exclusiveMaximum" => schema.facts_mut().exclusive_maximum = value.as_bool()?,
        "multipleOf" => schema.facts_mut().multiple_of = Some(value.as_number()?),
        "minLength" => schema.facts_mut().min_length = Some(value.as_i64()?),
        "maxLength" => schema.facts_mut().max_length = Some(value.as_i64()?),
        "minItems" => schema.facts_mut().min_items = Some(value.as_i64()?),
        "maxItems" => schema.facts_mut().max_items = Some(value.as_i64()?),
        "minProperties" => schema.facts_mut().min_properties = Some(value.as_i64()?),
        "maxProperties" => schema.facts_mut().max_properties = Some(value.as_i64()?),
        "uniqueItems" => schema.facts_mut().unique_items = value.as_bool()?,
        "x-kubernetes-list-type" => schema.facts_mut().list_type = Some(owned(value)?),
        "x-kubernetes-list-map-keys" => schema.facts_mut().list_map_keys = of_kind(value, Kind::List)?.strings(),
        "x-kubernetes-map-type" => schema.facts_mut().map_type = Some(owned(value)?),
        "x-kubernetes-validations" => {
            schema.facts_mut().rules = of_kind(value, Kind::List)?.items().map(rule).collect()
        }
        "deprecated" => schema.facts_mut().deprecated = value.as_bool()?.then(String::new),
        _ => return None,
    }
    Some(())
}

fn rule(node: Node<'_>) -> CelRule {
    let text = |name: &str| node.get(name).and_then(owned);
    CelRule {
        rule: text("rule").unwrap_or_default(),
        message: text("message"),
        message_expression: text("messageExpression"),
        reason: text("reason"),
        field_path: text("fieldPath"),
        optional_old_self: node.get("optionalOldSelf").and_then(Node::as_bool),
    }
}

/// The name that a `$ref` ends with, if it begins with `prefix`.
pub(super) fn pointed_name(reference: &str, prefix: &str) -> Option<String> {
    let name = percent_encoding::percent_decode_str(reference.strip_prefix(prefix)?).decode_utf8_lossy();
    Some(name.replace("~1", "/").replace("~0", "~"))
}
