//! Sums up how code that uses a value can be affected by what changed inside it.

use rustc_hash::FxHashSet;

use super::{Pair, Reshape};
use crate::schema::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Renamed,
    /// A list became its item, or the reverse.
    Reshaped,
    Retyped,
    Removed,
    /// A field that is left out gets another value.
    Default,
    /// The new schema deprecates a field.
    Deprecated,
}

/// A set of effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    /// Whether any of `effects` is among them.
    pub fn any(self, effects: &[Effect]) -> bool {
        effects.iter().any(|&effect| self.0 & (1 << effect as u8) != 0)
    }

    fn add(&mut self, effect: Effect, holds: bool) {
        self.0 |= u8::from(holds) << effect as u8;
    }

    pub(super) fn below(pair: Pair, side: Side) -> Self {
        let mut effects = Self::default();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![pair];
        while let Some(pair) = waiting.pop() {
            // Only a reference leads to a node a second time.
            if (pair.old.is_root() || pair.new.is_root()) && !seen.insert(pair.key()) {
                continue;
            }
            let reshape = pair.reshape();
            effects.add(Effect::Reshaped, matches!(reshape, Reshape::ListToObject | Reshape::ObjectToList));
            effects.add(Effect::Retyped, reshape == Reshape::Retyped);
            waiting.extend(pair.parts());
            for field in pair.fields(side) {
                effects.add(Effect::Renamed, field.renamed_to().is_some());
                effects.add(Effect::Removed, field.new.is_none());
                effects.add(Effect::Default, field.defaults().is_some());
                let kept = field.old.and(field.new);
                effects.add(Effect::Deprecated, kept.is_some_and(|new| new.deprecation().is_some()));
                waiting.extend(field.values());
            }
        }
        effects
    }
}
