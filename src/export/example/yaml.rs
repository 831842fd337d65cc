//! Samples as YAML.

use serde_json::Value;

use super::sample::{Sample, Setting};
use super::{comment, fill_in};
use crate::doc::yaml_string;

pub(super) fn settings(settings: &[Setting<'_>]) -> Vec<String> {
    let mut lines = Vec::new();
    for setting in settings {
        lines.extend(comment(&setting.field.schema));
        let own = member(&yaml_string(&setting.field.name), &setting.sample, setting.is_set);
        lines.extend(own.into_iter().map(|line| if setting.is_set { line } else { format!("# {line}") }));
    }
    lines
}

/// `marked` says whether a stand-in is called one.
pub(super) fn member(key: &str, sample: &Sample<'_>, marked: bool) -> Vec<String> {
    let (own, below) = value(sample, marked);
    std::iter::once(format!("{key}:{own}")).chain(indented(below)).collect()
}

pub(super) fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("  {line}"))
}

/// What follows the key or the dash on its line, and the lines below.
fn value(sample: &Sample<'_>, marked: bool) -> (String, Vec<String>) {
    match sample {
        Sample::Value(value, limits) => {
            (format!(" {}{}", flow(value), fill_in(limits.as_deref().filter(|_| marked))), Vec::new())
        }
        Sample::Object(all) if all.is_empty() => (" {}".to_owned(), Vec::new()),
        Sample::Object(all) if all.iter().any(|one| one.is_set) => (String::new(), settings(all)),
        Sample::Object(all) => (" {} # take the braces away to set a field".to_owned(), settings(all)),
        Sample::List(items) if items.is_empty() => (" []".to_owned(), Vec::new()),
        Sample::List(items) => (String::new(), items.iter().flat_map(|sample| item(sample, marked)).collect()),
    }
}

/// The dash goes before the first line that is not a comment.
fn item(sample: &Sample<'_>, marked: bool) -> Vec<String> {
    let (own, below) = value(sample, marked);
    let Some(first) = below.iter().position(|line| !line.starts_with('#')).filter(|_| own.is_empty()) else {
        return std::iter::once(format!("-{own}")).chain(indented(below)).collect();
    };
    let lead = |index: usize| match index.cmp(&first) {
        std::cmp::Ordering::Less => "",
        std::cmp::Ordering::Equal => "- ",
        std::cmp::Ordering::Greater => "  ",
    };
    below.iter().enumerate().map(|(index, line)| format!("{}{line}", lead(index))).collect()
}

fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => yaml_string(text).into_owned(),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let members: Vec<String> =
                members.iter().map(|(key, value)| format!("{}: {}", yaml_string(key), flow(value))).collect();
            format!("{{{}}}", members.join(", "))
        }
        _ => value.to_string(),
    }
}
