//! A starter manifest, HCL block or Pulumi YAML resource: what is required is set, and the rest is offered in comments.

mod hcl;
mod line;
mod needs;
mod sample;
mod yaml;

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{BATCH, Scope};
use crate::check::Validator;
use crate::doc::{Doc, yaml_string};
use crate::rules::Level;
use crate::schema::{Catalog, Entry, EntryKind, Family, Kube, Selection, Step};
use line::{Line, MARK, nested, one_line};
use sample::{Sample, Sampler, Setting};

/// The least that sets one field, without descriptions.
pub struct Example {
    pub text: String,
    /// The lines of the field. `None` for an entry, and for a field that is only an output.
    pub selected: Option<Range<usize>>,
}

impl Example {
    pub fn of(catalog: &Catalog, selection: &Selection<'_>) -> Self {
        let (entry, mut way) = (selection.entry, selection.path.steps());
        if way.is_empty() && entry.kube.is_some() && entry.schema().field("spec").is_some() {
            way.push(Step::Field("spec"));
        }
        let lines = judged_lines(catalog, entry, &way, true, &Validator::new(catalog));
        let is_selected = |line: &Line| line.is_selected && !selection.path.is_root();
        let selected = lines.iter().position(is_selected).zip(lines.iter().rposition(is_selected));
        let text = lines.iter().flat_map(|line| [line.text.trim_end(), "\n"]).collect();
        Self { text, selected: selected.map(|(first, last)| first..last + 1) }
    }
}

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>, selection: Option<&Selection<'_>>) -> io::Result<()> {
    let is_usable =
        |entry: &&Entry| entry.kind != EntryKind::Type && entry.kube.as_ref().is_none_or(|kube| kube.served);
    let (entries, way) = match selection {
        Some(selection) => (vec![&**selection.entry], selection.path.steps()),
        None => (scope.entries().into_iter().filter(is_usable).collect(), Vec::new()),
    };
    let mut validator = Validator::new(scope.catalog);
    for (number, batch) in entries.chunks(BATCH).enumerate() {
        let examples: Vec<_> =
            batch.par_iter().map(|entry| judged_lines(scope.catalog, entry, &way, false, &validator)).collect();
        for (position, (entry, lines)) in batch.iter().zip(examples).enumerate() {
            if (number, position) != (0, 0) {
                writeln!(out, "{}", if entry.family() == Family::Terraform { "" } else { "---" })?;
            }
            lines.iter().try_for_each(|line| writeln!(out, "{}", line.text.trim_end()))?;
            validator.forget(entry);
        }
    }
    Ok(())
}

fn judged_lines(
    catalog: &Catalog,
    entry: &Entry,
    way: &[Step<&str>],
    is_brief: bool,
    validator: &Validator<'_>,
) -> Vec<Line> {
    let root = entry.schema();
    let settings = Sampler::settings_of(catalog, entry, Some(way), is_brief);
    let mut lines = if is_brief { Vec::new() } else { line::description(root) };
    lines.extend(match (&entry.kube, entry.family(), entry.kind) {
        (Some(kube), ..) => manifest(kube, settings),
        (_, _, EntryKind::Type) | (_, Family::Kubernetes, _) => yaml::settings(&settings),
        (_, Family::Terraform, _) => terraform(entry, &settings),
        (_, Family::Pulumi, _) => pulumi(entry, settings),
    });
    if entry.kube.as_ref().is_some_and(|kube| kube.served) {
        mark_refusals(&mut lines, validator);
    }
    lines
}

/// No choice of values meets every pattern and CEL rule, so what the server would refuse is said above its line.
fn mark_refusals(lines: &mut Vec<Line>, validator: &Validator<'_>) {
    let Ok(doc) = Doc::parse("example", lines.iter().flat_map(|line| [&line.text, "\n"]).collect()) else { return };
    let mut refusals = validator.validate(&Arc::new(doc), true).diagnostics;
    refusals.sort_by_key(|refusal| std::cmp::Reverse(refusal.position.line));
    for refusal in refusals.iter().filter(|one| one.level == Level::Error) {
        let number = refusal.position.line.saturating_sub(1);
        let Some(Line { text, .. }) = lines.get(number) else { continue };
        let indent = &text[..text.len() - text.trim_start().len()];
        let remark = format!("{indent}# {MARK}, or it is refused: {}", one_line(&refusal.message));
        lines.insert(number, Line::new(remark));
    }
}

fn manifest(kube: &Kube, mut settings: Vec<Setting<'_>>) -> Vec<Line> {
    let [api_version, kind, metadata] = ["apiVersion", "kind", "metadata"].map(|name| take(&mut settings, name));
    let is_selected = |setting: &Option<Setting<'_>>| setting.as_ref().is_some_and(|setting| setting.is_selected);
    let line = |text: String, is_selected| Line { text, is_selected };
    let mut lines = vec![
        line(format!("apiVersion: {}", yaml_string(&kube.api_version())), is_selected(&api_version)),
        line(format!("kind: {}", yaml_string(&kube.kind)), is_selected(&kind)),
        line("metadata:".to_owned(), is_selected(&metadata)),
    ];
    let mut inside = match metadata.map(|metadata| metadata.sample) {
        Some(Sample::Object(settings)) => settings,
        _ => Vec::new(),
    };
    lines.push(line("  name: example".to_owned(), is_selected(&take(&mut inside, "name"))));
    inside.retain(|setting| setting.is_set);
    lines.extend(yaml::settings(&inside).into_iter().map(|line| line.after("  ")));
    lines.extend(yaml::settings(&settings));
    lines
}

fn take<'c>(settings: &mut Vec<Setting<'c>>, name: &str) -> Option<Setting<'c>> {
    settings.iter().position(|setting| setting.field.name == name).map(|at| settings.remove(at))
}

fn terraform(entry: &Entry, settings: &[Setting<'_>]) -> Vec<Line> {
    let name = hcl::literal(&entry.terraform_type().into());
    let keyword = match entry.kind {
        EntryKind::Provider => return hcl::block(&format!("provider {name}"), settings),
        EntryKind::ProviderFunction => {
            let call = format!("# {}({})", entry.id, entry.positional_inputs().join(", "));
            return vec![Line::new(one_line(&call))];
        }
        // These stand inside other blocks, which only their user can write.
        EntryKind::StateStore => return commented(hcl::block(&format!("state_store {name}"), settings)),
        EntryKind::Identity => return commented(hcl::block(&format!("import of {name}: identity ="), settings)),
        EntryKind::Resource | EntryKind::Type => "resource",
        kind => kind.terraform_prefix().trim_end_matches('.'),
    };
    let mut body = match entry.kind {
        EntryKind::ListResource | EntryKind::Action => hcl::block("config", settings),
        _ => hcl::body(settings),
    };
    if entry.kind == EntryKind::ListResource || entry.unqualified_id() != entry.id {
        let gap = (!body.is_empty()).then(Line::default);
        body.splice(..0, [Line::new(format!("provider = {}", hcl::identifier(entry.group())))].into_iter().chain(gap));
    }
    hcl::enclosed(format!("{keyword} {name} \"example\" {{"), body, "}")
}

fn commented(lines: Vec<Line>) -> Vec<Line> {
    lines.into_iter().map(|line| line.after("## ")).collect()
}

fn pulumi(entry: &Entry, settings: Vec<Setting<'_>>) -> Vec<Line> {
    let token = if entry.kind == EntryKind::Provider {
        format!("pulumi:providers:{}", entry.group())
    } else {
        entry.id.clone()
    };
    let (nesting, token_key, key) = match entry.kind {
        EntryKind::Function => (&["variables", "example", "fn::invoke"][..], "function", "arguments"),
        _ => (&["resources", "example"][..], "type", "properties"),
    };
    let mut lines = vec![Line::new(format!("{token_key}: {}", yaml_string(&token)))];
    lines.extend(yaml::member(key, &Sample::Object(settings), true));
    nesting.iter().rev().fold(lines, |inside, key| nested(format!("{key}:"), inside))
}
