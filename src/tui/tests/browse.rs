use crossterm::event::MouseEventKind;

use super::*;
use crate::tui::paint::theme;

fn database(width: u16, height: u16) -> Still {
    open(browsing(&[&sample("crds/database.yaml")]), width, height)
}

fn pulumi() -> Still {
    open(browsing(&[&sample("providers/nimbus-2.pulumi.json")]), 150, 40)
}

#[test]
fn the_panes_follow_the_selection_at_every_usual_size() {
    for (width, height) in [(80, 24), (100, 30), (120, 40), (200, 60)] {
        database(width, height).keys("/spec.replicas<Enter>").shows(&[
            "database.yaml:41",
            "format: int32",
            "replicas?:",
            "spec.replicas · integer",
            "How many servers to run.",
            ">= 1, <= 9",
        ]);
    }
}

#[test]
fn the_details_hold_every_kind_of_fact() {
    let mut screen = database(150, 44);
    screen.keys("/engine<Enter>").shows(&[
        "string · required",
        r#""postgres", "mysql""#,
        "rule       self == oldSelf  ",
        "message    the engine cannot be changed",
    ]);
    screen.keys("/storage.size<Enter>").shows(&["pattern ^[0-9]+(Mi|Gi|Ti)$"]);
    screen.keys("/users<Enter>").shows(&["map, keyed by name", "at most 32"]);
    screen.keys("/bucket<Enter>").shows(&["constraint exactly one of bucket, volumeClaim"]);
    screen.keys("G").shows(&["v1beta1/Database · resource · deprecated", "deprecated; use v1"]);
}

#[test]
fn keys_fold_and_move_through_the_tree() {
    let mut screen = database(120, 40);
    screen.keys("jj").is_at("spec.engine").keys("JJl").is_at("spec.storage").keys("l").is_at("spec.storage.size");
    screen.keys("h").is_at("spec.storage").keys("hj").is_at("spec.backup").keys("K").is_at("spec.storage");
    screen.keys("gL").shows(&["lastBackupTime", "volumeClaim"]).keys("jHj").is_at("status");
    screen.keys("C").is_at("").keys("<Space>j").is_at("spec");
}

#[test]
fn a_search_shows_its_best_match_as_one_types_and_escape_goes_back() {
    let mut screen = database(120, 40);
    screen.keys("jj");
    let before = screen.text();
    screen.keys("/volcl").is_at("spec.backup.volumeClaim").shows(&["1 of 1"]);
    assert_eq!(screen.keys("<Esc>").text(), before);
    screen.keys("/zzzz").shows(&["No path matches"]).keys("<Enter>").is_at("spec.engine");
}

#[test]
fn n_goes_through_the_matches_and_the_bracket_goes_back() {
    let mut screen = database(120, 40);
    screen.keys("/className<Enter>n").shows(&["2 of 2"]);
    assert!(screen.app.browser.address().unwrap().entry.contains("v1beta1"));
    screen.keys("[").is_at("").keys("]").is_at("spec.storage.className");
}

#[test]
fn descriptions_are_searched_too() {
    database(120, 40)
        .keys("sCRON utc")
        .shows(&["A cron expression, in UTC."])
        .keys("<Enter>")
        .is_at("spec.backup.schedule");
    database(120, 40).keys("/log in<Tab><Enter>").is_at("spec.users.name");
}

#[test]
fn a_reference_unfolds_in_place_and_can_be_followed_and_left() {
    let mut screen = pulumi();
    screen.keys("/cluster.autoscaler<Enter>ll").is_at("autoscaler.cooldown").keys("h<Enter>").is_at("");
    assert!(screen.app.browser.address().unwrap().entry.starts_with("type:"));
    screen.keys("<Esc>").is_at("autoscaler");
}

#[test]
fn t_and_o_switch_the_types_and_keep_the_link() {
    let mut screen = database(170, 40);
    screen.keys("/className<Enter>");
    for (title, member) in [
        ("Python", "class_name"),
        ("Go", "ClassName"),
        ("Java", "className"),
        ("C#", "ClassName"),
        ("Rust", "class_name"),
    ] {
        screen.keys("t").shows(&[&format!("{title} · inputs")]);
        let linked =
            |line: &str| line.rsplit("││").next().is_some_and(|types| types.starts_with('▌') && types.contains(member));
        assert!(screen.text().replace('┃', "│").lines().any(linked), "{}", screen.text());
    }
    screen.keys("to").shows(&["TypeScript · outputs", "className?: string"]);
}

#[test]
fn a_language_that_was_printed_ahead_is_not_shown_for_an_older_save_or_the_other_side() {
    let folder = Folder::with(&[("db.yaml", DATABASE)]);
    let mut screen = open(browsing(&[&folder.path("db.yaml")]), 170, 40);
    screen.keys("/className<Enter>t").shows(&["Python · inputs"]);
    folder.write("db.yaml", &DATABASE.replace("className", "classNames"));
    screen.reread().keys("/classNames<Enter>t").shows(&["Go · inputs", "ClassNames pulumi."]);
    let mut fresh = open(browsing(&[&folder.path("db.yaml")]), 170, 40);
    let types = |screen: &mut Still| -> Vec<String> {
        screen.text().replace('┃', "│").lines().filter_map(|line| Some(line.rsplit_once("││")?.1.to_owned())).collect()
    };
    assert_eq!(types(screen.keys("ot")), types(fresh.keys("/classNames<Enter>oTTT")));
}

#[test]
fn an_output_is_shown_among_the_outputs_whatever_side_is_chosen() {
    database(150, 40).keys("/readyReplicas<Enter>").shows(&["outputs only", "readyReplicas?: number"]);
}

#[test]
fn a_flattened_block_says_why_and_a_numeric_id_is_marked() {
    let mut terraform = open(browsing(&[&sample("providers/nimbus-2.terraform.json")]), 80, 24);
    terraform.keys("/health_check<Enter>").shows(&["Flattened: max_items is 1"]);
    pulumi().keys("/loadBalancerId<Enter>").shows(&["loadBalancerId * #", "id is a string in Pulumi"]);
}

#[test]
fn y_copies_the_path_the_selector_the_type_or_the_source() {
    let mut screen = database(120, 40);
    assert_eq!(screen.keys("/role<Enter>yp").copied(), "spec.users[].role");
    assert_eq!(screen.keys("ys").copied(), "storage.example.com/v1/Database.spec.users[].role");
    assert!(screen.keys("yr").copied().starts_with("role:\n  description: What the account may do.\n"));
    assert!(screen.keys("/storage<Enter>yt").copied().contains("className?:"));
}

#[test]
fn e_asks_for_the_editor_at_the_line() {
    assert_eq!(database(80, 24).keys("/spec.replicas<Enter>e").edited(), ("database.yaml".into(), 41));
}

#[test]
fn the_mouse_selects_folds_and_scrolls() {
    let mut screen = database(150, 40);
    screen.click_on("backup   ").is_at("spec.backup").click_on("backup   ").shows(&["    volumeClaim   "]);
    screen.click_on("default: 7").is_at("spec.backup.keep");
    screen.click_on("schedule: pulumi").is_at("spec.backup.schedule");
    screen.mouse(MouseEventKind::ScrollDown, 5, 5).is_at("spec.backup.volumeClaim");
    screen.click_on("Problems").shows(&["Every file was read."]);
}

#[test]
fn json_on_one_line_is_shown_indented() {
    let pretty = std::fs::read_to_string(sample("providers/nimbus-2.terraform.json")).unwrap();
    let folder = Folder::with(&[("dump.json", &pretty.parse::<serde_json::Value>().unwrap().to_string())]);
    let mut screen = open(browsing(&[&folder.path("dump.json")]), 160, 40);
    screen.keys("/health_check<Enter>").shows(&[
        "dump.json (indented)",
        r#"  "health_check": {"#,
        r#"    "nesting_mode": "list","#,
    ]);
}

#[test]
fn the_help_lists_the_keys_and_any_other_key_closes_it() {
    let mut screen = database(80, 24);
    screen.keys("?").shows(&["Search every path"]).keys("G").shows(&["Deprecated"]).keys("q").lacks("Deprecated");
    assert!(!screen.has_quit());
    assert!(screen.keys("/q<Ctrl-c>").has_quit());
}

#[test]
fn without_colours_the_selection_still_stands_out() {
    let mut screen = database(80, 24);
    theme::remove_colours(&mut screen.frame);
    assert!(screen.frame.content.iter().all(|cell| (cell.fg, cell.bg) == Default::default()));
    assert!(screen.frame[(5, 2)].modifier.contains(ratatui::style::Modifier::REVERSED));
}

#[test]
fn an_empty_folder_says_what_to_do() {
    open(browsing(&[&Folder::with(&[]).path("")]), 100, 24).shows(&["No schemas here", "--demo"]);
}
