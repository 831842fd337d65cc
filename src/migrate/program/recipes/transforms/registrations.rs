//! Finds where transformations are registered: in a resource's options, or for the whole stack.

use rustc_hash::FxHashSet;

use super::{core_uses, rename_use, stack_names};
use crate::migrate::Recipe;
use crate::migrate::program::model::{Kind, Method, NodeId};
use crate::migrate::program::recipes::text::{self, Dialect, tie};
use crate::migrate::program::recipes::trace::{Origins, Trace};
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::program::recipes::views::Views;

const OLD: &str = "transformations";
const NEW: &str = "transforms";

pub struct Registration {
    pub at: NodeId,
    pub callbacks: Origins,
    pub verdict: Verdict,
}

/// `known` are the records that are a resource's options.
pub fn find(trace: &Trace, known: &FxHashSet<NodeId>) -> Vec<Registration> {
    let (program, dialect) = (trace.program, Dialect::of(trace.program));
    let by_call = |at: NodeId, names: [&str; 2], is_list: bool| {
        let mut verdict = Verdict::default();
        rename_use(trace, at, names, &mut verdict);
        let argument = program.call_of(at).and_then(|call| program.arguments(call).first());
        let callbacks =
            match argument.map(|&it| if let Kind::Entry { value, .. } = program.kind(it) { *value } else { it }) {
                Some(list) if is_list => trace.elements(list),
                Some(callback) => trace.origins(callback),
                None => Origins { ends: vec![at], ..Origins::default() },
            };
        Registration { at, callbacks, verdict }
    };
    let [old, _, new] = stack_names(dialect);
    let mut found: Vec<_> = core_uses(trace, old).into_iter().map(|at| by_call(at, [old, new], false)).collect();
    match dialect {
        Dialect::Go => {
            let names = ["Transformations", "Transforms"];
            found.extend(core_uses(trace, names[0]).into_iter().map(|at| by_call(at, names, true)));
        }
        _ => found.extend(options(trace, known)),
    }
    found
}

/// The `transformations` entries of resource options, in TypeScript and Python.
fn options(trace: &Trace, known: &FxHashSet<NodeId>) -> Vec<Registration> {
    let program = trace.program;
    let is_options = |value: NodeId| trace.records(value).ends.iter().any(|it| known.contains(it));
    let (mut sure, mut likely) = (Vec::new(), Vec::new());
    for &at in trace.mentions(OLD) {
        let mut verdict = Verdict { edits: vec![text::rename(program, at, NEW)], ..Verdict::default() };
        let (callbacks, is_sure) = match (program.kind(at), program.parent_kind(at)) {
            (Kind::Entry { value, .. }, _) if !program.node(at).is_target => {
                let record = program.parent(at).unwrap_or(at);
                if trace.program.entry(record, NEW).is_some() {
                    verdict.manual(at, "The options have transforms already: put these callbacks before those.");
                }
                verdict.together.push(tie(Recipe::TransformationsToTransforms, at, program));
                (trace.elements(*value), known.contains(&record))
            }
            (Kind::Member { object, .. }, Some(Kind::Define { target, value, .. })) if *target == at => {
                verdict.together.push(tie(Recipe::TransformationsToTransforms, at, program));
                (trace.elements(*value), is_options(*object))
            }
            (Kind::Member { object, .. }, _) => {
                let method = program.access_of(at).filter(|&it| program.method(it) == Some(Method::Push));
                let Some(&[added]) = method.and_then(|it| program.call_of(it)).map(|it| program.arguments(it)) else {
                    continue;
                };
                verdict.manual(at, "The list is added to after it is made: rename every use of it by hand.");
                let entries = trace.records(*object).ends.into_iter().filter_map(|it| trace.program.entry(it, OLD));
                verdict
                    .together
                    .extend(entries.map(|(entry, _)| tie(Recipe::TransformationsToTransforms, entry, program)));
                let assigned = trace.mentions(OLD).iter().filter(|&&it| program.text(it) == program.text(at));
                verdict.together.extend(assigned.map(|&it| tie(Recipe::TransformationsToTransforms, it, program)));
                (trace.origins(added), is_options(*object))
            }
            _ => continue,
        };
        if is_sure {
            sure.push(Registration { at, callbacks, verdict });
        } else if callbacks.is_cut_short || callbacks.ends.iter().any(|&it| looks_like_callback(trace, it)) {
            verdict.review(at, "Check that these are a resource's options: they were not seen to reach one.");
            likely.push(Registration { at, callbacks, verdict });
        }
    }
    // A component's own argument may carry callbacks to the options, and keeps its name.
    let carries = |at: NodeId| {
        let is_inside = |it: &NodeId| *it != at && program.parent(*it) == Some(at);
        sure.iter().any(|other: &Registration| other.callbacks.trail.iter().any(is_inside))
    };
    likely.retain(|it| !carries(it.at));
    sure.extend(likely);

    let entries: Vec<NodeId> = sure.iter().map(|it| it.at).collect();
    for registration in &mut sure {
        let mut reads: Vec<NodeId> =
            registration.callbacks.trail.iter().copied().filter(|&it| program.key(it) == Some(OLD)).collect();
        reads.sort_unstable();
        for read in reads {
            let Kind::Member { object, .. } = *program.kind(read) else { continue };
            let sources = trace.records(object).ends.into_iter().filter_map(|it| trace.program.entry(it, OLD));
            let renamed: Vec<NodeId> = sources.map(|(entry, _)| entry).filter(|it| entries.contains(it)).collect();
            if !renamed.is_empty() || program.text(read) == program.text(registration.at) {
                registration.verdict.edit(text::rename(program, read, NEW));
                registration
                    .verdict
                    .together
                    .extend(renamed.into_iter().map(|it| tie(Recipe::TransformationsToTransforms, it, program)));
            }
        }
    }
    sure
}

/// A function of one argument that has `props` or `opts`.
fn looks_like_callback(trace: &Trace, node: NodeId) -> bool {
    trace.program.function(node).is_some_and(|function| function.parameters.len() == 1)
        && Views::of(trace, node, 0).all.iter().any(|view| matches!(view.path[..], ["props" | "opts"]))
        && trace.program.file(node).text.contains("pulumi")
}

/// The literals and calls that are a resource's options.
pub fn option_records(trace: &Trace) -> FxHashSet<NodeId> {
    let program = trace.program;
    let is_options_type = |ty: NodeId| {
        let mut named = text::nodes_in(program, ty).into_iter().filter_map(|it| trace.library_path(it));
        named.any(|path| path.starts_with("@pulumi.") && path.ends_with("ResourceOptions"))
    };
    let given = |(node, _)| match *program.kind(node) {
        Kind::Define { ty: Some(ty), value, .. } | Kind::Cast { ty, value } => is_options_type(ty).then_some(value),
        Kind::Parameter(ref parameter) => parameter.ty.filter(|&ty| is_options_type(ty)).map(|_| parameter.target),
        Kind::Call { callee, .. } => options_argument(trace, node, callee),
        _ => None,
    };
    program.nodes().filter_map(given).flat_map(|value| trace.records(value).ends).collect()
}

fn options_argument(trace: &Trace, call: NodeId, callee: NodeId) -> Option<NodeId> {
    let program = trace.program;
    let arguments = program.arguments(call);
    if matches!(program.key(callee).unwrap_or(program.text(callee)), "ResourceOptions" | "mergeOptions") {
        return trace.library_path(callee).filter(|path| path.starts_with("@pulumi.")).map(|_| call);
    }
    if arguments.len() < 3 || Dialect::of(program) != Dialect::Node {
        return None;
    }
    let class = match program.kind(callee) {
        Kind::Super => program.ancestors(call).find(|&it| matches!(program.kind(it), Kind::Class { .. })),
        _ => trace.sole(callee),
    };
    // A class of the project takes what its base takes, unless its constructor says otherwise.
    let path = match class.map(|class| program.kind(class)) {
        Some(Kind::Class { bases, members }) => {
            let is_constructor = |&it: &NodeId| program.key(it) == Some("constructor");
            let inherits = matches!(program.kind(callee), Kind::Super) || !members.iter().any(is_constructor);
            trace.library_path(*bases.first().filter(|_| inherits)?)?
        }
        _ => trace.library_path(callee)?,
    };
    let position = match path.rsplit('.').next()? {
        _ if !path.starts_with('@') => return None,
        _ if path.starts_with("@pulumi.") && !path.ends_with("StackReference") => 3,
        "get" => arguments.len() - 1,
        name if name.starts_with(char::is_uppercase) => 2,
        _ => return None,
    };
    arguments.get(position).copied()
}
