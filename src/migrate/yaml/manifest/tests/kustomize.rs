//! A patch and its object move together, or neither does.

use super::{shop, upgrade};

const TARGET: &str = "{group: example.com, version: v1, kind: Shop, name: a}";

/// The patch begins on line 5.
fn kustomization(target: &str, patch: &str) -> String {
    format!(
        "resources: [base.yaml]\npatches:\n- target: {target}\n  patch: |-\n    {}\n",
        patch.replace('\n', "\n    ")
    )
}

/// The sites in the kustomization that are not safe, and whether the object moved.
#[track_caller]
fn left(kustomization: &str) -> (Vec<String>, bool) {
    let done = upgrade(&[("base.yaml", &shop("v1", "  mode: fast\n")), ("kustomization.yaml", kustomization)]);
    let own = done.left.iter().filter_map(|site| site.strip_prefix("kustomization.yaml:"));
    (own.map(str::to_owned).collect(), done.texts[0].contains("/v2"))
}

#[test]
fn a_json_patch_and_its_target_move_with_the_object() {
    let old = kustomization(
        TARGET,
        "- {op: replace, path: /spec/rules/0/hour, value: 2}\n- op: add\n  path: /spec/backup\n  value:\n  - hour: 1",
    );
    let new = kustomization(
        &TARGET.replace("v1", "v2"),
        "- {op: replace, path: /spec/rule/hour, value: 2}\n- op: add\n  path: /spec/backup\n  value:\n    hour: 1",
    );
    for ending in ["\n", "\r\n"] {
        let done =
            upgrade(&[("base.yaml", &shop("v1", "  size: 1\n")), ("kustomization.yaml", &old.replace('\n', ending))]);
        assert_eq!((done.texts, done.left), (vec![shop("v2", "  size: \"1\"\n"), new.replace('\n', ending)], vec![]));
    }
}

#[test]
fn a_patch_that_cannot_follow_holds_its_object() {
    for (patch, site) in [
        ("- {op: add, path: /spec/backup/-, value: {}}", "5 list-to-object manual"),
        ("- {op: add, path: /spec/backup, value: []}", "5 list-to-object manual"),
        ("- {op: add, path: /spec/legacy, value: x}", "5 removed manual"),
        ("- {op: add, path: /spec/mode, value: slow}", "5 type-changed manual"),
        ("- {op: copy, from: /spec/backup, path: /spec/extra}", "5 unfollowed-value manual"),
        ("- {op: replace, path: /apiVersion, value: example.com/v1}", "5 api-version manual"),
        ("spec: {backup: [{hour: 1}]}", "5 list-to-object manual"),
    ] {
        assert_eq!(left(&kustomization("{kind: Shop}", patch)), (vec![site.to_owned()], false), "{patch}");
    }
    let replacement = "resources: [base.yaml]\nreplacements:\n- source: {kind: Other, fieldPath: spec.backup.0.hour}\n  \
                       targets: [{select: {kind: Shop}, fieldPaths: [spec.backup.0.hour]}]\n";
    assert_eq!(left(replacement), (vec!["4 list-to-object manual".to_owned()], false));
    let quoted =
        "resources: [base.yaml]\npatches: [{target: {kind: Shop}, patch: '[{op: remove, path: /spec/rules}]'}]\n";
    assert_eq!(left(quoted), (vec!["2 list-to-object manual".to_owned()], false));
}

#[test]
fn a_patch_holds_only_what_it_selects() {
    let stuck = "- {op: add, path: /spec/legacy, value: x}";
    assert_eq!(left(&kustomization("{kind: Other}", stuck)), (vec![], true));
    assert!(left(&kustomization("{kind: Shop, name: b}", stuck)).1);
    assert!(left(&kustomization("{kind: Shop}", stuck).replace("base.yaml", "https://example.com/base")).1);
    assert!(!left(&kustomization("{kind: Shop, name: prefixed-a}", stuck)).1);
    assert!(!left(&kustomization("{labelSelector: tier=web}", stuck)).1);
}

#[test]
fn a_target_that_may_select_other_objects_needs_review() {
    let harmless = "- {op: add, path: /spec/mode, value: fast}";
    let review = vec!["3 api-version review".to_owned()];
    assert_eq!(left(&kustomization("{kind: Shop, version: v1}", harmless)), (review.clone(), false));
    assert_eq!(left(&kustomization(&TARGET.replace("name: a", "name: b"), harmless)), (review, true));
    assert_eq!(
        left(&kustomization("{kind: Sh.*, version: v1}", harmless)),
        (vec!["3 api-version manual".to_owned()], false)
    );
}

#[test]
fn a_merge_patch_moves_with_its_object_through_a_base() {
    let texts = |base: &str, patch: &str| {
        let done = upgrade(&[
            ("base/kustomization.yaml", "resources: [shop.yaml]"),
            ("base/shop.yaml", &shop("v1", base)),
            ("one/kustomization.yaml", "resources: [../base]\npatchesStrategicMerge: [p.yaml]"),
            ("one/p.yaml", &shop("v1", patch)),
            ("two/kustomization.yaml", "resources: [../base]\npatches: [{path: ../one/p.yaml}]"),
        ]);
        [1, 3].map(|at| done.texts[at].contains("/v2"))
    };
    assert_eq!(texts("  size: 1\n", "  mode: fast\n"), [true, true]);
    assert_eq!(texts("  legacy: x\n", "  mode: fast\n"), [false, false]);
    assert_eq!(texts("  size: 1\n", "  mode: slow\n"), [false, false]);
    assert_eq!(texts("  size: 1\n", "  backup: [{hour: 2}]\n"), [false, false]);
}

#[test]
fn flux_patches_are_rewritten_in_place() {
    let flux = |version| {
        let patch = shop(version, "  mode: fast").replace('\n', "\n      ");
        format!(
            "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  patches:\n  - target: {{kind: Shop}}\n    patch: |\n      {patch}\n"
        )
    };
    let done = upgrade(&[("a.yaml", &flux("v1"))]);
    assert_eq!((done.texts, done.left), (vec![flux("v2")], vec![]));
}
