//! Names in the languages where a file says which namespace its types are in, and its path does not.
//!
//! A unit is then all that is built together. Its own types hide those of libraries and of other units.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{Exported, Kind, Module, NodeId};
use super::program::Program;
use super::resolver::{Definition, LibraryName, Resolver};

#[derive(Default)]
pub struct Namespaces {
    /// By qualified name, what `Builder::publish` was given.
    published: FxHashMap<Box<str>, Vec<NodeId>>,
    /// The units that have types in each namespace, or in one inside it.
    holders: FxHashMap<Box<str>, Vec<u32>>,
    /// For each unit, the imports that count in all its files.
    everywhere: FxHashMap<u32, Vec<NodeId>>,
    /// For each module, what the names that it does not declare may mean.
    meanings: Vec<OnceLock<Meanings>>,
    /// For each module, two names that it does not use.
    spare_names: Vec<OnceLock<[String; 2]>>,
}

type Meanings = FxHashMap<Box<str>, Vec<Meaning>>;

enum Meaning {
    Node(NodeId),
    /// The dotted path of a library, or of something in one, and the import that leads to it.
    Path(String, Option<NodeId>),
    /// The SDK's module at this path may have the name.
    Guess(String, Option<NodeId>),
}

impl Namespaces {
    pub(super) fn new(modules: &[Module], unit_by_module: &[u32]) -> Namespaces {
        let mut all = Namespaces::default();
        for (module, &unit) in modules.iter().zip(unit_by_module) {
            all.meanings.push(OnceLock::new());
            all.spare_names.push(OnceLock::new());
            for (name, node) in &module.published {
                all.published.entry(name.clone()).or_default().push(*node);
                for (end, _) in name.match_indices('.').filter(|&(end, _)| end > 0) {
                    let holders = all.holders.entry(name[..end].into()).or_default();
                    holders.extend((holders.last() != Some(&unit)).then_some(unit));
                }
            }
            for export in &module.exports {
                if let Kind::Export(Exported::Everywhere, import) = module.nodes[export.index as usize].kind {
                    all.everywhere.entry(unit).or_default().push(import);
                }
            }
        }
        all
    }
}

impl<'a> Program<'a> {
    /// The type with this qualified name, as `user` sees it. Other units only offer what is in a namespace.
    fn type_called(&self, user: NodeId, name: &str) -> Option<NodeId> {
        let found = self.namespaces.published.get(name)?;
        let own = found.iter().find(|&&it| self.unit_of(it) == self.unit_of(user));
        own.or(found.first().filter(|_| name.contains('.'))).copied()
    }

    /// The functions that the `Member` `callee` may call with its object as their first argument.
    pub fn extension_methods(&self, callee: NodeId) -> Vec<NodeId> {
        let Kind::Member { name, .. } = *self.kind(callee) else { return Vec::new() };
        let key = self.conventions.is_class_based.then(|| [".", self.slice(callee, name)].concat());
        let Some(found) = key.and_then(|key| self.namespaces.published.get(&*key)) else { return Vec::new() };
        let is_in_reach = |&function: &NodeId| self.own.binary_search(&function.module).is_ok();
        found.iter().copied().filter(is_in_reach).collect()
    }

    /// The other declarations of a class that is written in parts.
    pub fn other_parts(&self, class: NodeId) -> Vec<NodeId> {
        let Some(&Kind::Define { target, .. }) = self.parent_kind(class) else { return Vec::new() };
        let header = self.file(class).slice(self.span(class).start..self.span(target).start);
        let published = self.module(class).published.iter().filter(|_| header.contains("partial "));
        let namesakes = published.filter(|it| it.1 == target).flat_map(|(name, _)| &self.namespaces.published[name]);
        let others = namesakes.filter(|&&other| other != target && self.unit_of(other) == self.unit_of(class));
        others.filter_map(|&other| self.class_named(other)).collect()
    }

    /// The class that the declaration of `name` makes.
    fn class_named(&self, name: NodeId) -> Option<NodeId> {
        let Kind::Define { value, .. } = *self.parent_kind(name)? else { return None };
        matches!(self.kind(value), Kind::Class { .. }).then_some(value)
    }

    /// The name of the type `name` that is declared inside `class`, or else its `Field` of that name.
    pub(super) fn member_of_class(&self, class: NodeId, name: &str) -> Option<NodeId> {
        let Kind::Class { members, .. } = self.kind(class) else { return None };
        let field = members.iter().copied().find(|&member| self.key(member) == Some(name))?;
        match *self.kind(field) {
            Kind::Field { value: Some(value), .. } if let Kind::Define { target, .. } = *self.kind(value) => {
                Some(target)
            }
            _ => Some(field),
        }
    }

    /// Two names for the parameters of new lambdas in the file of `node`, which may not hide a variable.
    pub fn spare_names(&self, node: NodeId) -> [&str; 2] {
        let find = || {
            let module = self.module(node);
            let names = module.nodes.iter().filter(|it| matches!(it.kind, Kind::Name(_)));
            let used: FxHashSet<&str> = names.map(|name| module.file.slice(name.extent.span())).collect();
            ["v", "w"].map(|first| {
                let mut candidates =
                    std::iter::once(first.to_owned()).chain((2..).map(|count| format!("{first}{count}")));
                candidates.find(|name| !used.contains(name.as_str())).unwrap_or_default()
            })
        };
        self.namespaces.spare_names[node.module as usize].get_or_init(find).each_ref().map(String::as_str)
    }

    /// Whether the file of `node` has something called `name` that is no local variable.
    pub fn has_name(&self, node: NodeId, name: &str) -> bool {
        let meanings = self.namespaces.meanings[node.module as usize].get();
        self.module(node).globals.contains_key(name) || meanings.is_some_and(|it| it.contains_key(name))
    }

    /// The units whose types the files of `unit` may name.
    pub(super) fn units_in_sight(&self, unit: u32) -> Vec<u32> {
        let mut written = FxHashSet::default();
        for module in self.units[unit as usize].modules.iter().map(|&index| &self.modules[index as usize]) {
            written.extend(module.namespaces.iter().map(|it| &**it));
            written.extend(module.imports.iter().filter_map(|&import| self.import_text(import)));
            written.extend(self.adapter.implied_imports(module.file).iter().map(|(_, path)| path.as_str()));
            // A qualified name needs no import.
            let names = module.nodes.iter().filter(|node| matches!(node.kind, Kind::Name(None)));
            written.extend(names.map(|name| module.file.slice(name.extent.span())));
        }
        let outwards = |name| std::iter::successors(Some(name), |inner: &&str| Some(inner.rsplit_once('.')?.0));
        let holders =
            written.into_iter().filter_map(|name| outwards(name).find_map(|it| self.namespaces.holders.get(it)));
        holders.flatten().copied().collect()
    }
}

impl<'a> Resolver<'_, 'a> {
    /// What the qualified name `path` means to `user`.
    pub fn qualified(self, user: NodeId, path: &str) -> Definition<'a> {
        match self.meaning_of(user, path, None) {
            Meaning::Node(node) => Definition::Node(node),
            Meaning::Path(path, _) | Meaning::Guess(path, _) => Definition::library(path, None),
        }
    }

    fn meaning_of(self, user: NodeId, path: &str, through: Option<NodeId>) -> Meaning {
        let path = path.trim_start_matches("global::");
        if let Some(node) = self.program.type_called(user, path) {
            return Meaning::Node(node);
        }
        let is_own = self.program.namespaces.holders.contains_key(path);
        let otherwise = || if is_own { path.to_owned() } else { self.program.adapter.library(path) };
        Meaning::Path(self.sdks.published_path(path).unwrap_or_else(otherwise), through)
    }

    /// What a name may mean that its file does not declare. Guesses come first, and what stands if none holds is last.
    pub(super) fn in_namespaces(self, name: NodeId) -> Vec<Definition<'a>> {
        let (program, text) = (self.program, self.program.text(name));
        let meanings = program.namespaces.meanings[name.module as usize].get_or_init(|| self.gather_meanings(name));
        let library = |owner: &String, member: Option<&'a str>, through: &Option<NodeId>| {
            Definition::Library(LibraryName {
                owner: owner.clone(),
                member,
                is_guess: member.is_some(),
                through: *through,
            })
        };
        let define = |meaning: &Meaning| match meaning {
            Meaning::Node(node) => Definition::Node(*node),
            Meaning::Path(path, through) => library(path, None, through),
            Meaning::Guess(owner, through) => library(owner, Some(text), through),
        };
        meanings.get(text).into_iter().flatten().map(define).collect()
    }

    fn gather_meanings(self, user: NodeId) -> Meanings {
        let (program, module, opened) = (self.program, self.program.module(user), self.opened(user));
        let mut meanings = Meanings::default();
        for node in module.nodes.iter().filter(|node| matches!(node.kind, Kind::Name(None))) {
            let name = module.file.slice(node.extent.span());
            if meanings.contains_key(name) {
                continue;
            }
            let alias = program.adapter.implied_imports(module.file).iter().find(|it| it.0.as_deref() == Some(name));
            let found = match alias {
                Some((_, path)) => vec![self.meaning_of(user, path, None)],
                None => self.search(user, &opened, name),
            };
            meanings.insert(name.into(), found);
        }
        meanings
    }

    /// The namespaces and classes whose members the file of `user` names without a qualifier, the nearest first.
    fn opened(self, user: NodeId) -> Vec<Meaning> {
        let (program, module) = (self.program, self.program.module(user));
        let wildcards = module.exports.iter().filter_map(|&export| match *program.kind(export) {
            Kind::Export(Exported::Wildcard, import) => Some(import),
            _ => None,
        });
        let everywhere = program.namespaces.everywhere.get(&program.unit_of(user)).into_iter().flatten().copied();
        let imported = wildcards.chain(everywhere).filter_map(|it| Some((program.import_text(it)?, Some(it))));
        let implied = program.adapter.implied_imports(module.file).iter().filter(|(alias, _)| alias.is_none());
        let around = module.namespaces.iter().map(|name| match program.type_called(user, name) {
            Some(class) => Meaning::Node(class),
            None => Meaning::Path(self.sdks.published_path(name).unwrap_or_else(|| name.to_string()), None),
        });
        let others = imported.chain(implied.map(|(_, path)| (path.as_str(), None)));
        around.chain(others.map(|(path, through)| self.meaning_of(user, path, through))).collect()
    }

    fn search(self, user: NodeId, opened: &[Meaning], name: &str) -> Vec<Meaning> {
        let (program, mut found, mut known) = (self.program, Vec::new(), None);
        if let Some(node) = program.type_called(user, name) {
            return vec![Meaning::Node(node)];
        }
        for place in opened {
            let (owner, through) = match place {
                Meaning::Path(owner, through) | Meaning::Guess(owner, through) => (owner, *through),
                Meaning::Node(class) => {
                    match program.class_named(*class).and_then(|class| program.member_of_class(class, name)) {
                        Some(member) => return vec![Meaning::Node(member)],
                        None => continue,
                    }
                }
            };
            let path = [owner, ".", name].concat();
            if owner.starts_with('@') && program.adapter.builtin(&path).is_none() {
                found.push(Meaning::Guess(owner.clone(), through));
                continue;
            }
            // Only the namespaces around a file show it those inside them.
            let is_namespace =
                |it: &str| through.is_none() && (it.starts_with('@') || program.namespaces.holders.contains_key(it));
            match self.meaning_of(user, &path, through) {
                Meaning::Node(node) if program.unit_of(node) == program.unit_of(user) => {
                    return vec![Meaning::Node(node)];
                }
                Meaning::Path(path, _) if program.adapter.builtin(&path).is_none() && !is_namespace(&path) => {}
                Meaning::Path(path, _) if path.starts_with('@') && !self.may_exist(&path) => {}
                meaning => known = known.or(Some(meaning)),
            }
        }
        found.push(known.unwrap_or_else(|| Meaning::Path(name.to_owned(), None)));
        found
    }

    /// Any name can be spelt as a Pulumi package, so one is only taken for that if something bears it out.
    fn may_exist(self, path: &str) -> bool {
        self.program.adapter.builtin(path).is_some() || self.sdks.has_package(path)
    }
}
