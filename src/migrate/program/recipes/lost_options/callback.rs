//! Judges one callback: whether it loses options, and whether the code that picks them can run elsewhere.

use tree_sitter::Tree;

use super::Owner;
use super::outline::{Form, Outline};
use super::rewrite;
use super::slice::{Body, Role, Slice, Statement, first_name};
use crate::migrate::program::model::{BindingId, Kind, Module, Node, NodeId, TypeForm};
use crate::migrate::program::recipes::text::{is_within, nodes_in, place, statement_of};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::views::{Action, View, Views, parameter};
use crate::migrate::{Edit, Language};

/// A callback whose options can be moved.
pub struct Callback {
    pub function: NodeId,
    /// What it calls the object and the options.
    pub names: [String; 2],
    /// The statements that pick the options, with bare returns.
    pub picking: String,
    /// The same with `return nil`, if no return comes after an option.
    pub picking_or_nil: Option<String>,
    /// The name of the function that holds `picking`, if it stands beside the callback and not at the owner.
    pub sibling: Option<String>,
    /// Whether nothing is left of it, so that it leaves the lists that hold it.
    pub is_dropped: bool,
    /// Take the options out of the callback, and add the sibling.
    pub edits: Vec<Edit>,
}

/// The types of the parameters, if `kind` is a `func(A, ...B)` without a result.
fn parameter_types(module: &Module, kind: &Kind) -> Option<[NodeId; 2]> {
    let kind_of = |node: NodeId| &module.nodes[node.index as usize].kind;
    let Kind::Function(function) = kind else { return None };
    let &[state, options] = &function.parameters[..] else { return None };
    let (Kind::Parameter(state), Kind::Parameter(options)) = (kind_of(state), kind_of(options)) else { return None };
    let fits = function.returns.is_none() && matches!(kind_of(options.target), Kind::Spread(_));
    fits.then_some([state.ty?, options.ty?])
}

/// The bodies of the functions in `module` that have the form of a callback.
pub fn outlines(module: &Module, tree: &Tree) -> Vec<Outline> {
    let outline = |node: &Node| {
        let Kind::Function(function) = &node.kind else { return None };
        parameter_types(module, &node.kind)?;
        let body = module.nodes[function.body.index as usize].extent.span();
        Some(Outline::of(module.file, tree.root_node().descendant_for_byte_range(body.start, body.end)?))
    };
    if module.file.language == Language::Go { module.nodes.iter().filter_map(outline).collect() } else { Vec::new() }
}

/// Whether `node` is a `func(map[string]interface{}, ...pulumi.ResourceOption)`.
pub fn is_transformation(trace: &Trace, node: NodeId) -> bool {
    let program = trace.program;
    let Some([state, options]) = parameter_types(program.module(node), program.kind(node)) else { return false };
    let is_option = |ty: NodeId| match program.kind(ty) {
        Kind::Type(TypeForm::List, element) => {
            trace.library_path(element[0]).as_deref() == Some("@pulumi.ResourceOption")
        }
        _ => false,
    };
    let is_map = |ty: NodeId| matches!(program.kind(trace.sole(ty).unwrap_or(ty)), Kind::Type(TypeForm::Map, _));
    is_option(options) && is_map(state)
}

fn options_of(trace: &Trace, function: NodeId) -> Option<BindingId> {
    let Kind::Spread(name) = trace.program.kind(parameter(trace, function, 1)?) else { return None };
    if let Kind::Name(binding) = trace.program.kind(*name) { *binding } else { None }
}

/// The statements of `function` that add to its options or replace them, and whose result nothing uses.
pub fn lost_statements(trace: &Trace, function: NodeId) -> Vec<NodeId> {
    let program = trace.program;
    let names = options_of(trace, function).map_or(&[][..], |options| program.names(options));
    let mut lost = Vec::new();
    for &name in names.iter().filter(|&&name| !matches!(program.parent_kind(name), Some(Kind::Spread(_)))) {
        let statement = statement_of(program, name);
        let appended = program.parent(name).filter(|&call| trace.callee_path(call).as_deref() == Some("append"));
        let holder = match *program.kind(statement) {
            Kind::Define { target, value, .. } if target == name || Some(value) == appended => target,
            _ if program.parent(name).is_some_and(|outer| program.text(outer).starts_with('&')) => name,
            _ => continue,
        };
        if !is_used_after(trace, holder, statement, function) && !lost.contains(&statement) {
            lost.push(statement);
        }
    }
    lost
}

/// Whether the options in `holder` are given to something that may make a resource with them.
fn is_used_after(trace: &Trace, holder: NodeId, statement: NodeId, function: NodeId) -> bool {
    let program = trace.program;
    let takes = |name: &NodeId| {
        let Some(call) = program.ancestors(*name).find(|&it| !matches!(program.kind(it), Kind::Spread(_))) else {
            return false;
        };
        let Kind::Call { callee, .. } = *program.kind(call) else {
            return matches!(*program.kind(call), Kind::Define { target, .. } if program.text(target) != "_");
        };
        let is_nested = matches!(program.parent_kind(call), Some(Kind::Spread(_) | Kind::Call { .. }));
        match trace.callee_path(call).as_deref() {
            Some("append") => is_nested,
            _ if trace.builtin(call).is_some() => false,
            _ => {
                !trace.sole(callee).is_some_and(|other| is_transformation(trace, other))
                    && trace.alias_of(call).is_none_or(|target| program.text(target) != program.text(holder))
            }
        }
    };
    match program.kind(holder) {
        Kind::Absent => false,
        Kind::Name(Some(binding))
            if first_name(program, *binding).is_some_and(|it| is_within(program, it, function)) =>
        {
            trace
                .uses(holder)
                .iter()
                .filter(|&&name| program.span(name).start >= program.span(statement).end)
                .any(takes)
        }
        _ => true,
    }
}

impl Callback {
    /// The error says why the options have to be moved by hand, as a clause.
    pub fn read(
        trace: &Trace,
        function: NodeId,
        lost: &[NodeId],
        owners: &[&Owner],
        outlines: &[Outline],
    ) -> Result<Callback, String> {
        let program = trace.program;
        if owners.is_empty() {
            return Err("the component that takes the callback was not found".to_owned());
        }
        if let Some(owner) = owners.iter().find(|owner| owner.callbacks.varies) {
            return Err(format!("it depends on the run which callbacks {} gets", place(program, owner.call)));
        }
        let span = program.function(function).map(|it| program.span(it.body));
        let outline = outlines.iter().find(|outline| Some(&outline.block) == span.as_ref());
        let (Some(outline), Some(options)) = (outline, options_of(trace, function)) else {
            return Err("it has no body".to_owned());
        };
        let body = Body::new(program, function, outline, options);
        let picking = body.slice(|statement| statement.role == Role::Option);
        check_options(trace, &body, &picking, lost, options)?;
        check_variables(trace, function, &body, &picking)?;
        let state = Views::of(trace, function, 0);
        owners.iter().try_for_each(|owner| check_state(trace, function, owner, &state, &body, &picking))?;

        let changes_state = |statement: &Statement| {
            let is_inside = |view: &View| statement.written.span.contains(&program.span(view.place).start);
            let calls =
                || state.all.iter().any(|view| is_inside(view) && (view.writes() || view.action == Action::Escape));
            statement.role == Role::Effect
                || (statement.role == Role::Local && calls() && !body.keeps(&picking, statement.written.span.start))
        };
        let rest = body.slice(changes_state);
        let first_option = body.kept(&picking).find(|it| it.role == Role::Option).map_or(0, |it| it.written.span.start);
        let in_loop = body.kept(&picking).any(|it| it.written.form == Form::For);
        let leaves_late =
            |it: &Statement| it.written.form == Form::Return && (in_loop || it.written.span.start > first_option);
        let name = |position| parameter(trace, function, position).map_or("", |it| program.text(it)).to_owned();
        let mut callback = Callback {
            function,
            names: [name(0), name(1)],
            picking: body.text(&picking, "return"),
            picking_or_nil: (!body.kept(&picking).any(leaves_late)).then(|| body.text(&picking, "return nil")),
            sibling: None,
            is_dropped: false,
            edits: body.edits(&rest),
        };
        let captured: Vec<NodeId> = body.kept(&picking).flat_map(|it| &it.names).map(|it| it.0).collect();
        rewrite::settle(trace, &mut callback, owners, &captured, body.kept(&rest).next().is_none())?;
        Ok(callback)
    }
}

/// Only `opts = append(opts, ...)` is moved, and nothing else may look at the options.
fn check_options(
    trace: &Trace,
    body: &Body,
    picking: &Slice,
    lost: &[NodeId],
    options: BindingId,
) -> Result<(), String> {
    let program = trace.program;
    let is_options = |name: NodeId| matches!(program.kind(name), Kind::Name(Some(it)) if *it == options);
    let moved: Vec<_> =
        body.kept(picking).filter(|it| it.role == Role::Option).map(|it| it.written.span.clone()).collect();
    let appends = |&statement: &NodeId| match *program.kind(statement) {
        Kind::Define { target, value, .. } if is_options(target) && moved.contains(&program.span(statement)) => {
            trace.callee_path(value).as_deref() == Some("append") && is_options(program.arguments(value)[0])
        }
        _ => false,
    };
    if moved.len() != lost.len() || !lost.iter().all(appends) {
        return Err("they are not simply appended to the parameter".to_owned());
    }
    if body.kept(picking).flat_map(|it| &it.names).filter(|it| it.1 == Some(options)).count() != 2 * lost.len() {
        return Err("the condition reads the options".to_owned());
    }
    let mut calls = lost.iter().flat_map(|&statement| nodes_in(program, statement));
    if calls.any(|call| trace.callee_path(call).as_deref() == Some("@pulumi.Parent")) {
        return Err("a transformation may not change a resource's parent".to_owned());
    }
    let is_jump = |it: &Statement| matches!(it.written.form, Form::Anchor | Form::Fallthrough);
    let has_raw_lines = |it: &Statement| {
        it.role != Role::Control && {
            let text = program.file(lost[0]).slice(it.written.span.clone());
            text.contains('`') && text.contains('\n')
        }
    };
    if body.statements.iter().any(is_jump) || body.kept(picking).any(has_raw_lines) {
        return Err("the callback cannot be split in two".to_owned());
    }
    Ok(())
}

/// The condition may not rest on a variable that the rest of the callback, or later code, changes.
fn check_variables(trace: &Trace, function: NodeId, body: &Body, picking: &Slice) -> Result<(), String> {
    let program = trace.program;
    let state = Views::of(trace, function, 0);
    for &(name, ..) in body.kept(picking).flat_map(|it| &it.names) {
        // Packages and builtins never change, and have uses in every file.
        if trace.library_path(name).is_some() {
            continue;
        }
        let uses = trace.uses(name);
        if state.all.iter().any(|view| uses.contains(&view.node)) {
            continue;
        }
        let is_changed = |it: &NodeId| {
            let whole = std::iter::successors(Some(*it), |&inner| program.access_of(inner)).last().unwrap_or(*it);
            let counted = program
                .parent(whole)
                .is_some_and(|outer| program.text(outer).ends_with("++") || program.text(outer).ends_with("--"));
            let is_written = program.node(whole).is_target
                || counted
                || program.parent(whole).is_some_and(|outer| program.text(outer).starts_with("delete("));
            is_written
                && is_within(program, *it, function)
                && program.span(*it).start > body.block.start
                && !body.keeps(picking, program.span(*it).start)
        };
        if uses.iter().chain(&trace.targets(name)).any(is_changed) {
            return Err(format!("the condition reads `{}`, which the callback changes", program.text(name)));
        }
    }
    Ok(())
}

/// The parent's transformation sees the object as all callbacks left it, so none may change what the condition read.
fn check_state(
    trace: &Trace,
    function: NodeId,
    owner: &Owner,
    state: &Views,
    body: &Body,
    picking: &Slice,
) -> Result<(), String> {
    let program = trace.program;
    let is_picking = |view: &&View| body.keeps(picking, program.span(view.place).start);
    let reads: Vec<&View> = state.all.iter().filter(is_picking).collect();
    if reads.iter().any(|read| read.writes()) {
        return Err("the condition also changes the object".to_owned());
    }
    let named =
        |view: &View| if view.path.is_empty() { "the object".to_owned() } else { format!("`{}`", view.path.join(".")) };
    if let Some(secret) = reads.iter().find(|read| matches!(read.path[..], ["data" | "stringData", ..])) {
        return Err(format!("the condition reads {}, which a Secret hides from the parent", named(secret)));
    }
    let clashes = |change: &View, read: &View| match change.action {
        Action::Replace => change.covers(&read.path) || (read.action != Action::Enter && read.covers(&change.path)),
        // A function is not expected to turn an object into another kind.
        Action::Escape => {
            change.covers(&read.path)
                && change.path.len() < read.path.len()
                && !matches!(read.path[..], ["kind" | "apiVersion"])
        }
        _ => false,
    };
    let blame = |change: &View, read: &View| {
        format!("the condition reads {}, which {} changes afterwards", named(read), place(program, change.place))
    };
    for read in &reads {
        let is_later =
            |change: &&View| !is_picking(change) && program.span(change.place).start > program.span(read.place).start;
        if let Some(change) = state.all.iter().filter(is_later).find(|change| clashes(change, read)) {
            return Err(blame(change, read));
        }
    }
    for &later in owner.callbacks.ends.iter().skip_while(|&&it| it != function).skip(1) {
        if program.function(later).is_none()
            && reads.iter().any(|read| !matches!(read.path[..], [] | ["kind" | "apiVersion"]))
        {
            return Err(format!("the callback at {} may change what the condition reads", place(program, later)));
        }
        for change in &Views::of(trace, later, 0).all {
            if let Some(read) = reads.iter().find(|read| clashes(change, read)) {
                return Err(blame(change, read));
            }
        }
    }
    Ok(())
}
