//! A migrated object may have no finding under the new schema that the original lacked under its own.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::document::Moved;
use super::routes::Routes;
use crate::check::{Finding, Step};
use crate::diff::{Pair, Reshape, Upgrade};
use crate::doc::Kind;
use crate::migrate::yaml::{Draft, Spot, Target};
use crate::migrate::{Cause, Note, Recipe, Safety};
use crate::rules::Level;
use crate::schema::{self, Side};

/// `expected` is the whole document as it will be.
pub fn check<'d>(routes: &Routes, moved: &Moved<'_, 'd>, expected: &Value, draft: &mut Draft<'d>) {
    let Some(result) = moved.object.within(expected) else { return };
    let findings = routes.findings(moved.target, result);
    if findings.is_empty() {
        return;
    }
    let root = moved.source.map(|source| source.to(moved.target));
    // Without a schema of its own version, only what is wrong with its name and labels was surely wrong before.
    let mut before = routes.findings(moved.source.unwrap_or(moved.target), &moved.object.node().to_json());
    before.retain(|finding| {
        root.is_some() || matches!(finding.steps.first(), Some(Step::Key(name)) if name == "metadata")
    });
    let mut known: FxHashMap<_, usize> = FxHashMap::default();
    for finding in &before {
        *known.entry(gist(finding, &locate(&moved.object, &finding.steps, None))).or_default() += 1;
    }
    for finding in &findings {
        let place = locate(&moved.object, &finding.steps, root.as_ref().map(|root| root.pair));
        if let Some(count @ 1..) = known.get_mut(&gist(finding, &place)) {
            *count -= 1;
        } else {
            report(draft, moved, finding, &place);
        }
    }
}

/// The node of the original that some steps lead to, and the names left over where they lead to nothing.
struct Located<'d> {
    spot: Spot<'d>,
    missing: Vec<Step>,
}

/// What makes two findings the same: the rule, and the place in the original. One place can fail several CEL rules.
fn gist(finding: &Finding, place: &Located) -> impl Eq + std::hash::Hash + use<> {
    // A list of one and its item are one place.
    let keyed = place.spot.ancestry().find(|spot| {
        spot.node().key().is_some() || spot.parent().is_none_or(|list| list.node().items().nth(1).is_some())
    });
    let rule = finding.rule.starts_with("cel").then(|| finding.message.rsplit(": ").next().map(str::to_owned));
    (finding.rule, keyed.map(|spot| spot.node().id()), place.missing.clone(), rule)
}

/// With `pair`, the steps are those of the migrated object.
fn locate<'d>(object: &Spot<'d>, steps: &[Step], mut pair: Option<Pair>) -> Located<'d> {
    let mut spot = object.clone();
    for (taken, step) in steps.iter().enumerate() {
        let is_list = spot.node().kind() == Kind::List;
        let next = match step {
            Step::Index(index) => {
                pair = pair.and_then(Pair::items);
                if is_list { spot.items().nth(*index) } else { Some(spot.clone()) }
            }
            Step::Key(name) => {
                if let Some(flattened) = pair.filter(|pair| pair.reshape() == Reshape::ListToObject) {
                    (spot, pair) = (spot.items().next().unwrap_or(spot), flattened.items());
                }
                let fields = pair.map(|pair| pair.fields(Side::Both)).unwrap_or_default();
                let field = fields.iter().find(|field| field.new.is_some_and(|new| new.name == name));
                pair = field.map_or(pair.and_then(Pair::values), |field| field.values());
                let old_name = field.and_then(|field| field.old).map_or(name.as_str(), |old| old.name);
                spot.members().find(|member| member.name() == old_name || member.name() == name)
            }
        };
        match next {
            Some(next) => spot = next,
            None => return Located { spot, missing: steps[taken..].to_vec() },
        }
    }
    Located { spot, missing: Vec::new() }
}

fn report<'d>(draft: &mut Draft<'d>, moved: &Moved<'_, 'd>, finding: &Finding, place: &Located<'d>) {
    // What a person has to change anyway is not reported twice.
    let is_reported = |spot: &Spot| {
        let span = spot.span();
        draft.sites[moved.sites.clone()].iter().any(|site| site.safety == Safety::Manual && site.span == span)
    };
    if place.spot.ancestry().any(is_reported) {
        return;
    }
    let names = finding.steps.iter().map(|step| match step {
        Step::Key(name) => schema::Step::Field(name.clone()),
        Step::Index(_) => schema::Step::Items,
    });
    let path = schema::Path(names.collect()).to_string();
    let (recipe, what) = match finding.rule {
        "missing-field" => (Recipe::NowRequired, "is now required"),
        _ => (Recipe::RefusedValue, "is checked differently"),
    };
    let entry = moved.source.unwrap_or(moved.target).entry;
    let summary = format!("{}{}{path} {what}", entry.name(), if path.is_empty() { "" } else { "." });
    let cause = Cause { entry: entry.id.clone(), path, kind: crate::migrate::change::Kind::Validated, summary };
    let hint = finding.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
    let message = format!("Under the new schema, {}{hint}", finding.message);
    match finding.level {
        Level::Error => {
            draft.manual(place.spot.span(), recipe, cause, message);
        }
        Level::Warning => {
            for site in draft.sites[moved.sites.clone()].iter_mut().filter(|site| site.safety == Safety::Safe).take(1) {
                site.safety = Safety::Review;
                site.message += &format!(". {message}");
            }
        }
    }
}

/// Advice on each field that the object leaves out, and whose default is another now.
pub fn note_defaults(upgrade: &Upgrade, moved: &Moved, notes: &mut Vec<Note>) {
    fn visit(upgrade: &Upgrade, spot: &Spot, target: &Target, notes: &mut Vec<Note>) {
        if !upgrade.effects(target.pair, Side::Input).any(&[crate::diff::Effect::Default]) {
            return;
        }
        if let Some(items) = target.items() {
            let elements: Vec<Spot> =
                if spot.node().kind() == Kind::List { spot.items().collect() } else { vec![spot.clone()] };
            return elements.iter().for_each(|element| visit(upgrade, element, &items, notes));
        }
        let members: Vec<Spot> = spot.members().collect();
        for field in target.pair.fields(Side::Input).iter().filter(|_| spot.node().kind() == Kind::Map) {
            let (Some(old), Some(values)) = (field.old, field.values()) else { continue };
            let inner = || target.below(Some(schema::Step::Field(old.name)), values);
            match (members.iter().find(|member| member.name() == old.name), field.defaults()) {
                (Some(member), _) => visit(upgrade, member, &inner(), notes),
                (None, Some(defaults)) => {
                    let [before, after] = defaults.map(|default| default.map_or("none".to_owned(), Value::to_string));
                    let what = inner().cause(&format!("is left out, and its default went from {before} to {after}."));
                    notes.push(Note { place: None, message: what.summary });
                }
                (None, None) => {}
            }
        }
    }
    if let Some(source) = moved.source {
        visit(upgrade, &moved.object, &source.to(moved.target), notes);
    }
}
