//! What became of a whole resource, function or kind.

use std::sync::Arc;

use super::{Cause, Kind};
use crate::diff::Evidence;
use crate::schema::{Catalog, Entry, Kube};

/// `new` is `None` for an entry that was removed.
pub fn cause(old: &Entry, new: Option<&Entry>) -> Cause {
    let is_same_kind = |new: &Entry| old.kube.is_some() && (new.group(), new.name()) == (old.group(), old.name());
    let (kind, summary) = match new {
        None => (Kind::Removed, format!("{} was removed", old.name())),
        Some(new) if is_same_kind(new) => return version_move(old.id.clone(), new),
        Some(new) => (Kind::Renamed, format!("{} is now {}", old.id, new.id)),
    };
    Cause { entry: old.id.clone(), path: String::new(), kind, summary }
}

/// Takes the old entry's id, since a manifest may name a version that neither catalog has.
pub fn version_move(old: String, new: &Entry) -> Cause {
    Cause { summary: format!("{old} moves to {}", new.id), entry: old, path: String::new(), kind: Kind::VersionMoved }
}

/// What to tell someone whose code has a removed field or entry as `written`. `notice` is its deprecation message.
pub fn removal(written: &str, notice: Option<&str>) -> String {
    let notice = notice.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if notice.is_empty() {
        return format!("`{written}` is gone. See the upgrade guide for what takes its place.");
    }
    format!("`{written}` is gone. The old schema says: \"{notice}\"")
}

/// What to check of a rewrite that rests on a likeness.
pub fn guess(evidence: Evidence) -> String {
    format!("The pairing is a guess ({}): check it against the upgrade guide.", evidence.phrase())
}

/// The version in `new` that an object of `kube` belongs in: `wanted` if the kind has that, else the highest that is
/// served and not deprecated. It stays in its own rather than go backwards. `None` if the kind is not served at all.
/// The result is a lower version only if that is wanted, or if nothing else is served.
pub fn destination<'a>(new: &'a Catalog, kube: &Kube, wanted: Option<&str>) -> Option<&'a Arc<Entry>> {
    let served = |entry: &'a Arc<Entry>| {
        let other = entry.kube.as_ref()?;
        (other.served && other.group == kube.group && other.kind == kube.kind).then_some((entry, other))
    };
    // A catalog has a kind's highest version first.
    let versions: Vec<_> = new.entries().iter().filter_map(served).collect();
    let named = |version: &str| versions.iter().find(|(_, other)| other.version == version);
    let recommended = versions.iter().find(|(entry, _)| entry.schema().facts().deprecated.is_none());
    let forwards = recommended.filter(|(_, other)| other.version_rank() <= kube.version_rank());
    let higher = versions.iter().find(|(_, other)| other.version_rank() < kube.version_rank());
    let found = wanted.and_then(named).or(forwards).or(named(&kube.version)).or(higher).or(recommended);
    found.or(versions.first()).map(|(entry, _)| *entry)
}
