//! Lists, sets and optionals.

use std::cmp::Ordering;

use super::{Call, Fault, Meter, Outcome, Type, Value, no_overload, operators};

pub const SIGNATURES: &str = "\
    size .size | X | int | bytes list(T) map(T,U) string
    .isSorted | list(X) | bool | int uint double bool duration timestamp string bytes
    .min .max | list(X) | X | int uint double bool duration timestamp string bytes
    .sum | list(X) | X | int uint double duration
    .indexOf .lastIndexOf | list(T) T | int
    .first .last | list(T) | optional(T)
    sets.contains sets.equivalent sets.intersects | list(T) list(T) | bool
    optional.of optional.ofNonZeroValue | T | optional(T)
    optional.none |  | optional(T)
    optional.unwrap .unwrapOpt | list(optional(T)) | list(T)
    .value | optional(T) | T
    .hasValue | optional(T) | bool
    .or | optional(T) optional(T) | optional(T)
    .orValue | optional(T) T | T";

pub fn call(call: &Call, arguments: &[Value], _: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Bytes, List, Map, Optional, String};
    let function = &*call.function;
    let holds = |items: &[Value], item: &Value| items.iter().any(|own| own.equals(item));
    let holds_all = |items: &[Value], others: &[Value]| others.iter().all(|item| holds(items, item));
    let position = |found: Option<usize>| found.map_or(Value::Int(-1), Value::count);
    Ok(Some(match (function, arguments) {
        ("size", [sized @ (Bytes(_) | List(_) | Map(_) | String(_))]) => Value::count(sized.size()),
        ("isSorted", [List(list)]) => Bool(list.items.is_sorted_by(|a, b| a.compare(b) != Some(Ordering::Greater))),
        ("min" | "max", [List(list)]) => {
            let is_beaten = Some(if function == "min" { Ordering::Greater } else { Ordering::Less });
            let best = list.items.iter().reduce(|best, item| if best.compare(item) == is_beaten { item } else { best });
            best.ok_or_else(|| Fault::error(format!("{function} called on empty list")))?.read()?
        }
        ("sum", [List(list)]) => sum(&list.items, &call.overloads[0].result)?,
        ("indexOf", [List(list), item]) => position(list.items.iter().position(|own| own.equals(item))),
        ("lastIndexOf", [List(list), item]) => position(list.items.iter().rposition(|own| own.equals(item))),
        ("first", [List(list)]) => Value::optional(list.items.first().cloned()),
        ("last", [List(list)]) => Value::optional(list.items.last().cloned()),
        ("sets.contains", [List(a), List(b)]) => Bool(holds_all(&a.items, &b.items)),
        ("sets.equivalent", [List(a), List(b)]) => Bool(holds_all(&a.items, &b.items) && holds_all(&b.items, &a.items)),
        ("sets.intersects", [List(a), List(b)]) => Bool(a.items.iter().any(|item| holds(&b.items, item))),
        ("optional.of", [value]) => Value::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Value::optional((!is_zero(value)).then(|| value.clone())),
        ("optional.none", []) => Optional(None),
        ("optional.unwrap" | "unwrapOpt", [List(list)]) => {
            let contents = list.items.iter().filter_map(|item| match item {
                Optional(content) => content.as_deref().map(Value::read),
                other => Some(Err(no_overload(function, std::slice::from_ref(other)))),
            });
            Value::list(contents.collect::<Outcome<Vec<_>>>()?)
        }
        ("value", [Optional(content)]) => {
            content.as_ref().ok_or_else(|| Fault::error("`value()` of an empty optional"))?.read()?
        }
        ("hasValue", [Optional(content)]) => Bool(content.is_some()),
        _ => return Ok(None),
    }))
}

fn sum(items: &[Value], ty: &Type) -> Outcome {
    let zero = match items.first().map_or_else(|| ty.clone(), Value::simple_type) {
        Type::Uint => Value::Uint(0),
        Type::Double => Value::Double(0.0),
        Type::Duration => Value::Duration(0),
        _ => Value::Int(0),
    };
    items.iter().try_fold(zero, |total, item| {
        let operands = [total, item.read()?];
        operators::apply("+", &operands)?.ok_or_else(|| no_overload("sum", &operands))
    })
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Duration(0) => true,
        // The server's own lists and maps, those of the resource, never count as zero.
        Value::List(list) => !list.is_from_resource && list.items.is_empty(),
        Value::Map(map) => !map.is_from_resource && value.size() == 0,
        Value::String(_) | Value::Bytes(_) => value.size() == 0,
        _ => value.as_double() == Some(0.0),
    }
}
