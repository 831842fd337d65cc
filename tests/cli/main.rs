//! The command line, run as a user runs it.

mod check;
mod diff;
mod layers;
mod migrate;
mod pictures;
mod reading;
mod replay;
mod snapshot;
mod sources;
mod support;
#[cfg(unix)]
mod terminal;
mod types;
mod undo;
#[cfg(unix)]
mod upgrade;
mod validate;
