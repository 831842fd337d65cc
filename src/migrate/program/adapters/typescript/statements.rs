//! Lowers statements, declarations, imports and exports.

use smallvec::smallvec;
use tree_sitter::Node;

use super::Lowering;
use super::expressions::{Binds, inside_quotes};
use crate::migrate::program::model::{
    Exported, Extent, Function, Kind, Lower, NodeId, Operator, Parameter, Role, Scope, children,
};
use crate::migrate::syntax::Fields;

impl Lowering<'_, '_> {
    /// The children of `node` as a block, after `body`.
    pub fn statements(&mut self, node: Node, mut body: Vec<NodeId>) -> NodeId {
        children(node).into_iter().for_each(|child| self.statement(child, &mut body));
        self.out.add(Kind::Block(body.into()), node)
    }

    fn branch(&mut self, node: Node) -> NodeId {
        let mut body = Vec::new();
        self.statement(node, &mut body);
        self.out.add(Kind::Block(body.into()), node)
    }

    fn statement(&mut self, node: Node, body: &mut Vec<NodeId>) {
        let field = |name| node.field(name);
        match node.kind() {
            "expression_statement" => children(node).into_iter().for_each(|inner| self.statement(inner, body)),
            "lexical_declaration" => self.declarators(node, Binds::Block, body),
            "variable_declaration" => self.declarators(node, Binds::Function, body),
            "import_statement" => self.import(node, body),
            "export_statement" => self.export(node, body),
            "return_statement" => {
                let value = self.expression_or_absent(children(node).first().copied(), node);
                body.push(self.out.add(Kind::Return(value), node));
            }
            "function_declaration" | "generator_function_declaration" => {
                let value = self.function(node, &mut Vec::new());
                body.extend(self.define(node, value));
            }
            "class_declaration" | "abstract_class_declaration" | "interface_declaration" => {
                let value = self.class(node);
                body.extend(self.define(node, value));
            }
            "type_alias_declaration" => {
                let value = self.annotation(field("value"));
                body.extend(value.and_then(|value| self.define(node, value)));
            }
            "enum_declaration" => {
                let value = self.out.add(Kind::Opaque([].into()), node);
                body.extend(self.define(node, value));
            }
            "import_alias" => {
                if let [name, value] = children(node)[..] {
                    let (target, value) = (self.out.declare(name), self.expression(value));
                    body.push(self.out.add(Kind::Define { target, ty: None, value }, node));
                }
            }
            "if_statement" => {
                body.extend(field("condition").map(|condition| self.test(condition)));
                body.extend(
                    [field("consequence"), field("alternative")].into_iter().flatten().map(|it| self.branch(it)),
                );
            }
            "for_in_statement" | "for_statement" | "while_statement" | "do_statement" => self.repeat(node, body),
            "statement_block" | "switch_body" | "class_static_block" | "catch_clause" => {
                self.out.enter(Scope::Block);
                let caught = field("parameter").map(|caught| self.pattern(caught, Binds::Block));
                let inner = if caught.is_some() { field("body") } else { Some(node) };
                body.extend(inner.map(|inner| self.statements(inner, caught.into_iter().collect())));
                self.out.leave();
            }
            "internal_module" | "module" => {
                self.namespaces += 1;
                body.extend(field("body").map(|inner| self.branch(inner)));
                self.namespaces -= 1;
            }
            "switch_statement" | "switch_case" => {
                let (mut parts, mut inner) = (children(node).into_iter(), Vec::new());
                if let Some(compared) = parts.next() {
                    let operands = [self.expression(compared)].into();
                    inner.push(self.out.add(Kind::Operation(Operator::Compare, operands), compared));
                }
                parts.for_each(|part| self.statement(part, &mut inner));
                body.push(self.out.add(Kind::Block(inner.into()), node));
            }
            "else_clause" | "try_statement" | "finally_clause" | "switch_default" | "labeled_statement"
            | "throw_statement" | "with_statement" => {
                body.push(self.statements(node, Vec::new()));
            }
            "ambient_declaration"
            | "function_signature"
            | "empty_statement"
            | "break_statement"
            | "continue_statement"
            | "debugger_statement"
            | "statement_identifier"
            | "hash_bang_line" => {}
            _ => body.push(self.expression(node)),
        }
    }

    /// Binds the name of the declaration `node` to `value`.
    fn define(&mut self, node: Node, value: NodeId) -> Option<NodeId> {
        let target = self.out.declare(node.field("name")?);
        Some(self.out.add(Kind::Define { target, ty: None, value }, node))
    }

    fn declarators(&mut self, node: Node, binds: Binds, body: &mut Vec<NodeId>) {
        for declarator in children(node) {
            let Some(name) = declarator.field("name") else { continue };
            let target = self.pattern(name, binds);
            let ty = self.annotation(declarator.field("type"));
            let value = self.expression_or_absent(declarator.field("value"), declarator);
            body.push(self.out.add(Kind::Define { target, ty, value }, declarator));
        }
    }

    fn repeat(&mut self, node: Node, outer: &mut Vec<NodeId>) {
        let field = |name| node.field(name);
        let mut body = Vec::new();
        self.out.enter(Scope::Block);
        if let (Some(left), Some(right)) = (field("left"), field("right")) {
            let binds = match field("kind").map(|kind| kind.kind()) {
                None => Binds::Nothing,
                Some("var") => Binds::Function,
                Some(_) => Binds::Block,
            };
            let (target, mut over) = (self.pattern(left, binds), self.expression(right));
            if field("operator").is_some_and(|operator| operator.kind() == "in") {
                over = self.out.add(Kind::Opaque([over].into()), right);
            }
            body.push(self.out.add(Kind::Each { target, over }, left.start_byte()..right.end_byte()));
        }
        if let Some(initializer) = field("initializer") {
            self.statement(initializer, outer);
        }
        for part in ["condition", "body", "increment"].into_iter().filter_map(field) {
            self.statement(part, &mut body);
        }
        self.out.leave();
        outer.push(self.out.add(Kind::Repeat(body.into()), node));
    }

    fn import(&mut self, node: Node, body: &mut Vec<NodeId>) {
        let Some(clause) = children(node).into_iter().next() else { return };
        let Some(source) = node.field("source").or(clause.field("source")) else { return };
        for part in children(clause) {
            let names = if part.kind() == "identifier" { smallvec![part] } else { children(part) };
            for name in names.into_iter().filter(|_| part != source) {
                let mut value = self.out.add(Kind::Import(inside_quotes(source)), source);
                let imported = name.field("name");
                if let Some(imported) = imported {
                    value = self.out.add(Kind::Member { object: value, name: imported.into() }, imported);
                } else if part.kind() == "identifier" && clause.kind() == "import_clause" {
                    value = self.out.add(Kind::Member { object: value, name: (0..0).into() }, name);
                }
                let target = self.out.declare(name.field("alias").or(imported).unwrap_or(name));
                body.push(self.out.add(Kind::Define { target, ty: None, value }, name));
            }
        }
    }

    fn export(&mut self, node: Node, body: &mut Vec<NodeId>) {
        let field = |name| node.field(name);
        let marker = node.child(1).map(|token| token.kind());
        let mut exports: Vec<(Exported, NodeId)> = Vec::new();
        let import = |this: &mut Self| field("source").map(|it| this.out.add(Kind::Import(inside_quotes(it)), it));
        if let Some(declaration) = field("declaration") {
            let (first, mut names) = (body.len(), Vec::new());
            self.statement(declaration, body);
            body[first..].iter().for_each(|&statement| self.declared_names(statement, &mut names));
            for name in names {
                let exported = if marker == Some("default") { Exported::Default } else { Exported::Named(name) };
                exports.push((exported, self.out.name(name)));
            }
        } else if let Some(first) = children(node).into_iter().next() {
            match first.kind() {
                "export_clause" => {
                    for specifier in children(first) {
                        let Some(name) = specifier.field("name") else { continue };
                        let value = match import(self) {
                            Some(object) => self.out.add(Kind::Member { object, name: name.into() }, name),
                            None => self.out.name(name),
                        };
                        let alias = specifier.field("alias").unwrap_or(name);
                        exports.push((Exported::Named(alias.into()), value));
                    }
                }
                "namespace_export" => {
                    exports.extend(first.named_child(0).map(|name| Exported::Named(name.into())).zip(import(self)));
                }
                _ if marker == Some("*") => exports.extend(import(self).map(|all| (Exported::Wildcard, all))),
                _ if marker == Some("=") => exports.push((Exported::Whole, self.expression(first))),
                _ => exports.push((Exported::Default, self.expression(field("value").unwrap_or(first)))),
            }
        }
        for (exported, value) in exports {
            let kind = if self.namespaces > 0 { Kind::Opaque([value].into()) } else { Kind::Export(exported, value) };
            body.push(self.out.add(kind, node));
        }
    }

    fn declared_names(&self, node: NodeId, names: &mut Vec<Extent>) {
        match self.out.kind(node) {
            Kind::Name(_) => names.push(self.out.extent(node)),
            Kind::Define { target: inner, .. } | Kind::Either(inner, _) | Kind::ComputedEntry { value: inner, .. } => {
                self.declared_names(*inner, names);
            }
            Kind::Block(_) => {}
            pattern => pattern.for_each_child(|part| self.declared_names(part, names)),
        }
    }

    /// Also adds to `members` the fields that a constructor declares through its parameters.
    pub fn function(&mut self, node: Node, members: &mut Vec<NodeId>) -> NodeId {
        let field = |name| node.field(name);
        self.out.enter(Scope::Function);
        let listed = field("parameters").map_or_else(|| field("parameter").into_iter().collect(), children);
        let parameters = listed.into_iter().filter_map(|parameter| self.parameter(parameter, members)).collect();
        let returns = self.annotation(field("return_type"));
        let body = match field("body") {
            Some(block) if block.kind() == "statement_block" => {
                let mut body = vec![self.statements(block, Vec::new())];
                if !always_leaves(block) {
                    let absent = self.out.implied_absent(block.end_byte());
                    body.push(self.out.add(Kind::Return(absent), self.out.extent(absent)));
                }
                self.out.add(Kind::Block(body.into()), block)
            }
            expression => {
                let value = self.expression_or_absent(expression, node);
                self.out.add(Kind::Return(value), self.out.extent(value))
            }
        };
        self.out.leave();
        let head = field("name").or(field("parameters")).or(field("parameter")).unwrap_or(node);
        let modifiers = self.out.text(node.start_byte()..head.start_byte());
        let has = |word| modifiers.split_whitespace().any(|modifier| modifier == word);
        let role = match node.kind() {
            "method_definition" if self.out.text(head) == "constructor" => Role::Constructor,
            "method_definition" if has("get") => Role::Getter,
            _ => Role::Plain,
        };
        let function = Function { parameters, returns, body, role, asynchronous: has("async") };
        self.out.add(Kind::Function(Box::new(function)), node)
    }

    fn parameter(&mut self, node: Node, members: &mut Vec<NodeId>) -> Option<NodeId> {
        let pattern = node.field("pattern").unwrap_or(node);
        if pattern.kind() == "this" {
            return None;
        }
        let target = self.pattern(pattern, Binds::Block);
        let ty = self.declared_type(node, node.kind() == "optional_parameter");
        let default = node.field("value").map(|value| self.expression(value));
        if pattern.start_byte() > node.start_byte() && pattern.kind() == "identifier" {
            let value = Some(self.out.name(pattern));
            members.push(self.out.add(Kind::Field { name: pattern.into(), ty: None, value }, pattern));
        }
        Some(self.out.add(Kind::Parameter(Box::new(Parameter { target, ty, default })), node))
    }
}

/// Whether control never reaches the end of the statement `node`.
fn always_leaves(node: Node) -> bool {
    let leaves = |name| node.field(name).is_some_and(always_leaves);
    match node.kind() {
        "return_statement" | "throw_statement" => true,
        "if_statement" => leaves("consequence") && leaves("alternative"),
        "try_statement" => leaves("body") && (node.field("handler").is_none() || leaves("handler")),
        "statement_block" | "else_clause" | "catch_clause" | "switch_statement" | "switch_default" => {
            children(node).pop().is_some_and(always_leaves)
        }
        "switch_body" => {
            children(node).pop().is_some_and(|last| last.kind() == "switch_default" && always_leaves(last))
        }
        _ => false,
    }
}
