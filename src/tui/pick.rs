//! A list to choose from before the screens open.

use std::io;
use std::sync::mpsc::channel;
use std::time::Duration;

use crossterm::event::{self as input, Event, KeyCode, KeyEvent, KeyEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;

use super::chrome;
use super::keymap::{self, Action, Scope};
use super::paint::pane::{self, List, Title};
use super::paint::text::{self, Text};
use super::paint::theme;
use super::prompt::Prompt;
use crate::error::{Error, Result};
use crate::io::platform::{self, Signal};
use crate::io::terminal::Terminal;

/// How soon a signal is noticed.
const PATIENCE: Duration = Duration::from_millis(200);

/// What to ask about the chosen row: a label, which answers will do, and an example.
type Question = (&'static str, fn(&str) -> bool, &'static str);

pub struct Choices {
    pub title: &'static str,
    pub rows: Vec<String>,
    pub question: Option<Question>,
}

struct Picker<'a> {
    choices: &'a Choices,
    list: List,
    answer: Option<Prompt>,
}

enum Step {
    Stay,
    Picked,
    Quit,
}

impl Picker<'_> {
    fn press(&mut self, key: KeyEvent) -> Step {
        let action = Scope::Moving.action(key);
        match (key.code, action, &mut self.answer, self.choices.question) {
            (_, Some(Action::Quit), ..) if keymap::is_control(key) => return Step::Quit,
            (KeyCode::Enter, _, Some(answer), Some((_, will_do, _))) if will_do(answer.text()) => return Step::Picked,
            (KeyCode::Esc, _, Some(_), _) => self.answer = None,
            (_, _, Some(answer), _) => drop(answer.press(key)),
            (KeyCode::Enter, _, None, Some(_)) => self.answer = Some(Prompt::default()),
            (KeyCode::Enter, ..) => return Step::Picked,
            (KeyCode::Esc, ..) | (_, Some(Action::Quit), ..) => return Step::Quit,
            (_, Some(Action::Move(motion)), ..) => self.list.go(motion, self.choices.rows.len()),
            _ => {}
        }
        Step::Stay
    }

    fn draw(&mut self, frame: &mut Buffer) {
        let Choices { title, rows, question } = self.choices;
        let [body, footer] = frame.area.layout(&Layout::vertical([Fill(1), Length(1)]));
        self.list.pane.frame(frame, body, Title::new(title, true));
        self.list.rows(frame, rows.len(), true, |row| (text::line(&rows[row], theme::PLAIN), Text::default()));
        let footer = pane::padded(footer);
        match self.answer.as_ref().zip(*question) {
            Some((answer, (label, _, example))) => {
                answer.draw(frame, footer, label, &text::line(example, theme::FAINT))
            }
            None => {
                text::put(frame, footer, &chrome::keys_line(&[("j k", "move"), ("Enter", "choose"), ("q", "quit")]))
            }
        }
    }
}

/// The chosen row and the answer to the question, unless the person quits.
pub fn pick(choices: &Choices, colour: bool) -> Result<Option<(usize, String)>> {
    let run = || -> io::Result<_> {
        let (signal, signals) = channel();
        platform::forward_signals(move |received| drop(signal.send(received)))?;
        let (mut terminal, mut picker) = (Terminal::open()?, Picker { choices, list: List::default(), answer: None });
        loop {
            terminal.draw(|frame| {
                picker.draw(frame.buffer_mut());
                if !colour {
                    theme::remove_colours(frame.buffer_mut());
                }
            })?;
            match signals.try_recv() {
                Ok(Signal::End(code)) => {
                    drop(terminal);
                    std::process::exit(code.into());
                }
                Ok(Signal::Resumed) => terminal.retake()?,
                Err(_) => {}
            }
            match input::poll(PATIENCE)?.then(input::read).transpose()? {
                Some(Event::Key(key)) if key.kind != KeyEventKind::Release => match picker.press(key) {
                    Step::Stay => {}
                    Step::Quit => return Ok(None),
                    Step::Picked => {
                        return Ok(Some((
                            picker.list.cursor,
                            picker.answer.map(|it| it.text().to_owned()).unwrap_or_default(),
                        )));
                    }
                },
                Some(Event::Paste(pasted)) => picker.answer.iter_mut().for_each(|answer| answer.paste(&pasted)),
                _ => {}
            }
        }
    };
    run().map_err(|error| {
        Error::new(format!("cannot use the terminal: {error}")).hint("Name the provider on the command line.")
    })
}
