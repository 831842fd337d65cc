//! What the functions of the languages and of Pulumi's core do with values.

use super::{Cell, Escape, Flow, Invocation, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::Symbol;
use crate::migrate::program::model::{Builtin, Kind, Method, NodeId, Scalar, Timing};

pub(super) fn scalar(scalar: Scalar, timing: Timing) -> Values {
    Value::from(Origin::Scalar(scalar)).at(timing).into()
}

pub(super) fn is_sort(name: &str) -> bool {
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
            Builtin::All
                if program.conventions.is_class_based
                    && arguments.len() == 1
                    && first.iter().any(|it| matches!(it.origin, Origin::List(_))) =>
            {
                first.map(|list| list.at(Timing::Output))
            }
            Builtin::List | Builtin::Stream => {
                all_parts(self, Part::Item);
                self.containers.streams.extend((builtin == Builtin::Stream).then_some(call));
                Origin::List(call).into()
            }
            Builtin::Wrap => self.wrap_optional(&first).union(&Origin::Absent.into()),
            Builtin::Run => self.run_program(call),
            Builtin::Functions => self.call_unknown(call, Escape::Package),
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

    fn run_program(&mut self, call: NodeId) -> Values {
        let (program, context) = (self.program, self.library("@pulumi.Context()"));
        let Some(main) = program.positional(call).next() else { return Origin::Unknown.into() };
        self.call_back(main, &[context.into()]);
        for function in self.values(main).iter() {
            let Origin::Function(function) = function.origin else { continue };
            for &exit in program.returns(function) {
                let Kind::Return(outputs) = program.kind(exit) else { continue };
                let written = matches!(program.kind(*outputs), Kind::Record { .. }).then(|| program.entries(*outputs));
                for &output in written.unwrap_or(std::slice::from_ref(outputs)) {
                    let values = self.follow(output);
                    self.escape(output, Escape::Exported, &values);
                }
            }
        }
        Origin::Unknown.into()
    }

    /// The SDK's class that `node` names.
    pub(super) fn class_at(&self, node: NodeId) -> Option<&Symbol<'a>> {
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
        let is_made = !self.program.conventions.is_class_based || self.program.text(call).starts_with("new");
        let makes_resource =
            is_made && name.starts_with(char::is_uppercase) && !path.starts_with("@pulumi.") && !name.ends_with("Args");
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
            Some(Builtin::Defer(timing)) => argument.map(|value| value.at(timing)),
            Some(Builtin::Wrap) => self.wrap_optional(argument).union(&Origin::Absent.into()),
            Some(Builtin::Method(Method::Present)) => self.unwrap_optional(argument),
            Some(Builtin::Method(Method::IsPresent)) => {
                self.note_optional(argument);
                scalar(Scalar::Bool, Timing::Plain)
            }
            Some(Builtin::Method(Method::Stream)) => {
                let elements = self.elements(argument);
                self.containers.streams.insert(callback);
                self.mapped(callback, None, &elements).into()
            }
            Some(Builtin::List) => {
                argument.iter().filter_map(Value::sdk).for_each(|sdk| self.record_usage(sdk, Usage::Wrapped));
                self.add_part(callback, Part::Made, None);
                self.solver.write(Cell::Mapped(callback), argument);
                Origin::List(callback).into()
            }
            Some(Builtin::Inspect) => Origin::Unknown.into(),
            _ => {
                self.escape(callback, Escape::Unknown, argument);
                Origin::Unknown.into()
            }
        }
    }

    /// A `key=` function gets the elements.
    pub(super) fn call_keywords_back(&mut self, call: NodeId, elements: &Values) {
        for &argument in self.program.arguments(call) {
            if self.program.key(argument) == Some("key") && matches!(self.program.kind(argument), Kind::Entry { .. }) {
                let keys = self.call_back(argument, std::slice::from_ref(elements));
                self.note_typed(&keys);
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
}
