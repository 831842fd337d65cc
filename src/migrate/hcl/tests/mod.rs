mod moves;
mod retype;
mod safety;
mod sections;

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use crate::diff::Answers;
use crate::formats;
use crate::migrate::{Options, Plan, Project, Safety, State, plan};
use crate::schema::Catalog;

fn optional(of_type: Value) -> Value {
    json!({ "type": of_type, "optional": true })
}

/// `providers` has what each provider's dump holds, by its address.
fn dump(providers: Value) -> Catalog {
    Catalog::new([&formats::read_text("dump.json", &json!({ "provider_schemas": providers }).to_string()).unwrap()])
}

fn catalog(resources: Value) -> Catalog {
    dump(json!({ "example.com/acme/x": { "resource_schemas": resources } }))
}

fn block(attributes: Value) -> Value {
    json!({ "block": { "attributes": attributes } })
}

fn plan_between([old, new]: [&Catalog; 2], files: &[(&str, &str)]) -> Plan {
    plan(Project::of_texts(files.iter().copied()), Some(old), Some(new), &Default::default())
}

fn plan_with([old, new]: [&Catalog; 2], answers: &str, state: Option<State>, files: &[(&str, &str)]) -> Plan {
    let answers = Answers::read("answers.yaml", answers, old, new).unwrap();
    let options = Options { answers, state: state.map(Arc::new), ..Options::default() };
    plan(Project::of_texts(files.iter().copied()), Some(old), Some(new), &options)
}

/// The files that the safe rewrites change.
#[track_caller]
fn rewritten(plan: &Plan) -> Vec<String> {
    let outcome = plan.apply(&plan.up_to(Safety::Safe));
    assert_eq!(outcome.held_back, Default::default());
    outcome.rewrites.into_iter().map(|rewrite| rewrite.text).collect()
}

/// Each site as "LINE SAFETY RECIPE".
fn sites_of(plan: &Plan) -> Vec<String> {
    plan.sites.iter().map(|site| format!("{} {} {}", plan.line(site), site.safety.name(), site.recipe)).collect()
}

/// One resource type with every kind of change. The catalogs also serve the other way round.
static CATALOGS: LazyLock<[Catalog; 2]> = LazyLock::new(|| {
    let text = || optional(json!("string"));
    let pair = || json!({ "a": text(), "b": text() });
    let object = || json!(["object", { "a": "string", "b": "string" }]);
    let nested = |mode: &str, attributes: Value| json!({ "optional": true, "nested_type": { "nesting_mode": mode, "attributes": attributes } });
    let blocks =
        |mode: &str, most: u8, block: Value| json!({ "nesting_mode": mode, "max_items": most, "block": block });
    let old = json!({ "block": {
        "attributes": {
            "info": { "type": ["list", object()], "computed": true },
            "gone": text(),
            "port": text(),
            "uid": optional(json!("number")),
            "zone": text(),
            "names": optional(json!(["list", "string"])),
            "host": text(),
            "owner": text(),
            "legacy": optional(json!(["list", object()])),
            "options": nested("list", json!({ "a": text(), "b": text(), "tag": text() })),
        },
        "block_types": {
            "single": blocks("list", 1, json!({ "attributes": pair() })),
            "loose": blocks("list", 0, json!({ "attributes": pair() })),
            "plain": blocks("list", 0, json!({ "attributes": pair() })),
            "keyed": blocks("map", 0, json!({ "attributes": pair() })),
            "filter": blocks("list", 0, json!({ "attributes": { "f": text() } })),
            "label": blocks("list", 0, json!({ "attributes": { "key": text(), "value": text() } })),
            "rule": blocks("set", 0, json!({ "attributes": { "for": text() }, "block_types": {
                "inner": blocks("list", 0, json!({ "attributes": { "c": text() } })),
                "dropped": blocks("list", 0, json!({})),
            }})),
        },
    }});
    let new = json!({ "block": {
        "attributes": {
            "info": { "type": object(), "computed": true },
            "port": optional(json!("number")),
            "uid": text(),
            "zones": optional(json!(["list", "string"])),
            "names": optional(json!(["set", "string"])),
            "host": { "type": "string", "computed": true },
            "owner": text(),
            "legacy": nested("list", pair()),
            "options": nested("single", json!({ "a": text(), "b": text(), "tags": text() })),
            "single": nested("single", pair()),
            "loose": nested("single", pair()),
            "plain": optional(json!(["list", object()])),
            "keyed": nested("map", pair()),
            "label": optional(json!(["map", "string"])),
            "rule": nested("list", json!({ "for": text(), "inner": nested("list", json!({ "c": text() })) })),
        },
        "block_types": { "filters": blocks("list", 2, json!({ "attributes": { "f": text() } })) },
    }});
    let key = |required: bool| json!({ "block": { "attributes": { "k": { "type": "string", "required": required, "optional": !required } } } });
    [
        catalog(json!({ "x_a": old, "x_key": key(false), "x_gone": {} })),
        catalog(json!({ "x_a": new, "x_key": key(true) })),
    ]
});

fn plan_of(files: &[(&str, &str)], backwards: bool) -> Plan {
    plan_between([backwards, !backwards].map(|side| &CATALOGS[usize::from(side)]), files)
}

/// The text after the safe rewrites, and the sites that are left. A second run must rewrite nothing.
#[track_caller]
fn migrate(text: &str, backwards: bool) -> (String, Vec<String>) {
    let first = plan_of(&[("main.tf", text)], backwards);
    let outcome = first.apply(&first.up_to(Safety::Safe));
    assert_eq!((&first.unread, &outcome.held_back), (&Vec::new(), &Default::default()));
    let after = outcome.rewrites.first().map_or(text, |rewrite| &rewrite.text).to_owned();
    let left = |plan: &Plan| -> Vec<String> {
        let sites = plan.sites.iter().filter(|site| site.safety != Safety::Safe);
        sites.map(|site| format!("{} {}", site.safety.name(), site.recipe)).collect()
    };
    let second = plan_of(&[("main.tf", &after)], backwards);
    assert_eq!((second.up_to(Safety::Safe), left(&second)), (Vec::new(), left(&first)), "second run on:\n{after}");
    (after, left(&first))
}

fn resource(body: &str) -> String {
    let lines = body.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") });
    format!("resource \"x_a\" \"r\" {{\n{}}}\n", lines.collect::<String>())
}

#[track_caller]
fn body_becomes(before: &str, after: &str) {
    assert_eq!(migrate(&resource(before), false), (resource(after), Vec::new()));
}

#[track_caller]
fn is_left(text: &str, site: &str) {
    assert_eq!(migrate(text, false), (text.to_owned(), vec![site.to_owned()]));
}

/// An output beside a resource whose `single` is written as given.
fn reading(single: &str, expr: &str) -> String {
    format!("{}output \"o\" {{\n  value = {expr}\n}}\n", resource(single))
}

#[track_caller]
fn read_becomes(before: &str, after: &str) {
    assert_eq!(migrate(&reading("single {}", before), false), (reading("single = {}", after), Vec::new()));
}

#[test]
fn nested_loops_keep_their_variables_apart() {
    body_becomes(
        "dynamic \"rule\" {\n  for_each = var.rules\n  content {\n    for = rule.value.name\n    dynamic \"inner\" {\n      \
         for_each = rule.value.all\n      content {\n        c = \"${rule.value.name}${inner.value}\"\n      }\n    }\n  }\n}",
        "rule = [for item in var.rules : {\n  \"for\" = item.name\n  inner = [for inner_value in item.all : {\n    \
         c = \"${item.name}${inner_value}\"\n  }]\n}]",
    );
}

#[test]
fn a_plain_object_type_gets_the_keys_that_a_block_left_out() {
    body_becomes("plain {\n  a = 1\n}", "plain = [{\n  a = 1\n  b = null\n}]");
    body_becomes("plain { b = 1 }", "plain = [{ b = 1, a = null }]");
    body_becomes("plain {}", "plain = [{ a = null, b = null }]");
}

#[test]
fn labels_become_keys() {
    body_becomes("keyed \"k\" { a = 1 }\nkeyed \"l\" {}", "keyed = {\n  \"k\" = { a = 1 }\n  \"l\" = {}\n}");
}

#[test]
fn a_list_that_was_written_as_blocks_is_converted_too() {
    body_becomes("legacy { a = 1 }", "legacy = [{ a = 1 }]");
}

#[test]
fn a_renamed_dynamic_block_keeps_its_iterator() {
    body_becomes(
        "dynamic \"filter\" {\n  for_each = [1]\n  content { f = filter.value }\n}",
        "dynamic \"filters\" {\n  for_each = [1]\n  iterator = filter\n  content { f = filter.value }\n}",
    );
}

#[test]
fn an_attribute_enters_or_leaves_its_list_and_absent_stays_absent() {
    body_becomes("zone = \"a\"", "zones = [\"a\"]");
    body_becomes("zone = var.z", "zones = var.z[*]");
    body_becomes("zone = null", "zones = null");
    body_becomes("options = []", "options = null");
    body_becomes("options = [{ tag = 1 }]", "options = { tags = 1 }");
    body_becomes("options = [\n  # why\n  { a = 1 },\n]", "options = one([\n  # why\n  { a = 1 },\n])");
}

#[test]
fn no_element_is_ever_dropped() {
    is_left(&resource("options = [{}, {}]"), "manual list-to-object");
    is_left(&resource("options = [for a in var.all : { a = a }]"), "review list-to-object");
    is_left(&resource("loose {}\nloose {}"), "manual block-to-attribute");
    is_left(&resource("dynamic \"loose\" {\n  for_each = var.all\n  content {}\n}"), "review block-to-attribute");
    is_left(&resource("filters {}\nfilters {}\nfilters {}"), "manual type-changed");
}

#[test]
fn what_has_no_rewrite_is_reported() {
    is_left(&resource("gone = 1"), "manual removed");
    is_left(&resource("host = 1"), "manual removed");
    is_left(&resource("port = \"http\""), "manual type-changed");
    is_left(&resource("label {\n  key = 1\n}"), "manual type-changed");
    is_left(&resource("rule {\n  dropped {}\n}"), "manual block-to-attribute");
    is_left(&resource("lifecycle {\n  ignore_changes = [gone]\n}"), "manual removed");
    is_left("resource \"x_gone\" \"r\" {}\n", "manual removed");
    is_left("resource \"x_key\" \"r\" {}\n", "manual now-required");
    is_left(&reading("", "x_a.r.gone"), "manual removed");
    is_left(&reading("", "x_a.r.names[0]"), "manual type-changed");
    is_left(&reading("", "x_a.r.uid == 1"), "review integer-string");
}

#[test]
fn a_value_that_hcl_converts_is_no_site() {
    body_becomes("port  = \"80\"\nuid   = 1\nnames = [\"a\"]", "port  = \"80\"\nuid   = 1\nnames = [\"a\"]");
    read_becomes("x_a.r.uid + 1", "x_a.r.uid + 1");
    read_becomes("x_a.r.info[*].a", "x_a.r.info[*].a");
}

#[test]
fn a_value_that_cannot_be_followed_is_reported() {
    is_left(&reading("", "x_a.r"), "manual unfollowed-value");
    is_left(&reading("", "templatefile(\"t\", { r = x_a.r })"), "manual unfollowed-value");
    is_left(&reading("", "x_a.r[var.name]"), "manual unfollowed-value");
    is_left(&reading("", "(var.own ? x_a.r : var.other).info[0].a"), "manual unfollowed-value");
    is_left("module \"m\" {\n  source = \"acme/m/x\"\n  r      = x_a.r\n}\n", "manual unfollowed-value");
    let (_, left) = migrate(&resource("options = one(var.options)"), false);
    assert_eq!(left, ["manual unfollowed-value"]);
}

#[test]
fn a_removed_field_is_not_lost_from_sight() {
    is_left(&reading("", "[for pair in setproduct([x_a.r], [1]) : pair[0].gone]"), "manual removed");
    is_left(&reading("", "chunklist(x_a.r.rule, 2)[0][0].dropped"), "manual unfollowed-value");
    let exported = plan_of(&[("main.tf", &reading("", "x_a.r.rule"))], false);
    assert_eq!((exported.sites.len(), exported.notes.len()), (0, 1));
}

#[test]
fn reads_are_followed_through_functions() {
    read_becomes("merge(x_a.r, { n = 1 }).info[0].a", "merge(x_a.r, { n = 1 }).info.a");
    read_becomes("merge({ r = x_a.r }, { n = 1 }).r.info[0].a", "merge({ r = x_a.r }, { n = 1 }).r.info.a");
    read_becomes("lookup(x_a.r, \"info\")[0].a", "lookup(x_a.r, \"info\").a");
    read_becomes("try(x_a.r, {}).info.0.a", "try(x_a.r, {}).info.a");
    read_becomes("zipmap([\"k\"], [x_a.r]).k.zone", "one(coalesce(zipmap([\"k\"], [x_a.r]).k.zones, []))");
}

#[test]
fn code_that_needs_the_list_gets_it_back() {
    read_becomes("concat(x_a.r.info, var.more)[0].a", "concat(x_a.r.info[*], var.more)[0].a");
    read_becomes("(var.on ? x_a.r.info : [])[0].a", "(var.on ? x_a.r.info[*] : [])[0].a");
    read_becomes("x_a.r.info[count.index].a", "(x_a.r.info[*])[count.index].a");
    read_becomes("lookup(x_a.r, \"info\")[count.index].a", "(lookup(x_a.r, \"info\")[*])[count.index].a");
    read_becomes("can(x_a.r.single[0])", "can((x_a.r.single[*])[0])");
    read_becomes("try(x_a.r.single[0], null)", "try(x_a.r.single, null)");
}

#[test]
fn a_read_that_could_be_taken_for_an_old_one_is_never_left_alone_in_a_configuration() {
    assert_eq!(migrate(&reading("", "x_a.r.info[0]"), false).0, reading("", "(x_a.r.info[*])[0]"));
    let plan = plan_of(&[("main.tf", &reading("single {}", "x_a.r.info[0]"))], false);
    assert_eq!(plan.group(0), [0, 1]);
}

#[test]
fn a_whole_read_is_judged_by_the_rest_of_the_configuration() {
    assert_eq!(migrate(&reading("", "x_a.r.info"), false).0, reading("", "x_a.r.info[*]"));
    let migrated = plan_of(&[("main.tf", &reading("single = {}", "x_a.r.info"))], false);
    assert_eq!((migrated.sites.len(), migrated.notes.len()), (0, 1));
    let partly = plan_of(&[("main.tf", &reading("single = {}\nplain {}", "x_a.r.info"))], false);
    assert_eq!(partly.sites.iter().map(|site| site.safety).collect::<Vec<_>>(), [Safety::Safe, Safety::Review]);
}

#[test]
fn paths_in_quotes_lose_their_index_too() {
    body_becomes(
        "lifecycle {\n  ignore_changes = [\"single.0.a\"]\n}",
        "lifecycle {\n  ignore_changes = [\"single.a\"]\n}",
    );
}

#[test]
fn a_block_on_one_line_opens_to_hold_a_block() {
    let (after, _) = migrate("resource \"x_a\" \"r\" { single = { a = 1 } }\n", true);
    assert_eq!(after, resource("single {\n  a = 1\n}"));
}

#[test]
fn nested_lists_become_nested_blocks() {
    let (after, _) = migrate(&resource("rule = [{ inner = [{ c = 1 }, { c = 2 }] }]"), true);
    assert_eq!(after, resource("rule {\n  inner {\n    c = 1\n  }\n\n  inner {\n    c = 2\n  }\n}"));
}

#[test]
fn line_endings_tabs_and_heredocs_stay() {
    let before =
        "resource x_a r {\r\n\trule {\r\n\t\tinner {\r\n\t\t\tc = <<E\r\n\t x\r\nE\r\n\t\t}\r\n\t}\r\n\trule {}\r\n}";
    let after = "resource x_a r {\r\n\trule = [\r\n\t\t{\r\n\t\t\tinner = [{\r\n\t\t\t\tc = <<E\r\n\t x\r\nE\r\n\t\t\t}]\r\n\t\t},\
                 \r\n\t\t{},\r\n\t]\r\n}";
    assert_eq!(migrate(before, false).0, after);
}

#[test]
fn syntax_that_the_grammar_lacks_is_read() {
    read_becomes("1e3 + 2E-1 + x_a.r.info[0].a", "1e3 + 2E-1 + x_a.r.info.a");
    let with = |read: &str| format!("[for v in [1] : {{\n    a   = v\n    (v) = v\n    (1) = {read}\n  }}]");
    read_becomes(&with("x_a.r.info[0].a"), &with("x_a.r.info.a"));
}

#[test]
fn another_provider_with_the_same_type_is_left_alone() {
    let plan = plan_of(&[("main.tf", &resource("provider = fork\nsingle {}"))], false);
    assert_eq!((plan.sites.len(), plan.notes.len()), (0, 1));
}

#[test]
fn the_outputs_of_a_module_that_only_its_example_calls_keep_their_shape() {
    let example = "module \"m\" {\n  source = \"../..\"\n}\nlocals {\n  a = module.m.o[0].a\n}\n";
    let plan = plan_of(&[("main.tf", &reading("", "x_a.r.info")), ("examples/a/main.tf", example)], false);
    let rewrites = plan.apply(&plan.up_to(Safety::Safe)).rewrites;
    assert_eq!(rewrites.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(), [reading("", "x_a.r.info[*]")]);
}

#[test]
fn tests_are_migrated_with_their_module() {
    let test = "mock_provider \"x\" {\n  mock_resource \"x_a\" {\n    defaults = { info = [{}] }\n  }\n}\n\
                run \"r\" {\n  assert {\n    condition = x_a.r.info[0].a == 1\n  }\n}\n";
    let plan = plan_of(&[("main.tofu", &resource("")), ("tests/a.tftest.hcl", test)], false);
    let sites: Vec<_> = plan.sites.iter().map(|site| (plan.line(site), site.safety)).collect();
    assert_eq!(sites, [(3, Safety::Manual), (8, Safety::Safe)]);
}

#[test]
fn files_that_are_not_read_are_named() {
    let files = [
        ("a.tf.json", r#"{"resource": {"x_a": {"#),
        ("b.tf", "resource \"x_a\" \"r\" {\n"),
        ("c.tf", "# Old line endings.\rresource \"x_a\" \"r\" {\r  single {}\r}\r"),
        ("other.tf.json", r#"{"variable": {}}"#),
        ("terragrunt.hcl", "contents = <<E\nprovider \"x\" {}\nE\n"),
    ];
    let plan = plan_of(&files, false);
    assert_eq!(
        plan.unread.iter().map(|it| it.path.as_str()).collect::<Vec<_>>(),
        ["a.tf.json", "b.tf", "c.tf", "terragrunt.hcl"]
    );
}

#[test]
fn a_file_that_does_not_parse_counts_only_if_it_can_concern_the_upgrade() {
    let main = "locals {\n  held = x_a.r\n  plain = x_a.r.owner\n}\n";
    let child = reading("", "x_a.r.info");
    let is_named = |name: &str, text: &str| {
        !plan_of(&[("main.tf", main), ("child/main.tf", &child), (name, text)], false).unread.is_empty()
    };
    assert!(!is_named("b.tf", "resource \"y_a\" \"r\" { a = local.plain {{ template }}"));
    assert!(!is_named("other/b.tf", "output \"o\" { value = local.held"));
    assert!(!is_named("b.tf", &format!("locals {{\n  a = {}1{}\n}}\n", "[".repeat(2000), "]".repeat(2000))));
    assert!(!is_named("b.tf.json", r#"{"output": {"o": {"value": "${local.plain}"}}}"#));
    assert!(is_named("b.tf", "output \"o\" { value = local.held.info[0]"));
    assert!(is_named("b.tf", "module \"m\" { source = \"./child\""));
    assert!(is_named("b.tf.json", r#"{"output": {"o": {"value": "${local.held.gone"}}}"#));
    let chain: String = (0..6000).map(|n| format!("l{n} = local.l{}\n", n + 1)).collect();
    assert!(!is_named("other/b.tf", &format!("locals {{\n{chain}}}\n")));
}

#[test]
fn a_field_that_stays_is_no_site_behind_computed_keys() {
    let sites = |expr: &str| {
        let text = format!(
            "resource \"x_a\" \"all\" {{\n  for_each = var.keys\n}}\nlocals {{\n  by = {{ a = {{ b = x_a.all }} }}\n}}\n{}",
            reading("", expr)
        );
        plan_of(&[("main.tf", &text)], false).sites.len()
    };
    assert_eq!(sites("try(local.by[var.i][var.j][var.k].owner, local.by[var.i][var.j].owner)"), 0);
    assert_eq!(sites("local.by[var.i][var.j][var.k][var.l].owner"), 0);
    assert_eq!(sites("[\"n-${local.by[var.i][var.j].key}\", lower(local.by[var.i][var.j].key)]"), 0);
    assert_eq!(sites("local.by[var.i][var.j][var.k].gone"), 1);
    // `single` has an `a`, and is no longer a list.
    assert_eq!(sites("local.by[var.i][var.j][var.k][var.l][0].a"), 1);
    assert_eq!(sites("format(\"%v\", x_a.r)"), 1);
    assert!(plan_of(&[("main.tf", &resource("owner = try(x_a.other[var.k], \"\")"))], false).sites.is_empty());
}

#[test]
fn a_large_record_is_still_followed_when_it_is_joined() {
    let members: String = (0..600).map(|n| format!("k{n} = x_a.r\n")).collect();
    let read = reading("", "merge(local.all, { more = 1 }).k7.info[0].a");
    let plan = plan_of(&[("main.tf", &read), ("all.tf", &format!("locals {{\nall = {{\n{members}}}\n}}\n"))], false);
    assert_eq!(sites_of(&plan), ["4 safe list-to-object"]);
}

#[test]
fn circular_doubling_and_endless_locals_end() {
    let locals = |count: usize, line: fn(usize) -> String| {
        let text = format!("locals {{\n{}l{count} = x_a.r\n}}\n", (0..count).map(line).collect::<String>());
        plan_of(&[("main.tf", &text)], false)
    };
    assert!(locals(2, |n| format!("l{n} = local.l{}\n", 1 - n)).sites.is_empty());
    assert!(!locals(80, |n| format!("l{n} = {{ a = local.l{0}, b = local.l{0} }}\n", n + 1)).sites.is_empty());
    assert_eq!(locals(6000, |n| format!("l{n} = local.l{}\n", n + 1)).unread.len(), 1);
}

#[test]
fn a_position_in_quotes_is_a_position() {
    read_becomes("x_a.r.single[\"0\"].a", "x_a.r.single.a");
    body_becomes(
        "lifecycle {\n  ignore_changes = [single[\"0\"].a]\n}",
        "lifecycle {\n  ignore_changes = [single.a]\n}",
    );
}
