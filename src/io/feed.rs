//! Sources, examples and a baseline, read once and then after every save.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::reload::{Content, Hint, Reader, Reading};
use super::watch::Watcher;
use crate::error::{Error, Result};

/// What to read.
#[derive(Clone, Default)]
pub struct Wanted {
    pub sources: Vec<String>,
    pub examples: Vec<String>,
    /// What the sources are compared against.
    pub baseline: Vec<String>,
    pub poll: bool,
    pub bridge_metadata: Option<Arc<serde_json::Value>>,
}

/// What is new; the rest is as it was.
#[derive(Default)]
pub struct Update {
    pub sources: Option<Reading>,
    pub examples: Option<Reading>,
    pub baseline: Option<Reading>,
}

pub struct Feed {
    sources: Reader,
    examples: Option<Reader>,
    baseline: Option<Reader>,
    poll: bool,
    watcher: Option<Watcher>,
    touched: BTreeSet<PathBuf>,
}

fn cannot_watch(error: notify::Error) -> Error {
    Error::new(format!("cannot watch for saves: {error}")).hint("Run with --poll.")
}

impl Feed {
    pub fn new(wanted: &Wanted) -> Self {
        let reader = |sources: &[String], content| {
            let mut reader = Reader::new(sources, content);
            reader.bridge_metadata.clone_from(&wanted.bridge_metadata);
            reader
        };
        let optional = |sources: &[String], content| (!sources.is_empty()).then(|| reader(sources, content));
        Self {
            sources: reader(&wanted.sources, Content::Schemas),
            examples: optional(&wanted.examples, Content::Manifests),
            baseline: optional(&wanted.baseline, Content::Schemas),
            poll: wanted.poll,
            watcher: None,
            touched: BTreeSet::new(),
        }
    }

    /// Begins to notice saves; before the first reading, so that none is missed. Says whether there is anything to watch.
    pub fn watch(&mut self) -> Result<bool> {
        let readers = [&self.sources].into_iter().chain(&self.examples).chain(&self.baseline);
        let roots: Vec<PathBuf> = readers.flat_map(Reader::roots).collect();
        if !roots.is_empty() {
            self.watcher =
                Some(if self.poll { Watcher::polling() } else { Watcher::new(&roots).map_err(cannot_watch)? });
        }
        Ok(self.watcher.is_some())
    }

    pub fn read(&mut self, glimpse: &(dyn Fn(Reading) + Sync)) -> Result<Update> {
        let hint = if self.poll { Hint::Polled } else { Hint::Touched(&self.touched) };
        let read = |reader: &mut Option<Reader>| reader.as_mut().map_or(Ok(None), |reader| reader.read(hint, &drop));
        let (sources, baseline) = rayon::join(|| self.sources.read(hint, glimpse), || read(&mut self.baseline));
        let mut update = Update { sources: sources?, baseline: baseline?, examples: read(&mut self.examples)? };
        if update.sources.is_some() && update.baseline.is_none() {
            self.baseline.iter_mut().for_each(Reader::forget_revisions);
            update.baseline = read(&mut self.baseline)?;
        }
        Ok(update)
    }

    /// Blocks until a save has changed something. `None` if nothing is watched.
    pub fn next(&mut self) -> Result<Option<Update>> {
        while let Some(watcher) = &mut self.watcher {
            self.touched = watcher.wait().map_err(cannot_watch)?;
            let update = self.read(&drop)?;
            if update.sources.is_some() || update.examples.is_some() || update.baseline.is_some() {
                return Ok(Some(update));
            }
        }
        Ok(None)
    }
}
