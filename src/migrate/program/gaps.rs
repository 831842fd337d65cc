//! Says what became of the code that could not be parsed. A gap that nothing touches is no work left.

use super::model::{Definition, NodeId, Program, Resolver};
use super::recipes;
use crate::migrate::{Findings, Note, Site};

/// Reports the gaps that hold a site or that a recipe needs. The engine has reported those that use the provider.
pub fn report(program: &Program, findings: &mut Findings) {
    for module in program.modules.iter().filter(|module| !module.gaps.is_empty()) {
        let mut sites: Vec<Site> = findings.sites.extract_if(.., |site| site.file == module.file.id).collect();
        // In UTF-16 without its mark no word is found.
        let hides_words = module.file.text.contains("u\0l\0u\0m\0i");
        let has_recipes = recipes::concerns(module.file);
        for &gap in &module.gaps {
            let (span, before) = (program.span(gap), sites.len());
            // Such a site rests on words alone.
            sites.retain(|site| site.span.start < span.start || span.end < site.span.end);
            if sites.len() < before || hides_words || (has_recipes && may_use_pulumi(program, gap)) {
                findings.unread.push(program.describe_gap(gap));
            }
        }
        if !sites.is_empty() && findings.unread.iter().all(|unread| unread.path != module.file.path) {
            let message = "This syntax could not be read, and was passed over.";
            let place = |&gap: &NodeId| Some((module.file.id, program.span(gap).start));
            findings
                .notes
                .extend(module.gaps.iter().map(|gap| Note { place: place(gap), message: message.to_owned() }));
        }
        findings.sites.append(&mut sites);
    }
}

/// Whether `gap` has a name from a Pulumi package, or the option that lists transformations.
fn may_use_pulumi(program: &Program, gap: NodeId) -> bool {
    let is_pulumi =
        |definition: &Definition| matches!(definition, Definition::Library(it) if it.owner.starts_with('@'));
    let mut found = program.text(gap).contains("ransform");
    let resolver = Resolver::without_schema(program);
    program.kind(gap).for_each_child(|word| found = found || resolver.definitions(word).iter().any(is_pulumi));
    found
}
