//! What annotations say, and what that adds to the values that pass them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::access::is_id;
use super::names::Denoted;
use super::{Flow, Origin, TypeId, Usage, Value, Values};
use crate::migrate::program::engine::surface::{Form, ShapeId, SymbolId};
use crate::migrate::program::model::{Builtin, Generic, Kind, Meaning, NodeId, Scalar, Static, Timing, TypeForm};

const ANY: TypeId = TypeId(0);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Base {
    #[default]
    Any,
    Absent,
    Scalar(Scalar),
    /// Any resource. What holds one by this type only refers to it.
    Reference,
    /// One of the SDK's object types. It changes with the SDK, so what is given to it has to be migrated.
    Sdk(ShapeId),
    List(TypeId),
    Map(TypeId),
    /// A class or an interface of the program.
    Class(NodeId),
    /// Has the fields of all these.
    Several(Rc<[TypeId]>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Declared {
    pub base: Base,
    /// `None` where the annotation does not say.
    pub timing: Option<Timing>,
    pub optional: bool,
}

pub(super) struct Types {
    all: Vec<Declared>,
    ids: FxHashMap<Declared, TypeId>,
    written: FxHashMap<NodeId, TypeId>,
}

impl Default for Types {
    fn default() -> Types {
        let ids = [(Declared::default(), ANY)].into_iter().collect();
        Types { all: vec![Declared::default()], ids, written: FxHashMap::default() }
    }
}

impl<'a> Flow<'a> {
    pub fn declared(&self, ty: TypeId) -> &Declared {
        &self.types.all[ty.0 as usize]
    }

    /// What is left of the annotation of `value` inside all lists and maps.
    pub fn innermost_type(&self, value: Value) -> Option<TypeId> {
        let element = |&ty: &TypeId| match self.declared(ty).base {
            Base::List(element) | Base::Map(element) => Some(element),
            _ => None,
        };
        std::iter::successors(value.ty, element).last()
    }

    fn intern(&mut self, declared: Declared) -> TypeId {
        let Types { all, ids, .. } = &mut self.types;
        *ids.entry(declared).or_insert_with_key(|declared| {
            all.push(declared.clone());
            TypeId(all.len() as u32 - 1)
        })
    }

    fn plain_type(&mut self, base: Base) -> TypeId {
        self.intern(Declared { base, ..Declared::default() })
    }

    fn changed_type(&mut self, ty: TypeId, change: impl FnOnce(&mut Declared)) -> TypeId {
        let mut declared = self.declared(ty).clone();
        change(&mut declared);
        self.intern(declared)
    }

    pub fn type_of(&mut self, node: NodeId) -> TypeId {
        if let Some(&known) = self.types.written.get(&node) {
            return known;
        }
        // An alias may mention itself.
        self.types.written.insert(node, ANY);
        let ty = self.read_type(node);
        self.types.written.insert(node, ty);
        ty
    }

    fn read_type(&mut self, node: NodeId) -> TypeId {
        let base = match self.program.kind(node) {
            Kind::Type(TypeForm::Text, _) | Kind::Text(_) => Base::Scalar(Scalar::Text),
            Kind::Type(TypeForm::Number, _) => Base::Scalar(Scalar::Number),
            Kind::Type(TypeForm::Bool, _) => Base::Scalar(Scalar::Bool),
            Kind::Type(TypeForm::Absent, _) | Kind::Absent => Base::Absent,
            Kind::Type(TypeForm::List, parts) => return self.apply(Generic::List, parts),
            Kind::Type(TypeForm::Map, parts) => return self.apply(Generic::Map, parts),
            Kind::Type(TypeForm::Optional, parts) => return self.apply(Generic::Optional, parts),
            Kind::Type(TypeForm::Union, parts) => return self.apply(Generic::Union, parts),
            Kind::Type(TypeForm::Applied, parts) if !parts.is_empty() => return self.applied(parts[0], &parts[1..]),
            Kind::Index { object, index } => return self.applied(*object, &[*index]),
            Kind::Class { .. } => Base::Class(node),
            Kind::Member { object, name }
                if self.program.adapter.static_member(self.program.slice(node, *name)) == Some(Static::Builder)
                    && let Some(symbol) = self.symbol_named(*object) =>
            {
                return self.symbol_type(symbol);
            }
            Kind::Name(_) | Kind::Member { .. } => match self.denote(node) {
                Denoted::Node(definition) => return self.type_of(definition),
                Denoted::Outside(Origin::Symbol(symbol)) => return self.symbol_type(symbol),
                Denoted::Outside(origin) => match self.builtin_of(origin) {
                    Some(Builtin::Type(scalar)) => Base::Scalar(scalar),
                    Some(Builtin::Reference) => Base::Reference,
                    Some(Builtin::Generic(generic)) => return self.apply(generic, &[]),
                    _ => Base::Any,
                },
            },
            _ => Base::Any,
        };
        self.plain_type(base)
    }

    fn applied(&mut self, name: NodeId, arguments: &[NodeId]) -> TypeId {
        if let Denoted::Outside(origin) = self.denote(name)
            && let Some(Builtin::Generic(generic)) = self.builtin_of(origin)
        {
            return self.apply(generic, arguments);
        }
        let ty = self.type_of(name);
        match (self.declared(ty).base.clone(), arguments.first().and_then(|&key| self.program.key(key))) {
            (Base::Sdk(shape), Some(key)) => {
                let inner =
                    self.surface.find(shape, key).and_then(|(property, _)| self.surface.property(property).shape);
                inner.map_or(ANY, |inner| self.shape_type(inner))
            }
            (Base::List(element), _)
                if arguments.iter().any(|&it| matches!(self.program.kind(it), Kind::Type(TypeForm::Number, _))) =>
            {
                element
            }
            (Base::Class(_), None) => ty,
            _ => ANY,
        }
    }

    pub(super) fn shape_type(&mut self, shape: ShapeId) -> TypeId {
        let base = match self.surface.form(shape) {
            Form::Object => Base::Sdk(shape),
            Form::List(element) => Base::List(self.shape_type(element)),
            Form::Map(element) => Base::Map(self.shape_type(element)),
            _ => Base::Any,
        };
        self.plain_type(base)
    }

    fn apply(&mut self, generic: Generic, arguments: &[NodeId]) -> TypeId {
        let types: Vec<TypeId> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let (first, last) = (types.first().copied().unwrap_or(ANY), types.last().copied().unwrap_or(ANY));
        match generic {
            Generic::Defer(Timing::Plain) | Generic::Partial => first,
            Generic::Defer(timing) => self.changed_type(first, |declared| declared.timing = Some(timing)),
            Generic::List => self.plain_type(Base::List(first)),
            Generic::Map => self.plain_type(Base::Map(last)),
            Generic::InputList | Generic::InputMap => {
                let base = if generic == Generic::InputList { Base::List(first) } else { Base::Map(last) };
                self.intern(Declared { base, timing: Some(Timing::Input), optional: false })
            }
            Generic::Optional => self.changed_type(first, |declared| declared.optional = true),
            Generic::Union => self.union(types),
        }
    }

    fn union(&mut self, mut types: Vec<TypeId>) -> TypeId {
        let optional = types.iter().any(|&ty| self.declared(ty).optional || self.declared(ty).base == Base::Absent);
        types.retain(|&ty| self.declared(ty).base != Base::Absent);
        let mut timings = types.iter().map(|&ty| self.declared(ty).timing);
        let first = timings.next().flatten();
        let timing = if timings.all(|timing| timing == first) { first } else { Some(Timing::Input) };
        types.dedup_by(|a, b| self.declared(*a).base == self.declared(*b).base);
        let count = |is: fn(&Base) -> bool| types.iter().filter(|&&ty| is(&self.declared(ty).base)).count();
        let (sdk, own) = (
            count(|base| matches!(base, Base::Sdk(_))),
            count(|base| matches!(base, Base::Class(_) | Base::Several(_))),
        );
        let base = match types[..] {
            [only] => self.declared(only).base.clone(),
            _ if sdk <= 1 && own > 0 && sdk + own == types.len() => Base::Several(types.into()),
            _ => Base::Any,
        };
        self.intern(Declared { base, timing, optional })
    }

    pub(super) fn symbol_type(&mut self, symbol: SymbolId) -> TypeId {
        let symbol = self.surface.symbol(symbol);
        let (shape, list, timing) = match symbol.meaning {
            Meaning::Resource => (symbol.outputs, false, Timing::Plain),
            Meaning::Arguments => (symbol.inputs, false, Timing::Plain),
            Meaning::Result(timing) => (symbol.outputs, false, timing),
            Meaning::Type { list, timing, .. } => (symbol.inputs.or(symbol.outputs), list, timing),
            Meaning::Function(_) | Meaning::ResourceLookup => return ANY,
        };
        let ty = shape.map_or(ANY, |shape| self.shape_type(shape));
        let ty = if list { self.plain_type(Base::List(ty)) } else { ty };
        self.changed_type(ty, |declared| declared.timing = Some(timing).filter(|&timing| timing == Timing::Output))
    }

    /// `values`, which the node `at` gives to a place with the annotation `ty`, as they are there.
    pub(super) fn annotated(&mut self, at: NodeId, values: &Values, ty: Option<NodeId>) -> Values {
        let ty = ty.map_or(ANY, |ty| self.type_of(ty));
        self.declare(at, values, ty)
    }

    pub(super) fn declare(&mut self, at: NodeId, values: &Values, ty: TypeId) -> Values {
        let (declared, values) = (self.declared(ty).clone(), &self.admitted(values, ty));
        if declared.base != Base::Any
            && !declared.optional
            && !matches!(self.program.parent_kind(at), Some(Kind::Cast { .. }))
        {
            self.need(at, values);
        }
        if declared.optional {
            self.note_optional(values);
        }
        let has_parts = |value: &Value| {
            !matches!(value.origin, Origin::Absent | Origin::Scalar(_) | Origin::Literal(_) | Origin::Id(_))
        };
        if !matches!(declared.base, Base::Any | Base::Absent | Base::Scalar(_)) && values.iter().any(has_parts) {
            let known = self.facts.declared.entry((at, ty)).or_default();
            *known = known.union(values);
        }
        self.stamp(values, ty)
    }

    pub(super) fn stamp(&mut self, values: &Values, ty: TypeId) -> Values {
        if ty == ANY {
            return values.clone();
        }
        if let Some(current) = self.solver.current {
            self.solver.spend(current, values.len());
        }
        let Declared { base, timing, optional } = self.declared(ty).clone();
        let stamped = |value: &Value| {
            let is_unknown = matches!(value.origin, Origin::Unknown | Origin::Library(_) | Origin::Foreign);
            let mut value = match (&base, value.origin) {
                (_, Origin::Absent) | (Base::Any | Base::Absent, _) | (Base::Sdk(_), Origin::Instance(_)) => *value,
                (Base::Scalar(scalar), _) if is_unknown => Value::from(Origin::Scalar(*scalar)).at(value.timing),
                (Base::Scalar(scalar), _) => {
                    // Code that asks for the new type is migrated already.
                    let sdk = value
                        .sdk()
                        .filter(|sdk| self.surface.conversion(sdk.shape).is_none_or(|(_, new)| new != *scalar));
                    sdk.into_iter().for_each(|sdk| self.record_usage(sdk, Usage::Typed));
                    value.present()
                }
                (Base::Sdk(shape), _) => {
                    self.note_use(*value, Usage::AsObject);
                    Value::from(*shape).at(value.timing)
                }
                (Base::Class(class), _) if is_unknown && self.has_code(*class) => Origin::Instance(*class).into(),
                _ => {
                    self.note_use(*value, if matches!(base, Base::List(_)) { Usage::AsList } else { Usage::AsObject });
                    Value { ty: Some(ty), ..value.present() }
                }
            };
            if is_unknown && base != Base::Any && value.timing == Timing::Input {
                value.timing = Timing::Plain;
            }
            // A null in the place of an output is not an output of null.
            let is_null = value.is_absent() && self.program.conventions.is_class_based;
            value.at(timing.filter(|_| !is_null).unwrap_or(value.timing))
        };
        let mut stamped: Vec<Value> = values.iter().map(stamped).collect();
        if let Some(unset) = self.unset_scalar(ty).filter(|_| values.iter().any(Value::is_absent)) {
            stamped.retain(|value| !value.is_absent() || !self.is_value_type(ty));
            stamped.push(unset);
        }
        stamped.into_iter().chain((optional && !values.is_empty()).then(|| Origin::Absent.into())).collect()
    }

    /// The classes whose fields a value of type `ty` has, and the SDK's type among its bases.
    pub fn facets(&mut self, ty: TypeId) -> (Vec<NodeId>, Option<ShapeId>) {
        let (mut classes, mut shape, mut waiting) = (Vec::new(), None, vec![ty]);
        while let Some(ty) = waiting.pop() {
            match self.declared(ty).base.clone() {
                Base::Sdk(base) => shape = Some(base),
                Base::Several(types) => waiting.extend(types.iter()),
                Base::Class(class) if !classes.contains(&class) => {
                    classes.push(class);
                    if let Kind::Class { bases, .. } = self.program.kind(class) {
                        waiting.extend(bases.iter().map(|&base| self.type_of(base)));
                    }
                }
                _ => {}
            }
        }
        (classes, shape)
    }

    pub(super) fn extends_sdk(&mut self, class: NodeId) -> bool {
        let ty = self.plain_type(Base::Class(class));
        // An instance stands for those of the classes that derive from its own, too.
        self.facets(ty).1.is_some() || self.family(class).len() > 1
    }

    /// The SDK's type from which the annotation of `object` has the property `key`.
    pub(super) fn inherited_property(&mut self, object: Value, key: &'a str) -> Option<ShapeId> {
        let ty = match object.origin {
            Origin::Instance(class) => self.plain_type(Base::Class(class)),
            Origin::Sdk(_) => return None,
            _ => object.ty?,
        };
        let (classes, shape) = self.facets(ty);
        let is_own = classes.iter().any(|&class| self.declaration(class, key).is_some());
        shape.filter(|&shape| !is_own && (self.surface.find(shape, key).is_some() || is_id(key)))
    }

    /// `values`, which `object` has under `key`, with what its annotation says about them.
    pub(super) fn retyped(&mut self, object: Value, key: &'a str, values: &Values) -> Values {
        let Some(ty) = object.ty else { return values.clone() };
        if let Base::Map(element) = self.declared(ty).base {
            return self.stamp(values, element);
        }
        let classes = self.facets(ty).0;
        let inner = classes.iter().find_map(|&class| self.field_type(class, key));
        // `new()` makes an instance of that type, with the values that its class gives the fields.
        let is_made = self.program.conventions.is_class_based && matches!(object.origin, Origin::Record(_));
        let initial = classes.iter().filter(|_| is_made).find_map(|&class| self.initial_value(class, key));
        let values = initial.map_or_else(|| values.clone(), |node| values.without_absent().union(&self.follow(node)));
        self.stamp(&values, inner.unwrap_or(ANY))
    }

    /// `values` as they are when they are taken out of `container`.
    pub(super) fn as_elements(&mut self, container: Value, values: &Values) -> Values {
        let values = match container.ty.map(|ty| &self.declared(ty).base) {
            Some(&(Base::List(element) | Base::Map(element))) => self.stamp(values, element),
            _ => values.clone(),
        };
        if container.timing == Timing::Plain && !container.settled {
            values
        } else {
            values.map(|value| value.out_of(container))
        }
    }
}
