//! A drawn frame as plain text or as an SVG picture.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

const CELL_WIDTH: usize = 9;
const CELL_HEIGHT: usize = 20;
const MARGIN: usize = 12;
const BASELINE: usize = 15;

/// Class name, colour on a dark page, colour on a light page.
const PALETTE: &[(&str, &str, &str)] = &[
    ("page", "#14171f", "#fbfbf8"),
    ("ink", "#d9dee8", "#23272f"),
    ("red", "#f2777f", "#c22a35"),
    ("green", "#8fcf7a", "#25772f"),
    ("yellow", "#e8c170", "#946400"),
    ("blue", "#78aefa", "#1e5bc6"),
    ("magenta", "#cf9cf2", "#8a39b8"),
    ("cyan", "#62cfd6", "#0b7380"),
];

/// The cells of a row with their columns, without those that a wide character covers.
fn visible_cells(frame: &Buffer, y: u16) -> Vec<(usize, &Cell)> {
    let mut cells = Vec::new();
    let mut x = 0;
    while let Some(cell) = u16::try_from(x).ok().and_then(|x| frame.cell((x, y))) {
        cells.push((x, cell));
        x += cell.symbol().width().max(1);
    }
    cells
}

pub fn text(frame: &Buffer) -> String {
    let mut text = String::new();
    for y in 0..frame.area.height {
        let row: String = visible_cells(frame, y).iter().map(|(_, cell)| cell.symbol()).collect();
        text += row.trim_end();
        text.push('\n');
    }
    text
}

#[derive(PartialEq)]
struct Look {
    ink: &'static str,
    paper: Option<&'static str>,
    modifier: Modifier,
}

impl Look {
    fn of(cell: &Cell) -> Self {
        let ink = match cell.fg {
            Color::Red => "red",
            Color::Green => "green",
            Color::Yellow => "yellow",
            Color::Blue => "blue",
            Color::Magenta => "magenta",
            Color::Cyan => "cyan",
            _ => "ink",
        };
        if cell.modifier.contains(Modifier::REVERSED) {
            return Self { ink: "page", paper: Some(ink), modifier: cell.modifier };
        }
        Self { ink, paper: None, modifier: cell.modifier }
    }

    fn classes(&self) -> String {
        let marks = [
            (Modifier::CROSSED_OUT, " s"),
            (Modifier::BOLD, " b"),
            (Modifier::DIM, " d"),
            (Modifier::ITALIC, " i"),
            (Modifier::UNDERLINED, " u"),
        ];
        let marks = marks.iter().filter(|(modifier, _)| self.modifier.contains(*modifier)).map(|(_, class)| *class);
        std::iter::once(self.ink).chain(marks).collect()
    }
}

/// Line-drawing characters as outlines from a cell's corner, since fonts leave gaps between them.
fn outline(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "─" => "m0 10h9v1h-9z",
        "│" => "m4 0h1v20h-1z",
        "┃" => "m3 0h3v20h-3z",
        "━" => "m0 9h9v3h-9z",
        "▌" => "m0 0h4v20h-4z",
        "╭" => "m4 20v-5a5 5 0 0 1 5-5v1a4 4 0 0 0-4 4v5z",
        "╮" => "m5 20v-5a5 5 0 0 0-5-5v1a4 4 0 0 1 4 4v5z",
        "╰" => "m4 0v6a5 5 0 0 0 5 5v-1a4 4 0 0 1-4-4v-6z",
        "╯" => "m5 0v6a5 5 0 0 1-5 5v-1a4 4 0 0 0 4-4v-6z",
        _ => return None,
    })
}

fn style_sheet() -> String {
    let dark: String = PALETTE.iter().map(|(class, dark, _)| format!(".{class}{{fill:{dark}}}")).collect();
    let light: String = PALETTE.iter().map(|(class, _, light)| format!(".{class}{{fill:{light}}}")).collect();
    format!(
        "text{{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;font-size:15px;white-space:pre}}\n\
         .b{{font-weight:bold}}.d{{opacity:.58}}.i{{font-style:italic}}.u{{text-decoration:underline}}.s{{text-decoration:line-through}}\n\
         {dark}\n@media (prefers-color-scheme:light){{{light}}}"
    )
}

fn write_run(svg: &mut String, run: &[(usize, &Cell)], top: usize) -> std::fmt::Result {
    let (Some(&(first, cell)), Some(&(last, last_cell))) = (run.first(), run.last()) else { return Ok(()) };
    let look = Look::of(cell);
    let left = |column: usize| MARGIN + column * CELL_WIDTH;
    if let Some(paper) = look.paper {
        let (x, width) = (left(first), (last + last_cell.symbol().width() - first) * CELL_WIDTH);
        write!(svg, r#"<rect class="{paper}" x="{x}" y="{top}" width="{width}" height="{CELL_HEIGHT}"/>"#)?;
    }
    let mut shape = String::new();
    for piece in run.chunk_by(|a, b| a.1.symbol() == "─" && b.1.symbol() == "─") {
        match (piece[0], piece.len() * CELL_WIDTH) {
            ((x, _), width) if piece.len() > 1 => write!(shape, "M{} {}h{width}v1h-{width}z", left(x), top + 10)?,
            ((x, cell), _) => shape.extend(outline(cell.symbol()).map(|path| format!("M{} {top}{path}", left(x)))),
        }
    }
    if !shape.is_empty() {
        write!(svg, r#"<path class="{}" d="{shape}"/>"#, look.classes())?;
    }
    // Other scripts come from other fonts, so each such character is placed by itself.
    for words in run.chunk_by(|a, b| a.1.symbol().is_ascii() && b.1.symbol().is_ascii()) {
        let text: String = words.iter().map(|(_, cell)| cell.symbol()).collect();
        let trimmed = text.trim_matches(' ');
        if trimmed.is_empty() || outline(trimmed).is_some() {
            continue;
        }
        let x = left(words[0].0 + text.len() - text.trim_start_matches(' ').len());
        let (y, length, classes) = (top + BASELINE, trimmed.width() * CELL_WIDTH, look.classes());
        write!(svg, r#"<text class="{classes}" x="{x}" y="{y}" textLength="{length}">"#)?;
        svg.push_str(
            &trimmed
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"),
        );
        svg.push_str("</text>");
    }
    Ok(())
}

/// The picture follows the viewer's preference for a light or a dark page.
pub fn svg(frame: &Buffer) -> String {
    let width = usize::from(frame.area.width) * CELL_WIDTH + 2 * MARGIN;
    let height = usize::from(frame.area.height) * CELL_HEIGHT + 2 * MARGIN;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" xml:space=\"preserve\" role=\"img\">\n<style>\n{}\n</style>\n\
         <rect class=\"page\" width=\"{width}\" height=\"{height}\" rx=\"8\"/>\n",
        style_sheet()
    );
    for y in 0..frame.area.height {
        for run in visible_cells(frame, y).chunk_by(|a, b| Look::of(a.1) == Look::of(b.1)) {
            // Writing to a string cannot fail.
            let _ = write_run(&mut svg, run, MARGIN + usize::from(y) * CELL_HEIGHT);
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}
