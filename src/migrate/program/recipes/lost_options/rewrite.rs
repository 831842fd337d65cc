//! Writes the parent's transformation, and the functions that it calls.

use super::Owner;
use super::callback::Callback;
use crate::migrate::Edit;
use crate::migrate::program::adapters::go::{add_option, imports};
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::program::recipes::text::{self, fresh, indented, is_within, place};
use crate::migrate::program::recipes::trace::Trace;

const TRANSFORMATION: &str = include_str!("../../../../../assets/recipes/parent-transformation.go.txt");

fn nested(lines: &str, depth: usize) -> String {
    let margin = "\t".repeat(depth);
    lines.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("{margin}{line}\n") }).collect()
}

/// A function from the object to its options, after the word `func` and a name.
fn picker(callback: &Callback, core: &str) -> String {
    let [state, options] = &callback.names;
    let body = nested(&callback.picking, 1);
    format!("({state} map[string]interface{{}}) ({options} []{core}ResourceOption) {{\n{body}\treturn {options}\n}}")
}

/// The function that does nothing but return `function`.
fn factory(trace: &Trace, function: NodeId) -> Option<NodeId> {
    let program = trace.program;
    let outer = program.enclosing_function(function)?;
    let Kind::Block(statements) = program.kind(program.function(outer)?.body) else { return None };
    let exit = program.parent(function).filter(|&it| matches!(program.kind(it), Kind::Return(_)))?;
    (statements[..] == [exit]).then_some(outer)
}

/// The elements that name `declared`, or call it, in the list of `owner`.
fn references(trace: &Trace, declared: NodeId, owner: &Owner) -> Vec<NodeId> {
    let program = trace.program;
    let is_passed = |&it: &NodeId| owner.callbacks.trail.contains(&program.call_of(it).unwrap_or(it));
    trace.uses(declared).into_iter().filter(is_passed).collect()
}

/// Whether what `name` means where it stands, it also means at `call`.
fn is_visible(trace: &Trace, name: NodeId, call: NodeId) -> bool {
    let program = trace.program;
    let Some(&declared) = trace.targets(name).first() else { return true };
    let scope = program
        .ancestors(declared)
        .find(|&it| matches!(program.kind(it), Kind::Block(_) | Kind::Repeat(_) | Kind::Function(_)));
    let is_global = scope.is_some_and(|scope| program.parent(scope).is_none());
    let hides = |other: &NodeId| {
        let block = program
            .ancestors(*other)
            .find(|&it| matches!(program.kind(it), Kind::Block(_) | Kind::Repeat(_) | Kind::Function(_)));
        program.node(*other).is_target
            && matches!(program.kind(*other), Kind::Name(_))
            && !trace.targets(*other).contains(&declared)
            && block.is_some_and(|block| is_within(program, call, block) && !is_within(program, name, block))
    };
    name.module == call.module
        && (is_global || scope.is_some_and(|scope| is_within(program, call, scope)))
        && !trace.mentions_beside(name).iter().any(hides)
}

/// Decides where the code that picks the options goes: to the owners, or into a function beside the callback.
pub fn settle(
    trace: &Trace,
    callback: &mut Callback,
    owners: &[&Owner],
    names: &[NodeId],
    is_empty: bool,
) -> Result<(), String> {
    let (program, function) = (trace.program, callback.function);
    let file = program.file(function);
    let holder = factory(trace, function).unwrap_or(function);
    let is_listed = |it: NodeId| matches!(program.parent_kind(it), Some(Kind::List { .. }));
    let Some(declared) = trace.declaration(holder).filter(|&it| matches!(program.kind(it), Kind::Name(_))) else {
        let is_own = |name: NodeId| trace.targets(name).iter().any(|&it| is_within(program, it, function));
        for owner in owners {
            if owner.call.module != function.module {
                return Err(format!("the component is made in another file, at {}", place(program, owner.call)));
            }
            if let Some(&name) = names.iter().find(|&&name| !is_own(name) && !is_visible(trace, name, owner.call)) {
                return Err(format!("`{}` is not in scope at {}", program.text(name), place(program, owner.call)));
            }
        }
        if is_empty && is_listed(function) {
            (callback.is_dropped, callback.edits) = (true, Vec::new());
        }
        return Ok(());
    };

    let mut passed = Vec::new();
    for owner in owners {
        let &[reference] = &references(trace, declared, owner)[..] else {
            return Err(format!("{} does not take the callback exactly once", place(program, owner.call)));
        };
        let element = program.call_of(reference).unwrap_or(reference);
        let parts = text::nodes_in(program, element);
        let is_unfit = |&it: &NodeId| match program.kind(it) {
            Kind::Name(_) => !is_visible(trace, it, owner.call),
            Kind::Call { .. } => it != element && trace.builtin(it).is_none(),
            _ => false,
        };
        if element.module != owner.call.module || parts.iter().any(is_unfit) {
            return Err(format!(
                "`{}` cannot be written again at {}",
                program.text(element),
                place(program, owner.call)
            ));
        }
        passed.push(element);
    }
    let wanted = format!("{}Options", program.text(declared));
    let sibling = if trace.mentions(&wanted).is_empty() { wanted } else { fresh(&file.text, &format!("{wanted}Of")) };
    let Some(definition) = program.parent(declared) else { return Ok(()) };
    let (span, core) = (program.span(definition), imports::core_prefix(program, function, &mut callback.edits));
    let indent = file.indent_at(span.start);
    let head = match program.text(definition).starts_with("func") {
        true => format!("func {sibling}"),
        false if indent.is_empty() => format!("var {sibling} = func"),
        false if program.enclosing_function(definition).is_none() => format!("{sibling} = func"),
        false => format!("{sibling} := func"),
    };
    let mut written = head + &picker(callback, &core);
    if let Some(outer) = program.function(holder).filter(|_| holder != function) {
        let parameters = outer.parameters.first().zip(outer.parameters.last());
        let parameters =
            parameters.map_or("", |(&first, &last)| file.slice(program.span(first).start..program.span(last).end));
        let inner = nested(&format!("return func{}", picker(callback, &core)), 1);
        let head = &written[..written.find('(').unwrap_or(0)];
        written = format!("{head}({parameters}) func(map[string]interface{{}}) []{core}ResourceOption {{\n{inner}}}");
    }
    let written = indented(file, indent, &written);
    passed.sort_unstable();
    passed.dedup();
    let is_private = !program.text(declared).starts_with(char::is_uppercase);
    callback.is_dropped = is_empty
        && is_private
        && program.text(definition).starts_with("func")
        && passed.len() == trace.uses(declared).len()
        && passed.iter().all(|&it| is_listed(it));
    if callback.is_dropped {
        callback.edits = vec![Edit::replace(file.id, span.clone(), written)];
        let mut line = file.line_span(span.start);
        while let Some(above) = line
            .start
            .checked_sub(1)
            .map(|end| file.line_span(end))
            .filter(|it| file.slice(it.clone()).starts_with("//"))
        {
            line = above;
        }
        if file.slice(line.clone()).starts_with(&format!("// {} ", program.text(declared))) {
            callback.edits.push(Edit::replace(
                file.id,
                line.start + 3..line.start + 3 + program.text(declared).len(),
                &sibling,
            ));
        }
    } else {
        callback.edits.push(Edit::insert(file.id, file.line_span(span.end).end, format!("\n\n{indent}{written}")));
    }
    callback.sibling = Some(sibling);
    Ok(())
}

/// The element of the list of `owner` that stands for `callback`, and how the sibling is named there.
fn element(trace: &Trace, owner: &Owner, callback: &Callback) -> (NodeId, Option<String>) {
    let program = trace.program;
    let declared = trace.declaration(factory(trace, callback.function).unwrap_or(callback.function));
    let reference = declared.and_then(|declared| references(trace, declared, owner).pop());
    let Some((reference, sibling)) = reference.zip(callback.sibling.as_ref()) else { return (callback.function, None) };
    let element = program.call_of(reference).unwrap_or(reference);
    let name = program.key_extent(reference).map_or(program.span(reference), |name| name.span());
    let (file, span) = (program.file(element), program.span(element));
    (element, Some(format!("{}{sibling}{}", file.slice(span.start..name.start), file.slice(name.end..span.end))))
}

/// Gives the component one transformation for all of `callbacks`: of several, only the last one's options would count.
pub fn owner(trace: &Trace, owner: &Owner, callbacks: &[&Callback]) -> Vec<Edit> {
    let (program, call, mut edits) = (trace.program, owner.call, Vec::new());
    let Some(&last) = program.arguments(call).last() else { return edits };
    let core = imports::core_prefix(program, call, &mut edits);
    let sdk = imports::prefix(program, call, &owner.sdk, "kubernetes", &mut edits);
    let elements: Vec<_> = callbacks.iter().map(|callback| element(trace, owner, callback)).collect();
    let used: String = callbacks
        .iter()
        .zip(&elements)
        .map(|(it, (_, named))| named.as_ref().unwrap_or(&it.picking).clone() + " ")
        .collect();

    // A function literal's own parameters hide these names, so they may be the same.
    let is_hidden =
        |name: &str| callbacks.iter().all(|it| it.sibling.is_none() && it.names.iter().any(|own| own == name));
    let [mut state, mut options] =
        ["state", "opts"].map(|name| if is_hidden(name) { name.to_owned() } else { fresh(&used, name) });
    let picking = match callbacks {
        [Callback { picking_or_nil: Some(picking), sibling: None, names, .. }] => {
            [state, options] = names.clone();
            if fresh(picking, &state) == state {
                state = "_".to_owned();
            }
            picking.clone()
        }
        _ => {
            let line = |(callback, (_, named)): (&&Callback, &(NodeId, Option<String>))| {
                let picker = named.clone().unwrap_or_else(|| format!("func{}", picker(callback, &core)));
                format!("{options} = append({options}, {picker}({state})...)\n")
            };
            callbacks.iter().zip(&elements).map(line).collect()
        }
    };
    let used = format!("{used} {state} {options}");
    let (args, is_child) = (fresh(&used, "args"), fresh(&used, "isChild"));
    let names = [("core", &*core), ("sdk", &sdk), ("args", &args), ("state", &state), ("is_child", &is_child)];
    let picking = nested(&picking, 2);
    let option =
        text::fill(TRANSFORMATION.trim_end(), &[&names[..], &[("options", &options), ("picking", &picking)]].concat());
    let (.., indent) = text::after_item(program, last);
    edits.push(add_option(program, last, vec![indented(program.file(last), &indent, &option).into()]));

    let dropped: Vec<NodeId> =
        callbacks.iter().zip(&elements).filter(|(it, _)| it.is_dropped).map(|(_, it)| it.0).collect();
    for &element in &dropped {
        let list = program.parent(element).unwrap_or(element);
        let is_emptied =
            matches!(program.kind(list), Kind::List { items, .. } if items.iter().all(|it| dropped.contains(it)));
        let entry = program.parent(list).filter(|&it| matches!(program.kind(it), Kind::Entry { .. }));
        let edit = match entry.filter(|_| is_emptied) {
            Some(entry) => text::remove_item(program, entry),
            None => text::remove_item(program, element),
        };
        if !edits.contains(&edit) {
            edits.push(edit);
        }
    }
    edits
}
