//! Splits the body of a Go callback into what decides its options and what does the rest.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use crate::migrate::engine::builder::children;
use crate::migrate::engine::model::{BindingId, Kind, NodeId};
use crate::migrate::engine::program::Program;
use crate::migrate::recipes::text::{nodes_in, own_lines};
use crate::migrate::syntax::{Fields, walk};
use crate::migrate::{Edit, Piece, SourceFile, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Adds to the options.
    Option,
    /// Gives a value to variables of the callback.
    Local,
    /// `return`, `break` or `continue`.
    Exit,
    /// Changes something else.
    Effect,
    /// `if`, `for`, `switch`, a case or a block.
    Control,
}

pub struct Statement<'t> {
    pub node: Node<'t>,
    pub role: Role,
    parent: Option<usize>,
    /// The variables that it names outside the statements within it, and whether it assigns them.
    pub names: Vec<(NodeId, Option<BindingId>, bool)>,
}

pub struct Body<'p, 'a, 't> {
    program: &'p Program<'a>,
    file: &'a SourceFile,
    pub block: Node<'t>,
    /// In the order of the text.
    pub statements: Vec<Statement<'t>>,
}

/// Which statements stay.
pub struct Slice {
    live: Vec<bool>,
    read: FxHashSet<BindingId>,
}

fn is_control(node: Node) -> bool {
    let kind = node.kind();
    matches!(kind, "block" | "if_statement" | "for_statement")
        || kind.ends_with("switch_statement")
        || kind.ends_with("_case")
}

fn inner_statements(node: Node) -> Vec<Node> {
    let inner = |child: Node<'_>| child.kind() == "statement_list" || is_control(child);
    let parts = children(node).into_iter().filter(|&child| inner(child));
    parts.flat_map(|child| if child.kind() == "statement_list" { children(child) } else { vec![child] }).collect()
}

impl<'p, 'a, 't> Body<'p, 'a, 't> {
    /// `options` is the parameter that holds them.
    pub fn new(program: &'p Program<'a>, function: NodeId, block: Node<'t>, options: BindingId) -> Self {
        let mut body = Body { program, file: program.file(function), block, statements: Vec::new() };
        inner_statements(block).into_iter().for_each(|node| body.add(node, None));
        let mut declared = FxHashMap::default();
        let mut names = nodes_in(program, function);
        names.sort_by_key(|&name| program.span(name).start);
        for name in names {
            let (Kind::Name(binding), at) = (program.kind(name), program.span(name).start) else { continue };
            let holder = body.statements.iter().rposition(|it| it.node.byte_range().contains(&at));
            let is_target = program.node(name).is_target;
            if let Some(binding) = binding.filter(|&it| is_target && first_name(program, it) == Some(name)) {
                declared.insert(binding, holder.is_some());
            }
            holder.into_iter().for_each(|holder| body.statements[holder].names.push((name, *binding, is_target)));
        }
        for statement in body.statements.iter_mut().filter(|it| it.role == Role::Local) {
            let left = statement.node.field("left").map(children).unwrap_or_default();
            let mut assigned = statement.names.iter().filter(|(.., is_target)| *is_target).map(|(_, it, _)| *it);
            if assigned.clone().any(|it| it == Some(options)) {
                statement.role = Role::Option;
            } else if left.iter().any(|it| it.kind() != "identifier")
                || assigned.any(|it| it.is_none_or(|it| declared.get(&it) != Some(&true)))
            {
                statement.role = Role::Effect;
            }
        }
        body
    }

    fn add(&mut self, node: Node<'t>, parent: Option<usize>) {
        let role = match node.kind() {
            "return_statement" | "break_statement" | "continue_statement" | "fallthrough_statement" => Role::Exit,
            "short_var_declaration" | "var_declaration" | "const_declaration" | "assignment_statement" => Role::Local,
            _ if is_control(node) => Role::Control,
            _ => Role::Effect,
        };
        self.statements.push(Statement { node, role, parent, names: Vec::new() });
        let own = self.statements.len() - 1;
        inner_statements(node).into_iter().filter(|_| role == Role::Control).for_each(|it| self.add(it, Some(own)));
    }

    /// The statements that `wanted` picks, and all that they depend on.
    pub fn slice(&self, wanted: impl Fn(&Statement) -> bool) -> Slice {
        let mut slice = Slice { live: self.statements.iter().map(wanted).collect(), read: FxHashSet::default() };
        loop {
            let before = (slice.live.clone(), slice.read.len());
            for (position, statement) in self.statements.iter().enumerate().rev() {
                slice.live[position] |= self.is_needed(position, &slice);
                if slice.live[position] {
                    statement.parent.into_iter().for_each(|parent| slice.live[parent] = true);
                    slice.read.extend(statement.names.iter().filter(|it| !it.2).filter_map(|it| it.1));
                }
            }
            if before == (slice.live.clone(), slice.read.len()) {
                return slice;
            }
        }
    }

    fn is_needed(&self, position: usize, slice: &Slice) -> bool {
        let statement = &self.statements[position];
        let outer = std::iter::successors(statement.parent, |&it| self.statements[it].parent);
        let later =
            |from: usize| (from..self.statements.len()).filter(|&it| slice.live[it]).map(|it| &self.statements[it]);
        let feeds = statement.names.iter().any(|it| it.2 && it.1.is_some_and(|it| slice.read.contains(&it)));
        match statement.role {
            Role::Exit => {
                let looped = outer.filter(|&it| self.statements[it].node.kind() == "for_statement").last();
                let leaves_all = statement.node.kind() == "return_statement";
                let reach = looped.filter(|_| !leaves_all).map_or(self.block, |it| self.statements[it].node).end_byte();
                later(looped.unwrap_or(position))
                    .any(|it| it.role != Role::Exit && it.role != Role::Control && it.node.start_byte() < reach)
            }
            Role::Local => feeds,
            // A case that does nothing still keeps the others from running.
            Role::Control if statement.node.kind().ends_with("_case") => statement.parent.is_some_and(|switch| {
                let is_tagged = self.statements[switch].node.field("value").is_some();
                let is_case = |it: &&Statement| it.parent == Some(switch);
                later(switch).filter(is_case).any(|it| {
                    it.node.kind() == "default_case"
                        || (!is_tagged && it.node.start_byte() > statement.node.start_byte())
                })
            }),
            // The block of a statement stays with it, but for an `else`.
            Role::Control => statement.parent.is_some_and(|parent| {
                let is = |field| self.statements[parent].node.field(field) == Some(statement.node);
                slice.live[parent] && (is("consequence") || is("body"))
            }),
            _ => false,
        }
    }

    pub fn kept<'s>(&'s self, slice: &'s Slice) -> impl Iterator<Item = &'s Statement<'t>> {
        self.statements.iter().zip(&slice.live).filter_map(|(statement, live)| live.then_some(statement))
    }

    /// The edits that leave only `slice` of the body, and leave it without unused variables.
    pub fn edits(&self, slice: &Slice) -> Vec<Edit> {
        let (mut removed, mut edits) = (Vec::<Span>::new(), Vec::new());
        for (statement, &live) in self.statements.iter().zip(&slice.live) {
            if live {
                edits.extend(self.blank_unused(statement, slice));
            } else if statement.parent.is_none_or(|parent| slice.live[parent]) {
                let span = self.removal(statement.node);
                match removed
                    .last_mut()
                    .filter(|last| last.end >= span.start || self.file.slice(last.end..span.start).trim().is_empty())
                {
                    Some(last) => last.end = span.end,
                    None => removed.push(span),
                }
            }
        }
        edits.extend(removed.into_iter().map(|span| Edit::delete(self.file.id, self.with_blank_lines(span))));
        edits
    }

    /// A statement with the comments right above it.
    fn removal(&self, node: Node) -> Span {
        let file = self.file;
        let span = node.start_byte()..node.start_byte() + file.slice(node.byte_range()).trim_end().len();
        // Finding a sibling takes a walk from the root.
        let before = if is_control(node) { node.prev_sibling() } else { None };
        if let Some(keyword) = before.filter(|it| it.kind() == "else") {
            return file.slice(0..keyword.start_byte()).trim_end().len()..span.end;
        }
        let Some(mut lines) = own_lines(file, &span) else {
            let rest = file.slice(span.end..self.block.end_byte());
            return span.start..span.end + rest.len() - rest.trim_start_matches([';', ' ']).len();
        };
        while let Some(above) = lines.start.checked_sub(1).map(|end| file.line_span(end))
            && file.slice(above.clone()).trim_start().starts_with("//")
        {
            lines.start = above.start;
        }
        lines
    }

    /// Takes along the blank lines that would be left doubled, or at the edge of a block.
    fn with_blank_lines(&self, span: Span) -> Span {
        let (before, after) = (self.file.slice(0..span.start), self.file.slice(span.end..self.file.text.len()));
        if !before.ends_with('\n') {
            return span;
        }
        let code_end = before.trim_end().len();
        let above = code_end + before[code_end..].find('\n').map_or(0, |at| at + 1);
        let below = span.end + after[..after.len() - after.trim_start().len()].rfind('\n').map_or(0, |at| at + 1);
        match (before.trim_end().ends_with(['{', ':']), after.trim_start().starts_with('}')) {
            (true, _) | (_, true) => above..below,
            _ if above < span.start => span.start..below,
            _ => span,
        }
    }

    fn blank_unused(&self, statement: &Statement, slice: &Slice) -> Vec<Edit> {
        let (program, file, mut edits) = (self.program, self.file, Vec::new());
        let is_declared = |it: BindingId| {
            first_name(program, it).is_some_and(|name| {
                name.module == it.module && self.block.byte_range().contains(&program.span(name).start)
            })
        };
        // What a function literal declares is its own affair.
        let own = |name: &NodeId| {
            program.enclosing_function(*name).is_some_and(|it| program.span(it).start < self.block.start_byte())
        };
        let targets = statement.names.iter().filter(|it| it.2 && own(&it.0)).filter_map(|it| Some((it.0, it.1?)));
        let (unused, used): (Vec<_>, Vec<_>) =
            targets.partition(|(_, it)| is_declared(*it) && !slice.read.contains(it));
        let mut operators = Vec::new();
        walk(statement.node, |node, depth| {
            if node.kind() == ":=" {
                operators.push(node);
            }
            file.slice(node.byte_range()).contains(":=")
                && (depth == 0 || !(is_control(node) || matches!(node.kind(), "statement_list" | "func_literal")))
        });
        for operator in operators {
            let Some(left) = operator.prev_sibling().map(|left| left.byte_range()) else { continue };
            let holds = |(name, _): &&(NodeId, BindingId)| left.contains(&program.span(*name).start);
            if used.iter().filter(holds).any(|&(name, it)| first_name(program, it) == Some(name)) {
                continue;
            }
            if operator.parent().is_some_and(|it| it.kind() == "type_switch_statement") {
                return vec![Edit::delete(
                    file.id,
                    left.start..operator.next_sibling().map_or(left.end, |it| it.start_byte()),
                )];
            }
            edits.push(Edit::replace(file.id, operator.byte_range(), "="));
        }
        edits.extend(unused.iter().map(|&(name, _)| Edit::replace(file.id, program.span(name), "_")));
        edits
    }

    /// The statements of `slice` as lines without their margin. `exit` stands for each `return`.
    pub fn text(&self, slice: &Slice, exit: &str) -> String {
        let mut edits = self.edits(slice);
        let returns = self.kept(slice).filter(|it| it.node.kind() == "return_statement");
        edits.extend(returns.map(|it| Edit::replace(self.file.id, it.node.byte_range(), exit)));
        edits.sort_by_key(|edit| edit.span.start);
        let (mut text, mut at) = (String::new(), self.block.start_byte() + 1);
        for edit in &edits {
            text.push_str(self.file.slice(at..edit.span.start));
            if let [Piece::Text(replacement)] = &edit.pieces[..] {
                text.push_str(replacement);
            }
            at = edit.span.end;
        }
        text.push_str(self.file.slice(at..self.block.end_byte() - 1));
        let margin = self.statements.first().map_or("", |first| self.file.indent_at(first.node.start_byte()));
        text.trim().lines().map(|line| line.strip_prefix(margin).unwrap_or(line)).collect::<Vec<_>>().join("\n")
    }
}

/// Where `binding` is declared.
pub fn first_name(program: &Program, binding: BindingId) -> Option<NodeId> {
    let targets = program.names(binding).iter().copied().filter(|&name| program.node(name).is_target);
    targets.min_by_key(|&name| program.span(name).start)
}
