//! The stage at which a person answers a question, and the saving of the answers.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::migration::{Basis, Given};
use super::typing::{Mapping, Wanted};
use super::walk::{Decision, Walk};
use super::{MigrateScreen, News, Stage, save};
use crate::diff::{Answer, Says};
use crate::migrate::{Candidate, Question, Topic};
use crate::tui::context::Context;
use crate::tui::event::{Event, Lane};
use crate::tui::keymap::{Action, Motion};
use crate::tui::paint::theme;

const USUAL_FILE: &str = "schemaview-answers.yaml";

/// Whether two answers name the same field, entry or value, whatever they say of negation and of other values.
pub fn names_the_same(a: &Says, b: &Says) -> bool {
    match (a, b) {
        (Says::Answer(Answer { to: Some(a), .. }), Says::Answer(Answer { to: Some(b), .. })) => a == b,
        _ => a == b,
    }
}

impl MigrateScreen {
    /// That of the change under the cursor.
    pub(super) fn question(&self) -> Option<Arc<Question>> {
        self.walk.as_ref()?.changes.get(self.changes.cursor)?.question.clone()
    }

    /// The answer to `question` that was given here, and not by `--answers`.
    pub(super) fn given_to(&self, question: &Question) -> Option<&Given> {
        self.basis.given.iter().find(|given| given.key == question.key())
    }

    pub(super) fn open_question(&mut self, change: usize) {
        (self.changes.cursor, self.stage, self.error, self.about_focused) = (change, Stage::Question, None, false);
        self.choices = self.question().map(|question| question.candidates.clone()).unwrap_or_default();
        let answer = self.question().and_then(|question| question.answer.clone());
        self.candidates.cursor = answer.and_then(|says| self.position_of(&says)).unwrap_or(0);
    }

    fn position_of(&self, says: &Says) -> Option<usize> {
        self.choices.iter().position(|choice| names_the_same(&choice.says, says))
    }

    /// To the question of the change in view, or else to the next one, open ones first.
    pub(super) fn go_to_question(&mut self, context: &mut Context) {
        let Some(walk) = &self.walk else { return };
        let (changes, here) = (&walk.changes, self.change_in_view());
        let first = here + usize::from(self.stage == Stage::Question);
        let round = || (0..changes.len()).map(|step| (first + step) % changes.len());
        let is_question = |&change: &usize| changes[change].question.is_some();
        let own = round().take(1).find(is_question);
        let open = || round().find(|&change| changes[change].is_open_question());
        match own.or_else(open).or_else(|| round().find(is_question)) {
            Some(change) => self.open_question(change),
            None => context.say("There is no question here: no site is of a field or a type that is going"),
        }
    }

    pub(super) fn act_on_question(&mut self, action: Action, context: &mut Context) {
        let Some(question) = self.question() else { return };
        let pointed = self.choices.get(self.candidates.cursor).cloned();
        let is_answer =
            |choice: &Candidate| question.answer.as_ref().is_some_and(|it| names_the_same(it, &choice.says));
        match (action, question.topic, pointed) {
            (Action::Move(Motion::PageDown | Motion::PageUp), ..) | (Action::Move(_), _, None) => {
                self.body.scroll(action)
            }
            (Action::Move(motion), ..) => self.candidates.go(motion, self.choices.len()),
            (Action::Open, _, Some(choice)) if !is_answer(&choice) => self.choose(&question, &choice, context),
            (Action::Open, Topic::Entry | Topic::Field, None) if question.answer.is_none() => {
                self.begin_typing(Wanted::Search, "", context);
            }
            (Action::Open, _, None) if question.answer.is_none() => self.act_on_question(Action::Values, context),
            (Action::Open | Action::Accept | Action::AcceptChange, ..) => self.accept_question(&question, context),
            (Action::Skip, ..) => self.decide_question(Decision::Skipped),
            (Action::Values, Topic::Required, _) => self.begin_typing(Wanted::Value, "", context),
            (Action::Search | Action::Negate | Action::Drop | Action::Leave, Topic::Required, _) => {
                context.say("A required field needs a value: `v` types one, and `n` leaves its sites to you");
            }
            (Action::Search, ..) => self.begin_typing(Wanted::Search, "", context),
            (Action::Leave, ..) => self.begin_typing(Wanted::Note, "", context),
            (Action::Negate | Action::Values | Action::Drop, Topic::Entry, _) => {
                context.say("That is for a field. `/` searches for another type, and `m` leaves this one to people");
            }
            (Action::Drop, ..) => {
                self.answer(&Says::Answer(Answer { drop: true, ..Answer::default() }), false, context)
            }
            (Action::Negate, _, Some(choice)) => self.negate(&question, &choice, context),
            (Action::Negate, _, None) => context.say("Find the new flag first: `/` searches for it"),
            (Action::Values, _, choice) => self.ask_for_values(&question, choice.as_ref(), context),
            (Action::StepBack, ..) if self.given_to(&question).is_some() => {
                let others = self.basis.given.iter().filter(|given| given.key != question.key());
                self.plan_again(others.cloned().collect(), false, context);
            }
            _ => self.act_on_walk(action, context),
        }
    }

    /// Answers with `choice`, after asking for the values that it does not take.
    fn choose(&mut self, question: &Question, choice: &Candidate, context: &mut Context) {
        let is_move = matches!(choice.says, Says::Answer(Answer { to: Some(_), .. }));
        if is_move && !choice.subject.values.is_empty() && !question.lost_values(&choice.subject).is_empty() {
            return self.ask_for_values(question, Some(choice), context);
        }
        self.answer(&choice.says, false, context);
    }

    /// What a search found joins the candidates, so that it can be negated or given other values.
    pub(super) fn choose_found(&mut self, found: Candidate, context: &mut Context) {
        let Some(question) = self.question() else { return };
        self.typing = None;
        self.candidates.cursor = self.position_of(&found.says).unwrap_or(self.choices.len());
        if self.candidates.cursor == self.choices.len() {
            self.choices.push(found);
        }
        self.choose(&question, &self.choices[self.candidates.cursor].clone(), context);
    }

    fn negate(&mut self, question: &Question, choice: &Candidate, context: &mut Context) {
        let answered = question.answer.as_ref().filter(|says| names_the_same(says, &choice.says));
        match answered.unwrap_or(&choice.says) {
            Says::Answer(Answer { to: to @ Some(_), negate, .. }) => {
                self.answer(
                    &Says::Answer(Answer { to: to.clone(), negate: !negate, ..Answer::default() }),
                    false,
                    context,
                );
            }
            _ => context.say("Only a flag can be negated"),
        }
    }

    fn ask_for_values(&mut self, question: &Question, choice: Option<&Candidate>, context: &mut Context) {
        let (to, target) = match (choice, &question.kept) {
            (Some(Candidate { says: Says::Answer(Answer { to: to @ Some(_), .. }), subject, .. }), _) => {
                (to.clone(), subject)
            }
            (_, Some(kept)) => (None, kept),
            _ => return context.say("Find the new field first: `/` searches for it"),
        };
        // Where none is lost, any may still be given another.
        let lost = Some(question.lost_values(target)).filter(|lost| !lost.is_empty());
        let mut waiting = lost.unwrap_or_else(|| question.subject.values.clone());
        if to.is_none() {
            self.keep_values_in_use(question, &mut waiting);
        }
        if waiting.is_empty() {
            return context.say("The old field has no list of values to choose from");
        }
        let values = match &question.answer {
            Some(Says::Answer(earlier)) if earlier.to == to => earlier.values.clone(),
            _ => Vec::new(),
        };
        let mapping = Mapping { target: target.clone(), waiting, answer: Answer { to, values, ..Answer::default() } };
        self.begin_typing(Wanted::Mapping(mapping.into()), "", context);
    }

    /// An enum may lose dozens of values. If each site shows one of them, the others are not asked for.
    fn keep_values_in_use(&self, question: &Question, values: &mut Vec<Value>) {
        let Some(Walk { plan, .. }) = &self.walk else { return };
        let sites = question.sites.iter().filter_map(|&id| plan.sites.get(id));
        let lines: FxHashSet<&str> = sites.map(|site| plan.file(site).excerpt(site.span.start)).collect();
        let shows = |line: &str, value: &Value| value.as_str().is_some_and(|text| line.contains(text));
        if !lines.is_empty() && lines.iter().all(|line| values.iter().any(|value| shows(line, value))) {
            values.retain(|value| lines.iter().any(|line| shows(line, value)));
        }
    }

    pub(super) fn answer(&mut self, says: &Says, accepts: bool, context: &mut Context) {
        let Some(question) = self.question() else { return };
        let (mut all, given) = (self.basis.given.clone(), Given::new(&question, says));
        match all.iter_mut().find(|known| known.key == given.key) {
            Some(known) => *known = given,
            None => all.push(given),
        }
        self.typing = None;
        self.plan_again(all, accepts, context);
    }

    /// Plans with other answers, on the files as they were read. Nothing changes unless all of them hold.
    fn plan_again(&mut self, given: Vec<Given>, accepts: bool, context: &mut Context) {
        let (number, migration) = (self.choice.cursor, Arc::clone(self.migration()));
        let Basis { premises, project, .. } = self.basis.clone();
        self.planning = Some("rewriting");
        context.start(Lane::Plan, move || {
            Event::Migration(News::Answered { number, planned: migration.plan_with(premises, project, given), accepts })
        });
    }

    /// To accept the rewrites of a suggestion is to answer with it.
    fn accept_question(&mut self, question: &Question, context: &mut Context) {
        let has_rewrites = self.walk.as_ref().is_some_and(|walk| !walk.rewritable(&question.sites).is_empty());
        match question.suggestion() {
            Some(offer) if question.answer.is_none() && has_rewrites => self.answer(&offer.says, true, context),
            _ => self.decide_question(Decision::Accepted),
        }
    }

    /// Decides the sites of the question in view. Beside rewrites that are accepted, a manual site stays to be seen.
    pub(super) fn decide_question(&mut self, decision: Decision) {
        let Some(walk) = &mut self.walk else { return };
        let Some(sites) = walk.changes.get(self.changes.cursor).map(|change| change.sites.clone()) else { return };
        let rewritable = Some(walk.rewritable(&sites)).filter(|it| decision == Decision::Accepted && !it.is_empty());
        walk.at = walk.start_of(self.changes.cursor).min(walk.order.len().saturating_sub(1));
        walk.decide(&rewritable.unwrap_or(sites), decision, true);
        self.go_on();
    }

    /// Whether an answer was given or taken back since the last save.
    pub fn has_unsaved_answers(&self) -> bool {
        self.basis.given != self.saved_lines
    }

    pub(super) fn ask_for_file_name(&mut self, context: &mut Context) {
        if self.basis.given.is_empty() && self.saved.is_none() {
            return context.say_in(theme::CAUTION, "No answer has been given yet");
        }
        let folder = &self.migration().folder;
        let last = self.saved.as_ref().map(|saved| saved.path.strip_prefix(folder).unwrap_or(&saved.path));
        let name = last.unwrap_or(Path::new(USUAL_FILE)).display().to_string();
        self.begin_typing(Wanted::FileName, &name, context);
    }

    /// `name` starts at the project's folder.
    pub(super) fn save(&mut self, name: &Path, context: &mut Context) {
        let (migration, basis, last) = (Arc::clone(self.migration()), self.basis.clone(), self.saved.clone());
        let path = if migration.folder == Path::new(".") { name.to_owned() } else { migration.folder.join(name) };
        (self.typing, self.is_saving) = (None, true);
        context.start(Lane::Export, move || {
            let saved =
                basis.premises.catalogs().and_then(|catalogs| save::save(&path, &basis.answers, catalogs, last));
            Event::Migration(News::Saved(saved, basis.given))
        });
    }
}
