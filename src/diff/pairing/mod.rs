//! Which node of the new catalog stands for a node of the old one.
//!
//! Nothing is compared until it is asked for, so a walk costs only as much as the nodes that it meets.

mod effects;
mod entries;
mod fields;
mod pair;
mod place;
mod route;

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

pub use effects::{Effect, Effects};
pub use entries::Partner;
pub(super) use fields::plain;
pub use fields::{Evidence, FieldPair};
pub use pair::{Pair, PairKey, Reshape};
pub use place::{Member, Place, ValueKind};
pub(super) use route::{Deprecated, Stop};

use super::Answers;
use super::successors::{Found, Memo};
use crate::projection::Projection;
use crate::schema::{Catalog, Entry, EntryKind, Family, Side};

/// Whose names and shapes a walk sees. They differ only for Terraform, whose SDK renames and flattens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// The schema's own, as HCL and manifests spell them.
    Wire,
    /// Those of the Pulumi schema, as TypeScript and Pulumi YAML spell them.
    Sdk,
}

/// Two catalogs, old and new. It can be shared between threads.
pub struct Upgrade<'c> {
    /// Whether what is only deprecated is to be migrated. If not, it has no successors.
    pub follows_deprecations: bool,
    old: Release<'c>,
    new: Release<'c>,
    /// For the old entries whose id is gone.
    moved: OnceLock<FxHashMap<&'c str, Partner<'c>>>,
    types: OnceLock<FxHashMap<String, Vec<&'c Arc<Entry>>>>,
    effects: Memo<(PairKey, Side), Effects>,
    pub(super) answers: &'c Answers,
    /// Whether an old node holds a named type that has an answer.
    pub(super) reaches_answer: Memo<PairKey, bool>,
    pub(super) found: Found,
}

struct Release<'c> {
    catalog: &'c Catalog,
    /// By the entry's index.
    projections: Vec<OnceLock<Projection>>,
}

impl<'c> Release<'c> {
    fn new(catalog: &'c Catalog) -> Self {
        Self { catalog, projections: catalog.entries().iter().map(|_| OnceLock::new()).collect() }
    }

    fn root<'a>(&'a self, entry: &'a Arc<Entry>, view: View) -> Place<'a> {
        let index =
            self.catalog.index_of(&entry.id).filter(|_| view == View::Sdk && entry.family() == Family::Terraform);
        let project = || Projection::of(self.catalog, entry, entry.schema());
        let projection = index.map(|index| self.projections[index].get_or_init(project));
        Place::new(self.catalog, entry, entry.schema(), projection)
    }
}

impl<'c> Upgrade<'c> {
    /// Costs next to nothing. With the same catalog twice, it is a way to walk one schema.
    pub fn new(old: &'c Catalog, new: &'c Catalog) -> Self {
        Self::answered(old, new, Answers::NONE)
    }

    pub fn answered(old: &'c Catalog, new: &'c Catalog, answers: &'c Answers) -> Self {
        let (moved, types, effects, reaches_answer, found) = Default::default();
        let (old, new) = (Release::new(old), Release::new(new));
        Self { follows_deprecations: true, old, new, moved, types, effects, answers, reaches_answer, found }
    }

    pub fn has_answers(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn old_catalog(&self) -> &'c Catalog {
        self.old.catalog
    }

    pub fn new_catalog(&self) -> &'c Catalog {
        self.new.catalog
    }

    /// What an old entry became; `None` if it was removed. For a named type, see `type_partners`.
    pub fn partner(&self, old: &Entry) -> Option<Partner<'c>> {
        match self.new.catalog.counterpart(old, self.old.catalog) {
            Some(entry) => Some(Partner { entry, evidence: Evidence::SameName }),
            None => {
                let moved = self.moved.get_or_init(|| entries::moved(self.old.catalog, self.new.catalog));
                moved.get(old.id.as_str()).copied()
            }
        }
    }

    /// The roots of an old entry and of its partner.
    pub fn pair<'a>(&'a self, old: &'a Arc<Entry>, view: View) -> Option<Pair<'a>> {
        Some(self.between(old, self.partner(old)?.entry, view))
    }

    /// The roots of any old entry and any new one, such as two versions of a kind.
    pub fn between<'a>(&'a self, old: &'a Arc<Entry>, new: &'a Arc<Entry>, view: View) -> Pair<'a> {
        Pair { old: self.old.root(old, view), new: self.new.root(new, view) }
    }

    /// The named types that stand where an old named type stood, in the catalog's order: several if it was split.
    /// A type that nothing uses is found by its id. The first call walks every entry.
    pub fn type_partners(&self, old: &Entry) -> Vec<&'c Arc<Entry>> {
        let walked = self.types.get_or_init(|| self.pair_types()).get(&old.id).cloned();
        walked.unwrap_or_else(|| self.new.catalog.get(&old.id).into_iter().collect())
    }

    fn pair_types(&self) -> FxHashMap<String, Vec<&'c Arc<Entry>>> {
        let is_type = |place: Place| place.entry.kind == EntryKind::Type && place.is_root();
        let roots = self.old.catalog.entries().iter().filter(|entry| entry.kind != EntryKind::Type);
        let referring = roots.filter(|entry| entry.family() != Family::Terraform);
        let mut waiting: Vec<Pair> = referring.filter_map(|entry| self.pair(entry, View::Wire)).collect();
        let mut seen = FxHashSet::default();
        let mut partners: FxHashMap<String, Vec<&'c Arc<Entry>>> = FxHashMap::default();
        while let Some(pair) = waiting.pop() {
            if !seen.insert(pair.key()) {
                continue;
            }
            if is_type(pair.old) && is_type(pair.new) {
                partners.entry(pair.old.entry.id.clone()).or_default().extend(self.new.catalog.get(&pair.new.entry.id));
            }
            waiting.extend(pair.parts());
            for side in [Side::Input, Side::Output] {
                waiting.extend(pair.fields(side).iter().filter_map(FieldPair::values));
            }
        }
        partners.values_mut().for_each(|found| found.sort_by_key(|entry| self.new.catalog.index_of(&entry.id)));
        partners
    }

    /// Everything that code on `side` can notice at or below `pair`. It is kept, so asking again is free.
    pub fn effects(&self, pair: Pair, side: Side) -> Effects {
        self.effects.get_or((pair.key(), side), || Effects::below(pair, side))
    }
}
