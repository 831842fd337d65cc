//! Values for a starter document, before any syntax.

use serde_json::Value;

use super::needs::Needs;
use crate::check::pattern;
use crate::schema::{Catalog, Combinator, Entry, EntryKind, Facts, Family, Field, Form, Schema, Shape, Step};

/// Required fields that lead deeper than this are a cycle.
const DEEPEST: usize = 24;
/// Enough for any real document, and a bound on what a schema can make us write.
const MOST_VALUES: usize = 20_000;

pub(super) enum Sample<'c> {
    /// With what a person needs to know to replace it, if it is only a stand-in.
    Value(Value, Option<String>),
    List(Vec<Sample<'c>>),
    Object(Vec<Setting<'c>>),
    /// With one key, which is made up.
    Map(&'static str, Box<Sample<'c>>),
}

pub(super) struct Setting<'c> {
    pub field: &'c Field,
    /// Else it is only offered, in a comment.
    pub is_set: bool,
    pub is_selected: bool,
    pub is_described: bool,
    pub sample: Sample<'c>,
}

/// The rest of the way to the selection, which is set even where it is optional. `None` beside that way.
pub(super) type Way<'w> = Option<&'w [Step<&'w str>]>;

pub(super) struct Sampler<'c> {
    catalog: &'c Catalog,
    /// Without descriptions, and with optional fields on offer only in the selection.
    is_brief: bool,
    /// A manifest is of no use without it, whatever the schema says.
    spec: Option<&'c Field>,
    /// Terraform's older SDK declares it as an input of every resource, and refuses it as one.
    implicit_id: Option<&'c Field>,
    is_terraform: bool,
    written: usize,
}

impl<'c> Sampler<'c> {
    pub fn settings_of(catalog: &'c Catalog, entry: &'c Entry, way: Way<'_>, is_brief: bool) -> Vec<Setting<'c>> {
        let (root, is_terraform) = (entry.schema(), entry.family() == Family::Terraform);
        let spec = root.field("spec").filter(|_| entry.kube.is_some());
        let implicit_id =
            root.field("id").filter(|id| is_terraform && entry.kind == EntryKind::Resource && id.computed);
        let mut sampler = Self { catalog, is_brief, spec, implicit_id, is_terraform, written: 0 };
        sampler.settings(root, way, &Needs::default().and_of(entry, way), 0, 0)
    }

    /// `nth` keeps the items of one list apart.
    fn sample(&mut self, schema: &'c Schema, way: Way<'_>, needs: &Needs, depth: usize, nth: usize) -> Sample<'c> {
        self.written += 1;
        let facts = schema.facts();
        let is_deep = depth > DEEPEST || self.written > MOST_VALUES;
        let goes_on = way.is_some_and(|way| !way.is_empty());
        let is_scalar = !matches!(schema.shape, Shape::Ref(_) | Shape::List(_) | Shape::Map(_) | Shape::Object(_));
        if let Some(value) = needs.scalar().filter(|_| is_scalar) {
            return Sample::Value(value.clone(), facts.enum_values.is_empty().then(String::new));
        }
        let stated = facts.constant.as_ref().or(facts.default.as_ref().filter(|_| nth == 0));
        if let Some(value) = stated.filter(|value| !value.is_object() && !goes_on && !needs.exist()) {
            return Sample::Value(value.clone(), None);
        }
        if let Some(one) = facts.enum_values.iter().filter(|one| !one.value.is_null() && one.value != "").nth(nth) {
            return Sample::Value(one.value.clone(), None);
        }
        let inside = way.map(|way| way.get(1..).unwrap_or_default());
        // Only a cycle of references or of required fields is endless. The way is not.
        let deeper = if goes_on { depth } else { depth + 1 };
        match &schema.shape {
            Shape::Ref(_) if !is_deep => match self.catalog.target(schema) {
                Some(target) => {
                    let depth = depth + usize::from(is_alias(target.schema()));
                    self.sample(target.schema(), way, &needs.and_of(target, way), depth, nth)
                }
                None => stand_in(schema, nth),
            },
            Shape::Union(variants) if !variants.is_empty() => {
                let next = way.and_then(<[_]>::first);
                let leads_on = |variant: &&Schema| self.named(variant).children().any(|it| it.step.as_ref() == next);
                self.sample(variants.iter().find(leads_on).unwrap_or(&variants[0]), way, needs, depth, nth)
            }
            Shape::List(items) if !is_deep => {
                let length = facts.min_items.unwrap_or(1).clamp(1, 16).min(facts.max_items.unwrap_or(i64::MAX));
                let item = |nth| self.sample(items, inside.filter(|_| nth == 0), needs, deeper, nth);
                Sample::List((0..length.max(0) as usize).map(item).collect())
            }
            Shape::Map(values) if !is_deep && (way.is_some() || needs.exist()) => {
                let key = needs.key().unwrap_or("example");
                Sample::Map(key, self.sample(values, inside, &needs.below(key), deeper, 0).into())
            }
            Shape::Object(_) if !is_deep => Sample::Object(self.settings(schema, way, needs, deeper, nth)),
            _ => stand_in(schema, nth),
        }
    }

    fn settings(
        &mut self,
        object: &'c Schema,
        way: Way<'_>,
        needs: &Needs,
        depth: usize,
        nth: usize,
    ) -> Vec<Setting<'c>> {
        let next = way.and_then(<[_]>::split_first);
        let demanded = demanded(object.facts(), next.map(|(step, _)| *step));
        let offers = nth == 0 && (!self.is_brief || way.is_some_and(<[_]>::is_empty));
        let mut settings = Vec::new();
        for field in object.fields().iter().filter(|field| field.side.is_input()) {
            let way = next.filter(|(step, _)| **step == Step::Field(field.name.as_str())).map(|(_, rest)| rest);
            let is = |other: Option<&Field>| other.is_some_and(|other| std::ptr::eq(other, field));
            let needs = needs.below(&field.name);
            let is_demanded = field.required || needs.exist() || demanded.contains(&field.name.as_str());
            let has_value = is_demanded || way.is_some() || is(self.spec);
            // A value of a Terraform object type has to name every attribute that the type does not call optional.
            let is_set = has_value || self.is_terraform && field.form == Form::Property && field.always_output;
            let sample = match has_value {
                true => self.sample(&field.schema, way, &needs, depth, nth),
                false if is_set => Sample::Value(Value::Null, None),
                false if offers && field.schema.facts().deprecated.is_none() && !is(self.implicit_id) => {
                    let target = self.catalog.target(&field.schema);
                    let needs = target.map(|target| needs.and_of(target, None)).unwrap_or_default();
                    self.sample(self.named(&field.schema), None, &needs, DEEPEST + 1, 0)
                }
                false => continue,
            };
            let is_selected = way.is_some_and(|rest| !rest.iter().any(|step| matches!(step, Step::Field(_))));
            settings.push(Setting { field, is_set, is_selected, is_described: !self.is_brief, sample });
        }
        // What leads to the selection comes last of what is set, so that what is required is not lost below it.
        let leads_on = |setting: &Setting<'_>| {
            self.is_brief && next.is_some_and(|(step, _)| *step == Step::Field(&setting.field.name))
        };
        settings.sort_by_key(|one| (!one.is_set, leads_on(one), self.is_brief && !one.field.required));
        settings
    }

    fn named(&self, schema: &'c Schema) -> &'c Schema {
        self.catalog.target(schema).map_or(schema, |target| target.schema())
    }
}

/// Whether a reference to it takes no step along the way.
fn is_alias(schema: &Schema) -> bool {
    matches!(schema.shape, Shape::Ref(_) | Shape::Union(_))
}

/// The fields that each constraint requires, in the branch that requires `wanted` or else in its first.
fn demanded<'f>(facts: &'f Facts, wanted: Option<Step<&str>>) -> Vec<&'f str> {
    let required = |branch: &'f Value| branch["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let branches = facts.constraints.iter().flat_map(|constraint| match constraint.combinator {
        Combinator::AllOf => &constraint.branches[..],
        Combinator::OneOf | Combinator::AnyOf => {
            let has_wanted = |branch| required(branch).any(|name| wanted == Some(Step::Field(name)));
            let chosen = constraint.branches.iter().position(has_wanted).unwrap_or(0);
            constraint.branches.get(chosen..=chosen).unwrap_or_default()
        }
        Combinator::Not => &[],
    });
    branches.flat_map(required).collect()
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
    // The width of a number says nothing of what to put there.
    let limits = limits.filter(|(_, limit)| !["int32", "int64", "int-or-string"].contains(&limit.as_str()));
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
