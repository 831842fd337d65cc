//! What a CustomResourceDefinition says besides its schemas: names, scope, and which versions are served and stored.

use std::sync::Arc;

use indexmap::IndexMap;

use super::definition;
use super::finding::{Difference, Impact, listed, quoted, transition};
use crate::diff::ChangeKind;
use crate::schema::{Catalog, Definition, Entry, Format, Kube};

/// The versions of each Kubernetes kind, the preferred first.
pub struct Kinds<'c>(IndexMap<(&'c str, &'c str), Vec<&'c Arc<Entry>>>);

impl<'c> Kinds<'c> {
    pub fn of(catalog: &'c Catalog) -> Self {
        let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
        for entry in catalog.entries().iter().filter(|entry| entry.kube.is_some()) {
            kinds.entry((entry.group(), entry.name())).or_default().push(entry);
        }
        Self(kinds)
    }

    pub fn versions<'k>(&'k self, group: &'k str, kind: &'k str) -> &'k [&'c Arc<Entry>] {
        let kinds: &'k IndexMap<(&'k str, &'k str), _> = &self.0;
        kinds.get(&(group, kind)).map_or(&[], Vec::as_slice)
    }

    /// The two versions of each kind that has both.
    pub fn with_versions(&self, versions: &[String; 2]) -> Vec<[&'c Arc<Entry>; 2]> {
        let both = |all: &Vec<&'c Arc<Entry>>| {
            let named = |name: &String| {
                all.iter().copied().find(|entry| entry.kube.as_ref().is_some_and(|kube| kube.version == *name))
            };
            Some([named(&versions[0])?, named(&versions[1])?])
        };
        self.0.values().filter_map(both).collect()
    }

    /// The storage version of a kind. An OpenAPI document names none.
    pub fn storage(&self, group: &str, kind: &str) -> Option<&'c Arc<Entry>> {
        self.versions(group, kind).iter().copied().find(|entry| entry.kube.as_ref().is_some_and(|kube| kube.storage))
    }

    /// The storage version, or else the one that Kubernetes prefers.
    pub fn main(&self, group: &str, kind: &str) -> Option<&'c Arc<Entry>> {
        self.storage(group, kind).or_else(|| self.versions(group, kind).first().copied())
    }
}

/// What both entries say of their kind and version. An OpenAPI document shows no definition, so none is compared.
pub fn comparable(old: &Entry, new: &Entry) -> Option<[Kube; 2]> {
    let mut both = [old.kube.clone()?, new.kube.clone()?];
    if (old.format == Format::OpenApi) != (new.format == Format::OpenApi) {
        both.iter_mut().for_each(|kube| kube.definition = Definition::default());
    }
    Some(both)
}

/// What holds for a kind as a whole.
pub fn compare_kinds(old: &Kube, new: &Kube) -> Vec<Difference> {
    let mut found = Vec::new();
    // An OpenAPI document may not say.
    let both =
        |what, old: &Option<String>, new: &Option<String>| transition(what, Some(old.as_ref()?), Some(new.as_ref()?));
    let mut add = |kind, impact, message: Option<String>| {
        found.extend(message.map(|message| Difference::new(kind, impact, message)));
    };
    add(ChangeKind::ScopeChanged, Impact::BREAKING, both("the scope", &old.scope, &new.scope));
    add(ChangeKind::NamesChanged, Impact::BREAKING, both("the plural", &old.plural, &new.plural));
    add(ChangeKind::NamesChanged, Impact::RISKY, both("the singular", &old.singular, &new.singular));
    let only = |here: &Kube, there: &Kube, state: &str| {
        let names = listed(here.short_names.iter().filter(|name| !there.short_names.contains(name)).map(quoted));
        (!names.is_empty()).then(|| format!("is {state} called {names} for short"))
    };
    add(ChangeKind::NamesChanged, Impact::RISKY, only(old, new, "no longer"));
    add(ChangeKind::NamesChanged, Impact::SAFE, only(new, old, "now"));
    let [before, after] = [old, new].map(|kube| kube.conversion.as_deref().unwrap_or("None"));
    add(ChangeKind::ConversionChanged, Impact::RISKY, transition("the conversion strategy", Some(before), Some(after)));
    found.extend(definition::of_kind(&old.definition, &new.definition));
    found
}

/// What holds for one version.
pub fn compare_versions(old: &Kube, new: &Kube) -> Vec<Difference> {
    let served = match (old.served, new.served) {
        _ if old.version != new.version => None,
        (true, false) => Some((Impact::BREAKING, "is no longer served")),
        (false, true) => Some((Impact::SAFE, "is now served")),
        _ => None,
    };
    let status = match (old.status_subresource, new.status_subresource) {
        (false, true) => {
            Some((Impact::RISKY, "`status` is now a subresource, and is ignored when the object itself is written"))
        }
        (true, false) => Some((Impact::BREAKING, "`status` is no longer a subresource, so writes to it are refused")),
        _ => None,
    };
    let served = served.map(|(impact, message)| Difference::new(ChangeKind::ServedChanged, impact, message));
    let status = status.map(|(impact, message)| {
        Difference::new(ChangeKind::SubresourceChanged, impact, message).in_sdk(Impact::RISKY)
    });
    served.into_iter().chain(status).chain(definition::of_version(&old.definition, &new.definition)).collect()
}

/// For a version that is gone while its kind stays.
pub fn version_removed(old: &Kube, main: &Kube) -> Vec<Difference> {
    let impact = if old.served { Impact::BREAKING } else { Impact::SAFE };
    let message = format!("the version is removed; the kind goes on as {}", quoted(&main.version));
    let mut found = vec![Difference::new(ChangeKind::Removed, impact, message)];
    if old.storage || old.stored_versions.contains(&old.version) {
        let message = "objects are stored in this version: a cluster refuses the new definition until they are \
                       migrated and the version is taken out of `status.storedVersions`";
        found.push(Difference::new(ChangeKind::StoredVersionRemoved, Impact::BREAKING, message).in_sdk(Impact::SAFE));
    }
    found
}
