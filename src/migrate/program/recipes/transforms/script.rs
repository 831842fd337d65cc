//! Judges a transformation written in TypeScript or Python, and corrects what it can.

use super::keys;
use crate::migrate::Edit;
use crate::migrate::program::model::{Kind, Method, NodeId, Operator};
use crate::migrate::program::recipes::text::{self, Dialect, is_within, nodes_in, statement_of};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::program::recipes::views::{Action, View, Views, parameter};

pub const RULES: &str =
    "A transform must return what it changes, has no `resource`, and sees props as they go over the wire.";
pub const NO_RESOURCE: &str = "A transform runs outside the constructor and is not given the resource. \
    Pick resources by their type, their name or `custom` instead.";

pub fn judge<'a>(trace: &Trace<'_, 'a>, function: NodeId, views: &Views<'a>) -> Verdict {
    let (program, mut verdict) = (trace.program, Verdict::default());
    for view in &views.all {
        let access = program.access_of(view.node);
        let outer = program.parent(view.node).unwrap_or(view.node);
        let is_last = program.span(outer).end == program.span(view.node).end;
        let asks = |word| {
            matches!(program.kind(outer), Kind::Operation(Operator::Compare | Operator::Inspect, _))
                && program.text(outer).contains(word)
        };
        match view.path[..] {
            ["resource"] => verdict.manual(view.node, NO_RESOURCE),
            ["opts", held @ ("parent" | "provider" | "providers" | "dependsOn" | "depends_on")] if !view.writes() => {
                verdict.review(
                    view.node,
                    format!(
                        "In a transform `opts.{held}` holds stand-ins that have \
                     only a URN, not your objects."
                    ),
                );
            }
            ["props"]
                if (asks(" in ") && is_last) || access.and_then(|it| program.key(it)) == Some("hasOwnProperty") =>
            {
                verdict.manual(
                    view.node,
                    "A transform's props hold only the keys that are set, so this no longer tells which \
                     ones the resource takes. Test its type instead.",
                )
            }
            ["props", _, ..]
                if asks(" instanceof ") || access.and_then(|it| program.method(it)) == Some(Method::Apply) =>
            {
                verdict.manual(
                    view.node,
                    "A transform's props are rebuilt from the wire: a value that was an output or an \
                     instance of a class may be plain. Handle both.",
                )
            }
            ["props"] if matches!(program.kind(outer), Kind::Cast { .. }) && program.text(outer).contains("Args") => {
                verdict.review(
                    view.node,
                    "The props are rebuilt from the wire, and are no longer the \
                     object that the constructor was given.",
                );
            }
            [] | ["props" | "opts", ..] if view.action == Action::Escape => {
                verdict.review(view.node, format!("It hands its argument to code that cannot be seen. {RULES}"));
            }
            _ => {}
        }
    }
    if Dialect::of(program) == Dialect::Python {
        keys::judge(trace, function, views, &mut verdict);
    }
    outer_variables(trace, function, &mut verdict);
    returns(trace, function, views, &mut verdict);
    verdict
}

/// A transform runs later than the constructor, so what it shares with the program may have moved on.
fn outer_variables(trace: &Trace, function: NodeId, verdict: &mut Verdict) {
    let program = trace.program;
    for name in nodes_in(program, function) {
        let targets = trace.targets(name);
        if targets.is_empty()
            || targets.iter().any(|&it| is_within(program, it, function))
                && targets.iter().all(|&it| is_within(program, it, function))
        {
            continue;
        }
        let is_loop = |&it: &NodeId| {
            let mut outer = program.ancestors(it).take_while(|&it| program.function(it).is_none());
            Dialect::of(program) == Dialect::Python && outer.any(|it| matches!(program.kind(it), Kind::Repeat(_)))
        };
        let is_changed = |&it: &NodeId| {
            let counts = program
                .parent(it)
                .is_some_and(|it| program.text(it).ends_with("++") || program.text(it).starts_with("++"));
            counts
                || program.access_of(it).is_some_and(|it| {
                    program.node(it).is_target || program.method(it).is_some_and(Method::changes_receiver)
                })
        };
        let is_module = trace.library_path(name).is_some();
        if !is_module && (targets.len() > 1 || targets.iter().any(is_loop) || trace.uses(name).iter().any(is_changed)) {
            verdict.review(
                name,
                format!(
                    "A transform runs after the constructor has returned, and `{}` changes while the program runs.",
                    program.text(name)
                ),
            );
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
    match result(trace, function, verdict) {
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
fn result(trace: &Trace, function: NodeId, verdict: &mut Verdict) -> Option<String> {
    let (program, pattern) = (trace.program, parameter(trace, function, 0)?);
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
