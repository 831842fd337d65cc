//! What may take the place of a field or an entry that is removed or deprecated.
//!
//! A pairing is a fact, and a successor is a suggestion. All of them are named with their evidence, and at most one is
//! offered: where it is very likely right, and the old value means the same there.

mod entries;
mod fields;
mod index;
mod likeness;
mod nearby;
mod notice;
mod words;

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

pub use notice::deprecation;

use super::pairing::{Deprecated, Stop};
use super::{Evidence, Pair, PairKey, Partner, Upgrade};
use crate::schema::{Entry, Path, Side, Step};
use index::Index;

const MOST_NAMED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Successor {
    /// The id of a new entry.
    pub entry: String,
    /// From that entry's root. Empty for the entry as a whole, which may take the place of a field too.
    pub path: Path,
    /// Whether a migration rewrites to it.
    pub offered: bool,
    /// Whether it is a flag that means the opposite.
    pub negate: bool,
    /// A sentence for people.
    pub evidence: String,
}

impl Successor {
    /// Its path, after its entry unless that is `within`.
    pub fn name(&self, within: &str) -> String {
        let mut name = if self.entry == within && !self.path.is_root() { String::new() } else { self.entry.clone() };
        self.path.0.iter().for_each(|step| step.borrowed().spell_onto(&mut name));
        name
    }

    /// `successor` or `candidate`, and a line about it.
    pub fn describe(&self, within: &str) -> (&'static str, String) {
        let label = if self.offered { "successor" } else { "candidate" };
        let negated = if self.negate { ", negated" } else { "" };
        (label, format!("`{}`{negated}. {}", self.name(within).replace('`', "'"), self.evidence))
    }
}

/// The successors of the fields of one object, by their old names.
type ByName = Arc<FxHashMap<String, Arc<[Successor]>>>;

/// The roots and the object, its old and new path, and the side.
type ObjectKey = ([PairKey; 2], [Path; 2], Side);

/// What has been found so far.
#[derive(Default)]
pub(super) struct Found {
    fields: Memo<ObjectKey, ByName>,
    entries: Memo<String, Arc<[Successor]>>,
    index: OnceLock<Index>,
}

pub struct Memo<Key, Value>(Mutex<FxHashMap<Key, Value>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Memo<Key, Value> {
    /// `make` runs without the lock, so it may ask again.
    pub fn get_or(&self, key: Key, make: impl FnOnce() -> Value) -> Value {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = known().get(&key).cloned();
        kept.unwrap_or_else(|| {
            let made = make();
            known().insert(key, made.clone());
            made
        })
    }
}

impl<'c> Upgrade<'c> {
    /// For the old field at `path`, if it is removed or deprecated; the likeliest first, and only that one is offered.
    /// Inside an object that moved, a field is looked for at the object's new place.
    pub fn successors(&self, root: Pair, path: &[Step<&str>], side: Side) -> Arc<[Successor]> {
        let Some((&Step::Field(name), parent)) = path.split_last() else { return Arc::default() };
        let along = |deprecated| {
            let mut stops = self.route(root, parent, side, deprecated)?;
            let holder = stops.pop()?.holding(name, side)?;
            if !self.follows_deprecations && holder.pair().and_then(|pair| pair.field(name, side)?.new).is_some() {
                return None;
            }
            stops.push(holder);
            self.successors_along(root, &stops, path, side)
        };
        along(Deprecated::Stays)
            .or_else(|| self.follows_deprecations.then(|| along(Deprecated::Moves))?)
            .unwrap_or_default()
    }

    /// `stops` lead to the object that holds the field at `path`. `None` if the field stays.
    pub(super) fn successors_along(
        &self,
        root: Pair,
        stops: &[Stop],
        path: &[Step<&str>],
        side: Side,
    ) -> Option<Arc<[Successor]>> {
        let (Step::Field(name), parent) = path.split_last()? else { return None };
        let holder = stops.last()?;
        // The alternatives of a union share a path.
        let keys = [root.key(), Pair { old: holder.old, new: holder.old }.key()];
        let paths = [Path(parent.iter().map(|step| step.into_owned()).collect()), holder.new_path.clone()];
        let find = || Arc::new(fields::find(self, root, stops, side));
        self.found.fields.get_or((keys, paths, side), find).get(*name).cloned()
    }

    /// For an entry that is removed or deprecated; the likeliest first, and only that one is offered.
    pub fn entry_successors(&self, old: &Arc<Entry>) -> Arc<[Successor]> {
        let partner = self.partner(old).map(|partner| partner.entry);
        if partner.is_some_and(|new| !self.follows_deprecations || !entries::is_retired(new)) {
            return Arc::default();
        }
        self.found.entries.get_or(old.id.clone(), || entries::find(self, old, partner).into())
    }

    /// The entry to rewrite to in place of the partner: an answer's, or else the successor that is offered.
    /// Another version of a Kubernetes kind is no replacement.
    pub fn replacement(&self, old: &Arc<Entry>) -> Option<Partner<'c>> {
        if let Some(answered) = self.entry_answer(old) {
            return Some(Partner { entry: self.new_catalog().get(answered?)?, evidence: Evidence::Answer });
        }
        let successors = self.entry_successors(old);
        let offered = successors.first().filter(|first| first.offered && old.kube.is_none())?;
        Some(Partner { entry: self.new_catalog().get(&offered.entry)?, evidence: Evidence::Successor })
    }

    fn index(&self) -> &Index {
        self.found.index.get_or_init(|| Index::of(self.new_catalog()))
    }
}
