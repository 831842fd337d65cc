//! CustomResourceDefinitions, v1 and v1beta1, and Crossplane's CompositeResourceDefinitions.

use std::borrow::Cow;
use std::sync::Arc;

use super::crossplane::Generated;
use super::json_schema;
use crate::doc::{Doc, Kind, Node};
use crate::error::Result;
use crate::schema::{Entry, EntryKind, Format, Kube, Object, Schema, Shape, Side};

const CRD: &str = "CustomResourceDefinition";
const XRD: &str = "CompositeResourceDefinition";

/// The objects of a document: itself, or what its lists hold.
pub fn objects(root: Node<'_>) -> Vec<Node<'_>> {
    match [Some(root), root.get("items")].into_iter().flatten().find(|node| node.kind() == Kind::List) {
        Some(list) => list.items().flat_map(objects).collect(),
        None => vec![root],
    }
}

/// A Kustomize patch has the kind of a definition but names neither group nor kind. The API's own lists leave `kind` out.
pub(super) fn recognises(object: Node<'_>) -> bool {
    let has = |name: &str| object.get_in(&["spec", name]).is_some();
    match object.get_str("kind").as_deref() {
        Some(CRD | XRD) => has("group") || has("names"),
        Some(_) => intended_kind(object).is_some(),
        None => has("group") && has("names"),
    }
}

/// The kind that a definition should have, if it has another.
pub fn intended_kind(object: Node<'_>) -> Option<&'static str> {
    const MOST_SLIPS: usize = 3;
    let written = object.get_str("kind").filter(|kind| ![CRD, XRD].contains(&&**kind))?.to_lowercase();
    object.get("spec").filter(|spec| spec.get("group").or(spec.get("names")).is_some())?;
    if object.get_str("apiVersion").is_some_and(|version| version.starts_with("apiextensions.k8s.io/")) {
        return Some(CRD);
    }
    [CRD, XRD].into_iter().find(|kind| {
        written.len().abs_diff(kind.len()) <= MOST_SLIPS
            && strsim::osa_distance(&written, &kind.to_lowercase()) <= MOST_SLIPS
    })
}

pub(super) fn entries(doc: &Arc<Doc>, definition: Node<'_>) -> Result<Vec<Entry>> {
    if let Some((intended, kind)) = intended_kind(definition).zip(definition.get("kind")) {
        let cause = format!("`{}` is not the kind of a definition", kind.text().unwrap_or_default());
        return Err(kind.error(cause).hint(format!("Write `kind: {intended}`.")));
    }
    let spec = definition.get("spec").unwrap_or(definition);
    let format = match (definition.get_str("kind").as_deref(), definition.get_str("apiVersion")) {
        (Some(XRD), _) => Format::Xrd,
        (_, Some(api_version)) if api_version.ends_with("/v1beta1") => Format::CrdV1beta1,
        _ => Format::Crd,
    };
    let mut versions: Vec<Node<'_>> = spec.get("versions").into_iter().flat_map(Node::items).collect();
    if versions.is_empty() {
        needed(spec, "version", "spec.versions")?;
        versions.push(spec);
    }
    let claim = spec.get("claimNames").filter(|names| format == Format::Xrd && !names.is_null());
    let mut entries = Vec::new();
    for names in [spec.get("names").unwrap_or(spec)].into_iter().chain(claim) {
        let is_claim = claim.is_some_and(|claim| claim.id() == names.id());
        let generate = if is_claim { Generated::claim } else { Generated::composite };
        let generated = (format == Format::Xrd).then(|| generate(definition));
        for &version in &versions {
            let mut kube = kube(definition, spec, names, version)?;
            if let Some(generated) = &generated {
                kube.storage = version.flag("referenceable");
                kube.status_subresource = true;
                kube.scope = Some(if generated.is_namespaced() { "Namespaced" } else { "Cluster" }.to_owned());
            }
            let entry_with = |generated| {
                let mut entry = version_entry(doc, kube.entry_id(), format, spec, version, generated);
                (entry.kube, entry.definition) = (Some(kube.clone()), definition.id());
                entry
            };
            let mut entry = entry_with(generated.clone());
            entry.declared = generated.is_some().then(|| Arc::new(entry_with(None)));
            entries.push(entry);
        }
    }
    Ok(entries)
}

fn needed(parent: Node<'_>, key: &str, path: &str) -> Result<String> {
    let text = parent.get(key).filter(|node| !node.is_null()).and_then(Node::text).filter(|text| !text.is_empty());
    text.map(Cow::into_owned).ok_or_else(|| {
        parent
            .error(format!("the definition has no `{path}`"))
            .hint("Add it; `schemaview check` lists all that is wrong.")
    })
}

/// For a v1beta1 definition with a single `version`, `version` is the spec itself.
fn kube(definition: Node<'_>, spec: Node<'_>, names: Node<'_>, version: Node<'_>) -> Result<Kube> {
    let is_only = version.id() == spec.id();
    let text = |parent: Node<'_>, keys: &[&str]| parent.get_in(keys)?.as_str().map(Cow::into_owned);
    let strings = |parent: Node<'_>, keys: &[&str]| parent.get_in(keys).map(Node::strings).unwrap_or_default();
    Ok(Kube {
        group: needed(spec, "group", "spec.group")?,
        version: needed(version, if is_only { "version" } else { "name" }, "spec.versions[].name")?,
        kind: needed(names, "kind", "spec.names.kind")?,
        plural: text(names, &["plural"]),
        singular: text(names, &["singular"]),
        short_names: strings(names, &["shortNames"]),
        scope: text(spec, &["scope"]),
        served: is_only || version.flag("served"),
        storage: is_only || version.flag("storage"),
        stored_versions: strings(definition, &["status", "storedVersions"]),
        status_subresource: [version, spec]
            .iter()
            .any(|parent| parent.get_in(&["subresources", "status"]).is_some_and(|status| !status.is_null())),
        conversion: text(spec, &["conversion", "strategy"]),
        definition: super::definition::read(definition, spec, names, version),
    })
}

fn version_entry(
    doc: &Arc<Doc>,
    id: String,
    format: Format,
    spec: Node<'_>,
    version: Node<'_>,
    generated: Option<Generated>,
) -> Entry {
    let written = [version.get_in(&["schema", "openAPIV3Schema"]), spec.get_in(&["validation", "openAPIV3Schema"])];
    let written = written.into_iter().flatten().find(|schema| schema.kind() == Kind::Map);
    let has_schema = written.is_some();
    let deprecated =
        version.flag("deprecated").then(|| version.get_str("deprecationWarning").unwrap_or_default().into_owned());
    Entry::new(id, EntryKind::Resource, format, doc, written.unwrap_or(version).id(), move |node| {
        let mut schema = match &generated {
            _ if !has_schema => Schema::new(node.id(), Shape::Any),
            Some(generated) => generated.lower(node),
            None => json_schema::lower(node, &|reference| Shape::External(reference.to_owned())),
        };
        if matches!(schema.shape, Shape::Any) {
            (schema.shape, schema.preserves_unknown) = (Shape::Object(Object::default()), true);
        }
        if deprecated.is_some() {
            schema.facts_mut().deprecated.clone_from(&deprecated);
        }
        mark_status(&mut schema);
        schema
    })
}

/// A controller writes `status`; a person who must write it too is still giving an input.
pub(super) fn mark_status(root: &mut Schema) {
    if let Shape::Object(object) = &mut root.shape {
        for field in object.fields.iter_mut().filter(|field| field.name == "status" && !field.required) {
            field.side = Side::Output;
        }
    }
}
