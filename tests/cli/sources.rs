//! Sources that are fetched: how they fail, and what is kept. The real programs are asked in `tests/real/sources`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::reading::formats;
use crate::support::{Run, Sandbox};

/// Runs `explain` on an address whose server gives this answer once.
fn fetch(head: &str, body: &str) -> Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://name:secret@{}/crd?token=secret", listener.local_addr().unwrap());
    let answer = format!("HTTP/1.1 {head}\r\n\r\n{body}");
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
        stream.write_all(answer.as_bytes()).unwrap();
    });
    let run = Run::of(
        Sandbox::new().command(&["explain", &address]).env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1"),
    );
    assert!(!run.err.contains("secret") && !run.out.contains("secret"), "{run:?}");
    run
}

#[test]
fn a_download_is_whole_or_refused() {
    let crd = std::fs::read_to_string(formats("crd.yaml")).unwrap();
    let sized = |length: usize| format!("200 OK\r\nContent-Length: {length}");
    assert!(fetch(&sized(crd.len()), &crd).exits(0).out.contains("garden.example.com/v1/Bed"));
    assert!(fetch(&sized(crd.len() + 10), &crd).exits(2).err.contains("cut off"));
    assert!(fetch(&sized(600 << 20), "").exits(2).err.contains("512 MB"));
    assert!(fetch("404 Not Found\r\nContent-Length: 0", "").exits(2).err.contains("404"));
    assert!(fetch("200 OK\r\nContent-Type: text/html", "<html>").exits(2).err.contains("raw file"));
}

#[test]
fn a_missing_program_is_named() {
    let sandbox = Sandbox::new();
    for (source, program) in
        [("git:HEAD:a", "git"), ("cluster:", "kubectl"), ("terraform:.", "tofu"), ("pulumi:mill", "Pulumi CLI")]
    {
        let failed = Run::of(sandbox.command(&["explain", source]).env("PATH", sandbox.home())).exits(2);
        assert!(failed.err.contains(program) && failed.err.contains("Install"), "{failed:?}");
    }
}

#[test]
fn a_source_cannot_pass_for_a_flag_or_a_path() {
    for source in ["git:--output=x:a", "pulumi:--help", "pulumi:../plugin", "pulumi:mill@../1.0.0"] {
        assert!(Sandbox::new().run(&["explain", source]).exits(2).err.contains("Write it as"), "{source}");
    }
}

#[cfg(unix)]
mod with_a_script_for_pulumi {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn run(sandbox: &Sandbox, script: &str, args: &[&str]) -> Run {
        // A child that inherits an open file cannot run it, so another process writes the script.
        let text = format!("#!/bin/sh\n{script}\n");
        assert!(
            sandbox
                .program("sh")
                .args(["-c", "mkdir -p bin; printf %s \"$0\" > bin/pulumi", &text])
                .status()
                .unwrap()
                .success()
        );
        std::fs::set_permissions(sandbox.path("bin/pulumi"), PermissionsExt::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
        Run::of(
            sandbox
                .command(args)
                .env("PATH", path)
                .env("SCHEMAVIEW_TIMEOUT", if script.contains("sleep") { "1" } else { "60" }),
        )
    }

    #[test]
    fn only_a_whole_schema_of_a_version_is_kept() {
        let (sandbox, schema) = (Sandbox::new(), formats("pulumi.json"));
        let explain = |script: &str, source| run(&sandbox, script, &["explain", source]);
        explain(&format!("head -c 300 '{schema}'"), "pulumi:mill@1.0.0").exits(2);
        assert!(
            explain("echo no such plugin >&2; exit 3", "pulumi:mill@1.0.0").exits(2).err.contains("no such plugin")
        );
        assert!(explain("exec sleep 30", "pulumi:mill@1.0.0").exits(2).err.contains("within 1 s"));
        for source in ["pulumi:mill@1.0.0", "pulumi:mill"] {
            explain(&format!("cat '{schema}'"), source).exits(0);
        }
        explain("exit 3", "pulumi:mill@v1.0.0").exits(0);
        explain("exit 3", "pulumi:mill").exits(2);
    }

    #[test]
    fn the_installed_version_is_found_in_each_kind_of_project() {
        let schema = formats("pulumi.json");
        let migrate = |sandbox: &Sandbox| {
            sandbox.write(".git/HEAD", "").write("app/Pulumi.yaml", "name: app\nruntime: nodejs\n");
            run(sandbox, &format!("cat '{schema}'"), &["migrate", "--from", "installed", "--to", &schema, "app"])
        };
        for (file, text) in [
            ("node_modules/@pulumi/mill/package.json", r#"{"version": "v0.9.1"}"#),
            ("app/package-lock.json", "{\"packages\": {\"node_modules/@pulumi/mill\": {\r\n\"version\": \"0.9.1\"}}}"),
            ("app/yarn.lock", "\"@pulumi/mill@^0.9.0\":\n  version \"0.9.1\"\n"),
            ("app/pnpm-lock.yaml", "packages:\n  '@pulumi/mill@0.9.1':\n"),
            (
                "app/uv.lock",
                "name = \"pulumi-mill-extra\"\nversion = \"3.0.0\"\nname = \"pulumi-mill\"\nversion = \"0.9.1\"\n",
            ),
            ("app/requirements.txt", "pulumi==3.0.0\nPulumi_Mill == 0.9.1\n"),
            ("app/venv/lib/python3.11/site-packages/pulumi_mill-0.9.1.dist-info/METADATA", ""),
            ("app/go.mod", "require (\n\texample.com/acme/pulumi-mill/sdk v0.9.1\n)\n"),
        ] {
            let found = migrate(Sandbox::new().write(file, text).write("app/venv/pyvenv.cfg", ""));
            assert!(found.err.contains("from pulumi:mill@0.9.1"), "{file}: {found:?}");
        }
        let pinned = |version| format!("pulumi-mill{version}\n");
        assert!(
            migrate(Sandbox::new().write("app/requirements.txt", pinned(">=0.9.0")))
                .exits(2)
                .err
                .contains("no installed")
        );
        assert!(
            migrate(Sandbox::new().write("app/requirements.txt", pinned("==1.0.0")))
                .exits(2)
                .err
                .contains("already has")
        );
        let both = pinned("==0.9.0") + &pinned("==0.9.1");
        assert!(migrate(Sandbox::new().write("app/requirements.txt", both)).exits(2).err.contains("several versions"));
    }
}
