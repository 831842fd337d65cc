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

/// A blank line follows whatever is set, so that `fmt` has no neighbours to align.
pub(super) fn body(settings: &[Setting<'_>]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (index, setting @ Setting { field, is_set, sample, .. }) in settings.iter().enumerate() {
        if index > 0 && settings[index - 1].is_set {
            lines.push(Line::default());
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

fn blocks(head: &str, sample: &Sample<'_>) -> Vec<Line> {
    match sample {
        Sample::List(items) => items.iter().flat_map(|item| blocks(head, item)).collect(),
        Sample::Map(value) => blocks(head, value),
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
        Sample::Map(value) => braced(expression("example = ", value, "", marked)),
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
