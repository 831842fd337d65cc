//! The resources inside a Crossplane Composition, and the field paths that point into them.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::document::Document;
use crate::doc::NodeId;
use crate::migrate::Cause;
use crate::migrate::change::path::{Followed, dotted};
use crate::migrate::change::{Kind, ValueChange};
use crate::migrate::yaml::{Operation, Slot, Spot, block_recoding, follow, is_optional, mention_deprecation};
use crate::schema::{Format, Side};

/// A field path, as one resource that uses it needs it.
struct Need<'a> {
    text: String,
    followed: Followed<'a>,
}

/// A field path that points into the composed resource.
struct FieldPath<'d> {
    spot: Spot<'d>,
    /// Whether the patch writes there, or reads.
    side: Side,
    /// A patch without `toFieldPath` uses its `fromFieldPath` for the other object too.
    serves_both: bool,
}

/// Returns the resources that it dealt with.
pub fn migrate<'d>(document: &mut Document<'_, 'd>, composition: &Spot<'d>) -> Vec<NodeId> {
    let Some(spec) = composition.get("spec") else { return Vec::new() };
    let inputs: Vec<Spot> = spec.items_of("pipeline").filter_map(|step| step.get("input")).collect();
    let (mut bases, mut roots) = (Vec::new(), Vec::new());
    for holder in [spec].iter().chain(&inputs) {
        let mut needs: IndexMap<NodeId, (Spot, Vec<Need>)> = IndexMap::new();
        for resource in holder.items_of("resources") {
            let Some(base) = resource.get("base") else { continue };
            let route = document.routes().of(base.node());
            if let Some(route) = &route {
                document.object(&base, route);
                bases.push(base.node().id());
            }
            let root = route.and_then(|route| route.root());
            roots.extend(root.clone());
            for path in field_paths(holder, &resource) {
                let need = need(document, root.clone(), &path);
                needs.entry(path.spot.node().id()).or_insert((path.spot, Vec::new())).1.extend(need);
            }
        }
        needs.into_values().for_each(|(spot, needs)| settle(document, &spot, needs));
    }
    for input in inputs.iter().filter(|input| input.items_of("resources").all(|it| it.get("base").is_none())) {
        let words = input.node().source().split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        if let Some(cause) = roots.iter().find_map(|root| change_named(root, &words)) {
            let message =
                "This step names a field of a composed resource that changes. Check it by hand, then dismiss this.";
            document.draft.manual(input.span(), cause, message);
        }
    }
    bases
}

/// A changed field below `value`, if `words` hold every name on the way to it. A step may be in any language.
fn change_named(value: &ValueChange, words: &FxHashSet<&str>) -> Option<Cause> {
    let object = value.element().filter(|_| value.pair.items().is_some()).unwrap_or(value.clone());
    object.fields().filter(|field| words.contains(field.name())).find_map(|field| match field.kind() {
        Some(_) => Some(field.cause()).filter(|cause| cause.kind != Kind::Deprecated),
        // Its references may lead in a circle.
        None if field.value.entry.format == Format::OpenApi => None,
        None => change_named(&field.value, words),
    })
}

fn field_paths<'d>(holder: &Spot<'d>, resource: &Spot<'d>) -> Vec<FieldPath<'d>> {
    let mut paths = Vec::new();
    for patch in resource.items_of("patches") {
        match patch.node().get_str("patchSetName") {
            Some(name) => {
                let sets =
                    holder.items_of("patchSets").filter(|set| set.node().get_str("name").as_ref() == Some(&name));
                paths.extend(sets.flat_map(|set| set.items_of("patches")).flat_map(|patch| of_patch(&patch)));
            }
            None => paths.extend(of_patch(&patch)),
        }
    }
    let details = resource.items_of("connectionDetails").filter_map(|detail| detail.get("fromFieldPath"));
    let checks = resource.items_of("readinessChecks").filter_map(|check| check.get("fieldPath"));
    paths.extend(details.chain(checks).map(|spot| FieldPath { spot, side: Side::Output, serves_both: false }));
    paths
}

/// A patch's type names the other object: `ToCompositeFieldPath` reads from the resource, and `From...` writes to it.
fn of_patch<'d>(patch: &Spot<'d>) -> Vec<FieldPath<'d>> {
    let kind = patch.node().get_str("type").unwrap_or_default();
    let (from, to) = (patch.get("fromFieldPath"), patch.get("toFieldPath"));
    let serves_both = to.is_none();
    let (side, spots): (Side, Vec<Spot>) = if kind.starts_with("CombineTo") {
        let variables = patch.get("combine").into_iter().flat_map(|combine| combine.items_of("variables"));
        (Side::Output, variables.filter_map(|variable| variable.get("fromFieldPath")).collect())
    } else if kind.starts_with("To") {
        (Side::Output, from.into_iter().collect())
    } else {
        (Side::Input, to.or(from).into_iter().collect())
    };
    spots.into_iter().map(|spot| FieldPath { spot, side, serves_both }).collect()
}

fn need<'a>(document: &mut Document, root: Option<ValueChange<'a>>, path: &FieldPath) -> Option<Need<'a>> {
    let text = path.spot.node().as_str()?;
    let mut followed =
        root.zip(dotted(&text)).map(|(root, segments)| follow(root, &text, &segments)).unwrap_or_default();
    mention_deprecation(&mut document.draft, &path.spot, &followed);
    if is_optional(&followed) && !document.follows_deprecations {
        let message = format!("Its place may be taken by {}.", followed.respell(&text));
        document.draft.mention(path.spot.span(), followed.cause?, message);
        followed = Followed::default();
    }
    block_recoding(&mut followed);
    let respelled = followed.respell(&text);
    if let Some(end) = Slot::at_end(&followed).filter(|end| end.is_affected_on(path.side)) {
        let why = "The patch carries this value whole, and it has another shape now. Patch its fields one by one.";
        (followed.cause, followed.blocked) = (Some(end.cause()), Some(why.to_owned()));
    } else if path.serves_both && respelled != text {
        let why = "This one path serves both objects. Give the patch a `toFieldPath` too, then run this again.";
        followed.blocked.get_or_insert(why.to_owned());
    }
    Some(Need { text: respelled, followed })
}

/// Gives a path the site that the most demanding of its users needs.
fn settle<'d>(document: &mut Document<'_, 'd>, spot: &Spot<'d>, needs: Vec<Need>) {
    let differ = needs.iter().any(|need| need.text != needs[0].text);
    let demand =
        |Need { followed, .. }: &Need| (followed.blocked.is_some(), followed.cause.is_some(), followed.doubt.is_some());
    let Some(Need { text, followed }) = needs.into_iter().max_by_key(demand) else { return };
    let Some(cause) = followed.cause else { return };
    let split = "The resources that share this patch need different paths now. Give each its own.";
    let site = match followed.blocked.as_deref().or(differ.then_some(split)) {
        Some(why) => document.draft.manual(spot.span(), cause, why),
        // Safe where every name on the way is the old one, its plural or another spelling of it.
        None => {
            let message = format!("The field path becomes {text}.");
            let old = spot.node().as_str().unwrap_or_default().into_owned();
            document.draft.rewrite(spot, [Operation::Substitute(old, text)], cause, message, followed.doubt)
        }
    };
    "The path points into a composed resource".clone_into(&mut site.why);
}
