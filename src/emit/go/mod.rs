//! Go, with the `Args`, `Input` and `Output` types of Pulumi's Go SDKs.

mod calls;
mod types;
mod wrappers;

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::context::{Context, Field, Spelled};
use super::text::{joined, literal};
use super::writer::Writer;
use super::{File, Printer, gofmt};
use crate::projection::{DefId, Kind, Language, Member, Token, Type};
use crate::schema::{EnumValue, Family, Side};

const SUPPORT: &str = include_str!("../../../assets/support/go.txt");
const KUBERNETES_SDK: &str = "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes";

pub struct Go<'c> {
    cx: &'c Context<'c>,
    /// What the file that is being written needs.
    imports: RefCell<BTreeMap<String, String>>,
    /// The names of enum values in that file.
    constants: RefCell<FxHashSet<String>>,
}

impl Printer for Go<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, side: Side) {
        let (cx, def) = (self.cx, &self.cx.graph[id]);
        let (name, names) = (cx.name(id), cx.entry_name(id));
        let suffix = if side == Side::Input { "Args" } else { "" };
        if let (Some(original), Kind::Object) = (def.same_as, &def.kind) {
            return w.line(format!("type {name}{suffix} = {}{suffix}", cx.name(original)));
        }
        cx.introduce(w, def);
        match (&def.kind, side) {
            (Kind::Resource(token), Side::Output) => {
                w.open(format!("type {name} struct {{"));
                w.line(format!("pulumi.{}State", token.base_class().trim_start_matches("Component")));
                self.write_fields(w, id, side, |member| self.output(id, &self.stored(id, member, side)));
                w.close("}");
            }
            (Kind::Resource(_), _) => self.args(w, id, &names.args),
            (Kind::Function(_), Side::Output) => self.plain_struct(w, id, &names.result, side),
            (Kind::Function(Token { is_method: true, .. }), _) => self.args(w, id, &names.args),
            (Kind::Function(_), _) => self.plain_struct(w, id, &names.args, side),
            (Kind::Enum(scalar, values), _) => self.enumeration(w, id, scalar, values),
            (_, Side::Input) => self.args(w, id, &format!("{name}Args")),
            (_, _) => self.plain_struct(w, id, name, side),
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.cx;
        let own = &cx.sdk.packages()[package];
        let (base, is_kubernetes) = (own.import_name(cx.language), own.family == Family::Kubernetes);
        let collections = self.collections(package);
        let (mut files, mut needs_module) = (Vec::new(), !is_kubernetes);
        for (path, defs) in cx.modules_of(package) {
            let body = self.module(defs, collections.get(path).map_or(&[], Vec::as_slice));
            let last = path.last().map_or(base.rsplit('/').next().unwrap_or_default(), String::as_str);
            let imports = self.imports.take();
            needs_module |= imports.keys().any(|import| import.starts_with(&base));
            let folders = is_kubernetes.then_some("kubernetes").into_iter().chain(path.iter().map(String::as_str));
            files.push(File::source(joined(folders.chain(["types.go"]), "/"), gofmt::file(last, &imports, &body)));
        }
        // Packages that import nothing from each other can stand inside the program's own module.
        if needs_module {
            let module = if is_kubernetes { &own.name } else { &base };
            files.push(File::scaffold("go.mod", format!("module {module}\n\ngo 1.21\n")));
        }
        files
    }
}

impl<'c> Go<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, imports: RefCell::default(), constants: RefCell::default() }
    }

    fn import(&self, alias: &str, path: &str) {
        self.imports.borrow_mut().insert(path.to_owned(), alias.to_owned());
    }

    fn module(&self, defs: &[DefId], collections: &[(DefId, Type)]) -> String {
        let cx = self.cx;
        let (mut w, mut registered) = (Writer::new(Language::Go), Vec::new());
        self.constants.take();
        self.import("", "github.com/pulumi/pulumi/sdk/v3/go/pulumi");
        for &id in defs {
            let def = &cx.graph[id];
            let sides =
                if matches!(def.kind, Kind::Enum(..)) { &[Side::Input][..] } else { &[Side::Output, Side::Input] };
            for &side in sides.iter().filter(|side| cx.has_side(def, **side)) {
                w.blank();
                self.declare(&mut w, id, side);
            }
            match &def.kind {
                Kind::Resource(token) => {
                    self.constructors(&mut w, id, token);
                    self.methods(&mut w, id);
                    self.resource_wrappers(&mut w, id, &mut registered);
                }
                Kind::Function(_) => cx.functions(&[id]).for_each(|call| self.function(&mut w, &call)),
                Kind::Object => self.object_wrappers(&mut w, id, &mut registered),
                Kind::Enum(..) | Kind::Union(_) => {}
            }
        }
        for (at, ty) in collections {
            self.collection_wrapper(&mut w, *at, ty, &mut registered);
        }
        if !registered.is_empty() {
            self.import("", "context");
            w.block(
                "func init()",
                registered.iter().map(|name| format!("pulumi.RegisterOutputType({name}Output{{}})")),
            );
        }
        self.import("", "reflect");
        self.import("", "strings");
        w.append(SUPPORT);
        w.text
    }

    fn fields(&self, id: DefId, side: Side) -> Vec<Field<'c>> {
        let (def, name) = (&self.cx.graph[id], self.cx.name(id));
        let mut reserved: Vec<String> = match def.kind {
            Kind::Resource(_) => {
                let embedded = ["ID", "URN", "CustomResourceState", "ResourceState"].map(str::to_owned);
                [&embedded[..], &["Output", "OutputWithContext"].map(|end| format!("To{name}{end}"))].concat()
            }
            _ => ["Output", "OutputWithContext", "PtrOutput", "PtrOutputWithContext"]
                .map(|end| format!("To{name}{end}"))
                .into(),
        };
        reserved.extend(def.rest.as_ref().map(|_| "Extra".to_owned()));
        self.cx.fields(id, side, &reserved.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn write_fields(&self, w: &mut Writer, id: DefId, side: Side, type_of: impl Fn(&Member) -> String) {
        self.cx.write_fields(w, &self.fields(id, side), |member, _| {
            let tag = format!("pulumi:{}", self.cx.quoted(&member.name));
            let tag = if tag.contains('`') { self.cx.quoted(&tag) } else { format!("`{tag}`") };
            let gap = gofmt::gap(self.cx.is_preview);
            let ty = type_of(member);
            let attribute = if member.required && ty.ends_with("PtrInput") { "// Required." } else { "" };
            Spelled { attribute: attribute.into(), ..Spelled::around("", format!("{gap}{ty}{gap}{tag}")) }
        });
    }

    fn args(&self, w: &mut Writer, id: DefId, name: &str) {
        w.open(format!("type {name} struct {{"));
        self.write_fields(w, id, Side::Input, |member| self.input_of(id, member));
        if self.cx.graph[id].rest.is_some() {
            w.comment("Keys that the schema does not declare.");
            w.line("Extra pulumi.Map");
        }
        w.close("}");
    }

    fn plain_struct(&self, w: &mut Writer, id: DefId, name: &str, side: Side) {
        w.open(format!("type {name} struct {{"));
        self.write_fields(w, id, side, |member| self.plain(id, &self.stored(id, member, side)));
        if self.cx.graph[id].rest.is_some() && !self.cx.is_preview {
            w.comment("Pairs with the field of the Args struct. Pulumi does not fill it in from a resource.");
            w.line("Extra map[string]interface{}");
        }
        w.close("}");
    }

    /// Constants that are inputs as they stand. The property stays a scalar, so a value that a newer server adds is read.
    fn enumeration(&self, w: &mut Writer, id: DefId, scalar: &Type, values: &[EnumValue]) {
        let (cx, name) = (self.cx, self.cx.name(id));
        let base = |is_text| {
            if is_text {
                "String"
            } else if *scalar == Type::Number {
                "Float64"
            } else {
                "Int"
            }
        };
        if *scalar != Type::IntOrString {
            w.line(format!("type {name} = pulumi.{}", base(*scalar == Type::String)));
            w.blank();
        }
        w.open("const (");
        for (constant, one) in cx.constants(values, &[]) {
            let joint = if one.name.is_some() && constant.contains('_') { "_" } else { "" };
            let mut constant = format!("{name}{joint}{constant}");
            // Arrays and maps of a type are named after it too.
            while cx.hides(id, &constant)
                || self.is_wrapper(id, &constant)
                || !self.constants.borrow_mut().insert(constant.clone())
            {
                constant.push('_');
            }
            cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
            w.property(
                "",
                &constant,
                &format!(
                    "{}= pulumi.{}({})",
                    gofmt::gap(cx.is_preview),
                    base(one.value.is_string()),
                    literal(cx.language, &one.value)
                ),
            );
        }
        w.close(")");
    }

    fn constructors(&self, w: &mut Writer, id: DefId, token: &Token) {
        let (cx, name, args) = (self.cx, self.cx.name(id), &self.cx.entry_name(id).args);
        let finish = |w: &mut Writer, call: String| {
            if cx.package(id).family == Family::Kubernetes {
                self.import("kubernetesutilities", &format!("{KUBERNETES_SDK}/utilities"));
                w.line("opts = kubernetesutilities.PkgResourceDefaultOpts(opts)");
            }
            if let Some(version) = cx.package(id).version() {
                w.line(format!(
                    "opts = append([]pulumi.ResourceOption{{pulumi.Version({})}}, opts...)",
                    cx.quoted(version)
                ));
            }
            w.line(format!("var resource {name}"));
            w.open(format!("if err := ctx.{call}, &resource, opts...); err != nil {{"));
            w.line("return nil, err");
            w.close("}");
            w.line("return &resource, nil");
            w.close("}");
        };
        let (quoted_token, options) = (cx.quoted(&token.token), "opts ...pulumi.ResourceOption");
        w.blank();
        w.open(format!(
            "func New{name}(ctx *pulumi.Context, name string, args *{args}, {options}) (*{name}, error) {{"
        ));
        w.line("props := untypedFields(reflect.Indirect(reflect.ValueOf(args)))");
        for member in cx.graph[id].members_on(Side::Input) {
            let property = format!("props[{}]", cx.quoted(&member.name));
            if let Some(constant) = &member.constant {
                w.line(format!("{property} = pulumi.String({})", cx.quoted(constant)));
            } else if member.secret {
                w.block(format!("if {property} != nil"), [format!("{property} = pulumi.ToSecret({property})")]);
            }
        }
        if !token.aliases.is_empty() {
            let aliases = token.aliases.iter().map(|alias| format!("{{Type: pulumi.String({})}}", cx.quoted(alias)));
            w.line(format!("opts = append(opts, pulumi.Aliases([]pulumi.Alias{{{}}}))", joined(aliases, ", ")));
        }
        if !token.is_component && !cx.secrets(id).is_empty() {
            w.line(format!(
                "opts = append(opts, pulumi.AdditionalSecretOutputs([]string{{{}}}))",
                cx.quoted_list(cx.secrets(id))
            ));
        }
        let register = if token.is_component { "RegisterRemoteComponentResource" } else { "RegisterResource" };
        finish(w, format!("{register}({quoted_token}, name, props"));
        let state = format!("{name}State");
        if token.can_be_read() && !cx.hides(id, &state) && cx.package(id).family == Family::Kubernetes {
            w.blank();
            w.line(format!("type {state} struct{{}}"));
            wrappers::element_type(w, &state, "struct{}");
        }
        if token.can_be_read() {
            w.blank();
            w.open(format!(
                "func Get{name}(ctx *pulumi.Context, name string, id pulumi.IDInput, state pulumi.Input, {options}) (*{name}, error) {{"
            ));
            finish(w, format!("ReadResource({quoted_token}, name, id, state"));
        }
    }
}
