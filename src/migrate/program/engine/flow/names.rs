//! What names, imports and the members of modules stand for.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::value::PathId;
use super::{Escape, Flow, Origin, Value, Values};
use crate::migrate::program::engine::surface::SymbolId;
use crate::migrate::program::model::{BindingId, Builtin, Exported, Kind, NodeId, Scalar, Timing};

/// A loop that walks along a library's members would otherwise make paths without end.
const LONGEST_PATH: usize = 10;
const MOST_PATHS_AT_A_NODE: usize = 16;
/// How many aliases and re-exports may stand between a name and its definition.
const LONGEST_CHAIN: usize = 64;

#[derive(Default)]
pub(super) struct Names<'a> {
    generated: FxHashSet<&'a str>,
    paths: Vec<(Rc<str>, Option<Builtin>)>,
    path_ids: FxHashMap<Rc<str>, PathId>,
    members: FxHashMap<(PathId, &'a str), Origin>,
    /// What each import is if it leads out of the project, and whether a schema says that it does.
    libraries: FxHashMap<&'a str, (Origin, bool)>,
    imports: FxHashMap<(&'a str, &'a str), Origin>,
    exports: FxHashMap<u32, Rc<Exports<'a>>>,
}

/// What a unit offers to those that import it.
#[derive(Default)]
struct Exports<'a> {
    /// The default export has no name.
    named: FxHashMap<&'a str, Vec<NodeId>>,
    /// The values that stand for the whole unit.
    wholes: Vec<NodeId>,
    /// The libraries of which it passes on every name.
    libraries: Vec<PathId>,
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

    pub(super) fn forget_program(&mut self) {
        (self.imports, self.exports) = Default::default();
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
        let origin = match self.surface.look_up(&path, name) {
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
        let Some(node) = self.current else { return Origin::Unknown.into() };
        if self.values(node).len() > MOST_PATHS_AT_A_NODE {
            return Origin::Unknown.into();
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

    pub(super) fn import(&mut self, node: NodeId) -> Origin {
        let (program, file) = (self.program, self.program.file(node));
        let Kind::Import(extent) = program.kind(node) else { return Origin::Unknown };
        let import = program.slice(node, *extent);
        if let Some(&known) = self.names.imports.get(&(file.folder(), import)) {
            return known;
        }
        let keys = program.adapter.locate(file, import);
        let generated = keys.iter().find(|key| self.names.generated.contains(key.as_str()));
        let (library, is_published) = self.imported_library(import);
        let units = keys
            .iter()
            .filter_map(|key| program.unit(key))
            .filter(|&unit| import.starts_with('.') || unit != program.unit_of(node));
        // A folder without files of its own is the last resort.
        let unit = units.min_by_key(|&unit| program.units[unit as usize].modules.is_empty());
        let origin = match (generated, unit) {
            _ if is_published => library,
            (Some(key), _) => self.library(&format!("@.{}", key.replace('/', "."))),
            (_, Some(unit)) => {
                self.facts.imported.insert(unit);
                Origin::Unit(unit)
            }
            _ => library,
        };
        // What a file cannot import, because it is that itself, its neighbours can.
        if !keys.iter().any(|key| program.unit(key) == Some(program.unit_of(node))) {
            self.names.imports.insert((file.folder(), import), origin);
        }
        origin
    }

    fn imported_library(&mut self, import: &'a str) -> (Origin, bool) {
        if let Some(&known) = self.names.libraries.get(import) {
            return known;
        }
        let found = match self.surface.published_path(import) {
            Some(path) => (self.library(&path), true),
            None => (self.library(&self.program.adapter.library(import)), false),
        };
        self.names.libraries.insert(import, found);
        found
    }

    fn exports(&mut self, unit: u32) -> Rc<Exports<'a>> {
        if let Some(known) = self.names.exports.get(&unit) {
            return Rc::clone(known);
        }
        // Units may pass on each other's names in a circle.
        self.names.exports.insert(unit, Rc::default());
        let (program, mut exports, mut wildcards) = (self.program, Exports::default(), Vec::new());
        for module in program.units[unit as usize].modules.iter().map(|&index| &program.modules[index as usize]) {
            for (&name, &binding) in module.globals.iter().filter(|_| program.conventions.exports_globals) {
                exports.named.entry(name).or_default().extend(program.targets(binding));
            }
            for &export in &module.exports {
                let Kind::Export(exported, value) = *program.kind(export) else { continue };
                match exported {
                    Exported::Named(name) => {
                        exports.named.entry(undefault(program.slice(export, name))).or_default().push(value)
                    }
                    Exported::Default => exports.named.entry("").or_default().push(value),
                    Exported::Whole => exports.wholes.push(value),
                    Exported::Wildcard => wildcards.push(value),
                }
            }
        }
        for wildcard in wildcards {
            match self.import(wildcard) {
                Origin::Library(path) => exports.libraries.push(path),
                Origin::Unit(other) => {
                    let other = self.exports(other);
                    for (&name, nodes) in other.named.iter().filter(|(name, _)| !name.is_empty()) {
                        exports.named.entry(name).or_insert_with(|| nodes.clone());
                    }
                    exports.libraries.extend(&other.libraries);
                }
                _ => {}
            }
        }
        exports.libraries.sort_unstable();
        exports.libraries.dedup();
        let exports = Rc::new(exports);
        self.names.exports.insert(unit, Rc::clone(&exports));
        exports
    }

    /// Where `name` is defined, if `unit` offers it.
    fn exported(&mut self, unit: u32, name: &'a str) -> Vec<Denoted> {
        let (exports, name) = (self.exports(unit), undefault(name));
        let mut found: Vec<Denoted> =
            exports.named.get(name).into_iter().flatten().map(|&node| Denoted::Node(node)).collect();
        if name.is_empty() && found.is_empty() {
            return vec![Denoted::Outside(Origin::Unit(unit))];
        }
        // A package may import its own module under that module's name.
        if self.program.conventions.packages_hold_modules() {
            let key = [self.program.units[unit as usize].key, name].join("/");
            let key = key.trim_start_matches('/');
            let is_import =
                |denoted: &Denoted| matches!(denoted, Denoted::Node(node) if self.program.is_import_of_itself(*node));
            let inner = match self.names.generated.contains(key) {
                true => Some(self.library(&format!("@.{}", key.replace('/', ".")))),
                false => self.program.unit(key).filter(|_| found.iter().all(is_import)).map(Origin::Unit),
            };
            found.extend(inner.map(Denoted::Outside));
        }
        for &library in exports.libraries.iter().filter(|_| found.is_empty()).collect::<Vec<_>>() {
            let origin = self.library_member(library, name);
            let is_module =
                self.path_of(origin).is_some_and(|path| path.starts_with('@')) && name.starts_with(char::is_lowercase);
            if matches!(origin, Origin::Symbol(_))
                || self.builtin_of(origin).is_some()
                || (is_module && self.program.adapter.builtin(name).is_none())
            {
                found.push(Denoted::Outside(origin));
            }
        }
        found
    }

    fn values_of(&mut self, denoted: Vec<Denoted>) -> Values {
        denoted.into_iter().fold(Values::None, |all, one| match one {
            Denoted::Node(node) => all.union(&self.follow(node)),
            Denoted::Outside(origin) => all.union(&origin.into()),
        })
    }

    /// The values that stand for the whole of `unit`.
    pub(super) fn wholes(&mut self, unit: u32) -> Values {
        let wholes = self.exports(unit).wholes.iter().map(|&node| Denoted::Node(node)).collect();
        self.values_of(wholes).iter().copied().filter(|whole| whole.origin != Origin::Unit(unit)).collect()
    }

    /// All that `unit` offers.
    pub fn exported_values(&mut self, unit: u32) -> Values {
        let exports = self.exports(unit);
        self.values_of(
            exports.named.values().flatten().chain(&exports.wholes).map(|&node| Denoted::Node(node)).collect(),
        )
    }

    pub(super) fn unit_member(&mut self, unit: u32, name: &'a str) -> Values {
        let denoted = self.exported(unit, name);
        if !denoted.is_empty() {
            return self.values_of(denoted);
        }
        if self.exports(unit).wholes.is_empty() {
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
        let (program, name) = (self.program, self.program.text(node));
        let mut found = Vec::new();
        if program.conventions.exports_globals
            && (program.conventions.shares_scope || !program.module(node).exports.is_empty())
        {
            found = self.exported(program.unit_of(node), name);
        }
        if found.is_empty() {
            found.push(Denoted::Outside(self.library(name)));
        }
        found
    }

    pub(super) fn name(&mut self, node: NodeId, binding: Option<BindingId>) -> Values {
        let Some(binding) = binding else {
            let denoted = self.global(node);
            return self.values_of(denoted).union(&self.assigned_elsewhere(node));
        };
        let own = match self.program.targets(binding) {
            [] => return Origin::Unknown.into(),
            &[only] => self.values(only),
            _ => self
                .program
                .reaching(node, binding)
                .into_iter()
                .fold(Values::None, |all, target| all.union(&self.values(target))),
        };
        let is_global = self.program.conventions.shares_scope
            && !self.program.names_import(self.program.targets(binding)[0])
            && self.program.module(node).globals.get(self.program.text(node)) == Some(&binding);
        if is_global { own.union(&self.assigned_elsewhere(node)) } else { own }
    }

    /// Where the files of a unit share a scope, what they assign to a variable that another one declares.
    fn assigned_elsewhere(&mut self, node: NodeId) -> Values {
        self.shared_variable(node).map(|cell| self.read(cell)).unwrap_or_default()
    }

    pub(super) fn assign_global(&mut self, target: NodeId, values: &Values) {
        match self.shared_variable(target) {
            Some(cell) => self.write(cell, values),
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
        self.denote_within(node, &mut { LONGEST_CHAIN })
    }

    fn denote_within(&mut self, node: NodeId, steps: &mut usize) -> Denoted {
        let program = self.program;
        let Some(left) = steps.checked_sub(1) else { return Denoted::Outside(Origin::Unknown) };
        *steps = left;
        let next = match (program.kind(node), program.parent_kind(node)) {
            (Kind::Name(_), Some(Kind::Define { target, value, .. })) if *target == node => Some(Denoted::Node(*value)),
            (Kind::Name(_), _) if program.node(node).is_target => None,
            (Kind::Name(Some(binding)), _) => program.targets(*binding).first().map(|&target| Denoted::Node(target)),
            (Kind::Name(None), _) => self.global(node).pop(),
            (Kind::Import(_), _) => Some(Denoted::Outside(self.import(node))),
            (Kind::Group(inner), _) => Some(Denoted::Node(*inner)),
            (Kind::Member { object, name }, _) => match self.denote_within(*object, steps) {
                Denoted::Outside(Origin::Unit(unit)) => self.exported(unit, program.slice(node, *name)).pop(),
                Denoted::Outside(Origin::Library(path)) => {
                    Some(Denoted::Outside(self.library_member(path, program.slice(node, *name))))
                }
                _ => None,
            },
            _ => return Denoted::Node(node),
        };
        match next {
            Some(Denoted::Node(next)) => self.denote_within(next, steps),
            outside => outside.unwrap_or(Denoted::Outside(Origin::Unknown)),
        }
    }

    pub(super) fn symbol_named(&mut self, node: NodeId) -> Option<SymbolId> {
        if let Denoted::Outside(Origin::Symbol(symbol)) = self.denote(node) { Some(symbol) } else { None }
    }
}

fn undefault(name: &str) -> &str {
    if name == "default" { "" } else { name }
}
