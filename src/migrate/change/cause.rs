//! The change behind a site.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::Recipe;

/// What happened to a field or an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Removed,
    Renamed,
    /// Its value goes to another object, or is inverted or mapped on the way to its successor.
    Moved,
    /// It still works, so what is done about it is optional.
    Deprecated,
    /// Nothing in the schemas, but a person's answer drops it or asks for a look at it.
    Answered,
    ListToObject,
    ObjectToList,
    /// One scalar became another that it can be converted to.
    Converted,
    Retyped,
    BlockToAttribute,
    AttributeToBlock,
    NowRequired,
    /// An output may be absent now.
    NowOptional,
    /// It cannot be absent any more.
    NowAlwaysSet,
    /// An input became an output.
    NowReadOnly,
    /// Its enum or its range is narrower.
    FewerValues,
    FewerItems,
    Default,
    /// The field itself is what it was, and something in it is not.
    Inside,
    /// The API server judges it by other rules.
    Validated,
    /// No change: an integer input is given an id, which is a string.
    TakesId,
    /// The SDK's type for it has another name, or is gone.
    TypeRenamed,
    VersionMoved,
    /// A function's parameters come in another order or form.
    Signature,
    /// The upgrade as a whole, where a site cannot be tied to one change.
    Upgraded,
    /// A change in no schema, which this recipe knows.
    Api(Recipe),
}

impl Kind {
    /// The recipe that deals with it.
    pub fn recipe(self) -> Recipe {
        match self {
            Kind::Removed | Kind::NowReadOnly | Kind::Answered => Recipe::Removed,
            Kind::Moved => Recipe::Moved,
            Kind::Deprecated => Recipe::Deprecated,
            Kind::Renamed => Recipe::Renamed,
            Kind::ListToObject => Recipe::ListToObject,
            Kind::ObjectToList => Recipe::ObjectToList,
            Kind::Converted => Recipe::IntegerString,
            Kind::Retyped | Kind::NowAlwaysSet | Kind::FewerValues | Kind::FewerItems => Recipe::TypeChanged,
            Kind::BlockToAttribute => Recipe::BlockToAttribute,
            Kind::AttributeToBlock => Recipe::AttributeToBlock,
            Kind::NowRequired => Recipe::NowRequired,
            Kind::NowOptional => Recipe::NowOptional,
            Kind::Default => Recipe::DefaultChanged,
            Kind::Inside | Kind::Upgraded => Recipe::UnfollowedValue,
            Kind::Validated => Recipe::RefusedValue,
            Kind::TakesId => Recipe::IdToInteger,
            Kind::TypeRenamed => Recipe::TypeRenamed,
            Kind::VersionMoved => Recipe::VersionMoved,
            Kind::Signature => Recipe::SignatureChanged,
            Kind::Api(recipe) => recipe,
        }
    }
}

/// One change. Its entry, path and kind identify it, and its wording does not.
#[derive(Clone, Debug)]
pub struct Cause {
    /// The id of the schema's entry. Empty for a change that is in no schema.
    pub entry: String,
    /// The old path inside the entry. Empty for the entry itself.
    pub path: String,
    pub kind: Kind,
    /// What changed, as a whole phrase without a full stop: "helm_release.metadata went from a list to an object".
    pub summary: String,
}

impl Cause {
    /// A change in Pulumi's own API.
    pub fn of_api(recipe: Recipe, summary: impl Into<String>) -> Cause {
        Cause { entry: String::new(), path: String::new(), kind: Kind::Api(recipe), summary: summary.into() }
    }

    /// The whole upgrade of a package, a provider or some kinds.
    pub fn of_upgrade(subject: &str) -> Cause {
        let summary = format!("{subject} is upgraded");
        Cause { entry: format!("provider:{subject}"), path: String::new(), kind: Kind::Upgraded, summary }
    }

    pub fn recipe(&self) -> Recipe {
        self.kind.recipe()
    }

    fn identity(&self) -> (&str, &str, Kind) {
        (&self.entry, &self.path, self.kind)
    }
}

impl PartialEq for Cause {
    fn eq(&self, other: &Cause) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Cause {}

impl Ord for Cause {
    fn cmp(&self, other: &Cause) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Cause {
    fn partial_cmp(&self, other: &Cause) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Cause {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
