//! The values of each kind of node, from those of its children.

use super::{Base, Cell, Escape, Flow, Origin, Part, Usage, Value, Values};
use crate::migrate::program::engine::surface::Form;
use crate::migrate::program::model::{Builtin, Exported, Kind, NodeId, Operator, Optional, Scalar, Timing, TypeForm};

impl<'a> Flow<'a> {
    pub(super) fn evaluate(&mut self, node: NodeId) {
        if self.program.node(node).is_target {
            return self.distribute(node);
        }
        let values = self.compute(node);
        if self.solver.grow(node, &values)
            && let Some(parent) = self.program.parent(node)
        {
            self.solver.invalidate(parent);
        }
    }

    fn compute(&mut self, node: NodeId) -> Values {
        let program = self.program;
        match program.kind(node) {
            Kind::Absent => Origin::Absent.into(),
            Kind::Bool => Origin::Scalar(Scalar::Bool).into(),
            Kind::Number | Kind::Text(_) => Origin::Literal(node).into(),
            Kind::Template(parts) => {
                self.note_formatted(parts);
                Origin::Literal(node).into()
            }
            Kind::Name(binding) => self.name(node, *binding),
            Kind::This => self.this(node),
            Kind::Super => self.bases_around(node),
            Kind::Import(_) => self.import(node),
            Kind::Member { object, name } => {
                // A call looks at the receiver of its method itself.
                if let Some(call) = program.call_of(node) {
                    self.solver.invalidate(call);
                    self.note_chaining(node, *object, &self.values(*object));
                    return self.callable_member(node, *object, program.slice(node, *name));
                }
                let (objects, name) = (self.values(*object), program.slice(node, *name));
                self.need(*object, &objects);
                self.note_method_as_value(node, *object, &objects);
                self.note_chaining(node, *object, &objects);
                if program.conventions.is_class_based {
                    return self.member_or_property(node, *object, &objects, name);
                }
                self.reading(node, |flow| flow.member(&objects, name))
            }
            Kind::Index { object, index } => {
                let objects = self.values(*object);
                self.need(*object, &objects);
                self.reading(node, |flow| flow.index(*object, &objects, *index))
            }
            Kind::List { items, ty } => {
                if let [only] = items[..] {
                    self.note_wrapped(node, only);
                }
                self.annotated(node, &Origin::List(node).into(), *ty)
            }
            Kind::Record { ty, .. } => self.record(node, *ty),
            Kind::Entry { value, .. } | Kind::Group(value) => self.values(*value),
            Kind::ComputedEntry { key, value } => {
                self.note_typed(&self.values(*key));
                self.values(*value)
            }
            Kind::Spread(value) => {
                let values = self.values(*value);
                self.need(*value, &values);
                self.elements(&values);
                values
            }
            Kind::SpreadEntries(value) => {
                let values = self.values(*value);
                values.iter().for_each(|&spread| self.note_use(spread, Usage::AsObject));
                values
            }
            Kind::Call { callee, .. } => self.call(node, *callee),
            Kind::Comprehension { element, clauses } => self.comprehension(node, *element, clauses),
            Kind::Conditional { then, otherwise, .. } => self.values(*then).union(&self.values(*otherwise)),
            Kind::Either(left, right) => {
                self.note_optional(&self.values(*left));
                self.values(*left).without_absent().union(&self.values(*right))
            }
            Kind::Both(left, right) => {
                let may_fail =
                    |value: &Value| !matches!(value.origin, Origin::List(_) | Origin::Record(_) | Origin::Instance(_));
                let absent = self.values(*left).iter().any(may_fail).then(|| Values::from(Origin::Absent));
                self.values(*right).union(&absent.unwrap_or_default())
            }
            Kind::Present(value) => self.promised(node, &self.values(*value)),
            Kind::Cast { value, ty } if matches!(program.kind(*ty), Kind::Type(TypeForm::Optional, _)) => {
                let wrapped = self.wrap_optional(&self.values(*value));
                self.annotated(*value, &wrapped, Some(*ty))
            }
            Kind::Cast { value, ty } => self.annotated(*value, &self.values(*value), Some(*ty)),
            Kind::Await(value) => self.values(*value).map(awaited),
            Kind::Test(value) => {
                // `0` is false and `"0"` is not.
                if program.tests_truth(node, *value) {
                    self.escape(*value, Escape::Operand, &self.values(*value));
                } else if program.conventions.optional == Optional::Nullable {
                    self.note_optional(&self.values(*value));
                }
                Origin::Scalar(Scalar::Bool).into()
            }
            Kind::Operation(operator, operands) => self.operation(node, *operator, operands),
            Kind::Function(_) => Origin::Function(node).into(),
            Kind::Class { .. } => Origin::Class(node).into(),
            Kind::Parameter(parameter) => {
                let mut values = self.solver.read(Cell::Given(node));
                if let Some(default) = parameter.default {
                    values =
                        values.without_absent().union(&self.annotated(default, &self.values(default), parameter.ty));
                }
                self.assign(parameter.target, &values);
                Values::None
            }
            Kind::Field { name, ty, value: Some(value) } => {
                let values = self.annotated(*value, &self.values(*value), *ty);
                if let Some(class) = self.class_around(node) {
                    self.solver.write(Cell::Field(class, program.slice(node, *name)), &values);
                }
                Values::None
            }
            Kind::Define { target, ty, value } => {
                let ty = ty.or_else(|| program.declared_type(*target));
                let values = self.annotated(*value, &self.values(*value), ty);
                self.assign(*target, &values);
                values
            }
            Kind::Each { target, over } => {
                let values = self.values(*over);
                self.need(*over, &values);
                let elements = self.iterate(*over, &values);
                self.assign(*target, &elements);
                Values::None
            }
            Kind::Return(value) => {
                if let Some(function) = program.enclosing_function(node) {
                    let returns = program.function(function).and_then(|function| function.returns);
                    let values = self.annotated(*value, &self.values(*value), returns);
                    self.solver.write(Cell::Returns(function), &values);
                }
                Values::None
            }
            Kind::Export(Exported::Whole | Exported::Named(_), value) => self.values(*value),
            Kind::Opaque(children) => {
                children.iter().for_each(|&child| self.escape(child, Escape::Unknown, &self.values(child)));
                Origin::Unknown.into()
            }
            Kind::Export(..) | Kind::Block(_) | Kind::Repeat(_) | Kind::Type(..) => Values::None,
            Kind::Field { .. } | Kind::Extension { .. } => Values::None,
        }
    }

    /// `[value]` is what a migrated read looks like, unless the list only gathers outputs.
    fn note_wrapped(&mut self, list: NodeId, item: NodeId) {
        let Some(sdk) = self.values(item).iter().find_map(Value::sdk) else { return };
        if let Some(Kind::Call { callee, .. }) = self.program.parent_kind(list)
            && self
                .follow(*callee)
                .iter()
                .any(|callee| matches!(self.builtin_of(callee.origin), Some(Builtin::Defer(_))))
        {
            return;
        }
        if self.surface.form(sdk.shape).is_reshaped() && !matches!(self.program.kind(item), Kind::Spread(_)) {
            self.record_usage(sdk, Usage::Wrapped);
        }
    }

    pub(super) fn record(&mut self, node: NodeId, ty: Option<NodeId>) -> Values {
        let Some(written) = ty else { return Origin::Record(node).into() };
        if matches!(self.program.kind(written), Kind::Type(TypeForm::Expected, _)) {
            return self.record_of_expected_type(node);
        }
        let ty = self.type_of(written);
        if self.program.conventions.is_class_based && matches!(self.declared(ty).base, Base::Map(_)) {
            self.containers.maps.insert(node);
        }
        match (self.declared(ty).base.clone(), self.symbol_named(written)) {
            (Base::Sdk(_), Some(symbol)) => self.construct_type(node, symbol),
            (Base::Class(class), _) => self.fill_instance(class, node, &[]),
            _ => self.declare(node, &Origin::Record(node).into(), ty),
        }
    }

    fn comprehension(&mut self, node: NodeId, element: NodeId, clauses: &[NodeId]) -> Values {
        if let Kind::ComputedEntry { key, value } = self.program.kind(element) {
            self.add_part(node, Part::Computed { key: *key, value: *value }, None);
            return Origin::Record(node).into();
        }
        let over =
            |clause: &NodeId| if let Kind::Each { over, .. } = self.program.kind(*clause) { Some(*over) } else { None };
        let sources: Vec<NodeId> = clauses.iter().filter_map(over).collect();
        self.add_part(node, Part::Mapped(sources.first().copied().filter(|_| sources.len() == 1)), None);
        if clauses.len() > sources.len() {
            self.add_part(node, Part::Filtered, None);
        }
        self.solver.write(Cell::Mapped(node), &self.values(element));
        Origin::List(node).into()
    }

    fn operation(&mut self, node: NodeId, operator: Operator, operands: &[NodeId]) -> Values {
        let mut results = Vec::new();
        for &operand in operands {
            let values = self.values(operand);
            match operator {
                Operator::Inspect => self.note_typed(&values),
                Operator::Delete => {}
                Operator::Compare => self.escape(operand, Escape::Compared, &values),
                Operator::Add | Operator::Arithmetic => {
                    self.need(operand, &values);
                    self.escape(operand, Escape::Operand, &values);
                    results.extend(values.iter().filter_map(|&value| self.combined(node, operator, value)));
                }
            }
        }
        let is_container = |result: &Value| matches!(result.origin, Origin::List(_) | Origin::Record(_));
        if results.iter().any(is_container) {
            // A list times a number has any length.
            if operator == Operator::Arithmetic {
                results.retain(is_container);
                self.add_part(node, Part::Mapped(None), None);
            }
            for &operand in operands {
                let values = self.values(operand);
                if operator == Operator::Add || values.iter().any(|&value| self.scalar_of(value).is_none()) {
                    self.add_part(node, Part::Spread(operand), None);
                    self.elements(&values);
                }
            }
        }
        // `a += b` changes the list that `a` already is, in some languages.
        if let ([left, right], true) = (operands, self.program.is_compound_assignment(node)) {
            self.add_to(node, &self.values(*left), Part::Spread(*right));
        }
        match operator {
            Operator::Add | Operator::Arithmetic => results.into_iter().collect(),
            _ => Origin::Scalar(Scalar::Bool).into(),
        }
    }

    /// What an operation gives, going by one of its operands.
    fn combined(&self, node: NodeId, operator: Operator, operand: Value) -> Option<Value> {
        let origin = match (operand.origin, self.scalar_of(operand)) {
            (Origin::Absent, _) => return None,
            (Origin::List(_), _) => Origin::List(node),
            (Origin::Record(_), _) if operator == Operator::Add => Origin::Record(node),
            (Origin::Sdk(sdk), None) if matches!(self.surface.form(sdk.shape), Form::List(_) | Form::ToObject(_)) => {
                Origin::List(node)
            }
            // `+text` is a number, and `text % values` a string.
            (_, Some(Scalar::Text)) if operator == Operator::Arithmetic => Origin::Unknown,
            (_, Some(scalar)) => Origin::Scalar(scalar),
            _ => Origin::Unknown,
        };
        Some(Value::from(origin).at(Timing::Plain))
    }

    /// The type of a scalar, as code that was written for the old SDK sees it.
    pub fn scalar_of(&self, value: Value) -> Option<Scalar> {
        match value.origin {
            Origin::Scalar(scalar) => Some(scalar),
            Origin::Id(_) => Some(Scalar::Text),
            Origin::Literal(node) if matches!(self.program.kind(node), Kind::Number) => Some(Scalar::Number),
            Origin::Literal(_) => Some(Scalar::Text),
            Origin::Sdk(sdk) => match self.surface.form(sdk.shape) {
                Form::Scalar { old, new } => Some(if sdk.read.is_some() { old } else { new }),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn assign(&mut self, target: NodeId, values: &Values) {
        if self.solver.grow(target, values) {
            let outer = self.solver.current.replace(target);
            self.distribute(target);
            self.solver.current = outer;
        }
    }

    /// Hands the values of `target` on to what is inside it, or to what it names.
    fn distribute(&mut self, target: NodeId) {
        let (program, values) = (self.program, self.values(target));
        if values.is_empty() {
            return;
        }
        match program.kind(target) {
            Kind::Name(None) => self.assign_global(target, &values),
            Kind::Member { object, .. } | Kind::Index { object, .. } => self.store(target, *object),
            Kind::Group(inner) | Kind::Spread(inner) | Kind::SpreadEntries(inner) => self.assign(*inner, &values),
            Kind::Entry { value, .. } | Kind::ComputedEntry { value, .. } => self.assign(*value, &values),
            Kind::Either(inner, default) => self.assign(*inner, &values.without_absent().union(&self.values(*default))),
            Kind::List { items, .. } => {
                for (position, &item) in items.iter().enumerate() {
                    let taken = match program.kind(item) {
                        Kind::Spread(_) => {
                            [Part::Spread(target), Part::Filtered]
                                .into_iter()
                                .for_each(|part| self.add_part(item, part, None));
                            Origin::List(item).into()
                        }
                        _ => self.item(&values, Some(position)),
                    };
                    self.assign(item, &taken);
                }
            }
            Kind::Record { entries, .. } => {
                for &entry in entries {
                    let taken = match (program.kind(entry), program.key(entry)) {
                        (Kind::SpreadEntries(_), _) => {
                            self.add_part(entry, Part::Spread(target), None);
                            let named = entries.iter().filter_map(|&other| program.key(other));
                            named.for_each(|key| self.add_part(entry, Part::Omit(key), None));
                            Origin::Record(entry).into()
                        }
                        (_, Some(key)) => self.reading(entry, |flow| flow.member(&values, key)),
                        _ => self.contents(target, &values),
                    };
                    self.assign(entry, &taken);
                }
            }
            Kind::Absent | Kind::Name(Some(_)) => {}
            _ => self.escape(target, Escape::Unknown, &values),
        }
    }

    /// The node to point at for what `target` is given.
    pub(super) fn assigned_value(&self, target: NodeId) -> NodeId {
        match self.program.parent_kind(target) {
            Some(Kind::Define { value, ty: None, .. }) => *value,
            _ => target,
        }
    }

    /// An assignment to the member or index `target` of `object`.
    fn store(&mut self, target: NodeId, object: NodeId) {
        let (program, stored) = (self.program, self.values(target));
        let value = self.assigned_value(target);
        let part = match (program.key(target), program.kind(target)) {
            (Some(key), _) => Part::Entry { at: target, key, value },
            (None, Kind::Index { index, .. }) => Part::Computed { key: *index, value },
            _ => return,
        };
        for owner in self.values(object).iter() {
            match (owner.origin, part) {
                (Origin::Instance(class) | Origin::Class(class), Part::Entry { key, .. }) => {
                    self.set_field(class, key, value, &stored);
                }
                _ => self.add_to(target, &(*owner).into(), part),
            }
        }
    }

    /// The node `by` puts `part` into `containers`.
    pub(super) fn add_to(&mut self, by: NodeId, containers: &Values, part: Part<'a>) {
        let (Part::Item(value) | Part::Spread(value) | Part::Entry { value, .. } | Part::Computed { value, .. }) = part
        else {
            return;
        };
        if let Part::Computed { key, .. } = part {
            let keys = self.follow(key);
            self.note_typed(&keys);
        }
        for container in containers.iter() {
            match container.origin {
                Origin::List(made) | Origin::Record(made) => self.add_part(made, part, Some(by)),
                Origin::Absent | Origin::Scalar(_) | Origin::Literal(_) | Origin::Id(_) => {}
                Origin::Sdk(sdk) => {
                    let is_entry = matches!(part, Part::Entry { .. });
                    self.note_use(*container, if is_entry { Usage::AsObject } else { Usage::AsList });
                    if !is_entry {
                        self.record_usage(sdk, Usage::Grown);
                    }
                    let at = if let Part::Entry { at, .. } = part { at } else { value };
                    self.facts.stores.insert((at, sdk.shape, value));
                }
                _ => {
                    let values = self.follow(value);
                    self.escape(value, Escape::Unknown, &values);
                }
            }
        }
    }
}

pub(super) fn awaited(value: Value) -> Value {
    if value.timing == Timing::Promise { value.at(Timing::Plain) } else { value }
}
