//! The Changes screen, drawn.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;

use super::{ChangesScreen, Row};
use crate::diff::{Change, Severity};
use crate::rules::Category;
use crate::tui::chrome::{self, Hint};
use crate::tui::context::Context;
use crate::tui::keymap::Action;
use crate::tui::paint::pane::Title;
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;
use crate::tui::problems::explained;

const MOST_USES: usize = 40;
/// Below this size there is room for the list alone.
const SMALLEST: (u16, u16) = (40, 14);

fn style_of(severity: Severity) -> Style {
    [theme::GOOD, theme::CAUTION, theme::BAD][severity as usize]
}

fn named(severity: Severity) -> Text {
    text::line(severity.name(), style_of(severity))
}

/// "2 breaking · 9 safe · 1 more breaks SDK code".
fn tally<'c>(changes: impl Iterator<Item = &'c Change>) -> Text {
    let (mut counts, mut in_sdk) = ([0; 3], 0);
    for change in changes {
        counts[change.severity as usize] += 1;
        in_sdk += usize::from(change.sdk_severity == Severity::Breaking && change.severity != Severity::Breaking);
    }
    let counted =
        Severity::WORST_FIRST.map(|severity| (counts[severity as usize], severity.name(), style_of(severity)));
    let parts = counted.into_iter().filter(|(number, ..)| *number > 0);
    let all = text::dotted(parts.map(|(number, name, style)| text::line(format!("{number} {name}"), style)));
    if in_sdk == 0 { all } else { text::join(all, text::line(format!(" ({in_sdk} breaking in the SDK)"), theme::BAD)) }
}

fn verdict(change: &Change) -> Text {
    if change.accepted.is_some() {
        return text::dotted([named(change.severity), text::line("accepted", theme::GOOD)]);
    }
    if change.sdk_severity <= change.severity {
        return named(change.severity);
    }
    text::dotted([
        named(change.severity),
        text::line(format!("SDK {}", change.sdk_severity.name()), style_of(change.sdk_severity)),
    ])
}

fn spelled(change: &Change) -> String {
    if change.path.is_root() { change.entry.clone() } else { format!("{}.{}", change.entry, change.path) }
}

impl ChangesScreen {
    pub fn badge(&self) -> Text {
        let worst = self.changes().iter().map(Change::worst).max();
        worst.map(|worst| text::line(self.changes().len().to_string(), style_of(worst))).unwrap_or_default()
    }

    pub fn hints(&self) -> Vec<Hint> {
        let filtered = self.least.is_some() || !self.words.text().is_empty();
        let all = [
            (Action::Filter, "severity"),
            (Action::Search, "filter"),
            (Action::Regroup, if self.by_kind { "by entry" } else { "by kind" }),
            (Action::SwitchView, if self.shows_raw { "types" } else { "raw" }),
            (Action::Open, "open"),
            (Action::NextLanguage, "language"),
            (Action::NextPane, "pane"),
        ];
        filtered.then_some((Action::Back, "show all")).into_iter().chain(all).collect()
    }

    pub fn draw_prompt(&self, frame: &mut Buffer, area: Rect) {
        self.words.draw(frame, area, "/", &chrome::keys_line(&[("Enter", "keep"), ("Esc", "drop")]));
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, context: &Context) {
        (0..4).for_each(|number| self.pane(number).hide());
        if self.rows.is_empty() || area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return self.draw_list(frame, area);
        }
        let details = if self.focus == 3 { area.height / 2 } else { (area.height / 5).clamp(5, 10) };
        let list = (self.rows.len() + 2).min(usize::from(area.height - details) * 3 / 5).max(5) as u16;
        let [list, sides, details] = area.layout(&Layout::vertical([Length(list), Fill(1), Length(details)]));
        self.draw_list(frame, list);
        let places: [Rect; 2] = sides.layout(&Layout::horizontal([Fill(1), Fill(1)]));
        for (number, (place, label)) in places.into_iter().zip(["Old", "New"]).enumerate() {
            let differing = self.sides[number].raw.rows_not_in(&self.sides[1 - number].raw);
            let (view, focused) = (&mut self.sides[number], self.focus == number + 1);
            if view.absent {
                let pane = self.pane(number + 1);
                pane.frame(frame, place, Title::new(label, focused));
                pane.notice(frame, &text::line(format!("Not in the {} version.", label.to_lowercase()), theme::FAINT));
            } else if self.shows_raw {
                let sign =
                    if number == 0 { text::line("-", theme::BAD.bold()) } else { text::line("+", theme::GOOD.bold()) };
                let signs: Vec<_> = differing.iter().map(|&offset| (offset, sign.clone())).collect();
                view.raw.draw(frame, place, label, focused, &signs, differing.first().copied());
            } else {
                view.types.draw(frame, place, label, focused, &context.previews);
            }
        }
        self.draw_details(frame, details);
    }

    fn draw_list(&mut self, frame: &mut Buffer, area: Rect) {
        let least = match self.least {
            Some(Severity::Breaking) => "breaking only",
            Some(_) => "risky or breaking",
            None => "",
        };
        let words = if self.words.text().is_empty() { String::new() } else { format!("/{}", self.words.text()) };
        let mut title = Title::new(if self.by_kind { "By kind" } else { "By entry" }, self.focus == 0);
        title.left = text::dotted([title.left, text::line(least, theme::CAUTION), text::line(words, theme::CAUTION)]);
        let mut list = std::mem::take(&mut self.list);
        list.pane.frame(frame, area, title.and(tally(self.changes().iter())));
        let width = list.pane.text_width();
        list.rows(frame, self.rows.len(), self.focus == 0, |number| {
            let (left, right) = self.row(self.rows[number], width);
            (text::keep_start(left, width.saturating_sub(right.width() + 1)), right)
        });
        match self.diff() {
            _ if !self.rows.is_empty() => {}
            None => list.pane.notice(frame, &text::line("Reading and comparing…", theme::FAINT)),
            Some(diff) if diff.changes.is_empty() => list.pane.notice(frame, &text::line("✓ No changes", theme::GOOD)),
            Some(_) => {
                list.pane.notice(frame, &text::prose("No change passes the filters. `Esc` drops them.", theme::FAINT))
            }
        }
        self.list = list;
    }

    fn row(&self, (group, change): Row, width: usize) -> (Text, Text) {
        let group = &self.groups[group];
        let Some(change) = change.map(|number| &self.changes()[number]) else {
            let mut left = text::line(if self.is_folded(group) { "▸ " } else { "▾ " }, theme::FAINT);
            left.push_span(text::span(&group.name, theme::STRONG));
            if self.by_kind {
                left.push_span(text::span(
                    format!("  {}", self.changes()[group.changes[0]].kind.title()),
                    theme::FAINT,
                ));
            }
            let counts = tally(group.changes.iter().map(|&number| &self.changes()[number]));
            return (left, if self.is_folded(group) || self.by_kind { counts } else { Text::default() });
        };
        let sign = match (&change.old_type, &change.new_type) {
            (None, Some(_)) => "  + ",
            (Some(_), None) => "  - ",
            _ => "  ~ ",
        };
        let place = if self.by_kind { spelled(change) } else { change.path.to_string() };
        let gap = text::line(if place.is_empty() { "" } else { "  " }, theme::PLAIN);
        let place = text::join(text::keep_end(text::line(place, theme::PLAIN), width / 2), gap);
        let left = text::join(text::line(sign, style_of(change.worst()).bold()), place);
        // Before the message, which a long notice would push it out of.
        let offered = change.successors.first().filter(|first| first.offered);
        let offered =
            offered.map(|one| format!("→ {}{}  ", if one.negate { "not " } else { "" }, one.name(change.partner())));
        let left = text::join(left, text::keep_end(text::line(offered.unwrap_or_default(), theme::GOOD), width / 3));
        (text::join(left, text::prose(text::bounded(&change.message), theme::FAINT)), verdict(change))
    }

    fn draw_details(&mut self, frame: &mut Buffer, area: Rect) {
        let Some(change) = self.selected().cloned() else { return };
        let left =
            text::dotted([text::line(spelled(&change), theme::STRONG), text::line(change.kind.id(), theme::TYPE)]);
        self.details.frame(frame, area, Title { left, right: Text::default(), focused: self.focus == 3 });
        let width = self.details.text_width();
        let labelled = |label: &str, value: Text| text::join(text::line(format!("{label} "), theme::FAINT), value);
        let types = change.old_type.as_ref().zip(change.new_type.as_ref()).filter(|(old, new)| old != new);
        let effects = [
            labelled("schema", named(change.severity)),
            labelled("SDK code", named(change.sdk_severity)),
            labelled("side", text::line(change.side.name(), theme::PLAIN)),
            types.map(|(old, new)| text::line(format!("{old} → {new}"), theme::TYPE)).unwrap_or_default(),
        ];
        let mut rows =
            text::wrap_all(&[text::prose(text::bounded(&change.message), theme::PLAIN), text::dotted(effects)], width);
        for (label, line) in change.successors.iter().map(|one| one.describe(change.partner())) {
            rows.extend(text::labelled(label, label.len(), text::prose(text::bounded(&line), theme::PLAIN), width));
        }
        if let Some(reason) = change.accepted.as_ref().filter(|reason| !reason.is_empty()) {
            rows.extend(text::labelled("accepted", 8, text::prose(text::bounded(reason), theme::PLAIN), width));
        }
        if !change.uses.is_empty() {
            let mut uses: Vec<String> = change.uses.iter().take(MOST_USES).map(ToString::to_string).collect();
            uses.extend((change.uses.len() > MOST_USES).then(|| format!("and {} more", change.uses.len() - MOST_USES)));
            rows.extend(text::labelled("used by", 7, text::line(uses.join(", "), theme::PLAIN), width));
        }
        rows.extend(explained(Category::Change, change.kind.id(), width));
        self.details.lines(frame, &rows);
    }
}
