//! Strict decoding: what the server's Go structs accept, field by field.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use super::cursor::Cursor;
use super::finding::Findings;
use super::wording::{did_you_mean, listed, shown};

/// A Go type. Each also takes null, which leaves its zero value.
pub enum Shape {
    Any,
    Text,
    Flag,
    Int32,
    Int64,
    Number,
    Bytes,
    Time,
    List(&'static Shape),
    Map(&'static Shape),
    Struct(&'static [(&'static str, Shape)]),
    /// A shape that is defined elsewhere, or is being defined.
    Named(&'static Shape),
    /// The type of `additionalProperties`. Like the next, it decodes itself, and not strictly.
    OrFlag(&'static Shape),
    /// The type of `items`, which ignores a value that is neither an object nor a list.
    OrList(&'static Shape),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Refused,
    /// Dropped, which is worth a warning.
    Ignored,
    Dropped,
}

impl Shape {
    pub fn fields(&self) -> &'static [(&'static str, Shape)] {
        if let Shape::Struct(fields) = self { fields } else { &[] }
    }

    pub fn decode(&self, at: &Cursor, unknown: Unknown, findings: &mut Findings) {
        match (self, at.value) {
            (Shape::Named(shape), _) => shape.decode(at, unknown, findings),
            (Shape::Any, _) | (_, Value::Null) => {}
            (Shape::Text, Value::String(_)) | (Shape::Number, Value::Number(_)) => {}
            (Shape::Flag | Shape::OrFlag(_), Value::Bool(_)) => {}
            (Shape::Int64, number) if number.is_i64() => {}
            (Shape::Int32, number) if number.as_i64().is_some_and(|number| i32::try_from(number).is_ok()) => {}
            (Shape::Bytes, Value::String(text)) if is_base64(text) => {}
            (Shape::Bytes, Value::Array(bytes)) if bytes.iter().all(is_byte) => {}
            (Shape::Time, Value::String(text)) if is_time(text) => {}
            (Shape::List(item), Value::Array(_)) => at.items().for_each(|at| item.decode(&at, unknown, findings)),
            (Shape::Map(value), Value::Object(_)) => {
                at.entries().for_each(|(_, at)| value.decode(&at, unknown, findings))
            }
            (Shape::Struct(fields), Value::Object(_)) => {
                for (key, at) in at.entries() {
                    match fields.iter().find(|(name, _)| *name == key) {
                        Some((_, shape)) => shape.decode(&at, unknown, findings),
                        None => unknown_field(key, &at, fields, unknown, findings),
                    }
                }
            }
            (Shape::OrFlag(shape) | Shape::OrList(shape), Value::Object(_)) => {
                shape.decode(at, Unknown::Ignored, findings)
            }
            (Shape::OrList(shape), _) => at.items().for_each(|at| shape.decode(&at, Unknown::Ignored, findings)),
            _ => {
                let finding = findings.wrong_type(at, self.wanted());
                if let Some(hint) = borrowed_syntax(&at.name(), at.value) {
                    finding.hint(hint);
                }
            }
        }
    }

    fn wanted(&self) -> &'static str {
        match self {
            Shape::Text => "a string",
            Shape::Flag => "a boolean",
            Shape::Int32 => "a 32-bit integer",
            Shape::Int64 => "an integer",
            Shape::Number => "a number",
            Shape::Bytes => "base64 text",
            Shape::Time => "a time such as 2024-05-01T12:00:00Z",
            Shape::List(_) => "a list",
            Shape::OrFlag(_) => "a schema or a boolean",
            Shape::Any | Shape::Map(_) | Shape::Struct(_) | Shape::Named(_) | Shape::OrList(_) => "an object",
        }
    }
}

fn unknown_field(key: &str, at: &Cursor, fields: &[(&str, Shape)], unknown: Unknown, findings: &mut Findings) {
    let names = || fields.iter().map(|(name, _)| *name);
    let in_schema = names().any(|name| name == "properties");
    let hint = match key {
        "const" if in_schema => format!("write `enum: [{}]`", shown(at.value)),
        "examples" if in_schema => "give one value under `example`".to_owned(),
        "validation" | "subresources" | "additionalPrinterColumns" if names().any(|name| name == "versions") => {
            "in v1, each item of `versions` has its own `schema`, `subresources` and `additionalPrinterColumns`"
                .to_owned()
        }
        _ => did_you_mean(key, names()).unwrap_or_else(|| match in_schema {
            true if at.has("type") => "if this is a field, move it under `properties`".to_owned(),
            true => "remove it: CRDs have only part of JSON Schema".to_owned(),
            false if fields.is_empty() => "remove it: this object has no fields".to_owned(),
            false => format!("the fields here are {}", listed(names().map(str::to_owned))),
        }),
    };
    match unknown {
        Unknown::Refused => findings.error("unknown-field", at, format!("unknown field `{key}`")),
        Unknown::Dropped => return,
        Unknown::Ignored => {
            findings.warning("ignored-keyword", at, format!("`{key}` is not a keyword, and is dropped"))
        }
    }
    .on_key()
    .hint(hint);
}

/// Other drafts of JSON Schema give these keywords other types.
fn borrowed_syntax(name: &str, value: &Value) -> Option<String> {
    Some(match (name, value) {
        ("`required`", Value::Bool(_)) => {
            "list this field's name under `required` of the object that has it".to_owned()
        }
        ("`type`", Value::Array(_)) => "give one type; see `nullable` and `x-kubernetes-int-or-string`".to_owned(),
        ("`exclusiveMinimum`", Value::Number(bound)) => {
            format!("write `minimum: {bound}` and `exclusiveMinimum: true`")
        }
        ("`exclusiveMaximum`", Value::Number(bound)) => {
            format!("write `maximum: {bound}` and `exclusiveMaximum: true`")
        }
        _ => return None,
    })
}

/// As Go decodes it into bytes, which skips line breaks.
pub fn is_base64(text: &str) -> bool {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text.replace(['\r', '\n'], "")).is_ok()
}

fn is_byte(value: &Value) -> bool {
    value.is_null() || value.as_u64().is_some_and(|number| number < 256)
}

/// Go takes only a capital `T` and `Z`.
fn is_time(text: &str) -> bool {
    !text.contains([' ', 't', 'z']) && chrono::DateTime::parse_from_rfc3339(text).is_ok()
}
