//! Numbers as the server compares them: an integer with the bound cut to an integer, any other as a float.

use std::cmp::Ordering;

use serde_json::Value;

use crate::check::cursor::{Cursor, Lookup};
use crate::check::finding::Findings;
use crate::check::release::Feature;

const RULE: &str = "out-of-range";

/// Go's `int64(number)` on x86-64, where a number that does not fit becomes the lowest integer.
pub fn truncated(number: f64) -> i64 {
    if number.abs() < i64::MAX as f64 { number as i64 } else { i64::MIN }
}

/// The server's test for a float that stands for an integer. It forgives rounding above a positive one.
pub fn is_whole(number: f64) -> bool {
    const LARGEST_EXACT: f64 = ((1_u64 << 53) - 1) as f64;
    let is_near = number >= 1.0 && number.fract() / (number + number.trunc()) < 1e-9;
    number.abs() <= LARGEST_EXACT && (number.fract() == 0.0 || is_near)
}

pub fn check(at: &Cursor, schema: &Value, findings: &mut Findings) {
    let Some(number) = at.value.as_f64() else { return };
    let integer = at.value.as_i64();
    let bounds = [
        ("minimum", "exclusiveMinimum", Ordering::Less, ["at least", "more than"]),
        ("maximum", "exclusiveMaximum", Ordering::Greater, ["at most", "less than"]),
    ];
    for (key, exclusive, outside, words) in bounds {
        let Some(bound) = schema.field(key).as_f64() else { continue };
        let is_exclusive = schema[exclusive] == true;
        let order = integer.map_or(number.total_cmp(&bound), |integer| integer.cmp(&truncated(bound)));
        if order == outside || (is_exclusive && order.is_eq()) {
            let wanted = format!("{} {}", words[usize::from(is_exclusive)], schema.field(key));
            let hint = match number.total_cmp(&bound) == outside.reverse() {
                true => {
                    format!("the server first makes a 64-bit integer of the `{key}`, which gives {}", truncated(bound))
                }
                false => format!("write a number that is {wanted}"),
            };
            findings.error(RULE, at, format!("{} must be {wanted}, not {}", at.name(), at.value)).hint(hint);
        }
    }
    let Some(factor) = schema.field("multipleOf").as_f64() else { return };
    let is_multiple = match integer {
        Some(integer) => truncated(factor) > 0 && integer % truncated(factor) == 0,
        None => factor > 0.0 && is_whole(if factor < 1.0 { 1.0 / factor * number } else { number / factor }),
    };
    if !is_multiple {
        let hint = match integer.is_some() && factor.fract() != 0.0 {
            true => format!("for a whole number, the server first cuts `multipleOf` to {}", truncated(factor)),
            false => format!("the nearest is {}", (number / factor).round() * factor),
        };
        findings.error(RULE, at, format!("{} must be a multiple of {factor}, not {}", at.name(), at.value)).hint(hint);
    }
}

/// The value must fit its type and format, and so must each bound, or else no value passes.
pub fn check_format(at: &Cursor, schema: &Value, findings: &mut Findings) {
    let (format, fits): (_, fn(&Value) -> bool) = match (schema.field("type").as_str(), schema.field("format").as_str())
    {
        (Some("integer"), Some("int32")) => {
            ("int32", |number| number.as_i64().is_some_and(|n| i32::try_from(n).is_ok()))
        }
        (Some("integer"), _) => ("int64", Value::is_i64),
        (Some("number"), Some("float")) => ("float", |number| number.as_f64().is_some_and(|n| (n as f32).is_finite())),
        _ => return,
    };
    let since = Feature::NumberFormats.since();
    if !fits(at.value) {
        findings
            .error(RULE, at, format!("{} does not fit `{format}`: {}", at.name(), at.value))
            .hint(format!("write a number that fits; Kubernetes asks for that since {since}"));
    }
    for key in ["minimum", "maximum", "multipleOf"] {
        // The server keeps a bound as a float, in which the largest integers round up.
        let rounds_up = |bound: f64| format == "int64" && bound.abs() >= i64::MAX as f64;
        if schema.field(key).as_f64().is_some_and(|bound| !fits(schema.field(key)) || rounds_up(bound)) {
            findings
                .error(RULE, at, format!("{} can have no value, as its `{key}` does not fit `{format}`", at.name()))
                .hint(format!("mend `{key}` in the schema; Kubernetes asks for that since {since}"));
        }
    }
}
