//! Kubernetes OpenAPI documents, v2 and v3.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{crd, json_schema};
use crate::doc::{Doc, Node};
use crate::error::Result;
use crate::schema::{Entry, EntryKind, Format, Kube, Shape};

const KINDS: &str = "x-kubernetes-group-version-kind";

fn definitions(root: Node<'_>) -> Option<Node<'_>> {
    root.get("definitions").or_else(|| root.get_in(&["components", "schemas"]))
}

pub(super) fn recognises(root: Node<'_>) -> bool {
    root.get("swagger").or_else(|| root.get("openapi")).is_some() && definitions(root).is_some()
}

/// A definition of exactly one kind is a resource. The rest, also `DeleteOptions` with its many, are named types.
pub(super) fn entries(doc: &Arc<Doc>, root: Node<'_>) -> Result<Vec<Entry>> {
    let definitions = definitions(root).map(Node::members).unwrap_or_default();
    let mut served = served_kinds(root);
    let mut ids = FxHashMap::default();
    let mut kinds = Vec::new();
    for definition in &definitions {
        let kube = match definition.value.get(KINDS).map(|kinds| kinds.items().collect::<Vec<_>>()).as_deref() {
            Some(&[only]) => kind(only).map(|kube| served.remove(&kube.entry_id()).unwrap_or(kube)),
            _ => None,
        };
        ids.insert(
            definition.name.to_string(),
            kube.as_ref().map_or_else(|| format!("type:{}", definition.name), Kube::entry_id),
        );
        kinds.push(kube);
    }
    let ids = Arc::new(ids);
    let entries = definitions.iter().zip(kinds).map(|(definition, kube)| {
        let (id, ids, is_resource) = (ids[&*definition.name].clone(), Arc::clone(&ids), kube.is_some());
        let kind = if is_resource { EntryKind::Resource } else { EntryKind::Type };
        let mut entry = Entry::new(id, kind, Format::OpenApi, doc, definition.value.id(), move |node| {
            let mut schema = json_schema::lower(node, &|reference| target(&ids, reference));
            if is_resource {
                crd::mark_status(&mut schema);
            }
            schema
        });
        entry.kube = kube;
        entry
    });
    Ok(entries.collect())
}

fn target(ids: &FxHashMap<String, String>, reference: &str) -> Shape {
    match ["#/definitions/", "#/components/schemas/"]
        .iter()
        .find_map(|prefix| json_schema::pointed_name(reference, prefix))
    {
        Some(name) => Shape::Ref(ids.get(&name).cloned().unwrap_or_else(|| format!("type:{name}"))),
        None => Shape::External(reference.to_owned()),
    }
}

fn kind(node: Node<'_>) -> Option<Kube> {
    let text = |name: &str| node.get_str(name).map(Cow::into_owned);
    let (group, version, kind) = (text("group").unwrap_or_default(), text("version")?, text("kind")?);
    Some(Kube { group, version, kind, served: true, ..Kube::default() })
}

/// The plural and the scope of a kind are only in the paths that serve it.
fn served_kinds(root: Node<'_>) -> FxHashMap<String, Kube> {
    let mut served: FxHashMap<String, Kube> = FxHashMap::default();
    for path in root.get("paths").into_iter().flat_map(Node::written_members) {
        let Some((collection, subresource)) = path.name.split_once("/{name}") else { continue };
        let Some(kube) = path.value.get_in(&["get", KINDS]).and_then(kind) else { continue };
        match subresource {
            "" if !collection.contains("/watch/") => {
                let kube = served.entry(kube.entry_id()).or_insert(kube);
                kube.plural = collection.rsplit('/').next().map(str::to_owned);
                kube.scope = Some(if collection.contains("{namespace}") { "Namespaced" } else { "Cluster" }.to_owned());
            }
            "/status" => served.entry(kube.entry_id()).or_insert(kube).status_subresource = true,
            _ => {}
        }
    }
    served
}
