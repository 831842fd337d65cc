//! What surrounds every screen: the header, the footer and the help.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::keymap::{Action, Scope};
use super::paint::pane::{self, Pane, Title};
use super::paint::text::{self, Text};
use super::paint::theme;

/// An action on offer, and a word for it.
pub type Hint = (Action, &'static str);

const SPINNER: [&str; 10] = ["⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"];
const LEGEND: [(&str, &str); 5] = [
    ("*", "Required"),
    ("#", "A number fed by an id"),
    ("✗ !", "An error, a warning"),
    ("faint type", "Only an output"),
    ("struck out", "Deprecated"),
];

pub struct Tab {
    pub number: usize,
    pub name: &'static str,
    pub badge: Text,
    pub active: bool,
}

pub fn spinner(ticks: usize, doing: &str) -> Text {
    text::join(text::line(SPINNER[ticks % SPINNER.len()], theme::ACCENT), text::line(format!(" {doing}"), theme::PLAIN))
}

pub fn keys_line(keys: &[(&str, &str)]) -> Text {
    let parts = keys.iter().enumerate().flat_map(|(number, (key, label))| {
        let gap = if number + 1 < keys.len() { "  " } else { "" };
        [text::span(key, theme::HEADING), text::span(format!(" {label}{gap}"), theme::PLAIN)]
    });
    parts.collect()
}

/// Gives the columns of each tab.
pub fn header(frame: &mut Buffer, area: Rect, title: &str, tabs: &[Tab], state: &Text) -> Vec<Range<usize>> {
    let area = pane::padded(area);
    let labels: Vec<Text> = tabs.iter().map(tab_label).collect();
    let spare = usize::from(area.width)
        .saturating_sub(labels.iter().map(|label| label.width() + 1).sum::<usize>() + state.width() + 3);
    let mut row = text::line(if spare >= 11 { "schemaview " } else { "" }, theme::STRONG);
    let mut columns = Vec::new();
    for label in labels {
        row.push_span(text::span(if columns.is_empty() { "" } else { "│" }, theme::FAINT));
        let start = usize::from(area.x) + row.width();
        columns.push(start..start + label.width());
        row = text::join(row, label);
    }
    let room = usize::from(area.width).saturating_sub(row.width() + state.width() + 5);
    let title = if room < 6 { Text::default() } else { text::keep_end(text::line(title, theme::FAINT), room) };
    text::put_ends(frame, area, &row, &text::dotted([title, state.clone()]));
    columns
}

fn tab_label(tab: &Tab) -> Text {
    let mut label = text::line(format!(" {} ", tab.number), theme::FAINT);
    label.push_span(text::span(format!("{} ", tab.name), theme::PLAIN));
    if tab.badge.width() > 0 {
        label = text::join(text::join(label, tab.badge.clone()), text::line(" ", theme::PLAIN));
    }
    if tab.active {
        label.spans.iter_mut().for_each(|part| part.style = theme::SELECTED.bold());
    }
    label
}

/// As many hints as fit, and always the way to the help and out.
pub fn footer(frame: &mut Buffer, area: Rect, scope: Scope, hints: &[Hint]) {
    let keyed = |hints: &[Hint]| {
        keys_line(&hints.iter().map(|&(action, label)| (scope.key_for(action), label)).collect::<Vec<_>>())
    };
    let always = keyed(&[(Action::Help, "help"), (Action::Quit, "quit")]);
    let room = usize::from(area.width).saturating_sub(always.width() + 2);
    let fitting = (0..=hints.len()).rev().map(|count| keyed(&hints[..count])).find(|line| line.width() <= room);
    text::put_ends(frame, area, &fitting.unwrap_or_default(), &always);
}

type Section = (&'static str, Vec<(String, &'static str)>);

fn help_column(sections: &[Section]) -> Vec<Text> {
    let column =
        sections.iter().flat_map(|(_, rows)| rows).map(|(keys, _)| keys.chars().count() + 1).max().unwrap_or(0);
    let row = |(keys, help): &(String, &str)| {
        text::join(text::line(format!("{keys:<column$}"), theme::ACCENT), text::line(help, theme::PLAIN))
    };
    let section = |(title, rows): &Section| {
        [vec![text::line(title, theme::STRONG)], rows.iter().map(row).collect(), vec![Text::default()]]
    };
    sections.iter().flat_map(section).flatten().collect()
}

/// The keys that hold on a screen, in two columns if they fit.
pub fn help(frame: &mut Buffer, area: Rect, pane: &mut Pane, screen: Scope) {
    let section =
        |scope: Scope| (scope.title(), scope.bindings().iter().map(|one| (one.keys.join(" "), one.help)).collect());
    let (mut left, mut right) = (vec![section(screen)], vec![section(Scope::Moving), section(Scope::Everywhere)]);
    if screen == Scope::Browse {
        left.push(section(Scope::Copy));
        right.insert(0, section(Scope::Panes));
        right.push(("In the tree", LEGEND.map(|(mark, meaning)| (mark.to_owned(), meaning)).into()));
    }
    let widest = |rows: &[Text]| rows.iter().map(Text::width).max().unwrap_or(0);
    let (left, right) = (help_column(&left), help_column(&right));
    let column = widest(&left) + 3;
    let two = column + widest(&right) + 4 <= area.width.into();
    let mut rows = if two { text::side_by_side(left, column, right) } else { [left, right].concat() };
    rows.pop();
    let width = widest(&rows) + 4;
    let place = pane::popup(frame, area, width as u16, rows.len() as u16 + 2);
    let scrolls = usize::from(place.height) < rows.len() + 2;
    let hints = keys_line(&[("j k", "scroll"), ("Esc", "close")][usize::from(!scrolls)..]);
    pane.frame(frame, place, Title::new("Keys", true).and(hints));
    pane.lines(frame, &rows);
}
