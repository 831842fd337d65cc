//! Splits the body of a Go callback into what decides its options and what does the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Declaring, Form, Outline, Written};
use crate::migrate::program::model::{BindingId, Kind, NodeId, Program};
use crate::migrate::program::recipes::text::{nodes_in, own_lines};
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
    pub written: &'t Written,
    pub role: Role,
    /// The variables that it names outside the statements within it, and whether it assigns them.
    pub names: Vec<(NodeId, Option<BindingId>, bool)>,
}

pub struct Body<'p, 'a, 't> {
    program: &'p Program<'a>,
    file: &'a SourceFile,
    pub block: Span,
    /// In the order of the text.
    pub statements: Vec<Statement<'t>>,
}

/// Which statements stay.
pub struct Slice {
    live: Vec<bool>,
    read: FxHashSet<BindingId>,
}

impl<'p, 'a, 't> Body<'p, 'a, 't> {
    /// `options` is the parameter that holds them.
    pub fn new(program: &'p Program<'a>, function: NodeId, outline: &'t Outline, options: BindingId) -> Self {
        let statement = |written: &'t Written| {
            let role = match written.form {
                Form::Return | Form::BreakOrContinue | Form::Fallthrough => Role::Exit,
                Form::Assignment { .. } => Role::Local,
                form if form.holds_statements() => Role::Control,
                _ => Role::Effect,
            };
            Statement { written, role, names: Vec::new() }
        };
        let statements = outline.statements.iter().map(statement).collect();
        let mut body = Body { program, file: program.file(function), block: outline.block.clone(), statements };
        let mut declared = FxHashMap::default();
        let mut names = nodes_in(program, function);
        names.sort_by_key(|&name| program.span(name).start);
        for name in names {
            let (Kind::Name(binding), at) = (program.kind(name), program.span(name).start) else { continue };
            let holder = body.holder(at);
            let is_target = program.node(name).is_target;
            if let Some(binding) = binding.filter(|&it| is_target && first_name(program, it) == Some(name)) {
                declared.insert(binding, holder.is_some());
            }
            holder.into_iter().for_each(|holder| body.statements[holder].names.push((name, *binding, is_target)));
        }
        for statement in body.statements.iter_mut().filter(|it| it.role == Role::Local) {
            let mut assigned = statement.names.iter().filter(|(.., is_target)| *is_target).map(|(_, it, _)| *it);
            if assigned.clone().any(|it| it == Some(options)) {
                statement.role = Role::Option;
            } else if statement.written.form == (Form::Assignment { to_names: false })
                || assigned.any(|it| it.is_none_or(|it| declared.get(&it) != Some(&true)))
            {
                statement.role = Role::Effect;
            }
        }
        body
    }

    /// The statements that `wanted` picks, and all that they depend on.
    pub fn slice(&self, wanted: impl Fn(&Statement) -> bool) -> Slice {
        let mut slice = Slice { live: self.statements.iter().map(wanted).collect(), read: FxHashSet::default() };
        loop {
            let before = (slice.live.clone(), slice.read.len());
            for (position, statement) in self.statements.iter().enumerate().rev() {
                slice.live[position] |= self.is_needed(position, &slice);
                if slice.live[position] {
                    statement.written.parent.into_iter().for_each(|parent| slice.live[parent] = true);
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
        let (written, form) = (statement.written, |at: usize| self.statements[at].written.form);
        let outer = std::iter::successors(written.parent, |&it| self.statements[it].written.parent);
        let later =
            |from: usize| (from..self.statements.len()).filter(|&it| slice.live[it]).map(|it| &self.statements[it]);
        let feeds = statement.names.iter().any(|it| it.2 && it.1.is_some_and(|it| slice.read.contains(&it)));
        match statement.role {
            Role::Exit => {
                let looped = outer.filter(|&it| form(it) == Form::For).last();
                let left = looped.filter(|_| form(position) != Form::Return);
                let reach = left.map_or(self.block.end, |it| self.statements[it].written.span.end);
                later(looped.unwrap_or(position))
                    .any(|it| it.role != Role::Exit && it.role != Role::Control && it.written.span.start < reach)
            }
            Role::Local => feeds,
            // A case that does nothing still keeps the others from running.
            Role::Control if matches!(form(position), Form::Case { .. }) => written.parent.is_some_and(|switch| {
                let is_tagged = form(switch) == Form::Switch { is_tagged: true };
                later(switch).map(|it| it.written).filter(|it| it.parent == Some(switch)).any(|it| {
                    it.form == Form::Case { is_default: true } || (!is_tagged && it.span.start > written.span.start)
                })
            }),
            // The block of a statement stays with it, but for an `else`.
            Role::Control => written.parent.is_some_and(|parent| {
                slice.live[parent] && matches!(form(parent), Form::If | Form::For) && written.after_else.is_none()
            }),
            _ => false,
        }
    }

    pub fn kept<'s>(&'s self, slice: &'s Slice) -> impl Iterator<Item = &'s Statement<'t>> {
        self.statements.iter().zip(&slice.live).filter_map(|(statement, live)| live.then_some(statement))
    }

    /// Whether `slice` has the innermost statement around `offset`.
    pub fn keeps(&self, slice: &Slice, offset: usize) -> bool {
        self.holder(offset).is_some_and(|holder| slice.live[holder])
    }

    fn holder(&self, offset: usize) -> Option<usize> {
        self.statements.iter().rposition(|it| it.written.span.contains(&offset))
    }

    /// The edits that leave only `slice` of the body, and leave it without unused variables.
    pub fn edits(&self, slice: &Slice) -> Vec<Edit> {
        let (mut removed, mut edits) = (Vec::<Span>::new(), Vec::new());
        for (statement, &live) in self.statements.iter().zip(&slice.live) {
            if live {
                edits.extend(self.blank_unused(statement, slice));
            } else if statement.written.parent.is_none_or(|parent| slice.live[parent]) {
                let span = self.removal(statement.written);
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
    fn removal(&self, written: &Written) -> Span {
        let (file, start) = (self.file, written.span.start);
        let span = start..start + file.slice(written.span.clone()).trim_end().len();
        if let Some(keyword) = written.after_else {
            return file.slice(0..keyword).trim_end().len()..span.end;
        }
        let Some(mut lines) = own_lines(file, &span) else {
            let rest = file.slice(span.end..self.block.end);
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
            first_name(program, it)
                .is_some_and(|name| name.module == it.module && self.block.contains(&program.span(name).start))
        };
        // What a function literal declares is its own affair.
        let own = |name: &NodeId| {
            program.enclosing_function(*name).is_some_and(|it| program.span(it).start < self.block.start)
        };
        let targets = statement.names.iter().filter(|it| it.2 && own(&it.0)).filter_map(|it| Some((it.0, it.1?)));
        let (unused, used): (Vec<_>, Vec<_>) =
            targets.partition(|(_, it)| is_declared(*it) && !slice.read.contains(it));
        for Declaring { left, operator, switched } in &statement.written.declarings {
            let holds = |(name, _): &&(NodeId, BindingId)| left.contains(&program.span(*name).start);
            if used.iter().filter(holds).any(|&(name, it)| first_name(program, it) == Some(name)) {
                continue;
            }
            if let Some(value) = *switched {
                return vec![Edit::delete(file.id, left.start..value)];
            }
            edits.push(Edit::replace(file.id, operator.clone(), "="));
        }
        edits.extend(unused.iter().map(|&(name, _)| Edit::replace(file.id, program.span(name), "_")));
        edits
    }

    /// The statements of `slice` as lines without their margin. `exit` stands for each `return`.
    pub fn text(&self, slice: &Slice, exit: &str) -> String {
        let mut edits = self.edits(slice);
        let returns = self.kept(slice).filter(|it| it.written.form == Form::Return);
        edits.extend(returns.map(|it| Edit::replace(self.file.id, it.written.span.clone(), exit)));
        edits.sort_by_key(|edit| edit.span.start);
        let (mut text, mut at) = (String::new(), self.block.start + 1);
        for edit in &edits {
            text.push_str(self.file.slice(at..edit.span.start));
            if let [Piece::Text(replacement)] = &edit.pieces[..] {
                text.push_str(replacement);
            }
            at = edit.span.end;
        }
        text.push_str(self.file.slice(at..self.block.end - 1));
        let margin = self.statements.first().map_or("", |first| self.file.indent_at(first.written.span.start));
        text.trim().lines().map(|line| line.strip_prefix(margin).unwrap_or(line)).collect::<Vec<_>>().join("\n")
    }
}

/// Where `binding` is declared.
pub fn first_name(program: &Program, binding: BindingId) -> Option<NodeId> {
    let targets = program.names(binding).iter().copied().filter(|&name| program.node(name).is_target);
    targets.min_by_key(|&name| program.span(name).start)
}
