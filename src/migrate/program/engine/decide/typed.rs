//! What only a statically typed SDK adds: being optional is part of a property's type, and a type for lists or
//! pointers exists only while some property needs it.

use super::inputs::Visit;
use super::{Attempt, Decider, Fix, Subject, tie_to};
use crate::migrate::change;
use crate::migrate::program::engine::flow::{Found, Usage, Value};
use crate::migrate::program::engine::surface::{Form, Holding, Naming, PropertyId, ShapeId, SymbolId};
use crate::migrate::program::model::{Extent, Kind, Meaning, NodeId, Retyping, Scalar, Step, Timing};
use crate::migrate::{Edit, Recipe, Site};

impl Decider<'_> {
    pub(super) fn property_met(&self, read: NodeId) -> Option<(PropertyId, Naming, Timing)> {
        self.flow.facts.reads.get(&read)?.iter().find_map(|hit| match *hit {
            Found::Property(property, naming, timing) => Some((property, naming, timing)),
            _ => None,
        })
    }

    /// Whether `read` takes a property of an optional output, which makes every property optional.
    fn is_under_optional(&self, read: NodeId) -> bool {
        let Kind::Call { callee, .. } = *self.program.kind(read) else { return false };
        let Kind::Member { object, .. } = *self.program.kind(callee) else { return false };
        let is_missing = |value: &Value| value.is_absent() && value.timing == Timing::Output;
        self.flow.values(object).iter().any(is_missing)
    }

    /// The read of a property that `value` is, or that it comes from.
    pub(super) fn read_behind(&self, value: NodeId) -> Option<(NodeId, PropertyId)> {
        let read = Some(value).filter(|&it| self.property_met(it).is_some());
        let read = read.or_else(|| self.flow.values(value).iter().find_map(|it| it.sdk()?.read))?;
        Some((read, self.property_met(read)?.0))
    }

    /// Whether the code after `read` takes it for optional where it is not any more, or the reverse.
    pub(super) fn misjudges_presence(&self, read: NodeId, property: PropertyId) -> bool {
        let property = self.flow.surface.property(property);
        self.program.conventions.unwraps_optionals()
            && property.was_optional != property.is_optional
            && self.is_used(read, Usage::AsOptional) != property.is_optional
    }

    /// `subject` with the pointers that the read behind `value` has and had.
    pub(super) fn as_declared(&self, value: NodeId, subject: Subject) -> Subject {
        let Some((read, property)) = self.read_behind(value) else { return subject };
        let (property, is_under) = (self.flow.surface.property(property), self.is_under_optional(read));
        Subject {
            optional: property.is_optional || is_under,
            absence_allowed: property.was_optional || is_under,
            ..subject
        }
    }

    /// Whether the property that is read from `value` next is optional.
    pub(super) fn enters_optional(&mut self, value: NodeId) -> bool {
        let key = self.program.access_of(value).and_then(|access| self.program.key(access));
        let shape = self.flow.values(value).iter().find_map(Value::sdk).map(|sdk| self.flow.object_in(sdk.shape));
        let found = shape.zip(key).and_then(|(shape, key)| self.flow.surface.find(shape, key));
        found.is_some_and(|(property, _)| {
            self.flow.surface.property(property).is_optional
                || !matches!(self.flow.surface.property_form(property), Form::Scalar { .. } | Form::Object)
        })
    }

    fn pointer_site(&self, node: NodeId, property: PropertyId, message: &str) -> Site {
        let kind = match self.flow.surface.retyping(property) {
            Some(Retyping::Loosened) => change::Kind::NowOptional,
            Some(Retyping::Numeric { .. }) => change::Kind::Retyped,
            _ => change::Kind::NowAlwaysSet,
        };
        let site = self.site(node, kind.recipe(), self.flow.surface.change(property).cause_of(kind), message);
        site.because(format!("{} is `{}`.", self.quoted(node), self.flow.surface.path(property)))
    }

    pub(super) fn retype_reads(&mut self) {
        let mut reads: Vec<NodeId> = self.flow.facts.reads.keys().copied().collect();
        reads.sort_unstable();
        for node in reads {
            let Some((property, Naming::Old | Naming::Same, timing)) = self.property_met(node) else { continue };
            let Some(retyping) = self.flow.surface.retyping(property).filter(|_| timing != Timing::Input) else {
                continue;
            };
            let subject = Subject {
                timing,
                optional: true,
                absence_allowed: !self.flow.facts.needed.contains(&node),
                is_read: true,
            };
            let subject = match retyping {
                Retyping::Numeric { .. } => self.as_declared(node, subject),
                _ if self.is_under_optional(node) => continue,
                _ if self.program.conventions.unwraps_optionals() && !self.misjudges_presence(node, property) => {
                    continue;
                }
                _ => subject,
            };
            match self.spell(node, Step::Retype(retyping), subject, self.flow.surface.property(property).shape) {
                Ok(fix) if fix.edits.is_empty() => {}
                Ok(mut fix) => {
                    fix.edits.extend(self.implied_names(node, &[]));
                    let site =
                        self.pointer_site(node, property, "Gives the code the type that it had, and the same value.");
                    self.sites.push(self.fixed(site, fix, property).together_with(tie_to(self.program, node)));
                }
                Err(message) => self.sites.push(self.pointer_site(node, property, &message)),
            }
        }
    }

    /// The edits for an entry whose input became optional, or stopped being so.
    pub(super) fn retype_input(&mut self, visit: Visit) -> Attempt {
        let Some(retyping) = self.flow.surface.retyping(visit.property) else {
            return Ok(Fix::default());
        };
        let values = self.flow.values(visit.value);
        let subject = Subject {
            timing: values.timing(),
            optional: values.iter().any(Value::is_absent),
            absence_allowed: false,
            is_read: false,
        };
        self.spell(visit.value, Step::Retype(retyping), subject, self.flow.surface.property(visit.property).shape)
    }

    /// The edits for a list or a map whose elements fit their new type, but whose own type names the old one.
    pub(super) fn retype_elements(&mut self, node: NodeId, shape: ShapeId) -> Attempt {
        let new = self.flow.surface.shape(shape).change.pair.new;
        let Some(element) = new.values().or(new.items()).filter(|_| self.program.conventions.is_statically_typed())
        else {
            return Ok(Fix::default());
        };
        self.spell(node, Step::Retype(Retyping::Elements(Scalar::of(element.kind()))), Subject::PLAIN, None)
    }

    /// The method `name` of `receiver` is called after one of the SDK's types, and follows what becomes of that.
    pub(super) fn rewrite_conversion(&mut self, node: NodeId, receiver: NodeId, name: Extent) {
        let (program, values) = (self.program, self.flow.values(receiver));
        let (method, elements) = (program.slice(node, name), self.flow.elements_of_literals(&values));
        let shape = values.iter().chain(elements.iter()).find_map(Value::sdk).map(|sdk| sdk.shape);
        let Some((shape, ty)) = shape.zip(program.adapter.converts_to(method)) else { return };
        let (old, new) = (self.flow.surface.old_stem(shape), self.flow.surface.new_stem(shape));
        let Some(suffix) = ty.strip_prefix(old).filter(|it| ["Output", "PtrOutput", "ArrayOutput"].contains(it)) else {
            return;
        };
        let (old, new) = (old.to_owned(), new.to_owned());
        let is_gone = self.property_that_needed(shape, suffix.starts_with("Array"), suffix).is_some();
        let site = |message: &str| {
            let cause = self.flow.surface.type_cause(shape);
            let site = Site::new(program.file(node).id, name.span(), Recipe::TypeRenamed, cause, message);
            site.because(format!("`{method}` is named after a type of the SDK."))
        };
        if is_gone {
            self.sites.push(site("The SDK has no such output type any more. Change it by hand."));
        } else if old != new {
            let renamed = method.replacen(&old, &new, 1);
            let site = site(&format!("Uses the name `{renamed}`."));
            self.sites.push(site.rewrite_unless(
                self.flow.surface.shape(shape).change.doubt(),
                vec![Edit::replace(program.file(node).id, name.span(), renamed)],
            ));
        }
    }

    /// A property that needed the list, or the type with this suffix, of `shape`, if none does now.
    fn property_that_needed(&mut self, shape: ShapeId, is_list: bool, suffix: &str) -> Option<PropertyId> {
        let may_be_gone = self.program.conventions.is_statically_typed() && (is_list || suffix.starts_with("Ptr"));
        let holding = may_be_gone.then_some(if is_list { Holding::InList } else { Holding::Alone })?;
        self.flow.surface.last_holder(shape, holding)
    }

    /// Replaces the mention of a type that went with the list or the pointer that needed it. Says whether it did.
    pub(super) fn replace_type(&mut self, node: NodeId, id: SymbolId) -> bool {
        let symbol = self.flow.surface.symbol(id);
        let (Meaning::Type { list, .. }, Some(shape)) = (symbol.meaning, symbol.inputs.or(symbol.outputs)) else {
            return false;
        };
        let (old, new) = (self.flow.surface.old_stem(shape), self.flow.surface.new_stem(shape));
        let suffix = symbol.name.strip_prefix(old).or(symbol.name.strip_prefix(new)).unwrap_or_default();
        let Some(property) = self.property_that_needed(shape, list, suffix) else { return false };
        let symbol = self.flow.surface.symbol(id).clone();
        let absence_allowed = self.flow.surface.property(property).is_optional;
        let subject = Subject { absence_allowed, ..Subject::PLAIN };
        let attempt = self.spell(node, Step::Retype(Retyping::Gone { suffix }), subject, Some(shape));
        let cause = self.flow.surface.type_cause(shape);
        let site =
            self.site(node, Recipe::TypeRenamed, cause, "Uses a type that holds the same, and that the SDK still has.");
        let site = site.because(format!("`{}` was there for `{}`.", symbol.name, self.flow.surface.path(property)));
        self.sites.push(match attempt {
            Ok(fix) => site.rewrite_unless(self.flow.surface.shape(shape).change.doubt(), fix.edits),
            Err(message) => Site { message, ..site },
        });
        true
    }
}
