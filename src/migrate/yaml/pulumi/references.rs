//! `${...}`: what a reference reads, and what it is given to.

use super::program::{Program, builtin};
use crate::diff::{Pair, Reshape, ValueKind};
use crate::doc::{Kind, Node};
use crate::migrate::yaml::{Followed, Key, Operation, Segment, Spot, Target, dotted, follow};
use crate::migrate::{Recipe, Safety};
use crate::schema::Side;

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

impl<'a, 'd> Program<'_, 'a, 'd> {
    pub fn count_uses(&mut self, spot: &Spot<'d>) {
        references(spot.node()).into_iter().for_each(|reference| *self.uses.entry(reference.name).or_default() += 1);
        spot.children().for_each(|child| self.count_uses(&child));
    }

    fn resolve(&self, reference: &Reference, depth: usize) -> Source<'a, 'd> {
        let Reference { text, name, segments } = reference;
        if let Some(start) = self.results.get(name) {
            let names = self.renamed.get(name).cloned().into_iter().collect();
            return Source::Output(follow(start.clone(), text, segments, Side::Output).into(), names);
        }
        let Some(mut spot) = self.variables.get(name).filter(|_| depth < LONGEST_CHAIN).cloned() else {
            return Source::Unknown;
        };
        let (mut rest, mut is_alone) = (segments.as_slice(), self.uses.get(name) == Some(&1));
        for _ in 0..LONGEST_CHAIN + crate::doc::MAX_DEPTH {
            if let Some(inner) = whole_reference(spot.node()) {
                match self.resolve(&inner, depth + 1) {
                    Source::Output(followed, mut names) => {
                        let Some(end) = followed.end else { break };
                        names.push(name.clone());
                        return Source::Output(follow(end, text, rest, Side::Output).into(), names);
                    }
                    Source::Literal(literal, alone) => (spot, is_alone) = (literal, is_alone && alone),
                    _ => break,
                }
            }
            let Some((segment, after)) = rest.split_first() else { return Source::Literal(spot, is_alone) };
            let child = match &segment.key {
                Key::Name(name) => spot.members().find(|member| member.name() == name),
                Key::Index(index) => spot.items().nth(*index),
                Key::Some => None,
            };
            let Some(child) = child else { break };
            (spot, rest) = (child, after);
        }
        Source::Unknown
    }

    /// A whole reference as the value of an input.
    pub fn given_reference(&mut self, spot: &Spot<'d>, target: Target<'a>) {
        let Some(reference) = whole_reference(spot.node()) else { return };
        let is_affected = target.is_affected(self.tokens.upgrade, Side::Input);
        match self.resolve(&reference, 0) {
            Source::Output(followed, _) if followed.end.is_some() => drop(self.given.insert(spot.node().id(), target)),
            Source::Output(followed, _) if followed.blocked.is_some() => {}
            Source::Literal(literal, is_alone) if self.depth < LONGEST_CHAIN => {
                self.depth += 1;
                self.given_literal(spot, &reference, &literal, is_alone, target);
                self.depth -= 1;
            }
            _ if is_affected => self.given_unknown(spot, &target, Some(&reference)),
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
        target: Target<'a>,
    ) {
        let (reshape, length) = (target.pair.reshape(), literal.node().items().count());
        let is_list = literal.node().kind() == Kind::List;
        let (recipe, cause) = target.change(None);
        if reshape == Reshape::ListToObject && is_list && length == 0 && spot.node().key().is_some() {
            self.draft.rewrite(
                spot,
                [Operation::Remove],
                recipe,
                cause,
                format!("{} is empty, so it is left out", reference.written()),
            );
            return;
        }
        if is_alone {
            let name = std::slice::from_ref(&reference.name);
            return self.tied_to_all(name, |program| program.value(literal, target, Side::Input, true));
        }
        let trial = self.draft.trial();
        let kept = std::mem::replace(self.draft, trial);
        self.value(literal, target, Side::Input, true);
        let found = std::mem::replace(self.draft, kept).sites;
        match found.as_slice() {
            [] => {}
            [only] if only.span == literal.span() && only.safety == Safety::Safe && reshape != Reshape::Retyped => {
                self.reshape_at_use(spot, reference, reshape, recipe, cause);
            }
            [first, ..] => {
                let message = format!(
                    "{} has other users. Give this input a value of its own, then run this again",
                    reference.written()
                );
                self.draft.manual(spot.span(), first.recipe, (*first.cause).clone(), message);
            }
        }
    }

    fn reshape_at_use(
        &mut self,
        spot: &Spot<'d>,
        reference: &Reference,
        reshape: Reshape,
        recipe: Recipe,
        cause: crate::migrate::Cause,
    ) {
        let (operation, message) = match reshape {
            Reshape::ListToObject => (
                Operation::Substitute(reference.written(), format!("${{{}[0]}}", reference.text)),
                "The list's only item is taken",
            ),
            _ => (Operation::Wrap, "The value is put in a list"),
        };
        self.draft.rewrite(spot, [operation], recipe, cause, message);
    }

    /// A value that the program does not show, for an input that changed.
    pub fn given_unknown(&mut self, spot: &Spot<'d>, target: &Target<'a>, reference: Option<&Reference>) {
        // Pulumi turns numbers and booleans into strings by itself.
        if target.pair.new.kind() == ValueKind::String && target.pair.old.kind().is_scalar() {
            return;
        }
        let what = reference
            .map(Reference::written)
            .or(builtin(spot).map(|(name, _)| name))
            .unwrap_or("This value".to_owned());
        let message = format!(
            "{what} cannot be followed. Make sure that it is {} in the new shape",
            target.pair.new.type_label()
        );
        self.draft.manual(spot.span(), Recipe::UnfollowedValue, target.change(None).1, message);
    }

    /// Every reference to an output at or below `spot`.
    pub fn reads(&mut self, spot: &Spot<'d>) {
        spot.children().for_each(|child| self.reads(&child));
        for reference in references(spot.node()) {
            let Source::Output(followed, names) = self.resolve(&reference, 0) else { continue };
            // A string is tied to the input that it is inside, whose lines it shares, and to the variable that it defines.
            let owners =
                spot.ancestry().filter(|outer| outer.parent().is_some()).map(|outer| outer.span().start.to_string());
            let inside_input = |key: &String| self.inputs.contains(key);
            let mut keys: Vec<String> = owners.filter(inside_input).chain(names).collect();
            keys.extend(self.defined_by(spot));
            self.tied_to_all(&keys, |program| program.read(spot, &reference, *followed));
        }
    }

    /// The variable whose value `spot` is, or is a plain part of.
    fn defined_by(&self, spot: &Spot<'d>) -> Option<String> {
        let is_variable =
            |outer: &&Spot| self.variables.get(outer.name()).is_some_and(|one| one.node().id() == outer.node().id());
        let variable = spot.ancestry().take_while(|outer| builtin(outer).is_none()).find(is_variable)?;
        Some(variable.name().to_owned())
    }

    fn read(&mut self, spot: &Spot<'d>, reference: &Reference, mut followed: Followed<'a>) {
        let is_whole = whole_reference(spot.node()).is_some();
        let input = self.given.get(&spot.node().id()).cloned();
        // Such a variable takes on the new shape, and its readers follow.
        let is_alias = is_whole
            && self.variables.get(spot.name()).is_some_and(|variable| variable.node().id() == spot.node().id());
        let is_resource = followed
            .end
            .as_ref()
            .is_some_and(|end| end.path.is_empty() && end.entry.kind != crate::schema::EntryKind::Function);
        let fits = |end: &Target<'a>, input: &Target<'a>| {
            let new_to_new = Target::root(Pair { old: end.pair.new, new: input.pair.new });
            let is_text = input.pair.new.kind() == ValueKind::String && end.pair.new.kind().is_scalar();
            is_text || !new_to_new.is_affected(self.tokens.upgrade, Side::Input)
        };
        let changes = |target: &Target, side| target.is_affected(self.tokens.upgrade, side);
        let mut wraps = None;
        match (followed.end.clone(), &input) {
            (Some(end), _)
                if is_alias
                    || is_resource
                    || !(changes(&end, Side::Output)
                        || input.as_ref().is_some_and(|input| changes(input, Side::Input))) => {}
            (Some(end), Some(input)) if fits(&end, input) => {}
            (Some(end), Some(input))
                if input.pair.reshape() == Reshape::ObjectToList
                    && input.items().is_some_and(|item| fits(&end, &item)) =>
            {
                wraps = Some(input.change(None));
            }
            (Some(end), _) => {
                followed.enter_new_list(reference.text.len());
                let inner = followed.end.clone().unwrap_or(end);
                let is_text = !is_whole && inner.pair.old.kind().is_scalar() && inner.pair.new.kind().is_scalar();
                if !input.as_ref().map_or(is_text || !changes(&inner, Side::Output), |input| fits(&inner, input)) {
                    let blamed = input.as_ref().filter(|_| !changes(&inner, Side::Output)).unwrap_or(&inner);
                    followed.change = Some((Recipe::UnfollowedValue, blamed.change(None).1));
                    followed.blocked = Some(
                        "The value is used whole, and has another shape or type now. Build what is needed from its parts",
                    );
                }
            }
            (None, _) => {}
        }
        self.report(spot, &reference.written(), &format!("${{{}}}", followed.respell(&reference.text)), &followed);
        if let Some((recipe, cause)) = wraps {
            let message = "The value is put in a list. Check that it is never absent";
            self.draft.rewrite(spot, [Operation::Wrap], recipe, cause, message).safety = Safety::Review;
        }
    }
}
