//! schemaview is a program; its command line is the public interface. See `docs/architecture.md` for the layers.

mod check;
mod cli;
mod diff;
mod doc;
mod emit;
mod error;
mod export;
mod formats;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod io;
mod left_out;
mod markers;
mod migrate;
mod projection;
mod rules;
mod schema;
mod secrets;
mod tui;

pub use cli::main;
