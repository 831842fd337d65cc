//! One difference between two catalogs, with what it means for their users.

use std::sync::Arc;

use super::Successor;
use crate::error::Error;
use crate::left_out::LeftOut;
use crate::rules::{Category, Rule};
use crate::schema::{Path, Side};

/// Ordered from the mildest, so `max` gives the worse of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Safe,
    /// Whether it does harm depends on values or on behaviour that the schemas do not show.
    Risky,
    Breaking,
}

impl Severity {
    pub const WORST_FIRST: [Self; 3] = [Self::Breaking, Self::Risky, Self::Safe];

    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Risky => "risky",
            Self::Breaking => "breaking",
        }
    }
}

macro_rules! change_kinds {
    ($($variant:ident $id:literal)*) => {
        /// Each is explained in `assets/rules/changes.yaml`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum ChangeKind { $($variant),* }

        impl ChangeKind {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id),* }
            }
        }
    };
}

change_kinds! {
    Removed "removed"
    Renamed "renamed"
    ListToObject "list-to-object"
    ObjectToList "object-to-list"
    ListToValue "list-to-value"
    ValueToList "value-to-list"
    TypeChanged "type-changed"
    BlockToAttribute "block-to-attribute"
    AttributeToBlock "attribute-to-block"
    NowRequired "now-required"
    NowOptional "now-optional"
    NowAlwaysSet "now-always-set"
    NowReadOnly "now-read-only"
    NowWritable "now-writable"
    WriteOnlyChanged "write-only-changed"
    EnumImposed "enum-imposed"
    EnumLifted "enum-lifted"
    EnumValueRemoved "enum-value-removed"
    EnumValueAdded "enum-value-added"
    BoundTightened "bound-tightened"
    BoundLoosened "bound-loosened"
    PatternChanged "pattern-changed"
    FormatChanged "format-changed"
    NullableChanged "nullable-changed"
    DefaultChanged "default-changed"
    RuleAdded "rule-added"
    RuleChanged "rule-changed"
    RuleRemoved "rule-removed"
    CombinatorChanged "combinator-changed"
    ListTypeChanged "list-type-changed"
    MapTypeChanged "map-type-changed"
    UnknownFieldsChanged "unknown-fields-changed"
    SecretChanged "secret-changed"
    KeywordChanged "keyword-changed"
    SignatureChanged "signature-changed"
    SdkChanged "sdk-changed"
    ScopeChanged "scope-changed"
    NamesChanged "names-changed"
    ServedChanged "served-changed"
    StorageVersionMoved "storage-version-moved"
    StoredVersionRemoved "stored-version-removed"
    VersionsDiffer "versions-differ"
    ConversionChanged "conversion-changed"
    SubresourceChanged "subresource-changed"
    SelectableFieldChanged "selectable-field-changed"
    ColumnChanged "column-changed"
    CompositionChanged "composition-changed"
    NotCompared "not-compared"
    DeprecationChanged "deprecation-changed"
    Added "added"
    DescriptionChanged "description-changed"
}

impl ChangeKind {
    pub fn rule(self) -> Option<&'static Rule> {
        Category::Change.find(self.id())
    }

    /// One line from the catalogue.
    pub fn title(self) -> &'static str {
        self.rule().map_or("", |rule| &rule.title)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub kind: ChangeKind,
    /// For those who use the schema itself.
    pub severity: Severity,
    /// For code on generated types.
    pub sdk_severity: Severity,
    pub side: Side,
    /// The old entry's id; for an added entry, the new one's.
    pub entry: String,
    /// The id of the new entry that it was compared with, if that differs.
    pub new_entry: Option<String>,
    /// The old path; for an addition, the new one. The root for a change to the entry itself.
    pub path: Path,
    /// The new path, if that differs.
    pub new_path: Option<Path>,
    /// What happened at the path, without the path and without a full stop.
    pub message: String,
    /// The type before; `None` for an addition.
    pub old_type: Option<String>,
    /// The type after; `None` for a removal.
    pub new_type: Option<String>,
    /// For a change of a CEL rule, its place among the node's old rules and among the new.
    pub rules: [Option<usize>; 2],
    /// For a change in a named type, where that is used: every entry that reaches it, with at least one path.
    pub uses: Arc<[Use]>,
    /// If the configuration lets it through, the reason given there, which may be empty.
    pub accepted: Option<String>,
    /// For what is removed or deprecated, the likeliest first.
    pub successors: Vec<Successor>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub entry: String,
    pub path: Path,
}

#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// By entry, in the order of the catalogs; within an entry, in the order of its fields.
    pub changes: Vec<Change>,
    /// The old and new ids of entries and named types that only go by another token.
    pub respelled: Vec<(String, String)>,
    /// The files of both sources that were not read.
    pub left_out: Vec<LeftOut>,
    /// What was asked for and not found, such as a change to accept.
    pub warnings: Vec<Error>,
}

impl Change {
    /// The worse of its two severities.
    pub fn worst(&self) -> Severity {
        self.severity.max(self.sdk_severity)
    }

    /// The id of the new entry that it was compared with.
    pub fn partner(&self) -> &str {
        self.new_entry.as_ref().unwrap_or(&self.entry)
    }
}

impl Diff {
    pub fn count_accepted(&self) -> usize {
        self.changes.iter().filter(|change| change.accepted.is_some()).count()
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.changes.iter().filter(|change| change.severity == severity).count()
    }
}

impl std::fmt::Display for Use {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = self.entry.clone();
        self.path.0.iter().for_each(|step| step.borrowed().spell_onto(&mut text));
        f.write_str(&text)
    }
}
