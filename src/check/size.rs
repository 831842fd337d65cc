//! The limits on an object's size, which are counted in the JSON that kubectl sends.

use serde_json::Value;

use super::cursor::Cursor;
use super::finding::Findings;
use super::metadata::{ANNOTATIONS_LIMIT, annotations_size};

const REQUEST_LIMIT: usize = 3 << 20;
/// The default of etcd's `--max-request-bytes`.
const STORE_LIMIT: usize = 3 << 19;
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// `unstored` gives the bytes of the object that do not reach the store.
pub fn check(object: &Cursor, unstored: impl FnOnce() -> usize, findings: &mut Findings) {
    let size = json_size(object.value) + 1;
    let name = object.at("metadata").at("name");
    let annotations = object.at("metadata").at("annotations");
    // `kubectl apply` replaces its earlier copy, and leaves that out of the new one.
    let earlier = annotations
        .get(LAST_APPLIED)
        .map_or(0, |copy| 2 * LAST_APPLIED.len() + copy.as_text().len() + json_size(copy.value));
    let added = if annotations.value.is_null() { r#""annotations":{},"#.len() } else { 0 };
    let applied = (annotations_size(&annotations) + LAST_APPLIED.len() + size + added).saturating_sub(earlier);
    let stored = if size > STORE_LIMIT { size.saturating_sub(unstored()) } else { size };
    if size > REQUEST_LIMIT {
        findings
            .error(
                "too-large",
                &name,
                format!("the object takes {} KiB as JSON; the limit is {} KiB", size >> 10, REQUEST_LIMIT >> 10),
            )
            .hint("shorten descriptions and other long values");
    } else if stored > STORE_LIMIT {
        let message = format!(
            "the object takes {} KiB in etcd, which by default stores at most {} KiB",
            stored.div_ceil(1024),
            STORE_LIMIT >> 10
        );
        findings
            .error("too-large-to-store", &name, message)
            .hint("shorten descriptions and other long values; applying it on the server's side does not help");
    } else if applied > ANNOTATIONS_LIMIT {
        let message = format!(
            "`kubectl apply` would need {} KiB of annotations; the limit is {} KiB",
            applied.div_ceil(1024),
            ANNOTATIONS_LIMIT >> 10
        );
        findings
            .warning("too-large-to-apply", &name, message)
            .hint("use `kubectl apply --server-side`, or shorten the descriptions");
    }
}

pub fn json_size(value: &Value) -> usize {
    match value {
        Value::String(text) => string_size(text),
        Value::Array(items) => 1 + items.len().max(1) + items.iter().map(json_size).sum::<usize>(),
        Value::Object(fields) => {
            1 + fields.len().max(1)
                + fields.iter().map(|(name, field)| string_size(name) + 1 + json_size(field)).sum::<usize>()
        }
        scalar => scalar.to_string().len(),
    }
}

/// Go's encoder also escapes the characters that mean something in HTML.
fn string_size(text: &str) -> usize {
    // Counting without branches lets the compiler take many bytes at a time.
    let extra = |byte: u8| {
        let is_short = (byte == b'"') | (byte == b'\\') | ((8..=13).contains(&byte) & (byte != 11));
        let is_long = (byte == b'<') | (byte == b'>') | (byte == b'&') | ((byte < b' ') & !is_short);
        u8::from(is_short) + 5 * u8::from(is_long)
    };
    let of_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(|&byte| extra(byte)).sum::<u8>());
    2 + text.len() + text.as_bytes().chunks(48).map(of_chunk).sum::<usize>()
}
