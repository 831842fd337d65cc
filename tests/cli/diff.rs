//! `diff` and `rules`.

use serde_json::json;

use crate::support::{Sandbox, repo};

fn package(properties: &str) -> String {
    format!("name: shop\nresources:\n  shop:index:Cart: {{inputProperties: {{{properties}}}}}\n")
}

#[test]
fn fail_on_chooses_which_changes_count() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", package("a: {type: integer}"));
    let levels = ["any", "risky", "sdk-breaking", "breaking", "never"];
    for (new, exits) in [
        ("a: {type: integer}", [0, 0, 0, 0, 0]),
        ("a: {type: integer, description: More.}", [1, 0, 0, 0, 0]),
        ("a: {type: integer, default: 1}", [1, 1, 0, 0, 0]),
        ("a: {type: boolean}", [1, 1, 1, 1, 0]),
    ] {
        sandbox.write("new.yaml", package(new));
        sandbox.run(&["diff", "old.yaml", "new.yaml"]).exits(exits[3]);
        for (level, code) in levels.into_iter().zip(exits) {
            sandbox.run(&["diff", "old.yaml", "new.yaml", "--fail-on", level]).exits(code);
        }
    }
}

#[test]
fn json_has_the_documented_fields() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", package("tags: {type: array, items: {type: object}}"));
    sandbox.write("new.yaml", package("tag: {type: object}"));
    let change = json!({
        "kind": "list-to-object", "severity": "breaking", "sdk_severity": "breaking", "side": "input",
        "entry": "shop:index:Cart", "path": "tags", "new_path": "tag", "message": "a list became an object, named `tag`",
        "old_type": "map<string>[]", "new_type": "map<string>",
    });
    let expected = json!({"format_version": 1, "summary": {"breaking": 1, "risky": 0, "safe": 0}, "changes": [change], "respelled": [], "left_out": []});
    assert_eq!(sandbox.run(&["diff", "old.yaml", "new.yaml", "--format", "json"]).exits(1).json(), expected);
}

#[test]
fn a_snapshot_equals_what_it_was_taken_of() {
    let sandbox = Sandbox::new();
    for source in ["crds", "providers/nimbus-1.pulumi.json", "providers/nimbus-1.terraform.json"] {
        let source = repo(&format!("samples/{source}"));
        sandbox.write("snapshot.json", sandbox.run(&["snapshot", &source, "--format", "json"]).exits(0).out);
        assert_eq!(sandbox.run(&["diff", &source, "snapshot.json", "--fail-on", "any"]).exits(0).out, "No changes.\n");
    }
}

#[test]
fn sources_that_cannot_be_compared_are_refused() {
    let sandbox = Sandbox::new();
    let [dump, schema] =
        ["terraform", "pulumi"].map(|format| repo(&format!("samples/providers/nimbus-1.{format}.json")));
    assert!(sandbox.run(&["diff", &dump, &schema]).exits(2).err.contains("Give two versions of the same schemas"));
    assert!(sandbox.run(&["diff", &dump, "missing.json"]).exits(2).err.contains("missing.json"));
    assert!(sandbox.run(&["diff", "-", "-"]).exits(2).err.contains("standard input"));
}

#[test]
fn rules_lists_explains_and_suggests() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["rules"]).exits(0).out.contains("A list became an object"));
    let both = sandbox.run(&["rules", "List-To-Object"]).exits(0).out;
    assert!(both.contains("Reported by `diff`") && both.contains("Reported by `migrate`"), "{both}");
    assert_eq!(sandbox.run(&["rules", "scope-changed", "--format", "json"]).json()["rules"][0]["category"], "change");
    assert!(sandbox.run(&["rules", "renamd"]).exits(2).err.contains("Did you mean `renamed`?"));
}

#[test]
fn the_manifest_sample_migrates_all_but_its_list_of_two() {
    let sandbox = Sandbox::new();
    for name in ["buckets.yaml", "composition.yaml"] {
        sandbox.write(name, std::fs::read(repo(&format!("samples/manifests/program/{name}"))).unwrap());
    }
    let crd = repo("samples/manifests/bucket.yaml");
    assert!(sandbox.run(&["migrate", "--to", &crd, "--write", "."]).exits(1).out.contains("The list has 2 items"));
    assert!(sandbox.read("buckets.yaml").contains("    enabled: true\n    retention:\n      days: 365\n"));
    assert!(sandbox.read("composition.yaml").contains("toFieldPath: spec.website.indexPage"));
    sandbox.run(&["validate", "--schema", &crd, "buckets.yaml"]).exits(0);
}

fn barn(versions: &[(&str, &str)]) -> String {
    let version = |(name, properties): &(&str, &str)| {
        format!("{{name: {name}, served: true, schema: {{openAPIV3Schema: {{properties: {{{properties}}}}}}}}}")
    };
    let versions = versions.iter().map(version).collect::<Vec<_>>().join(", ");
    format!(
        "kind: CustomResourceDefinition\nspec: {{group: farm.example, names: {{kind: Barn}}, versions: [{versions}]}}\n"
    )
}

#[test]
fn two_versions_of_one_source_are_compared_in_the_order_given() {
    let sandbox = Sandbox::new();
    let silo = barn(&[("v1", "")]).replace("Barn", "Silo");
    sandbox.write("crds.yaml", format!("{}---\n{silo}", barn(&[("v1beta1", "a: {type: string}"), ("v1", "")])));
    let run = |versions: &str| sandbox.run(&["diff", "crds.yaml", "--versions", versions]);
    let forwards = run("v1beta1,v1").exits(1);
    assert!(forwards.out.contains("a: is removed") && forwards.err.contains("farm.example/v1/Silo"), "{forwards:?}");
    assert!(run("v1,v1beta1").exits(0).out.contains("a: is new"));
    assert!(run("v1,v3").exits(2).err.contains("The versions here are v1, v1beta1."));
    run("v1,v1").exits(2);
    sandbox.run(&["diff", "crds.yaml"]).exits(2);
}

#[test]
fn an_accepted_change_is_shown_and_fails_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", barn(&[("v1", "a: {type: string}, b: {type: string}")]));
    sandbox.write("new.yaml", barn(&[("v1", "b: {type: string}")])).write("worse.yaml", barn(&[("v1", "")]));
    let accept = |item: &str| sandbox.write(".schemaview.yaml", format!("format_version: 1\naccept:\n- {{{item}}}\n"));
    accept("entry: farm.example/v1/Barn, path: a, kind: removed, reason: Never <b>used</b>.");
    let report = sandbox.run(&["diff", "old.yaml", "new.yaml", "--format", "json", "--fail-on", "any"]).exits(0).json();
    assert_eq!(report["summary"], json!({"breaking": 1, "risky": 0, "safe": 0, "accepted": 1}));
    assert_eq!(report["changes"][0]["accepted"], "Never <b>used</b>.");
    assert!(!sandbox.run(&["diff", "old.yaml", "new.yaml", "--format", "markdown"]).exits(0).out.contains(" <b>"));
    sandbox.run(&["diff", "old.yaml", "worse.yaml"]).exits(1);
    let stale = sandbox.run(&["diff", "new.yaml", "new.yaml"]).exits(0).err;
    assert!(stale.contains(".schemaview.yaml:3") && stale.contains("no such change"), "{stale}");
    for (item, words) in
        [("entry: x, kind: remved", "did you mean `removed`"), ("entry: x", "no `kind`"), ("entyr: x", "`entyr`")]
    {
        accept(item);
        assert!(sandbox.run(&["diff", "old.yaml", "new.yaml"]).exits(2).err.contains(words), "{item}");
    }
}

#[test]
fn a_snapshot_keeps_what_a_definition_can_lose() {
    let sandbox = Sandbox::new();
    let plain = barn(&[("v1", "")]);
    let more = "selectableFields: [{jsonPath: .a}], additionalPrinterColumns: [{name: A}], served:";
    sandbox.write("plain.yaml", &plain).write("rich.yaml", plain.replace("served:", more));
    sandbox.write("rich.json", sandbox.run(&["snapshot", "rich.yaml"]).exits(0).out);
    sandbox.run(&["diff", "rich.yaml", "rich.json", "--fail-on", "any"]).exits(0);
    assert!(sandbox.run(&["diff", "rich.json", "plain.yaml"]).exits(1).out.contains("selectable field `.a` is gone"));
}

#[test]
fn answers_name_a_successor_and_a_wrong_one_stops_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", package("door: {type: string}")).write("new.yaml", package("port: {type: string}"));
    sandbox.write("first.yaml", "format_version: 1\nanswers: [{at: Cart.door, drop: true}]\n");
    let args = ["diff", "old.yaml", "new.yaml", "--format=json", "--answers=first.yaml", "--answers=second.yaml"];
    sandbox.write("second.yaml", "format_version: 1\nanswers: [{at: Cart.door, move: port}]\n");
    assert_eq!(sandbox.run(&args).exits(1).json()["changes"][0]["successors"][0]["path"], "port");
    sandbox.write("second.yaml", "format_version: 1\nanswers: [{at: Cart.door, move: prot}]\n");
    assert!(sandbox.run(&args).exits(2).err.contains("second.yaml:2:"));
}
