//! An entry that one source defines twice. Whichever copy counted, the other could hide a change.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::doc::Node;
use crate::error::Result;
use crate::schema::{Entry, SchemaFile};

pub(super) fn is_snapshot(file: &SchemaFile) -> bool {
    file.entries.first().is_some_and(|entry| entry.doc.roots().any(crate::formats::snapshot::recognises))
}

/// Tells a snapshot that was made from some of `files`. It may be out of date, so it never stands in for them.
pub fn is_snapshot_of(files: &[&SchemaFile]) -> impl Fn(&SchemaFile) -> bool + use<> {
    // Without the version, which may be the very thing that changed.
    let key = |entry: &Entry| (entry.family(), entry.group().to_owned(), entry.name().to_owned());
    let mut defined = FxHashSet::default();
    if files.iter().any(|file| is_snapshot(file)) {
        defined.extend(files.iter().filter(|file| !is_snapshot(file)).flat_map(|file| &file.entries).map(|it| key(it)));
    }
    move |file| is_snapshot(file) && file.entries.iter().any(|entry| defined.contains(&key(entry)))
}

/// Equal copies do no harm.
pub(super) fn refuse_conflicts(files: &[SchemaFile]) -> Result<()> {
    let mut first: FxHashMap<_, &Arc<Entry>> = FxHashMap::default();
    for entry in files.iter().flat_map(|file| &file.entries) {
        let other = *first.entry((entry.family(), entry.provider(), entry.unqualified_id())).or_insert(entry);
        if Arc::ptr_eq(other, entry) || !conflicts(entry, other) {
            continue;
        }
        let line = other.doc.line_of(other.doc.node(other.origin).span_with_key().start);
        let cause = format!("{} is defined differently at {}:{line}", entry.id, other.doc.name());
        return Err(entry.doc.node(entry.origin).error(cause).hint(
            "Name a file or folder that holds only one of the two. Between separate sources, the first counts.",
        ));
    }
    Ok(())
}

pub fn conflicts(a: &Entry, b: &Entry) -> bool {
    // Both branches of a template's `if` are read, and only one is installed.
    if Arc::ptr_eq(&a.doc, &b.doc) && !a.doc.templates().is_empty() {
        return false;
    }
    let (a, b) = (written(a), written(b));
    a.source() != b.source() && a.to_json() != b.to_json()
}

/// A CRD's scope, versions and subresources can break its users as well as its schema can.
fn written(entry: &Entry) -> Node<'_> {
    let spec = entry.doc.node(entry.definition).get("spec").filter(|_| entry.format.is_definition());
    spec.unwrap_or(entry.doc.node(entry.origin))
}
