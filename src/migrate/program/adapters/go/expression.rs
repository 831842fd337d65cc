//! Lowers Go's expressions and types into the engine's model.

use tree_sitter::Node;

use super::lower::Lowering;
use crate::migrate::program::model::{Extent, Kind, NodeId, Nodes, Operator, TypeForm, children};
use crate::migrate::syntax::Fields;

/// What a composite literal makes, as far as the name of its type tells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Composite {
    List,
    Map,
    Struct,
}

fn inside_quotes(literal: Node) -> Extent {
    (literal.start_byte() + 1..literal.end_byte() - 1).into()
}

impl Lowering<'_, '_> {
    fn each(&mut self, nodes: &[Node]) -> Nodes {
        nodes.iter().map(|&node| self.expression(node)).collect()
    }

    pub fn expression(&mut self, node: Node) -> NodeId {
        let kind = match node.kind() {
            "identifier" | "package_identifier" => return self.name(node),
            "nil" => Kind::Absent,
            "true" | "false" => Kind::Bool,
            "int_literal" | "float_literal" | "imaginary_literal" | "rune_literal" | "iota" => Kind::Number,
            "interpreted_string_literal" | "raw_string_literal" => Kind::Text(inside_quotes(node)),
            "func_literal" => return self.function(node),
            "type_identifier" | "qualified_type" => return self.written_type(node),
            kind if kind.ends_with("_type") => return self.written_type(node),
            kind => self.compound(node, kind),
        };
        self.builder.add(kind, node)
    }

    fn compound(&mut self, node: Node, kind: &str) -> Kind {
        let parts = children(node);
        match (kind, &parts[..]) {
            ("selector_expression", &[object, name]) => {
                Kind::Member { object: self.expression(object), name: name.into() }
            }
            ("call_expression", &[callee, .., arguments]) => self.call(callee, &children(arguments)),
            ("composite_literal", &[ty, body]) => {
                let written = Some(self.written_type(ty));
                self.literal(body, Some(ty), written)
            }
            ("index_expression", &[object, index]) => {
                Kind::Index { object: self.expression(object), index: self.expression(index) }
            }
            ("slice_expression", &[object, ref bounds @ ..]) => {
                let (sliced, bounds) = (self.expression(object), self.each(bounds));
                let index = self.builder.add(Kind::Opaque(bounds), object.end_byte()..node.end_byte());
                Kind::Index { object: sliced, index }
            }
            ("parenthesized_expression", &[inner]) => Kind::Group(self.expression(inner)),
            ("variadic_argument", &[inner]) => Kind::Spread(self.expression(inner)),
            ("type_assertion_expression", &[value, ty]) | ("type_conversion_expression", &[ty, value]) => {
                Kind::Cast { value: self.expression(value), ty: self.written_type(ty) }
            }
            ("unary_expression", &[operand]) => match self.builder.text(node).as_bytes().first() {
                Some(b'&') => Kind::Group(self.expression(operand)),
                Some(b'*') => Kind::Present(self.expression(operand)),
                Some(b'!') => Kind::Test(self.expression(operand)),
                Some(b'<') => Kind::Opaque(self.each(&parts)),
                _ => Kind::Operation(Operator::Arithmetic, self.each(&parts)),
            },
            ("binary_expression", &[left, right]) => {
                let operator = node.field("operator").map_or("", |token| token.kind());
                match operator {
                    "==" | "!=" if right.kind() == "nil" => Kind::Test(self.expression(left)),
                    "==" | "!=" if left.kind() == "nil" => Kind::Test(self.expression(right)),
                    "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => {
                        Kind::Operation(Operator::Compare, self.each(&parts))
                    }
                    "+" => Kind::Operation(Operator::Add, self.each(&parts)),
                    _ => Kind::Operation(Operator::Arithmetic, self.each(&parts)),
                }
            }
            _ => Kind::Opaque(self.each(&parts)),
        }
    }

    fn call(&mut self, callee: Node, arguments: &[Node]) -> Kind {
        match (self.builder.text(callee), arguments) {
            ("make" | "new", &[ty, ..]) if ty.kind() != "composite_literal" && ty.kind() != "call_expression" => {
                let (composite, written) = (self.composite(Some(ty)), Some(self.written_type(ty)));
                let is_sized = arguments.get(1).is_some_and(|&length| self.builder.text(length) != "0");
                match composite {
                    Composite::List if is_sized => {
                        // Its length is not that of a literal.
                        let unknown = self.each(&arguments[1..]);
                        let unknown = self.builder.add(Kind::Opaque(unknown), arguments[1]);
                        Kind::List {
                            items: [self.builder.add(Kind::Spread(unknown), arguments[1])].into(),
                            ty: written,
                        }
                    }
                    Composite::List => Kind::List { items: [].into(), ty: written },
                    _ => Kind::Record { entries: [].into(), ty: written },
                }
            }
            ("delete", &[map, key]) => {
                let entry = Kind::Index { object: self.expression(map), index: self.expression(key) };
                Kind::Operation(Operator::Delete, [self.builder.add(entry, map.start_byte()..key.end_byte())].into())
            }
            _ => Kind::Call { callee: self.expression(callee), args: self.each(arguments) },
        }
    }

    fn composite(&self, ty: Option<Node>) -> Composite {
        let Some(ty) = ty else { return Composite::Struct };
        let name = self.builder.text(ty);
        match ty.kind() {
            "slice_type" | "array_type" | "implicit_length_array_type" => Composite::List,
            "map_type" => Composite::Map,
            _ if name.ends_with("Array") => Composite::List,
            _ if name.ends_with("Map") => Composite::Map,
            _ => Composite::Struct,
        }
    }

    /// `ty` is the literal's type even where Go lets it be left out; `written` is only what stands before it.
    fn literal(&mut self, body: Node, ty: Option<Node>, written: Option<NodeId>) -> Kind {
        let (composite, elements) = (self.composite(ty), children(body));
        let inner = ty.and_then(|ty| ty.field("element").or(ty.field("value")));
        let keyed = elements.iter().any(|element| element.kind() == "keyed_element");
        let lowered: Nodes = elements.iter().map(|&element| self.element(element, composite, inner)).collect();
        match composite {
            Composite::List if !keyed => Kind::List { items: lowered, ty: written },
            Composite::Map | Composite::Struct if keyed || elements.is_empty() => {
                Kind::Record { entries: lowered, ty: written }
            }
            _ => Kind::Opaque(written.into_iter().chain(lowered).collect()),
        }
    }

    fn element(&mut self, node: Node, composite: Composite, ty: Option<Node>) -> NodeId {
        let kind = match (node.kind(), &children(node)[..]) {
            ("literal_element", &[value]) if value.kind() == "literal_value" => {
                let implied = ty.and_then(|ty| self.own_type(ty));
                self.literal(value, ty, implied)
            }
            ("literal_element", &[value]) => return self.expression(value),
            ("keyed_element", &[key, value]) => match key.named_child(0).map_or("", |key| key.kind()) {
                "identifier" if composite == Composite::Struct => {
                    Kind::Entry { key: key.into(), value: self.element(value, composite, None) }
                }
                "interpreted_string_literal" | "raw_string_literal" => {
                    Kind::Entry { key: inside_quotes(key), value: self.element(value, composite, ty) }
                }
                _ => Kind::ComputedEntry {
                    key: self.element(key, composite, None),
                    value: self.element(value, composite, ty),
                },
            },
            (_, parts) => Kind::Opaque(self.each(parts)),
        };
        self.builder.add(kind, node)
    }

    /// A type that Go implies, if it may be one of the program's. The SDK's types are told by where a value goes.
    fn own_type(&mut self, ty: Node) -> Option<NodeId> {
        let ty = if ty.kind() == "pointer_type" { ty.named_child(0)? } else { ty };
        let is_own = match ty.field("package") {
            Some(package) => !self.sdk_names.contains(&self.builder.text(package)),
            None => ty.kind() == "type_identifier",
        };
        let lowered = is_own.then(|| self.written_type(ty))?;
        (!matches!(self.builder.kind(lowered), Kind::Type(..))).then_some(lowered)
    }

    /// What a variable of type `ty` holds before it is assigned. It has no text, and stands at `offset`.
    pub fn zero_value(&mut self, ty: Option<Node>, offset: usize) -> NodeId {
        let is_struct = |ty: Node| {
            let name = self.builder.text(ty);
            ty.kind() == "struct_type" || (ty.kind() == "qualified_type" && name.ends_with("Args"))
        };
        let kind = match self.composite(ty) {
            Composite::List => Kind::List { items: [].into(), ty: None },
            _ if ty.is_some_and(is_struct) => Kind::Record { entries: [].into(), ty: None },
            _ => match ty.filter(|ty| ty.kind() != "pointer_type").and_then(|ty| self.own_type(ty)) {
                Some(own) => Kind::Record { entries: [].into(), ty: Some(own) },
                None => Kind::Absent,
            },
        };
        self.builder.add(kind, offset..offset)
    }

    pub fn list_type(&mut self, element: NodeId, at: Node) -> NodeId {
        self.builder.add(Kind::Type(TypeForm::List, [element].into()), at)
    }

    pub fn written_type(&mut self, node: Node) -> NodeId {
        let kind = match (node.kind(), &children(node)[..]) {
            ("type_identifier" | "identifier", _) => match self.builder.text(node) {
                "string" => Kind::Type(TypeForm::Text, [].into()),
                "int" | "int32" | "int64" | "float64" => Kind::Type(TypeForm::Number, [].into()),
                "bool" => Kind::Type(TypeForm::Bool, [].into()),
                "any" | "error" => Kind::Type(TypeForm::Any, [].into()),
                _ => return self.name(node),
            },
            ("qualified_type" | "selector_expression", &[package, name]) => {
                Kind::Member { object: self.expression(package), name: name.into() }
            }
            ("pointer_type" | "parenthesized_type" | "type_elem", &[inner]) => return self.written_type(inner),
            ("slice_type" | "array_type" | "implicit_length_array_type", &[.., element]) => {
                Kind::Type(TypeForm::List, [self.written_type(element)].into())
            }
            ("map_type", &[_, value]) => Kind::Type(TypeForm::Map, [self.written_type(value)].into()),
            ("generic_type", &[name, arguments]) => {
                let parts = [name].into_iter().chain(children(arguments));
                Kind::Type(TypeForm::Applied, parts.map(|part| self.written_type(part)).collect())
            }
            ("struct_type", _) => return self.structure(node),
            // The types inside a function, channel or interface type may still be ones that are renamed.
            (_, parts) => {
                let typed = parts.iter().filter(|part| !matches!(part.kind(), "identifier" | "field_identifier"));
                Kind::Type(TypeForm::Any, typed.map(|&part| self.written_type(part)).collect())
            }
        };
        self.builder.add(kind, node)
    }
}
