//! `${...}`: what a reference reads, and what it is given to.

use super::program::{Program, builtin};
use crate::diff::{Pair, ValueKind};
use crate::doc::{Kind, Node};
use crate::migrate::change::path::{Followed, Key, Segment, dotted};
use crate::migrate::change::{Form, Typing, ValueChange};
use crate::migrate::yaml::{Operation, Slot, Spot, Values, block_recoding, follow, is_optional};
use crate::migrate::{Cause, Recipe, Safety};
use crate::schema::{EntryKind, Side};

/// Variables that stand for each other in a circle are refused by Pulumi, and followed no further than this.
const LONGEST_CHAIN: usize = 32;

/// A reference, without its `${` and `}`.
pub struct Reference {
    text: String,
    name: String,
    /// Those after the name.
    segments: Vec<Segment>,
}

impl Reference {
    fn parse(text: &str) -> Option<Self> {
        let mut segments = dotted(text)?.into_iter();
        let first = segments.next()?;
        let name = if let Key::Name(name) = first.key { name } else { text[first.span].to_owned() };
        Some(Self { text: text.to_owned(), name, segments: segments.collect() })
    }

    fn written(&self) -> String {
        format!("${{{}}}", self.text)
    }
}

/// The different references in a string. `$$` stands for a dollar sign.
fn references(node: Node<'_>) -> Vec<Reference> {
    let text = node.as_str().unwrap_or_default();
    let (mut found, mut rest) = (indexmap::IndexSet::new(), &*text);
    while let Some((_, after)) = rest.split_once('$') {
        rest = match after.strip_prefix('{').and_then(|inside| inside.split_once('}')) {
            Some((inside, after)) => {
                found.insert(inside);
                after
            }
            None => after.strip_prefix('$').unwrap_or(after),
        };
    }
    found.into_iter().filter_map(Reference::parse).collect()
}

/// A string that is one reference and nothing else has that value's type, and is no text.
pub fn whole_reference(node: Node<'_>) -> Option<Reference> {
    Reference::parse(node.as_str()?.strip_prefix("${")?.strip_suffix('}').filter(|inside| !inside.contains('}'))?)
}

/// What a reference leads to.
enum Source<'a, 'd> {
    /// An output of a resource or a call, with the variables that lead there.
    Output(Box<Followed<'a>>, Vec<String>),
    /// A value that the program spells out, and whether nothing else uses it.
    Literal(Spot<'d>, bool),
    Unknown,
}

/// How an output is needed where it is read.
enum Usage<'a> {
    AsItIs,
    /// As the one item of this input, which is a list now.
    AsItem(Box<Slot<'a>>),
    /// In the shape that it had.
    OldShape,
}

fn follow_from<'a>(start: Slot<'a>, text: &str, segments: &[Segment]) -> Box<Followed<'a>> {
    let mut followed = follow(start.value, text, segments);
    followed.field = followed.field.or(start.field);
    followed.into()
}

/// Whether `output` can be given to `input` as it is, once both are new.
fn fits<'a>(output: &ValueChange<'a>, input: &ValueChange<'a>) -> bool {
    let pair = Pair { old: output.pair.new, new: input.pair.new };
    // Pulumi turns numbers and booleans into strings by itself.
    let is_text = pair.new.kind() == ValueKind::String && pair.old.kind().is_scalar();
    is_text || !ValueChange::of_entry(input.upgrade, pair, Side::Input, Typing::Data).is_affected()
}

impl<'a, 'd> Program<'_, 'a, 'd> {
    pub fn count_uses(&mut self, spot: &Spot<'d>) {
        references(spot.node()).into_iter().for_each(|reference| *self.uses.entry(reference.name).or_default() += 1);
        spot.children().for_each(|child| self.count_uses(&child));
    }

    fn resolve(&self, reference: &Reference, depth: usize) -> Source<'a, 'd> {
        let Reference { text, name, segments } = reference;
        if let Some(start) = self.results.get(name) {
            let names = self.renamed.get(name).cloned().into_iter().collect();
            return Source::Output(follow_from(start.clone(), text, segments), names);
        }
        let Some(mut spot) = self.variables.get(name).filter(|_| depth < LONGEST_CHAIN).cloned() else {
            return Source::Unknown;
        };
        let (mut rest, mut is_alone) = (segments.as_slice(), self.uses.get(name) == Some(&1));
        for _ in 0..LONGEST_CHAIN + crate::doc::MAX_DEPTH {
            if let Some(inner) = whole_reference(spot.node()) {
                match self.resolve(&inner, depth + 1) {
                    Source::Output(followed, mut names) => {
                        let Some(end) = Slot::at_end(&followed) else { break };
                        names.push(name.clone());
                        return Source::Output(follow_from(end, text, rest), names);
                    }
                    Source::Literal(literal, alone) => (spot, is_alone) = (literal, is_alone && alone),
                    _ => break,
                }
            }
            let Some((segment, after)) = rest.split_first() else { return Source::Literal(spot, is_alone) };
            let child = match &segment.key {
                Key::Name(name) => spot.members().find(|member| member.name() == name),
                Key::Index(index) => spot.items().nth(*index),
                Key::Each | Key::Computed => None,
            };
            let Some(child) = child else { break };
            (spot, rest) = (child, after);
        }
        Source::Unknown
    }

    /// A whole reference as the value of an input.
    pub fn given_reference(&mut self, spot: &Spot<'d>, slot: Slot<'a>) {
        let Some(reference) = whole_reference(spot.node()) else { return };
        match self.resolve(&reference, 0) {
            Source::Output(..) | Source::Unknown if slot.recodes() => self.given_unknown(spot, &slot, Some(&reference)),
            Source::Output(followed, _) if followed.end.is_some() => drop(self.given.insert(spot.node().id(), slot)),
            Source::Output(followed, _) if followed.blocked.is_some() => {}
            Source::Literal(literal, is_alone) if self.depth < LONGEST_CHAIN => {
                self.depth += 1;
                self.given_literal(spot, &reference, &literal, is_alone, &slot);
                self.depth -= 1;
            }
            _ if slot.value.is_affected() => self.given_unknown(spot, &slot, Some(&reference)),
            _ => {}
        }
    }

    /// A value with no other user is edited where it is written; any other, at this use.
    fn given_literal(
        &mut self,
        spot: &Spot<'d>,
        reference: &Reference,
        literal: &Spot<'d>,
        is_alone: bool,
        slot: &Slot<'a>,
    ) {
        let form = slot.value.form();
        let is_empty_list = literal.node().kind() == Kind::List && literal.node().items().next().is_none();
        let is_own_key = slot.field.as_ref().is_some_and(|field| field.name() == spot.name());
        // A member that moves is not there to be left out.
        if form == Form::ToObject(()) && is_empty_list && is_own_key && slot.origin.is_none() {
            return Values::leave_out(self.draft, spot, slot);
        }
        if is_alone {
            return self.tied_to_all(std::slice::from_ref(&reference.name), |program| program.value(literal, slot));
        }
        let trial = self.draft.trial();
        let kept = std::mem::replace(self.draft, trial);
        self.value(literal, slot);
        let mut trial = std::mem::replace(self.draft, kept);
        self.draft.apart.append(&mut trial.apart);
        let found = trial.sites;
        match found.as_slice() {
            [] => {}
            // Nothing inside it changes, so this is as safe as the same edit of the literal would be.
            [only] if form.is_reshaped() && *only.cause == slot.cause() && only.safety != Safety::Manual => {
                let first_item = Operation::Substitute(reference.written(), format!("${{{}[0]}}", reference.text));
                let (operation, message, item) = match form {
                    Form::ToObject(()) => (first_item, "The list's only item is taken.", literal.node().items().next()),
                    _ => (Operation::Wrap, "The value is put in a list.", Some(literal.node())),
                };
                self.draft.rewrite(spot, [operation], slot.cause(), message, slot.doubt_of_reshaping(item));
            }
            [first, ..] => {
                let advice = "Give this input a value of its own, then run this again.";
                let message = format!("{} has to change, and has other users. {advice}", reference.written());
                self.draft.manual(spot.span(), (*first.cause).clone(), message).recipe = first.recipe;
            }
        }
    }

    /// A value that the program does not show, for an input that changed.
    pub fn given_unknown(&mut self, spot: &Spot<'d>, slot: &Slot<'a>, reference: Option<&Reference>) {
        let Pair { old, new } = slot.value.pair;
        // Pulumi turns numbers and booleans into strings by itself.
        if new.kind() == ValueKind::String && old.kind().is_scalar() && !slot.recodes() {
            return;
        }
        let what = reference.map(Reference::written).or(builtin(spot).map(|(name, _)| name));
        let what = what.as_deref().unwrap_or("This value");
        let wanted = match slot.recodes() {
            true => "one of the new values".to_owned(),
            false => format!("{} in the new shape", new.type_label()),
        };
        let message = format!("{what} cannot be followed. Make sure that it is {wanted}.");
        self.draft.unfollowed(spot.span(), slot.cause(), message);
    }

    /// Every reference to an output at or below `spot`.
    pub fn reads(&mut self, spot: &Spot<'d>) {
        spot.children().for_each(|child| self.reads(&child));
        for reference in references(spot.node()) {
            let Source::Output(followed, names) = self.resolve(&reference, 0) else { continue };
            // A string is tied to the input that it is inside, whose lines it shares, and to the variable that it defines.
            let owners =
                spot.ancestry().filter(|outer| outer.parent().is_some()).map(|outer| outer.span().start.to_string());
            let inside_input = |key: &String| self.inputs.contains(key) && !is_optional(&followed);
            let mut keys: Vec<String> = owners.filter(inside_input).chain(names).collect();
            keys.extend(self.defined_by(spot));
            self.tied_to_all(&keys, |program| program.read(spot, &reference, *followed));
        }
    }

    /// The variable whose value `spot` is, or is a plain part of.
    fn defined_by(&self, spot: &Spot<'d>) -> Option<String> {
        let mut plain_parts = spot.ancestry().take_while(|outer| builtin(outer).is_none());
        Some(plain_parts.find(|outer| self.is_variable(outer))?.name().to_owned())
    }

    /// Rewrites the path in `reference`, and sees to it that the value at its end still suits its use.
    fn read(&mut self, spot: &Spot<'d>, reference: &Reference, mut followed: Followed<'a>) {
        block_recoding(&mut followed);
        let usage = self.usage(spot, &followed);
        if let (Usage::OldShape, Some(end)) = (&usage, Slot::at_end(&followed)) {
            if end.value.form() == Form::ToList(()) {
                let may_be_absent =
                    end.field.as_ref().and_then(|it| it.both.old).is_some_and(|it| !it.field.always_output);
                let absence = may_be_absent
                    .then(|| "The output may be absent, and then `[0]` fails: check that it is set.".into());
                followed.doubt = followed.doubt.or(end.doubt_of_reshaping(None)).or(absence);
            }
            followed.enter_new_list(reference.text.len());
            if let Some(cause) = self.misfit(spot, &Slot::at_end(&followed).unwrap_or(end)) {
                let message =
                    "The value is used whole, and has another shape or type now. Build what is needed from its parts.";
                (followed.cause, followed.blocked) = (Some(cause), Some(message.to_owned()));
                self.report(spot, &reference.written(), "", &followed)
                    .into_iter()
                    .for_each(|site| site.recipe = Recipe::UnfollowedValue);
                return;
            }
        }
        self.report(spot, &reference.written(), &format!("${{{}}}", followed.respell(&reference.text)), &followed);
        if let Usage::AsItem(input) = usage {
            let doubt = input.doubt_of_reshaping(None).unwrap_or("Check that it is never absent.".to_owned());
            self.draft.rewrite(spot, [Operation::Wrap], input.cause(), "The value is put in a list.", Some(doubt));
        }
    }

    fn usage(&self, spot: &Spot<'d>, followed: &Followed<'a>) -> Usage<'a> {
        let (Some(end), None) = (&followed.end, &followed.blocked) else { return Usage::AsItIs };
        // Such a variable takes on the new shape, and its readers follow.
        let is_alias = whole_reference(spot.node()).is_some() && self.is_variable(spot);
        let is_resource = end.entry.kind != EntryKind::Function && end.path().is_empty();
        if is_alias || is_resource {
            return Usage::AsItIs;
        }
        let Some(input) = self.given.get(&spot.node().id()) else {
            return if end.is_affected() { Usage::OldShape } else { Usage::AsItIs };
        };
        if !(end.is_affected() || input.value.is_affected()) || fits(end, &input.value) {
            return Usage::AsItIs;
        }
        if input.value.form() == Form::ToList(()) && input.value.element().is_some_and(|item| fits(end, &item)) {
            return Usage::AsItem(input.clone().into());
        }
        Usage::OldShape
    }

    /// The change that keeps `output` from being used at `spot`, if there is one.
    fn misfit(&self, spot: &Spot<'d>, output: &Slot<'a>) -> Option<Cause> {
        let Pair { old, new } = output.value.pair;
        let is_in_text = whole_reference(spot.node()).is_none() && old.kind().is_scalar() && new.kind().is_scalar();
        match self.given.get(&spot.node().id()) {
            Some(input) if fits(&output.value, &input.value) => None,
            Some(input) if !output.value.is_affected() => Some(input.cause()),
            None if is_in_text || !output.value.is_affected() => None,
            _ => Some(output.cause()),
        }
    }
}
