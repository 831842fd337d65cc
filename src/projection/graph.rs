//! The table of types that every printer reads. Types point at each other by id, so recursion costs nothing.

use rustc_hash::FxHashSet;

use super::{Sdk, build, sharing};
use crate::schema::{Catalog, EntryKind, EnumValue, SchemaId, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(pub usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Any,
    Boolean,
    Int32,
    /// Of no stated width. It has 64 bits, except where that would take a floating-point type.
    Int,
    Int64,
    Number,
    String,
    IntOrString,
    Asset,
    Archive,
    /// The Kubernetes SDK's own.
    ObjectMeta,
    ObjectMetaPatch,
    ListMeta,
    /// Defined in another package: known by name, and untyped in generated code.
    Foreign(String),
    List(Box<Type>),
    Map(Box<Type>),
    Nullable(Box<Type>),
    Named(DefId),
}

#[derive(Clone, Debug)]
pub enum Kind {
    Resource(Token),
    Function(Token),
    Object,
    /// The values all have the scalar type given, unless that is `Any`.
    Enum(Type, Vec<EnumValue>),
    Union(Vec<Type>),
}

/// How the engine knows a resource or function.
#[derive(Clone, Debug, Default)]
pub struct Token {
    pub token: String,
    /// Tokens under which the same resource may be in a stack already.
    pub aliases: Vec<String>,
    pub is_provider: bool,
    pub is_component: bool,
    /// A resource's methods, each with its name and its function.
    pub methods: Vec<(String, DefId)>,
    pub is_method: bool,
    /// The inputs of a function that takes them one by one, in their order.
    pub positional: Vec<String>,
}

/// What is made from the types of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Companion {
    Patch,
    List,
    /// The kind as an object in its list.
    Item,
}

#[derive(Clone, Debug)]
pub struct Def {
    /// The index in the catalog of the entry that declares it.
    pub entry: usize,
    pub id: SchemaId,
    pub kind: Kind,
    pub members: Vec<Member>,
    /// The type of undeclared keys, if it takes any.
    pub rest: Option<Type>,
    /// What a function gives back, if that is not an object of its own members.
    pub result: Option<Type>,
    pub doc: String,
    pub deprecated: Option<String>,
    /// What the types cannot say, such as "exactly one of".
    pub constraints: Vec<String>,
    /// None for an entry's own type.
    pub parent: Option<DefId>,
    /// What it adds to its parent's name.
    pub(super) piece: String,
    /// The wire name of the field that it is made for.
    pub(super) step: String,
    pub(super) depth: usize,
    /// An earlier type of the same entry with the same shape and documentation.
    pub same_as: Option<DefId>,
    /// It goes by the name of `same_as`, and is not declared at all.
    pub merged: bool,
    /// The sides on which it is declared; none if nothing asked for uses it.
    pub used: Option<Side>,
    /// With the type that it is made from.
    pub companion: Option<(Companion, DefId)>,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// None for one that the schema only implies.
    pub id: Option<SchemaId>,
    /// What the provider gets.
    pub name: String,
    pub ty: Type,
    pub side: Side,
    pub required: bool,
    pub always_output: bool,
    pub secret: bool,
    /// A value that the resource's constructor fills in.
    pub constant: Option<String>,
    pub doc: String,
    pub deprecated: Option<String>,
    /// A few words for the pane on why it has this type.
    pub remark: Option<String>,
    /// For a flattened list, its name once it is an array.
    pub unflattened: Option<String>,
    /// A published C# SDK's own name for it.
    pub csharp_name: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Within an entry, a type comes before those nested in it.
    pub defs: Vec<Def>,
}

impl Type {
    /// Without `Nullable` around it.
    pub fn non_null(&self) -> &Self {
        if let Self::Nullable(inner) = self { inner } else { self }
    }

    pub fn is_nullable(&self) -> bool {
        matches!(self, Self::Nullable(_))
    }

    /// Its name in `meta/v1` of the Kubernetes SDK.
    pub fn meta_name(&self) -> Option<&'static str> {
        match self {
            Self::ObjectMeta => Some("ObjectMeta"),
            Self::ObjectMetaPatch => Some("ObjectMetaPatch"),
            Self::ListMeta => Some("ListMeta"),
            _ => None,
        }
    }

    /// The named type inside all lists and maps.
    pub fn named(&self) -> Option<DefId> {
        match self {
            Self::List(inner) | Self::Map(inner) | Self::Nullable(inner) => inner.named(),
            Self::Named(def) => Some(*def),
            _ => None,
        }
    }

    /// The same lists and maps around another named type.
    pub fn with_named(&self, replace: &impl Fn(DefId) -> DefId) -> Self {
        match self {
            Self::List(inner) => Self::List(Box::new(inner.with_named(replace))),
            Self::Map(inner) => Self::Map(Box::new(inner.with_named(replace))),
            Self::Nullable(inner) => Self::Nullable(Box::new(inner.with_named(replace))),
            Self::Named(def) => Self::Named(replace(*def)),
            _ => self.clone(),
        }
    }
}

impl Token {
    pub(super) fn new(token: String) -> Self {
        Self { token, ..Self::default() }
    }

    /// The class of Pulumi's that the resource extends, in every language but Go.
    pub fn base_class(&self) -> &'static str {
        match self {
            Self { is_provider: true, .. } => "ProviderResource",
            Self { is_component: true, .. } => "ComponentResource",
            _ => "CustomResource",
        }
    }

    /// Whether an existing one can be looked up by its id.
    pub fn can_be_read(&self) -> bool {
        !self.is_provider && !self.is_component
    }

    /// What the constructor of `base_class` takes: for a provider, only the package.
    pub fn registered_as(&self) -> &str {
        self.token.strip_prefix("pulumi:providers:").filter(|_| self.is_provider).unwrap_or(&self.token)
    }
}

impl Member {
    /// An optional one that no node of the schema stands for.
    pub(super) fn implied(name: &str, ty: Type) -> Self {
        Self {
            id: None,
            name: name.to_owned(),
            ty,
            side: Side::Both,
            required: false,
            always_output: false,
            secret: false,
            constant: None,
            doc: String::new(),
            deprecated: None,
            remark: None,
            unflattened: None,
            csharp_name: None,
        }
    }

    /// Whether the key may be absent on that side.
    pub fn is_optional(&self, side: Side) -> bool {
        if side == Side::Input { !self.required } else { !self.always_output }
    }

    /// For languages that do not tell an absent key from null.
    pub fn may_be_missing(&self, side: Side) -> bool {
        self.is_optional(side) || self.ty.is_nullable()
    }

    pub fn is_on(&self, side: Side) -> bool {
        self.side == Side::Both || side == Side::Both || self.side == side
    }
}

impl Def {
    pub(super) fn new(entry: usize, id: SchemaId, kind: Kind) -> Self {
        Self {
            entry,
            id,
            kind,
            members: Vec::new(),
            rest: None,
            result: None,
            doc: String::new(),
            deprecated: None,
            constraints: Vec::new(),
            parent: None,
            piece: String::new(),
            step: String::new(),
            depth: 0,
            same_as: None,
            merged: false,
            used: None,
            companion: None,
        }
    }

    /// False for a function that gives back nothing, or a type that is not its own.
    pub fn has_result_type(&self) -> bool {
        !matches!(self.kind, Kind::Function(_)) || self.members_on(Side::Output).next().is_some()
    }

    /// The class of Pulumi's that its inputs extend in Java and C#.
    pub fn arguments_base(&self) -> &'static str {
        match &self.kind {
            Kind::Function(Token { is_method: true, .. }) => "CallArgs",
            Kind::Function(_) => "InvokeArgs",
            _ => "ResourceArgs",
        }
    }

    pub fn is_companion(&self, wanted: Companion) -> bool {
        self.companion.is_some_and(|(companion, _)| companion == wanted)
    }

    pub fn members_on(&self, side: Side) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.is_on(side))
    }

    pub fn is_used_on(&self, side: Side) -> bool {
        self.used.is_some_and(|used| used == Side::Both || side == Side::Both || used == side)
    }

    pub fn token(&self) -> Option<&Token> {
        match &self.kind {
            Kind::Resource(token) | Kind::Function(token) => Some(token),
            _ => None,
        }
    }

    /// The types that it mentions on a side.
    pub fn mentions(&self, side: Side) -> impl Iterator<Item = &Type> {
        let result = self.result.as_ref().filter(|_| side.is_output());
        self.members_on(side).map(|member| &member.ty).chain(&self.rest).chain(self.variants()).chain(result)
    }

    pub fn variants(&self) -> &[Type] {
        if let Kind::Union(variants) = &self.kind { variants } else { &[] }
    }
}

impl std::ops::Index<DefId> for Graph {
    type Output = Def;

    fn index(&self, id: DefId) -> &Def {
        &self.defs[id.0]
    }
}

impl Graph {
    /// The types of some entries and of all that they refer to. The first entry's own type comes first.
    pub fn of(catalog: &Catalog, sdk: &Sdk, entries: &[usize]) -> Self {
        let (mut graph, roots) = build::build(catalog, sdk, entries);
        sharing::share(&mut graph);
        // A named type is declared on the sides that use it, or on both if nothing here does.
        let is_type = |root: &DefId| catalog.entries()[graph[*root].entry].kind == EntryKind::Type;
        let (types, callables): (Vec<DefId>, Vec<DefId>) = roots.into_iter().partition(is_type);
        graph.mark_used(&callables);
        let unused: Vec<DefId> = types.into_iter().filter(|root| graph[*root].used.is_none()).collect();
        graph.mark_used(&unused);
        graph
    }

    pub fn iter(&self) -> impl Iterator<Item = (DefId, &Def)> {
        self.defs.iter().enumerate().map(|(index, def)| (DefId(index), def))
    }

    /// The type that holds the declaration: `id`, or the earlier one of the same shape.
    pub fn original(&self, id: DefId) -> DefId {
        self[id].same_as.unwrap_or(id)
    }

    /// For languages without literal types: an enum, or a union of enums and their scalar, as that scalar.
    pub fn widened<'g>(&'g self, ty: &'g Type) -> &'g Type {
        let Type::Named(id) = ty.non_null() else { return ty.non_null() };
        match &self[*id].kind {
            Kind::Enum(scalar, _) => scalar,
            Kind::Union(variants) => {
                let mut widened = variants.iter().map(|variant| self.widened(variant));
                widened.next().filter(|first| widened.all(|other| other == *first)).unwrap_or(ty.non_null())
            }
            _ => ty.non_null(),
        }
    }

    /// The variants of a union of two, which is all that Java and C# have a type for.
    pub fn pair(&self, ty: &Type) -> Option<[&Type; 2]> {
        let Type::Named(id) = ty else { return None };
        let Kind::Union(variants) = &self[*id].kind else { return None };
        if let [left, right] = &variants[..] { Some([left, right]) } else { None }
    }

    /// Whether a type holds itself with no list or map between, so that it needs a pointer to have a size.
    pub fn holds_itself(&self, id: DefId) -> bool {
        // A nested type has one holder, so every circle leads through an entry's own type.
        let mut pending = if self[id].parent.is_none() { vec![id] } else { return false };
        let mut seen = FxHashSet::default();
        while let Some(holder) = pending.pop() {
            for ty in self[holder].members.iter().map(|member| &member.ty).chain(self[holder].variants()) {
                match ty.non_null() {
                    Type::Named(held) if *held == id => return true,
                    Type::Named(held) if seen.insert(*held) => pending.push(*held),
                    _ => {}
                }
            }
        }
        false
    }

    /// Leaves only one node's type, and those that it needs, to be declared. False if it has no named type.
    pub fn narrow_to(&mut self, entry: usize, ids: &[SchemaId]) -> bool {
        let own = |id: &SchemaId| self.iter().find(|(_, def)| def.entry == entry && def.id == *id).map(|(def, _)| def);
        let Some(def) = ids.iter().find_map(own) else { return false };
        self.defs.iter_mut().for_each(|def| def.used = None);
        self.mark_used(&[def]);
        true
    }

    pub(super) fn mark_used(&mut self, roots: &[DefId]) {
        for side in [Side::Input, Side::Output] {
            let mut pending = roots.to_vec();
            while let Some(id) = pending.pop() {
                let def = &mut self.defs[id.0];
                if def.is_used_on(side) {
                    continue;
                }
                def.used = Some(if def.used.is_some() { Side::Both } else { side });
                pending.extend(def.token().iter().flat_map(|token| &token.methods).map(|(_, method)| method));
                pending.extend(def.same_as.into_iter().chain(def.mentions(side).filter_map(Type::named)));
            }
        }
    }
}
