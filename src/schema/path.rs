//! A place in an entry: `spec.rules[].matches`, `labels{}`, `data["tls.crt"]`.

use std::fmt;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step<Name = String> {
    Field(Name),
    /// `[]`
    Items,
    /// `{}`
    Values,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Step {
    pub fn borrowed(&self) -> Step<&str> {
        match self {
            Self::Field(name) => Step::Field(name),
            Self::Items => Step::Items,
            Self::Values => Step::Values,
        }
    }
}

impl Step<&str> {
    pub fn into_owned(self) -> Step {
        match self {
            Self::Field(name) => Step::Field(name.to_owned()),
            Self::Items => Step::Items,
            Self::Values => Step::Values,
        }
    }

    /// Appends this step to the spelling of a path.
    pub fn spell_onto(self, path: &mut String) {
        match self {
            Self::Items => path.push_str("[]"),
            Self::Values => path.push_str("{}"),
            Self::Field(name) if is_bare(name) => {
                if !path.is_empty() {
                    path.push('.');
                }
                path.push_str(name);
            }
            Self::Field(name) => path.push_str(&format!("[{}]", serde_json::Value::from(name))),
        }
    }
}

fn is_bare(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

impl Path {
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn steps(&self) -> Vec<Step<&str>> {
        self.0.iter().map(Step::borrowed).collect()
    }

    /// The fields on it, without `[]` and `{}`.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| if let Step::Field(name) = step { Some(name.as_str()) } else { None })
    }

    /// This path, one step longer.
    pub fn with(&self, step: Step<&str>) -> Self {
        Self(self.0.iter().cloned().chain([step.into_owned()]).collect())
    }

    /// Reads what `Display` writes. A leading dot is allowed, and an index such as `[0]` means `[]`.
    pub fn parse(text: &str) -> Result<Self> {
        let mut steps = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let (step, after) = parse_step(rest.strip_prefix('.').unwrap_or(rest)).ok_or_else(|| {
                Error::new(format!("cannot read the path `{text}` from `{rest}` on"))
                    .hint(r#"Write names with dots between them, as in spec.rules[].matches or data["tls.crt"]."#)
            })?;
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

fn parse_step(text: &str) -> Option<(Step, &str)> {
    if let Some(after) = text.strip_prefix("{}") {
        return Some((Step::Values, after));
    }
    let Some(inside) = text.strip_prefix('[') else {
        let (name, after) = text.split_at(text.find(['.', '[', '{']).unwrap_or(text.len()));
        return (!name.is_empty()).then(|| (Step::Field(name.to_owned()), after));
    };
    if let Some(after) = inside.trim_start_matches(|c: char| c.is_ascii_digit() || c == '*').strip_prefix(']') {
        return Some((Step::Items, after));
    }
    let mut quoted = serde_json::Deserializer::from_str(inside).into_iter::<String>();
    let name = quoted.next()?.ok()?;
    Some((Step::Field(name), inside.get(quoted.byte_offset()..)?.strip_prefix(']')?))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.0.iter().for_each(|step| step.borrowed().spell_onto(&mut text));
        f.write_str(&text)
    }
}
