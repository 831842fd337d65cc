//! Works out what every expression of a program may stand for, by passing values on until nothing new arrives.
//!
//! The result holds for every run of the program: it does not tell one call of a function from another, and a list
//! has all that is ever put in it. Beside the values it keeps [`Facts`], on which the decisions rest.

mod access;
mod builtins;
mod calls;
mod classes;
mod eval;
mod names;
mod types;
mod value;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use self::access::{Found, Part};
use self::classes::Classes;
use self::names::Names;
pub use self::types::Base;
use self::types::Types;
pub use self::value::{Origin, SdkValue, TypeId, Value, Values};
use super::surface::{Form, ShapeId, Surface, SymbolId};
use crate::migrate::program::model::{Kind, NodeId, Program};

/// A guess that spares the tables most of their growing.
const NODES_FOR_A_CELL: usize = 8;

/// How a value gets out of sight, or is used as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Escape {
    /// To code that is not read, which may do anything with it.
    Unknown,
    /// To a Pulumi package, which does not change it and takes a resource as a reference.
    Package,
    Exported,
    Serialised,
    Compared,
    /// Its keys are listed or computed.
    Opened,
    /// It is computed with, as a scalar.
    Operand,
}

/// What the code after a read does with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    AsList,
    AsObject,
    /// An element of it is used as an object.
    Entered,
    /// It is made the only item of a list.
    Wrapped,
    /// Something is added to it.
    Grown,
    /// Its type matters to what is done with it.
    Typed,
}

#[derive(Default)]
pub struct Facts {
    /// The reads that meet a changed property or an entry of a record, with all that each meets.
    pub reads: FxHashMap<NodeId, Vec<Found>>,
    pub usages: FxHashSet<(NodeId, Usage)>,
    pub escapes: BTreeMap<(NodeId, Escape), Values>,
    /// The calls of the SDK's constructors and functions, and its typed literals. Each is a record of the inputs.
    pub invocations: BTreeMap<(NodeId, SymbolId), Invocation>,
    /// The calls that make an untyped custom resource.
    pub custom_resources: BTreeMap<NodeId, Option<SymbolId>>,
    /// What is given to each annotated place.
    pub declared: BTreeMap<(NodeId, TypeId), Values>,
    /// What is stored into values of the SDK's types: by the target of an assignment, or into a list.
    pub stores: BTreeSet<(NodeId, ShapeId, NodeId)>,
    /// The nodes whose value has to be there, and may no longer be.
    pub needed: BTreeSet<NodeId>,
    /// The uses of a package that name nothing in the schemas.
    pub unmatched: BTreeSet<NodeId>,
    pub imported: FxHashSet<u32>,
}

#[derive(Clone, Copy)]
pub struct Invocation {
    /// The position of the first option among the arguments. `None` where there are no options.
    pub options: Option<usize>,
    /// Whether required inputs have to be given.
    pub is_complete: bool,
}

/// Something that nodes read and write besides their children.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell<'a> {
    Node(NodeId),
    /// What callers give a parameter.
    Given(NodeId),
    Returns(NodeId),
    /// The elements that callbacks made for a list.
    Mapped(NodeId),
    Field(NodeId, &'a str),
    Parts(NodeId),
}

#[derive(Default)]
struct Content {
    values: Values,
    /// What is not among `values` yet. It joins them at the next read, since merging takes as long as there are many.
    arrived: BTreeSet<Value>,
    watchers: Vec<NodeId>,
}

#[derive(Clone, Default)]
struct State {
    values: Values,
    is_settled: bool,
    is_watched: bool,
}

/// What one program hands on to the next in its folder, which meets the same SDKs, libraries and types.
pub struct Common<'a> {
    surface: Surface<'a>,
    names: Names<'a>,
    types: Types,
    /// An empty place for each module of the folder.
    states: Vec<Vec<State>>,
    is_queued: Vec<bool>,
}

impl<'a> Common<'a> {
    /// `generated` are the keys of the units that hold a generated SDK.
    pub fn new(folder: &Program, surface: Surface<'a>, generated: &FxHashSet<&'a str>) -> Common<'a> {
        let (states, is_queued) = (vec![Vec::new(); folder.modules.len()], vec![false; folder.modules.len()]);
        Common { surface, names: Names::new(generated.clone()), types: Types::default(), states, is_queued }
    }
}

pub struct Flow<'a> {
    pub program: &'a Program<'a>,
    pub surface: Surface<'a>,
    pub facts: Facts,
    states: Vec<Vec<State>>,
    /// The modules that have nodes to evaluate again.
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// The node being evaluated. Once all is solved there is none, and questions leave no trace.
    current: Option<NodeId>,
    cells: FxHashMap<Cell<'a>, Content>,
    watching: FxHashSet<(Cell<'a>, NodeId)>,
    /// The parts of containers besides those of a literal, each with the node that stored it later on.
    parts: FxHashMap<NodeId, Vec<(Part<'a>, Option<NodeId>)>>,
    known_parts: FxHashSet<(NodeId, Part<'a>)>,
    /// The read under way, and what it has met.
    read_at: Option<NodeId>,
    hits: Vec<Found>,
    /// The records that give pairs when they are iterated.
    maps: FxHashSet<NodeId>,
    /// The sources of the pairs that are being taken apart, which may be made of those pairs.
    opening: FxHashSet<NodeId>,
    called: FxHashSet<NodeId>,
    names: Names<'a>,
    types: Types,
    classes: Classes<'a>,
}

impl<'a> Flow<'a> {
    pub fn solve(program: &'a Program<'a>, common: Common<'a>) -> Flow<'a> {
        let Common { surface, names, types, mut states, mut is_queued } = common;
        for (index, module) in program.own_modules() {
            states[index as usize] = vec![State::default(); module.nodes.len()];
            is_queued[index as usize] = true;
        }
        let room = program.own_modules().map(|(_, module)| module.nodes.len()).sum::<usize>() / NODES_FOR_A_CELL;
        let mut flow = Flow {
            program,
            surface,
            facts: Facts::default(),
            states,
            queue: program.own.iter().copied().collect(),
            is_queued,
            current: None,
            cells: FxHashMap::with_capacity_and_hasher(room, FxBuildHasher),
            watching: FxHashSet::with_capacity_and_hasher(room, FxBuildHasher),
            parts: FxHashMap::default(),
            known_parts: FxHashSet::default(),
            read_at: None,
            hits: Vec::new(),
            maps: FxHashSet::default(),
            opening: FxHashSet::default(),
            called: FxHashSet::default(),
            names,
            types,
            classes: Classes::default(),
        };
        let mut uncalled = flow.survey();
        flow.run();
        // Code outside calls the functions that nothing here does. The outer ones go first, as they may call the rest.
        while !uncalled.is_empty() {
            uncalled.retain(|function| !flow.called.contains(function));
            let waits =
                |function: &NodeId| program.enclosing_function(*function).is_some_and(|it| !flow.called.contains(&it));
            let (inner, outer): (Vec<_>, Vec<_>) = uncalled.into_iter().partition(waits);
            outer.into_iter().for_each(|function| flow.call_from_outside(function));
            flow.run();
            uncalled = inner;
        }
        flow
    }

    pub fn finish(self) -> Common<'a> {
        let Flow { program, surface, mut names, mut types, mut states, is_queued, .. } = self;
        program.own.iter().for_each(|&module| states[module as usize] = Vec::new());
        names.forget_program();
        types.forget_program();
        Common { surface, names, types, states, is_queued }
    }

    /// Indexes the classes, and gives the functions.
    fn survey(&mut self) -> Vec<NodeId> {
        let mut functions = Vec::new();
        for (id, node) in self.program.nodes() {
            match node.kind {
                Kind::Function(_) => functions.push(id),
                Kind::Class { .. } | Kind::Extension { .. } => self.index_class(id),
                Kind::Member { name, .. } if node.is_target => self.classes.note_assigned(self.program.slice(id, name)),
                _ => {}
            }
        }
        functions
    }

    fn run(&mut self) {
        while let Some(module) = self.queue.pop_front() {
            self.is_queued[module as usize] = false;
            for index in 0..self.states[module as usize].len() as u32 {
                let node = NodeId { module, index };
                if !std::mem::replace(&mut self.state(node).is_settled, true) {
                    self.current = Some(node);
                    self.evaluate(node);
                }
            }
        }
        self.current = None;
    }

    fn state(&mut self, node: NodeId) -> &mut State {
        &mut self.states[node.module as usize][node.index as usize]
    }

    pub fn values(&self, node: NodeId) -> Values {
        self.states[node.module as usize][node.index as usize].values.clone()
    }

    fn unsettle(&mut self, node: NodeId) {
        let was_settled = std::mem::replace(&mut self.state(node).is_settled, false);
        if was_settled && !std::mem::replace(&mut self.is_queued[node.module as usize], true) {
            self.queue.push_back(node.module);
        }
    }

    /// Adds to the values of `node`, and says whether any was new.
    fn grow(&mut self, node: NodeId, values: &Values) -> bool {
        let state = self.state(node);
        let grown = state.values.union(values);
        if grown.len() == state.values.len() {
            return false;
        }
        state.values = grown;
        if state.is_watched {
            self.wake(Cell::Node(node));
        }
        true
    }

    fn wake(&mut self, cell: Cell<'a>) {
        let watchers = self.cells.get_mut(&cell).map(|content| std::mem::take(&mut content.watchers));
        for watcher in watchers.unwrap_or_default() {
            self.watching.remove(&(cell, watcher));
            self.unsettle(watcher);
        }
    }

    fn watch(&mut self, cell: Cell<'a>) {
        if let Some(current) = self.current.filter(|&current| self.watching.insert((cell, current))) {
            self.cells.entry(cell).or_default().watchers.push(current);
        }
    }

    /// The values of a node that is no child of the current one.
    fn follow(&mut self, node: NodeId) -> Values {
        if self.current.is_some() && self.program.parent(node) != self.current {
            self.state(node).is_watched = true;
            self.watch(Cell::Node(node));
        }
        self.values(node)
    }

    fn read(&mut self, cell: Cell<'a>) -> Values {
        self.watch(cell);
        let Some(content) = self.cells.get_mut(&cell) else { return Values::None };
        if !content.arrived.is_empty() {
            content.values = content.values.iter().copied().chain(std::mem::take(&mut content.arrived)).collect();
        }
        content.values.clone()
    }

    fn write(&mut self, cell: Cell<'a>, values: &Values) {
        let Content { values: known, arrived, .. } = self.cells.entry(cell).or_default();
        let before = known.len() + arrived.len();
        if before == 0 {
            *known = values.clone();
        } else {
            arrived.extend(values.iter().filter(|value| known.binary_search(value).is_err()));
        }
        if known.len() + arrived.len() > before {
            self.wake(cell);
        }
    }

    pub fn returns(&mut self, function: NodeId) -> Values {
        self.read(Cell::Returns(function))
    }

    pub fn escape(&mut self, at: NodeId, how: Escape, values: &Values) {
        let matters = |value: &Value| {
            !matches!(
                value.origin,
                Origin::Absent
                    | Origin::Unknown
                    | Origin::Scalar(_)
                    | Origin::Literal(_)
                    | Origin::Id(_)
                    | Origin::Foreign
            )
        };
        if self.current.is_none() || !values.iter().any(matters) {
            return;
        }
        let known = self.facts.escapes.entry((at, how)).or_default();
        *known = known.union(values);
        for value in values.iter().filter(|_| matches!(how, Escape::Unknown | Escape::Package)) {
            if let Origin::Function(function) = value.origin {
                self.call_from_outside(function);
            }
        }
    }

    /// An object that is formatted into a string shows its keys there.
    fn note_formatted(&mut self, nodes: &[NodeId]) {
        for &node in nodes {
            let is_object = |sdk: SdkValue| {
                self.surface.form(self.surface.innermost(sdk.shape)) == Form::Object
                    && !self.surface.is_resource(sdk.shape)
            };
            let objects =
                self.values(node).iter().copied().filter(|value| value.sdk().is_some_and(is_object)).collect();
            self.escape(node, Escape::Serialised, &objects);
        }
    }

    fn record_usage(&mut self, sdk: SdkValue, usage: Usage) {
        if let Some(read) = sdk.read.filter(|_| self.current.is_some()) {
            self.facts.usages.insert((read, usage));
        }
    }

    /// Notes that the code tells a number among `values` from a string.
    fn note_typed(&mut self, values: &Values) {
        values.iter().filter_map(Value::sdk).for_each(|sdk| self.record_usage(sdk, Usage::Typed));
    }

    /// The same for the elements of `lists`, which are searched, sorted or joined.
    fn note_typed_elements(&mut self, lists: &Values) {
        let elements = self.elements_of_literals(lists);
        self.note_typed(&elements);
    }

    /// Notes that the code around `node` does not expect it to be absent.
    fn need(&mut self, node: NodeId, values: &Values) {
        if self.current.is_some() && values.iter().filter_map(Value::sdk).any(|sdk| sdk.loosened) {
            self.facts.needed.insert(node);
        }
    }
}
