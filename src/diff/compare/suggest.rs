//! Gives each change that removes or deprecates something its successors, after any answer about it.

use std::sync::Arc;

use rayon::prelude::*;

use crate::diff::{Change, ChangeKind, Pair, Successor, Upgrade, View};
use crate::schema::{Entry, EntryKind, Path, Side};

pub fn add_successors(changes: &mut [Change], upgrade: &Upgrade) {
    let may_have_some =
        |change: &&mut Change| matches!(change.kind, ChangeKind::Removed | ChangeKind::DeprecationChanged);
    let concerned: Vec<&mut Change> = changes.iter_mut().filter(may_have_some).collect();
    concerned.into_par_iter().for_each(|change| change.successors = successors(change, upgrade).unwrap_or_default());
}

fn successors(change: &Change, upgrade: &Upgrade) -> Option<Vec<Successor>> {
    let old = upgrade.old_catalog().get(&change.entry)?;
    if change.path.is_root() {
        return Some(of_entry(old, upgrade));
    }
    let new = upgrade.new_catalog().get(change.partner())?;
    let own = of_field(upgrade.between(old, new, View::Wire), &change.path, change.side, upgrade);
    if old.kind != EntryKind::Type || own.iter().any(|one| one.offered) {
        return Some(own);
    }
    // A field may have moved out of a named type, into what uses it.
    let used = || {
        let place = change.uses.first()?;
        let root = upgrade.pair(upgrade.old_catalog().get(&place.entry)?, View::Wire)?;
        Some(of_field(root, &Path([&place.path.0[..], &change.path.0].concat()), change.side, upgrade))
    };
    let is_better = |used: &Vec<Successor>| own.is_empty() || used.iter().any(|one| one.offered);
    Some(used().filter(is_better).unwrap_or(own))
}

fn of_entry(old: &Arc<Entry>, upgrade: &Upgrade) -> Vec<Successor> {
    let found = upgrade.entry_successors(old);
    match upgrade.entry_answer(old) {
        Some(id) => overruled(&found, id.map(|id| answered(id, Path::default(), false))),
        None => found.to_vec(),
    }
}

fn of_field(root: Pair, path: &Path, side: Side, upgrade: &Upgrade) -> Vec<Successor> {
    let steps = path.steps();
    let found = upgrade.successors(root, &steps, side);
    match upgrade.answer(root, &steps).filter(|answer| answer.to.is_some() || answer.values.is_empty()) {
        Some(answer) => overruled(&found, answer.to.map(|to| answered(&root.new.entry.id, to, answer.negate))),
        None => found.to_vec(),
    }
}

fn answered(entry: &str, path: Path, negate: bool) -> Successor {
    Successor { entry: entry.to_owned(), path, offered: true, negate, evidence: "An answer names it.".to_owned() }
}

/// The answer's own successor, if it has one, and then the others, none of them offered.
fn overruled(found: &[Successor], answer: Option<Successor>) -> Vec<Successor> {
    let is_other = |one: &&Successor| answer.as_ref().is_none_or(|it| (&it.entry, &it.path) != (&one.entry, &one.path));
    let others = found.iter().filter(is_other).map(|one| Successor { offered: false, negate: false, ..one.clone() });
    answer.iter().cloned().chain(others).collect()
}
