//! The screens. `App::update` takes an event and `App::view` draws the state; `live` runs the two on a terminal and
//! `still` without one.

mod app;
mod browse;
mod changes;
mod chrome;
mod context;
mod event;
mod export;
mod jobs;
mod keymap;
mod live;
mod migrate;
mod paint;
mod pick;
mod picture;
mod previews;
mod problems;
mod prompt;
mod saves;
mod sources;
mod still;
#[cfg(test)]
mod tests;
mod trial;
mod versions;
mod view;
mod views;

use ratatui::layout::Size;

use crate::diff::Diff;
use crate::error::{Error, Result};
use crate::io::preferences::Preferences;
use crate::io::source;

pub use app::{Loaded, Screen, Setup};
pub use migrate::{Migration, Premises};
pub use pick::{Choices, pick};

/// The state that the screens were left in.
pub struct Ending {
    app: app::App,
    /// The exit code for the signal that ended them.
    pub signal: Option<u8>,
}

#[derive(Clone, Copy)]
pub enum Picture {
    Text,
    Svg,
}

impl Ending {
    /// The error of a schema file that could not be read.
    pub fn unreadable(&self) -> Option<&Error> {
        self.app.sources.unreadable().next().map(|(error, _)| error)
    }

    pub fn is_empty(&self) -> bool {
        self.app.context.edition.catalog.entries().is_empty()
    }

    /// `None` if the comparison was not finished.
    pub fn diff(&self) -> Option<&Diff> {
        self.app.changes.of_sources.as_ref()?.diff()
    }

    pub fn preferences(&self) -> Preferences {
        self.app.context.previews.chosen
    }

    pub fn wants_verification(&self) -> bool {
        self.app.migrate.as_ref().is_some_and(|migrate| migrate.wants_verification)
    }

    /// What the migration wrote and left, in words, and whether it left anything.
    pub fn migration(&self) -> Result<(String, bool)> {
        self.app.migrate.as_ref().map_or(Ok(Default::default()), migrate::MigrateScreen::ending)
    }
}

/// Takes over the terminal until the person quits.
pub fn show(setup: Setup, colour: bool) -> Result<Ending> {
    let (mut app, end) = live::run(setup, colour)?;
    let signal = if let live::End::Signalled(code) = end { Some(code) } else { None };
    app.failure.take().map_or(Ok(Ending { app, signal }), Err)
}

/// The screen as it is after `keys`, which are spelled as `--keys` takes them.
pub fn picture(setup: Setup, keys: &str, (width, height): (u16, u16), kind: Picture) -> Result<String> {
    let keys = keymap::parse_keys(keys).map_err(|cause| Error::new(format!("cannot read --keys: {cause}")))?;
    let shows_errors = setup.authoring;
    let mut still = still::Still::new(setup, Size::new(width, height))?;
    if let Some((error, _)) = still.app.sources.unreadable().next().filter(|_| !shows_errors) {
        return Err(error.clone());
    }
    if still.app.context.edition.catalog.entries().is_empty() && still.app.context.problems.is_empty() {
        return Err(source::no_schemas(&still.app.title));
    }
    still.press(&keys);
    Ok(match kind {
        Picture::Text => picture::text(&still.frame),
        Picture::Svg => picture::svg(&still.frame),
    })
}
