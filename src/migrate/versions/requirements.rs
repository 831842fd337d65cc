//! What a project's manifests ask for: `required_providers`, `package.json`, Python's files, `go.mod` and builds.

use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxHashMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Constraint, Ecosystem, Provider, builds};
use crate::doc::{Doc, Node};
use crate::migrate::{FileId, Language, Project, SourceFile, Span, Unread, hcl, syntax};

/// A name, its extras, and what stands before a marker, a comment or an option.
static PYTHON_LINE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?\s*(.*?)\s*(?:[;#)\\]|\s--|$)";
    Regex::new(pattern).expect("the pattern is well formed")
});

#[derive(PartialEq, Eq)]
pub enum Written {
    Here,
    /// In a property that also gives this package its version.
    SharedWith(String),
    /// In no file of the project. The span is that of the package's name.
    Elsewhere,
}

/// One place that asks for a provider.
pub struct Requirement {
    pub file: FileId,
    /// The folder that depends on it. Only a build may have its constraint in another.
    pub root: String,
    pub ecosystem: Ecosystem,
    pub provider: Provider,
    /// The source address, package or module, as it is written.
    pub package: String,
    /// Empty if any version will do. In Go, the version that is built with.
    pub constraint: String,
    /// Where the constraint is written.
    pub span: Span,
    pub written: Written,
    /// Only a dependency needs it.
    pub is_indirect: bool,
}

impl Requirement {
    fn new(file: &SourceFile, ecosystem: Ecosystem, package: &str, constraint: &str, span: Span) -> Option<Self> {
        let provider = Provider::of_package(ecosystem, package)?;
        let (package, constraint) = (package.to_owned(), constraint.to_owned());
        let (root, written) = (file.folder().to_owned(), Written::Here);
        Some(Requirement {
            file: file.id,
            root,
            ecosystem,
            provider,
            package,
            constraint,
            span,
            written,
            is_indirect: false,
        })
    }

    pub fn asks_for(&self, provider: &Provider) -> bool {
        // A NuGet id has no hyphens.
        let is_alike =
            || provider.family == self.provider.family && provider.name.replace('-', "") == self.provider.name;
        self.provider == *provider || (self.ecosystem == Ecosystem::Dotnet && is_alike())
    }

    pub fn parsed(&self) -> Option<Constraint> {
        Constraint::parse(&self.constraint, self.ecosystem)
    }
}

/// In the order of the files.
pub fn requirements(project: &Project) -> Vec<Requirement> {
    let of_file = |file: &SourceFile| match file.name().to_ascii_lowercase().as_str() {
        _ if file.language != Language::Settings || !file.text.to_ascii_lowercase().contains("pulumi") => Vec::new(),
        "package.json" => of_node(file).unwrap_or_default(),
        "go.mod" => of_go(file),
        "pyproject.toml" | "pipfile" => of_toml(file).unwrap_or_default(),
        name if name.ends_with(".txt") || name.ends_with(".in") => of_pip(file),
        _ => Vec::new(),
    };
    let mut all: Vec<Requirement> = project.files.iter().flat_map(of_file).chain(of_terraform(project)).collect();
    all.extend(builds::requirements(project));
    all.sort_by_key(|it| it.file);
    all
}

/// Reports a manifest that may ask for a Pulumi package, and does not parse.
pub fn broken_manifest(file: &SourceFile) -> Option<Unread> {
    let is_broken = match file.name().to_ascii_lowercase().as_str() {
        "package.json" => file.text.contains("pulumi") && of_node(file).is_none(),
        "pyproject.toml" | "pipfile" => file.text.contains("pulumi") && of_toml(file).is_none(),
        _ => builds::is_broken(file),
    };
    let reason = "does not parse, so no constraint in it was raised; mend it, or pass --exclude";
    is_broken.then(|| Unread { path: file.path.clone(), line: None, reason: reason.to_owned() })
}

fn of_terraform(project: &Project) -> Vec<Requirement> {
    let of_file = |file| hcl::required(file).into_iter().map(move |required| (file, required));
    let all: Vec<(&SourceFile, hcl::Required)> =
        syntax::on_deep_stacks(|| project.files.par_iter().flat_map_iter(of_file).collect());
    // A `provider` block gives only the module's own name for the provider.
    let sources: FxHashMap<(&str, &str), &str> =
        all.iter().filter_map(|(file, it)| Some(((file.folder(), it.name.as_str()), it.source.as_deref()?))).collect();
    let requirement = |(file, it): &(&SourceFile, hcl::Required)| {
        let source = sources.get(&(file.folder(), it.name.as_str())).copied().unwrap_or(&it.name);
        Requirement::new(file, Ecosystem::Terraform, source, &it.constraint, it.span.clone())
    };
    all.iter().filter_map(requirement).collect()
}

fn of_node(file: &SourceFile) -> Option<Vec<Requirement>> {
    let doc = Doc::parse_json(&file.text)?;
    let root = doc.roots().next()?;
    let lists = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
    let members = lists.into_iter().filter_map(|list| root.get(list)).flat_map(Node::members);
    let found = members.filter_map(|member| {
        let span = member.value.span();
        Requirement::new(file, Ecosystem::Node, &member.name, &member.value.as_str()?, span.start + 1..span.end - 1)
    });
    Some(found.collect())
}

/// A requirement as pip reads it, which stands in the file at `offset`.
fn of_python_line(file: &SourceFile, line: &str, offset: usize) -> Option<Requirement> {
    let parts = PYTHON_LINE.captures(line)?;
    let constraint = parts.get(2)?;
    let span = offset + constraint.start()..offset + constraint.end();
    Requirement::new(file, Ecosystem::Python, &parts[1], constraint.as_str(), span)
}

fn of_pip(file: &SourceFile) -> Vec<Requirement> {
    let mut end = 0;
    let lines = file.text.split_inclusive('\n').filter_map(|line| {
        end += line.len();
        of_python_line(file, line, end - line.len())
    });
    lines.collect()
}

pub(super) type Toml<'t> = Spanned<DeValue<'t>>;

/// The values at a dotted path, in which `*` is any key.
pub(super) fn at_path<'v, 't>(root: &'v DeTable<'t>, path: &str) -> Vec<&'v Toml<'t>> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    let values = root.iter().filter(|(own, _)| key == "*" || own.get_ref() == key).map(|(_, value)| value);
    if rest.is_empty() {
        return values.collect();
    }
    values.filter_map(|value| value.get_ref().as_table()).flat_map(|table| at_path(table, rest)).collect()
}

/// Of a string's text: after its quotes, of which there may be three.
pub(super) fn string_span(file: &SourceFile, value: &Toml) -> Option<Span> {
    let start = value.span().end - file.slice(value.span()).trim_start_matches(['"', '\'']).len();
    Some(start..start + value.get_ref().as_str()?.len())
}

fn of_toml(file: &SourceFile) -> Option<Vec<Requirement>> {
    const LISTS: [&str; 4] =
        ["project.dependencies", "project.optional-dependencies.*", "dependency-groups.*", "tool.uv.dev-dependencies"];
    const TABLES: [&str; 5] = [
        "tool.poetry.dependencies",
        "tool.poetry.dev-dependencies",
        "tool.poetry.group.*.dependencies",
        "packages",
        "dev-packages",
    ];
    let root = DeTable::parse(&file.text).ok()?.into_inner();
    let lists = LISTS.iter().flat_map(|path| at_path(&root, path)).filter_map(|list| list.get_ref().as_array());
    let listed = lists
        .flat_map(|list| list.iter())
        .filter_map(|it| of_python_line(file, it.get_ref().as_str()?, string_span(file, it)?.start));
    let tables = TABLES.iter().flat_map(|path| at_path(&root, path)).filter_map(|table| table.get_ref().as_table());
    let named = tables.flat_map(|table| table.iter()).filter_map(|(name, value)| {
        let value = value.get_ref().get("version").unwrap_or(value);
        Requirement::new(file, Ecosystem::Python, name.get_ref(), value.get_ref().as_str()?, string_span(file, value)?)
    });
    Some(listed.chain(named).collect())
}

fn of_go(file: &SourceFile) -> Vec<Requirement> {
    let (mut found, mut replacements, mut block) = (Vec::new(), Vec::new(), None);
    for line in file.text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words: Vec<&str> =
            block.into_iter().chain(code.split_whitespace()).map(|it| it.trim_matches('"')).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["require", module, version] => {
                let is_indirect = comment.trim().starts_with("indirect");
                let required = Requirement::new(file, Ecosystem::Go, module, version, 0..0);
                found.extend(required.map(|it| Requirement { is_indirect, ..it }));
            }
            // A folder has no version.
            ["replace", module, "=>", _, ref new @ ..] => replacements.push((module, None, new.concat())),
            ["replace", module, old, "=>", _, ref new @ ..] => replacements.push((module, Some(old), new.concat())),
            _ => {}
        }
    }
    for required in &mut found {
        let own = replacements.iter().filter(|(module, ..)| *module == required.package);
        let applying = own.filter(|(_, old, _)| old.is_none_or(|old| old == required.constraint));
        if let Some((.., new)) = applying.max_by_key(|(_, old, _)| old.is_some()) {
            required.constraint.clone_from(new);
        }
    }
    found
}
