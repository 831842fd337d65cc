//! A difference before it is known who meets it. A named type's side is that of its uses, which are found later.

use std::sync::Arc;

use crate::diff::{Change, ChangeKind, Severity, Use};
use crate::schema::{Entry, Family, Path, Side};
use Severity::{Breaking, Risky, Safe};

/// How bad a difference is for those who give the value, and for those who read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Impact {
    pub input: Severity,
    pub output: Severity,
    /// It lets more values in. Whoever reads back only what they wrote themselves never meets those.
    loosens: bool,
}

impl Impact {
    pub const SAFE: Self = Self::new(Safe, Safe);
    pub const RISKY: Self = Self::new(Risky, Risky);
    pub const BREAKING: Self = Self::new(Breaking, Breaking);
    /// Some values that were allowed are refused.
    pub const NARROWS: Self = Self::new(Breaking, Safe);
    pub const MAY_NARROW: Self = Self::new(Risky, Safe);

    pub const fn new(input: Severity, output: Severity) -> Self {
        Self { input, output, loosens: false }
    }

    pub const fn loosening(output: Severity) -> Self {
        Self { input: Safe, output, loosens: true }
    }

    fn on(self, side: Side, reads_own_values: bool) -> Severity {
        match side {
            Side::Output => self.output,
            Side::Both if !(self.loosens && reads_own_values) => self.input.max(self.output),
            _ => self.input,
        }
    }
}

/// What differs at some node.
#[derive(Clone, Debug)]
pub struct Difference {
    pub kind: ChangeKind,
    pub message: String,
    pub wire: Impact,
    pub sdk: Impact,
    pub mark: Option<Mark>,
}

/// What a later step needs to know of a difference, besides its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The limit that decides whether the SDK flattens a block.
    MaxItems,
    /// As `Change::rules`.
    Rule([Option<usize>; 2]),
}

impl Difference {
    /// Code on generated types sends the same values, so it fares the same unless `in_sdk` says otherwise.
    pub fn new(kind: ChangeKind, impact: Impact, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), wire: impact, sdk: impact, mark: None }
    }

    pub fn in_sdk(self, sdk: Impact) -> Self {
        Self { sdk, ..self }
    }

    pub fn marked(self, mark: Option<Mark>) -> Self {
        Self { mark, ..self }
    }

    /// As a difference of a whole entry.
    pub fn at_root(self) -> Finding {
        let (path, new_path, old_type, new_type) = Default::default();
        Finding { difference: self, side: Side::Both, path, new_path, old_type, new_type }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub difference: Difference,
    pub side: Side,
    pub path: Path,
    pub new_path: Option<Path>,
    pub old_type: Option<String>,
    pub new_type: Option<String>,
}

/// The entries that some findings are about.
#[derive(Clone)]
pub struct Subject<'c> {
    /// The old one, unless it was added.
    pub entry: &'c Entry,
    pub new_entry: Option<&'c Entry>,
    pub side: Side,
    pub uses: Arc<[Use]>,
}

impl<'c> Subject<'c> {
    pub fn new(entry: &'c Entry, new_entry: Option<&'c Entry>) -> Self {
        Self { entry, new_entry, side: Side::Both, uses: Arc::default() }
    }

    pub fn judge(&self, finding: Finding) -> Change {
        let Finding {
            difference: Difference { kind, message, wire, sdk, mark },
            side,
            path,
            new_path,
            old_type,
            new_type,
        } = finding;
        // One that concerns only a side on which the type is not used harms nobody.
        let met = common_side(self.side, side);
        // A Pulumi provider fills in outputs as it likes; a cluster or a state gives back what was written.
        let reads_own_values = self.entry.family() != Family::Pulumi;
        // A controller writes `status`, and the server refuses from it what it would from anyone.
        let is_written = self.entry.family() == Family::Kubernetes;
        let on_wire = |side| wire.on(side, reads_own_values).max(if is_written { wire.input } else { Safe });
        Change {
            kind,
            severity: met.map_or(Safe, on_wire),
            sdk_severity: met
                .filter(|_| self.entry.kind.is_in_sdk())
                .map_or(Safe, |side| sdk.on(side, reads_own_values)),
            side: met.unwrap_or(self.side),
            entry: self.entry.id.clone(),
            new_entry: self.new_entry.map(|entry| &entry.id).filter(|id| **id != self.entry.id).cloned(),
            path,
            new_path,
            message,
            old_type,
            new_type,
            rules: if let Some(Mark::Rule(places)) = mark { places } else { [None; 2] },
            uses: Arc::clone(&self.uses),
            accepted: None,
            successors: Vec::new(),
        }
    }
}

pub fn common_side(a: Side, b: Side) -> Option<Side> {
    match (a, b) {
        (Side::Both, side) | (side, Side::Both) => Some(side),
        _ => (a == b).then_some(a),
    }
}

pub fn either_side(a: Side, b: Side) -> Side {
    if a == b { a } else { Side::Both }
}

/// How many characters of a value a message shows.
const LONGEST: usize = 160;

/// A value or an expression inside a message: on one line, cut if it is long, and with no backtick to end it.
pub fn quoted(text: impl std::fmt::Display) -> String {
    let line = text.to_string().split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    match line.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}...`", &line[..cut]),
        None => format!("`{line}`"),
    }
}

/// Two texts, quoted. Long ones begin shortly before they part, so that the difference is not what is cut.
pub fn contrasted(old: &str, new: &str) -> [String; 2] {
    const CONTEXT: usize = 30;
    let common = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let skipped =
        if old.len().max(new.len()) > LONGEST { old.floor_char_boundary(common.saturating_sub(CONTEXT)) } else { 0 };
    [old, new].map(|text| quoted(format!("{}{}", if skipped > 0 { "..." } else { "" }, &text[skipped..])))
}

/// The first few of `items`, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(MOST).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "the default `1` is new", "... is gone" or "... went from `1` to `2`". `None` if nothing differs.
pub fn transition<T: PartialEq + std::fmt::Display>(what: &str, old: Option<T>, new: Option<T>) -> Option<String> {
    match (old, new) {
        (None, Some(new)) => Some(format!("{what} {} is new", quoted(new))),
        (Some(old), None) => Some(format!("{what} {} is gone", quoted(old))),
        (Some(old), Some(new)) if old != new => {
            let [old, new] = contrasted(&old.to_string(), &new.to_string());
            Some(format!("{what} went from {old} to {new}"))
        }
        _ => None,
    }
}
