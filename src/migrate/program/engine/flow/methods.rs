//! What the methods of the languages' own lists and maps, and of outputs, do with values.

use super::builtins::{is_sort, scalar};
use super::eval::awaited;
use super::{Cell, Escape, Flow, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::Form;
use crate::migrate::program::model::{Kind, Method, NodeId, Scalar, Timing};

impl<'a> Flow<'a> {
    pub(super) fn call_method(&mut self, call: NodeId, receiver: NodeId, receivers: &Values, name: &'a str) -> Values {
        let arguments: Vec<NodeId> = self.program.positional(call).collect();
        let (accessed, others): (Vec<Value>, Vec<Value>) =
            receivers.iter().partition(|&&it| self.has_accessor(it, name, !arguments.is_empty()));
        if !accessed.is_empty() {
            let results = self.call_accessor(call, &accessed.into_iter().collect(), name);
            let others = Values::from_iter(others).without_absent();
            return if others.is_empty() {
                results
            } else {
                results.union(&self.call_method(call, receiver, &others, name))
            };
        }
        // What is left after a removal is not followed, so that counts as any other unknown method.
        let method = self.program.adapter.method(name).filter(|&method| method != Method::Remove);
        if !matches!(method, Some(Method::Apply | Method::Then | Method::Same | Method::ToOutput | Method::Present)) {
            self.need(receiver, receivers);
        }
        if let Some(method) = method {
            let callback = arguments.first().copied();
            // What is only made text is the same text in either type, unless a format or a radix is given.
            let is_plain_text = || name.eq_ignore_ascii_case("toString") && !self.has_scalar(callback);
            if matches!(method, Method::Gives(_)) && !is_plain_text() {
                self.escape(receiver, Escape::Operand, receivers);
            }
            if matches!(method, Method::Gives(Scalar::Bool | Scalar::Number)) || is_sort(name) {
                self.note_typed_elements(receivers);
            }
            // A library's object may have a method of the same name, which takes the data as an argument.
            let takes_callback = method.visits_elements() || method == Method::Get;
            if takes_callback && receivers.iter().any(|value| value.origin == Origin::Unknown && value.ty.is_none()) {
                for &argument in arguments.iter().take(1) {
                    let data = self
                        .values(argument)
                        .iter()
                        .copied()
                        .filter(|value| !matches!(value.origin, Origin::Function(_)))
                        .collect();
                    self.escape(argument, Escape::Unknown, &data);
                }
            }
            return self.method(call, receiver, receivers, method, &arguments);
        }
        // Where outputs do not lift their properties, a method reads each.
        let (accessed, others): (Vec<Value>, Vec<Value>) =
            receivers.iter().filter(|it| !it.is_absent()).partition(|value| {
                arguments.is_empty() && value.sdk().is_some_and(|sdk| self.property_in(sdk.shape, name).is_some())
            });
        let read = self.reading(call, |flow| flow.member(&accessed.into_iter().collect(), name));
        if others.is_empty() {
            return read;
        }
        // A resource's own methods are the provider's business.
        let is_resource = |value: &Value| {
            value.origin == Origin::Foreign || value.sdk().is_some_and(|sdk| self.surface.is_resource(sdk.shape))
        };
        let how = if others.iter().all(is_resource) { Escape::Package } else { Escape::Unknown };
        self.escape(receiver, how, &others.into_iter().collect());
        read.union(&self.call_unknown(call, how))
    }

    fn has_scalar(&self, argument: Option<NodeId>) -> bool {
        argument.is_some_and(|node| self.values(node).iter().any(|&value| self.scalar_of(value).is_some()))
    }

    pub(super) fn method(
        &mut self,
        call: NodeId,
        receiver: NodeId,
        receivers: &Values,
        method: Method,
        arguments: &[NodeId],
    ) -> Values {
        let callback = arguments.first().copied();
        match method {
            Method::Apply => {
                let result = callback
                    .map(|callback| self.call_back(callback, &[receivers.map(|value| value.at(Timing::Resolved))]));
                result.unwrap_or_default().map(|value| value.at(Timing::Output))
            }
            Method::Then => {
                let result = callback.map(|callback| self.call_back(callback, &[receivers.map(awaited)]));
                result.unwrap_or_default().map(|value| value.at(Timing::Promise))
            }
            Method::ToOutput => receivers.map(|value| value.present().at(Timing::Output)),
            Method::Present => self.unwrap_optional(receivers),
            Method::OrElse => self.or_else(receivers, callback),
            Method::IfPresent => self.over_content(receivers, method, callback),
            Method::IsPresent | Method::IsEmpty => {
                for sdk in receivers.iter().filter_map(Value::sdk) {
                    if method == Method::IsPresent && matches!(self.surface.form(sdk.shape), Form::ToObject(_)) {
                        self.record_usage(sdk, Usage::Tested);
                    }
                }
                // What was always there may be a string or a list, which is empty in another sense.
                let is_wrapper = |it: &Value| method == Method::IsPresent || it.sdk().is_some_and(|sdk| !sdk.loosened);
                self.note_optional(&receivers.iter().copied().filter(is_wrapper).collect());
                scalar(Scalar::Bool, Timing::Plain)
            }
            Method::Stream | Method::Copy => self.copy(call, receiver, receivers, method, callback),
            Method::ToMap => self.keyed_by(call, receiver, receivers, arguments),
            Method::First if callback.is_some() => {
                self.over_elements(call, receiver, receivers, Method::Find, callback).without_absent()
            }
            Method::First => self.item(receivers, None).without_absent(),
            Method::Part(position) => {
                let is_tuple = |it: &&Value| matches!(it.origin, Origin::List(_) | Origin::Pair(_) | Origin::Zipped(_));
                let (tuples, others): (Vec<&Value>, Vec<&Value>) = receivers.iter().partition(is_tuple);
                let others: Values = others.into_iter().copied().collect();
                let rest =
                    if position == 1 { self.unwrap_optional(&others) } else { others.map(|_| Origin::Unknown.into()) };
                self.item(&tuples.into_iter().copied().collect(), Some(position)).union(&rest)
            }
            Method::Map | Method::FlatMap | Method::Filter if receivers.iter().any(|&it| self.is_wrapper(it)) => {
                let (wrapped, streams): (Vec<Value>, Vec<Value>) =
                    receivers.iter().partition(|&&it| self.is_wrapper(it));
                let results = self.over_content(&wrapped.into_iter().collect(), method, callback);
                match streams.is_empty() {
                    true => results,
                    false => {
                        results.union(&self.method(call, receiver, &streams.into_iter().collect(), method, arguments))
                    }
                }
            }
            Method::Same => {
                let callback = callback.filter(|_| !self.has_scalar(callback));
                let fallback = callback.map(|callback| self.call_back(callback, &[])).unwrap_or_default();
                let elements = self.program.arguments(call).len() > arguments.len();
                let elements = if elements { self.elements(receivers) } else { Values::None };
                self.call_keywords_back(call, &elements);
                receivers.map(Value::present).union(&fallback.map(|value| value.at(receivers.timing())))
            }
            Method::Map | Method::FlatMap | Method::Visit | Method::Filter | Method::Find => {
                self.over_elements(call, receiver, receivers, method, callback)
            }
            Method::Reorder => {
                let elements = self.elements(receivers);
                self.call_keywords_back(call, &elements);
                self.over_elements(call, receiver, receivers, Method::Filter, callback)
            }
            Method::Remove => self.call_unknown(call, Escape::Unknown),
            Method::Get => {
                if callback.is_none() && self.program.conventions.unwraps_optionals() {
                    return self.unwrap_optional(receivers);
                }
                let Some(key) = callback else { return receivers.map(|value| value.at(Timing::Resolved)) };
                let found = self.reading(call, |flow| flow.index(receiver, receivers, key));
                if self.program.conventions.is_statically_typed() && arguments.len() == 1 {
                    return found.without_absent();
                }
                arguments.get(1).map_or(found.clone(), |&default| found.without_absent().union(&self.values(default)))
            }
            Method::Concat => {
                self.elements(receivers);
                self.add_part(call, Part::Spread(receiver), None);
                for &argument in arguments {
                    for &value in self.values(argument).iter() {
                        let part = if self.is_single(value) { Part::Item(argument) } else { Part::Spread(argument) };
                        self.add_part(call, part, None);
                    }
                }
                Origin::List(call).into()
            }
            Method::Push
                if arguments.len() == 2 && receivers.iter().any(|it| matches!(it.origin, Origin::Record(_))) =>
            {
                self.method(call, receiver, receivers, Method::Set, arguments)
            }
            Method::Push => {
                self.add_to_implied_list(call, receiver, arguments);
                arguments.iter().for_each(|&argument| self.add_to(call, receivers, self.part_of(argument)));
                Origin::Unknown.into()
            }
            Method::Extend => {
                self.add_to_implied_list(call, receiver, arguments);
                for &argument in self.program.arguments(call) {
                    let part = if let Part::Item(source) = self.part_of(argument) {
                        Part::Spread(source)
                    } else {
                        self.part_of(argument)
                    };
                    self.add_to(call, receivers, part);
                }
                Origin::Absent.into()
            }
            Method::Set => {
                let &[key, value] = arguments else { return self.call_unknown(call, Escape::Unknown) };
                let written = self.program.key(key).filter(|_| matches!(self.program.kind(key), Kind::Text(_)));
                let part =
                    written.map_or(Part::Computed { key, value }, |name| Part::Entry { at: key, key: name, value });
                self.add_to(call, receivers, part);
                match self.program.parent_kind(call) {
                    Some(Kind::Block(_)) => Values::None,
                    _ => self.reading(call, |flow| flow.index(receiver, receivers, key)).without_absent(),
                }
            }
            Method::Keys | Method::Values | Method::Pairs => {
                let contents = self.contents(receiver, receivers);
                let elements = match method {
                    Method::Keys => scalar(Scalar::Text, Timing::Plain),
                    Method::Values => contents,
                    _ => Origin::Pair(receiver).into(),
                };
                let is_list = receivers.iter().all(|value| matches!(value.origin, Origin::List(_)));
                self.mapped(call, is_list.then_some(receiver), &elements).into()
            }
            Method::Length => {
                if callback.is_some() && self.program.conventions.is_class_based {
                    self.over_elements(call, receiver, receivers, Method::Visit, callback);
                }
                receivers.iter().for_each(|&list| self.note_use(list, Usage::AsList));
                scalar(Scalar::Number, Timing::Plain)
            }
            Method::Gives(result) => {
                self.call_unknown(call, Escape::Operand);
                scalar(result, Timing::Plain)
            }
            Method::Format => {
                arguments.iter().for_each(|&joined| self.note_typed_elements(&self.values(joined)));
                self.note_formatted(self.program.arguments(call));
                scalar(Scalar::Text, Timing::Plain)
            }
            Method::Reduce => {
                let (Some(callback), elements) = (callback, self.elements(receivers)) else {
                    return Origin::Unknown.into();
                };
                let start = arguments.get(1).map_or_else(|| elements.clone(), |&start| self.values(start));
                let so_far = start.union(&self.solver.read(Cell::Mapped(call)));
                let result =
                    self.call_back(callback, &[so_far.clone(), elements, scalar(Scalar::Number, Timing::Plain)]);
                self.solver.write(Cell::Mapped(call), &result);
                so_far.union(&result)
            }
            Method::Inspect => Origin::Unknown.into(),
            // A component's outputs hold a resource as a reference.
            Method::Export if receivers.iter().all(|value| matches!(value.origin, Origin::Instance(_))) => {
                self.call_unknown(call, Escape::Package)
            }
            Method::Export => self.call_unknown(call, Escape::Exported),
            Method::Id => receivers.map(|it| Value::from(Origin::Id(it.sdk().map(|sdk| sdk.shape))).at(Timing::Output)),
            // A library's object may have a method of this name that does anything.
            Method::Merge if receivers.iter().all(|it| !matches!(it.origin, Origin::Record(_))) => {
                self.call_unknown(call, Escape::Unknown)
            }
            Method::Merge => {
                let parts = [receiver].into_iter().chain(arguments.iter().copied());
                parts.for_each(|part| self.add_part(call, Part::Spread(part), None));
                Origin::Record(call).into()
            }
            Method::AsType => {
                let outputs = callback.and_then(|class| self.class_at(class)).and_then(|class| class.outputs);
                let known = |shape| Value { settled: true, ..Value::from(shape).at(Timing::Resolved) };
                outputs.map_or(Origin::Unknown.into(), known).into()
            }
        }
    }

    /// The plain member `node` of `objects`, which is called `name`, where that may be one of the language's own.
    pub(super) fn member_or_property(
        &mut self,
        node: NodeId,
        object: NodeId,
        objects: &Values,
        name: &'a str,
    ) -> Values {
        let program = self.program;
        let is_property = |method: &Method| {
            matches!(method, Method::Part(_) | Method::Present | Method::IsPresent | Method::Keys | Method::Values)
        };
        let Some(method) = program.adapter.method(name).filter(is_property) else {
            return self.reading(node, |flow| flow.member(objects, name));
        };
        let (own, others): (Vec<Value>, Vec<Value>) = objects.iter().partition(|it| match it.origin {
            _ if it.timing == Timing::Promise => false,
            Origin::Sdk(sdk) => self.property_in(sdk.shape, name).is_some(),
            Origin::Record(made) => !self.containers.maps.contains(&made),
            Origin::List(_) | Origin::Pair(_) | Origin::Zipped(_) | Origin::Scalar(_) | Origin::Literal(_) => false,
            _ => true,
        });
        let found = self.reading(node, |flow| flow.member(&own.into_iter().collect(), name)).without_absent();
        if others.is_empty() {
            return found;
        }
        found.union(&self.method(node, object, &others.into_iter().collect(), method, &[]))
    }

    /// A method that is handed on, as in `each(list.add)`, changes its receiver out of sight.
    pub(super) fn note_method_as_value(&mut self, node: NodeId, object: NodeId, objects: &Values) {
        let is_container = |value: &Value| match value.origin {
            Origin::Record(made) => self.containers.maps.contains(&made),
            origin => matches!(origin, Origin::List(_)),
        };
        if objects.iter().any(is_container) && self.program.method(node).is_some_and(Method::changes_receiver) {
            self.escape(object, Escape::Unknown, &objects.iter().copied().filter(is_container).collect());
        }
    }

    /// `receiver` may be a list that its record makes when it is first asked for.
    fn add_to_implied_list(&mut self, call: NodeId, receiver: NodeId, values: &[NodeId]) {
        let program = self.program;
        if let (&Kind::Member { object, name }, true) =
            (program.kind(receiver), program.conventions.lists_take_elements)
        {
            let is_implied = |flow: &Self, it: &Value| {
                matches!(it.origin, Origin::Record(_))
                    && it.ty.is_none()
                    && flow.values(receiver).iter().any(Value::is_absent)
            };
            let owners = self.follow(object).iter().copied().filter(|it| is_implied(self, it)).collect();
            self.add_under(call, &owners, program.slice(receiver, name), values);
        }
    }
}
