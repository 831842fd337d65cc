//! What the screens do when the sources have been read, or read again.

use std::sync::{Arc, Mutex, PoisonError};

use super::app::{App, Loaded, Screen};
use super::browse::{Address, select};
use super::changes::Comparison;
use super::context::{Context, Edition, last_part};
use super::event::{Event, Lane};
use super::paint::theme;
use super::problems::{self, Problem};
use super::saves::Saves;
use super::trial::{Bench, RulePrompt};
use crate::check::Validator;
use crate::diff::Options;
use crate::doc::count;
use crate::error::{Error, Result};
use crate::io::feed::Update;
use crate::io::generator::News;
use crate::io::recheck::Checker;
use crate::io::reload::{Broken, File, Reading};
use crate::rules::Level;
use crate::schema::Family;

pub struct Sources {
    /// Whether there is anything to browse, now or later.
    pub exist: bool,
    pub watching: Result<bool>,
    /// Until the first reading is done: how many files are read, and of how many if that is known.
    pub progress: Option<(usize, usize)>,
    pub comparing: bool,
    reading: Reading,
    examples: Reading,
    baseline: Reading,
    old: Option<Arc<Edition>>,
    saves: Saves,
    pub generating: bool,
    /// What the generator's last run complained of.
    complaints: Vec<Broken>,
    early_complaints: Vec<Broken>,
    checker: Option<Arc<Mutex<Checker>>>,
    /// Checking a provider takes seconds, and few who browse one wrote it. So that waits until it is asked for.
    pub checks_providers: bool,
    checks_asked: usize,
    select: Option<String>,
    options: Arc<Options>,
}

impl Sources {
    pub fn new(exist: bool, checker: Option<Checker>, select: Option<String>, complaints: Vec<Error>) -> Self {
        let (reading, examples, baseline) = Default::default();
        Self {
            exist,
            watching: Ok(false),
            progress: exist.then_some((0, 0)),
            comparing: false,
            reading,
            examples,
            baseline,
            old: None,
            saves: Saves::default(),
            generating: false,
            complaints: Vec::new(),
            early_complaints: complaints.into_iter().map(|error| Broken { error, text: "".into() }).collect(),
            checks_providers: false,
            checker: checker.map(|checker| Arc::new(Mutex::new(checker))),
            checks_asked: 0,
            select,
            options: Arc::default(),
        }
    }

    pub fn rule_prompt(&self, at: &Address, context: &mut Context) -> Option<RulePrompt> {
        let (catalog, checker) = (Arc::clone(&context.edition.catalog), self.checker.clone());
        let selection = select(&catalog, at)?;
        let (entry, path) = (selection.entry.id.clone(), selection.path.clone());
        let place = format!("{} {path}", selection.entry.name());
        let examples: Vec<_> = self.examples.files.iter().filter_map(|file| file.doc.clone()).collect();
        let bench = Bench::new(Box::new(move || {
            let validator = match checker {
                Some(checker) => checker.lock().unwrap_or_else(PoisonError::into_inner).validator(&catalog),
                None => Validator::new(&catalog),
            };
            validator.workbench(&entry, &path, &examples)
        }));
        Some(RulePrompt::new(place.trim_end().to_owned(), bench, context))
    }

    /// The errors of the schema files that cannot be read, each with whether an earlier version is shown instead.
    pub fn unreadable(&self) -> impl Iterator<Item = (&Error, bool)> {
        let files = self.reading.files.iter().chain(&self.baseline.files);
        files.filter_map(|file| Some((&file.broken.as_ref()?.error, file.schemas.is_some())))
    }
}

impl App {
    pub(super) fn take_loaded(&mut self, Loaded { new, old, comparing }: Loaded) {
        (self.sources.progress, self.sources.options) = (None, comparing);
        if old.is_some() {
            self.changes.of_sources.get_or_insert_default();
        }
        let reading = |catalog| Reading { catalog, ..Reading::default() };
        if new.is_some() {
            self.sources.exist = true;
            self.take_update(Update { sources: new.map(reading), baseline: old.map(reading), examples: None });
        }
    }

    pub(super) fn take_update(&mut self, update: Update) {
        let mut differs = false;
        if let Some(baseline) = update.baseline {
            self.sources.old.iter().for_each(|old| self.context.previews.forget(old));
            (self.sources.old, self.sources.baseline) = (Some(Edition::new(Arc::clone(&baseline.catalog))), baseline);
            differs = true;
        }
        if let Some(examples) = update.examples {
            self.sources.examples = examples;
        }
        if let Some(reading) = update.sources {
            differs |= self.take_reading(reading);
        }
        let whole = self.sources.progress.is_none();
        self.find_problems(whole);
        if let Some(old) = self.sources.old.clone().filter(|_| differs && whole) {
            let new = Arc::clone(&self.context.edition);
            let options = Arc::clone(&self.sources.options);
            self.sources.comparing = true;
            self.context.start(Lane::Compare, move || Event::Compared(Comparison::of(old, new, &options)));
        }
    }

    pub(super) fn take_news(&mut self, news: News) {
        self.sources.generating = matches!(news, News::Started);
        if let News::Finished(complaints) = news {
            self.sources.complaints = complaints;
            self.find_problems(self.sources.progress.is_none());
        }
    }

    /// Says whether the catalog is another.
    fn take_reading(&mut self, reading: Reading) -> bool {
        let (sources, context) = (&mut self.sources, &mut self.context);
        let first = sources.progress.is_some() && reading.progress.is_none();
        context.loading = reading.progress.is_some();
        let differs = !Arc::ptr_eq(&reading.catalog, &context.edition.catalog);
        if !reading.continues {
            sources.saves.begin_burst();
        }
        if differs {
            context.previews.forget(&context.edition);
            context.edition = Edition::new(Arc::clone(&reading.catalog));
            let before = sources.saves.before(&context.edition, reading.progress.is_none());
            self.browser.reload(before, context);
        }
        if !reading.changed.is_empty() && reading.broken().next().is_none() {
            let names = match reading.changed.as_slice() {
                [only] => last_part(only).to_owned(),
                several => count(several.len(), "file"),
            };
            context.say_in(theme::GOOD, format!("Reloaded {names}"));
        }
        (sources.progress, sources.reading) = (reading.progress, reading);
        if differs {
            self.renew_versions();
        }
        if first {
            self.begin();
        }
        differs
    }

    /// Once everything has been read for the first time.
    fn begin(&mut self) {
        let edition = Arc::clone(&self.context.edition);
        // No save can mend what is not a file.
        let hopeless = edition.catalog.entries().is_empty() && self.sources.watching != Ok(true);
        let first_error = self.sources.unreadable().next().map(|(error, _)| error.clone());
        if let Some(error) = first_error.filter(|_| hopeless) {
            return self.fail(error);
        }
        match self.sources.select.take().map(|selector| edition.catalog.select(&selector)) {
            Some(Ok(selection)) => self.browser.jump(&Address::new(&selection.entry.id, &selection.path)),
            Some(Err(error)) => return self.fail(error),
            None => {}
        }
        if self.screen == Screen::Browse {
            self.context.start(Lane::Prepare, move || {
                edition.index();
                Event::Nothing
            });
        }
    }

    pub(super) fn check_providers(&mut self) {
        self.sources.checks_providers = true;
        self.find_problems(self.sources.progress.is_none());
    }

    fn find_problems(&mut self, whole: bool) {
        let sources = &mut self.sources;
        sources.checks_asked += 1;
        let (number, mut reading, examples) = (sources.checks_asked, sources.reading.clone(), sources.examples.clone());
        let complaints = sources.early_complaints.iter().chain(&sources.complaints).chain(sources.baseline.broken());
        let mut problems: Vec<Problem> = complaints.map(Problem::of_broken).collect();
        let Some(checker) = sources.checker.clone().filter(|_| whole) else {
            problems.extend(reading.broken().map(Problem::of_broken));
            problems.extend(reading.catalog.warnings.iter().map(|warning| Problem::of_warning(warning, &reading)));
            return self.take_problems(number, problems);
        };
        let is_provider = |file: &File| {
            let first = file.schemas.as_ref().and_then(|schemas| schemas.entries.first());
            file.broken.is_none() && first.is_some_and(|entry| entry.family() != Family::Kubernetes)
        };
        reading.files.retain(|file| sources.checks_providers || !is_provider(file));
        (self.context.check_pending, self.context.has_unchecked) =
            (true, reading.files.len() < sources.reading.files.len());
        self.context.start(Lane::Check, move || {
            let reports = checker.lock().unwrap_or_else(PoisonError::into_inner).check(&reading, &examples);
            for found in reports.into_iter().flat_map(|report| report.diagnostics) {
                problems.push(Problem::of_diagnostic(
                    found,
                    &reading.catalog,
                    reading.broken().chain(examples.broken()),
                ));
            }
            // Such as two files that define one kind, which no check of a single file can see.
            for warning in &reading.catalog.warnings {
                if problems
                    .iter()
                    .all(|known| (&known.error.file, known.error.position) != (&warning.file, warning.position))
                {
                    problems.push(Problem::of_warning(warning, &reading));
                }
            }
            Event::Checked(number, problems::fold_copies(problems, &reading))
        });
    }

    pub(super) fn take_problems(&mut self, number: usize, mut problems: Vec<Problem>) {
        problems.sort_by_key(|problem| problem.level != Level::Error);
        self.context.check_pending = number != self.sources.checks_asked;
        self.context.problems = problems;
        self.browser.mark_problems(&self.context);
    }
}
