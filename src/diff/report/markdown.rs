//! For a comment on a pull request.

use std::fmt::Write;

use super::{Detail, Section, headline, omissions, sdk_headline, sections, tally};
use crate::diff::{Diff, Severity};
use crate::doc::{count, markdown};

/// GitHub refuses a comment of more than 65,536 characters.
const COMMENT_BYTES: usize = 60_000;
/// So that one huge entry leaves room for the others.
const MOST_ROWS: usize = 100;

pub fn markdown(diff: &Diff, detail: Detail) -> String {
    let mut out = format!("## Schema changes\n\n**{}.**\n", headline(diff));
    if let Some(line) = sdk_headline(diff) {
        let _ = writeln!(out, "{line}.");
    }
    if !diff.changes.is_empty() {
        out.push_str("\n| Kind | Breaking | Risky | Safe | |\n|---|--:|--:|--:|---|\n");
    }
    for (kind, counts) in tally(diff) {
        let counts = counts.map(|count| if count == 0 { String::new() } else { count.to_string() });
        let _ = writeln!(out, "| `{}` | {} | {} |", kind.id(), counts.join(" | "), kind.title());
    }
    let (sections, left_out) = sections(diff, detail);
    for (index, one) in sections.iter().enumerate() {
        let text = section(one, detail);
        if detail == Detail::Folded && out.len() + text.len() > COMMENT_BYTES {
            let rest: usize = sections[index..].iter().flat_map(|one| &one.rows).map(|row| row.repeats + 1).sum();
            let _ = writeln!(out, "\nCut to fit a comment: {} left out.", count(rest, "more change"));
            break;
        }
        out.push_str(&text);
    }
    if detail == Detail::All && !diff.respelled.is_empty() {
        out.push_str("\n### Respelled tokens\n\n");
        for (old, new) in &diff.respelled {
            let _ = writeln!(out, "- {} to {}", code(old), code(new));
        }
    }
    if let Some(note) = omissions(diff, left_out, detail) {
        let _ = writeln!(out, "\n{note}");
    }
    if let Some(line) = crate::left_out::summary(&diff.left_out) {
        let _ = writeln!(out, "\n{}", markdown::prose(&line, false));
    }
    out
}

fn section(section: &Section, detail: Detail) -> String {
    let first = section.first();
    let partner = first.new_entry.as_ref().map(|new| format!(" to {}", code(new))).unwrap_or_default();
    let mut out = format!("\n### {}{partner}\n\n", code(&first.entry));
    let (uses, more) = section.uses(detail);
    if !uses.is_empty() {
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        let _ =
            writeln!(out, "Used at {}{more}.\n", uses.iter().map(|place| code(place)).collect::<Vec<_>>().join(", "));
    }
    let shown = if detail == Detail::All { section.rows.len() } else { section.rows.len().min(MOST_ROWS) };
    for row in &section.rows[..shown] {
        let change = row.change;
        let stress = if change.severity == Severity::Breaking { "**" } else { "" };
        let path = if change.path.is_root() { String::new() } else { format!(" {}", code(&change.path.to_string())) };
        let remarks =
            row.remarks().map(|remarks| format!(" ({})", markdown::prose(&remarks, false))).unwrap_or_default();
        let _ = writeln!(
            out,
            "- {stress}{}{stress}{path}: {}{remarks}",
            change.severity.name(),
            markdown::prose(&change.message, false)
        );
        for successor in row.successors(detail) {
            let _ = writeln!(out, "  - {}", markdown::prose(&successor, false));
        }
    }
    if let rest @ 1.. = section.rows[shown..].iter().map(|row| row.repeats + 1).sum::<usize>() {
        let _ = writeln!(out, "- and {rest} more");
    }
    out
}

fn code(text: &str) -> String {
    markdown::code(text, false)
}
