//! Inputs that a program does not give, and that are required now or have another default.

use rustc_hash::FxHashSet;

use super::Decider;
use super::inputs::Route;
use super::rearrange::Addition;
use crate::diff::ValueKind;
use crate::migrate::Note;
use crate::migrate::change::Kind;
use crate::migrate::program::engine::flow::{Origin, Part, Value, Values};
use crate::migrate::program::engine::surface::{PropertyId, ShapeId};
use crate::migrate::program::model::{self, Fragment, NodeId};
use crate::schema::Side;

impl Decider<'_> {
    /// `values`, which `at` stands for, are given as an object of `shape`.
    pub(super) fn check_left_out(&mut self, at: NodeId, values: &Values, shape: ShapeId, route: Route) {
        let surface = &mut self.flow.surface;
        if !route.is_complete || !surface.is_upgrade || surface.shape(shape).change.side != Side::Input {
            return;
        }
        for id in surface.missed_if_absent(shape) {
            let lacking = self.lacking(values, id);
            if !lacking.is_empty() && !self.set(&lacking, id, route) {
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

    /// Gives each of `records` the value that an answer has for the property. Says whether there is one.
    fn set(&mut self, records: &[NodeId], id: PropertyId, route: Route) -> bool {
        let (program, field) = (self.program, self.flow.surface.change(id).clone());
        let (Some(value), Some(new)) = (field.setting(), field.both.new) else { return false };
        let is_untyped = self.flow.facts.custom_resources.contains_key(&route.sink);
        let (key, cause) = (self.key_for(new, is_untyped), field.cause_of(Kind::NowRequired));
        for &record in records {
            let record = self.written_inputs(record);
            if self.rearrangements.get(&record).is_some_and(|plan| plan.added.iter().any(|it| it.key == key)) {
                continue;
            }
            let (site, mut edits) = (|message| self.site(record, cause.recipe(), cause.clone(), message), Vec::new());
            let input = Fragment::Input { value: &value, is_fraction: new.value.kind() == ValueKind::Number };
            let text = program.adapter.compose(program, record, input, &mut edits).ok();
            let Some(text) = text.filter(|_| !self.shared.contains_key(&record)) else {
                self.sites.push(site(format!("Give `{key}` the value {value} by hand.")));
                continue;
            };
            // Safe by a person's answer.
            self.sites.push(site(format!("Gives `{key}` the value {value}.")).rewrite_unless(field.doubt(), edits));
            let addition =
                Addition { from: None, parents: Vec::new(), key: key.clone(), value: vec![text.into()], is_untyped };
            self.rearranging(record, self.sites.len() - 1).added.push(addition);
        }
        true
    }

    /// The literal that the call `record` is given as its inputs, if it has no keywords. Otherwise `record` itself.
    fn written_inputs(&mut self, record: NodeId) -> NodeId {
        let program = self.program;
        let literal = |(part, _)| match part {
            Part::Spread(source) => Some(program.bare(source)),
            _ => None,
        };
        let is_written = |&it: &NodeId| {
            matches!(program.kind(it), model::Kind::Record { .. } | model::Kind::Call { .. })
                && !program.arguments(record).is_empty()
        };
        self.flow.parts(record).into_iter().filter_map(literal).find(is_written).unwrap_or(record)
    }

    /// Whether the source shows that nothing that `node` may be has `key`.
    pub(super) fn all_lack(&mut self, node: NodeId, key: &str) -> bool {
        self.flow.values(node).iter().all(|value| match value.origin {
            Origin::Record(record) => self.lacks(record, &[key.to_owned()], &mut FxHashSet::default()),
            origin => origin == Origin::Absent,
        })
    }

    /// The records among `values` of which the source shows that they do not give the property.
    fn lacking(&mut self, values: &Values, id: PropertyId) -> Vec<NodeId> {
        let property = self.flow.surface.property(id);
        let names = [property.field.old, property.field.new].into_iter().flatten().map(|member| member.name);
        let object = &self.flow.surface.shape(property.object).change;
        let names = names.chain(property.field.new.into_iter().flat_map(|new| object.sources_of(new.name)));
        let spelled =
            [property.field.old, property.field.new].into_iter().flatten().map(|it| self.flow.surface.spelled(it));
        let keys = names.flat_map(|name| [name.to_owned(), self.program.adapter.property(name)]);
        let keys: Vec<String> = keys.chain(spelled).collect();
        let stores_it = |&(at, shape, _): &(NodeId, ShapeId, NodeId)| {
            self.flow.object_in(shape) == property.object
                && self.program.key(at).is_some_and(|key| keys.iter().any(|it| it == key))
        };
        if self.flow.facts.stores.iter().any(stores_it) {
            return Vec::new();
        }
        let lacks = |value: &Value| match value.origin {
            Origin::Record(record) => self.lacks(record, &keys, &mut FxHashSet::default()).then_some(record),
            _ => None,
        };
        values.iter().filter_map(lacks).collect()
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
