//! The headings over a long catalog: API groups, modules or services, with what is seldom wanted set aside.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::schema::search::is_list_kind;
use crate::schema::{Catalog, Entry, EntryKind, Family};

/// A catalog this short is one flat list.
pub const FEW_ENTRIES: usize = 30;

/// In the order of its siblings: what is set aside comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Name<'c> {
    is_aside: bool,
    text: &'c str,
}

pub struct Heading {
    pub name: String,
    pub is_aside: bool,
    pub key: u64,
    parent: Option<usize>,
    /// How many entries are below it, without those that are set aside there.
    pub count: usize,
    pub items: Vec<Item>,
}

/// By its place among the headings, or in the catalog.
#[derive(Clone, Copy)]
pub enum Item {
    Heading(usize),
    Entry(usize),
}

#[derive(Default)]
pub struct Outline {
    pub top: Vec<Item>,
    pub headings: Vec<Heading>,
    /// For each entry, the heading directly above it.
    holders: Vec<Option<usize>>,
}

/// A Pulumi token's module, without the file that a bridged provider adds to it. Empty for the main one.
pub fn module_of(entry: &Entry) -> &str {
    let module = entry.id.rsplit(':').nth(1).filter(|_| entry.kind != EntryKind::Provider).unwrap_or_default();
    let own_file = |(_, file): &(&str, &str)| file.eq_ignore_ascii_case(entry.name());
    let module = module.rsplit_once('/').filter(own_file).map_or(module, |(module, _)| module);
    if module == "index" { "" } else { module }
}

/// The first two words of a Terraform type: `aws_s3` for `data.aws_s3_bucket`.
fn service_of(entry: &Entry) -> Option<&str> {
    let has_one =
        entry.family() == Family::Terraform && !matches!(entry.kind, EntryKind::Provider | EntryKind::ProviderFunction);
    let name = has_one.then(|| entry.terraform_type())?;
    Some(name.match_indices('_').nth(1).map_or(name, |(end, _)| &name[..end]))
}

struct Rules {
    has_packages: bool,
    has_services: bool,
}

impl Rules {
    fn of(catalog: &Catalog) -> Self {
        let entries = catalog.entries().iter();
        let (first, last) = (entries.clone().next(), entries.clone().next_back());
        let services: Vec<&str> = entries.filter_map(|entry| service_of(entry)).collect();
        Self {
            // The catalog is sorted by family and group.
            has_packages: first
                .zip(last)
                .is_some_and(|(a, b)| (a.family(), a.group()) != (b.family(), b.group()) && b.package.is_some()),
            // Headings with an entry or two each would only be in the way.
            has_services: FxHashSet::from_iter(&services).len() * 5 <= services.len() * 2,
        }
    }

    /// The headings above an entry, the outermost first.
    fn names<'c>(&self, catalog: &Catalog, entry: &'c Entry) -> Vec<Name<'c>> {
        let usual = |text: &'c str| (!text.is_empty()).then_some(Name { is_aside: false, text });
        let aside = |text: &'c str| Some(Name { is_aside: true, text });
        let package = usual(entry.group()).filter(|_| self.has_packages);
        let lists = || aside("Lists").filter(|_| is_list_kind(catalog, entry));
        let names = match (entry.family(), entry.kind) {
            (Family::Kubernetes, EntryKind::Type) => {
                let id = entry.id.strip_prefix("type:").unwrap_or(&entry.id);
                vec![aside("Named types"), id.rsplit_once('.').and_then(|(package, _)| usual(package))]
            }
            (Family::Kubernetes, _) => vec![usual(entry.group()).or(usual("core")), lists()],
            (Family::Terraform, kind) => {
                let set_aside = match kind {
                    EntryKind::ProviderFunction => aside("Functions"),
                    EntryKind::ListResource => aside("List resources"),
                    EntryKind::Identity => aside("Identities"),
                    _ => None,
                };
                vec![package, service_of(entry).filter(|_| self.has_services).and_then(usual), set_aside]
            }
            (Family::Pulumi, kind) => {
                let (module, version) = module_of(entry).split_once('/').unwrap_or((module_of(entry), ""));
                match kind {
                    EntryKind::Type => vec![package, aside("Named types"), usual(module), usual(version)],
                    EntryKind::Function if module.is_empty() => vec![package, aside("Functions")],
                    _ => vec![package, usual(module), usual(version), lists()],
                }
            }
        };
        names.into_iter().flatten().collect()
    }
}

impl Outline {
    pub fn of(catalog: &Catalog) -> Self {
        let entries = catalog.entries();
        let rules = (entries.len() > FEW_ENTRIES).then(|| Rules::of(catalog));
        let names = |entry| rules.as_ref().map(|rules| rules.names(catalog, entry)).unwrap_or_default();
        let mut placed: Vec<(Vec<Name<'_>>, usize)> = entries.iter().map(|entry| names(entry)).zip(0..).collect();
        // The core group keeps its place at the top.
        let is_core = |number: usize| entries[number].kube.as_ref().is_some_and(|kube| kube.group.is_empty());
        placed.sort_by(|a, b| (!is_core(a.1), a).cmp(&(!is_core(b.1), b)));
        let mut outline = Self { holders: vec![None; entries.len()], ..Self::default() };
        let mut open: Vec<(Name<'_>, usize)> = Vec::new();
        for (names, number) in placed {
            open.truncate(open.iter().zip(&names).take_while(|((own, _), name)| own == *name).count());
            for &name in &names[open.len()..] {
                let (parent, own) = (open.last().map(|(_, parent)| *parent), outline.headings.len());
                let key = FxBuildHasher.hash_one((parent.map(|parent| outline.headings[parent].key), name));
                let (is_aside, items) = (name.is_aside, Vec::new());
                outline.headings.push(Heading { name: name.text.to_owned(), is_aside, key, parent, count: 0, items });
                outline.add(parent, Item::Heading(own));
                open.push((name, own));
            }
            outline.holders[number] = open.last().map(|(_, heading)| *heading);
            outline.add(outline.holders[number], Item::Entry(number));
            let counted_from = open.iter().rposition(|(name, _)| name.is_aside).unwrap_or(0);
            open[counted_from..].iter().for_each(|(_, heading)| outline.headings[*heading].count += 1);
        }
        outline
    }

    fn add(&mut self, holder: Option<usize>, item: Item) {
        holder.map_or(&mut self.top, |holder| &mut self.headings[holder].items).push(item);
    }

    /// The headings above an entry, the nearest first.
    pub fn above(&self, entry: usize) -> impl Iterator<Item = &Heading> {
        let numbers = std::iter::successors(self.holders[entry], |&heading| self.headings[heading].parent);
        numbers.map(|heading| &self.headings[heading])
    }
}
