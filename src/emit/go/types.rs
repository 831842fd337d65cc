//! The spellings of a type in Go: plain, as an input and as an output.

use super::{Go, KUBERNETES_SDK};
use crate::emit::text::joined;
use crate::projection::{DefId, Kind, Member, Type};
use crate::schema::{Family, Side};

/// Pulumi has arrays and maps of its own types down to this depth in every version.
const DEEPEST_BUILT_IN: usize = 2;

pub fn element(ty: &Type) -> Option<&Type> {
    match ty {
        Type::List(element) | Type::Map(element) => Some(element),
        _ => None,
    }
}

/// Whether Pulumi's SDK has the input and output types for it.
pub fn is_built_in(ty: &Type) -> bool {
    let levels: Vec<&Type> = std::iter::successors(Some(ty), |ty| element(ty)).collect();
    match levels.last() {
        Some(Type::Named(_)) => false,
        Some(ty) if ty.meta_name().is_some() => levels.len() == 1,
        _ => levels.len() <= DEEPEST_BUILT_IN + 1,
    }
}

impl Go<'_> {
    /// Only the distinctions that Go makes.
    pub fn reduced(&self, ty: &Type) -> Type {
        let graph = self.cx.graph;
        match graph.widened(ty) {
            Type::List(items) => Type::List(Box::new(self.reduced(items))),
            Type::Map(values) => Type::Map(Box::new(self.reduced(values))),
            Type::Int32 | Type::Int => Type::Int64,
            Type::Named(id) if matches!(graph[*id].kind, Kind::Object) => {
                Type::Named(if graph[*id].merged { graph.original(*id) } else { *id })
            }
            Type::Named(_) | Type::IntOrString | Type::Foreign(_) => Type::Any,
            other => other.clone(),
        }
    }

    /// A member's type in Go's terms, where `Nullable` stands for a pointer.
    pub fn stored(&self, at: DefId, member: &Member, side: Side) -> Type {
        let graph = self.cx.graph;
        // A nested type has one plain struct for both sides.
        let sides = if graph[at].token().is_some() { [side; 2] } else { [Side::Input, Side::Output] };
        let may_be_missing = sides.into_iter().any(|side| member.may_be_missing(side));
        match self.reduced(&member.ty) {
            Type::Named(id) if graph.holds_itself(id) => Type::Nullable(Box::new(Type::Named(id))),
            ty if may_be_missing => pointer_to(ty),
            ty => ty,
        }
    }

    /// What stands before a name of the module of `id`, as seen from `at`.
    fn qualifier(&self, at: DefId, id: DefId) -> String {
        let (cx, module) = (self.cx, self.cx.module(id));
        if cx.module(at) == module {
            return String::new();
        }
        let alias = format!("{}pkg", module.path.join("_"));
        self.import(&alias, &joined([&cx.package(id).import_name(cx.language)].into_iter().chain(&module.path), "/"));
        alias + "."
    }

    pub fn plain(&self, at: DefId, ty: &Type) -> String {
        match ty {
            Type::Boolean => "bool".into(),
            Type::Int64 => "int".into(),
            Type::Number => "float64".into(),
            Type::String => "string".into(),
            Type::Nullable(inner) => format!("*{}", self.plain(at, inner)),
            Type::Named(_)
            | Type::ObjectMeta
            | Type::ObjectMetaPatch
            | Type::ListMeta
            | Type::Asset
            | Type::Archive => self.stem(at, ty),
            // Two packages cannot both register an output for one unnamed type.
            Type::List(_) | Type::Map(_) if ty.named().is_none() && !is_built_in(ty) => self.stem(at, ty) + "Value",
            Type::List(_) | Type::Map(_) => self.collection_of(at, ty),
            _ => "interface{}".into(),
        }
    }

    pub fn collection_of(&self, at: DefId, ty: &Type) -> String {
        let element = element(ty).map(|element| self.plain(at, element)).unwrap_or_default();
        format!("{}{element}", if matches!(ty, Type::List(_)) { "[]" } else { "map[string]" })
    }

    pub fn input(&self, at: DefId, ty: &Type) -> String {
        self.stem(at, ty) + "Input"
    }

    /// A required field of a kind takes pointers too, as it does in what crd2pulumi makes.
    pub fn input_of(&self, at: DefId, member: &Member) -> String {
        let ty = self.stored(at, member, Side::Input);
        self.input(at, &if self.cx.package(at).family == Family::Kubernetes { pointer_to(ty) } else { ty })
    }

    pub fn output(&self, at: DefId, ty: &Type) -> String {
        if *ty == Type::Any { "pulumi.AnyOutput".into() } else { self.stem(at, ty) + "Output" }
    }

    /// The name of a type's `Input` and `Output` without that ending, as seen from `at`.
    pub fn stem(&self, at: DefId, ty: &Type) -> String {
        let qualifier = match (ty.non_null(), ty.named()) {
            (_, Some(id)) => self.qualifier(at, id),
            (ty, _) if ty.meta_name().is_some() => {
                self.import("metav1", &format!("{KUBERNETES_SDK}/meta/v1"));
                "metav1.".into()
            }
            (ty, _) => if is_built_in(ty) { "pulumi." } else { "" }.into(),
        };
        qualifier + &self.bare_stem(ty.named().unwrap_or(at), ty)
    }

    fn bare_stem(&self, home: DefId, ty: &Type) -> String {
        let (element, ending) = match ty {
            Type::Boolean => return "Bool".into(),
            Type::Int64 => return "Int".into(),
            Type::Number => return "Float64".into(),
            Type::String => return "String".into(),
            Type::Asset => return "AssetOrArchive".into(),
            Type::Archive => return "Archive".into(),
            Type::Named(id) => return self.cx.name(*id).into(),
            Type::Nullable(inner) => return self.bare_stem(home, inner) + "Ptr",
            Type::List(items) => (items, "Array"),
            Type::Map(values) => (values, "Map"),
            _ => return ty.meta_name().unwrap_or_default().into(),
        };
        let mut stem = self.bare_stem(home, element) + ending;
        let is_taken =
            |stem: &str| ["", "Input", "Output"].iter().any(|end| self.cx.hides(home, &format!("{stem}{end}")));
        while !is_built_in(ty) && is_taken(&stem) {
            stem.push('_');
        }
        stem
    }

    /// Whether an array or map of one of the module's types could have this name.
    pub fn is_wrapper(&self, at: DefId, name: &str) -> bool {
        let stem = ["Input", "Output"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
        let element = ["Array", "Map"].iter().find_map(|end| stem.strip_suffix(end));
        element.is_some_and(|element| self.cx.hides(at, &format!("{element}PtrInput")) || self.is_wrapper(at, element))
    }
}

/// A pointer, for the types that have no `nil` of their own.
pub fn pointer_to(ty: Type) -> Type {
    match ty {
        Type::List(_) | Type::Map(_) | Type::Any | Type::Asset | Type::Archive | Type::Nullable(_) => ty,
        _ => Type::Nullable(Box::new(ty)),
    }
}
