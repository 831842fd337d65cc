//! `.tf.json`. A file is translated to native syntax and migrated there. Each block that changed is then compared with
//! what it was, and the difference is edited into the JSON.

mod native;
mod patch;
mod template;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::ast::{Block, blocks};
use super::lower::lower;
use super::whole::by_hand;
use crate::doc::{Doc, NodeId};
use crate::migrate::{Edit, Findings, Language, Safety, Site, SourceFile, Span, splice, syntax};
use crate::schema::Catalog;

/// Whether the strings of an argument in a block of some `kind` are references or types, and no templates.
fn is_bare(kind: &str, argument: &str) -> bool {
    matches!(
        (kind, argument),
        ("resource" | "data" | "ephemeral" | "module" | "output" | "import", "depends_on" | "provider" | "providers")
            | ("lifecycle", "ignore_changes" | "replace_triggered_by")
            | ("moved" | "removed" | "import", "from" | "to")
            | ("dynamic", "iterator")
            | ("variable", "type")
    )
}

pub struct Translation {
    pub text: String,
    doc: Doc,
    /// Each top-level block: its braces in `text`, and its body in the JSON.
    blocks: Vec<(Span, NodeId)>,
    /// Offsets in `text`, in order, each with the JSON that is translated from there on.
    origins: Vec<(usize, Span)>,
}

impl Translation {
    /// `None` if the file, or a template in it, does not parse. The `catalogs` tell blocks from attributes.
    pub fn of(file: &SourceFile, catalogs: [&Catalog; 2]) -> Option<Translation> {
        let doc = Doc::parse_json(&file.text)?;
        let native::Native { text, blocks, origins } = native::translate(doc.roots().next()?, catalogs);
        syntax::parse_text(Language::Hcl, &text).ok()?;
        Some(Translation { text, doc, blocks, origins })
    }

    fn origin(&self, offset: usize) -> Span {
        let after = self.origins.partition_point(|(start, _)| *start <= offset);
        self.origins.get(after.saturating_sub(1)).map_or(0..0, |(_, span)| span.clone())
    }

    fn block_of(&self, edit: &Edit) -> Option<usize> {
        let block = self.blocks.partition_point(|(braces, _)| braces.start <= edit.span.start).checked_sub(1)?;
        (edit.span.end <= self.blocks[block].0.end).then_some(block)
    }

    /// The edits of the JSON for each block that `edits` touch. A block is missing if they cannot be spelt.
    fn patches(&self, file: &SourceFile, native: &SourceFile, edits: &[&Edit]) -> Option<BTreeMap<usize, Vec<Edit>>> {
        let edited = Some(splice(native, edits, super::verbatim)).filter(|spliced| spliced.lost.is_empty())?.text;
        let before = lower(&self.text, &syntax::parse_text(Language::Hcl, &self.text).ok()?);
        let after = lower(&edited, &syntax::parse_text(Language::Hcl, &edited).ok()?);
        let pairs: Vec<(&Block, &Block)> = blocks(&before).zip(blocks(&after)).collect();
        let touched: BTreeSet<usize> = edits.iter().filter_map(|edit| self.block_of(edit)).collect();
        let patch = |number: usize| {
            let ((old, new), body) = (pairs.get(number)?, self.doc.node(self.blocks[number].1));
            Some((number, patch::edits(file, body, (&self.text, old), (&edited, new))?))
        };
        Some(touched.into_iter().filter_map(patch).collect())
    }

    /// Moves what was found in `native` to `file`. The rewrites of one block go together.
    pub fn carry_back(&self, file: &SourceFile, native: &SourceFile, findings: &mut Findings) {
        let blocks_of = |site: &Site| -> Option<BTreeSet<usize>> {
            site.edits.iter().filter(|edit| edit.file == file.id).map(|edit| self.block_of(edit)).collect()
        };
        findings.sites.iter_mut().filter(|site| blocks_of(site).is_none()).for_each(|site| by_hand(site, "JSON"));
        let edits: IndexSet<&Edit> =
            findings.sites.iter().flat_map(|it| &it.edits).filter(|it| it.file == file.id).collect();
        let patches = self.patches(file, native, &Vec::from_iter(edits)).unwrap_or_default();

        let mut same_in_both = BTreeSet::new();
        findings.sites.retain_mut(|site| {
            if site.file == file.id {
                site.span = self.origin(site.span.start);
            }
            let touched = blocks_of(site).unwrap_or_default();
            if touched.is_empty() {
                return true;
            }
            let Some(edits) = touched.iter().map(|block| patches.get(block)).collect::<Option<Vec<_>>>() else {
                by_hand(site, "JSON");
                return true;
            };
            site.edits.retain(|edit| edit.file != file.id);
            site.edits.extend(edits.into_iter().flatten().cloned());
            site.together.extend(touched.iter().map(|block| format!("json {} {block}", file.id.0)));
            if site.edits.is_empty() {
                same_in_both.insert(site.cause.clone());
            }
            !site.edits.is_empty()
        });
        // Such a block may be migrated already, and so may what reads it.
        for site in findings.sites.iter_mut().filter(|it| it.safety == Safety::Safe && same_in_both.contains(&it.cause))
        {
            site.message += &format!(" {} fits both versions: check that this is not migrated already.", file.path);
            site.safety = Safety::Review;
        }
        for (_, offset) in findings.notes.iter_mut().filter_map(|it| it.place.as_mut()).filter(|(id, _)| *id == file.id)
        {
            *offset = self.origin(*offset).start;
        }
        findings.unread.iter_mut().filter(|it| it.path == file.path).for_each(|it| it.line = None);
    }
}
