//! What is in the browser's panes.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::details::{Details, headline};
use super::layout::Needs;
use super::outline::Heading;
use super::{Browser, Focus, rows};
use crate::doc::count;
use crate::schema::Side;
use crate::tui::chrome::{self, Hint};
use crate::tui::context::Context;
use crate::tui::keymap::Action;
use crate::tui::paint::pane::{self, Title};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;
use crate::tui::problems::{self, Problem};
use crate::tui::versions::versions_of;
use crate::tui::views::Look;

/// From this width on, the problems and the last save stand side by side.
const WIDE: u16 = 120;
/// Below this size there is room for the focused pane alone.
const SMALLEST: (u16, u16) = (56, 12);
/// The columns that a row keeps for its name and type, however deep it is.
const ROW_ROOM: usize = 38;
/// The tree grows no wider for a type, since the details have it in full.
const LONGEST_TYPE: usize = 16;
/// A pane's borders and padding.
const FRAME_COLUMNS: usize = 4;

impl Browser {
    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, context: &Context) {
        Focus::ALL.into_iter().for_each(|focus| self.pane(focus).hide());
        let details = self.details_here(context);
        let is_small = area.width < SMALLEST.0 || area.height < SMALLEST.1;
        let places = match self.searching {
            Some(_) if is_small => return self.search.draw(frame, area),
            None if is_small || self.zoomed => vec![(self.focus, area)],
            _ => {
                let [main, strip] = area.layout(&Layout::vertical([Fill(1), Length(self.strip_height(area, context))]));
                let rows_at = |width: u16| details.as_ref().map(|it| it.rows(usize::from(width) - FRAME_COLUMNS).len());
                let details_height = &|width| rows_at(width).unwrap_or(0) + 2;
                let needs = Needs { tree_width: self.tree_width(main), details_height };
                if self.searching.is_some() {
                    self.search.draw(frame, strip);
                }
                [self.layout(main, &needs), self.split_strip(strip, context)].concat()
            }
        };
        for (pane, place) in places.into_iter().filter(|(_, place)| !place.is_empty()) {
            let focused = pane == self.focus && self.searching.is_none();
            let look = Look { focused, wraps: context.previews.chosen.wrap, ..Look::default() };
            match pane {
                Focus::Tree => self.draw_tree(frame, place, focused),
                Focus::Raw => self.draw_raw(frame, place, look, context),
                Focus::Types if self.shows_example => self.example.draw(frame, place, look),
                Focus::Types => self.types.draw(frame, place, look, &context.previews),
                Focus::Details => self.draw_details(frame, place, focused, details.as_ref()),
                Focus::Problems => {
                    let all: Vec<_> = context.problems.iter().collect();
                    problems::draw_list(frame, place, &mut self.problems, &all, focused, context);
                }
                Focus::LastSave => self.draw_last_save(frame, place, focused, context),
            }
        }
    }

    /// Of what lies along the bottom: the matches of a search, or the problems and the last save.
    fn strip_height(&self, area: Rect, context: &Context) -> u16 {
        let (rows, most) = match (&self.searching, &self.saved) {
            (Some(_), _) => (self.search.matches.hits.len().max(2), (area.height * 2 / 5).min(16)),
            _ if !self.authoring => return 0,
            (None, Some(_)) => (area.height.into(), (area.height / 4).clamp(4, 11)),
            (None, None) => (context.problems.len().max(1), (area.height / 4).clamp(4, 11)),
        };
        (rows + 2).min(most.into()) as u16
    }

    fn split_strip(&self, strip: Rect, context: &Context) -> Vec<(Focus, Rect)> {
        match (&self.searching, &self.saved) {
            (Some(_), _) => Vec::new(),
            (None, None) => vec![(Focus::Problems, strip)],
            _ if strip.width >= WIDE => {
                let halves = strip.layout::<2>(&Layout::horizontal([Fill(1), Fill(1)]));
                [Focus::Problems, Focus::LastSave].into_iter().zip(halves).collect()
            }
            // The problems take the whole strip while there are errors, and give it up when there are none.
            _ if self.focus == Focus::LastSave || self.focus != Focus::Problems && !problems::any_errors(context) => {
                vec![(Focus::LastSave, strip)]
            }
            _ => vec![(Focus::Problems, strip)],
        }
    }

    /// It only grows until the rows change, so that the panes do not shake as one scrolls.
    fn tree_width(&mut self, area: Rect) -> usize {
        let (tree, height) = (&self.tree, usize::from(area.height));
        let near = tree.rows.iter().skip(tree.list.cursor.saturating_sub(height)).take(2 * height);
        let ends = near.map(|row| rows::of_tree(tree, *row, 2 * usize::from(row.depth), usize::MAX));
        let widest = ends.map(|(left, right)| left.width() + 1 + right.width().min(LONGEST_TYPE)).max();
        self.tree.widest = self.tree.widest.max(widest.unwrap_or(0));
        self.tree.widest + FRAME_COLUMNS
    }

    fn draw_tree(&mut self, frame: &mut Buffer, area: Rect, focused: bool) {
        // Once an entry's own row has scrolled away, the title still says where one is.
        let root = self.tree.lineage().into_iter().find_map(|row| self.tree.owner(row)).cloned();
        let mut list = std::mem::take(&mut self.tree.list);
        let tree = &self.tree;
        let title = Title::new(root.as_ref().map_or("Catalog", |entry| entry.name()), focused);
        let kube = root.as_ref().and_then(|entry| entry.kube.as_ref());
        list.pane.frame(frame, area, title.and(text::line(kube.map_or("", |kube| &kube.version), theme::FAINT)));
        let (depth, width) =
            (tree.rows.get(list.cursor).map_or(0, |row| usize::from(row.depth)), list.pane.text_width());
        let narrowed = match tree.widest > width {
            true => depth.saturating_sub(width.saturating_sub(ROW_ROOM) / 2).next_multiple_of(2),
            false => 0,
        };
        let narrowed = narrowed.min(depth.saturating_sub(2));
        // The outer levels keep a column each as far as they are in view, so that no row looks like its parent's sibling.
        list.follow(tree.rows.len());
        let in_view = tree.rows.iter().skip(list.pane.top).take(list.pane.height());
        let outermost = in_view.map(|row| usize::from(row.depth)).min().unwrap_or(0);
        let hidden = outermost.clamp(narrowed.saturating_sub(width / 3), narrowed);
        let indent = |depth: usize| depth.saturating_sub(hidden) + depth.saturating_sub(narrowed);
        list.rows(frame, tree.rows.len(), focused, |number| {
            rows::of_tree(tree, tree.rows[number], indent(tree.rows[number].depth.into()), width)
        });
        self.tree.list = list;
    }

    pub(super) fn problems_here<'c>(&self, context: &'c Context) -> Vec<&'c Problem> {
        context
            .problems
            .iter()
            .filter(|problem| problem.address.is_some() && problem.address == self.followed)
            .collect()
    }

    fn draw_raw(&mut self, frame: &mut Buffer, area: Rect, look: Look<'_>, context: &Context) {
        // Of several problems at one field, the one that the list points at.
        let pointed = context.problems.get(self.problems.cursor).filter(|problem| problem.address == self.followed);
        let sought = self
            .raw
            .signs_of(pointed.into_iter().chain(self.problems_here(context)))
            .first()
            .map(|(span, _)| span.start);
        self.raw.draw(frame, area, look, &self.raw.signs_of(&context.problems), sought);
    }

    fn details_here(&mut self, context: &Context) -> Option<Details> {
        let selection = self.tree.selection()?;
        let successors = self.successors.of(&self.tree.catalog, &selection).to_vec();
        // How a field fares in Pulumi is of no interest beside an example or a plain type.
        let is_pulumi = !self.shows_example && !context.previews.dialect().is_plain;
        let projection = self.types.preview().filter(|_| is_pulumi).map(|preview| &*preview.projection);
        Some(Details::of(&self.tree.catalog, &selection, projection, &self.problems_here(context), &successors))
    }

    fn draw_details(&mut self, frame: &mut Buffer, area: Rect, focused: bool, details: Option<&Details>) {
        let Some((selection, details)) = self.tree.selection().zip(details) else {
            return self.draw_overview(frame, area, focused);
        };
        let left = headline(&selection, usize::from(area.width).saturating_sub(8));
        self.details.frame(frame, area, Title { left, right: Text::default(), focused });
        self.details.lines(frame, &details.rows(self.details.text_width()));
    }

    /// What the selected heading holds.
    fn draw_overview(&mut self, frame: &mut Buffer, area: Rect, focused: bool) {
        let Some(Heading { name, items, .. }) = self.tree.selected().and_then(|row| self.tree.heading(row)) else {
            return;
        };
        self.details.frame(frame, area, Title::new(name, focused));
        let row = |number: usize| rows::of_overview(&self.tree, items[number]);
        let in_view = (self.details.top..items.len()).take(self.details.height());
        let column = in_view.map(|number| row(number).0.width()).max().unwrap_or(0) + 2;
        self.details.rows(frame, items.len(), |frame, number, cells| {
            let (name, words) = row(number);
            text::put(frame, pane::padded(cells), &text::side_by_side(vec![name], column, vec![words])[0]);
        });
    }

    fn draw_last_save(&mut self, frame: &mut Buffer, area: Rect, focused: bool, context: &Context) {
        let title = Title::new(format!("Last save · {}", context.previews.chosen.language.title()), focused);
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
        let Some(address) = &self.followed else {
            return vec![
                (Action::Search, "search"),
                (Action::Open, if self.is_unfolded() { "fold" } else { "unfold" }),
            ];
        };
        let (dialect, has_types) = (context.previews.dialect(), !self.shows_example);
        let hints = [
            (true, Action::Search, "search"),
            (true, Action::SwitchExample, if has_types { "example" } else { "types" }),
            (true, Action::CopyMenu, "copy"),
            (self.search.matches.hits.len() > 1, Action::NextMatch, "next"),
            (!context.problems.is_empty(), Action::NextProblem, "problem"),
            (has_types, Action::NextLanguage, "language"),
            (
                has_types && dialect.language.has_plain_types(),
                Action::SwitchPlain,
                if dialect.is_plain { "Pulumi" } else { "plain" },
            ),
            (versions_of(&self.tree.catalog, &address.entry).len() > 1, Action::CompareVersions, "versions"),
            (self.zoomed || self.focus != Focus::Tree, Action::Zoom, if self.zoomed { "unzoom" } else { "zoom" }),
            (true, Action::PanesMenu, "panes"),
            (true, Action::Wrap, if context.previews.chosen.wrap { "unwrap" } else { "wrap" }),
            (refers, Action::Open, "follow"),
            (!self.back.is_empty(), Action::Back, "back"),
            (has_types && !dialect.is_plain, Action::SwitchSide, other_side),
            (true, Action::NextPane, "focus"),
            (true, Action::Edit, "edit"),
            (true, Action::Export, "export"),
            (true, Action::UnfoldBelow, "unfold all"),
        ];
        hints.into_iter().filter(|(holds, ..)| *holds).map(|(_, action, label)| (action, label)).collect()
    }
}
