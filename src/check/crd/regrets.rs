//! Schemas that the server accepts, though they cannot mean what they say.

use serde_json::Value;

use super::keywords::items;
use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::format;
use crate::check::value::{Constraints, Dialect, EMBEDDED, PRESERVE, Server, is_meta, truncated};
use crate::check::wording::{did_you_mean, shown};
use crate::rules::Level;

const BOUNDS: &str = "impossible-bounds";
const COMMON_FORMATS: [&str; 11] =
    ["date-time", "date", "duration", "byte", "ipv4", "ipv6", "cidr", "uuid", "hostname", "email", "uri"];

/// What reaches validation in an object besides the fields that it declares.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kept {
    Nothing,
    Meta,
    Unknown,
    /// Inside `metadata`, which is not pruned by the schema at any depth.
    Everything,
}

pub fn check(root: &Cursor, server: &Server, findings: &mut Findings) {
    visit(root, Kept::Meta, Constraints::new(Dialect::Resource, server), findings);
}

fn visit(schema: &Cursor, mut kept: Kept, constraints: Constraints, findings: &mut Findings) {
    let is_resource = kept == Kept::Meta || schema.flag(EMBEDDED);
    if kept != Kept::Everything && schema.flag(PRESERVE) {
        kept = Kept::Unknown;
    }
    for (key, at) in schema.entries() {
        match key {
            "required" if matches!(kept, Kept::Nothing | Kept::Meta) => required(schema, &at, is_resource, findings),
            "enum" => choices(schema, &at, constraints, findings),
            "format" => format_name(schema, &at, findings),
            "maximum" => range(schema, &at, findings),
            "multipleOf" => factor(&at, findings),
            "maxLength" | "maxItems" | "maxProperties" => sizes(schema, key, &at, findings),
            _ => {}
        }
    }
    let inherited = if kept == Kept::Everything { kept } else { Kept::Nothing };
    if let Some(items) = items(schema) {
        visit(&items, if kept == Kept::Unknown { kept } else { inherited }, constraints, findings);
    }
    if let Some(values) = schema.get("additionalProperties") {
        visit(&values, inherited, constraints, findings);
    }
    for (name, field) in schema.get("properties").iter().flat_map(Cursor::entries) {
        visit(&field, if is_resource && is_meta(name) { Kept::Everything } else { inherited }, constraints, findings);
    }
}

fn required(schema: &Cursor, names: &Cursor, is_resource: bool, findings: &mut Findings) {
    if schema.text("type") != "object" || schema.has("additionalProperties") {
        return;
    }
    let fields = schema.at("properties");
    for at in names.items() {
        let Some(name) = at.value.as_str() else { continue };
        if fields.value.get(name).is_none() && !(is_resource && is_meta(name)) {
            let hint =
                did_you_mean(name, fields.entries().map(|(name, _)| name).take_while(|_| !findings.is_flooded()));
            findings
                .warning(
                    "required-undeclared",
                    &at,
                    format!("`{name}` is required but not declared, so no object is valid here"),
                )
                .hint(hint.unwrap_or("declare it under `properties`, or take it off the list".to_owned()));
        }
    }
}

fn choices(schema: &Cursor, choices: &Cursor, constraints: Constraints, findings: &mut Findings) {
    for choice in choices.items().filter(|choice| !choice.value.is_null()) {
        let mut found = Findings::default();
        constraints.check_all_but_enum(&Cursor::new(choice.value), schema.value, &mut found);
        if let Some(fault) = found.0.into_iter().find(|finding| finding.level == Level::Error) {
            let message = format!("{} can never be used: {}", shown(choice.value), fault.message);
            findings.warning("impossible-enum", &choice, message).hint = fault.hint;
        }
    }
}

fn format_name(schema: &Cursor, at: &Cursor, findings: &mut Findings) {
    // `idn-hostname` is a format of its own, and no slip.
    let is_as_long = |known: &&str| known.len().abs_diff(at.as_text().len()) < 2;
    if schema.text("type") == "string"
        && !format::is_known(at.as_text())
        && let Some(hint) = did_you_mean(at.as_text(), COMMON_FORMATS.into_iter().filter(is_as_long))
    {
        findings.warning("unknown-format", at, format!("the server ignores the format {}", shown(at.value))).hint(hint);
    }
}

fn range(schema: &Cursor, at: &Cursor, findings: &mut Findings) {
    let Some(most) = at.value.as_f64() else { return };
    if most > 0.0 && truncated(most) < 0 {
        findings
            .warning(BOUNDS, at, "this `maximum` overflows on an x86-64 server, which then refuses every integer")
            .hint("remove it: an integer has at most 64 bits anyway");
    }
    let Some(least) = schema.value["minimum"].as_f64() else { return };
    let excluded = ["exclusiveMinimum", "exclusiveMaximum"].iter().filter(|key| schema.flag(key)).count();
    let is_empty = match schema.text("type") {
        "integer" => most.trunc() - least.trunc() < excluded as f64,
        _ => least > most || (least == most && excluded > 0),
    };
    if is_empty {
        findings
            .warning(BOUNDS, at, format!("no value lies between `minimum: {least}` and `maximum: {most}`"))
            .hint("swap or widen the bounds");
    }
}

fn factor(at: &Cursor, findings: &mut Findings) {
    let (message, hint) = match at.value.as_f64() {
        Some(factor) if factor <= 0.0 => {
            ("`multipleOf` is not positive, so every number is refused", "make it positive")
        }
        Some(factor) if factor < 1.0 => (
            "with a `multipleOf` below 1, the server refuses every whole number",
            "count in a smaller unit, as an integer",
        ),
        _ => return,
    };
    findings.warning(BOUNDS, at, message).hint(hint);
}

fn sizes(schema: &Cursor, key: &str, at: &Cursor, findings: &mut Findings) {
    let Some(most) = at.value.as_i64() else { return };
    let lower = key.replace("max", "min");
    let mut required: Vec<&str> =
        schema.value["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    required.sort_unstable();
    required.dedup();
    let message = match schema.value[&lower].as_i64() {
        _ if most < 0 => format!("`{key}` is negative"),
        Some(least) if least > most => format!("`{key}: {most}` is below `{lower}: {least}`"),
        _ if key == "maxProperties" && required.len() as i64 > most => {
            format!("`{key}: {most}` leaves no room for the required fields")
        }
        _ => return,
    };
    findings.warning(BOUNDS, at, format!("{message}, so no value is valid")).hint(format!("raise `{key}`"));
}
