//! Writes a v2 component in TypeScript or JavaScript.

use super::{Argument, Component, Past, quoted};
use crate::migrate::program::model::{Kind, NodeId, layout};
use crate::migrate::program::recipes::text::{self, after_item, fill, fresh, indented, moved};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::{Edit, Language, Piece};

const ALIASES: &str = include_str!("../../../../../assets/recipes/aliases.ts.txt");
const CALLBACKS: &str = include_str!("../../../../../assets/recipes/object-callbacks.ts.txt");

pub fn rewrite(trace: &Trace, component: &Component, past: &Past, verdict: &mut Verdict) -> Result<(), String> {
    let (program, file) = (trace.program, trace.program.file(component.call));
    let is_typed = file.language != Language::JavaScript;
    let needs_name = past.own_prefix.is_some() || (component.class == "ConfigFile" && component.get("file").is_none());
    let name = program.text(component.name);
    if needs_name
        && !program.is_repeatable(component.name)
        && !matches!(program.kind(component.name), Kind::Template(_))
    {
        return Err("Its name would have to be worked out twice.".to_owned());
    }

    let mut added = Vec::new();
    if component.class == "ConfigFile" && component.get("file").is_none() {
        added.push(format!("file: {name}"));
    }
    if component.get("resourcePrefix").is_none() {
        added.push("resourcePrefix: \"\"".to_owned());
    }
    component.arguments.iter().for_each(|&argument| reshape(trace, argument, verdict));
    let callbacks = component.get("transformations");
    let last = component.record.and_then(|record| trace.program.entries(record).last());
    match (callbacks, last, component.record) {
        (Some(callbacks), ..) if added.is_empty() => verdict.edit(text::remove_item(program, callbacks.entry)),
        (Some(callbacks), ..) => verdict.edit(text::replace(program, callbacks.entry, added.join(", "))),
        (_, Some(&last), _) => {
            let (at, lead, _) = after_item(program, last);
            verdict.edit(Edit::insert(
                file.id,
                at,
                added.iter().map(|entry| format!("{lead}{entry}")).collect::<String>(),
            ));
        }
        (.., Some(record)) => verdict.edit(text::replace(program, record, format!("{{ {} }}", added.join(", ")))),
        _ => verdict.edit(Edit::insert(
            file.id,
            program.span(component.name).end,
            format!(", {{ {} }}", added.join(", ")),
        )),
    }

    let final_argument = program.arguments(component.call).last().copied().unwrap_or(component.name);
    let (end, lead, indent) = after_item(program, final_argument);
    let lines = |template: &str| Piece::from(indented(file, &indent, template));
    let old_name = past
        .own_prefix
        .as_ref()
        .map_or_else(String::new, |prefix| format!(", name: {} + {name}", quoted(&format!("{prefix}-"))));
    let mut entries = vec![lines(&format!(
        "\n\taliases: [{{ type: \"kubernetes:yaml:{}\"{old_name} }}],\n\ttransforms: [\n",
        component.class
    ))];
    let margin = |template: &str| Piece::from(indented(file, &indent, &format!("\n{template}"))[1..].to_owned());
    let annotation = [("annotation", if is_typed { ": Record<string, string>" } else { "" })];
    entries.extend(past.generations.iter().map(|it| margin(&it.aliases(ALIASES, component.class, 4, &annotation))));
    if let Some((list, (before, after))) = component.value(trace, "transformations").zip(CALLBACKS.split_once("@list@"))
    {
        let (args, changes) = (fresh(program.text(list), "args"), fresh(program.text(list), "changes"));
        let core = if is_typed { text::core_prefix(program, list, &mut verdict.edits) } else { String::new() };
        let annotation = if is_typed {
            format!(": ((obj: any, opts: {core}CustomResourceOptions) => void)[]")
        } else {
            String::new()
        };
        let names = [("args", &*args), ("changes", &changes), ("annotation", &annotation)];
        let list = moved(program, list, &(indent.clone() + &file.indent_unit().repeat(3)));
        entries.extend([margin(&fill(before, &names)), list, lines(&fill(after, &names))]);
    }
    entries.push(margin("\t],\n"));
    entries.push(format!("{indent}}}").into());

    let is_plain = |options: NodeId| {
        let is_other = |&it: &NodeId| {
            matches!(program.kind(it), Kind::Entry { .. }) && !matches!(program.key(it), Some("aliases" | "transforms"))
        };
        matches!(program.kind(options), Kind::Record { .. })
            && trace.program.entries(options).iter().all(is_other)
            && !program.text(options).contains('/')
    };
    let (span, pieces): (_, Vec<Piece>) = match component.options {
        None => (end..end, [vec![format!("{lead}{{").into()], entries].concat()),
        Some(options) if is_plain(options) => {
            let inner = indent.clone() + file.indent_unit();
            let kept = trace
                .program
                .entries(options)
                .iter()
                .flat_map(|&it| [format!("\n{inner}").into(), moved(program, it, &inner), ",".into()]);
            (program.span(options), ["{".into()].into_iter().chain(kept).chain(entries).collect())
        }
        Some(options) => {
            let core = text::core_prefix(program, options, &mut verdict.edits);
            let opening = vec![format!("{core}mergeOptions(").into(), program.span(options).into(), ", {".into()];
            (program.span(options), [opening, entries, vec![")".into()]].concat())
        }
    };
    verdict.edit(Edit::new(file.id, span, pieces));
    Ok(())
}

/// v1 takes one value or a list. v2 takes lists of files and objects, and one text.
fn reshape(trace: &Trace, Argument { key, entry, value }: Argument, verdict: &mut Verdict) {
    let program = trace.program;
    let is_list = trace.sole(value).is_some_and(|it| matches!(program.kind(it), Kind::List { .. }));
    let (before, after) = match (key, program.kind(value)) {
        (_, Kind::Absent) => return,
        ("yaml", Kind::List { items, .. })
            if items.len() == 1 && !matches!(program.kind(items[0]), Kind::Spread(_)) =>
        {
            return verdict.edits.extend(layout::unwrap(program, value, items[0]));
        }
        ("yaml", _) if is_list => ("", ".join(\"\\n---\\n\")"),
        ("files" | "objs", _) if !is_list => ("[", "]"),
        _ => return,
    };
    let label = if program.shorthand_of(value) == Some(entry) { format!("{key}: ") } else { String::new() };
    verdict.edit(Edit::wrap(program.file(value).id, program.span(value), label + before, after));
}
