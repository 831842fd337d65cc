//! One adapter for each language. An adapter reads syntax and spells edits, and never decides what migrates.

pub mod go;
pub mod python;
pub mod typescript;
