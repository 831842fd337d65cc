//! Go source as gofmt leaves it: sorted imports, columns, and comments that it finds nothing to change in.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use super::writer::Writer;
use crate::projection::Language;
use crate::projection::casing::{starting_with_letter, underscored};

/// Ends a cell of a line. No text of a schema reaches the code with a control character in it.
const CELL_END: &str = "\u{b}";
/// Keep a line from being a heading.
const PUNCTUATION: &str = ";:!?+*/=[]{}_^°&§~%#@<\">\\";

/// What stands between a field's name, type and tag. A pane has no room for columns.
pub fn gap(is_preview: bool) -> &'static str {
    if is_preview { " " } else { CELL_END }
}

/// A whole source file. `imports` has the alias of each path, which may be empty.
pub fn file(package: &str, imports: &BTreeMap<String, String>, body: &str) -> String {
    let mut w = Writer::file(Language::Go);
    w.line(format!("package {}", starting_with_letter(underscored(package), "p")));
    w.blank();
    w.open("import (");
    imports.iter().for_each(|(path, alias)| w.line(format!("{alias} \"{path}\"").trim_start()));
    w.close(")");
    let mut text = w.text;
    text.reserve(body.len() + body.len() / 8);
    text.push('\n');
    let lines: Vec<&str> = body.split_inclusive('\n').collect();
    for run in lines.chunk_by(|above, below| above.contains(CELL_END) && below.contains(CELL_END)) {
        write_columns(&mut text, run);
    }
    text
}

/// All lines of a run have equally many cells.
fn write_columns(text: &mut String, run: &[&str]) {
    let mut widths = [0; 2];
    for line in run {
        widths.iter_mut().zip(line.split(CELL_END)).for_each(|(width, cell)| *width = cell.len().max(*width));
    }
    for line in run {
        let (cells, last) = line.rsplit_once(CELL_END).map_or((None, *line), |(cells, last)| (Some(cells), last));
        for (cell, width) in cells.into_iter().flat_map(|cells| cells.split(CELL_END)).zip(widths) {
            text.push_str(cell);
            text.extend(repeat_n(' ', width - cell.len() + 1));
        }
        text.push_str(last);
    }
}

/// gofmt rewrites the comment above a top-level declaration unless it is plain paragraphs and `# ` headings.
pub fn paragraphs(text: &str) -> String {
    let lines: Vec<String> = super::text::comment_lines(Language::Go, text).map(|line| as_prose(&line)).collect();
    let paragraphs: Vec<&[String]> = lines.split(String::is_empty).filter(|lines| !lines.is_empty()).collect();
    let spell = |(position, lines): (usize, &&[String])| match lines {
        [line] if position > 0 && position + 1 < paragraphs.len() && is_heading(line) => format!("# {line}"),
        [line] if line.starts_with("# ") => format!("# {}", line[1..].trim_start()),
        _ => lines.join("\n"),
    };
    super::text::joined(paragraphs.iter().enumerate().map(spell), "\n\n")
}

/// Without indentation, which starts code or a list, doubled quotes, which become curly, and definitions of links.
fn as_prose(line: &str) -> String {
    let mut line = line.trim().replace("''", "\"");
    while line.contains("``") {
        line = line.replace("``", "`");
    }
    if line.starts_with('[') { line.replacen("]: ", "] ", 1) } else { line }
}

fn is_heading(line: &str) -> bool {
    let all_after = |mark: char, fits: fn(&str) -> bool| line.match_indices(mark).all(|(at, _)| fits(&line[at + 1..]));
    line.starts_with(char::is_uppercase)
        && line.ends_with(char::is_alphanumeric)
        && !line.contains(|letter| PUNCTUATION.contains(letter))
        && all_after('\'', |rest| rest == "s" || rest.starts_with("s "))
        && all_after('.', |rest| !rest.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_left_as_paragraphs() {
        let text = "One ``x''.\n\n\n  - a\n\tb\n\nKnown Limits\n\n[rfc]: https://example.com\n";
        assert_eq!(paragraphs(text), "One `x\".\n\n- a\nb\n\n# Known Limits\n\n[rfc] https://example.com");
    }

    #[test]
    fn a_comment_ends_a_column() {
        let body = "\tA|int|`a`\n\tLong|bool|`b`\n\t// c\n\tC|string|`c`\n".replace('|', CELL_END);
        let aligned = "\tA    int  `a`\n\tLong bool `b`\n\t// c\n\tC string `c`\n";
        assert!(file("v1", &BTreeMap::new(), &body).ends_with(aligned));
    }
}
