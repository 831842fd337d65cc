//! What a declared type settles in a language whose compiler holds values to it.

use super::types::Declared;
use super::{Base, Flow, Origin, TypeId, Value, Values};
use crate::migrate::program::engine::surface::Form;
use crate::migrate::program::model::{Kind, NodeId, Optional, Scalar, Timing};

impl<'a> Flow<'a> {
    /// `values` as a place of type `ty` can hold them. One that it cannot went to another overload, or was converted.
    pub(super) fn admitted(&mut self, values: &Values, ty: TypeId) -> Values {
        let base = self.declared(ty).base.clone();
        if !self.program.conventions.is_class_based || !matches!(base, Base::Class(_) | Base::Sdk(_) | Base::Scalar(_))
        {
            return values.clone();
        }
        let admit = |value: &Value| {
            let is_object = value.sdk().is_some_and(|sdk| self.surface.form(self.object_in(sdk.shape)) == Form::Object);
            let is_stranger = match (&base, value.origin) {
                (Base::Class(_), Origin::Sdk(_)) => self.facets(ty).1.is_none(),
                (Base::Sdk(_), Origin::Instance(class)) => !self.extends_sdk(class),
                (Base::Scalar(_), origin) => is_object || matches!(origin, Origin::Instance(_)),
                _ => false,
            };
            if is_stranger { Origin::Unknown.into() } else { *value }
        };
        values.iter().map(admit).collect()
    }

    /// What a place of a scalar type may hold although the source puts nothing there: its default, or what a library
    /// binds to it.
    pub(super) fn unset_scalar(&self, ty: TypeId) -> Option<Value> {
        let &Declared { base: Base::Scalar(scalar), timing, .. } = self.declared(ty) else { return None };
        let value = Value::from(Origin::Scalar(scalar)).at(timing.unwrap_or(Timing::Plain));
        self.program.conventions.is_class_based.then_some(value)
    }

    /// Whether `ty` is a number or a flag that is never null.
    pub(super) fn is_value_type(&self, ty: TypeId) -> bool {
        let is_bare = matches!(
            self.declared(ty),
            Declared { base: Base::Scalar(Scalar::Number | Scalar::Bool), timing: None, optional: false }
        );
        is_bare && self.program.conventions.optional == Optional::Nullable
    }

    /// The expression that `class` gives its field `name` before anything else does.
    pub(super) fn initial_value(&self, class: NodeId, name: &'a str) -> Option<NodeId> {
        let Kind::Field { value, .. } = *self.program.kind(self.declaration(class, name)?) else { return None };
        value.filter(|&value| self.program.function(value).is_none())
    }
}
