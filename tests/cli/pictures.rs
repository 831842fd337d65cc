//! `snapshot --format screen` and `svg`, and the pictures of the docs that are made with them.

use crate::support::{Sandbox, repo};

/// Each picture's name, and the arguments that make it in a folder with the files below.
const PICTURES: [(&str, &[&str]); 6] = [
    ("browse", &["database.yaml", "--size", "112x32", "--keys", "/backup.keep<Enter>"]),
    ("example", &["database.yaml", "--size", "112x30", "--keys", "mvr/users role"]),
    ("watch", &["queue.yaml", "--watch", "--size", "120x36", "--keys", "p"]),
    ("changes", &["--demo", "--size", "120x34", "--keys", "3jjjjj"]),
    ("migrate", &["--demo", "--size", "110x28", "--keys", "4<Enter><Enter>yy"]),
    ("question", &["--demo", "--size", "110x32", "--keys", "4j<Enter>Gcj<Enter>"]),
];

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["database.yaml", "queue.yaml"] {
        sandbox.write(name, std::fs::read(repo(&format!("samples/crds/{name}"))).unwrap());
    }
    sandbox
}

#[test]
fn the_pictures_of_the_docs_are_current() {
    let flag = if std::env::var_os("SCHEMAVIEW_REDRAW").is_some() { "--out" } else { "--check" };
    for (name, arguments) in PICTURES {
        let path = repo(&format!("docs/pictures/{name}.svg"));
        let run = with_samples().run(&[&["snapshot", "--format", "svg", flag, &path], arguments].concat());
        assert_eq!(run.code, Some(0), "redraw with `SCHEMAVIEW_REDRAW=1 cargo test --test cli pictures`\n{}", run.err);
    }
}

#[test]
fn a_screen_has_the_size_and_the_selection_asked_for() {
    let arguments = [
        "snapshot",
        "database.yaml",
        "--format",
        "screen",
        "--size",
        "80x24",
        "--select",
        "db.spec.users",
        "--keys",
        "llj",
    ];
    let screen = with_samples().run(&arguments).exits(0).out;
    assert_eq!(screen.lines().count(), 24);
    assert_eq!(screen.lines().map(|line| line.chars().count()).max(), Some(80));
    assert!(screen.contains("spec.users[].role · string"), "{screen}");
}

#[test]
fn keys_in_a_picture_write_no_file() {
    let sandbox = with_samples();
    sandbox.run(&["snapshot", "database.yaml", "--format", "screen", "--keys", "x<Enter>e"]).exits(0);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn bad_keys_sizes_and_sources_are_refused() {
    let sandbox = with_samples();
    sandbox.write("broken.yaml", "a: [").write("empty/notes.txt", "");
    let refusal =
        |arguments: &[&str]| sandbox.run(&[&["snapshot", "--format", "screen"], arguments].concat()).exits(2).err;
    assert!(refusal(&["database.yaml", "--keys", "<Retrun>"]).contains("<Enter>"));
    assert!(refusal(&["database.yaml", "--size", "0x9"]).contains("120x40"));
    assert!(refusal(&["database.yaml", "--select", "db.spek"]).contains("Did you mean"));
    assert!(refusal(&["database.yaml", "broken.yaml"]).contains("broken.yaml:1"));
    assert!(refusal(&["empty"]).contains("no schemas"));
    assert!(sandbox.run(&["snapshot", "database.yaml", "--keys", "j"]).exits(2).err.contains("--format screen"));
}

#[test]
fn every_sample_of_the_demo_has_something_to_rewrite() {
    let samples = std::fs::read_dir(repo("samples"))
        .unwrap()
        .filter(|one| one.as_ref().unwrap().path().join("sample.yaml").exists());
    for number in 0..samples.count() {
        let keys = format!("4{}<Enter><Enter>yAwy", "j".repeat(number));
        let screen = Sandbox::new().run(&["snapshot", "--demo", "--format", "screen", "--keys", &keys]).exits(0).out;
        assert!(screen.contains("✓ Rewrote"), "{screen}");
    }
}
