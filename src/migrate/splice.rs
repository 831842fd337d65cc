//! The one function that splices edits into a file's text.

use std::cmp::Reverse;

use super::source::leading_blanks;
use super::{Edit, Piece, SourceFile, Span};

/// A file's text with edits applied.
pub struct Spliced {
    pub text: String,
    /// The positions of the edits that had no effect, because another edit replaced the text under them.
    pub lost: Vec<usize>,
}

/// Applies `edits`, which are all in `file` and all differ. `verbatim` gives the spans of a text whose lines must
/// not be indented.
pub fn splice(file: &SourceFile, edits: &[&Edit], verbatim: impl Fn(&str) -> Vec<Span>) -> Spliced {
    let mut order: Vec<(usize, &Edit)> = edits.iter().copied().enumerate().collect();
    order.sort_by_key(|&(position, edit)| {
        let (span, wraps) = (&edit.span, edit.is_wrapper());
        let rank = if wraps { edits.len() - position } else { position };
        (span.start, !span.is_empty(), Reverse(span.end), !wraps, rank)
    });
    let mut splicer = Splicer {
        file,
        applied: vec![false; order.len()],
        order,
        open: Vec::new(),
        text: String::with_capacity(file.text.len()),
        shifts: Vec::new(),
    };
    splicer.copy(0..file.text.len(), None);
    let lost = splicer.order.iter().zip(&splicer.applied).filter(|(_, applied)| !**applied);
    let lost = lost.map(|((position, _), _)| *position).collect();
    Spliced { text: reindent(file, splicer.text, &splicer.shifts, verbatim), lost }
}

struct Splicer<'a> {
    file: &'a SourceFile,
    /// By where they start, outer ones first.
    order: Vec<(usize, &'a Edit)>,
    applied: Vec<bool>,
    /// The edits whose pieces are being written.
    open: Vec<usize>,
    text: String,
    /// Spans of `text`, and how far their lines move.
    shifts: Vec<(Span, isize)>,
}

impl Splicer<'_> {
    fn copy(&mut self, span: Span, carrier: Option<&Edit>) {
        let mut at = span.start;
        let mut index = self.order.partition_point(|(_, edit)| edit.span.start < at);
        while let Some(&(_, edit)) = self.order.get(index).filter(|(_, edit)| edit.span.start <= span.end) {
            // An insertion at the edge of the carrier was written beside it already.
            let beside =
                |outer: &Edit| edit.span.is_empty() && [outer.span.start, outer.span.end].contains(&edit.span.end);
            let moved_away = edit.pieces.is_empty() && edit.span == span;
            let inside = at <= edit.span.start && edit.span.end <= span.end;
            if inside && !self.open.contains(&index) && !carrier.is_some_and(|outer| moved_away || beside(outer)) {
                self.text.push_str(self.file.slice(at..edit.span.start));
                self.write(index, edit);
                at = edit.span.end;
            }
            index += 1;
        }
        self.text.push_str(self.file.slice(at..span.end));
    }

    fn write(&mut self, index: usize, edit: &Edit) {
        self.applied[index] = true;
        self.open.push(index);
        for piece in &edit.pieces {
            match piece {
                Piece::Text(text) if text.contains('\n') && self.file.newline_at(edit.span.start) == "\r\n" => {
                    self.text.push_str(&text.replace("\r\n", "\n").replace('\n', "\r\n"));
                }
                Piece::Text(text) => self.text.push_str(text),
                Piece::Source { span, shift } => {
                    let start = self.text.len();
                    self.copy(span.clone(), Some(edit));
                    if *shift != 0 {
                        self.shifts.push((start..self.text.len(), *shift));
                    }
                }
            }
        }
        self.open.pop();
    }
}

/// Moves each line by the sum of the shifts whose spans hold the line break before it.
fn reindent(file: &SourceFile, text: String, shifts: &[(Span, isize)], verbatim: impl Fn(&str) -> Vec<Span>) -> String {
    if shifts.is_empty() {
        return text;
    }
    let mut steps: Vec<_> = shifts.iter().flat_map(|(span, by)| [(span.start, *by), (span.end, -by)]).collect();
    steps.sort_unstable();
    let mut steps = steps.into_iter().peekable();
    let verbatim = verbatim(&text);
    let blank = if file.indent_unit() == "\t" { "\t" } else { " " };
    let (mut result, mut start, mut shift) = (String::with_capacity(text.len()), 0, 0);
    for line in text.split_inclusive('\n') {
        while let Some((_, by)) = steps.next_if(|&(at, _)| at < start) {
            shift += by;
        }
        let string = verbatim.get(verbatim.partition_point(|span| span.end <= start));
        if line.trim().is_empty() || string.is_some_and(|span| span.start < start) {
            result.push_str(line);
        } else if shift >= 0 {
            result.push_str(&blank.repeat(shift.unsigned_abs()));
            result.push_str(line);
        } else {
            result.push_str(&line[leading_blanks(line).len().min(shift.unsigned_abs())..]);
        }
        start += line.len();
    }
    result
}
