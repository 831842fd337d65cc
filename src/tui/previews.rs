//! Generated types, printed by a worker and kept for a while.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::context::{Context, Edition};
use super::event::{Event, Lane};
use super::jobs;
use super::keymap::Action;
use crate::emit::{self, Printed};
use crate::io::preferences::Preferences;
use crate::projection::{Language, Projection};
use crate::schema::{Entry, SchemaId, Side};

const MOST_KEPT: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dialect {
    pub language: Language,
    /// Without Pulumi.
    pub is_plain: bool,
}

/// An entry in one language, from one side.
#[derive(Clone)]
pub struct Subject {
    pub edition: Arc<Edition>,
    pub entry: usize,
    pub dialect: Dialect,
    pub side: Side,
}

pub struct Preview {
    pub subject: Subject,
    pub printed: Printed,
    pub projection: Arc<Projection>,
}

/// A preview that is made once, by the first thread to need it.
struct Order {
    subject: Subject,
    made: OnceLock<Arc<Preview>>,
}

#[derive(Default)]
pub struct Previews {
    pub chosen: Preferences,
    outputs: bool,
    /// The newest first.
    kept: VecDeque<Arc<Preview>>,
    /// What the panes in view lack.
    missing: Vec<Subject>,
    asked: Vec<Subject>,
    /// The language after the one just switched to, which the next key is likely to ask for.
    upcoming: Option<Dialect>,
    ahead: Vec<Arc<Order>>,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.is_same_entry(other) && (self.dialect, self.side) == (other.dialect, other.side)
    }
}

pub fn opposite(side: Side) -> Side {
    if side == Side::Input { Side::Output } else { Side::Input }
}

impl Subject {
    fn is_same_entry(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.edition, &other.edition) && self.entry == other.entry
    }

    pub fn entry(&self) -> &Arc<Entry> {
        &self.edition.catalog.entries()[self.entry]
    }

    pub fn print(&self) -> Printed {
        let Dialect { language, is_plain } = self.dialect;
        emit::preview(&self.edition.catalog, self.edition.sdk(is_plain), self.entry, language, self.side)
    }

    fn preview(self, projection: Option<Arc<Projection>>) -> Arc<Preview> {
        let project = || Arc::new(Projection::of(&self.edition.catalog, self.entry(), self.entry().schema()));
        Arc::new(Preview { printed: self.print(), projection: projection.unwrap_or_else(project), subject: self })
    }
}

impl Order {
    fn new(subject: Subject) -> Arc<Self> {
        Arc::new(Self { subject, made: OnceLock::new() })
    }

    fn fill(&self, projection: Option<Arc<Projection>>) -> Arc<Preview> {
        Arc::clone(self.made.get_or_init(|| self.subject.clone().preview(projection)))
    }
}

impl Previews {
    pub fn side(&self) -> Side {
        if self.outputs { Side::Output } else { Side::Input }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect_of(self.chosen.language)
    }

    fn dialect_of(&self, language: Language) -> Dialect {
        Dialect { language, is_plain: self.chosen.plain && language.has_plain_types() }
    }

    fn step(&mut self, by: usize) {
        let after = |language: Language| Language::ALL[(language as usize + by) % Language::ALL.len()];
        self.chosen.language = after(self.chosen.language);
        self.upcoming = Some(self.dialect_of(after(self.chosen.language)));
    }

    /// The preview that holds a node, or `None` until a worker has made it. A field that is only an input, or only an
    /// output, is shown from its own side.
    pub fn of(&mut self, edition: &Arc<Edition>, entry: usize, node: SchemaId, side: Side) -> Option<Arc<Preview>> {
        let mut subject = Subject { edition: Arc::clone(edition), entry, dialect: self.dialect(), side: self.side() };
        let property = self.projection(&subject).and_then(|projection| Some(projection.field(node)?.side));
        subject.side = property.into_iter().chain([side]).find(|side| *side != Side::Both).unwrap_or(subject.side);
        let found = self.kept.iter().find(|preview| preview.subject == subject).cloned();
        self.missing.extend(found.is_none().then_some(subject));
        found
    }

    fn projection(&self, subject: &Subject) -> Option<&Arc<Projection>> {
        self.kept.iter().find(|preview| preview.subject.is_same_entry(subject)).map(|preview| &preview.projection)
    }

    pub fn keep(&mut self, made: Vec<Arc<Preview>>) {
        self.asked.retain(|subject| made.iter().all(|preview| preview.subject != *subject));
        made.into_iter().for_each(|preview| self.kept.push_front(preview));
        self.kept.truncate(MOST_KEPT);
    }

    pub fn forget(&mut self, edition: &Arc<Edition>) {
        self.kept.retain(|preview| !Arc::ptr_eq(&preview.subject.edition, edition));
        self.ahead.clear();
    }

    pub fn is_waiting(&self) -> bool {
        !self.asked.is_empty()
    }
}

impl Context {
    /// Switches the language, the side or the plain types, if that is what the action asks for.
    pub fn switch_types(&mut self, action: Action) {
        let previews = &mut self.previews;
        let Dialect { language, is_plain } = previews.dialect();
        match action {
            Action::NextLanguage => previews.step(1),
            Action::PreviousLanguage => previews.step(Language::ALL.len() - 1),
            Action::SwitchSide if is_plain => self.say("A plain type is for both inputs and outputs"),
            Action::SwitchSide => previews.outputs ^= true,
            Action::SwitchPlain if language.has_plain_types() => previews.chosen.plain ^= true,
            Action::SwitchPlain => self.say(format!("There are no plain types for {}", language.title())),
            _ => {}
        }
    }

    pub fn print_missing_previews(&mut self) {
        let previews = &mut self.previews;
        let missing = std::mem::take(&mut previews.missing);
        if missing.iter().all(|subject| previews.asked.contains(subject)) {
            return;
        }
        let order = |subject: &Subject| {
            let begun = previews.ahead.iter().find(|order| order.subject == *subject).cloned();
            (begun.unwrap_or_else(|| Order::new(subject.clone())), previews.projection(subject).cloned())
        };
        let work: Vec<_> = missing.iter().map(order).collect();
        let in_language = |dialect| missing.iter().map(move |it| Order::new(Subject { dialect, ..it.clone() }));
        let ahead: Vec<_> = previews.upcoming.take().into_iter().flat_map(in_language).collect();
        (previews.asked, previews.ahead) = (missing, ahead.clone());
        self.start(Lane::Preview, move || {
            let made: Vec<_> = work.into_iter().map(|(order, projection)| order.fill(projection)).collect();
            for (order, preview) in ahead.into_iter().zip(&made) {
                let projection = Arc::clone(&preview.projection);
                // Without a thread, it is made when it is asked for.
                let _ = jobs::spawn(move || drop(order.fill(Some(projection))));
            }
            Event::Previewed(made)
        });
    }
}
