//! Compares one old tree with its partner, and stops at named types.

use rustc_hash::FxHashMap;

use super::finding::{Difference, Finding, Impact, Mark, common_side, either_side, quoted};
use super::{constraints, declaration};
use crate::diff::{ChangeKind, Evidence, FieldPair, Member, Pair, Place, Reshape, Severity, ValueKind};
use crate::projection::{Projected, Projection, PulumiShape};
use crate::schema::{EntryKind, Family, Form, Path, Schema, Shape, Side, Step};

/// The old tree is finite, but a new union that holds itself could be entered for ever.
const DEEPEST: usize = 2 * crate::doc::MAX_DEPTH;

/// A place where the old tree refers to another entry.
pub struct Reference<'a> {
    pub pair: Pair<'a>,
    pub path: Path,
    pub side: Side,
}

#[derive(Default)]
pub struct Walked<'a> {
    pub findings: Vec<Finding>,
    pub references: Vec<Reference<'a>>,
}

/// `projections` are those of the two entries, where the SDK's names and shapes can differ from the wire's.
pub fn walk<'a>(pair: Pair<'a>, projections: Option<[&Projection; 2]>) -> Walked<'a> {
    let family = pair.old.entry.family();
    let mut walker = Walker {
        family,
        projections,
        side: Side::Both,
        paths: Default::default(),
        depth: 0,
        walked: Walked::default(),
    };
    if pair.new.is_root() {
        walker.report(declaration::compare(pair.old.schema, pair.new.schema, pair.old.entry.name(), family), None);
    }
    // What a Pulumi resource takes and what it gives are declared apart, and can change apart.
    if family == Family::Pulumi && pair.old.entry.kind != EntryKind::Type {
        for side in [Side::Input, Side::Output] {
            walker.side = side;
            walker.contents(pair, side);
        }
        join_sides(&mut walker.walked.findings);
    } else {
        walker.retype(pair);
        walker.contents(pair, Side::Both);
    }
    walker.walked
}

struct Walker<'a, 'p> {
    family: Family,
    projections: Option<[&'p Projection; 2]>,
    side: Side,
    /// The old and the new.
    paths: [Vec<Step<&'a str>>; 2],
    depth: usize,
    walked: Walked<'a>,
}

impl<'a> Walker<'a, '_> {
    fn path(&self, which: usize) -> Path {
        Path(self.paths[which].iter().map(|step| step.into_owned()).collect())
    }

    fn add(&mut self, difference: Difference, side: Side, old: Option<Place>, new: Option<Place>) {
        let is_addition = old.is_none() && new.is_some();
        let moved = old.is_some() && new.is_some() && self.paths[0] != self.paths[1];
        self.walked.findings.push(Finding {
            difference,
            side,
            path: self.path(usize::from(is_addition)),
            new_path: moved.then(|| self.path(1)),
            old_type: old.map(Place::type_label),
            new_type: new.map(Place::type_label),
        });
    }

    fn report(&mut self, differences: impl IntoIterator<Item = Difference>, pair: Option<Pair>) {
        for difference in differences {
            self.add(difference, self.side, pair.map(|pair| pair.old), pair.map(|pair| pair.new));
        }
    }

    fn within(&mut self, steps: [Option<Step<&'a str>>; 2], visit: impl FnOnce(&mut Self)) {
        let (lengths, side) = ([self.paths[0].len(), self.paths[1].len()], self.side);
        self.paths.iter_mut().zip(steps).for_each(|(path, step)| path.extend(step));
        self.depth += 1;
        if self.depth < DEEPEST {
            visit(self);
        }
        self.depth -= 1;
        self.paths.iter_mut().zip(lengths).for_each(|(path, length)| path.truncate(length));
        self.side = side;
    }

    /// A node below the root. A change of kind belongs to the place of use; the rest of a named type is its own.
    fn value(&mut self, pair: Pair<'a>) {
        let reshape = pair.reshape();
        if pair.old.is_root() && reshape == Reshape::Same {
            self.walked.references.push(Reference { pair, path: self.path(0), side: self.side });
        } else if pair.old.is_root() {
            self.retype(pair);
            let inner = pair.parts().filter(|inner| inner.old.is_root());
            let references: Vec<_> =
                inner.map(|pair| Reference { pair, path: self.path(0), side: self.side }).collect();
            self.walked.references.extend(references);
        } else {
            self.retype(pair);
            self.contents(pair, Side::Both);
        }
    }

    fn retype(&mut self, pair: Pair<'a>) {
        let difference = match pair.reshape() {
            Reshape::Same => return,
            Reshape::Retyped => self.type_change(pair),
            reshape => {
                let holds_objects = matches!(pair.old.single().kind(), ValueKind::Object | ValueKind::Map);
                let (kind, message) = match (reshape == Reshape::ListToObject, holds_objects) {
                    (true, true) => (ChangeKind::ListToObject, "a list became an object"),
                    (false, true) => (ChangeKind::ObjectToList, "an object became a list"),
                    (true, false) => (ChangeKind::ListToValue, "a list became a single value"),
                    (false, false) => (ChangeKind::ValueToList, "a single value became a list"),
                };
                Difference::new(kind, Impact::BREAKING, message)
            }
        };
        self.report([difference], Some(pair));
    }

    fn type_change(&self, pair: Pair) -> Difference {
        let [old, new] = [pair.old, pair.new].map(|place| quoted(place.type_label()));
        let converts = self.family == Family::Terraform && pair.old.kind().is_scalar() && pair.new.kind().is_scalar();
        let (wire, sdk) = match (pair.old.kind(), pair.new.kind()) {
            // HCL converts to and from strings by itself, but `==` does not.
            (_, ValueKind::String) | (ValueKind::String, _) if converts => (Impact::RISKY, Impact::BREAKING),
            // A reference that leads nowhere may have stood for anything.
            _ if [pair.old, pair.new].iter().any(|place| matches!(place.schema.shape, Shape::Ref(_))) => {
                (Impact::RISKY, Impact::RISKY)
            }
            _ if pair.widens() => {
                (Impact::loosening(Severity::Breaking), Impact::new(Severity::Risky, Severity::Breaking))
            }
            _ if pair.narrows() => (Impact::NARROWS, Impact::new(Severity::Breaking, Severity::Risky)),
            _ => (Impact::BREAKING, Impact::BREAKING),
        };
        Difference::new(ChangeKind::TypeChanged, wire, format!("the type went from {old} to {new}")).in_sdk(sdk)
    }

    /// Everything about a node but its kind. `fields` is the side whose fields are compared.
    fn contents(&mut self, pair: Pair<'a>, fields: Side) {
        let is_union = |place: Place| matches!(place.schema.shape, Shape::Union(_));
        let reshape = pair.reshape();
        let scalars = [pair.old, pair.new].iter().all(|place| place.kinds().iter().all(|kind| kind.is_scalar()));
        if reshape == Reshape::Same || (reshape == Reshape::Retyped && scalars && pair.widens()) {
            self.report(constraints::enum_limit(pair), Some(pair));
            if is_union(pair.old) == is_union(pair.new) {
                self.report(constraints::compare(pair.old.schema, pair.new.schema, self.family), Some(pair));
            }
        }
        if let Some(items) = pair.items() {
            let steps = [pair.old, pair.new].map(|place| place.items().map(|_| Step::Items));
            self.within(steps, |walker| walker.element(pair, items, reshape));
        }
        if let Some(values) = pair.values() {
            self.within([Some(Step::Values); 2], |walker| walker.element(pair, values, reshape));
        }
        for variant in pair.variants() {
            // Where only the new node is a union, its variant stands beside the very node that is being compared.
            let is_this_node = std::ptr::eq(variant.old.schema, pair.old.schema);
            self.within(
                [None; 2],
                |walker| if is_this_node { walker.contents(variant, fields) } else { walker.value(variant) },
            );
        }
        for field in pair.fields(fields) {
            let steps =
                [field.old.or(field.new), field.new].map(|member| member.map(|member| Step::Field(member.name)));
            self.within(steps, |walker| walker.field(pair, &field, fields));
        }
    }

    fn element(&mut self, outer: Pair<'a>, inner: Pair<'a>, reshape: Reshape) {
        if let (Reshape::Same, Some(old), Some(new)) = (reshape, outer.old.schema.element(), outer.new.schema.element())
        {
            self.declared(old, new, inner);
        }
        self.value(inner);
    }

    /// What stands beside a reference is compared here, and what it refers to on its own.
    fn declared(&mut self, old: &Schema, new: &Schema, values: Pair) {
        let name = if let Some(Step::Field(name)) = self.paths[0].last() { name } else { "" };
        self.report(declaration::compare(old, new, name, self.family), Some(values));
        if values.old.is_root() && values.new.is_root() {
            self.report(constraints::compare(old, new, self.family), Some(values));
        }
    }

    fn field(&mut self, parent: Pair<'a>, field: &FieldPair<'a>, fields: Side) {
        let Some(member) = field.old.or(field.new) else { return };
        self.side = common_side(self.side, member.side).unwrap_or(self.side);
        let first = self.walked.findings.len();
        match (field.old, field.new) {
            (Some(old), Some(new)) if is_written_alike(old, new) => {}
            (Some(old), Some(new)) => self.kept(field, old, new, fields),
            (Some(old), None) => self.add(removal(parent, old, fields), self.side, Some(old.value), None),
            (None, _) => self.add(addition(parent, field, member, self.side), self.side, None, Some(member.value)),
        }
        let Some([before, after]) = self.projections else { return };
        let [old, new] = [(before, field.old), (after, field.new)]
            .map(|(projection, member)| projection.field(member?.field.schema.id));
        match (old, new, field.values()) {
            (None, None, _) => {
                self.walked.findings[first..].iter_mut().for_each(|found| found.difference.sdk = Impact::SAFE)
            }
            (Some(old), new, Some(values)) => self.projected(first, old, new, values),
            _ => {}
        }
    }

    fn kept(&mut self, field: &FieldPair<'a>, old: Member<'a>, new: Member<'a>, fields: Side) {
        let values = Pair { old: old.value, new: new.value };
        let first = self.walked.findings.len();
        for (difference, concerns) in declaration::roles(field, self.family, fields) {
            let side = common_side(self.side, concerns).unwrap_or(concerns);
            self.add(difference, side, Some(old.value), Some(new.value));
        }
        self.declared(&old.field.schema, &new.field.schema, values);
        let own = self.walked.findings.len();
        self.value(values);
        let flattened = matches!(values.reshape(), Reshape::ListToObject | Reshape::ObjectToList);
        match (field.renamed_to(), self.walked.findings.get_mut(own)) {
            (Some(name), Some(found)) if flattened => found.difference.message += &format!(", named {}", quoted(name)),
            (Some(name), _) => {
                self.report([rename(name, field.evidence)], Some(values));
                self.walked.findings[first..].rotate_right(1);
            }
            _ => {}
        }
    }

    /// Puts what a field's property became in the SDK onto the finding that caused it, among those from `first` on.
    fn projected(&mut self, first: usize, old: &Projected, new: Option<&Projected>, values: Pair) {
        let effect = sdk_effect(old, new, values);
        let depth = self.paths[0].len();
        let is_cause = |found: &&mut Finding| {
            use ChangeKind::{ListToObject, ListToValue, ObjectToList, Renamed, ValueToList};
            let Difference { kind, mark, .. } = &found.difference;
            let reshapes = matches!(kind, ListToObject | ObjectToList | ListToValue | ValueToList | Renamed);
            let limits = effect.is_some() && *mark == Some(Mark::MaxItems);
            found.path.0.len() == depth && found.old_type.is_some() && (reshapes || limits)
        };
        match (self.walked.findings[first..].iter_mut().find(is_cause), &effect) {
            (Some(cause), Some((impact, message))) => {
                cause.difference.sdk = *impact;
                cause.difference.message += &format!("; {message}");
            }
            (Some(cause), None) => cause.difference.sdk = Impact::SAFE,
            (None, Some((impact, message))) => {
                self.report(
                    [Difference::new(ChangeKind::SdkChanged, Impact::SAFE, message).in_sdk(*impact)],
                    Some(values),
                );
            }
            (None, None) => {}
        }
    }
}

/// A Terraform block refers to nothing and holds all that is said about it, so equal text is an equal tree.
fn is_written_alike(old: Member, new: Member) -> bool {
    let [before, after] = [old, new].map(|member| member.value.entry.doc.node(member.field.schema.origin).source());
    old.field.form == Form::Block && new.field.form == Form::Block && old.name == new.name && before == after
}

fn sdk_effect(old: &Projected, new: Option<&Projected>, values: Pair) -> Option<(Impact, String)> {
    let Some(new) = new else { return Some((Impact::BREAKING, format!("in the SDK, {} is gone", quoted(&old.name)))) };
    let is_array = |property: &Projected| property.shape == PulumiShape::Array;
    let reshaped = is_array(old) != is_array(new) && values.reshape() != Reshape::Retyped;
    if old.name == new.name && !reshaped {
        return None;
    }
    let spell = |property: &Projected| format!("{} ({})", quoted(&property.name), property.shape.name());
    let (impact, verb) =
        if old.uncertain || new.uncertain { (Impact::RISKY, "may become") } else { (Impact::BREAKING, "becomes") };
    Some((impact, format!("in the SDK, {} {verb} {}", spell(old), spell(new))))
}

pub fn rename(name: &str, evidence: Evidence) -> Difference {
    let verb = if evidence.is_clear() { "is" } else { "seems to be" };
    let message = format!("{verb} renamed to {}: {}", quoted(name), evidence.phrase());
    // No call names a parameter.
    let impact = if evidence == Evidence::Position { Impact::SAFE } else { Impact::BREAKING };
    Difference::new(ChangeKind::Renamed, impact, message)
}

fn removal(parent: Pair, old: Member, side: Side) -> Difference {
    let removed = |impact, message: &str| Difference::new(ChangeKind::Removed, impact, message);
    match (parent.new.member(old.name, Side::Both), old.deprecation()) {
        (Some(_), _) => removed(Impact::BREAKING, &format!("is no longer an {}", side.name())),
        _ if constraints::is_open(parent.new.schema) => {
            removed(Impact::RISKY, "is no longer declared, though its value is kept").in_sdk(Impact::BREAKING)
        }
        (_, Some(why)) if !why.trim().is_empty() => {
            removed(Impact::BREAKING, &format!("is removed; it was deprecated: {}", quoted(why)))
        }
        _ => removed(Impact::BREAKING, "is removed"),
    }
}

fn addition(parent: Pair, field: &FieldPair, new: Member, side: Side) -> Difference {
    let added = |impact, message: &str| Difference::new(ChangeKind::Added, impact, message);
    let is_status = side == Side::Output && parent.new.entry.family() == Family::Kubernetes;
    if (side.is_input() && field.is_newly_required()) || (is_status && declaration::must_be_written(new)) {
        Difference::new(ChangeKind::NowRequired, Impact::NARROWS, "is new, and required")
    } else if parent.old.member(new.name, Side::Both).is_some() {
        added(Impact::SAFE, &format!("is now an {} too", side.name()))
    } else if constraints::is_open(parent.old.schema) {
        added(Impact::MAY_NARROW, "is new, where any value was kept before")
    } else {
        added(Impact::SAFE, "is new")
    }
}

/// Makes one finding of those that are the same for the input and the output.
fn join_sides(findings: &mut Vec<Finding>) {
    let mut joined: Vec<Finding> = Vec::with_capacity(findings.len());
    let mut known: FxHashMap<_, usize> = FxHashMap::default();
    for found in findings.drain(..) {
        let key = (found.difference.kind, found.path.clone(), found.new_path.clone(), found.difference.message.clone());
        let at = *known.entry(key).or_insert(joined.len());
        match joined.get_mut(at) {
            Some(earlier) => earlier.side = either_side(earlier.side, found.side),
            None => joined.push(found),
        }
    }
    *findings = joined;
}
