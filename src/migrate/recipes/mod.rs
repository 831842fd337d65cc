//! Changes that no schema shows.

mod lost_options;
#[cfg(test)]
mod tests;
mod text;
mod trace;
mod transforms;
mod verdict;
mod views;
mod yaml_v2;

use self::trace::Trace;
use super::engine::program::Program;
use super::{Findings, Job, SourceFile};

/// The recipes that run only when `--recipe` names them.
pub const ON_REQUEST: &[&str] = &[transforms::RECIPE, yaml_v2::RECIPE];

/// Whether `file` has a word without which no recipe has a site.
pub fn concerns(file: &SourceFile) -> bool {
    let has = |word: &str| memchr::memmem::find(file.text.as_bytes(), word.as_bytes()).is_some();
    ["ransformation", "StackTransform", "stack_transform", "/go/kubernetes/yaml"].into_iter().any(has)
        || (has("kubernetes") && (has("ConfigFile") || has("ConfigGroup")))
}

pub fn find_in(job: &Job, program: &Program) -> Findings {
    let trace = Trace::new(program);
    let mut sites = transforms::deprecated_names(job, &trace);
    if job.wants(lost_options::RECIPE) {
        sites.extend(lost_options::find(&trace));
    }
    if job.wants(transforms::RECIPE) {
        sites.extend(transforms::find(&trace));
    }
    if job.wants(yaml_v2::RECIPE) {
        sites.extend(yaml_v2::find(job.project, &trace));
    }
    Findings { sites, ..Findings::default() }
}
