//! Finds what became of the entries whose id is gone.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{plain, share_a_word, signature};
use super::{Evidence, Place};
use crate::schema::{Catalog, Entry, EntryKind, Family};

#[derive(Clone, Copy, Debug)]
pub struct Partner<'c> {
    pub entry: &'c Arc<Entry>,
    pub evidence: Evidence,
}

impl Partner<'_> {
    /// Whether a stack deletes and recreates a resource of `old`. Its token is part of its URN, however it is spelled.
    pub fn replaces(&self, old: &Entry) -> bool {
        let is_deployed = old.family() == Family::Pulumi && old.kind == EntryKind::Resource;
        is_deployed && self.entry.id != old.id && !self.entry.aliases.contains(&old.id)
    }
}

/// Whole entries share `id`, `name`, `tags` and the like by chance.
const FEWEST_TELLING_FIELDS: usize = 5;

/// With fewer, the names must have something in common too.
const FEWEST_PROVING_FIELDS: usize = 10;

const MOST_GROWTH: usize = 8;

pub(super) fn moved<'c>(old: &'c Catalog, new: &'c Catalog) -> FxHashMap<&'c str, Partner<'c>> {
    let only_in = |here: &'c Catalog, there: &Catalog| -> Vec<&'c Arc<Entry>> {
        let absent = |entry: &&Arc<Entry>| entry.kind != EntryKind::Type && there.counterpart(entry, here).is_none();
        here.entries().iter().filter(absent).collect()
    };
    let mut moves = Moves { old, new, gone: only_in(old, new), came: only_in(new, old), found: FxHashMap::default() };
    if moves.gone.is_empty() {
        return moves.found;
    }
    moves.by_key(Evidence::Spelling, |_, entry| class_name(entry));
    moves.by_alias();
    moves.by_key(Evidence::Spelling, |_, entry| {
        (entry.family() == Family::Pulumi).then(|| plain(&class_name(entry).unwrap_or_default()))
    });
    moves.leave_out_versions();
    // Lowering is the cost here, and the same fields take about as much text.
    let size = |entry: &Entry| entry.doc.node(entry.origin).span().len();
    let largest = moves.gone.iter().map(|entry| size(entry)).max().unwrap_or(0);
    moves.by_key(Evidence::SameFields, |catalog, entry| {
        let fields = if size(entry) <= MOST_GROWTH * largest { fields_of(catalog, entry) } else { Vec::new() };
        let version = entry.kube.as_ref().map(|kube| kube.version.as_str());
        (fields.len() >= FEWEST_TELLING_FIELDS).then_some((entry.family(), entry.provider(), version, fields))
    });
    moves.by_key(Evidence::SimilarFields, |_, entry| {
        let version = entry.kube.as_ref().map(|kube| kube.version.as_str());
        Some((entry.family(), entry.provider(), entry.name(), version))
    });
    moves.found
}

/// `pkg:module:Name` for a token. The part of a module after its slash only names a file of the SDK.
fn class_name(entry: &Entry) -> Option<String> {
    let (package, rest) = entry.id.split_once(':').filter(|_| entry.family() == Family::Pulumi)?;
    let (module, name) = rest.rsplit_once(':')?;
    let names_the_file = |file: &str| plain(file) == plain(name);
    let module = module.rsplit_once('/').filter(|(_, file)| names_the_file(file)).map_or(module, |(module, _)| module);
    Some(format!("{package}:{module}:{name}"))
}

/// A name without what all of its provider or its kind begin with.
fn own_name(entry: &Entry) -> &str {
    match entry.family() {
        Family::Terraform => entry.terraform_type().split_once(['_', ':']).map_or(entry.name(), |(_, own)| own),
        _ => entry.name().strip_prefix("get").unwrap_or(entry.name()),
    }
}

/// Every Kubernetes kind has the same fields at the top, so its `spec` speaks for it.
fn fields_of(catalog: &Catalog, entry: &Arc<Entry>) -> Vec<(String, u8)> {
    let schema = entry.schema_once();
    let telling = entry.kube.as_ref().and_then(|_| schema.field("spec")).map_or(&*schema, |spec| &spec.schema);
    signature(Place::new(catalog, entry, telling, None))
}

struct Moves<'c> {
    old: &'c Catalog,
    new: &'c Catalog,
    gone: Vec<&'c Arc<Entry>>,
    came: Vec<&'c Arc<Entry>>,
    found: FxHashMap<&'c str, Partner<'c>>,
}

impl<'c> Moves<'c> {
    /// Joins a removed and an added entry that alone have some key.
    fn by_key<Key: Eq + Hash>(&mut self, evidence: Evidence, key: impl Fn(&Catalog, &'c Arc<Entry>) -> Option<Key>) {
        let mut holders: FxHashMap<(EntryKind, Key), [Vec<&'c Arc<Entry>>; 2]> = FxHashMap::default();
        for (side, (catalog, entries)) in [(self.old, &self.gone), (self.new, &self.came)].into_iter().enumerate() {
            if side == 1 && holders.is_empty() {
                return;
            }
            for (entry, key) in entries.iter().filter_map(|entry| Some((*entry, key(catalog, entry)?))) {
                holders.entry((entry.kind, key)).or_default()[side].push(entry);
            }
        }
        for [olds, news] in holders.values() {
            if let (&[old], &[new]) = (olds.as_slice(), news.as_slice())
                && (evidence.is_clear() || self.is_very_likely(old, new))
            {
                self.found.insert(&old.id, Partner { entry: new, evidence });
            }
        }
        self.forget_found();
    }

    /// For entries that only look alike. A third of that name and shape, which was there all along, is as likely.
    fn is_very_likely(&self, old: &Arc<Entry>, new: &Arc<Entry>) -> bool {
        let is_rival = |other: &Arc<Entry>| {
            let is_namesake = other.kind == old.kind && other.name() == old.name() && other.group() == old.group();
            is_namesake && self.old.get(&other.id).is_some() && self.share_most_fields(old, other)
        };
        let is_related = share_a_word(own_name(old), own_name(new));
        (is_related || fields_of(self.old, old).len() >= FEWEST_PROVING_FIELDS)
            && self.share_most_fields(old, new)
            && !self.new.entries().iter().any(is_rival)
    }

    fn share_most_fields(&self, old: &Arc<Entry>, new: &Arc<Entry>) -> bool {
        let (before, after) = (fields_of(self.old, old), fields_of(self.new, new));
        before.iter().filter(|field| after.binary_search(field).is_ok()).count() * 2 > before.len()
    }

    /// The resource with the alias may have been there before. Kubernetes aliases link a kind's versions, so of several
    /// the last in the catalog's order is no more right than another, and none is taken.
    fn by_alias(&mut self) {
        let mut claims: FxHashMap<&str, Vec<&'c Arc<Entry>>> = FxHashMap::default();
        for entry in self.new.entries() {
            entry.aliases.iter().for_each(|alias| claims.entry(alias).or_default().push(entry));
        }
        for old in &self.gone {
            if let Some(&[entry]) = claims.get(old.id.as_str()).map(Vec::as_slice) {
                self.found.insert(&old.id, Partner { entry, evidence: Evidence::Alias });
            }
        }
        self.forget_found();
    }

    /// A version that comes or goes while its kind stays is no rename.
    fn leave_out_versions(&mut self) {
        let kinds = |catalog: &'c Catalog| -> FxHashSet<(&'c str, &'c str)> {
            catalog
                .entries()
                .iter()
                .filter(|entry| entry.kube.is_some())
                .map(|entry| (entry.group(), entry.name()))
                .collect()
        };
        let (before, after) = (kinds(self.old), kinds(self.new));
        self.gone.retain(|entry| !after.contains(&(entry.group(), entry.name())));
        self.came.retain(|entry| !before.contains(&(entry.group(), entry.name())));
    }

    fn forget_found(&mut self) {
        let taken: FxHashSet<&str> = self.found.values().map(|partner| partner.entry.id.as_str()).collect();
        self.gone.retain(|entry| !self.found.contains_key(entry.id.as_str()));
        self.came.retain(|entry| !taken.contains(entry.id.as_str()));
    }
}
