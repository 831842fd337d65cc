//! Java, with the builders and packages of Pulumi's Java SDKs.

mod calls;
mod types;

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::context::{Context, Field, Spelled};
use super::text::{joined, literal};
use super::writer::Writer;
use super::{File, Printer};
use crate::projection::{DefId, Kind, Language, Token, Type};
use crate::schema::{Family, Side};
use types::{EITHER, LIST, OUTPUT, STRING, Shape};

const NUMBER: &str = "java.lang.Number";
const OPTIONAL: &str = "java.util.Optional";
/// What a resource's base class has a method for.
const RESERVED: &[&str] = &[
    "getChildResources",
    "getResourceName",
    "getResourceType",
    "getUrn",
    "getId",
    "idFuture",
    "pulumiChildResources",
    "pulumiResourceName",
    "pulumiResourceType",
];

pub struct Java<'c> {
    cx: &'c Context<'c>,
    /// The class that each simple name stands for in the file that is being written.
    imports: RefCell<BTreeMap<String, String>>,
}

impl Printer for Java<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, side: Side) {
        let (cx, def) = (self.cx, &self.cx.graph[id]);
        let (package, name) = self.declared_as(id, side);
        self.start(&package, &name);
        cx.introduce(w, def);
        match (&def.kind, side) {
            (Kind::Resource(token), Side::Output) => self.resource(w, id, token),
            // Constants, since a Java enum could not hold a value that a newer server adds.
            (Kind::Enum(scalar, values), _) => {
                w.open(format!("public final class {name} {{"));
                for (constant, one) in cx.constants(values, &[]) {
                    let ty = match scalar {
                        _ if one.value.is_string() => self.class(id, STRING),
                        _ if !matches!(scalar, Type::Number | Type::Int64)
                            && one.value.as_i64().is_some_and(|n| i32::try_from(n).is_ok()) =>
                        {
                            "int".into()
                        }
                        _ => "double".into(),
                    };
                    let value = literal(cx.language, &one.value) + if ty == "double" { "d" } else { "" };
                    cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
                    w.property(&format!("public static final {ty} "), &constant, &format!(" = {value};"));
                }
                w.close("}");
            }
            (_, Side::Output) => self.output_class(w, id, &name),
            (_, _) => self.args_class(w, id, &name),
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.cx;
        let mut files = Vec::new();
        for (_, defs) in cx.modules_of(package) {
            for &id in defs {
                let is_enum = matches!(cx.graph[id].kind, Kind::Enum(..));
                let sides = [Side::Input, Side::Output].into_iter().filter(|side| cx.is_declared(id, *side));
                for side in sides.take(if is_enum { 1 } else { 2 }) {
                    let (mut w, (package, name)) = (Writer::new(cx.language), self.declared_as(id, side));
                    self.declare(&mut w, id, side);
                    files.push(self.finish(&package, &name, &w));
                }
            }
            files.extend(self.functions(defs));
        }
        let own = &cx.sdk.packages()[package];
        let needed = [("pulumi", "[1.0,2.0)"), ("kubernetes", "[4.0,5.0)")];
        let needed = needed.into_iter().take(if own.family == Family::Kubernetes { 2 } else { 1 }).map(|(artifact, version)| {
            format!(
                "    <dependency>\n      <groupId>com.pulumi</groupId>\n      <artifactId>{artifact}</artifactId>\n      \
                 <version>{version}</version>\n    </dependency>\n"
            )
        });
        let manifest = format!(
            "<project xmlns=\"http://maven.apache.org/POM/4.0.0\">\n  <modelVersion>4.0.0</modelVersion>\n  \
             <groupId>{}</groupId>\n  <artifactId>{}</artifactId>\n  <version>0.0.0</version>\n  <properties>\n    \
             <maven.compiler.source>11</maven.compiler.source>\n    <maven.compiler.target>11</maven.compiler.target>\n  \
             </properties>\n  <dependencies>\n{}  </dependencies>\n</project>\n",
            own.import_name(cx.language),
            own.name,
            joined(needed, "")
        );
        files.push(File::scaffold("pom.xml", manifest));
        files
    }
}

impl<'c> Java<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, imports: RefCell::default() }
    }

    /// The Java package and the class.
    fn declared_as(&self, id: DefId, side: Side) -> (String, String) {
        let (cx, names) = (self.cx, self.cx.entry_name(id));
        let (part, name) = match (&cx.graph[id].kind, side) {
            (Kind::Resource(_), Side::Output) => (None, names.name.clone()),
            (Kind::Resource(_), _) => (None, names.args.clone()),
            (Kind::Function(_), Side::Output) => (Some("outputs"), names.result.clone()),
            (Kind::Function(_), _) => (Some("inputs"), names.args.clone()),
            (Kind::Enum(..), _) => (Some("enums"), cx.name(id).to_owned()),
            (_, Side::Output) => (Some("outputs"), cx.name(id).to_owned()),
            (_, _) => (Some("inputs"), format!("{}Args", cx.name(id))),
        };
        (self.package_of(id, part), name)
    }

    fn start(&self, package: &str, name: &str) {
        let own = ["Builder", name].map(|simple| (simple.to_owned(), format!("{package}.{name}")));
        self.imports.replace(own.into());
    }

    fn finish(&self, package: &str, name: &str, body: &Writer) -> File {
        let mut w = Writer::file(Language::Java);
        w.line(format!("package {package};"));
        w.blank();
        let is_visible =
            |full: &String| full.rsplit_once('.').is_some_and(|(own, _)| own == package || own == "java.lang");
        let mut imports: Vec<String> = self.imports.take().into_values().filter(|full| !is_visible(full)).collect();
        imports.sort();
        w.lines(imports.iter().map(|full| format!("import {full};")));
        w.append(&body.text);
        File::source(format!("src/main/java/{}/{name}.java", package.replace('.', "/")), w.text)
    }

    fn fields(&self, id: DefId, side: Side) -> Vec<Field<'c>> {
        self.cx.fields(id, side, if matches!(self.cx.graph[id].kind, Kind::Resource(_)) { RESERVED } else { &[] })
    }

    fn getter(&self, w: &mut Writer, id: DefId, name: &str, ty: &str, is_optional: bool) {
        if is_optional {
            let optional = self.class(id, OPTIONAL);
            w.block(
                format!("public {optional}<{ty}> {name}()"),
                [format!("return {OPTIONAL}.ofNullable(this.{name});")],
            );
        } else {
            w.block(format!("public {ty} {name}()"), [format!("return this.{name};")]);
        }
    }

    fn args_class(&self, w: &mut Writer, id: DefId, name: &str) {
        let cx = self.cx;
        let (fields, output) = (self.fields(id, Side::Input), self.class(id, OUTPUT));
        let base = cx.graph[id].arguments_base();
        w.open(format!(
            "public final class {name} extends {} {{",
            self.class(id, &format!("com.pulumi.resources.{base}"))
        ));
        cx.write_fields(w, &fields, |member, _| {
            let required = if member.may_be_missing(Side::Input) { "" } else { ", required = true" };
            let annotation = self.class(id, "com.pulumi.core.annotations.Import");
            let constant = member.constant.as_ref().map(|value| format!(" = {output}.of({})", cx.quoted(value)));
            Spelled {
                attribute: format!("@{annotation}(name = {}{required})", cx.quoted(&member.name)),
                before: format!("private {output}<{}> ", self.shape(id, &member.ty, Side::Input)),
                after: constant.unwrap_or_default() + ";",
            }
        });
        if !cx.is_preview {
            w.blank();
            w.line(format!("public static final {name} Empty = new {name}();"));
            w.block(format!("private {name}()"), [""; 0]);
            for Field { member, name } in &fields {
                let ty = format!("{output}<{}>", self.shape(id, &member.ty, Side::Input));
                self.getter(w, id, name, &ty, member.may_be_missing(Side::Input));
            }
            self.builder(w, id, name, &fields, Side::Input);
        }
        w.close("}");
    }

    fn output_class(&self, w: &mut Writer, id: DefId, name: &str) {
        let fields = self.fields(id, Side::Output);
        w.line(format!("@{}", self.class(id, "com.pulumi.core.annotations.CustomType")));
        w.open(format!("public final class {name} {{"));
        let shape = |ty| self.shape(id, ty, Side::Output);
        self.cx.write_fields(w, &fields, |member, _| {
            Spelled::around(format!("private {} ", self.shape(id, &member.ty, Side::Output)), ";")
        });
        if !self.cx.is_preview {
            w.block(format!("private {name}()"), [""; 0]);
            for Field { member, name } in &fields {
                let (ty, may_be_missing) = (shape(&member.ty).to_string(), member.may_be_missing(Side::Output));
                match member.ty.non_null() {
                    Type::List(_) | Type::Map(_) if may_be_missing => {
                        let class = if matches!(member.ty.non_null(), Type::List(_)) { LIST } else { "java.util.Map" };
                        w.block(
                            format!("public {ty} {name}()"),
                            [format!("return this.{name} == null ? {class}.of() : this.{name};")],
                        );
                    }
                    _ => self.getter(w, id, name, &ty, may_be_missing),
                }
            }
            self.builder(w, id, name, &fields, Side::Output);
        }
        w.close("}");
    }

    fn builder(&self, w: &mut Writer, id: DefId, class: &str, fields: &[Field<'_>], side: Side) {
        let cx = self.cx;
        w.block("public static Builder builder()", ["return new Builder();"]);
        let copies = fields.iter().map(|Field { name, .. }| format!("builder.$.{name} = defaults.{name};"));
        let body =
            ["Builder builder = new Builder();".to_owned()].into_iter().chain(copies).chain(["return builder;".into()]);
        w.block(format!("public static Builder builder({class} defaults)"), body);
        let annotation = (side == Side::Output).then(|| self.class(id, "com.pulumi.core.annotations.CustomType"));
        w.blank();
        w.lines(annotation.iter().map(|annotation| format!("@{annotation}.Builder")));
        w.open("public static final class Builder {");
        w.line(format!("private final {class} $ = new {class}();"));
        for Field { member, name } in fields {
            let shape = self.shape(id, &member.ty, side);
            let store = |value: &str| [format!("$.{name} = {value};"), "return this;".into()];
            if let Some(annotation) = &annotation {
                w.block(
                    format!("@{annotation}.Setter({}) public Builder {name}({shape} value)", cx.quoted(&member.name)),
                    store("value"),
                );
                continue;
            }
            // An `int64` is held as a `Double`, and given as any number.
            let (taken, stored) = match cx.graph.widened(&member.ty) {
                Type::Int64 => (format!("? extends {NUMBER}"), format!("value.applyValue({NUMBER}::doubleValue)")),
                _ => (shape.to_string(), "value".into()),
            };
            let stored = stored + if member.secret { ".asSecret()" } else { "" };
            let stored = if stored == "value" { stored } else { format!("value == null ? null : {stored}") };
            w.block(format!("public Builder {name}({}<{taken}> value)", self.class(id, OUTPUT)), store(&stored));
            for (parameter, value) in self.conveniences(id, &member.ty, &shape) {
                w.block(format!("public Builder {name}({parameter} value)"), [format!("return {name}({value});")]);
            }
        }
        let required = fields.iter().filter(|field| side == Side::Input && !field.member.may_be_missing(side));
        let checks = required
            .map(|Field { name, .. }| format!("java.util.Objects.requireNonNull($.{name}, \"{name} is required\");"));
        w.block(format!("public {class} build()"), checks.chain(["return $;".into()]));
        w.close("}");
    }

    /// The other types that a setter takes, each with the expression that brings `value` one step nearer to an output.
    fn conveniences(&self, id: DefId, ty: &Type, shape: &Shape) -> Vec<(String, String)> {
        let (either, list) = (self.class(id, EITHER), self.class(id, LIST));
        let mut overloads = vec![(shape.to_string(), format!("{}.<{shape}>of(value)", self.class(id, OUTPUT)))];
        match self.cx.graph.widened(ty) {
            Type::Int64 => return vec![(NUMBER.into(), format!("{}.of(value)", self.class(id, OUTPUT)))],
            Type::List(items) if **items == Type::Int64 => {
                let doubles = "java.util.Arrays.stream(value).asDoubleStream().boxed()";
                overloads.push(("long...".into(), format!("{doubles}.collect(java.util.stream.Collectors.toList())")));
            }
            _ => {}
        }
        match &shape.arguments[..] {
            [left, right]
                if shape.class == either
                    && left.class != right.class
                    && ![left, right].iter().any(|one| one.class == either) =>
            {
                for (variant, side) in [(left, "Left"), (right, "Right")] {
                    overloads.push((variant.to_string(), format!("{either}.<{left}, {right}>of{side}(value)")));
                }
            }
            [item] if item.arguments.is_empty() => overloads.push((format!("{item}..."), format!("{list}.of(value)"))),
            [Shape { class, arguments }] if *class == either && arguments[0].arguments.is_empty() => {
                let (left, right) = (&arguments[0], &arguments[1]);
                let lefts = format!("java.util.Arrays.stream(value).map({either}::<{left}, {right}>ofLeft)");
                overloads
                    .push((format!("{left}..."), format!("{lefts}.collect(java.util.stream.Collectors.toList())")));
            }
            _ => {}
        }
        overloads
    }

    fn resource(&self, w: &mut Writer, id: DefId, token: &Token) {
        let cx = self.cx;
        let (fields, output) = (self.fields(id, Side::Output), self.class(id, OUTPUT));
        let base = self.class(id, &format!("com.pulumi.resources.{}", token.base_class()));
        w.open(format!("public class {} extends {base} {{", cx.name(id)));
        cx.write_fields(w, &fields, |member, _| {
            let (shape, export) =
                (self.shape(id, &member.ty, Side::Output), self.class(id, "com.pulumi.core.annotations.Export"));
            let attribute = format!("@{export}(name = {}, {})", cx.quoted(&member.name), shape.reflected());
            Spelled { attribute, ..Spelled::around(format!("private {output}<{shape}> "), ";") }
        });
        if !cx.is_preview {
            for Field { member, name } in &fields {
                let shape = self.shape(id, &member.ty, Side::Output);
                if member.may_be_missing(Side::Output) {
                    let body = format!("return com.pulumi.core.internal.Codegen.optional(this.{name});");
                    w.block(format!("public {output}<{}<{shape}>> {name}()", self.class(id, OPTIONAL)), [body]);
                } else {
                    self.getter(w, id, name, &format!("{output}<{shape}>"), false);
                }
            }
            self.constructors(w, id, token);
            self.methods(w, id, &fields);
        }
        w.close("}");
    }

    fn constructors(&self, w: &mut Writer, id: DefId, token: &Token) {
        let (cx, name, string) = (self.cx, self.cx.name(id), self.class(id, STRING));
        let args = self.class(id, &format!("{}.{}", self.package_of(id, None), cx.entry_name(id).args));
        let kind = if token.is_component { "Component" } else { "Custom" };
        let options = self.class(id, &format!("com.pulumi.resources.{kind}ResourceOptions"));
        let (registered, remote) = (cx.quoted(token.registered_as()), if token.is_component { ", true" } else { "" });
        w.block(format!("public {name}({string} name)"), [format!("this(name, {args}.Empty);")]);
        w.block(format!("public {name}({string} name, {args} args)"), [format!("this(name, args, ({options}) null);")]);
        w.block(
            format!("public {name}({string} name, {args} args, {options} options)"),
            [format!(
                "super({registered}, name, args == null ? {args}.Empty : args, withDefaults(options, null){remote});"
            )],
        );
        let id_type = format!("{}<{string}>", self.class(id, OUTPUT));
        if token.can_be_read() {
            let parameters = format!("{string} name, {id_type} id, {options} options");
            w.block(
                format!("private {name}({parameters})"),
                [format!("super({registered}, name, null, withDefaults(options, id));")],
            );
            w.block(
                format!("public static {name} get({parameters})"),
                [format!("return new {name}(name, id, options);")],
            );
        }
        let mut defaults = String::new();
        if cx.package(id).family == Family::Kubernetes {
            defaults += ".version(com.pulumi.kubernetes.Utilities.getVersion())";
        }
        defaults.extend(cx.package(id).version().map(|version| format!(".version({})", cx.quoted(version))));
        if !token.aliases.is_empty() {
            let aliases = token
                .aliases
                .iter()
                .map(|alias| format!("com.pulumi.core.Alias.builder().type({}).build()", cx.quoted(alias)));
            defaults += &format!(".aliases({})", joined(aliases, ", "));
        }
        if !token.is_component && !cx.secrets(id).is_empty() {
            defaults += &format!(".additionalSecretOutputs({})", cx.quoted_list(cx.secrets(id)));
        }
        w.block(
            format!("private static {options} withDefaults({options} options, {id_type} id)"),
            [format!("return {options}.merge({options}.builder(){defaults}.build(), options, id);")],
        );
    }
}
