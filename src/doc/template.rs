//! Helm templates: actions are masked byte for byte, so that spans still point into the real text.

use super::{Fault, Span, Tree, yaml};

/// Parses YAML, setting template actions aside only where the text cannot be read with them.
pub(super) fn parse_yaml(text: &str) -> Result<(Tree, Vec<Span>), Fault> {
    let mut fault = match yaml::parse(text) {
        Ok(tree) => return Ok((tree, Vec::new())),
        Err(fault) => fault,
    };
    let all = actions(text);
    // Braces inside descriptions are text, so first try to do without the actions that share a line with YAML.
    let whole_lines = alone_on_their_lines(text, &all);
    for masked in [whole_lines, all].into_iter().filter(|spans| !spans.is_empty()) {
        match yaml::parse(&mask(text, &masked)) {
            Ok(tree) => return Ok((tree, masked)),
            Err(later) => fault = later,
        }
    }
    Err(fault)
}

fn actions(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find("{{").map(|offset| from + offset) {
        let Some(length) = action_length(&text[start..]) else { break };
        from = start + length;
        found.push(start..from);
    }
    found
}

/// Up to the `}}` that is outside strings and comments.
fn action_length(action: &str) -> Option<usize> {
    let bytes = action.as_bytes();
    let mut closer: Option<&[u8]> = None;
    let mut at = 2;
    while at < bytes.len() {
        let rest = &bytes[at..];
        match (closer, rest) {
            (Some(b"\""), [b'\\', ..]) => at += 1,
            (Some(b"\""), [b'\n', ..]) => closer = None,
            (Some(end), _) if rest.starts_with(end) => closer = None,
            (None, [b'}', b'}', ..]) => return Some(at + 2),
            (None, [b'"' | b'`', ..]) => closer = Some(&rest[..1]),
            (None, [b'/', b'*', ..]) => closer = Some(b"*/"),
            _ => {}
        }
        at += 1;
    }
    None
}

fn alone_on_their_lines(text: &str, actions: &[Span]) -> Vec<Span> {
    let blanked = fill(text, actions, |_| b' ');
    let mut alone = Vec::new();
    let mut line = 0..0;
    let mut line_is_blank = false;
    for action in actions {
        if !line.contains(&action.start) {
            let start = blanked[..action.start].rfind('\n').map_or(0, |newline| newline + 1);
            line = start..blanked[action.end..].find('\n').map_or(text.len(), |newline| action.end + newline);
            line_is_blank = blanked[line.clone()].trim().is_empty();
        }
        if line_is_blank {
            alone.push(action.clone());
        }
    }
    alone
}

/// An action that yields a word becomes a plain word; one that yields lines, or nothing, becomes blanks.
fn mask(text: &str, actions: &[Span]) -> String {
    let alone = alone_on_their_lines(text, actions);
    fill(text, actions, |span| {
        let action = &text[span.clone()];
        let first_word = action.trim_start_matches(['{', '-', ' ']).split([' ', '-', '}']).next();
        let yields_no_word = alone.binary_search_by_key(&span.start, |other| other.start).is_ok()
            || action.contains("indent ")
            || action.contains('\n')
            || matches!(first_word, Some("if" | "else" | "end" | "with" | "range" | "/*"));
        if yields_no_word { b' ' } else { b'_' }
    })
}

fn fill(text: &str, spans: &[Span], filler: impl Fn(&Span) -> u8) -> String {
    let mut filled = String::with_capacity(text.len());
    for span in spans {
        filled.push_str(&text[filled.len()..span.start]);
        let filler = filler(span);
        filled.extend(text[span.clone()].bytes().map(|byte| char::from(if byte == b'\n' { byte } else { filler })));
    }
    filled.push_str(&text[filled.len()..]);
    filled
}
