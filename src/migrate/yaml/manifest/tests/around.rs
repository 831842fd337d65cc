//! Compositions, Helm, and objects inside objects.

use super::{shop, upgrade};

fn composition(version: &str, spec: &str, rest: &str) -> String {
    format!(
        "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  resources:\n  - base:\n      \
         apiVersion: example.com/{version}\n      kind: Shop\n      spec: {spec}\n{rest}"
    )
}

#[test]
fn a_composed_resource_moves_with_its_field_paths() {
    let rest = |path: &str| {
        format!(
            "    patches:
    - {{fromFieldPath: 'spec.rules[0].hour', toFieldPath: '{path}'}}
    - type: ToCompositeFieldPath
      fromFieldPath: {path}
      toFieldPath: spec.rules[0].hour
    - {{type: CombineToComposite, combine: {{variables: [{{fromFieldPath: \"{path}\"}}]}}, toFieldPath: status.a}}
    - {{type: PatchSet, patchSetName: shared}}
    readinessChecks: [{{fieldPath: '{path}'}}]
  patchSets:
  - {{name: shared, patches: [{{fromFieldPath: a, toFieldPath: '{path}'}}]}}
"
        )
    };
    let old = composition("v1", "{backup: [{hour: 1}]}", &rest("spec.rules[0].keep[0].days"));
    let new = composition("v2", "{backup: {hour: 1}}", &rest("spec.rule.keep.days"));
    let in_pipeline = |text: &str| {
        let (head, body) = text.split_once("spec:\n").unwrap();
        format!("{head}spec:\n pipeline:\n - input:\n   {}", body.replace('\n', "\n   "))
    };
    let done = upgrade(&[("a.yaml", &old), ("b.yaml", &in_pipeline(&old))]);
    assert_eq!((done.texts, done.left), (vec![new.clone(), in_pipeline(&new)], vec![]));
}

#[test]
fn a_patch_that_cannot_follow_keeps_the_composition() {
    let other = "  - base: {apiVersion: v1, kind: Other}\n    patches: [{patchSetName: s}]\n";
    let shared = format!(
        "    patches: [{{patchSetName: s}}]\n{other}  patchSets: [{{name: s, patches: [{{toFieldPath: 'spec.backup[0].hour'}}]}}]"
    );
    for rest in [
        "    patches: [{fromFieldPath: a, toFieldPath: spec.backup}]",
        "    patches: [{fromFieldPath: a, toFieldPath: 'spec.backup[0]'}]",
        "    patches: [{fromFieldPath: a, toFieldPath: 'spec.backup[1].hour'}]",
        "    patches: [{fromFieldPath: 'spec.backup[0].hour'}]",
        "    patches: [{fromFieldPath: a, toFieldPath: spec.legacy}]",
        &shared,
    ] {
        let text = composition("v1", "{}", rest);
        let done = upgrade(&[("a.yaml", &text)]);
        assert_eq!((done.texts, done.left.len()), (vec![text], 2), "{rest}");
    }
}

#[test]
fn another_step_that_names_a_changed_field_keeps_the_composition() {
    let left = |read: &str| {
        let text = format!(
            "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  pipeline:\n  - input:\n      \
             resources: [{{base: {{apiVersion: example.com/v1, kind: Shop, spec: {{}}}}}}]\n  - input:\n      source: {read}\n"
        );
        upgrade(&[("a.yaml", &text)]).left
    };
    assert_eq!(
        left("index .resource.spec.backup 0"),
        ["a.yaml:6 api-version manual", "a.yaml:7 list-to-object manual"]
    );
    assert_eq!(left("ocds.shop.Resource.spec.legacy"), ["a.yaml:6 api-version manual", "a.yaml:7 removed manual"]);
    assert_eq!(left("ocds.shop.Resource.spec.mode"), [""; 0]);
    assert_eq!(left("make a backup"), [""; 0]);
}

#[test]
fn a_composite_that_moves_is_reported() {
    let text = "apiVersion: apiextensions.crossplane.io/v1\nspec:\n  compositeTypeRef: {apiVersion: example.com/v1, kind: Shop}\n";
    assert_eq!(upgrade(&[("a.yaml", text)]).left, ["a.yaml:3 api-version manual"]);
}

#[test]
fn helm_templates_are_reported() {
    let left = |text: &str| {
        let done = upgrade(&[("chart/templates/a.yaml", text)]);
        assert_eq!(done.texts, [text]);
        done.left.iter().map(|site| site.replace("chart/templates/a.yaml:", "")).collect::<Vec<_>>()
    };
    assert_eq!(
        left(&shop("v1", "  backup:\n  - hour: {{ .Values.hour }}\n")),
        ["1 api-version manual", "5 list-to-object manual"]
    );
    assert_eq!(
        left(&shop("v1", "  backup:\n  {{- toYaml .Values.b | nindent 2 }}\n")),
        ["1 api-version manual", "5 unfollowed-value manual"]
    );
    assert_eq!(left(&shop("v1", "  mode: \"{{ .Values.mode }}\"\n")), ["1 api-version review"]);
    assert_eq!(left(&shop("v1", "  mode: slow\n  size: {{ .Values.size }}\n"))[1], "5 refused-value manual");
    assert_eq!(left("apiVersion: example.com/v1\nkind: {{ .Values.kind }}\n"), ["1 unfollowed-value manual"]);
    assert_eq!(left("apiVersion: example.com/{{ .Values.v }}\nkind: Shop\n"), ["1 unfollowed-value manual"]);
    assert_eq!(left("apiVersion: {{ include \"v\" . }}\nkind: Shop\n"), ["1 unfollowed-value manual"]);
    assert_eq!(left(&shop("v2", "  backup:\n    hour: {{ .Values.hour }}\n")), [""; 0]);
}

#[test]
fn objects_inside_other_things_are_not_passed_over() {
    let indented = shop("v1", "  size: 1\n").replace('\n', "\n  ");
    let left =
        |value: &str| upgrade(&[("a.yaml", &format!("apiVersion: v1\nkind: Other\ndata:{value}\n  {indented}"))]).left;
    assert_eq!(left(""), ["a.yaml:4 api-version review", "a.yaml:8 integer-string review"]);
    assert_eq!(left(" |"), ["a.yaml:4 api-version review", "a.yaml:8 integer-string review"]);
    let reference = |version| {
        upgrade(&[("a.yaml", &format!("ref: {{apiVersion: example.com/{version}, kind: Shop, name: a}}"))]).left
    };
    assert_eq!((reference("v0"), reference("v1")), (vec!["a.yaml:1 api-version manual".to_owned()], vec![]));
}
