//! Lowers usings, namespaces, classes, types and the statements that only C# has.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::adapters::class_based::{LowerClasses, last_word};
use crate::migrate::program::model::{Exported, Kind, Lower, NodeId, Role, Scope, TypeForm, children};
use crate::migrate::syntax::Fields;

impl<'a> LowerClasses<'a> for Lowering<'_, 'a> {
    fn prefix(&mut self) -> &mut String {
        &mut self.prefix
    }

    fn own_statement(&mut self, node: Node, body: &mut Vec<NodeId>) -> bool {
        let mut lowered = Vec::new();
        match node.kind() {
            "modifier" => {}
            "global_statement" | "local_declaration_statement" => {
                children(node).into_iter().for_each(|inner| self.statement(inner, &mut lowered));
            }
            "variable_declaration" => {
                let declared =
                    declarators(node).map(|(name, value, at)| self.variable(name, node.field("type"), value, at));
                lowered.extend(declared);
            }
            "expression_statement" => lowered.push(self.only_child(node)),
            "local_function_statement" => {
                let target = self.out.declare(node.field("name").unwrap_or(node));
                let value = self.function(node, Role::Plain, node.field("type"), node.field("body"));
                lowered.push(self.out.add(Kind::Define { target, ty: None, value }, node));
            }
            "foreach_statement" => {
                let left = node.field("left").unwrap_or(node);
                lowered.push(self.for_each(node, node.field("right"), |this| this.designation(left)));
            }
            "switch_statement" => lowered.extend(self.switch_statement(node)),
            // What an iterator gives is not followed.
            "yield_statement" => {
                let given = Kind::Return(self.expression(node));
                lowered.push(self.out.add(given, node));
            }
            "constructor_initializer" => {
                let callee = if node.child(1).is_some_and(|it| it.kind() == "base") { Kind::Super } else { Kind::This };
                let callee = self.out.add(callee, node);
                let args = children(node).pop().map(|list| self.all(list)).unwrap_or_default();
                lowered.push(self.out.add(Kind::Call { callee, args }, node));
            }
            _ => return false,
        }
        // A statement that may be compiled out hides no earlier assignment.
        if self.has_conditions && matches!(node.kind(), "expression_statement" | "variable_declaration") {
            lowered = vec![self.out.add(Kind::Block(lowered.into()), node)];
        }
        body.extend(lowered);
        true
    }

    fn ty(&mut self, node: Node) -> NodeId {
        let (form, parts) = match (node.kind(), &children(node)[..]) {
            ("identifier", _) => return self.out.type_name(node),
            ("qualified_name" | "alias_qualified_name" | "generic_name", _) => {
                let (name, arguments) = self.type_and_arguments(node);
                if arguments.is_empty() {
                    return name;
                }
                let parts = [name].into_iter().chain(arguments.into_iter().map(|argument| self.ty(argument))).collect();
                return self.out.add(Kind::Type(TypeForm::Applied, parts), node);
            }
            ("ref_type" | "scoped_type", &[inner]) => return self.ty(inner),
            ("nullable_type", &[inner]) => (TypeForm::Optional, vec![inner]),
            ("array_type", &[element, ..]) => (TypeForm::List, vec![element]),
            ("tuple_type", elements) => {
                let field = |&element: &Node| self.member(element.field("name"), element.field("type"), None, element);
                let members = elements.iter().map(field).collect();
                return self.out.add(Kind::Class { bases: [].into(), members }, node);
            }
            _ => match self.out.text(node) {
                "string" => (TypeForm::Text, Vec::new()),
                "int" | "long" | "double" | "float" | "decimal" => (TypeForm::Number, Vec::new()),
                "bool" => (TypeForm::Bool, Vec::new()),
                _ => (TypeForm::Any, Vec::new()),
            },
        };
        self.type_of_form(form, &parts, node)
    }

    fn target(&mut self, node: Node) -> NodeId {
        match node.kind() {
            "identifier" if self.out.text(node) == "_" => self.out.add(Kind::Absent, node),
            "identifier" => self.out.assigned_name(node),
            "declaration_expression" => self.designation(node),
            "tuple_expression" => {
                let items =
                    children(node).into_iter().filter_map(|it| children(it).pop()).map(|it| self.target(it)).collect();
                self.out.add(Kind::List { items, ty: None }, node)
            }
            _ => self.expression(node),
        }
    }

    fn parameters(&mut self, list: Node) -> Vec<NodeId> {
        if list.kind() == "implicit_parameter" {
            return vec![self.parameter(list, None, None, false)];
        }
        let mut parameters = Vec::new();
        for node in children(list).into_iter().filter(|it| it.kind() == "parameter") {
            let Some(name) = node.field("name") else { continue };
            let (ty, default) =
                (self.annotation(node.field("type")), children(node).pop().filter(|&last| last != name));
            parameters.push(self.parameter(name, ty, default, false));
            // What it is given goes back to the caller, and is not followed there.
            if self.is_by_reference(node) {
                let given = [self.out.name(name)].into();
                self.out.add(Kind::Opaque(given), name);
            }
        }
        // The grammar has no node for `params T[] rest`.
        if let Some(rest) = list.field("name") {
            let ty = self.annotation(list.field("type"));
            parameters.push(self.parameter(rest, ty, None, true));
        }
        parameters
    }
}

/// Each variable's name and value, and the node that has both.
fn declarators(declaration: Node) -> impl Iterator<Item = (Node, Option<Node>, Node)> {
    children(declaration).into_iter().filter(|it| it.kind() == "variable_declarator").filter_map(|node| {
        let name = node.field("name")?;
        Some((name, children(node).pop().filter(|&last| last != name), node))
    })
}

fn is_type(kind: &str) -> bool {
    let kinds = ["class", "struct", "record", "interface", "enum", "union", "delegate"];
    kind.strip_suffix("_declaration").is_some_and(|kind| kinds.contains(&kind))
}

impl Lowering<'_, '_> {
    pub fn file(&mut self, root: Node) {
        let (mut body, mut statements) = (Vec::new(), Vec::new());
        self.namespace_members(root, &mut body, &mut statements);
        // Top-level statements are a method of this class.
        if !statements.is_empty() {
            self.out.see("Program");
        }
        // The variables of top-level statements are not seen from the file's classes.
        body.extend((!statements.is_empty()).then(|| self.scoped(&statements, root)));
        self.out.add(Kind::Block(body.into()), root);
    }

    fn namespace_members<'t>(&mut self, parent: Node<'t>, body: &mut Vec<NodeId>, statements: &mut Vec<Node<'t>>) {
        for node in children(parent) {
            match node.kind() {
                "using_directive" => body.extend(self.using(node)),
                "global_statement" => statements.push(node),
                "namespace_declaration" | "file_scoped_namespace_declaration" => {
                    let outer = self.prefix.clone();
                    self.prefix.extend([node.field("name").map_or("", |name| self.out.text(name)), "."]);
                    self.prefix.rmatch_indices('.').for_each(|(end, _)| self.out.see(&self.prefix[..end]));
                    self.namespace_members(node.field("body").unwrap_or(node), body, statements);
                    if node.field("body").is_some() {
                        self.prefix = outer;
                    }
                }
                kind if is_type(kind) => body.push(self.declaration(node)),
                _ => {}
            }
        }
    }

    fn using(&mut self, node: Node) -> Option<NodeId> {
        let (path, is_global) = (children(node).pop()?, self.out.text(node).starts_with("global"));
        let Some(alias) = node.field("name") else {
            let import = self.out.add(Kind::Import(path.into()), path);
            return Some(
                self.out
                    .add(Kind::Export(if is_global { Exported::Everywhere } else { Exported::Wildcard }, import), node),
            );
        };
        let value = match (path.field("qualifier"), path.field("name").filter(|name| name.kind() == "identifier")) {
            (Some(namespace), Some(name)) => {
                let object = self.out.add(Kind::Import(namespace.into()), namespace);
                self.out.add(Kind::Member { object, name: name.into() }, path)
            }
            _ if path.kind() == "identifier" => self.out.add(Kind::Import(path.into()), path),
            _ => self.ty(path),
        };
        let target = self.out.declare_type(alias);
        if is_global {
            self.out.publish(self.out.text(alias).to_owned(), target);
        }
        Some(self.out.add(Kind::Define { target, ty: None, value }, node))
    }

    /// The type that the name `node` stands for, without its type arguments, and those.
    pub fn type_and_arguments<'t>(&mut self, node: Node<'t>) -> (NodeId, Vec<Node<'t>>) {
        let last = node.field("name").unwrap_or(node);
        let (name, arguments) = match children(last)[..] {
            [name, arguments] if last.kind() == "generic_name" => (name, children(arguments).to_vec()),
            _ => (last, Vec::new()),
        };
        let Some(qualifier) = node.field("qualifier") else { return (self.ty(name), arguments) };
        let object = self.ty(qualifier);
        (self.out.add(Kind::Member { object, name: name.into() }, node.start_byte()..name.end_byte()), arguments)
    }

    /// The class that `ty` names. Its type arguments are only mentioned.
    pub fn constructed(&mut self, ty: Node) -> NodeId {
        let (class, arguments) = self.type_and_arguments(ty);
        arguments.into_iter().for_each(|argument| _ = self.ty(argument));
        class
    }

    fn declaration(&mut self, node: Node) -> NodeId {
        self.class(node, |this| {
            let parts = children(node);
            let listed = parts.iter().filter(|it| it.kind() == "base_list").flat_map(|&list| children(list));
            let listed = listed.flat_map(|it| {
                if it.kind() == "primary_constructor_base_type" { children(it).to_vec() } else { vec![it] }
            });
            let (arguments, bases): (Vec<Node>, Vec<Node>) = listed.partition(|it| it.kind() == "argument_list");
            let is_stack = bases.first().is_some_and(|&base| last_word(this.out.text(base)).ends_with("Stack"));
            let (bases, mut members) = (bases.into_iter().map(|base| this.constructed(base)).collect(), Vec::new());
            if let Some(&list) = parts.iter().find(|it| it.kind() == "parameter_list") {
                this.primary_constructor(list, arguments.first().copied(), &mut members);
            }
            for member in node.field("body").map(children).unwrap_or_default() {
                this.declare_member(member, &mut members);
                members.extend(is_stack.then(|| this.stack_output(member)).flatten());
            }
            (bases, members)
        })
    }

    /// The export of the property `node`, if it has the attribute `[Output]`.
    fn stack_output(&mut self, node: Node) -> Option<NodeId> {
        let is_output = |it: &Node| it.kind() == "attribute_list" && self.out.text(*it).contains("Output");
        let name = node.field("name").filter(|_| children(node).iter().any(is_output))?;
        let value = self.out.name(name);
        let export = self.out.add(Kind::Export(Exported::Named(name.into()), value), name);
        Some(self.member(None, None, Some(export), name))
    }

    fn declare_member(&mut self, node: Node, members: &mut Vec<NodeId>) {
        let (name, body) = (node.field("name"), node.field("body"));
        let (name, value) = match node.kind() {
            "field_declaration" | "event_field_declaration" => {
                let Some(declaration) = children(node).pop() else { return };
                for (name, value, at) in declarators(declaration) {
                    let value = value.map(|value| self.expression(value));
                    members.push(self.member(Some(name), declaration.field("type"), value, at));
                }
                return;
            }
            "property_declaration" | "indexer_declaration" | "event_declaration" => {
                return self.property(node, members);
            }
            "extension_declaration" => {
                let inner = children(node).pop().map(children).unwrap_or_default();
                return inner.into_iter().for_each(|member| self.declare_member(member, members));
            }
            "enum_member_declaration" => return,
            "constructor_declaration" => (None, self.function(node, Role::Constructor, None, body)),
            kind if is_type(kind) => (name, self.declaration(node)),
            _ => (name, self.function(node, Role::Plain, node.field("returns").or(node.field("type")), body)),
        };
        let first = node.field("parameters").and_then(|list| list.named_child(0));
        if let Some(name) = name.filter(|_| first.is_some_and(|it| self.out.text(it).starts_with("this "))) {
            self.out.publish(format!(".{}", self.out.text(name)), value);
        }
        members.push(self.member(name, None, Some(value), node));
    }

    fn property(&mut self, node: Node, members: &mut Vec<NodeId>) {
        let (name, ty, value) = (node.field("name"), node.field("type"), node.field("value"));
        let mut getter = value.filter(|it| it.kind() == "arrow_expression_clause").map(|body| (node, body));
        for accessor in node.field("accessors").map(children).unwrap_or_default() {
            let Some(body) = accessor.field("body") else { continue };
            if accessor.field("name").is_some_and(|name| name.kind() == "get") {
                getter = Some((accessor, body));
                continue;
            }
            let setter = self.function(accessor, Role::Plain, None, Some(body));
            members.push(self.member(None, None, Some(setter), accessor));
        }
        let member = match getter {
            Some((at, body)) => {
                let getter = self.function(at, Role::Getter, ty, Some(body));
                self.member(name, None, Some(getter), node)
            }
            None => {
                let value = value.map(|value| self.expression(value));
                self.member(name, ty, value, node)
            }
        };
        members.push(member);
    }

    /// Whether the parameter or the argument `node` may be assigned by the method that is called.
    pub fn is_by_reference(&self, node: Node) -> bool {
        node.children(&mut node.walk()).any(|part| matches!(self.out.text(part), "ref" | "out"))
    }

    /// Declares the names in `var (a, b)`, `T a` or `a`.
    pub fn designation(&mut self, node: Node) -> NodeId {
        let parts = children(node);
        match node.kind() {
            "identifier" => self.out.declare(node),
            "discard" => self.out.add(Kind::Absent, node),
            "declaration_expression" | "argument" if let Some(&last) = parts.last() => {
                self.annotation(node.field("type"));
                self.designation(last)
            }
            _ => {
                let items = parts.into_iter().map(|part| self.designation(part)).collect();
                self.out.add(Kind::List { items, ty: None }, node)
            }
        }
    }

    fn switch_statement(&mut self, node: Node) -> Option<NodeId> {
        let (subject, mut sections) = (node.field("value")?, Vec::new());
        sections.extend(self.subject_of_cases(subject));
        self.out.enter(Scope::Block);
        for section in node.field("body").map(children).unwrap_or_default() {
            let mut body = Vec::new();
            for part in children(section) {
                match part.kind() {
                    kind if kind.ends_with("_pattern") => body.push(self.case(subject, part)),
                    _ => self.statement(part, &mut body),
                }
            }
            sections.push(self.out.add(Kind::Block(body.into()), section));
        }
        self.out.leave();
        Some(self.out.add(Kind::Block(sections.into()), node))
    }
}
