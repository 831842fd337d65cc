//! `apiextensions.CustomResource`: checks what it is given against the CRD, and offers the generated class instead.

mod arguments;
mod hiding;
mod literal;
mod owners;
mod package;
mod reads;
mod switch;
#[cfg(test)]
mod tests;

use self::arguments::Arguments;
use self::package::Package;
use super::text::{self, Dialect};
use super::trace::Trace;
use crate::check::{Finding, Validator, dotted};
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::{Cause, Findings, Job, Note, Recipe, Site};
use crate::schema::{Catalog, Entry};

/// A construction of `CustomResource` whose kind is among the CRDs.
struct Resource<'c> {
    call: NodeId,
    /// What names the class.
    callee: NodeId,
    arguments: Arguments,
    /// Its index in the catalog.
    index: usize,
    entry: &'c Entry,
}

pub fn find(job: &Job, trace: &Trace) -> Findings {
    let (program, mut findings, mut resources) = (trace.program, Findings::default(), Vec::new());
    if Dialect::of(program) == Dialect::Go {
        return findings;
    }
    let mut note = |node, message: String| {
        let place = Some((program.file(node).id, program.span(node).start));
        findings.notes.push(Note { place, message });
    };
    for class in classes(trace) {
        let Some(call) = program.call_of(class) else {
            if matches!(program.parent_kind(class), Some(Kind::Class { .. })) {
                note(class, "A subclass of CustomResource is not checked against a CRD.".to_owned());
            }
            continue;
        };
        let arguments = Arguments::of(trace, call);
        let Some(id) = arguments.entry_id(trace) else {
            note(call, "This CustomResource is not checked, as its apiVersion or kind is not a literal.".to_owned());
            continue;
        };
        let manual = |message: String| {
            let cause = Cause { entry: id.clone(), ..Cause::of_api(Recipe::TypedCustomResource, untyped(&id)) };
            Site::new(program.file(call).id, program.span(class), Recipe::TypedCustomResource, cause, message)
        };
        let Some(catalog) = job.new.filter(|_| job.has_kinds()) else {
            findings.sites.push(manual(format!("Name the CRD of {id} with --to, to check and type this resource.")));
            continue;
        };
        let served = served_versions(catalog, &id);
        match catalog.index_of(&id).filter(|_| served.iter().any(|entry| entry.id == id)) {
            Some(index) => {
                resources.push(Resource { call, callee: class, arguments, index, entry: &catalog.entries()[index] })
            }
            None if served.is_empty() => note(call, format!("{id} is not checked, as --to has no CRD for it.")),
            None => {
                let versions: Vec<_> =
                    served.iter().filter_map(|entry| Some(entry.kube.as_ref()?.api_version())).collect();
                findings.sites.push(manual(format!("The CRD does not serve {id}. Use {}.", versions.join(" or "))));
            }
        }
    }
    if let Some(catalog) = job.new.filter(|_| !resources.is_empty()) {
        let (package, validator) =
            (Package::new(program, job.project, catalog, classes(trace)), Validator::new(catalog));
        for resource in &resources {
            findings.sites.extend(resource.faults(trace, &validator));
            findings.sites.push(switch::site(trace, &package, resource));
        }
        findings.merge(reads::find(trace, &package, &resources));
    }
    findings.notes.retain(|_| job.runs(Recipe::TypedCustomResource));
    findings
}

/// The expressions that name the untyped class.
fn classes(trace: &Trace) -> Vec<NodeId> {
    let uses = trace.library_uses("CustomResource").into_iter();
    uses.filter(|(_, path)| path.starts_with("@kubernetes.apiextensions.")).map(|(node, _)| node).collect()
}

/// The entries for the group and kind of `id`.
fn served_versions<'c>(catalog: &'c Catalog, id: &str) -> Vec<&'c Entry> {
    let (group, kind) = (id.split('/').next(), id.rsplit('/').next());
    let serves = |entry: &&Entry| {
        entry.kube.as_ref().is_some_and(|kube| kube.served && (group, kind) == (Some(&kube.group), Some(&kube.kind)))
    };
    catalog.entries().iter().map(|entry| &**entry).filter(serves).collect()
}

fn untyped(id: &str) -> String {
    format!("{id} is made by an untyped CustomResource")
}

impl Resource<'_> {
    /// A site that is part of the switch to the generated class.
    fn step(&self, trace: &Trace, node: NodeId, message: String) -> Site {
        let program = trace.program;
        let cause = Cause {
            entry: self.entry.id.clone(),
            ..Cause::of_api(Recipe::TypedCustomResource, untyped(&self.entry.id))
        };
        Site::new(program.file(node).id, program.span(node), Recipe::TypedCustomResource, cause, message)
            .because(format!("the CustomResource at {} is a {}", text::place(program, self.call), self.entry.name()))
            .together_with(text::tie(Recipe::TypedCustomResource, self.call, program))
    }

    /// A site for a mistake, which is there with either class.
    fn fault(&self, trace: &Trace, node: NodeId, path: String, message: String) -> Site {
        let summary = format!("{path} does not fit the CRD of {}", self.entry.id);
        let cause = Cause { entry: self.entry.id.clone(), path, ..Cause::of_api(Recipe::TypedCustomResource, summary) };
        Site { cause: cause.into(), together: Vec::new(), ..self.step(trace, node, message) }
    }

    fn faults(&self, trace: &Trace, validator: &Validator) -> Vec<Site> {
        let written = literal::Written::of(trace, &self.arguments);
        let faults = validator.certain_faults(self.entry, &written.fragment);
        let site = |finding: Finding| {
            let (path, hint) =
                (dotted(&finding.steps), finding.hint.map(|hint| format!("; {hint}")).unwrap_or_default());
            let stop = if hint.ends_with('?') { "" } else { "." };
            let message = format!("The server would refuse {path}: {}{hint}{stop}", finding.message);
            self.fault(trace, written.node_at(&finding.steps).unwrap_or(self.call), path, message)
        };
        faults.into_iter().map(site).collect()
    }
}
