//! What the rules produce: a fault at a place in a value, not yet traced to a line.

use std::ops::Range;

use serde_json::Value;

use super::cursor::{Cursor, Step, dotted};
use super::wording::{did_you_mean, kind_of, shown};
use crate::rules::Level;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    pub steps: Vec<Step>,
    pub focus: Focus,
    pub message: String,
    pub hint: Option<String>,
    /// The CEL rule that failed or could not be run.
    pub expression: Option<String>,
    /// The message for a value that is secret. Only a finding whose hint does not quote the value has one.
    discreet: Option<String>,
}

/// The part of a `key: value` pair to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Focus {
    Key,
    Value,
    /// Bytes of the decoded string.
    Within(Range<usize>),
}

impl Finding {
    pub fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn of_rule(&mut self, expression: &str) -> &mut Self {
        self.expression = Some(expression.to_owned());
        self
    }

    pub fn discreetly(&mut self, message: impl Into<String>) -> &mut Self {
        self.discreet = Some(message.into());
        self
    }

    /// Words the finding without its value, which the first `public` steps lead to.
    pub fn conceal(&mut self, public: usize) {
        match self.discreet.take().filter(|_| public >= self.steps.len()) {
            Some(message) => self.message = message,
            None => {
                self.steps.truncate(public);
                self.message = format!("`{}` is not valid; its value is secret, and not shown", dotted(&self.steps));
                self.hint = Some(format!("`schemaview rules {}` says what is asked of it", self.rule));
            }
        }
    }

    /// Whether it says that something could not be judged.
    pub fn is_gap(&self) -> bool {
        matches!(self.rule, "not-checked" | "cel-not-checked")
    }

    pub fn on_key(&mut self) -> &mut Self {
        self.focus = Focus::Key;
        self
    }

    /// Moves a finding about a value that lies at `place` into the enclosing document.
    pub fn below(mut self, place: &Cursor) -> Finding {
        self.steps.splice(0..0, place.steps());
        self
    }
}

#[derive(Debug, Default)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    pub fn add(&mut self, rule: &'static str, level: Level, steps: Vec<Step>, message: String) -> &mut Finding {
        self.0.push_mut(Finding {
            rule,
            level,
            steps,
            focus: Focus::Value,
            message,
            hint: None,
            expression: None,
            discreet: None,
        })
    }

    pub fn error(&mut self, rule: &'static str, at: &Cursor, message: impl Into<String>) -> &mut Finding {
        self.add(rule, Level::Error, at.steps(), message.into())
    }

    pub fn warning(&mut self, rule: &'static str, at: &Cursor, message: impl Into<String>) -> &mut Finding {
        self.add(rule, Level::Warning, at.steps(), message.into())
    }

    /// Whether there are so many that a search of all names for each one's hint would be felt.
    pub fn is_flooded(&self) -> bool {
        self.0.len() > 100
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|finding| finding.level == Level::Error)
    }

    pub fn missing(&mut self, at: &Cursor) -> &mut Finding {
        let state = if at.value.is_null() { "missing" } else { "empty" };
        self.error("missing-field", at, format!("{} is required, but {state}", at.name()))
            .hint(format!("give {} a value", at.name()))
    }

    /// The text of a field that must have some. A value of another type is left to the decoder to report.
    pub fn required<'v>(&mut self, at: &Cursor<'v>) -> Option<&'v str> {
        if at.value.is_null() || at.value == "" {
            self.missing(at);
        }
        at.value.as_str().filter(|text| !text.is_empty())
    }

    /// Reports a string that is none of `choices`.
    pub fn one_of(&mut self, rule: &'static str, at: &Cursor, choices: &[&str]) {
        if let Some(text) = at.value.as_str().filter(|text| !choices.contains(text)) {
            let hint = did_you_mean(text, choices.iter().copied());
            self.error(rule, at, format!("{} cannot be {}", at.name(), shown(at.value)))
                .hint(hint.unwrap_or_else(|| format!("use one of: {}", choices.join(", "))));
        }
    }

    /// `wanted` has its article, as in "a string".
    pub fn wrong_type(&mut self, at: &Cursor, wanted: &str) -> &mut Finding {
        let hint = match at.value {
            Value::Bool(_) | Value::Number(_) if wanted.contains("string") => "put the value in quotes".to_owned(),
            Value::String(text)
                if !wanted.contains("list") && text.parse::<Value>().is_ok_and(|bare| kind_of(&bare) == wanted) =>
            {
                "remove the quotes".to_owned()
            }
            Value::Null => "remove it, or give it a value".to_owned(),
            Value::Array(items) if items.len() == 1 && wanted == "an object" => {
                "write the object itself, without the list around it".to_owned()
            }
            _ if wanted == "a list" => "start each item with `- `".to_owned(),
            _ => format!("write {wanted} here"),
        };
        let found = match at.value {
            Value::Null | Value::Array(_) | Value::Object(_) => kind_of(at.value).to_owned(),
            scalar => format!("{} ({})", kind_of(scalar), shown(scalar)),
        };
        self.error("wrong-type", at, format!("{} must be {wanted}, not {found}", at.name()))
            .discreetly(format!("{} must be {wanted}, not {}", at.name(), kind_of(at.value)))
            .hint(hint)
    }
}
