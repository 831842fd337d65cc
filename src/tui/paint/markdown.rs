//! Descriptions as paragraphs of styled text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use ratatui::style::Style;

use super::text::{self, Text};
use super::theme;

/// Some providers put a whole manual into one description. The raw pane has the rest.
const LONGEST: usize = 12_000;

pub fn description(source: &str, markdown: bool) -> Vec<Text> {
    let shown = &source[..source.floor_char_boundary(LONGEST)];
    let mut paragraphs = if markdown { from_markdown(shown) } else { from_plain(shown) };
    if shown.len() < source.len() {
        paragraphs.push(text::line("… the rest is in the raw schema", theme::FAINT));
    }
    paragraphs
}

/// CRD descriptions are Go comments: broken by hand at some width, with lists and tables among them.
fn from_plain(source: &str) -> Vec<Text> {
    let mut paragraphs: Vec<String> = Vec::new();
    for row in source.trim().lines() {
        let starts_item =
            row.starts_with([' ', '\t', '-', '*', '|', '+']) || row.starts_with(|c: char| c.is_ascii_digit());
        match paragraphs.last_mut() {
            Some(last) if row.trim().is_empty() && last.is_empty() => {}
            Some(last) if !last.is_empty() && !row.is_empty() && !starts_item => *last += &format!(" {row}"),
            _ => paragraphs.push(row.trim_end().to_owned()),
        }
    }
    paragraphs.iter().map(|paragraph| text::prose(paragraph, theme::PLAIN)).collect()
}

fn from_markdown(source: &str) -> Vec<Text> {
    let mut page = Page::default();
    for event in Parser::new_ext(source, Options::empty()) {
        match event {
            Event::Start(tag) => page.start(&tag),
            Event::End(tag) => page.end(tag),
            Event::Text(words) => page.write(&words, theme::PLAIN),
            Event::Code(code) => page.write(&code, theme::CODE),
            // `<name>` in a description is far more often a placeholder than markup.
            Event::InlineHtml(tag) if !["<span", "</span", "<!--"].iter().any(|known| tag.starts_with(known)) => {
                page.write(&tag, theme::PLAIN);
            }
            Event::SoftBreak => page.write(" ", theme::PLAIN),
            Event::HardBreak => page.end_row(),
            _ => {}
        }
    }
    page.end_row();
    page.rows.pop_if(|row| row.spans.is_empty());
    page.rows
}

#[derive(Default)]
struct Page {
    rows: Vec<Text>,
    row: Text,
    styles: Vec<Style>,
}

impl Page {
    fn start(&mut self, tag: &Tag) {
        if matches!(tag, Tag::Item) {
            self.end_row();
            self.write("• ", theme::FAINT);
        }
        self.styles.push(match tag {
            Tag::Heading { .. } | Tag::Strong => theme::STRONG,
            Tag::Emphasis => Style::new().italic(),
            Tag::Link { .. } => Style::new().underlined(),
            Tag::CodeBlock(_) => theme::CODE,
            _ => theme::PLAIN,
        });
    }

    fn end(&mut self, tag: TagEnd) {
        self.styles.pop();
        if matches!(tag, TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::List(_)) {
            self.end_row();
            if self.rows.last().is_some_and(|row| !row.spans.is_empty()) {
                self.rows.push(Text::default());
            }
        }
    }

    fn write(&mut self, words: &str, style: Style) {
        let style = self.styles.iter().fold(theme::PLAIN, |all, one| all.patch(*one)).patch(style);
        for part in words.split_inclusive('\n') {
            self.row.push_span(text::span(part.trim_end_matches('\n'), style));
            if part.ends_with('\n') {
                self.end_row();
            }
        }
    }

    fn end_row(&mut self) {
        if !self.row.spans.is_empty() {
            self.rows.push(std::mem::take(&mut self.row));
        }
    }
}
