//! Two versions of a text as a coloured diff.

use std::time::Duration;

use ratatui::style::Style;
use similar::{ChangeTag, TextDiff};

use super::text::{self, Text};
use super::theme;

/// After this long a diff settles for hunks that are right but larger than they need be.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Hunks {
    pub rows: Vec<Text>,
    /// For each row, its line in the old text, or the next one there.
    pub old_lines: Vec<usize>,
    /// The rows that are added or removed.
    pub changed: Vec<usize>,
    added: usize,
    removed: usize,
}

pub fn gutter(line: Option<usize>, sign: &str, style: Style) -> Text {
    let number = line.map(|line| line.to_string()).unwrap_or_default();
    text::join(text::line(format!("{number:>4} "), theme::FAINT), text::line(format!("{sign} "), style))
}

impl Hunks {
    pub fn new(old: &str, new: &str, context: usize) -> Self {
        Self::coloured(old, new, context, |_| None)
    }

    /// `colour` gives the unchanged line with that number in `old`, where it has colours.
    pub fn coloured(old: &str, new: &str, context: usize, colour: impl Fn(usize) -> Option<Text>) -> Self {
        let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
        let mut hunks = Self::default();
        let (mut above, mut passed, mut heading) = (old.lines(), 0, "");
        for group in diff.grouped_ops(context) {
            let mut line = group.first().map_or(0, |operation| operation.old_range().start) + 1;
            if line > 1 {
                // As in git, a hunk is headed by the last line above it that is not indented.
                heading = above
                    .by_ref()
                    .take(line - 1 - passed)
                    .filter(|row| row.starts_with(char::is_alphabetic))
                    .last()
                    .unwrap_or(heading);
                passed = line - 1;
                let begins_anew = above.clone().next().is_some_and(|row| row.starts_with(char::is_alphabetic));
                let heading = if begins_anew { "" } else { heading };
                hunks.push(line, text::line(format!("   ⋮   {}", text::bounded(heading)), theme::FAINT));
            }
            for change in group.iter().flat_map(|operation| diff.iter_inline_changes(operation)) {
                let (sign, style) = match change.tag() {
                    ChangeTag::Equal => (" ", theme::PLAIN),
                    ChangeTag::Delete => ("-", theme::BAD),
                    ChangeTag::Insert => ("+", theme::GOOD),
                };
                let row = gutter(change.old_index().map(|index| index + 1), sign, style);
                let marked = change.iter_strings_lossy().map(|(changed, part)| {
                    let style = if changed && !part.trim().is_empty() { style.bold().underlined() } else { style };
                    text::styled(part.trim_end_matches(['\n', '\r']), style, &[])
                });
                let row = match (change.tag() == ChangeTag::Equal).then(|| colour(line)).flatten() {
                    Some(coloured) => text::join(row, coloured),
                    None => marked.fold(row, text::join),
                };
                hunks.changed.extend((change.tag() != ChangeTag::Equal).then_some(hunks.rows.len()));
                hunks.push(line, row);
                line += usize::from(change.old_index().is_some());
                hunks.added += usize::from(change.tag() == ChangeTag::Insert);
                hunks.removed += usize::from(change.tag() == ChangeTag::Delete);
            }
        }
        hunks
    }

    pub fn push(&mut self, old_line: usize, row: Text) {
        self.rows.push(row);
        self.old_lines.push(old_line);
    }

    /// Adds `other` below a heading.
    pub fn append(&mut self, heading: &str, other: Hunks) {
        if !self.rows.is_empty() {
            self.push(0, Text::default());
        }
        self.push(0, text::join(text::line(format!("{heading}  "), theme::STRONG), other.counts()));
        self.changed.extend(other.changed.iter().map(|row| row + self.rows.len()));
        self.rows.extend(other.rows);
        self.old_lines.extend(other.old_lines);
        self.added += other.added;
        self.removed += other.removed;
    }

    pub fn counts(&self) -> Text {
        let added = text::line(format!("+{} ", self.added), theme::GOOD);
        text::join(added, text::line(format!("-{}", self.removed), theme::BAD))
    }
}
