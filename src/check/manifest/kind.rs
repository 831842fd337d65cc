//! One version of a kind, ready to judge objects as the server does on create and on update.

use std::sync::Arc;

use serde_json::{Value, json};

use super::gaps::{Gaps, first_absent};
use super::stored::{Old, Stored};
use super::{built_in, rebuilt};
use crate::check::cursor::{Cursor, Step, dotted};
use crate::check::finding::{Finding, Findings};
use crate::check::metadata::{self, Owner};
use crate::check::release::Release;
use crate::check::report::Coverage;
use crate::check::value::{self, Constraints, Dialect, Pruning, Server, Update};
use crate::check::{cel, size};
use crate::doc::{self, Member, Node};
use crate::formats::crossplane::{self, Generated};
use crate::schema::{Catalog, Entry, Format, Kube, Schema};

pub struct Kind {
    pub schema: Value,
    pub is_served: bool,
    pub coverage: Coverage,
    rules: cel::Validator,
    entry: Arc<Entry>,
    pub pruning: Pruning,
    pub dialect: Dialect,
    kube: Kube,
    pub is_built_in: bool,
    drops_status: bool,
    /// Most schemas have no embedded resource, which spares a walk of each object.
    has_embedded: bool,
    scale: Value,
    /// The warning for a deprecated version, and its hint.
    deprecation: Option<(String, String)>,
}

impl Kind {
    pub fn new(catalog: &Catalog, entry: &Arc<Entry>, kube: &Kube, release: Release) -> Self {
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
            rules: cel::Validator::new(&schema, true, release),
            has_embedded: value::has_embedded_resources(&schema),
            entry: Arc::clone(entry),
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

    /// The CRD, or whatever else defines the kind.
    pub fn definition(&self) -> Node<'_> {
        self.entry.doc.node(self.entry.definition)
    }

    /// The object that a manifest replaces, if that is certain. What may change in a built-in kind is not known here.
    pub fn old_self<'s>(
        &self,
        stored: &'s Stored,
        sent: &Cursor,
        file: &str,
        findings: &mut Findings,
    ) -> Option<&'s Value> {
        if self.is_built_in || stored.is_empty() {
            return None;
        }
        let strategy = self.definition().get_in(&["spec", "conversion", "strategy"]).and_then(Node::as_str);
        let keeps_fields = self.coverage == Coverage::Full && strategy.is_none_or(|strategy| strategy == "None");
        let (reason, hint) = match stored.find(sent.value, file, self.kube.scope.as_deref() != Some("Cluster")) {
            Old::Absent => return None,
            Old::Found(old) if keeps_fields || old["apiVersion"] == sent.value["apiVersion"] => return Some(old),
            Old::Found(_) => (
                "the old object has another version, which a webhook may convert".to_owned(),
                format!("give the old object as {}", self.kube.api_version()),
            ),
            Old::Ambiguous(one, other) => (
                format!("{one} and {other} have different old objects of this name"),
                "give only one of them, or write the namespace".to_owned(),
            ),
        };
        let message = format!("this is judged as a new object, as {reason}");
        findings.warning("not-checked", &sent.at("metadata").at("name"), message).hint(hint);
        None
    }

    /// Gives the number of rules that did not run for want of `old`.
    pub fn judge(
        &self,
        sent: &Value,
        old: Option<&Value>,
        gaps: &Gaps,
        server: &Server,
        findings: &mut Findings,
    ) -> usize {
        let sent = Cursor::new(sent);
        if !sent.value.is_object() {
            findings.wrong_type(&sent, "an object");
            return 0;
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
            return 0;
        }
        metadata::check(&sent.at("metadata"), self.owner(sent.value), findings);
        gaps.set_aside(findings);
        self.prepare(&mut object);
        let (old, old_gaps) = old.map(|old| self.as_read(old)).unzip();
        if let Some(status) = old.as_ref().and_then(|old| old.get("status")).filter(|_| self.drops_status) {
            object["status"] = status.clone();
        }

        let (at, mut found) = (Cursor::new(&object), Findings::default());
        let update = old.as_ref().map(|old| Update::new(&object, old, &self.schema));
        Constraints { dialect: self.dialect, server, update: update.as_ref() }.check(&at, &self.schema, &mut found);
        self.check_scale(&at, &mut found);
        if self.has_embedded {
            value::check_embedded_resources(&at, &self.schema, &mut found);
        }
        // One duplicate anywhere in the old object excuses all in the new one.
        let mut duplicates = Findings::default();
        old.iter().for_each(|old| value::check_lists(&Cursor::new(old), &self.schema, &mut duplicates));
        if duplicates.0.is_empty() {
            value::check_lists(&at, &self.schema, &mut found);
        }
        gaps.set_aside(&mut found);
        let mut not_run = 0;
        if !value::blocks_rules(&found) {
            let old_gaps = old_gaps.unwrap_or_default();
            let unknown = cel::Unknown {
                places: gaps.places().collect(),
                old_places: old_gaps.places().collect(),
                stand_ins: gaps.stand_ins().chain(old_gaps.stand_ins()).collect(),
            };
            not_run = self.rules.validate_request(&at, update.as_ref(), &unknown, &mut found);
        }
        // The object's own metadata has been judged by the server's rules.
        let is_in =
            |finding: &Finding, part: &str| matches!(finding.steps.first(), Some(Step::Key(key)) if key == part);
        found.0.retain(|finding| finding.rule != "documented-required" || !is_in(finding, "metadata"));
        for finding in &mut found.0 {
            let is_left_out = is_in(finding, "metadata") || (self.drops_status && is_in(finding, "status"));
            if !is_left_out {
                blame_default(finding, sent.value, &object);
            }
        }
        findings.0.extend(found.0);
        not_run
    }

    /// A stored object is pruned and defaulted whenever it is read.
    pub fn as_read(&self, old: &Value) -> (Value, Gaps) {
        let mut old = old.clone();
        let gaps = Gaps::take(&mut old);
        let pruning = if self.pruning == Pruning::Strict { Pruning::Stored } else { self.pruning };
        let mut read = pruning.apply(&Cursor::new(&old), &self.schema, true, &mut Findings::default());
        value::fill_defaults(&mut read, &self.schema);
        read["apiVersion"] = self.kube.api_version().into();
        (read, gaps)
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

/// Says so if the value at fault is not the manifest's, but was filled in.
fn blame_default(finding: &mut Finding, sent: &Value, defaulted: &Value) {
    let Some(absent) = first_absent(sent, &finding.steps) else { return };
    let place = &finding.steps[..=absent];
    if finding.is_gap() || first_absent(defaulted, place).is_some() {
        return;
    }
    let field = dotted(place);
    finding.message = format!("with the schema's default for `{field}`: {}", finding.message);
    finding.hint(format!("mend the default in the schema, or give `{field}` a value"));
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
