//! Splits an expression into tokens.

use std::ops::Range;

use super::value::Value;
use super::{Flaw, FlawKind};

#[derive(Debug, Clone)]
pub enum Token<'a> {
    Name(&'a str),
    /// Punctuation, or the word `in`.
    Symbol(&'a str),
    /// An integer without a `u`. Whether it is in range depends on a sign before it.
    Integer(u64),
    Literal(Value),
    End,
}

const SYMBOLS: [&str; 24] = [
    "==", "!=", "<=", ">=", "&&", "||", "<", ">", "[", "]", "{", "}", "(", ")", ".", ",", "-", "!", "?", ":", "+", "*",
    "/", "%",
];

/// The tokens with their spans; the last is always `End`.
pub fn tokenize(source: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Flaw> {
    let mut lexer = Lexer { source, position: 0 };
    let mut tokens = Vec::new();
    let mut end = 0;
    while let Some(next) = lexer.skip_blanks() {
        let start = lexer.position;
        let token = lexer.token(next)?;
        end = lexer.position;
        tokens.push((token, start..end));
    }
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

struct Lexer<'a> {
    source: &'a str,
    position: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.position..]
    }

    fn take(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|next| self.position += next.len_utf8())
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.position += if found { prefix.len() } else { 0 };
        found
    }

    /// Takes one of the prefixes, but only if a digit follows it.
    fn eat_before_digit(&mut self, prefixes: &[&str], radix: u32) -> bool {
        let is_next = |prefix: &&&str| {
            self.rest().strip_prefix(**prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_digit(radix)))
        };
        prefixes.iter().find(is_next).is_some_and(|prefix| self.eat(prefix))
    }

    fn flaw(&self, start: usize, message: impl Into<String>) -> Flaw {
        Flaw::new(FlawKind::Syntax, &(start..self.position), message)
    }

    /// Skips spaces and comments, and gives the character after them.
    fn skip_blanks(&mut self) -> Option<char> {
        loop {
            self.take_while(|c| c.is_ascii_whitespace());
            if !self.eat("//") {
                return self.rest().chars().next();
            }
            self.take_while(|c| c != '\n');
        }
    }

    fn token(&mut self, next: char) -> Result<Token<'a>, Flaw> {
        let start = self.position;
        if self.rest().strip_prefix('.').unwrap_or(self.rest()).starts_with(|c: char| c.is_ascii_digit()) {
            return self.number().ok_or_else(|| self.flaw(start, "this number is out of range"));
        }
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if self.rest().starts_with(['"', '\'']) && matches!(&*word.to_ascii_lowercase(), "" | "r" | "b" | "br") {
            return self.string(start, word.contains(['r', 'R']), word.contains(['b', 'B'])).map(Token::Literal);
        }
        Ok(match word {
            "true" | "false" => Token::Literal(Value::Bool(word == "true")),
            "null" => Token::Literal(Value::Null),
            "in" => Token::Symbol(word),
            "" => match SYMBOLS.into_iter().find(|symbol| self.eat(symbol)) {
                Some(symbol) => Token::Symbol(symbol),
                None => {
                    self.take();
                    let hint = match next {
                        '=' => Some("compare with `==`"),
                        '&' => Some("write `&&`"),
                        '|' => Some("write `||`"),
                        '#' => Some("a comment in CEL starts with `//`"),
                        '`' => Some("quote strings with `'`; in a property name, write `-` as `__dash__`"),
                        '‘' | '’' | '“' | '”' => Some("use straight quotes"),
                        _ => None,
                    };
                    return Err(self.flaw(start, format!("unexpected character `{next}`")).with_hint(hint));
                }
            },
            name => Token::Name(name),
        })
    }

    fn number(&mut self) -> Option<Token<'a>> {
        let start = self.position;
        let radix = if self.eat_before_digit(&["0x"], 16) { 16 } else { 10 };
        let digits = self.take_while(|c| c.is_digit(radix));
        let integer_end = self.position;
        for prefixes in [&["."][..], &["e", "E", "e+", "E+", "e-", "E-"]] {
            if radix == 10 && self.eat_before_digit(prefixes, 10) {
                self.take_while(|c| c.is_ascii_digit());
            }
        }
        if self.position > integer_end {
            let number: f64 = self.source[start..self.position].parse().ok()?;
            return number.is_finite().then_some(Token::Literal(Value::Double(number)));
        }
        let number = u64::from_str_radix(digits, radix).ok()?;
        Some(if self.eat("u") || self.eat("U") { Token::Literal(Value::Uint(number)) } else { Token::Integer(number) })
    }

    fn string(&mut self, start: usize, is_raw: bool, is_bytes: bool) -> Result<Value, Flaw> {
        let quote = ["'''", "\"\"\"", "'"].into_iter().find(|quote| self.rest().starts_with(quote)).unwrap_or("\"");
        self.eat(quote);
        let mut bytes = Vec::new();
        while !self.eat(quote) {
            let character_start = self.position;
            let character = match self.take().filter(|c| quote.len() == 3 || !matches!(c, '\n' | '\r')) {
                None => return Err(self.flaw(start, "this string is not closed")),
                Some('\r') => {
                    self.eat("\n");
                    '\n'
                }
                Some('\\') if !is_raw => {
                    let escaped = self.escape(is_bytes).ok_or_else(|| self.bad_escape(character_start))?;
                    if let (true, Ok(byte)) = (is_bytes, u8::try_from(escaped)) {
                        bytes.push(byte);
                        continue;
                    }
                    escaped
                }
                Some(character) => character,
            };
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        Ok(if is_bytes { Value::Bytes(bytes.into()) } else { Value::string(String::from_utf8_lossy(&bytes)) })
    }

    fn escape(&mut self, is_bytes: bool) -> Option<char> {
        let (first, length, radix) = match self.take()? {
            'x' | 'X' => (0, 2, 16),
            'u' if !is_bytes => (0, 4, 16),
            'U' if !is_bytes => (0, 8, 16),
            digit @ '0'..='3' => (digit.to_digit(8)?, 2, 8),
            letter => {
                let index = "abfnrtv\\'\"`?".find(letter)?;
                return "\x07\x08\x0C\n\r\t\x0B\\'\"`?".chars().nth(index);
            }
        };
        (0..length)
            .try_fold(first, |value, _| Some(value * radix + self.take()?.to_digit(radix)?))
            .and_then(char::from_u32)
    }

    fn bad_escape(&self, start: usize) -> Flaw {
        self.flaw(start, format!("`{}` is not an escape in a CEL string", &self.source[start..self.position]))
            .with_hint(Some("double the backslash, or write a raw string: r'...'"))
    }
}
