//! JSON: serde_json judges the text while a second pass notes where each value stands.

use serde::de::IgnoredAny;

use super::{Fault, JSON_ESCAPED, Kind, MAX_DEPTH, NodeId, Slot, Style, Tree, VERBATIM};

/// From this size on, a second thread pays for itself.
const PARALLEL_BYTES: usize = 1 << 20;

/// Where the JSON begins, after any comment lines on top, if the text begins like JSON.
pub(super) fn start(text: &str) -> Option<usize> {
    let mut rest = text.trim_start();
    while rest.starts_with('#') || rest.starts_with("//") {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    let is_map = rest.strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with(['"', '}']));
    (is_map || rest.starts_with('[')).then(|| text.len() - rest.len())
}

pub(super) fn parse(text: &str, start: usize) -> Result<Tree, Fault> {
    let validate = || validate(&text[start..]).map_err(|fault| Fault { offset: start + fault.offset, ..fault });
    if text.len() < PARALLEL_BYTES {
        return validate().and_then(|()| index(text.as_bytes(), start));
    }
    let (valid, tree) = rayon::join(validate, || index(text.as_bytes(), start));
    valid.and(tree)
}

fn validate(text: &str) -> Result<(), Fault> {
    let Some(error) = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().find_map(Result::err) else {
        return Ok(());
    };
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    Err(Fault {
        offset: line_start + error.column().saturating_sub(1),
        cause: format!("invalid JSON: {cause}"),
        hint: if error.is_eof() { "The file is cut off; write it again." } else { "Correct the JSON at that place." },
    })
}

/// Only meaningful for valid JSON, but it ends without a panic on any bytes.
fn index(bytes: &[u8], mut at: usize) -> Result<Tree, Fault> {
    // Growing would hold the slots of a large dump twice. Every value but a root follows one of these.
    let most: usize = b",:{[".iter().map(|&mark| memchr::memchr_iter(mark, bytes).count()).sum();
    let mut tree = Tree { slots: Vec::with_capacity(most + 1), ..Tree::default() };
    let mut open: Vec<usize> = Vec::new();
    let mut has_key = false;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        let (kind, style, link) = match byte {
            b'"' => {
                let link;
                (at, link) = string_end(bytes, at);
                (Kind::String, Style::Quoted, link)
            }
            b':' => {
                has_key = true;
                continue;
            }
            b',' | b' ' | b'\n' | b'\r' | b'\t' => continue,
            b'{' => (Kind::Map, Style::Flow, 0),
            b'[' => (Kind::List, Style::Flow, 0),
            b'}' | b']' => {
                let next = tree.slots.len();
                if let Some(closed) = open.pop() {
                    tree.slots[closed].close(at, next);
                }
                continue;
            }
            _ => {
                let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.');
                at += bytes[at..].iter().take_while(|byte| in_word(byte)).count();
                (word_kind(&bytes[start..at]), Style::Plain, VERBATIM)
            }
        };
        if open.is_empty() {
            tree.roots.push(NodeId(tree.slots.len() as u32));
        }
        if style == Style::Flow {
            if open.len() == MAX_DEPTH {
                return Err(Fault::too_deep(start));
            }
            open.push(tree.slots.len());
        }
        tree.slots.push(Slot::new(start..at, kind, style, link, has_key, false));
        has_key = false;
    }
    Ok(tree)
}

/// The offset after the closing quote, and how the value is to be read.
fn string_end(bytes: &[u8], mut at: usize) -> (usize, u32) {
    let mut link = VERBATIM;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += found + 1;
        if bytes[at - 1] == b'"' {
            return (at, link);
        }
        link = JSON_ESCAPED;
        at += 1;
    }
    (bytes.len(), link)
}

fn word_kind(word: &[u8]) -> Kind {
    match word {
        [b't' | b'f', ..] => Kind::Bool,
        [b'n', ..] => Kind::Null,
        _ if str::from_utf8(word).ok().and_then(super::scalar::integer).is_some() => Kind::Integer,
        _ => Kind::Float,
    }
}
