//! Terraform and OpenTofu configurations.
//!
//! `migrate::change` says what became of each field, and `changed` keeps its answers for the fields that matter.
//! `blocks` takes each block through `writes`, which carries what it sets over to the new schema, and through `reads`,
//! which does so for the references in it. `retype` gives a block another type.
//!
//! A new kind of change is let in by `ChangedField::matters`, and spelt in `Writes::value` for an attribute,
//! `Writes::blocks` for blocks and `Evaluator::field` for a read. Paths get it from `change::path`.

mod ast;
mod blocks;
mod changed;
mod embedded;
mod entries;
mod installed;
mod json;
mod layout;
mod ledger;
mod literal;
mod lower;
mod module;
mod reads;
mod requirements;
mod retype;
mod sites;
#[cfg(test)]
mod tests;
mod unparsed;
mod whole;
mod writes;

pub use installed::report_at_calls;
pub use layout::{tidy, verbatim};
pub use requirements::{Required, required};
use rustc_hash::FxHashMap;
pub use whole::{find as find_in_all_forms, is_template, template_parses};

use self::entries::Entries;
use self::module::{At, Modules, Parsed};
use self::reads::Evaluator;
use crate::migrate::{Findings, Job, Language, Unread, syntax};

pub fn find(job: &Job) -> Findings {
    let Some(upgrade) = job.old.and(job.upgrade()) else { return Findings::default() };
    let entries = Entries::new(&upgrade);
    if entries.providers.is_empty() {
        return Findings::default();
    }
    let of_other_tools = unparsed::of_other_tools(job.project, entries.providers.iter().copied());
    let (mut parsed, errors) = syntax::parse_each(&job.project.files_in(&[Language::Hcl]), |file, tree| Parsed {
        file,
        items: Some(lower::lower(&file.text, &tree)),
    });
    // A file without a tree is still a part of its module.
    let broken = errors.iter().filter_map(|error| job.project.find(&error.path));
    let without_trees = broken.chain(job.project.files_in(&[Language::HclJson]));
    parsed.extend(without_trees.map(|file| Parsed { file, items: None }));
    let mut errors: FxHashMap<String, Unread> = errors.into_iter().map(|error| (error.path.clone(), error)).collect();

    let modules = Modules::new(&parsed, job.project);
    let mut evaluator = Evaluator::new(&modules, entries);
    for &(at, items) in &modules.files {
        ast::blocks(items).for_each(|block| blocks::visit(&mut evaluator, At { block: block.span.start, ..at }, block));
    }
    for at in modules.without_trees() {
        unparsed::report(&mut evaluator, at, errors.remove(&at.file.path));
    }
    let retyped = std::mem::take(&mut evaluator.retyped);
    let mut ledger = evaluator.close();
    retype::rewrite(&modules, &retyped, job.options.state.as_deref(), &mut ledger);
    let mut findings = ledger.close();
    findings.unread.extend(of_other_tools);
    findings
}
