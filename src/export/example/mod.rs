//! A starter manifest, HCL block or Pulumi YAML resource: what is required is set, and the rest is offered in comments.

mod hcl;
mod sample;
mod yaml;

use std::io::{self, Write};
use std::sync::Arc;

use rayon::prelude::*;

use super::{BATCH, Scope};
use crate::check::Validator;
use crate::doc::{Doc, printable, wrapped, yaml_string};
use crate::rules::Level;
use crate::schema::{Entry, EntryKind, Family, Kube, Schema};
use sample::{Sample, Sampler, Setting};

const MARK: &str = "FILL IN";

pub(super) fn write(out: &mut dyn Write, scope: &Scope<'_>) -> io::Result<()> {
    let is_usable =
        |entry: &&Entry| entry.kind != EntryKind::Type && entry.kube.as_ref().is_none_or(|kube| kube.served);
    let entries: Vec<_> =
        scope.entries().into_iter().filter(|entry| scope.focus.is_some() || is_usable(entry)).collect();
    let mut validator = Validator::new(scope.catalog);
    for (number, batch) in entries.chunks(BATCH).enumerate() {
        let examples: Vec<_> = batch.par_iter().map(|entry| judged_lines(scope, entry, &validator)).collect();
        for (position, (entry, lines)) in batch.iter().zip(examples).enumerate() {
            if (number, position) != (0, 0) {
                writeln!(out, "{}", if entry.family() == Family::Terraform { "" } else { "---" })?;
            }
            lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?;
            validator.forget(entry);
        }
    }
    Ok(())
}

fn judged_lines<'c>(scope: &Scope<'c>, entry: &'c Entry, validator: &Validator<'_>) -> Vec<String> {
    let mut lines = lines(scope, entry);
    if entry.kube.as_ref().is_some_and(|kube| kube.served) {
        mark_refusals(&mut lines, validator);
    }
    lines
}

/// No choice of values meets every pattern and CEL rule, so what the server would refuse is said above its line.
fn mark_refusals(lines: &mut [String], validator: &Validator<'_>) {
    let Ok(doc) = Doc::parse("example", lines.join("\n")) else { return };
    for refusal in validator.validate(&Arc::new(doc), true).diagnostics.iter().filter(|one| one.level == Level::Error) {
        if let Some(line) = lines.get_mut(refusal.position.line.saturating_sub(1)) {
            let indent = &line[..line.len() - line.trim_start().len()];
            *line = format!("{indent}# {MARK}, or it is refused: {}\n{line}", one_line(&refusal.message));
        }
    }
}

fn lines<'c>(scope: &Scope<'c>, entry: &'c Entry) -> Vec<String> {
    let root = entry.schema();
    let mut wanted: Vec<&Schema> = root.trail_to(scope.first_node(entry)).iter().map(|child| child.schema).collect();
    wanted.extend(root.field("spec").filter(|_| entry.kube.is_some()).map(|spec| &spec.schema));
    let settings = Sampler::new(scope.catalog, wanted).settings(root, 0, 0);
    let mut lines = comment(root);
    lines.extend(match (&entry.kube, entry.family(), entry.kind) {
        (Some(kube), ..) => manifest(kube, settings),
        (_, _, EntryKind::Type) | (_, Family::Kubernetes, _) => yaml::settings(&settings),
        (_, Family::Terraform, _) => terraform(entry, &settings),
        (_, Family::Pulumi, _) => pulumi(entry, settings),
    });
    lines
}

fn manifest(kube: &Kube, mut settings: Vec<Setting<'_>>) -> Vec<String> {
    settings.retain(|setting| !["apiVersion", "kind", "metadata"].contains(&setting.field.name.as_str()));
    let head = [
        format!("apiVersion: {}", yaml_string(&kube.api_version())),
        format!("kind: {}", yaml_string(&kube.kind)),
        "metadata:".to_owned(),
        "  name: example".to_owned(),
    ];
    head.into_iter().chain(yaml::settings(&settings)).collect()
}

fn terraform(entry: &Entry, settings: &[Setting<'_>]) -> Vec<String> {
    let name = hcl::literal(&entry.terraform_type().into());
    let keyword = match entry.kind {
        EntryKind::Provider => return hcl::block(&format!("provider {name}"), settings),
        EntryKind::ProviderFunction => {
            return vec![format!("# {}", one_line(&format!("{}({})", entry.id, entry.positional_inputs().join(", "))))];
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
        let gap = (!body.is_empty()).then(String::new);
        body.splice(..0, [format!("provider = {}", hcl::identifier(entry.group()))].into_iter().chain(gap));
    }
    hcl::enclosed(format!("{keyword} {name} \"example\" {{"), body, "}")
}

fn commented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("## {line}")).collect()
}

fn pulumi(entry: &Entry, settings: Vec<Setting<'_>>) -> Vec<String> {
    let token = if entry.kind == EntryKind::Provider {
        format!("pulumi:providers:{}", entry.group())
    } else {
        entry.id.clone()
    };
    let (nesting, token_key, key) = match entry.kind {
        EntryKind::Function => (&["variables", "example", "fn::invoke"][..], "function", "arguments"),
        _ => (&["resources", "example"][..], "type", "properties"),
    };
    let mut lines = vec![format!("{token_key}: {}", yaml_string(&token))];
    lines.extend(yaml::member(key, &Sample::Object(settings), true));
    nesting
        .iter()
        .rev()
        .fold(lines, |inside, key| std::iter::once(format!("{key}:")).chain(yaml::indented(inside)).collect())
}

fn comment(schema: &Schema) -> Vec<String> {
    let mut text = schema.summary().unwrap_or_default();
    if let Some((_, values)) = schema.fact_lines().into_iter().find(|(label, _)| *label == "enum") {
        text = format!("{text} One of {values}.");
    }
    // Two marks tell a description from a line that is there to be uncommented.
    wrapped(one_line(&text).trim(), 96).into_iter().map(|line| format!("## {line}")).collect()
}

fn fill_in(limits: Option<&str>) -> String {
    match limits {
        None => String::new(),
        Some("") => format!(" # {MARK}"),
        Some(limits) => format!(" # {MARK}: {}", one_line(limits)),
    }
}

/// YAML 1.1 takes these two for line breaks, which would end a comment.
fn one_line(text: &str) -> String {
    printable(text).replace(['\u{2028}', '\u{2029}'], " ")
}
