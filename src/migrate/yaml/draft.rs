//! The sites of one YAML document, and the proof that their edits say what they were meant to.
//!
//! Every operation is done twice: to the document's value, and to its text. The text is then read again, and only if
//! it gives that value is the rewrite offered. So no anchor, style or comment can make a rewrite wrong.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Spot;
use super::spell::{Speller, TextEdit, substitute};
use crate::doc::{Doc, Kind, Node, NodeId, Span};
use crate::migrate::{Cause, Edit, Recipe, Safety, Site, SourceFile};

#[derive(Clone, Debug)]
pub enum Operation {
    /// A list of one becomes its item.
    Unwrap,
    Wrap,
    /// The member is taken out of its map.
    Remove,
    /// The member gets this key.
    Rename(String),
    /// A scalar becomes this one.
    Become(Value),
    /// Inside a string, the first text becomes the second.
    Substitute(String, String),
}

pub struct Draft<'d> {
    file: &'d SourceFile,
    root: Node<'d>,
    pub sites: Vec<Site>,
    /// Each with the position of its site.
    operations: Vec<(usize, Spot<'d>, Operation)>,
}

const SHARED: &str =
    "It shares a YAML anchor with a place that must stay as it is: write the value out, then run this again.";
const UNSPELLABLE: &str = "The way it is written keeps it from being rewritten in place, so make this change by hand.";

impl<'d> Draft<'d> {
    pub fn new(file: &'d SourceFile, root: Node<'d>) -> Self {
        Self { file, root, sites: Vec::new(), operations: Vec::new() }
    }

    pub fn file(&self) -> &'d SourceFile {
        self.file
    }

    /// An empty draft of the same document, to see what a walk would find.
    pub fn trial(&self) -> Self {
        Self::new(self.file, self.root)
    }

    pub fn adopt(&mut self, trial: Self) {
        let first = self.sites.len();
        self.sites.extend(trial.sites);
        self.operations
            .extend(trial.operations.into_iter().map(|(site, spot, operation)| (first + site, spot, operation)));
    }

    pub fn manual(&mut self, span: Span, cause: Cause, message: impl Into<String>) -> &mut Site {
        self.sites.push_mut(Site::new(self.file.id, span, cause.recipe(), cause, message))
    }

    /// A manual site for a value that the text does not show.
    pub fn unfollowed(&mut self, span: Span, cause: Cause, message: impl Into<String>) -> &mut Site {
        self.sites.push_mut(Site::new(self.file.id, span, Recipe::UnfollowedValue, cause, message))
    }

    /// Safe unless there is a `doubt`. The site gets its edits in `finish`.
    pub fn rewrite(
        &mut self,
        spot: &Spot<'d>,
        operations: impl IntoIterator<Item = Operation>,
        cause: Cause,
        message: impl Into<String>,
        doubt: Option<String>,
    ) -> &mut Site {
        let index = self.sites.len();
        self.operations.extend(operations.into_iter().map(|operation| (index, spot.clone(), operation)));
        let site = Site::new(self.file.id, spot.span(), cause.recipe(), cause, message);
        self.sites.push_mut(site.rewrite_unless(doubt, Vec::new()))
    }

    /// Leaves every site to a person, and says why.
    pub fn only_report(&mut self, why: &str) {
        self.operations.clear();
        self.sites.iter_mut().filter(|site| site.safety != Safety::Manual).for_each(|site| give_up(site, why));
    }

    /// Ties together the sites whose text may be one and the same.
    pub fn tie_shared(&mut self) {
        for (site, _, _) in self.operations.iter().filter(|(_, spot, _)| spot.is_shared()) {
            self.sites[*site].together.push(format!("{}: anchors", self.file.path));
        }
    }

    /// The document's value after every operation.
    pub fn expected(&self) -> Value {
        let mut value = self.root.to_json();
        let mut order: Vec<_> = self.operations.iter().collect();
        // A spot is found by its old way, so what is inside goes first, and a key last.
        order.sort_by_cached_key(|(_, spot, operation)| {
            let rank = match operation {
                Operation::Become(_) | Operation::Substitute(..) => 0,
                Operation::Unwrap | Operation::Wrap => 1,
                Operation::Remove | Operation::Rename(_) => 2,
            };
            (Reverse(spot.ancestry().count()), rank)
        });
        for (_, spot, operation) in order {
            perform(spot, operation, &mut value);
        }
        value
    }

    /// The sites with their edits. Without `expected`, the text is a template, which has no value to compare.
    pub fn finish(mut self, expected: Option<&Value>) -> Vec<Site> {
        if self.operations.is_empty() {
            return self.sites;
        }
        let edits = self.spell();
        let is_proven = || expected.is_none_or(|expected| self.gives(&edits, expected));
        debug_assert!(!self.only_swaps_a_word(&edits) || is_proven());
        if self.only_swaps_a_word(&edits) || is_proven() {
            for (site, edit) in edits {
                self.sites[site].edits.push(Edit::replace(self.file.id, edit.span, edit.text));
            }
            return self.sites;
        }
        let touches_anchor = |spot: &Spot| spot.is_shared() || spot.items().any(|item| item.is_shared());
        let reshapes = |operation: &Operation| !matches!(operation, Operation::Become(_));
        let suspects = |test: &dyn Fn(&Spot, &Operation) -> bool| -> Vec<usize> {
            self.operations
                .iter()
                .filter(|(_, spot, operation)| test(spot, operation))
                .map(|(site, ..)| *site)
                .collect()
        };
        let blame = [
            (suspects(&|spot, _| touches_anchor(spot)), SHARED),
            (suspects(&|_, operation| reshapes(operation)), UNSPELLABLE),
            (suspects(&|_, _| true), UNSPELLABLE),
        ];
        let (mut blamed, why) = blame.into_iter().find(|(sites, _)| !sites.is_empty()).unwrap_or_default();
        blamed.dedup();
        blamed.iter().for_each(|&site| give_up(&mut self.sites[site], why));
        self.operations.retain(|(site, ..)| blamed.binary_search(site).is_err());
        let expected = self.expected();
        self.finish(Some(&expected))
    }

    /// In order, each with the position of its site.
    fn spell(&self) -> Vec<(usize, TextEdit)> {
        let mut removed: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        for (_, spot, _) in self.operations.iter().filter(|(.., operation)| matches!(operation, Operation::Remove)) {
            if let Some(parent) = spot.parent() {
                removed.entry(parent.node().resolved().id()).or_default().push(spot.node().id());
            }
        }
        let (mut edits, mut shifts) = (Vec::new(), Vec::new());
        for (site, spot, operation) in &self.operations {
            let mut speller = Speller::new(self.file, self.root);
            match operation {
                Operation::Unwrap | Operation::Wrap if speller.is_tagged(spot.node().resolved()) => {}
                Operation::Unwrap => speller.unwrap(spot.node().resolved()),
                Operation::Wrap => speller.wrap(spot),
                Operation::Remove => {
                    let parent = spot.parent().map_or(self.root, Spot::node).resolved();
                    speller.remove(spot.node(), parent, removed.get(&parent.id()).map_or(&[], Vec::as_slice));
                }
                Operation::Rename(name) => speller.rename(spot.node(), name),
                Operation::Become(value) => speller.set(spot.node().resolved(), value),
                Operation::Substitute(old, new) => speller.substitute(spot, old, new),
            }
            edits.extend(speller.edits.into_iter().map(|edit| (*site, edit)));
            shifts.extend(speller.shift);
        }
        edits.iter_mut().for_each(|(_, edit)| edit.follow(&shifts));
        edits.sort_by_key(|(_, edit)| {
            (edit.span.start, !edit.span.is_empty(), Reverse(edit.span.end), edit.is_indentation)
        });
        // A line that another edit takes away needs no new indentation.
        let mut reached = 0;
        edits.retain(|(_, edit)| {
            let covered = edit.is_indentation && edit.span.start < reached;
            reached = if edit.is_indentation { reached } else { reached.max(edit.span.end) };
            !covered
        });
        edits
    }

    /// Most manifests only get another `apiVersion`, a bare word that can change nothing around it.
    fn only_swaps_a_word(&self, edits: &[(usize, TextEdit)]) -> bool {
        let ([(_, spot, Operation::Become(new))], [(_, edit)]) = (&self.operations[..], edits) else { return false };
        let is_word = |text: &str| {
            let is_inert = |byte: u8| byte.is_ascii_alphanumeric() || b"./-".contains(&byte);
            text.starts_with(char::is_alphabetic) && text.contains('/') && text.bytes().all(is_inert)
        };
        let old = spot.node();
        edit.span == old.span()
            && *new == edit.text
            && is_word(old.source())
            && is_word(&edit.text)
            && !spot.is_shared()
    }

    fn gives(&self, edits: &[(usize, TextEdit)], expected: &Value) -> bool {
        let (file, root) = (self.file, self.root.span());
        let mut at = file.line_span(root.start).start;
        // Blank lines after the last value may be part of it.
        let after = &file.text[file.line_span(root.end).end.max(root.end)..];
        let end = file.text.len() - after.trim_start().len();
        let mut text = String::with_capacity(end - at);
        let mut previous: Option<&TextEdit> = None;
        for (_, edit) in edits {
            // An anchored value is edited once for all the places that need it.
            if previous.replace(edit) == Some(edit) {
                continue;
            }
            let Some(between) = file.text.get(at..edit.span.start) else { return false };
            text.extend([between, &edit.text]);
            at = edit.span.end;
        }
        text.push_str(file.slice(at..end));
        Doc::parse("", text)
            .is_ok_and(|doc| doc.templates().is_empty() && doc.roots().next().is_some_and(|root| holds(root, expected)))
    }
}

pub fn give_up(site: &mut Site, why: &str) {
    site.message = format!("{} {why}", site.message);
    site.safety = Safety::Manual;
    site.edits.clear();
}

/// Tells the reader what to check of `sites`, which are applied together. The first rewrite says it for all.
pub fn cast_doubt<'s>(sites: impl IntoIterator<Item = &'s mut Site>, doubt: &str) {
    if let Some(site) = sites.into_iter().find(|site| site.safety != Safety::Manual) {
        site.message = format!("{} {doubt}", site.message);
        site.safety = Safety::Review;
    }
}

fn perform(spot: &Spot, operation: &Operation, root: &mut Value) -> Option<()> {
    match operation {
        Operation::Remove | Operation::Rename(_) => {
            let map = spot.parent()?.within_mut(root)?.as_object_mut()?;
            let value = map.swap_remove(spot.name())?;
            if let Operation::Rename(name) = operation {
                map.insert(name.clone(), value);
            }
        }
        _ => {
            let value = spot.within_mut(root)?;
            *value = match operation {
                Operation::Unwrap => value.get_mut(0)?.take(),
                Operation::Become(new) => new.clone(),
                Operation::Substitute(old, new) => substitute(value.as_str()?, old, new).into(),
                _ => Value::Array(vec![value.take()]),
            };
        }
    }
    Some(())
}

/// Whether `node.to_json()` would be `value`.
fn holds(node: Node<'_>, value: &Value) -> bool {
    match (node.kind(), value) {
        (Kind::Map, Value::Object(map)) => {
            let members = node.members();
            members.len() == map.len()
                && members.iter().all(|member| map.get(&*member.name).is_some_and(|value| holds(member.value, value)))
        }
        (Kind::List, Value::Array(items)) => {
            node.items().count() == items.len() && node.items().zip(items).all(|(node, value)| holds(node, value))
        }
        (Kind::String, Value::String(text)) => node.text().is_some_and(|own| own == *text),
        _ => node.to_json() == *value,
    }
}
