use super::{checked, said, validated};
use crate::formats;

const V1: &str = "v1";
const V2: &str = "v2";
const CLAIM: &str = "claimNames: {kind: Pond, plural: ponds}";

fn xrd(version: &str, setting: &str, spec: &str) -> String {
    format!(
        "apiVersion: apiextensions.crossplane.io/{version}\nkind: CompositeResourceDefinition\n\
         metadata: {{name: xponds.example.com}}\nspec:\n  group: example.com\n  names: {{kind: XPond, plural: xponds}}\n  \
         {setting}\n  versions:\n  - name: v1\n    served: true\n    referenceable: true\n    schema:\n      \
         openAPIV3Schema:\n        properties:\n          spec: {spec}\n"
    )
}

#[test]
fn each_role_has_its_own_added_fields() {
    let resources = "spec: {crossplane: {resourceRefs: [{apiVersion: v1, kind: A, namespace: b}]}}";
    let cases = [
        (V2, "", "XPond", "spec: {crossplane: {compositionRef: {name: a}}}\nstatus: {conditions: []}", None),
        (V2, "", "XPond", "spec: {compositionRef: {name: a}}", Some("unknown-field compositionRef")),
        (V2, "", "XPond", "spec: {crossplane: {compositionUpdatePolicy: Never}}", Some("not-in-enum Never")),
        (V2, "", "XPond", "spec: {}\nstatus: {connectionDetails: {}}", Some("unknown-field connectionDetails")),
        (V2, "", "XPond", "", Some("missing-field apiVersion")),
        (V2, "", "XPond", resources, Some("unknown-field namespace")),
        (V2, "scope: Cluster", "XPond", resources, None),
        (V1, "scope: Cluster", "XPond", resources, None),
        (V1, CLAIM, "XPond", "spec: {crossplane: {}}", Some("unknown-field crossplane")),
        (V1, CLAIM, "XPond", "spec: {compositeDeletePolicy: Foreground}", Some("unknown-field compositeDeletePolicy")),
        (V1, CLAIM, "Pond", "spec: {compositeDeletePolicy: Foreground}\nstatus: {connectionDetails: {}}", None),
        (V1, CLAIM, "Pond", "spec: {writeConnectionSecretToRef: {name: a}}", None),
        (
            V1,
            CLAIM,
            "XPond",
            "spec: {writeConnectionSecretToRef: {name: a}}",
            Some("missing-field writeConnectionSecretToRef"),
        ),
    ];
    for (version, setting, kind, body, finding) in cases {
        let manifest = format!("apiVersion: example.com/v1\nkind: {kind}\nmetadata: {{name: a}}\n{body}");
        assert_eq!(said(&validated(&xrd(version, setting, "{}"), &manifest)), Vec::from_iter(finding), "{manifest}");
    }
}

#[test]
fn a_name_has_at_most_63_characters() {
    let errors = |length: usize| {
        let manifest = format!(
            "{{apiVersion: example.com/v1, kind: XPond, metadata: {{name: {}}}, spec: {{}}}}",
            "a".repeat(length)
        );
        validated(&xrd(V2, "", "{}"), &manifest).diagnostics.len()
    };
    assert_eq!((errors(63), errors(64)), (0, 1));
}

#[test]
fn an_xrd_is_judged_by_the_crds_that_are_made_of_it() {
    let rule = |field: &str| format!("{{x-kubernetes-validations: [{{rule: has(self.{field})}}]}}");
    let rules = |text: String| checked(&text).diagnostics.iter().map(|each| each.rule).collect::<Vec<_>>();
    assert_eq!(rules(xrd(V2, "", &rule("crossplane.compositionRef"))), [""; 0]);
    assert_eq!(rules(xrd(V1, "", &rule("claimRef"))), [""; 0]);
    assert_eq!(rules(xrd(V1, CLAIM, &rule("claimRef"))).len(), 1);
    assert_eq!(rules(xrd(V2, "", "{properties: {a: {type: array}}}")), ["array-items"]);
    assert_eq!(rules(xrd(V2, "", "{anyOf: [{required: [a]}]}")), ["ignored-keyword"]);
    assert_eq!(rules(xrd(V2, "scope: LegacyCluster", "{}")), ["scope"]);
    assert_eq!(rules(xrd(V1, "claimNames: {kind: XPond, plural: ponds}", "{}")), ["xrd-setting"]);
    assert_eq!(rules(xrd(V1, "claimnames: {}", "{}")), ["unknown-field"]);
}

#[test]
fn the_tree_has_the_added_fields_at_the_line_of_their_parent() {
    let file = formats::read_text("xrd.yaml", &xrd(V2, "", "{properties: {depth: {type: number}}}")).unwrap();
    let entry = &file.entries[0];
    let spec = entry.schema().field("spec").unwrap();
    let source = |name: &str| &entry.doc.text()[entry.span_of(&spec.schema.field(name).unwrap().schema)];
    assert!(spec.required);
    assert_eq!(source("depth"), "depth: {type: number}");
    assert!(source("crossplane").starts_with("spec: "));
}
