//! C#, with the classes and namespaces of Pulumi's .NET SDKs.

mod calls;

use super::context::{Context, Field, Spelled};
use super::text::{is_identifier, joined, literal};
use super::writer::Writer;
use super::{File, Printer, Spill};
use crate::projection::{DefId, Kind, Member, Token, Type};
use crate::schema::{Family, Side};

const KUBERNETES_TYPES: &str = "Pulumi.Kubernetes.Types";
/// What a resource has a member for.
const RESERVED: [&str; 7] =
    ["Get", "GetResourceName", "GetResourceType", "Id", "Urn", "WithDefaults", "RegisterOutputs"];

pub struct CSharp<'c>(pub &'c Context<'c>);

impl Printer for CSharp<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, side: Side) {
        let (cx, def, name) = (self.0, &self.0.graph[id], self.class_name(id, side));
        cx.introduce(w, def);
        match (&def.kind, side) {
            (Kind::Resource(token), Side::Output) => self.resource(w, id, token),
            // Constants, since a C# enum could not hold a value that a newer server adds.
            (Kind::Enum(scalar, values), _) => {
                w.open(format!("public static class {name} {{"));
                for (constant, one) in cx.constants(values, &[&name]) {
                    let is_small = !matches!(scalar, Type::Number | Type::Int64)
                        && one.value.as_i64().is_some_and(|n| i32::try_from(n).is_ok());
                    let ty = if one.value.is_string() {
                        "string"
                    } else if is_small {
                        "int"
                    } else {
                        "double"
                    };
                    cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
                    w.property(
                        &format!("public const {ty} "),
                        &constant,
                        &format!(" = {};", literal(cx.language, &one.value)),
                    );
                }
                w.close("}");
            }
            (_, Side::Output) => self.output_class(w, id, &name),
            (_, _) => self.args_class(w, id, &name),
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let (cx, own) = (self.0, &self.0.sdk.packages()[package]);
        let module = |(path, defs): (&[String], &[DefId])| {
            let mut w = self.start_file();
            self.module(&mut w, defs);
            File::source(joined(path.iter().map(String::as_str).chain(["Types.cs"]), "/"), w.text)
        };
        let needed = [("Pulumi", "3.*"), ("Pulumi.Kubernetes", "4.*")];
        let needed = needed.into_iter().take(if own.family == Family::Kubernetes { 2 } else { 1 });
        let manifest = format!(
            "<Project Sdk=\"Microsoft.NET.Sdk\">\n  <PropertyGroup>\n    <TargetFramework>net8.0</TargetFramework>\n  \
             </PropertyGroup>\n  <ItemGroup>\n{}  </ItemGroup>\n</Project>\n",
            joined(
                needed.map(|(name, version)| format!(
                    "    <PackageReference Include=\"{name}\" Version=\"{version}\" />\n"
                )),
                ""
            )
        );
        let project = File::scaffold(&format!("{}.csproj", own.import_name(cx.language)), manifest);
        cx.modules_of(package).map(module).chain([project]).collect()
    }

    fn one_file(&self, spill: Spill) -> Option<String> {
        let mut w = self.start_file();
        for defs in self.0.modules.values() {
            self.module(&mut w, defs);
            spill(&mut w.text);
        }
        Some(w.text)
    }
}

impl<'c> CSharp<'c> {
    fn start_file(&self) -> Writer {
        let mut w = Writer::file(self.0.language);
        w.lines([
            "#nullable enable",
            "using System.Collections.Immutable;",
            "using System.Reflection;",
            "using Pulumi;",
        ]);
        w
    }

    fn class_name(&self, id: DefId, side: Side) -> String {
        let (cx, names) = (self.0, self.0.entry_name(id));
        match (&cx.graph[id].kind, side) {
            (Kind::Function(_), Side::Output) => names.result.clone(),
            (Kind::Resource(_) | Kind::Function(_), Side::Input) => names.args.clone(),
            (Kind::Object, Side::Input) => format!("{}Args", cx.name(id)),
            _ => cx.name(id).to_owned(),
        }
    }

    /// Where a declaration stands: among its module's inputs or outputs, or with `Both` in the module itself.
    fn part(&self, id: DefId, side: Side) -> Side {
        match self.0.graph[id].kind {
            Kind::Object => side,
            Kind::Resource(_) if side == Side::Input && self.0.package(id).has_kubernetes_layout() => side,
            _ => Side::Both,
        }
    }

    fn namespace(&self, id: DefId, part: Side) -> String {
        let (package, path) = (self.0.package(id), self.0.module(id).path.iter().map(String::as_str));
        let root = package.import_name(self.0.language);
        let part = match part {
            Side::Both => return joined([root.as_str()].into_iter().chain(path), "."),
            Side::Input => "Inputs",
            Side::Output => "Outputs",
        };
        if !package.has_kubernetes_layout() {
            return joined([root.as_str()].into_iter().chain(path).chain([part]), ".");
        }
        let types = if package.family == Family::Kubernetes { KUBERNETES_TYPES.to_owned() } else { root + ".Types" };
        joined([types.as_str(), part].into_iter().chain(path), ".")
    }

    fn module(&self, w: &mut Writer, defs: &[DefId]) {
        let (cx, Some(&first)) = (self.0, defs.first()) else { return };
        for part in [Side::Both, Side::Input, Side::Output] {
            w.blank();
            w.open(format!("namespace {} {{", self.namespace(first, part)));
            if part == Side::Both && cx.package(first).has_kubernetes_layout() {
                let parts = [("Inputs", Side::Input), ("Outputs", Side::Output)];
                let visible = parts.into_iter().filter(|(alias, _)| !cx.hides(first, alias));
                w.lines(
                    visible.map(|(alias, part)| format!("using {alias} = global::{};", self.namespace(first, part))),
                );
            }
            for &id in defs {
                let sides = [Side::Output, Side::Input]
                    .into_iter()
                    .filter(|side| cx.is_declared(id, *side) && self.part(id, *side) == part);
                for side in sides.take(if matches!(cx.graph[id].kind, Kind::Enum(..)) { 1 } else { 2 }) {
                    w.blank();
                    self.declare(w, id, side);
                }
                if part == Side::Both {
                    cx.functions(&[id]).for_each(|call| self.function(w, &call));
                }
            }
            w.close("}");
        }
    }

    /// The class of `id` on a side, as seen from the class of `at` on side `from`.
    fn reference(&self, (at, from): (DefId, Side), id: DefId, side: Side) -> String {
        let (name, part, here) = (self.class_name(id, side), self.part(id, side), self.part(at, from));
        let alias = if part == Side::Input { "Inputs" } else { "Outputs" };
        match self.0.module(at) == self.0.module(id) {
            true if here == part => name,
            true if here == Side::Both && !self.0.hides(at, alias) => format!("{alias}.{name}"),
            _ => format!("global::{}.{name}", self.namespace(id, part)),
        }
    }

    /// A generic class with its arguments, or any other type without.
    fn parts(&self, at: DefId, ty: &Type, side: Side) -> (String, Vec<String>) {
        let (cx, is_input) = (self.0, side == Side::Input);
        let of = |name: &str, arguments: &[&Type]| {
            (name.to_owned(), arguments.iter().map(|argument| self.plain(at, argument, side)).collect())
        };
        match cx.graph.widened(ty) {
            Type::Boolean => of("bool", &[]),
            Type::Int32 | Type::Int => of("int", &[]),
            // Pulumi neither sends nor reads a `long`.
            Type::Int64 | Type::Number => of("double", &[]),
            Type::String => of("string", &[]),
            Type::IntOrString => of("Union", &[&Type::Int, &Type::String]),
            Type::Asset => of("global::Pulumi.AssetOrArchive", &[]),
            Type::Archive => of("global::Pulumi.Archive", &[]),
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => {
                let (part, suffix) = if is_input { ("Inputs", "Args") } else { ("Outputs", "") };
                of(
                    &format!(
                        "global::{KUBERNETES_TYPES}.{part}.Meta.V1.{}{suffix}",
                        ty.non_null().meta_name().unwrap_or_default()
                    ),
                    &[],
                )
            }
            Type::List(items) => of("ImmutableArray", &[items]),
            Type::Map(values) => of("ImmutableDictionary", &[&Type::String, values]),
            Type::Named(id) if matches!(cx.graph[*id].kind, Kind::Object) => {
                let declared = self.reference((at, side), *id, side);
                // Pulumi sends only the declared properties of a class, so other keys need a dictionary.
                match is_input && cx.graph[*id].rest.is_some() {
                    true => ("Union".into(), vec![declared, "ImmutableDictionary<string, object>".into()]),
                    false => (declared, Vec::new()),
                }
            }
            other => cx.graph.pair(other).map_or_else(|| of("object", &[]), |pair| of("Union", &pair)),
        }
    }

    fn plain(&self, at: DefId, ty: &Type, side: Side) -> String {
        let (name, arguments) = self.parts(at, ty, side);
        if arguments.is_empty() { name } else { format!("{name}<{}>", arguments.join(", ")) }
    }

    fn output(&self, at: DefId, member: &Member) -> String {
        // An array that is missing is the default one.
        let has_null = member.may_be_missing(Side::Output) && !matches!(member.ty.non_null(), Type::List(_));
        self.plain(at, &member.ty, Side::Output) + if has_null { "?" } else { "" }
    }

    fn fields(&self, id: DefId, side: Side) -> Vec<Field<'c>> {
        let classes = [Side::Input, Side::Output].map(|side| self.class_name(id, side));
        let inherited = if matches!(self.0.graph[id].kind, Kind::Resource(_)) { &RESERVED[..] } else { &[] };
        self.0.fields(id, side, &[&[classes[0].as_str(), classes[1].as_str()], inherited].concat())
    }

    fn args_class(&self, w: &mut Writer, id: DefId, name: &str) {
        let cx = self.0;
        let base = cx.graph[id].arguments_base();
        w.open(format!("public sealed class {name} : global::Pulumi.{base} {{"));
        let fields = self.fields(id, Side::Input);
        let attribute = |member: &Member| {
            let required = if member.may_be_missing(Side::Input) { "" } else { ", required: true" };
            format!("[Input({}{required})]", cx.quoted(&member.name))
        };
        let input = |member: &Member| match self.parts(id, &member.ty, Side::Input) {
            (name, arguments) if arguments.is_empty() => (format!("Input<{name}>"), false),
            (name, arguments) if name == "Union" => (format!("InputUnion<{}>", arguments.join(", ")), false),
            (_, arguments) => {
                (format!("Input{}<{}>", ["List", "Map"][arguments.len() - 1], arguments[arguments.len() - 1]), true)
            }
        };
        cx.write_fields(w, &fields, |member, name| match input(member) {
            (ty, true) if !cx.is_preview => Spelled::around(
                format!("public {ty} "),
                format!(" {{ get => __{name} ??= new {ty}(); set => __{name} = value; }}"),
            ),
            (ty, is_collection) => {
                let (mark, initial) = match &member.constant {
                    Some(constant) => ("", format!(" = {};", cx.quoted(constant))),
                    None if is_collection => ("", String::new()),
                    None if member.may_be_missing(Side::Input) => ("?", String::new()),
                    None => ("", " = null!;".to_owned()),
                };
                Spelled {
                    attribute: attribute(member),
                    ..Spelled::around(format!("public {ty}{mark} "), format!(" {{ get; set; }}{initial}"))
                }
            }
        });
        if !cx.is_preview {
            w.blank();
            // A collection is made on first use, so that one that was never touched is not sent.
            for Field { member, name } in &fields {
                if let (ty, true) = input(member) {
                    w.line(format!("{} private {ty}? __{name};", attribute(member)));
                }
            }
            w.line(format!("public static new {name} Empty => new {name}();"));
        }
        w.close("}");
    }

    fn output_class(&self, w: &mut Writer, id: DefId, name: &str) {
        let (cx, fields) = (self.0, self.fields(id, Side::Output));
        w.line("[OutputType]");
        w.open(format!("public sealed class {name} {{"));
        cx.write_fields(w, &fields, |member, _| {
            Spelled::around(format!("public readonly {} ", self.output(id, member)), ";")
        });
        if !cx.is_preview {
            // Pulumi finds a property's parameter by its wire name.
            let parameter = |Field { member, name }: &Field<'_>| match is_identifier(&member.name) {
                true => (String::new(), format!("@{}", member.name)),
                false => (format!("[OutputConstructorParameter({})] ", cx.quoted(&member.name)), format!("__{name}")),
            };
            let declared = fields.iter().map(|field| {
                let (attribute, parameter) = parameter(field);
                format!("{attribute}{} {parameter}", self.output(id, field.member))
            });
            let assignments = fields.iter().map(|field| format!("this.{} = {};", field.name, parameter(field).1));
            w.block(format!("[OutputConstructor] private {name}({})", joined(declared, ", ")), assignments);
        }
        w.close("}");
    }

    fn resource(&self, w: &mut Writer, id: DefId, token: &Token) {
        let cx = self.0;
        w.open(format!("public partial class {} : global::Pulumi.{} {{", cx.name(id), token.base_class()));
        cx.write_fields(w, &self.fields(id, Side::Output), |member, _| Spelled {
            attribute: format!("[Output({})]", cx.quoted(&member.name)),
            ..Spelled::around(format!("public Output<{}> ", self.output(id, member)), " { get; private set; } = null!;")
        });
        if !cx.is_preview {
            self.constructors(w, id, token);
            self.methods(w, id, &self.fields(id, Side::Output));
        }
        w.close("}");
    }

    fn constructors(&self, w: &mut Writer, id: DefId, token: &Token) {
        let (cx, name, args) = (self.0, self.0.name(id), self.reference((id, Side::Output), id, Side::Input));
        let options =
            format!("global::Pulumi.{}ResourceOptions", if token.is_component { "Component" } else { "Custom" });
        let (registered, remote) =
            (cx.quoted(token.registered_as()), if token.is_component { ", remote: true" } else { "" });
        w.blank();
        w.open(format!("public {name}(string name, {args}? args = null, {options}? options = null)"));
        w.line(format!(": base({registered}, name, args ?? new {args}(), WithDefaults(options, null){remote}) {{ }}"));
        w.dedent();
        if token.can_be_read() {
            let parameters = format!("string name, Input<string> id, {options}? options");
            w.blank();
            w.line(format!(
                "private {name}({parameters}) : base({registered}, name, null, WithDefaults(options, id)) {{ }}"
            ));
            let method = if name == "Get" { "GetExisting" } else { "Get" };
            w.line(format!("public static {name} {method}({parameters} = null) => new {name}(name, id, options);"));
        }
        let mut defaults = vec!["Id = id".to_owned()];
        if cx.package(id).family == Family::Kubernetes {
            let attribute = "GetCustomAttribute<global::Pulumi.ResourceTypeAttribute>()";
            defaults.push(format!("Version = typeof(global::Pulumi.Kubernetes.Provider).{attribute}?.Version"));
        }
        defaults.extend(cx.package(id).version().map(|version| format!("Version = {}", cx.quoted(version))));
        if !token.aliases.is_empty() {
            let aliases =
                token.aliases.iter().map(|alias| format!("new global::Pulumi.Alias {{ Type = {} }}", cx.quoted(alias)));
            defaults.push(format!("Aliases = {{ {} }}", joined(aliases, ", ")));
        }
        if !token.is_component && !cx.secrets(id).is_empty() {
            defaults.push(format!("AdditionalSecretOutputs = {{ {} }}", cx.quoted_list(cx.secrets(id))));
        }
        w.block(
            format!("private static {options} WithDefaults({options}? options, Input<string>? id)"),
            [format!("return {options}.Merge(new {options} {{ {} }}, options);", defaults.join(", "))],
        );
    }
}
