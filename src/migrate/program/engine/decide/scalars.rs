//! Converts inputs between integer and string, and checks the others against their new type.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Attempt, Decider, Fix, Subject};
use crate::diff::{Place, ValueKind};
use crate::migrate::Cause;
use crate::migrate::program::engine::flow::{Origin, Part, SdkValue, Usage, Value, Values};
use crate::migrate::program::engine::surface::{Form, PropertyId, ShapeId};
use crate::migrate::program::model::{Kind, Method, NodeId, Scalar, Step, Timing};
use crate::projection::casing;
use crate::schema::Side;

impl Decider<'_> {
    /// The values of `node`, or of the elements of the lists among them.
    fn leaves(&self, node: NodeId) -> Vec<Value> {
        self.scalar_inputs.get(&node).map_or_else(|| self.flow.values(node).to_vec(), |leaves| leaves.to_vec())
    }

    pub(super) fn holds_id(&self, node: NodeId) -> bool {
        self.leaves(node).iter().any(|value| matches!(value.origin, Origin::Id(_)))
    }

    /// The change of the property from which `node` has a value of another type than before.
    pub(super) fn cause_of_conversion(&self, node: NodeId) -> Option<Arc<Cause>> {
        let converted = self
            .leaves(node)
            .into_iter()
            .filter_map(|value| value.sdk())
            .find(|sdk| self.flow.surface.conversion(sdk.shape).is_some());
        Some(self.flow.surface.cause(self.property_met(converted?.read?)?.0))
    }

    /// Whether the read that `sdk` comes from is converted back to its old type.
    pub(super) fn is_converted_back(&self, sdk: SdkValue) -> bool {
        sdk.read.is_some_and(|read| self.flow.facts.usages.contains(&(read, Usage::Typed)))
    }

    /// The type that `value` has once the reads are rewritten.
    fn final_scalar(&self, value: Value) -> Option<Scalar> {
        match value.sdk().and_then(|sdk| Some((sdk, self.flow.surface.conversion(sdk.shape)?))) {
            Some((sdk, (old, new))) => Some(if self.is_converted_back(sdk) { old } else { new }),
            None => self.flow.scalar_of(value),
        }
    }

    /// Makes the expression `node` fit `shape`, if that is a scalar or a list of scalars.
    pub(super) fn convert(&mut self, node: NodeId, property: PropertyId, shape: ShapeId) -> Attempt {
        let surface = &self.flow.surface;
        let element = if let Form::List(element) = surface.form(shape) { Some(element) } else { None };
        let Form::Scalar { old, new } = surface.form(element.unwrap_or(shape)) else { return Ok(Fix::default()) };
        let values = self.flow.values(node);
        if let Some(element) = element.filter(|_| self.is_bare_element(&values)) {
            return self.convert(node, property, element);
        }
        let leaves = if element.is_some() { self.flow.elements(&values) } else { values.clone() };
        if element.is_some() {
            self.scalar_inputs.insert(node, leaves.clone());
        }
        if self.flow.surface.is_upgrade {
            self.check_literals(&leaves, element.unwrap_or(shape))?;
        }
        let is_wrong = |value: &Value| match self.final_scalar(*value) {
            _ if value.is_absent() => false,
            _ if old != new => self.final_scalar(*value) != Some(new),
            // Where the input did not change, only what the SDK itself gives is put right.
            Some(given) => {
                given != new
                    && new != Scalar::Bool
                    && (matches!(value.origin, Origin::Id(_))
                        || value.sdk().is_some_and(|it| self.flow.surface.conversion(it.shape).is_some()))
            }
            None => false,
        };
        if !leaves.iter().any(is_wrong) {
            return Ok(Fix::default());
        }
        let is_mixed = !leaves.without_absent().iter().all(is_wrong);
        let parts = match (self.program.kind(node), element) {
            // The type that is written on such a list would not hold the converted items.
            (Kind::List { ty: Some(_), .. }, _) if self.program.conventions.is_class_based => None,
            (Kind::List { items, .. }, Some(element)) => Some(
                items
                    .iter()
                    .map(|&item| match self.program.kind(item) {
                        Kind::Spread(inner) => (*inner, shape),
                        _ => (item, element),
                    })
                    .collect(),
            ),
            (Kind::Comprehension { element: made, .. }, Some(element)) => Some(vec![(*made, element)]),
            (Kind::Either(left, right), _) if is_mixed => Some(vec![(*left, shape), (*right, shape)]),
            _ => self.mapped_by(node).zip(element).map(|(made, element)| vec![(made, element)]),
        };
        // `default` takes its type from the branches beside it.
        let is_default = |&it: &NodeId| matches!(self.program.kind(it), Kind::Absent) && !self.program.is_null(it);
        let branches = self.branches(node).filter(|all| element.is_some() || !all.iter().any(is_default));
        if let Some(parts) = parts.or_else(|| Some(branches?.into_iter().map(|branch| (branch, shape)).collect())) {
            return parts
                .into_iter()
                .try_fold(Fix::default(), |all, (part, shape)| Ok(all.and(self.convert(part, property, shape)?)));
        }
        if element.is_some() && self.declared_element(node).is_some_and(|declared| declared.is_none_or(|it| it == new))
        {
            return self.convert_items(node, &values, property, element.unwrap_or(shape));
        }
        leaves.iter().try_for_each(|&value| self.check_id(value, property))?;
        let texts = leaves.iter().filter_map(|&value| self.flow.text_of(value));
        if let Some(text) = texts
            .filter(|_| new == Scalar::Number)
            .find(|text| !text.parse::<i64>().is_ok_and(|number| number.to_string() == *text))
        {
            return Err(format!("The input takes an integer, and \"{text}\" is none. Give the number that is meant."));
        }
        let is_open = |value: &Value| {
            value.is_absent()
                || (self.final_scalar(*value).is_none() && value.ty.is_none() && element.is_none())
                || value.sdk().is_some_and(|it| it.loosened)
        };
        let is_item = element.is_none() && self.flow.surface.property(property).shape != Some(shape);
        let absence_allowed = self.flow.surface.property(property).is_optional && !is_item;
        let optional = absence_allowed && values.iter().any(is_open) && !self.program.is_known_present(node);
        let each = element.map(|_| if values.timing() == Timing::Output { Timing::Plain } else { leaves.timing() });
        self.spell(
            node,
            Step::Convert { to: new, each, is_fraction: self.has_fractions(shape) },
            Subject { timing: values.timing(), optional, absence_allowed, is_read: false },
            None,
        )
    }

    /// Whether the scalars in `shape` were or are numbers that need not be whole.
    pub(super) fn has_fractions(&self, shape: ShapeId) -> bool {
        let pair = self.flow.surface.shape(self.flow.surface.innermost(shape)).change.pair;
        [pair.old, pair.new].iter().any(|place| place.kind() == ValueKind::Number)
    }

    /// The scalar that the written type of the list `node` holds, in a language where that cannot change.
    /// `Some(None)` for a library's type of which that is not known.
    fn declared_element(&self, node: NodeId) -> Option<Option<Scalar>> {
        let program = self.program;
        let Kind::Name(Some(binding)) = *program.kind(node) else { return None };
        let ty = match program.parent_kind(*program.targets(binding).first()?)? {
            Kind::Define { ty: None, value, .. } => match program.kind(*value) {
                Kind::List { ty, .. } | Kind::Record { ty, .. } => *ty,
                _ => None,
            },
            Kind::Define { ty, .. } => *ty,
            Kind::Parameter(parameter) => parameter.ty,
            _ => None,
        };
        let path = self.library_at(ty.filter(|_| program.conventions.is_statically_typed())?)?;
        Some(program.adapter.takes(&path))
    }

    /// Converts each element where it is put into the lists among `values`, whose type is the new one already.
    fn convert_items(&mut self, node: NodeId, values: &Values, property: PropertyId, element: ShapeId) -> Attempt {
        let problem = format!("The type of {} fits no conversion. Convert each element by hand.", self.quoted(node));
        if self.declared_element(node) == Some(None) {
            return Err(problem);
        }
        let (mut fix, mut waiting, mut seen) = (Fix::default(), values.without_absent().to_vec(), FxHashSet::default());
        while let Some(value) = waiting.pop() {
            let Origin::List(list) = value.origin else { return Err(problem) };
            for (part, _) in self.flow.parts(list).into_iter().filter(|_| !seen.contains(&list)) {
                match part {
                    Part::Item(item) | Part::Computed { value: item, .. } => {
                        fix = fix.and(self.convert(item, property, element)?);
                    }
                    Part::Spread(source) => waiting.extend(self.flow.values(source).without_absent().iter()),
                    _ => return Err(problem),
                }
            }
            seen.insert(list);
        }
        Ok(fix)
    }

    /// Refuses the id of one resource where the input is named after another. Such an id is often compound.
    fn check_id(&self, value: Value, property: PropertyId) -> Result<(), String> {
        let Origin::Id(Some(owner)) = value.origin else { return Ok(()) };
        let (surface, input) = (&self.flow.surface, self.flow.surface.property(property));
        let (resource, words) = (surface.label(owner), casing::snake(input.name()));
        let Some(words) = words.strip_suffix("_id").or(words.strip_suffix("_ids")) else { return Ok(()) };
        let mut endings = [0].into_iter().chain(words.match_indices('_').map(|(at, _)| at + 1)).map(|at| &words[at..]);
        let is_own = |name: &str| resource.to_lowercase().replace('_', "").ends_with(&name.replace('_', ""));
        match endings.find(|name| surface.has_resource(input.object, name)) {
            Some(named) if !is_own(named) => Err(format!(
                "This is the id of a {resource}, and `{}` is named after another resource. Give that one's id.",
                input.name()
            )),
            _ => Ok(()),
        }
    }

    /// The one expression that the callback of `list.map(...)` gives.
    fn mapped_by(&self, node: NodeId) -> Option<NodeId> {
        let program = self.program;
        let Kind::Call { callee, args } = program.kind(node) else { return None };
        let is_map = program.adapter.method(program.key(*callee)?) == Some(Method::Map);
        let callback = args
            .first()
            .copied()
            .filter(|&it| is_map && program.function(it).is_some_and(|it| it.returns.is_none()))?;
        if let [only] = program.returned(callback)[..] { Some(only) } else { None }
    }

    /// Refuses a literal that the old type took and the new one does not.
    fn check_literals(&self, values: &Values, shape: ShapeId) -> Result<(), String> {
        let pair = self.flow.surface.shape(shape).change.pair;
        for value in values.iter() {
            let Origin::Literal(node) = value.origin else { continue };
            let text = match self.program.kind(node) {
                Kind::Template(_) => continue,
                _ => self.flow.text_of(*value).unwrap_or(self.program.text(node)),
            };
            if takes(pair.old, text) && !takes(pair.new, text) {
                let allowed: Vec<String> =
                    pair.new.schema.facts().enum_values.iter().take(8).map(|it| it.value.to_string()).collect();
                let wanted = if allowed.is_empty() {
                    "an integer".to_owned()
                } else {
                    format!("a value such as {}", allowed.join(", "))
                };
                return Err(format!("{} is no longer taken here. Give {wanted}.", self.quoted(node)));
            }
        }
        Ok(())
    }

    /// There is no rewrite to the new type of `shape`, so `node` has to fit it as it is.
    pub(super) fn check_retyped(&mut self, node: NodeId, shape: ShapeId) -> Attempt {
        let pair = self.flow.surface.shape(shape).change.pair;
        // Where only the alternatives of a union changed, its kinds do not tell old from new.
        let inside_changed = pair.old.type_label() == pair.new.type_label();
        if self.fits(node, &self.flow.values(node), pair.new, inside_changed, 0) {
            return self.retype_elements(node, shape);
        }
        let (old, new) = (pair.old.type_label(), pair.new.type_label());
        Err(match inside_changed {
            true => format!(
                "Something changed inside the alternatives of this input. Check {} against `schemaview diff` by hand.",
                self.quoted(node)
            ),
            false => format!("The input took {old} and takes {new} now. Give {} that type by hand.", self.quoted(node)),
        })
    }

    /// Whether the source shows that all of `values` are of a kind that `place` takes.
    fn fits(&mut self, at: NodeId, values: &Values, place: Place, inside_changed: bool, depth: usize) -> bool {
        const DEEPEST: usize = 6;
        let kinds = place.kinds();
        values.iter().all(|&value| match value.origin {
            Origin::Absent => true,
            _ if kinds.contains(&ValueKind::Any) => true,
            Origin::List(_) | Origin::Record(_) if depth < DEEPEST => place.variants().into_iter().any(|variant| {
                let inner = match value.origin {
                    Origin::List(_) => variant.items(),
                    Origin::Record(record) if variant.kind() == ValueKind::Object => {
                        return !inside_changed && self.has_only_members(record, variant);
                    }
                    _ => variant.values(),
                };
                let contents = self.flow.contents(at, &value.into());
                inner.is_some_and(|inner| self.fits(at, &contents, inner, inside_changed, depth + 1))
            }),
            Origin::Sdk(sdk) if self.flow.scalar_of(value).is_none() => {
                let given = self.flow.surface.shape(sdk.shape).change.pair.new;
                let is_a_variant = place.variants().iter().any(|variant| std::ptr::eq(variant.schema, given.schema));
                is_a_variant || (!inside_changed && given.type_label() == place.type_label())
            }
            _ => {
                self.final_scalar(value).is_some_and(|given| kinds.iter().any(|&kind| Scalar::of(kind) == Some(given)))
            }
        })
    }

    fn has_only_members(&mut self, record: NodeId, object: Place) -> bool {
        let parts = self.flow.parts(record);
        let is_member = |key| {
            object.members(Side::Both).any(|member| member.name == key || self.flow.surface.spelled(member) == key)
        };
        parts.into_iter().all(|(part, _)| matches!(part, Part::Entry { key, .. } if is_member(key)))
    }
}

/// Whether `place` takes the scalar that is written as `text`, going by its enum and by whether it is an integer.
fn takes(place: Place, text: &str) -> bool {
    place.variants().into_iter().any(|variant| {
        let listed = &variant.schema.facts().enum_values;
        let number = text.parse::<f64>().ok();
        let is_listed = listed.iter().any(|it| it.value == text || (number.is_some() && it.value.as_f64() == number));
        let is_fraction = number.is_some_and(|number| number.fract() != 0.0);
        (listed.is_empty() || is_listed) && !(variant.kind() == ValueKind::Integer && is_fraction)
    })
}
