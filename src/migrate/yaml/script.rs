//! The operations on one document, done to its value and to its text.
//!
//! A member that moves takes the operations inside it along. So each operation belongs to a region: the innermost
//! leaving member around it, or else the root. A region is worked out on its own, and its result is put in its new place.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Spot;
use super::arrivals::{self, Arrival, Arrivals, Hop, Moved};
use super::spell::{Speller, TextEdit, substitute};
use crate::doc::{Node, NodeId, Span, Style};
use crate::migrate::SourceFile;

#[derive(Clone, Debug)]
pub enum Operation {
    /// A list of one becomes its item.
    Unwrap,
    Wrap,
    /// The member is taken out of its map.
    Remove,
    /// The member is taken out of its map, for a `Put` elsewhere.
    Take,
    /// The map gains a member at the end of this way. A list gains an item that has it.
    Put(Vec<Hop>, Load),
    /// The member gets this key.
    Rename(String),
    /// A scalar becomes this one.
    Become(Value),
    /// Inside a string, the first text becomes the second.
    Substitute(String, String),
}

#[derive(Clone, Debug)]
pub enum Load {
    Value(Value),
    /// The value of a member that is taken.
    Taken(NodeId),
}

pub struct Step<'d> {
    /// The position of its site in the draft.
    pub site: usize,
    pub spot: Spot<'d>,
    pub operation: Operation,
}

/// An edit with the sites that it is a part of. It is only right if all of them are applied.
pub struct Spelled {
    pub sites: Vec<usize>,
    pub edit: TextEdit,
}

pub struct Script<'s, 'd> {
    file: &'d SourceFile,
    root: Node<'d>,
    regions: FxHashMap<NodeId, Vec<&'s Step<'d>>>,
    /// The members that move or are removed.
    leaving: FxHashMap<NodeId, &'s Spot<'d>>,
    /// What each map loses.
    losses: FxHashMap<NodeId, Losses>,
}

#[derive(Default)]
struct Losses {
    values: Vec<NodeId>,
    sites: Vec<usize>,
}

impl<'s, 'd> Script<'s, 'd> {
    pub fn new(file: &'d SourceFile, root: Node<'d>, steps: &'s [Step<'d>]) -> Self {
        let leaves = |step: &Step| matches!(step.operation, Operation::Remove | Operation::Take);
        let leaving =
            steps.iter().filter(|step| leaves(step)).map(|step| (step.spot.node().id(), &step.spot)).collect();
        let mut script = Self { file, root, regions: FxHashMap::default(), leaving, losses: FxHashMap::default() };
        for step in steps {
            let mut around = step.spot.ancestry().skip(usize::from(leaves(step))).map(|spot| spot.node().id());
            let region = around.find(|id| script.leaving.contains_key(id)).unwrap_or(root.id());
            script.regions.entry(region).or_default().push(step);
            if leaves(step) {
                let losses = script.losses.entry(script.parent(&step.spot).id()).or_default();
                losses.values.push(step.spot.node().id());
                losses.sites.push(step.site);
            }
        }
        script
    }

    fn parent(&self, spot: &Spot<'d>) -> Node<'d> {
        spot.parent().map_or(self.root, Spot::node).resolved()
    }

    fn steps(&self, region: Node<'_>) -> &[&'s Step<'d>] {
        self.regions.get(&region.id()).map_or(&[], Vec::as_slice)
    }

    fn lost(&self, map: Node<'_>) -> &[NodeId] {
        self.losses.get(&map.id()).map_or(&[], |losses| &losses.values)
    }

    /// The value of `region` after every operation.
    pub fn value(&self, region: Node<'d>) -> Value {
        let mut value = region.to_json();
        let mut order = self.steps(region).to_vec();
        // A spot is found by its old way, so what is inside goes first, and a key last.
        order.sort_by_cached_key(|Step { spot, operation, .. }| {
            let rank = match operation {
                Operation::Become(_) | Operation::Substitute(..) | Operation::Put(..) => 0,
                Operation::Unwrap | Operation::Wrap => 1,
                Operation::Remove | Operation::Take => 2,
                Operation::Rename(_) => 3,
            };
            (Reverse(spot.ancestry().count()), rank)
        });
        for step in order {
            self.perform(step, region.id(), &mut value);
        }
        value
    }

    fn perform(&self, Step { spot, operation, .. }: &Step<'d>, region: NodeId, whole: &mut Value) -> Option<()> {
        if let Operation::Remove | Operation::Take | Operation::Rename(_) = operation {
            let map = spot.parent()?.within_mut(region, whole)?.as_object_mut()?;
            let value = map.shift_remove(spot.name())?;
            if let Operation::Rename(name) = operation {
                map.insert(name.clone(), value);
            }
            return Some(());
        }
        let value = spot.within_mut(region, whole)?;
        *value = match operation {
            Operation::Put(way, load) => {
                let new = match load {
                    Load::Value(new) => new.clone(),
                    Load::Taken(id) => self.value(self.root.doc().node(*id)),
                };
                return match value {
                    Value::Array(items) => arrivals::insert(items.push_mut(serde_json::json!({})), way, new),
                    map => arrivals::insert(map, way, new),
                };
            }
            Operation::Unwrap => value.get_mut(0)?.take(),
            Operation::Become(new) => new.clone(),
            Operation::Substitute(old, new) => substitute(value.as_str()?, old, new).into(),
            _ => Value::Array(vec![value.take()]),
        };
        Some(())
    }

    /// The edits of `region`, in order.
    pub fn edits(&self, region: Node<'d>) -> Vec<Spelled> {
        let mut gains: IndexMap<NodeId, (&Spot, Arrivals, Vec<usize>)> = IndexMap::new();
        for Step { site, spot, operation } in self.steps(region) {
            let Operation::Put(way, load) = operation else { continue };
            let (_, arrivals, sites) = gains.entry(spot.node().id()).or_insert((spot, Arrivals::default(), Vec::new()));
            sites.push(*site);
            let arrival = match load {
                Load::Value(value) => Some(Arrival::Value(value.clone())),
                Load::Taken(id) => self.leaving.get(id).and_then(|spot| self.moved(spot, sites)).map(Arrival::Moved),
            };
            arrival.into_iter().for_each(|arrival| arrivals.add(way, arrival));
        }
        let (mut spelled, mut shifts, mut shifters) = (Vec::new(), Vec::new(), Vec::new());
        for step in self.steps(region) {
            let speller = self.spell(step, gains.contains_key(&self.parent(&step.spot).id()));
            let is_loss = matches!(step.operation, Operation::Remove | Operation::Take);
            let partners = if is_loss { self.partners(self.parent(&step.spot)) } else { &[] };
            let sites = if partners.is_empty() { vec![step.site] } else { partners.to_vec() };
            spelled.extend(speller.edits.into_iter().map(|edit| Spelled { sites: sites.clone(), edit }));
            shifters.extend(speller.shift.as_ref().map(|_| step.site));
            shifts.extend(speller.shift);
        }
        spelled.iter_mut().for_each(|it| it.edit.follow(&shifts));

        // Maps may end on the same line, and the innermost gains its members first.
        gains.sort_by_cached_key(|_, (spot, ..)| Reverse(spot.ancestry().count()));
        for (spot, arrivals, mut sites) in gains.into_values() {
            let (holder, span) = (spot.node(), spot.node().span());
            let is_around = |(outer, _): &(Span, isize)| outer.start <= span.start && span.end <= outer.end;
            let around = || shifts.iter().zip(&shifters).filter(|(shift, _)| is_around(shift));
            let shift = around().map(|((_, by), _)| by).sum();
            let Some(edit) = arrivals.edit(self.file, holder, self.lost(holder), shift) else { continue };
            sites.extend(around().map(|(_, site)| site).chain(self.partners(holder)));
            match spelled.iter_mut().rfind(|other| edit.span.is_empty() && other.edit.span == edit.span) {
                Some(other) => {
                    other.edit.text += &edit.text;
                    other.sites.append(&mut sites);
                }
                None => spelled.push(Spelled { sites, edit }),
            }
        }
        spelled.sort_by_key(|Spelled { edit, .. }| {
            (edit.span.start, !edit.span.is_empty(), Reverse(edit.span.end), edit.is_indentation)
        });
        // A line that another edit takes away needs no new indentation.
        let mut reached = 0;
        spelled.retain(|Spelled { edit, .. }| {
            let is_covered = edit.is_indentation && edit.span.start < reached;
            reached = if edit.is_indentation { reached } else { reached.max(edit.span.end) };
            !is_covered
        });
        spelled
    }

    /// The sites that take members out of `map`, if they depend on each other: for commas, or for what is left of it.
    fn partners(&self, map: Node<'_>) -> &[usize] {
        let Some(Losses { values, sites }) = self.losses.get(&map.id()) else { return &[] };
        let is_emptied = || map.written_members().all(|member| values.contains(&member.value.id()));
        if map.style() == Style::Flow || is_emptied() { sites } else { &[] }
    }

    /// `is_refilled` says that the map around the spot gains members.
    fn spell(&self, Step { spot, operation, .. }: &Step<'d>, is_refilled: bool) -> Speller<'d> {
        let (mut speller, node, map) = (Speller::new(self.file, self.root), spot.node(), self.parent(spot));
        match operation {
            Operation::Unwrap | Operation::Wrap if speller.is_tagged(node.resolved()) => {}
            Operation::Unwrap => speller.unwrap(node.resolved()),
            Operation::Wrap => speller.wrap(spot),
            Operation::Remove => speller.remove(node, map, self.lost(map), is_refilled),
            Operation::Take => speller.take(node, map, self.lost(map), is_refilled),
            Operation::Put(..) => {}
            Operation::Rename(name) => speller.rename(node, name),
            Operation::Become(value) => speller.set(node.resolved(), value),
            Operation::Substitute(old, new) => speller.substitute(spot, old, new),
        }
        speller
    }

    /// The member at `spot` with the edits inside it, whose sites are added to `sites`.
    fn moved(&self, spot: &Spot<'d>, sites: &mut Vec<usize>) -> Option<Moved> {
        let (file, node, map) = (self.file, spot.node(), self.parent(spot));
        let key = node.key()?.span();
        let span = Speller::new(file, self.root).own_lines(node, map, self.lost(map)).unwrap_or(node.span_with_key());
        let edits = self.edits(node);
        sites.extend(edits.iter().flat_map(|it| &it.sites));
        let text = spliced(file, key.end..span.end, &edits)?;
        let comments = file.slice(span.start..key.start).lines().map(str::trim).filter(|line| !line.is_empty());
        let comments = comments.map(|line| format!("{line}\n")).collect();
        let text = arrivals::dedented(&text, key.start - file.line_span(key.start).start);
        Some(Moved { value: self.value(node), comments, text })
    }
}

/// The text of `span` after `edits`. `None` if they overlap.
pub fn spliced(file: &SourceFile, span: Span, edits: &[Spelled]) -> Option<String> {
    let (mut text, mut at) = (String::with_capacity(span.len()), span.start);
    let mut previous: Option<&TextEdit> = None;
    for Spelled { edit, .. } in edits {
        // An anchored value is edited once for all the places that need it.
        if previous.replace(edit) != Some(edit) {
            text.extend([file.text.get(at..edit.span.start)?, &edit.text]);
            at = edit.span.end;
        }
    }
    Some(text + file.slice(at..span.end))
}
