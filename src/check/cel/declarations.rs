//! What the server asks of the rules in a CRD before it accepts the CRD.

use super::Validator;
use super::cost::budget::{self, Charge};
use super::language::ast::Expr;
use super::language::{Flaw, FlawKind};
use super::rules::{Compiled, Place, Rule, Way};
use super::shape::Limit;
use crate::check::cursor::Cursor;
use crate::check::finding::{Finding, Findings, Focus};
use crate::check::release::{Feature, Release};
use crate::check::value::{LIST_TYPE, VALIDATIONS};

const REASONS: [&str; 4] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

/// Judges every rule in the schema of one version.
pub fn check(schema: &Cursor, release: Release, findings: &mut Findings) {
    let mut found = Findings::default();
    Validator::new(schema.value, true, release).check(schema, &mut found);
    let cheaper = [Feature::CheapEquality, Feature::SizedOptionals, Feature::LimitedIntOrString, Feature::LimitedNames];
    let mut costly: Vec<_> = found.0.iter_mut().filter(|finding| finding.rule == "cel-cost").collect();
    for later in cheaper.map(Feature::since).into_iter().filter(|later| *later > release) {
        if costly.is_empty() {
            break;
        }
        let mut then = Findings::default();
        Validator::new(schema.value, true, later).check(schema, &mut then);
        let stays = |finding: &Finding| then.0.iter().any(|other| other.steps == finding.steps);
        for finding in costly.extract_if(.., |finding| !stays(finding)) {
            finding.message += &format!(" on Kubernetes {release}; it fits from {later}");
        }
    }
    findings.0.extend(found.0);
}

/// `root` holds the rules of `schema`. Gives the estimate for the first expression that compiles.
pub(super) fn check_and_estimate(
    root: &Place,
    schema: &Cursor,
    release: Release,
    findings: &mut Findings,
) -> Option<u64> {
    let mut walk = Walk { findings, release, repeats: Vec::new(), charges: Vec::new() };
    walk.place(root, schema, None);
    let charges = walk.charges;
    budget::check(&charges, findings);
    charges.first().map(|charge| charge.cost(&[]))
}

struct Walk<'a, 'f> {
    findings: &'f mut Findings,
    release: Release,
    /// The lists and maps around the current place.
    repeats: Vec<&'a Limit>,
    charges: Vec<Charge<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// `unpaired` names the outermost list whose items have no counterpart in the old object.
    fn place(&mut self, place: &'a Place, schema: &Cursor<'a>, unpaired: Option<&'a str>) {
        let written = schema.at(VALIDATIONS);
        if place.shape.is_none() && !written.is_empty() {
            self.findings
                .error("cel-untyped", &written, "a rule cannot stand on a value that has no type")
                .on_key()
                .hint("give this schema a `type`, and also its items or values");
        }
        for (rule, at) in place.rules.iter().zip(written.items()) {
            self.rule(rule, &at, place, unpaired);
        }
        self.repeats.extend(&place.repeats);
        for (way, inner) in &place.below {
            let is_unpaired = matches!(way, Way::Items) && schema.text(LIST_TYPE) != "map";
            let schema = match way {
                Way::Property(name) => schema.at("properties").at(name),
                Way::Items => schema.at("items"),
                Way::Values => schema.at("additionalProperties"),
            };
            self.place(inner, &schema, unpaired.or(is_unpaired.then_some(&place.name)));
        }
        self.repeats.truncate(self.repeats.len() - place.repeats.iter().len());
    }

    fn rule(&mut self, rule: &'a Rule, at: &Cursor<'a>, place: &'a Place, unpaired: Option<&str>) {
        if rule.text.is_empty() {
            self.findings
                .error("cel-syntax", &at.at("rule"), "the rule is empty")
                .hint("write a CEL expression in `rule`");
            return;
        }
        self.message(rule, at);
        self.findings.one_of("cel-reason", &at.at("reason"), &REASONS);
        if let Err(fault) = &rule.field_path {
            let message = format!("`fieldPath` is not valid: {}", fault.reason);
            self.findings.error("cel-field-path", &at.at("fieldPath"), message).hint(&fault.hint);
        }
        let condition = self.expression(&rule.condition, at.at("rule"), place, self.repeats.clone());
        if let Some(compiled) = &rule.message_expression {
            // The server charges a message once, however often its place occurs.
            self.expression(compiled, at.at("messageExpression"), place, Vec::new());
        }
        match (unpaired, at.get("optionalOldSelf")) {
            (Some(list), _) if rule.uses_old_self => {
                let message = format!("`oldSelf` cannot be used here, as the items of `{list}` have no identity");
                let hint =
                    format!("give `{list}` `x-kubernetes-list-type: map` and keys, or move the rule up to the list");
                self.findings.error("cel-old-self", &at.at("rule"), message).hint(hint);
            }
            (_, Some(option)) if condition.is_some() && !rule.uses_old_self => {
                self.findings
                    .error("cel-old-self", &option, "`optionalOldSelf` is set, but the rule does not use `oldSelf`")
                    .on_key()
                    .hint("remove it");
            }
            _ => {}
        }
    }

    fn message(&mut self, rule: &Rule, at: &Cursor) {
        let (key, fault, hint) = if rule.message.is_empty() && !at.text("message").is_empty() {
            ("message", "`message` is blank", "write a message, or remove the key")
        } else if rule.message.contains('\n') {
            ("message", "`message` must be one line", "fold it with `>-` instead of `|`")
        } else if rule.text.contains('\n') && rule.message.is_empty() {
            ("rule", "a rule of several lines needs a `message`", "add one, even beside a `messageExpression`")
        } else {
            return;
        };
        self.findings.error("cel-message", &at.at(key), fault).hint(hint);
    }

    /// Reports the expression's flaws, or else notes its cost.
    fn expression(
        &mut self,
        compiled: &'a Compiled,
        at: Cursor<'a>,
        place: &'a Place,
        repeats: Vec<&'a Limit>,
    ) -> Option<&'a Expr> {
        let expr = compiled.as_ref().map_err(|flaws| flaws.iter().for_each(|flaw| self.flaw(flaw, &at))).ok()?;
        self.charges.push(Charge { at, expr, shape: place.shape.as_deref()?, repeats, release: self.release });
        Some(expr)
    }

    fn flaw(&mut self, flaw: &Flaw, at: &Cursor) {
        let rule = match flaw.kind {
            FlawKind::Syntax => "cel-syntax",
            FlawKind::UnknownField => "cel-unknown-field",
            FlawKind::UnknownName => "cel-unknown-name",
            FlawKind::Type => "cel-type",
            FlawKind::Literal => "cel-constant",
            FlawKind::Unjudged => {
                self.findings
                    .warning("cel-not-checked", at, format!("the expression was not checked: {}", flaw.message))
                    .hint("ask a server, with `kubectl create --dry-run=server`");
                return;
            }
        };
        let finding = self.findings.error(rule, at, &flaw.message);
        finding.focus = Focus::Within(flaw.span.clone());
        finding.hint(flaw.hint.as_deref().unwrap_or("see <https://kubernetes.io/docs/reference/using-api/cel/>"));
    }
}
