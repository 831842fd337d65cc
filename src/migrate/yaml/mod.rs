//! What manifests and Pulumi programs share: walking YAML beside two schemas, and editing it in place.

mod draft;
pub mod manifest;
mod paths;
pub mod pulumi;
mod spell;
mod spot;
#[cfg(test)]
pub mod testing;
mod values;

pub use draft::{Draft, Operation};
pub use paths::{Followed, Key, Segment, dotted, follow, pointer};
pub use spot::Spot;
pub use values::{Target, Values};

use crate::doc::Doc;
use crate::migrate::{SourceFile, Unread};

pub fn parse(file: &SourceFile) -> Result<Doc, Unread> {
    Doc::parse(file.path.as_str(), file.text.clone()).map_err(|error| Unread {
        path: file.path.clone(),
        line: error.position.map(|position| position.line),
        reason: format!("does not parse: {}; fix it, or pass --exclude", error.cause),
    })
}

pub fn parses(file: &SourceFile, text: &str) -> bool {
    Doc::parse(file.path.as_str(), text.to_owned()).is_ok()
}
