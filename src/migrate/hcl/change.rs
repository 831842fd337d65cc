//! What an upgrade does to one resource type, as a configuration meets it. Unchanged fields are left out.

use std::rc::Rc;

use crate::diff::{FieldPair, Pair, Place, ValueKind};
use crate::migrate::{Cause, Safety};
use crate::schema::{Field, Form, Path, Schema, Shape, Side, Step};

/// What became of a field's outermost shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Same,
    /// A list became its one element.
    Unwrapped,
    Wrapped,
    /// One scalar became another that HCL converts it to.
    Converted,
    ListToSet,
    SetToList,
    Retyped,
}

/// Ordered by how much it matters to code that takes an object whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    None,
    /// Only some uses of a field notice.
    Slight,
    Removal,
    Reshaping,
}

pub struct FieldChange<'a> {
    pub old: &'a Field,
    pub new: Option<&'a Field>,
    /// Whether the two are certain to be the same field.
    clear: bool,
    pub shift: Shift,
    /// Of the object that the field holds, alone or in collections.
    pub inner: Rc<ObjectChange<'a>>,
    entry: &'a str,
    path: Path,
}

pub struct ObjectChange<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
    pub fields: Vec<Rc<FieldChange<'a>>>,
    /// The fields that have to be given now, each with its old name.
    pub required: Vec<(&'a Field, &'a str)>,
    /// On what is read from it, at any depth.
    pub impact: Impact,
    entry: &'a str,
    path: Path,
}

pub fn is_set(schema: &Schema) -> bool {
    schema.facts().list_type.as_deref() == Some("set")
}

/// A map of scalars, which stands where an object does.
pub fn is_open_object(schema: &Schema) -> bool {
    matches!(&schema.shape, Shape::Map(values) if matches!(values.shape, Shape::String | Shape::Number | Shape::Boolean))
}

/// Whether a value of the field's object type has to name it, if only as null.
pub fn is_mandatory_key(field: &Field) -> bool {
    field.form == Form::Property && field.always_output
}

fn core(place: Place<'_>) -> Place<'_> {
    place.items().or(place.values()).filter(|_| !is_open_object(place.schema)).map_or(place, core)
}

fn shift(Pair { old, new }: Pair) -> Shift {
    use ValueKind::{Any, Boolean, List, Map, Number, Object};
    let unless_retyped = |old, new, outcome| match shift(Pair { old, new }) {
        Shift::Same | Shift::Converted => outcome,
        _ => Shift::Retyped,
    };
    match (old.kind(), new.kind()) {
        (Any, _) | (_, Any) => Shift::Same,
        (List, List) => match (is_set(old.schema), is_set(new.schema)) {
            (false, true) => unless_retyped(old.single(), new.single(), Shift::ListToSet),
            (true, false) => unless_retyped(old.single(), new.single(), Shift::SetToList),
            _ if old.schema.type_name() == new.schema.type_name() => Shift::Same,
            _ => unless_retyped(old.single(), new.single(), Shift::Same),
        },
        (List, _) => unless_retyped(old.single(), new, Shift::Unwrapped),
        (_, List) => unless_retyped(old, new.single(), Shift::Wrapped),
        (Map, Map) if old.schema.type_name() == new.schema.type_name() => Shift::Same,
        (Map, Map) => old.values().zip(new.values()).map_or(Shift::Same, |(a, b)| unless_retyped(a, b, Shift::Same)),
        (Object, Map) if stands_for_map(old, new) => Shift::Same,
        (Map, Object) if stands_for_map(new, old) => Shift::Same,
        (Number, Boolean) | (Boolean, Number) => Shift::Retyped,
        (before, after) if before == after => Shift::Same,
        (before, after) if before.is_scalar() && after.is_scalar() => Shift::Converted,
        _ => Shift::Retyped,
    }
}

/// Whether the fields of `object` are the keys of `map`. An object with a `value` is one entry of a map instead.
fn stands_for_map(object: Place, map: Place) -> bool {
    let is_key = |name, value: Place| value.kind().is_scalar() && name != "value";
    is_open_object(map.schema) && object.members(Side::Both).all(|member| is_key(member.name, member.value))
}

fn describe(field: &Field) -> String {
    let (schema, single) = (&field.schema, field.schema.facts().max_items == Some(1));
    match &schema.shape {
        Shape::Object(_) if field.form == Form::Block => "a block".to_owned(),
        _ if field.form == Form::Block => (if single { "a block" } else { "blocks" }).to_owned(),
        Shape::Object(_) => "an object".to_owned(),
        Shape::List(_) => (if is_set(schema) { "a set" } else { "a list" }).to_owned(),
        Shape::Map(_) => "a map".to_owned(),
        _ => format!("a {}", schema.type_label()),
    }
}

fn cause(entry: &str, path: &Path, what: &str) -> Cause {
    Cause {
        entry: entry.to_owned(),
        path: path.to_string(),
        kind: crate::migrate::change::Kind::Retyped,
        summary: format!("{entry}.{path} {what}"),
    }
}

impl<'a> ObjectChange<'a> {
    pub fn of(pair: Pair<'a>) -> ObjectChange<'a> {
        ObjectChange::at(pair, &mut Vec::new())
    }

    fn at(pair: Pair<'a>, trail: &mut Vec<Step<&'a str>>) -> ObjectChange<'a> {
        let (mut fields, mut required) = (Vec::new(), Vec::new());
        for both in pair.fields(Side::Both) {
            let was_mandatory = both.old.is_some_and(|old| is_mandatory_key(old.field));
            if let Some(new) = both.new.filter(|new| new.side.is_input())
                && (both.is_newly_required() || is_mandatory_key(new.field))
                && !was_mandatory
            {
                required.push((new.field, both.old.unwrap_or(new).name));
            }
            fields.extend(FieldChange::of(both, trail).map(Rc::new));
        }
        let (old, new, entry) = (pair.old.schema, pair.new.schema, pair.old.entry.id.as_str());
        let impact = fields.iter().map(|field| field.impact().max(field.inner.impact)).max().unwrap_or(Impact::None);
        let mut change = ObjectChange { old, new, fields, required, impact, entry, path: Path::default() };
        if change.closes() {
            change.impact = Impact::Slight;
        }
        if !change.is_empty() {
            change.path = Path(trail.iter().map(|step| step.into_owned()).collect());
        }
        change
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.required.is_empty() && !self.closes()
    }

    /// Whether any key was allowed, and only some are now.
    pub fn closes(&self) -> bool {
        is_open_object(self.old) && matches!(self.new.shape, Shape::Object(_))
    }

    pub fn refuses_key(&self, name: &str) -> bool {
        self.closes() && self.new.field(name).is_none()
    }

    /// By its old name or its new one.
    pub fn field(&self, name: &str) -> Option<&Rc<FieldChange<'a>>> {
        self.fields.iter().find(|field| field.old.name == name || field.new_name() == name)
    }

    /// The field that takes the place of the one called `name`.
    pub fn successor(&self, name: &str) -> Option<&'a Field> {
        self.field(name).map_or_else(|| self.new.field(name), |field| field.new)
    }

    /// The change of a field called `name`, which only one side has.
    pub fn cause(&self, name: &str, what: &str) -> Cause {
        cause(self.entry, &self.path.with(Step::Field(name)), what)
    }

    /// The changes at any depth that have `impact` on a reader.
    pub fn with_impact(&self, impact: Impact) -> Vec<&FieldChange<'a>> {
        let below = self.fields.iter().filter(|field| field.impact().max(field.inner.impact) >= impact);
        below.flat_map(|it| if it.impact() == impact { vec![&**it] } else { it.inner.with_impact(impact) }).collect()
    }
}

impl<'a> FieldChange<'a> {
    fn of(both: FieldPair<'a>, trail: &mut Vec<Step<&'a str>>) -> Option<FieldChange<'a>> {
        let (before, depth) = (both.old?, trail.len());
        let (old, new) = (before.field, both.new.map(|new| new.field));
        let shift = both.values().map_or(Shift::Same, shift);
        let (old_core, new_core) = (core(before.value), both.new.map(|new| core(new.value)));
        let new_core = new_core.filter(|_| shift != Shift::Retyped);

        trail.push(Step::Field(before.name));
        trail.extend(before.value.items().map(|_| Step::Items));
        let inner = new_core.map(|new| ObjectChange::at(Pair { old: old_core, new }, trail));
        trail.truncate(depth);

        let limit = |field: &Field| field.schema.facts().max_items.unwrap_or(i64::MAX);
        let declared_alike = |new: &Field| {
            let still_input = new.side.is_input() || !old.side.is_input();
            new.name == old.name && new.form == old.form && still_input && limit(new) >= limit(old)
        };
        if shift == Shift::Same && new.is_some_and(declared_alike) && inner.as_ref().is_none_or(ObjectChange::is_empty)
        {
            return None;
        }
        let entry = before.value.entry.id.as_str();
        let path = Path(trail.iter().chain([&Step::Field(before.name)]).map(|step| step.into_owned()).collect());
        let inner = inner.unwrap_or_else(|| {
            let (schema, (fields, required, path)) = (old_core.schema, Default::default());
            ObjectChange { old: schema, new: schema, fields, required, impact: Impact::None, entry, path }
        });
        Some(FieldChange { old, new, clear: both.is_clear(), shift, inner: Rc::new(inner), entry, path })
    }

    /// The old name if the field is gone.
    pub fn new_name(&self) -> &'a str {
        &self.new.unwrap_or(self.old).name
    }

    pub fn is_renamed(&self) -> bool {
        self.new_name() != self.old.name
    }

    /// Of the field itself, leaving aside what is inside it.
    pub fn impact(&self) -> Impact {
        match self.shift {
            _ if self.new.is_none() => Impact::Removal,
            Shift::Unwrapped | Shift::Wrapped | Shift::Retyped => Impact::Reshaping,
            _ if self.is_renamed() => Impact::Reshaping,
            Shift::Converted | Shift::ListToSet | Shift::SetToList => Impact::Slight,
            Shift::Same => Impact::None,
        }
    }

    /// Whether a value that was right for it as an attribute may be wrong now.
    pub fn troubles_writers(&self) -> bool {
        self.old.side.is_input()
            && (self.impact() >= Impact::Removal || self.settable().is_none() || self.inner_troubles_writers())
    }

    pub fn inner_troubles_writers(&self) -> bool {
        !self.inner.required.is_empty() || self.inner.fields.iter().any(|field| field.troubles_writers())
    }

    /// The new field, if what was given to the old one can be carried over to it.
    pub fn settable(&self) -> Option<&'a Field> {
        self.new.filter(|new| new.side.is_input() && self.shift != Shift::Retyped)
    }

    /// How many blocks the new field takes, if there is a limit.
    pub fn most_blocks(&self) -> Option<i64> {
        let schema = &self.new?.schema;
        if schema.element().is_some() { schema.facts().max_items } else { Some(1) }
    }

    /// Whether the old schema let it hold one element at most.
    pub fn held_at_most_one(&self) -> bool {
        self.old.schema.facts().max_items == Some(1) || !matches!(self.old.schema.shape, Shape::List(_))
    }

    /// Of a rewrite that rests on the two fields being the same.
    pub fn safety(&self) -> Safety {
        if self.clear { Safety::Safe } else { Safety::Review }
    }

    /// What to check of such a rewrite, as a sentence to append.
    pub fn caveat(&self) -> &'static str {
        if self.clear { "" } else { " The new name is a guess: check it in the provider's upgrade guide." }
    }

    pub fn cause(&self) -> Cause {
        let Some(new) = self.new else { return self.cause_as("was removed") };
        let (mut before, mut after) = (describe(self.old), describe(new));
        if before == after || self.shift == Shift::Retyped {
            (before, after) = (self.old.schema.type_label(), new.schema.type_label());
        }
        self.cause_as(&match (self.is_renamed(), before == after) {
            (true, true) => format!("is now called {}", new.name),
            (true, false) => format!("went from {before} to {after} called {}", new.name),
            (false, false) => format!("went from {before} to {after}"),
            (false, true) => "has changes inside it".to_owned(),
        })
    }

    pub fn cause_as(&self, what: &str) -> Cause {
        cause(self.entry, &self.path, what)
    }

    /// `helm_release.metadata`.
    pub fn title(&self) -> String {
        format!("{}.{}", self.entry, self.path)
    }

    /// Why a line that reads the field is a site.
    pub fn reading(&self) -> String {
        format!("It reads {}.", self.title())
    }

    /// Why a line that sets the field is a site.
    pub fn setting(&self) -> String {
        format!("It sets {}.", self.title())
    }
}
