//! For a terminal or a log.

use std::fmt::Write;

use super::{Detail, Section, headline, omissions, sdk_headline, sections, tally};
use crate::diff::Diff;
use crate::doc::printable;

pub fn text(diff: &Diff, detail: Detail) -> String {
    let mut out = String::new();
    for line in [Some(headline(diff)), sdk_headline(diff)].into_iter().flatten() {
        let _ = writeln!(out, "{line}.");
    }
    let kinds = tally(diff);
    if let Some(width) = kinds.iter().map(|(kind, _)| kind.id().len()).max() {
        out.push_str("\n  breaking   risky    safe\n");
        for (kind, counts) in kinds {
            let [breaking, risky, safe] =
                counts.map(|count| if count == 0 { "-".to_owned() } else { count.to_string() });
            let _ = writeln!(out, "  {breaking:>8}{risky:>8}{safe:>8}  {:width$}  {}", kind.id(), kind.title());
        }
    }
    let (sections, left_out) = sections(diff, detail);
    sections.iter().for_each(|one| section(&mut out, one, detail));
    if detail == Detail::All && !diff.respelled.is_empty() {
        out.push_str("\nRespelled tokens\n");
        for (old, new) in &diff.respelled {
            let _ = writeln!(out, "  {} -> {}", printable(old), printable(new));
        }
    }
    if let Some(note) = omissions(diff, left_out, detail) {
        let _ = writeln!(out, "\n{note}");
    }
    if let Some(line) = crate::left_out::summary(&diff.left_out) {
        let _ = writeln!(out, "\n{line}");
    }
    out
}

fn section(out: &mut String, section: &Section, detail: Detail) {
    let first = section.first();
    let partner = first.new_entry.as_ref().map(|new| format!(" -> {new}")).unwrap_or_default();
    let _ = writeln!(out, "\n{}", printable(&format!("{}{partner}", first.entry)));
    for row in &section.rows {
        let path = if row.change.path.is_root() { String::new() } else { format!("{}: ", row.change.path) };
        let remarks = row.remarks().map(|remarks| format!(" ({remarks})")).unwrap_or_default();
        let line = format!("{:8}  {path}{}{remarks}", row.change.severity.name(), row.change.message);
        let _ = writeln!(out, "  {}", printable(&line));
        for successor in row.successors(detail) {
            let _ = writeln!(out, "              {}", printable(&successor));
        }
    }
    let (uses, more) = section.uses(detail);
    for (index, place) in uses.iter().enumerate() {
        let _ = writeln!(out, "  {:8}  {}", if index == 0 { "used at" } else { "" }, printable(place));
    }
    if more > 0 {
        let _ = writeln!(out, "            and {more} more");
    }
}
