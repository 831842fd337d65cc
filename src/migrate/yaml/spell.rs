//! Operations as edits to YAML or JSON text.
//!
//! Lines are indented by adding or taking out the columns that belong to one level, so the edits of nested operations
//! never overlap. What cannot be spelled gets no edit, or a wrong one; `Draft` finds out by reading the result.

use serde_json::Value;

use super::Spot;
use crate::doc::{Kind, Node, NodeId, Span, Style, Syntax, yaml_string};
use crate::migrate::SourceFile;

#[derive(Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
    pub is_indentation: bool,
}

impl TextEdit {
    /// Moves the lines that this edit adds along with the text around it.
    pub fn follow(&mut self, shifts: &[(Span, isize)]) {
        if let Some((first, rest)) = self.text.split_once('\n') {
            let around = shifts.iter().filter(|(span, _)| span.start < self.span.start && self.span.end < span.end);
            let indent = crate::migrate::source::leading_blanks(rest);
            let width = indent.len().saturating_add_signed(around.map(|(_, by)| by).sum());
            let blank = if indent.starts_with('\t') { "\t" } else { " " };
            self.text = format!("{first}\n{}{}", blank.repeat(width), &rest[indent.len()..]);
        }
    }
}

pub struct Speller<'d> {
    file: &'d SourceFile,
    root: Node<'d>,
    pub edits: Vec<TextEdit>,
    /// The text that moves right, or left, by so many columns.
    pub shift: Option<(Span, isize)>,
}

/// Where `part` stands in `text`. In a Pulumi program, `$${` begins no reference.
fn occurrences<'t>(text: &'t str, part: &'t str) -> impl Iterator<Item = usize> + 't {
    let escaped = move |at: usize| part.starts_with('$') && (at - text[..at].trim_end_matches('$').len()) % 2 == 1;
    text.match_indices(part).map(|(at, _)| at).filter(move |&at| !escaped(at))
}

pub fn substitute(text: &str, old: &str, new: &str) -> String {
    let (mut result, mut from) = (String::new(), 0);
    for at in occurrences(text, old) {
        result.extend([&text[from..at], new]);
        from = at + old.len();
    }
    result + &text[from..]
}

/// The `|` and `>` scalars at or below a node, as written there.
fn block_scalars<'d>(node: Node<'d>, found: &mut Vec<Node<'d>>) {
    match (node.style(), node.kind()) {
        (Style::Block, Kind::Map) => node.written_members().for_each(|member| block_scalars(member.value, found)),
        (Style::Block, Kind::List) => node.items().for_each(|item| block_scalars(item, found)),
        (Style::Block, _) => found.push(node),
        _ => {}
    }
}

fn is_block_collection(node: Node<'_>) -> bool {
    node.style() == Style::Block && matches!(node.kind(), Kind::Map | Kind::List)
}

impl<'d> Speller<'d> {
    pub fn new(file: &'d SourceFile, root: Node<'d>) -> Self {
        Self { file, root, edits: Vec::new(), shift: None }
    }

    fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.edits.push(TextEdit { span, text: text.into(), is_indentation: false });
    }

    fn column(&self, offset: usize) -> usize {
        offset - self.file.line_span(offset).start
    }

    fn is_blank(&self, span: Span) -> bool {
        self.file.slice(span).trim().is_empty()
    }

    /// A tag such as `!!seq` would stay behind and name the old shape, which other parsers refuse.
    pub fn is_tagged(&self, value: Node<'_>) -> bool {
        let gap = value.key().map_or("", |key| self.file.slice(key.span().end..value.span().start));
        gap.lines().any(|line| line.split('#').next().is_some_and(|code| code.contains('!')))
    }

    fn is_json(&self) -> bool {
        self.root.doc().syntax() == Syntax::Json
    }

    /// On each line that begins inside `span` and outside `kept`, and is blank as far as `columns`, those become `text`.
    fn reindent(&mut self, span: Span, columns: Span, text: &str, kept: &[Span]) {
        self.shift = Some((span.clone(), text.len().cast_signed() - columns.len().cast_signed()));
        let source = self.file.slice(span.clone());
        for start in source.match_indices('\n').map(|(at, _)| span.start + at + 1) {
            let is_kept =
                kept.get(kept.partition_point(|kept| kept.end <= start)).is_some_and(|kept| kept.start < start);
            if !is_kept
                && self.file.indent_at(start).len() >= columns.end
                && (text.is_empty() || !self.is_blank(self.file.line_span(start)))
            {
                let span = start + columns.start..start + columns.end;
                self.edits.push(TextEdit { span, text: text.to_owned(), is_indentation: true });
            }
        }
    }

    pub fn unwrap(&mut self, list: Node<'d>) {
        let Some(item) = list.items().next() else { return };
        if list.style() == Style::Flow { self.unwrap_flow(list, item) } else { self.unwrap_block(list, item) }
    }

    fn unwrap_flow(&mut self, list: Node<'d>, item: Node<'d>) {
        let (outer, inner) = (list.span(), item.span());
        let (open, close) = (outer.start..inner.start, inner.end..outer.end);
        if item.kind() == Kind::Map && item.style() != Style::Alias && !item.source().starts_with('{') {
            self.replace(outer.start..outer.start + 1, "{");
            return self.replace(outer.end - 1..outer.end, "}");
        }
        let is_bare =
            |span: &Span| self.file.slice(span.clone()).chars().all(|c| c.is_whitespace() || "[],".contains(c));
        if is_bare(&open) && is_bare(&close) {
            let [from, to] = [outer.start, inner.start].map(|offset| self.file.indent_at(offset).len());
            if from < to {
                self.reindent(inner, from..to, "", &[]);
            }
            self.replace(open, "");
            return self.replace(close, "");
        }
        let after = self.file.slice(close.clone());
        let comma = after.trim_start().starts_with(',').then(|| close.start + after.len() - after.trim_start().len());
        for at in [outer.start].into_iter().chain(comma).chain([outer.end - 1]) {
            self.replace(at..at + 1, "");
        }
    }

    fn unwrap_block(&mut self, list: Node<'d>, item: Node<'d>) {
        let dash = list.span().start;
        let line = self.file.line_span(dash);
        if let Some(key) = list.key().filter(|_| !is_block_collection(item)) {
            let gap = key.span().end..item.span().start;
            if self.file.slice(gap.clone()).split_whitespace().eq([":", "-"]) {
                return self.replace(gap, ": ");
            }
        }
        if self.is_blank(line.start..dash) && self.is_blank(dash + 1..line.end) {
            return self.replace(self.file.line_span(line.start.saturating_sub(1)).end..line.end, "");
        }
        let content = line.end - self.file.slice(dash + 1..line.end).trim_start().len();
        // A list that is not indented under its key: the item's lines are already where they belong.
        if list.key().is_some_and(|key| self.column(key.span().start) >= self.column(dash)) {
            return self.replace(dash..dash + 1, " ");
        }
        // The lines of a block scalar may stay as they are, unless its header counts their indentation.
        let mut scalars = Vec::new();
        block_scalars(item, &mut scalars);
        scalars
            .retain(|scalar| !scalar.source().split_whitespace().next().unwrap_or_default().contains(char::is_numeric));
        let kept: Vec<Span> = scalars.iter().map(|scalar| scalar.span()).collect();
        self.replace(dash..content, "");
        self.reindent(content..item.span().end, self.column(dash)..self.column(content), "", &kept);
    }

    pub fn wrap(&mut self, spot: &Spot<'d>) {
        let node = spot.node().resolved();
        let span = node.span();
        let in_block_map = spot.parent().is_some_and(|parent| parent.node().resolved().style() == Style::Block);
        let key = node.key().filter(|_| in_block_map);
        let key_column = key.map_or(0, |key| self.column(key.span().start));
        if is_block_collection(node) {
            let column = self.column(span.start);
            let mut scalars = Vec::new();
            block_scalars(node, &mut scalars);
            if key.is_some() && column >= key_column + 2 && !(self.indents_lists() && scalars.is_empty()) {
                return self.replace(span.start - 2..span.start - 1, "-");
            }
            self.replace(span.start..span.start, "- ");
            return self.reindent(span, column..column, "  ", &[]);
        }
        let gap = key.map(|key| key.span().end..span.start).filter(|gap| self.file.slice(gap.clone()).trim() == ":");
        let needs_block = node.style() == Style::Block
            || (node.style() == Style::Plain && node.source().contains([',', '[', ']', '{', '}']));
        match gap.filter(|_| needs_block) {
            Some(gap) => {
                let indent =
                    if self.indents_lists() && node.style() != Style::Block { self.file.indent_unit() } else { "" };
                self.replace(gap, format!(":\n{}{indent}- ", " ".repeat(key_column)));
            }
            None if self.is_json() && node.source().contains('\n') => {
                let (indent, unit) = (self.file.indent_at(span.start), self.file.indent_unit());
                self.replace(span.start..span.start, format!("[\n{indent}{unit}"));
                self.reindent(span.clone(), indent.len()..indent.len(), unit, &[]);
                self.replace(span.end..span.end, format!("\n{indent}]"));
            }
            None => {
                self.replace(span.start..span.start, "[");
                self.replace(span.end..span.end, "]");
            }
        }
    }

    /// Whether the document's first list stands further right than its key. Without a list, it does.
    fn indents_lists(&self) -> bool {
        fn first_list(node: Node<'_>) -> Option<Node<'_>> {
            match node.kind() {
                _ if node.style() != Style::Block => None,
                Kind::List => Some(node),
                _ => node.written_members().find_map(|member| first_list(member.value)),
            }
        }
        let columns =
            first_list(self.root).and_then(|list| Some([list.key()?, list].map(|node| self.column(node.span().start))));
        columns.is_none_or(|[key, dash]| key < dash)
    }

    /// The lines of a member with the comments above it, if they hold nothing else and `map` can do without them.
    pub fn own_lines(&self, value: Node<'d>, map: Node<'d>, removed: &[NodeId]) -> Option<Span> {
        let span = value.span_with_key();
        let mut start = self.file.line_span(span.start).start;
        let mut members = map.written_members().map(|member| member.value.id());
        let holds_the_place = members.next() == Some(value.id()) && members.all(|other| removed.contains(&other));
        if map.style() != Style::Block || !self.is_blank(start..span.start) || holds_the_place {
            return None;
        }
        let comment = format!("{}#", self.file.indent_at(start));
        while start > 0 && self.file.slice(self.file.line_span(start - 1)).starts_with(&comment) {
            start = self.file.line_span(start - 1).start;
        }
        Some(start..self.file.line_span(span.end).end)
    }

    /// As `remove`, for a member whose comments go with it.
    pub fn take(&mut self, value: Node<'d>, map: Node<'d>, removed: &[NodeId], is_refilled: bool) {
        match self.own_lines(value, map, removed) {
            Some(lines) => self.replace(self.file.line_span(lines.start.saturating_sub(1)).end..lines.end, ""),
            None => self.remove(value, map, removed, is_refilled),
        }
    }

    /// `removed` holds all the values that leave `map`, and `is_refilled` says that it gains others.
    pub fn remove(&mut self, value: Node<'d>, map: Node<'d>, removed: &[NodeId], is_refilled: bool) {
        let members: Vec<Node> = map.written_members().map(|member| member.value).collect();
        let Some(at) = members.iter().position(|member| member.id() == value.id()) else { return };
        let span = value.span_with_key();
        let stays = |member: &Node| !removed.contains(&member.id());
        let (first_to_stay, next) =
            (members.iter().position(stays), members.get(at + 1).map(|next| next.span_with_key().start));
        let has_comment = |span: Span| self.file.slice(span).contains('#');
        if map.style() == Style::Flow {
            let previous = at.checked_sub(1).map(|previous| members[previous].span().end);
            let gap = match (first_to_stay.is_some_and(|first| first < at), previous, next) {
                (true, Some(previous), _) => previous..span.start,
                (_, _, Some(next)) => span.end..next,
                _ => span.end..span.end,
            };
            if !has_comment(gap.clone()) {
                return self.replace(gap.start.min(span.start)..gap.end.max(span.end), "");
            }
            let comma = self.file.slice(gap.clone()).find(',').map(|comma| gap.start + comma);
            self.edits.extend(comma.map(|at| TextEdit {
                span: at..at + 1,
                text: String::new(),
                is_indentation: false,
            }));
            return self.replace(span, "");
        }
        let line = self.file.line_span(span.start).start..self.file.line_span(span.end).end;
        let rest = self.file.slice(span.end..line.end);
        if first_to_stay.is_none() && at == 0 {
            // Without a member, a block map would be null. What it gains takes this one's place.
            if !is_refilled {
                self.replace(span, "{}");
            }
        } else if !rest.trim().is_empty() {
            self.replace(span.start..line.end - rest.trim_start().len(), "");
        } else if self.is_blank(line.start..span.start) {
            self.replace(self.file.line_span(line.start.saturating_sub(1)).end..line.end, "");
        } else {
            let joins = next.filter(|&next| first_to_stay == Some(at + 1) && !has_comment(span.end..next));
            self.replace(span.start..joins.unwrap_or(span.end), "");
        }
    }

    pub fn rename(&mut self, value: Node<'d>, name: &str) {
        if let Some(key) = value.key() {
            self.set(key, &name.into());
        }
    }

    /// A string keeps the quotes that it had.
    pub fn set(&mut self, scalar: Node<'d>, value: &Value) {
        let spelled = match (value.as_str(), scalar.source().chars().next()) {
            (Some(text), Some('\'')) => format!("'{}'", text.replace('\'', "''")),
            // A colon inside a word, as in a Pulumi token, needs none.
            (Some(text), _) if scalar.style() == Style::Plain && !self.is_json() => {
                let is_word = |part: &str| yaml_string(part) == part;
                if text.replace("::", ":").split(':').all(is_word) { text.to_owned() } else { value.to_string() }
            }
            _ => value.to_string(),
        };
        self.replace(scalar.span(), spelled);
    }

    pub fn substitute(&mut self, spot: &Spot<'d>, old: &str, new: &str) {
        let scalar = spot.node().resolved();
        let (text, source) = (scalar.text().unwrap_or_default(), scalar.source());
        let in_flow = spot.parent().is_some_and(|parent| parent.node().resolved().style() == Style::Flow);
        let needs_quotes = scalar.style() == Style::Plain && in_flow && new.contains('[');
        let escaped = scalar.source().starts_with('"') && new.contains(['"', '\\']);
        if needs_quotes || escaped || occurrences(source, old).count() != occurrences(&text, old).count() {
            return self.set(scalar, &substitute(&text, old, new).into());
        }
        for at in occurrences(source, old).map(|at| scalar.span().start + at) {
            self.replace(at..at + old.len(), new);
        }
    }
}
