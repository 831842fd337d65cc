//! Values for a starter document, before any syntax.

use serde_json::Value;

use crate::check::pattern;
use crate::schema::{Catalog, Combinator, Facts, Field, Schema, Shape};

/// Required fields that lead deeper than this are a cycle.
const DEEPEST: usize = 24;
/// Enough for any real document, and a bound on what a schema can make us write.
const MOST_VALUES: usize = 20_000;

pub(super) enum Sample<'c> {
    /// With what a person needs to know to replace it, if it is only a stand-in.
    Value(Value, Option<String>),
    List(Vec<Sample<'c>>),
    Object(Vec<Setting<'c>>),
}

pub(super) struct Setting<'c> {
    pub field: &'c Field,
    /// Else it is only offered, in a comment.
    pub is_set: bool,
    pub sample: Sample<'c>,
}

pub(super) struct Sampler<'c> {
    catalog: &'c Catalog,
    /// Nodes to set even if they are optional.
    wanted: Vec<&'c Schema>,
    written: usize,
}

impl<'c> Sampler<'c> {
    pub fn new(catalog: &'c Catalog, wanted: Vec<&'c Schema>) -> Self {
        Self { catalog, wanted, written: 0 }
    }

    fn is_wanted(&self, schema: &Schema) -> bool {
        self.wanted.iter().any(|wanted| std::ptr::eq(*wanted, schema))
    }

    /// `nth` keeps the items of one list apart.
    pub fn sample(&mut self, schema: &'c Schema, depth: usize, nth: usize) -> Sample<'c> {
        self.written += 1;
        let facts = schema.facts();
        let is_deep = depth > DEEPEST || self.written > MOST_VALUES;
        let stated = facts.constant.as_ref().or(facts.default.as_ref().filter(|_| nth == 0));
        if let Some(value) = stated.filter(|value| !value.is_object() && !self.is_wanted(schema.innermost())) {
            return Sample::Value(value.clone(), None);
        }
        if let Some(one) = facts.enum_values.iter().filter(|one| !one.value.is_null() && one.value != "").nth(nth) {
            return Sample::Value(one.value.clone(), None);
        }
        match &schema.shape {
            Shape::Ref(_) if !is_deep => match self.catalog.target(schema) {
                Some(target) => self.sample(target.schema(), depth + 1, nth),
                None => stand_in(schema, nth),
            },
            Shape::Union(variants) if !variants.is_empty() => self.sample(&variants[0], depth, nth),
            Shape::List(items) if !is_deep => {
                let length = facts.min_items.unwrap_or(1).clamp(1, 16).min(facts.max_items.unwrap_or(i64::MAX));
                Sample::List((0..length.max(0) as usize).map(|nth| self.sample(items, depth + 1, nth)).collect())
            }
            Shape::Object(_) if !is_deep => Sample::Object(self.settings(schema, depth, nth)),
            _ => stand_in(schema, nth),
        }
    }

    pub fn settings(&mut self, object: &'c Schema, depth: usize, nth: usize) -> Vec<Setting<'c>> {
        let demanded = demanded(object.facts());
        let mut settings = Vec::new();
        for field in object.fields().iter().filter(|field| field.side.is_input()) {
            let is_set = field.required || self.is_wanted(&field.schema) || demanded.contains(&field.name.as_str());
            if is_set {
                settings.push(Setting { field, is_set, sample: self.sample(&field.schema, depth + 1, nth) });
            } else if field.schema.facts().deprecated.is_none() && nth == 0 {
                settings.push(Setting { field, is_set, sample: self.shallow(&field.schema) });
            }
        }
        settings.sort_by_key(|setting| !setting.is_set);
        settings
    }

    fn shallow(&mut self, schema: &'c Schema) -> Sample<'c> {
        let named = self.catalog.target(schema).map_or(schema, |target| target.schema());
        self.sample(named, DEEPEST + 1, 0)
    }
}

/// The fields that the first way to meet each constraint requires.
fn demanded(facts: &Facts) -> Vec<&str> {
    let branches = facts.constraints.iter().flat_map(|constraint| match constraint.combinator {
        Combinator::AllOf => &constraint.branches[..],
        Combinator::OneOf | Combinator::AnyOf => constraint.branches.get(..1).unwrap_or_default(),
        Combinator::Not => &[],
    });
    branches.filter_map(|branch| branch["required"].as_array()).flatten().filter_map(Value::as_str).collect()
}

fn stand_in<'c>(schema: &Schema, nth: usize) -> Sample<'c> {
    let facts = schema.facts();
    let value = match &schema.shape {
        Shape::String | Shape::Asset | Shape::Archive => text(facts, nth).into(),
        Shape::Integer | Shape::Number | Shape::IntOrString => number(facts, nth),
        Shape::Boolean => false.into(),
        Shape::List(_) => Value::Array(Vec::new()),
        _ => Value::Object(serde_json::Map::new()),
    };
    let limits =
        schema.fact_lines().into_iter().filter(|(label, _)| ["format", "value", "length", "pattern"].contains(label));
    let limits: Vec<String> = limits.map(|(label, limit)| format!("{label} {limit}")).collect();
    Sample::Value(facts.example.clone().unwrap_or(value), Some(limits.join("; ")))
}

fn number(facts: &Facts, nth: usize) -> Value {
    let bound = |bound: &Option<serde_json::Number>| bound.as_ref()?.as_f64();
    let least =
        bound(&facts.minimum).map(|least| if facts.exclusive_minimum { least.floor() + 1.0 } else { least.ceil() });
    let most = bound(&facts.maximum).map(|most| if facts.exclusive_maximum { most.ceil() - 1.0 } else { most.floor() });
    let step = bound(&facts.multiple_of).filter(|step| *step >= 1.0).unwrap_or(1.0);
    let lowest = (least.unwrap_or(1.0).max(1.0) / step).ceil() * step;
    ((lowest + step * nth as f64).min(most.unwrap_or(f64::MAX)) as i64).into()
}

fn text(facts: &Facts, nth: usize) -> String {
    const USUAL: [&str; 9] = [
        "example",
        "example.com",
        "https://example.com",
        "/example",
        "example.com/example",
        "Example",
        "1",
        "1m",
        "1Gi",
    ];
    let of_format = match facts.format.as_deref().unwrap_or_default() {
        "date-time" | "datetime" => Some("2000-01-01T00:00:00Z"),
        "date" => Some("2000-01-01"),
        "duration" => Some("1m"),
        "uri" => Some("https://example.com"),
        "email" => Some("name@example.com"),
        "ipv4" => Some("192.0.2.1"),
        "ipv6" => Some("2001:db8::1"),
        "cidr" => Some("192.0.2.0/24"),
        "uuid" => Some("00000000-0000-4000-8000-000000000000"),
        "byte" => Some("ZXhhbXBsZQ=="),
        _ => None,
    };
    let pattern = facts.pattern.as_deref().and_then(|pattern| pattern::compile(pattern).ok());
    let least = facts.min_length.unwrap_or(0).clamp(0, 256) as usize;
    let candidates = of_format.into_iter().chain(USUAL).map(|usual| {
        let numbered = if nth > 0 && of_format.is_none() { format!("{usual}{nth}") } else { usual.to_owned() };
        format!("{numbered:x<least$}")
            .chars()
            .take(facts.max_length.unwrap_or(i64::MAX).max(0) as usize)
            .collect::<String>()
    });
    let mut candidates = candidates.peekable();
    let first = candidates.peek().cloned().unwrap_or_default();
    candidates.find(|text| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text))).unwrap_or(first)
}
