//! `'%s of %d'.format([a, b])`.

use super::strings::quote;
use super::{Call, Fault, Generic, Meter, Outcome, Type, Value, to_text};
use crate::check::cel::language::ast::{Element, Expr, Kind};

pub const SIGNATURES: &str = ".format | string list(dyn) | string";

/// More digits than a double has.
const MAX_PRECISION: usize = 100;

enum Piece<'a> {
    Text(&'a str),
    Clause { verb: char, precision: usize },
}

fn pieces(mut template: &str) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces = Vec::new();
    while let Some((text, clause)) = template.split_once('%') {
        pieces.push(Piece::Text(text));
        if let Some(rest) = clause.strip_prefix('%') {
            pieces.push(Piece::Text("%"));
            template = rest;
            continue;
        }
        let (precision, rest) = match clause.strip_prefix('.') {
            Some(rest) => rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count()),
            None => ("6", clause),
        };
        let mut rest = rest.chars();
        match (precision.parse(), rest.next()) {
            (Ok(precision), Some(verb)) if "sdfebxXo".contains(verb) => pieces.push(Piece::Clause { verb, precision }),
            _ => {
                return Err(format!("`%{}` is not a formatting clause", &clause[..clause.len() - rest.as_str().len()]));
            }
        }
        template = rest.as_str();
    }
    pieces.push(Piece::Text(template));
    Ok(pieces)
}

/// Checks a literal format string against the types in a literal list.
pub fn check(template: &str, items: &[Element]) -> Result<(), String> {
    let verbs = pieces(template)?.into_iter().filter_map(|piece| match piece {
        Piece::Clause { verb, .. } => Some(verb),
        Piece::Text(_) => None,
    });
    let verbs: Vec<char> = verbs.collect();
    if verbs.len() != items.len() {
        return Err(format!("the format string takes {} values, but the list has {}", verbs.len(), items.len()));
    }
    match verbs.into_iter().zip(items).find(|(verb, item)| !can_format(*verb, &item.value)) {
        Some((verb, item)) => Err(format!("`%{verb}` cannot format a value of type {}", item.value.ty)),
        None => Ok(()),
    }
}

fn can_format(verb: char, expr: &Expr) -> bool {
    match (verb, &expr.ty, &expr.kind) {
        ('s', _, Kind::List(items)) => items.iter().all(|item| can_format('s', &item.value)),
        ('s', _, Kind::Map(entries)) => {
            entries.iter().all(|(key, entry)| can_format('s', key) && can_format('s', &entry.value))
        }
        ('s', ty, _) => !ty.is(Generic::Optional) && !matches!(ty, Type::Named(_) | Type::Object(_)),
        (_, Type::Dyn, _)
        | ('f' | 'e', Type::Double | Type::String, _)
        | ('d' | 'b' | 'o' | 'x' | 'X', Type::Int | Type::Uint, _)
        | ('b', Type::Bool, _)
        | ('x' | 'X', Type::String | Type::Bytes, _) => true,
        _ => false,
    }
}

pub fn call(_: &Call, arguments: &[Value], meter: &mut Meter) -> Outcome<Option<Value>> {
    let [Value::String(template), list @ Value::List(values)] = arguments else { return Ok(None) };
    meter.build(list.weight())?;
    let (mut output, mut values) = (String::new(), values.items.iter());
    for piece in pieces(template).map_err(Fault::Error)? {
        match piece {
            Piece::Text(text) => output += text,
            Piece::Clause { verb, precision } => {
                let value = values.next().ok_or_else(|| Fault::error("the format string needs more values"))?;
                output += &clause(verb, precision, value)?;
            }
        }
    }
    Ok(Some(Value::string(output)))
}

fn clause(verb: char, precision: usize, value: &Value) -> Outcome<String> {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    let text = match (verb, value, value.as_integer()) {
        ('s', ..) => plain(value),
        ('f', Value::Double(number), _) if number.is_finite() && precision <= MAX_PRECISION => {
            Some(with_commas(format!("{number:.precision$}")))
        }
        ('f' | 'e', Value::Double(_) | Value::String(_), _) => {
            return Err(Fault::Unjudged("it formats a number in a way that depends on Go's locale tables"));
        }
        ('b', Value::Bool(value), _) => Some(u8::from(*value).to_string()),
        ('x' | 'X', Value::String(text), _) => Some(hex(text.as_bytes())),
        ('x' | 'X', Value::Bytes(bytes), _) => Some(hex(bytes)),
        (_, _, Some(number)) => {
            let (sign, magnitude) = (if number < 0 { "-" } else { "" }, number.abs());
            match verb {
                'd' => Some(number.to_string()),
                'b' => Some(format!("{sign}{magnitude:b}")),
                'o' => Some(format!("{sign}{magnitude:o}")),
                'x' | 'X' => Some(format!("{sign}{magnitude:x}")),
                _ => None,
            }
        }
        _ => None,
    };
    let text = text.ok_or_else(|| Fault::error(format!("`%{verb}` cannot format this {}", value.type_name())))?;
    Ok(if verb == 'X' { text.to_uppercase() } else { text })
}

/// A number with a comma between the thousands.
pub fn with_commas(mut text: String) -> String {
    let mut end = text.find('.').unwrap_or(text.len());
    while end > 3 + usize::from(text.starts_with('-')) {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some("null".to_owned()),
        Value::List(list) => {
            Some(format!("[{}]", list.items.iter().map(nested).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        Value::Map(map) => {
            let mut entries =
                map.iter().map(|(key, value)| nested(&key).zip(nested(value))).collect::<Option<Vec<_>>>()?;
            entries.sort();
            let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}:{value}")).collect();
            Some(format!("{{{}}}", entries.join(", ")))
        }
        Value::Bytes(bytes) => str::from_utf8(bytes).ok().map(str::to_owned),
        Value::Ip(_) | Value::Cidr(_) => None,
        _ => to_text(value),
    }
}

/// A value inside a list or a map, where it is written as a literal.
fn nested(value: &Value) -> Option<String> {
    let text = plain(value)?;
    Some(match value {
        Value::String(_) => quote(&text),
        Value::Bytes(_) => format!("b{}", quote(&text)),
        Value::Double(number) if number.is_finite() => format!("{number:.6}"),
        Value::Double(_) => quote(&text),
        Value::Duration(_) | Value::Timestamp(_) => format!("{}({})", value.simple_type(), quote(&text)),
        _ => text,
    })
}
