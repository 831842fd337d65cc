//! The outside world: files, programs, the network and the terminal.

pub mod clipboard;
pub mod copies;
pub mod dependencies;
pub mod editor;
pub mod feed;
pub mod files;
pub mod generated;
pub mod generator;
pub mod go;
pub mod journal;
mod listing;
pub mod new_file;
pub mod platform;
pub mod preferences;
pub mod project;
pub mod recheck;
pub mod reload;
pub mod source;
pub mod terminal;
pub mod verify;
mod watch;
