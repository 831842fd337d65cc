//! Where each entry of a catalog lives in each language's SDK, and what it is called there.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Language;
use super::casing::{lower_start, snake};
use super::modules::{Module, Package, Place, place_entries};
use super::scope::{Role, Scope};
use crate::schema::{Catalog, EntryKind, Family, Shape};

/// Made once for a catalog. Entries are given by their index in it.
#[derive(Debug)]
pub struct Sdk {
    packages: Vec<Package>,
    pub(super) places: Vec<Place>,
    is_plain: bool,
    spellings: [OnceLock<Spelling>; Language::ALL.len()],
}

/// An entry in one language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntryName {
    /// For `Sdk::module`.
    pub module: usize,
    /// The class, the function (`getZone`, `get_zone`, `LookupZone`), or the named type without `Args` and the like.
    pub name: String,
    /// The type of a resource's or function's arguments.
    pub args: String,
    /// The type of a function's result.
    pub result: String,
}

#[derive(Debug, Default)]
pub(super) struct Spelling {
    pub modules: Vec<Module>,
    pub scopes: Vec<Scope>,
    pub entries: Vec<EntryName>,
}

impl Sdk {
    pub fn new(catalog: &Catalog) -> Self {
        let (packages, places) = place_entries(catalog);
        Self { packages, places, is_plain: false, spellings: Default::default() }
    }

    /// For types of the documents themselves, without Pulumi: fields keep their names and shapes, and have one side.
    pub fn plain(catalog: &Catalog) -> Self {
        Self { is_plain: true, ..Self::new(catalog) }
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Gives the package of Kubernetes kinds another name than `crds`.
    pub fn name_kubernetes_package(&mut self, name: &str) {
        let kubernetes = self.packages.iter_mut().filter(|package| package.family == Family::Kubernetes);
        kubernetes.for_each(|package| name.clone_into(&mut package.name));
    }

    pub fn packages(&self) -> &[Package] {
        &self.packages
    }

    pub fn package(&self, entry: usize) -> &Package {
        &self.packages[self.places[entry].package]
    }

    /// What the names of an entry's nested types start with.
    pub fn stem(&self, entry: usize) -> &str {
        &self.places[entry].stem
    }

    /// Whether two entries are in one module.
    pub(super) fn are_neighbours(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|entry| (self.places[entry].package, &self.places[entry].module));
        one == other
    }

    /// The Pulumi token of a resource or function.
    pub fn token(&self, entry: usize) -> &str {
        &self.places[entry].token
    }

    pub fn name(&self, catalog: &Catalog, entry: usize, language: Language) -> &EntryName {
        &self.spelling(catalog, language).entries[entry]
    }

    pub fn module(&self, catalog: &Catalog, entry: usize, language: Language) -> &Module {
        let spelling = self.spelling(catalog, language);
        &spelling.modules[spelling.entries[entry].module]
    }

    /// The path of `module`, without naming every entry first.
    pub fn module_path(&self, entry: usize, language: Language) -> Vec<String> {
        self.package(entry).module_path(&self.places[entry].module, language)
    }

    pub(super) fn spelling(&self, catalog: &Catalog, language: Language) -> &Spelling {
        self.spellings[language as usize].get_or_init(|| match self.is_plain {
            true => self.spell_plainly(catalog, language),
            false => self.spell(catalog, language),
        })
    }

    /// Every entry is one type. Resources have the first claim to a name.
    fn spell_plainly(&self, catalog: &Catalog, language: Language) -> Spelling {
        let mut spelling = self.sort_into_modules(language);
        spelling.scopes.fill(Scope::of_plain_module(language));
        let mut entries: Vec<_> = catalog.entries().iter().enumerate().filter(|(_, it)| it.kind.is_in_sdk()).collect();
        entries.sort_by_key(|(_, entry)| entry.kind != EntryKind::Resource);
        for (index, entry) in entries {
            let (own, stem) = (&mut spelling.entries[index], self.stem(index));
            let (role, ending) = match entry.kind {
                EntryKind::Resource => (Role::Resource, "Resource"),
                _ => (Role::Plain, "Type"),
            };
            let wanted = [stem.to_owned(), format!("{stem}{ending}")];
            own.name = spelling.scopes[own.module].claim(&Scope::default(), language, role, &wanted, &entry.id);
        }
        spelling
    }

    /// Resources have the first claim to a name, then their arguments, then named types, then functions.
    fn spell(&self, catalog: &Catalog, language: Language) -> Spelling {
        let Spelling { modules, mut scopes, mut entries } = self.sort_into_modules(language);
        let of_kinds = |kinds: &'static [EntryKind]| {
            catalog.entries().iter().enumerate().filter(move |(_, entry)| kinds.contains(&entry.kind))
        };
        let nothing = Scope::default();
        for (index, entry) in of_kinds(&[EntryKind::Provider, EntryKind::Resource]) {
            let (own, stem) = (&mut entries[index], self.stem(index));
            let wanted = [stem.to_owned(), format!("{stem}Resource")];
            own.name = scopes[own.module].claim(&nothing, language, Role::Resource, &wanted, &entry.id);
        }
        let mut claims: Vec<_> = of_kinds(&[EntryKind::Provider, EntryKind::Resource, EntryKind::Type]).collect();
        // In Python, a type that is named like a resource keeps its `Args`.
        claims.sort_by_key(|(_, entry)| (entry.kind == EntryKind::Type) != (language == Language::Python));
        for (index, entry) in claims {
            let (own, stem) = (&mut entries[index], self.stem(index));
            let mut claim =
                |role, wanted: &[String]| scopes[own.module].claim(&nothing, language, role, wanted, &entry.id);
            if entry.kind == EntryKind::Type {
                let is_object = matches!(entry.schema_once().shape, Shape::Object(_));
                let role = if is_object { Role::of_object(language, self.package(index)) } else { Role::Choice };
                own.name = claim(role, &[stem.into(), format!("{stem}Type")]);
            } else {
                own.args = claim(Role::Arguments, &[format!("{}Args", own.name), format!("{}InitArgs", own.name)]);
            }
        }
        for (index, entry) in of_kinds(&[EntryKind::Function]) {
            let (own, mut stem) = (&mut entries[index], self.stem(index).to_owned());
            let scope = &mut scopes[own.module];
            if language == Language::Go
                && ["", "Args", "Result"].iter().any(|suffix| scope.has(&format!("{stem}{suffix}")))
            {
                let renamed = |from, to| Some(format!("{to}{}", stem.strip_prefix(from)?));
                stem = renamed("Get", "Lookup").or_else(|| renamed("New", "Create")).unwrap_or(stem);
            }
            let name = match language {
                Language::TypeScript | Language::Java => lower_start(&stem),
                Language::Python | Language::Rust => snake(&stem),
                Language::Go | Language::CSharp => stem.clone(),
            };
            let mut claim = |role, wanted: &[String]| scope.claim(&nothing, language, role, wanted, &entry.id);
            own.name = claim(Role::Function, &[name]);
            own.args = claim(Role::FunctionArguments, &[format!("{stem}Args"), format!("{stem}InvokeArgs")]);
            own.result = claim(Role::FunctionResult, &[format!("{stem}Result"), format!("{stem}InvokeResult")]);
        }
        Spelling { modules, scopes, entries }
    }

    fn sort_into_modules(&self, language: Language) -> Spelling {
        let mut spelling = Spelling::default();
        let mut by_place: FxHashMap<(usize, &str), usize> = FxHashMap::default();
        let mut by_path: FxHashMap<Module, usize> = FxHashMap::default();
        for place in &self.places {
            let module = *by_place.entry((place.package, &place.module)).or_insert_with(|| {
                let path = self.packages[place.package].module_path(&place.module, language);
                *by_path.entry(Module { package: place.package, path }).or_insert_with_key(|module| {
                    spelling.modules.push(module.clone());
                    spelling.modules.len() - 1
                })
            });
            spelling.entries.push(EntryName { module, ..EntryName::default() });
        }
        spelling.scopes.resize_with(spelling.modules.len(), Scope::default);
        spelling
    }
}
