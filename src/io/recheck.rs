//! Checking after every save, with the verdicts on unchanged files kept.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::reload::{File, Reading};
use crate::check::{self, Config, Report, Validator};
use crate::doc::Doc;
use crate::schema::Catalog;

pub struct Checker {
    config: Config,
    schemas: Verdicts,
    examples: Verdicts,
    /// What the examples were judged by.
    catalog: Arc<Catalog>,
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
        Self { config, schemas: Verdicts::default(), examples: Verdicts::default(), catalog: Arc::default() }
    }

    /// The report on the sources, and the one on the examples.
    pub fn check(&mut self, sources: &Reading, examples: &Reading) -> [Report; 2] {
        if !Arc::ptr_eq(&self.catalog, &sources.catalog) {
            (self.catalog, self.examples) = (Arc::clone(&sources.catalog), Verdicts::default());
        }
        let validator = Validator::new(&sources.catalog);
        let mut reports = [
            self.schemas.renew(&sources.files, |file, doc| check::check(doc, file.named)),
            self.examples.renew(&examples.files, |file, doc| validator.validate(doc, file.named)),
        ];
        for (report, reading) in reports.iter_mut().zip([sources, examples]) {
            report.left_out.clone_from(&reading.catalog.left_out);
        }
        reports.iter_mut().for_each(|report| self.config.apply(report));
        reports
    }
}
