//! The lines of an example, in any syntax.

use super::sample::Setting;
use crate::doc::{printable, wrapped};
use crate::schema::Schema;

pub(super) const MARK: &str = "FILL IN";

#[derive(Clone, Default)]
pub(super) struct Line {
    pub text: String,
    pub is_selected: bool,
}

impl Line {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_selected: false }
    }

    pub fn after(self, lead: &str) -> Self {
        Self { text: format!("{lead}{}", self.text), ..self }
    }
}

/// `head`, and `lines` indented below it.
pub(super) fn nested(head: String, lines: Vec<Line>) -> Vec<Line> {
    std::iter::once(Line::new(head)).chain(lines.into_iter().map(|line| line.after("  "))).collect()
}

/// The lines that spell a setting, below its description and commented out if it is only on offer.
pub(super) fn finished(setting: &Setting<'_>, lines: Vec<Line>) -> Vec<Line> {
    let description = if setting.is_described { description(&setting.field.schema) } else { Vec::new() };
    let finish = |line: Line| Line {
        is_selected: line.is_selected || setting.is_selected,
        ..line.after(if setting.is_set { "" } else { "# " })
    };
    description.into_iter().chain(lines.into_iter().map(finish)).collect()
}

pub(super) fn description(schema: &Schema) -> Vec<Line> {
    let mut text = schema.summary().unwrap_or_default();
    if let Some((_, values)) = schema.fact_lines().into_iter().find(|(label, _)| *label == "enum") {
        text = format!("{text} One of {values}.");
    }
    // Two marks tell a description from a line that is there to be uncommented.
    wrapped(one_line(&text).trim(), 96).into_iter().map(|line| Line::new(line).after("## ")).collect()
}

pub(super) fn fill_in(limits: Option<&str>) -> String {
    match limits {
        None => String::new(),
        Some("") => format!(" # {MARK}"),
        Some(limits) => format!(" # {MARK}: {}", one_line(limits)),
    }
}

/// YAML 1.1 takes these two for line breaks, which would end a comment.
pub(super) fn one_line(text: &str) -> String {
    printable(text).replace(['\u{2028}', '\u{2029}'], " ")
}
