//! Answering in the walkthrough, on the demo's sample.

use super::*;
use crate::tui::event::Lane;

const QUEUE: &str = "courier:index/queue:Queue";
const FILE: &str = "schemaview-answers.yaml";

/// A program that gives two queues `inputs`, and the required `region` unless it is to be asked for.
fn program(inputs: &str) -> Folder {
    let inputs = if inputs.is_empty() { String::new() } else { format!(", region: \"eu\", {inputs}") };
    let queue = |name| format!("new courier.Queue(\"{name}\", {{ name: \"{name}\"{inputs} }});\n");
    Folder::with(&[(
        "index.ts",
        &format!("import * as courier from \"@pulumi/courier\";\n{}{}", queue("a"), queue("b")),
    )])
}

fn setup(folder: &Folder) -> Setup {
    let sources = [1, 2].map(|version| sample(&format!("questions/courier-{version}.pulumi.json")));
    Setup { first: Screen::Migrate, migrations: vec![folder.migration_between(sources)], ..Setup::default() }
}

fn asking(folder: &Folder) -> Still {
    let mut screen = open(setup(folder), 140, 36);
    screen.keys("c").shows(&["Question 1 of"]);
    screen
}

#[track_caller]
fn assert_rewrites(inputs: &str, keys: &str, wanted: &str) {
    let folder = program(inputs);
    asking(&folder).keys(keys).shows(&["2 safe", "+ new"]).keys("yy").shows(&["Rewrote 2 sites", "Nothing is left"]);
    assert_eq!(folder.read("index.ts").matches(wanted).count(), 2, "{}", folder.read("index.ts"));
}

impl Still {
    /// Presses the keys that save, and does the writing that a picture leaves out.
    fn save(&mut self) -> &mut Self {
        self.keys("s<Enter>");
        let Some(Effect::Start(Lane::Export, job)) = self.ignored.pop() else { panic!("nothing was saved") };
        self.update(job());
        self
    }
}

#[test]
fn a_question_shows_the_old_field_beside_its_candidates() {
    let folder = program("timeout: 3");
    let mut screen = open(setup(&folder), 140, 36);
    screen.shows(&["1 open question, behind 2 sites"]).keys("<Enter>");
    screen.shows(&["timeout  integer", "connectTimeout", "visibilityTimeout", "accept a connection", "index.ts:3"]);
}

#[test]
fn one_answer_rewrites_every_site() {
    assert_rewrites("timeout: 3", "<Enter>", "Timeout: 3");
    assert_rewrites("timeout: 3", "/visib<Enter>", "visibilityTimeout: 3");
    assert_rewrites("timeout: 3", "/subscriber<Enter>", "connectTimeout: 3");
    assert_rewrites("legacyHeaders: true", "d", "region: \"eu\" }");
    assert_rewrites("legacyHeaders: true", "/retries<Enter>!", "enableRetries: false");
    assert_rewrites("tier: \"basic\"", "vstar<Enter>", "tier: \"starter\"");
    assert_rewrites("", "veu \"1\"<Enter>", r#"region: "eu \"1\"""#);
}

#[test]
fn to_accept_a_suggestion_is_to_answer_with_it() {
    let folder = program("disableRetries: true");
    let mut screen = asking(&folder);
    screen
        .shows(&["Suggested: Moves to enableRetries, negated", "2 review"])
        .keys("y")
        .shows(&["Write 2 sites"])
        .save();
    assert!(folder.read(FILE).contains("move: enableRetries, negate: true"));
}

#[test]
fn a_suggestion_can_be_overruled_and_the_answer_taken_back() {
    let folder = program("disableRetries: true");
    let mut screen = asking(&folder);
    screen.keys("!").shows(&["2 safe", "enableRetries: true"]);
    screen.keys("mAsk the owner.<Enter>").shows(&["2 manual", "Ask the owner."]);
    screen.keys("u").shows(&["Suggested", "2 review", "enableRetries: false"]);
    assert!(screen.keys("q").has_quit());
}

#[test]
fn a_wrong_answer_shows_its_error_and_changes_nothing() {
    let folder = program("timeout: 3");
    let mut screen = asking(&folder);
    screen
        .keys("/visib<Enter>")
        .keys("/retries<Enter>")
        .shows(&["✗ timeout is integer", "✓ Moves to visibilityTimeout"]);
    screen.keys("k").lacks("✗").save();
    assert!(!folder.read(FILE).contains("Retries"));
}

#[test]
fn an_answer_is_tried_on_the_files_as_they_were_read_and_outlasts_the_editor() {
    let folder = program("timeout: 3");
    let mut screen = asking(&folder);
    folder.write("index.ts", &folder.read("index.ts").replace("timeout: 3", "timeout: 4"));
    screen.keys("/visib<Enter>").shows(&["visibilityTimeout: 3"]).update(Event::EditorClosed);
    screen.shows(&["Question 1 of 1", "visibilityTimeout: 4"]);
}

#[test]
fn saved_answers_replay_and_unsaved_ones_are_not_lost() {
    let folder = program("timeout: 3");
    let mut screen = asking(&folder);
    assert!(!screen.keys("/visib<Enter>q").shows(&["answers are not saved"]).has_quit());
    let line = format!("  - {{at: \"{QUEUE}.timeout\", move: visibilityTimeout}}\n");
    assert!(screen.app.migrate.as_ref().unwrap().ending().unwrap().0.ends_with(&line));
    assert!(screen.save().keys("q").has_quit());
    assert_eq!(folder.read(FILE), format!("format_version: 1\nanswers:\n{line}"));

    let mut again = setup(&folder);
    let mut premises = (again.migrations[0].load)().unwrap();
    let Premises { old: Some(old), new: Some(new), answers } = &mut premises else { panic!() };
    answers.add(FILE, &folder.read(FILE), old, new).unwrap();
    again.migrations[0].load = Arc::new(move || Ok(premises.clone()));
    open(again, 140, 36).lacks("open question").keys("c").shows(&["by --answers", "2 safe"]);
}

#[test]
fn saving_adds_to_a_file_and_keeps_its_bytes() {
    let folder = program("timeout: 3");
    let own =
        format!("\u{feff}# Ours.\r\nformat_version: 1\r\nanswers:\r\n- at: {QUEUE}.legacyHeaders\r\n  drop: true\r\n");
    folder.write(FILE, &own);
    let mut screen = asking(&folder);
    screen.keys("/connect<Enter>").save().keys("/visib<Enter>").save().shows(&["Saved 1 answer"]);
    assert_eq!(folder.read(FILE), format!("{own}- {{at: \"{QUEUE}.timeout\", move: visibilityTimeout}}\r\n"));
    screen.keys("u").save();
    assert_eq!(folder.read(FILE), own);
}

#[test]
fn saving_leaves_alone_a_file_that_it_cannot_add_to() {
    let other = format!("format_version: 1\nanswers:\n  - {{at: {QUEUE}.timeout, drop: true}} # Agreed.\n");
    for text in ["name: shop\n", "answers: []\nformat_version: 1\n", &other] {
        let folder = program("timeout: 3");
        folder.write(FILE, text);
        assert!(!asking(&folder).keys("<Enter>").save().shows(&["Nothing was saved"]).keys("q").has_quit());
        assert_eq!(folder.read(FILE), text);
    }
}

#[test]
fn any_keys_on_questions_never_panic() {
    let keys =
        ["<Enter>", "<Enter>", "<Esc>", "<Tab>", "<Down>", "c", "c", "/", "!", "v", "d", "m", "s", "u", "U", "y", "y"];
    let keys = [&keys[..], &["n", "a", "A", "w", "l", "h", "j", "k", "G", "設"]].concat();
    for (seed, (width, height)) in (0..).zip([(80, 24), (12, 7), (3, 2), (130, 50)]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let folder = Folder::with(&[
            ("index.ts", include_str!("../../../samples/questions/program/index.ts")),
            ("reports.ts", include_str!("../../../samples/questions/program/reports.ts")),
        ]);
        let mut screen = open(setup(&folder), width, height);
        for _ in 0..300 {
            match random.u8(0..12) {
                0 => screen.mouse(MouseEventKind::Down(MouseButton::Left), random.u16(0..width), random.u16(0..height)),
                _ => screen.keys(random.choice(&keys).unwrap()),
            };
        }
        assert!(screen.app.migrate.unwrap().ending().is_ok());
    }
}
