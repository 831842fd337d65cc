//! The string formats that the API server validates, each as lenient or as strict as the Go code behind it.

mod email;
mod names;
pub mod network;
#[cfg(test)]
mod tests;
pub mod time;
pub mod url;

use std::sync::LazyLock;

use regex::Regex;

pub use names::{dns1035_label, dns1123_label, dns1123_subdomain, label_value, qualified_name};

type Validator = fn(&str) -> bool;

/// Whether the server enforces this format on resources.
pub fn is_known(name: &str) -> bool {
    validator(name).is_some()
}

/// Judges a string in a resource. The server ignores a format that it does not know.
pub fn is_valid(name: &str, text: &str) -> bool {
    validator(name).is_none_or(|is_valid| is_valid(text))
}

/// Whether it is one of the two formats of names, which only newer servers enforce.
pub fn is_of_names(name: &str) -> bool {
    name.starts_with('k') && matches!(name.replace('-', "").as_str(), "k8sshortname" | "k8slongname")
}

pub fn is_valid_name(name: &str, text: &str) -> bool {
    let faults = if name.replace('-', "") == "k8sshortname" { dns1123_label } else { dns1123_subdomain };
    faults(text).is_empty()
}

macro_rules! matches_regex {
    ($text:expr, $pattern:expr) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a constant pattern"));
        REGEX.is_match($text)
    }};
}

fn validator(name: &str) -> Option<Validator> {
    Some(match name.replace('-', "").as_str() {
        "bsonobjectid" => |text| text.len() == 24 && is_hex(text),
        "byte" => is_base64,
        "cidr" => network::is_lenient_cidr,
        "creditcard" => is_credit_card,
        "date" => |text| time::parse_date(text).is_some(),
        "datetime" => time::is_date_time,
        "duration" => |text| time::parse_lenient_duration(text).is_some(),
        "email" => email::is_address,
        "hexcolor" => |text| matches_regex!(text, "^#?([0-9a-fA-F]{3}){1,2}$"),
        "hostname" => is_hostname,
        "ipv4" => |text| text.contains('.') && network::parse_lenient_ip(text).is_some(),
        "ipv6" => |text| text.parse::<std::net::Ipv6Addr>().is_ok(),
        "isbn" => |text| is_isbn10(text) || is_isbn13(text),
        "isbn10" => is_isbn10,
        "isbn13" => is_isbn13,
        "mac" => network::is_mac,
        "password" => |_| true,
        "rgbcolor" => is_rgb_color,
        "ssn" => |text| matches_regex!(text, "^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$"),
        "uri" => |text| url::Url::parse_request(text).is_ok(),
        "uuid" => |text| uuid_version(text).is_some(),
        "uuid3" => |text| matches!(uuid_version(text), Some((b'3', _))),
        "uuid4" => |text| uuid_version(text) == Some((b'4', true)),
        "uuid5" => |text| uuid_version(text) == Some((b'5', true)),
        _ => return None,
    })
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_space(character: char) -> bool {
    character.is_ascii_whitespace()
}

/// Padded, in the standard alphabet, and not empty.
fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - data.len() <= 2
        && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
}

/// The version digit of a UUID, and whether its variant is the standard one. Each dash is optional.
fn uuid_version(text: &str) -> Option<(u8, bool)> {
    if !matches_regex!(text, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$") {
        return None;
    }
    let mut digits = text.bytes().filter(|&byte| byte != b'-');
    Some((digits.nth(12)?, b"89abAB".contains(&digits.nth(3)?)))
}

/// A name without dots may have a dash only as its second character; the last of several labels is all letters.
fn is_hostname(text: &str) -> bool {
    let well_formed = match text.rsplit_once('.') {
        None => matches_regex!(text, r"^[0-9\pS\pL]-?[0-9\pS\pL]*$"),
        Some((labels, last)) => {
            matches_regex!(last, r"^\pL\pL+$")
                && labels.split('.').all(|label| matches_regex!(label, r"^[0-9\pS\pL]([-0-9\pS\pL]*[0-9\pS\pL])?$"))
        }
    };
    well_formed && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}

fn is_rgb_color(text: &str) -> bool {
    let is_channel = |channel: &str| channel.parse::<u8>().is_ok_and(|number| number.to_string() == channel);
    text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).is_some_and(|channels| {
        channels.split(',').count() == 3
            && channels.split(',').all(|channel| is_channel(channel.trim_matches(is_space)))
    })
}

fn is_credit_card(text: &str) -> bool {
    const ISSUERS: &str =
        "^(4.{12}(...)?|5[1-5].{14}|6(011|5..).{12}|3[47].{13}|3(0[0-5]|[68].).{11}|(2131|1800|35...).{11})$";
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let weighted = digits.bytes().rev().zip([1, 2].into_iter().cycle()).map(|(digit, weight)| (digit - b'0') * weight);
    matches_regex!(&digits, ISSUERS) && weighted.map(|product| product / 10 + product % 10).sum::<u8>() % 10 == 0
}

/// The digits of an ISBN, with `X` as ten.
fn isbn_digits(text: &str) -> Option<Vec<u32>> {
    let digits = text.chars().filter(|&character| character != '-' && !is_space(character));
    digits.map(|character| if character == 'X' { Some(10) } else { character.to_digit(10) }).collect()
}

fn is_isbn10(text: &str) -> bool {
    isbn_digits(text).is_some_and(|digits| {
        digits.len() == 10
            && !digits[..9].contains(&10)
            && digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>() % 11 == 0
    })
}

fn is_isbn13(text: &str) -> bool {
    isbn_digits(text).is_some_and(|digits| {
        digits.len() == 13
            && !digits.contains(&10)
            && digits.iter().zip([1, 3].iter().cycle()).map(|(digit, weight)| digit * weight).sum::<u32>() % 10 == 0
    })
}
