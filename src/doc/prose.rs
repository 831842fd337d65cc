//! The little structure that a description is trusted with: paragraphs, code spans and links to the web.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Debug, PartialEq)]
pub enum Piece<'t> {
    Text(&'t str),
    Code(&'t str),
    /// The address is one of the web, and has no character that would end a link in Markdown or a cell of a table.
    Link {
        address: Cow<'t, str>,
        label: &'t str,
    },
}

/// Lines that were only wrapped are joined. Those of a list or an example stay apart, with their indentation.
pub fn paragraphs(description: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let (mut is_open, mut is_fenced, mut is_item) = (false, false, false);
    for line in description.lines().map(str::trim_end) {
        let words = line.trim_start();
        if words.starts_with("```") && !words[3..].contains('`') {
            (is_fenced, is_open) = (!is_fenced, false);
            continue;
        }
        let after_number = words.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_numbered = after_number.len() < words.len() && after_number.starts_with(". ");
        let starts_item = is_numbered || words.starts_with("- ") || words.starts_with("* ");
        let is_example = is_fenced || (!starts_item && !is_item && line.starts_with("  "));
        match paragraphs.last_mut() {
            _ if words.is_empty() => {}
            Some(open) if is_open && !starts_item && !is_example => open.extend([" ", words]),
            _ => paragraphs.push(if is_example || starts_item { line } else { words }.to_owned()),
        }
        is_open = !words.is_empty() && !is_example;
        is_item = is_open && (is_item || starts_item);
    }
    paragraphs
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    static MARKED: LazyLock<Regex> = LazyLock::new(|| {
        let safe = r#"[[:graph:]\w--"`<>{}|\\^()\[\]]"#;
        let labelled = format!(r"\[(?<label>[^\[\]]+)\]\((?<target>https?://(?:{safe}|\({safe}*\))+)\)");
        let bracketed = format!(r"<(?<bracketed>https?://(?:{safe}|[()])+)>");
        let bare = r#"(?<bare>(?:https?://|(?-u:\b)www\.)[[:graph:]\w--"`]+)"#;
        Regex::new(&format!("{labelled}|{bracketed}|{bare}|(?<open>`+)(?<code>[^`]+)(?<close>`+)"))
            .expect("the pattern is valid")
    });
    // A stray backtick would turn the words up to the next one into code.
    let has_code = text.matches('`').count().is_multiple_of(2);
    let (mut pieces, mut reached, mut from) = (Vec::new(), 0, 0);
    while let Some(found) = MARKED.captures_at(text, from) {
        let start = found.get_match().start();
        let Some((piece, length)) = marked(&found, has_code) else {
            from = start + found.name("open").map_or(found.get_match().len(), |open| open.len());
            continue;
        };
        pieces.extend([Piece::Text(&text[reached..start]), piece]);
        (reached, from) = (start + length, start + length);
    }
    pieces.push(Piece::Text(&text[reached..]));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

/// With the length of text that it stands for.
fn marked<'t>(found: &Captures<'t>, has_code: bool) -> Option<(Piece<'t>, usize)> {
    let (part, length) = (|name| found.name(name).map(|it| it.as_str()), found.get_match().len());
    if let Some(address) = part("target").or(part("bracketed")) {
        return Some((Piece::Link { address: address.into(), label: part("label").unwrap_or(address) }, length));
    }
    if let Some(code) = part("code") {
        return (has_code && part("open") == part("close")).then_some((Piece::Code(code), length));
    }
    let word = without_punctuation(part("bare")?);
    let piece = match word.split_once("://") {
        // A pattern for addresses, such as `https://{host}/x`.
        _ if word.contains(['<', '>', '{', '}', '|', '\\', '^']) => Piece::Code(word),
        _ if word.starts_with("www.") => Piece::Link { address: format!("https://{word}").into(), label: word },
        Some((_, rest)) if rest.contains(char::is_alphanumeric) => Piece::Link { address: word.into(), label: word },
        _ => return None,
    };
    Some((piece, word.len()))
}

/// An address ends before the full stop of its sentence, and before a bracket that it did not open.
fn without_punctuation(word: &str) -> &str {
    let mut depth = 0;
    let unopened = word.find(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth < 0
    });
    word[..unopened.unwrap_or(word.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*', '('])
}
