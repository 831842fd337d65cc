//! The browser while the search prompt is open: the tree follows the chosen match, and can be put back.

use crossterm::event::{KeyCode, KeyEvent};

use super::{Browser, Focus, Found};
use crate::tui::context::Context;
use crate::tui::keymap;

impl Browser {
    /// A key while the search prompt is open.
    pub fn type_key(&mut self, key: KeyEvent, context: &mut Context) {
        let control = keymap::is_control(key);
        match key.code {
            KeyCode::Esc => self.cancel_search(),
            KeyCode::Backspace if self.search.prompt.text().is_empty() => self.cancel_search(),
            KeyCode::Enter => self.searching.iter_mut().for_each(|searching| searching.accepted = true),
            KeyCode::Down | KeyCode::Up => self.search.step(key.code == KeyCode::Down),
            KeyCode::Char(letter @ ('n' | 'p')) if control => self.search.step(letter == 'n'),
            KeyCode::Tab => {
                self.search.in_descriptions ^= true;
                self.search.ask(context);
            }
            _ if self.search.prompt.press(key) => self.search.ask(context),
            _ => {}
        }
        self.show_match(context);
    }

    pub fn paste(&mut self, pasted: &str, context: &mut Context) {
        self.search.prompt.paste(pasted);
        self.search.ask(context);
    }

    fn cancel_search(&mut self) {
        if let Some(searching) = self.searching.take() {
            self.tree.return_to(&searching.origin, None);
        }
    }

    pub fn take_found(&mut self, found: Found, context: &mut Context) {
        self.search.take(found);
        self.show_match(context);
    }

    pub(super) fn show_match(&mut self, context: &mut Context) {
        let Some(searching) = &self.searching else { return };
        let chosen = self.search.chosen();
        self.tree.return_to(&searching.origin, chosen.as_ref());
        let answered = !self.search.is_waiting() && (chosen.is_some() || !context.loading);
        if let Some(done) = self.searching.take_if(|searching| searching.accepted && answered) {
            self.focus = Focus::Tree;
            match chosen {
                Some(_) => self.remember(done.origin.address),
                None => context.say("Nothing matches"),
            }
        }
    }
}
