//! All entries of some files, by id.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::without_host;
use super::{Entry, EntryKind, Schema, Shape};
use crate::error::Error;
use crate::left_out::LeftOut;

/// What one file holds. Cheap to clone, so that a reload reads only the files that changed.
#[derive(Clone, Debug)]
pub struct SchemaFile {
    pub entries: Vec<Arc<Entry>>,
    pub warnings: Vec<Error>,
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    entries: Vec<Arc<Entry>>,
    by_id: FxHashMap<String, usize>,
    /// For an id that several Terraform providers have, the entries that go by `ID@PROVIDER`.
    qualified: FxHashMap<String, Vec<usize>>,
    /// `NAMESPACE/NAME` of each Terraform provider.
    providers: FxHashSet<String>,
    /// The files of the sources that were not read.
    pub left_out: Vec<LeftOut>,
    /// What a person should know about how the files were read.
    pub warnings: Vec<Error>,
    /// What a Pulumi provider records of the Terraform provider that it bridges.
    pub bridge_metadata: Option<Arc<serde_json::Value>>,
}

impl Catalog {
    /// Of two entries with one id, the first counts, unless they are of different Terraform providers.
    pub fn new<'f>(files: impl IntoIterator<Item = &'f SchemaFile>) -> Self {
        let files: Vec<&SchemaFile> = files.into_iter().collect();
        // A Pulumi package refers to its `provider:NAME`, so it is a dump of the same provider that gives way.
        let all = files.iter().flat_map(|file| &file.entries).rev();
        let referred_to = all.filter(|entry| entry.kind == EntryKind::Provider && entry.provider().is_none());
        let mut first: FxHashMap<String, Arc<Entry>> =
            referred_to.map(|entry| (entry.id.clone(), Arc::clone(entry))).collect();
        let mut warnings = Vec::new();
        for file in files {
            warnings.extend(file.warnings.iter().cloned());
            for entry in &file.entries {
                let entry = with_own_id(entry, &first);
                match first.get(&entry.id) {
                    Some(kept) => warnings.extend(hidden(&entry, kept)),
                    None => drop(first.insert(entry.id.clone(), entry)),
                }
            }
        }
        let mut entries: Vec<Arc<Entry>> = first.into_values().collect();
        entries.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
        let mut catalog = Self { warnings, ..Self::default() };
        for (index, entry) in entries.iter().enumerate() {
            catalog.by_id.insert(entry.id.clone(), index);
            if entry.unqualified_id() != entry.id {
                catalog.qualified.entry(entry.unqualified_id().to_owned()).or_default().push(index);
            }
            if let Some(provider) = entry.provider().filter(|provider| !catalog.providers.contains(*provider)) {
                catalog.providers.insert(provider.to_owned());
            }
        }
        Self { entries, ..catalog }
    }

    /// By family, group, kind of entry and name, whichever files they came from; a kind's preferred version first.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// With only what is written in each XRD, which is what its author stores and compares.
    pub fn into_declared(mut self) -> Self {
        for entry in &mut self.entries {
            if let Some(declared) = entry.declared.clone() {
                *entry = declared;
            }
        }
        self
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Entry>> {
        self.entries.get(self.index_of(id)?)
    }

    /// What a Terraform provider has under an unqualified id. `provider` is its name or its source address.
    pub fn of_provider(&self, provider: &str, id: &str) -> Option<&Arc<Entry>> {
        let source = without_host(provider);
        let name = source.rsplit('/').next().unwrap_or(source);
        let is_meant = |entry: &&Arc<Entry>| entry.provider().is_some_and(|own| own.eq_ignore_ascii_case(source));
        if let Some(entry) = self.holders(id).find(is_meant) {
            return Some(entry);
        }
        // A provider that lacks the type does not borrow it from a namesake.
        if source != name && self.providers.iter().any(|own| own.eq_ignore_ascii_case(source)) {
            return None;
        }
        self.holders(id).find(|entry| entry.provider().is_some() && entry.group().eq_ignore_ascii_case(name))
    }

    /// The entry here with the id that `entry` has in `other`, and of the same provider.
    /// A provider that only `other` has meets one that only this catalog has, as after a move to a fork.
    pub fn counterpart(&self, entry: &Entry, other: &Self) -> Option<&Arc<Entry>> {
        let Some(provider) = entry.provider() else { return self.get(&entry.id) };
        let holders = self.holders(entry.unqualified_id());
        if self.providers.contains(provider) {
            return { holders }.find(|holder| holder.provider() == Some(provider));
        }
        let is_newcomer = |holder: &&Arc<Entry>| holder.provider().is_none_or(|own| !other.providers.contains(own));
        holders.filter(is_newcomer).min_by_key(|holder| holder.group() != entry.group())
    }

    fn holders<'c>(&'c self, id: &str) -> impl Iterator<Item = &'c Arc<Entry>> + use<'c> {
        let qualified = self.qualified.get(id).into_iter().flatten().map(|&index| &self.entries[index]);
        self.get(id).into_iter().chain(qualified)
    }

    /// The entry that a node refers to, if it is a reference and the entry is there.
    pub fn target(&self, schema: &Schema) -> Option<&Arc<Entry>> {
        match &schema.shape {
            Shape::Ref(id) => self.get(id),
            _ => None,
        }
    }

    /// Follows references to what they stand for. A dangling or circular one stays a reference.
    pub fn resolve<'c>(&'c self, mut entry: &'c Arc<Entry>, mut schema: &'c Schema) -> (&'c Arc<Entry>, &'c Schema) {
        const LONGEST_CHAIN: usize = 32;
        for _ in 0..LONGEST_CHAIN {
            let Some(target) = self.target(schema) else { break };
            (entry, schema) = (target, target.schema());
        }
        (entry, schema)
    }
}

/// `entry`, under the first of `ID`, `ID@NAME` and `ID@NAMESPACE/NAME` that no other provider has taken.
fn with_own_id(entry: &Arc<Entry>, taken: &FxHashMap<String, Arc<Entry>>) -> Arc<Entry> {
    let Some(provider) = entry.provider() else { return Arc::clone(entry) };
    let rival = |id: &str| taken.get(id).filter(|holder| holder.provider() != Some(provider));
    let Some(first) = rival(&entry.id) else { return Arc::clone(entry) };
    let mut renamed = Entry::clone(entry);
    renamed.id = format!("{}@{}", entry.unqualified_id(), entry.group());
    if first.group() == entry.group() || rival(&renamed.id).is_some() {
        renamed.id = format!("{}@{provider}", entry.unqualified_id());
    }
    Arc::new(renamed)
}

fn order(entry: &Entry) -> impl Ord + use<'_> {
    let loose_type = entry.kind == EntryKind::Type && entry.package.is_none();
    let kube = entry.kube.as_ref().map(|kube| (&kube.kind, kube.version_rank()));
    (entry.family(), loose_type, entry.group(), entry.kind, kube, &entry.id)
}

/// OpenAPI documents repeat their shared types, so only a copy that differs is worth a word.
fn hidden(entry: &Entry, kept: &Entry) -> Option<Error> {
    let (ours, theirs) = (entry.doc.node(entry.origin), kept.doc.node(kept.origin));
    (ours.source() != theirs.source() && ours.to_json() != theirs.to_json()).then(|| {
        let place = format!("{}:{}", kept.doc.name(), kept.doc.line_of(theirs.span_with_key().start));
        ours.error(format!("{} is defined differently at {place}, which is the one used", entry.id))
            .hint("Give only one of the two as a source, or compare them with `schemaview diff`.")
    })
}
