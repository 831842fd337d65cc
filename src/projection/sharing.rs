//! Declares each shape once. A pod template repeats, and a recursive rule unrolled by its provider repeats enormously.

use rustc_hash::FxHashMap;

use super::graph::{Def, DefId, Graph, Kind, Type};
use crate::schema::Side;

/// An entry with more nested types than this declares a repeated shape once, and its other names as aliases.
const MOST_TYPES_SPELLED_OUT: usize = 100;
/// With more than this, a repeated shape has one name too: that of its shallowest use.
const MOST_TYPES_NAMED: usize = 2500;

/// All that a declaration shows, but for its own name and description.
#[derive(PartialEq, Eq, Hash)]
struct Signature<'g> {
    entry: usize,
    members: Vec<(&'g str, &'g str, &'g Option<String>, [bool; 3])>,
    types: Vec<Type>,
    values: Option<(&'g Type, Vec<&'g serde_json::Value>)>,
    constraints: &'g [String],
    is_union: bool,
}

pub(super) fn share(graph: &mut Graph) {
    let mut sizes: FxHashMap<usize, usize> = FxHashMap::default();
    graph.defs.iter().for_each(|def| *sizes.entry(def.entry).or_default() += 1);
    let mut shapes: Vec<usize> = (0..graph.defs.len()).collect();
    let mut known: FxHashMap<Signature<'_>, usize> = FxHashMap::default();
    // Nested types come later, so their shapes are known by the time that their parent's is asked for.
    for (index, def) in graph.defs.iter().enumerate().rev() {
        if def.parent.is_some() && sizes[&def.entry] > MOST_TYPES_SPELLED_OUT {
            shapes[index] = *known.entry(signature(def, &shapes)).or_insert(index);
        }
    }
    drop(known);
    let mut shallowest_first: Vec<usize> = (0..graph.defs.len()).collect();
    shallowest_first.sort_by_key(|&index| graph.defs[index].depth);
    let mut originals: Vec<Option<DefId>> = vec![None; graph.defs.len()];
    for index in shallowest_first {
        let original = *originals[shapes[index]].get_or_insert(DefId(index));
        let def = &mut graph.defs[index];
        def.same_as = Some(original).filter(|original| original.0 != index);
        def.merged = def.same_as.is_some() && sizes[&def.entry] > MOST_TYPES_NAMED;
    }
}

fn signature<'g>(def: &'g Def, shapes: &[usize]) -> Signature<'g> {
    let members = def.members.iter().map(|member| {
        (
            member.name.as_str(),
            member.doc.as_str(),
            &member.deprecated,
            [member.required, member.always_output, member.secret],
        )
    });
    let values = match &def.kind {
        Kind::Enum(base, values) => Some((base, values.iter().map(|one| &one.value).collect())),
        _ => None,
    };
    Signature {
        entry: def.entry,
        members: members.collect(),
        types: def.mentions(Side::Both).map(|ty| ty.with_named(&|id| DefId(shapes[id.0]))).collect(),
        values,
        constraints: &def.constraints,
        is_union: matches!(def.kind, Kind::Union(_)),
    }
}
