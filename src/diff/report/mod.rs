//! A diff as text, Markdown or JSON. The first two begin with a summary, and fold what would drown it.

mod json;
mod markdown;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

pub use json::json;
pub use markdown::markdown;
pub use text::text;

use super::{Change, ChangeKind, Diff, Severity};
use crate::doc::count;

/// Up to this many harmless changes are listed without being asked for.
const MOST_SAFE_LISTED: usize = 50;
/// From this many paths of one entry on, the same change to the same name is one line.
const FEWEST_FOLDED: usize = 4;
const MOST_USES_LISTED: usize = 5;

/// How much a report for people lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Folded,
    All,
}

/// "12 changes: 2 breaking, 1 risky, 9 safe".
pub fn headline(diff: &Diff) -> String {
    let counts = Severity::WORST_FIRST.map(|severity| format!("{} {}", diff.count(severity), severity.name()));
    match (diff.changes.len(), diff.count_accepted()) {
        (0, _) => "No changes".to_owned(),
        (total, 0) => format!("{}: {}", count(total, "change"), counts.join(", ")),
        (total, accepted) => format!("{}: {}; {accepted} accepted", count(total, "change"), counts.join(", ")),
    }
}

/// How code on generated types fares, if that is not how users of the schema do.
fn sdk_headline(diff: &Diff) -> Option<String> {
    let with = |severity: Severity| diff.changes.iter().filter(|change| change.sdk_severity == severity).count();
    let counts = Severity::WORST_FIRST.map(|severity| format!("{} {}", with(severity), severity.name()));
    let differs = diff.changes.iter().any(|change| change.sdk_severity != change.severity);
    differs.then(|| format!("For code on generated types: {}", counts.join(", ")))
}

/// How many changes of each kind are breaking, risky and safe; the kinds that do most harm first.
fn tally(diff: &Diff) -> Vec<(ChangeKind, [usize; 3])> {
    let mut kinds: BTreeMap<ChangeKind, [usize; 3]> = BTreeMap::new();
    for change in &diff.changes {
        kinds.entry(change.kind).or_default()[Severity::Breaking as usize - change.severity as usize] += 1;
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|(_, counts)| Reverse(*counts));
    kinds
}

/// The listed changes of one entry against one partner, the worst first.
struct Section<'d> {
    rows: Vec<Row<'d>>,
}

struct Row<'d> {
    change: &'d Change,
    /// How many other paths it stands for.
    repeats: usize,
}

impl<'d> Section<'d> {
    fn new(changes: Vec<&'d Change>, detail: Detail) -> Self {
        let mut alike: IndexMap<_, Vec<&Change>> = IndexMap::new();
        for change in changes {
            let key = (
                change.path.0.last(),
                &change.message,
                change.severity,
                change.sdk_severity,
                change.side,
                &change.accepted,
                change.successors.first().map(|first| (first.path.0.last(), first.offered)),
            );
            alike.entry(key).or_default().push(change);
        }
        let mut rows = Vec::new();
        for changes in alike.into_values() {
            let shortest = changes.iter().min_by_key(|change| change.path.0.len());
            match shortest.filter(|_| detail == Detail::Folded && changes.len() >= FEWEST_FOLDED) {
                Some(change) => rows.push(Row { change, repeats: changes.len() - 1 }),
                None => rows.extend(changes.iter().map(|change| Row { change, repeats: 0 })),
            }
        }
        rows.sort_by_key(|row| (Reverse((row.change.severity, row.change.sdk_severity)), &row.change.path));
        Self { rows }
    }

    /// The worst change, which speaks for the entry.
    fn first(&self) -> &'d Change {
        self.rows[0].change
    }

    /// The first few uses of a named type, and how many more there are.
    fn uses(&self, detail: Detail) -> (Vec<String>, usize) {
        let uses = &self.first().uses;
        let shown = if detail == Detail::All { uses.len() } else { uses.len().min(MOST_USES_LISTED) };
        (uses[..shown].iter().map(ToString::to_string).collect(), uses.len() - shown)
    }
}

impl Row<'_> {
    /// A line for each. Beside the one that is offered, the other candidates are listed only on request.
    fn successors(&self, detail: Detail) -> impl Iterator<Item = String> {
        let Change { successors, .. } = self.change;
        let is_settled = detail == Detail::Folded && successors.first().is_some_and(|first| first.offered);
        let described = successors.iter().map(|one| one.describe(self.change.partner()));
        described.take(if is_settled { 1 } else { usize::MAX }).map(|(label, line)| format!("{label}: {line}"))
    }

    /// What else there is to know, such as "output, breaking in the SDK".
    fn remarks(&self) -> Option<String> {
        let Change { side, severity, sdk_severity, accepted, .. } = self.change;
        let remarks = [
            (*side != crate::schema::Side::Both).then(|| side.name().to_owned()),
            (sdk_severity != severity).then(|| format!("{} in the SDK", sdk_severity.name())),
            (self.repeats > 0).then(|| format!("and at {} more paths", self.repeats)),
            accepted
                .as_ref()
                .map(|why| if why.is_empty() { "accepted".to_owned() } else { format!("accepted: {why}") }),
        ];
        Some(remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
    }
}

/// The sections to list, those with the worst changes first, and how many harmless changes are left out.
fn sections(diff: &Diff, detail: Detail) -> (Vec<Section<'_>>, usize) {
    let harmless = diff.changes.iter().filter(|change| change.worst() == Severity::Safe).count();
    let left_out = if detail == Detail::Folded && harmless > MOST_SAFE_LISTED { harmless } else { 0 };
    let mut entries: IndexMap<_, Vec<&Change>> = IndexMap::new();
    for change in diff.changes.iter().filter(|change| left_out == 0 || change.worst() != Severity::Safe) {
        entries.entry((&change.entry, &change.new_entry)).or_default().push(change);
    }
    let mut sections: Vec<Section> = entries.into_values().map(|changes| Section::new(changes, detail)).collect();
    sections.sort_by_key(|section| Reverse(section.first().severity));
    (sections, left_out)
}

/// What a folded report does not list.
fn omissions(diff: &Diff, left_out: usize, detail: Detail) -> Option<String> {
    let omitted = [
        (left_out > 0).then(|| count(left_out, "safe change")),
        (detail == Detail::Folded && !diff.respelled.is_empty())
            .then(|| count(diff.respelled.len(), "respelled token")),
    ];
    let omitted: Vec<String> = omitted.into_iter().flatten().collect();
    (!omitted.is_empty()).then(|| format!("Not listed: {}. `--all` lists everything.", omitted.join(" and ")))
}
