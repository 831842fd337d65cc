//! Files, folders and standard input, and `explain` on what they hold.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::{Run, Sandbox, repo};

pub fn formats(name: &str) -> String {
    repo(&format!("tests/data/formats/{name}"))
}

fn crd() -> String {
    std::fs::read_to_string(formats("crd.yaml")).unwrap()
}

fn explain(args: &[&str]) -> Run {
    Sandbox::new().run(&[&["explain", &formats("")], args].concat())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(crd().as_bytes()).unwrap();
    let saved: [(&str, Vec<u8>); 6] = [
        ("crlf.yaml", crd().replace('\n', "\r\n").into()),
        ("BOM.YML", format!("\u{feff}{}", crd()).into()),
        ("utf16.yaml", format!("\u{feff}{}", crd()).encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("padded.yaml", format!("# top\n---\n---\n{}\n---\n", crd()).into()),
        ("packed.yaml.gz", packed.finish().unwrap()),
        ("no-extension", crd().into()),
    ];
    let sandbox = Sandbox::new();
    let clean = sandbox.run(&["snapshot", &formats("crd.yaml")]).exits(0).out;
    for (name, bytes) in saved {
        let (folder, file) = (format!("in-{name}"), format!("in-{name}/{name}"));
        sandbox.write(&file, bytes);
        assert_eq!(sandbox.run(&["snapshot", &file]).exits(0).out, clean, "{name}");
        assert_eq!(sandbox.run(&["snapshot", &folder]).exits(0).out, clean, "{name} in a folder");
        let piped =
            Run::of(sandbox.command(&["snapshot", "-"]).stdin(std::fs::File::open(sandbox.path(&file)).unwrap()));
        assert_eq!(piped.exits(0).out, clean, "{name} piped");
    }
}

#[test]
fn a_folder_passes_over_what_is_no_schema_but_not_a_broken_schema() {
    let sandbox = Sandbox::new();
    let broken = format!("{}  : [unclosed\n", crd());
    sandbox.write("crd.yaml", crd()).write("package.json", "{\"name\": \"x\"}").write("tsconfig.json", "{ // note\n");
    sandbox.write("patch.yaml", "kind: CustomResourceDefinition\nspec: {conversion: {strategy: Webhook}}\n");
    sandbox.write("README.md", format!("Like so:\n```\n{broken}```\n")).write("logo.png", [0x89, 0xff, 0]);
    sandbox.write(".gitignore", "build/\n").write("build/crd.yaml", &broken).write("node_modules/a/crd.yaml", &broken);
    assert_eq!(sandbox.run(&["explain", "."]).exits(0).out.lines().count(), 2);
    sandbox.write("more/broken.yaml", &broken);
    let failed = sandbox.run(&["explain", "."]).exits(2);
    assert!(failed.err.contains("broken.yaml:6") && failed.out.is_empty(), "{failed:?}");
}

#[test]
fn what_is_no_schema_is_refused_with_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox
        .write("pod.yaml", "apiVersion: v1\nkind: Pod\n")
        .write("empty.yaml", "")
        .write("cut.gz", [0x1f, 0x8b, 8, 0, 0, 0, 0]);
    sandbox
        .write("nameless.yaml", crd().replace("kind: Bed, ", ""))
        .write("bare.json", "{\"format_version\": \"1.0\"}");
    for (name, words) in [
        ("pod.yaml", "schemaview validate"),
        ("empty.yaml", "is empty"),
        ("cut.gz", "cut off"),
        ("nameless.yaml", ":13:7: the definition has no `spec.names.kind`"),
        ("bare.json", "terraform init"),
        ("absent.yaml", "no such file"),
    ] {
        let failed = sandbox.run(&["explain", name]).exits(2);
        assert!(failed.err.contains(name) && failed.err.contains(words), "{failed:?}");
    }
}

#[test]
fn selectors_are_typed_as_for_kubectl() {
    for (typed, meant) in [
        ("bed.spec.rows.plant", "garden.example.com/v1/Bed.spec.rows[].plant  string  required"),
        ("BEDS.Spec.rows[0]", "garden.example.com/v1/Bed.spec.rows[]  object"),
        ("garden.example.com/v1/beds", "garden.example.com/v1/Bed  object"),
        ("bd", "garden.example.com/v1/Bed  object"),
        ("garden.example.com/v1alpha1/Bed", "garden.example.com/v1alpha1/Bed  object"),
        ("trees.trunk.forks.forks.length", "v1/Tree.trunk.forks[].forks[].length  string | number"),
        ("data.farm_barn.doors.open", "data.farm_barn.doors{}.open  boolean  output"),
        ("wheel.blade.shape", "mill:index/wheel:Wheel.blade.shape  any"),
    ] {
        assert_eq!(explain(&[typed]).exits(0).out.lines().next(), Some(meant));
    }
    assert!(explain(&["bed.spec.rowz"]).exits(2).err.contains("Did you mean `rows`?"));
    assert!(explain(&["farm_bran"]).exits(2).err.contains("Did you mean `farm_barn`?"));
}

#[test]
fn explain_gives_the_facts_and_the_reason_for_a_shape() {
    let spec = explain(&["bed.spec"]).exits(0).out;
    for fact in ["exactly one of `sun`, `lamp`", "the lamp is too weak", "value: > 0", "list type: map, keyed by plant"]
    {
        assert!(spec.contains(fact), "{fact} in {spec}");
    }
    assert!(explain(&["farm_barn.roof"]).exits(0).out.contains("max_items"));
    assert!(explain(&["tree", "--recursive"]).exits(0).out.contains("(as above)"));
}

#[test]
fn explain_marks_what_is_computed_or_inside_something_deprecated() {
    assert_eq!(explain(&["farm_barn.id"]).exits(0).out.lines().next(), Some("farm_barn.id  string  computed"));
    let sandbox = Sandbox::new();
    let open = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
    sandbox.write("crd.yaml", crd().replacen(open, "{type: object, properties: {soil: {type: string}}}", 1));
    let old = sandbox.run(&["explain", "crd.yaml", "v1alpha1/Bed.soil"]).exits(0).out;
    assert!(old.contains("inside garden.example.com/v1alpha1/Bed, which is deprecated"), "{old}");
    assert!(!explain(&["bed.spec"]).exits(0).out.contains("deprecated"));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "many.yaml",
        (0..200).map(|n| crd().replace("garden.", &format!("g{n}.")) + "---\n").collect::<String>(),
    );
    let mut child =
        sandbox.command(&["snapshot", "many.yaml"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 1]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr.len()), (Some(0), 0));
}

#[test]
fn completions_and_the_man_page_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell", "man"] {
        let script = Sandbox::new().run(&["completions", shell]).exits(0).out;
        assert!(script.contains("migrate") && script.contains("recursive"), "{shell}");
    }
}

#[test]
fn a_bare_plural_means_the_built_in_kind() {
    let crd = |group: &str| {
        format!(
            "spec: {{group: {group}, names: {{kind: Job, plural: jobs}}, versions: [{{name: v1}}]}}\nkind: CustomResourceDefinition\n"
        )
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", crd("a.example")).write("b.yaml", crd("b.example")).write("c.yaml", crd("batch"));
    assert!(sandbox.run(&["explain", ".", "jobs"]).exits(0).out.starts_with("batch/v1/Job"));
    sandbox.write("c.yaml", crd("c.example"));
    assert!(sandbox.run(&["explain", ".", "jobs"]).exits(2).err.contains("ambiguous"));
}
