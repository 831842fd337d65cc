//! Where the browser's panes go at each size, and what is in them.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::details::{Details, headline};
use super::tree::{Row, Tree};
use super::{Browser, Focus};
use crate::doc::count;
use crate::projection::takes_string_id;
use crate::schema::{Entry, EntryKind, Family, Side};
use crate::tui::chrome::{self, Hint};
use crate::tui::context::Context;
use crate::tui::keymap::Action;
use crate::tui::paint::pane::Title;
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;
use crate::tui::problems::{self, Problem, sign_of};

/// From this width on, the three panes stand side by side.
const WIDE: u16 = 120;
/// Below this size there is room for the focused pane alone.
const SMALLEST: (u16, u16) = (56, 12);
/// The least height in which the raw schema and the types are stacked.
const STACKED: u16 = 14;
/// The columns that a row keeps for its name and type, however deep it is.
const ROW_ROOM: usize = 22;

impl Browser {
    fn layout(&self, area: Rect) -> Vec<(Focus, Rect)> {
        let searching = self.searching.is_some();
        if self.zoomed && !searching || area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return vec![(if searching { Focus::Details } else { self.focus }, area)];
        }
        let strip = if self.authoring && !searching { (area.height / 4).clamp(4, 11) } else { 0 };
        let details = match () {
            () if searching => (area.height * 2 / 5).clamp(5, 18),
            () if self.focus == Focus::Details => area.height / 2,
            () if self.authoring => (area.height / 5).clamp(5, 10),
            () => (area.height * 3 / 10).clamp(5, 13),
        };
        let [main, details, strip] = area.layout(&Layout::vertical([Fill(1), Length(details), Length(strip)]));
        let mut places = vec![(Focus::Details, details)];
        if area.width >= WIDE {
            let [tree, raw, types] = main.layout(&Layout::horizontal([Fill(29), Fill(32), Fill(39)]));
            places.extend([(Focus::Tree, tree), (Focus::Raw, raw), (Focus::Types, types)]);
        } else {
            let [tree, beside] = main.layout(&Layout::horizontal([Fill(44), Fill(56)]));
            places.push((Focus::Tree, tree));
            if main.height >= STACKED {
                let [raw, types] = beside.layout(&Layout::vertical([Fill(1), Fill(1)]));
                places.extend([(Focus::Raw, raw), (Focus::Types, types)]);
            } else {
                places.push((if self.prefers_types { Focus::Types } else { Focus::Raw }, beside));
            }
        }
        if self.saved.is_some() {
            let [problems, last_save] = strip.layout(&Layout::horizontal([Fill(1), Fill(1)]));
            places.extend([(Focus::Problems, problems), (Focus::LastSave, last_save)]);
        } else {
            places.push((Focus::Problems, strip));
        }
        places.retain(|(_, place)| !place.is_empty());
        places
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, context: &Context) {
        self.panes().into_iter().for_each(|focus| self.pane(focus).hide());
        let mut places = self.layout(area);
        // At a narrow width the problems take the whole strip while there are any, and give it up when there are none.
        if let [.., (Focus::Problems, problems), (Focus::LastSave, last_save)] = places[..]
            && area.width < WIDE
        {
            let saved =
                self.focus == Focus::LastSave || self.focus != Focus::Problems && !problems::any_errors(context);
            places.truncate(places.len() - 2);
            places.push((if saved { Focus::LastSave } else { Focus::Problems }, problems.union(last_save)));
        }
        for (pane, place) in places {
            let focused = pane == self.focus && self.searching.is_none();
            match pane {
                Focus::Tree => self.draw_tree(frame, place, focused),
                Focus::Raw => self.draw_raw(frame, place, focused, context),
                Focus::Types => self.types.draw(frame, place, "", focused, &context.previews),
                Focus::Details if self.searching.is_some() => self.search.draw(frame, place),
                Focus::Details => self.draw_details(frame, place, focused, context),
                Focus::Problems => {
                    let all: Vec<_> = context.problems.iter().collect();
                    problems::draw_list(frame, place, &mut self.problems, &all, focused, context);
                }
                Focus::LastSave => self.draw_last_save(frame, place, focused, context),
            }
        }
    }

    fn draw_tree(&mut self, frame: &mut Buffer, area: Rect, focused: bool) {
        let mut list = std::mem::take(&mut self.tree.list);
        let tree = &self.tree;
        let entries = tree.catalog.entries();
        // Once an entry's own row has scrolled away, the title still says where one is.
        let root = tree.rows.iter().take(list.cursor + 1).rev().find(|row| row.depth == 0).map(|row| tree.owner(*row));
        let number = root.and_then(|entry| tree.catalog.index_of(&entry.id)).filter(|_| entries.len() > 1);
        let position = number.map(|number| format!("{}/{}", number + 1, entries.len())).unwrap_or_default();
        let title = Title::new(root.map_or("Tree", |entry| entry.name()), focused);
        let fits = title.left.width() + position.len() + 9 <= area.width.into();
        let position = if fits { position.as_str() } else { "" };
        list.pane.frame(frame, area, title.and(text::line(position, theme::FAINT)));
        let depth = tree.rows.get(list.cursor).map_or(0, |row| usize::from(row.depth));
        let hidden_levels =
            depth.saturating_sub(list.pane.text_width().saturating_sub(ROW_ROOM) / 2).next_multiple_of(2);
        let hidden_levels = hidden_levels.min(depth.saturating_sub(1));
        let width = list.pane.text_width();
        list.rows(frame, tree.rows.len(), focused, |number| tree_row(tree, tree.rows[number], hidden_levels, width));
        self.tree.list = list;
    }

    fn problems_here<'c>(&self, context: &'c Context) -> Vec<&'c Problem> {
        context
            .problems
            .iter()
            .filter(|problem| problem.address.is_some() && problem.address == self.followed)
            .collect()
    }

    fn draw_raw(&mut self, frame: &mut Buffer, area: Rect, focused: bool, context: &Context) {
        // Of several problems at one field, the one that the list points at.
        let pointed = context.problems.get(self.problems.cursor).filter(|problem| problem.address == self.followed);
        let sought = self
            .raw
            .signs_of(pointed.into_iter().chain(self.problems_here(context)))
            .first()
            .map(|(offset, _)| *offset);
        self.raw.draw(frame, area, "", focused, &self.raw.signs_of(&context.problems), sought);
    }

    fn draw_details(&mut self, frame: &mut Buffer, area: Rect, focused: bool, context: &Context) {
        let Some(selection) = self.tree.selection() else { return self.details.frame(frame, area, Title::default()) };
        let left = headline(&selection, usize::from(area.width).saturating_sub(8));
        self.details.frame(frame, area, Title { left, right: Text::default(), focused });
        let successors = self.successors.of(&self.tree.catalog, &selection).to_vec();
        let here = self.problems_here(context);
        let projection = self.types.preview().map(|preview| &*preview.projection);
        let rows =
            Details::of(&self.tree.catalog, &selection, projection, &here, &successors).rows(self.details.text_width());
        self.details.lines(frame, &rows);
    }

    fn draw_last_save(&mut self, frame: &mut Buffer, area: Rect, focused: bool, context: &Context) {
        let title = Title::new(format!("Last save · {}", context.previews.language.title()), focused);
        let Some(comparison) = self.saved.as_ref().and_then(|saved| saved.comparison.as_ref()) else {
            return self.last_save.frame(frame, area, title);
        };
        let more =
            (comparison.left_out > 0).then(|| format!("{} not compared", count(comparison.left_out, "more type")));
        let counts = [comparison.hunks.counts(), text::line(more.unwrap_or_default(), theme::FAINT)];
        self.last_save.frame(frame, area, title.and(text::dotted(counts)));
        match comparison.hunks.rows.as_slice() {
            [] => self.last_save.notice(frame, &text::line("The generated types are the same.", theme::FAINT)),
            rows => self.last_save.lines(frame, rows),
        }
    }

    pub fn draw_prompt(&self, frame: &mut Buffer, area: Rect) {
        let (label, other) =
            if self.search.in_descriptions { ("descriptions: ", "paths") } else { ("/", "descriptions") };
        let hints = chrome::keys_line(&[("↑↓", "choose"), ("Enter", "go"), ("Tab", other), ("Esc", "cancel")]);
        self.search.prompt.draw(frame, area, label, &hints);
    }

    pub fn hints(&self, context: &Context) -> Vec<Hint> {
        let refers = self.tree.selection().is_some_and(|at| self.tree.catalog.target(at.schema.innermost()).is_some());
        let other_side = if context.previews.side() == Side::Input { "outputs" } else { "inputs" };
        let hints = [
            (true, Action::Search, "search"),
            (self.search.matches.hits.len() > 1, Action::NextMatch, "next"),
            (refers, Action::Open, "follow"),
            (!self.back.is_empty(), Action::Back, "back"),
            (!context.problems.is_empty(), Action::NextProblem, "problem"),
            (true, Action::NextLanguage, "language"),
            (true, Action::SwitchSide, other_side),
            (true, Action::NextPane, "pane"),
            (self.zoomed || self.focus != Focus::Tree, Action::Zoom, if self.zoomed { "unzoom" } else { "zoom" }),
            (true, Action::CopyMenu, "copy"),
            (true, Action::Edit, "edit"),
            (true, Action::Export, "export"),
            (true, Action::UnfoldBelow, "unfold all"),
        ];
        hints.into_iter().filter(|(holds, ..)| *holds).map(|(_, action, label)| (action, label)).collect()
    }
}

/// What tells an entry from others of its name: beside the name, and against the far edge.
fn entry_labels(entry: &Entry) -> (String, String) {
    let noun = if entry.kind == EntryKind::Resource { "" } else { entry.noun() };
    match (&entry.kube, entry.family()) {
        (Some(kube), _) => (kube.version.clone(), kube.group.clone()),
        (None, Family::Terraform) if !matches!(entry.kind, EntryKind::Resource | EntryKind::Provider) => {
            Default::default()
        }
        (None, Family::Terraform) => (String::new(), noun.to_owned()),
        (None, Family::Kubernetes) => (entry.id.rsplit('.').nth(1).unwrap_or_default().to_owned(), noun.to_owned()),
        (None, Family::Pulumi) => {
            let module = entry.id.rsplit(':').nth(1).filter(|_| entry.kind != EntryKind::Provider).unwrap_or_default();
            let own_file = |(_, file): &(&str, &str)| file.eq_ignore_ascii_case(entry.name());
            let module = module.rsplit_once('/').filter(own_file).map_or(module, |(module, _)| module);
            (if module == "index" { "" } else { module }.to_owned(), noun.to_owned())
        }
    }
}

fn tree_row(tree: &Tree, row: Row, hidden_levels: usize, width: usize) -> (Text, Text) {
    let arrow = match (row.unfolded, tree.has_fields(row)) {
        (true, _) => "▾",
        (false, true) => "▸",
        (false, false) => " ",
    };
    let indent = "  ".repeat(usize::from(row.depth).saturating_sub(hidden_levels));
    let mut left = text::line(format!("{indent}{arrow} "), theme::FAINT);
    let owner = tree.owner(row);
    let right = if let Some(field) = tree.field(row) {
        let deprecated = field.schema.facts().deprecated.is_some();
        left.push_span(text::span(
            text::bounded(&field.name),
            if deprecated { theme::DEPRECATED } else { theme::PLAIN },
        ));
        let marks = [
            (field.required && field.side.is_input(), " *", theme::CAUTION),
            (takes_string_id(owner, field), " #", theme::KEYWORD),
        ];
        left.spans
            .extend(marks.into_iter().filter(|(holds, ..)| *holds).map(|(_, mark, style)| text::span(mark, style)));
        text::line(field.schema.type_label(), if field.side == Side::Output { theme::FAINT } else { theme::TYPE })
    } else {
        let (beside, far) = entry_labels(owner);
        let style = if owner.kind == EntryKind::Type { theme::PLAIN } else { theme::STRONG };
        left.spans.extend([text::span(owner.name(), style), text::span(format!(" {beside}").trim_end(), theme::FAINT)]);
        // A type and a resource can share their name, so the noun keeps its room.
        if owner.kube.is_none() && !far.is_empty() {
            left = text::keep_start(left, width.saturating_sub(far.len() + 1));
        }
        text::line(far, theme::FAINT)
    };
    if let Some(level) = tree.mark_of(row) {
        left = text::join(text::join(left, text::line(" ", theme::PLAIN)), sign_of(level));
    }
    (left, right)
}
