//! The two panes that follow a node: its source text, and its generated type.

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::context::{Edition, last_part};
use super::paint::listing::Listing;
use super::paint::pane::{Pane, Title};
use super::paint::text::{self, Text};
use super::paint::theme;
use super::previews::{Dialect, Preview, Previews};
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
    /// The pane's place, the offset sought and the wrapping when it last scrolled to the node; `None` if it has yet to.
    revealed_in: Option<(Rect, Option<usize>, bool)>,
}

/// A mark for the rows that hold some bytes.
pub type Sign = (Span, Text);

/// How a view is drawn this time.
#[derive(Clone, Copy, Default)]
pub struct Look<'l> {
    /// Stands first in the title.
    pub label: &'l str,
    pub focused: bool,
    pub wraps: bool,
}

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

    /// Shows these bytes in place of the whole node, until another is followed.
    pub fn narrow(&mut self, span: Span) {
        (self.span, self.revealed_in) = (span, None);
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
        Some((entry, listing.offset_of(self.pane.line_at(at)?)?))
    }

    fn bare_rows(&self) -> Vec<(usize, String)> {
        self.shown.as_ref().map(|(_, listing)| listing.bare_rows(&self.span)).unwrap_or_default()
    }

    /// The beginnings of the node's rows that the other's node does not have.
    pub fn rows_not_in(&self, other: &Self) -> Vec<Span> {
        let theirs = other.bare_rows();
        let ours = self.bare_rows().into_iter();
        ours.filter(|(_, row)| theirs.iter().all(|(_, their)| their != row))
            .map(|(offset, _)| offset..offset + 1)
            .collect()
    }

    pub fn signs_of<'p>(&self, problems: impl IntoIterator<Item = &'p Problem>) -> Vec<Sign> {
        let sign = |problem: &Problem| {
            let offset = problem.offset_in(&self.shown.as_ref()?.0.doc)?;
            Some((offset..offset + 1, sign_of(problem.level)))
        };
        problems.into_iter().filter_map(sign).collect()
    }

    /// The row of the offset `sought` is brought into view with the node.
    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, look: Look<'_>, signs: &[Sign], sought: Option<usize>) {
        let Look { label, focused, wraps } = look;
        let Some((entry, listing)) = &self.shown else {
            return self.pane.frame(frame, area, Title::new(label, focused));
        };
        let file = last_part(entry.doc.name());
        let place = listing.place(file, self.span.start);
        let name = if label.is_empty() { place } else { format!("{label} · {place}") };
        self.pane.frame(frame, area, Title::new(name, focused));
        if self.revealed_in.replace((area, sought, wraps)) != Some((area, sought, wraps)) {
            listing.reveal(&mut self.pane, &self.span, sought, wraps);
        }
        let sign = |row: Span| {
            signs.iter().find(|(span, _)| span.start < row.end && row.start < span.end).map(|(_, sign)| sign.clone())
        };
        listing.draw(frame, &mut self.pane, &self.span, wraps, sign);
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
    revealed_in: Option<(Rect, bool)>,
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
        let (entry, id) = preview.printed.node_at(self.pane.line_at(at)?)?;
        Some((preview.subject.edition.catalog.entries().get(entry)?, id))
    }

    fn title(&self, label: &str, focused: bool, previews: &Previews) -> Title {
        let side = self.preview().map_or(previews.side(), |preview| preview.subject.side);
        let only = if side == previews.side() { "" } else { " only" };
        let side = format!("{}{only}", if side == Side::Input { "inputs" } else { "outputs" });
        let Dialect { language, is_plain } = previews.dialect();
        let parts = [label, language.title(), if is_plain { "plain" } else { &side }];
        let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        Title::new(parts.join(" · "), focused).and(text::line(if self.current { "" } else { "…" }, theme::FAINT))
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect, look: Look<'_>, previews: &Previews) {
        self.pane.frame(frame, area, self.title(look.label, look.focused, previews));
        let Some(preview) = &self.shown else { return };
        let linked = self.linked.clone().filter(|_| self.current).unwrap_or_default();
        let width = self.pane.text_width();
        let declared = linked.clone().find(|&number| !is_comment(preview, number)).unwrap_or(linked.start);
        let rows_of = |number: usize, left: usize| {
            let inside = linked.contains(&number);
            let emphasis = |class| if inside && class == Class::Name { theme::STRONG } else { theme::PLAIN };
            let parts = preview.printed.line(number).map(|(part, class)| {
                text::span(text::bounded(part).replace('\t', "    "), style_of(class).patch(emphasis(class)))
            });
            let line = text::skip(text::halve_indent(parts.collect()), left);
            // What is selected is always wrapped, since a declaration has its type at its end.
            let is_selected = inside && (number == declared || linked.len() <= MOST_WRAPPED);
            if left == 0 && (look.wraps || is_selected) { text::wrap_code(&line, width) } else { vec![line] }
        };
        if self.current && self.revealed_in.replace((area, look.wraps)) != Some((area, look.wraps)) {
            self.pane.reveal(declared..linked.end, usize::MAX, |number| rows_of(number, 0));
        }
        let left = self.pane.left;
        self.pane.wrapped(frame, preview.printed.line_count(), &linked, |number| rows_of(number, left));
    }
}
