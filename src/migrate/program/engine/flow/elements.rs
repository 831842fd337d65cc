//! Takes elements out of lists, and values out of maps.

use super::access::Seen;
use super::{Cell, Escape, Flow, Origin, Part, SdkValue, Usage, Value, Values};
use crate::migrate::program::engine::surface::Form;
use crate::migrate::program::model::{Kind, NodeId, Scalar, Timing};
use crate::schema::Side;

impl Flow<'_> {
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
                // The entries of the SDK's maps stand for their values.
                (Origin::Sdk(_), Some(1)) if self.program.conventions.is_class_based && self.is_single(list) => {
                    Some(list.into())
                }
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

    /// Whether `value` is known to be no list, as the code for the old SDK sees it.
    pub fn is_single(&self, value: Value) -> bool {
        match value.origin {
            Origin::Record(_) | Origin::Instance(_) | Origin::Id(_) | Origin::Literal(_) | Origin::Scalar(_) => true,
            Origin::Sdk(sdk) => !matches!(self.surface.form(sdk.shape), Form::List(_) | Form::ToObject(_)),
            _ => false,
        }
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
                        Part::Mapped(_) | Part::Made => own.extend(self.solver.read(Cell::Mapped(made)).iter()),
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
    pub(super) fn lose_sight_of(&mut self, instance: Value) -> Value {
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
