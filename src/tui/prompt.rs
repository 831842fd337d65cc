//! A line that a person types into.

use crossterm::event::{Event, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tui_input::backend::crossterm::EventHandler;
use tui_input::{Input, InputRequest};
use unicode_width::UnicodeWidthStr;

use super::paint::text::{self, Text};
use super::paint::theme;

const LONGEST_PASTE: usize = 400;

#[derive(Default)]
pub struct Prompt(Input);

impl Prompt {
    /// With `text` in it, and the cursor at its end.
    pub fn with(text: &str) -> Self {
        Self(text.into())
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// As an offset in the text.
    pub fn cursor(&self) -> usize {
        self.text().char_indices().nth(self.0.cursor()).map_or(self.text().len(), |(at, _)| at)
    }

    /// Says whether the text changed.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        self.0.handle_event(&Event::Key(key)).is_some_and(|changed| changed.value)
    }

    pub fn paste(&mut self, pasted: &str) {
        for letter in pasted.trim().chars().filter(|letter| !letter.is_control()).take(LONGEST_PASTE) {
            self.0.handle(InputRequest::InsertChar(letter));
        }
    }

    /// The cursor is drawn as a cell, so that it is in pictures too.
    pub fn draw(&self, frame: &mut Buffer, area: Rect, label: &str, hints: &Text) {
        let room = usize::from(area.width).saturating_sub(label.width() + 1);
        let typed = text::styled(&format!("{} ", self.text()), theme::PLAIN, &[]);
        let before = self.text()[..self.cursor()].width();
        let scrolled = before.saturating_sub(room);
        text::put_ends(frame, area, &text::join(text::line(label, theme::HEADING), text::skip(typed, scrolled)), hints);
        let x = area.x.saturating_add((label.width() + before - scrolled) as u16);
        frame.set_style(Rect::new(x, area.y, 1, 1).intersection(area), theme::SELECTED);
    }
}
