//! YAML events into slots. The parser library is known to this file alone.

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StructureStyle, Tag};
use rustc_hash::FxHashMap;

use super::{Fault, JSON_ESCAPED, Kind, MAX_DEPTH, NodeId, Slot, Span, Style, Tree, VERBATIM, scalar};

/// How much text all aliases of a file may stand for together.
const ALIAS_BUDGET: u64 = 64 << 20;
/// What a node counts against that budget besides its text.
const NODE_WEIGHT: u64 = 32;

/// The size of a node with its aliases expanded.
#[derive(Clone, Copy, Default)]
struct Extent {
    weight: u64,
    height: usize,
}

struct Open {
    slot: usize,
    anchor: usize,
    children: usize,
    extent: Extent,
}

#[derive(Default)]
struct Builder<'t> {
    text: &'t str,
    tree: Tree,
    open: Vec<Open>,
    anchors: FxHashMap<usize, (usize, Extent)>,
    aliased: u64,
    /// Where the last thing read ends.
    reached: usize,
}

pub(super) fn parse(text: &str) -> Result<Tree, Fault> {
    let mut options = granit_parser::Options::default();
    options.set_emit_comments(false);
    options.flow_nesting_limit = 2 * MAX_DEPTH;
    options.block_nesting_limit = 2 * MAX_DEPTH;
    let mut parser = Parser::new_from_str_with_options(text, options);
    let mut builder = Builder { text, ..Builder::default() };
    while let Some(next) = parser.next_event() {
        let (event, span) = next.map_err(|error| syntax_fault(text, &error))?;
        let span = span.byte_range().unwrap_or_default();
        let span = text.floor_char_boundary(span.start)..text.floor_char_boundary(span.end.max(span.start));
        if builder.tree.slots.len() >= JSON_ESCAPED as usize {
            return Err(Fault { offset: span.start, cause: "too many values".to_owned(), hint: "Split the file." });
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                builder.scalar(span, &value, style, anchor_id, tag.as_deref());
            }
            Event::SequenceStart { style, anchor_id, .. } => builder.begin(span, Kind::List, style, anchor_id)?,
            Event::MappingStart { style, anchor_id, .. } => builder.begin(span, Kind::Map, style, anchor_id)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => builder.end(span),
            Event::Alias { anchor_id, .. } => builder.alias(span, anchor_id)?,
            _ => {}
        }
    }
    Ok(builder.tree)
}

fn syntax_fault(text: &str, error: &ScanError) -> Fault {
    let marker = error.marker();
    let by_characters = || text.char_indices().nth(marker.index()).map_or(text.len(), |(offset, _)| offset);
    let offset = marker.byte_offset().unwrap_or_else(by_characters);
    if matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded) {
        return Fault::too_deep(offset);
    }
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let mut nearby = before.rsplit('\n').take(2).chain(after.lines().take(1));
    let hint = match nearby.find(|line| line.contains(['\u{a0}', '\t']) || line.starts_with("```")) {
        Some(line) if line.starts_with("```") => "Remove the Markdown fence around it.",
        Some(line) if line.contains('\t') => "YAML is indented with spaces; replace the tabs.",
        Some(_) => "There is a no-break space on that line or the one before; type an ordinary one.",
        None => "Check the indentation, brackets and quotes on that line and the one before.",
    };
    Fault { offset, cause: format!("invalid YAML: {}", error.info()), hint }
}

impl Builder<'_> {
    fn scalar(&mut self, span: Span, value: &str, style: ScalarStyle, anchor: usize, tag: Option<&Tag>) {
        let (span, style) = match style {
            ScalarStyle::Plain { .. } if span.is_empty() => (self.reached..self.reached, Style::Plain),
            ScalarStyle::Plain { .. } => (span, Style::Plain),
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => (span, Style::Quoted),
            _ => (self.block_scalar_span(span), Style::Block),
        };
        let kind = match tag.map(Tag::core_suffix) {
            None if style == Style::Plain => scalar::resolve(value),
            Some(Some("int" | "float" | "bool" | "null")) => scalar::resolve(value),
            _ => Kind::String,
        };
        let mut link = VERBATIM;
        if super::node::unquoted(&self.text[span.clone()], style) != value {
            link = self.tree.decoded.len() as u32;
            self.tree.decoded.push(value.into());
        }
        self.reached = span.end;
        let slot = self.push(span, kind, style, link, anchor);
        self.finish(slot, anchor, Extent { weight: NODE_WEIGHT + value.len() as u64, height: 0 });
    }

    /// The parser's span begins at the content and takes in trailing blank lines; ours runs from the `|` or `>`.
    fn block_scalar_span(&self, content: Span) -> Span {
        let mut start = self.reached.min(content.start);
        for line in self.text[start..content.end].split_inclusive('\n') {
            if let Some(header) = line.split('#').next().and_then(|code| code.find(['|', '>'])) {
                start += header;
                break;
            }
            start += line.len();
        }
        start..start + self.text[start..content.end].trim_end().len()
    }

    fn begin(&mut self, span: Span, kind: Kind, style: StructureStyle, anchor: usize) -> Result<(), Fault> {
        self.refuse_as_key(&span)?;
        if self.open.len() == MAX_DEPTH {
            return Err(Fault::too_deep(span.start));
        }
        let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Block };
        let mut start = span.start;
        if (kind, style) == (Kind::List, Style::Block) {
            start = self.first_dash().unwrap_or(start);
        }
        self.reached = if kind == Kind::List { self.text.ceil_char_boundary(start + 1) } else { start };
        let slot = self.push(start..start, kind, style, 0, anchor);
        self.open.push(Open { slot, anchor, children: 0, extent: Extent { weight: NODE_WEIGHT, height: 1 } });
        Ok(())
    }

    /// A list that is not indented under its key is reported after its dash, so find the dash.
    fn first_dash(&self) -> Option<usize> {
        let mut start = self.reached;
        let in_list = self.open.last().is_some_and(|open| self.tree.slots[open.slot].kind() == Kind::List);
        if in_list || self.open.is_empty() {
            return None;
        }
        for line in self.text[start..].split_inclusive('\n') {
            if line.trim_start().starts_with('-') {
                return Some(start + line.len() - line.trim_start().len());
            }
            start += line.len();
        }
        None
    }

    fn end(&mut self, span: Span) {
        let Some(open) = self.open.pop() else { return };
        let next = self.tree.slots.len();
        let slot = &mut self.tree.slots[open.slot];
        if slot.style() == Style::Flow && self.text[span.start..].starts_with([']', '}']) && !span.is_empty() {
            self.reached = span.start + 1;
        }
        slot.close(slot.span().start.max(self.reached), next);
        self.finish(open.slot, open.anchor, open.extent);
    }

    fn alias(&mut self, span: Span, anchor: usize) -> Result<(), Fault> {
        let offset = span.start;
        let Some(&(target, extent)) = self.anchors.get(&anchor) else {
            let cause = "an alias stands inside its own anchor".to_owned();
            return Err(Fault { offset, cause, hint: "Write the value out: YAML for Kubernetes cannot be recursive." });
        };
        let kind = self.tree.slots[target].kind();
        if matches!(kind, Kind::List | Kind::Map) {
            self.refuse_as_key(&span)?;
        }
        self.aliased += extent.weight;
        if self.aliased > ALIAS_BUDGET {
            let cause = format!("aliases expand to more than the limit of {} MB", ALIAS_BUDGET >> 20);
            return Err(Fault { offset, cause, hint: "Look for anchors that repeat each other many times over." });
        }
        if self.open.len() + extent.height > MAX_DEPTH {
            return Err(Fault::too_deep(offset));
        }
        self.reached = span.end;
        let slot = self.push(span, kind, Style::Alias, target as u32, 0);
        self.finish(slot, 0, extent);
        Ok(())
    }

    fn refuse_as_key(&self, span: &Span) -> Result<(), Fault> {
        if self.children_of_open_map().is_some_and(|children| children % 2 == 0) {
            let cause = "invalid YAML: a map or a list stands where a key should".to_owned();
            return Err(Fault { offset: span.start, cause, hint: "Put a value that begins with { or [ in quotes." });
        }
        Ok(())
    }

    fn children_of_open_map(&self) -> Option<usize> {
        self.open.last().filter(|open| self.tree.slots[open.slot].kind() == Kind::Map).map(|open| open.children)
    }

    fn push(&mut self, span: Span, kind: Kind, style: Style, link: u32, anchor: usize) -> usize {
        let has_key = self.children_of_open_map().is_some_and(|children| children % 2 == 1);
        self.tree.slots.push(Slot::new(span, kind, style, link, has_key, anchor != 0));
        self.tree.slots.len() - 1
    }

    fn finish(&mut self, slot: usize, anchor: usize, extent: Extent) {
        if anchor != 0 {
            self.anchors.insert(anchor, (slot, extent));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.children += 1;
                parent.extent.weight += extent.weight;
                parent.extent.height = parent.extent.height.max(extent.height + 1);
            }
            None => self.tree.roots.push(NodeId(slot as u32)),
        }
    }
}
