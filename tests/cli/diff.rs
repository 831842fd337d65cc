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
    let expected = json!({"format_version": 1, "summary": {"breaking": 1, "risky": 0, "safe": 0}, "changes": [change], "respelled": []});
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
