//! Gathers the sites, and settles the ambiguous ones, which read the same before and after a migration.
//!
//! `x.metadata` by itself is valid under both schemas, but is a list under one and an object under the other. Which is
//! meant shows in the rest of the configuration: one that has syntax which only the new schema takes has been migrated.
//! So that this holds, a rewrite that leaves such a read is only made together with one that leaves such syntax.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ast::Name;
use super::changed::ChangedField;
use super::module::At;
use super::sites;
use crate::migrate::{Findings, Note, Safety, Site};
use crate::schema::Side;

#[derive(Default)]
struct Progress {
    /// Whether there is syntax that only the new schema takes.
    begun: bool,
    /// A safe site whose rewrite leaves such syntax.
    witness: Option<usize>,
}

#[derive(Default)]
pub struct Ledger<'a> {
    pub findings: Findings,
    /// By configuration.
    progress: FxHashMap<usize, Progress>,
    ambiguous: Vec<(At<'a>, Site)>,
    new_types: Vec<(At<'a>, Site)>,
}

impl<'a> Ledger<'a> {
    pub fn add(&mut self, site: Site) {
        self.findings.sites.push(site);
    }

    pub fn note(&mut self, at: At, offset: usize, message: String) {
        if !at.file.dismisses(offset) {
            self.findings.notes.push(Note { place: Some((at.file.id, offset)), message });
        }
    }

    /// Records syntax that only the new schema takes.
    pub fn saw_new_syntax(&mut self, at: At) {
        self.progress.entry(at.configuration).or_default().begun = true;
    }

    /// Adds a site whose rewrite leaves syntax that only the new schema takes.
    pub fn add_leaving_new_syntax(&mut self, at: At, change: &ChangedField, site: Site) {
        // A site that is tied to others may yet be held back by them.
        let is_certain = site.safety == Safety::Safe && site.together.is_empty() && change.shows_migration();
        if is_certain && at.file.link.is_none() && !at.file.dismisses(site.span.start) {
            self.progress.entry(at.configuration).or_default().witness.get_or_insert(self.findings.sites.len());
        }
        self.add(site);
    }

    /// Gives `name` the new name of its field, if that has one.
    pub fn rename(&mut self, side: Side, at: At, name: &Name, change: &ChangedField) {
        if let Some(edit) = sites::new_name(at, name, change) {
            self.add_leaving_new_syntax(at, change, sites::renaming(side, at, name, change, vec![edit]));
        } else if change.is_new_name(name.text) {
            self.saw_new_syntax(at);
        }
    }

    /// Whether the configuration will show that it has been migrated.
    pub fn will_have_new_syntax(&self, at: At) -> bool {
        self.progress.get(&at.configuration).is_some_and(|progress| progress.begun || progress.witness.is_some())
    }

    /// Adds a site whose rewrite leaves a read that could be taken for one still to migrate.
    pub fn add_leaving_ambiguity(&mut self, at: At, mut site: Site) {
        if let Some(&Progress { begun: false, witness: Some(witness) }) = self.progress.get(&at.configuration)
            && site.safety == Safety::Safe
            && !at.file.dismisses(site.span.start)
        {
            let key = format!("hcl witness {witness}");
            self.findings.sites[witness].together = vec![key.clone()];
            site = site.together_with(key);
        }
        self.add(site);
    }

    /// Adds a site that is only one if the code there was written for the old schema.
    pub fn add_ambiguous(&mut self, at: At<'a>, site: Site) {
        self.ambiguous.push((at, site));
    }

    /// Adds the site that gives a block another type.
    pub fn add_new_type(&mut self, at: At<'a>, site: Site) {
        self.new_types.push((at, site));
    }

    /// A new type is tied to the reads that only fit it, if there are any.
    fn settle_new_types(&mut self) {
        let all = self.findings.sites.iter().chain(self.ambiguous.iter().map(|(_, site)| site));
        let keys: FxHashSet<String> = all.flat_map(|site| site.together.clone()).collect();
        for (at, site) in std::mem::take(&mut self.new_types) {
            let own = site.together.len();
            let mut site = sites::tied_to_read(at, site);
            if site.together.get(own).is_some_and(|key| !keys.contains(key)) {
                site.together.truncate(own);
            }
            self.add(site);
        }
    }

    pub fn close(mut self) -> Findings {
        self.settle_new_types();
        for (at, mut site) in std::mem::take(&mut self.ambiguous) {
            match self.progress.get(&at.configuration) {
                // A run that made the safe rewrites left the others, so these say nothing about one of those.
                Some(Progress { begun: true, witness: None }) if site.safety == Safety::Safe => {
                    let change = &site.cause.summary;
                    self.note(
                        at,
                        site.span.start,
                        format!("{change}. This line is taken to be migrated, as the rest is."),
                    );
                    continue;
                }
                Some(Progress { begun: true, .. }) => {
                    site.message += " Part of this configuration is migrated already: check that this line is not.";
                    site.safety = site.safety.max(Safety::Review);
                }
                _ => {}
            }
            self.findings.sites.push(site);
        }
        self.findings
    }
}
