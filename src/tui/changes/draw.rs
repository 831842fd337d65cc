//! The Changes screen, drawn.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;

use super::{ChangesScreen, Row};
use crate::diff::{Change, Severity};
use crate::rules::Category;
use crate::tui::browse::rule_facts;
use crate::tui::chrome::{self, Hint};
use crate::tui::context::{Context, last_part};
use crate::tui::keymap::Action;
use crate::tui::paint::pane::Title;
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;
use crate::tui::problems::explained;
use crate::tui::views::Look;

/// From this width on, the old and the new stand side by side.
const WIDE: u16 = 110;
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

/// Without the API group, where room is short.
fn briefly(change: &Change, room: usize) -> String {
    let (whole, kind) = (spelled(change), last_part(&change.entry));
    let version = change.entry.rsplit('/').nth(1).filter(|_| whole.len() > room && !change.entry.contains(':'));
    version.map_or(whole, |version| format!("{kind} {version} {}", change.path))
}

impl ChangesScreen {
    pub fn badge(&self) -> Text {
        let worst = self.changes().iter().map(Change::worst).max();
        worst.map(|worst| text::line(self.changes().len().to_string(), style_of(worst))).unwrap_or_default()
    }

    pub fn hints(&self, of_versions: bool) -> Vec<Hint> {
        let all = [
            (Action::Filter, "severity"),
            (Action::Search, "filter"),
            (Action::Regroup, if self.by_kind { "by entry" } else { "by kind" }),
            (Action::SwitchView, if self.shows_raw { "types" } else { "raw" }),
            (Action::Open, "open"),
            (Action::NextLanguage, "language"),
            (Action::NextPane, "pane"),
            (Action::Zoom, if self.zoomed { "unzoom" } else { "zoom" }),
        ];
        let back = if self.is_filtered() { Some("show all") } else { of_versions.then_some("back") };
        let first =
            [back.map(|label| (Action::Back, label)), of_versions.then_some((Action::CompareVersions, "next version"))];
        first.into_iter().flatten().chain(all).collect()
    }

    pub fn draw_prompt(&self, frame: &mut Buffer, area: Rect) {
        self.words.draw(frame, area, "/", &chrome::keys_line(&[("Enter", "keep"), ("Esc", "drop")]));
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, context: &Context) {
        (0..4).for_each(|number| self.pane(number).hide());
        let is_cramped = area.width < SMALLEST.0 || area.height < SMALLEST.1;
        let Some(change) = self.selected().cloned().filter(|_| !is_cramped) else { return self.draw_list(frame, area) };
        let width = usize::from(area.width).saturating_sub(4);
        let mut rows = self.details_of(&change, width);
        let needed = rows.len().min(area.height.into()) as u16 + 2;
        rows.extend(explained(Category::Change, change.kind.id(), width));
        // The list keeps its height from one change to the next, and the other panes share the rest.
        let list =
            (self.rows.len() + 2).min(usize::from(area.height) * if area.height < 30 { 3 } else { 4 } / 9) as u16;
        let details = if self.focus == 3 { area.height / 2 } else { needed.min((area.height / 4).max(4)) };
        let [list, sides, details] = match (self.zoomed, self.focus) {
            (false, _) => area.layout(&Layout::vertical([Length(list), Fill(1), Length(details)])),
            (true, 0) => [area, Rect::ZERO, Rect::ZERO],
            (true, 3) => [Rect::ZERO, Rect::ZERO, area],
            (true, _) => [Rect::ZERO, area, Rect::ZERO],
        };
        self.draw_list(frame, list);
        for (number, place) in self.places_of_sides(sides).into_iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            self.draw_side(frame, place, number, context);
        }
        let left =
            text::dotted([text::line(spelled(&change), theme::STRONG), text::line(change.kind.id(), theme::TYPE)]);
        self.details.frame(frame, details, Title { left, right: Text::default(), focused: self.focus == 3 });
        self.details.lines(frame, &rows);
    }

    fn places_of_sides(&self, area: Rect) -> [Rect; 2] {
        if area.width >= WIDE {
            return area.layout(&Layout::horizontal([Fill(1), Fill(1)]));
        }
        // Where room is short, a side that has no part in the change makes way.
        let has_part = |number: usize| {
            let view = &self.sides[number];
            self.focus == number + 1 || if self.shows_raw { !view.changed.is_empty() } else { view.has_node }
        };
        match [0, 1].map(has_part) {
            [true, false] => [area, Rect::ZERO],
            [false, true] => [Rect::ZERO, area],
            _ => area.layout(&Layout::vertical([Fill(1), Fill(1)])),
        }
    }

    fn draw_side(&mut self, frame: &mut Buffer, area: Rect, number: usize, context: &Context) {
        let names = self.comparison.as_ref().and_then(|comparison| comparison.names.as_ref());
        let label = names.map_or(["Old", "New"][number], |(_, names)| &names[number]).to_owned();
        let look = Look { label: &label, focused: self.focus == number + 1, wraps: self.shows_raw };
        let view = &mut self.sides[number];
        if view.absent {
            let pane = self.pane(number + 1);
            pane.frame(frame, area, Title::new(&label, look.focused));
            pane.notice(frame, &text::line(format!("Not in the {} version.", label.to_lowercase()), theme::FAINT));
        } else if self.shows_raw {
            let sign = [text::line("-", theme::BAD.bold()), text::line("+", theme::GOOD.bold())];
            let signs: Vec<_> = view.changed.iter().map(|span| (span.clone(), sign[number].clone())).collect();
            view.raw.draw(frame, area, look, &signs, view.changed.first().map(|span| span.start));
        } else {
            view.types.draw(frame, area, look, &context.previews);
        }
    }

    fn draw_list(&mut self, frame: &mut Buffer, area: Rect) {
        let least = match self.least {
            Some(Severity::Breaking) => "breaking only",
            Some(_) => "risky or breaking",
            None => "",
        };
        let words = if self.words.text().is_empty() { String::new() } else { format!("/{}", self.words.text()) };
        let name = match self.comparison.as_ref().and_then(|comparison| comparison.names.as_ref()) {
            Some((kind, names)) => format!("{kind} {}", names.join(" → ")),
            None => if self.by_kind { "By kind" } else { "By entry" }.to_owned(),
        };
        let mut title = Title::new(name, self.focus == 0);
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
        // Changes of one kind differ in their place more than in their words.
        let room = if self.by_kind { width * 2 / 3 } else { width / 2 };
        let place = if self.by_kind { briefly(change, room) } else { change.path.to_string() };
        let gap = text::line(if place.is_empty() { "" } else { "  " }, theme::PLAIN);
        let place = text::join(text::keep_end(text::line(place, theme::PLAIN), room), gap);
        let left = text::join(text::line(sign, style_of(change.worst()).bold()), place);
        // Before the message, which a long notice would push it out of.
        let offered = change.successors.first().filter(|first| first.offered);
        let offered =
            offered.map(|one| format!("→ {}{}  ", if one.negate { "not " } else { "" }, one.name(change.partner())));
        let left = text::join(left, text::keep_end(text::line(offered.unwrap_or_default(), theme::GOOD), width / 3));
        (text::join(left, text::prose(text::bounded(&change.message), theme::FAINT)), verdict(change))
    }

    fn details_of(&self, change: &Change, width: usize) -> Vec<Text> {
        let labelled = |label: &str, value: Text| text::join(text::line(format!("{label} "), theme::FAINT), value);
        let types = change.old_type.as_ref().zip(change.new_type.as_ref()).filter(|(old, new)| old != new);
        let effects = [
            labelled("schema", named(change.severity)),
            labelled("SDK code", named(change.sdk_severity)),
            labelled("side", text::line(change.side.name(), theme::PLAIN)),
            types.map(|(old, new)| text::line(format!("{old} → {new}"), theme::TYPE)).unwrap_or_default(),
        ];
        let (message, effects) = (text::prose(text::bounded(&change.message), theme::PLAIN), text::dotted(effects));
        let mut rows = match self.sides.iter().rev().find_map(|side| side.rule.as_ref()) {
            // The sentence cuts a long rule short, and runs it into its message.
            Some(rule) => {
                let facts =
                    rule_facts(rule).into_iter().flat_map(|(label, value)| text::labelled(label, 7, value, width));
                facts.chain(text::wrap_all(&[effects, message], width)).collect()
            }
            None => text::wrap_all(&[message, effects], width),
        };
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
        rows
    }
}
