//! The look of the screens.
//!
//! Only the terminal's own named colours and its own background are used, so whatever palette makes the user's shell
//! readable, light or dark, does the same here. No colour is the only sign of anything.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Style};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dim();
pub const ACCENT: Style = Style::new().blue();
pub const HEADING: Style = Style::new().blue().bold();
pub const SELECTED: Style = Style::new().blue().reversed().not_dim();
pub const MATCHED: Style = Style::new().magenta().bold().underlined().not_dim();

pub const BAD: Style = Style::new().red();
pub const CAUTION: Style = Style::new().yellow();
pub const GOOD: Style = Style::new().green();

pub const KEYWORD: Style = Style::new().magenta();
pub const KEY: Style = Style::new().blue();
pub const TYPE: Style = Style::new().cyan();
pub const STRING: Style = Style::new().green();
pub const NUMBER: Style = Style::new().magenta();
pub const COMMENT: Style = Style::new().dim().italic();
pub const CODE: Style = Style::new().cyan();
pub const DEPRECATED: Style = Style::new().dim().crossed_out();

/// For `NO_COLOR`. Bold, faint and reverse stay.
pub fn remove_colours(frame: &mut Buffer) {
    frame.content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
}
