//! `schemaview check`, and what `validate` shares with it.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Status, output};
use crate::check::{self, Config, Format, Overlays, Release, Report, Subject};
use crate::doc::{Doc, FILES_AT_ONCE};
use crate::error::{Error, Result};
use crate::io::go;
use crate::io::source::{self, Input, Listing, kustomize};
use crate::rules::Level;

const CONFIG_FILE: &str = ".schemaview.yaml";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// CRDs, XRDs, OpenAPI documents, or Terraform or Pulumi schemas
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<String>,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Reporting {
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 on warnings too
    #[arg(long, value_name = "warnings", value_parser = ["warnings"], hide_possible_values = true)]
    deny: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

/// What decides a verdict, besides the files.
#[derive(clap::Args, Default)]
#[group(skip)]
pub(super) struct Settings {
    /// The version of Kubernetes whose verdict is wanted [default: that of the configuration, or 1.34]
    #[arg(long, value_name = "VERSION")]
    kubernetes: Option<Release>,
    #[command(flatten)]
    config: ConfigFile,
}

#[derive(clap::Args, Default)]
#[group(skip)]
pub(super) struct ConfigFile {
    /// The levels of rules [default: the nearest .schemaview.yaml, from this folder up]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    args.reporting.run(&args.sources, &[], Subject::Schemas, Input::schema_doc, |release, overlays| {
        move |doc: &Arc<Doc>, named| Ok(check::check_for(doc, named, release, &overlays))
    })
}

impl Settings {
    pub(super) fn read(&self) -> Result<Config> {
        let mut config = self.config.read()?;
        config.kubernetes = self.kubernetes.unwrap_or(config.kubernetes);
        Ok(config)
    }
}

impl ConfigFile {
    pub(super) fn read(&self) -> Result<Config> {
        let nearest = || {
            std::env::current_dir().ok()?.ancestors().map(|folder| folder.join(CONFIG_FILE)).find(|path| path.is_file())
        };
        match self.config.clone().or_else(nearest) {
            Some(path) => Config::read(&*Input::file(path, true).doc()?),
            None => Ok(Config::default()),
        }
    }
}

impl Reporting {
    /// Judges each file that `read` does not pass over, and prints the report. `schemas` are what it is judged by.
    pub(super) fn run<Judge: Fn(&Arc<Doc>, bool) -> Result<Report> + Sync>(
        &self,
        sources: &[String],
        schemas: &[Input],
        subject: Subject,
        read: impl Fn(&Input) -> Result<Option<Arc<Doc>>> + Sync,
        judge: impl FnOnce(Release, Overlays) -> Judge,
    ) -> Result<Status> {
        let config = self.settings.read()?;
        let listings: Vec<Listing> = sources.iter().map(|source| source::list(source)).collect::<Result<_>>()?;
        let inputs = listings.iter().flat_map(|listing| &listing.inputs);
        let judge = judge(config.kubernetes, kustomize::overlays(inputs.chain(schemas)));
        let of_input = |input: &Input| match read(input) {
            Ok(doc) => doc.map_or_else(|| Ok(Report::default()), |doc| judge(&doc, input.named)),
            // An error without a place is about getting the file, and not about what it says.
            Err(error) if error.position.is_none() => Err(error),
            Err(error) => Ok(Report::of_error(error).quoting(&input.read().unwrap_or_default())),
        };
        let of_source = |listing: &Listing| {
            listing
                .inputs
                .par_iter()
                .with_max_len(FILES_AT_ONCE)
                .map(of_input)
                .collect::<Vec<_>>()
                .into_iter()
                .collect::<Result<Report>>()
        };
        let mut reports = Vec::new();
        for ((source, listing), report) in
            sources.iter().zip(&listings).zip(listings.par_iter().map(of_source).collect::<Vec<_>>())
        {
            let report = reports.push_mut(report?);
            report.left_out.clone_from(&listing.left_out);
            if report.files == 0 && !listing.inputs.iter().any(|input| input.named) {
                return Err(source::with_left_out(nothing_found(source, subject), &listing.left_out));
            }
        }
        let mut report: Report = reports.into_iter().collect();
        config.apply(&mut report);
        go::trace(&mut report);
        output::print(&check::render(&report, subject, self.format, output::wants_colour()))?;
        Ok(Status::findings_if(
            report.count(Level::Error) > 0 || (self.deny.is_some() && !report.diagnostics.is_empty()),
        ))
    }
}

fn nothing_found(source: &str, subject: Subject) -> Error {
    match subject {
        Subject::Schemas => source::no_schemas(source),
        Subject::Manifests => Error::new("no manifests were found here")
            .in_file(source)
            .hint("A folder's .yaml, .yml and .json files are read."),
    }
}
