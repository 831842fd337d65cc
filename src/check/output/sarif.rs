//! SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::report::{Diagnostic, Report};
use crate::left_out;
use crate::rules::{Category, Rule};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(report: &Report) -> Value {
    let used: BTreeSet<&str> = report.diagnostics.iter().map(|diagnostic| diagnostic.rule).collect();
    let rules: Vec<&Rule> = used.into_iter().filter_map(|id| Category::Check.find(id)).collect();
    let note = |text: String| json!({"level": "note", "message": {"text": escaped(&text)}});
    let notes: Vec<Value> = left_out::summary(&report.left_out).map(note).into_iter().collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|rule| descriptor(rule)).collect::<Vec<_>>(),
            }},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notes}],
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().map(|diagnostic| result(&diagnostic.at_origin(), &rules)).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": rule.explanation.trim_end().replace('\n', " ")},
        "help": {"text": rule.explanation, "markdown": rule.markdown()},
        "defaultConfiguration": {"level": rule.level},
    })
}

/// In a message, single braces mark a placeholder and brackets a link.
fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")
}

fn result(diagnostic: &Diagnostic, rules: &[&Rule]) -> Value {
    let text = escaped(&format!("{}\n{}", diagnostic.message, diagnostic.hint));
    json!({
        "ruleId": diagnostic.rule,
        "ruleIndex": rules.iter().position(|rule| rule.id == diagnostic.rule).map_or(-1, |index| index as i64),
        "level": diagnostic.level,
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&diagnostic.file)},
            "region": {
                "startLine": diagnostic.position.line,
                "startColumn": diagnostic.position.column,
                "endColumn": diagnostic.end_column(),
            },
        }}],
    })
}

fn uri(file: &str) -> String {
    match url::Url::from_file_path(file).ok().or_else(|| url::Url::parse(file).ok().filter(url::Url::has_host)) {
        Some(address) => address.into(),
        None => utf8_percent_encode(&file.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED_IN_PATHS).to_string(),
    }
}
