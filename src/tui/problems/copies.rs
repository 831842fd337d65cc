//! The other copies of what the tree shows, and what is wrong in them, as one problem that unfolds.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Problem, tally};
use crate::doc::count;
use crate::error::Error;
use crate::io::copies::Copy;
use crate::io::reload::Reading;
use crate::rules::Level;

const MOST_NAMED: usize = 3;

fn named<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let names: IndexSet<&str> = names.collect();
    let first = Vec::from_iter(names.iter().copied().take(MOST_NAMED)).join(", ");
    if names.len() > MOST_NAMED { format!("{first} and {} more", names.len() - MOST_NAMED) } else { first }
}

fn holds(copy: &Copy, problem: &Problem) -> bool {
    let doc = &copy.entry.doc;
    problem.offset_in(doc).is_some_and(|at| doc.node(copy.entry.definition).span_with_key().contains(&at))
}

/// The row for one file.
fn of_file(copies: &[&Copy], reading: &Reading) -> Problem {
    let Copy { entry, shown, differs } = copies.iter().find(|copy| copy.differs).unwrap_or(&copies[0]);
    let kinds = named(copies.iter().filter(|copy| copy.differs == *differs).map(|copy| copy.entry.name()));
    let cause = format!("{} copy of {kinds}", if *differs { "a different" } else { "an equal" });
    let (own, other) = (entry.doc.name(), shown.doc.name());
    let hint = format!("The tree has the one in {other}. `schemaview diff {own} {other}` compares them.");
    Problem::of_warning(&entry.doc.node(entry.definition).error(cause).hint(hint), reading)
}

pub fn fold_copies(problems: Vec<Problem>, reading: &Reading) -> Vec<Problem> {
    let mut files: IndexMap<&str, (Vec<&Copy>, Vec<Problem>)> = IndexMap::new();
    reading.copies.iter().for_each(|copy| files.entry(copy.entry.doc.name()).or_default().0.push(copy));
    let mut kept = Vec::new();
    for problem in problems {
        match problem.error.file.as_deref().and_then(|name| files.get_mut(name)) {
            // Its field in the tree is that of another copy.
            Some((copies, found)) if copies.iter().any(|copy| holds(copy, &problem)) => {
                found.push(Problem { address: None, subject: None, ..problem })
            }
            _ => kept.push(problem),
        }
    }
    files.retain(|_, (copies, found)| !found.is_empty() || copies.iter().any(|copy| copy.differs));
    let copies = || files.values().flat_map(|(copies, _)| copies);
    let rows = files.values().flat_map(|(copies, found)| [vec![of_file(copies, reading)], found.clone()].concat());
    let inside: Arc<[Problem]> = rows.map(|problem| Problem { is_inside: true, ..problem }).collect();
    let Some(first) = inside.first() else { return kept };

    let findings = tally(files.values().flat_map(|(_, found)| found)).to_string().replace(" · ", " and ");
    let findings = if findings.is_empty() { findings } else { format!(", with {findings}") };
    let kinds = named(copies().map(|copy| copy.entry.name()));
    let cause = format!("other copies in {}{findings}: {kinds}", count(files.len(), "file"));
    let folders = named(copies().map(|copy| copy.shown.doc.name().rsplit_once('/').map_or(".", |(folder, _)| folder)));
    let hint = format!("The tree has those in {folders}. Name a file or a folder to browse others.");
    let error = Error { cause, ..first.error.clone() }.hint(hint);
    kept.push(Problem { inside: Arc::clone(&inside), ..Problem::new(Level::Warning, error, first.source.clone()) });
    kept
}
