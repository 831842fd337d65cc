//! `kustomize:DIR`: what Kustomize builds. Also the kustomizations around plain files, which are only read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustc_hash::FxHashMap;

use super::Input;
use super::program::Program;
use crate::check::{Overlays, normal};
use crate::error::{Error, Result};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The folder of a `kustomize:` source.
pub fn folder(source: &str) -> Option<&Path> {
    let (_, folder) = super::scheme(source).filter(|(scheme, _)| *scheme == "kustomize")?;
    Some(Path::new(if folder.is_empty() { "." } else { folder }))
}

pub(super) fn input(source: &str) -> Result<Input> {
    let has_kustomization = |folder: &&Path| FILE_NAMES.iter().any(|name| folder.join(name).is_file());
    let Some(folder) = folder(source).filter(has_kustomization) else {
        let error = Error::new("there is no kustomization here").in_file(source);
        return Err(error.hint("Name the folder that holds kustomization.yaml."));
    };
    let hint = "Mend the kustomization. If it needs flags, pipe the output of `kustomize build` in as `-`.";
    let program = Program { source, package: "kustomize or kubectl", hint };
    for (name, verb) in [("kustomize", "build"), ("kubectl", "kustomize")] {
        let mut command = Command::new(name);
        if let Some(built) = program.output_if_installed(command.current_dir(folder).args([verb, "."]), Vec::new())? {
            return Ok(Input::given(source.to_owned(), built, true));
        }
    }
    Err(program.missing())
}

/// The files that have these names, as far as they are on this machine.
pub fn local_files<'n>(names: impl Iterator<Item = &'n str>) -> Vec<Input> {
    let paths = names.collect::<BTreeSet<_>>().into_iter().filter_map(super::local_path);
    paths.filter(|path| path.is_file()).map(|path| Input::file(path.to_owned(), true)).collect()
}

/// Reads the kustomizations among the inputs, and those in their folders and above, up to the top of the repository.
pub fn overlays<'i>(inputs: impl Iterator<Item = &'i Input>) -> Overlays {
    let here = std::env::current_dir().unwrap_or_default();
    let is_kustomization = |path: &Path| FILE_NAMES.iter().any(|name| path.ends_with(name));
    let (mut files, mut folders, mut found) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    let mut of_revisions = FxHashMap::default();
    for input in inputs.filter(|input| input.named || input.has_data_name() || input.name.ends_with("Kustomization")) {
        let path = match &input.path {
            Some(path) if !input.named || path.is_file() => normal(&here.join(path)),
            None if !input.named => PathBuf::from(input.name.replace(':', "/")),
            // What a pipe or a program gives has been built already.
            _ => continue,
        };
        if input.path.is_none() {
            of_revisions.insert(path.clone(), input);
            found.extend(is_kustomization(&path).then(|| path.clone()));
        }
        for folder in path.ancestors().skip(1).filter(|_| input.path.is_some()) {
            if !folders.insert(folder.to_owned()) || folder.join(".git").exists() {
                break;
            }
        }
        files.push((input.name.clone(), path));
    }
    found.extend(
        folders
            .iter()
            .filter_map(|folder| FILE_NAMES.map(|name| folder.join(name)).into_iter().find(|it| it.is_file())),
    );
    // A file that cannot be read is reported where it is judged.
    let read = |path: &Path| match of_revisions.get(path) {
        Some(input) => input.doc().ok(),
        None if path.is_file() => Input::file(path.strip_prefix(&here).unwrap_or(path).to_owned(), true).doc().ok(),
        None => None,
    };
    let kustomizations: Vec<_> = found.into_iter().filter_map(|path| Some((read(&path)?, path))).collect();
    if kustomizations.is_empty() { Overlays::default() } else { Overlays::new(files, &kustomizations, read) }
}
