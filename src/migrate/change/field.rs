//! A field of an old object beside what it became, and what a rewrite of it rests on.

use std::sync::Arc;

use super::departure::Departure;
use super::{Cause, Form, Kind, Typing, ValueChange};
use crate::diff::{Evidence, FieldPair, Member, Pair, ValueKind};
use crate::schema::{self, Step};

/// What a string may have between the items that are joined in it.
const SEPARATORS: [char; 5] = [',', ';', ' ', '\n', '|'];

#[derive(Clone)]
pub struct FieldChange<'a> {
    pub both: FieldPair<'a>,
    /// A field that only one version has stands beside itself.
    pub value: ValueChange<'a>,
    pub(super) departure: Option<Arc<Departure<'a>>>,
}

impl<'a> FieldChange<'a> {
    pub(super) fn new(object: &ValueChange<'a>, both: FieldPair<'a>) -> Self {
        Self::paired(object, both).departing(object)
    }

    pub(super) fn paired(object: &ValueChange<'a>, both: FieldPair<'a>) -> Self {
        let only = both.old.or(both.new);
        let pair = both.values().or(only.map(|it| Pair { old: it.value, new: it.value })).unwrap_or(object.pair);
        let mut value = object.below(only.map(|it| Step::Field(it.name)), pair);
        value.guess = value.guess.or((both.values().is_some() && !both.is_clear()).then_some(both.evidence));
        value.new_names.extend(both.new.or(only).map(|member| member.name));
        FieldChange { both, value, departure: None }
    }

    /// The old name, or the new one of a field that was added.
    pub fn name(&self) -> &'a str {
        self.both.old.or(self.both.new).map_or("", |member| member.name)
    }

    pub fn is_removed(&self) -> bool {
        self.both.new.is_none()
    }

    /// What happened to the field itself, if any code that mentions it may have to change.
    pub fn kind(&self) -> Option<Kind> {
        let Some(new) = self.both.new else { return Some(self.departure.as_ref().map_or(Kind::Removed, |it| it.kind)) };
        // Only HCL spells a block and an attribute differently.
        if self.value.typing == Typing::Converting
            && self.both.changes_block_form()
            && self.value.form() != Form::Retyped
        {
            let is_block = new.field.form == schema::Form::Block;
            return Some(if is_block { Kind::AttributeToBlock } else { Kind::BlockToAttribute });
        }
        self.value.kind().or(self.both.renamed_to().map(|_| Kind::Renamed))
    }

    pub fn cause(&self) -> Cause {
        self.cause_of(self.kind().unwrap_or(Kind::Inside))
    }

    pub fn cause_of(&self, kind: Kind) -> Cause {
        if let Some(departure) = self.departure.as_ref().filter(|it| self.is_removed() && it.kind == kind) {
            return self.value.cause_worded(kind, &departure.wording(&self.value));
        }
        let wording = match self.both.renamed_to().filter(|_| Some(kind) == self.kind()) {
            Some(name) if kind == Kind::Renamed => format!("is now called {name}"),
            Some(name) => format!("{} and is now called {name}", self.value.wording(kind)),
            None => self.value.wording(kind),
        };
        self.value.cause_worded(kind, &wording)
    }

    /// What to check of any rewrite that takes the two fields for the same. `None` where their names prove it.
    pub fn doubt(&self) -> Option<String> {
        self.carried().value.doubt()
    }

    /// What to check where a string became a list of strings or the reverse, since the string may hold several, joined.
    /// `literal` is the text that is given, if the source shows it.
    pub fn doubt_of_joining(&self, literal: Option<&str>) -> Option<String> {
        let (old, new) = self.both.old.zip(self.both.new)?;
        let is_text = |member: Member| member.value.single().kind() == ValueKind::String;
        let is_plural = |member: Member| member.field.schema.element().is_some();
        let holds_one = |member: Member| {
            member.field.schema.facts().max_items == Some(1)
                || !member.value.single().schema.facts().enum_values.is_empty()
        };
        // A name that gains or loses its plural says that the string is one item, unless the text shows otherwise.
        let looks_joined = literal.is_some_and(|text| text.is_empty() || text.contains(','));
        let is_named_so = self.both.evidence == Evidence::Plural && !looks_joined;
        // So does a list on the wire.
        let is_proved = is_named_so || holds_one(old) || holds_one(new) || (is_plural(old) && is_plural(new));
        let is_one_item = literal.is_some_and(|text| !text.is_empty() && !text.contains(SEPARATORS));
        let form = self.value.form();
        if !form.is_reshaped() || !is_text(old) || !is_text(new) || is_proved || is_one_item {
            return None;
        }
        let tense = if form == Form::ToList(()) { "may have held" } else { "may hold" };
        Some(format!("The string {tense} several items joined, or none: check that it is exactly one."))
    }

    /// What to check where an empty list takes the place of a field that was left out.
    pub fn doubt_of_emptiness(&self) -> Option<String> {
        let new = self.both.new.filter(|new| new.field.computed)?;
        Some(format!(
            "An empty list means none, while leaving `{}` out means what the provider finds: check that this is meant.",
            new.name
        ))
    }

    /// What to check where an empty list is left out, since an absent field may get a value from elsewhere.
    pub fn doubt_of_absence(&self) -> Option<String> {
        let (old, new) = self.both.old.zip(self.both.new)?;
        // No blocks and an empty list of blocks were always the same.
        let was_computed = old.field.computed && old.field.form != schema::Form::Block;
        let filler = match new.field.schema.facts().default {
            Some(_) => "its default",
            None if was_computed => "whatever the provider finds",
            None => return None,
        };
        Some(format!(
            "An empty list meant none, while leaving `{}` out means {filler}: check that this is meant.",
            new.name
        ))
    }
}
