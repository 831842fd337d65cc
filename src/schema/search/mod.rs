//! Search over every path and description of a catalog.
//!
//! The index holds each field as a parent and a name, and no paths. One pass hands what has matched so far from parent
//! to child, and only the best candidates are spelled out and scored.

mod index;

use std::cmp::Reverse;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::EntryKind;
use crate::doc::Span;
pub use index::{Index, is_list_kind};

const MOST_SCORED: usize = 500;
const MOST_HITS: usize = 200;
const LONGEST_QUERY: usize = 120;
const MOST_WORDS: usize = 16;
/// With fewer, leaving a word out would find nearly anything.
const WORDS_TO_SPARE_ONE: usize = 3;
/// A long path has so few letters in order by chance, so they count only within one name.
const FEW_LETTERS: usize = 5;
/// How much of a description is shown before and after what matched.
const EXCERPT: (usize, usize) = (24, 240);

#[derive(Clone, Debug, Default)]
pub struct Hit {
    pub entry: String,
    /// The fields that lead to it.
    pub names: Vec<String>,
    /// The part of a description that matched.
    pub excerpt: Option<String>,
    /// Bytes of the excerpt, or without one, of the label.
    pub matched: Vec<Span>,
}

#[derive(Debug, Default)]
pub struct Matches {
    /// The best first.
    pub hits: Vec<Hit>,
    pub total: usize,
    /// A word of the query that the best hit has nothing of.
    pub lacking: Option<String>,
}

/// How a path answers the query. Only the best class that has any member is listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// It holds every word, in order, and the last in its own name.
    Words,
    WordsInAnyOrder,
    /// It holds the letters in order, or all words but one: people name map keys and values too, which no path has.
    Letters,
}

/// How a field's own name answers the last word, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Equal,
    Begins,
    Contains,
    Scattered,
    EndsQuery,
    Helps,
}

/// What an entry is to the person who searches, from the likeliest to be meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// The query begins with its name, and goes on.
    Leading,
    Selected,
    /// The query is its name.
    Named,
    Other,
    /// A named type or a `List` kind.
    Aside,
}

/// In the order in which it ranks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// How many words no name on its path holds whole.
    missing: u8,
    /// Whether it has nothing of one word, not even as an abbreviation.
    is_partial: bool,
    is_elsewhere: bool,
    fit: Fit,
    standing: Standing,
    depth: u16,
    name_length: u16,
    entry: u32,
    node: u32,
}

impl Hit {
    pub fn label(&self) -> String {
        self.names.iter().fold(self.entry.clone(), |label, name| label + "." + name)
    }
}

/// In lower case and without separators, so that `healthCheck` finds `health_check`.
fn letters_of(text: &str) -> String {
    text.chars().filter(|letter| !"._-/:[]{}\" ".contains(*letter)).flat_map(char::to_lowercase).collect()
}

/// How many bytes of `query` have been met, in order, after `name` too.
fn advance(query: &[u8], from: usize, name: &str) -> usize {
    name.bytes().fold(from, |met, byte| met + usize::from(query.get(met) == Some(&byte)))
}

fn keep_best<T: Ord>(candidates: &mut Vec<T>, most: usize) {
    if candidates.len() > most {
        candidates.select_nth_unstable(most);
        candidates.truncate(most);
    }
    candidates.sort_unstable();
}

impl Index {
    fn hit(&self, number: usize) -> Hit {
        let mut node = self.nodes[number];
        let mut names = Vec::new();
        while node.depth > 0 {
            names.push(self.names[node.name as usize].to_string());
            node = self.nodes[node.parent as usize];
        }
        names.reverse();
        Hit { entry: self.names[node.name as usize].to_string(), names, ..Hit::default() }
    }

    /// The paths that hold the words of `query`, or failing any, its letters in order. Among equals, those of the entry
    /// `near` come first.
    pub fn paths(&self, query: &str, near: Option<usize>) -> Matches {
        let query = &query[..query.floor_char_boundary(LONGEST_QUERY)];
        let words = query.split(['.', ' ', '/', ':']).map(letters_of).filter(|word| !word.is_empty());
        let words: Vec<String> = words.take(MOST_WORDS).collect();
        let (class, mut candidates) = self.candidates(&words, near);
        let total = candidates.len();
        keep_best(&mut candidates, if class == Class::Letters { MOST_SCORED } else { MOST_HITS });

        let (letters, matcher) = (words.concat(), SkimMatcherV2::default().ignore_case().element_limit(1 << 16));
        let mut hits: Vec<_> = candidates.into_iter().map(|one| (one, self.hit(one.node as usize))).collect();
        if class == Class::Letters {
            let score = |hit: &Hit| Reverse(matcher.fuzzy_match(&hit.label(), &letters));
            hits.sort_by_cached_key(|(one, hit)| {
                let score = (!one.is_partial).then(|| score(hit));
                (one.missing, one.is_partial, one.fit.min(Fit::Scattered), one.standing == Standing::Aside, score)
            });
        }
        hits.truncate(MOST_HITS);
        let best = hits.first().filter(|(one, _)| one.is_partial).map(|(_, hit)| letters_of(&hit.label()));
        // The first word may be a short name, which no label spells.
        let lacking = best.and_then(|best| words.iter().rfind(|word| !best.contains(*word)).cloned());
        let unlisted = total - hits.len();
        // An input and an output of one name are one path, and a selector leads to one of those found.
        let mut seen = FxHashSet::default();
        let all = self.selected_by(query).into_iter().chain(hits.into_iter().map(|(_, hit)| hit));
        let mut hits: Vec<Hit> = all.filter(|hit| seen.insert(hit.label())).collect();
        hits.iter_mut().for_each(|hit| hit.matched = matched_in(&hit.label(), &words, &matcher));
        Matches { total: unlisted + hits.len(), hits, lacking }
    }

    fn standings(&self, words: &[String], near: Option<usize>) -> Vec<Standing> {
        let beginnings: Vec<String> = (1..=words.len()).map(|count| words[..count].concat()).collect();
        let standing = |(number, root): (usize, &index::Root)| {
            let taken = beginnings.iter().position(|beginning| root.names.contains(beginning));
            match taken.filter(|_| !root.is_aside) {
                Some(last) if last + 1 < words.len() => Standing::Leading,
                _ if near == Some(number) => Standing::Selected,
                Some(_) => Standing::Named,
                None if root.is_aside => Standing::Aside,
                None => Standing::Other,
            }
        };
        self.roots.iter().enumerate().map(standing).collect()
    }

    /// The nodes of the best class that has any.
    fn candidates(&self, words: &[String], near: Option<usize>) -> (Class, Vec<Candidate>) {
        let (mut best, mut candidates) = (Class::Letters, Vec::new());
        let Some(last) = words.last() else { return (best, candidates) };
        let (query, standings) = (words.concat(), self.standings(words, near));
        let fit_of = |name: &String| match name {
            _ if name == last => Fit::Equal,
            _ if name.starts_with(last) => Fit::Begins,
            _ if name.contains(last) => Fit::Contains,
            _ if advance(last.as_bytes(), 0, name) == last.len() => Fit::Scattered,
            _ if name.len() > 1 && query.ends_with(name) => Fit::EndsQuery,
            _ => Fit::Helps,
        };
        let held_by = |name: &String| words.iter().fold(0u16, |held, word| held << 1 | u16::from(name.contains(word)));
        let names: Vec<(Fit, u16)> = self.letters.iter().map(|name| (fit_of(name), held_by(name))).collect();
        let every_word = u16::MAX >> (MOST_WORDS - words.len());
        // For each name, its last start and end: the same name mostly recurs in the same state.
        let mut advanced = vec![(usize::MAX, 0); names.len()];
        let mut states: Vec<(u16, u16)> = Vec::with_capacity(self.nodes.len());
        for (number, node) in self.nodes.iter().enumerate() {
            let (before, held_before) = if node.depth == 0 { (0, 0) } else { states[node.parent as usize] };
            let (name, before) = (node.name as usize, usize::from(before));
            if advanced[name].0 != before {
                advanced[name] = (before, advance(query.as_bytes(), before, &self.letters[name]));
            }
            let (met, held, fit) = (advanced[name].1, held_before | names[name].1, names[name].0);
            states.push((met as u16, held));
            let missing = (every_word ^ held).count_ones() as u8;
            // What lies below a match is no match for that alone.
            let class = match (held == every_word, met == query.len()) {
                (true, true) if fit <= Fit::Contains => Class::Words,
                (true, _) if held_before != held => Class::WordsInAnyOrder,
                (_, true) if before < met || fit < Fit::Helps => Class::Letters,
                (_, false) if missing == 1 && held_before != held && words.len() >= WORDS_TO_SPARE_ONE => {
                    Class::Letters
                }
                _ => continue,
            };
            if class > best {
                continue;
            }
            if std::mem::replace(&mut best, class) > class {
                candidates.clear();
            }
            let standing = standings[node.entry as usize];
            let is_by_chance = || {
                let lacking = &words[words.len() - 1 - (every_word ^ held).trailing_zeros() as usize];
                lacking.len() <= FEW_LETTERS && !self.abbreviates(lacking, number)
            };
            let may_spare = missing == 1 && words.len() >= WORDS_TO_SPARE_ONE;
            let is_partial = may_spare && (met < query.len() || is_by_chance());
            let fit = match fit {
                // The word that it lacks may be the last.
                _ if is_partial && words.iter().any(|word| self.letters[name].starts_with(word)) => Fit::Begins,
                _ if is_partial => Fit::Contains,
                // An entry's id begins with its group or provider, which people leave out.
                _ if node.depth == 0 && self.letters[name].ends_with(last) => Fit::Equal,
                Fit::Contains if node.depth == 0 => Fit::Begins,
                fit => fit,
            };
            // `s3 bucket acl` is the whole name of one entry before it is a field of another.
            let is_whole_name = node.depth == 0 && standing == Standing::Named && words.len() > 1;
            candidates.push(Candidate {
                missing,
                is_partial,
                is_elsewhere: standing != Standing::Leading && !is_whole_name,
                fit,
                standing: if is_whole_name { Standing::Leading } else { standing },
                depth: node.depth,
                name_length: self.letters[name].len() as u16,
                entry: node.entry,
                node: number as u32,
            });
        }
        (best, candidates)
    }

    /// Whether one name on the path to a node has the letters of `word` in order.
    fn abbreviates(&self, word: &str, number: usize) -> bool {
        let parent = |node: &&index::Node| (node.depth > 0).then(|| &self.nodes[node.parent as usize]);
        let mut path = std::iter::successors(Some(&self.nodes[number]), parent);
        path.any(|node| advance(word.as_bytes(), 0, &self.letters[node.name as usize]) == word.len())
    }

    /// A whole selector also takes plurals and short names, and goes round a recursive type.
    fn selected_by(&self, query: &str) -> Option<Hit> {
        let selection = query.contains('.').then(|| self.catalog.select(query).ok())??;
        let names = selection.path.names().map(str::to_owned).collect();
        Some(Hit { entry: selection.entry.id.clone(), names, ..Hit::default() })
    }

    /// The descriptions that hold every word of `query`; first those that hold them as a phrase.
    pub fn descriptions(&self, query: &str, near: Option<usize>) -> Matches {
        let query = &query[..query.floor_char_boundary(LONGEST_QUERY)];
        let escaped: Vec<String> = query.split_whitespace().take(MOST_WORDS).map(regex::escape).collect();
        let compile = |pattern: &String| RegexBuilder::new(pattern).case_insensitive(true).build().ok();
        let words: Vec<Regex> = escaped.iter().filter_map(compile).collect();
        let (Some(first), Some(phrase)) = (words.first(), compile(&escaped.join(r"\s+"))) else {
            return Matches::default();
        };
        let scattered = |text: &str| words.iter().all(|word| word.is_match(text)).then(|| !phrase.is_match(text));
        let verdicts: Vec<Option<bool>> = self.descriptions.iter().map(|text| scattered(text)).collect();
        let standings = self.standings(&[], near);
        let (mut candidates, mut of_types) = (Vec::new(), FxHashMap::default());
        for (number, node) in self.nodes.iter().enumerate() {
            let Some(is_scattered) = verdicts[node.description as usize] else { continue };
            // The shorter a description, the more it is about the words.
            let length = self.descriptions[node.description as usize].len();
            let rank = (is_scattered, standings[node.entry as usize], length, node.depth, number);
            // A field of a named type is listed once, however many entries use it.
            if number >= self.declared || self.catalog.entries()[node.entry as usize].kind == EntryKind::Type {
                let kept = of_types.entry((node.name, node.description)).or_insert(rank);
                *kept = rank.min(*kept);
            } else {
                candidates.push(rank);
            }
        }
        candidates.extend(of_types.into_values());
        let total = candidates.len();
        keep_best(&mut candidates, MOST_HITS);
        let hits = candidates.into_iter().map(|(.., number)| {
            let text = &self.descriptions[self.nodes[number].description as usize];
            let excerpt =
                excerpt(text, phrase.find(text).or_else(|| first.find(text)).map_or(0, |found| found.start()));
            let matched = words.iter().flat_map(|word| word.find_iter(&excerpt)).map(|found| found.range()).collect();
            Hit { excerpt: Some(excerpt), matched, ..self.hit(number) }
        });
        Matches { hits: hits.collect(), total, lacking: None }
    }
}

/// One line of `text` that begins at a word a little before `offset`.
fn excerpt(text: &str, offset: usize) -> String {
    let early = text.floor_char_boundary(offset.saturating_sub(EXCERPT.0));
    let start = if early == 0 { 0 } else { text[early..offset].find(' ').map_or(offset, |blank| early + blank) };
    let words: Vec<&str> = text[start..text.floor_char_boundary(offset + EXCERPT.1)].split_whitespace().collect();
    format!("{}{}", if start > 0 { "…" } else { "" }, words.join(" "))
}

/// Whole words where the label has them, as far right as they go; else the letters that the matcher picks, or
/// the words that it has.
fn matched_in(label: &str, words: &[String], matcher: &SkimMatcherV2) -> Vec<Span> {
    let (mut letters, mut origins) = (String::new(), Vec::new());
    for (offset, letter) in label.char_indices() {
        letters += &letters_of(letter.encode_utf8(&mut [0; 4]));
        origins.resize(letters.len(), offset..offset + letter.len_utf8());
    }
    let mut end = letters.len();
    let whole = words.iter().rev().map(|word| {
        end = letters[..end].rfind(word)?;
        Some(origins[end].start..origins[end + word.len() - 1].end)
    });
    whole.collect::<Option<_>>().unwrap_or_else(|| {
        let Some((_, picked)) = matcher.fuzzy_indices(label, &words.concat()) else {
            let span =
                |word: &String| letters.rfind(word).map(|at| origins[at].start..origins[at + word.len() - 1].end);
            return words.iter().filter_map(span).collect();
        };
        let letters = label.char_indices().enumerate().filter(|(number, _)| picked.contains(number));
        letters.map(|(_, (offset, letter))| offset..offset + letter.len_utf8()).collect()
    })
}

#[cfg(test)]
mod tests;
