//! From the `transformations` resource option to `transforms`.

mod go;
mod keys;
mod registrations;
mod script;

use std::collections::BTreeMap;

use self::registrations::Registration;
use super::text::{self, Dialect, is_within, place, tie};
use super::trace::Trace;
use super::verdict::Verdict;
use super::views::Views;
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::{Edit, Job, Recipe, Site};

const SUMMARY: &str = "transforms replace the transformations option";

const TYPES: [(&str, &str); 3] = [
    ("ResourceTransformation", "ResourceTransform"),
    ("ResourceTransformationArgs", "ResourceTransformArgs"),
    ("ResourceTransformationResult", "ResourceTransformResult"),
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
        let is_own = mentions.iter().any(|&it| matches!(program.kind(it), Kind::Field { value: Some(_), .. }));
        let is_sdk = |&it: &NodeId| match program.kind(it) {
            Kind::Member { object, .. } if is_own => trace.targets(*object).iter().any(|&declared| {
                let Some(Kind::Parameter(parameter)) = program.parent_kind(declared) else { return false };
                parameter.ty.and_then(|ty| trace.library_path(ty)).as_deref() == Some("@pulumi.Context")
            }),
            Kind::Member { .. } => program.file(it).text.contains("github.com/pulumi/"),
            _ => false,
        };
        return mentions.iter().copied().filter(is_sdk).collect();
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

/// `registerStackTransform` is only an old name of `registerResourceTransform`.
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

fn judge(trace: &Trace, function: NodeId, why: String) -> Callback {
    let views = Views::of(trace, function, 0);
    let mut verdict = match Dialect::of(trace.program) {
        Dialect::Go => go::judge(trace, function, &views),
        _ => script::judge(trace, function, &views),
    };
    let functions = [&[function], &views.helpers[..]].concat();
    verdict.together.extend(functions.iter().map(|&it| tie(Recipe::TransformationsToTransforms, it, trace.program)));
    Callback { functions, verdict, why }
}

pub fn find(trace: &Trace) -> Vec<Site> {
    let program = trace.program;
    let mut registrations = registrations::find(trace);
    let mut callbacks = BTreeMap::new();
    for Registration { at, callbacks: found, verdict } in &mut registrations {
        for &end in &found.ends {
            if program.function(end).is_none() {
                verdict.manual(end, format!("{}. {}", found.unseen(program.text(end)), script::RULES));
                continue;
            }
            verdict.together.push(tie(Recipe::TransformationsToTransforms, end, program));
            let why = || format!("It is registered as a transformation at {}.", place(program, *at));
            callbacks.entry(end).or_insert_with(|| judge(trace, end, why()));
        }
    }

    let mut sites = Vec::new();
    // An argument's type comes first, since it shows which functions are callbacks.
    for (old, new) in [TYPES[1], TYPES[0], TYPES[2]] {
        for mention in core_uses(trace, old) {
            let holds = |callback: &Callback| callback.functions.iter().any(|&it| is_within(program, mention, it));
            if let Some(function) = annotated_function(trace, mention).filter(|_| old == TYPES[1].0)
                && !callbacks.values().any(holds)
            {
                let mut callback = judge(trace, function, "Its argument has a transformation's type.".to_owned());
                callback
                    .verdict
                    .review(function, "Nothing here registers it: the code that does must switch to transforms too.");
                callbacks.insert(function, callback);
            }
            let mut verdicts: Vec<&mut Verdict> =
                callbacks.values_mut().filter(|it| holds(it)).map(|it| &mut it.verdict).collect();
            let passing = registrations.iter_mut().filter(|it| is_passed(trace, mention, it));
            verdicts.extend(passing.map(|it| &mut it.verdict));
            if verdicts.is_empty() {
                let mut verdict = Verdict::default();
                rename_use(trace, mention, [old, new], &mut verdict);
                verdict.manual(
                    mention,
                    format!("Rename it to `{new}` together with the callbacks that it describes. {}", script::RULES),
                );
                let opening = format!("No registration of this `{old}` was found.");
                sites.push(
                    verdict
                        .site(program, mention, Recipe::TransformationsToTransforms, SUMMARY, &opening)
                        .because("It is a type of the Pulumi SDK."),
                );
            }
            for verdict in verdicts {
                rename_use(trace, mention, [old, new], verdict);
                verdict.together.push(tie(Recipe::TransformationsToTransforms, mention, program));
            }
        }
    }

    for (function, Callback { verdict, why, .. }) in callbacks {
        let key = tie(Recipe::TransformationsToTransforms, function, program);
        match verdict.place() {
            Some(at) => {
                sites.push(verdict.site(program, at, Recipe::TransformationsToTransforms, SUMMARY, "").because(why))
            }
            // With nothing to say about it, a callback's edits go with its registrations.
            None => {
                for registration in registrations.iter_mut().filter(|it| it.verdict.together.contains(&key)) {
                    verdict.edits.iter().for_each(|edit| registration.verdict.edit(edit.clone()));
                    registration.verdict.together.extend(verdict.together.iter().cloned());
                }
            }
        }
    }
    let site = |Registration { at, verdict, .. }| {
        let site = verdict.site(
            program,
            at,
            Recipe::TransformationsToTransforms,
            SUMMARY,
            "Registers the callbacks as transforms, which the engine runs.",
        );
        site.because("It is the older kind of callback, which does not reach the children of remote components.")
    };
    sites.extend(registrations.into_iter().map(site));
    sites
}

/// The function whose first parameter has the type `mention`.
fn annotated_function(trace: &Trace, mention: NodeId) -> Option<NodeId> {
    let parameter = trace.program.parent(mention)?;
    let function = trace.program.parent(parameter)?;
    (trace.program.function(function)?.parameters[..] == [parameter]).then_some(function)
}

/// Whether `mention` is the type of something that the callbacks of `registration` pass through.
fn is_passed(trace: &Trace, mention: NodeId, registration: &Registration) -> bool {
    let (program, trail) = (trace.program, &registration.callbacks.trail);
    let Some(holder) = program.ancestors(mention).find(|&it| !matches!(program.kind(it), Kind::Type(..))) else {
        return false;
    };
    match program.kind(holder) {
        Kind::Field { .. } => trail.iter().any(|&it| program.key(it) == program.key(holder)),
        _ => trail.contains(&holder),
    }
}
