//! What class-based languages add: members without `this`, accessors and builders, overloads, `new` without a type.

use super::{Base, Cell, Escape, Flow, Origin, Part, Value, Values};
use crate::migrate::program::engine::surface::{Form, SymbolId};
use crate::migrate::program::model::{Kind, Method, NodeId, Static, Timing, TypeForm};
use crate::schema::Side;

impl<'a> Flow<'a> {
    /// The class around the name `node` that has a member so called, of its own or from the SDK.
    pub(super) fn owner_in_scope(&mut self, node: NodeId) -> Option<NodeId> {
        let (program, name) = (self.program, self.program.text(node));
        let Kind::Name(binding) = *program.kind(node) else { return None };
        let is_local = || binding.is_some_and(|it| program.module(node).globals.get(name) != Some(&it));
        if !program.conventions.is_class_based || program.node(node).is_type || is_local() {
            return None;
        }
        let mut classes = program.ancestors(node).filter(|&outer| matches!(program.kind(outer), Kind::Class { .. }));
        classes.find(|&class| {
            self.declares(class, name) || self.inherited_property(Origin::Instance(class).into(), name).is_some()
        })
    }

    /// The values of the name `node`, if it is a member of a class around it.
    pub(super) fn member_in_scope(&mut self, node: NodeId) -> Option<Values> {
        let (instance, name) = (Value::from(Origin::Instance(self.owner_in_scope(node)?)), self.program.text(node));
        // The call reads the property.
        if self.program.call_of(node).is_some() && self.has_accessor(instance, name, false) {
            return Some(Values::None);
        }
        Some(self.reading(node, |flow| flow.member(&instance.into(), name)))
    }

    /// What `name` is in the SDK's class `symbol`, which is the object of the read under way.
    pub(super) fn static_member(&mut self, symbol: SymbolId, name: &'a str) -> Values {
        let (program, shape) = (self.program, self.surface.symbol(symbol).shape());
        match (program.adapter.static_member(name), self.read_at) {
            (Some(Static::Empty), Some(node)) => self.construct_type(node, symbol),
            (Some(member), _) => Origin::Static(symbol, member).into(),
            // A reference to an accessor is a function that reads the property: `Specs::disk`.
            (None, Some(node)) if program.conventions.has_accessors => {
                let shape = self.surface.symbol(symbol).outputs.or(shape).map(Value::from);
                let Some(object) = shape.filter(|&it| self.has_accessor(it, name, false)) else {
                    return Origin::Unknown.into();
                };
                self.hits.pop();
                let values = self.member(&object.into(), name);
                self.solver.write(Cell::Returns(node), &values);
                Origin::Function(node).into()
            }
            _ => Origin::Unknown.into(),
        }
    }

    /// Whether the method `name` of `receiver` reads a property, or sets one in a builder.
    pub(super) fn has_accessor(&mut self, receiver: Value, name: &'a str, is_setter: bool) -> bool {
        let is_builtin = self.program.adapter.method(name).is_some();
        if !self.program.conventions.has_accessors || matches!(receiver.timing, Timing::Output | Timing::Promise) {
            return false;
        }
        match receiver.origin {
            Origin::Foreign => !is_setter && name == "id",
            Origin::Instance(_) => !is_setter && self.inherited_property(receiver, name).is_some(),
            Origin::Record(made) => is_setter && !is_builtin && !self.containers.maps.contains(&made),
            Origin::Sdk(sdk) => {
                let was_list = sdk.read.is_some() && matches!(self.surface.form(sdk.shape), Form::ToObject(_));
                let is_output = self.surface.shape(sdk.shape).change.side == Side::Output;
                let is_id = name == "id" && self.surface.is_resource(sdk.shape);
                !(is_builtin && (was_list || (is_setter && is_output)))
                    && (is_id || self.property_in(sdk.shape, name).is_some())
            }
            _ => false,
        }
    }

    /// Calls the accessor `name` of `receivers`. A setter gives its builder back.
    pub(super) fn call_accessor(&mut self, call: NodeId, receivers: &Values, name: &'a str) -> Values {
        let (Kind::Call { callee, args }, false) = (self.program.kind(call), receivers.is_empty()) else {
            return Values::None;
        };
        let Some(&first) = args.first() else { return self.reading(call, |flow| flow.member(receivers, name)) };
        self.facts.stores.extend(receivers.iter().filter_map(Value::sdk).map(|sdk| (*callee, sdk.shape, first)));
        self.add_under(call, receivers, name, args);
        receivers.clone()
    }

    /// The node `by` adds `values` to what the records among `owners` have under `key`.
    pub(super) fn add_under(&mut self, by: NodeId, owners: &Values, key: &'a str, values: &[NodeId]) {
        for owner in owners.iter() {
            let Origin::Record(made) = owner.origin else { continue };
            values.iter().for_each(|&value| self.add_part(made, Part::Entry { at: value, key, value }, Some(by)));
        }
    }

    /// The result of `call`, where that is not simply a call of the values of `callee`.
    pub(super) fn call_in_class(&mut self, call: NodeId, callee: NodeId) -> Option<Values> {
        let (program, name) = (self.program, self.program.text(callee));
        match program.kind(callee) {
            Kind::Type(TypeForm::Expected, _) => {
                let Some(ty) = self.expected_type(call) else {
                    self.facts.untyped.insert(call);
                    return Some(self.call_unknown(call, Escape::Unknown));
                };
                let classes = self.follow(ty);
                Some(self.call_each(call, &classes))
            }
            Kind::Name(_) if program.conventions.has_accessors => {
                let instance = Value::from(Origin::Instance(self.owner_in_scope(callee)?));
                self.has_accessor(instance, name, false).then(|| self.call_accessor(call, &instance.into(), name))
            }
            _ => None,
        }
    }

    /// Whether `value`, which `call` calls, is a field that is read by calling it, as those of a record are.
    pub(super) fn is_read_by_call(&self, call: NodeId, value: Value) -> bool {
        let program = self.program;
        let Kind::Call { callee, args } = program.kind(call) else { return false };
        let is_code = matches!(
            value.origin,
            Origin::Function(_) | Origin::Class(_) | Origin::Library(_) | Origin::Symbol(_) | Origin::Static(..)
        );
        let is_named = matches!(program.kind(*callee), Kind::Name(_) | Kind::Member { .. });
        program.conventions.has_accessors && args.is_empty() && is_named && !is_code
    }

    /// Whether the overload `function` takes `count` arguments.
    pub(super) fn takes_arguments(&self, function: NodeId, count: usize) -> bool {
        let program = self.program;
        let Some(function) = program.function(function).filter(|_| program.conventions.is_class_based) else {
            return true;
        };
        let parameters = function.parameters.iter().filter_map(|&it| match program.kind(it) {
            Kind::Parameter(it) => Some((matches!(program.kind(it.target), Kind::Spread(_)), it.default.is_some())),
            _ => None,
        });
        let least = parameters.clone().filter(|&(is_rest, has_default)| !is_rest && !has_default).count();
        least <= count && (count <= function.parameters.len() || parameters.into_iter().any(|(is_rest, _)| is_rest))
    }

    /// The name of the type that the place of `node` is declared with.
    pub(super) fn expected_type(&mut self, node: NodeId) -> Option<NodeId> {
        let (program, parent) = (self.program, self.program.parent(node)?);
        let last_argument = |ty: NodeId| match program.kind(ty) {
            Kind::Type(_, parts) => parts.last().copied(),
            _ => None,
        };
        let ty = match *program.kind(parent) {
            Kind::Define { target, ty, .. } => {
                ty.or_else(|| program.declared_type(target)).or_else(|| self.written_field_type(target))?
            }
            Kind::Field { ty, .. } => ty?,
            Kind::Return(_) => {
                let function = program.function(program.enclosing_function(node)?)?;
                if function.asynchronous { last_argument(function.returns?)? } else { function.returns? }
            }
            Kind::Group(_) | Kind::Conditional { .. } | Kind::Either(..) => self.expected_type(parent)?,
            Kind::List { ty, .. } => last_argument(ty.or_else(|| self.expected_type(parent))?)?,
            Kind::Call { callee, .. } if program.method(callee) == Some(Method::Push) => {
                let Kind::Member { object, .. } = *program.kind(callee) else { return None };
                last_argument(self.written_type_of(object)?)?
            }
            _ => return None,
        };
        if matches!(program.kind(ty), Kind::Type(TypeForm::Optional, _)) { last_argument(ty) } else { Some(ty) }
    }

    /// The type that the variable or the field `name` is declared with, or that its first value is written with.
    fn written_type_of(&mut self, name: NodeId) -> Option<NodeId> {
        let program = self.program;
        let of_value = || match program.kind(program.only_value(name)?) {
            Kind::List { ty, .. } => *ty,
            _ => None,
        };
        program.declared_type(name).or_else(of_value).or_else(|| self.written_field_type(name))
    }

    fn written_field_type(&mut self, place: NodeId) -> Option<NodeId> {
        let program = self.program;
        let (class, name) = match *program.kind(place) {
            Kind::Member { object, name } if matches!(program.kind(object), Kind::This) => {
                (self.class_around(place)?, program.slice(place, name))
            }
            _ => (self.owner_in_scope(place)?, program.text(place)),
        };
        let field = self.family(class).iter().find_map(|&relative| self.declaration(relative, name))?;
        if let Kind::Field { ty, .. } = program.kind(field) { *ty } else { None }
    }

    /// What `new() { ... }` makes, which has the type of its place.
    pub(super) fn record_of_expected_type(&mut self, node: NodeId) -> Values {
        let Some(written) = self.expected_type(node) else { return Origin::Record(node).into() };
        let ty = self.type_of(written);
        match self.declared(ty).base {
            Base::List(_) => Origin::List(node).into(),
            Base::Sdk(_) | Base::Class(_) | Base::Map(_) => self.record(node, Some(written)),
            _ => Origin::Record(node).into(),
        }
    }

    /// The item of the tuple `made` that is called `name`: by its type, by its label or by the name that it is made of.
    pub(super) fn tuple_item(&mut self, tuple: Value, made: NodeId, name: &str) -> Values {
        let program = self.program;
        let labels = match (tuple.ty.map(|ty| &self.declared(ty).base), program.kind(made)) {
            (Some(&Base::Class(class)), _) => self.members(class),
            (_, Kind::List { items, .. }) => items.to_vec(),
            _ => Vec::new(),
        };
        let is_called = |&label: &NodeId| match program.kind(label) {
            Kind::Member { .. } | Kind::Field { .. } => program.key(label) == Some(name),
            _ => program.text(label).split(':').next().map(str::trim) == Some(name),
        };
        self.item(&Value { ty: None, ..tuple }.into(), labels.iter().position(is_called))
    }
}
