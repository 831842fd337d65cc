//! Lines up values, field types and trailing comments the way gofmt does, around the lines that an edit touched.

use std::collections::BTreeMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};
use tree_sitter::Node;

use crate::migrate::program::model::children;
use crate::migrate::syntax::{Fields, walk};
use crate::migrate::{Span, source::leading_blanks};

/// gofmt aligns keys up to this length whatever their neighbours are.
const SHORT_KEY: usize = 40;
/// A longer key starts a new column when it is this many times longer or shorter than those before it.
const KEY_RATIO: f64 = 2.5;

/// The blanks that stand between two cells of a line.
struct Gap {
    span: Span,
    /// How many columns it ends. More than one leaves room for a cell that this line lacks.
    columns: usize,
}

#[derive(Default)]
struct Row {
    gaps: Vec<Gap>,
    /// Never aligned with the line above.
    starts_section: bool,
    /// The columns to pass before a trailing comment, if more than one.
    comment_columns: usize,
}

struct Table<'a> {
    text: &'a str,
    rows: BTreeMap<usize, Row>,
}

/// The replacements that align `edited`, whose tree is `root`, wherever it differs from `original`.
pub fn paddings(original: &str, edited: &str, root: Node) -> Vec<(Span, String)> {
    let mut table = Table { text: edited, rows: BTreeMap::new() };
    walk(root, |node, depth| {
        table.read(node, depth);
        true
    });
    let lines: Vec<&str> = edited.split_inclusive('\n').collect();
    let starts: Vec<usize> = lines.iter().scan(0, |at, line| Some(std::mem::replace(at, *at + line.len()))).collect();
    let touched = touched_lines(original, &lines);
    let indent = |line: usize| lines.get(line).map_or("", |text| leading_blanks(text));

    let rows: Vec<(usize, Row)> = table.rows.into_iter().filter(|(_, row)| !row.gaps.is_empty()).collect();
    let sections = rows.chunk_by(|(above, _), (line, row)| {
        above + 1 == *line && !row.starts_section && indent(*above) == indent(*line)
    });
    // Code that is indented with spaces was never gofmt's.
    let is_ours = |section: &&[(usize, Row)]| {
        section.iter().any(|(line, _)| touched.get(*line) == Some(&true) && !indent(*line).contains(' '))
    };
    sections.filter(is_ours).flat_map(|section| pad(edited, &starts, section)).collect()
}

/// Marks the changed lines and their neighbours, since a change can also split a column or join two.
fn touched_lines(original: &str, lines: &[&str]) -> Vec<bool> {
    let before: Vec<&str> = original.split_inclusive('\n').collect();
    let mut touched = vec![false; lines.len()];
    for change in capture_diff_slices(Algorithm::Patience, &before, lines) {
        if !matches!(change, DiffOp::Equal { .. }) {
            let range = change.new_range();
            touched[range.start.saturating_sub(1)..lines.len().min(range.end + 1)].fill(true);
        }
    }
    touched
}

/// A column is as wide as its widest cell among the adjacent lines that have it, and vanishes if all are empty.
fn pad(text: &str, starts: &[usize], section: &[(usize, Row)]) -> Vec<(Span, String)> {
    let cells = |(line, row): &(usize, Row)| {
        let (mut from, mut widths) = (starts[*line], Vec::new());
        for gap in &row.gaps {
            widths.push(text[from..gap.span.start].trim_start().chars().count());
            widths.resize(widths.len() + gap.columns - 1, 0);
            from = gap.span.end;
        }
        widths
    };
    let mut blanks: Vec<Vec<usize>> = section.iter().map(cells).collect();
    for column in 0..blanks.iter().map(Vec::len).max().unwrap_or(0) {
        for block in blanks.split_mut(|cells| cells.len() <= column) {
            let widest = block.iter().map(|cells| cells[column]).max().unwrap_or(0);
            block.iter_mut().for_each(|cells| cells[column] = widest + usize::from(widest > 0) - cells[column]);
        }
    }
    let mut paddings = Vec::new();
    for ((_, row), blanks) in section.iter().zip(blanks) {
        let mut blanks = blanks.into_iter();
        for gap in &row.gaps {
            paddings.push((gap.span.clone(), " ".repeat(blanks.by_ref().take(gap.columns).sum())));
        }
    }
    paddings
}

fn is_one_line(node: Node) -> bool {
    node.start_position().row == node.end_position().row
}

impl Table<'_> {
    fn read(&mut self, node: Node, depth: usize) {
        if !node.is_named() {
            return;
        }
        match node.kind() {
            "literal_value" | "argument_list" => self.elements(&children(node)),
            "field_declaration_list" => self.declarations(node, Self::field),
            "const_declaration" | "var_spec_list" => self.values(&children(node)),
            "type_declaration" => self.declarations(node, |table, spec| table.gap_after(spec.child(0), 1)),
            "function_declaration" | "method_declaration" if is_one_line(node) => {
                self.gap_after(node.field("body").and_then(|body| body.prev_sibling()), 1);
            }
            "comment" => self.comment(node),
            _ => {}
        }
        if depth > 0 && !is_one_line(node) && node.kind() != "statement_list" {
            let last = node.end_position();
            self.row(last.row + usize::from(last.column > 0)).starts_section = true;
        }
    }

    fn row(&mut self, line: usize) -> &mut Row {
        self.rows.entry(line).or_default()
    }

    fn gap(&mut self, line: usize, span: Span, columns: usize) {
        let gaps = &mut self.row(line).gaps;
        if let Err(place) = gaps.binary_search_by_key(&span.start, |gap| gap.span.start) {
            gaps.insert(place, Gap { span, columns });
        }
    }

    fn gap_after(&mut self, node: Option<Node>, columns: usize) {
        let Some(node) = node else { return };
        let rest = &self.text[node.end_byte()..];
        let blanks = leading_blanks(rest).len();
        if !rest[blanks..].starts_with(['\r', '\n']) {
            self.gap(node.end_position().row, node.end_byte()..node.end_byte() + blanks, columns);
        }
    }

    fn begins_line(&self, node: Node) -> bool {
        self.text[..node.start_byte()].trim_end_matches([' ', '\t']).ends_with('\n')
    }

    fn comment(&mut self, comment: Node) {
        let after = self.text[comment.end_byte()..].trim_start_matches([' ', '\t']);
        if comment.start_byte() > 0 && !self.begins_line(comment) && after.starts_with(['\r', '\n']) {
            let code = self.text[..comment.start_byte()].trim_end_matches([' ', '\t']).len();
            let line = comment.start_position().row;
            let columns = self.row(line).comment_columns.max(1);
            self.gap(line, code..comment.start_byte(), columns);
        }
    }

    fn elements(&mut self, elements: &[Node]) {
        let (mut previous, mut log_sum, mut count, mut on_line) = (0, 0.0, 0.0, 0);
        for (index, &element) in elements.iter().enumerate() {
            let key = element.field("key").filter(|_| element.kind() == "keyed_element");
            let size = if is_one_line(element) { key.unwrap_or(element).byte_range().len() } else { 0 };
            if self.begins_line(element) {
                let ratio = size as f64 / f64::exp(log_sum / count);
                let alike = count == 0.0 || previous.max(size) <= SHORT_KEY || (1.0 / ratio).max(ratio) < KEY_RATIO;
                let aligned = previous > 0 && size > 0 && alike && on_line <= 1;
                let line = element.start_position().row;
                self.row(line).starts_section |= !aligned;
                if !aligned || elements[index - 1].end_position().row + 1 < line {
                    (log_sum, count) = (0.0, 0.0);
                }
                if elements.len() > 1 && size > 0 {
                    self.gap_after(key.and_then(|key| key.next_sibling()), 1);
                }
                on_line = 0;
            }
            if size > 0 {
                log_sum += (size as f64).ln();
                count += 1.0;
            }
            (previous, on_line) = (size, on_line + 1);
        }
    }

    fn declarations(&mut self, list: Node, read: fn(&mut Self, Node)) {
        let declarations = children(list);
        if declarations.len() > 1 {
            declarations.into_iter().for_each(|declaration| read(self, declaration));
        }
    }

    fn field(&mut self, field: Node) {
        let Some(written_type) = field.field("type") else { return };
        let named = field.field("name").is_some();
        if named {
            self.gap_after(written_type.prev_sibling(), 1);
        }
        if field.field("tag").is_some() {
            self.gap_after(Some(written_type), 1 + usize::from(named));
        } else if !named {
            self.row(field.end_position().row).comment_columns = 2;
        }
    }

    fn values(&mut self, specs: &[Node]) {
        if specs.len() < 2 {
            return;
        }
        let has = |spec: &Node, part: &'static str| spec.field(part).is_some();
        for run in specs.chunk_by(|a, b| has(a, "value") && has(b, "value")) {
            let type_column = run.iter().any(|spec| has(spec, "type"));
            for spec in run {
                let written_type = spec.field("type");
                self.gap_after(written_type.and_then(|it| it.prev_sibling()), 1);
                let equals = spec.field("value").and_then(|value| value.prev_sibling());
                let skipped = usize::from(type_column && written_type.is_none());
                self.gap_after(equals.and_then(|equals| equals.prev_sibling()), 1 + skipped);
                let used = usize::from(type_column) + usize::from(equals.is_some());
                self.row(spec.end_position().row).comment_columns = 3 - used;
            }
        }
    }
}
