//! The methods that go over the elements of a list or a stream, and make another list or a map of them.

use super::builtins::{is_sort, scalar};
use super::{Cell, Escape, Flow, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::Form;
use crate::migrate::program::model::{Kind, Method, NodeId, Scalar, Timing};

impl Flow<'_> {
    pub(super) fn mapped(&mut self, call: NodeId, over: Option<NodeId>, elements: &Values) -> Value {
        self.add_part(call, Part::Mapped(over), None);
        self.solver.write(Cell::Mapped(call), elements);
        Origin::List(call).into()
    }

    /// A stream or a new list of what is in `receivers`. An `argument` that is a value may make anything of them.
    pub(super) fn copy(
        &mut self,
        call: NodeId,
        receiver: NodeId,
        receivers: &Values,
        method: Method,
        argument: Option<NodeId>,
    ) -> Values {
        if argument.is_some_and(|it| self.values(it).iter().any(|value| !matches!(value.origin, Origin::List(_)))) {
            self.escape(receiver, Escape::Unknown, receivers);
            return self.call_unknown(call, Escape::Unknown);
        }
        self.containers.streams.extend((method == Method::Stream).then_some(call));
        let is_content = |flow: &Self, value: Value| {
            let form = value.sdk().map(|sdk| flow.surface.form(sdk.shape));
            method == Method::Stream && flow.is_single(value) && !matches!(form, Some(Form::ToList(_)))
        };
        let (content, lists): (Vec<Value>, Vec<Value>) =
            receivers.without_absent().iter().partition(|&&it| is_content(self, it));
        if !content.is_empty() {
            self.note_optional(receivers);
            [Part::Item(receiver), Part::Filtered].into_iter().for_each(|part| self.add_part(call, part, None));
        }
        if !lists.is_empty() {
            self.elements(&lists.into_iter().collect());
            self.add_part(call, Part::Spread(receiver), None);
        }
        Origin::List(call).into()
    }

    pub(super) fn over_elements(
        &mut self,
        call: NodeId,
        receiver: NodeId,
        receivers: &Values,
        method: Method,
        callback: Option<NodeId>,
    ) -> Values {
        receivers.iter().for_each(|&list| self.note_use(list, Usage::AsList));
        self.containers.streams.insert(call);
        // A map gives its values. In a class-based language it gives pairs, unless the callback takes both parts.
        let takes_both = callback.and_then(|it| self.program.function(it)).is_some_and(|it| it.parameters.len() == 2);
        let gives_values = !self.program.conventions.is_class_based || takes_both;
        let (maps, lists): (Vec<Value>, Vec<Value>) =
            receivers.iter().partition(|value| gives_values && matches!(value.origin, Origin::Record(_)));
        let is_map = |it: &Value| it.sdk().is_some_and(|sdk| matches!(self.surface.form(sdk.shape), Form::Map(_)));
        let key_is_first = self.program.conventions.has_accessors && (!maps.is_empty() || lists.iter().any(is_map));
        let elements =
            self.elements(&lists.into_iter().collect()).union(&self.contents(receiver, &maps.into_iter().collect()));
        let is_function = |flow: &Self, node| {
            flow.values(node)
                .iter()
                .any(|value| matches!(value.origin, Origin::Function(_) | Origin::Library(_) | Origin::Unknown))
        };
        // The callback of a sort gets two elements, and any other an element and its position.
        let callee =
            if let Kind::Call { callee, .. } = self.program.kind(call) { self.program.key(*callee) } else { None };
        let compares = callee.is_some_and(is_sort);
        let second = if compares { elements.clone() } else { scalar(Scalar::Number, Timing::Plain) };
        let results = match callback {
            Some(callback) if key_is_first => {
                self.call_back(callback, &[scalar(Scalar::Text, Timing::Plain), elements.clone()])
            }
            Some(callback) if is_function(self, callback) => {
                self.call_back(callback, &[elements.clone(), second, receivers.clone()])
            }
            _ => Values::None,
        };
        // A key to sort by has its type, and so has all that a typed stream makes or adds up.
        if self.program.conventions.is_class_based || method == Method::Filter {
            self.note_typed(if callback.is_none() && method == Method::Visit { &elements } else { &results });
        }
        match method {
            Method::Map => self.mapped(call, Some(receiver), &results).into(),
            Method::FlatMap => {
                let (lists, single): (Vec<Value>, Vec<Value>) = results.iter().partition(|value| {
                    matches!(value.origin, Origin::List(_))
                        || value.sdk().is_some_and(|sdk| {
                            matches!(self.surface.form(sdk.shape), Form::List(_) | Form::ToObject(_))
                        })
                });
                let flat = self.elements(&lists.into_iter().collect()).union(&single.into_iter().collect());
                self.mapped(call, None, &flat).into()
            }
            Method::Filter => {
                [Part::Spread(receiver), Part::Filtered].into_iter().for_each(|part| self.add_part(call, part, None));
                Origin::List(call).into()
            }
            Method::Find => {
                let default =
                    callback.filter(|&default| !is_function(self, default)).map(|default| self.values(default));
                elements.union(&default.unwrap_or(Origin::Absent.into()))
            }
            _ => Origin::Unknown.into(),
        }
    }

    /// A map of the elements of `receivers`. The `callbacks` give the key of each, and its value if that is not itself.
    pub(super) fn keyed_by(
        &mut self,
        call: NodeId,
        receiver: NodeId,
        receivers: &Values,
        callbacks: &[NodeId],
    ) -> Values {
        let program = self.program;
        let values = match *callbacks {
            [key] if let Some(&[element]) = program.function(key).map(|it| &it.parameters[..]) => {
                if let Kind::Parameter(it) = program.kind(element) {
                    Some(vec![it.target])
                } else {
                    None
                }
            }
            [_, value] => program.function(value).map(|_| program.returned(value)),
            _ => None,
        };
        let Some(values) = values else {
            self.escape(receiver, Escape::Unknown, receivers);
            return self.call_unknown(call, Escape::Unknown);
        };
        let elements = [self.elements(receivers)];
        let keys = self.call_back(callbacks[0], &elements);
        self.note_typed(&keys);
        callbacks[1..].iter().for_each(|&callback| drop(self.call_back(callback, &elements)));
        values.into_iter().for_each(|value| self.add_part(call, Part::Computed { key: callbacks[0], value }, None));
        self.containers.maps.insert(call);
        Origin::Record(call).into()
    }
}
