//! Users' code in the colours of its language.

use ratatui::style::Style;

use super::text::{self, Text};
use super::{listing, theme};
use crate::migrate::Language;
use crate::migrate::syntax::{self, Token};

/// Green and red are left to the lines that come and go.
pub fn style_of(token: Token) -> Style {
    match token {
        Token::Comment => theme::COMMENT,
        Token::String => theme::CODE,
        Token::Number => theme::NUMBER,
        Token::Keyword => theme::KEYWORD,
        Token::Type => theme::KEY,
    }
}

pub fn is_data(language: Language) -> bool {
    matches!(language, Language::Yaml | Language::Json | Language::HclJson)
}

/// A short piece of code, line by line.
pub fn rows(language: Language, code: &str) -> Vec<Text> {
    if is_data(language) {
        return code.lines().map(|line| listing::colour(text::bounded(line))).collect();
    }
    let tokens = syntax::tokens(language, code);
    let mut end = 0;
    let row = |line: &str| {
        let start = end;
        end += line.len();
        let on_line = tokens[tokens.partition_point(|(span, _)| span.end <= start)..].iter();
        let styles = on_line.take_while(|(span, _)| span.start < end);
        let styles = styles.map(|(span, token)| (span.start.saturating_sub(start)..span.end - start, style_of(*token)));
        text::styled(line.trim_end(), theme::PLAIN, &Vec::from_iter(styles))
    };
    code.split_inclusive('\n').map(row).collect()
}

/// One line, out of its file.
pub fn line(language: Language, code: &str) -> Text {
    rows(language, text::bounded(code)).into_iter().next().unwrap_or_default()
}
