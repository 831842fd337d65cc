//! A schema as rules see it: the type of each value, how large it can be, and how to read it from a resource.

use std::sync::Arc;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::escaping::escape;
use super::language::types::{Object, Type};
use super::language::value::{List, ListKind, Map, Value};
use crate::check::cursor::Lookup;
use crate::check::format::time::{self, Timestamp};
use crate::check::release::{Feature, Release};
use crate::check::value::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE};
use crate::check::wording::shown;

/// Where the schema sets no limit, the server assumes as much as fits in a request.
pub const REQUEST_BYTES: u64 = 3 << 20;

#[derive(Debug)]
pub struct Shape {
    pub ty: Type,
    pub parts: Parts,
    /// The most items, entries or bytes that the server reckons with.
    pub max_size: u64,
    /// The length of the shortest JSON for such a value.
    pub min_bytes: u64,
    /// What the author can set to lower `max_size`.
    pub limit: Option<Limit>,
    is_nullable: bool,
}

#[derive(Debug)]
pub enum Parts {
    None,
    Items(Arc<Shape>, ListKind),
    Values(Arc<Shape>),
    /// By the name in the resource. Properties without a type are left out.
    Properties(IndexMap<String, Arc<Shape>>),
}

/// A size keyword at one place in the schema, set or not.
#[derive(Debug, Clone, PartialEq)]
pub struct Limit {
    pub keyword: &'static str,
    pub place: String,
    pub declared: Option<u64>,
}

impl Limit {
    pub fn new(keyword: &'static str, schema: &Json, place: &str) -> Self {
        Self {
            keyword,
            place: place.to_owned(),
            declared: schema.field(keyword).as_i64().map(|limit| limit.max(0) as u64),
        }
    }
}

/// The place of a property, as in `spec.ports[].name`. The root's place is empty.
pub fn place_of(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

/// Whether a rule can see a value of this schema.
pub fn has_type(schema: &Json) -> bool {
    schema.field(INT_OR_STRING) == true
        || match schema.field("type").as_str() {
            Some("array") => has_type(schema.field("items")),
            Some("object") => {
                !schema.field("additionalProperties").is_object() || has_type(schema.field("additionalProperties"))
            }
            other => matches!(other, Some("string" | "boolean" | "number" | "integer")),
        }
}

impl Shape {
    /// `None` unless the schema [`has_type`].
    pub fn new(schema: &Json, place: &str, is_resource: bool, release: Release) -> Option<Arc<Self>> {
        let inner = |schema: &Json, mark: &str| {
            Self::new(schema, &format!("{place}{mark}"), schema.field(EMBEDDED) == true, release)
        };
        let room = REQUEST_BYTES - 2;
        let length = || Limit::new("maxLength", schema, place);
        let shape = match (schema.field("type").as_str(), schema.field("format").as_str()) {
            _ if schema.field(INT_OR_STRING) == true => {
                let shape = Self::plain(Type::Dyn, 1, room);
                if release.has(Feature::LimitedIntOrString) { shape.limited(length()) } else { shape }
            }
            (Some("array"), _) => {
                let items = inner(schema.field("items"), "[]")?;
                let list = Self::plain(Type::list(items.ty.clone()), 2, room / (items.min_bytes + 1));
                let limit = Limit::new("maxItems", schema, place);
                Self { parts: Parts::Items(items, list_kind(schema)), ..list }.limited(limit)
            }
            (Some("object"), _) if schema.field("additionalProperties").is_object() => {
                let values = inner(schema.field("additionalProperties"), "{}")?;
                let map = Self::plain(Type::map(Type::String, values.ty.clone()), 2, room / (values.min_bytes + 6));
                Self { parts: Parts::Values(values), ..map }.limited(Limit::new("maxProperties", schema, place))
            }
            (Some("object"), _) => Self::object(schema, place, is_resource, false, release),
            (Some("string"), Some("byte")) => Self::plain(Type::Bytes, 2, room).limited(length()),
            (Some("string"), Some("duration")) => Self::plain(Type::Duration, 3, 32),
            (Some("string"), Some("date")) => Self::plain(Type::Timestamp, 12, 12),
            (Some("string"), Some("date-time")) => Self::plain(Type::Timestamp, 21, 32),
            (Some("string"), _) => {
                let choices = schema.field("enum").as_array().into_iter().flatten();
                match choices.map(|choice| choice.as_str().map_or(0, str::len)).max() {
                    Some(longest) if schema.field("maxLength").is_null() => {
                        Self::plain(Type::String, 2, longest as u64)
                    }
                    _ => Self::plain(Type::String, 2, room).limited(length()),
                }
            }
            (Some("boolean"), _) => Self::plain(Type::Bool, 4, 0),
            (Some("number"), _) => Self::plain(Type::Double, 1, 0),
            (Some("integer"), _) => Self::plain(Type::Int, 1, 0),
            _ => return None,
        };
        Some(Arc::new(Self { is_nullable: schema.field("nullable") == true, ..shape }))
    }

    fn plain(ty: Type, min_bytes: u64, max_size: u64) -> Self {
        Self { ty, parts: Parts::None, max_size, min_bytes, limit: None, is_nullable: false }
    }

    fn limited(self, limit: Limit) -> Self {
        let max_size = limit.declared.map_or(self.max_size, |declared| self.size_within(declared));
        Self { max_size, limit: Some(limit), ..self }
    }

    /// `max_size` under a limit. A string's limit counts characters, of up to four bytes each.
    pub fn size_within(&self, limit: u64) -> u64 {
        if matches!(self.ty, Type::String | Type::Dyn) { limit.saturating_mul(4) } else { limit }
    }

    fn object(schema: &Json, place: &str, is_resource: bool, is_metadata: bool, release: Release) -> Self {
        let declared = schema.field("properties");
        let mut shapes: IndexMap<&str, _> = IndexMap::new();
        for (name, property) in declared.as_object().into_iter().flatten() {
            shapes.insert(name, Self::new(property, &place_of(place, name), property.field(EMBEDDED) == true, release));
        }
        let names = &declared["metadata"]["properties"];
        let implied = [&declared["apiVersion"], &declared["kind"], &names["name"], &names["generateName"]];
        let is_implied = is_resource && implied.iter().any(|field| field["type"] != "string");
        if is_implied {
            // These replace what the schema says, so on older servers no limit of the author's reaches them.
            let text = Some(Arc::new(Self::plain(Type::String, 2, REQUEST_BYTES - 2)));
            let metadata = json!({"properties": {"name": {"type": "string"}, "generateName": {"type": "string"}}});
            let mut metadata = Self::object(&metadata, &place_of(place, "metadata"), false, true, release);
            if let Parts::Properties(shapes) = &mut metadata.parts {
                for (key, longest) in [("name", 253), ("generateName", 252)] {
                    let length = names[key]["maxLength"].as_u64().map_or(longest, |declared| declared.min(longest));
                    let size = if release.has(Feature::LimitedNames) { 4 * length } else { REQUEST_BYTES - 2 };
                    shapes.insert(key.to_owned(), Arc::new(Self::plain(Type::String, 2, size)));
                }
            }
            shapes.extend([("apiVersion", text.clone()), ("kind", text), ("metadata", Some(Arc::new(metadata)))]);
        }
        let untyped = shapes.iter().filter(|(_, shape)| shape.is_none()).map(|(name, _)| (*name).to_owned()).collect();
        let properties: IndexMap<String, Arc<Self>> =
            shapes.into_iter().filter_map(|(name, shape)| Some((name.to_owned(), shape?))).collect();
        let required = schema.field("required").as_array().into_iter().flatten().filter_map(Json::as_str);
        let required: IndexMap<&str, u64> = required
            .filter(|name| declared[name]["default"].is_null())
            .filter_map(|name| Some((name, name.len() as u64 + 4 + properties.get(name)?.min_bytes)))
            .collect();
        let object = Object {
            name: place.to_owned(),
            fields: properties.iter().filter_map(|(name, shape)| Some((escape(name)?, shape.ty.clone()))).collect(),
            untyped,
            keeps_unknown_fields: schema.field(PRESERVE) == true,
            is_metadata,
        };
        let plain = Self::plain(Type::Object(Arc::new(object)), 2 + required.values().sum::<u64>(), 0);
        Self { parts: Parts::Properties(properties), ..plain }
    }

    pub fn property(&self, name: &str) -> Option<&Arc<Self>> {
        if let Parts::Properties(properties) = &self.parts { properties.get(name) } else { None }
    }

    /// A list's items or a map's values.
    pub fn content(&self) -> Option<&Arc<Self>> {
        if let Parts::Items(content, _) | Parts::Values(content) = &self.parts { Some(content) } else { None }
    }

    pub fn read(&self, json: &Json) -> Value {
        let value = match (json, &self.parts, &self.ty) {
            (Json::Null, ..) if self.is_nullable => Some(Value::Null),
            (Json::Array(items), Parts::Items(shape, kind), _) => {
                let mut list = List::new(items.iter().map(|item| shape.read(item)), kind.clone());
                list.is_from_resource = true;
                Some(Value::List(Arc::new(list)))
            }
            (Json::Object(fields), Parts::Values(_) | Parts::Properties(_), _) => {
                let entries = fields.iter().map(|(name, json)| match self.content().or(self.property(name)) {
                    Some(shape) => (Value::string(name), shape.read(json)),
                    None => (Value::string(name), Value::Hidden(Arc::new(json.clone()))),
                });
                let mut map = Map::new(entries, self.content().is_none());
                map.is_from_resource = true;
                Some(Value::Map(Arc::new(map)))
            }
            (Json::Bool(value), _, Type::Bool) => Some(Value::Bool(*value)),
            (Json::Number(number), _, Type::Int | Type::Dyn) => number.as_i64().map(Value::Int),
            (Json::Number(number), _, Type::Double) => number.as_f64().map(Value::Double),
            (Json::String(text), _, Type::String | Type::Dyn) => Some(Value::string(text)),
            (Json::String(text), _, Type::Duration) => time::parse_lenient_duration(text).map(Value::Duration),
            (Json::String(text), _, Type::Timestamp) => read_timestamp(text).map(Value::Timestamp),
            (Json::String(text), _, Type::Bytes) => {
                // The format is checked in the standard alphabet, but read in the one for URLs.
                let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
                let bytes = GeneralPurpose::new(&base64::alphabet::URL_SAFE, config).decode(text);
                bytes.ok().map(|bytes| Value::Bytes(bytes.into()))
            }
            _ => None,
        };
        value.unwrap_or_else(|| Value::Invalid(format!("{} cannot be read as {}", shown(json), self.ty).into()))
    }
}

fn read_timestamp(text: &str) -> Option<Timestamp> {
    let midnight = time::parse_date(text).map(|date| Timestamp { utc: date.into(), offset_seconds: 0 });
    midnight.or_else(|| time::parse_timestamp(text))
}

fn list_kind(schema: &Json) -> ListKind {
    match schema.field(LIST_TYPE).as_str() {
        Some("set") => ListKind::Set,
        Some("map") => {
            let keys = schema.field(LIST_KEYS).as_array().into_iter().flatten();
            ListKind::Keyed(keys.filter_map(Json::as_str).map(str::to_owned).collect())
        }
        _ => ListKind::Atomic,
    }
}
