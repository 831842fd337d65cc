//! Spells the members that a map gains: those that an answer sets, and those that move there from elsewhere.

use indexmap::IndexMap;
use serde_json::Value;

use super::spell::TextEdit;
use crate::doc::{Kind, Node, NodeId, Style, Syntax, yaml_string};
use crate::migrate::SourceFile;
use crate::migrate::source::leading_blanks;

/// One key on the way to a new member.
#[derive(Clone, Debug)]
pub struct Hop {
    pub name: String,
    /// Whether the rest of the way is in the only item of a list.
    pub is_list: bool,
}

/// The new members of one map, with the parents that they need.
#[derive(Default)]
pub struct Arrivals(IndexMap<String, Arrival>);

pub enum Arrival {
    Value(Value),
    Moved(Moved),
    Parent { members: Arrivals, is_list: bool },
}

/// A member that keeps its text.
pub struct Moved {
    pub value: Value,
    /// The comments above it, each with its line ending.
    pub comments: String,
    /// All after its key, indented as if the key were at the left margin.
    pub text: String,
}

impl Hop {
    pub fn key(name: &str) -> Self {
        Hop { name: name.to_owned(), is_list: false }
    }
}

/// Puts `value` into `map`, and makes the parents on the way.
pub fn insert(map: &mut Value, way: &[Hop], value: Value) -> Option<()> {
    let (last, parents) = way.split_last()?;
    let mut at = map;
    for Hop { name, is_list } in parents {
        let empty = if *is_list { serde_json::json!([{}]) } else { serde_json::json!({}) };
        at = at.as_object_mut()?.entry(name).or_insert(empty);
        if *is_list {
            at = at.get_mut(0)?;
        }
    }
    at.as_object_mut()?.insert(last.name.clone(), value);
    Some(())
}

impl Arrivals {
    pub fn add(&mut self, way: &[Hop], arrival: Arrival) {
        match way {
            [] => {}
            [last] => _ = self.0.insert(last.name.clone(), arrival),
            [Hop { name, is_list }, rest @ ..] => {
                let parent = || Arrival::Parent { members: Arrivals::default(), is_list: *is_list };
                if let Arrival::Parent { members, .. } = self.0.entry(name.clone()).or_insert_with(parent) {
                    members.add(rest, arrival);
                }
            }
        }
    }

    /// The edit that adds them to `holder`, whose lines move right by `shift` and which loses the values `removed`.
    /// A list gains them as one item. `None` where a comment would be lost.
    pub fn edit(&self, file: &SourceFile, holder: Node<'_>, removed: &[NodeId], shift: isize) -> Option<TextEdit> {
        let is_list = holder.kind() == Kind::List;
        let children: Vec<Node> = holder.written_members().map(|member| member.value).chain(holder.items()).collect();
        let is_emptied = children.iter().all(|child| removed.contains(&child.id()));
        let start = children.first().filter(|_| !is_list).map_or(holder.span().start, |it| it.span_with_key().start);
        let end = children.last().map_or(holder.span().start + 1, |last| last.span().end);
        let margin = |width: usize| {
            let blank = if file.indent_at(start).starts_with('\t') { "\t" } else { " " };
            blank.repeat(width.saturating_add_signed(shift))
        };
        let (span, text) = if holder.style() == Style::Block {
            let margin = margin(start - file.line_span(start).start);
            let lines = self.block(file.indent_unit());
            let lines = indented(&if is_list { item(&lines) } else { lines }, &margin);
            let end = file.line_span(end).end;
            match children.first().filter(|_| is_emptied) {
                Some(first) => (first.span_with_key(), lines),
                None => (end..end, format!("\n{margin}{lines}")),
            }
        } else {
            let is_json = holder.doc().syntax() == Syntax::Json;
            let has_lines = is_json && !is_list && file.slice(holder.span().start..start).contains('\n');
            let members = self.value()?;
            let (text, gap) = if has_lines {
                let margin = margin(file.indent_at(start).len());
                (indented(&json_members(&members, file.indent_unit()), &margin), format!(",\n{margin}"))
            } else {
                let whole = flow(&members, is_json);
                (if is_list { whole } else { whole[1..whole.len() - 1].to_owned() }, ", ".to_owned())
            };
            (end..end, if is_emptied { text } else { gap + &text })
        };
        Some(TextEdit { span, text, is_indentation: false })
    }

    /// As a block map at the left margin.
    fn block(&self, unit: &str) -> String {
        let member = |(name, arrival): (&String, &Arrival)| {
            let key = yaml_string(name);
            match arrival {
                Arrival::Value(Value::String(text)) => format!("{key}: {}", yaml_string(text)),
                Arrival::Value(value) => format!("{key}: {}", flow(value, false)),
                Arrival::Moved(Moved { comments, text, .. }) => format!("{comments}{key}{text}"),
                Arrival::Parent { members, is_list } => {
                    let lines = members.block(unit);
                    format!("{key}:\n{unit}{}", indented(&if *is_list { item(&lines) } else { lines }, unit))
                }
            }
        };
        self.0.iter().map(member).collect::<Vec<_>>().join("\n")
    }

    /// `None` if one of them has a comment.
    fn value(&self) -> Option<Value> {
        let value = |arrival: &Arrival| match arrival {
            Arrival::Value(value) => Some(value.clone()),
            Arrival::Moved(moved) => {
                (moved.comments.is_empty() && !moved.text.contains(" #")).then(|| moved.value.clone())
            }
            Arrival::Parent { members, is_list: true } => Some(Value::Array(vec![members.value()?])),
            Arrival::Parent { members, is_list: false } => members.value(),
        };
        self.0.iter().map(|(name, arrival)| Some((name.clone(), value(arrival)?))).collect()
    }
}

/// `text` with `margin` before each line but the first. An empty line stays empty.
fn indented(text: &str, margin: &str) -> String {
    let line =
        |(index, line): (usize, &str)| format!("{}{line}", if index == 0 || line.is_empty() { "" } else { margin });
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// The reverse of `indented`, for a margin of `width`.
pub fn dedented(text: &str, width: usize) -> String {
    let line = |(index, line): (usize, &str)| {
        let margin = if index == 0 { 0 } else { leading_blanks(line).len().min(width) };
        line[margin..].trim_end_matches('\r').to_owned()
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

fn item(lines: &str) -> String {
    format!("- {}", indented(lines, "  "))
}

/// On one line.
fn flow(value: &Value, is_json: bool) -> String {
    let string = |text: &str| match is_json || text.contains([',', '[', ']', '{', '}', ':']) {
        true => Value::from(text).to_string(),
        false => yaml_string(text).into_owned(),
    };
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(|it| flow(it, is_json))).join(", ")),
        Value::Object(map) => {
            let members = map.iter().map(|(name, value)| format!("{}: {}", string(name), flow(value, is_json)));
            format!("{{{}}}", Vec::from_iter(members).join(", "))
        }
        _ => value.to_string(),
    }
}

/// The members of `map` as a formatter writes them, at the left margin.
fn json_members(map: &Value, unit: &str) -> String {
    let whole = format!("{map:#}");
    let inside = whole.lines().filter(|line| line.starts_with(' '));
    let line = |line: &str| unit.repeat(leading_blanks(line).len() / 2 - 1) + line.trim_start();
    inside.map(line).collect::<Vec<_>>().join("\n")
}
