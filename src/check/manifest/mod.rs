//! `validate`: manifests against the schemas of a catalog.

mod built_in;
mod expectation;
mod fragment;
mod gaps;
mod kind;
mod rebuilt;
mod stored;
mod workbench;

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde_json::Value;

use super::cursor::{Cursor, Step};
use super::finding::{Finding, Findings, Focus};
use super::locate::{Judged, Locator};
use super::objects::{self, Object};
use super::overlays::{self, Overlays, Role};
use super::release::Release;
use super::report::{Coverage, Diagnostic, Report};
use super::value::Server;
use super::wording::{did_you_mean, listed};
use super::{crd, schemas, spelling};
use crate::doc::Doc;
use crate::formats;
use crate::rules::Level;
use crate::schema::{self, Catalog, Entry, Path};
pub use fragment::Fragment;
use gaps::Gaps;
use kind::Kind;
pub use stored::Stored;
pub use workbench::{Outcome, Trial, Workbench};

const NO_SCHEMA: &str = "no-schema";
const NOT_A_MANIFEST: &str = "not-a-manifest";

/// Prepares each kind on first use, so make one for many manifests. Threads can share it.
pub struct Validator<'c> {
    catalog: &'c Catalog,
    kinds: Vec<OnceLock<Option<Kind>>>,
    /// Gives an entry its schema, where the catalog has only outlines.
    pub whole: &'c (dyn Fn(&Arc<Entry>) -> Option<Arc<Entry>> + Sync),
    server: Server,
    /// Whether an object whose kind has no schema is only counted.
    pub ignores_missing_schemas: bool,
    pub overlays: Arc<Overlays>,
    /// A manifest that has its old self here is judged as an update.
    pub stored: Arc<Stored>,
}

impl<'c> Validator<'c> {
    pub fn new(catalog: &'c Catalog) -> Self {
        Self::for_release(catalog, Release::default())
    }

    pub fn for_release(catalog: &'c Catalog, release: Release) -> Self {
        let kinds = catalog.entries().iter().map(|_| OnceLock::new()).collect();
        let (overlays, stored) = Default::default();
        let (server, whole) = (Server::new(release), &|entry: &Arc<Entry>| Some(Arc::clone(entry)));
        Validator { catalog, kinds, whole, server, ignores_missing_schemas: false, overlays, stored }
    }

    fn kind(&self, id: &str) -> Option<&Kind> {
        let index = self.catalog.index_of(id)?;
        let prepare = || {
            let entry = (self.whole)(&self.catalog.entries()[index])?;
            Some(Kind::new(self.catalog, &entry, entry.kube.as_ref()?, self.server.release))
        };
        self.kinds[index].get_or_init(prepare).as_ref()
    }

    /// Frees what was prepared for judging objects of `entry`.
    pub fn forget(&mut self, entry: &Entry) {
        if let Some(index) = self.catalog.index_of(&entry.id) {
            self.kinds[index].take();
        }
    }

    /// What the server says of a whole object of the entry's kind, whatever `apiVersion` it names.
    pub fn findings(&self, entry: &Entry, object: &Value) -> Vec<Finding> {
        let mut findings = Findings::default();
        if let Some(kind) = self.kind(&entry.id) {
            kind.judge(object, None, &Gaps::default(), &self.server, &mut findings);
        }
        conceal_secrets(entry, &mut findings);
        findings.0
    }

    /// Judges the manifests in a file. One that is `named`, and not merely found in a folder, must hold some.
    pub fn validate(&self, doc: &Arc<Doc>, named: bool) -> Report {
        let role = self.overlays.role(doc.name());
        // A JSON patch is a list of operations, which have no kind.
        let is_input = |object: &Object| match role {
            Role::Resource => overlays::is_local(object.node),
            Role::Patch => object.kind.is_empty(),
            Role::Input => true,
        };
        let (inputs, objects): (Vec<_>, Vec<_>) = objects::of(doc).into_iter().partition(is_input);
        let mut locator = Locator::new(doc);
        let mut counts = vec![Report { kustomize_inputs: usize::from(!inputs.is_empty()), ..Report::default() }];
        if named && doc.roots().next().is_none() {
            let [message, hint] = ["the file is empty", "check the command that wrote it"].map(str::to_owned);
            locator.push(Diagnostic::new(NOT_A_MANIFEST, Level::Error, doc, 0..0, message, hint));
        } else if named || objects.iter().any(looks_like_manifest) {
            let each = objects.par_iter().zip(expectation::of_each(doc, &objects));
            for (coverage, judged, counted) in
                each.map(|(object, expected)| self.judge(object, role, &expected)).collect::<Vec<_>>()
            {
                locator.add(coverage, judged);
                counts.push(counted);
            }
        }
        counts.into_iter().chain([locator.finish()]).collect()
    }

    /// The report has only counts.
    fn judge<'d>(&self, object: &Object<'d>, role: Role, expected: &[&str]) -> (Coverage, Judged<'d>, Report) {
        let mut value = object.to_json();
        let gaps = if object.is_crd() { Gaps::default() } else { Gaps::take(&mut value) };
        let (at, mut findings, mut counts) = (Cursor::new(&value), Findings::default(), Report::default());
        let id = format!("{}/{}", object.api_version, object.kind);
        let is_named = !object.api_version.is_empty() && !object.kind.is_empty();
        let kind = self.kind(&id).filter(|kind| kind.is_served && !object.is_crd());
        let coverage = if role == Role::Patch {
            kind.map_or(Coverage::None, |kind| self.judge_patch(kind, object, &at, &gaps, &mut findings))
        } else if !is_named {
            not_a_manifest(&at, &mut findings);
            Coverage::None
        } else if object.is_crd() {
            crd::check(&at, self.server.release, &mut findings);
            // Warnings are for the CRD's author, who gets them from `check`.
            findings.0.retain(|finding| finding.level == Level::Error || finding.is_gap());
            self.overlays.warn_of_patched(object.node, &at.at("metadata").at("name"), &mut findings);
            Coverage::Full
        } else if let Some(kind) = kind {
            self.judge_resource(kind, object, &at, gaps, &mut findings, &mut counts)
        } else if let Some(intended) = formats::intended_kind(object.node) {
            schemas::wrong_kind(&at, intended, &mut findings);
            Coverage::Full
        } else {
            let coverage = self.without_schema(&at, &mut findings);
            gaps.set_aside(&mut findings);
            if gaps.hide_the_kind() { Coverage::None } else { coverage }
        };
        counts.refused_as_expected = expectation::hold(expected, &at, &mut findings).into();
        let owner = |steps: &[Step]| kind.map(|kind| (id.clone(), path_in(&kind.schema, steps)));
        (coverage, Judged::new(object.node, findings, owner), counts)
    }

    fn judge_patch(&self, kind: &Kind, object: &Object, at: &Cursor, gaps: &Gaps, findings: &mut Findings) -> Coverage {
        spelling::check(object.node, false, findings);
        kind.judge(&gaps::patch_content(at), None, gaps, &self.server, findings);
        findings.0.retain(gaps::outlasts_merging);
        Coverage::Partial
    }

    fn judge_resource(
        &self,
        kind: &Kind,
        object: &Object,
        at: &Cursor,
        mut gaps: Gaps,
        findings: &mut Findings,
        counts: &mut Report,
    ) -> Coverage {
        let file = object.node.doc().name();
        let patched = self.overlays.patched_places(file, at);
        patched.iter().for_each(|place| gaps.add_patched(at.value, place));
        let old = kind.old_self(&self.stored, at, file, findings);
        let old = old.filter(|old| !self.stored.needs_a_change || *old != at.value);
        spelling::check(object.node, false, findings);
        counts.rules_not_run = kind.judge(at.value, old, &gaps, &self.server, findings);
        counts.updates = old.is_some().into();
        self.overlays.warn_of_patched(kind.definition(), &at.at("kind"), findings);
        if gaps.is_empty() && patched.is_empty() { kind.coverage } else { Coverage::Partial }
    }

    fn without_schema(&self, object: &Cursor, findings: &mut Findings) -> Coverage {
        let (api_version, kind) = (object.text("apiVersion"), object.text("kind"));
        let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
        let known = || self.catalog.entries().iter().filter_map(|entry| entry.kube.as_ref());
        let versions: Vec<_> = known().filter(|kube| kube.group == group && kube.kind == kind).collect();
        if !versions.is_empty() {
            let served = listed(versions.iter().filter(|kube| kube.served).map(|kube| kube.api_version()));
            findings
                .error("version-not-served", &object.at("apiVersion"), format!("{kind} is not served as {api_version}"))
                .hint(if served.is_empty() {
                    "the CRD serves no version".to_owned()
                } else {
                    format!("it is served as {served}")
                });
            return Coverage::Full;
        }
        if !self.ignores_missing_schemas {
            let elsewhere = || {
                let is_near = |other: &str| group.is_empty() || did_you_mean(group, [other]).is_some();
                known().find(|kube| kube.kind == kind && kube.served && is_near(&kube.group))
            };
            let hint = did_you_mean(kind, known().filter(|kube| kube.group == group).map(|kube| kube.kind.as_str()))
                .or_else(|| elsewhere().map(|kube| format!("did you mean `apiVersion: {}`?", kube.api_version())))
                .unwrap_or(
                    "add its CRD or OpenAPI document with `--schema`, or pass `--ignore-missing-schemas`".to_owned(),
                );
            findings
                .error(
                    NO_SCHEMA,
                    &object.at("kind"),
                    format!("not checked: there is no schema for {kind} of {api_version}"),
                )
                .hint(hint);
        }
        Coverage::None
    }
}

/// For findings that are not traced to a file, where `Locator` does this.
fn conceal_secrets(entry: &Entry, findings: &mut Findings) {
    if entry.name() != "Secret" {
        return;
    }
    for finding in findings.0.iter_mut().filter(|finding| finding.focus != Focus::Key) {
        if matches!(finding.steps.first(), Some(Step::Key(key)) if key == "data" || key == "stringData") {
            finding.conceal(2);
        }
    }
}

/// A chart's `Chart.yaml` has an `apiVersion`, and many other files have a `kind`.
fn looks_like_manifest(object: &Object) -> bool {
    ["apiVersion", "kind", "metadata", "spec"].iter().filter(|key| object.node.get(key).is_some()).count() > 1
}

fn not_a_manifest(object: &Cursor, findings: &mut Findings) {
    let key = if object.text("kind").is_empty() { "kind" } else { "apiVersion" };
    let hint = match object.entries().find(|(name, _)| *name != key && did_you_mean(name, [key]).is_some()) {
        Some((slip, _)) => format!("write `{key}` in place of `{slip}`"),
        None => "a Kubernetes object begins with `apiVersion`, `kind` and `metadata`".to_owned(),
    };
    findings.error(NOT_A_MANIFEST, &object.at(key), format!("the document has no `{key}`")).hint(hint);
}

/// The node of the schema that a place in a manifest belongs to, or the nearest above it.
fn path_in(mut schema: &Value, steps: &[Step]) -> Path {
    let mut path = Path::default();
    for step in steps {
        let (step, inner) = match step {
            Step::Key(name) if schema["properties"].get(name).is_some() => {
                (schema::Step::Field(name.clone()), &schema["properties"][name])
            }
            Step::Key(_) => (schema::Step::Values, &schema["additionalProperties"]),
            Step::Index(_) => (schema::Step::Items, &schema["items"]),
        };
        if !inner.is_object() {
            break;
        }
        path.0.push(step);
        schema = inner;
    }
    path
}
