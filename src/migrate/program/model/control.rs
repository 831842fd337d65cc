//! What the order of statements and the conditions around a node say about it.

use super::library::Method;
use super::nodes::{BindingId, Kind, NodeId};
use super::program::Program;

impl Program<'_> {
    /// The targets of `binding` whose value the use `name` may see.
    pub fn reaching(&self, name: NodeId, binding: BindingId) -> Vec<NodeId> {
        let targets = self.targets(binding);
        let is_owner = |&first: &NodeId| self.enclosing_function(first) == self.enclosing_function(name);
        if !self.has_one_owner(binding) || !targets.first().is_some_and(is_owner) {
            return targets.to_vec();
        }
        let before = |offset: usize| targets.partition_point(|&target| self.span(target).start < offset);
        let earlier = &targets[..before(self.span(name).start)];
        let Some(last) = earlier.iter().rposition(|&target| self.precedes(target, name)) else {
            return targets.to_vec();
        };
        let is_done =
            |target: &&NodeId| self.statement_of(**target).is_some_and(|it| self.span(it).end <= self.span(name).start);
        // What is assigned in a loop comes round to the use, unless the last assignment is in that loop too.
        let comes_round = |&outer: &NodeId| {
            matches!(self.kind(outer), Kind::Repeat(_))
                && !self.node(outer).extent.contains(self.node(earlier[last]).extent)
        };
        let widest_loop = self.ancestors(name).filter(comes_round).last().map(|outer| self.span(outer));
        let in_loop = widest_loop.map_or(&[][..], |span| &targets[before(span.start)..before(span.end)]);
        let mut found: Vec<NodeId> = earlier[last..].iter().filter(is_done).chain(in_loop).copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether the function with the parameter named `target` returns that as it came, and nothing else.
    pub fn is_all_that_is_returned(&self, target: NodeId) -> bool {
        let Kind::Name(Some(binding)) = *self.kind(target) else { return false };
        let returns = self.enclosing_function(target).map_or(&[][..], |function| self.returns(function));
        let gives_it = |&exit: &NodeId| match *self.kind(exit) {
            Kind::Return(value) => matches!(*self.kind(value), Kind::Name(Some(other)) if other == binding),
            _ => false,
        };
        self.targets(binding).len() == 1 && !returns.is_empty() && returns.iter().all(gives_it)
    }

    /// The annotation on the first declaration of the name `target`.
    pub fn declared_type(&self, target: NodeId) -> Option<NodeId> {
        let Kind::Name(Some(binding)) = self.kind(target) else { return None };
        match self.parent_kind(*self.targets(*binding).first()?)? {
            Kind::Define { ty, .. } => *ty,
            _ => None,
        }
    }

    /// The value that the variable `name` is declared with, if it is never given another.
    pub fn only_value(&self, name: NodeId) -> Option<NodeId> {
        let Kind::Name(Some(binding)) = *self.kind(name) else { return None };
        let &[target] = self.targets(binding) else { return None };
        if let Kind::Define { value, .. } = self.parent_kind(target)? { Some(*value) } else { None }
    }

    /// Whether `target` is bound by `from package import target`.
    pub fn is_import_of_itself(&self, target: NodeId) -> bool {
        let Some(Kind::Define { value, .. }) = self.parent_kind(target) else { return false };
        matches!(self.kind(*value), Kind::Member { object, .. } if matches!(self.kind(*object), Kind::Import(_)))
    }

    /// Whether `target` is the name that an import gives to a whole module.
    pub fn names_import(&self, target: NodeId) -> bool {
        let is_import = |value: &NodeId| matches!(self.kind(*value), Kind::Import(_));
        matches!(self.parent_kind(target), Some(Kind::Define { value, .. }) if is_import(value))
    }

    /// Whether `test` asks if `value` is true, as opposed to comparing it with the absent value.
    pub fn tests_truth(&self, test: NodeId, value: NodeId) -> bool {
        let (outer, inner, file) = (self.span(test), self.span(value), self.file(test));
        file.slice(inner.end..outer.end).trim().is_empty() && !file.slice(outer.start..inner.start).contains('=')
    }

    /// Whether `node` is only evaluated where the same expression was just found to be there.
    pub fn is_known_present(&self, node: NodeId) -> bool {
        let text = self.text(node);
        let affirms = |condition: NodeId| {
            let written = self.text(condition);
            let written = written.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(written);
            let rest = written.strip_prefix(text).map(str::trim);
            rest.is_some_and(|rest| {
                ["", "is not None", "is not null", "!= null", "!== undefined", "!= undefined", "!= nil"].contains(&rest)
            })
        };
        let is_constant = matches!(self.kind(node), Kind::Name(Some(binding)) if self.targets(*binding).len() == 1);
        let mut inner = node;
        self.is_repeatable(node)
            && self.ancestors(node).take_while(|&outer| self.function(outer).is_none()).any(|outer| {
                let branch = std::mem::replace(&mut inner, outer);
                match *self.kind(outer) {
                    Kind::Conditional { test: condition, then, .. } | Kind::Both(condition, then) => {
                        then == branch && affirms(condition)
                    }
                    Kind::Block(ref parts) if is_constant && matches!(self.kind(branch), Kind::Block(_)) => {
                        let before = parts.binary_search(&branch).ok().and_then(|at| parts.get(at.checked_sub(1)?));
                        before.is_some_and(|&test| matches!(self.kind(test), Kind::Test(_)) && affirms(test))
                    }
                    _ => false,
                }
            })
    }

    /// Whether a condition around or before `node` looks at the same expression.
    pub fn is_tested(&self, node: NodeId) -> bool {
        let mut conditions = Vec::new();
        for outer in self.ancestors(node) {
            match self.kind(outer) {
                Kind::Conditional { test: condition, .. } | Kind::Both(condition, _) => conditions.push(*condition),
                Kind::Block(parts) | Kind::Repeat(parts) | Kind::Comprehension { clauses: parts, .. } => {
                    conditions.extend(parts.iter().filter(|&&part| matches!(self.kind(part), Kind::Test(_))));
                }
                _ => {}
            }
        }
        while let Some(condition) = conditions.pop() {
            match *self.kind(condition) {
                Kind::Test(inner) | Kind::Group(inner) => conditions.push(inner),
                Kind::Both(left, right) | Kind::Either(left, right) => conditions.extend([left, right]),
                _ if condition != node && self.text(condition) == self.text(node) => return true,
                _ => {}
            }
        }
        false
    }

    /// Whether the condition `tested` guards code that goes on to use the same expression.
    pub fn guards_itself(&self, tested: NodeId) -> bool {
        let is_condition = |outer: &NodeId| matches!(self.kind(*outer), Kind::Test(_) | Kind::Group(_));
        let guarded = self.ancestors(tested).find(|outer| !is_condition(outer));
        guarded.is_some_and(|guarded| self.text(guarded).matches(self.text(tested)).count() > 1)
    }

    /// Whether `node` is the start of a statement that follows others in its block.
    pub fn begins_statement(&self, node: NodeId) -> bool {
        let around = self.ancestors(node).find(|&outer| self.span(outer).start != self.span(node).start);
        let is_alone = self
            .ancestors(node)
            .take_while(|&outer| Some(outer) != around)
            .any(|it| matches!(self.kind(it), Kind::Block(_)));
        !is_alone && around.is_some_and(|outer| matches!(self.kind(outer), Kind::Block(_)))
    }

    /// The innermost loop or function around `node`.
    pub fn repeater(&self, node: NodeId) -> Option<NodeId> {
        self.ancestors(node)
            .find(|&outer| matches!(self.kind(outer), Kind::Repeat(_) | Kind::Function(_) | Kind::Comprehension { .. }))
    }

    /// Whether the use `name` sees nothing that an earlier run of its loop or function left in `binding`.
    pub fn is_set_anew(&self, name: NodeId, binding: BindingId) -> bool {
        let repeater = self.repeater(name);
        let is_inside = |&target: &NodeId| self.repeater(target) == repeater;
        match repeater.and_then(|it| self.function(it)) {
            Some(_) => self.targets(binding).iter().all(is_inside),
            None => self.targets(binding).iter().any(|target| is_inside(target) && self.precedes(*target, name)),
        }
    }

    /// Whether `node` is the value that `a += b` or its like assigns, which has no text of its own.
    pub fn is_compound_assignment(&self, node: NodeId) -> bool {
        let assigns = |parent| matches!(self.kind(parent), Kind::Define { .. }) && self.span(parent) == self.span(node);
        matches!(self.kind(node), Kind::Operation(..) | Kind::Either(..) | Kind::Both(..))
            && self.parent(node).is_some_and(assigns)
    }

    /// Whether `node` is changed where it stands, as by `+=` or `++`, or has its address taken.
    pub fn is_used_in_place(&self, node: NodeId) -> bool {
        let Some(parent) = self.parent(node) else { return false };
        let (inner, outer, file) = (self.span(node), self.span(parent), self.file(node));
        let (before, after) = (file.slice(outer.start..inner.start).trim(), file.slice(inner.end..outer.end).trim());
        let is_compound = self.is_compound_assignment(parent) && before.is_empty();
        is_compound || matches!((before, after), ("++" | "--" | "&", "") | ("", "++" | "--"))
    }

    /// The statement that gives `target` its value.
    fn statement_of(&self, target: NodeId) -> Option<NodeId> {
        self.ancestors(target).find(|&outer| !self.node(outer).is_target)
    }

    /// Whether `target` is given its value before the use `name` is reached, on every way there.
    fn precedes(&self, target: NodeId, name: NodeId) -> bool {
        self.statement_of(target).is_some_and(|statement| {
            let block = self.parent(statement).filter(|&it| matches!(self.kind(it), Kind::Block(_) | Kind::Repeat(_)));
            self.span(statement).end <= self.span(name).start
                && block.is_some_and(|block| self.ancestors(name).any(|it| it == block))
        })
    }

    /// The one function that the call around `receiver` hands its value to, as `receiver.apply(v => ...)` does.
    pub fn callback_of(&self, receiver: NodeId) -> Option<NodeId> {
        self.inline_callback(self.call_of(self.access_of(receiver)?)?)
    }

    /// The function that is written as the argument of `call`, if that is an `apply` or a `then`.
    pub fn inline_callback(&self, call: NodeId) -> Option<NodeId> {
        let Kind::Call { callee, args } = self.kind(call) else { return None };
        let defers = matches!(self.adapter.method(self.key(*callee)?), Some(Method::Apply | Method::Then));
        args.first().copied().filter(|&callback| defers && args.len() == 1 && self.function(callback).is_some())
    }
}
