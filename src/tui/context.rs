//! What all screens share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ratatui::style::Style;

use super::event::{Effect, Event, Lane};
use super::paint::text::{self, Text};
use super::paint::theme;
use super::previews::Previews;
use super::problems::Problem;
use crate::projection::Sdk;
use crate::schema::Catalog;
use crate::schema::search::Index;

/// A catalog, and what workers derive from it once.
#[derive(Default)]
pub struct Edition {
    pub catalog: Arc<Catalog>,
    sdk: OnceLock<Sdk>,
    index: OnceLock<Index>,
}

impl Edition {
    pub fn new(catalog: Arc<Catalog>) -> Arc<Self> {
        Arc::new(Self { catalog, ..Self::default() })
    }

    pub fn sdk(&self) -> &Sdk {
        self.sdk.get_or_init(|| Sdk::new(&self.catalog))
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.catalog))
    }
}

#[derive(Default)]
pub struct Context {
    pub edition: Arc<Edition>,
    /// Whether the first reading is still adding to the edition.
    pub loading: bool,
    pub previews: Previews,
    /// Errors first.
    pub problems: Vec<Problem>,
    /// Whether the sources are checked as the API server would, and not only read.
    pub checking: bool,
    /// Whether a check has been asked for and has not answered.
    pub check_pending: bool,
    /// A folder that is left out of the file names shown.
    pub scratch: Option<PathBuf>,
    /// Shown in the footer until the next key.
    pub notice: Option<Text>,
    pub effects: Vec<Effect>,
}

impl Context {
    pub fn start(&mut self, lane: Lane, job: impl FnOnce() -> Event + Send + 'static) {
        self.effects.push(Effect::Start(lane, Box::new(job)));
    }

    pub fn say(&mut self, notice: impl AsRef<str>) {
        self.say_in(theme::PLAIN, notice);
    }

    pub fn say_in(&mut self, style: Style, notice: impl AsRef<str>) {
        self.notice = Some(text::prose(notice.as_ref(), style));
    }

    pub fn edit(&mut self, file: impl Into<PathBuf>, line: usize) {
        self.effects.push(Effect::Edit { file: file.into(), line });
    }

    pub fn file_name<'n>(&self, name: &'n str) -> &'n str {
        let inside = self.scratch.as_ref().and_then(|scratch| Path::new(name).strip_prefix(scratch).ok()?.to_str());
        inside.unwrap_or(name)
    }
}

/// A file's name without its folders.
pub fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}
