//! All entries of some files, by id.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Entry, EntryKind, Schema, Shape};
use crate::error::Error;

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
    /// What a person should know about how the files were read.
    pub warnings: Vec<Error>,
    /// What a Pulumi provider records of the Terraform provider that it bridges.
    pub bridge_metadata: Option<Arc<serde_json::Value>>,
}

impl Catalog {
    /// Of two entries with one id, the first counts.
    pub fn new<'f>(files: impl IntoIterator<Item = &'f SchemaFile>) -> Self {
        let mut first: FxHashMap<&str, &Arc<Entry>> = FxHashMap::default();
        let mut warnings = Vec::new();
        for file in files {
            warnings.extend(file.warnings.iter().cloned());
            for entry in &file.entries {
                let kept = *first.entry(&entry.id).or_insert(entry);
                if !Arc::ptr_eq(kept, entry) {
                    warnings.extend(hidden(entry, kept));
                }
            }
        }
        let mut entries: Vec<Arc<Entry>> = first.into_values().cloned().collect();
        entries.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
        let by_id = entries.iter().enumerate().map(|(index, entry)| (entry.id.clone(), index)).collect();
        Self { entries, by_id, warnings, bridge_metadata: None }
    }

    /// By family, group, kind of entry and name, whichever files they came from; a kind's preferred version first.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Entry>> {
        self.entries.get(self.index_of(id)?)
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
