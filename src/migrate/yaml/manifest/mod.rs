//! Kubernetes manifests, and what holds or patches them: Crossplane Compositions, Kustomize and Helm.

mod composition;
mod document;
mod kustomize;
mod routes;
#[cfg(test)]
mod tests;
mod validation;

use rayon::prelude::*;

use crate::doc::FILES_AT_ONCE;
use crate::migrate::yaml;
use crate::migrate::{Findings, Job, Language, SourceFile};
use document::{Migrator, Role};
use kustomize::Patches;
use routes::Routes;

pub fn find(job: &Job) -> Findings {
    let Some(new) = job.new else { return Findings::default() };
    let routes = Routes::new(job.old, new);
    if routes.is_empty() {
        return Findings::default();
    }
    let files = job.project.files_in(&[Language::Yaml, Language::Json]);
    let (patches, mut findings) = Patches::find(job.project, &routes, &files);
    let migrator = Migrator { routes: &routes, patches: &patches };
    let found: Vec<_> = files.par_iter().with_max_len(FILES_AT_ONCE).map(|file| read(&migrator, file)).collect();
    findings.merge(found.into_iter().collect());
    findings
}

fn read(migrator: &Migrator, file: &SourceFile) -> Findings {
    let mut findings = Findings::default();
    // JSON with comments, and templates of many sorts, do not parse and have nothing to do with these kinds.
    let may_be_foreign = file.language == Language::Json || file.text.contains("{{") || file.text.contains("{%");
    if may_be_foreign && !migrator.routes.are_named_in(&file.text) {
        return findings;
    }
    match yaml::parse(file) {
        Ok(doc) => {
            let in_chart = file.path.split('/').any(|folder| folder == "templates") && file.text.contains("{{");
            let role = match migrator.patches.holds(file) {
                _ if in_chart || !doc.templates().is_empty() => Role::Template,
                true => Role::Patch,
                false => Role::Whole,
            };
            doc.roots().for_each(|root| migrator.document(file, root, role, &mut findings));
        }
        Err(unread) => findings.unread.push(unread),
    }
    findings
}
