//! A configuration in all its forms. JSON and templates are read as the native syntax that they stand for, and what is
//! found there is carried back to them.

use std::collections::BTreeMap;

use super::embedded::{self, Embedded};
use super::json::Translation;
use crate::migrate::{FileId, Findings, Job, Language, Project, Safety, Site, SourceFile, syntax};
use crate::schema::Family;

enum Form {
    Json(Box<Translation>),
    Template(Embedded),
}

impl Form {
    fn of(job: &Job, file: &SourceFile) -> Option<Form> {
        match file.language {
            Language::HclJson => Translation::of(file, [job.old?, job.new?]).map(|it| Form::Json(it.into())),
            Language::Settings | Language::Template => embedded::read(file.name(), &file.text).map(Form::Template),
            _ => None,
        }
    }
}

pub fn find(job: &Job) -> Findings {
    if !job.old.is_some_and(|old| old.entries().iter().any(|entry| entry.family() == Family::Terraform)) {
        return Findings::default();
    }
    let files = &job.project.files;
    let forms: BTreeMap<FileId, Form> = files.iter().filter_map(|file| Some((file.id, Form::of(job, file)?))).collect();
    let mut findings = if forms.is_empty() { super::find(job) } else { find_through(job, &forms) };
    let settings = job.project.files_in(&[Language::Settings]).into_iter();
    findings.unread.extend(settings.filter_map(|file| embedded::missing_template(job.project, file)));
    findings
}

fn find_through(job: &Job, forms: &BTreeMap<FileId, Form>) -> Findings {
    let in_native_syntax = |file: &SourceFile| {
        let (language, text) = match (forms.get(&file.id), file.language) {
            (Some(Form::Json(translation)), _) => (Language::Hcl, translation.text.as_str()),
            (Some(Form::Template(embedded)), _) => (Language::Hcl, embedded.text.as_str()),
            (None, Language::Hcl | Language::HclJson | Language::Settings) => (file.language, file.text.as_str()),
            (None, other) => (other, ""),
        };
        let mut native = SourceFile::new(file.id, file.path.clone(), language, text.to_owned(), file.encoding);
        (native.excluded, native.link) = (file.excluded, file.link);
        native
    };
    let files = job.project.files.iter().map(in_native_syntax).collect();
    let native = Project { files, installed: job.project.installed.clone(), ..Project::default() };
    let mut findings = super::find(&Job { project: &native, ..*job });
    for (&id, form) in forms {
        match form {
            Form::Json(translation) => translation.carry_back(&job.project[id], &native[id], &mut findings),
            Form::Template(embedded) => {
                let misfits = |site: &&mut Site| site.edits.iter().any(|edit| edit.file == id && !embedded.takes(edit));
                findings.sites.iter_mut().filter(misfits).for_each(|site| by_hand(site, "a template"));
            }
        }
    }
    findings
}

/// Takes away a rewrite that cannot be spelt in `form`.
pub fn by_hand(site: &mut Site, form: &str) {
    site.message = format!("{}. In {form}, that has to be done by hand.", site.message.trim_end_matches('.'));
    site.safety = Safety::Manual;
    site.edits.clear();
}

pub fn is_template(file: &SourceFile) -> bool {
    embedded::read(file.name(), &file.text).is_some()
}

/// Whether the configuration that a file holds as a template, if any, parses.
pub fn template_parses(file: &SourceFile, text: &str) -> bool {
    embedded::read(file.name(), text).is_none_or(|it| syntax::parse_text(Language::Hcl, &it.text).is_ok())
}
