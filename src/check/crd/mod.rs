//! A CRD or an XRD, as the server judges it on create.

mod conversion;
mod defaults;
mod keywords;
mod names;
mod regrets;
mod shapes;
mod structure;
mod versions;
pub mod xrd;

use rayon::prelude::*;
use serde_json::Value;

use super::cursor::Cursor;
use super::decode::Unknown;
use super::finding::Findings;
use super::metadata::{self, Owner};
use super::release::{Feature, Release};
use super::value::{PRESERVE, Server};
use super::{cel, size};

const API_VERSION: &str = "apiextensions.k8s.io/v1";

/// One walk over a CRD, which needs nothing from the others and so can run beside them.
type Pass = fn(&Cursor, Release, &mut Findings);

pub fn check(crd: &Cursor, release: Release, findings: &mut Findings) {
    if crd.text("apiVersion") != API_VERSION {
        let (message, hint) = match crd.text("apiVersion") {
            "apiextensions.k8s.io/v1beta1" => (
                "servers since Kubernetes 1.22 refuse a v1beta1 CRD",
                "move it to v1; `schemaview rules crd-api-version` says what changes".to_owned(),
            ),
            _ => ("this is not the API version of a CRD", format!("write `apiVersion: {API_VERSION}`")),
        };
        findings.error("crd-api-version", &crd.at("apiVersion"), message).hint(hint);
        // By the rules of v1, nearly all of an older CRD would be wrong.
        if crd.text("apiVersion").ends_with("/v1beta1") {
            return;
        }
    }
    let passes: [Pass; 5] = [
        |crd, release, findings| schemas(crd).for_each(|(_, root)| cel::check(&root, release, findings)),
        |crd, _, findings| settings(crd, findings),
        structures,
        values,
        |crd, _, findings| shapes::CRD.decode(crd, Unknown::Refused, findings),
    ];
    let value = crd.value;
    let run = |pass: Pass| {
        let mut found = Findings::default();
        pass(&Cursor::new(value), release, &mut found);
        found.0
    };
    findings.0.extend(passes.into_par_iter().flat_map_iter(run).collect::<Vec<_>>());
}

/// The versions that have a schema, each with it.
fn schemas<'v>(crd: &Cursor<'v>) -> impl Iterator<Item = (Cursor<'v>, Cursor<'v>)> {
    let with_root = |version: Cursor<'v>| (version.clone(), version.at("schema").at("openAPIV3Schema"));
    crd.at("spec").at("versions").items().map(with_root).filter(|(_, root)| root.value.is_object())
}

/// Everything outside the schemas.
fn settings(crd: &Cursor, findings: &mut Findings) {
    metadata::check(&crd.at("metadata"), Owner::Custom { namespaced: false }, findings);
    size::check(crd, || unstored_size(crd), findings);
    let spec = crd.at("spec");
    if !spec.value.is_object() {
        findings.required(&spec);
        return;
    }
    names::check(crd, findings);
    if findings.required(&spec.at("scope")).is_some() {
        findings.one_of("scope", &spec.at("scope"), &["Namespaced", "Cluster"]);
    }
    if spec.flag("preserveUnknownFields") {
        findings
            .error(
                "preserve-unknown-fields",
                &spec.at("preserveUnknownFields"),
                "a new CRD cannot keep unknown fields this way",
            )
            .hint(format!("remove it, and set `{PRESERVE}: true` on the objects that need it"));
    }
    if let Some(conversion) = spec.get("conversion") {
        conversion::check(&conversion, findings);
    }
    versions::one_is_stored(&spec.at("versions"), "storage", findings);
    for version in spec.at("versions").items() {
        versions::deprecation(&version, findings);
        versions::columns(&version, findings);
        if let Some(scale) = version.at("subresources").get("scale") {
            versions::scale(&scale, findings);
        }
        let root = version.at("schema").at("openAPIV3Schema");
        if root.value.is_null() {
            findings.missing(&root).hint("give each version a schema under `schema.openAPIV3Schema`");
        }
    }
}

/// The server drops `status`, and stores a schema that all versions share only once.
fn unstored_size(crd: &Cursor) -> usize {
    let all: Vec<&Value> = schemas(crd).map(|(_, root)| root.value).collect();
    let is_shared = all.iter().all(|root| are_alike(root, all[0]));
    let copies = all.iter().skip(1).filter(|_| is_shared).map(|root| size::json_size(root));
    size::json_size(crd.at("status").value) + copies.sum::<usize>()
}

fn structures(crd: &Cursor, release: Release, findings: &mut Findings) {
    let all: Vec<_> = schemas(crd).collect();
    let has_status = |version: &Cursor| version.at("subresources").has("status");
    let mut found = Findings::default();
    for (version, root) in &all {
        structure::check_root(root, has_status(version), &mut found);
        if release.has(Feature::SelectableFields) {
            versions::selectable_fields(version, root.value, findings);
        } else if let Some(fields) = version.get("selectableFields") {
            findings
                .warning("ignored-keyword", &fields, format!("Kubernetes {release} drops `selectableFields`"))
                .on_key()
                .hint(format!("it takes effect from {}", Feature::SelectableFields.since()));
        }
        versions::undeclared_paths(version, root.value, findings);
    }
    // Where the server takes all schemas for the same, it judges only the first.
    if found.has_errors() && all.len() > 1 && all.iter().all(|(_, root)| are_alike(root.value, all[0].1.value)) {
        let mut of_first = Findings::default();
        structure::check_root(&all[0].1, all.iter().any(|(version, _)| has_status(version)), &mut of_first);
        if !of_first.has_errors() {
            return;
        }
    }
    findings.0.extend(found.0);
}

/// Equal, if an empty list or map of keywords counts as none.
fn are_alike(one: &Value, other: &Value) -> bool {
    let (Value::Object(ours), Value::Object(theirs)) = (one, other) else { return one == other };
    ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))).all(|key| {
        let (one, other) = (&one[key], &other[key]);
        let is_collection = ["definitions", "dependencies", "patternProperties", "properties"].contains(&key.as_str());
        let is_empty = |value: &Value| Cursor::new(value).is_empty() && (is_collection || !value.is_object());
        (key != "default" && is_empty(one) && is_empty(other)) || are_alike(one, other)
    })
}

fn values(crd: &Cursor, release: Release, findings: &mut Findings) {
    let server = Server::new(release);
    for (_, root) in schemas(crd) {
        defaults::check(&root, &server, findings);
        regrets::check(&root, &server, findings);
    }
}
