//! Searches the new schema for an answer that is no candidate.

use std::cmp::Reverse;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::subject::Trail;
use super::{Candidate, Question};
use crate::diff::{Place, Upgrade, View};
use crate::schema::{Catalog, Entry, Side};

/// The fields of an entry are looked through from the top down, up to this many.
const MOST_FIELDS: usize = 20_000;
const MOST_FOUND: usize = 100;
const IS_NEW: &str = "It is new in this version.";

impl Question {
    /// The new entries, or the fields of the new entry, that match `query`: the best first, and of equals the new ones.
    pub fn search(&self, old: &Catalog, new: &Catalog, query: &str) -> Vec<Candidate> {
        let (query, Some(before)) = (Query::new(query), old.get(&self.entries.0)) else { return Vec::new() };
        let Some(after) = self.entries.1.as_ref().and_then(|id| new.get(id)) else {
            let is_alike = |it: &Entry| (it.kind, it.family()) == (before.kind, before.family()) && it.id != before.id;
            let scored = new
                .entries()
                .iter()
                .filter(|it| is_alike(it))
                .filter_map(|entry| Some((query.score(&entry.id, None)?, old.get(&entry.id).is_none(), &**entry)));
            return best(scored.collect(), |entry| Some(Candidate::of_entry(entry)));
        };
        let upgrade = Upgrade::new(old, new);
        let root = upgrade.between(before, after, View::Wire);
        let is_itself = |trail: &Trail| self.kept.as_ref().is_some_and(|kept| kept.name == trail.path.to_string());
        let scored = fields(root.new, self.side).into_iter().filter(|trail| !is_itself(trail)).filter_map(|trail| {
            let score = query.score(&trail.path.to_string(), trail.last()?.field.schema.prose())?;
            Some((score, Trail::of(root.old, trail.path.names()).is_none(), trail))
        });
        best(scored.collect(), |trail| Candidate::of_field(&trail, false))
    }
}

/// Each of `scored` has its score, and whether it is new.
fn best<T>(mut scored: Vec<(i64, bool, T)>, describe: impl Fn(T) -> Option<Candidate>) -> Vec<Candidate> {
    scored.sort_by_key(|&(score, is_new, _)| Reverse((score, is_new)));
    let candidate = |(_, is_new, found): (i64, bool, T)| {
        Some(Candidate { evidence: if is_new { IS_NEW } else { "" }.to_owned(), ..describe(found)? })
    };
    scored.into_iter().take(MOST_FOUND).filter_map(candidate).collect()
}

fn fields(root: Place<'_>, side: Side) -> Vec<Trail<'_>> {
    let is_wanted = |trail: &Trail| {
        !trail.is_circular() && trail.last().is_some_and(|member| member.side == side || member.side == Side::Both)
    };
    let (mut found, mut next) = (Vec::from_iter(Trail::root(root).below().filter(is_wanted)), 0);
    while next < found.len() && found.len() < MOST_FIELDS {
        let below: Vec<Trail> = found[next].below().filter(is_wanted).collect();
        found.extend(below);
        next += 1;
    }
    found
}

struct Query {
    /// In lower case and without separators, so that `nodeSize` and `node_size` find each other.
    words: Vec<String>,
    matcher: SkimMatcherV2,
}

impl Query {
    fn new(typed: &str) -> Self {
        let words = typed.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        Self { words: words.map(str::to_lowercase).collect(), matcher: SkimMatcherV2::default().ignore_case() }
    }

    /// Every word is in the name, by its letters in order, or for less as it stands in the description.
    fn score(&self, name: &str, description: Option<&str>) -> Option<i64> {
        let described = |word: &str| description?.to_lowercase().contains(word).then_some(0);
        self.words.iter().map(|word| self.matcher.fuzzy_match(name, word).or_else(|| described(word))).sum()
    }
}
