//! Dates, times and durations as Go and the API server read them.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;

/// An instant, and the offset from UTC that it was written with.
#[derive(Debug, Clone, Copy)]
pub struct Timestamp {
    pub utc: NaiveDateTime,
    pub offset_seconds: i64,
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Reads numbers of the given widths with a separator between them, and gives the rest.
fn numbers<const N: usize>(mut text: &str, widths: [usize; N], separator: char) -> Option<([u32; N], &str)> {
    let mut values = [0; N];
    for (index, width) in widths.into_iter().enumerate() {
        if index > 0 {
            text = text.strip_prefix(separator)?;
        }
        let (digits, rest) = text.split_at_checked(width)?;
        values[index] = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
        text = rest;
    }
    Some((values, text))
}

pub fn parse_date(text: &str) -> Option<NaiveDate> {
    let ([year, month, day], rest) = numbers(text, [4, 2, 2], '-')?;
    NaiveDate::from_ymd_opt(year.cast_signed(), month, day).filter(|_| rest.is_empty())
}

/// The `date-time` format: either letter case, any one character before the fraction, any offset, and anything
/// after a second `t`.
pub fn is_date_time(text: &str) -> bool {
    let is_zone = |zone: &str| {
        let offset = zone.strip_prefix(['+', '-']).and_then(|offset| numbers(offset, [2, 2], ':'));
        zone.eq_ignore_ascii_case("z") || matches!(offset, Some((_, "")))
    };
    let mut parts = text.split(['t', 'T']);
    let date = parts.next().and_then(parse_date);
    let Some((_, ([hour, minute, second], rest))) = date.zip(parts.next().and_then(|time| numbers(time, [2; 3], ':')))
    else {
        return false;
    };
    let (fraction, zone) = split_digits(rest.strip_prefix(|c| c != '\n').unwrap_or_default());
    hour < 24 && minute < 60 && second < 60 && (is_zone(rest) || !fraction.is_empty() && is_zone(zone))
}

/// Go's RFC 3339, which takes a one-digit hour and a decimal comma but no lower-case letters.
pub fn parse_timestamp(text: &str) -> Option<Timestamp> {
    let (date, time) = text.split_once('T')?;
    let ([hour, minute, second], rest) = numbers(time, [2, 2, 2], ':').or_else(|| numbers(time, [1, 2, 2], ':'))?;
    let (fraction, zone) = rest.strip_prefix(['.', ',']).map_or(("0", rest), split_digits);
    let nanoseconds = format!("{fraction:0<9.9}").parse().ok().filter(|_| !fraction.is_empty())?;
    let local = parse_date(date)?.and_hms_nano_opt(hour, minute, second, nanoseconds)?;
    let offset_seconds = match zone.strip_prefix(['+', '-']).and_then(|offset| numbers(offset, [2, 2], ':')) {
        Some(([hours @ ..=24, minutes @ ..=60], "")) => i64::from(hours * 3600 + minutes * 60),
        _ if zone == "Z" => 0,
        _ => return None,
    } * if zone.starts_with('-') { -1 } else { 1 };
    Some(Timestamp { utc: local.checked_sub_signed(TimeDelta::seconds(offset_seconds))?, offset_seconds })
}

/// Go's `time.ParseDuration`, in nanoseconds.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i128;
    loop {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let (unit, after) = after.split_at(after.find(|c: char| c == '.' || c.is_ascii_digit()).unwrap_or(after.len()));
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return None,
        };
        let whole: u64 = if whole.is_empty() { 0 } else { whole.parse().ok()? };
        let fraction: i128 = format!("{fraction:0<18.18}").parse().ok()?;
        total =
            total.checked_add(i128::from(whole) * i128::from(unit) + fraction * i128::from(unit) / 10_i128.pow(18))?;
        rest = after;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// The `duration` format: Go's syntax, or any text in which some number is followed by a unit such as `days`.
pub fn parse_lenient_duration(text: &str) -> Option<i64> {
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", MINUTE),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    if let Some(duration) = parse_duration(text) {
        return Some(duration);
    }
    let (mut total, mut rest) = (None::<i64>, text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (digits, after) = split_digits(&rest[start..]);
        let after = after.trim_start_matches(super::is_space);
        rest = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == 'µ');
        let word = after[..after.len() - rest.len()].to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let count: i64 = digits.parse().ok()?;
        if let Some((.., unit)) =
            UNITS.iter().find(|(short, stem, _)| short.contains(&&*word) || word.starts_with(stem))
        {
            total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(*unit)));
        }
    }
    total
}
