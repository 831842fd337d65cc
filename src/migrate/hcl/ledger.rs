//! Gathers the sites, and settles those that read the same before and after a migration.
//!
//! `x.metadata` by itself is valid under both schemas, but is a list under one and an object under the other. Which is
//! meant shows in the rest of the configuration: one that has syntax which only the new schema takes has been migrated.
//! So that this holds, a rewrite that leaves such a read is only made together with one that leaves such syntax.

use rustc_hash::FxHashMap;

use super::ast::Name;
use super::change::FieldChange;
use super::module::At;
use crate::migrate::{Edit, Findings, Note, Recipe, Safety, Site, Span};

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
    doubtful: Vec<(At<'a>, Site)>,
}

/// A manual site for `change`, until it is given a rewrite.
pub fn site(at: At, span: &Span, recipe: Recipe, change: &FieldChange, message: impl Into<String>) -> Site {
    Site::new(at.file.id, span.clone(), recipe, change.cause(), message)
}

pub fn renaming(at: At, change: &FieldChange, name: &Name, edits: Vec<Edit>) -> Site {
    let message = format!("`{}` becomes `{}`.{}", name.text, change.new_name(), change.caveat());
    site(at, &name.span, Recipe::Renamed, change, message).rewrite(change.safety(), edits)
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
    pub fn add_telling(&mut self, at: At, site: Site) {
        if site.safety == Safety::Safe && at.file.link.is_none() && !at.file.dismisses(site.span.start) {
            self.progress.entry(at.configuration).or_default().witness.get_or_insert(self.findings.sites.len());
        }
        self.add(site);
    }

    /// Gives `name` the new name of its field, if that has one.
    pub fn rename(&mut self, at: At, change: &FieldChange, name: &Name, why: &str) {
        if name.text != change.new_name() {
            let edit = Edit::replace(at.file.id, name.span.clone(), change.new_name());
            self.add_telling(at, renaming(at, change, name, vec![edit]).because(why));
        } else if change.is_renamed() {
            self.saw_new_syntax(at);
        }
    }

    /// Whether the configuration will show that it has been migrated.
    pub fn will_tell(&self, at: At) -> bool {
        self.progress.get(&at.configuration).is_some_and(|progress| progress.begun || progress.witness.is_some())
    }

    /// Adds a site whose rewrite leaves a read that could be taken for one still to migrate.
    pub fn add_untelling(&mut self, at: At, mut site: Site) {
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
    pub fn add_doubtful(&mut self, at: At<'a>, site: Site) {
        self.doubtful.push((at, site));
    }

    pub fn close(mut self) -> Findings {
        for (at, mut site) in std::mem::take(&mut self.doubtful) {
            match self.progress.get(&at.configuration) {
                Some(Progress { begun: true, witness: None }) => {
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
