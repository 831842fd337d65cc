//! From entries to the table of types.

use rustc_hash::FxHashMap;
use serde_json::{Number, Value};

use super::graph::{Def, DefId, Graph, Kind, Member, Token, Type};
use super::terraform::array_name;
use super::why::untyped_because;
use super::{Projection, Sdk, type_piece};
use crate::schema::{
    Catalog, Entry, EntryKind, EnumValue, Facts, Family, Field, Kube, RETURN_VALUE, Schema, Shape, Side,
};

/// A reference to a list, union or scalar is written out in place; this bounds what a chain of them can grow to.
const DEEPEST_INLINING: usize = 4;
/// The input of a method that stands for its resource.
const RECEIVER: &str = "__self__";

pub(super) fn build(catalog: &Catalog, sdk: &Sdk, entries: &[usize]) -> (Graph, Vec<DefId>) {
    let mut builder = Builder {
        catalog,
        sdk,
        graph: Graph::default(),
        callables: FxHashMap::default(),
        references: FxHashMap::default(),
        waiting: Vec::new(),
        inlining: 0,
    };
    let mut roots = Vec::new();
    for &entry in entries {
        match catalog.entries()[entry].kind {
            EntryKind::Type => roots.extend(builder.reference(entry).named()),
            kind if kind.is_in_sdk() => roots.push(builder.callable(entry)),
            _ => {}
        }
        while !builder.waiting.is_empty() {
            for def in std::mem::take(&mut builder.waiting) {
                builder.fill_entry(def, builder.entry(builder.graph[def].entry).schema());
            }
        }
    }
    (builder.graph, roots)
}

struct Builder<'c> {
    catalog: &'c Catalog,
    sdk: &'c Sdk,
    graph: Graph,
    /// The resources and functions so far, by entry. A method comes with its resource.
    callables: FxHashMap<usize, DefId>,
    /// What a reference to each entry stands for.
    references: FxHashMap<usize, Type>,
    /// Named types whose members are still to be read; a queue keeps long chains of references off the stack.
    waiting: Vec<DefId>,
    inlining: usize,
}

/// Where a type is needed, which gives it its name.
#[derive(Clone, Copy)]
struct Site<'a> {
    entry: usize,
    projection: &'a Projection,
    parent: Option<DefId>,
    piece: &'a dyn Fn() -> String,
    step: &'a str,
}

impl<'c> Builder<'c> {
    fn entry(&self, index: usize) -> &'c Entry {
        &self.catalog.entries()[index]
    }

    fn project(&self, entry: &Entry, root: &Schema) -> Projection {
        let project = if self.sdk.is_plain() { Projection::of_wire } else { Projection::of };
        project(self.catalog, entry, root)
    }

    fn callable(&mut self, index: usize) -> DefId {
        if let Some(&known) = self.callables.get(&index) {
            return known;
        }
        let entry = self.entry(index);
        let root = entry.schema_once();
        let has_positions = root.facts().other.contains_key("multiArgumentInputs");
        let positional = if has_positions { entry.positional_inputs() } else { Vec::new() };
        let token = Token {
            positional: positional.into_iter().map(str::to_owned).collect(),
            is_method: entry.kind == EntryKind::Function && root.field(RECEIVER).is_some(),
            aliases: entry.aliases.iter().cloned().chain(self.other_versions(index)).collect(),
            is_provider: entry.kind == EntryKind::Provider,
            is_component: root.facts().other.get("isComponent") == Some(&Value::Bool(true)),
            ..Token::new(self.sdk.token(index).to_owned())
        };
        let kind = if entry.kind == EntryKind::Function { Kind::Function(token) } else { Kind::Resource(token) };
        let def = self.declare_entry(index, &root, kind);
        self.callables.insert(index, def);
        self.fill_entry(def, &root);
        if entry.kind == EntryKind::Function {
            self.complete_function(def, &root);
        } else {
            self.add_methods(def, &root);
        }
        def
    }

    fn complete_function(&mut self, def: DefId, root: &Schema) {
        let (entry, projection) = (self.graph[def].entry, Projection::default());
        let site = Site { entry, projection: &projection, parent: Some(def), piece: &|| "Value".into(), step: "" };
        let result = root.field(RETURN_VALUE).map(|field| self.type_of(&field.schema, site));
        let def = &mut self.graph.defs[def.0];
        def.result = result;
        def.members.retain(|member| member.name != RECEIVER);
    }

    fn add_methods(&mut self, def: DefId, root: &Schema) {
        for (name, id) in root.facts().methods() {
            let Some(function) = self.catalog.index_of(id) else { continue };
            if self.entry(function).kind != EntryKind::Function
                || !self.sdk.are_neighbours(function, self.graph[def].entry)
            {
                continue;
            }
            let method = self.callable(function);
            let is_method = self.graph[method].token().is_some_and(|token| token.is_method);
            if let (Kind::Resource(token), true) = (&mut self.graph.defs[def.0].kind, is_method) {
                token.methods.push((name.to_owned(), method));
            }
        }
    }

    /// A kind's versions stand side by side in the catalog.
    fn other_versions(&self, index: usize) -> Vec<String> {
        let entry = self.entry(index);
        let same_kind = |other: &usize| {
            let other = self.entry(*other);
            entry.kube.is_some() && (other.group(), other.name()) == (entry.group(), entry.name())
        };
        let before = (0..index).rev().take_while(same_kind);
        let after = (index + 1..self.catalog.entries().len()).take_while(same_kind);
        before.chain(after).map(|other| self.sdk.token(other).to_owned()).collect()
    }

    fn reference(&mut self, index: usize) -> Type {
        if let Some(known) = self.references.get(&index) {
            return known.clone();
        }
        let entry = self.entry(index);
        let schema = entry.schema();
        let ty = if entry.family() == Family::Kubernetes && entry.id.ends_with(".meta.v1.ObjectMeta") {
            Type::ObjectMeta
        } else if entry.family() == Family::Pulumi && entry.kind != EntryKind::Type {
            Type::Foreign(entry.name().to_owned())
        } else if !schema.fields().is_empty() {
            let def = self.declare_entry(index, schema, Kind::Object);
            self.waiting.push(def);
            Type::Named(def)
        } else if self.inlining < DEEPEST_INLINING {
            // A type that holds itself without an object between is `any` at the second level.
            self.references.insert(index, Type::Any);
            self.inlining += 1;
            let projection = self.project(entry, schema);
            let ty = self.type_of(
                schema,
                Site { entry: index, projection: &projection, parent: None, piece: &String::new, step: "" },
            );
            self.inlining -= 1;
            ty
        } else {
            return Type::Any;
        };
        self.references.insert(index, ty.clone());
        ty
    }

    fn declare_entry(&mut self, entry: usize, root: &Schema, kind: Kind) -> DefId {
        let site = Site { entry, projection: &Projection::default(), parent: None, piece: &String::new, step: "" };
        self.declare(root, site, kind)
    }

    fn declare(&mut self, schema: &Schema, site: Site<'_>, kind: Kind) -> DefId {
        self.graph.defs.push(Def {
            doc: documentation(schema),
            deprecated: schema.facts().deprecated.clone(),
            constraints: schema.facts().constraints.iter().map(|constraint| constraint.describe()).collect(),
            parent: site.parent,
            piece: (site.piece)(),
            step: site.step.to_owned(),
            depth: site.parent.map_or(0, |parent| self.graph[parent].depth + 1),
            ..Def::new(site.entry, schema.id, kind)
        });
        DefId(self.graph.defs.len() - 1)
    }

    fn fill_entry(&mut self, def: DefId, root: &Schema) {
        let entry = self.entry(self.graph[def].entry);
        self.fill(def, root, &self.project(entry, root));
        let def = &mut self.graph.defs[def.0];
        if let (Kind::Resource(token), false) = (&def.kind, self.sdk.is_plain()) {
            leave_out_unreadable_outputs(&mut def.members, token);
        }
        if let (Some(kube), Kind::Resource(_)) = (&entry.kube, &def.kind) {
            complete_resource(def, kube, root);
            for member in &mut def.members {
                // A document has to say what it is. Pulumi fills that in, and makes up a name too.
                match self.sdk.is_plain() {
                    true => member.required |= member.constant.is_some(),
                    false => member.required &= member.name != "metadata",
                }
            }
        }
    }

    fn fill(&mut self, def: DefId, schema: &Schema, projection: &Projection) {
        let entry = self.graph[def].entry;
        let site = Site { entry, projection, parent: Some(def), piece: &|| "Value".to_owned(), step: "{}" };
        let mut members: Vec<Member> =
            schema.fields().iter().filter_map(|field| self.member(schema, field, site)).collect();
        let declared = members.len();
        // No SDK can address a property without a name, so it passes as an undeclared key.
        members.retain(|member| !member.name.is_empty());
        let open = schema.preserves_unknown || members.len() < declared;
        if schema.embedded_resource {
            imply_envelope(&mut members);
        }
        if self.entry(entry).family() == Family::Terraform {
            keep_wire_names_distinct(&mut members);
        }
        let rest = match &schema.shape {
            Shape::Object(object) => object.rest.as_deref().map(|rest| self.type_of(rest, site)),
            _ => None,
        };
        let def = &mut self.graph.defs[def.0];
        (def.members, def.rest) = (members, rest.or(open.then_some(Type::Any)));
    }

    fn member(&mut self, parent: &Schema, field: &Field, site: Site<'_>) -> Option<Member> {
        let property = site.projection.field(field.schema.id)?;
        let entry = self.entry(site.entry);
        let (family, facts) = (entry.family(), field.schema.facts());
        let top = site.parent.is_some_and(|parent| self.graph[parent].parent.is_none());
        let is_kind = top && entry.kube.is_some() && entry.kind == EntryKind::Resource;
        let is_metadata = (is_kind || parent.embedded_resource) && field.name == "metadata";
        let schema = field.schema.element().filter(|_| property.flattened).unwrap_or(&field.schema);
        let site = Site { piece: &|| type_piece(family, property), step: &field.name, ..site };
        // The API server fills in a default before it looks for what is required.
        let defaulted = family == Family::Kubernetes && facts.default.is_some();
        let damage = field.schema.damage().next();
        let remark = match untyped_because(schema) {
            None if damage.is_some() => damage.map(|what| format!("Uncertain: the schema has {what}.")),
            _ if property.uncertain => Some("Uncertain: the SDK may have one object here.".to_owned()),
            _ if is_metadata => None,
            because => because.map(|because| format!("Untyped: {because}.")),
        };
        Some(Member {
            id: Some(field.schema.id),
            ty: if is_metadata { Type::ObjectMeta } else { self.type_of(schema, site) },
            side: if top { property.side } else { Side::Both },
            required: field.required && !defaulted && (family != Family::Terraform || field.side.is_input()),
            always_output: field.always_output || defaulted || (family == Family::Kubernetes && field.required),
            secret: field.schema.secret || field.write_only,
            constant: facts.constant.as_ref().and_then(Value::as_str).map(str::to_owned),
            doc: documentation(&field.schema),
            deprecated: facts.deprecated.clone(),
            remark,
            unflattened: property.flattened.then(|| array_name(parent, field).0),
            csharp_name: facts.other.get("language").and_then(|own| own["csharp"]["name"].as_str()).map(str::to_owned),
            name: property.name.clone(),
        })
    }

    fn type_of(&mut self, schema: &Schema, site: Site<'_>) -> Type {
        let ty = match &schema.shape {
            Shape::Any => self.scalar(schema, site, Type::Any),
            Shape::String => self.scalar(schema, site, Type::String),
            Shape::Integer => self.scalar(schema, site, integer(self.entry(site.entry).family(), schema.facts())),
            Shape::Number => self.scalar(schema, site, Type::Number),
            Shape::Boolean => Type::Boolean,
            Shape::IntOrString => self.scalar(schema, site, Type::IntOrString),
            Shape::Asset => Type::Asset,
            Shape::Archive => Type::Archive,
            Shape::List(items) => Type::List(Box::new(self.type_of(items, site))),
            Shape::Map(values) => Type::Map(Box::new(self.type_of(values, site))),
            // An empty Terraform block is a type of its own; elsewhere an object without fields is any object.
            Shape::Object(object)
                if object.fields.is_empty() && self.entry(site.entry).family() != Family::Terraform =>
            {
                Type::Map(Box::new(object.rest.as_deref().map_or(Type::Any, |rest| self.type_of(rest, site))))
            }
            Shape::Object(_) => {
                let def = self.declare(schema, site, Kind::Object);
                self.fill(def, schema, site.projection);
                Type::Named(def)
            }
            Shape::Union(variants) => self.union(schema, variants, site),
            Shape::Ref(id) => self.catalog.index_of(id).map_or(Type::Any, |entry| self.reference(entry)),
            Shape::External(_) => Type::Foreign(super::casing::pascal(&schema.type_label())),
        };
        match ty {
            Type::Any | Type::Nullable(_) => ty,
            _ if schema.nullable => Type::Nullable(Box::new(ty)),
            _ => ty,
        }
    }

    fn scalar(&mut self, schema: &Schema, site: Site<'_>, scalar: Type) -> Type {
        let mut values: Vec<EnumValue> = schema.facts().enum_values.clone();
        let mut seen = rustc_hash::FxHashSet::default();
        values.retain(|one| !one.value.is_null() && seen.insert((one.value.to_string(), one.name.clone())));
        let all = |fits: fn(&Value) -> bool| values.iter().all(|one| fits(&one.value));
        let base = match scalar {
            _ if values.is_empty() => return scalar,
            Type::Any | Type::String if all(Value::is_string) => Type::String,
            Type::Any if all(Value::is_i64) => integer(Family::Kubernetes, schema.facts()),
            Type::Int32 | Type::Int | Type::Int64 if all(Value::is_i64) => scalar,
            Type::Number if all(Value::is_number) => scalar,
            Type::IntOrString if all(|value| value.is_i64() || value.is_string()) => scalar,
            _ => return scalar,
        };
        Type::Named(self.declare(schema, site, Kind::Enum(base, values)))
    }

    fn union(&mut self, schema: &Schema, variants: &[Schema], site: Site<'_>) -> Type {
        let def = self.declare(schema, site, Kind::Union(Vec::new()));
        let mut types: Vec<Type> = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let piece = || format!("OneOf{index}");
            let ty = self.type_of(variant, Site { parent: Some(def), piece: &piece, step: &piece(), ..site });
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
        let nullable = types.iter().any(Type::is_nullable);
        let types: Vec<Type> = types.iter().map(|ty| ty.non_null().clone()).collect();
        let ty = match types.as_slice() {
            _ if types.is_empty() || types.contains(&Type::Any) => return Type::Any,
            [only] => only.clone(),
            [Type::Int32 | Type::Int | Type::Int64, Type::String]
            | [Type::String, Type::Int32 | Type::Int | Type::Int64] => Type::IntOrString,
            _ => Type::Named(def),
        };
        self.graph.defs[def.0].kind = Kind::Union(types);
        if nullable { Type::Nullable(Box::new(ty)) } else { ty }
    }
}

/// By its format, unless its bounds or the values that the schema names tell better.
fn integer(family: Family, facts: &Facts) -> Type {
    let is_small = |number: &Number| number.as_f64().is_some_and(|it| (-2f64.powi(31)..2f64.powi(31)).contains(&it));
    let bounds = [&facts.minimum, &facts.maximum];
    let values = facts.enum_values.iter().map(|one| &one.value).chain(&facts.default).filter_map(Value::as_number);
    match facts.format.as_deref() {
        Some("int32") => Type::Int32,
        _ if family == Family::Pulumi => Type::Int32,
        _ if !bounds.into_iter().flatten().chain(values).all(is_small) => Type::Int64,
        Some("int64" | "uint64" | "uint32") if bounds.contains(&&None) => Type::Int64,
        _ => Type::Int,
    }
}

/// Every Kubernetes object has these, whether or not its schema says so.
fn imply_envelope(members: &mut Vec<Member>) {
    for (name, ty) in [("metadata", Type::ObjectMeta), ("kind", Type::String), ("apiVersion", Type::String)] {
        if !members.iter().any(|member| member.name == name) {
            members.insert(0, Member::implied(name, ty));
        }
    }
}

/// Pulumi has its own `urn` and `id`, and a provider's settings travel as strings, so only strings come back.
fn leave_out_unreadable_outputs(members: &mut Vec<Member>, token: &Token) {
    members.retain_mut(|member| {
        let is_built_in = member.name == "urn" || (member.name == "id" && !token.is_component);
        let is_readable = !is_built_in && (!token.is_provider || member.ty == Type::String);
        if !is_readable && member.side == Side::Both {
            member.side = Side::Input;
        }
        is_readable || member.side == Side::Input
    });
}

fn complete_resource(def: &mut Def, kube: &Kube, root: &Schema) {
    imply_envelope(&mut def.members);
    if root.fields().is_empty() && !matches!(root.shape, Shape::Object(_)) {
        def.rest = Some(Type::Any);
    }
    // An open resource most likely has these two, and not every SDK can reach an undeclared property.
    for (name, side) in [("spec", Side::Both), ("status", Side::Output)] {
        if def.rest == Some(Type::Any) && root.field(name).is_none() {
            def.members.push(Member {
                side,
                remark: Some("Untyped: the schema is open.".into()),
                ..Member::implied(name, Type::Any)
            });
        }
    }
    for member in &mut def.members {
        let constant = match member.name.as_str() {
            "apiVersion" => Some(kube.api_version()),
            "kind" => Some(kube.kind.clone()),
            "metadata" | "spec" | "status" => None,
            _ => continue,
        };
        member.always_output = true;
        if constant.is_some() {
            (member.ty, member.required, member.constant, member.remark) = (Type::String, false, constant, None);
        }
    }
}

/// The bridge refuses two fields with one camelCase name, until a provider renames one; here the later gets a `_`.
fn keep_wire_names_distinct(members: &mut [Member]) {
    let mut taken = rustc_hash::FxHashSet::default();
    for member in members {
        while !taken.insert(member.name.clone()) {
            member.name.push('_');
        }
    }
}

/// The description, then what the schema demands that no type can.
fn documentation(schema: &Schema) -> String {
    let mut doc = schema.prose().unwrap_or_default().to_owned();
    let inner = schema.innermost();
    let constraints =
        schema.facts().constraints.iter().chain(inner.facts().constraints.iter().filter(|_| inner.id != schema.id));
    let mut facts: Vec<String> =
        constraints.map(|constraint| format!("Constraint: {}.", constraint.describe())).collect();
    let values: Vec<String> = inner.facts().enum_values.iter().map(|one| one.value.to_string()).collect();
    facts.extend((!values.is_empty()).then(|| format!("One of: {}.", values.join(", "))));
    facts.extend(schema.facts().default.iter().map(|default| format!("Default: {default}.")));
    if !facts.is_empty() {
        doc.push_str(if doc.is_empty() { "" } else { "\n\n" });
        doc.push_str(&facts.join("\n"));
    }
    doc
}
