//! Timestamps and durations.

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, TimeZone, Timelike};
use chrono_tz::Tz;

use super::{Call, Fault, Meter, Outcome, Value};
use crate::check::format::time::{HOUR, MINUTE, SECOND, Timestamp};

pub const SIGNATURES: &str = "\
    .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek | timestamp | int
    .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek | timestamp string | int
    .getHours .getMinutes .getSeconds .getMilliseconds | X | int | timestamp duration
    .getHours .getMinutes .getSeconds .getMilliseconds | timestamp string | int";

pub fn call(call: &Call, arguments: &[Value], _: &mut Meter) -> Outcome<Option<Value>> {
    let time = match (&*call.function, arguments) {
        ("getHours", [Value::Duration(length)]) => return Ok(Some(Value::Int(length / HOUR))),
        ("getMinutes", [Value::Duration(length)]) => return Ok(Some(Value::Int(length / MINUTE))),
        ("getSeconds", [Value::Duration(length)]) => return Ok(Some(Value::Int(length / SECOND))),
        ("getMilliseconds", [Value::Duration(length)]) => return Ok(Some(Value::Int(length / 1_000_000))),
        (_, [Value::Timestamp(time)]) => time.utc,
        (_, [Value::Timestamp(time), Value::String(zone)]) => {
            in_zone(time.utc, zone).ok_or_else(|| Fault::error(format!("unknown time zone {zone:?}")))?
        }
        _ => return Ok(None),
    };
    let part = match &*call.function {
        "getFullYear" => return Ok(Some(Value::Int(time.year().into()))),
        "getMonth" => time.month0(),
        "getDayOfYear" => time.ordinal0(),
        "getDayOfMonth" => time.day0(),
        "getDate" => time.day(),
        "getDayOfWeek" => time.weekday().num_days_from_sunday(),
        "getHours" => time.hour(),
        "getMinutes" => time.minute(),
        "getSeconds" => time.second(),
        _ => time.nanosecond() / 1_000_000,
    };
    Ok(Some(Value::Int(part.into())))
}

/// The zone is a name or an offset such as `-05:30`. A server's own zone is taken to be UTC.
fn in_zone(utc: NaiveDateTime, zone: &str) -> Option<NaiveDateTime> {
    match zone.split_once(':') {
        Some((hours, minutes)) => {
            let (hours, minutes) = (i64::from(hours.parse::<i32>().ok()?), i64::from(minutes.parse::<i32>().ok()?));
            utc.checked_add_signed(TimeDelta::minutes(
                hours * 60 + if zone.starts_with('-') { -minutes } else { minutes },
            ))
        }
        None if matches!(zone, "" | "Local") => Some(utc),
        None => Some(zone.parse::<Tz>().ok()?.from_utc_datetime(&utc).naive_local()),
    }
}

fn out_of_range() -> Fault {
    Fault::error("timestamp overflow")
}

pub fn in_range(time: Timestamp) -> Outcome {
    if (1..=9999).contains(&time.utc.year()) { Ok(Value::Timestamp(time)) } else { Err(out_of_range()) }
}

pub fn from_seconds(seconds: i64) -> Outcome {
    let utc = DateTime::from_timestamp(seconds, 0).ok_or_else(out_of_range)?.naive_utc();
    in_range(Timestamp { utc, offset_seconds: 0 })
}

pub fn shifted(time: Timestamp, nanoseconds: i64) -> Outcome {
    let utc = time.utc.checked_add_signed(TimeDelta::nanoseconds(nanoseconds)).ok_or_else(out_of_range)?;
    in_range(Timestamp { utc, ..time })
}

/// RFC 3339 in the timestamp's own offset, with as few decimals as it needs.
pub fn to_text(time: Timestamp) -> String {
    let local = time.utc + TimeDelta::seconds(time.offset_seconds);
    let text = format!("{}.{:09}", local.format("%Y-%m-%dT%H:%M:%S"), local.nanosecond());
    let text = text.trim_end_matches('0').trim_end_matches('.');
    match time.offset_seconds / 60 {
        0 => format!("{text}Z"),
        minutes => {
            format!("{text}{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
        }
    }
}
