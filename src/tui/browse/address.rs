//! A place in the tree by its names, and the fields that stand below a node.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::doc::{Doc, NodeId};
use crate::schema::{Catalog, Entry, Field, Path, Schema, SchemaId, Selection, Step};

/// How many references in a row are followed to reach an object.
const MOST_REFERENCES: usize = 32;

/// A row by its names, which survives a reload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub entry: String,
    pub names: Vec<String>,
}

impl Address {
    pub fn new(entry: &str, path: &Path) -> Self {
        Self { entry: entry.to_owned(), names: path.names().map(str::to_owned).collect() }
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
    pub(super) fn keys(&self) -> Vec<u64> {
        let mut key = 0;
        let names = std::iter::once(&self.entry).chain(&self.names);
        let keys = names.map(|name| {
            key = child_key(key, name);
            key
        });
        keys.collect()
    }
}

pub(super) fn child_key(parent: u64, name: &str) -> u64 {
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
pub(super) fn fields_below<'c>(catalog: &'c Catalog, owner: u32, schema: &'c Schema, visit: &mut Visit<'_, 'c>) {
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
