//! What the server's Go code asks of built-in kinds, which their OpenAPI document does not tell.
//!
//! `tests/real/check/built_in.py` compares all of it with a server.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::check::metadata::Names;
use crate::doc::Node;
use crate::schema::{Entry, Format, Kube};

/// Whether the server is known to refuse every object of the entry `id` that lacks the field.
pub fn enforces(id: &str, field: &str) -> bool {
    static ENFORCED: LazyLock<FxHashSet<(&str, &str)>> = LazyLock::new(|| {
        let lines = include_str!("../../../assets/kubernetes/enforced.txt").lines();
        let owners = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
        owners.flat_map(|(owner, fields)| fields.split(' ').map(move |field| (owner, field))).collect()
    });
    ENFORCED.contains(&(id.strip_prefix("type:").unwrap_or(id), field))
}

/// Whether the entry is a custom resource in an OpenAPI document, which names it after its group, backwards.
pub fn is_published_crd(entry: &Entry, kube: &Kube) -> bool {
    let name: Vec<&str> = kube.group.rsplit('.').chain([&*kube.version, &*kube.kind]).collect();
    let key = entry.doc.node(entry.origin).key().and_then(Node::text);
    entry.format == Format::OpenApi && key.is_some_and(|key| key == name.join("."))
}

/// The rule for the name of `object`. A kind that is not listed gets the rule that holds for all.
pub fn names(kube: &Kube, object: &Value) -> Names {
    match (kube.group.as_str(), kube.kind.as_str()) {
        ("authentication.k8s.io" | "authorization.k8s.io", _) => Names::Unread,
        ("", "Service") => Names::Rfc1035Label,
        ("", "Namespace") | ("apps", "StatefulSet") => Names::Label,
        ("", "LimitRange") => Names::OptionalSubdomain,
        // The name of a Job is a label of its Pods, and a CronJob adds eleven characters to name its Jobs.
        ("batch", "Job") if object["spec"]["manualSelector"] != true => Names::ShortSubdomain(63),
        ("batch", "CronJob") => Names::ShortSubdomain(52),
        (
            "",
            "ConfigMap"
            | "Endpoints"
            | "Node"
            | "PersistentVolume"
            | "PersistentVolumeClaim"
            | "Pod"
            | "PodTemplate"
            | "ReplicationController"
            | "ResourceQuota"
            | "Secret"
            | "ServiceAccount",
        )
        | ("coordination.k8s.io", "Lease")
        | ("networking.k8s.io", "Ingress" | "IngressClass" | "NetworkPolicy" | "ServiceCIDR")
        | (
            "admissionregistration.k8s.io"
            | "apps"
            | "autoscaling"
            | "batch"
            | "discovery.k8s.io"
            | "events.k8s.io"
            | "flowcontrol.apiserver.k8s.io"
            | "node.k8s.io"
            | "resource.k8s.io"
            | "scheduling.k8s.io"
            | "storage.k8s.io",
            _,
        ) => Names::Subdomain,
        _ => Names::PathSegment,
    }
}
