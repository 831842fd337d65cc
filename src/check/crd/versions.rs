//! The settings of a version, apart from its name and its schema.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::check::cursor::Cursor;
use crate::check::finding::Findings;
use crate::check::value::{EMBEDDED, PRESERVE, is_meta};
use crate::check::wording::did_you_mean;

const COLUMN_TYPES: [&str; 5] = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: [&str; 8] = ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MOST_SELECTABLE: usize = 8;

/// `flag` is `storage` in a CRD and `referenceable` in an XRD.
pub fn one_is_stored(versions: &Cursor, flag: &'static str, findings: &mut Findings) {
    let mut stored = versions.items().filter(|version| version.flag(flag));
    if versions.is_empty() {
        findings.missing(versions).hint("list at least one version, with its schema");
    } else if stored.next().is_none() {
        findings
            .error("storage-version", versions, format!("no version has `{flag}: true`"))
            .hint("set it on the version in which objects are to be stored");
    }
    for version in stored {
        findings
            .error("storage-version", &version.at(flag), format!("more than one version has `{flag}: true`"))
            .hint("set it to false on all but one");
    }
}

pub fn deprecation(version: &Cursor, findings: &mut Findings) {
    static UNPRINTABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^\pL\pM\pN\pP\pS ]").expect("the expression is well formed"));
    let Some(warning) = version.get("deprecationWarning") else { return };
    let text = warning.as_text();
    let (message, hint) = if !version.flag("deprecated") {
        ("the version has a warning, but is not deprecated", "add `deprecated: true`")
    } else if text.is_empty() {
        ("the warning is empty", "remove it to get the server's own wording")
    } else if text.len() > 256 {
        ("the warning is longer than 256 bytes", "shorten it")
    } else if UNPRINTABLE.is_match(text) {
        ("the warning has a line break or another unprintable character", "write one line; `>-` folds a long one")
    } else {
        return;
    };
    findings.error("deprecation-warning", &warning, message).hint(hint);
}

pub fn scale(scale: &Cursor, findings: &mut Findings) {
    findings.required(&scale.at("specReplicasPath"));
    findings.required(&scale.at("statusReplicasPath"));
    let homes: [(_, &[_]); 3] = [
        ("specReplicasPath", &[".spec."]),
        ("statusReplicasPath", &[".status."]),
        ("labelSelectorPath", &[".spec.", ".status."]),
    ];
    for (key, prefixes) in homes {
        let path = scale.text(key);
        if !path.is_empty() && !prefixes.iter().any(|prefix| path.starts_with(prefix)) {
            findings
                .error("scale-path", &scale.at(key), format!("`{key}` must start with `{}`", prefixes.join("` or `")))
                .hint(format!("for example, `{}{}`", prefixes[0], path.rsplit('.').next().unwrap_or_default()));
        }
    }
}

pub fn columns(version: &Cursor, findings: &mut Findings) {
    for column in version.at("additionalPrinterColumns").items() {
        findings.required(&column.at("name"));
        if findings.required(&column.at("type")).is_some() {
            findings.one_of("printer-column", &column.at("type"), &COLUMN_TYPES);
        }
        if !column.text("format").is_empty() {
            findings.one_of("printer-column", &column.at("format"), &COLUMN_FORMATS);
        }
        let path = column.at("jsonPath");
        if let Some(text) = findings.required(&path).filter(|text| !text.starts_with('.')) {
            findings
                .error("printer-column", &path, "the path must start with a dot")
                .hint(format!("write `.{}`", text.trim_start_matches(['$', '{', '.']).trim_end_matches('}')));
        }
    }
}

/// The schema of the field `name`, or a hint about the fields that there are.
fn field<'v>(schema: &'v Value, name: &str) -> Result<&'v Value, Option<String>> {
    match schema["properties"].as_object().filter(|fields| !fields.is_empty()) {
        Some(fields) => fields.get(name).ok_or_else(|| did_you_mean(name, fields.keys().map(String::as_str))),
        None => schema.get("additionalProperties").filter(|values| !values.is_null()).ok_or(None),
    }
}

pub fn selectable_fields(version: &Cursor, root: &Value, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for at in version.at("selectableFields").items().map(|field| field.at("jsonPath")) {
        let Some(path) = findings.required(&at) else { continue };
        let target = path.split('.').skip(1).try_fold(root, field);
        let (message, hint) = match target {
            _ if !path.starts_with('.') => ("the path must start with a dot", format!("write `.{path}`")),
            _ if path.contains(['[', ']']) => ("the path cannot use brackets", "name a field outside any list".into()),
            _ if path.split('.').nth(1) == Some("metadata") => {
                ("a field of `metadata` cannot be listed", "remove it: name and namespace are always selectable".into())
            }
            Err(hint) => ("the path leads to no declared field", hint.unwrap_or("declare the field".into())),
            Ok(schema) if !matches!(schema["type"].as_str(), Some("string" | "integer" | "boolean")) => {
                ("the field is not a string, an integer or a boolean", "name a field of one of those types".into())
            }
            Ok(_) if !seen.insert(path) => ("the field is listed twice", "remove one".into()),
            Ok(_) if seen.len() > MOST_SELECTABLE => {
                ("a version has at most 8 selectable fields", "remove some".into())
            }
            Ok(_) => continue,
        };
        findings.error("selectable-field", &at, message).hint(hint);
    }
}

/// Warns of columns and scale paths that name a field which would be pruned.
pub fn undeclared_paths(version: &Cursor, root: &Value, findings: &mut Findings) {
    let columns = version.at("additionalPrinterColumns").items().map(|column| column.at("jsonPath"));
    for at in columns.chain(version.at("subresources").at("scale").entries().map(|(_, path)| path)) {
        // Only the plain start of a JSONPath is followed.
        let plain = at.as_text().split(['[', '\\', '*']).next().unwrap_or_default();
        let is_cut = at.as_text()[plain.len()..].starts_with(['\\', '*']);
        let plain = if is_cut { plain.rsplit_once('.').map_or("", |(start, _)| start) } else { plain };
        let mut schema = root;
        for name in plain.split('.').skip(1).map(str::trim).take_while(|name| !name.is_empty()) {
            let is_resource = std::ptr::eq(schema, root) || schema[EMBEDDED] == true;
            if schema[PRESERVE] == true || schema["type"] != "object" || (is_resource && is_meta(name)) {
                break;
            }
            match field(schema, name) {
                Ok(child) => schema = child,
                Err(hint) => {
                    findings
                        .warning("undeclared-path", &at, format!("the schema has no field `{name}` at this path"))
                        .hint(hint.unwrap_or("declare the field, or correct the path".into()));
                    break;
                }
            }
        }
    }
}
