use crossterm::event::MouseEventKind;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::*;

const ODD_NAMES: &str = r#"
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: odds.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Odd, plural: odds}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                設定の名前がとても長いフィールドです設定の名前がとても長い:
                  type: string
                  description: 日本語の説明 👨‍👩‍👧 é̃ ❤️ 日本語の説明日本語の説明日本語の説明日本語の説明日本語の説明日本語の説明日本語の説明
                  default: 7
                "red\e[31m\a\u009b2J": {type: string, description: "a\e]0;title\a\tb\r\nc\u202e<b>&\uffff", enum: ["\e[2J"]}
                "": {type: string, pattern: "\e(İ"}
"#;

const TREE: &str = r##"{"name": "loop", "resources": {"loop:index:Tree": {"inputProperties": {"root": {"$ref": "#/types/loop:index:Node"}}}},
    "types": {"loop:index:Node": {"type": "object", "properties": {"next": {"$ref": "#/types/loop:index:Node"},
    "all": {"type": "array", "items": {"$ref": "#/types/loop:index:Node"}}, "lost": {"$ref": "#/types/loop:index:Gone"}}}}}"##;

#[track_caller]
fn assert_sound(screen: &Still) {
    let text = screen.text();
    assert!(!text.contains(|letter: char| letter != '\n' && letter.is_control() || letter == '\u{202e}'), "{text:?}");
    assert!(text.lines().all(|line| line.width() <= usize::from(screen.frame.area.width)), "{text}");
}

#[test]
fn wide_characters_and_control_codes_stay_inside_their_panes() {
    let folder = Folder::with(&[("odd.yaml", ODD_NAMES)]);
    for width in [80, 81, 120, 121] {
        let mut screen = open(authoring(&[&folder.path("odd.yaml")]), width, 30);
        for keys in ["jj", "j", "j", "t", "/設定", "<Esc>sa", "<Esc>2", "j"] {
            assert_sound(screen.keys(keys));
            let text = screen.text();
            for line in text.lines().filter(|line| line.starts_with('│')) {
                assert!(
                    line.ends_with(['│', '┃', '╯', '╮']) && line.width() == usize::from(width),
                    "{line:?} in\n{text}"
                );
            }
            assert!(!picture::svg(&screen.frame).contains(['\u{1b}', '\u{ffff}']));
            assert!(!picture::svg(&screen.frame).contains("<b>"));
        }
    }
}

#[test]
fn a_recursive_type_unfolds_in_bulk_only_once() {
    let folder = Folder::with(&[("loop.json", TREE)]);
    let mut screen = open(browsing(&[&folder.path("loop.json")]), 120, 40);
    screen
        .keys("/root<Enter>Lj")
        .is_at("root.next")
        .keys("j")
        .is_at("root.all")
        .keys("llll")
        .is_at("root.all.next.next");
}

#[test]
fn any_keys_at_any_size_never_panic() {
    let bindings = keymap::Scope::ALL.into_iter().flat_map(keymap::Scope::bindings).flat_map(|binding| binding.keys);
    let spelled = |key: &&str| if key.len() > 1 { format!("<{key}>") } else { (*key).to_owned() };
    let mut keys: Vec<String> = bindings.map(spelled).collect();
    keys.extend(["é", "設", "<Ctrl-w>", "/a<Enter>", "2", "3", "4", "<Enter>", "<Esc>"].map(String::from));
    let program = std::fs::read_to_string(sample("typescript/program/index.ts")).unwrap();
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let folder = Folder::with(&[
            ("odd.yaml", ODD_NAMES),
            ("loop.json", TREE),
            ("db.yaml", DATABASE),
            ("index.ts", &program),
        ]);
        let mut setup = authoring(&[&folder.path(""), &sample("providers/nimbus-2.pulumi.json")]);
        setup.wanted.baseline = vec![sample("crds"), sample("providers/nimbus-1.pulumi.json")];
        (setup.authoring, setup.migrations) = (seed % 2 == 0, vec![folder.migration(); 1 + seed as usize % 2]);
        let mut screen = open(setup, 1, 1);
        for _ in 0..500 {
            let (column, row) = (random.u16(0..=screen.frame.area.width), random.u16(0..=screen.frame.area.height));
            match random.u8(0..40) {
                0..4 => {
                    let most = random.choice([(3, 3), (20, 8), (70, 20), (170, 50)]).unwrap();
                    screen.frame = Buffer::empty(Rect::new(0, 0, random.u16(1..=most.0), random.u16(1..=most.1)));
                    screen.update(Event::Tick);
                }
                4..8 => drop(screen.mouse(MouseEventKind::Down(MouseButton::Left), column, row)),
                8 => drop(screen.mouse(MouseEventKind::ScrollDown, column, row)),
                9 => drop(screen.mouse(MouseEventKind::ScrollUp, column, row)),
                10 => screen.update(Event::Paste("a\u{1b}[2J\n設".into())),
                11 => {
                    folder.write("db.yaml", &DATABASE[..random.usize(..=DATABASE.len())]);
                    screen.reread();
                }
                _ => drop(screen.keys(random.choice(&keys).unwrap())),
            }
            assert_sound(&screen);
        }
    }
}
