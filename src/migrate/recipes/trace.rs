//! Finds where a value was written, and which library member a name stands for.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::migrate::engine::adapter::Builtin;
use crate::migrate::engine::model::{BindingId, Exported, Kind, NodeId, Operator, Role};
use crate::migrate::engine::program::Program;

/// How many names one value is followed through.
const MAX_STEPS: usize = 200;

pub struct Trace<'p, 'a> {
    pub program: &'p Program<'a>,
    /// The `Member`s and unbound `Name`s of each spelling, and the `Name`s that an import may have brought.
    mentions: OnceLock<FxHashMap<&'a str, Vec<NodeId>>>,
}

/// Where a value may come from.
#[derive(Default)]
pub struct Origins {
    /// Literals and functions, and whatever could not be followed further. Absent values are left out.
    pub ends: Vec<NodeId>,
    /// The nodes passed on the way, declarations included.
    pub trail: FxHashSet<NodeId>,
    /// Whether it depends on a condition, an assignment or a caller which of them it is.
    pub varies: bool,
}

/// What a name or a member stands for, one step back.
enum Source {
    Values(Vec<NodeId>),
    /// A module or package of the project.
    Unit(u32),
    Unknown,
}

impl<'p, 'a> Trace<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Trace { program, mentions: OnceLock::new() }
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
                let unit = program.unit_of(name);
                unit.map(|unit| program.globals(unit, program.text(name)).to_vec()).unwrap_or_default()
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
        matches!(self.program.kind(node), Kind::Member { object, .. } if matches!(self.program.kind(*object), Kind::Import(_)))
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

    pub fn origins(&self, node: NodeId) -> Origins {
        let mut origins = Origins::default();
        self.follow(node, &mut origins);
        origins
    }

    /// The one place where the value of `node` is written.
    pub fn sole(&self, node: NodeId) -> Option<NodeId> {
        let Origins { ends, varies, .. } = self.origins(node);
        ends.first().copied().filter(|_| ends.len() == 1 && !varies)
    }

    /// The origins of the elements of the list `node`, in order.
    pub fn elements(&self, node: NodeId) -> Origins {
        let mut origins = Origins::default();
        self.follow_elements(node, &mut origins);
        origins
    }

    /// The records that `node` is made of, through spreads and merges.
    pub fn records(&self, node: NodeId) -> Origins {
        let (mut origins, mut done) = (self.origins(node), 0);
        while let Some(&end) = origins.ends.get(done) {
            let merges = matches!(self.builtin(end), Some(Builtin::Merge | Builtin::Assign));
            for &part in self.entries(end).iter().filter(|_| merges || self.program.arguments(end).is_empty()) {
                match *self.program.kind(part) {
                    Kind::SpreadEntries(inner) => self.follow(inner, &mut origins),
                    Kind::Entry { .. } | Kind::ComputedEntry { .. } => {}
                    _ => self.follow(part, &mut origins),
                }
            }
            done += 1;
        }
        origins
    }

    fn follow_elements(&self, node: NodeId, origins: &mut Origins) {
        let (program, first) = (self.program, origins.ends.len());
        let known = origins.trail.clone();
        self.follow(node, origins);
        let mut passed: Vec<NodeId> = origins.trail.difference(&known).copied().collect();
        passed.sort_unstable();
        let item = |item: NodeId, origins: &mut Origins| match *program.kind(item) {
            Kind::Spread(list) => self.follow_elements(list, origins),
            _ => self.follow(item, origins),
        };
        for list in origins.ends.split_off(first) {
            match (program.kind(list), program.arguments(list)) {
                (Kind::List { items, .. }, _) => items.iter().for_each(|&it| item(it, origins)),
                (Kind::Operation(Operator::Add, lists), _) => {
                    lists.iter().for_each(|&it| self.follow_elements(it, origins))
                }
                (_, [list_before, added @ ..])
                    if matches!(self.builtin(list), Some(Builtin::Append | Builtin::Collect)) =>
                {
                    self.follow_elements(*list_before, origins);
                    added.iter().for_each(|&it| item(it, origins));
                }
                _ => origins.ends.push(list),
            }
        }
        let holders = passed.into_iter().filter(|&it| program.node(it).is_target && !self.bindings(it).is_empty());
        for access in holders.flat_map(|holder| self.uses(holder)).filter_map(|it| program.access_of(it)) {
            let Some(call) = program.call_of(access).filter(|&call| origins.trail.insert(call)) else { continue };
            match (program.key(access), program.arguments(call)) {
                (Some("push" | "unshift" | "append"), added) | (Some("insert"), [_, added @ ..]) => {
                    added.iter().for_each(|&it| item(it, origins));
                }
                (Some("extend"), &[more]) => self.follow_elements(more, origins),
                _ => continue,
            }
            origins.varies = true;
        }
    }

    fn follow(&self, node: NodeId, origins: &mut Origins) {
        if !origins.trail.insert(node) {
            return;
        }
        let program = self.program;
        let values = match *program.kind(node) {
            _ if origins.trail.len() > MAX_STEPS => Source::Unknown,
            Kind::Absent => return,
            Kind::Group(inner) | Kind::Present(inner) | Kind::Cast { value: inner, .. } => Source::Values(vec![inner]),
            Kind::Conditional { then: a, otherwise: b, .. } | Kind::Either(a, b) => Source::Values(vec![a, b]),
            Kind::Both(_, value) => {
                origins.varies = true;
                Source::Values(vec![value])
            }
            Kind::Field { value, .. } => Source::Values(value.into_iter().collect()),
            Kind::Call { callee, .. } => self.results(node, callee, origins),
            _ => self.source(node, origins),
        };
        match values {
            Source::Values(values) => {
                origins.varies |= values.len() > 1;
                values.into_iter().for_each(|value| self.follow(value, origins));
            }
            _ => origins.ends.push(node),
        }
    }

    fn results(&self, call: NodeId, callee: NodeId, origins: &mut Origins) -> Source {
        let program = self.program;
        let converts = || self.library_path(callee).is_some_and(|path| path.ends_with("Transformation"));
        if let &[.., value] = program.arguments(call)
            && (self.builtin(call) == Some(Builtin::Same) || (program.conventions.shares_scope && converts()))
        {
            return Source::Values(vec![value]);
        }
        let Some(function) = self.function(callee, origins) else { return Source::Unknown };
        origins.trail.insert(function);
        let value = |&exit: &NodeId| if let Kind::Return(value) = program.kind(exit) { Some(*value) } else { None };
        Source::Values(program.returns(function).iter().filter_map(value).collect())
    }

    /// Follows `node` aside from the value at hand, within what is left of its steps.
    fn aside(&self, node: NodeId, origins: &Origins) -> Vec<NodeId> {
        let mut inner = Origins { trail: origins.trail.clone(), ..Origins::default() };
        // The same name may be met on the way to the value and to its owner.
        inner.trail.retain(|&it| !self.program.node(it).is_target && self.program.function(it).is_none());
        self.follow(node, &mut inner);
        inner.ends
    }

    fn function(&self, callee: NodeId, origins: &Origins) -> Option<NodeId> {
        match self.aside(callee, origins)[..] {
            [only] => self.program.function(only).map(|_| only),
            _ => None,
        }
    }

    fn source(&self, node: NodeId, origins: &mut Origins) -> Source {
        let program = self.program;
        match *program.kind(node) {
            Kind::Import(_) => self.unit_of_import(node).map_or(Source::Unknown, Source::Unit),
            Kind::Name(_) => {
                let (targets, mut values) = (self.targets(node), Vec::new());
                if targets.is_empty() {
                    let units = self.wildcards(node.module).filter_map(|import| self.unit_of_import(import));
                    values.extend(units.flat_map(|unit| self.exported(unit, program.text(node), 4)));
                }
                for target in targets {
                    origins.trail.extend([target].into_iter().chain(program.parent(target)));
                    match self.given(target, origins) {
                        Source::Values(more) => values.extend(more),
                        other => return other,
                    }
                }
                if values.is_empty() { Source::Unknown } else { Source::Values(values) }
            }
            Kind::Member { object, name } => self.member(object, program.slice(node, name), origins),
            Kind::Index { object, .. } => {
                program.key(node).map_or(Source::Unknown, |it| self.member(object, it, origins))
            }
            _ => Source::Unknown,
        }
    }

    /// What the declaration, assignment or parameter that holds `target` gives it.
    fn given(&self, target: NodeId, origins: &mut Origins) -> Source {
        let program = self.program;
        let Some(holder) = program.parent(target) else { return Source::Unknown };
        match program.kind(holder) {
            Kind::Define { value, .. } if matches!(program.kind(*value), Kind::Import(_)) => {
                self.source(*value, origins)
            }
            Kind::Define { value, .. } => Source::Values(vec![*value]),
            Kind::Entry { .. } => {
                match (program.parent(holder).and_then(|it| program.parent_kind(it)), program.key(holder)) {
                    (Some(Kind::Define { value, .. }), Some(key)) => self.member(*value, key, origins),
                    _ => Source::Unknown,
                }
            }
            Kind::Parameter(parameter) => {
                origins.varies = true;
                let Some(function) = program.parent(holder) else { return Source::Unknown };
                let position =
                    program.function(function).and_then(|it| it.parameters.iter().position(|&it| it == holder));
                let calls = self.calls(function);
                let argument = |&call: &NodeId| {
                    let by_name = self.entry(call, program.text(target)).map(|(_, value)| value);
                    by_name.or_else(|| program.positional(call).nth(position?)).or(parameter.default)
                };
                if calls.is_empty() {
                    Source::Unknown
                } else {
                    Source::Values(calls.iter().filter_map(argument).collect())
                }
            }
            _ => Source::Unknown,
        }
    }

    /// The `Name` or the `Field` by which `function` is known; for a constructor, that of its class.
    pub fn declaration(&self, function: NodeId) -> Option<NodeId> {
        let program = self.program;
        let field = program.parent(function).filter(|&it| matches!(program.kind(it), Kind::Field { .. }));
        match field {
            Some(field) if program.function(function)?.role == Role::Constructor => {
                self.alias_of(program.parent(field)?)
            }
            _ => field.or_else(|| self.alias_of(function)),
        }
    }

    pub fn calls(&self, function: NodeId) -> Vec<NodeId> {
        let uses = self.declaration(function).map(|declared| self.uses(declared)).unwrap_or_default();
        uses.into_iter().filter_map(|callee| self.program.call_of(callee)).collect()
    }

    fn member(&self, object: NodeId, name: &'a str, origins: &mut Origins) -> Source {
        let program = self.program;
        let mut values = Vec::new();
        for owner in self.aside(object, origins) {
            if let Source::Unit(unit) =
                self.source(owner, &mut Origins { trail: origins.trail.clone(), ..Origins::default() })
            {
                values.extend(self.exported(unit, name, 4));
                let key = program.units[unit as usize].key;
                match program.unit(format!("{key}/{name}").trim_start_matches('/')) {
                    Some(inner) if values.is_empty() => return Source::Unit(inner),
                    _ => continue,
                }
            }
            match self.entry(owner, name) {
                Some((_, value)) => values.push(value),
                None if self.library_path(owner).is_some() => return Source::Unknown,
                None => values.extend(self.fields(name)),
            }
        }
        if values.is_empty() { Source::Unknown } else { Source::Values(values) }
    }

    /// What the project's classes hold under `name`. The class of an object is not known, so this is any of them.
    fn fields(&self, name: &str) -> Vec<NodeId> {
        let program = self.program;
        let held = |&it: &NodeId| match (program.kind(it), program.parent_kind(it)) {
            (Kind::Field { value: Some(_), .. }, _) => Some(it),
            (Kind::Member { .. }, Some(Kind::Define { target, value, .. })) if *target == it => Some(*value),
            _ => None,
        };
        self.mentions(name).iter().filter_map(held).collect()
    }
}
