//! Reading sources again and again. Only files that changed are read anew, and a broken one keeps its last good state.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::{self, Candidate, Copy};
use super::files;
use super::source::{self, Input, Listing, duplicates, kustomize};
use crate::doc::Doc;
use crate::error::{Error, Result};
use crate::formats;
use crate::left_out::{LeftOut, Reason};
use crate::schema::{Catalog, SchemaFile};

/// How many files are read between two looks at the clock.
const BATCH: usize = 48;
const GLIMPSE_INTERVAL: Duration = Duration::from_millis(200);
/// Some network file systems keep times this coarsely, so a file this young may change again and look the same.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Schemas,
    Manifests,
}

#[derive(Default)]
pub struct File {
    pub name: String,
    /// Given by itself, not found in a folder.
    pub named: bool,
    /// As it is now, if that parses.
    pub doc: Option<Arc<Doc>>,
    /// As it last was when it could be read.
    pub schemas: Option<SchemaFile>,
    pub broken: Option<Broken>,
    /// Whether it has been saved since it was first read.
    pub is_edited: bool,
}

#[derive(Clone, PartialEq)]
pub struct Broken {
    pub error: Error,
    /// Empty if there is none to show.
    pub text: Arc<str>,
}

#[derive(Clone, Default)]
pub struct Reading {
    pub catalog: Arc<Catalog>,
    pub files: Vec<Arc<File>>,
    /// What the catalog lacks because another file of the same source defines it too.
    pub copies: Arc<[Copy]>,
    /// While the first reading goes on: how many files are read, and of how many.
    pub progress: Option<(usize, usize)>,
    /// The files that differ from the reading before.
    pub changed: Vec<String>,
    /// Whether it came so soon after the reading before that both belong to one save.
    pub continues: bool,
}

type Stamp = Option<(SystemTime, u64)>;

struct Known {
    stamp: Stamp,
    read_at: SystemTime,
    file: Arc<File>,
}

pub struct Reader {
    content: Content,
    /// Each source with its files, once it has been listed.
    sources: Vec<(String, Option<Listing>)>,
    known: FxHashMap<String, Known>,
    last: Option<Reading>,
    pub bridge_metadata: Option<Arc<serde_json::Value>>,
}

/// What is known of the changes since the last reading.
#[derive(Clone, Copy)]
pub enum Hint<'h> {
    Touched(&'h BTreeSet<PathBuf>),
    /// Only the files' times and sizes can tell.
    Polled,
}

impl Reading {
    pub fn broken(&self) -> impl Iterator<Item = &Broken> {
        self.files.iter().filter_map(|file| file.broken.as_ref())
    }
}

/// `None` for a pipe, which can be read only once.
fn stamp_of(input: &Input) -> Stamp {
    let metadata = input.path.as_ref()?.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl File {
    fn is_empty(&self) -> bool {
        self.doc.is_none() && self.broken.is_none()
    }

    fn is_same(&self, other: &File) -> bool {
        self.broken == other.broken
            && self.doc.as_ref().map(|doc| doc.text()) == other.doc.as_ref().map(|doc| doc.text())
    }

    fn read(input: &Input, content: Content, before: Option<&File>) -> Self {
        let last_good = before.and_then(|before| before.schemas.clone());
        let doc = match content {
            Content::Manifests if input.named || input.has_data_name() => input.doc().map(Some),
            Content::Manifests => Ok(None),
            // What was a schema and is now empty or cut off is broken, not gone.
            Content::Schemas => match input.schema_doc() {
                Ok(None) if last_good.is_some() => {
                    input.doc().map(|doc| Some(doc).filter(|doc| doc.roots().next().is_none()))
                }
                doc => doc,
            },
        };
        let mut file =
            File { name: input.name.clone(), named: input.named, is_edited: before.is_some(), ..File::default() };
        let schemas = doc.and_then(|doc| {
            file.doc.clone_from(&doc);
            doc.filter(|_| content == Content::Schemas).map(formats::read).transpose()
        });
        match schemas {
            Ok(schemas) => {
                file.schemas = schemas;
                file.schemas.iter_mut().for_each(|schemas| schemas.warnings.extend_from_slice(&input.warnings));
            }
            Err(error) => {
                let reread = input.path.as_deref().filter(|path| error.position.is_some() && path.is_file());
                let text = reread.and_then(|path| files::read_text(path).ok()).unwrap_or_default();
                (file.schemas, file.broken) = (last_good, Some(Broken { error, text: text.into() }));
            }
        }
        file
    }
}

impl Reader {
    pub fn new(sources: &[String], content: Content) -> Self {
        let sources = sources.iter().map(|source| (source.clone(), None)).collect();
        Self { content, sources, known: FxHashMap::default(), last: None, bridge_metadata: None }
    }

    fn reading_of(&self, files: Vec<Arc<File>>) -> Reading {
        let found = files.iter().filter(|file| !file.named).filter_map(|file| file.schemas.as_ref());
        let is_copy = duplicates::is_snapshot_of(&Vec::from_iter(found));
        let (copies, originals): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| !file.named && file.schemas.as_ref().is_some_and(&is_copy));
        let (schemas, set_aside) = self.without_copies(&originals);
        let mut catalog = Catalog::new(&schemas);
        let listings = self.sources.iter().filter_map(|(_, listing)| listing.as_ref());
        let copies = copies.iter().map(|file| LeftOut { path: file.name.clone(), reason: Reason::Snapshot });
        catalog.left_out = listings.flat_map(|listing| listing.left_out.clone()).chain(copies).collect();
        catalog.bridge_metadata.clone_from(&self.bridge_metadata);
        Reading { catalog: Arc::new(catalog), files, copies: set_aside.into(), ..Reading::default() }
    }

    /// Source by source: between the sources that a person lists, the first counts.
    fn without_copies(&self, files: &[&Arc<File>]) -> (Vec<SchemaFile>, Vec<Copy>) {
        let mut sources: FxHashMap<&str, &str> = FxHashMap::default();
        for (source, listing) in self.sources.iter().rev() {
            sources.extend(listing.iter().flat_map(|it| &it.inputs).map(|input| (&*input.name, source.as_str())));
        }
        let source_of = |file: &File| sources.get(&*file.name).copied().unwrap_or_default();
        let (mut schemas, mut set_aside) = (Vec::new(), Vec::new());
        for files in files.chunk_by(|a, b| source_of(a) == source_of(b)) {
            let source = source_of(files[0]);
            // A cluster lists its CRDs before the OpenAPI documents that repeat them.
            let folder = source::local_path(source).map(|path| path.strip_prefix(".").unwrap_or(path));
            if folder.is_none() && !source.starts_with("git:") {
                schemas.extend(files.iter().filter_map(|file| file.schemas.clone()));
                continue;
            }
            let candidates = files.iter().filter_map(|file| {
                let below = folder.and_then(|folder| Path::new(&file.name).strip_prefix(folder).ok()?.to_str());
                let (path, schemas) = (below.unwrap_or(&file.name), file.schemas.as_ref()?);
                Some(Candidate { path, schemas, is_edited: file.is_edited })
            });
            let (kept, copies) = copies::set_aside(&Vec::from_iter(candidates));
            schemas.extend(kept);
            set_aside.extend(copies);
        }
        (schemas, set_aside)
    }

    /// The files and folders among the sources.
    pub fn roots(&self) -> impl Iterator<Item = PathBuf> {
        let paths =
            self.sources.iter().filter_map(|(source, _)| source::local_path(source).or(kustomize::folder(source)));
        paths.filter(|path| path.is_file() || path.is_dir()).map(Path::to_path_buf)
    }

    /// Has the next reading ask git again, since `HEAD` may have moved.
    pub fn forget_revisions(&mut self) {
        self.forget(|source| source.starts_with("git:"));
    }

    fn forget(&mut self, is_outdated: impl Fn(&str) -> bool) {
        for (_, listing) in self.sources.iter().filter(|(source, _)| is_outdated(source)) {
            for input in listing.iter().flat_map(|listing| &listing.inputs) {
                self.known
                    .entry(input.name.clone())
                    .and_modify(|known| known.stamp = Some((SystemTime::UNIX_EPOCH, 0)));
            }
        }
    }

    /// Lists the files of every source that may have changed. One that is gone for now keeps its files.
    fn list(&mut self) -> Result<(Vec<Input>, Vec<Arc<File>>)> {
        let (mut all, mut gone) = (Vec::new(), Vec::new());
        for (source, listed) in &mut self.sources {
            let forgotten = |input: &Input| self.known.get(&input.name).is_some_and(|known| known.stamp.is_some());
            if source::local_path(source).is_some()
                || listed.as_ref().is_none_or(|listed| listed.inputs.iter().any(forgotten))
            {
                match (source::list(source), &listed) {
                    (Ok(listing), _) => *listed = Some(listing),
                    (Err(error), None) => return Err(error),
                    (Err(error), Some(Listing { inputs, .. })) => {
                        let before = inputs.iter().filter_map(|input| self.known.get(&input.name));
                        let kept = before.map(|known| File {
                            schemas: known.file.schemas.clone(),
                            name: known.file.name.clone(),
                            ..File::default()
                        });
                        let notice = File {
                            name: source.clone(),
                            broken: Some(Broken { error, text: "".into() }),
                            ..File::default()
                        };
                        gone.extend(kept.chain([notice]).map(Arc::new));
                        continue;
                    }
                }
            }
            all.extend(listed.iter().flat_map(|listed| listed.inputs.clone()));
        }
        let mut seen = FxHashSet::default();
        all.retain(|input| seen.insert(input.name.clone()));
        Ok((all, gone))
    }

    fn refresh(&self, input: &Input, hint: Hint<'_>) -> Known {
        let (stamp, before) = (stamp_of(input), self.known.get(&input.name));
        let doubtful = |before: &Known| match (hint, stamp, &input.path) {
            (Hint::Touched(touched), Some(_), Some(path)) => {
                touched.iter().any(|one| one.file_name() == path.file_name() && *one == super::watch::real_name(path))
            }
            (Hint::Polled, Some((modified, _)), _) => (modified..modified + COARSEST_CLOCK).contains(&before.read_at),
            _ => false,
        };
        if let Some(before) = before.filter(|before| before.stamp == stamp && !doubtful(before)) {
            return Known { file: Arc::clone(&before.file), ..*before };
        }
        let (read_at, before) = (SystemTime::now(), before.map(|before| &before.file));
        let file = File::read(input, self.content, before.map(Arc::as_ref));
        Known {
            stamp,
            read_at,
            file: before.filter(|before| before.is_same(&file)).map_or_else(|| Arc::new(file), Arc::clone),
        }
    }

    /// `None` if nothing has changed. A long first reading shows what it has so far to `glimpse`.
    pub fn read(&mut self, hint: Hint<'_>, glimpse: &dyn Fn(Reading)) -> Result<Option<Reading>> {
        self.forget(|source| kustomize::folder(source).is_some());
        let (inputs, gone) = self.list()?;
        let (mut files, mut next_glimpse) = (Vec::new(), Instant::now());
        for (number, batch) in inputs.chunks(BATCH).enumerate() {
            if self.last.is_none() && number > 0 && Instant::now() >= next_glimpse {
                let started = Instant::now();
                glimpse(Reading { progress: Some((number * BATCH, inputs.len())), ..self.reading_of(files.clone()) });
                next_glimpse = Instant::now() + GLIMPSE_INTERVAL.max(started.elapsed() * 10);
            }
            for known in batch.par_iter().map(|input| self.refresh(input, hint)).collect::<Vec<_>>() {
                files.extend(Some(Arc::clone(&known.file)).filter(|file| !file.is_empty()));
                self.known.insert(known.file.name.clone(), known);
            }
        }
        files.extend(gone);
        let listed: FxHashSet<&str> = self
            .sources
            .iter()
            .flat_map(|(_, listing)| listing)
            .flat_map(|it| &it.inputs)
            .map(|one| &*one.name)
            .collect();
        self.known.retain(|name, _| listed.contains(name.as_str()));

        let changed = self.last.as_ref().map(|last| differences(&last.files, &files));
        if changed.as_ref().is_some_and(Vec::is_empty) {
            return Ok(None);
        }
        let mut reading = Reading { changed: changed.unwrap_or_default(), ..self.reading_of(files) };
        // After a broken save the catalog is the very same, so that nothing is derived from it again.
        if let Some(last) = self.last.as_ref().filter(|last| same_entries(&last.catalog, &reading.catalog)) {
            reading.catalog = Arc::clone(&last.catalog);
        }
        self.last = Some(reading.clone());
        Ok(Some(reading))
    }
}

fn same_entries(a: &Catalog, b: &Catalog) -> bool {
    a.warnings == b.warnings
        && a.left_out == b.left_out
        && a.entries().iter().map(Arc::as_ptr).eq(b.entries().iter().map(Arc::as_ptr))
}

/// The names of the files that are new, gone or different.
fn differences(before: &[Arc<File>], after: &[Arc<File>]) -> Vec<String> {
    let mut old: FxHashMap<&str, &Arc<File>> = before.iter().map(|file| (file.name.as_str(), file)).collect();
    let mut names = BTreeSet::new();
    for (name, file) in after.iter().map(|file| (file.name.as_str(), file)).collect::<FxHashMap<_, _>>() {
        if !old.remove(name).is_some_and(|old| Arc::ptr_eq(old, file) || old.is_same(file)) {
            names.insert(name);
        }
    }
    names.extend(old.into_keys());
    names.into_iter().map(str::to_owned).collect()
}
