//! One reader per format: a Doc in, entries out. The content decides which.

mod crd;
pub mod crossplane;
mod definition;
mod json_schema;
mod openapi;
mod outline;
mod pulumi;
pub mod snapshot;
mod terraform;

use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use crate::doc::{Doc, Node, count};
use crate::error::{Error, Result};
use crate::schema::{Entry, SchemaFile};

pub use crd::{intended_kind, objects};
pub use outline::outline;

pub const WHAT_IS_READ: &str = "Give a CRD, an XRD, a Kubernetes OpenAPI document, the output of \
    `terraform providers schema -json`, a Pulumi schema or a schemaview snapshot.";

struct Reader {
    recognises: fn(Node<'_>) -> bool,
    entries: fn(&Arc<Doc>, Node<'_>) -> Result<Vec<Entry>>,
}

const READERS: [Reader; 5] = [
    Reader { recognises: snapshot::recognises, entries: snapshot::entries },
    Reader { recognises: crd::recognises, entries: crd::entries },
    Reader { recognises: terraform::recognises, entries: terraform::entries },
    Reader { recognises: openapi::recognises, entries: openapi::entries },
    Reader { recognises: pulumi::recognises, entries: pulumi::entries },
];

/// A glance that spares parsing most other files, and tells a broken schema from any other broken file.
pub fn looks_like_schema(bytes: &[u8]) -> bool {
    static MARKS: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let kinds = r#"kind["']?\s*:\s*["']?(Custom|Composite)ResourceDefinition\b|openAPIV3Schema["']?\s*:"#;
        let keys = r#"(provider_schemas|inputProperties|swagger|openapi)["']?\s*:|schemaview-snapshot"#;
        let pulumi_token = r#"\n\s+["']?[\w-]+:[\w/.-]*:\w+["']?:\s|"[\w-]+:[\w/.-]*:\w+":\s*\{"#;
        Regex::new(&format!("(?-u){kinds}|{keys}|{pulumi_token}")).ok()
    });
    let text = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding.decode(bytes).0);
    MARKS.as_ref().is_none_or(|marks| marks.is_match(text.as_ref().map_or(bytes, |text| text.as_bytes())))
}

pub fn holds_schema(doc: &Doc) -> bool {
    doc.roots().flat_map(objects).any(|object| READERS.iter().any(|reader| (reader.recognises)(object)))
}

/// Lists the entries of a Doc without lowering any. Documents that are no schema are passed over.
pub fn read(doc: Arc<Doc>) -> Result<SchemaFile> {
    let mut entries = Vec::new();
    let mut warnings = Vec::new();
    let mut recognised = false;
    for object in doc.roots().flat_map(objects) {
        if let Some(reader) = READERS.iter().find(|reader| (reader.recognises)(object)) {
            recognised = true;
            entries.extend((reader.entries)(&doc, object)?.into_iter().map(Arc::new));
            warnings.extend(terraform::unknown_sections(object));
        }
    }
    if !recognised {
        return Err(not_a_schema(&doc));
    }
    let templated = doc.templates().first().map(|first| {
        doc.error_at(first.start, format!("read without its {}", count(doc.templates().len(), "template action")))
            .hint("For what the chart installs, pipe `helm template --include-crds` into schemaview.")
    });
    warnings.extend(templated);
    Ok(SchemaFile { entries, warnings })
}

#[cfg(test)]
pub fn read_text(name: &str, text: &str) -> Result<SchemaFile> {
    read(Arc::new(Doc::parse(name, text.to_owned())?))
}

fn not_a_schema(doc: &Doc) -> Error {
    let Some(root) = doc.roots().next() else { return doc.error_at(0, "the file is empty").hint(WHAT_IS_READ) };
    match root.get_str("kind") {
        Some(kind) if kind.to_lowercase().ends_with("resourcedefinition") => {
            root.error(format!("`{kind}` here defines no kind")).hint(
                "It needs `kind: CustomResourceDefinition`, in that letter case, with `spec.group` and `spec.names`.",
            )
        }
        Some(kind) => root
            .error(format!("this is a manifest of kind {kind}, not a schema"))
            .hint("To judge it, run `schemaview validate --schema SOURCE FILE`."),
        None if root.get("format_version").is_some() && root.members().len() == 1 => root
            .error("this Terraform dump holds no providers")
            .hint("Run `terraform init` in a folder that uses some, then dump again."),
        None => root.error("not a schema in any format that schemaview reads").hint(WHAT_IS_READ),
    }
}
