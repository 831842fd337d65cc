//! Deep source in a narrow pane.

use super::listing::indentation;

/// Narrows the indentation of some rows and keeps their order of depth, so that they still nest as they are written.
pub struct Indents {
    /// Each depth in use, up to the one from which nothing is narrowed, with the column that it is shown at.
    columns: Vec<(usize, usize)>,
}

impl Indents {
    /// Rows deeper than `kept` keep their distance from it.
    pub fn new(rows: impl IntoIterator<Item = impl AsRef<str>>, kept: usize) -> Self {
        let mut depths = Vec::new();
        for row in rows.into_iter().filter(|row| !row.as_ref().trim().is_empty()) {
            let (row, depth) = (row.as_ref(), indentation(row.as_ref()));
            // What follows a dash stands at a depth of its own.
            depths.extend([depth, depth + if row[depth..].starts_with("- ") { 2 } else { 0 }]);
        }
        let kept = kept.max(depths.iter().copied().min().unwrap_or(0));
        depths.retain(|depth| *depth < kept);
        depths.push(kept);
        depths.sort_unstable();
        depths.dedup();
        let mut columns = vec![(depths[0], 0)];
        for pair in depths.windows(2) {
            columns.push((pair[1], columns[columns.len() - 1].1 + (pair[1] - pair[0]).min(2)));
        }
        Self { columns }
    }

    /// How many of a row's blanks are left out.
    pub fn cut(&self, row: &str) -> usize {
        let own = indentation(row);
        self.columns.iter().rfind(|(depth, _)| *depth <= own).map_or(own, |(depth, column)| depth - column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_further_left_than_the_selection_stay_further_left() {
        let written = [(30, "size:"), (32, "type: string"), (28, "type: object"), (10, "- name:"), (14, "of: v1")];
        let rows = written.map(|(depth, text)| " ".repeat(depth) + text);
        let indents = Indents::new(&rows, 30);
        assert_eq!(rows.each_ref().map(|row| indentation(row) - indents.cut(row)), [8, 10, 6, 0, 4]);
    }
}
