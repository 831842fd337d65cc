use serde_json::json;

use super::validated;
use crate::check::{Format, Report, Subject, Validator, render};
use crate::doc::Doc;
use crate::formats;
use crate::schema::Catalog;

const OPENAPI: &str = r#"{"swagger": "2.0", "definitions": {"Secret": {
    "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Secret"}], "properties": {
    "data": {"additionalProperties": {"type": "string", "format": "byte"}},
    "stringData": {"additionalProperties": {"type": "string"}}}}}}"#;

fn printed(report: &Report) -> String {
    let formats = [Format::Text, Format::Json, Format::Sarif, Format::Github];
    formats.map(|format| render(report, Subject::Manifests, format, false)).concat()
}

#[test]
fn a_fault_in_a_secret_is_reported_without_its_value() {
    for body in [
        "metadata: {name: a}\nstringData: {pin: 7391, other: quince}",
        "metadata: {name: a}\ndata: {a: quince!}",
        "metadata: {name: a}\nstringData: {a: {quince: 1, quince: 2}}",
        "data: {a: &word quince!}\nmetadata: {name: a, labels: {b: *word}}",
        "metadata: {name: a}\nstringData:\npin: 7391",
        "metadata: {name: a}\nstringData:\n  a: *quince",
        "metadata: {name: a}\nstringData:\n  a: quince: 7391",
    ] {
        let text = format!("apiVersion: v1\nkind: Secret\n{body}\n");
        let report = match Doc::parse("a.yaml", text.clone()) {
            Ok(_) => validated(OPENAPI, &text),
            Err(error) => Report::of_error(error).quoting(text.as_bytes()),
        };
        let printed = printed(&report);
        assert!(
            !report.diagnostics.is_empty() && !printed.contains("quince") && !printed.contains("7391"),
            "{printed}"
        );
    }
}

#[test]
fn findings_on_a_value_without_a_file_are_as_discreet() {
    let catalog = Catalog::new([&formats::read_text("api.json", OPENAPI).unwrap()]);
    let secret = json!({"metadata": {"name": "a"}, "stringData": {"pin": 7391}});
    let findings = Validator::new(&catalog).findings(&catalog.entries()[0], &secret);
    assert_eq!(findings[0].message, "`pin` must be a string, not an integer");
}
