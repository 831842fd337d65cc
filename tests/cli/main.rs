//! The command line, run as a user runs it.

mod check;
mod migrate;
mod pictures;
mod reading;
mod snapshot;
mod sources;
mod support;
mod terminal;
mod types;
mod undo;
mod validate;
