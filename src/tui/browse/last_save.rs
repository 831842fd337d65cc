//! What the last save changed in the generated types.

use std::sync::Arc;

use crate::schema::Side;
use crate::tui::context::Edition;
use crate::tui::paint::hunks::Hunks;
use crate::tui::previews::{Dialect, Subject, opposite};

/// A generator may rewrite thousands of entries at once.
const MOST_COMPARED: usize = 24;

#[derive(Default)]
pub struct LastSave {
    pub hunks: Hunks,
    /// How many more entries differ.
    pub left_out: usize,
}

impl LastSave {
    pub fn between(old: &Arc<Edition>, new: &Arc<Edition>, dialect: Dialect, side: Side) -> Self {
        let written = |edition: &'_ Edition, id: &str| {
            edition.catalog.get(id).map(|entry| (Arc::clone(&entry.doc), entry.doc.node(entry.origin).span_with_key()))
        };
        let differs = |id: &&str| match (written(old, id), written(new, id)) {
            (Some((before, was)), Some((after, is))) => {
                !Arc::ptr_eq(&before, &after) && before.text()[was] != after.text()[is]
            }
            _ => true,
        };
        let gone = old.catalog.entries().iter().filter(|entry| new.catalog.get(&entry.id).is_none());
        let ids: Vec<&str> =
            new.catalog.entries().iter().chain(gone).map(|entry| entry.id.as_str()).filter(differs).collect();
        let mut hunks = Hunks::default();
        for id in ids.iter().take(MOST_COMPARED) {
            let compared = |side| Hunks::new(&printed(old, id, dialect, side), &printed(new, id, dialect, side), 0);
            // A change in `status` shows among the outputs alone.
            if let Some(found) = [side, opposite(side)].into_iter().map(compared).find(|found| !found.rows.is_empty()) {
                hunks.append(id, found);
            }
        }
        Self { hunks, left_out: ids.len().saturating_sub(MOST_COMPARED) }
    }
}

fn printed(edition: &Arc<Edition>, id: &str, dialect: Dialect, side: Side) -> String {
    let Some(entry) = edition.catalog.index_of(id) else { return String::new() };
    let printed = Subject { edition: Arc::clone(edition), entry, dialect, side }.print();
    (0..printed.line_count()).flat_map(|number| printed.line(number).map(|(part, _)| part).chain(["\n"])).collect()
}
