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
        // It may be a list of sources.
        self.file = Some(file.to_string().split(", ").map(without_secrets).collect::<Vec<_>>().join(", "));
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

/// A name, less the user, password and query of any address in it.
pub fn without_secrets(name: &str) -> String {
    let Some((scheme, rest)) = name.split_once("://") else { return name.to_owned() };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host = authority.rfind('@').map_or(0, |at| at + 1);
    // What follows a colon and is no port begins a password, typed with its `/`, `?` or `#` unescaped.
    let is_cut =
        authority[host..].rsplit_once(':').is_some_and(|(_, it)| !it.ends_with(']') && it.parse::<u16>().is_err());
    let host = rest.rfind('@').filter(|_| is_cut).map_or(host, |at| at + 1);
    format!("{scheme}://{}", rest[host..].split(['?', '#']).next().unwrap_or_default())
}

/// The same for what another program or a library says, in which an address is one word.
pub fn words_without_secrets(text: &str) -> String {
    let word = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| c.is_whitespace() || "\"':,".contains(c));
        without_secrets(word) + &piece[word.len()..]
    };
    text.split_inclusive(char::is_whitespace).map(word).collect()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.hint.as_ref().map_or(Ok(()), |hint| write!(f, "\n  {hint}"))
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_loses_its_secrets_and_nothing_else() {
        for (typed, shown) in [
            ("https://me:p@ss@host:8443/a.yaml?token=t#part", "https://host:8443/a.yaml"),
            ("https://token@host?key=a@b", "https://host"),
            ("https://me:pa/s?s@host/a.yaml", "https://host/a.yaml"),
            ("htps://me:pass@host/a.yaml", "htps://host/a.yaml"),
            ("https://host/@acme/mill@1/schema.json", "https://host/@acme/mill@1/schema.json"),
            ("http://[::1]/@acme/a.json", "http://[::1]/@acme/a.json"),
            ("crds/what?#1@2.yaml", "crds/what?#1@2.yaml"),
        ] {
            assert_eq!(without_secrets(typed), shown);
        }
        assert_eq!(words_without_secrets("Get \"https://a:b@host/x?c=d\": refused"), "Get \"https://host/x\": refused");
    }
}
