//! Which properties hold a type. A Go SDK has `XArray` and `XPtrInput` while any property in it needs them.

use rustc_hash::FxHashMap;

use super::{Form, PropertyId, ShapeId, Surface};
use crate::diff::Pair;
use crate::schema::{self, Catalog, EntryKind, Side, Step};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holding {
    InList,
    Alone,
}

/// For the index of each named type, those of the entries that hold it.
pub(super) type Users = FxHashMap<(usize, Holding), Vec<usize>>;

pub(super) fn users_in(catalog: &Catalog) -> Users {
    let mut users = Users::default();
    for (user, entry) in catalog.entries().iter().enumerate() {
        entry.schema_once().walk(&mut |_, child| {
            let (holding, id) = match (child.step, &child.schema.shape) {
                (Some(Step::Items), schema::Shape::Ref(id)) => (Holding::InList, id),
                (Some(Step::Field(_)), schema::Shape::Ref(id)) => (Holding::Alone, id),
                _ => return,
            };
            catalog.index_of(id).into_iter().for_each(|sdk| users.entry((sdk, holding)).or_default().push(user));
        });
    }
    users
}

impl Surface<'_> {
    /// A property that held the type of `shape` in this way, if none does now.
    pub fn last_holder(&mut self, shape: ShapeId, holding: Holding) -> Option<PropertyId> {
        let Pair { old, new } = self.shape(self.innermost(shape)).change.pair;
        let still_holds = |form| match holding {
            Holding::InList => matches!(form, Form::List(_) | Form::ToList(_)),
            Holding::Alone => matches!(form, Form::Object | Form::ToObject(_)),
        };
        // What the program has met mostly settles it, and spares a walk through the whole provider.
        if self.holders_met(shape).any(|(_, form)| still_holds(form)) || !self.new.users(new, holding).is_empty() {
            return None;
        }
        let lost = |this: &Self| {
            let is_lost = |form| match holding {
                Holding::InList => matches!(form, Form::ToObject(_)),
                Holding::Alone => matches!(form, Form::ToList(_)),
            };
            this.holders_met(shape).find(|&(_, form)| is_lost(form)).map(|(property, _)| property)
        };
        lost(self).or_else(|| {
            self.old.users(old, holding).iter().for_each(|&user| self.meet(user));
            lost(self)
        })
    }

    fn holders_met(&self, shape: ShapeId) -> impl Iterator<Item = (PropertyId, Form)> {
        let schema = |shape| self.shape(self.innermost(shape)).change.pair.new.schema;
        let wanted = schema(shape);
        (0..self.properties.len() as u32).map(PropertyId).filter_map(move |id| {
            let own = self.property(id).shape?;
            std::ptr::eq(schema(own), wanted).then(|| (id, self.form(own)))
        })
    }

    /// Pairs the properties of the old entry at `index`.
    fn meet(&mut self, index: usize) {
        let old = &self.upgrade.old_catalog().entries()[index];
        let shapes = match old.kind {
            EntryKind::Type => [Side::Input, Side::Output].map(|side| self.pair_named_type(Some(old), None, side)),
            _ => self.pair_root(old),
        };
        shapes.into_iter().flatten().for_each(|shape| drop(self.properties_of(shape)));
    }
}
