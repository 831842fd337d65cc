//! What each row of the tree says.

use super::outline::{Heading, Item, module_of};
use super::tree::{Row, Tree};
use crate::projection::takes_string_id;
use crate::schema::{Entry, EntryKind, Family, Field, Side};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;
use crate::tui::problems::sign_of;

const LONGEST_NAME: usize = 56;

/// What tells an entry from others of its name: beside the name, and against the far edge.
fn entry_labels(entry: &Entry, has_heading: bool) -> (&str, &str) {
    let noun = if entry.kind == EntryKind::Resource { "" } else { entry.noun() };
    match (&entry.kube, entry.family()) {
        (Some(kube), _) if has_heading => (&kube.version, ""),
        (Some(kube), _) => (&kube.version, &kube.group),
        (None, Family::Terraform) if entry.kind == EntryKind::Provider => ("", noun),
        (None, Family::Terraform) => ("", ""),
        (None, _) if has_heading && entry.kind != EntryKind::Provider => ("", ""),
        (None, Family::Kubernetes) => (entry.id.rsplit('.').nth(1).unwrap_or_default(), noun),
        (None, Family::Pulumi) => (module_of(entry), noun),
    }
}

fn beside_name(entry: &Entry, has_heading: bool) -> Text {
    text::line(format!(" {}", entry_labels(entry, has_heading).0).trim_end(), theme::FAINT)
}

fn has_one_group(tree: &Tree) -> bool {
    let entries = tree.catalog.entries();
    entries.first().map(|entry| entry.group()) == entries.last().map(|entry| entry.group())
}

fn entry_row(entry: &Entry, has_heading: bool, is_group_known: bool) -> (Text, Text) {
    let far = if is_group_known { "" } else { entry_labels(entry, has_heading).1 };
    let style = if entry.kind == EntryKind::Type || has_heading { theme::PLAIN } else { theme::STRONG };
    (text::join(text::line(entry.name(), style), beside_name(entry, has_heading)), text::line(far, theme::FAINT))
}

fn heading_row(heading: &Heading) -> (Text, Text) {
    let style = if heading.is_aside { theme::FAINT } else { theme::HEADING };
    (text::line(&heading.name, style), text::line(heading.count.to_string(), theme::FAINT))
}

fn field_row(owner: &Entry, field: &Field) -> (Text, Text) {
    let style = if field.schema.facts().deprecated.is_some() { theme::DEPRECATED } else { theme::PLAIN };
    let mut name = text::line(text::bounded(&field.name), style);
    let marks = [
        (field.required && field.side.is_input(), " *", theme::CAUTION),
        (takes_string_id(owner, field), " #", theme::KEYWORD),
    ];
    name.spans.extend(marks.into_iter().filter(|(holds, ..)| *holds).map(|(_, mark, style)| text::span(mark, style)));
    (name, text::line(field.schema.type_label(), if field.side == Side::Output { theme::FAINT } else { theme::TYPE }))
}

/// Its two ends.
pub fn of_tree(tree: &Tree, row: Row, indent: usize, width: usize) -> (Text, Text) {
    let arrow = match (row.unfolded, tree.has_fields(row)) {
        (true, _) => "▾",
        (false, true) => "▸",
        (false, false) => " ",
    };
    let indent = " ".repeat(indent);
    let (name, right) = match (tree.owner(row), tree.field(row)) {
        (Some(owner), Some(field)) => field_row(owner, field),
        (Some(entry), None) => entry_row(entry, row.depth > 0, entry.kube.is_some() && has_one_group(tree)),
        (None, _) => tree.heading(row).map(heading_row).unwrap_or_default(),
    };
    let mut left = text::join(text::line(format!("{indent}{arrow} "), theme::FAINT), name);
    // A type and a resource can share their name, so the noun keeps its room. So does a count.
    if tree.field(row).is_none() && tree.owner(row).is_none_or(|entry| entry.kube.is_none()) && right.width() > 0 {
        left = text::keep_start(left, width.saturating_sub(right.width() + 1));
    }
    if let Some(level) = tree.mark_of(row) {
        left = text::join(text::join(left, text::line(" ", theme::PLAIN)), sign_of(level));
    }
    (left, right)
}

/// For the list of what a heading holds: a name, and a few words on it.
pub fn of_overview(tree: &Tree, item: Item) -> (Text, Text) {
    let entry = match item {
        Item::Heading(number) => {
            let heading = &tree.outline.headings[number];
            return (heading_row(heading).0, text::line(format!("{} more", heading.count), theme::FAINT));
        }
        Item::Entry(number) => &tree.catalog.entries()[number],
    };
    // Read from the text, since lowering a large entry takes too long for a frame.
    let origin = entry.doc.node(entry.origin);
    let description = origin.get("block").unwrap_or(origin).get_str("description").unwrap_or_default();
    let first = text::bounded(&description).trim_start().split("\n\n").next().unwrap_or_default();
    let words = if first.is_empty() { text::line(entry.noun(), theme::FAINT) } else { text::line(first, theme::PLAIN) };
    let name = text::join(text::line(entry.name(), theme::TYPE), beside_name(entry, true));
    (text::keep_start(name, LONGEST_NAME), words)
}
