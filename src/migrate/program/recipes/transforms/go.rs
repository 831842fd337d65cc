//! Judges a transformation written in Go, whose options turn from a slice into a struct.

use super::script::NO_RESOURCE;
use crate::migrate::Edit;
use crate::migrate::program::adapters::go::imports;
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::program::recipes::text::{self, nodes_in, place, statement_of};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::program::recipes::views::{Action, Views};

const STRUCT: &str =
    "A transform's Opts is a pulumi.ResourceOptions struct: change the fields of args.Opts and return it.";

/// Whether the member `method` is read from something that is declared as a `*pulumi.Context`.
pub fn is_on_context(trace: &Trace, method: NodeId) -> bool {
    let Kind::Member { object, .. } = *trace.program.kind(method) else { return false };
    let types = trace.annotations(&trace.origins(object));
    types.into_iter().any(|ty| trace.library_path(ty).as_deref() == Some("@pulumi.Context"))
}

pub fn judge(trace: &Trace, function: NodeId, views: &Views) -> Verdict {
    let (program, mut verdict) = (trace.program, Verdict::default());
    for view in &views.all {
        let is_returned = |key| {
            program
                .parent(view.node)
                .is_some_and(|it| matches!(program.kind(it), Kind::Entry { .. }) && program.key(it) == Some(key))
        };
        match view.path[..] {
            ["Resource"] => verdict.manual(view.node, NO_RESOURCE),
            ["Props"] if !is_returned("Props") => verdict.manual(
                view.node,
                "A transform's Props is a pulumi.Map with the wire's camelCase keys, not the typed \
                     arguments: pick resources by args.Type, and set entries of the map.",
            ),
            ["Opts"] => options(trace, view.node, &mut verdict),
            [] if view.action != Action::Enter => {
                verdict.manual(view.node, format!("It hands its argument to code that cannot be seen. {STRUCT}"))
            }
            _ => {}
        }
    }
    for node in [&[function], &views.helpers[..]].concat().into_iter().flat_map(|it| nodes_in(program, it)) {
        let is_result =
            |ty: &NodeId| trace.library_path(*ty).as_deref() == Some("@pulumi.ResourceTransformationResult");
        let starts_from = |key, part: &str| {
            let mut parts = trace
                .program
                .entry(node, key)
                .into_iter()
                .flat_map(|(_, value)| trace.origins(value).ends)
                .flat_map(|it| nodes_in(program, it));
            parts.any(|it| views.all.iter().any(|view| view.node == it && view.path == [part]))
        };
        match program.kind(node) {
            Kind::Record { ty: Some(ty), .. } if is_result(ty) && !starts_from("Opts", "Opts") => {
                verdict.manual(node, format!("{STRUCT} Options made afresh would lose the parent, which is an error."));
            }
            Kind::Record { ty: Some(ty), .. } if is_result(ty) && !starts_from("Props", "Props") => {
                verdict.manual(node, "A transform returns its Props as a pulumi.Map with the wire's camelCase keys.");
            }
            Kind::Opaque(parts) if parts.first().is_some_and(is_result) => {
                verdict.manual(node, format!("Name the fields of the result. {STRUCT}"))
            }
            _ => {}
        }
    }
    if let Some(&call) = trace.calls(function).first() {
        verdict.manual(
            call,
            format!(
                "A transform also takes a context.Context, so the call at {} must change with it.",
                place(program, call)
            ),
        );
    }
    if let Some(&first) = program.function(function).and_then(|it| it.parameters.first()) {
        let context = imports::prefix(program, function, "context", "context", &mut verdict.edits);
        let name = if program.text(first).starts_with('*') { "" } else { "_ " };
        verdict.edit(Edit::insert(
            program.file(first).id,
            program.span(first).start,
            format!("{name}{context}Context, "),
        ));
    }
    verdict
}

/// Judges one use of the options, or of a variable that holds them.
fn options(trace: &Trace, node: NodeId, verdict: &mut Verdict) {
    let program = trace.program;
    let Some(parent) = program.parent(node) else { return };
    let is_append = |call: NodeId| trace.callee_path(call).as_deref() == Some("append");
    match *program.kind(parent) {
        Kind::Entry { .. } if program.key(parent) == Some("Opts") => {}
        Kind::Define { target, value, .. } if target == node && is_append(value) => {}
        Kind::Define { target, ty: None, .. } if target != node && matches!(program.kind(target), Kind::Name(_)) => {}
        Kind::Call { ref args, .. } if is_append(parent) && args[0] == node => {
            if append(trace, parent, verdict).is_none() {
                verdict.manual(parent, STRUCT);
            }
        }
        _ => verdict.manual(node, STRUCT),
    }
}

/// Turns `append(options, ...)` into assignments to fields.
fn append(trace: &Trace, call: NodeId, verdict: &mut Verdict) -> Option<()> {
    let (program, file) = (trace.program, trace.program.file(call));
    let (&base, added) = program.arguments(call).split_first()?;
    let statement = statement_of(program, call);
    let span = program.span(statement);
    text::own_lines(file, &span)?;
    let line_break = format!("\n{}", file.indent_at(span.start));
    let assignments = |holder: &str| {
        let lines: Option<Vec<String>> = added.iter().map(|&option| assignment(trace, holder, option)).collect();
        lines.map(|lines| lines.join(&line_break))
    };
    match *program.kind(statement) {
        Kind::Return(_) if program.parent(call).is_some_and(|it| program.key(it) == Some("Opts")) => {
            verdict.edit(Edit::insert(file.id, span.start, assignments(program.text(base))? + &line_break));
            verdict.edit(text::replace(program, call, program.text(base)));
        }
        Kind::Define { target, value, .. } if value == call && program.text(target) == program.text(base) => {
            verdict.edit(text::replace(program, statement, assignments(program.text(base))?));
        }
        Kind::Define { target, value, ty: None } if value == call && trace.targets(target).first() == Some(&target) => {
            let copy = format!("{}{line_break}{}", program.text(base), assignments(program.text(target))?);
            verdict.edit(text::replace(program, call, copy));
            for other in trace.uses(target).into_iter().chain(trace.targets(target)).filter(|&it| it != target) {
                options(trace, other, verdict);
            }
        }
        _ => return None,
    }
    verdict.review(
        call,
        "The options become fields of a struct. Those of several transforms add up, \
         where only the last transformation's counted.",
    );
    Some(())
}

/// The statement that does to the struct `holder` what `option` did.
fn assignment(trace: &Trace, holder: &str, option: NodeId) -> Option<String> {
    let program = trace.program;
    let (path, &[value]) = (trace.callee_path(option)?, program.arguments(option)) else { return None };
    let written = program.text(value);
    Some(match path.strip_prefix("@pulumi.")? {
        field @ ("IgnoreChanges" | "ReplaceOnChanges" | "AdditionalSecretOutputs" | "Aliases" | "DependsOn") => {
            let added = match program.kind(value) {
                Kind::List { items, .. } if field != "Aliases" && !items.is_empty() && !written.contains("//") => {
                    items.iter().map(|&it| program.text(it)).collect::<Vec<_>>().join(", ")
                }
                _ => format!("{}...", outdented(trace, value)),
            };
            format!("{holder}.{field} = append({holder}.{field}, {added})")
        }
        field @ ("Protect"
        | "DeleteBeforeReplace"
        | "RetainOnDelete"
        | "Provider"
        | "Version"
        | "PluginDownloadURL"
        | "Import") => {
            format!("{holder}.{field} = {}", outdented(trace, value))
        }
        "Timeouts" => format!("{holder}.CustomTimeouts = {}", outdented(trace, value)),
        _ => return None,
    })
}

/// The text of `value`, with its further lines at the depth of its statement.
fn outdented(trace: &Trace, value: NodeId) -> String {
    let (program, file) = (trace.program, trace.program.file(value));
    let indent = |node| format!("\n{}", file.indent_at(program.span(node).start));
    program.text(value).replace(&indent(value), &indent(statement_of(program, value)))
}
