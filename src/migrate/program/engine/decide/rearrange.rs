//! Takes entries out of records and puts others in. All that happens to one record is one set of edits, so two
//! values that go into the same new object share it.

use super::{Decider, tie_to};
use crate::diff::Member;
use crate::migrate::program::model::{Fragment, Kind, NodeId, Program, layout};
use crate::migrate::{Edit, Piece, Safety};

#[derive(Default)]
pub struct Rearrangement<'a> {
    pub removed: Vec<NodeId>,
    pub added: Vec<Addition<'a>>,
    /// The positions of the sites that ask for it.
    sites: Vec<usize>,
}

pub struct Addition<'a> {
    /// The entry that had the value.
    pub from: Option<NodeId>,
    /// The objects to make around it.
    pub parents: Vec<Member<'a>>,
    pub key: String,
    pub value: Vec<Piece>,
    /// Whether keys are spelt as the schema has them.
    pub is_untyped: bool,
}

/// A new entry, and the old one that its first value comes from.
type Composed = (Option<NodeId>, Vec<Piece>);

impl<'a> Decider<'a> {
    pub(super) fn rearranging(&mut self, record: NodeId, site: usize) -> &mut Rearrangement<'a> {
        let plan = self.rearrangements.entry(record).or_default();
        plan.sites.push(site);
        plan
    }

    pub(super) fn rearrange(&mut self) {
        for (record, plan) in std::mem::take(&mut self.rearrangements) {
            let edits = self.edits_of(record, &plan);
            for site in plan.sites {
                let site = &mut self.sites[site];
                site.together.push(tie_to(self.program, record));
                match &edits {
                    Ok(edits) => site.edits.extend(edits.iter().cloned()),
                    Err(reason) => {
                        site.message += &format!(" Do so by hand, because {reason}.");
                        (site.safety, site.edits) = (Safety::Manual, Vec::new());
                    }
                }
            }
        }
    }

    fn edits_of(&self, record: NodeId, plan: &Rearrangement<'a>) -> Result<Vec<Edit>, String> {
        let (program, file, mut edits) = (self.program, self.program.file(record), Vec::new());
        let (Kind::Record { entries: written, .. } | Kind::Call { args: written, .. }) = program.kind(record) else {
            return Err("its object is not written out".to_owned());
        };
        let mut removed: Vec<NodeId> = written.iter().copied().filter(|entry| plan.removed.contains(entry)).collect();
        let mut appended = Vec::new();
        let mut added: Vec<_> = plan.added.iter().collect();
        added.sort_by_key(|it| it.from.map_or(usize::MAX, |entry| program.span(entry).start));
        for (from, entry) in self.compose(record, added, 0, &mut edits)? {
            // An entry stays on its line, and so between its comments.
            match removed.iter().position(|&it| Some(it) == from) {
                Some(position) => edits.push(Edit::new(file.id, program.span(removed.remove(position)), entry)),
                None => appended.push(entry),
            }
        }
        if !appended.is_empty() {
            // The options stay last.
            let kept = written.iter().filter(|entry| !removed.contains(entry));
            edits.push(
                match kept.max_by_key(|&&entry| program.key(entry) != Some(program.conventions.options_keyword)) {
                    Some(&last) => append(program, last, appended),
                    None if removed.is_empty() => fill_empty(program, record, appended.join(&separator(program)))?,
                    None => Edit::new(file.id, program.span(removed.remove(0)), appended.join(&separator(program))),
                },
            );
        }
        // Neighbours on one line share a comma, so they go as one.
        let is_run =
            |a: &NodeId, b: &NodeId| file.slice(program.span(*a).end..program.span(*b).start).trim_matches(' ') == ",";
        for run in removed.chunk_by(is_run) {
            edits.push(layout::remove_entries(
                program,
                record,
                program.span(run[0]).start..program.span(run[run.len() - 1]).end,
            ));
        }
        Ok(edits)
    }

    /// The entries for `additions`, of whose parents the first `depth` are made already.
    fn compose(
        &self,
        record: NodeId,
        mut additions: Vec<&Addition<'a>>,
        depth: usize,
        edits: &mut Vec<Edit>,
    ) -> Result<Vec<Composed>, String> {
        let (program, mut entries) = (self.program, Vec::new());
        while let Some(&first) = additions.first() {
            let (key, value) = match first.parents.get(depth) {
                None => (first.key.clone(), additions.remove(0).value.clone()),
                Some(parent) => {
                    let is_inside =
                        |it: &mut &Addition| it.parents.get(depth).is_some_and(|own| own.name == parent.name);
                    let inner =
                        self.compose(record, additions.extract_if(.., is_inside).collect(), depth + 1, edits)?;
                    let (stem, package, library) =
                        self.flow.surface.new_type(parent.value.single()).ok_or("its type has no name")?;
                    let object = Fragment::Object {
                        stem: &stem,
                        package,
                        library: &library,
                        is_list: parent.value.items().is_some(),
                    };
                    let template = program.adapter.compose(program, record, object, edits)?;
                    let (open, close) = template.split_once('$').unwrap_or_default();
                    let value = [
                        vec![open.into()],
                        inner.into_iter().map(|it| it.1).collect::<Vec<_>>().join(&separator(program)),
                        vec![close.into()],
                    ]
                    .concat();
                    (self.key_for(*parent, first.is_untyped), value)
                }
            };
            let lead =
                program.adapter.compose(program, record, Fragment::Key { key: &key, is_nested: depth > 0 }, edits)?;
            let (before, after) = lead.strip_suffix("$)").map_or((&*lead, None), |before| (before, Some(")".into())));
            entries.push((first.from, [vec![before.into()], value, Vec::from_iter(after)].concat()));
        }
        Ok(entries)
    }
}

fn separator(program: &Program) -> Piece {
    if program.conventions.has_accessors { "." } else { ", " }.into()
}

/// Puts `entries` into `record`, which has none.
fn fill_empty(program: &Program, record: NodeId, entries: Vec<Piece>) -> Result<Edit, String> {
    let (text, span) = (program.text(record), program.span(record));
    let (at, before, after) = match text.strip_suffix(".build()") {
        _ if program.conventions.is_class_based && !matches!(program.kind(record), Kind::Record { .. }) => {
            return Err("its object is not written out".to_owned());
        }
        chain if program.conventions.has_accessors => (span.start + chain.unwrap_or(text).trim_end().len(), ".", ""),
        _ if program.conventions.is_class_based && text.ends_with(')') => (span.end, " { ", " }"),
        _ => (span.end - 1, "", ""),
    };
    Ok(Edit::new(program.file(record).id, at..at, [vec![before.into()], entries, vec![after.into()]].concat()))
}

/// Puts `entries` after `last`, and after the comment on its line.
fn append(program: &Program, last: NodeId, entries: Vec<Vec<Piece>>) -> Edit {
    let (file, (end, gap, indent)) = (program.file(last), layout::after_item(program, last));
    let line_end = file.line_span(end).end;
    let rest = file.slice(end..line_end).trim_start().strip_prefix(',').map(str::trim_start);
    let ends_line =
        gap.starts_with(",\n") && rest.is_some_and(|it| it.is_empty() || it.starts_with('#') || it.starts_with("//"));
    let (at, before, after) = if ends_line { (line_end, format!("\n{indent}"), ",") } else { (end, gap, "") };
    let pieces =
        entries.into_iter().flat_map(|entry| [vec![before.as_str().into()], entry, vec![after.into()]].concat());
    Edit::new(file.id, at..at, pieces.collect::<Vec<_>>())
}
