//! The menu that writes the selection to a file.

use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::browse::{Address, select};
use super::chrome::keys_line;
use super::context::Context;
use super::event::{Event, Lane};
use super::keymap::{Action, Scope};
use super::paint::pane::{self, List, Title};
use super::paint::{text, theme};
use crate::export::{self, Format};
use crate::io::new_file;

const LONGEST_STEM: usize = 120;

pub struct ExportMenu {
    address: Address,
    stem: String,
    /// For each format, how its file's name ends.
    endings: Vec<&'static str>,
    list: List,
}

impl ExportMenu {
    pub fn new(address: Address, context: &Context) -> Option<Self> {
        let selection = select(&context.edition.catalog, &address)?;
        let stem = address.names.iter().fold(selection.entry.name().to_owned(), |stem, name| stem + "." + name);
        let harmless = |letter: char| if letter.is_ascii_alphanumeric() || letter == '.' { letter } else { '_' };
        let stem = stem.trim_start_matches('.').chars().take(LONGEST_STEM).map(harmless).collect();
        let endings = Format::ALL.iter().map(|format| format.extension(Some(&selection))).collect();
        Some(Self { address, stem, endings, list: List::default() })
    }

    /// Says whether the menu stays open.
    pub fn press(&mut self, key: KeyEvent, context: &mut Context) -> bool {
        let numbered =
            (0..Format::ALL.len()).find(|&number| key.code == KeyCode::Char(char::from(b'1' + number as u8)));
        let chosen = match (numbered, Scope::Browse.action(key)) {
            (Some(chosen), _) => chosen,
            (None, Some(Action::Open)) => self.list.cursor,
            (None, Some(Action::Move(motion))) => {
                self.list.go(motion, Format::ALL.len());
                return true;
            }
            _ => return false,
        };
        let (catalog, address) = (Arc::clone(&context.edition.catalog), self.address.clone());
        let (stem, ending) = (self.stem.clone(), self.endings[chosen]);
        context.start(Lane::Export, move || {
            let Some(selection) = select(&catalog, &address) else { return Event::Nothing };
            let content = export::render(Format::ALL[chosen], &catalog, Some(&selection));
            Event::Notice(match new_file::write(&stem, ending, &content) {
                Ok(name) => text::line(format!("Wrote {name}"), theme::GOOD),
                Err(error) => text::line(error.headline(), theme::BAD),
            })
        });
        false
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect) {
        const NAME_COLUMN: usize = 16;
        let place = pane::popup(frame, area, 64, Format::ALL.len() as u16 + 2);
        let title = Title::new("Export to this folder", true).and(keys_line(&[("Esc", "cancel")]));
        self.list.pane.frame(frame, place, title);
        let room = self.list.pane.text_width().saturating_sub(NAME_COLUMN);
        self.list.rows(frame, Format::ALL.len(), true, |number| {
            let file = text::line(format!("{}.{}", self.stem, self.endings[number]), theme::FAINT);
            (keys_line(&[(&(number + 1).to_string(), Format::ALL[number].name())]), text::keep_end(file, room))
        });
    }
}
