//! Works out what every expression of a program may stand for, by passing values on until nothing new arrives.
//!
//! The result holds for every run of the program: it does not tell one call of a function from another, and a list
//! has all that is ever put in it. Beside the values it keeps [`Facts`], on which the decisions rest.

mod access;
mod builtins;
mod calls;
mod classes;
mod elements;
mod eval;
mod members;
mod methods;
mod names;
mod nominal;
mod optionals;
mod solver;
mod streams;
mod types;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use self::access::Containers;
pub use self::access::{Found, Part};
use self::classes::Classes;
use self::names::Names;
use self::solver::{Cell, STEPS_FOR_A_NODE, Solver};
pub use self::types::Base;
use self::types::Types;
pub use self::value::{Crowd, Origin, SdkValue, TypeId, Value, Values};
use super::surface::{Form, ShapeId, Surface, SymbolId};
use crate::migrate::program::model::{Kind, NodeId, Program};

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
    /// It is taken for something that may be absent, by a member or a type that shows that.
    AsOptional,
    /// It is a list, and is asked whether it is there, which is not to ask whether it is empty.
    Tested,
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
    /// The constructions whose class is left to a place that does not show it.
    pub untyped: BTreeSet<NodeId>,
    /// The units that other files import.
    pub imported: FxHashSet<u32>,
    /// The nodes of code that could not be parsed, or was too costly to follow.
    pub unseen: FxHashSet<NodeId>,
}

#[derive(Clone, Copy)]
pub struct Invocation {
    /// The position of the first option among the arguments. `None` where there are no options.
    pub options: Option<usize>,
    /// Whether required inputs have to be given.
    pub is_complete: bool,
}

/// What is known of the SDKs, libraries and types. One program hands it on to the next in its folder.
pub struct Libraries<'a> {
    surface: Surface<'a>,
    names: Names<'a>,
    types: Types,
}

impl<'a> Libraries<'a> {
    /// `generated` are the keys of the units that hold a generated SDK.
    pub fn new(surface: Surface<'a>, generated: FxHashSet<&'a str>) -> Libraries<'a> {
        Libraries { surface, names: Names::new(generated), types: Types::default() }
    }
}

pub struct Flow<'a> {
    pub program: &'a Program<'a>,
    pub surface: Surface<'a>,
    pub facts: Facts,
    solver: Solver<'a>,
    containers: Containers<'a>,
    /// The read under way, and what it has met.
    read_at: Option<NodeId>,
    hits: Vec<Found>,
    called: FxHashSet<NodeId>,
    names: Names<'a>,
    types: Types,
    classes: Classes<'a>,
}

impl<'a> Flow<'a> {
    pub fn new(program: &'a Program<'a>, Libraries { surface, names, types }: Libraries<'a>) -> Flow<'a> {
        let (facts, containers, hits, called, classes) = Default::default();
        let solver = Solver::new(program, Vec::new());
        Flow { program, surface, facts, solver, containers, read_at: None, hits, called, names, types, classes }
    }

    pub fn finish(self) -> Libraries<'a> {
        Libraries { surface: self.surface, names: self.names, types: self.types }
    }

    /// Evaluates the `followed` statements. Those that are `given_up` may do anything with the names that they use.
    pub fn solve(&mut self, followed: &[&[NodeId]], given_up: &[&[NodeId]]) {
        let program = self.program;
        let mut nodes = followed.concat();
        nodes.sort_unstable();
        let mut uncalled = self.survey(&nodes);
        self.facts.unseen.extend(nodes.iter().filter(|&&node| program.gap_around(node).is_some()));
        self.facts.unseen.extend(given_up.concat());
        let links = |node: &NodeId| matches!(program.kind(*node), Kind::Name(_) | Kind::Import(_) | Kind::Export(..));
        nodes.extend(given_up.concat().into_iter().filter(links));
        self.solver = Solver::new(program, nodes);
        self.run();
        // Code outside calls the functions that nothing here does. The outer ones go first, as they may call the rest.
        while !uncalled.is_empty() {
            uncalled.retain(|function| !self.called.contains(function));
            let waits =
                |function: &NodeId| program.enclosing_function(*function).is_some_and(|it| !self.called.contains(&it));
            let (inner, outer): (Vec<_>, Vec<_>) = uncalled.into_iter().partition(waits);
            outer.into_iter().for_each(|function| self.call_from_outside(function));
            self.run();
            uncalled = inner;
        }
    }

    /// Indexes the classes among `nodes`, and gives the functions.
    fn survey(&mut self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut functions = Vec::new();
        for &id in nodes {
            let node = self.program.node(id);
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
        while let Some(node) = self.solver.advance() {
            if self.facts.unseen.contains(&node) { self.evaluate_unseen(node) } else { self.evaluate(node) }
        }
    }

    /// Code that is not seen defines what is unknown, and all that it names escapes.
    fn evaluate_unseen(&mut self, node: NodeId) {
        if self.program.node(node).is_target {
            return self.assign(node, &Origin::Unknown.into());
        }
        if let Kind::Export(_, value) = *self.program.kind(node) {
            self.solver.grow(value, &Origin::Unknown.into());
            return;
        }
        self.evaluate(node);
        let mut values = self.values(node);
        for value in values.clone().iter() {
            if let Origin::Unit(unit) = value.origin {
                values = values.union(&self.exported_values(unit));
            }
        }
        self.escape(node, Escape::Unknown, &values);
    }

    pub fn values(&self, node: NodeId) -> Values {
        self.solver.values(node)
    }

    /// The values of a node that is no child of the current one, paid for as if each were looked at.
    fn follow(&mut self, node: NodeId) -> Values {
        let values = self.solver.follow(node);
        self.solver.spend(node, values.len());
        values
    }

    pub fn returns(&mut self, function: NodeId) -> Values {
        self.solver.read(Cell::Returns(function))
    }

    /// If so, answers were cut short, and nothing may be concluded from any.
    pub fn is_over_budget(&self) -> bool {
        self.solver.is_over_budget()
    }

    /// Whether the nodes of `statement` took more than their share of the budget.
    pub fn is_costly(&self, statement: &[NodeId]) -> bool {
        statement.iter().map(|&node| self.solver.steps_of(node)).sum::<usize>() > STEPS_FOR_A_NODE * statement.len()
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
        if self.solver.current.is_none() || !values.iter().any(matters) {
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
        if let Some(read) = sdk.read.filter(|_| self.solver.current.is_some()) {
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
        if self.solver.current.is_some() && values.iter().filter_map(Value::sdk).any(|sdk| sdk.loosened) {
            self.facts.needed.insert(node);
        }
    }
}
