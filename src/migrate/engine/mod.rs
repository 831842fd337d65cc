//! Follows values through programs and decides every rewrite.
//!
//! An adapter lowers each file into the `model`. `flow` works out what every expression may stand for, in terms of
//! the two SDKs that `surface` pairs. `decide` turns that into sites, whose edits the adapter spells.

pub mod adapter;
pub mod builder;
mod control;
mod decide;
mod flow;
mod independent;
pub mod layout;
pub mod model;
pub mod program;
mod surface;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::adapter::Adapter;
use self::flow::{Common, Flow};
use self::program::Program;
use self::surface::{Release, Surface};
use crate::diff::Upgrade;
use crate::migrate::languages::{go, go::Go, python::Python, typescript::TypeScript};
use crate::migrate::{Findings, Job, Language, Site, SourceFile, recipes};
use crate::projection;
use crate::schema::Catalog;

/// A generator says so within this many bytes of a file's start.
const HEADER_LENGTH: usize = 400;

pub fn find(job: &Job) -> Findings {
    let go = Go::new(job.project);
    let languages: [(&dyn Adapter, _, &[Language]); 3] = [
        (&TypeScript, projection::Language::TypeScript, &[Language::TypeScript, Language::Tsx, Language::JavaScript]),
        (&Python, projection::Language::Python, &[Language::Python]),
        (&go, projection::Language::Go, &[Language::Go]),
    ];
    languages
        .into_iter()
        .map(|(adapter, sdk, languages)| find_in(job, adapter, sdk, job.project.files_in(languages)))
        .collect()
}

fn find_in(job: &Job, adapter: &dyn Adapter, language: projection::Language, files: Vec<&SourceFile>) -> Findings {
    let (generated, written): (Vec<_>, Vec<_>) = files.into_par_iter().partition(|file| is_generated_sdk(file));
    let has_recipes = written.par_iter().any(|file| recipes::concerns(file));
    if written.is_empty() || (job.new.is_none() && !has_recipes) {
        return Findings::default();
    }
    let (program, outlines, unread) = Program::read(adapter, &written, recipes::outlines);
    let parts = program.independent();
    let mut findings = Findings { unread, ..Findings::default() };
    if has_recipes {
        findings.merge(recipes::find_in(job, &program, &parts, &outlines));
    }
    let moved_imports = |is_affected| match job.old.zip(job.new).filter(|_| language == projection::Language::Go) {
        Some((_, new)) => go::move_imports(&program, new, is_affected),
        None => Findings::default(),
    };
    let upgraded = || job.new.map(|new| follow(job, new, language, &program, &parts, &generated)).unwrap_or_default();
    let (imports, sites) = rayon::join(|| moved_imports(true), upgraded);
    findings.merge(if sites.iter().all(Vec::is_empty) { moved_imports(false) } else { imports });
    let gather = || {
        findings.sites.reserve_exact(sites.iter().map(Vec::len).sum());
        sites.into_iter().for_each(|mut share| findings.sites.append(&mut share));
    };
    drop(parts);
    rayon::join(gather, || program.discard());
    findings
}

/// The sites of the upgrade to `new` in the `parts` of `folder`, share by share.
fn follow(
    job: &Job,
    new: &Catalog,
    language: projection::Language,
    folder: &Program,
    parts: &[Program],
    generated: &[&SourceFile],
) -> Vec<Vec<Site>> {
    let (old, adapter) = (job.old.unwrap_or(new), folder.adapter);
    let upgrade = Upgrade::new(old, new);
    let mut units: FxHashSet<&str> = generated.iter().map(|file| adapter.unit(&file.path)).collect();
    // A package's own `__init__` or `index` may be generated while the program's files stand beside it.
    units.retain(|key| folder.unit(key).is_none_or(|unit| folder.units[unit as usize].modules.is_empty()));
    let releases = rayon::join(|| Release::new(old, language), || Release::new(new, language)).into();
    let follow_share = |share| {
        let mut common = Common::new(folder, Surface::new(&upgrade, adapter, &releases), &units);
        let mut sites = Vec::new();
        for part in share {
            let mut flow = Flow::solve(part, common);
            // Pulumi runs a project's main file also if a test imports it.
            flow.facts.imported.retain(|&unit| {
                let key = folder.units[unit as usize].key;
                !key.is_empty() && job.project.find(&format!("{key}/Pulumi.yaml")).is_none()
            });
            let (mut found, flow) = decide::sites(flow);
            sites.append(&mut found);
            common = flow.finish();
        }
        sites
    };
    folder.shares(parts).into_par_iter().with_max_len(1).map(follow_share).collect()
}

/// An SDK is generated again from the new schema, and never migrated.
fn is_generated_sdk(file: &SourceFile) -> bool {
    let header =
        String::from_utf8_lossy(&file.text.as_bytes()[..file.text.len().min(HEADER_LENGTH)]).to_ascii_lowercase();
    let comments = header.lines().take_while(|line| line.starts_with(['#', '/']) || line.trim().is_empty());
    let names_generator = |line: &str| {
        line.split_once("generated by").is_some_and(|(_, by)| ["pulumi", "schemaview"].iter().any(|it| by.contains(it)))
    };
    comments.into_iter().any(names_generator) && header.contains("do not edit")
}
