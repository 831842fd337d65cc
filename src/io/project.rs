//! Reads the folder that is being migrated.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::files;
use super::listing::{self, Wanted, slashed};
use crate::error::{Error, Result, without_secrets};
use crate::left_out::{LeftOut, Reason};
use crate::migrate::{Encoding, FileId, InstalledModule, Language, Link, Project, SourceFile, Unread};

const MAX_FILE_BYTES: u64 = 512 << 20;

const WANTED: Wanted = Wanted { hidden: true, is_missed: |name| Language::of(name).is_some() };

struct Found {
    /// Relative to the folder.
    name: String,
    language: Language,
    /// With links resolved.
    real: PathBuf,
    is_link: bool,
}

/// `folder` as an absolute path without links.
pub fn locate(folder: &Path) -> Result<PathBuf> {
    let refuse = |cause: String| Error::new(cause).in_file(folder.display()).hint("Give the folder of the project.");
    let root = folder.canonicalize().map_err(|error| refuse(format!("cannot be opened: {error}")))?;
    if root.is_dir() { Ok(root) } else { Err(refuse("is not a folder".to_owned())) }
}

/// Every file under `folder` in a language that a migration reads. `exclude` holds patterns as in `.gitignore`.
pub fn read(folder: &Path, exclude: &[String]) -> Result<Project> {
    let root = locate(folder)?;
    let exclusions = exclusions(folder, exclude)?;
    let excluded = |name: &str| exclusions.matched_path_or_any_parents(name, root.join(name).is_dir()).is_ignore();
    let mut project = Project { folder: folder.to_owned(), ..Project::default() };
    let (mut found, mut left_out) = walk(&root, &mut project);
    found.extend(installed_modules(&root, &left_out, &mut project));
    found.sort_by(|a, b| a.name.cmp(&b.name));
    // A link may lead into a folder of dependencies, which is no more the project's to edit than one outside it.
    let dependencies = left_out.iter().filter(|one| one.reason == Reason::Dependencies);
    let dependencies: Vec<PathBuf> = dependencies.map(|one| root.join(&one.path)).collect();
    let is_own = |real: &Path| real.starts_with(&root) && !dependencies.iter().any(|it| real.starts_with(it));

    let texts: Vec<_> = found.par_iter().map(|file| read_text(&file.real)).collect();
    let mut places = Vec::new();
    for (Found { name, language, real, is_link }, text) in found.into_iter().zip(texts) {
        match text {
            Ok((text, encoding)) => {
                let id = FileId(project.files.len());
                let mut file = SourceFile::new(id, name, language, text, encoding.unwrap_or(Encoding::Utf8));
                file.is_garbled = encoding.is_none();
                file.excluded = (!exclusions.is_empty() && excluded(&file.path)) || project.is_installed(&file);
                places.push((is_link, file.id, real));
                project.files.push(file);
            }
            Err(reason) => project.unread.push(Unread { path: name, line: None, reason }),
        }
    }
    project.unread.retain(|unread| !excluded(&unread.path));
    left_out.retain(|one| !excluded(one.path.trim_end_matches('/')));
    project.skipped = left_out.iter().filter_map(|one| Some(one.path.strip_suffix('/')?.to_owned())).collect();
    project.left_out = left_out;

    if !places.iter().any(|&(is_link, ..)| is_link) {
        return Ok(project);
    }
    // Of all the names of one file, its own is the one that is edited.
    places.sort();
    let mut owners = FxHashMap::default();
    for (_, id, real) in &places {
        let owner = *owners.entry(real).or_insert(*id);
        project.files[id.0].link =
            if is_own(real) { (owner != *id).then_some(Link::To(owner)) } else { Some(Link::Outside) };
    }
    Ok(project)
}

fn exclusions(folder: &Path, patterns: &[String]) -> Result<Gitignore> {
    let refuse = |error| Error::new(format!("--exclude: {error}")).hint("Write it as a line of a .gitignore file.");
    let mut builder = GitignoreBuilder::new("");
    for pattern in patterns {
        builder.add_line(None, pattern).map_err(refuse)?;
        // A shell completes a path from where the user stands, not from the folder.
        if let Ok(inside) = Path::new(pattern).strip_prefix(folder).or(Path::new(pattern).strip_prefix(".")) {
            builder.add_line(None, &format!("/{}", slashed(inside))).map_err(refuse)?;
        }
    }
    builder.build().map_err(refuse)
}

/// The files to read. What cannot be listed or is left out is noted in `project`.
fn walk(root: &Path, project: &mut Project) -> (Vec<Found>, Vec<LeftOut>) {
    let contents = listing::list(root, WANTED);
    for (path, error) in &contents.unreadable {
        let reason = format!("cannot be listed: {}; fix that, or pass --exclude", error.kind());
        project.unread.push(Unread { path: slashed(path), line: None, reason });
    }
    let source_file = |file: listing::File| {
        let language = Language::of(&file.path.file_name()?.to_string_lossy())?;
        Some(Found { name: slashed(&file.path), language, real: file.real, is_link: file.is_linked })
    };
    (contents.files.into_iter().filter_map(source_file).collect(), contents.left_out)
}

/// The files that lie directly in `folder`, which counts from `root`.
fn files_of(root: &Path, folder: &str, languages: &[Language]) -> Vec<Found> {
    let found = root.join(folder).read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let language =
            Language::of(entry.file_name().to_str()?).filter(|it| languages.contains(it) && entry.path().is_file())?;
        Some(Found {
            name: slashed(&Path::new(folder).join(entry.file_name())),
            language,
            real: entry.path(),
            is_link: false,
        })
    });
    found.collect()
}

/// Only the manifests of `folder` itself, for a quick look at what it depends on.
pub fn read_top(folder: &Path) -> Project {
    let mut found = files_of(folder, "", &[Language::Settings]);
    found.sort_by(|a, b| a.name.cmp(&b.name));
    let mut project = Project { folder: folder.to_owned(), ..Project::default() };
    for Found { name, language, real, .. } in found {
        let id = FileId(project.files.len());
        project
            .files
            .extend(read_text(&real).map(|(text, _)| SourceFile::new(id, name, language, text, Encoding::Utf8)));
    }
    project
}

/// The files of the Terraform modules that `init` fetched, which `project` is told of.
fn installed_modules(root: &Path, left_out: &[LeftOut], project: &mut Project) -> Vec<Found> {
    for home in left_out.iter().filter_map(|one| one.path.strip_suffix(".terraform/")) {
        let text = files::read_text(&root.join(home).join(".terraform/modules/modules.json")).unwrap_or_default();
        let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
        let all = || manifest["Modules"].as_array().into_iter().flatten();
        let folder_of = |key: &str| Project::resolve(home, all().find(|module| module["Key"] == key)?["Dir"].as_str()?);
        project.installed.extend(all().filter_map(|module| {
            let key = module["Key"].as_str()?;
            let (parent, name) = key.rsplit_once('.').unwrap_or(("", key));
            let folder = folder_of(key).filter(|folder| folder.contains(".terraform/"))?;
            let source = without_secrets(module["Source"].as_str()?);
            Some(InstalledModule { caller: folder_of(parent)?, name: name.to_owned(), source, folder })
        }));
    }
    let folders: BTreeSet<&str> = project.installed.iter().map(|module| module.folder.as_str()).collect();
    folders.into_iter().flat_map(|folder| files_of(root, folder, &[Language::Hcl, Language::HclJson])).collect()
}

/// There is no encoding for a file that could not be written back as it is.
fn read_text(path: &Path) -> std::result::Result<(String, Option<Encoding>), String> {
    let unreadable = |error: std::io::Error| format!("cannot be read: {}; fix that, or pass --exclude", error.kind());
    if path.to_str().is_none() {
        return Err("has a name that is not Unicode; rename it, or pass --exclude".to_owned());
    }
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    if length > MAX_FILE_BYTES {
        return Err(format!("is larger than {} MB; migrate it by hand, or pass --exclude", MAX_FILE_BYTES >> 20));
    }
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(match Encoding::decode(&bytes) {
        Some((text, encoding)) => (text, Some(encoding)),
        None => (encoding_rs::UTF_8.decode(&bytes).0.into_owned(), None),
    })
}
