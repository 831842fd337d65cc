//! Regular expressions as Go reads them, for `pattern` and for CEL's `matches`, `find` and `findAll`.

mod classes;
#[cfg(test)]
mod tests;
mod translate;

use regex::{Regex, RegexBuilder};

/// Go compiles patterns that need far more than the regex crate's default of 10 MB, such as `\pL{1000}`.
const COMPILED_SIZE_LIMIT: usize = 64 << 20;

/// A pattern that Go accepts, with Go's meaning.
#[derive(Debug, Clone)]
pub struct Pattern {
    regex: Option<Regex>,
    /// Roughly the most steps that one byte of text can take.
    pub weight: u64,
}

/// Says whether Go accepts the pattern and, if not, why. Builds no matcher.
pub fn check(pattern: &str) -> Result<(), String> {
    translate::translate(pattern).map(drop)
}

pub fn compile(pattern: &str) -> Result<Pattern, String> {
    let (translated, instructions) = translate::translate(pattern)?;
    let regex = RegexBuilder::new(&translated).size_limit(COMPILED_SIZE_LIMIT).build().ok();
    Ok(Pattern { regex, weight: instructions + pattern.len() as u64 })
}

impl Pattern {
    /// False for a valid pattern that is too large or too deeply nested to be run here.
    pub fn is_usable(&self) -> bool {
        self.regex.is_some()
    }

    /// Searches anywhere in the text. A pattern that is not usable matches everything.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.as_ref().is_none_or(|regex| regex.is_match(text))
    }

    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.regex.iter().flat_map(move |regex| regex.find_iter(text)).map(|found| found.as_str())
    }
}
