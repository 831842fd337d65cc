//! Lowers types, interfaces and classes.

use tree_sitter::Node;

use super::Lowering;
use super::expressions::{inside_quotes, key_extent};
use crate::migrate::program::model::{Kind, Lower, NodeId, Nodes, TypeForm, children};
use crate::migrate::syntax::Fields;

impl Lowering<'_, '_> {
    pub fn annotation(&mut self, node: Option<Node>) -> Option<NodeId> {
        node.map(|node| self.ty(node))
    }

    /// The type of a parameter or field.
    pub fn declared_type(&mut self, owner: Node, optional: bool) -> Option<NodeId> {
        let ty = self.annotation(owner.field("type"))?;
        Some(if optional { self.out.add(Kind::Type(TypeForm::Optional, [ty].into()), self.out.extent(ty)) } else { ty })
    }

    pub fn any(&mut self, at: Node) -> NodeId {
        self.out.add(Kind::Type(TypeForm::Any, [].into()), at)
    }

    /// A type that says nothing, but in which names may have to change.
    pub fn mentions(&mut self, node: Node) -> NodeId {
        let parts = self.types(node);
        self.out.add(Kind::Type(TypeForm::Any, parts), node)
    }

    fn types(&mut self, node: Node) -> Nodes {
        children(node).into_iter().map(|child| self.ty(child)).collect()
    }

    fn ty(&mut self, node: Node) -> NodeId {
        let leaf = |form| Kind::Type(form, [].into());
        let kind = match (node.kind(), &children(node)[..]) {
            ("type_annotation" | "parenthesized_type" | "readonly_type" | "type_arguments", &[inner]) => {
                return self.ty(inner);
            }
            ("type_identifier", _) => return self.out.name(node),
            ("nested_type_identifier", &[module, name]) => {
                Kind::Member { object: self.expression(module), name: name.into() }
            }
            ("member_expression", _) => return self.expression(node),
            ("predefined_type" | "literal_type", inner) => match (self.out.text(node), inner) {
                ("string", _) => leaf(TypeForm::Text),
                ("number", _) => leaf(TypeForm::Number),
                ("boolean" | "true" | "false", _) => leaf(TypeForm::Bool),
                ("undefined" | "null" | "void", _) => leaf(TypeForm::Absent),
                (_, &[literal]) if literal.kind() == "string" => Kind::Text(inside_quotes(literal)),
                _ => leaf(TypeForm::Any),
            },
            ("array_type", _) => Kind::Type(TypeForm::List, self.types(node)),
            ("union_type" | "intersection_type", _) => Kind::Type(TypeForm::Union, self.types(node)),
            ("lookup_type", &[object, index]) => Kind::Index { object: self.ty(object), index: self.ty(index) },
            ("generic_type", &[name, arguments]) if matches!(self.out.text(name), "Map" | "Set") => {
                let form = if self.out.text(name) == "Map" { TypeForm::Map } else { TypeForm::List };
                Kind::Type(form, self.annotation(children(arguments).pop()).into_iter().collect())
            }
            ("generic_type", &[name, arguments]) => {
                let parts = [name].into_iter().chain(children(arguments));
                Kind::Type(TypeForm::Applied, parts.map(|part| self.ty(part)).collect())
            }
            ("object_type", &[only]) if only.kind() == "index_signature" => {
                Kind::Type(TypeForm::Map, self.declared_type(only, false).into_iter().collect())
            }
            ("object_type", _) => Kind::Class { bases: [].into(), members: self.members(node) },
            _ => return self.mentions(node),
        };
        self.out.add(kind, node)
    }

    /// A class or an interface.
    pub fn class(&mut self, node: Node) -> NodeId {
        let mut bases = Vec::new();
        for clause in children(node) {
            match clause.kind() {
                "extends_type_clause" => bases.extend(self.types(clause)),
                "class_heritage" => {
                    let extended = children(clause).into_iter().filter_map(|part| part.field("value"));
                    bases.extend(extended.map(|base| self.expression(base)));
                }
                _ => {}
            }
        }
        let members = node.field("body").map(|body| self.members(body)).unwrap_or_default();
        self.out.add(Kind::Class { bases: bases.into(), members }, node)
    }

    fn members(&mut self, body: Node) -> Nodes {
        let mut members = Vec::new();
        for member in children(body) {
            let (ty, value) = match member.kind() {
                "method_definition" => (None, Some(self.function(member, &mut members))),
                "public_field_definition" | "property_signature" => {
                    let optional = member.children(&mut member.walk()).any(|token| token.kind() == "?");
                    let value = member.field("value").map(|value| self.expression(value));
                    (self.declared_type(member, optional), value)
                }
                "class_static_block" => {
                    self.statements(member, Vec::new());
                    continue;
                }
                _ => (Some(self.mentions(member)), None),
            };
            if let Some(name) = member.field("name") {
                members.push(self.out.add(Kind::Field { name: key_extent(name), ty, value }, member));
            }
        }
        members.into()
    }
}
