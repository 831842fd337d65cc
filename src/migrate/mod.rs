//! Carries programs and configurations across a change of schema: files -> sites -> edits -> new text.
//!
//! Nothing here touches the outside world. `io::project` reads the files and `io::journal` writes them.

mod apply;
mod change;
mod driver;
mod edit;
mod hcl;
mod job;
mod keywords;
mod languages;
mod patch;
mod plan;
mod program;
mod provider;
mod question;
mod site;
mod source;
mod splice;
mod state;
pub mod syntax;
#[cfg(test)]
mod tests;
mod unread;
pub mod versions;
mod yaml;

pub use apply::{Outcome, Rewrite};
pub use change::{Cause, Recipe, Safety};
pub use driver::{Part, plan, plan_parts};
pub use edit::{Edit, Piece};
pub use job::{Job, Options};
pub use patch::LineDiff;
pub use plan::{Plan, SiteId};
pub use question::{Candidate, Question, Subject, Topic};
pub use site::{Findings, Note, Site};
pub use source::{Encoding, FileId, InstalledModule, Language, Link, Project, SourceFile, Span, Unread};
pub use splice::splice;
pub use state::State;
