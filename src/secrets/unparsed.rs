//! The secret values of a text that has no tree. No value can be told from another, so a Secret shows only its keys.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use crate::doc::Span;

static KIND: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)kind[\\"':=\s]+secret(list)?(?-u:\b)"#));
static SECTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)(?-u:\b)(string)?data(?-u:\b)"#));
static STRING_DATA: LazyLock<Regex> = LazyLock::new(|| pattern(r#"stringData[\\"' ]*:"#));
static KEY: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*(- +)?["']?([A-Za-z0-9_./-]+)["']?:(\s+|$)"#));
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^---(\s|$)"));

pub(super) fn spans(text: &str, part: Span) -> Vec<Span> {
    let ends = SEPARATOR.find_iter(&text[part.clone()]).map(|separator| part.start + separator.start());
    let (mut hidden, mut start) = (Vec::new(), part.start);
    for end in ends.chain([part.end]) {
        if holds_secret(&text[start..end]) {
            hide_values(&text[start..end], start, &mut hidden);
        }
        start = end;
    }
    hidden
}

/// A reference to a Secret has its kind too, and a schema may declare `stringData`.
fn holds_secret(document: &str) -> bool {
    let is_own_kind = |kind: regex::Match| kind.start() == 0 || document[..kind.start()].ends_with('\n');
    KIND.find_iter(document).any(is_own_kind)
        || (KIND.is_match(document) && SECTION.is_match(document) && !is_one_schema(document))
        || (STRING_DATA.is_match(document) && !document.contains("openAPIV3Schema"))
}

fn is_one_schema(document: &str) -> bool {
    document.lines().any(|line| line.starts_with("kind:") && line.trim_end().ends_with("ResourceDefinition"))
}

fn hide_values(document: &str, mut offset: usize, hidden: &mut Vec<Span>) {
    // Lines that are indented beyond a key with a value continue that value, whatever they look like.
    let mut value_depth: Option<usize> = None;
    for whole in document.split_inclusive('\n') {
        let (line, start) = (whole.trim_end(), offset);
        offset += whole.len();
        if line.is_empty() || line == "---" {
            continue;
        }
        let depth = line.len() - line.trim_start().len();
        let key = KEY.captures(line).filter(|_| value_depth.is_none_or(|outer| depth <= outer));
        let Some(key) = key else {
            hidden.push(start..start + line.len());
            continue;
        };
        let value_start = key[0].len();
        value_depth = (value_start < line.len()).then(|| depth + key.get(1).map_or(0, |dash| dash.len()));
        if !matches!(&key[2], "apiVersion" | "kind") || depth > 0 || line[value_start..].contains(' ') {
            hidden.push(start + value_start..start + line.len());
        }
    }
}
