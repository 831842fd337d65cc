//! Changes that no schema shows.

mod listed;
mod lost_options;
#[cfg(test)]
mod tests;
mod text;
mod trace;
mod transforms;
mod typed_resource;
mod verdict;
mod views;
mod yaml_v2;

use rayon::prelude::*;

use self::lost_options::Outline;
pub use self::lost_options::outlines;
use self::trace::Trace;
use crate::doc::FILES_AT_ONCE;
use crate::migrate::program::model::Program;
use crate::migrate::{Findings, Job, Language, Recipe, SourceFile};

/// Whether `file` has a word without which no recipe has a site.
pub fn concerns(file: &SourceFile) -> bool {
    let has = |word: &str| memchr::memmem::find(file.text.as_bytes(), word.as_bytes()).is_some();
    ["ransformation", "StackTransform", "stack_transform", "/go/kubernetes/yaml"].into_iter().any(has)
        || (has("ubernetes") && (has("ConfigFile") || has("ConfigGroup")))
        || (has("apiextensions") && has("CustomResource") && file.language != Language::Go)
}

pub fn find_in(job: &Job, whole: &Program, parts: &[Program], outlines: &[Vec<Outline>]) -> Findings {
    if whole.conventions.is_class_based {
        return Findings { sites: listed::find(job, &Trace::new(whole)), ..Findings::default() };
    }
    let parts = parts.par_iter().with_max_len(FILES_AT_ONCE).filter(|_| job.wants(Recipe::GoYamlLostOptions));
    let lost = || parts.flat_map_iter(|part| lost_options::find(&Trace::new(part), outlines)).collect::<Vec<_>>();
    let (mut findings, lost) = rayon::join(|| across_programs(job, &Trace::new(whole)), lost);
    findings.sites.extend(lost);
    findings
}

/// The recipes whose verdict rests on all that is in the folder, also on what no import is seen to reach.
fn across_programs(job: &Job, trace: &Trace) -> Findings {
    let mut sites = transforms::deprecated_names(job, trace);
    if job.wants(Recipe::TransformationsToTransforms) {
        sites.extend(transforms::find(job, trace));
    }
    if job.wants(Recipe::YamlToV2) {
        sites.extend(yaml_v2::find(job, trace));
    }
    let mut findings = Findings { sites, ..Findings::default() };
    if job.wants(Recipe::TypedCustomResource) {
        findings.merge(typed_resource::find(job, trace));
    }
    findings
}
