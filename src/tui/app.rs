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
use crate::error::{Error, Result};
use crate::io::feed::Wanted;
use crate::io::generator::Generator;
use crate::io::recheck::Checker;
use crate::schema::Catalog;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Screen {
    #[default]
    Browse,
    Problems,
    Changes,
    Migrate,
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
    Copy,
    Export(ExportMenu),
    Rule(Box<RulePrompt>),
}

pub struct App {
    pub(super) title: String,
    pub(super) screen: Screen,
    pub(super) context: Context,
    pub(super) sources: Sources,
    pub(super) browser: Browser,
    pub(super) problems: ProblemsScreen,
    pub(super) changes: Option<ChangesScreen>,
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
    pub(super) const ALL: [Self; 4] = [Self::Browse, Self::Problems, Self::Changes, Self::Migrate];

    pub(super) fn scope(self) -> Scope {
        [Scope::Browse, Scope::Problems, Scope::Changes, Scope::Migrate][self as usize]
    }
}

impl App {
    pub fn new(setup: Setup) -> Self {
        let mut context = Context { checking: setup.checker.is_some(), scratch: setup.scratch, ..Context::default() };
        context.loading = !setup.wanted.sources.is_empty();
        let compares = !setup.wanted.baseline.is_empty() || setup.first == Screen::Changes;
        let mut app = Self {
            title: setup.title,
            screen: setup.first,
            sources: Sources::new(!setup.wanted.sources.is_empty(), setup.checker, setup.select),
            browser: Browser::new(setup.authoring),
            problems: ProblemsScreen::default(),
            changes: compares.then(ChangesScreen::default),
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
            Screen::Changes => self.changes.is_some(),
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
            Event::Paste(pasted) => match (self.screen, &mut self.changes) {
                (Screen::Browse, _) if self.browser.is_typing() => self.browser.paste(&pasted, &mut self.context),
                (Screen::Changes, Some(changes)) if changes.is_typing() => changes.paste(&pasted),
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
                self.changes.get_or_insert_default().take(comparison);
            }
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
        match (self.screen, &mut self.changes, &mut self.migrate) {
            (Screen::Browse, ..) => self.browser.settle(&mut self.context),
            (Screen::Changes, Some(changes), _) => changes.settle(&mut self.context),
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
        match (action, self.screen, &mut self.changes) {
            // These hold even in a prompt or a menu.
            (Some(Action::Quit), ..) if control => self.context.effects.push(Effect::Quit),
            (Some(Action::Suspend), ..) => self.context.effects.push(Effect::Suspend),
            (Some(Action::Redraw), ..) => self.context.effects.push(Effect::Redraw),
            _ if self.overlay.is_some() => self.press_in_overlay(key),
            (_, Screen::Browse, _) if self.browser.is_typing() => self.browser.type_key(key, &mut self.context),
            (_, Screen::Changes, Some(changes)) if changes.is_typing() => changes.type_key(key),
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
            Some(Overlay::Copy) | None => {
                let copies = |action: &Action| Scope::Copy.bindings().iter().any(|binding| binding.action == *action);
                Scope::Copy
                    .action(key)
                    .filter(copies)
                    .into_iter()
                    .for_each(|action| self.browser.act(action, &mut self.context));
                false
            }
        };
        self.overlay.take_if(|_| !stays);
    }

    fn act(&mut self, action: Action) {
        let context = &mut self.context;
        let mut shown: Option<Address> = None;
        match (action, self.screen, &mut self.changes, &mut self.migrate) {
            (Action::Help, ..) => self.overlay = Some(Overlay::Help(Pane::default())),
            (Action::CopyMenu, ..) => self.overlay = Some(Overlay::Copy),
            (Action::TryRule, ..) => {
                let prompt = self.browser.address().and_then(|at| self.sources.rule_prompt(&at, context));
                self.overlay = prompt.map(|prompt| Overlay::Rule(Box::new(prompt)));
            }
            (Action::Export, ..) => {
                self.overlay = self.browser.address().and_then(|at| ExportMenu::new(at, context)).map(Overlay::Export)
            }
            (_, Screen::Browse, ..) => self.browser.act(action, context),
            (_, Screen::Problems, ..) => shown = self.problems.act(action, context),
            (_, Screen::Changes, Some(changes), _) => shown = changes.act(action, context),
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
        match (&mut self.overlay, self.screen, &mut self.changes, &mut self.migrate) {
            (Some(Overlay::Help(pane)), ..) => pane.scroll_by(rows),
            (None, Screen::Browse, ..) => self.browser.wheel(at, rows, &mut self.context),
            (None, Screen::Problems, ..) => self.problems.wheel(at, rows, &self.context),
            (None, Screen::Changes, Some(changes), _) => changes.wheel(at, rows),
            (None, Screen::Migrate, _, Some(migrate)) => migrate.wheel(at, rows, &mut self.context),
            _ => {}
        }
    }

    fn click(&mut self, at: Position) {
        self.context.notice = None;
        let tab = self.tabs.iter().find(|(_, columns)| at.y == 0 && columns.contains(&usize::from(at.x)));
        match (tab, self.screen, &mut self.changes, &mut self.migrate) {
            _ if self.overlay.take().is_some() => {}
            (Some((screen, _)), ..) => self.screen = *screen,
            (None, Screen::Browse, ..) => self.browser.click(at, &mut self.context),
            (None, Screen::Problems, ..) => self.problems.click(at),
            (None, Screen::Changes, Some(changes), _) => changes.click(at),
            (None, Screen::Migrate, _, Some(migrate)) => migrate.click(at, &mut self.context),
            _ => {}
        }
    }
}
