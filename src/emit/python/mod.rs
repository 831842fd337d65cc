//! Python, with the modules and classes of Pulumi's Python SDKs.

mod calls;
mod layout;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::context::{Context, Field, Spelled};
use super::text::{joined, literal};
use super::writer::Writer;
use super::{File, Printer};
use crate::projection::{Companion, DefId, Kind, Token, Type};
use crate::schema::{EntryKind, Family, Side};

const SUPPORT: &str = include_str!("../../../assets/support/python.txt");
/// What a resource or function has a member or a parameter for.
const RESERVED: &[&str] =
    &["get", "get_provider", "opts", "resource_name", "translate_input_property", "translate_output_property"];

pub struct Python<'c> {
    cx: &'c Context<'c>,
    /// What the file that is being written needs of other files.
    imports: RefCell<BTreeSet<String>>,
    /// Whether the module that is being written has its types in several parts.
    is_split: Cell<bool>,
}

/// How a value is given or received.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Args,
    Dict,
    ArgsOrDict,
    Output,
}

/// Where an annotation stands.
#[derive(Clone, Copy)]
struct Place {
    def: DefId,
    form: Form,
    /// Inside a class, a property such as `str` hides the built-in type.
    hides_builtins: bool,
}

impl Place {
    fn new(def: DefId, form: Form, fields: &[Field<'_>]) -> Self {
        let hides_builtins = fields.iter().any(|field| ["bool", "float", "int", "str"].contains(&field.name.as_str()));
        Self { def, form, hides_builtins }
    }

    fn builtin(self, name: &str) -> String {
        format!("{}{name}", if self.hides_builtins { "_builtins." } else { "" })
    }
}

impl Printer for Python<'_> {
    fn declare(&self, w: &mut Writer, id: DefId, side: Side) {
        let (cx, def) = (self.cx, &self.cx.graph[id]);
        let (name, suffix) = (cx.name(id), if side == Side::Input { "Args" } else { self.output_suffix(id) });
        if let Some(original) = def.same_as {
            return w.line(format!("{name}{suffix} = {}{suffix}", cx.name(original)));
        }
        match (&def.kind, side) {
            (Kind::Resource(token), Side::Output) => self.resource(w, id, token),
            (Kind::Function(_), Side::Output) => self.class(w, id, &cx.entry_name(id).result, side),
            (Kind::Function(token), _) => self.functions(w, &cx.call(id, token)),
            (Kind::Resource(_), _) => self.class(w, id, &cx.entry_name(id).args, side),
            (Kind::Enum(scalar, values), _) => {
                let base = self.plain(Place::new(id, Form::Output, &[]), scalar);
                let base = if *scalar == Type::IntOrString { String::new() } else { base + ", " };
                self.open_class(w, id, &format!("{name}({base}_enum.Enum)"), false);
                for (constant, one) in cx.constants(values, &[]) {
                    w.property("", &constant, &format!(" = {}", literal(cx.language, &one.value)));
                    cx.describe(w, one.description.as_deref().unwrap_or_default(), one.deprecated.as_deref());
                }
                w.dedent();
            }
            (Kind::Object | Kind::Union(_), _) => self.class(w, id, &format!("{name}{suffix}"), side),
        }
    }

    fn files(&self, package: usize) -> Vec<File> {
        let cx = self.cx;
        let root = cx.sdk.packages()[package].import_name(cx.language);
        let mut files = Vec::new();
        for (path, (defs, mut children)) in cx.folders(package) {
            if path.is_empty() && cx.borrows_meta(package) {
                children.push("meta");
                files.extend(self.meta_files(&root));
            }
            let folder = joined([&root].into_iter().chain(path), "/");
            let own = self.module_files(defs, path.len(), &Vec::from_iter(children.iter().map(|it| it.to_string())));
            files.extend(own.into_iter().map(|(name, text)| File::source(format!("{folder}/{name}.py"), text)));
        }
        let mut support = Writer::file(cx.language);
        support.append(SUPPORT);
        files.push(File::source(format!("{root}/_support.py"), support.text));
        let is_kubernetes = cx.sdk.packages()[package].family == Family::Kubernetes;
        let needed = ["pulumi>=3.142", "pulumi-kubernetes>=4"];
        files.extend(project_files(&root, &needed[..if is_kubernetes { 2 } else { 1 }]));
        files
    }
}

pub fn project_files(root: &str, dependencies: &[&str]) -> [File; 2] {
    let manifest = format!(
        "[project]\nname = \"{root}\"\nversion = \"0.0.0\"\nrequires-python = \">=3.11\"\n\
         dependencies = [{}]\n\n[build-system]\nrequires = [\"setuptools>=69\"]\n\
         build-backend = \"setuptools.build_meta\"\n",
        joined(dependencies.iter().map(|one| format!("\"{one}\"")), ", ")
    );
    [File::scaffold(&format!("{root}/py.typed"), String::new()), File::scaffold("pyproject.toml", manifest)]
}

impl<'c> Python<'c> {
    pub fn new(cx: &'c Context<'c>) -> Self {
        Self { cx, imports: RefCell::default(), is_split: Cell::new(false) }
    }

    /// A bridged provider's SDK marks the types that only its functions give back.
    fn output_suffix(&self, id: DefId) -> &'static str {
        let (entry, package) = (&self.cx.catalog.entries()[self.cx.graph[id].entry], self.cx.package(id));
        let is_of_function =
            entry.kind == EntryKind::Function || (entry.kind == EntryKind::Type && entry.name().starts_with("get"));
        let is_bridged = package.family == Family::Terraform || package.setting("python", "compatibility").is_some();
        if is_of_function && is_bridged { "Result" } else { "" }
    }

    fn import(&self, line: String) {
        self.imports.borrow_mut().insert(line);
    }

    /// The name of a declaration in one of the files of its module, as seen from `at`.
    fn reference(&self, at: DefId, id: DefId, file: &str, suffix: &str) -> String {
        let cx = self.cx;
        let (here, there, name) = (cx.module(at), cx.module(id), cx.name(id));
        // A module's `__init__.py` has the names of its inputs, but not those of its outputs.
        let (is_type, is_split) = (cx.graph[at].token().is_none(), self.is_split.get());
        let is_in_reach = here == there && (!is_split || (is_type && cx.graph[at].entry == cx.graph[id].entry));
        if is_in_reach && (file == "_inputs" || (file == "outputs" && is_type)) {
            return format!("{name}{suffix}");
        }
        let (from, prefix) = match here == there {
            true => (String::new(), String::new()),
            false => (".".repeat(here.path.len()) + &there.path.join("."), format!("_in_{}", there.path.join("_"))),
        };
        let alias = format!("{prefix}_{}", file.trim_start_matches('_'));
        self.import(format!("from .{from} import {file} as {alias}"));
        format!("{alias}.{name}{suffix}")
    }

    fn typing(&self, place: Place, name: &'static str) -> String {
        self.cx.builtin(place.def, "_typing.", name).into()
    }

    /// A type without `Input` and `None` around it.
    fn plain(&self, place: Place, ty: &Type) -> String {
        let cx = self.cx;
        let in_form = |spell: &dyn Fn(&str) -> String| match place.form {
            Form::Args => spell("Args"),
            Form::Dict => spell("ArgsDict"),
            Form::ArgsOrDict => format!("{} | {}", spell("Args"), spell("ArgsDict")),
            Form::Output => spell(""),
        };
        match ty {
            Type::Any | Type::Foreign(_) => self.typing(place, "Any"),
            Type::Boolean => place.builtin("bool"),
            Type::Int32 | Type::Int | Type::Int64 => place.builtin("int"),
            Type::Number => place.builtin("float"),
            Type::String => place.builtin("str"),
            Type::IntOrString => format!("{} | {}", place.builtin("int"), place.builtin("str")),
            Type::Asset => "pulumi.Asset | pulumi.Archive".into(),
            Type::Archive => "pulumi.Archive".into(),
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => {
                self.import("from pulumi_kubernetes.meta import v1 as _meta".into());
                in_form(&|suffix| {
                    format!(
                        "_meta.{}{}{suffix}",
                        if suffix.is_empty() { "outputs." } else { "" },
                        ty.meta_name().unwrap_or_default()
                    )
                })
            }
            Type::List(items) => format!("{}[{}]", self.typing(place, "Sequence"), self.value(place, items, false)),
            Type::Map(values) => {
                let (mapping, key) = (self.typing(place, "Mapping"), place.builtin("str"));
                format!("{mapping}[{key}, {}]", self.value(place, values, false))
            }
            Type::Nullable(inner) => self.plain(place, inner),
            Type::Named(id) => match &cx.graph[*id].kind {
                Kind::Enum(..) if cx.is_named_type(*id) => self.reference(place.def, *id, "_enums", ""),
                Kind::Enum(Type::Number, _) => self.plain(place, &Type::Number),
                Kind::Enum(_, values) => {
                    let values = joined(values.iter().map(|one| literal(cx.language, &one.value)), ", ");
                    format!("{}[{values}]", self.typing(place, "Literal"))
                }
                Kind::Union(variants) => {
                    let spelled = variants.iter().map(|variant| self.plain(place, variant));
                    let has_list = variants.iter().any(|variant| matches!(variant, Type::List(_)));
                    if has_list {
                        format!("_support.Either[{}]", joined(spelled, ", "))
                    } else {
                        joined(spelled, " | ")
                    }
                }
                Kind::Resource(_) | Kind::Function(_) => self.typing(place, "Any"),
                Kind::Object if place.form == Form::Output => {
                    self.reference(place.def, *id, "outputs", self.output_suffix(*id))
                }
                Kind::Object => {
                    let declared =
                        in_form(&|suffix| match cx.graph[*id].is_companion(Companion::Item) && suffix == "Args" {
                            true => cx.entry_name(*id).args.clone(),
                            false => self.reference(place.def, *id, "_inputs", suffix),
                        });
                    let open = cx.graph[*id].rest.as_ref().map(|_| self.plain(place, &Type::Map(Box::new(Type::Any))));
                    joined([declared].into_iter().chain(open), " | ")
                }
            },
        }
    }

    fn value(&self, place: Place, ty: &Type, is_optional: bool) -> String {
        let plain = self.plain(place, ty);
        let none = if is_optional || ty.is_nullable() { " | None" } else { "" };
        match ty {
            Type::Any | Type::Foreign(_) => plain,
            _ if place.form == Form::Output => plain + none,
            _ => format!("pulumi.Input[{plain}]{none}"),
        }
    }

    fn fields(&self, id: DefId, side: Side) -> Vec<Field<'c>> {
        self.cx.fields(id, side, if self.cx.graph[id].token().is_some() { RESERVED } else { &[] })
    }

    fn open_class(&self, w: &mut Writer, id: DefId, head: &str, is_empty: bool) {
        w.open(format!("class {head}:"));
        self.cx.introduce(w, &self.cx.graph[id]);
        w.lines(is_empty.then_some("pass"));
    }

    fn class(&self, w: &mut Writer, id: DefId, name: &str, side: Side) {
        let cx = self.cx;
        let mut fields = self.fields(id, side);
        // Pulumi makes the constructor, and refuses a parameter without a default after one that has it.
        fields.sort_by_key(|field| field.member.is_optional(side));
        let (form, base) = if side == Side::Input { (Form::Args, "") } else { (Form::Output, "(dict)") };
        let place = Place::new(id, form, &fields);
        w.line(format!("@_support.{}_type", side.name()));
        self.open_class(w, id, &format!("{name}{base}"), fields.is_empty());
        cx.write_fields(w, &fields, |member, _| {
            let ty = self.value(place, &member.ty, member.is_optional(side));
            let default = if member.is_optional(side) { ", default=None" } else { "" };
            Spelled::around("", format!(": {ty} = pulumi.property({}{default})", cx.quoted(&member.name)))
        });
        w.dedent();
    }

    fn typed_dict(&self, w: &mut Writer, id: DefId) {
        let (cx, name) = (self.cx, self.cx.name(id));
        if let Some(original) = cx.graph[id].same_as {
            return w.line(format!("{name}ArgsDict = {}ArgsDict", cx.name(original)));
        }
        let fields = self.fields(id, Side::Input);
        let place = Place::new(id, Form::Dict, &fields);
        w.blank();
        w.open(format!("class {name}ArgsDict({}, total=False):", self.typing(place, "TypedDict")));
        w.lines(fields.is_empty().then_some("pass"));
        for Field { member, name } in &fields {
            let ty = self.value(place, &member.ty, !member.required);
            let ty = if member.required { format!("{}[{ty}]", self.typing(place, "Required")) } else { ty };
            w.line(format!("{name}: {ty}"));
        }
        w.dedent();
    }

    fn resource(&self, w: &mut Writer, id: DefId, token: &Token) {
        let cx = self.cx;
        let outputs = self.fields(id, Side::Output);
        let place = Place::new(id, Form::Output, &outputs);
        let base = format!("pulumi.{}", token.base_class());
        self.open_class(w, id, &format!("{}({base})", cx.name(id)), cx.is_preview && outputs.is_empty());
        cx.write_fields(w, &outputs, |member, _| {
            let ty = self.value(place, &member.ty, member.is_optional(Side::Output));
            Spelled::around("", format!(": pulumi.Output[{ty}] = pulumi.property({})", cx.quoted(&member.name)))
        });
        if !cx.is_preview {
            self.constructor(w, place, token, &base);
            self.methods(w, place, &outputs);
        }
        w.dedent();
    }

    fn constructor(&self, w: &mut Writer, place: Place, token: &Token, base: &str) {
        let (cx, id, text) = (self.cx, place.def, place.builtin("str"));
        let (inputs, args_class) = (self.fields(id, Side::Input), &cx.entry_name(id).args);
        let is_free = |name: &String| inputs.iter().all(|field| field.name != *name);
        let args = (0..).map(|marks| format!("args{}", "_".repeat(marks))).find(is_free).unwrap_or_default();
        let is_open = cx.graph[id].rest.is_some();
        w.blank();
        w.open("def __init__(");
        w.lines(["__self__,".to_owned(), format!("resource_name: {text},")]);
        w.line(format!("{args}: {args_class} | pulumi.ResourceOptions | None = None,"));
        w.line("opts: pulumi.ResourceOptions | None = None,");
        w.lines((!inputs.is_empty()).then_some("*,"));
        let given = Place { form: Form::ArgsOrDict, ..place };
        w.lines(
            inputs.iter().map(|field| format!("{}: {} = None,", field.name, self.value(given, &field.member.ty, true))),
        );
        w.lines(is_open.then(|| format!("**__extra__: {},", self.typing(place, "Any"))));
        w.dedent();
        w.open(") -> None:");
        let mut defaults = Vec::new();
        if cx.package(id).family == Family::Kubernetes {
            self.import("from pulumi_kubernetes._utilities import get_version as _providerVersion".into());
            defaults.push("version=_providerVersion()".to_owned());
        }
        defaults.extend(cx.package(id).version().map(|version| format!("version={}", cx.quoted(version))));
        if !token.aliases.is_empty() {
            let aliases = token.aliases.iter().map(|alias| format!("pulumi.Alias(type_={})", cx.quoted(alias)));
            defaults.push(format!("aliases=[{}]", joined(aliases, ", ")));
        }
        if !token.is_component && !cx.secrets(id).is_empty() {
            defaults.push(format!("additional_secret_outputs=[{}]", cx.quoted_list(cx.secrets(id))));
        }
        let keywords = inputs.iter().map(|field| format!("\"{0}\": {0}", field.name));
        let constants = inputs
            .iter()
            .filter_map(|field| Some(format!("\"{}\": {}", field.name, cx.quoted(field.member.constant.as_ref()?))));
        w.open("__props__, opts = _support.arguments(");
        w.line(format!("{args_class}, {args}, opts,"));
        w.line(format!("pulumi.ResourceOptions({}),", defaults.join(", ")));
        w.line(format!("{{{}}},", joined(keywords.chain(is_open.then(|| "**__extra__".into())), ", ")));
        w.line(format!("outputs=[{}],", cx.quoted_list(self.fields(id, Side::Output).iter().map(|field| &field.name))));
        w.line(format!("constants={{{}}},", joined(constants, ", ")));
        let secrets = inputs.iter().filter(|field| field.member.secret);
        w.line(format!("secrets=[{}],", cx.quoted_list(secrets.map(|field| &field.name))));
        w.close(")");
        let (registered, remote) =
            (cx.quoted(token.registered_as()), if token.is_component { ", remote=True" } else { "" });
        w.line(format!("{base}.__init__(__self__, {registered}, resource_name, __props__, opts{remote})"));
        w.dedent();
        if token.can_be_read() {
            let name = cx.name(id);
            w.lines(["", "@staticmethod"]);
            w.open(format!(
                "def get(resource_name: {text}, id: pulumi.Input[{text}], opts: pulumi.ResourceOptions | None = None) -> {name}:"
            ));
            w.line(format!(
                "return {name}(resource_name, opts=pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(id=id)))"
            ));
            w.dedent();
        }
    }
}
