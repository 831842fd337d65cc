//! Finds the entry that a program means by a token, which it may write short and in any letter case.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::{Kinds, Upgrade};
use crate::projection::Sdk;
use crate::schema::{Catalog, Entry, EntryKind};

pub struct Tokens<'a> {
    pub upgrade: &'a Upgrade<'a>,
    pub old: Index<'a>,
    pub new: Index<'a>,
    pub new_kinds: Kinds<'a>,
}

pub struct Index<'a> {
    catalog: &'a Catalog,
    sdk: Sdk,
    /// By lowercase token.
    entries: FxHashMap<(bool, String), &'a Arc<Entry>>,
    packages: FxHashSet<String>,
}

impl<'a> Tokens<'a> {
    pub fn new(upgrade: &'a Upgrade<'a>) -> Self {
        let (old, new) = (upgrade.old_catalog(), upgrade.new_catalog());
        Self { upgrade, old: Index::new(old), new: Index::new(new), new_kinds: Kinds::of(new) }
    }

    pub fn are_named_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.old
            .packages
            .iter()
            .any(|name| text.contains(&format!("{name}:")) || text.contains(&format!("providers:{name}")))
    }
}

impl<'a> Index<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let mut index =
            Self { catalog, sdk: Sdk::new(catalog), entries: Default::default(), packages: Default::default() };
        for entry in catalog.entries().iter().filter(|entry| entry.kind != EntryKind::Type) {
            let token = index.token(entry).to_lowercase();
            let package = token.strip_prefix("pulumi:providers:").or(token.split(':').next());
            index.packages.extend(package.map(str::to_owned));
            index.entries.insert((entry.kind == EntryKind::Function, token), entry);
        }
        index
    }

    pub fn token(&self, entry: &Entry) -> String {
        match (entry.kind, self.catalog.index_of(&entry.id)) {
            (EntryKind::Provider, _) | (_, None) => format!("pulumi:providers:{}", entry.group()),
            (_, Some(index)) => self.sdk.token(index).to_owned(),
        }
    }

    /// `pkg:Name` stands for `pkg:index:Name`, and `pkg:module:Name` for `pkg:module/name:Name`.
    pub fn find(&self, written: &str, is_function: bool) -> Option<&'a Arc<Entry>> {
        let written = written.to_lowercase();
        let (package, rest) = written.split_once(':')?;
        let (module, name) = rest.split_once(':').unwrap_or(("index", rest));
        let spellings = [format!("{package}:{module}:{name}"), format!("{package}:{module}/{name}:{name}")];
        spellings.into_iter().find_map(|token| self.entries.get(&(is_function, token)).copied())
    }
}
