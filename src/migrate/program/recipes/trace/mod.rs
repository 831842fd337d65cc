//! Finds where a value was written, and which library member a name stands for.

mod budget;
mod members;
mod values;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::budget::Budget;
pub use self::values::Origins;
use crate::migrate::program::model::{BindingId, Builtin, Definition, Kind, Node, NodeId, Program, Resolver};

/// Nodes by the name that they spell.
type Index<'a> = FxHashMap<&'a str, Vec<NodeId>>;

pub struct Trace<'p, 'a> {
    pub program: &'p Program<'a>,
    resolver: Resolver<'p, 'a>,
    mentions: OnceCell<Index<'a>>,
    assignments: OnceCell<Index<'a>>,
    function_uses: RefCell<FxHashMap<NodeId, Vec<NodeId>>>,
    fields: OnceCell<Index<'a>>,
    /// For a name, the members so called, by each of the values that they may have.
    readers: RefCell<FxHashMap<&'a str, Rc<Readers>>>,
    pub budget: Budget,
}

type Readers = FxHashMap<NodeId, Vec<NodeId>>;

impl<'p, 'a> Trace<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        let (mentions, assignments, fields, readers, function_uses, budget) = Default::default();
        let resolver = Resolver::without_schema(program);
        Trace { program, resolver, mentions, assignments, fields, readers, function_uses, budget }
    }

    /// The `Name`s and `Member`s that are spelled `name`, and the entries and fields with that key.
    pub fn mentions(&self, name: &str) -> &[NodeId] {
        let all = self.mentions.get_or_init(|| self.index(|_| true));
        all.get(name).map_or(&[], Vec::as_slice)
    }

    /// The mentions of `name` that are given a value.
    fn assignments(&self, name: &str) -> &[NodeId] {
        let all = self.assignments.get_or_init(|| self.index(|node| node.is_target));
        all.get(name).map_or(&[], Vec::as_slice)
    }

    fn fields_called(&self, name: &str) -> &[NodeId] {
        let all = self.fields.get_or_init(|| self.index(|node| matches!(node.kind, Kind::Field { .. })));
        all.get(name).map_or(&[], Vec::as_slice)
    }

    fn index(&self, wanted: fn(&Node) -> bool) -> Index<'a> {
        let mut all = Index::default();
        for (id, node) in self.program.nodes().filter(|(_, node)| wanted(node)) {
            let extent = match node.kind {
                Kind::Name(_) => node.extent,
                Kind::Member { name, .. } | Kind::Entry { key: name, .. } | Kind::Field { name, .. } => name,
                _ => continue,
            };
            all.entry(self.program.slice(id, extent)).or_default().push(id);
        }
        all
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
        let paths = found.into_iter().flat_map(|it| self.library_paths(it).map(move |path| (it, path)));
        paths.filter(|(_, path)| path.rsplit('.').next() == Some(name)).collect()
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
        let (program, bindings) = (self.program, self.bindings(name));
        let mut targets: Vec<NodeId> = bindings.iter().flat_map(|&it| program.targets(it)).copied().collect();
        // Where the files of a unit share their variables, any of them may assign one.
        let (unit, text) = (program.unit_of(name), program.text(name));
        if program.conventions.shares_scope && program.globals(unit, text).iter().any(|it| bindings.contains(it)) {
            let assigns =
                |it: &&NodeId| matches!(program.kind(**it), Kind::Name(None)) && program.unit_of(**it) == unit;
            targets.extend(self.assignments(text).iter().filter(assigns));
        }
        targets
    }

    /// The places where what `declared` names is read, in any file. `declared` is a `Field` or a target.
    pub fn uses(&self, declared: NodeId) -> Vec<NodeId> {
        let program = self.program;
        let bindings = self.bindings(declared);
        let mut found: Vec<NodeId> = bindings.iter().flat_map(|&it| program.names(it)).copied().collect();
        let spelling = program.key(declared).unwrap_or_else(|| program.text(declared));
        let is_global = |it: &BindingId| program.module(declared).globals.get(spelling) == Some(it);
        if found.is_empty() || bindings.iter().any(is_global) {
            // `self.name = value` declares the member that holds that value.
            let stored = self.assigned(declared).filter(|_| matches!(program.kind(declared), Kind::Member { .. }));
            let readers = self.readers(spelling);
            let values: Vec<NodeId> = found.iter().copied().chain([declared]).chain(stored).collect();
            for &other in values.iter().filter_map(|value| readers.get(value)).flatten() {
                match self.alias_of(other).filter(|_| self.is_imported(other)) {
                    Some(local) => found.extend(self.bindings(local).iter().flat_map(|&it| program.names(it))),
                    None => found.push(other),
                }
            }
            found.sort_unstable();
            found.dedup();
        }
        found.retain(|&it| !program.node(it).is_target && !matches!(program.parent_kind(it), Some(Kind::Export(..))));
        found
    }

    /// The members called `name`, and the names that their file does not declare, by the values that they may have.
    fn readers(&self, name: &'a str) -> Rc<Readers> {
        if let Some(known) = self.readers.borrow().get(name) {
            return Rc::clone(known);
        }
        let mut readers = Readers::default();
        for &mention in self.mentions(name) {
            let values = match self.program.kind(mention) {
                _ if self.budget.is_spent() => return Rc::new(readers),
                Kind::Name(None) => values::nodes(self.resolver.undeclared(mention)),
                Kind::Member { .. } => self.step_back(mention, &mut Origins::default()),
                _ => None,
            };
            values.into_iter().flatten().for_each(|value| readers.entry(value).or_default().push(mention));
        }
        let readers = Rc::new(readers);
        if !self.budget.is_spent() {
            self.readers.borrow_mut().insert(name, Rc::clone(&readers));
        }
        readers
    }

    /// Whether `node` is what an import statement takes from a module.
    pub fn is_imported(&self, node: NodeId) -> bool {
        let Kind::Member { object, .. } = self.program.kind(node) else { return false };
        matches!(self.program.kind(*object), Kind::Import(_))
    }

    /// The dotted path of the library member or the global that `node` names: `@pulumi.runtime.invoke`.
    pub fn library_path(&self, node: NodeId) -> Option<String> {
        // Of several wildcard imports, the core SDK is the one whose names the recipes ask for.
        self.library_paths(node).min_by_key(|path| !path.starts_with("@pulumi."))
    }

    fn library_paths(&self, node: NodeId) -> impl Iterator<Item = String> + use<'a> {
        self.resolver.definitions(node).into_iter().filter_map(|definition| match definition {
            Definition::Library(name) => Some(name.path()),
            _ => None,
        })
    }

    /// The path of what `call` calls.
    pub fn callee_path(&self, call: NodeId) -> Option<String> {
        let Kind::Call { callee, .. } = self.program.kind(call) else { return None };
        self.library_path(*callee)
    }

    pub fn builtin(&self, call: NodeId) -> Option<Builtin> {
        self.program.adapter.builtin(&self.callee_path(call)?)
    }
}
