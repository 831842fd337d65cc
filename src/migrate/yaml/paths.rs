//! Paths that are written in strings, such as `spec.settings[0].tier`, and what they become.

use super::Target;
use crate::diff::{Reshape, ValueKind};
use crate::doc::Span;
use crate::migrate::{Cause, Recipe};
use crate::schema::{Side, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// With its dot, slash or brackets.
    pub span: Span,
    pub key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Name(String),
    Index(usize),
    /// `*`, or a choice of items that only their values decide.
    Some,
}

fn key(text: &str) -> Key {
    match text.parse() {
        Ok(index) => Key::Index(index),
        Err(_) if matches!(text, "*" | "-") || text.contains('=') => Key::Some,
        Err(_) => Key::Name(text.to_owned()),
    }
}

/// As Pulumi, Crossplane and Kustomize write them: `a.b[0]`, `a["b.c"]`, `a[b.c]`, `a.0.b`, `a.[name=b]`.
pub fn dotted(text: &str) -> Option<Vec<Segment>> {
    let (mut segments, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let rest = text[at..].strip_prefix('.').unwrap_or(&text[at..]);
        let (key, after) = match rest.strip_prefix('[') {
            Some(inside) if inside.starts_with('"') => {
                let mut quoted = serde_json::Deserializer::from_str(inside).into_iter::<String>();
                let name = quoted.next()?.ok()?;
                (Key::Name(name), inside.get(quoted.byte_offset()..)?.strip_prefix(']')?)
            }
            Some(inside) => inside.split_once(']').map(|(name, after)| (key(name.trim_matches('\'')), after))?,
            None => match rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())) {
                ("", _) => return None,
                (name, after) => (key(name), after),
            },
        };
        let end = text.len() - after.len();
        segments.push(Segment { span: at..end, key });
        at = end;
    }
    Some(segments)
}

/// As a JSON patch writes them: `/a/0/b`.
pub fn pointer(text: &str) -> Vec<Segment> {
    let mut at = 0;
    let segment = |name: &str| {
        let start = std::mem::replace(&mut at, 0);
        at = start + 1 + name.len();
        Segment { span: start..at, key: key(&name.replace("~1", "/").replace("~0", "~")) }
    };
    text.split('/').skip(1).map(segment).collect()
}

/// A path, walked through both schemas.
#[derive(Clone, Default)]
pub struct Followed<'a> {
    /// Where it leads, unless it leaves what the schemas declare. A change of that value's own shape is still to come.
    pub end: Option<Target<'a>>,
    /// The recipe and the cause of the first change on the way, or of the one that blocks it.
    pub change: Option<(Recipe, Cause)>,
    /// Why it has no counterpart, and what to do.
    pub blocked: Option<&'static str>,
    /// Whether it passes a rename that is a guess.
    pub is_guess: bool,
    edits: Vec<(Span, String)>,
}

impl<'a> Followed<'a> {
    /// The path as it is written now, with dots and brackets.
    pub fn respell(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.edits.iter().rev().for_each(|(span, new)| text.replace_range(span.clone(), new));
        text
    }

    fn edit(&mut self, span: Span, text: String, change: (Recipe, Cause)) {
        self.edits.push((span, text));
        self.change.get_or_insert(change);
    }

    fn block(&mut self, change: (Recipe, Cause), why: &'static str) -> Option<Target<'a>> {
        (self.change, self.blocked) = (Some(change), Some(why));
        None
    }

    /// If the path ends at an object that became a list, goes on to the list's item. `length` is the path's.
    pub fn enter_new_list(&mut self, length: usize) {
        if let Some(end) = self.end.take_if(|end| end.pair.reshape() == Reshape::ObjectToList) {
            self.edit(length..length, "[0]".to_owned(), end.change(None));
            self.end = end.items();
        }
    }

    /// A step that is in the new shape already is taken as it is, so a second run changes nothing.
    fn step(&mut self, at: Target<'a>, text: &str, segment: &Segment, side: Side) -> Option<Target<'a>> {
        let span = segment.span.clone();
        match (at.pair.reshape(), &segment.key) {
            (Reshape::ListToObject, Key::Index(1..)) => {
                self.block(at.change(None), "Only one item is left, and this names another. Say what is meant now")
            }
            (Reshape::ListToObject, Key::Index(_) | Key::Some) => {
                self.edit(span, String::new(), at.change(None));
                at.items()
            }
            (Reshape::ObjectToList, Key::Name(_)) => {
                self.edit(span.start..span.start, "[0]".to_owned(), at.change(None));
                self.step(at.items()?, text, segment, side)
            }
            (Reshape::ListToObject, _) => self.step(at.items()?, text, segment, side),
            (Reshape::ObjectToList, _) => at.items(),
            (Reshape::Retyped, _) if at.pair.widens() || at.pair.old.kind() == ValueKind::Any => None,
            (Reshape::Retyped, _) => {
                self.block(at.change(None), "The path leads into a value of another type now. Write it anew")
            }
            (Reshape::Same, _) if at.pair.old.kind() == ValueKind::List => at.items(),
            (Reshape::Same, key) => {
                let field = if let Key::Name(name) = key { at.pair.field(name, side) } else { None };
                let Some(field) = field else { return Some(at.below(Some(Step::Values), at.pair.values()?)) };
                let old = field.old?.name;
                let inner = at.below(Some(Step::Field(old)), field.values().unwrap_or(at.pair));
                if field.new.is_none() {
                    let why = "The new schema has no such field. See the release notes for what takes its place";
                    return self.block((Recipe::Removed, inner.cause("is removed")), why);
                }
                if let Some(new) = field.renamed_to() {
                    self.is_guess |= !field.is_clear();
                    self.edit(span.clone(), text[span].replacen(old, new, 1), inner.change(Some(new)));
                }
                Some(inner)
            }
        }
    }
}

/// `segments` are some of those of `text`.
pub fn follow<'a>(start: Target<'a>, text: &str, segments: &[Segment], side: Side) -> Followed<'a> {
    let mut followed = Followed::default();
    followed.end = segments.iter().try_fold(start, |at, segment| followed.step(at, text, segment, side));
    followed
}
