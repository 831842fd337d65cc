//! What an SDK has besides the names of its entries: modules, and the methods of resources.

use rustc_hash::FxHashSet;

use super::symbols::{Address, plain};
use super::{Release, ShapeId, Surface, SymbolId};
use crate::migrate::change::entry::EntryChange;
use crate::migrate::program::model::{Meaning, Timing};
use crate::projection::Package;
use crate::schema::{Entry, EntryKind};

/// The package and the modules in the dotted `path`.
fn module_at(path: &str) -> Vec<String> {
    [vec![plain(path.split('.').next().unwrap_or_default())], Address::parse(path).modules].concat()
}

impl Release<'_> {
    fn has_module(&self, path: &[String]) -> bool {
        let gather = || {
            let mut all = FxHashSet::default();
            for index in 0..self.catalog.entries().len() {
                let package = plain(&self.sdk.package(index).name);
                let modules = self.sdk.module_path(index, self.language);
                let path: Vec<String> = [package].into_iter().chain(modules.iter().map(|it| plain(it))).collect();
                all.extend((1..=path.len()).map(|length| path[..length].to_vec()));
            }
            all
        };
        self.modules.get_or_init(gather).contains(path)
    }
}

impl<'a> Surface<'a> {
    /// Whether the dotted `path` is a package of the schemas, or a module of one in either version.
    pub fn is_module(&self, path: &str) -> bool {
        self.old.has_module(&module_at(path)) || self.keeps_module(path)
    }

    /// Whether the new SDK has the module at the dotted `path`.
    pub fn keeps_module(&self, path: &str) -> bool {
        self.new.has_module(&module_at(path))
    }

    pub fn new_package(&self, entry: &Entry) -> Option<&'a Package> {
        Some(self.new.sdk.package(self.new.catalog.index_of(&entry.id)?))
    }

    /// The method that the language calls `name`, of the resource whose outputs are `shape`.
    pub fn method(&mut self, shape: ShapeId, name: &'a str) -> Option<SymbolId> {
        if !self.is_resource(shape) {
            return None;
        }
        if let Some(&known) = self.methods.get(&(shape, name)) {
            return known;
        }
        let pair = self.shape(shape).change.pair;
        let function = |release: &Release<'a>, resource: &Entry| {
            let (_, id) = resource.methods().find(|(own, _)| self.adapter.property(own) == name)?;
            release.catalog.get(id)
        };
        let old = function(self.old, pair.old.entry);
        let new = function(self.new, pair.new.entry);
        let change = old.map(|old| match new {
            Some(new) => EntryChange::between(self.upgrade, old, new),
            None => EntryChange::of(self.upgrade, old).gone(),
        });
        let symbol = change.map(|change| self.root_symbol(name, Meaning::Function(Timing::Output), change));
        let id = symbol.map(|symbol| self.keep(symbol));
        self.methods.insert((shape, name), id);
        id
    }

    /// Whether the package of `shape` has a resource called `name`, in any spelling.
    pub fn has_resource(&self, shape: ShapeId, name: &str) -> bool {
        let package = self.shape(shape).change.entry.group();
        let mut named =
            self.new.by_stem.get(&plain(name)).into_iter().flatten().map(|&at| &self.new.catalog.entries()[at]);
        named.any(|entry| entry.kind == EntryKind::Resource && entry.group() == package)
    }

    /// Whether `shape` is a provider, or the settings that one is configured with.
    pub fn is_provider(&self, shape: ShapeId) -> bool {
        let old = self.shape(shape).change.pair.old;
        old.is_root() && old.entry.kind == EntryKind::Provider
    }
}
