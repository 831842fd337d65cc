//! Samples as HCL.

use serde_json::Value;

use super::sample::{Sample, Setting};
use super::yaml::indented;
use super::{comment, fill_in};
use crate::schema::{Form, Shape};

pub(super) fn block(head: &str, settings: &[Setting<'_>]) -> Vec<String> {
    enclosed(format!("{head} {{"), body(settings), "}")
}

pub(super) fn enclosed(opening: String, inside: Vec<String>, closing: &str) -> Vec<String> {
    match inside.is_empty() {
        true => vec![format!("{opening}{closing}")],
        false => std::iter::once(opening).chain(indented(inside)).chain([closing.to_owned()]).collect(),
    }
}

/// A blank line follows whatever is set, so that `fmt` has no neighbours to align.
pub(super) fn body(settings: &[Setting<'_>]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, Setting { field, is_set, sample }) in settings.iter().enumerate() {
        if index > 0 && settings[index - 1].is_set {
            lines.push(String::new());
        }
        lines.extend(comment(&field.schema));
        let name = identifier(&field.name);
        let own = match field.form {
            Form::Block if matches!(field.schema.shape, Shape::Map(_)) => block(&format!("{name} \"example\""), &[]),
            Form::Block => blocks(&name, sample),
            _ => expression(&format!("{name} = "), sample, "", *is_set),
        };
        lines.extend(own.into_iter().map(|line| if *is_set { line } else { format!("# {line}") }));
    }
    lines
}

fn blocks(name: &str, sample: &Sample<'_>) -> Vec<String> {
    match sample {
        Sample::List(items) => items.iter().flat_map(|item| blocks(name, item)).collect(),
        Sample::Object(settings) => block(name, settings),
        Sample::Value(..) => block(name, &[]),
    }
}

fn expression(before: &str, sample: &Sample<'_>, after: &str, marked: bool) -> Vec<String> {
    match sample {
        Sample::Value(value, limits) => {
            vec![format!("{before}{}{after}{}", literal(value), fill_in(limits.as_deref().filter(|_| marked)))]
        }
        Sample::Object(settings) => enclosed(format!("{before}{{"), body(settings), &format!("}}{after}")),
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
