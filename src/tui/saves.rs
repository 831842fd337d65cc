//! Which edition the last save began with.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::context::Edition;

/// A generator's burst of writes is one save.
#[derive(Default)]
pub struct Saves {
    /// The last edition that was whole and not empty.
    settled: Option<Arc<Edition>>,
    burst_began_with: Option<Arc<Edition>>,
    shown: Option<Arc<Edition>>,
    shown_before_burst: Option<Arc<Edition>>,
}

impl Saves {
    pub fn begin_burst(&mut self) {
        (self.burst_began_with, self.shown_before_burst) = (self.settled.clone(), self.shown.clone());
    }

    /// What to compare a new edition with. A burst that changes nothing leaves the save before it on show.
    pub fn before(&mut self, new: &Arc<Edition>, is_whole: bool) -> Option<Arc<Edition>> {
        let began_with = self.burst_began_with.clone();
        let is_idle = began_with.as_ref().is_some_and(|old| texts(old) == texts(new));
        self.shown = self.shown_before_burst.clone().filter(|_| is_idle).or(began_with);
        if is_whole && !new.catalog.entries().is_empty() {
            self.settled = Some(Arc::clone(new));
        }
        self.shown.clone()
    }
}

/// Of the files that have entries.
fn texts(edition: &Edition) -> BTreeMap<&str, &str> {
    edition.catalog.entries().iter().map(|entry| (entry.doc.name(), entry.doc.text())).collect()
}
