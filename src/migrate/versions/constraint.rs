//! Versions, and constraints on them as Terraform, npm, pip, Poetry, NuGet, Maven and Gradle write them.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use semver::{Prerelease, Version};

use super::Ecosystem;
use crate::migrate::Span;

static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"^[vV]?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\w.-]+)|\.?(a|b|rc|dev)(\d+))?(?:\.post\d+)?(?:\+[\w.]+)?$";
    Regex::new(pattern).expect("the pattern is well formed")
});

/// An operator, numbers, wildcards and a prerelease.
static COMPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(===?|~[>=]|[!<>]=|[=<>^~]|- )?\s*v?((\d+(?:\.\d+){0,2})((?:\.[xX*+])*(?:-\*)?)(?:[-.]?[a-zA-Z][\w.]*)?)";
    Regex::new(pattern).expect("the pattern is well formed")
});

/// A bracket, a lower bound, an upper one and a bracket. Gradle also turns a square bracket outwards for a round one.
static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([\[(\]])([^,\[\]()]*),([^,\[\]()]*)([\[)\]])$").expect("the pattern is well formed")
});

/// What stands for any version.
const ANY: [&str; 10] =
    ["", "*", "x", "latest", "*-*", "+", "latest.release", "latest.integration", "LATEST", "RELEASE"];

/// How Python's prereleases are spelt in a Pulumi version.
const PRERELEASES: [(&str, &str); 4] = [("a", "alpha"), ("b", "beta"), ("rc", "rc"), (".dev", "dev")];

/// Reads `1.2.3`, `v1.2`, `3.0.0-alpha.1` and Python's `3.0.0a1`.
pub fn version(text: &str) -> Option<Version> {
    let parts = VERSION.captures(text.trim())?;
    let number = |group: usize| parts.get(group).map_or(Some(0), |digits| digits.as_str().parse().ok());
    let mut version = Version::new(number(1)?, number(2)?, number(3)?);
    if let Some(label) = parts.get(4) {
        version.pre = Prerelease::new(label.as_str()).ok()?;
    } else if let Some(short) = parts.get(5) {
        let (_, long) = PRERELEASES.iter().find(|(own, _)| own.ends_with(short.as_str()))?;
        version.pre = Prerelease::new(&format!("{long}.{}", &parts[6])).ok()?;
    }
    Some(version)
}

fn numbers(version: &Version) -> [u64; 3] {
    [version.major, version.minor, version.patch]
}

fn dotted(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

impl Ecosystem {
    /// Whether it asks for packages in build files, which inherit from each other, and not in a manifest.
    pub fn has_builds(self) -> bool {
        matches!(self, Ecosystem::Dotnet | Ecosystem::Java)
    }

    /// A version as its packages are numbered.
    pub fn spell(self, version: &Version) -> String {
        let in_python = version.pre.split_once('.').and_then(|(label, number)| {
            let (short, _) = PRERELEASES.iter().find(|(_, long)| *long == label)?;
            Some(format!("{}{short}{number}", dotted(&numbers(version))))
        });
        match self {
            Ecosystem::Python => in_python.unwrap_or_else(|| version.to_string()),
            Ecosystem::Go => format!("v{version}"),
            Ecosystem::Terraform | Ecosystem::Node | Ecosystem::Dotnet | Ecosystem::Java => version.to_string(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Exactly,
    Not,
    AtLeast,
    Above,
    AtMost,
    Below,
    /// `^`: the first number that is not zero stays.
    Caret,
    /// `~`: the minor version stays.
    Tilde,
    /// `~>` and `~=`: all but the last number written stay.
    Pessimistic,
}

struct Comparator {
    operator: Operator,
    start: usize,
    /// Of the version, with its wildcards.
    span: Span,
    version: Version,
    /// How many numbers are written.
    precision: usize,
    wildcards: String,
    /// Whether it stands for every version that begins with its numbers.
    is_prefix: bool,
}

impl Comparator {
    fn admits(&self, version: &Version) -> bool {
        let own = numbers(&self.version);
        let shares = |count: usize| numbers(version)[..count] == own[..count];
        let matches = if self.is_prefix { shares(self.precision) } else { *version == self.version };
        let reaches = *version >= self.version;
        match self.operator {
            Operator::Exactly => matches,
            Operator::Not => !matches,
            Operator::AtLeast => reaches,
            Operator::Above => reaches && !matches,
            Operator::AtMost => !reaches || matches,
            Operator::Below => numbers(version) < own,
            Operator::Caret => {
                reaches && shares((own.iter().take_while(|&&it| it == 0).count() + 1).min(self.precision))
            }
            Operator::Tilde => reaches && shares(self.precision.min(2)),
            Operator::Pessimistic => reaches && shares((self.precision - 1).max(1)),
        }
    }

    fn is_floor(&self) -> bool {
        !matches!(self.operator, Operator::Not | Operator::AtMost | Operator::Below)
    }

    /// What to write for its version so that it leads to `new`. `None` if it can stay.
    fn raised(&self, new: &Version, ecosystem: Ecosystem, in_full: bool) -> Option<String> {
        let mut wanted = numbers(new);
        match self.operator {
            Operator::Not => None,
            Operator::AtMost | Operator::Below if self.admits(new) => None,
            Operator::Below => {
                // A ceiling at the next major version stays one, and so does one at the next minor.
                let step = numbers(&self.version).iter().rposition(|&it| it != 0).unwrap_or(0);
                wanted[step] = wanted[step].saturating_add(1);
                wanted[step + 1..].fill(0);
                Some(dotted(&wanted[..self.precision]))
            }
            _ if in_full || !new.pre.is_empty() => Some(ecosystem.spell(new)),
            Operator::Exactly | Operator::AtMost if !self.is_prefix => Some(ecosystem.spell(new)),
            _ => Some(dotted(&wanted[..self.precision]) + &self.wildcards),
        }
    }
}

/// Comparators that must all hold.
struct Range {
    text: String,
    comparators: Vec<Comparator>,
}

/// The operator of the version that stands at `offset` in an interval.
fn bound(interval: &Captures, offset: usize) -> Operator {
    let is_lower = interval.get(3).is_some_and(|upper| offset < upper.start());
    match (is_lower, &interval[if is_lower { 1 } else { 4 }]) {
        (true, "[") => Operator::AtLeast,
        (true, _) => Operator::Above,
        (false, "]") => Operator::AtMost,
        (false, _) => Operator::Below,
    }
}

impl Range {
    fn interval(text: &str, ecosystem: Ecosystem) -> Option<Captures<'_>> {
        INTERVAL.captures(text).filter(|_| ecosystem.has_builds())
    }

    fn parse(text: &str, ecosystem: Ecosystem) -> Option<Range> {
        let interval = Range::interval(text, ecosystem);
        let between = COMPARATOR.replace_all(text, "");
        let between = between.trim_matches([' ', '\t', ',']);
        // `[1.0]` is a pin, and so is Gradle's `1.0!!`.
        let is_pin = ecosystem.has_builds() && matches!(between, "[]" | "!!") && !text.contains(',');
        let inside = if interval.is_some() { between.trim_matches([' ', ',', '[', ']', '(', ')']) } else { between };
        if !is_pin && !ANY.contains(&inside) {
            return None;
        }
        let mut comparators: Vec<Comparator> = Vec::new();
        for found in COMPARATOR.captures_iter(text) {
            let operator = match found.get(1).map_or("", |it| it.as_str()) {
                "!=" => Operator::Not,
                ">=" => Operator::AtLeast,
                ">" => Operator::Above,
                "<=" => Operator::AtMost,
                "<" => Operator::Below,
                "^" => Operator::Caret,
                "~" => Operator::Tilde,
                "~>" | "~=" => Operator::Pessimistic,
                "- " => {
                    comparators.last_mut()?.operator = Operator::AtLeast;
                    Operator::AtMost
                }
                _ => interval.as_ref().map_or(Operator::Exactly, |it| bound(it, found.get_match().start())),
            };
            let (precision, wildcards) = (found[3].split('.').count(), found[4].to_owned());
            comparators.push(Comparator {
                operator,
                start: found.get(0)?.start(),
                span: found.get(2)?.range(),
                version: version(if wildcards.is_empty() { &found[2] } else { &found[3] })?,
                precision,
                is_prefix: !wildcards.is_empty() || (ecosystem == Ecosystem::Node && precision < 3),
                wildcards,
            });
        }
        // Only an interval has two versions in a build: `1.2.3.4` is one that is not understood.
        let is_whole = !ecosystem.has_builds() || interval.is_some() || comparators.len() < 2;
        is_whole.then(|| Range { text: text.to_owned(), comparators })
    }

    fn admits(&self, version: &Version) -> bool {
        let takes_prereleases =
            self.comparators.is_empty() || self.comparators.iter().any(|it| !it.version.pre.is_empty());
        (version.pre.is_empty() || takes_prereleases) && self.comparators.iter().all(|it| it.admits(version))
    }

    fn floor(&self) -> Option<&Version> {
        self.comparators.iter().filter(|it| it.is_floor()).map(|it| &it.version).max()
    }

    fn raised(&self, new: &Version, ecosystem: Ecosystem, in_full: bool) -> String {
        let mut text = self.text.clone();
        let is_interval = Range::interval(&self.text, ecosystem).is_some();
        for comparator in self.comparators.iter().rev() {
            let Some(written) = comparator.raised(new, ecosystem, in_full) else { continue };
            text.replace_range(comparator.span.clone(), &written);
            if comparator.operator == Operator::Above && !is_interval {
                text.insert(comparator.start + 1, '=');
            }
        }
        if is_interval {
            // Maven refuses an interval whose ends are the same.
            let ends_at_new = self.comparators.iter().any(|it| it.operator == Operator::AtMost && it.version <= *new);
            let floor = if self.floor().is_some() { String::new() } else { new.to_string() };
            return if ends_at_new { format!("[{new}]") } else { format!("[{floor}{}", &text[1..]) };
        }
        match (self.floor(), ecosystem) {
            (Some(_), _) => text,
            (None, Ecosystem::Terraform) => format!(">= {new}, {text}"),
            (None, Ecosystem::Python) => format!(">={},{text}", ecosystem.spell(new)),
            (None, _) => format!(">={new} {text}"),
        }
    }
}

pub struct Constraint {
    ecosystem: Ecosystem,
    /// Any of them will do. There is at least one.
    ranges: Vec<Range>,
}

impl Constraint {
    /// `None` for anything but versions, such as an address or a template.
    pub fn parse(text: &str, ecosystem: Ecosystem) -> Option<Constraint> {
        let ranges = text.split("||").map(|range| Range::parse(range.trim(), ecosystem));
        Some(Constraint { ecosystem, ranges: ranges.collect::<Option<_>>()? })
    }

    pub fn admits(&self, version: &Version) -> bool {
        self.ranges.iter().any(|range| range.admits(version))
    }

    pub fn admits_anything(&self) -> bool {
        self.ranges.iter().any(|range| range.comparators.is_empty())
    }

    pub fn has_ceiling(&self) -> bool {
        !self.admits(&Version::new(u64::MAX, 0, 0))
    }

    pub fn floor(&self) -> Option<&Version> {
        self.ranges.iter().map(Range::floor).min()?
    }

    /// The version that it leads to whatever has been released, if there is one.
    pub fn pinned(&self) -> Option<&Version> {
        let [range] = self.ranges.as_slice() else { return None };
        // NuGet takes the lowest version of a range.
        let is_lowest = |it: &Comparator| self.ecosystem == Ecosystem::Dotnet && it.operator == Operator::AtLeast;
        let mut exact = range.comparators.iter().filter(|it| !it.is_prefix);
        exact.find(|it| it.operator == Operator::Exactly || is_lowest(it)).map(|it| &it.version)
    }

    /// The same constraint, written to admit `new` and not `old`. `None` if it bars `new` by name.
    pub fn raised(&self, new: &Version, old: Option<&Version>) -> Option<String> {
        // Terraform only takes a prerelease that is pinned.
        if self.ecosystem == Ecosystem::Terraform && !new.pre.is_empty() {
            return Some(new.to_string());
        }
        let range = self.ranges.iter().find(|range| range.admits(new)).or(self.ranges.last())?;
        let fits = |text: &String| {
            Constraint::parse(text, self.ecosystem).is_some_and(|it| {
                it.admits(new) && it.pinned().is_none_or(|pin| pin == new) && !old.is_some_and(|old| it.admits(old))
            })
        };
        [false, true].into_iter().map(|in_full| range.raised(new, self.ecosystem, in_full)).find(fits)
    }
}

#[test]
fn a_raised_constraint_keeps_its_style() {
    use Ecosystem::{Dotnet, Java, Node, Python, Terraform};
    for (ecosystem, before, old, new, after) in [
        (Terraform, "~> 2.17", "2.17.0", "3.1.2", Some("~> 3.1")),
        (Terraform, "~> 2.17.0", "2.17.0", "3.1.2", Some("~> 3.1.2")),
        (Terraform, ">= 1.0, < 3.0", "1.4.0", "3.0.0", Some(">= 3.0, < 4.0")),
        (Terraform, "> 2.0, != 2.5.0, <2.18", "2.17.0", "3.1.2", Some(">= 3.1, != 2.5.0, <3.2")),
        (Terraform, "< 3.0", "2.17.0", "3.1.2", Some(">= 3.1.2, < 4.0")),
        (Terraform, "= 2.17", "2.17.0", "3.1.2", Some("= 3.1.2")),
        (Terraform, ">= 3", "3.0.0", "3.1.2", Some(">= 3.1.2")),
        (Terraform, "~> 2.0", "2.17.0", "3.0.0-pre1", Some("3.0.0-pre1")),
        (Terraform, ">= 2.0, != 3.1.2", "2.17.0", "3.1.2", None),
        (Node, "^4.4.0", "4.4.0", "5.0.1", Some("^5.0.1")),
        (Node, "4.x", "4.4.0", "5.0.1", Some("5.x")),
        (Node, "^3 || ^4", "4.4.0", "5.0.1", Some("^5")),
        (Node, "4.0.0 - 4.9.0", "4.4.0", "5.0.1", Some("5.0.1 - 5.0.1")),
        (Node, "~v4.4.0", "4.4.0", "5.0.0-alpha.1", Some("~v5.0.0-alpha.1")),
        (Python, ">=4.0.0,<5.0.0", "4.4.0", "5.0.1", Some(">=5.0.1,<6.0.0")),
        (Python, "==4.*", "4.4.0", "5.0.1", Some("==5.*")),
        (Python, "~=4.4", "4.4.0", "5.0.0-beta.2", Some("~=5.0.0b2")),
        (Dotnet, "4.4.0", "4.4.0", "5.0.1", Some("5.0.1")),
        (Dotnet, "4.*", "4.4.0", "5.0.1", Some("5.*")),
        (Dotnet, "4.*-*", "4.4.0", "5.0.1", Some("5.*-*")),
        (Dotnet, "4.*", "4.4.0", "4.6.1", Some("4.6.1")),
        (Dotnet, "[4.4.0]", "4.4.0", "5.0.1", Some("[5.0.1]")),
        (Dotnet, "[4.4, 5)", "4.4.0", "5.0.1", Some("[5.0.1, 6)")),
        (Dotnet, "[4.4.0,)", "4.4.0", "5.0.1", Some("[5.0.1,)")),
        (Java, "(4.0,5.0]", "4.4.0", "5.0.1", Some("[5.0.1]")),
        (Java, "(4.0,7.0]", "4.4.0", "5.1.0", Some("[5.1,7.0]")),
        (Java, "(,5.0)", "4.4.0", "5.0.1", Some("[5.0.1,6.0)")),
        (Java, "]4.0,5.0[", "4.4.0", "5.0.1", Some("[5.0,6.0[")),
        (Java, "4.+", "4.4.0", "5.0.1", Some("5.+")),
        (Java, "4.4.0!!", "4.4.0", "5.0.0-alpha.1", Some("5.0.0-alpha.1!!")),
    ] {
        let constraint = Constraint::parse(before, ecosystem).unwrap();
        let [old, new] = [old, new].map(|text| version(text).unwrap());
        assert!(constraint.admits(&old), "{before}");
        assert_eq!(constraint.raised(&new, Some(&old)).as_deref(), after, "{before}");
    }
    for other in ["${local.version}", "github:acme/sdk#v4", "catalog:", "@ https://example.com/a-1.0.whl"] {
        assert!(Constraint::parse(other, Node).is_none(), "{other}");
    }
    for other in ["${project.version}", "$(Major).*", "(,1.0],[1.2,)", "[1.0,2.0)!!1.5", "[$(Low),)", "1.2.3.4"] {
        assert!(Constraint::parse(other, Java).is_none(), "{other}");
    }
}
