//! Results to standard output, everything else to standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

use crate::doc::printable_lines;
use crate::error::{Error, Result};
use crate::io::{files, source};
use crate::left_out;
use crate::schema::Catalog;

/// A reader that has gone away is no failure: the command ends as it would have, without a word.
pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// As `print`, for output too large to hold.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(files::failure("standard output", &error)),
        _ => Ok(()),
    }
}

/// A line on standard error.
pub fn tell(message: impl Display) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{}", printable_lines(&message.to_string()));
}

pub fn warn(warning: &Error) {
    tell(format_args!("warning: {warning}"));
}

/// Loads the sources, and passes on their warnings and what was left out.
pub fn load(sources: &[impl AsRef<str>]) -> Result<Catalog> {
    let catalog = source::load(sources)?;
    remark_on(&catalog);
    Ok(catalog)
}

pub fn remark_on(catalog: &Catalog) {
    catalog.warnings.iter().for_each(warn);
    left_out::summary(&catalog.left_out).inspect(|summary| tell(summary));
}

/// Whether a screen can be shown.
pub fn is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Whether printed results may carry colour.
pub fn wants_colour() -> bool {
    is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
