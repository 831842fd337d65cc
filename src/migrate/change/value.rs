//! A value in an old entry beside what it became, and the one classification of that.

use std::sync::Arc;

use super::departure::Succession;
use super::{Cause, FieldChange, Kind, Transfer, entry};
use crate::diff::{Effect, Evidence, Pair, PairKey, Place, Reshape, Upgrade, ValueKind};
use crate::schema::{Entry, Side, Step};

/// Lists and maps nest this deep without an object between them; a type may be a list of itself.
const DEEPEST_COLLECTION: usize = 6;
/// Below this many steps the uses of a type are not told apart, since a type may contain itself.
const DEEPEST_PLACE: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Text,
    Number,
    Bool,
}

/// How the code that holds a value treats its type. Which changes the code notices depends on nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// Every value is written out, as in YAML, so changes at any depth can be made up for one by one.
    Data,
    /// A value's type is checked where it is used, as in Python.
    Dynamic,
    /// A variable has one type, and what is optional has another than what is not, as in Go.
    Static,
    /// Values turn into the type that is wanted where they can, as in Terraform.
    Converting,
}

/// What a value was, and what it is now. `Element` is for a rewriter that keeps its own handle on what is inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form<Element = ()> {
    /// Nothing is known of what is inside, and no use of it breaks.
    Any,
    Scalar {
        old: Scalar,
        new: Scalar,
    },
    Object,
    List(Element),
    Map(Element),
    /// A list became its one element.
    ToObject(Element),
    /// A value became a list of such values.
    ToList(Element),
    /// A change that no rewrite makes up for.
    Retyped,
}

#[derive(Clone)]
pub struct ValueChange<'a> {
    pub upgrade: &'a Upgrade<'a>,
    /// The old entry from which it was reached, and the old path from there.
    pub entry: &'a Arc<Entry>,
    pub(super) path: Vec<Step<&'a str>>,
    /// The roots of that entry, and the names of the new fields from there.
    pub(super) root: Pair<'a>,
    pub(super) new_names: Vec<&'a str>,
    pub(super) succession: Option<Arc<Succession<'a>>>,
    pub pair: Pair<'a>,
    pub side: Side,
    pub typing: Typing,
    /// The likeness on which the first guessed pairing on the way here rests. All below it are as doubtful.
    pub guess: Option<Evidence>,
}

/// The same for two values whose rewrites are the same, such as two uses of one named type.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    pair: PairKey,
    side: Side,
    entry: &'a str,
    doubt: Option<String>,
    deprecation: Option<Cause>,
    /// Only where what happens inside depends on it.
    path: Option<String>,
}

impl Scalar {
    pub fn of(kind: ValueKind) -> Option<Scalar> {
        match kind {
            ValueKind::String => Some(Scalar::Text),
            ValueKind::Integer | ValueKind::Number => Some(Scalar::Number),
            ValueKind::Boolean => Some(Scalar::Bool),
            _ => None,
        }
    }
}

impl<Element: Copy> Form<Element> {
    pub fn element(self) -> Option<Element> {
        match self {
            Form::List(element) | Form::Map(element) | Form::ToObject(element) | Form::ToList(element) => Some(element),
            _ => None,
        }
    }

    pub fn is_reshaped(self) -> bool {
        matches!(self, Form::ToObject(_) | Form::ToList(_))
    }

    pub fn with_element<Other>(self, element: impl FnOnce() -> Other) -> Form<Other> {
        match self {
            Form::Any => Form::Any,
            Form::Scalar { old, new } => Form::Scalar { old, new },
            Form::Object => Form::Object,
            Form::List(_) => Form::List(element()),
            Form::Map(_) => Form::Map(element()),
            Form::ToObject(_) => Form::ToObject(element()),
            Form::ToList(_) => Form::ToList(element()),
            Form::Retyped => Form::Retyped,
        }
    }
}

impl<'a> ValueChange<'a> {
    /// `pair` holds the roots of an old entry and of what it became.
    pub fn of_entry(upgrade: &'a Upgrade<'a>, pair: Pair<'a>, side: Side, typing: Typing) -> Self {
        let (path, new_names, succession, guess) = Default::default();
        ValueChange {
            upgrade,
            entry: pair.old.entry,
            path,
            root: pair,
            new_names,
            succession,
            pair,
            side,
            typing,
            guess,
        }
    }

    /// `pair`, which is one `step` further, or at the same path.
    pub fn below(&self, step: Option<Step<&'a str>>, pair: Pair<'a>) -> Self {
        let path = self.path.iter().copied().chain(step).collect();
        ValueChange { path, pair, new_names: self.new_names.clone(), succession: self.succession.clone(), ..*self }
    }

    pub fn identity(&self) -> Identity<'a> {
        let leaves = |field: FieldChange| matches!(field.transfer(), Some(Transfer::Move(way)) if way.up > 0);
        let is_placed = self.path.len() <= DEEPEST_PLACE
            && (self.upgrade.is_answered_below(self.root, &self.path)
                || ((self.is_affected() || self.has_departures()) && self.fields().any(leaves)));
        Identity {
            pair: self.pair.key(),
            side: self.side,
            entry: &self.entry.id,
            doubt: self.doubt(),
            deprecation: self.deprecation().cloned(),
            path: is_placed.then(|| self.path()),
        }
    }

    /// What is inside the list or the map that this is or became.
    pub fn element(&self) -> Option<Self> {
        let Pair { old, new } = self.pair;
        if old.items().is_none() && new.items().is_none() {
            return Some(self.below(Some(Step::Values), self.pair.values()?));
        }
        Some(self.below(old.items().map(|_| Step::Items), Pair { old: old.single(), new: new.single() }))
    }

    /// The old fields in their order, then the added ones.
    pub fn fields(&self) -> impl Iterator<Item = FieldChange<'a>> {
        let mut fields: Vec<_> =
            self.pair.fields(self.side).into_iter().map(|both| FieldChange::new(self, both)).collect();
        // A field that takes another's place is not added besides.
        let successors: Vec<_> = fields.iter().filter_map(|field| field.target().and(field.both.new)).collect();
        fields.retain(|it| it.both.old.is_some() || successors.iter().all(|taken| taken.name != it.name()));
        fields.into_iter()
    }

    /// The field that was called `name`.
    pub fn field(&self, name: &str) -> Option<FieldChange<'a>> {
        Some(FieldChange::new(self, self.pair.field(name, self.side)?))
    }

    pub fn form(&self) -> Form {
        self.form_at(0)
    }

    /// `depth` counts the lists and maps between this value and its field.
    pub fn form_at(&self, depth: usize) -> Form {
        let outer = self.outer_form(depth);
        if outer.element().is_none() || self.typing == Typing::Data {
            return outer;
        }
        let Some(element) = self.element().filter(|_| depth < DEEPEST_COLLECTION) else { return Form::Any };
        // Code can make up for one change at a time, and only directly in a field.
        match (outer, element.form_at(depth + 1)) {
            (_, Form::Retyped | Form::ToList(()) | Form::ToObject(())) => Form::Retyped,
            (Form::List(()), Form::Scalar { .. }) => outer,
            _ if self.typing != Typing::Converting && element.conversion().is_some() => Form::Retyped,
            _ => outer,
        }
    }

    fn outer_form(&self, depth: usize) -> Form {
        let (old, new) = (self.pair.old.kind(), self.pair.new.kind());
        if let Some((old, new)) = Scalar::of(old).zip(Scalar::of(new)) {
            let converts = match (old, new) {
                (Scalar::Bool, Scalar::Text) | (Scalar::Text, Scalar::Bool) => self.typing == Typing::Converting,
                (Scalar::Bool, Scalar::Number) | (Scalar::Number, Scalar::Bool) => false,
                _ => true,
            };
            return if converts { Form::Scalar { old, new } } else { Form::Retyped };
        }
        match (self.typing, old, new) {
            (Typing::Converting, ValueKind::Any, _) | (Typing::Converting, _, ValueKind::Any) => return Form::Any,
            (Typing::Converting, ValueKind::List, ValueKind::List) => return Form::List(()),
            (Typing::Converting, ValueKind::List, _) => return Form::ToObject(()),
            (Typing::Converting, _, ValueKind::List) => return Form::ToList(()),
            (Typing::Converting, ..) if self.swaps_object_and_map() => return Form::Object,
            _ => {}
        }
        match (self.pair.reshape(), old) {
            (Reshape::Retyped, _) if self.is_retyped_harmlessly(depth) => Form::Any,
            (Reshape::Retyped, _) => Form::Retyped,
            (Reshape::ListToObject, _) => Form::ToObject(()),
            (Reshape::ObjectToList, _) => Form::ToList(()),
            (Reshape::Same, ValueKind::List) => Form::List(()),
            (Reshape::Same, ValueKind::Map) => Form::Map(()),
            (Reshape::Same, ValueKind::Object) => Form::Object,
            // Code does not show which of a union's alternatives a value is.
            _ if self.typing != Typing::Data && self.pair.variants().into_iter().any(|it| self.breaks(it)) => {
                Form::Retyped
            }
            _ => Form::Any,
        }
    }

    /// Whether an input takes more than it did, or an output gives less.
    fn is_retyped_harmlessly(&self, depth: usize) -> bool {
        // A static type of what holds anything is not one of what holds strings.
        let is_other_type = self.typing == Typing::Static
            && (self.pair.old.kind() == ValueKind::Any) != (self.pair.new.kind() == ValueKind::Any)
            && (depth > 0 || self.side == Side::Output);
        !is_other_type && if self.side == Side::Output { self.pair.narrows() } else { self.pair.widens() }
    }

    /// Whether the fields of an object became the keys of a map of scalars, or the reverse. An object with a `value`
    /// is one entry of a map instead.
    fn swaps_object_and_map(&self) -> bool {
        let stands_for = |object: Place, map: Place| {
            (object.kind(), map.kind()) == (ValueKind::Object, ValueKind::Map)
                && map.values().is_some_and(|values| values.kind().is_scalar())
                && object.members(Side::Both).all(|member| member.value.kind().is_scalar() && member.name != "value")
        };
        stands_for(self.pair.old, self.pair.new) || stands_for(self.pair.new, self.pair.old)
    }

    /// The old and the new type of a scalar, or of a list's scalars, where they differ.
    pub fn conversion(&self) -> Option<(Scalar, Scalar)> {
        let Pair { old, new } = self.pair;
        let (old, new) = old.items().zip(new.items()).unwrap_or((old, new));
        Scalar::of(old.kind()).zip(Scalar::of(new.kind())).filter(|(old, new)| old != new)
    }

    /// Whether the list was a set, and whether it is one.
    pub fn sets(&self) -> [bool; 2] {
        [self.pair.old, self.pair.new].map(|place| place.schema.facts().list_type.as_deref() == Some("set"))
    }

    /// Whether a value that was right here may be wrong now, at any depth.
    pub fn is_affected(&self) -> bool {
        let takes_more = self.side == Side::Input && self.pair.old.kind().is_scalar() && self.pair.widens();
        !takes_more && self.breaks(self.pair)
    }

    fn breaks(&self, pair: Pair) -> bool {
        let breaking = [Effect::Renamed, Effect::Reshaped, Effect::Retyped, Effect::Removed];
        self.upgrade.effects(pair, self.side).any(&breaking)
    }

    /// What to check of any rewrite here. `None` where the names prove that the two are the same.
    pub fn doubt(&self) -> Option<String> {
        self.succession.as_ref().and_then(|it| it.doubt.clone()).or(self.guess.map(entry::guess))
    }

    /// The old path, as `diff` spells it.
    pub fn path(&self) -> String {
        let mut path = String::new();
        self.path.iter().for_each(|step| step.spell_onto(&mut path));
        path
    }

    /// The entry and the path, for a message: `helm_release.metadata`.
    pub fn title(&self) -> String {
        let path = self.path();
        let dot = if path.is_empty() || path.starts_with(['[', '{']) { "" } else { "." };
        format!("{}{dot}{path}", self.entry.name())
    }

    /// What happened to the value's own shape or type, if anything did.
    pub fn kind(&self) -> Option<Kind> {
        match self.form() {
            Form::ToObject(()) => Some(Kind::ListToObject),
            Form::ToList(()) => Some(Kind::ObjectToList),
            Form::Retyped => Some(Kind::Retyped),
            Form::Scalar { .. } | Form::List(()) if self.conversion().is_some() => Some(Kind::Converted),
            Form::List(()) if self.typing == Typing::Converting && self.sets()[0] != self.sets()[1] => {
                Some(Kind::Retyped)
            }
            _ => None,
        }
    }

    pub fn cause(&self) -> Cause {
        self.cause_of(self.kind().unwrap_or(Kind::Inside))
    }

    pub fn cause_of(&self, kind: Kind) -> Cause {
        self.cause_worded(kind, &self.wording(kind))
    }

    pub(super) fn cause_worded(&self, kind: Kind, wording: &str) -> Cause {
        if let Some(cause) = self.deprecation() {
            return cause.clone();
        }
        Cause { entry: self.entry.id.clone(), path: self.path(), kind, summary: format!("{} {wording}", self.title()) }
    }

    pub(super) fn wording(&self, kind: Kind) -> String {
        let Pair { old, new } = self.pair;
        let single = |place: Place| if place.kind().is_scalar() { "a single value" } else { "an object" };
        let default = |place: Place| place.schema.facts().default.as_ref().map_or("none".into(), ToString::to_string);
        let [before, after] = [old, new].map(Place::type_label);
        match kind {
            Kind::Removed => "was removed".into(),
            Kind::Deprecated => "is deprecated".into(),
            Kind::Moved => "has another place".into(),
            Kind::Answered => "has an answer".into(),
            Kind::Renamed => "has another name".into(),
            Kind::ListToObject => format!("went from a list to {}", single(new)),
            Kind::ObjectToList => format!("went from {} to a list", single(old)),
            Kind::Converted | Kind::Retyped => match self.sets() {
                _ if before != after => format!("went from {before} to {after}"),
                [false, true] => "went from a list to a set".into(),
                [true, false] => "went from a set to a list".into(),
                _ => "has alternatives that changed".into(),
            },
            Kind::BlockToAttribute => "went from a block to an attribute".into(),
            Kind::AttributeToBlock => "went from an attribute to a block".into(),
            Kind::NowRequired => "is now required".into(),
            Kind::NowOptional => "may now be absent".into(),
            Kind::NowAlwaysSet => "is no longer optional".into(),
            Kind::NowReadOnly => "can no longer be set".into(),
            Kind::FewerValues => "takes fewer values".into(),
            Kind::FewerItems => format!("takes at most {}", new.schema.facts().max_items.unwrap_or(1)),
            Kind::Default => format!("has the default {}, where it had {}", default(new), default(old)),
            Kind::Validated => "is checked differently".into(),
            Kind::TakesId => "takes an integer, and an id is a string".into(),
            Kind::TypeRenamed => "has other types in the SDK".into(),
            Kind::Signature => "takes its arguments in other places".into(),
            Kind::Inside | Kind::VersionMoved | Kind::Upgraded | Kind::Api(_) => "has changes inside it".into(),
        }
    }
}
