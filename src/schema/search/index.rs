//! Every field of a catalog as a parent and a name.
//!
//! The fields of a named type are repeated below each field that refers to it, so that a path through references is
//! found like any other. That goes level by level and within a budget; what lies beyond is found under its type.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::letters_of;
use crate::schema::{Catalog, Entry, EntryKind, Format, Schema, Shape};

const FEW_BYTES_FOR_A_FIELD: usize = 64;
/// Types that share types can spell out to more paths than any machine holds. A Deployment has some 1,400.
const MOST_REPEATED_IN_AN_ENTRY: usize = 20_000;
const MOST_REPEATED: usize = 500_000;
const MOST_REFERENCES_IN_A_PATH: usize = 32;

pub struct Index {
    pub(super) catalog: Arc<Catalog>,
    /// Parents before their children.
    pub(super) nodes: Vec<Node>,
    /// How many nodes stand where they are declared. The repeated ones follow.
    pub(super) declared: usize,
    /// One for each entry.
    pub(super) roots: Vec<Root>,
    pub(super) names: Strings,
    /// Each name as it is compared.
    pub(super) letters: Vec<String>,
    pub(super) descriptions: Strings,
}

type Strings = IndexSet<Box<str>, FxBuildHasher>;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub entry: u32,
    /// Meaningless at depth 0.
    pub parent: u32,
    pub name: u32,
    pub description: u32,
    pub depth: u16,
}

pub(super) struct Root {
    /// The letters of what people call it.
    pub names: Vec<String>,
    pub is_aside: bool,
    nodes: Range<usize>,
    references: Range<usize>,
}

#[derive(Clone, Copy)]
struct Reference {
    node: usize,
    target: usize,
    /// The reference, among those followed, that led to this one.
    through: Option<usize>,
}

/// Whether it only wraps a list of another kind, as `PodList` does.
pub fn is_list_kind(catalog: &Catalog, entry: &Entry) -> bool {
    matches!((entry.format, entry.kind), (Format::OpenApi | Format::Pulumi, EntryKind::Resource))
        && entry.id.strip_suffix("List").is_some_and(|item| catalog.get(item).is_some())
        && entry.doc.node(entry.origin).get_in(&["properties", "items"]).is_some()
}

/// A kind's short names and its initials, as in `pvc`; any other name without its provider.
fn other_names(entry: &Entry) -> Vec<String> {
    let Some(kube) = &entry.kube else {
        return Vec::from_iter(entry.name().strip_prefix(entry.group()).map(letters_of));
    };
    let initials = Some(kube.kind.replace(|letter: char| !letter.is_uppercase(), "")).filter(|it| it.len() > 1);
    kube.short_names.iter().chain(&initials).map(|name| letters_of(name)).collect()
}

fn intern(strings: &mut Strings, text: &str) -> u32 {
    strings.get_index_of(text).unwrap_or_else(|| strings.insert_full(text.into()).0) as u32
}

impl Index {
    pub fn new(catalog: &Arc<Catalog>) -> Self {
        let (roots, names, letters, descriptions) = Default::default();
        // Growing would hold the nodes twice, and room that is never used costs nothing.
        let written: usize = catalog.entries().iter().map(|entry| entry.doc.node(entry.origin).span().len()).sum();
        let nodes = Vec::with_capacity(written / FEW_BYTES_FOR_A_FIELD);
        let mut index = Self { catalog: Arc::clone(catalog), nodes, declared: 0, roots, names, letters, descriptions };
        let mut references = Vec::new();
        for (number, entry) in catalog.entries().iter().enumerate() {
            let (first_node, first_reference) = (index.nodes.len(), references.len());
            let root = Node { entry: number as u32, parent: 0, name: 0, description: 0, depth: 0 };
            index.add(root, &entry.id, &entry.schema_once(), &mut references);
            index.roots.push(Root {
                names: [vec![letters_of(entry.name())], other_names(entry)].concat(),
                is_aside: entry.kind == EntryKind::Type || is_list_kind(catalog, entry),
                nodes: first_node..index.nodes.len(),
                references: first_reference..references.len(),
            });
        }
        index.declared = index.nodes.len();
        index.follow(&references);
        index.letters = index.names.iter().map(|name| letters_of(name)).collect();
        for (root, entry) in index.roots.iter().zip(catalog.entries()).filter(|(_, entry)| entry.kube.is_some()) {
            let letters = &mut index.letters[index.nodes[root.nodes.start].name as usize];
            *letters = format!("{} {letters}", other_names(entry).join(" "));
        }
        index
    }

    fn add(&mut self, node: Node, name: &str, schema: &Schema, references: &mut Vec<Reference>) {
        let description = schema.description.as_ref().or(schema.innermost().description.as_ref());
        let description = intern(&mut self.descriptions, description.map_or("", String::as_str));
        self.nodes.push(Node { name: intern(&mut self.names, name), description, ..node });
        self.add_fields(
            Node { parent: self.nodes.len() as u32 - 1, depth: node.depth + 1, ..node },
            schema,
            references,
        );
    }

    fn add_fields(&mut self, place: Node, schema: &Schema, references: &mut Vec<Reference>) {
        if let Shape::Ref(id) = &schema.shape {
            let reference = |target| Reference { node: place.parent as usize, target, through: None };
            references.extend(self.catalog.index_of(id).map(reference));
        }
        for child in schema.children() {
            match child.field {
                Some(field) => self.add(place, &field.name, child.schema, references),
                None => self.add_fields(place, child.schema, references),
            }
        }
    }

    /// Repeats the fields of each reference's target below it, but not inside that same target.
    fn follow(&mut self, declared: &[Reference]) {
        let usual = self.roots.iter().filter(|root| !root.is_aside);
        let mut queue: Vec<Reference> = usual.flat_map(|root| &declared[root.references.clone()]).copied().collect();
        let (mut spent, mut spent_in_all, mut next) = (vec![0; self.roots.len()], 0, 0);
        while let Some(&Reference { node: holder, target, through }) = queue.get(next) {
            next += 1;
            let (Node { entry, depth, .. }, root) = (self.nodes[holder], &self.roots[target]);
            let cost = root.nodes.len() + root.references.len();
            let above = || std::iter::successors(through, |&place| queue[place].through);
            if spent[entry as usize] + cost > MOST_REPEATED_IN_AN_ENTRY
                || spent_in_all + cost > MOST_REPEATED
                || target == entry as usize
                || above().any(|place| queue[place].target == target)
                || above().count() >= MOST_REFERENCES_IN_A_PATH
            {
                continue;
            }
            spent[entry as usize] += cost;
            spent_in_all += cost;
            let (first, end) = (root.nodes.start, self.nodes.len());
            let moved = |number: usize| if number == first { holder } else { end + number - first - 1 };
            for number in first + 1..root.nodes.end {
                let node = self.nodes[number];
                let parent = moved(node.parent as usize) as u32;
                self.nodes.push(Node { entry, parent, depth: depth + node.depth, ..node });
            }
            let inner = declared[root.references.clone()].iter();
            queue.extend(inner.map(|one| Reference { node: moved(one.node), through: Some(next - 1), ..*one }));
        }
    }
}
