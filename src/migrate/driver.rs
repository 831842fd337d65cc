//! Runs every language and recipe over a project.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Findings, Note, Plan, Project, languages, recipes};
use crate::schema::{Catalog, Family};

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
    let mut findings: Findings = on_deep_stacks(|| languages::PASSES.iter().map(|pass| pass(&job)).collect());
    let caveats = [
        without_upgrade(&job),
        (findings.sites.is_empty() && findings.notes.is_empty()).then(|| unrelated(&job)).flatten(),
    ];
    findings.notes.extend(caveats.into_iter().flatten().map(|message| Note { place: None, message }));
    let mut plan = Plan::new(project, findings, |recipe| match named {
        [] => recipes::is_default(recipe, old, new),
        _ => named.iter().any(|named| named == recipe),
    });
    plan.offered.retain(|_, _| named.is_empty());
    plan
}

/// "No site" should not pass for "ready for the new version".
fn without_upgrade(job: &Job) -> Option<String> {
    let new = job.new.filter(|_| job.old.is_none() && job.recipes.is_empty())?;
    let advice = match new.entries().iter().map(|entry| entry.family()).find(|&it| it != Family::Kubernetes)? {
        Family::Terraform => "Give the old dump with --from",
        _ => "Give the old version with --from, as in `--from installed`",
    };
    Some(format!("No upgrade was checked, only ids that go into integer inputs. {advice}."))
}

/// Nor should it hide that the folder or the schemas are the wrong ones.
fn unrelated(job: &Job) -> Option<String> {
    let entries = job.old.into_iter().chain(job.new).flat_map(Catalog::entries);
    let names: BTreeSet<&str> = entries.map(|it| it.kube.as_ref().map_or(it.group(), |kube| &kube.kind)).collect();
    let spellings = names.iter().map(|name| regex::escape(name).replace("\\-", "[-_]?"));
    let any = regex::Regex::new(&format!("(?i-u){}", spellings.collect::<Vec<_>>().join("|"))).ok()?;
    let first = names.first().filter(|_| !job.project.files.iter().any(|file| any.is_match(&file.text)))?;
    let others = if names.len() > 1 { ", or anything else in the schemas" } else { "" };
    Some(format!("No file mentions {first}{others}. Check that the folder and the schemas are the right ones."))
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
