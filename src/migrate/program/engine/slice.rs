//! Picks the code that can reach the provider, so that the rest is never followed.
//!
//! The slice is made of top-level statements. One is *involved* if it names the provider or uses an involved
//! statement. What an involved statement uses is *needed*, and so is what that uses. A needed statement that holds data
//! is involved too, because a rewrite of that data would show to all its users:
//!
//! ```text
//! function label(name) { return `${name}-prod`; }    needed, and its other callers stay out
//! const usual = { subjects: [subject] };             needed and holds data, so its other users come in
//! new acme.Server(label("web"), usual);              involved
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::surface::Surface;
use crate::migrate::keywords::Keywords;
use crate::migrate::program::model::{Definition, Exported, Kind, Method, NodeId, Program, Resolver};
use crate::schema::Family;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    #[default]
    Outside,
    Needed,
    Involved,
}

/// A top-level statement. The root of a module counts as one that uses all the others: it is the module as a whole.
#[derive(Default)]
struct Statement {
    nodes: Vec<NodeId>,
    uses: Vec<usize>,
    users: Vec<usize>,
    holds_data: bool,
    is_module: bool,
    reach: Reach,
}

#[derive(Default)]
pub struct Slice {
    statements: Vec<Statement>,
    /// By module and node, a position in `statements`.
    statement_of: FxHashMap<u32, Vec<u32>>,
    /// The nodes that name the provider.
    seeds: FxHashSet<NodeId>,
}

/// What tells the provider from other libraries.
#[derive(Clone, Copy)]
pub struct Provider<'p, 'a> {
    pub surface: &'p Surface<'a>,
    pub keywords: &'p Keywords<'p>,
}

impl Provider<'_, '_> {
    /// Whether the library at the dotted `path` may be its SDK.
    pub fn has_library(self, path: &str) -> bool {
        path.starts_with("@.") || self.surface.family_at(path).is_some()
    }

    fn has(self, definition: &Definition) -> bool {
        matches!(definition, Definition::Library(name) if self.has_library(&name.path()))
    }

    /// Whether `node`, which may mean `definition`, names it. An open namespace suggests any name at all.
    fn is_named_by(self, program: &Program, node: NodeId, definition: &Definition) -> bool {
        let Definition::Library(name) = definition else { return false };
        let is_unlikely = |member| match program.kind(node) {
            Kind::Name(None) => name.is_guess && !self.may_have_class(&name.owner, member),
            // What it is a member of is asked too.
            kind => matches!(kind, Kind::Member { .. }),
        };
        !(program.conventions.is_class_based && name.member.is_some_and(is_unlikely)) && self.has(definition)
    }

    /// A Terraform dump has a part of each name in its module.
    fn may_have_class(self, library: &str, name: &str) -> bool {
        self.surface.family_at(library) == Some(Family::Terraform) || self.surface.may_have_class(name)
    }

    /// Whether `node` spells a type token, the namespace of settings, or a kind, whose SDK may be called anything.
    fn is_spelled_by(self, program: &Program, node: NodeId) -> bool {
        if let Some(gap) = program.gap_around(node) {
            // A namespace needs no import that the search for words would find.
            let names_it = |code| match program.conventions.is_class_based {
                true => self.keywords.has_name(code),
                false => self.keywords.has_kind(code),
            };
            return gap == node
                && names_it(program.text(gap))
                && !self.keywords.is_coincidence(&program.file(gap).text);
        }
        match program.kind(node) {
            Kind::Text(content) => {
                let text = program.slice(node, *content);
                self.keywords.names.contains(text.split(':').next().unwrap_or(text))
            }
            Kind::Name(_) | Kind::Member { .. } | Kind::Entry { .. } => {
                self.keywords.has_kind(program.key(node).unwrap_or_else(|| program.text(node)))
            }
            // `new(name, inputs)` may make a resource without naming it.
            Kind::Call { callee, args } => args.len() > 1 && matches!(program.kind(*callee), Kind::Type(..)),
            _ => false,
        }
    }
}

impl Slice {
    pub fn new<'a>(program: &Program<'a>, resolver: Resolver<'_, 'a>, provider: Provider) -> Slice {
        let mut slice = Slice::default();
        let may_name_provider = program.own_modules().any(|(_, module)| {
            let (text, keywords) = (&module.file.text, provider.keywords);
            keywords.has_name(text)
                || (program.conventions.is_class_based && !program.adapter.implied_imports(module.file).is_empty())
                || keywords.has_kind(text)
                || module.imports.iter().any(|&import| provider.has(&resolver.import(import)))
        });
        if !may_name_provider {
            return slice;
        }
        program.own.iter().for_each(|&module| slice.add_statements(program, module));
        for (node, _) in program.nodes() {
            let statement = slice.position(node);
            slice.statements[statement].nodes.push(node);
            slice.statements[statement].holds_data |= makes_data(program, node);
            let definitions = slice.link(program, resolver, node);
            if definitions.iter().any(|it| provider.is_named_by(program, node, it))
                || provider.is_spelled_by(program, node)
            {
                slice.seeds.insert(node);
            }
        }
        slice.spread();
        slice
    }

    fn add_statements(&mut self, program: &Program, module: u32) {
        let nodes = &program.modules[module as usize].nodes;
        let Some(root) = nodes.len().checked_sub(1) else { return };
        let whole = self.statements.len();
        self.statements.push(Statement { is_module: true, ..Statement::default() });
        let mut positions = vec![whole as u32; nodes.len()];
        for (index, node) in nodes[..root].iter().enumerate().rev() {
            // A node without a parent was built just before one that it lies in.
            let outer = if node.parent as usize == index { index + 1 } else { node.parent as usize };
            positions[index] = positions[outer];
            if outer == root {
                positions[index] = self.statements.len() as u32;
                self.statements.push(Statement::default());
                self.add_use(whole, positions[index] as usize);
            }
        }
        self.statement_of.insert(module, positions);
    }

    fn position(&self, node: NodeId) -> usize {
        self.statement_of[&node.module][node.index as usize] as usize
    }

    fn add_use(&mut self, user: usize, used: usize) {
        if user != used && self.statements[user].uses.last() != Some(&used) {
            self.statements[user].uses.push(used);
            self.statements[used].users.push(user);
        }
    }

    /// Notes the statements that `node` refers to, and gives its definitions if it refers to any.
    fn link<'a>(&mut self, program: &Program<'a>, resolver: Resolver<'_, 'a>, node: NodeId) -> Vec<Definition<'a>> {
        let unnamed = match program.kind(node) {
            Kind::Class { .. } => program.other_parts(node),
            Kind::Call { callee, .. } => program.extension_methods(*callee),
            _ => Vec::new(),
        };
        unnamed.into_iter().for_each(|used| self.add_use(self.position(node), self.position(used)));
        if !self.is_from_outside(program, node) {
            return Vec::new();
        }
        let (user, mut targets, mut wholes) = (self.position(node), Vec::new(), Vec::new());
        let is_class_based = program.conventions.is_class_based;
        // What a class is imported from is a statement of its own, and was looked up there.
        let is_imported = is_class_based && matches!(program.kind(node), Kind::Name(Some(_)));
        let is_known = is_imported && program.gap_around(node).is_none();
        let definitions = if is_known { Vec::new() } else { resolver.definitions(node) };
        match *program.kind(node) {
            Kind::Name(Some(binding)) => {
                targets.extend(program.targets(binding).first().map(|&it| Definition::Node(it)))
            }
            Kind::Name(None) => targets = resolver.undeclared(node),
            Kind::Member { .. } | Kind::Import(_) if is_class_based => targets.clone_from(&definitions),
            Kind::Member { object, name } => {
                for owner in resolver.definitions(object) {
                    let Definition::Unit(unit) = owner else { continue };
                    let found = resolver.exported(unit, program.slice(node, name));
                    wholes.extend(found.is_empty().then_some(unit));
                    targets.extend(found);
                }
            }
            _ => {}
        }
        for target in targets {
            let Definition::Node(target) = target else { continue };
            // A guess may lead into a program that is followed by itself.
            let Some(used) = self.statement_of.contains_key(&target.module).then(|| self.position(target)) else {
                continue;
            };
            self.add_use(user, used);
            // A variable that another statement assigns passes values from there.
            self.statements[used].holds_data |= program.node(node).is_target;
        }
        if is_used_whole(program, node) {
            let unit =
                |definition: &Definition| if let Definition::Unit(unit) = definition { Some(*unit) } else { None };
            wholes.extend(definitions.iter().filter_map(unit));
        }
        let wholes = wholes.into_iter().flat_map(|unit| resolver.passed_on(unit).0);
        for module in wholes.flat_map(|unit| modules_under(program, unit)) {
            if let Some(&whole) = self.statement_of.get(&module).and_then(|positions| positions.last()) {
                self.add_use(user, whole as usize);
            }
        }
        definitions
    }

    /// Whether `node` is an import, a name that another statement defines, or a member of such.
    fn is_from_outside(&self, program: &Program, node: NodeId) -> bool {
        match *program.kind(node) {
            Kind::Import(_) | Kind::Name(None) => true,
            Kind::Name(Some(binding)) => {
                program.targets(binding).first().is_some_and(|&target| self.position(target) != self.position(node))
            }
            Kind::Member { object, .. } | Kind::Group(object) => self.is_from_outside(program, object),
            _ => false,
        }
    }

    fn spread(&mut self) {
        let mut waiting: Vec<_> = self.seeds.iter().map(|&seed| (self.position(seed), Reach::Involved)).collect();
        while let Some((position, reach)) = waiting.pop() {
            let statement = &mut self.statements[position];
            let reach = if statement.holds_data { Reach::Involved } else { reach };
            if reach <= statement.reach || (statement.is_module && statement.users.is_empty()) {
                continue;
            }
            statement.reach = reach;
            waiting.extend(statement.uses.iter().map(|&used| (used, Reach::Needed)));
            if reach == Reach::Involved {
                waiting.extend(statement.users.iter().map(|&user| (user, Reach::Involved)));
            }
        }
    }

    /// The nodes of each statement in the slice, children before their parent.
    pub fn statements(&self) -> impl Iterator<Item = &[NodeId]> {
        self.statements.iter().filter(|it| it.reach != Reach::Outside).map(|statement| &statement.nodes[..])
    }

    pub fn names_provider(&self, node: NodeId) -> bool {
        self.seeds.contains(&node)
    }
}

/// The files of `unit`, and of the modules inside it where those are its members.
fn modules_under(program: &Program, unit: u32) -> Vec<u32> {
    let own = &program.units[unit as usize];
    if !program.conventions.packages_hold_modules() {
        return own.modules.clone();
    }
    let is_inside = |key: &str| key.strip_prefix(own.key).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    program.units.iter().filter(|it| is_inside(it.key)).flat_map(|it| &it.modules).copied().collect()
}

/// Whether `node` makes or changes something that a rewrite may touch, or that may keep values between two users.
fn makes_data(program: &Program, node: NodeId) -> bool {
    match program.kind(node) {
        Kind::List { .. } | Kind::Record { .. } | Kind::Entry { .. } | Kind::Class { .. } => true,
        Kind::Member { .. } | Kind::Index { .. } => {
            program.node(node).is_target || program.method(node) == Some(Method::Set)
        }
        Kind::Call { .. } | Kind::Comprehension { .. } => program.enclosing_function(node).is_none(),
        _ => false,
    }
}

/// Whether more is done with `node` than to take a member of it, or to give it a name that the resolver sees through.
fn is_used_whole(program: &Program, node: NodeId) -> bool {
    match program.parent_kind(node) {
        Some(Kind::Member { .. } | Kind::Export(Exported::Wildcard, _)) => false,
        Some(Kind::Define { target, .. }) => {
            let is_alias = matches!(program.kind(*target), Kind::Name(Some(name)) if program.targets(*name).len() == 1);
            !is_alias || program.ancestors(node).nth(2).is_some()
        }
        _ => true,
    }
}
