//! Reading and replacing whole files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, HomeDirError};
use flate2::read::MultiGzDecoder;

use super::platform;
use crate::doc::{self, MAX_BYTES};
use crate::error::{Error, Result};

/// What the system said about a file, with what to do about it.
pub fn failure(name: impl std::fmt::Display, error: &io::Error) -> Error {
    let (cause, hint) = match error.kind() {
        ErrorKind::NotFound => ("no such file or folder".to_owned(), "Check the path."),
        ErrorKind::PermissionDenied => ("permission denied".to_owned(), "Check who owns it, and its mode."),
        ErrorKind::StorageFull => ("the disk is full".to_owned(), "Free some space and try again."),
        ErrorKind::UnexpectedEof => ("it is cut off".to_owned(), "Write or download it again."),
        _ => (error.to_string(), "Check that it is an ordinary, whole file."),
    };
    Error::new(cause).in_file(name).hint(hint)
}

/// The bytes of a file, unpacked if it is gzip.
pub fn read_bytes(name: &str, path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| failure(name, &error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size > MAX_BYTES as u64 {
        return Err(doc::too_large(name));
    }
    unpack(name, read_within_limit(name, file, size as usize)?)
}

/// The text of a file, unpacked if it is gzip.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    doc::decode(&name, read_bytes(&name, path)?)
}

pub fn unpack(name: &str, bytes: Vec<u8>) -> Result<Vec<u8>> {
    match bytes.as_slice() {
        // The trailer states the unpacked size, which spares growing the buffer.
        [0x1f, 0x8b, .., a, b, c, d] => {
            let stated = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
            read_within_limit(name, MultiGzDecoder::new(bytes.as_slice()), stated.min(bytes.len() * 64))
        }
        _ => Ok(bytes),
    }
}

pub fn read_within_limit(name: &str, reader: impl Read, expected: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(MAX_BYTES) + 1);
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| failure(name, &error))?;
    if bytes.len() > MAX_BYTES { Err(doc::too_large(name)) } else { Ok(bytes) }
}

/// A rename over it would go through all the same, and so would anything that root does.
pub fn is_read_only(path: &Path) -> bool {
    let is_refused = || File::options().write(true).open(path).is_err();
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && (metadata.permissions().readonly() || is_refused()))
}

/// Gives a new file the owner, extended attributes and mode of the one that it is to replace.
pub fn inherit(file: &File, from: &Path) -> io::Result<()> {
    let metadata = fs::metadata(from)?;
    platform::keep_owner(file, &metadata);
    platform::keep_attributes(file, from);
    file.set_permissions(metadata.permissions())
}

/// Writes a file whole or not at all. An existing one keeps all but its content, and a symlink its target.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_read_only(path) {
        return Err(Error::new("is read-only").in_file(path.display()).hint("Make it writable, or write elsewhere."));
    }
    let write = || {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&target).ok();
        // A device or a pipe is written to, never swapped for a file.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return fs::write(&target, bytes);
        }
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().prefix(".schemaview-").make_in(folder, |path| File::create_new(path))?;
        if existing.is_some() {
            inherit(draft.as_file(), &target)?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| failure(path.display(), &error))
}

/// Where this program keeps what outlasts a run.
pub fn state_folder() -> std::result::Result<PathBuf, HomeDirError> {
    let base = etcetera::choose_base_strategy()?;
    Ok(base.state_dir().unwrap_or_else(|| base.data_dir()).join("schemaview"))
}
