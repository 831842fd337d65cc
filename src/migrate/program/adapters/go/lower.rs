//! Lowers Go's declarations and statements into the engine's model.

use rustc_hash::FxHashSet;
use smallvec::smallvec;
use tree_sitter::Node;

use super::imports::package_name;
use super::library::pulumi_package;
use crate::migrate::program::model::{
    Builder, Exported, Extent, Function, Kind, NodeId, Operator, Parameter, Role, Scope, children,
};
use crate::migrate::syntax::{Fields, walk};

/// A block of Go, which may take several of the builder's scopes.
#[derive(Default)]
struct Block<'a> {
    declared: FxHashSet<&'a str>,
    scopes: usize,
}

/// What the enclosing function returns.
#[derive(Clone, Copy, Default)]
struct Results {
    /// The last result is an `error`, which the model leaves out.
    fallible: bool,
    first_name: Option<Extent>,
}

pub struct Lowering<'a, 'b> {
    pub builder: &'b mut Builder<'a>,
    blocks: Vec<Block<'a>>,
    /// The names that the current top-level declaration has used so far.
    used: FxHashSet<&'a str>,
    results: Results,
    /// What the file calls the packages of Pulumi SDKs.
    pub sdk_names: Vec<&'a str>,
}

pub fn lower(root: Node, builder: &mut Builder) {
    let (blocks, used, results, sdk_names) = Default::default();
    let mut lowering = Lowering { builder, blocks, used, results, sdk_names };
    let mut statements = Vec::new();
    for declaration in children(root) {
        lowering.used.clear();
        lowering.statement(declaration, &mut statements);
    }
    lowering.builder.add(Kind::Block(statements.into()), root);
}

fn names(node: Node) -> Vec<Node> {
    node.children_by_field_name("name", &mut node.walk()).filter(Node::is_named).collect()
}

fn declares(node: Node) -> bool {
    node.kind() == "short_var_declaration" || node.children(&mut node.walk()).any(|token| token.kind() == ":=")
}

impl<'a> Lowering<'a, '_> {
    pub fn name(&mut self, at: impl Into<Extent> + Copy) -> NodeId {
        self.used.insert(self.builder.text(at));
        self.builder.name(at)
    }

    /// A Go name is in scope only after its declaration, so one that was in use already gets a scope of its own.
    fn declare(&mut self, at: Node) -> NodeId {
        let name = self.builder.text(at);
        if name == "_" {
            return self.builder.add(Kind::Absent, at);
        }
        if let Some(block) = self.blocks.last_mut() {
            if !block.declared.insert(name) {
                return self.builder.name(at);
            }
            if self.used.contains(name) {
                block.scopes += 1;
                self.builder.enter(Scope::Block);
            }
        }
        self.builder.declare(at)
    }

    fn scoped<T>(&mut self, kind: Scope, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.builder.enter(kind);
        self.blocks.push(Block::default());
        let lowered = lower(self);
        (0..=self.blocks.pop().map_or(0, |block| block.scopes)).for_each(|_| self.builder.leave());
        lowered
    }

    /// A scope of its own around the statements that `lower` gives.
    fn block(&mut self, at: Node, lower: impl FnOnce(&mut Self, &mut Vec<NodeId>)) -> NodeId {
        let mut statements = Vec::new();
        self.scoped(Scope::Block, |this| lower(this, &mut statements));
        let kind = if at.kind() == "for_statement" { Kind::Repeat } else { Kind::Block };
        self.builder.add(kind(statements.into()), at)
    }

    fn statements(&mut self, parent: Node, out: &mut Vec<NodeId>) {
        children(parent).into_iter().for_each(|child| self.statement(child, out));
    }

    fn statement(&mut self, node: Node, out: &mut Vec<NodeId>) {
        let lowered = match node.kind() {
            "package_clause" | "label_name" | "empty_statement" => return,
            "break_statement" | "continue_statement" | "goto_statement" | "fallthrough_statement" => return,
            "statement_list"
            | "expression_statement"
            | "labeled_statement"
            | "go_statement"
            | "defer_statement"
            | "import_declaration"
            | "import_spec_list"
            | "var_declaration"
            | "var_spec_list"
            | "const_declaration"
            | "type_declaration"
            | "expression_list" => return self.statements(node, out),
            "short_var_declaration" | "assignment_statement" => return self.assignment(node, out),
            "receive_statement" if node.field("left").is_some() => return self.assignment(node, out),
            "var_spec" | "const_spec" => return self.variables(node, out),
            "import_spec" => return out.extend(self.import(node)),
            "type_spec" | "type_alias" => return out.extend(self.type_definition(node)),
            "function_declaration" | "method_declaration" => return out.extend(self.named_function(node)),
            "return_statement" => self.exit(node),
            "block" | "default_case" | "communication_case" | "select_statement" => {
                self.block(node, |this, out| this.statements(node, out))
            }
            "expression_switch_statement" | "expression_case" => self.block(node, |this, out| this.switch(node, out)),
            "if_statement" | "for_statement" => self.block(node, |this, out| this.control(node, out)),
            "type_switch_statement" => self.block(node, |this, out| this.type_switch(node, out)),
            _ => self.expression(node),
        };
        out.push(lowered);
    }

    fn control(&mut self, node: Node, out: &mut Vec<NodeId>) {
        let condition = node.field("condition");
        for part in children(node) {
            match part.kind() {
                "range_clause" => self.range(part, out),
                "for_clause" => self.control(part, out),
                _ if Some(part) == condition => {
                    let value = self.expression(part);
                    let is_test = matches!(self.builder.kind(value), Kind::Test(_));
                    out.push(if is_test { value } else { self.builder.add(Kind::Test(value), part) });
                }
                _ => self.statement(part, out),
            }
        }
    }

    fn range(&mut self, clause: Node, out: &mut Vec<NodeId>) {
        let Some(over) = clause.field("right").map(|over| self.expression(over)) else { return };
        let declaring = declares(clause);
        let targets = clause.field("left").map(children).unwrap_or_default();
        let mut targets: Vec<NodeId> = targets.into_iter().map(|target| self.target(target, declaring)).collect();
        let target = if targets.len() == 2 { targets.remove(1) } else { self.builder.add(Kind::Absent, clause) };
        out.push(self.builder.add(Kind::Each { target, over }, clause));
        for target in targets {
            let at = self.builder.extent(target);
            let value = self.builder.add(Kind::Opaque([].into()), at);
            out.push(self.builder.add(Kind::Define { target, ty: None, value }, at));
        }
    }

    /// A `switch` or one of its cases, whose values are compared.
    fn switch(&mut self, node: Node, out: &mut Vec<NodeId>) {
        for part in children(node) {
            if Some(part) != node.field("value") {
                self.statement(part, out);
                continue;
            }
            let values = if part.kind() == "expression_list" { children(part) } else { smallvec![part] };
            let operands = values.into_iter().map(|value| self.expression(value)).collect();
            out.push(self.builder.add(Kind::Operation(Operator::Compare, operands), part));
        }
    }

    fn type_switch(&mut self, node: Node, out: &mut Vec<NodeId>) {
        node.field("initializer").into_iter().for_each(|first| self.statement(first, out));
        let Some(value) = node.field("value").map(|value| self.expression(value)) else { return };
        out.push(match node.field("alias").and_then(|list| list.named_child(0)) {
            Some(alias) => {
                let target = self.declare(alias);
                self.builder.add(Kind::Define { target, ty: None, value }, alias)
            }
            None => self.builder.add(Kind::Operation(Operator::Inspect, [value].into()), node),
        });
        for case in children(node).into_iter().filter(|case| case.kind().ends_with("_case")) {
            out.push(self.block(case, |this, out| this.statements(case, out)));
        }
    }

    fn target(&mut self, node: Node, declaring: bool) -> NodeId {
        if declaring || self.builder.text(node) == "_" { self.declare(node) } else { self.expression(node) }
    }

    fn assignment(&mut self, node: Node, out: &mut Vec<NodeId>) {
        let [left, right] = children(node)[..] else { return };
        let values = if right.kind() == "expression_list" { children(right) } else { smallvec![right] };
        let operator = node.field("operator").map(|token| token.kind());
        if let Some(operator) = operator.filter(|&operator| operator != "=") {
            // `x += y` is `x = x + y`.
            let Some(target) = left.named_child(0) else { return };
            let operands = [target].into_iter().chain(values).map(|operand| self.expression(operand)).collect();
            let operator = if operator == "+=" { Operator::Add } else { Operator::Arithmetic };
            let (value, target) =
                (self.builder.add(Kind::Operation(operator, operands), node), self.expression(target));
            return out.push(self.builder.add(Kind::Define { target, ty: None, value }, node));
        }
        self.define(node, &children(left), &values, operator.is_none() && declares(node), out);
    }

    fn variables(&mut self, spec: Node, out: &mut Vec<NodeId>) {
        match spec.field("value") {
            Some(values) => self.define(spec, &names(spec), &children(values), true, out),
            None => names(spec).into_iter().for_each(|name| out.push(self.zero(spec, name))),
        }
    }

    /// Declares `name` with the type that `declaration` gives, and that type's zero value.
    fn zero(&mut self, declaration: Node, name: Node) -> NodeId {
        let written = declaration.field("type");
        let value = self.zero_value(written, name.end_byte());
        let (ty, target) = (written.map(|ty| self.written_type(ty)), self.declare(name));
        self.builder.add(Kind::Define { target, ty, value }, declaration)
    }

    fn define(&mut self, at: Node, targets: &[Node], values: &[Node], declaring: bool, out: &mut Vec<NodeId>) {
        let mut lowered: Vec<NodeId> = values.iter().map(|&value| self.expression(value)).collect();
        let mut targets: Vec<NodeId> = targets.iter().map(|&target| self.target(target, declaring)).collect();
        if let ([value], &[_, .., last]) = (values, &targets[..]) {
            let status = self.builder.extent(last);
            let name = self.builder.text(status).to_ascii_lowercase();
            if value.kind() != "call_expression" || name.contains("err") || matches!(&*name, "_" | "e" | "ok") {
                let value = self.builder.add(Kind::Opaque([].into()), status);
                out.push(self.builder.add(Kind::Define { target: last, ty: None, value }, at));
                targets.pop();
            }
            if targets.len() > 1 {
                targets = vec![self.builder.add(Kind::List { items: targets.into(), ty: None }, at)];
            }
        }
        for (target, value) in targets.into_iter().zip(lowered.drain(..)) {
            let ty = at.field("type").map(|ty| self.written_type(ty));
            out.push(self.builder.add(Kind::Define { target, ty, value }, at));
        }
    }

    fn exit(&mut self, node: Node) -> NodeId {
        let mut written = children(node).first().copied().map(children).unwrap_or_default();
        if let ([], Some(name)) = (&written[..], self.results.first_name) {
            // There is no text here that an edit could change.
            let named = self.builder.name(name);
            let value = self.builder.add(Kind::Opaque([named].into()), node);
            return self.builder.add(Kind::Return(value), node);
        }
        let error = if self.results.fallible && written.len() > 1 { written.pop() } else { None };
        let mut values: Vec<NodeId> = written.iter().map(|&value| self.expression(value)).collect();
        let failure = error.filter(|error| error.kind() != "nil").map(|error| self.expression(error));
        let is_zero = |value: &Node| value.kind() == "nil" || self.builder.text(*value).ends_with("{}");
        if failure.is_some() && written.iter().all(is_zero) {
            values.extend(failure);
            return self.builder.add(Kind::Block(values.into()), node);
        }
        let value = match values[..] {
            [] => self.builder.add(Kind::Absent, node.end_byte()..node.end_byte()),
            [one] => one,
            _ => self.builder.add(Kind::List { items: values.into(), ty: None }, node),
        };
        let exit = self.builder.add(Kind::Return(value), node);
        failure.map_or(exit, |failure| self.builder.add(Kind::Block([failure, exit].into()), node))
    }

    fn import(&mut self, spec: Node) -> Option<NodeId> {
        let literal = spec.field("path")?;
        let path = literal.start_byte() + 1..literal.end_byte() - 1;
        let value = self.builder.add(Kind::Import(path.clone().into()), literal);
        let target = match spec.field("name") {
            Some(dot) if dot.kind() == "dot" => {
                return Some(self.builder.add(Kind::Export(Exported::Wildcard, value), spec));
            }
            Some(name) => self.declare(name),
            None => {
                let (text, start) = (self.builder.text(path.clone()), path.start);
                let name = package_name(text);
                let start = start + text.rfind(name)?;
                self.builder.declare(start..start + name.len())
            }
        };
        if pulumi_package(self.builder.text(path)).is_some() {
            self.sdk_names.push(self.builder.text(self.builder.extent(target)));
        }
        Some(self.builder.add(Kind::Define { target, ty: None, value }, spec))
    }

    fn type_definition(&mut self, spec: Node) -> Option<NodeId> {
        let target = self.declare(spec.field("name")?);
        let value = self.written_type(spec.field("type")?);
        Some(self.builder.add(Kind::Define { target, ty: None, value }, spec))
    }

    /// A struct's embedded types are its bases, and also fields under their own names.
    pub fn structure(&mut self, node: Node) -> NodeId {
        let (mut bases, mut members) = (Vec::new(), Vec::new());
        for declaration in children(node).into_iter().flat_map(children) {
            let Some(written) = declaration.field("type") else { continue };
            let mut names = names(declaration);
            if names.is_empty() {
                bases.push(self.written_type(written));
                names.push(written.field("name").unwrap_or(written));
            }
            for name in names {
                let ty = Some(self.written_type(written));
                members.push(self.builder.add(Kind::Field { name: name.into(), ty, value: None }, declaration));
            }
        }
        self.builder.add(Kind::Class { bases: bases.into(), members: members.into() }, node)
    }

    fn named_function(&mut self, node: Node) -> Option<NodeId> {
        let (name, value) = (node.field("name")?, self.function(node));
        let Some(receiver) = node.field("receiver") else {
            let target = self.declare(name);
            return Some(self.builder.add(Kind::Define { target, ty: None, value }, node));
        };
        let mut class = None;
        walk(receiver, |part, _| {
            class = class.or(Some(part).filter(|part| part.kind() == "type_identifier"));
            class.is_none()
        });
        let class = self.name(class?);
        let method = self.builder.add(Kind::Field { name: name.into(), ty: None, value: Some(value) }, node);
        Some(self.builder.add(Kind::Extension { class, members: [method].into() }, node))
    }

    pub fn function(&mut self, node: Node) -> NodeId {
        let outer = std::mem::take(&mut self.results);
        let function = self.scoped(Scope::Function, |this| {
            let mut statements = Vec::new();
            let returns = node.field("result").and_then(|result| this.result(result, &mut statements));
            let parameters = node.field("parameters").map(|list| this.parameters(list)).unwrap_or_default().into();
            for name in node.field("receiver").into_iter().flat_map(children).flat_map(names) {
                let (value, target) = (this.builder.add(Kind::This, name), this.declare(name));
                statements.push(this.builder.add(Kind::Define { target, ty: None, value }, name));
            }
            let block = node.field("body");
            block.into_iter().for_each(|block| this.statements(block, &mut statements));
            let body = this.builder.add(Kind::Block(statements.into()), block.unwrap_or(node));
            Function { parameters, returns, body, role: Role::Plain, asynchronous: false }
        });
        self.results = outer;
        self.builder.add(Kind::Function(Box::new(function)), node)
    }

    /// The type of the function's value, if it has just one besides an error. Other results go into `out`.
    fn result(&mut self, result: Node, out: &mut Vec<NodeId>) -> Option<NodeId> {
        if result.kind() != "parameter_list" {
            return Some(self.written_type(result));
        }
        let mut declarations = children(result);
        let types: Vec<Node> = declarations.iter().filter_map(|&it| it.field("type")).collect();
        let fallible = types.last().is_some_and(|&last| self.builder.text(last) == "error");
        let named: Vec<(Node, Node)> =
            declarations.drain(..).flat_map(|it| names(it).into_iter().map(move |name| (it, name))).collect();
        self.results = Results { fallible, first_name: named.first().map(|&(_, name)| name.into()) };
        let single = types.len().max(named.len()) == 1 + usize::from(fallible);
        let mut types: Vec<NodeId> = types.into_iter().map(|ty| self.written_type(ty)).collect();
        let returns = single.then(|| types.remove(0));
        out.extend(types);
        named.into_iter().for_each(|(declaration, name)| out.push(self.zero(declaration, name)));
        returns
    }

    fn parameters(&mut self, list: Node) -> Vec<NodeId> {
        // Every type is read before any name is declared: `func(tls *tls.Config)`.
        let mut typed = Vec::new();
        for declaration in children(list) {
            let names = names(declaration);
            for position in 0..names.len().max(1) {
                let ty = declaration.field("type").map(|ty| self.written_type(ty));
                typed.push((declaration, names.get(position).copied(), ty));
            }
        }
        let declare = |(declaration, name, mut ty): (Node, Option<Node>, Option<NodeId>)| {
            let unnamed = declaration.start_byte()..declaration.start_byte();
            let mut target = match name {
                Some(name) => self.declare(name),
                None => self.builder.add(Kind::Absent, unnamed),
            };
            if declaration.kind() == "variadic_parameter_declaration" {
                target = self.builder.add(Kind::Spread(target), self.builder.extent(target));
                ty = ty.map(|element| self.list_type(element, declaration));
            }
            self.builder.add(Kind::Parameter(Box::new(Parameter { target, ty, default: None })), declaration)
        };
        typed.into_iter().map(declare).collect()
    }
}
