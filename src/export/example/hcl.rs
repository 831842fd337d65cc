//! Samples as HCL.

use serde_json::Value;

use super::line::{Line, fill_in, finished, nested};
use super::sample::{Sample, Setting};
use crate::schema::{Form, Shape};

pub(super) fn block(head: &str, settings: &[Setting<'_>]) -> Vec<Line> {
    enclosed(format!("{head} {{"), body(settings), "}")
}

pub(super) fn enclosed(opening: String, inside: Vec<Line>, closing: &str) -> Vec<Line> {
    match inside.is_empty() {
        true => vec![Line::new(format!("{opening}{closing}"))],
        false => nested(opening, inside).into_iter().chain([Line::new(closing)]).collect(),
    }
}

/// As `fmt` would leave it: attributes of one line are aligned, and a blank line follows whatever else is set.
pub(super) fn body(settings: &[Setting<'_>]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut follows_set = false;
    for run in settings.chunk_by(|a, b| short(a).is_some() && short(b).is_some()) {
        let setting @ Setting { field, is_set, sample, .. } = &run[0];
        if std::mem::replace(&mut follows_set, *is_set) {
            lines.push(Line::default());
        }
        if short(setting).is_some() {
            lines.extend(aligned(run));
            continue;
        }
        let name = identifier(&field.name);
        let own = match field.form {
            Form::Block if matches!(field.schema.shape, Shape::Map(_)) => {
                blocks(&format!("{name} \"example\""), sample)
            }
            Form::Block => blocks(&name, sample),
            _ => expression(&format!("{name} = "), sample, "", *is_set),
        };
        lines.extend(finished(setting, own));
    }
    lines
}

/// The value and the comment of an attribute that is set on one line, with no description above it.
fn short(setting: &Setting<'_>) -> Option<(String, String)> {
    match &setting.sample {
        _ if !setting.is_set || setting.is_described || setting.field.form == Form::Block => None,
        Sample::Value(value, limits) => Some((literal(value), fill_in(limits.as_deref()))),
        Sample::List(items) => match &items[..] {
            [Sample::Value(value, limits)] => Some((format!("[{}]", literal(value)), fill_in(limits.as_deref()))),
            _ => None,
        },
        _ => None,
    }
}

fn aligned(run: &[Setting<'_>]) -> Vec<Line> {
    let rows: Vec<_> = run.iter().filter_map(|one| Some((one, identifier(&one.field.name), short(one)?))).collect();
    let names = rows.iter().map(|(_, name, _)| name.chars().count()).max().unwrap_or(0);
    let mut lines = Vec::new();
    // Comments are aligned only with those on the lines next to them.
    for rows in rows.chunk_by(|(.., (_, a)), (.., (_, b))| !a.is_empty() && !b.is_empty()) {
        let values = rows.iter().map(|(.., (value, _))| value.chars().count()).max().unwrap_or(0);
        for (setting, name, (value, comment)) in rows {
            lines.extend(finished(setting, vec![Line::new(format!("{name:names$} = {value:values$}{comment}"))]));
        }
    }
    lines
}

fn blocks(head: &str, sample: &Sample<'_>) -> Vec<Line> {
    match sample {
        Sample::List(items) => items.iter().flat_map(|item| blocks(head, item)).collect(),
        Sample::Map(_, value) => blocks(head, value),
        Sample::Object(settings) => block(head, settings),
        Sample::Value(..) => block(head, &[]),
    }
}

fn expression(before: &str, sample: &Sample<'_>, after: &str, marked: bool) -> Vec<Line> {
    let braced = |inside| enclosed(format!("{before}{{"), inside, &format!("}}{after}"));
    match sample {
        Sample::Value(value, limits) => {
            let comment = fill_in(limits.as_deref().filter(|_| marked));
            vec![Line::new(format!("{before}{}{after}{comment}", literal(value)))]
        }
        Sample::Object(settings) => braced(body(settings)),
        Sample::Map(key, value) => braced(expression(&format!("{key} = "), value, "", marked)),
        Sample::List(items) => {
            let items = items.iter().flat_map(|item| expression("", item, ",", marked));
            enclosed(format!("{before}["), items.collect(), &format!("]{after}"))
        }
    }
}

pub(super) fn literal(value: &Value) -> String {
    value.to_string().replace("${", "$${").replace("%{", "%%{")
}

pub(super) fn identifier(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    if is_plain { name.to_owned() } else { literal(&name.into()) }
}
