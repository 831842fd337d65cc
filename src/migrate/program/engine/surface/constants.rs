//! The constants that an SDK has for the members of an enum.

use super::symbols::{Address, plain};
use super::{ShapeId, Surface};
use crate::diff::Place;
use crate::schema::{EntryKind, EnumValue, Side};

/// A member of an old enum, with what it became.
pub struct Constant<'a> {
    pub shape: ShapeId,
    pub member: &'a EnumValue,
    /// What the new SDK calls the member that has the same value.
    pub new_name: Option<String>,
}

fn members(place: Place<'_>) -> &[EnumValue] {
    &place.schema.facts().enum_values
}

impl<'a> Surface<'a> {
    /// The member of the enum `shape` that the old SDK calls `name`.
    pub fn constant(&self, shape: ShapeId, name: &str) -> Option<Constant<'a>> {
        let pair = self.shape(shape).change.pair;
        let spelled =
            |release: &super::Release, place, member| self.language.published_constant(&release.stem(place), member);
        let member = members(pair.old).iter().find(|it| spelled(self.old, pair.old, it).as_deref() == Some(name))?;
        // Of several names for one value, the one that the program has is preferred.
        let same_value = members(pair.new).iter().filter(|it| it.value == member.value);
        let new_name = same_value.filter_map(|it| spelled(self.new, pair.new, it)).min_by_key(|new| new != name);
        Some(Constant { shape, member, new_name })
    }

    /// The same where a constant stands in its module, at the dotted `path`, and begins with the name of its enum.
    pub fn loose_constant(&mut self, path: &str, name: &str) -> Option<Constant<'a>> {
        let (address, whole) = (Address::parse(path), plain(name));
        let stems = (1..whole.len()).rev().filter_map(|end| whole.get(..end));
        let types: Vec<_> = stems.flat_map(|stem| self.entries_at(self.old, &address, stem)).collect();
        types.into_iter().filter(|entry| entry.kind == EntryKind::Type).find_map(|old| {
            let shape = self.pair_named_type(Some(old), self.new.catalog.get(&old.id), Side::Input)?;
            self.constant(shape, name)
        })
    }
}
