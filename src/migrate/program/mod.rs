//! Pulumi programs.
//!
//! One of the `adapters` lowers each file into the `model`. The `engine` finds the sites of a change of schema there,
//! and the `recipes` those of a change in Pulumi's own API.

pub mod adapters;
mod engine;
mod gaps;
mod model;
mod recipes;
#[cfg(test)]
mod tests;
mod unsupported;

use self::model::{Adapter, Program, is_generated_sdk};
use crate::migrate::{Findings, Job};

pub fn find(job: &Job) -> Findings {
    let adapters = adapters::all(job.project);
    adapters.iter().map(|adapter| find_in(job, &**adapter)).chain([unsupported::find(job)]).collect()
}

fn find_in(job: &Job, adapter: &dyn Adapter) -> Findings {
    let files = job.project.files_in(adapter.languages());
    let (generated, written): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_generated_sdk(file));
    let has_recipes = written.iter().any(|file| recipes::concerns(file));
    if written.is_empty() || (job.new.is_none() && !has_recipes) {
        return Findings::default();
    }
    let (program, outlines) = Program::read(adapter, &written, recipes::outlines);
    let parts = program.independent();
    let mut findings = Findings::default();
    if let Some(new) = job.new {
        findings = engine::follow(job, new, &program, &parts, &generated);
        if let Some(old) = job.old {
            findings.merge(adapter.move_imports(&program, old, new));
        }
    }
    if has_recipes {
        findings.merge(recipes::find_in(job, &program, &parts, &outlines));
    }
    gaps::report(&program, &mut findings);
    findings.leave_unread_files_alone(job.project);
    findings
}
