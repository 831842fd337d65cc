//! A migrated object may have no finding under the new schema that the original lacked under its own.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::document::{Moved, Role, is_filled_in};
use super::routes::Routes;
use crate::check::{Finding, Step};
use crate::doc;
use crate::migrate::Safety;
use crate::migrate::change::{Form, Kind, ValueChange};
use crate::migrate::yaml::{Draft, Spot, cast_doubt};
use crate::rules::Level;

/// What a finding is about, in the original text and in the schemas.
struct Located<'a, 'd> {
    spot: Spot<'d>,
    /// The steps that are left over where the text has nothing.
    missing: Vec<Step>,
    /// As far as the schemas declare the steps.
    value: ValueChange<'a>,
}

/// `expected` is the whole document as it will be.
pub fn check<'a, 'd>(routes: &Routes<'a>, moved: &Moved<'a, 'd>, role: Role, expected: &Value, draft: &mut Draft<'d>) {
    let (Ok(target), Some(result)) = (&moved.route.target, moved.object.within(expected)) else { return };
    let findings = routes.findings(*target, result);
    let source = moved.source.unwrap_or(*target);
    let Some(root) = moved.route.root_from(source).filter(|_| !findings.is_empty()) else { return };
    // Without a schema of its own version, only what is wrong with its name and labels was surely wrong before.
    let mut before = routes.findings(source, &moved.object.node().to_json());
    let is_in_metadata =
        |finding: &Finding| matches!(finding.steps.first(), Some(Step::Key(name)) if name == "metadata");
    before.retain(|finding| moved.source.is_some() || is_in_metadata(finding));
    let mut known: FxHashMap<_, usize> = FxHashMap::default();
    for finding in &before {
        *known.entry(gist(finding, &locate(&moved.object, &root, &finding.steps))).or_default() += 1;
    }
    for finding in &findings {
        let place = locate(&moved.object, &root, &finding.steps);
        if let Some(count @ 1..) = known.get_mut(&gist(finding, &place)) {
            *count -= 1;
        } else if let Some(level) = level(finding, &place, role) {
            report(draft, moved, finding, level, &place);
        }
    }
}

/// What makes two findings the same: the rule, and the place in the original. One place can fail several CEL rules.
fn gist(finding: &Finding, place: &Located) -> impl Eq + std::hash::Hash + use<> {
    // A list of one and its item are one place.
    let keyed = place.spot.ancestry().find(|spot| {
        spot.node().key().is_some() || spot.parent().is_none_or(|list| list.node().items().nth(1).is_some())
    });
    (finding.rule, keyed.map(|spot| spot.node().id()), place.missing.clone(), finding.expression.clone())
}

/// `steps` may be those of the original or of the migrated object.
fn locate<'a, 'd>(object: &Spot<'d>, root: &ValueChange<'a>, steps: &[Step]) -> Located<'a, 'd> {
    let mut place = Located { spot: object.clone(), missing: Vec::new(), value: root.clone() };
    let mut is_declared = true;
    for step in steps {
        let is_list = place.spot.node().kind() == doc::Kind::List;
        let (next, inner) = match step {
            Step::Index(index) if is_list => (place.spot.items().nth(*index), place.value.element()),
            Step::Index(_) => (Some(place.spot.clone()), place.value.element()),
            Step::Key(name) => {
                // One of the two versions has a list of one here.
                if let (Form::ToObject(()) | Form::ToList(()), Some(element)) =
                    (place.value.form(), place.value.element())
                {
                    (place.spot, place.value) = (place.spot.items().next().unwrap_or(place.spot), element);
                }
                let field = place.value.fields().find(|it| it.name() == name || it.both.renamed_to() == Some(name));
                let old_name = field.as_ref().map_or(name.as_str(), |field| field.name());
                let member = place.spot.members().find(|member| member.name() == old_name || member.name() == name);
                (member, field.map(|field| field.value).or_else(|| place.value.element()))
            }
        };
        match next {
            Some(next) if place.missing.is_empty() => place.spot = next,
            _ => place.missing.push(step.clone()),
        }
        match inner {
            Some(inner) if is_declared => place.value = inner,
            _ => is_declared = false,
        }
    }
    place
}

/// How much a new finding counts. A patch or a template shows only a part of its object.
fn level(finding: &Finding, place: &Located, role: Role) -> Option<Level> {
    let node = place.spot.node();
    let is_about_key = finding.rule == "unknown-field";
    let is_about_whole =
        !is_about_key && (!place.missing.is_empty() || matches!(node.kind(), doc::Kind::Map | doc::Kind::List));
    match role {
        Role::Whole => Some(finding.level),
        // `$patch` is an order to Kustomize, and `null` takes a field out.
        Role::Patch if is_about_whole || node.is_null() || place.spot.name().starts_with('$') => None,
        Role::Template if is_filled_in(node) && !is_about_key => None,
        Role::Template if is_about_key && (place.spot.name().contains(['{', '$']) || place.spot.name() == "sops") => {
            None
        }
        Role::Template if is_about_whole => Some(Level::Warning),
        Role::Patch | Role::Template => Some(finding.level),
    }
}

fn report<'d>(draft: &mut Draft<'d>, moved: &Moved<'_, 'd>, finding: &Finding, level: Level, place: &Located<'_, 'd>) {
    // What a person has to change anyway is not reported twice.
    let is_reported = |spot: &Spot| {
        let span = spot.span();
        draft.sites[moved.sites.clone()].iter().any(|site| site.safety == Safety::Manual && site.span == span)
    };
    if place.spot.ancestry().any(is_reported) {
        return;
    }
    let hint = finding.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
    let message = format!("Under the new schema, {}{}.", finding.message, hint.trim_end_matches(['.', '?']));
    if level == Level::Warning {
        return cast_doubt(&mut draft.sites[moved.sites.clone()], &message);
    }
    let kind = if finding.rule == "missing-field" { Kind::NowRequired } else { Kind::Validated };
    draft.manual(place.spot.span(), place.value.cause_of(kind), message);
}
