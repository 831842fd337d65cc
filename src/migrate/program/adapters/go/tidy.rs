//! Brings an edited Go file back to what the compiler and gofmt want.

use std::cell::LazyCell;

use super::align;
use super::imports::{self, Import};
use crate::migrate::{Language, SourceFile, syntax};

/// `edited` with its imports settled and its columns aligned. `None` if it does not parse.
pub fn tidy(file: &SourceFile, mut edited: String) -> Option<String> {
    // An import whose name was never seen in use may be called something else than its path suggests.
    let were_used = LazyCell::new(|| {
        syntax::parse(file).map(|original| imports::qualifiers(&file.text, original.root_node())).unwrap_or_default()
    });
    let mut tree = syntax::parse_text(Language::Go, &edited).ok()?;
    let text = edited.clone();
    let used = imports::qualifiers(&text, tree.root_node());
    let is_unused = |import: &Import| {
        !matches!(&*import.name, "_" | ".") && !used.contains(&*import.name) && were_used.contains(&*import.name)
    };
    while let Some(settled) = imports::settle(&edited, &imports::read(&edited, tree.root_node()), is_unused) {
        tree = syntax::parse_changed(Language::Go, tree, &edited, &settled).ok()?;
        edited = settled;
    }
    let (mut aligned, mut copied) = (String::with_capacity(edited.len()), 0);
    for (span, blanks) in align::paddings(&file.text, &edited, tree.root_node()) {
        aligned.extend([&edited[copied..span.start], &blanks]);
        copied = span.end;
    }
    aligned += &edited[copied..];
    (aligned == edited || syntax::parse_changed(Language::Go, tree, &edited, &aligned).is_ok()).then_some(aligned)
}
