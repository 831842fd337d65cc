//! Runs every language and recipe over a project.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Plan, Project, languages, recipes};
use crate::schema::Catalog;

/// What a pass works on.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub project: &'a Project,
    /// `--from`. Without it no upgrade is assumed.
    pub old: Option<&'a Catalog>,
    /// `--to`.
    pub new: Option<&'a Catalog>,
    /// `--recipe`.
    recipes: &'a [String],
}

impl Job<'_> {
    /// Whether the sites of `recipe` are of any use, to run or to count. A pass may ask in order to save work;
    /// those that it reports regardless are dropped.
    pub fn wants(&self, recipe: &str) -> bool {
        self.recipes.is_empty() || self.recipes.iter().any(|named| named == recipe)
    }

    /// Whether `recipe` runs, and is not only counted.
    pub fn runs(&self, recipe: &str) -> bool {
        self.wants(recipe) && (!self.recipes.is_empty() || recipes::is_default(recipe, self.old, self.new))
    }
}

/// Finds every site in `project`. With no `named` recipes, the default ones run and the others are only counted.
pub fn plan(project: Project, old: Option<&Catalog>, new: Option<&Catalog>, named: &[String]) -> Plan {
    let job = Job { project: &project, old, new, recipes: named };
    let findings = on_deep_stacks(|| languages::PASSES.iter().map(|pass| pass(&job)).collect());
    let mut plan = Plan::new(project, findings, |recipe| match named {
        [] => recipes::is_default(recipe, old, new),
        _ => named.iter().any(|named| named == recipe),
    });
    plan.offered.retain(|_, _| named.is_empty());
    plan
}

/// Runs `work`, and whatever it does in parallel, on stacks that hold a recursion over the deepest tree allowed.
pub(super) fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().stack_size(128 << 20).build().ok());
    match &*POOL {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
