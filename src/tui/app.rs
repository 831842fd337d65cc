//! The state of all screens, and `update`: an event in, effects out. Nothing here waits or touches the world.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::browse::{Address, Browser};
use super::changes::ChangesScreen;
use super::context::Context;
use super::event::{Effect, Event, Lane};
use super::export::ExportMenu;
use super::keymap::{self, Action, Scope};
use super::migrate::{MigrateScreen, Migration};
use super::paint::pane::{Pane, WHEEL_STEP};
use super::paint::theme;
use super::problems::ProblemsScreen;
use super::sources::Sources;
use super::trial::RulePrompt;
use super::versions::Versions;
use crate::error::{Error, Result};
use crate::io::feed::Wanted;
use crate::io::generator::Generator;
use crate::io::preferences::Preferences;
use crate::io::recheck::Checker;
use crate::schema::Catalog;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Browse,
    Problems,
    Changes,
    Migrate,
    /// Two versions of one kind.
    Versions,
}

/// What a command asks the screens to show.
#[derive(Default)]
pub struct Setup {
    pub title: String,
    pub first: Screen,
    pub wanted: Wanted,
    /// Instead of sources: gives the catalogs, while the screen is open already.
    pub load: Option<Box<dyn FnOnce() -> Result<Loaded> + Send>>,
    /// With one, the sources are checked and the examples validated.
    pub checker: Option<Checker>,
    pub generator: Option<Generator>,
    /// Whether the browser has panes for the problems and the last save.
    pub authoring: bool,
    pub migrations: Vec<Migration>,
    /// The demo's folder, which is left out of file names.
    pub scratch: Option<PathBuf>,
    /// A field to start at.
    pub select: Option<String>,
    pub preferences: Preferences,
    /// What went wrong before the screens opened, and is no reason to keep them shut.
    pub complaints: Vec<Error>,
}

/// The catalog to browse, and the one to compare it against.
#[derive(Clone, Default)]
pub struct Loaded {
    pub new: Option<Arc<Catalog>>,
    pub old: Option<Arc<Catalog>>,
    pub comparing: Arc<crate::diff::Options>,
}

pub(super) enum Overlay {
    Help(Pane),
    /// The next key is one of this scope.
    Menu(Scope),
    Export(ExportMenu),
    Rule(Box<RulePrompt>),
}

pub(super) struct Comparisons {
    pub of_sources: Option<ChangesScreen>,
    pub of_versions: Option<Versions>,
}

impl Comparisons {
    pub fn on(&mut self, screen: Screen) -> Option<&mut ChangesScreen> {
        match screen {
            Screen::Changes => self.of_sources.as_mut(),
            Screen::Versions => self.of_versions.as_mut().map(|versions| &mut versions.screen),
            _ => None,
        }
    }
}

pub struct App {
    pub(super) title: String,
    pub(super) screen: Screen,
    pub(super) context: Context,
    pub(super) sources: Sources,
    pub(super) browser: Browser,
    pub(super) problems: ProblemsScreen,
    pub(super) changes: Comparisons,
    pub(super) migrate: Option<MigrateScreen>,
    pub(super) overlay: Option<Overlay>,
    pub(super) ticks: usize,
    /// The columns of each tab in the last frame.
    pub(super) tabs: Vec<(Screen, std::ops::Range<usize>)>,
    /// Why the screens could not go on.
    pub(super) failure: Option<Error>,
    /// Whether the last key was a `q` that has to be repeated.
    warned: bool,
}

impl Screen {
    pub(super) const ALL: [Self; 5] = [Self::Browse, Self::Problems, Self::Changes, Self::Migrate, Self::Versions];

    pub(super) fn scope(self) -> Scope {
        [Scope::Browse, Scope::Problems, Scope::Changes, Scope::Migrate, Scope::Changes][self as usize]
    }

    pub(super) fn title(self) -> &'static str {
        if self == Self::Versions { "Versions" } else { self.scope().title() }
    }
}

impl App {
    pub fn new(setup: Setup) -> Self {
        let mut context = Context::default();
        (context.checking, context.previews.chosen) = (setup.checker.is_some(), setup.preferences);
        let mut sources = Sources::new(!setup.wanted.sources.is_empty(), setup.checker, setup.select, setup.complaints);
        sources.checks_providers = setup.authoring || setup.scratch.is_some();
        context.scratch = setup.scratch;
        context.loading = !setup.wanted.sources.is_empty();
        let compares = !setup.wanted.baseline.is_empty() || setup.first == Screen::Changes;
        let mut app = Self {
            title: setup.title,
            screen: setup.first,
            sources,
            browser: Browser::new(setup.authoring),
            problems: ProblemsScreen::default(),
            changes: Comparisons { of_sources: compares.then(ChangesScreen::default), of_versions: None },
            migrate: (!setup.migrations.is_empty()).then(|| MigrateScreen::new(setup.migrations, &mut context)),
            context,
            overlay: None,
            ticks: 0,
            tabs: Vec::new(),
            failure: None,
            warned: false,
        };
        if let Some(load) = setup.load {
            app.sources.progress = Some((0, 0));
            app.context.start(Lane::Compare, move || load().map_or_else(Event::Failed, Event::Loaded));
        }
        app.settle();
        app
    }

    pub(super) fn has(&self, screen: Screen) -> bool {
        match screen {
            Screen::Browse | Screen::Problems => self.sources.exist,
            Screen::Changes => self.changes.of_sources.is_some(),
            Screen::Versions => self.changes.of_versions.is_some(),
            Screen::Migrate => self.migrate.is_some(),
        }
    }

    pub fn update(&mut self, event: Event) {
        match event {
            Event::Key(key) => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Tried(trial) => match (trial, &mut self.overlay) {
                (Some(trial), Some(Overlay::Rule(prompt))) => prompt.take(*trial),
                (None, Some(Overlay::Rule(_))) => {
                    self.overlay = None;
                    self.context.say("A CEL rule can stand only in a custom resource");
                }
                _ => {}
            },
            Event::Paste(pasted) if matches!(self.overlay, Some(Overlay::Rule(_))) => {
                if let Some(Overlay::Rule(prompt)) = &mut self.overlay {
                    prompt.paste(&pasted, &mut self.context);
                }
            }
            Event::Paste(pasted) => match (self.screen, self.changes.on(self.screen)) {
                (Screen::Browse, _) if self.browser.is_typing() => self.browser.paste(&pasted, &mut self.context),
                (_, Some(changes)) if changes.is_typing() => changes.paste(&pasted),
                (Screen::Migrate, _) => self.migrate.iter_mut().for_each(|it| it.paste(&pasted, &mut self.context)),
                _ => {}
            },
            Event::Tick => self.ticks += 1,
            Event::Read(update) => self.take_update(*update),
            Event::Generator(news) => self.take_news(news),
            Event::Loaded(loaded) => self.take_loaded(loaded),
            Event::Failed(error) => self.fail(error),
            Event::Watching(watching) => self.sources.watching = watching,
            Event::Checked(number, problems) => self.take_problems(number, problems),
            Event::Compared(comparison) => {
                self.sources.comparing = false;
                self.changes.of_sources.get_or_insert_default().take(comparison);
            }
            Event::VersionsCompared(comparison) => {
                if let Some(screen) = self.changes.on(Screen::Versions) {
                    screen.take(comparison);
                }
            }
            Event::Sketched(sketch) => self.browser.take_sketch(sketch),
            Event::Copy(text) => self.context.copy(text),
            Event::Copied(is_sure) => self.context.tell_of_copy(is_sure),
            Event::Previewed(previews) => self.context.previews.keep(previews),
            Event::Found(found) => self.browser.take_found(found, &mut self.context),
            Event::SaveCompared(comparison) => self.browser.show_last_save(comparison),
            Event::Migration(news) => self.migrate.get_or_insert_default().take(news, &mut self.context),
            Event::EditorClosed if self.screen == Screen::Migrate => {
                self.migrate.iter_mut().for_each(|migrate| migrate.plan(&mut self.context));
            }
            Event::Notice(notice) => self.context.notice = Some(notice),
            Event::EditorClosed | Event::Nothing => {}
        }
        self.settle();
    }

    /// Lets the screen in view ask for what it lacks.
    fn settle(&mut self) {
        if self.screen == Screen::Problems && self.context.has_unchecked {
            self.check_providers();
        }
        match (self.screen, self.changes.on(self.screen), &mut self.migrate) {
            (Screen::Browse, ..) => self.browser.settle(&mut self.context),
            (_, Some(changes), _) => changes.settle(&mut self.context),
            (Screen::Migrate, _, Some(migrate)) => migrate.settle(&mut self.context),
            _ => {}
        }
        self.context.print_missing_previews();
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.context.effects)
    }

    pub(super) fn fail(&mut self, error: Error) {
        self.failure = Some(error);
        self.context.effects.push(Effect::Quit);
    }

    /// What is under way that takes long enough to name.
    pub fn doing(&self) -> Option<String> {
        let reading = self
            .sources
            .progress
            .map(|(read, all)| if all == 0 { "reading".into() } else { format!("reading {read} of {all}") });
        let others = [
            self.migrate.as_ref().and_then(MigrateScreen::doing),
            self.sources.generating.then_some("generating"),
            self.sources.comparing.then_some("comparing"),
            self.context.check_pending.then_some("checking"),
        ];
        reading.or(others.into_iter().flatten().next().map(str::to_owned))
    }

    /// Whether a worker is about to change what the last key showed.
    pub fn expects_answer(&self) -> bool {
        self.context.previews.is_waiting()
            || self.browser.is_waiting()
            || matches!(&self.overlay, Some(Overlay::Rule(prompt)) if prompt.is_waiting())
            || self.migrate.as_ref().is_some_and(MigrateScreen::is_waiting)
    }

    /// Whether the next key is meant for what a worker is about to show, as one after a search is for its match.
    pub fn holds_keys_back(&self) -> bool {
        self.browser.is_about_to_jump() || self.migrate.as_ref().is_some_and(MigrateScreen::holds_keys_back)
    }

    pub fn is_writing(&self) -> bool {
        self.migrate.as_ref().is_some_and(MigrateScreen::is_writing)
    }

    fn press(&mut self, key: KeyEvent) {
        self.context.notice = None;
        let warned = std::mem::take(&mut self.warned);
        let action = self.screen.scope().action(key);
        let control = keymap::is_control(key);
        match (action, self.screen, self.changes.on(self.screen)) {
            // These hold even in a prompt or a menu.
            (Some(Action::Quit), ..) if control => self.context.effects.push(Effect::Quit),
            (Some(Action::Suspend), ..) => self.context.effects.push(Effect::Suspend),
            (Some(Action::Redraw), ..) => self.context.effects.push(Effect::Redraw),
            _ if self.overlay.is_some() => self.press_in_overlay(key),
            (_, Screen::Browse, _) if self.browser.is_typing() => self.browser.type_key(key, &mut self.context),
            (_, _, Some(changes)) if changes.is_typing() => changes.type_key(key),
            (_, Screen::Migrate, _) if self.migrate.as_ref().is_some_and(MigrateScreen::is_typing) => {
                self.migrate.iter_mut().for_each(|migrate| migrate.type_key(key, &mut self.context));
            }
            (Some(Action::Quit), ..) => self.quit(warned),
            (Some(Action::Screen), ..) => {
                let numbered = |screen: &Screen| key.code == KeyCode::Char(char::from(b'1' + *screen as u8));
                Screen::ALL.into_iter().find(numbered).into_iter().for_each(|screen| self.go_to(screen));
            }
            (Some(action), ..) => self.act(action),
            (None, ..) => {}
        }
    }

    fn go_to(&mut self, screen: Screen) {
        match screen {
            _ if self.has(screen) => self.screen = screen,
            Screen::Changes => {
                self.context.say("Nothing to compare with here: run `schemaview diff OLD NEW`, or `watch --against`")
            }
            Screen::Migrate => {
                self.context.say("Nothing to migrate here: run `schemaview migrate --from OLD --to NEW DIR`")
            }
            Screen::Versions => self.context.say("Select a kind in the browser, and `d` compares its versions"),
            Screen::Browse | Screen::Problems => self.context.say("No schema was given"),
        }
    }

    fn quit(&mut self, warned: bool) {
        match self.migrate.as_ref().and_then(MigrateScreen::parting_warning) {
            Some(warning) if !warned && !self.is_writing() => {
                self.context.say_in(theme::CAUTION, warning);
                (self.warned, self.screen) = (true, Screen::Migrate);
            }
            _ => self.context.effects.push(Effect::Quit),
        }
    }

    fn press_in_overlay(&mut self, key: KeyEvent) {
        let stays = match &mut self.overlay {
            Some(Overlay::Help(pane)) => match Scope::Moving.action(key) {
                Some(action @ Action::Move(_)) => {
                    pane.scroll(action);
                    true
                }
                _ => false,
            },
            Some(Overlay::Rule(prompt)) => prompt.press(key, &mut self.context),
            Some(Overlay::Export(menu)) => menu.press(key, &mut self.context),
            Some(Overlay::Menu(scope)) => {
                let is_own = |action: &Action| scope.bindings().iter().any(|binding| binding.action == *action);
                scope.action(key).filter(is_own).into_iter().for_each(|it| self.browser.act(it, &mut self.context));
                false
            }
            None => false,
        };
        self.overlay.take_if(|_| !stays);
    }

    fn act(&mut self, action: Action) {
        let context = &mut self.context;
        let mut shown: Option<Address> = None;
        match (action, self.screen, self.changes.on(self.screen), &mut self.migrate) {
            (Action::Help, ..) => self.overlay = Some(Overlay::Help(Pane::default())),
            (Action::CopyMenu, ..) => self.overlay = Some(Overlay::Menu(Scope::Copy)),
            (Action::PanesMenu, ..) => self.overlay = Some(Overlay::Menu(Scope::Panes)),
            (Action::ShowCopied, ..) => context.show_copied(),
            (Action::CompareVersions, ..) => return self.compare_versions(),
            (Action::Back, Screen::Versions, Some(changes), _) if !changes.can_go_back() => {
                self.screen = Screen::Browse
            }
            (Action::TryRule, ..) => {
                let prompt = self.browser.address().and_then(|at| self.sources.rule_prompt(&at, context));
                self.overlay = prompt.map(|prompt| Overlay::Rule(Box::new(prompt)));
            }
            (Action::Export, ..) => {
                self.overlay = self.browser.address().and_then(|at| ExportMenu::new(at, context)).map(Overlay::Export)
            }
            (_, Screen::Browse, ..) => self.browser.act(action, context),
            (_, Screen::Problems, ..) => shown = self.problems.act(action, context),
            (_, _, Some(changes), _) => shown = changes.act(action, context),
            (_, Screen::Migrate, _, Some(migrate)) => migrate.act(action, context),
            _ => {}
        }
        if let Some(address) = shown {
            self.screen = Screen::Browse;
            self.browser.jump(&address);
        }
    }

    fn point(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let rows = match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => return self.click(at),
            MouseEventKind::ScrollDown => WHEEL_STEP,
            MouseEventKind::ScrollUp => -WHEEL_STEP,
            _ => return,
        };
        match (&mut self.overlay, self.screen, self.changes.on(self.screen), &mut self.migrate) {
            (Some(Overlay::Help(pane)), ..) => pane.scroll_by(rows),
            (None, Screen::Browse, ..) => self.browser.wheel(at, rows, &mut self.context),
            (None, Screen::Problems, ..) => self.problems.wheel(at, rows, &self.context),
            (None, _, Some(changes), _) => changes.wheel(at, rows),
            (None, Screen::Migrate, _, Some(migrate)) => migrate.wheel(at, rows, &mut self.context),
            _ => {}
        }
    }

    fn click(&mut self, at: Position) {
        self.context.notice = None;
        let tab = self.tabs.iter().find(|(_, columns)| at.y == 0 && columns.contains(&usize::from(at.x)));
        match (tab, self.screen, self.changes.on(self.screen), &mut self.migrate) {
            _ if self.overlay.take().is_some() => {}
            (Some((screen, _)), ..) => self.screen = *screen,
            (None, Screen::Browse, ..) => self.browser.click(at, &mut self.context),
            (None, Screen::Problems, ..) => self.problems.click(at),
            (None, _, Some(changes), _) => changes.click(at),
            (None, Screen::Migrate, _, Some(migrate)) => migrate.click(at, &mut self.context),
            _ => {}
        }
    }
}
