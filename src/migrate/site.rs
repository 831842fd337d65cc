//! What a language or a recipe reports: sites, notes and files that it could not read.

use std::sync::Arc;

use super::{Edit, FileId, SourceFile, Span};

/// Ordered from the most to the least trusted, so `max` gives the weaker of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Safety {
    /// The program does the same for every value that the old schema allowed.
    Safe,
    /// A rewrite is offered, and the message says what to check.
    Review,
    /// There is no rewrite, and the message says why and what to do.
    Manual,
}

impl Safety {
    pub fn name(self) -> &'static str {
        match self {
            Safety::Safe => "safe",
            Safety::Review => "review",
            Safety::Manual => "manual",
        }
    }
}

/// The change behind a site. Summaries count sites by it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cause {
    /// The id of the schema's entry. Empty for a change that is in no schema.
    pub entry: String,
    /// The old path inside the entry. Empty for the entry itself.
    pub path: String,
    /// What changed, as a whole phrase without a full stop: "helm_release.metadata went from a list to an object".
    pub summary: String,
}

/// One place in a file that a change affects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: FileId,
    /// The code to point at. It begins on the site's line.
    pub span: Span,
    /// The id of a recipe in the catalogue.
    pub recipe: &'static str,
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
        recipe: &'static str,
        cause: impl Into<Arc<Cause>>,
        message: impl Into<String>,
    ) -> Site {
        let (cause, (why, edits, together)) = (cause.into(), Default::default());
        Site { file, span, recipe, safety: Safety::Manual, message: message.into(), cause, why, edits, together }
    }

    pub fn rewrite(self, safety: Safety, edits: Vec<Edit>) -> Site {
        Site { safety, edits, ..self }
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

/// A file that may need migrating and could not be judged. It is left alone, and counts as work left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unread {
    pub path: String,
    pub line: Option<usize>,
    /// Why, and what to do.
    pub reason: String,
}

impl Unread {
    pub fn at(file: &SourceFile, offset: usize, reason: impl Into<String>) -> Unread {
        Unread { path: file.path.clone(), line: Some(file.line(offset)), reason: reason.into() }
    }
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
