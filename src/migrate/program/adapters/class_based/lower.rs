//! Lowers the statements, operators, functions and classes that the grammars of Java and C# name alike.

use tree_sitter::Node;

use crate::migrate::program::model::{
    Extent, Function, Kind, Lower, NodeId, Operator, Parameter, Role, Scope, TypeForm, children,
};
use crate::migrate::syntax::Fields;

/// `List` for `java.util.List<T>`.
pub fn last_word(name: &str) -> &str {
    name.split(['<', '?']).next().and_then(|plain| plain.rsplit(['.', ':']).next()).unwrap_or(name).trim()
}

pub trait LowerClasses<'a>: Lower<'a> {
    /// Lowers `node` into `body` if it is a statement that only this language has, and says whether it was.
    fn own_statement(&mut self, node: Node, body: &mut Vec<NodeId>) -> bool;

    fn ty(&mut self, node: Node) -> NodeId;

    /// The left side of an assignment.
    fn target(&mut self, node: Node) -> NodeId;

    fn parameters(&mut self, list: Node) -> Vec<NodeId>;

    /// The qualified name of the namespace or the class that is being lowered, with a dot after it.
    fn prefix(&mut self) -> &mut String;

    /// `None` for `var`.
    fn annotation(&mut self, node: Option<Node>) -> Option<NodeId> {
        let written = node.filter(|&ty| self.builder().text(ty) != "var")?;
        Some(self.ty(written))
    }

    /// A type that says no more than `form`.
    fn type_of_form(&mut self, form: TypeForm, parts: &[Node], at: impl Into<Extent>) -> NodeId {
        let parts = parts.iter().map(|&part| self.ty(part)).collect();
        self.builder().add(Kind::Type(form, parts), at)
    }

    fn unknown(&mut self, at: impl Into<Extent>) -> NodeId {
        self.builder().add(Kind::Opaque([].into()), at)
    }

    /// A block of the statements `parts`, in a scope of its own.
    fn scoped(&mut self, parts: &[Node], at: Node) -> NodeId {
        let mut body = Vec::new();
        self.builder().enter(Scope::Block);
        parts.iter().for_each(|&part| self.statement(part, &mut body));
        self.builder().leave();
        self.builder().add(Kind::Block(body.into()), at)
    }

    fn statement(&mut self, node: Node, body: &mut Vec<NodeId>) {
        if self.own_statement(node, body) {
            return;
        }
        let lowered = match node.kind() {
            "break_statement" | "continue_statement" | "empty_statement" | "goto_statement" => return,
            "expression_statement" => self.only_child(node),
            "return_statement" => {
                let value = self.only_child(node);
                self.builder().add(Kind::Return(value), node)
            }
            "if_statement" => {
                body.extend(node.field("condition").map(|condition| self.test(condition)));
                let branches = ["consequence", "alternative"].into_iter().filter_map(|name| node.field(name));
                return body.extend(branches.map(|branch| self.scoped(&[branch], branch)));
            }
            "for_statement" | "while_statement" | "do_statement" => {
                let block = self.scoped(&children(node), node);
                self.builder().add(Kind::Repeat([block].into()), node)
            }
            "block" | "constructor_body" | "catch_clause" | "finally_clause" => self.scoped(&children(node), node),
            kind if kind.ends_with("_statement") => self.scoped(&children(node), node),
            _ => self.expression(node),
        };
        body.push(lowered);
    }

    /// A loop that gives each element of `over` to the target that `declare` makes.
    fn for_each(&mut self, node: Node, over: Option<Node>, declare: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let over = self.expression_or_absent(over, node);
        self.builder().enter(Scope::Block);
        let target = declare(self);
        let (name, end) = (self.builder().extent(target), self.builder().extent(over).end);
        let mut body = vec![self.builder().add(Kind::Each { target, over }, Extent { start: name.start, end })];
        // The type of the variable says what the elements are, also where their source does not.
        if let Some(ty) = self.annotation(node.field("type")) {
            let at = Extent { start: end, end };
            let (value, target) = (self.builder().name(name), self.builder().name(name));
            body.push(self.builder().add(Kind::Define { target, ty: Some(ty), value }, at));
        }
        node.field("body").into_iter().for_each(|inner| self.statement(inner, &mut body));
        self.builder().leave();
        self.builder().add(Kind::Repeat(body.into()), node)
    }

    /// Declares the variable `name`. Without a value it has none, since it must be assigned before it is used.
    fn variable(&mut self, name: Node, ty: Option<Node>, value: Option<Node>, at: Node) -> NodeId {
        let (target, ty) = (self.builder().declare(name), self.annotation(ty));
        let value = match value {
            Some(value) => self.expression(value),
            None => self.builder().add(Kind::Block([].into()), name.end_byte()..name.end_byte()),
        };
        self.builder().add(Kind::Define { target, ty, value }, at)
    }

    fn conditional(&mut self, node: Node) -> Kind {
        Kind::Conditional {
            test: self.test(node.field("condition").unwrap_or(node)),
            then: self.field(node, "consequence"),
            otherwise: self.field(node, "alternative"),
        }
    }

    /// The value of a switch, from each arm's test and value.
    fn arms(&mut self, arms: Vec<(NodeId, NodeId)>, at: Node) -> NodeId {
        let none = self.builder().add(Kind::Block([].into()), at.end_byte()..at.end_byte());
        arms.into_iter().rev().fold(none, |otherwise, (test, then)| {
            let start = self.builder().extent(test).span().start;
            self.builder().add(Kind::Conditional { test, then, otherwise }, start..at.end_byte())
        })
    }

    fn binary(&mut self, node: Node) -> Kind {
        let (left, right) = (self.field(node, "left"), self.field(node, "right"));
        let [left_is_null, right_is_null] = [left, right].map(|it| matches!(self.builder().kind(it), Kind::Absent));
        let operator = match node.field("operator").map_or("", |operator| operator.kind()) {
            "??" => return Kind::Either(left, right),
            "==" | "!=" if right_is_null => return Kind::Test(left),
            "==" | "!=" if left_is_null => return Kind::Test(right),
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => Operator::Compare,
            "+" => Operator::Add,
            _ => Operator::Arithmetic,
        };
        Kind::Operation(operator, [left, right].into())
    }

    /// An operator before or after its one operand.
    fn unary(&mut self, node: Node) -> Kind {
        let (text, operand) = (self.builder().text(node), self.only_child(node));
        match node.kind() {
            "postfix_unary_expression" if matches!(self.builder().kind(operand), Kind::Absent) => Kind::Group(operand),
            "postfix_unary_expression" if text.ends_with('!') => Kind::Present(operand),
            _ if text.starts_with('!') => Kind::Test(operand),
            _ => Kind::Operation(Operator::Arithmetic, [operand].into()),
        }
    }

    fn assignment(&mut self, node: Node) -> Kind {
        let (left, mut value) = (node.field("left").unwrap_or(node), self.field(node, "right"));
        if let Some(operator) = node.field("operator").map(|it| it.kind()).filter(|&it| it != "=") {
            let before = self.expression(left);
            let combined = match operator {
                "??=" => Kind::Either(before, value),
                "+=" => Kind::Operation(Operator::Add, [before, value].into()),
                _ => Kind::Operation(Operator::Arithmetic, [before, value].into()),
            };
            value = self.builder().add(combined, node);
        }
        Kind::Define { target: self.target(left), ty: None, value }
    }

    /// An entry of a map, whose key is the expression `key`.
    fn keyed(&mut self, key: Node, value: Node, at: impl Into<Extent>) -> NodeId {
        let kind = match key.kind() {
            "string_literal" => {
                Kind::Entry { key: (key.start_byte() + 1..key.end_byte() - 1).into(), value: self.expression(value) }
            }
            _ => Kind::ComputedEntry { key: self.expression(key), value: self.expression(value) },
        };
        self.builder().add(kind, at)
    }

    fn parameter(&mut self, name: Node, ty: Option<NodeId>, default: Option<Node>, is_rest: bool) -> NodeId {
        let mut target = self.builder().declare(name);
        if is_rest {
            target = self.builder().add(Kind::Spread(target), name);
        }
        let default = default.map(|value| self.expression(value));
        self.builder().add(Kind::Parameter(Box::new(Parameter { target, ty, default })), name)
    }

    /// The function `node`, whose `body` is a block or an expression. Without one, its result is not known.
    fn function(&mut self, node: Node, role: Role, returns: Option<Node>, body: Option<Node>) -> NodeId {
        self.builder().enter(Scope::Function);
        let returns = returns.map(|ty| self.ty(ty));
        let parameters = node.field("parameters").map(|list| self.parameters(list)).unwrap_or_default().into();
        let (mut statements, mut asynchronous) = (Vec::new(), false);
        for part in children(node) {
            asynchronous |= part.kind() == "modifier" && self.builder().text(part) == "async";
            if part.kind() == "constructor_initializer" {
                self.statement(part, &mut statements);
            }
        }
        match body {
            Some(block) if matches!(block.kind(), "block" | "constructor_body") => {
                self.statement(block, &mut statements)
            }
            _ => {
                let value = match body {
                    Some(arrow) if arrow.kind() == "arrow_expression_clause" => self.only_child(arrow),
                    Some(value) => self.expression(value),
                    None => self.unknown(node.end_byte()..node.end_byte()),
                };
                let at = self.builder().extent(value);
                statements.push(self.builder().add(Kind::Return(value), at));
            }
        }
        let body = match statements[..] {
            [only] => only,
            _ => self.builder().add(Kind::Block(statements.into()), node),
        };
        self.builder().leave();
        self.builder().add(Kind::Function(Box::new(Function { parameters, returns, body, role, asynchronous })), node)
    }

    /// A member of a class. A constructor or an initialiser has no `name`.
    fn member(&mut self, name: Option<Node>, ty: Option<Node>, value: Option<NodeId>, at: Node) -> NodeId {
        let (name, ty) = (name.map_or(at.start_byte()..at.start_byte(), |it| it.byte_range()), self.annotation(ty));
        self.builder().add(Kind::Field { name: name.into(), ty, value }, at)
    }

    /// The fields that the parameter `list` of a record or a class declares, and the constructor that fills them.
    fn primary_constructor(&mut self, list: Node, base_arguments: Option<Node>, members: &mut Vec<NodeId>) {
        self.builder().enter(Scope::Function);
        let (parameters, mut body) = (self.parameters(list), Vec::new());
        for &parameter in &parameters {
            let name = self.builder().extent(parameter);
            let object = self.builder().add(Kind::This, Extent { end: name.start, ..name });
            let (target, value) = (self.builder().add(Kind::Member { object, name }, name), self.builder().name(name));
            body.push(self.builder().add(Kind::Define { target, ty: None, value }, name));
            members.push(self.builder().add(Kind::Field { name, ty: None, value: None }, name));
        }
        if let Some(arguments) = base_arguments {
            let (callee, args) = (self.builder().add(Kind::Super, arguments), self.all(arguments));
            body.push(self.builder().add(Kind::Call { callee, args }, arguments));
        }
        self.builder().leave();
        let at = list.start_byte()..base_arguments.unwrap_or(list).end_byte();
        let body = self.builder().add(Kind::Block(body.into()), at.clone());
        let function = Function {
            parameters: parameters.into(),
            returns: None,
            body,
            role: Role::Constructor,
            asynchronous: false,
        };
        let function = self.builder().add(Kind::Function(Box::new(function)), at);
        members.push(self.member(None, None, Some(function), list));
    }

    /// Declares the type `node`, whose bases and members `lower` gives.
    fn class(&mut self, node: Node, lower: impl FnOnce(&mut Self) -> (Vec<NodeId>, Vec<NodeId>)) -> NodeId {
        let name = node.field("name").unwrap_or(node);
        let (target, outer) = (self.builder().declare_type(name), self.prefix().clone());
        let qualified = [&outer, self.builder().text(name)].concat();
        *self.prefix() = format!("{qualified}.");
        self.builder().publish(qualified, target);
        let (bases, members) = lower(self);
        *self.prefix() = outer;
        let value = self.builder().add(Kind::Class { bases: bases.into(), members: members.into() }, node);
        self.builder().add(Kind::Define { target, ty: None, value }, node)
    }
}
