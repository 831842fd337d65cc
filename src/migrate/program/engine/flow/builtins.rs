//! What the functions and methods of the languages and of Pulumi's core do with values.

use super::eval::awaited;
use super::{Cell, Escape, Flow, Invocation, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::{Form, Symbol};
use crate::migrate::program::model::{Builtin, Kind, Method, NodeId, Scalar, Timing};

fn scalar(scalar: Scalar, timing: Timing) -> Values {
    Value::from(Origin::Scalar(scalar)).at(timing).into()
}

fn is_sort(name: &str) -> bool {
    name.to_ascii_lowercase().contains("sort")
}

impl<'a> Flow<'a> {
    pub(super) fn call_library(&mut self, call: NodeId, callee: Origin) -> Values {
        let (program, path) = (self.program, self.path_of(callee).unwrap_or_default());
        let Some(builtin) = self.builtin_of(callee) else { return self.call_package(call, &path) };
        let arguments: Vec<NodeId> = program.positional(call).collect();
        let first = arguments.first().map(|&first| self.values(first)).unwrap_or_default();
        arguments.iter().for_each(|&argument| self.note_taken(&path, &self.values(argument)));
        let all_parts = |flow: &mut Self, part: fn(NodeId) -> Part<'a>| {
            for &argument in &arguments {
                let spread = matches!(program.kind(argument), Kind::Spread(_));
                flow.add_part(call, if spread { Part::Spread(argument) } else { part(argument) }, None);
            }
        };
        match builtin {
            Builtin::Partial => self.call_unknown(call, Escape::Unknown),
            Builtin::Same => match arguments[..] {
                [ty, value] if matches!(program.kind(ty), Kind::Name(_) | Kind::Member { .. } | Kind::Index { .. }) => {
                    self.annotated(value, &self.values(value), Some(ty))
                }
                _ => arguments.last().map(|&last| self.values(last)).unwrap_or_default(),
            },
            Builtin::Defer(timing) => {
                first.map(|value| Value { settled: timing == Timing::Promise, ..value.at(timing) })
            }
            Builtin::All if arguments.is_empty() => {
                self.gather_keywords(call, &[]);
                Value::from(Origin::Record(call)).at(Timing::Output).into()
            }
            Builtin::All => {
                all_parts(self, Part::Item);
                Value::from(Origin::List(call)).at(Timing::Output).into()
            }
            Builtin::Assign
                if arguments.first().is_some_and(|&it| !matches!(program.kind(it), Kind::Record { .. })) =>
            {
                arguments[1..].iter().for_each(|&source| self.add_to(call, &first, Part::Spread(source)));
                first
            }
            Builtin::Merge | Builtin::Assign | Builtin::FromPairs => {
                all_parts(self, Part::Spread);
                self.gather_keywords(call, &[]);
                let pairs = self.elements_of_literals(&first);
                let keys = self.item(&pairs, Some(0));
                self.note_typed(&keys);
                if builtin == Builtin::FromPairs {
                    self.containers.maps.insert(call);
                }
                Origin::Record(call).into()
            }
            Builtin::Option(key) => {
                arguments
                    .first()
                    .into_iter()
                    .for_each(|&value| self.add_part(call, Part::Entry { at: call, key, value }, None));
                Origin::Record(call).into()
            }
            Builtin::Collect => match arguments[..] {
                [source, callback] => {
                    let elements = self.iterate(source, &first);
                    let made = self.call_back(callback, &[elements, scalar(Scalar::Number, Timing::Plain)]);
                    self.mapped(call, Some(source), &made).into()
                }
                _ => {
                    if is_sort(&path) {
                        self.note_typed_elements(&first);
                    }
                    all_parts(self, Part::Spread);
                    let elements = arguments.first().map(|&source| self.iterate(source, &first)).unwrap_or_default();
                    self.call_keywords_back(call, &elements);
                    Origin::List(call).into()
                }
            },
            Builtin::Pick => {
                let candidates = match arguments[..] {
                    [source] => self.iterate(source, &first),
                    _ => arguments.iter().fold(Values::None, |all, &one| all.union(&self.values(one))),
                };
                self.note_typed(&candidates);
                self.call_keywords_back(call, &candidates);
                let default = program.arguments(call).iter().find_map(|&it| match program.kind(it) {
                    Kind::Entry { value, .. } if program.key(it) == Some("default") => Some(*value),
                    _ => None,
                });
                default.map_or(candidates.clone(), |default| candidates.union(&self.follow(default)))
            }
            Builtin::Append => {
                for (position, &argument) in arguments.iter().enumerate() {
                    self.add_part(
                        call,
                        if position == 0 { Part::Spread(argument) } else { self.part_of(argument) },
                        None,
                    );
                }
                first.map(|list| Value { origin: Origin::List(call), ..list }).union(&Origin::List(call).into())
            }
            Builtin::Method(method) => match arguments.split_first() {
                Some((&receiver, rest)) => self.method(call, receiver, &first, method, rest),
                None => Origin::Unknown.into(),
            },
            Builtin::Zip => {
                arguments.iter().for_each(|&source| drop(self.elements(&self.values(source))));
                self.mapped(call, arguments.first().copied(), &Origin::Zipped(call).into()).into()
            }
            Builtin::Convert(to) => {
                self.note_formatted(if to == Scalar::Text { &arguments } else { &[] });
                scalar(to, Timing::Plain)
            }
            Builtin::Format(timing) => {
                self.note_formatted(program.arguments(call));
                scalar(Scalar::Text, timing)
            }
            Builtin::Serialise(timing) => {
                self.call_unknown(call, Escape::Serialised);
                scalar(Scalar::Text, timing)
            }
            Builtin::Export => self.call_unknown(call, Escape::Exported),
            Builtin::Instance => self.library(&format!("{path}()")).into(),
            Builtin::Settings => {
                let namespace = arguments.iter().find_map(|&it| self.text_of(*self.values(it).first()?));
                let ty = namespace.and_then(|name| self.surface.settings(name)).map(|shape| self.shape_type(shape));
                Value { ty, ..self.library(&format!("{path}()")).into() }.into()
            }
            Builtin::Policy => {
                let &[class, callback] = &arguments[..] else { return self.call_unknown(call, Escape::Package) };
                let inputs = self.class_at(class).and_then(|class| class.inputs);
                let inputs = inputs.map_or(Origin::Unknown.into(), Value::from).at(Timing::Resolved);
                self.call_back(callback, &[inputs.into()]);
                Origin::Unknown.into()
            }
            Builtin::Reference => {
                self.call_unknown(call, Escape::Package);
                first
            }
            Builtin::Setting { ty, optional, timing } => {
                let value = Value::from(ty.map_or(Origin::Unknown, Origin::Scalar)).at(timing);
                [value].into_iter().chain(optional.then(|| Value::from(Origin::Absent).at(timing))).collect()
            }
            Builtin::CustomResource => self.custom_resource(call),
            Builtin::Inspect => Origin::Unknown.into(),
            Builtin::Classify => {
                self.note_typed(&first);
                Origin::Unknown.into()
            }
            Builtin::Type(_) | Builtin::Generic(_) => first,
        }
    }

    /// The SDK's class that `node` names.
    fn class_at(&self, node: NodeId) -> Option<&Symbol<'a>> {
        let symbol = |value: &Value| if let Origin::Symbol(id) = value.origin { Some(id) } else { None };
        self.values(node).iter().find_map(symbol).map(|id| self.surface.symbol(id))
    }

    /// The builtin at `path` may take only the type that `values` had before.
    fn note_taken(&mut self, path: &str, values: &Values) {
        for sdk in values.iter().filter_map(Value::sdk) {
            if self.surface.conversion(sdk.shape).is_some_and(|(old, _)| self.program.adapter.takes(path) == Some(old))
            {
                self.record_usage(sdk, Usage::Typed);
            }
        }
    }

    /// A call of a library about which nothing is known.
    fn call_package(&mut self, call: NodeId, path: &str) -> Values {
        if !path.starts_with('@') {
            return self.call_unknown(call, Escape::Unknown);
        }
        let name = path.rsplit('.').next().unwrap_or_default();
        if self.surface.family_at(path).is_some() {
            self.facts.unmatched.insert(call);
        }
        let unknown = self.call_unknown(call, Escape::Package);
        let makes_resource =
            name.starts_with(char::is_uppercase) && !path.starts_with("@pulumi.") && !name.ends_with("Args");
        if makes_resource { Origin::Foreign.into() } else { unknown }
    }

    /// The function `callee` of a library is called back with `argument`.
    pub(super) fn call_back_library(&mut self, callback: NodeId, callee: Origin, argument: &Values) -> Values {
        self.note_taken(&self.path_of(callee).unwrap_or_default(), argument);
        match self.builtin_of(callee) {
            Some(Builtin::Convert(to)) => scalar(to, Timing::Plain),
            Some(Builtin::Format(timing)) => scalar(Scalar::Text, timing),
            Some(Builtin::Serialise(timing)) => {
                self.escape(callback, Escape::Serialised, argument);
                scalar(Scalar::Text, timing)
            }
            Some(Builtin::Method(Method::Length)) => {
                argument.iter().for_each(|&list| self.note_use(list, Usage::AsList));
                scalar(Scalar::Number, Timing::Plain)
            }
            Some(Builtin::Inspect) => Origin::Unknown.into(),
            _ => {
                self.escape(callback, Escape::Unknown, argument);
                Origin::Unknown.into()
            }
        }
    }

    /// A `key=` function gets the elements.
    fn call_keywords_back(&mut self, call: NodeId, elements: &Values) {
        for &argument in self.program.arguments(call) {
            if self.program.key(argument) == Some("key") && matches!(self.program.kind(argument), Kind::Entry { .. }) {
                self.call_back(argument, std::slice::from_ref(elements));
            }
        }
    }

    fn custom_resource(&mut self, call: NodeId) -> Values {
        let position = self.gather_inputs(call, self.program.conventions.inputs_position);
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|name| self.literal_input(call, name).and_then(|it| self.program.key(it)));
        if let (Some(api_version), Some(kind), None) =
            (api_version, kind, self.facts.custom_resources.get(&call).copied().flatten())
        {
            let symbol = self.surface.look_up_kind(api_version, kind);
            self.facts.custom_resources.insert(call, symbol);
        }
        let Some(symbol) = self.facts.custom_resources.get(&call).copied().flatten() else {
            if api_version.is_none() || kind.is_none() {
                self.facts.custom_resources.insert(call, None);
            } else {
                self.facts.custom_resources.remove(&call);
                self.call_unknown(call, Escape::Package);
            }
            return Values::None;
        };
        self.facts.invocations.insert((call, symbol), Invocation { options: Some(position), is_complete: true });
        self.surface.symbol(symbol).outputs.map_or(Origin::Unknown.into(), Value::from).into()
    }

    /// The one string literal that `call` is given as the input `name`.
    pub fn literal_input(&mut self, call: NodeId, name: &'a str) -> Option<NodeId> {
        let spelled = self.program.adapter.property(name);
        let keys = self
            .parts(call)
            .into_iter()
            .filter_map(|(part, _)| if let Part::Entry { key, .. } = part { Some(key) } else { None });
        let key = keys.into_iter().find(|key| *key == spelled).unwrap_or(name);
        let values = self.member(&Origin::Record(call).into(), key).without_absent();
        match values[..] {
            [Value { origin: Origin::Literal(text), .. }] => Some(text),
            _ => None,
        }
    }

    pub(super) fn call_method(&mut self, call: NodeId, receiver: NodeId, receivers: &Values, name: &'a str) -> Values {
        let arguments: Vec<NodeId> = self.program.positional(call).collect();
        // What is left after a removal is not followed, so that counts as any other unknown method.
        let method = self.program.adapter.method(name).filter(|&method| method != Method::Remove);
        if !matches!(method, Some(Method::Apply | Method::Then | Method::Same | Method::ToOutput | Method::Present)) {
            self.need(receiver, receivers);
        }
        if let Some(method) = method {
            // What is only made text is the same text in either type.
            if matches!(method, Method::Gives(_)) && name != "toString" {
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

    fn mapped(&mut self, call: NodeId, over: Option<NodeId>, elements: &Values) -> Value {
        self.add_part(call, Part::Mapped(over), None);
        self.solver.write(Cell::Mapped(call), elements);
        Origin::List(call).into()
    }

    fn method(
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
            Method::Present => receivers.without_absent(),
            Method::Same => {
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
                let Some(key) = callback else { return receivers.map(|value| value.at(Timing::Resolved)) };
                let found = self.reading(call, |flow| flow.index(receiver, receivers, key));
                if self.program.conventions.is_statically_typed() {
                    return found.without_absent();
                }
                arguments.get(1).map_or(found.clone(), |&default| found.without_absent().union(&self.values(default)))
            }
            Method::Concat => {
                self.elements(receivers);
                self.add_part(call, Part::Spread(receiver), None);
                for &argument in arguments {
                    for value in self.values(argument).iter() {
                        let is_single = matches!(
                            value.origin,
                            Origin::Record(_)
                                | Origin::Instance(_)
                                | Origin::Id(_)
                                | Origin::Literal(_)
                                | Origin::Scalar(_)
                        ) || value.sdk().is_some_and(|sdk| {
                            !matches!(self.surface.form(sdk.shape), Form::List(_) | Form::ToObject(_))
                        });
                        self.add_part(
                            call,
                            if is_single { Part::Item(argument) } else { Part::Spread(argument) },
                            None,
                        );
                    }
                }
                Origin::List(call).into()
            }
            Method::Push => {
                arguments.iter().for_each(|&argument| self.add_to(call, receivers, self.part_of(argument)));
                Origin::Unknown.into()
            }
            Method::Extend => {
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

    fn over_elements(
        &mut self,
        call: NodeId,
        receiver: NodeId,
        receivers: &Values,
        method: Method,
        callback: Option<NodeId>,
    ) -> Values {
        receivers.iter().for_each(|&list| self.note_use(list, Usage::AsList));
        let (maps, lists): (Vec<Value>, Vec<Value>) =
            receivers.iter().partition(|value| matches!(value.origin, Origin::Record(_)));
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
            Some(callback) if is_function(self, callback) => {
                self.call_back(callback, &[elements.clone(), second, receivers.clone()])
            }
            _ => Values::None,
        };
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
}
