//! Lowers expressions. A chain of calls on one of the SDK's builders is a record, and `List.of(...)` is a list.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::adapters::class_based::{LowerClasses, last_word};
use crate::migrate::program::model::{
    Builder, Function, Kind, Lower, NodeId, Nodes, Operator, Parameter, Role, Scope, TypeForm, children,
};
use crate::migrate::syntax::Fields;

impl<'a> Lower<'a> for Lowering<'_, 'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        self.out
    }

    fn expression(&mut self, node: Node) -> NodeId {
        let kind = match node.kind() {
            "identifier" => return self.out.name(node),
            "method_invocation" => self.call(node),
            "string_literal" => {
                let quotes = if self.out.text(node).starts_with("\"\"\"") { 3 } else { 1 };
                Kind::Text((node.start_byte() + quotes..node.end_byte() - quotes).into())
            }
            "true" | "false" => Kind::Bool,
            "null_literal" => Kind::Absent,
            "this" => Kind::This,
            "super" => Kind::Super,
            "class_literal" => Kind::Type(TypeForm::Any, children(node).into_iter().map(|ty| self.ty(ty)).collect()),
            "field_access" => {
                Kind::Member { object: self.field(node, "object"), name: node.field("field").unwrap_or(node).into() }
            }
            "array_access" => Kind::Index { object: self.field(node, "array"), index: self.field(node, "index") },
            "object_creation_expression" => self.creation(node),
            "array_creation_expression" => self.array(node),
            "array_initializer" => Kind::List { items: self.all(node), ty: None },
            "lambda_expression" => return self.function(node, Role::Plain, None, node.field("body")),
            "method_reference" => return self.reference(node),
            "parenthesized_expression" => Kind::Group(self.only_child(node)),
            "cast_expression" => {
                Kind::Cast { ty: self.ty(node.field("type").unwrap_or(node)), value: self.field(node, "value") }
            }
            "ternary_expression" => self.conditional(node),
            "switch_expression" => return self.switch(node),
            "binary_expression" => self.binary(node),
            "unary_expression" | "update_expression" => self.unary(node),
            "assignment_expression" => self.assignment(node),
            "instanceof_expression" => self.instance_of(node),
            kind if kind.ends_with("_literal") => Kind::Number,
            kind if kind.ends_with("_type") || kind.ends_with("type_identifier") => return self.ty(node),
            _ => Kind::Opaque(self.all(node)),
        };
        self.out.add(kind, node)
    }
}

fn listed(call: Node) -> Vec<Node> {
    call.field("arguments").map(|list| children(list).to_vec()).unwrap_or_default()
}

impl<'a> Lowering<'_, 'a> {
    pub fn arguments(&mut self, call: Node) -> Nodes {
        call.field("arguments").map(|list| self.all(list)).unwrap_or_default()
    }

    fn name_of(&self, call: Node) -> &'a str {
        call.field("name").map_or("", |name| self.out.text(name))
    }

    fn call(&mut self, node: Node) -> Kind {
        let (Some(name), object) = (node.field("name"), node.field("object")) else { return Kind::Opaque([].into()) };
        if let Some(record) = self.builder_chain(node) {
            return record;
        }
        let types = node.field("type_arguments").map(children).unwrap_or_default();
        let is_named = |it: &Node| matches!(it.kind(), "identifier" | "field_access");
        let class = object.filter(is_named).map_or("", |object| last_word(self.out.text(object)));
        match (class, self.out.text(name)) {
            ("List" | "Set" | "ImmutableList", "of")
            | ("Arrays", "asList")
            | ("Collections", "singletonList" | "emptyList") => {
                let ty = (!types.is_empty()).then(|| self.type_of_form(TypeForm::List, &types, name));
                return Kind::List { items: self.arguments(node), ty };
            }
            ("Map" | "ImmutableMap", "of" | "ofEntries") if let Some(entries) = self.map_entries(node) => {
                return Kind::Record { entries, ty: Some(self.type_of_form(TypeForm::Map, &types, name)) };
            }
            // One that makes a map counts as a method of the stream.
            (_, "collect")
                if let (Some(stream), &[collector]) = (object, &listed(node)[..])
                    && matches!(self.name_of(collector), "toMap" | "toUnmodifiableMap")
                    && let Some(name) = collector.field("name") =>
            {
                let method = Kind::Member { object: self.expression(stream), name: name.into() };
                let callee = self.out.add(method, node.start_byte()..name.end_byte());
                return Kind::Call { callee, args: self.arguments(collector) };
            }
            // A collector that makes a list is no value: the call that takes it says all.
            ("Collectors" | "", "toList" | "toSet" | "toUnmodifiableList")
                if class == "Collectors" || object.is_none() =>
            {
                return Kind::Type(TypeForm::Any, [].into());
            }
            _ => types.into_iter().for_each(|ty| _ = self.ty(ty)),
        }
        let callee = match object {
            Some(object) => {
                let member = Kind::Member { object: self.expression(object), name: name.into() };
                self.out.add(member, node.start_byte()..name.end_byte())
            }
            None => self.out.outermost_name(name),
        };
        Kind::Call { callee, args: self.arguments(node) }
    }

    /// The entries of `Map.of(key, value, ...)` or `Map.ofEntries(Map.entry(key, value), ...)`.
    fn map_entries(&mut self, call: Node) -> Option<Nodes> {
        let mut parts = listed(call);
        if self.name_of(call) == "ofEntries" {
            let pair = |entry| Some(listed(entry)).filter(|pair| pair.len() == 2 && self.name_of(entry) == "entry");
            parts = parts.into_iter().map(pair).collect::<Option<Vec<_>>>()?.concat();
        }
        Some(parts.chunks_exact(2).map(|it| self.keyed(it[0], it[1], it[0].start_byte()..it[1].end_byte())).collect())
    }

    /// The record that `Args.builder().a(1).b(2).build()` makes, also where it is not built yet.
    fn builder_chain(&mut self, node: Node) -> Option<Kind> {
        let (mut setters, mut link) = (Vec::new(), node);
        while self.name_of(link) != "builder" {
            match self.name_of(link) {
                "build" if link == node => {}
                "build" => return None,
                _ => setters.push(link),
            }
            link = link.field("object").filter(|inner| inner.kind() == "method_invocation")?;
        }
        let class = link.field("object").filter(|&class| self.may_be_of_sdk(last_word(self.out.text(class))))?;
        let (ty, mut entries) = (Some(self.ty(class)), Vec::new());
        for original in listed(link) {
            let copied = Kind::SpreadEntries(self.expression(original));
            entries.push(self.out.add(copied, original));
        }
        entries.extend(setters.into_iter().rev().filter_map(|setter| self.setter(setter)));
        Some(Kind::Record { entries: entries.into(), ty })
    }

    /// The builders of the program's own classes are followed like any other code.
    fn may_be_of_sdk(&self, class: &str) -> bool {
        ["Args", "State", "Options"].iter().any(|suffix| class.ends_with(suffix))
            && !self.own_classes.contains(class)
            && !self.declared_here.contains(&class)
    }

    fn setter(&mut self, call: Node) -> Option<NodeId> {
        let (name, list) = (call.field("name")?, call.field("arguments")?);
        let value = match children(list)[..] {
            [only] => self.expression(only),
            _ => {
                let elements = Kind::List { items: self.all(list), ty: None };
                self.out.add(elements, list.start_byte() + 1..list.end_byte() - 1)
            }
        };
        // An untyped custom resource takes the rest of its object in a map.
        let is_rest = self.out.text(name) == "otherFields";
        let entry = if is_rest { Kind::SpreadEntries(value) } else { Kind::Entry { key: name.into(), value } };
        Some(self.out.add(entry, name.start_byte()..call.end_byte()))
    }

    fn creation(&mut self, node: Node) -> Kind {
        let ty = node.field("type").unwrap_or(node);
        let body = children(node).pop().filter(|last| last.kind() == "class_body");
        let sources = |this: &mut Self, spread: fn(NodeId) -> Kind| -> Nodes {
            let sources = listed(node).into_iter().filter(|it| !it.kind().ends_with("_literal"));
            let spread = |source| {
                let kind = spread(this.expression(source));
                this.out.add(kind, source)
            };
            sources.map(spread).collect()
        };
        match (last_word(self.out.text(ty)), body) {
            (_, Some(body)) => {
                let call = Kind::Call { callee: self.constructed(ty), args: self.arguments(node) };
                Kind::Opaque([self.out.add(call, node), self.anonymous_class(body)].into())
            }
            ("ArrayList" | "LinkedList" | "HashSet" | "LinkedHashSet", _) => {
                Kind::List { ty: Some(self.ty(ty)), items: sources(self, Kind::Spread) }
            }
            ("HashMap" | "LinkedHashMap" | "TreeMap", _) => {
                Kind::Record { ty: Some(self.ty(ty)), entries: sources(self, Kind::SpreadEntries) }
            }
            _ => Kind::Call { callee: self.constructed(ty), args: self.arguments(node) },
        }
    }

    fn array(&mut self, node: Node) -> Kind {
        let ty = node.field("type").map(|element| self.type_of_form(TypeForm::List, &[element], element));
        if let Some(written) = node.field("value") {
            return Kind::List { items: self.all(written), ty };
        }
        // Its length is not that of a literal.
        let unknown = Kind::Spread(self.field(node, "dimensions"));
        Kind::List { items: [self.out.add(unknown, node)].into(), ty }
    }

    /// `Class::method` is that member. What `Class::new` is given is not followed.
    fn reference(&mut self, node: Node) -> NodeId {
        let parts = children(node);
        let Some(&owner) = parts.first() else { return self.unknown(node) };
        let call = node.parent().and_then(|arguments| arguments.parent());
        let gets_one_value = call.is_some_and(|call| self.name_of(call) == "ifPresent");
        match parts[1..].last().filter(|last| last.kind() == "identifier") {
            Some(&name) if gets_one_value && self.out.text(owner).starts_with(char::is_lowercase) => {
                self.bound_reference(node, owner, name)
            }
            Some(&name) => {
                let object =
                    if owner.kind() == "generic_type" { self.constructed(owner) } else { self.expression(owner) };
                self.out.add(Kind::Member { object, name: name.into() }, node)
            }
            None if owner.kind() == "array_type" => self.constructed(owner),
            None => self.synthetic_function(node, true, |this, given| {
                this.out.add(Kind::Opaque([given].into()), node);
                Kind::Call { callee: this.constructed(owner), args: [].into() }
            }),
        }
    }

    /// `builder::port` as `x -> builder.port(x)`.
    fn bound_reference(&mut self, node: Node, receiver: Node, name: Node) -> NodeId {
        self.synthetic_function(node, false, |this, given| {
            let method = Kind::Member { object: this.expression(receiver), name: name.into() };
            Kind::Call { callee: this.out.add(method, node), args: [given].into() }
        })
    }

    /// The function that the reference `node` stands for. Its parameter has no text, and takes all that `is_rest`.
    fn synthetic_function(
        &mut self,
        node: Node,
        is_rest: bool,
        result: impl FnOnce(&mut Self, NodeId) -> Kind,
    ) -> NodeId {
        let nowhere = node.end_byte()..node.end_byte();
        self.out.enter(Scope::Function);
        let name = self.out.declare(nowhere.clone());
        let target = if is_rest { self.out.add(Kind::Spread(name), nowhere.clone()) } else { name };
        let parameter = Kind::Parameter(Box::new(Parameter { target, ty: None, default: None }));
        let (parameters, given) = ([self.out.add(parameter, nowhere.clone())].into(), self.out.name(nowhere));
        let result = result(self, given);
        let result = self.out.add(result, node);
        let body = self.out.add(Kind::Return(result), node);
        self.out.leave();
        let function = Function { parameters, returns: None, body, role: Role::Plain, asynchronous: false };
        self.out.add(Kind::Function(Box::new(function)), node)
    }

    fn instance_of(&mut self, node: Node) -> Kind {
        match (node.field("name"), node.field("right")) {
            (Some(name), ty) => Kind::Test(self.variable(name, ty, node.field("left"), node)),
            (None, Some(ty)) => Kind::Operation(Operator::Inspect, [self.field(node, "left"), self.ty(ty)].into()),
            (None, None) => Kind::Opaque(self.all(node)),
        }
    }

    /// A switch whose value is used. What a block yields is not followed.
    fn switch(&mut self, node: Node) -> NodeId {
        let subject = node.field("condition");
        let compared = [self.field(node, "condition")].into();
        self.out.add(Kind::Operation(Operator::Inspect, compared), subject.unwrap_or(node));
        let mut arms = Vec::new();
        for arm in node.field("body").map(children).unwrap_or_default() {
            let parts = children(arm);
            let Some((&label, rest)) = parts.split_first() else { continue };
            self.out.enter(Scope::Block);
            let test = self.label(label, subject);
            let value = match *rest {
                [value] if arm.kind() == "switch_rule" && value.kind() == "expression_statement" => {
                    self.only_child(value)
                }
                [thrown] if thrown.kind() == "throw_statement" => self.scoped(rest, thrown),
                _ => {
                    let block = Kind::Opaque([self.scoped(rest, arm)].into());
                    self.out.add(block, arm)
                }
            };
            self.out.leave();
            arms.push((test, value));
        }
        let value = self.arms(arms, node);
        self.out.add(Kind::Group(value), node)
    }
}
