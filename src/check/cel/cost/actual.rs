//! What the server charges for a call while a rule runs.

use super::{list_cost, match_cost, traversal};
use crate::check::cel::language::ast::Call;
use crate::check::cel::language::types::{Generic, Type};
use crate::check::cel::language::value::Value;
use crate::check::cel::library;

/// The part of the cost that depends on the arguments.
pub fn of_call(call: &Call, arguments: &[Value]) -> u64 {
    let size = |index: usize| arguments.get(index).map_or(0, |value| value.size() as u64);
    // Comparing a long string with a short one must not take the time to measure the long one.
    let smaller_size = || {
        let (light, heavy) = if arguments[0].weight() <= arguments[1].weight() { (0, 1) } else { (1, 0) };
        if arguments[heavy].weight() > 4 * arguments[light].weight() && matches!(arguments[heavy], Value::String(_)) {
            size(light)
        } else {
            size(0).min(size(1))
        }
    };
    let parse_cost = || if matches!(arguments[1], Value::String(_)) { traversal(size(1)) } else { 0 };
    match (&*call.function, call.parameters(), arguments) {
        ("sets.contains" | "sets.intersects", ..) => 1 + size(0) * size(1),
        ("sets.equivalent", ..) => 1 + 2 * size(0) * size(1),
        ("isSorted" | "sum" | "max" | "min" | "indexOf" | "lastIndexOf" | "includes", _, [target, ..]) => {
            deep_traversal(target)
        }
        ("slice" | "reverse" | "lists.range", ..) => 0,
        ("flatten", _, [_, Value::Int(depth)]) => list_cost(size(0).saturating_mul((*depth).max(0).cast_unsigned())),
        ("flatten", ..) => list_cost(size(0)),
        ("distinct" | "sort" | "@sortBy", _, [.., Value::List(keys)]) => {
            let factor = if matches!(keys.items.first(), Some(Value::String(_) | Value::Bytes(_))) { 2.1 } else { 2.0 };
            list_cost(((keys.items.len() as f64).powi(2) * factor) as u64)
        }
        ("ip", _, [Value::Cidr(_)]) | ("==", _, [Value::Ip(_) | Value::Cidr(_), _]) => 1,
        ("url" | "lowerAscii" | "upperAscii" | "substring" | "trim" | "cidr" | "ip" | "isIP" | "isCIDR", ..)
        | ("quantity" | "isQuantity" | "semver" | "isSemver", ..)
        | ("startsWith" | "endsWith" | "strings.quote" | "format", ..)
        | ("bytes", Some([Type::String]), _)
        | ("string", Some([Type::Bytes]), _) => traversal(size(0)),
        ("replace" | "split" | "ip.isCanonical", ..) => traversal(2 * size(0)),
        ("join", ..) => 0,
        ("find" | "findAll" | "matches", ..) if call.is_method => match_cost(size(0), size(1)),
        ("validate", _, [Value::Format(name), _]) => match_cost(size(1), library::pattern_length(name) as u64),
        ("containsIP", ..) => traversal(2 * size(0)) + parse_cost(),
        ("containsCIDR", ..) => traversal(2 * size(0)) + traversal(size(0)) + 1 + parse_cost(),
        ("in", Some([_, list]), [_, Value::List(constants)]) if list.is(Generic::List) => {
            // The server turns a constant list of plain values into a hash set, and charges nothing to look in it.
            let is_plain =
                |item: &Value| matches!(item, Value::String(_) | Value::Bool(_)) || item.as_double().is_some();
            if call.arguments[1].constant.is_some() && constants.items.iter().all(is_plain) { 0 } else { size(1) }
        }
        ("==" | "!=", ..) | ("<" | "<=" | ">" | ">=", Some([Type::String | Type::Bytes, _]), _) => {
            traversal(smaller_size())
        }
        ("+", Some([Type::String | Type::Bytes, _]), _) => traversal(size(0) + size(1)),
        ("contains", ..) => traversal(size(0)) * traversal(size(1)),
        _ => 1,
    }
}

/// The part of the cost that depends on the result.
pub fn of_result(function: &str, result: &Value) -> u64 {
    match function {
        "join" => traversal(2 * result.size() as u64),
        "slice" | "reverse" | "lists.range" => list_cost(result.size() as u64),
        _ => 0,
    }
}

fn deep_traversal(value: &Value) -> u64 {
    match value {
        Value::String(text) => text.len() as u64 / 10,
        Value::Bytes(bytes) => bytes.len() as u64 / 10,
        Value::List(list) => list.items.iter().map(deep_traversal).sum(),
        Value::Map(map) => map.iter().map(|(key, value)| deep_traversal(&key) + deep_traversal(value)).sum(),
        _ => 1,
    }
}

/// An upper bound on the steps that the call takes here.
pub fn work_of_call(function: &str, arguments: &[Value]) -> u64 {
    match (function, arguments) {
        ("size", [Value::List(_) | Value::Map(_)])
        | ("dyn" | "type" | "first" | "last" | "value" | "hasValue" | "optional.of", _) => 1,
        ("in", [key, Value::Map(_)]) => key.weight(),
        ("==" | "!=", [a, b]) => a.weight().min(b.weight()),
        ("sets.contains" | "sets.intersects" | "sets.equivalent", [a, b @ Value::List(list)]) => {
            a.weight().saturating_mul(list.items.len() as u64).saturating_add(b.weight())
        }
        _ => arguments.iter().map(Value::weight).fold(0, u64::saturating_add),
    }
}
