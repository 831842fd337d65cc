//! The rules for `metadata`, which hold for every kind.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::cursor::Cursor;
use super::decode::Shape::{self, Any, Flag, Int64, List, Map, Struct, Text, Time};
use super::decode::Unknown;
use super::finding::Findings;
use super::format::{dns1035_label, dns1123_label, dns1123_subdomain, label_value, qualified_name};
use super::wording::shown;

const RULE: &str = "invalid-metadata";
pub const ANNOTATIONS_LIMIT: usize = 256 << 10;

pub static OBJECT_META: Shape = Struct(&[
    ("name", Text),
    ("namespace", Text),
    ("labels", Map(&Text)),
    ("annotations", Map(&Text)),
    ("generateName", Text),
    ("finalizers", List(&Text)),
    ("ownerReferences", List(&OWNER)),
    ("selfLink", Text),
    ("uid", Text),
    ("resourceVersion", Text),
    ("generation", Int64),
    ("creationTimestamp", Time),
    ("deletionTimestamp", Time),
    ("deletionGracePeriodSeconds", Int64),
    ("managedFields", List(&MANAGED_FIELDS)),
]);

static OWNER: Shape = Struct(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("name", Text),
    ("uid", Text),
    ("controller", Flag),
    ("blockOwnerDeletion", Flag),
]);

static MANAGED_FIELDS: Shape = Struct(&[
    ("manager", Text),
    ("operation", Text),
    ("apiVersion", Text),
    ("time", Time),
    ("fieldsType", Text),
    ("fieldsV1", Any),
    ("subresource", Text),
]);

/// Whose metadata it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// The server drops the namespace of a cluster-scoped object.
    Custom {
        namespaced: bool,
    },
    BuiltIn {
        namespaced: bool,
        names: Names,
    },
    Embedded,
}

/// What a kind takes as a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Subdomain,
    /// The server makes one up if there is none.
    OptionalSubdomain,
    /// Of at most so many characters.
    ShortSubdomain(usize),
    Label,
    Rfc1035Label,
    /// Anything that can stand in an address.
    PathSegment,
    /// The object is a question to the server, and is not stored.
    Unread,
}

/// Metadata after a trip through the server's Go struct, which leaves out what is unknown or empty.
pub fn decoded(metadata: &Cursor, unknown: Unknown, findings: &mut Findings) -> Value {
    OBJECT_META.decode(metadata, unknown, findings);
    let is_kept = |(key, at): &(&str, Cursor)| {
        let is_empty = at.is_empty() || at.value == "" || (*key == "generation" && at.value == 0);
        !is_empty && OBJECT_META.fields().iter().any(|(name, _)| name == key)
    };
    let mut kept: Value = metadata.entries().filter(is_kept).map(|(key, at)| (key, at.value.clone())).collect();
    for key in ["labels", "annotations"] {
        let values = kept.get_mut(key).and_then(Value::as_object_mut).into_iter().flat_map(|map| map.values_mut());
        values.filter(|value| value.is_null()).for_each(|value| *value = "".into());
    }
    kept
}

pub fn check(metadata: &Cursor, owner: Owner, findings: &mut Findings) {
    let (rule, namespaced) = match owner {
        Owner::BuiltIn { names: Names::Unread, .. } => return,
        Owner::BuiltIn { names, namespaced } => (names, namespaced),
        Owner::Custom { namespaced } => (Names::Subdomain, namespaced),
        Owner::Embedded => (Names::PathSegment, true),
    };
    names(metadata, rule, owner != Owner::Embedded && rule != Names::OptionalSubdomain, findings);
    if namespaced {
        refuse(&metadata.at("namespace"), &dns1123_label(metadata.text("namespace")), findings);
    }
    for (key, label) in metadata.at("labels").entries() {
        key_is_qualified("label", key, key, &label, findings);
        if let Some(reason) = label_value(label.as_text()).first() {
            findings.error(RULE, &label, format!("{} cannot be the value of a label", shown(label.value))).hint(reason);
        }
    }
    annotations(&metadata.at("annotations"), findings);
    finalizers(&metadata.at("finalizers"), findings);
    owner_references(&metadata.at("ownerReferences"), owner, findings);
    // In an object that is being created, the server overwrites these.
    if owner == Owner::Embedded {
        if metadata.value["generation"].as_i64().is_some_and(i64::is_negative) {
            findings.error(RULE, &metadata.at("generation"), "`generation` is negative").hint("remove it");
        }
        for operation in metadata.at("managedFields").items().map(|entry| entry.at("operation")) {
            findings.required(&operation);
            findings.one_of(RULE, &operation, &["Apply", "Update"]);
        }
    }
}

fn names(metadata: &Cursor, rule: Names, is_required: bool, findings: &mut Findings) {
    let (name, prefix) = (metadata.at("name"), metadata.at("generateName"));
    let unnamed = |at: &Cursor| at.value.is_null() || at.value == "";
    if is_required && unnamed(&name) && unnamed(&prefix) {
        findings.missing(&name).hint("give `metadata.name` or `metadata.generateName`");
    }
    refuse(&name, &rule.faults(name.as_text()), findings);
    let mut faults = rule.prefix_faults(prefix.as_text());
    if unnamed(&name) {
        faults.extend(rule.faults(&generated_name(prefix.as_text())));
    }
    refuse(&prefix, &faults, findings);
}

fn refuse(at: &Cursor, faults: &[String], findings: &mut Findings) {
    if let Some(fault) = faults.first().filter(|_| !at.as_text().is_empty()) {
        findings.error(RULE, at, format!("{} cannot be {}", at.name(), shown(at.value))).hint(fault);
    }
}

impl Names {
    fn faults(self, name: &str) -> Vec<String> {
        match self {
            Self::ShortSubdomain(most) if name.len() > most => vec![format!("must be no more than {most} characters")],
            Self::Subdomain | Self::OptionalSubdomain | Self::ShortSubdomain(_) => dns1123_subdomain(name),
            Self::Label => dns1123_label(name),
            Self::Rfc1035Label => dns1035_label(name),
            Self::PathSegment if [".", ".."].contains(&name) => vec!["a name cannot be `.` or `..`".to_owned()],
            Self::PathSegment if name.contains(['/', '%']) => vec!["a name cannot hold `/` or `%`".to_owned()],
            Self::PathSegment | Self::Unread => Vec::new(),
        }
    }

    fn prefix_faults(self, prefix: &str) -> Vec<String> {
        // The server masks a final hyphen together with the byte before it.
        let masked = prefix.strip_suffix('-').and_then(|rest| rest.get(..rest.len().checked_sub(1)?));
        match self {
            _ if prefix.contains(['/', '%']) => self.faults(prefix),
            Self::PathSegment => Vec::new(),
            Self::ShortSubdomain(_) => Self::Subdomain.prefix_faults(prefix),
            _ => self.faults(&masked.map_or(prefix.to_owned(), |rest| format!("{rest}a"))),
        }
    }
}

/// A name such as the server makes from `generateName`.
pub fn generated_name(prefix: &str) -> String {
    format!("{}x7k2p", &prefix[..prefix.floor_char_boundary(58)])
}

fn key_is_qualified(noun: &str, key: &str, judged_as: &str, at: &Cursor, findings: &mut Findings) {
    if let Some(reason) = qualified_name(judged_as).first() {
        findings.error(RULE, at, format!("{} is not a valid {noun} key", shown(&key.into()))).on_key().hint(reason);
    }
}

pub fn annotations_size(annotations: &Cursor) -> usize {
    annotations.entries().map(|(key, value)| key.len() + value.as_text().len()).sum()
}

fn annotations(annotations: &Cursor, findings: &mut Findings) {
    for (key, annotation) in annotations.entries() {
        key_is_qualified("annotation", key, &key.to_lowercase(), &annotation, findings);
    }
    let size = annotations_size(annotations);
    if size > ANNOTATIONS_LIMIT {
        findings
            .error(RULE, annotations, format!("the annotations take {size} bytes; the limit is {ANNOTATIONS_LIMIT}"))
            .hint("keep large data in a ConfigMap");
    }
}

fn finalizers(finalizers: &Cursor, findings: &mut Findings) {
    for finalizer in finalizers.items().filter(|item| item.value.is_string() || item.value.is_null()) {
        if let Some(reason) = qualified_name(finalizer.as_text()).first() {
            findings
                .error(RULE, &finalizer, format!("{} is not a valid finalizer", shown(finalizer.value)))
                .hint(reason);
        }
    }
    if ["orphan", "foregroundDeletion"].iter().all(|name| finalizers.items().any(|item| item.value == name)) {
        findings
            .error(RULE, finalizers, "the finalizers `orphan` and `foregroundDeletion` exclude each other")
            .hint("keep one of them");
    }
}

fn owner_references(references: &Cursor, owner: Owner, findings: &mut Findings) {
    let mut seen: FxHashSet<&Value> = FxHashSet::default();
    let mut controllers = 0;
    // The server drops exact repeats from the object that it is sent.
    for reference in references.items().filter(|reference| seen.insert(reference.value) || owner == Owner::Embedded) {
        for key in ["kind", "name", "uid"] {
            findings.required(&reference.at(key));
        }
        let version = reference.at("apiVersion");
        match findings.required(&version) {
            Some(text) if text.ends_with('/') || text.matches('/').count() > 1 => not_a_version(&version, findings),
            Some("v1" | "/v1") if reference.text("kind") == "Event" => {
                findings.error(RULE, &reference, "an Event cannot be an owner").hint("remove the reference");
            }
            _ => {}
        }
        controllers += usize::from(reference.flag("controller"));
        if controllers > 1 && reference.flag("controller") {
            findings
                .error(RULE, &reference.at("controller"), "only one owner can be the controller")
                .hint("remove `controller: true` from the others");
        }
    }
}

fn not_a_version(at: &Cursor, findings: &mut Findings) {
    findings.error(RULE, at, format!("{} is not an API version", shown(at.value))).hint("write GROUP/VERSION, or `v1`");
}

/// Checks the `apiVersion`, `kind` and `metadata` of a resource that lies inside another.
pub fn check_embedded(resource: &Cursor, findings: &mut Findings) {
    let (version, kind) = (resource.at("apiVersion"), resource.at("kind"));
    if findings.required(&version).is_some_and(|text| text.matches('/').count() > 1) {
        not_a_version(&version, findings);
    }
    if let Some(reason) = findings.required(&kind).and_then(|text| dns1035_label(&text.to_lowercase()).pop()) {
        findings
            .error(RULE, &kind, format!("{} is not a valid kind", shown(kind.value)))
            .hint(reason.replace("lower-case ", ""));
    }
    check(&resource.at("metadata"), Owner::Embedded, findings);
}
