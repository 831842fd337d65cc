//! `format.dns1123Label().validate(self)` and its kin.

use super::{Call, Meter, Outcome, Value};
use crate::check::format;

pub const SIGNATURES: &str = "\
    format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName format.labelValue |  | Format
    format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix |  | Format
    format.uri format.uuid format.byte format.date format.datetime |  | Format
    format.named | string | optional(Format)
    .validate | Format string | optional(list(string))";

/// Each format, with the length of the pattern that the server charges it as.
const FORMATS: [(&str, usize); 13] = [
    ("dns1123Label", 30),
    ("dns1123Subdomain", 60),
    ("dns1035Label", 30),
    ("qualifiedName", 60),
    ("labelValue", 40),
    ("dns1123LabelPrefix", 30),
    ("dns1123SubdomainPrefix", 60),
    ("dns1035LabelPrefix", 30),
    ("uri", 1103),
    ("uuid", 70),
    ("byte", 84),
    ("date", 71),
    ("datetime", 71),
];

fn named(name: &str) -> Option<Value> {
    FORMATS.iter().find(|(known, _)| *known == name).map(|(name, _)| Value::Format(name))
}

pub fn pattern_length(name: &str) -> usize {
    FORMATS.iter().find(|(known, _)| *known == name).map_or(0, |(_, length)| *length)
}

pub fn call(call: &Call, arguments: &[Value], _: &mut Meter) -> Outcome<Option<Value>> {
    Ok(match (&*call.function, arguments) {
        ("format.named", [Value::String(name)]) => Some(Value::optional(named(name))),
        ("validate", [Value::Format(name), Value::String(text)]) => {
            let faults = faults(name, text);
            Some(Value::optional((!faults.is_empty()).then(|| Value::list(faults.iter().map(Value::string)))))
        }
        (function, []) => function.strip_prefix("format.").and_then(named),
        _ => None,
    })
}

fn faults(name: &str, text: &str) -> Vec<String> {
    if let Some(name) = name.strip_suffix("Prefix") {
        // A final dash is fine in a prefix. The server masks it, and the byte before it, with a letter.
        let stem = text.len().checked_sub(2).filter(|_| text.ends_with('-')).and_then(|end| text.get(..end));
        return faults(name, &stem.map_or_else(|| text.to_owned(), |stem| format!("{stem}a")));
    }
    match name {
        "dns1123Label" => format::dns1123_label(text),
        "dns1123Subdomain" => format::dns1123_subdomain(text),
        "dns1035Label" => format::dns1035_label(text),
        "qualifiedName" => format::qualified_name(text),
        "labelValue" => format::label_value(text),
        _ if format::is_valid(name, text) => Vec::new(),
        _ => vec![format!("invalid {name}")],
    }
}
