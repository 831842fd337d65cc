//! The verdict of the API server on CRDs and manifests, and warnings about what it lets pass.
//!
//! Rules read a JSON value through a `Cursor` and produce `Finding`s, which know nothing of files. `locate` traces them
//! to the text, as the `Diagnostic`s of a `Report`.

mod cel;
mod config;
mod crd;
mod cursor;
mod decode;
mod finding;
mod format;
mod hazards;
mod locate;
mod manifest;
mod metadata;
mod objects;
mod output;
mod overlays;
pub mod pattern;
mod release;
mod report;
mod schemas;
mod size;
mod spelling;
#[cfg(test)]
mod tests;
mod value;
mod wording;

pub use cel::{grouped, verdict_on_old_values};
pub use config::{Acceptance, Config};
pub use cursor::{Step, dotted};
pub use finding::{Finding, Focus};
pub use manifest::{Fragment, Outcome, Stored, Trial, Validator, Workbench};
pub use output::{Format, Subject, render};
pub use overlays::{Overlays, normal};
pub use release::Release;
pub use report::{Diagnostic, Origin, Report};
pub use schemas::check_for;

/// By the default release, and with no kustomization around.
#[cfg(any(test, fuzzing))]
pub fn check(doc: &std::sync::Arc<crate::doc::Doc>, named: bool) -> Report {
    check_for(doc, named, Release::default(), &Overlays::default())
}
