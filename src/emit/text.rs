//! A schema's text inside generated code, where it must stay text.

use std::borrow::Cow;
use std::fmt::Write;

use serde_json::Value;

use crate::projection::Language;

/// Characters that some compiler refuses or takes for the end of a line, or that reorder what a reader sees.
fn is_hazard(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// A string literal.
pub fn quoted(language: Language, text: &str) -> String {
    if language == Language::Rust {
        return format!("{text:?}");
    }
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            // Before version 18, javac reads source in the platform's encoding.
            _ if is_hazard(letter) || (language == Language::Java && !letter.is_ascii()) => {
                for unit in letter.encode_utf16(&mut [0; 2]) {
                    let _ = write!(literal, "\\u{unit:04x}");
                }
            }
            _ => literal.push(letter),
        }
    }
    literal.push('"');
    literal
}

/// A string or a number.
pub fn literal(language: Language, value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| quoted(language, text))
}

/// Lines that cannot end a comment, nor mean anything to a tool that reads comments.
pub fn comment_lines(language: Language, text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    text.lines().map(move |line| escape_comment(language, line.trim_end()))
}

fn escape_comment(language: Language, line: &str) -> Cow<'_, str> {
    let is_plain = line.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    let has_markup = match language {
        Language::TypeScript => line.contains("*/"),
        Language::Python => line.contains(['\\', '"']),
        Language::Go => line.trim_start().starts_with("+build"),
        Language::Java => line.contains(['*', '\\', '@', '<', '>', '&']),
        Language::CSharp => line.contains(['<', '>', '&']),
        Language::Rust => false,
    };
    if is_plain && !has_markup {
        return Cow::Borrowed(line);
    }
    let mut safe = String::with_capacity(line.len() + 8);
    for letter in line.chars() {
        let after_star = safe.ends_with('*');
        match (language, letter) {
            _ if is_hazard(letter) => safe.push(' '),
            (Language::TypeScript, '/') if after_star => safe.push_str("\\/"),
            (Language::Python, '\\' | '"') => safe.extend(['\\', letter]),
            (Language::Go, '+') if safe.trim().is_empty() => safe.push_str("\\+"),
            (Language::Java | Language::CSharp, '<') => safe.push_str("&lt;"),
            (Language::Java | Language::CSharp, '>') => safe.push_str("&gt;"),
            (Language::Java | Language::CSharp, '&') => safe.push_str("&amp;"),
            // Java reads `\u` even in a comment.
            (Language::Java, _)
                if matches!(letter, '\\' | '@') || !letter.is_ascii() || (letter == '/' && after_star) =>
            {
                let _ = write!(safe, "&#{};", u32::from(letter));
            }
            _ => safe.push(letter),
        }
    }
    safe.truncate(safe.trim_end().len());
    Cow::Owned(safe)
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

pub fn joined<S: AsRef<str>>(items: impl IntoIterator<Item = S>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        text.extend([if index == 0 { "" } else { separator }, item.as_ref()]);
    }
    text
}
