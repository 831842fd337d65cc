//! From tree-sitter's tree to [`super::ast`].

use tree_sitter::{Node, Tree, TreeCursor};

use super::ast::{Attribute, Block, Expr, For, Item, Kind, Name, Step, StepKind};
use crate::migrate::Span;

pub fn lower<'a>(text: &'a str, tree: &Tree) -> Vec<Item<'a>> {
    let mut lowering = Lowering { text, cursor: tree.walk() };
    let bodies = lowering.children(tree.root_node()).into_iter().filter(|node| node.kind() == "body");
    bodies.flat_map(|body| lowering.items(body)).collect()
}

struct Lowering<'a, 't> {
    text: &'a str,
    cursor: TreeCursor<'t>,
}

type Operands<'a> = Vec<(&'a str, Expr<'a>)>;

impl<'a, 't> Lowering<'a, 't> {
    fn children(&mut self, node: Node<'t>) -> Vec<Node<'t>> {
        node.children(&mut self.cursor).filter(|child| !child.is_extra()).collect()
    }

    fn name(&self, span: Span) -> Name<'a> {
        Name { text: self.text.get(span.clone()).unwrap_or_default(), span }
    }

    /// A node's span. The grammar lets some tokens begin with the blanks before them.
    fn span(&self, node: Node) -> Span {
        node.end_byte() - self.name(node.byte_range()).text.trim_start().len()..node.end_byte()
    }

    fn word(&self, node: Node) -> Name<'a> {
        let (span, quote) = (self.span(node), usize::from(node.kind() == "string_lit"));
        self.name(span.start + quote..span.end - quote)
    }

    fn items(&mut self, body: Node<'t>) -> Vec<Item<'a>> {
        self.children(body).into_iter().filter_map(|node| self.item(node)).collect()
    }

    fn item(&mut self, node: Node<'t>) -> Option<Item<'a>> {
        let (span, parts) = (self.span(node), self.children(node));
        let name = self.word(*parts.first()?);
        if node.kind() == "attribute" {
            let value = self.expression(*parts.last()?);
            return Some(Item::Attribute(Attribute {
                span: span.start..value.span.end,
                name,
                computed_key: None,
                value,
            }));
        }
        let open = parts.iter().position(|part| part.kind() == "block_start")?;
        let labels = parts.get(1..open)?.iter().map(|&label| self.word(label)).collect();
        let items = parts.iter().find(|part| part.kind() == "body").map(|&body| self.items(body)).unwrap_or_default();
        Some(Item::Block(Block { braces: self.span(parts[open]).start..span.end, span, kind: name, labels, items }))
    }

    fn expression(&mut self, node: Node<'t>) -> Expr<'a> {
        let mut operands = Vec::with_capacity(1);
        self.operands(node, &mut operands, &mut "");
        let end = operands.last().map_or(node.end_byte(), |(_, last)| last.span.end);
        match operands.as_mut_slice() {
            [("", only)] => std::mem::take(only),
            _ => Expr { span: self.span(node).start..end, kind: Kind::Operation(operands) },
        }
    }

    /// The grammar reads `a + b.c` as `(a + b).c`, so operations are flattened and a step goes to the last operand.
    fn operands(&mut self, node: Node<'t>, operands: &mut Operands<'a>, operator: &mut &'a str) {
        let mut parts = self.children(node).into_iter();
        while let Some(part) = parts.next() {
            let operand = match part.kind() {
                "operation" | "binary_operation" | "unary_operation" => {
                    self.operands(part, operands, operator);
                    continue;
                }
                "index" | "get_attr" | "splat" => {
                    if let Some((_, operand)) = operands.last_mut() {
                        self.extend(operand, part);
                    }
                    continue;
                }
                "(" => {
                    let (Some(inner), Some(close)) = (parts.next(), parts.next()) else { return };
                    let kind = Kind::Enclosed(Box::new(self.expression(inner)));
                    Expr { span: self.span(part).start..close.end_byte(), kind }
                }
                _ if part.is_named() => Expr { span: self.span(part), kind: self.term(part).unwrap_or_default() },
                _ => {
                    *operator = self.word(part).text;
                    continue;
                }
            };
            operands.push((std::mem::take(operator), operand));
        }
    }

    fn extend(&mut self, operand: &mut Expr<'a>, node: Node<'t>) {
        if !matches!(operand.kind, Kind::Traversal(..)) {
            let base = Expr { span: operand.span.clone(), kind: std::mem::take(&mut operand.kind) };
            operand.kind = Kind::Traversal(Box::new(base), Vec::new());
        }
        if let Kind::Traversal(_, steps) = &mut operand.kind {
            self.steps(node, steps);
            operand.span.end = steps.last().map_or(operand.span.end, |step| step.span.end);
        }
    }

    fn steps(&mut self, node: Node<'t>, steps: &mut Vec<Step<'a>>) {
        let (span, parts) = (self.span(node), self.children(node));
        let kind = match (node.kind(), parts.as_slice()) {
            ("get_attr", [_, name]) => StepKind::Member(self.word(*name)),
            ("new_index", [_, index, _]) => match self.expression(*index) {
                // A list takes the digits of a position in quotes too.
                Expr { kind: Kind::Text(name), span } if name.text.parse::<u32>().is_ok() => {
                    StepKind::Index(Expr { span, kind: Kind::Number(name.text) })
                }
                Expr { kind: Kind::Text(name), .. } => StepKind::Member(name),
                index => StepKind::Index(index),
            },
            ("legacy_index", _) => {
                let digits = self.name(span.start + 1..span.end);
                StepKind::Index(Expr { span: digits.span, kind: Kind::Number(digits.text) })
            }
            (".*", _) => StepKind::Splat { dotted: true },
            ("[*]", _) => StepKind::Splat { dotted: false },
            _ => return parts.into_iter().for_each(|part| self.steps(part, steps)),
        };
        steps.push(Step { span, kind });
    }

    fn expressions(&mut self, parts: &[Node<'t>]) -> Vec<Expr<'a>> {
        parts.iter().filter(|part| part.kind() == "expression").map(|&part| self.expression(part)).collect()
    }

    fn term(&mut self, node: Node<'t>) -> Option<Kind<'a>> {
        let kind = node.kind();
        let parts = match kind {
            "variable_expr" => return Some(Kind::Variable(self.word(node).text)),
            "string_lit" => return Some(Kind::Text(self.word(node))),
            "numeric_lit" => return Some(Kind::Number(self.word(node).text)),
            "bool_lit" => return Some(Kind::Bool(self.word(node).text == "true")),
            "null_lit" => return Some(Kind::Null),
            _ => self.children(node),
        };
        Some(match kind {
            "tuple" => Kind::Tuple(self.expressions(&parts)),
            "object" => Kind::Object(parts.iter().filter_map(|&part| self.member(part)).collect()),
            "conditional" => Kind::Conditional(Box::new(self.expressions(&parts).try_into().ok()?)),
            "function_call" => {
                let list = parts.iter().find(|part| part.kind() == "function_arguments");
                let list = list.map(|&list| self.children(list)).unwrap_or_default();
                let mut arguments = self.expressions(&list);
                if let Some(last) = arguments.pop_if(|_| list.iter().any(|part| part.kind() == "ellipsis")) {
                    arguments.push(Expr { span: last.span.clone(), kind: Kind::Expanded(Box::new(last)) });
                }
                Kind::Call(self.word(*parts.first()?).text, arguments)
            }
            "for_tuple_expr" | "for_object_expr" => {
                let mut each = self.loop_header(*parts.get(1)?)?;
                let mut results = self.expressions(&parts);
                (each.value, each.key) = (results.pop()?, results.pop());
                each.grouped = parts.iter().any(|part| part.kind() == "ellipsis");
                if let Some(&filter) = parts.iter().find(|part| part.kind() == "for_cond") {
                    let filter = self.children(filter);
                    each.condition = self.expressions(&filter).pop();
                }
                Kind::For(Box::new(each))
            }
            "quoted_template" | "heredoc_template" => {
                let mut pieces = self.template(&parts);
                let alone = kind == "quoted_template"
                    && matches!(parts.as_slice(), [_, only, _] if only.kind() == "template_interpolation"
                        && self.word(node).text.starts_with("\"${"));
                match pieces.pop_if(|_| alone) {
                    Some(only) => Kind::Enclosed(Box::new(only)),
                    None => Kind::Template(pieces),
                }
            }
            _ => self.term(*parts.first()?)?,
        })
    }

    fn member(&mut self, node: Node<'t>) -> Option<Attribute<'a>> {
        let parts = self.children(node);
        let [key, value] = self.expressions(&parts).try_into().ok()?;
        let span = key.span.start..value.span.end;
        let (name, computed_key) = match key.kind {
            Kind::Text(name) => (name, None),
            Kind::Variable(_) | Kind::Number(_) | Kind::Bool(_) | Kind::Null => (self.name(key.span), None),
            _ => (Name::default(), Some(Box::new(key))),
        };
        Some(Attribute { span, name, computed_key, value })
    }

    fn loop_header(&mut self, node: Node<'t>) -> Option<For<'a>> {
        let parts = self.children(node);
        let mut names: Vec<_> =
            parts.iter().filter(|it| it.kind() == "identifier").map(|&it| self.word(it).text).collect();
        let collection = self.expressions(&parts).pop()?;
        Some(For { value_name: names.pop()?, key_name: names.pop(), collection, ..For::default() })
    }

    fn template(&mut self, parts: &[Node<'t>]) -> Vec<Expr<'a>> {
        let mut pieces = Vec::new();
        for &part in parts {
            match part.kind() {
                "expression" => pieces.push(self.expression(part)),
                "template_for" => {
                    let inner = self.children(part);
                    let Some((&header, body)) = inner.split_first() else { continue };
                    let Some(mut each) = self.loop_header(header) else { continue };
                    each.value = Expr { span: self.span(part), kind: Kind::Template(self.template(body)) };
                    pieces.push(Expr { span: self.span(part), kind: Kind::For(Box::new(each)) });
                }
                "template_interpolation" | "template_directive" | "template_if" | "template_if_intro" => {
                    let inner = self.children(part);
                    pieces.extend(self.template(&inner));
                }
                _ => {}
            }
        }
        pieces
    }
}
