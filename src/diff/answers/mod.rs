//! What people say became of fields and entries, where the schemas do not settle it. `docs/answers.md` has the format.

mod apply;
mod fit;
mod read;

use serde_json::Value;

use crate::doc::yaml_string;
use crate::schema::Path;

const FORMAT_VERSION: i64 = 1;

/// About one old field, or with `manual` an old entry.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// The field's new path.
    pub to: Option<Path>,
    pub negate: bool,
    /// Old values, each with the one that takes its place. In a list or a map, they are those of its elements.
    pub values: Vec<(Value, Value)>,
    pub drop: bool,
    /// What to tell the reader, in place of any rewrite.
    pub manual: Option<String>,
}

/// Answers that were checked against two catalogs.
#[derive(Clone, Debug, Default)]
pub struct Answers(Vec<Given>);

#[derive(Clone, Debug)]
struct Given {
    /// An old entry's id; for `Says::Set`, a new one's.
    entry: String,
    /// In the names on the wire, as is the path of a move.
    path: Path,
    says: Says,
}

/// What one answer says of the field or entry that it is at.
#[derive(Clone, Debug, PartialEq)]
pub enum Says {
    Answer(Answer),
    Set(Value),
    Entry(String),
}

impl Answers {
    pub const NONE: &'static Self = &Self(Vec::new());

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A later answer at the same place wins.
    pub fn merge(&mut self, later: Self) {
        for given in later.0 {
            match self.0.iter_mut().find(|known| known.is_at_place_of(&given)) {
                Some(known) => *known = given,
                None => self.0.push(given),
            }
        }
    }

    /// A file that reads as these answers.
    pub fn to_yaml(&self) -> String {
        Self::file_of(self.lines())
    }

    /// Each answer as an item of a file, without its dash.
    pub fn lines(&self) -> Vec<String> {
        self.0.iter().map(Given::spell).collect()
    }

    /// A file with these items.
    pub fn file_of(lines: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
        let lines: String = lines.into_iter().map(|line| format!("\n  - {line}")).collect();
        format!("format_version: {FORMAT_VERSION}\nanswers:{}\n", if lines.is_empty() { " []" } else { &lines })
    }
}

impl Given {
    fn is_setting(&self) -> bool {
        matches!(self.says, Says::Set(_))
    }

    fn is_at_place_of(&self, other: &Self) -> bool {
        self.entry == other.entry && self.path == other.path && self.is_setting() == other.is_setting()
    }

    fn spell(&self) -> String {
        let mut selector = self.entry.clone();
        self.path.0.iter().for_each(|step| step.borrowed().spell_onto(&mut selector));
        self.says.line(&selector)
    }
}

impl Says {
    /// As an item of an answers file, without its dash.
    pub fn line(&self, selector: &str) -> String {
        let mut parts = vec![format!("at: {}", yaml_string(selector))];
        match self {
            Says::Set(value) => parts.push(format!("set: {}", spell(value))),
            Says::Entry(id) => parts.push(format!("entry: {}", yaml_string(id))),
            Says::Answer(Answer { to, negate, values, drop, manual }) => {
                parts.extend(to.as_ref().map(|to| format!("move: {}", yaml_string(&to.to_string()))));
                parts.extend(negate.then(|| "negate: true".to_owned()));
                let pairs: Vec<_> = values.iter().map(|(old, new)| format!("{}: {}", spell(old), spell(new))).collect();
                parts.extend((!pairs.is_empty()).then(|| format!("values: {{{}}}", pairs.join(", "))));
                parts.extend(drop.then(|| "drop: true".to_owned()));
                parts.extend(manual.as_ref().map(|text| format!("manual: {}", yaml_string(text))));
            }
        }
        format!("{{{}}}", parts.join(", "))
    }
}

/// A value as YAML on one line.
fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => yaml_string(text).into_owned(),
        Value::Array(items) => format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let members = members.iter().map(|(name, value)| format!("{}: {}", yaml_string(name), spell(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}
