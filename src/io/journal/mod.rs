//! Writes a migration so that it can be undone, also after a kill.

mod replace;
mod store;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use replace::{Failure, Replacement, digest, replace_all, resolve, staging_path};
use store::{Saved, Store};

use super::project::locate;
use crate::error::{Error, Result};
use crate::migrate::{Project, Rewrite};

/// Writes all of `rewrites` into `folder`, from which `project` was read, or none of them.
pub fn write(folder: &Path, project: &Project, rewrites: &[Rewrite]) -> Result<()> {
    if rewrites.is_empty() { Ok(()) } else { write_with(&Store::of_user()?, &locate(folder)?, project, rewrites) }
}

/// As `write`, with the journal in `state` and not among the user's.
pub fn write_apart(state: &Path, folder: &Path, project: &Project, rewrites: &[Rewrite]) -> Result<()> {
    write_with(&Store::open(state.to_owned())?, &locate(folder)?, project, rewrites)
}

/// Takes back the last `write_apart` of `folder`.
pub fn undo_apart(state: &Path, folder: &Path) -> Result<()> {
    let root = locate(folder)?;
    undo_with(&Store::open(state.to_owned())?, |other| other == root, false).map(drop)
}

fn write_with(store: &Store, root: &Path, project: &Project, rewrites: &[Rewrite]) -> Result<()> {
    refuse_half_written(store, root)?;
    let replacement = |rewrite: &Rewrite| {
        let file = &project[rewrite.file];
        let [old, new] = [&file.text, &rewrite.text].map(|text| file.encoding.encode(text));
        Ok(Replacement { name: file.path.clone(), path: resolve(root, &file.path)?, old, new })
    };
    let files: Vec<Replacement> = rewrites.iter().map(replacement).collect::<Result<_>>()?;
    let journal = store.begin(root, &files)?;
    match replace_all(&files) {
        Ok(()) => journal.finish(),
        Err(Failure::Partial(error)) => return Err(error),
        Err(Failure::NothingChanged(error)) => {
            journal.discard();
            return Err(error);
        }
    }
    Ok(())
}

/// Edits in several files can belong together, so half a migration is no ground for another.
fn refuse_half_written(store: &Store, root: &Path) -> Result<()> {
    let Some((journal, _)) = store.latest(|folder| folder == root)?.filter(|(journal, _)| !journal.finished) else {
        return Ok(());
    };
    let survey = Survey::of(root, journal.files()?);
    if survey.migrated.is_empty() && survey.edited.is_empty() {
        journal.discard();
    } else if survey.migrated.is_empty() || survey.untouched == 0 {
        journal.finish();
    } else {
        return Err(Error::new("the last migration of this folder was cut off while it wrote")
            .in_file(root.display())
            .hint("No file was changed. Run `schemaview undo` on the folder first."));
    }
    Ok(())
}

/// How the files of a journal are now.
#[derive(Default)]
struct Survey {
    /// As the migration left them, each with the way back.
    migrated: Vec<Replacement>,
    /// As they were before it.
    untouched: usize,
    edited: Vec<Saved>,
}

impl Survey {
    /// Also clears away what a killed run had staged.
    fn of(root: &Path, files: Vec<Saved>) -> Survey {
        let mut survey = Survey::default();
        for file in files {
            let found = resolve(root, &file.path).ok().and_then(|path| {
                let _ = fs::remove_file(staging_path(&path));
                Some((fs::read(&path).ok()?, path))
            });
            match found {
                Some((now, _)) if now == file.before => survey.untouched += 1,
                Some((now, path)) if digest(&now) == file.after_sha256 => {
                    survey.migrated.push(Replacement { name: file.path, path, old: now, new: file.before });
                }
                _ => survey.edited.push(file),
            }
        }
        survey
    }
}

#[derive(Debug)]
pub struct Undone {
    pub folder: PathBuf,
    pub restored: Vec<String>,
    /// Edited, moved or deleted since the migration, and left so. Each with a copy of what it held before.
    pub kept: Vec<(String, PathBuf)>,
}

/// Takes back the last migration of `folder`; without one, the last in, under or around the current folder.
pub fn undo(folder: Option<&Path>, keep_edited: bool) -> Result<Undone> {
    let root = locate(folder.unwrap_or(Path::new(".")))?;
    let near = |other: &Path| folder.is_none() && (other.starts_with(&root) || root.starts_with(other));
    undo_with(&Store::of_user()?, |other| other == root || near(other) && other.is_dir(), keep_edited)?.ok_or_else(
        || {
            Error::new("there is no migration to undo")
                .in_file(root.display())
                .hint("Give the folder that was migrated.")
        },
    )
}

fn undo_with(store: &Store, wanted: impl Fn(&Path) -> bool, keep_edited: bool) -> Result<Option<Undone>> {
    let Some((journal, folder)) = store.latest(wanted)? else { return Ok(None) };
    let Survey { migrated, edited, .. } = Survey::of(&folder, journal.files()?);
    if !edited.is_empty() && !keep_edited {
        let names: Vec<&str> = edited.iter().map(|file| file.path.as_str()).collect();
        return Err(Error::new(format!("changed since the migration: {}", names.join(", ")))
            .in_file(folder.display())
            .hint("No file was changed. Take those edits back, or restore only the other files with --keep-edited."));
    }
    let kept = edited.iter().map(|file| Ok((file.path.clone(), store.keep_original(file)?))).collect::<Result<_>>()?;
    replace_all(&migrated).map_err(|(Failure::NothingChanged(error) | Failure::Partial(error))| error)?;
    journal.discard();
    Ok(Some(Undone { folder, restored: migrated.into_iter().map(|file| file.name).collect(), kept }))
}
