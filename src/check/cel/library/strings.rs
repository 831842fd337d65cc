//! Strings and regular expressions. Positions count characters.

use super::{Call, Fault, Meter, Outcome, Value, no_overload};

pub const SIGNATURES: &str = "\
    .contains .startsWith .endsWith .matches matches | string string | bool
    .charAt .substring | string int | string
    .substring | string int int | string
    .indexOf .lastIndexOf | string string | int
    .indexOf .lastIndexOf | string string int | int
    .lowerAscii .upperAscii .trim strings.quote | string | string
    .replace | string string string | string
    .replace | string string string int | string
    .split .findAll | string string | list(string)
    .split .findAll | string string int | list(string)
    .find | string string | string
    .join | list(string) | string
    .join | list(string) string | string";

pub fn call(call: &Call, arguments: &[Value], meter: &mut Meter) -> Outcome<Option<Value>> {
    use Value::{Bool, Int, List, String};
    let (text, rest) = match arguments {
        [String(text), rest @ ..] => (&**text, rest),
        [List(list)] if call.function == "join" => return join(&list.items, "", meter).map(Some),
        [List(list), String(separator)] if call.function == "join" => {
            return join(&list.items, separator, meter).map(Some);
        }
        _ => return Ok(None),
    };
    let last_integer = if let [.., Int(number)] = rest { Some(*number) } else { None };
    let limit = last_integer.and_then(|limit| usize::try_from(limit).ok()).unwrap_or(usize::MAX);
    Ok(Some(match (&*call.function, rest) {
        ("contains", [String(part)]) => Bool(text.contains(&**part)),
        ("startsWith", [String(part)]) => Bool(text.starts_with(&**part)),
        ("endsWith", [String(part)]) => Bool(text.ends_with(&**part)),
        ("charAt", [Int(at)]) => {
            Value::string(text[offset(text, *at)?..].chars().take(1).collect::<std::string::String>())
        }
        ("substring", [Int(start)]) => Value::string(&text[offset(text, *start)?..]),
        ("substring", [Int(start), Int(end)]) => {
            let part = text.get(offset(text, *start)?..offset(text, *end)?);
            Value::string(part.ok_or_else(|| Fault::error(format!("invalid substring range: {start} to {end}")))?)
        }
        ("indexOf", [String(part)] | [String(part), Int(_)]) => index_of(text, part, last_integer.unwrap_or(0), false)?,
        ("lastIndexOf", [String(part)] | [String(part), Int(_)]) => {
            let end = text.chars().count().saturating_sub(usize::from(!part.is_empty()));
            index_of(text, part, last_integer.unwrap_or(end as i64), true)?
        }
        ("lowerAscii", []) => Value::string(text.to_ascii_lowercase()),
        ("upperAscii", []) => Value::string(text.to_ascii_uppercase()),
        ("trim", []) => Value::string(text.trim()),
        ("strings.quote", []) => Value::string(quote(text)),
        ("replace", [String(old), String(new)] | [String(old), String(new), Int(_)]) => {
            meter.build((text.matches(&**old).take(limit).count() as u64).saturating_mul(new.len() as u64) / 16)?;
            Value::string(text.replacen(&**old, new, limit))
        }
        ("split", [String(separator)] | [String(separator), Int(_)]) => split(text, separator, limit),
        ("matches", [String(pattern)]) => Bool(meter.search(pattern, text)?.is_match(text)),
        ("find", [String(pattern)]) => {
            Value::string(meter.search(pattern, text)?.find_all(text).next().unwrap_or_default())
        }
        ("findAll", [String(pattern)] | [String(pattern), Int(_)]) => {
            let pattern = meter.search(pattern, text)?;
            // The search for each match may read all the rest of the text.
            let read = |found| meter.work(text.len() as u64 / 4).map(|()| Value::string(found));
            Value::list(pattern.find_all(text).take(limit).map(read).collect::<Outcome<Vec<_>>>()?)
        }
        _ => return Ok(None),
    }))
}

/// The byte at which a character starts; the position just past the last one is allowed.
fn offset(text: &str, position: i64) -> Outcome<usize> {
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    let found = usize::try_from(position).ok().and_then(|position| offsets.nth(position));
    found.ok_or_else(|| Fault::error(format!("index out of range: {position}")))
}

fn index_of(text: &str, part: &str, from: i64, is_backwards: bool) -> Outcome {
    let found = match offset(text, from) {
        _ if part.is_empty() => return Ok(Value::Int(from)),
        Err(fault) if from < 0 => return Err(fault),
        Ok(start) if start < text.len() && is_backwards => {
            text[..text.floor_char_boundary(start + part.len())].rfind(part)
        }
        Ok(start) => text[start..].find(part).map(|found| start + found),
        Err(_) => None,
    };
    Ok(found.map_or(Value::Int(-1), |found| Value::count(text[..found].chars().count())))
}

fn split(text: &str, separator: &str, limit: usize) -> Value {
    if !separator.is_empty() || limit == 0 {
        return Value::list(text.splitn(limit, separator).map(Value::string));
    }
    let starts: Vec<usize> = text.char_indices().map(|(start, _)| start).take(limit).chain([text.len()]).collect();
    Value::list(starts.windows(2).map(|part| Value::string(&text[part[0]..part[1]])))
}

fn join(items: &[Value], separator: &str, meter: &mut Meter) -> Outcome {
    let parts = items.iter().map(|item| match item {
        Value::String(part) => Ok(&**part),
        other => Err(no_overload("join", std::slice::from_ref(other))),
    });
    let parts = parts.collect::<Outcome<Vec<_>>>()?;
    meter.build(parts.iter().map(|part| (part.len() + separator.len()) as u64).sum::<u64>() / 16)?;
    Ok(Value::string(parts.join(separator)))
}

pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0C\n\r\t\x0B\\\"".find(character) {
            Some(index) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[index])]),
            None => quoted.push(character),
        }
    }
    quoted + "\""
}
