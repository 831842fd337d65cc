use serde_json::json;

use crate::support::Sandbox;

/// A valid CRD with these fields in its `spec`, the first on line 20.
pub fn crd(fields: &[&str]) -> String {
    let head = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
";
    fields.iter().fold(head.to_owned(), |text, field| format!("{text}              {field}\n"))
}

const UNTYPED: &str = "extra: {x-kubernetes-preserve-unknown-fields: true}";

#[test]
fn a_finding_has_its_rule_place_snippet_and_hint() {
    let sandbox = Sandbox::new();
    let run = sandbox.write("crd.yaml", crd(&["size: {type: int}"])).run(&["check", "crd.yaml"]).exits(1);
    let expected = "\
error[unknown-type]: `type` cannot be \"int\"
  --> crd.yaml:20:28
   |
20 |               size: {type: int}
   |                            ^^^ spec.size
   |
   = help: write `integer`

Checked 1 schema in 1 file: 1 error, no warnings.
";
    assert_eq!((run.out.as_str(), run.err.as_str()), (expected, ""));
}

#[test]
fn warnings_change_the_exit_code_only_when_denied() {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd(&[UNTYPED])).write("clean.yaml", crd(&["size: {type: string}"]));
    assert!(sandbox.run(&["check", "crd.yaml"]).exits(0).out.contains("warning[untyped-field]"));
    sandbox.run(&["check", "crd.yaml", "--deny", "warnings"]).exits(1);
    sandbox.run(&["check", "clean.yaml", "--deny", "warnings"]).exits(0);
}

#[test]
fn the_frozen_configuration_is_found_from_a_subfolder_and_obeyed() {
    let sandbox = Sandbox::new();
    sandbox.write(".schemaview.yaml", include_str!("frozen/config-v1.yaml"));
    sandbox.write("api/crd.yaml", crd(&[UNTYPED, "a: {type: string}", "a: {type: string}", "b: {type: int}"]));
    let mut command = sandbox.command(&["check", "crd.yaml", "--format", "json"]);
    let report = crate::support::Run::of(command.current_dir(sandbox.path("api"))).exits(1).json();
    let levels: Vec<_> =
        report["diagnostics"].as_array().unwrap().iter().map(|each| json!([each["rule"], each["level"]])).collect();
    assert_eq!(levels, [json!(["duplicate-key", "error"]), json!(["unknown-type", "warning"])]);
    assert_eq!(report["summary"]["turned_off"], 1);
}

#[test]
fn a_wrong_configuration_stops_the_run_at_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd(&[UNTYPED]));
    for (config, message) in [
        ("format_version: 2\n", "own.yaml:1:1: this program reads format_version 1, not 2"),
        ("rules: {}\n", "own.yaml:1:1: `format_version` is missing"),
        (
            "format_version: 1\nrules:\n  untyped-feild: off\n",
            "own.yaml:3:3: unknown rule `untyped-feild`; did you mean `untyped-field`?",
        ),
        ("format_version: 1\nrules:\n  untyped-field: loud\n", "own.yaml:3:3: `loud` is not a level"),
        ("format_version: 1\nrule: {}\n", "own.yaml:2:1: unknown setting `rule`"),
    ] {
        let run = sandbox.write("own.yaml", config).run(&["check", "crd.yaml", "--config", "own.yaml"]).exits(2);
        assert!(run.err.contains(message), "{}", run.err);
    }
}

#[test]
fn the_formats_for_ci_carry_the_same_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("a, b.yaml", crd(&["größe: {type: 100%}"]));
    let output = |format| sandbox.run(&["check", "a, b.yaml", "--format", format]).exits(1);
    let (message, hint) = ("`type` cannot be \"100%\"", "use one of: array, boolean, integer, number, object, string");
    let expected = json!({
        "rule": "unknown-type", "level": "error", "file": "a, b.yaml", "line": 20, "column": 29, "end_column": 33,
        "message": message, "hint": hint, "snippet": "              größe: {type: 100%}",
        "field": "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.größe.type",
        "entry": "example.com/v1/Widget", "path": "spec.größe", "origin": null,
    });
    assert_eq!(output("json").json()["diagnostics"], json!([expected]));

    let run = &output("sarif").json()["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], run["results"][0]["ruleId"]);
    let place = json!({"artifactLocation": {"uri": "a%2C%20b.yaml"}, "region": {"startLine": 20, "startColumn": 29, "endColumn": 33}});
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], place);

    let annotation = format!(
        "::error file=a%2C b.yaml,line=20,col=29,endColumn=33,title=unknown-type::`type` cannot be \"100%25\"%0A{hint}"
    );
    assert_eq!(output("github").out.lines().next(), Some(annotation.as_str()));
}

#[test]
fn a_broken_file_is_a_finding_and_the_rest_of_the_folder_is_judged() {
    let sandbox = Sandbox::new();
    sandbox.write("crds/a.yaml", crd(&["size: [}"])).write("crds/b.yaml", crd(&["size: {type: int}"]));
    sandbox.write("crds/values.yaml", "replicas: [").write("crds/README.md", "# CRDs");
    let report = sandbox.run(&["check", "crds", "--format", "json"]).exits(1).json();
    let found: Vec<_> =
        report["diagnostics"].as_array().unwrap().iter().map(|each| json!([each["rule"], each["line"]])).collect();
    assert_eq!(found, [json!(["syntax", 20]), json!(["unknown-type", 20])]);
    assert_eq!(report["diagnostics"][0]["snippet"], "              size: [}");
}

#[test]
fn a_file_that_is_no_schema_is_a_finding_and_one_that_is_missing_is_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("pod.yaml", "apiVersion: v1\nkind: Pod\n").write("empty.yaml", "").write("notes/a.txt", "");
    assert!(sandbox.run(&["check", "pod.yaml"]).exits(1).out.contains("schemaview validate"));
    assert!(sandbox.run(&["check", "empty.yaml"]).exits(1).out.contains("the file is empty"));
    assert!(sandbox.run(&["check", "absent.yaml"]).exits(2).err.contains("absent.yaml"));
    assert!(sandbox.run(&["check", "notes"]).exits(2).err.contains("no schemas were found"));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_report() {
    let sandbox = Sandbox::new();
    let text = crd(&["size: {type: int}", "count:", "  description: |", "    Many."]);
    let clean = sandbox.write("crd.yaml", &text).run(&["check", "crd.yaml"]).exits(1).out;
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(sandbox.write("crd.yaml", bytes).run(&["check", "crd.yaml"]).out, clean);
    }
}

#[test]
fn text_output_cuts_a_flood_of_one_warning_and_long_lines() {
    let sandbox = Sandbox::new();
    let fields: Vec<String> = (0..25).map(|number| UNTYPED.replace("extra", &format!("f{number}"))).collect();
    let text = crd(&[&format!("{{{}}}", fields.join(", "))]);
    let run = sandbox.write("crd.yaml", text).run(&["check", "crd.yaml"]).exits(0);
    assert_eq!(run.out.matches("warning[").count(), 20);
    assert!(run.out.contains("crd.yaml: 5 more of `untyped-field`") && run.out.ends_with("25 warnings.\n"));
    assert!(run.out.lines().all(|line| line.len() < 120), "{}", run.out);
}

#[test]
fn a_definition_with_a_misspelt_kind_is_passed_over_by_no_command() {
    let sandbox = Sandbox::new();
    let sound = crd(&["size: {type: integer}"]);
    sandbox.write("crds/a.yaml", &sound).write("crds/b.yaml", sound.replace("Definition", "Defintion"));
    assert!(sandbox.run(&["check", "crds"]).exits(1).out.contains("write `kind: CustomResourceDefinition`"));
    sandbox.run(&["validate", "--schema", "crds/a.yaml", "crds", "--ignore-missing-schemas"]).exits(1);
    assert!(
        sandbox.run(&["diff", "crds/a.yaml", "crds"]).exits(2).err.contains("b.yaml:2:1: `CustomResourceDefintion`")
    );
}

#[test]
fn the_summary_accounts_for_what_was_left_out() {
    let sandbox = Sandbox::new();
    let sound = crd(&["size: {type: integer}"]);
    sandbox.write("crds/a.yaml", &sound).write("crds/node_modules/b.yaml", &sound);
    assert!(sandbox.run(&["check", "crds"]).exits(0).out.contains("Left out 1 path: crds/node_modules/"));
    let report = sandbox.run(&["check", "crds", "--format", "json"]).exits(0).json();
    assert_eq!(report["summary"]["left_out"], 1);
    assert_eq!(report["left_out"][0]["reason"], "dependencies");
}

const WIDGET_GO: &str = r#"// +groupName=example.com
package v1

import (
	parts "example.com/shop/pkg/common"
	corev1 "k8s.io/api/core/v1"
)

type Widget struct {
	Spec *Spec `json:"spec,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.size)"
// +kubebuilder:validation:XValidation:rule="self.sise == \"a\"",message="no"

// Spec is what is wanted.
type Spec struct {
	parts.Shared `json:",inline"`
	Pod corev1.PodSpec `json:"pod"` // +kubebuilder:default=1
	// +kubebuilder:validation:items:Pattern=`(`
	Tags []string `json:"tags"`
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.all(b, a != b))"
	Ports []int32 `json:"ports"`
}
"#;

const SHARED_GO: &str = r#"package common

type Shared struct {
	Size Size `json:"size"`
}

type (
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=1
	Size int32
)
"#;

/// A module with a generated CRD in which each field has a fault.
fn operator() -> Sandbox {
    let fields = crd(&[
        "size: {type: integer, minimum: 1, default: 0}",
        "pod: {type: object, properties: {name: {type: string, default: 1}}}",
        "tags: {type: array, items: {type: string, pattern: (}}",
        "ports: {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: 'self.all(a, self.all(b, a != b))'}]}",
        "stale: {type: string, default: 1}",
    ]);
    let rules = "            x-kubernetes-validations: [{rule: has(self.size)}, {rule: 'self.sise == \"a\"'}]\n";
    let mark = "\nmetadata:\n  annotations: {controller-gen.kubebuilder.io/version: v0.21.0}\n";
    let sandbox = Sandbox::new();
    sandbox.write("config/crd.yaml", fields.replace("\nmetadata:\n", mark) + rules);
    sandbox.write("go.mod", "module example.com/shop\n").write("pkg/common/shared.go", SHARED_GO);
    sandbox.write("api/v1/widget.go", WIDGET_GO.replace('\n', "\r\n"));
    sandbox
}

#[test]
fn a_finding_in_a_generated_crd_leads_to_its_marker_or_field_if_that_is_certain() {
    let sandbox = operator();
    let origins = || {
        let report = sandbox.run(&["check", "config", "--format", "json"]).exits(1).json();
        let origin = |each: &serde_json::Value| json!([each["path"], each["origin"]["file"], each["origin"]["line"]]);
        report["diagnostics"].as_array().unwrap().iter().map(origin).collect::<Vec<_>>()
    };
    let expected = [
        json!(["spec.size", "pkg/common/shared.go", 8]),
        json!(["spec.pod.name", "api/v1/widget.go", 19]),
        json!(["spec.tags[]", "api/v1/widget.go", 20]),
        json!(["spec.ports", "api/v1/widget.go", 22]),
        json!(["spec.stale", null, null]),
        json!(["spec", "api/v1/widget.go", 14]),
    ];
    assert_eq!(origins(), expected);
    let text = sandbox.run(&["check", "config"]).out;
    assert!(
        text.contains("--> api/v1/widget.go:14:") && text.contains("`// +kubebuilder:validation:MaxItems="),
        "{text}"
    );
    assert!(sandbox.run(&["check", "config", "--format", "github"]).out.contains("file=pkg/common/shared.go,line=8,"));
    assert!(sandbox.run(&["check", "config", "--format", "sarif"]).out.contains("pkg/common/shared.go"));
    sandbox.write("fork/v1/widget.go", WIDGET_GO);
    assert!(origins().iter().all(|origin| origin[1].is_null()));
}

#[cfg(unix)]
#[test]
fn a_save_of_a_go_type_runs_the_generator_and_its_complaints_are_shown() {
    use std::io::BufRead;

    let sandbox = operator();
    let command = "echo run >>runs; echo 'api/v1/widget.go:9:6: unknown marker' >&2; exit 1";
    let mut watch = sandbox.command(&["watch", "config", "--run", command]);
    let mut child = watch.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let (send, lines) = std::sync::mpsc::channel();
    let printed = std::io::BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || printed.lines().map_while(Result::ok).try_for_each(|line| send.send(line)));
    let shows = |text: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(text))
    };
    let has_started = shows("Checked 1 schema");
    let runs_at_start = sandbox.path("runs").exists();
    sandbox.write("pkg/common/shared.go", SHARED_GO.replace("=0", "=1"));
    let has_complained = has_started && shows("api/v1/widget.go:9:6: unknown marker");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(has_complained && !runs_at_start);
}

#[cfg(unix)]
#[test]
fn the_generator_and_its_children_end_with_the_watch() {
    use std::io::{BufRead, BufReader, Read};

    let sandbox = operator();
    assert!(sandbox.program("mkfifo").arg("held").status().unwrap().success());
    let command = "(trap '' TERM; echo started; sleep 60; echo survived) >held & wait";
    let mut watch = sandbox.command(&["watch", "config", "--run", command]);
    let mut child = watch.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    assert!(printed.any(|line| line.contains("Checked 1 schema")));
    sandbox.write("pkg/common/shared.go", SHARED_GO.replace("=0", "=1"));
    let (mut held, mut told) = (BufReader::new(std::fs::File::open(sandbox.path("held")).unwrap()), String::new());
    held.read_line(&mut told).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    held.read_to_string(&mut told).unwrap();
    assert_eq!(told, "started\n");
}

#[test]
fn a_rule_is_completed_typed_costed_and_run_as_it_is_written() {
    let sandbox = Sandbox::new();
    let ports = "ports: {type: array, maxItems: 4, items: {type: object, properties: {number: {type: integer}}}}";
    let example = |spec: &str| format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: a}}\n{spec}\n");
    sandbox.write("crd.yaml", crd(&["size: {type: integer, default: 3}", ports])).write("in/none.yaml", example(""));
    sandbox.write("in/a.yaml", example("spec: {size: 1}")).write("in/b.yaml", example("spec: {}"));
    let shows = |keys: &str, texts: &[&str]| {
        let options = ["--watch", "--examples", "in", "--select", "Widget.spec", "--size", "80x24", "--keys", keys];
        let screen =
            sandbox.run(&[&["snapshot", "crd.yaml", "--format", "screen"], &options[..]].concat()).exits(0).out;
        texts.iter().for_each(|text| assert!(screen.contains(text), "{text}\n{screen}"));
    };
    shows("rself.", &["size  ports"]);
    shows("rself.p<Tab>.all(x, x.n<Tab> > 0)", &["self.ports.all(x, x.number > 0)", "no such key: ports"]);
    shows(
        "rself.s<Tab> > 2",
        &["Costs 3 of 10,000,000", "a.yaml:1  fails", "b.yaml:1  holds", "none.yaml:1  has no value"],
    );
    shows("rself.size == oldSelf.size", &["a.yaml:1  not run"]);
    shows("rself.sise > 2", &["has no field", "did you mean"]);
    shows("rtrue<Ctrl-g>", &["Copied the rule as a Go marker"]);
}

#[test]
fn under_watch_a_changed_example_is_an_update_and_an_unchanged_one_is_forgiven_nothing() {
    let sandbox = Sandbox::new();
    let size =
        "size: {type: integer, maximum: 9, x-kubernetes-validations: [{rule: self >= oldSelf, message: shrinks}]}";
    let example = |name: &str, size: u32| {
        format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: {name}}}\nspec: {{size: {size}}}\n")
    };
    sandbox.write("crd.yaml", crd(&[size])).write("old/a.yaml", example("a", 5)).write("new/a.yaml", example("a", 4));
    sandbox.write("old/b.yaml", example("b", 10)).write("new/b.yaml", example("b", 10));
    let mut watch = sandbox.command(&["watch", "crd.yaml", "--examples", "new", "--against", "old"]);
    let mut child = watch.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let lines = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    let report: String = lines.map_while(Result::ok).take_while(|line| !line.starts_with("-- against")).collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(report.contains("error[cel-failed]: shrinks") && report.contains("error[out-of-range]"), "{report}");
}
