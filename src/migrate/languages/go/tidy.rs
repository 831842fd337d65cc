//! Brings an edited Go file back to what the compiler and gofmt want.

use super::align;
use super::imports::{self, Import};
use crate::migrate::{Language, SourceFile, syntax};

/// `edited` with its imports settled and its columns aligned. Text that does not parse is returned as it is.
pub fn tidy(file: &SourceFile, mut edited: String) -> String {
    let Ok(original) = syntax::parse(file) else { return edited };
    // An import whose name was never seen in use may be called something else than its path suggests.
    let were_used = imports::qualifiers(&file.text, original.root_node());
    while let Ok(tree) = syntax::parse_text(Language::Go, &edited) {
        let root = tree.root_node();
        let used = imports::qualifiers(&edited, root);
        let is_unused = |import: &Import| were_used.contains(&*import.name) && !used.contains(&*import.name);
        match imports::settle(&edited, &imports::read(&edited, root), is_unused) {
            Some(settled) => edited = settled,
            None => {
                let (mut aligned, mut copied) = (String::with_capacity(edited.len()), 0);
                for (span, blanks) in align::paddings(&file.text, &edited, root) {
                    aligned.extend([&edited[copied..span.start], &blanks]);
                    copied = span.end;
                }
                return aligned + &edited[copied..];
            }
        }
    }
    edited
}
