//! The rows of the tree: which are unfolded, and which one is selected.
//!
//! A row is an entry or a field. Lists, maps and references have no row of their own: the fields inside them stand
//! directly below the field that holds them.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::doc::{Doc, NodeId};
use crate::rules::Level;
use crate::schema::{Catalog, Entry, Field, Path, Schema, SchemaId, Selection, Step};
use crate::tui::paint::pane::List;

/// References can make a tree endless, so unfolding in bulk stops after this many rows.
const MOST_UNFOLDED: usize = 50_000;
const FEW_ENTRIES: usize = 30;
const DEEPEST_UNFOLDED: u16 = 64;
/// How many references in a row are followed to reach an object.
const MOST_REFERENCES: usize = 32;

/// A row by its names, which survives a reload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub entry: String,
    pub names: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// A hash of the address.
    key: u64,
    pub depth: u16,
    /// The entry that declares it, by its place in the catalog.
    owner: u32,
    id: SchemaId,
    pub unfolded: bool,
}

#[derive(Default)]
pub struct Tree {
    pub catalog: Arc<Catalog>,
    pub rows: Vec<Row>,
    pub list: List,
    unfolded: FxHashSet<u64>,
    /// The worst problem at or below a row, and whether there is one at the row itself.
    marks: FxHashMap<u64, (Level, bool)>,
}

/// The folds and the selection, to come back to.
pub struct Bookmark {
    unfolded: FxHashSet<u64>,
    pub address: Option<Address>,
}

impl Address {
    pub fn new(entry: &str, path: &Path) -> Self {
        let name = |step: &Step| if let Step::Field(name) = step { Some(name.clone()) } else { None };
        Self { entry: entry.to_owned(), names: path.0.iter().filter_map(name).collect() }
    }

    /// The field of `entry` that holds the node `id`.
    pub fn of_node(entry: &Entry, id: SchemaId) -> Self {
        let names = entry.schema().trail_to(id).into_iter().filter_map(|child| Some(child.field?.name.clone()));
        Self { entry: entry.id.clone(), names: names.collect() }
    }

    /// The innermost field that is written around `offset`, or failing that, an entry whose definition is.
    pub fn in_file(catalog: &Catalog, doc: &Arc<Doc>, offset: usize) -> Option<Self> {
        let around = |part: fn(&Entry) -> NodeId| {
            let mut here = catalog.entries().iter().filter(|entry| Arc::ptr_eq(&entry.doc, doc));
            here.find(|entry| doc.node(part(entry)).span_with_key().contains(&offset))
        };
        let entry = around(|entry| entry.origin).or_else(|| around(|entry| entry.definition))?;
        let mut schema = entry.schema();
        while let Some(child) = schema.children().find(|child| entry.span_of(child.schema).contains(&offset)) {
            schema = child.schema;
        }
        Some(Self::of_node(entry, schema.id))
    }

    /// The keys of the rows from the entry down to this one.
    fn keys(&self) -> Vec<u64> {
        let mut key = 0;
        let names = std::iter::once(&self.entry).chain(&self.names);
        let keys = names.map(|name| {
            key = child_key(key, name);
            key
        });
        keys.collect()
    }
}

fn child_key(parent: u64, name: &str) -> u64 {
    FxBuildHasher.hash_one((parent, name))
}

/// The search for the fields that stand directly below a row.
struct Descent<'c> {
    catalog: &'c Catalog,
    steps: Vec<Step<&'c str>>,
    followed: Vec<u32>,
}

type Visit<'v, 'c> = dyn FnMut(u32, &'c Field, &[Step<&'c str>]) + 'v;

impl<'c> Descent<'c> {
    fn run(&mut self, owner: u32, schema: &'c Schema, visit: &mut Visit<'_, 'c>) {
        let target = self.catalog.target(schema).and_then(|entry| Some((self.catalog.index_of(&entry.id)?, entry)));
        if let Some((index, entry)) = target
            && self.followed.len() < MOST_REFERENCES
            && !self.followed.contains(&(index as u32))
        {
            self.followed.push(index as u32);
            self.run(index as u32, entry.schema(), visit);
        }
        for child in schema.children() {
            if let Some(field) = child.field {
                visit(owner, field, &self.steps);
            } else {
                let depth = self.steps.len();
                self.steps.extend(child.step);
                self.run(owner, child.schema, visit);
                self.steps.truncate(depth);
            }
        }
    }
}

/// Visits each field below `schema` with its owner, and with the `[]` and `{}` that lead to it.
fn fields_below<'c>(catalog: &'c Catalog, owner: u32, schema: &'c Schema, visit: &mut Visit<'_, 'c>) {
    Descent { catalog, steps: Vec::new(), followed: Vec::new() }.run(owner, schema, visit);
}

/// What `address` leads to, or as much of it as there is.
pub fn select<'c>(catalog: &'c Catalog, address: &Address) -> Option<Selection<'c>> {
    let mut owner = catalog.index_of(&address.entry)? as u32;
    let mut selection = Selection::root(&catalog.entries()[owner as usize]);
    for name in &address.names {
        let mut found = None;
        fields_below(catalog, owner, selection.schema, &mut |owner, field, steps| {
            if found.is_none() && field.name == *name {
                found = Some((owner, field, steps.to_vec()));
            }
        });
        let Some((declarer, field, steps)) = found else { break };
        owner = declarer;
        selection.path.0.extend(steps.into_iter().chain([Step::Field(name.as_str())]).map(Step::into_owned));
        (selection.owner, selection.field, selection.schema) =
            (&catalog.entries()[owner as usize], Some(field), &field.schema);
    }
    Some(selection)
}

/// Adds `row` and whatever is unfolded below it.
fn add_rows(catalog: &Catalog, unfolded: &FxHashSet<u64>, rows: &mut Vec<Row>, row: Row, schema: &Schema) {
    let number = rows.len();
    rows.push(row);
    if unfolded.contains(&row.key) {
        fields_below(catalog, row.owner, schema, &mut |owner, field, _| {
            add_rows(catalog, unfolded, rows, row.child(owner, field), &field.schema);
        });
        rows[number].unfolded = rows.len() > number + 1;
    }
}

impl Row {
    fn child(self, owner: u32, field: &Field) -> Self {
        let (key, depth) = (child_key(self.key, &field.name), self.depth.saturating_add(1));
        Self { key, depth, owner, id: field.schema.id, unfolded: false }
    }
}

impl Tree {
    pub fn selected(&self) -> Option<Row> {
        self.rows.get(self.list.cursor).copied()
    }

    pub fn owner(&self, row: Row) -> &Arc<Entry> {
        &self.catalog.entries()[row.owner as usize]
    }

    /// `None` for an entry's row.
    pub fn field(&self, row: Row) -> Option<&Field> {
        (row.depth > 0).then(|| self.owner(row).schema().trail_to(row.id).last()?.field)?
    }

    /// The entry, by its place in the catalog, and the node that the selected row stands for.
    pub fn selected_node(&self) -> Option<(usize, SchemaId)> {
        self.selected().map(|row| (row.owner as usize, row.id))
    }

    pub fn has_fields(&self, row: Row) -> bool {
        // An entry is not lowered just to draw its arrow.
        let Some(field) = self.field(row) else { return row.unfolded || !self.unfolded.contains(&row.key) };
        let mut any = false;
        fields_below(&self.catalog, row.owner, &field.schema, &mut |_, _, _| any = true);
        any
    }

    pub fn parent_of(&self, number: usize) -> Option<usize> {
        let depth = self.rows.get(number)?.depth;
        (depth > 0).then(|| self.rows[..number].iter().rposition(|row| row.depth < depth))?
    }

    /// The rows from the selected one's entry down to itself.
    fn lineage(&self) -> Vec<Row> {
        let numbers = std::iter::successors(self.selected().map(|_| self.list.cursor), |&row| self.parent_of(row));
        let mut rows: Vec<Row> = numbers.map(|number| self.rows[number]).collect();
        rows.reverse();
        rows
    }

    pub fn address(&self) -> Option<Address> {
        let lineage = self.lineage();
        let names = lineage.iter().filter_map(|&row| Some(self.field(row)?.name.clone())).collect();
        Some(Address { entry: self.owner(*lineage.first()?).id.clone(), names })
    }

    pub fn selection(&self) -> Option<Selection<'_>> {
        let row = self.selected()?;
        let selection = select(&self.catalog, &self.address()?)?;
        // Two rows can share a name: an input and an output, or fields of two variants.
        Some(match self.field(row) {
            Some(field) => Selection { owner: self.owner(row), field: Some(field), schema: &field.schema, ..selection },
            None => selection,
        })
    }

    fn rebuild(&mut self) {
        self.rows.clear();
        for (owner, entry) in self.catalog.entries().iter().enumerate() {
            let key = child_key(0, &entry.id);
            let row = Row { key, depth: 0, owner: owner as u32, id: SchemaId::default(), unfolded: false };
            if self.unfolded.contains(&key) {
                add_rows(&self.catalog, &self.unfolded, &mut self.rows, row, entry.schema());
            } else {
                self.rows.push(row);
            }
        }
    }

    /// Rebuilds the rows after a change of folds, and stays on the selected one or the nearest above it.
    fn refold(&mut self) {
        let lineage = self.lineage();
        self.rebuild();
        let find = |old: &Row| self.rows.iter().position(|row| row.key == old.key && row.id == old.id);
        self.list.cursor = lineage.iter().rev().find_map(find).unwrap_or(0);
    }

    /// Selects `address`, or the nearest row above it. Says whether it is there itself.
    fn go_near(&mut self, address: &Address) -> bool {
        let mut keys = address.keys().into_iter().rev().enumerate();
        let found = keys.find_map(|(above, key)| Some((above, self.rows.iter().position(|row| row.key == key)?)));
        let last = self.rows.len().saturating_sub(1);
        self.list.cursor = found.map_or(self.list.cursor.min(last), |(_, number)| number);
        found.is_some_and(|(above, _)| above == 0)
    }

    /// Takes a new catalog, keeping the folds and the selection's height on the screen.
    pub fn replace(&mut self, catalog: Arc<Catalog>, keep: Option<&Address>) -> bool {
        let height = self.list.cursor.saturating_sub(self.list.pane.top);
        self.catalog = catalog;
        self.rebuild();
        let found = keep.is_some_and(|address| self.go_near(address));
        self.list.pane.top = self.list.cursor.saturating_sub(height);
        found
    }

    /// Unfolds the way to `address` and selects it.
    pub fn reveal(&mut self, address: &Address) {
        self.unfolded.extend(address.keys().into_iter().take(address.names.len()));
        self.rebuild();
        self.go_near(address);
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { unfolded: self.unfolded.clone(), address: self.address() }
    }

    /// Goes back to the folds of `bookmark`, and from there to `address` or to its own selection.
    pub fn return_to(&mut self, bookmark: &Bookmark, address: Option<&Address>) {
        self.unfolded.clone_from(&bookmark.unfolded);
        match address.or(bookmark.address.as_ref()) {
            Some(address) => self.reveal(address),
            None => self.rebuild(),
        }
    }

    pub fn mark<'a>(&mut self, problems: impl Iterator<Item = (&'a Address, Level)>) {
        self.marks.clear();
        for (address, level) in problems {
            for (above, key) in address.keys().into_iter().rev().enumerate() {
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

    /// Starts at the top, with the first entry and its `spec` unfolded unless that would hide a long list of them.
    pub fn start_over(&mut self) {
        let first = self.catalog.entries().first().filter(|_| self.catalog.entries().len() <= FEW_ENTRIES);
        let spec = first.map(|entry| Address { entry: entry.id.clone(), names: vec!["spec".into()] });
        self.unfolded = spec.iter().flat_map(Address::keys).collect();
        self.rebuild();
        self.list.cursor = 0;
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
