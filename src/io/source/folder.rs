//! The files under a folder.

use std::path::Path;

use ignore::WalkBuilder;

use super::Input;
use crate::error::{Error, Result};

/// What package managers put in a project is not the project's own.
const INSTALLED: [&str; 2] = ["node_modules", "site-packages"];

/// Leaves out hidden files and what `.gitignore` names, also outside a repository.
pub(super) fn inputs(folder: &Path) -> Result<Vec<Input>> {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false).git_global(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| !INSTALLED.iter().any(|name| entry.file_name() == *name));
    let mut inputs = Vec::new();
    for entry in walk.build() {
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
