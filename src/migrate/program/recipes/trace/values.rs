//! Follows a value backwards, through names, calls and lists.

use rustc_hash::FxHashSet;

use super::Trace;
use crate::migrate::program::model::{Builtin, Definition, Kind, Method, NodeId, Operator, Role};

/// How many nodes one value is followed through.
const MAX_STEPS: usize = 200;

/// Where a value may come from.
#[derive(Default)]
pub struct Origins {
    /// Literals and functions, and whatever could not be followed further. Absent values are left out.
    pub ends: Vec<NodeId>,
    /// The nodes passed on the way, declarations included.
    pub trail: FxHashSet<NodeId>,
    /// Whether it depends on a condition, an assignment or a caller which of them it is.
    pub varies: bool,
    /// Whether some of the ends are only where following reached its bound.
    pub is_cut_short: bool,
}

impl Origins {
    /// Why the end `source` is no function, as a sentence without its full stop.
    pub fn unseen(&self, source: &str) -> String {
        let source = source.lines().next().unwrap_or_default();
        match self.is_cut_short {
            true => format!("`{source}` was not followed, as too many names and calls lie on the way to its code"),
            false => format!("The code behind `{source}` cannot be seen"),
        }
    }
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

    /// The types that are written on the variables, parameters and fields through which a value came.
    pub fn annotations(&self, origins: &Origins) -> Vec<NodeId> {
        let annotation = |&holder: &NodeId| match self.program.kind(holder) {
            Kind::Define { ty, .. } | Kind::Field { ty, .. } => *ty,
            Kind::Parameter(parameter) => parameter.ty,
            _ => None,
        };
        let mut types: Vec<NodeId> = origins.trail.iter().filter_map(annotation).collect();
        types.sort_unstable();
        types
    }

    /// How many of the arguments of `function`, one of the ends of `origins`, a `partial` gave it on the way.
    pub fn given_in_advance(&self, origins: &Origins, function: NodeId) -> usize {
        let given = |&call: &NodeId| {
            let mut arguments = self.program.positional(call);
            let first = arguments.next().filter(|_| self.builtin(call) == Some(Builtin::Partial))?;
            (self.resolver.definitions(first) == [Definition::Node(function)]).then(|| arguments.count())
        };
        origins.trail.iter().filter_map(given).max().unwrap_or(0)
    }

    /// Whether a variable through which a value came is written into, or given to code that could do that.
    pub fn may_change(&self, origins: &Origins) -> bool {
        let program = self.program;
        let is_variable = |it: &&NodeId| program.node(**it).is_target && matches!(program.kind(**it), Kind::Name(_));
        let cast_of =
            |it| program.parent(program.parenthesized(it)).filter(|&it| matches!(program.kind(it), Kind::Cast { .. }));
        let uses = origins.trail.iter().filter(is_variable).flat_map(|&variable| self.uses(variable));
        uses.filter(|name| !origins.trail.contains(name)).any(|name| {
            let chain = std::iter::successors(Some(name), |&part| program.access_of(part).or_else(|| cast_of(part)));
            let part = program.parenthesized(chain.last().unwrap_or(name));
            let is_only_read = program.parent_kind(part).is_some_and(|user| {
                matches!(user, Kind::Entry { .. } | Kind::Spread(_) | Kind::SpreadEntries(_) | Kind::List { .. })
                    || matches!(user, Kind::Template(_) | Kind::Test(_) | Kind::Export(..))
            });
            program.node(part).is_target || !is_only_read
        })
    }

    /// The origins of the elements of the list `node`, in order.
    pub fn elements(&self, node: NodeId) -> Origins {
        let mut origins = Origins::default();
        self.follow_elements(node, &mut origins);
        origins
    }

    /// The records that `node` is made of, through spreads and merges.
    pub fn records(&self, node: NodeId) -> Origins {
        let mut origins = Origins::default();
        self.follow_records(node, &mut origins);
        origins
    }

    pub(super) fn follow_records(&self, node: NodeId, origins: &mut Origins) {
        let (program, mut done) = (self.program, 0);
        self.follow(node, origins);
        while let Some(&end) = origins.ends.get(done) {
            done += 1;
            if !self.is_record(end) {
                continue;
            }
            for &part in program.entries(end) {
                match *program.kind(part) {
                    Kind::SpreadEntries(inner) => self.follow(inner, origins),
                    Kind::Entry { .. } | Kind::ComputedEntry { .. } => {}
                    _ => self.follow(part, origins),
                }
            }
        }
    }

    /// Whether `node` makes a record out of its entries or arguments.
    pub(super) fn is_record(&self, node: NodeId) -> bool {
        matches!(self.program.kind(node), Kind::Record { .. })
            || matches!(self.builtin(node), Some(Builtin::Merge | Builtin::Assign))
    }

    fn follow_elements(&self, node: NodeId, origins: &mut Origins) {
        let (program, first) = (self.program, origins.ends.len());
        let known = origins.trail.clone();
        self.follow(node, origins);
        let mut passed: Vec<NodeId> = origins.trail.difference(&known).copied().collect();
        passed.sort_unstable();
        for list in origins.ends.split_off(first) {
            match (program.kind(list), self.builtin(list), program.arguments(list)) {
                _ if origins.is_cut_short => origins.ends.push(list),
                (Kind::List { items, .. }, ..) => self.follow_items(items, origins),
                (Kind::Operation(Operator::Add, lists), ..) => {
                    lists.iter().for_each(|&it| self.follow_elements(it, origins))
                }
                (_, Some(Builtin::Append | Builtin::Collect), [before, added @ ..]) => {
                    self.follow_elements(*before, origins);
                    self.follow_items(added, origins);
                }
                _ => origins.ends.push(list),
            }
        }
        let is_holder = |it: &NodeId| program.node(*it).is_target || matches!(program.kind(*it), Kind::Field { .. });
        for list in passed.into_iter().filter(is_holder).flat_map(|holder| self.uses(holder)) {
            self.follow_additions(list, origins);
        }
    }

    fn follow_items(&self, items: &[NodeId], origins: &mut Origins) {
        for &item in items {
            match *self.program.kind(item) {
                Kind::Spread(list) => self.follow_elements(list, origins),
                _ => self.follow(item, origins),
            }
        }
    }

    /// What is put into `list` where it is mentioned: `list.push(x)`, `list[0] = x`.
    fn follow_additions(&self, list: NodeId, origins: &mut Origins) {
        let program = self.program;
        let Some(access) = program.access_of(list) else { return };
        if let Some(value) = self.assigned(access) {
            origins.varies = true;
            return self.follow(value, origins);
        }
        let Some((call, method)) = program.call_of(access).zip(program.method(access)) else { return };
        if !method.changes_receiver() || !origins.trail.insert(call) {
            return;
        }
        origins.varies = true;
        // `insert` and `splice` take positions first.
        let is_position = |it: &NodeId| matches!(program.kind(*it), Kind::Number);
        let added: Vec<NodeId> = program.positional(call).skip_while(is_position).collect();
        match method {
            Method::Extend => added.into_iter().for_each(|more| self.follow_elements(more, origins)),
            Method::Push | Method::Remove => self.follow_items(&added, origins),
            _ => {}
        }
    }

    /// The value in `target = value`.
    pub fn assigned(&self, target: NodeId) -> Option<NodeId> {
        match *self.program.parent_kind(target)? {
            Kind::Define { target: own, value, .. } if own == target => Some(value),
            _ => None,
        }
    }

    pub(super) fn follow(&self, node: NodeId, origins: &mut Origins) {
        if !origins.trail.insert(node) {
            return;
        }
        let values = match *self.program.kind(node) {
            Kind::Absent => return,
            Kind::Function(_) => None,
            _ if origins.trail.len() > MAX_STEPS => {
                origins.is_cut_short = true;
                None
            }
            Kind::Group(inner) | Kind::Present(inner) | Kind::Cast { value: inner, .. } => Some(vec![inner]),
            Kind::Conditional { then: a, otherwise: b, .. } | Kind::Either(a, b) => Some(vec![a, b]),
            Kind::Both(_, value) => {
                origins.varies = true;
                Some(vec![value])
            }
            Kind::Field { value, .. } => Some(value.into_iter().collect()),
            _ => self.step_back(node, origins),
        };
        let Some(values) = values else { return origins.ends.push(node) };
        origins.varies |= values.len() > 1;
        for value in values {
            // A node is among its own values if it also has others, which cannot be seen.
            if value == node { origins.ends.push(node) } else { self.follow(value, origins) }
        }
    }

    /// What a name, a member or a call stands for, one step back. `None` if that cannot be seen, or is past the bound.
    pub(super) fn step_back(&self, node: NodeId, origins: &mut Origins) -> Option<Vec<NodeId>> {
        let program = self.program;
        let values = self.budget.within(|| match *program.kind(node) {
            Kind::Name(_) => self.variable(node, origins),
            Kind::Call { callee, .. } => self.results(node, callee, origins),
            Kind::Member { object, .. } | Kind::Index { object, .. } => {
                program.key(node).and_then(|name| self.member(node, object, name, origins))
            }
            _ => None,
        });
        origins.is_cut_short |= values.is_none();
        values.flatten()
    }

    fn results(&self, call: NodeId, callee: NodeId, origins: &mut Origins) -> Option<Vec<NodeId>> {
        let program = self.program;
        // In Go, a function's type converts to itself: `yaml.Transformation(f)`.
        let converts = || self.library_path(callee).is_some_and(|path| path.ends_with("Transformation"));
        match (self.builtin(call), program.arguments(call)) {
            (Some(Builtin::Same), &[.., value]) => return Some(vec![value]),
            // Only of a function itself, so that it is known which parameter gets the next argument.
            (Some(Builtin::Partial), &[first, ref given @ ..]) => {
                let is_counted = !given.iter().any(|&it| matches!(program.kind(it), Kind::Spread(_)));
                let is_function = matches!(self.resolver.definitions(first)[..], [Definition::Node(it)] if program.function(it).is_some());
                return (is_counted && is_function).then(|| vec![first]);
            }
            (_, &[value]) if program.conventions.shares_scope && converts() => return Some(vec![value]),
            _ => {}
        }
        let mut inner = self.aside(origins);
        self.follow(callee, &mut inner);
        let [function] = inner.ends[..] else { return None };
        program.function(function)?;
        origins.trail.insert(function);
        Some(self.program.returned(function))
    }

    /// A start for following something else than the value at hand, within what is left of its steps.
    pub(super) fn aside(&self, origins: &Origins) -> Origins {
        let mut trail = origins.trail.clone();
        // The same name may be met on the way to the value and to its owner.
        trail.retain(|&it| !self.program.node(it).is_target && self.program.function(it).is_none());
        Origins { trail, ..Origins::default() }
    }

    fn variable(&self, name: NodeId, origins: &mut Origins) -> Option<Vec<NodeId>> {
        let (targets, mut values) = (self.targets(name), Vec::new());
        if targets.is_empty() {
            return nodes(self.resolver.undeclared(name));
        }
        for target in targets {
            origins.trail.extend([target].into_iter().chain(self.program.parent(target)));
            values.extend(self.given(name, target, origins)?);
        }
        Some(values).filter(|values| !values.is_empty())
    }

    /// What the declaration, assignment or parameter that holds `target` gives to `name`.
    fn given(&self, name: NodeId, target: NodeId, origins: &mut Origins) -> Option<Vec<NodeId>> {
        let (program, holder) = (self.program, self.program.parent(target)?);
        match program.kind(holder) {
            Kind::Define { value, .. } => match self.resolver.definitions(*value)[..] {
                [Definition::Unit(unit)] => self.whole(unit),
                _ if program.import_text(*value).is_some() => None,
                _ if self.is_filled_unseen(target, *value) => None,
                _ => Some(vec![*value]),
            },
            Kind::Entry { .. } => {
                let pattern = program.parent(holder)?;
                self.member(name, self.assigned(pattern)?, program.key(holder)?, origins)
            }
            Kind::Parameter(parameter) => {
                origins.varies = true;
                let function = program.parent(holder)?;
                let position = program.function(function)?.parameters.iter().position(|&it| it == holder)?;
                let (calls, others): (Vec<_>, Vec<_>) =
                    self.function_uses(function).into_iter().partition(|&it| program.call_of(it).is_some());
                let argument = |callee: &NodeId| {
                    let call = program.call_of(*callee)?;
                    let is_spread = |it: &NodeId| matches!(program.kind(*it), Kind::Spread(_) | Kind::SpreadEntries(_));
                    if program.arguments(call).iter().take(position + 1).any(is_spread) {
                        return Some(name);
                    }
                    let by_name = program.entry(call, program.text(target)).map(|(_, value)| value);
                    by_name.or_else(|| program.positional(call).nth(position)).or(parameter.default)
                };
                // A function that is handed on, or that nothing here calls, has callers that cannot be seen.
                let is_handed_on = |it: &NodeId| program.parent_kind(*it).is_some_and(takes_function);
                let unseen = (calls.is_empty() || others.iter().any(is_handed_on)).then_some(name);
                Some(calls.iter().filter_map(argument).chain(unseen).collect())
            }
            _ => None,
        }
    }

    /// Whether a Go variable that is declared without a value gets one from `//go:embed`, or through its address.
    fn is_filled_unseen(&self, target: NodeId, value: NodeId) -> bool {
        let program = self.program;
        let is_zero_value = program.conventions.shares_scope && program.span(value).is_empty();
        let is_address = |it: NodeId| program.is_used_in_place(it);
        is_zero_value && (self.embedded(target).is_some() || self.uses(target).into_iter().any(is_address))
    }

    /// What the `//go:embed` line above the declaration of `target` names.
    pub fn embedded(&self, target: NodeId) -> Option<&'a str> {
        let file = self.program.file(target);
        let above = file.slice(0..file.line_span(self.program.span(target).start).start).lines().rev().map(str::trim);
        let mut comments = above.take_while(|line| line.is_empty() || line.starts_with("//"));
        comments.find_map(|line| line.strip_prefix("//go:embed")).map(|name| name.trim().trim_matches(['"', '`']))
    }

    /// The value in `module.exports = value`.
    pub(super) fn whole(&self, unit: u32) -> Option<Vec<NodeId>> {
        Some(self.program.exports(unit).wholes.clone()).filter(|wholes| !wholes.is_empty())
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

    /// The places that name `function`, to call it or to hand it on.
    pub fn function_uses(&self, function: NodeId) -> Vec<NodeId> {
        if let Some(known) = self.function_uses.borrow().get(&function) {
            return known.clone();
        }
        // Finding a method's calls may lead back to its own parameters.
        self.function_uses.borrow_mut().insert(function, Vec::new());
        let uses = self.declaration(function).map(|declared| self.uses(declared)).unwrap_or_default();
        // Past the bound there may be more. With none, the parameters count as unseen.
        let uses = if self.budget.is_spent() { Vec::new() } else { uses };
        self.function_uses.borrow_mut().insert(function, uses.clone());
        uses
    }

    pub fn calls(&self, function: NodeId) -> Vec<NodeId> {
        self.function_uses(function).into_iter().filter_map(|callee| self.program.call_of(callee)).collect()
    }
}

fn takes_function(user: &Kind) -> bool {
    matches!(user, Kind::Call { .. } | Kind::List { .. } | Kind::Return(_))
}

/// The nodes among `definitions`, if there are any.
pub(super) fn nodes(definitions: Vec<Definition>) -> Option<Vec<NodeId>> {
    let node = |definition| if let Definition::Node(node) = definition { Some(node) } else { None };
    Some(definitions.into_iter().filter_map(node).collect::<Vec<_>>()).filter(|nodes| !nodes.is_empty())
}
