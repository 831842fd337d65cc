//! Keeps the names in one module distinct, counting the companions that a language makes for each type.

use rustc_hash::FxHashSet;

use super::casing::fingerprint;
use super::{Language, Package};

/// Leaves room for `Args$Builder.class` in a file name of 255 bytes.
const LONGEST_NAME: usize = 220;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Resource,
    Function,
    /// The arguments of a resource.
    Arguments,
    FunctionArguments,
    FunctionResult,
    Object,
    /// An object whose input and output each stand in a namespace of their own.
    ObjectApart,
    /// The same without an input.
    OutputApart,
    /// A kind as an item of its list, in Python, where the kind's own arguments are its input.
    Item,
    /// An enum or union.
    Choice,
    /// A type without companions.
    Plain,
}

impl Role {
    pub fn of_object(language: Language, package: &Package) -> Self {
        match language {
            Language::TypeScript | Language::Java => Self::ObjectApart,
            Language::CSharp if !package.has_kubernetes_layout() => Self::ObjectApart,
            _ => Self::Object,
        }
    }
}

/// Where a name is declared. Some languages keep object types apart from a module's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Space {
    Module,
    Types,
    /// Java's package of input classes.
    Inputs,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scope([FxHashSet<String>; 3]);

impl Scope {
    /// With the names that every module of plain types declares or imports.
    pub fn of_plain_module(language: Language) -> Self {
        let names = match language {
            Language::TypeScript => "ObjectMeta OwnerReference",
            Language::Python => "ObjectMeta OwnerReference Any Literal Required TypedDict Union",
            Language::Go => "ObjectMeta OwnerReference IntOrString Nullable",
            _ => "",
        };
        Self([names.split_whitespace().map(str::to_owned).collect(), Default::default(), Default::default()])
    }

    /// Takes the first of `wanted` that is free here and in `outer`, or else the first with a fingerprint of `identity`.
    pub fn claim(&mut self, outer: &Self, language: Language, role: Role, wanted: &[String], identity: &str) -> String {
        let first = wanted.first().map_or("", String::as_str);
        let short: String = first.chars().take(LONGEST_NAME - 16).collect();
        let marked = (0_usize..).map(|attempt| match attempt {
            0 => format!("{short}_{}", fingerprint(identity)),
            _ => format!("{short}_{}_{attempt}", fingerprint(identity)),
        });
        let fitting = wanted.iter().filter(|name| name.len() <= LONGEST_NAME);
        for name in fitting.map(|name| language.escape_keyword(name.clone())).chain(marked) {
            let needed = footprint(language, role, &name);
            if !needed
                .iter()
                .any(|(space, one)| [&*self, outer].iter().any(|scope| scope.0[*space as usize].contains(one)))
            {
                needed.into_iter().for_each(|(space, one)| self.0[space as usize].extend([one]));
                return name;
            }
        }
        short
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|space| space.contains(name))
    }
}

/// Every name that declaring `name` uses up.
fn footprint(language: Language, role: Role, name: &str) -> Vec<(Space, String)> {
    use {Language::*, Space::*};
    let suffixes: &[(Space, &str)] = match (language, role) {
        (Go, Role::Resource) => return ["", "New", "Get"].map(|prefix| (Module, format!("{prefix}{name}"))).into(),
        (Go, Role::Object) => &[
            (Module, ""),
            (Module, "Args"),
            (Module, "Input"),
            (Module, "Output"),
            (Module, "PtrInput"),
            (Module, "PtrOutput"),
        ],
        (Go, Role::FunctionResult) => &[(Module, ""), (Module, "Output")],
        (_, Role::Item) => &[(Types, ""), (Module, "ArgsDict")],
        (TypeScript, Role::Function) => &[(Module, ""), (Module, "Output")],
        (Python, Role::Function) => &[(Module, ""), (Module, "_output")],
        (Python, Role::Object) => &[(Types, ""), (Module, "Args"), (Module, "ArgsDict")],
        // A function's classes share the packages of the object types.
        (Java, Role::FunctionArguments) => &[(Module, ""), (Inputs, "")],
        (Java, Role::FunctionResult) => &[(Module, ""), (Types, "")],
        (Java, Role::ObjectApart) => &[(Types, ""), (Inputs, "args")],
        (_, Role::ObjectApart | Role::OutputApart) => &[(Types, "")],
        (TypeScript, Role::Choice) => &[(Types, "")],
        // With the Kubernetes layout, the arguments of a resource stand among the input types.
        (CSharp, Role::Object) => &[(Types, ""), (Module, "Args")],
        _ => &[(Module, "")],
    };
    // Java has a file for each class, and some file systems ignore case.
    let name = if language == Java { name.to_lowercase() } else { name.to_owned() };
    suffixes.iter().map(|(space, suffix)| (*space, format!("{name}{suffix}"))).collect()
}
