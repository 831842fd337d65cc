//! The types of a graph, named in one language.
//!
//! A nested type is named after its path, so a new field renames nothing unless it wants a name that is in use. Then the
//! shallower path has it, and the other gets a fingerprint of its own path.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::graph::{Companion, Def, DefId, Graph, Kind, Member};
use super::scope::{Role, Scope};
use super::{EntryName, Language, Sdk};
use crate::schema::{Catalog, EntryKind, Side};

#[derive(Debug)]
pub struct Names {
    language: Language,
    defs: Vec<String>,
    /// Of the resources that are companions of a kind.
    companions: FxHashMap<DefId, EntryName>,
    /// What nested types took in each module, besides what the entries did.
    scopes: Vec<Scope>,
}

impl Names {
    pub fn of(catalog: &Catalog, sdk: &Sdk, graph: &Graph, language: Language) -> Self {
        let spelling = sdk.spelling(catalog, language);
        let mut names = vec![String::new(); graph.defs.len()];
        let mut scopes = vec![Scope::default(); spelling.modules.len()];
        let mut nested = Vec::new();
        for (id, def) in graph.iter().filter(|(_, def)| !def.merged && def.companion.is_none()) {
            let is_the_entry = def.token().is_some() || catalog.entries()[def.entry].kind == EntryKind::Type;
            if def.id.0 == 0 && is_the_entry {
                names[id.0].clone_from(&spelling.entries[def.entry].name);
            } else if let Some(role) = role(def, language, sdk) {
                let (stem, path) = stem_and_path(sdk, graph, id);
                nested.push((
                    (!matches!(def.kind, Kind::Object), Reverse(sdk.stem(def.entry).len()), def.depth, path),
                    stem,
                    role,
                    id,
                ));
            }
        }
        nested.sort_unstable_by(|(a, ..), (b, ..)| a.cmp(b));
        let mut claim = |id: DefId, role: Role, stem: String, path: &str| {
            let entry = graph[id].entry;
            let module = spelling.entries[entry].module;
            let mut wanted = vec![stem];
            // Pulumi's way out when a type is named like a resource, or like the `Output` of another type.
            if graph[id].parent.is_none() || language == Language::Go {
                wanted.push(format!("{}Type", wanted[0]));
            }
            let identity = format!("{}{path}", catalog.entries()[entry].id);
            scopes[module].claim(&spelling.scopes[module], language, role, &wanted, &identity)
        };
        for ((.., path), stem, role, id) in &nested {
            names[id.0] = claim(*id, *role, stem.clone(), path);
        }
        // Companions come last, so that they take no name from anything that the schema has.
        let (mut companions, mut patches) = (FxHashMap::default(), FxHashMap::default());
        for (id, def) in graph.iter() {
            let Some((companion, origin)) = def.companion else { continue };
            let kind = &spelling.entries[def.entry];
            if def.parent.is_some() {
                patches.insert(origin, id);
            } else if companion == Companion::Item {
                let role = if language == Language::Python {
                    Role::Item
                } else {
                    Role::of_object(language, sdk.package(def.entry))
                };
                names[id.0] = claim(id, role, kind.name.clone(), "");
            } else {
                let ending = if companion == Companion::Patch { "Patch" } else { "List" };
                let name = claim(id, Role::Resource, format!("{}{ending}", kind.name), ending);
                let args = claim(id, Role::Arguments, format!("{name}Args"), ending);
                names[id.0].clone_from(&name);
                companions.insert(id, EntryName { name, args, ..kind.clone() });
            }
        }
        for ((.., path), stem, role, origin) in nested {
            if let Some(&id) = patches.get(&origin) {
                names[id.0] = claim(id, role, stem + "Patch", &path);
            }
        }
        Self { language, defs: names, companions, scopes }
    }

    pub fn of_companion(&self, id: DefId) -> Option<&EntryName> {
        self.companions.get(&id)
    }

    /// Without `Args` and the like. Empty for a type that this language writes out in place.
    pub fn of_def(&self, graph: &Graph, id: DefId) -> &str {
        &self.defs[if graph[id].merged { graph.original(id) } else { id }.0]
    }

    /// Whether a module declares this name already.
    pub fn is_taken(&self, catalog: &Catalog, sdk: &Sdk, module: usize, name: &str) -> bool {
        self.scopes[module].has(name) || sdk.spelling(catalog, self.language).scopes[module].has(name)
    }

    /// An identifier for each of `members`, none of them `reserved`.
    pub fn of_members(&self, members: &[&Member], reserved: &[&str]) -> Vec<String> {
        let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
        let spell = |member: &&Member| {
            let published = member.csharp_name.as_ref().filter(|_| self.language == Language::CSharp);
            self.language.member(published.unwrap_or(&member.name))
        };
        self.language.members(&names, members.iter().map(spell).collect(), reserved)
    }
}

fn role(def: &Def, language: Language, sdk: &Sdk) -> Option<Role> {
    match (&def.kind, language) {
        (Kind::Enum(..), Language::TypeScript | Language::Python) => None,
        (Kind::Enum(..), _) | (Kind::Union(_), Language::Rust) => Some(Role::Choice),
        (Kind::Union(_), _) => None,
        _ if sdk.is_plain() => Some(Role::Plain),
        (_, Language::Java) if !def.is_used_on(Side::Input) => Some(Role::OutputApart),
        _ => Some(Role::of_object(language, sdk.package(def.entry))),
    }
}

fn stem_and_path(sdk: &Sdk, graph: &Graph, id: DefId) -> (String, String) {
    let mut chain: Vec<&Def> = std::iter::successors(Some(&graph[id]), |def| Some(&graph[def.parent?])).collect();
    chain.reverse();
    let (mut stem, mut path) = (sdk.stem(graph[id].entry).to_owned(), String::new());
    for def in chain {
        stem.push_str(&def.piece);
        path.extend(["\n", &def.step]);
    }
    (stem, path)
}
