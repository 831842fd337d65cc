//! The values of names, imports and the members of modules, from the definitions that the resolver finds.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::PathId;
use super::{Escape, Flow, Origin, Value, Values};
use crate::migrate::program::engine::surface::SymbolId;
use crate::migrate::program::model::{
    BindingId, Builtin, Definition, Kind, LibraryName, NodeId, Resolver, Scalar, Sdks, Timing, TypeForm,
};

/// A loop that walks along a library's members would otherwise make paths without end.
const LONGEST_PATH: usize = 10;
const MOST_PATHS_AT_A_NODE: usize = 16;

#[derive(Default)]
pub(super) struct Names<'a> {
    generated: FxHashSet<&'a str>,
    paths: Vec<(Rc<str>, Option<Builtin>)>,
    path_ids: FxHashMap<Rc<str>, PathId>,
    members: FxHashMap<(PathId, &'a str), Origin>,
    exported: FxHashMap<(u32, &'a str), Vec<Denoted>>,
}

/// What a name is defined as.
#[derive(Clone, Copy)]
pub(super) enum Denoted {
    Node(NodeId),
    Outside(Origin),
}

impl<'a> Names<'a> {
    pub(super) fn new(generated: FxHashSet<&'a str>) -> Names<'a> {
        Names { generated, ..Names::default() }
    }
}

impl Sdks for Flow<'_> {
    fn published_path(&self, import: &str) -> Option<String> {
        self.surface.published_path(import)
    }

    fn has_package(&self, path: &str) -> bool {
        self.surface.family_at(path).is_some()
    }

    fn generated(&self) -> Option<&FxHashSet<&str>> {
        (!self.names.generated.is_empty()).then_some(&self.names.generated)
    }
}

impl<'a> Flow<'a> {
    pub(super) fn library(&mut self, path: &str) -> Origin {
        if let Some(&known) = self.names.path_ids.get(path) {
            return Origin::Library(known);
        }
        let (id, path) = (PathId(self.names.paths.len() as u32), Rc::<str>::from(path));
        self.names.paths.push((Rc::clone(&path), self.program.adapter.builtin(&path)));
        self.names.path_ids.insert(path, id);
        Origin::Library(id)
    }

    pub fn path_of(&self, origin: Origin) -> Option<Rc<str>> {
        if let Origin::Library(path) = origin { Some(Rc::clone(&self.names.paths[path.0 as usize].0)) } else { None }
    }

    pub(super) fn builtin_of(&self, origin: Origin) -> Option<Builtin> {
        if let Origin::Library(path) = origin { self.names.paths[path.0 as usize].1 } else { None }
    }

    fn library_member(&mut self, library: PathId, name: &'a str) -> Origin {
        if let Some(&known) = self.names.members.get(&(library, name)) {
            return known;
        }
        let path = Rc::clone(&self.names.paths[library.0 as usize].0);
        let holds_functions = self.builtin_of(Origin::Library(library)) == Some(Builtin::Functions);
        let module = path.rsplit_once('.').filter(|_| holds_functions).map_or(&*path, |(module, _)| module);
        let origin = match self.surface.look_up(module, name) {
            Some(symbol) => Origin::Symbol(symbol),
            None if matches!(name, "" | "default") => Origin::Library(library),
            None if path.matches('.').count() >= LONGEST_PATH => Origin::Unknown,
            None => {
                let path = format!("{path}.{name}");
                let configuration = self.surface.configuration(&path);
                configuration.map_or_else(|| self.library(&path), |shape| Value::from(shape).origin)
            }
        };
        self.names.members.insert((library, name), origin);
        origin
    }

    pub(super) fn library_value(&mut self, library: PathId, name: &'a str) -> Values {
        let Some(node) = self.solver.current else { return Origin::Unknown.into() };
        if self.values(node).len() > MOST_PATHS_AT_A_NODE {
            return Origin::Unknown.into();
        }
        let path = Rc::clone(&self.names.paths[library.0 as usize].0);
        // Outside the SDKs, a path may also be a namespace of the program, or lead to an SDK's.
        if self.program.conventions.is_class_based && !path.starts_with('@') && path.matches('.').count() < LONGEST_PATH
        {
            let denoted = self.all_denoted(vec![self.resolver().qualified(node, &[&*path, ".", name].concat())]);
            return self.values_of(denoted);
        }
        let origin = self.library_member(library, name);
        match (origin, self.builtin_of(origin)) {
            // A variable of the environment, as opposed to a function that reads one.
            (_, Some(Builtin::Setting { ty: Some(Scalar::Text), optional: true, .. }))
                if self.program.call_of(node).is_none() =>
            {
                [Origin::Scalar(Scalar::Text).into(), Origin::Absent.into()].into_iter().collect()
            }
            (Origin::Sdk(_), _) => Value::from(origin).at(Timing::Resolved).into(),
            _ => origin.into(),
        }
    }

    pub fn resolver(&self) -> Resolver<'_, 'a> {
        Resolver::new(self.program, self)
    }

    /// `definition` in the terms of the two SDKs. `None` for a guess that they do not bear out.
    fn denoted(&mut self, definition: Definition<'a>) -> Option<Denoted> {
        let name = match definition {
            Definition::Node(node) => return Some(Denoted::Node(node)),
            Definition::Unit(unit) => return Some(Denoted::Outside(Origin::Unit(unit))),
            Definition::Library(name) => name,
        };
        let origin = match (self.library(&name.owner), name.member) {
            (Origin::Library(owner), Some(member)) => self.library_member(owner, member),
            (owner, _) => owner,
        };
        let may_be_module = !self.program.conventions.is_class_based
            && name.member.is_some_and(|member| member.starts_with(char::is_lowercase));
        (!name.is_guess || may_be_module || matches!(origin, Origin::Symbol(_))).then_some(Denoted::Outside(origin))
    }

    fn all_denoted(&mut self, definitions: Vec<Definition<'a>>) -> Vec<Denoted> {
        let mut all: Vec<_> = definitions.into_iter().filter_map(|definition| self.denoted(definition)).collect();
        // A name that both SDKs have somewhere means what it did in the old one.
        if all.len() > 1 && all.iter().any(|&it| self.is_in_old_sdk(it) == Some(true)) {
            all.retain(|&it| self.is_in_old_sdk(it) != Some(false));
        }
        all
    }

    /// `None` for what is no name of an SDK.
    fn is_in_old_sdk(&self, denoted: Denoted) -> Option<bool> {
        if let Denoted::Outside(Origin::Symbol(symbol)) = denoted { Some(self.surface.is_old(symbol)) } else { None }
    }

    pub(super) fn import(&mut self, node: NodeId) -> Values {
        let denoted = self.all_denoted(vec![self.resolver().import(node)]);
        self.values_of(denoted)
    }

    /// The namespace in which the name `node` means something of an SDK.
    pub fn namespace_behind(&mut self, node: NodeId) -> Option<LibraryName<'a>> {
        let holding = self.resolver().undeclared(node).into_iter().filter_map(|definition| {
            let Definition::Library(name) = definition.clone() else { return None };
            let denoted = self.denoted(definition).filter(|_| name.owner.starts_with('@'))?;
            Some((self.is_in_old_sdk(denoted) == Some(false), name))
        });
        holding.min_by_key(|&(is_new, _)| is_new).map(|(_, name)| name)
    }

    /// The import that opens that namespace.
    pub fn import_behind(&mut self, node: NodeId) -> Option<NodeId> {
        self.namespace_behind(node)?.through
    }

    /// Where `name` is defined, if `unit` offers it.
    fn exported(&mut self, unit: u32, name: &'a str) -> Vec<Denoted> {
        if let Some(known) = self.names.exported.get(&(unit, name)) {
            return known.clone();
        }
        let found = self.all_denoted(self.resolver().exported(unit, name));
        self.names.exported.insert((unit, name), found.clone());
        found
    }

    fn values_of(&mut self, denoted: Vec<Denoted>) -> Values {
        denoted.into_iter().fold(Values::None, |all, one| match one {
            Denoted::Node(node) if let Some(values) = self.static_field(node) => all.union(&values),
            Denoted::Node(node) => all.union(&self.follow(node)),
            Denoted::Outside(origin) => all.union(&origin.into()),
        })
    }

    /// The values that stand for the whole of `unit`.
    pub(super) fn wholes(&mut self, unit: u32) -> Values {
        let wholes = self.program.exports(unit).wholes.iter().map(|&node| Denoted::Node(node)).collect();
        self.values_of(wholes).iter().copied().filter(|whole| whole.origin != Origin::Unit(unit)).collect()
    }

    /// All that `unit` offers.
    pub fn exported_values(&mut self, unit: u32) -> Values {
        let (program, (units, _)) = (self.program, self.resolver().passed_on(unit));
        let named = units.into_iter().flat_map(|unit| program.exports(unit).named.values().flatten());
        self.values_of(named.chain(&program.exports(unit).wholes).map(|&node| Denoted::Node(node)).collect())
    }

    pub(super) fn unit_member(&mut self, unit: u32, name: &'a str) -> Values {
        let denoted = self.exported(unit, name);
        if !denoted.is_empty() {
            return self.values_of(denoted);
        }
        if self.program.exports(unit).wholes.is_empty() {
            return Origin::Unknown.into();
        }
        let (wholes, hits) = (self.wholes(unit), self.hits.len());
        let (units, others): (Vec<Value>, Vec<Value>) =
            wholes.iter().partition(|whole| matches!(whole.origin, Origin::Unit(_)));
        let mut found = self.member(&others.into_iter().collect(), name);
        self.hits.truncate(hits);
        for whole in units {
            if let Origin::Unit(other) = whole.origin {
                let denoted = self.exported(other, name);
                found = found.union(&self.values_of(denoted));
            }
        }
        found
    }

    /// The definitions of a name that its own file does not declare.
    fn global(&mut self, node: NodeId) -> Vec<Denoted> {
        let mut found = self.all_denoted(self.resolver().undeclared(node));
        if found.is_empty() {
            found.push(Denoted::Outside(self.library(self.program.text(node))));
        }
        // Such a language refuses a name with two meanings, so the first that holds is the one.
        if self.program.conventions.is_class_based {
            found.truncate(1);
        }
        found
    }

    pub(super) fn name(&mut self, node: NodeId, binding: Option<BindingId>) -> Values {
        if let Some(values) = self.member_in_scope(node) {
            return values;
        }
        let Some(binding) = binding else {
            let denoted = self.global(node);
            return self.values_of(denoted).union(&self.assigned_elsewhere(node));
        };
        let own = match self.program.targets(binding) {
            [] => return Origin::Unknown.into(),
            &[only] => self.solver.follow(only),
            _ => match self.program.reaching(node, binding)[..] {
                [only] => self.solver.follow(only),
                ref several => several.iter().flat_map(|&target| self.follow(target).to_vec()).collect(),
            },
        };
        let is_global = self.program.conventions.shares_scope
            && !self.program.names_import(self.program.targets(binding)[0])
            && self.program.module(node).globals.get(self.program.text(node)) == Some(&binding);
        if is_global { own.union(&self.assigned_elsewhere(node)) } else { own }
    }

    /// Where the files of a unit share a scope, what they assign to a variable that another one declares.
    fn assigned_elsewhere(&mut self, node: NodeId) -> Values {
        self.shared_variable(node).map(|cell| self.solver.read(cell)).unwrap_or_default()
    }

    pub(super) fn assign_global(&mut self, target: NodeId, values: &Values) {
        if let Some(class) = self.owner_in_scope(target) {
            return self.set_field(class, self.program.text(target), self.assigned_value(target), values);
        }
        match self.shared_variable(target) {
            Some(cell) => self.solver.write(cell, values),
            None => self.escape(target, Escape::Unknown, values),
        }
    }

    fn shared_variable(&self, node: NodeId) -> Option<super::Cell<'a>> {
        let (program, name) = (self.program, self.program.text(node));
        let unit = program.conventions.shares_scope.then(|| program.unit_of(node))?;
        let declared = *program.targets(*program.globals(unit, name).first()?).first()?;
        (!program.names_import(declared)).then_some(super::Cell::Field(declared, name))
    }

    /// What `node` is defined as, going by declarations and imports alone.
    pub(super) fn denote(&mut self, node: NodeId) -> Denoted {
        let mut found = self.all_denoted(self.resolver().definitions(node));
        // The SDK has no generic types, so `Task<T>` is the language's own.
        if matches!(self.program.parent_kind(node), Some(Kind::Type(TypeForm::Applied, parts)) if parts[0] == node)
            && self.program.conventions.is_class_based
        {
            found.drain(..found.len().saturating_sub(1));
        }
        let symbol = found.iter().find(|it| matches!(it, Denoted::Outside(Origin::Symbol(_))));
        symbol.or(found.last()).copied().unwrap_or(Denoted::Outside(Origin::Unknown))
    }

    pub(super) fn symbol_named(&mut self, node: NodeId) -> Option<SymbolId> {
        if let Denoted::Outside(Origin::Symbol(symbol)) = self.denote(node) { Some(symbol) } else { None }
    }
}
