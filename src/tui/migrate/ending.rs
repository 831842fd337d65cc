//! Writing what was accepted, taking that back, and saying what is done and what is left.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::migration::file_of;
use super::walk::Walk;
use super::{MigrateScreen, News, Stage};
use crate::doc::count;
use crate::error::{Error, Result};
use crate::tui::context::Context;
use crate::tui::event::{Effect, Event, Lane};
use crate::tui::paint::theme;

const MOST_NAMED_FILES: usize = 8;

pub struct Written {
    pub files: Vec<String>,
    sites: usize,
}

impl MigrateScreen {
    pub(super) fn write(&mut self, context: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let (plan, sites, write) = (Arc::clone(&walk.plan), walk.accepted(), Arc::clone(&self.migration().write));
        if sites.is_empty() {
            self.stage = Stage::Summary;
            return context.say_in(theme::CAUTION, "Nothing was accepted, so nothing was written");
        }
        self.change_files(context, move || {
            let outcome = plan.apply(&sites);
            let files = outcome.rewrites.iter().map(|rewrite| plan.project[rewrite.file].path.clone()).collect();
            write(&plan, &outcome).map(|()| Some(Written { files, sites: outcome.applied.len() }))
        });
    }

    pub(super) fn undo(&mut self, context: &mut Context) {
        // A write that changed no file left no journal, and the one before it may be of another day.
        self.written.retain(|written| !written.files.is_empty());
        if self.written.is_empty() {
            return context.say("Nothing has been written here. `u` takes back a decision");
        }
        let undo = Arc::clone(&self.migration().undo);
        self.change_files(context, move || undo().map(|()| None));
    }

    fn change_files(
        &mut self,
        context: &mut Context,
        change: impl FnOnce() -> Result<Option<Written>> + Send + 'static,
    ) {
        let (migration, given) = (Arc::clone(self.migration()), self.basis.given.clone());
        self.is_writing = true;
        context.start(Lane::Plan, move || Event::Migration(News::Written(change(), migration.read_and_plan(given))));
    }

    pub(super) fn verify(&mut self, context: &mut Context) {
        match self.unwritten() {
            _ if !self.migration().can_verify => context.say("A sample has no checker to run"),
            0 => {
                self.wants_verification = true;
                context.effects.push(Effect::Quit);
            }
            _ => context.say_in(theme::CAUTION, "What you accepted is not written yet. `w` goes to write"),
        }
    }

    /// What would be lost by quitting now.
    pub fn parting_warning(&self) -> Option<String> {
        match self.unwritten() {
            0 => self
                .has_unsaved_answers()
                .then(|| "Your answers are not saved. `s` saves them, `q` quits without".into()),
            sites => Some(format!(
                "Not written yet: {}. `w` goes to write, `q` quits without",
                count(sites, "accepted site")
            )),
        }
    }

    /// What was written and what is left, in words, and whether that is work which has to be done.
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
        if self.has_unsaved_answers() {
            words += &format!("The answers were not saved. As a file for --answers:\n{}", file_of(&self.basis.given));
        } else if let Some(saved) = &self.saved {
            words += &format!("{}\n", saved_sentence(&saved.path.to_string_lossy()));
        }
        Ok((words, plan.sites.iter().any(|site| !site.is_optional()) || !plan.unread.is_empty()))
    }

    pub(super) fn written_sentence(&self) -> Option<String> {
        let files: BTreeSet<&str> =
            self.written.iter().flat_map(|written| &written.files).map(String::as_str).collect();
        let sites = self.written.iter().map(|written| written.sites).reduce(|a, b| a + b)?;
        let files =
            if files.len() > MOST_NAMED_FILES { count(files.len(), "file") } else { Vec::from_iter(files).join(", ") };
        Some(format!("Rewrote {} in {files}. {}", count(sites, "site"), self.migration().afterwards))
    }
}

pub fn saved_sentence(path: &str) -> String {
    let argument = shlex::try_quote(path).unwrap_or(path.into());
    format!("The answers are saved. `--answers {argument}` replays them, in CI or in another repository.")
}
