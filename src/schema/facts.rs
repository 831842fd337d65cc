//! Everything that a schema says about a value besides its shape.

use std::sync::LazyLock;

use serde_json::{Map, Number, Value};

use super::{Schema, Shape};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub format: Option<String>,
    pub default: Option<Value>,
    pub example: Option<Value>,
    /// `const`.
    pub constant: Option<Value>,
    pub enum_values: Vec<EnumValue>,
    pub pattern: Option<String>,
    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    pub exclusive_minimum: bool,
    pub exclusive_maximum: bool,
    pub multiple_of: Option<Number>,
    pub min_length: Option<i64>,
    pub max_length: Option<i64>,
    pub min_items: Option<i64>,
    pub max_items: Option<i64>,
    pub min_properties: Option<i64>,
    pub max_properties: Option<i64>,
    pub unique_items: bool,
    /// `atomic`, `set` or `map`. A Terraform set has `set`.
    pub list_type: Option<String>,
    pub list_map_keys: Vec<String>,
    pub map_type: Option<String>,
    /// Names under `required` that are no declared field.
    pub undeclared_required: Vec<String>,
    pub rules: Vec<CelRule>,
    pub constraints: Vec<Constraint>,
    /// The reason, which may be empty.
    pub deprecated: Option<String>,
    /// The remaining keywords as written, such as Pulumi's `language`, `plain` and `replaceOnChanges`.
    pub other: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnumValue {
    pub value: Value,
    /// Only Pulumi names, describes and deprecates its values.
    pub name: Option<String>,
    pub description: Option<String>,
    pub deprecated: Option<String>,
}

/// One item of `x-kubernetes-validations`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CelRule {
    pub rule: String,
    pub message: Option<String>,
    pub message_expression: Option<String>,
    pub reason: Option<String>,
    pub field_path: Option<String>,
    pub optional_old_self: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Combinator {
    OneOf,
    AnyOf,
    AllOf,
    Not,
}

/// A combinator that narrows a value's type instead of giving it one.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub combinator: Combinator,
    /// As written; `not` has one.
    pub branches: Vec<Value>,
}

impl Facts {
    /// A Pulumi resource's methods: each name with the id of its function, whose input `__self__` is the resource.
    pub fn methods(&self) -> impl Iterator<Item = (&str, &str)> {
        let methods = self.other.get("methods").and_then(Value::as_object);
        methods.into_iter().flatten().filter_map(|(name, id)| Some((name.as_str(), id.as_str()?)))
    }

    pub(super) fn none() -> &'static Self {
        static NONE: LazyLock<Facts> = LazyLock::new(Facts::default);
        &NONE
    }
}

impl Combinator {
    pub const ALL: [Self; 4] = [Self::OneOf, Self::AnyOf, Self::AllOf, Self::Not];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::OneOf => "oneOf",
            Self::AnyOf => "anyOf",
            Self::AllOf => "allOf",
            Self::Not => "not",
        }
    }
}

impl Constraint {
    /// In words where the branches only require fields ("exactly one of `image`, `replicas`"), else as written.
    pub fn describe(&self) -> String {
        let lead = |of: &str, branches: &[Value]| {
            let names: Option<Vec<String>> = branches.iter().map(required_names).collect();
            names.filter(|names| !names.is_empty()).map(|names| format!("{of} {}", names.join(", ")))
        };
        let in_words = match (self.combinator, self.branches.as_slice()) {
            // Generators spell "at most one" as "exactly one of: each, or none of them".
            (Combinator::OneOf, all) => match all.iter().position(|branch| is_none_of_the_others(branch, all)) {
                Some(none) => lead("at most one of", &[&all[..none], &all[none + 1..]].concat()),
                None => lead("exactly one of", all),
            },
            (Combinator::AnyOf, all) => lead("at least one of", all),
            (Combinator::AllOf, all) => lead("all of", all),
            (Combinator::Not, all) => lead("never", all),
        };
        in_words.unwrap_or_else(|| {
            let of = match self.combinator {
                Combinator::OneOf => "matches exactly one of",
                Combinator::AnyOf => "matches at least one of",
                Combinator::AllOf => "matches all of",
                Combinator::Not => "does not match",
            };
            format!("{of} {}", self.branches.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        })
    }
}

/// "`a`" or "`a` with `b`", if requiring fields is all that the branch does.
fn required_names(branch: &Value) -> Option<String> {
    let says_nothing = |keyword: &str, value: &Value| {
        let all_empty =
            |properties: &Map<String, Value>| properties.values().all(|one| *one == Value::from(Map::new()));
        keyword == "properties" && value.as_object().is_some_and(all_empty)
    };
    let branch = branch.as_object()?;
    if !branch.iter().all(|(keyword, value)| keyword == "required" || says_nothing(keyword, value)) {
        return None;
    }
    let names = branch.get("required")?.as_array()?.iter().map(|name| Some(format!("`{}`", name.as_str()?)));
    Some(names.collect::<Option<Vec<_>>>()?.join(" with ")).filter(|names| !names.is_empty())
}

fn is_none_of_the_others(branch: &Value, all: &[Value]) -> bool {
    let only = |value: &Value| value.as_object().is_some_and(|keywords| keywords.len() == 1);
    only(branch)
        && only(&branch["not"])
        && branch["not"]["anyOf"].as_array().is_some_and(|none| none.iter().eq(all.iter().filter(|one| *one != branch)))
}

/// Where a reader keeps what it cannot make sense of, under the keyword's own name.
pub const UNREAD: &str = "unread";

impl Schema {
    /// The type, limits and flags of this node that could not be read, each in a few words.
    pub fn damage(&self) -> impl Iterator<Item = String> {
        let other = &self.facts().other;
        let unknown_type = other.get("type").map(|written| format!("the type {written}, which is not a known one"));
        let unread = other.get(UNREAD).and_then(Value::as_object).into_iter().flatten();
        unknown_type.into_iter().chain(unread.map(|(keyword, written)| match written {
            Value::Null => format!("`{keyword}`, which is missing"),
            _ => format!("`{keyword}`, which cannot be {written}"),
        }))
    }

    /// This node's facts as labelled lines for a person, in a fixed order. The description is not among them.
    pub fn fact_lines(&self) -> Vec<(&'static str, String)> {
        let facts = self.facts();
        let mut lines = Vec::new();
        let mut add = |label: &'static str, text: Option<String>| lines.extend(text.map(|text| (label, text)));
        let list = |items: Vec<String>| Some(items.join(", ")).filter(|text| !text.is_empty());
        let when = |holds: bool, text: &str| holds.then(|| text.to_owned());
        add("deprecated", facts.deprecated.as_ref().map(|why| if why.is_empty() { "yes".into() } else { why.clone() }));
        add("default", facts.default.as_ref().map(Value::to_string));
        add("always", facts.constant.as_ref().map(Value::to_string));
        add("enum", list(facts.enum_values.iter().map(|one| one.value.to_string()).collect()));
        add("format", facts.format.clone());
        let bound = |limit: &Option<Number>, sign: &str| limit.as_ref().map(|limit| format!("{sign} {limit}"));
        let value_bounds = [
            bound(&facts.minimum, if facts.exclusive_minimum { ">" } else { ">=" }),
            bound(&facts.maximum, if facts.exclusive_maximum { "<" } else { "<=" }),
            bound(&facts.multiple_of, "a multiple of"),
        ];
        add("value", list(value_bounds.into_iter().flatten().collect()));
        add("length", range(facts.min_length, facts.max_length));
        add("items", range(facts.min_items, facts.max_items));
        add("items", when(facts.unique_items, "unique"));
        add("keys", range(facts.min_properties, facts.max_properties));
        add("pattern", facts.pattern.clone());
        let keyed = list(facts.list_map_keys.clone()).map(|keys| format!(", keyed by {keys}")).unwrap_or_default();
        add("list type", facts.list_type.as_ref().map(|list_type| format!("{list_type}{keyed}")));
        add("map type", facts.map_type.clone());
        add("nullable", when(self.nullable, "may be null"));
        add("secret", when(self.secret, "hidden in output"));
        add("open", when(self.preserves_unknown, "unknown fields are kept"));
        add("embedded", when(self.embedded_resource, "a whole Kubernetes object"));
        add("requires", list(facts.undeclared_required.clone()));
        self.damage().for_each(|what| add("ignored", Some(what)));
        add("methods", list(facts.methods().map(|(name, _)| name.to_owned()).collect()));
        let positional = facts.other.get("multiArgumentInputs").and_then(Value::as_array).into_iter().flatten();
        add("in order", list(positional.filter_map(Value::as_str).map(str::to_owned).collect()));
        let ignored = facts.other.get("properties").and_then(Value::as_object);
        let ignored = ignored.and_then(|properties| list(properties.keys().cloned().collect()));
        add("ignored", ignored.map(|names| format!("the properties {names}, since this is no object")));
        for constraint in &facts.constraints {
            add("constraint", Some(constraint.describe()));
        }
        for CelRule { rule, message, .. } in &facts.rules {
            add("rule", Some(rule.trim().to_owned()));
            add("message", message.as_ref().map(|message| message.trim().to_owned()));
        }
        add("example", facts.example.as_ref().map(Value::to_string));
        if let Shape::External(reference) = &self.shape {
            add("defined in", Some(reference.clone()));
        }
        lines
    }
}

fn range(least: Option<i64>, most: Option<i64>) -> Option<String> {
    match (least, most) {
        (Some(least), Some(most)) if least == most => Some(format!("exactly {least}")),
        (Some(least), Some(most)) => Some(format!("{least} to {most}")),
        (Some(least), None) => Some(format!("at least {least}")),
        (None, Some(most)) => Some(format!("at most {most}")),
        (None, None) => None,
    }
}
