//! What happens to the screens, and what they ask of the world.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyEvent, MouseEvent};

use super::app::Loaded;
use super::browse::{Found, LastSave, Sketch};
use super::changes::Comparison;
use super::migrate::News;
use super::paint::text::Text;
use super::previews::Preview;
use super::problems::Problem;
use crate::check::Trial;
use crate::error::{Error, Result};
use crate::io::feed::Update;
use crate::io::generator;

pub enum Event {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    /// Time has passed while something is under way.
    Tick,
    Read(Box<Update>),
    Generator(generator::News),
    Loaded(Loaded),
    /// Nothing can be shown, now or later.
    Failed(Error),
    /// Whether saves are noticed from now on.
    Watching(Result<bool>),
    /// The number of the check, and what it found.
    Checked(usize, Vec<Problem>),
    Compared(Comparison),
    VersionsCompared(Comparison),
    Sketched(Sketch),
    /// Text that a worker made for the clipboard.
    Copy(String),
    /// Whether a program of the system took it.
    Copied(bool),
    Previewed(Vec<Arc<Preview>>),
    Found(Found),
    SaveCompared(LastSave),
    /// A rule and how it did. `None` where no rule can stand.
    Tried(Option<Box<(String, Trial)>>),
    Migration(News),
    EditorClosed,
    Notice(Text),
    Nothing,
}

pub type Job = Box<dyn FnOnce() -> Event + Send>;

/// A kind of work, in which a new job makes the waiting ones pointless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Preview,
    Search,
    Check,
    Compare,
    Versions,
    Example,
    Copy,
    LastSave,
    Trial,
    /// Reads a project, or writes to it.
    Plan,
    Migrate,
    /// Work ahead of need, which a picture can do without.
    Prepare,
    /// Writes a file outside any migration, which a picture must not.
    Export,
}

pub enum Effect {
    Start(Lane, Job),
    Copy(String),
    /// Shows text outside the screens, where the mouse can select it.
    Print(String),
    Edit {
        file: PathBuf,
        line: usize,
    },
    Redraw,
    Suspend,
    Quit,
}
