//! Any text as Markdown that shows just that text, on one line, in a table cell too.

use super::printable;

pub fn text(plain: &str) -> String {
    let plain = printable(plain);
    let mut escaped = String::with_capacity(plain.len());
    let mut before = None;
    let mut all_digits = true;
    let mut characters = plain.chars().peekable();
    while let Some(c) = characters.next() {
        let in_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // Site generators take `{{` and `{%` for their own.
            '{' => escaped.push_str("&#123;"),
            '_' if in_word(before) && in_word(characters.peek().copied()) => escaped.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', c]),
            '-' | '+' | '=' | '.' | ')' if all_digits => escaped.extend(['\\', c]),
            ' ' if before.is_none() => continue,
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

/// As `text`, but what stands between backticks stays code.
pub fn prose(plain: &str, in_table: bool) -> String {
    let parts: Vec<&str> = plain.split('`').collect();
    if parts.len().is_multiple_of(2) || plain.contains("``") {
        return text(plain);
    }
    let spell = |(index, part): (usize, &&str)| match index % 2 {
        0 if index > 0 && part.starts_with(' ') => format!(" {}", text(part)),
        0 => text(part),
        _ => code(part, in_table),
    };
    parts.iter().enumerate().map(spell).collect()
}
