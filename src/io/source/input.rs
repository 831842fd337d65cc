//! One file of a source.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::outlined::Glance;
use crate::doc::{self, Doc};
use crate::error::{Error, Result};
use crate::formats;
use crate::io::files;
use crate::schema::SchemaFile;

#[derive(Clone, Debug)]
pub struct Input {
    /// What messages call it.
    pub name: String,
    /// None for what came from standard input, a program or the network.
    pub path: Option<PathBuf>,
    /// Given by itself, not found in a folder, and so never passed over.
    pub named: bool,
    /// What went wrong in fetching it without stopping the job.
    pub warnings: Vec<Error>,
    bytes: Arc<Vec<u8>>,
    parsed: Option<Arc<Doc>>,
}

impl Input {
    pub fn file(path: PathBuf, named: bool) -> Self {
        Self {
            name: path.display().to_string(),
            path: Some(path),
            named,
            warnings: Vec::new(),
            bytes: Arc::default(),
            parsed: None,
        }
    }

    pub fn given(name: String, bytes: Vec<u8>, named: bool) -> Self {
        Self { name, path: None, named, warnings: Vec::new(), bytes: bytes.into(), parsed: None }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let bytes = match &self.path {
            Some(path) => files::read_bytes(&self.name, path)?,
            None => files::unpack(&self.name, self.bytes.to_vec())?,
        };
        if lfs_object(&bytes).is_some() {
            return Err(Error::new("this is a pointer of Git LFS, and its content is not here")
                .in_file(&self.name)
                .hint("Run `git lfs pull`, or for another revision `git lfs fetch origin REV`."));
        }
        Ok(bytes)
    }

    /// Reads and parses it, whatever it holds.
    pub fn doc(&self) -> Result<Arc<Doc>> {
        self.parsed.clone().map_or_else(|| self.parse(self.read()?), Ok)
    }

    /// Fails unless it is a whole schema, which is then not parsed again.
    pub(super) fn checked(mut self) -> Result<Self> {
        self.parsed = Some(self.doc()?);
        self.schema_file().map(|_| self)
    }

    fn parse(&self, bytes: Vec<u8>) -> Result<Arc<Doc>> {
        Doc::parse(&self.name, doc::decode(&self.name, bytes)?).map(Arc::new)
    }

    /// Whether its name says that it is YAML or JSON, so that a failure to parse it is worth a word.
    pub fn has_data_name(&self) -> bool {
        is_data_name(&self.name)
    }

    pub(super) fn may_hold_schema(&self) -> bool {
        formats::looks_like_schema(&self.bytes)
    }

    /// As `doc`, but a file found in a folder is None unless it looks like a schema, whole or broken.
    pub fn schema_doc(&self) -> Result<Option<Arc<Doc>>> {
        if self.named {
            return self.doc().map(Some);
        }
        if !self.has_data_name() {
            return Ok(self.other_file_as_schema());
        }
        self.schema_in(self.read()?)
    }

    fn schema_in(&self, bytes: Vec<u8>) -> Result<Option<Arc<Doc>>> {
        if !formats::looks_like_schema(&bytes) {
            return Ok(None);
        }
        Ok(Some(self.parse(bytes)?).filter(|doc| formats::holds_schema(doc)))
    }

    /// The content decides the format, so any file may be a schema; but prose that quotes one is not a broken one.
    fn other_file_as_schema(&self) -> Option<Arc<Doc>> {
        const GLANCE: u64 = 4096;
        let head = match &self.path {
            Some(path) => files::read_within_limit(&self.name, File::open(path).ok()?.take(GLANCE), GLANCE as usize),
            None => files::read_within_limit(&self.name, self.bytes.take(GLANCE), GLANCE as usize),
        };
        if !formats::looks_like_schema(&head.ok()?) && !self.name.ends_with(".gz") {
            return None;
        }
        self.doc().ok().filter(|doc| formats::holds_schema(doc))
    }

    /// Its entries. None for a file found in a folder that holds no schema.
    pub fn schema_file(&self) -> Result<Option<SchemaFile>> {
        self.entries_of(self.schema_doc()?)
    }

    fn entries_of(&self, doc: Option<Arc<Doc>>) -> Result<Option<SchemaFile>> {
        let mut file = doc.map(formats::read).transpose()?;
        file.iter_mut().for_each(|file| file.warnings.extend_from_slice(&self.warnings));
        Ok(file)
    }

    /// As `schema_file`, but only an outline of the CRDs in a file that was found in a folder, if nothing is odd about it.
    pub(super) fn glance(&self) -> Result<Glance> {
        if self.named || !self.has_data_name() {
            return Ok(Glance { file: self.schema_file()?, is_outline: false });
        }
        let bytes = self.read()?;
        let outline = || {
            let text = formats::outline(str::from_utf8(&bytes).ok()?)?;
            let file = self.entries_of(Some(self.parse(text.into_bytes()).ok()?)).ok()??;
            let are_definitions = file.entries.iter().all(|entry| entry.format.is_definition());
            (are_definitions && file.warnings.is_empty()).then_some(file)
        };
        Ok(match outline() {
            Some(file) => Glance { file: Some(file), is_outline: true },
            None => Glance { file: self.entries_of(self.schema_in(bytes)?)?, is_outline: false },
        })
    }
}

/// If the bytes are a pointer of Git LFS: where its store keeps the content.
pub(super) fn lfs_object(bytes: &[u8]) -> Option<PathBuf> {
    let pointer = str::from_utf8(bytes.strip_prefix(b"version https://git-lfs.github.com/spec/v1")?).ok()?;
    let id = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    let is_digest = id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_digest.then(|| [&id[..2], &id[2..4], id].iter().collect())
}

pub(super) fn is_data_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let extension = Path::new(name.trim_end_matches(".gz")).extension();
    extension.is_some_and(|extension| ["yaml", "yml", "json"].iter().any(|known| extension == *known))
}
