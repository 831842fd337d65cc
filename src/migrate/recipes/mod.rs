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
use super::engine::adapter::Adapter;
use super::engine::program::Program;
use super::languages::{go::Go, python::Python, typescript::TypeScript};
use super::{Findings, Job, Language, SourceFile};

/// The recipes that run only when `--recipe` names them.
pub const ON_REQUEST: &[&str] = &[transforms::RECIPE, yaml_v2::RECIPE];

pub fn find(job: &Job) -> Findings {
    let go = Go::new(job.project);
    let languages: [(&dyn Adapter, &[Language]); 3] = [
        (&TypeScript, &[Language::TypeScript, Language::Tsx, Language::JavaScript]),
        (&Python, &[Language::Python]),
        (&go, &[Language::Go]),
    ];
    let read = |(adapter, languages): (&dyn Adapter, &[Language])| {
        let files = job.project.files_in(languages);
        if !files.iter().any(|file| concerns(file)) {
            return Findings::default();
        }
        let (program, unread) = Program::read(adapter, &files);
        Findings { unread, ..find_in(job, &program) }
    };
    languages.into_iter().map(read).collect()
}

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
