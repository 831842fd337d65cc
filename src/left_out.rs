//! What a source holds and a command did not read. Every summary accounts for it in the same words.

use serde::Serialize;

use crate::doc::{count, printable};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LeftOut {
    /// A folder's ends with a slash.
    pub path: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// An ignore file names it, and git could not be asked whether it is tracked.
    MaybeTracked,
    /// An API of a cluster that did not answer.
    Unavailable,
    EmptySubmodule,
    DeadLink,
    /// A link to a folder that holds the one being read.
    LinkLoop,
    /// A snapshot of the schemas beside it.
    Snapshot,
    /// An ignore file names it, and git does not track it.
    Ignored,
    Hidden,
    /// A folder that a package manager or another tool fills.
    Dependencies,
}

impl Reason {
    fn label(self) -> &'static str {
        match self {
            Self::MaybeTracked => "ignored; `git ls-files` failed, so it may be tracked",
            Self::Unavailable => "did not answer",
            Self::EmptySubmodule => "a submodule that is not checked out",
            Self::DeadLink => "links to nothing",
            Self::LinkLoop => "links to a folder above it",
            Self::Snapshot => "a snapshot of the files beside it",
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Dependencies => "dependencies",
        }
    }
}

/// One line for a summary, with the least expected paths first. None if everything was read.
pub fn summary(left_out: &[LeftOut]) -> Option<String> {
    const MOST_NAMED: usize = 8;
    let mut sorted: Vec<&LeftOut> = left_out.iter().collect();
    sorted.sort_by_key(|one| (one.reason, &one.path));
    sorted.dedup();
    let named = sorted.iter().take(MOST_NAMED).map(|one| format!("{} ({})", printable(&one.path), one.reason.label()));
    let more = (sorted.len() > MOST_NAMED).then(|| format!("and {} more", sorted.len() - MOST_NAMED));
    let list = named.chain(more).collect::<Vec<_>>().join(", ");
    (!sorted.is_empty()).then(|| format!("Left out {}: {list}.", count(sorted.len(), "path")))
}
