//! Reads the folder that is being migrated.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{WalkBuilder, WalkState};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::migrate::{Encoding, FileId, Language, Link, Project, SourceFile, Unread};

const MAX_FILE_BYTES: u64 = 32 << 20;

/// Folders that tools fill.
const NOT_ENTERED: [&str; 12] = [
    ".git",
    ".hg",
    ".pulumi",
    ".terraform",
    ".terragrunt-cache",
    ".venv",
    ".yarn",
    ".mypy_cache",
    "__pycache__",
    "node_modules",
    "site-packages",
    "terraform.tfstate.d",
];

/// What gives away a Python environment, whatever its name.
const MARKS_OF_DEPENDENCIES: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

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
    let found = walk(&root, &mut project);

    let texts: Vec<_> = found.par_iter().map(|file| read_text(&file.real)).collect();
    let mut places = Vec::new();
    for (Found { name, language, real, is_link }, text) in found.into_iter().zip(texts) {
        match text {
            Ok((text, encoding)) => {
                let mut file = SourceFile::new(FileId(project.files.len()), name, language, text, encoding);
                file.excluded = !exclusions.is_empty() && excluded(&file.path);
                places.push((is_link, file.id, real));
                project.files.push(file);
            }
            Err(reason) => project.unread.push(Unread { path: name, line: None, reason }),
        }
    }
    project.unread.retain(|unread| !excluded(&unread.path));

    if !places.iter().any(|&(is_link, ..)| is_link) {
        return Ok(project);
    }
    // Of all the names of one file, its own is the one that is edited.
    places.sort();
    let mut owners = FxHashMap::default();
    for (_, id, real) in &places {
        let owner = *owners.entry(real).or_insert(*id);
        project.files[id.0].link =
            if real.starts_with(&root) { (owner != *id).then_some(Link::To(owner)) } else { Some(Link::Outside) };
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

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn holds_dependencies(folder: &Path) -> bool {
    NOT_ENTERED.iter().any(|name| folder.ends_with(name))
        || MARKS_OF_DEPENDENCIES.iter().any(|mark| folder.join(mark).exists())
        || folder.ends_with("vendor") && folder.join("modules.txt").exists()
}

/// The files to read, in order. What cannot be listed or is passed over is noted in `project`.
fn walk(root: &Path, project: &mut Project) -> Vec<Found> {
    let relative = |path: &Path| slashed(path.strip_prefix(root).unwrap_or(path));
    let (skip, skipped) = mpsc::channel();
    let mut walker = WalkBuilder::new(root);
    walker.hidden(false).require_git(false).git_global(false).filter_entry(move |entry| {
        let pass_over = entry.file_type().is_some_and(|kind| kind.is_dir()) && holds_dependencies(entry.path());
        !(pass_over && skip.send(entry.path().to_owned()).is_ok())
    });
    let (list, entries) = mpsc::channel();
    walker
        .build_parallel()
        .run(|| Box::new(|entry| list.send(entry).map_or(WalkState::Quit, |()| WalkState::Continue)));
    let mut found = Vec::new();
    for entry in entries.try_iter() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                if let (ignore::Error::WithPath { path, .. }, Some(cause)) = (&error, error.io_error()) {
                    let reason = format!("cannot be listed: {}; fix that, or pass --exclude", cause.kind());
                    project.unread.push(Unread { path: relative(path), line: None, reason });
                }
                continue;
            }
        };
        let (name, is_link) = (relative(entry.path()), entry.path_is_symlink());
        // A link that leads nowhere has no text to migrate.
        let Ok(real) = (if is_link { entry.path().canonicalize() } else { Ok(entry.path().to_owned()) }) else {
            continue;
        };
        if is_link && real.is_dir() && !real.starts_with(root) {
            project.skipped.push(name);
        } else if let Some(language) = Language::of(&entry.file_name().to_string_lossy())
            && (entry.file_type().is_some_and(|kind| kind.is_file()) || real.is_file())
        {
            found.push(Found { name, language, real, is_link });
        }
    }
    project.skipped.extend(skipped.try_iter().filter(|path| !path.ends_with(".git")).map(|path| relative(&path)));
    project.skipped.sort();
    found.sort_by(|a, b| a.name.cmp(&b.name));
    found
}

fn read_text(path: &Path) -> std::result::Result<(String, Encoding), String> {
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
    Encoding::decode(&bytes)
        .ok_or_else(|| "is not text in UTF-8 or UTF-16; save it as UTF-8, or pass --exclude".to_owned())
}
