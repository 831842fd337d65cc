//! Blocks that get another type.

use super::*;

static QUEUES: LazyLock<[Catalog; 2]> = LazyLock::new(|| {
    [("x_old", "gone"), ("x_new", "other")].map(|(name, own)| {
        let types = json!({ name: block(json!({ "id": optional(json!("string")), own: optional(json!("bool")) })) });
        dump(json!({ "example.com/acme/x": { "resource_schemas": types, "data_source_schemas": types } }))
    })
});

const ANSWERS: &str =
    "format_version: 1\nanswers:\n  - {at: x_old, entry: x_new}\n  - {at: data.x_old, entry: data.x_new}\n";
const OLD: &str = "resource \"x_old\" \"a\" {}\n";
const MOVED: &str = "resource \"x_new\" \"a\" {}\n\nmoved {\n  from = x_old.a\n  to   = x_new.a\n}\n";
const REMOVED: &str =
    "resource \"x_new\" \"a\" {}\n\nremoved {\n  from = x_old.a\n\n  lifecycle {\n    destroy = false\n  }\n}\n";
const CALL: &str = "module \"m\" {\n  source = \"./m\"\n}\n";

fn planned(state: Option<Value>, files: &[(&str, &str)]) -> Plan {
    let shown = state.map(|root| json!({ "format_version": "1.0", "values": { "root_module": root } }).to_string());
    plan_with(QUEUES.each_ref(), ANSWERS, shown.map(|text| State::read(&text).unwrap()), files)
}

fn holding(index: Value, id: &str) -> Value {
    let values = json!({ "id": id, "password": "never shown" });
    json!({ "resources": [{ "mode": "managed", "type": "x_old", "name": "a", "index": index, "values": values }] })
}

fn in_module(mut module: Value) -> Value {
    module["address"] = json!("module.m[\"k\"]");
    json!({ "child_modules": [module] })
}

#[test]
fn the_type_changes_with_its_references_and_nothing_that_looks_like_them() {
    let uses = |new: &str| {
        format!(
            "locals {{\n  a = \"${{{new}.a.id}} x_old.a\"\n  b = [for x_old in var.all : x_old.a]\n  c = data.{new}.a[0].id\n}}\n\
             data \"{new}\" \"a\" {{\n  depends_on = [{new}.a]\n}}\nmoved {{\n  from = x_old.first\n  to   = x_old.a\n}}\n"
        )
    };
    let plan = planned(None, &[("a.tf", OLD), ("b.tf", &uses("x_old"))]);
    assert_eq!(rewritten(&plan), [MOVED, &uses("x_new")]);
    assert_eq!(planned(None, &[("a.tf", MOVED), ("b.tf", &uses("x_new"))]).sites, []);
}

#[test]
fn addresses_are_followed_into_modules() {
    let root = |name: &str| format!("{CALL}import {{\n  to = module.m.{name}.a\n  id = 1\n}}\n");
    assert_eq!(rewritten(&planned(None, &[("m/a.tf", OLD), ("main.tf", &root("x_old"))])), [MOVED, &root("x_new")]);
}

#[test]
fn what_the_new_type_lacks_is_reported_before_and_after() {
    let read = |name: &str| format!("output \"o\" {{\n  value = {name}.a.gone\n}}\n");
    assert_eq!(
        sites_of(&planned(None, &[("a.tf", OLD), ("b.tf", &read("x_old"))])),
        ["1 safe renamed", "2 manual removed"]
    );
    assert_eq!(sites_of(&planned(None, &[("a.tf", MOVED), ("b.tf", &read("x_new"))])), ["2 manual removed"]);
}

#[test]
fn a_state_gives_imports_in_the_root_module() {
    let plan = planned(Some(holding(json!("k"), "${a}")), &[("main.tf", OLD)]);
    assert_eq!(rewritten(&plan), [format!("{REMOVED}\nimport {{\n  to = x_new.a[\"k\"]\n  id = \"$${{a}}\"\n}}\n")]);
    let plan = planned(Some(in_module(holding(json!(0), "i"))), &[("m/a.tf", OLD), ("main.tf", CALL)]);
    assert_eq!(
        rewritten(&plan),
        [REMOVED, &format!("{CALL}\nimport {{\n  to = module.m[\"k\"].x_new.a[0]\n  id = \"i\"\n}}\n")]
    );
    assert_eq!(rewritten(&planned(Some(json!({})), &[("main.tf", OLD)])), [MOVED]);
}

#[test]
fn no_rewrite_could_lose_an_object() {
    let is_manual = |state, files: &[(&str, &str)]| planned(state, files).up_to(Safety::Review).is_empty();
    assert!(is_manual(None, &[("a.tf", OLD), ("b.tf", "resource \"x_new\" \"a\" {}\n")]));
    assert!(is_manual(Some(holding(Value::Null, "")), &[("a.tf", OLD)]));
    assert!(is_manual(Some(holding(Value::Null, "i")), &[("dev/a.tf", OLD), ("prod/a.tf", OLD)]));
    let other_root = CALL.replace("./m", "../m");
    assert!(is_manual(
        Some(in_module(holding(Value::Null, "i"))),
        &[("m/a.tf", OLD), ("main.tf", CALL), ("o/main.tf", &other_root)]
    ));
}

#[test]
fn only_a_shown_state_is_read() {
    let forged = json!({ "format_version": "1.0", "values": { "root_module": {
        "address": "module.m[\"${file(\"f\")}\"]", "resources": holding(Value::Null, "i")["resources"],
    }}});
    for text in [
        "",
        "[]",
        r#"{"version": 4, "resources": []}"#,
        r#"{"format_version": "1.2", "planned_values": {}}"#,
        &forged.to_string(),
    ] {
        assert!(State::read(text).is_err(), "{text}");
    }
}
