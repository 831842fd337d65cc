use crate::migrate::yaml::testing::{Migrated, answered, migrate};

const OLD: &str = "
name: shop
config: {variables: {retries: {type: array, items: {$ref: '#/types/shop:index:Rule'}}}}
resources:
  shop:index/cart:Cart:
    inputProperties: &properties
      rules: {type: array, items: {$ref: '#/types/shop:index:Rule'}}
      window: {$ref: '#/types/shop:index:Window'}
      size: {type: string}
      name: {type: string}
      legacy: {type: string}
    properties: *properties
    required: [window]
  shop:index/bag:Bag: {inputProperties: {label: {type: string}}}
functions:
  shop:index/getCart:getCart: {inputs: {properties: *properties}, outputs: {properties: *properties}}
types:
  shop:index:Rule: {properties: {port: {type: integer}}}
  shop:index:Window: {properties: {day: {type: string}}}
";
const NEW: &str = "
name: shop
config: {variables: {retry: {$ref: '#/types/shop:index:Rule'}}}
resources:
  shop:index/cart:Cart:
    inputProperties: &properties
      rule: {$ref: '#/types/shop:index:Rule'}
      window: {type: array, items: {$ref: '#/types/shop:index:Window'}}
      size: {type: integer}
      name: {type: string}
    properties: *properties
  shop:index/bag:Bag: {inputProperties: {label: {type: string}}, requiredInputs: [label]}
functions:
  shop:index/getCart:getCart: {inputs: {properties: *properties}, outputs: {properties: *properties}}
types:
  shop:index:Rule: {properties: {port: {type: integer}}}
  shop:index:Window: {properties: {day: {type: string}}}
";

/// `rest` begins on line 4, among the resources.
fn program(rest: &str) -> String {
    format!("runtime: yaml\nresources:\n  first: {{type: shop:Cart}}\n{rest}")
}

fn cart(properties: &str) -> String {
    format!("  second:\n    type: shop:index:Cart\n    properties:\n      {}\n", properties.replace('\n', "\n      "))
}

#[track_caller]
fn run(rest: &str) -> Migrated {
    migrate(Some(OLD), NEW, &[("Pulumi.yaml", &program(rest))])
}

#[track_caller]
fn becomes(before: &str, after: &str) {
    let done = run(before);
    assert_eq!((done.texts, done.left), (vec![program(after)], vec![]));
}

#[track_caller]
fn leaves(rest: &str, site: &str) {
    let done = run(rest);
    assert_eq!((done.texts, done.left), (vec![program(rest)], vec![format!("Pulumi.yaml:{site}")]));
}

#[test]
fn properties_are_rewritten_each_on_its_own() {
    becomes(
        &cart("rules:\n  - port: 1 # web\nwindow:\n  day: mon\nsize: \"3\""),
        &cart("rule:\n  port: 1 # web\nwindow:\n  - day: mon\nsize: 3"),
    );
    becomes(&cart("rules:\n  fn::secret: [{port: 1}]"), &cart("rule:\n  fn::secret: {port: 1}"));
    let done = run(&cart("legacy: x\nrules: []"));
    assert_eq!(
        (done.texts, done.left),
        (vec![program(&cart("legacy: x"))], vec!["Pulumi.yaml:7 removed manual".to_owned()])
    );
}

#[test]
fn references_follow_and_exports_keep_their_shape() {
    let outputs = |port: &str, window: &str| {
        format!(
            "outputs:\n  a: ${{first.{port}}}\n  b: |\n    ${{first.{window}.day}} $${{first.window.day}}\n  c: \"${{first.{window}}}\"\n  d: ${{first}}\n"
        )
    };
    becomes(&outputs("rules[0].port", "window"), &outputs("rule.port", "window[0]"));
    becomes("outputs:\n  a: ${first[\"rules\"][0]}\n", "outputs:\n  a: ${first[\"rule\"]}\n");
    becomes("outputs:\n  a: size ${first.size}\n", "outputs:\n  a: size ${first.size}\n");
    leaves("outputs:\n  a: ${first.rules}\n", "5 unfollowed-value manual");
    leaves("outputs:\n  a: ${first.rules[1].port}\n", "5 list-to-object manual");
    leaves("outputs:\n  a: ${first.legacy}\n", "5 removed manual");
    leaves("outputs:\n  a: ${first.size}\n", "5 unfollowed-value manual");
}

#[test]
fn an_output_that_feeds_an_input_of_its_new_shape_is_passed_on() {
    becomes(
        &cart("rules: ${first.rules}\nwindow: ${first.window}\nname: ${first.size}"),
        &cart("rule: ${first.rule}\nwindow: ${first.window}\nname: ${first.size}"),
    );
    becomes(&cart("rules:\n  - ${first.rules[0]}"), &cart("rule: ${first.rule}"));
    becomes(&cart("window:\n  day: ${first.window.day}"), &cart("window:\n  - day: ${first.window[0].day}"));
    leaves(&cart("size: ${first.name}"), "7 unfollowed-value manual");
}

#[test]
fn variables_are_followed() {
    let with = |properties: &str, rest: &str| format!("{}variables:\n  {rest}\n", cart(properties));
    becomes(&with("rules: ${v}", "v: [{port: 1}]"), &with("rule: ${v}", "v: {port: 1}"));
    let shared = "v: [{port: 1}]\n  w: {day: mon}\noutputs:\n  a: ${v}\n  b: ${w}";
    becomes(&with("rules: ${v}\nwindow: ${w}", shared), &with("rule: ${v[0]}\nwindow:\n  - ${w}", shared));
    becomes(
        "variables:\n  v: ${first.rules}\noutputs:\n  a: ${v[0].port}\n",
        "variables:\n  v: ${first.rule}\noutputs:\n  a: ${v.port}\n",
    );
    leaves(&with("window: ${fromConfig}", "v: 1"), "7 unfollowed-value manual");
    leaves(&with("window: ${a}", "a: ${b}\n  b: ${a}"), "7 unfollowed-value manual");
}

#[test]
fn calls_are_rewritten_in_both_spellings() {
    let calls = |argument: &str, returned: &str, read: &str| {
        format!(
            "variables:
  long:
    fn::invoke: {{function: shop:getCart, arguments: {{{argument}}}, return: {returned}}}
  short:
    fn::shop:index:getCart: {{{argument}}}
outputs:
  a: ${{long{read}.port}} ${{short.{returned}{read}.port}}
"
        )
    };
    becomes(&calls("size: '1'", "rules", "[0]"), &calls("size: 1", "rule", ""));
}

#[test]
fn property_paths_follow() {
    let ignoring = |paths: &str| format!("  b: {{type: shop:Cart, options: {{ignoreChanges: [{paths}]}}}}\n");
    becomes(
        &ignoring("rules, 'rules[*].port', window, window.day"),
        &ignoring("rule, 'rule.port', window, \"window[0].day\""),
    );
}

#[test]
fn a_new_requirement_is_reported_where_it_is_not_met() {
    leaves("  bag: {type: shop:Bag}\n", "4 now-required manual");
    becomes("  bag: {type: shop:Bag, properties: {label: a}}\n", "  bag: {type: shop:Bag, properties: {label: a}}\n");
}

#[test]
fn providers_are_configured_in_programs_and_in_stacks() {
    let provider = |setting: &str| format!("  p: {{type: pulumi:providers:shop, properties: {{{setting}}}}}\n");
    becomes(&provider("retries: [{port: 1}]"), &provider("retry: {port: 1}"));
    let done = migrate(Some(OLD), NEW, &[("Pulumi.dev.yaml", "config:\n  shop:retries:\n    - port: 1\n")]);
    assert_eq!(done.texts, ["config:\n  shop:retry:\n    port: 1\n"]);
}

#[test]
fn other_files_and_other_resources_are_left_alone() {
    let text = program(&cart("rules: [{port: 1}]"));
    let foreign = text.replace("shop:index:Cart", "other:Cart");
    let files = [("Main.yaml", &*foreign), ("notes.yaml", &*text)];
    assert_eq!(migrate(Some(OLD), NEW, &files).texts, [&*foreign, &*text]);
}

/// A schema with one resource, `shop:index:Till`, and a function.
fn till(property: &str, rest: &str) -> String {
    format!("name: shop\nresources:\n  shop:index:Till: {{inputProperties: &p {{{property}}}, properties: *p}}\n{rest}")
}

#[track_caller]
fn left(old: &str, new: &str, rest: &str) -> Vec<String> {
    let text = format!("runtime: yaml\n{rest}\n");
    let done = migrate(Some(old), new, &[("Pulumi.yaml", &text)]);
    done.left.iter().map(|site| site.replace("Pulumi.yaml:", "")).collect()
}

#[test]
fn a_changed_default_is_reported_where_it_is_relied_on() {
    let [old, new] = [false, true].map(|value| till(&format!("locked: {{type: boolean, default: {value}}}"), ""));
    let resources = "resources:\n  a: {type: shop:Till}\n  b: {type: shop:Till, properties: {locked: false}}";
    assert_eq!(left(&old, &new, resources), ["3 default-changed manual"]);
}

#[test]
fn a_removed_enum_value_is_reported() {
    let with = |members| {
        till(
            "size: {$ref: '#/types/shop:index:Size'}",
            &format!("types: {{shop:index:Size: {{type: string, enum: [{members}]}}}}"),
        )
    };
    let (old, new) = (with("{value: s}, {value: m}"), with("{value: m}"));
    let given =
        |size| format!("variables: {{v: s}}\nresources:\n  a: {{type: shop:Till, properties: {{size: '{size}'}}}}");
    assert_eq!(left(&old, &new, &given("s")), ["4 type-changed manual"]);
    assert_eq!(left(&old, &new, &given("${v}")), ["2 type-changed manual"]);
    assert_eq!(left(&old, &new, &given("m")), [""; 0]);
}

#[test]
fn a_plain_result_is_followed() {
    let with = |result| till("", &format!("functions: {{shop:index:total: {{outputs: {result}}}}}"));
    let program = "variables:\n  v: {fn::shop:total: {}}\noutputs:\n  a: ${v}";
    let left = |new| left(&with("{type: string}"), &with(new), program);
    assert_eq!(left("{type: string}"), [""; 0]);
    assert_eq!(left("{type: boolean}"), ["5 unfollowed-value manual"]);
    assert_eq!(left("{type: object, properties: {sum: {type: string}}}"), ["3 type-changed manual"]);
}

#[test]
fn a_string_that_may_hold_several_items_is_not_wrapped_unasked() {
    let (old, new) = (till("hosts: {type: string}", ""), till("hosts: {type: array, items: {type: string}}", ""));
    let given = |hosts| format!("resources:\n  a: {{type: shop:Till, properties: {{hosts: '{hosts}'}}}}");
    assert_eq!(left(&old, &new, &given("a,b")), ["3 object-to-list review"]);
    assert_eq!(left(&old, &new, &given("a")), [""; 0]);
}

#[test]
fn an_output_that_may_be_absent_is_not_indexed_unasked() {
    let (old, new) = (till("port: {type: integer}", ""), till("ports: {type: array, items: {type: integer}}", ""));
    let program = "resources: {a: {type: shop:Till}}\noutputs: {p: '${a.port}'}";
    assert_eq!(left(&old, &new, program), ["3 object-to-list review"]);
}

#[test]
fn a_type_changes_only_under_an_alias() {
    let schema = |token: &str, more: &str| {
        format!("name: shop\nresources:\n  {token}: {{inputProperties: {{a: {{type: string}}}}, {more}}}")
    };
    let (old, respelled) = (schema("shop:index:Till", ""), schema("shop:index/till:Till", ""));
    let resource = |more: &str| format!("resources:\n  a: {{type: shop:Till, {more}}}");
    let alias = r#"{type: "shop:index:Till"}"#;
    for (before, after) in [
        ("protect: true".to_owned(), format!("protect: true, aliases: [{alias}]")),
        ("aliases: [{name: b}]".to_owned(), format!("aliases: [{{name: b}}, {alias}]")),
    ] {
        let [before, after] = [before, after].map(|options| resource(&format!("options: {{{options}}}")));
        assert_eq!(migrate(Some(&old), &respelled, &[("Pulumi.yaml", &before)]).texts, [after]);
    }
    assert_eq!(left(&old, &respelled, &resource("options: {aliases: [{type: shop:index:Till}]}")), [""; 0]);
    let aliased = schema("shop:cash:Register", "aliases: [{type: shop:index:Till}]");
    let done = migrate(Some(&old), &aliased, &[("Pulumi.yaml", &resource(""))]);
    assert_eq!(done.texts, [resource("").replace("shop:Till", "shop:cash:Register")]);
}

#[test]
fn a_removal_quotes_its_notice_and_an_unknown_token_is_named() {
    let (old, new) = (till("zone: {type: string, deprecationMessage: Use the region.}", ""), till("", ""));
    let program = "resources:\n  a: {type: shop:Till, properties: {zone: north}}\n  b: {type: shop:Scale}\n";
    let done = migrate(Some(&old), &new, &[("Pulumi.yaml", program), ("main.yml", "shop: [\n")]);
    assert_eq!(done.left, ["Pulumi.yaml:2 removed manual", "Pulumi.yaml:3 unfollowed-value manual"]);
    assert!(done.says("Use the region.") && done.plan.unread.is_empty());
}

#[test]
fn the_programs_that_the_real_type_checker_judges_are_replayed() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/real/pulumi_yaml/programs");
    let pairs: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!pairs.is_empty());
    for pair in pairs {
        let read = |name| std::fs::read_to_string(pair.join(format!("{name}.yaml"))).unwrap();
        let [old, new, before, after] = ["old", "new", "before", "after"].map(read);
        let done = migrate(Some(&old), &new, &[("Pulumi.yaml", &before)]);
        assert_eq!((done.texts, done.left), (vec![after], vec![]), "{}", pair.display());
    }
}

#[test]
fn answers_reach_inputs_reads_and_ignored_paths() {
    let types = |fields| format!("types: {{shop:index:Plan: {{type: object, properties: {{{fields}}}}}}}");
    let plan = "plan: {$ref: '#/types/shop:index:Plan'}";
    let old = till(&format!("{plan}, shut: {{type: boolean}}"), &types("tier: {type: string}, seats: {type: integer}"));
    let new = till(
        &format!("{plan}, open: {{type: boolean}}, level: {{type: string}}, tag: {{type: string}}"),
        &types("seats: {type: integer}"),
    );
    let answers = "- {at: Till.plan.tier, move: level}\n- {at: Till.shut, move: open, negate: true}\n- {at: Till.tag, set: '${a}'}";
    let before = "\
resources:
  a:
    type: shop:Till
  b:
    type: shop:Till
    properties:
      tag: x
      shut: true
      plan:
        tier: ${a.plan.tier} # the same
        seats: 1
    options:
      ignoreChanges: [plan.tier, shut]
outputs:
  shut: ${b.shut}
";
    let after = "\
resources:
  a:
    type: shop:Till
    properties:
      tag: \"$${a}\"
  b:
    type: shop:Till
    properties:
      tag: x
      open: false
      plan:
        seats: 1
      level: ${a.level} # the same
    options:
      ignoreChanges: [level, open]
outputs:
  shut: ${b.shut}
";
    let done = answered(&old, &new, answers, &[("Pulumi.yaml", before)]);
    assert_eq!((&done.texts[0][..], done.left.len()), (after, 1), "{:?}", done.left);
}

#[test]
fn a_deprecated_input_goes_to_its_successor_with_its_ignored_path() {
    let with = |notice: &str| till(&format!("host: {{type: string, {notice}}}, address: {{type: string}}"), "");
    let (old, new) = (with(""), with("deprecationMessage: Use `address` instead."));
    let program = |given: &str, name: &str| {
        format!(
            "resources:\n  a:\n    type: shop:Till\n    properties: {{{given}}}\n    options: {{ignoreChanges: [{name}]}}\n"
        )
    };
    let run = |given| migrate(Some(&old), &new, &[("Pulumi.yaml", &program(given, "host"))]);
    assert_eq!(run("host: a").reviewed(), [program("address: a", "address")]);
    assert_eq!(run("host: a, address: b").left, ["Pulumi.yaml:4 deprecated manual", "Pulumi.yaml:5 deprecated manual"]);
}
