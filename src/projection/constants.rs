//! The members of an enum, as the SDKs that Pulumi's own generator makes spell them.

use super::Language;
use super::casing::{snake, upper_first};
use crate::schema::EnumValue;

impl Language {
    /// For the value `node20` of the enum `Runtime`: `Node20` in TypeScript, `NODE20` in Python, `RuntimeNode20` in Go.
    /// Java and C# begin it with a capital too. `None` in Rust.
    pub fn published_constant(self, enum_name: &str, member: &EnumValue) -> Option<String> {
        let written = member.name.as_deref().filter(|name| !name.is_empty()).or(member.value.as_str());
        let written = written.map_or_else(|| member.value.to_string(), str::to_owned);
        let label = in_words(&written);
        let prefix_if_odd =
            |prefix: &str, name: String| if name.starts_with('_') { format!("{prefix}{name}") } else { name };
        match self {
            Self::TypeScript => Some(prefix_if_odd(enum_name, identifier(&upper_first(label), &['$']))),
            Self::Java => Some(upper_first(&self.escape_keyword(identifier(&label.replace('-', ""), &[])))),
            Self::CSharp if upper_first(label) == "Equals" => Some("EqualsValue".to_owned()),
            Self::CSharp => Some(prefix_if_odd(enum_name, identifier(&upper_first(label), &[]))),
            Self::Python => {
                let name = identifier(&self.escape_keyword(snake(label)).to_uppercase(), &[]);
                Some(prefix_if_odd(&snake(enum_name).to_uppercase(), name))
            }
            Self::Go => {
                let words = label.strip_prefix('$').unwrap_or(label).split_terminator('-').map(upper_first);
                let name = identifier(&words.collect::<Vec<_>>().join("_"), &[]);
                let joint = if name.contains('_') && !name.starts_with('_') { "_" } else { "" };
                Some(format!("{enum_name}{joint}{name}"))
            }
            Self::Rust => None,
        }
    }
}

fn in_words(label: &str) -> &str {
    const DIGITS: [&str; 10] = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
    match label.as_bytes() {
        b"*" => "Asterisk",
        [digit @ b'0'..=b'9'] => DIGITS[usize::from(digit - b'0')],
        _ => label,
    }
}

/// One `_` for each run of other characters, and before a leading digit.
fn identifier(name: &str, also_legal: &[char]) -> String {
    let mut spelled = String::from(if name.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" });
    for letter in name.chars() {
        if letter.is_alphanumeric() || also_legal.contains(&letter) {
            spelled.push(letter);
        } else if !spelled.ends_with('_') {
            spelled.push('_');
        }
    }
    spelled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_spelled_as_in_published_sdks() {
        for (value, expected) in [
            ("node20", ["Node20", "NODE20", "SizeNode20"]),
            ("ReadWrite", ["ReadWrite", "READ_WRITE", "SizeReadWrite"]),
            ("us-east-1", ["Us_east_1", "US_EAST_1", "Size_Us_East_1"]),
            ("1.2", ["Size_1_2", "SIZE_1_2", "Size_1_2"]),
            ("*", ["Asterisk", "ASTERISK", "SizeAsterisk"]),
            ("import", ["Import", "IMPORT_", "SizeImport"]),
        ] {
            let member = EnumValue { value: value.into(), ..EnumValue::default() };
            let spell = |language: Language| language.published_constant("Size", &member).unwrap();
            assert_eq!([Language::TypeScript, Language::Python, Language::Go].map(spell), expected);
        }
    }
}
