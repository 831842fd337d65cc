//! The data formats of `snapshot`.

use crate::check::crd;
use crate::reading::formats;
use crate::support::{Sandbox, repo};

const FORMATS: [&str; 6] = ["json", "tsv", "markdown", "html", "json-schema", "example"];

fn snapshot(args: &[&str]) -> String {
    Sandbox::new().run(&[&["snapshot", &formats("")], args].concat()).exits(0).out
}

#[test]
fn every_format_as_rows() {
    insta::assert_snapshot!(snapshot(&["--format", "tsv"]));
}

#[test]
fn starter_documents() {
    let selectors = ["bed", "farm_barn", "data.farm_barn", "wheel", "getWind"];
    insta::assert_snapshot!(
        selectors.map(|selector| snapshot(&["--format", "example", "--select", selector])).join("\n")
    );
}

#[test]
fn reference() {
    insta::assert_snapshot!(snapshot(&["--format", "markdown", "--select", "bed"]));
}

fn reference_of(fields: &[&str]) -> String {
    Sandbox::new().write("crd.yaml", crd(fields)).run(&["snapshot", "crd.yaml", "--format", "markdown"]).exits(0).out
}

#[test]
fn a_reference_describes_a_repeated_shape_once() {
    let shape = |name, limit| {
        format!("{name}: {{description: Own {name}, properties: {{inner: {{type: integer, maximum: {limit}}}}}}}")
    };
    let page = reference_of(&[&shape("a", 1), &shape("b", 1), &shape("c", 2)]);
    assert_eq!((page.matches("`inner`").count(), page.matches("(#widget-spec-a-").count()), (2, 2), "{page}");
    assert!(page.contains("Own b") && page.contains("Also at `Widget.spec.b`."), "{page}");
}

#[test]
fn a_link_to_a_type_of_kubernetes_hides_no_difference() {
    let page = |effect: &str| {
        let others = "key: {type: string}, operator: {type: string}, value: {type: string}";
        let seconds = "tolerationSeconds: {type: integer, format: int64}";
        reference_of(&[&format!("a: {{type: array, items: {{properties: {{{others}, {seconds}, {effect}}}}}}}")])
    };
    let same = page("effect: {type: string}");
    assert!(same.contains("[`Toleration[]`](https://kubernetes.io/") && !same.contains("`effect`"), "{same}");
    assert!(page("").contains("#toleration-v1-core), without `effect`."));
    for own in ["enum: [a]", "default: a", "description: Ignored here", "x-kubernetes-validations: [{rule: 'true'}]"] {
        let page = page(&format!("effect: {{type: string, {own}}}"));
        assert!(
            page.contains("| `effect` |") && page.contains("added or changed") && !page.contains("`key`"),
            "{page}"
        );
    }
    assert!(!reference_of(&["a: {properties: {name: {type: string}, value: {type: string}}}"]).contains("-v1-core"));
}

#[test]
fn both_references_link_the_metadata_of_a_kind() {
    let crd = crd(&["metadata: {type: object}"])
        .replace("\n          spec:", "\n          metadata: {type: object}\n          spec:");
    for format in ["markdown", "html"] {
        let page =
            Sandbox::new().write("crd.yaml", &crd).run(&["snapshot", "crd.yaml", "--format", format]).exits(0).out;
        assert_eq!(page.matches("#objectmeta-v1-meta").count(), 1, "{format}");
    }
}

#[test]
fn a_snapshot_of_format_1_opens_whole() {
    let frozen = repo("tests/data/frozen/snapshot-1.json");
    let again = Sandbox::new().run(&["snapshot", &frozen]).exits(0);
    assert_eq!(
        again.json(),
        serde_json::from_str::<serde_json::Value>(&std::fs::read_to_string(frozen).unwrap()).unwrap()
    );
}

#[test]
fn a_snapshot_from_a_later_release_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("later.json", snapshot(&[]).replace("\"format_version\": 1", "\"format_version\": 2"));
    assert!(sandbox.run(&["explain", "later.json"]).exits(2).err.contains("Upgrade schemaview"));
}

#[test]
fn a_selection_keeps_its_way_down_and_the_types_that_it_uses() {
    let rows = snapshot(&["--format", "tsv", "--select", "bed.spec.rows"]);
    let paths: Vec<_> = rows.lines().skip(1).map(|row| row.split('\t').nth(1).unwrap()).collect();
    assert_eq!(paths, ["spec.rows", "spec.rows[].plant"]);
    let sandbox = Sandbox::new();
    sandbox.write("part.json", snapshot(&["--select", "wheel.blade"]));
    sandbox.run(&["explain", "part.json", "wheel.blade.maker"]).exits(0);
    sandbox.run(&["explain", "part.json", "wheel.speed"]).exits(2);
}

#[test]
fn check_prints_what_differs_in_every_format() {
    let crd = std::fs::read_to_string(formats("crd.yaml")).unwrap();
    for format in FORMATS {
        let sandbox = Sandbox::new();
        let run = |flag| sandbox.run(&["snapshot", "crd.yaml", "--format", format, flag, "out/stored"]);
        sandbox.write("crd.yaml", &crd);
        run("--check").exits(2);
        assert_eq!(run("--out").exits(0).out, "");
        sandbox
            .write("out/stored", sandbox.read("out/stored").replace('\n', "\r\n"))
            .write("crd.yaml", format!("# moved\n{crd}"));
        run("--check").exits(0);
        sandbox.write("crd.yaml", crd.replace("width:", "breadth:"));
        assert!(
            run("--check").exits(1).out.lines().any(|line| line.starts_with('+') && line.contains("breadth")),
            "{format}"
        );
    }
}

#[test]
fn a_starter_manifest_is_valid_or_says_why_not() {
    let sandbox = Sandbox::new();
    let starter = |selector| snapshot(&["--format", "example", "--select", selector]);
    sandbox.write("bed.yaml", starter("bed")).run(&["validate", "--schema", &formats("crd.yaml"), "bed.yaml"]).exits(0);
    assert!(starter("bed.spec.lamp").contains("FILL IN, or it is refused"));
}

#[test]
fn properties_under_a_string_are_listed_but_do_not_make_it_an_object() {
    let crd = std::fs::read_to_string(formats("crd.yaml")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", crd.replace("enum: [full, half]", "properties: {hours: {type: integer}}"));
    let rows = sandbox.run(&["snapshot", "crd.yaml", "--format", "tsv"]).exits(0).out;
    assert!(rows.contains("spec.sun\tstring\t") && rows.contains("spec.sun.hours\tinteger\tfalse\t-\t-\t"), "{rows}");
}

fn folder_with_a_crd() -> (Sandbox, String) {
    let (sandbox, crd) = (Sandbox::new(), std::fs::read_to_string(formats("crd.yaml")).unwrap());
    sandbox.write("crds/bed.yaml", &crd);
    (sandbox, crd)
}

#[test]
fn out_replaces_neither_a_source_nor_a_read_only_file() {
    let (sandbox, crd) = folder_with_a_crd();
    for source in ["crds", "./crds/bed.yaml"] {
        for format in ["json", "markdown", "screen"] {
            sandbox.run(&["snapshot", source, "--format", format, "--out", "crds/../crds/bed.yaml"]).exits(2);
        }
    }
    assert_eq!(sandbox.read("crds/bed.yaml"), crd);

    let mut permissions = sandbox.write("notes", "mine").path("notes").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path("notes"), permissions).unwrap();
    assert!(sandbox.run(&["snapshot", "crds", "--out", "notes"]).exits(2).err.contains("read-only"));
    assert_eq!(sandbox.read("notes"), "mine");
}

#[test]
fn a_snapshot_in_its_own_folder_never_stands_in_for_it() {
    let (sandbox, crd) = folder_with_a_crd();
    let run = |flag| sandbox.run(&["snapshot", "crds", flag, "crds/all.json"]);
    run("--out").exits(0);
    run("--check").exits(0);
    sandbox.write("old.yaml", &crd).write("crds/bed.yaml", crd.replace("width:", "breadth:"));
    run("--check").exits(1);
    sandbox.run(&["diff", "old.yaml", "crds"]).exits(1);
    run("--out").exits(0);
    assert!(sandbox.read("crds/all.json").contains("breadth"));

    std::fs::remove_file(sandbox.path("crds/bed.yaml")).unwrap();
    run("--check").exits(2);
    run("--out").exits(2);
}

#[test]
fn no_cell_begins_as_a_formula() {
    let (sandbox, crd) = folder_with_a_crd();
    sandbox.write("crds/bed.yaml", crd.replace("garden.example.com", "\"=1+1\"").replace("beds.\"=1+1\"", "beds"));
    let rows = sandbox.run(&["snapshot", "crds", "--format", "tsv"]).exits(0).out;
    assert!(rows.lines().skip(1).all(|row| row.starts_with("\\u003d1+1/")) && rows.contains("spec.width"), "{rows}");
}
