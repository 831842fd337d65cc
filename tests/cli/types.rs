use crate::support::{Run, Sandbox, repo};

const PARCEL: &str = include_str!("../data/types/parcel.yaml");
const RECORD: &str = "out/.schemaview-types.json";
const BETA: &str = "out/post_office/v1beta1/index.ts";

fn with_parcel() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("crd.yaml", PARCEL);
    sandbox
}

fn generate(sandbox: &Sandbox) -> Run {
    sandbox.run(&["types", "crd.yaml", "--lang", "typescript", "--out", "out"])
}

#[test]
fn every_served_version_is_generated() {
    let sandbox = with_parcel();
    assert_eq!(generate(&sandbox).exits(0).out, "");
    assert!(sandbox.read(BETA).contains("kubernetes:post-office.example.com/v1beta1:Parcel"));
    assert!(sandbox.path("out/post_office/v1").exists() && !sandbox.path("out/post_office/v1alpha1").exists());
    assert!(generate(&sandbox).exits(0).err.contains("0 files written"));
}

#[test]
fn only_our_stale_files_are_removed() {
    let sandbox = with_parcel();
    generate(&sandbox).exits(0);
    sandbox.run(&["types", "crd.yaml", "--lang", "go", "--out", "out"]).exits(0);
    sandbox.write("out/post_office/mine.ts", "mine").write("out/package.json", "{}");
    sandbox.write("crd.yaml", PARCEL.replace("name: v1beta1", "name: v2"));
    assert!(generate(&sandbox).exits(0).err.contains("1 removed"));
    assert!(!sandbox.path("out/post_office/v1beta1").exists());
    assert!(sandbox.path("out/kubernetes/post_office/v1beta1/types.go").exists());
    assert_eq!([sandbox.read("out/post_office/mine.ts"), sandbox.read("out/package.json")], ["mine", "{}"]);
}

#[test]
fn a_file_that_is_not_ours_stops_everything() {
    let sandbox = with_parcel();
    sandbox.write(BETA, "mine");
    assert!(generate(&sandbox).exits(2).err.contains("did not write it"));
    assert_eq!(sandbox.read(BETA), "mine");
    assert!(!sandbox.path("out/index.ts").exists());
}

#[test]
fn an_edited_file_is_neither_overwritten_nor_removed() {
    let sandbox = with_parcel();
    generate(&sandbox).exits(0);
    sandbox.write(BETA, sandbox.read(BETA).replace('\n', "\r\n"));
    generate(&sandbox).exits(0);
    sandbox.write(BETA, "edited");
    assert!(generate(&sandbox).exits(2).err.contains("edited since"));
    sandbox.write("crd.yaml", PARCEL.replace("name: v1beta1", "name: v2"));
    assert!(generate(&sandbox).exits(0).err.contains("but kept"));
    assert_eq!(sandbox.read(BETA), "edited");
}

#[test]
fn a_record_of_format_1_is_read_and_a_later_one_refused() {
    let (sandbox, record) = (with_parcel(), include_str!("../data/types/record-1.json"));
    sandbox.write(RECORD, record).write("out/gone/v1/index.ts", "export {};\n");
    generate(&sandbox).exits(0);
    assert!(!sandbox.path("out/gone").exists());
    sandbox.write(RECORD, r#"{"format_version": 2}"#);
    assert!(generate(&sandbox).exits(2).err.contains("format version 2"));
    sandbox.write(RECORD, record.replace("gone/v1", "..")).write("index.ts", "export {};\n");
    assert!(generate(&sandbox).exits(2).err.contains("would lead out"));
    assert!(sandbox.path("index.ts").exists());
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let sandbox = with_parcel();
    sandbox.write("elsewhere/keep", "").write("out/keep", "");
    std::os::unix::fs::symlink(sandbox.path("elsewhere"), sandbox.path("out/types")).unwrap();
    assert!(generate(&sandbox).exits(2).err.contains("would lead out"));
    assert!(!sandbox.path("elsewhere/input.ts").exists());
}

#[test]
fn a_selector_narrows_the_output_to_what_it_needs() {
    let sandbox = with_parcel();
    let select = |selector| sandbox.run(&["types", "crd.yaml", "--lang", "rust", "--select", selector]);
    for selector in ["parcel.spec.stops", "parcel.spec.stops.townName"] {
        let out = select(selector).exits(0).out;
        assert_eq!(
            out.lines().filter(|line| line.starts_with("pub struct")).collect::<Vec<_>>(),
            ["pub struct ParcelSpecStops {"]
        );
    }
    assert!(select("v1alpha1/Parcel").exits(0).out.contains("pub struct Parcel {"));
    assert!(select("parcel.spek").exits(2).err.contains("Did you mean `spec`?"));
}

#[test]
fn bridge_metadata_is_read_or_refused() {
    let sandbox = Sandbox::new();
    let block = r#"{"block_types": {"subject": {"nesting_mode": "list", "block": {}}}}"#;
    let schemas = format!(r#"{{"tls": {{"resource_schemas": {{"tls_cert": {{"block": {block}}}}}}}}}"#);
    sandbox.write("dump.json", format!(r#"{{"format_version": "1.0", "provider_schemas": {schemas}}}"#));
    sandbox.write(
        "bridge.json",
        r#"{"auto-aliasing": {"resources": {"tls_cert": {"fields": {"subject": {"maxItemsOne": true}}}}}}"#,
    );
    let guessed = sandbox.run(&["types", "dump.json"]).exits(0).out;
    assert!(guessed.contains("Uncertain") && guessed.contains("subjects?: "), "{guessed}");
    let settled = sandbox.run(&["types", "dump.json", "--bridge-metadata", "bridge.json"]).exits(0).out;
    assert!(
        !settled.contains("Uncertain") && settled.contains("subject?: pulumi.Input<inputs.CertSubject | undefined>;"),
        "{settled}"
    );
    assert!(
        sandbox
            .run(&["types", "dump.json", "--bridge-metadata", "dump.json"])
            .exits(2)
            .err
            .contains("no bridge metadata")
    );
}

#[test]
fn plain_types_replace_a_pulumi_package_or_are_refused() {
    let sandbox = with_parcel();
    generate(&sandbox).exits(0);
    assert!(!sandbox.read("out/package.json").contains("version"));
    sandbox.run(&["types", "crd.yaml", "--plain", "--out", "out"]).exits(0);
    assert!(!sandbox.read(BETA).contains("pulumi") && !sandbox.path("out/types").exists());
    assert!(sandbox.run(&["types", "crd.yaml", "--plain", "--lang", "java"]).exits(2).err.contains("no plain types"));
    sandbox.run(&["types", "crd.yaml", "--plain", "--loose"]).exits(2);
}

#[test]
fn several_packages_get_a_folder_each() {
    let (sandbox, zoo) = (with_parcel(), repo("tests/data/types/unions.json"));
    sandbox.run(&["types", "crd.yaml", &zoo, "--lang", "python", "--package", "mail", "--out", "out"]).exits(0);
    assert!(sandbox.path("out/mail/pulumi_mail/post_office/v1/outputs.py").exists());
    assert!(sandbox.path("out/zoo/pulumi_zoo/pets/_inputs.py").exists());
    sandbox.run(&["types", "crd.yaml", "--package", "../up"]).exits(2);
}
