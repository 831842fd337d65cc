use std::sync::Mutex;

use super::*;
use crate::io::feed::Update;
use crate::io::reload::{Content, Hint, Reader};

const EXAMPLE: &str = "apiVersion: storage.example.com/v1\nkind: Database\nmetadata:\n  name: shop\nspec:\n  engine: postgres\n  \
    replicas: 7\n  storage:\n    size: 20Gi\n";

fn with_database() -> Folder {
    Folder::with(&[("crds/db.yaml", DATABASE)])
}

fn other_crd(kind: &str) -> String {
    DATABASE.replace("Database", kind).replace("database", &kind.to_lowercase())
}

#[test]
fn a_save_keeps_the_selection_and_the_folds() {
    let folder = with_database();
    let mut screen = open(browsing(&[&folder.path("crds")]), 140, 40);
    screen.keys("/volumeClaim<Enter>/role<Enter>");
    folder.write("crds/db.yaml", &DATABASE.replace("default: reader", "default: owner"));
    screen.reread().is_at("spec.users.role").shows(&["default: owner", "volumeClaim", "Reloaded"]);
}

#[test]
fn a_broken_or_emptied_save_keeps_the_tree_and_names_the_line() {
    let folder = with_database();
    let mut screen = open(browsing(&[&folder.path("crds")]), 140, 40);
    screen.keys("/role<Enter>");
    folder.write("crds/db.yaml", &DATABASE.replace("scope: Namespaced", "scope: a: b"));
    screen.reread().is_at("spec.users.role").shows(&["✗ db.yaml:7:", "showing the last good version", "role?:"]);
    screen.keys("2").shows(&["7   scope: a: b", "^"]).keys("1");
    folder.write("crds/db.yaml", "");
    screen.reread().is_at("spec.users.role").shows(&["the file is empty"]);
    folder.write("crds/db.yaml", DATABASE);
    screen.reread().is_at("spec.users.role").lacks("✗");
}

#[test]
fn new_and_deleted_files_show_and_a_selection_comes_back_with_its_file() {
    let folder = with_database();
    let mut screen = open(browsing(&[&folder.path("crds")]), 140, 40);
    screen.keys("/role<Enter>");
    folder.write("crds/cache.yaml", &other_crd("Cache"));
    screen.reread().shows(&["Cache v1"]).is_at("spec.users.role");
    std::fs::remove_file(folder.path("crds/db.yaml")).unwrap();
    screen.reread().lacks("Database v1");
    folder.write("crds/db.yaml", DATABASE);
    screen.reread().is_at("spec.users.role");
}

#[test]
fn a_folder_that_is_gone_keeps_its_tree_until_it_is_back() {
    let folder = with_database();
    let mut screen = open(browsing(&[&folder.path("crds")]), 140, 40);
    std::fs::remove_dir_all(folder.path("crds")).unwrap();
    screen.reread().shows(&["no such file or folder", "Database v1"]);
    folder.write("crds/cache.yaml", &other_crd("Cache"));
    screen.reread().shows(&["Cache v1"]).lacks("Database v1").lacks("✗");
}

#[test]
fn a_broken_file_in_a_folder_does_not_hide_the_rest() {
    let folder = with_database();
    folder.write("crds/bad.yaml", "kind: CustomResourceDefinition\nspec: [\n");
    open(browsing(&[&folder.path("crds")]), 80, 24).shows(&["bad.yaml:", "Database v1"]);
}

#[test]
fn only_the_file_that_changed_is_read_again() {
    let folder = Folder::with(&[("a.yaml", DATABASE), ("b.yaml", &other_crd("Cache"))]);
    let (mut reader, touched) = (Reader::new(&[folder.path("")], Content::Schemas), Default::default());
    let mut read = || reader.read(Hint::Touched(&touched), &drop).unwrap();
    let before = read().unwrap();
    assert!(read().is_none());
    folder.write("b.yaml", &other_crd("Stores"));
    let after = read().unwrap();
    assert_eq!(after.changed, [folder.path("b.yaml")]);
    assert!(Arc::ptr_eq(&before.files[0], &after.files[0]));
}

#[test]
fn a_large_folder_can_be_browsed_while_it_loads() {
    let folder = Folder::with(&[]);
    (0..200).for_each(|number| folder.write(&format!("{number:03}.yaml"), &other_crd(&format!("Kind{number:03}"))));
    let glimpses = Mutex::new(Vec::new());
    let mut reader = Reader::new(&[folder.path("")], Content::Schemas);
    let whole = reader.read(Hint::Polled, &|glimpse| glimpses.lock().unwrap().push(glimpse)).unwrap();

    let mut screen = open(Setup::default(), 120, 40);
    screen.app = crate::tui::app::App::new(browsing(&["crds"]));
    let read = |sources| Event::Read(Box::new(Update { sources, ..Update::default() }));
    screen.update(read(glimpses.into_inner().unwrap().into_iter().next()));
    screen.shows(&["reading 48 of 200"]).keys("/kind007 role<Enter>").is_at("spec.users.role");
    screen.update(read(whole));
    screen.is_at("spec.users.role").shows(&["Kind007"]).lacks("reading");
}

#[test]
fn a_finding_is_listed_marked_in_the_tree_and_leads_to_its_node_and_line() {
    let folder = with_database();
    let mut screen = open(authoring(&[&folder.path("crds")]), 150, 44);
    screen.lacks("error");
    folder.write("crds/db.yaml", &DATABASE.replace("default: 7", "default: 0"));
    screen.reread().shows(&["1 error", "backup ✗"]);
    screen.keys("p").is_at("spec.backup.keep").shows(&["keep ✗", " 74✗"]);
    screen.keys("g2").shows(&["db.yaml:74", "^", "fix:"]);
    assert_eq!(screen.keys("e").edited(), ("db.yaml".into(), 74));
    screen.keys("<Enter>").is_at("spec.backup.keep");
}

#[test]
fn the_last_save_shows_as_a_diff_of_the_types() {
    let folder = with_database();
    let mut screen = open(authoring(&[&folder.path("crds")]), 170, 50);
    folder.write(
        "crds/db.yaml",
        &DATABASE.replacen("required: [engine, storage]", "required: [engine, storage, backup]", 1),
    );
    screen.reread().shows(&[
        "Last save · TypeScript",
        "⋮   export interface DatabaseSpec {",
        "-   backup?:",
        "+   backup:",
    ]);
    folder.write("crds/db.yaml", &format!("# A comment.\n{}", folder.read("crds/db.yaml")));
    screen.reread().shows(&["The generated types are the same."]);
}

#[test]
fn examples_are_validated_again_and_the_baseline_compared_again() {
    let folder = Folder::with(&[("db.yaml", DATABASE), ("old.yaml", DATABASE), ("examples/shop.yaml", EXAMPLE)]);
    let mut setup = authoring(&[&folder.path("db.yaml")]);
    (setup.wanted.examples, setup.wanted.baseline) = (vec![folder.path("examples")], vec![folder.path("old.yaml")]);
    let mut screen = open(setup, 150, 44);
    screen.lacks("error").keys("3").shows(&["No changes"]);
    folder.write("db.yaml", &DATABASE.replace("maximum: 9\n", "maximum: 5\n\n"));
    screen.reread().shows(&["1 breaking", "spec.replicas"]).keys("2").shows(&["shop.yaml:7", "replicas: 7"]);
    screen.keys("<Enter>").is_at("spec.replicas");
    folder.write("examples/shop.yaml", &EXAMPLE.replace("replicas: 7", "replicas:  5"));
    screen.reread().lacks("error");
}

#[test]
fn a_generators_burst_is_one_save_and_one_that_changes_nothing_is_none() {
    let other = other_crd("Other");
    let folder = Folder::with(&[("crds/db.yaml", DATABASE), ("crds/other.yaml", &other)]);
    let mut screen = open(authoring(&[&folder.path("crds")]), 170, 44);
    let mut write = |name: &str, text: &str, continues: bool| {
        folder.write(name, text);
        let mut update = screen.feed.read(&drop).unwrap();
        update.sources.iter_mut().for_each(|reading| reading.continues = continues);
        screen.update(Event::Read(Box::new(update)));
        screen.shows(&["-   replicas?"]);
    };
    write("crds/db.yaml", &DATABASE.replace("replicas:", "copies:"), false);
    let commented = format!("{other}# generated\n");
    write("crds/other.yaml", &commented, true);
    write("crds/other.yaml", "", false);
    write("crds/other.yaml", &commented, true);
}
