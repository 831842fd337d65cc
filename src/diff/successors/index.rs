//! The new catalog's entries by the words of their names, and by what a notice may call them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::notice::Mention;
use super::words::words;
use crate::diff::pairing::plain;
use crate::schema::{Catalog, Entry, EntryKind, Family};

#[derive(Default)]
pub struct Index {
    /// Each entry but the named types: its place in the catalog, and its words.
    entries: Vec<(usize, Vec<String>)>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// For each Pulumi module, the others that its resources' aliases are in.
    former_modules: FxHashMap<String, FxHashSet<String>>,
}

/// A Pulumi token's module, without the file that it names. Empty for `index`, and in the other families.
pub fn module(entry: &Entry) -> &str {
    if entry.family() == Family::Pulumi { module_of(&entry.id) } else { "" }
}

fn module_of(token: &str) -> &str {
    token.split([':', '/']).nth(1).filter(|module| *module != "index").unwrap_or_default()
}

/// The words of an entry's name, without what all of its provider or its kind begin with.
pub fn entry_words(entry: &Entry) -> Vec<String> {
    match entry.family() {
        Family::Terraform => words(entry.terraform_type().split_once('_').map_or(entry.terraform_type(), |it| it.1)),
        Family::Kubernetes => words(entry.name()),
        Family::Pulumi => [words(module(entry)), words(entry.name().trim_start_matches("get"))].concat(),
    }
}

impl Index {
    pub fn of(catalog: &Catalog) -> Self {
        let mut index = Self::default();
        for (at, entry) in catalog.entries().iter().enumerate().filter(|(_, entry)| entry.kind != EntryKind::Type) {
            index.entries.push((at, entry_words(entry)));
            for former in entry.aliases.iter().map(|alias| module_of(alias)).filter(|it| *it != module(entry)) {
                index.former_modules.entry(module(entry).to_owned()).or_default().insert(former.to_owned());
            }
            let names = match entry.family() {
                Family::Terraform => vec![entry.terraform_type().to_owned()],
                Family::Kubernetes => vec![entry.name().to_owned()],
                // A bridged provider's notices may have the Terraform type.
                Family::Pulumi => {
                    let bridged = [entry.group(), module(entry), entry.name().trim_start_matches("get")].concat();
                    vec![entry.name().to_owned(), bridged]
                }
            };
            names.iter().for_each(|name| index.by_name.entry(plain(name)).or_default().push(at));
        }
        index
    }

    /// Whether resources of the module of `old` have moved to that of `new`.
    pub fn took_over_module(&self, old: &Entry, new: &Entry) -> bool {
        self.former_modules.get(module(new)).is_some_and(|former| former.contains(module(old)))
    }

    /// The entries of the same kind and provider as `entry`, with their words.
    pub fn like<'c>(
        &'c self,
        catalog: &'c Catalog,
        entry: &'c Entry,
    ) -> impl Iterator<Item = (&'c Arc<Entry>, &'c [String])> {
        let all = self.entries.iter().map(|(at, words)| (&catalog.entries()[*at], &words[..]));
        all.filter(|(other, _)| other.kind == entry.kind && is_of_same_package(other, entry))
    }

    /// The one entry that a notice about `entry`, or about a field of it, can mean.
    pub fn mentioned<'c>(&self, catalog: &'c Catalog, mention: &Mention, entry: &Entry) -> Option<&'c Arc<Entry>> {
        let named = self.by_name.get(mention.last())?.iter().map(|at| &catalog.entries()[*at]);
        let is_in_module = |other: &Entry| mention.parts.contains(&plain(module(other)));
        let may_be_meant = |other: &&Arc<Entry>| {
            let is_elsewhere = mention.parts.len() > 1 && !module(other).is_empty() && !is_in_module(other);
            other.id != entry.id && is_of_same_package(other, entry) && !is_elsewhere
        };
        let remoteness =
            |other: &Entry| (!is_in_module(other), other.kind != entry.kind, module(other) != module(entry));
        let mut meant: Vec<_> = named.filter(may_be_meant).map(|other| (remoteness(other), other)).collect();
        meant.sort_by_key(|(remoteness, _)| *remoteness);
        match meant[..] {
            // Of a kind's versions, the catalog has the preferred one first.
            [(first, one), (second, _), ..] if first == second && one.kube.is_none() => None,
            _ => meant.first().map(|(_, other)| *other),
        }
    }
}

/// A Kubernetes kind may move to another group.
fn is_of_same_package(a: &Entry, b: &Entry) -> bool {
    a.family() == b.family() && (a.kube.is_some() || a.group() == b.group())
}
