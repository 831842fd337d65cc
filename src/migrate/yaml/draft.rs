//! The sites of one YAML document, and the proof that their edits say what they were meant to.
//!
//! Every operation is done twice: to the document's value, and to its text. The text is then read again, and only if
//! it gives that value is the rewrite offered. So no anchor, style or comment can make a rewrite wrong.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Spot;
use super::arrivals::Hop;
use super::script::{Operation, Script, Spelled, Step, spliced};
use crate::doc::{Doc, Kind, Node, NodeId, Span};
use crate::migrate::{Cause, Edit, Recipe, Safety, Site, SourceFile};

pub struct Draft<'d> {
    file: &'d SourceFile,
    root: Node<'d>,
    pub sites: Vec<Site>,
    /// Manual sites that hold nothing back, and so are tied to nothing.
    pub apart: Vec<Site>,
    steps: Vec<Step<'d>>,
    /// The keys that maps gain, each with the way to its map. A parent that is made has `false`, and may be shared.
    new_keys: FxHashMap<(Vec<NodeId>, Vec<String>), bool>,
}

const SHARED: &str =
    "It shares a YAML anchor with a place that must stay as it is: write the value out, then run this again.";
const UNSPELLABLE: &str = "The way it is written keeps it from being rewritten in place, so make this change by hand.";

impl<'d> Draft<'d> {
    pub fn new(file: &'d SourceFile, root: Node<'d>) -> Self {
        let (sites, apart, steps, new_keys) = Default::default();
        Self { file, root, sites, apart, steps, new_keys }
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
        self.apart.extend(trial.apart);
        self.steps.extend(trial.steps.into_iter().map(|step| Step { site: first + step.site, ..step }));
        self.new_keys.extend(trial.new_keys);
    }

    /// Whether some operation gives `map` a member at the end of `way`.
    pub fn gains(&self, map: &Spot, way: &[Hop]) -> bool {
        !self.new_keys.is_empty() && self.new_keys.contains_key(&new_key(map, way))
    }

    /// Keeps the end of `way` in `map` for one value. `false` if another goes there already.
    pub fn reserve(&mut self, map: &Spot, way: &[Hop]) -> bool {
        let parents = || (1..way.len()).map(|length| new_key(map, &way[..length]));
        if self.gains(map, way) || parents().any(|parent| self.new_keys.get(&parent) == Some(&true)) {
            return false;
        }
        self.new_keys.extend(parents().map(|parent| (parent, false)).chain([(new_key(map, way), true)]));
        true
    }

    /// A manual site that holds nothing back.
    pub fn mention(&mut self, span: Span, cause: Cause, message: impl Into<String>) -> &mut Site {
        self.apart.push_mut(Site::new(self.file.id, span, cause.recipe(), cause, message))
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
        let site = self.sites.len();
        self.steps.extend(operations.into_iter().map(|operation| Step { site, spot: spot.clone(), operation }));
        let site = Site::new(self.file.id, spot.span(), cause.recipe(), cause, message);
        self.sites.push_mut(site.rewrite_unless(doubt, Vec::new()))
    }

    /// Makes an operation at another spot a part of the rewrite that was added last.
    pub fn and(&mut self, spot: &Spot<'d>, operation: Operation) {
        self.steps.push(Step { site: self.sites.len().saturating_sub(1), spot: spot.clone(), operation });
    }

    /// Leaves every site to a person, and says why.
    pub fn only_report(&mut self, why: &str) {
        self.steps.clear();
        self.sites.iter_mut().filter(|site| site.safety != Safety::Manual).for_each(|site| give_up(site, why));
    }

    /// Whether a list comes or goes.
    pub fn reshapes(&self) -> bool {
        self.steps.iter().any(|step| match &step.operation {
            Operation::Wrap | Operation::Unwrap => true,
            Operation::Remove => step.spot.node().kind() == Kind::List && step.spot.items().next().is_none(),
            Operation::Put(way, _) => {
                way.iter().any(|hop| hop.is_list) || step.spot.ancestry().any(|it| it.node().kind() == Kind::List)
            }
            _ => false,
        })
    }

    /// Makes all sites go together, but for those that are apart.
    pub fn tie(&mut self, key: &str) {
        self.sites.iter_mut().for_each(|site| site.together.push(key.to_owned()));
    }

    /// Ties together the sites whose text may be one and the same.
    pub fn tie_shared(&mut self) {
        for step in self.steps.iter().filter(|step| step.spot.is_shared()) {
            self.sites[step.site].together.push(format!("{}: anchors", self.file.path));
        }
    }

    /// The document's value after every operation.
    pub fn expected(&self) -> Value {
        Script::new(self.file, self.root, &self.steps).value(self.root)
    }

    /// The sites with their edits. Without `expected`, the text is a template, which has no value to compare.
    pub fn finish(mut self, expected: Option<&Value>) -> Vec<Site> {
        if self.steps.is_empty() {
            self.sites.append(&mut self.apart);
            return self.sites;
        }
        let edits = Script::new(self.file, self.root, &self.steps).edits(self.root);
        let is_proven = || expected.is_none_or(|expected| self.gives(&edits, expected));
        debug_assert!(!self.only_swaps_a_word(&edits) || is_proven());
        if self.only_swaps_a_word(&edits) || is_proven() {
            edits.into_iter().for_each(|spelled| self.hand_out(spelled));
            self.sites.append(&mut self.apart);
            return self.sites;
        }
        let touches_anchor = |spot: &Spot| spot.is_shared() || spot.items().any(|item| item.is_shared());
        let suspects = |test: &dyn Fn(&Step) -> bool| -> Vec<usize> {
            self.steps.iter().filter(|step| test(step)).map(|step| step.site).collect()
        };
        let blame = [
            (suspects(&|step| touches_anchor(&step.spot)), SHARED),
            (suspects(&|step| matches!(step.operation, Operation::Put(..))), UNSPELLABLE),
            (suspects(&|step| !matches!(step.operation, Operation::Become(_))), UNSPELLABLE),
            (suspects(&|_| true), UNSPELLABLE),
        ];
        let (mut blamed, why) = blame.into_iter().find(|(sites, _)| !sites.is_empty()).unwrap_or_default();
        blamed.dedup();
        blamed.iter().for_each(|&site| give_up(&mut self.sites[site], why));
        self.steps.retain(|step| blamed.binary_search(&step.site).is_err());
        let expected = self.expected();
        self.finish(Some(&expected))
    }

    fn hand_out(&mut self, Spelled { mut sites, edit }: Spelled) {
        sites.sort_unstable();
        sites.dedup();
        let key = (sites.len() > 1).then(|| format!("{} edit at {}", self.file.path, edit.span.start));
        for site in sites {
            self.sites[site].edits.push(Edit::replace(self.file.id, edit.span.clone(), &edit.text));
            self.sites[site].together.extend(key.clone());
        }
    }

    /// Most manifests only get another `apiVersion`, a bare word that can change nothing around it.
    fn only_swaps_a_word(&self, edits: &[Spelled]) -> bool {
        let ([Step { spot, operation: Operation::Become(new), .. }], [Spelled { edit, .. }]) = (&self.steps[..], edits)
        else {
            return false;
        };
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

    fn gives(&self, edits: &[Spelled], expected: &Value) -> bool {
        let (file, root) = (self.file, self.root.span());
        // Blank lines after the last value may be part of it.
        let after = &file.text[file.line_span(root.end).end.max(root.end)..];
        let span = file.line_span(root.start).start..file.text.len() - after.trim_start().len();
        let Some(Ok(doc)) = spliced(file, span, edits).map(|text| Doc::parse("", text)) else { return false };
        doc.templates().is_empty() && doc.roots().next().is_some_and(|root| holds(root, expected))
    }
}

fn new_key(map: &Spot, way: &[Hop]) -> (Vec<NodeId>, Vec<String>) {
    (map.ancestry().map(|spot| spot.node().id()).collect(), way.iter().map(|hop| hop.name.clone()).collect())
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
