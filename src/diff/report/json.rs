//! For scripts. These types are the format, so that the ones inside can move.

use std::io::{self, Write};
use std::num::NonZeroUsize;

use serde::{Serialize, Serializer};

use crate::diff::{self, Change, ChangeKind, Diff, Severity};
use crate::left_out::LeftOut;

#[derive(Serialize)]
struct Report<'d> {
    format_version: u32,
    summary: Summary,
    #[serde(serialize_with = "one_by_one")]
    changes: &'d [Change],
    respelled: Vec<Respelled<'d>>,
    left_out: &'d [LeftOut],
}

#[derive(Serialize)]
struct Summary {
    breaking: usize,
    risky: usize,
    safe: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<NonZeroUsize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<NonZeroUsize>,
}

#[derive(Serialize)]
struct Respelled<'d> {
    old: &'d str,
    new: &'d str,
}

#[derive(Serialize)]
struct Listed<'d> {
    kind: &'static str,
    severity: &'static str,
    sdk_severity: &'static str,
    side: &'static str,
    entry: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_entry: Option<&'d str>,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_path: Option<String>,
    message: &'d str,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_type: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    new_type: Option<&'d str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<Place<'d>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'d str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    successors: Option<Vec<Successor<'d>>>,
}

#[derive(Serialize)]
struct Successor<'d> {
    entry: &'d str,
    path: String,
    offered: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    negate: bool,
    evidence: &'d str,
}

/// A removal or a deprecation always has the list, though it may be empty.
fn successors<'d>(change: &'d Change) -> Option<Vec<Successor<'d>>> {
    let listed = |one: &'d diff::Successor| Successor {
        entry: &one.entry,
        path: one.path.to_string(),
        offered: one.offered,
        negate: one.negate,
        evidence: &one.evidence,
    };
    let has_list = matches!(change.kind, ChangeKind::Removed | ChangeKind::DeprecationChanged);
    has_list.then(|| change.successors.iter().map(listed).collect())
}

#[derive(Serialize)]
struct Place<'d> {
    entry: &'d str,
    path: String,
}

fn one_by_one<S: Serializer>(changes: &[Change], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(changes.iter().map(|change| Listed {
        kind: change.kind.id(),
        severity: change.severity.name(),
        sdk_severity: change.sdk_severity.name(),
        side: change.side.name(),
        entry: &change.entry,
        new_entry: change.new_entry.as_deref(),
        path: change.path.to_string(),
        new_path: change.new_path.as_ref().map(ToString::to_string),
        message: &change.message,
        old_type: change.old_type.as_deref(),
        new_type: change.new_type.as_deref(),
        uses: change.uses.iter().map(|place| Place { entry: &place.entry, path: place.path.to_string() }).collect(),
        accepted: change.accepted.as_deref(),
        successors: successors(change),
    }))
}

pub fn json(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    let [breaking, risky, safe] = Severity::WORST_FIRST.map(|severity| diff.count(severity));
    let respelled = diff.respelled.iter().map(|(old, new)| Respelled { old, new }).collect();
    let [accepted, left_out] = [diff.count_accepted(), diff.left_out.len()].map(NonZeroUsize::new);
    let summary = Summary { breaking, risky, safe, accepted, left_out };
    let report = Report { format_version: 1, summary, changes: &diff.changes, respelled, left_out: &diff.left_out };
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}
