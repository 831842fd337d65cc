//! A schema's source text as coloured rows. JSON that stands on one line is shown indented.

use std::ops::Range;
use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::style::Style;

use super::indents::Indents;
use super::pane::Pane;
use super::text::{self, Text};
use super::theme;
use crate::doc::{Doc, Span, Syntax};
use crate::secrets::Secrets;

/// JSON whose lines average more than this was not laid out for reading.
const LONGEST_AVERAGE_LINE: usize = 400;
/// How far up to look for the key that a line of a YAML text belongs to.
const LOOK_BACK: usize = 200;
const MOST_COMPARED: usize = 400;

pub struct Listing {
    doc: Arc<Doc>,
    /// A bundle may hold Secrets beside its CRDs.
    secrets: Secrets,
    indented: Option<Indented>,
    /// Whether it is indented by four, which is shown as two.
    roomy: bool,
}

struct Indented {
    span: Span,
    /// Where each row starts, and its depth.
    rows: Vec<(u32, u16)>,
}

fn indent_json(text: &str, span: Span) -> Indented {
    let bytes = text.as_bytes().get(..span.end).unwrap_or_default();
    let (mut rows, mut depth, mut at) = (Vec::new(), 0u16, span.start);
    // What the last character other than a blank was.
    let mut last = b',';
    while let Some(&byte) = bytes.get(at) {
        if !byte.is_ascii_whitespace() {
            let (closes, opened) = (matches!(byte, b'}' | b']'), matches!(last, b'{' | b'['));
            depth = depth.saturating_sub(u16::from(closes));
            if last == b',' || closes != opened {
                rows.push((at as u32, depth));
            }
            depth += u16::from(matches!(byte, b'{' | b'['));
            last = byte;
        }
        at = if byte == b'"' { end_of_string(bytes, at) } else { at + 1 };
    }
    Indented { span, rows }
}

/// The offset after the quoted string that opens at `start`.
fn end_of_string(bytes: &[u8], start: usize) -> usize {
    let (quote, mut at) = (bytes[start], start + 1);
    while let Some(&byte) = bytes.get(at) {
        let is_escape = if quote == b'"' { byte == b'\\' } else { bytes[at..].starts_with(b"''") };
        at += 1 + usize::from(is_escape);
        if byte == quote && !is_escape {
            break;
        }
    }
    at.min(bytes.len())
}

pub fn indentation(row: &str) -> usize {
    row.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Where the key of a YAML or JSON row is, if it has one.
fn key_of(row: &str) -> Option<Range<usize>> {
    let start = row.len() - row.trim_start_matches([' ', '\t', '-']).len();
    let end = match row.as_bytes().get(start)? {
        b'"' | b'\'' => end_of_string(row.as_bytes(), start),
        b'#' | b'{' | b'[' => return None,
        _ => {
            let code = row[start..].split(" #").next()?;
            start + code.find(": ").or(code.strip_suffix(':').map(str::len))?
        }
    };
    row.get(end..)?.starts_with(':').then_some(start..end)
}

pub fn colour(row: &str) -> Text {
    let key = key_of(row);
    let after_key = key.as_ref().map_or(row.len() - row.trim_start_matches([' ', '\t', '-']).len(), |key| key.end + 1);
    let start = after_key + indentation(&row[after_key..]);
    let end = match row.as_bytes().get(start) {
        Some(b'"' | b'\'') => end_of_string(row.as_bytes(), start),
        Some(b'#') => start,
        _ => start + row[start..].split(" #").next().unwrap_or_default().trim_end_matches([',', ' ']).len(),
    };
    let style = match row.get(start..end).unwrap_or_default() {
        "true" | "false" | "null" => theme::NUMBER,
        value if value.parse::<f64>().is_ok() => theme::NUMBER,
        value if value.trim_matches(['{', '}', '[', ']', '|', '>', '-', '+']).is_empty() => theme::FAINT,
        _ => theme::STRING,
    };
    let mut ranges: Vec<(Span, Style)> = vec![(start..end, style.not_dim().patch(style))];
    ranges.extend(key.map(|key| (key, theme::KEY.not_dim())));
    text::styled(row, theme::FAINT, &ranges)
}

impl Listing {
    /// The rows of `doc`; if it needs indenting, only those of `part`.
    pub fn new(doc: &Arc<Doc>, part: Span) -> Self {
        let dense = doc.syntax() == Syntax::Json && {
            let lines = doc.line_starts().len();
            lines <= 2 || doc.text().len() / lines > LONGEST_AVERAGE_LINE
        };
        let roomy = !dense && doc.syntax() == Syntax::Json && indentation(doc.line(2)) == 4;
        // A provider's dump is one document, holds no objects, and is too large to search at each key.
        let holds_objects = doc.roots().any(|root| root.get("kind").is_some() || root.items().next().is_some());
        let secrets = if holds_objects { Secrets::of(doc) } else { Secrets::default() };
        Self { doc: Arc::clone(doc), secrets, indented: dense.then(|| indent_json(doc.text(), part)), roomy }
    }

    /// `file:line`, or for indented JSON, where a line means nothing, the file alone.
    pub fn place(&self, file: &str, offset: usize) -> String {
        if self.indented.is_some() {
            format!("{file} (indented)")
        } else {
            format!("{file}:{}", self.doc.line_of(offset))
        }
    }

    fn len(&self) -> usize {
        let lines = || self.doc.line_of(self.doc.text().len().saturating_sub(1));
        self.indented.as_ref().map_or_else(lines, |indented| indented.rows.len())
    }

    fn row_of(&self, offset: usize) -> usize {
        match &self.indented {
            Some(Indented { rows, .. }) => rows.partition_point(|&(start, _)| start as usize <= offset),
            None => self.doc.line_of(offset),
        }
        .saturating_sub(1)
    }

    /// The offset of a row's first character other than a blank.
    pub fn offset_of(&self, row: usize) -> Option<usize> {
        match &self.indented {
            Some(Indented { rows, .. }) => rows.get(row).map(|&(start, _)| start as usize),
            None => Some(*self.doc.line_starts().get(row)? as usize + indentation(self.doc.line(row + 1))),
        }
    }

    fn rows_of(&self, span: &Span) -> Range<usize> {
        self.row_of(span.start)..self.row_of(span.end.saturating_sub(1).max(span.start)) + 1
    }

    fn row(&self, number: usize) -> String {
        let Some(Indented { span, rows }) = &self.indented else {
            let line = self.secrets.line(&self.doc, number + 1);
            return line[if self.roomy { indentation(&line) / 2 } else { 0 }..].to_owned();
        };
        let Some(&(start, depth)) = rows.get(number) else { return String::new() };
        let end = rows.get(number + 1).map_or(span.end, |&(next, _)| next as usize);
        let written = self.secrets.quote(self.doc.text(), start as usize..end);
        let written = written.trim_end();
        let row = match key_of(written) {
            Some(key) => format!("{} {}", &written[..=key.end], written[key.end + 1..].trim_start()),
            None => written.to_owned(),
        };
        "  ".repeat(depth.into()) + &row
    }

    /// Whether a YAML row continues a text that began further up, whatever it looks like.
    fn continues_text(&self, number: usize) -> bool {
        let mut depth = indentation(self.doc.line(number + 1));
        for above in (number.saturating_sub(LOOK_BACK)..number).rev().map(|above| self.doc.line(above + 1)) {
            if above.trim().is_empty() || indentation(above) >= depth {
                continue;
            }
            let Some(key) = key_of(above) else {
                depth = indentation(above);
                continue;
            };
            let value = above[key.end + 1..].trim();
            return key.start < depth && !value.is_empty() && !value.starts_with(['#', '&', '{', '[']);
        }
        false
    }

    fn coloured(&self, number: usize) -> Text {
        let row = self.row(number);
        let row = text::bounded(&row);
        if self.doc.syntax() == Syntax::Yaml && self.continues_text(number) {
            text::styled(row, theme::STRING, &[])
        } else {
            colour(row)
        }
    }

    /// The rows of `span` as text of their own.
    pub fn excerpt(&self, span: &Span) -> String {
        let rows = self.rows_of(span);
        let depth = indentation(&self.row(rows.start));
        rows.map(|number| self.row(number)).map(|row| format!("{}\n", &row[indentation(&row).min(depth)..])).collect()
    }

    /// The first rows of `span` as they are compared, each with its offset.
    pub fn bare_rows(&self, span: &Span) -> Vec<(usize, String)> {
        let bare = |number| Some((self.offset_of(number)?, self.row(number).trim().trim_end_matches(',').to_owned()));
        self.rows_of(span).take(MOST_COMPARED).filter_map(bare).collect()
    }

    /// Scrolls to `span`, with a little of what stands above it, and further if that leaves `offset` out of view.
    pub fn reveal(&self, pane: &mut Pane, span: &Span, offset: Option<usize>, wraps: bool) {
        let mut rows = self.rows_of(span);
        let in_view = if wraps { pane.height() / 4 } else { pane.height() * 3 / 4 };
        if let Some(row) =
            offset.map(|at| self.row_of(at)).filter(|row| !(rows.start..rows.start + in_view).contains(row))
        {
            rows = row..row + 1;
        }
        (pane.top, pane.left) = (rows.start.saturating_sub(pane.height() / 4), 0);
        let painter = self.painter(pane, span, wraps, |_| None);
        pane.reveal(rows, pane.height() / 4, painter);
    }

    /// `sign` gives the mark for a row, by its bytes.
    pub fn draw(
        &self,
        frame: &mut Buffer,
        pane: &mut Pane,
        span: &Span,
        wraps: bool,
        sign: impl Fn(Span) -> Option<Text>,
    ) {
        let painter = self.painter(pane, span, wraps, sign);
        pane.wrapped(frame, self.len(), &self.rows_of(span), painter);
    }

    /// Gives the rows of the pane that a line takes.
    fn painter<'l, Sign: Fn(Span) -> Option<Text>>(
        &'l self,
        pane: &Pane,
        span: &Span,
        wraps: bool,
        sign: Sign,
    ) -> impl Fn(usize) -> Vec<Text> + use<'l, Sign> {
        let (linked, left) = (self.rows_of(span), pane.left);
        let digits = if self.indented.is_some() { 0 } else { (pane.top + pane.height()).to_string().len().max(3) };
        let gutter = digits + if digits > 0 { 2 } else { 1 };
        let width = pane.text_width().saturating_sub(gutter);
        let in_view = pane.top.min(self.len().saturating_sub(pane.height()))..self.len().min(pane.top + pane.height());
        let indents = Indents::new(in_view.map(|number| self.row(number)), indentation(&self.row(linked.start)));
        move |number| {
            let mut code = text::skip(self.coloured(number), indents.cut(&self.row(number)) + left);
            let emphasis = match number {
                _ if number == linked.start => theme::STRONG,
                _ if linked.contains(&number) => theme::PLAIN,
                _ => theme::FAINT,
            };
            code.spans.iter_mut().for_each(|part| part.style = part.style.patch(emphasis));
            let bytes = self.offset_of(number).unwrap_or(0)..self.offset_of(number + 1).unwrap_or(usize::MAX);
            let label = if digits > 0 { format!("{:>digits$}", number + 1) } else { String::new() };
            let label = text::join(text::line(label, theme::FAINT), sign(bytes).unwrap_or_default());
            let rows = if wraps && left == 0 { text::wrap_code(&code, width) } else { vec![code] };
            text::side_by_side(vec![label], gutter, rows)
        }
    }
}
