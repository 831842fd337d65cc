//! Fitting styled text into cells. All text reaches the screen through here, and loses its control codes on the way.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::theme;
use crate::doc::printable;

/// No terminal is this wide, so the rest of a line is never measured.
const LONGEST_LINE: usize = 4096;

/// What a row may end in. The brackets are for types, which have no blanks.
const BREAKS: [char; 3] = [' ', '<', '['];

pub type Text = Line<'static>;

pub fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(printable(text.as_ref()).into_owned(), style)
}

pub fn line(text: impl AsRef<str>, style: Style) -> Text {
    span(text, style).into()
}

pub fn bounded(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_LINE)]
}

/// `text` with styles laid over ranges of its bytes, the later on top.
pub fn styled(text: &str, base: Style, ranges: &[(Range<usize>, Style)]) -> Text {
    let style_at = |at| ranges.iter().filter(|(range, _)| range.contains(&at)).fold(base, |all, one| all.patch(one.1));
    let text = bounded(text);
    let edges = ranges.iter().flat_map(|(range, _)| [range.start, range.end]).chain([0, text.len()]);
    let mut edges: Vec<usize> = edges.map(|edge| text.floor_char_boundary(edge)).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.windows(2).map(|edge| span(text[edge[0]..edge[1]].replace('\t', "  "), style_at(edge[0]))).collect()
}

/// A sentence in which `backticks` mark code.
pub fn prose(text: &str, style: Style) -> Text {
    if text.matches('`').count() % 2 == 1 {
        return line(text, style);
    }
    let parts = text.split('`').enumerate();
    parts.map(|(number, part)| span(part, if number % 2 == 1 { theme::CODE } else { style })).collect()
}

/// `text` without its first `columns`.
pub fn skip(text: Text, mut columns: usize) -> Text {
    let rest = |part: Span<'static>| {
        let mut letters = part.content.chars();
        while columns > 0
            && let Some(letter) = letters.next()
        {
            columns = columns.saturating_sub(letter.width().unwrap_or(0));
        }
        Span::styled(letters.as_str().to_owned(), part.style)
    };
    text.spans.into_iter().map(rest).collect()
}

/// Panes are narrow, so code is shown with half its indentation.
pub fn halve_indent(text: Text) -> Text {
    let blanks = leading_blanks(&text);
    skip(text, if blanks >= 4 { blanks / 4 * 2 } else { 0 })
}

/// Shortens from the front, since the end of a path says the most.
pub fn keep_end(text: Text, width: usize) -> Text {
    match text.width().saturating_sub(width) {
        0 => text,
        excess => join(line("…", theme::FAINT), skip(text, excess + 1)),
    }
}

pub fn join(mut left: Text, right: Text) -> Text {
    left.spans.extend(right.spans);
    left
}

/// Writes on the first row of `area`. What does not fit ends in an ellipsis.
pub fn put(frame: &mut Buffer, area: Rect, text: &Text) {
    let area = area.intersection(frame.area);
    if area.is_empty() {
        return;
    }
    let cut = text.width() > usize::from(area.width);
    let (mut x, end) = (area.x, area.right() - u16::from(cut));
    for part in &text.spans {
        let room = usize::from(end - x);
        x = frame.set_stringn(x, area.y, printable(&part.content), room, part.style).0;
        if part.width() > room {
            break;
        }
    }
    if cut {
        frame.set_stringn(x, area.y, "…", 1, theme::FAINT);
    }
}

/// Writes `left`, and `right` against the far edge in what room is left.
pub fn put_ends(frame: &mut Buffer, area: Rect, left: &Text, right: &Text) {
    const SHORTEST: usize = 4;
    put(frame, area, left);
    let width = right.width().min(usize::from(area.width).saturating_sub(left.width() + 1));
    if width >= SHORTEST.min(right.width()) {
        put(frame, Rect { x: area.right() - width as u16, width: width as u16, ..area }, right);
    }
}

/// Breaks between words, and inside a word that is longer than a row. Later rows are indented by `hang`.
pub fn wrap(text: &Text, width: usize, hang: usize) -> Vec<Text> {
    let width = width.max(2);
    let hang = hang.min(width / 2);
    let (mut rows, mut row, mut used) = (Vec::new(), Text::default(), 0);
    // A word may change its style in the middle, as `code`, followed by a comma, does.
    let pieces =
        text.spans.iter().flat_map(|part| part.content.split_inclusive(BREAKS).map(|piece| (piece, part.style)));
    for word in
        pieces.collect::<Vec<_>>().chunk_by(|a, b| !a.0.ends_with(BREAKS) || a.0.ends_with('[') && b.0.starts_with(']'))
    {
        let length: usize = word.iter().map(|(piece, _)| piece.trim_end().width()).sum();
        let mut wants_new_row = used + length > width && length <= width - hang && length > 0;
        for &(piece, style) in word {
            for letter in piece.chars() {
                let cells = letter.width().unwrap_or(0);
                if used + cells > width && letter == ' ' {
                    continue;
                }
                if std::mem::take(&mut wants_new_row) || used + cells > width {
                    rows.push(std::mem::replace(&mut row, line(" ".repeat(hang), theme::PLAIN)));
                    used = hang;
                }
                match row.spans.last_mut() {
                    Some(last) if last.style == style => last.content.to_mut().push(letter),
                    _ => row.push_span(Span::styled(letter.to_string(), style)),
                }
                used += cells;
            }
        }
    }
    rows.push(row);
    rows
}

/// Wraps a line of code, whose later rows stand further in than it does.
pub fn wrap_code(text: &Text, width: usize) -> Vec<Text> {
    wrap(text, width, leading_blanks(text) + 2)
}

fn leading_blanks(text: &Text) -> usize {
    text.spans.iter().flat_map(|part| part.content.chars()).take_while(|letter| *letter == ' ').count()
}

pub fn wrap_all<'t>(paragraphs: impl IntoIterator<Item = &'t Text>, width: usize) -> Vec<Text> {
    paragraphs.into_iter().flat_map(|paragraph| wrap(paragraph, width, 0)).collect()
}

/// A faint label in a column of its own, and its text wrapped beside it.
pub fn labelled(label: &str, column: usize, text: Text, width: usize) -> Vec<Text> {
    wrap(&join(line(format!("{label:<column$} "), theme::FAINT), text), width, column + 1)
}

/// Parts with a faint dot between them.
pub fn dotted(parts: impl IntoIterator<Item = Text>) -> Text {
    let parts = parts.into_iter().filter(|part| part.width() > 0);
    parts.reduce(|all, part| join(join(all, line(" · ", theme::FAINT)), part)).unwrap_or_default()
}

/// Two columns of rows, the second beginning at `column`.
pub fn side_by_side(mut left: Vec<Text>, column: usize, right: Vec<Text>) -> Vec<Text> {
    left.resize(left.len().max(right.len()), Text::default());
    for (row, beside) in left.iter_mut().zip(right) {
        row.push_span(" ".repeat(column.saturating_sub(row.width())));
        row.spans.extend(beside.spans);
    }
    left
}

/// Shortens from the back.
pub fn keep_start(text: Text, width: usize) -> Text {
    if text.width() <= width {
        return text;
    }
    let mut room = width.saturating_sub(1);
    let kept = text.spans.into_iter().map(|part| {
        let fits = |letter: &char| {
            let fits = letter.width().unwrap_or(0) <= room && room > 0;
            room = room.saturating_sub(letter.width().unwrap_or(0));
            fits
        };
        Span::styled(part.content.chars().take_while(fits).collect::<String>(), part.style)
    });
    join(kept.collect(), line("…", theme::FAINT))
}
