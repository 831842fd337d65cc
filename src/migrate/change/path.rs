//! The one rewriter of paths that name a field without evaluating it: `ignore_changes`, patches, `${a.b[0]}`.

use std::ops::Range;

use super::{Cause, FieldChange, Form, Move, Transfer, Typing, ValueChange};
use crate::diff::ValueKind;

/// One step of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// In the path's text, with its dot, slash or brackets.
    pub span: Range<usize>,
    pub key: Key,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Name(String),
    Index(usize),
    /// `*`, or a choice of items that only their values decide.
    Each,
    /// A template fills it in.
    Computed,
}

impl Key {
    fn of(text: &str) -> Key {
        match text.parse() {
            Ok(index) => Key::Index(index),
            Err(_) if text.contains(['{', '%']) => Key::Computed,
            Err(_) if matches!(text, "*" | "-") || text.contains('=') => Key::Each,
            Err(_) => Key::Name(text.to_owned()),
        }
    }
}

/// The steps of `a.b[0]`, `a["b.c"]`, `a[b.c]`, `a.0.b` or `a.[name=b]`. `None` if `text` is no path.
pub fn dotted(text: &str) -> Option<Vec<Segment>> {
    let (mut segments, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let rest = text[at..].strip_prefix('.').unwrap_or(&text[at..]);
        let (key, after) = match rest.strip_prefix('[') {
            Some(inside) => bracketed(inside)?,
            None => match rest.split_at(length_until(rest, &['.', '['])) {
                ("", _) => return None,
                (name, after) => (Key::of(name), after),
            },
        };
        let end = text.len() - after.len();
        segments.push(Segment { span: at..end, key });
        at = end;
    }
    Some(segments)
}

/// The key that follows a `[`, and what follows its `]`. Inside a program's string, quotes come escaped.
fn bracketed(inside: &str) -> Option<(Key, &str)> {
    let Some(quote) = ["\"", "'", "\\\"", "\\'"].into_iter().find(|quote| inside.starts_with(quote)) else {
        let (key, after) = inside.split_at(length_until(inside, &[']']));
        return Some((Key::of(key), after.strip_prefix(']')?));
    };
    let (name, after) = inside[quote.len()..].split_once(&format!("{quote}]"))?;
    Some((Key::Name(name.replace("\\\"", "\"")), after))
}

/// How much of `text` comes before the first of `stops` that is outside a template's braces.
fn length_until(text: &str, stops: &[char]) -> usize {
    let mut depth = 0;
    let is_stop = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0 && stops.contains(&letter)
    };
    text.find(is_stop).unwrap_or(text.len())
}

/// The steps of `/a/0/b`, as a JSON patch writes them.
pub fn pointer(text: &str) -> Vec<Segment> {
    let mut end = 0;
    let segment = |name: &str| {
        let start = end;
        end += 1 + name.len();
        Segment { span: start..end, key: Key::of(&name.replace("~1", "/").replace("~0", "~")) }
    };
    text.split('/').skip(1).map(segment).collect()
}

/// A path, walked through both schemas.
#[derive(Clone, Default)]
pub struct Followed<'a> {
    /// Where it leads, unless it leaves what the schemas declare. A change of that value's own shape is still to come.
    pub end: Option<ValueChange<'a>>,
    /// The last field on the way.
    pub field: Option<FieldChange<'a>>,
    /// The first change on the way, or the one that blocks it.
    pub cause: Option<Cause>,
    /// Why it has no counterpart, and what to do.
    pub blocked: Option<String>,
    /// What to check of the rewrite.
    pub doubt: Option<String>,
    /// Whether the value at its end is inverted or mapped, which matters to whatever reads or sets it.
    pub recodes: bool,
    /// Spans of the path's text in order, each with what takes its place.
    pub edits: Vec<(Range<usize>, String)>,
}

struct Walk<'a, 't> {
    text: &'t str,
    /// How the language may also spell a name of the schema.
    spell: &'t dyn Fn(&str) -> String,
    followed: Followed<'a>,
    /// Where the segment of each field on the way begins.
    starts: Vec<usize>,
    /// Where the last segment begins that may pick another item than the first.
    choice: Option<usize>,
}

/// Walks `segments`, which are some of those of `text`, from `start`. A step that is in the new shape already is taken
/// as it is, so a second run changes nothing.
pub fn follow<'a>(start: ValueChange<'a>, text: &str, segments: &[Segment]) -> Followed<'a> {
    follow_spelled(start, text, segments, &str::to_owned)
}

/// As [`follow`], for a language in which a path may also have a name as `spell` gives it.
pub fn follow_spelled<'a>(
    start: ValueChange<'a>,
    text: &str,
    segments: &[Segment],
    spell: &dyn Fn(&str) -> String,
) -> Followed<'a> {
    let mut walk = Walk { text, spell, followed: Followed::default(), starts: Vec::new(), choice: None };
    let end = segments.iter().try_fold(start, |at, segment| walk.step(at, segment));
    Followed { end, ..walk.followed }
}

impl Followed<'_> {
    /// `text`, the path that was followed, as it is written now.
    pub fn respell(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.edits.iter().rev().for_each(|(span, new)| text.replace_range(span.clone(), new));
        text
    }

    /// If the path ends at a value that became a list, goes on to the list's item. `length` is the path's.
    pub fn enter_new_list(&mut self, length: usize) {
        if let Some(end) = self.end.take_if(|end| end.form() == Form::ToList(())) {
            self.edit(length..length, "[0]".to_owned(), &end);
            self.end = end.element();
        }
    }

    fn cause_at(&self, at: &ValueChange) -> Cause {
        let own = self.field.as_ref().filter(|field| field.value.pair.key() == at.pair.key());
        own.map_or_else(|| at.cause(), FieldChange::cause)
    }

    fn edit(&mut self, span: Range<usize>, text: String, at: &ValueChange) {
        self.edits.push((span, text));
        if self.cause.is_none() {
            self.cause = Some(self.cause_at(at));
        }
    }
}

impl<'a> Walk<'a, '_> {
    fn block(&mut self, at: &ValueChange, why: impl Into<String>) -> Option<ValueChange<'a>> {
        (self.followed.cause, self.followed.blocked) = (Some(self.followed.cause_at(at)), Some(why.into()));
        None
    }

    fn step(&mut self, at: ValueChange<'a>, segment: &Segment) -> Option<ValueChange<'a>> {
        let span = segment.span.clone();
        if matches!(segment.key, Key::Index(1..) | Key::Computed) {
            self.choice = Some(span.start);
        }
        let is_now_set = at.typing == Typing::Converting && at.sets() == [false, true];
        match (at.form(), &segment.key) {
            (Form::ToList(()) | Form::List(()), _) if is_now_set => {
                self.block(&at, "This is a set now, which no path leads into. Name it whole.")
            }
            (Form::ToObject(()), Key::Index(1..)) => {
                self.block(&at, "Only one item is left, and the path names another. Take it out, or say what is meant.")
            }
            (Form::ToObject(()), Key::Name(_)) => self.step(at.element()?, segment),
            (Form::ToObject(()), key) => {
                if *key == Key::Computed {
                    self.followed.doubt = Some("The index is computed: check that it is always 0.".to_owned());
                }
                self.followed.edit(span, String::new(), &at);
                at.element()
            }
            (Form::ToList(()), Key::Name(_)) => {
                let index = if self.text[span.clone()].starts_with('/') { "/0" } else { "[0]" };
                self.followed.edit(span.start..span.start, index.to_owned(), &at);
                self.step(at.element()?, segment)
            }
            (Form::ToList(()) | Form::List(()) | Form::Map(()), _) => at.element(),
            (Form::Retyped, _) if at.pair.old.kind() != ValueKind::Any => {
                self.block(&at, "The path leads into a value of another type now. Write it anew.")
            }
            (Form::Object, Key::Name(name)) => self.enter(&at, name, span),
            (Form::Object, Key::Computed) if at.is_affected() => {
                self.block(&at, "Part of this path is not written out. Check it against the new schema by hand.")
            }
            (Form::Object, _) => at.element(),
            _ => None,
        }
    }

    /// Goes from `object` into what it has under `name`.
    fn enter(&mut self, object: &ValueChange<'a>, name: &str, span: Range<usize>) -> Option<ValueChange<'a>> {
        let is_named = |own: &str| own == name || (self.spell)(own) == name;
        let by_old_name = object.field(name).or_else(|| object.fields().find(|field| is_named(field.name())));
        let by_new_name = || object.fields().find(|field| field.both.renamed_to().is_some_and(is_named));
        let Some(field) = by_old_name.or_else(by_new_name) else {
            self.respell_key(object, name, span);
            return object.element();
        };
        self.followed.field = Some(field.clone());
        self.starts.push(span.start);
        if let Some(Transfer::Move(way)) = field.transfer()
            && self.reroute(way, name != field.name(), span.end)
        {
            self.followed.cause =
                self.followed.cause.take().or((!self.followed.edits.is_empty()).then(|| field.cause()));
            return Some(way.field.value.clone());
        }
        if field.is_removed() {
            return self.block(&field.value, field.removal(name));
        }
        if let Some(new) = field.both.renamed_to().filter(|new| !is_named(new)) {
            let new = if name == field.name() { new.to_owned() } else { (self.spell)(new) };
            self.followed.doubt = self.followed.doubt.take().or(field.doubt());
            self.followed.edit(span.clone(), self.text[span].replacen(name, &new, 1), &field.value);
        }
        Some(field.value)
    }

    /// Leads the path, which has been read up to `end`, along `way`. Says whether it can be.
    fn reroute(&mut self, way: &Move<'a>, is_spelled: bool, end: usize) -> bool {
        let (Some(new), Some(&start)) = (way.field.both.new, self.starts.iter().nth_back(way.up)) else { return false };
        if self.choice.is_some_and(|choice| choice >= start) {
            return false;
        }
        let (separator, first) = if self.text[start..].starts_with('/') { ("/", "/0") } else { (".", "[0]") };
        let name = |name: &str| if is_spelled { (self.spell)(name) } else { name.to_owned() };
        let parents = way.parents.iter().map(|it| name(it.name) + if it.value.items().is_some() { first } else { "" });
        let lead = if self.text[start..].starts_with(['.', '/']) || (start > 0 && self.text[start..].starts_with('[')) {
            separator
        } else {
            ""
        };
        let text = lead.to_owned() + &parents.chain([name(new.name)]).collect::<Vec<_>>().join(separator);
        self.followed.edits.retain(|(span, _)| span.start < start);
        self.followed.edits.extend((text != self.text[start..end]).then_some((start..end, text)));
        self.followed.recodes |= way.recodes();
        self.followed.doubt = self.followed.doubt.take().or(way.field.doubt());
        true
    }

    /// In a Terraform path only a dot reaches into an object, and only brackets into a map.
    fn respell_key(&mut self, object: &ValueChange<'a>, name: &str, span: Range<usize>) {
        let is_bracketed = self.text[span.clone()].starts_with('[');
        let is_quoted_whole = self.text.starts_with('"');
        match (object.pair.old.kind(), object.pair.new.kind()) {
            (ValueKind::Map, ValueKind::Object) if is_bracketed => self.followed.edit(span, format!(".{name}"), object),
            (ValueKind::Object, ValueKind::Map) if !is_bracketed && !is_quoted_whole => {
                self.followed.edit(span, format!("[\"{name}\"]"), object);
            }
            _ => {}
        }
    }
}
