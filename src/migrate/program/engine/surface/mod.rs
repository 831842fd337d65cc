//! The old SDK beside the new one, as programs meet them. Only what a program touches is ever worked out.

mod constants;
mod holders;
mod members;
mod release;
mod symbols;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::constants::Constant;
pub use self::holders::Holding;
pub use self::release::Release;
pub use self::symbols::{Symbol, SymbolId};
use crate::diff::{FieldPair, Member, Pair, Place, Upgrade, ValueKind, View};
use crate::migrate::change::entry::EntryChange;
use crate::migrate::change::{self, Cause, FieldChange, Transfer, ValueChange};
use crate::migrate::program::model::{Adapter, Optional, Retyping, Scalar};
use crate::projection::Language;
use crate::schema::{EntryKind, Side};

/// How many changed properties a message names.
const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PropertyId(u32);

pub type Form = change::Form<ShapeId>;

/// One of the SDK's types, before and after.
pub struct Shape<'a> {
    /// By the entry and the path from which it was first reached.
    pub change: ValueChange<'a>,
    pub form: Form,
    properties: Option<Rc<Properties>>,
    /// Of an object: its old and its new name, and the package and the modules of the new one.
    stems: [OnceCell<String>; 2],
    home: OnceCell<Vec<String>>,
}

/// What became of a property, with what its many sites share.
struct PropertyChange<'a> {
    field: FieldChange<'a>,
    kind: Option<change::Kind>,
    is_deprecated: bool,
    cause: OnceCell<Arc<Cause>>,
}

#[derive(Default)]
struct Properties {
    all: Vec<PropertyId>,
    /// Those that matter where they are left out: they are required now, or have another default.
    missed: Vec<PropertyId>,
    by_key: FxHashMap<String, (PropertyId, Naming)>,
}

/// A property of an object, before and after.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub object: ShapeId,
    pub field: FieldPair<'a>,
    /// `None` if it was removed.
    pub shape: Option<ShapeId>,
    pub was_optional: bool,
    pub is_optional: bool,
}

/// By which of its names a program mentions a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Naming {
    Old,
    New,
    /// The name did not change, so it does not tell whether the code is migrated.
    Same,
}

pub struct Surface<'a> {
    upgrade: &'a Upgrade<'a>,
    adapter: &'a dyn Adapter,
    language: Language,
    /// The API version that a person wants kinds moved to.
    to_version: Option<&'a str>,
    old: &'a Release<'a>,
    new: &'a Release<'a>,
    /// Whether there is an old catalog at all.
    pub is_upgrade: bool,
    shapes: Vec<Shape<'a>>,
    shape_ids: FxHashMap<change::Identity<'a>, ShapeId>,
    properties: Vec<(Property<'a>, PropertyChange<'a>)>,
    changes: FxHashMap<ShapeId, Rc<[PropertyId]>>,
    symbols: Vec<Symbol<'a>>,
    methods: FxHashMap<(ShapeId, &'a str), Option<SymbolId>>,
}

impl<'a> Property<'a> {
    pub fn name(&self) -> &'a str {
        self.field.old.or(self.field.new).map_or("", |member| member.name)
    }
}

impl<'a> Surface<'a> {
    pub fn new(
        upgrade: &'a Upgrade<'a>,
        adapter: &'a dyn Adapter,
        [old, new]: &'a [Release<'a>; 2],
        to_version: Option<&'a str>,
    ) -> Surface<'a> {
        Surface {
            upgrade,
            adapter,
            language: new.language,
            to_version,
            old,
            new,
            is_upgrade: !std::ptr::eq(upgrade.old_catalog(), upgrade.new_catalog()),
            shapes: Vec::new(),
            shape_ids: FxHashMap::default(),
            properties: Vec::new(),
            changes: FxHashMap::default(),
            symbols: Vec::new(),
            methods: FxHashMap::default(),
        }
    }

    pub fn shape(&self, id: ShapeId) -> &Shape<'a> {
        &self.shapes[id.0 as usize]
    }

    pub fn form(&self, id: ShapeId) -> Form {
        self.shape(id).form
    }

    pub fn property(&self, id: PropertyId) -> Property<'a> {
        self.properties[id.0 as usize].0
    }

    pub fn property_form(&self, id: PropertyId) -> Form {
        self.property(id).shape.map_or(Form::Any, |shape| self.form(shape))
    }

    /// How a statically typed SDK changes the type of a scalar or an object that is otherwise what it was.
    pub fn retyping(&self, id: PropertyId) -> Option<Retyping<'static>> {
        let property = self.property(id);
        let shape = self.shape(
            property
                .shape
                .filter(|_| self.adapter.conventions().is_statically_typed() && property.field.old.is_some())?,
        );
        let (old, new) = (shape.change.pair.old.kind(), shape.change.pair.new.kind());
        match shape.form {
            Form::Scalar { old: Scalar::Number, new: Scalar::Number } if old != new => {
                Some(Retyping::Numeric { is_integer: new == ValueKind::Integer })
            }
            Form::List(_) | Form::Map(_) if !self.wraps_collections(property.object) => None,
            Form::Scalar { .. } | Form::Object | Form::List(_) | Form::Map(_)
                if old == new && property.was_optional != property.is_optional =>
            {
                Some(if property.is_optional { Retyping::Loosened } else { Retyping::Tightened })
            }
            _ => None,
        }
    }

    /// Whether a list or a map in `object` has another type if it is optional.
    fn wraps_collections(&self, object: ShapeId) -> bool {
        self.adapter.conventions().optional == Optional::Wrapped && self.is_resource(object)
    }

    /// What the SDK calls `member`. A schema may give it a name for one language.
    pub fn spelled(&self, member: Member) -> String {
        let settings = member.field.schema.facts().other.get("language").zip(self.adapter.conventions().settings_key);
        let own = settings.and_then(|(settings, language)| settings[language]["name"].as_str());
        self.adapter.property(own.unwrap_or(member.name))
    }

    /// What is left of `id` inside all lists and maps.
    pub fn innermost(&self, id: ShapeId) -> ShapeId {
        self.form(id).element().map_or(id, |element| self.innermost(element))
    }

    pub fn is_resource(&self, id: ShapeId) -> bool {
        let ValueChange { pair, side, .. } = &self.shape(id).change;
        *side == Side::Output
            && pair.old.is_root()
            && matches!(pair.old.entry.kind, EntryKind::Resource | EntryKind::Provider)
    }

    pub fn conversion(&self, id: ShapeId) -> Option<(Scalar, Scalar)> {
        let Shape { change, form, .. } = self.shape(id);
        matches!(form, Form::Scalar { .. } | Form::List(_)).then(|| change.conversion())?
    }

    fn intern_root(&mut self, change: &EntryChange<'a>, pair: Pair<'a>, side: Side) -> ShapeId {
        self.intern(change.root_at(pair, View::Sdk, side, self.adapter.conventions().typing), 0)
    }

    /// `depth` counts the lists and maps between `change` and its property.
    fn intern(&mut self, change: ValueChange<'a>, depth: usize) -> ShapeId {
        let key = change.identity();
        if let Some(&known) = self.shape_ids.get(&key) {
            return known;
        }
        let element = || change.element().unwrap_or_else(|| change.clone());
        let form = change.form_at(depth).with_element(|| self.intern(element(), depth + 1));
        let id = ShapeId(self.shapes.len() as u32);
        let (properties, stems, home) = Default::default();
        self.shapes.push(Shape { change, form, properties, stems, home });
        self.shape_ids.insert(key, id);
        id
    }

    fn properties_of(&mut self, object: ShapeId) -> Rc<Properties> {
        if let Some(properties) = &self.shape(object).properties {
            return Rc::clone(properties);
        }
        let (mut properties, mut new_keys) = (Properties::default(), Vec::new());
        for change in self.shape(object).change.fields().collect::<Vec<_>>() {
            let (property, id) = (self.property_of(object, &change), PropertyId(self.properties.len() as u32));
            let field = change.both;
            properties.all.push(id);
            let is_missed = field.is_newly_required() || field.defaults().is_some() || change.setting().is_some();
            properties.missed.extend(is_missed.then_some(id));
            // A language may spell two names alike.
            let keys = |member: Option<Member>| member.map(|it| [self.spelled(it), it.name.to_owned()]);
            let (old_keys, own_new_keys) = (keys(field.old), keys(field.new));
            let is_respelled = old_keys.as_ref().zip(own_new_keys.as_ref()).is_some_and(|(old, new)| old[0] != new[0]);
            let kind = change.kind().or(is_respelled.then_some(change::Kind::Renamed));
            let stays = matches!(change.transfer(), Some(Transfer::Move(way)) if way.is_in_place())
                && property.field.renamed_to().is_none();
            for (position, key) in old_keys.into_iter().flatten().enumerate() {
                let is_same = stays || own_new_keys.as_ref().is_some_and(|new| new[position] == key);
                properties.by_key.entry(key).or_insert((id, if is_same { Naming::Same } else { Naming::Old }));
            }
            new_keys.extend(own_new_keys.into_iter().flatten().map(|key| (key, id)));
            let is_deprecated = change.deprecation("").is_some();
            self.properties
                .push((property, PropertyChange { kind, is_deprecated, field: change, cause: OnceCell::new() }));
        }
        // A successor that the old schema had already is a property of its own.
        for (key, id) in new_keys {
            properties.by_key.entry(key).or_insert((id, Naming::New));
        }
        let properties = Rc::new(properties);
        self.shapes[object.0 as usize].properties = Some(Rc::clone(&properties));
        properties
    }

    /// A property whose value goes to another has the shape and the new name of that one.
    fn property_of(&mut self, object: ShapeId, change: &FieldChange<'a>) -> Property<'a> {
        let (ValueChange { pair, side, .. }, language) =
            (self.shape(object).change.clone(), self.adapter.conventions().settings_key);
        let parents = if let Some(Transfer::Move(way)) = change.transfer() { &way.parents[..] } else { &[] };
        let holder = parents.last().map_or(pair.new, |parent| parent.value.single());
        let optional =
            |object, member: Option<Member>| member.is_none_or(|it| !is_required(object, it, side, language));
        let FieldChange { both: field, value, .. } = change.carried();
        Property {
            object,
            field: *field,
            shape: field.new.map(|_| self.intern(value.clone(), 0)),
            was_optional: optional(pair.old, field.old),
            is_optional: optional(holder, field.new)
                || (side == Side::Output && parents.iter().any(|it| !it.field.always_output)),
        }
    }

    /// Whether it is deprecated, and nothing is offered in its place.
    pub fn is_deprecated(&self, id: PropertyId) -> bool {
        self.properties[id.0 as usize].1.is_deprecated
    }

    pub fn properties(&mut self, object: ShapeId) -> Vec<PropertyId> {
        self.properties_of(object).all.clone()
    }

    /// The properties that matter where they are left out.
    pub fn missed_if_absent(&mut self, object: ShapeId) -> Vec<PropertyId> {
        self.properties_of(object).missed.clone()
    }

    /// The id of the kind that `shape` belongs to, if that moves to another API version.
    pub fn moved_kind(&self, shape: ShapeId) -> Option<&'a str> {
        let ValueChange { entry, pair, .. } = &self.shape(shape).change;
        let (old, new) = pair.old.entry.kube.as_ref().zip(pair.new.entry.kube.as_ref())?;
        (old.version != new.version).then_some(&entry.id)
    }

    /// The property that `key` names, as the language or as the schema spells it.
    pub fn find(&mut self, object: ShapeId, key: &str) -> Option<(PropertyId, Naming)> {
        self.properties_of(object).by_key.get(key).copied()
    }

    /// The new name of `property` in the style of `key`, which is the old one.
    pub fn new_key(&self, property: PropertyId, key: &str) -> String {
        let property = self.property(property);
        match property.field.new {
            Some(new) if key == self.spelled(property.field.old.unwrap_or(new)) => self.spelled(new),
            Some(new) => new.name.to_owned(),
            None => key.to_owned(),
        }
    }

    pub fn change(&self, id: PropertyId) -> &FieldChange<'a> {
        &self.properties[id.0 as usize].1.field
    }

    /// Whether code that mentions the property may have to change, whatever is inside it.
    pub fn is_changed(&self, id: PropertyId) -> bool {
        self.properties[id.0 as usize].1.kind.is_some()
    }

    /// Some of the properties inside `shape` that changed, the shallowest first.
    pub fn changes(&mut self, shape: ShapeId) -> Rc<[PropertyId]> {
        let start = self.innermost(shape);
        if let Some(known) = self.changes.get(&start) {
            return Rc::clone(known);
        }
        let (mut found, mut waiting, mut seen) =
            (Vec::new(), std::collections::VecDeque::from([start]), FxHashSet::default());
        while let Some(object) = waiting.pop_front().filter(|_| self.is_upgrade && found.len() <= MOST_NAMED) {
            if self.form(object) != Form::Object || !seen.insert(object) {
                continue;
            }
            let is_input = self.shape(object).change.side == Side::Input;
            for id in self.properties(object) {
                let property = self.property(id);
                // What is only deprecated still works wherever it cannot be seen.
                let is_broken = self.is_changed(id) && self.cause(id).kind != change::Kind::Deprecated;
                if is_broken || (is_input && property.field.is_newly_required()) {
                    found.push(id);
                } else if property.field.old.is_some() {
                    waiting.extend(property.shape.map(|inner| self.innermost(inner)));
                }
            }
        }
        Rc::clone(self.changes.entry(start).or_insert(found.into()))
    }

    pub fn is_affected(&mut self, shape: ShapeId) -> bool {
        !self.changes(shape).is_empty()
    }

    /// The changed properties inside `shape`, for a message.
    pub fn name_changes(&mut self, shape: ShapeId) -> String {
        let changes = self.changes(shape);
        let mut names: Vec<String> =
            changes.iter().take(MOST_NAMED).map(|&property| format!("`{}`", self.path(property))).collect();
        names.extend((changes.len() > MOST_NAMED).then(|| "others".to_owned()));
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }

    pub fn path(&self, property: PropertyId) -> String {
        self.change(property).value.path()
    }

    /// The entry and the path of `shape`, for a message.
    pub fn label(&self, shape: ShapeId) -> String {
        self.shape(shape).change.title()
    }

    /// The change of a property whose mention is a site.
    pub fn cause(&self, id: PropertyId) -> Arc<Cause> {
        let (property, PropertyChange { field, kind, cause, .. }) = &self.properties[id.0 as usize];
        let lesser = || match (property.was_optional, property.is_optional) {
            _ if property.field.is_newly_required() => change::Kind::NowRequired,
            (false, true) => change::Kind::NowOptional,
            _ => change::Kind::FewerValues,
        };
        Arc::clone(cause.get_or_init(|| field.cause_of(kind.unwrap_or_else(lesser)).into()))
    }
}

/// Whether the SDK's types say that `member` of `object` is always there.
fn is_required(object: Place, member: Member, side: Side, language: Option<&str>) -> bool {
    let key = if side == Side::Input { "requiredInputs" } else { "requiredOutputs" };
    // A bridged provider tells one SDK which outputs it computes.
    let settings = object.schema.facts().other.get("language");
    match settings.zip(language).and_then(|(settings, language)| settings[language][key].as_array()) {
        Some(names) => names.iter().any(|name| name == member.name),
        None if side == Side::Input => member.field.required,
        // The API server fills in defaults.
        None if object.entry.kube.is_some() => {
            let is_envelope = object.is_root() && matches!(member.name, "metadata" | "spec" | "status");
            is_envelope || member.field.required || member.field.schema.facts().default.is_some()
        }
        None => member.field.always_output,
    }
}
