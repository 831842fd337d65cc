//! What a person types for an answer, and the list that narrows as they do.

use std::path::Path;

use crossterm::event::{KeyCode, KeyEvent};
use serde_json::Value;

use super::{MigrateScreen, News};
use crate::diff::{Answer, Says};
use crate::error::Error;
use crate::migrate::{Candidate, Subject};
use crate::tui::context::Context;
use crate::tui::event::{Event, Lane};
use crate::tui::keymap;
use crate::tui::prompt::Prompt;

pub enum Wanted {
    /// A field or an entry of the new schema.
    Search,
    /// The value of a required field.
    Value,
    Mapping(Box<Mapping>),
    /// What to tell the reader in place of a rewrite.
    Note,
    FileName,
}

/// The new value for each lost one, asked for one after the other.
pub struct Mapping {
    pub target: Subject,
    /// The one that is asked for comes first.
    pub waiting: Vec<Value>,
    pub answer: Answer,
}

pub struct Typing {
    pub wanted: Wanted,
    pub prompt: Prompt,
    /// What the text matches.
    pub choices: Vec<Candidate>,
    pub cursor: usize,
    /// Whether `choices` are those of an earlier text, and if so whether `Enter` waits for the right ones.
    pub searching: Option<bool>,
}

impl MigrateScreen {
    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    pub(super) fn begin_typing(&mut self, wanted: Wanted, text: &str, context: &mut Context) {
        let prompt = Prompt::with(text);
        self.typing = Some(Typing { wanted, prompt, choices: Vec::new(), cursor: 0, searching: None });
        self.narrow(context);
    }

    pub fn type_key(&mut self, key: KeyEvent, context: &mut Context) {
        let Some(typing) = &mut self.typing else { return };
        let (control, last) = (keymap::is_control(key), typing.choices.len().saturating_sub(1));
        self.refusal = None;
        match key.code {
            KeyCode::Esc => self.typing = None,
            KeyCode::Enter if typing.searching.is_some() => typing.searching = Some(true),
            KeyCode::Enter => self.enter(context),
            KeyCode::Tab => self.map_value(None, context),
            KeyCode::Down => typing.cursor = (typing.cursor + 1).min(last),
            KeyCode::Char('n') if control => typing.cursor = (typing.cursor + 1).min(last),
            KeyCode::Up => typing.cursor = typing.cursor.saturating_sub(1),
            KeyCode::Char('p') if control => typing.cursor = typing.cursor.saturating_sub(1),
            _ if typing.prompt.press(key) => self.narrow(context),
            _ => {}
        }
    }

    pub fn paste(&mut self, pasted: &str, context: &mut Context) {
        self.typing.iter_mut().for_each(|typing| typing.prompt.paste(pasted));
        self.narrow(context);
    }

    /// Lists what matches the text.
    fn narrow(&mut self, context: &mut Context) {
        let (question, premises) = (self.question(), self.basis.premises.clone());
        let (Some(typing), Some(question)) = (&mut self.typing, question) else { return };
        let typed = typing.prompt.text().to_owned();
        match &typing.wanted {
            Wanted::Search => {
                typing.searching = Some(false);
                context.start(Lane::Search, move || {
                    let found = premises.catalogs().map(|(old, new)| question.search(old, new, &typed));
                    Event::Migration(News::Found(typed, found.unwrap_or_default()))
                });
            }
            Wanted::Mapping(mapping) => {
                let Mapping { target, waiting, .. } = &**mapping;
                let matches = |value: &&Value| value.to_string().to_lowercase().contains(&typed.to_lowercase());
                let values: Vec<&Value> = target.values.iter().filter(matches).collect();
                let exact = target.read_value(&typed, true).ok().filter(|value| values.contains(&value));
                let likeliest = exact.as_ref().or_else(|| target.respelled(waiting.first()?));
                typing.cursor = values.iter().position(|value| Some(*value) == likeliest).unwrap_or(0);
                typing.choices = values.into_iter().map(Candidate::of_value).collect();
            }
            Wanted::Value | Wanted::Note | Wanted::FileName => {}
        }
    }

    pub(super) fn take_found(&mut self, typed: &str, found: Vec<Candidate>, context: &mut Context) {
        let is_asked = |typing: &&mut Typing| typing.searching.is_some() && typing.prompt.text() == typed;
        let Some(typing) = self.typing.as_mut().filter(is_asked) else { return };
        (typing.choices, typing.cursor) = (found, 0);
        if typing.searching.take() == Some(true) {
            self.enter(context);
        }
    }

    fn enter(&mut self, context: &mut Context) {
        let Some(typing) = &self.typing else { return };
        let (typed, chosen) = (typing.prompt.text().trim().to_owned(), typing.choices.get(typing.cursor).cloned());
        let outcome = match (&typing.wanted, chosen, self.question()) {
            (Wanted::Search, Some(chosen), _) => return self.choose_found(chosen, context),
            (Wanted::Mapping(_), Some(Candidate { says: Says::Set(new), .. }), _) => {
                return self.map_value(Some(new), context);
            }
            _ if typed.is_empty() => return,
            (Wanted::FileName, ..) => return self.save(Path::new(&typed), context),
            (Wanted::Mapping(mapping), ..) => match mapping.target.read_value(&typed, true) {
                Ok(new) => return self.map_value(Some(new), context),
                Err(error) => Err(error),
            },
            (Wanted::Value, _, Some(question)) => question.subject.read_value(&typed, false).map(Says::Set),
            (Wanted::Note, ..) => Ok(Says::Answer(Answer { manual: Some(typed), ..Answer::default() })),
            (Wanted::Search | Wanted::Value, ..) => return,
        };
        match outcome {
            Ok(says) => self.answer(&says, false, context),
            Err(error) => self.refusal = Some(Error { file: None, position: None, ..error }),
        }
    }

    /// Gives the value that is asked for its `new` one, or leaves it. The last one completes the answer.
    fn map_value(&mut self, new: Option<Value>, context: &mut Context) {
        let Some(Typing { wanted: Wanted::Mapping(mapping), prompt, .. }) = &mut self.typing else { return };
        let old = mapping.waiting.remove(0);
        if let Some(new) = new {
            mapping.answer.values.retain(|(known, _)| *known != old);
            mapping.answer.values.push((old, new));
        }
        if !mapping.waiting.is_empty() {
            *prompt = Prompt::default();
            return self.narrow(context);
        }
        let answer = mapping.answer.clone();
        self.typing = None;
        if !answer.values.is_empty() {
            self.answer(&Says::Answer(answer), false, context);
        }
    }
}
