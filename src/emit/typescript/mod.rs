//! TypeScript, laid out as Pulumi's Node.js SDKs are.

mod calls;

use serde_json::json;

use super::context::{Context, META_TYPES, Spelled};
use super::text::{joined, literal};
use super::writer::Writer;
use super::{File, Printer, Spill};
use crate::projection::{DefId, Kind, Member, Token, Type};
use crate::schema::{Family, Side};

pub struct TypeScript<'c>(pub &'c Context<'c>);

/// The parts of a package, each a file or a namespace.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Inputs,
    Outputs,
    Enums,
    Classes,
}

const TYPE_PARTS: [(Part, &str, &str); 3] =
    [(Part::Inputs, "inputs", "input"), (Part::Outputs, "outputs", "output"), (Part::Enums, "enums", "enums")];
const KUBERNETES_IMPORT: &str = "import type * as kubernetes_sdk from \"@pulumi/kubernetes\";";

impl Printer for TypeScript<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, side: Side) {
        let (cx, def) = (self.0, &self.0.graph[id]);
        if let Some(original) = def.same_as {
            return w.line(format!("export type {} = {};", self.type_name(id, side), self.type_name(original, side)));
        }
        cx.introduce(w, def);
        match (&def.kind, side) {
            (Kind::Resource(token), Side::Output) => self.class(w, id, token),
            (Kind::Function(_), Side::Output) => self.interface(w, id, &cx.entry_name(id).result, side),
            (Kind::Resource(_) | Kind::Function(_), _) => self.interface(w, id, &cx.entry_name(id).args, side),
            (Kind::Enum(_, values), _) => {
                let name = cx.name(id);
                w.open(format!("export const {name} = {{"));
                for (constant, one) in cx.constants(values, &[]) {
                    cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
                    w.property("", &constant, &format!(": {},", literal(cx.language, &one.value)));
                }
                w.close("} as const;");
                w.line(format!("export type {name} = (typeof {name})[keyof typeof {name}];"));
            }
            (Kind::Object | Kind::Union(_), _) => self.interface(w, id, &self.type_name(id, side), side),
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.0;
        let mut files = Vec::new();
        let mut index = Writer::file(cx.language);
        for (part, _, file) in TYPE_PARTS {
            let mut w = self.start_file(package, Some("."));
            self.namespaces(&mut w, package, part, &mut |_| ());
            files.push(File::source(format!("types/{file}.ts"), w.text));
            index.line(format!("export * as {file} from \"./{file}\";"));
        }
        files.push(File::source("types/index.ts".into(), index.text));
        for (path, (defs, children)) in cx.folders(package) {
            let types = if path.is_empty() { "./types".to_owned() } else { "../".repeat(path.len()) + "types" };
            let mut w =
                if defs.is_empty() { Writer::file(cx.language) } else { self.start_file(package, Some(&types)) };
            let children = children.into_iter().chain(path.is_empty().then_some("types"));
            w.lines(children.map(|child| format!("export * as {child} from \"./{child}\";")));
            self.part(&mut w, defs, Part::Classes);
            files.push(File::source(joined(path.iter().map(String::as_str).chain(["index.ts"]), "/"), w.text));
        }
        if cx.borrows_meta(package) {
            let mut w = Writer::file(cx.language);
            w.lines([KUBERNETES_IMPORT.to_owned()].into_iter().chain(meta_aliases(Side::Input)));
            files.push(File::source("meta/v1.ts".into(), w.text));
        }
        let package = &cx.sdk.packages()[package];
        let mut dependencies = json!({"@pulumi/pulumi": "^3.142.0"});
        if package.family == Family::Kubernetes {
            dependencies["@pulumi/kubernetes"] = "^4.0.0".into();
        }
        let mut manifest =
            json!({"name": package.import_name(cx.language), "private": true, "dependencies": dependencies});
        // The compiler takes two folders with the same name and version for one package, so none is made up.
        if let Some(version) = package.version() {
            manifest["version"] = version.into();
        }
        files.push(File::scaffold("package.json", format!("{manifest:#}\n")));
        files
    }

    fn one_file(&self, spill: Spill) -> Option<String> {
        let [package] = self.0.packages()[..] else { return None };
        let mut w = self.start_file(package, None);
        self.namespaces(&mut w, package, Part::Classes, spill);
        for (part, namespace, _) in TYPE_PARTS {
            if self.0.modules_of(package).any(|(_, defs)| defs.iter().any(|id| self.is_in(*id, part))) {
                w.blank();
                w.open(format!("export namespace {namespace} {{"));
                self.namespaces(&mut w, package, part, spill);
                w.close("}");
            }
        }
        Some(w.text)
    }
}

fn meta_aliases(side: Side) -> [String; META_TYPES.len()] {
    META_TYPES.map(|name| format!("export type {name} = kubernetes_sdk.types.{}.meta.v1.{name};", side.name()))
}

pub fn array_of(alternatives: &[String]) -> String {
    match alternatives {
        [only] if !only.starts_with('-') => format!("{only}[]"),
        all => format!("({})[]", all.join(" | ")),
    }
}

/// It has to admit the declared properties too.
pub fn index_signature(rest: String, declared: impl Iterator<Item = String>) -> String {
    let mut types = vec![rest];
    if types[0] != "any" {
        for own in ["undefined".into()].into_iter().chain(declared) {
            types.extend((!types.contains(&own)).then_some(own));
        }
    }
    format!("[key: string]: {};", types.join(" | "))
}

impl TypeScript<'_> {
    /// `types` is the way to the folder of that name, if the package has files.
    fn start_file(&self, package: usize, types: Option<&str>) -> Writer {
        let mut w = Writer::file(self.0.language);
        w.line("import * as pulumi from \"@pulumi/pulumi\";");
        if self.0.sdk.packages()[package].family == Family::Kubernetes {
            w.line(KUBERNETES_IMPORT);
            if types != Some(".") {
                w.line("import { getVersion as _providerVersion } from \"@pulumi/kubernetes/utilities\";");
            }
        }
        if let Some(types) = types {
            w.lines(TYPE_PARTS.map(|(_, name, file)| format!("import * as {name} from \"{types}/{file}\";")));
        }
        w.blank();
        w
    }

    fn is_in(&self, id: DefId, part: Part) -> bool {
        let def = &self.0.graph[id];
        match (&def.kind, part) {
            (Kind::Object, Part::Inputs) => def.is_used_on(Side::Input),
            (Kind::Object, Part::Outputs) => def.is_used_on(Side::Output),
            (Kind::Enum(..), Part::Enums | Part::Classes) => true,
            _ => def.token().is_some() && part == Part::Classes,
        }
    }

    fn namespaces(&self, w: &mut Writer, package: usize, part: Part, spill: Spill) {
        for (path, defs) in self.0.modules_of(package) {
            spill(&mut w.text);
            if path.is_empty() {
                self.part(w, defs, part);
            } else if defs.iter().any(|id| self.is_in(*id, part)) {
                w.blank();
                w.open(format!("export namespace {} {{", path.join(".")));
                self.part(w, defs, part);
                w.close("}");
            }
        }
        if matches!(part, Part::Inputs | Part::Outputs) && self.0.borrows_meta(package) {
            let side = if part == Part::Inputs { Side::Input } else { Side::Output };
            w.block("export namespace meta.v1", meta_aliases(side));
        }
    }

    fn part(&self, w: &mut Writer, defs: &[DefId], part: Part) {
        let cx = self.0;
        for &id in defs.iter().filter(|id| self.is_in(**id, part)) {
            w.blank();
            match (&cx.graph[id].kind, part) {
                (Kind::Enum(..), Part::Classes) => {
                    let (name, declared) = (cx.name(id), self.qualified(id, "enums", cx.name(id)));
                    w.lines(["const", "type"].map(|what| format!("export {what} {name} = {declared};")));
                }
                (_, Part::Classes) => {
                    cx.functions(&[id]).for_each(|call| self.functions(w, &call));
                    for side in [Side::Output, Side::Input].into_iter().filter(|side| cx.has_side(&cx.graph[id], *side))
                    {
                        w.blank();
                        self.declare(w, id, side);
                    }
                    self.method_types(w, id);
                }
                (_, Part::Outputs) => self.declare(w, id, Side::Output),
                _ => self.declare(w, id, Side::Input),
            }
        }
    }

    fn type_name(&self, id: DefId, side: Side) -> String {
        let has_suffix = side == Side::Input && !self.0.package(id).has_legacy_names();
        format!("{}{}", self.0.name(id), if has_suffix { "Args" } else { "" })
    }

    fn qualified(&self, id: DefId, part: &str, name: &str) -> String {
        joined([part].into_iter().chain(self.0.module(id).path.iter().map(String::as_str)).chain([name]), ".")
    }

    /// The alternatives of a type, as written inside `at`.
    fn alternatives(&self, at: DefId, ty: &Type, side: Side) -> Vec<String> {
        let cx = self.0;
        vec![match ty {
            Type::Any | Type::Foreign(_) => "any".into(),
            Type::Boolean => "boolean".into(),
            Type::Int32 | Type::Int | Type::Int64 | Type::Number => "number".into(),
            Type::String => "string".into(),
            Type::IntOrString => return vec!["number".into(), "string".into()],
            Type::Asset => return vec!["pulumi.asset.Asset".into(), "pulumi.asset.Archive".into()],
            Type::Archive => "pulumi.asset.Archive".into(),
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => {
                format!("kubernetes_sdk.types.{}.meta.v1.{}", side.name(), ty.meta_name().unwrap_or_default())
            }
            Type::List(items) => match (side, &self.alternatives(at, items, side)[..]) {
                (Side::Input, all) => format!("pulumi.Input<{}>[]", all.join(" | ")),
                (_, all) => array_of(all),
            },
            Type::Map(values) => format!("{{ [key: string]: {} }}", self.value(at, values, side)),
            Type::Nullable(inner) => return [self.alternatives(at, inner, side), vec!["null".into()]].concat(),
            Type::Named(id) => match &cx.graph[*id].kind {
                Kind::Enum(..) if cx.is_named_type(*id) => self.qualified(*id, "enums", cx.name(*id)),
                Kind::Enum(_, values) => return values.iter().map(|one| literal(cx.language, &one.value)).collect(),
                Kind::Union(variants) => {
                    return variants.iter().flat_map(|ty| self.alternatives(at, ty, side)).collect();
                }
                Kind::Resource(_) | Kind::Function(_) => "any".into(),
                _ if cx.graph[at].token().is_none() && cx.module(at) == cx.module(*id) => self.type_name(*id, side),
                _ => self.qualified(*id, &format!("{}s", side.name()), &self.type_name(*id, side)),
            },
        }]
    }

    fn value(&self, at: DefId, ty: &Type, side: Side) -> String {
        let plain = self.alternatives(at, ty, side).join(" | ");
        if side == Side::Input && plain != "any" { format!("pulumi.Input<{plain}>") } else { plain }
    }

    fn member_type(&self, at: DefId, member: &Member, side: Side) -> String {
        let plain = match &member.constant {
            Some(constant) => self.0.quoted(constant),
            None => self.alternatives(at, &member.ty, side).join(" | "),
        };
        if side != Side::Input || plain == "any" {
            return plain;
        }
        // So that it takes an optional output, as in Pulumi's own SDKs. A preview has no room for that.
        let missing = if member.is_optional(side) && !self.0.is_preview { " | undefined" } else { "" };
        format!("pulumi.Input<{plain}{missing}>")
    }

    fn interface(&self, w: &mut Writer, id: DefId, name: &str, side: Side) {
        let (cx, def) = (self.0, &self.0.graph[id]);
        w.open(format!("export interface {name} {{"));
        cx.write_fields(w, &cx.fields(id, side, &[]), |member, _| {
            let mark = if member.is_optional(side) { "?" } else { "" };
            Spelled::around("", format!("{mark}: {};", self.member_type(id, member, side)))
        });
        if let Some(rest) = &def.rest {
            let declared = def.members_on(side).map(|member| self.member_type(id, member, side));
            w.line(index_signature(self.value(id, rest, side), declared));
        }
        w.close("}");
    }

    fn class(&self, w: &mut Writer, id: DefId, token: &Token) {
        let cx = self.0;
        // The compiler refuses a class called `Object`, but not a constant.
        let is_refused = cx.name(id) == "Object";
        let head = if is_refused { "class _Object".to_owned() } else { format!("export class {}", cx.name(id)) };
        w.open(format!("{head} extends pulumi.{} {{", token.base_class()));
        let mut outputs = cx.fields(id, Side::Output, &[]);
        outputs.retain(|field| !["constructor", "getProvider"].contains(&field.name.as_str()));
        cx.write_fields(w, &outputs, |member, _| {
            let missing = if member.is_optional(Side::Output) { " | undefined" } else { "" };
            let ty = self.member_type(id, member, Side::Output);
            Spelled::around("declare readonly ", format!(": pulumi.Output<{ty}{missing}>;"))
        });
        if !cx.is_preview {
            self.constructor(w, id, token, outputs.iter().map(|field| field.name.as_str()));
            self.methods(w, id, &outputs);
        }
        w.close("}");
        if is_refused {
            w.lines(["export const Object = _Object;", "export type Object = _Object;"]);
        }
    }

    fn constructor<'o>(&self, w: &mut Writer, id: DefId, token: &Token, outputs: impl Iterator<Item = &'o str>) {
        let (cx, def) = (self.0, &self.0.graph[id]);
        let (name, quoted_token) = (cx.name(id), cx.quoted(&token.token));
        let options = format!("pulumi.{}ResourceOptions", if token.is_component { "Component" } else { "Custom" });
        if token.can_be_read() {
            w.block(
                format!("static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: {options}): {name}"),
                [format!("return new {name}(name, undefined as any, {{ ...opts, id }});")],
            );
        }
        w.block(
            format!("static isInstance(value: any): value is {name}"),
            [format!("return value?.__pulumiType === {quoted_token};")],
        );
        let mark = if def.members_on(Side::Input).any(|member| member.required) { "" } else { "?" };
        w.blank();
        w.open(format!("constructor(name: string, args{mark}: {}, opts?: {options}) {{", cx.entry_name(id).args));
        let outputs = joined(outputs.map(|output| format!("{output}: undefined, ")), "");
        w.line(format!("const props: pulumi.Inputs = {{ {outputs}...(args as any) }};"));
        for member in def.members_on(Side::Input) {
            let property = format!("props[{}]", cx.quoted(&member.name));
            if let Some(constant) = &member.constant {
                w.line(format!("if (!opts?.id) {property} = {};", cx.quoted(constant)));
            } else if member.secret {
                w.line(format!("if ({property} !== undefined) {property} = pulumi.secret({property});"));
            }
        }
        let mut defaults = Vec::new();
        if cx.package(id).family == Family::Kubernetes {
            defaults.push("version: _providerVersion()".to_owned());
        }
        defaults.extend(cx.package(id).version().map(|version| format!("version: {}", cx.quoted(version))));
        if !token.aliases.is_empty() {
            let aliases = token.aliases.iter().map(|alias| format!("{{ type: {} }}", cx.quoted(alias)));
            defaults.push(format!("aliases: [{}]", joined(aliases, ", ")));
        }
        if !token.is_component && !cx.secrets(id).is_empty() {
            defaults.push(format!("additionalSecretOutputs: [{}]", cx.quoted_list(cx.secrets(id))));
        }
        w.line(format!("const defaults: {options} = {{ {} }};", defaults.join(", ")));
        let remote = if token.is_component { ", true" } else { "" };
        let registered = cx.quoted(token.registered_as());
        w.line(format!("super({registered}, name, props, pulumi.mergeOptions(defaults, opts){remote});"));
        w.close("}");
    }
}
