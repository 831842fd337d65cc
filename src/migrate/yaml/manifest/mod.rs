//! Kubernetes manifests, and what holds or patches them: Crossplane Compositions, Kustomize, templates and Terraform.
//!
//! `routes` knows which version each object moves to. `document` moves the objects of one YAML document, and
//! `validation` holds the result to the new schema. `embedded` finds manifests in other text. Last, `kustomize` moves
//! the patches and ties them to their objects.

mod composition;
mod document;
mod embedded;
mod kustomize;
mod routes;
mod schema_comment;
#[cfg(test)]
mod tests;
mod validation;

use rayon::prelude::*;

use crate::doc::FILES_AT_ONCE;
use crate::migrate::yaml;
use crate::migrate::{Findings, Job, Language, Site, SourceFile};
use document::{Found, Migrator, Role};
use kustomize::Kustomizations;
use routes::Routes;

/// Files that are not YAML, and may have a manifest written inside them.
const HOSTS: [Language; 4] = [Language::Template, Language::Hcl, Language::HclJson, Language::Settings];

pub fn find(job: &Job) -> Findings {
    let Some(upgrade) = job.upgrade() else { return Findings::default() };
    let routes = Routes::new(&upgrade, job.options.to_version.as_deref());
    if routes.is_empty() {
        return Findings::default();
    }
    let mut files = job.project.files_in(&[Language::Yaml, Language::Json]);
    let kustomizations = Kustomizations::read(job.project, &routes, &files);
    files.retain(|file| !kustomizations.has_patch_file(file));
    files.extend(job.project.files_in(&HOSTS));

    let migrator = Migrator { routes: &routes, inline_patches: &kustomizations.inline_patches, depth: 0 };
    let keep = |sites: &mut [Site]| {
        yaml::keep_files(job.project, sites, |file| yaml::encryption(file).or(replacement(file)));
    };
    let of_file = |file: &&SourceFile| {
        let mut found = read(migrator, file);
        keep(&mut found.findings.sites);
        found.objects.retain(|_| !kustomizations.is_empty());
        found
    };
    let found: Vec<Found> = files.par_iter().with_max_len(FILES_AT_ONCE).map(of_file).collect();
    let (mut findings, mut objects) = (Findings::default(), Vec::new());
    for mut one in found {
        findings.merge(one.findings);
        objects.append(&mut one.objects);
    }
    let mut of_patches = kustomizations.migrate(migrator, &objects);
    keep(&mut of_patches.sites);
    findings.merge(of_patches);
    findings
}

fn read<'a>(migrator: Migrator<'a>, file: &SourceFile) -> Found<'a> {
    let mut found = Found::default();
    if !migrator.routes.are_named_in(&file.text) {
        return found;
    }
    if HOSTS.contains(&file.language) {
        embedded::migrate(migrator, file, 0..file.text.len(), &mut found.findings);
        return found;
    }
    match yaml::parse(file) {
        Ok(doc) => {
            let is_in_chart = file.path.split('/').any(|folder| folder == "templates") && file.text.contains("{{");
            let is_partial = is_in_chart || !doc.templates().is_empty() || yaml::encryption(file).is_some();
            let role = if is_partial { Role::Template } else { Role::Whole };
            let mut start = 0;
            for root in doc.roots() {
                let first = found.findings.sites.len();
                migrator.document(file, root, role, &mut found);
                schema_comment::follow(migrator.routes, file, start, root, first, &mut found.findings);
                start = root.span().end;
            }
        }
        Err(_) if embedded::is_template(&file.text) => {
            embedded::migrate(migrator, file, 0..file.text.len(), &mut found.findings);
        }
        Err(unread) => found.findings.unread.extend(embedded::is_concerned(migrator.routes, file).then_some(unread)),
    }
    found
}

/// Terraform's and Pulumi's providers know an object by its `apiVersion` too.
fn replacement(file: &SourceFile) -> Option<&'static str> {
    let name = file.name().to_ascii_lowercase();
    if matches!(file.language, Language::Hcl | Language::HclJson) || name.ends_with(".tftpl") || name.ends_with(".hcl")
    {
        return Some(
            "Terraform may replace an object whose `apiVersion` changes: make the change by hand, and read the plan.",
        );
    }
    let is_program = yaml::is_pulumi_file(file) && file.text.contains("kubernetes:");
    is_program.then_some(
        "Pulumi may replace an object whose `apiVersion` changes: make the change by hand, and read the preview.",
    )
}
