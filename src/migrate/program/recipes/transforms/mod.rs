//! From the `transformations` resource option to `transforms`.
//!
//! `registrations` finds where callbacks are given. A rewrite is safe only where the new name does the same: the whole
//! callback is seen and uses nothing that the two kinds have in different forms (`script`, `keys`, `go`), and it runs
//! for the same resources in the same order (`reach`).

mod go;
mod keys;
mod reach;
mod registrations;
mod script;

use std::collections::BTreeMap;

use self::reach::Reach;
use self::registrations::Registration;
use super::text::{self, Dialect, is_within, place, tie};
use super::trace::Trace;
use super::verdict::Verdict;
use super::views::Views;
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::{Edit, Job, Recipe, Safety, Site};

pub(super) const SUMMARY: &str = "transforms replace the transformations option";

const ARGUMENT_TYPE: [&str; 2] = ["ResourceTransformationArgs", "ResourceTransformArgs"];
/// The old and the new names. The argument's type comes first, since it shows which functions are callbacks.
const TYPES: [[&str; 2]; 3] = [
    ARGUMENT_TYPE,
    ["ResourceTransformation", "ResourceTransform"],
    ["ResourceTransformationResult", "ResourceTransformResult"],
];

/// The names of the stack-wide registration: the old kind's, the deprecated one and the current one.
fn stack_names(dialect: Dialect) -> [&'static str; 3] {
    match dialect {
        Dialect::Node => ["registerStackTransformation", "registerStackTransform", "registerResourceTransform"],
        Dialect::Python => ["register_stack_transformation", "register_stack_transform", "register_resource_transform"],
        Dialect::Go => ["RegisterStackTransformation", "RegisterStackTransform", "RegisterResourceTransform"],
    }
}

/// The uses of a member of the core SDK, without the imports that lead to them. In Go, also a method of the context.
fn core_uses(trace: &Trace, name: &str) -> Vec<NodeId> {
    let program = trace.program;
    if Dialect::of(program) == Dialect::Go && name.starts_with("Register") {
        let mentions = trace.mentions(name);
        // Where the project has a method of that name too, only the receiver's type tells them apart.
        let is_own = mentions.iter().any(|&it| matches!(program.kind(it), Kind::Field { value: Some(_), .. }));
        let may_be_sdk = |&it: &NodeId| {
            matches!(program.kind(it), Kind::Member { .. })
                && (go::is_on_context(trace, it) || (!is_own && program.import_name(it, "@pulumi").is_some()))
        };
        return mentions.iter().copied().filter(may_be_sdk).collect();
    }
    let is_use = |(node, path): &(NodeId, String)| path.starts_with("@pulumi.") && trace.alias_of(*node).is_none();
    trace.library_uses(name).into_iter().filter(is_use).map(|(node, _)| node).collect()
}

/// Renames a use of a library's member, and the import or the constant that it comes through.
fn rename_use(trace: &Trace, node: NodeId, [old, new]: [&str; 2], verdict: &mut Verdict) {
    let (program, file) = (trace.program, trace.program.file(node));
    if program.key(node).unwrap_or(program.text(node)) == old {
        verdict.edit(text::rename(program, node, new));
    }
    if trace.library_path(node).is_none() && !go::is_on_context(trace, node) {
        verdict.review(node, "Check that this is a method of pulumi.Context: the receiver's type was not seen.");
    }
    for declared in trace.targets(node) {
        let source = match program.parent_kind(declared) {
            Some(Kind::Define { value, .. }) => Some(*value),
            _ => program.parent(declared),
        };
        if program.text(declared) == old {
            verdict.edit(text::replace(program, declared, new));
            if program.module(declared).globals.contains_key(new) {
                verdict.manual(node, format!("`{new}` is imported already: use it, and drop the import of `{old}`."));
            }
        }
        match source.filter(|&it| program.key(it) == Some(old)).and_then(|it| program.key_extent(it)) {
            Some(name) if declared.module == node.module => verdict.edit(Edit::replace(file.id, name.span(), new)),
            _ => verdict
                .manual(node, format!("Rename `{old}` to `{new}` where {} takes it from.", place(program, declared))),
        }
        verdict.together.push(tie(Recipe::TransformationsToTransforms, declared, program));
    }
}

/// Safe as a declared alias: each SDK's `registerStackTransform` only calls `registerResourceTransform`.
pub fn deprecated_names(job: &Job, trace: &Trace) -> Vec<Site> {
    let [_, old, new] = stack_names(Dialect::of(trace.program));
    let recipe = if job.wants(Recipe::DeprecatedStackTransform) {
        Recipe::DeprecatedStackTransform
    } else {
        Recipe::TransformationsToTransforms
    };
    let site = |node| {
        let mut verdict = Verdict::default();
        rename_use(trace, node, [old, new], &mut verdict);
        let opening = format!("`{old}` is a deprecated name of `{new}`, which does the same.");
        let site = verdict.site(trace.program, node, recipe, "the stack-wide transform has a new name", &opening);
        site.because("It is the function of the Pulumi SDK.")
    };
    core_uses(trace, old).into_iter().map(site).collect()
}

/// A callback, with the functions that it gives its argument to.
struct Callback {
    functions: Vec<NodeId>,
    verdict: Verdict,
    why: String,
}

impl Callback {
    /// `position` is that of the parameter that gets the transformation's argument.
    fn judge(trace: &Trace, reach: &Reach, function: NodeId, position: usize, why: String) -> Callback {
        let views = Views::of(trace, function, position);
        let mut verdict = match Dialect::of(trace.program) {
            Dialect::Go => go::judge(trace, function, &views),
            _ => script::judge(trace, function, &views),
        };
        let functions = [&[function], &views.helpers[..]].concat();
        for &own in &functions {
            script::outer_variables(trace, own, function, &mut verdict);
            verdict.together.push(tie(Recipe::TransformationsToTransforms, own, trace.program));
        }
        if let Some(call) = reach.reached_from(function) {
            let at = place(trace.program, call);
            verdict.review(function, format!("It makes a resource at {at}, now while the engine waits for it."));
        }
        Callback { functions, verdict, why }
    }

    fn holds(&self, trace: &Trace, node: NodeId) -> bool {
        self.functions.iter().any(|&function| is_within(trace.program, node, function))
    }
}

/// The registrations of a folder and the callbacks that they are given, which move together.
struct Migration<'m, 'p, 'a> {
    trace: &'m Trace<'p, 'a>,
    reach: Reach<'m, 'p, 'a>,
    registrations: Vec<Registration>,
    callbacks: BTreeMap<NodeId, Callback>,
    sites: Vec<Site>,
}

pub fn find(job: &Job, trace: &Trace) -> Vec<Site> {
    let options = registrations::option_records(trace);
    let (reach, registrations) = (Reach::of(job, trace, &options), registrations::find(trace, &options));
    let mut migration = Migration { trace, reach, registrations, callbacks: BTreeMap::new(), sites: Vec::new() };
    migration.judge_callbacks();
    for names in TYPES {
        core_uses(trace, names[0]).into_iter().for_each(|mention| migration.rename_type(mention, names));
    }
    migration.judge_reach();
    migration.into_sites()
}

impl Migration<'_, '_, '_> {
    fn judge_callbacks(&mut self) {
        let (trace, program) = (self.trace, self.trace.program);
        for Registration { at, callbacks: found, verdict } in &mut self.registrations {
            for &end in &found.ends {
                if program.function(end).is_none() {
                    verdict.manual(end, format!("{}. {}", found.unseen(program.text(end)), script::RULES));
                    continue;
                }
                verdict.together.push(tie(Recipe::TransformationsToTransforms, end, program));
                self.callbacks.entry(end).or_insert_with(|| {
                    let why = format!("It is registered as a transformation at {}.", place(program, *at));
                    Callback::judge(trace, &self.reach, end, trace.given_in_advance(found, end), why)
                });
            }
        }
    }

    /// A type is renamed together with the callbacks that it stands in, or that pass through what it annotates.
    fn rename_type(&mut self, mention: NodeId, names @ [old, new]: [&str; 2]) {
        let (trace, program) = (self.trace, self.trace.program);
        if let Some(function) = annotated_function(trace, mention).filter(|_| names == ARGUMENT_TYPE)
            && !self.callbacks.values().any(|it| it.holds(trace, mention))
        {
            let why = "Its argument has a transformation's type.".to_owned();
            let mut callback = Callback::judge(trace, &self.reach, function, 0, why);
            let doubt = "Nothing here registers it: the code that does must switch to transforms too.";
            callback.verdict.review(function, doubt);
            self.callbacks.insert(function, callback);
        }
        let holding = self.callbacks.values_mut().filter(|it| it.holds(trace, mention)).map(|it| &mut it.verdict);
        let passing = self.registrations.iter_mut().filter(|it| is_passed(trace, mention, it));
        let verdicts: Vec<&mut Verdict> = holding.chain(passing.map(|it| &mut it.verdict)).collect();
        if verdicts.is_empty() {
            let message = format!(
                "No registration of this `{old}` was found. Rename it to `{new}` together with the callbacks that it \
                 describes. {}",
                script::RULES
            );
            let mut verdict = Verdict::default();
            rename_use(trace, mention, names, &mut verdict);
            verdict.manual(mention, message);
            let site = verdict.site(program, mention, Recipe::TransformationsToTransforms, SUMMARY, "");
            self.sites.push(site.because("It is a type of the Pulumi SDK."));
        }
        for verdict in verdicts {
            rename_use(trace, mention, names, verdict);
            verdict.together.push(tie(Recipe::TransformationsToTransforms, mention, program));
        }
    }

    fn judge_reach(&mut self) {
        self.reach.judge(&mut self.registrations);
        if self.trace.budget.was_exceeded() {
            let doubt = "Parts of the program were not followed: check that they add no callback here.";
            self.registrations.iter_mut().for_each(|it| it.verdict.review(it.at, doubt));
        }
        let is_plain = |end: &NodeId| self.callbacks.get(end).is_some_and(|it| it.verdict.safety() == Safety::Safe);
        let is_safe = |it: &Registration| it.verdict.safety() == Safety::Safe && it.callbacks.ends.iter().all(is_plain);
        self.reach.keep_order(&mut self.registrations, is_safe);
    }

    fn into_sites(mut self) -> Vec<Site> {
        let (program, recipe) = (self.trace.program, Recipe::TransformationsToTransforms);
        for (function, Callback { verdict, why, .. }) in self.callbacks {
            if let Some(at) = verdict.place() {
                self.sites.push(verdict.site(program, at, recipe, SUMMARY, "").because(why));
                continue;
            }
            // With nothing to say about it, a callback's edits go with its registrations.
            for registration in self.registrations.iter_mut().filter(|it| it.callbacks.ends.contains(&function)) {
                verdict.edits.iter().for_each(|edit| registration.verdict.edit(edit.clone()));
                registration.verdict.together.extend(verdict.together.iter().cloned());
            }
        }
        for Registration { at, verdict, .. } in self.registrations {
            let opening = "Registers the callbacks as transforms, which the engine runs.";
            let why = "It is the older kind of callback, which does not reach the children of remote components.";
            self.sites.push(verdict.site(program, at, recipe, SUMMARY, opening).because(why));
        }
        self.sites
    }
}

/// The function whose only parameter has the type `mention`.
fn annotated_function(trace: &Trace, mention: NodeId) -> Option<NodeId> {
    let parameter = trace.program.parent(mention)?;
    let function = trace.program.parent(parameter)?;
    (trace.program.function(function)?.parameters[..] == [parameter]).then_some(function)
}

/// Whether `mention` is the type of something that the callbacks of `registration` pass through.
fn is_passed(trace: &Trace, mention: NodeId, registration: &Registration) -> bool {
    let program = trace.program;
    let holder = program.ancestors(mention).find(|&it| !matches!(program.kind(it), Kind::Type(..)));
    holder.is_some_and(|holder| registration.callbacks.trail.contains(&holder))
}
