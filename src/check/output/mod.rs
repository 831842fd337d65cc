//! A report for people, scripts, code scanning and GitHub's annotations.

mod sarif;
mod text;

use serde_json::{Value, json};

use super::report::{Diagnostic, Report};
use crate::doc::{count, printable};
use crate::left_out;
use crate::rules::Level;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// What a report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Schemas,
    Manifests,
}

pub fn render(report: &Report, subject: Subject, format: Format, in_colour: bool) -> String {
    match format {
        Format::Text => text::render(report, in_colour) + &summary(report, subject) + "\n",
        Format::Json => format!("{:#}\n", json(report)),
        Format::Sarif => format!("{:#}\n", sarif::log(report)),
        Format::Github => report.diagnostics.iter().map(annotation).chain([summary(report, subject) + "\n"]).collect(),
    }
}

fn summary(report: &Report, subject: Subject) -> String {
    let noun = if subject == Subject::Schemas { "schema" } else { "manifest" };
    let tally = |level: Level| match report.count(level) {
        0 => format!("no {}s", level.name()),
        number => count(number, level.name()),
    };
    let (objects, files) = (count(report.checked, noun), count(report.files, "file"));
    let mut summary = format!("Checked {objects} in {files}: {}, {}.", tally(Level::Error), tally(Level::Warning));
    let notes = [
        (report.partly_checked, "Checked only in part"),
        (report.not_checked, "Not checked, for want of a schema"),
        (report.updates, "Judged as updates"),
        (report.rules_not_run, "Transition rules not run, for want of an old object"),
        (report.refused_as_expected, "Refused as expected"),
        (report.kustomize_inputs, "Passed over as input of Kustomize"),
        (report.silenced, "Findings turned off by the configuration"),
    ];
    summary.extend(notes.iter().filter(|(number, _)| *number > 0).map(|(number, note)| format!(" {note}: {number}.")));
    summary.extend(left_out::summary(&report.left_out).map(|line| format!("\n{line}")));
    summary
}

fn json(report: &Report) -> Value {
    let diagnostic = |each: &Diagnostic| {
        json!({
            "rule": each.rule,
            "level": each.level,
            "file": each.file,
            "line": each.position.line,
            "column": each.position.column,
            "end_column": each.end_column(),
            "message": each.message,
            "hint": each.hint,
            "snippet": each.excerpt().0,
            "field": each.field,
            "entry": each.entry,
            "path": each.entry.as_ref().map(|_| each.path.to_string()),
            "origin": each.origin.as_ref().map(|origin| json!({"file": origin.file, "line": origin.position.line})),
        })
    };
    json!({
        "format_version": 1,
        "diagnostics": report.diagnostics.iter().map(diagnostic).collect::<Vec<_>>(),
        "left_out": report.left_out,
        "summary": {
            "errors": report.count(Level::Error),
            "warnings": report.count(Level::Warning),
            "files": report.files,
            "checked": report.checked,
            "partly_checked": report.partly_checked,
            "not_checked": report.not_checked,
            "updates": report.updates,
            "rules_not_run": report.rules_not_run,
            "refused_as_expected": report.refused_as_expected,
            "kustomize_inputs": report.kustomize_inputs,
            "turned_off": report.silenced,
            "left_out": report.left_out.len(),
        },
    })
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let diagnostic = &*diagnostic.at_origin();
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(&diagnostic.file).replace(':', "%3A").replace(',', "%2C");
    let Diagnostic { rule, position, .. } = diagnostic;
    let place =
        format!("file={file},line={},col={},endColumn={}", position.line, position.column, diagnostic.end_column());
    format!(
        "::{} {place},title={rule}::{}%0A{}\n",
        diagnostic.level.name(),
        data(&diagnostic.message),
        data(&diagnostic.hint)
    )
}
