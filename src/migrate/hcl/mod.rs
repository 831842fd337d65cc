//! Terraform and OpenTofu configurations.
//!
//! `writes` carries what a block sets over to the new schema, and `reads` the references to what it holds.

mod ast;
mod blocks;
mod change;
mod entries;
mod layout;
mod ledger;
mod lower;
mod module;
mod reads;
#[cfg(test)]
mod tests;
mod writes;

pub use layout::{tidy, verbatim};

use self::entries::Entries;
use self::module::{Modules, Parsed};
use self::reads::Flow;
use crate::diff::Upgrade;
use crate::migrate::{Findings, Job, Language, SourceFile, Unread, syntax};

pub fn find(job: &Job) -> Findings {
    let (Some(old), Some(new)) = (job.old, job.new) else { return Findings::default() };
    let upgrade = Upgrade::new(old, new);
    let entries = Entries::new(&upgrade);
    if entries.providers.is_empty() {
        return Findings::default();
    }
    let mut unread = in_other_syntax(job, &entries);
    let (parsed, broken) = syntax::parse_each(&job.project.files_in(&[Language::Hcl]), |file, tree| Parsed {
        file,
        items: lower::lower(&file.text, &tree),
    });
    unread.extend(broken);

    let modules = Modules::new(&parsed);
    let mut flow = Flow::new(&modules, entries);
    for &(at, items) in &modules.files {
        ast::blocks(items).for_each(|block| blocks::visit(&mut flow, at, block));
    }
    let mut findings = flow.close().close();
    findings.unread.extend(unread);
    findings
}

/// The files that hold configuration in a form that is not migrated, and that the upgrade may affect.
fn in_other_syntax(job: &Job, entries: &Entries) -> Vec<Unread> {
    let unread = |file: &SourceFile| {
        let providers = entries.providers.iter();
        let (form, words): (_, Vec<String>) = match file.language {
            // Any value of a provider's may be behind a local or a module's output.
            Language::HclJson => {
                ("JSON syntax", providers.chain(&["local.", "module."]).map(|it| (*it).to_owned()).collect())
            }
            _ if file.name().to_ascii_lowercase().ends_with(".hcl") => (
                "another tool's file",
                providers.flat_map(|it| [format!("provider \"{it}\""), format!("resource \"{it}_")]).collect(),
            ),
            _ => return None,
        };
        let offset = words.iter().filter_map(|word| file.text.find(word)).min()?;
        let reason = format!("has configuration in {form}, which is not migrated; do so by hand, then pass --exclude");
        Some(Unread::at(file, offset, reason))
    };
    job.project.files_in(&[Language::HclJson, Language::Settings]).into_iter().filter_map(unread).collect()
}
