use pulldown_cmark::{Event, Parser, Tag};

use super::diff;
use super::kubernetes::crd;
use crate::diff::Diff;
use crate::diff::report::{Detail, markdown, text};

fn many(count: usize, field: impl Fn(usize) -> String) -> String {
    crd(&(0..count).map(|number| field(number) + ", ").collect::<String>())
}

fn small() -> Diff {
    diff(&crd("a: {type: string}, b: {type: integer}"), &crd("b: {type: number}, c: {type: boolean}"))
}

#[test]
fn text_begins_with_a_summary() {
    let expected = "\
3 changes: 1 breaking, 0 risky, 2 safe.
For code on generated types: 2 breaking, 0 risky, 1 safe.

  breaking   risky    safe
         1       -       -  removed       A field, an entry or a version is gone
         -       -       1  type-changed  A value has another type
         -       -       1  added         A field, an entry or a version is new

example.com/v1/Shop
  breaking  a: is removed
  safe      b: the type went from `integer` to `number` (breaking in the SDK)
  safe      c: is new
";
    assert_eq!(text(&small(), Detail::Folded), expected);
}

#[test]
fn many_safe_changes_and_repeats_are_folded_unless_all_are_asked_for() {
    let holder = |inner: &'static str| move |number| format!("f{number}: {{type: object, properties: {{{inner}}}}}");
    let found = diff(&many(60, holder("a: {type: string}")), &many(60, holder("b: {type: boolean}")));
    let folded = text(&found, Detail::Folded);
    assert!(folded.contains("f0.a: is removed (and at 59 more paths)\n\nNot listed: 60 safe changes."), "{folded}");
    assert_eq!(text(&found, Detail::All).lines().filter(|line| line.contains(": is ")).count(), 120);
}

#[test]
fn markdown_fits_a_comment() {
    let kinds = |field: &str| {
        let one =
            |kind| many(90, |number| format!("{field}{number}: {{type: string}}")).replace("Shop", &format!("K{kind}"));
        (0..30).map(one).collect::<Vec<_>>().join("---\n")
    };
    let page = markdown(&diff(&kinds("old"), &kinds("new")), Detail::Folded);
    assert!(page.len() < 65_536 && page.contains("Cut to fit a comment"), "{}", page.len());
}

#[test]
fn a_schemas_text_stays_text() {
    let hostile = r#""`<b>[x](y)` | \e[2J\n# @team""#;
    let found = diff(
        &crd(&format!("{hostile}: {{type: string}}")),
        &crd(&format!("{hostile}: {{type: string, default: {hostile}, pattern: {hostile}}}")),
    );
    let page = markdown(&found, Detail::All);
    let is_markup =
        |event: &Event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }));
    assert!(
        !Parser::new(&page).any(|event| is_markup(&event) || matches!(event, Event::Text(text) if text.contains('@'))),
        "{page}"
    );
    assert!(!page.contains('\u{1b}') && !text(&found, Detail::All).contains('\u{1b}'));
}
