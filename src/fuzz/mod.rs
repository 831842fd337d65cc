//! What must hold for any input. `tests/fuzz` drives these with cargo-fuzz, and a unit test replays its seeds.

#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};

use crate::check::{self, Subject, Validator};
use crate::diff::report::Detail;
use crate::doc::Doc;
use crate::migrate::{Options, Project, Recipe, Safety};
use crate::projection::{Graph, Language, Sdk};
use crate::schema::search::Index;
use crate::schema::{Catalog, SchemaFile, Selection, Side};
use crate::{diff, emit, export, formats, migrate};

macro_rules! text_of {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path))
    };
}

const BUCKET: &str = text_of!("samples/manifests/bucket.yaml");
const DATABASE: &str = text_of!("samples/crds/database.yaml");

/// An old and a new catalog. The two providers have one name, so in one catalog they would hide each other.
type Upgrade = LazyLock<[Arc<Catalog>; 2]>;

static PULUMI: Upgrade = LazyLock::new(|| {
    [text_of!("samples/providers/nimbus-1.pulumi.json"), text_of!("samples/providers/nimbus-2.pulumi.json")]
        .map(|provider| catalog(&[provider, BUCKET, DATABASE]))
});

static TERRAFORM: Upgrade = LazyLock::new(|| {
    [text_of!("samples/providers/nimbus-2.terraform.json"), text_of!("samples/providers/nimbus-3.terraform.json")]
        .map(|provider| catalog(&[provider, BUCKET, DATABASE]))
});

/// Entries of every family.
static ALL: LazyLock<Arc<Catalog>> = LazyLock::new(|| {
    let pulumi = text_of!("samples/providers/nimbus-2.pulumi.json");
    catalog(&[pulumi, text_of!("samples/providers/nimbus-3.terraform.json"), BUCKET, DATABASE])
});

fn parsed(text: &str) -> Option<Arc<Doc>> {
    Doc::parse("input.yaml", text.to_owned()).ok().map(Arc::new)
}

fn catalog(texts: &[&str]) -> Arc<Catalog> {
    let read = |text: &&str| formats::read(parsed(text).expect("it parses")).expect("it is a schema");
    Arc::new(Catalog::new(&texts.iter().map(read).collect::<Vec<SchemaFile>>()))
}

fn assert_printable(report: &check::Report) {
    let text = check::render(report, Subject::Schemas, check::Format::Text, false);
    assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'), "{text:?}");
}

/// A file in any format goes through every command that reads schemas.
pub fn readers(text: &str) {
    let Some(doc) = parsed(text) else { return };
    assert_printable(&check::check(&doc, true));
    assert_printable(&Validator::new(&ALL).validate(&doc, true));
    let Ok(file) = formats::read(doc) else { return };
    let read = Catalog::new([&file]);
    assert!(diff::compare(&read, &read).changes.is_empty(), "a schema differs from itself");
    diff::report::text(&diff::compare(&ALL, &read), Detail::All);

    let [snapshot, ..] = export::Format::ALL.map(|format| export::render(format, &read, None));
    assert_eq!(export::render(export::Format::Json, &catalog(&[&snapshot]), None), snapshot);
    export::explain(&mut std::io::sink(), &read, None, true, false).expect("a sink takes anything");

    let (sdk, entries) = (Sdk::new(&read), Vec::from_iter(0..read.entries().len()));
    let graph = Graph::of(&read, &sdk, &entries);
    for language in Language::ALL {
        for file in emit::package(&read, &sdk, &graph, language) {
            assert!(file.path.split('/').all(|part| !matches!(part, "" | "." | "..")), "{}", file.path);
        }
        entries.first().map(|&entry| emit::preview(&read, &sdk, entry, language, Side::Both));
    }
}

/// What is selected is selected again by its full spelling. The same text serves as a search.
pub fn selector(text: &str) {
    static INDEX: LazyLock<Index> = LazyLock::new(|| Index::new(&ALL));
    if let Ok(spelled) = ALL.select(text).as_ref().map(Selection::spelled) {
        assert_eq!(ALL.select(&spelled).map(|again| again.spelled()).ok(), Some(spelled));
    }
    INDEX
        .paths(text, None)
        .hits
        .iter()
        .chain(&INDEX.descriptions(text, Some(0)).hits)
        .for_each(|hit| drop(hit.label()));
}

/// A rule is checked on a schema with every kind of field, and then run on a value.
pub fn cel(rule: &str) {
    static CASES: LazyLock<Value> =
        LazyLock::new(|| serde_yaml::from_str(text_of!("src/check/cel/cases.yaml")).expect("it parses"));
    let mut spec = CASES["schema"].clone();
    spec["x-kubernetes-validations"] = json!([{"rule": rule}]);
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com", "scope": "Cluster", "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    });
    let manifest =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": CASES["value"]});
    let [crd, manifest] = [crd, manifest].map(|value| parsed(&value.to_string()).expect("it parses"));
    assert_printable(&check::check(&crd, true));
    let schemas = Catalog::new([&formats::read(crd).expect("it is a schema")]);
    assert_printable(&Validator::new(&schemas).validate(&manifest, true));
}

/// The first line names a file, and the rest is its text. Every recipe runs, and a second run changes nothing.
/// Returns the new text, if there is one.
pub fn rewriters(input: &str) -> Option<String> {
    let (name, text) = input.split_once('\n')?;
    let [old, new] = if name.ends_with(".tf") { &*TERRAFORM } else { &*PULUMI };
    let options = Options { recipes: Recipe::ALL.to_vec(), ..Options::default() };
    let rewritten = |text: &str| {
        let plan = migrate::plan(Project::of_texts([(name, text)]), Some(old), Some(new), &options);
        let mut outcome = plan.apply(&plan.up_to(Safety::Review));
        let is_whole = outcome.held_back.is_empty();
        outcome.rewrites.pop().map(|rewrite| (rewrite.text, is_whole))
    };
    let (once, is_whole) = rewritten(text)?;
    if let Some((twice, _)) = rewritten(&once).filter(|_| is_whole) {
        panic!("a second run turns\n{once}\ninto\n{twice}");
    }
    Some(once)
}
