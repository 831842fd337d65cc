//! Judges a transformation written in TypeScript or Python, and corrects what it can.

use super::keys;
use crate::migrate::Edit;
use crate::migrate::program::model::{Builtin, Kind, Method, NodeId, Operator};
use crate::migrate::program::recipes::text::{self, Dialect, is_within, nodes_in, statement_of};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::program::recipes::views::{Action, View, Views};

pub const RULES: &str =
    "A transform must return what it changes, has no `resource`, and sees props as they go over the wire.";
pub const NO_RESOURCE: &str = "A transform runs outside the constructor and is not given the resource. \
    Pick resources by their type, their name or `custom` instead.";

const ONLY_SET: &str = "A transform's props hold only the keys that are set";
const REBUILT: &str = "A transform's props are rebuilt from the wire";

/// Options that hold resources.
const RESOURCES: [&str; 7] =
    ["parent", "provider", "providers", "dependsOn", "depends_on", "deletedWith", "deleted_with"];
/// Options that reach a transform with a default filled in.
const FLAGS: [&str; 5] =
    ["protect", "retainOnDelete", "retain_on_delete", "deleteBeforeReplace", "delete_before_replace"];
/// Options that only the SDK's constructor acts on. The engine neither sends them to a transform nor takes them back.
const UNSENT: [&str; 4] = ["id", "urn", "transformations", "transforms"];

pub fn judge<'a>(trace: &Trace<'_, 'a>, function: NodeId, views: &Views<'a>) -> Verdict {
    let (program, mut verdict) = (trace.program, Verdict::default());
    views.all.iter().for_each(|view| judge_use(trace, view, &mut verdict));
    if Dialect::of(program) == Dialect::Python {
        keys::judge(trace, function, views, &mut verdict);
    }
    unsent_options(trace, function, views, &mut verdict);
    returns(trace, function, views, &mut verdict);
    verdict
}

/// Holds against the rewrite a use of anything that a transform is given in another form.
fn judge_use(trace: &Trace, view: &View, verdict: &mut Verdict) {
    let (program, node) = (trace.program, view.node);
    let (access, outer) = (program.access_of(node), program.parent(node).unwrap_or(node));
    let is_operand_of = |operator| {
        matches!(program.kind(outer), Kind::Operation(Operator::Compare | Operator::Inspect, _))
            && program.text(outer).contains(operator)
    };
    let is_asked_for_key = (is_operand_of(" in ") && program.span(outer).end == program.span(node).end)
        || access.and_then(|it| program.key(it)) == Some("hasOwnProperty");
    let is_taken_for_object =
        is_operand_of(" instanceof ") || access.and_then(|it| program.method(it)) == Some(Method::Apply);
    let is_cast_to_args = matches!(program.kind(outer), Kind::Cast { .. }) && program.text(outer).contains("Args");
    match view.path[..] {
        ["resource"] => verdict.manual(node, NO_RESOURCE),
        ["opts", key] if RESOURCES.contains(&key) && !view.writes() => {
            verdict.review(node, format!("In a transform `opts.{key}` holds stand-ins that have only a URN."))
        }
        ["opts", key] if FLAGS.contains(&key) && !view.writes() => {
            verdict.review(node, format!("In a transform `opts.{key}` is false where it was not given."))
        }
        ["props"] if is_asked_for_key => {
            verdict.manual(node, format!("{ONLY_SET}, not all that the resource takes. Test its type instead."))
        }
        ["props"] if lists_keys(trace, node) => verdict.review(node, format!("{ONLY_SET}, and it goes through them.")),
        ["props"] if is_cast_to_args => {
            verdict.review(node, format!("{REBUILT}, and are not the object that the constructor was given."))
        }
        ["props", _, ..] if is_taken_for_object => {
            verdict.manual(node, format!("{REBUILT}: an output or an instance of a class may be plain. Handle both."))
        }
        [] | ["props" | "opts", ..] if view.action == Action::Escape => {
            verdict.review(node, format!("It hands its argument to code that was not followed. {RULES}"))
        }
        _ => {}
    }
}

/// Whether the keys or the values of `node` are listed.
fn lists_keys(trace: &Trace, node: NodeId) -> bool {
    let program = trace.program;
    let method = match program.parent(node).and_then(|call| trace.builtin(call)) {
        Some(Builtin::Method(method)) => Some(method),
        _ => program.access_of(node).and_then(|access| program.method(access)),
    };
    matches!(method, Some(Method::Keys | Method::Values | Method::Pairs))
        || matches!(program.parent_kind(node), Some(Kind::Each { .. }))
}

fn unsent_options(trace: &Trace, function: NodeId, views: &Views, verdict: &mut Verdict) {
    let program = trace.program;
    let options_in = |result| program.entry(result, "opts").map(|it| it.1).or(program.positional(result).nth(1));
    let results = trace.program.returned(function).into_iter().flat_map(|value| trace.origins(value).ends);
    let records: Vec<NodeId> = results.filter_map(options_in).flat_map(|it| trace.records(it).ends).collect();
    for key in UNSENT {
        let used = views.all.iter().filter(|view| view.path == ["opts", key]).map(|view| view.node);
        for node in used.chain(records.iter().filter_map(|&record| Some(program.entry(record, key)?.0))) {
            verdict.manual(node, format!("A transform can neither read nor set the option `{key}`."));
        }
    }
}

/// A transform runs later than the constructor, so what `function` shares with the program may have moved on.
/// `function` is the `callback` or a helper of it.
pub fn outer_variables(trace: &Trace, function: NodeId, callback: NodeId, verdict: &mut Verdict) {
    let program = trace.program;
    let is_own = |it: &NodeId| is_within(program, *it, function) || is_within(program, *it, callback);
    // Python has one variable for all the rounds of a loop.
    let is_in_loop = |&it: &NodeId| {
        let mut outer = program.ancestors(it).take_while(|&it| program.function(it).is_none());
        Dialect::of(program) == Dialect::Python && outer.any(|it| matches!(program.kind(it), Kind::Repeat(_)))
    };
    let is_changed = |it: NodeId| {
        let changes =
            |access| program.node(access).is_target || program.method(access).is_some_and(Method::changes_receiver);
        program.is_used_in_place(it) || program.access_of(it).is_some_and(changes)
    };
    for name in nodes_in(program, function) {
        let targets = trace.targets(name);
        if targets.iter().all(is_own) || targets.iter().all(|&it| program.names_import(it)) {
            continue;
        }
        if targets.len() > 1 || targets.iter().any(is_in_loop) || trace.uses(name).into_iter().any(is_changed) {
            let variable = program.text(name);
            verdict.review(name, format!("A transform runs after the constructor has returned, and `{variable}` changes while the program runs."));
        }
    }
}

fn returned(trace: &Trace, exit: NodeId) -> Option<NodeId> {
    let Kind::Return(value) = *trace.program.kind(exit) else { return None };
    (!matches!(trace.program.kind(value), Kind::Absent)).then_some(value)
}

/// Makes the callback return its props and options wherever it may have changed them in place.
fn returns(trace: &Trace, function: NodeId, views: &Views, verdict: &mut Verdict) {
    let program = trace.program;
    let is_change = |view: &&View| {
        matches!(view.path[..], [] | ["props" | "opts", ..]) && (view.writes() || view.action == Action::Escape)
    };
    let mut empty: Vec<NodeId> = Vec::new();
    let mut first_change = None;
    for change in views.all.iter().filter(is_change) {
        let at = program.span(change.place).start;
        let looped = program
            .ancestors(change.place)
            .take_while(|&it| it != function)
            .filter(|&it| matches!(program.kind(it), Kind::Repeat(_)))
            .last();
        let from = looped.map_or(at, |it| program.span(it).start);
        for &exit in program.returns(function).iter().filter(|&&exit| program.span(exit).end > from) {
            let holds_change = is_within(program, change.place, exit);
            match returned(trace, exit).map(|value| (value, may_be_nothing(trace, value))) {
                None if !empty.contains(&exit) => empty.push(exit),
                None => {}
                Some((value, true)) if holds_change => {
                    return verdict.manual(
                        value,
                        format!("It changes its argument in place, which a transform's caller never sees. {RULES}"),
                    );
                }
                Some((value, true)) => {
                    verdict.review(value, "What it changes in place counts only where it returns props and options.")
                }
                Some((value, false)) if !mentions_part(trace, views, value, change) => {
                    verdict.review(value, "What it changes in place counts only if the result holds it.");
                }
                Some(_) => {}
            }
            if returned(trace, exit).is_none() {
                first_change.get_or_insert(change.place);
            }
            if program.parent(exit).is_some_and(|block| is_within(program, change.place, block))
                && program.span(exit).end > at
            {
                break;
            }
        }
    }
    let Some(change) = first_change else { return };
    match views.pattern.and_then(|pattern| result(trace, function, pattern, verdict)) {
        Some(result) => {
            verdict.review(
                change,
                "It changes its argument in place and returns nothing, which a transform's caller \
                 never sees. It now returns the props and options.",
            );
            empty.into_iter().for_each(|exit| fill_return(trace, function, exit, &result, verdict));
            retype(trace, function, verdict);
        }
        None => verdict.manual(change, format!("It changes its argument in place and returns nothing. {RULES}")),
    }
}

fn may_be_nothing(trace: &Trace, value: NodeId) -> bool {
    let (program, origins) = (trace.program, trace.origins(value));
    let is_result = |&it: &NodeId| match program.kind(it) {
        Kind::Call { .. } => trace.callee_path(it).is_some_and(|path| path.ends_with("Result")),
        Kind::Record { .. } | Kind::Name(_) => true,
        _ => false,
    };
    origins.trail.iter().any(|&it| matches!(program.kind(it), Kind::Absent)) || !origins.ends.iter().all(is_result)
}

/// Whether the result `value` is built from the part of the argument that `change` is in.
fn mentions_part(trace: &Trace, views: &Views, value: NodeId, change: &View) -> bool {
    let results = [&[value], &trace.origins(value).ends[..]].concat();
    let is_part = |view: &&View| {
        view.action != Action::Enter && view.path.len() <= 1 && (change.path.is_empty() || view.covers(&change.path))
    };
    views.all.iter().filter(is_part).any(|view| results.iter().any(|&it| is_within(trace.program, view.node, it)))
}

/// The expression that gives the props and options back.
fn result(trace: &Trace, function: NodeId, pattern: NodeId, verdict: &mut Verdict) -> Option<String> {
    let program = trace.program;
    matches!(program.kind(program.function(function)?.body), Kind::Block(_)).then_some(())?;
    let name = program.text(pattern);
    match (program.kind(pattern), Dialect::of(program)) {
        (Kind::Name(_), Dialect::Python) => {
            let core = text::core_prefix(program, function, &mut verdict.edits);
            Some(format!("{core}ResourceTransformResult(props={name}.props, opts={name}.opts)"))
        }
        (Kind::Name(_), _) => Some(format!("{{ props: {name}.props, opts: {name}.opts }}")),
        (Kind::Record { entries, .. }, _) => {
            let last = *entries.last().filter(|&&it| matches!(program.kind(it), Kind::Entry { .. }))?;
            let mut part = |key: &str| {
                let local = match trace.program.entry(pattern, key) {
                    Some((_, value)) if matches!(program.kind(value), Kind::Name(_)) => program.text(value).to_owned(),
                    Some(_) => return None,
                    None => text::fresh(program.text(function), key),
                };
                let entry = if local == key { local } else { format!("{key}: {local}") };
                if trace.program.entry(pattern, key).is_none() {
                    verdict.edit(Edit::insert(program.file(last).id, program.span(last).end, format!(", {entry}")));
                }
                Some(entry)
            };
            Some(format!("{{ {}, {} }}", part("props")?, part("opts")?))
        }
        _ => None,
    }
}

fn fill_return(trace: &Trace, function: NodeId, exit: NodeId, result: &str, verdict: &mut Verdict) {
    let (program, file, span) = (trace.program, trace.program.file(exit), trace.program.span(exit));
    let is_python = Dialect::of(program) == Dialect::Python;
    if !span.is_empty() {
        let end = if program.text(exit).ends_with(';') { ";" } else { "" };
        return verdict.edit(text::replace(program, exit, format!("return {result}{end}")));
    }
    // The end of the body. Its first statement shows how far the lines are indented.
    let inner = nodes_in(program, function)
        .into_iter()
        .filter(|&it| statement_of(program, it) == it && !program.span(it).is_empty());
    let header = file.line(program.span(function).start);
    let starts = inner
        .filter(|&it| !matches!(program.kind(it), Kind::Block(_) | Kind::Function(_)))
        .map(|it| program.span(it).start);
    let first = starts.filter(|&at| at >= parameters_end(trace, function)).min().unwrap_or(span.start);
    let (indent, is_one_line) = (file.indent_at(first), file.line(span.start) == header);
    let code_end = file.slice(0..span.start - usize::from(!is_python)).trim_end().len();
    let end = if is_python || !file.text.contains(";\n") && !file.text.contains(";\r") { "" } else { ";" };
    verdict.edit(match is_one_line {
        true if file.slice(0..code_end).ends_with(';') => {
            Edit::insert(file.id, code_end, format!(" return {result}{end}"))
        }
        true => Edit::insert(file.id, code_end, format!("; return {result}{end}")),
        false if is_python => Edit::insert(file.id, file.line_span(code_end).end, format!("\n{indent}return {result}")),
        false => Edit::insert(file.id, code_end, format!("\n{indent}return {result}{end}")),
    });
}

fn parameters_end(trace: &Trace, function: NodeId) -> usize {
    let last = trace.program.function(function).and_then(|it| it.parameters.last());
    last.map_or(0, |&it| trace.program.span(it).end)
}

/// A callback that was declared to return nothing now returns a result.
fn retype(trace: &Trace, function: NodeId, verdict: &mut Verdict) {
    let program = trace.program;
    let Some(declared) = program.function(function).and_then(|it| it.returns) else { return };
    let nothing = program.text(declared).trim();
    if matches!(nothing, "None" | "void" | "undefined") {
        let core = text::core_prefix(program, function, &mut verdict.edits);
        let edit = match nothing {
            // Quoted, for versions of Python that cannot join types with a bar.
            "None" => format!("\"{core}ResourceTransformResult | None\""),
            _ => format!("{core}ResourceTransformResult | undefined"),
        };
        let start = program.span(declared).start + program.text(declared).find(nothing).unwrap_or(0);
        verdict.edit(Edit::replace(program.file(declared).id, start..start + nothing.len(), edit));
    }
}
