//! Lays out the replacement of some code line by line, and keeps that code's comments on the way.

use std::collections::VecDeque;

use crate::migrate::hcl::ast::{Expr, Kind};
use crate::migrate::hcl::layout::comments;
use crate::migrate::{Edit, Piece, SourceFile, Span};

/// Whether an empty line goes before a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Never,
    /// Only around comments that had one.
    ByComments,
    AsWritten,
    Always,
}

pub struct Writer<'a> {
    file: &'a SourceFile,
    pieces: Vec<Piece>,
    /// Those not yet written, in order.
    comments: VecDeque<Span>,
    /// Where the original of what was last written ends.
    cursor: usize,
    /// Of the line being written.
    indent: String,
}

impl<'a> Writer<'a> {
    /// For a replacement that begins at `offset`.
    pub fn new(file: &'a SourceFile, offset: usize) -> Writer<'a> {
        Writer {
            file,
            pieces: Vec::new(),
            comments: VecDeque::new(),
            cursor: offset,
            indent: file.indent_at(offset).to_owned(),
        }
    }

    /// Takes on the comments in `span`, apart from those inside what will be `carried`.
    pub fn keep_comments(&mut self, span: Span, carried: &[&Span]) {
        let is_loose = |comment: &Span| !carried.iter().any(|span| span.contains(&comment.start));
        self.comments.extend(comments(self.file, span).into_iter().filter(is_loose));
    }

    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.pieces.push(Piece::Text(text.into()));
        self
    }

    /// Original code, with its later lines moved as far as its first is.
    pub fn carry(&mut self, span: &Span) -> &mut Self {
        let first = self.comments.partition_point(|comment| comment.start < span.start);
        self.comments.drain(first..self.comments.partition_point(|comment| comment.start < span.end));
        let shift = self.indent.len().cast_signed() - self.file.indent_at(span.start).len().cast_signed();
        self.pieces.push(Piece::shifted(span.clone(), shift));
        self.pass(span.end)
    }

    /// `expr` for a place outside all brackets, where a line break would end it.
    pub fn carry_value(&mut self, expr: &Expr) -> &mut Self {
        let is_loose = matches!(expr.kind, Kind::Conditional(_) | Kind::Operation(_) | Kind::Traversal(..));
        self.carry_enclosed(&expr.span, is_loose && self.file.slice(expr.span.clone()).contains('\n'))
    }

    pub fn carry_enclosed(&mut self, span: &Span, in_parentheses: bool) -> &mut Self {
        if in_parentheses { self.text("(").carry(span).text(")") } else { self.carry(span) }
    }

    /// Notes that what was last written stands for the code that ends at `offset`.
    pub fn pass(&mut self, offset: usize) -> &mut Self {
        self.cursor = offset;
        self
    }

    /// Begins the line for the code at `offset`, after the comments that come before that.
    pub fn line(&mut self, indent: &str, offset: usize, gap: Gap) -> &mut Self {
        let gap = self.comments_before(indent, offset, gap);
        self.break_line(indent, offset, gap)
    }

    /// Writes the comments before `offset`, and returns the gap that is still due.
    pub fn comments_before(&mut self, indent: &str, offset: usize, mut gap: Gap) -> Gap {
        while let Some(comment) = self.comments.pop_front_if(|comment| comment.start < offset) {
            let between = self.file.text.get(self.cursor..comment.start);
            if !self.pieces.is_empty() && between.is_some_and(|between| !between.contains('\n')) {
                self.text(" ");
            } else {
                self.break_line(indent, comment.start, if gap == Gap::ByComments { Gap::AsWritten } else { gap });
                gap = Gap::AsWritten;
            }
            self.cursor = comment.end;
            self.pieces.push(comment.into());
        }
        gap
    }

    /// Ends what `inside` indents: its last comments, then `closer` on a line of its own.
    pub fn close(&mut self, inside: &str, indent: &str, offset: usize, closer: &str) -> &mut Self {
        self.comments_before(inside, offset, Gap::ByComments);
        self.break_line(indent, offset, Gap::Never).text(closer).pass(offset)
    }

    fn break_line(&mut self, indent: &str, offset: usize, gap: Gap) -> &mut Self {
        let before = self.file.slice(0..offset);
        let had_gap = before[before.trim_end().len()..].matches('\n').count() > 1;
        let breaks = if gap == Gap::Always || (gap == Gap::AsWritten && had_gap) { "\n\n" } else { "\n" };
        indent.clone_into(&mut self.indent);
        if self.pieces.is_empty() { self } else { self.text(format!("{breaks}{indent}")) }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn replacing(self, span: Span) -> Edit {
        Edit::new(self.file.id, span, self.pieces)
    }
}
