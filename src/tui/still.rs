//! The same screens without a terminal: every job is done before the next key, so a frame is the same on every run.

use std::collections::VecDeque;

use crossterm::event::KeyEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::app::{App, Setup};
use super::event::{Effect, Event, Lane};
use crate::error::Result;
use crate::io::feed::Feed;

pub struct Still {
    pub(super) app: App,
    pub(super) feed: Feed,
    pub(super) frame: Buffer,
    /// What a terminal would have been asked to do.
    pub(super) ignored: Vec<Effect>,
}

impl Still {
    pub fn new(setup: Setup, size: Size) -> Result<Self> {
        let (feed, reads) = (Feed::new(&setup.wanted), !setup.wanted.sources.is_empty());
        let mut still =
            Self { app: App::new(setup), feed, frame: Buffer::empty(Rect::from(size)), ignored: Vec::new() };
        let first = if reads { Event::Read(Box::new(still.feed.read(&drop)?)) } else { Event::Nothing };
        still.update(first);
        still.app.failure.take().map_or(Ok(still), Err)
    }

    pub fn press(&mut self, keys: &[KeyEvent]) {
        keys.iter().for_each(|key| self.update(Event::Key(*key)));
    }

    pub(super) fn update(&mut self, event: Event) {
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            self.app.update(event);
            for effect in self.app.take_effects() {
                match effect {
                    Effect::Start(lane, job) if !matches!(lane, Lane::Prepare | Lane::Export) => {
                        events.push_back(job())
                    }
                    other => self.ignored.push(other),
                }
            }
        }
        self.frame.reset();
        self.app.view(&mut self.frame);
    }
}
