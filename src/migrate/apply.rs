//! Applies any subset of a plan's sites, in memory.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Edit, FileId, Plan, Safety, SiteId, SourceFile, driver, languages, splice};

/// The new text of a file.
#[derive(Debug)]
pub struct Rewrite {
    pub file: FileId,
    pub text: String,
}

/// Why a chosen site was not applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeldBack {
    Overlaps,
    BreaksSyntax,
}

impl HeldBack {
    pub fn reason(self) -> &'static str {
        match self {
            HeldBack::Overlaps => "its edit overlaps another one; run the migration again afterwards",
            HeldBack::BreaksSyntax => "the rewritten file would not parse; make this change by hand",
        }
    }
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// The files that change, in order. Each was parsed again.
    pub rewrites: Vec<Rewrite>,
    pub applied: BTreeSet<SiteId>,
    pub held_back: BTreeMap<SiteId, HeldBack>,
}

/// Makes the edited text of a file ready to be written, or refuses it.
type Finish = fn(&SourceFile, String) -> Option<String>;

impl Plan {
    /// The result of applying `chosen` and the sites that go together with them. Manual sites are passed over.
    pub fn apply(&self, chosen: &[SiteId]) -> Outcome {
        self.settle(chosen, languages::finish)
    }

    /// For a listing: which of `chosen` fit beside each other. No file is tidied or parsed again, so none is given.
    pub fn rehearse(&self, chosen: &[SiteId]) -> Outcome {
        Outcome { rewrites: Vec::new(), ..self.settle(chosen, |_, text| Some(text)) }
    }

    fn settle(&self, chosen: &[SiteId], finish: Finish) -> Outcome {
        let leaders: BTreeSet<SiteId> = chosen.iter().map(|&id| self.group(id)[0]).collect();
        let sites = leaders.into_iter().flat_map(|id| self.group(id)).copied();
        let applied = sites.filter(|&id| self.sites[id].safety != Safety::Manual).collect();
        let mut outcome = Outcome { applied, ..Outcome::default() };

        let mut texts = BTreeMap::new();
        let mut stale: BTreeSet<FileId> = outcome.applied.iter().flat_map(|&id| self.touched(id)).collect();
        while !stale.is_empty() {
            let mut work = BTreeMap::<FileId, Vec<SiteId>>::new();
            for &id in &outcome.applied {
                for file in self.touched(id).filter(|file| stale.contains(file)) {
                    let sites = work.entry(file).or_default();
                    sites.extend((sites.last() != Some(&id)).then_some(id));
                }
            }
            let results: Vec<_> = driver::on_deep_stacks(|| {
                work.par_iter().map(|(&file, sites)| (file, self.rewrite(&self.project[file], sites, finish))).collect()
            });
            texts.retain(|file, _| !stale.contains(file));
            stale.clear();
            for (file, result) in results {
                match result {
                    Ok(text) => drop(texts.insert(file, text)),
                    Err((culprits, reason)) => {
                        for &id in culprits.iter().flat_map(|&id| self.group(id)) {
                            outcome.applied.remove(&id);
                            outcome.held_back.entry(id).or_insert(reason);
                            stale.extend(self.touched(id));
                        }
                    }
                }
            }
        }
        let changed = texts.into_iter().filter(|(file, text)| *text != self.project[*file].text);
        outcome.rewrites = changed.map(|(file, text)| Rewrite { file, text }).collect();
        outcome
    }

    fn touched(&self, id: SiteId) -> impl Iterator<Item = FileId> {
        self.sites[id].edits.iter().map(|edit| edit.file)
    }

    /// The text of `file` after `sites`, or at least one of them to hold back.
    fn rewrite(&self, file: &SourceFile, sites: &[SiteId], finish: Finish) -> Result<String, (Vec<SiteId>, HeldBack)> {
        let text = self.spliced(file, sites.iter().copied()).map_err(|lost| (lost, HeldBack::Overlaps))?;
        finish(file, text).ok_or_else(|| {
            let mut groups = BTreeMap::<SiteId, Vec<SiteId>>::new();
            sites.iter().for_each(|&id| groups.entry(self.group(id)[0]).or_default().push(id));
            let breaks = |group: &Vec<SiteId>| {
                self.spliced(file, group.iter().copied()).ok().and_then(|text| finish(file, text)).is_none()
            };
            let culprits: Vec<SiteId> = groups.into_values().filter(breaks).flatten().collect();
            (if culprits.is_empty() { sites.to_vec() } else { culprits }, HeldBack::BreaksSyntax)
        })
    }

    /// The edited text, or the sites whose edits were lost under another site's.
    fn spliced(&self, file: &SourceFile, sites: impl Iterator<Item = SiteId>) -> Result<String, Vec<SiteId>> {
        let mut owners = IndexMap::<&Edit, Vec<SiteId>, FxBuildHasher>::default();
        for id in sites {
            for edit in self.sites[id].edits.iter().filter(|edit| edit.file == file.id) {
                owners.entry(edit).or_default().push(id);
            }
        }
        let spliced = splice(file, &owners.keys().copied().collect::<Vec<_>>());
        let lost: Vec<SiteId> = spliced.lost.iter().flat_map(|&position| &owners[position]).copied().collect();
        if lost.is_empty() { Ok(spliced.text) } else { Err(lost) }
    }
}
