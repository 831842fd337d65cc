//! The target languages, and what each takes as the name of a property or of an enum's member.

use rustc_hash::FxHashSet;

use super::casing::{
    fingerprint, listed, lower_start, pascal, snake, spelled_out, starting_with_letter, underscored, upper_first,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    #[default]
    TypeScript,
    Python,
    Go,
    Java,
    CSharp,
    Rust,
}

const TYPESCRIPT_KEYWORDS: &str = "arguments await break case catch class const continue debugger default delete do \
    else enum eval export exports extends false finally for function if implements import in instanceof interface let \
    new null package private protected public require return static super switch this throw true try typeof undefined \
    var void while with yield";
const PYTHON_KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    exec finally for from global if import in is lambda nonlocal not or pass print raise return try while with yield";
const GO_KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if import \
    init interface main map package range return select struct switch type var";
const JAVA_KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue default do \
    double else enum extends false final finally float for goto if implements import instanceof int interface long \
    native new null package private protected public return short static strictfp super switch synchronized this throw \
    throws transient true try void volatile while";
const CSHARP_KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in \
    int interface internal is lock long namespace new null object operator out override params private protected public \
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";
const RUST_KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return static struct trait true \
    try type typeof unsafe unsized use virtual where while yield";
/// Those that cannot be raw identifiers.
const RUST_PATH_KEYWORDS: &str = "_ crate self Self super";

/// What the generated classes or their bases have a member for, or `go vet` expects a signature of.
const PYTHON_MEMBERS: &str = "_ _builtins _enums _inputs _meta _outputs _support _typing pulumi";
const GO_MEMBERS: &str = "ApplyT ApplyTWithContext Elem ElementType GobDecode GobEncode MarshalJSON MarshalXML \
    OutputState ReadByte ReadRune UnmarshalJSON UnmarshalXML UnreadByte UnreadRune WriteByte";
const JAVA_MEMBERS: &str = "build builder clone com equals finalize getClass hashCode java notify notifyAll toString \
    wait yield Either Empty List Objects Optional Output";
const JAVA_PUBLISHED_MEMBERS: &str =
    "builder clone equals finalize getClass hashCode notify notifyAll toString var wait";
const CSHARP_MEMBERS: &str = "Empty Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString";
/// What the body of a generated function needs.
const LOCALS: &str = "args builder com java options opts pulumi result";
const GO_LOCALS: &str = "bool ctx err float64 int nil onlyValue props r reflect string untypedFields";

impl Language {
    pub const ALL: [Self; 6] = [Self::TypeScript, Self::Python, Self::Go, Self::Java, Self::CSharp, Self::Rust];

    /// As people write it.
    pub fn title(self) -> &'static str {
        ["TypeScript", "Python", "Go", "Java", "C#", "Rust"][self as usize]
    }

    /// As `--lang` takes it.
    pub fn name(self) -> &'static str {
        ["typescript", "python", "go", "java", "csharp", "rust"][self as usize]
    }

    /// Whether `Sdk::plain` can be printed in it.
    pub fn has_plain_types(self) -> bool {
        !matches!(self, Self::Java | Self::CSharp)
    }

    /// The identifier of a property with this Pulumi name, unless a sibling has a better claim to it (see `members`).
    /// TypeScript keeps every name, in quotes if need be.
    pub fn member(self, name: &str) -> String {
        let readable = || if pascal(name).is_empty() { spelled_out(name) } else { name.to_owned() };
        let (identifier, reserved) = match self {
            Self::TypeScript => return name.to_owned(),
            // Two leading underscores would be mangled inside a class.
            Self::Python => (with_one_leading_underscore(&snake(&readable())), PYTHON_MEMBERS),
            Self::Go => (starting_with_letter(title(&readable()), "X"), GO_MEMBERS),
            Self::Java => (java_member(&readable()), JAVA_MEMBERS),
            Self::CSharp => (with_one_leading_underscore(&title(&readable())), CSHARP_MEMBERS),
            Self::Rust => (with_one_leading_underscore(snake(&pascal(&readable())).trim_matches('_')), ""),
        };
        if listed(reserved, &identifier) { identifier + "_" } else { self.escape_keyword(identifier) }
    }

    /// The same in the SDKs that Pulumi's own generators make for Java and C#, which reserve fewer names.
    pub fn published_member(self, name: &str) -> String {
        if self == Self::CSharp {
            return name.split('-').map(upper_first).collect();
        }
        let name = name.replace('-', "");
        if listed(JAVA_PUBLISHED_MEMBERS, &name) { name + "_" } else { self.escape_keyword(name) }
    }

    /// Makes siblings' identifiers distinct from each other and from `reserved`. Of those that collide, a name that
    /// needed no change keeps the identifier, else the plainest; the others get a fingerprint of their own name.
    pub fn members(self, names: &[&str], mut identifiers: Vec<String>, reserved: &[&str]) -> Vec<String> {
        let mut order: Vec<usize> = (0..names.len()).collect();
        let plain = |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric());
        order.sort_by_key(|&at| (identifiers[at] != names[at], !plain(names[at]), names[at]));
        let mut taken: FxHashSet<String> = FxHashSet::default();
        for at in order {
            let identifier = &mut identifiers[at];
            if reserved.contains(&identifier.as_str()) {
                identifier.push_str(if self == Self::CSharp { "Value" } else { "_" });
            }
            while !taken.insert(identifier.clone()) {
                let mark = fingerprint(names[at]);
                let mark = if matches!(self, Self::Python | Self::Rust) { mark.to_lowercase() } else { mark };
                *identifier = format!("{}_{mark}", identifier.trim_start_matches("r#"));
            }
        }
        identifiers
    }

    /// Distinct names for the parameters of a function.
    pub fn parameters(self, names: &[&str]) -> Vec<String> {
        let spell = |name: &&str| {
            let word = lower_start(&starting_with_letter(pascal(name), "p"));
            let is_needed = listed(LOCALS, &word) || (self == Self::Go && listed(GO_LOCALS, &word));
            if is_needed { word + "_" } else { self.escape_keyword(word) }
        };
        self.members(names, names.iter().map(spell).collect(), &[])
    }

    /// Distinct names for an enum's members, from their declared names or else their values.
    pub fn enum_members(self, labels: &[&str], reserved: &[&str]) -> Vec<String> {
        let spell = |label: &&str| {
            let is_spelled = label.starts_with(|first: char| first.is_ascii_uppercase())
                && underscored(label) == label.replace('-', "_");
            let words = if is_spelled { underscored(label) } else { spelled_out(label) };
            let words = starting_with_letter(words, if self == Self::Go { "" } else { "Value" });
            self.escape_keyword(if self == Self::Python {
                snake(&words).to_uppercase().replace("__", "_")
            } else {
                words
            })
        };
        self.members(labels, labels.iter().map(spell).collect(), reserved)
    }

    pub fn escape_keyword(self, word: String) -> String {
        let keywords = match self {
            Self::TypeScript if listed(TYPESCRIPT_KEYWORDS, &word) => return format!("_{word}"),
            Self::Rust if listed(RUST_KEYWORDS, &word) => return format!("r#{word}"),
            Self::CSharp if listed(CSHARP_KEYWORDS, &word) => return format!("@{word}"),
            Self::TypeScript | Self::CSharp => return word,
            Self::Python => PYTHON_KEYWORDS,
            Self::Go => GO_KEYWORDS,
            Self::Java => JAVA_KEYWORDS,
            Self::Rust => RUST_PATH_KEYWORDS,
        };
        if listed(keywords, &word) { word + "_" } else { word }
    }
}

/// As `pascal`, but underscores stay, as in Pulumi's Go and C# SDKs.
fn title(name: &str) -> String {
    let mut parts = name.split('_');
    let first = pascal(parts.next().unwrap_or_default());
    parts.fold(first, |title, part| title + "_" + &keeping_first_letter(part))
}

fn java_member(name: &str) -> String {
    with_one_leading_underscore(&name.split('_').map(keeping_first_letter).collect::<Vec<_>>().join("_"))
}

fn keeping_first_letter(name: &str) -> String {
    let mut joined = pascal(name);
    if let Some(first) = name.chars().find(char::is_ascii_alphanumeric) {
        joined.replace_range(..1, first.encode_utf8(&mut [0; 4]));
    }
    joined
}

fn with_one_leading_underscore(name: &str) -> String {
    match name.strip_prefix('_') {
        Some(rest) => format!("_{}", rest.trim_start_matches('_')),
        None => starting_with_letter(name.to_owned(), "_"),
    }
}
