//! One version of an SDK: what it calls the entries of its catalog, and where it has them.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::holders::{Holding, Users, users_in};
use super::symbols::plain;
use crate::diff::Place;
use crate::migrate::program::model::Adapter;
use crate::projection::{Language, Projection, Sdk};
use crate::schema::{Catalog, EntryKind};

/// One catalog with its SDK's names.
pub struct Release<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) language: Language,
    pub(super) names_yield: bool,
    pub(super) sdk: Sdk,
    /// What programs import each package as.
    pub(super) import_names: Vec<String>,
    pub(super) by_stem: FxHashMap<String, Vec<usize>>,
    /// By the entry's index.
    projections: Vec<OnceLock<Projection>>,
    users: OnceLock<Users>,
    /// Each package with its modules, and all that leads to one.
    pub(super) modules: OnceLock<FxHashSet<Vec<String>>>,
}

impl<'a> Release<'a> {
    pub fn new(catalog: &'a Catalog, adapter: &dyn Adapter) -> Release<'a> {
        let (sdk, mut by_stem) = (Sdk::new(catalog), FxHashMap::<_, Vec<_>>::default());
        (0..catalog.entries().len()).for_each(|index| by_stem.entry(plain(sdk.stem(index))).or_default().push(index));
        Release {
            catalog,
            language: adapter.sdk_language(),
            names_yield: adapter.conventions().names_yield_to_resources,
            import_names: sdk.packages().iter().map(|it| it.import_name(adapter.sdk_language())).collect(),
            sdk,
            by_stem,
            projections: catalog.entries().iter().map(|_| OnceLock::new()).collect(),
            users: OnceLock::new(),
            modules: OnceLock::new(),
        }
    }

    /// The indexes of the entries that hold `place` in this way, if it is a named type.
    pub(super) fn users(&self, place: Place, holding: Holding) -> &[usize] {
        let index = self.catalog.index_of(&place.entry.id).filter(|_| place.is_root());
        let users = index.and_then(|index| self.users.get_or_init(|| users_in(self.catalog)).get(&(index, holding)));
        users.map_or(&[], Vec::as_slice)
    }

    /// Where names yield, that of a type or a function that would clash with one that a resource has.
    pub(super) fn yielded_stem(&self, index: usize) -> Option<String> {
        let stem = Some(self.sdk.stem(index)).filter(|_| self.names_yield)?;
        let (resource, yielded) = match self.catalog.entries()[index].kind {
            EntryKind::Type => (stem, format!("{stem}Type")),
            EntryKind::Function => stem.strip_prefix("Get").map(|rest| (rest, format!("Lookup{rest}")))?,
            _ => return None,
        };
        let module = |index| self.sdk.module_path(index, self.language);
        let clashes = |&other: &usize| {
            self.catalog.entries()[other].kind == EntryKind::Resource && module(other) == module(index)
        };
        self.by_stem.get(&plain(resource))?.iter().any(clashes).then_some(yielded)
    }

    /// The package and the modules of the type at `place`.
    pub(super) fn home(&self, place: Place) -> Vec<String> {
        let Some(index) = self.catalog.index_of(&place.entry.id) else { return Vec::new() };
        [vec![self.sdk.package(index).name.clone()], self.sdk.module_path(index, self.language)].concat()
    }

    /// The name of the type at `place`, before `Args` and the like.
    pub(super) fn stem(&self, place: Place) -> String {
        let Some(index) = self.catalog.index_of(&place.entry.id) else { return String::new() };
        if place.is_root() {
            return self.yielded_stem(index).unwrap_or_else(|| self.sdk.stem(index).to_owned());
        }
        let project = || Projection::of(self.catalog, place.entry, place.entry.schema());
        self.projections[index].get_or_init(project).type_stem(self.sdk.stem(index), place.entry, place.schema.id)
    }
}
