//! The SDK's own names: classes, functions, types and constants that are renamed or gone, or that no schema has.

use super::Decider;
use super::modules::Move;
use crate::migrate::change::{self, entry};
use crate::migrate::program::engine::flow::{Base, Origin};
use crate::migrate::program::engine::surface::{Constant, Naming, SymbolId};
use crate::migrate::program::model::{Extent, Kind, Meaning, NodeId, TypeForm};
use crate::migrate::{Edit, Note, Recipe, Site};
use crate::schema::Family;

impl Decider<'_> {
    pub(super) fn rewrite_names(&mut self) {
        if !self.flow.surface.is_upgrade {
            return;
        }
        let (program, mut moves) = (self.program, Vec::new());
        for (node, content) in program.nodes() {
            match content.kind {
                Kind::Type(TypeForm::Applied, ref parts) if parts.len() > 2 => {
                    self.check_keys_in_type(parts[1], &parts[2..])
                }
                Kind::Index { object, index } if self.symbol_at(object).is_some() => {
                    self.check_keys_in_type(object, &[index]);
                    self.check_member(node, object);
                }
                Kind::Member { object, name } if program.adapter.converts_to(program.slice(node, name)).is_some() => {
                    self.rewrite_conversion(node, object, name)
                }
                Kind::Call { callee, .. } => self.check_setting(node, callee),
                Kind::Member { object, .. } if self.symbol_at(node).is_none() => self.check_member(node, object),
                Kind::Name(_) | Kind::Member { .. } | Kind::Index { .. } | Kind::Entry { .. } => {
                    moves.extend(self.rewrite_mention(node));
                }
                _ => {}
            }
        }
        self.move_modules(&moves);
        self.keep_resources();
        self.report_untyped_kinds();
    }

    pub(super) fn symbol_at(&self, node: NodeId) -> Option<SymbolId> {
        let symbol = |origin| if let Origin::Symbol(symbol) = origin { Some(symbol) } else { None };
        self.flow.values(node).iter().find_map(|value| symbol(value.origin))
    }

    /// The dotted path of the library, or of the member of one, that `node` stands for.
    pub(super) fn library_at(&self, node: NodeId) -> Option<std::rc::Rc<str>> {
        self.flow.values(node).iter().find_map(|value| self.flow.path_of(value.origin))
    }

    /// Renames the SDK's name at `node`, if there is one. Gives its move, if it is in another module now.
    fn rewrite_mention(&mut self, node: NodeId) -> Option<Move> {
        let (program, id) = (self.program, self.symbol_at(node)?);
        let extent = program.key_extent(node).unwrap_or(program.node(node).extent);
        // A name of the program's own for it stays as it is.
        if program.slice(node, extent) != self.flow.surface.symbol(id).name {
            return None;
        }
        // The type on a list goes with the list.
        if std::iter::once(node).chain(program.ancestors(node).take(3)).any(|it| self.dropped.contains(&it)) {
            return None;
        }
        if self.replace_type(node, id) {
            return None;
        }
        let qualified = self.qualified_apart(node, id);
        let symbol = self.flow.surface.symbol(id);
        // A nested type is only gone. What is deprecated about it shows at its properties.
        let is_entry = matches!(symbol.meaning, Meaning::Resource | Meaning::ResourceLookup | Meaning::Function(_));
        if let Some(advice) = symbol.change.advice(symbol.name).filter(|_| is_entry || symbol.successor.is_none()) {
            self.sites.push(self.mention_site(node, extent, id, advice));
        }
        let shape = symbol.shape()?;
        if let Some(new_name) = qualified.as_ref().or(symbol.new_name.as_ref()) {
            let site = |message| self.mention_site(node, extent, id, message);
            let is_taken = matches!(program.kind(node), Kind::Name(_))
                && program.module(node).globals.contains_key(new_name.as_str());
            let site = if is_taken {
                site(format!("Its new name `{new_name}` is in use in this file. Import it under another name by hand."))
            } else {
                // Safe by the pairing of the entry, or of the properties that lead to the type.
                let edit = Edit::replace(program.file(node).id, extent.span(), new_name);
                let doubt = self.flow.surface.shape(shape).change.doubt();
                site(format!("Uses the name `{new_name}`.")).rewrite_unless(doubt, vec![edit])
            };
            let is_type = matches!(symbol.meaning, Meaning::Type { .. });
            let key = if is_type { format!("{} {}", symbol.entry.id, symbol.name) } else { symbol.entry.id.clone() };
            self.sites.push(self.tied(site.together_with(key), shape));
        }
        let (moves, name) = (symbol.new_module.is_some(), symbol.name);
        if is_entry && symbol.entry.family() == Family::Pulumi && !self.flow.surface.is_old(id) {
            self.note_unchecked(node, name);
        }
        moves.then_some(Move { mention: node, name: extent, symbol: id })
    }

    pub(super) fn mention_site(&self, node: NodeId, name: Extent, id: SymbolId, message: String) -> Site {
        let symbol = self.flow.surface.symbol(id);
        let cause = match symbol.shape() {
            Some(shape) if matches!(symbol.meaning, Meaning::Type { .. }) => self.flow.surface.type_cause(shape),
            _ => symbol.cause(),
        };
        Site::new(self.program.file(node).id, name.span(), cause.recipe(), cause, message)
            .because(format!("`{}` is a name of the SDK.", symbol.name))
    }

    /// `node` takes something from `object` that is no entry of the schemas.
    fn check_member(&mut self, node: NodeId, object: NodeId) {
        let Some(name) = self.program.key(node) else { return };
        if let Some(shape) = self.symbol_at(object).and_then(|id| self.flow.surface.symbol(id).shape()) {
            // An accessor is read by a reference to it. Any other property of a class is only named: `nameof`.
            if let Some((property, Naming::Old)) = self.flow.surface.find(shape, name)
                && self.program.conventions.is_class_based
                && !self.program.conventions.has_accessors
            {
                let message =
                    format!("This names `{name}`, which the class has no more. Name what takes its place by hand.");
                return self.sites.push(self.property_site(node, property, message));
            }
            let constant = self.flow.surface.constant(shape, name);
            return constant.into_iter().for_each(|constant| self.rewrite_constant(node, name, &constant));
        }
        let (Some(module), Some(path)) = (self.library_at(object), self.library_at(node)) else { return };
        let surface = &mut self.flow.surface;
        if surface.family_at(&module) != Some(Family::Pulumi) || !surface.is_module(&module) || surface.is_module(&path)
        {
            return;
        }
        if let Some(constant) = surface.loose_constant(&module, name) {
            return self.rewrite_constant(node, name, &constant);
        }
        if self.program.adapter.builtin(&path).is_none() {
            self.note_unchecked(node, &path);
        }
    }

    fn note_unchecked(&mut self, node: NodeId, path: &str) {
        let (file, at) = (self.program.file(node), self.program.span(node).start);
        if !file.dismisses(at) && self.noted.insert(path.to_string()) {
            let message = format!(
                "`{}` is not in the old schema, so it and its results are not checked. It may be hand-written in the SDK.",
                path.trim_start_matches('@')
            );
            self.notes.push(Note { place: Some((file.id, at)), message });
        }
    }

    fn rewrite_constant(&mut self, node: NodeId, name: &str, constant: &Constant) {
        let (change, value) = (&self.flow.surface.shape(constant.shape).change, &constant.member.value);
        let cause = change.cause_of(change::Kind::FewerValues);
        let site = match &constant.new_name {
            Some(new_name) if new_name == name => return,
            // Safe, since the value is the same.
            Some(new_name) => self
                .site(node, Recipe::Renamed, cause, format!("Uses `{new_name}`, which is {value} now."))
                .rewrite_unless(None, self.rekey(node, new_name, false).into_iter().collect()),
            None => {
                self.site(node, Recipe::Removed, cause, entry::removal(name, constant.member.deprecated.as_deref()))
            }
        };
        self.sites.push(site.because(format!("`{name}` is the SDK's name for {value}.")));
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
