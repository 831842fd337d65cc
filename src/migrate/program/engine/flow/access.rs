//! Takes entries and properties out of values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Crowd, Flow, Origin, SdkValue, Usage, Value, Values};
use crate::migrate::program::engine::surface::{Form, Naming, PropertyId, ShapeId};
use crate::migrate::program::model::{Kind, Method, NodeId, Scalar, Timing};
use crate::schema::Side;

/// What a list or a record is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part<'a> {
    Item(NodeId),
    Spread(NodeId),
    /// `at` has the key: an entry, a keyword or the target of an assignment.
    Entry {
        at: NodeId,
        key: &'a str,
        value: NodeId,
    },
    Computed {
        key: NodeId,
        value: NodeId,
    },
    /// Takes a key out of the parts before it.
    Omit(&'a str),
    /// Elements that were made, one for each element of this node, or any number of them.
    Mapped(Option<NodeId>),
    /// One element that was made.
    Made,
    /// Some of the elements may be left out, and their order changed.
    Filtered,
}

/// What a read meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    Property(PropertyId, Naming, Timing),
    /// By the node that has its key.
    Entry(NodeId),
    /// A record without the key.
    Missing,
    Other,
}

/// Whether `key` names a resource's own id, in any language's spelling.
pub(super) fn is_id(key: &str) -> bool {
    matches!(key, "id" | "Id")
}

pub(super) type Seen = FxHashSet<NodeId>;

/// What is known about the program's lists and records.
#[derive(Default)]
pub(super) struct Containers<'a> {
    /// The parts besides those of a literal, each with the node that stored it later on.
    added: FxHashMap<NodeId, Vec<(Part<'a>, Option<NodeId>)>>,
    known: FxHashSet<(NodeId, Part<'a>)>,
    /// The records that give pairs when they are iterated.
    pub maps: FxHashSet<NodeId>,
    /// The lists that are streams, where those have other methods than lists.
    pub streams: FxHashSet<NodeId>,
    /// The sources of the pairs that are being taken apart, which may be made of those pairs.
    pub opening: FxHashSet<NodeId>,
    /// What a crowd gives for a key when it is spread, once all is solved. `None` while that is worked out.
    spread: FxHashMap<(Crowd, &'a str), Option<SpreadEntry>>,
}

#[derive(Clone)]
struct SpreadEntry {
    values: Values,
    hits: Vec<Found>,
    is_in_all: bool,
}

impl<'a> Flow<'a> {
    pub(super) fn add_part(&mut self, container: NodeId, part: Part<'a>, stored_by: Option<NodeId>) {
        if self.containers.known.insert((container, part)) {
            self.containers.added.entry(container).or_default().push((part, stored_by));
            self.solver.notify(Cell::Parts(container));
        }
    }

    /// The part that an item, an entry or an argument is.
    pub(super) fn part_of(&self, node: NodeId) -> Part<'a> {
        match (self.program.kind(node), self.program.key(node)) {
            (Kind::Spread(inner) | Kind::SpreadEntries(inner), _) => Part::Spread(*inner),
            (Kind::Entry { value, .. } | Kind::ComputedEntry { value, .. }, Some(key)) => {
                Part::Entry { at: node, key, value: *value }
            }
            (Kind::ComputedEntry { key, value }, None) => Part::Computed { key: *key, value: *value },
            _ => Part::Item(node),
        }
    }

    /// In order, each with the node that stored it after the container was made.
    pub fn parts(&mut self, container: NodeId) -> Vec<(Part<'a>, Option<NodeId>)> {
        self.solver.subscribe(Cell::Parts(container));
        let written: &[NodeId] = match self.program.kind(container) {
            Kind::List { items: parts, .. } | Kind::Record { entries: parts, .. } => parts,
            _ => &[],
        };
        let count = written.len() + self.containers.added.get(&container).map_or(0, Vec::len);
        if !self.solver.spend(container, 1 + count) {
            return Vec::new();
        }
        let added = self.containers.added.get(&container).into_iter().flatten().copied();
        written.iter().map(|&node| (self.part_of(node), None)).chain(added).collect()
    }

    /// Runs `read` as the read at `node`, and keeps what it meets.
    pub(super) fn reading(&mut self, node: NodeId, read: impl FnOnce(&mut Self) -> Values) -> Values {
        self.hits.clear();
        let outer = self.read_at.replace(node);
        let values = read(self);
        self.read_at = outer;
        let matters = |hit: &Found| match *hit {
            Found::Property(property, ..) => {
                self.surface.is_changed(property)
                    || self.surface.is_deprecated(property)
                    || self.is_loosened(property)
                    || self.surface.retyping(property).is_some()
            }
            Found::Entry(_) => true,
            Found::Missing | Found::Other => false,
        };
        if self.hits.iter().any(matters) || self.facts.reads.contains_key(&node) {
            let known = self.facts.reads.entry(node).or_default();
            known.append(&mut self.hits);
            known.sort_unstable();
            known.dedup();
        }
        values
    }

    fn is_loosened(&self, property: PropertyId) -> bool {
        let property = self.surface.property(property);
        property.is_optional
            && !property.was_optional
            && self.surface.shape(property.object).change.side == Side::Output
    }

    pub fn member(&mut self, objects: &Values, key: &'a str) -> Values {
        let mut found = Vec::new();
        for &object in objects.iter() {
            if !self.member_of(object, key, &mut Seen::default(), &mut found)
                && matches!(object.origin, Origin::Record(_))
            {
                self.hits.push(Found::Missing);
                found.extend(self.retyped(object, key, &Origin::Absent.into()).iter());
            }
        }
        found.into_iter().collect()
    }

    /// What `objects` have under `key`, and the entries that give it.
    pub fn entries_under(&mut self, objects: &Values, key: &'a str) -> (Values, Vec<NodeId>) {
        self.hits.clear();
        let values = self.member(objects, key);
        (
            values,
            self.hits
                .iter()
                .filter_map(|hit| if let Found::Entry(entry) = hit { Some(*entry) } else { None })
                .collect(),
        )
    }

    /// Adds what `object` may have under `key` to `found`, and says whether it surely has something there.
    pub(super) fn member_of(&mut self, object: Value, key: &'a str, seen: &mut Seen, found: &mut Vec<Value>) -> bool {
        if let Some(shape) = self.inherited_property(object, key) {
            return self.member_of(Value::from(shape).at(object.timing), key, seen, found);
        }
        let mut own = Vec::new();
        let is_there = match object.origin {
            Origin::Absent => {
                own.push(Origin::Absent.into());
                false
            }
            Origin::Record(record) => self.entry_of(record, key, seen, &mut own),
            Origin::Sdk(sdk) => return self.property(object, sdk, key, found),
            Origin::Instance(class) | Origin::Class(class) => {
                let is_keyed = self.read_at.is_some_and(|read| !matches!(self.program.kind(read), Kind::Member { .. }));
                match self.field(class, key) {
                    Some(values) => own.extend(values.iter()),
                    None if let Some(values) = self.generated_getter(class, key) => own.extend(values.iter()),
                    None if is_keyed => own.push(self.lose_sight_of(object)),
                    None => own.push(Origin::Unknown.into()),
                }
                true
            }
            origin => {
                self.hits.push(Found::Other);
                match origin {
                    Origin::Unit(unit) => own.extend(self.unit_member(unit, key).iter()),
                    Origin::Library(path) => own.extend(self.library_value(path, key).iter()),
                    Origin::Symbol(symbol) => own.extend(self.static_member(symbol, key).iter()),
                    // Any method of a function calls it.
                    Origin::Function(_) if self.program.conventions.is_class_based => own.push(object),
                    Origin::List(made) if self.program.conventions.is_class_based && !self.is_length(key) => {
                        own.extend(self.tuple_item(object, made, key).iter());
                    }
                    Origin::Foreign if is_id(key) => own.push(Value::from(Origin::Id(None)).at(Timing::Output)),
                    _ if self.is_length(key) => own.push(Origin::Scalar(Scalar::Number).into()),
                    _ => own.push(Origin::Unknown.into()),
                }
                false
            }
        };
        let own = self.retyped(object, key, &own.into_iter().collect());
        // A resource is itself at any time, and its outputs are still to come.
        let is_lifted =
            !matches!(object.origin, Origin::Foreign | Origin::Instance(_)) || object.timing == Timing::Output;
        let is_lifted = is_lifted && (object.origin != Origin::Unknown || object.timing != Timing::Input);
        found.extend(own.iter().map(|&value| if is_lifted { value.out_of(object) } else { value }));
        is_there
    }

    pub(super) fn is_length(&self, key: &str) -> bool {
        self.program.adapter.method(key) == Some(Method::Length)
    }

    fn entry_of(&mut self, record: NodeId, wanted: &'a str, seen: &mut Seen, found: &mut Vec<Value>) -> bool {
        for (part, stored_by) in self.parts(record).into_iter().rev() {
            let is_there = match part {
                Part::Entry { at, key, value } if key == wanted => {
                    self.hits.push(Found::Entry(at));
                    found.extend(self.follow(value).iter());
                    true
                }
                Part::Computed { key, value } => {
                    let keys = self.follow(key);
                    if keys.iter().any(|&key| self.text_of(key).is_none_or(|key| key == wanted)) {
                        self.hits.push(Found::Other);
                        found.extend(self.follow(value).iter());
                    }
                    false
                }
                Part::Spread(source) if seen.insert(source) => self.entry_of_spread(source, wanted, seen, found),
                Part::Omit(key) if key == wanted => return false,
                _ => false,
            };
            if is_there && stored_by.is_none() {
                return true;
            }
        }
        false
    }

    /// As [`Flow::entry_in_each`], but a crowd is asked for each key only once.
    fn entry_of_spread(&mut self, source: NodeId, wanted: &'a str, seen: &mut Seen, found: &mut Vec<Value>) -> bool {
        let crowd = self.values(source).crowd().filter(|_| self.solver.current.is_none());
        let Some(key) = crowd.map(|crowd| (crowd, wanted)) else {
            return self.entry_in_each(source, wanted, seen, found);
        };
        if !self.containers.spread.contains_key(&key) {
            self.containers.spread.insert(key.clone(), None);
            let (earlier_hits, mut values) = (std::mem::take(&mut self.hits), Vec::new());
            let is_in_all = self.entry_in_each(source, wanted, &mut Seen::from_iter([source]), &mut values);
            let mut hits = std::mem::replace(&mut self.hits, earlier_hits);
            hits.sort_unstable();
            hits.dedup();
            let entry = SpreadEntry { values: values.into_iter().collect(), hits, is_in_all };
            self.containers.spread.insert(key.clone(), Some(entry));
        }
        let Some(entry) = &self.containers.spread[&key] else { return self.entry_in_each(source, wanted, seen, found) };
        self.hits.extend(&entry.hits);
        found.extend(entry.values.iter());
        self.solver.spend(source, entry.hits.len() + entry.values.len());
        entry.is_in_all
    }

    /// Adds what spreading `source` gives for the key `wanted` to `found`, and says whether it surely gives something.
    fn entry_in_each(&mut self, source: NodeId, wanted: &'a str, seen: &mut Seen, found: &mut Vec<Value>) -> bool {
        let sources = self.follow(source);
        let mut is_in_all = !sources.is_empty();
        for &source in sources.iter() {
            is_in_all &= match source.origin {
                Origin::Absent | Origin::Scalar(_) | Origin::Literal(_) => false,
                Origin::List(_) => {
                    let pairs = self.elements(&source.into());
                    found.extend(self.item(&pairs, Some(1)).iter());
                    false
                }
                Origin::Sdk(sdk) if self.property_in(sdk.shape, wanted).is_none() => false,
                _ => self.member_of(source, wanted, seen, found),
            };
        }
        is_in_all
    }

    /// The text of a string literal.
    pub fn text_of(&self, value: Value) -> Option<&'a str> {
        if let Origin::Literal(node) = value.origin { self.program.key(node) } else { None }
    }

    /// The object that a value of `shape` is, in its old form or its new one.
    pub fn object_in(&self, shape: ShapeId) -> ShapeId {
        let form = self.surface.form(shape);
        form.element().filter(|_| form.is_reshaped()).unwrap_or(shape)
    }

    pub(super) fn property_in(&mut self, shape: ShapeId, key: &str) -> Option<(PropertyId, Naming)> {
        self.surface.find(self.object_in(shape), key)
    }

    /// Notes that `value` is used as a list or as an object.
    pub(super) fn note_use(&mut self, value: Value, usage: Usage) {
        let Some(sdk) = value.sdk() else { return };
        match (self.surface.form(sdk.shape).is_reshaped(), usage) {
            (true, _) => self.record_usage(sdk, usage),
            _ if matches!(self.surface.form(sdk.shape), Form::Scalar { .. }) => self.record_usage(sdk, Usage::Typed),
            (false, Usage::AsObject) => self.record_usage(sdk, Usage::Entered),
            _ => {}
        }
    }

    fn property(&mut self, object: Value, sdk: SdkValue, key: &'a str, found: &mut Vec<Value>) -> bool {
        let shape = self.object_in(sdk.shape);
        let is_resource = self.surface.is_resource(shape);
        let timing = match object.timing {
            // A policy is given a resource with all its outputs known.
            Timing::Resolved if object.settled => Timing::Resolved,
            _ if is_resource => Timing::Output,
            Timing::Plain if self.surface.shape(shape).change.side == Side::Input => Timing::Input,
            timing => timing,
        };
        let property = self.surface.find(shape, key).filter(|_| !(is_resource && is_id(key)));
        let Some((id, naming)) = property else {
            if let Some(method) = self.surface.method(shape, key) {
                found.push(Origin::Symbol(method).into());
                return true;
            }
            self.hits.push(Found::Other);
            if matches!(self.surface.form(shape), Form::Scalar { .. }) {
                self.record_usage(sdk, Usage::Typed);
            }
            let value = match self.surface.form(shape) {
                _ if is_resource && is_id(key) => Origin::Id(Some(shape)).into(),
                Form::Scalar { .. } | Form::Map(_) if self.is_length(key) => Origin::Scalar(Scalar::Number).into(),
                _ if self.is_length(key) => {
                    self.note_use(object, Usage::AsList);
                    Origin::Scalar(Scalar::Number).into()
                }
                Form::Map(element) => {
                    self.note_use(object, Usage::AsObject);
                    element.into()
                }
                _ => Value::from(Origin::Unknown),
            };
            found.push(value.at(timing));
            return false;
        };
        self.note_use(object, Usage::AsObject);
        self.hits.push(Found::Property(id, naming, timing));
        let property = self.surface.property(id);
        let is_optional = if naming == Naming::New { property.is_optional } else { property.was_optional };
        found.extend(is_optional.then(|| Value::from(Origin::Absent).at(timing)));
        let origin = property.shape.map_or(Origin::Unknown, |shape| {
            let loosened = match self.surface.form(shape) {
                _ if naming == Naming::New => false,
                Form::ToObject(_) => property.is_optional,
                Form::ToList(_) => false,
                _ => self.is_loosened(id),
            };
            let is_retyped = self.program.conventions.unwraps_optionals() && self.surface.retyping(id).is_some();
            let matters = loosened || is_retyped || self.surface.is_changed(id);
            let read = self.read_at.filter(|_| naming != Naming::New && matters);
            let is_text = self.surface.form(shape) == Form::Scalar { old: Scalar::Text, new: Scalar::Text };
            let is_own_id = property.name() == "id" && self.surface.shape(property.object).change.side == Side::Output;
            if is_text && is_own_id && read.is_none() {
                Origin::Id(Some(property.object))
            } else {
                Origin::Sdk(SdkValue { shape, read, loosened })
            }
        });
        found.push(Value::from(origin).at(timing));
        !is_optional
    }
}
