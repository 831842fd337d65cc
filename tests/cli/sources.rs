//! Sources that are fetched: how they fail, and what is kept. The real programs are asked in `tests/real/sources`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::reading::formats;
use crate::support::{Run, Sandbox};

fn fetch(head: &str, body: &str) -> Run {
    run_on_address(head, body, &["explain", "@"])
}

/// `@` stands for an address whose server gives this answer once.
fn run_on_address(head: &str, body: &str, args: &[&str]) -> Run {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://name:secret@{}/crd?token=secret", listener.local_addr().unwrap());
    let answer = format!("HTTP/1.1 {head}\r\n\r\n{body}");
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
        stream.write_all(answer.as_bytes()).unwrap();
    });
    let args: Vec<&str> = args.iter().map(|&arg| if arg == "@" { &address } else { arg }).collect();
    let run = Run::of(Sandbox::new().command(&args).env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1"));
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
fn no_command_shows_the_secrets_of_an_address() {
    let crd = std::fs::read_to_string(formats("crd.yaml")).unwrap().replace("secret", "hidden");
    let local = formats("crd.yaml");
    for args in [
        &["snapshot", "@", "--format", "screen", "--size", "250x30"][..],
        &["watch", "@", "--no-tui"],
        &["explain", "@", "nothing"],
        &["explain", &local, "bed", "@"],
    ] {
        let run = run_on_address(&format!("200 OK\r\nContent-Length: {}", crd.len()), &crd, args);
        assert!((run.out + &run.err).contains("http://127.0.0.1"), "{args:?}");
    }
}

#[test]
fn a_password_with_a_bare_slash_is_refused_before_anything_is_sent() {
    let refused = Sandbox::new().run(&["explain", "http://127.0.0.1:sec/ret@127.0.0.1/crd"]).exits(2);
    assert!(refused.err.starts_with("error: http://127.0.0.1/crd: this is not a valid address"), "{refused:?}");
}

#[test]
fn a_download_takes_the_proxy_or_is_refused() {
    // Which of two listeners that hang up is asked, if any.
    let route = |settings: &[(&str, &str)]| {
        let (seen, asked) = std::sync::mpsc::channel();
        let [origin, proxy] = ["origin", "proxy"].map(|name| {
            let (listener, seen) = (TcpListener::bind("127.0.0.1:0").unwrap(), seen.clone());
            let address = listener.local_addr().unwrap().to_string();
            std::thread::spawn(move || listener.incoming().try_for_each(|_connection| seen.send(name)));
            address
        });
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["explain", &format!("https://{origin}/crd")]);
        for variable in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(variable).env_remove(variable.to_uppercase());
        }
        Run::of(command.envs(settings.iter().map(|(name, value)| (name, value.replace('@', &proxy))))).exits(2);
        asked.try_iter().min().unwrap_or("none")
    };
    assert_eq!(route(&[]), "origin");
    assert_eq!(route(&[("HTTPS_PROXY", "http://@"), ("ALL_PROXY", "unusable://@")]), "proxy");
    assert_eq!(route(&[("all_proxy", "socks5://@")]), "proxy");
    assert_eq!(route(&[("https_proxy", "unusable://@")]), "none");
    assert_eq!(route(&[("https_proxy", "http://@"), ("NO_PROXY", "localhost, 127.0.0.1")]), "origin");
}

#[test]
fn one_source_may_define_an_entry_twice_only_alike() {
    let (sandbox, crd) = (Sandbox::new(), std::fs::read_to_string(formats("crd.yaml")).unwrap());
    sandbox.write("crds/a.yaml", &crd).write("crds/b.yaml", format!("# a copy\n{crd}"));
    sandbox.run(&["explain", "crds"]).exits(0);
    for other in [crd.replace("width:", "breadth:"), crd.replace("Namespaced", "Cluster")] {
        sandbox.write("crds/b.yaml", other);
        let refused = sandbox.run(&["diff", "crds/a.yaml", "crds"]).exits(2);
        assert!(refused.err.contains("is defined differently at crds"), "{refused:?}");
        sandbox.run(&["snapshot", "crds/a.yaml", "crds/b.yaml"]).exits(0);
    }
}

#[test]
fn what_is_left_out_is_counted_and_named() {
    let (sandbox, crd) = (Sandbox::new(), std::fs::read(formats("crd.yaml")).unwrap());
    sandbox.write("crds/a.yaml", &crd).write("crds/old/b.yaml", &crd).write("crds/.c.yaml", &crd);
    sandbox.write(".gitignore", "old/\n");
    let told = sandbox.run(&["snapshot", "crds"]).exits(0).err;
    assert_eq!(told, "Left out 2 paths: crds/old/ (ignored), crds/.c.yaml (hidden).\n");
    assert_eq!(sandbox.run(&["snapshot", "crds/old"]).exits(0).err, "");
}

#[test]
fn a_pointer_of_git_lfs_is_not_passed_over() {
    let sandbox = Sandbox::new();
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n", "0".repeat(64));
    sandbox.write("crds/a.yaml", std::fs::read(formats("crd.yaml")).unwrap()).write("crds/b.yaml", pointer);
    assert!(sandbox.run(&["check", "crds"]).exits(2).err.contains("git lfs pull"));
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
    for source in [
        "git:--output=x:a",
        "pulumi:--help",
        "pulumi:../plugin",
        "pulumi:mill@../1.0.0",
        "registry:../a/b@1.0.0",
        "registry:helm",
    ] {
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
}
