//! The schema that Crossplane gives the server for a version of an XRD: part of what is written, and fields of its own.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::json_schema;
use crate::doc::{Doc, Node};
use crate::schema::{Schema, Shape};

const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
const VALIDATIONS: &str = "x-kubernetes-validations";
/// The name becomes the value of a label.
const LONGEST_NAME: i64 = 63;

static ADDED: LazyLock<Value> = LazyLock::new(|| {
    let text = include_str!("../../assets/kubernetes/crossplane.yaml").to_owned();
    Doc::parse("crossplane.yaml", text).expect("the asset is valid YAML").roots().map(Node::to_json).next().into()
});

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Namespaced,
    Cluster,
    /// The composite resource of Crossplane 1.
    Legacy,
    Claim,
}

/// One of the kinds that an XRD defines.
#[derive(Clone)]
pub struct Generated {
    role: Role,
    /// The default of the claim's delete policy, or of the composite's update policy.
    policy: String,
}

impl Generated {
    pub fn composite(xrd: Node<'_>) -> Self {
        let setting = |key| xrd.get("spec")?.get_str(key);
        let is_v1 = xrd.get_str("apiVersion").is_some_and(|version| version.ends_with("/v1"));
        let role = match setting("scope").as_deref() {
            Some("Namespaced") => Role::Namespaced,
            Some("Cluster") => Role::Cluster,
            None if !is_v1 => Role::Namespaced,
            _ => Role::Legacy,
        };
        Self { role, policy: setting("defaultCompositionUpdatePolicy").unwrap_or("Automatic".into()).into_owned() }
    }

    pub fn claim(xrd: Node<'_>) -> Self {
        let policy = xrd.get_in(&["spec", "defaultCompositeDeletePolicy"]).and_then(Node::as_str);
        Self { role: Role::Claim, policy: policy.unwrap_or("Background".into()).into_owned() }
    }

    pub fn is_namespaced(&self) -> bool {
        matches!(self.role, Role::Namespaced | Role::Claim)
    }

    pub fn is_legacy(&self) -> bool {
        matches!(self.role, Role::Legacy | Role::Claim)
    }

    /// What is written stays at its path, and Crossplane's fields replace any of the same name.
    pub fn schema(&self, written: &Value) -> Value {
        let fields = &written["properties"];
        let own_limit = fields["metadata"]["properties"]["name"]["maxLength"].as_i64();
        let name = json!({"type": "string", "maxLength": own_limit.unwrap_or(LONGEST_NAME).min(LONGEST_NAME)});
        let mut root = object_like(written, "");
        root["required"] = json!(["spec"]);
        root["properties"] = json!({
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object", "properties": {"name": name}},
            "spec": with_fields(&fields["spec"], "spec", self.spec()),
            "status": with_fields(&fields["status"], "status", self.status()),
        });
        root
    }

    fn spec(&self) -> Map<String, Value> {
        let (own, policy) = match self.role {
            Role::Namespaced => ("namespaced", "compositionUpdatePolicy"),
            Role::Cluster => ("cluster", "compositionUpdatePolicy"),
            Role::Legacy => ("legacy", "compositionUpdatePolicy"),
            Role::Claim => ("claim", "compositeDeletePolicy"),
        };
        let mut fields = added(&["composition", own]);
        fields[policy]["default"] = self.policy.as_str().into();
        if self.is_legacy() {
            return fields;
        }
        let nested = json!({"description": "Crossplane's own settings.", "type": "object", "properties": fields});
        Map::from_iter([("crossplane".to_owned(), nested)])
    }

    fn status(&self) -> Map<String, Value> {
        added(if self.is_legacy() { &["status", "legacyStatus"] } else { &["status"] })
    }

    /// A field that is not written in the file has the origin of the nearest one above it that is.
    pub(super) fn lower(&self, written: Node<'_>) -> Schema {
        let external = |reference: &str| Shape::External(reference.to_owned());
        // Only a schema at the limit of nesting gets too deep on the way.
        let generated = Doc::parse("", self.schema(&written.to_json()).to_string());
        let root = generated.as_ref().ok().and_then(|doc| doc.roots().next());
        let mut schema = json_schema::lower(root.unwrap_or(written), &external);
        trace(&mut schema, written, true);
        schema
    }
}

/// The keywords that Crossplane copies from `spec`, from `status`, or from the root, which has no name.
pub fn copied_keywords(part: &str) -> &'static [&'static str] {
    match part {
        "spec" => &["description", "required", "oneOf", VALIDATIONS, PRESERVE],
        "status" => &["description", "required", "oneOf", VALIDATIONS],
        _ => &["description", VALIDATIONS],
    }
}

/// For a snapshot that holds only what its XRD wrote, and so does not say which of Crossplane's fields apply.
pub fn allow_any_added_field(root: &mut Value) {
    let spec =
        added(&["composition", "legacy", "claim"]).into_iter().map(|(name, _)| name).chain(["crossplane".into()]);
    let status = added(&["status", "legacyStatus"]).into_iter().map(|(name, _)| name);
    for (part, names) in [("spec", spec.collect::<Vec<_>>()), ("status", status.collect())] {
        let any = names.into_iter().map(|name| (name, json!({ PRESERVE: true }))).collect();
        root["properties"][part] = with_fields(&root["properties"][part], part, any);
    }
}

fn added(groups: &[&str]) -> Map<String, Value> {
    groups.iter().filter_map(|group| ADDED[group].as_object()).flat_map(Map::clone).collect()
}

fn object_like(written: &Value, part: &str) -> Value {
    let copied = copied_keywords(part).iter().filter_map(|key| Some((*key, written.get(key)?.clone())));
    [("type", "object".into())].into_iter().chain(copied).collect()
}

fn with_fields(written: &Value, part: &str, added: Map<String, Value>) -> Value {
    let mut fields = written["properties"].as_object().cloned().unwrap_or_default();
    fields.extend(added);
    let mut object = object_like(written, part);
    object["properties"] = fields.into();
    object
}

fn trace(schema: &mut Schema, node: Node<'_>, is_written: bool) {
    schema.origin = node.id();
    let keyword = |name: &str| node.get(name).filter(|_| is_written);
    let below = |schema: &mut Schema, own: Option<Node<'_>>| trace(schema, own.unwrap_or(node), own.is_some());
    match &mut schema.shape {
        Shape::List(items) => below(items, keyword("items")),
        Shape::Map(values) => below(values, keyword("additionalProperties")),
        Shape::Union(variants) => variants.iter_mut().for_each(|variant| below(variant, None)),
        Shape::Object(object) => {
            let members = keyword("properties").map(Node::members).unwrap_or_default();
            let written: FxHashMap<_, _> = members.into_iter().map(|member| (member.name, member.value)).collect();
            for field in &mut object.fields {
                below(&mut field.schema, written.get(field.name.as_str()).copied());
            }
            object.rest.iter_mut().for_each(|rest| below(rest, keyword("additionalProperties")));
        }
        _ => {}
    }
}
