//! `TypedDict`s for parsed JSON and YAML. Only names of types are in quotes, so that they can be inspected at run time.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::{alias, has_metadata, only_module};
use crate::emit::context::{Context, Spelled};
use crate::emit::python::project_files;
use crate::emit::text::{is_identifier, joined, literal};
use crate::emit::writer::Writer;
use crate::emit::{File, Printer, Spill};
use crate::projection::casing::listed;
use crate::projection::{DefId, Kind, Member, Module, Type};
use crate::schema::Side;

const METADATA: &str = include_str!("../../../assets/support/plain-python.txt");
const BUILT_IN: &str = "bool dict float int list str";

pub struct Python<'c> {
    cx: &'c Context<'c>,
    /// The other modules that the file which is being written needs.
    imports: RefCell<BTreeSet<&'c Module>>,
}

impl Printer for Python<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, _: Side) {
        let (cx, def, name) = (self.cx, &self.cx.graph[id], self.cx.name(id));
        if let Some(original) = def.same_as {
            return w.line(format!("{name} = {}", cx.name(original)));
        }
        if let Kind::Enum(..) = def.kind {
            w.line(format!("{name} = {}", self.literals(id)));
            return cx.introduce(w, def);
        }
        let annotation = |member: &Member| {
            let ty = match &member.constant {
                Some(constant) => format!("Literal[{}]", cx.quoted(constant)),
                None => self.type_of(id, &member.ty),
            };
            if member.required { format!("Required[{ty}]") } else { ty }
        };
        let mut fields = cx.fields(id, Side::Both, &[]);
        if fields.iter().all(|field| self.fits_in_class(&field.member.name)) {
            fields.iter_mut().for_each(|field| field.name.clone_from(&field.member.name));
            w.open(format!("class {name}(TypedDict, total=False):"));
            cx.introduce(w, def);
            w.lines(fields.is_empty().then_some("pass"));
            cx.write_fields(w, &fields, |member, _| Spelled::around("", format!(": {}", annotation(member))));
            return w.dedent();
        }
        w.open(format!("{name} = TypedDict(\"{name}\", {{"));
        for member in fields.iter().map(|field| field.member) {
            let start = w.line_count();
            member.remark.iter().chain((!cx.is_preview).then_some(&member.doc)).for_each(|text| w.comment(text));
            w.property("", &cx.quoted(&member.name), &format!(": {},", annotation(member)));
            w.link_member(member.id, start);
        }
        w.close("}, total=False)");
        cx.introduce(w, def);
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.cx;
        let root = cx.sdk.packages()[package].plain_name(cx.language);
        let module = |(path, defs): (&[String], &[DefId])| {
            let folder = joined([&root].into_iter().chain(path), "/");
            File::source(format!("{folder}/__init__.py"), self.module(defs))
        };
        // The folders above them are namespace packages, which Python joins with others of their name.
        cx.modules_of(package).map(module).chain(project_files(&root, &[])).collect()
    }

    fn one_file(&self, _: Spill) -> Option<String> {
        only_module(self.cx).map(|(_, defs)| self.module(defs))
    }
}

impl<'c> Python<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, imports: RefCell::default() }
    }

    fn module(&self, defs: &[DefId]) -> String {
        let cx = self.cx;
        let mut w = Writer::file(cx.language);
        let Some(own) = defs.first().map(|id| cx.module(*id)) else { return w.text };
        w.line("from typing import Any, Literal, Required, TypedDict, Union");
        // An alias is an assignment, so what it names has to be there.
        let (aliases, classes): (Vec<DefId>, Vec<DefId>) = defs.iter().partition(|id| cx.graph[**id].same_as.is_some());
        for id in classes.into_iter().chain(aliases) {
            w.blank();
            self.declare(&mut w, id, Side::Both);
        }
        if has_metadata(cx, own.package) {
            w.append(METADATA);
        }
        w.blank();
        // Last, as modules may refer to each other.
        for module in self.imports.take() {
            w.line(match module.path.split_last() {
                Some((last, above)) => {
                    format!(
                        "from .{}{} import {last} as {}",
                        ".".repeat(own.path.len()),
                        above.join("."),
                        alias(module)
                    )
                }
                None => {
                    format!("import {} as {}", cx.sdk.packages()[own.package].plain_name(cx.language), alias(module))
                }
            });
        }
        w.text
    }

    /// Whether a key can be an attribute of a class, where it would be mangled or hide a type of the same name.
    fn fits_in_class(&self, key: &str) -> bool {
        is_identifier(key)
            && key.starts_with(|first: char| first.is_ascii_lowercase())
            && !listed(BUILT_IN, key)
            && self.cx.language.escape_keyword(key.to_owned()) == key
    }

    fn literals(&self, id: DefId) -> String {
        match &self.cx.graph[id].kind {
            Kind::Enum(scalar, values) if *scalar != Type::Number => {
                format!("Literal[{}]", joined(values.iter().map(|one| literal(self.cx.language, &one.value)), ", "))
            }
            _ => "float".into(),
        }
    }

    fn type_of(&self, at: DefId, ty: &Type) -> String {
        match &self.alternatives(at, ty)[..] {
            // A string has no `|`.
            all @ [_, _, ..] if all.iter().any(|one| one.starts_with('"')) => format!("Union[{}]", all.join(", ")),
            all => all.join(" | "),
        }
    }

    fn alternatives(&self, at: DefId, ty: &Type) -> Vec<String> {
        let cx = self.cx;
        vec![match ty {
            Type::Any | Type::Foreign(_) | Type::Asset | Type::Archive => "Any".into(),
            Type::Boolean => "bool".into(),
            Type::Int32 | Type::Int | Type::Int64 => "int".into(),
            Type::Number => "float".into(),
            Type::String => "str".into(),
            Type::IntOrString => return vec!["int".into(), "str".into()],
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => "\"ObjectMeta\"".into(),
            Type::List(items) => format!("list[{}]", self.type_of(at, items)),
            Type::Map(values) => format!("dict[str, {}]", self.type_of(at, values)),
            Type::Nullable(inner) => return [self.alternatives(at, inner), vec!["None".into()]].concat(),
            Type::Named(id) => match &cx.graph[*id].kind {
                Kind::Enum(..) if !cx.is_named_type(*id) => self.literals(*id),
                Kind::Union(variants) => return variants.iter().flat_map(|ty| self.alternatives(at, ty)).collect(),
                // A `TypedDict` takes no other keys.
                _ if cx.graph[*id].rest.is_some() => return vec![self.reference(at, *id), "dict[str, Any]".into()],
                _ => self.reference(at, *id),
            },
        }]
    }

    fn reference(&self, at: DefId, id: DefId) -> String {
        let (cx, module) = (self.cx, self.cx.module(id));
        if cx.module(at) == module || cx.is_preview {
            return format!("\"{}\"", cx.name(id));
        }
        self.imports.borrow_mut().insert(module);
        format!("\"{}.{}\"", alias(module), cx.name(id))
    }
}
