//! Follows an old path through both schemas, by way of answers and successors where a field on it moved.

use super::{Pair, Place, Upgrade, ValueKind};
use crate::schema::{Path, Side, Step};

/// A node on an old path, beside what it became.
#[derive(Clone)]
pub struct Stop<'a> {
    pub old: Place<'a>,
    /// `None` from a removed field on.
    pub new: Option<Place<'a>>,
    /// Without `new`, it goes on in the old names.
    pub new_path: Path,
    /// Nothing can move between here and the stop before, as between a list and one of its several items.
    pub is_apart: bool,
}

/// Where a route goes at a deprecated field that has a successor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deprecated {
    Stays,
    Moves,
}

impl<'a> Stop<'a> {
    pub fn pair(&self) -> Option<Pair<'a>> {
        Some(Pair { old: self.old, new: self.new? })
    }

    /// The two objects that hold the old field `name`: inside a union, or inside a list that only the new schema has.
    pub fn holding(mut self, name: &str, side: Side) -> Option<Self> {
        if self.old.kind() == ValueKind::Union {
            self.old = self.old.variants().into_iter().find(|old| old.member(name, side).is_some())?;
        }
        if let Some(items) = self.new.and_then(Place::items) {
            self.is_apart |= self.new.is_some_and(Place::holds_several);
            self.new = Some(items);
            self.new_path.0.push(Step::Items);
        }
        let variants = self.pair().map(Pair::variants).unwrap_or_default();
        self.new = variants.first().map(|pair| pair.new).or(self.new);
        Some(self)
    }

    fn element(&self, step: Step<&str>) -> Option<Self> {
        let inside = |place: Place<'a>| place.step(step, Side::Both);
        let is_unwrapped = step == Step::Items && self.new.is_some_and(|new| inside(new).is_none());
        Some(Self {
            old: inside(self.old)?,
            new: if is_unwrapped { self.new } else { self.new.and_then(inside) },
            new_path: if is_unwrapped { self.new_path.clone() } else { self.new_path.with(step) },
            is_apart: self.old.holds_several() || self.new.is_some_and(Place::holds_several),
        })
    }
}

impl<'a> Place<'a> {
    /// What is one step below, in any of a union's alternatives.
    pub fn step(self, step: Step<&str>, side: Side) -> Option<Self> {
        self.variants().into_iter().find_map(|place| match step {
            Step::Field(name) => place.member(name, side).map(|member| member.value),
            Step::Items => place.items(),
            Step::Values => place.values(),
        })
    }

    /// What a path in this view's names leads to.
    pub fn follow(self, path: &Path, side: Side) -> Option<Self> {
        path.0.iter().try_fold(self, |place, step| place.step(step.borrowed(), side))
    }

    /// Whether it is a map, or a list that may have more than one item.
    pub fn holds_several(self) -> bool {
        self.values().is_some() || (self.items().is_some() && self.schema.facts().max_items != Some(1))
    }
}

impl Upgrade<'_> {
    /// A stop for the root and one for each step. `None` if the old schema has no such path.
    pub(in crate::diff) fn route<'a>(
        &self,
        root: Pair<'a>,
        path: &[Step<&str>],
        side: Side,
        deprecated: Deprecated,
    ) -> Option<Vec<Stop<'a>>> {
        let mut stops = vec![Stop { old: root.old, new: Some(root.new), new_path: Path::default(), is_apart: false }];
        for (index, &step) in path.iter().enumerate() {
            let Step::Field(name) = step else {
                stops.push(stops.last()?.element(step)?);
                continue;
            };
            let parent = stops.pop()?.holding(name, side)?;
            let old = parent.old.member(name, side)?.value;
            let kept = parent.pair().and_then(|pair| pair.field(name, side)?.new);
            let new_path = parent.new_path.with(kept.map_or(step, |new| Step::Field(new.name)));
            stops.push(parent);

            let mut moved = self.answer_along(root, &path[..=index], &stops).and_then(|answer| answer.to);
            if moved.is_none() && kept.is_none_or(|new| deprecated == Deprecated::Moves && new.deprecation().is_some())
            {
                let successors = self.successors_along(root, &stops, &path[..=index], side).unwrap_or_default();
                moved = successors.iter().find(|one| one.offered).map(|one| one.path.clone());
            }
            stops.push(match moved {
                Some(new_path) => Stop { old, new: root.new.follow(&new_path, side), new_path, is_apart: true },
                None => Stop { old, new: kept.map(|new| new.value), new_path, is_apart: false },
            });
        }
        Some(stops)
    }

    /// Where the value at an old path belongs in the new schema, unless it has no place there.
    pub fn new_path(&self, root: Pair, path: &[Step<&str>], side: Side) -> Option<Path> {
        let end = self.route(root, path, side, Deprecated::Stays)?.pop()?;
        end.new.map(|_| end.new_path)
    }
}
