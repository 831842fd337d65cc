//! Searching as one types: the query, its matches, and the way back.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::address::{Address, select};
use crate::schema::search::{Hit, Matches};
use crate::tui::context::Context;
use crate::tui::event::{Event, Lane};
use crate::tui::paint::pane::{List, Title};
use crate::tui::paint::text::{self, Text};
use crate::tui::paint::theme;
use crate::tui::prompt::Prompt;

pub struct Found {
    /// Which question it answers.
    number: usize,
    matches: Matches,
}

#[derive(Default)]
pub struct Search {
    pub prompt: Prompt,
    pub in_descriptions: bool,
    pub list: List,
    pub matches: Matches,
    /// The entry that was selected when the search began.
    near: Option<usize>,
    asked: usize,
    answered: usize,
}

impl Search {
    pub fn begin(&mut self, in_descriptions: bool, near: Option<usize>, context: &mut Context) {
        *self = Self { in_descriptions, near, asked: self.asked, ..Self::default() };
        self.ask(context);
    }

    pub fn ask(&mut self, context: &mut Context) {
        self.asked += 1;
        let (number, near, in_descriptions) = (self.asked, self.near, self.in_descriptions);
        let (edition, query) = (Arc::clone(&context.edition), self.prompt.text().to_owned());
        context.start(Lane::Search, move || {
            let index = edition.index();
            let matches = if in_descriptions { index.descriptions(&query, near) } else { index.paths(&query, near) };
            // The best match is about to be shown, and lowering a huge entry is too slow for the drawing thread.
            drop(matches.hits.first().map(|hit| select(&edition.catalog, &address_of(hit))));
            Event::Found(Found { number, matches })
        });
    }

    pub fn take(&mut self, found: Found) {
        (self.answered, self.matches, self.list.cursor) = (found.number, found.matches, 0);
    }

    pub fn is_waiting(&self) -> bool {
        self.answered != self.asked
    }

    pub fn chosen(&self) -> Option<Address> {
        self.matches.hits.get(self.list.cursor).map(address_of)
    }

    /// Moves through the matches, round at either end.
    pub fn step(&mut self, forward: bool) {
        let count = self.matches.hits.len().max(1);
        self.list.cursor = (self.list.cursor + if forward { 1 } else { count - 1 }) % count;
    }

    pub fn position(&self) -> String {
        let (listed, total) = (self.matches.hits.len(), self.matches.total);
        let rest = if total > listed { format!(", the best of {total}") } else { String::new() };
        format!("{} of {listed}{rest}", self.list.cursor + 1)
    }

    pub fn draw(&mut self, frame: &mut Buffer, area: Rect) {
        let hits = &self.matches.hits;
        let position = if hits.is_empty() { String::new() } else { self.position() };
        let name = if self.in_descriptions { "Descriptions" } else { "Paths" };
        let lacking =
            self.matches.lacking.as_ref().map(|word| text::prose(&format!("without `{word}`"), theme::CAUTION));
        let mut title = Title::new(name, true);
        title.left = text::dotted([title.left, lacking.unwrap_or_default()]);
        self.list.pane.frame(frame, area, title.and(text::line(position, theme::FAINT)));
        if hits.is_empty() {
            let notice = match (self.prompt.text().trim().is_empty(), self.in_descriptions) {
                (true, false) => "Type a name, or words of its path: `deployment liveness`, `bucket acl`.",
                (true, true) => "Type words that the description holds.",
                _ if self.is_waiting() => "Searching…",
                (false, false) => "No path matches. `Tab` searches the descriptions.",
                (false, true) => "No description matches. `Tab` searches the paths.",
            };
            return self.list.pane.notice(frame, &text::prose(notice, theme::FAINT));
        }
        let width = self.list.pane.text_width();
        self.list.rows(frame, hits.len(), true, |number| (hit_row(&hits[number], width), Text::default()));
    }
}

fn address_of(hit: &Hit) -> Address {
    Address { entry: hit.entry.clone(), names: hit.names.clone() }
}

/// A label that is too long loses its API group, and then the middle of its path.
fn shortened(hit: &Hit, label: Text, width: usize) -> Text {
    let start = hit.entry.rfind(['/', ':']).map_or(0, |at| at + 1);
    let (group, name) = (hit.entry[..start].width(), hit.entry[start..].width());
    if label.width() <= width || name > width / 2 {
        return text::keep_end(label, width);
    }
    let label = text::skip(label, group);
    if label.width() <= width {
        return label;
    }
    text::join(text::keep_start(label.clone(), name + 1), text::skip(label.clone(), label.width() + name + 1 - width))
}

fn hit_row(hit: &Hit, width: usize) -> Text {
    let label = hit.label();
    let own_name = label.len() - hit.names.last().map_or(label.len(), String::len);
    let matched = hit.matched.iter().map(|span| (span.clone(), theme::MATCHED));
    let mut ranges = vec![
        (0..hit.entry.rfind(['/', ':']).map_or(0, |at| at + 1), theme::FAINT),
        (own_name..label.len(), theme::STRONG),
    ];
    let Some(excerpt) = &hit.excerpt else {
        ranges.extend(matched);
        return shortened(hit, text::styled(&label, theme::PLAIN, &ranges), width);
    };
    let column = (width * 2 / 5).min(56);
    let path = shortened(hit, text::styled(&label, theme::PLAIN, &ranges), column);
    let gap = text::line(" ".repeat(column.saturating_sub(path.width()) + 2), theme::PLAIN);
    text::join(text::join(path, gap), text::styled(excerpt, theme::PLAIN, &matched.collect::<Vec<_>>()))
}
