//! The modules of a project: what each declares, and which calls which.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::{Block, Expr, Item, Kind, blocks};
use super::entries::kind_of_block;
use crate::migrate::{Project, SourceFile};
use crate::schema::EntryKind;

pub struct Parsed<'a> {
    pub file: &'a SourceFile,
    /// `None` for a file in JSON syntax, or one that does not parse.
    pub items: Option<Vec<Item<'a>>>,
}

/// A file, as a part of one module.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub file: &'a SourceFile,
    pub module: usize,
    /// Modules that call each other are one configuration, and share this number.
    pub configuration: usize,
    /// Where the top-level block that is being migrated begins.
    pub block: usize,
}

/// Override files declare a name again.
type Declared<'a, Name, T> = FxHashMap<Name, Vec<(At<'a>, &'a T)>>;

#[derive(Default)]
pub struct Module<'a> {
    pub locals: Declared<'a, &'a str, Expr<'a>>,
    pub outputs: BTreeMap<&'a str, Vec<(At<'a>, &'a Expr<'a>)>>,
    pub variables: FxHashMap<&'a str, &'a Block<'a>>,
    /// By the kind of block, the type and the name.
    pub resources: Declared<'a, (EntryKind, &'a str, &'a str), Block<'a>>,
    /// The `module` blocks whose source is in the project, each with the module that it calls.
    pub calls: FxHashMap<&'a str, (usize, &'a Block<'a>)>,
    pub callers: Vec<(At<'a>, &'a Block<'a>)>,
    /// What the callers pass, by the variable's name.
    pub arguments: FxHashMap<&'a str, Vec<(At<'a>, &'a Block<'a>, &'a Expr<'a>)>>,
    /// From the type that a `moved` block leads to, to the one that it leaves.
    pub former_types: FxHashMap<&'a str, &'a str>,
    /// From a provider's local name to its source address.
    providers: FxHashMap<&'a str, &'a str>,
    /// Whether its outputs are read from outside the project.
    pub exported: bool,
}

pub struct Modules<'a> {
    pub all: Vec<Module<'a>>,
    pub files: Vec<(At<'a>, &'a [Item<'a>])>,
    without_trees: Vec<At<'a>>,
    by_folder: FxHashMap<&'a str, usize>,
}

/// Whether it is a test or a query, which refer to a module and are no part of it.
pub fn is_test(file: &SourceFile) -> bool {
    let name = file.name().to_ascii_lowercase();
    [".tftest.hcl", ".tofutest.hcl", ".tfquery.hcl"].iter().any(|ending| name.ends_with(ending))
}

pub fn is_override(file: &SourceFile) -> bool {
    file.name().starts_with("override.") || file.name().contains("_override.")
}

/// The entries of a `terraform` block's `required_providers`.
pub fn requirements<'a>(settings: &'a Block<'a>) -> impl Iterator<Item = (&'a str, &'a Expr<'a>)> {
    let lists = settings.blocks().filter(|block| block.kind.text == "required_providers");
    lists.flat_map(Block::attributes).map(|entry| (entry.name.text, &entry.value))
}

impl<'a> Module<'a> {
    /// The source address, or else the name, of the provider that this module knows as `local_name`.
    pub fn provider(&self, local_name: &'a str) -> &'a str {
        self.providers.get(local_name).copied().unwrap_or(local_name)
    }

    fn declare(&mut self, at: At<'a>, block: &'a Block<'a>) {
        let (kind, label) = (block.kind.text, block.label(0));
        match kind {
            "locals" => {
                block.attributes().for_each(|it| self.locals.entry(it.name.text).or_default().push((at, &it.value)))
            }
            "output" => self.outputs.entry(label).or_default().extend(block.attribute("value").map(|it| (at, it))),
            "variable" => drop(self.variables.entry(label).or_insert(block)),
            "moved" => {
                let [from, to] = ["from", "to"].map(|end| Some(block.attribute(end)?.reference()?.0));
                self.former_types.extend(to.zip(from).filter(|(to, from)| to != from));
            }
            "check" => block.blocks().for_each(|scoped| self.declare(at, scoped)),
            "terraform" => {
                for (name, requirement) in requirements(block) {
                    let source = requirement.member("source").and_then(Expr::text);
                    self.providers.extend(source.map(|source| (name, source)));
                }
            }
            _ => {
                if let Some(kind) = kind_of_block(kind) {
                    self.resources.entry((kind, label, block.label(1))).or_default().push((at, block));
                }
            }
        }
    }
}

impl<'a> Modules<'a> {
    pub fn new(parsed: &'a [Parsed<'a>], project: &Project) -> Modules<'a> {
        let mut numbers = FxHashMap::<&str, usize>::default();
        let mut number = |folder| {
            let next = numbers.len();
            *numbers.entry(folder).or_insert(next)
        };
        let folders: FxHashSet<&str> =
            parsed.iter().filter(|it| !is_test(it.file)).map(|it| it.file.folder()).collect();
        let homes: Vec<usize> =
            parsed.iter().map(|it| number(home(it.file, |folder| folders.contains(folder)))).collect();

        let mut calls = Vec::new();
        let mut leaders: Vec<usize> = (0..numbers.len()).collect();
        for (position, Parsed { file, items }) in parsed.iter().enumerate() {
            for block in blocks(items.as_deref().unwrap_or_default()).filter(|block| block.kind.text == "module") {
                if let Some(&target) =
                    source_folder(project, file, block).and_then(|folder| numbers.get(folder.as_str()))
                {
                    calls.push((position, target, block));
                    let [caller, called] = [homes[position], target].map(|module| leader(&mut leaders, module));
                    leaders[called] = caller;
                }
            }
        }

        let mut all: Vec<Module> = (0..numbers.len()).map(|_| Module::default()).collect();
        let (mut files, mut without_trees) = (Vec::new(), Vec::new());
        for (Parsed { file, items }, module) in parsed.iter().zip(homes) {
            let at = At { file, module, configuration: leader(&mut leaders, module), block: 0 };
            without_trees.extend(items.is_none().then_some(at));
            let items = items.as_deref().unwrap_or_default();
            blocks(items).filter(|_| !is_test(file)).for_each(|block| all[module].declare(at, block));
            files.push((at, items));
        }
        for (position, target, block) in calls {
            let at = files[position].0;
            all[at.module].calls.insert(block.label(0), (target, block));
            all[target].callers.push((at, block));
            for argument in block.attributes() {
                all[target].arguments.entry(argument.name.text).or_default().push((at, block, &argument.value));
            }
        }
        for (folder, &module) in &numbers {
            // A published module is called by the examples inside it.
            let is_example = |(at, _): &(At, _)| std::path::Path::new(at.file.folder()).starts_with(folder);
            all[module].exported = all[module].callers.is_empty() || all[module].callers.iter().any(is_example);
        }
        Modules { all, files, without_trees, by_folder: numbers }
    }

    pub fn without_trees(&self) -> impl Iterator<Item = At<'a>> {
        self.without_trees.iter().copied()
    }

    pub fn in_folder(&self, folder: &str) -> Option<usize> {
        self.by_folder.get(folder).copied()
    }
}

/// The folder of the module that `file` belongs to. Tests may lie one level below it.
fn home(file: &SourceFile, is_module: impl Fn(&str) -> bool) -> &str {
    match file.folder() {
        folder if is_test(file) && !is_module(folder) => folder.rsplit_once('/').map_or("", |(parent, _)| parent),
        folder => folder,
    }
}

fn source_folder(project: &Project, file: &SourceFile, call: &Block) -> Option<String> {
    match &call.attribute("source")?.kind {
        Kind::Text(source) if source.text.starts_with('.') => Project::resolve(file.folder(), source.text),
        _ => project
            .installed
            .iter()
            .find(|it| it.caller == file.folder() && it.name == call.label(0))
            .map(|it| it.folder.clone()),
    }
}

fn leader(leaders: &mut [usize], mut module: usize) -> usize {
    while leaders[module] != module {
        leaders[module] = leaders[leaders[module]];
        module = leaders[module];
    }
    module
}
