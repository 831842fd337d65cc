//! Calls of the program's own functions and classes, and of the SDK.

use rustc_hash::FxHashSet;

use super::{Cell, Escape, Flow, Found, Invocation, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::SymbolId;
use crate::migrate::program::model::{Kind, Meaning, Method, NodeId, Role, Static, Timing};
use crate::schema::RETURN_VALUE;

impl<'a> Flow<'a> {
    /// The functions that the member `node` may be. The methods of the language and of outputs are not among them.
    pub(super) fn callable_member(&mut self, node: NodeId, object: NodeId, name: &'a str) -> Values {
        let owners = self.values(object).iter().copied().filter(|&owner| self.owns(owner, name)).collect();
        self.reading(node, |flow| flow.member(&owners, name))
    }

    fn owns(&mut self, owner: Value, name: &'a str) -> bool {
        let is_method = self.program.adapter.method(name).is_some();
        match owner.origin {
            _ if self.has_accessor(owner, name, false) => false,
            Origin::Function(_) => self.program.conventions.is_class_based,
            Origin::Library(_) => !matches!(self.program.adapter.method(name), Some(Method::Apply | Method::Then)),
            Origin::Unit(_) | Origin::Class(_) => true,
            Origin::Symbol(_) => self.program.adapter.static_member(name).is_some(),
            Origin::Sdk(sdk) => self.surface.method(sdk.shape, name).is_some(),
            Origin::Instance(class) => !is_method || self.field(class, name).is_some(),
            Origin::Record(_) => {
                let (values, entries) = self.entries_under(&owner.into(), name);
                !entries.is_empty()
                    && (!is_method || values.iter().any(|value| matches!(value.origin, Origin::Function(_))))
            }
            _ => false,
        }
    }

    pub(super) fn call(&mut self, call: NodeId, callee: NodeId) -> Values {
        let mut results = Values::None;
        if let Kind::Member { object, name } = *self.program.kind(callee) {
            let name = self.program.slice(callee, name);
            let extensions = self.program.extension_methods(callee);
            let (receivers, owners): (Vec<Value>, Vec<Value>) = self
                .values(object)
                .iter()
                .partition(|&&it| !self.owns(it, name) || (!extensions.is_empty() && self.lacks_member(it, name)));
            if !receivers.is_empty() && (extensions.is_empty() || self.program.adapter.method(name).is_some()) {
                results = self.call_method(call, object, &receivers.iter().copied().collect(), name);
            }
            for &function in extensions.iter().filter(|_| !receivers.is_empty()) {
                results = results.union(&self.enter(call, function, Some(object)));
            }
            if owners.is_empty() {
                return results;
            }
        }
        let special = self.call_in_class(call, callee);
        results.union(&special.unwrap_or_else(|| self.call_each(call, &self.values(callee))))
    }

    fn lacks_member(&mut self, owner: Value, name: &'a str) -> bool {
        matches!(owner.origin, Origin::Instance(class) if !self.declares(class, name))
    }

    pub(super) fn call_each(&mut self, call: NodeId, callees: &Values) -> Values {
        let mut seen = FxHashSet::default();
        callees.iter().fold(Values::None, |results, &callee| match self.is_read_by_call(call, callee) {
            true => results.union(&callee.into()),
            false => results.union(&self.call_one(call, callee.origin, &mut seen)),
        })
    }

    fn call_one(&mut self, call: NodeId, callee: Origin, seen: &mut FxHashSet<NodeId>) -> Values {
        match callee {
            Origin::Absent => Values::None,
            Origin::Function(function) => self.enter(call, function, None),
            Origin::Class(class) | Origin::Instance(class) => {
                let constructors = self.constructors(class);
                constructors.iter().for_each(|&constructor| drop(self.enter(call, constructor, None)));
                if constructors.is_empty() && seen.insert(class) {
                    self.gather_keywords(call, &[]);
                    self.fill_instance(class, call, &self.program.positional(call).collect::<Vec<_>>());
                    for base in self.bases_of(class).iter().filter(|base| !matches!(base.origin, Origin::Library(_))) {
                        self.call_one(call, base.origin, seen);
                    }
                }
                Origin::Instance(class).into()
            }
            Origin::Unit(unit) => {
                let wholes: Vec<Value> =
                    self.wholes(unit).iter().copied().filter(|it| !matches!(it.origin, Origin::Unit(_))).collect();
                wholes.into_iter().fold(Values::None, |all, whole| all.union(&self.call_one(call, whole.origin, seen)))
            }
            Origin::Symbol(symbol) => self.call_sdk(call, symbol, self.surface.symbol(symbol).meaning),
            Origin::Static(symbol, Static::Lookup) => self.call_sdk(call, symbol, Meaning::ResourceLookup),
            Origin::Static(symbol, Static::Call(timing)) => self.call_sdk(call, symbol, Meaning::Function(timing)),
            Origin::Static(symbol, _) => self.call_sdk(call, symbol, Meaning::Arguments),
            Origin::Library(_) => self.call_library(call, callee),
            _ => self.call_unknown(call, Escape::Unknown),
        }
    }

    pub(super) fn call_unknown(&mut self, call: NodeId, how: Escape) -> Values {
        self.program.arguments(call).iter().for_each(|&argument| self.escape(argument, how, &self.values(argument)));
        Origin::Unknown.into()
    }

    /// Makes `call` a record of its keywords, but for those in `taken`.
    pub(super) fn gather_keywords(&mut self, call: NodeId, taken: &[&'a str]) {
        let program = self.program;
        for &argument in program.arguments(call) {
            if matches!(program.kind(argument), Kind::Entry { .. } | Kind::SpreadEntries(_)) {
                self.add_part(call, self.part_of(argument), None);
            }
        }
        taken.iter().for_each(|name| self.add_part(call, Part::Omit(name), None));
    }

    /// What a call or a literal has under `name`, and the node to point at for it.
    pub(super) fn keyword(&mut self, call: NodeId, name: &'a str) -> (NodeId, Values) {
        let program = self.program;
        let written =
            if let Kind::Record { entries, .. } = program.kind(call) { entries } else { program.arguments(call) };
        let mut found = Values::from(Origin::Absent);
        for &argument in written {
            match *program.kind(argument) {
                Kind::Entry { value, .. } if program.key(argument) == Some(name) => return (value, self.follow(value)),
                Kind::SpreadEntries(_) => {
                    let spread = self.values(argument);
                    found = found.union(&self.reading(argument, |flow| {
                        // No edit can rename a key on its way into a parameter.
                        flow.hits.push(Found::Other);
                        flow.member(&spread, name)
                    }));
                }
                _ => {}
            }
        }
        (call, found)
    }

    /// A `receiver` is given as the first argument.
    fn enter(&mut self, call: NodeId, id: NodeId, receiver: Option<NodeId>) -> Values {
        let program = self.program;
        // A reference to an accessor has no function of its own.
        let Some(function) = program.function(id) else { return self.returns(id) };
        if !self.takes_arguments(id, program.arguments(call).len() + usize::from(receiver.is_some())) {
            return Values::None;
        }
        receiver.into_iter().for_each(|receiver| drop(self.follow(receiver)));
        let mut positional: Vec<NodeId> = receiver.into_iter().chain(program.positional(call)).collect();
        let callee = if let Kind::Call { callee, .. } = program.kind(call) { *callee } else { call };
        // `Base.__init__(self, ...)` names its receiver.
        if function.role == Role::Constructor
            && program.key(callee).is_some()
            && program.key(callee) == program.parent(id).and_then(|it| program.key(it))
        {
            positional.drain(..positional.len().min(1));
        }
        let spread = positional.iter().position(|&argument| matches!(program.kind(argument), Kind::Spread(_)));
        let (mut named, mut handed_back) = (Vec::new(), None);
        for (position, &id) in function.parameters.iter().enumerate() {
            let Kind::Parameter(parameter) = program.kind(id) else { continue };
            let later = positional.get(spread.map_or(position, |spread| spread.min(position))..).unwrap_or_default();
            let (at, values) = match program.kind(parameter.target) {
                // A list may stand for all the remaining arguments.
                Kind::Spread(_)
                    if let &[only] = later
                        && program.conventions.is_class_based
                        && !self.values(only).iter().any(|&it| self.is_single(it) || it.origin == Origin::Unknown) =>
                {
                    (only, self.values(only))
                }
                Kind::Spread(_) => {
                    later.iter().for_each(|&argument| self.add_part(callee, self.part_of(argument), None));
                    (call, Origin::List(callee).into())
                }
                Kind::SpreadEntries(_) => {
                    self.gather_keywords(call, &named);
                    (call, Origin::Record(call).into())
                }
                _ if spread.is_some_and(|spread| spread <= position) && later.len() == 1 => {
                    (call, self.item(&self.values(later[0]), spread.map(|spread| position - spread)))
                }
                _ if spread.is_some_and(|spread| spread <= position) => {
                    let each = |flow: &mut Self, argument: NodeId| match flow.part_of(argument) {
                        Part::Spread(_) => flow.elements(&flow.values(argument)),
                        _ => flow.values(argument),
                    };
                    (call, later.iter().fold(Values::None, |all, &argument| all.union(&each(self, argument))))
                }
                _ => {
                    named.push(program.text(parameter.target));
                    later
                        .first()
                        .map(|&argument| (argument, self.values(argument)))
                        .unwrap_or_else(|| self.keyword(call, program.text(parameter.target)))
                }
            };
            let given = self.give(id, at, &values);
            if !function.asynchronous
                && parameter.default.is_none()
                && program.is_all_that_is_returned(parameter.target)
            {
                handed_back = Some(given);
            }
        }
        // Such a caller gets its own argument back, and not those of all callers.
        let Some(given) = handed_back else { return self.result_of(id) };
        self.called.insert(id);
        let Some(ty) = function.returns.map(|ty| self.type_of(ty)) else { return given };
        self.stamp(&given, ty)
    }

    /// Also gives `values` as the parameter `id` has them.
    fn give(&mut self, id: NodeId, at: NodeId, values: &Values) -> Values {
        let Kind::Parameter(parameter) = self.program.kind(id) else { return Values::None };
        let values = self.annotated(at, values, parameter.ty);
        self.solver.write(Cell::Given(id), &values);
        values
    }

    fn result_of(&mut self, id: NodeId) -> Values {
        self.called.insert(id);
        let is_asynchronous = self.program.function(id).is_some_and(|function| function.asynchronous);
        let promised = |value: Value| if value.timing == Timing::Output { value } else { value.at(Timing::Promise) };
        if is_asynchronous { self.returns(id).map(promised) } else { self.returns(id) }
    }

    /// Calls what the node `callback` stands for with values that no expression gives.
    pub(super) fn call_back(&mut self, callback: NodeId, arguments: &[Values]) -> Values {
        let (program, mut results) = (self.program, Values::None);
        for function in self.values(callback).iter() {
            let result = match function.origin {
                Origin::Function(id) => {
                    let parameters = program.function(id).map_or(&[][..], |function| &function.parameters);
                    // A reference to an accessor takes an object.
                    for &object in
                        arguments.iter().take(usize::from(program.function(id).is_none())).flat_map(|it| &**it)
                    {
                        self.note_use(object, Usage::AsObject);
                    }
                    for (position, &parameter) in parameters.iter().enumerate() {
                        self.give(parameter, parameter, arguments.get(position).unwrap_or(&Origin::Unknown.into()));
                    }
                    self.result_of(id)
                }
                Origin::Absent => Values::None,
                origin => self.call_back_library(callback, origin, arguments.first().unwrap_or(&Values::None)),
            };
            results = results.union(&result);
        }
        results
    }

    /// Gives a function arguments that the source does not show. They have whatever type is declared.
    pub(super) fn call_from_outside(&mut self, id: NodeId) {
        self.called.insert(id);
        for &node in self.program.function(id).map_or(&[][..], |function| &function.parameters) {
            let Kind::Parameter(parameter) = self.program.kind(node) else { continue };
            let ty = parameter.ty.map(|ty| self.type_of(ty));
            let values = ty.map_or(Origin::Unknown.into(), |ty| self.stamp(&Origin::Unknown.into(), ty));
            self.solver.write(Cell::Given(node), &values);
        }
    }

    fn call_sdk(&mut self, call: NodeId, id: SymbolId, meaning: Meaning) -> Values {
        let (conventions, outputs) = (self.program.conventions, self.surface.symbol(id).outputs);
        let (position, timing) = match meaning {
            Meaning::Resource => (conventions.inputs_position, Timing::Plain),
            Meaning::ResourceLookup => (conventions.inputs_position + 1, Timing::Plain),
            Meaning::Function(timing) => (conventions.arguments_position, timing),
            Meaning::Arguments | Meaning::Result(_) | Meaning::Type { .. } => {
                // One argument without a keyword is a conversion to the type.
                if let Some(only) = self.program.positional(call).next() {
                    let ty = self.symbol_type(id);
                    return self.declare(only, &self.values(only), ty);
                }
                self.gather_keywords(call, &[]);
                return self.construct_type(call, id);
            }
        };
        if self.surface.symbol(id).inputs.is_none() {
            return self.call_unknown(call, Escape::Package);
        }
        let parameters = self.surface.symbol(id).entry.positional_inputs();
        let options = match parameters[..] {
            [] => self.gather_inputs(call, position),
            _ => self.gather_parameters(call, position, &parameters),
        };
        let invocation = Invocation { options: Some(options), is_complete: meaning != Meaning::ResourceLookup };
        self.facts.invocations.insert((call, id), invocation);
        let result: Values = outputs.map_or(Origin::Unknown.into(), Value::from).at(timing).into();
        // A result that is no object is the one output of its function.
        match outputs.and_then(|outputs| self.surface.find(outputs, RETURN_VALUE)) {
            Some(_) => self.reading(call, |flow| flow.member(&result, RETURN_VALUE)),
            None => result,
        }
    }

    /// As [`Flow::gather_inputs`], for a function that has one of `parameters` for each input, from `position` on.
    fn gather_parameters(&mut self, call: NodeId, position: usize, parameters: &[&'a str]) -> usize {
        for (value, &key) in self.program.positional(call).skip(position).zip(parameters) {
            self.add_part(call, Part::Entry { at: value, key, value }, None);
        }
        self.gather_keywords(call, &[]);
        position + parameters.len()
    }

    /// Makes `call` a record of its inputs, and gives the position of its options.
    pub(super) fn gather_inputs(&mut self, call: NodeId, position: usize) -> usize {
        let program = self.program;
        if program.conventions.is_class_based {
            let named = || ["args", "state"].into_iter().find_map(|name| Some(program.entry(call, name)?.1));
            let inputs = program.positional(call).nth(position).or_else(named);
            inputs.into_iter().for_each(|inputs| self.add_part(call, Part::Spread(inputs), None));
            return position + 1;
        }
        let is_input = |argument: &NodeId| match program.kind(*argument) {
            Kind::Entry { .. } => program
                .key(*argument)
                .is_some_and(|it| it != program.conventions.options_keyword && it != "resource_name"),
            kind => matches!(kind, Kind::SpreadEntries(_)),
        };
        let has_keywords = program.arguments(call).iter().any(is_input);
        let is_spread = |argument: &NodeId| matches!(program.kind(*argument), Kind::Spread(_));
        let positional =
            program.positional(call).take(position).find(is_spread).or(program.positional(call).nth(position));
        // With keywords, what follows the name of a resource is its options.
        if let Some(inputs) = positional.filter(|_| !has_keywords || position == 0) {
            self.add_part(call, Part::Spread(inputs), None);
        }
        for &argument in program.arguments(call) {
            if let (Kind::Entry { value, .. }, Some("args")) = (program.kind(argument), program.key(argument))
                && self
                    .follow(*value)
                    .iter()
                    .any(|value| value.sdk().is_some_and(|sdk| self.surface.shape(sdk.shape).change.pair.old.is_root()))
            {
                self.add_part(call, Part::Spread(*value), None);
            }
        }
        self.gather_keywords(call, &[]);
        // Without keywords in the language, that position is the inputs' alone.
        let is_taken = !program.conventions.has_parameters_for_inputs && positional.is_some_and(|it| !is_spread(&it));
        position + usize::from(is_taken)
    }

    /// `record` makes a value of one of the SDK's types.
    pub(super) fn construct_type(&mut self, record: NodeId, id: SymbolId) -> Values {
        // The state of an existing resource needs no input.
        let symbol = self.surface.symbol(id);
        let is_complete = !(symbol.meaning == Meaning::Arguments && symbol.name.ends_with("State"));
        self.facts.invocations.insert((record, id), Invocation { options: None, is_complete });
        let ty = self.symbol_type(id);
        self.stamp(&Origin::Record(record).into(), ty)
    }
}
