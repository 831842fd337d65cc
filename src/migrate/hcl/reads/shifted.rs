//! Reads of a field that became a list or stopped being one.
//!
//! If every use of the value takes its one element, each use is rewritten. Otherwise the value gets its old shape back
//! where it is read from the resource, and its uses stay as they are.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::ast::Step;
use super::super::change::{FieldChange, Shift, is_open_object};
use super::super::ledger::{Ledger, site};
use super::steps::Reading;
use super::{Flow, Value};
use crate::migrate::{Edit, FileId, Recipe, Safety, Site, Span};

/// What a use shows about the shape that it was written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Doubtful,
    List,
    Object,
}

/// A use that takes the one element, with its rewrite.
struct Use<'a> {
    reading: Reading<'a>,
    edit: Edit,
    /// Whether only the new schema takes the rewritten code.
    telling: bool,
}

/// A place where such a field is read from its resource.
pub struct Origin<'a> {
    reading: Reading<'a>,
    pub change: Rc<FieldChange<'a>>,
    /// The one element.
    pub inner: Value<'a>,
    uses: Vec<Use<'a>>,
    /// Whether a use needs the old shape whole.
    needs_old_shape: bool,
    /// Whether a use is certain to be written for the old schema.
    is_old: bool,
    is_new: bool,
    is_splatted: bool,
}

#[derive(Default)]
pub struct Origins<'a> {
    pub all: Vec<Origin<'a>>,
    by_place: FxHashMap<(FileId, usize), usize>,
    /// Expressions whose errors `try` or `can` turn into a value.
    pub tried: Vec<(FileId, Span)>,
}

impl<'a> Origins<'a> {
    pub fn add(&mut self, reading: &Reading<'a>, change: &Rc<FieldChange<'a>>) -> usize {
        *self.by_place.entry((reading.at.file.id, reading.span.end)).or_insert_with(|| {
            let (uses, needs_old_shape, is_old, is_new, is_splatted) = Default::default();
            let (reading, change, inner) = (reading.clone(), Rc::clone(change), Value::Null);
            self.all.push(Origin { reading, change, inner, uses, needs_old_shape, is_old, is_new, is_splatted });
            self.all.len() - 1
        })
    }

    pub fn take_either_way(&mut self, origin: usize) -> Value<'a> {
        self.all[origin].is_splatted = true;
        self.all[origin].inner.clone()
    }

    pub fn take_as_new(&mut self, origin: usize, ledger: &mut Ledger<'a>) -> Value<'a> {
        let origin = &mut self.all[origin];
        origin.is_new = true;
        ledger.saw_new_syntax(origin.reading.at);
        origin.inner.clone()
    }

    /// A use of the old object's member, which `edit` takes from the new list's first element.
    pub fn take_member(&mut self, origin: usize, reading: &Reading<'a>, edit: Edit) -> Value<'a> {
        self.all[origin].take(Use { reading: reading.clone(), edit, telling: true })
    }

    /// A use of the old list's first element, which `edit` turns into a use of the new object.
    pub fn take_first(&mut self, origin: usize, reading: &Reading<'a>, edit: Edit) -> Value<'a> {
        let telling = reading.next.and_then(Step::member).is_some();
        // An empty list made the index fail, and so gave the fallback. A null object does not fail.
        let is_index = edit.pieces.is_empty();
        let is_tried = self.tried.iter().any(|(file, span)| *file == edit.file && span.contains(&reading.step.start));
        self.all[origin].needs_old_shape |= is_index && is_tried && !telling;
        self.all[origin].take(Use { reading: reading.clone(), edit, telling })
    }

    pub fn settle(&mut self, ledger: &mut Ledger<'a>) {
        let mut waiting = Vec::new();
        for origin in self.all.drain(..) {
            if origin.uses.iter().all(|it| it.telling) { origin.settle(ledger) } else { waiting.push(origin) }
        }
        for mut origin in waiting {
            let is_told = origin.uses.iter().any(|it| it.telling) && !origin.needs_old_shape;
            origin.needs_old_shape |= !is_told && !ledger.will_tell(origin.reading.at);
            origin.settle(ledger);
        }
    }
}

impl<'a> Origin<'a> {
    fn take(&mut self, taken: Use<'a>) -> Value<'a> {
        self.is_old = true;
        self.uses.push(taken);
        self.inner.clone()
    }

    fn site(&self, reading: &Reading, message: String) -> Site {
        let recipe = if self.change.shift == Shift::Unwrapped { Recipe::ListToObject } else { Recipe::ObjectToList };
        let (source, mut why) = (&self.reading, self.change.reading());
        if (source.at.file.id, source.span.start) != (reading.at.file.id, reading.span.start) {
            let line = source.at.file.line(source.span.start);
            why = format!("The value comes from {}, read at {}:{line}.", self.change.title(), source.at.file.path);
        }
        site(reading.at, &reading.span, recipe, &self.change, message + self.change.caveat()).because(why)
    }

    fn settle(mut self, ledger: &mut Ledger<'a>) {
        let is_unused = self.uses.is_empty() && !self.is_splatted;
        if !self.is_new && (self.needs_old_shape || is_unused) {
            let (at, site) = (self.reading.at, self.restoration());
            return if self.is_old { ledger.add(site) } else { ledger.add_doubtful(at, site) };
        }
        let name = &self.change.old.name;
        let message = match self.change.shift {
            Shift::Unwrapped => format!("`{name}` is no longer a list, so it is read without an index."),
            _ => format!("`{name}` is now a list, so its first element is read."),
        };
        self.uses.sort_by_key(|it| !it.telling);
        for Use { reading, edit, telling } in std::mem::take(&mut self.uses) {
            let site = self.site(&reading, message.clone()).rewrite(self.change.safety(), vec![edit]);
            if telling { ledger.add_telling(reading.at, site) } else { ledger.add_untelling(reading.at, site) }
        }
    }

    /// The site that gives the value its old shape back.
    fn restoration(&self) -> Site {
        let (reading, name) = (&self.reading, &self.change.old.name);
        let (file, unwrapped) = (reading.at.file.id, self.change.shift == Shift::Unwrapped);
        let edits = match (reading.splat, reading.next) {
            (_, None) if unwrapped => {
                let full_splat = reading.dotted_splat().map(|splat| Edit::replace(file, splat.clone(), "[*]"));
                full_splat.into_iter().chain([Edit::wrap(file, reading.step.clone(), "", "[*]")]).collect()
            }
            (None, _) if unwrapped => vec![Edit::wrap(file, reading.span.clone(), "(", "[*])")],
            (None, _) => vec![Edit::wrap(file, reading.span.clone(), "one(", ")")],
            (Some(_), _) => {
                let message = format!("`{name}` changes shape under a splat. Write the splat as a `for` expression.");
                return self.site(reading, message);
            }
        };
        let is_map = self.change.new.is_some_and(|new| is_open_object(&new.schema));
        let (safety, message) = match unwrapped {
            true if is_map => {
                (Safety::Review, "`[*]` makes it a list again. Check that an empty map does as an element")
            }
            true => (Safety::Safe, "`[*]` makes it a list again, for the code that takes it as one"),
            false => (Safety::Safe, "`one` takes its element, for the code that expects no list"),
        };
        let state = if unwrapped { "is no longer a list" } else { "is now a list" };
        self.site(reading, format!("`{name}` {state}. {message}.")).rewrite(safety.max(self.change.safety()), edits)
    }
}

impl<'a> Flow<'a> {
    /// `value` in its old shape, for a use that needs it so.
    pub(super) fn restore(&mut self, value: Value<'a>, certainty: Certainty) -> Value<'a> {
        match value {
            Value::Shifted(number) => {
                let origin = &mut self.origins.all[number];
                let was_list = origin.change.shift == Shift::Unwrapped;
                if certainty == Certainty::List && !was_list {
                    return self.origins.take_as_new(number, &mut self.ledger).in_list();
                }
                origin.needs_old_shape = true;
                origin.is_old |= certainty != Certainty::Doubtful;
                if was_list { origin.inner.clone().in_list() } else { origin.inner.clone() }
            }
            Value::Recast(change) => Value::of_type(&change.old.schema, &change.inner),
            other => other,
        }
    }
}
