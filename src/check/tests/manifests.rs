use super::{Case, said, validated, with_fields};

fn findings(field: &str, value: &str) -> Vec<String> {
    said(
        &Case::new(&format!("# Among the fields of spec:\na: {field}\n# In a manifest:\nspec: {{a: {value}}}\n"))
            .report(),
    )
}

/// Each verdict is the server's.
#[test]
fn values_are_judged_with_the_habits_of_the_server() {
    let cases = [
        ("{type: integer}", "1.0", None),
        ("{type: integer}", "9223372036854775808", Some("wrong-type")),
        ("{type: integer, format: int32}", "4294967296", None),
        ("{type: number, minimum: 0.5}", "0", None),
        ("{type: number, multipleOf: 0.5}", "1.5", None),
        ("{type: number, multipleOf: 0.5}", "2", Some("out-of-range")),
        ("{type: number, enum: [1]}", "1.5", None),
        ("{type: string, maxLength: 2}", "éé", None),
        ("{type: string, format: date}", "[]", None),
        ("{type: string, enum: [b]}", "null", None),
        ("{type: string, enum: [b, null], nullable: true}", "null", Some("not-in-enum")),
        ("{type: array, items: {type: string}}", "[null]", Some("wrong-type")),
        ("{type: array, items: {type: string, default: b}}", "[null]", None),
        ("{type: object, required: [b], properties: {b: {type: string}}}", "{b: null}", Some("missing-field")),
        ("{type: object, required: [b], properties: {b: {type: string, default: c}}}", "{}", None),
        ("{type: object, additionalProperties: true}", "{b: 1}", None),
        ("{type: object, additionalProperties: true}", "{b: {c: 1}}", Some("unknown-field")),
        ("{x-kubernetes-int-or-string: true}", "0.5", Some("wrong-type")),
    ];
    for (field, value, rule) in cases {
        let found = findings(field, value);
        let rules: Vec<_> = found.iter().filter_map(|finding| finding.split(' ').next()).collect();
        assert_eq!(rules, Vec::from_iter(rule), "{field} with {value}");
    }
}

#[test]
fn an_unknown_field_gets_the_likeliest_cure() {
    let hint = |spec: &str| {
        let fields = "replicas: {type: integer}\ntls: {type: object, properties: {secret: {type: string}}}";
        let example = format!("# Among the fields of spec:\n{fields}\n# In a manifest:\nspec: {spec}\n");
        Case::new(&example).report().diagnostics.remove(0).hint
    };
    assert_eq!(hint("{replcas: 1}"), "did you mean `replicas`?");
    assert_eq!(hint("{secret: a}"), "`tls` has a field of this name; check the indentation");
    assert_eq!(hint("{colour: a}"), "the fields here are replicas, tls");
}

#[test]
fn rules_see_defaults_and_speak_with_their_authors_message() {
    let field = "{type: object, properties: {least: {type: integer, default: 5}, most: {type: integer}}, \
                 x-kubernetes-validations: [{rule: self.least <= self.most, message: least is above most}]}";
    let example = format!("# Among the fields of spec:\na: {field}\n# In a manifest:\nspec: {{a: {{most: 1}}}}\n");
    let only = Case::new(&example).report().diagnostics.remove(0);
    assert_eq!((only.message.as_str(), only.path.to_string().as_str()), ("least is above most", "spec.a"));
}

#[test]
fn status_is_dropped_only_with_the_subresource() {
    let example = "# Under openAPIV3Schema:\nproperties: {status: {type: integer}}\n# In a manifest:\nstatus: ready\n";
    assert_eq!(said(&Case::new(example).report()), ["wrong-type ready"]);
    assert!(
        Case::new(&format!("{example}# In a version:\nsubresources: {{status: {{}}}}\n"))
            .report()
            .diagnostics
            .is_empty()
    );
}

#[test]
fn a_manifest_without_metadata_lacks_only_a_name() {
    let crd = Case::new("# Under openAPIV3Schema:\nproperties: {metadata: {type: object}}\n").crd;
    assert_eq!(said(&validated(&crd, "apiVersion: example.com/v1\nkind: Widget\n")), ["missing-field apiVersion"]);
}

#[test]
fn a_crd_among_manifests_is_judged_without_a_schema() {
    let [good, bad] = ["a: {type: string}", "a: {type: int}"].map(|fields| with_fields(fields).crd);
    assert_eq!(said(&validated(&good, &format!("{good}---\n{bad}"))), ["unknown-type int"]);
}

#[test]
fn a_built_in_kind_is_judged_as_its_go_struct_decodes() {
    let openapi = r##"{"swagger": "2.0", "definitions": {
        "io.k8s.apimachinery.pkg.api.resource.Quantity": {"type": "string"},
        "Part": {"type": "object", "required": ["name"], "properties": {
            "name": {"type": "string", "default": ""},
            "size": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity"},
            "parts": {"type": "array", "items": {"$ref": "#/definitions/Part"}}}},
        "Box": {"type": "object", "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Box"}],
            "properties": {"parts": {"type": "array", "items": {"$ref": "#/definitions/Part"},
            "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}}}}}"##;
    let judge = |parts: &str| {
        validated(openapi, &format!("{{apiVersion: v1, kind: Box, metadata: {{name: 'a:B'}}, parts: {parts}}}"))
    };
    let report = judge("[{name: a, size: 1}, {name: a, size: 1Gi, parts: [{name: b}]}]");
    assert_eq!((said(&report), report.partly_checked), (vec![], 1));
    assert_eq!(said(&judge("[{nmae: a}]")), ["unknown-field nmae", "documented-required nmae"]);
}

#[test]
fn a_v1beta1_crd_keeps_unknown_fields() {
    let example = "# At the top of the CRD:\napiVersion: apiextensions.k8s.io/v1beta1\n\
                   # Among the fields of spec:\na: {type: string}\n# In a manifest:\nspec: {a: 1, b: 2}\n";
    let case = Case::new(example);
    assert_eq!(said(&validated(&case.crd, &case.manifest.unwrap())), ["wrong-type 1"]);
}

#[test]
fn defaults_that_multiply_are_cut_short() {
    let nested = (0..12).fold("{type: string}".to_owned(), |inner, _| {
        format!("{{type: array, default: [{{}}, {{}}, {{}}, {{}}, {{}}], items: {{type: object, properties: {{a: {inner}}}}}}}")
    });
    let manifest = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}";
    assert_eq!(said(&validated(&with_fields(&format!("a: {nested}")).crd, manifest)), ["too-large Widget"]);
}
