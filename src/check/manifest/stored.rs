//! The objects that manifests are updates of.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::check::objects;
use crate::check::overlays::{Overlays, Role};
use crate::doc::Doc;

#[derive(Default)]
pub struct Stored {
    /// By group, kind and name, each with the name of its file.
    objects: FxHashMap<[String; 3], Vec<(String, Value)>>,
    /// Whether a manifest that equals its old self is judged as new. As an update it would be forgiven nearly anything.
    pub needs_a_change: bool,
}

pub enum Old<'s> {
    Absent,
    Found(&'s Value),
    /// Two files that have different candidates.
    Ambiguous(&'s str, &'s str),
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn identity(object: &Value) -> Option<[String; 3]> {
    let group = text(&object["apiVersion"]).rsplit_once('/').map_or("", |(group, _)| group);
    Some([group, object["kind"].as_str()?, object["metadata"]["name"].as_str()?].map(str::to_owned))
}

/// How many parts two paths share at their ends.
fn likeness(one: &str, other: &str) -> usize {
    // What comes before a colon is a revision.
    let [one, other] = [one, other].map(|name| Path::new(name.rsplit(':').next().unwrap_or(name)));
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}

impl Stored {
    pub fn new(docs: &[Arc<Doc>], overlays: &Overlays) -> Self {
        let mut stored = Self::default();
        for doc in docs.iter().filter(|doc| overlays.role(doc.name()) == Role::Resource) {
            for value in objects::of(doc).iter().map(objects::Object::to_json) {
                if let Some(identity) = identity(&value) {
                    stored.objects.entry(identity).or_default().push((doc.name().to_owned(), value));
                }
            }
        }
        stored
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// A namespace that one side leaves out may be any. Among several candidates, the file's path decides.
    pub(super) fn find(&self, object: &Value, file: &str, is_namespaced: bool) -> Old<'_> {
        let namespace = text(&object["metadata"]["namespace"]);
        let rank = |(name, old): &'_ (String, Value)| {
            let is_same = !is_namespaced || text(&old["metadata"]["namespace"]) == namespace;
            let is_open = namespace.is_empty() || text(&old["metadata"]["namespace"]).is_empty();
            (is_same || is_open).then(|| (is_same, likeness(name, file)))
        };
        let named = identity(object).and_then(|identity| self.objects.get(&identity)).map_or(&[][..], Vec::as_slice);
        let best = named.iter().filter_map(rank).max();
        let mut candidates = named.iter().filter(|candidate| best.is_some() && rank(candidate) == best);
        let Some((first_file, first)) = candidates.next() else { return Old::Absent };
        match candidates.find(|(_, other)| other != first) {
            Some((other_file, _)) => Old::Ambiguous(first_file, other_file),
            None => Old::Found(first),
        }
    }
}
