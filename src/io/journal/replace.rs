//! Replaces the content of several files: all of them, or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::io::platform;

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
    fn check(&self) -> Result<()> {
        let unreadable = |error| failure(&self.name, "cannot be read", &error);
        let refuse = |cause: &str, advice: &str| {
            Err(Error::new(cause).in_file(&self.name).hint(format!("No file was changed. {advice}")))
        };
        // A rename would go through all the same, and so would anything that root does.
        let is_read_only = fs::metadata(&self.path).map_err(unreadable)?.permissions().readonly();
        if is_read_only || File::options().write(true).open(&self.path).is_err() {
            return refuse("is read-only", "Make it writable, and run it again.");
        }
        if fs::read(&self.path).map_err(unreadable)? != self.old {
            return refuse("has changed since it was read", "Run it again.");
        }
        Ok(())
    }

    fn stage(&self, content: &[u8]) -> io::Result<()> {
        let (metadata, staged) = (fs::metadata(&self.path)?, staging_path(&self.path));
        let _ = fs::remove_file(&staged);
        let mut file = File::create_new(&staged)?;
        platform::keep_owner(&file, &metadata);
        file.set_permissions(metadata.permissions())?;
        file.write_all(content)?;
        file.sync_all()
    }

    fn commit(&self) -> io::Result<()> {
        fs::rename(staging_path(&self.path), &self.path)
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
    let stage = |file: &Replacement| file.stage(&file.new).map_err(|it| failure(&file.name, "cannot be written", &it));
    let first_error = files.par_iter().find_map_first(|file| stage(file).err());
    // Checked last, to leave an editor the least time to save in between.
    first_error.or_else(|| files.par_iter().find_map_first(|file| file.check().err())).map_or(Ok(()), Err)
}

fn commit_all(files: &[Replacement]) -> std::result::Result<(), Failure> {
    for (done, file) in files.iter().enumerate() {
        if let Err(error) = file.commit() {
            let error = failure(&file.name, "cannot be replaced", &error);
            return Err(match files[..done].iter().try_for_each(|it| it.stage(&it.old).and_then(|()| it.commit())) {
                Ok(()) => Failure::NothingChanged(error),
                Err(_) => Failure::Partial(error.hint("Other files were changed. Run `schemaview undo`.")),
            });
        }
    }
    Ok(())
}
