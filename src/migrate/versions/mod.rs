//! Raises the constraints on a provider's version, as sites that go with the rewrites.

mod builds;
mod constraint;
mod requirements;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use semver::Version;

pub use self::constraint::{Constraint, version};
pub use self::requirements::{Requirement, Written, broken_manifest, requirements};
use super::change::Kind;
pub use super::provider::{Ecosystem, Provider, Release};
pub use super::source::BuildFile;
use super::{Cause, Edit, Findings, Job, Note, Recipe, Safety, Site, SourceFile};
use crate::schema::{Catalog, Family};

const RECIPE: Recipe = Recipe::VersionConstraint;

/// An SDK in the project is generated again, and has no version to raise.
const LOCAL_PACKAGES: [&str; 4] = ["file:", "link:", "portal:", "workspace:"];

pub fn providers(catalog: &Catalog) -> BTreeSet<Provider> {
    let packages = catalog.entries().chunk_by(|a, b| a.group() == b.group() && a.provider() == b.provider());
    packages.filter_map(|entries| Provider::of_entry(&entries[0])).collect()
}

/// `from` is the version that the old schemas describe, if that is known, and `sites` is what the passes found.
pub fn raise(job: &Job, from: Option<&Version>, sites: &[Site]) -> Findings {
    let mut findings = Findings::default();
    let (Some(old), Some(new)) = (job.old, job.new) else { return findings };
    let upgraded = &providers(old) & &providers(new);
    if upgraded.is_empty() || !job.wants(RECIPE) {
        return findings;
    }
    let alone = upgraded.first().filter(|_| upgraded.len() == 1);
    let mut rewritten = BTreeMap::<Provider, BTreeSet<&str>>::new();
    // What is only deprecated works with both versions.
    let required = Vec::from_iter(sites.iter().filter(|site| site.cause.kind != Kind::Deprecated));
    for alike in required.chunk_by(|a, b| a.file == b.file && a.cause.entry == b.cause.entry) {
        let provider = old.get(&alike[0].cause.entry).and_then(|entry| Provider::of_entry(entry));
        if let Some(provider) = provider {
            rewritten.entry(provider).or_default().insert(job.project[alike[0].file].folder());
        }
    }
    if job.options.releases.iter().any(|release| release.provider.family == Family::Pulumi) {
        findings.unread.extend(job.project.files.iter().filter_map(broken_manifest));
    }
    for requirement in requirements(job.project) {
        // Without a source, a Terraform provider goes by its name, as it does for the rewrites.
        let by_name =
            upgraded.iter().find(|it| it.family == Family::Terraform && it.short_name() == requirement.package);
        let by_name = by_name
            .filter(|_| requirement.ecosystem == Ecosystem::Terraform && !upgraded.contains(&requirement.provider));
        let named = by_name.or_else(|| upgraded.iter().find(|it| requirement.asks_for(it)));
        let (file, provider) = (&job.project[requirement.file], named.unwrap_or(&requirement.provider));
        let folders = rewritten.get(provider);
        // Of a dump with several providers, one without a site may be the same in both.
        if requirement.ecosystem == Ecosystem::Go || (folders.is_none() && alone != Some(provider)) {
            continue;
        }
        let is_rewritten = folders.is_some_and(|folders| match provider.family {
            Family::Terraform => folders.contains(file.folder()),
            _ => folders.iter().any(|folder| Path::new(folder).starts_with(&requirement.root)),
        });
        let Some(release) = job.options.releases.iter().find(|it| it.provider == *provider) else {
            findings.notes.extend(without_version(file, &requirement, is_rewritten));
            continue;
        };
        if from.is_some_and(|from| *from >= release.version) {
            continue;
        }
        if requirement.written == Written::Elsewhere {
            findings.notes.extend(set_elsewhere(file, &requirement, &release.version));
            continue;
        }
        findings.sites.extend(site(file, &requirement, from, &release.version, is_rewritten));
    }
    // The projects of one build may have their version from one place.
    findings.sites.sort_by_key(|site| (site.file, site.span.start));
    findings.sites.dedup_by_key(|site| (site.file, site.span.start));
    findings
}

fn site(
    file: &SourceFile,
    required: &Requirement,
    old: Option<&Version>,
    new: &Version,
    is_rewritten: bool,
) -> Option<Site> {
    let (name, written) = (required.provider.short_name(), &required.constraint);
    let site = |message: String| {
        let cause =
            Cause { entry: format!("provider:{name}"), ..Cause::of_api(RECIPE, format!("{name} is raised to {new}")) };
        Site::new(file.id, required.span.clone(), RECIPE, cause, message)
    };
    let Some(constraint) = required.parsed() else {
        let is_local = LOCAL_PACKAGES.iter().any(|scheme| written.starts_with(scheme));
        return (!is_local)
            .then(|| site(format!("`{written}` is no range of versions. Make it lead to {name} {new}.")));
    };
    let admits_old = match old {
        Some(old) => constraint.admits(old),
        None => constraint.floor().is_none_or(|floor| floor.major < new.major),
    };
    let why = if constraint.admits_anything() || constraint.floor().is_some_and(|floor| floor > new) {
        return None;
    } else if !constraint.admits(new) {
        format!("It does not admit {name} {new}.")
    } else if let Some(lowest) = constraint.pinned().filter(|lowest| *lowest < new) {
        format!("It leads to {name} {lowest}, the lowest that it admits.")
    } else if is_rewritten && admits_old {
        format!("The rewritten code needs a newer {name} than it asks for.")
    } else {
        return None;
    };
    if file.text.contains("--hash") {
        return Some(site(format!("This file has hashes. Compile it again, for {name} {new}.")).because(why));
    }
    if let Written::SharedWith(other) = &required.written {
        return Some(
            site(format!("`{written}` is also the version of {other}. Give {name} its own, {new}.")).because(why),
        );
    }
    let Some(raised) = constraint.raised(new, old) else {
        return Some(site(format!("`{written}` bars {name} {new}. Find out why, then change it.")).because(why));
    };
    let site = site(format!("`{written}` becomes `{raised}`.")).because(why);
    Some(site.rewrite(Safety::Safe, vec![Edit::replace(file.id, required.span.clone(), raised)]))
}

fn set_elsewhere(file: &SourceFile, required: &Requirement, new: &Version) -> Option<Note> {
    let message =
        format!("No file in this folder has the version of {}. Raise it to {new} where it is set.", required.package);
    (!file.dismisses(required.span.start)).then_some(Note { place: Some((file.id, required.span.start)), message })
}

/// A dump does not say which version it is of.
fn without_version(file: &SourceFile, required: &Requirement, is_rewritten: bool) -> Option<Note> {
    let constraint = required.parsed().filter(|it| !it.admits_anything() && !file.dismisses(required.span.start))?;
    let advice = match (is_rewritten, constraint.has_ceiling()) {
        (_, true) => "must admit the new version",
        (true, false) => "must ask for at least the new version, since this code is rewritten for it",
        (false, false) => return None,
    };
    let (name, written) = (required.provider.short_name(), &required.constraint);
    let message = format!("`{written}` {advice}. `schemaview upgrade {name}@VERSION` sees to that.");
    Some(Note { place: Some((file.id, required.span.start)), message })
}
