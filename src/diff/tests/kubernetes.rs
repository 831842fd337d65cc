use super::{diff, lines};

pub fn crd_with(versions: &[(&str, bool, &str)], rest: &str) -> String {
    let version = |(name, storage, properties): &(&str, bool, &str)| {
        let schema = format!("{{openAPIV3Schema: {{type: object, properties: {{{properties}}}}}}}");
        format!("  - {{name: {name}, served: true, storage: {storage}, schema: {schema}}}\n")
    };
    let head = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n";
    let names = "  scope: Namespaced\n  names: {kind: Shop, plural: shops, shortNames: [sh]}\n  versions:\n";
    format!("{head}{names}{}{rest}", versions.iter().map(version).collect::<String>())
}

pub fn crd(properties: &str) -> String {
    crd_with(&[("v1", true, properties)], "")
}

#[test]
fn each_keyword_is_judged_for_inputs_and_for_outputs() {
    let object = "type: object, properties: {a: {type: string}, b: {type: string}}";
    let list = "type: array, items: {type: string}";
    let with = |base: &str, more: &str| format!("{base}, {more}");
    let (text, int) = (|more| with("type: string", more), |more| with("type: integer", more));
    let rule = |rule: &str| with(object, &format!("x-kubernetes-validations: [{{rule: '{rule}'}}]"));
    let one_of = |branches: &str| with(object, &format!("oneOf: [{branches}]"));
    let [string, object, list] = ["type: string", object, list].map(str::to_owned);
    let table = [
        (string.clone(), "type: boolean".into(), "type-changed", "breaking", "breaking"),
        ("type: integer".into(), "type: number".into(), "type-changed", "safe/breaking", "breaking"),
        ("x-kubernetes-int-or-string: true".into(), string.clone(), "type-changed", "breaking", "breaking/risky"),
        (list.clone(), string.clone(), "list-to-value", "breaking", "breaking"),
        (string.clone(), list.clone(), "value-to-list", "breaking", "breaking"),
        (string.clone(), text("enum: [a]"), "enum-imposed", "breaking", "breaking/safe"),
        (text("enum: [a]"), string.clone(), "enum-lifted", "safe/risky", "risky"),
        (text("enum: [a, b]"), text("enum: [a]"), "enum-value-removed", "breaking", "breaking/risky"),
        (text("enum: [a]"), text("enum: [b, a]"), "enum-value-added", "safe", "risky"),
        (int("minimum: 1"), int("minimum: 2"), "bound-tightened", "breaking", "breaking/safe"),
        (int("maximum: 2"), int("maximum: 2, exclusiveMaximum: true"), "bound-tightened", "breaking", "breaking/safe"),
        (int("maximum: 2"), int("maximum: 2.5"), "bound-loosened", "safe", "safe"),
        (int("multipleOf: 4"), int("multipleOf: 2"), "bound-loosened", "safe", "safe"),
        (int("multipleOf: 2"), int("multipleOf: 3"), "bound-tightened", "breaking", "breaking/safe"),
        (string.clone(), text("maxLength: 9"), "bound-tightened", "breaking", "breaking/safe"),
        (list.clone(), with(&list, "minItems: 1"), "bound-tightened", "breaking", "breaking/safe"),
        (with(&object, "maxProperties: 1"), object.clone(), "bound-loosened", "safe", "safe"),
        (string.clone(), text("pattern: a"), "pattern-changed", "breaking", "breaking/safe"),
        (text("pattern: a"), text("pattern: b"), "pattern-changed", "risky", "risky/safe"),
        (text("pattern: a"), string.clone(), "pattern-changed", "safe", "safe"),
        (string.clone(), text("format: date"), "format-changed", "breaking", "breaking/safe"),
        (int("format: int32"), int("format: int64"), "format-changed", "safe/risky", "safe/risky"),
        (text("nullable: true"), string.clone(), "nullable-changed", "breaking", "breaking/safe"),
        (string.clone(), text("nullable: true"), "nullable-changed", "safe/breaking", "breaking"),
        (text("default: a"), text("default: b"), "default-changed", "risky", "risky/safe"),
        (text("description: Old."), text("description: New."), "description-changed", "safe", "safe"),
        (object.clone(), rule("has(self.a)"), "rule-added", "breaking", "breaking/safe"),
        (rule("has(self.a)"), rule("has(self.b)"), "rule-changed", "risky", "risky/safe"),
        (rule(r#"self.a == "x y""#), rule(r#"self.a == "xy""#), "rule-changed", "risky", "risky/safe"),
        (rule("has(self.a)"), object.clone(), "rule-removed", "safe", "safe"),
        (object.clone(), one_of("{required: [a]}"), "combinator-changed", "breaking", "breaking/safe"),
        (
            one_of("{required: [a]}"),
            one_of("{required: [a]}, {required: [b]}"),
            "combinator-changed",
            "risky",
            "risky/safe",
        ),
        (list.clone(), with(&list, "x-kubernetes-list-type: set"), "list-type-changed", "breaking", "breaking/safe"),
        (object.clone(), with(&object, "x-kubernetes-map-type: atomic"), "map-type-changed", "risky", "risky/safe"),
        (
            with(&object, "x-kubernetes-preserve-unknown-fields: true"),
            object.clone(),
            "unknown-fields-changed",
            "breaking",
            "breaking",
        ),
        (string.clone(), text("x-custom: 1"), "keyword-changed", "risky", "risky"),
    ];
    for (old, new, kind, as_input, as_output) in table {
        for (field, severity) in [("spec", as_input), ("status", as_output)] {
            let [before, after] = [&old, &new].map(|schema| crd(&format!("{field}: {{{schema}}}")));
            assert_eq!(lines(&before, &after), [format!("{kind} {field} {severity}")], "{old} to {new}");
        }
    }
}

#[test]
fn another_way_to_say_the_same_is_no_change() {
    for (old, new) in [
        ("type: string, enum: [a, b]", "type: string, enum: [b, a]"),
        ("type: string, description: 'One  two.'", r#"type: string, description: "One\ntwo.""#),
        ("type: string", "type: string, minLength: 0, nullable: false"),
        ("type: number, minimum: 1", "type: number, minimum: 1.0"),
        ("type: array, items: {type: string}", "type: array, items: {type: string}, x-kubernetes-list-type: atomic"),
        (
            "type: integer, x-kubernetes-validations: [{rule: self>1}]",
            "type: integer, x-kubernetes-validations: [{rule: self > 1}]",
        ),
        (
            "type: object, anyOf: [{required: [a]}, {required: [b]}]",
            "type: object, anyOf: [{required: [b]}, {required: [a]}]",
        ),
    ] {
        assert_eq!(lines(&crd(&format!("spec: {{{old}}}")), &crd(&format!("spec: {{{new}}}"))), [""; 0], "{new}");
    }
}

#[test]
fn a_requirement_binds_writers_and_assures_readers() {
    let schema = |field: &str, required: &str, more: &str| {
        crd(&format!("{field}: {{type: object, required: [{required}], properties: {{a: {{type: string}}, {more}}}}}"))
    };
    let [optional, required] = ["", "a"].map(|names| move |field| schema(field, names, ""));
    assert_eq!(lines(&optional("spec"), &required("spec")), ["now-required spec.a breaking"]);
    assert_eq!(lines(&required("spec"), &optional("spec")), ["now-optional spec.a safe/breaking"]);
    assert_eq!(lines(&optional("status"), &required("status")), ["now-required status.a breaking/safe"]);
    let grown = schema("status", "b", "b: {type: string}");
    assert_eq!(lines(&optional("status"), &grown), ["now-required status.b breaking/safe"]);
    assert_eq!(lines(&required("status"), &optional("status")), ["now-optional status.a breaking"]);
    assert_eq!(lines(&optional("spec"), &schema("spec", "b", "b: {type: string}")), ["now-required spec.b breaking"]);
    assert_eq!(lines(&optional("spec"), &schema("spec", "b", "b: {type: string, default: x}")), ["added spec.b safe"]);
}

#[test]
fn a_flattening_with_its_rename_is_one_change_and_pairs_what_is_inside() {
    let old = crd("rules: {type: array, items: {type: object, properties: {a: {type: string}, b: {type: string}}}}");
    let new = crd("rule: {type: object, properties: {a: {type: boolean}, c: {type: string}}}");
    let expected = [
        "list-to-object rules>rule breaking",
        "type-changed rules[].a>rule.a breaking",
        "removed rules[].b breaking",
        "added rule.c safe",
    ];
    assert_eq!(lines(&old, &new), expected);
    assert_eq!(lines(&new, &old)[0], "object-to-list rule>rules breaking");
}

#[test]
fn a_rename_needs_one_clear_candidate() {
    let probe = "{type: object, properties: {path: {type: string}, port: {type: integer}}}";
    let with = |names: &[&str]| crd(&names.iter().map(|name| format!("{name}: {probe}, ")).collect::<String>());
    assert_eq!(lines(&with(&["check"]), &with(&["probe"])), ["renamed check>probe breaking"]);
    assert_eq!(lines(&with(&["live"]), &with(&["a", "b"])), ["removed live breaking", "added a safe", "added b safe"]);
    assert_eq!(
        lines(&with(&["live", "ready"]), &with(&["ready", "start"])),
        ["removed live breaking", "added start safe"]
    );
    assert_eq!(lines(&crd("podIp: {type: string}"), &crd("podIP: {type: string}")), ["renamed podIp>podIP breaking"]);
    assert_eq!(lines(&crd("a: {type: string}"), &crd("b: {type: string}")), ["removed a breaking", "added b safe"]);
}

#[test]
fn a_field_that_turns_up_elsewhere_is_pointed_out() {
    let [old, new] = [("ttl: {type: string}", ""), ("", "ttl: {type: string}")].map(|(a, b)| {
        crd(&format!("a: {{type: object, properties: {{{a}}}}}, b: {{type: object, properties: {{{b}}}}}"))
    });
    assert_eq!(diff(&old, &new).changes[0].successors[0].path.to_string(), "b.ttl");
}

#[test]
fn a_new_storage_version_is_compared_with_the_old_one() {
    let (list, object) = ("a: {type: array, items: {type: object}}", "a: {type: object}");
    let old = crd_with(&[("v1beta1", true, list)], "");
    let both = crd_with(&[("v1beta1", false, list), ("v1", true, object)], "");
    assert_eq!(lines(&old, &both), ["storage-version-moved risky/safe", "list-to-object a breaking", "added safe"]);
    let flattening = &diff(&old, &both).changes[1];
    assert_eq!(
        (&*flattening.entry, flattening.new_entry.as_deref()),
        ("example.com/v1beta1/Shop", Some("example.com/v1/Shop"))
    );
    assert_eq!(lines(&old, &crd(object))[..2], ["removed breaking", "stored-version-removed breaking/safe"]);
}

#[test]
fn a_clusters_stored_versions_count() {
    let old = crd_with(&[("v1beta1", false, ""), ("v1", true, "")], "status: {storedVersions: [v1beta1, v1]}");
    assert_eq!(lines(&old, &crd("")), ["removed breaking", "stored-version-removed breaking/safe"]);
    assert_eq!(lines(&crd_with(&[("v1beta1", false, ""), ("v1", true, "")], ""), &crd("")), ["removed breaking"]);
}

#[test]
fn served_versions_that_drift_apart_need_a_webhook() {
    let versions = [("v1", true, ""), ("v2", false, "a: {type: string}")];
    assert_eq!(lines(&crd(""), &crd_with(&versions, "")), ["versions-differ risky", "added safe"]);
    let converted = crd_with(&versions, "  conversion: {strategy: Webhook}");
    assert_eq!(lines(&crd(""), &converted), ["conversion-changed risky", "added safe"]);
}

#[test]
fn the_definition_itself_is_compared() {
    for (old, new, expected) in [
        ("Namespaced", "Cluster", "scope-changed breaking"),
        ("plural: shops", "plural: stores", "names-changed breaking"),
        ("[sh]", "[]", "names-changed risky"),
        ("served: true", "served: false", "served-changed breaking"),
        ("served: true", "served: true, subresources: {status: {}}", "subresource-changed risky"),
        ("served: true", "served: true, deprecated: true", "deprecation-changed safe"),
        ("group: example.com", "group: example.org", "renamed breaking"),
    ] {
        let before = crd("spec: {type: object, properties: {a: {type: string}}}");
        assert_eq!(lines(&before, &before.replace(old, new)), [expected]);
    }
}

#[test]
fn what_a_definition_loses_or_gains_is_judged() {
    let scale = "served: true, subresources: {scale: {specReplicasPath: .spec.n, statusReplicasPath: .status.n}}";
    for (plain, richer, lost, gained) in [
        ("served: true", scale, "subresource-changed breaking/safe", "subresource-changed safe"),
        (
            "served: true",
            "served: true, subresources: {status: {}}",
            "subresource-changed breaking/risky",
            "subresource-changed risky",
        ),
        (
            "served: true",
            "served: true, selectableFields: [{jsonPath: .spec.a}]",
            "selectable-field-changed breaking/safe",
            "selectable-field-changed safe",
        ),
        (
            "served: true",
            "served: true, additionalPrinterColumns: [{name: A}]",
            "column-changed safe",
            "column-changed safe",
        ),
        ("plural: shops", "plural: shops, categories: [all]", "names-changed risky/safe", "names-changed safe"),
        (
            "  scope:",
            "  preserveUnknownFields: true\n  scope:",
            "unknown-fields-changed breaking/safe",
            "unknown-fields-changed safe",
        ),
    ] {
        let (without, with) = (crd(""), crd("").replace(plain, richer));
        assert_eq!(lines(&with, &without), [lost]);
        assert_eq!(lines(&without, &with), [gained]);
    }
}

#[test]
fn what_a_cluster_fills_in_is_no_change() {
    let hooked = |service: &str, more: &str| {
        let webhook = format!("{{clientConfig: {{service: {{namespace: n, {service}}}, {more}}}}}");
        crd_with(&[("v1", true, "")], &format!("  conversion: {{strategy: Webhook, webhook: {webhook}}}"))
    };
    let stored = hooked("name: a, port: 443", "caBundle: eA==").replace("plural:", "listKind: ShopList, plural:");
    assert_eq!(lines(&hooked("name: a", ""), &stored), [""; 0]);
    assert_eq!(lines(&hooked("name: b", ""), &stored), ["conversion-changed risky/safe"]);
}

#[test]
fn a_new_rule_is_judged_by_what_the_old_schema_took() {
    let spec = |mode: &str, more: &str, rules: &str| {
        let mode = format!("{{type: string, enum: [{mode}]}}");
        let fields = format!(
            "mode: {mode}, modes: {{type: array, maxItems: 4, items: {mode}}}, count: {{type: integer, maximum: 9}}, {more}"
        );
        crd(&format!("spec: {{type: object, required: [mode, modes], properties: {{{fields}}}, {rules}}}"))
    };
    for (rule, severity) in [
        ("self.mode != 'Grill' || has(self.heat)", "safe"),
        ("self.mode == 'Grill' ? has(self.heat) : !has(self.heat)", "safe"),
        ("self.mode in ['Bake', 'Boil', 'Grill']", "safe"),
        ("self.modes.filter(m, m == 'Grill').size() <= 1", "safe"),
        ("self.modes.all(m, m != 'Grill') && size(self.modes) < 5", "safe"),
        ("!('Grill' in self.modes)", "safe"),
        ("!has(self.count) || self.count <= 9", "safe"),
        ("!has(self.heat) || self.heat.startsWith('x')", "safe"),
        ("self.mode == 'Grill' || self.mode.startsWith('B')", "risky"),
        ("self.count <= 9", "breaking"),
        ("!has(self.count) || self.count < 9", "breaking"),
        ("size(self.modes) < 4", "breaking"),
        ("self.mode != 'Bake'", "breaking"),
        ("self.modes.filter(m, m == 'Bake').size() <= 1", "breaking"),
        ("self.modes.exists(m, m == 'Grill')", "breaking"),
        ("has(self.heat)", "breaking"),
    ] {
        let new = spec(
            "Bake, Boil, Grill",
            "heat: {type: string}",
            &format!("x-kubernetes-validations: [{{rule: \"{rule}\"}}]"),
        );
        assert_eq!(lines(&spec("Bake, Boil", "", ""), &new)[0], format!("rule-added spec {severity}"), "{rule}");
    }
}

#[test]
fn openapi_types_are_reported_once_with_their_uses() {
    let document = |port: &str| {
        let kind = |name: &str| {
            let mark = format!("x-kubernetes-group-version-kind: [{{group: apps, version: v1, kind: {name}}}]");
            format!("  {name}: {{type: object, {mark}, properties: {{spec: {{$ref: '#/definitions/Pod'}}}}}}\n")
        };
        let pod = format!(
            "  Pod: {{type: object, properties: {{port: {{type: {port}}}, next: {{$ref: '#/definitions/Pod'}}}}}}\n"
        );
        format!("swagger: '2.0'\ndefinitions:\n{}{}{pod}", kind("Job"), kind("Set"))
    };
    let changes = diff(&document("integer"), &document("string")).changes;
    assert_eq!(changes.iter().map(|change| &change.entry).collect::<Vec<_>>(), ["type:Pod"]);
    assert_eq!(
        changes[0].uses.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["apps/v1/Job.spec", "apps/v1/Set.spec"]
    );
}
