//! Tries a rule that is not in the schema yet, at one of its nodes.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use serde_json::{Value, json};

use super::Validator;
use crate::check::cursor::Cursor;
use crate::check::finding::{Finding, Findings};
use crate::check::release::Release;
use crate::check::value::{Update, VALIDATIONS};
use crate::check::{cel, objects};
use crate::doc::Doc;
use crate::schema::{Path, Step};

pub struct Workbench {
    /// The node and the way to it, with no other fields and no rules.
    schema: Value,
    /// The same with the latest rule, which spares a copy for each key.
    with_rule: Mutex<Value>,
    path: Path,
    release: Release,
    examples: Vec<Example>,
}

struct Example {
    name: String,
    new: Value,
    old: Option<Value>,
}

pub enum Outcome {
    Holds,
    Refused(Finding),
    /// The example has no value at the node.
    Absent,
    NoOldValue,
}

#[derive(Default)]
pub struct Trial {
    /// Why a CRD with this rule would be refused.
    pub faults: Vec<Finding>,
    /// The estimate and the budget, if the rule compiles.
    pub cost: Option<(u64, u64)>,
    pub outcomes: Vec<(String, Outcome)>,
    /// The fields that the word before the cursor may become, and how much of them is typed.
    pub completions: Vec<String>,
    pub typed: usize,
}

fn inner<'s>(schema: &'s Value, step: &Step) -> &'s Value {
    match step {
        Step::Field(name) => &schema["properties"][name],
        Step::Items => &schema["items"],
        Step::Values => &schema["additionalProperties"],
    }
}

fn inner_mut<'s>(schema: &'s mut Value, step: &Step) -> &'s mut Value {
    match step {
        Step::Field(name) => &mut schema["properties"][name],
        Step::Items => &mut schema["items"],
        Step::Values => &mut schema["additionalProperties"],
    }
}

fn cut_to(schema: &Value, path: &[Step]) -> Option<Value> {
    let is_kept = |key: &str| key != VALIDATIONS && !["properties", "items", "additionalProperties"].contains(&key);
    let mut cut: Value =
        schema.as_object()?.iter().filter(|(key, _)| is_kept(key)).map(|(key, value)| (key, value.clone())).collect();
    if let [step, rest @ ..] = path {
        *inner_mut(&mut cut, step) = cut_to(inner(schema, step), rest)?;
        return Some(cut);
    }
    let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| Step::Field(name.clone()));
    for step in fields.chain([Step::Items, Step::Values]) {
        if let Some(part) = cut_to(inner(schema, &step), &[]) {
            *inner_mut(&mut cut, &step) = part;
        }
    }
    Some(cut)
}

fn values_at<'v>(value: &'v Value, path: &[Step]) -> Vec<&'v Value> {
    let [step, rest @ ..] = path else { return Vec::from_iter(Some(value).filter(|value| !value.is_null())) };
    let parts: Vec<&Value> = match step {
        Step::Field(name) => vec![&value[name]],
        Step::Items => value.as_array().into_iter().flatten().collect(),
        Step::Values => value.as_object().into_iter().flat_map(|fields| fields.values()).collect(),
    };
    parts.into_iter().flat_map(|part| values_at(part, rest)).collect()
}

impl Validator<'_> {
    /// `None` unless the node is one of a custom resource.
    pub fn workbench(&self, entry: &str, path: &Path, examples: &[Arc<Doc>]) -> Option<Workbench> {
        let kind = self.kind(entry).filter(|kind| !kind.is_built_in)?;
        let of_kind = |object: &objects::Object| format!("{}/{}", object.api_version, object.kind) == entry;
        let example = |object: objects::Object| {
            let (value, doc) = (object.to_json(), object.node.doc());
            let old = kind.old_self(&self.stored, &Cursor::new(&value), doc.name(), &mut Findings::default());
            let name = format!("{}:{}", doc.name(), doc.line_of(object.node.span().start));
            Example { name, new: kind.as_read(&value).0, old: old.map(|old| kind.as_read(old).0) }
        };
        let examples = examples.iter().flat_map(|doc| objects::of(doc)).filter(of_kind).map(example).collect();
        let schema = cut_to(&kind.schema, &path.0)?;
        Some(Workbench {
            with_rule: schema.clone().into(),
            schema,
            path: path.clone(),
            release: self.server.release,
            examples,
        })
    }
}

impl Workbench {
    /// `cursor` is an offset in `rule`.
    pub fn trial(&self, rule: &str, cursor: usize) -> Trial {
        let (completions, typed) = self.completions(&rule[..cursor]).unwrap_or_default();
        let mut trial = Trial { completions, typed, ..Trial::default() };
        if rule.trim().is_empty() {
            return trial;
        }
        let (mut schema, mut findings) =
            (self.with_rule.lock().unwrap_or_else(PoisonError::into_inner), Findings::default());
        self.path.0.iter().fold(&mut *schema, inner_mut)[VALIDATIONS] = json!([{ "rule": rule }]);
        let rules = cel::Validator::new(&schema, true, self.release);
        let cost = rules.check(&Cursor::new(&schema), &mut findings);
        trial.faults = findings.0;
        trial.cost = cost.map(|cost| (cost, cel::EXPRESSION_BUDGET));
        if cost.is_some() {
            trial.outcomes = self.examples.iter().map(|it| (it.name.clone(), self.outcome(it, &rules))).collect();
        }
        trial
    }

    fn outcome(&self, example: &Example, rules: &cel::Validator) -> Outcome {
        let update = example.old.as_ref().map(|old| Update::new(&example.new, old, &self.schema).forgiving_nothing());
        let (at, mut findings) = (Cursor::new(&example.new), Findings::default());
        let needs_old = rules.validate_request(&at, None, &cel::Unknown::default(), &mut findings) > 0;
        if needs_old {
            rules.validate_request(&at, update.as_ref(), &cel::Unknown::default(), &mut findings);
        }
        let values = values_at(&example.new, &self.path.0);
        let has_old = |update: &Update| values.iter().any(|value| update.old(value).is_some());
        match findings.0.into_iter().next() {
            Some(finding) => Outcome::Refused(finding),
            None if values.is_empty() => Outcome::Absent,
            None if needs_old && !update.as_ref().is_some_and(has_old) => Outcome::NoOldValue,
            None => Outcome::Holds,
        }
    }

    fn completions(&self, before: &str) -> Option<(Vec<String>, usize)> {
        let (chain, word) = chain_before(before).rsplit_once('.')?;
        let word = word.trim_start_matches('?');
        let fields = self.schema_of(chain, before)?["properties"].as_object()?.keys();
        Some((fields.filter_map(|name| cel::escape(name)).filter(|name| name.starts_with(word)).collect(), word.len()))
    }

    /// Of a variable with fields and indices after it. `before` may declare the variable, as that of a loop.
    fn schema_of(&self, chain: &str, before: &str) -> Option<&Value> {
        static LOOP: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\.\w+\(\s*(\w+)\s*,").expect("a constant pattern"));
        let mut names = chain.split('.').map(|name| name.trim_start_matches('?'));
        let first = names.next()?;
        let start = match first.split('[').next()? {
            "self" | "oldSelf" => self.path.0.iter().fold(&self.schema, inner),
            variable => {
                let declared = LOOP.captures_iter(before).filter(|found| &found[1] == variable).last()?;
                let earlier = &before[..declared.get(0)?.start()];
                self.schema_of(chain_before(earlier), earlier)?.get("items")?
            }
        };
        names.try_fold(indexed(start, first)?, |schema, name| {
            indexed(schema["properties"].get(cel::unescape(name.split('[').next()?)?)?, name)
        })
    }
}

/// The schema after the indices that `name` ends with.
fn indexed<'s>(schema: &'s Value, name: &str) -> Option<&'s Value> {
    name.matches('[').try_fold(schema, |schema, _| schema.get("items").or(schema.get("additionalProperties")))
}

fn chain_before(text: &str) -> &str {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_.?[]'".contains(c);
    &text[text.trim_end_matches(is_part).len()..]
}
