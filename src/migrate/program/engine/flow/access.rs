//! Takes entries, properties and elements out of values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Crowd, Escape, Flow, Origin, SdkValue, Usage, Value, Values};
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

type Seen = FxHashSet<NodeId>;

/// What is known about the program's lists and records.
#[derive(Default)]
pub(super) struct Containers<'a> {
    /// The parts besides those of a literal, each with the node that stored it later on.
    added: FxHashMap<NodeId, Vec<(Part<'a>, Option<NodeId>)>>,
    known: FxHashSet<(NodeId, Part<'a>)>,
    /// The records that give pairs when they are iterated.
    pub maps: FxHashSet<NodeId>,
    /// The sources of the pairs that are being taken apart, which may be made of those pairs.
    opening: FxHashSet<NodeId>,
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
                    Origin::Symbol(symbol) if key == "get" => own.push(Origin::Lookup(symbol).into()),
                    Origin::Foreign if key == "id" => own.push(Value::from(Origin::Id(None)).at(Timing::Output)),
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

    fn is_length(&self, key: &str) -> bool {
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
        let property = self.surface.find(shape, key).filter(|_| !(is_resource && key == "id"));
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
                _ if is_resource && key == "id" => Origin::Id(Some(shape)).into(),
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
            let read = self.read_at.filter(|_| naming != Naming::New && (loosened || self.surface.is_changed(id)));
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

    /// What `objects`, the values of the node `object`, have under the key or at the position `index`.
    pub(super) fn index(&mut self, object: NodeId, objects: &Values, index: NodeId) -> Values {
        let keys = self.follow(index);
        self.escape(index, Escape::Operand, &keys);
        let mut found = Values::None;
        for &key in keys.iter() {
            let taken = match (self.text_of(key), key.origin) {
                (Some(key), _) => self.member(objects, key),
                (_, Origin::Absent) => continue,
                (_, Origin::Literal(number)) if self.scalar_of(key) == Some(Scalar::Number) => {
                    self.item(objects, self.program.text(number).parse().ok())
                }
                _ if self.scalar_of(key) == Some(Scalar::Number) => self.item(objects, None),
                // A slice, or a key that is not known.
                _ if self.program.text(index).contains(':') && matches!(self.program.kind(index), Kind::Opaque(_)) => {
                    let slice = self.solver.current.unwrap_or(index);
                    self.elements(objects);
                    [Part::Spread(object), Part::Filtered]
                        .into_iter()
                        .for_each(|part| self.add_part(slice, part, None));
                    let sliced = |whole: Value| match self.scalar_of(whole) {
                        Some(_) => Value::from(Origin::Scalar(Scalar::Text)).at(whole.timing),
                        None => Value::from(Origin::List(slice)).at(objects.timing()),
                    };
                    objects.without_absent().map(sliced)
                }
                _ => self.contents(object, objects),
            };
            found = found.union(&taken);
        }
        found
    }

    /// The element at `position`, or at any.
    pub(super) fn item(&mut self, lists: &Values, position: Option<usize>) -> Values {
        let mut found = Vec::new();
        for &list in lists.iter() {
            let own = match (list.origin, position) {
                (Origin::List(made), Some(position)) => {
                    let parts = self.parts(made);
                    let is_fixed = parts.iter().all(|(part, by)| matches!(part, Part::Item(_)) && by.is_none());
                    match parts.get(position) {
                        Some(&(Part::Item(item), _)) if is_fixed => Some(self.follow(item)),
                        None if is_fixed => Some(Origin::Absent.into()),
                        _ => None,
                    }
                }
                (Origin::Pair(_), Some(0)) => Some(Value::from(Origin::Unknown).at(Timing::Plain).into()),
                (Origin::Zipped(call), Some(position)) => self.program.positional(call).nth(position).map(|source| {
                    let sources = self.follow(source);
                    self.elements(&sources)
                }),
                (Origin::Record(_), _) => Some(self.entry_values(list, &mut Seen::default())),
                (Origin::Absent, _) => Some(list.into()),
                _ => None,
            };
            match own {
                Some(own) => found.extend(self.as_elements(list, &own).iter()),
                None => found.extend(self.elements(&list.into()).iter()),
            }
        }
        found.into_iter().collect()
    }

    /// What a loop over the node `over` gets.
    pub(super) fn iterate(&mut self, over: NodeId, values: &Values) -> Values {
        let opened: Values = values.iter().copied().filter(|value| self.has_keys(*value)).collect();
        self.escape(over, Escape::Opened, &opened);
        self.elements(values)
    }

    fn has_keys(&self, value: Value) -> bool {
        matches!(value.origin, Origin::Record(_))
            || value.sdk().is_some_and(|sdk| self.surface.form(sdk.shape) == Form::Object)
    }

    pub fn elements(&mut self, lists: &Values) -> Values {
        let (mut found, mut seen) = (Vec::new(), Seen::default());
        lists.iter().for_each(|&list| self.elements_of(list, &mut seen, &mut found));
        found.into_iter().collect()
    }

    /// The elements of those among `values` that are lists which the program makes.
    pub fn elements_of_literals(&mut self, values: &Values) -> Values {
        self.elements(&values.iter().copied().filter(|list| matches!(list.origin, Origin::List(_))).collect())
    }

    fn elements_of(&mut self, list: Value, seen: &mut Seen, found: &mut Vec<Value>) {
        let mut own = Vec::new();
        match list.origin {
            Origin::Absent => {}
            Origin::List(made) => {
                for (part, _) in self.parts(made) {
                    match part {
                        Part::Item(value) | Part::Computed { value, .. } => own.extend(self.follow(value).iter()),
                        Part::Spread(source) if seen.insert(source) => {
                            self.follow(source).iter().for_each(|&source| self.elements_of(source, seen, &mut own));
                        }
                        Part::Mapped(_) => own.extend(self.solver.read(Cell::Mapped(made)).iter()),
                        _ => {}
                    }
                }
            }
            Origin::Record(made) if self.containers.maps.contains(&made) => own.push(Origin::Pair(made).into()),
            Origin::Record(_) | Origin::Scalar(_) | Origin::Literal(_) | Origin::Id(_) => {
                own.push(Origin::Scalar(Scalar::Text).into())
            }
            Origin::Pair(source) if self.containers.opening.insert(source) => {
                let sources = self.follow(source);
                own.extend(self.contents(source, &sources).iter());
                self.containers.opening.remove(&source);
            }
            Origin::Zipped(call) if seen.insert(call) => {
                for source in self.program.positional(call) {
                    self.follow(source).iter().for_each(|&source| self.elements_of(source, seen, &mut own));
                }
            }
            Origin::Pair(_) | Origin::Zipped(_) => {}
            Origin::Instance(_) => own.push(self.lose_sight_of(list)),
            Origin::Sdk(sdk) => {
                self.note_use(list, Usage::AsList);
                let form = self.surface.form(sdk.shape);
                let loosened = sdk.loosened && matches!(form, Form::ToObject(_));
                let read = sdk
                    .read
                    .filter(|_| matches!(form, Form::ToObject(_)) || self.surface.conversion(sdk.shape).is_some());
                let element =
                    form.element().map_or(Origin::Unknown, |shape| Origin::Sdk(SdkValue { shape, read, loosened }));
                let is_input = self.surface.shape(sdk.shape).change.side == Side::Input;
                own.push(Value::from(element).at(if is_input { Timing::Input } else { Timing::Plain }));
            }
            _ => own.push(Origin::Unknown.into()),
        }
        found.extend(self.as_elements(list, &own.into_iter().collect()).iter());
    }

    /// A class may give anything that it holds as an element, or under a key that is no field.
    fn lose_sight_of(&mut self, instance: Value) -> Value {
        if let Some(current) = self.solver.current {
            self.escape(current, Escape::Unknown, &instance.into());
        }
        Origin::Unknown.into()
    }

    /// The elements of lists and the values of records, whichever the node `at` stands for.
    pub fn contents(&mut self, at: NodeId, containers: &Values) -> Values {
        let (mut found, mut opened) = (Vec::new(), Vec::new());
        for &container in containers.iter() {
            let form = container.sdk().map(|sdk| self.surface.form(sdk.shape));
            if self.has_keys(container) || matches!(form, Some(Form::ToList(_))) {
                opened.push(container);
            }
            match container.origin {
                Origin::Record(_) => {
                    let own = self.entry_values(container, &mut Seen::default());
                    found.extend(self.as_elements(container, &own).iter());
                }
                Origin::Unit(unit) => found.extend(self.exported_values(unit).iter()),
                Origin::Library(_) => {
                    opened.push(container);
                    found.push(Origin::Unknown.into());
                }
                _ if matches!(form, Some(Form::ToList(_))) => found.push(Origin::Unknown.into()),
                _ => self.elements_of(container, &mut Seen::default(), &mut found),
            }
        }
        self.escape(at, Escape::Opened, &opened.into_iter().collect());
        found.into_iter().collect()
    }

    fn entry_values(&mut self, record: Value, seen: &mut Seen) -> Values {
        let mut found = Vec::new();
        match record.origin {
            Origin::Record(made) => {
                for (part, _) in self.parts(made) {
                    match part {
                        Part::Entry { value, .. } | Part::Computed { value, .. } => {
                            found.extend(self.follow(value).iter())
                        }
                        Part::Spread(source) if seen.insert(source) => {
                            for &inner in self.follow(source).iter() {
                                if self.has_keys(inner) {
                                    self.escape(source, Escape::Opened, &inner.into());
                                }
                                found.extend(self.entry_values(inner, seen).iter());
                            }
                        }
                        _ => {}
                    }
                }
            }
            Origin::List(_) => {
                let pairs = self.elements(&record.into());
                let pairs: Values =
                    pairs.iter().copied().filter(|pair| !matches!(pair.origin, Origin::Record(_))).collect();
                found.extend(self.item(&pairs, Some(1)).iter());
            }
            _ => self.elements_of(record, seen, &mut found),
        }
        found.into_iter().collect()
    }
}
