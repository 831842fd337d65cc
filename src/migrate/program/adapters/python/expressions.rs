//! Lowers expressions and patterns.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::model::{Builder, Kind, Lower, NodeId, Nodes, Operator, Role, Scope, children};
use crate::migrate::syntax::Fields;

impl<'a> Lower<'a> for Lowering<'_, 'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        self.out
    }

    fn expression(&mut self, node: Node) -> NodeId {
        let field = |name| node.field(name);
        let kind = match node.kind() {
            "identifier" => return self.out.name(node),
            "string" | "concatenated_string" => self.string(node),
            "integer" | "float" => Kind::Number,
            "true" | "false" => Kind::Bool,
            "none" => Kind::Absent,
            "attribute" => {
                Kind::Member { object: self.field(node, "object"), name: field("attribute").unwrap_or(node).into() }
            }
            "subscript" => match self.all(node)[..] {
                [object, index] => Kind::Index { object, index },
                ref parts => Kind::Opaque(parts.into()),
            },
            "call" => self.call(node),
            "keyword_argument" => {
                Kind::Entry { key: field("name").unwrap_or(node).into(), value: self.field(node, "value") }
            }
            "dictionary" => Kind::Record { entries: self.all(node), ty: None },
            "pair" => {
                let (key, value) = (self.field(node, "key"), self.field(node, "value"));
                match self.out.kind(key) {
                    Kind::Text(content) => Kind::Entry { key: *content, value },
                    _ => Kind::ComputedEntry { key, value },
                }
            }
            "list" | "tuple" | "set" | "expression_list" => Kind::List { items: self.all(node), ty: None },
            "list_splat" => Kind::Spread(self.only_child(node)),
            "dictionary_splat" => Kind::SpreadEntries(self.only_child(node)),
            "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
                self.comprehension(node)
            }
            "lambda" => return self.function(node, Role::Plain, false),
            "parenthesized_expression" => Kind::Group(self.only_child(node)),
            "await" => Kind::Await(self.only_child(node)),
            "not_operator" => Kind::Test(self.field(node, "argument")),
            "conditional_expression" => match children(node)[..] {
                [then, test, otherwise] => Kind::Conditional {
                    then: self.expression(then),
                    test: self.test(test),
                    otherwise: self.expression(otherwise),
                },
                _ => Kind::Opaque(self.all(node)),
            },
            "boolean_operator" | "binary_operator" => {
                let (left, right) = (self.field(node, "left"), self.field(node, "right"));
                combine(field("operator").map_or("", |operator| operator.kind()), left, right)
            }
            "comparison_operator" => match self.all(node)[..] {
                [value, other] if matches!(self.out.kind(other), Kind::Absent) => Kind::Test(value),
                ref operands => Kind::Operation(Operator::Compare, operands.into()),
            },
            // What a generator gives is not followed.
            "yield" => {
                let given = Kind::Opaque(self.all(node));
                Kind::Return(self.out.add(given, node))
            }
            "unary_operator" => Kind::Operation(Operator::Arithmetic, self.all(node)),
            "delete_statement" => Kind::Operation(Operator::Delete, self.all(node)),
            "assignment" | "augmented_assignment" | "named_expression" => self.assignment(node),
            "as_pattern" => {
                let value = self.only_child(node);
                match field("alias").and_then(|alias| alias.named_child(0)) {
                    Some(alias) => Kind::Define { target: self.pattern(alias, false), ty: None, value },
                    None => Kind::Group(value),
                }
            }
            _ => Kind::Opaque(self.all(node)),
        };
        self.out.add(kind, node)
    }
}

impl Lowering<'_, '_> {
    fn string(&mut self, node: Node) -> Kind {
        let text = self.out.text(node);
        if node.kind() == "concatenated_string" {
            return Kind::Template(self.all(node));
        }
        let opening = text.find(['"', '\'']).unwrap_or(0);
        let mut values = Vec::new();
        for part in if opening > 0 { children(node) } else { Default::default() } {
            let Some(inner) = part.field("expression") else { continue };
            let value = self.expression(inner);
            // A format specification depends on the value's type.
            let is_bare = part.named_child_count() == 1;
            values.push(if is_bare {
                value
            } else {
                self.out.add(Kind::Operation(Operator::Arithmetic, [value].into()), part)
            });
        }
        let quotes = if text[opening..].starts_with("\"\"\"") || text[opening..].starts_with("'''") { 3 } else { 1 };
        match values.is_empty() {
            true => Kind::Text((node.start_byte() + opening + quotes..node.end_byte() - quotes).into()),
            false => Kind::Template(values.into()),
        }
    }

    fn call(&mut self, node: Node) -> Kind {
        let field = |name| node.field(name);
        let name = field("function").map_or("", |function| self.out.text(function));
        let callee = match field("function") {
            _ if name == "super" => return Kind::Super,
            Some(function) if name.starts_with("super(") && name.ends_with(".__init__") => {
                self.out.add(Kind::Super, function)
            }
            function => self.expression_or_absent(function, node),
        };
        let args = match field("arguments") {
            Some(arguments) if arguments.kind() == "argument_list" => self.all(arguments),
            generator => generator.map(|generator| self.expression(generator)).into_iter().collect(),
        };
        Kind::Call { callee, args }
    }

    fn comprehension(&mut self, node: Node) -> Kind {
        self.out.enter(Scope::Block);
        let element = self.field(node, "body");
        let clause = |clause: Node| match clause.kind() {
            "for_in_clause" => self.each(clause, true),
            _ => self.test(clause.named_child(0).unwrap_or(clause)),
        };
        let clauses = children(node).into_iter().skip(1).map(clause).collect();
        self.out.leave();
        Kind::Comprehension { element, clauses }
    }

    /// The head of a `for` statement, or a clause of a comprehension, whose names are `local` to it.
    pub fn each(&mut self, node: Node, local: bool) -> NodeId {
        let left = node.field("left").unwrap_or(node);
        let (target, over) = (self.pattern(left, local), self.field(node, "right"));
        self.out.add(Kind::Each { target, over }, left.start_byte()..self.out.extent(over).end as usize)
    }

    fn assignment(&mut self, node: Node) -> Kind {
        let field = |name| node.field(name);
        let left = field("left").or_else(|| field("name")).unwrap_or(node);
        let ty = self.annotation(field("type"));
        let Some(right) = field("right").or_else(|| field("value")) else {
            return Kind::Block(ty.into_iter().collect());
        };
        let mut value = self.expression(right);
        if let Some(operator) = field("operator") {
            let before = self.expression(left);
            value = self.out.add(combine(operator.kind().trim_end_matches('='), before, value), node);
        }
        Kind::Define { target: self.pattern(left, false), ty, value }
    }

    pub fn pattern(&mut self, node: Node, local: bool) -> NodeId {
        let mut parts = || children(node).into_iter().map(|part| self.pattern(part, local)).collect::<Nodes>();
        let kind = match node.kind() {
            "identifier" if local => return self.out.declare(node),
            "identifier" => return self.out.declare_in_function(node),
            "pattern_list" | "tuple_pattern" | "list_pattern" => Kind::List { items: parts(), ty: None },
            "list_splat_pattern" => parts().first().map_or(Kind::Absent, |&rest| Kind::Spread(rest)),
            "dictionary_splat_pattern" => parts().first().map_or(Kind::Absent, |&rest| Kind::SpreadEntries(rest)),
            _ => return self.expression(node),
        };
        self.out.add(kind, node)
    }
}

fn combine(operator: &str, left: NodeId, right: NodeId) -> Kind {
    match operator {
        "or" => Kind::Either(left, right),
        "and" => Kind::Both(left, right),
        "+" | "|" => Kind::Operation(Operator::Add, [left, right].into()),
        _ => Kind::Operation(Operator::Arithmetic, [left, right].into()),
    }
}
