//! Objects that get a key somewhere else than where they are written. A value that moves under that key would be
//! replaced there, or would replace it.
//!
//! ```text
//! const usual = { zone: "north" };      `zone` cannot move into a `network` here
//! new acme.Server("a", { ...usual, network });
//! ```

use rustc_hash::FxHashSet;

use super::Decider;
use crate::migrate::program::engine::flow::{Origin, Part};
use crate::migrate::program::engine::surface::ShapeId;
use crate::migrate::program::model::{Kind, NodeId};

/// What gets one key elsewhere.
#[derive(Default)]
pub struct Rivals {
    records: FxHashSet<NodeId>,
    /// A value of one of the SDK's types does not show which record made it.
    shapes: FxHashSet<ShapeId>,
}

impl Decider<'_> {
    /// Whether `record` may get `key` by an assignment, or from what it is merged with. `shape` is its type, if known.
    pub(super) fn has_rival(&mut self, record: NodeId, shape: Option<ShapeId>, key: &str) -> bool {
        if !self.rivals.contains_key(key) {
            let found = self.find_rivals(key);
            self.rivals.insert(key.to_owned(), found);
        }
        let rivals = &self.rivals[key];
        let is_of_rival_type = shape.map_or(!rivals.shapes.is_empty(), |shape| rivals.shapes.contains(&shape));
        rivals.records.contains(&record) || (is_of_rival_type && !self.goes_straight_in(record))
    }

    /// Whether nothing but the SDK gets hold of `record`.
    fn goes_straight_in(&self, record: NodeId) -> bool {
        if self.flow.facts.invocations.iter().any(|(&(call, _), it)| call == record && it.options.is_some()) {
            return true;
        }
        let Some(holder) = self.program.parent(record) else { return false };
        match self.program.kind(holder) {
            Kind::Call { .. } => self.merges.contains(&(holder, record)),
            Kind::Entry { .. } => self.program.parent(holder).is_some_and(|outer| self.goes_straight_in(outer)),
            Kind::List { .. } => self.goes_straight_in(holder),
            _ => false,
        }
    }

    fn find_rivals(&mut self, key: &str) -> Rivals {
        let stores = self.flow.facts.stores.iter().filter(|(at, ..)| self.program.key(*at) == Some(key));
        let shapes = stores.map(|&(_, shape, _)| self.flow.object_in(shape)).collect();
        let (mut rivals, mut waiting) = (Rivals { shapes, ..Rivals::default() }, Vec::new());
        for (outer, source) in self.merges.clone() {
            let gives_key = self.flow.parts(outer).into_iter().any(|(part, _)| match part {
                Part::Entry { key: other, .. } => other == key,
                Part::Spread(other) => other != source && !self.all_lack(other, key),
                _ => false,
            });
            waiting.extend(gives_key.then_some(source));
        }
        while let Some(source) = waiting.pop() {
            for value in self.flow.values(source).iter() {
                match value.origin {
                    Origin::Sdk(sdk) => _ = rivals.shapes.insert(self.flow.object_in(sdk.shape)),
                    Origin::Record(record) if rivals.records.insert(record) => {
                        let spread = |(part, _)| if let Part::Spread(inner) = part { Some(inner) } else { None };
                        waiting.extend(self.flow.parts(record).into_iter().filter_map(spread));
                    }
                    _ => {}
                }
            }
        }
        rivals
    }
}
