//! What all printers ask of the graph, and the parts of a declaration that are alike in every language.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::text::{is_identifier, joined, quoted};
use super::writer::Writer;
use crate::projection::{Def, DefId, EntryName, Graph, Kind, Language, Member, Module, Names, Package, Sdk, Type};
use crate::schema::{Catalog, EntryKind, EnumValue, Family, Side};

/// The types of `meta/v1` that a kind's own types lead to.
pub const META_TYPES: [&str; 7] = [
    "ListMeta",
    "ManagedFieldsEntry",
    "ManagedFieldsEntryPatch",
    "ObjectMeta",
    "ObjectMetaPatch",
    "OwnerReference",
    "OwnerReferencePatch",
];

pub struct Context<'c> {
    pub catalog: &'c Catalog,
    pub sdk: &'c Sdk,
    pub graph: &'c Graph,
    pub language: Language,
    /// Descriptions and plumbing are left out.
    pub is_preview: bool,
    pub names: Names,
    /// The types to declare in each module.
    pub modules: BTreeMap<&'c Module, Vec<DefId>>,
}

/// A member with its identifier.
pub struct Field<'g> {
    pub member: &'g Member,
    pub name: String,
}

/// A member's declaration, around its identifier.
#[derive(Default)]
pub struct Spelled {
    /// A line of its own above, if not empty.
    pub attribute: String,
    pub before: String,
    pub after: String,
}

impl Spelled {
    pub fn around(before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { attribute: String::new(), before: before.into(), after: after.into() }
    }
}

impl<'c> Context<'c> {
    pub fn new(catalog: &'c Catalog, sdk: &'c Sdk, graph: &'c Graph, language: Language) -> Self {
        let names = Names::of(catalog, sdk, graph, language);
        let mut cx = Self { catalog, sdk, graph, language, is_preview: false, names, modules: BTreeMap::new() };
        for (id, _) in graph.iter() {
            if cx.is_declared(id, Side::Both) {
                cx.modules.entry(cx.module(id)).or_default().push(id);
            }
        }
        cx
    }

    pub fn is_declared(&self, id: DefId, side: Side) -> bool {
        let def = &self.graph[id];
        let is_written_in_place = matches!(def.kind, Kind::Union(_)) && self.language != Language::Rust;
        def.is_used_on(side)
            && self.has_side(def, side)
            && !def.merged
            && !is_written_in_place
            && !self.name(id).is_empty()
    }

    pub fn has_side(&self, def: &Def, side: Side) -> bool {
        side != Side::Output || def.has_result_type()
    }

    pub fn name(&self, id: DefId) -> &str {
        self.names.of_def(self.graph, id)
    }

    pub fn entry_name(&self, id: DefId) -> &EntryName {
        self.names.of_companion(id).unwrap_or_else(|| self.sdk.name(self.catalog, self.graph[id].entry, self.language))
    }

    pub fn module(&self, id: DefId) -> &'c Module {
        self.sdk.module(self.catalog, self.graph[id].entry, self.language)
    }

    pub fn package(&self, id: DefId) -> &'c Package {
        self.sdk.package(self.graph[id].entry)
    }

    pub fn packages(&self) -> Vec<usize> {
        let mut packages: Vec<usize> = self.modules.keys().map(|module| module.package).collect();
        packages.dedup();
        packages
    }

    pub fn modules_of(&self, package: usize) -> impl Iterator<Item = (&'c [String], &[DefId])> {
        let own = self.modules.iter().filter(move |(module, _)| module.package == package);
        own.map(|(module, defs)| (module.path.as_slice(), defs.as_slice()))
    }

    /// Every folder on the way to a module, with the types in it and the folders below it.
    pub fn folders(&self, package: usize) -> BTreeMap<&'c [String], (&[DefId], Vec<&'c str>)> {
        let mut folders: BTreeMap<&[String], (&[DefId], Vec<&str>)> = BTreeMap::new();
        for (path, defs) in self.modules_of(package) {
            folders.entry(path).or_default().0 = defs;
            for (depth, child) in path.iter().enumerate() {
                let children = &mut folders.entry(&path[..depth]).or_default().1;
                if children.last() != Some(&child.as_str()) {
                    children.push(child);
                }
            }
        }
        folders
    }

    /// Whether the module of `at` has a type of this name, which would hide a built-in one.
    pub fn hides(&self, at: DefId, name: &str) -> bool {
        self.names.is_taken(self.catalog, self.sdk, self.entry_name(at).module, name)
    }

    /// A built-in name, in full where the module hides it.
    pub fn builtin(&self, at: DefId, qualifier: &str, name: &'static str) -> Cow<'static, str> {
        if self.hides(at, name) { format!("{qualifier}{name}").into() } else { name.into() }
    }

    /// An enum that is an entry of its own has a declaration in every language.
    pub fn is_named_type(&self, id: DefId) -> bool {
        self.graph[id].id.0 == 0 && self.catalog.entries()[self.graph[id].entry].kind == EntryKind::Type
    }

    pub fn quoted(&self, text: &str) -> String {
        quoted(self.language, text)
    }

    pub fn quoted_list<S: AsRef<str>>(&self, texts: impl IntoIterator<Item = S>) -> String {
        joined(texts.into_iter().map(|text| self.quoted(text.as_ref())), ", ")
    }

    /// The members on a side. A property has one identifier on both sides, and that is none of `reserved`.
    pub fn fields(&self, id: DefId, side: Side, reserved: &[&str]) -> Vec<Field<'c>> {
        let def = &self.graph[id];
        let mut seen = FxHashSet::default();
        let on_side_first = def.members_on(side).chain(&def.members);
        let members: Vec<&Member> = on_side_first.filter(|member| seen.insert(member.name.as_str())).collect();
        let names = self.names.of_members(&members, reserved);
        let fields = members.into_iter().zip(names).filter(|(member, _)| member.is_on(side));
        fields.map(|(member, name)| Field { member, name: self.as_key(name) }).collect()
    }

    pub fn as_key(&self, name: String) -> String {
        if self.language == Language::TypeScript && !is_identifier(&name) { self.quoted(&name) } else { name }
    }

    /// An enum's values, each with its identifier.
    pub fn constants<'v>(&self, values: &'v [EnumValue], reserved: &[&str]) -> Vec<(String, &'v EnumValue)> {
        let label = |one: &EnumValue| {
            one.name.as_deref().or(one.value.as_str()).map_or_else(|| one.value.to_string(), str::to_owned)
        };
        let labels: Vec<String> = values.iter().map(label).collect();
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        self.language.enum_members(&labels, reserved).into_iter().zip(values).collect()
    }

    /// What goes above a type. A preview has only what the type cannot say.
    pub fn introduce(&self, w: &mut Writer, def: &Def) {
        if self.is_preview {
            def.constraints.iter().for_each(|constraint| w.comment(constraint));
        } else {
            self.describe(w, &def.doc, def.deprecated.as_deref());
        }
    }

    pub fn describe(&self, w: &mut Writer, doc: &str, deprecated: Option<&str>) {
        match deprecated {
            _ if self.is_preview => {}
            None => w.doc(doc),
            Some(reason) => {
                let tag = if self.language == Language::TypeScript { "@deprecated" } else { "Deprecated:" };
                w.doc(format!("{doc}\n\n{tag} {reason}").trim());
            }
        }
    }

    /// Declares each field, with its description and with what there is to say about its type.
    pub fn write_fields(&self, w: &mut Writer, fields: &[Field<'_>], spell: impl Fn(&Member, &str) -> Spelled) {
        let doc_follows = self.language == Language::Python;
        for Field { member, name } in fields {
            let start = w.line_count();
            if let Some(remark) = member.remark.clone().or_else(|| self.lost_union(&member.ty)) {
                w.comment(&remark);
            }
            if let Some(name) = member.unflattened.clone().filter(|_| self.is_preview) {
                let identifier = self.language.member(&name);
                let list = Member { name, ty: Type::List(Box::new(member.ty.clone())), ..(*member).clone() };
                let Spelled { before, after, .. } = spell(&list, &identifier);
                w.comment(&format!("max_items is 1. If it rises:\n{before}{identifier}{after}"));
            }
            if !doc_follows {
                self.describe(w, &member.doc, member.deprecated.as_deref());
            }
            let Spelled { attribute, before, after } = spell(member, name);
            w.lines(Some(attribute).filter(|attribute| !attribute.is_empty()));
            w.property(&before, name, &after);
            if doc_follows {
                self.describe(w, &member.doc, member.deprecated.as_deref());
            }
            w.link_member(member.id, start);
        }
    }

    /// Says so if the schema has a union here that the language has no type for.
    fn lost_union(&self, ty: &Type) -> Option<String> {
        let most = match self.language {
            Language::Go => 1,
            Language::Java | Language::CSharp => 2,
            _ => return None,
        };
        let variants = match self.graph.widened(ty) {
            Type::List(inner) | Type::Map(inner) => return self.lost_union(inner),
            Type::IntOrString if most < 2 && !self.sdk.is_plain() => "an integer or a string".to_owned(),
            Type::Named(id) if self.graph[*id].variants().len() > most => {
                format!("one of {} types", self.graph[*id].variants().len())
            }
            _ => return None,
        };
        Some(format!("Untyped: {} has no type for {variants}.", self.language.title()))
    }

    /// Whether a package of kinds passes on the Kubernetes SDK's `meta/v1`, and has no module of that name itself.
    pub fn borrows_meta(&self, package: usize) -> bool {
        self.sdk.packages()[package].family == Family::Kubernetes
            && self.modules_of(package).all(|(path, _)| path.first().is_none_or(|first| first != "meta"))
    }

    /// The wire names of a resource's secret outputs.
    pub fn secrets(&self, id: DefId) -> Vec<&'c str> {
        let secret = self.graph[id].members_on(Side::Output).filter(|member| member.secret);
        secret.map(|member| member.name.as_str()).collect()
    }
}
