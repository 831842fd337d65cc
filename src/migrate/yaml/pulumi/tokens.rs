//! Finds the entry that a program means by a token, which it may write short and in any letter case.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diff::Upgrade;
use crate::projection::Sdk;
use crate::schema::{Catalog, Entry, EntryKind};

pub struct Tokens<'a> {
    pub upgrade: &'a Upgrade<'a>,
    pub old: Index<'a>,
    pub new: Index<'a>,
    /// `--to-version`.
    pub to_version: Option<&'a str>,
}

pub struct Index<'a> {
    catalog: &'a Catalog,
    sdk: Sdk,
    /// By lowercase token.
    entries: FxHashMap<(bool, String), &'a Arc<Entry>>,
    /// Each with whether its schema is the whole of it. Some CRDs are not all that `kubernetes:` stands for.
    packages: FxHashMap<String, bool>,
}

impl<'a> Tokens<'a> {
    pub fn new(upgrade: &'a Upgrade<'a>, to_version: Option<&'a str>) -> Self {
        let (old, new) = (upgrade.old_catalog(), upgrade.new_catalog());
        Self { upgrade, old: Index::new(old), new: Index::new(new), to_version }
    }

    /// Whether `text` has a token or a setting of an old package. A YAML key of the same name has a blank after it.
    pub fn are_named_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let begins_token =
            |name: &str| text.split(&format!("{name}:")).skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
        self.old.packages.keys().any(|name| begins_token(name) || text.contains(&format!("providers:{name}")))
    }
}

impl<'a> Index<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        let mut index =
            Self { catalog, sdk: Sdk::new(catalog), entries: Default::default(), packages: Default::default() };
        for entry in catalog.entries().iter().filter(|entry| entry.kind != EntryKind::Type) {
            let token = index.token(entry).to_lowercase();
            let package = token.strip_prefix("pulumi:providers:").or(token.split(':').next());
            index.packages.extend(package.map(|name| (name.to_owned(), entry.kube.is_none())));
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

    /// Whether the schema should have the entries of this package.
    pub fn describes(&self, package: &str) -> bool {
        self.packages.get(&package.to_lowercase()) == Some(&true)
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
