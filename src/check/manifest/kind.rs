//! One version of a kind, ready to judge objects as the server does on create.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{built_in, rebuilt};
use crate::check::cursor::{Cursor, Step};
use crate::check::finding::{Finding, Findings};
use crate::check::metadata::{self, Owner};
use crate::check::report::Coverage;
use crate::check::value::{self, Constraints, Dialect, Patterns, Pruning};
use crate::check::{cel, size};
use crate::doc::{self, Member, Node};
use crate::formats::crossplane::{self, Generated};
use crate::schema::{Catalog, Entry, Format, Kube, Schema};

pub struct Kind {
    pub schema: Value,
    pub is_served: bool,
    pub coverage: Coverage,
    rules: cel::Validator,
    pub pruning: Pruning,
    pub dialect: Dialect,
    kube: Kube,
    is_built_in: bool,
    drops_status: bool,
    scale: Value,
    /// The warning for a deprecated version, and its hint.
    deprecation: Option<(String, String)>,
}

impl Kind {
    pub fn new(catalog: &Catalog, entry: &Arc<Entry>, kube: &Kube) -> Self {
        let origin = entry.doc.node(entry.origin);
        let is_written = origin.key().and_then(Node::text).is_some_and(|key| key == "openAPIV3Schema");
        let is_published = built_in::is_published_crd(entry, kube);
        // OpenAPI v2 leaves a CRD's defaults out, so that a field which is filled in seems to be missing.
        let is_whole = is_published && entry.doc.roots().any(|root| root.get("openapi").is_some());
        let mut schema =
            if is_written { without_descriptions(origin) } else { rebuilt::schema(catalog, entry, is_whole) };
        if entry.format == Format::Xrd {
            add_crossplane_fields(&mut schema, entry, kube, is_written);
        }
        let spec = entry.doc.node(entry.definition).get("spec");
        let mut versions = spec.and_then(|spec| spec.get("versions")).into_iter().flat_map(Node::items);
        let version = versions.find(|version| version.get_str("name").is_some_and(|name| name == kube.version));
        let setting = |keys: &[&str]| [version, spec].into_iter().flatten().find_map(|parent| parent.get_in(keys));
        let keeps_all = entry.format == Format::CrdV1beta1
            && setting(&["preserveUnknownFields"]).and_then(Node::as_bool) != Some(false);
        let warning = match is_written {
            true => setting(&["deprecated"])
                .and_then(Node::as_bool)
                .filter(|flag| *flag)
                .map(|_| setting(&["deprecationWarning"]).and_then(Node::as_str).unwrap_or_default().into_owned()),
            false => entry.schema().facts().deprecated.clone(),
        };
        let is_built_in = entry.format == Format::OpenApi && !is_published;
        Kind {
            rules: cel::Validator::new(&schema, true),
            schema,
            is_served: kube.served,
            coverage: if is_written { Coverage::Full } else { Coverage::Partial },
            pruning: if keeps_all { Pruning::Off } else { Pruning::Strict },
            dialect: if entry.format == Format::OpenApi && !is_whole { Dialect::BuiltIn } else { Dialect::Resource },
            kube: kube.clone(),
            is_built_in,
            drops_status: kube.status_subresource || (entry.format == Format::OpenApi && !is_whole),
            scale: setting(&["subresources", "scale"]).map(Node::to_json).unwrap_or_default(),
            deprecation: warning
                .map(|text| match text.is_empty() {
                    true => format!("{} {} is deprecated", kube.api_version(), kube.kind),
                    false => text,
                })
                .map(|warning| (warning, way_forward(catalog, kube))),
        }
    }

    pub fn judge(&self, sent: &Value, patterns: &Patterns, findings: &mut Findings) {
        let sent = Cursor::new(sent);
        if !sent.value.is_object() {
            findings.wrong_type(&sent, "an object");
            return;
        }
        if let Some((warning, hint)) = &self.deprecation {
            findings.warning("deprecated-version", &sent.at("apiVersion"), warning).hint(hint);
        }
        size::check(&sent, || self.unstored_size(&sent), findings);
        let mut object = self.pruning.apply(&sent, &self.schema, true, findings);
        if !value::fill_defaults(&mut object, &self.schema) {
            findings
                .error("too-large", &sent.at("kind"), "with its defaults, the object is too large to store")
                .hint("look for defaults inside defaulted lists");
            return;
        }
        metadata::check(&sent.at("metadata"), self.owner(sent.value), findings);
        self.prepare(&mut object);

        let (at, mut found) = (Cursor::new(&object), Findings::default());
        Constraints { dialect: self.dialect, patterns }.check(&at, &self.schema, &mut found);
        self.check_scale(&at, &mut found);
        value::check_embedded_resources(&at, &self.schema, &mut found);
        value::check_lists(&at, &self.schema, &mut found);
        if !value::blocks_rules(&found) {
            self.rules.validate(&at, &mut found);
        }
        // The object's own metadata has been judged by the server's rules.
        let is_in_metadata =
            |finding: &Finding| matches!(finding.steps.first(), Some(Step::Key(key)) if key == "metadata");
        found.0.retain(|finding| finding.rule != "documented-required" || !is_in_metadata(finding));
        findings.0.extend(found.0);
    }

    fn owner(&self, object: &Value) -> Owner {
        let namespaced = self.kube.scope.as_deref() != Some("Cluster");
        match self.is_built_in {
            true => Owner::BuiltIn { namespaced, names: built_in::names(&self.kube, object) },
            false => Owner::Custom { namespaced },
        }
    }

    fn unstored_size(&self, object: &Cursor) -> usize {
        match () {
            // It is stored as a protocol buffer, whose size is not known here.
            () if self.is_built_in => usize::MAX,
            () if self.drops_status => size::json_size(object.at("status").value),
            () => 0,
        }
    }

    /// What the server changes between decoding and validation.
    fn prepare(&self, object: &mut Value) {
        if let Some(fields) = object.as_object_mut().filter(|_| self.drops_status) {
            fields.shift_remove("status");
        }
        let metadata = &mut object["metadata"];
        if !metadata.is_object() {
            *metadata = json!({});
        }
        if let Some(prefix) = metadata["generateName"].as_str().filter(|_| metadata["name"].is_null()) {
            metadata["name"] = metadata::generated_name(prefix).into();
        }
    }

    fn check_scale(&self, object: &Cursor, findings: &mut Findings) {
        for (key, path) in Cursor::new(&self.scale).entries().filter(|(_, path)| path.value.is_string()) {
            let mut at = object.clone();
            let is_present = path.as_text().trim_start_matches('.').split('.').all(|name| {
                if !at.value.is_object() && !at.value.is_null() {
                    findings.wrong_type(&at, "an object").hint("the scale subresource reads a field inside it");
                }
                let next = at.entries().find(|(key, _)| *key == name);
                next.map(|(_, next)| at = next).is_some()
            });
            match key {
                _ if !is_present => {}
                "labelSelectorPath" if at.value.is_string() => {}
                "labelSelectorPath" => {
                    findings.wrong_type(&at, "a string");
                }
                _ if at.value.as_u64().is_some_and(|count| i32::try_from(count).is_ok()) => {}
                _ => {
                    findings
                        .error("out-of-range", &at, format!("{} must be an integer from 0 to {}", at.name(), i32::MAX))
                        .hint("the scale subresource reads it as a count of replicas");
                }
            }
        }
    }
}

fn way_forward(catalog: &Catalog, from: &Kube) -> String {
    let is_later = |kube: &Kube| {
        (&kube.group, &kube.kind) == (&from.group, &from.kind)
            && kube.served
            && kube.version_rank() < from.version_rank()
    };
    let later =
        catalog.entries().iter().filter_map(|entry| Some((entry, entry.kube.as_ref().filter(|kube| is_later(kube))?)));
    let current = later.filter(|(entry, _)| entry.schema().facts().deprecated.is_none()).map(|(_, kube)| kube);
    match current.min_by_key(|kube| kube.version_rank()) {
        Some(kube) => format!("`schemaview migrate` moves manifests to {}", kube.api_version()),
        None => "the schema serves no later version that is not deprecated".to_owned(),
    }
}

fn add_crossplane_fields(schema: &mut Value, entry: &Entry, kube: &Kube, is_written: bool) {
    let xrd = entry.doc.node(entry.definition);
    if is_written {
        let is_claim =
            xrd.get_in(&["spec", "claimNames", "kind"]).and_then(Node::as_str).is_some_and(|kind| kind == kube.kind);
        *schema = if is_claim { Generated::claim(xrd) } else { Generated::composite(xrd) }.schema(schema);
    } else if !entry.schema().field("spec").is_some_and(|spec| spec.required && has_crossplane_fields(&spec.schema)) {
        crossplane::allow_any_added_field(schema);
    }
}

fn has_crossplane_fields(spec: &Schema) -> bool {
    spec.field("crossplane").or(spec.field("compositionRevisionRef")).is_some()
}

/// Descriptions are most of a schema's text, and judge nothing.
fn without_descriptions(schema: Node<'_>) -> Value {
    let each = |map: Node<'_>, convert: &dyn Fn(&str, Node<'_>) -> Option<Value>| {
        let converted = |member: Member<'_>| Some((member.name.to_string(), convert(&member.name, member.value)?));
        if map.kind() == doc::Kind::Map {
            map.members().into_iter().filter_map(converted).collect()
        } else {
            map.to_json()
        }
    };
    each(schema, &|keyword, value| match keyword {
        "description" => None,
        "properties" => Some(each(value, &|_, property| Some(without_descriptions(property)))),
        "items" | "additionalProperties" => Some(without_descriptions(value)),
        _ => Some(value.to_json()),
    })
}
