//! The old SDK beside the new one, as programs meet them. Only what a program touches is ever worked out.

mod holders;
mod symbols;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::holders::Holding;
pub use self::symbols::{Release, Symbol, SymbolId};
use super::adapter::{Adapter, Retyping, Scalar};
use crate::diff::{FieldPair, Member, Pair, PairKey, Place, Reshape, Upgrade, ValueKind};
use crate::migrate::Cause;
use crate::projection::Language;
use crate::schema::{Entry, EntryKind, Side};

/// Lists and maps nest this deep without an object between them; a type may be a list of itself.
const DEEPEST_COLLECTION: usize = 6;
/// How many changed properties a message names.
const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SlotId(u32);

/// What a value was, and what it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Any,
    Scalar {
        old: Scalar,
        new: Scalar,
    },
    Object,
    List(ShapeId),
    Map(ShapeId),
    /// A list became its one element.
    ToObject(ShapeId),
    /// A value became a list of such values.
    ToList(ShapeId),
    /// A change that no rewrite makes up for.
    Retyped,
}

pub struct Shape<'a> {
    pub pair: Pair<'a>,
    pub side: Side,
    pub form: Form,
    /// The entry from which it was first reached, and by which path.
    pub owner: &'a Arc<Entry>,
    path: String,
    slots: Option<Rc<Slots>>,
    /// Of an object: its old and its new name, and the package and the modules of the new one.
    stems: [OnceCell<String>; 2],
    home: OnceCell<Vec<String>>,
}

/// What is said of a slot at each of its sites.
#[derive(Default)]
struct Wording {
    cause: OnceCell<Arc<Cause>>,
    /// The old and the new name, as the language spells them.
    properties: OnceCell<[String; 2]>,
}

#[derive(Default)]
struct Slots {
    all: Vec<SlotId>,
    newly_required: Vec<SlotId>,
    by_key: FxHashMap<String, (SlotId, Spelled)>,
}

/// A property of an object, before and after.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub object: ShapeId,
    pub field: FieldPair<'a>,
    /// `None` if it was removed.
    pub shape: Option<ShapeId>,
    pub was_optional: bool,
    pub is_optional: bool,
}

/// By which of its names a program mentions a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spelled {
    Old,
    New,
    /// The name did not change, so it does not tell whether the code is migrated.
    Same,
}

pub struct Surface<'a> {
    upgrade: &'a Upgrade<'a>,
    adapter: &'a dyn Adapter,
    language: Language,
    old: &'a Release<'a>,
    new: &'a Release<'a>,
    /// Whether there is an old catalog at all.
    pub is_upgrade: bool,
    shapes: Vec<Shape<'a>>,
    shape_ids: FxHashMap<(PairKey, Side, &'a str), ShapeId>,
    slots: Vec<(Slot<'a>, Wording)>,
    changes: FxHashMap<ShapeId, Rc<[SlotId]>>,
    symbols: Vec<Symbol<'a>>,
}

impl Form {
    pub fn element(self) -> Option<ShapeId> {
        match self {
            Form::List(element) | Form::Map(element) | Form::ToObject(element) | Form::ToList(element) => Some(element),
            _ => None,
        }
    }

    pub fn is_reshaped(self) -> bool {
        matches!(self, Form::ToObject(_) | Form::ToList(_))
    }
}

impl<'a> Slot<'a> {
    pub fn name(&self) -> &'a str {
        self.field.old.or(self.field.new).map_or("", |member| member.name)
    }
}

pub fn scalar_of(kind: ValueKind) -> Option<Scalar> {
    match kind {
        ValueKind::String => Some(Scalar::Text),
        ValueKind::Integer | ValueKind::Number => Some(Scalar::Number),
        ValueKind::Boolean => Some(Scalar::Bool),
        _ => None,
    }
}

impl<'a> Surface<'a> {
    pub fn new(upgrade: &'a Upgrade<'a>, adapter: &'a dyn Adapter, [old, new]: &'a [Release<'a>; 2]) -> Surface<'a> {
        Surface {
            upgrade,
            adapter,
            language: new.language,
            old,
            new,
            is_upgrade: !std::ptr::eq(upgrade.old_catalog(), upgrade.new_catalog()),
            shapes: Vec::new(),
            shape_ids: FxHashMap::default(),
            slots: Vec::new(),
            changes: FxHashMap::default(),
            symbols: Vec::new(),
        }
    }

    pub fn shape(&self, id: ShapeId) -> &Shape<'a> {
        &self.shapes[id.0 as usize]
    }

    pub fn form(&self, id: ShapeId) -> Form {
        self.shape(id).form
    }

    pub fn slot(&self, id: SlotId) -> Slot<'a> {
        self.slots[id.0 as usize].0
    }

    pub fn slot_form(&self, id: SlotId) -> Form {
        self.slot(id).shape.map_or(Form::Any, |shape| self.form(shape))
    }

    /// How a statically typed SDK changes the type of a scalar or an object that is otherwise what it was.
    pub fn retyping(&self, id: SlotId) -> Option<Retyping<'static>> {
        let slot = self.slot(id);
        let shape = self
            .shape(slot.shape.filter(|_| self.adapter.conventions().is_statically_typed && slot.field.old.is_some())?);
        let (old, new) = (shape.pair.old.kind(), shape.pair.new.kind());
        match shape.form {
            Form::Scalar { old: Scalar::Number, new: Scalar::Number } if old != new => {
                Some(Retyping::Numeric { is_integer: new == ValueKind::Integer })
            }
            Form::Scalar { .. } | Form::Object if old == new && slot.was_optional != slot.is_optional => {
                Some(if slot.is_optional { Retyping::Loosened } else { Retyping::Tightened })
            }
            _ => None,
        }
    }

    /// What is left of `id` inside all lists and maps.
    pub fn innermost(&self, id: ShapeId) -> ShapeId {
        self.form(id).element().map_or(id, |element| self.innermost(element))
    }

    pub fn is_resource(&self, id: ShapeId) -> bool {
        let Shape { pair, side, .. } = self.shape(id);
        *side == Side::Output
            && pair.old.is_root()
            && matches!(pair.old.entry.kind, EntryKind::Resource | EntryKind::Provider)
    }

    /// The old and the new type of a scalar, or of a list's scalars, where they differ.
    pub fn conversion(&self, id: ShapeId) -> Option<(Scalar, Scalar)> {
        let inner = if let Form::List(element) = self.form(id) { element } else { id };
        match self.form(inner) {
            Form::Scalar { old, new } if old != new => Some((old, new)),
            _ => None,
        }
    }

    fn intern(&mut self, pair: Pair<'a>, side: Side, owner: &'a Arc<Entry>, path: &str, depth: usize) -> ShapeId {
        let key = (pair.key(), side, owner.id.as_str());
        if let Some(&known) = self.shape_ids.get(&key) {
            return known;
        }
        let form = if depth > DEEPEST_COLLECTION { Form::Any } else { self.form_of(pair, side, owner, path, depth) };
        let id = ShapeId(self.shapes.len() as u32);
        let (slots, stems, home) = Default::default();
        self.shapes.push(Shape { pair, side, form, owner, path: path.to_owned(), slots, stems, home });
        self.shape_ids.insert(key, id);
        id
    }

    fn form_of(&mut self, pair: Pair<'a>, side: Side, owner: &'a Arc<Entry>, path: &str, depth: usize) -> Form {
        let (old, new) = (pair.old.kind(), pair.new.kind());
        if let Some((before, after)) = scalar_of(old).zip(scalar_of(new)) {
            let converts = before == after || ![before, after].contains(&Scalar::Bool);
            return if converts { Form::Scalar { old: before, new: after } } else { Form::Retyped };
        }
        let (inner, step, wrap): (_, _, fn(ShapeId) -> Form) = match (pair.reshape(), old) {
            (Reshape::Retyped, _) => {
                let harmless = if side == Side::Input { pair.widens() } else { pair.narrows() };
                // A static type of what holds anything is not one of what holds strings.
                let is_other_type = self.adapter.conventions().is_statically_typed
                    && (old == ValueKind::Any) != (new == ValueKind::Any)
                    && (depth > 0 || side == Side::Output);
                return if harmless && !is_other_type { Form::Any } else { Form::Retyped };
            }
            (Reshape::ListToObject, _) => (pair.items(), "[]", Form::ToObject),
            (Reshape::ObjectToList, _) => (pair.items(), "", Form::ToList),
            (_, ValueKind::List) => (pair.items(), "[]", Form::List),
            (_, ValueKind::Map) => (pair.values(), "{}", Form::Map),
            (_, ValueKind::Object) => return Form::Object,
            _ => {
                let mut changed = pair.variants().into_iter().map(|variant| self.upgrade.effects(variant, side));
                let breaks = changed.any(|effects| effects.any(&symbols::BREAKING));
                return if breaks { Form::Retyped } else { Form::Any };
            }
        };
        let Some(inner) = inner else { return Form::Any };
        let element = self.intern(inner, side, owner, &format!("{path}{step}"), depth + 1);
        // One change at a time can be made up for, and only directly in a property.
        match (wrap(element), self.form(element)) {
            (Form::List(_), Form::Scalar { .. }) => wrap(element),
            (_, Form::Retyped | Form::ToList(_) | Form::ToObject(_)) => Form::Retyped,
            _ if self.conversion(element).is_some() => Form::Retyped,
            (form, _) => form,
        }
    }

    fn slots_of(&mut self, object: ShapeId) -> Rc<Slots> {
        if let Some(slots) = &self.shape(object).slots {
            return Rc::clone(slots);
        }
        let Shape { pair, side, owner, .. } = *self.shape(object);
        let (language, path) = (self.language, self.shape(object).path.clone());
        let optional = |object: Place, member: Option<Member>| {
            member.is_none_or(|member| !is_required(object, member, side, language))
        };
        let mut slots = Slots::default();
        for field in pair.fields(side) {
            let id = SlotId(self.slots.len() as u32);
            let mut slot = Slot {
                object,
                field,
                shape: None,
                was_optional: optional(pair.old, field.old),
                is_optional: optional(pair.new, field.new),
            };
            let values = field.new.map(|new| Pair { old: field.old.unwrap_or(new).value, new: new.value });
            slot.shape = values.map(|values| self.intern(values, side, owner, &joined(&path, slot.name()), 0));
            self.slots.push((slot, Wording::default()));
            slots.all.push(id);
            slots.newly_required.extend(field.is_newly_required().then_some(id));
            let names = match (field.old, field.new) {
                (Some(old), Some(new)) if old.name == new.name => [Some((old.name, Spelled::Same)), None],
                (old, new) => [old.map(|old| (old.name, Spelled::Old)), new.map(|new| (new.name, Spelled::New))],
            };
            for (name, spelled) in names.into_iter().flatten() {
                // A language may spell two names alike.
                let property = self.adapter.property(name);
                let alike =
                    names.iter().flatten().filter(|(other, _)| self.adapter.property(other) == property).count();
                slots.by_key.entry(property).or_insert((id, if alike > 1 { Spelled::Same } else { spelled }));
                slots.by_key.entry(name.to_owned()).or_insert((id, spelled));
            }
        }
        let slots = Rc::new(slots);
        self.shapes[object.0 as usize].slots = Some(Rc::clone(&slots));
        slots
    }

    pub fn slots(&mut self, object: ShapeId) -> Vec<SlotId> {
        self.slots_of(object).all.clone()
    }

    pub fn newly_required(&mut self, object: ShapeId) -> Vec<SlotId> {
        self.slots_of(object).newly_required.clone()
    }

    /// The id of the kind that `shape` belongs to, if that moves to another API version.
    pub fn moved_kind(&self, shape: ShapeId) -> Option<&'a str> {
        let Shape { owner, pair, .. } = self.shape(shape);
        let (old, new) = pair.old.entry.kube.as_ref().zip(pair.new.entry.kube.as_ref())?;
        (old.version != new.version).then_some(&owner.id)
    }

    /// The property that `key` names, as the language or as the schema spells it.
    pub fn find(&mut self, object: ShapeId, key: &str) -> Option<(SlotId, Spelled)> {
        self.slots_of(object).by_key.get(key).copied()
    }

    /// The new name of `slot` in the style of `key`, which is the old one.
    pub fn new_key(&self, slot: SlotId, key: &str) -> String {
        let (slot, wording) = &self.slots[slot.0 as usize];
        let Some(new) = slot.field.new else { return key.to_owned() };
        let spell = || [slot.name(), new.name].map(|name| self.adapter.property(name));
        let [before, after] = wording.properties.get_or_init(spell);
        if key == before { after.clone() } else { new.name.to_owned() }
    }

    /// Whether code that mentions `slot` may have to change, whatever is inside it.
    pub fn is_changed(&self, id: SlotId) -> bool {
        let slot = self.slot(id);
        let Some(shape) = slot.shape else { return true };
        let form = self.form(shape);
        slot.field.renamed_to().is_some()
            || form.is_reshaped()
            || form == Form::Retyped
            || self.conversion(shape).is_some()
    }

    /// Some of the properties inside `shape` that changed, the shallowest first.
    pub fn changes(&mut self, shape: ShapeId) -> Rc<[SlotId]> {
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
            let is_input = self.shape(object).side == Side::Input;
            for id in self.slots(object) {
                let slot = self.slot(id);
                if self.is_changed(id) || (is_input && slot.field.is_newly_required()) {
                    found.push(id);
                } else if slot.field.old.is_some() {
                    waiting.extend(slot.shape.map(|inner| self.innermost(inner)));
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
            changes.iter().take(MOST_NAMED).map(|&slot| format!("`{}`", self.path(slot))).collect();
        names.extend((changes.len() > MOST_NAMED).then(|| "others".to_owned()));
        match names.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
            _ => names.concat(),
        }
    }

    pub fn path(&self, slot: SlotId) -> String {
        let slot = self.slot(slot);
        joined(&self.shape(slot.object).path, slot.name())
    }

    /// The entry and the path of `shape`, for a message.
    pub fn label(&self, shape: ShapeId) -> String {
        let Shape { owner, path, .. } = self.shape(shape);
        joined(owner.name(), path)
    }

    /// A cause that says `what` of `slot`.
    pub fn cause_that(&self, slot: SlotId, what: &str) -> Cause {
        let (owner, path) = (self.shape(self.slot(slot).object).owner, self.path(slot));
        Cause { entry: owner.id.clone(), summary: format!("{}.{path} {what}", owner.name()), path }
    }

    pub fn cause(&self, id: SlotId) -> Arc<Cause> {
        Arc::clone(self.slots[id.0 as usize].1.cause.get_or_init(|| self.describe(id).into()))
    }

    fn describe(&self, id: SlotId) -> Cause {
        let slot = self.slot(id);
        let Some(Pair { old, new }) = slot.field.values() else {
            return self.cause_that(id, if slot.shape.is_none() { "was removed" } else { "is new and required" });
        };
        let one = |place: Place| if place.kind() == ValueKind::Object { "an object" } else { "a single value" };
        let change = match self.slot_form(id) {
            Form::ToObject(_) => format!("went from a list to {}", one(new)),
            Form::ToList(_) => format!("went from {} to a list", one(old)),
            _ if old.type_label() != new.type_label() => {
                format!("went from {} to {}", old.type_label(), new.type_label())
            }
            Form::Retyped => "has alternatives that changed".to_owned(),
            _ => String::new(),
        };
        let what = match slot.field.renamed_to() {
            Some(name) if change.is_empty() => format!("is now called {name}"),
            Some(name) => format!("{change} and is now called {name}"),
            None if !change.is_empty() => change,
            None if slot.is_optional && !slot.was_optional => "may now be absent".to_owned(),
            None if slot.field.is_newly_required() => "is now required".to_owned(),
            None => "takes fewer values".to_owned(),
        };
        self.cause_that(id, &what)
    }
}

/// Whether the SDK's types say that `member` of `object` is always there.
fn is_required(object: Place, member: Member, side: Side, language: Language) -> bool {
    let key = if side == Side::Input { "requiredInputs" } else { "requiredOutputs" };
    // A bridged provider tells the Node SDK which outputs it computes.
    let settings = object.schema.facts().other.get("language").filter(|_| language == Language::TypeScript);
    match settings.and_then(|settings| settings["nodejs"][key].as_array()) {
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

fn joined(path: &str, name: &str) -> String {
    if path.is_empty() || name.is_empty() { format!("{path}{name}") } else { format!("{path}.{name}") }
}
