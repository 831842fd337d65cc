//! A value as the server receives it, together with the way to it, so that a finding can be traced to the file.

use std::rc::Rc;

use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A place in a value. It may be a place where nothing is, which reads as null, as it does to Go's decoder.
#[derive(Clone)]
pub struct Cursor<'v> {
    pub value: &'v Value,
    way: Option<Rc<Link<'v>>>,
}

pub trait Lookup {
    /// As `get`, but quicker: among the few fields that most objects have, a search beats hashing the key.
    fn find(&self, key: &str) -> Option<&Value>;

    /// Null if there is none.
    fn field(&self, key: &str) -> &Value {
        self.find(key).unwrap_or(&Value::Null)
    }
}

impl Lookup for Value {
    fn find(&self, key: &str) -> Option<&Value> {
        const SEARCHED: usize = 12;
        match self.as_object()? {
            fields if fields.len() <= SEARCHED => fields.iter().find(|(name, _)| *name == key).map(|(_, value)| value),
            fields => fields.get(key),
        }
    }
}

struct Link<'v> {
    parent: Option<Rc<Link<'v>>>,
    step: Result<&'v str, usize>,
}

impl<'v> Cursor<'v> {
    pub fn new(value: &'v Value) -> Self {
        Cursor { value, way: None }
    }

    fn child(&self, step: Result<&'v str, usize>, value: &'v Value) -> Self {
        Cursor { value, way: Some(Rc::new(Link { parent: self.way.clone(), step })) }
    }

    pub fn at(&self, key: &'v str) -> Self {
        self.child(Ok(key), self.value.field(key))
    }

    /// The field, unless it is absent or null.
    pub fn get(&self, key: &'v str) -> Option<Self> {
        Some(self.value.field(key)).filter(|value| !value.is_null()).map(|value| self.child(Ok(key), value))
    }

    pub fn has(&self, key: &str) -> bool {
        !self.value.field(key).is_null()
    }

    pub fn flag(&self, key: &str) -> bool {
        *self.value.field(key) == true
    }

    /// The field's text, which is empty where the field is absent.
    pub fn text(&self, key: &str) -> &'v str {
        self.value.field(key).as_str().unwrap_or_default()
    }

    pub fn as_text(&self) -> &'v str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn items(&self) -> impl Iterator<Item = Cursor<'v>> + use<'v> {
        let this = self.clone();
        self.value.as_array().into_iter().flatten().enumerate().map(move |(index, item)| this.child(Err(index), item))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'v str, Cursor<'v>)> + use<'v> {
        let this = self.clone();
        self.value.as_object().into_iter().flatten().map(move |(key, value)| (key.as_str(), this.child(Ok(key), value)))
    }

    /// Whether this is an empty or absent list or object.
    pub fn is_empty(&self) -> bool {
        match self.value {
            Value::Array(items) => items.is_empty(),
            Value::Object(fields) => fields.is_empty(),
            other => other.is_null(),
        }
    }

    pub fn steps(&self) -> Vec<Step> {
        let links = std::iter::successors(self.way.as_deref(), |link| link.parent.as_deref());
        let mut steps: Vec<Step> =
            links.map(|link| link.step.map_or_else(Step::Index, |key| Step::Key(key.to_owned()))).collect();
        steps.reverse();
        steps
    }

    /// What a message calls this place: the last key and any indices after it.
    pub fn name(&self) -> String {
        let steps = self.steps();
        match steps.iter().rposition(|step| matches!(step, Step::Key(_))) {
            Some(last) => format!("`{}`", dotted(&steps[last..])),
            None if steps.is_empty() => "the value".to_owned(),
            None => format!("item `{}`", dotted(&steps)),
        }
    }
}

/// Writes steps as in `spec.ports[0].name`.
pub fn dotted(steps: &[Step]) -> String {
    let mut text = String::new();
    for step in steps {
        match step {
            Step::Key(key) if text.is_empty() => text.push_str(key),
            Step::Key(key) => text.extend([".", key]),
            Step::Index(index) => text.push_str(&format!("[{index}]")),
        }
    }
    text
}
