//! What a run of `migrate` has to say, in any format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::migrate::{FileId, LineDiff, Outcome, Plan, Question, Safety, Site, SourceFile};

pub struct Report<'a> {
    pub plan: &'a Plan,
    pub outcome: &'a Outcome,
    pub written: bool,
    pub rows: Vec<Row<'a>>,
    /// Of the files that were written.
    diffs: BTreeMap<FileId, LineDiff<'a>>,
}

/// A site, as the run leaves it.
pub struct Row<'a> {
    pub site: &'a Site,
    pub file: &'a SourceFile,
    /// Manual for a rewrite that was held back.
    pub safety: Safety,
    pub message: Cow<'a, str>,
    /// Whether its rewrite is part of the outcome, written or not.
    pub chosen: bool,
}

impl<'a> Report<'a> {
    pub fn new(plan: &'a Plan, outcome: &'a Outcome, written: bool) -> Report<'a> {
        let row = |(id, site): (usize, &'a Site)| {
            let (safety, message) = match outcome.held_back.get(&id) {
                Some(held) => {
                    (Safety::Manual, format!("{}. But {}.", site.message.trim_end_matches('.'), held.reason()).into())
                }
                None => (site.safety, site.message.as_str().into()),
            };
            Row { site, file: plan.file(site), safety, message, chosen: outcome.applied.binary_search(&id).is_ok() }
        };
        let rows = plan.sites.par_iter().enumerate().map(row).collect();
        let rewrites = outcome.rewrites.iter().filter(|_| written);
        let diffs = rewrites.map(|it| (it.file, LineDiff::new(&plan.project[it.file], &it.text))).collect();
        Report { plan, outcome, written, rows, diffs }
    }

    /// The line that `offset` is on now, which after a write may be another than before.
    pub fn line(&self, file: FileId, offset: usize) -> usize {
        let line = self.plan.project[file].line(offset);
        self.diffs.get(&file).map_or(line, |diff| diff.new_line(line))
    }

    pub fn is_done(&self, row: &Row) -> bool {
        self.written && row.chosen
    }

    /// Those without an answer, unless the run has dealt with all their sites.
    pub fn open_questions(&self) -> impl Iterator<Item = &'a Question> {
        let is_left = |question: &Question| question.sites.iter().any(|&id| !self.is_done(&self.rows[id]));
        self.plan.questions.iter().filter(move |question| question.answer.is_none() && is_left(question))
    }

    pub fn work_is_left(&self) -> bool {
        !self.plan.unread.is_empty() || self.rows.iter().any(|row| !self.is_done(row) && !row.site.is_optional())
    }

    /// The patch, and a line on each file that it leaves out.
    pub fn patch(&self) -> (String, Vec<String>) {
        let (mut patch, mut omitted) = (String::new(), Vec::new());
        for rewrite in &self.outcome.rewrites {
            let file = &self.plan.project[rewrite.file];
            match LineDiff::new(file, &rewrite.text).unified() {
                Ok(part) => patch += &part,
                Err(reason) => omitted.push(format!("{}: not in the patch, as {reason}; use --write", file.path)),
            }
        }
        (patch, omitted)
    }
}
