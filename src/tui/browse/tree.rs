//! The rows of the tree: which are unfolded, and which one is selected.
//!
//! A row is a heading, an entry or a field. Lists, maps and references have no row of their own: the fields inside them
//! stand directly below the field that holds them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{Address, child_key, fields_below, select};
use super::outline::{FEW_ENTRIES, Heading, Item, Outline};
use crate::io::copies;
use crate::rules::Level;
use crate::schema::{Catalog, Entry, Field, Schema, SchemaId, Selection};
use crate::tui::paint::pane::List;

/// References can make a tree endless, so unfolding in bulk stops after this many rows.
const MOST_UNFOLDED: usize = 50_000;
const DEEPEST_UNFOLDED: u16 = 64;
/// Headings start unfolded if that makes no more rows than this.
const FEW_ROWS: usize = 60;

#[derive(Clone, Copy, Default)]
pub struct Row {
    /// A hash of the address.
    key: u64,
    pub depth: u16,
    /// The entry that declares it, by its place in the catalog; or for a heading, its place in the outline.
    owner: u32,
    id: SchemaId,
    /// The row that it stands below. Meaningless at depth 0.
    parent: u32,
    is_heading: bool,
    pub unfolded: bool,
}

#[derive(Default)]
pub struct Tree {
    pub catalog: Arc<Catalog>,
    pub outline: Outline,
    pub rows: Vec<Row>,
    pub list: List,
    /// The columns that its rows have needed since they last changed.
    pub widest: usize,
    unfolded: FxHashSet<u64>,
    /// The worst problem at or below a row, and whether there is one at the row itself.
    marks: FxHashMap<u64, (Level, bool)>,
}

/// The folds and the selection, to come back to.
pub struct Bookmark {
    unfolded: FxHashSet<u64>,
    keys: Vec<u64>,
    pub address: Option<Address>,
}

/// Lists the rows that are not folded away.
struct Lister<'t> {
    catalog: &'t Catalog,
    outline: &'t Outline,
    unfolded: &'t FxHashSet<u64>,
    rows: Vec<Row>,
}

impl<'t> Lister<'t> {
    fn add_items(&mut self, items: &[Item], depth: u16, parent: u32) {
        for item in items {
            let row = Row { depth, parent, ..Row::default() };
            match *item {
                Item::Heading(number) => {
                    let Heading { key, items, .. } = &self.outline.headings[number];
                    let row = Row { key: *key, owner: number as u32, is_heading: true, ..row };
                    self.add(row, |lister, own| lister.add_items(items, depth + 1, own));
                }
                Item::Entry(number) => {
                    let entry = &self.catalog.entries()[number];
                    let row = Row { key: child_key(0, &entry.id), owner: number as u32, ..row };
                    self.add(row, |lister, own| lister.add_fields(row, entry.schema(), own));
                }
            }
        }
    }

    fn add_fields(&mut self, row: Row, schema: &'t Schema, parent: u32) {
        fields_below(self.catalog, row.owner, schema, &mut |owner, field, _| {
            let row = Row { parent, ..row.child(owner, field) };
            self.add(row, |lister, own| lister.add_fields(row, &field.schema, own));
        });
    }

    fn add(&mut self, row: Row, add_below: impl FnOnce(&mut Self, u32)) {
        let number = self.rows.len();
        self.rows.push(row);
        if self.unfolded.contains(&row.key) {
            add_below(self, number as u32);
            self.rows[number].unfolded = self.rows.len() > number + 1;
        }
    }
}

impl Row {
    fn child(self, owner: u32, field: &Field) -> Self {
        let (key, depth) = (child_key(self.key, &field.name), self.depth.saturating_add(1));
        Self { key, depth, owner, id: field.schema.id, ..Self::default() }
    }
}

impl Tree {
    pub fn selected(&self) -> Option<Row> {
        self.rows.get(self.list.cursor).copied()
    }

    pub fn heading(&self, row: Row) -> Option<&Heading> {
        row.is_heading.then(|| &self.outline.headings[row.owner as usize])
    }

    /// `None` for a heading.
    pub fn owner(&self, row: Row) -> Option<&Arc<Entry>> {
        (!row.is_heading).then(|| &self.catalog.entries()[row.owner as usize])
    }

    /// `None` for a heading or an entry.
    pub fn field(&self, row: Row) -> Option<&Field> {
        self.owner(row).filter(|_| row.id != SchemaId::default())?.schema().trail_to(row.id).last()?.field
    }

    /// The entry, by its place in the catalog, and the node that the selected row stands for.
    pub fn selected_node(&self) -> Option<(usize, SchemaId)> {
        self.selected().filter(|row| !row.is_heading).map(|row| (row.owner as usize, row.id))
    }

    pub fn has_fields(&self, row: Row) -> bool {
        // An entry is not lowered just to draw its arrow.
        let Some(field) = self.field(row) else { return row.unfolded || !self.unfolded.contains(&row.key) };
        let mut any = false;
        fields_below(&self.catalog, row.owner, &field.schema, &mut |_, _, _| any = true);
        any
    }

    pub fn parent_of(&self, number: usize) -> Option<usize> {
        self.rows.get(number).filter(|row| row.depth > 0).map(|row| row.parent as usize)
    }

    /// The rows from the outermost that holds the selected one down to itself.
    pub fn lineage(&self) -> Vec<Row> {
        let numbers = std::iter::successors(self.selected().map(|_| self.list.cursor), |&row| self.parent_of(row));
        let mut rows: Vec<Row> = numbers.map(|number| self.rows[number]).collect();
        rows.reverse();
        rows
    }

    /// `None` on a heading.
    pub fn address(&self) -> Option<Address> {
        let lineage = self.lineage();
        let names = lineage.iter().filter_map(|&row| Some(self.field(row)?.name.clone())).collect();
        Some(Address { entry: lineage.iter().find_map(|&row| self.owner(row))?.id.clone(), names })
    }

    pub fn selection(&self) -> Option<Selection<'_>> {
        let row = self.selected()?;
        let (owner, selection) = (self.owner(row)?, select(&self.catalog, &self.address()?)?);
        // Two rows can share a name: an input and an output, or fields of two variants.
        Some(match self.field(row) {
            Some(field) => Selection { owner, field: Some(field), schema: &field.schema, ..selection },
            None => selection,
        })
    }

    /// The keys of the rows from the outermost heading down to `address`.
    fn keys_of(&self, address: &Address) -> Vec<u64> {
        let entry = self.catalog.index_of(&address.entry);
        let mut keys: Vec<u64> = entry.iter().flat_map(|&entry| self.outline.above(entry)).map(|it| it.key).collect();
        keys.reverse();
        keys.extend(address.keys());
        keys
    }

    fn selected_keys(&self) -> Vec<u64> {
        self.lineage().iter().map(|row| row.key).collect()
    }

    fn rebuild(&mut self) {
        let (catalog, outline, unfolded) = (&*self.catalog, &self.outline, &self.unfolded);
        let mut lister = Lister { catalog, outline, unfolded, rows: Vec::with_capacity(self.rows.len()) };
        lister.add_items(&outline.top, 0, 0);
        (self.rows, self.widest) = (lister.rows, 0);
    }

    /// Rebuilds the rows after a change of folds, and stays on the selected one or the nearest above it.
    fn refold(&mut self) {
        let lineage = self.lineage();
        self.rebuild();
        let find = |old: &Row| self.rows.iter().position(|row| row.key == old.key && row.id == old.id);
        self.list.cursor = lineage.iter().rev().find_map(find).unwrap_or(0);
    }

    /// Unfolds the way through `keys`, and selects the last that has a row. Says whether that is the very last.
    fn go_through(&mut self, keys: &[u64]) -> bool {
        self.unfolded.extend(keys.iter().rev().skip(1));
        self.rebuild();
        let mut keys = keys.iter().rev().enumerate();
        let found = keys.find_map(|(above, key)| Some((above, self.rows.iter().position(|row| row.key == *key)?)));
        let last = self.rows.len().saturating_sub(1);
        self.list.cursor = found.map_or(self.list.cursor.min(last), |(_, number)| number);
        found.is_some_and(|(above, _)| above == 0)
    }

    /// Takes a new catalog, keeping the folds and the selection's height on the screen.
    pub fn replace(&mut self, catalog: Arc<Catalog>, keep: Option<&Address>) -> bool {
        let (height, selected) = (self.list.cursor.saturating_sub(self.list.pane.top), self.selected_keys());
        (self.outline, self.catalog) = (Outline::of(&catalog), catalog);
        let found = self.go_through(&keep.map_or(selected, |address| self.keys_of(address)));
        self.list.pane.top = self.list.cursor.saturating_sub(height);
        found
    }

    /// Unfolds the way to `address` and selects it.
    pub fn reveal(&mut self, address: &Address) {
        self.go_through(&self.keys_of(address));
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { unfolded: self.unfolded.clone(), keys: self.selected_keys(), address: self.address() }
    }

    /// Goes back to the folds of `bookmark`, and from there to `address` or to its own selection.
    pub fn return_to(&mut self, bookmark: &Bookmark, address: Option<&Address>) {
        self.unfolded.clone_from(&bookmark.unfolded);
        match address.or(bookmark.address.as_ref()) {
            Some(address) => self.reveal(address),
            None => drop(self.go_through(&bookmark.keys)),
        }
    }

    pub fn mark<'a>(&mut self, problems: impl Iterator<Item = (&'a Address, Level)>) {
        self.marks.clear();
        for (address, level) in problems {
            for (above, key) in self.keys_of(address).into_iter().rev().enumerate() {
                let (worst, own) = self.marks.entry(key).or_insert((level, false));
                *worst = if level == Level::Error { level } else { *worst };
                *own |= above == 0;
            }
        }
    }

    /// A problem further down is marked only on the folded row that hides it.
    pub fn mark_of(&self, row: Row) -> Option<Level> {
        self.marks.get(&row.key).filter(|(_, own)| *own || !row.unfolded).map(|(level, _)| *level)
    }

    /// Starts at the top, with as much unfolded as hides no long list: the headings, or the first entry and its `spec`.
    /// An entry among a repository's tests or examples is not the first while there is another.
    pub fn start_over(&mut self) {
        let few = Some(self.catalog.entries()).filter(|all| all.len() <= FEW_ENTRIES).unwrap_or_default();
        let preferred = few.chunk_by(|a, b| (a.group(), a.name()) == (b.group(), b.name())).map(|all| &all[0]);
        let first = preferred.min_by_key(|entry| copies::side_folders(entry.doc.name()));
        let spec = first.map(|entry| Address { entry: entry.id.clone(), names: vec!["spec".into()] });
        self.unfolded = spec.iter().flat_map(Address::keys).collect();
        let outer = self.outline.top.iter().filter_map(|item| match *item {
            Item::Heading(number) => Some(&self.outline.headings[number]).filter(|heading| !heading.is_aside),
            Item::Entry(_) => None,
        });
        let outer: Vec<&Heading> = outer.collect();
        if outer.len() == 1 || outer.iter().map(|heading| heading.items.len() + 1).sum::<usize>() <= FEW_ROWS {
            self.unfolded.extend(outer.iter().map(|heading| heading.key));
        }
        let key = first.map(|entry| child_key(0, &entry.id));
        self.rebuild();
        self.list.cursor = self.rows.iter().position(|row| Some(row.key) == key).unwrap_or(0);
    }

    pub fn set_unfolded(&mut self, unfolded: bool) {
        let Some(row) = self.selected() else { return };
        if if unfolded { self.unfolded.insert(row.key) } else { self.unfolded.remove(&row.key) } {
            self.refold();
        }
    }

    pub fn fold_all(&mut self) {
        self.unfolded.clear();
        self.refold();
    }

    /// Folds the selected row and all below it; on a folded row, its parent.
    pub fn fold_below(&mut self) {
        let Some(selected) = self.selected() else { return };
        let cursor = self.list.cursor;
        let top = if selected.unfolded { cursor } else { self.parent_of(cursor).unwrap_or(cursor) };
        let below = self.rows[top + 1..].iter().take_while(|row| row.depth > self.rows[top].depth);
        for row in below.chain([&self.rows[top]]) {
            self.unfolded.remove(&row.key);
        }
        self.refold();
    }

    /// Unfolds level by level, and not into a type that is already open above. Says whether it reached the end.
    pub fn unfold_below(&mut self) -> bool {
        let Some(row) = self.selected() else { return true };
        if row.is_heading {
            self.set_unfolded(true);
            return true;
        }
        let catalog = Arc::clone(&self.catalog);
        let owner = &catalog.entries()[row.owner as usize];
        let schema = owner.schema().trail_to(row.id).last().map_or(owner.schema(), |child| child.schema);
        // Each row with its schema, and its parent's place here.
        let mut queue: Vec<(Row, &Schema, Option<usize>)> = vec![(row, schema, None)];
        let mut next = 0;
        while let Some(&(row, schema, parent)) = queue.get(next).filter(|_| queue.len() < MOST_UNFOLDED) {
            let target = catalog.target(schema.innermost()).and_then(|entry| catalog.index_of(&entry.id));
            let mut above = std::iter::successors(Some(next), |&place| queue[place].2);
            let recurs = target.is_some_and(|target| above.any(|place| queue[place].0.owner as usize == target));
            if parent.is_none() || (!recurs && row.depth < DEEPEST_UNFOLDED) {
                let before = queue.len();
                fields_below(&catalog, row.owner, schema, &mut |owner, field, _| {
                    queue.push((row.child(owner, field), &field.schema, Some(next)));
                });
                self.unfolded.extend((queue.len() > before).then_some(row.key));
            }
            next += 1;
        }
        self.refold();
        next == queue.len()
    }

    pub fn go_to_sibling(&mut self, forward: bool) {
        let Some(selected) = self.selected() else { return };
        let (cursor, outer) = (self.list.cursor, |number: &usize| self.rows[*number].depth <= selected.depth);
        let found = if forward { (cursor + 1..self.rows.len()).find(outer) } else { (0..cursor).rev().find(outer) };
        self.list.cursor = found.unwrap_or(cursor);
    }
}
