//! Runs every language and recipe over a project.

use super::keywords::Keywords;
use super::versions::{self, Version};
use super::{Findings, Job, Note, Options, Plan, Project, Recipe, SourceFile, hcl, languages, question, syntax};
use crate::schema::{Catalog, Family};

/// The files of a project that are written for the same schemas.
pub struct Part<'a> {
    pub old: Option<&'a Catalog>,
    /// The version that `old` describes, if that is known.
    pub version: Option<&'a Version>,
    pub holds: Box<dyn Fn(&SourceFile) -> bool + Sync + 'a>,
}

impl Part<'_> {
    /// Values are followed through the whole project, and only what is found in this part counts.
    fn find(&self, job: &Job) -> Findings {
        let mut findings: Findings = languages::PASSES.iter().map(|pass| pass(job)).collect();
        findings.merge(versions::raise(job, self.version, &findings.sites));
        hcl::report_at_calls(job.project, &mut findings);
        let holds: Vec<bool> = job.project.files.iter().map(&self.holds).collect();
        findings.sites.retain(|site| holds[site.file.0]);
        findings.notes.retain(|note| note.place.is_none_or(|(file, _)| holds[file.0]));
        findings.unread.retain(|unread| job.project.find(&unread.path).is_none_or(|file| holds[file.id.0]));
        findings
    }
}

/// Finds every site in `project`.
pub fn plan(project: Project, old: Option<&Catalog>, new: Option<&Catalog>, options: &Options) -> Plan {
    plan_parts(project, &[Part { old, version: None, holds: Box::new(|_| true) }], new, options)
}

/// The same for a project whose roots are on different versions.
pub fn plan_parts(project: Project, parts: &[Part], new: Option<&Catalog>, options: &Options) -> Plan {
    let job = Job { project: &project, old: parts.first().and_then(|part| part.old), new, options };
    let of_part = |part: &Part| part.find(&Job { old: part.old, ..job });
    let mut findings: Findings = syntax::on_deep_stacks(|| parts.iter().map(of_part).collect());
    findings.leave_garbled_files_alone(&project);
    let caveats = [
        without_upgrade(&job),
        (findings.sites.is_empty() && findings.notes.is_empty()).then(|| unrelated(&job)).flatten(),
    ];
    findings.notes.extend(caveats.into_iter().flatten().map(|message| Note { place: None, message }));
    let running: Vec<Recipe> = Recipe::ALL.iter().copied().filter(|&recipe| job.runs(recipe)).collect();
    let mut plan = Plan::new(project, findings, &running);
    plan.offered.retain(|_, _| options.recipes.is_empty());
    let job = Job { project: &plan.project, old: parts.iter().find_map(|part| part.old), new, options };
    plan.questions = syntax::on_deep_stacks(|| question::find(&job, &plan.sites));
    plan
}

/// "No site" should not pass for "ready for the new version".
fn without_upgrade(job: &Job) -> Option<String> {
    let new = job.new.filter(|_| job.old.is_none() && job.options.recipes.is_empty())?;
    let advice = match new.entries().iter().map(|entry| entry.family()).find(|&it| it != Family::Kubernetes)? {
        Family::Terraform => "Give the old dump with --from",
        _ => "`schemaview upgrade NAME@VERSION` checks one",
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
