//! The objects of a file, as kubectl takes them: document by document, with lists opened.

use serde_json::Value;

use crate::doc::{Doc, Node};
use crate::formats;

pub struct Object<'d> {
    pub node: Node<'d>,
    /// Empty where it is missing or no string, as is `kind`.
    pub api_version: String,
    pub kind: String,
}

impl<'d> Object<'d> {
    /// The items of a list from the API take their `apiVersion` and `kind` from it.
    fn new(node: Node<'d>, list: Node<'d>) -> Self {
        let text = |node: Node, key| node.get_str(key).unwrap_or_default().into_owned();
        match text(list, "kind").strip_suffix("List").filter(|kind| !kind.is_empty() && node.get("kind").is_none()) {
            Some(kind) => Object { node, api_version: text(list, "apiVersion"), kind: kind.to_owned() },
            None => Object { node, api_version: text(node, "apiVersion"), kind: text(node, "kind") },
        }
    }

    pub fn is_crd(&self) -> bool {
        self.kind == "CustomResourceDefinition"
    }

    pub fn to_json(&self) -> Value {
        let mut value = self.node.to_json();
        for (key, text) in [("apiVersion", &self.api_version), ("kind", &self.kind)] {
            if !text.is_empty() && value.is_object() {
                value[key] = text.as_str().into();
            }
        }
        value
    }
}

pub fn of(doc: &Doc) -> Vec<Object<'_>> {
    let objects =
        doc.roots().flat_map(|root| formats::objects(root).into_iter().map(move |node| Object::new(node, root)));
    objects
        .filter(|object| !(object.kind.ends_with("List") && object.node.get("items").is_some_and(Node::is_null)))
        .collect()
}
