//! Checking after every save, with the verdicts on unchanged files kept.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::go;
use super::reload::{Content, File, Hint, Reader, Reading};
use super::source::{self, kustomize};
use crate::check::{self, Config, Overlays, Report, Stored, Validator};
use crate::doc::Doc;
use crate::schema::Catalog;

pub struct Checker {
    config: Config,
    schemas: Verdicts,
    examples: Verdicts,
    /// What the examples were judged by.
    catalog: Arc<Catalog>,
    overlays: Arc<Overlays>,
    stored: Arc<Stored>,
    /// Where the examples have their old versions, each with its last reading.
    old: Vec<(Reader, Reading)>,
}

#[derive(Default)]
struct Verdicts(FxHashMap<String, (Arc<File>, Report)>);

impl Verdicts {
    fn renew(&mut self, files: &[Arc<File>], judge: impl Fn(&File, &Arc<Doc>) -> Report + Sync) -> Report {
        let verdict = |file: &Arc<File>| match (self.0.get(&file.name), &file.doc, &file.broken) {
            (Some((judged, report)), ..) if Arc::ptr_eq(judged, file) => report.clone(),
            (_, Some(doc), _) => judge(file, doc),
            (_, None, Some(broken)) => Report::of_error(broken.error.clone()),
            (_, None, None) => Report::default(),
        };
        let reports: Vec<Report> = files.par_iter().map(verdict).collect();
        self.0 = files
            .iter()
            .zip(&reports)
            .map(|(file, report)| (file.name.clone(), (Arc::clone(file), report.clone())))
            .collect();
        reports.into_iter().collect()
    }
}

impl Checker {
    pub fn new(config: Config) -> Self {
        let (schemas, examples, catalog, overlays, stored, old) = Default::default();
        Self { config, schemas, examples, catalog, overlays, stored, old }
    }

    /// Judges the examples as updates: of themselves at the baseline's revision, or else of the manifests in it.
    pub fn with_updates(mut self, examples: &[String], baseline: &[String]) -> Self {
        for against in baseline.iter().filter(|_| !examples.is_empty()) {
            let local = examples.iter().filter(|path| source::local_path(path).is_some());
            let sources = match against.strip_prefix("git:").and_then(|address| address.split_once(':')) {
                Some((revision, _)) => local.map(|path| format!("git:{revision}:{path}")).collect(),
                None => Vec::from_iter(source::local_path(against).map(|_| against.clone())),
            };
            let readers = sources.into_iter().map(|source| Reader::new(&[source], Content::Manifests));
            self.old.extend(readers.map(|reader| (reader, Reading::default())));
        }
        self
    }

    fn renew_stored(&mut self) {
        let mut has_changed = false;
        for (reader, last) in &mut self.old {
            reader.forget_revisions();
            // Examples that the baseline lacks are new objects, and the summary counts the rules that then did not run.
            if let Ok(Some(reading)) = reader.read(Hint::Polled, &drop) {
                (*last, has_changed) = (reading, true);
            }
        }
        if has_changed {
            let files = self.old.iter().flat_map(|(_, reading)| &reading.files);
            let docs: Vec<_> = files.filter_map(|file| file.doc.clone()).collect();
            let overlays = kustomize::overlays(kustomize::local_files(docs.iter().map(|doc| doc.name())).iter());
            let mut stored = Stored::new(&docs, &overlays);
            stored.needs_a_change = true;
            (self.stored, self.examples) = (Arc::new(stored), Verdicts::default());
        }
    }

    /// As the examples are judged.
    pub fn validator<'c>(&self, catalog: &'c Catalog) -> Validator<'c> {
        let mut validator = Validator::for_release(catalog, self.config.kubernetes);
        (validator.overlays, validator.stored) = (Arc::clone(&self.overlays), Arc::clone(&self.stored));
        validator
    }

    /// The report on the sources, and the one on the examples.
    pub fn check(&mut self, sources: &Reading, examples: &Reading) -> [Report; 2] {
        if !Arc::ptr_eq(&self.catalog, &sources.catalog) {
            (self.catalog, self.examples) = (Arc::clone(&sources.catalog), Verdicts::default());
        }
        let names = sources.files.iter().chain(&examples.files).map(|file| file.name.as_str());
        let overlays = kustomize::overlays(kustomize::local_files(names).iter());
        if overlays != *self.overlays {
            (self.overlays, self.schemas, self.examples) =
                (Arc::new(overlays), Verdicts::default(), Verdicts::default());
        }
        self.renew_stored();
        let (release, validator) = (self.config.kubernetes, self.validator(&sources.catalog));
        let mut reports = [
            self.schemas.renew(&sources.files, |file, doc| check::check_for(doc, file.named, release, &self.overlays)),
            self.examples.renew(&examples.files, |file, doc| validator.validate(doc, file.named)),
        ];
        for (report, reading) in reports.iter_mut().zip([sources, examples]) {
            report.left_out.clone_from(&reading.catalog.left_out);
        }
        reports.iter_mut().for_each(|report| self.config.apply(report));
        go::trace(&mut reports[0]);
        reports
    }
}
