//! Which version a manifest moves to, and when that is safe.

use super::{V1, crd, migrate, shop};
use crate::migrate::Options;
use crate::migrate::yaml::testing::migrate_with;

/// `names` as `crd` takes them, the stored one last. One that ends in `!` is deprecated.
fn versions(names: &[&str]) -> String {
    crd(&Vec::from_iter(names.iter().map(|name| (*name, V1)))).replace("!\n", "\n   deprecated: true\n")
}

#[test]
fn a_manifest_moves_to_the_highest_version_that_is_not_deprecated() {
    for (served, wanted, from, to) in [
        (&["v1", "v1beta1"][..], None, "v1beta1", "v1"),
        (&["v1", "v1beta1"], None, "v1", "v1"),
        (&["v2alpha1", "v1beta2", "v1beta1!"], None, "v1beta1", "v1beta2"),
        (&["v2!", "v1", "v1beta1"], None, "v1beta1", "v1"),
        (&["v1", "v1beta2", "v1beta1"], Some("v1beta2"), "v1beta1", "v1beta2"),
        (&["v1", "v1beta2", "v1beta1"], Some("v1beta2"), "v1", "v1beta2"),
    ] {
        let options = Options { to_version: wanted.map(str::to_owned), ..Options::default() };
        let done = migrate_with(&options, None, &versions(served), &[("a.yaml", &shop(from, "  size: 1\n"))]);
        assert_eq!((done.texts, done.left), (vec![shop(to, "  size: 1\n")], vec![]), "{served:?}");
    }
}

#[test]
fn a_deprecated_version_with_only_lower_ones_is_reported() {
    let done = migrate(None, &versions(&["v2!", "v1"]), &[("a.yaml", &shop("v2", "  size: 1\n"))]);
    assert_eq!(done.left, ["a.yaml:1 deprecated manual"]);
}

#[test]
fn a_manifest_above_every_served_version_is_not_moved_back() {
    let done = migrate(None, &versions(&["v1beta1"]), &[("a.yaml", &shop("v1", "  size: 1\n"))]);
    assert_eq!(done.left, ["a.yaml:1 api-version manual"]);
    assert!(done.says("--to-version v1beta1"));
}

#[test]
fn a_default_that_changes_is_not_safe() {
    let slow = V1.replace("default: fast", "default: slow");
    let (both, one) = (crd(&[("v1", V1), ("v2", &slow)]), crd(&[("v1", &slow)]));
    let done = |new: &str, spec| migrate(Some(&crd(&[("v1", V1)])), new, &[("a.yaml", &shop("v1", spec))]);
    assert_eq!(done(&both, "  size: 1\n").left, ["a.yaml:1 api-version review"]);
    assert!(done(&both, "  mode: null\n").says(r#"Shop.spec.mode has the default "slow", where it had "fast""#));
    assert_eq!(done(&both, "  mode: fast\n").left, [""; 0]);
    assert_eq!(done(&one, "  size: 1\n").left, ["a.yaml:4 default-changed manual"]);
}

#[test]
fn a_default_inside_a_default_counts() {
    let fields = |days| {
        format!("\n    keep: {{type: object, default: {{}}, properties: {{days: {{type: integer, default: {days}}}}}}}")
    };
    let done = migrate(None, &crd(&[("v1", &fields(1)), ("v2", &fields(2))]), &[("a.yaml", &shop("v1", "  {}\n"))]);
    assert_eq!(done.left, ["a.yaml:1 api-version review"]);
}

#[test]
fn a_webhook_may_change_values() {
    let converted = versions(&["v1", "v2"]) + " conversion: {strategy: Webhook}\n";
    let done = migrate(None, &converted, &[("a.yaml", &shop("v1", "  size: 1\n"))]);
    assert_eq!(done.left, ["a.yaml:1 api-version review"]);
    assert!(done.says("webhook"));
}

#[test]
fn a_kind_in_another_group_is_another_object() {
    let moved = versions(&["v1"]).replace("example.com", "example.org");
    let done = migrate(Some(&versions(&["v1"])), &moved, &[("a.yaml", &shop("v1", "  size: 1\n"))]);
    assert_eq!(done.left, ["a.yaml:2 renamed manual"]);
}

#[test]
fn an_encrypted_file_is_not_edited() {
    let text = shop("v1", "  size: ENC[AES256_GCM,data:x,type:int]\nsops:\n  mac: ENC[AES256_GCM,data:y,type:str]\n");
    let done = migrate(None, &versions(&["v1", "v2"]), &[("a.yaml", &text)]);
    assert_eq!(done.left, ["a.yaml:1 api-version manual"]);
    assert!(done.says("SOPS"));
}

#[test]
fn a_schema_comment_stays_in_step() {
    let run = |address: &str| {
        let text = format!("---\n# yaml-language-server: $schema={address}\n{}", shop("v1", "  size: 1\n"));
        let done = migrate(None, &versions(&["v1", "v2"]), &[("a.yaml", &text)]);
        (done.texts[0].lines().nth(1).unwrap().split_once('=').unwrap().1.to_owned(), done.plan.advice().len())
    };
    assert_eq!(run("https://example.com/v1.2/shop_v1.json"), ("https://example.com/v1.2/shop_v2.json".into(), 0));
    assert_eq!(run("../v1/all.json"), ("../v1/all.json".into(), 1));
    assert_eq!(run("../v1.2/shop.json"), ("../v1.2/shop.json".into(), 0));
}
