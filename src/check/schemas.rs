//! `check`: every schema in a file.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::cursor::{Cursor, Step};
use super::finding::Findings;
use super::locate::{Judged, Locator};
use super::objects::Object;
use super::overlays::{Overlays, Role};
use super::release::Release;
use super::report::{Coverage, Report};
use super::{crd, hazards, objects, spelling};
use crate::doc::{Doc, Syntax};
use crate::formats;
use crate::schema::{self, Path};

const NOT_A_SCHEMA: &str = "not-a-schema";

/// Judges the schemas in a file. One that is `named`, and not merely found in a folder, must hold some.
pub fn check_for(doc: &Arc<Doc>, named: bool, release: Release, overlays: &Overlays) -> Report {
    if overlays.role(doc.name()) == Role::Patch {
        return Report { kustomize_inputs: 1, ..Report::default() };
    }
    let mut locator = Locator::new(doc);
    let (others, ()) = rayon::join(
        || formats::read(Arc::clone(doc)).map(|file| hazards::check(&file)),
        || definitions(doc, release, overlays, &mut locator),
    );
    match others {
        Ok((hazards, entries)) => {
            if locator.is_empty() {
                (0..entries).for_each(|_| locator.count(Coverage::Full));
                if entries > 0 && doc.syntax() == Syntax::Yaml {
                    for root in doc.roots() {
                        let mut findings = Findings::default();
                        spelling::check(root, true, &mut findings);
                        locator.trace(Judged::new(root, findings, |_| None));
                    }
                }
            }
            hazards.into_iter().for_each(|hazard| locator.push(hazard));
        }
        // What is wrong with a CRD has been said more exactly.
        Err(_) if locator.explains_a_failure() => {}
        Err(_) if !named && !formats::holds_schema(doc) => {}
        Err(error) => {
            let mut report = Report::of_error(error).quoting(doc.text().as_bytes());
            report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.rule = NOT_A_SCHEMA);
            return report;
        }
    }
    locator.finish()
}

fn definitions<'d>(doc: &'d Doc, release: Release, overlays: &Overlays, locator: &mut Locator<'d>) {
    for (coverage, judged) in
        objects::of(doc).par_iter().filter_map(|object| definition(object, release, overlays)).collect::<Vec<_>>()
    {
        locator.add(coverage, judged);
    }
}

fn definition<'d>(object: &Object<'d>, release: Release, overlays: &Overlays) -> Option<(Coverage, Judged<'d>)> {
    let is_xrd = object.kind == "CompositeResourceDefinition";
    let is_kindless = object.kind.is_empty()
        && (object.api_version.starts_with("apiextensions.k8s.io/")
            || object.node.get_in(&["spec", "names"]).is_some());
    let intended = formats::intended_kind(object.node).or(is_kindless.then_some("CustomResourceDefinition"));
    if !object.is_crd() && !is_xrd && intended.is_none() {
        return None;
    }
    let mut findings = Findings::default();
    let (value, ()) = rayon::join(|| object.to_json(), || spelling::check(object.node, true, &mut findings));
    let at = Cursor::new(&value);
    match intended {
        Some(kind) => wrong_kind(&at, kind, &mut findings),
        None if is_xrd => crd::xrd::check(object.node, &at, release, &mut findings),
        None => crd::check(&at, release, &mut findings),
    }
    overlays.warn_of_patched(object.node, &at.at("metadata").at("name"), &mut findings);
    let coverage = if is_xrd { Coverage::Partial } else { Coverage::Full };
    Some((coverage, Judged::new(object.node, findings, |steps| owner(&value, steps))))
}

pub(super) fn wrong_kind(definition: &Cursor, intended: &str, findings: &mut Findings) {
    findings
        .error(NOT_A_SCHEMA, &definition.at("kind"), "the document does not have the kind of a definition")
        .hint(format!("write `kind: {intended}`"));
}

/// The entry and the node that a place in a CRD belongs to. What all versions share goes to the first.
fn owner(crd: &Value, steps: &[Step]) -> Option<(String, Path)> {
    let (index, mut rest) = match steps {
        [_, Step::Key(versions), Step::Index(index), rest @ ..] if versions == "versions" => {
            (*index, rest.get(2..).unwrap_or_default())
        }
        _ => (0, &[][..]),
    };
    let spec = &crd["spec"];
    let version = spec["versions"][index]["name"].as_str().or(spec["version"].as_str())?;
    let entry = format!("{}/{version}/{}", spec["group"].as_str()?, spec["names"]["kind"].as_str()?);
    let mut path = Path::default();
    loop {
        let (step, after) = match rest {
            [Step::Key(key), Step::Key(name), after @ ..] if key == "properties" => {
                (schema::Step::Field(name.clone()), after)
            }
            [Step::Key(key), after @ ..] if key == "items" && !after.is_empty() => (schema::Step::Items, after),
            [Step::Key(key), after @ ..] if key == "additionalProperties" && !after.is_empty() => {
                (schema::Step::Values, after)
            }
            _ => return Some((entry, path)),
        };
        path.0.push(step);
        rest = after;
    }
}
