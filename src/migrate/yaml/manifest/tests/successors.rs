//! Fields that move, go, change their values or are deprecated.

use serde_json::{Value, json};

use super::{crd, shop};
use crate::migrate::yaml::testing::{Migrated, answered, migrate};

const OLD: &str = "
    lease: {type: string}
    note: {type: string}
    shut: {type: boolean}
    legacy: {type: string}
    colour: {type: string, enum: [red, green]}
    terms: {type: object, properties: {rent: {type: integer}, owner: {type: string}}}
    hours: {type: array, items: {type: object, properties: {from: {type: integer}, days: {type: array, items: {type: string}}}}}
    wall: {type: array, items: {type: object, properties: {height: {type: integer}}}}
    paint: {type: string}";
const NEW: &str = "
    open: {type: boolean}
    owner: {type: string}
    colour: {type: string, enum: [scarlet, green]}
    terms:
      type: object
      properties:
        rent: {type: integer}
        period: {type: string}
        remark: {type: string}
        currency: {type: string}
        times: {type: object, properties: {from: {type: integer}, day: {type: string}}}
    wall: {type: object, properties: {height: {type: integer}, paint: {type: string}}}";
const ANSWERS: &str = "
- {at: example.com/v1/Shop.spec.lease, move: spec.terms.period}
- {at: example.com/v1/Shop.spec.note, move: spec.terms.remark}
- {at: example.com/v1/Shop.spec.hours, move: spec.terms.times}
- {at: example.com/v1/Shop.spec.terms.owner, move: spec.owner}
- {at: example.com/v1/Shop.spec.paint, move: spec.wall.paint}
- {at: example.com/v1/Shop.spec.shut, move: spec.open, negate: true}
- {at: example.com/v1/Shop.spec.legacy, drop: true}
- {at: example.com/v1/Shop.spec.colour, values: {red: scarlet}}";

#[track_caller]
fn upgrade(more: &str, files: &[(&str, &str)]) -> Migrated {
    answered(&crd(&[("v1", OLD)]), &crd(&[("v2", NEW)]), &format!("{ANSWERS}\n{more}"), files)
}

#[track_caller]
fn becomes_with(more: &str, before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let [before, after] =
            [("v1", before), ("v2", after)].map(|(version, spec)| shop(version, spec).replace('\n', ending));
        let done = upgrade(more, &[("a.yaml", &before)]);
        assert_eq!((done.texts, done.left), (vec![after], vec![]));
    }
}

#[track_caller]
fn becomes(before: &str, after: &str) {
    becomes_with("", before, after);
}

#[test]
fn a_value_moves_with_its_comments() {
    becomes(
        "  # Signed in May.\n  lease: 720h # a month\n  terms:\n    rent: 30 # a week\n  colour: green\n",
        "  terms:\n    rent: 30 # a week\n    # Signed in May.\n    period: 720h # a month\n  colour: green\n",
    );
    becomes(
        "  colour: green\n  note: |\n    one\n\n      two\n  lease: 1h\n",
        "  colour: green\n  terms:\n    remark: |\n      one\n\n        two\n    period: 1h\n",
    );
    becomes("  lease: 1h\n", "  terms:\n    period: 1h\n");
    becomes("  terms:\n    owner: a\n", "  terms:\n    {}\n  owner: a\n");
    becomes(
        "  lease: 1h\n  terms:\n    owner: a\n    rent: 1\n",
        "  terms:\n    rent: 1\n    period: 1h\n  owner: a\n",
    );
}

#[test]
fn a_value_is_reshaped_on_its_way_and_so_is_its_new_parent() {
    becomes(
        "  colour: green\n  hours:\n    - from: 9 # early\n      days: [mon]\n",
        "  colour: green\n  terms:\n    times:\n      from: 9 # early\n      day: mon\n",
    );
    becomes("  paint: lime\n  wall:\n    - height: 2\n", "  wall:\n    height: 2\n    paint: lime\n");
    becomes("  paint: lime\n  wall:\n  - height: 2\n", "  wall:\n    height: 2\n    paint: lime\n");
}

#[test]
fn a_value_moves_into_and_out_of_flow_maps() {
    becomes("  lease: 1h\n  terms: {rent: 1}\n", "  terms: {rent: 1, period: \"1h\"}\n");
    becomes("  lease: a, b\n  terms: {}\n", "  terms: {period: \"a, b\"}\n");
    becomes("  {lease: 1h, legacy: x}\n", "  {terms: {period: \"1h\"}}\n");
    let file = |version: &str, spec: Value| {
        format!("{:#}\n", json!({"apiVersion": format!("example.com/{version}"), "kind": "Shop", "spec": spec}))
    };
    let done = upgrade("", &[("a.json", &file("v1", json!({"lease": "1h", "colour": "red"})))]);
    assert_eq!(done.texts, [file("v2", json!({"colour": "scarlet", "terms": {"period": "1h"}}))]);
}

#[test]
fn values_are_dropped_negated_and_mapped() {
    becomes("  legacy: x\n  shut: true # why\n  colour: 'red'\n", "  open: false # why\n  colour: 'scarlet'\n");
}

#[test]
fn a_value_is_set_where_its_parent_is_or_comes_to_be() {
    let set = "- {at: example.com/v2/Shop.spec.terms.currency, set: 'no'}\n- {at: example.com/v2/Shop.spec.terms.period, set: 2h}";
    becomes_with(set, "  terms:\n    rent: 1\n", "  terms:\n    rent: 1\n    period: \"2h\"\n    currency: \"no\"\n");
    becomes_with(set, "  lease: 1h\n", "  terms:\n    period: 1h\n    currency: \"no\"\n");
    becomes_with(set, "  terms: {currency: CHF}\n  lease: 1h\n", "  terms: {currency: CHF, period: \"1h\"}\n");
    becomes_with(set, "  colour: green\n", "  colour: green\n");
}

#[test]
fn a_move_that_would_lose_something_is_manual() {
    for spec in [
        "  lease: 1h\n  terms: {period: 2h}\n",
        "  lease: 1h # a comment\n  terms: {rent: 1}\n",
        "  lease: 1h\n  terms: ${TERMS}\n",
        "  lease: &a 1h\n  note: *a\n",
        "  paint: lime\n  wall: [{height: 1}, {height: 2}]\n",
    ] {
        let text = shop("v1", spec);
        let done = upgrade("", &[("a.yaml", &text)]);
        assert_eq!((&done.texts[0], &done.left[0][..]), (&text, "a.yaml:1 api-version manual"));
    }
}

#[test]
fn patches_follow_a_move() {
    let composition = |version: &str, path: &str| {
        format!(
            "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  resources:\n  - base: \
             {{apiVersion: example.com/{version}, kind: Shop}}\n    patches: [{{fromFieldPath: a, toFieldPath: {path}}}]\n"
        )
    };
    let done = |path| upgrade("", &[("a.yaml", &composition("v1", path))]);
    assert_eq!(done("spec.lease").texts, [composition("v2", "spec.terms.period")]);
    assert_eq!(done("spec.shut").texts, [composition("v1", "spec.shut")]);
    let files = |version, spec| {
        let kustomization = "resources: [a.yaml]\npatches: [{path: p.yaml}]".to_owned();
        [shop(version, "  colour: green\n"), kustomization, shop(version, spec)]
    };
    let [a, kustomization, p] = files("v1", "  lease: 1h\n");
    let done = upgrade("", &[("a.yaml", &a), ("kustomization.yaml", &kustomization), ("p.yaml", &p)]);
    assert_eq!(done.texts, files("v2", "  terms:\n    period: 1h\n"));
}

#[test]
fn a_deprecation_holds_no_move_back_and_is_followed_afterwards() {
    let fields = "
    size: {type: integer, description: 'Deprecated: no longer used.'}
    host: {type: string, description: 'Deprecated: use `address` instead.'}
    address: {type: string}";
    let run =
        |version, spec| migrate(None, &crd(&[("v1", fields), ("v2", fields)]), &[("a.yaml", &shop(version, spec))]);
    let done = run("v1", "  size: 1\n");
    assert_eq!(
        (done.texts, done.left),
        (vec![shop("v2", "  size: 1\n")], vec!["a.yaml:5 deprecated manual".to_owned()])
    );
    assert_eq!(run("v1", "  host: a\n").texts, [shop("v2", "  host: a\n")]);
    assert_eq!(run("v2", "  host: a\n").reviewed(), [shop("v2", "  address: a\n")]);
    assert_eq!(run("v2", "  host: a\n  address: b\n").left, ["a.yaml:5 deprecated manual"]);
}

#[test]
fn an_object_that_is_gone_gives_up_its_fields() {
    let old = crd(&[("v1", "\n    plan: {type: object, properties: {tier: {type: string}, seats: {type: integer}}}")]);
    let run =
        |spec| migrate(Some(&old), &crd(&[("v2", "\n    tier: {type: string}")]), &[("a.yaml", &shop("v1", spec))]);
    assert_eq!(run("  plan:\n    tier: a\n").reviewed(), [shop("v2", "  tier: a\n")]);
    assert_eq!(run("  plan: {tier: a}\n  other: 1\n").reviewed(), [shop("v2", "  other: 1\n  tier: a\n")]);
    for kept in ["  plan: {tier: a, seats: 1}\n", "  plan: {tier: a}\n  tier: b\n", "  plan: # why\n    tier: a\n"] {
        assert_eq!(run(kept).reviewed(), [""; 0], "{kept}");
    }
}
