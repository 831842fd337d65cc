//! Inputs that a program does not give, and that are required now or have another default.

use rustc_hash::FxHashSet;

use super::Decider;
use super::inputs::Route;
use crate::migrate::Note;
use crate::migrate::change::Kind;
use crate::migrate::program::engine::flow::{Origin, Part, Value, Values};
use crate::migrate::program::engine::surface::{PropertyId, ShapeId};
use crate::migrate::program::model::NodeId;
use crate::schema::Side;

impl Decider<'_> {
    /// `values`, which `at` stands for, are given as an object of `shape`.
    pub(super) fn check_left_out(&mut self, at: NodeId, values: &Values, shape: ShapeId, route: Route) {
        let surface = &mut self.flow.surface;
        if !route.is_complete || !surface.is_upgrade || surface.shape(shape).change.side != Side::Input {
            return;
        }
        for id in surface.missed_if_absent(shape) {
            if self.may_lack(values, id) {
                self.report_left_out(at, id);
            }
        }
    }

    fn report_left_out(&mut self, at: NodeId, id: PropertyId) {
        let field = self.flow.surface.change(id);
        let name = self.program.adapter.property(field.both.new.map_or(field.name(), |new| new.name));
        let (kind, message) = match field.both.defaults() {
            _ if field.both.is_newly_required() => {
                (Kind::NowRequired, format!("`{name}` is required now and is not given here. Add it."))
            }
            Some([Some(old), Some(new)]) => {
                (Kind::Default, format!("`{name}` is left out, so it goes from {old} to {new}. Give the one you want."))
            }
            // A default that comes or goes often only writes down what the provider does anyway.
            _ => {
                let (message, file) = (format!("{}.", field.cause_of(Kind::Default).summary), self.program.file(at));
                if self.noted.insert(message.clone()) {
                    self.notes.push(Note { place: Some((file.id, self.program.span(at).start)), message });
                }
                return;
            }
        };
        let why =
            format!("These are the inputs of {}.", self.flow.surface.label(self.flow.surface.property(id).object));
        self.sites.push(self.site(at, kind.recipe(), field.cause_of(kind), message).because(why));
    }

    /// Whether the source shows that one of the records among `values` does not give the property.
    fn may_lack(&mut self, values: &Values, id: PropertyId) -> bool {
        let property = self.flow.surface.property(id);
        let names = [property.field.old, property.field.new].into_iter().flatten().map(|member| member.name);
        let keys: Vec<String> = names.flat_map(|name| [name.to_owned(), self.program.adapter.property(name)]).collect();
        let stores_it = |&(at, shape, _): &(NodeId, ShapeId, NodeId)| {
            self.flow.object_in(shape) == property.object
                && self.program.key(at).is_some_and(|key| keys.iter().any(|it| it == key))
        };
        if self.flow.facts.stores.iter().any(stores_it) {
            return false;
        }
        let lacks = |value: &Value| match value.origin {
            Origin::Record(record) => self.lacks(record, &keys, &mut FxHashSet::default()),
            _ => false,
        };
        values.iter().any(lacks)
    }

    /// Whether the source shows that `record` may have none of `keys`.
    fn lacks(&mut self, record: NodeId, keys: &[String], seen: &mut FxHashSet<NodeId>) -> bool {
        !seen.insert(record)
            || self.flow.parts(record).into_iter().all(|(part, _)| match part {
                Part::Entry { key, .. } => !keys.iter().any(|it| it == key),
                Part::Computed { .. } => false,
                Part::Spread(source) => self.any_lacks(&self.flow.values(source), keys, seen),
                _ => true,
            })
    }

    fn any_lacks(&mut self, values: &Values, keys: &[String], seen: &mut FxHashSet<NodeId>) -> bool {
        let question = values.crowd().map(|crowd| (crowd, keys.to_vec()));
        if let Some(&known) = question.as_ref().and_then(|it| self.lacking.get(it)) {
            return known;
        }
        let lacks = values.iter().any(|value| match value.origin {
            Origin::Record(inner) => self.lacks(inner, keys, seen),
            origin => origin == Origin::Absent,
        });
        self.lacking.extend(question.map(|it| (it, lacks)));
        lacks
    }
}
