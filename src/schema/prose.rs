//! Descriptions, for reading.

use super::Schema;

impl Schema {
    /// The description without the pages of examples that Pulumi appends to it.
    pub fn prose(&self) -> Option<&str> {
        let description = self.description.as_deref()?;
        let examples = ["{{% examples %}}", "## Example Usage"].into_iter().filter_map(|mark| description.find(mark));
        Some(description[..examples.min().unwrap_or(description.len())].trim()).filter(|prose| !prose.is_empty())
    }

    /// The first sentence of the description, on one line.
    pub fn summary(&self) -> Option<String> {
        let paragraph = self.prose()?.split("\n\n").next()?.split_whitespace().collect::<Vec<_>>().join(" ");
        let ends_sentence =
            |&(at, _): &(usize, &str)| !["e.g", "i.e", "etc"].iter().any(|short| paragraph[..at].ends_with(short));
        let end = paragraph.match_indices(". ").find(ends_sentence).map_or(paragraph.len(), |(at, _)| at + 1);
        Some(paragraph[..end].to_owned())
    }
}
