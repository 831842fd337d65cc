//! Drawing that knows no screen: text, panes, listings and colours.

pub mod code;
pub mod hunks;
pub mod indents;
pub mod listing;
pub mod markdown;
pub mod pane;
pub mod text;
pub mod theme;
