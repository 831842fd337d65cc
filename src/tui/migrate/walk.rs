//! The decisions taken on a plan's sites, and the way back through them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::migrate::{Cause, Piece, Plan, Question, Safety, Site, SiteId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Accepted,
    Skipped,
}

/// The sites of one question, or of one cause that raises none.
#[derive(Clone)]
pub struct Change {
    pub cause: Arc<Cause>,
    pub question: Option<Arc<Question>>,
    /// Empty only for a question whose answer left nothing to do.
    pub sites: Vec<SiteId>,
}

/// A site without its offsets, which an edit above it moves: its file, its line and its edits, and which of its like
/// it is.
type Identity = (String, usize);

struct Step {
    at: usize,
    /// Whether it was taken at a question, and not at a site.
    is_of_question: bool,
    replaced: Vec<(SiteId, Option<Decision>)>,
}

pub struct Walk {
    pub plan: Arc<Plan>,
    pub changes: Vec<Change>,
    /// The sites, change by change.
    pub order: Vec<SiteId>,
    /// A place in `order`.
    pub at: usize,
    identities: Vec<Identity>,
    decisions: Vec<Option<Decision>>,
    history: Vec<Step>,
}

impl Change {
    /// Whether it is the same in another plan.
    pub fn is_like(&self, other: &Change) -> bool {
        match (&self.question, &other.question) {
            (Some(own), Some(other)) => own.key() == other.key(),
            _ => self.cause == other.cause,
        }
    }

    pub fn is_open_question(&self) -> bool {
        self.question.as_ref().is_some_and(|question| question.answer.is_none())
    }
}

fn changes(plan: &Plan) -> Vec<Change> {
    let change = |sites: Vec<SiteId>, question: Option<&Question>| {
        let cause = Arc::clone(&plan.sites[*sites.first()?].cause);
        Some(Change { cause, question: question.cloned().map(Arc::new), sites })
    };
    let asked: FxHashSet<SiteId> = plan.questions.iter().flat_map(|question| &question.sites).copied().collect();
    let unasked = |sites: Vec<SiteId>| sites.into_iter().filter(|id| !asked.contains(id)).collect();
    let mut changes: Vec<_> = plan.by_cause().into_values().filter_map(|sites| change(unasked(sites), None)).collect();
    changes.extend(plan.questions.iter().filter_map(|question| change(question.sites.clone(), Some(question))));
    // What can simply be accepted comes first, and what is left to a person last. A question stays between them,
    // whatever its answer makes of its sites.
    changes.sort_by_key(|change| match change.question {
        Some(_) => (Some(Safety::Review), true),
        None => (change.sites.iter().map(|&id| plan.sites[id].safety).min(), false),
    });
    changes
}

fn identities(plan: &Plan) -> Vec<Identity> {
    let mut seen = FxHashMap::<String, usize>::default();
    let spelled = |site: &Site| {
        let file = plan.file(site);
        let line = file.slice(file.line_span(site.span.start));
        let Cause { entry, path, .. } = &*site.cause;
        let mut identity = [&file.path, site.safety.name(), site.recipe.id(), entry, path, line].join("\0");
        for edit in &site.edits {
            let file = &plan.project[edit.file];
            identity += file.slice(edit.span.clone());
            identity.extend(edit.pieces.iter().map(|piece| match piece {
                Piece::Text(text) => text.as_str(),
                Piece::Source { span, .. } => file.slice(span.clone()),
            }));
        }
        identity
    };
    let numbered = |identity: String| {
        let number = *seen.entry(identity.clone()).and_modify(|number| *number += 1).or_default();
        (identity, number)
    };
    plan.sites.iter().map(spelled).map(numbered).collect()
}

impl Walk {
    pub fn new(plan: Plan) -> Self {
        let (changes, identities) = (changes(&plan), identities(&plan));
        let order = changes.iter().flat_map(|change| &change.sites).copied().collect();
        let decisions = vec![None; plan.sites.len()];
        Self { plan: plan.into(), changes, order, at: 0, identities, decisions, history: Vec::new() }
    }

    /// Takes over the place, and the decisions on sites that are still the same, from the plan before this one.
    pub fn carry_over(&mut self, old: &Walk) {
        let known: FxHashMap<_, _> = old.identities.iter().zip(0..).collect();
        let before: Vec<Option<SiteId>> = self.identities.iter().map(|identity| known.get(identity).copied()).collect();
        let kept: Vec<_> = before.iter().map(|id| old.decisions[(*id)?]).collect();
        let same_in_group = |id: SiteId| self.plan.group(id).iter().all(|&other| kept[other] == kept[id]);
        self.decisions = (0..kept.len()).map(|id| kept[id].filter(|_| same_in_group(id))).collect();
        self.at = self.place_after(old, &before).min(self.order.len().saturating_sub(1));
    }

    /// Where the site in view went. If it was put right, the one after it. `before` has each site's old id.
    fn place_after(&self, old: &Walk, before: &[Option<SiteId>]) -> usize {
        let Some(current) = old.current() else { return 0 };
        let places: FxHashMap<_, _> =
            self.order.iter().zip(0..).filter_map(|(&id, at)| Some((before[id]?, at))).collect();
        if let Some(&at) = places.get(&current) {
            return at;
        }
        let next = old.order[old.at..].iter().find_map(|id| places.get(id).copied()).unwrap_or(self.order.len());
        let was = &old.plan.sites[current];
        let is_edited = |&at: &usize| {
            let (id, site) = (self.order[at], &self.plan.sites[self.order[at]]);
            before[id].is_none() && site.cause == was.cause && self.plan.file(site).path == old.plan.file(was).path
        };
        (0..next).rev().take_while(is_edited).last().unwrap_or(next)
    }

    /// Keeps a question in the list although it has no site any more, so that its answer can be taken back.
    pub fn keep(&mut self, position: usize, change: &Change) {
        if !self.changes.iter().any(|own| own.is_like(change)) {
            let mut kept = Change { sites: Vec::new(), ..change.clone() };
            kept.question.iter_mut().for_each(|question| Arc::make_mut(question).sites.clear());
            self.changes.insert(position.min(self.changes.len()), kept);
        }
    }

    pub fn current(&self) -> Option<SiteId> {
        self.order.get(self.at).copied()
    }

    /// The change that holds the site at a place in `order`.
    pub fn change_at(&self, at: usize) -> usize {
        let mut end = 0;
        let holds = |change: &Change| {
            end += change.sites.len();
            at < end
        };
        self.changes.iter().position(holds).unwrap_or(0)
    }

    /// The place in `order` at which a change begins.
    pub fn start_of(&self, change: usize) -> usize {
        self.changes.iter().take(change).map(|change| change.sites.len()).sum()
    }

    pub fn decision(&self, id: SiteId) -> Option<Decision> {
        self.decisions[id]
    }

    pub fn accepted(&self) -> Vec<SiteId> {
        (0..self.decisions.len()).filter(|&id| self.decisions[id] == Some(Decision::Accepted)).collect()
    }

    /// Those of `sites` that have a rewrite.
    pub fn rewritable(&self, sites: &[SiteId]) -> Vec<SiteId> {
        sites.iter().copied().filter(|&id| self.plan.sites[id].safety != Safety::Manual).collect()
    }

    /// The first site without a decision from `start` on, and then from the beginning.
    pub fn undecided_from(&self, start: usize) -> Option<usize> {
        (start..self.order.len())
            .chain(0..start.min(self.order.len()))
            .find(|&at| self.decisions[self.order[at]].is_none())
    }

    /// Decides `sites` and those that only work together with them. A manual site has nothing to accept, and is passed.
    pub fn decide(&mut self, sites: &[SiteId], decision: Decision, is_of_question: bool) {
        let mut replaced = Vec::new();
        for &id in sites.iter().flat_map(|&id| self.plan.group(id)) {
            let decision = if self.plan.sites[id].safety == Safety::Manual { Decision::Skipped } else { decision };
            replaced.push((id, self.decisions[id].replace(decision)));
        }
        self.history.push(Step { at: self.at, is_of_question, replaced });
    }

    /// Accepts in bulk. What was skipped stays so, and what is manual stays to be seen.
    pub fn accept_all(&mut self, sites: &[SiteId]) -> usize {
        let mut sites = self.rewritable(sites);
        sites.retain(|&id| self.decisions[id].is_none());
        if !sites.is_empty() {
            self.decide(&sites, Decision::Accepted, false);
        }
        sites.len()
    }

    /// Takes back the last step, if there is one, and says whether it was taken at a question.
    pub fn step_back(&mut self) -> Option<bool> {
        let Step { at, is_of_question, replaced } = self.history.pop()?;
        replaced.into_iter().rev().for_each(|(id, decision)| self.decisions[id] = decision);
        self.at = at;
        Some(is_of_question)
    }
}
