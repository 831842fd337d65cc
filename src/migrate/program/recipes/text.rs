//! Small edits and phrases that the recipes share.

use crate::migrate::program::adapters::go::imports;
pub use crate::migrate::program::model::layout::after_item;
use crate::migrate::program::model::{Kind, NodeId, Program, layout};
use crate::migrate::{Cause, Edit, Language, Piece, Project, Recipe, Site, SourceFile, Span};

/// The languages that recipes tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Node,
    Python,
    Go,
}

impl Dialect {
    pub fn of(program: &Program) -> Dialect {
        match program.modules.first().map(|module| module.file.language) {
            Some(Language::Python) => Dialect::Python,
            Some(Language::Go) => Dialect::Go,
            _ => Dialect::Node,
        }
    }
}

/// A manual site at `node`, for a change that is in no schema.
pub fn site(program: &Program, node: NodeId, recipe: Recipe, summary: &str, message: impl Into<String>) -> Site {
    let cause = Cause::of_api(recipe, summary);
    Site::new(program.file(node).id, program.span(node), recipe, cause, message)
}

/// The file and line of `node`, for a message.
pub fn place(program: &Program, node: NodeId) -> String {
    let file = program.file(node);
    format!("{}:{}", file.path, file.line(program.span(node).start))
}

/// The folder of the Pulumi project that `file` lies in, with its last slash.
pub fn project_folder<'f>(project: &Project, file: &'f SourceFile) -> Option<&'f str> {
    let mut folders = file.path.rmatch_indices('/').map(|(end, _)| &file.path[..=end]).chain([""]);
    folders.find(|folder| ["yaml", "yml"].iter().any(|it| project.find(&format!("{folder}Pulumi.{it}")).is_some()))
}

/// Whether code in these two projects may be run together. Code that is in none may be run by any.
pub fn may_share(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_none_or(|(one, other)| one == other)
}

/// A key that ties together the sites that depend on `node`.
pub fn tie(recipe: Recipe, node: NodeId, program: &Program) -> String {
    format!("{recipe} {} {}", program.file(node).path, node.index)
}

pub fn replace(program: &Program, node: NodeId, text: impl Into<String>) -> Edit {
    Edit::replace(program.file(node).id, program.span(node), text)
}

/// Gives a name, a member or an entry another name. A shorthand keeps its value.
pub fn rename(program: &Program, node: NodeId, name: &str) -> Edit {
    let (file, span) = (program.file(node), program.key_extent(node).map_or(program.span(node), |it| it.span()));
    match *program.kind(node) {
        Kind::Entry { value, .. } if program.shorthand_of(value).is_some() => {
            Edit::replace(file.id, span.clone(), format!("{name}: {}", file.slice(span)))
        }
        _ => Edit::replace(file.id, span, name),
    }
}

/// Whether `node` is `outer` or lies in it.
pub fn is_within(program: &Program, node: NodeId, outer: NodeId) -> bool {
    node.module == outer.module && program.node(outer).extent.contains(program.node(node).extent)
}

/// Every node in `outer`, itself included.
pub fn nodes_in(program: &Program, outer: NodeId) -> Vec<NodeId> {
    let (mut found, mut done) = (vec![outer], 0);
    while let Some(&node) = found.get(done) {
        program.kind(node).for_each_child(|child| found.push(child));
        done += 1;
    }
    found
}

/// The statement that holds `node`.
pub fn statement_of(program: &Program, node: NodeId) -> NodeId {
    let is_statement = |it: &NodeId| matches!(program.parent_kind(*it), Some(Kind::Block(_) | Kind::Repeat(_)));
    [node].into_iter().chain(program.ancestors(node)).find(is_statement).unwrap_or(node)
}

/// `wanted`, or a name like it, that `text` does not have as a word.
pub fn fresh(text: &str, wanted: &str) -> String {
    let taken = |name: &String| text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name);
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

/// `template`, which is indented with tabs, as lines that continue one at `indent` in `file`.
pub fn indented(file: &SourceFile, indent: &str, template: &str) -> String {
    let line = |(number, line): (usize, &str)| {
        let code = line.trim_start_matches('\t');
        let margin = if number == 0 || line.is_empty() { "" } else { indent };
        format!("{margin}{}{code}", file.indent_unit().repeat(line.len() - code.len()))
    };
    template.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// The lines that hold `span` with the last one's ending, if nothing else but a comma or a comment is on them.
pub fn own_lines(file: &SourceFile, span: &Span) -> Option<Span> {
    let (first, last) = (file.line_span(span.start), file.line_span(span.end));
    let after = file.slice(span.end..last.end).trim_start_matches([',', ' ', '\t']);
    let alone = file.slice(first.start..span.start).trim().is_empty() && (after.is_empty() || after.starts_with("//"));
    alone.then(|| first.start..last.end + file.newline_at(last.end).len())
}

/// Removes an entry, an element or an argument with its comma, and its lines if it has them to itself.
pub fn remove_item(program: &Program, item: NodeId) -> Edit {
    let (file, span) = (program.file(item), program.span(item));
    let after = file.slice(span.end..file.line_span(span.end).end);
    let removed = own_lines(file, &span).unwrap_or_else(|| match after.trim_start().strip_prefix(',') {
        Some(rest) if !rest.trim().is_empty() => span.start..span.end + after.len() - rest.trim_start().len(),
        _ => file.slice(0..span.start).trim_end().strip_suffix(',').map_or(span.start, str::len)..span.end,
    });
    Edit::delete(file.id, removed)
}

/// The text of `node`, for a line at `indent`.
pub fn moved(program: &Program, node: NodeId, indent: &str) -> Piece {
    let span = program.span(node);
    Piece::shifted(span.clone(), indent.len() as isize - program.file(node).indent_at(span.start).len() as isize)
}

/// What comes before a name of the core SDK in the file of `node`. An import that is missing goes into `edits`.
pub fn core_prefix(program: &Program, node: NodeId, edits: &mut Vec<Edit>) -> String {
    let (file, quote) = (program.file(node), layout::quote(program, node));
    let import = match (Dialect::of(program), program.import_name(node, "@pulumi")) {
        (Dialect::Go, _) => return imports::core_prefix(program, node, edits),
        (_, Some(name)) => return format!("{name}."),
        (Dialect::Python, None) => "import pulumi\n".to_owned(),
        _ if file.language == Language::JavaScript && file.text.contains("require(") => {
            format!("const pulumi = require({quote}@pulumi/pulumi{quote});\n")
        }
        _ => format!("import * as pulumi from {quote}@pulumi/pulumi{quote};\n"),
    };
    let edit = Edit::insert(file.id, layout::first_import(program, node), import);
    if !edits.contains(&edit) {
        edits.push(edit);
    }
    "pulumi.".to_owned()
}

/// `template` with each `@key@` replaced by its value.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let value = |key| values.iter().find(|(known, _)| *known == key).map_or(key, |(_, value)| *value);
    template.split('@').enumerate().map(|(position, part)| if position % 2 == 1 { value(part) } else { part }).collect()
}
