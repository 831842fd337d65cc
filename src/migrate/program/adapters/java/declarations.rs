//! Lowers imports, classes, types and the statements that only Java has.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::adapters::class_based::LowerClasses;
use crate::migrate::program::model::{Exported, Kind, Lower, NodeId, Operator, Role, TypeForm, children};
use crate::migrate::syntax::Fields;

impl<'a> LowerClasses<'a> for Lowering<'_, 'a> {
    fn prefix(&mut self) -> &mut String {
        &mut self.prefix
    }

    fn own_statement(&mut self, node: Node, body: &mut Vec<NodeId>) -> bool {
        let lowered = match node.kind() {
            "local_variable_declaration" => {
                for declarator in children(node).into_iter().filter(|it| it.kind() == "variable_declarator") {
                    let name = declarator.field("name").unwrap_or(declarator);
                    body.push(self.variable(name, node.field("type"), declarator.field("value"), declarator));
                }
                return true;
            }
            "resource" if let Some(name) = node.field("name") => {
                self.variable(name, node.field("type"), node.field("value"), node)
            }
            "catch_formal_parameter" if let Some(name) = node.field("name") => {
                let (target, value) = (self.out.declare(name), self.unknown(name));
                self.out.add(Kind::Define { target, ty: None, value }, node)
            }
            "resource_specification" | "switch_block" | "switch_block_statement_group" | "switch_rule" => {
                let mut inner = Vec::new();
                children(node).into_iter().for_each(|part| self.statement(part, &mut inner));
                self.out.add(Kind::Block(inner.into()), node)
            }
            "switch_label" => {
                self.label(node, node.parent().and_then(|arm| arm.parent()?.parent()?.field("condition")))
            }
            "switch_expression" => {
                let compared = [self.field(node, "condition")].into();
                body.push(self.out.add(Kind::Operation(Operator::Inspect, compared), node));
                self.scoped(&Vec::from_iter(node.field("body")), node)
            }
            "enhanced_for_statement" => {
                self.for_each(node, node.field("value"), |this| this.out.declare(node.field("name").unwrap_or(node)))
            }
            "explicit_constructor_invocation" => {
                let call = Kind::Call { callee: self.field(node, "constructor"), args: self.arguments(node) };
                self.out.add(call, node)
            }
            "yield_statement" => self.expression(node),
            kind if is_type(kind) => self.declaration(node),
            _ => return false,
        };
        body.push(lowered);
        true
    }

    fn ty(&mut self, node: Node) -> NodeId {
        let (form, parts) = match (node.kind(), &children(node)[..]) {
            ("type_identifier" | "identifier", _) => return self.out.type_name(node),
            ("scoped_type_identifier" | "field_access", &[outer, .., name]) => {
                let object = self.ty(outer);
                return self.out.add(Kind::Member { object, name: name.into() }, node);
            }
            ("annotated_type" | "wildcard", &[.., inner]) => return self.ty(inner),
            ("generic_type", &[name, arguments]) => (TypeForm::Applied, [&[name], &children(arguments)[..]].concat()),
            ("array_type", &[element, ..]) => (TypeForm::List, vec![element]),
            ("integral_type" | "floating_point_type", _) => (TypeForm::Number, Vec::new()),
            ("boolean_type", _) => (TypeForm::Bool, Vec::new()),
            ("type_arguments", parts) => (TypeForm::Any, parts.to_vec()),
            _ => (TypeForm::Any, Vec::new()),
        };
        self.type_of_form(form, &parts, node)
    }

    fn target(&mut self, node: Node) -> NodeId {
        if node.kind() == "identifier" { self.out.assigned_name(node) } else { self.expression(node) }
    }

    fn parameters(&mut self, list: Node) -> Vec<NodeId> {
        let listed = if list.kind() == "identifier" { smallvec::smallvec![list] } else { children(list) };
        let parameter = |node: Node| match (node.kind(), &children(node)[..]) {
            ("spread_parameter", &[.., element, declarator]) => {
                let ty = self.type_of_form(TypeForm::List, &[element], element);
                self.parameter(declarator.field("name").unwrap_or(declarator), Some(ty), None, true)
            }
            _ => {
                let ty = self.annotation(node.field("type"));
                self.parameter(node.field("name").unwrap_or(node), ty, None, false)
            }
        };
        listed.into_iter().filter(|it| it.kind() != "receiver_parameter").map(parameter).collect()
    }
}

fn is_type(kind: &str) -> bool {
    matches!(kind, "class_declaration" | "interface_declaration" | "record_declaration" | "enum_declaration")
}

impl Lowering<'_, '_> {
    pub fn file(&mut self, root: Node) {
        let (mut body, mut loose) = (Vec::new(), Vec::new());
        for node in children(root) {
            match node.kind() {
                "package_declaration" => {
                    let name = children(node).pop().map_or("", |name| self.out.text(name));
                    self.out.see(name);
                    self.prefix = format!("{name}.");
                }
                "import_declaration" => body.extend(self.import(node)),
                "module_declaration" | "annotation_type_declaration" => {}
                kind if is_type(kind) => body.push(self.declaration(node)),
                _ => loose.push(node),
            }
        }
        // A file may be the body of a class that has no name.
        if !loose.is_empty() {
            let members = self.members(&loose).into();
            body.push(self.out.add(Kind::Class { bases: [].into(), members }, root));
        }
        self.out.add(Kind::Block(body.into()), root);
    }

    fn import(&mut self, node: Node) -> Option<NodeId> {
        let parts = children(node);
        if let [path, _asterisk] = parts[..] {
            let import = self.out.add(Kind::Import(path.into()), path);
            return Some(self.out.add(Kind::Export(Exported::Wildcard, import), node));
        }
        let value = self.imported(*parts.first()?);
        let target = self.out.declare_type(parts[0].field("name")?);
        Some(self.out.add(Kind::Define { target, ty: None, value }, node))
    }

    /// The package in `path` is what is imported, and each class and member is taken from what stands before it.
    fn imported(&mut self, path: Node) -> NodeId {
        let (Some(scope), Some(name)) = (path.field("scope"), path.field("name")) else {
            return self.out.add(Kind::Import(path.into()), path);
        };
        let is_class = self.out.text(scope.field("name").unwrap_or(scope)).starts_with(char::is_uppercase);
        let object = if is_class { self.imported(scope) } else { self.out.add(Kind::Import(scope.into()), scope) };
        self.out.add(Kind::Member { object, name: name.into() }, path)
    }

    fn declaration(&mut self, node: Node) -> NodeId {
        self.class(node, |this| {
            let (mut bases, mut members) = (Vec::new(), Vec::new());
            for part in children(node) {
                match part.kind() {
                    "superclass" => bases.extend(children(part).into_iter().map(|base| this.constructed(base))),
                    "super_interfaces" | "extends_interfaces" => {
                        bases.extend(children(part).into_iter().flat_map(children).map(|base| this.ty(base)));
                    }
                    "formal_parameters" => this.primary_constructor(part, None, &mut members),
                    _ => {}
                }
            }
            members.extend(node.field("body").map(|body| this.members(&children(body))).unwrap_or_default());
            (bases, members)
        })
    }

    /// The class that `ty` names. Its type arguments are only mentioned.
    pub fn constructed(&mut self, ty: Node) -> NodeId {
        match children(ty)[..] {
            [name, arguments] if ty.kind() == "generic_type" => {
                self.ty(arguments);
                self.ty(name)
            }
            _ => self.ty(ty),
        }
    }

    pub fn members(&mut self, nodes: &[Node]) -> Vec<NodeId> {
        let mut members = Vec::new();
        for &node in nodes {
            let (name, body) = (node.field("name"), node.field("body"));
            let (name, value) = match node.kind() {
                "field_declaration" | "constant_declaration" | "local_variable_declaration" => {
                    for declarator in children(node).into_iter().filter(|it| it.kind() == "variable_declarator") {
                        let value = declarator.field("value").map(|value| self.expression(value));
                        members.push(self.member(declarator.field("name"), node.field("type"), value, declarator));
                    }
                    continue;
                }
                "enum_body_declarations" => {
                    members.extend(self.members(&children(node)));
                    continue;
                }
                "method_declaration" => (name, self.function(node, Role::Plain, node.field("type"), body)),
                "constructor_declaration" => (None, self.function(node, Role::Constructor, None, body)),
                "enum_constant" => {
                    let call = Kind::Call { callee: self.out.add(Kind::This, node), args: self.arguments(node) };
                    body.into_iter().for_each(|body| _ = self.anonymous_class(body));
                    (name, self.out.add(call, node))
                }
                "annotation_type_declaration" => continue,
                kind if is_type(kind) => (name, self.declaration(node)),
                "static_initializer" | "compact_constructor_declaration" => {
                    (None, self.function(node, Role::Plain, None, children(node).pop()))
                }
                _ => (None, self.scoped(&[node], node)),
            };
            members.push(self.member(name, None, Some(value), node));
        }
        members
    }

    pub fn anonymous_class(&mut self, body: Node) -> NodeId {
        let members = self.members(&children(body)).into();
        self.out.add(Kind::Class { bases: [].into(), members }, body)
    }

    /// A case of the switch over `subject`, as a test. Its pattern may give that a name.
    pub fn label(&mut self, node: Node, subject: Option<Node>) -> NodeId {
        let mut parts = Vec::new();
        for part in children(node) {
            let pattern = children(part).pop().filter(|it| it.kind() == "type_pattern").map(children);
            parts.push(match (pattern.as_deref(), subject.and_then(|it| it.named_child(0))) {
                (Some(&[ty, name]), Some(subject)) => self.narrowed(subject, ty, name, part),
                _ => self.expression(part),
            });
        }
        let cases = self.out.add(Kind::Block(parts.into()), node);
        self.out.add(Kind::Test(cases), node)
    }

    /// Declares `name` as `subject` with the type `ty`. Only a variable is lowered once for each case.
    fn narrowed(&mut self, subject: Node, ty: Node, name: Node, at: Node) -> NodeId {
        let value = if subject.kind() == "identifier" { self.expression(subject) } else { self.unknown(name) };
        let (ty, target) = (Some(self.ty(ty)), self.out.declare(name));
        self.out.add(Kind::Define { target, ty, value }, at)
    }
}
