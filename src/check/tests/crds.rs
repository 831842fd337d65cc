use super::{Case, checked, said, with_fields};

#[track_caller]
fn assert_fields(fields: &str, expected: &[&str]) {
    assert_eq!(said(&with_fields(fields).report()), expected);
}

#[test]
fn all_findings_come_in_one_run_in_the_order_of_the_file() {
    assert_fields(
        "a: {type: int}\nb: {type: array}\nc: {type: string, pattern: '('}\nd: {type: integer, default: x}\n\
         e: {type: string, x-kubernetes-validations: [{rule: self.sise() > 0}]}",
        &[
            "unknown-type int",
            "array-items array",
            "pattern-syntax '('",
            "invalid-default x",
            "cel-unknown-name self.sise()",
        ],
    );
}

#[test]
fn a_finding_names_its_entry_and_node() {
    let report =
        with_fields("ports:\n  type: array\n  items:\n    type: object\n    additionalProperties: {type: int}")
            .report();
    let [only] = report.diagnostics.as_slice() else { panic!("{:?}", said(&report)) };
    assert_eq!(
        (only.entry.as_deref(), only.path.to_string().as_str()),
        (Some("example.com/v1/Widget"), "spec.ports[]{}")
    );
    assert_eq!((only.position.line, only.position.column), (23, 48));
}

#[test]
fn a_fault_inside_a_default_is_shown_where_it_is() {
    let field = "a: {type: object, properties: {size: {type: integer}}, default: {size: big, sise: 1}}";
    assert_fields(field, &["invalid-default big", "invalid-default sise"]);
}

#[test]
fn a_default_inside_embedded_metadata_must_give_valid_metadata() {
    let field = |value| {
        format!(
            "a: {{type: object, x-kubernetes-embedded-resource: true, properties: {{metadata: {{type: object, \
             properties: {{name: {{type: string, default: {value}}}}}}}}}}}"
        )
    };
    assert_fields(&field("a/b"), &["invalid-default a/b"]);
    assert_fields(&field("A"), &[]);
}

#[test]
fn a_default_below_a_map_is_only_warned_of() {
    assert_fields("a: {type: object, additionalProperties: {type: string, default: 1}}", &["unchecked-default 1"]);
}

#[test]
fn a_rule_in_a_folded_string_is_underlined_on_its_own_line() {
    let rule = "a:\n  type: object\n  properties: {b: {type: integer}}\n  x-kubernetes-validations:\n  \
                - rule: >-\n      self.b > 0 &&\n      self.c > 0";
    assert_fields(rule, &["cel-unknown-field self.c"]);
}

#[test]
fn a_fault_under_an_anchor_is_reported_once() {
    assert_fields("a: &shared {type: int}\nb: *shared\nc: {<<: *shared, description: C}", &["unknown-type int"]);
}

#[test]
fn one_slip_gives_one_finding() {
    assert_fields("a: {type: string, enum: [on, 'off']}", &["bare-boolean on"]);
    assert_fields("a: {type: string, default: no}", &["invalid-default no"]);
    assert_fields("a: {type: boolean, default: no}", &[]);
    assert_fields("a: {type: [string, 'null']}", &["wrong-type [string, 'null']"]);
}

#[test]
fn what_kubectl_cannot_turn_into_json_is_an_error() {
    assert_fields("a: {type: number, maximum: .inf}", &["syntax .inf"]);
    assert_fields("null: {type: string}", &["syntax null"]);
}

#[test]
fn required_may_name_what_is_kept_without_being_declared() {
    assert_fields("a: {type: object, required: [b], x-kubernetes-preserve-unknown-fields: true}", &[]);
    assert_fields("a: {type: object, required: [b], additionalProperties: {type: string}}", &[]);
    assert_fields("a: {type: object, required: [b]}", &["required-undeclared b"]);
}

#[test]
fn bounds_are_impossible_only_when_no_value_meets_them() {
    let between =
        |kind| format!("a: {{type: {kind}, minimum: 1, maximum: 2, exclusiveMinimum: true, exclusiveMaximum: true}}");
    assert_fields(&between("integer"), &["impossible-bounds 2"]);
    assert_fields(&between("number"), &[]);
    assert_fields("a: {type: string, minLength: 3, maxLength: 3}", &[]);
}

#[test]
fn names_collide_only_where_a_language_spells_them_alike() {
    assert_fields("hostname: {type: string}\nhostName: {type: string}", &[]);
    assert_fields("host_name: {type: string}\nhostName: {type: string}", &["name-collision hostName"]);
}

#[test]
fn a_template_is_judged_apart_from_what_its_actions_produce() {
    let example = "# At the top of the CRD:\nmetadata:\n  name: {{ .Values.name }}\n  labels: {a: \"{{ .Release.Name }}\"}\n\
                   # Among the fields of spec:\na:\n  {{- include \"a\" . | nindent 16 }}\nb: {type: int}\n";
    let report = Case::new(example).report();
    assert_eq!(said(&report), [r#"not-checked {{- include "a" . | nindent 16 }}"#, "unknown-type int"]);
    assert_eq!(report.partly_checked, 1);
}

#[test]
fn an_action_inside_a_value_does_not_excuse_a_missing_field() {
    let example = "# Under the CRD's spec:\nnames:\n  kind: {{ .Values.kind }}\n  singular: widget\n";
    assert_eq!(said(&Case::new(example).report()), ["missing-field names", "not-checked {{ .Values.kind }}"]);
}

#[test]
fn of_versions_that_differ_only_in_empty_keywords_the_first_is_judged() {
    let with = |first: &str, second: &str| {
        let version = |name, keyword| {
            let schema = format!("{{openAPIV3Schema: {{type: object, {keyword}}}}}");
            format!("- {{name: {name}, storage: {}, subresources: {{status: {{}}}}, schema: {schema}}}", name == "v1")
        };
        let example =
            format!("# Under the CRD's spec:\nversions:\n{}\n{}\n", version("v1", first), version("v2", second));
        said(&Case::new(&example).report())
    };
    assert!(with("", "enum: []").is_empty());
    assert_eq!(with("enum: []", ""), ["root-schema enum"]);
    assert_eq!(with("title: A", "enum: []"), ["root-schema enum"]);
}

#[test]
fn every_crd_of_a_bundle_or_list_is_judged_and_other_objects_are_not() {
    let [good, bad] = ["a: {type: string}", "a: {type: int}"].map(|fields| with_fields(fields).crd);
    let item = bad.lines().skip(2).collect::<Vec<_>>().join("\n  ");
    let list = format!("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinitionList\nitems:\n- {item}\n");
    let report = checked(&format!("---\n{good}---\napiVersion: v1\nkind: Namespace\n---\n---\n{list}"));
    assert_eq!((said(&report), report.checked), (vec!["unknown-type int".to_owned()], 2));
}

#[test]
fn a_crd_without_its_kind_is_not_passed() {
    let headless: Vec<_> = with_fields("a: {type: string}").crd.lines().skip(2).map(str::to_owned).collect();
    assert_eq!(said(&checked(&headless.join("\n"))), ["not-a-schema metadata"]);
}

#[test]
fn a_schema_that_all_versions_share_is_stored_once() {
    let findings = |second: usize| {
        let version = |name: &str, size: usize| {
            let schema = format!("{{openAPIV3Schema: {{type: object, description: {}}}}}", "x".repeat(size));
            format!("{{name: {name}, served: true, storage: {}, schema: {schema}}}", name == "v1")
        };
        let versions =
            format!("# Under the CRD's spec:\nversions: [{}, {}]\n", version("v1", 900_000), version("v2", second));
        said(&Case::new(&versions).report())
    };
    assert_eq!(findings(900_000), ["too-large-to-apply widgets.example.com"]);
    assert_eq!(findings(900_001), ["too-large-to-store widgets.example.com"]);
}

#[test]
fn a_terraform_dump_gets_the_code_hazards() {
    let dump = r#"{"format_version": "1.0", "provider_schemas": {"example.com/acme/shop": {"resource_schemas": {
        "shop_cart": {"block": {"attributes": {"extra": {"type": "dynamic", "optional": true}},
        "block_types": {"owner": {"nesting_mode": "list", "max_items": 1, "block": {}}}}}}}}}"#;
    assert_eq!(said(&checked(dump)), [r#"untyped-field "extra""#, r#"one-item-list "owner""#]);
}

#[test]
fn a_pulumi_reference_may_lead_to_the_provider_or_another_package() {
    let schema = r##"{"name": "shop", "provider": {}, "resources": {"shop:index:Cart": {"inputProperties": {
        "a": {"$ref": "#/resources/pulumi:providers:shop"}, "b": {"$ref": "/other/v1.0.0/schema.json#/types/other:index:B"},
        "c": {"type": "string", "$ref": "#/types/shop:index:C"}}}}}"##;
    let report = checked(schema);
    assert_eq!(said(&report), [r##"dangling-reference "#/types/shop:index:C""##]);
    assert_eq!(report.count(crate::rules::Level::Error), 0);
}

#[test]
fn a_rule_that_cannot_be_judged_leaves_its_crd_checked_in_part() {
    let rule = "a: {type: integer, x-kubernetes-validations: [{rule: 'google.protobuf.Int64Value{value: 1} == self'}]}";
    assert_eq!(with_fields(rule).report().partly_checked, 1);
    assert_eq!(with_fields("a: {type: integer}").report().partly_checked, 0);
}
