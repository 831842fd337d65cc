//! Finds where a value was written, and which library member a name stands for.

mod values;

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

pub use self::values::Origins;
use self::values::Source;
use crate::migrate::program::model::{BindingId, Builtin, Exported, Kind, NodeId, Program};

pub struct Trace<'p, 'a> {
    pub program: &'p Program<'a>,
    mentions: OnceCell<FxHashMap<&'a str, Vec<NodeId>>>,
    calls: RefCell<FxHashMap<NodeId, Vec<NodeId>>>,
    /// How many look-ups wait for each other, and how many the outermost has caused.
    depth: Cell<usize>,
    effort: Cell<usize>,
}

impl<'p, 'a> Trace<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        let (mentions, calls, depth, effort) = Default::default();
        Trace { program, mentions, calls, depth, effort }
    }

    /// The `Name`s and `Member`s that are spelled `name`, and the entries and fields with that key.
    pub fn mentions(&self, name: &str) -> &[NodeId] {
        let program = self.program;
        let all = self.mentions.get_or_init(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for (id, node) in program.nodes() {
                let extent = match node.kind {
                    Kind::Name(_) => node.extent,
                    Kind::Member { name, .. } | Kind::Entry { key: name, .. } | Kind::Field { name, .. } => name,
                    _ => continue,
                };
                all.entry(program.slice(id, extent)).or_default().push(id);
            }
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }

    /// The mentions of the name `node` in its own file.
    pub fn mentions_beside(&self, node: NodeId) -> &[NodeId] {
        let all = self.mentions(self.program.text(node));
        &all[all.partition_point(|it| it.module < node.module)..all.partition_point(|it| it.module <= node.module)]
    }

    /// The expressions that mean a library's member called `name`, also under another name, with its dotted path.
    pub fn library_uses(&self, name: &str) -> Vec<(NodeId, String)> {
        let mut found = self.mentions(name).to_vec();
        found.extend(found.clone().into_iter().filter_map(|it| self.alias_of(it)).flat_map(|it| self.uses(it)));
        found.sort_unstable();
        found.dedup();
        found.retain(|&it| !self.program.node(it).is_target);
        let with_path = |it| Some((it, self.library_path(it).filter(|path| path.rsplit('.').next() == Some(name))?));
        found.into_iter().filter_map(with_path).collect()
    }

    /// The name that `value` is given, as an import or a constant does.
    pub fn alias_of(&self, value: NodeId) -> Option<NodeId> {
        match (self.program.kind(value), self.program.parent_kind(value)) {
            (Kind::Entry { value: name, .. }, _) if self.program.node(value).is_target => Some(*name),
            (_, Some(Kind::Define { target, value: given, .. })) if *given == value => Some(*target),
            _ => None,
        }
    }

    fn bindings(&self, name: NodeId) -> Vec<BindingId> {
        let program = self.program;
        match program.kind(name) {
            Kind::Name(Some(binding)) => vec![*binding],
            Kind::Name(None) if program.conventions.shares_scope => {
                program.globals(program.unit_of(name), program.text(name)).to_vec()
            }
            _ => Vec::new(),
        }
    }

    /// The places where the variable `name` is given a value.
    pub fn targets(&self, name: NodeId) -> Vec<NodeId> {
        let names = self.bindings(name).into_iter().flat_map(|binding| self.program.names(binding));
        names.copied().filter(|&it| self.program.node(it).is_target).collect()
    }

    /// The places where what `declared` names is read, in any file. `declared` is a `Name` or a `Field`.
    pub fn uses(&self, declared: NodeId) -> Vec<NodeId> {
        let program = self.program;
        let mut found: Vec<NodeId> =
            self.bindings(declared).iter().flat_map(|&it| program.names(it)).copied().collect();
        let spelling = program.key(declared).unwrap_or_else(|| program.text(declared));
        let is_global = |it: &BindingId| program.module(declared).globals.get(spelling) == Some(it);
        if found.is_empty() || self.bindings(declared).iter().any(is_global) {
            for &other in self.mentions(spelling) {
                let means_it = match program.kind(other) {
                    Kind::Name(None) => self.targets(other).contains(&declared),
                    Kind::Member { .. } => matches!(self.source(other, &mut Origins::default()),
                        Source::Values(values) if values.iter().any(|it| *it == declared || found.contains(it))),
                    _ => false,
                };
                match self.alias_of(other).filter(|_| self.is_imported(other)) {
                    _ if !means_it => {}
                    Some(local) => found.extend(self.bindings(local).iter().flat_map(|&it| program.names(it))),
                    None => found.push(other),
                }
            }
        }
        found.retain(|&it| !program.node(it).is_target && !matches!(program.parent_kind(it), Some(Kind::Export(..))));
        found
    }

    /// Whether `node` is what an import statement takes from a module.
    pub fn is_imported(&self, node: NodeId) -> bool {
        let Kind::Member { object, .. } = self.program.kind(node) else { return false };
        matches!(self.program.kind(*object), Kind::Import(_))
    }

    /// The dotted path of the library member or the global that `node` names: `@pulumi.runtime.invoke`.
    pub fn library_path(&self, node: NodeId) -> Option<String> {
        self.path_within(node, 12)
    }

    fn path_within(&self, node: NodeId, steps: usize) -> Option<String> {
        let (program, steps) = (self.program, steps.checked_sub(1)?);
        let node = program.bare(node);
        let joined = |object, name: &str| {
            self.path_within(object, steps).map(|path| if name.is_empty() { path } else { format!("{path}.{name}") })
        };
        match program.kind(node) {
            Kind::Import(path) if self.unit_of_import(node).is_none() => {
                Some(program.adapter.library(program.slice(node, *path)))
            }
            Kind::Member { object, name } => joined(*object, program.slice(node, *name)).or_else(|| {
                let Source::Unit(unit) = self.source(*object, &mut Origins::default()) else { return None };
                self.path_within(*self.exported(unit, program.slice(node, *name), steps).first()?, steps)
            }),
            Kind::Name(_) => match self.targets(node)[..] {
                [] => {
                    let wildcards = self.wildcards(node.module).filter_map(|it| joined(it, program.text(node)));
                    let is_capital = program.text(node).starts_with(char::is_uppercase);
                    let known = wildcards.filter(|path| path.starts_with('@') && (is_capital || path.contains('_')));
                    known.min_by_key(|path| !path.starts_with("@pulumi")).or(Some(program.text(node).to_owned()))
                }
                // Python's `import a.b` defines `a` again.
                [target, ..] => match program.parent_kind(target)? {
                    Kind::Define { value, .. } => self.path_within(*value, steps),
                    Kind::Entry { .. } => {
                        let entry = program.parent(target)?;
                        let Kind::Define { value, .. } = program.parent_kind(program.parent(entry)?)? else {
                            return None;
                        };
                        joined(*value, program.key(entry)?)
                    }
                    _ => None,
                },
            },
            _ => None,
        }
    }

    /// The path of what `call` calls.
    pub fn callee_path(&self, call: NodeId) -> Option<String> {
        let Kind::Call { callee, .. } = self.program.kind(call) else { return None };
        self.library_path(*callee)
    }

    pub fn builtin(&self, call: NodeId) -> Option<Builtin> {
        self.program.adapter.builtin(&self.callee_path(call)?)
    }

    fn wildcards(&self, module: u32) -> impl Iterator<Item = NodeId> {
        self.program.modules[module as usize].exports.iter().filter_map(|&export| match self.program.kind(export) {
            Kind::Export(Exported::Wildcard, import) => Some(*import),
            _ => None,
        })
    }

    fn unit_of_import(&self, import: NodeId) -> Option<u32> {
        let program = self.program;
        let Kind::Import(path) = program.kind(import) else { return None };
        let candidates = program.adapter.locate(program.file(import), program.slice(import, *path));
        candidates.iter().find_map(|key| program.unit(key))
    }

    /// The expressions that `unit` gives to those who import `name`, which is empty for the default export.
    fn exported(&self, unit: u32, name: &'a str, steps: usize) -> Vec<NodeId> {
        let (program, mut found) = (self.program, Vec::new());
        if program.conventions.exports_globals {
            let names = program.globals(unit, name).iter().flat_map(|&binding| program.names(binding));
            found.extend(names.copied().find(|&it| program.node(it).is_target));
        }
        for &export in program.units[unit as usize].modules.iter().flat_map(|&at| &program.modules[at as usize].exports)
        {
            match *program.kind(export) {
                Kind::Export(Exported::Named(own), value) if program.slice(export, own) == name => found.push(value),
                Kind::Export(Exported::Default | Exported::Whole, value) if name.is_empty() => found.push(value),
                Kind::Export(Exported::Whole, value) => {
                    found.extend(self.entry(program.bare(value), name).map(|it| it.1))
                }
                Kind::Export(Exported::Wildcard, import) if steps > 0 && found.is_empty() => {
                    let inner = self.unit_of_import(import);
                    found.extend(inner.into_iter().flat_map(|inner| self.exported(inner, name, steps / 2)));
                }
                _ => {}
            }
        }
        found
    }

    /// The entries of a record, or the keywords of a call.
    pub fn entries(&self, node: NodeId) -> &'p [NodeId] {
        match self.program.kind(node) {
            Kind::Record { entries: all, .. } | Kind::Call { args: all, .. } => all,
            _ => &[],
        }
    }

    /// The entry of `node` with this key, and its value.
    pub fn entry(&self, node: NodeId, key: &str) -> Option<(NodeId, NodeId)> {
        self.entries(node).iter().find_map(|&entry| match self.program.kind(entry) {
            Kind::Entry { value, .. } if self.program.key(entry) == Some(key) => Some((entry, *value)),
            _ => None,
        })
    }
}
