//! What Pulumi's SDKs for Kubernetes have beside each kind: a resource that patches one, and one for a list of them.

use rustc_hash::FxHashMap;

use super::Language;
use super::graph::{Companion, Def, DefId, Graph, Kind, Member, Token, Type};
use crate::schema::{Catalog, Format, Side};

impl Graph {
    /// Adds them for each kind of a CRD that is declared, unless a kind of that name is defined too.
    pub fn add_companions(&mut self, catalog: &Catalog, language: Language) {
        let is_kind = |def: &Def| {
            let entry = &catalog.entries()[def.entry];
            def.used.is_some() && def.token().is_some() && entry.kube.is_some() && entry.format != Format::OpenApi
        };
        let kinds: Vec<DefId> = self.iter().filter(|(_, def)| is_kind(def)).map(|(id, _)| id).collect();
        // There the type of a list's items would be named like the resource, and make imports of both ambiguous.
        let has_lists = !matches!(language, Language::Java | Language::CSharp);
        let (mut roots, mut patches) = (Vec::new(), FxHashMap::default());
        for kind in kinds {
            let id = &catalog.entries()[self[kind].entry].id;
            let is_free = |ending: &str| catalog.index_of(&format!("{id}{ending}")).is_none();
            if is_free("Patch") {
                roots.push(self.patch_of(kind, &mut patches));
            }
            if has_lists && is_free("List") {
                roots.push(self.list_of(kind));
            }
        }
        self.mark_used(&roots);
    }

    /// The same type with nothing required, and without the descriptions that the original has.
    fn patch_of(&mut self, id: DefId, patches: &mut FxHashMap<DefId, DefId>) -> DefId {
        if matches!(self[id].kind, Kind::Enum(..)) {
            return id;
        }
        if let Some(&known) = patches.get(&id) {
            return known;
        }
        let mut patch = self.bare_copy(id, Companion::Patch);
        if let Some(original) = self[id].same_as {
            let same = self.patch_of(original, patches);
            patch.same_as = Some(self.original(same));
        }
        for held in self[id].mentions(Side::Both).filter_map(Type::named).collect::<Vec<_>>() {
            self.patch_of(held, patches);
        }
        let patched = |ty: &Type| ty.with_named(&|held| patches.get(&held).copied().unwrap_or(held));
        let def = &self[id];
        patch.rest = def.rest.as_ref().map(patched);
        patch.members = Vec::from_iter(def.members.iter().map(|member| {
            let is_own_metadata = def.parent.is_none() && member.ty == Type::ObjectMeta;
            let ty = if is_own_metadata { Type::ObjectMetaPatch } else { patched(&member.ty) };
            Member { required: false, ..undescribed(member, ty) }
        }));
        match &mut patch.kind {
            Kind::Resource(token) => {
                [&mut token.token].into_iter().chain(&mut token.aliases).for_each(|it| *it += "Patch")
            }
            Kind::Union(variants) => *variants = variants.iter().map(patched).collect(),
            _ => {}
        }
        let is_alias = |held: DefId| self[held].companion.is_none() || self[self.original(held)].companion.is_none();
        let is_unchanged = def.parent.is_some()
            && !def.members.iter().any(|member| member.required)
            && patch.mentions(Side::Both).filter_map(Type::named).all(is_alias);
        if is_unchanged {
            patch.same_as = Some(self.original(id));
        }
        self.defs.push(patch);
        *patches.entry(id).or_insert(DefId(self.defs.len() - 1))
    }

    fn list_of(&mut self, kind: DefId) -> DefId {
        let members = self[kind].members.iter().map(|it| Member { side: Side::Both, ..undescribed(it, it.ty.clone()) });
        let item = Def {
            kind: Kind::Object,
            members: members.collect(),
            rest: self[kind].rest.clone(),
            ..self.bare_copy(kind, Companion::Item)
        };
        let mut list = self.bare_copy(kind, Companion::List);
        if let Kind::Resource(token) = &mut list.kind {
            *token = Token::new(format!("{}List", token.token));
        }
        let items = Type::List(Box::new(Type::Named(DefId(self.defs.len()))));
        list.members = item.members.iter().filter(|member| member.constant.is_some()).cloned().collect();
        list.members.retain(|member| ["apiVersion", "kind"].contains(&member.name.as_str()));
        let kinds = list.members.iter_mut().filter(|member| member.name == "kind");
        kinds.flat_map(|member| &mut member.constant).for_each(|kind| *kind += "List");
        list.members.push(Member { always_output: true, ..Member::implied("metadata", Type::ListMeta) });
        list.members.push(Member { required: true, always_output: true, ..Member::implied("items", items) });
        self.defs.extend([item, list]);
        DefId(self.defs.len() - 1)
    }

    fn bare_copy(&self, id: DefId, companion: Companion) -> Def {
        let def = &self[id];
        Def {
            parent: def.parent,
            merged: def.merged,
            companion: Some((companion, id)),
            ..Def::new(def.entry, def.id, def.kind.clone())
        }
    }
}

fn undescribed(member: &Member, ty: Type) -> Member {
    Member {
        side: member.side,
        required: member.required,
        always_output: member.always_output,
        secret: member.secret,
        constant: member.constant.clone(),
        ..Member::implied(&member.name, ty)
    }
}
