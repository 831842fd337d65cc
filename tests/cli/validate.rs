use serde_json::json;

use crate::check::crd;
use crate::support::{Run, Sandbox};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one}\n";

fn widget(spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: one}}\nspec: {spec}\n")
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd(&["size: {type: integer, maximum: 9}"]));
    sandbox
}

#[test]
fn every_document_of_a_folder_is_judged_and_other_files_are_passed_over() {
    let sandbox = sandbox();
    sandbox.write("app/a.yaml", [widget("{size: 1}"), widget("{size: 10}")].join("---\n"));
    sandbox
        .write("app/more/b.YML", widget("{sise: 1}"))
        .write("app/Chart.yaml", "apiVersion: v2\nname: app\n")
        .write("app/notes.md", "[");
    let report = sandbox.run(&["validate", "--schema", "crd.yaml", "app", "--format", "json"]).exits(1).json();
    let found =
        report["diagnostics"].as_array().unwrap().iter().map(|each| json!([each["rule"], each["line"], each["field"]]));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [json!(["out-of-range", 9, "spec.size"]), json!(["unknown-field", 4, "spec.sise"])]
    );
    assert_eq!((&report["summary"]["checked"], &report["summary"]["files"]), (&json!(3), &json!(2)));
}

#[test]
fn a_kind_without_a_schema_is_never_called_valid() {
    let sandbox = sandbox();
    sandbox.write("all.yaml", format!("{}---\n{CONFIG_MAP}", widget("{size: 1}")));
    assert!(
        sandbox
            .run(&["validate", "--schema", "crd.yaml", "all.yaml"])
            .exits(1)
            .out
            .contains("error[no-schema]: not checked")
    );
    let run = sandbox.run(&["validate", "--schema", "crd.yaml", "all.yaml", "--ignore-missing-schemas"]).exits(0);
    assert_eq!(
        run.out,
        "Checked 1 manifest in 1 file: no errors, no warnings. Not checked, for want of a schema: 1.\n"
    );
}

#[test]
fn manifests_can_come_from_standard_input() {
    let sandbox = sandbox();
    let input = std::fs::File::open(sandbox.write("in.yaml", widget("{size: big}")).path("in.yaml")).unwrap();
    let run = Run::of(sandbox.command(&["validate", "--schema", "crd.yaml", "-"]).stdin(input)).exits(1);
    assert!(run.out.contains("<stdin>:4:14"), "{}", run.out);
}

#[test]
fn a_snapshot_serves_as_a_schema() {
    let sandbox = sandbox();
    sandbox.write("snapshot.json", sandbox.run(&["snapshot", "crd.yaml", "--format", "json"]).exits(0).out);
    sandbox.write("good.yaml", widget("{size: 9}")).write("bad.yaml", widget("{size: 10}"));
    sandbox.run(&["validate", "--schema", "snapshot.json", "good.yaml"]).exits(0);
    assert!(sandbox.run(&["validate", "--schema", "snapshot.json", "bad.yaml"]).exits(1).out.contains("at most 9"));
}

#[test]
fn a_broken_manifest_is_a_finding_and_a_broken_schema_is_a_failure() {
    let sandbox = sandbox();
    sandbox
        .write("broken.yaml", "kind: [")
        .write("empty.yaml", "# nothing\n")
        .write("good.yaml", widget("{}"))
        .write("none/a.txt", "");
    assert!(sandbox.run(&["validate", "--schema", "crd.yaml", "broken.yaml"]).exits(1).out.contains("error[syntax]"));
    assert!(
        sandbox.run(&["validate", "--schema", "crd.yaml", "empty.yaml"]).exits(1).out.contains("the file is empty")
    );
    assert!(sandbox.run(&["validate", "--schema", "broken.yaml", "good.yaml"]).exits(2).err.contains("broken.yaml:1"));
    assert!(sandbox.run(&["validate", "--schema", "crd.yaml", "none"]).exits(2).err.contains("no manifests"));
}

#[test]
fn a_deprecated_version_is_pointed_to_the_highest_current_one() {
    let version = |name: &str, more: &str| {
        format!("{{name: {name}, served: true, {more}schema: {{openAPIV3Schema: {{type: object}}}}}}")
    };
    let versions = [
        version("v1", "deprecated: true, "),
        version("v2", ""),
        version("v3", ""),
        version("v4", "deprecated: true, "),
    ];
    let spec = format!("{{group: example.com, names: {{kind: Widget}}, versions: [{}]}}", versions.join(", "));
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", format!("kind: CustomResourceDefinition\nspec: {spec}\n"));
    sandbox.write("one.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: one}\n");
    assert!(sandbox.run(&["validate", "--schema", "crd.yaml", "one.yaml"]).exits(0).out.contains("to example.com/v3"));
}
