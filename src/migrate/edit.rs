//! Edits of a file's text.
//!
//! An edit's replacement can carry spans of the original text along. Edits inside a carried span still apply, so
//! wrapping, unwrapping, moving and repeating code all nest, whichever subset of the sites is chosen.

use super::{FileId, Span};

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

    pub(super) fn is_wrapper(&self) -> bool {
        self.carried().any(|span| *span == self.span)
    }
}
