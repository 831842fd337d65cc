//! Waiting for files to change.
//!
//! Editors save by renaming and generators recreate whole folders, so the watch is on folders, never on files, and it
//! is set again whenever a file or a folder comes or goes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::listing;
use super::source::folder;

/// A save is several events. It counts as over after this much silence.
const QUIET: Duration = Duration::from_millis(15);
/// A burst that never pauses is still reported this often.
const LONGEST_BURST: Duration = Duration::from_millis(300);
const POLL_INTERVAL: Duration = Duration::from_millis(400);
/// These systems watch a tree as one. On macOS, notify allows only about a tenth of the open-file limit in watches.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

pub struct Watcher {
    roots: Vec<PathBuf>,
    /// `None` polls.
    events: Option<Events>,
}

struct Events {
    watcher: RecommendedWatcher,
    inbox: Receiver<notify::Result<Event>>,
    /// The roots by their real names, which is how events spell them.
    targets: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// The files and folders of the last survey.
    listed: FxHashSet<PathBuf>,
    needs_survey: bool,
}

impl Watcher {
    pub fn polling() -> Self {
        Self { roots: Vec::new(), events: None }
    }

    pub fn new(roots: &[PathBuf]) -> notify::Result<Self> {
        let (sender, inbox) = channel();
        // Without the mask, reading a file would be an event too.
        let watcher = RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let roots = roots.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
        let mut events = Events {
            watcher,
            inbox,
            targets: Vec::new(),
            folders: BTreeSet::new(),
            listed: FxHashSet::default(),
            needs_survey: false,
        };
        events.arm(&roots)?;
        Ok(Self { roots, events: Some(events) })
    }

    /// Blocks until something may have changed. Gives the real names of the paths known to have been touched.
    pub fn wait(&mut self) -> notify::Result<BTreeSet<PathBuf>> {
        let Some(events) = &mut self.events else {
            std::thread::sleep(POLL_INTERVAL);
            return Ok(BTreeSet::new());
        };
        let touched = events.next_burst()?;
        if std::mem::take(&mut events.needs_survey) {
            events.arm(&self.roots)?;
        }
        Ok(touched)
    }
}

impl Events {
    fn next_burst(&mut self) -> notify::Result<BTreeSet<PathBuf>> {
        let mut touched = BTreeSet::new();
        while !self.note(self.inbox.recv()?, &mut touched) {}
        let started = Instant::now();
        while let Ok(event) = self.inbox.recv_timeout(QUIET) {
            self.note(event, &mut touched);
            if started.elapsed() > LONGEST_BURST {
                break;
            }
        }
        Ok(touched)
    }

    /// Whether the event concerns the roots. An error or an overflow may hide one that does.
    fn note(&mut self, event: notify::Result<Event>, touched: &mut BTreeSet<PathBuf>) -> bool {
        let mut relevant = event.as_ref().map_or(true, Event::need_rescan);
        self.needs_survey |= relevant;
        let Ok(event) = event else { return true };
        let is_write = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any));
        for path in event.paths {
            if self.concerns(&path, is_write) {
                self.needs_survey |= !is_write || !self.listed.contains(&path);
                // A folder of the same name may be a new one, which the old watch does not cover.
                self.folders.retain(|folder| !folder.starts_with(&path));
                touched.insert(path);
                relevant = true;
            }
        }
        relevant
    }

    fn concerns(&self, path: &Path, is_write: bool) -> bool {
        if self.listed.contains(path) || self.targets.iter().any(|target| target.starts_with(path)) {
            return true;
        }
        if !path.parent().is_some_and(|folder| self.listed.contains(folder)) {
            return false;
        }
        match path.file_name().and_then(|name| name.to_str()) {
            Some(".gitignore" | ".ignore") => true,
            Some(name) if name.starts_with('.') => false,
            // A file that is new since the survey has had an event for that.
            _ => !is_write && !listing::is_ignored(path),
        }
    }

    fn arm(&mut self, roots: &[PathBuf]) -> notify::Result<()> {
        // A folder made between listing and watching would be missed, so go on until a listing holds nothing new.
        loop {
            let wanted = self.survey(roots);
            self.folders.retain(|folder| wanted.contains(folder));
            let new: Vec<_> = wanted.difference(&self.folders).cloned().collect();
            if new.is_empty() {
                return Ok(());
            }
            for folder in new {
                let is_tree = WATCHES_TREES && self.listed.contains(&folder);
                match self
                    .watcher
                    .watch(&folder, if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })
                {
                    Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => return Err(error),
                    // A folder that is gone or unreadable has nothing to load either.
                    _ => self.folders.insert(folder),
                };
            }
        }
    }

    /// Finds the targets, and gives the folders to watch for them.
    fn survey(&mut self, roots: &[PathBuf]) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        self.targets.clear();
        self.listed.clear();
        for root in roots {
            let real = real_name(root);
            // A link can be replaced as well as what it points to.
            let link = root.parent().zip(root.file_name()).map(|(parent, name)| real_name(parent).join(name));
            let contents = listing::list(&real, folder::WANTED);
            self.listed.extend(contents.files.iter().map(|file| &file.real).chain(&contents.real_folders).cloned());
            self.targets.extend(contents.files.into_iter().filter(|file| file.is_linked).map(|file| file.real));
            self.targets.extend(contents.real_folders.iter().filter(|folder| !folder.starts_with(&real)).cloned());
            folders.extend(contents.real_folders);
            self.targets.extend(link.into_iter().chain([real]));
        }
        for target in &self.targets {
            folders.extend(target.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_path_buf));
        }
        folders.retain(|folder| !WATCHES_TREES || !folder.parent().is_some_and(|above| self.listed.contains(above)));
        folders
    }
}

/// The path with links resolved, as far as it exists.
pub fn real_name(path: &Path) -> PathBuf {
    path.ancestors()
        .find_map(|known| {
            let real = known.canonicalize().ok()?;
            Some(path.strip_prefix(known).ok()?.components().fold(real, |real, part| real.join(part)))
        })
        .unwrap_or_else(|| path.to_path_buf())
}
