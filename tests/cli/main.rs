//! The command line, run as a user runs it.

mod reading;
mod snapshot;
mod sources;
mod support;
mod types;
