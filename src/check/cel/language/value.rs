//! The values that a rule computes with.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::net::IpAddr;
use std::sync::Arc;

use indexmap::IndexMap;

use super::interpreter::{Fault, Outcome};
use super::types::Type;
use crate::check::cel::escaping::{escape, unescape};
use crate::check::cel::library::{Cidr, Quantity, Version};
use crate::check::format::network::bit_length;
use crate::check::format::time::Timestamp;
use crate::check::format::url::Url;

#[derive(Debug, Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Arc<str>),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    List(Arc<List>),
    Map(Arc<Map>),
    Optional(Option<Arc<Value>>),
    Type(&'static str),
    Url(Arc<Url>),
    Ip(IpAddr),
    Cidr(Cidr),
    Quantity(Arc<Quantity>),
    Version(Arc<Version>),
    Format(&'static str),
    /// A field with no schema: rules cannot read it, but it counts when objects are compared.
    Hidden(Arc<serde_json::Value>),
    /// An error that matters only if the value is read.
    Invalid(Arc<str>),
}

#[derive(Debug, Clone, Default)]
pub struct List {
    pub items: Vec<Value>,
    pub kind: ListKind,
    pub is_from_resource: bool,
    weight: u64,
}

/// `x-kubernetes-list-type`, which changes the meaning of `==` and `+`.
#[derive(Debug, Clone, Default)]
pub enum ListKind {
    #[default]
    Atomic,
    Set,
    Keyed(Arc<[String]>),
}

#[derive(Debug, Clone, Default)]
pub struct Map {
    entries: IndexMap<Key, Value>,
    /// The keys are property names, which rules spell escaped; a null property counts as absent.
    is_object: bool,
    pub is_from_resource: bool,
    weight: u64,
}

/// A value as a hash key.
#[derive(Debug, Clone)]
pub struct Key(pub Value);

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&other.0)
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Value::String(text) => text.hash(state),
            Value::Bytes(bytes) => bytes.hash(state),
            Value::Duration(nanoseconds) => nanoseconds.hash(state),
            Value::Timestamp(timestamp) => timestamp.utc.hash(state),
            Value::List(list) if matches!(list.kind, ListKind::Atomic) => {
                list.items.iter().for_each(|item| Self(item.clone()).hash(state));
            }
            Value::List(list) => unordered_hash(list.items.iter().map(|item| Self(item.clone()))).hash(state),
            Value::Map(map) => {
                unordered_hash(map.iter().map(|(key, value)| (Self(key), Self(value.clone())))).hash(state)
            }
            // Adding zero turns a negative zero into a positive one.
            other => other.as_double().map(|number| (number + 0.0).to_bits()).hash(state),
        }
    }
}

fn unordered_hash(parts: impl Iterator<Item = impl Hash>) -> u64 {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    parts.map(|part| hasher.hash_one(part)).fold(0, u64::wrapping_add)
}

impl List {
    pub fn new(items: impl IntoIterator<Item = Value>, kind: ListKind) -> Self {
        let mut list = Self { kind, ..Self::default() };
        items.into_iter().for_each(|item| list.push(item));
        list
    }

    pub fn push(&mut self, item: Value) {
        self.weight = self.weight.saturating_add(item.weight());
        self.items.push(item);
    }

    /// What tells an item from the others in a set or a keyed list.
    fn identity(&self, item: &Value) -> Key {
        let (ListKind::Keyed(names), Value::Map(object)) = (&self.kind, item) else { return Key(item.clone()) };
        let field = |name: &String| object.entries.get(&Key(Value::string(name))).cloned().unwrap_or(Value::Null);
        Key(Value::list(names.iter().map(field)))
    }

    fn by_identity<'a>(&self, items: impl Iterator<Item = &'a Value>) -> IndexMap<Key, &'a Value> {
        items.map(|item| (self.identity(item), item)).collect()
    }

    /// `+`: a concatenation, a union of sets, or a merge by key in which the other list wins.
    pub fn joined(&self, other: &Self) -> Self {
        let both = self.items.iter().chain(&other.items);
        match self.kind {
            ListKind::Atomic => Self::new(both.cloned(), ListKind::Atomic),
            _ => Self::new(self.by_identity(both).into_values().cloned(), self.kind.clone()),
        }
    }

    fn equals(&self, other: &Self) -> bool {
        if self.items.len() != other.items.len() {
            return false;
        }
        if matches!(self.kind, ListKind::Atomic) {
            return self.items.iter().zip(&other.items).all(|(a, b)| a.equals(b));
        }
        let ours = self.by_identity(self.items.iter());
        other.items.iter().all(|item| ours.get(&self.identity(item)).is_some_and(|own| own.equals(item)))
    }
}

impl Map {
    pub fn new(entries: impl IntoIterator<Item = (Value, Value)>, is_object: bool) -> Self {
        let mut map = Self { is_object, ..Self::default() };
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }

    /// Whether the key is new.
    pub fn insert(&mut self, key: Value, value: Value) -> bool {
        self.weight = self.weight.saturating_add(key.weight()).saturating_add(value.weight());
        self.entries.insert(Key(key), value).is_none()
    }

    pub fn with_values(&self, convert: impl Fn(&Value) -> Value) -> Self {
        Self { entries: self.entries.iter().map(|(key, value)| (key.clone(), convert(value))).collect(), ..*self }
    }

    pub fn get(&self, key: &Value) -> Option<&Value> {
        let key = match key {
            Value::String(name) if self.is_object && name.contains("__") => Value::string(unescape(name)?),
            _ => key.clone(),
        };
        let value = self.entries.get(&Key(key))?;
        let is_absent = matches!(value, Value::Hidden(_)) || self.is_object && matches!(value, Value::Null);
        (!is_absent).then_some(value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Value, &Value)> {
        let visible = self.entries.iter().filter(|(_, value)| !matches!(value, Value::Hidden(_)));
        visible.map(|(Key(key), value)| match key {
            Value::String(name) if self.is_object => (escape(name).map_or_else(|| key.clone(), Value::string), value),
            _ => (key.clone(), value),
        })
    }

    fn equals(&self, other: &Self) -> bool {
        self.entries.len() == other.entries.len()
            && self.entries.iter().all(|(key, value)| match other.entries.get(key) {
                Some(theirs) => value.equals(theirs),
                None => matches!(value, Value::Hidden(_)),
            })
    }
}

impl Value {
    pub fn string(text: impl AsRef<str>) -> Self {
        Self::String(text.as_ref().into())
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Arc::new(List::new(items, ListKind::Atomic)))
    }

    pub fn map(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::Map(Arc::new(Map::new(entries, false)))
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    /// The value, or the error that it stands for.
    pub fn read(&self) -> Outcome {
        match self {
            Self::Invalid(reason) => Err(Fault::error(&**reason)),
            _ => Ok(self.clone()),
        }
    }

    /// Whether some part of it cannot be read.
    pub fn has_unreadable_part(&self) -> bool {
        match self {
            Self::Invalid(_) | Self::Hidden(_) => true,
            Self::Optional(Some(content)) => content.has_unreadable_part(),
            Self::List(list) => list.items.iter().any(Self::has_unreadable_part),
            Self::Map(map) => map.entries.values().any(Self::has_unreadable_part),
            _ => false,
        }
    }

    /// The type of a value that has no parts, and `dyn` for any other.
    pub fn simple_type(&self) -> Type {
        match self {
            Self::Null => Type::Null,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Uint(_) => Type::Uint,
            Self::Double(_) => Type::Double,
            Self::String(_) => Type::String,
            Self::Bytes(_) => Type::Bytes,
            Self::Duration(_) => Type::Duration,
            Self::Timestamp(_) => Type::Timestamp,
            _ => Type::Dyn,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Version(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Hidden(_) | Self::Invalid(_) => "unknown",
        }
    }

    /// What `size()` gives, and what the server's costs grow with.
    pub fn size(&self) -> usize {
        match self {
            Self::String(text) => text.chars().count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(list) => list.items.len(),
            Self::Map(map) => map.entries.len(),
            Self::Optional(Some(content)) => content.size(),
            Self::Ip(address) => (bit_length(*address) / 8).into(),
            Self::Cidr(cidr) => cidr.length.div_ceil(8).into(),
            _ => 1,
        }
    }

    /// Roughly the steps it takes to visit all of the value, with shared parts counted each time.
    pub fn weight(&self) -> u64 {
        match self {
            Self::String(text) => text.len() as u64 / 16,
            Self::Bytes(bytes) => bytes.len() as u64 / 16,
            Self::List(list) => list.weight,
            Self::Map(map) => map.weight,
            Self::Optional(Some(content)) => content.weight(),
            _ => 0,
        }
        .saturating_add(1)
    }

    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Uint(number) => Some(number.into()),
            _ => None,
        }
    }

    pub fn as_double(&self) -> Option<f64> {
        match *self {
            Self::Double(number) => Some(number),
            _ => self.as_integer().map(|number| number as f64),
        }
    }

    /// The order that `<` uses. Numbers of different types compare by value.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::String(a), Self::String(b)) => Some(a.cmp(b)),
            (Self::Bytes(a), Self::Bytes(b)) => Some(a.cmp(b)),
            (Self::Duration(a), Self::Duration(b)) => Some(a.cmp(b)),
            (Self::Timestamp(a), Self::Timestamp(b)) => Some(a.utc.cmp(&b.utc)),
            (Self::Double(_), _) | (_, Self::Double(_)) => self.as_double()?.partial_cmp(&other.as_double()?),
            _ => Some(self.as_integer()?.cmp(&other.as_integer()?)),
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Optional(None), Self::Optional(None)) => true,
            (Self::Optional(Some(a)), Self::Optional(Some(b))) => a.equals(b),
            (Self::List(a), Self::List(b)) => a.equals(b),
            (Self::Map(a), Self::Map(b)) => a.equals(b),
            (Self::Type(a), Self::Type(b)) | (Self::Format(a), Self::Format(b)) => a == b,
            (Self::Url(a), Self::Url(b)) => a == b,
            (Self::Ip(a), Self::Ip(b)) => a == b,
            (Self::Cidr(a), Self::Cidr(b)) => a == b,
            (Self::Quantity(a), Self::Quantity(b)) => !b.is_sum && a.compare(b).is_eq(),
            (Self::Version(a), Self::Version(b)) => a.compare(b).is_eq(),
            (Self::Hidden(a), Self::Hidden(b)) => a == b,
            _ => self.compare(other).is_some_and(Ordering::is_eq),
        }
    }
}
