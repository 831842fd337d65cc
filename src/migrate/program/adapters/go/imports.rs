//! A Go file's imports: what they are called, asking for another, and keeping them as gofmt and the compiler want.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::library::is_core;
use crate::migrate::program::model::{Kind, Module, Node as ModelNode, NodeId, Program, children};
use crate::migrate::syntax::{Fields, walk};
use crate::migrate::{Edit, Span};

/// Marks an import that a site added, until [`settle`] moves it among the others.
const REQUESTED: &str = " /*requested*/";

#[derive(Clone, Debug)]
pub struct Import {
    /// What the file calls the package: `.` and `_` included.
    pub name: String,
    pub path: String,
    /// The name, if one is written, and the path.
    pub span: Span,
    declaration: Span,
    grouped: bool,
}

/// The name that a package has unless the import gives it another.
pub fn package_name(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let last = parts.next().unwrap_or(path);
    // In a Pulumi SDK a final `v1` is a package; elsewhere it is the module's major version.
    let is_version = last.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|major| major > 1));
    if path.ends_with("/helm/v3") {
        return "helm";
    }
    if is_version && !path.contains("/go/") { parts.next().unwrap_or(last) } else { last }
}

pub fn read(text: &str, root: Node) -> Vec<Import> {
    let mut list = Vec::new();
    for declaration in children(root).into_iter().filter(|it| it.kind() == "import_declaration") {
        walk(declaration, |node, depth| {
            if let Some(literal) = node.field("path") {
                let path = &text[literal.start_byte() + 1..literal.end_byte() - 1];
                let name = node.field("name").map(|name| &text[name.byte_range()]);
                list.push(Import {
                    name: name.unwrap_or(package_name(path)).to_owned(),
                    path: path.to_owned(),
                    span: node.byte_range(),
                    declaration: declaration.byte_range(),
                    grouped: depth > 1,
                });
            }
            true
        });
    }
    list
}

/// The nodes of the imports of `module`, which come first and are made of nothing but these kinds.
fn header<'m>(module: &'m Module) -> impl Iterator<Item = &'m ModelNode> {
    module.nodes.iter().take_while(|it| {
        matches!(it.kind, Kind::Import(_) | Kind::Name(_) | Kind::Absent | Kind::Define { .. } | Kind::Export(..))
    })
}

/// The imports of the file of `node`: each path, and the name that it has there. A dot import has none.
pub fn imported<'a>(program: &Program<'a>, node: NodeId) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
    let read = move |it: &ModelNode| {
        let (name, value) = match it.kind {
            Kind::Define { target, value, .. } => (Some(program.text(target)), value),
            Kind::Export(_, value) => (None, value),
            _ => return None,
        };
        let Kind::Import(path) = program.kind(value) else { return None };
        (name != Some("_")).then(|| (program.slice(node, *path), name))
    };
    header(program.module(node)).filter_map(read)
}

/// What comes before a name of the package at `path` in the file of `node`, with its dot. If the file lacks the
/// import, an edit that adds it goes into `edits`. It is then called `wanted`, or something like it if that is taken.
pub fn prefix(program: &Program, node: NodeId, path: &str, wanted: &str, edits: &mut Vec<Edit>) -> String {
    if let Some((_, name)) = imported(program, node).find(|(known, _)| *known == path) {
        return name.map_or_else(String::new, |name| format!("{name}."));
    }
    let (file, module) = (program.file(node), program.module(node));
    let declares = |it: &ModelNode| it.is_target && file.slice(it.extent.span()) == wanted;
    let neighbours = &program.units[program.unit_of(node) as usize].modules;
    let is_global = |&other: &u32| {
        let binding = program.modules[other as usize].globals.get(wanted);
        binding.is_some_and(|&binding| !program.names(binding).iter().any(|&name| program.names_import(name)))
    };
    let taken = module.nodes.iter().any(declares) || neighbours.iter().any(is_global);
    let name = if taken { format!("{wanted}pkg") } else { wanted.to_owned() };
    let alias = if name == package_name(path) { String::new() } else { format!("{name} ") };
    let header = file.slice(0..module.nodes.first().map_or(0, |first| first.extent.span().start));
    let clause = header.rmatch_indices("package ").map(|(at, _)| at).find(|&at| at == line_start(header, at));
    let at = line_end(&file.text, clause.unwrap_or(0));
    let edit = Edit::insert(file.id, at, format!("\nimport {alias}\"{path}\"{REQUESTED}"));
    if !edits.contains(&edit) {
        edits.push(edit);
    }
    format!("{name}.")
}

/// The import path of the SDK's package whose modules are `library`, as the file of `node` or another one writes it.
pub fn path_of<'a>(program: &Program<'a>, node: NodeId, library: &[String]) -> Option<&'a str> {
    fn plain(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_@".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    let (alike, (package, modules)) = (|a: &str, b: &str| plain(a).eq(plain(b)), library.split_first()?);
    let is_it = |path: &&str| {
        let dotted = program.adapter.library(path);
        let parts: Vec<&str> = dotted.split('.').collect();
        let Some(outer) = parts.len().checked_sub(modules.len()) else { return false };
        // Generated code in the project may be anywhere, and is told by its modules.
        let is_ours = alike(parts[0], package)
            || (!dotted.starts_with('@') && (!modules.is_empty() || alike(parts[parts.len() - 1], package)));
        is_ours
            && parts[outer..].iter().zip(modules).all(|(part, module)| alike(part, module))
            && (!dotted.starts_with('@') || outer == 1)
    };
    let others = (0..program.modules.len() as u32).map(|module| NodeId { module, index: 0 });
    [node].into_iter().chain(others).flat_map(|it| imported(program, it)).map(|(path, _)| path).find(is_it)
}

/// The same for the core SDK, in the major version that the file uses.
pub fn core_prefix(program: &Program, node: NodeId, edits: &mut Vec<Edit>) -> String {
    let mut paths = imported(program, node).map(|(path, _)| path);
    let path = paths.find(|path| is_core(path));
    prefix(program, node, path.unwrap_or("github.com/pulumi/pulumi/sdk/v3/go/pulumi"), "pulumi", edits)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length)
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The lines that hold `span`, with the last one's ending.
fn whole_lines(text: &str, span: &Span) -> Span {
    line_start(text, span.start)..text[span.end..].find('\n').map_or(text.len(), |length| span.end + length + 1)
}

/// The names that are written before a dot.
pub fn qualifiers<'a>(text: &'a str, root: Node) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::default();
    walk(root, |node, _| {
        if matches!(node.kind(), "selector_expression" | "qualified_type") {
            names.extend(node.child(0).filter(|it| it.child_count() == 0).map(|it| &text[it.byte_range()]));
        }
        true
    });
    names
}

/// One change that brings the imports closer to settled: a requested import goes to its place, and one that the
/// edits left without a use goes away. `None` when there is nothing more to do.
pub fn settle(text: &str, imports: &[Import], is_unused: impl Fn(&Import) -> bool) -> Option<String> {
    let is_requested = |import: &&Import| text[import.span.end..].starts_with(REQUESTED);
    let mut settled = text.to_owned();
    if let Some(request) = imports.iter().find(is_requested) {
        let others: Vec<&Import> = imports.iter().filter(|import| !is_requested(import)).collect();
        let request_line = whole_lines(text, &request.span);
        if !others.iter().any(|other| other.path == request.path && other.name == request.name) {
            let after_requests = imports.iter().rfind(is_requested).unwrap_or(request);
            let (span, added) = placed(text, request, &others, whole_lines(text, &after_requests.span).end);
            let ending = if text[request_line.clone()].ends_with("\r\n") { "\r\n" } else { "\n" };
            settled.replace_range(span, &added.replace('\n', ending));
        }
        settled.replace_range(request_line, "");
    } else {
        let unused = imports.iter().find(|import| is_unused(import))?;
        settled.replace_range(removed(text, unused, imports), "");
    }
    Some(settled)
}

fn is_standard(import: &Import) -> bool {
    !import.path.split('/').next().is_some_and(|host| host.contains('.'))
}

fn placed(text: &str, request: &Import, others: &[&Import], header_end: usize) -> (Span, String) {
    let spec = &text[request.span.clone()];
    let on_own_line = |import: &&Import| {
        import.grouped && text[line_start(text, import.span.start)..import.span.start].trim().is_empty()
    };
    let grouped: Vec<&Import> = others.iter().copied().filter(on_own_line).collect();
    let at = |offset: usize, added: String| (offset..offset, added);
    let shared = |other: &&&Import| other.path.bytes().zip(request.path.bytes()).take_while(|(a, b)| a == b).count();
    let nearest = grouped.iter().filter(|other| is_standard(other) == is_standard(request)).max_by_key(shared);
    if let Some(nearest) = nearest {
        // gofmt sorts each run of adjacent lines.
        let runs = grouped.chunk_by(|a, b| whole_lines(text, &a.span).end == line_start(text, b.span.start));
        let run = runs.into_iter().find(|run| run.iter().any(|it| it.span == nearest.span)).unwrap_or_default();
        let offset = match run.iter().find(|other| other.path > request.path) {
            Some(next) => line_start(text, next.span.start),
            None => whole_lines(text, &run.last().unwrap_or(nearest).span).end,
        };
        return at(offset, format!("\t{spec}\n"));
    }
    match (grouped.first().zip(grouped.last()), others) {
        (Some((first, _)), _) if is_standard(request) => {
            let opening = first.declaration.start;
            at(whole_lines(text, &(opening..opening)).end, format!("\t{spec}\n\n"))
        }
        (Some((_, last)), _) => at(whole_lines(text, &last.span).end, format!("\n\t{spec}\n")),
        (None, [only]) if only.path != "C" && line_end(text, only.declaration.end) == only.declaration.end => {
            let mut both = [request, only];
            both.sort_by_key(|import| (!is_standard(import), &import.path));
            let gap = if is_standard(request) == is_standard(only) { "" } else { "\n" };
            let [first, second] = both.map(|import| &text[import.span.clone()]);
            (only.declaration.clone(), format!("import (\n\t{first}\n{gap}\t{second}\n)"))
        }
        (None, [.., last]) => at(whole_lines(text, &last.declaration).end, format!("import {spec}\n")),
        (None, []) => at(header_end, format!("\nimport {spec}\n")),
    }
}

fn removed(text: &str, unused: &Import, all: &[Import]) -> Span {
    let alone = all.iter().filter(|import| import.declaration == unused.declaration).count() == 1;
    let span = if alone { &unused.declaration } else { &unused.span };
    let lines = whole_lines(text, span);
    if !text[lines.start..span.start].trim().is_empty() || text[span.end..].starts_with(';') {
        return span.start..span.end + usize::from(text[span.end..].starts_with(';'));
    }
    let above = line_start(text, lines.start.saturating_sub(1))..lines.start;
    let below = whole_lines(text, &(lines.end..lines.end));
    match (text[above.clone()].trim(), text[below.clone()].trim()) {
        ("", "" | ")") => above.start..lines.end,
        (opening, "") if opening.ends_with('(') => lines.start..below.end,
        _ => lines,
    }
}
