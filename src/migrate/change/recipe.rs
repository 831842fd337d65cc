//! The recipes that sites belong to, and how far a rewrite can be trusted.

use std::fmt;

/// Ordered from the most to the least trusted, so `max` gives the weaker of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Safety {
    /// The program does the same for every value that the old schema allowed.
    Safe,
    /// A rewrite is offered, and the message says what to check.
    Review,
    /// There is no rewrite, and the message says why and what to do.
    Manual,
}

impl Safety {
    pub fn name(self) -> &'static str {
        match self {
            Safety::Safe => "safe",
            Safety::Review => "review",
            Safety::Manual => "manual",
        }
    }
}

macro_rules! recipes {
    ($($variant:ident $id:literal)*) => {
        /// Each is explained in `assets/rules`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Recipe { $($variant),* }

        impl Recipe {
            pub const ALL: &[Recipe] = &[$(Recipe::$variant),*];

            pub fn id(self) -> &'static str {
                match self { $(Recipe::$variant => $id),* }
            }
        }
    };
}

recipes! {
    ListToObject "list-to-object"
    ObjectToList "object-to-list"
    Renamed "renamed"
    TypeRenamed "type-renamed"
    IntegerString "integer-string"
    IdToInteger "id-to-integer"
    NowOptional "now-optional"
    Moved "moved"
    Deprecated "deprecated"
    Removed "removed"
    NowRequired "now-required"
    TypeChanged "type-changed"
    DefaultChanged "default-changed"
    SignatureChanged "signature-changed"
    UnfollowedValue "unfollowed-value"
    VersionMoved "version-moved"
    ApiVersion "api-version"
    RefusedValue "refused-value"
    BlockToAttribute "block-to-attribute"
    AttributeToBlock "attribute-to-block"
    GoYamlLostOptions "go-yaml-lost-options"
    TransformationsToTransforms "transformations-to-transforms"
    DeprecatedStackTransform "deprecated-stack-transform"
    YamlToV2 "yaml-to-v2"
    GoImportPath "go-import-path"
    TypedCustomResource "typed-custom-resource"
    VersionConstraint "version-constraint"
    InstalledModule "installed-module"
}

impl Recipe {
    pub fn from_id(id: &str) -> Option<Recipe> {
        Recipe::ALL.iter().copied().find(|recipe| recipe.id().eq_ignore_ascii_case(id))
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

#[test]
fn the_catalogue_explains_these_recipes_and_no_others() {
    let explained: Vec<&str> = crate::rules::Category::Recipe.rules().iter().map(|rule| rule.id.as_str()).collect();
    assert_eq!(Recipe::ALL.iter().map(|recipe| recipe.id()).collect::<Vec<_>>(), explained);
}
