//! All the files of one language, and questions about their syntax.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tree_sitter::Tree;

use super::adapter::{Adapter, Conventions};
use super::builder::Builder;
use super::library::Method;
use super::namespaces::Namespaces;
use super::nodes::{Binding, BindingId, Extent, Function, Kind, Module, Node, NodeId, TypeForm};
use super::resolver::Exports;
use crate::doc::FILES_AT_ONCE;
use crate::migrate::{SourceFile, Span, syntax};

/// Files that are imported as one, or a folder of such units.
pub struct Unit<'a> {
    pub key: &'a str,
    pub modules: Vec<u32>,
    globals: OnceLock<FxHashMap<Box<str>, Vec<BindingId>>>,
    pub(super) exports: OnceLock<Exports>,
}

/// The unit that each import of one module means.
type ImportedUnits = OnceLock<Box<[Option<u32>]>>;

pub struct Program<'a> {
    pub adapter: &'a dyn Adapter,
    pub conventions: Conventions,
    pub modules: Arc<Vec<Module<'a>>>,
    pub units: Arc<[Unit<'a>]>,
    unit_by_key: Arc<FxHashMap<&'a str, u32>>,
    unit_by_module: Arc<[u32]>,
    pub(super) imported_units: Arc<[ImportedUnits]>,
    pub(super) namespaces: Arc<Namespaces>,
    /// The modules that are looked at, in order: all, or those of a part that imports no others.
    pub own: Vec<u32>,
}

impl<'a> Program<'a> {
    /// Also gives what `extract` takes from each file's tree, which is too large to keep.
    pub fn read<T: Default + Send>(
        adapter: &'a dyn Adapter,
        files: &[&'a SourceFile],
        extract: fn(&Module, &Tree) -> T,
    ) -> (Program<'a>, Vec<T>) {
        let lower = |(index, file): (usize, &&'a SourceFile)| {
            let parsed = match syntax::gaps::parse(file.language, &file.text) {
                Ok(parsed) => parsed,
                Err(error) => return (Builder::unparsed(file, index as u32, error), T::default()),
            };
            let mut builder = Builder::new(file, index as u32, &parsed.gaps);
            adapter.lower(&parsed.tree, &mut builder);
            let module = builder.finish();
            let extracted = extract(&module, &parsed.tree);
            (module, extracted)
        };
        let (modules, extracted): (Vec<_>, Vec<_>) =
            files.par_iter().with_max_len(FILES_AT_ONCE).enumerate().map(lower).unzip();
        let (mut units, mut unit_by_key) = (Vec::new(), FxHashMap::default());
        let mut add_unit = |key, module: Option<u32>| {
            let unit = *unit_by_key.entry(key).or_insert_with(|| {
                units.push(Unit { key, modules: Vec::new(), globals: OnceLock::new(), exports: OnceLock::new() });
                units.len() as u32 - 1
            });
            units[unit as usize].modules.extend(module);
            unit
        };
        let mut unit_by_module = Vec::with_capacity(files.len());
        for (index, file) in files.iter().enumerate() {
            let key = adapter.unit(&file.path);
            unit_by_module.push(add_unit(key, Some(index as u32)));
            for (end, _) in key.match_indices('/') {
                add_unit(&key[..end], None);
            }
        }
        add_unit("", None);
        let program = Program {
            adapter,
            conventions: adapter.conventions(),
            namespaces: Namespaces::new(&modules, &unit_by_module).into(),
            modules: modules.into(),
            units: units.into(),
            unit_by_key: unit_by_key.into(),
            unit_by_module: unit_by_module.into(),
            imported_units: files.iter().map(|_| OnceLock::new()).collect(),
            own: (0..files.len() as u32).collect(),
        };
        (program, extracted)
    }

    pub(super) fn narrowed_to(&self, mut own: Vec<u32>) -> Program<'a> {
        own.sort_unstable();
        let (modules, units, unit_by_key) = (self.modules.clone(), self.units.clone(), self.unit_by_key.clone());
        let (unit_by_module, imported_units) = (self.unit_by_module.clone(), self.imported_units.clone());
        let namespaces = self.namespaces.clone();
        Program { modules, units, unit_by_key, unit_by_module, imported_units, namespaces, own, ..*self }
    }

    pub fn own_modules(&self) -> impl Iterator<Item = (u32, &Module<'a>)> {
        self.own.iter().map(|&index| (index, &self.modules[index as usize]))
    }

    pub fn unit(&self, key: &str) -> Option<u32> {
        self.unit_by_key.get(key).copied()
    }

    pub fn unit_of(&self, node: NodeId) -> u32 {
        self.unit_by_module[node.module as usize]
    }

    /// The bindings called `name` in the outermost scopes of `unit`.
    pub fn globals(&self, unit: u32, name: &str) -> &[BindingId] {
        let Unit { modules, globals, .. } = &self.units[unit as usize];
        if let [only] = modules[..] {
            return self.modules[only as usize].globals.get(name).map_or(&[], std::slice::from_ref);
        }
        let gather = || {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for (&name, &binding) in modules.iter().flat_map(|&module| &self.modules[module as usize].globals) {
                all.entry(name.into()).or_default().push(binding);
            }
            all
        };
        globals.get_or_init(gather).get(name).map_or(&[], Vec::as_slice)
    }

    pub fn module(&self, node: NodeId) -> &Module<'a> {
        &self.modules[node.module as usize]
    }

    pub fn file(&self, node: NodeId) -> &'a SourceFile {
        self.module(node).file
    }

    /// Every node, children before their parent.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.own_modules().flat_map(|(module, content)| {
            (0..).zip(&content.nodes).map(move |(index, node)| (NodeId { module, index }, node))
        })
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.module(node).nodes[node.index as usize]
    }

    pub fn kind(&self, node: NodeId) -> &Kind {
        &self.node(node).kind
    }

    pub fn span(&self, node: NodeId) -> Span {
        self.node(node).extent.span()
    }

    pub fn text(&self, node: NodeId) -> &'a str {
        self.slice(node, self.node(node).extent)
    }

    /// The text at `extent` in the file of `node`.
    pub fn slice(&self, node: NodeId, extent: Extent) -> &'a str {
        self.file(node).slice(extent.span())
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        let index = self.node(node).parent;
        (index != node.index).then_some(NodeId { module: node.module, index })
    }

    pub fn parent_kind(&self, node: NodeId) -> Option<&Kind> {
        self.parent(node).map(|parent| self.kind(parent))
    }

    /// From the parent outwards.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.parent(node), |&inner| self.parent(inner))
    }

    pub fn function(&self, node: NodeId) -> Option<&Function> {
        match self.kind(node) {
            Kind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn enclosing_function(&self, node: NodeId) -> Option<NodeId> {
        self.ancestors(node).find(|&outer| self.function(outer).is_some())
    }

    /// The `Return` nodes of `function`.
    pub fn returns(&self, function: NodeId) -> &[NodeId] {
        self.module(function).returns.get(&function.index).map_or(&[], Vec::as_slice)
    }

    /// The expressions that `function` returns.
    pub fn returned(&self, function: NodeId) -> Vec<NodeId> {
        let value = |&exit: &NodeId| if let Kind::Return(value) = *self.kind(exit) { Some(value) } else { None };
        self.returns(function).iter().filter_map(value).collect()
    }

    fn names_in(&self, binding: BindingId, part: impl Fn(Binding) -> Range<u32>) -> &[NodeId] {
        let module = &self.modules[binding.module as usize];
        let Range { start, end } = part(module.bindings[binding.index as usize]);
        &module.names[start as usize..end as usize]
    }

    /// The `Name`s that stand for `binding`, targets included.
    pub fn names(&self, binding: BindingId) -> &[NodeId] {
        self.names_in(binding, |it| it.start..it.end)
    }

    /// Whether all the targets of `binding` are in one function, or all outside any.
    pub fn has_one_owner(&self, binding: BindingId) -> bool {
        self.modules[binding.module as usize].bindings[binding.index as usize].has_one_owner
    }

    /// The `Name`s that give `binding` a value, in the order of the text.
    pub fn targets(&self, binding: BindingId) -> &[NodeId] {
        self.names_in(binding, |it| it.start..it.first_use)
    }

    pub fn uses(&self, binding: BindingId) -> &[NodeId] {
        self.names_in(binding, |it| it.first_use..it.end)
    }

    /// `node` without the parentheses, assertions and casts around it.
    pub fn bare(&self, mut node: NodeId) -> NodeId {
        while let Kind::Group(inner) | Kind::Present(inner) | Kind::Cast { value: inner, .. } = self.kind(node) {
            node = *inner;
        }
        node
    }

    /// `node` with the parentheses and assertions around it.
    pub fn parenthesized(&self, node: NodeId) -> NodeId {
        let same = |outer: &NodeId| matches!(self.kind(*outer), Kind::Group(_) | Kind::Present(_));
        self.ancestors(node).take_while(same).last().unwrap_or(node)
    }

    /// The `Member` or `Index` that reads from `node`.
    pub fn access_of(&self, node: NodeId) -> Option<NodeId> {
        let outer = self.parenthesized(node);
        self.parent(outer).filter(|&parent| {
            matches!(self.kind(parent), Kind::Member { object, .. } | Kind::Index { object, .. } if *object == outer)
        })
    }

    /// The call whose callee is `node`.
    pub fn call_of(&self, node: NodeId) -> Option<NodeId> {
        self.parent(node).filter(|&parent| matches!(self.kind(parent), Kind::Call { callee, .. } if *callee == node))
    }

    pub fn arguments(&self, call: NodeId) -> &[NodeId] {
        match self.kind(call) {
            Kind::Call { args, .. } => args,
            _ => &[],
        }
    }

    /// The arguments of `call` that have no keyword.
    pub fn positional(&self, call: NodeId) -> impl Iterator<Item = NodeId> {
        let named = |arg: &NodeId| matches!(self.kind(*arg), Kind::Entry { .. } | Kind::SpreadEntries(_));
        self.arguments(call).iter().copied().filter(move |arg| !named(arg))
    }

    /// The entries of a record, or the arguments of a call.
    pub fn entries(&self, node: NodeId) -> &[NodeId] {
        match self.kind(node) {
            Kind::Record { entries: all, .. } | Kind::Call { args: all, .. } => all,
            _ => &[],
        }
    }

    /// The entry or keyword of `node` with this key, and its value.
    pub fn entry(&self, node: NodeId, key: &str) -> Option<(NodeId, NodeId)> {
        self.entries(node).iter().find_map(|&entry| match self.kind(entry) {
            Kind::Entry { value, .. } if self.key(entry) == Some(key) => Some((entry, *value)),
            _ => None,
        })
    }

    /// What the `Member` `node` does, if it is named like a method of the language's own types.
    pub fn method(&self, node: NodeId) -> Option<Method> {
        let Kind::Member { name, .. } = self.kind(node) else { return None };
        self.adapter.method(self.slice(node, *name))
    }

    /// Where a `Member`, an `Entry` or an `Index` with a literal string has its name.
    pub fn key_extent(&self, node: NodeId) -> Option<Extent> {
        match self.kind(node) {
            Kind::Member { name, .. } | Kind::Entry { key: name, .. } | Kind::Field { name, .. } => Some(*name),
            Kind::Index { index, .. } | Kind::ComputedEntry { key: index, .. } => match self.kind(self.bare(*index)) {
                Kind::Text(content) => Some(*content),
                _ => None,
            },
            Kind::Text(content) => Some(*content),
            _ => None,
        }
    }

    pub fn key(&self, node: NodeId) -> Option<&'a str> {
        self.key_extent(node).map(|extent| self.slice(node, extent))
    }

    /// Where a read has its property's name, also if it is a call of an accessor or a member without `this`.
    pub fn name_extent(&self, read: NodeId) -> Option<Extent> {
        match self.kind(read) {
            Kind::Name(_) => Some(self.node(read).extent),
            Kind::Call { callee, args } => {
                args.iter().find_map(|&it| self.key_extent(it)).or_else(|| self.name_extent(*callee))
            }
            _ => self.key_extent(read),
        }
    }

    /// The entry in which the name `node` is both the key and the value.
    pub fn shorthand_of(&self, node: NodeId) -> Option<NodeId> {
        let extent = self.node(node).extent;
        self.parent(node).filter(|&parent| matches!(self.kind(parent), Kind::Entry { key, .. } if *key == extent))
    }

    pub fn is_shorthand(&self, entry: NodeId) -> bool {
        matches!(self.kind(entry), Kind::Entry { key, value } if key.start == self.node(*value).extent.start)
    }

    /// Whether `node` is the absent value whatever its type, which `default` is not.
    pub fn is_null(&self, node: NodeId) -> bool {
        matches!(self.kind(node), Kind::Absent) && self.text(node) != "default"
    }

    /// Whether `node` is `new()`, with or without entries, which takes its type from its place.
    pub fn is_untyped_creation(&self, node: NodeId) -> bool {
        let is_expected = |ty| matches!(self.kind(ty), Kind::Type(TypeForm::Expected, _));
        matches!(*self.kind(node), Kind::Record { ty: Some(ty), .. } if is_expected(ty))
    }

    /// Whether `node` is written as a list without elements, if its place takes a list.
    pub fn is_empty_list(&self, node: NodeId) -> bool {
        match self.kind(node) {
            Kind::List { items, .. } => items.is_empty(),
            _ => self.is_untyped_creation(node) && self.entries(node).is_empty(),
        }
    }

    /// Whether `node` can be written twice without doing anything twice.
    pub fn is_repeatable(&self, node: NodeId) -> bool {
        match self.kind(node) {
            Kind::Name(_) | Kind::This | Kind::Text(_) | Kind::Number => true,
            Kind::Member { object: inner, .. } | Kind::Group(inner) | Kind::Present(inner) => {
                self.is_repeatable(*inner)
            }
            Kind::Index { object, index } => self.is_repeatable(*object) && self.is_repeatable(*index),
            _ => false,
        }
    }

    /// Whether a member access can follow `node` without parentheses.
    pub fn is_primary(&self, node: NodeId) -> bool {
        match self.kind(node) {
            Kind::Name(_) | Kind::This | Kind::Member { .. } | Kind::Index { .. } | Kind::Call { .. } => true,
            Kind::Group(_) | Kind::Present(_) | Kind::List { .. } | Kind::Record { .. } => true,
            Kind::Text(_) | Kind::Template(_) | Kind::Comprehension { .. } => true,
            // A cast that is spelled inside its value, as the type argument of a call is.
            Kind::Cast { value, .. } => self.span(*value) == self.span(node) && self.is_primary(*value),
            _ => false,
        }
    }

    /// Whether any expression can take the place of `node` without parentheses.
    pub fn stands_alone(&self, node: NodeId) -> bool {
        match self.parent_kind(node) {
            Some(Kind::Call { callee, .. }) => *callee != node,
            Some(Kind::Entry { .. } | Kind::ComputedEntry { .. } | Kind::Define { .. } | Kind::List { .. }) => true,
            Some(Kind::Return(_) | Kind::Group(_) | Kind::Template(_) | Kind::Export(..) | Kind::Field { .. }) => true,
            _ => false,
        }
    }

    /// The name by which the file of `node` holds the whole library at the dotted `path`.
    pub fn import_name(&self, node: NodeId, path: &str) -> Option<&'a str> {
        self.module(node).nodes.iter().find_map(|candidate| match &candidate.kind {
            Kind::Define { target, value, .. } => match (self.kind(*target), self.kind(*value)) {
                (Kind::Name(_), Kind::Import(import)) if self.adapter.library(self.slice(node, *import)) == path => {
                    Some(self.text(*target))
                }
                _ => None,
            },
            _ => None,
        })
    }
}
