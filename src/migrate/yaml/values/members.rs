//! What becomes of a member of a map: it stays, is renamed, moves, or is taken out.

use super::{Values, Verdict, takes};
use crate::doc;
use crate::migrate::change::{FieldChange, Move, Transfer, ValueChange};
use crate::migrate::yaml::arrivals::Hop;
use crate::migrate::yaml::script::Load;
use crate::migrate::yaml::slot::{is_optional, way_of};
use crate::migrate::yaml::{Draft, Operation, Slot, Spot};

/// Where a member moves to.
struct Destination<'a, 'd> {
    /// The innermost map on the way that is written already.
    map: Spot<'d>,
    /// From there, the parents to make, and last the member's own key.
    way: Vec<Hop>,
    /// The schema of each parent to make.
    parents: Vec<ValueChange<'a>>,
}

impl<'a, 'd> Values<'a, 'd> {
    /// A key and its value, which are rewritten in one site.
    pub fn member(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) {
        if self.only_mentions(draft, spot, field) || (field.is_removed() && self.dissolve(draft, spot, field)) {
            return;
        }
        let Some(way) = way_of(field) else {
            let slot = Slot::from(field.clone());
            let verdict = if field.is_removed() { Verdict::Stays } else { self.judge(draft, spot, &slot) };
            return settle(draft, spot, &slot, verdict);
        };
        let slot = Slot { origin: Some(field.clone()), ..way.field.clone().into() };
        if way.is_in_place() {
            let verdict = self.judge(draft, spot, &slot);
            return settle(draft, spot, &slot, verdict);
        }
        // `size: 1` that became `size: {count: 1}` has moved already.
        let is_own_parent = way.up == 0 && way.parents.first().is_some_and(|parent| parent.name == spot.name());
        if is_own_parent && !takes(field.value.pair.old, spot.node()) && !(self.is_expression)(spot.node()) {
            return;
        }
        match self.destination(spot, way) {
            Some(destination) => self.carry(draft, spot, &slot, destination),
            None => _ = draft.manual(spot.span(), field.cause(), field.removal(spot.name())),
        }
    }

    /// Takes out an object that is gone, if all that is written in it moves elsewhere. Returns whether it does.
    fn dissolve(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) -> bool {
        let moving = |member: Spot<'d>| Some((field.orphan(member.name()).filter(|it| way_of(it).is_some())?, member));
        let members: Vec<_> = spot.members().map(moving).collect::<Option<_>>().unwrap_or_default();
        // A comment in it may be about the object, and would be lost.
        if members.is_empty() || draft.file().slice(spot.node().span_with_key()).contains('#') {
            return false;
        }
        self.objects.push((spot.clone(), field.value.clone()));
        members.iter().for_each(|(orphan, member)| self.member(draft, member, orphan));
        self.objects.pop();
        // As safe as the moves, which it is applied with.
        draft.rewrite(spot, [Operation::Remove], field.cause(), "Its fields move out, and it is taken away.", None);
        true
    }

    /// A key alone.
    pub fn key(&self, draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) {
        if !self.only_mentions(draft, spot, field) {
            settle(draft, spot, &field.clone().into(), Verdict::Stays);
        }
    }

    /// Reports a deprecation that gets no rewrite. Returns whether there is nothing else to do.
    fn only_mentions(&self, draft: &mut Draft<'d>, spot: &Spot<'d>, field: &FieldChange<'a>) -> bool {
        if let Some((cause, message)) = field.deprecation(spot.name()) {
            draft.mention(spot.span(), cause, message);
        }
        let waits = !self.follows_deprecations && is_optional(field);
        if waits {
            draft.mention(spot.span(), field.cause(), field.removal(spot.name()));
        }
        waits
    }

    /// Takes out a member whose list is empty. Safe where nothing fills in an absent field.
    pub fn leave_out(draft: &mut Draft<'d>, spot: &Spot<'d>, slot: &Slot<'a>) {
        let absence = slot.field.as_ref().and_then(FieldChange::doubt_of_absence);
        let is_required = slot.field.as_ref().and_then(|field| field.both.new).is_some_and(|new| new.field.required);
        if is_required && absence.is_none() {
            draft.manual(spot.span(), slot.cause(), "The list is empty, and the new schema wants a value. Give one.");
            return;
        }
        let doubt = slot.value.doubt().or(absence);
        draft.rewrite(spot, [Operation::Remove], slot.cause(), "The empty list is left out.", doubt);
    }

    /// `None` if the way leads through something that is not written out here, once and for this member alone.
    fn destination(&self, spot: &Spot<'d>, way: &Move<'a>) -> Option<Destination<'a, 'd>> {
        let (map, object) = self.objects.iter().rev().nth(way.up)?;
        let mut to = Destination { map: map.clone(), way: Vec::new(), parents: Vec::new() };
        let mut object = object.clone();
        for parent in &way.parents {
            let field = object.fields().find(|field| field.both.new.is_some_and(|new| new.name == parent.name))?;
            let is_list = parent.value.items().is_some();
            object =
                field.value.element().filter(|_| field.value.pair.items().is_some()).unwrap_or(field.value.clone());
            let is_parent =
                |it: &Spot| [field.name(), parent.name].contains(&it.name()) && it.node().id() != spot.node().id();
            let Some(given) = to.map.members().find(is_parent).filter(|_| to.way.is_empty()) else {
                to.way.push(Hop { name: parent.name.to_owned(), is_list });
                to.parents.push(object.clone());
                continue;
            };
            to.map = match Vec::from_iter(given.items()).as_slice() {
                [] => given,
                [only] => only.clone(),
                _ => return None,
            };
            if to.map.node().kind() != doc::Kind::Map || (self.is_expression)(to.map.node()) {
                return None;
            }
        }
        to.way.push(Hop::key(way.field.both.new?.name));
        (!spot.is_shared() && !to.map.is_shared()).then_some(to)
    }

    /// Moves a member with its comments. Safe on a person's answer.
    fn carry(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, slot: &Slot<'a>, to: Destination<'a, 'd>) {
        let (own, doubt) = match self.judge(draft, spot, slot) {
            Verdict::Stays => (None, None),
            Verdict::Rewrite(operation, _, doubt) => (Some(operation), doubt),
            Verdict::Vanishes => return Self::leave_out(draft, spot, slot),
            Verdict::Manual(cause, message) => {
                draft.manual(spot.span(), cause, message);
                return;
            }
        };
        let path = Vec::from_iter(to.way.iter().map(|hop| hop.name.as_str())).join(".");
        let is_given = to.way.len() == 1 && to.map.node().get(&path).is_some();
        if is_given || !draft.reserve(&to.map, &to.way) {
            draft.manual(
                spot.span(),
                slot.cause(),
                format!("`{path}` has a value there already. Keep one of the two."),
            );
            return;
        }
        let operations = own.into_iter().chain([Operation::Take]);
        draft.rewrite(
            spot,
            operations,
            slot.cause(),
            "The value moves to its new place.",
            slot.value.doubt().or(doubt),
        );
        for (depth, parent) in to.parents.iter().enumerate() {
            self.note_absent(&to.map, &to.way[..=depth], parent);
        }
        draft.and(&to.map, Operation::Put(to.way, Load::Taken(spot.node().id())));
    }
}

/// The site of a member that stays in its map, or leaves it for good.
fn settle<'d>(draft: &mut Draft<'d>, spot: &Spot<'d>, slot: &Slot, verdict: Verdict) {
    let Some(field) = &slot.field else { return };
    // A stack's configuration has the provider's name before the field's.
    let prefix = spot.name().strip_suffix(field.name()).unwrap_or_default();
    let new_key = field.both.renamed_to().map(|name| format!("{prefix}{name}"));
    let is_taken = new_key
        .as_ref()
        .zip(spot.parent())
        .is_some_and(|(key, map)| map.node().get(key).is_some() || !draft.reserve(map, &[Hop::key(key)]));
    if matches!(verdict, Verdict::Vanishes) && !field.is_removed() {
        return Values::leave_out(draft, spot, slot);
    }
    match (verdict, new_key) {
        // Safe on a person's answer.
        _ if matches!(field.transfer(), Some(Transfer::Drop)) => {
            draft.rewrite(spot, [Operation::Remove], slot.cause(), "It is taken out.", field.doubt())
        }
        _ if field.is_removed() => draft.manual(spot.span(), slot.cause(), field.removal(spot.name())),
        (Verdict::Stays, None) | (Verdict::Vanishes, _) => return,
        (Verdict::Manual(cause, message), _) => draft.manual(spot.span(), cause, message),
        (_, Some(key)) if is_taken => {
            draft.manual(spot.span(), slot.cause(), format!("`{key}` is given too. Keep one of the two."))
        }
        // Safe where one name is the other's plural or another spelling of it, or on a person's answer.
        (Verdict::Stays, Some(key)) => {
            let message = format!("The key becomes `{key}`.");
            draft.rewrite(spot, [Operation::Rename(key)], slot.cause(), message, field.doubt())
        }
        (Verdict::Rewrite(operation, message, doubt), key) => {
            let operations = [operation].into_iter().chain(key.map(Operation::Rename));
            draft.rewrite(spot, operations, slot.cause(), message, field.doubt().or(doubt))
        }
    };
}
