//! Rust structs for serde, which kube takes as resources. They write back whatever they read.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::context::{Context, Field, Spelled};
use super::text::joined;
use super::writer::Writer;
use super::{File, Printer, Spill};
use crate::projection::{DefId, Kind, Member, Type};
use crate::schema::{Family, Kube, Side};

const SUPPORT: &str = include_str!("../../assets/support/rust.txt");
const ALLOWED: &str =
    "#![allow(clippy::all, dead_code, non_camel_case_types, non_snake_case, rustdoc::all, unused_imports)]";
const DERIVED: &str = "Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize";
const OBJECT_META: &str = "::k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta";

pub struct Rust<'c> {
    cx: &'c Context<'c>,
    has_default: RefCell<FxHashMap<DefId, bool>>,
}

impl Printer for Rust<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, _: Side) {
        let (cx, def) = (self.cx, &self.cx.graph[id]);
        let name = cx.name(id);
        if let Some(original) = def.same_as {
            return w.line(format!("pub type {name} = {};", cx.name(original)));
        }
        cx.introduce(w, def);
        let derive =
            |w: &mut Writer, more: &str| w.lines((!cx.is_preview).then(|| format!("#[derive({DERIVED}{more})]")));
        match &def.kind {
            Kind::Enum(Type::String, values) => {
                derive(w, ", Copy, Eq, Hash");
                w.open(format!("pub enum {name} {{"));
                let mut seen = rustc_hash::FxHashSet::default();
                for (variant, one) in cx.constants(values, &[]) {
                    let Some(value) = one.value.as_str().filter(|value| seen.insert(*value)) else { continue };
                    cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
                    w.lines((value != variant).then(|| format!("#[serde(rename = {})]", cx.quoted(value))));
                    w.property("", &variant, ",");
                }
                w.close("}");
            }
            Kind::Enum(scalar, _) => w.line(format!("pub type {name} = {};", self.type_of(id, scalar))),
            Kind::Union(variants) => {
                derive(w, "");
                w.line("#[serde(untagged)]");
                w.open(format!("pub enum {name} {{"));
                let labels: Vec<&str> = variants.iter().map(|variant| self.label(variant)).collect();
                for (label, variant) in cx.language.enum_members(&labels, &[]).iter().zip(variants) {
                    w.property("", label, &format!("({}),", self.held(id, variant)));
                }
                w.close("}");
            }
            Kind::Resource(_) | Kind::Function(_) | Kind::Object => {
                derive(w, if self.can_default(id) { ", Default" } else { "" });
                self.structure(w, id);
            }
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.cx;
        let mut files = Vec::new();
        for (path, (defs, children)) in cx.folders(package) {
            let mut w = if path.is_empty() { start_root() } else { Writer::file(cx.language) };
            w.lines(children.iter().map(|child| format!("pub mod {child};")));
            self.module(&mut w, defs, path.len());
            let folders = joined(path.iter().map(|folder| format!("{}/", folder.trim_start_matches("r#"))), "");
            files
                .push(File::source(format!("src/{folders}{}.rs", if path.is_empty() { "lib" } else { "mod" }), w.text));
        }
        let package = &cx.sdk.packages()[package];
        let kube = if package.family == Family::Kubernetes { "k8s-openapi = \">=0.20\"\n" } else { "" };
        let manifest = format!(
            "[package]\nname = \"{}\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\n\n\
             [dependencies]\n{kube}serde = {{ version = \"1\", features = [\"derive\"] }}\nserde_json = \"1\"\n",
            package.import_name(cx.language).trim_start_matches("r#")
        );
        files.push(File::scaffold("Cargo.toml", manifest));
        files
    }

    fn one_file(&self, spill: Spill) -> Option<String> {
        let [package] = self.cx.packages()[..] else { return None };
        let mut w = start_root();
        match self.cx.modules_of(package).collect::<Vec<_>>()[..] {
            [(_, defs)] => self.module(&mut w, defs, 0),
            _ => self.nested_modules(&mut w, package, spill),
        }
        Some(w.text)
    }
}

fn start_root() -> Writer {
    let mut w = Writer::file(crate::projection::Language::Rust);
    w.line(ALLOWED);
    w.blank();
    w
}

impl<'c> Rust<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, has_default: RefCell::default() }
    }

    fn nested_modules(&self, w: &mut Writer, package: usize, spill: Spill) {
        let mut depth = 0;
        for (path, (defs, _)) in self.cx.folders(package) {
            if let Some(last) = path.last() {
                (path.len()..=depth).for_each(|_| w.close("}"));
                w.blank();
                w.open(format!("pub mod {last} {{"));
            }
            depth = path.len();
            self.module(w, defs, depth);
            spill(&mut w.text);
        }
        (0..depth).for_each(|_| w.close("}"));
    }

    fn module(&self, w: &mut Writer, defs: &[DefId], depth: usize) {
        if let Some(&first) = defs.first() {
            w.lines((!self.cx.hides(first, "BTreeMap")).then_some("use ::std::collections::BTreeMap;"));
            let uses_metadata =
                self.cx.package(first).family == Family::Kubernetes && !self.cx.hides(first, "ObjectMeta");
            w.lines(uses_metadata.then(|| format!("use {OBJECT_META};")));
            w.lines((depth > 0).then(|| format!("use {}support;", "super::".repeat(depth))));
        }
        for &id in defs {
            w.blank();
            self.declare(w, id, Side::Both);
        }
        if depth == 0 {
            w.append(SUPPORT);
        }
    }

    fn type_of(&self, at: DefId, ty: &Type) -> String {
        let cx = self.cx;
        match ty {
            Type::Any | Type::Foreign(_) | Type::Asset | Type::Archive => "serde_json::Value".into(),
            Type::Boolean => "bool".into(),
            Type::Int32 => "i32".into(),
            Type::Int | Type::Int64 => "i64".into(),
            // Unlike `f64`, it writes an integer back as one, and with all its digits.
            Type::Number => "serde_json::Number".into(),
            Type::String => cx.builtin(at, "::std::string::", "String").into(),
            Type::IntOrString => "support::IntOrString".into(),
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => {
                if cx.hides(at, "ObjectMeta") { OBJECT_META } else { "ObjectMeta" }.into()
            }
            Type::List(items) => format!("{}<{}>", cx.builtin(at, "::std::vec::", "Vec"), self.type_of(at, items)),
            Type::Map(values) => {
                let map = cx.builtin(at, "::std::collections::", "BTreeMap");
                format!("{map}<{}, {}>", self.type_of(at, &Type::String), self.type_of(at, values))
            }
            Type::Nullable(inner) => self.optional(at, &self.type_of(at, inner)),
            Type::Named(id) if cx.module(*id) == cx.module(at) => cx.name(*id).into(),
            Type::Named(id) => {
                let down = joined(cx.module(*id).path.iter().map(|folder| format!("{folder}::")), "");
                format!("{}{down}{}", "super::".repeat(cx.module(at).path.len()), cx.name(*id))
            }
        }
    }

    /// A type as a struct or a variant holds it: boxed if it holds itself.
    fn held(&self, at: DefId, ty: &Type) -> String {
        match ty {
            Type::Nullable(inner) => self.optional(at, &self.held(at, inner)),
            Type::Named(id) if self.cx.graph.holds_itself(*id) => {
                format!("{}<{}>", self.cx.builtin(at, "::std::boxed::", "Box"), self.type_of(at, ty))
            }
            _ => self.type_of(at, ty),
        }
    }

    fn optional(&self, at: DefId, ty: &str) -> String {
        format!("{}<{ty}>", self.cx.builtin(at, "::std::option::", "Option"))
    }

    fn label(&self, variant: &Type) -> &str {
        match variant {
            Type::Named(id) => self.cx.name(*id),
            Type::Boolean => "Bool",
            Type::Int32 | Type::Int | Type::Int64 => "Int",
            Type::Number => "Number",
            Type::String => "String",
            Type::List(_) => "List",
            Type::Map(_) => "Map",
            _ => "Value",
        }
    }

    fn kube(&self, id: DefId) -> Option<&'c Kube> {
        let def = &self.cx.graph[id];
        self.cx.catalog.entries()[def.entry].kube.as_ref().filter(|_| matches!(def.kind, Kind::Resource(_)))
    }

    fn is_required(&self, id: DefId, member: &Member) -> bool {
        let is_envelope = self.kube(id).is_some() && (member.constant.is_some() || member.ty == Type::ObjectMeta);
        is_envelope || (member.required && member.side.is_input())
    }

    /// An enum has no natural default, and so neither has a struct that requires one.
    fn can_default(&self, id: DefId) -> bool {
        if let Some(&known) = self.has_default.borrow().get(&id) {
            return known;
        }
        let def = &self.cx.graph[id];
        let can = |member: &Member| match &member.ty {
            _ if !self.is_required(id, member) => true,
            Type::Number | Type::IntOrString => false,
            Type::Named(held) => self.cx.graph[*held].parent.is_some() && self.can_default(*held),
            _ => true,
        };
        let known = self.kube(id).is_none()
            && !matches!(def.kind, Kind::Enum(..) | Kind::Union(_))
            && def.members.iter().all(can);
        self.has_default.borrow_mut().insert(id, known);
        known
    }

    fn structure(&self, w: &mut Writer, id: DefId) {
        let (cx, def) = (self.cx, &self.cx.graph[id]);
        let fields = cx.fields(id, Side::Both, if def.rest.is_some() { &["extra"] } else { &[] });
        w.open(format!("pub struct {} {{", cx.name(id)));
        cx.write_fields(w, &fields, |member, name| {
            let (mut ty, mut settings) = (self.held(id, &member.ty), Vec::new());
            if name.trim_start_matches("r#") != member.name {
                settings.push(format!("rename = {}", cx.quoted(&member.name)));
            }
            if !self.is_required(id, member) {
                let option = cx.builtin(id, "::std::option::", "Option");
                settings.push(format!("default, skip_serializing_if = \"{option}::is_none\""));
                if member.ty.is_nullable() || member.ty == Type::Any {
                    settings.push("deserialize_with = \"support::present\"".into());
                }
                ty = self.optional(id, &ty);
            } else if member.ty == Type::ObjectMeta {
                settings.push("default".into());
            }
            let is_shown = !settings.is_empty() && !cx.is_preview;
            let attribute = if is_shown { format!("#[serde({})]", settings.join(", ")) } else { String::new() };
            Spelled { attribute, ..Spelled::around("pub ", format!(": {ty},")) }
        });
        if let Some(rest) = &def.rest {
            w.line("#[serde(flatten)]");
            w.line(format!("pub extra: {},", self.type_of(id, &Type::Map(Box::new(rest.clone())))));
        }
        w.close("}");
        if let Some(kube) = self.kube(id).filter(|_| !cx.is_preview) {
            self.constructor(w, id, &fields);
            self.resource_traits(w, id, kube);
        }
    }

    /// `new(name, spec)`, with whatever else is required.
    fn constructor(&self, w: &mut Writer, id: DefId, fields: &[Field<'_>]) {
        let mut parameters = vec!["object_name: &str".to_owned()];
        let mut values = Vec::new();
        for Field { member, name } in fields {
            let is_given = self.is_required(id, member) || member.name == "spec";
            let parameter = if name == "object_name" { "given_object_name" } else { name };
            let value = match &member.constant {
                Some(constant) if is_given => format!("{}.into()", self.cx.quoted(constant)),
                _ if member.ty == Type::ObjectMeta => {
                    format!("{} {{ name: Some(object_name.into()), ..support::empty() }}", self.type_of(id, &member.ty))
                }
                _ if is_given => {
                    parameters.push(format!("{parameter}: {}", self.held(id, &member.ty)));
                    if self.is_required(id, member) { parameter.to_owned() } else { format!("Some({parameter})") }
                }
                _ => "None".into(),
            };
            values.push(if value == *name { format!("{name},") } else { format!("{name}: {value},") });
        }
        values.extend(self.cx.graph[id].rest.as_ref().map(|_| "extra: support::empty(),".into()));
        w.blank();
        w.open(format!("impl {} {{", self.cx.name(id)));
        w.open(format!("pub fn new({}) -> Self {{", parameters.join(", ")));
        w.block("Self", values);
        w.close("}");
        w.close("}");
    }

    /// kube implements its own `Resource` for whatever has these two.
    fn resource_traits(&self, w: &mut Writer, id: DefId, kube: &Kube) {
        let (cx, name) = (self.cx, self.cx.name(id));
        let plural = kube.plural.clone().unwrap_or_else(|| crate::projection::plural(&kube.kind.to_lowercase()));
        let constants = [
            ("API_VERSION", &kube.api_version()),
            ("GROUP", &kube.group),
            ("KIND", &kube.kind),
            ("VERSION", &kube.version),
            ("URL_PATH_SEGMENT", &plural),
        ];
        let scope = if kube.scope.as_deref() == Some("Cluster") { "Cluster" } else { "Namespace" };
        let constants =
            constants.map(|(constant, value)| format!("const {constant}: &'static str = {};", cx.quoted(value)));
        let scope = format!("type Scope = ::k8s_openapi::{scope}ResourceScope;");
        w.block(format!("impl ::k8s_openapi::Resource for {name}"), constants.into_iter().chain([scope]));
        w.blank();
        w.open(format!("impl ::k8s_openapi::Metadata for {name} {{"));
        w.line(format!("type Ty = {};", self.type_of(id, &Type::ObjectMeta)));
        w.block("fn metadata(&self) -> &Self::Ty", ["&self.metadata"]);
        w.block("fn metadata_mut(&mut self) -> &mut Self::Ty", ["&mut self.metadata"]);
        w.close("}");
    }
}
