//! Each verdict is that of kube-apiserver 1.34.

use serde_json::{Value, json};

use super::validated;

fn rules(document: &Value, manifest: &Value) -> Vec<&'static str> {
    validated(&document.to_string(), &manifest.to_string()).diagnostics.iter().map(|each| each.rule).collect()
}

fn of_kind(group: &str, kind: &str, mut schema: Value) -> Value {
    schema["x-kubernetes-group-version-kind"] = json!([{"group": group, "version": "v1", "kind": kind}]);
    schema
}

fn judged(group: &str, kind: &str, schema: Value, mut manifest: Value) -> Vec<&'static str> {
    manifest["apiVersion"] = format!("{group}/v1").trim_start_matches('/').into();
    manifest["kind"] = kind.into();
    rules(&json!({"swagger": "2.0", "definitions": {"Built": of_kind(group, kind, schema)}}), &manifest)
}

#[test]
fn a_name_is_judged_by_the_rule_of_its_kind() {
    let cases = [
        ("", "ConfigMap", "a.b", "A_b"),
        ("", "Service", "a-1", "1-a"),
        ("", "Namespace", "1-a", "a.b"),
        ("batch", "CronJob", &"a".repeat(52), &"a".repeat(53)),
        ("batch", "Job", &"a".repeat(63), &"a".repeat(64)),
        ("rbac.authorization.k8s.io", "Role", "a:B", "a%b"),
    ];
    for (group, kind, good, bad) in cases {
        let of_name = |name: &str| judged(group, kind, json!({}), json!({"metadata": {"name": name}}));
        assert_eq!((of_name(good), of_name(bad)), (vec![], vec!["invalid-metadata"]), "{kind}");
    }
    assert!(judged("authentication.k8s.io", "TokenReview", json!({}), json!({})).is_empty());
}

#[test]
fn a_missing_field_is_an_error_only_where_the_server_asks_for_it() {
    let schema = json!({"required": ["addressType", "endpoints"], "properties": {"addressType": {}, "endpoints": {}}});
    let with = |key: &str| {
        judged("discovery.k8s.io", "EndpointSlice", schema.clone(), json!({"metadata": {"name": "a"}, key: 1}))
    };
    assert_eq!((with("addressType"), with("endpoints")), (vec!["documented-required"], vec!["missing-field"]));
}

#[test]
fn a_custom_resource_in_an_openapi_document_keeps_its_rules() {
    let schema =
        of_kind("example.com", "Barn", json!({"required": ["size"], "properties": {"size": {"type": "integer"}}}));
    let schemas = json!({"com.example.v1.Barn": schema});
    let barn = json!({"apiVersion": "example.com/v1", "kind": "Barn", "metadata": {"name": "A"}});
    assert_eq!(
        rules(&json!({"openapi": "3.0.0", "components": {"schemas": schemas}}), &barn),
        ["missing-field", "invalid-metadata"]
    );
    assert_eq!(
        rules(&json!({"swagger": "2.0", "definitions": schemas}), &barn),
        ["documented-required", "invalid-metadata"]
    );
}

#[test]
fn values_are_decoded_as_go_decodes_them() {
    let cases = [
        (json!({"type": "string", "format": "byte"}), json!("Zmxv\ndXI=\n"), json!("Zmxv dXI=")),
        (json!({"type": "integer", "format": "int32"}), json!(i32::MAX), json!(u32::MAX)),
    ];
    for (field, good, bad) in cases {
        let count = |value| {
            judged("", "Box", json!({"properties": {"a": field}}), json!({"metadata": {"name": "a"}, "a": value})).len()
        };
        assert_eq!((count(good), count(bad)), (0, 1), "{field}");
    }
}
