//! Options that a Go `yaml.Transformation` adds to its own copy of the slice, where they do nothing.

mod callback;
mod outline;
mod rewrite;
mod slice;

use std::collections::BTreeMap;

use self::callback::{Callback, is_transformation};
pub use self::callback::{lost_statements, outlines};
pub use self::outline::Outline;
use super::text::{self, Dialect, place};
use super::trace::{Origins, Trace};
use crate::migrate::program::adapters::go::imports;
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::{Recipe, Safety, Site};

const SUMMARY: &str = "options that a Go yaml.Transformation adds are lost";
const LOST: &str = "These options never reach a resource: the callback only changes its own copy of the slice.";

/// A call that makes a component and gives it callbacks.
struct Owner {
    call: NodeId,
    /// The import path of the Kubernetes SDK's root package.
    sdk: String,
    callbacks: Origins,
}

/// `outlines` are those of each module.
pub fn find(trace: &Trace, outlines: &[Vec<Outline>]) -> Vec<Site> {
    let program = trace.program;
    if Dialect::of(program) != Dialect::Go {
        return Vec::new();
    }
    let functions = program.nodes().map(|(node, _)| node).filter(|&node| is_transformation(trace, node));
    let losing: Vec<_> = functions.map(|it| (it, lost_statements(trace, it))).filter(|it| !it.1.is_empty()).collect();
    if losing.is_empty() {
        return Vec::new();
    }
    let owners = owners(trace);
    let (mut sites, mut movable) = (Vec::new(), BTreeMap::new());
    for &(function, ref lost) in &losing {
        let own: Vec<&Owner> = owners.iter().filter(|owner| owner.callbacks.ends.contains(&function)).collect();
        if own.is_empty() && !may_be_passed(trace, function) {
            continue;
        }
        let why = match own.first() {
            Some(owner) => format!("The callback is among the Transformations at {}.", place(program, owner.call)),
            None => "The function has the type yaml.Transformation.".to_owned(),
        };
        let site = |&at: &NodeId, message: &str| {
            text::site(program, at, Recipe::GoYamlLostOptions, SUMMARY, message).because(&why)
        };
        match Callback::read(trace, function, lost, &own, &outlines[function.module as usize]) {
            Ok(callback) => {
                drop(movable.insert(function, (callback, lost.iter().map(|at| site(at, "")).collect::<Vec<_>>())))
            }
            Err(reason) => sites.extend(lost.iter().map(|at| site(at, &outline(trace, *at, &reason)))),
        }
    }

    let competing = ["Transformations", "RegisterStackTransformation"].iter().flat_map(|name| trace.mentions(name));
    let caution = match competing.copied().find(|&it| program.call_of(it).is_some()) {
        Some(other) => format!(
            " Of several transformations only the last one's options count, so merge it with the one at {} if both \
             pick the same resource.",
            place(program, other)
        ),
        None => String::new(),
    };
    for (function, (callback, found)) in &movable {
        let (mut edits, mut keys) = (callback.edits.clone(), Vec::new());
        for owner in owners.iter().filter(|owner| owner.callbacks.ends.contains(function)) {
            let moved: Vec<&Callback> =
                owner.callbacks.ends.iter().filter_map(|it| Some(&movable.get(it)?.0)).collect();
            edits.extend(rewrite::owner(trace, owner, &moved));
            keys.push(text::tie(Recipe::GoYamlLostOptions, owner.call, program));
        }
        let message = format!(
            "{LOST} They move to a pulumi.Transformations option on the parent, which picks the same children. They \
             will apply for the first time, so read the preview.{caution}"
        );
        let offered = |site: &Site| Site { message: message.clone(), together: keys.clone(), ..site.clone() };
        sites.extend(found.iter().map(|site| offered(site).rewrite(Safety::Review, edits.clone())));
    }
    sites
}

fn owners(trace: &Trace) -> Vec<Owner> {
    let program = trace.program;
    let constructors = ["NewConfigFile", "NewConfigGroup", "NewChart", "NewDirectory"];
    let read = |(callee, path): (NodeId, String)| {
        let call = program.call_of(callee).filter(|_| path.starts_with("@kubernetes."))?;
        let arguments = trace.origins(*program.arguments(call).get(2)?);
        let mut lists: Vec<NodeId> =
            arguments.ends.iter().filter_map(|&it| Some(trace.program.entry(it, "Transformations")?.1)).collect();
        let written = lists.len();
        // `args.Transformations = ...`
        lists.extend(trace.mentions("Transformations").iter().filter_map(|&member| {
            match (program.kind(member), program.parent_kind(member)) {
                (Kind::Member { object, .. }, Some(Kind::Define { target, value, .. })) if *target == member => {
                    trace.targets(*object).iter().any(|it| arguments.trail.contains(it)).then_some(*value)
                }
                _ => None,
            }
        }));
        let mut callbacks = Origins { varies: arguments.varies || lists.len() > written, ..Origins::default() };
        for found in lists.into_iter().map(|list| trace.elements(list)) {
            callbacks.ends.extend(found.ends);
            callbacks.trail.extend(found.trail);
            callbacks.varies |= found.varies;
        }
        let mut imports = imports::imported(program, call);
        let root = imports.find_map(|(path, _)| Some(&path[..path.find("/go/kubernetes/")?]))?;
        Some(Owner { call, sdk: format!("{root}/go/kubernetes"), callbacks })
    };
    constructors.iter().flat_map(|name| trace.library_uses(name)).filter_map(read).collect()
}

/// Whether a function that no component is seen to take may still be run as a transformation.
fn may_be_passed(trace: &Trace, function: NodeId) -> bool {
    let program = trace.program;
    let uses_sdk = program.modules.iter().any(|module| module.file.text.contains("/go/kubernetes/"));
    let Some(declared) = trace.declaration(function) else { return uses_sdk };
    let uses = trace.uses(declared);
    let is_public = program.key(declared).unwrap_or(program.text(declared)).starts_with(char::is_uppercase);
    let in_callback = |it: NodeId| program.enclosing_function(it).is_some_and(|outer| is_transformation(trace, outer));
    uses_sdk
        && ((is_public && uses.is_empty()) || uses.iter().any(|&it| program.call_of(it).is_none() || in_callback(it)))
}

/// The working form, with the options of `statement` filled in.
fn outline(trace: &Trace, statement: NodeId, reason: &str) -> String {
    let program = trace.program;
    let added = match *program.kind(statement) {
        Kind::Define { value, .. } if trace.callee_path(value).as_deref() == Some("append") => {
            let one_line = |&it: &NodeId| program.text(it).split_whitespace().collect::<Vec<_>>().join(" ");
            let joined: Vec<String> = program.arguments(value).iter().skip(1).map(one_line).collect();
            format!("append(args.Opts, {})", joined.join(", "))
        }
        _ => "append(args.Opts /* , the options */)".to_owned(),
    };
    let is_branch = |it: &NodeId| program.text(*it).starts_with("if ");
    let inner = program.ancestors(statement).take_while(|&it| program.function(it).is_none()).find(is_branch);
    let condition =
        inner.and_then(|it| program.text(it).lines().next()).map_or("", |line| line[3..].trim_end_matches([' ', '{']));
    let picks = if condition.is_empty() { "the children to pick".to_owned() } else { format!("was: {condition}") };
    format!(
        "{LOST} They cannot be moved for you, because {reason}. Give the parent this option instead:\n\
         pulumi.Transformations([]pulumi.ResourceTransformation{{\n    \
         func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {{\n        \
         if state, ok := args.Props.(kubernetes.UntypedArgs); ok /* && {picks} */ {{\n            \
         return &pulumi.ResourceTransformationResult{{Props: state, Opts: {added}}}\n        \
         }}\n        return nil\n    }},\n}})"
    )
}
