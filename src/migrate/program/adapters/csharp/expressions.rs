//! Lowers expressions and patterns.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::Span;
use crate::migrate::program::adapters::class_based::{LowerClasses, last_word};
use crate::migrate::program::model::{Builder, Kind, Lower, NodeId, Operator, Role, Scope, TypeForm, children};
use crate::migrate::syntax::Fields;

impl<'a> Lower<'a> for Lowering<'_, 'a> {
    fn builder(&mut self) -> &mut Builder<'a> {
        self.out
    }

    fn expression(&mut self, node: Node) -> NodeId {
        let at = self.span_in_chain(node);
        let kind = match node.kind() {
            "identifier" => return self.out.name(node),
            "argument" => return self.argument(node),
            "member_access_expression" | "member_binding_expression" => self.member_access(node),
            "invocation_expression" => return self.call(node),
            "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                let text = self.out.text(node);
                let content = children(node)
                    .into_iter()
                    .filter(|it| it.kind().ends_with("content") || it.kind() == "escape_sequence");
                let content = content.map(|it| it.byte_range()).reduce(|first, last| first.start..last.end);
                Kind::Text(content.unwrap_or(at.start + text.len() / 2..at.start + text.len() / 2).into())
            }
            "interpolated_string_expression" => {
                let holes = children(node).into_iter().filter(|part| part.kind() == "interpolation");
                Kind::Template(holes.filter_map(|hole| self.interpolated(hole)).collect())
            }
            "integer_literal" | "real_literal" | "character_literal" => Kind::Number,
            "boolean_literal" => Kind::Bool,
            "null_literal" => Kind::Absent,
            "default_expression" => match self.annotation(node.field("type")) {
                Some(ty) => Kind::Cast { value: self.out.add(Kind::Absent, node), ty },
                None => Kind::Absent,
            },
            "this" => Kind::This,
            "base" => Kind::Super,
            "predefined_type" => return self.out.type_name(node),
            "generic_name" => {
                children(node).into_iter().skip(1).flat_map(children).for_each(|argument| _ = self.ty(argument));
                return self.only_child(node);
            }
            "qualified_name" | "alias_qualified_name" => return self.constructed(node),
            "conditional_access_expression" => return self.conditional_access(node),
            "element_access_expression" | "element_binding_expression" => self.element_access(node),
            "lambda_expression" => return self.function(node, Role::Plain, node.field("type"), node.field("body")),
            "anonymous_method_expression" => return self.function(node, Role::Plain, None, children(node).pop()),
            "parenthesized_expression" | "checked_expression" | "ref_expression" => Kind::Group(self.only_child(node)),
            "await_expression" => Kind::Await(self.only_child(node)),
            "cast_expression" => {
                Kind::Cast { ty: self.ty(node.field("type").unwrap_or(node)), value: self.field(node, "value") }
            }
            "as_expression" => {
                Kind::Cast { value: self.field(node, "left"), ty: self.ty(node.field("right").unwrap_or(node)) }
            }
            "is_expression" => Kind::Operation(
                Operator::Inspect,
                [self.field(node, "left"), self.ty(node.field("right").unwrap_or(node))].into(),
            ),
            "is_pattern_expression" => {
                let subject = self.field(node, "expression");
                return self.matching(subject, node.field("pattern").unwrap_or(node), at);
            }
            "typeof_expression" => return self.type_of_form(TypeForm::Any, &children(node), node),
            "conditional_expression" => self.conditional(node),
            "switch_expression" => self.switch(node),
            "throw_expression" => Kind::Block(self.all(node)),
            "binary_expression" => self.binary(node),
            "prefix_unary_expression" | "postfix_unary_expression" => self.unary(node),
            "assignment_expression" => self.assignment(node),
            "declaration_expression" => {
                let (ty, value) = (self.annotation(node.field("type")), self.unknown(node));
                Kind::Define { target: self.designation(children(node).pop().unwrap_or(node)), ty, value }
            }
            "query_expression" => self.query(node),
            _ => self.creation(node).unwrap_or_else(|| Kind::Opaque(self.all(node))),
        };
        self.out.add(kind, at)
    }
}

impl Lowering<'_, '_> {
    /// The grammar begins what follows `?.` there, and the model begins it with the receiver.
    fn span_in_chain(&self, node: Node) -> Span {
        let chain = self.chains.iter().rfind(|(rest, _)| *rest == node.start_byte());
        chain.map_or(node.start_byte(), |&(_, start)| start)..node.end_byte()
    }

    /// A format, as in `{id:D6}`, is one of the value's type.
    fn interpolated(&mut self, hole: Node) -> Option<NodeId> {
        let value = self.expression(hole.named_child(1)?);
        let has_format = children(hole).iter().any(|part| part.kind() == "interpolation_format_clause");
        Some(if has_format { self.out.add(Kind::Operation(Operator::Inspect, [value].into()), hole) } else { value })
    }

    fn conditional_access(&mut self, node: Node) -> NodeId {
        let Some(rest) = children(node).pop() else { return self.unknown(node) };
        self.receiver = Some(self.field(node, "condition"));
        self.chains.push((rest.start_byte(), self.span_in_chain(node).start));
        let whole = self.expression(rest);
        self.chains.pop();
        whole
    }

    /// What `node` takes a member or an element of.
    fn object(&mut self, node: Node) -> NodeId {
        match node.field("expression") {
            Some(object) => self.expression(object),
            None => self.receiver.take().unwrap_or_else(|| self.unknown(node)),
        }
    }

    fn member_access(&mut self, node: Node) -> Kind {
        let mut name = node.field("name").unwrap_or(node);
        let class = node.field("expression").filter(|_| self.out.text(name) == "Empty");
        if let Some(class) = class.filter(|&it| last_word(self.out.text(it)) == "ImmutableArray") {
            return Kind::List { items: [].into(), ty: Some(self.ty(class)) };
        }
        let object = self.object(node);
        if let [plain, arguments] = children(name)[..] {
            children(arguments).into_iter().for_each(|argument| _ = self.ty(argument));
            name = plain;
        }
        Kind::Member { object, name: name.into() }
    }

    fn element_access(&mut self, node: Node) -> Kind {
        let (object, subscript) = (self.object(node), node.field("subscript").unwrap_or(node));
        match self.all(subscript)[..] {
            [index] if !self.out.text(subscript).contains("..") => Kind::Index { object, index },
            ref others => Kind::Opaque([&[object], others].concat().into()),
        }
    }

    fn argument(&mut self, node: Node) -> NodeId {
        let written = children(node).pop();
        let value = self.expression_or_absent(written, node);
        if let Some(place) = written.filter(|it| it.kind() != "declaration_expression" && self.is_by_reference(node)) {
            let assigned = Kind::Define { target: self.target(place), ty: None, value: self.unknown(place) };
            self.out.add(assigned, place);
        }
        node.field("name").map_or(value, |name| self.out.add(Kind::Entry { key: name.into(), value }, node))
    }

    fn call(&mut self, node: Node) -> NodeId {
        let (at, function) = (self.span_in_chain(node), node.field("function").unwrap_or(node));
        let name = function.field("name").unwrap_or(function);
        let types = children(name).pop().filter(|_| name.kind() == "generic_name").map(children).unwrap_or_default();
        let is_named = |it: &Node| it.kind() == "identifier" || self.out.text(*it).starts_with("System.");
        let class = function.field("expression").filter(is_named).map_or("", |class| last_word(self.out.text(class)));
        let (method, arguments) = (last_word(self.out.text(name)), node.field("arguments").unwrap_or(node));
        if matches!((class, method), ("ImmutableArray", "Create") | ("Array" | "Enumerable", "Empty")) {
            let ty = (!types.is_empty()).then(|| self.type_of_form(TypeForm::List, &types, name));
            let list = Kind::List { items: self.all(arguments), ty };
            return self.out.add(list, at);
        }
        if let ("TryGetValue", Some(map), &[key, result]) =
            (method, function.field("expression"), &children(arguments)[..])
            && let Some(result) = children(result).pop()
        {
            let found = Kind::Index { object: self.expression(map), index: self.expression(key) };
            let (value, target) = (self.out.add(found, at.start..key.end_byte()), self.target(result));
            return self.test_that_defines(Kind::Define { target, ty: None, value }, at);
        }
        let call = Kind::Call { callee: self.expression(function), args: self.all(arguments) };
        let value = self.out.add(call, at.clone());
        match types[..] {
            // `config.RequireObject<T>` gives a T.
            [ty] if method.ends_with("Object") || method == "Deserialize" => {
                let ty = self.ty(ty);
                self.out.add(Kind::Cast { value, ty }, at)
            }
            _ => value,
        }
    }

    /// The test of `subject` against `pattern`, which may give names to it and to its properties.
    fn matching(&mut self, subject: NodeId, pattern: Node, at: Span) -> NodeId {
        if matches!(self.out.text(pattern), "null" | "not null") {
            return self.out.add(Kind::Test(subject), at);
        }
        let value = self.out.add(Kind::Group(subject), self.out.extent(subject));
        let (ty, target) = (self.annotation(pattern.field("type")), self.pattern(pattern));
        self.test_that_defines(Kind::Define { target, ty, value }, at)
    }

    fn test_that_defines(&mut self, define: Kind, at: Span) -> NodeId {
        let define = self.out.add(define, at.clone());
        let matched = self.out.add(Kind::Block([define].into()), at.clone());
        self.out.add(Kind::Test(matched), at)
    }

    /// What a pattern does with its value, as a target.
    fn pattern(&mut self, node: Node) -> NodeId {
        let properties = children(node).into_iter().find(|part| part.kind() == "property_pattern_clause");
        let kind = match (node.field("name"), properties) {
            (Some(name), properties) => {
                // The properties are read from the name.
                if let Some(clause) = properties {
                    let (target, value) = (self.properties(clause), self.out.name(name));
                    self.out.add(Kind::Define { target, ty: None, value }, clause);
                }
                return self.out.declare(name);
            }
            (None, Some(clause)) => return self.properties(clause),
            _ if matches!(self.out.text(node), "_" | "null" | "not null") || node.field("type").is_some() => {
                Kind::Absent
            }
            _ => Kind::Opaque(self.all(node)),
        };
        self.out.add(kind, node)
    }

    fn properties(&mut self, clause: Node) -> NodeId {
        let entry = |part: Node| {
            let kind = match children(part)[..] {
                [key, inner] if key.kind() == "identifier" => {
                    self.annotation(inner.field("type"));
                    Kind::Entry { key: key.into(), value: self.pattern(inner) }
                }
                _ => {
                    let rest = Kind::Opaque([].into());
                    Kind::SpreadEntries(self.out.add(rest, part))
                }
            };
            self.out.add(kind, part)
        };
        let entries = children(clause).into_iter().map(entry).collect();
        self.out.add(Kind::Record { entries, ty: None }, clause)
    }

    /// The subject of a switch. Only a variable is lowered once for each case, and anything else gets out of sight.
    pub fn subject_of_cases(&mut self, subject: Node) -> Option<NodeId> {
        let value = (subject.kind() != "identifier").then(|| self.expression(subject))?;
        Some(self.out.add(Kind::Opaque([value].into()), subject))
    }

    pub fn case(&mut self, subject: Node, pattern: Node) -> NodeId {
        let value = if subject.kind() == "identifier" { self.expression(subject) } else { self.unknown(pattern) };
        self.matching(value, pattern, pattern.byte_range())
    }

    fn switch(&mut self, node: Node) -> Kind {
        let (parts, mut arms) = (children(node), Vec::new());
        let Some((&subject, written)) = parts.split_first() else { return Kind::Opaque([].into()) };
        self.subject_of_cases(subject);
        for &arm in written {
            let [pattern, ref guards @ .., value] = children(arm)[..] else { continue };
            self.out.enter(Scope::Block);
            let test = self.case(subject, pattern);
            guards.iter().for_each(|&guard| _ = self.expression(guard));
            arms.push((test, self.expression(value)));
            self.out.leave();
        }
        Kind::Group(self.arms(arms, node))
    }

    /// `from a in b where c select d`. Grouping and joining are not followed.
    fn query(&mut self, node: Node) -> Kind {
        let (mut clauses, mut element, mut is_plain) = (Vec::new(), None, true);
        self.out.enter(Scope::Block);
        for clause in children(node) {
            let source = self.expression_or_absent(children(clause).pop(), clause);
            let kind = match (clause.kind(), clause.field("name")) {
                ("from_clause", Some(name)) => Kind::Each { target: self.out.declare(name), over: source },
                ("let_clause", Some(name)) => Kind::Define { target: self.out.declare(name), ty: None, value: source },
                ("where_clause", _) => Kind::Test(source),
                ("select_clause", _) if element.is_none() => {
                    element = Some(source);
                    continue;
                }
                (kind, _) => {
                    is_plain &= kind == "order_by_clause";
                    let others = children(clause).into_iter().rev().skip(1).map(|part| self.expression(part));
                    Kind::Opaque(others.chain([source]).collect())
                }
            };
            clauses.push(self.out.add(kind, clause));
        }
        self.out.leave();
        match element {
            Some(element) if is_plain => Kind::Comprehension { element, clauses: clauses.into() },
            _ => Kind::Opaque(clauses.into_iter().chain(element).collect()),
        }
    }
}
