//! `v1` has lists of one, and `v2` has objects.

mod around;
mod embedded;
mod kustomize;
mod styles;
mod successors;
mod versions;

use crate::migrate::yaml::testing::{Migrated, migrate};

const V1: &str = "
    size: {type: integer}
    legacy: {type: string}
    mode: {type: string, enum: [fast, slow], default: fast}
    extra: {x-kubernetes-preserve-unknown-fields: true}
    zones: {type: array, items: {type: string}}
    backup: &list
      type: array
      items:
        type: object
        properties:
          hour: {type: integer}
          script: {type: string}
          keep: {type: array, items: {type: object, properties: {days: {type: integer}, weeks: {type: integer}}}}
    rules: *list";
const V2: &str = "
    size: {type: string}
    mode: {type: string, enum: [fast, safe], default: fast}
    extra: {x-kubernetes-preserve-unknown-fields: true}
    zone: {type: string}
    backup: &object
      type: object
      x-kubernetes-validations: [{rule: '!has(self.hour) || self.hour < 24'}]
      properties:
        hour: {type: integer}
        script: {type: string}
        keep: {type: object, properties: {days: {type: integer}, weeks: {type: integer}}}
    rule: *object";

/// The last version is the one stored.
fn crd(versions: &[(&str, &str)]) -> String {
    let mut text = "kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\nspec:\n group: example.com\n \
                    scope: Cluster\n names: {kind: Shop, plural: shops}\n versions:\n"
        .to_owned();
    for (index, (name, fields)) in versions.iter().enumerate() {
        let fields = fields.replace('\n', "\n    ");
        text += &format!(" - name: {name}\n   served: true\n   storage: {}\n   schema:\n", index + 1 == versions.len());
        text += &format!(
            "    openAPIV3Schema:\n     type: object\n     properties:\n      spec:\n       type: object\n       properties:{fields}\n"
        );
    }
    text
}

/// `spec` begins on line 5.
fn shop(version: &str, spec: &str) -> String {
    format!("apiVersion: example.com/{version}\nkind: Shop\nmetadata: {{name: a}}\nspec:\n{spec}")
}

#[track_caller]
fn upgrade(files: &[(&str, &str)]) -> Migrated {
    migrate(Some(&crd(&[("v1", V1)])), &crd(&[("v1", V1), ("v2", V2)]), files)
}

#[track_caller]
fn stays(spec: &str) -> Vec<String> {
    let text = shop("v1", spec);
    let done = upgrade(&[("a.yaml", &text)]);
    assert_eq!(done.texts, [text]);
    done.left[1..].iter().map(|site| site.replace("a.yaml:", "")).collect()
}

#[test]
fn a_bare_version_moves_while_it_is_still_served() {
    let done = migrate(None, &crd(&[("v1", V1), ("v2", V1)]), &[("a.yaml", &shop("v1", "  size: 1\n"))]);
    assert_eq!((done.texts, done.left), (vec![shop("v2", "  size: 1\n")], vec![]));
}

#[test]
fn a_bare_version_moves_however_it_is_written_unless_it_is_shared() {
    let moved = |text: &str| migrate(None, &crd(&[("v1", V1), ("v2", V1)]), &[("a.yaml", text)]);
    for text in [
        "{apiVersion: example.com/v1,kind: Shop, metadata: {name: a}}",
        "kind: Shop\nmetadata: {name: a}\napiVersion:\n  example.com/v1 # pinned",
        "apiVersion: !!str example.com/v1\nkind: Shop\nmetadata: {name: a}\n",
        "apiVersion: 'example.com/v1'\nkind: Shop\nmetadata: {name: a}\n",
    ] {
        assert_eq!(moved(text).texts, [text.replace("/v1", "/v2")]);
    }
    let shared = "apiVersion: &v example.com/v1\nkind: Shop\nmetadata: {name: a, annotations: {was: *v}}\n";
    assert_eq!(moved(shared).texts, [shared]);
    let twice = "apiVersion: example.com/v0\nkind: Shop\nmetadata: {name: a}\napiVersion: example.com/v1\n";
    assert_eq!(moved(twice).texts, [twice.replace("/v1", "/v2")]);
}

#[test]
fn a_version_whose_own_schema_changed_is_rewritten() {
    let done =
        migrate(Some(&crd(&[("v1", V1)])), &crd(&[("v1", V2)]), &[("a.yaml", &shop("v1", "  backup: [{hour: 1}]\n"))]);
    assert_eq!((done.texts, done.left), (vec![shop("v1", "  backup: {hour: 1}\n")], vec![]));
}

#[test]
fn a_version_without_a_schema_is_judged_by_the_new_one() {
    let left = |spec| migrate(None, &crd(&[("v2", V2)]), &[("a.yaml", &shop("v1", spec))]).left;
    assert_eq!(left("  zone: a\n"), ["a.yaml:1 api-version review"]);
    assert_eq!(left("  zones: [a]\n"), ["a.yaml:1 api-version manual", "a.yaml:5 refused-value manual"]);
}

#[test]
fn one_change_that_cannot_be_made_keeps_the_whole_document() {
    assert_eq!(stays("  backup: [{hour: 1}, {hour: 2}]\n"), ["5 list-to-object manual"]);
    assert_eq!(stays("  legacy: x\n  size: 1\n"), ["5 removed manual", "6 integer-string manual"]);
    assert_eq!(stays("  mode: slow\n"), ["5 refused-value manual"]);
    assert_eq!(stays("  rules:\n  - hour: 25\n"), ["5 list-to-object manual", "5 refused-value manual"]);
    assert_eq!(stays("  zones: [a]\n  zone: b\n"), ["5 list-to-object manual"]);
    assert_eq!(stays("  backup: !!seq\n  - hour: 1\n"), ["5 list-to-object manual"]);
    assert_eq!(stays("  backup: ${BACKUP}\n"), ["5 unfollowed-value manual"]);
}

#[test]
fn what_was_wrong_before_does_not_hold_a_document_back() {
    let spec = |rules: &str| format!("  typo: 1\n  {rules}\n");
    let done = upgrade(&[("a.yaml", &shop("v1", &spec("rules: [{hour: late, nothing: 1}]")))]);
    assert_eq!(done.texts, [shop("v2", &spec("rule: {hour: late, nothing: 1}"))]);
}

#[test]
fn an_anchor_that_an_unaffected_place_shares_is_manual() {
    for spec in ["  backup: &b [{hour: 1}]\n  extra: *b\n", "  extra: &b {keep: [{days: 1}]}\n  backup: [{<<: *b}]\n"] {
        assert!(!stays(spec).is_empty());
        let done = upgrade(&[("a.yaml", &shop("v1", spec))]);
        assert!(done.plan.sites.iter().any(|site| site.message.contains("anchor")), "{spec}");
    }
}

#[test]
fn other_documents_stay_and_do_not_hold_each_other_back() {
    let stuck = shop("v1", "  legacy: x\n");
    let file =
        |version| format!("# top\n---\n{stuck}---\n---\nkind:   Other\n...\n---\n{}", shop(version, "  mode: fast\n"));
    assert_eq!(upgrade(&[("a.yaml", &file("v1"))]).texts, [file("v2")]);
}

#[test]
fn lists_of_objects_are_opened() {
    let list =
        |version| format!("{{apiVersion: v1, kind: List, items: [{{apiVersion: example.com/{version}, kind: Shop}}]}}");
    assert_eq!(upgrade(&[("a.yaml", &list("v1"))]).texts, [list("v2")]);
}

#[test]
fn a_kind_that_is_gone_is_manual() {
    let other = crd(&[("v1", "\n    a: {type: string}")]).replace("Shop", "Depot");
    assert_eq!(
        migrate(Some(&crd(&[("v1", V1)])), &other, &[("a.yaml", &shop("v1", ""))]).left,
        ["a.yaml:2 removed manual"]
    );
}

#[test]
fn a_file_that_does_not_parse_is_named_unless_it_is_something_else() {
    let done = upgrade(&[
        ("a.yaml", &shop("v1", "  size: [\n")),
        ("b.json", "// settings\n{,}"),
        ("c.yaml", "{% x %}: ["),
        ("d.yaml", "a: [\nb: 'example.com"),
        ("e.yaml", &shop("v2", "  size: [\n")),
        ("f.json", &"[".repeat(5000)),
    ]);
    assert_eq!(done.plan.unread.iter().map(|unread| &unread.path).collect::<Vec<_>>(), ["a.yaml"]);
}
