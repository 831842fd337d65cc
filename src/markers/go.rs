//! The types of a Go module as controller-gen sees them: fields by their JSON names, with the markers above them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::migrate::Language;
use crate::migrate::syntax::{self, Fields};

#[derive(PartialEq)]
pub struct File {
    pub name: String,
    pub text: Arc<str>,
}

/// By import path.
#[derive(Default)]
pub struct Module(BTreeMap<String, Package>);

#[derive(Default)]
struct Package {
    files: Vec<Arc<File>>,
    parsed: OnceLock<Parsed>,
}

#[derive(Default)]
struct Parsed {
    /// Build tags may give one name several.
    types: FxHashMap<String, Vec<Declaration>>,
    imports: Vec<String>,
}

/// Of a type or a field.
pub struct Declaration {
    pub file: Arc<File>,
    pub line: usize,
    /// Each with its line, and without the `// +`.
    pub markers: Vec<(usize, String)>,
    pub ty: Type,
}

pub enum Type {
    Named {
        package: String,
        name: String,
    },
    List(Box<Type>),
    Map(Box<Type>),
    /// An inline field has the empty name.
    Struct(Vec<(String, Declaration)>),
    Other,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a constant pattern")
}

static GENERATED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^// Code generated .* DO NOT EDIT\.$"));
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\x{FEFF}?package[ \t]+(\w+)"));
static GROUP: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\x{FEFF}?//[ \t]*\+groupName="?([\w.-]+)"#));
static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\x{FEFF}?//[ \t]*\+versionName="?(\w+)"#));
static JSON_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\bjson:\\?"([^",\\]*)"#));

impl Package {
    fn find(&self, pattern: &Regex) -> Option<&str> {
        self.files.iter().find_map(|file| Some(pattern.captures(&file.text)?.get(1)?.as_str()))
    }
}

impl Module {
    /// A generated file is left out: an edit there would be overwritten too.
    pub fn add(&mut self, package: String, file: File) {
        if !GENERATED.is_match(&file.text) {
            self.0.entry(package).or_default().files.push(Arc::new(file));
        }
    }

    fn parsed(&self, path: &str) -> Option<&Parsed> {
        let package = self.0.get(path)?;
        Some(package.parsed.get_or_init(|| {
            let mut parsed = Parsed::default();
            for file in &package.files {
                Reader { module: self, package: path, file, imports: Vec::new() }.read(&mut parsed);
            }
            parsed
        }))
    }

    pub(super) fn has_package(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    pub(super) fn declaration(&self, package: &str, name: &str) -> Option<&Declaration> {
        only(self.parsed(package)?.types.get(name)?.iter())
    }

    /// The packages of an API group, each with its version.
    pub(super) fn versions_of(&self, group: &str) -> Vec<(&str, &str)> {
        let packages = self.0.iter().filter(|(_, package)| package.find(&GROUP) == Some(group));
        packages
            .filter_map(|(path, package)| Some((&**path, package.find(&VERSION).or(package.find(&NAME))?)))
            .collect()
    }

    /// The files of the packages that have an API group, and of those that they import.
    pub fn api_files(&self) -> Vec<Arc<File>> {
        let grouped = self.0.iter().filter(|(_, package)| package.find(&GROUP).is_some());
        let (mut waiting, mut reached): (Vec<&String>, _) = (grouped.map(|(path, _)| path).collect(), BTreeSet::new());
        while let Some(path) = waiting.pop() {
            if reached.insert(path) {
                waiting.extend(self.parsed(path).into_iter().flat_map(|parsed| &parsed.imports));
            }
        }
        reached.into_iter().filter_map(|path| self.0.get(path)).flat_map(|package| package.files.clone()).collect()
    }
}

pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

struct Reader<'a> {
    module: &'a Module,
    package: &'a str,
    file: &'a Arc<File>,
    /// What the file calls each package of the module, and its path.
    imports: Vec<(&'a str, &'a str)>,
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.file.text[node.byte_range()]
    }

    fn read(mut self, parsed: &mut Parsed) {
        let Ok(tree) = syntax::parse_text(Language::Go, &self.file.text) else { return };
        syntax::walk(tree.root_node(), |node, _| {
            match node.kind() {
                "source_file" | "import_declaration" | "import_spec_list" | "type_declaration" => return true,
                "import_spec" => self.imports.extend(self.import(node)),
                "type_spec" | "type_alias" => {
                    // Outside parentheses, the comments stand above the word `type`.
                    let is_alone = node.prev_sibling().is_some_and(|before| before.kind() == "type");
                    let declaration = self.declaration(node, node.parent().filter(|_| is_alone).unwrap_or(node));
                    let name = node.field("name").map_or("", |name| self.text(name));
                    parsed.types.entry(name.to_owned()).or_default().push(declaration);
                }
                _ => {}
            }
            false
        });
        parsed.imports.extend(self.imports.iter().map(|(_, path)| (*path).to_owned()));
    }

    fn import(&self, spec: Node) -> Option<(&'a str, &'a str)> {
        let path = self.text(spec.field("path")?).trim_matches(['"', '`']);
        let own_name = self.module.0.get(path)?.find(&NAME)?;
        Some((spec.field("name").map_or(own_name, |alias| self.text(alias)), path))
    }

    fn declaration(&self, node: Node, commented: Node) -> Declaration {
        let above = std::iter::successors(commented.prev_named_sibling(), Node::prev_named_sibling);
        let marker = |comment: Node| {
            let start = comment.start_position();
            let is_on_own_line =
                self.file.text[comment.start_byte() - start.column..comment.start_byte()].trim().is_empty();
            let marker = self.text(comment).strip_prefix("//")?.trim().strip_prefix('+')?;
            is_on_own_line.then(|| (start.row + 1, marker.to_owned()))
        };
        Declaration {
            file: Arc::clone(self.file),
            line: node.start_position().row + 1,
            markers: above.take_while(|node| node.kind() == "comment").filter_map(marker).collect(),
            ty: self.ty(node.field("type")),
        }
    }

    fn ty(&self, node: Option<Node>) -> Type {
        let Some(node) = node else { return Type::Other };
        let text = |field| node.field(field).map_or("", |part| self.text(part));
        let named = |package: &str, name: &str| Type::Named { package: package.to_owned(), name: name.to_owned() };
        match node.kind() {
            "type_identifier" => named(self.package, self.text(node)),
            "qualified_type" => {
                let import = self.imports.iter().find(|(name, _)| *name == text("package"));
                named(import.map_or("", |(_, path)| path), text("name"))
            }
            "pointer_type" | "parenthesized_type" => self.ty(node.named_child(0)),
            "slice_type" | "array_type" => Type::List(Box::new(self.ty(node.field("element")))),
            "map_type" => Type::Map(Box::new(self.ty(node.field("value")))),
            "struct_type" => {
                let fields = children(node).into_iter().flat_map(children);
                Type::Struct(fields.filter_map(|field| self.field(field)).collect())
            }
            _ => Type::Other,
        }
    }

    /// controller-gen takes only the fields that have a JSON tag.
    fn field(&self, field: Node) -> Option<(String, Declaration)> {
        let name = JSON_TAG.captures(self.text(field.field("tag")?))?.get(1)?.as_str();
        (name != "-").then(|| (name.to_owned(), self.declaration(field, field)))
    }
}
