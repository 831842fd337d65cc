//! What a recipe has found out about one place, while it looks at it.

use super::text;
use crate::migrate::program::model::{NodeId, Program};
use crate::migrate::{Edit, Recipe, Safety, Site};

#[derive(Default)]
pub struct Verdict {
    /// What stands against a plain rewrite, where, and a sentence about it.
    pub concerns: Vec<(Safety, NodeId, String)>,
    pub edits: Vec<Edit>,
    pub together: Vec<String>,
}

impl Verdict {
    pub fn review(&mut self, at: NodeId, sentence: impl Into<String>) {
        self.concerns.push((Safety::Review, at, sentence.into()));
    }

    pub fn manual(&mut self, at: NodeId, sentence: impl Into<String>) {
        self.concerns.push((Safety::Manual, at, sentence.into()));
    }

    pub fn edit(&mut self, edit: Edit) {
        if !self.edits.contains(&edit) {
            self.edits.push(edit);
        }
    }

    /// Safe only means that nothing was held against it. Where a recipe can end so, it says what that rests on.
    pub fn safety(&self) -> Safety {
        self.concerns.iter().map(|(safety, ..)| *safety).max().unwrap_or(Safety::Safe)
    }

    /// Where the gravest concern is.
    pub fn place(&self) -> Option<NodeId> {
        self.concerns.iter().filter(|(safety, ..)| *safety == self.safety()).map(|(_, at, _)| *at).min()
    }

    /// A site whose message is `opening`, then the gravest concerns.
    pub fn site(self, program: &Program, at: NodeId, recipe: Recipe, summary: &str, opening: &str) -> Site {
        let (safety, mut sentences) = (self.safety(), vec![opening]);
        for (_, _, sentence) in self.concerns.iter().filter(|(own, ..)| *own == safety) {
            if !sentences.contains(&sentence.as_str()) {
                sentences.push(sentence);
            }
        }
        let site =
            Site { together: self.together, ..text::site(program, at, recipe, summary, sentences.join(" ").trim()) };
        if safety == Safety::Manual { site } else { site.rewrite(safety, self.edits) }
    }
}
