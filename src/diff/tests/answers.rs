use serde_json::json;

use super::catalog;
use super::kubernetes::crd_with;
use super::successors::dump;
use crate::diff::{Answer, Answers, Evidence, Options, Upgrade, View};
use crate::schema::{Catalog, Path};

const FROZEN: &str = include_str!("../../../tests/data/frozen/answers-1.yaml");

fn catalogs() -> [Catalog; 2] {
    let old = "heads:number hidden:bool flavour legacy pin enable_log:bool quota.max_days:number";
    let new = "auto_scaling.head_count:number listed:bool plan pin arn> log_enabled:bool quota.max_days:number";
    [dump(&[("shop_pool", old), ("shop_pager", "tone")]), dump(&[("shop_pool", new), ("shop_siren", "pitch")])]
        .map(|text| catalog(&text))
}

fn file(lines: &str) -> String {
    format!("format_version: 1\nanswers:\n- {lines}\n")
}

fn path(text: &str) -> Path {
    Path::parse(text).unwrap()
}

#[test]
fn the_frozen_file_of_version_1_reads_whole_and_is_written_as_it_was() {
    let [old, new] = catalogs();
    let answers = Answers::read("answers", FROZEN, &old, &new).unwrap();
    assert_eq!(answers.to_yaml(), FROZEN.replace("\r\n", "\n"));

    let upgrade = Upgrade::answered(&old, &new, &answers);
    let [wire, sdk] = [View::Wire, View::Sdk].map(|view| upgrade.pair(old.get("shop_pool").unwrap(), view).unwrap());
    let answer = |root, at: &str| upgrade.answer(root, &path(at).steps()).unwrap();
    assert_eq!(answer(wire, "heads").to, Some(path("auto_scaling[].head_count")));
    assert_eq!(answer(sdk, "heads").to, Some(path("autoScaling.headCount")));
    assert_eq!(answer(wire, "hidden"), Answer { to: Some(path("listed")), negate: true, ..Answer::default() });
    assert_eq!(answer(wire, "flavour").values, [(json!("Small"), json!("s1")), (json!("on"), json!("1"))]);
    assert!(answer(wire, "legacy").drop && answer(wire, "pin").manual.is_some());
    assert_eq!(upgrade.settings(wire), [(path("quota"), json!([{"max_days": 3}]))]);
    assert_eq!(upgrade.settings(sdk), [(path("quota"), json!({"maxDays": 3}))]);
    let below = ["", "quota", "pin", "enable_log"].map(|at| upgrade.is_answered_below(wire, &path(at).steps()));
    assert_eq!(below, [true, true, true, false]);
    let siren = upgrade.replacement(old.get("shop_pager").unwrap()).unwrap();
    assert_eq!((&*siren.entry.id, siren.evidence), ("shop_siren", Evidence::Answer));
}

#[test]
fn a_wrong_answer_is_refused_with_its_line() {
    let [old, new] = catalogs();
    for (answer, cause) in [
        ("{at: shop_pool.head, drop: true}", "in the old schema, `shop_pool` has no field `head`"),
        ("{at: shop_pool.heads, move: nowhere}", "in the new schema, `shop_pool` has no field `nowhere`"),
        ("{at: shop_pool.heads, move: listed}", "`heads` is `number`, and `listed` is `boolean`"),
        ("{at: shop_pool.flavour, move: arn}", "`shop_pool.arn` is no input"),
        ("{at: shop_pool.flavour, move: plan, negate: true}", "only a boolean can be negated"),
        ("{at: shop_pool.flavour, values: {a: b}}", "`shop_pool.flavour` is removed"),
        ("{at: shop_pool.pin, values: {a: 1}}", "in the new schema, 1 is no `string`"),
        ("{at: shop_pool.listed, set: maybe}", "\"maybe\" is no `boolean`"),
        ("{at: shop_pool.quota, set: [{days: 1}]}", "the value has `days`, which is no input here"),
        ("{at: shop_pool.arn, set: x}", "`shop_pool.arn` is only an output"),
        ("{at: shop_pool.heads, mvoe: plan}", "unknown key `mvoe` in an answer"),
        ("{at: shop_pool.heads, move: }", "`move` must be text"),
        ("{at: shop_pool.heads, move: plan, drop: true}", "`drop` cannot stand beside another answer"),
        ("{at: shop_pool.heads}", "this answer says nothing"),
        ("{at: shop_pool, drop: true}", "`shop_pool` is a whole resource"),
        ("{at: shop_pool.pin, entry: shop_siren}", "`shop_pool.pin` is a field"),
        ("{at: shop_pager.tone, move: pitch}", "`shop_pager` is removed"),
        ("{at: shop_pool.legacy, manual: No.}", "line 3 answers this too"),
        ("drop", "this answer has no `at`"),
    ] {
        let text = file(&format!("{{at: shop_pool.legacy, drop: true}}\n- {answer}"));
        let error = Answers::read("answers", &text, &old, &new).unwrap_err();
        assert_eq!((error.position.unwrap().line, &*error.cause, error.hint.is_some()), (4, cause, true));
    }
    for text in ["", "answers: []", "format_version: 2", "format_version: 1\nanswer: []"] {
        assert!(Answers::read("answers", text, &old, &new).is_err(), "{text}");
    }
}

#[test]
fn a_later_answer_wins_and_may_build_on_an_earlier_one() {
    let [old, new] = catalogs();
    let mut answers = Answers::default();
    for line in [
        "{at: shop_pager, entry: shop_siren}",
        "{at: shop_pager.tone, drop: true}",
        "{at: shop_pager.tone, move: pitch}",
    ] {
        answers.add("answers", &file(line), &old, &new).unwrap();
    }
    assert!(answers.to_yaml().ends_with("entry: shop_siren}\n  - {at: shop_pager.tone, move: pitch}\n"));
}

#[test]
fn an_answer_overrules_what_diff_offers() {
    let [old, new] = catalogs();
    for (says, expected) in [("move: listed", Some("listed")), ("manual: Ask.", None), ("drop: true", None)] {
        let answers = Answers::read("answers", &file(&format!("{{at: shop_pool.enable_log, {says}}}")), &old, &new);
        let changes = Options { answers: answers.unwrap(), ..Options::default() }.compare(&old, &new).changes;
        let successors = &changes.iter().find(|change| change.path == path("enable_log")).unwrap().successors;
        assert_eq!(successors.iter().find(|one| one.offered).map(|one| one.path.clone()), expected.map(path));
        assert!(successors.iter().any(|one| one.path == path("log_enabled")));
    }
}

#[test]
fn values_are_checked_against_the_version_that_manifests_move_to() {
    let versions =
        [("v1", false, "a: {type: string, enum: [scarlet]}"), ("v1beta1", true, "a: {type: string, enum: [red]}")];
    let both = catalog(&crd_with(&versions, ""));
    let read =
        |values: &str| Answers::read("a", &file(&format!("{{at: v1beta1/Shop.a, values: {values}}}")), &both, &both);
    assert_eq!(["{red: scarlet}", "{red: red}", "{blue: scarlet}"].map(|it| read(it).is_ok()), [true, false, false]);
}

#[test]
fn an_answer_about_a_named_type_holds_wherever_it_is_used() {
    let package = |field: &str| {
        let used = "{rules: {type: array, items: {$ref: '#/types/shop:index:Rule'}}, name: {type: string}}";
        let types =
            format!("types: {{'shop:index:Rule': {{type: object, properties: {{{field}: {{type: string}}}}}}}}");
        catalog(&format!("name: shop\nresources: {{'shop:index:Cart': {{inputProperties: {used}}}}}\n{types}"))
    };
    let (old, new) = (package("door"), package("port"));
    let answers = Answers::read("answers", &file("{at: 'type:shop:index:Rule.door', move: port}"), &old, &new).unwrap();
    let upgrade = Upgrade::answered(&old, &new, &answers);
    let root = upgrade.pair(&old.entries()[0], View::Sdk).unwrap();
    assert_eq!(upgrade.answer(root, &path("rules[].door").steps()).unwrap().to, Some(path("rules[].port")));
    assert_eq!(["", "rules", "name"].map(|at| upgrade.is_answered_below(root, &path(at).steps())), [true, true, false]);
}
