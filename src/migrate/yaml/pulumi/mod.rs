//! Pulumi YAML programs, and the provider settings in a stack's configuration.

mod entries;
mod program;
mod references;
#[cfg(test)]
mod tests;
mod tokens;

use crate::doc::Node;
use crate::migrate::yaml::{self, Draft, Spot};
use crate::migrate::{Findings, Job, Language, SourceFile};
use program::Program;
use tokens::Tokens;

pub fn find(job: &Job) -> Findings {
    let mut findings = Findings::default();
    let mut files = job.project.files_in(&[Language::Yaml, Language::Json]);
    files.retain(|file| yaml::is_pulumi_file(file));
    let Some(upgrade) = job.upgrade().filter(|_| job.old.is_some() && !files.is_empty()) else { return findings };
    let tokens = Tokens::new(&upgrade, job.options.to_version.as_deref());
    for file in files.into_iter().filter(|file| tokens.are_named_in(&file.text)) {
        match yaml::parse(file) {
            Ok(doc) => doc.roots().for_each(|root| document(&tokens, file, root, &mut findings)),
            Err(unread) => findings.unread.push(unread),
        }
    }
    yaml::keep_files(job.project, &mut findings.sites, yaml::encryption);
    findings
}

fn document<'a>(tokens: &'a Tokens<'a>, file: &SourceFile, root: Node<'_>, findings: &mut Findings) {
    let (mut draft, top) = (Draft::new(file, root), Spot::root(root));
    for scope in [top.clone()].into_iter().chain(top.members_of("components")) {
        Program::new(tokens, file, &scope, &mut draft).migrate(&mut findings.notes);
    }
    draft.tie_shared();
    let expected = draft.expected();
    findings.sites.extend(draft.finish(root.doc().templates().is_empty().then_some(&expected)));
}
