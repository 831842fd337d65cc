//! Lowers statements, definitions and imports.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::model::{Exported, Function, Kind, Lower, NodeId, Parameter, Role, Scope, children};
use crate::migrate::syntax::Fields;

impl Lowering<'_, '_> {
    /// The children of `node` as a block, after `body`.
    pub fn block(&mut self, node: Node, mut body: Vec<NodeId>) -> NodeId {
        children(node).into_iter().for_each(|child| self.statement(child, &mut body));
        self.out.add(Kind::Block(body.into()), node)
    }

    fn statement(&mut self, node: Node, body: &mut Vec<NodeId>) {
        let field = |name| node.field(name);
        match node.kind() {
            "expression_statement" => children(node).into_iter().for_each(|inner| body.push(self.expression(inner))),
            "return_statement" => {
                let value = self.expression_or_absent(children(node).first().copied(), node);
                body.push(self.out.add(Kind::Return(value), node));
            }
            "import_statement" | "import_from_statement" => self.import(node, body),
            "function_definition" | "class_definition" | "decorated_definition" => {
                let Some((name, value)) = self.definition(node, false) else { return };
                let target = self.out.declare_in_function(name);
                body.push(self.out.add(Kind::Define { target, ty: None, value }, node));
            }
            "if_statement" | "elif_clause" | "assert_statement" => {
                let mut parts = children(node).into_iter();
                body.extend(parts.next().map(|condition| self.test(condition)));
                parts.for_each(|part| self.statement(part, body));
            }
            "for_statement" | "while_statement" => {
                let head = field("condition").map(|condition| self.test(condition));
                let mut inner = vec![head.unwrap_or_else(|| self.each(node, false))];
                inner.extend(field("body").map(|block| self.block(block, Vec::new())));
                body.push(self.out.add(Kind::Repeat(inner.into()), node));
                body.extend(field("alternative").map(|clause| self.block(clause, Vec::new())));
            }
            "global_statement" | "nonlocal_statement" => {
                children(node).into_iter().for_each(|name| self.out.leave_to_outer_scope(name));
            }
            "with_statement" | "with_clause" | "with_item" => {
                children(node).into_iter().for_each(|part| self.statement(part, body));
            }
            "block" | "else_clause" | "try_statement" | "except_clause" | "finally_clause" | "case_clause"
            | "raise_statement" => body.push(self.block(node, Vec::new())),
            "match_statement" => {
                let subject = self.expression_or_absent(field("subject"), node);
                body.push(self.out.add(Kind::Opaque([subject].into()), self.out.extent(subject)));
                body.extend(field("body").map(|cases| self.block(cases, Vec::new())));
            }
            "type_alias_statement" => {
                if let (Some(left), Some(value)) = (field("left"), self.annotation(field("right"))) {
                    let target = self.out.declare_in_function(left);
                    body.push(self.out.add(Kind::Define { target, ty: None, value }, node));
                }
            }
            "pass_statement"
            | "break_statement"
            | "continue_statement"
            | "future_import_statement"
            | "case_pattern" => {}
            _ => body.push(self.expression(node)),
        }
    }

    fn import(&mut self, node: Node, body: &mut Vec<NodeId>) {
        let module = node.field("module_name");
        for part in children(node).into_iter().filter(|part| Some(*part) != module) {
            let (name, alias) = (part.field("name").unwrap_or(part), part.field("alias"));
            // `import a.b` binds `a`.
            let first = name.named_child(0).unwrap_or(name);
            let source = module.unwrap_or(if alias.is_some() { name } else { first });
            let mut value = self.out.add(Kind::Import(source.into()), source);
            if part.kind() == "wildcard_import" {
                body.push(self.out.add(Kind::Export(Exported::Wildcard, value), node));
                continue;
            }
            if module.is_some() {
                value = self.out.add(Kind::Member { object: value, name: name.into() }, name);
            }
            let target = self.out.declare_in_function(alias.unwrap_or(first));
            body.push(self.out.add(Kind::Define { target, ty: None, value }, part));
        }
    }

    /// The name and the value of a function or a class, decorated or not.
    fn definition<'t>(&mut self, node: Node<'t>, in_class: bool) -> Option<(Node<'t>, NodeId)> {
        let definition = node.field("definition").unwrap_or(node);
        let decorators = self.out.text(node.start_byte()..definition.start_byte());
        let name = definition.field("name")?;
        if definition.kind() == "class_definition" {
            return Some((name, self.class(definition)));
        }
        let role = match self.out.text(name) {
            "__init__" if in_class => Role::Constructor,
            _ if decorators.contains("property") => Role::Getter,
            _ => Role::Plain,
        };
        Some((name, self.function(definition, role, in_class && !decorators.contains("staticmethod"))))
    }

    fn class(&mut self, node: Node) -> NodeId {
        let listed = node.field("superclasses").map(children).unwrap_or_default();
        let bases = listed.into_iter().filter(|base| base.kind() != "keyword_argument");
        let bases = bases.map(|base| self.expression(base)).collect();
        let mut members = Vec::new();
        self.out.enter(Scope::Private);
        for statement in node.field("body").map(children).unwrap_or_default() {
            let assignment = statement.named_child(0).filter(|inner| inner.kind() == "assignment");
            let field = |name| assignment.and_then(|assignment| assignment.field(name));
            let member = if statement.kind().ends_with("_definition") {
                self.definition(statement, true).map(|(name, value)| (name, None, Some(value)))
            } else if let Some(name) = field("left").filter(|left| left.kind() == "identifier") {
                let value = field("right").map(|value| self.expression(value));
                Some((name, self.annotation(field("type")), value))
            } else {
                self.statement(statement, &mut Vec::new());
                None
            };
            if let Some((name, ty, value)) = member {
                members.push(self.out.add(Kind::Field { name: name.into(), ty, value }, statement));
            }
        }
        self.out.leave();
        self.out.add(Kind::Class { bases, members: members.into() }, node)
    }

    pub fn function(&mut self, node: Node, role: Role, has_receiver: bool) -> NodeId {
        let field = |name| node.field(name);
        let mut listed = field("parameters").map(children).unwrap_or_default();
        listed.retain(|parameter| !parameter.kind().ends_with("_separator"));
        // Defaults and annotations belong to the scope outside.
        let outside = |parameter: &Node| {
            let default = parameter.field("value").map(|value| self.expression(value));
            (self.annotation(parameter.field("type")), default)
        };
        let details: Vec<_> = listed.iter().map(outside).collect();
        let returns = self.annotation(field("return_type"));
        self.out.enter(Scope::Function);
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        for (position, (parameter, (ty, default))) in listed.into_iter().zip(details).enumerate() {
            let is_bare = parameter.kind() == "identifier" || parameter.kind().ends_with("_pattern");
            let target = self.pattern(parameter.named_child(0).filter(|_| !is_bare).unwrap_or(parameter), false);
            if has_receiver && position == 0 {
                let value = self.out.add(Kind::This, parameter);
                body.push(self.out.add(Kind::Define { target, ty: None, value }, parameter));
            } else {
                // The annotation of `*args` is that of each argument.
                let ty = ty.filter(|_| matches!(self.out.kind(target), Kind::Name(_)));
                parameters.push(self.out.add(Kind::Parameter(Box::new(Parameter { target, ty, default })), parameter));
            }
        }
        let body = match field("body") {
            Some(block) if block.kind() == "block" => {
                body.push(self.block(block, Vec::new()));
                if !always_leaves(block) {
                    let absent = self.out.implied_absent(block.end_byte());
                    body.push(self.out.add(Kind::Return(absent), self.out.extent(absent)));
                }
                self.out.add(Kind::Block(body.into()), node)
            }
            expression => {
                let value = self.expression_or_absent(expression, node);
                self.out.add(Kind::Return(value), self.out.extent(value))
            }
        };
        self.out.leave();
        let asynchronous = self.out.text(node).starts_with("async");
        let function = Function { parameters: parameters.into(), returns, body, role, asynchronous };
        self.out.add(Kind::Function(Box::new(function)), node)
    }
}

/// Whether control never reaches the end of the statement `node`.
fn always_leaves(node: Node) -> bool {
    let parts = children(node);
    match node.kind() {
        "return_statement" | "raise_statement" => true,
        "if_statement" => {
            parts.last().is_some_and(|last| last.kind() == "else_clause")
                && parts.into_iter().skip(1).all(always_leaves)
        }
        "try_statement" => parts.into_iter().filter(|part| part.kind() != "finally_clause").all(always_leaves),
        "block" | "elif_clause" | "else_clause" | "except_clause" | "with_statement" => {
            parts.last().copied().is_some_and(always_leaves)
        }
        _ => false,
    }
}
