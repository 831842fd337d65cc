//! What a person can ask of a comparison: two versions of one source, changes to let through, and answers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::{compare_answered, compare_versions};
use super::{Answers, Diff, Kinds};
use crate::check::Acceptance;
use crate::doc::{closest, count};
use crate::error::{Error, Result};
use crate::schema::Catalog;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The old and the new version of each kind, both of the new catalog.
    pub versions: Option<[String; 2]>,
    pub accept: Vec<Acceptance>,
    pub answers: Answers,
}

impl Options {
    pub fn compare(&self, old: &Catalog, new: &Catalog) -> Diff {
        let mut diff = match &self.versions {
            Some(versions) => compare_versions(new, versions, &self.answers),
            None => compare_answered(old, new, &self.answers),
        };
        self.mark_accepted(&mut diff);
        diff
    }

    /// Fails if no kind has both versions. Else names the kinds that have only one, and so are not compared.
    pub fn check_versions(&self, catalog: &Catalog) -> Result<Option<Error>> {
        let Some(versions @ [old, new]) = &self.versions else { return Ok(None) };
        let kubes = || catalog.entries().iter().filter_map(|entry| Some((entry, entry.kube.as_ref()?)));
        let pairs = Kinds::of(catalog).with_versions(versions);
        if pairs.is_empty() {
            let known: std::collections::BTreeSet<&str> = kubes().map(|(_, kube)| kube.version.as_str()).collect();
            let hint = match known.is_empty() {
                true => "Only Kubernetes kinds have versions; give two sources instead.".to_owned(),
                false => format!("The versions here are {}.", Vec::from_iter(known).join(", ")),
            };
            return Err(Error::new(format!("no kind has both the versions `{old}` and `{new}`")).hint(hint));
        }
        let compared: FxHashSet<&str> = pairs.iter().flatten().map(|entry| entry.id.as_str()).collect();
        let alone = kubes().filter(|(entry, kube)| versions.contains(&kube.version) && !compared.contains(&*entry.id));
        let alone: Vec<&str> = alone.map(|(entry, _)| entry.id.as_str()).collect();
        let cause =
            format!("{} not compared, for want of the other version: {}", count(alone.len(), "kind"), alone.join(", "));
        Ok((!alone.is_empty()).then(|| Error::new(cause)))
    }

    fn mark_accepted(&self, diff: &mut Diff) {
        let wanted: FxHashMap<_, _> = self.accept.iter().map(|one| ((&*one.entry, &one.path, one.kind), one)).collect();
        let mut used = FxHashSet::default();
        for change in &mut diff.changes {
            if let Some(one) = wanted.get(&(&*change.entry, &change.path, change.kind.id())).copied() {
                let reason = one.reason.clone();
                used.insert((one.entry.clone(), one.path.clone(), one.kind));
                change.accepted = Some(reason);
            }
        }
        for one in self.accept.iter().filter(|one| !used.contains(&(one.entry.clone(), one.path.clone(), one.kind))) {
            let of_kind =
                diff.changes.iter().filter(|change| change.kind.id() == one.kind && change.accepted.is_none());
            let places: Vec<String> = of_kind.map(|change| format!("{} {}", change.entry, change.path)).collect();
            let hint = match closest(&format!("{} {}", one.entry, one.path), places.iter().map(String::as_str)) {
                Some(place) => format!("Did you mean `{}`? If not, remove it.", place.trim_end()),
                None => "Remove it, or it may hide a later change.".to_owned(),
            };
            diff.warnings.push(one.unused.clone().hint(hint));
        }
    }
}
