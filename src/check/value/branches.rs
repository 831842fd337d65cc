//! `allOf`, `anyOf`, `oneOf` and `not`.

use serde_json::Value;

use super::Constraints;
use crate::check::cursor::{Cursor, Lookup};
use crate::check::finding::Findings;
use crate::check::wording::{listed, shown};
use crate::rules::Level;

const RULE: &str = "branch-mismatch";

pub fn check(constraints: Constraints, at: &Cursor, schema: &Value, findings: &mut Findings) {
    let is_combinator = |key: &String| matches!(key.as_str(), "allOf" | "anyOf" | "oneOf" | "not");
    if !schema.as_object().is_some_and(|keywords| keywords.keys().any(is_combinator)) {
        return;
    }
    let branches = |key| schema.field(key).as_array().map_or(&[][..], Vec::as_slice);
    // The first fault of the value under a branch; `None` where something could not be checked.
    let attempt = |branch: &Value, findings: &mut Findings| {
        let mut found = Findings::default();
        constraints.check(at, branch, &mut found);
        let fault = found.0.iter().find(|finding| finding.level == Level::Error).map(|finding| finding.message.clone());
        let is_certain = fault.is_some() || found.0.is_empty();
        findings.0.extend(found.0.into_iter().filter(|_| !is_certain));
        is_certain.then_some(fault)
    };
    for branch in branches("allOf") {
        constraints.check(at, branch, findings);
    }
    for (key, quantity) in [("anyOf", "at least one"), ("oneOf", "exactly one")] {
        let branches = branches(key);
        let Some(faults) = branches.iter().map(|branch| attempt(branch, findings)).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let met: Vec<usize> = (0..faults.len()).filter(|&index| faults[index].is_none()).collect();
        if branches.is_empty() || met.len() == 1 || (met.len() > 1 && key == "anyOf") {
            continue;
        }
        let (message, hint) = match branches.iter().map(required_fields).collect::<Option<Vec<String>>>() {
            Some(fields) => (
                format!("{} must have {quantity} of {}", at.name(), listed(fields.iter().cloned())),
                match met.is_empty() {
                    true => "add one of them".to_owned(),
                    false => format!("keep only one of {}", listed(met.iter().map(|&index| fields[index].clone()))),
                },
            ),
            None if met.is_empty() => (
                format!("{} meets no branch of `{key}`", at.name()),
                format!("mend one of these: {}", listed(faults.into_iter().flatten())),
            ),
            None => (
                format!("{} meets {} branches of `oneOf`, but may meet only one", at.name(), met.len()),
                format!("it meets {}", listed(met.iter().map(|&index| shown(&branches[index])))),
            ),
        };
        findings.error(RULE, at, message).hint(hint);
    }
    if let Some(not) = schema.get("not").filter(|not| not.is_object())
        && attempt(not, findings) == Some(None)
    {
        let message = match required_fields(not) {
            Some(fields) => format!("{} cannot have {fields}", at.name()),
            None => format!("{} meets a schema that it must not meet", at.name()),
        };
        findings.error(RULE, at, message).hint(format!("the schema has `not: {}`", shown(not)));
    }
}

/// The fields of a branch that does nothing but require them.
fn required_fields(branch: &Value) -> Option<String> {
    let names = branch["required"].as_array().filter(|names| !names.is_empty())?;
    let is_idle = |(_, field): (&str, Cursor)| field.is_empty();
    let is_plain = Cursor::new(branch)
        .entries()
        .all(|(key, at)| key == "required" || (key == "properties" && at.entries().all(is_idle)));
    is_plain.then(|| {
        names.iter().map(|name| format!("`{}`", name.as_str().unwrap_or_default())).collect::<Vec<_>>().join(" with ")
    })
}
