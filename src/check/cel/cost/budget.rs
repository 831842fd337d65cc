//! Holds estimates against the server's two budgets, and finds the limits that would bring a rule within them.

use std::cmp::Reverse;

use super::estimate::{Trial, UNBOUNDED, estimate, total};
use crate::check::cel::language::ast::Expr;
use crate::check::cel::shape::{Limit, REQUEST_BYTES, Shape};
use crate::check::cursor::Cursor;
use crate::check::finding::{Findings, Focus};
use crate::check::release::Release;

pub const EXPRESSION_BUDGET: u64 = 10_000_000;
const SCHEMA_BUDGET: u64 = 100_000_000;
/// As many as the server names when a schema is over its budget.
const MOST_BLAMED: usize = 4;
/// Numbers of items and lengths of strings to suggest, most generous first.
const SUGGESTIONS: [(u64, u64); 9] =
    [(1000, 4096), (256, 1024), (100, 253), (64, 253), (32, 128), (16, 63), (8, 63), (4, 32), (2, 16)];
/// Past this many limits in one rule, those that are not needed are not weeded out.
const MOST_WEIGHED: usize = 32;

/// An expression that counts towards the budgets.
pub struct Charge<'a> {
    pub at: Cursor<'a>,
    pub expr: &'a Expr,
    pub shape: &'a Shape,
    /// The lists and maps around it, for each of whose items it runs.
    pub repeats: Vec<&'a Limit>,
    pub release: Release,
}

pub fn check(charges: &[Charge], findings: &mut Findings) {
    let costs = charges.iter().map(|charge| (charge, charge.cost(&[])));
    let (excessive, mut others): (Vec<_>, Vec<_>) = costs.partition(|(_, cost)| *cost > EXPRESSION_BUDGET);
    for (charge, cost) in excessive {
        let message = match cost {
            ..UNBOUNDED => {
                format!("the estimated cost is {}, over the budget of {}", grouped(cost), grouped(EXPRESSION_BUDGET))
            }
            _ => format!("the estimated cost has no bound, and the budget is {}", grouped(EXPRESSION_BUDGET)),
        };
        charge.report("cel-cost", message, EXPRESSION_BUDGET, findings);
    }
    let sum = total(others.iter().map(|(_, cost)| *cost));
    if sum > SCHEMA_BUDGET {
        others.sort_by_key(|(_, cost)| Reverse(*cost));
        for (charge, cost) in others.into_iter().take(MOST_BLAMED) {
            let [all, budget, own] = [sum, SCHEMA_BUDGET, cost].map(grouped);
            let message =
                format!("the schema's rules cost {all} together, over the budget of {budget}; this one costs {own}");
            charge.report("cel-total-cost", message, cost / 10, findings);
        }
    }
}

impl Charge<'_> {
    pub fn cost(&self, trial: &Trial) -> u64 {
        let tried = |limit: &Limit| trial.iter().find(|(tried, _)| *tried == limit).map(|(_, value)| *value);
        let mut counts = self.repeats.iter().map(|limit| tried(limit).or(limit.declared));
        let count = counts.try_fold(1_u64, |product, count| Some(product.saturating_mul(count?)));
        let count = count.unwrap_or(REQUEST_BYTES / (self.shape.min_bytes + 1));
        estimate(self.expr, self.shape, trial, self.release).cost.saturating_mul(count)
    }

    fn report(&self, rule: &'static str, message: String, budget: u64, findings: &mut Findings) {
        let found = estimate(self.expr, self.shape, &[], self.release);
        let mut limits: Vec<&Limit> = self.repeats.iter().copied().chain(found.limits).collect();
        limits.sort_by_key(|limit| &limit.place);
        let missing: Vec<&Limit> = limits.iter().copied().filter(|limit| limit.declared.is_none()).collect();
        let finding = findings.error(rule, &self.at, message);
        if let Some(trial) = self.remedy(&missing, budget).or_else(|| self.remedy(&limits, budget)) {
            let changes: Vec<String> = trial.iter().map(|(limit, value)| advice(limit, *value)).collect();
            finding.hint(format!("{}, which brings it to {}", changes.join(" and "), grouped(self.cost(&trial))));
        } else if let Some(span) = found.unsized_span {
            finding.focus = Focus::Within(span);
            finding.hint("no limit in the schema helps, as the server cannot tell how large this value is; work on the field itself, or build a message with `'%s'.format([...])`");
        } else {
            finding.hint("no limit that the rule depends on helps enough; simplify it. A limit on `metadata.name` counts only if `apiVersion`, `kind` and `metadata.generateName` are declared too");
        }
    }

    /// Generous values that fit the budget, for no more of the limits than it takes.
    fn remedy<'l>(&self, limits: &[&'l Limit], budget: u64) -> Option<Vec<(&'l Limit, u64)>> {
        let trials = SUGGESTIONS.iter().map(|&(items, length)| {
            let values = limits.iter().map(|limit| (*limit, if limit.keyword == "maxLength" { length } else { items }));
            values.filter(|(limit, value)| limit.declared.is_none_or(|declared| *value < declared)).collect::<Vec<_>>()
        });
        let mut trial = trials.into_iter().find(|trial| self.cost(trial) <= budget)?;
        for index in (0..trial.len().min(MOST_WEIGHED)).rev() {
            let left_out = trial.remove(index);
            if self.cost(&trial) > budget {
                trial.insert(index, left_out);
            }
        }
        Some(trial)
    }
}

fn advice(Limit { keyword, place, declared }: &Limit, value: u64) -> String {
    let place = if place.is_empty() { "the root".to_owned() } else { format!("`{place}`") };
    match declared {
        Some(declared) => format!("lower `{keyword}` of {place} from {declared} to {value}"),
        None => format!("add `{keyword}: {value}` to {place}"),
    }
}

pub fn grouped(number: u64) -> String {
    crate::check::cel::library::formatting::with_commas(number.to_string())
}
