//! The SDK's own names: classes, functions and types that are renamed, moved or gone.

use indexmap::IndexMap;

use super::{Decider, Subject};
use crate::migrate::change::{self, entry};
use crate::migrate::program::engine::flow::{Base, Origin};
use crate::migrate::program::engine::surface::{Naming, Symbol, SymbolId};
use crate::migrate::program::model::{Extent, Kind, Meaning, NodeId, Step, Timing, TypeForm};
use crate::migrate::{Cause, Edit, Recipe, Safety, Site};
use crate::schema::EntryKind;

/// For each place that spells a module, the mentions that rely on it and the name that each needs there.
type Modules = IndexMap<(NodeId, u32), Vec<(NodeId, SymbolId, Extent, String)>>;

impl Decider<'_> {
    pub(super) fn rewrite_names(&mut self) {
        if !self.flow.surface.is_upgrade {
            return;
        }
        let (program, mut modules) = (self.program, Modules::new());
        for (node, content) in program.nodes() {
            match &content.kind {
                Kind::Type(TypeForm::Applied, parts) if parts.len() > 2 => {
                    self.check_keys_in_type(parts[1], &parts[2..])
                }
                Kind::Index { object, index } if self.symbol_at(*object).is_some() => {
                    self.check_keys_in_type(*object, &[*index])
                }
                Kind::Member { object, name } if program.adapter.converts_to(program.slice(node, *name)).is_some() => {
                    self.rewrite_conversion(node, *object, *name)
                }
                Kind::Name(_) | Kind::Member { .. } | Kind::Index { .. } | Kind::Entry { .. } => {
                    let Some(id) = self.symbol_at(node) else { continue };
                    let extent = program.key_extent(node).unwrap_or(content.extent);
                    let is_dropped = || {
                        std::iter::once(node)
                            .chain(program.ancestors(node).take(3))
                            .any(|it| self.dropped.contains(&it))
                    };
                    if program.slice(node, extent) == self.flow.surface.symbol(id).name
                        && !is_dropped()
                        && !self.replace_type(node, id)
                    {
                        self.rewrite_mention(node, extent, id, &mut modules);
                    }
                }
                _ => {}
            }
        }
        for mentions in modules.into_values() {
            self.move_module(&mentions);
        }
        self.move_resources();
    }

    fn symbol_at(&self, node: NodeId) -> Option<SymbolId> {
        self.flow
            .values(node)
            .iter()
            .find_map(|value| if let Origin::Symbol(symbol) = value.origin { Some(symbol) } else { None })
    }

    fn rewrite_mention(&mut self, node: NodeId, extent: Extent, id: SymbolId, modules: &mut Modules) {
        let (symbol, file) = (self.flow.surface.symbol(id), self.program.file(node));
        let is_type = matches!(symbol.meaning, Meaning::Type { .. });
        let site = |message: String| {
            let cause = match symbol.inputs.or(symbol.outputs).filter(|_| is_type) {
                Some(shape) => self.flow.surface.type_cause(shape),
                None => cause_of(symbol),
            };
            Site::new(file.id, extent.span(), cause.recipe(), cause, message)
                .because(format!("`{}` is a name of the SDK.", symbol.name))
        };
        if symbol.successor.is_none() {
            let notice = symbol.entry.schema().facts().deprecated.as_deref();
            return self.sites.push(site(entry::removal(symbol.name, notice)));
        }
        if let Some(new_name) = &symbol.new_name {
            let site = site(format!("Uses the name `{new_name}`."));
            let is_taken = matches!(self.program.kind(node), Kind::Name(_))
                && self.program.module(node).globals.contains_key(new_name.as_str());
            let mut site = site.together_with(format!("{} {}", symbol.entry.id, symbol.name));
            if is_taken {
                site.message =
                    format!("Its new name `{new_name}` is in use in this file. Import it under another name by hand.");
            } else {
                if !symbol.is_clear {
                    site.message.push_str(&self.risk_of_rename(symbol));
                }
                site = site.rewrite(
                    if symbol.is_clear { Safety::Safe } else { Safety::Review },
                    vec![Edit::replace(file.id, extent.span(), new_name)],
                );
            }
            self.sites.push(match symbol.inputs.or(symbol.outputs) {
                Some(shape) => self.tied(site, shape),
                None => site,
            });
        }
        let Some(last) = symbol.module.last() else {
            if symbol.new_module.is_some() {
                self.sites.push(site("It is in another module now. Import it from there by hand.".to_owned()));
            }
            return;
        };
        let wanted = match &symbol.new_module {
            None => Some(last),
            Some(new) => new
                .split_last()
                .filter(|(_, outer)| symbol.module.starts_with(outer) && new.len() == symbol.module.len())
                .map(|(new, _)| new),
        };
        let spellings = if symbol.entry.kube.is_some() || symbol.new_module.is_some() {
            self.spellings(node, last)
        } else {
            Vec::new()
        };
        match wanted.filter(|_| !spellings.is_empty()) {
            Some(wanted) => {
                for (place, extent) in spellings {
                    modules.entry((NodeId { index: 0, ..place }, extent.start)).or_default().push((
                        place,
                        id,
                        extent,
                        wanted.clone(),
                    ));
                }
            }
            None if symbol.new_module.is_some() => {
                let site = site("It is in another module now. Import it from there by hand.".to_owned());
                self.sites.push(site.together_with(&symbol.entry.id));
            }
            None => {}
        }
    }

    fn risk_of_rename(&self, symbol: &Symbol) -> String {
        match symbol.entry.kind {
            EntryKind::Resource => format!(
                " Its type token changes, so Pulumi would replace the resource: add an alias to `{}`, or move it in the state.",
                self.flow.surface.old_token(symbol.entry)
            ),
            _ => " The pairing is a guess: check it against the provider's upgrade guide.".to_owned(),
        }
    }

    /// The places that spell the module `word` on the way from the mention `node` back to its import.
    fn spellings(&self, mut node: NodeId, word: &str) -> Vec<(NodeId, Extent)> {
        const LONGEST_CHAIN: usize = 32;
        let (program, mut found) = (self.program, Vec::new());
        for _ in 0..LONGEST_CHAIN {
            node = match *program.kind(node) {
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

    /// All of `mentions` rely on one spelling of a module.
    fn move_module(&mut self, mentions: &[(NodeId, SymbolId, Extent, String)]) {
        let agree = mentions.iter().all(|(.., wanted)| *wanted == mentions[0].3);
        for (place, id, extent, wanted) in mentions {
            let (symbol, file) = (self.flow.surface.symbol(*id), self.program.file(*place));
            if symbol.new_module.is_none() {
                continue;
            }
            let recipe = if symbol.entry.kube.is_some() { Recipe::VersionMoved } else { Recipe::Renamed };
            let site = |message| Site::new(file.id, extent.span(), recipe, cause_of(symbol), message);
            let site = match agree {
                true => site(format!("Uses the module `{wanted}`."))
                    .rewrite(Safety::Safe, vec![Edit::replace(file.id, extent.span(), wanted)]),
                false => site(format!(
                    "Only some of what comes from this module moves to `{wanted}`. Import the two apart, and run this again."
                )),
            };
            let site = site
                .because(format!("{} comes from this module.", symbol.entry.name()))
                .together_with(&symbol.entry.id);
            self.sites.push(site);
        }
    }

    /// A kind's API version is part of its type token, so each resource that moves needs an alias.
    fn move_resources(&mut self) {
        for ((call, id), invocation) in self.flow.facts.invocations.clone() {
            let symbol = self.flow.surface.symbol(id).clone();
            let is_untyped = self.flow.facts.custom_resources.contains_key(&call);
            let moves = symbol.inputs.is_some_and(|shape| self.flow.surface.moved_kind(shape).is_some());
            let Some(kube) =
                symbol.successor.and_then(|it| it.kube.as_ref()).filter(|_| moves && invocation.options.is_some())
            else {
                continue;
            };
            let token = self.flow.surface.old_token(symbol.entry);
            let subject = Subject { timing: Timing::Plain, optional: false, absence_allowed: false, is_read: false };
            let alias =
                self.spell(call, Step::Alias { token: &token }, subject, None).ok().filter(|_| invocation.is_complete);
            let keep = match alias {
                Some(_) => format!("The alias to `{token}` keeps it: check that with `pulumi preview`."),
                None => format!("Add an alias to the type `{token}` to its options, which keeps it."),
            };
            let message = format!(
                "The type token changes with the API version, so Pulumi would delete the object and create it again. {keep}"
            );
            let mut edits = alias.map(|fix| fix.edits).unwrap_or_default();
            if let Some(version) =
                self.flow.literal_input(call, "apiVersion").filter(|_| is_untyped || invocation.is_complete)
            {
                edits.extend(
                    self.program
                        .key_extent(version)
                        .map(|it| Edit::replace(self.program.file(version).id, it.span(), kube.api_version())),
                );
            }
            let site = self.site(call, Recipe::VersionMoved, cause_of(&symbol), message).rewrite(Safety::Review, edits);
            self.sites.push(site.because(format!("This makes a {}.", symbol.entry.id)).together_with(&symbol.entry.id));
        }
        for (call, symbol) in self.flow.facts.custom_resources.clone() {
            match symbol.map(|symbol| self.flow.surface.symbol(symbol)) {
                Some(symbol) if symbol.successor.is_none() => {
                    let cause = cause_of(symbol);
                    self.sites.push(self.site(
                        call,
                        Recipe::Removed,
                        cause,
                        "This kind is gone. See the release notes for what takes its place.",
                    ));
                }
                None if self.flow.surface.has_kinds() => {
                    let cause = Cause::of_upgrade("kubernetes");
                    let message = "The source does not show one `apiVersion` and `kind` for this. Check it against `schemaview diff` by hand.";
                    self.sites.push(self.site(call, Recipe::UnfollowedValue, cause, message));
                }
                _ => {}
            }
        }
    }

    /// A type may name properties of the SDK's type `object`: `Args["subjects"]`, `Omit<Args, "subjects">`.
    fn check_keys_in_type(&mut self, object: NodeId, keys: &[NodeId]) {
        let (program, ty) = (self.program, self.flow.type_of(object));
        let Base::Sdk(shape) = self.flow.declared(ty).base else { return };
        let mut waiting = keys.to_vec();
        while let Some(node) = waiting.pop() {
            program.kind(node).for_each_child(|child| waiting.push(child));
            let Some((key, (property, naming))) =
                program.key(node).and_then(|key| Some((key, self.flow.surface.find(shape, key)?)))
            else {
                continue;
            };
            let is_lookup = matches!(program.parent_kind(node), Some(Kind::Index { .. }));
            let found = self.flow.surface.property(property);
            let only_renamed = found.shape.is_some()
                && (!is_lookup || self.flow.surface.change(property).kind() == Some(change::Kind::Renamed));
            if naming == Naming::Old && only_renamed {
                let fix = super::Fix {
                    edits: self.rekey(node, &self.flow.surface.new_key(property, key), false).into_iter().collect(),
                    ..Default::default()
                };
                self.sites.push(self.fixed(
                    self.property_site(node, property, "Names the property by its new name in the type."),
                    fix,
                    property,
                ));
            } else if naming != Naming::New && !only_renamed && self.flow.surface.is_changed(property) {
                let message = "This type is taken from the property, and changes with it. Write out the type that is meant, and run this again.";
                self.sites.push(self.property_site(node, property, message));
            }
        }
    }
}

fn cause_of(symbol: &Symbol) -> Cause {
    entry::cause(symbol.entry, symbol.successor.map(|new| &**new))
}
