//! Java's types, and the imports that a file needs for them.

use std::fmt;

use super::Java;
use crate::emit::text::joined;
use crate::projection::{DefId, Kind, Type};
use crate::schema::Side;

pub const EITHER: &str = "com.pulumi.core.Either";
pub const LIST: &str = "java.util.List";
pub const OUTPUT: &str = "com.pulumi.core.Output";
pub const STRING: &str = "java.lang.String";

/// A class as the file spells it, with its type arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub class: String,
    pub arguments: Vec<Shape>,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.arguments[..] {
            [] => f.write_str(&self.class),
            arguments => write!(f, "{}<{}>", self.class, joined(arguments.iter().map(Self::to_string), ", ")),
        }
    }
}

impl Shape {
    /// The `refs` and `tree` of an `@Export`, from which Pulumi rebuilds the erased type.
    pub fn reflected(&self) -> String {
        let mut classes = Vec::new();
        let tree = self.tree(&mut classes);
        let tree = if self.arguments.is_empty() { format!("[{tree}]") } else { tree };
        format!("refs = {{{}}}, tree = \"{tree}\"", joined(classes.iter().map(|class| format!("{class}.class")), ", "))
    }

    /// An expression for the same at run time.
    pub fn type_shape(&self) -> String {
        if self.arguments.is_empty() {
            return format!("com.pulumi.core.TypeShape.of({}.class)", self.class);
        }
        let parameters = joined(self.arguments.iter().map(|it| format!(".addParameter({})", it.type_shape())), "");
        format!("com.pulumi.core.TypeShape.<{self}>builder({}.class){parameters}.build()", self.class)
    }

    fn tree<'s>(&'s self, classes: &mut Vec<&'s str>) -> String {
        let index = classes.iter().position(|class| *class == self.class).unwrap_or(classes.len());
        classes.extend((index == classes.len()).then_some(self.class.as_str()));
        match &self.arguments[..] {
            [] => index.to_string(),
            arguments => format!("[{index},{}]", joined(arguments.iter().map(|argument| argument.tree(classes)), ",")),
        }
    }
}

impl Java<'_> {
    /// The Java package of a type's module, or of its `inputs`, `outputs` or `enums`.
    pub fn package_of(&self, id: DefId, part: Option<&str>) -> String {
        let root = self.cx.package(id).import_name(self.cx.language);
        joined([&root].into_iter().chain(&self.cx.module(id).path).map(String::as_str).chain(part), ".")
    }

    /// The simple name of a class where that is free in this file, and else its full name.
    pub fn class(&self, at: DefId, full: &str) -> String {
        let (package, simple) = full.rsplit_once('.').unwrap_or_default();
        let is_hidden = package == "java.lang" && self.cx.hides(at, &simple.to_lowercase());
        let mut imports = self.imports.borrow_mut();
        let has_it = !is_hidden && imports.entry(simple.to_owned()).or_insert_with(|| full.to_owned()) == full;
        if has_it { simple } else { full }.to_owned()
    }

    pub fn shape(&self, at: DefId, ty: &Type, side: Side) -> Shape {
        let (cx, is_input) = (self.cx, side == Side::Input);
        let of = |full: &str, arguments: &[&Type]| Shape {
            class: self.class(at, full),
            arguments: arguments.iter().map(|argument| self.shape(at, argument, side)).collect(),
        };
        match cx.graph.widened(ty) {
            Type::Boolean => of("java.lang.Boolean", &[]),
            Type::Int32 | Type::Int => of("java.lang.Integer", &[]),
            // Pulumi neither sends nor reads a `Long`.
            Type::Int64 | Type::Number => of("java.lang.Double", &[]),
            Type::String => of(STRING, &[]),
            Type::IntOrString => of(EITHER, &[&Type::Int, &Type::String]),
            Type::Asset => of("com.pulumi.asset.AssetOrArchive", &[]),
            Type::Archive => of("com.pulumi.asset.Archive", &[]),
            Type::ObjectMeta | Type::ObjectMetaPatch | Type::ListMeta => {
                let (part, suffix) = if is_input { ("inputs", "Args") } else { ("outputs", "") };
                of(
                    &format!(
                        "com.pulumi.kubernetes.meta.v1.{part}.{}{suffix}",
                        ty.non_null().meta_name().unwrap_or_default()
                    ),
                    &[],
                )
            }
            Type::List(items) => of(LIST, &[items]),
            Type::Map(values) => of("java.util.Map", &[&Type::String, values]),
            Type::Named(id) if matches!(cx.graph[*id].kind, Kind::Object) => {
                let (part, suffix) = if is_input { ("inputs", "Args") } else { ("outputs", "") };
                let declared = of(&format!("{}.{}{suffix}", self.package_of(*id, Some(part)), cx.name(*id)), &[]);
                if !is_input || cx.graph[*id].rest.is_none() {
                    return declared;
                }
                // Pulumi sends only the declared fields of a class, so other keys need a map.
                let open = self.shape(at, &Type::Map(Box::new(Type::Any)), side);
                Shape { class: self.class(at, EITHER), arguments: vec![declared, open] }
            }
            other => match cx.graph.pair(other) {
                Some([left, right]) => of(EITHER, &[left, right]),
                None => of("java.lang.Object", &[]),
            },
        }
    }
}
