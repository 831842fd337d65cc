//! The keywords that constrain a value, with the habits of the server's OpenAPI validator.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::numbers::{self, is_whole, truncated};
use super::{CALLED_REQUIRED, INT_OR_STRING, TYPES, Update, branches, field_schema};
use crate::check::cursor::{Cursor, Lookup};
use crate::check::decode::{self, Shape, Unknown};
use crate::check::finding::Findings;
use crate::check::pattern::Pattern;
use crate::check::release::{Feature, Release};
use crate::check::wording::{did_you_mean, listed, shown};
use crate::check::{format, pattern};
use crate::doc::count;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Resource,
    /// For a `default`, the server keeps formats that it does not know, and forgets `x-kubernetes-int-or-string`.
    Default,
    /// A built-in kind is decoded into Go structs, where null and the empty string stand for no value.
    BuiltIn,
}

/// The server whose verdict is wanted.
pub struct Server {
    pub release: Release,
    /// Each compiled on first use.
    patterns: Mutex<FxHashMap<String, Option<Arc<Pattern>>>>,
}

impl Server {
    pub fn new(release: Release) -> Self {
        Self { release, patterns: Mutex::default() }
    }

    fn pattern(&self, source: &str) -> Option<Arc<Pattern>> {
        let mut known = self.patterns.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || pattern::compile(source).ok().filter(Pattern::is_usable).map(Arc::new);
        known.entry(source.to_owned()).or_insert_with(compile).clone()
    }
}

#[derive(Clone, Copy)]
pub struct Constraints<'p> {
    pub dialect: Dialect,
    pub server: &'p Server,
    pub update: Option<&'p Update<'p>>,
}

impl<'p> Constraints<'p> {
    pub fn new(dialect: Dialect, server: &'p Server) -> Self {
        Self { dialect, server, update: None }
    }

    pub fn check(self, at: &Cursor, schema: &Value, findings: &mut Findings) {
        let is_unset = || at.value.is_null() || (at.value == "" && schema.field("type") == "string");
        if !schema.is_object() || (self.dialect == Dialect::BuiltIn && is_unset()) {
            return;
        }
        if self.update.is_some_and(|update| update.is_unchanged(at.value)) {
            return;
        }
        if self.check_all_but_enum(at, schema, findings) {
            one_of_enum(at, schema, findings);
        }
    }

    /// Returns whether the value has the right type; nothing else is said of one that does not.
    pub fn check_all_but_enum(self, at: &Cursor, schema: &Value, findings: &mut Findings) -> bool {
        if let Some(wanted) = self.wanted_instead(at.value, schema) {
            findings.wrong_type(at, wanted);
            return false;
        }
        if self.dialect == Dialect::BuiltIn {
            fits_go_type(at, schema, findings);
        }
        match at.value {
            Value::Null => return true,
            Value::Bool(_) => {}
            Value::Number(_) => {
                numbers::check(at, schema, findings);
                if self.dialect != Dialect::BuiltIn && self.server.release.has(Feature::NumberFormats) {
                    numbers::check_format(at, schema, findings);
                }
            }
            Value::String(text) => self.string(at, text, schema, findings),
            Value::Array(items) => {
                size(at, || items.len(), schema, ["minItems", "maxItems"], "item", findings);
                at.items().for_each(|item| self.check(&item, schema.field("items"), findings));
            }
            Value::Object(fields) => {
                size(at, || fields.len(), schema, ["minProperties", "maxProperties"], "field", findings);
                self.object(at, schema, findings);
            }
        }
        // Inside a branch, the server forgives nothing.
        branches::check(Self { update: None, ..self }, at, schema, findings);
        true
    }

    fn wanted_instead(self, value: &Value, schema: &Value) -> Option<&'static str> {
        let declared = schema.field("type").as_str();
        let types: &[&str] = match TYPES.iter().find(|name| declared == Some(**name)) {
            _ if self.dialect != Dialect::Default && schema.field(INT_OR_STRING) == true => &["integer", "string"],
            Some(name) => std::slice::from_ref(name),
            None => &[],
        };
        let has = |name| types.contains(&name);
        let counts = |name: &str| match self.dialect {
            Dialect::Default => !name.is_empty(),
            _ => format::is_known(name) || (self.enforces_names() && format::is_of_names(name)),
        };
        let has_format = schema.field("format").as_str().is_some_and(counts);
        let fits = match value {
            Value::Null => types.is_empty() || schema.field("nullable") == true,
            _ if types.is_empty() && !has_format => true,
            // With a format, the server lets any string or list through unless it wants a number.
            Value::String(_) | Value::Array(_) if has_format && !has("integer") && !has("number") => true,
            Value::Bool(_) => has("boolean"),
            Value::Number(number) => {
                has("number") || (has("integer") && (number.is_i64() || number.as_f64().is_some_and(is_whole)))
            }
            Value::String(_) => has("string"),
            Value::Array(_) => has("array"),
            Value::Object(_) => has("object"),
        };
        (!fits).then_some(match types {
            ["array"] => "a list",
            ["boolean"] => "a boolean",
            ["integer"] => "an integer",
            ["number"] => "a number",
            ["object"] => "an object",
            [_, _] => "an integer or a string",
            _ => "a string",
        })
    }

    fn enforces_names(self) -> bool {
        let feature =
            if self.dialect == Dialect::Default { Feature::NameFormatsInDefaults } else { Feature::NameFormats };
        self.server.release.has(feature)
    }

    fn string(self, at: &Cursor, text: &str, schema: &Value, findings: &mut Findings) {
        size(at, || text.chars().count(), schema, ["minLength", "maxLength"], "character", findings);
        if let Some(source) = schema.field("pattern").as_str() {
            match self.server.pattern(source) {
                Some(pattern) if pattern.is_match(text) => {}
                Some(_) => {
                    findings
                        .error(
                            "pattern-mismatch",
                            at,
                            format!("{} does not match its pattern: {}", at.name(), shown(at.value)),
                        )
                        .discreetly(format!("{} does not match its pattern", at.name()))
                        .hint(format!("the pattern is {source}"));
                }
                None => {
                    findings
                        .warning("not-checked", at, format!("the pattern of {} cannot be run here", at.name()))
                        .hint("it is either not valid in Go or very large");
                }
            }
        }
        let is_valid = |name: &str| match self.dialect {
            _ if self.enforces_names() && format::is_of_names(name) => format::is_valid_name(name, text),
            Dialect::BuiltIn if name == "byte" => decode::is_base64(text),
            _ => format::is_valid(name, text),
        };
        if let Some(name) = schema.field("format").as_str().filter(|name| !is_valid(name)) {
            let since = match format::is_of_names(name) && self.dialect != Dialect::Default {
                true => format!(", as Kubernetes asks since {}", Feature::NameFormats.since()),
                false => String::new(),
            };
            findings
                .error(
                    "format-mismatch",
                    at,
                    format!("{} is not in the format `{name}`: {}", at.name(), shown(at.value)),
                )
                .discreetly(format!("{} is not in the format `{name}`", at.name()))
                .hint(
                    sample_of(name)
                        .map_or(format!("write a valid `{name}`{since}"), |sample| format!("for example, {sample}")),
                );
        }
    }

    fn object(self, at: &Cursor, schema: &Value, findings: &mut Findings) {
        for name in Cursor::new(schema.field("required")).items().map(|name| name.as_text()) {
            if at.value.get(name).is_none() {
                let values = Cursor::new(&schema["properties"][name]["enum"]);
                let finding = findings.missing(&at.at(name));
                if !values.is_empty() {
                    finding.hint(format!("give it one of: {}", listed(values.items().map(|value| shown(value.value)))));
                }
            }
        }
        let called_required = schema.field(CALLED_REQUIRED).as_array().into_iter().flatten().filter_map(Value::as_str);
        for name in called_required.filter(|name| at.value.get(name).is_none()) {
            findings
                .warning(
                    "documented-required",
                    &at.at(name),
                    format!("`{name}` is documented as required, but missing"),
                )
                .hint("give it a value, unless you know that the server does without");
        }
        for (name, field) in at.entries() {
            match field_schema(schema, name) {
                Some(Value::Bool(false)) => {
                    findings
                        .error("unknown-field", &field, format!("unknown field `{name}`"))
                        .on_key()
                        .hint("remove it: the schema has `additionalProperties: false`");
                }
                Some(inner) => self.check(&field, inner, findings),
                None => {}
            }
        }
    }
}

fn fits_go_type(at: &Cursor, schema: &Value, findings: &mut Findings) {
    match (schema.field("format").as_str(), at.value) {
        (Some("int32"), Value::Number(_)) => Shape::Int32.decode(at, Unknown::Refused, findings),
        (Some("byte"), Value::Array(_)) => Shape::Bytes.decode(at, Unknown::Refused, findings),
        _ => {}
    }
}

fn sample_of(format: &str) -> Option<&'static str> {
    Some(match format {
        "date-time" | "datetime" => "2024-05-01T12:00:00Z",
        "date" => "2024-05-01",
        "duration" => "1h30m",
        "byte" => "aGVsbG8=, which is base64",
        "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        "cidr" => "192.0.2.0/24",
        "uri" => "https://example.com/a",
        "email" => "name@example.com",
        "hostname" => "www.example.com",
        "uuid" | "uuid4" => "123e4567-e89b-42d3-a456-426614174000",
        _ => return None,
    })
}

fn size(
    at: &Cursor,
    measure: impl Fn() -> usize,
    schema: &Value,
    [min, max]: [&str; 2],
    unit: &str,
    findings: &mut Findings,
) {
    let (verb, side, limit) = match (schema.field(min).as_i64(), schema.field(max).as_i64()) {
        (Some(least), _) if (measure() as i64) < least => ("add", "least", least),
        (_, Some(most)) if measure() as i64 > most => ("remove", "most", most),
        _ => return,
    };
    let difference = count(limit.abs_diff(measure() as i64) as usize, unit);
    findings
        .error(
            "wrong-size",
            at,
            format!("{} has {}, but must have at {side} {limit}", at.name(), count(measure(), unit)),
        )
        .discreetly(format!("{} must have at {side} {}", at.name(), count(limit as usize, unit)))
        .hint(format!("{verb} {difference}"));
}

fn one_of_enum(at: &Cursor, schema: &Value, findings: &mut Findings) {
    let Some(choices) = schema.field("enum").as_array().filter(|choices| !choices.is_empty()) else { return };
    if choices.iter().any(|choice| converts_to(at.value, choice)) {
        return;
    }
    let typed = at.value.as_str().filter(|_| !findings.is_flooded());
    let hint = typed.and_then(|text| did_you_mean(text, choices.iter().filter_map(Value::as_str)));
    findings.error("not-in-enum", at, format!("{} cannot be {}", at.name(), shown(at.value))).hint(
        hint.unwrap_or_else(|| {
            format!("use one of: {}", listed(choices.iter().filter(|choice| !choice.is_null()).map(shown)))
        }),
    );
}

/// The server converts the value to the choice's Go type before it compares them.
fn converts_to(value: &Value, choice: &Value) -> bool {
    match (value, choice) {
        (Value::Null, _) => false,
        (Value::Number(number), Value::Number(choice)) if choice.is_i64() => {
            number.as_i64().or(number.as_f64().map(truncated)) == choice.as_i64()
        }
        (Value::Number(number), Value::Number(choice)) => number.as_f64() == choice.as_f64(),
        (Value::Number(number), Value::String(choice)) => number
            .as_i64()
            .and_then(|code| char::from_u32(code.try_into().ok()?))
            .is_some_and(|c| choice.chars().eq([c])),
        _ => value == choice,
    }
}
