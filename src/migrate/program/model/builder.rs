//! What an adapter lowers a syntax tree into. It keeps the scopes and ties every name to its binding.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::nodes::{Binding, BindingId, Extent, Kind, Module, Node, NodeId, Nodes};
use crate::migrate::syntax::{Fields, SyntaxError};
use crate::migrate::{SourceFile, Span};

pub type Children<'t> = SmallVec<[tree_sitter::Node<'t>; 4]>;

/// The named children of a syntax node, without comments.
pub fn children(node: tree_sitter::Node) -> Children {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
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
    waiting_for_outermost: Vec<(NodeId, bool)>,
    /// The `Return`s whose function is not built yet.
    returns: Vec<NodeId>,
    /// From the start to the end of each gap in the tree that has no node yet.
    gaps: BTreeMap<u32, u32>,
}

impl<'a> Builder<'a> {
    /// `gaps` are the stretches of `file` that its tree has a mask for.
    pub fn new(file: &'a SourceFile, index: u32, gaps: &[Span]) -> Builder<'a> {
        let masked = gaps.iter().map(|gap| (gap.start as u32, gap.end as u32)).collect();
        let (nodes, names, bindings, globals, imports, exports, returns, gaps) = Default::default();
        let (published, namespaces, error) = Default::default();
        let module = Module {
            file,
            nodes,
            names,
            bindings,
            globals,
            published,
            namespaces,
            imports,
            exports,
            returns,
            gaps,
            error,
        };
        let (scopes, waiting, waiting_for_outermost, returns) = Default::default();
        let mut builder = Builder { index, module, scopes, waiting, waiting_for_outermost, returns, gaps: masked };
        builder.enter(Scope::Function);
        builder
    }

    /// The module of a file without a tree, which is one gap.
    pub fn unparsed(file: &'a SourceFile, index: u32, error: SyntaxError) -> Module<'a> {
        let whole = 0..file.text.len();
        let mut builder = Builder::new(file, index, std::slice::from_ref(&whole));
        builder.add(Kind::Block([].into()), whole);
        Module { error: Some(error), ..builder.finish() }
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
        let extent: Extent = at.into();
        // The first node around a gap is in the gap's scope. If that is the mask itself, the gap takes its place.
        while let Some((&start, &end)) = self.gaps.range(extent.start..).next().filter(|&(_, &end)| end <= extent.end) {
            self.gaps.remove(&start);
            let gap = self.stand_in(Extent { start, end }.span());
            self.module.gaps.push(gap);
            if matches!(kind, Kind::Name(None)) {
                return gap;
            }
        }
        let kind = self.without_masked_key(kind);
        self.append(kind, extent)
    }

    pub(super) fn touches_gap(&self, at: Extent) -> bool {
        self.module.gaps.iter().map(|&gap| self.extent(gap)).any(|gap| gap.start < at.end && at.start < gap.end)
    }

    pub(super) fn append(&mut self, kind: Kind, extent: Extent) -> NodeId {
        let id = NodeId { module: self.index, index: self.module.nodes.len() as u32 };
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
        self.module.nodes.push(Node { kind, extent, parent: id.index, is_target: false, is_type: false });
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

    /// The name at `at`, which no local variable hides.
    pub fn outermost_name(&mut self, at: impl Into<Extent>) -> NodeId {
        let name = self.name(at);
        self.waiting_for_outermost.extend(self.waiting.pop_if(|(waiting, _)| *waiting == name));
        name
    }

    /// The name at `at`, where only a type can stand.
    pub fn type_name(&mut self, at: impl Into<Extent>) -> NodeId {
        let name = self.outermost_name(at);
        self.module.nodes[name.index as usize].is_type = true;
        name
    }

    /// The name at `at`, declared as that of a type. The whole file sees it, wherever it stands.
    pub fn declare_type(&mut self, at: impl Into<Extent>) -> NodeId {
        let at = at.into();
        self.bind_in(0, at);
        self.type_name(at)
    }

    /// The name at `at`, which is assigned: a variable that was declared before, or else a member, but never a type.
    pub fn assigned_name(&mut self, at: impl Into<Extent> + Copy) -> NodeId {
        let (name, text) = (self.name(at), self.text(at));
        if !self.scopes.iter().skip(1).any(|scope| scope.declared.contains_key(text)) {
            self.waiting.pop_if(|(waiting, _)| *waiting == name);
        }
        name
    }

    /// Lets other files find `node` under this qualified name.
    pub fn publish(&mut self, name: String, node: NodeId) {
        self.module.published.push((name.into(), node));
    }

    /// Notes that the file has code in `namespace`, or in a class of that name, whose members it then sees.
    pub fn see(&mut self, namespace: &str) {
        if !self.module.namespaces.iter().any(|known| **known == *namespace) {
            self.module.namespaces.push(namespace.into());
        }
    }

    pub fn file(&self) -> &'a SourceFile {
        self.module.file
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
        if self.scopes.is_empty() {
            self.waiting.append(&mut self.waiting_for_outermost);
        }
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
        self.module.nodes.shrink_to_fit();
        self.module
    }

    fn gather_names(&mut self) {
        let Module { nodes, names, bindings, .. } = &mut self.module;
        let mut bound = Vec::new();
        for (index, node) in (0..).zip(nodes.iter()) {
            if let Kind::Name(Some(binding)) = node.kind {
                bound.push((binding.index, !node.is_target, node.extent.start, index));
            }
        }
        bound.sort_unstable();
        let function_around = |index: u32| {
            let parent = |&inner: &u32| Some(nodes[inner as usize].parent).filter(|&outer| outer != inner);
            std::iter::successors(Some(index), parent).find(|&it| matches!(nodes[it as usize].kind, Kind::Function(_)))
        };
        for own in bound.chunk_by(|a, b| a.0 == b.0) {
            let (start, targets) = (names.len() as u32, own.partition_point(|&(_, is_use, ..)| !is_use) as u32);
            names.extend(own.iter().map(|&(.., index)| NodeId { module: self.index, index }));
            let has_one_owner =
                own[..targets as usize].windows(2).all(|pair| function_around(pair[0].3) == function_around(pair[1].3));
            let (first_use, end) = (start + targets, names.len() as u32);
            bindings[own[0].0 as usize] = Binding { start, first_use, end, has_one_owner };
        }
    }

    fn declare_in(&mut self, depth: usize, at: Extent) -> NodeId {
        self.bind_in(depth, at);
        self.name(at)
    }

    fn bind_in(&mut self, depth: usize, at: Extent) {
        let name = self.text(at);
        let scope = &mut self.scopes[depth];
        if !scope.outer.contains(&name) {
            scope.declared.entry(name).or_insert_with(|| {
                self.module.bindings.push(Binding::default());
                BindingId { module: self.index, index: self.module.bindings.len() as u32 - 1 }
            });
        }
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
