//! The words by which a file gives away that it may have to do with the schemas.

use std::collections::BTreeSet;

use regex::Regex;

use super::Job;
use crate::schema::Catalog;

pub struct Keywords<'a> {
    /// Of the packages, the providers and the Kubernetes kinds.
    pub names: BTreeSet<&'a str>,
    any_name: Option<Regex>,
    kinds: Option<Regex>,
    /// The first label of each API group, which is all that an SDK's modules keep of it.
    groups: Option<Regex>,
}

/// `None` for no words.
fn any_of(flags: &str, words: &BTreeSet<&str>) -> Option<Regex> {
    words.first()?;
    let spellings: Vec<_> = words.iter().map(|word| regex::escape(word).replace("\\-", "[-_]?")).collect();
    let pattern = regex::RegexBuilder::new(&format!("{flags}{}", spellings.join("|"))).size_limit(usize::MAX).build();
    Some(pattern.expect("the words are escaped"))
}

fn is_in(pattern: &Option<Regex>, text: &str) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.is_match(text))
}

impl<'a> Keywords<'a> {
    pub fn of(job: &Job<'a>) -> Keywords<'a> {
        let (mut names, mut kinds, mut groups) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for entry in job.old.into_iter().chain(job.new).flat_map(Catalog::entries) {
            let Some(kube) = &entry.kube else {
                names.insert(entry.group());
                continue;
            };
            names.insert(&kube.kind);
            // An untyped resource may compute its kind.
            kinds.extend([&*kube.kind, "CustomResource"]);
            groups.extend(entry.group().split('.').next());
        }
        Keywords { any_name: any_of("(?i)", &names), kinds: any_of("", &kinds), groups: any_of("", &groups), names }
    }

    /// In any letter case, and also inside a longer word.
    pub fn has_name(&self, text: &str) -> bool {
        is_in(&self.any_name, text)
    }

    pub fn has_kind(&self, text: &str) -> bool {
        is_in(&self.kinds, text)
    }

    /// Kinds have everyday names, so a file that is only searched has to bear one out.
    pub fn is_coincidence(&self, file: &str) -> bool {
        self.kinds.is_some() && !is_in(&self.groups, file) && !["pulumi", "Pulumi"].iter().any(|it| file.contains(it))
    }
}
