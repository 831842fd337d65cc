//! An XRD, and the CRDs that Crossplane makes of it.

use serde_json::{Value, json};

use super::{conversion, names, shapes, versions};
use crate::check::cursor::Cursor;
use crate::check::decode::Unknown;
use crate::check::finding::Findings;
use crate::check::metadata::{self, Owner};
use crate::check::release::Release;
use crate::check::{cel, size};
use crate::doc::Node;
use crate::formats::crossplane::{self, Generated};

const RULE: &str = "xrd-setting";
const V1: &str = "apiextensions.crossplane.io/v1";
const V2: &str = "apiextensions.crossplane.io/v2";

/// `xrd` is the value of `node`.
pub fn check(node: Node, xrd: &Cursor, release: Release, findings: &mut Findings) {
    shapes::XRD.decode(xrd, Unknown::Refused, findings);
    metadata::check(&xrd.at("metadata"), Owner::Custom { namespaced: false }, findings);
    size::check(xrd, || 0, findings);
    names::check(xrd, findings);
    let (spec, composite) = (xrd.at("spec"), Generated::composite(node));
    settings(xrd, composite.is_legacy(), findings);
    versions::one_is_stored(&spec.at("versions"), "referenceable", findings);
    spec.at("versions").items().for_each(|each| version(&each, findings));

    let claim = spec.has("claimNames").then(|| Generated::claim(node));
    for kind in [composite].into_iter().chain(claim) {
        // What is written keeps its path in the CRD, so findings on the CRD lead to the XRD's lines.
        let versions: Value = spec.at("versions").items().map(|version| generated(&kind, &version)).collect();
        let crd = json!({"spec": {"versions": versions}});
        let crd = Cursor::new(&crd);
        super::structures(&crd, release, findings);
        super::values(&crd, release, findings);
        super::schemas(&crd).for_each(|(_, root)| cel::check(&root, release, findings));
    }
}

fn generated(kind: &Generated, version: &Cursor) -> Value {
    json!({
        "additionalPrinterColumns": version.value["additionalPrinterColumns"],
        "subresources": {"status": {}, "scale": version.value["subresources"]["scale"]},
        "schema": {"openAPIV3Schema": kind.schema(&version.value["schema"]["openAPIV3Schema"])},
    })
}

fn settings(xrd: &Cursor, is_legacy: bool, findings: &mut Findings) {
    let spec = xrd.at("spec");
    findings.required(&xrd.at("apiVersion"));
    findings.one_of(RULE, &xrd.at("apiVersion"), &[V1, V2]);
    let scopes = ["Namespaced", "Cluster", "LegacyCluster"];
    findings.one_of("scope", &spec.at("scope"), if xrd.text("apiVersion") == V2 { &scopes[..2] } else { &scopes });
    findings.one_of(RULE, &spec.at("defaultCompositionUpdatePolicy"), &["Automatic", "Manual"]);
    findings.one_of(RULE, &spec.at("defaultCompositeDeletePolicy"), &["Background", "Foreground"]);
    if let Some(conversion) = spec.get("conversion") {
        conversion::check(&conversion, findings);
    }
    for at in ["claimNames", "connectionSecretKeys"].iter().filter_map(|key| spec.get(key)).filter(|_| !is_legacy) {
        findings
            .error(RULE, &at, format!("only a legacy composite resource can have {}", at.name()))
            .on_key()
            .hint(format!("remove it, or use `apiVersion: {V1}` without `scope`"));
    }
    let Some(claim) = spec.get("claimNames") else { return };
    names::resource_names(&claim, findings);
    for key in ["kind", "plural", "singular", "listKind"] {
        if !claim.text(key).is_empty() && claim.text(key) == spec.at("names").text(key) {
            findings
                .error(RULE, &claim.at(key), format!("the claim has the same `{key}` as the composite resource"))
                .hint("give the two different names");
        }
    }
}

fn version(version: &Cursor, findings: &mut Findings) {
    for flag in ["served", "referenceable"].into_iter().filter(|flag| !version.has(flag)) {
        findings.missing(&version.at(flag)).hint("set it to true or false");
    }
    versions::deprecation(version, findings);
    versions::columns(version, findings);
    if let Some(scale) = version.at("subresources").get("scale") {
        versions::scale(&scale, findings);
    }
    let root = version.at("schema").at("openAPIV3Schema");
    if root.value.is_null() {
        findings.missing(&root).hint("give each version a schema under `schema.openAPIV3Schema`");
    }
    shapes::SCHEMA.decode(&root, Unknown::Ignored, findings);
    dropped(&root, findings);
}

/// Warns of what Crossplane does not copy into the CRD.
fn dropped(root: &Cursor, findings: &mut Findings) {
    let mut warn = |at: &Cursor, hint: &str| {
        findings.warning("ignored-keyword", at, format!("Crossplane drops {} here", at.name())).on_key().hint(hint);
    };
    let fields = root.at("properties");
    for (name, field) in fields.entries() {
        if !["apiVersion", "kind", "metadata", "spec", "status"].contains(&name) {
            warn(&field, "move it under `spec` or `status`");
        }
    }
    for (part, schema) in [("", root.clone()), ("spec", fields.at("spec")), ("status", fields.at("status"))] {
        for (key, at) in schema.entries() {
            let is_keyword = shapes::SCHEMA.fields().iter().any(|(name, _)| *name == key);
            let is_implied = matches!(key, "type" | "properties" | "title") || *at.value == json!(["spec"]);
            if is_keyword && !is_implied && !crossplane::copied_keywords(part).contains(&key) {
                warn(&at, "remove it, or say the same in a CEL rule or on a field further down");
            }
        }
    }
}
