use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::*;

fn parse(text: &str) -> Doc {
    Doc::parse("test.yaml", text.to_owned()).unwrap()
}

fn value(text: &str) -> Value {
    parse(text).roots().next().unwrap().to_json()
}

fn refusal(text: &str) -> String {
    Doc::parse("test.yaml", text.to_owned()).unwrap_err().headline()
}

#[test]
fn scalars_resolve_as_kubectl_resolves_them() {
    let read = value("[on, No, y, 'on', 010, 0x1f, 1_000, 1e3, 1.50, 1:30, 2001-01-01, =, ~, !!str 5]");
    assert_eq!(read, json!([true, false, true, "on", 8, 31, 1000, 1000, 1.5, "1:30", "2001-01-01", "=", null, "5"]));
    assert_eq!(value("{on: 1, 2: b}"), json!({"true": 1, "2": "b"}));
}

#[test]
fn aliases_and_merges_are_followed() {
    let read = value("base: &base {a: 1, b: 2}\nown:\n  <<: *base\n  b: 3\nsame: *base\n");
    assert_eq!((&read["own"], &read["same"]), (&json!({"a": 1, "b": 3}), &json!({"a": 1, "b": 2})));
}

#[test]
fn every_node_knows_its_text() {
    let doc =
        parse("é: 1\nlist:\n- a\n- {b: 'c'} # note\n\ntext: |-\n  one\n  two\n\nempty:\nmap:\n  k: [1, 2]\n# end\n");
    let root = doc.roots().next().unwrap();
    let source = |name| root.get(name).unwrap().source();
    assert_eq!(source("list"), "- a\n- {b: 'c'}");
    assert_eq!(source("text"), "|-\n  one\n  two");
    assert_eq!(source("empty"), "");
    assert_eq!(source("map"), "k: [1, 2]");
    assert_eq!(doc.position(root.get("é").unwrap().span().start), Position { line: 1, column: 4 });
}

#[test]
fn a_template_is_read_without_its_actions() {
    let doc = parse("{{- if .Values.on }}\nname: {{ .Release.Name }}-x\nnote: '{{ kept }}'\nsize: 1\n{{- end }}\n");
    assert_eq!(doc.roots().next().unwrap().get("size").unwrap().as_i64(), Some(1));
    assert!(!doc.templates().is_empty());
    assert!(parse("note: '{{ kept }}'").templates().is_empty());
}

#[test]
fn faults_name_their_line() {
    assert!(refusal("a: 1\nb: [1\nc: 2\n").contains("invalid YAML"));
    assert!(refusal("{\n\"a\": 1,\n\"b\": \"cut").starts_with("test.yaml:3:"));
    assert!(refusal(&format!("a: {}{}", "[".repeat(300), "]".repeat(300))).contains("256 levels"));
    assert!(refusal("a: &a [*a]").contains("alias"));
    assert_eq!(decode("f", b"a: 1\nb: \xff".to_vec()).unwrap_err().position.map(|at| at.line), Some(2));
}

#[test]
fn what_pasting_brings_is_read_or_named() {
    assert_eq!(value("// saved by hand\n# twice\n{\"a\": 1}"), json!({"a": 1}));
    assert!(refusal("// top\n{\"a\": 1,\n\"b").starts_with("test.yaml:3:"));
    for (text, cause) in [("```yaml\na: 1\n```", "fence"), ("a:\n\tb: 1", "tabs"), ("a:\u{a0}1\nb: 2", "no-break")] {
        assert!(Doc::parse("f", text.to_owned()).unwrap_err().hint.unwrap().contains(cause), "{cause}");
    }
}

fn any_text(random: &mut fastrand::Rng) -> String {
    const PIECES: [&str; 30] = [
        "a", "on", "1", ".", " ", "-", ":", "#", "\"", "'", "\\", "|", "`", "*", "_", "[", "](x)", "<b>", "&amp;",
        "{{", "é", "日", "~", "$", "=", "+", "!", "1. ", "\u{2028}", "null",
    ];
    (0..random.usize(1..6)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

fn any_value(random: &mut fastrand::Rng, depth: usize) -> Value {
    match random.usize(..if depth > 3 { 4 } else { 6 }) {
        0 => Value::Null,
        1 => random.bool().into(),
        2 => random.i64(..).into(),
        3 => any_text(random).into(),
        4 => (0..random.usize(..4)).map(|_| any_value(random, depth + 1)).collect(),
        _ => (0..random.usize(..4)).map(|_| (any_text(random), any_value(random, depth + 1))).collect(),
    }
}

#[test]
fn json_and_quoted_strings_read_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let original = json!([any_value(&mut random, 0)]);
        assert_eq!(value(&original.to_string()), original);
        assert_eq!(value(&serde_json::to_string_pretty(&original).unwrap()), original);
        let text = any_text(&mut random);
        assert_eq!(value(&format!("key: {}", yaml_string(&text)))["key"], text);
    }
}

#[test]
fn markdown_keeps_links_whole() {
    let cases = [
        ("See https://a.io/b_#c~d?e=1&f. <b>", "See <https://a.io/b_#c~d?e=1&f>. &lt;b&gt;"),
        ("(https://a.io/b_(c)), <http://a.io>", "(<https://a.io/b_(c)>), <http://a.io>"),
        ("![the `*guide*`](https://a.io/#b_)", "\\![the \\*guide\\*](https://a.io/#b_)"),
        ("www.a.io/#b", "[www.a.io/\\#b](https://www.a.io/#b)"),
        ("`https://a.io` https://{host}/a|b", "`https://a.io` `https://{host}/a\\|b`"),
        ("[a](javascript:b) https://.", "\\[a\\](javascript:b) https://."),
        ("it`s https://a.io/#b `c`", "it\\`s <https://a.io/#b> \\`c\\`"),
    ];
    for (plain, written) in cases {
        assert_eq!(markdown::prose(plain, true), written);
    }
}

#[test]
fn only_wrapped_lines_are_joined() {
    let description = "One\nline:\n- an\n  item\n2. more\n\nAs in\n  a:\n    b\n```yaml\nc\nd\n```\nThe\nend";
    let paragraphs = ["One line:", "- an item", "2. more", "As in", "  a:", "    b", "c", "d", "The end"];
    assert_eq!(prose::paragraphs(description), paragraphs);
}

#[test]
fn markdown_shows_only_the_text() {
    let mut random = fastrand::Rng::with_seed(2);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    for _ in 0..2000 {
        let text = any_text(&mut random);
        let table = |cell: String| format!("| {cell} |\n|---|\n");
        for written in [markdown::text(&text), table(markdown::text(&text)), table(markdown::code(&text, true))] {
            let mut shown = String::new();
            for event in Parser::new_ext(&written, options) {
                match event {
                    Event::Text(piece) | Event::Code(piece) => shown.push_str(&piece),
                    Event::InlineHtml(tag) if ["<code>", "</code>"].contains(&&*tag) => {}
                    Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::TableHead | Tag::TableCell) | Event::End(_) => {}
                    other => panic!("{text:?} as {written:?} gave {other:?}"),
                }
            }
            let words = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(words(&shown), words(&text), "{written:?}");
        }
    }
}
