//! Findings as users get them: in a file, at a line, on a node of an entry.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::doc::{Doc, Span, printable};
use crate::error::{Error, Position};
use crate::left_out::LeftOut;
use crate::rules::Level;
use crate::schema::Path;
use crate::secrets::{self, Secrets};

#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// An id of `rules::Category::Check`.
    pub rule: &'static str,
    pub level: Level,
    pub message: String,
    pub hint: String,
    pub file: String,
    pub position: Position,
    /// The text to underline, which is on one line. A file that could not be parsed has none.
    pub source: Option<(Arc<Doc>, Span)>,
    /// What must not be quoted from that file.
    pub secrets: Secrets,
    /// The id of the entry that the finding is in or, for a manifest, that it was judged by.
    pub entry: Option<String>,
    /// The node of that entry; the root for a finding outside its schema.
    pub path: Path,
    /// The way to the place within its document, as in `spec.ports[0].name`.
    pub field: String,
    pub origin: Option<Origin>,
    /// The line at fault in a file that is no Doc.
    pub(super) unparsed_line: String,
}

/// The Go code that a place in a generated CRD comes from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub file: String,
    pub position: Position,
    /// Of the whole file.
    pub text: Arc<str>,
}

/// How far an object was judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Full,
    /// By an OpenAPI document or a snapshot, without its template actions, or, for an XRD, without knowing which
    /// Crossplane serves it.
    Partial,
    /// There is no schema for its kind.
    None,
}

/// What was found in one file, or in several.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// File by file, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    pub files: usize,
    /// The CRDs, other schemas or manifests that were judged, in full or in part.
    pub checked: usize,
    /// Those among them that were judged in part.
    pub partly_checked: usize,
    pub not_checked: usize,
    /// How many findings the configuration turned off.
    pub silenced: usize,
    /// The manifests that were judged against an old object.
    pub updates: usize,
    /// The rules with `oldSelf` that had none, counted once for each manifest.
    pub rules_not_run: usize,
    /// The manifests that were refused as their comments demand.
    pub refused_as_expected: usize,
    /// Kustomizations, and what else Kustomize takes in and no server gets.
    pub kustomize_inputs: usize,
    pub left_out: Vec<LeftOut>,
}

impl Diagnostic {
    pub(super) fn new(
        rule: &'static str,
        level: Level,
        doc: &Arc<Doc>,
        span: Span,
        message: String,
        hint: String,
    ) -> Self {
        let text = &doc.text()[span.clone()];
        let line_end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        Diagnostic {
            rule,
            level,
            message,
            hint,
            file: doc.name().to_owned(),
            // `Report::of_file` fills it in.
            position: Position { line: 1, column: 1 },
            source: Some((Arc::clone(doc), span.start..span.start + line_end)),
            secrets: Secrets::default(),
            entry: None,
            path: Path::default(),
            field: String::new(),
            origin: None,
            unparsed_line: String::new(),
        }
    }

    /// The same finding where it can be mended.
    pub(super) fn at_origin(&self) -> Cow<'_, Self> {
        let Some(Origin { file, position, text }) = &self.origin else { return Cow::Borrowed(self) };
        let unparsed_line = text.lines().nth(position.line - 1).unwrap_or_default().to_owned();
        Cow::Owned(Self { file: file.clone(), position: *position, source: None, unparsed_line, ..self.clone() })
    }

    pub fn span(&self) -> Span {
        self.source.as_ref().map_or(0..0, |(_, span)| span.clone())
    }

    /// The column after the underlined text.
    pub(super) fn end_column(&self) -> usize {
        let length = self.source.as_ref().map_or(0, |(doc, span)| doc.text()[span.clone()].chars().count());
        self.position.column + length.max(1)
    }

    /// The line, cut to what fits a terminal and safe to print, and the bytes of it to underline.
    pub(super) fn excerpt(&self) -> (String, Span) {
        const AROUND: usize = 40;
        const LONGEST_MARK: usize = 60;
        let (line, span) = match &self.source {
            Some((doc, span)) => {
                let start = doc.line_starts()[self.position.line - 1] as usize;
                (self.secrets.line(doc, self.position.line), span.start - start..span.end - start)
            }
            None => {
                let line = self.unparsed_line.as_str();
                let start = line.char_indices().nth(self.position.column - 1).map_or(line.len(), |(offset, _)| offset);
                (Cow::Borrowed(line), start..line.ceil_char_boundary(start + 1))
            }
        };
        let [start, end] =
            [span.start, span.end.min(span.start + LONGEST_MARK)].map(|offset| line.floor_char_boundary(offset));
        let [first, last] = [start.saturating_sub(AROUND), end + AROUND].map(|offset| line.floor_char_boundary(offset));
        let dots = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = format!("{}{}", dots(!line[..first].trim_start().is_empty()), printable(&line[first..start]));
        let marked = printable(&line[start..end]);
        let underlined = before.len()..before.len() + marked.len();
        (format!("{before}{marked}{}{}", printable(&line[end..last]), dots(last < line.len())), underlined)
    }
}

impl Report {
    /// The report on a file that could not be parsed.
    pub fn of_error(error: Error) -> Self {
        let diagnostic = Diagnostic {
            rule: "syntax",
            level: Level::Error,
            message: error.cause,
            hint: error.hint.unwrap_or("mend the file; nothing else in it was judged".to_owned()),
            file: error.file.unwrap_or_default(),
            position: error.position.unwrap_or(Position { line: 1, column: 1 }),
            source: None,
            secrets: Secrets::default(),
            entry: None,
            path: Path::default(),
            field: String::new(),
            origin: None,
            unparsed_line: String::new(),
        };
        Report { diagnostics: vec![diagnostic], files: 1, ..Report::default() }
    }

    /// Gives the report on a file that could not be parsed its line, from the file's bytes.
    pub fn quoting(mut self, bytes: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = secrets::masked(&text);
        for diagnostic in &mut self.diagnostics {
            diagnostic.unparsed_line = text.lines().nth(diagnostic.position.line - 1).unwrap_or_default().to_owned();
        }
        self
    }

    /// Puts the diagnostics of `doc` in order, says each thing once, and gives each its line and column.
    pub(super) fn of_file(
        doc: &Doc,
        secrets: &Secrets,
        mut diagnostics: Vec<Diagnostic>,
        objects: &[Coverage],
    ) -> Self {
        diagnostics.sort_by_key(|each| (each.span().start, each.level != Level::Error));
        let mut seen = FxHashSet::default();
        diagnostics.retain(|each| seen.insert((each.span(), each.rule, each.message.clone())));
        diagnostics.dedup_by(|later, earlier| later.span() == earlier.span() && follows_from(later, earlier));

        // Columns are counted on from the last one, as a provider's dump is megabytes on one line.
        let (mut offset, mut position) = (0, Position { line: 1, column: 1 });
        for diagnostic in &mut diagnostics {
            let start = diagnostic.span().start;
            position = match doc.line_of(start) == position.line {
                true => Position { column: position.column + doc.text()[offset..start].chars().count(), ..position },
                false => doc.position(start),
            };
            (offset, diagnostic.position) = (start, position);
            diagnostic.secrets = secrets.clone();
        }
        let count = |coverage| objects.iter().filter(|each| **each == coverage).count();
        Report {
            files: usize::from(!objects.is_empty() || !diagnostics.is_empty()),
            diagnostics,
            checked: objects.len() - count(Coverage::None),
            partly_checked: count(Coverage::Partial),
            not_checked: count(Coverage::None),
            ..Report::default()
        }
    }

    pub fn count(&self, level: Level) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == level).count()
    }
}

/// Whether a finding only repeats what an earlier one on the same text has said.
fn follows_from(later: &Diagnostic, earlier: &Diagnostic) -> bool {
    match (earlier.rule, later.rule) {
        ("wrong-type", _) => later.rule != "duplicate-key",
        ("invalid-default", "bare-boolean") | ("bare-boolean", "impossible-enum" | "unchecked-default") => true,
        _ => false,
    }
}

impl FromIterator<Report> for Report {
    fn from_iter<Reports: IntoIterator<Item = Report>>(reports: Reports) -> Self {
        let mut all = Report::default();
        for report in reports {
            all.diagnostics.extend(report.diagnostics);
            all.files += report.files;
            all.checked += report.checked;
            all.partly_checked += report.partly_checked;
            all.not_checked += report.not_checked;
            all.silenced += report.silenced;
            all.updates += report.updates;
            all.rules_not_run += report.rules_not_run;
            all.refused_as_expected += report.refused_as_expected;
            all.kustomize_inputs += report.kustomize_inputs;
            all.left_out.extend(report.left_out);
        }
        all
    }
}
