//! Interfaces for parsed JSON and YAML.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::{alias, has_metadata, only_module};
use crate::emit::context::{Context, Spelled};
use crate::emit::text::{joined, literal};
use crate::emit::typescript::{array_of, index_signature};
use crate::emit::writer::Writer;
use crate::emit::{File, Printer, Spill};
use crate::projection::{DefId, Kind, Member, Module, Type};
use crate::schema::Side;

const METADATA: &str = include_str!("../../../assets/support/plain-typescript.txt");

pub struct TypeScript<'c> {
    cx: &'c Context<'c>,
    /// The other modules that the file which is being written needs.
    imports: RefCell<BTreeSet<&'c Module>>,
}

impl Printer for TypeScript<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, _: Side) {
        let (cx, def, name) = (self.cx, &self.cx.graph[id], self.cx.name(id));
        if let Some(original) = def.same_as {
            return w.line(format!("export type {name} = {};", cx.name(original)));
        }
        cx.introduce(w, def);
        if let Kind::Enum(_, values) = &def.kind {
            let values = joined(values.iter().map(|one| literal(cx.language, &one.value)), " | ");
            return w.line(format!("export type {name} = {values};"));
        }
        let type_of = |member: &Member| match &member.constant {
            Some(constant) => cx.quoted(constant),
            None => self.alternatives(id, &member.ty).join(" | "),
        };
        w.open(format!("export interface {name} {{"));
        cx.write_fields(w, &cx.fields(id, Side::Both, &[]), |member, _| {
            Spelled::around("", format!("{}: {};", if member.required { "" } else { "?" }, type_of(member)))
        });
        if let Some(rest) = &def.rest {
            w.line(index_signature(self.alternatives(id, rest).join(" | "), def.members.iter().map(type_of)));
        }
        w.close("}");
    }

    fn files(&self, package: usize) -> Vec<File> {
        let mut files = Vec::new();
        for (path, (defs, children)) in self.cx.folders(package) {
            let (body, mut w) = (self.module(defs), Writer::file(self.cx.language));
            for module in self.imports.take() {
                let down = joined(module.path.iter().map(|folder| format!("{folder}/")), "");
                let from = format!("./{}{down}index.js", "../".repeat(path.len()));
                w.line(format!("import type * as {} from \"{from}\";", alias(module)));
            }
            w.lines(children.iter().map(|child| format!("export * as {child} from \"./{child}/index.js\";")));
            w.append(&body);
            if !defs.is_empty() && has_metadata(self.cx, package) {
                w.append(METADATA);
            }
            files.push(File::source(joined(path.iter().map(String::as_str).chain(["index.ts"]), "/"), w.text));
        }
        files
    }

    fn one_file(&self, spill: Spill) -> Option<String> {
        let cx = self.cx;
        let [package] = cx.packages()[..] else { return None };
        let mut w = Writer::file(cx.language);
        for (path, defs) in cx.modules_of(package) {
            let is_nested = only_module(cx).is_none() && !path.is_empty();
            if is_nested {
                w.blank();
                w.open(format!("export namespace {} {{", path.join(".")));
            }
            for &id in defs {
                w.blank();
                self.declare(&mut w, id, Side::Both);
                spill(&mut w.text);
            }
            if is_nested {
                w.close("}");
            }
        }
        w.blank();
        for module in self.imports.take() {
            w.line(match module.path.is_empty() {
                false => format!("import {} = {};", alias(module), module.path.join(".")),
                true => self.root_namespace(module),
            });
        }
        if has_metadata(cx, package) {
            w.append(METADATA);
        }
        Some(w.text)
    }
}

impl<'c> TypeScript<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, imports: RefCell::default() }
    }

    fn module(&self, defs: &[DefId]) -> String {
        let mut w = Writer::new(self.cx.language);
        for &id in defs {
            w.blank();
            self.declare(&mut w, id, Side::Both);
        }
        w.text
    }

    /// A file cannot import itself, so the types at its top get second names, which no namespace hides.
    fn root_namespace(&self, root: &Module) -> String {
        let names = || self.cx.modules[root].iter().map(|id| self.cx.name(*id));
        let outside = joined(names().map(|name| format!("type _{name} = {name};\n")), "");
        let inside = joined(names().map(|name| format!("    export type {name} = _{name};\n")), "");
        format!("{outside}namespace {} {{\n{inside}}}", alias(root))
    }

    fn alternatives(&self, at: DefId, ty: &Type) -> Vec<String> {
        let cx = self.cx;
        vec![match ty {
            Type::Any | Type::Foreign(_) | Type::Asset | Type::Archive => "any".into(),
            Type::Boolean => "boolean".into(),
            Type::Int32 | Type::Int | Type::Int64 | Type::Number => "number".into(),
            Type::String => "string".into(),
            Type::IntOrString => return vec!["number".into(), "string".into()],
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => "ObjectMeta".into(),
            Type::List(items) => array_of(&self.alternatives(at, items)),
            Type::Map(values) => format!("{{ [key: string]: {} }}", self.alternatives(at, values).join(" | ")),
            Type::Nullable(inner) => return [self.alternatives(at, inner), vec!["null".into()]].concat(),
            Type::Named(id) => match &cx.graph[*id].kind {
                Kind::Enum(_, values) if !cx.is_named_type(*id) => {
                    return values.iter().map(|one| literal(cx.language, &one.value)).collect();
                }
                Kind::Union(variants) => return variants.iter().flat_map(|ty| self.alternatives(at, ty)).collect(),
                _ if cx.module(at) == cx.module(*id) || cx.is_preview => cx.name(*id).into(),
                _ => {
                    self.imports.borrow_mut().insert(cx.module(*id));
                    format!("{}.{}", alias(cx.module(*id)), cx.name(*id))
                }
            },
        }]
    }
}
