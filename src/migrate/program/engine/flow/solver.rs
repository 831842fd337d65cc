//! A worklist solver. It keeps the values of nodes and cells, knows who read each, and hands those readers out again
//! when the values grow. What a node means is not its business.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Value, Values};
use crate::migrate::program::model::{NodeId, Program};

/// The budget, in values and parts looked at. Real programs take a few for each node.
pub(super) const STEPS_FOR_A_NODE: usize = 100;
const STEPS_FOR_A_PROGRAM: usize = 1_000_000;

/// Something that nodes read and write besides their children.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell<'a> {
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
    /// Many callers may pass on the same values.
    last_written: Values,
    readers: Vec<NodeId>,
}

#[derive(Clone, Default)]
struct State {
    values: Values,
    /// Whether it was evaluated and nothing that it read has grown since. A node that is not followed never is.
    is_settled: bool,
    has_readers: bool,
    steps: usize,
}

pub(super) struct Solver<'a> {
    program: &'a Program<'a>,
    /// By module, for those that have a node to evaluate.
    states: FxHashMap<u32, Vec<State>>,
    unvisited: std::vec::IntoIter<NodeId>,
    stale: BTreeSet<NodeId>,
    /// The node being evaluated. Once all is solved there is none, and questions leave no trace.
    pub current: Option<NodeId>,
    cells: FxHashMap<Cell<'a>, Content>,
    subscriptions: FxHashSet<(Cell<'a>, NodeId)>,
    steps_left: usize,
}

impl<'a> Solver<'a> {
    /// Only `nodes` are ever evaluated, first in this order.
    pub fn new(program: &'a Program<'a>, nodes: Vec<NodeId>) -> Solver<'a> {
        let steps_left = STEPS_FOR_A_PROGRAM + STEPS_FOR_A_NODE * nodes.len();
        let (states, stale, cells, subscriptions) = Default::default();
        Solver { program, states, unvisited: nodes.into_iter(), stale, current: None, cells, subscriptions, steps_left }
    }

    /// The node to evaluate now. Going on from the last one, and not from the top, lets all the callers of a function
    /// have their turn before it has another.
    pub fn advance(&mut self) -> Option<NodeId> {
        let after_last = || self.stale.range(self.current?..).next();
        let next = self.unvisited.next().or_else(|| after_last().or(self.stale.first()).copied());
        self.current = next.filter(|_| !self.is_over_budget());
        let node = self.current?;
        self.stale.remove(&node);
        self.state(node).is_settled = true;
        self.spend(node, 1);
        Some(node)
    }

    fn state(&mut self, node: NodeId) -> &mut State {
        let fresh = || vec![State::default(); self.program.module(node).nodes.len()];
        &mut self.states.entry(node.module).or_insert_with(fresh)[node.index as usize]
    }

    pub fn values(&self, node: NodeId) -> Values {
        self.states.get(&node.module).map(|states| states[node.index as usize].values.clone()).unwrap_or_default()
    }

    /// Has `node` evaluated again.
    pub fn invalidate(&mut self, node: NodeId) {
        if std::mem::take(&mut self.state(node).is_settled) {
            self.stale.insert(node);
        }
    }

    /// Adds to the values of `node`, and says whether any was new.
    pub fn grow(&mut self, node: NodeId, values: &Values) -> bool {
        let state = self.state(node);
        let (before, has_readers) = (state.values.len(), state.has_readers);
        state.values = state.values.union(values);
        let has_grown = state.values.len() > before;
        self.spend(node, before);
        if has_grown && has_readers {
            self.notify(Cell::Node(node));
        }
        has_grown
    }

    /// Has all that read `cell` evaluated again.
    pub fn notify(&mut self, cell: Cell<'a>) {
        let readers = self.cells.get_mut(&cell).map(|content| std::mem::take(&mut content.readers));
        for reader in readers.unwrap_or_default() {
            self.subscriptions.remove(&(cell, reader));
            self.invalidate(reader);
        }
    }

    /// Notes that the current node depends on `cell`.
    pub fn subscribe(&mut self, cell: Cell<'a>) {
        if let Some(current) = self.current.filter(|&current| self.subscriptions.insert((cell, current))) {
            self.cells.entry(cell).or_default().readers.push(current);
        }
    }

    /// The values of a node that is no child of the current one.
    pub fn follow(&mut self, node: NodeId) -> Values {
        if self.current.is_some() && self.program.parent(node) != self.current {
            self.state(node).has_readers = true;
            self.subscribe(Cell::Node(node));
        }
        if self.spend(node, 1) { self.values(node) } else { Values::None }
    }

    pub fn read(&mut self, cell: Cell<'a>) -> Values {
        self.subscribe(cell);
        let Some(content) = self.cells.get_mut(&cell) else { return Values::None };
        if !content.arrived.is_empty() {
            content.values = content.values.iter().copied().chain(std::mem::take(&mut content.arrived)).collect();
        }
        content.values.clone()
    }

    pub fn write(&mut self, cell: Cell<'a>, values: &Values) {
        let Content { values: known, arrived, last_written, .. } = self.cells.entry(cell).or_default();
        if std::mem::replace(last_written, values.clone()).is_same_as(values) {
            return;
        }
        let before = known.len() + arrived.len();
        if before == 0 {
            *known = values.clone();
        } else {
            arrived.extend(values.iter().filter(|value| known.binary_search(value).is_err()));
        }
        if known.len() + arrived.len() > before {
            self.notify(cell);
        }
        if let Some(current) = self.current {
            self.spend(current, values.len());
        }
    }

    /// Takes `steps` from the budget, and says whether any is left. They are put down to the current node, or once all
    /// is solved to `about`.
    pub fn spend(&mut self, about: NodeId, steps: usize) -> bool {
        self.state(self.current.unwrap_or(about)).steps += steps;
        self.steps_left = self.steps_left.saturating_sub(steps);
        !self.is_over_budget()
    }

    /// If so, answers were cut short, and nothing may be concluded from any.
    pub fn is_over_budget(&self) -> bool {
        self.steps_left == 0
    }

    pub fn steps_of(&self, node: NodeId) -> usize {
        self.states.get(&node.module).map_or(0, |states| states[node.index as usize].steps)
    }
}
