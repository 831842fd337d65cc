//! Applies any subset of a plan's sites, in memory.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Edit, FileId, Plan, Safety, SiteId, SourceFile, languages, splice, syntax};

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
    /// In order.
    pub applied: Vec<SiteId>,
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
        let mut is_applied = vec![false; self.sites.len()];
        for &id in chosen {
            if !is_applied[id] && self.sites[id].safety != Safety::Manual {
                self.group(id).iter().for_each(|&member| is_applied[member] = true);
            }
        }
        let mut sites_in = vec![Vec::new(); self.project.files.len()];
        for id in (0..self.sites.len()).filter(|&id| is_applied[id]) {
            for file in self.touched(id) {
                let sites = &mut sites_in[file.0];
                sites.extend((sites.last() != Some(&id)).then_some(id));
            }
        }

        let (mut texts, mut held_back) = (vec![None; sites_in.len()], BTreeMap::new());
        let mut stale: Vec<usize> = (0..sites_in.len()).filter(|&file| !sites_in[file].is_empty()).collect();
        while !stale.is_empty() {
            let rewrite = |&file: &usize| (file, self.rewrite(&self.project.files[file], &sites_in[file], finish));
            let results: Vec<_> = syntax::on_deep_stacks(|| stale.par_iter().map(rewrite).collect());
            let mut losing = BTreeSet::new();
            for (file, result) in results {
                match result {
                    Ok(text) => texts[file] = Some(text),
                    Err((culprits, reason)) => {
                        for &id in culprits.iter().flat_map(|&id| self.group(id)) {
                            is_applied[id] = false;
                            held_back.entry(id).or_insert(reason);
                            losing.extend(self.touched(id).map(|file| file.0));
                        }
                    }
                }
            }
            for &file in &losing {
                texts[file] = None;
                sites_in[file].retain(|&id| is_applied[id]);
            }
            stale = losing.into_iter().filter(|&file| !sites_in[file].is_empty()).collect();
        }
        let rewrite = |(file, text): (&SourceFile, Option<String>)| {
            text.filter(|text| *text != file.text).map(|text| Rewrite { file: file.id, text })
        };
        let rewrites = self.project.files.iter().zip(texts).filter_map(rewrite).collect();
        Outcome { rewrites, applied: (0..self.sites.len()).filter(|&id| is_applied[id]).collect(), held_back }
    }

    fn touched(&self, id: SiteId) -> impl Iterator<Item = FileId> {
        self.sites[id].edits.iter().map(|edit| edit.file)
    }

    /// The text of `file` after `sites`, or at least one of them to hold back.
    fn rewrite(&self, file: &SourceFile, sites: &[SiteId], finish: Finish) -> Result<String, (Vec<SiteId>, HeldBack)> {
        let text = self.spliced(file, sites).map_err(|lost| (lost, HeldBack::Overlaps))?;
        finish(file, text).ok_or_else(|| {
            let mut groups = BTreeMap::<SiteId, Vec<SiteId>>::new();
            sites.iter().for_each(|&id| groups.entry(self.group(id)[0]).or_default().push(id));
            let breaks =
                |group: &Vec<SiteId>| self.spliced(file, group).ok().and_then(|text| finish(file, text)).is_none();
            let culprits: Vec<SiteId> = groups.into_values().filter(breaks).flatten().collect();
            (if culprits.is_empty() { sites.to_vec() } else { culprits }, HeldBack::BreaksSyntax)
        })
    }

    /// The edited text, or the sites whose edits were lost under another site's.
    fn spliced(&self, file: &SourceFile, sites: &[SiteId]) -> Result<String, Vec<SiteId>> {
        let edits_of = |id: SiteId| self.sites[id].edits.iter().filter(|edit| edit.file == file.id);
        let mut edits = IndexSet::<&Edit, _>::with_capacity_and_hasher(2 * sites.len(), FxBuildHasher);
        edits.extend(sites.iter().flat_map(|&id| edits_of(id)));
        let spliced =
            splice(file, &edits.iter().copied().collect::<Vec<_>>(), |text| languages::verbatim(file.language, text));
        if spliced.lost.is_empty() {
            return Ok(spliced.text);
        }
        let lost: FxHashSet<&Edit> = spliced.lost.iter().map(|&position| edits[position]).collect();
        Err(sites.iter().copied().filter(|&id| edits_of(id).any(|edit| lost.contains(edit))).collect())
    }
}
