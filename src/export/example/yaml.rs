//! Samples as YAML.

use serde_json::Value;

use super::line::{Line, fill_in, finished, nested};
use super::sample::{Sample, Setting};
use crate::doc::yaml_string;

pub(super) fn settings(settings: &[Setting<'_>]) -> Vec<Line> {
    let lines = |one: &Setting<'_>| finished(one, member(&yaml_string(&one.field.name), &one.sample, one.is_set));
    settings.iter().flat_map(lines).collect()
}

/// `marked` says whether a stand-in is called one.
pub(super) fn member(key: &str, sample: &Sample<'_>, marked: bool) -> Vec<Line> {
    let (own, below) = value(sample, marked);
    nested(format!("{key}:{own}"), below)
}

/// What follows the key or the dash on its line, and the lines below.
fn value(sample: &Sample<'_>, marked: bool) -> (String, Vec<Line>) {
    match sample {
        Sample::Value(value, limits) => {
            (format!(" {}{}", flow(value), fill_in(limits.as_deref().filter(|_| marked))), Vec::new())
        }
        Sample::Object(all) if all.is_empty() => (" {}".to_owned(), Vec::new()),
        Sample::Object(all) if all.iter().any(|one| one.is_set) => (String::new(), settings(all)),
        Sample::Object(all) => (" {} # take the braces away to set a field".to_owned(), settings(all)),
        Sample::Map(key, value) => (String::new(), member(key, value, marked)),
        Sample::List(items) if items.is_empty() => (" []".to_owned(), Vec::new()),
        Sample::List(items) => (String::new(), items.iter().flat_map(|sample| item(sample, marked)).collect()),
    }
}

/// The dash goes before the first line that is not a comment.
fn item(sample: &Sample<'_>, marked: bool) -> Vec<Line> {
    let (own, below) = value(sample, marked);
    let Some(first) = below.iter().position(|line| !line.text.starts_with('#')).filter(|_| own.is_empty()) else {
        return nested(format!("-{own}"), below);
    };
    let lead = |index: usize| match index.cmp(&first) {
        std::cmp::Ordering::Less => "",
        std::cmp::Ordering::Equal => "- ",
        std::cmp::Ordering::Greater => "  ",
    };
    below.into_iter().enumerate().map(|(index, line)| line.after(lead(index))).collect()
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
