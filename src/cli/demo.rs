//! The embedded samples, unpacked into a scratch folder.

use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use tempfile::TempDir;

use crate::check::Config;
use crate::error::{Error, Result};
use crate::io::feed::Wanted;
use crate::io::recheck::Checker;
use crate::io::{files, project, source};
use crate::migrate::{self, Options, Outcome, Plan, Recipe};
use crate::tui::{Migration, Setup};

static SAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// The `sample.yaml` beside a sample's `program` folder. Its paths start at `samples`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    title: String,
    about: String,
    from: Option<String>,
    to: Option<String>,
    #[serde(default)]
    recipes: Vec<String>,
    /// Samples with this come first, the lowest at the top.
    order: Option<usize>,
}

pub fn unpack() -> Result<TempDir> {
    let unpacked = || {
        let scratch = tempfile::Builder::new().prefix("schemaview-demo-").tempdir()?;
        SAMPLES.extract(scratch.path()).map(|()| scratch)
    };
    unpacked().map_err(|error| files::failure(std::env::temp_dir().display(), &error))
}

pub fn setup(scratch: &Path) -> Result<Setup> {
    let inside = |name: &str| scratch.join(name).display().to_string();
    let version = |number: u8| {
        vec![
            inside("crds"),
            inside(&format!("providers/nimbus-{number}.pulumi.json")),
            inside(&format!("providers/nimbus-{number}.terraform.json")),
        ]
    };
    let mut samples = Vec::new();
    for file in SAMPLES.dirs().filter_map(|folder| folder.get_file(folder.path().join("sample.yaml"))) {
        let sample: Sample = serde_yaml::from_slice(file.contents())
            .map_err(|error| Error::new(error).in_file(file.path().display()))?;
        samples.push((sample, scratch.join(file.path()).with_file_name("program")));
    }
    samples.sort_by_key(|(sample, _)| sample.order.unwrap_or(usize::MAX));
    let migration = |(sample, folder): (Sample, std::path::PathBuf)| {
        let (sources, program, target) =
            ([sample.from, sample.to].map(|name| name.as_deref().map(inside)), folder.clone(), folder.clone());
        let plan = move || {
            let [old, new] = sources.each_ref().map(|name| name.as_ref().map(|name| source::load(&[name])).transpose());
            let recipes = sample.recipes.iter().filter_map(|id| Recipe::from_id(id)).collect();
            let options = Options { recipes, ..Options::default() };
            Ok(migrate::plan(project::read(&program, &[])?, old?.as_ref(), new?.as_ref(), &options))
        };
        // A scratch copy needs no journal, and the demo leaves nothing behind.
        let write = move |plan: &Plan, outcome: &Outcome| {
            outcome
                .rewrites
                .iter()
                .try_for_each(|one| files::replace(&target.join(&plan.project[one.file].path), one.text.as_bytes()))
        };
        let afterwards = "In a real project, `schemaview undo` takes it back.".to_owned();
        Migration {
            title: sample.title,
            about: sample.about,
            folder,
            plan: Arc::new(plan),
            write: Arc::new(write),
            afterwards,
        }
    };
    Ok(Setup {
        title: "demo".to_owned(),
        wanted: Wanted { sources: version(2), baseline: version(1), ..Wanted::default() },
        checker: Some(Checker::new(Config::default())),
        migrations: samples.into_iter().map(migration).collect(),
        scratch: Some(scratch.to_owned()),
        ..Setup::default()
    })
}
