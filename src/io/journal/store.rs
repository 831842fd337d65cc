//! The journals in the user's state folder: one file for each migration, numbered in order.
//!
//! A journal is gzipped JSON lines: a [`Header`], then a [`Saved`] for each file.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};

use super::replace::{Replacement, digest};
use crate::error::{Error, Result};
use crate::io::{files, platform};

const FORMAT_VERSION: u32 = 1;
/// For each folder.
pub const KEPT_JOURNALS: usize = 200;
const FINISHED: &str = ".jsonl.gz";
const UNFINISHED: &str = ".unfinished.jsonl.gz";

#[derive(Deserialize, Serialize)]
struct Header {
    format_version: u32,
    folder: PathBuf,
}

#[derive(Deserialize, Serialize)]
pub struct Saved {
    /// Relative to the folder.
    pub path: String,
    #[serde(rename = "before_base64", with = "in_base64")]
    pub before: Vec<u8>,
    pub after_sha256: String,
}

mod in_base64 {
    use super::{BASE64_STANDARD, Deserialize, Engine};

    pub fn serialize<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Journal {
    number: u64,
    /// Whether the migration wrote all its files.
    pub finished: bool,
    path: PathBuf,
}

/// While one is open, no other process writes or undoes a migration.
pub struct Store {
    folder: PathBuf,
    _lock: File,
}

fn unusable(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot keep the undo journal: {error}"))
        .in_file(path.display())
        .hint("No file was changed. Make room there, or set XDG_STATE_HOME to another folder.")
}

impl Store {
    pub fn of_user() -> Result<Store> {
        Store::open(files::state_folder().map_err(|error| unusable(Path::new("~"), error))?.join("undo"))
    }

    pub fn open(folder: PathBuf) -> Result<Store> {
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        match lock.and_then(|lock| lock.lock().map(|()| lock)) {
            Ok(lock) => Ok(Store { folder, _lock: lock }),
            Err(error) => Err(unusable(&folder, error)),
        }
    }

    /// The newest first.
    fn journals(&self) -> Result<Vec<Journal>> {
        let entries = fs::read_dir(&self.folder).map_err(|error| unusable(&self.folder, error))?;
        let journal = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let number = name.strip_suffix(UNFINISHED).or(name.strip_suffix(FINISHED))?.parse().ok()?;
            Some(Journal { number, finished: !name.ends_with(UNFINISHED), path: entry.path() })
        };
        let mut journals: Vec<Journal> = entries.flatten().filter_map(journal).collect();
        journals.sort_by(|a, b| b.cmp(a));
        Ok(journals)
    }

    /// The newest journal of a folder that is `wanted`, with that folder.
    pub fn latest(&self, wanted: impl Fn(&Path) -> bool) -> Result<Option<(Journal, PathBuf)>> {
        Ok(self.journals()?.into_iter().find_map(|journal| {
            let folder = journal.folder()?;
            wanted(&folder).then_some((journal, folder))
        }))
    }

    /// Puts the old content of `files` safely on disk.
    pub fn begin(&self, root: &Path, files: &[Replacement]) -> Result<Journal> {
        let journals = self.journals()?;
        let number = journals.first().map_or(1, |newest| newest.number.saturating_add(1));
        let path = self.folder.join(format!("{number:08}{UNFINISHED}"));
        let draft = self.folder.join("draft");
        if let Err(error) = save(&draft, root, files).and_then(|()| fs::rename(&draft, &path)) {
            let _ = fs::remove_file(&draft);
            return Err(unusable(&self.folder, error));
        }
        // Not every system can flush a folder.
        let _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
        if journals.len() >= KEPT_JOURNALS {
            let own = journals.into_iter().filter(|old| old.folder().is_some_and(|folder| folder == root));
            own.skip(KEPT_JOURNALS - 1).filter(|old| old.finished).for_each(Journal::discard);
        }
        Ok(Journal { number, finished: false, path })
    }

    /// Keeps what a file held before a migration, beyond the life of its journal. Gives where.
    pub fn keep_original(&self, file: &Saved) -> Result<PathBuf> {
        let folder = self.folder.join("originals").join(&digest(&file.before)[..16]);
        let path = folder.join(Path::new(&file.path).file_name().unwrap_or_default());
        let write = || {
            fs::create_dir_all(&folder)?;
            let mut copy = platform::private_file().write(true).create(true).truncate(true).open(&path)?;
            copy.write_all(&file.before).and_then(|()| copy.sync_all())
        };
        write().map_err(|error| unusable(&path, error)).map(|()| path)
    }
}

fn save(path: &Path, root: &Path, files: &[Replacement]) -> io::Result<()> {
    // Programs hold secrets.
    let file = platform::private_file().write(true).create(true).truncate(true).open(path)?;
    let mut out = BufWriter::new(GzEncoder::new(file, Compression::fast()));
    serde_json::to_writer(&mut out, &Header { format_version: FORMAT_VERSION, folder: root.to_owned() })?;
    for file in files {
        writeln!(out)?;
        let saved = Saved { path: file.name.clone(), before: file.old.clone(), after_sha256: digest(&file.new) };
        serde_json::to_writer(&mut out, &saved)?;
    }
    writeln!(out)?;
    out.into_inner()?.finish()?.sync_all()
}

impl Journal {
    fn reader(&self) -> io::Result<serde_json::Deserializer<serde_json::de::IoRead<impl io::Read + use<>>>> {
        Ok(serde_json::Deserializer::from_reader(BufReader::new(GzDecoder::new(File::open(&self.path)?))))
    }

    fn folder(&self) -> Option<PathBuf> {
        Some(Header::deserialize(&mut self.reader().ok()?).ok()?.folder)
    }

    pub fn files(&self) -> Result<Vec<Saved>> {
        let damaged = |error: io::Error| {
            let hint = "No file was changed. Delete the journal to reach the migrations before it.";
            Error::new(format!("the undo journal is damaged: {error}")).in_file(self.path.display()).hint(hint)
        };
        let mut reader = self.reader().map_err(damaged)?;
        let version = Header::deserialize(&mut reader).map_err(|error| damaged(error.into()))?.format_version;
        if version != FORMAT_VERSION {
            let cause = format!("the undo journal has format {version}, and this schemaview reads {FORMAT_VERSION}");
            return Err(Error::new(cause).in_file(self.path.display()).hint("Undo with the version that wrote it."));
        }
        reader.into_iter().collect::<serde_json::Result<_>>().map_err(|error| damaged(error.into()))
    }

    /// If this fails the journal counts as unfinished, which `undo` reads all the same.
    pub fn finish(self) {
        let _ = fs::rename(&self.path, self.path.with_file_name(format!("{:08}{FINISHED}", self.number)));
    }

    /// If this fails the journal stays, and undoing it finds nothing to restore.
    pub fn discard(self) {
        let _ = fs::remove_file(self.path);
    }
}
