//! Names of the SDK that are in another module now.
//!
//! ```text
//! import * as insights from "@pulumi/acme/insights";   ->   import * as monitor from "@pulumi/acme/monitor";
//! new insights.Alert("a");                                  new monitor.Alert("a");
//! ```
//!
//! Where other names still need the old module, its import stays, and the new module gets one beside it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Decider, Subject};
use crate::migrate::program::engine::surface::SymbolId;
use crate::migrate::program::model::{Builtin, Extent, Kind, NodeId, Step, layout};
use crate::migrate::{Edit, Site};
use crate::projection::casing::upper_first;

/// A mention of a name that moves.
pub struct Move {
    pub mention: NodeId,
    pub name: Extent,
    pub symbol: SymbolId,
}

/// A place that spells a module's name, and the node that it is in.
type Spelling = (NodeId, Extent);

/// Several nodes may share one spelling, as the names of one import do its path.
fn place((node, extent): Spelling) -> (u32, u32) {
    (node.module, extent.start)
}

impl Decider<'_> {
    pub(super) fn move_modules(&mut self, moves: &[Move]) {
        let needed = self.still_needed(moves);
        // The module that each spelling gives way to. The first move to ask gets it.
        let mut taken = FxHashMap::default();
        // The site that respells an import. It stands for all the names that go with it, and they are applied together.
        let mut respelled = FxHashMap::<_, usize>::default();
        for one in moves {
            let symbol = self.flow.surface.symbol(one.symbol).clone();
            let words = self.words(one.symbol);
            let spellings = words.as_ref().map(|(old, _)| self.spellings(one.mention, old)).unwrap_or_default();
            let (Some((old, new)), Some(&last)) = (words, spellings.last()) else {
                let site = self.move_whole(one, moves);
                self.sites.extend(site.map(|site| site.together_with(&symbol.entry.id)));
                continue;
            };
            let is_free = !needed.contains(&place(last)) && *taken.entry(place(last)).or_insert(new.clone()) == new;
            if is_free && !self.hides_a_name(&spellings, &new) {
                for spelling in spellings {
                    let site = self.respell_module(spelling, one.symbol, &new).together_with(&symbol.entry.id);
                    let position = *respelled.entry(place(spelling)).or_insert(self.sites.len());
                    match self.sites.get_mut(position) {
                        None => self.sites.push(site),
                        Some(first) if site.safety > first.safety => {
                            *first = Site { together: [&first.together[..], &site.together].concat(), ..site };
                        }
                        Some(first) => first.together.extend(site.together),
                    }
                }
            } else if !matches!(self.program.kind(one.mention), Kind::Name(Some(_))) {
                // Any other is a use of an imported name, and the import is a mention of its own.
                let site = match self.program.conventions.is_class_based {
                    true => self.move_whole(one, moves),
                    false => Some(self.import_apart(one, last, [&old, &new])),
                };
                self.sites.extend(site.map(|site| site.together_with(&symbol.entry.id)));
            }
        }
    }

    /// The site of a name that no other word for its module serves. `None` if its import is a mention of its own.
    fn move_whole(&mut self, one: &Move, moves: &[Move]) -> Option<Site> {
        let is_class_based = self.program.conventions.is_class_based;
        if is_class_based && matches!(self.program.kind(one.mention), Kind::Name(Some(_))) {
            return None;
        }
        let requalified = is_class_based.then(|| self.requalify(one, moves)).flatten();
        let site = |message| self.mention_site(one.mention, one.name, one.symbol, message);
        Some(match requalified {
            Some((namespace, edits)) => {
                site(format!("Takes it from `{namespace}`.")).rewrite_unless(self.doubt_of_entry(one.symbol), edits)
            }
            None => site("It is in another module now. Import it from there by hand.".to_owned()),
        })
    }

    /// The last word of the old module and of the new, if they differ in no other.
    fn words(&self, id: SymbolId) -> Option<(String, String)> {
        let symbol = self.flow.surface.symbol(id);
        let ((old, before), (new, after)) = (symbol.module.split_last()?, symbol.new_module.as_ref()?.split_last()?);
        (before == after).then(|| (old.clone(), new.clone()))
    }

    /// The spellings of the old modules that something relies on which does not move.
    fn still_needed(&mut self, moves: &[Move]) -> FxHashSet<(u32, u32)> {
        let (program, mut needed) = (self.program, FxHashSet::default());
        let moving: FxHashSet<NodeId> = moves.iter().map(|one| one.mention).collect();
        let words: FxHashSet<String> = moves.iter().filter_map(|one| Some(self.words(one.symbol)?.0)).collect();
        for (node, content) in program.nodes().filter(|_| !moves.is_empty()) {
            if matches!(content.kind, Kind::Name(None)) && self.symbol_at(node).is_some() && !moving.contains(&node) {
                needed.extend(words.iter().flat_map(|word| self.spellings(node, word)).map(place));
            }
            let Some(user) = program.parent(node).filter(|user| !content.is_target && !moving.contains(user)) else {
                continue;
            };
            // Giving the module a name or opening it is no use of it, but the uses of the names that this gives are.
            let inside = |&outer: &NodeId| program.access_of(outer).filter(|&it| self.library_at(it).is_some());
            let whole = std::iter::successors(Some(node), inside).last().filter(|_| program.conventions.is_class_based);
            let is_named = match *program.kind(whole.and_then(|it| program.parent(it)).unwrap_or(user)) {
                Kind::Define { target, .. } => matches!(program.kind(target), Kind::Name(_)),
                ref kind => matches!(kind, Kind::Export(..)) && program.conventions.is_class_based,
            };
            let Some(path) = self.library_at(node).filter(|_| !is_named) else { continue };
            for word in path.split('.').filter(|word| words.contains(*word)) {
                if !self.leads_to(user, &moving) {
                    needed.extend(self.spellings(node, word).into_iter().map(place));
                }
            }
        }
        needed
    }

    /// Whether `node` is on the way to a mention that moves, as `a.b` is to `a.b.C`.
    fn leads_to(&self, node: NodeId, moving: &FxHashSet<NodeId>) -> bool {
        std::iter::successors(Some(node), |&inner| self.program.access_of(inner)).any(|it| moving.contains(&it))
    }

    /// Whether calling the module `new` would take that name from something else in the file.
    fn hides_a_name(&self, spellings: &[Spelling], new: &str) -> bool {
        let program = self.program;
        let declares = |&(node, _): &Spelling| program.node(node).is_target;
        spellings.iter().find(|it| declares(it)).is_some_and(|&(node, _)| self.is_declared(node, new))
    }

    /// Whether the file of `node` has something called `name`, in any scope.
    fn is_declared(&self, node: NodeId, name: &str) -> bool {
        let module = self.program.module(node);
        module.nodes.iter().any(|it| matches!(it.kind, Kind::Name(_)) && module.file.slice(it.extent.span()) == name)
    }

    /// Whether, in the file of `node`, the name `module` is only ever the SDK's module of that name.
    fn is_imported_as_itself(&self, node: NodeId, module: &str) -> bool {
        let Some(&binding) = self.program.module(node).globals.get(module) else { return false };
        let is_it = |&target: &NodeId| {
            self.library_at(target).is_some_and(|path| self.flow.surface.is_module(&path) && path.ends_with(module))
        };
        self.program.targets(binding).iter().all(is_it)
    }

    fn respell_module(&self, (node, extent): Spelling, id: SymbolId, new: &str) -> Site {
        let (symbol, file) = (self.flow.surface.symbol(id), self.program.file(node).id);
        let cause = symbol.cause();
        // The class that holds a module's functions begins with a capital.
        let is_capital = self.program.slice(node, extent).starts_with(char::is_uppercase);
        let written = if is_capital { upper_first(new) } else { new.to_owned() };
        Site::new(file, extent.span(), cause.recipe(), cause, format!("Uses the module `{new}`."))
            .because(format!("{} comes from this module.", symbol.entry.name()))
            .rewrite_unless(self.doubt_of_entry(id), vec![Edit::replace(file, extent.span(), written)])
    }

    fn doubt_of_entry(&self, id: SymbolId) -> Option<String> {
        self.flow.surface.shape(self.flow.surface.symbol(id).shape()?).change.doubt()
    }

    fn import_apart(&mut self, one: &Move, import: Spelling, [old, new]: [&str; 2]) -> Site {
        let edits = self.edits_to_import_apart(one, import, new);
        let site = |message| self.mention_site(one.mention, one.name, one.symbol, message);
        match edits {
            Some(edits) => site(format!("Takes it from the module `{new}`. Other names still need `{old}`."))
                .rewrite_unless(self.doubt_of_entry(one.symbol), edits),
            None => site(format!("It moves to `{new}`, and other names do not. Import it from there by hand.")),
        }
    }

    /// `import` is where an import spells the old module: in its path, or as the name that it takes from there.
    fn edits_to_import_apart(&mut self, one: &Move, (spelled_in, word): Spelling, new: &str) -> Option<Vec<Edit>> {
        let (program, file) = (self.program, self.program.file(one.mention));
        let Kind::Member { object: qualifier, .. } = *program.kind(one.mention) else { return None };
        let (import, path, member) = match *program.kind(spelled_in) {
            Kind::Import(path) => {
                let (before, after) = (path.span().start..word.span().start, word.span().end..path.span().end);
                (spelled_in, [file.slice(before), new, file.slice(after)].concat(), None)
            }
            Kind::Member { object, .. } => match *program.kind(object) {
                Kind::Import(path) => (object, file.slice(path.span()).to_owned(), Some(new)),
                _ => return None,
            },
            _ => return None,
        };
        let symbol = self.flow.surface.symbol(one.symbol).clone();
        let (step, edit) = match *program.kind(qualifier) {
            Kind::Name(_) => {
                let edit = Edit::replace(file.id, program.span(qualifier), new);
                if self.is_declared(qualifier, new) {
                    return self.is_imported_as_itself(qualifier, new).then(|| vec![edit]);
                }
                (Step::Import { path: &path, member, name: new }, edit)
            }
            // The name itself is imported, so it goes from one list to another. A new name would be edited twice.
            Kind::Import(_) if symbol.new_name.is_none() => {
                let define = program.parent(one.mention)?;
                let Kind::Define { target, .. } = *program.kind(define) else { return None };
                let step = Step::Import { path: &path, member: Some(symbol.name), name: program.text(target) };
                (step, layout::remove_entry(program, define)?)
            }
            _ => return None,
        };
        let added = self.spell(import, step, Subject::PLAIN, None).ok()?;
        Some(added.edits.into_iter().chain([edit]).collect())
    }

    /// Where `node` spells the module `word`, if it names the class that holds that module's functions.
    fn in_name_of_functions(&self, node: NodeId, word: &str) -> Option<Spelling> {
        let (program, name) = (self.program, self.program.name_extent(node)?);
        let holds_functions = program.adapter.builtin(&self.library_at(node)?) == Some(Builtin::Functions);
        let is_spelled = program.slice(node, name).get(..word.len())?.eq_ignore_ascii_case(word);
        (holds_functions && is_spelled).then_some((node, Extent { end: name.start + word.len() as u32, ..name }))
    }

    /// The places that spell the module `word` on the way from the mention `node` back to its import.
    fn spellings(&mut self, mut node: NodeId, word: &str) -> Vec<Spelling> {
        const LONGEST_CHAIN: usize = 32;
        let (program, mut found) = (self.program, Vec::new());
        for _ in 0..LONGEST_CHAIN {
            found.extend(self.in_name_of_functions(node, word));
            node = match *program.kind(node) {
                Kind::Name(None) if let Some(import) = self.flow.import_behind(node) => import,
                Kind::Member { name, .. } if program.slice(node, name) == word => {
                    return [found, vec![(node, name)]].concat();
                }
                Kind::Member { object, .. } => object,
                Kind::Import(path) => {
                    let text = program.slice(node, path);
                    let is_whole = |&(at, _): &(usize, &str)| {
                        !text[..at].ends_with(char::is_alphanumeric)
                            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
                    };
                    let Some((at, _)) = text.rmatch_indices(word).find(is_whole) else { break };
                    let start = path.start as usize + at;
                    return [found, vec![(node, (start..start + word.len()).into())]].concat();
                }
                Kind::Name(Some(binding)) => {
                    let &[target] = program.targets(binding) else { break };
                    if program.text(node) == word {
                        found.extend([node, target].map(|name| (name, program.node(name).extent)));
                    }
                    let Some(Kind::Define { value, .. }) = program.parent_kind(target) else { break };
                    *value
                }
                _ => break,
            };
        }
        Vec::new()
    }
}
