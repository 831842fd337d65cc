//! The one error type: where, why, and what to do next.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// A place in a text. Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    /// The position of a byte offset. It scans the text; `Doc::position` keeps an index.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        Self { line, column: before[line_start..].chars().count() + 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub file: Option<String>,
    pub position: Option<Position>,
    pub cause: String,
    pub hint: Option<String>,
}

impl Error {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, position: None, cause: cause.to_string(), hint: None }
    }

    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file = Some(file.to_string());
        self
    }

    pub fn at(mut self, position: Position) -> Self {
        self.position = Some(position);
        self
    }

    pub fn hint(mut self, hint: impl fmt::Display) -> Self {
        self.hint = Some(hint.to_string());
        self
    }

    /// `file:line:column: cause`, with as much of the place as is known.
    pub fn headline(&self) -> String {
        match (&self.file, self.position) {
            (Some(file), Some(Position { line, column })) => format!("{file}:{line}:{column}: {}", self.cause),
            (Some(file), None) => format!("{file}: {}", self.cause),
            (None, _) => self.cause.clone(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, "\n  {hint}"))
    }
}

impl std::error::Error for Error {}
