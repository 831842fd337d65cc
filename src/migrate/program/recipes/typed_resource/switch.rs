//! Rewrites the construction to use the class that `types` generates.

use super::package::Package;
use super::{Resource, literal};
use crate::migrate::program::model::{Kind, NodeId, Program, layout};
use crate::migrate::program::recipes::text::{self, Dialect};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::{Edit, Safety, Site};
use crate::projection::Language;
use crate::schema::Schema;

pub fn site(trace: &Trace, package: &Package, resource: &Resource) -> Site {
    let (program, call, callee) = (trace.program, resource.call, resource.callee);
    let (file, is_python, mut edits) = (program.file(call), Dialect::of(program) == Dialect::Python, Vec::new());
    let (class, prepare) = (package.class(resource, call, &mut edits), package.commands(call));
    if let Some(obstacle) = obstacle(trace, resource) {
        return resource.step(trace, callee, format!("{obstacle}. Then run {prepare}, and construct {class}."));
    }
    for place in [callee].into_iter().chain(declared_type(program, call)) {
        package.retype(resource, place, &mut edits);
    }
    edits.extend(without_identity(program, resource));
    let keyword =
        |&(name, value): &(&str, NodeId)| Edit::insert(file.id, program.span(value).start, format!("{name}="));
    edits.extend(resource.arguments.positional.iter().map(keyword));
    let mut message = format!(
        "Constructs {class}. First run {prepare}. The type token and the name stay the same, so the resource is not replaced."
    );
    let spec = resource.arguments.get("spec").zip(resource.entry.schema().field("spec"));
    if let Some((spec, field)) = spec.filter(|_| is_python)
        && !rename_keys(trace, spec.value, &field.schema, &mut edits)
    {
        message +=
            " Keys written outside this call keep working as they are, but a type checker wants them in snake_case.";
    }
    resource.step(trace, callee, message).rewrite(Safety::Review, edits)
}

fn obstacle(trace: &Trace, resource: &Resource) -> Option<&'static str> {
    let program = trace.program;
    let is_inline = |key| {
        let owner = resource.arguments.get(key).and_then(|member| program.parent(member.entry));
        let is_argument = |owner| program.positional(resource.call).nth(1).map(|it| program.bare(it)) == Some(owner);
        owner.is_some_and(|owner| owner == resource.call || is_argument(owner))
    };
    if resource.arguments.get("status").is_some() {
        Some("The generated class takes no `status`: leave it out")
    } else if !is_inline("apiVersion") || !is_inline("kind") {
        Some(
            "The generated class knows its apiVersion and kind: take them out of the arguments, which are built elsewhere",
        )
    } else {
        None
    }
}

/// Removes `apiVersion` and `kind`, which may share a comma.
fn without_identity(program: &Program, resource: &Resource) -> Vec<Edit> {
    let entries = ["apiVersion", "kind"].into_iter().filter_map(|key| resource.arguments.get(key));
    let (file, mut spans) = (program.file(resource.call), Vec::from_iter(entries.map(|it| program.span(it.entry))));
    spans.sort_by_key(|span| span.start);
    if let [first, second] = &spans[..]
        && file.slice(first.end..second.start).trim() == ","
    {
        return vec![layout::remove_listed(file, first.start..second.end)];
    }
    spans.into_iter().map(|span| layout::remove_listed(file, span)).collect()
}

/// The annotation on what holds or returns the resource.
fn declared_type(program: &Program, call: NodeId) -> Option<NodeId> {
    match program.parent_kind(call) {
        Some(Kind::Define { target, ty: None, .. }) => {
            let class = program.ancestors(call).find_map(|outer| match program.kind(outer) {
                Kind::Class { members, .. } => Some(members),
                _ => None,
            });
            class.into_iter().flatten().find_map(|&member| match program.kind(member) {
                Kind::Field { ty, .. } if program.key(member) == program.key(*target) => *ty,
                _ => None,
            })
        }
        Some(Kind::Define { ty, .. } | Kind::Field { ty, .. }) => *ty,
        Some(Kind::Return(_)) => program
            .enclosing_function(call)
            .and_then(|function| program.function(function)?.returns.filter(|_| program.returns(function).len() == 1)),
        _ => None,
    }
}

/// The names of an object's fields in the generated Python.
pub fn python_names(object: &Schema) -> Vec<String> {
    let names: Vec<&str> = object.fields().iter().map(|field| field.name.as_str()).collect();
    Language::Python.members(&names, names.iter().map(|name| Language::Python.member(name)).collect(), &[])
}

pub fn python_name(object: &Schema, field: &str) -> Option<String> {
    let position = object.fields().iter().position(|it| it.name == field)?;
    Some(python_names(object).swap_remove(position))
}

/// Gives the keys that are written in place their Python names. False if some may be written elsewhere.
fn rename_keys(trace: &Trace, node: NodeId, schema: &Schema, edits: &mut Vec<Edit>) -> bool {
    let (program, node) = (trace.program, trace.program.bare(node));
    let parts: Vec<(NodeId, &Schema)> = match (program.kind(node), schema.element()) {
        _ if schema.innermost().fields().is_empty() => return true,
        (Kind::Absent, _) => return true,
        (Kind::Conditional { then: a, otherwise: b, .. } | Kind::Either(a, b), _) => vec![(*a, schema), (*b, schema)],
        (Kind::Spread(inner) | Kind::SpreadEntries(inner), _) => vec![(*inner, schema)],
        (Kind::List { items, .. }, Some(item)) => {
            let part = |&it: &NodeId| (it, if matches!(program.kind(it), Kind::Spread(_)) { schema } else { item });
            items.iter().map(part).collect()
        }
        (Kind::Comprehension { element, .. }, Some(item)) => vec![(*element, item)],
        (Kind::ComputedEntry { value, .. }, _) => vec![(*value, schema)],
        _ if literal::is_record(trace, node) => {
            let part = |&entry: &NodeId| match (program.kind(entry), schema.element()) {
                (Kind::Entry { value, .. } | Kind::ComputedEntry { value, .. }, Some(values)) => Some((*value, values)),
                (Kind::Entry { value, .. }, None) => {
                    let key = program.key(entry)?;
                    let name = python_name(schema, key).filter(|name| name != key);
                    edits.extend(name.map(|name| text::rename(program, entry, &name)));
                    Some((*value, &schema.field(key)?.schema))
                }
                (Kind::ComputedEntry { .. }, None) => None,
                _ => Some((entry, schema)),
            };
            trace.program.entries(node).iter().filter_map(part).collect()
        }
        _ => return false,
    };
    let left_out = parts.into_iter().filter(|&(part, schema)| !rename_keys(trace, part, schema, edits));
    left_out.count() == 0
}
