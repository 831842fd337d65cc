//! The releases of Kubernetes, and the one table of what differs between them.

use std::fmt;
use std::str::FromStr;

/// By its minor number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(u8);

/// Something that servers do from some release on, with default feature gates.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    SelectableFields,
    IpLibrary,
    FormatLibrary,
    UnescapedReservedWords,
    /// `==` on quantities, addresses and the like has a fixed cost.
    CheapEquality,
    TwoVariableLoops,
    /// `first`, `last` and `unwrap`.
    OptionalsOfLists,
    /// The estimate knows that an optional number is small.
    SizedOptionals,
    /// `containsCIDR` holds for a subnet that starts at another address.
    InnerSubnets,
    SemverLibrary,
    LimitedIntOrString,
    NameFormatsInDefaults,
    NameFormats,
    ListExtension,
    /// Numbers and their bounds must fit their type and format.
    NumberFormats,
    /// The estimate knows how long `metadata.name` can be.
    LimitedNames,
    Includes,
}

impl Feature {
    /// A CEL library comes one release after the one that the server's source names: only then may a new rule use it.
    pub fn since(self) -> Release {
        Release(match self {
            Self::SelectableFields | Self::IpLibrary => 31,
            Self::FormatLibrary | Self::UnescapedReservedWords | Self::CheapEquality => 32,
            Self::TwoVariableLoops | Self::OptionalsOfLists | Self::SizedOptionals | Self::InnerSubnets => 33,
            Self::SemverLibrary | Self::LimitedIntOrString | Self::NameFormatsInDefaults => 34,
            Self::NameFormats | Self::ListExtension => 35,
            Self::NumberFormats => 36,
            Self::LimitedNames => 37,
            Self::Includes => 38,
        })
    }
}

impl Release {
    const OLDEST: Self = Self(30);
    const NEWEST: Self = Self(38);

    pub fn has(self, feature: Feature) -> bool {
        self >= feature.since()
    }
}

/// The newest that the verdicts are compared with.
impl Default for Release {
    fn default() -> Self {
        Self(34)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

/// Also as `kubectl version` prints it: `v1.31.4-eks-2d5f260`.
impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let rest = text.trim().trim_start_matches(['v', 'V']).strip_prefix("1.");
        let minor = rest.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok());
        minor
            .map(Self)
            .filter(|release| (Self::OLDEST..=Self::NEWEST).contains(release))
            .ok_or_else(|| format!("the known versions of Kubernetes are {} to {}", Self::OLDEST, Self::NEWEST))
    }
}
