//! Reads of a field that became a list or stopped being one.
//!
//! If every use of the value takes its one element, each use is rewritten: `x.metadata[0].name` becomes
//! `x.metadata.name`. Otherwise the value gets its old shape back where it is read from the resource, and its uses
//! stay as they are: `length(x.metadata)` becomes `length(x.metadata[*])`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::steps::Reading;
use super::{Evaluator, Value};
use crate::migrate::hcl::ast::{Name, Step};
use crate::migrate::hcl::changed::{ChangedField, is_never_null, is_open_object, is_scalar};
use crate::migrate::hcl::ledger::Ledger;
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, FileId, Recipe, Site, Span};
use crate::schema::Side;

/// The shape that a use was written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expects {
    Either,
    List,
    /// An object or a scalar.
    Single,
}

/// A use that takes the one element, with its rewrite.
struct Use<'a> {
    reading: Reading<'a>,
    edit: Edit,
    /// Whether only the new schema takes the rewritten code.
    leaves_new_syntax: bool,
}

/// A place where such a field is read from its resource.
pub struct Origin<'a> {
    reading: Reading<'a>,
    name: Name<'a>,
    pub change: Rc<ChangedField<'a>>,
    /// The one element.
    pub inner: Value<'a>,
    uses: Vec<Use<'a>>,
    /// The uses of an element after the first, which no longer exists.
    later_elements: Vec<Reading<'a>>,
    /// Whether a use needs the old shape whole.
    needs_old_shape: bool,
    /// Whether a use is certain to be written for the old schema.
    is_old: bool,
    is_new: bool,
    /// Whether a use reads the same under both schemas.
    fits_both: bool,
}

#[derive(Default)]
pub struct Origins<'a> {
    pub all: Vec<Origin<'a>>,
    by_place: FxHashMap<(FileId, usize), usize>,
    /// Expressions whose errors `try` or `can` turn into a value.
    pub tried: Vec<(FileId, Span)>,
}

impl<'a> Origins<'a> {
    pub fn add(&mut self, reading: &Reading<'a>, name: &Name<'a>, change: &Rc<ChangedField<'a>>) -> usize {
        *self.by_place.entry((reading.at.file.id, reading.span.end)).or_insert_with(|| {
            self.all.push(Origin {
                reading: reading.clone(),
                name: name.clone(),
                change: Rc::clone(change),
                inner: Value::Null,
                uses: Vec::new(),
                later_elements: Vec::new(),
                needs_old_shape: false,
                is_old: name.text != change.new_name(),
                is_new: false,
                fits_both: false,
            });
            self.all.len() - 1
        })
    }

    pub fn take_either_way(&mut self, origin: usize) -> Value<'a> {
        self.all[origin].fits_both = true;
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
        self.all[origin].take(Use { reading: reading.clone(), edit, leaves_new_syntax: true })
    }

    /// A use of the old list's first element, which `edit` turns into a use of the new object.
    pub fn take_first(&mut self, origin: usize, reading: &Reading<'a>, edit: Edit) -> Value<'a> {
        let has_member = reading.next.and_then(Step::member).is_some();
        // An empty list made the index fail, and so gave the fallback. A null object does not fail.
        let is_index = edit.pieces.is_empty();
        let is_tried = self.tried.iter().any(|(file, span)| *file == edit.file && span.contains(&reading.step.start));
        let origin = &mut self.all[origin];
        origin.needs_old_shape |= is_index && is_tried && !has_member;
        let leaves_new_syntax = has_member || origin.new_name().is_some();
        origin.take(Use { reading: reading.clone(), edit, leaves_new_syntax })
    }

    /// A use of the old list's second element, or of a later one.
    pub fn take_later(&mut self, origin: usize, reading: &Reading<'a>) -> Value<'a> {
        self.all[origin].later_elements.push(reading.clone());
        self.all[origin].is_old = true;
        self.take_either_way(origin)
    }

    /// Makes the sites. Those that leave an ambiguous read come last, since they depend on the others.
    pub fn settle(&mut self, ledger: &mut Ledger<'a>) {
        let mut waiting = Vec::new();
        for origin in self.all.drain(..) {
            if origin.uses.iter().all(|it| it.leaves_new_syntax) { origin.settle(ledger) } else { waiting.push(origin) }
        }
        for mut origin in waiting {
            let has_own = origin.uses.iter().any(|it| it.leaves_new_syntax) && !origin.needs_old_shape;
            origin.needs_old_shape |= !has_own && !ledger.will_have_new_syntax(origin.reading.at);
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

    fn new_name(&self) -> Option<Edit> {
        sites::new_name(self.reading.at, &self.name, &self.change)
    }

    fn site(&self, reading: &Reading, message: impl Into<String>) -> Site {
        let recipe = if self.change.was_unwrapped() { Recipe::ListToObject } else { Recipe::ObjectToList };
        let mut site = sites::reading(reading.at, &reading.span, recipe, &self.change, message);
        let (file, start) = (self.reading.at.file, self.reading.span.start);
        if (file.id, start) != (reading.at.file.id, reading.span.start) {
            let title = self.change.value.title();
            site.why = format!("The value comes from {title}, read at {}:{}.", file.path, file.line(start));
        }
        if self.new_name().is_none() {
            return site;
        }
        // The new name says that the read is migrated, so it comes with every change of shape or not at all.
        site.message += &format!(" It is now called `{}`.", self.change.new_name());
        site.together_with(format!("hcl read {} {}", file.id.0, self.name.span.start))
    }

    /// Safe on the field's name or its plural: the one element is what the list held, or what it holds now.
    fn rewrite(&self, site: Site, mut edits: Vec<Edit>, doubt: Option<String>) -> Site {
        edits.extend(self.new_name());
        site.rewrite_unless(self.change.doubt().or(self.change.doubt_of_joining(None)).or(doubt), edits)
    }

    fn settle(mut self, ledger: &mut Ledger<'a>) {
        let (at, name) = (self.reading.at, self.name.text);
        for reading in &self.later_elements {
            ledger.add(self.site(reading, format!("`{name}` now holds one element, and this reads another.")));
        }
        let is_unused = self.uses.is_empty() && !self.fits_both;
        if !self.is_new && (self.needs_old_shape || is_unused) {
            return match self.restoration() {
                site if self.new_name().is_some() => ledger.add_leaving_new_syntax(at, &self.change, site),
                site if self.is_old => ledger.add(site),
                site => ledger.add_ambiguous(at, site),
            };
        }
        if self.uses.is_empty() && self.later_elements.is_empty() {
            return ledger.rename(Side::Output, at, &self.name, &self.change);
        }
        let message = match self.change.was_unwrapped() {
            true => format!("`{name}` is no longer a list, so it is read without an index."),
            false => format!("`{name}` is now a list, so its first element is read."),
        };
        self.uses.sort_by_key(|it| !it.leaves_new_syntax);
        for Use { reading, edit, leaves_new_syntax } in std::mem::take(&mut self.uses) {
            let site = self.rewrite(self.site(&reading, &message), vec![edit], None);
            match leaves_new_syntax {
                true => ledger.add_leaving_new_syntax(reading.at, &self.change, site),
                false => ledger.add_leaving_ambiguity(reading.at, site),
            }
        }
    }

    /// The site that gives the value its old shape back.
    fn restoration(&self) -> Site {
        let (reading, name) = (&self.reading, self.name.text);
        let is_last_step = reading.next.is_none() && self.change.was_unwrapped();
        if reading.splat.is_some() && !is_last_step {
            let message = format!("`{name}` changes shape under a splat. Write the splat as a `for` expression.");
            return self.site(reading, message);
        }
        if self.change.was_unwrapped() { self.as_list() } else { self.as_element() }
    }

    fn as_list(&self) -> Site {
        let (reading, file) = (&self.reading, self.reading.at.file);
        let wrap = |span: &Span, before, after| vec![Edit::wrap(file.id, span.clone(), before, after)];
        // A splat would take in the steps that follow, also those after a call such as `lookup(x, "metadata")`.
        let is_last = reading.next.is_none() && !file.text[reading.span.end..].starts_with(['.', '[']);
        let was_set_of_scalars = self.change.value.sets()[0] && is_scalar(self.change.inner.old);
        let edits = match reading.splat {
            Some(_) => {
                let full_splat = reading.dotted_splat().map(|splat| Edit::replace(file.id, splat.clone(), "[*]"));
                full_splat.into_iter().chain(wrap(&reading.step, "", "[*]")).collect()
            }
            None if was_set_of_scalars => wrap(&reading.span, "toset(", "[*])"),
            None if is_last => wrap(&reading.step, "", "[*]"),
            None => wrap(&reading.span, "(", "[*])"),
        };
        let is_map = self.change.new.is_some_and(|new| is_open_object(&new.schema));
        let doubt = is_map.then(|| "Check that an empty map does as an element.".to_owned());
        let name = self.name.text;
        let message = format!("`{name}` is no longer a list. `[*]` makes it one, for the code that takes it so.");
        self.rewrite(self.site(reading, message), edits, doubt)
    }

    fn as_element(&self) -> Site {
        let (function, open) = match self.change.doubt_of_joining(None) {
            Some(_) => ("`join` makes it a string again", "join(\",\", "),
            None => ("`one` takes its element", "one("),
        };
        // Neither function takes the null of an attribute that is left out.
        let (open, close) = match self.change.new.is_some_and(|new| !is_never_null(new)) {
            true => (format!("{open}coalesce("), ", []))"),
            false => (open.to_owned(), ")"),
        };
        let edit = Edit::wrap(self.reading.at.file.id, self.reading.span.clone(), open, close);
        let message = format!("`{}` is now a list. {function}, for the code that expects no list.", self.name.text);
        self.rewrite(self.site(&self.reading, message), vec![edit], None)
    }
}

impl<'a> Evaluator<'a> {
    /// `value` for a use that takes it whole: in its old shape, unless the use `expects` the new one.
    pub(super) fn restore(&mut self, value: Value<'a>, expects: Expects) -> Value<'a> {
        let number = match value {
            Value::Reshaped(number) => number,
            Value::Coerced(change) => return Value::of_type(&change.old.schema, &change.inner),
            other => return other,
        };
        let origin = &mut self.origins.all[number];
        match (origin.change.was_unwrapped(), expects) {
            (false, Expects::List) => self.origins.take_as_new(number, &mut self.ledger).in_list(),
            (true, Expects::Single) => self.origins.take_as_new(number, &mut self.ledger),
            (was_list, _) => {
                origin.needs_old_shape = true;
                origin.is_old |= expects != Expects::Either;
                if was_list { origin.inner.clone().in_list() } else { origin.inner.clone() }
            }
        }
    }
}
