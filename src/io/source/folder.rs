//! The files under a folder.

use std::path::Path;

use super::{Input, Listing, input};
use crate::error::Result;
use crate::io::files;
use crate::io::listing::{self, Wanted, slashed};
use crate::left_out::LeftOut;

pub const WANTED: Wanted = Wanted { hidden: false, is_missed: input::is_data_name };

pub(super) fn list(folder: &Path) -> Result<Listing> {
    let root = folder.canonicalize().map_err(|error| files::failure(folder.display(), &error))?;
    let contents = listing::list(&root, WANTED);
    let shown = folder.strip_prefix(".").unwrap_or(folder);
    if let Some((path, error)) = contents.unreadable.first() {
        let failure = files::failure(folder.join(path).display(), error);
        return Err(failure.hint("Make it readable, or name it in a .ignore file to leave it out."));
    }
    let left_out = |one: LeftOut| LeftOut { path: slashed(&shown.join(one.path)), ..one };
    Ok(Listing {
        inputs: contents.files.iter().map(|file| Input::file(shown.join(&file.path), false)).collect(),
        left_out: contents.left_out.into_iter().map(left_out).collect(),
    })
}
