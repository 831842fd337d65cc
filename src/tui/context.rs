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
    /// For Pulumi, and plain.
    sdks: [OnceLock<Sdk>; 2],
    index: OnceLock<Index>,
}

impl Edition {
    pub fn new(catalog: Arc<Catalog>) -> Arc<Self> {
        Arc::new(Self { catalog, ..Self::default() })
    }

    pub fn sdk(&self, is_plain: bool) -> &Sdk {
        let new = if is_plain { Sdk::plain } else { Sdk::new };
        self.sdks[usize::from(is_plain)].get_or_init(|| new(&self.catalog))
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
    /// Whether the schemas of providers were left out of the last check.
    pub has_unchecked: bool,
    /// A folder that is left out of the file names shown.
    pub scratch: Option<PathBuf>,
    /// Shown in the footer until the next key.
    pub notice: Option<Text>,
    pub effects: Vec<Effect>,
    copied: Option<String>,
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

    pub fn copy(&mut self, text: String) {
        self.copied = Some(text.clone());
        self.effects.push(Effect::Copy(text));
    }

    /// `is_sure` if a program of the system took it. The terminal was asked too, and never answers.
    pub fn tell_of_copy(&mut self, is_sure: bool) {
        let copied = self.copied.as_deref().unwrap_or_default().trim();
        let lines = copied.lines().count();
        let what = if lines > 1 { format!("{lines} lines") } else { format!("`{}`", text::bounded(copied)) };
        let doubt = if is_sure { "" } else { " if the terminal allows it; else see `Y`" };
        let what = text::keep_end(text::prose(&what, theme::GOOD), if is_sure { 64 } else { 25 });
        let copied = text::join(text::line("Copied ", theme::GOOD), what);
        self.notice = Some(text::join(copied, text::prose(doubt, theme::PLAIN)));
    }

    pub fn show_copied(&mut self) {
        match self.copied.clone() {
            Some(copied) => self.effects.push(Effect::Print(copied)),
            None => self.say("Copy something with `y` first"),
        }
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
