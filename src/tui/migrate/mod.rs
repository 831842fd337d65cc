//! The Migrate screen: a summary by change, then one site at a time, a confirmation, and what is left.

mod draw;
mod walk;

use std::path::PathBuf;
use std::sync::Arc;

use ratatui::layout::Position;

use super::context::Context;
use super::event::{Event, Lane};
use super::keymap::{Action, Motion};
use super::paint::hunks::Hunks;
use super::paint::pane::{List, Pane};
use super::paint::theme;
use crate::doc::count;
use crate::error::{Error, Result};
use crate::migrate::{Outcome, Plan, Safety, SiteId};
use walk::{Decision, Walk};

const MOST_NAMED_FILES: usize = 8;
const CONTEXT_LINES: usize = 3;
/// Around one site, where there is room to show more.
const SITE_CONTEXT_LINES: usize = 8;

type Write = dyn Fn(&Plan, &Outcome) -> Result<()> + Send + Sync;

/// A folder to migrate.
#[derive(Clone)]
pub struct Migration {
    pub title: String,
    /// A sentence for choosing among several.
    pub about: String,
    pub folder: PathBuf,
    /// Reads the files afresh.
    pub plan: Arc<dyn Fn() -> Result<Plan> + Send + Sync>,
    pub write: Arc<Write>,
    /// A sentence for after the write, such as how to take it back.
    pub afterwards: String,
}

pub enum News {
    Planned(usize, Result<Box<Plan>>),
    Previewed(Vec<SiteId>, Preview),
    /// What was written, and the plan of what is left.
    Written(Result<Written>, Result<Box<Plan>>),
}

/// What accepting some sites would do.
#[derive(Default)]
pub struct Preview {
    hunks: Hunks,
    /// The row at which each file begins.
    files: Vec<(String, usize)>,
    applied: usize,
    held_back: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Written {
    files: Vec<String>,
    sites: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    Choose,
    #[default]
    Summary,
    Site,
    Confirm,
    Writing,
}

#[derive(Default)]
pub struct MigrateScreen {
    migrations: Vec<Migration>,
    choice: List,
    stage: Stage,
    planning: bool,
    walk: Option<Walk>,
    error: Option<Error>,
    /// Everything written so far.
    written: Option<Written>,
    changes: List,
    /// The pane of words above, and the one of code or sites below.
    about: Pane,
    body: Pane,
    about_focused: bool,
    /// The sites whose preview was last asked for, and whether it is for one site or for the confirmation.
    asked: Option<(Vec<SiteId>, Stage)>,
    preview: Option<Preview>,
    scrolled: bool,
}

impl Preview {
    fn of(plan: &Plan, sites: &[SiteId], context_lines: usize) -> Self {
        let outcome = plan.apply(sites);
        let mut preview = Self { applied: outcome.applied.len(), ..Self::default() };
        for rewrite in &outcome.rewrites {
            let file = &plan.project[rewrite.file];
            preview.files.push((file.path.clone(), preview.hunks.rows.len()));
            let hunks = Hunks::new(file.shown(), &file.language.masked(&rewrite.text), context_lines);
            if outcome.rewrites.len() == 1 { preview.hunks = hunks } else { preview.hunks.append(&file.path, hunks) }
        }
        for (&id, held_back) in &outcome.held_back {
            let site = &plan.sites[id];
            preview.held_back.push(format!("{}:{}: {}", plan.file(site).path, plan.line(site), held_back.reason()));
        }
        preview
    }
}

impl MigrateScreen {
    pub fn new(migrations: Vec<Migration>, context: &mut Context) -> Self {
        let stage = if migrations.len() > 1 { Stage::Choose } else { Stage::Summary };
        let mut screen = Self { migrations, stage, ..Self::default() };
        screen.plan(context);
        screen
    }

    fn migration(&self) -> &Migration {
        &self.migrations[self.choice.cursor]
    }

    pub fn plan(&mut self, context: &mut Context) {
        if self.stage != Stage::Writing {
            let (number, plan) = (self.choice.cursor, Arc::clone(&self.migration().plan));
            self.planning = true;
            context.start(Lane::Plan, move || Event::Migration(News::Planned(number, plan().map(Box::new))));
        }
    }

    pub fn doing(&self) -> Option<&'static str> {
        match self.stage {
            Stage::Writing => Some("writing"),
            _ if self.planning => Some("reading the project"),
            _ => None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Site | Stage::Confirm) && self.preview.is_none()
    }

    pub fn is_writing(&self) -> bool {
        self.stage == Stage::Writing
    }

    pub fn sites(&self) -> Option<usize> {
        self.walk.as_ref().map(|walk| walk.order.len())
    }

    /// What was written and what is left, in words, and whether anything is left.
    pub fn ending(&self) -> Result<(String, bool)> {
        let Some(Walk { plan, .. }) = &self.walk else {
            return Err(self.error.clone().unwrap_or_else(|| Error::new("stopped before the project was read")));
        };
        let mut words = self.written_sentence().unwrap_or_else(|| "Nothing was written.".to_owned()) + "\n";
        for site in &plan.sites {
            words +=
                &format!("{}:{}: {}: {}\n", plan.file(site).path, plan.line(site), site.safety.name(), site.message);
        }
        for unread in &plan.unread {
            words += &format!("{}: not read: {}\n", unread.path, unread.reason);
        }
        Ok((words, !plan.sites.is_empty() || !plan.unread.is_empty()))
    }

    fn written_sentence(&self) -> Option<String> {
        let Written { files, sites } = self.written.as_ref()?;
        let files = if files.len() > MOST_NAMED_FILES { count(files.len(), "file") } else { files.join(", ") };
        Some(format!("Rewrote {} in {files}. {}", count(*sites, "site"), self.migration().afterwards))
    }

    pub fn unwritten(&self) -> usize {
        self.walk.as_ref().map_or(0, |walk| walk.accepted().len())
    }

    pub fn take(&mut self, news: News) {
        match news {
            News::Planned(number, plan) if number == self.choice.cursor => self.take_plan(plan),
            News::Previewed(sites, preview) if self.asked.as_ref().is_some_and(|(asked, _)| *asked == sites) => {
                self.preview = Some(preview);
            }
            News::Written(written, plan) => {
                self.stage = Stage::Summary;
                if written.is_ok() {
                    (self.walk, self.changes.cursor) = (None, 0);
                }
                self.take_plan(plan);
                match written {
                    Ok(Written { files, sites }) => {
                        let all = self.written.get_or_insert_default();
                        all.sites += sites;
                        all.files.extend(files);
                        all.files.sort();
                        all.files.dedup();
                    }
                    Err(error) => self.error = Some(error),
                }
            }
            News::Planned(..) | News::Previewed(..) => {}
        }
    }

    fn take_plan(&mut self, plan: Result<Box<Plan>>) {
        (self.planning, self.asked) = (false, None);
        let old = self.walk.take();
        (self.walk, self.error) = match plan {
            Ok(plan) => (Some(Walk::new(plan.into())), None),
            Err(error) => (None, Some(error)),
        };
        if let (Some(walk), Some(old)) = (&mut self.walk, old) {
            walk.carry_over(&old);
        }
        if self.sites().unwrap_or(0) == 0 && self.stage != Stage::Choose {
            self.stage = Stage::Summary;
        }
    }

    /// Asks for the diff that the stage shows.
    pub fn settle(&mut self, context: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let (sites, context_lines) = match self.stage {
            Stage::Site => (walk.current().into_iter().collect(), SITE_CONTEXT_LINES),
            Stage::Confirm => (walk.accepted(), CONTEXT_LINES),
            _ => return,
        };
        let wanted = Some((sites.clone(), self.stage));
        if self.asked != wanted {
            (self.asked, self.preview, self.scrolled, self.about.top) = (wanted, None, false, 0);
            let plan = Arc::clone(&walk.plan);
            context.start(Lane::Migrate, move || {
                let preview = Preview::of(&plan, &sites, context_lines);
                Event::Migration(News::Previewed(sites, preview))
            });
        }
    }

    pub fn act(&mut self, action: Action, context: &mut Context) {
        match (self.stage, action) {
            (Stage::Writing, _) => {}
            (Stage::Choose, Action::Move(motion)) => self.choose(motion, context),
            (Stage::Choose, Action::Open | Action::Right) => self.stage = Stage::Summary,
            (Stage::Choose, _) => {}
            (Stage::Summary, Action::Back) if self.migrations.len() > 1 => self.stage = Stage::Choose,
            (_, Action::Back) => self.stage = Stage::Summary,
            (_, Action::NextPane | Action::PreviousPane) => self.about_focused ^= true,
            (_, Action::Move(_)) if self.about_focused => self.about.scroll(action),
            // The plan is about to be replaced, and a decision on it would be one on text that is gone.
            _ if self.planning => {}
            (Stage::Confirm, Action::Accept) => self.write(context),
            _ => self.act_on_walk(action, context),
        }
    }

    fn choose(&mut self, motion: Motion, context: &mut Context) {
        let before = self.choice.cursor;
        self.choice.go(motion, self.migrations.len());
        if self.choice.cursor != before {
            (self.walk, self.written, self.error, self.changes.cursor) = (None, None, None, 0);
            self.plan(context);
        }
    }

    fn act_on_walk(&mut self, action: Action, context: &mut Context) {
        let folder = self.migration().folder.clone();
        let Some(walk) = &mut self.walk else { return };
        let of_change = walk.changes.get(self.changes.cursor).map(|(_, sites)| sites.clone()).unwrap_or_default();
        let pointed = if self.stage == Stage::Summary { of_change.first().copied() } else { walk.current() };
        let Some(id) = pointed else { return };
        let plan = Arc::clone(&walk.plan);
        let site = &plan.sites[id];
        let mut decided = false;
        match (self.stage, action) {
            (Stage::Summary, Action::Move(motion)) => {
                self.changes.go(motion, walk.changes.len());
                self.body.top = 0;
            }
            (Stage::Summary, Action::Open | Action::Right | Action::Accept) => {
                let start = walk.order.iter().position(|&other| other == id).unwrap_or(0);
                walk.at = walk.undecided_from(start).filter(|at| of_change.contains(&walk.order[*at])).unwrap_or(start);
                (self.stage, self.error) = (Stage::Site, None);
            }
            (Stage::Site, Action::Left) => walk.at = walk.at.saturating_sub(1),
            (Stage::Site, Action::Right | Action::Open) if walk.at + 1 < walk.order.len() => walk.at += 1,
            (Stage::Site, Action::Right | Action::Open) | (_, Action::Finish) => self.stage = Stage::Confirm,
            (Stage::Site, Action::Accept | Action::Skip) => {
                walk.decide(&[id], if action == Action::Accept { Decision::Accepted } else { Decision::Skipped });
                decided = true;
            }
            (Stage::Summary | Stage::Site, Action::AcceptChange | Action::AcceptSafe) => {
                let by_change = action == Action::AcceptChange;
                let taken =
                    walk.accept_all(
                        |other| if by_change { other.cause == site.cause } else { other.safety == Safety::Safe },
                    );
                context.say(if taken == 0 {
                    "There is no such edit left to accept".to_owned()
                } else {
                    format!("Accepted {}", count(taken, "site"))
                });
                decided = taken > 0 && (self.stage == Stage::Site || !by_change);
            }
            (Stage::Confirm, Action::Skip) => self.stage = Stage::Summary,
            (stage, Action::StepBack) => match (walk.step_back(), stage) {
                (true, Stage::Confirm) => self.stage = Stage::Site,
                (false, _) => self.stage = Stage::Summary,
                (true, _) => {}
            },
            (_, Action::Edit) => context.edit(folder.join(&plan.file(site).path), plan.line(site)),
            (_, action) => self.body.scroll(action),
        }
        if decided {
            let next = walk.undecided_from(walk.at);
            (walk.at, self.stage) = next.map_or((walk.at, Stage::Confirm), |at| (at, Stage::Site));
        }
    }

    fn write(&mut self, context: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let (plan, sites, migration) = (Arc::clone(&walk.plan), walk.accepted(), self.migration().clone());
        if sites.is_empty() {
            self.stage = Stage::Summary;
            return context.say_in(theme::CAUTION, "Nothing was accepted, so nothing was written");
        }
        self.stage = Stage::Writing;
        context.start(Lane::Plan, move || {
            let outcome = plan.apply(&sites);
            let files = outcome.rewrites.iter().map(|rewrite| plan.project[rewrite.file].path.clone()).collect();
            let written = (migration.write)(&plan, &outcome).map(|()| Written { files, sites: outcome.applied.len() });
            Event::Migration(News::Written(written, (migration.plan)().map(Box::new)))
        });
    }

    pub fn click(&mut self, at: Position, context: &mut Context) {
        match (self.stage, self.choice.pane.row_at(at), self.changes.pane.row_at(at)) {
            (Stage::Choose, Some(row), _) => {
                while self.choice.cursor != row {
                    self.choose(if row > self.choice.cursor { Motion::Down } else { Motion::Up }, context);
                }
                self.stage = Stage::Summary;
            }
            (Stage::Summary, _, Some(row)) if row == self.changes.cursor => self.act(Action::Open, context),
            (Stage::Summary, _, Some(row)) => self.changes.cursor = row,
            _ => self.about_focused = self.about.contains(at),
        }
    }

    pub fn wheel(&mut self, at: Position, rows: isize, context: &mut Context) {
        let under = [&mut self.about, &mut self.body].into_iter().find(|pane| pane.contains(at));
        match under {
            Some(pane) => pane.scroll_by(rows),
            None => self.act(Action::Move(if rows > 0 { Motion::Down } else { Motion::Up }), context),
        }
    }
}
