//! Where a YAML or JSON text holds the values of Kubernetes Secrets, so that it can be quoted without them.
//!
//! A hidden character becomes a mask of as many bytes, so spans, lines and columns hold in the masked text too.

mod parsed;
#[cfg(test)]
mod tests;
mod unparsed;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::doc::{Doc, Node, Span};

/// A glance that spares most files the search.
static HINT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u:kind[[:punct:][:space:]]+s[ec]{2}|stringData)|kind: *[*!&#]|v1:Secret"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a constant pattern")
}

/// Spans of one text, in order and apart.
#[derive(Clone, Debug, Default)]
pub struct Secrets(Arc<[Span]>);

/// `text` with the values of Secrets masked, whether or not it parses.
pub fn masked(text: &str) -> Cow<'_, str> {
    if !HINT.is_match(text) {
        return Cow::Borrowed(text);
    }
    let secrets = match Doc::parse("", text.to_owned()) {
        Ok(doc) => Secrets::of(&doc),
        Err(_) => Secrets::new(unparsed::spans(text, 0..text.len())),
    };
    secrets.quote(text, 0..text.len())
}

impl Secrets {
    pub fn of(doc: &Doc) -> Self {
        if HINT.is_match(doc.text()) { parsed::secrets(doc) } else { Self::default() }
    }

    fn new(mut spans: Vec<Span>) -> Self {
        spans.retain(|span| !span.is_empty());
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|later, earlier| {
            let overlaps = later.start <= earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(later.end);
            }
            overlaps
        });
        Self(spans.into())
    }

    /// Whether the node is a secret value, lies in one, or has one inside.
    pub fn touch(&self, node: Node) -> bool {
        self.within(node.span()).next().is_some()
    }

    /// A part of the text that these were found in, masked.
    pub fn quote<'t>(&self, text: &'t str, part: Span) -> Cow<'t, str> {
        let (mut quoted, mut reached) = (String::new(), part.start);
        for hidden in self.within(part.clone()) {
            quoted.push_str(&text[reached..hidden.start]);
            push_masks(&mut quoted, &text[hidden.clone()]);
            reached = hidden.end;
        }
        let rest = &text[reached..part.end];
        if quoted.is_empty() { Cow::Borrowed(rest) } else { Cow::Owned(quoted + rest) }
    }

    /// As `Doc::line`, masked.
    pub fn line<'d>(&self, doc: &'d Doc, number: usize) -> Cow<'d, str> {
        let Some(&start) = doc.line_starts().get(number.saturating_sub(1)) else { return Cow::Borrowed("") };
        self.quote(doc.text(), start as usize..start as usize + doc.line(number).len())
    }

    fn within(&self, part: Span) -> impl Iterator<Item = Span> {
        let later = self.0[self.0.partition_point(|span| span.end <= part.start)..].iter();
        later
            .take_while(move |span| span.start < part.end)
            .map(move |span| span.start.max(part.start)..span.end.min(part.end))
    }
}

/// Line breaks and indentation stay.
fn push_masks(quoted: &mut String, hidden: &str) {
    const MASKS_BY_LENGTH: [char; 4] = ['*', '·', '•', '🞄'];
    for line in hidden.split_inclusive(['\n', '\r']) {
        let content = line.trim_ascii_start();
        let body = content.trim_end_matches(['\n', '\r']);
        quoted.push_str(&line[..line.len() - content.len()]);
        quoted.extend(body.chars().map(|c| MASKS_BY_LENGTH[c.len_utf8() - 1]));
        quoted.push_str(&content[body.len()..]);
    }
}
