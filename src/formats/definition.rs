//! What a CRD or XRD says besides schemas, names and versions, spelled alike for v1beta1, v1 and a cluster's copy.

use serde_json::{Map, Value, json};

use crate::doc::Node;
use crate::schema::Definition;

/// An XRD's own settings, each with what Crossplane assumes without it.
const OF_CROSSPLANE: [(&str, Option<&str>); 4] = [
    ("defaultCompositionRef", None),
    ("enforcedCompositionRef", None),
    ("defaultCompositionUpdatePolicy", Some("Automatic")),
    ("defaultCompositeDeletePolicy", Some("Background")),
];

pub(super) fn read(definition: Node<'_>, spec: Node<'_>, names: Node<'_>, version: Node<'_>) -> Definition {
    // v1beta1 may say once what v1 says of each version.
    let of_version = |keys: &[&str]| [version, spec].iter().find_map(|parent| present(parent.get_in(keys)));
    let items = |key: &str| of_version(&[key]).into_iter().flat_map(Node::items);
    let usual_list_kind = format!("{}List", names.get_str("kind").unwrap_or_default());
    let list_kind = names.get_str("listKind").filter(|kind| !kind.is_empty() && *kind != usual_list_kind);
    let is_v1beta1 = definition.get_str("apiVersion").is_some_and(|version| version == "apiextensions.k8s.io/v1beta1");
    let preserves_unknown = spec.get("preserveUnknownFields").and_then(Node::as_bool).unwrap_or(is_v1beta1);
    let selectable = items("selectableFields").filter_map(|field| field.get_str("jsonPath")).map(Into::into).collect();
    let settings = [
        ("scale", of_version(&["subresources", "scale"]).map(Node::to_json).into()),
        ("selectableFields", sorted(selectable)),
        ("additionalPrinterColumns", items("additionalPrinterColumns").map(column).collect()),
        ("categories", sorted(names.get("categories").map(Node::strings).unwrap_or_default())),
        ("listKind", list_kind.into()),
        ("preserveUnknownFields", preserves_unknown.then_some(true).into()),
        ("webhook", spec.get("conversion").and_then(webhook).into()),
        ("connectionSecretKeys", sorted(spec.get("connectionSecretKeys").map(Node::strings).unwrap_or_default())),
    ];
    let of_crossplane = OF_CROSSPLANE.map(|(key, assumed)| {
        let stated = spec.get(key).and_then(|value| value.get("name").unwrap_or(value).as_str());
        (key, stated.filter(|stated| Some(&**stated) != assumed).into())
    });
    let says_something = |(_, value): &(&str, Value)| !value.is_null() && *value != json!([]);
    let settings = settings.into_iter().chain(of_crossplane).filter(says_something);
    Definition { settings: settings.map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>(), is_whole: true }
}

fn present(node: Option<Node<'_>>) -> Option<Node<'_>> {
    node.filter(|node| !node.is_null())
}

fn sorted(mut names: Vec<String>) -> Value {
    names.sort();
    names.into()
}

/// "Ready (.status.ready, string)".
fn column(column: Node<'_>) -> String {
    let text = |key: &str| column.get_str(key).unwrap_or_default();
    let path = column.get_str("jsonPath").unwrap_or_else(|| text("JSONPath"));
    let is_wide = column.get("priority").and_then(Node::as_i64).is_some_and(|priority| priority > 0);
    format!("{} ({path}, {}{})", text("name"), text("type"), if is_wide { ", wide" } else { "" })
}

/// Where the server calls, and in which versions. The certificate is left out: it is injected and renewed.
fn webhook(conversion: Node<'_>) -> Option<String> {
    let holder = present(conversion.get("webhook")).unwrap_or(conversion);
    let client = present(holder.get("clientConfig").or_else(|| holder.get("webhookClientConfig")))?;
    let address = match present(client.get("service")) {
        Some(service) => {
            let text = |key: &str| service.get_str(key).unwrap_or_default();
            let port = service.get("port").and_then(Node::as_i64).unwrap_or(443);
            format!("{}/{}:{port}{}", text("namespace"), text("name"), text("path"))
        }
        // The server refuses a password and a query here, and neither is to be printed.
        None => client.get_str("url")?.rsplit('@').next()?.split('?').next()?.to_owned(),
    };
    let versions = holder.get("conversionReviewVersions").map(Node::strings).unwrap_or_default();
    Some(format!("{address} [{}]", versions.join(", ")))
}
