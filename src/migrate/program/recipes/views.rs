//! What a callback does with one of its arguments: which parts it reads, changes and hands on.

use rustc_hash::FxHashSet;

use super::trace::Trace;
use crate::migrate::program::model::{Builtin, Kind, Method, NodeId, Operator};

/// Stands for a key that the source does not show, and for any element.
pub const ANY: &str = "*";

/// Helpers are followed this many keys deep, which also ends a walk that calls itself.
const MAX_KEYS: usize = 12;
const MAX_VIEWS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Is only read from further, or given another name.
    Enter,
    /// Is used as a value.
    Read,
    /// Is assigned or deleted.
    Replace,
    /// Has something added or taken away by a method.
    Change,
    /// Is given to a function that cannot be seen, or is past the bound of what is followed.
    Escape,
}

/// One use of a part of the argument.
pub struct View<'a> {
    pub node: NodeId,
    /// The keys that lead from the argument to it.
    pub path: Vec<&'a str>,
    pub action: Action,
    /// The place in the callback itself: `node`, or the argument of the helper that it is in.
    pub place: NodeId,
}

impl View<'_> {
    pub fn writes(&self) -> bool {
        matches!(self.action, Action::Replace | Action::Change)
    }

    /// Whether this part is the one at `path`, or holds it.
    pub fn covers(&self, path: &[&str]) -> bool {
        self.path.len() <= path.len() && self.path.iter().zip(path).all(|(a, b)| a == b || *a == ANY || *b == ANY)
    }
}

#[derive(Default)]
pub struct Views<'a> {
    /// The parameter that is given the argument.
    pub pattern: Option<NodeId>,
    pub all: Vec<View<'a>>,
    /// The functions of the project that a part is given to.
    pub helpers: Vec<NodeId>,
    seen: FxHashSet<(NodeId, Vec<&'a str>, NodeId)>,
}

/// The pattern of the parameter of `function` at `position`.
pub fn parameter(trace: &Trace, function: NodeId, position: usize) -> Option<NodeId> {
    match trace.program.kind(*trace.program.function(function)?.parameters.get(position)?) {
        Kind::Parameter(parameter) => Some(parameter.target),
        _ => None,
    }
}

impl<'a> Views<'a> {
    pub fn of(trace: &Trace<'_, 'a>, function: NodeId, position: usize) -> Views<'a> {
        let mut views = Views { pattern: parameter(trace, function, position), ..Views::default() };
        if let Some(pattern) = views.pattern {
            views.bind(trace, pattern, Vec::new(), None);
        }
        views
    }

    fn bind(&mut self, trace: &Trace<'_, 'a>, pattern: NodeId, path: Vec<&'a str>, place: Option<NodeId>) {
        let program = trace.program;
        match program.kind(pattern) {
            Kind::Name(Some(binding)) => {
                let reads = program.names(*binding).iter().filter(|&&name| !program.node(name).is_target);
                reads.for_each(|&name| self.visit(trace, name, path.clone(), place));
            }
            Kind::Record { entries: parts, .. } | Kind::List { items: parts, .. } => {
                parts.iter().for_each(|&part| self.bind(trace, part, path.clone(), place));
            }
            Kind::Entry { value, .. } => {
                let path = [&path[..], &[program.key(pattern).unwrap_or(ANY)]].concat();
                let at = place.unwrap_or(pattern);
                self.all.push(View { node: pattern, path: path.clone(), action: Action::Enter, place: at });
                self.bind(trace, *value, path, place);
            }
            Kind::Either(inner, _) | Kind::Spread(inner) | Kind::SpreadEntries(inner) => {
                self.bind(trace, *inner, path, place);
            }
            _ => {}
        }
    }

    fn visit(&mut self, trace: &Trace<'_, 'a>, node: NodeId, path: Vec<&'a str>, place: Option<NodeId>) {
        let at = place.unwrap_or(node);
        if !self.seen.insert((node, path.clone(), at)) {
            return;
        }
        let is_past_bound = path.len() > MAX_KEYS || self.seen.len() > MAX_VIEWS;
        let action = if is_past_bound { Action::Escape } else { self.action(trace, node, &path, place) };
        self.all.push(View { node, path, action, place: at });
    }

    fn action(&mut self, trace: &Trace<'_, 'a>, node: NodeId, path: &[&'a str], place: Option<NodeId>) -> Action {
        let program = trace.program;
        let Some(parent) = program.parent(node) else { return Action::Read };
        let with = |key| [path, &[key]].concat();
        match *program.kind(parent) {
            _ if program.node(node).is_target => return Action::Replace,
            Kind::Operation(Operator::Delete, _) => return Action::Replace,
            Kind::Group(_) | Kind::Present(_) | Kind::Cast { .. } | Kind::Either(..) => {
                self.visit(trace, parent, path.to_vec(), place);
            }
            Kind::Member { .. } if program.call_of(parent).is_some() => return self.method(trace, parent, path, place),
            Kind::Member { object, .. } | Kind::Index { object, .. } if object == node => {
                self.visit(trace, parent, with(program.key(parent).unwrap_or(ANY)), place);
            }
            Kind::Define { target, .. }
                if !matches!(program.kind(target), Kind::Member { .. } | Kind::Index { .. }) =>
            {
                self.bind(trace, target, path.to_vec(), place);
            }
            Kind::Each { target, .. } => {
                self.bind(trace, target, with(ANY), place);
                return Action::Read;
            }
            Kind::Call { callee, .. } => return self.argument(trace, parent, callee, node, path, place),
            _ => return Action::Read,
        }
        Action::Enter
    }

    fn method(&mut self, trace: &Trace<'_, 'a>, method: NodeId, path: &[&'a str], place: Option<NodeId>) -> Action {
        let program = trace.program;
        let Some(call) = program.call_of(method) else { return Action::Read };
        let first = program.arguments(call).first().copied();
        let key = first.filter(|&it| matches!(program.kind(it), Kind::Text(_))).and_then(|it| program.key(it));
        let entry = [path, &[key.unwrap_or(ANY)]].concat();
        let element = [path, &[ANY]].concat();
        match program.method(method) {
            None => return Action::Escape,
            Some(Method::Get) => self.visit(trace, call, entry, place),
            // `setdefault(key, ...)` and `pop(key)` touch one entry, and give it back.
            Some(kind @ (Method::Set | Method::Remove)) if first.is_some() => {
                let action = if kind == Method::Remove { Action::Replace } else { Action::Change };
                self.all.push(View { node: call, path: entry.clone(), action, place: place.unwrap_or(call) });
                self.visit(trace, call, entry, place);
            }
            Some(kind) if kind.changes_receiver() => return Action::Change,
            Some(kind) if kind.visits_elements() => {
                if let Some(pattern) = first.and_then(|callback| parameter(trace, callback, 0)) {
                    self.bind(trace, pattern, element.clone(), place);
                }
                match kind {
                    Method::Find => self.visit(trace, call, element, place),
                    Method::Filter => self.visit(trace, call, path.to_vec(), place),
                    _ => {}
                }
                return Action::Read;
            }
            Some(Method::Values) => self.visit(trace, call, path.to_vec(), place),
            Some(_) => return Action::Read,
        }
        Action::Enter
    }

    fn argument(
        &mut self,
        trace: &Trace<'_, 'a>,
        call: NodeId,
        callee: NodeId,
        node: NodeId,
        path: &[&'a str],
        place: Option<NodeId>,
    ) -> Action {
        let program = trace.program;
        let position = program.arguments(call).iter().position(|&it| it == node).unwrap_or(0);
        let helper = trace.sole(callee).filter(|&it| program.function(it).is_some());
        if let Some((helper, pattern)) = helper.and_then(|it| Some((it, parameter(trace, it, position)?))) {
            self.helpers.push(helper);
            self.bind(trace, pattern, path.to_vec(), Some(place.unwrap_or(node)));
            return Action::Enter;
        }
        let called = trace.callee_path(call).unwrap_or_default();
        let only_compares = matches!(program.method(callee), Some(Method::Gives(_) | Method::Get));
        match trace.builtin(call) {
            Some(Builtin::Assign) if position == 0 => Action::Change,
            Some(Builtin::Partial) => Action::Escape,
            Some(_) => Action::Read,
            None if called == "setattr" && position == 0 => Action::Change,
            None if only_compares || called.starts_with("@pulumi.") || program.adapter.only_reads(&called) => {
                Action::Read
            }
            None => Action::Escape,
        }
    }
}
