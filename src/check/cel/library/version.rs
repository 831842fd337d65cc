//! Semantic versions.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Call, Fault, Meter, Outcome, Value};

pub const SIGNATURES: &str = "\
    semver | string | Semver
    semver | string bool | Semver
    isSemver | string | bool
    isSemver | string bool | bool
    .major .minor .patch | Semver | int
    .isGreaterThan .isLessThan | Semver Semver | bool
    .compareTo | Semver Semver | int";

#[derive(Debug)]
pub struct Version {
    numbers: [u64; 3],
    pre_release: Vec<Identifier>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

fn parse_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|number: &u64| number.to_string() == text)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

impl Version {
    fn parse(text: &str) -> Option<Self> {
        let (text, build) = text.split_once('+').unwrap_or((text, "none"));
        let (numbers, pre_release) = text.split_once('-').map_or((text, None), |(numbers, rest)| (numbers, Some(rest)));
        let pre_release = pre_release.iter().flat_map(|rest| rest.split('.')).map(|part| {
            if part.bytes().all(|byte| byte.is_ascii_digit()) {
                parse_number(part).map(Identifier::Number)
            } else {
                is_word(part).then(|| Identifier::Word(part.to_owned()))
            }
        });
        let numbers = numbers.split('.').map(parse_number).collect::<Option<Vec<_>>>()?.try_into().ok()?;
        build.split('.').all(is_word).then_some(Self { numbers, pre_release: pre_release.collect::<Option<_>>()? })
    }

    /// Also takes a leading `v`, leading zeros and missing numbers.
    fn parse_leniently(text: &str) -> Option<Self> {
        let parts =
            text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(|part| match part.trim_start_matches('0') {
                _ if part.len() <= 1 => part.to_owned(),
                trimmed if trimmed.starts_with(|c: char| c.is_ascii_digit()) => trimmed.to_owned(),
                trimmed => format!("0{trimmed}"),
            });
        let mut parts: Vec<String> = parts.collect();
        parts.resize(3, "0".to_owned());
        Self::parse(&parts.join("."))
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let [ours, theirs] = [self, other].map(|each| (each.numbers, each.pre_release.is_empty(), &each.pre_release));
        ours.cmp(&theirs)
    }
}

pub fn call(call: &Call, arguments: &[Value], _: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Int, String};
    Ok(Some(match (&*call.function, arguments) {
        (function @ ("semver" | "isSemver"), [String(text)] | [String(text), Bool(_)]) => {
            let version = if matches!(arguments, [_, Bool(true)]) {
                Version::parse_leniently(text)
            } else {
                Version::parse(text)
            };
            match version {
                _ if function == "isSemver" => Bool(version.is_some()),
                Some(version) => Value::Version(Arc::new(version)),
                None => return Err(Fault::error(format!("{text:?} is not a semantic version"))),
            }
        }
        ("major", [Value::Version(version)]) => Int(version.numbers[0].cast_signed()),
        ("minor", [Value::Version(version)]) => Int(version.numbers[1].cast_signed()),
        ("patch", [Value::Version(version)]) => Int(version.numbers[2].cast_signed()),
        (method, [Value::Version(a), Value::Version(b)]) => super::comparison(method, a.compare(b)),
        _ => return Ok(None),
    }))
}
