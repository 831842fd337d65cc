//! Any text as Markdown that shows just that text, on one line, in a table cell too.

use super::printable;
use super::prose::{Piece, pieces};

pub fn text(plain: &str) -> String {
    escaped(plain, true)
}

fn escaped(plain: &str, starts_line: bool) -> String {
    let plain = printable(plain);
    let mut escaped = String::with_capacity(plain.len());
    let mut before = None;
    let mut all_digits = starts_line;
    let mut characters = plain.chars().peekable();
    while let Some(c) = characters.next() {
        let in_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // Before a link, it would make an image of it.
            '!' if characters.peek().is_none() => escaped.push_str("\\!"),
            // Site generators take `{{` and `{%` for their own.
            '{' => escaped.push_str("&#123;"),
            '_' if in_word(before) && in_word(characters.peek().copied()) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            '-' | '+' | '=' | '.' | ')' if all_digits => escaped.extend(['\\', c]),
            ' ' if starts_line && before.is_none() => continue,
            _ => escaped.push(c),
        }
        all_digits &= c.is_ascii_digit();
        before = Some(c);
    }
    escaped
}

/// A code span. `in_table` is needed because a pipe ends a cell even inside one.
pub fn code(plain: &str, in_table: bool) -> String {
    let plain = printable(plain);
    let longest_run = plain.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if plain.is_empty() || plain.starts_with(['`', ' ']) || plain.ends_with(['`', ' ']) { " " } else { "" };
    // After a backslash, the escape of a pipe would itself be escaped.
    if in_table && plain.contains("\\|") {
        return format!("<code>{}</code>", plain.split('|').map(text).collect::<Vec<_>>().join("&#124;"));
    }
    format!("{fence}{pad}{}{pad}{fence}", if in_table { plain.replace('|', "\\|") } else { plain.into_owned() })
}

/// As `text`, but code spans and links to the web stay what they are.
pub fn prose(plain: &str, in_table: bool) -> String {
    let spell = |(index, piece)| match piece {
        Piece::Text(words) => escaped(words, index == 0),
        Piece::Code(words) => code(words, in_table),
        Piece::Link { address, label } if address == label => format!("<{address}>"),
        Piece::Link { address, label } => format!("[{}]({address})", escaped(&label.replace('`', ""), false)),
    };
    pieces(plain).into_iter().enumerate().map(spell).collect()
}
