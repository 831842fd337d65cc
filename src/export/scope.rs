//! What an export is about: a whole catalog, one entry, or one node with the way down to it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::schema::{Catalog, Entry, Schema, SchemaId, Selection, Shape};

pub(super) struct Scope<'c> {
    pub catalog: &'c Catalog,
    pub focus: Option<(&'c Entry, &'c Schema)>,
}

impl<'c> Scope<'c> {
    pub fn new(catalog: &'c Catalog, selection: Option<&Selection<'c>>) -> Self {
        Self { catalog, focus: selection.map(|selection| (&**selection.owner, selection.schema)) }
    }

    /// The entries that were asked for.
    pub fn entries(&self) -> Vec<&'c Entry> {
        match self.focus {
            Some((entry, _)) => vec![entry],
            None => self.catalog.entries().iter().map(|entry| &**entry).collect(),
        }
    }

    pub fn title(&self) -> String {
        let groups: BTreeSet<&str> =
            self.entries().into_iter().map(Entry::group).filter(|group| !group.is_empty()).collect();
        match (self.focus, groups.len()) {
            (Some((entry, _)), _) => format!("{} reference", entry.name()),
            (None, 1..=3) => format!("{} reference", Vec::from_iter(groups).join(", ")),
            (None, _) => "API reference".to_owned(),
        }
    }

    /// As `entries`, followed by all that they refer to, so that the export stands alone.
    pub fn with_references(&self) -> Vec<&'c Entry> {
        let Some((own, schema)) = self.focus else { return self.entries() };
        let mut reached = BTreeSet::new();
        let mut waiting = vec![schema];
        while let Some(schema) = waiting.pop() {
            waiting.extend(schema.children().map(|child| child.schema));
            if let Shape::Ref(id) = &schema.shape
                && let Some(index) = self.catalog.index_of(id)
                && reached.insert(index)
            {
                waiting.push(self.catalog.entries()[index].schema());
            }
        }
        let others =
            reached.into_iter().map(|index| &*self.catalog.entries()[index]).filter(|entry| entry.id != own.id);
        std::iter::once(own).chain(others).collect()
    }

    /// The first node of an entry that was asked for; in its `tree`, those before it only lead there.
    pub fn first_node(&self, entry: &Entry) -> SchemaId {
        self.focus.filter(|(own, _)| own.id == entry.id).map(|(_, schema)| schema.id).unwrap_or_default()
    }

    /// An entry's tree without the fields beside the way to the selection. Nodes keep their ids.
    pub fn tree(&self, entry: &'c Entry) -> Cow<'c, Schema> {
        let mut tree = entry.schema_once();
        let selected = self.first_node(entry);
        if selected != tree.id {
            prune(tree.to_mut(), selected);
        }
        tree
    }
}

fn prune(schema: &mut Schema, kept: SchemaId) {
    let Some(next) = schema.trail_to(kept).first().map(|child| child.schema.id) else { return };
    match &mut schema.shape {
        Shape::List(element) | Shape::Map(element) => prune(element, kept),
        Shape::Union(variants) => {
            variants.retain(|variant| variant.id == next);
            variants.iter_mut().for_each(|variant| prune(variant, kept));
        }
        Shape::Object(object) => {
            object.fields.retain(|field| field.schema.id == next);
            object.rest.take_if(|rest| rest.id != next);
            let inner = object.fields.iter_mut().map(|field| &mut field.schema).chain(object.rest.as_deref_mut());
            inner.for_each(|inner| prune(inner, kept));
        }
        _ => {}
    }
}
