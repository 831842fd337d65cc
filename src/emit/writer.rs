//! The one way in which printers make text. For a preview it also notes what each line is, and which node it shows.

use std::ops::Range;

use super::gofmt;
use super::text::comment_lines;
use crate::projection::{DefId, Language};
use crate::schema::SchemaId;

pub struct Writer {
    pub language: Language,
    pub text: String,
    depth: usize,
    wants_blank: bool,
    at_block_start: bool,
    is_linking: bool,
    pub lines: Vec<Line>,
    pub declarations: Vec<(DefId, Range<usize>)>,
    pub members: Vec<(SchemaId, Range<usize>)>,
}

#[derive(Clone, Debug)]
pub struct Line {
    /// In the whole text, without the line feed.
    pub bytes: Range<usize>,
    /// Within the line: the name of the property that it declares.
    pub name: Range<usize>,
    pub is_comment: bool,
}

pub fn comment_marker(language: Language) -> &'static str {
    if language == Language::Python { "#" } else { "//" }
}

impl Writer {
    pub fn new(language: Language) -> Self {
        Self {
            language,
            text: String::new(),
            depth: 0,
            wants_blank: false,
            at_block_start: true,
            is_linking: false,
            lines: Vec::new(),
            declarations: Vec::new(),
            members: Vec::new(),
        }
    }

    pub fn linking(language: Language) -> Self {
        Self { is_linking: true, ..Self::new(language) }
    }

    /// A source file, with the line that says where it comes from.
    pub fn file(language: Language) -> Self {
        let mut w = Self::new(language);
        w.comment(super::BANNER);
        w.blank();
        w
    }

    pub fn line(&mut self, code: impl AsRef<str>) {
        self.write([code.as_ref(), "", ""], false);
    }

    pub fn lines<S: AsRef<str>>(&mut self, lines: impl IntoIterator<Item = S>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    pub fn property(&mut self, before: &str, name: &str, after: &str) {
        self.write([before, name, after], false);
    }

    /// A line after which the text is indented, up to `close` or `dedent`.
    pub fn open(&mut self, code: impl AsRef<str>) {
        self.line(code);
        self.depth += 1;
        self.at_block_start = true;
    }

    pub fn close(&mut self, code: impl AsRef<str>) {
        self.dedent();
        self.line(code);
    }

    pub fn dedent(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        (self.wants_blank, self.at_block_start) = (false, false);
    }

    /// `head {`, the lines, and `}`, apart from what stands before.
    pub fn block<S: AsRef<str>>(&mut self, head: impl AsRef<str>, body: impl IntoIterator<Item = S>) {
        self.blank();
        self.open(format!("{} {{", head.as_ref()));
        self.lines(body);
        self.close("}");
    }

    /// Sets the next line apart, unless it is the first or the last of its block.
    pub fn blank(&mut self) {
        self.wants_blank = !self.at_block_start;
    }

    /// Whole lines that were written elsewhere.
    pub fn append(&mut self, text: &str) {
        if !text.is_empty() {
            self.text.push_str(if self.at_block_start { "" } else { "\n" });
            self.text.push_str(text);
            (self.wants_blank, self.at_block_start) = (false, false);
        }
    }

    pub fn comment(&mut self, text: &str) {
        // Outside a docstring, Python gives no character a meaning, just like Rust.
        let rules = if self.language == Language::Python { Language::Rust } else { self.language };
        for line in comment_lines(rules, text) {
            self.write([comment_marker(self.language), if line.is_empty() { "" } else { " " }, &line], true);
        }
    }

    /// A documentation comment; in Python, a docstring.
    pub fn doc(&mut self, text: &str) {
        let is_reformatted = self.language == Language::Go && self.depth == 0 && !text.is_empty();
        let text = if is_reformatted { &gofmt::paragraphs(text) } else { text };
        let (first, each, last) = match self.language {
            _ if text.is_empty() => return,
            Language::TypeScript | Language::Java => ("/**", " *", " */"),
            Language::Python => ("\"\"\"", "", "\"\"\""),
            Language::Go => ("", "//", ""),
            Language::CSharp => ("/// <summary>", "///", "/// </summary>"),
            Language::Rust => ("", "///", ""),
        };
        if !first.is_empty() {
            self.write([first, "", ""], true);
        }
        for line in comment_lines(self.language, text) {
            self.write([each, if each.is_empty() || line.is_empty() { "" } else { " " }, &line], true);
        }
        if !last.is_empty() {
            self.write([last, "", ""], true);
        }
    }

    /// The number of the next line.
    pub fn line_count(&self) -> usize {
        self.lines.len() + usize::from(self.wants_blank)
    }

    pub fn link_declaration(&mut self, id: DefId, start: usize) {
        if start < self.lines.len() {
            self.declarations.push((id, start..self.lines.len()));
        }
    }

    pub fn link_member(&mut self, id: Option<SchemaId>, start: usize) {
        self.members.extend(id.filter(|_| self.is_linking).map(|id| (id, start..self.lines.len())));
    }

    fn write(&mut self, parts: [&str; 3], is_comment: bool) {
        if std::mem::take(&mut self.wants_blank) {
            self.write([""; 3], false);
        }
        let start = self.text.len();
        if parts != [""; 3] {
            let step = match self.language {
                _ if self.is_linking => "  ",
                Language::Go => "\t",
                _ => "    ",
            };
            self.text.extend(std::iter::repeat_n(step, self.depth));
        }
        let name_start = self.text.len() - start + parts[0].len();
        self.text.extend(parts);
        if self.is_linking {
            let name = name_start..name_start + parts[1].len();
            self.lines.push(Line { bytes: start..self.text.len(), name, is_comment });
        }
        self.text.push('\n');
        self.at_block_start = false;
    }
}
