//! Gives every expression a type and every call its overloads, by cel-go's rules.

use std::ops::Range;
use std::sync::Arc;

use super::ast::{ACCUMULATOR, Call, Element, Expr, Kind, Loop, Selection};
use super::types::{Generic, Inference, Object, Type};
use super::value::Value;
use super::{Flaw, FlawKind, hints};
use crate::check::cel::escaping::is_reserved;
use crate::check::cel::library;

/// More than this in one expression is noise.
const MAX_FLAWS: usize = 10;

pub fn check(expr: &mut Expr, variables: &[(&str, Type)], result: &Type) -> Result<(), Vec<Flaw>> {
    let scope = variables.iter().map(|(name, ty)| ((*name).to_owned(), ty.clone())).collect();
    let mut checker = Checker { scope, inference: Inference::default(), flaws: Vec::new() };
    checker.check(expr);
    expr.walk(&mut |expr| expr.ty = checker.inference.settle(&expr.ty));
    if checker.inference.gave_up {
        return Err(vec![Flaw::new(FlawKind::Unjudged, &expr.span, "its types are too large to work out")]);
    }
    if checker.flaws.is_empty() && expr.ty != *result {
        let message = format!("the expression must give a {result}, but its type is {}", expr.ty);
        checker.report(FlawKind::Type, &expr.span, message, Some(hints::wrong_result(&expr.ty, result)));
    }
    if checker.flaws.is_empty() { Ok(()) } else { Err(checker.flaws) }
}

struct Checker {
    /// Innermost last.
    scope: Vec<(String, Type)>,
    inference: Inference,
    flaws: Vec<Flaw>,
}

impl Checker {
    fn report(&mut self, kind: FlawKind, span: &Range<usize>, message: String, hint: Option<String>) -> Type {
        if self.flaws.len() < MAX_FLAWS && !self.flaws.iter().any(|flaw| flaw.span == *span) {
            self.flaws.push(Flaw::new(kind, span, message).with_hint(hint));
        }
        Type::Error
    }

    fn check(&mut self, expr: &mut Expr) -> Type {
        if let Some(name) = expr.dotted_name()
            && !self.scope.iter().any(|(variable, _)| *variable == name)
            && let Some((name, ty)) = library::type_named(&name)
        {
            expr.kind = Kind::Literal(Value::Type(name));
            expr.ty = Type::Generic(Generic::Type, Arc::new([ty]));
            return expr.ty.clone();
        }
        let span = &expr.span;
        expr.ty = match &mut expr.kind {
            Kind::Literal(value) => value.simple_type(),
            Kind::Variable(name) => self.variable(name, span),
            Kind::Select { operand, field, mode } => self.select(operand, field, *mode, span),
            Kind::Call(call) => self.call(call, span),
            Kind::List(items) => {
                let types = items.iter_mut().map(|item| self.element(item)).collect();
                Type::list(self.join(types))
            }
            Kind::Map(entries) => {
                let (keys, values) =
                    entries.iter_mut().map(|(key, value)| (self.check(key), self.element(value))).unzip();
                Type::map(self.join(keys), self.join(values))
            }
            Kind::Loop(each) => self.each(each),
            Kind::Bind { name, value, body } => {
                let value = self.check(value);
                self.scope.push((name.clone(), value));
                let ty = self.check(body);
                self.scope.pop();
                self.inference.resolve(&ty)
            }
        };
        expr.ty.clone()
    }

    fn variable(&mut self, name: &str, span: &Range<usize>) -> Type {
        if let Some((_, ty)) = self.scope.iter().rev().find(|(variable, _)| variable == name) {
            return ty.clone();
        }
        let hint = hints::unknown_variable(name, &self.scope);
        self.report(FlawKind::UnknownName, span, format!("there is no variable called `{name}`"), Some(hint))
    }

    fn select(&mut self, operand: &mut Expr, field: &str, mode: Selection, span: &Range<usize>) -> Type {
        if operand.dotted_name().is_some_and(|name| name == "google.protobuf") {
            return self.report(FlawKind::Unjudged, span, "it names a protocol buffer type".to_owned(), None);
        }
        let operand_type = self.check(operand);
        let operand_type = self.inference.resolve(&operand_type);
        let content = operand_type.content(Generic::Optional);
        let ty = match content.unwrap_or(&operand_type) {
            Type::Generic(Generic::Map, parameters) => parameters[1].clone(),
            Type::Object(object) => self.field(object, field, span),
            Type::Error => Type::Error,
            unknown @ (Type::Dyn | Type::Variable(_)) => {
                self.inference.fit(&Type::Dyn, unknown);
                Type::Dyn
            }
            other => {
                let message = format!("a value of type {} has no field `{field}`", self.inference.settle(other));
                self.report(FlawKind::UnknownField, span, message, hints::field_of_non_object(other, field))
            }
        };
        match mode {
            Selection::Presence => Type::Bool,
            Selection::Value if content.is_none() => ty,
            _ => Type::optional(ty),
        }
    }

    fn field(&mut self, object: &Object, field: &str, span: &Range<usize>) -> Type {
        let escaped = if is_reserved(field) { &format!("__{field}__") } else { field };
        object.fields.get(escaped).cloned().unwrap_or_else(|| {
            let owner = if object.name.is_empty() { "self" } else { &object.name };
            let message = format!("`{owner}` has no field `{field}`");
            self.report(FlawKind::UnknownField, span, message, Some(hints::unknown_field(object, field)))
        })
    }

    fn call(&mut self, call: &mut Call, span: &Range<usize>) -> Type {
        if call.is_method
            && let Some(namespace) = call.arguments[0].dotted_name()
            && let function = format!("{namespace}.{}", call.function)
            && (!library::overloads(&function).is_empty() || self.is_namespace(&namespace))
        {
            call.arguments.remove(0);
            (call.function, call.is_method) = (function, false);
        }
        let candidates = library::overloads(&call.function);
        if candidates.is_empty() {
            // The arguments may use variables that a misspelt macro was meant to declare, so they are left alone.
            let hint = hints::unknown_function(&call.function);
            let message = format!("there is no function `{}` that is called like this", call.function);
            return self.report(FlawKind::UnknownName, span, message, hint);
        }
        let types: Vec<Type> = call.arguments.iter_mut().map(|argument| self.check(argument)).collect();
        if matches!(&*call.function, "&&" | "||") {
            call.arguments.iter().for_each(|argument| self.require_condition(argument));
            return Type::Bool;
        }
        let mut result = None;
        for overload in candidates.iter().filter(|overload| overload.is_method == call.is_method) {
            let first = self.inference.new_variables(overload.variable_count);
            let parameters: Vec<Type> = overload.parameters.iter().map(|ty| ty.renumbered(first)).collect();
            if self.inference.fit_all(&types, &parameters) {
                call.overloads.push(overload);
                let ty = self.inference.resolve(&overload.result.renumbered(first));
                result = Some(if result.is_none_or(|earlier| earlier == ty) { ty } else { Type::Dyn });
            }
        }
        result.unwrap_or_else(|| {
            if call.function == "?:" && !self.inference.fit(&types[0], &Type::Bool) {
                self.require_condition(&call.arguments[0]);
                return Type::Error;
            }
            let types: Vec<Type> = types.iter().map(|ty| self.inference.settle(ty)).collect();
            let (message, hint) = hints::no_overload(call, &types);
            self.report(FlawKind::Type, span, message, hint)
        })
    }

    /// Whether a name before a dot can only have been meant as a library's.
    fn is_namespace(&self, name: &str) -> bool {
        hints::NAMESPACES.contains(&name) && !self.scope.iter().any(|(variable, _)| variable == name)
    }

    fn require_condition(&mut self, expr: &Expr) {
        if !self.inference.fit(&expr.ty, &Type::Bool) {
            let ty = self.inference.settle(&expr.ty);
            let message = format!("a condition must be a bool, but this has type {ty}");
            self.report(FlawKind::Type, &expr.span, message, Some(hints::wrong_result(&ty, &Type::Bool)));
        }
    }

    fn element(&mut self, element: &mut Element) -> Type {
        let ty = self.check(&mut element.value);
        match ty.content(Generic::Optional) {
            Some(content) if element.is_optional => content.clone(),
            None if element.is_optional && !matches!(ty, Type::Dyn | Type::Error) => {
                let message = format!("`?` needs an optional here, but this has type {}", self.inference.settle(&ty));
                self.report(FlawKind::Type, &element.value.span, message, Some("remove the `?`".to_owned()))
            }
            _ => ty,
        }
    }

    /// The one type of a literal's elements. A mixture is reported later, since `format` may take one.
    fn join(&mut self, types: Vec<Type>) -> Type {
        let join = |a: Type, b: Type| if self.inference.fit(&a, &b) { a.most_general(&b) } else { Type::Dyn };
        let joined = types.into_iter().reduce(join).unwrap_or_else(|| Type::Variable(self.inference.new_variables(1)));
        self.inference.resolve(&joined)
    }

    fn each(&mut self, each: &mut Loop) -> Type {
        let range = self.check(&mut each.range);
        let accumulator = self.check(&mut each.initial);
        let types = match self.inference.resolve(&range) {
            Type::Generic(Generic::List, item) if each.variables.len() == 1 => item.to_vec(),
            Type::Generic(Generic::List, item) => vec![Type::Int, item[0].clone()],
            Type::Generic(Generic::Map, entry) => entry.to_vec(),
            unknown @ (Type::Dyn | Type::Error | Type::Variable(_)) => {
                self.inference.fit(&Type::Dyn, &unknown);
                vec![Type::Dyn; 2]
            }
            other => {
                let ty = self.inference.settle(&other);
                let message = format!("only a list or a map can be looped over, but this has type {ty}");
                let hint = ty.is(Generic::Optional).then(|| "unwrap it first, as in `.orValue([])`".to_owned());
                vec![self.report(FlawKind::Type, &each.range.span, message, hint); 2]
            }
        };
        let outer = self.scope.len();
        self.scope.push((ACCUMULATOR.to_owned(), accumulator.clone()));
        self.scope.extend(each.variables.iter().cloned().zip(types));
        self.check(&mut each.condition);
        let step = self.check(&mut each.step);
        self.inference.fit(&accumulator, &step);
        let result = self.check(&mut each.result);
        self.scope.truncate(outer);
        if step == Type::Error { step } else { self.inference.resolve(&result) }
    }
}
