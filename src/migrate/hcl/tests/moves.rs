//! Fields that are deprecated, or that an answer moves, negates, recodes, drops or sets.

use super::*;

static POOLS: LazyLock<[Catalog; 2]> = LazyLock::new(|| {
    let [text, flag] = [json!("string"), json!("bool")].map(|of_type| move || optional(of_type.clone()));
    let one =
        |attributes: Value| json!({ "nesting_mode": "list", "max_items": 1, "block": { "attributes": attributes } });
    let nested = |attributes: Value| json!({ "optional": true, "nested_type": { "nesting_mode": "single", "attributes": attributes } });
    let mut old = block(json!({
        "least": text(), "most": text(), "hidden": flag(), "flavour": text(), "legacy": text(), "cpu": text(),
        "owner": text(), "boss": text(), "quaint": text(), "limits": nested(json!({ "disk": text(), "ram": text() })),
    }));
    old["block"]["block_types"] = json!({
        "settings": one(json!({ "days": text(), "kind": text() })),
        "retention": one(json!({ "weeks": text() })),
    });
    let mut new = block(json!({
        "listed": flag(), "plan": text(), "keep_days": text(), "keep_weeks": text(), "tier": text(), "owner": text(),
        "disk": text(), "limits": nested(json!({ "cpu": text(), "ram": text() })),
        "quaint": { "type": "string", "optional": true, "deprecated": true },
    }));
    new["block"]["block_types"] = json!({
        "settings": one(json!({ "kind": text() })),
        "scaling": one(json!({ "min": text(), "max": text() })),
    });
    [old, new].map(|resource| catalog(json!({ "x_a": resource })))
});

const ANSWERS: &str = "format_version: 1
answers:
  - {at: x_a.least, move: scaling.min}
  - {at: x_a.most, move: scaling.max}
  - {at: x_a.cpu, move: limits.cpu}
  - {at: x_a.limits.disk, move: disk}
  - {at: x_a.settings.days, move: keep_days}
  - {at: x_a.retention.weeks, move: keep_weeks}
  - {at: x_a.hidden, move: listed, negate: true}
  - {at: x_a.flavour, move: plan, values: {Small: s1}}
  - {at: x_a.legacy, drop: true}
  - {at: x_a.boss, move: owner}
";

fn planned(answers: &str, text: &str) -> Plan {
    plan_with(POOLS.each_ref(), answers, None, &[("main.tf", text)])
}

#[track_caller]
fn becomes(answers: &str, before: &str, after: &str) {
    let plan = planned(answers, before);
    assert_eq!(plan.up_to(Safety::Safe).len(), plan.sites.len(), "{:?}", sites_of(&plan));
    assert_eq!(rewritten(&plan), [after]);
    assert_eq!(sites_of(&planned(answers, after)), [""; 0], "second run");
}

#[track_caller]
fn body(before: &str, after: &str) {
    becomes(ANSWERS, &resource(before), &resource(after));
}

#[track_caller]
fn read(before: &str, after: &str) {
    becomes(ANSWERS, &reading("", before), &reading("", after));
}

#[track_caller]
fn stays(text: &str) {
    let plan = planned(ANSWERS, text);
    assert!(!plan.sites.is_empty() && plan.up_to(Safety::Review).is_empty(), "{:?}", sites_of(&plan));
}

#[test]
fn fields_share_their_new_parent_and_keep_their_comments() {
    body(
        "# Never fewer.\nleast = 2 # one for each zone\nowner = \"me\"\nmost  = var.most",
        "owner = \"me\"\n\nscaling {\n  # Never fewer.\n  min = 2 # one for each zone\n  max = var.most\n}",
    );
    body("cpu = 1", "limits = {\n  cpu = 1\n}");
}

#[test]
fn a_field_joins_a_parent_that_is_there() {
    body("most = 3\nscaling {\n  min = 1\n}", "scaling {\n  min = 1\n  max = 3\n}");
    body("most = 3\nscaling { min = 1 }", "scaling {\n  max = 3\n  min = 1\n}");
    body("cpu    = 1\nlimits = { ram = 2 }", "limits = {\n  cpu = 1\n  ram = 2\n}");
    becomes(ANSWERS, "resource \"x_a\" \"r\" { most = 3 }\n", &resource("scaling {\n  max = 3\n}\n"));
}

#[test]
fn a_field_leaves_its_parent() {
    body("settings {\n  kind = 1\n  days = 7 # by law\n}", "keep_days = 7 # by law\nsettings {\n  kind = 1\n}");
    body("limits = { \"disk\" : 1, ram = 2 }", "limits = { ram = 2 }\ndisk   = 1");
    body("owner = 1\nretention {\n  weeks = 2\n}", "owner      = 1\nkeep_weeks = 2");
}

#[test]
fn a_value_goes_only_to_one_certain_place() {
    stays(&resource("most = 3\ndynamic \"scaling\" {\n  for_each = var.all\n  content {}\n}"));
    stays(&resource("dynamic \"settings\" {\n  for_each = var.all\n  content { days = settings.value }\n}"));
    stays(&resource("cpu = 1\nlimits = var.on ? { ram = 1 } : null"));
    stays(&resource("most = 3\nscaling { max = 4 }"));
    stays(&resource("boss = 1\nowner = 2"));
}

#[test]
fn a_flag_is_negated_and_null_stays_null() {
    body("hidden = true", "listed = false");
    body("hidden = \"false\"", "listed = true");
    body("hidden = !var.on", "listed = var.on");
    body("hidden = var.a > 1", "listed = !(var.a > 1)");
    body("hidden = var.off", "listed = var.off == null ? null : !var.off");
}

#[test]
fn values_are_mapped_where_the_source_shows_them() {
    body("flavour = var.on ? \"Small\" : \"other\"", "plan = var.on ? \"s1\" : \"other\"");
    stays(&resource("flavour = var.flavour"));
    stays(&reading("", "x_a.r.flavour"));
}

#[test]
fn answers_drop_and_set() {
    body("legacy = 1 # why\nowner  = 2", "owner = 2");
    stays(&reading("", "x_a.r.legacy"));
    let answers = "format_version: 1\nanswers:\n  - {at: x_a.tier, set: \"${a}\\\"\"}\n";
    becomes(answers, &resource("owner = 1"), &resource("owner = 1\ntier  = \"$${a}\\\"\""));
}

#[test]
fn reads_and_paths_follow() {
    read("x_a.r.most - 1", "one(x_a.r.scaling[*].max) - 1");
    read("x_a.r.settings[0].days", "x_a.r.keep_days");
    read("x_a.r.hidden", "(x_a.r.listed == null ? null : !x_a.r.listed)");
    body("lifecycle {\n  ignore_changes = [most]\n}", "lifecycle {\n  ignore_changes = [scaling[0].max]\n}");
    stays(&reading("", "x_a.r[*].most"));
    stays(&reading("", "{ settings = x_a.r.settings }.settings[0].days"));
}

#[test]
fn a_deprecated_field_is_a_site_where_it_is_named() {
    let plan = planned(ANSWERS, &reading("quaint = 1", "x_a.r.quaint"));
    assert_eq!(sites_of(&plan), ["2 manual deprecated", "5 manual deprecated"]);
}
