//! Writes a v2 component in Python. Its transforms are functions above the statement that makes it.

use super::{Argument, Component, Past, quoted};
use crate::migrate::program::model::{Kind, NodeId, layout};
use crate::migrate::program::recipes::text::{self, after_item, fresh, indented, statement_of};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::{Edit, Piece};

const ALIASES: &str = include_str!("../../../../../assets/recipes/aliases.py.txt");

pub fn rewrite(trace: &Trace, component: &Component, past: &Past, verdict: &mut Verdict) -> Result<(), String> {
    let (program, call) = (trace.program, component.call);
    let (file, statement) = (program.file(call), statement_of(program, call));
    let start = program.span(statement).start;
    let is_nested = |it: NodeId| matches!(program.kind(it), Kind::Function(_) | Kind::Comprehension { .. });
    let in_expression =
        program.ancestors(call).take_while(|&it| text::is_within(program, it, statement)).any(is_nested);
    if in_expression || !file.slice(file.line_span(start).start..start).trim().is_empty() {
        return Err("Its transforms need functions of their own, and there is no line above it for them.".to_owned());
    }
    if past.own_prefix.is_some()
        && !program.is_repeatable(component.name)
        && !matches!(program.kind(component.name), Kind::Template(_))
    {
        return Err("Its name would have to be worked out twice.".to_owned());
    }
    let core = text::core_prefix(program, call, &mut verdict.edits);
    let signature = format!("(args: {core}ResourceTransformArgs)");
    let result = format!("return {core}ResourceTransformResult(props=args.props, opts=args.opts)");
    let stem = function_stem(trace, component, statement);
    let (mut names, mut functions) = (Vec::new(), Vec::new());
    for (position, generation) in past.generations.iter().enumerate() {
        let name = fresh(&file.text, &format!("keep_{stem}_{}urns", if position == 0 { "" } else { "inline_" }));
        functions.push(format!(
            "def {name}{signature}:\n{}\t{result}\n",
            generation.aliases(ALIASES, component.class, 2, &[("core", &core)])
        ));
        names.push(name);
    }
    if let Some(list) = component.value(trace, "transformations") {
        let name = fresh(&file.text, &format!("change_{stem}_objects"));
        functions.push(format!(
            "def {name}{signature}:\n\tif not args.custom:\n\t\treturn None\n{}\t{result}\n",
            calls(trace, list)?
        ));
        names.push(name);
    }
    let indent = file.indent_at(start);
    let gap = if indent.is_empty() { "\n\n" } else { "\n" };
    let mut top = file.line_span(start).start;
    while let Some(above) = top
        .checked_sub(1)
        .map(|end| file.line_span(end))
        .filter(|it| file.slice(it.clone()).trim_start().starts_with('#'))
    {
        top = above.start;
    }
    let written: String =
        functions.iter().map(|function| format!("{indent}{}{gap}", indented(file, indent, function))).collect();
    verdict.edit(Edit::insert(file.id, top, written));

    let old_name = past.own_prefix.as_ref().map_or_else(String::new, |prefix| {
        format!(", name={} + {}", quoted(&format!("{prefix}-")), program.text(component.name))
    });
    let options = format!(
        "\n\taliases=[{core}Alias(type_=\"kubernetes:yaml:{}\"{old_name})],\n\ttransforms=[{}],\n",
        component.class,
        names.join(", ")
    );
    arguments(trace, component, &core, &options, verdict);
    Ok(())
}

/// A word for the names of the functions, which tells this component from the others of its file.
fn function_stem(trace: &Trace, component: &Component, statement: NodeId) -> String {
    let program = trace.program;
    let named = match *program.kind(statement) {
        Kind::Define { target, .. } => program.key(target).unwrap_or(program.text(target)),
        _ => program
            .key(component.name)
            .filter(|_| matches!(program.kind(component.name), Kind::Text(_)))
            .unwrap_or("yaml"),
    };
    named.chars().map(|it| if it.is_ascii_alphanumeric() { it.to_ascii_lowercase() } else { '_' }).collect()
}

/// Calls each object callback, with the options if it takes them.
fn calls(trace: &Trace, list: NodeId) -> Result<String, String> {
    let program = trace.program;
    let arity = |callback: NodeId| program.function(callback).map_or(2, |function| function.parameters.len());
    let passed = |count| if count == 2 { "args.props, args.opts" } else { "args.props" };
    let unfit = || "Its callbacks cannot be called from a function of their own.".to_owned();
    if fresh(program.text(list), "args") != "args" || program.text(list).contains("\"\"\"") {
        return Err(unfit());
    }
    if let Kind::List { items, .. } = program.kind(list) {
        let call = |&item: &NodeId| {
            let callee = layout::operand(program, item).replace('$', program.text(item));
            Some(format!(
                "\t{callee}({})\n",
                passed(arity(trace.sole(item).filter(|&it| program.function(it).is_some())?))
            ))
        };
        if let Some(lines) = items.iter().map(call).collect() {
            return Ok(lines);
        }
    }
    let mut counts: Vec<usize> = trace.elements(list).ends.into_iter().map(arity).collect();
    counts.dedup();
    match counts[..] {
        [] => Ok(String::new()),
        [count] => Ok(format!("\tfor change in {}:\n\t\tchange({})\n", program.text(list), passed(count))),
        _ => Err(unfit()),
    }
}

/// In v2 the options come second, so everything after the name gets a keyword.
fn arguments(trace: &Trace, component: &Component, core: &str, options: &str, verdict: &mut Verdict) {
    let (program, file) = (trace.program, trace.program.file(component.call));
    let last = program.arguments(component.call).last().copied().unwrap_or(component.name);
    let (end, lead, indent) = after_item(program, last);
    let options = indented(file, &indent, options) + &indent;
    let fresh_options = format!("{core}ResourceOptions({options})");
    let mut added: Vec<String> = Vec::new();
    if component.get("resourcePrefix").is_none() {
        added.push("resource_prefix=\"\"".to_owned());
    }
    if component.get("opts").is_none() {
        added.push(format!("opts={fresh_options}"));
    }
    for &Argument { key, entry, value } in &component.arguments {
        let keyword = if key == "name" { "resource_name".to_owned() } else { program.adapter.property(key) };
        let mut pieces: Vec<Piece> = vec![program.span(value).into()];
        match (key, program.kind(value)) {
            ("name", _) if entry == value => continue,
            ("transformations", _) if added.is_empty() => {
                verdict.edit(text::remove_item(program, entry));
                continue;
            }
            ("transformations", _) => {
                verdict.edit(text::replace(program, entry, std::mem::take(&mut added).join(&lead)));
                continue;
            }
            ("opts", Kind::Absent) => pieces = vec![fresh_options.clone().into()],
            ("opts", Kind::Call { callee, args }) if takes_more(trace, value) => {
                let inner = indent.clone() + file.indent_unit();
                pieces = vec![program.span(*callee).into(), "(".into()];
                pieces.extend(
                    args.iter()
                        .flat_map(|&it| [format!("\n{inner}").into(), text::moved(program, it, &inner), ",".into()]),
                );
                pieces.push(format!("{options})").into());
            }
            ("opts", _) => {
                pieces = [
                    vec![format!("{core}ResourceOptions.merge(").into()],
                    pieces,
                    vec![format!(", {fresh_options})").into()],
                ]
                .concat()
            }
            ("resourcePrefix", Kind::Absent) => pieces = vec!["\"\"".into()],
            (_, Kind::Absent) => {}
            ("yaml", Kind::List { items, .. })
                if items.len() == 1 && !matches!(program.kind(items[0]), Kind::Spread(_)) =>
            {
                pieces = vec![program.span(items[0]).into()];
            }
            ("yaml", _) => pieces = [vec!["\"\\n---\\n\".join(".into()], pieces, vec![")".into()]].concat(),
            _ => {}
        }
        if entry == value || program.key(entry) != Some(&keyword) || pieces != [program.span(value).into()] {
            pieces.insert(0, format!("{keyword}=").into());
            verdict.edit(Edit::new(file.id, program.span(entry), pieces));
        }
    }
    if !added.is_empty() {
        verdict.edit(Edit::insert(file.id, end, added.iter().map(|it| format!("{lead}{it}")).collect::<String>()));
    }
}

/// Whether `call` makes options from keywords, none of them one that is added.
fn takes_more(trace: &Trace, call: NodeId) -> bool {
    let program = trace.program;
    let is_other = |&it: &NodeId| {
        matches!(program.kind(it), Kind::Entry { .. }) && !matches!(program.key(it), Some("aliases" | "transforms"))
    };
    trace.callee_path(call).as_deref() == Some("@pulumi.ResourceOptions")
        && !program.text(call).contains('#')
        && trace.program.entries(call).iter().all(is_other)
}
