//! Indentation and alignment as `terraform fmt` makes them. It works on tokens, so it needs no tree.

use unicode_width::UnicodeWidthChar;

use crate::migrate::{SourceFile, Span};

/// Lays out the edited text, if the file was laid out so before.
pub fn tidy(file: &SourceFile, text: String) -> String {
    if lay_out(&file.text) == file.text { lay_out(&text) } else { text }
}

/// The heredocs and block comments of `text`, whose lines must not move.
pub fn verbatim(text: &str) -> Vec<Span> {
    scan(text).verbatim
}

/// The comments in `span`, which holds whole tokens.
pub fn comments(file: &SourceFile, span: Span) -> Vec<Span> {
    scan(file.slice(span.clone())).comments.into_iter().map(|it| span.start + it.start..span.start + it.end).collect()
}

/// The end of the line of `offset`, or of the line on which a comment that begins there ends.
pub fn end_of_line(file: &SourceFile, offset: usize) -> usize {
    let end = file.line_span(offset).end;
    let open =
        comments(file, offset..end).pop().filter(|last| last.end == end && file.slice(last.clone()).starts_with("/*"));
    match open.and_then(|comment| Some(comment.start + file.text[comment.start..].find("*/")? + 2)) {
        Some(closed) if closed > end => end_of_line(file, closed),
        _ => end,
    }
}

/// A line of code. A heredoc or a block comment is part of the line that it starts on.
#[derive(Default)]
struct Line {
    span: Span,
    /// Opening brackets less closing ones.
    opened: isize,
    /// The first `=`, and `opened` at that point.
    equals: Option<(usize, isize)>,
    comment: Option<usize>,
}

#[derive(Default)]
struct Scan {
    lines: Vec<Line>,
    verbatim: Vec<Span>,
    comments: Vec<Span>,
}

#[derive(Clone, Copy)]
enum Inside<'a> {
    Brackets,
    Quotes,
    Heredoc { marker: &'a str, start: usize },
}

fn scan(text: &str) -> Scan {
    let (bytes, mut found, mut line, mut stack, mut at) =
        (text.as_bytes(), Scan::default(), Line::default(), vec![], 0);
    let line_at = |at: usize| text.get(at..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    while let Some(rest @ [_, ..]) = bytes.get(at..) {
        at += match (stack.last().copied().unwrap_or(Inside::Brackets), rest) {
            (Inside::Quotes | Inside::Heredoc { .. }, [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => 3,
            (Inside::Quotes | Inside::Heredoc { .. }, [b'$' | b'%', b'{', ..]) => {
                stack.push(Inside::Brackets);
                line.opened += 1;
                2
            }
            (Inside::Quotes, [b'\\', ..]) => 2,
            (Inside::Quotes, [b'"', ..]) => stack.pop().map_or(1, |_| 1),
            (Inside::Heredoc { marker, start }, [b'\n', ..]) if line_at(at + 1).trim() == marker => {
                let length = 1 + line_at(at + 1).len();
                stack.pop();
                if !stack.iter().any(|outer| matches!(outer, Inside::Heredoc { .. })) {
                    found.verbatim.push(start..at + length);
                }
                length
            }
            (Inside::Quotes | Inside::Heredoc { .. }, _) => 1,
            (_, [b'\n', ..]) => {
                line.span.end = at + 1;
                found.lines.push(std::mem::replace(&mut line, Line { span: at + 1..at + 1, ..Line::default() }));
                1
            }
            (_, [b'#', ..] | [b'/', b'/', ..]) => {
                line.comment = Some(at);
                found.comments.push(at..at + line_at(at).len());
                line_at(at).len()
            }
            (_, [b'/', b'*', body @ ..]) => {
                let length = memchr::memmem::find(body, b"*/").map_or(rest.len(), |end| end + 4);
                found.comments.push(at..at + length);
                if !stack.iter().any(|outer| matches!(outer, Inside::Heredoc { .. })) {
                    found.verbatim.push(at..at + length);
                }
                length
            }
            (_, [b'<', b'<', ..]) => {
                stack.push(Inside::Heredoc { marker: line_at(at).trim_start_matches(['<', '-']).trim(), start: at });
                line_at(at).len()
            }
            (_, [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..]) => 2,
            (_, [byte, ..]) => {
                match byte {
                    b'=' => line.equals = line.equals.or(Some((at, line.opened))),
                    b'"' => stack.push(Inside::Quotes),
                    b'{' | b'[' | b'(' => {
                        stack.push(Inside::Brackets);
                        line.opened += 1;
                    }
                    b'}' | b']' | b')' => {
                        stack.pop();
                        line.opened -= 1;
                    }
                    _ => {}
                }
                1
            }
            (_, []) => 1,
        };
    }
    line.span.end = text.len();
    found.lines.push(line);
    found
}

/// A line cut where it is aligned with its neighbours.
struct Cells<'a> {
    indent: usize,
    lead: &'a str,
    /// From the `=` on.
    value: &'a str,
    /// A value that goes on over several lines is not aligned.
    aligned: bool,
    comment: &'a str,
    ending: &'a str,
}

fn cells<'a>(text: &'a str, line: &Line, indent: usize) -> Cells<'a> {
    let part = |span: Span| text.get(span).unwrap_or_default();
    let Span { start, end } = line.span;
    let content_end = start + part(start..end).trim_end_matches(['\r', '\n']).len();
    let comment = line.comment.filter(|&at| !part(start..at).trim().is_empty());
    let code_end = comment.unwrap_or(content_end);
    let equals = line.equals.map_or(code_end, |(at, _)| at);
    let lead = part(start..equals).trim_start();
    Cells {
        indent: if lead.is_empty() { 0 } else { indent },
        lead: if line.comment == comment { lead.trim_end() } else { lead },
        value: part(equals..code_end).trim_end(),
        aligned: line.equals.is_some_and(|(_, opened)| opened == line.opened),
        comment: part(code_end..content_end),
        ending: part(content_end..end),
    }
}

/// Characters, with a combining mark counted as part of the one before it.
fn columns(text: &str) -> usize {
    text.chars().filter(|character| character.width() != Some(0)).count()
}

fn lay_out(text: &str) -> String {
    let mut levels: Vec<isize> = Vec::new();
    let indented = |line: &Line| {
        let mut closed = -line.opened;
        while let Some(level) = levels.last_mut().filter(|_| closed > 0) {
            let taken = closed.min(*level);
            (closed, *level) = (closed - taken, *level - taken);
            levels.pop_if(|level| *level == 0);
        }
        let indent = 2 * levels.len();
        levels.extend(Some(line.opened).filter(|&opened| opened > 0));
        cells(text, line, indent)
    };
    let lines: Vec<Cells> = scan(text).lines.iter().map(indented).collect();

    let lead = |line: &Cells| line.indent + columns(line.lead);
    let mut padded = Vec::with_capacity(lines.len());
    for run in lines.chunk_by(|a, b| a.aligned && b.aligned) {
        let widest = run.iter().map(lead).max().unwrap_or(0);
        padded.extend(run.iter().map(|line| (line, if line.value.is_empty() { 0 } else { widest - lead(line) + 1 })));
    }
    let code = |&(line, gap): &(&Cells, usize)| lead(line) + gap + columns(line.value);
    let mut result = String::with_capacity(text.len());
    for run in padded.chunk_by(|a, b| !a.0.comment.is_empty() && !b.0.comment.is_empty()) {
        let widest = run.iter().map(code).max().unwrap_or(0);
        for entry @ &(Cells { indent, lead, value, comment, ending, .. }, gap) in run {
            let last_gap = if comment.is_empty() { 0 } else { widest - code(entry) + 1 };
            for (blanks, cell) in [(*indent, lead), (gap, value), (last_gap, comment), (0, ending)] {
                result.extend(std::iter::repeat_n(' ', blanks));
                result.push_str(cell);
            }
        }
    }
    result
}
