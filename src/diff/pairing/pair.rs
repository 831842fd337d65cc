//! An old node beside the new node that stands for it.

use super::{Place, ValueKind};
use crate::schema::Shape;

#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    pub old: Place<'a>,
    pub new: Place<'a>,
}

/// Tells pairs apart for as long as their trees live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PairKey([usize; 2], bool);

/// What became of a value's outermost shape. What is inside it may have changed too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reshape {
    Same,
    /// A list became one of its items, which may also be a scalar or a map.
    ListToObject,
    /// A value became a list of such values.
    ObjectToList,
    /// Any other change of kind.
    Retyped,
}

impl<'a> Pair<'a> {
    pub fn key(self) -> PairKey {
        PairKey([self.old, self.new].map(|place| std::ptr::from_ref(place.schema).addr()), self.old.is_projected())
    }

    pub fn reshape(self) -> Reshape {
        let alike = |a: Place, b: Place| a.kind() == b.kind() || (a.kind().is_scalar() && b.kind().is_scalar());
        // What takes anything took a list before, or takes one still.
        let may_be_list =
            |place: Place| place.kinds().iter().any(|kind| matches!(kind, ValueKind::Any | ValueKind::List));
        match (self.old.items(), self.new.items()) {
            (Some(item), None) if alike(item, self.new) && !may_be_list(self.new) => Reshape::ListToObject,
            (None, Some(item)) if alike(self.old, item) && !may_be_list(self.old) => Reshape::ObjectToList,
            _ if self.has_same_kind() => Reshape::Same,
            _ => Reshape::Retyped,
        }
    }

    fn has_same_kind(self) -> bool {
        match (self.old.kind(), self.new.kind()) {
            (ValueKind::Union, ValueKind::Union) => self.widens() && self.narrows(),
            (ValueKind::Opaque, ValueKind::Opaque) => opaque_name(self.old) == opaque_name(self.new),
            (old, new) => old == new,
        }
    }

    /// Whether the new node takes every kind of value that the old one took, as a number takes an integer.
    pub fn widens(self) -> bool {
        takes_all(self.new, self.old)
    }

    /// Whether the old node took every kind of value that the new one takes.
    pub fn narrows(self) -> bool {
        takes_all(self.old, self.new)
    }

    /// The pair inside lists: both lists' items, or across a reshape the item beside the single value.
    pub fn items(self) -> Option<Self> {
        let is_list = |place: Place| place.kind() == ValueKind::List;
        let paired = (is_list(self.old) || is_list(self.new)) && self.reshape() != Reshape::Retyped;
        paired.then(|| Self { old: self.old.single(), new: self.new.single() })
    }

    /// The pair inside maps, or inside objects that take undeclared keys.
    pub fn values(self) -> Option<Self> {
        Some(Self { old: self.old.values()?, new: self.new.values()? })
    }

    /// Where either node is a union, its alternatives beside their like: of the same name, else of the same kind.
    pub fn variants(self) -> Vec<Self> {
        if ![self.old, self.new].iter().any(|place| matches!(place.schema.shape, Shape::Union(_))) {
            return Vec::new();
        }
        let (olds, news) = (self.old.variants(), self.new.variants());
        let named = |a: &Place, b: &Place| {
            a.is_root() && b.is_root() && a.kind() == b.kind() && a.entry.name() == b.entry.name()
        };
        let like = |old: &Place<'a>| {
            let alike = |place: &&Place| place.kind() == old.kind() && is_enum(**place) == is_enum(*old);
            let by_kind = || {
                let rank = olds.iter().filter(alike).filter(|a| !news.iter().any(|b| named(a, b)));
                let rank = rank.take_while(|other| !std::ptr::eq(other.schema, old.schema)).count();
                news.iter().filter(alike).filter(|b| !olds.iter().any(|a| named(a, b))).nth(rank)
            };
            news.iter().find(|new| named(old, new)).or_else(by_kind).map(|new| Self { old: *old, new: *new })
        };
        olds.iter().filter_map(like).collect()
    }

    /// The pairs directly inside that are no fields: items, values and variants.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.items().into_iter().chain(self.values()).chain(self.variants())
    }
}

fn is_enum(place: Place) -> bool {
    !place.schema.facts().enum_values.is_empty()
}

/// A reference into another package carries that package's version, which says nothing about the type.
fn opaque_name(place: Place<'_>) -> String {
    let name = place.schema.type_name();
    name.rsplit('#').next().unwrap_or_default().to_owned()
}

fn takes_all(wide: Place, narrow: Place) -> bool {
    let taken = wide.kinds();
    let takes = |kind: &ValueKind| {
        let as_number = *kind == ValueKind::Integer && taken.contains(&ValueKind::Number);
        let both_plain_opaque = wide.kind() == ValueKind::Opaque && *kind == ValueKind::Opaque;
        (taken.contains(kind) && !both_plain_opaque) || as_number
    };
    taken.contains(&ValueKind::Any) || narrow.kinds().iter().all(takes)
}
