//! From a place in a CRD that controller-gen wrote to the Go field or marker that it comes from.

mod go;
mod spelling;

use std::sync::Arc;

use go::{Declaration, Type, only};
pub use go::{File, Module};
pub use spelling::as_markers;

use crate::check::Origin;
use crate::doc::{Doc, Node};
use crate::error::Position;

/// Ends a cycle of types, which the compiler would refuse.
const LONGEST_CHAIN: usize = 32;

/// The generated CRD that holds an offset.
pub fn generated_crd(doc: &Doc, offset: usize) -> Option<Node<'_>> {
    let crd = doc.roots().find(|root| root.span().contains(&offset))?;
    crd.get_in(&["metadata", "annotations", "controller-gen.kubebuilder.io/version"]).map(|_| crd)
}

/// The nodes on the way down to an offset, each with its key. A list's item has an empty one.
fn way_to(mut node: Node<'_>, offset: usize) -> Vec<(String, Node<'_>)> {
    let mut way = Vec::new();
    loop {
        let fields = node.written_members().map(|member| (member.name.into_owned(), member.value));
        let mut parts = fields.chain(node.items().map(|item| (String::new(), item)));
        let Some((key, part)) = parts.find(|(_, part)| part.span_with_key().contains(&offset)) else { return way };
        way.push((key, part));
        node = part;
    }
}

/// A node of the schema, in Go.
struct Place<'m> {
    /// The nearest field of the module's, or else the kind.
    field: &'m Declaration,
    /// Where its markers may stand: the field, and then the named types behind it.
    own: Vec<&'m Declaration>,
    /// The same for the list whose items it describes.
    of_list: Vec<&'m Declaration>,
    ty: &'m Type,
}

impl Module {
    /// `None` unless it is certain: one package has the kind, and its types have every field on the way.
    pub fn origin(&self, crd: Node, offset: usize) -> Option<Origin> {
        let (spec, way) = (crd.get("spec")?, way_to(crd, offset));
        let (version, rest) = match &way[..] {
            [_, (key, _), (_, version), rest @ ..] if key == "versions" => (*version, rest),
            [_, rest @ ..] => (spec.get("versions")?.items().find(|version| version.flag("storage"))?, rest),
            [] => return None,
        };
        let (name, kind) = (version.get_str("name")?, spec.get("names")?.get_str("kind")?);
        let packages = self.versions_of(&spec.get_str("group")?).into_iter().filter(|(_, version)| *version == name);
        let kind = only(packages.filter_map(|(package, _)| self.declaration(package, &kind)))?;

        let mut place = self.place(kind, vec![kind], &kind.ty);
        let mut rest =
            if rest.first().is_some_and(|(key, _)| key == "schema") { rest.get(2..).unwrap_or_default() } else { rest };
        loop {
            let keys = [0, 1].map(|index| rest.get(index).map(|(key, _)| key.as_str()));
            (place, rest) = match (keys, place.ty) {
                ([Some("properties"), Some(name)], Type::Struct(_)) => match self.field(place.ty, name) {
                    Some(field) => (self.place(field, vec![field], &field.ty), &rest[2..]),
                    None => {
                        let nearest = match self.foreign_parts(place.ty, name).collect::<Vec<_>>()[..] {
                            [] => return None,
                            [only] => only,
                            _ => place.field,
                        };
                        return Some(at(nearest, nearest.line));
                    }
                },
                ([Some("items"), Some(_)], Type::List(items)) => {
                    let inner = self.place(place.field, Vec::new(), items);
                    (Place { of_list: place.own, ..inner }, &rest[1..])
                }
                ([Some("additionalProperties"), Some(_)], Type::Map(values)) => {
                    (self.place(place.field, Vec::new(), values), &rest[1..])
                }
                ([Some("properties" | "items" | "additionalProperties"), Some(_)], ty) => {
                    return self.is_foreign(ty).then(|| at(place.field, place.field.line));
                }
                _ => return Some(self.marker(&place, rest).unwrap_or_else(|| at(place.field, place.field.line))),
            };
        }
    }

    fn place<'m>(&'m self, field: &'m Declaration, mut own: Vec<&'m Declaration>, mut ty: &'m Type) -> Place<'m> {
        while let Type::Named { package, name } = ty
            && let Some(declaration) = self.declaration(package, name).filter(|_| own.len() < LONGEST_CHAIN)
        {
            own.push(declaration);
            ty = &declaration.ty;
        }
        Place { field, own, of_list: Vec::new(), ty }
    }

    fn is_foreign(&self, ty: &Type) -> bool {
        matches!(ty, Type::Named { package, .. } if !self.has_package(package))
    }

    /// The inline fields of a struct, and theirs.
    fn inlined<'m>(&'m self, ty: &'m Type) -> Vec<Place<'m>> {
        let (mut found, mut waiting) = (Vec::new(), vec![ty]);
        while let Some(ty) = waiting.pop().filter(|_| found.len() < LONGEST_CHAIN) {
            for field in fields_named(ty, "") {
                let place = self.place(field, vec![field], &field.ty);
                waiting.push(place.ty);
                found.push(place);
            }
        }
        found
    }

    fn field<'m>(&'m self, ty: &'m Type, name: &str) -> Option<&'m Declaration> {
        let structs = std::iter::once(ty).chain(self.inlined(ty).into_iter().map(|place| place.ty));
        only(structs.flat_map(|ty| fields_named(ty, name)))
    }

    /// The inline fields from other modules that may bring a field of this name.
    fn foreign_parts<'m>(&'m self, ty: &'m Type, field: &str) -> impl Iterator<Item = &'m Declaration> {
        let is_of_type_meta = matches!(field, "apiVersion" | "kind");
        let may_bring = move |place: &Place| {
            let is_type_meta = matches!(place.ty, Type::Named { name, .. } if name == "TypeMeta");
            self.is_foreign(place.ty) && (is_of_type_meta || !is_type_meta)
        };
        self.inlined(ty).into_iter().filter(may_bring).map(|place| place.field)
    }

    /// The marker that gave the keyword with which `way` begins.
    fn marker(&self, place: &Place, way: &[(String, Node)]) -> Option<Origin> {
        let (keyword, _) = way.first()?;
        let argument = |key: &'static str| Some((key, way.get(1)?.1.get_str(key)?));
        let argument = argument("rule").or(argument("jsonPath"));
        let inlined = self.inlined(place.ty).into_iter().flat_map(|place| place.own);
        let own = place.own.iter().copied().chain(inlined).map(|declaration| (declaration, false));
        place.of_list.iter().map(|declaration| (*declaration, true)).chain(own).find_map(|(declaration, of_items)| {
            let is_it = |marker: &str| match &argument {
                Some((key, value)) => spelling::has_argument(marker, key, value),
                None => spelling::sets(marker, keyword, of_items),
            };
            let (line, _) = declaration.markers.iter().find(|(_, marker)| is_it(marker))?;
            Some(at(declaration, *line))
        })
    }
}

fn fields_named<'m>(ty: &'m Type, wanted: &str) -> Vec<&'m Declaration> {
    let Type::Struct(fields) = ty else { return Vec::new() };
    fields.iter().filter(|(name, _)| name == wanted).map(|(_, field)| field).collect()
}

fn at(declaration: &Declaration, line: usize) -> Origin {
    let File { name, text } = &*declaration.file;
    let indentation = text.lines().nth(line - 1).unwrap_or_default().chars().take_while(|c| c.is_whitespace()).count();
    Origin { file: name.clone(), position: Position { line, column: indentation + 1 }, text: Arc::clone(text) }
}
