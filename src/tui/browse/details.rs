//! Everything that is known about the selected field, in words.

use std::sync::{Arc, Weak};

use crate::diff::{Successor, Upgrade, View, deprecation};
use crate::projection::{Projection, takes_string_id};
use crate::schema::{Catalog, CelRule, Entry, Family, Form, Schema, Selection, Shape, Side};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::{markdown, theme};
use crate::tui::problems::Problem;

/// A fact this short shares a line with others when the pane has one column.
const SHORT_FACT: usize = 60;
/// What follows a description of more rows may be out of view.
const SHORT_DESCRIPTION: usize = 3;
/// From this width on, the description and the facts stand side by side.
const TWO_COLUMNS: usize = 130;
const LABEL_COLUMN: usize = 10;
const MOST_LINKS: usize = 8;

const STRING_ID: &str =
    "Takes a number, but a resource's `id` is a string in Pulumi: convert it. `migrate --to` adds the conversion.";

pub struct Details {
    description: Vec<Text>,
    facts: Vec<(&'static str, Text)>,
    /// Problems here, and why the field projects as it does.
    remarks: Vec<Text>,
}

/// The successors of what was last selected. Finding them reads every entry's name, which is too much for each frame.
#[derive(Default)]
pub struct Successors {
    catalog: Weak<Catalog>,
    selector: String,
    found: Arc<[Successor]>,
}

impl Successors {
    pub fn of(&mut self, catalog: &Arc<Catalog>, selection: &Selection<'_>) -> &[Successor] {
        if !is_deprecated(selection) {
            return &[];
        }
        let selector = selection.spelled();
        if self.catalog.as_ptr() != Arc::as_ptr(catalog) || self.selector != selector {
            let (upgrade, entry) = (Upgrade::new(catalog, catalog), selection.entry);
            let found = match selection.path.is_root() {
                true => upgrade.entry_successors(entry),
                false => {
                    upgrade.successors(upgrade.between(entry, entry, View::Wire), &selection.path.steps(), Side::Both)
                }
            };
            *self = Self { catalog: Arc::downgrade(catalog), selector, found };
        }
        &self.found
    }
}

fn is_deprecated(Selection { entry, field, schema, .. }: &Selection<'_>) -> bool {
    deprecation(schema, field.map_or(entry.name(), |field| &field.name), entry.family()).is_some()
}

/// The path, the type and the flags, for the pane's border.
pub fn headline(selection: &Selection<'_>, width: usize) -> Text {
    let Selection { entry, field, schema, .. } = selection;
    let mut parts = Vec::new();
    let mut flag = |holds: bool, word: &str, style| parts.extend(holds.then(|| text::line(word, style)));
    if let Some(field) = field {
        flag(true, &schema.type_label(), theme::TYPE);
        flag(field.form == Form::Block, "block", theme::PLAIN);
        flag(field.required && field.side.is_input(), "required", theme::CAUTION);
        flag(field.computed && field.side.is_input() && !field.required, "optional", theme::PLAIN);
        flag(field.computed, "computed", theme::PLAIN);
        flag(field.write_only, "write-only", theme::PLAIN);
        flag(field.side == Side::Output && !field.computed, "output", theme::PLAIN);
        flag(field.side == Side::Output && field.always_output, "always set", theme::PLAIN);
        flag(field.side == Side::Input && !field.write_only, "input only", theme::PLAIN);
    } else {
        flag(true, entry.noun(), theme::TYPE);
    }
    flag(is_deprecated(selection), "deprecated", theme::BAD);
    let flags = text::dotted(parts);
    let name = if field.is_some() { selection.path.to_string() } else { entry.id.clone() };
    let room = width.saturating_sub(flags.width() + 3).max(width / 2);
    text::dotted([text::keep_end(text::line(name, theme::STRONG), room), flags])
}

/// The node, then what it holds or refers to, each with the words that lead its facts.
fn chain<'c>(catalog: &'c Catalog, schema: &'c Schema) -> impl Iterator<Item = (&'static str, &'c Schema)> {
    let inward = |&(lead, outer): &(&'static str, &'c Schema)| {
        outer.element().map(|inner| ("each: ", inner)).or_else(|| Some((lead, catalog.target(outer)?.schema())))
    };
    std::iter::successors(Some(("", schema)), inward).take(MOST_LINKS)
}

fn entry_facts(entry: &Entry) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    if let Some(kube) = &entry.kube {
        let names: Vec<&str> = kube.plural.iter().chain(&kube.short_names).map(String::as_str).collect();
        let served = if kube.served { "served" } else { "not served" };
        facts.push(("version", format!("{served}{}", if kube.storage { ", stored" } else { "" })));
        facts.push(("scope", kube.scope.clone().unwrap_or_default()));
        facts.push(("names", names.join(", ")));
    }
    if let Some(package) = &entry.package {
        let parts = [package.address.as_ref().unwrap_or(&package.name)].into_iter().chain(&package.version);
        facts.push(("from", parts.map(String::as_str).collect::<Vec<_>>().join(" ")));
    }
    facts.push(("formerly", entry.aliases.join(", ")));
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

/// The constraints of the enclosing object that name this field.
fn constraints_on(selection: &Selection<'_>) -> Vec<(&'static str, String)> {
    let Some(field) = selection.field else { return Vec::new() };
    let root = selection.owner.schema();
    let parent = root.trail_to(field.schema.id).iter().rev().nth(1).map_or(root, |child| child.schema);
    let described = parent.facts().constraints.iter().map(|constraint| ("constraint", constraint.describe()));
    described.filter(|(_, words)| words.contains(&format!("`{}`", field.name))).collect()
}

fn fact(label: &'static str, value: &str) -> (&'static str, Text) {
    let value = text::bounded(value).split_whitespace().collect::<Vec<_>>().join(" ");
    let text = match label {
        "default" | "always" | "enum" | "example" => text::line(value, theme::STRING),
        "pattern" | "rule" => text::line(value, theme::CODE),
        "deprecated" => text::prose(&value, theme::BAD),
        _ => text::prose(&value, theme::PLAIN),
    };
    (label, text)
}

/// The expression, and apart from it what the server says when it fails.
pub fn rule_facts(rule: &CelRule) -> Vec<(&'static str, Text)> {
    let message = rule.message.as_deref().map(|message| fact("message", message));
    let computed = rule.message_expression.as_deref().map(|expression| ("message", fact("rule", expression).1));
    [fact("rule", &rule.rule)].into_iter().chain(message.or(computed)).collect()
}

impl Details {
    pub fn of(
        catalog: &Catalog,
        selection: &Selection<'_>,
        projection: Option<&Projection>,
        here: &[&Problem],
        successors: &[Successor],
    ) -> Self {
        let Selection { owner, field, schema, .. } = *selection;
        let described = chain(catalog, schema).find_map(|(_, one)| Some((one.prose()?, one.markdown)));
        let description = described.map(|(words, markdown)| markdown::description(words, markdown)).unwrap_or_default();

        let mut facts = if field.is_none() { entry_facts(owner) } else { constraints_on(selection) };
        let mut rules = Vec::new();
        for (lead, one) in chain(catalog, schema) {
            let lines = one.fact_lines().into_iter().filter(|(label, _)| !matches!(*label, "rule" | "message"));
            facts.extend(lines.map(|(label, value)| (label, format!("{lead}{value}"))));
            for mut rows in one.facts().rules.iter().map(rule_facts) {
                rows[0].1.spans.insert(0, text::span(lead, theme::FAINT));
                rules.extend(rows);
            }
        }
        if let Shape::Ref(id) = &schema.innermost().shape {
            let state = if catalog.get(id).is_some() { "`Enter` follows it" } else { "which is not defined" };
            facts.push(("refers to", format!("{}, {state}", id.strip_prefix("type:").unwrap_or(id))));
        }
        let property = projection.and_then(|projection| projection.field(schema.id));
        if let Some(property) = property.filter(|_| owner.family() == Family::Terraform) {
            facts.push(("in Pulumi", format!("`{}`, {}", property.name, property.shape.name())));
        }

        let mut remarks: Vec<Text> = here.iter().flat_map(|problem| problem.sentences()).collect();
        for (label, line) in successors.iter().map(|one| one.describe(&selection.entry.id)) {
            remarks.push(text::join(text::line(format!("{label} "), theme::GOOD), text::prose(&line, theme::PLAIN)));
        }
        let why = projection.map(|projection| projection.why(owner, schema.id)).unwrap_or_default();
        let string_id = field.is_some_and(|field| takes_string_id(owner, field)).then_some(STRING_ID);
        for sentence in why.iter().map(String::as_str).chain(string_id) {
            remarks.push(text::join(text::line("→ ", theme::KEYWORD), text::prose(sentence, theme::PLAIN)));
        }
        let facts = facts.iter().map(|(label, value)| fact(label, value)).chain(rules).collect();
        Self { description, facts, remarks }
    }

    pub fn rows(&self, width: usize) -> Vec<Text> {
        let labelled = |facts: Vec<(&str, Text)>, width: usize| -> Vec<Text> {
            facts.into_iter().flat_map(|(label, value)| text::labelled(label, LABEL_COLUMN, value, width)).collect()
        };
        let is_of_rule = |label: &str| matches!(label, "rule" | "message");
        let mut rows: Vec<Text> = self.remarks.iter().flat_map(|remark| text::wrap(remark, width, 2)).collect();
        if width >= TWO_COLUMNS && !self.description.is_empty() {
            let column = width * 11 / 20;
            let facts = labelled(self.facts.clone(), width - column - 3);
            rows.extend(text::side_by_side(text::wrap_all(&self.description, column), column + 3, facts));
        } else if self.description.is_empty() {
            rows.extend(labelled(self.facts.clone(), width));
        } else {
            let (short, long): (Vec<_>, Vec<_>) = self
                .facts
                .iter()
                .cloned()
                .partition(|(label, value)| value.width() <= SHORT_FACT && !is_of_rule(label));
            let mut parts: Vec<Text> = short
                .into_iter()
                .map(|(label, value)| text::join(text::line(format!("{label} "), theme::FAINT), value))
                .collect();
            let description = text::wrap_all(self.description.iter().filter(|paragraph| paragraph.width() > 0), width);
            if !long.is_empty() && description.len() > SHORT_DESCRIPTION {
                let mut labels: Vec<&str> =
                    long.iter().map(|(label, _)| *label).filter(|it| *it != "message").collect();
                labels.dedup();
                parts.push(text::line(format!("{} below", labels.join(", ")), theme::FAINT));
            }
            rows.extend(text::wrap_all((!parts.is_empty()).then(|| text::dotted(parts)).iter(), width));
            rows.extend(description);
            rows.extend(labelled(long, width));
        }
        if rows.is_empty() {
            rows.push(text::line("No description.", theme::FAINT));
        }
        rows
    }
}
