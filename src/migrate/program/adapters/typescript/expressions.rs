//! Lowers expressions and patterns.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::model::{Builder, Exported, Extent, Kind, Lower, NodeId, Nodes, Operator, children};
use crate::migrate::syntax::Fields;

/// Where the names of a pattern are declared.
#[derive(Clone, Copy, PartialEq)]
pub enum Binds {
    Block,
    Function,
    Nothing,
}

pub fn inside_quotes(string: Node) -> Extent {
    (string.start_byte() + 1..string.end_byte() - 1).into()
}

pub fn key_extent(key: Node) -> Extent {
    if key.kind() == "string" { inside_quotes(key) } else { key.into() }
}

impl<'a> Lower<'a> for Lowering<'_, 'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        self.out
    }

    fn expression(&mut self, node: Node) -> NodeId {
        let field = |name| node.field(name);
        let kind = match node.kind() {
            "identifier" | "shorthand_property_identifier" => return self.out.name(node),
            "string" => Kind::Text(inside_quotes(node)),
            "number" => Kind::Number,
            "true" | "false" => Kind::Bool,
            "null" | "undefined" => Kind::Absent,
            "this" => Kind::This,
            "super" => Kind::Super,
            "member_expression" | "nested_identifier" => {
                Kind::Member { object: self.field(node, "object"), name: field("property").unwrap_or(node).into() }
            }
            "subscript_expression" => {
                Kind::Index { object: self.field(node, "object"), index: self.field(node, "index") }
            }
            "object" => {
                let entries = children(node).into_iter().map(|entry| self.entry(entry)).collect();
                Kind::Record { entries, ty: None }
            }
            "array" => Kind::List { items: self.all(node), ty: None },
            "spread_element" => Kind::Spread(self.only_child(node)),
            "call_expression" | "new_expression" => return self.call(node),
            "template_string" => match self.substitutions(node) {
                parts if parts.is_empty() => Kind::Text(inside_quotes(node)),
                parts => Kind::Template(parts),
            },
            "arrow_function" | "function_expression" | "generator_function" => {
                return self.function(node, &mut Vec::new());
            }
            "class" => return self.class(node),
            "parenthesized_expression" => Kind::Group(self.only_child(node)),
            "non_null_expression" => Kind::Present(self.only_child(node)),
            "await_expression" => Kind::Await(self.only_child(node)),
            "as_expression" | "satisfies_expression" | "type_assertion" => {
                let mut parts = children(node);
                if node.kind() == "type_assertion" {
                    parts.reverse();
                }
                let value = self.expression_or_absent(parts.first().copied(), node);
                let ty = self.annotation(parts.get(1).copied()).unwrap_or_else(|| self.any(node));
                Kind::Cast { value, ty }
            }
            "ternary_expression" => Kind::Conditional {
                test: self.test(field("condition").unwrap_or(node)),
                then: self.field(node, "consequence"),
                otherwise: self.field(node, "alternative"),
            },
            "binary_expression" => self.binary(node),
            "unary_expression" => {
                let operand = self.field(node, "argument");
                match field("operator").map_or("", |operator| operator.kind()) {
                    "!" => Kind::Test(operand),
                    "void" => Kind::Block([operand].into()),
                    "delete" => Kind::Operation(Operator::Delete, [operand].into()),
                    "typeof" => Kind::Operation(Operator::Inspect, [operand].into()),
                    _ => Kind::Operation(Operator::Arithmetic, [operand].into()),
                }
            }
            // What a generator gives is not followed.
            "yield_expression" => {
                let given = Kind::Opaque(self.all(node));
                Kind::Return(self.out.add(given, node))
            }
            "update_expression" => Kind::Operation(Operator::Arithmetic, self.all(node)),
            "assignment_expression" | "augmented_assignment_expression" => self.assignment(node),
            _ => Kind::Opaque(self.all(node)),
        };
        self.out.add(kind, node)
    }
}

impl Lowering<'_, '_> {
    fn substitutions(&mut self, template: Node) -> Nodes {
        let parts = children(template).into_iter().filter(|part| part.kind() == "template_substitution");
        parts.map(|part| self.only_child(part)).collect()
    }

    fn entry(&mut self, node: Node) -> NodeId {
        let field = |name| node.field(name);
        let kind = match node.kind() {
            "spread_element" => Kind::SpreadEntries(self.only_child(node)),
            "pair" => {
                let value = self.field(node, "value");
                self.keyed(field("key").unwrap_or(node), value)
            }
            "method_definition" => {
                let value = self.function(node, &mut Vec::new());
                self.keyed(field("name").unwrap_or(node), value)
            }
            _ => Kind::Entry { key: node.into(), value: self.out.name(node) },
        };
        self.out.add(kind, node)
    }

    fn keyed(&mut self, key: Node, value: NodeId) -> Kind {
        match key.kind() {
            "computed_property_name" => Kind::ComputedEntry { key: self.only_child(key), value },
            _ => Kind::Entry { key: key_extent(key), value },
        }
    }

    fn call(&mut self, node: Node) -> NodeId {
        let field = |name| node.field(name);
        let (function, arguments) = (field("function").or_else(|| field("constructor")), field("arguments"));
        if function.is_some_and(|function| matches!(self.out.text(function), "require" | "import"))
            && let Some(source) = arguments.and_then(|it| it.named_child(0)).filter(|it| it.kind() == "string")
        {
            return self.out.add(Kind::Import(inside_quotes(source)), node);
        }
        let callee = self.expression_or_absent(function, node);
        let args = match arguments {
            Some(template) if template.kind() == "template_string" => self.substitutions(template),
            Some(arguments) => self.all(arguments),
            None => [].into(),
        };
        let value = self.out.add(Kind::Call { callee, args }, node);
        let Some(written) = field("type_arguments") else { return value };
        let ty = match function.is_some_and(|function| self.out.text(function).ends_with("Object")) {
            // `config.requireObject<T>` gives a T.
            true => self.annotation(Some(written)),
            false => Some(self.mentions(written)),
        };
        ty.map_or(value, |ty| self.out.add(Kind::Cast { value, ty }, node))
    }

    fn binary(&mut self, node: Node) -> Kind {
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        let absent = |operand| matches!(self.out.kind(operand), Kind::Absent);
        let operator = match node.field("operator").map_or("", |operator| operator.kind()) {
            "||" | "??" => return Kind::Either(left, right),
            "&&" => return Kind::Both(left, right),
            "==" | "===" | "!=" | "!==" if absent(right) => return Kind::Test(left),
            "==" | "===" | "!=" | "!==" if absent(left) => return Kind::Test(right),
            "==" | "===" | "!=" | "!==" | "<" | "<=" | ">" | ">=" | "in" => Operator::Compare,
            "instanceof" => Operator::Inspect,
            "+" => Operator::Add,
            _ => Operator::Arithmetic,
        };
        Kind::Operation(operator, [left, right].into())
    }

    fn assignment(&mut self, node: Node) -> Kind {
        let left = node.field("left").unwrap_or(node);
        let mut value = self.field(node, "right");
        if let Some(operator) = node.field("operator") {
            let before = self.expression(left);
            let combined = match operator.kind() {
                "||=" | "??=" => Kind::Either(before, value),
                "&&=" => Kind::Both(before, value),
                "+=" => Kind::Operation(Operator::Add, [before, value].into()),
                _ => Kind::Operation(Operator::Arithmetic, [before, value].into()),
            };
            value = self.out.add(combined, node);
        }
        let owner = left.field("object").map(|object| self.out.text(object));
        match (self.out.text(left), owner, left.field("property")) {
            ("module.exports", ..) => Kind::Export(Exported::Whole, value),
            (_, Some("exports" | "module.exports"), Some(name)) => Kind::Export(Exported::Named(name.into()), value),
            _ => Kind::Define { target: self.pattern(left, Binds::Nothing), ty: None, value },
        }
    }

    pub fn pattern(&mut self, node: Node, binds: Binds) -> NodeId {
        let field = |name| node.field(name).unwrap_or(node);
        let kind = match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                return match binds {
                    Binds::Block => self.out.declare(node),
                    Binds::Function => self.out.declare_in_function(node),
                    Binds::Nothing => self.out.name(node),
                };
            }
            "object_pattern" => {
                let entries = children(node).into_iter().map(|entry| self.pattern_entry(entry, binds)).collect();
                Kind::Record { entries, ty: None }
            }
            "array_pattern" => {
                let (mut items, mut after_item) = (Vec::new(), false);
                for part in node.children(&mut node.walk()).filter(|part| !part.is_extra()) {
                    if part.is_named() {
                        items.push(self.pattern(part, binds));
                    } else if part.kind() == "," && !after_item {
                        items.push(self.out.implied_absent(part.start_byte()));
                    }
                    after_item = part.is_named();
                }
                Kind::List { items: items.into(), ty: None }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                Kind::Either(self.pattern(field("left"), binds), self.field(node, "right"))
            }
            "rest_pattern" => Kind::Spread(self.rest(node, binds)),
            _ => return self.expression(node),
        };
        self.out.add(kind, node)
    }

    fn rest(&mut self, node: Node, binds: Binds) -> NodeId {
        match children(node).first() {
            Some(&inner) => self.pattern(inner, binds),
            None => self.out.implied_absent(node.end_byte()),
        }
    }

    fn pattern_entry(&mut self, node: Node, binds: Binds) -> NodeId {
        let field = |name| node.field(name).unwrap_or(node);
        let kind = match node.kind() {
            "rest_pattern" => Kind::SpreadEntries(self.rest(node, binds)),
            "pair_pattern" => {
                let value = self.pattern(field("value"), binds);
                self.keyed(field("key"), value)
            }
            _ => Kind::Entry { key: field("left").into(), value: self.pattern(node, binds) },
        };
        self.out.add(kind, node)
    }
}
