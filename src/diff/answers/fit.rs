//! Whether a value, or the values of one field, fit a field.

use serde_json::Value;

use crate::diff::{Pair, Place, ValueKind};
use crate::doc::closest;
use crate::error::{Error, Result};
use crate::schema::Side;

/// Whether what the old field held can stand in the new one, at most wrapped in a list or taken out of one.
pub fn types_fit(values: Pair) -> bool {
    let single = Pair { old: values.old.single(), new: values.new.single() };
    let is_keyed = |place: Place| matches!(place.kind(), ValueKind::Object | ValueKind::Map);
    let inner = single.values().unwrap_or(single);
    inner.widens()
        || inner.narrows()
        || inner.old.kind() == inner.new.kind()
        || (is_keyed(inner.old) && is_keyed(inner.new))
}

/// What is left inside a list or a map.
pub fn element(place: Place<'_>) -> Place<'_> {
    place.items().or(place.values().filter(|_| place.kind() == ValueKind::Map)).unwrap_or(place)
}

/// Fails with what is wrong, but not where.
pub fn check(value: &Value, place: Place) -> Result<()> {
    let mut verdicts: Vec<Result<()>> = place.variants().into_iter().map(|it| check_variant(value, it)).collect();
    if verdicts.is_empty() || verdicts.iter().any(Result::is_ok) { Ok(()) } else { verdicts.swap_remove(0) }
}

fn check_variant(value: &Value, place: Place) -> Result<()> {
    let takes = |kind: &ValueKind| match kind {
        ValueKind::Any | ValueKind::Union | ValueKind::Opaque => true,
        ValueKind::String => value.is_string(),
        ValueKind::Integer => value.is_i64() || value.is_u64(),
        ValueKind::Number => value.is_number(),
        ValueKind::Boolean => value.is_boolean(),
        ValueKind::List => value.is_array(),
        ValueKind::Map | ValueKind::Object => value.is_object(),
    };
    if !place.kinds().iter().any(takes) {
        let is_unquoted = place.kind() == ValueKind::String && (value.is_number() || value.is_boolean());
        let hint = if is_unquoted { "Put it in quotes." } else { "Give a value of the field's type." };
        return Err(Error::new(format!("{value} is no `{}`", place.type_label())).hint(hint));
    }
    check_limits(value, place)?;
    match (value, place.items()) {
        (Value::Array(items), Some(item)) => items.iter().try_for_each(|it| check(it, item)),
        (Value::Object(members), _) => check_members(members, place),
        _ => Ok(()),
    }
}

fn check_limits(value: &Value, place: Place) -> Result<()> {
    let facts = place.schema.facts();
    if !facts.enum_values.is_empty() && facts.enum_values.iter().all(|it| it.value != *value) {
        let allowed: Vec<String> = facts.enum_values.iter().map(|it| it.value.to_string()).collect();
        return Err(
            Error::new(format!("the field does not take {value}")).hint(format!("It takes {}.", allowed.join(", ")))
        );
    }
    let [least, most] = [&facts.minimum, &facts.maximum].map(|limit| limit.as_ref().and_then(|it| it.as_f64()));
    let (size, [least, most], what) = match value {
        Value::Number(number) => (number.as_f64().unwrap_or_default(), [least, most], "The value"),
        Value::String(text) => (text.chars().count() as f64, counts(facts.min_length, facts.max_length), "Its length"),
        Value::Array(items) => (items.len() as f64, counts(facts.min_items, facts.max_items), "Its length"),
        _ => return Ok(()),
    };
    let broken = least.filter(|least| size < *least).map(|least| format!("at least {least}"));
    match broken.or(most.filter(|most| size > *most).map(|most| format!("at most {most}"))) {
        Some(limit) => {
            Err(Error::new(format!("the field does not take {value}")).hint(format!("{what} must be {limit}.")))
        }
        None => Ok(()),
    }
}

fn counts(least: Option<i64>, most: Option<i64>) -> [Option<f64>; 2] {
    [least, most].map(|limit| limit.map(|limit| limit as f64))
}

fn check_members(members: &serde_json::Map<String, Value>, place: Place) -> Result<()> {
    let names = || place.members(Side::Input).map(|member| member.name);
    for (name, value) in members {
        match place.member(name, Side::Input).map(|member| member.value).or(place.values()) {
            Some(inner) => check(value, inner)?,
            None if names().next().is_none() || place.schema.preserves_unknown => {}
            None => {
                let hint =
                    closest(name, names()).map_or("Leave it out.".to_owned(), |it| format!("Did you mean `{it}`?"));
                return Err(Error::new(format!("the value has `{name}`, which is no input here")).hint(hint));
            }
        }
    }
    let mut needed =
        place.members(Side::Input).filter(|it| it.field.required && it.field.schema.facts().default.is_none());
    match needed.find(|member| !members.contains_key(member.name)) {
        Some(member) => {
            Err(Error::new(format!("the value lacks `{}`, which is required", member.name)).hint("Add it."))
        }
        None => Ok(()),
    }
}
