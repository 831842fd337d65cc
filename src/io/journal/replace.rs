//! Replaces the content of several files: all of them, or none.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::io::files;

pub struct Replacement {
    /// As the user knows the file.
    pub name: String,
    /// With links resolved, so that they stay links.
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The file that `name` stands for, which must be inside `root`.
pub fn resolve(root: &Path, name: &str) -> Result<PathBuf> {
    let path = root.join(name).canonicalize().map_err(|error| failure(name, "cannot be opened", &error))?;
    if path.starts_with(root) {
        return Ok(path);
    }
    Err(Error::new("leads out of the folder").in_file(name).hint("No file was changed. Pass --exclude for it."))
}

/// Where the new content of `path` waits. It follows from the path alone, so that what a kill leaves can be found.
pub fn staging_path(path: &Path) -> PathBuf {
    let name = digest(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!(".schemaview-{}.tmp", &name[..16]))
}

fn failure(name: &str, what: &str, error: &io::Error) -> Error {
    Error::new(format!("{what}: {error}")).in_file(name).hint("No file was changed. Fix that, and run it again.")
}

impl Replacement {
    fn refusal(&self, cause: &str, advice: &str) -> Error {
        Error::new(cause).in_file(&self.name).hint(format!("No file was changed. {advice}"))
    }

    fn changed(&self) -> Error {
        self.refusal("has changed since it was read", "Run it again.")
    }

    fn check(&self) -> Result<()> {
        if files::is_read_only(&self.path) {
            return Err(self.refusal("is read-only", "Make it writable, and run it again."));
        }
        let now = fs::read(&self.path).map_err(|error| failure(&self.name, "cannot be read", &error))?;
        if now == self.old { Ok(()) } else { Err(self.changed()) }
    }

    fn stage(&self, content: &[u8]) -> Result<()> {
        let staged = staging_path(&self.path);
        let _ = fs::remove_file(&staged);
        let write = || {
            let mut file = File::create_new(&staged)?;
            files::inherit(&file, &self.path)?;
            file.write_all(content)?;
            file.sync_all()
        };
        write().map_err(|error| failure(&self.name, "cannot be written", &error))
    }

    /// Moves the staged content into place, unless the file holds something else than `expected`.
    fn commit(&self, expected: &[u8]) -> Result<()> {
        let failed = |error| failure(&self.name, "cannot be replaced", &error);
        let rename = || fs::rename(staging_path(&self.path), &self.path).map_err(failed);
        let mut file = File::open(&self.path).map_err(failed)?;
        let mut content = || {
            let mut content = Vec::with_capacity(expected.len() + 1);
            file.rewind().and_then(|()| file.read_to_end(&mut content)).map(|_| content)
        };
        if content().map_err(failed)? != expected {
            return Err(self.changed());
        }
        rename()?;
        // A save in that very moment went to the replaced file, which is still open here.
        let Some(saved) = content().ok().filter(|saved| saved != expected) else { return Ok(()) };
        self.stage(&saved).and_then(|()| rename()).and(Err(self.changed()))
    }
}

/// Why the files were not replaced.
pub enum Failure {
    NothingChanged(Error),
    /// Some files have their new content, and could not be given their old one back.
    Partial(Error),
}

/// Writes every new content beside its file, and only then moves each into place.
pub fn replace_all(files: &[Replacement]) -> std::result::Result<(), Failure> {
    let outcome = stage_all(files).map_err(Failure::NothingChanged).and_then(|()| commit_all(files));
    if outcome.is_err() {
        files.iter().for_each(|file| drop(fs::remove_file(staging_path(&file.path))));
    }
    outcome
}

fn stage_all(files: &[Replacement]) -> Result<()> {
    let first_error = files.par_iter().find_map_first(|file| file.stage(&file.new).err());
    // Checked last, so that a save seldom has to take back the files before it.
    first_error.or_else(|| files.par_iter().find_map_first(|file| file.check().err())).map_or(Ok(()), Err)
}

fn commit_all(files: &[Replacement]) -> std::result::Result<(), Failure> {
    for (done, file) in files.iter().enumerate() {
        let Err(error) = file.commit(&file.old) else { continue };
        let take_back = |file: &Replacement| file.stage(&file.old).and_then(|()| file.commit(&file.new));
        let stuck: Vec<&str> =
            files[..done].par_iter().filter(|it| take_back(it).is_err()).map(|it| &*it.name).collect();
        if stuck.is_empty() {
            return Err(Failure::NothingChanged(error));
        }
        let hint = format!("These files could not be put back: {}. Run `schemaview undo`.", stuck.join(", "));
        return Err(Failure::Partial(error.hint(hint)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three files that are staged and checked, of which the last is then saved.
    fn saved_at_the_last_moment(folder: &Path) -> [Replacement; 3] {
        let files = ["a", "b", "c"].map(|name| {
            fs::write(folder.join(name), "old").unwrap();
            Replacement { name: name.to_owned(), path: folder.join(name), old: b"old".into(), new: b"new".into() }
        });
        stage_all(&files).unwrap();
        fs::write(&files[2].path, "mine").unwrap();
        files
    }

    fn contents(files: &[Replacement; 3]) -> [String; 3] {
        files.each_ref().map(|file| fs::read_to_string(&file.path).unwrap())
    }

    #[test]
    fn a_save_after_the_check_stays_and_the_other_files_go_back() {
        let folder = tempfile::tempdir().unwrap();
        let files = saved_at_the_last_moment(folder.path());
        assert!(matches!(commit_all(&files), Err(Failure::NothingChanged(_))));
        assert_eq!(contents(&files), ["old", "old", "mine"]);
    }

    #[test]
    fn going_back_does_not_overwrite_a_save_either() {
        let folder = tempfile::tempdir().unwrap();
        let files = saved_at_the_last_moment(folder.path());
        // As if it was saved right after it was replaced.
        fs::write(staging_path(&files[0].path), "new and mine").unwrap();
        assert!(matches!(commit_all(&files), Err(Failure::Partial(_))));
        assert_eq!(contents(&files), ["new and mine", "old", "mine"]);
    }
}
