//! Types for the documents themselves, which need nothing but the language's own library.

mod go;
mod python;
mod typescript;

pub use go::Go;
pub use python::Python;
pub use typescript::TypeScript;

use super::context::Context;
use crate::projection::{DefId, Module};
use crate::schema::Family;

/// The only module that has types, which can then stand alone as one file.
fn only_module<'c>(cx: &'c Context<'_>) -> Option<(&'c Module, &'c [DefId])> {
    cx.modules.first_key_value().filter(|_| cx.modules.len() == 1).map(|(module, defs)| (*module, &defs[..]))
}

fn has_metadata(cx: &Context<'_>, package: usize) -> bool {
    cx.sdk.packages()[package].family == Family::Kubernetes
}

/// The name under which a file imports another module.
fn alias(module: &Module) -> String {
    format!("_in_{}", module.path.join("_"))
}
