//! What a command hands to the walkthrough, and the slow work on it.

use std::path::PathBuf;
use std::sync::Arc;

use super::walk::Walk;
use crate::diff::{Answers, Says};
use crate::error::{Error, Result};
use crate::migrate::{Outcome, Plan, Project, Question};
use crate::schema::Catalog;

type Planner = dyn Fn(Project, Answers) -> Result<Plan> + Send + Sync;
type Write = dyn Fn(&Plan, &Outcome) -> Result<()> + Send + Sync;

/// A folder to migrate.
#[derive(Clone)]
pub struct Migration {
    pub title: String,
    /// A sentence for choosing among several.
    pub about: String,
    pub folder: PathBuf,
    /// It is called on a worker, since the screen opens before the schemas are there.
    pub load: Arc<dyn Fn() -> Result<Premises> + Send + Sync>,
    /// Reads the files afresh.
    pub read: Arc<dyn Fn() -> Result<Project> + Send + Sync>,
    pub plan: Arc<Planner>,
    pub write: Arc<Write>,
    /// Takes back the last write.
    pub undo: Arc<dyn Fn() -> Result<()> + Send + Sync>,
    /// A sentence for after the write, such as how to take it back.
    pub afterwards: String,
    /// Whether the command can run the project's checker once the screen is left.
    pub can_verify: bool,
}

/// What the command line says, and an answer is checked against.
#[derive(Clone, Default)]
pub struct Premises {
    pub old: Option<Arc<Catalog>>,
    pub new: Option<Arc<Catalog>>,
    /// Those of `--answers`.
    pub answers: Answers,
}

/// An answer that was given on the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given {
    pub key: (String, bool),
    /// As an item of an answers file.
    pub line: String,
}

/// A plan, and what it was made from.
#[derive(Clone, Default)]
pub struct Basis {
    pub premises: Premises,
    /// Kept so that an answer is tried on the same text, and without reading the disk.
    pub project: Arc<Project>,
    pub given: Vec<Given>,
    /// Those of `--answers` with the given ones.
    pub answers: Answers,
}

pub type Planned = Box<(Basis, Walk)>;

impl Given {
    pub fn new(question: &Question, says: &Says) -> Self {
        Self { key: question.key(), line: says.line(&question.at) }
    }
}

/// An answers file with `given` in it.
pub fn file_of(given: &[Given]) -> String {
    Answers::file_of(given.iter().map(|one| &one.line))
}

impl Premises {
    /// The two catalogs. With only `--to`, manifests move between the versions in it.
    pub(super) fn catalogs(&self) -> Result<(&Catalog, &Catalog)> {
        let both = self.old.as_deref().or(self.new.as_deref()).zip(self.new.as_deref());
        both.ok_or_else(|| Error::new("there is no schema to check answers against").hint("Give --from and --to."))
    }
}

impl Migration {
    pub(super) fn read_and_plan(&self, given: Vec<Given>) -> Result<Planned> {
        self.plan_with((self.load)()?, Arc::new((self.read)()?), given)
    }

    pub(super) fn plan_with(&self, premises: Premises, project: Arc<Project>, given: Vec<Given>) -> Result<Planned> {
        let mut answers = premises.answers.clone();
        if !given.is_empty() {
            let (old, new) = premises.catalogs()?;
            // They are read as a file would be, so what works here works with `--answers`.
            let unplaced = |error: Error| Error { file: None, position: None, ..error };
            answers.add("answers", &file_of(&given), old, new).map_err(unplaced)?;
        }
        let plan = (self.plan)(Project::clone(&project), answers.clone())?;
        Ok(Box::new((Basis { premises, project, given, answers }, Walk::new(plan))))
    }
}
