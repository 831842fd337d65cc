//! What an expression may stand for.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::migrate::program::engine::surface::{ShapeId, SymbolId};
use crate::migrate::program::model::{NodeId, Scalar, Static, Timing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub(super) u32);

/// The dotted path of a library or of something in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Absent,
    /// The source does not show what it is.
    Unknown,
    Scalar(Scalar),
    /// A string, a template or a number, written at this node.
    Literal(NodeId),
    /// The id of a resource, which is a string; with the outputs that it is one of, where those are known.
    Id(Option<ShapeId>),
    /// A resource of a package that is in neither schema.
    Foreign,
    /// The list or record that this node makes.
    List(NodeId),
    Record(NodeId),
    /// A key or position with its value, out of what this node stands for.
    Pair(NodeId),
    /// One element of each argument of this call.
    Zipped(NodeId),
    Function(NodeId),
    Class(NodeId),
    Instance(NodeId),
    Unit(u32),
    Library(PathId),
    Symbol(SymbolId),
    /// A function in one of the SDK's classes.
    Static(SymbolId, Static),
    Sdk(SdkValue),
}

/// A value that has one of the SDK's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SdkValue {
    pub shape: ShapeId,
    /// The read of a changed property that it comes from. The code after that read may expect the old form.
    pub read: Option<NodeId>,
    /// It was always there, and may now be absent.
    pub loosened: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value {
    pub origin: Origin,
    pub timing: Timing,
    /// The last annotation that it passed, where that says something about what is inside it.
    pub ty: Option<TypeId>,
    /// Its elements are awaited already: it comes from `Promise.all` or the like.
    pub settled: bool,
}

impl Value {
    pub fn at(self, timing: Timing) -> Value {
        Value { timing, ..self }
    }

    pub fn is_absent(&self) -> bool {
        self.origin == Origin::Absent
    }

    pub fn sdk(&self) -> Option<SdkValue> {
        if let Origin::Sdk(sdk) = self.origin { Some(sdk) } else { None }
    }

    /// The same value, known to be there.
    pub fn present(mut self) -> Value {
        if let Origin::Sdk(sdk) = &mut self.origin {
            sdk.loosened = false;
        }
        self
    }

    /// This value as it is when it is taken out of `container`.
    pub fn out_of(self, container: Value) -> Value {
        match container.timing {
            Timing::Plain if container.settled && self.timing == Timing::Promise => self.at(Timing::Plain),
            Timing::Plain | Timing::Promise => self,
            timing => self.at(timing),
        }
    }
}

impl From<Origin> for Value {
    fn from(origin: Origin) -> Value {
        Value {
            origin,
            timing: if origin == Origin::Unknown { Timing::Input } else { Timing::Plain },
            ty: None,
            settled: false,
        }
    }
}

impl From<ShapeId> for Value {
    fn from(shape: ShapeId) -> Value {
        Origin::Sdk(SdkValue { shape, read: None, loosened: false }).into()
    }
}

/// Values in order, each once. Most nodes have one, which then costs no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Values {
    #[default]
    None,
    One(Value),
    Many(Rc<[Value]>),
}

impl Values {
    /// Where one holds the other, it is the result, and so stays the same [`Crowd`].
    pub fn union(&self, other: &Values) -> Values {
        let (fewer, more) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        if fewer.is_same_as(more) || fewer.iter().all(|value| more.binary_search(value).is_ok()) {
            return more.clone();
        }
        self.iter().chain(other.iter()).copied().collect()
    }

    /// Whether they are one set in memory, which takes no look at the values.
    pub fn is_same_as(&self, other: &Values) -> bool {
        matches!((self, other), (Values::Many(ours), Values::Many(theirs)) if Rc::ptr_eq(ours, theirs))
    }

    pub fn crowd(&self) -> Option<Crowd> {
        match self {
            Values::Many(values) if values.len() >= SMALLEST_CROWD => Some(Crowd(Rc::clone(values))),
            _ => None,
        }
    }

    pub fn map(&self, change: impl FnMut(Value) -> Value) -> Values {
        self.iter().copied().map(change).collect()
    }

    pub fn without_absent(&self) -> Values {
        self.iter().filter(|value| !value.is_absent()).map(|value| value.present()).collect()
    }

    /// When all of them can be had: `Input` if they differ. Never `Resolved`.
    pub fn timing(&self) -> Timing {
        let telling = self.iter().filter(|value| !value.is_absent());
        let mut timings =
            telling.map(|value| if value.timing == Timing::Resolved { Timing::Plain } else { value.timing });
        let first = timings.next().unwrap_or(Timing::Plain);
        if timings.all(|timing| timing == first) { first } else { Timing::Input }
    }
}

/// Many values that met in one place, such as the parameter of a helper that every resource goes through. Each caller
/// gets them all back, so work on them is kept under this key and done once. It compares by address.
#[derive(Clone)]
pub struct Crowd(Rc<[Value]>);

const SMALLEST_CROWD: usize = 32;

impl PartialEq for Crowd {
    fn eq(&self, other: &Crowd) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Crowd {}

impl Hash for Crowd {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

impl Deref for Values {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        match self {
            Values::None => &[],
            Values::One(value) => std::slice::from_ref(value),
            Values::Many(values) => values,
        }
    }
}

impl FromIterator<Value> for Values {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Values {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Values::None };
        let Some(second) = values.next() else { return Values::One(first) };
        let mut all: Vec<Value> = [first, second].into_iter().chain(values).collect();
        all.sort();
        all.dedup();
        if let [only] = all[..] { Values::One(only) } else { Values::Many(all.into()) }
    }
}

impl From<Value> for Values {
    fn from(value: Value) -> Values {
        Values::One(value)
    }
}

impl From<Origin> for Values {
    fn from(origin: Origin) -> Values {
        Values::One(origin.into())
    }
}
