//! The embedded samples, unpacked into a scratch folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use tempfile::TempDir;

use crate::check::Config;
use crate::error::{Error, Result};
use crate::io::feed::Wanted;
use crate::io::recheck::Checker;
use crate::io::{files, journal, project, source};
use crate::migrate::{self, Options, Recipe};
use crate::tui::{Migration, Premises, Setup};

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

fn migration(sample: Sample, folder: PathBuf, scratch: &Path) -> Result<Migration> {
    let load = |name: String| source::load(&[scratch.join(name).display().to_string()]).map(Arc::new);
    let (old, new) = (sample.from.map(load).transpose()?, sample.to.map(load).transpose()?);
    let recipes: Vec<Recipe> = sample.recipes.iter().filter_map(|id| Recipe::from_id(id)).collect();
    let premises = Premises { old: old.clone(), new: new.clone(), ..Premises::default() };
    let plan = move |project, answers| {
        let options = Options { recipes: recipes.clone(), answers, ..Options::default() };
        Ok(migrate::plan(project, old.as_deref(), new.as_deref(), &options))
    };
    // The journal is in the scratch folder too, so the demo leaves nothing behind.
    let (state, same_state) = (scratch.join("undo"), scratch.join("undo"));
    let (read, written, undone) = (folder.clone(), folder.clone(), folder.clone());
    Ok(Migration {
        title: sample.title,
        about: sample.about,
        folder,
        load: Arc::new(move || Ok(premises.clone())),
        read: Arc::new(move || project::read(&read, &[])),
        plan: Arc::new(plan),
        write: Arc::new(move |plan, outcome| journal::write_apart(&state, &written, &plan.project, &outcome.rewrites)),
        undo: Arc::new(move || journal::undo_apart(&same_state, &undone)),
        afterwards: "`U` takes it back, as `schemaview undo` does later.".to_owned(),
        can_verify: false,
    })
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
    Ok(Setup {
        title: "demo".to_owned(),
        wanted: Wanted { sources: version(2), baseline: version(1), ..Wanted::default() },
        checker: Some(Checker::new(Config::default())),
        migrations: samples
            .into_iter()
            .map(|(sample, folder)| migration(sample, folder, scratch))
            .collect::<Result<_>>()?,
        scratch: Some(scratch.to_owned()),
        ..Setup::default()
    })
}
