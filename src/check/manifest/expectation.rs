//! `# schemaview: refused by RULE`, with which an example tests its CRD.

use std::sync::LazyLock;

use regex::Regex;

use super::{NO_SCHEMA, NOT_A_MANIFEST};
use crate::check::cursor::Cursor;
use crate::check::finding::{Finding, Findings};
use crate::check::objects::Object;
use crate::doc::Doc;
use crate::rules::Level;

const RULE: &str = "not-refused";

/// For each object, what the comments in its document say after `schemaview:`.
pub fn of_each<'d>(doc: &'d Doc, objects: &[Object]) -> Vec<Vec<&'d str>> {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^\x{FEFF}?#[ \t]*schemaview:(.*)$").expect("a constant pattern"));
    let (text, mut found) = (doc.text(), vec![Vec::new(); objects.len()]);
    if !text.contains("schemaview:") {
        return found;
    }
    for comment in COMMENT.captures_iter(text).filter_map(|captures| captures.get(1)) {
        let next = objects.partition_point(|object| object.node.span().start < comment.start());
        let is_same_document =
            |index: &usize| !text[objects[*index].node.span().start..comment.start()].contains("\n---");
        let owner = next.checked_sub(1).filter(is_same_document).unwrap_or(next);
        found.get_mut(owner).into_iter().for_each(|comments| comments.push(comment.as_str().trim()));
    }
    found
}

/// An empty `cause` is met by any refusal.
fn meets(finding: &Finding, cause: &str) -> bool {
    let is_refusal = finding.level == Level::Error && ![NO_SCHEMA, NOT_A_MANIFEST].contains(&finding.rule);
    let is_its_rule =
        |expression: &String| finding.rule == "cel-failed" && (expression == cause || finding.message.contains(cause));
    is_refusal && (cause.is_empty() || finding.rule == cause || finding.expression.as_ref().is_some_and(is_its_rule))
}

/// Drops the errors that were expected, and reports those that did not come. Says whether all of them came.
pub fn hold(expectations: &[&str], object: &Cursor, findings: &mut Findings) -> bool {
    let (mut causes, mut unmet) = (Vec::new(), Findings::default());
    for expectation in expectations {
        let cause = expectation.strip_prefix("refused by ").or((*expectation == "refused").then_some(""));
        match cause.map(|cause| cause.trim().trim_matches('"')) {
            Some(cause) if findings.0.iter().any(|finding| meets(finding, cause)) => causes.push(cause),
            Some(_) => {
                unmet
                    .error(RULE, &object.at("kind"), format!("the example must be {expectation}, and is not"))
                    .hint("mend the schema or the example; a rule with `oldSelf` runs only with `--old`");
            }
            None => {
                unmet
                    .error(RULE, &object.at("kind"), format!("`schemaview: {expectation}` is not understood"))
                    .hint("write `# schemaview: refused`, or `# schemaview: refused by RULE`");
            }
        }
    }
    findings.0.retain(|finding| !causes.iter().any(|cause| meets(finding, cause)));
    let all_came = !causes.is_empty() && unmet.0.is_empty();
    findings.0.extend(unmet.0);
    all_came
}
