//! What an adapter lowers a syntax tree into. It keeps the scopes and ties every name to its binding.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::nodes::{Binding, BindingId, Extent, Kind, Module, Node, NodeId, Nodes};
use crate::migrate::SourceFile;
use crate::migrate::syntax::Fields;

pub type Children<'t> = SmallVec<[tree_sitter::Node<'t>; 4]>;

/// The named children of a syntax node, without comments.
pub fn children(node: tree_sitter::Node) -> Children {
    let mut found = Children::new();
    let keep = |child| {
        if !tree_sitter::Node::is_extra(&child) {
            found.push(child);
        }
    };
    match node.named_child_count() {
        // A cursor costs an allocation, and finding a child by its position a walk.
        count @ 0..=2 => (0..count).filter_map(|at| node.named_child(at as _)).for_each(keep),
        _ => node.named_children(&mut node.walk()).for_each(keep),
    }
    found
}

/// The ways to reach expressions that follow from lowering one.
pub trait Lower<'a> {
    fn builder(&mut self) -> &mut Builder<'a>;

    fn expression(&mut self, node: tree_sitter::Node) -> NodeId;

    /// What `node` holds, or the absent value at the end of `owner`.
    fn expression_or_absent(&mut self, node: Option<tree_sitter::Node>, owner: tree_sitter::Node) -> NodeId {
        match node {
            Some(node) => self.expression(node),
            None => self.builder().implied_absent(owner.end_byte()),
        }
    }

    fn field(&mut self, node: tree_sitter::Node, name: &'static str) -> NodeId {
        self.expression_or_absent(node.field(name), node)
    }

    fn only_child(&mut self, node: tree_sitter::Node) -> NodeId {
        self.expression_or_absent(children(node).first().copied(), node)
    }

    fn all(&mut self, node: tree_sitter::Node) -> Nodes {
        children(node).into_iter().map(|child| self.expression(child)).collect()
    }

    fn test(&mut self, node: tree_sitter::Node) -> NodeId {
        let value = self.expression(node);
        self.builder().add(Kind::Test(value), node)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Function,
    Block,
    /// Its names are not seen from the functions inside it, as in the body of a Python class.
    Private,
}

struct Open<'a> {
    kind: Scope,
    declared: FxHashMap<&'a str, BindingId>,
    /// Names that belong to an outer scope although this one assigns them.
    outer: Vec<&'a str>,
    /// How many names were waiting for a binding when the scope was entered.
    first_waiting: usize,
}

/// Build children before their parent, and give each node one parent.
pub struct Builder<'a> {
    index: u32,
    module: Module<'a>,
    scopes: Vec<Open<'a>>,
    /// Names without a binding yet, and whether a function lies between them and the current scope.
    waiting: Vec<(NodeId, bool)>,
    /// The `Return`s whose function is not built yet.
    returns: Vec<NodeId>,
}

impl<'a> Builder<'a> {
    pub fn new(file: &'a SourceFile, index: u32) -> Builder<'a> {
        let (names, bindings, globals, imports, exports, returns) = Default::default();
        let nodes = Vec::with_capacity(file.text.len() / 4);
        let module = Module { file, nodes, names, bindings, globals, imports, exports, returns };
        let mut builder = Builder { index, module, scopes: Vec::new(), waiting: Vec::new(), returns: Vec::new() };
        builder.enter(Scope::Function);
        builder
    }

    pub fn text(&self, at: impl Into<Extent>) -> &'a str {
        self.module.file.slice(at.into().span())
    }

    pub fn kind(&self, node: NodeId) -> &Kind {
        &self.module.nodes[node.index as usize].kind
    }

    pub fn extent(&self, node: NodeId) -> Extent {
        self.module.nodes[node.index as usize].extent
    }

    pub fn add(&mut self, kind: Kind, at: impl Into<Extent>) -> NodeId {
        let (id, extent) = (NodeId { module: self.index, index: self.module.nodes.len() as u32 }, at.into());
        kind.for_each_child(|child| self.module.nodes[child.index as usize].parent = id.index);
        match &kind {
            Kind::Name(None) => self.waiting.push((id, false)),
            Kind::Define { target, .. } | Kind::Each { target, .. } => self.mark_target(*target),
            Kind::Parameter(parameter) => self.mark_target(parameter.target),
            Kind::Import(_) => self.module.imports.push(id),
            Kind::Export(..) => self.module.exports.push(id),
            Kind::Return(_) => self.returns.push(id),
            Kind::Function(_) => {
                let own = self.returns.partition_point(|&node| !extent.contains(self.extent(node)));
                self.module.returns.insert(id.index, self.returns.split_off(own));
            }
            _ => {}
        }
        self.module.nodes.push(Node { kind, extent, parent: id.index, is_target: false });
        id
    }

    /// The absent value that the language supplies at `offset`.
    pub fn implied_absent(&mut self, offset: usize) -> NodeId {
        self.add(Kind::Absent, offset..offset)
    }

    /// A use of the name at `at`, or an assignment to it. It may be declared later in its scope.
    pub fn name(&mut self, at: impl Into<Extent>) -> NodeId {
        self.add(Kind::Name(None), at)
    }

    /// The name at `at`, declared in the innermost scope. Declaring it there again means the same binding.
    pub fn declare(&mut self, at: impl Into<Extent>) -> NodeId {
        self.declare_in(self.scopes.len() - 1, at.into())
    }

    /// The name at `at`, declared in the enclosing function whatever blocks lie between.
    pub fn declare_in_function(&mut self, at: impl Into<Extent>) -> NodeId {
        self.declare_in(self.scopes.iter().rposition(|scope| scope.kind != Scope::Block).unwrap_or(0), at.into())
    }

    /// Keeps later declarations of this name from making a binding in the current scope.
    pub fn leave_to_outer_scope(&mut self, at: impl Into<Extent>) {
        let name = self.text(at);
        if let [_, .., scope] = &mut self.scopes[..] {
            scope.outer.push(name);
        }
    }

    pub fn enter(&mut self, kind: Scope) {
        let (declared, outer) = Default::default();
        self.scopes.push(Open { kind, declared, outer, first_waiting: self.waiting.len() });
    }

    pub fn leave(&mut self) {
        let Some(scope) = self.scopes.pop() else { return };
        let mut kept = scope.first_waiting;
        for position in scope.first_waiting..self.waiting.len() {
            let (node, in_function) = self.waiting[position];
            let hidden = scope.kind == Scope::Private && in_function;
            match scope.declared.get(self.text(self.extent(node))).filter(|_| !hidden) {
                Some(&binding) => self.module.nodes[node.index as usize].kind = Kind::Name(Some(binding)),
                None => {
                    self.waiting[kept] = (node, in_function || scope.kind == Scope::Function);
                    kept += 1;
                }
            }
        }
        self.waiting.truncate(kept);
        if self.scopes.is_empty() {
            self.module.globals = scope.declared;
        }
    }

    pub fn finish(mut self) -> Module<'a> {
        while !self.scopes.is_empty() {
            self.leave();
        }
        self.gather_names();
        let nodes = &mut self.module.nodes;
        // Shrinking in place would keep up to half of the room.
        *nodes = nodes.split_off(0);
        self.module
    }

    fn gather_names(&mut self) {
        let Module { nodes, names, bindings, .. } = &mut self.module;
        let mut bound = Vec::with_capacity(nodes.len());
        for (index, node) in (0..).zip(nodes.iter()) {
            if let Kind::Name(Some(binding)) = node.kind {
                bound.push((binding.index, !node.is_target, index));
            }
        }
        bound.sort_unstable();
        names.reserve_exact(bound.len());
        for own in bound.chunk_by(|a, b| a.0 == b.0) {
            let (start, targets) = (names.len() as u32, own.partition_point(|&(_, is_use, _)| !is_use) as u32);
            names.extend(own.iter().map(|&(.., index)| NodeId { module: self.index, index }));
            bindings[own[0].0 as usize] = Binding { start, first_use: start + targets, end: names.len() as u32 };
        }
    }

    fn declare_in(&mut self, depth: usize, at: Extent) -> NodeId {
        let name = self.text(at);
        let scope = &mut self.scopes[depth];
        if !scope.outer.contains(&name) {
            scope.declared.entry(name).or_insert_with(|| {
                self.module.bindings.push(Binding::default());
                BindingId { module: self.index, index: self.module.bindings.len() as u32 - 1 }
            });
        }
        self.name(at)
    }

    fn mark_target(&mut self, node: NodeId) {
        self.module.nodes[node.index as usize].is_target = true;
        let inner = match self.kind(node) {
            Kind::List { items: parts, .. } | Kind::Record { entries: parts, .. } => parts.to_vec(),
            Kind::Entry { value: one, .. } | Kind::ComputedEntry { value: one, .. } | Kind::Either(one, _) => {
                vec![*one]
            }
            Kind::Spread(one) | Kind::SpreadEntries(one) | Kind::Group(one) => vec![*one],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|part| self.mark_target(part));
    }
}
