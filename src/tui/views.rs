//! The two panes that follow a node: its source text, and its generated type.

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::context::{Edition, last_part};
use super::paint::listing::Listing;
use super::paint::pane::{self, Pane, Title};
use super::paint::text::{self, Text};
use super::paint::theme;
use super::previews::{Preview, Previews};
use super::problems::{Problem, sign_of};
use crate::doc::Span;
use crate::emit::Class;
use crate::schema::{Entry, SchemaId, Side};

/// A selection of more lines is a whole type, which reads better cut off.
const MOST_WRAPPED: usize = 4;

#[derive(Default)]
pub struct RawView {
    pub pane: Pane,
    shown: Option<(Arc<Entry>, Listing)>,
    span: Span,
    /// The pane's place and the offset sought when it last scrolled to the node; `None` if it has yet to.
    revealed_in: Option<(Rect, Option<usize>)>,
}

/// A mark for the row that holds an offset.
pub type Sign = (usize, Text);

impl RawView {
    pub fn follow(&mut self, node: Option<(&Arc<Entry>, SchemaId)>) {
        let Some((entry, id)) = node else { return self.shown = None };
        if !self.shown.as_ref().is_some_and(|(shown, _)| Arc::ptr_eq(shown, entry)) {
            let listing = Listing::new(&entry.doc, entry.doc.node(entry.definition).span_with_key());
            (self.shown, self.revealed_in) = (Some((Arc::clone(entry), listing)), None);
        }
        let trail = if id == SchemaId::default() { Vec::new() } else { entry.schema().trail_to(id) };
        let span =
            trail.last().map_or(entry.doc.node(entry.origin).span_with_key(), |child| entry.span_of(child.schema));
        if span != self.span {
            (self.span, self.revealed_in) = (span, None);
        }
    }

    /// The file and the line of the node.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.shown.as_ref().map(|(entry, _)| (entry.doc.name(), entry.doc.line_of(self.span.start)))
    }

    pub fn excerpt(&self) -> Option<String> {
        self.shown.as_ref().map(|(_, listing)| listing.excerpt(&self.span))
    }

    pub fn offset_at(&self, at: Position) -> Option<(&Arc<Entry>, usize)> {
        let (entry, listing) = self.shown.as_ref()?;
        Some((entry, listing.offset_of(self.pane.row_at(at)?)?))
    }

    fn bare_rows(&self) -> Vec<(usize, String)> {
        self.shown.as_ref().map(|(_, listing)| listing.bare_rows(&self.span)).unwrap_or_default()
    }

    /// The offsets of the node's rows that the other's node does not have.
    pub fn rows_not_in(&self, other: &Self) -> Vec<usize> {
        let theirs = other.bare_rows();
        let ours = self.bare_rows().into_iter();
        ours.filter(|(_, row)| theirs.iter().all(|(_, their)| their != row)).map(|(offset, _)| offset).collect()
    }

    pub fn signs_of<'p>(&self, problems: impl IntoIterator<Item = &'p Problem>) -> Vec<Sign> {
        let sign = |problem: &Problem| Some((problem.offset_in(&self.shown.as_ref()?.0.doc)?, sign_of(problem.level)));
        problems.into_iter().filter_map(sign).collect()
    }

    /// `label` stands before the file's name. The row of the offset `sought` is brought into view with the node.
    pub fn draw(
        &mut self,
        frame: &mut Buffer,
        area: Rect,
        label: &str,
        focused: bool,
        signs: &[Sign],
        sought: Option<usize>,
    ) {
        let Some((entry, listing)) = &self.shown else {
            return self.pane.frame(frame, area, Title::new(label, focused));
        };
        let file = last_part(entry.doc.name());
        let place = listing.place(file, self.span.start);
        let name = if label.is_empty() { place } else { format!("{label} · {place}") };
        self.pane.frame(frame, area, Title::new(name, focused));
        if self.revealed_in.replace((area, sought)) != Some((area, sought)) {
            listing.reveal(&mut self.pane, &self.span, sought);
        }
        let sign = |row: Span| signs.iter().find(|(offset, _)| row.contains(offset)).map(|(_, sign)| sign.clone());
        listing.draw(frame, &mut self.pane, &self.span, sign);
    }
}

#[derive(Default)]
pub struct TypesView {
    pub pane: Pane,
    /// Stays in view while its successor is printed, so that the pane does not blink.
    shown: Option<Arc<Preview>>,
    current: bool,
    node: SchemaId,
    linked: Option<Range<usize>>,
    /// The printed line in each row of the pane.
    lines: Vec<usize>,
    revealed_in: Option<Rect>,
}

fn style_of(class: Class) -> Style {
    match class {
        Class::Plain | Class::Name => theme::PLAIN,
        Class::Keyword => theme::KEYWORD,
        Class::Type => theme::TYPE,
        Class::Literal => theme::STRING,
        Class::Comment => theme::COMMENT,
        Class::Punctuation => theme::FAINT,
    }
}

fn plain_line(preview: &Preview, number: usize) -> String {
    preview.printed.line(number).map(|(part, _)| part).collect()
}

fn is_comment(preview: &Preview, number: usize) -> bool {
    preview.printed.line(number).all(|(part, class)| class == Class::Comment || part.trim().is_empty())
}

impl TypesView {
    /// A `side` other than `Both` overrides the one that the person chose.
    pub fn follow(&mut self, previews: &mut Previews, node: Option<(&Arc<Edition>, usize, SchemaId)>, side: Side) {
        let Some((edition, entry, id)) = node else { return (self.shown, self.current) = (None, true) };
        let preview = previews.of(edition, entry, id, side);
        self.current = preview.is_some();
        let Some(preview) = preview else { return };
        if self.node != id || !self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, &preview)) {
            // A node that is printed nowhere, such as a field of `metadata`, is shown by what holds it.
            let trail = preview.subject.entry().schema().trail_to(id);
            let mut outwards = trail.iter().rev().map(|child| child.schema.id).chain([SchemaId::default()]);
            self.linked = outwards.find_map(|id| preview.printed.lines_of(entry, id));
            (self.shown, self.node, self.revealed_in) = (Some(Arc::clone(&preview)), id, None);
        }
    }

    /// The preview of the followed node, once it is there.
    pub fn preview(&self) -> Option<&Preview> {
        self.shown.as_deref().filter(|_| self.current)
    }

    pub fn declaration(&self) -> Option<String> {
        let preview = self.preview()?;
        let lines = || Some(self.linked.clone()?.map(|number| plain_line(preview, number) + "\n").collect());
        preview.printed.declaration_of(preview.subject.entry, self.node).map(str::to_owned).or_else(lines)
    }

    pub fn node_at(&self, at: Position) -> Option<(&Arc<Entry>, SchemaId)> {
        let preview = self.preview()?;
        let (entry, id) = preview.printed.node_at(*self.lines.get(self.pane.row_at(at)? - self.pane.top)?)?;
        Some((preview.subject.edition.catalog.entries().get(entry)?, id))
    }

    fn title(&self, label: &str, focused: bool, previews: &Previews) -> Title {
        let side = self.preview().map_or(previews.side(), |preview| preview.subject.side);
        let only = if side == previews.side() { "" } else { " only" };
        let side = format!("{}{only}", if side == Side::Input { "inputs" } else { "outputs" });
        let parts: Vec<&str> =
            [label, previews.language.title(), &side].into_iter().filter(|part| !part.is_empty()).collect();
        Title::new(parts.join(" · "), focused).and(text::line(if self.current { "" } else { "…" }, theme::FAINT))
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, label: &str, focused: bool, previews: &Previews) {
        self.pane.frame(frame, area, self.title(label, focused, previews));
        let Some(preview) = &self.shown else { return };
        let linked = self.linked.clone().filter(|_| self.current).unwrap_or_default();
        let (height, width) = (self.pane.height(), self.pane.text_width());
        let declared = linked.clone().find(|&number| !is_comment(preview, number)).unwrap_or(linked.start);
        let rows_of = |number: usize, left: usize| {
            let inside = linked.contains(&number);
            let emphasis = |class| if inside && class == Class::Name { theme::STRONG } else { theme::PLAIN };
            let parts = preview.printed.line(number).map(|(part, class)| {
                text::span(text::bounded(part).replace('\t', "    "), style_of(class).patch(emphasis(class)))
            });
            let line = text::skip(text::halve_indent(parts.collect()), left);
            // What is selected is wrapped, since a declaration has its type at its end.
            let whole = inside && left == 0 && (number == declared || linked.len() <= MOST_WRAPPED);
            if whole { text::wrap(&line, width, 4) } else { vec![line] }
        };
        if self.current && self.revealed_in.replace(area) != Some(area) {
            let own: usize = (declared..linked.end).take(height).map(|number| rows_of(number, 0).len()).sum();
            let mut spare = height
                .saturating_sub(own)
                .div_ceil(2)
                .max(height / 5)
                .max(usize::from(declared > linked.start) * height.saturating_sub(own).min(5));
            let fits = |&number: &usize| spare.checked_sub(rows_of(number, 0).len()).map(|rest| spare = rest).is_some();
            let top = (0..declared).rev().take_while(fits).last().unwrap_or(declared);
            (self.pane.top, self.pane.left) = (top.min((preview.printed.line_count() + own).saturating_sub(height)), 0);
        }
        let numbered = |number| rows_of(number, self.pane.left).into_iter().map(move |row| (number, row));
        let rows: Vec<(usize, Text)> =
            (self.pane.top..preview.printed.line_count()).take(height).flat_map(numbered).collect();
        self.lines = rows.iter().map(|(number, _)| *number).collect();
        let mut rows = rows.into_iter();
        let total = (preview.printed.line_count() + 1).max(self.pane.top + rows.len());
        self.pane.rows(
            frame,
            total.max((self.pane.top + height) * usize::from(self.pane.top > 0)),
            |frame, _, cells| {
                if let Some((number, line)) = rows.next() {
                    text::put(frame, pane::padded(cells), &line);
                    if linked.contains(&number) {
                        pane::mark(frame, cells);
                    }
                }
            },
        );
    }
}
