//! Follows a value backwards, through names, calls and members.

use rustc_hash::FxHashSet;

use super::Trace;
use crate::migrate::program::model::{Builtin, Kind, NodeId, Operator, Role};

/// How many names one value is followed through.
const MAX_STEPS: usize = 200;
/// Past these, a look-up gives up, and the value counts as one that cannot be seen.
const MAX_DEPTH: usize = 40;
const MAX_EFFORT: usize = 5_000;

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
pub(super) enum Source {
    Values(Vec<NodeId>),
    /// A module or package of the project.
    Unit(u32),
    Unknown,
}

impl<'a> Trace<'_, 'a> {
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
            Kind::Call { callee, .. } => self.bounded(|| self.results(node, callee, origins)),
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

    pub(super) fn source(&self, node: NodeId, origins: &mut Origins) -> Source {
        self.bounded(|| self.source_of(node, origins))
    }

    fn bounded(&self, look_up: impl FnOnce() -> Source) -> Source {
        let depth = self.depth.get();
        self.effort.set(if depth == 0 { 0 } else { self.effort.get() + 1 });
        if depth > MAX_DEPTH || self.effort.get() > MAX_EFFORT {
            return Source::Unknown;
        }
        self.depth.set(depth + 1);
        let source = look_up();
        self.depth.set(depth);
        source
    }

    fn source_of(&self, node: NodeId, origins: &mut Origins) -> Source {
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
        if let Some(known) = self.calls.borrow().get(&function) {
            return known.clone();
        }
        // Finding a method's calls may lead back to its own parameters.
        self.calls.borrow_mut().insert(function, Vec::new());
        let uses = self.declaration(function).map(|declared| self.uses(declared)).unwrap_or_default();
        let calls: Vec<NodeId> = uses.into_iter().filter_map(|callee| self.program.call_of(callee)).collect();
        self.calls.borrow_mut().insert(function, calls.clone());
        calls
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
