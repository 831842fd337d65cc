//! `int(...)`, `string(...)` and the other conversions.

use super::operators::narrow;
use super::{Call, Fault, Meter, Outcome, Value, calendar};
use crate::check::format::time::{self, SECOND};

pub const SIGNATURES: &str = "\
    type | T | type(T)
    dyn | T | dyn
    bool | X | bool | bool string
    bytes | X | bytes | bytes string
    double | X | double | double int string uint
    duration | X | duration | duration int string
    int | X | int | int double duration string timestamp uint
    string | X | string | string bool bytes double duration int timestamp uint IP CIDR
    timestamp | X | timestamp | timestamp int string
    uint | X | uint | uint double int string";

pub fn is_conversion(function: &str) -> bool {
    SIGNATURES.lines().any(|line| line.split_whitespace().next() == Some(function))
}

pub fn call(call: &Call, arguments: &[Value], _: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Bytes, Double, Duration, Int, String, Timestamp, Uint};
    let (target, [value]) = (&*call.function, arguments) else { return Ok(None) };
    Ok(Some(match (target, value) {
        ("dyn", _)
        | ("bool", Bool(_))
        | ("bytes", Bytes(_))
        | ("duration", Duration(_))
        | ("timestamp", Timestamp(_)) => value.clone(),
        ("type", _) => Value::Type(value.type_name()),
        ("string", Bytes(bytes)) => {
            Value::string(str::from_utf8(bytes).map_err(|_| Fault::error("the bytes are not UTF-8"))?)
        }
        ("string", _) => return Ok(to_text(value).map(Value::string)),
        (_, String(text)) => {
            parse(target, text).ok_or_else(|| Fault::error(format!("{text:?} is not a valid {target}")))?
        }
        ("double", _) => return Ok(value.as_double().map(Double)),
        // cel-go refuses the smallest int, NaN and any negative uint; the stand-in is out of every range.
        ("int", Double(number)) => Int(narrow(if *number > i64::MIN as f64 { *number as i128 } else { i128::MAX })?),
        ("uint", Double(number)) => Uint(narrow(if *number >= 0.0 { *number as i128 } else { i128::MAX })?),
        ("int", Duration(nanoseconds)) => Int(*nanoseconds),
        ("int", Timestamp(time)) => Int(time.utc.and_utc().timestamp()),
        ("int", _) => return value.as_integer().map(|number| narrow(number).map(Int)).transpose(),
        ("uint", _) => return value.as_integer().map(|number| narrow(number).map(Uint)).transpose(),
        ("timestamp", Int(seconds)) => calendar::from_seconds(*seconds)?,
        _ => return Ok(None),
    }))
}

fn parse(target: &str, text: &str) -> Option<Value> {
    match (target, text) {
        ("bool", "1" | "t" | "T" | "true" | "True" | "TRUE") => Some(Value::Bool(true)),
        ("bool", "0" | "f" | "F" | "false" | "False" | "FALSE") => Some(Value::Bool(false)),
        ("bytes", _) => Some(Value::Bytes(text.as_bytes().into())),
        ("int", _) => text.parse().ok().map(Value::Int),
        ("uint", _) if !text.starts_with('+') => text.parse().ok().map(Value::Uint),
        ("double", _) => {
            let number: f64 = text.parse().ok()?;
            (number.is_finite() || !text.contains(|c: char| c.is_ascii_digit())).then_some(Value::Double(number))
        }
        ("duration", _) => time::parse_duration(text).map(Value::Duration),
        ("timestamp", _) => calendar::in_range(time::parse_timestamp(text)?).ok(),
        _ => None,
    }
}

/// What `string(value)` gives, for the values that it takes.
pub fn to_text(value: &Value) -> Option<String> {
    Some(match value {
        Value::String(text) => text.to_string(),
        Value::Bytes(bytes) => String::from_utf8_lossy(bytes).into_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        Value::Double(number) => double_to_text(*number),
        Value::Duration(nanoseconds) => {
            format!("{}s", (nanoseconds / SECOND) as f64 + (nanoseconds % SECOND) as f64 / 1e9)
        }
        Value::Timestamp(time) => calendar::to_text(*time),
        Value::Type(name) => (*name).to_owned(),
        Value::Ip(address) => address.to_string(),
        Value::Cidr(cidr) => format!("{}/{}", cidr.address, cidr.length),
        _ => return None,
    })
}

/// Go's `%g`.
fn double_to_text(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned();
    }
    let scientific = format!("{number:e}");
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => number.to_string(),
    }
}
