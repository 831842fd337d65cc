//! For each `apiVersion` and `kind`, the version that its manifests move to.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::check::{Finding, Validator};
use crate::diff::{Pair, Place, Upgrade};
use crate::doc::Node;
use crate::migrate::Cause;
use crate::migrate::change::entry::{self, EntryChange};
use crate::migrate::change::{Typing, ValueChange};
use crate::migrate::yaml::Absences;
use crate::schema::{Catalog, Entry, Format, Kube, Side};

/// An entry with the catalog that resolves its references.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub entry: &'a Arc<Entry>,
    pub kube: &'a Kube,
    catalog: &'a Catalog,
}

/// What becomes of the objects of one `apiVersion` and `kind`.
#[derive(Clone)]
pub struct Route<'a> {
    upgrade: &'a Upgrade<'a>,
    pub api_version: String,
    pub kind: &'a str,
    /// The schemas that the manifest may be written to: the old catalog's, then the new one's of that same version.
    pub sources: Vec<Version<'a>>,
    /// Where they go, or why they go nowhere and what to do.
    pub target: Result<Version<'a>, String>,
    /// Whether the new catalog still serves the manifest's own version.
    pub is_served: bool,
    /// Whether the version and its schema stay as they are, so that only deprecations and answers can matter.
    pub is_unchanged: bool,
    pub cause: Cause,
}

pub struct Routes<'a> {
    pub upgrade: &'a Upgrade<'a>,
    pub absences: Absences,
    /// `--to-version`.
    wanted: Option<&'a str>,
    /// Of the old catalog and of the new.
    validators: [Validator<'a>; 2],
    /// The versions that either catalog has, by their kind's name. The old catalog's come first.
    kinds: FxHashMap<&'a str, Vec<Known<'a>>>,
    /// The names of each group's kinds.
    groups: FxHashMap<&'a str, Vec<&'a str>>,
}

struct Known<'a> {
    version: Version<'a>,
    /// `None` inside if its manifests stay as they are.
    route: OnceLock<Option<Route<'a>>>,
}

impl<'a> Version<'a> {
    fn of(catalog: &'a Catalog, entry: &'a Arc<Entry>) -> Option<Self> {
        Some(Self { entry, kube: entry.kube.as_ref()?, catalog })
    }

    fn root(self) -> Place<'a> {
        Place::new(self.catalog, self.entry, self.entry.schema(), None)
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
        self.target.as_ref().ok().map(|target| target.kube.api_version()).filter(|new| *new != self.api_version)
    }

    /// The root of `source` beside that of the target.
    pub fn root_from(&self, source: Version<'a>) -> Option<ValueChange<'a>> {
        let pair = Pair { old: source.root(), new: self.target.as_ref().ok()?.root() };
        Some(ValueChange::of_entry(self.upgrade, pair, Side::Both, Typing::Data))
    }

    /// The root of the schema beside what it became, if both are known.
    pub fn root(&self) -> Option<ValueChange<'a>> {
        self.root_from(*self.sources.first()?)
    }

    /// Whether an object on this route may have to be written differently.
    pub fn takes_edits(&self) -> bool {
        let is_reshaped = |mut root: ValueChange| {
            root.side = Side::Input;
            root.is_affected()
        };
        self.target.is_err() || self.moves_to().is_some() || self.root().is_some_and(is_reshaped)
    }
}

impl<'a> Routes<'a> {
    pub fn new(upgrade: &'a Upgrade<'a>, wanted: Option<&'a str>) -> Self {
        let catalogs = [upgrade.old_catalog(), upgrade.new_catalog()];
        let (absences, kinds, groups) = Default::default();
        let mut routes = Self { upgrade, absences, wanted, validators: catalogs.map(Validator::new), kinds, groups };
        for version in catalogs.iter().flat_map(|it| it.entries().iter().filter_map(|entry| Version::of(it, entry))) {
            let known = routes.kinds.entry(&version.kube.kind).or_default();
            if known.iter().all(|other| other.version.kube.group != version.kube.group) {
                routes.groups.entry(&version.kube.group).or_default().push(&version.kube.kind);
            }
            if known.iter().all(|other| other.version.entry.id != version.entry.id) {
                known.push(Known { version, route: OnceLock::new() });
            }
        }
        routes
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// The route of a map with `apiVersion` and `kind`. `None` if its kind is unknown, or if nothing about it changes.
    pub fn of(&self, object: Node<'_>) -> Option<Cow<'_, Route<'a>>> {
        self.find(&object.get_str("apiVersion")?, &object.get_str("kind")?)
    }

    pub fn find(&self, api_version: &str, kind: &str) -> Option<Cow<'_, Route<'a>>> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let mut in_group = self.kinds.get(kind)?.iter().filter(|known| known.version.kube.group == group);
        if let Some(known) = in_group.clone().find(|known| known.version.kube.version == version) {
            return self.route_of(known).map(Cow::Borrowed);
        }
        // Anything else is filled in by a template, or is no version.
        let is_numbered =
            |rest: &str| rest.starts_with(|it: char| it.is_ascii_digit()) && rest.chars().all(char::is_alphanumeric);
        let is_version = version.strip_prefix('v').is_some_and(is_numbered);
        let sibling = in_group.next().filter(|_| is_version)?.version;
        Some(Cow::Owned(self.route(sibling, &Kube { version: version.to_owned(), ..sibling.kube.clone() })))
    }

    /// The routes of the known versions that pass `test`, in the order of their ids.
    pub fn matching(&self, test: impl Fn(&Kube) -> bool) -> Vec<&Route<'a>> {
        let passing = self.kinds.values().flatten().filter(|known| test(known.version.kube));
        let mut found: Vec<_> = passing.filter_map(|known| self.route_of(known)).collect();
        found.sort_by_key(|route| (&route.api_version, route.kind));
        found
    }

    /// The routes of all kinds of the group that `api_version` names.
    pub fn of_any_kind(&self, api_version: &str) -> impl Iterator<Item = Cow<'_, Route<'a>>> {
        let kinds = api_version.split_once('/').and_then(|(group, _)| self.groups.get(group));
        kinds.into_iter().flatten().filter_map(move |kind| self.find(api_version, kind))
    }

    fn route_of<'s>(&self, known: &'s Known<'a>) -> Option<&'s Route<'a>> {
        let stays = |route: &Route<'a>| {
            let is_deprecated =
                |target: &Version| self.minds_deprecations() && entry::deprecated_version(target.entry).is_some();
            let has_work = |root: ValueChange| root.has_departures();
            route.is_unchanged && !route.root().is_some_and(has_work) && !route.target.as_ref().is_ok_and(is_deprecated)
        };
        let route = || Some(self.route(known.version, known.version.kube)).filter(|route| !stays(route));
        known.route.get_or_init(route).as_ref()
    }

    pub fn minds_deprecations(&self) -> bool {
        self.upgrade.follows_deprecations
    }

    /// The route of `kube`. `known` is that version, or if no catalog has it, another of its kind.
    fn route(&self, known: Version<'a>, kube: &Kube) -> Route<'a> {
        let (upgrade, new) = (self.upgrade, self.upgrade.new_catalog());
        let id = format!("{}/{}", kube.api_version(), kube.kind);
        let source = (known.kube.version == kube.version).then_some(known);
        let same = source.and_then(|source| Version::of(new, new.get(&source.entry.id)?));
        let (target, cause) = match entry::destination(new, kube, self.wanted).and_then(|it| Version::of(new, it)) {
            Some(target) => (
                self.unless_flagged(known, target).and(self.forwards(kube, target)),
                entry::version_move(id, target.entry),
            ),
            None => self.dead_end(known),
        };
        let is_left = |same: &Version| target.as_ref().is_ok_and(|target| target.entry.id != same.entry.id);
        let later = same.filter(|same| is_left(same) && !known.is_written_as(*same));
        let is_unchanged = same.is_some_and(|same| target.is_ok() && !is_left(&same) && known.is_written_as(same));
        let mut route = Route {
            upgrade,
            is_unchanged,
            api_version: kube.api_version(),
            kind: &known.kube.kind,
            sources: source.into_iter().chain(later).collect(),
            target,
            is_served: same.is_some_and(|same| same.kube.served),
            cause,
        };
        if let (None, Some(root)) = (route.moves_to(), route.root()) {
            route.cause = root.cause();
        }
        route
    }

    /// An answer may leave a whole kind to people.
    fn unless_flagged(&self, old: Version<'a>, target: Version<'a>) -> Result<(), String> {
        EntryChange::between(self.upgrade, old.entry, target.entry).advice(&old.kube.kind).map_or(Ok(()), Err)
    }

    fn forwards(&self, from: &Kube, target: Version<'a>) -> Result<Version<'a>, String> {
        let version = target.kube.version.as_str();
        if target.kube.version_rank() <= from.version_rank() || self.wanted == Some(version) {
            return Ok(target);
        }
        Err(format!(
            "{} is not served, and nor is a higher version. Check that --to is the right release, or pass `--to-version {version}`.",
            from.api_version()
        ))
    }

    /// A kind that is not served in any version.
    fn dead_end(&self, old: Version<'a>) -> (Result<Version<'a>, String>, Cause) {
        let change = EntryChange::of(self.upgrade, old.entry);
        let is_other_kind = |new: &&Entry| (new.group(), new.name()) != (old.entry.group(), old.entry.name());
        let successor = change.new.map(|partner| &**partner.entry).filter(is_other_kind);
        let message = match successor {
            // No rewrite is offered, since whatever prunes would delete the old object.
            Some(new) => format!(
                "To a cluster, {} is another object. Check that it is the successor, create it, and only then delete this one.",
                new.id
            ),
            None => change.advice(&old.kube.kind).unwrap_or_else(|| entry::removal(&old.kube.kind, None)),
        };
        (Err(message), entry::cause(old.entry, successor))
    }

    /// What the API server says of an object in this version.
    pub fn findings(&self, version: Version, object: &serde_json::Value) -> Vec<Finding> {
        let is_new = std::ptr::eq(version.catalog, self.upgrade.new_catalog());
        self.validators[usize::from(is_new)].findings(version.entry, object)
    }

    /// Whether a text has the name of a group, or of a kind after the word `kind`.
    pub fn are_named_in(&self, text: &str) -> bool {
        let mut previous = "";
        let mut names = text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '.' | '-'));
        names.any(|name| {
            let is_kind = !name.is_empty() && std::mem::replace(&mut previous, name) == "kind";
            (is_kind && self.kinds.contains_key(name)) || (!name.is_empty() && self.groups.contains_key(name))
        })
    }
}
