//! What a language or a recipe reports: sites, notes and files that it could not read.

use std::sync::Arc;

use super::{Cause, Edit, FileId, Recipe, Safety, Span, Unread};

/// One place in a file that a change affects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: FileId,
    /// The code to point at. It begins on the site's line.
    pub span: Span,
    pub recipe: Recipe,
    pub safety: Safety,
    /// What the rewrite does and what to check, or for a manual site why there is none and what to do.
    pub message: String,
    pub cause: Arc<Cause>,
    /// Why this line is affected: how its value is tied to what changed.
    pub why: String,
    /// In any files. An edit that several sites have, such as an added import, is applied once.
    pub edits: Vec<Edit>,
    /// Sites that share one of these keys only work together, so all or none are applied.
    pub together: Vec<String>,
}

impl Site {
    /// A manual site, until it is given a rewrite.
    pub fn new(
        file: FileId,
        span: Span,
        recipe: Recipe,
        cause: impl Into<Arc<Cause>>,
        message: impl Into<String>,
    ) -> Site {
        let (cause, (why, edits, together)) = (cause.into(), Default::default());
        Site { file, span, recipe, safety: Safety::Manual, message: message.into(), cause, why, edits, together }
    }

    pub fn rewrite(self, safety: Safety, edits: Vec<Edit>) -> Site {
        Site { safety, edits, ..self }
    }

    /// A rewrite that is safe unless there is a `doubt`, which then tells the reader what to check.
    pub fn rewrite_unless(mut self, doubt: Option<String>, edits: Vec<Edit>) -> Site {
        self.message.extend(doubt.iter().flat_map(|doubt| [" ", doubt]));
        self.rewrite(if doubt.is_some() { Safety::Review } else { Safety::Safe }, edits)
    }

    /// Whether the code works as it is, so that leaving it is no work left.
    pub fn is_optional(&self) -> bool {
        self.recipe == Recipe::Deprecated
    }

    pub fn because(self, why: impl Into<String>) -> Site {
        Site { why: why.into(), ..self }
    }

    pub fn together_with(mut self, key: impl Into<String>) -> Site {
        self.together.push(key.into());
        self
    }
}

/// Advice that does not count as work left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    /// The file and the offset that it points at.
    pub place: Option<(FileId, usize)>,
    pub message: String,
}

/// The result of one pass over the project, in any order and with repeats allowed.
#[derive(Debug, Default)]
pub struct Findings {
    pub sites: Vec<Site>,
    pub notes: Vec<Note>,
    pub unread: Vec<Unread>,
}

impl Findings {
    pub fn merge(&mut self, mut other: Findings) {
        // Sites come in any order, so the longer list stays where it is.
        if self.sites.len() < other.sites.len() {
            std::mem::swap(&mut self.sites, &mut other.sites);
        }
        self.sites.extend(other.sites);
        self.notes.extend(other.notes);
        self.unread.extend(other.unread);
    }
}

impl FromIterator<Findings> for Findings {
    fn from_iter<I: IntoIterator<Item = Findings>>(parts: I) -> Findings {
        let mut all = Findings::default();
        parts.into_iter().for_each(|part| all.merge(part));
        all
    }
}
