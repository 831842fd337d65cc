//! One adapter for each language. An adapter reads syntax and spells edits, and never decides what migrates.

pub mod go;
pub mod python;
pub mod typescript;

use super::model::Adapter;
use crate::migrate::Project;

pub(super) fn all(project: &Project) -> [Box<dyn Adapter + '_>; 3] {
    [Box::new(typescript::TypeScript), Box::new(python::Python), Box::new(go::Go::new(project))]
}
