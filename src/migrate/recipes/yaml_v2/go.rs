//! Writes a v2 component in Go.

use super::children::Generation;
use super::{ALIAS_NOTE, Argument, Component, Past, quoted};
use crate::migrate::engine::model::{Kind, NodeId};
use crate::migrate::languages::go::imports;
use crate::migrate::recipes::text::{self, after_item, fresh, indented, moved};
use crate::migrate::recipes::trace::Trace;
use crate::migrate::recipes::verdict::Verdict;
use crate::migrate::{Edit, Piece};

/// Takes the name at `mention` from the v2 package.
pub fn point_at_v2(trace: &Trace, mention: NodeId, verdict: &mut Verdict) {
    let program = trace.program;
    let imported = imports::imported(program, mention);
    match imported.iter().map(|(path, _)| path).find(|path| program.adapter.library(path) == "@kubernetes.yaml") {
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
    let (end, lead, indent) = after_item(program, last);
    let mut package = |path: &str| imports::prefix(program, call, path, path, &mut verdict.edits);
    let context = package("context");
    let head = |args: &str| {
        format!("\tfunc(_ {context}Context, {args} *{core}ResourceTransformArgs) *{core}ResourceTransformResult {{\n")
    };
    let mut options = format!(
        "{core}Aliases([]{core}Alias{{{{Type: {core}String(\"kubernetes:yaml:{}\")}}}}){}{core}Transforms([]{core}ResourceTransform{{\n",
        component.class,
        if lead.contains('\n') && !matches!(program.kind(last), Kind::Spread(_)) { ",\n" } else { ", " },
    );
    for generation in &past.generations {
        options += &format!(
            "\t// {ALIAS_NOTE}\n{}{}",
            head("args"),
            aliases(component, generation, [&core, &package("fmt"), &package("strings")])
        );
    }
    let mut pieces: Vec<Piece> = Vec::new();
    if let Some(list) = component.value(trace, "transformations") {
        let [args, plain, state] = ["args", "plain", "object"].map(|name| fresh(program.text(list), name));
        options += &format!(
            "{}\t\tif !{args}.Custom {{\n\t\t\treturn nil\n\t\t}}\n{}\
             \t\t{state} := {plain}({args}.Props).(map[string]interface{{}})\n\t\tfor _, change := range ",
            head(&args),
            unwrapper(&core, &plain)
        );
        pieces.extend([indented(file, &indent, &options).into(), moved(program, list, &format!("{indent}\t\t"))]);
        options = format!(
            " {{\n\t\t\tchange({state})\n\t\t}}\n\
             \t\treturn &{core}ResourceTransformResult{{Props: {core}ToMap({state}), Opts: {args}.Opts}}\n\t}},\n"
        );
    }
    pieces.push(indented(file, &indent, &(options + "})")).into());
    verdict.edit(match *program.kind(last) {
        Kind::Spread(given) => {
            let opening = vec!["append(".into(), program.span(given).into(), ", ".into()];
            Edit::new(file.id, program.span(given), [opening, pieces, vec![")".into()]].concat())
        }
        _ => Edit::new(file.id, end..end, [vec![lead.into()], pieces].concat()),
    });
    Ok(())
}

fn aliases(component: &Component, generation: &Generation, [core, fmt, strings]: [&str; 3]) -> String {
    let names: String =
        generation.children.iter().map(|(id, old)| format!("\t\t\t{}: {},\n", quoted(id), quoted(old))).collect();
    format!(
        "\t\toldNames := map[string]string{{\n{names}\t\t}}\n\
         \t\tmetadata, _ := args.Props[\"metadata\"].({core}Map)\n\
         \t\toldName, found := oldNames[{fmt}Sprintf(\"%s::%v/%v\", args.Type, metadata[\"namespace\"], metadata[\"name\"])]\n\
         \t\tif !found {{\n\t\t\toldName, found = oldNames[{fmt}Sprintf(\"%s::%v\", args.Type, metadata[\"name\"])]\n\t\t}}\n\
         \t\tif !found {{\n\t\t\treturn nil\n\t\t}}\n\
         \t\tparent := args.Opts.Parent.URN().ApplyT(func(urn {core}URN) {core}URN {{\n\
         \t\t\treturn {core}URN({strings}Replace(string(urn), \"yaml/v2:{}\", \"{}\", 1))\n\
         \t\t}}).({core}URNOutput)\n\
         \t\targs.Opts.Aliases = append(args.Opts.Aliases, {core}Alias{{Name: {core}String(oldName), ParentURN: parent}})\n\
         \t\treturn &{core}ResourceTransformResult{{Props: args.Props, Opts: args.Opts}}\n\t}},\n",
        component.class, generation.parent,
    )
}

/// Declares a function that turns a transform's props into the plain values that an object callback expects.
fn unwrapper(core: &str, plain: &str) -> String {
    format!(
        "\t\tvar {plain} func({core}Input) interface{{}}\n\
         \t\t{plain} = func(input {core}Input) interface{{}} {{\n\
         \t\t\tswitch value := input.(type) {{\n\
         \t\t\tcase {core}Map:\n\t\t\t\tentries := map[string]interface{{}}{{}}\n\
         \t\t\t\tfor key, entry := range value {{\n\t\t\t\t\tentries[key] = {plain}(entry)\n\t\t\t\t}}\n\t\t\t\treturn entries\n\
         \t\t\tcase {core}Array:\n\t\t\t\titems := []interface{{}}{{}}\n\
         \t\t\t\tfor _, item := range value {{\n\t\t\t\t\titems = append(items, {plain}(item))\n\t\t\t\t}}\n\t\t\t\treturn items\n\
         \t\t\tcase {core}String:\n\t\t\t\treturn string(value)\n\
         \t\t\tcase {core}Float64:\n\t\t\t\treturn float64(value)\n\
         \t\t\tcase {core}Bool:\n\t\t\t\treturn bool(value)\n\
         \t\t\t}}\n\t\t\treturn input\n\t\t}}\n"
    )
}
