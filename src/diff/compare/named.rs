//! Named types: each is compared once with whatever stands in its place, and judged by the sides that use it.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Difference, Finding, Impact, Subject, common_side, either_side, quoted};
use super::walk::{Reference, walk};
use crate::diff::pairing::PairKey;
use crate::diff::{Change, ChangeKind, Pair, Use};
use crate::projection::casing::upper_first;
use crate::schema::{Catalog, Entry, EntryKind, Family, Path, Shape, Side};

/// An old named type beside one of its partners.
struct Named<'c> {
    pair: Pair<'c>,
    findings: Vec<Finding>,
    /// The types that it refers to, each with the side of the field that does.
    refers_to: Vec<(usize, Side)>,
    users: Vec<(User<'c>, Path)>,
    side: Option<Side>,
}

#[derive(Clone, Copy)]
enum User<'c> {
    Entry(&'c Entry),
    Type(usize),
}

#[derive(Default)]
pub struct NamedTypes<'c> {
    types: Vec<Named<'c>>,
    known: FxHashMap<PairKey, usize>,
    /// The types that entries use directly.
    entered: Vec<(usize, Side)>,
}

impl<'c> NamedTypes<'c> {
    fn index_of(&mut self, pair: Pair<'c>) -> usize {
        let index = *self.known.entry(pair.key()).or_insert(self.types.len());
        if index == self.types.len() {
            let (findings, refers_to, users, side) = Default::default();
            self.types.push(Named { pair, findings, refers_to, users, side });
        }
        index
    }

    fn note(&mut self, user: User<'c>, Reference { pair, path, side }: Reference<'c>) {
        // One Kubernetes kind inside another is compared as the entry that it is.
        if pair.old.entry.kind != EntryKind::Type && pair.new.is_root() && pair.old.entry.id == pair.new.entry.id {
            return;
        }
        let index = self.index_of(pair);
        self.types[index].users.push((user, path));
        match user {
            User::Entry(_) => self.entered.push((index, side)),
            User::Type(user) => self.types[user].refers_to.push((index, side)),
        }
    }

    pub fn used_by(&mut self, entry: &'c Entry, references: Vec<Reference<'c>>) {
        references.into_iter().for_each(|reference| self.note(User::Entry(entry), reference));
    }

    /// For a type that no entry uses, and that code may use in any way.
    pub fn add_unused(&mut self, pair: Pair<'c>) {
        let index = self.index_of(pair);
        self.entered.push((index, Side::Both));
    }

    /// The changes, and the old and new ids of the types that go by another token.
    pub fn compare(mut self) -> (Vec<Change>, Vec<(String, String)>) {
        let mut done = 0;
        while done < self.types.len() {
            let round: Vec<_> = self.types[done..].par_iter().map(|named| walk(named.pair, None)).collect();
            for walked in round {
                let named = &mut self.types[done];
                named.findings = new_class_name(named.pair).into_iter().chain(walked.findings).collect();
                walked.references.into_iter().for_each(|reference| self.note(User::Type(done), reference));
                done += 1;
            }
        }
        self.spread_sides();
        let pairs = self.types.iter().map(|named| named.pair).filter(|pair| pair.new.is_root());
        let renamed = pairs.filter(|pair| pair.old.entry.id != pair.new.entry.id);
        let respelled = renamed.map(|pair| (pair.old.entry.id.clone(), pair.new.entry.id.clone())).collect();
        ((0..self.types.len()).into_par_iter().flat_map_iter(|index| self.changes(index)).collect(), respelled)
    }

    fn spread_sides(&mut self) {
        let mut waiting = std::mem::take(&mut self.entered);
        while let Some((index, side)) = waiting.pop() {
            let named = &mut self.types[index];
            let side = named.side.map_or(side, |known| either_side(known, side));
            if named.side.replace(side) != Some(side) {
                waiting.extend(
                    named.refers_to.iter().map(|&(inner, own)| (inner, common_side(side, own).unwrap_or(side))),
                );
            }
        }
    }

    fn changes(&self, index: usize) -> Vec<Change> {
        let Named { pair, findings, side, .. } = &self.types[index];
        if findings.is_empty() {
            return Vec::new();
        }
        let subject = Subject::new(pair.old.entry, Some(pair.new.entry));
        let subject = Subject { side: side.unwrap_or_default(), uses: self.uses(index), ..subject };
        findings.iter().map(|finding| subject.judge(finding.clone())).collect()
    }

    /// Every field that refers to the type is followed up to the entries, each type above by its shortest way.
    fn uses(&self, index: usize) -> Arc<[Use]> {
        let mut uses = Vec::new();
        let mut seen = FxHashSet::from_iter([index]);
        let mut waiting = VecDeque::from([(index, Path::default())]);
        while let Some((at, below)) = waiting.pop_front() {
            for (user, path) in &self.types[at].users {
                let whole = || Path([&path.0[..], &below.0[..]].concat());
                match *user {
                    User::Entry(entry) => uses.push(Use { entry: entry.id.clone(), path: whole() }),
                    User::Type(user) if seen.insert(user) || (at == index && user != index) => {
                        waiting.push_back((user, whole()))
                    }
                    User::Type(_) => {}
                }
            }
        }
        uses.sort();
        uses.dedup();
        uses.into()
    }
}

/// Values know nothing of a Pulumi type's token, but code that builds one, as all Go code does, spells its name.
fn new_class_name(pair: Pair) -> Option<Finding> {
    let [old, new] = [pair.old.entry, pair.new.entry];
    let are_types = [pair.old, pair.new].iter().all(|place| place.is_root() && place.entry.kind == EntryKind::Type);
    if !are_types || old.family() != Family::Pulumi || upper_first(old.name()) == upper_first(new.name()) {
        return None;
    }
    let message = format!("in the SDK, the type is now called {}", quoted(new.name()));
    Some(Difference::new(ChangeKind::SdkChanged, Impact::SAFE, message).in_sdk(Impact::BREAKING).at_root())
}

/// The named types that no other kind of entry leads to.
pub fn unused(catalog: &Catalog) -> Vec<&Arc<Entry>> {
    let (mut types, mut round): (Vec<_>, Vec<_>) =
        catalog.entries().iter().partition(|entry| entry.kind == EntryKind::Type);
    let mut used: FxHashSet<&str> = FxHashSet::default();
    while !round.is_empty() && !types.is_empty() {
        let targets = |entry: &&Arc<Entry>| {
            let root = entry.schema_once();
            let mut found = Vec::from_iter(catalog.target(&root));
            root.walk(&mut |_, child| {
                if let Shape::Ref(id) = &child.schema.shape {
                    found.extend(catalog.get(id));
                }
            });
            found
        };
        round = round.par_iter().flat_map_iter(targets).collect();
        round.retain(|entry| used.insert(&entry.id));
    }
    types.retain(|entry| !used.contains(entry.id.as_str()));
    types
}
