//! Defaults: what the server checks when it gets the CRD, and what fails only when an object gets the default.

use serde_json::{Value, json};

use super::keywords::items;
use crate::check::cursor::{Cursor, Step};
use crate::check::finding::Findings;
use crate::check::value::{self, Constraints, Dialect, EMBEDDED, Pruning, Server, is_meta};
use crate::check::{cel, metadata};
use crate::rules::Level;

#[derive(Clone)]
struct Place {
    is_root: bool,
    /// The server does not look below `additionalProperties`.
    is_checked: bool,
    /// Inside `apiVersion`, `kind` or `metadata`: the way here from the embedded resource.
    in_meta: Option<Vec<Step>>,
}

pub fn check(root: &Cursor, server: &Server, findings: &mut Findings) {
    visit(root, &Place { is_root: true, is_checked: true, in_meta: None }, server, findings);
}

fn visit(schema: &Cursor, place: &Place, server: &Server, findings: &mut Findings) {
    if let Some(default) = schema.get("default") {
        judge(&default, schema.value, place, server, findings);
    }
    let below = |step: &dyn Fn() -> Step| Place {
        is_root: false,
        is_checked: place.is_checked,
        in_meta: place.in_meta.as_ref().map(|way| way.iter().cloned().chain([step()]).collect()),
    };
    if let Some(items) = items(schema) {
        visit(&items, &below(&|| Step::Index(0)), server, findings);
    }
    if let Some(values) = schema.get("additionalProperties") {
        visit(&values, &Place { is_root: false, is_checked: false, in_meta: None }, server, findings);
    }
    for (name, field) in schema.get("properties").iter().flat_map(Cursor::entries) {
        let mut inner = below(&|| Step::Key(name.to_owned()));
        if is_meta(name) && place.is_root {
            continue;
        } else if is_meta(name) && schema.flag(EMBEDDED) {
            inner.in_meta = Some(vec![Step::Key(name.to_owned())]);
        }
        visit(&field, &inner, server, findings);
    }
}

fn judge(default: &Cursor, schema: &Value, place: &Place, server: &Server, findings: &mut Findings) {
    let is_resource = place.is_root || schema[EMBEDDED] == true;
    let mut found = Findings::default();
    if place.is_checked {
        as_written(default.value, schema, place, is_resource, server, &mut found);
    }
    let is_refused = found.has_errors();
    if !is_refused && place.in_meta.is_none() {
        as_used(default.value, schema, is_resource, server, &mut found);
    }
    for mut finding in found.0 {
        if finding.level == Level::Error {
            let fault = format!("in the default, {}", finding.message);
            (finding.rule, finding.level, finding.message) = match is_refused {
                true => ("invalid-default", Level::Error, fault),
                false => ("unchecked-default", Level::Warning, fault),
            };
        }
        findings.0.push(finding.below(default));
    }
}

fn as_written(
    default: &Value,
    schema: &Value,
    place: &Place,
    is_resource: bool,
    server: &Server,
    found: &mut Findings,
) {
    let decoded;
    let at = match &place.in_meta {
        Some(way) => {
            within_resource(default, way, found);
            Cursor::new(default)
        }
        None => {
            decoded = Pruning::Default.apply(&Cursor::new(default), schema, is_resource, found);
            Cursor::new(&decoded)
        }
    };
    if place.is_root && at.value.is_object() {
        metadata::check_embedded(&at, found);
    }
    value::check_embedded_resources(&at, schema, found);
    Constraints::new(Dialect::Default, server).check(&at, schema, found);
    if !found.has_errors() {
        cel::Validator::new(schema, is_resource, server.release).validate_default(&at, found);
    }
}

/// A default inside `metadata` must give valid metadata, so it is judged within a resource made for it.
fn within_resource(default: &Value, way: &[Step], found: &mut Findings) {
    let mut resource = way.iter().rev().fold(default.clone(), |inner, step| match step {
        Step::Key(name) => json!({ name: inner }),
        Step::Index(_) => json!([inner]),
    });
    for (key, filler) in [("apiVersion", "v1"), ("kind", "Resource")] {
        if resource.get(key).is_none() {
            resource[key] = filler.into();
        }
    }
    let mut inner = Findings::default();
    let decoded = Pruning::Default.apply(&Cursor::new(&resource), &Value::Null, true, &mut inner);
    metadata::check_embedded(&Cursor::new(&decoded), &mut inner);
    for mut finding in inner.0 {
        finding.steps = finding.steps.strip_prefix(way).unwrap_or_default().to_vec();
        found.0.push(finding);
    }
}

fn as_used(default: &Value, schema: &Value, is_resource: bool, server: &Server, found: &mut Findings) {
    let mut used = Pruning::Default.apply(&Cursor::new(default), schema, is_resource, found);
    if value::fill_defaults(&mut used, schema) {
        let at = Cursor::new(&used);
        Constraints::new(Dialect::Resource, server).check(&at, schema, found);
        value::check_lists(&at, schema, found);
        if !found.has_errors() {
            cel::Validator::new(schema, is_resource, server.release).validate(&at, found);
        }
    }
}
