//! Sums up how code that uses a value can be affected by what changed inside it.

use rustc_hash::FxHashSet;

use super::{FieldPair, Pair, Reshape};
use crate::schema::{EntryKind, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Renamed,
    /// A list became its item, or the reverse.
    Reshaped,
    Retyped,
    Removed,
    /// An input has to be given now.
    NewlyRequired,
    /// An output may be absent now.
    NewlyOptional,
    /// A Terraform block became an attribute, or the reverse.
    BlockForm,
    /// A named type goes by another name.
    TypeName,
    /// A field that is left out gets another value.
    Default,
}

/// A set of effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u16);

impl Effects {
    /// Whether any of `effects` is among them.
    pub fn any(self, effects: &[Effect]) -> bool {
        effects.iter().any(|&effect| self.0 & (1 << effect as u8) != 0)
    }

    fn add(&mut self, effect: Effect, holds: bool) {
        self.0 |= u16::from(holds) << effect as u8;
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
            let named = [pair.old, pair.new].iter().all(|place| place.is_root() && place.entry.kind == EntryKind::Type);
            effects.add(Effect::TypeName, named && pair.old.entry.name() != pair.new.entry.name());
            waiting.extend(pair.parts());
            for field in pair.fields(side) {
                effects.add_field(&field, side);
                waiting.extend(field.values());
            }
        }
        effects
    }

    fn add_field(&mut self, field: &FieldPair, side: Side) {
        self.add(Effect::Renamed, field.renamed_to().is_some());
        self.add(Effect::Removed, field.new.is_none());
        self.add(Effect::NewlyRequired, side.is_input() && field.is_newly_required());
        self.add(Effect::NewlyOptional, side.is_output() && field.is_newly_optional());
        self.add(Effect::BlockForm, field.changes_block_form());
        self.add(Effect::Default, field.defaults().is_some());
    }
}
