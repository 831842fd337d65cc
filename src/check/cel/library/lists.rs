//! CEL's list extension, and Kubernetes' `includes`.

use std::cmp::Ordering;

use super::{Call, Fault, Meter, Outcome, Value};

pub const SIGNATURES: &str = "\
    .slice | list(T) int int | list(T)
    .flatten | list(list(T)) | list(T)
    .flatten | list(dyn) int | list(dyn)
    .sort | list(X) | list(X) | int uint double bool duration timestamp string bytes
    @sortBy | list(T) list(X) | list(T) | int uint double bool duration timestamp string bytes
    .reverse .distinct | list(T) | list(T)
    lists.range | int | list(int)
    .includes | dyn dyn | bool";

pub fn call(call: &Call, arguments: &[Value], meter: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Int, List};
    Ok(Some(match (&*call.function, arguments) {
        ("slice", [List(list), Int(start), Int(end)]) => {
            let range = usize::try_from(*start).ok().zip(usize::try_from(*end).ok());
            let part = range.and_then(|(start, end)| list.items.get(start..end));
            let fault = || Fault::error(format!("cannot slice({start}, {end}) a list of {}", list.items.len()));
            Value::list(part.ok_or_else(fault)?.iter().cloned())
        }
        ("flatten", [List(list)]) => Value::list(flattened(&list.items, 1)),
        ("flatten", [List(_), Int(..0)]) => return Err(Fault::error("the depth of `flatten` is negative")),
        ("flatten", [List(list), Int(depth)]) => Value::list(flattened(&list.items, *depth)),
        ("sort", [List(list)]) => sorted(&list.items, &list.items)?,
        ("@sortBy", [List(list), List(keys)]) => sorted(&list.items, &keys.items)?,
        ("reverse", [List(list)]) => Value::list(list.items.iter().rev().cloned()),
        ("distinct", [List(list)]) => {
            meter.work(arguments[0].weight().saturating_mul(list.items.len() as u64))?;
            let is_first = |index: &usize| !list.items[..*index].iter().any(|other| other.equals(&list.items[*index]));
            Value::list((0..list.items.len()).filter(is_first).map(|index| list.items[index].clone()))
        }
        ("lists.range", [Int(end)]) => {
            meter.build((*end).max(0).cast_unsigned())?;
            Value::list((0..*end).map(Int))
        }
        ("includes", [List(list), item]) => Bool(list.items.iter().any(|own| own.equals(item))),
        ("includes", [one, other]) => Bool(one.equals(other)),
        _ => return Ok(None),
    }))
}

fn flattened(items: &[Value], depth: i64) -> Vec<Value> {
    let opened = |item: &Value| match item {
        Value::List(list) if depth > 0 => flattened(&list.items, depth - 1),
        other => vec![other.clone()],
    };
    items.iter().flat_map(opened).collect()
}

fn sorted(items: &[Value], keys: &[Value]) -> Outcome {
    if keys.iter().any(|key| key.type_name() != keys[0].type_name() || key.compare(key).is_none()) {
        return Err(Fault::error("a list can be sorted only by comparable values of one type"));
    }
    let mut pairs: Vec<_> = keys.iter().zip(items).collect();
    pairs.sort_by(|a, b| a.0.compare(b.0).unwrap_or(Ordering::Equal));
    Ok(Value::list(pairs.into_iter().map(|(_, item)| item.clone())))
}
