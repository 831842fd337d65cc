//! Edits that every language with brackets spells alike, and that keep comments and indentation.

use super::nodes::{Kind, NodeId};
use super::program::Program;
use crate::migrate::{Edit, Piece, SourceFile, Span};

/// Replaces `node` by `template`, in which each `$` is the node's own text.
pub fn around(program: &Program, node: NodeId, template: &str) -> Edit {
    fill(program, node, node, template)
}

/// Replaces `outer` by `template`, in which each `$` is the text of `inner`.
pub fn fill(program: &Program, outer: NodeId, inner: NodeId, template: &str) -> Edit {
    let mut pieces = Vec::<Piece>::new();
    for (position, text) in template.split('$').enumerate() {
        if position > 0 {
            pieces.push(program.span(inner).into());
        }
        if !text.is_empty() {
            pieces.push(text.into());
        }
    }
    Edit::new(program.file(outer).id, program.span(outer), pieces)
}

/// A template's `$` for `node` as the object of a member access.
pub fn operand(program: &Program, node: NodeId) -> &'static str {
    if program.is_primary(node) { "$" } else { "($)" }
}

/// `template`, which has an operator of low precedence, made fit for the place of `node`.
pub fn loose(program: &Program, node: NodeId, template: &str) -> String {
    if program.stands_alone(node) { template.to_owned() } else { format!("({template})") }
}

/// The quote that the file of `node` begins its first string with.
pub fn quote(program: &Program, node: NodeId) -> char {
    let strings = program.module(node).nodes.iter().filter_map(|string| match string.kind {
        Kind::Text(content) | Kind::Import(content) => program.file(node).text.get(..content.start as usize),
        _ => None,
    });
    strings.filter_map(|before| before.chars().next_back()).find(|quote| "\"'".contains(*quote)).unwrap_or('"')
}

/// Whether `node` is a whole number as it would be printed. `010` is eight in JavaScript and Go.
pub fn is_plain_number(program: &Program, node: NodeId) -> bool {
    let text = program.text(node);
    matches!(program.kind(node), Kind::Number) && text.parse::<u64>().is_ok_and(|number| number.to_string() == text)
}

/// Takes the quotes off a string literal, or puts them on a plain number.
pub fn convert_literal(program: &Program, node: NodeId) -> Option<Edit> {
    match program.kind(node) {
        Kind::Text(digits) => {
            Some(Edit::replace(program.file(node).id, program.span(node), program.slice(node, *digits)))
        }
        _ if is_plain_number(program, node) => Some(around(program, node, &format!("{0}${0}", quote(program, node)))),
        _ => None,
    }
}

/// Where the first import of the file of `node` begins.
pub fn first_import(program: &Program, node: NodeId) -> usize {
    let (file, nodes) = (program.file(node), &program.module(node).nodes);
    let imports = nodes.iter().filter(|import| matches!(import.kind, Kind::Import(_)));
    let mut lines = imports.map(|import| file.line_span(import.extent.span().start));
    let begins_statement = |line: &Span| file.slice(line.clone()).starts_with(char::is_alphabetic);
    lines.find(begins_statement).map_or(0, |line| line.start)
}

/// Puts `statement` above the one that holds `import`, which begins a line with one of `openings`.
pub fn import_before(
    program: &Program,
    import: NodeId,
    statement: &str,
    openings: &[&str],
) -> Result<Vec<Edit>, String> {
    let (file, start) = (program.file(import), program.span(import).start);
    let above = |line: &Span| Some(file.line_span(line.start.checked_sub(1)?));
    let opens = |line: &Span| openings.iter().any(|it| file.slice(line.clone()).trim_start().starts_with(it));
    let line =
        std::iter::successors(Some(file.line_span(start)), above).find(opens).ok_or("its import begins no line")?;
    Ok(vec![Edit::insert(file.id, line.start, format!("{}{statement}\n", file.indent_at(line.start)))])
}

/// Replaces the literal `list` by its one `item`. Comments between the brackets move out of them.
pub fn unwrap(program: &Program, list: NodeId, item: NodeId) -> Vec<Edit> {
    let (file, outer, inner) = (program.file(list), program.span(list), program.span(item));
    let shift = file.indent_at(outer.start).len() as isize - file.indent_at(inner.start).len() as isize;
    let mut pieces = vec![Piece::shifted(inner.clone(), shift)];
    // An arrow function would take a bare record for its body.
    let is_body = matches!(program.parent_kind(list), Some(Kind::Return(_)))
        && program.parent(list).is_some_and(|parent| program.span(parent) == outer)
        && matches!(program.kind(item), Kind::Record { .. });
    let fits = program.stands_alone(list) && !program.text(item).contains('\n');
    if is_body || !(program.is_primary(item) || fits || matches!(program.kind(item), Kind::Number)) {
        pieces = vec!["(".into(), pieces.remove(0), ")".into()];
    }
    let mut edits = vec![Edit::new(file.id, outer.clone(), pieces)];
    let (mut above, below) = (comments(file, outer.start..inner.start), comments(file, inner.end..outer.end));
    let line = file.line_span(outer.end);
    let closes = file.slice(outer.end..line.end).chars().all(|rest| ",;)]} ".contains(rest));
    match below.as_slice() {
        [comment] if closes => {
            let gap = if comment.starts_with('#') { "  " } else { " " };
            edits.push(Edit::insert(file.id, line.end, format!("{gap}{comment}")));
        }
        _ => above.extend(below),
    }
    edits.extend(hoist(file, outer.start, &above));
    edits
}

/// Replaces the empty literal `list` by `absent`, or removes the entry that holds it.
pub fn clear(program: &Program, list: NodeId, absent: &str) -> Vec<Edit> {
    let (file, span) = (program.file(list), program.span(list));
    let mut edits = vec![Edit::replace(file.id, span.clone(), absent)];
    edits.extend(hoist(file, span.start, &comments(file, span.clone())));
    edits
}

/// Removes `entry` with its comma, and its line if nothing else is on it. `None` if a comment would go with it.
pub fn remove_entry(program: &Program, entry: NodeId) -> Option<Edit> {
    let (file, span) = (program.file(entry), program.span(entry));
    comments(file, span.clone()).is_empty().then(|| remove_entries(program, entry, span))
}

/// Removes the neighbouring entries at `span`, in the file of `node`, with what joins them to the others.
pub fn remove_entries(program: &Program, node: NodeId, span: Span) -> Edit {
    let file = program.file(node);
    let dot = file.slice(0..span.start).trim_end().strip_suffix('.').filter(|_| program.conventions.has_accessors);
    let Some(start) = dot.map(str::len) else { return remove_listed(file, span) };
    let (first, last) = (file.line_span(start), file.line_span(span.end));
    let is_alone = [first.start..start, span.end..last.end].into_iter().all(|it| file.slice(it).trim().is_empty());
    Edit::delete(
        file.id,
        if is_alone { first.start..last.end + file.newline_at(last.end).len() } else { start..span.end },
    )
}

/// Removes `span` from a list of things between commas, and its line if nothing else is on it.
pub fn remove_listed(file: &SourceFile, span: Span) -> Edit {
    let (first, last) = (file.line_span(span.start), file.line_span(span.end));
    let (before, after) = (file.slice(first.start..span.start), file.slice(span.end..last.end));
    // A comment between it and its comma stays.
    if let Some((comment, rest)) = after.trim_start().strip_prefix("/*").and_then(|it| it.split_once("*/"))
        && let Some(rest) = rest.trim_start().strip_prefix(',')
    {
        return Edit::replace(file.id, span.start..last.end - rest.len(), format!("/*{comment}*/"));
    }
    let rest = after.trim_start().strip_prefix(',').map(str::trim_start);
    let removed = match rest {
        _ if before.trim().is_empty() && rest.unwrap_or(after).trim().is_empty() => {
            first.start..last.end + file.newline_at(last.end).len()
        }
        Some(rest) if !rest.is_empty() => span.start..last.end - rest.len(),
        Some(_) => first.start + before.trim_end().len()..last.end,
        None => before.trim_end().strip_suffix(',').map_or(span.start, |kept| first.start + kept.len())..span.end,
    };
    Edit::delete(file.id, removed)
}

/// Adds `entry` after the last entry of the record or call `owner`. `None` if that may have `key` already.
pub fn add_entry(program: &Program, owner: NodeId, key: &str, entry: &str) -> Option<Edit> {
    let (Kind::Record { entries, .. } | Kind::Call { args: entries, .. }) = program.kind(owner) else { return None };
    if entries.iter().any(|&it| matches!(program.kind(it), Kind::SpreadEntries(_)) || program.key(it) == Some(key)) {
        return None;
    }
    let (file, span) = (program.file(owner), program.span(owner));
    let Some(last) = entries.last().map(|&last| program.span(last)) else {
        return Some(Edit::insert(file.id, span.end - 1, entry));
    };
    let begins_line = file.slice(file.line_span(last.start).start..last.start).trim().is_empty();
    let gap = if begins_line { format!("\n{}", file.indent_at(last.start)) } else { " ".to_owned() };
    Some(Edit::insert(file.id, last.end, format!(",{gap}{entry}")))
}

/// Adds a comment to the line on which `node` ends. `None` if that line does not end in code or a comment.
pub fn trailing_comment(program: &Program, node: NodeId, text: &str) -> Option<Edit> {
    let file = program.file(node);
    let line = file.line_span(program.span(node).end);
    let in_string = program
        .module(node)
        .nodes
        .iter()
        .any(|it| matches!(it.kind, Kind::Text(_) | Kind::Template(_)) && it.extent.span().contains(&line.end));
    let opener = program.conventions.trailing_comment;
    (!in_string && !file.slice(line.clone()).ends_with('\\'))
        .then(|| Edit::insert(file.id, line.end, format!("{opener} {text}")))
}

/// Puts `comments` on lines of their own above the line that holds `offset`.
fn hoist(file: &SourceFile, offset: usize, comments: &[&str]) -> Option<Edit> {
    let indent = file.indent_at(offset);
    let lines: String = comments.iter().map(|comment| format!("{indent}{comment}\n")).collect();
    (!lines.is_empty()).then(|| Edit::insert(file.id, file.line_span(offset).start, lines))
}

/// The comments in `gap`, which has no strings in it.
fn comments(file: &SourceFile, gap: Span) -> Vec<&str> {
    let (mut rest, mut found) = (file.slice(gap), Vec::new());
    while let Some(start) = rest.find(['#', '/']) {
        rest = &rest[start..];
        let end = if rest.starts_with("/*") { rest.find("*/").map(|end| end + 2) } else { rest.find(['\r', '\n']) };
        let (comment, after) = rest.split_at(end.unwrap_or(rest.len()));
        found.push(comment);
        rest = after;
    }
    found
}

/// Where more arguments or entries go after `last`, the text that leads to each, and the indentation of its line.
pub fn after_item(program: &Program, last: NodeId) -> (usize, String, String) {
    let (file, span) = (program.file(last), program.span(last));
    let indent = file.indent_at(span.end).to_owned();
    let lead = file.slice(file.line_span(span.start).start..span.start).trim();
    if program.conventions.has_accessors && matches!(program.kind(last), Kind::Entry { .. }) {
        let indent = file.indent_at(span.start).to_owned();
        return (span.end, if lead == "." { format!("\n{indent}.") } else { ".".to_owned() }, indent);
    }
    let begins_line = lead.is_empty();
    (span.end, if begins_line { format!(",\n{indent}") } else { ", ".to_owned() }, indent)
}

/// Inverts the plain flag `node`, in a language that has this `operator` and these words for true and false.
pub fn negate(program: &Program, node: NodeId, operator: &str, [yes, no]: [&str; 2]) -> Edit {
    match program.kind(node) {
        Kind::Bool => {
            Edit::replace(program.file(node).id, program.span(node), if program.text(node) == yes { no } else { yes })
        }
        _ => around(program, node, &loose(program, node, &format!("{operator}{}", operand(program, node)))),
    }
}

/// `value` as JSON, but a plain string in the quotes that the file of `node` uses.
pub fn json(program: &Program, node: NodeId, value: &serde_json::Value) -> String {
    let text = value.to_string();
    match value.as_str().filter(|_| !text.contains(['\\', '\''])) {
        Some(plain) => format!("{0}{plain}{0}", quote(program, node)),
        None => text,
    }
}
