//! Sources of which few kinds are needed. A CRD in a folder is parsed without its schemas until one is asked for.
//!
//! Which kinds a file defines, and any fault around its schemas, is known at once, as after `load`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Input, Listing, Schemas};
use crate::error::{Error, Result};
use crate::schema::{Catalog, Entry, SchemaFile};

pub struct Outlined {
    /// Take an entry through `whole` before looking at its schema.
    pub catalog: Catalog,
    /// The files that were outlined, by name.
    files: IndexMap<String, (Input, OnceLock<Result<SchemaFile>>)>,
    has_failed: AtomicBool,
}

/// The entries of a file, and whether they lack their schemas.
pub(super) struct Glance {
    pub file: Option<SchemaFile>,
    pub is_outline: bool,
}

impl Outlined {
    pub fn load(sources: &[String]) -> Result<Self> {
        let listings: Vec<Listing> = sources.iter().map(|source| super::list(source)).collect::<Result<_>>()?;
        let inputs = Vec::from_iter(listings.iter().flat_map(|listing| &listing.inputs));
        let glances: Vec<_> = inputs.par_iter().with_max_len(1).map(|input| input.glance()).collect();
        let mut glances: Vec<Glance> = glances.into_iter().collect::<Result<_>>()?;
        complete_copies(&inputs, &mut glances)?;

        let outlined = inputs.iter().zip(&glances).filter(|(_, glance)| glance.is_outline);
        let files = outlined.map(|(&input, _)| (input.name.clone(), (input.clone(), OnceLock::new()))).collect();
        let (mut all, mut read) = (Schemas::default(), glances.into_iter().map(|glance| glance.file));
        for (source, listing) in sources.iter().zip(listings) {
            let own = read.by_ref().take(listing.inputs.len()).collect();
            all.add(source, super::sift(source, listing, own)?)?;
        }
        Ok(Self { catalog: all.into_catalog(), files, has_failed: AtomicBool::new(false) })
    }

    /// The entry with its schema. After a `None`, `failure` says why.
    pub fn whole(&self, entry: &Arc<Entry>) -> Option<Arc<Entry>> {
        let Some(index) = self.files.get_index_of(entry.doc.name()) else { return Some(Arc::clone(entry)) };
        let found = self.read(index).as_ref().ok().and_then(|file| file.entries.iter().find(|it| it.id == entry.id));
        self.has_failed.fetch_or(found.is_none(), Ordering::Relaxed);
        found.cloned()
    }

    fn read(&self, index: usize) -> &Result<SchemaFile> {
        let (input, whole) = &self.files[index];
        whole.get_or_init(|| crate::formats::read(input.doc()?))
    }

    /// If an entry could not be had: the first fault in any file, so that it does not matter which was asked for first.
    pub fn failure(&self) -> Option<Error> {
        self.has_failed.load(Ordering::Relaxed).then(|| {
            let first = (0..self.files.len()).find_map(|index| self.read(index).as_ref().err().cloned());
            first.unwrap_or_else(|| Error::new("a CRD changed while it was read").hint("Run this again."))
        })
    }

    /// Those that only the whole files gave.
    pub fn later_warnings(&self) -> impl Iterator<Item = &Error> {
        self.files.values().filter_map(|(_, whole)| whole.get()?.as_ref().ok()).flat_map(|file| &file.warnings)
    }
}

/// Only their schemas tell whether two definitions of one entry differ.
fn complete_copies(inputs: &[&Input], glances: &mut [Glance]) -> Result<()> {
    let mut copies = FxHashMap::<String, usize>::default();
    for entry in glances.iter().flat_map(|glance| &glance.file).flat_map(|file| &file.entries) {
        *copies.entry(entry.id.clone()).or_default() += 1;
    }
    let has_copy = |file: &SchemaFile| file.entries.iter().any(|entry| copies[&entry.id] > 1);
    let complete = |(glance, input): (&mut Glance, &&Input)| {
        if glance.is_outline && glance.file.as_ref().is_some_and(has_copy) {
            *glance = Glance { file: input.schema_file()?, is_outline: false };
        }
        Ok(())
    };
    glances.par_iter_mut().zip(inputs).with_max_len(1).map(complete).collect::<Vec<_>>().into_iter().collect()
}
