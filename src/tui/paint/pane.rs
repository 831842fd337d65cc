//! A framed, scrolling window on numbered rows. A frame costs only the rows that show.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Position, Rect};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::text::{self, Text};
use super::theme;
use crate::tui::keymap::{Action, Motion};

/// How many rows stay in view beyond the cursor.
const SCROLL_MARGIN: usize = 2;
const SIDEWAYS_STEP: usize = 8;
pub const WHEEL_STEP: isize = 3;

/// What stands in a pane's top border.
#[derive(Default)]
pub struct Title {
    pub left: Text,
    pub right: Text,
    pub focused: bool,
}

impl Title {
    pub fn new(name: impl AsRef<str>, focused: bool) -> Self {
        let left = text::line(name, if focused { theme::HEADING } else { theme::PLAIN });
        Self { left, right: Text::default(), focused }
    }

    pub fn and(self, right: Text) -> Self {
        Self { right, ..self }
    }
}

/// The place and size are those of the last frame, which is what the mouse and the paging keys refer to.
#[derive(Default)]
pub struct Pane {
    pub top: usize,
    pub left: usize,
    pub inner: Rect,
    rows: usize,
    /// After `wrapped`, the line in each row.
    lines: Vec<usize>,
}

/// The middle of `area`, cleared for a dialog.
pub fn popup(frame: &mut Buffer, area: Rect, width: u16, height: u16) -> Rect {
    let place = area.centered(Constraint::Length(width), Constraint::Length(height));
    frame.set_style(area, theme::FAINT);
    // One more column to the left takes out any wide character that would reach into the border.
    Clear.render(place.outer(Margin::new(1, 0)).intersection(area), frame);
    place
}

fn moved(from: usize, motion: Motion, page: usize, last: usize) -> usize {
    let half = (page / 2).max(1);
    match motion {
        Motion::Down => from + 1,
        Motion::Up => from.saturating_sub(1),
        Motion::PageDown => from + half,
        Motion::PageUp => from.saturating_sub(half),
        Motion::Top => 0,
        Motion::Bottom => last,
    }
    .min(last)
}

impl Pane {
    pub fn height(&self) -> usize {
        self.inner.height.into()
    }

    /// The room for text, between a column for the marker and one of padding.
    pub fn text_width(&self) -> usize {
        usize::from(self.inner.width).saturating_sub(2)
    }

    pub fn hide(&mut self) {
        self.inner = Rect::ZERO;
    }

    pub fn contains(&self, at: Position) -> bool {
        !self.inner.is_empty() && self.inner.outer(Margin::new(1, 1)).contains(at)
    }

    pub fn row_at(&self, at: Position) -> Option<usize> {
        let row = self.inner.contains(at).then(|| self.top + usize::from(at.y - self.inner.y));
        row.filter(|&row| row < self.rows)
    }

    fn last_top(&self) -> usize {
        self.rows.saturating_sub(self.height())
    }

    pub fn scroll_by(&mut self, rows: isize) {
        self.top = self.top.saturating_add_signed(rows).min(self.last_top());
    }

    /// Scrolls, if that is what the action asks for.
    pub fn scroll(&mut self, action: Action) {
        match action {
            Action::Move(motion) => self.top = moved(self.top, motion, self.height(), self.last_top()),
            Action::Left => self.left = self.left.saturating_sub(SIDEWAYS_STEP),
            Action::Right => self.left += SIDEWAYS_STEP,
            _ => {}
        }
    }

    pub fn frame(&mut self, frame: &mut Buffer, area: Rect, title: Title) {
        let border = if title.focused { theme::ACCENT } else { theme::FAINT };
        let block = Block::bordered().border_type(BorderType::Rounded).border_style(border);
        self.inner = block.inner(area);
        block.render(area, frame);
        let room = Rect { height: area.height.min(1), ..area }.inner(Margin::new(2, 0));
        let padded = |text: Text| {
            let blank = || text::line(" ", theme::PLAIN);
            let mut text = if text.width() == 0 { text } else { text::join(text::join(blank(), text), blank()) };
            text.spans.iter_mut().for_each(|part| part.style = ratatui::style::Style::reset().patch(part.style));
            text
        };
        let left = text::keep_end(title.left, usize::from(room.width).saturating_sub(2));
        text::put_ends(frame, room, &padded(left), &padded(title.right));
    }

    /// Writes into the bottom border.
    pub fn footnote(&self, frame: &mut Buffer, note: &Text) {
        if !self.inner.is_empty() {
            let room = padded(Rect { y: self.inner.bottom(), height: 1, ..self.inner });
            text::put_ends(frame, room, &Text::default(), note);
        }
    }

    /// Calls `paint` with the number and the cells of each row in view, and draws the scroll bar.
    pub fn rows(&mut self, frame: &mut Buffer, rows: usize, mut paint: impl FnMut(&mut Buffer, usize, Rect)) {
        self.rows = rows;
        self.top = self.top.min(self.last_top());
        if self.inner.is_empty() {
            return;
        }
        for (number, cells) in (self.top..rows).zip(self.inner.rows()) {
            paint(frame, number, cells);
        }
        let height = self.height();
        if rows > height {
            let length = (height * height / rows).max(1);
            let start = ((height - length) * self.top).div_ceil(self.last_top());
            for y in start..start + length {
                if let Some(cell) = frame.cell_mut((self.inner.right(), self.inner.y + y as u16)) {
                    cell.set_symbol("┃");
                }
            }
        }
    }

    pub fn lines(&mut self, frame: &mut Buffer, lines: &[Text]) {
        self.rows(frame, lines.len(), |frame, number, cells| text::put(frame, padded(cells), &lines[number]));
    }

    /// Draws lines that may each take several rows, and marks some of them. `top` then counts lines.
    pub fn wrapped(
        &mut self,
        frame: &mut Buffer,
        lines: usize,
        marked: &Range<usize>,
        rows_of: impl Fn(usize) -> Vec<Text>,
    ) {
        let last_top = first_to_fit(lines, self.height(), &rows_of).min(lines.saturating_sub(1));
        self.top = self.top.min(last_top);
        let numbered = |line| rows_of(line).into_iter().map(move |row| (line, row));
        let rows: Vec<(usize, Text)> = (self.top..lines).flat_map(numbered).take(self.height()).collect();
        self.lines = rows.iter().map(|(line, _)| *line).collect();
        let mut rows = rows.into_iter();
        self.rows(frame, last_top + self.height(), |frame, _, cells| {
            let Some((line, row)) = rows.next() else { return };
            text::put(frame, padded(cells), &row);
            if marked.contains(&line) {
                mark(frame, cells);
            }
        });
    }

    /// Scrolls to some wrapped lines. Of the rows that they leave, those above them are half, but at most `most_above`.
    pub fn reveal(&mut self, lines: Range<usize>, most_above: usize, rows_of: impl Fn(usize) -> Vec<Text>) {
        let own: usize = lines.clone().take(self.height()).map(|line| rows_of(line).len()).sum();
        let above = self.height().saturating_sub(own).div_ceil(2).min(most_above).max(usize::from(self.height() > 9));
        (self.top, self.left) = (first_to_fit(lines.start, above, &rows_of), 0);
    }

    /// After `wrapped`.
    pub fn line_at(&self, at: Position) -> Option<usize> {
        self.lines.get(self.row_at(at)? - self.top).copied()
    }

    /// Says why there is nothing to show.
    pub fn notice(&mut self, frame: &mut Buffer, notice: &Text) {
        self.rows = 0;
        let lines = text::wrap(notice, self.text_width(), 0);
        let middle = self.inner.centered_vertically(Constraint::Length(lines.len() as u16));
        for (line, cells) in lines.iter().zip(middle.rows()) {
            text::put(frame, cells.centered_horizontally(Constraint::Length(line.width() as u16)), line);
        }
    }
}

/// The first line from which those before `end` fit in `room` rows.
fn first_to_fit(end: usize, mut room: usize, rows_of: impl Fn(usize) -> Vec<Text>) -> usize {
    let fits = |&line: &usize| room.checked_sub(rows_of(line).len()).map(|rest| room = rest).is_some();
    (0..end).rev().take_while(fits).last().unwrap_or(end)
}

pub fn padded(cells: Rect) -> Rect {
    cells.inner(Margin::new(1, 0))
}

pub fn mark(frame: &mut Buffer, cells: Rect) {
    text::put(frame, cells, &text::line("▌", theme::ACCENT));
}

/// A pane with a cursor.
#[derive(Default)]
pub struct List {
    pub pane: Pane,
    pub cursor: usize,
}

impl List {
    pub fn go(&mut self, motion: Motion, rows: usize) {
        self.cursor = moved(self.cursor, motion, self.pane.height(), rows.saturating_sub(1));
    }

    pub fn go_by(&mut self, steps: isize, rows: usize) {
        self.cursor = self.cursor.saturating_add_signed(steps).min(rows.saturating_sub(1));
    }

    /// Scrolls so that the cursor shows: a little after a step, to the middle after a jump.
    pub fn follow(&mut self, rows: usize) {
        self.cursor = self.cursor.min(rows.saturating_sub(1));
        let (top, height) = (self.pane.top, self.pane.height().max(1));
        let margin = SCROLL_MARGIN.min((height - 1) / 2);
        self.pane.top = if self.cursor + 1 < top || self.cursor > top + height {
            self.cursor.saturating_sub(height / 2)
        } else {
            top.clamp((self.cursor + margin + 1).saturating_sub(height), self.cursor.saturating_sub(margin))
        };
    }

    /// Draws each row in view from what `ends` gives for its left and its right.
    pub fn rows(
        &mut self,
        frame: &mut Buffer,
        rows: usize,
        focused: bool,
        mut ends: impl FnMut(usize) -> (Text, Text),
    ) {
        self.follow(rows);
        let cursor = self.cursor;
        self.pane.rows(frame, rows, |frame, number, cells| {
            let (left, right) = ends(number);
            text::put_ends(frame, padded(cells), &left, &right);
            if number == cursor {
                mark(frame, cells);
                frame.set_style(cells, if focused { theme::SELECTED } else { theme::STRONG });
            }
        });
    }
}
