//! Runs a schema's rules on a value, within the server's limits on cost.

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::declarations::check_and_estimate;
use super::language::interpreter::{COST_LIMIT, Fault, Meter, evaluate};
use super::language::value::Value;
use super::rules::{Place, Rule, Way};
use super::unknown::Unknown;
use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::release::Release;
use crate::check::value::Update;

/// For all the rules that run on one resource.
const BUDGET: u64 = 10_000_000;
const MAX_MESSAGE_BYTES: usize = 5 << 10;

#[derive(Debug)]
pub struct Validator {
    root: Option<Place>,
    release: Release,
}

impl Validator {
    /// `is_resource` holds at the root of a CRD's schema and for an embedded resource.
    pub fn new(schema: &Json, is_resource: bool, release: Release) -> Self {
        Self { root: Place::root(schema, is_resource, release), release }
    }

    /// Judges the rules themselves, in the `schema` that they came from. Gives the estimate for the first that compiles.
    pub fn check(&self, schema: &Cursor, findings: &mut Findings) -> Option<u64> {
        check_and_estimate(self.root.as_ref()?, schema, self.release, findings)
    }

    /// Judges a pruned and defaulted resource as on create, where only rules with `optionalOldSelf` see `oldSelf`.
    pub fn validate(&self, value: &Cursor, findings: &mut Findings) {
        self.validate_request(value, None, &Unknown::default(), findings);
    }

    /// A failure that `unknown` may mend is no error. Gives the number of rules that only an update would run.
    pub fn validate_request(
        &self,
        value: &Cursor,
        update: Option<&Update>,
        unknown: &Unknown,
        findings: &mut Findings,
    ) -> usize {
        let skipped = self.run(value, Occasion::Request, update, unknown, findings);
        if update.is_some() { 0 } else { skipped }
    }

    /// A default must pass as an update of itself, and then as a new value.
    pub fn validate_default(&self, value: &Cursor, findings: &mut Findings) {
        let before = findings.0.len();
        self.run(value, Occasion::UnchangedDefault, None, &Unknown::default(), findings);
        if findings.0.len() == before {
            self.run(value, Occasion::NewDefault, None, &Unknown::default(), findings);
        }
    }

    fn run(
        &self,
        value: &Cursor,
        occasion: Occasion,
        update: Option<&Update>,
        unknown: &Unknown,
        findings: &mut Findings,
    ) -> usize {
        let Some(root) = &self.root else { return 0 };
        let (meter, skipped) = (Meter::new(self.release), FxHashSet::default());
        let mut run = Run { occasion, update, unknown, findings, meter, spent: 0, has_stopped: false, skipped };
        run.place(root, value, false);
        run.skipped.len()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Request,
    NewDefault,
    UnchangedDefault,
}

struct Run<'f> {
    occasion: Occasion,
    update: Option<&'f Update<'f>>,
    unknown: &'f Unknown<'f>,
    findings: &'f mut Findings,
    meter: Meter,
    spent: u64,
    has_stopped: bool,
    /// The rules that had no `oldSelf`.
    skipped: FxHashSet<*const Rule>,
}

impl Run<'_> {
    /// `is_unchanged` says that an update leaves some value around this one as it was.
    fn place(&mut self, place: &Place, at: &Cursor, is_unchanged: bool) {
        if at.value.is_null() || !place.is_reached || self.has_stopped {
            return;
        }
        let is_unchanged = is_unchanged || self.update.is_some_and(|update| update.is_unchanged(at.value));
        if let Some(shape) = place.shape.as_ref().filter(|_| !place.rules.is_empty()) {
            let value = shape.read(at.value);
            let old = match self.update {
                _ if !place.rules.iter().any(|rule| rule.uses_old_self) => None,
                Some(update) => update.old(at.value).map(|old| shape.read(old)),
                None => (self.occasion == Occasion::UnchangedDefault).then(|| value.clone()),
            };
            for rule in &place.rules {
                if !self.has_stopped {
                    self.rule(rule, &value, old.clone(), at, is_unchanged);
                }
            }
        }
        for (way, inner) in &place.below {
            match way {
                Way::Property(name) => self.place(inner, &at.at(name), is_unchanged),
                Way::Items => at.items().for_each(|item| self.place(inner, &item, is_unchanged)),
                Way::Values => at.entries().for_each(|(_, value)| self.place(inner, &value, is_unchanged)),
            }
        }
    }

    fn rule(&mut self, rule: &Rule, value: &Value, old: Option<Value>, at: &Cursor, is_unchanged: bool) {
        let old = if rule.has_optional_old_self { Some(Value::optional(old)) } else { old };
        let condition = match &rule.condition {
            Ok(_) if rule.uses_old_self && old.is_none() => {
                self.skipped.insert(std::ptr::from_ref(rule));
                return;
            }
            Ok(condition) => condition,
            Err(flaws) if self.occasion == Occasion::Request => {
                let reason = flaws.first().map_or("", |flaw| &flaw.message);
                return self.not_checked(rule, at, &format!("it cannot be compiled: {reason}"));
            }
            // With a default, the rule itself has been reported.
            Err(_) => return,
        };
        let variables: Vec<_> = [("self", value.clone())].into_iter().chain(old.map(|old| ("oldSelf", old))).collect();
        let outcome = evaluate(condition, &variables, &mut self.meter);
        self.spent = self.spent.saturating_add(self.meter.cost);
        match outcome {
            Err(Fault::CostLimit) => {
                self.stop(rule, at, &format!("the rule costs more than {COST_LIMIT} on this value"))
            }
            _ if self.spent > BUDGET => {
                self.stop(rule, at, &format!("the rules cost more than {BUDGET} on this resource"))
            }
            Ok(Value::Bool(true)) => {}
            // Its message is still worked out, and may use up the budget.
            Ok(_) if is_unchanged && !rule.uses_old_self => drop(self.message(rule, &variables)),
            Ok(_) | Err(Fault::Error(_) | Fault::NoKey(_))
                if self.unknown.may_reach(rule, &at.steps())
                    && !self.unknown.cannot_mend(condition, &variables, &mut self.meter) =>
            {
                self.not_checked(rule, at, "it reads a value that is substituted, decrypted or patched in later")
            }
            Ok(_) => {
                // A message sees `oldSelf` only where it is no optional.
                let seen = if rule.has_optional_old_self { 1 } else { variables.len() };
                let message = self.message(rule, &variables[..seen]);
                let field = rule.field_path.iter().flatten().fold(at.clone(), |at, key| at.at(key));
                let subject = if self.occasion == Occasion::Request { "" } else { "the default breaks a rule: " };
                // A computed message may quote the value.
                let fixed = if rule.message.is_empty() { "the value breaks a rule" } else { &rule.message };
                self.findings
                    .error("cel-failed", &field, format!("{subject}{message}"))
                    .discreetly(format!("{subject}{fixed}"))
                    .of_rule(&rule.text)
                    .hint(quoted(rule));
            }
            Err(Fault::Error(ref reason) | Fault::NoKey(ref reason)) => {
                let advice = if matches!(outcome, Err(Fault::NoKey(_))) {
                    "set the field, or guard it with `has(...)`; "
                } else {
                    ""
                };
                let message = if rule.message.is_empty() { String::new() } else { format!(" ({})", rule.message) };
                self.findings
                    .error("cel-error", at, format!("a rule could not be evaluated: {reason}{message}"))
                    .of_rule(&rule.text)
                    .hint(format!("{advice}{}", quoted(rule)));
            }
            Err(Fault::Unjudged(reason)) => {
                self.has_stopped = self.meter.is_exhausted();
                let rest = if self.has_stopped { ", and no further rules were run" } else { "" };
                self.not_checked(rule, at, &format!("{reason}{rest}"));
            }
        }
    }

    /// The computed message, unless that fails or is not one line; then the fixed one.
    fn message(&mut self, rule: &Rule, variables: &[(&'static str, Value)]) -> String {
        if let Some(Ok(expr)) = &rule.message_expression {
            let outcome = evaluate(expr, variables, &mut self.meter);
            self.spent = self.spent.saturating_add(self.meter.cost);
            self.has_stopped = self.spent > BUDGET || matches!(outcome, Err(Fault::CostLimit));
            if let Ok(Value::String(text)) = outcome
                && (1..=MAX_MESSAGE_BYTES).contains(&text.trim().len())
                && !text.trim().contains('\n')
            {
                return text.trim().to_owned();
            }
        }
        if rule.message.is_empty() { format!("failed rule: {}", rule.text) } else { rule.message.clone() }
    }

    fn stop(&mut self, rule: &Rule, at: &Cursor, reason: &str) {
        self.has_stopped = true;
        self.findings
            .error("cel-cost-limit", at, format!("{reason}, so the server runs no further rules"))
            .of_rule(&rule.text)
            .hint(format!("make the value smaller or the rule cheaper; {}", quoted(rule)));
    }

    fn not_checked(&mut self, rule: &Rule, at: &Cursor, reason: &str) {
        self.findings
            .warning("cel-not-checked", at, format!("a rule was not checked: {reason}"))
            .of_rule(&rule.text)
            .hint(quoted(rule));
    }
}

fn quoted(rule: &Rule) -> String {
    const LONGEST: usize = 200;
    let text = rule.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let end = text.floor_char_boundary(LONGEST);
    format!("the rule is `{}{}`", &text[..end], if end < text.len() { "..." } else { "" })
}
