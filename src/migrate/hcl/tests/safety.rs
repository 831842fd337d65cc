//! Rewrites that look right and are not proved.

use super::*;

static LOOKALIKES: LazyLock<[Catalog; 2]> = LazyLock::new(|| {
    let text = || optional(json!("string"));
    let filled = |of_type: Value| json!({ "type": of_type, "optional": true, "computed": true });
    let object = || json!(["object", { "a": "string" }]);
    let blocks = || json!({ "nesting_mode": "list", "block": { "attributes": { "a": text() } } });
    let mut old = block(json!({
        "filter": text(),
        "path": text(),
        "ranges": filled(json!(["list", object()])),
        "subjects": filled(json!(["list", object()])),
        "nets": filled(json!(["list", ["object", { "prefix": "string" }]])),
        "spread": { "type": "bool", "optional": true, "deprecated": true, "deprecation_message": "Always on." },
    }));
    old["block"]["block_types"] = json!({ "ports": blocks() });
    let mut new = block(json!({
        "filter": optional(json!(["set", "string"])),
        "paths": filled(json!(["list", "string"])),
        "subject": filled(object()),
        "nets": filled(json!(["list", ["object", { "prefixes": ["list", "string"] }]])),
        "ports": filled(json!(["list", object()])),
    }));
    new["block"]["block_types"] = json!({ "ranges": blocks() });
    [old, new].map(|resource| catalog(json!({ "x_a": resource })))
});

fn planned(text: &str) -> Plan {
    plan_between(LOOKALIKES.each_ref(), &[("main.tf", text)])
}

/// `before` has one site, which is `safety` and leaves `after`. Then nothing is left, unless the site is manual.
#[track_caller]
fn check(before: &str, safety: Safety, after: &str) {
    let plan = planned(before);
    assert_eq!(Vec::from_iter(plan.sites.iter().map(|site| site.safety)), [safety], "{:?}", sites_of(&plan));
    let rewrites = plan.apply(&plan.up_to(Safety::Review)).rewrites;
    assert_eq!(rewrites.first().map_or(before, |rewrite| &rewrite.text), after);
    assert_eq!(planned(after).sites.len(), usize::from(safety == Safety::Manual), "second run");
}

#[track_caller]
fn check_body(before: &str, safety: Safety, after: &str) {
    check(&resource(before), safety, &resource(after));
}

#[track_caller]
fn check_read(before: &str, safety: Safety, after: &str) {
    check(&reading("", before), safety, &reading("", after));
}

#[test]
fn a_joined_string_is_not_one_item() {
    check_body("filter = \"a\"", Safety::Safe, "filter = [\"a\"]");
    check_body("filter = \"a, b\"", Safety::Review, "filter = [\"a\", \"b\"]");
    check_body("filter = \"\"", Safety::Review, "filter = []");
    check_body("filter = var.f", Safety::Review, "filter = var.f == null ? null : compact(split(\",\", var.f))");
    check_body("filter = join(\",\", var.all)", Safety::Review, "filter = tolist(var.all)");
    check_body("path = join(\",\", [var.a])", Safety::Review, "paths = [var.a]");
    check_body(
        "filter = var.on ? \"a,b\" : \"c\"",
        Safety::Review,
        "filter = compact(split(\",\", var.on ? \"a,b\" : \"c\"))",
    );
    check_read("x_a.r.filter", Safety::Review, "join(\",\", coalesce(x_a.r.filter, []))");
}

#[test]
fn none_and_absent_differ_where_the_provider_fills_a_field_in() {
    check("resource \"x_a\" \"r\" {\n  ranges = []\n}\n", Safety::Review, "resource \"x_a\" \"r\" {\n}\n");
    check_body("ranges = [{ a = 1 }]", Safety::Safe, "ranges {\n  a = 1\n}");
    check_body("subjects = []", Safety::Review, "subject = null");
    check_body("path = var.p", Safety::Safe, "paths = var.p == null ? null : [var.p]");
    let looped = "dynamic \"ports\" {\n  for_each = var.all\n  content { a = 1 }\n}";
    check_body(looped, Safety::Review, "ports = [for _ in var.all : { a = 1 }]");
}

#[test]
fn a_rename_comes_with_its_reshaping_or_not_at_all() {
    check_read("x_a.r.path", Safety::Safe, "one(x_a.r.paths)");
    check_read("x_a.r.subjects[0]", Safety::Safe, "x_a.r.subject");
    check_read("x_a.r.path[*]", Safety::Safe, "x_a.r.paths[*]");
    check_read("x_a.r.nets[*].prefix", Safety::Manual, "x_a.r.nets[*].prefix");
    check_body("subjects = [{ a = 1 }, { a = 2 }]", Safety::Manual, "subjects = [{ a = 1 }, { a = 2 }]");
    let two_uses = format!("locals {{\n  s = x_a.r.subjects\n}}\n{}", reading("", "[local.s[0].a, local.s[1].a]"));
    assert!(planned(&two_uses).up_to(Safety::Review).is_empty());
}

#[test]
fn a_later_element_has_no_counterpart() {
    let ignoring = |path: &str| format!("lifecycle {{\n  ignore_changes = [{path}]\n}}");
    check_body(&ignoring("subjects[0].a"), Safety::Safe, &ignoring("subject.a"));
    check_body(&ignoring("subjects[1].a"), Safety::Manual, &ignoring("subjects[1].a"));
    check_read("x_a.r.subjects[1].a", Safety::Manual, "x_a.r.subjects[1].a");
}

#[test]
fn the_safe_rewrites_do_not_hide_what_they_leave() {
    let after_safe = reading("subject = { a = 1 }", "x_a.r.filter");
    assert_eq!(sites_of(&planned(&after_safe)), ["5 review object-to-list"]);
}

#[test]
fn a_removal_is_one_change_and_shows_its_notice() {
    let plan = planned(&reading("spread = true\nlifecycle {\n  ignore_changes = [spread]\n}", "x_a.r.spread"));
    assert_eq!(plan.sites.iter().filter(|site| site.message.contains("Always on.")).count(), 3);
    assert_eq!(plan.by_cause().len(), 1);
}
