//! Replays the before and after pairs of `tests/real`, which the scripts there judge with the real tools.
//!
//! A case is a folder with `before/`, the files that change in `after/`, and a `case.json` that has:
//! - `from` and `to`: paths in this repository. `corpus/X` is read from `tests/real/schemas/X`, a small schema that has
//!   just the facts that the cases need.
//! - `args`: more arguments of `migrate`.
//! - `with`: a folder beside the case that is copied into the program.
//! - `kind`: `auto` if no site is left, `manual` if one is, `decoy` if there is none to begin with.
//!
//! `UPDATE_AFTER=1 cargo test --test cli replay` writes each `after/` anew.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::{Sandbox, repo};

#[derive(Deserialize)]
struct Case {
    from: Option<String>,
    to: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    with: Option<String>,
    kind: Kind,
}

#[derive(Deserialize, Debug, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Auto,
    Manual,
    Decoy,
}

type Files = BTreeMap<PathBuf, String>;

fn files(folder: &Path) -> Files {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().map(|it| it.unwrap().into_path());
    let read = |path: PathBuf| (path.strip_prefix(folder).unwrap().to_owned(), std::fs::read_to_string(&path).unwrap());
    entries.filter(|path| path.is_file()).map(read).collect()
}

fn write(folder: &Path, files: &Files) {
    for (name, text) in files {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), text).unwrap();
    }
}

fn schema(path: &str) -> String {
    path.strip_prefix("corpus/").map_or_else(|| repo(path), |name| repo(&format!("tests/real/schemas/{name}")))
}

/// What differs from the case in `folder`.
fn replay(folder: &Path) -> Result<(), String> {
    let case: Case = serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
    let (sandbox, mut before, after) = (Sandbox::new(), files(&folder.join("before")), folder.join("after"));
    if let Some(with) = &case.with {
        before.extend(
            files(&folder.with_file_name(with)).into_iter().map(|(name, text)| (Path::new(with).join(name), text)),
        );
    }
    write(&sandbox.path("program"), &before);
    let (from, to) = (case.from.as_deref().map(schema), case.to.as_deref().map(schema));
    let mut args = vec!["migrate", "program", "--format", "json", "--write", "--include-review"];
    args.extend(from.iter().flat_map(|path| ["--from", path]).chain(to.iter().flat_map(|path| ["--to", path])));
    args.extend(case.args.iter().map(String::as_str));

    let run = sandbox.run(&args);
    let kind = match run.code {
        Some(0) if run.json()["sites"].as_array().unwrap().is_empty() => Kind::Decoy,
        Some(0) => Kind::Auto,
        Some(1) => Kind::Manual,
        _ => return Err(run.err),
    };
    if kind != case.kind {
        return Err(format!("is {kind:?}, not {:?}: {}", case.kind, run.out));
    }
    let written = files(&sandbox.path("program"));
    if std::env::var_os("UPDATE_AFTER").is_some() {
        write(&after, &written.clone().into_iter().filter(|(name, text)| before.get(name) != Some(text)).collect());
    }
    let mut expected = before;
    if after.exists() {
        expected.extend(files(&after));
    }
    if let Some(name) = written.keys().chain(expected.keys()).find(|name| written.get(*name) != expected.get(*name)) {
        return Err(format!("{} became\n{}", name.display(), written.get(name).map_or("", String::as_str)));
    }
    sandbox.run(&args);
    if files(&sandbox.path("program")) != written {
        return Err("a second run changed it again".to_owned());
    }
    Ok(())
}

fn replay_all(parent: &str) {
    let entries = std::fs::read_dir(repo(&format!("tests/real/{parent}"))).unwrap().map(|it| it.unwrap().path());
    let cases: Vec<PathBuf> = entries.filter(|folder| folder.join("before").is_dir()).collect();
    assert!(!cases.is_empty(), "{parent} has no cases");
    let failure = |case: &PathBuf| replay(case).err().map(|error| format!("{}: {error}", case.display()));
    let failures: Vec<String> = cases.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn typed_custom_resources() {
    replay_all("typed_resource");
}

#[test]
fn go_programs() {
    replay_all("go/programs");
}

#[test]
fn api_recipes() {
    replay_all("go/recipes");
}

#[test]
fn typescript_and_python_programs() {
    replay_all("migrate/cases");
}

#[test]
fn terraform_configurations() {
    replay_all("hcl/cases");
}
