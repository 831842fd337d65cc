//! The decisions taken on a plan's sites, and the way back through them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::migrate::{Cause, Piece, Plan, Safety, Site, SiteId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Accepted,
    Skipped,
}

type Replaced = Vec<(SiteId, Option<Decision>)>;

pub struct Walk {
    pub plan: Arc<Plan>,
    pub changes: Vec<(Cause, Vec<SiteId>)>,
    /// The sites, change by change.
    pub order: Vec<SiteId>,
    /// A place in `order`.
    pub at: usize,
    decisions: Vec<Option<Decision>>,
    /// For each step, where it was taken and the decisions that it replaced.
    history: Vec<(usize, Replaced)>,
}

impl Walk {
    pub fn new(plan: Arc<Plan>) -> Self {
        let mut changes: Vec<_> = plan.by_cause().into_iter().map(|(cause, sites)| (cause.clone(), sites)).collect();
        // What can simply be accepted comes first, and what needs a person last.
        changes.sort_by_key(|(_, sites)| sites.iter().map(|&id| plan.sites[id].safety).min());
        let order = changes.iter().flat_map(|(_, sites)| sites).copied().collect();
        Self { decisions: vec![None; plan.sites.len()], plan, changes, order, at: 0, history: Vec::new() }
    }

    /// Takes over the decisions on sites that are still the same, after the files were read again.
    pub fn carry_over(&mut self, old: &Walk) {
        let known: FxHashMap<_, _> = old.identities().into_iter().zip(&old.decisions).collect();
        let kept: Vec<_> = self.identities().iter().map(|identity| *known.get(identity).copied()?).collect();
        let same_in_group = |id: SiteId| self.plan.group(id).iter().all(|&other| kept[other] == kept[id]);
        self.decisions = (0..kept.len()).map(|id| kept[id].filter(|_| same_in_group(id))).collect();
        self.at = self.undecided_from(0).unwrap_or(old.at).min(self.order.len().saturating_sub(1));
    }

    /// Each site without its offsets, which an edit above it moves: its file, its lines, its edits, and which of its
    /// like it is.
    fn identities(&self) -> Vec<(String, usize)> {
        let mut seen = FxHashMap::<String, usize>::default();
        let spelled = |site: &Site| {
            let file = self.plan.file(site);
            let line = file.slice(file.line_span(site.span.start));
            let Cause { entry, path, .. } = &*site.cause;
            let mut identity = [&file.path, site.safety.name(), site.recipe.id(), entry, path, line].join("\0");
            for edit in &site.edits {
                let file = &self.plan.project[edit.file];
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
        self.plan.sites.iter().map(spelled).map(numbered).collect()
    }

    pub fn current(&self) -> Option<SiteId> {
        self.order.get(self.at).copied()
    }

    pub fn decision(&self, id: SiteId) -> Option<Decision> {
        self.decisions[id]
    }

    pub fn accepted(&self) -> Vec<SiteId> {
        (0..self.decisions.len()).filter(|&id| self.decisions[id] == Some(Decision::Accepted)).collect()
    }

    /// The first site without a decision from `start` on, and then from the beginning.
    pub fn undecided_from(&self, start: usize) -> Option<usize> {
        (start..self.order.len())
            .chain(0..start.min(self.order.len()))
            .find(|&at| self.decisions[self.order[at]].is_none())
    }

    /// Decides `sites` and those that only work together with them. A manual site has nothing to accept, and is passed.
    pub fn decide(&mut self, sites: &[SiteId], decision: Decision) {
        let mut replaced = Vec::new();
        for &id in sites.iter().flat_map(|&id| self.plan.group(id)) {
            let decision = if self.plan.sites[id].safety == Safety::Manual { Decision::Skipped } else { decision };
            replaced.push((id, self.decisions[id].replace(decision)));
        }
        self.history.push((self.at, replaced));
    }

    /// Accepts in bulk. What was skipped stays so, and what is manual stays to be seen.
    pub fn accept_all(&mut self, wanted: impl Fn(&Site) -> bool) -> usize {
        let open = |&id: &SiteId| self.decisions[id].is_none() && self.plan.sites[id].safety != Safety::Manual;
        let sites: Vec<SiteId> =
            self.order.iter().copied().filter(open).filter(|&id| wanted(&self.plan.sites[id])).collect();
        if !sites.is_empty() {
            self.decide(&sites, Decision::Accepted);
        }
        sites.len()
    }

    /// Takes back the last step. Says whether there was one.
    pub fn step_back(&mut self) -> bool {
        let Some((at, replaced)) = self.history.pop() else { return false };
        replaced.into_iter().rev().for_each(|(id, decision)| self.decisions[id] = decision);
        self.at = at;
        true
    }
}
