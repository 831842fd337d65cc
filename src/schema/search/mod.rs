//! Search over every path and description of a catalog.
//!
//! The index holds each field as a parent and a name, and no paths. One pass hands what has matched so far from parent
//! to child, and only the best candidates are spelled out and scored.

use std::cmp::Reverse;
use std::sync::Arc;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use indexmap::IndexSet;
use regex::{Regex, RegexBuilder};
use rustc_hash::FxBuildHasher;

use super::{Catalog, Schema, Step};
use crate::doc::Span;

const MOST_SCORED: usize = 500;
const MOST_HITS: usize = 200;
const LONGEST_QUERY: usize = 120;
const MOST_WORDS: usize = 16;
const FEW_BYTES_FOR_A_FIELD: usize = 64;
/// How much of a description is shown before and after what matched.
const EXCERPT: (usize, usize) = (24, 240);

pub struct Index {
    catalog: Arc<Catalog>,
    /// Parents before their children.
    nodes: Vec<Node>,
    names: Strings,
    /// Each name as it is compared.
    letters: Vec<String>,
    descriptions: Strings,
}

type Strings = IndexSet<Box<str>, FxBuildHasher>;

#[derive(Clone, Copy)]
struct Node {
    entry: u32,
    /// Meaningless at depth 0.
    parent: u32,
    name: u32,
    description: u32,
    depth: u16,
}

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
}

/// How a field's own name answers the query, from the best to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Equal,
    Begins,
    Contains,
    Scattered,
    EndsQuery,
    Helps,
    Inherited,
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

fn intern(strings: &mut Strings, text: &str) -> u32 {
    strings.get_index_of(text).unwrap_or_else(|| strings.insert_full(text.into()).0) as u32
}

fn keep_best<T: Ord>(candidates: &mut Vec<T>, most: usize) {
    if candidates.len() > most {
        candidates.select_nth_unstable(most);
        candidates.truncate(most);
    }
    candidates.sort_unstable();
}

impl Index {
    pub fn new(catalog: &Arc<Catalog>) -> Self {
        let (names, letters, descriptions) = Default::default();
        // Growing would hold the nodes twice, and room that is never used costs nothing.
        let written: usize = catalog.entries().iter().map(|entry| entry.doc.node(entry.origin).span().len()).sum();
        let nodes = Vec::with_capacity(written / FEW_BYTES_FOR_A_FIELD);
        let mut index = Self { catalog: Arc::clone(catalog), nodes, names, letters, descriptions };
        for (number, entry) in catalog.entries().iter().enumerate() {
            let root = Node { entry: number as u32, parent: 0, name: 0, description: 0, depth: 0 };
            index.add(root, &entry.id, &entry.schema_once());
        }
        index.letters = index.names.iter().map(|name| letters_of(name)).collect();
        index
    }

    fn add(&mut self, node: Node, name: &str, schema: &Schema) {
        let description = schema.description.as_ref().or(schema.innermost().description.as_ref());
        let description = intern(&mut self.descriptions, description.map_or("", String::as_str));
        self.nodes.push(Node { name: intern(&mut self.names, name), description, ..node });
        self.add_fields(Node { parent: self.nodes.len() as u32 - 1, depth: node.depth + 1, ..node }, schema);
    }

    fn add_fields(&mut self, place: Node, schema: &Schema) {
        for child in schema.children() {
            match child.field {
                Some(field) => self.add(place, &field.name, child.schema),
                None => self.add_fields(place, child.schema),
            }
        }
    }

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

    /// The paths that hold the letters of `query` in order. Among equals, those of the entry `near` come first.
    pub fn paths(&self, query: &str, near: Option<usize>) -> Matches {
        let query = &query[..query.floor_char_boundary(LONGEST_QUERY)];
        let words = query.split(['.', ' ', '/', ':']).map(letters_of).filter(|word| !word.is_empty());
        let words: Vec<String> = words.take(MOST_WORDS).collect();
        let mut candidates = self.candidates(&words, near);
        let total = candidates.len();
        keep_best(&mut candidates, MOST_SCORED);

        let (letters, matcher) = (words.concat(), SkimMatcherV2::default().ignore_case().element_limit(1 << 16));
        let mut hits: Vec<_> = (candidates.into_iter())
            .map(|(missing, fit, far, depth, number)| {
                let hit = self.hit(number);
                let loose = missing > 0 || fit >= Fit::Scattered;
                let score = loose.then(|| matcher.fuzzy_match(&hit.label(), &letters)).flatten();
                let (class, length) = (fit.min(Fit::Scattered), self.name_length(number));
                ((missing, class, fit == Fit::Inherited, Reverse(score), far, depth, length, number), hit)
            })
            .collect();
        hits.sort_unstable_by_key(|(rank, _)| *rank);
        let mut hits: Vec<Hit> = hits.into_iter().take(MOST_HITS).map(|(_, hit)| hit).collect();
        let unlisted = total - hits.len();
        if let Some(exact) = self.selected_by(query) {
            hits.retain(|hit| (&hit.entry, &hit.names) != (&exact.entry, &exact.names));
            hits.insert(0, exact);
        }
        hits.iter_mut().for_each(|hit| hit.matched = matched_in(&hit.label(), &words, &matcher));
        Matches { total: unlisted + hits.len(), hits }
    }

    fn name_length(&self, number: usize) -> usize {
        self.names[self.nodes[number].name as usize].len()
    }

    /// Each matching node, after what ranks it: the words that no name on its path holds whole, and so on.
    fn candidates(&self, words: &[String], near: Option<usize>) -> Vec<(u32, Fit, bool, u16, usize)> {
        let Some(last) = words.last() else { return Vec::new() };
        let query = words.concat();
        let fit_of = |name: &String| match name {
            _ if name == last => Fit::Equal,
            _ if name.starts_with(last) => Fit::Begins,
            _ if name.contains(last) => Fit::Contains,
            _ if advance(last.as_bytes(), 0, name) == last.len() => Fit::Scattered,
            _ if name.len() > 1 && query.ends_with(name) => Fit::EndsQuery,
            _ => Fit::Inherited,
        };
        let held_by = |name: &String| words.iter().fold(0u16, |held, word| held << 1 | u16::from(name.contains(word)));
        let names: Vec<(Fit, u16)> = self.letters.iter().map(|name| (fit_of(name), held_by(name))).collect();
        // For each name, its last start and end: the same name mostly recurs in the same state.
        let mut advanced = vec![(usize::MAX, 0); names.len()];
        let mut states: Vec<(u16, u16)> = Vec::with_capacity(self.nodes.len());
        let mut candidates = Vec::new();
        for (number, node) in self.nodes.iter().enumerate() {
            let (before, held) = if node.depth == 0 { (0, 0) } else { states[node.parent as usize] };
            let (name, before) = (node.name as usize, usize::from(before));
            if advanced[name].0 != before {
                advanced[name] = (before, advance(query.as_bytes(), before, &self.letters[name]));
            }
            let (met, held) = (advanced[name].1, held | names[name].1);
            states.push((met as u16, held));
            if met == query.len() {
                let fit = match names[name].0 {
                    // An entry's id begins with its group or provider, which people leave out.
                    _ if node.depth == 0 && self.letters[name].ends_with(last) => Fit::Equal,
                    Fit::Contains if node.depth == 0 => Fit::Begins,
                    Fit::Inherited if before < met => Fit::Helps,
                    fit => fit,
                };
                let missing = words.len() as u32 - held.count_ones();
                candidates.push((missing, fit, Some(node.entry as usize) != near, node.depth, number));
            }
        }
        candidates
    }

    /// A whole selector also reaches through references, which the index does not follow.
    fn selected_by(&self, query: &str) -> Option<Hit> {
        let selection = query.contains('.').then(|| self.catalog.select(query).ok())??;
        let name = |step: &Step| if let Step::Field(name) = step { Some(name.clone()) } else { None };
        let names = selection.path.0.iter().filter_map(name).collect();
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
        let rank = |(number, node): (usize, &Node)| {
            // The shorter a description, the more it is about the words.
            let length = self.descriptions[node.description as usize].len();
            Some((verdicts[node.description as usize]?, Some(node.entry as usize) != near, length, number))
        };
        let mut candidates: Vec<_> = self.nodes.iter().enumerate().filter_map(rank).collect();
        let total = candidates.len();
        keep_best(&mut candidates, MOST_HITS);
        let hits = candidates.into_iter().map(|(.., number)| {
            let text = &self.descriptions[self.nodes[number].description as usize];
            let excerpt =
                excerpt(text, phrase.find(text).or_else(|| first.find(text)).map_or(0, |found| found.start()));
            let matched = words.iter().flat_map(|word| word.find_iter(&excerpt)).map(|found| found.range()).collect();
            Hit { excerpt: Some(excerpt), matched, ..self.hit(number) }
        });
        Matches { hits: hits.collect(), total }
    }
}

/// One line of `text` that begins at a word a little before `offset`.
fn excerpt(text: &str, offset: usize) -> String {
    let early = text.floor_char_boundary(offset.saturating_sub(EXCERPT.0));
    let start = if early == 0 { 0 } else { text[early..offset].find(' ').map_or(offset, |blank| early + blank) };
    let words: Vec<&str> = text[start..text.floor_char_boundary(offset + EXCERPT.1)].split_whitespace().collect();
    format!("{}{}", if start > 0 { "…" } else { "" }, words.join(" "))
}

/// Whole words where the label has them, as far right as they go; else the letters that the matcher picks.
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
        let picked = matcher.fuzzy_indices(label, &words.concat()).map(|(_, picked)| picked).unwrap_or_default();
        let letters = label.char_indices().enumerate().filter(|(number, _)| picked.contains(number));
        letters.map(|(_, (offset, letter))| offset..offset + letter.len_utf8()).collect()
    })
}

#[cfg(test)]
mod tests;
