//! Carries programs and configurations across a change of schema: files -> sites -> edits -> new text.
//!
//! Nothing here touches the outside world. `io::project` reads the files and `io::journal` writes them.

mod apply;
mod driver;
mod edit;
mod engine;
mod languages;
mod patch;
mod plan;
mod recipes;
mod site;
mod source;
pub mod syntax;

pub use apply::{Outcome, Rewrite};
pub use driver::{Job, plan};
pub use edit::{Edit, Piece, Span, splice};
pub use patch::LineDiff;
pub use plan::{Plan, SiteId};
pub use site::{Cause, Findings, Note, Safety, Site, Unread};
pub use source::{Encoding, FileId, Language, Link, Project, SourceFile};
