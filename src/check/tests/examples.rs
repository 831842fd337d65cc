use super::{Case, said};
use crate::rules::{Category, Level};

#[test]
fn each_wrong_example_breaks_its_rule_and_no_worse_one() {
    let mut faults = Vec::new();
    for rule in Category::Check.rules() {
        let report = Case::new(rule.wrong.as_deref().unwrap()).report();
        let is_reported = report.diagnostics.iter().any(|each| each.rule == rule.id && Some(each.level) == rule.level);
        let has_hints = report.diagnostics.iter().all(|each| !each.hint.is_empty() && !each.hint.starts_with("see `"));
        if !is_reported || !has_hints || (rule.level == Some(Level::Warning) && report.count(Level::Error) > 0) {
            faults.push((&rule.id, said(&report)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_right_example_has_no_findings() {
    let findings =
        |rule: &'static crate::rules::Rule| (&rule.id, said(&Case::new(rule.right.as_deref().unwrap()).report()));
    let faults: Vec<_> = Category::Check.rules().iter().map(findings).filter(|(_, said)| !said.is_empty()).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
