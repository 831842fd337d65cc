//! Brings an edited Go file back to what the compiler and gofmt want.

use std::cell::LazyCell;

use super::align;
use super::imports::{self, Import};
use crate::migrate::syntax::gaps::{self, Parsed};
use crate::migrate::{Language, SourceFile};

/// `edited` with its imports settled and its columns aligned. `None` if it does not parse.
pub fn tidy(file: &SourceFile, mut edited: String) -> Option<String> {
    let parse = |text: &str| gaps::parse_edited(Language::Go, &file.text, text);
    // An import whose name was never seen in use may be called something else than its path suggests.
    let were_used = LazyCell::new(|| {
        let original = gaps::parse(Language::Go, &file.text);
        original.map(|original| imports::qualifiers(&file.text, original.tree.root_node())).unwrap_or_default()
    });
    let Parsed { mut tree, gaps } = parse(&edited)?;
    let text = edited.clone();
    let used = imports::qualifiers(&text, tree.root_node());
    let in_gap = |wanted: &str| gaps.iter().any(|gap| text[gap.clone()].contains(wanted));
    let is_unused = |Import { name, .. }: &Import| {
        !matches!(&**name, "_" | ".") && !used.contains(&**name) && !in_gap(name) && were_used.contains(&**name)
    };
    while let Some(settled) = imports::settle(&edited, &imports::read(&edited, tree.root_node()), is_unused) {
        tree = parse(&settled)?.tree;
        edited = settled;
    }
    // The tree counts the lines of a gap as one, so its rows are not those of the text.
    if in_gap("\n") {
        return Some(edited);
    }
    let (mut aligned, mut copied) = (String::with_capacity(edited.len()), 0);
    for (span, blanks) in align::paddings(&file.text, &edited, tree.root_node()) {
        aligned.extend([&edited[copied..span.start], &blanks]);
        copied = span.end;
    }
    aligned += &edited[copied..];
    (aligned == edited || parse(&aligned).is_some()).then_some(aligned)
}
