//! CEL's static types, and the inference that fits one to another.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    /// Known only when the rule runs.
    Dyn,
    /// The type of an expression that has already been reported. It fits anything.
    Error,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    /// A library's own type, such as `Quantity`.
    Named(&'static str),
    Object(Arc<Object>),
    Generic(Generic, Arc<[Type]>),
    Variable(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Generic {
    List,
    Map,
    Optional,
    /// The type of a type's name, such as `int`.
    Type,
}

/// An object of the schema. Two objects with the same properties are still different types.
#[derive(Debug)]
pub struct Object {
    /// Where it is in the schema, as in `spec.ports[]`; empty at the root.
    pub name: String,
    /// By escaped name.
    pub fields: IndexMap<String, Type>,
    /// Properties that a rule cannot see for want of a type.
    pub untyped: Vec<String>,
    pub keeps_unknown_fields: bool,
    pub is_metadata: bool,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::Generic(Generic::List, Arc::new([item]))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Generic(Generic::Map, Arc::new([key, value]))
    }

    pub fn optional(value: Self) -> Self {
        Self::Generic(Generic::Optional, Arc::new([value]))
    }

    pub fn is(&self, generic: Generic) -> bool {
        matches!(self, Self::Generic(own, _) if *own == generic)
    }

    /// A list's item, a map's value or an optional's content.
    pub fn content(&self, generic: Generic) -> Option<&Self> {
        match self {
            Self::Generic(own, parameters) if *own == generic => parameters.last(),
            _ => None,
        }
    }

    /// Whether this type says no more than the other.
    fn is_as_general_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Dyn | Self::Variable(_), _) | (Self::Generic(Generic::Type, _), Self::Generic(Generic::Type, _)) => {
                true
            }
            (Self::Generic(own, ours), Self::Generic(their, theirs)) => {
                own == their && ours.iter().zip(theirs.iter()).all(|(a, b)| a.is_as_general_as(b))
            }
            _ => self == other,
        }
    }

    pub fn most_general(&self, other: &Self) -> Self {
        if self.is_as_general_as(other) { self } else { other }.clone()
    }

    /// The same type with every variable's number raised.
    pub fn renumbered(&self, first: usize) -> Self {
        match self {
            Self::Variable(number) => Self::Variable(first + number),
            Self::Generic(generic, parameters) => {
                Self::Generic(*generic, parameters.iter().map(|parameter| parameter.renumbered(first)).collect())
            }
            other => other.clone(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => f.write_str(name),
            Self::Object(object) if object.name.is_empty() => f.write_str("object"),
            Self::Object(object) => write!(f, "object({})", object.name),
            Self::Variable(number) => f.write_str(if *number == 0 { "T" } else { "U" }),
            Self::Dyn | Self::Error => f.write_str("dyn"),
            Self::Generic(generic, parameters) => {
                let parameters: Vec<_> = parameters.iter().map(Self::to_string).collect();
                let name = match generic {
                    Generic::List => "list",
                    Generic::Map => "map",
                    Generic::Optional => "optional",
                    Generic::Type => "type",
                };
                write!(f, "{name}({})", parameters.join(", "))
            }
            Self::Null => f.write_str("null"),
            Self::Bool => f.write_str("bool"),
            Self::Int => f.write_str("int"),
            Self::Uint => f.write_str("uint"),
            Self::Double => f.write_str("double"),
            Self::String => f.write_str("string"),
            Self::Bytes => f.write_str("bytes"),
            Self::Duration => f.write_str("duration"),
            Self::Timestamp => f.write_str("timestamp"),
        }
    }
}

/// A type can double with each macro in a chain, so one operation may visit only this many of its parts.
const MAX_STEPS: usize = 2_000;

/// What is known of each type variable.
#[derive(Default)]
pub struct Inference {
    bindings: Vec<Option<Type>>,
    /// The bindings that the current attempt has replaced.
    undo: Vec<(usize, Option<Type>)>,
    steps: usize,
    /// Some type was too large, so no answer can be trusted.
    pub gave_up: bool,
}

impl Inference {
    /// Makes `count` variables and gives the number of the first.
    pub fn new_variables(&mut self, count: usize) -> usize {
        self.bindings.resize(self.bindings.len() + count, None);
        self.bindings.len() - count
    }

    /// Fits each type to its partner. Variables are bound only if all fit.
    pub fn fit_all(&mut self, found: &[Type], wanted: &[Type]) -> bool {
        self.steps = 0;
        self.undo.clear();
        let fits = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| self.unify(a, b));
        while !fits && let Some((variable, binding)) = self.undo.pop() {
            self.bindings[variable] = binding;
        }
        fits
    }

    pub fn fit(&mut self, found: &Type, wanted: &Type) -> bool {
        self.fit_all(std::slice::from_ref(found), std::slice::from_ref(wanted))
    }

    /// Replaces the variables that are bound.
    pub fn resolve(&mut self, ty: &Type) -> Type {
        self.steps = 0;
        self.substitute(ty, false)
    }

    /// Replaces all variables, the unbound ones by `dyn`.
    pub fn settle(&mut self, ty: &Type) -> Type {
        self.steps = 0;
        self.substitute(ty, true)
    }

    fn is_exhausted(&mut self) -> bool {
        self.steps += 1;
        self.gave_up |= self.steps > MAX_STEPS;
        self.gave_up
    }

    fn substitute(&mut self, ty: &Type, is_final: bool) -> Type {
        match ty {
            _ if self.is_exhausted() => Type::Error,
            Type::Variable(variable) => match self.bindings[*variable].clone() {
                Some(bound) => self.substitute(&bound, is_final),
                None if is_final => Type::Dyn,
                None => ty.clone(),
            },
            Type::Generic(generic, parameters) => {
                Type::Generic(*generic, parameters.iter().map(|inner| self.substitute(inner, is_final)).collect())
            }
            _ => ty.clone(),
        }
    }

    fn unify(&mut self, a: &Type, b: &Type) -> bool {
        if self.is_exhausted() {
            return true;
        }
        if let Type::Variable(variable) = *b {
            let fits = self.bind(variable, a);
            if fits || self.bindings[variable].is_some() {
                return fits;
            }
        }
        match (a, b) {
            (Type::Variable(variable), _) => self.bind(*variable, b),
            (Type::Dyn | Type::Error, _) | (_, Type::Dyn | Type::Error) => true,
            (Type::Null, other) | (other, Type::Null) => {
                other.is(Generic::Optional)
                    || matches!(other, Type::Null | Type::Named(_) | Type::Object(_) | Type::Duration | Type::Timestamp)
            }
            (Type::Generic(own, ours), Type::Generic(their, theirs)) => {
                own == their && (*own == Generic::Type || ours.iter().zip(theirs.iter()).all(|(a, b)| self.unify(a, b)))
            }
            _ => a == b,
        }
    }

    /// Binds a free variable, or widens a bound one.
    fn bind(&mut self, variable: usize, ty: &Type) -> bool {
        if *ty == Type::Variable(variable) {
            return true;
        }
        let bound = self.bindings[variable].clone();
        if bound.as_ref().is_some_and(|bound| !self.unify(ty, bound)) {
            return false;
        }
        let widened = bound.as_ref().map_or_else(|| ty.clone(), |bound| ty.most_general(bound));
        if self.occurs(variable, &widened) {
            return bound.is_some();
        }
        self.undo.push((variable, self.bindings[variable].replace(widened)));
        true
    }

    fn occurs(&mut self, variable: usize, within: &Type) -> bool {
        match within {
            _ if self.is_exhausted() => true,
            Type::Variable(other) => {
                *other == variable || self.bindings[*other].clone().is_some_and(|bound| self.occurs(variable, &bound))
            }
            Type::Generic(_, parameters) => parameters.iter().any(|parameter| self.occurs(variable, parameter)),
            _ => false,
        }
    }
}
