//! One adapter for each language. An adapter reads syntax and spells edits, and never decides what migrates.

mod class_based;
mod csharp;
pub mod go;
mod java;
pub mod python;
pub mod typescript;

use super::model::Adapter;
use crate::migrate::Project;

pub(super) fn all(project: &Project) -> [Box<dyn Adapter + '_>; 5] {
    [
        Box::new(typescript::TypeScript),
        Box::new(python::Python),
        Box::new(go::Go::new(project)),
        Box::new(csharp::CSharp::new(project)),
        Box::new(java::Java::new(project)),
    ]
}
