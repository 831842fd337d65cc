//! Kinds typed as crd2pulumi types them, for programs that rely on what it lets pass.

use super::Language;
use super::graph::{DefId, Graph, Kind, Type};
use crate::schema::{Catalog, Family, Side};

impl Graph {
    /// No input is required, and TypeScript takes every output to be there, while the other languages take none to be.
    pub fn loosen(&mut self, catalog: &Catalog, language: Language) {
        for id in (0..self.defs.len()).map(DefId) {
            if catalog.entries()[self[id].entry].family() != Family::Kubernetes {
                continue;
            }
            let types: Vec<Type> = self[id].members.iter().map(|member| self.loose(&member.ty)).collect();
            let def = &mut self.defs[id.0];
            let is_resource = def.token().is_some();
            for (member, ty) in def.members.iter_mut().zip(types) {
                member.always_output = language == Language::TypeScript || (is_resource && member.side == Side::Both);
                (member.ty, member.required) = (ty, false);
            }
        }
    }

    fn loose(&self, ty: &Type) -> Type {
        match self.widened(ty) {
            Type::Int64 => Type::Int,
            Type::List(items) => Type::List(Box::new(self.loose(items))),
            Type::Map(values) => Type::Map(Box::new(self.loose(values))),
            Type::Named(id) if matches!(self[*id].kind, Kind::Object) && self[*id].rest == Some(Type::Any) => {
                Type::Map(Box::new(Type::Any))
            }
            other => other.clone(),
        }
    }
}
