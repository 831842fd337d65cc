//! Room to read, the example and plain types.

use super::*;

fn database(width: u16, height: u16) -> Still {
    open(browsing(&[&sample("crds/database.yaml")]), width, height)
}

#[test]
fn panes_are_hidden_and_lines_wrapped() {
    let mut screen = database(80, 24);
    screen.keys("/users<Enter>vr").lacks("database.yaml:").keys("vd").lacks("spec.users ·");
    screen.keys("vt").lacks("TypeScript").keys("t").shows(&["Python"]).keys("vr").shows(&["database.yaml:"]);
    let long = format!("description: {}at last.", "and so on ".repeat(9));
    let folder = Folder::with(&[("db.yaml", &DATABASE.replace("description: What the account may do.", &long))]);
    let mut screen = open(browsing(&[&folder.path("db.yaml")]), 120, 40);
    screen.keys("/role<Enter>vd").lacks("at last.").keys("w").shows(&["at last."]);
    screen.keys("g/role<Enter>").click_on("at last.").is_at("spec.users.role");
}

#[test]
fn the_example_follows_the_selection_through_references_and_is_copied() {
    let folder = catalogs::api();
    let mut screen = open(browsing(&[&folder.path("api.json")]), 120, 40);
    screen.keys("/barn7.spec.pens.inner.hayloft<Enter>m").shows(&["Example · manifest", "▌        hayloft: 1"]);
    let head = "apiVersion: v1\nkind: Barn7\nmetadata:\n  name: example\n";
    let spec = "spec:\n  pens:\n    - gate: example\n      inner:\n        gate: example\n        hayloft: 1\n";
    assert_eq!(screen.keys("ym").copied().replace(" # FILL IN", ""), format!("{head}{spec}"));
    screen.keys("/barn7 labels<Enter>").shows(&["▌  labels:", "▌    example: example"]).lacks("hayloft: 1");
    screen.keys("t").shows(&["TypeScript"]);
}

#[test]
fn an_example_takes_the_branch_of_the_selection_and_sets_no_output() {
    let mut screen = database(120, 40);
    let example = screen.keys("/volumeClaim<Enter>ym").copied();
    assert!(
        example.contains("volumeClaim: ") && !example.contains("bucket") && !example.contains("refused"),
        "{example}"
    );
    screen.keys("/readyReplicas<Enter>m").shows(&["is an output"]);
}

#[test]
fn providers_have_examples_in_their_own_syntax() {
    let example = |file: &str, keys: &str| open(browsing(&[&sample(file)]), 80, 24).keys(keys).copied().to_owned();
    let hcl = example("providers/nimbus-2.terraform.json", "/health_check.path<Enter>ym");
    assert!(
        hcl.starts_with("resource \"nimbus_load_balancer\" \"example\" {") && hcl.contains("  health_check {\n"),
        "{hcl}"
    );
    let yaml = example("providers/nimbus-2.pulumi.json", "/cluster cooldown<Enter>ym");
    assert!(yaml.starts_with("resources:\n") && yaml.contains("\n        cooldown: "), "{yaml}");
}

#[test]
fn a_key_gives_plain_types_where_a_language_has_them() {
    let mut screen = database(120, 40);
    screen.keys("/className<Enter>P").shows(&["TypeScript · plain", "className?: string"]).lacks("pulumi");
    screen.keys("tt").shows(&["Go · plain", "json:"]).keys("t").shows(&["Java · inputs"]);
    screen.keys("P").shows(&["no plain types for Java"]).keys("TP").shows(&["Go · inputs", "pulumi."]);
}

#[test]
fn a_narrow_tree_keeps_each_row_right_of_its_parent() {
    let folder = catalogs::api();
    let mut screen = open(browsing(&[&folder.path("api.json")]), 80, 40);
    let text = screen.keys("/barn0.spec.pens.inner.inner.hayloft<Enter>").text();
    let column = |row: &str| text.lines().find_map(|line| Some(line[..line.find(row)?].chars().count())).unwrap();
    let columns = ["▾ Barn0", "▾ spec", "▾ pens", "▾ inner"].map(column);
    assert!(columns.is_sorted_by(|outer, inner| outer < inner), "{text}");
}

#[test]
fn a_search_says_which_word_it_did_without() {
    database(80, 24).keys("/database weekly keep").is_at("spec.backup.keep").shows(&["Paths · without weekly"]);
}

#[test]
fn a_colon_in_a_comment_makes_no_key() {
    use crate::tui::paint::{listing, theme};
    let row = listing::colour("- example # FILL IN: length at most 9");
    let value = row.spans.iter().find(|part| part.content == "example").unwrap();
    assert_eq!(value.style.fg, theme::STRING.fg);
}
