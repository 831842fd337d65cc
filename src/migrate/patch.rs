//! A rewrite as a line diff.

use std::fmt::Write;

use similar::{Algorithm, DiffOp, DiffTag};

use super::{Encoding, SourceFile};

const CONTEXT_LINES: usize = 3;
/// How far from where it is expected a changed line is looked for.
const NEARBY_LINES: usize = 100;

pub struct LineDiff<'a> {
    file: &'a SourceFile,
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    operations: Vec<DiffOp>,
}

impl<'a> LineDiff<'a> {
    pub fn new(file: &'a SourceFile, text: &'a str) -> LineDiff<'a> {
        let [old, new] = [file.text.as_str(), text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        LineDiff { file, old, new, operations }
    }

    /// Where a line of the old text is in the new one. Both count from 1.
    pub fn new_line(&self, line: usize) -> usize {
        let holder = self.operations.partition_point(|operation| operation.old_range().end < line);
        let Some((tag, old, new)) = self.operations.get(holder).map(DiffOp::as_tag_tuple) else { return line };
        if tag == DiffTag::Equal {
            return new.start + line.saturating_sub(old.start);
        }
        // A line that was only indented differently is still that line.
        let same = |at: &usize| self.new[*at].trim() == self.old[line - 1].trim();
        let expected = new.start + line.saturating_sub(old.start + 1).min(new.len().saturating_sub(1));
        let nearby = new.start.max(expected.saturating_sub(NEARBY_LINES))..new.end.min(expected + NEARBY_LINES);
        nearby.filter(same).min_by_key(|at| at.abs_diff(expected)).unwrap_or(expected) + 1
    }

    /// In the unified format, with the bytes that `git apply` expects to find; or why the file fits in no patch.
    pub fn unified(&self) -> Result<String, &'static str> {
        // Git takes a UTF-16 file for binary.
        if !matches!(self.file.encoding, Encoding::Utf8 | Encoding::Utf8WithMark) {
            return Err("it is UTF-16");
        }
        let shown: Vec<&str> = self.file.shown().split_inclusive('\n').collect();
        let hides_nothing = |hunks: &Vec<Vec<DiffOp>>| {
            hunks.iter().flatten().flat_map(DiffOp::old_range).all(|line| shown.get(line) == self.old.get(line))
        };
        // A masked line would not apply, so the context shrinks to keep clear of one.
        let mut choices =
            (1..=CONTEXT_LINES).rev().map(|lines| similar::group_diff_ops(self.operations.clone(), lines));
        Ok(self.spell(choices.find(hides_nothing).ok_or("it would show a Secret's value")?))
    }

    fn spell(&self, hunks: Vec<Vec<DiffOp>>) -> String {
        let mut out = format!("--- {}\n+++ {}\n", header_name("a", &self.file.path), header_name("b", &self.file.path));
        let marked = self.file.encoding == Encoding::Utf8WithMark;
        for hunk in hunks {
            let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
            let extent = |start: usize, end: usize| format!("{},{}", start + usize::from(end > start), end - start);
            let old = extent(first.old_range().start, last.old_range().end);
            let _ = writeln!(out, "@@ -{old} +{} @@", extent(first.new_range().start, last.new_range().end));
            let mut push = |sign: char, at: usize, line: &str| {
                let mark = if marked && at == 0 { "\u{feff}" } else { "" };
                let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                let _ = write!(out, "{sign}{mark}{line}{ending}");
            };
            for (tag, old, new) in hunk.iter().map(DiffOp::as_tag_tuple) {
                if tag != DiffTag::Equal {
                    old.for_each(|at| push('-', at, self.old[at]));
                    new.for_each(|at| push('+', at, self.new[at]));
                    continue;
                }
                for (from, to) in old.zip(new) {
                    // The mark stays at the top when the first line moves.
                    if marked && (from == 0) != (to == 0) {
                        push('-', from, self.old[from]);
                        push('+', to, self.new[to]);
                    } else {
                        push(' ', from, self.old[from]);
                    }
                }
            }
        }
        out
    }
}

/// Git ends a name that has a space with a tab, and quotes one that has a control character, a quote or a backslash.
fn header_name(side: &str, path: &str) -> String {
    let special = |character: char| character.is_ascii_control() || matches!(character, '"' | '\\');
    if !path.contains(special) {
        return format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let escape = |it: char| if special(it) { format!("\\{:03o}", u32::from(it)) } else { it.to_string() };
    format!("\"{side}/{}\"", path.chars().map(escape).collect::<String>())
}
