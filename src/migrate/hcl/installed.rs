//! The modules that `init` installed. They are read like the project's own, and what stands in the way of the upgrade
//! is said where the project calls them.

use std::collections::BTreeMap;

use super::ast::blocks;
use super::lower;
use crate::migrate::change::Kind;
use crate::migrate::{Cause, FileId, Findings, InstalledModule, Language, Project, Recipe, Site, Span, syntax};

const MOST_REASONS: usize = 3;

/// The module that the project itself calls, of those that lead to the one in `folder`.
fn outermost<'p>(project: &'p Project, folder: &str) -> Option<&'p InstalledModule> {
    let in_folder = |folder: &str| project.installed.iter().find(|module| module.folder == folder);
    std::iter::successors(in_folder(folder), |module| in_folder(&module.caller)).take(project.installed.len()).last()
}

/// `None` for a module that is left over from a call that is gone.
fn call(project: &Project, module: &InstalledModule) -> Option<(FileId, Span)> {
    let files = project.files_in(&[Language::Hcl, Language::HclJson]).into_iter();
    files.filter(|file| file.folder() == module.caller).find_map(|file| {
        let quoted = format!("\"{}\"", module.name);
        if file.language == Language::HclJson {
            return file.text.find(&quoted).map(|at| (file.id, at..at + quoted.len()));
        }
        let items = lower::lower(&file.text, &syntax::parse(file).ok()?);
        let block = blocks(&items).find(|block| block.kind.text == "module" && block.label(0) == module.name)?;
        Some((file.id, block.span.start..block.braces.start))
    })
}

/// Replaces what was found in installed modules by one site for each call.
pub fn report_at_calls(project: &Project, findings: &mut Findings) {
    if project.installed.is_empty() {
        return;
    }
    let mut reasons = BTreeMap::<&InstalledModule, Vec<String>>::new();
    findings.sites.retain(|site| {
        let file = &project[site.file];
        let Some(module) = outermost(project, file.folder()) else { return true };
        if site.cause.kind == Kind::Deprecated {
            return false;
        }
        let what = match site.recipe {
            Recipe::VersionConstraint => format!("it asks for `{}`", file.slice(site.span.clone())),
            _ => site.cause.summary.clone(),
        };
        reasons.entry(module).or_default().push(format!("{what} ({}:{})", file.name(), file.line(site.span.start)));
        false
    });
    for unread in &findings.unread {
        let Some(file) = project.find(&unread.path) else { continue };
        let Some(module) = outermost(project, file.folder()) else { continue };
        reasons.entry(module).or_default().push(format!("{} could not be read", file.name()));
    }
    for (module, mut reasons) in reasons {
        let Some((file, span)) = syntax::on_deep_stacks(|| call(project, module)) else { continue };
        reasons.dedup();
        if reasons.len() > MOST_REASONS {
            let more = reasons.drain(MOST_REASONS..).count();
            reasons.push(format!("and {more} more"));
        }
        let (name, recipe) = (&module.name, Recipe::InstalledModule);
        let summary = format!("the installed module {} is not ready for the new version", module.source);
        let message =
            format!("The module `{name}` is not ready: {}. Move to a release of it that is.", reasons.join("; "));
        let cause = Cause { entry: module.source.clone(), ..Cause::of_api(recipe, summary) };
        let why = format!("`init` installed it in {}, which is never edited.", module.folder);
        findings.sites.push(Site::new(file, span, recipe, cause, message).because(why));
    }
}
