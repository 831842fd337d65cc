//! What a name stands for, going by declarations, imports and exports alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{Exported, Kind, NodeId};
use super::program::Program;

/// How many aliases and re-exports may stand between a name and its definition.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition<'a> {
    /// An expression of the project, or a name that is given its value in some other way than by one expression.
    Node(NodeId),
    /// A module or package of the project.
    Unit(u32),
    Library(LibraryName<'a>),
}

/// A library, something in it, or a global of the language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LibraryName<'a> {
    /// A dotted path, as `Adapter::library` gives it.
    pub owner: String,
    /// `None` stands for the owner itself.
    pub member: Option<&'a str>,
    /// Only a wildcard import suggests it, so the library may have no such member.
    pub is_guess: bool,
    /// The import of a namespace that it is found through.
    pub through: Option<NodeId>,
}

impl<'a> Definition<'a> {
    pub(super) fn library(owner: String, member: Option<&'a str>) -> Definition<'a> {
        Definition::Library(LibraryName { owner, member, is_guess: false, through: None })
    }
}

impl LibraryName<'_> {
    /// `@pulumi.runtime.invoke`
    pub fn path(&self) -> String {
        self.member.map_or_else(|| self.owner.clone(), |member| format!("{}.{member}", self.owner))
    }
}

/// What a unit's own files offer to those that import it.
#[derive(Default)]
pub struct Exports {
    /// The default export has no name.
    pub named: FxHashMap<Box<str>, Vec<NodeId>>,
    /// The values that stand for the whole unit: `module.exports = value`.
    pub wholes: Vec<NodeId>,
    /// The imports whose every name is passed on.
    wildcards: Vec<NodeId>,
}

/// The SDKs that cannot be told from the text of an import.
pub trait Sdks {
    /// The dotted path of `import`, if a schema says that its SDK is published under that name.
    fn published_path(&self, import: &str) -> Option<String>;

    /// Whether the library at the dotted `path` is in a package of the schemas.
    fn has_package(&self, path: &str) -> bool;

    /// The keys of the units that hold a generated SDK.
    fn generated(&self) -> Option<&FxHashSet<&str>>;
}

struct NoSchema;

impl Sdks for NoSchema {
    fn published_path(&self, _: &str) -> Option<String> {
        None
    }

    fn has_package(&self, _: &str) -> bool {
        false
    }

    fn generated(&self) -> Option<&FxHashSet<&str>> {
        None
    }
}

impl<'a> Program<'a> {
    /// The text between the quotes of the `Import` node `import`.
    pub fn import_text(&self, import: NodeId) -> Option<&'a str> {
        let Kind::Import(extent) = self.kind(import) else { return None };
        Some(self.slice(import, *extent))
    }

    /// The unit of the project that the `Import` node `import` means.
    pub fn imported_unit(&self, import: NodeId) -> Option<u32> {
        let imports = &self.module(import).imports;
        let units = self.imported_units[import.module as usize]
            .get_or_init(|| imports.iter().map(|&import| self.locate(import)).collect());
        units[imports.binary_search(&import).ok()?]
    }

    fn locate(&self, import: NodeId) -> Option<u32> {
        let text = self.import_text(import)?;
        let keys = self.adapter.locate(self.file(import), text);
        // A file that is named like a library does not import itself.
        let is_importable = |unit: &u32| text.starts_with('.') || *unit != self.unit_of(import);
        let units = keys.iter().filter_map(|key| self.unit(key)).filter(is_importable);
        // A folder without files of its own is the last resort.
        units.min_by_key(|&unit| self.units[unit as usize].modules.is_empty())
    }

    pub fn exports(&self, unit: u32) -> &Exports {
        self.units[unit as usize].exports.get_or_init(|| self.gather_exports(unit))
    }

    fn gather_exports(&self, unit: u32) -> Exports {
        let mut exports = Exports::default();
        for module in self.units[unit as usize].modules.iter().map(|&index| &self.modules[index as usize]) {
            if self.conventions.exports_globals {
                for (&name, &binding) in &module.globals {
                    exports.named.entry(name.into()).or_default().extend(self.targets(binding));
                }
            }
            for &export in &module.exports {
                let Kind::Export(exported, value) = *self.kind(export) else { continue };
                match exported {
                    Exported::Named(name) => {
                        exports.named.entry(export_name(self.slice(export, name)).into()).or_default().push(value)
                    }
                    Exported::Default => exports.named.entry("".into()).or_default().push(value),
                    Exported::Whole => exports.wholes.push(value),
                    Exported::Wildcard | Exported::Everywhere => exports.wildcards.push(value),
                }
            }
        }
        exports
    }
}

#[derive(Clone, Copy)]
pub struct Resolver<'r, 'a> {
    pub(super) program: &'r Program<'a>,
    pub(super) sdks: &'r dyn Sdks,
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(program: &'r Program<'a>, sdks: &'r dyn Sdks) -> Self {
        Resolver { program, sdks }
    }

    pub fn without_schema(program: &'r Program<'a>) -> Self {
        Resolver::new(program, &NoSchema)
    }

    /// The unit or the library that the `Import` node `import` means.
    pub fn import(self, import: NodeId) -> Definition<'a> {
        let (program, text) = (self.program, self.program.import_text(import).unwrap_or_default());
        if program.conventions.is_class_based {
            return self.qualified(import, text);
        }
        if let Some(path) = self.sdks.published_path(text) {
            return Definition::library(path, None);
        }
        if self.sdks.generated().is_some()
            && let Some(sdk) = program.adapter.locate(program.file(import), text).iter().find_map(|it| self.sdk_at(it))
        {
            return sdk;
        }
        match program.imported_unit(import) {
            Some(unit) => Definition::Unit(unit),
            None => Definition::library(program.adapter.library(text), None),
        }
    }

    /// A generated SDK is a library whose package has no name: `@.sdks.crds`.
    fn sdk_at(self, key: &str) -> Option<Definition<'a>> {
        let is_generated = self.sdks.generated()?.contains(key);
        is_generated.then(|| Definition::library(format!("@.{}", key.replace('/', ".")), None))
    }

    /// `unit` and the units whose every name it passes on, the nearest first, and the libraries likewise.
    pub fn passed_on(self, unit: u32) -> (Vec<u32>, Vec<String>) {
        let (mut units, mut libraries, mut done) = (vec![unit], Vec::new(), 0);
        let mut seen = FxHashSet::default();
        while let Some(&next) = units.get(done) {
            for &wildcard in &self.program.exports(next).wildcards {
                match self.import(wildcard) {
                    Definition::Unit(other) if other != unit && seen.insert(other) => units.push(other),
                    Definition::Library(it) if !libraries.contains(&it.owner) => libraries.push(it.owner),
                    _ => {}
                }
            }
            done += 1;
        }
        (units, libraries)
    }

    /// What `unit` offers under `name`, apart from the members of `Exports::wholes`.
    pub fn exported(self, unit: u32, name: &'a str) -> Vec<Definition<'a>> {
        let (program, name) = (self.program, export_name(name));
        let offered = |unit: u32| program.exports(unit).named.get(name);
        let (mut nodes, mut libraries) = (offered(unit), Vec::new());
        if nodes.is_none() && name.is_empty() {
            return vec![Definition::Unit(unit)];
        }
        if nodes.is_none() {
            let passed_on = self.passed_on(unit);
            (nodes, libraries) = (passed_on.0.into_iter().find_map(offered), passed_on.1);
        }
        let nodes = nodes.map_or(&[][..], Vec::as_slice);
        let mut found: Vec<_> = nodes.iter().copied().map(Definition::Node).collect();
        if program.conventions.packages_hold_modules() {
            let key = [program.units[unit as usize].key, name].join("/");
            let key = key.trim_start_matches('/');
            // A package may import its own module under that module's name.
            let is_hidden = nodes.iter().any(|&node| !program.is_import_of_itself(node));
            found.extend(self.sdk_at(key).or(program.unit(key).filter(|_| !is_hidden).map(Definition::Unit)));
        }
        if found.is_empty() {
            found.extend(libraries.into_iter().filter_map(|library| self.through_wildcard(library, name)));
        }
        found
    }

    /// The member `name` of a library whose every name is imported, unless it can be told that there is none.
    fn through_wildcard(self, owner: String, name: &'a str) -> Option<Definition<'a>> {
        let adapter = self.program.adapter;
        let is_known = adapter.builtin(&format!("{owner}.{name}")).is_some();
        let may_be_of_sdk = owner.starts_with('@') && adapter.builtin(name).is_none();
        (is_known || may_be_of_sdk).then_some(Definition::Library(LibraryName {
            owner,
            member: Some(name),
            is_guess: !is_known,
            through: None,
        }))
    }

    /// What the rest of its unit and its wildcard imports offer for a name that its own file does not declare.
    pub fn undeclared(self, name: NodeId) -> Vec<Definition<'a>> {
        let (program, conventions) = (self.program, self.program.conventions);
        if conventions.is_class_based {
            return self.in_namespaces(name);
        }
        let sees_others = conventions.shares_scope || !program.module(name).exports.is_empty();
        if !conventions.exports_globals || !sees_others {
            return Vec::new();
        }
        self.exported(program.unit_of(name), program.text(name))
    }

    /// Where `node` leads through aliases, imports and the members of modules. Only wildcard imports and names that
    /// are declared twice give several. A parameter or the member of an object gives none.
    pub fn definitions(self, node: NodeId) -> Vec<Definition<'a>> {
        self.definitions_within(node, &mut { LONGEST_CHAIN })
    }

    fn definitions_within(self, node: NodeId, steps: &mut usize) -> Vec<Definition<'a>> {
        let Some(left) = steps.checked_sub(1) else { return Vec::new() };
        *steps = left;
        let (program, node) = (self.program, self.program.bare(node));
        let next = match *program.kind(node) {
            Kind::Name(_) if program.node(node).is_target => self.given(node, steps),
            // The first, since Python's `import a.b` defines `a` again.
            Kind::Name(Some(binding)) => {
                program.targets(binding).first().map(|&it| Definition::Node(it)).into_iter().collect()
            }
            Kind::Name(None) => match self.undeclared(node) {
                found if found.is_empty() => vec![Definition::library(program.text(node).to_owned(), None)],
                found => found,
            },
            Kind::Import(_) => vec![self.import(node)],
            Kind::Member { object, name } => self.member(object, program.slice(node, name), steps),
            _ => return vec![Definition::Node(node)],
        };
        let onwards = |definition| match definition {
            Definition::Node(next) => self.definitions_within(next, steps),
            other => vec![other],
        };
        next.into_iter().flat_map(onwards).collect()
    }

    /// What `target = value` or `{ key: target } = module` gives to `target`.
    fn given(self, target: NodeId, steps: &mut usize) -> Vec<Definition<'a>> {
        let program = self.program;
        let Some(holder) = program.parent(target) else { return Vec::new() };
        let pattern_holder = program.parent(holder).and_then(|pattern| program.parent_kind(pattern));
        match (program.kind(holder), pattern_holder) {
            (Kind::Define { value, .. }, _) => vec![Definition::Node(*value)],
            (Kind::Entry { key, .. }, Some(Kind::Define { value, .. })) => {
                self.member(*value, program.slice(holder, *key), steps)
            }
            _ => Vec::new(),
        }
    }

    fn member(self, object: NodeId, name: &'a str, steps: &mut usize) -> Vec<Definition<'a>> {
        let is_class_based = self.program.conventions.is_class_based;
        let of_owner = |owner| match owner {
            Definition::Unit(unit) => match self.exported(unit, name) {
                found if found.is_empty() => self.in_wholes(unit, name),
                found => found,
            },
            Definition::Library(_) if export_name(name).is_empty() => vec![owner],
            Definition::Library(library) if is_class_based && !library.owner.starts_with('@') => {
                vec![self.qualified(object, &[&library.path(), ".", name].concat())]
            }
            Definition::Library(library) => vec![Definition::library(library.path(), Some(name))],
            Definition::Node(class) if is_class_based => {
                self.program.member_of_class(class, name).map(Definition::Node).into_iter().collect()
            }
            Definition::Node(_) => Vec::new(),
        };
        self.definitions_within(object, steps).into_iter().flat_map(of_owner).collect()
    }

    /// The value in `module.exports = { name: value }`.
    pub fn in_wholes(self, unit: u32, name: &str) -> Vec<Definition<'a>> {
        let program = self.program;
        let values = program.exports(unit).wholes.iter().filter_map(|&whole| program.entry(program.bare(whole), name));
        values.map(|(_, value)| Definition::Node(value)).collect()
    }
}

/// The default export is called `default` in some statements, and has no name in others.
fn export_name(name: &str) -> &str {
    if name == "default" { "" } else { name }
}
