//! What `migrate` does in any language: files, reports and exit codes.

use crate::support::{Run, Sandbox, repo};

pub const OLD: &str = "resource \"nimbus_cluster\" \"a\" {\n  autoscaler {\n    min_nodes = 1\n  }\n}\n";
pub const NEW: &str = "resource \"nimbus_cluster\" \"a\" {\n  autoscaler = {\n    min_nodes = 1\n  }\n}\n";
const MANUAL: &str = "resource \"nimbus_backend\" \"b\" {\n  weight = 1\n}\n";
const REVIEW: &str = "resource \"nimbus_bucket\" \"b\" {\n  versioning = {}\n}\noutput \"o\" {\n  value = nimbus_bucket.b.versioning\n}\n";

/// The arguments that migrate the sandbox from the sample provider's blocks to its attributes.
pub fn arguments(more: &[&str]) -> Vec<String> {
    let [old, new] = [2, 3].map(|version| repo(&format!("samples/providers/nimbus-{version}.terraform.json")));
    ["migrate", "--from", &old, "--to", &new, "."].iter().chain(more).map(|word| (*word).to_owned()).collect()
}

pub fn migrate(sandbox: &Sandbox, more: &[&str]) -> Run {
    Run::of(sandbox.command(&[]).args(arguments(more)))
}

#[test]
fn nothing_is_written_without_write() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", OLD);
    let run = migrate(&sandbox, &[]).exits(1);
    assert!(run.out.contains("  1  nimbus_cluster.autoscaler went from a block to an attribute\n"), "{}", run.out);
    assert!(run.out.contains("main.tf:2: safe: ") && run.out.contains("Read 1 file. 1 site to migrate: 1 safe."));
    assert_eq!(sandbox.read("main.tf"), OLD);

    migrate(&sandbox, &["--write"]).exits(0);
    assert_eq!(sandbox.read("main.tf"), NEW);
    assert_eq!(migrate(&sandbox, &[]).exits(0).out, "Read 1 file. Found no site to migrate.\n");
}

#[test]
fn a_site_that_is_left_has_the_line_that_it_is_on_after_the_write() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "main.tf",
        format!("resource \"nimbus_load_balancer\" \"a\" {{\n  listener {{}}\n  listener {{}}\n}}\n{MANUAL}"),
    );
    let report = migrate(&sandbox, &["--write", "--format", "json"]).exits(1).json();
    let [done, left] = [0, 1].map(|position| &report["sites"][position]);
    assert_eq!(
        (&report["format_version"], &done["applied"], &left["applied"]),
        (&1.into(), &true.into(), &false.into())
    );
    assert_eq!([&left["file"], &left["recipe"], &left["safety"]], ["main.tf", "removed", "manual"]);
    assert_eq!(left["line"], 8);
    assert_eq!(sandbox.read("main.tf").lines().nth(7), Some("  weight = 1"));
}

#[test]
fn a_rewrite_to_review_is_only_made_on_request() {
    let sandbox = Sandbox::new();
    sandbox.write("a.tf", OLD).write("b.tf", REVIEW);
    assert!(!migrate(&sandbox, &["--format", "patch"]).exits(1).out.contains("b.tf"));
    migrate(&sandbox, &["--write", "--include-review"]).exits(0);
    assert_eq!(sandbox.read("b.tf"), REVIEW.replace("b.versioning", "b.versioning[*]"));
}

#[test]
fn git_applies_the_patch_to_the_same_bytes_as_a_write() {
    let files = [
        ("with space/main.tf", OLD.to_owned()),
        ("größe.tf", format!("\u{feff}{}", OLD.replace('\n', "\r\n"))),
        ("unended.tf", format!("{OLD}{}{}", "# far apart\n".repeat(9), OLD.trim_end())),
    ];
    let [patched, written] = [Sandbox::new(), Sandbox::new()];
    for (name, text) in &files {
        patched.write(name, text);
        written.write(name, text);
    }
    patched.write("change.patch", migrate(&patched, &["--format", "patch"]).exits(1).out);
    Run::of(patched.program("git").args(["-c", "core.autocrlf=false", "apply", "change.patch"])).exits(0);
    migrate(&written, &["--write"]).exits(0);
    for (name, text) in &files {
        assert_eq!(patched.read(name), text.replace("autoscaler {", "autoscaler = {"));
        assert_eq!(patched.read(name), written.read(name));
    }
}

#[test]
fn a_comment_or_a_pattern_dismisses_a_site() {
    let sandbox = Sandbox::new();
    sandbox.write("beside.tf", MANUAL.replace("= 1", "= 1 # schemaview: ignore"));
    sandbox.write("above.tf", MANUAL.replace("  weight", "  // schemaview: ignore\n  weight"));
    sandbox.write("old/main.tf", OLD).write("old/broken.tf", "{{");
    for pattern in ["old", "old/", "./old", "old/*.tf", "**/old/**"] {
        assert!(migrate(&sandbox, &["--write", "--exclude", pattern]).exits(0).out.contains("3 sites dismissed."));
    }
    assert_eq!(sandbox.read("old/main.tf"), OLD);
    sandbox.write("beside.tf", MANUAL.replace("= 1", "= \"# schemaview: ignore\""));
    migrate(&sandbox, &["--exclude", "old"]).exits(1);
}

#[test]
fn dependencies_and_ignored_files_are_not_read() {
    let sandbox = Sandbox::new();
    for folder in ["node_modules/a", ".terraform/modules", "env/lib", "built", ".hidden"] {
        sandbox.write(&format!("{folder}/main.tf"), OLD);
    }
    sandbox.write("env/pyvenv.cfg", "").write(".gitignore", "built/\n").write("terraform.tfstate", OLD);
    let report = migrate(&sandbox, &["--write", "--format", "json"]).exits(0).json();
    assert_eq!(report["files_written"], serde_json::json!([".hidden/main.tf"]));
    assert_eq!(report["folders_skipped"], serde_json::json!([".terraform", "built", "env", "node_modules"]));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_the_others_are_migrated() {
    let sandbox = Sandbox::new();
    sandbox.write("good.tf", OLD).write("broken.tf", format!("a = 1\nb = = 2\n{OLD}"));
    sandbox.write("latin.tf", [b"# \xe9\n", OLD.as_bytes()].concat()).write("unrelated.tf", "b = = 2\n");
    sandbox.write("Stack.fs", "open Pulumi\nopen Pulumi.Nimbus\n").write("Other.fs", "open Pulumi.Aws\n");
    let run = migrate(&sandbox, &["--write"]).exits(1);
    let named: Vec<_> = run.out.lines().filter_map(|line| Some(line.split_once(": not read: ")?.0)).collect();
    assert_eq!(named, ["Stack.fs:2", "broken.tf:2", "latin.tf"]);
    assert_eq!(sandbox.read("good.tf"), NEW);
}

#[test]
fn only_the_named_recipes_run() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", format!("{OLD}{MANUAL}"));
    migrate(&sandbox, &["--write", "--recipe", "block-to-attribute"]).exits(0);
    assert_eq!(sandbox.read("main.tf"), format!("{NEW}{MANUAL}"));
    assert!(migrate(&sandbox, &["--recipe", "remove"]).exits(2).err.contains("Did you mean `removed`?"));
}

#[test]
fn advice_is_in_the_notes_and_is_no_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", "terraform {\n  required_providers {\n    nimbus = { version = \"~> 2.0\" }\n  }\n}\n");
    let report = migrate(&sandbox, &["--format", "json"]).exits(0).json();
    assert_eq!((&report["sites"], &report["notes"][0]["line"]), (&serde_json::json!([]), &3.into()));
}

#[test]
fn without_a_schema_the_optional_recipes_are_counted() {
    let report = Sandbox::new().run(&["migrate", &repo("samples/transforms/program"), "--format", "json"]).json();
    let offer = report["notes"].as_array().unwrap().iter().find(|note| note["recipe"].is_string()).unwrap();
    assert!(offer["sites"].as_u64().unwrap() > 0);
}

#[test]
fn a_job_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("main.tf", OLD);
    let [dump, crds] = ["samples/providers/nimbus-2.terraform.json", "samples/crds"].map(repo);
    assert!(sandbox.run(&["migrate", "--from", &dump, "--to", &crds, "."]).exits(2).err.contains("different things"));
    assert!(sandbox.run(&["migrate", "absent"]).exits(2).err.contains("absent"));
    assert!(sandbox.run(&["migrate", "--from", &dump, "."]).exits(2).err.contains("--to"));
    assert!(sandbox.run(&["migrate", "--to", &dump, "."]).exits(0).out.contains("Give the old dump with --from"));
}

#[test]
fn one_run_migrates_a_folder_that_mixes_languages_and_one_undo_restores_it() {
    let sandbox = Sandbox::new();
    let sample = |name: &str| std::fs::read_to_string(repo(&format!("samples/{name}"))).unwrap();
    let version = |name: &str, storage: bool| {
        format!("{{name: {name}, served: true, storage: {storage}, schema: {{openAPIV3Schema: {{type: object}}}}}}")
    };
    for (folder, number, versions) in
        [("old", 1, version("v1", true)), ("new", 2, format!("{}, {}", version("v1", false), version("v2", true)))]
    {
        let crd = format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: jobs.example.com}}\n\
             spec: {{group: example.com, scope: Cluster, names: {{kind: Job, plural: jobs}}, versions: [{versions}]}}\n"
        );
        let dump = sample(&format!("providers/nimbus-{}.terraform.json", number + 1)).replace("nimbus", "cirrus");
        sandbox.write(&format!("{folder}/crd.yaml"), crd).write(&format!("{folder}/dump.json"), dump);
        sandbox.write(&format!("{folder}/package.json"), sample(&format!("providers/nimbus-{number}.pulumi.json")));
    }
    let files = [
        ("__main__.py", sample("python/program/__main__.py")),
        ("index.ts", sample("typescript/program/index.ts")),
        ("job.yaml", "apiVersion: example.com/v1\nkind: Job\nmetadata: {name: a}\n".to_owned()),
        ("main.tf", OLD.replace("nimbus", "cirrus")),
        ("settings.ts", sample("typescript/program/settings.ts")),
    ];
    for (name, text) in &files {
        sandbox.write(&format!("project/{name}"), text);
    }
    let report =
        sandbox.run(&["migrate", "--from", "old", "--to", "new", "project", "--write", "--format", "json"]).json();
    for (name, _) in &files[..4] {
        assert!(report["files_written"].as_array().unwrap().contains(&(*name).into()), "{name}: {report}");
    }
    sandbox.run(&["undo"]).exits(0);
    assert!(files.iter().all(|(name, text)| sandbox.read(&format!("project/{name}")) == *text));
}

#[test]
fn one_file_is_migrated_alone_and_undo_is_told_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("my infra/a[1].tf", OLD).write("my infra/b.tf", OLD.replace("\"a\"", "\"b\""));
    let mut words = arguments(&["--write"]);
    words[5] = "my infra/a[1].tf".to_owned();
    let run = Run::of(sandbox.command(&[]).args(words)).exits(0);
    assert!(run.out.contains("`schemaview undo 'my infra'`"), "{}", run.out);
    assert_eq!(sandbox.read("my infra/a[1].tf"), NEW);
    assert!(sandbox.read("my infra/b.tf").contains("autoscaler {"));
}

#[test]
fn finding_nothing_says_what_was_not_looked_at() {
    let sandbox = Sandbox::new();
    sandbox.write("index.ts", "import * as other from '@pulumi/other';\n");
    assert!(migrate(&sandbox, &[]).exits(0).out.contains("No file mentions nimbus"));
    let alone = sandbox.run(&["migrate", "--to", &repo("samples/providers/nimbus-2.pulumi.json"), "."]).exits(0);
    assert!(alone.out.contains("No upgrade was checked"), "{}", alone.out);
}

#[test]
fn the_report_has_a_line_to_fill_in_for_each_open_question() {
    let sandbox = Sandbox::new();
    sandbox.write("a.tf", MANUAL).write("b.tf", MANUAL.replace("\"b\"", "\"c\""));
    let report = migrate(&sandbox, &[]).exits(1).out;
    assert_eq!(report.matches("{at: ").count(), 1, "{report}");
    let questions = &migrate(&sandbox, &["--format", "json"]).json()["questions"];
    assert_eq!(questions[0]["line"], "{at: nimbus_backend.weight, move: \"\"}");
    assert_eq!((&questions[0]["sites"], &questions[0]["subject"]["type"]), (&[0, 1].into(), &"number".into()));

    let file = &report[report.find("  format_version").unwrap()..];
    let file = file.split("\n\n").next().unwrap();
    sandbox.write("answers.yaml", file);
    assert!(migrate(&sandbox, &["--answers", "answers.yaml"]).exits(2).err.contains("answers.yaml:3"));
    sandbox.write("answers.yaml", file.replace("move: \"\"", "drop: true"));
    assert!(!migrate(&sandbox, &["--answers", "answers.yaml"]).out.contains("open question"));
}
