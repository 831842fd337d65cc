//! The files under a folder.

use std::ffi::OsStr;
use std::path::Path;

use ignore::{Walk, WalkBuilder};

use super::Input;
use crate::error::{Error, Result};

/// What is hidden, or was put there by a package manager, is not the project's own.
pub(super) fn is_left_out(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "node_modules" || name == "site-packages"
}

/// Honours `.gitignore`, also outside a repository.
pub fn walk(folder: &Path) -> Walk {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false).git_global(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| !is_left_out(entry.file_name()));
    walk.build()
}

pub(super) fn inputs(folder: &Path) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for entry in walk(folder) {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file() => {
                let path = entry.path();
                inputs.push(Input::file(path.strip_prefix(".").unwrap_or(path).to_owned(), false));
            }
            Ok(_) => {}
            // A generator may be rewriting the folder as it is read.
            Err(error) if error.io_error().is_none_or(|error| error.kind() == std::io::ErrorKind::NotFound) => {}
            Err(error) => {
                return Err(Error::new(error).hint("Make it readable, or name it in a .gitignore to leave it out."));
            }
        }
    }
    Ok(inputs)
}
