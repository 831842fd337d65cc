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
    let mut unread = in_json(job, &entries);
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

/// The `.tf.json` files that name a provider, or that refer to a name behind which one of its values may be.
fn in_json(job: &Job, entries: &Entries) -> Vec<Unread> {
    let unread = |file: &SourceFile| {
        let mut words = entries.providers.iter().copied().chain(["local.", "module."]);
        let (offset, word) = words.find_map(|word| Some((file.text.find(word)?, word.trim_end_matches('.'))))?;
        let reason = format!("uses `{word}` in JSON syntax, which is not migrated; do so by hand, then pass --exclude");
        Some(Unread::at(file, offset, reason))
    };
    job.project.files_in(&[Language::HclJson]).into_iter().filter_map(unread).collect()
}
