//! The one way to list the files under a folder, with an account of what is left out.

mod ignores;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::ignores::GIT_LOCATION;
use self::ignores::Ignores;
use crate::left_out::{LeftOut, Reason};

/// Folders that tools fill.
const DEPENDENCIES: [&str; 11] = [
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

/// What a command looks for.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub hidden: bool,
    /// Whether a file of this name is worth a word when it is left out.
    pub is_missed: fn(&str) -> bool,
}

/// Paths are relative to the folder, unless they are called real.
#[derive(Default)]
pub struct Contents {
    /// In order of their paths.
    pub files: Vec<File>,
    pub real_folders: Vec<PathBuf>,
    pub left_out: Vec<LeftOut>,
    /// Folders that could not be listed.
    pub unreadable: Vec<(PathBuf, io::Error)>,
}

pub struct File {
    pub path: PathBuf,
    /// Absolute, with links resolved.
    pub real: PathBuf,
    /// Whether it, or a folder on the way to it, is a link.
    pub is_linked: bool,
}

struct Folder {
    path: PathBuf,
    real: PathBuf,
    is_linked: bool,
    /// The rules of the folders above it.
    ignores: Ignores,
}

/// What one folder holds.
#[derive(Default)]
struct Children {
    files: Vec<File>,
    folders: Vec<Folder>,
    links: Vec<Folder>,
    left_out: Vec<LeftOut>,
}

/// `holds` says whether the folder has a child of some name.
pub fn is_of_dependencies(name: &str, holds: impl Fn(&str) -> bool) -> bool {
    // A Python environment can have any name.
    let is_environment = || holds("pyvenv.cfg") || holds("conda-meta");
    DEPENDENCIES.contains(&name) || is_environment() || name == "vendor" && holds("modules.txt")
}

/// Whether an ignore file keeps this real path out of a listing.
pub fn is_ignored(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        Ignores::above(folder).entering(folder, |name| folder.join(name).exists()).admit(path, path.is_dir()).is_err()
    })
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn left_out(path: &Path, is_folder: bool, reason: Reason) -> LeftOut {
    LeftOut { path: slashed(path) + if is_folder { "/" } else { "" }, reason }
}

/// `root` is a real path. Links are followed, and a folder that has several names is listed under one.
pub fn list(root: &Path, wanted: Wanted) -> Contents {
    let mut contents = Contents::default();
    let mut seen = FxHashSet::default();
    let mut level =
        vec![Folder { path: PathBuf::new(), real: root.to_owned(), is_linked: false, ignores: Ignores::above(root) }];
    let mut links = Vec::new();
    while !level.is_empty() {
        level.retain(|folder| seen.insert(folder.real.clone()));
        let listed: Vec<_> = level.par_iter().map(|folder| folder.children(root, wanted)).collect();
        for (folder, children) in std::mem::take(&mut level).into_iter().zip(listed) {
            match children {
                Ok(children) => {
                    contents.files.extend(children.files);
                    contents.left_out.extend(children.left_out);
                    contents.real_folders.push(folder.real);
                    level.extend(children.folders);
                    links.extend(children.links);
                }
                // A generator may be rewriting the folder as it is read.
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => contents.unreadable.push((folder.path, error)),
            }
        }
        // Links come last, so that a folder goes by its own name if it has one here.
        if level.is_empty() {
            level.append(&mut links);
        }
    }
    contents.files.sort_by(|a, b| a.path.cmp(&b.path));
    contents.left_out.sort();
    contents
}

impl Folder {
    fn children(&self, root: &Path, wanted: Wanted) -> io::Result<Children> {
        let entries = fs::read_dir(&self.real)?.map(|entry| entry.and_then(|it| Ok((it.file_name(), it.file_type()?))));
        let mut entries: Vec<(OsString, FileType)> = entries.collect::<io::Result<_>>()?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        let ignores = self.ignores.entering(&self.real, |name| entries.iter().any(|entry| entry.0 == name));
        let mut children = Children::default();
        // To git, only a submodule is a folder with nothing in it.
        if entries.is_empty() && ignores.is_submodule(&self.real) {
            children.left_out.push(left_out(&self.path, true, Reason::EmptySubmodule));
        }
        for (name, kind) in entries.iter().filter(|(name, _)| name != ".git") {
            let (path, place, name) = (self.path.join(name), self.real.join(name), name.to_string_lossy());
            let target = kind.is_symlink().then(|| place.canonicalize().ok());
            let real = target.as_ref().map_or(Some(&place), Option::as_ref);
            let kind = if target.is_some() { place.metadata().ok().map(|it| it.file_type()) } else { Some(*kind) };
            let is_folder = kind.is_some_and(|kind| kind.is_dir());
            let verdict = if is_folder && is_of_dependencies(&name, |mark| place.join(mark).exists()) {
                Err(Reason::Dependencies)
            } else if !wanted.hidden && name.starts_with('.') {
                Err(Reason::Hidden)
            } else {
                ignores.admit(&place, is_folder)
            };
            let is_linked = self.is_linked || target.is_some();
            match (verdict, real.cloned()) {
                (Err(reason), _) if is_folder || (wanted.is_missed)(&name) => {
                    children.left_out.push(left_out(&path, is_folder, reason));
                }
                (Err(_), _) => {}
                // It may have led to a folder.
                (Ok(_), None) => children.left_out.push(left_out(&path, false, Reason::DeadLink)),
                (Ok(_), Some(real)) if !is_folder => {
                    children.files.extend(kind.filter(FileType::is_file).map(|_| File { path, real, is_linked }));
                }
                (Ok(ignores), Some(real)) if target.is_none() => {
                    children.folders.push(Folder { path, real, is_linked, ignores });
                }
                (Ok(_), Some(real)) if real != root && root.starts_with(&real) => {
                    children.left_out.push(left_out(&path, true, Reason::LinkLoop));
                }
                (Ok(_), Some(real)) => {
                    children.links.push(Folder { ignores: Ignores::above(&real), path, real, is_linked });
                }
            }
        }
        Ok(children)
    }
}
