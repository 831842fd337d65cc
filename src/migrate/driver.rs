//! Runs every language and recipe over a project.

use super::keywords::Keywords;
use super::{Findings, Job, Note, Options, Plan, Project, Recipe, languages, syntax};
use crate::schema::{Catalog, Family};

/// Finds every site in `project`.
pub fn plan(project: Project, old: Option<&Catalog>, new: Option<&Catalog>, options: &Options) -> Plan {
    let job = Job { project: &project, old, new, options };
    let mut findings: Findings = syntax::on_deep_stacks(|| languages::PASSES.iter().map(|pass| pass(&job)).collect());
    findings.leave_garbled_files_alone(&project);
    let caveats = [
        without_upgrade(&job),
        (findings.sites.is_empty() && findings.notes.is_empty()).then(|| unrelated(&job)).flatten(),
    ];
    findings.notes.extend(caveats.into_iter().flatten().map(|message| Note { place: None, message }));
    let running: Vec<Recipe> = Recipe::ALL.iter().copied().filter(|&recipe| job.runs(recipe)).collect();
    let mut plan = Plan::new(project, findings, &running);
    plan.offered.retain(|_, _| options.recipes.is_empty());
    plan
}

/// "No site" should not pass for "ready for the new version".
fn without_upgrade(job: &Job) -> Option<String> {
    let new = job.new.filter(|_| job.old.is_none() && job.options.recipes.is_empty())?;
    let advice = match new.entries().iter().map(|entry| entry.family()).find(|&it| it != Family::Kubernetes)? {
        Family::Terraform => "Give the old dump with --from",
        _ => "Give the old version with --from, as in `--from installed`",
    };
    Some(format!("No upgrade was checked, only ids that go into integer inputs. {advice}."))
}

/// Nor should it hide that the folder or the schemas are the wrong ones.
fn unrelated(job: &Job) -> Option<String> {
    let keywords = Keywords::of(job);
    let first =
        keywords.names.first().filter(|_| !job.project.files.iter().any(|file| keywords.has_name(&file.text)))?;
    let others = if keywords.names.len() > 1 { ", or anything else in the schemas" } else { "" };
    Some(format!("No file mentions {first}{others}. Check that the folder and the schemas are the right ones."))
}
