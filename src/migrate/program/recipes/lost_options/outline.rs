//! The statements of a Go function as they are written, which the engine's model does not keep.

use tree_sitter::Node;

use crate::migrate::program::model::children;
use crate::migrate::syntax::{Fields, walk};
use crate::migrate::{SourceFile, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Return,
    BreakOrContinue,
    Fallthrough,
    /// Also a declaration of variables. `to_names` is false if a field or an element is assigned to.
    Assignment {
        to_names: bool,
    },
    /// A label, a `goto` or a type: what the statements around it cannot be moved away from.
    Anchor,
    If,
    For,
    Switch {
        is_tagged: bool,
    },
    Case {
        is_default: bool,
    },
    Block,
    Other,
}

/// A `:=`.
pub struct Declaring {
    pub left: Span,
    pub operator: Span,
    /// Where the value begins, if this names the value of a type switch.
    pub switched: Option<usize>,
}

pub struct Written {
    pub span: Span,
    pub form: Form,
    pub parent: Option<usize>,
    /// Where the `else` begins that leads to it.
    pub after_else: Option<usize>,
    /// Those outside the statements and the functions within it.
    pub declarings: Vec<Declaring>,
}

pub struct Outline {
    pub block: Span,
    /// In the order of the text.
    pub statements: Vec<Written>,
}

impl Form {
    fn of(node: Node) -> Form {
        match node.kind() {
            "return_statement" => Form::Return,
            "break_statement" | "continue_statement" => Form::BreakOrContinue,
            "fallthrough_statement" => Form::Fallthrough,
            "short_var_declaration" | "var_declaration" | "const_declaration" | "assignment_statement" => {
                let mut left = node.field("left").into_iter().flat_map(children);
                Form::Assignment { to_names: left.all(|it| it.kind() == "identifier") }
            }
            "labeled_statement" | "goto_statement" | "type_declaration" => Form::Anchor,
            "if_statement" => Form::If,
            "for_statement" => Form::For,
            "expression_switch_statement" | "type_switch_statement" => {
                Form::Switch { is_tagged: node.field("value").is_some() }
            }
            "block" => Form::Block,
            kind if kind.ends_with("_case") => Form::Case { is_default: kind == "default_case" },
            _ => Form::Other,
        }
    }

    pub fn holds_statements(self) -> bool {
        matches!(self, Form::If | Form::For | Form::Switch { .. } | Form::Case { .. } | Form::Block)
    }
}

impl Outline {
    pub fn of(file: &SourceFile, block: Node) -> Outline {
        let mut outline = Outline { block: block.byte_range(), statements: Vec::new() };
        outline.add_inner(file, block, None);
        outline
    }

    fn add_inner(&mut self, file: &SourceFile, outer: Node, parent: Option<usize>) {
        let mut after_else = None;
        for part in outer.children(&mut outer.walk()) {
            match part.kind() {
                "else" => after_else = Some(part.start_byte()),
                "statement_list" => children(part).into_iter().for_each(|it| self.add(file, it, parent, None)),
                _ if Form::of(part).holds_statements() => self.add(file, part, parent, after_else),
                _ => {}
            }
        }
    }

    fn add(&mut self, file: &SourceFile, node: Node, parent: Option<usize>, after_else: Option<usize>) {
        let (form, own) = (Form::of(node), self.statements.len());
        let declarings = declarings(file, node);
        self.statements.push(Written { span: node.byte_range(), form, parent, after_else, declarings });
        if form.holds_statements() {
            self.add_inner(file, node, Some(own));
        }
    }
}

fn declarings(file: &SourceFile, statement: Node) -> Vec<Declaring> {
    let mut found = Vec::new();
    walk(statement, |node, depth| {
        let is_apart = || matches!(node.kind(), "statement_list" | "func_literal") || Form::of(node).holds_statements();
        if !file.slice(node.byte_range()).contains(":=") || (depth > 0 && is_apart()) {
            return false;
        }
        let parts: Vec<Node> = node.children(&mut node.walk()).filter(|part| !part.is_extra()).collect();
        for [left, operator, value] in parts.array_windows().filter(|[_, operator, _]| operator.kind() == ":=") {
            let switched = (node.kind() == "type_switch_statement").then(|| value.start_byte());
            found.push(Declaring { left: left.byte_range(), operator: operator.byte_range(), switched });
        }
        true
    });
    found
}
