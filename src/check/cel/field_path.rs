//! A rule's `fieldPath`: `.name` and `['name']` steps that must follow the schema.

use serde_json::Value as Json;

use crate::check::wording::did_you_mean;

#[derive(Debug)]
pub struct Fault {
    pub reason: String,
    pub hint: String,
}

fn malformed(reason: impl Into<String>) -> Fault {
    let hint = "write it from the rule's own place, as `.name` or `['name']` steps; it cannot index a list".to_owned();
    Fault { reason: reason.into(), hint }
}

pub fn parse(path: &str, mut schema: &Json) -> Result<Vec<String>, Fault> {
    if path.contains('\n') {
        return Err(malformed("it holds a line break"));
    }
    let mut rest = path;
    let mut tokens = std::iter::from_fn(|| {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        Some(token).filter(|token| !token.is_empty())
    });
    let mut keys = Vec::new();
    while let Some(token) = tokens.next() {
        let key = match token {
            "." => tokens.next().ok_or_else(|| malformed("it ends with a dot"))?.to_owned(),
            "[" => {
                let key = tokens.next().and_then(unquote).filter(|_| tokens.next() == Some("]"));
                key.ok_or_else(|| malformed("brackets must hold a name in single quotes"))?
            }
            _ => return Err(malformed(format!("`{token}` needs a dot before it"))),
        };
        let properties = schema["properties"].as_object().filter(|properties| !properties.is_empty());
        let next = match properties {
            Some(properties) => properties.get(&key),
            None => schema.get("additionalProperties").filter(|values| !values.is_null()),
        };
        schema = next.ok_or_else(|| {
            let fault = malformed(format!("the schema has no field `{key}` there"));
            let names = properties.into_iter().flatten().map(|(name, _)| name.as_str());
            Fault { hint: did_you_mean(&key, names).unwrap_or(fault.hint), ..fault }
        })?;
        keys.push(key);
    }
    Ok(keys)
}

fn token_length(text: &str) -> usize {
    if text.starts_with('\'') {
        let closing = text.as_bytes().windows(2).position(|pair| pair[1] == b'\'' && pair[0] != b'\\');
        closing.map_or(text.len(), |before| before + 2)
    } else {
        text.find(['.', '[', ']']).map_or(text.len(), |delimiter| delimiter.max(1))
    }
}

fn unquote(token: &str) -> Option<String> {
    let mut characters = token.strip_prefix('\'')?.strip_suffix('\'')?.chars();
    let mut key = String::new();
    while let Some(character) = characters.next() {
        key.push(match character {
            '\\' => "\x07\x08\x0C\n\r\t\x0B'\\".chars().nth("abfnrtv'\\".find(characters.next()?)?)?,
            other => other,
        });
    }
    Some(key)
}
