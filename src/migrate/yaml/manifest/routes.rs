//! For each `apiVersion` and `kind`, the version that its manifests move to.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Finding, Validator};
use crate::diff::{Kinds, Pair, Place, Upgrade};
use crate::doc::Node;
use crate::migrate::Cause;
use crate::migrate::yaml::Target;
use crate::schema::{Catalog, Entry, Format, Kube, Side};

/// An entry with the catalog that resolves its references.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub entry: &'a Arc<Entry>,
    pub kube: &'a Kube,
    pub catalog: &'a Catalog,
}

#[derive(Clone)]
pub struct Route<'a> {
    pub api_version: String,
    pub kind: &'a str,
    /// The schemas that the manifest may be written to: the old catalog's, then the new one's of that same version.
    pub sources: Vec<Version<'a>>,
    /// `None` if the kind is removed.
    pub target: Option<Version<'a>>,
    /// Whether the new catalog still serves the manifest's own version.
    pub is_served: bool,
}

pub struct Routes<'a> {
    pub upgrade: Upgrade<'a>,
    /// Of the old catalog and of the new.
    validators: [Validator<'a>; 2],
    /// By kind, then group.
    kinds: FxHashMap<&'a str, Vec<Kind<'a>>>,
    groups: FxHashSet<&'a str>,
}

struct Kind<'a> {
    group: &'a str,
    /// Where a manifest goes whose version no catalog has.
    target: Option<Version<'a>>,
    /// For each known version, nothing if its manifests stay as they are.
    versions: Vec<(&'a str, Option<Route<'a>>)>,
}

impl<'a> Version<'a> {
    fn of(catalog: &'a Catalog, entry: &'a Arc<Entry>) -> Option<Self> {
        Some(Self { entry, kube: entry.kube.as_ref()?, catalog })
    }

    fn root(self) -> Place<'a> {
        Place::new(self.catalog, self.entry, self.entry.schema(), None)
    }

    pub fn to(self, target: Self) -> Target<'a> {
        Target::root(Pair { old: self.root(), new: target.root() })
    }

    /// A CRD refers to nothing, so the same text is the same schema.
    fn is_written_as(self, other: Self) -> bool {
        let [ours, theirs] = [self, other].map(|version| version.entry.doc.node(version.entry.origin).source());
        Arc::ptr_eq(self.entry, other.entry) || (self.entry.format != Format::OpenApi && ours == theirs)
    }
}

impl<'a> Route<'a> {
    /// The new `apiVersion`, if that is another.
    pub fn moves_to(&self) -> Option<String> {
        self.target.map(|target| target.kube.api_version()).filter(|new| *new != self.api_version)
    }

    /// The root of the schema beside what it became, if both are known.
    pub fn root(&self) -> Option<Target<'a>> {
        Some(self.sources.first()?.to(self.target?))
    }

    /// Whether an object on this route may have to be written differently.
    pub fn takes_edits(&self, upgrade: &Upgrade) -> bool {
        let reshaped = || self.root().is_some_and(|root| root.is_affected(upgrade, Side::Input));
        self.target.is_none() || self.moves_to().is_some() || reshaped()
    }

    pub fn cause(&self) -> Cause {
        let what = match self.target {
            Some(target) if target.kube.kind != self.kind => format!("is renamed to {}", target.entry.id),
            Some(target) => format!("moves from {} to {}", self.api_version, target.kube.api_version()),
            None => "is removed".to_owned(),
        };
        Cause {
            entry: format!("{}/{}", self.api_version, self.kind),
            path: String::new(),
            kind: crate::migrate::change::Kind::VersionMoved,
            summary: format!("{} {what}", self.kind),
        }
    }
}

impl<'a> Routes<'a> {
    pub fn new(old: Option<&'a Catalog>, new: &'a Catalog) -> Self {
        let old = old.unwrap_or(new);
        let (kinds, groups) = Default::default();
        let mut routes =
            Self { upgrade: Upgrade::new(old, new), validators: [old, new].map(Validator::new), kinds, groups };
        let new_kinds = Kinds::of(new);
        for catalog in [old, new] {
            for version in catalog.entries().iter().filter_map(|entry| Version::of(catalog, entry)) {
                routes.add(version, &new_kinds);
            }
        }
        routes
    }

    fn add(&mut self, source: Version<'a>, new_kinds: &Kinds<'a>) {
        let (Kube { group, version, kind, .. }, new) = (source.kube, self.upgrade.new_catalog());
        let in_new = |entry: &'a Arc<Entry>| Version::of(new, entry);
        let served = |version: &Version| version.kube.served;
        let same = new.get(&source.entry.id).and_then(in_new);
        let stored = new_kinds.storage(group, kind).and_then(in_new).filter(served);
        let preferred = new_kinds.versions(group, kind).iter().copied().filter_map(in_new).find(served);
        let renamed = || in_new(self.upgrade.partner(source.entry)?.entry);
        let target = stored.or(same.filter(served)).or(preferred).or_else(renamed);

        let groups = self.kinds.entry(kind).or_default();
        let known = match groups.iter().position(|known| known.group == group) {
            Some(at) => &mut groups[at],
            None => groups.push_mut(Kind { group, target: stored.or(preferred), versions: Vec::new() }),
        };
        if known.versions.iter().all(|(name, _)| name != version) {
            let stays = target.is_some_and(|target| target.entry.id == source.entry.id && source.is_written_as(target));
            let later = same
                .filter(|same| !source.is_written_as(*same) && target.is_some_and(|to| to.entry.id != same.entry.id));
            let route = Route {
                api_version: source.kube.api_version(),
                kind,
                sources: [source].into_iter().chain(later).collect(),
                target,
                is_served: same.is_some_and(|same| served(&same)),
            };
            known.versions.push((version, (!stays).then_some(route)));
        }
        self.groups.insert(group);
    }

    /// What the API server says of an object in this version.
    pub fn findings(&self, version: Version, object: &serde_json::Value) -> Vec<Finding> {
        let is_new = std::ptr::eq(version.catalog, self.upgrade.new_catalog());
        self.validators[usize::from(is_new)].findings(version.entry, object)
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Whether a text has the name of a group, or of a kind as the value of `kind`.
    pub fn are_named_in(&self, text: &str) -> bool {
        let is_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '-');
        let words = || text.split(move |letter| !is_name(letter)).filter(|word| !word.is_empty());
        text.contains("apiVersion")
            && words()
                .zip(words().skip(1))
                .any(|(first, next)| self.groups.contains(next) || (first == "kind" && self.kinds.contains_key(next)))
    }

    /// The route of a map with `apiVersion` and `kind`. `None` if its kind is unknown, or if nothing about it changes.
    pub fn of(&self, object: Node<'_>) -> Option<Cow<'_, Route<'a>>> {
        self.find(&object.get_str("apiVersion")?, &object.get_str("kind")?)
    }

    pub fn find(&self, api_version: &str, kind: &str) -> Option<Cow<'_, Route<'a>>> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let (&kind, groups) = self.kinds.get_key_value(kind)?;
        let known = groups.iter().find(|known| known.group == group)?;
        match known.versions.iter().find(|(name, _)| *name == version) {
            Some((_, route)) => route.as_ref().map(Cow::Borrowed),
            None => {
                let api_version = api_version.to_owned();
                Some(Cow::Owned(Route {
                    api_version,
                    kind,
                    sources: Vec::new(),
                    target: known.target,
                    is_served: false,
                }))
            }
        }
    }

    /// The routes whose kind, group and version pass `test`, in the order of their ids.
    pub fn matching(&self, test: impl Fn(&str, &str, &str) -> bool) -> Vec<&Route<'a>> {
        let mut found = Vec::new();
        for (kind, known) in self.kinds.iter().flat_map(|(kind, groups)| groups.iter().map(move |known| (kind, known)))
        {
            let passing = known.versions.iter().filter(|(version, _)| test(kind, known.group, version));
            found.extend(passing.filter_map(|(_, route)| route.as_ref()));
        }
        found.sort_by_key(|route| (&route.api_version, route.kind));
        found
    }
}
