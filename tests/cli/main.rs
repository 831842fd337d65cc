//! The command line, run as a user runs it.

mod pictures;
mod reading;
mod snapshot;
mod sources;
mod support;
#[cfg(unix)]
mod terminal;
mod types;
