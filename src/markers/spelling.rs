//! The marker for each keyword of a schema.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const VALIDATION: &str = "kubebuilder:validation:";

/// Their markers are the keywords themselves, with a capital.
const VALIDATIONS: [&str; 16] = [
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "type",
    "uniqueItems",
];

const OTHERS: [(&str, &str); 18] = [
    ("default", "kubebuilder:default"),
    ("default", "default"),
    ("example", "kubebuilder:example"),
    ("nullable", "nullable"),
    ("x-kubernetes-embedded-resource", "kubebuilder:validation:EmbeddedResource"),
    ("x-kubernetes-int-or-string", "kubebuilder:validation:XIntOrString"),
    ("x-kubernetes-list-map-keys", "listMapKey"),
    ("x-kubernetes-list-type", "listType"),
    ("x-kubernetes-map-type", "mapType"),
    ("x-kubernetes-map-type", "structType"),
    ("x-kubernetes-preserve-unknown-fields", "kubebuilder:pruning:PreserveUnknownFields"),
    ("additionalPrinterColumns", "kubebuilder:printcolumn"),
    ("selectableFields", "kubebuilder:selectablefield"),
    ("subresources", "kubebuilder:subresource:scale"),
    ("deprecationWarning", "kubebuilder:deprecatedversion"),
    ("storage", "kubebuilder:storageversion"),
    ("names", "kubebuilder:resource"),
    ("scope", "kubebuilder:resource"),
];

/// The usual one first. `of_items` is for a marker that stands above the list.
fn names(keyword: &str, of_items: bool) -> Vec<String> {
    if VALIDATIONS.contains(&keyword) {
        let items = if of_items { "items:" } else { "" };
        return vec![format!("{VALIDATION}{items}{}{}", keyword[..1].to_uppercase(), &keyword[1..])];
    }
    OTHERS.iter().filter(|(known, _)| *known == keyword && !of_items).map(|(_, name)| (*name).to_owned()).collect()
}

pub fn sets(marker: &str, keyword: &str, of_items: bool) -> bool {
    let is_whole = |rest: &str| rest.is_empty() || rest.starts_with(['=', ':']);
    names(keyword, of_items).iter().any(|name| marker.strip_prefix(name.as_str()).is_some_and(is_whole))
}

/// Whether the marker has this text as an argument, however it is quoted.
pub fn has_argument(marker: &str, key: &str, value: &str) -> bool {
    let bare = |text: &str| text.replace("\\n", "").replace(['\\', '"', '`', ' ', '\n'], "").to_lowercase();
    let (marker, argument) = (bare(marker), bare(&format!("{key}={value}")));
    marker.ends_with(&argument) || marker.contains(&(argument + ","))
}

/// A hint with its keywords as markers.
pub fn as_markers(hint: &str) -> String {
    static KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"`([a-z][\w-]*)(?:: ([\w.-]+))?`((?: to| of) (?:`[^`]*`|the root))?").expect("a constant pattern")
    });
    let respell = |found: &Captures| {
        let (value, place) = (found.get(2), found.get(3).map_or("", |place| place.as_str()));
        // A bare word that is given no place may be the name of a field.
        let name = names(&found[1], place.ends_with("[]`")).into_iter().next();
        match (name, value) {
            (Some(name), Some(value)) => format!("`// +{name}={}`{place}", value.as_str()),
            (Some(name), None) if found[1].starts_with("max") && !place.is_empty() => format!("`+{name}`{place}"),
            _ => found[0].to_owned(),
        }
    };
    KEYWORD.replace_all(hint, respell).into_owned()
}
