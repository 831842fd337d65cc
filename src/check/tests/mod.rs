mod built_in;
mod crds;
mod crossplane;
mod examples;
mod manifests;
mod robustness;
mod secrets;

use std::sync::Arc;

use super::{Report, Validator, check};
use crate::doc::Doc;
use crate::formats;
use crate::schema::Catalog;

/// A valid CRD and manifest with some lines put in, as the comments in `assets/rules/checks.yaml` direct.
struct Case {
    crd: String,
    manifest: Option<String>,
}

impl Case {
    fn new(example: &str) -> Self {
        let example = example
            .replace("<4 MiB of text>", &"x".repeat(4 << 20))
            .replace("<2 MiB of text>", &"x".repeat(2 << 20))
            .replace("<300 KiB of text>", &"x".repeat(300 << 10));
        let part = |heading: &str, defaults: &[&str]| {
            let after = example.split_once(&format!("# {heading}:\n")).map_or("", |(_, after)| after);
            let given: Vec<&str> =
                after.lines().take_while(|line| !line.starts_with("# ") || line.starts_with("# schemaview:")).collect();
            let is_given = |default: &str| given.iter().any(|line| line.split(':').next() == default.split(':').next());
            let kept = defaults.iter().copied().filter(|default| !is_given(default));
            kept.chain(given.iter().copied()).collect::<Vec<_>>().join("\n")
        };
        let under = |key: &str, lines: &str| format!("{key}:\n  {}", lines.replace('\n', "\n  "));
        let fields = under("properties", &part("Among the fields of spec", &[]));
        let properties = under("properties", &under("spec", &format!("type: object\n{fields}")));
        let schema = under("openAPIV3Schema", &part("Under openAPIV3Schema", &["type: object", &properties]));
        let version = part("In a version", &["name: v1", "served: true", "storage: true", &under("schema", &schema)]);
        let versions = format!("versions:\n- {}", version.replace('\n', "\n  "));
        let names = "names: {kind: Widget, plural: widgets}";
        let spec = under(
            "spec",
            &part("Under the CRD's spec", &["group: example.com", "scope: Namespaced", names, &versions]),
        );
        let head = [
            "apiVersion: apiextensions.k8s.io/v1",
            "kind: CustomResourceDefinition",
            "metadata: {name: widgets.example.com}",
        ];
        let manifest = part("In a manifest", &["apiVersion: example.com/v1", "kind: Widget", "metadata: {name: one}"]);
        let crd = match example.starts_with("# ") {
            true => part("At the top of the CRD", &[&head[..], &[&spec]].concat()) + "\n",
            false => example.split("# In a manifest:").next().unwrap().to_owned(),
        };
        Case { crd, manifest: example.contains("# In a manifest:").then_some(manifest + "\n") }
    }

    /// The report on the manifest if there is one, and else on the CRD.
    fn report(&self) -> Report {
        let report = checked(&self.crd);
        let Some(manifest) = &self.manifest else { return report };
        assert_eq!(report.count(crate::rules::Level::Error), 0, "{:?}\n{}", said(&report), self.crd);
        validated(&self.crd, manifest)
    }
}

fn parsed(text: &str, judge: impl Fn(&Arc<Doc>) -> Report) -> Report {
    Doc::parse("test.yaml", text.to_owned()).map_or_else(Report::of_error, |doc| judge(&Arc::new(doc)))
}

fn checked(text: &str) -> Report {
    parsed(text, |doc| check(doc, true))
}

fn validated(schemas: &str, manifests: &str) -> Report {
    let catalog = Catalog::new([&formats::read_text("schemas.yaml", schemas).unwrap()]);
    parsed(manifests, |doc| Validator::new(&catalog).validate(doc, true))
}

/// Each finding as its rule and the text that it underlines.
fn said(report: &Report) -> Vec<String> {
    let one = |diagnostic: &super::Diagnostic| {
        let (line, underlined) = diagnostic.excerpt();
        format!("{} {}", diagnostic.rule, &line[underlined])
    };
    report.diagnostics.iter().map(one).collect()
}

fn with_fields(fields: &str) -> Case {
    Case::new(&format!("# Among the fields of spec:\n{fields}\n"))
}
