use serde_json::{Value, json};

use crate::formats::read_text;
use crate::schema::Catalog;

fn catalog(text: &str) -> Catalog {
    Catalog::new([&read_text("test.json", text).unwrap()])
}

/// Everything about a catalog but where in its file each node stands.
fn content(catalog: &Catalog) -> String {
    let all: String = (catalog.entries().iter())
        .map(|one| {
            format!("{:?}\n", (&one.id, one.kind, one.format, &one.kube, &one.package, &one.aliases, one.schema()))
        })
        .collect();
    let without_places = regex::Regex::new(r"NodeId\(\d+\)").unwrap().replace_all(&all, "");
    without_places
        .replace("is_whole: true", "is_whole: false")
        .replace(&format!("Some({:?})", crate::schema::Facts::default()), "None")
}

fn assert_reloads(text: &str) {
    let original = catalog(text);
    let entries: Vec<_> = original.entries().iter().map(|entry| &**entry).collect();
    let mut snapshot = Vec::new();
    super::write(&mut snapshot, &entries, |entry| entry.schema_once()).unwrap();
    assert_eq!(content(&catalog(str::from_utf8(&snapshot).unwrap())), content(&original));
}

fn any_schema(random: &mut fastrand::Rng, depth: usize) -> Value {
    let pick = random.usize(..if depth > 3 { 4 } else { 8 });
    let mut inner = || any_schema(random, depth + 1);
    let mut schema = match pick {
        0 => json!({}),
        1 => json!({"type": "string"}),
        2 => json!({"x-kubernetes-int-or-string": true}),
        3 => json!({"$ref": "other.json#/a"}),
        4 => json!({"type": "array", "items": inner()}),
        5 => json!({"type": "object", "additionalProperties": inner()}),
        6 => json!({"oneOf": [{"type": "integer"}, {"type": "array", "items": inner()}]}),
        _ => json!({"properties": {"a.b": inner(), "": inner(), "status": inner()}, "additionalProperties": true}),
    };
    let keywords = json!({
        "description": "two\nlines", "default": false, "example": [], "enum": [null, "", 0], "nullable": true,
        "minimum": 0, "maximum": 1.5, "exclusiveMaximum": true, "minLength": 0, "maxItems": 1, "uniqueItems": true,
        "pattern": "", "format": "date", "required": ["a.b", "gone"], "not": {}, "anyOf": [{"required": ["a"]}],
        "x-kubernetes-validations": [{"rule": "", "optionalOldSelf": false}], "x-kubernetes-list-map-keys": ["k"],
        "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-embedded-resource": true, "title": {"any": null},
        "maxLength": "wrong", "deprecated": true,
    });
    for (keyword, value) in keywords.as_object().unwrap() {
        if random.usize(..4) == 0 {
            schema[keyword] = value.clone();
        }
    }
    schema
}

#[test]
fn any_crd_reloads_to_the_same_schema() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let version =
            json!({"name": "v1", "served": random.bool(), "schema": {"openAPIV3Schema": any_schema(&mut random, 0)}});
        assert_reloads(
            &json!({"spec": {"group": "example.com", "names": {"kind": "A"}, "versions": [version]}}).to_string(),
        );
    }
}

#[test]
fn every_format_reloads_to_the_same_schema() {
    for source in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/formats")).unwrap() {
        assert_reloads(&std::fs::read_to_string(source.unwrap().path()).unwrap());
    }
}
