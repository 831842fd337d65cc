//! `upgrade`, with scripts for the programs that it runs. The real ones are asked in `tests/real/upgrade`.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

/// Installs the last version that its folder pins, or 2.1.0 for `~> 2.0`, and complains of what `errors` holds.
const TERRAFORM: &str = r#"
pin=$(cat schemaview_pin/main.tf.json main.tf.json 2>/dev/null | grep -o '"version":"[^"]*"' | head -n 1 | cut -d'"' -f4)
case $pin in "~> 2.0") pin=2.1.0 ;; "~> 1.0" | *"< 2.0.0") pin=1.0.0 ;; esac
echo "$1 $pin" >>"$WORK/asked"
[ -f "$WORK/releases/$pin.json" ] || { echo "no release matches $pin" >&2; exit 1; }
case $1 in
  init) printf 'provider "registry.terraform.io/acme/edge" {\n  version = "%s"\n}\n' "$pin" >.terraform.lock.hcl ;;
  providers) cat "$WORK/releases/$pin.json" ;;
  validate) cat "$WORK/errors/$pin.json" 2>/dev/null || echo '{"diagnostics": []}' ;;
esac"#;

const PULUMI: &str = r#"for last; do :; done; echo "$last" >>"$WORK/asked"; cat "$WORK/releases/$last.json""#;

const SITE: &str = "resource \"edge_site\" \"shop\" {\n  origin {\n    host = \"a\"\n  }\n}\n";

fn edge(is_new: bool) -> String {
    let host = json!({"attributes": {"host": {"type": "string", "optional": true}}});
    let optional = |kind: Value| json!({"type": kind, "optional": true});
    let block = match is_new {
        false => json!({
            "attributes": {"zone": optional(json!("string")), "legacy": optional(json!("bool"))},
            "block_types": {"origin": {"nesting_mode": "list", "max_items": 1, "block": host}},
        }),
        true => json!({"attributes": {
            "zones": optional(json!(["list", "string"])),
            "origin": {"nested_type": {"nesting_mode": "single", "attributes": host["attributes"]}, "optional": true},
        }}),
    };
    let provider = json!({"provider": {"block": {}}, "resource_schemas": {"edge_site": {"block": block}}});
    json!({"format_version": "1.0", "provider_schemas": {"registry.terraform.io/acme/edge": provider}}).to_string()
}

fn mill(version: &str) -> String {
    let major = version.split('.').next().unwrap();
    let go = json!({"importBasePath": format!("example.com/acme/pulumi-mill/sdk/v{major}/go/mill")});
    let wheel = json!({"inputProperties": {"size": {"type": "integer"}}});
    json!({"name": "mill", "version": version, "language": {"go": go}, "resources": {"mill:index:Wheel": wheel}})
        .to_string()
}

fn lock(version: &str) -> String {
    format!("provider \"registry.terraform.io/acme/edge\" {{\n  version = \"{version}\"\n}}\n")
}

fn requiring(constraint: &str) -> String {
    let entry = format!("edge = {{ source = \"acme/edge\", version = \"{constraint}\" }}");
    format!("terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n")
}

fn script(sandbox: &Sandbox, name: &str, text: &str) {
    // A child that inherits an open file cannot run it, so another process writes the script.
    let write = "mkdir -p bin; printf '#!/bin/sh\\n%s\\n' \"$1\" >bin/$0; chmod +x bin/$0";
    assert!(sandbox.program("sh").args(["-c", write, name, text]).status().unwrap().success());
}

pub fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    script(&sandbox, "terraform", TERRAFORM);
    script(&sandbox, "pulumi", PULUMI);
    for (version, is_new) in [("1.0.0", false), ("1.5.0", true), ("2.0.0", true), ("2.1.0", true)] {
        sandbox.write(&format!("releases/{version}.json"), edge(is_new));
    }
    for version in ["2.0.0", "2.1.0", "3.0.0-alpha.1", "3.0.0"] {
        sandbox.write(&format!("releases/mill@{version}.json"), mill(version));
    }
    sandbox.write("asked", "").write("app/.git/HEAD", "");
    sandbox
}

pub fn terraform_root(sandbox: &Sandbox, folder: &str, version: &str) {
    sandbox.write(&format!("{folder}/.terraform.lock.hcl"), lock(version)).write(&format!("{folder}/main.tf"), SITE);
    sandbox.write(&format!("{folder}/versions.tf"), requiring("~> 1.0"));
}

fn run(sandbox: &Sandbox, line: &str) -> Run {
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    Run::of(sandbox.command(&Vec::from_iter(line.split(' '))).env("PATH", path).env("WORK", sandbox.path("")))
}

fn sites(report: &Value) -> Vec<String> {
    let site = |it: &Value| format!("{}:{} {} {}", it["file"], it["line"], it["recipe"], it["safety"]).replace('"', "");
    report["sites"].as_array().unwrap().iter().map(site).collect()
}

#[test]
fn a_module_is_upgraded_and_undone() {
    let sandbox = sandbox();
    terraform_root(&sandbox, "app", "1.0.0");
    assert_eq!(run(&sandbox, "upgrade app").exits(0).out, "acme/edge  1.0.0  terraform  .\n");
    let done = run(&sandbox, "upgrade EDGE@2 app --write").exits(0);
    assert!(done.out.contains("acme/edge goes from 1.0.0 to 2.1.0, the newest 2.x."), "{done:?}");
    assert!(done.out.ends_with("  (cd ./app && terraform init -upgrade)\n"), "{done:?}");
    assert_eq!(sandbox.read("app/versions.tf"), requiring("~> 2.1"));
    assert_eq!(sandbox.read("app/main.tf"), SITE.replace("origin {", "origin = {"));
    assert_eq!(sandbox.read("app/.terraform.lock.hcl"), lock("1.0.0"));

    sandbox.write("asked", "");
    assert!(sites(&run(&sandbox, "upgrade edge@2.1.0 app --format json").exits(0).json()).is_empty());
    assert_eq!(sandbox.read("asked"), "", "both schemas are cached");
    run(&sandbox, "undo app").exits(0);
    assert_eq!(sandbox.read("app/versions.tf"), requiring("~> 1.0"));
}

#[test]
fn each_root_is_migrated_from_its_own_version() {
    let sandbox = sandbox();
    for (folder, version) in [("app/a", "1.0.0"), ("app/b", "1.5.0"), ("app/c", "2.1.0")] {
        terraform_root(&sandbox, folder, version);
    }
    sandbox.write("app/shared/main.tf", SITE).write("app/shared/versions.tf", requiring(">= 1.0"));
    sandbox.write("app/idle/versions.tf", requiring(">= 1.0"));
    let report = run(&sandbox, "upgrade edge@2.0.0 app --format json").exits(1).json();
    let expected = [
        "a/main.tf:2 block-to-attribute safe",
        "a/versions.tf:3 version-constraint safe",
        "b/versions.tf:3 version-constraint safe",
        "shared/main.tf:2 block-to-attribute safe",
        "shared/versions.tf:3 version-constraint safe",
    ];
    assert_eq!(sites(&report), expected);
    assert_eq!(report["next"].as_array().unwrap().len(), 2);
}

#[test]
fn a_module_without_a_lock_file_is_taken_at_its_word() {
    let sandbox = sandbox();
    sandbox.write("app/main.tf", SITE).write("app/versions.tf", requiring(">= 1.0"));
    let done = run(&sandbox, "upgrade edge@2.0.0 app --write").exits(0);
    assert!(done.out.contains("taken to be 1.0.0"), "{done:?}");
    assert_eq!(sandbox.read("app/versions.tf"), requiring(">= 2.0"));
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let sandbox = sandbox();
    terraform_root(&sandbox, "app", "1.5.0");
    for (target, said) in [
        ("egde@2.0.0", "Did you mean `edge`?"),
        ("edge", "Write it as"),
        ("edge@latest", "Write it as"),
        ("edge@9.9.9", "no release matches 9.9.9"),
        ("edge@1.5.0", "not newer"),
        ("edge@1.0.0", "does not go backwards"),
        ("edge@2.0.0 --from 2.1.0", "not newer"),
    ] {
        let refused = run(&sandbox, &format!("upgrade {target} app --write")).exits(2);
        assert!(refused.err.contains(said), "{refused:?}");
    }
    let without = Run::of(sandbox.command(&["upgrade", "edge@2.0.0", "app"]).env("PATH", sandbox.home())).exits(2);
    assert!(without.err.contains("Install terraform or tofu"), "{without:?}");
    assert_eq!(sandbox.read("app/main.tf"), SITE);
}

#[test]
fn a_raised_lock_file_leads_to_the_last_commit_with_another_version() {
    let sandbox = sandbox();
    terraform_root(&sandbox, "repo", "1.0.0");
    let commit = "cd repo && git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
    assert!(sandbox.program("sh").args(["-c", commit]).status().unwrap().success());
    sandbox.write("repo/.terraform.lock.hcl", lock("2.0.0"));
    assert!(run(&sandbox, "upgrade edge@2.0.0 repo").exits(2).err.contains("`--from 1.0.0`"));
    assert_eq!(sites(&run(&sandbox, "upgrade edge@2.0.0 repo --from 1 --format json").json()).len(), 2);
}

#[test]
fn the_version_is_the_one_that_the_project_is_built_with() {
    let npm = r#"{"packages": {"node_modules/@pulumi/mill": {"version": "2.0.0"},
        "web/node_modules/@pulumi/mill": {"version": "2.1.0"}}}"#;
    let pnpm = "importers:\n  .:\n    dependencies: {'@pulumi/mill': {version: 2.0.0}}\n  \
        web:\n    dependencies: {'@pulumi/mill': {version: 2.1.0(typescript@5.0.0)}}\n";
    let yarn = "\"@pulumi/mill@^1.0.0\":\r\n  version \"1.0.0\"\r\n\r\n\"@pulumi/mill@npm:2, @pulumi/mill@npm:^2.0.0\":\r\n  version: 2.1.0\r\n";
    let bun = r#"{"workspaces": {"web": {"name": "site",},}, "packages": {
        "@pulumi/mill": ["@pulumi/mill@2.0.0"], "site/@pulumi/mill": ["@pulumi/mill@2.1.0", {},],},}"#;
    let uv = "[[package]]\nname = \"pulumi-mill-extra\"\nversion = \"9.0.0\"\n[[package]]\nname = \"pulumi-mill\"\nversion = \"2.1.0\"\n";
    let go = "require (\n\texample.com/acme/pulumi-mill/sdk/v2 v2.0.0\n\texample.com/acme/pulumi-mill/sdk v1.0.0 // indirect\n)\n\
        replace (\n\texample.com/acme/pulumi-mill/sdk/v2 => example.com/fork/mill/v2 v2.1.0\n)\n";
    let node = ("web/package.json", r#"{"dependencies": {"@pulumi/pulumi": "^3.0.0", "@pulumi/mill": "^2.0.0"}}"#);
    let python = ("web/pyproject.toml", "[project]\ndependencies = ['Pulumi_Mill[x] >=2,<3 ; os_name == \"posix\"']\n");
    let environment = ("web/venv/pyvenv.cfg", "");
    let cases: [(&[(&str, &str)], &str); 9] = [
        (&[node, ("package-lock.json", npm)], "npm install"),
        (&[node, ("pnpm-lock.yaml", pnpm)], "pnpm install"),
        (&[node, ("yarn.lock", yarn)], "yarn install"),
        (&[node, ("bun.lock", bun)], "bun install"),
        (&[node, ("node_modules/@pulumi/mill/package.json", r#"{"version": "v2.1.0"}"#)], "npm install"),
        (&[python, ("uv.lock", uv)], "uv sync --upgrade-package Pulumi_Mill==3.0.0"),
        (
            &[python, environment, ("web/venv/lib/python3/site-packages/pulumi_mill-2.1.0.dist-info/A", "")],
            "pip install",
        ),
        (&[("web/requirements.txt", "\u{feff}pulumi==3.0.0\r\npulumi-mill == 2.1.0 # pinned\r\n")], "pip install -r"),
        (&[("web/go.mod", go)], "go get example.com/acme/pulumi-mill/sdk/v3@v3.0.0 && go mod tidy"),
    ];
    for (files, next) in cases {
        let sandbox = sandbox();
        for (path, text) in files {
            sandbox.write(&format!("app/{path}"), text);
        }
        let done = run(&sandbox, "upgrade mill@3.0.0 app/web --write").exits(0);
        assert!(done.out.contains("from 2.1.0 to 3.0.0") && done.out.contains(next), "{files:?}: {done:?}");
        let raised = files[0].1.replace("^2.0.0", "^3.0.0").replace(">=2,<3", ">=3,<4").replace("== 2.1.0", "== 3.0.0");
        assert_eq!(sandbox.read(&format!("app/{}", files[0].0)), raised);
    }
}

fn reference(version: &str) -> String {
    format!("<Project><ItemGroup>\r\n<PackageReference Include=\"Pulumi.Mill\" {version} />\r\n</ItemGroup></Project>")
}

#[test]
fn a_build_has_its_version_locked_restored_pinned_or_floating() {
    let (floating, pinned) = (reference("Version=\"2.*\""), format!("\u{feff}{}", reference("Version=\"[2.1.0,3)\"")));
    let lock = r#"{"version": 1, "dependencies": {"net8.0": {"pulumi.mill": {"resolved": "2.1.0"}}}}"#;
    let assets = r#"{"targets": {"net8.0": {"Pulumi.Mill.More/9.0.0": {}, "Pulumi.Mill/2.1.0": {}}}}"#;
    let pom = "<project><dependencies><dependency><groupId>com.pulumi</groupId><artifactId>mill</artifactId>\
        <version>2.1.0</version></dependency></dependencies></project>";
    let gradle = ("build.gradle.kts", "dependencies { implementation(\"com.pulumi:mill:2.+\") }");
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&[("a.csproj", &floating), ("packages.lock.json", lock)], "dotnet restore"),
        (&[("a.csproj", &floating), ("obj/project.assets.json", assets)], "dotnet restore"),
        (
            &[("a.csproj", &floating), ("../bin/listed", "\"version\": 2, \"2.0.0\", \"2.1.0\", \"3.0.0\"")],
            "taken to be 2.1.0",
        ),
        (&[("a.csproj", &pinned)], "dotnet restore"),
        (&[("pom.xml", pom), ("mvnw", "")], "./mvnw compile"),
        (
            &[gradle, ("gradle.lockfile", "com.pulumi:mill:2.1.0=compileClasspath\n")],
            "gradle dependencies --update-locks",
        ),
    ];
    for (files, said) in cases {
        let sandbox = sandbox();
        script(&sandbox, "dotnet", "cat \"$WORK/bin/listed\"");
        for (path, text) in files {
            sandbox.write(&format!("app/{path}"), text);
        }
        let done = run(&sandbox, "upgrade mill@3.0.0 app --write").exits(0);
        assert!(done.out.contains("from 2.1.0 to 3.0.0") && done.out.contains(said), "{files:?}: {done:?}");
        let raised =
            files[0].1.replace("2.*", "3.*").replace("2.+", "3.+").replace("2.1.0", "3.0.0").replace(",3)", ",4)");
        assert_eq!(sandbox.read(&format!("app/{}", files[0].0)), raised);
        assert!(
            run(&sandbox, "upgrade mill@3.0.0 app --format json --from 2.1.0").exits(0).json()["sites"] == json!([])
        );
    }
}

#[test]
fn a_central_version_is_raised_once_and_only_inside_the_folder() {
    let sandbox = sandbox();
    let central = reference("Version=\"2.1.0\"").replace("PackageReference", "PackageVersion");
    sandbox.write("app/Directory.Packages.props", &central);
    sandbox.write("app/a/a.csproj", reference("")).write("app/b/b.csproj", reference(""));
    assert_eq!(run(&sandbox, "upgrade app").exits(0).out, "mill  2.1.0  dotnet  a\nmill  2.1.0  dotnet  b\n");
    let report = run(&sandbox, "upgrade Pulumi.Mill@3.0.0 app --format json").exits(1).json();
    assert_eq!(sites(&report), ["Directory.Packages.props:2 version-constraint safe"]);

    let inside = run(&sandbox, "upgrade mill@3.0.0 app/a --write").exits(0).out;
    assert!(inside.contains("from 2.1.0 to 3.0.0") && inside.contains("Raise it to 3.0.0 where it is set"), "{inside}");
    assert_eq!(sandbox.read("app/Directory.Packages.props"), central);

    sandbox.write("app/Directory.Packages.props", central.replace("Pulumi.Mill", "Pulumi.Mill;Pulumi.Oven"));
    sandbox.write("app/b/b.csproj", reference("").replace("</Project>", ""));
    let report = run(&sandbox, "upgrade mill@3.0.0 app --format json").exits(1).json();
    assert_eq!(sites(&report), ["Directory.Packages.props:2 version-constraint manual"]);
    assert_eq!(report["unread"][0]["file"], "b/b.csproj");
    assert!(run(&sandbox, "upgrade app/b").exits(2).err.contains("b.csproj does not parse"));
}

#[test]
fn a_version_that_is_not_known_is_not_guessed() {
    let sandbox = sandbox();
    let installed = |text: &str| {
        run(sandbox.write("app/requirements.txt", text), "migrate --from installed --to pulumi:mill@3.0.0 app")
    };
    assert!(installed("pulumi-mill==3.0.0a1").exits(1).err.contains("from pulumi:mill@3.0.0-alpha.1"));
    sandbox.write("app/pyproject.toml", "[project\ndependencies = ['pulumi-mill<3']");
    assert!(installed("pulumi-mill==2.0.0").exits(1).out.contains("pyproject.toml: not read: does not parse"));
    assert!(installed("pulumi-mill>=2.0.0").exits(2).err.contains("no installed"));
    assert!(installed("pulumi-mill==3.0.0").exits(2).err.contains("already has"));
    assert!(installed("pulumi-mill==2.0.0\npulumi-mill==2.1.0").exits(2).err.contains("several versions"));
}

#[test]
fn a_bare_major_is_looked_up_and_a_bare_migration_uses_the_cache() {
    let sandbox = sandbox();
    script(&sandbox, "npm", r#"echo '["2.1.0", "3.0.0", "3.1.0-alpha.1", "4.0.0"]'"#);
    sandbox.write("app/package.json", r#"{"dependencies": {"@pulumi/mill": "2.1.0"}}"#);
    let wheels = "import * as mill from '@pulumi/mill';\nconst a = new mill.Wheel('a', {});\nnew mill.Wheel('b', { size: a.id });\n";
    sandbox.write("app/index.ts", wheels);
    assert!(run(&sandbox, "migrate app").exits(0).out.contains("`schemaview migrate --to pulumi:mill@2.1.0 app`"));
    assert_eq!(sandbox.read("asked"), "");
    assert!(run(&sandbox, "upgrade mill@3 app").exits(1).out.contains("to 3.0.0, the newest 3.x"));
    assert!(run(&sandbox, "migrate app").exits(1).out.contains("[id-to-integer]"));
}

#[test]
fn go_imports_move_only_from_the_old_major() {
    let sandbox = sandbox();
    let program =
        |major: &str| format!("package main\n\nimport _ \"example.com/acme/pulumi-mill/sdk{major}/go/mill/config\"\n");
    for (folder, major) in [("one", ""), ("two", "/v2"), ("four", "/v4")] {
        sandbox.write(&format!("app/{folder}/main.go"), program(major));
    }
    let report = run(&sandbox, "migrate --from pulumi:mill@2.1.0 --to pulumi:mill@3.0.0 app --write --format json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["files_written"], &report["unread"][0]["file"]),
        (&json!(["two/main.go"]), &json!("one/main.go"))
    );
    assert_eq!(sandbox.read("app/two/main.go"), program("/v3"));
}

#[test]
fn json_and_templates_are_migrated_where_they_stand() {
    let sandbox = sandbox();
    let json = |site: &str, read: &str| {
        let output = format!(r#""output": {{"o": {{"value": "\"${{upper(edge_site.a.{read}.host)}}\""}}}}"#);
        format!(
            "{{\r\n  \"resource\": {{\"edge_site\": {{\"a\": {{\r\n    \"//\": \"Ours.\",\r\n    {site}\r\n  }}}}}},\r\n  {output}\r\n}}\r\n"
        )
    };
    let generating = |constraint: &str, site: &str| {
        let site = site.replace("\"a\"", "\"${local.hosts[\"a\"]}.$${var.domain}\"");
        format!(
            "generate \"a\" {{\n  contents = <<EOF\n{}{site}EOF\n}}\ninputs = {{ origin = \"~> 1.0\" }}\n",
            requiring(constraint)
        )
    };
    sandbox.write("app/.terraform.lock.hcl", lock("1.0.0")).write("app/terragrunt.hcl", generating("~> 1.0", SITE));
    sandbox.write("app/main.tf.json", json(r#""zone": "${var.z}", "origin": [{"host": "a"}]"#, "origin[0]"));
    let done = run(&sandbox, "upgrade edge@2.0.0 app --write --include-review").exits(0);
    assert!(done.out.contains("terragrunt init -upgrade"), "{done:?}");
    assert_eq!(sandbox.read("app/main.tf.json"), json(r#""zones": "${var.z[*]}", "origin": {"host": "a"}"#, "origin"));
    assert_eq!(sandbox.read("app/terragrunt.hcl"), generating("~> 2.0", &SITE.replace("origin {", "origin = {")));
    assert!(sites(&run(&sandbox, "upgrade edge@2.0.0 app --format json").exits(0).json()).is_empty());

    sandbox.write("app/main.tf.json", json(r#""legacy": true"#, "origin"));
    sandbox
        .write("app/more.hcl", "generate \"b\" {\n  contents = templatefile(\"${get_repo_root()}/site.txt\", {})\n}\n");
    let report = run(&sandbox, "upgrade edge@2.0.0 app --format json").exits(1).json();
    assert_eq!(
        (sites(&report), &report["unread"][0]["file"]),
        (vec!["main.tf.json:4 removed manual".into()], &json!("more.hcl"))
    );
}

#[test]
fn an_installed_module_is_read_and_never_written() {
    let sandbox = sandbox();
    let module =
        |key: &str| json!({"Key": key, "Source": "acme/shop/edge", "Dir": format!(".terraform/modules/{key}")});
    let modules = json!({"Modules": [{"Key": "", "Source": "", "Dir": "."}, module("shop"), module("gone")]});
    sandbox
        .write("app/.terraform/modules/modules.json", modules.to_string())
        .write("app/.terraform.lock.hcl", lock("1.0.0"));
    let text = format!("{}{SITE}output \"site\" {{\n  value = edge_site.shop\n}}\n", requiring("< 2.0"));
    sandbox.write("app/.terraform/modules/shop/main.tf", &text).write("app/.terraform/modules/gone/main.tf", &text);
    let call = "module \"shop\" {\n  source = \"acme/shop/edge\"\n}\noutput \"o\" {\n  value = module.shop.site.origin[0].host\n}\n";
    let report =
        run(sandbox.write("app/main.tf", call), "upgrade edge@2.0.0 app --write --format json").exits(1).json();
    assert_eq!(sites(&report), ["main.tf:1 installed-module manual", "main.tf:5 list-to-object safe"]);
    assert!(report["sites"][0]["message"].as_str().unwrap().contains("it asks for `< 2.0`"), "{report}");
    assert_eq!(report["files_written"], json!(["main.tf"]));
}

#[test]
fn only_new_errors_count_and_each_is_tied_to_its_site() {
    let sandbox = sandbox();
    terraform_root(&sandbox, "app", "1.0.0");
    let verify = |flags: &str| run(&sandbox, &format!("upgrade edge@2.0.0 app --verify --format json{flags}"));
    let errors = |version: &str, all: &[(u32, &str)]| {
        let error = |&(line, summary): &(u32, &str)| json!({"severity": "error", "summary": summary, "range": {"filename": "main.tf", "start": {"line": line}}});
        sandbox.write(
            &format!("errors/{version}.json"),
            json!({"diagnostics": all.iter().map(error).collect::<Value>()}).to_string(),
        );
    };
    errors("1.0.0", &[(1, "old")]);
    errors("2.0.0", &[(1, "old"), (3, "strange"), (5, "unsupported")]);
    sandbox.write("app/main.tf", SITE.replace("  }\n", "  }\n  legacy = true\n"));
    let found = &verify("").exits(1).json()["verification"][0];
    assert_eq!((&found["status"], &found["set_aside"]), (&json!("failed"), &json!(1)));
    assert_eq!((&found["errors"][0]["site"], &found["errors"][1]["site"]["line"]), (&Value::Null, &json!(5)));

    sandbox.write("app/main.tf", SITE);
    verify(" --write").exits(1);
    errors("2.0.0", &[(1, "old")]);
    assert_eq!(verify("").exits(0).json()["verification"][0]["status"], "passed");
    let without = Run::of(sandbox.command(&["upgrade", "edge@2.0.0", "app", "--verify"]).env("PATH", sandbox.home()));
    assert!(without.exits(1).out.contains("was not run: terraform or tofu is not installed"));
}
