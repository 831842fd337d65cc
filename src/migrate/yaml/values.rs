//! Walks a written value beside the old and the new schema, and decides what becomes of it.

use serde_json::Value;

use super::{Draft, Operation, Spot};
use crate::diff::{Effect, FieldPair, Pair, Place, Reshape, Upgrade, ValueKind};
use crate::doc::{Kind, Node};
use crate::migrate::{Cause, Recipe, Safety};
use crate::schema::{Entry, Side, Step};

/// A place in an old entry, beside what it became.
#[derive(Clone)]
pub struct Target<'a> {
    pub entry: &'a Entry,
    pub path: Vec<Step<&'a str>>,
    pub pair: Pair<'a>,
}

impl<'a> Target<'a> {
    pub fn root(pair: Pair<'a>) -> Self {
        Self { entry: pair.old.entry, path: Vec::new(), pair }
    }

    /// Inside the list, or the lists, that this is or became.
    pub fn items(&self) -> Option<Self> {
        let step = self.pair.old.items().map(|_| Step::Items);
        Some(self.below(step, self.pair.items()?))
    }

    pub fn below(&self, step: Option<Step<&'a str>>, pair: Pair<'a>) -> Self {
        Self { entry: self.entry, path: self.path.iter().copied().chain(step).collect(), pair }
    }

    /// `what` happened here, as in "is removed".
    pub fn cause(&self, what: &str) -> Cause {
        let mut path = String::new();
        self.path.iter().for_each(|step| step.spell_onto(&mut path));
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        Cause {
            kind: crate::migrate::change::Kind::Retyped,
            entry: self.entry.id.clone(),
            summary: format!("{}{dot}{path} {what}", self.entry.name()),
            path,
        }
    }

    /// The recipe and the cause for a change of this value's own shape or name.
    pub fn change(&self, new_name: Option<&str>) -> (Recipe, Cause) {
        let single = if self.pair.old.single().kind().is_scalar() { "a single value" } else { "an object" };
        let named = new_name.map(|name| format!(" named {name}")).unwrap_or_default();
        let (recipe, what) = match (self.pair.reshape(), new_name) {
            (Reshape::ListToObject, _) => (Recipe::ListToObject, format!("went from a list to {single}{named}")),
            (Reshape::ObjectToList, _) => (Recipe::ObjectToList, format!("went from {single} to a list{named}")),
            (_, Some(name)) => (Recipe::Renamed, format!("is renamed to {name}")),
            (Reshape::Same, None) => (Recipe::UnfollowedValue, "changes shape inside".to_owned()),
            (Reshape::Retyped, None) => (
                Recipe::TypeChanged,
                format!("went from {} to {}", self.pair.old.type_label(), self.pair.new.type_label()),
            ),
        };
        (recipe, self.cause(&what))
    }

    /// Whether a value that was right here before may be wrong now.
    pub fn is_affected(&self, upgrade: &Upgrade, side: Side) -> bool {
        let takes_more = side == Side::Input && self.pair.old.kind().is_scalar() && self.pair.widens();
        let effects = [Effect::Renamed, Effect::Reshaped, Effect::Retyped, Effect::Removed];
        !takes_more && upgrade.effects(self.pair, side).any(&effects)
    }
}

pub struct Values<'a, 'd> {
    side: Side,
    /// Whether a node stands for a value that it does not show.
    is_expression: fn(Node<'_>) -> bool,
    /// Whether to report missing inputs and values outside an enum, for which a manifest has validation.
    judges: bool,
    /// The expressions that were met, for the caller to follow.
    pub expressions: Vec<(Spot<'d>, Target<'a>)>,
    /// How many keys the old schema does not declare.
    pub undeclared: usize,
}

impl<'a, 'd> Values<'a, 'd> {
    pub fn new(side: Side, is_expression: fn(Node<'_>) -> bool) -> Self {
        Self { side, is_expression, judges: false, expressions: Vec::new(), undeclared: 0 }
    }

    pub fn judging(self) -> Self {
        Self { judges: true, ..self }
    }

    /// A value that is in its new shape already is left as it is, so a second run changes nothing.
    pub fn value(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, target: &mut Target<'a>) {
        let node = spot.node();
        if (self.is_expression)(node) {
            return self.expressions.push((spot.clone(), target.clone()));
        }
        match (target.pair.reshape(), node.kind()) {
            (_, Kind::Null) => {}
            (Reshape::ListToObject, Kind::List) => self.unwrap(draft, spot, target),
            (Reshape::ObjectToList | Reshape::Same, Kind::List) => self.items(draft, spot, target),
            (Reshape::ListToObject | Reshape::ObjectToList, _)
                if !takes(target.pair.old.single(), node) && !takes(target.pair.new.single(), node) =>
            {
                self.expressions.push((spot.clone(), target.clone()));
            }
            (reshape @ (Reshape::ListToObject | Reshape::ObjectToList), _) => {
                if let Some(mut inner) = target.items() {
                    self.value(draft, spot, &mut inner);
                }
                if reshape == Reshape::ObjectToList {
                    let (recipe, cause) = target.change(None);
                    draft.rewrite(spot, [Operation::Wrap], recipe, cause, "The value is put in a list");
                }
            }
            (Reshape::Retyped, _) => self.retyped(draft, spot, target),
            (Reshape::Same, Kind::Map) => self.map(draft, spot, target),
            (Reshape::Same, _) => self.scalar(draft, spot, target),
        }
    }

    fn within(
        &mut self,
        draft: &mut Draft<'d>,
        spot: &Spot<'d>,
        target: &mut Target<'a>,
        step: Option<Step<&'a str>>,
        pair: Pair<'a>,
    ) {
        let (outer, depth) = (std::mem::replace(&mut target.pair, pair), target.path.len());
        target.path.extend(step);
        self.value(draft, spot, target);
        target.pair = outer;
        target.path.truncate(depth);
    }

    fn items(&mut self, draft: &mut Draft<'d>, list: &Spot<'d>, target: &mut Target<'a>) {
        let pair = variant(target.pair, ValueKind::List);
        if let Some(items) = pair.items() {
            list.items()
                .for_each(|item| self.within(draft, &item, target, pair.old.items().map(|_| Step::Items), items));
        }
    }

    fn unwrap(&mut self, draft: &mut Draft<'d>, list: &Spot<'d>, target: &mut Target<'a>) {
        self.items(draft, list, target);
        let (recipe, cause) = target.change(None);
        match list.node().items().count() {
            0 if list.node().key().is_some() => {
                draft.rewrite(list, [Operation::Remove], recipe, cause, "The empty list is left out")
            }
            1 => draft.rewrite(list, [Operation::Unwrap], recipe, cause, "The only item takes the list's place"),
            length => {
                let message = format!(
                    "The list has {length} items, and the new schema has room for one. Choose it, or merge them"
                );
                draft.manual(list.span(), recipe, cause, message)
            }
        };
    }

    fn map(&mut self, draft: &mut Draft<'d>, map: &Spot<'d>, target: &mut Target<'a>) {
        let pair = variant(target.pair, ValueKind::Object);
        let values = variant(target.pair, ValueKind::Map).values();
        for member in map.members() {
            match (pair.field(member.name(), self.side), values) {
                (Some(field), _) => self.member(draft, &member, target, field),
                (None, Some(values)) => self.within(draft, &member, target, Some(Step::Values), values),
                (None, None) => self.undeclared += usize::from(!pair.old.schema.fields().is_empty()),
            }
        }
        if self.judges {
            self.demand(draft, map, &target.below(None, pair));
        }
    }

    /// Reports the inputs that are required now and that `map` does not give.
    pub fn demand(&self, draft: &mut Draft<'d>, map: &Spot<'d>, target: &Target<'a>) {
        let gives = |name: &str| {
            let value = map.node().get(name);
            value
                .is_some_and(|value| !value.is_null() && (value.kind() != Kind::List || value.items().next().is_some()))
        };
        for field in target.pair.fields(self.side).iter().filter(|field| field.is_newly_required()) {
            if let Some(new) = field.new.filter(|new| !gives(new.name) && !field.old.is_some_and(|old| gives(old.name)))
            {
                let cause = target.below(Some(Step::Field(new.name)), target.pair).cause("is now required");
                draft.manual(map.span(), Recipe::NowRequired, cause, format!("Give `{}` a value", new.name));
            }
        }
    }

    pub fn member(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, parent: &mut Target<'a>, field: FieldPair<'a>) {
        let step = field.old.map(|old| Step::Field(old.name));
        let Some(values) = field.values() else {
            let cause = parent.below(step, parent.pair).cause("is removed");
            let notice = field.old.and_then(|old| old.field.schema.facts().deprecated.as_deref()).unwrap_or_default();
            let advice = if notice.is_empty() { "See the release notes for what takes its place" } else { notice };
            draft.manual(
                spot.span(),
                Recipe::Removed,
                cause,
                format!("The new schema has no `{}` here. {advice}", spot.name()),
            );
            return;
        };
        let first = draft.sites.len();
        self.within(draft, spot, parent, step, values);
        let Some(name) = field.renamed_to() else { return };
        let (recipe, cause) = parent.below(step, values).change(Some(name));
        if spot.parent().is_some_and(|map| map.node().get(name).is_some()) {
            draft.manual(spot.span(), recipe, cause, format!("`{name}` is given too. Keep one of the two"));
            return;
        }
        let site = match draft.sites[first..].last().filter(|site| site.span == spot.span() && site.recipe == recipe) {
            Some(_) => draft.extend_last(spot, Operation::Rename(name.to_owned()), cause),
            None => draft.rewrite(
                spot,
                [Operation::Rename(name.to_owned())],
                recipe,
                cause,
                format!("The key becomes `{name}`"),
            ),
        };
        if !field.is_clear() && site.safety == Safety::Safe {
            site.safety = Safety::Review;
            site.message +=
                &format!(". Check that `{name}` means the same: all that is known is that {}", field.evidence.phrase());
        }
    }

    fn retyped(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, target: &mut Target<'a>) {
        let (node, new) = (spot.node(), target.pair.new);
        if takes(new, node) {
            return match node.kind() {
                Kind::Map => self.map(draft, spot, target),
                Kind::List => self.items(draft, spot, target),
                _ => self.scalar(draft, spot, target),
            };
        }
        let (recipe, cause) = target.change(None);
        let whole = node.as_str().and_then(|text| text.parse::<i64>().ok().filter(|number| number.to_string() == text));
        let converted: Option<Value> = match (node.kind(), new.kind()) {
            (Kind::Integer, ValueKind::String) => node.as_number().map(|number| number.to_string().into()),
            (Kind::String, ValueKind::Integer | ValueKind::Number) => whole.map(Value::from),
            _ => None,
        };
        match converted {
            Some(value) => {
                let message = format!("The value is written as {value}");
                draft.rewrite(spot, [Operation::Become(value)], Recipe::IntegerString, cause, message)
            }
            None => draft.manual(spot.span(), recipe, cause, format!("Write this value as {}", new.type_label())),
        };
    }

    fn scalar(&mut self, draft: &mut Draft<'d>, spot: &Spot<'d>, target: &Target<'a>) {
        let (node, Pair { old, new }) = (spot.node(), target.pair);
        // A placeholder that some tool fills in, where the schema has an object or a list.
        if !takes(old, node) && !old.kind().is_scalar() {
            return self.expressions.push((spot.clone(), target.clone()));
        }
        let allows = |place: Place| {
            let values = &place.schema.facts().enum_values;
            values.is_empty() || values.iter().any(|one| one.value == node.to_json())
        };
        if self.judges && !new.variants().into_iter().any(allows) && old.variants().into_iter().any(allows) {
            let cause = target.cause("takes other values");
            draft.manual(
                spot.span(),
                Recipe::TypeChanged,
                cause,
                format!("The new schema does not allow {}. Choose another value", node.to_json()),
            );
        }
    }
}

/// Of a union, the alternative of some kind.
fn variant(pair: Pair<'_>, kind: ValueKind) -> Pair<'_> {
    let mut alike = pair.variants().into_iter().filter(|variant| variant.old.kind() == kind);
    alike.next().filter(|_| alike.next().is_none()).unwrap_or(pair)
}

fn takes(place: Place<'_>, node: Node<'_>) -> bool {
    let fits = |kind: ValueKind| match (kind, node.kind()) {
        (ValueKind::Any | ValueKind::Opaque, _) => true,
        (ValueKind::Integer, Kind::Integer | Kind::Float) => node.as_i64().is_some(),
        (ValueKind::Number, Kind::Integer | Kind::Float) | (ValueKind::Object | ValueKind::Map, Kind::Map) => true,
        (ValueKind::String, Kind::String) | (ValueKind::Boolean, Kind::Bool) | (ValueKind::List, Kind::List) => true,
        _ => false,
    };
    fits(place.kind()) || place.kinds().into_iter().any(fits)
}
