//! Writes a v2 component in Go.

use super::{Argument, Component, Past};
use crate::migrate::program::adapters::go::{add_option, imports};
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::program::recipes::text::{self, after_item, fill, fresh, indented, moved};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::{Edit, Piece};

const ALIASES: &str = include_str!("../../../../../assets/recipes/aliases.go.txt");
const CALLBACKS: &str = include_str!("../../../../../assets/recipes/object-callbacks.go.txt");

/// Takes the name at `mention` from the v2 package.
pub fn point_at_v2(trace: &Trace, mention: NodeId, verdict: &mut Verdict) {
    let program = trace.program;
    let imported = imports::imported(program, mention);
    match imported.map(|(path, _)| path).find(|path| program.adapter.library(path) == "@kubernetes.yaml") {
        Some(path) if !path.contains("/sdk/v2/") && !path.contains("/sdk/v3/") && program.key(mention).is_some() => {
            let prefix = imports::prefix(program, mention, &format!("{path}/v2"), "yamlv2", &mut verdict.edits);
            verdict.edit(text::replace(program, mention, prefix + program.key(mention).unwrap_or_default()));
        }
        _ => verdict.manual(mention, "Import yaml/v2 by hand: it is in version 4 of the Kubernetes SDK."),
    }
}

pub fn rewrite(trace: &Trace, component: &Component, past: &Past, verdict: &mut Verdict) -> Result<(), String> {
    let (program, call) = (trace.program, component.call);
    let file = program.file(call);
    let Some(Kind::Record { entries, ty: Some(ty) }) = component.record.map(|it| program.kind(it)) else {
        return Err("Its arguments are not written out in the call.".to_owned());
    };
    point_at_v2(trace, *ty, verdict);
    let core = imports::core_prefix(program, call, &mut verdict.edits);
    let mut no_prefix =
        component.get("resourcePrefix").is_none().then(|| format!("ResourcePrefix: {core}String(\"\")"));
    for &Argument { key, entry, value } in &component.arguments {
        let wrap =
            |before: &str, after: &str| Edit::wrap(file.id, program.span(value), format!("{core}{before}"), after);
        let edit = match (key, program.kind(value)) {
            ("transformations", _) => no_prefix
                .take()
                .map_or_else(|| text::remove_item(program, entry), |it| text::replace(program, entry, it)),
            ("objs", _) => return Err("Its Objs have to become a pulumi.Array.".to_owned()),
            ("files", _) => wrap("ToStringArray(", ")"),
            ("skipAwait", _) => wrap("Bool(", ")"),
            ("yaml", Kind::List { items, .. }) if items.len() == 1 => Edit::new(
                file.id,
                program.span(value),
                vec![format!("{core}String(").into(), program.span(items[0]).into(), ")".into()],
            ),
            ("yaml", _) => wrap(
                &format!("String({}Join(", imports::prefix(program, call, "strings", "strings", &mut verdict.edits)),
                ", \"\\n---\\n\"))",
            ),
            _ => wrap("String(", ")"),
        };
        verdict.edit(edit);
        if key == "yaml" {
            verdict.edit(text::rename(program, entry, "Yaml"));
        }
    }
    if let Some((added, &last)) = no_prefix.zip(entries.last()) {
        let (at, lead, _) = after_item(program, last);
        verdict.edit(Edit::insert(file.id, at, lead + &added));
    }

    let last = program.arguments(call).last().copied().unwrap_or(call);
    let (_, lead, indent) = after_item(program, last);
    let mut package = |path: &str| imports::prefix(program, call, path, path, &mut verdict.edits);
    let (context, fmt, strings) = (package("context"), package("fmt"), package("strings"));
    let packages = [("core", &*core), ("context", &context), ("fmt", &fmt), ("strings", &strings)];
    let gap = if lead.contains('\n') && !matches!(program.kind(last), Kind::Spread(_)) { ",\n" } else { ", " };
    let alias = format!("{core}Alias{{{{Type: {core}String(\"kubernetes:yaml:{}\")}}}}", component.class);
    let mut options = format!("{core}Aliases([]{alias}){gap}{core}Transforms([]{core}ResourceTransform{{\n");
    options.extend(past.generations.iter().map(|it| it.aliases(ALIASES, component.class, 3, &packages)));
    let mut pieces: Vec<Piece> = Vec::new();
    if let Some((list, (before, after))) = component.value(trace, "transformations").zip(CALLBACKS.split_once("@list@"))
    {
        let [args, plain, object] = ["args", "plain", "object"].map(|name| fresh(program.text(list), name));
        let names = [&packages[..], &[("args", &args), ("plain", &plain), ("object", &object)]].concat();
        options += &fill(before, &names);
        pieces.extend([indented(file, &indent, &options).into(), moved(program, list, &format!("{indent}\t\t"))]);
        options = fill(after, &names);
    }
    pieces.push(indented(file, &indent, &(options + "})")).into());
    verdict.edit(add_option(program, last, pieces));
    Ok(())
}
