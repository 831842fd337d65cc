//! The outside world: files, programs, the network and the terminal.

pub mod files;
pub mod generated;
pub mod journal;
pub mod project;
pub mod source;
