use super::*;
use crate::error::Error;

const PROGRAM: &str = r#"import * as nimbus from "@pulumi/nimbus";

new nimbus.Cluster("a", { name: "a", region: "eu", autoscalers: [{ minNodes: 1, maxNodes: 2 }] });
new nimbus.Cluster("b", { name: "b", region: "eu", autoscalers: [{ minNodes: 3, maxNodes: 4 }] });
new nimbus.Bucket("c", { name: "c", acl: "private" });
"#;

fn program() -> Folder {
    Folder::with(&[("index.ts", PROGRAM)])
}

#[test]
fn the_walk_goes_from_a_summary_through_each_site_to_what_is_left() {
    let folder = program();
    let mut screen = open(folder.migrating(), 80, 24);
    screen.shows(&["3 sites in 1 file, from 2 changes", "1 file read", "2 safe", "1 manual"]);
    screen.keys("<Enter>").shows(&["1 of 3", "Change", "index.ts:3", "3 - new", "+ new"]);
    screen.keys("y").shows(&["2 of 3"]).keys("n").shows(&["Question 1 of 1", "index.ts:5"]);
    screen.keys("l").shows(&["3 of 3", "manual", "To do", "5 ▶"]);
    screen.keys("n").shows(&["Write 1 site to 1 file?"]);
    assert_eq!(folder.read("index.ts"), PROGRAM);
    screen.keys("y").shows(&["Rewrote 1 site in index.ts", "Left to do: 2 sites"]);
    let expected =
        PROGRAM.replace("autoscalers: [{ minNodes: 1, maxNodes: 2 }]", "autoscaler: { minNodes: 1, maxNodes: 2 }");
    assert_eq!(folder.read("index.ts"), expected);
    assert!(screen.keys("q").has_quit());
}

#[test]
fn a_accepts_the_whole_change_and_u_takes_that_back() {
    let folder = program();
    let mut screen = open(folder.migrating(), 100, 30);
    screen.keys("<Enter>a").shows(&["Question 1 of 1"]).keys("w").shows(&["Write 2 sites"]);
    screen.keys("u").shows(&["1 of 3"]).lacks("accepted").keys("w").shows(&["Nothing is accepted"]);
}

#[test]
fn edits_that_do_not_fit_on_the_screen_are_counted() {
    let folder = program();
    open(folder.migrating(), 110, 10).keys("Aw").shows(&["changed lines out of view"]);
    open(folder.migrating(), 110, 30).keys("Aw").lacks("out of view");
}

#[test]
fn accepting_in_bulk_leaves_a_skipped_site_skipped() {
    let folder = program();
    open(folder.migrating(), 100, 30).keys("<Enter>nAw").shows(&["Write 1 site"]);
}

#[test]
fn quitting_with_unwritten_edits_asks_again_and_writes_nothing() {
    let folder = program();
    let mut screen = open(folder.migrating(), 100, 30);
    assert!(!screen.keys("<Enter>yq").shows(&["Not written yet: 1 accepted site"]).has_quit());
    assert!(screen.keys("q").has_quit());
    assert_eq!(folder.read("index.ts"), PROGRAM);
}

#[test]
fn after_the_editor_decisions_hold_only_for_sites_that_are_as_they_were() {
    let folder = program();
    let mut screen = open(folder.migrating(), 100, 30);
    assert_eq!(screen.keys("<Enter>yyle").edited(), ("index.ts".into(), 5));
    folder.write("index.ts", &format!("// A new line.\n{}", PROGRAM.replace("maxNodes: 4", "maxNodes: 5")));
    screen.update(Event::EditorClosed);
    screen.shows(&["3 of 3", "index.ts:6"]).keys("n").shows(&["2 of 3"]).keys("w").shows(&["Write 1 site"]);
}

#[test]
fn after_the_editor_the_walk_is_at_the_same_site_or_if_that_is_gone_at_the_next() {
    let folder = program();
    let mut screen = open(folder.migrating(), 100, 30);
    screen.keys("<Enter>le");
    folder.write("index.ts", &PROGRAM.replace("maxNodes: 4", "maxNodes: 5"));
    screen.update(Event::EditorClosed);
    screen.shows(&["2 of 3", "index.ts:4"]);
    folder.write("index.ts", &PROGRAM.replace(", autoscalers: [{ minNodes: 3, maxNodes: 4 }]", ""));
    screen.update(Event::EditorClosed);
    screen.shows(&["2 of 2", "index.ts:5"]);
}

#[test]
fn a_write_can_be_undone_unless_the_file_was_edited_since() {
    let folder = program();
    let mut screen = open(folder.migrating(), 100, 30);
    screen.keys("U").shows(&["Nothing has been written"]).keys("Awy").shows(&["Rewrote 2 sites"]);
    let written = folder.read("index.ts");
    folder.write("index.ts", &format!("{written}// Edited.\n"));
    screen.keys("U").shows(&["changed since the migration", "Rewrote 2 sites"]);
    folder.write("index.ts", &written);
    screen.keys("U").shows(&["Restored 1 file", "3 sites in 1 file"]).lacks("Rewrote");
    assert_eq!(folder.read("index.ts"), PROGRAM);
}

#[test]
fn a_write_that_is_refused_says_why_and_keeps_the_decisions() {
    let folder = program();
    let mut setup = folder.migrating();
    setup.migrations[0].write = Arc::new(|_, _| Err(Error::new("the disk is full").hint("Free some space.")));
    open(setup, 100, 30).keys("Awy").shows(&["the disk is full", "Free some space.", "2 accepted"]).lacks("Rewrote");
}

#[test]
fn a_file_that_does_not_parse_is_named_and_counts_as_work_left() {
    let folder = Folder::with(&[("index.ts", "import * as nimbus from \"@pulumi/nimbus\";\nnew nimbus.Cluster(((;\n")]);
    let mut screen = open(folder.migrating(), 100, 30);
    screen.shows(&["Not read: index.ts:2"]).lacks("Nothing to migrate");
    assert!(screen.app.migrate.unwrap().ending().unwrap().1);
}

#[test]
fn the_checker_is_asked_for_only_once_what_is_accepted_is_written() {
    let folder = program();
    let mut screen = open(folder.migrating(), 100, 30);
    assert!(!screen.keys("AV").shows(&["not written yet"]).has_quit());
    assert!(screen.keys("wy").shows(&["V verify"]).keys("V").has_quit());
    assert!(screen.app.migrate.unwrap().wants_verification);
}

#[test]
fn the_code_around_one_edit_fills_a_tall_pane() {
    let below: String = (1..=20).map(|number| format!("// remark {number}\n")).collect();
    let folder = Folder::with(&[("index.ts", &format!("{PROGRAM}{below}"))]);
    open(folder.migrating(), 120, 40).keys("<Enter>").shows(&["+ new", "// remark 20"]);
}
