//! Structs for `encoding/json`. They write back whatever they read.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::only_module;
use crate::emit::context::{Context, Field, Spelled};
use crate::emit::text::{joined, literal};
use crate::emit::writer::Writer;
use crate::emit::{File, Printer, Spill, gofmt};
use crate::projection::{DefId, Kind, Member, Module, Type};
use crate::schema::{EnumValue, Side};

const SUPPORT: &str = include_str!("../../../assets/support/plain-go.txt");
const RAW: &str = "json.RawMessage";

pub struct Go<'c> {
    cx: &'c Context<'c>,
    /// What the file that is being written needs.
    imports: RefCell<BTreeMap<String, String>>,
    /// The names of enum values in that file.
    constants: RefCell<FxHashSet<String>>,
}

impl Printer for Go<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, _: Side) {
        let (cx, def) = (self.cx, &self.cx.graph[id]);
        if let (Some(original), Kind::Object) = (def.same_as, &def.kind) {
            return w.line(format!("type {} = {}", cx.name(id), cx.name(original)));
        }
        cx.introduce(w, def);
        match &def.kind {
            Kind::Enum(scalar, values) => self.enumeration(w, id, scalar, values),
            _ => self.structure(w, id),
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.cx;
        let (mut files, mut needs_module) = (Vec::new(), false);
        for (module, defs) in cx.modules.iter().filter(|(module, _)| module.package == package) {
            let path = joined(module.path.iter().map(String::as_str).chain(["types.go"]), "/");
            files.push(File::source(path, self.module(module, defs)));
            needs_module |= self.imports.take().len() > 1;
        }
        // Packages that import nothing from each other can stand inside the program's own module.
        let root = cx.sdk.packages()[package].plain_name(cx.language);
        files.extend(needs_module.then(|| File::scaffold("go.mod", format!("module {root}\n\ngo 1.24\n"))));
        files
    }

    fn one_file(&self, _: Spill) -> Option<String> {
        only_module(self.cx).map(|(module, defs)| self.module(module, defs))
    }
}

impl<'c> Go<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, imports: RefCell::default(), constants: RefCell::default() }
    }

    fn module(&self, module: &Module, defs: &[DefId]) -> String {
        let cx = self.cx;
        let mut w = Writer::new(cx.language);
        self.constants.take();
        self.imports.borrow_mut().insert("encoding/json".into(), String::new());
        for &id in defs {
            w.blank();
            self.declare(&mut w, id, Side::Both);
        }
        w.append(SUPPORT);
        let root = cx.sdk.packages()[module.package].plain_name(cx.language);
        gofmt::file(module.path.last().unwrap_or(&root), &self.imports.borrow(), &w.text)
    }

    fn structure(&self, w: &mut Writer, id: DefId) {
        let (cx, def, gap) = (self.cx, &self.cx.graph[id], gofmt::gap(self.cx.is_preview));
        let has_other_keys = def.rest.is_some() || !def.members.iter().all(|member| fits_in_tag(&member.name));
        let mut fields = cx.fields(id, Side::Both, if has_other_keys { &["Extra"] } else { &[] });
        let declared = fields.len();
        fields.retain(|field| fits_in_tag(&field.member.name));
        w.open(format!("type {} struct {{", cx.name(id)));
        cx.write_fields(w, &fields, |member, _| {
            let (ty, option) = self.field(id, member);
            let option = if member.name == "-" && option.is_empty() { "," } else { option };
            Spelled::around("", format!("{gap}{ty}{gap}`json:\"{}{option}\"`", member.name))
        });
        if has_other_keys {
            let rest = def.rest.as_ref().filter(|_| fields.len() == declared).unwrap_or(&Type::Any);
            w.comment("All other keys.");
            w.line(format!("Extra map[string]{} `json:\"-\"`", self.type_of(id, rest)));
        }
        w.close("}");
        if cx.is_preview {
            return;
        }
        if has_other_keys {
            self.open_methods(w, id, &fields);
        }
        if matches!(def.kind, Kind::Resource(_)) && cx.catalog.entries()[def.entry].kube.is_some() {
            self.constructor(w, id, &fields);
        }
    }

    /// A field's type, and the option of its tag that leaves it out when it is absent, but not when it is empty.
    fn field(&self, at: DefId, member: &Member) -> (String, &'static str) {
        let ty = self.type_of(at, member.ty.non_null());
        let has_nil = ty == RAW || matches!(self.cx.graph.widened(&member.ty), Type::List(_) | Type::Map(_));
        let holds_itself = matches!(member.ty, Type::Named(id) if self.cx.graph.holds_itself(id));
        match (member.required, member.ty.is_nullable()) {
            (true, _) if holds_itself && !has_nil => (format!("*{ty}"), ""),
            (true, _) => (self.type_of(at, &member.ty), ""),
            (false, true) if ty != RAW => (format!("Nullable[{ty}]"), ",omitzero"),
            (false, _) if has_nil => (ty, ",omitzero"),
            (false, _) => (format!("*{ty}"), ",omitempty"),
        }
    }

    fn type_of(&self, at: DefId, ty: &Type) -> String {
        let cx = self.cx;
        match ty {
            Type::Boolean => "bool".into(),
            Type::Int32 => "int32".into(),
            Type::Int | Type::Int64 => "int64".into(),
            Type::Number => "float64".into(),
            Type::String => "string".into(),
            Type::IntOrString => "IntOrString".into(),
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => "ObjectMeta".into(),
            Type::List(items) => format!("[]{}", self.type_of(at, items)),
            Type::Map(values) => format!("map[string]{}", self.type_of(at, values)),
            Type::Nullable(inner) if matches!(**inner, Type::List(_) | Type::Map(_)) => self.type_of(at, inner),
            Type::Nullable(inner) => format!("*{}", self.type_of(at, inner)),
            Type::Named(id) if !matches!(cx.graph[*id].kind, Kind::Union(_)) => self.reference(at, *id),
            Type::Named(_) if cx.graph.widened(ty) != ty => self.type_of(at, cx.graph.widened(ty)),
            // Unlike `any`, it keeps `null` and every digit.
            Type::Named(_) | Type::Any | Type::Foreign(_) | Type::Asset | Type::Archive => RAW.into(),
        }
    }

    fn reference(&self, at: DefId, id: DefId) -> String {
        let (cx, module) = (self.cx, self.cx.module(id));
        if cx.module(at) == module {
            return cx.name(id).into();
        }
        let (root, alias) = (cx.package(id).plain_name(cx.language), format!("{}pkg", module.path.join("_")));
        let name = format!("{alias}.{}", cx.name(id));
        self.imports.borrow_mut().insert(joined([&root].into_iter().chain(&module.path), "/"), alias);
        name
    }

    fn enumeration(&self, w: &mut Writer, id: DefId, scalar: &Type, values: &[EnumValue]) {
        let (cx, name, gap) = (self.cx, self.cx.name(id), gofmt::gap(self.cx.is_preview));
        if *scalar == Type::IntOrString {
            return w.line(format!("type {name} = IntOrString"));
        }
        w.line(format!("type {name} {}", self.type_of(id, scalar)));
        w.blank();
        w.open("const (");
        for (constant, one) in cx.constants(values, &[]) {
            let mut constant = format!("{name}{constant}");
            while cx.hides(id, &constant) || !self.constants.borrow_mut().insert(constant.clone()) {
                constant.push('_');
            }
            cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
            w.property("", &constant, &format!("{gap}{name} = {}", literal(cx.language, &one.value)));
        }
        w.close(")");
    }

    fn open_methods(&self, w: &mut Writer, id: DefId, fields: &[Field<'_>]) {
        let name = self.cx.name(id);
        w.block(
            format!("func (v {name}) MarshalJSON() ([]byte, error)"),
            [format!("type declared {name}"), "return marshalOpen(declared(v), v.Extra)".into()],
        );
        let targets =
            fields.iter().map(|Field { member, name }| format!("{}: &v.{name}", self.cx.quoted(&member.name)));
        w.block(
            format!("func (v *{name}) UnmarshalJSON(data []byte) error"),
            [format!("return unmarshalOpen(data, map[string]any{{{}}}, &v.Extra)", joined(targets, ", "))],
        );
    }

    fn constructor(&self, w: &mut Writer, id: DefId, fields: &[Field<'_>]) {
        let kind = self.cx.name(id);
        let value = |Field { member, name }: &Field<'_>| match &member.constant {
            Some(constant) => Some(format!("{name}: {}", self.cx.quoted(constant))),
            None if member.ty != Type::ObjectMeta || member.name != "metadata" => None,
            None => Some(format!("{name}: {}ObjectMeta{{Name: name}}", if member.required { "" } else { "&" })),
        };
        w.block(
            format!("func New{kind}(name string) *{kind}"),
            [format!("return &{kind}{{{}}}", joined(fields.iter().filter_map(value), ", "))],
        );
    }
}

/// `encoding/json` ignores a tag with any other name, so such a key goes among the undeclared ones.
fn fits_in_tag(name: &str) -> bool {
    name.chars().all(|letter| letter.is_ascii_alphanumeric() || "!#$%&()*+-./:;<=>?@[]^_{|}~ ".contains(letter))
}
