//! Edits, and the one function that splices them into a file's text.
//!
//! An edit's replacement can carry spans of the original text along. Edits inside a carried span still apply, so
//! wrapping, unwrapping, moving and repeating code all nest, whichever subset of the sites is chosen.

use std::cmp::Reverse;
use std::ops::Range;

use super::source::leading_blanks;
use super::{FileId, SourceFile, languages};

/// Bytes of [`SourceFile::text`].
pub type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// New text. A `\n` becomes the file's own line ending.
    Text(String),
    /// Original text with the edits inside it applied. Every line that begins inside it moves right by `shift`
    /// blanks (left if negative), except empty lines and those inside a string or a heredoc.
    Source { span: Span, shift: isize },
}

impl Piece {
    pub fn shifted(span: Span, shift: isize) -> Piece {
        Piece::Source { span, shift }
    }
}

impl From<&str> for Piece {
    fn from(text: &str) -> Piece {
        Piece::Text(text.to_owned())
    }
}

impl From<String> for Piece {
    fn from(text: String) -> Piece {
        Piece::Text(text)
    }
}

impl From<Span> for Piece {
    fn from(span: Span) -> Piece {
        Piece::shifted(span, 0)
    }
}

/// Replaces `span` by `pieces`. To move code, carry its span in one edit and delete it in another of the same site.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub file: FileId,
    pub span: Span,
    pub pieces: Vec<Piece>,
}

impl Edit {
    pub fn new(file: FileId, span: Span, pieces: Vec<Piece>) -> Edit {
        Edit { file, span, pieces }
    }

    pub fn replace(file: FileId, span: Span, text: impl Into<String>) -> Edit {
        let text = text.into();
        Edit::new(file, span, if text.is_empty() { Vec::new() } else { vec![text.into()] })
    }

    /// Insertions at one offset keep the order of their sites.
    pub fn insert(file: FileId, at: usize, text: impl Into<String>) -> Edit {
        Edit::replace(file, at..at, text)
    }

    pub fn delete(file: FileId, span: Span) -> Edit {
        Edit::new(file, span, Vec::new())
    }

    /// Of two wrappers of one span, the later is the outer.
    pub fn wrap(file: FileId, span: Span, before: impl Into<String>, after: impl Into<String>) -> Edit {
        Edit::new(file, span.clone(), vec![before.into().into(), span.into(), after.into().into()])
    }

    pub(super) fn carried(&self) -> impl Iterator<Item = &Span> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Source { span, .. } => Some(span),
            Piece::Text(_) => None,
        })
    }

    fn is_wrapper(&self) -> bool {
        self.carried().any(|span| *span == self.span)
    }
}

/// A file's text with edits applied.
pub struct Spliced {
    pub text: String,
    /// The positions of the edits that had no effect, because another edit replaced the text under them.
    pub lost: Vec<usize>,
}

/// Applies `edits`, which are all in `file` and all differ.
pub fn splice(file: &SourceFile, edits: &[&Edit]) -> Spliced {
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
    Spliced { text: reindent(file, splicer.text, &splicer.shifts), lost }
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
fn reindent(file: &SourceFile, text: String, shifts: &[(Span, isize)]) -> String {
    if shifts.is_empty() {
        return text;
    }
    let mut steps: Vec<_> = shifts.iter().flat_map(|(span, by)| [(span.start, *by), (span.end, -by)]).collect();
    steps.sort_unstable();
    let mut steps = steps.into_iter().peekable();
    let verbatim = languages::verbatim(file.language, &text);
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
