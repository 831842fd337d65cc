//! A field or an entry, as a person needs to see it in order to choose.

use serde_json::Value;

use crate::diff::{Member, Place, ValueKind, deprecation};
use crate::doc::Doc;
use crate::error::{Error, Result};
use crate::schema::{Entry, Path, Schema, Side, Step};

/// Lists and maps nest this deep without an object between them; a type may be a list of itself.
const DEEPEST_COLLECTION: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// A field's path, or an entry's id.
    pub name: String,
    /// A field's type, or what an entry is called, such as `resource`.
    pub type_label: String,
    /// Its first paragraph, on one line.
    pub description: String,
    /// `Some` if it is deprecated. It may be empty.
    pub notice: Option<String>,
    /// All that it takes, if it is an enum or a flag; for a list, all that an item does.
    pub values: Vec<Value>,
    /// What it takes as a whole, and as one item.
    pub(super) kinds: Option<[ValueKind; 2]>,
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn first_paragraph(schema: &Schema) -> Option<String> {
    schema.prose()?.split("\n\n").next().map(one_line)
}

impl Subject {
    pub(super) fn of_entry(entry: &Entry) -> Self {
        Self {
            name: entry.id.clone(),
            type_label: entry.noun().to_owned(),
            description: first_paragraph(entry.schema()).unwrap_or_default(),
            notice: deprecation(entry.schema(), entry.name(), entry.family()).map(one_line),
            ..Self::default()
        }
    }

    pub(super) fn of_field(trail: &Trail) -> Option<Self> {
        let member = trail.last()?;
        let item = member.value.single();
        let mut listed = item.variants().into_iter().flat_map(|variant| &variant.schema.facts().enum_values).peekable();
        let values = match item.kind() {
            ValueKind::Boolean if listed.peek().is_none() => vec![true.into(), false.into()],
            _ => listed.map(|it| it.value.clone()).collect(),
        };
        Some(Self {
            name: trail.path.to_string(),
            type_label: member.value.type_label(),
            description: first_paragraph(&member.field.schema)
                .or_else(|| first_paragraph(item.schema))
                .unwrap_or_default(),
            notice: member.deprecation().map(one_line),
            values,
            kinds: Some([member.value.kind(), item.kind()]),
        })
    }

    pub fn is_flag(&self) -> bool {
        matches!(self.kinds, Some([ValueKind::Boolean, _]))
    }

    /// Whether it takes the scalar `value`, going by its enum or else by its type.
    pub(super) fn takes(&self, value: &Value) -> bool {
        match self.kinds {
            _ if !self.values.is_empty() => self.values.contains(value),
            Some([_, ValueKind::String]) => value.is_string(),
            Some([_, ValueKind::Integer | ValueKind::Number]) => value.is_number(),
            _ => true,
        }
    }

    /// The value of its own that differs from `old` only in letter case and punctuation.
    pub fn respelled(&self, old: &Value) -> Option<&Value> {
        let letters = |value: &Value| value.to_string().to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        self.values.iter().find(|new| letters(new) == letters(old))
    }

    /// The value that a person means by `typed`: the text itself where a string is wanted, and YAML anywhere else.
    pub fn read_value(&self, typed: &str, is_item: bool) -> Result<Value> {
        if self.kinds.is_some_and(|kinds| kinds[usize::from(is_item)] == ValueKind::String) {
            return Ok(typed.into());
        }
        let doc = Doc::parse("the value", typed.to_owned())?;
        let value = doc.roots().next().map(|root| root.to_json());
        value.ok_or_else(|| Error::new("that is no value").hint("Write it as in YAML."))
    }
}

/// The way from the root of an entry to one of its fields.
#[derive(Clone)]
pub(super) struct Trail<'a> {
    /// With every `[]` and `{}` before the last name.
    pub path: Path,
    /// The object that has the last field.
    pub holder: Place<'a>,
    members: Vec<Member<'a>>,
}

impl<'a> Trail<'a> {
    pub fn root(root: Place<'a>) -> Self {
        Self { path: Path::default(), holder: root, members: Vec::new() }
    }

    pub fn of<'n>(root: Place<'a>, names: impl IntoIterator<Item = &'n str>) -> Option<Self> {
        names.into_iter().try_fold(Self::root(root), |trail, name| {
            let (path, mut fields) = trail.fields();
            let (holder, member) = fields.find(|(_, member)| member.name == name)?;
            Some(trail.with(&path, holder, member))
        })
    }

    /// The ways to the fields directly below, through any lists and maps.
    pub fn below(&self) -> impl Iterator<Item = Self> {
        let (path, fields) = self.fields();
        fields.map(move |(holder, member)| self.with(&path, holder, member))
    }

    fn fields(&self) -> (Path, impl Iterator<Item = (Place<'a>, Member<'a>)> + use<'a>) {
        let (mut path, mut place) = (self.path.clone(), self.last().map_or(self.holder, |member| member.value));
        for _ in 0..DEEPEST_COLLECTION {
            if place.variants().iter().any(|variant| !variant.schema.fields().is_empty()) {
                break;
            }
            let inside = |step: Step<&'static str>| Some((step, place.step(step, Side::Both)?));
            let Some((step, inner)) = inside(Step::Items).or_else(|| inside(Step::Values)) else { break };
            (path, place) = (path.with(step), inner);
        }
        let members = |holder: Place<'a>| holder.members(Side::Both).map(move |member| (holder, member));
        (path, place.variants().into_iter().flat_map(members))
    }

    fn with(&self, path: &Path, holder: Place<'a>, member: Member<'a>) -> Self {
        Self { path: path.with(Step::Field(member.name)), holder, members: [&self.members[..], &[member]].concat() }
    }

    pub fn last(&self) -> Option<Member<'a>> {
        self.members.last().copied()
    }

    /// Whether it ends inside a type that it has been through before.
    pub fn is_circular(&self) -> bool {
        let Some((last, above)) = self.members.split_last() else { return false };
        above.iter().any(|member| std::ptr::eq(member.field, last.field))
    }

    /// Its names as an answer has them, whichever view it was found in.
    pub fn wire_names(&self) -> Vec<&'a str> {
        self.members.iter().map(|member| member.field.name.as_str()).collect()
    }

    pub fn selector(&self, entry: &Entry) -> String {
        let mut selector = entry.id.clone();
        self.path.0.iter().for_each(|step| step.borrowed().spell_onto(&mut selector));
        selector
    }
}
