//! The Migrate screen: a summary by change, then one question or one site at a time, a confirmation, and what is left.

mod ask;
mod draw;
mod draw_question;
mod ending;
mod migration;
mod preview;
mod save;
mod typing;
mod walk;

use std::sync::Arc;

use ratatui::layout::Position;

use self::ending::Written;
use self::migration::{Basis, Given, Planned};
pub use self::migration::{Migration, Premises};
use self::preview::Preview;
use self::save::Saved;
use self::typing::Typing;
use self::walk::{Decision, Walk};
use super::context::Context;
use super::event::{Event, Lane};
use super::keymap::{Action, Motion};
use super::paint::pane::{List, Pane};
use super::paint::theme;
use crate::doc::count;
use crate::error::{Error, Result};
use crate::migrate::{Candidate, Safety, SiteId};

/// What a worker has done. A `number` is that of the migration, since another may be chosen meanwhile.
pub enum News {
    Planned(usize, Result<Planned>),
    /// With `accepts`, the sites of the question are accepted at once.
    Answered {
        number: usize,
        planned: Result<Planned>,
        accepts: bool,
    },
    /// Which request it is for.
    Previewed(usize, Preview),
    /// The text that was searched for, and its matches.
    Found(String, Vec<Candidate>),
    /// What was written, or `None` for a write that was taken back; and the plan of what is left.
    Written(Result<Option<Written>>, Result<Planned>),
    Saved(Result<Saved>, Vec<Given>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    Choose,
    #[default]
    Summary,
    /// That of the change under the summary's cursor.
    Question,
    Site,
    Confirm,
}

#[derive(Default)]
pub struct MigrateScreen {
    migrations: Vec<Arc<Migration>>,
    choice: List,
    stage: Stage,
    /// What a worker is doing, if the plan is about to be replaced.
    planning: Option<&'static str>,
    basis: Basis,
    walk: Option<Walk>,
    error: Option<Error>,
    /// Each write that has not been taken back.
    written: Vec<Written>,
    is_writing: bool,
    changes: List,
    /// The pane of words above, and the one of code or sites below.
    about: Pane,
    body: Pane,
    about_focused: bool,
    /// The sites whose preview was last asked for, the stage that it is for, and how many have been asked for.
    asked: Option<(Vec<SiteId>, Stage)>,
    requests: usize,
    preview: Option<Preview>,
    scrolled: bool,
    /// The candidates of the question in view, and what a search has added to them.
    choices: Vec<Candidate>,
    candidates: List,
    typing: Option<Typing>,
    /// Why the last answer or save did not hold. It is shown until the next key.
    refusal: Option<Error>,
    saved: Option<Saved>,
    saved_lines: Vec<Given>,
    is_saving: bool,
    /// Whether the screen was left in order to run the project's checker.
    pub wants_verification: bool,
}

impl MigrateScreen {
    pub fn new(migrations: Vec<Migration>, context: &mut Context) -> Self {
        let stage = if migrations.len() > 1 { Stage::Choose } else { Stage::Summary };
        let mut screen = Self { migrations: migrations.into_iter().map(Arc::new).collect(), stage, ..Self::default() };
        screen.plan(context);
        screen
    }

    fn migration(&self) -> &Arc<Migration> {
        &self.migrations[self.choice.cursor]
    }

    /// Reads the project afresh.
    pub fn plan(&mut self, context: &mut Context) {
        if !self.is_writing {
            let (number, migration, given) =
                (self.choice.cursor, Arc::clone(self.migration()), self.basis.given.clone());
            self.planning = Some("reading the project");
            context.start(Lane::Plan, move || Event::Migration(News::Planned(number, migration.read_and_plan(given))));
        }
    }

    pub fn doing(&self) -> Option<&'static str> {
        if self.is_writing { Some("writing") } else { self.planning }
    }

    pub fn is_waiting(&self) -> bool {
        let is_searching = self.typing.as_ref().is_some_and(|typing| typing.searching.is_some());
        is_searching || (self.asked.is_some() && self.preview.is_none())
    }

    /// Whether the next key is meant for a screen that a worker is about to bring.
    pub fn holds_keys_back(&self) -> bool {
        let is_entered = self.typing.as_ref().is_some_and(|typing| typing.searching == Some(true));
        is_entered || (self.stage == Stage::Question && self.planning.is_some())
    }

    pub fn is_writing(&self) -> bool {
        self.is_writing || self.is_saving
    }

    pub fn sites(&self) -> Option<usize> {
        self.walk.as_ref().map(|walk| walk.order.len())
    }

    pub fn unwritten(&self) -> usize {
        self.walk.as_ref().map_or(0, |walk| walk.accepted().len())
    }

    pub fn take(&mut self, news: News, context: &mut Context) {
        match news {
            News::Planned(number, _) | News::Answered { number, .. } if number != self.choice.cursor => {}
            News::Planned(_, planned) => self.take_plan(planned),
            News::Answered { planned: Err(error), .. } => (self.planning, self.refusal) = (None, Some(error)),
            News::Answered { planned, accepts, .. } => {
                self.take_plan(planned);
                if accepts && self.stage == Stage::Question {
                    self.decide_question(Decision::Accepted);
                }
            }
            News::Previewed(request, preview) if request == self.requests => self.preview = Some(preview),
            News::Previewed(..) => {}
            News::Found(typed, found) => self.take_found(&typed, found, context),
            News::Written(written, planned) => {
                (self.stage, self.is_writing) = (Stage::Summary, false);
                if written.is_ok() {
                    (self.walk, self.changes.cursor) = (None, 0);
                }
                self.take_plan(planned);
                match written {
                    Ok(Some(written)) => self.written.push(written),
                    Ok(None) => {
                        let files = self.written.pop().map_or(0, |written| written.files.len());
                        context.say_in(theme::GOOD, format!("Restored {}", count(files, "file")));
                    }
                    Err(error) => self.error = Some(error),
                }
            }
            News::Saved(Ok(saved), lines) => {
                context.say_in(theme::GOOD, format!("Saved {}", count(lines.len(), "answer")));
                (self.is_saving, self.saved, self.saved_lines) = (false, Some(saved), lines);
            }
            News::Saved(Err(error), _) => (self.is_saving, self.refusal) = (false, Some(error)),
        }
    }

    fn take_plan(&mut self, planned: Result<Planned>) {
        (self.planning, self.asked, self.error) = (None, None, None);
        let old = self.walk.take();
        match planned {
            Ok(planned) => (self.basis, self.walk) = (planned.0, Some(planned.1)),
            Err(error) => self.error = Some(error),
        }
        let mut is_same_change = false;
        if let (Some(walk), Some(old)) = (&mut self.walk, old) {
            walk.carry_over(&old);
            for (position, change) in old.changes.iter().enumerate() {
                let key = change.question.as_ref().map(|question| question.key());
                if self.basis.given.iter().any(|given| Some(&given.key) == key.as_ref()) {
                    walk.keep(position, change);
                }
            }
            let pointed = old.changes.get(self.changes.cursor);
            let same = pointed.and_then(|pointed| walk.changes.iter().position(|change| change.is_like(pointed)));
            is_same_change = same.is_some();
            self.changes.cursor = same.unwrap_or(self.changes.cursor).min(walk.changes.len().saturating_sub(1));
        }
        match self.stage {
            Stage::Choose => {}
            Stage::Question if is_same_change && self.question().is_some() => {}
            _ if self.sites().unwrap_or(0) == 0 => self.stage = Stage::Summary,
            Stage::Question => self.open_change(self.changes.cursor),
            Stage::Summary | Stage::Site | Stage::Confirm => {}
        }
    }

    /// Asks for the code that the stage shows.
    pub fn settle(&mut self, context: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let (stage, change) = (self.stage, walk.changes.get(self.changes.cursor));
        let sites = match stage {
            Stage::Question => change.map(|change| change.sites.clone()).unwrap_or_default(),
            Stage::Site => walk.current().into_iter().collect(),
            Stage::Confirm => walk.accepted(),
            Stage::Choose | Stage::Summary => return,
        };
        let wanted = Some((sites.clone(), stage));
        if self.asked == wanted {
            return;
        }
        (self.asked, self.preview, self.scrolled, self.about.top) = (wanted, None, false, 0);
        self.requests += 1;
        let (plan, request) = (Arc::clone(&walk.plan), self.requests);
        let is_answered = change.is_some_and(|change| !change.is_open_question());
        context.start(Lane::Migrate, move || {
            let preview = match (stage, &sites[..]) {
                (Stage::Question, _) => Preview::of_question(&plan, &sites, is_answered),
                (Stage::Site, &[id]) => Preview::of_site(&plan, id),
                _ => Preview::of_accepted(&plan, &sites),
            };
            Event::Migration(News::Previewed(request, preview))
        });
    }

    pub fn act(&mut self, action: Action, context: &mut Context) {
        self.refusal = None;
        match (self.stage, action) {
            _ if self.is_writing => {}
            (Stage::Choose, Action::Move(motion)) => self.choose_migration(motion, context),
            (Stage::Choose, Action::Open | Action::Right) => self.stage = Stage::Summary,
            (Stage::Choose, _) => {}
            (Stage::Summary, Action::Back) if self.migrations.len() > 1 => self.stage = Stage::Choose,
            (_, Action::Back) => (self.changes.cursor, self.stage) = (self.change_in_view(), Stage::Summary),
            (_, Action::NextPane | Action::PreviousPane) => self.about_focused ^= true,
            (_, Action::Move(_)) if self.about_focused => self.about.scroll(action),
            // The plan is about to be replaced, and a decision on it would be one on text that is gone.
            _ if self.planning.is_some() => {}
            (_, Action::Question) => self.go_to_question(context),
            (_, Action::Save) => self.ask_for_file_name(context),
            (_, Action::Verify) => self.verify(context),
            (_, Action::Undo) => self.undo(context),
            (Stage::Confirm, Action::Accept) => self.write(context),
            (Stage::Question, _) => self.act_on_question(action, context),
            (_, Action::Search | Action::Negate | Action::Values | Action::Drop | Action::Leave) => {
                context.say("That answers a question, and `c` goes to one");
            }
            _ => self.act_on_walk(action, context),
        }
    }

    fn choose_migration(&mut self, motion: Motion, context: &mut Context) {
        let before = self.choice.cursor;
        self.choice.go(motion, self.migrations.len());
        if self.choice.cursor != before {
            let (migrations, choice) = (std::mem::take(&mut self.migrations), std::mem::take(&mut self.choice));
            *self = Self { migrations, choice, stage: Stage::Choose, requests: self.requests, ..Self::default() };
            self.plan(context);
        }
    }

    fn change_in_view(&self) -> usize {
        match (&self.walk, self.stage) {
            (Some(walk), Stage::Site) => walk.change_at(walk.at),
            _ => self.changes.cursor,
        }
    }

    /// Its question, or else its first site without a decision.
    fn open_change(&mut self, change: usize) {
        match self.walk.as_ref().and_then(|walk| walk.changes.get(change)) {
            Some(found) if found.question.is_some() => self.open_question(change),
            Some(_) => self.open_sites(change),
            None => {}
        }
    }

    fn open_sites(&mut self, change: usize) {
        let Some(walk) = &mut self.walk else { return };
        let own = walk.start_of(change)..walk.start_of(change + 1);
        if !own.is_empty() {
            walk.at = walk.undecided_from(own.start).filter(|at| own.contains(at)).unwrap_or(own.start);
            (self.stage, self.error) = (Stage::Site, None);
        }
    }

    /// To the next site without a decision, by way of its question if it is of another change. At the end, to confirm.
    fn go_on(&mut self) {
        let left = Some(self.change_in_view()).filter(|_| self.stage != Stage::Summary);
        let Some(walk) = &mut self.walk else { return };
        let Some(next) = walk.undecided_from(walk.at) else {
            self.stage = Stage::Confirm;
            return;
        };
        (walk.at, self.stage) = (next, Stage::Site);
        let change = walk.change_at(next);
        if Some(change) != left && walk.changes[change].question.is_some() {
            self.open_question(change);
        }
    }

    fn act_on_walk(&mut self, action: Action, context: &mut Context) {
        let (folder, change) = (self.migration().folder.clone(), self.change_in_view());
        let Some(walk) = &mut self.walk else { return };
        let Some(of_change) = walk.changes.get(change).map(|change| change.sites.clone()) else { return };
        let is_at_change = matches!(self.stage, Stage::Summary | Stage::Question);
        let pointed = if is_at_change { of_change.first().copied() } else { walk.current() };
        match (self.stage, action) {
            (Stage::Summary, Action::Move(motion)) => {
                self.changes.go(motion, walk.changes.len());
                self.body.top = 0;
            }
            (Stage::Summary, Action::Open | Action::Right | Action::Accept) => self.open_change(change),
            (Stage::Question, Action::Right) => self.open_sites(change),
            (Stage::Question, Action::Left) | (Stage::Confirm, Action::Skip) => self.stage = Stage::Summary,
            (Stage::Site, Action::Left) => walk.at = walk.at.saturating_sub(1),
            (Stage::Site, Action::Right | Action::Open) if walk.at + 1 < walk.order.len() => walk.at += 1,
            (Stage::Site, Action::Right | Action::Open) | (_, Action::Finish) => self.stage = Stage::Confirm,
            (Stage::Site, Action::Accept | Action::Skip) => {
                let decision = if action == Action::Accept { Decision::Accepted } else { Decision::Skipped };
                walk.decide(pointed.as_slice(), decision, false);
                self.go_on();
            }
            (Stage::Summary | Stage::Question | Stage::Site, Action::AcceptChange | Action::AcceptSafe) => {
                let by_change = action == Action::AcceptChange;
                let taken = walk.accept_all(&if by_change { of_change } else { walk.plan.up_to(Safety::Safe) });
                if taken == 0 {
                    return context.say("There is no such edit left to accept");
                }
                context.say(format!("Accepted {}", count(taken, "site")));
                if self.stage == Stage::Site || (self.stage == Stage::Summary && !by_change) {
                    self.go_on();
                }
            }
            (stage, Action::StepBack) => match (walk.step_back(), walk.change_at(walk.at)) {
                (None, _) => self.stage = Stage::Summary,
                (Some(_), _) if stage == Stage::Summary => {}
                (Some(true), change) => self.open_change(change),
                (Some(false), _) => self.stage = Stage::Site,
            },
            (_, Action::Edit) => {
                let Some(site) = pointed.map(|id| &walk.plan.sites[id]) else { return };
                context.edit(folder.join(&walk.plan.file(site).path), walk.plan.line(site));
            }
            (_, action) => self.body.scroll(action),
        }
    }

    pub fn click(&mut self, at: Position, context: &mut Context) {
        match (self.stage, self.choice.pane.row_at(at), self.changes.pane.row_at(at)) {
            _ if self.is_typing() => {}
            (Stage::Choose, Some(row), _) => {
                while self.choice.cursor != row {
                    self.choose_migration(if row > self.choice.cursor { Motion::Down } else { Motion::Up }, context);
                }
                self.stage = Stage::Summary;
            }
            (Stage::Summary, _, Some(row)) if row == self.changes.cursor => self.act(Action::Open, context),
            (Stage::Summary, _, Some(row)) => self.changes.cursor = row,
            _ => match self.candidate_at(at) {
                Some(number) if number == self.candidates.cursor => self.act(Action::Open, context),
                Some(number) => (self.candidates.cursor, self.about_focused) = (number, false),
                None => self.about_focused = self.about.contains(at),
            },
        }
    }

    pub fn wheel(&mut self, at: Position, rows: isize, context: &mut Context) {
        let under = [&mut self.about, &mut self.body].into_iter().find(|pane| pane.contains(at));
        match under {
            Some(pane) => pane.scroll_by(rows),
            None if self.typing.is_some() => {}
            None => self.act(Action::Move(if rows > 0 { Motion::Down } else { Motion::Up }), context),
        }
    }
}
