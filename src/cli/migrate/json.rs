//! `migrate --format json`. Scripts depend on these fields.

use serde_json::{Value, json};

use super::report::{Report, Row};
use super::verification::Verification;
use crate::migrate::{Candidate, Note, Plan, Question, Subject};

pub fn render(report: &Report, verifications: &[Verification], next: &[String]) -> String {
    let plan = report.plan;
    let site = |(id, row): (usize, &Row)| {
        json!({
            "file": row.file.path,
            "line": report.line(row.file.id, row.site.span.start),
            "recipe": row.site.recipe.id(),
            "safety": row.safety.name(),
            "message": row.message,
            "entry": row.site.cause.entry,
            "path": row.site.cause.path,
            "change": row.site.cause.summary,
            "why": row.site.why,
            "group": plan.group(id)[0],
            "applied": report.is_done(row),
        })
    };
    let note = |note: &Note| match note.place {
        Some((file, at)) => {
            json!({ "file": plan.project[file].path, "line": report.line(file, at), "message": note.message })
        }
        None => json!({ "message": note.message }),
    };
    let offers = plan.offered.iter();
    let offers =
        offers.map(|(&id, &sites)| json!({ "recipe": id.id(), "sites": sites, "message": Plan::offer(id, sites) }));
    let unread = plan.unread.iter().map(|it| json!({ "file": it.path, "line": it.line, "message": it.reason }));
    let written = report.outcome.rewrites.iter().filter(|_| report.written);
    let document = json!({
        "format_version": 1,
        "sites": report.rows.iter().enumerate().map(site).collect::<Value>(),
        "notes": plan.notes.iter().map(note).chain(offers).collect::<Value>(),
        "questions": report.open_questions().map(question).collect::<Value>(),
        "unread": unread.collect::<Value>(),
        "files_read": plan.files_read(),
        "files_written": written.map(|rewrite| plan.project[rewrite.file].path.as_str()).collect::<Value>(),
        "folders_skipped": plan.project.skipped,
        "left_out": plan.project.left_out,
        "dismissed": plan.dismissed,
        "verification": verifications.iter().map(Verification::json).collect::<Value>(),
        "next": next,
    });
    format!("{document:#}\n")
}

fn question(question: &Question) -> Value {
    let described = |subject: &Subject| {
        json!({
            "name": subject.name,
            "type": subject.type_label,
            "description": subject.description,
            "notice": subject.notice,
        })
    };
    let candidate = |candidate: &Candidate| {
        let mut fields = described(&candidate.subject);
        fields["offered"] = candidate.offered.into();
        fields["evidence"] = candidate.evidence.as_str().into();
        fields["line"] = candidate.says.line(&question.at).into();
        fields
    };
    json!({
        "at": question.at,
        "topic": question.topic.name(),
        "subject": described(&question.subject),
        "candidates": question.candidates.iter().map(candidate).collect::<Value>(),
        "line": question.line(),
        "sites": question.sites,
    })
}
