//! Writes a generated package into a folder that may hold other things. A record there says which files are ours.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::files::{self, failure};
use crate::emit::File;
use crate::error::{Error, Position, Result};
use crate::projection::Language;

const RECORD: &str = ".schemaview-types.json";
const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
struct Record {
    format_version: u32,
    /// For each language, the digest of each file as it was written.
    #[serde(default)]
    languages: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
    pub warnings: Vec<Error>,
}

/// Nothing is touched unless every file may be written.
pub fn write(folder: &Path, language: Language, package: &[File]) -> Result<Outcome> {
    let mut record = read_record(folder)?;
    let mut earlier = record.languages.remove(language.name()).unwrap_or_default();
    let (mut outcome, mut digests, mut pending) = (Outcome::default(), BTreeMap::new(), Vec::new());
    for file in package {
        let (found, wanted, recorded) =
            (digest_at(folder, &file.path)?, digest(file.text.as_bytes()), earlier.remove(&file.path));
        match &found {
            Some(found) if file.is_scaffold || *found == wanted => outcome.unchanged += 1,
            Some(_) if found != recorded => return Err(not_ours(&folder.join(&file.path), recorded.is_some())),
            _ => pending.push((file, found.is_some())),
        }
        digests.extend((!file.is_scaffold).then(|| (file.path.clone(), wanted)));
    }
    let stale: Vec<_> =
        earlier.iter().map(|(path, was)| Ok((path, was, digest_at(folder, path)?))).collect::<Result<_>>()?;
    outcome.written = pending.len();
    for (file, exists) in pending {
        let (path, bytes) = (folder.join(&file.path), file.text.as_bytes());
        if exists { files::replace(&path, bytes)? } else { create(&path, bytes)? }
    }
    for (path, recorded, found) in stale {
        if found.as_ref() == Some(recorded) {
            remove(folder, path)?;
            outcome.removed += 1;
        } else if found.is_some() {
            let warning =
                Error::new("no longer generated, but kept, as it was edited").hint("Delete it if it is of no use.");
            outcome.warnings.push(warning.in_file(folder.join(path).display()));
        }
    }
    record.languages.insert(language.name().to_owned(), digests);
    let text = serde_json::to_string_pretty(&record).map_err(Error::new)? + "\n";
    files::replace(&folder.join(RECORD), text.as_bytes())?;
    Ok(outcome)
}

fn read_record(folder: &Path) -> Result<Record> {
    if digest_at(folder, RECORD)?.is_none() {
        return Ok(Record { format_version: FORMAT_VERSION, ..Record::default() });
    }
    let path = folder.join(RECORD);
    let record: Record = serde_json::from_str(&files::read_text(&path)?).map_err(|error| {
        Error::new(format!("cannot read this record of generated files: {error}"))
            .in_file(path.display())
            .at(Position { line: error.line(), column: error.column().max(1) })
            .hint("Restore it, or delete it together with the generated files.")
    })?;
    if record.format_version != FORMAT_VERSION {
        let cause = format!("format version {} is not one that this schemaview reads", record.format_version);
        return Err(Error::new(cause).in_file(path.display()).hint("Upgrade schemaview."));
    }
    Ok(record)
}

/// Line endings do not count, since git may change them.
fn digest(bytes: &[u8]) -> String {
    let mut hasher = Sha256::new();
    bytes.split(|byte| *byte == b'\r').for_each(|piece| hasher.update(piece));
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// None if there is no such file. A path that leaves the folder, by its name or through a link, is refused.
fn digest_at(folder: &Path, relative: &str) -> Result<Option<String>> {
    let mut path = folder.to_path_buf();
    for component in Path::new(relative).components() {
        path.push(component);
        if !matches!(component, Component::Normal(_)) || path.is_symlink() {
            let cause = format!("`{relative}` would lead out of {}", folder.display());
            return Err(Error::new(cause)
                .in_file(path.display())
                .hint("Remove the link, or generate into another folder."));
        }
    }
    match fs::read(&path) {
        Ok(bytes) => Ok(Some(digest(&bytes))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failure(path.display(), &error)),
    }
}

fn not_ours(path: &Path, was_generated: bool) -> Error {
    let cause = if was_generated { "it was edited since it was generated" } else { "schemaview did not write it" };
    Error::new(format!("will not overwrite this file: {cause}"))
        .in_file(path.display())
        .hint("Move or delete it, or generate into another folder. Nothing was written.")
}

/// A package has thousands of files, and a new one holds nothing of the user's, so it is not synced to disk.
fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::File::create_new(path)?.write_all(bytes)
    };
    write().map_err(|error| failure(path.display(), &error))
}

/// Also removes the folders that this leaves empty.
fn remove(folder: &Path, relative: &str) -> Result<()> {
    let path = folder.join(relative);
    fs::remove_file(&path).map_err(|error| failure(path.display(), &error))?;
    let mut parents = path.ancestors().skip(1).take_while(|parent| *parent != folder);
    parents.find(|parent| fs::remove_dir(parent).is_err());
    Ok(())
}
