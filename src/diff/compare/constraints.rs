//! Which values a node of an unchanged type takes.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use serde_json::{Number, Value};

use super::declaration::differs_in_words;
use super::finding::{Difference, Impact, Mark, listed, quoted, transition};
use super::validations;
use crate::diff::{ChangeKind, Pair, Place, Severity};
use crate::schema::{Facts, Family, Schema, Shape};

pub fn compare(old: &Schema, new: &Schema, family: Family) -> Vec<Difference> {
    let mut found = Vec::new();
    let (before, after) = (old.facts(), new.facts());
    if !std::ptr::eq(before, after) {
        enum_values(before, after, &mut found);
        bounds(before, after, family, &mut found);
        found.extend(pattern(before, after).into_iter().chain(format(before, after)));
        found.extend(list_type(before, after, family).into_iter().chain(map_type(before, after)));
        let demanded = after.undeclared_required.iter().filter(|name| {
            !before.undeclared_required.contains(name) && !old.field(name).is_some_and(|field| field.required)
        });
        found.extend(demanded.map(|name| {
            Difference::new(
                ChangeKind::NowRequired,
                Impact::NARROWS,
                format!("the key {} is now required", quoted(name)),
            )
        }));
        validations::compare(old, new, &mut found);
    }
    found.extend(nullable(old, new).into_iter().chain(unknown_fields(old, new)));
    found
}

/// The values that a node is limited to, as JSON. `None` if it takes any of its type.
fn allowed(facts: &Facts) -> Option<Vec<String>> {
    let values = facts.constant.iter().chain(facts.enum_values.iter().map(|one| &one.value));
    Some(values.map(Value::to_string).collect::<Vec<_>>()).filter(|values| !values.is_empty())
}

/// Whether the node came to be limited to some values, or ceased to be. A union is limited if all its variants are.
pub fn enum_limit(pair: Pair) -> Option<Difference> {
    let limit = |place: Place| match &place.schema.shape {
        Shape::Union(_) if allowed(place.schema.facts()).is_none() => {
            let each: Option<Vec<_>> = place.variants().iter().map(|one| allowed(one.schema.facts())).collect();
            each.map(|values| values.concat())
        }
        _ => allowed(place.schema.facts()),
    };
    match (limit(pair.old), limit(pair.new)) {
        _ if [pair.old, pair.new].iter().any(|place| matches!(place.schema.shape, Shape::Ref(_))) => None,
        (None, Some(values)) => {
            let message = format!("is now limited to {}", listed(values.iter().map(quoted)));
            Some(Difference::new(ChangeKind::EnumImposed, Impact::NARROWS, message))
        }
        (Some(values), None) => {
            let message = format!("is no longer limited to {}", listed(values.iter().map(quoted)));
            let lifted = Difference::new(ChangeKind::EnumLifted, Impact::loosening(Severity::Risky), message);
            // Code names the enum's members, and those go with it.
            Some(if matches!(pair.new.schema.shape, Shape::Union(_)) { lifted } else { lifted.in_sdk(Impact::RISKY) })
        }
        _ => None,
    }
}

fn enum_values(old: &Facts, new: &Facts, found: &mut Vec<Difference>) {
    if old.enum_values == new.enum_values && old.constant == new.constant {
        return;
    }
    let (Some(before), Some(after)) = (allowed(old), allowed(new)) else { return };
    let missing = |these: &[String], there: &[String]| {
        let there: FxHashSet<&String> = there.iter().collect();
        Some(listed(these.iter().filter(|value| !there.contains(value)).map(quoted))).filter(|text| !text.is_empty())
    };
    if let Some(values) = missing(&before, &after) {
        let removed =
            Difference::new(ChangeKind::EnumValueRemoved, Impact::NARROWS, format!("no longer takes {values}"));
        found.push(removed.in_sdk(Impact::new(Severity::Breaking, Severity::Risky)));
    }
    if let Some(values) = missing(&after, &before) {
        let impact = Impact::loosening(Severity::Risky);
        found.push(Difference::new(ChangeKind::EnumValueAdded, impact, format!("now also takes {values}")));
    }
    let by_value: rustc_hash::FxHashMap<_, _> = new.enum_values.iter().map(|one| (&one.value, one)).collect();
    for (old, new) in old.enum_values.iter().filter_map(|old| Some((old, *by_value.get(&old.value)?))) {
        let value = quoted(&old.value);
        if let Some(message) = transition(&format!("for {value}, the name"), old.name.as_ref(), new.name.as_ref()) {
            found.push(Difference::new(ChangeKind::SdkChanged, Impact::SAFE, message).in_sdk(Impact::BREAKING));
        }
        if old.deprecated.is_some() != new.deprecated.is_some() {
            let state = if new.deprecated.is_some() { "now" } else { "no longer" };
            let message = format!("{value} is {state} deprecated");
            found.push(Difference::new(ChangeKind::DeprecationChanged, Impact::SAFE, message));
        } else if differs_in_words(&old.description, &new.description) {
            let message = format!("the description of {value} changed");
            found.push(Difference::new(ChangeKind::DescriptionChanged, Impact::SAFE, message));
        }
    }
}

/// A limit, and whether the limit itself is left out.
#[derive(Clone, PartialEq)]
struct Bound(Number, bool);

impl std::fmt::Display for Bound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.0, if self.1 { ", exclusive" } else { "" })
    }
}

fn order(a: &Number, b: &Number) -> Ordering {
    match (a.as_i128(), b.as_i128()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => a.as_f64().partial_cmp(&b.as_f64()).unwrap_or(Ordering::Equal),
    }
}

fn bounds(old: &Facts, new: &Facts, family: Family, found: &mut Vec<Difference>) {
    // One item at least is how Terraform says that a block is required, which is reported as such.
    let implied_items = i64::from(family == Family::Terraform);
    let [min_items, max_items] =
        if family == Family::Terraform { ["`min_items`", "`max_items`"] } else { ["`minItems`", "`maxItems`"] };
    let limits = |facts: &Facts| {
        let most = |count: Option<i64>| count.map(|count| Bound(count.into(), false));
        let least = |count: Option<i64>, implied: i64| most(count.filter(|&count| count > implied));
        [
            ("`minimum`", Ordering::Greater, facts.minimum.clone().map(|limit| Bound(limit, facts.exclusive_minimum))),
            ("`maximum`", Ordering::Less, facts.maximum.clone().map(|limit| Bound(limit, facts.exclusive_maximum))),
            ("`minLength`", Ordering::Greater, least(facts.min_length, 0)),
            ("`maxLength`", Ordering::Less, most(facts.max_length)),
            (min_items, Ordering::Greater, least(facts.min_items, implied_items)),
            (max_items, Ordering::Less, most(facts.max_items)),
            ("`minProperties`", Ordering::Greater, least(facts.min_properties, 0)),
            ("`maxProperties`", Ordering::Less, most(facts.max_properties)),
        ]
    };
    let moved = |tightened: bool, message: String| match tightened {
        true => Difference::new(ChangeKind::BoundTightened, Impact::NARROWS, message),
        false => Difference::new(ChangeKind::BoundLoosened, Impact::SAFE, message),
    };
    for ((what, tighter, before), (_, _, after)) in limits(old).into_iter().zip(limits(new)) {
        let tightened = match (&before, &after) {
            (Some(before), Some(after)) => match order(&after.0, &before.0) {
                Ordering::Equal if before.1 == after.1 => continue,
                Ordering::Equal => after.1,
                moved => moved == tighter,
            },
            (None, None) => continue,
            (_, after) => after.is_some(),
        };
        let spell = |bound: Option<Bound>| bound.map_or("no limit".to_owned(), |bound| bound.to_string());
        let message = format!("{what} went from {} to {}", spell(before), spell(after));
        found.push(moved(tightened, message).marked((what == max_items).then_some(Mark::MaxItems)));
    }
    let mut add = |tightened: bool, message: String| found.push(moved(tightened, message));
    if let Some(message) = transition("`multipleOf`", old.multiple_of.as_ref(), new.multiple_of.as_ref()) {
        let [before, after] = [old, new].map(|facts| facts.multiple_of.as_ref().and_then(Number::as_f64));
        add(after.is_some_and(|after| before.is_none_or(|before| (before / after).fract() != 0.0)), message);
    }
    if old.unique_items != new.unique_items {
        add(
            new.unique_items,
            format!("items {} be unique", if new.unique_items { "must now" } else { "need no longer" }),
        );
    }
}

fn pattern(old: &Facts, new: &Facts) -> Option<Difference> {
    let message = transition("the pattern", old.pattern.as_ref(), new.pattern.as_ref())?;
    let impact = match (&old.pattern, &new.pattern) {
        (None, _) => Impact::NARROWS,
        (_, None) => Impact::SAFE,
        _ => Impact::MAY_NARROW,
    };
    Some(Difference::new(ChangeKind::PatternChanged, impact, message))
}

fn format(old: &Facts, new: &Facts) -> Option<Difference> {
    let message = transition("the format", old.format.as_ref(), new.format.as_ref())?;
    let (wire, sdk) = match (old.format.as_deref(), new.format.as_deref()) {
        (None, Some("int64" | "double")) | (Some("int64" | "double"), None) => (Impact::SAFE, Impact::SAFE),
        // Go, Java and C# spell the two widths differently.
        (Some("int32"), None | Some("int64")) => (Impact::SAFE, Impact::RISKY),
        (_, None) | (Some("float"), Some("double")) => (Impact::SAFE, Impact::SAFE),
        (None, Some("int32" | "float")) => (Impact::MAY_NARROW, Impact::RISKY),
        _ => (Impact::NARROWS, Impact::NARROWS),
    };
    Some(Difference::new(ChangeKind::FormatChanged, wire, message).in_sdk(sdk))
}

fn list_type(old: &Facts, new: &Facts, family: Family) -> Option<Difference> {
    let describe = |facts: &Facts| match (facts.list_type.as_deref(), family) {
        (None, Family::Terraform) => "list".to_owned(),
        (Some("map"), _) => {
            let mut keys = facts.list_map_keys.clone();
            keys.sort();
            format!("map by {}", keys.join(", "))
        }
        (list_type, _) => list_type.unwrap_or("atomic").to_owned(),
    };
    let message = transition("the list type", Some(describe(old)), Some(describe(new)))?;
    let changed = |impact, consequence: &str| {
        Difference::new(ChangeKind::ListTypeChanged, impact, format!("{message}{consequence}"))
    };
    let keys_only_grew =
        !old.list_map_keys.is_empty() && old.list_map_keys.iter().all(|key| new.list_map_keys.contains(key));
    Some(match (family, new.list_type.as_deref()) {
        (Family::Terraform, Some("set")) => {
            changed(Impact::new(Severity::Risky, Severity::Breaking), ": it has no order, and cannot be indexed")
                .in_sdk(Impact::RISKY)
        }
        (Family::Terraform, _) => changed(Impact::RISKY, ": order now counts, and `for_each` needs `toset`"),
        (_, Some("set" | "map")) if !keys_only_grew => changed(Impact::NARROWS, ": duplicates are refused"),
        _ => changed(Impact::MAY_NARROW, ": server-side apply merges it differently"),
    })
}

fn map_type(old: &Facts, new: &Facts) -> Option<Difference> {
    let [before, after] = [old, new].map(|facts| facts.map_type.as_deref().unwrap_or("granular"));
    let message = transition("the map type", Some(before), Some(after))?;
    let message = format!("{message}: server-side apply merges it differently");
    Some(Difference::new(ChangeKind::MapTypeChanged, Impact::MAY_NARROW, message))
}

fn nullable(old: &Schema, new: &Schema) -> Option<Difference> {
    let changed = |impact, message| Difference::new(ChangeKind::NullableChanged, impact, message);
    match (old.nullable, new.nullable) {
        (true, false) => Some(changed(Impact::NARROWS, "may no longer be null")),
        (false, true) => Some(
            changed(Impact::loosening(Severity::Breaking), "may now be null")
                .in_sdk(Impact::new(Severity::Safe, Severity::Breaking)),
        ),
        _ => None,
    }
}

/// Whether an object keeps keys that it does not declare.
pub fn is_open(schema: &Schema) -> bool {
    schema.preserves_unknown || matches!(&schema.shape, Shape::Object(object) if object.rest.is_some())
}

fn unknown_fields(old: &Schema, new: &Schema) -> Vec<Difference> {
    let changed = |impact, message| Difference::new(ChangeKind::UnknownFieldsChanged, impact, message);
    let openness = match (is_open(old), is_open(new)) {
        (true, false) => Some(changed(Impact::BREAKING, "fields that are not declared are now dropped")),
        (false, true) => Some(changed(Impact::SAFE, "fields that are not declared are now kept")),
        _ => None,
    };
    let embedding = match (old.embedded_resource, new.embedded_resource) {
        (false, true) => Some(changed(Impact::NARROWS, "must now be a whole object, with `apiVersion` and `kind`")),
        (true, false) => Some(changed(Impact::RISKY, "is no longer an embedded object, whose `metadata` is kept")),
        _ => None,
    };
    openness.into_iter().chain(embedding).collect()
}
