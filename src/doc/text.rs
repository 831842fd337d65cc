//! Text at the edges: bytes in, and words out to a person.

use std::borrow::Cow;

use crate::error::{Error, Position, Result};

/// UTF-8, or what a byte order mark says.
pub fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let position = Position::of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        return Err(Error::new("not text in UTF-8 or UTF-16").in_file(name).at(position).hint("Save it as UTF-8."));
    }
    match text {
        // Taking over the bytes spares a second copy of a large dump.
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).map_err(|error| Error::new(error).in_file(name))
        }
        text => Ok(text.into_owned()),
    }
}

/// One line that is safe to send to a terminal: line breaks and tabs become spaces, other control codes `�`.
pub fn printable(text: &str) -> Cow<'_, str> {
    replace_controls(text, false)
}

/// As `printable`, but line feeds and tabs stay.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    replace_controls(text, true)
}

fn replace_controls(text: &str, keep_layout: bool) -> Cow<'_, str> {
    let unsafe_char = |c: char| match c {
        '\n' | '\t' => !keep_layout,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        _ => c.is_control(),
    };
    // Without a branch for each byte, the compiler takes many at a time.
    let is_plain = text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(unsafe_char) {
        return Cow::Borrowed(text);
    }
    let replace = |c: char| match c {
        _ if !unsafe_char(c) => Some(c),
        '\r' => None,
        '\n' | '\t' => Some(' '),
        _ => Some(char::REPLACEMENT_CHARACTER),
    };
    Cow::Owned(text.chars().filter_map(replace).collect())
}

/// The candidate that `typed` is most likely a misspelling of, for "did you mean".
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 200;
    let typed = typed.to_lowercase();
    let allowed = (typed.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_COMPARED && candidate.len().abs_diff(typed.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Breaks each line of a text at spaces, to at most `width` characters where its words allow. Indentation is kept.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in printable_lines(text).lines() {
        let indent = &line[..line.len() - line.trim_start().len()];
        let (mut current, mut length) = (indent.to_owned(), indent.len());
        for word in line.split_whitespace() {
            let word_length = word.chars().count();
            if length > indent.len() && length + 1 + word_length > width {
                lines.push(std::mem::replace(&mut current, indent.to_owned()));
                length = indent.len();
            }
            if length > indent.len() {
                current.push(' ');
                length += 1;
            }
            current.push_str(word);
            length += word_length;
        }
        lines.push(current.trim_end().to_owned());
    }
    lines
}
