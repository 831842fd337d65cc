//! The package that `types` generates: where it goes, how to make it, and how a file names its classes.

use std::path::Path;

use super::Resource;
use crate::migrate::program::model::{Kind, NodeId, Program, layout};
use crate::migrate::program::recipes::text::{self, Dialect};
use crate::migrate::{Edit, Language as Source, Project, SourceFile};
use crate::projection::{Language, Sdk};
use crate::schema::Catalog;

/// Where Pulumi keeps a project's local packages.
const FOLDER: &str = "sdks/crds";

pub struct Package<'j, 'a> {
    program: &'j Program<'a>,
    project: &'j Project,
    catalog: &'j Catalog,
    sdk: Sdk,
    language: Language,
    /// The expressions that name the untyped class.
    untyped: Vec<NodeId>,
}

impl<'j, 'a> Package<'j, 'a> {
    pub fn new(program: &'j Program<'a>, project: &'j Project, catalog: &'j Catalog, untyped: Vec<NodeId>) -> Self {
        let language = if Dialect::of(program) == Dialect::Python { Language::Python } else { Language::TypeScript };
        Self { program, project, catalog, sdk: Sdk::new(catalog), language, untyped }
    }

    /// The generated class as the file of `node` spells it. A missing import goes into `edits`.
    pub fn class(&self, resource: &Resource, node: NodeId, edits: &mut Vec<Edit>) -> String {
        let package = match (self.language, project_folder(self.project, self.program.file(node))) {
            (Language::Python, _) => self.sdk.package(resource.index).import_name(self.language),
            (_, (_, 0)) => format!("./{FOLDER}"),
            (_, (_, levels)) => "../".repeat(levels) + FOLDER,
        };
        let module = self.sdk.module(self.catalog, resource.index, self.language).path.join(".");
        let name = &self.sdk.name(self.catalog, resource.index, self.language).name;
        format!("{}.{module}.{name}", import(self.program, node, &package, edits))
    }

    /// Puts the generated class in the place of the untyped one within `outer`. False if that is not named there.
    pub fn retype(&self, resource: &Resource, outer: NodeId, edits: &mut Vec<Edit>) -> bool {
        let found = self.untyped.iter().find(|&&class| text::is_within(self.program, class, outer));
        let edit = found.map(|&class| text::replace(self.program, class, self.class(resource, class, edits)));
        edit.map(|edit| add(edits, edit)).is_some()
    }

    /// What makes the package for the file of `node`.
    pub fn commands(&self, node: NodeId) -> String {
        let (root, _) = project_folder(self.project, self.program.file(node));
        let out = quoted(&self.project.folder.join(root).join(FOLDER).to_string_lossy());
        let install =
            if self.language == Language::Python { format!(" and `pip install -e {out}`") } else { String::new() };
        format!("`schemaview types {} --lang {} --out {out}`{install}", sources(self.catalog), self.language.name())
    }
}

pub fn add(edits: &mut Vec<Edit>, edit: Edit) {
    if !edits.contains(&edit) {
        edits.push(edit);
    }
}

/// The name under which the file of `node` has the generated package, which is imported if it is not yet.
fn import(program: &Program, node: NodeId, package: &str, edits: &mut Vec<Edit>) -> String {
    if let Some(name) = program.import_name(node, &program.adapter.library(package)) {
        return name.to_owned();
    }
    let (file, nodes) = (program.file(node), &program.module(node).nodes);
    let names =
        nodes.iter().filter(|name| matches!(name.kind, Kind::Name(_))).map(|name| file.slice(name.extent.span()));
    let (name, quote) = (text::fresh(&names.collect::<Vec<_>>().join(" "), "crds"), layout::quote(program, node));
    let mut at = layout::first_import(program, node);
    let line = match file.language {
        Source::Python => format!("import {package} as {name}\n"),
        Source::JavaScript if !file.text[at..].starts_with("import") => {
            format!("const {name} = require({quote}{package}{quote});\n")
        }
        _ => format!("import * as {name} from {quote}{package}{quote};\n"),
    };
    // After the last of the leading imports that ends on its line, if there is one.
    let lines =
        nodes.iter().filter(|it| matches!(it.kind, Kind::Import(_))).map(|it| file.line_span(it.extent.span().start));
    let is_whole = |line: &str| {
        !line.starts_with([' ', '\t'])
            && line.matches('(').count() == line.matches(')').count()
            && !line.ends_with(['\\', ','])
    };
    let code = nodes.iter().filter(|it| matches!(it.kind, Kind::Call { .. } | Kind::Function(_) | Kind::Class { .. }));
    let first_code = code.map(|it| it.extent.span().start).min().unwrap_or(0);
    let before_use = lines.filter(|line| line.end < first_code && is_whole(file.slice(line.clone())));
    if let Some(end) = before_use.map(|line| line.end).max() {
        at = end + file.newline_at(end).len();
    }
    add(edits, Edit::insert(file.id, at, line));
    name
}

/// The nearest folder with a Pulumi project, else the top one, and how far above `file` that is.
fn project_folder<'f>(project: &Project, file: &'f SourceFile) -> (&'f str, usize) {
    let folders = file.path.rmatch_indices('/').map(|(end, _)| &file.path[..=end]);
    let has_project =
        |folder: &str| ["yaml", "yml"].iter().any(|kind| project.find(&format!("{folder}Pulumi.{kind}")).is_some());
    let mut numbered = folders.enumerate().map(|(levels, folder)| (folder, levels));
    numbered.find(|(folder, _)| has_project(folder)).unwrap_or(("", file.path.matches('/').count()))
}

/// The CRDs as arguments of a command: their files, or if they are many, the folder that holds them all.
fn sources(catalog: &Catalog) -> String {
    let mut names: Vec<&str> = catalog.entries().iter().map(|entry| entry.doc.name()).collect();
    names.sort_unstable();
    names.dedup();
    let holds_all = |folder: &&Path| names.iter().all(|name| Path::new(name).starts_with(folder));
    match names.first().and_then(|first| Path::new(first).ancestors().find(holds_all)) {
        Some(folder) if !folder.as_os_str().is_empty() && folder.parent().is_some() => {
            quoted(&folder.to_string_lossy())
        }
        _ => names.into_iter().map(quoted).collect::<Vec<_>>().join(" "),
    }
}

fn quoted(argument: &str) -> String {
    shlex::try_quote(argument).map_or_else(|_| argument.to_owned(), Into::into)
}
