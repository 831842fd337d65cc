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

/// Each finding as its rule and field, and then the summary.
fn verdict(sandbox: &Sandbox, args: &[&str]) -> (Vec<String>, serde_json::Value) {
    let report = sandbox.run(&[&["validate", "--schema", "crd.yaml", "--format", "json"], args].concat()).json();
    let said = |each: &serde_json::Value| format!("{} {}", each["rule"], each["field"]).replace('"', "");
    (report["diagnostics"].as_array().unwrap().iter().map(said).collect(), report["summary"].clone())
}

fn with_fields(fields: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd(fields));
    sandbox
}

const GROWS: &str =
    "size: {type: integer, maximum: 9, x-kubernetes-validations: [{rule: self >= oldSelf, message: shrinks}]}";

#[test]
fn an_update_runs_transition_rules_and_forgives_what_is_unchanged() {
    let item = "{type: object, required: [id], properties: {id: {type: string}, count: {type: integer, maximum: 1}}}";
    let sandbox = with_fields(&[
        GROWS,
        &format!(
            "keyed: {{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], items: {item}}}"
        ),
        &format!("plain: {{type: array, items: {item}}}"),
        "mode: {type: string, default: a, x-kubernetes-validations: [{rule: self == oldSelf}]}",
        "word: {type: string, x-kubernetes-validations: [{rule: size(self) > 1}]}",
    ]);
    let cases: [(&str, &str, &[&str]); 11] = [
        ("{plain: [{id: a, count: {b: 1}}]}", "{plain: [{id: a, count: {b: 1}}]}", &["wrong-type spec.plain[0].count"]),
        ("{plain: [{id: a, count: {b: 1}}]}", "{plain: [{id: a, count: {}}]}", &[]),
        ("{size: 5}", "{size: 4}", &["cel-failed spec.size"]),
        ("{size: 10, word: a}", "{size: 10, word: a, plain: []}", &[]),
        ("{size: 10}", "{size: 11}", &["out-of-range spec.size"]),
        ("{word: a}", "{word: b}", &["cel-failed spec.word"]),
        ("{}", "{mode: b}", &["cel-failed spec.mode"]),
        ("{keyed: [{id: a, count: 2}]}", "{keyed: [{id: b}, {id: a, count: 2}]}", &[]),
        (
            "{plain: [{id: a, count: 2}]}",
            "{plain: [{id: a, count: 2}, {id: b}]}",
            &["out-of-range spec.plain[0].count"],
        ),
        ("{keyed: [{id: a}, {id: a}]}", "{keyed: [{id: b}, {id: b}]}", &[]),
        ("{gone: 1}", "{gone: 1}", &["unknown-field spec.gone"]),
    ];
    for (old, new, expected) in cases {
        sandbox.write("old.yaml", widget(old)).write("new.yaml", widget(new));
        let (said, summary) = verdict(&sandbox, &["--old", "old.yaml", "new.yaml"]);
        assert_eq!(said, expected, "{old} to {new}");
        assert_eq!((&summary["updates"], &summary["rules_not_run"]), (&json!(1), &json!(0)));
    }
    sandbox.write("new.yaml", widget("{size: 1}"));
    assert_eq!(verdict(&sandbox, &["new.yaml"]).1["rules_not_run"], 2);
}

#[test]
fn the_old_object_is_found_by_namespace_and_path_and_never_guessed() {
    let sandbox = with_fields(&[GROWS]);
    sandbox.write("old/dev/w.yaml", widget("{size: 1}")).write("old/prod/w.yaml", widget("{size: 8}"));
    sandbox.write("new/dev/w.yaml", widget("{size: 5}")).write("new/prod/w.yaml", widget("{size: 5}"));
    sandbox.write("w.yaml", widget("{size: 5}"));
    assert!(verdict(&sandbox, &["--old", "old", "new/dev"]).0.is_empty());
    assert_eq!(verdict(&sandbox, &["--old", "old", "new/prod"]).0, ["cel-failed spec.size"]);
    assert_eq!(verdict(&sandbox, &["--old", "old", "w.yaml"]).0, ["not-checked metadata.name"]);
    let within = |namespace: &str, spec| widget(spec).replace("one}", &format!("one, namespace: {namespace}}}"));
    sandbox.write("a.yaml", within("a", "{size: 8}")).write("b.yaml", within("b", "{size: 5}"));
    assert_eq!(verdict(&sandbox, &["--old", "a.yaml", "b.yaml"]).1["updates"], 0);
    assert_eq!(verdict(&sandbox, &["--old", "a.yaml", "w.yaml"]).0, ["cel-failed spec.size"]);
}

#[test]
fn an_example_can_demand_to_be_refused() {
    let sandbox = with_fields(&[GROWS]);
    sandbox.write("old.yaml", widget("{size: 5}"));
    let cases: [(&str, &str, &[&str]); 6] = [
        ("refused", "{size: 10}", &[]),
        ("refused by shrinks", "{size: 4}", &[]),
        ("refused by self >= oldSelf", "{size: 4}", &[]),
        ("refused by shrinks", "{size: 10}", &["not-refused kind", "out-of-range spec.size"]),
        ("refused", "{size: 6}", &["not-refused kind"]),
        ("refsued", "{size: 6}", &["not-refused kind"]),
    ];
    for (comment, spec, expected) in cases {
        let sound = widget("{size: 5}");
        sandbox.write("new.yaml", format!("{sound}---\n# schemaview: {comment}\r\n{}---\n{sound}", widget(spec)));
        assert_eq!(verdict(&sandbox, &["--old", "old.yaml", "new.yaml"]).0, expected, "{comment}");
    }
}

#[test]
fn variables_and_ciphertext_are_not_taken_for_values() {
    let sandbox = with_fields(&[
        "size: {type: integer}",
        "range: {type: object, properties: {low: {type: integer}, tag: {type: string}}, x-kubernetes-validations: [{rule: self.low > 0}]}",
    ]);
    let sops = "sops: {mac: 'ENC[AES256_GCM,data:b]'}\n";
    let cases: [(String, &[&str]); 6] = [
        (widget("{size: '${SIZE:=1}', sise: '${A}'}"), &["not-checked spec.size", "unknown-field spec.sise"]),
        (widget("{size: '$${SIZE}'}"), &["wrong-type spec.size"]),
        (widget("{range: {low: 0, tag: '${TAG}'}}"), &["cel-failed spec.range"]),
        (widget("{range: {low: '${LOW}'}}"), &["cel-not-checked spec.range", "not-checked spec.range.low"]),
        (widget("{size: 'ENC[AES256_GCM,data:a]'}") + sops, &["not-checked spec.size"]),
        (widget("{size: 'ENC[AES256_GCM,data:a]'}"), &["wrong-type spec.size"]),
    ];
    for (manifest, expected) in cases {
        sandbox.write("w.yaml", &manifest);
        assert_eq!(verdict(&sandbox, &["w.yaml"]).0, expected, "{manifest}");
    }
}

#[test]
fn a_patch_is_a_fragment_and_may_complete_its_base() {
    let sandbox =
        with_fields(&["box: {type: object, required: [a, b], properties: {a: {type: integer}, b: {type: integer}}}"]);
    sandbox
        .write("app/base/kustomization.yaml", "resources: [w.yaml]\n")
        .write("app/base/w.yaml", widget("{box: {a: 1}}"));
    let overlay = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{path: ../more.yaml}]\n";
    sandbox.write("app/prod/kustomization.yaml", overlay).write("app/more.yaml", widget("{box: {b: 1, a: null}}"));
    let (said, summary) = verdict(&sandbox, &["app"]);
    assert_eq!((said, &summary["kustomize_inputs"]), (vec!["not-checked spec.box.b".to_owned()], &json!(2)));
    sandbox.write("app/more.yaml", widget("{box: {$patch: merge, c: 1}}"));
    assert_eq!(verdict(&sandbox, &["app"]).0, ["missing-field spec.box.b", "unknown-field spec.box.c"]);
}

#[test]
fn a_patched_schema_is_not_passed_in_silence() {
    let sandbox = sandbox();
    let kustomization = |path: &str| {
        format!("patches:\n- target: {{name: widgets.*}}\n  patch: '- {{op: add, path: {path}, value: 1}}'\n")
    };
    sandbox.write("w.yaml", widget("{size: 1}")).write("kustomization.yaml", kustomization("/spec/versions/0/served"));
    assert!(sandbox.run(&["check", "crd.yaml"]).exits(0).out.contains("`kustomize:.`"));
    assert_eq!(verdict(&sandbox, &["w.yaml"]).0, ["not-checked kind"]);
    sandbox.write("kustomization.yaml", kustomization("/spec/conversion"));
    sandbox.run(&["check", "crd.yaml", "--deny", "warnings"]).exits(0);
}

#[test]
fn the_verdict_follows_the_version_of_kubernetes() {
    let with_rule = |rule: &str| {
        let properties = "{namespace: {type: integer}, a: {type: array, maxItems: 5, items: {type: integer}}}";
        format!("x: {{type: object, properties: {properties}, x-kubernetes-validations: [{{rule: \"{rule}\"}}]}}")
    };
    let rules = [
        (31, "isIP('::1')"),
        (32, "self.namespace == 1"),
        (33, "self.a.all(i, x, x > i)"),
        (34, "isSemver('1.0.0')"),
        (35, "self.a.distinct().sort() == [2, 3] && self.a.sortBy(x, -x).slice(1, 3).reverse() == [2, 3]"),
        (35, "[lists.range(2), [5]].flatten() == [0, 1, 5]"),
        (38, "self.a.includes(2)"),
    ];
    for (since, rule) in rules {
        let sandbox = with_fields(&[&with_rule(rule)]);
        let refused = sandbox.run(&["check", "crd.yaml", "--kubernetes", &format!("1.{}", since - 1)]).exits(1);
        assert!(refused.out.contains(&format!("`--kubernetes 1.{since}`")), "{}", refused.out);
        sandbox.write(".schemaview.yaml", format!("format_version: 1\nkubernetes: 1.{since}\n"));
        sandbox.write("w.yaml", widget("{x: {namespace: 1, a: [3, 2, 3]}}")).run(&["check", "crd.yaml"]).exits(0);
        assert_eq!(verdict(&sandbox, &["w.yaml"]).0, [""; 0], "{rule}");
    }
    let sandbox = with_fields(&["id: {type: string, format: k8s-short-name}", "size: {type: integer, format: int32}"]);
    sandbox.write("w.yaml", widget("{id: A, size: 3000000000}"));
    let errors =
        ["1.30", "v1.34.2-eks-1", "1.35", "1.36"].map(|it| verdict(&sandbox, &["w.yaml", "--kubernetes", it]).0.len());
    assert_eq!(errors, [0, 0, 1, 2]);
    sandbox.run(&["check", "crd.yaml", "--kubernetes", "1.29"]).exits(2);
}

#[test]
fn a_fault_of_a_default_is_not_blamed_on_the_manifest() {
    let sandbox = with_fields(&["size: {type: integer, minimum: 1, default: 0}"]);
    let run = sandbox.write("w.yaml", widget("{}")).run(&["validate", "--schema", "crd.yaml", "w.yaml"]).exits(1);
    assert!(run.out.contains("with the schema's default for `spec.size`"), "{}", run.out);
}

#[test]
fn a_rule_that_no_value_of_a_variable_can_meet_is_an_error() {
    let terms =
        "type: array, maxItems: 3, items: {type: object, properties: {id: {type: string}, tag: {type: string}}}";
    let cases = [
        ("self.all(x, has(x.id))", "cel-failed"),
        ("self.all(x, !has(x.tag))", "cel-failed"),
        ("self.size() > 2", "cel-failed"),
        ("self.all(x, x.tag == 'b')", "cel-failed"),
        ("self.all(x, x.tag == 'a')", "cel-not-checked"),
        ("self[0] == self[1]", "cel-not-checked"),
        ("'b' in self.map(x, x.tag)", "cel-not-checked"),
    ];
    for (rule, expected) in cases {
        let sandbox = with_fields(&[&format!("terms: {{{terms}, x-kubernetes-validations: [{{rule: \"{rule}\"}}]}}")]);
        sandbox.write("w.yaml", widget("{terms: [{tag: '${TAG}'}, {tag: a}]}"));
        assert_eq!(verdict(&sandbox, &["w.yaml"]).0, [format!("{expected} spec.terms")], "{rule}");
    }
}

/// A folder with a Widget and a Gadget, both large enough to be outlined. `last` is the Gadget's last field.
fn large_crds(last: &str) -> Sandbox {
    let (sandbox, filler) = (Sandbox::new(), format!("a: {{type: string, description: {}}}", "a".repeat(9000)));
    sandbox.write("crds/widget.yaml", crd(&[&filler, "size: {type: integer, maximum: 9}"]));
    sandbox.write("crds/gadget.yaml", crd(&[&filler, last]).replace("Widget", "Gadget"));
    sandbox.write("widget.yaml", widget("{size: 1}")).write("gadget.yaml", widget("{}").replace("Widget", "Gadget"));
    sandbox
}

#[test]
fn a_schema_in_a_folder_is_parsed_when_a_manifest_needs_it() {
    let sandbox = large_crds("b: [");
    let run = |manifest| sandbox.run(&["validate", "--schema", "crds", manifest]);
    run("widget.yaml").exits(0);
    assert!(run("gadget.yaml").exits(2).err.contains("gadget.yaml:2"));
    sandbox.write("widget.yaml", widget("{size: 10}"));
    assert!(run("widget.yaml").exits(1).out.contains("at most 9"));
    sandbox.write("widget.yaml", widget("{}").replace("Widget", "Gadgit"));
    assert!(run("widget.yaml").exits(1).out.contains("`Gadget`"));
    let templated = large_crds("b: {{ .Values.b }}");
    assert!(templated.run(&["validate", "--schema", "crds", "gadget.yaml"]).err.contains("template action"));
}

#[test]
fn what_could_hide_a_kind_is_refused_even_if_no_manifest_uses_the_file() {
    let sandbox = large_crds("b: {type: string}");
    let gadget = sandbox.read("crds/gadget.yaml");
    let run =
        |other: String| sandbox.write("crds/other.yaml", other).run(&["validate", "--schema", "crds", "widget.yaml"]);
    run(gadget.clone()).exits(0);
    assert!(run(gadget.replace("b: {type: string}", "b: {}")).exits(2).err.contains("defined differently"));
    let third = gadget.replace("Gadget", "Third");
    assert!(
        run(third.replace("              b:", "<<<<<<< HEAD\n              b:")).exits(2).err.contains("invalid YAML")
    );
    assert!(run(third.replace("Definition", "Defintion")).exits(2).err.contains("not the kind of a definition"));
    assert!(run(third.replace("  group: example.com\n", "")).exits(2).err.contains("spec.group"));
}
