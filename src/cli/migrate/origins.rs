//! Which version each root of a project is migrated from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::schemas::Root;
use crate::doc::closest;
use crate::error::{Error, Result};
use crate::io::dependencies::{self, Dependency};
use crate::io::project;
use crate::io::source::registry;
use crate::migrate::versions::{self, Constraint, Ecosystem, Provider, Version};
use crate::migrate::{Project, Unread};
use crate::schema::Family;

#[derive(Default)]
pub struct Origins {
    /// The oldest first.
    pub sources: Vec<(Option<Version>, String)>,
    pub roots: Vec<Root>,
    pub notes: Vec<String>,
    pub unread: Vec<Unread>,
}

/// What the command takes after `--from`.
#[derive(Clone, Copy)]
pub enum Flag {
    Version,
    Source,
}

impl Flag {
    fn with(self, provider: &Provider, version: &str) -> String {
        match self {
            Flag::Version => format!("`--from {version}`"),
            Flag::Source => format!("`--from {}@{version}`", full_name(provider)),
        }
    }
}

/// A name that no other provider has.
pub fn full_name(provider: &Provider) -> String {
    format!("{}:{}", if provider.family == Family::Terraform { "registry" } else { "pulumi" }, provider.name)
}

fn is_named(root: &Dependency, typed: &str) -> bool {
    let names = [root.provider.short_name(), &root.provider.name, &root.package, &full_name(&root.provider)];
    let address = Provider::of_package(Ecosystem::Terraform, typed).filter(|_| typed.contains('/'));
    names.iter().any(|name| name.eq_ignore_ascii_case(typed)) || address.as_ref() == Some(&root.provider)
}

/// The roots that use the provider which `typed` names. There is at least one.
pub fn roots_of(project: &Project, typed: &str) -> Result<Vec<Dependency>> {
    let (mut roots, others): (Vec<_>, Vec<_>) =
        dependencies::survey(project, None).into_iter().partition(|it| is_named(it, typed));
    if roots.is_empty() {
        let name = typed.trim_start_matches("pulumi:").to_lowercase();
        roots = dependencies::survey(project, Some(&Provider { family: Family::Pulumi, name }));
    }
    let meant = Vec::from_iter(roots.iter().map(|root| full_name(&root.provider)).collect::<BTreeSet<_>>());
    if meant.len() > 1 {
        return Err(
            Error::new(format!("`{typed}` may be {}", meant.join(" or "))).hint("Write one of these before the `@`.")
        );
    }
    if meant.len() == 1 {
        return Ok(roots);
    }
    let names = Vec::from_iter(others.iter().map(|root| root.provider.short_name()).collect::<BTreeSet<_>>());
    let hint = match closest(typed, names.iter().copied()) {
        Some(name) => format!("Did you mean `{name}`?"),
        None if names.is_empty() => why_no_providers(project),
        None => format!("It uses {}.", names.join(", ")),
    };
    Err(Error::new(format!("this project uses no provider `{typed}`")).in_file(project.folder.display()).hint(hint))
}

pub fn why_no_providers(project: &Project) -> String {
    match project.files.iter().find_map(versions::broken_manifest) {
        Some(broken) => format!("{} does not parse. Mend it, and try again.", broken.path),
        None => "Providers are read from .terraform.lock.hcl, required_providers, package.json, requirements.txt, \
            pyproject.toml, Pipfile, go.mod, .csproj, pom.xml and Gradle's files. Give a folder with one of these, or use \
            `schemaview migrate --from OLD --to NEW`."
            .to_owned(),
    }
}

/// All `roots` from the version or the source that the person names.
pub fn given(first: &Dependency, roots: Vec<Dependency>, from: &str, new: &Version) -> Result<Origins> {
    let version = from.parse().ok().map(|major| first.newest(major)).transpose()?.or_else(|| versions::version(from));
    if let Some(old) = version.as_ref().filter(|old| *old >= new) {
        return Err(Error::new(format!("{new} is not newer than {old}")).hint("Give --from the older of the two."));
    }
    let source = version.as_ref().map_or_else(|| from.to_owned(), |version| first.source(version));
    let roots = roots.into_iter().map(|root| (root, Some(0))).collect();
    Ok(Origins { sources: vec![(version, source)], roots, ..Origins::default() })
}

/// Each of `roots` from its own version.
pub fn find(
    project: &Project,
    provider: &Provider,
    mut roots: Vec<Dependency>,
    new: Option<&Version>,
    flag: Flag,
) -> Result<Origins> {
    let (top, name) = (project::locate(&project.folder)?, &provider.name);
    let shown = |path: &Path| path.strip_prefix(&top).unwrap_or(path).display().to_string();
    let say_which = format!("Say which version the code was written for: {}.", flag.with(provider, "VERSION"));
    let mut origins = Origins { notes: assume_unlocked(&mut roots, new)?, ..Origins::default() };
    origins.notes.extend(assume_floating(&mut roots, new));
    if let Some(root) = roots.iter().find(|root| root.versions.len() > 1) {
        let each: Vec<String> =
            root.versions.iter().map(|(version, file)| format!("{version} in {}", shown(file))).collect();
        return Err(
            Error::new(format!("the project has several versions of `{name}`: {}", each.join(", "))).hint(say_which)
        );
    }
    let is_older = |version: &&Version| new.is_none_or(|new| *version < new);
    let olds =
        Vec::from_iter(roots.iter().filter_map(Dependency::version).filter(is_older).cloned().collect::<BTreeSet<_>>());
    if olds.is_empty() {
        let Some(((root, (version, file)), new)) =
            roots.iter().find_map(|it| Some((it, it.versions.iter().next()?))).zip(new)
        else {
            let cause = format!("no installed or locked version of `{name}` was found");
            return Err(Error::new(cause).in_file(project.folder.display()).hint(say_which));
        };
        let hint = match dependencies::earlier_version(root, new).filter(|_| version == new) {
            Some((commit, earlier)) => format!(
                "The commit {commit} had {earlier}. If the code is still written for that, use {}.",
                flag.with(provider, &earlier.to_string())
            ),
            None if version == new => say_which,
            None => "Give a newer version. A migration does not go backwards.".to_owned(),
        };
        return Err(
            Error::new(format!("{} already has {name} {version}, and {new} is not newer", shown(file))).hint(hint)
        );
    }
    for old in &olds {
        let users = || roots.iter().filter(|root| root.version() == Some(old));
        let user = users().find(|root| root.lock.is_some()).or(users().next());
        origins.sources.extend(user.map(|root| (Some(old.clone()), root.source(old))));
    }
    for root in roots {
        let origin = root.version().and_then(|version| olds.binary_search(version).ok());
        match root.versions.iter().next() {
            Some((version, file)) if origin.is_none() => {
                origins
                    .notes
                    .push(format!("{} already has {name} {version}, so its code is left as it is.", shown(file)));
            }
            Some(_) => {}
            None => {
                let reason = format!(
                    "no version of {name} is locked or installed here; install one, or migrate this folder by itself with --from"
                );
                origins.unread.push(Unread {
                    path: shown(root.manifest.as_ref().unwrap_or(&root.home)),
                    line: None,
                    reason,
                });
            }
        }
        origins.roots.push((root, origin));
    }
    Ok(origins)
}

fn assumption(root: &Dependency, version: &Version) -> String {
    let (name, constraint) = (&root.provider.name, &root.constraint);
    format!(
        "No lock file says which {name} `{constraint}` led to, so it is taken to be {version}. --from names another."
    )
}

/// Without a lock file, a build takes the newest release that it admits. If those cannot be listed, or if the range is
/// open at the top, the version stays unknown. Gives a note on each such version.
fn assume_floating(roots: &mut [Dependency], new: Option<&Version>) -> BTreeSet<String> {
    let (mut listed, mut notes) = (BTreeMap::new(), BTreeSet::new());
    for root in roots.iter_mut().filter(|it| it.ecosystem.has_builds() && it.versions.is_empty()) {
        let Some(range) = Constraint::parse(&root.constraint, root.ecosystem).filter(Constraint::has_ceiling) else {
            continue;
        };
        let manifest = root.manifest.clone().unwrap_or_default();
        if let Some(floor) = range.floor().filter(|floor| new.is_some_and(|new| *floor >= new)) {
            root.versions.insert(floor.clone(), manifest);
            continue;
        }
        let major = range.floor().map_or(0, |floor| floor.major);
        let releases = listed.entry(root.ecosystem).or_insert_with(|| root.releases(major).unwrap_or_default());
        if let Some(version) = releases.iter().filter(|it| range.admits(it) && new.is_none_or(|new| *it < new)).max() {
            notes.insert(assumption(root, version));
            root.versions.insert(version.clone(), manifest);
        }
    }
    notes
}

/// A Terraform module often has no lock file. It is taken to be written for the major version that it asks for, in
/// the newest release that it admits. Gives a note on each such version.
fn assume_unlocked(roots: &mut [Dependency], new: Option<&Version>) -> Result<Vec<String>> {
    let floor = |root: &Dependency| Constraint::parse(&root.constraint, root.ecosystem)?.floor().cloned();
    let mut unlocked: Vec<&mut Dependency> =
        roots.iter_mut().filter(|it| it.ecosystem == Ecosystem::Terraform && it.versions.is_empty()).collect();
    // A module that asks for less is likely to be called by one that asks for more.
    unlocked.sort_by_key(|root| Reverse(floor(root)));
    let (mut assumed, mut notes) = (Vec::<Version>::new(), Vec::new());
    for root in unlocked {
        let version = match (assumed.iter().find(|version| root.admits(version)), floor(root)) {
            (Some(version), _) => version.clone(),
            (None, None) => continue,
            (None, Some(floor)) if new.is_some_and(|new| floor >= *new) => {
                root.versions.insert(floor, root.manifest.clone().unwrap_or_default());
                continue;
            }
            (None, Some(floor)) => {
                let next_major = Version::new(floor.major.saturating_add(1), 0, 0);
                let ceiling = new.map_or(&next_major, |new| new.min(&next_major));
                let version = registry::newest(root.address(), &format!("{}, < {ceiling}", root.constraint))?;
                notes.push(assumption(root, &version));
                assumed.push(version.clone());
                version
            }
        };
        root.versions.insert(version, root.manifest.clone().unwrap_or_default());
    }
    Ok(notes)
}
