//! Everything that a migration found, settled into one order.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::change::Kind;
use super::{
    Cause, FileId, Findings, Language, Link, Note, Project, Question, Recipe, Safety, Site, SourceFile, Unread,
};
use crate::doc::count;

/// A position in [`Plan::sites`].
pub type SiteId = usize;

#[derive(Debug)]
pub struct Plan {
    pub project: Project,
    /// By file and position.
    pub sites: Vec<Site>,
    pub notes: Vec<Note>,
    pub unread: Vec<Unread>,
    /// How many sites a comment or `--exclude` dismissed.
    pub dismissed: usize,
    /// The recipes that run on request and were not asked for, each with the number of sites that it would have.
    pub offered: BTreeMap<Recipe, usize>,
    /// What the schemas leave open about the sites.
    pub questions: Vec<Question>,
    groups: Groups,
}

/// The sites that are linked by their keys. Every site is in one group.
#[derive(Debug)]
struct Groups {
    /// One group after another, each in order.
    members: Vec<SiteId>,
    /// Where in `members` the group of each site is.
    of_site: Vec<Range<usize>>,
}

impl Plan {
    pub(super) fn new(mut project: Project, findings: Findings, running: &[Recipe]) -> Plan {
        let Findings { mut sites, mut notes, mut unread } = findings;
        sites.par_iter_mut().for_each(|site| settle_files(&project, site));
        for site in sites.iter_mut().filter(|site| site.cause.kind == Kind::Deprecated) {
            site.recipe = Recipe::Deprecated;
        }
        // Sites are large, so each is moved once.
        sites.par_sort_by_cached_key(place);
        for alike in sites.chunk_by_mut(|a, b| place(a) == place(b)) {
            alike.sort_by(|a, b| order(a).cmp(&order(b)));
        }
        sites.dedup_by(|later, first| {
            let same = order(later) == order(first) && later.safety == first.safety && later.edits == first.edits;
            if same {
                first.together.append(&mut later.together);
            }
            same
        });
        unread.append(&mut project.unread);
        unread.sort();
        unread.dedup_by(|a, b| a.path == b.path);
        unread.retain(|unread| !project.find(&unread.path).is_some_and(|file| file.excluded));
        notes.retain(|note| !note.place.is_some_and(|(file, _)| project[file].excluded));
        notes.sort();
        notes.dedup();

        let (mut offered, mut dismissed) = (BTreeMap::new(), 0);
        let mut kept = vec![false; sites.len()];
        let (mut groups, mut dropped, mut rest) = (Groups::new(&sites), Vec::new(), Vec::new());
        for group in groups.members.chunk_by(|&a, &b| groups.of_site[a] == groups.of_site[b]) {
            dropped.clear();
            rest.clear();
            for &id in group {
                if project[sites[id].file].dismisses(sites[id].span.start) { dropped.push(id) } else { rest.push(id) }
            }
            if !group.iter().any(|&id| running.contains(&sites[id].recipe)) {
                rest.iter().for_each(|&id| *offered.entry(sites[id].recipe).or_default() += 1);
                continue;
            }
            dismissed += dropped.len();
            rest.iter().for_each(|&id| kept[id] = true);
            share_safety(&project, &mut sites, &rest, dropped.first().copied());
        }
        if kept.contains(&false) {
            sites = sites.into_iter().zip(kept).filter_map(|(site, kept)| kept.then_some(site)).collect();
            groups = Groups::new(&sites);
        }
        Plan { project, sites, notes, unread, dismissed, offered, questions: Vec::new(), groups }
    }

    pub fn file(&self, site: &Site) -> &SourceFile {
        &self.project[site.file]
    }

    pub fn line(&self, site: &Site) -> usize {
        self.file(site).line(site.span.start)
    }

    /// The sites that are applied together with `id`, itself included, in order. They all have the same safety.
    pub fn group(&self, id: SiteId) -> &[SiteId] {
        &self.groups.members[self.groups.of_site[id].clone()]
    }

    /// The sites that are `limit` or safer.
    pub fn up_to(&self, limit: Safety) -> Vec<SiteId> {
        (0..self.sites.len()).filter(|&id| self.sites[id].safety <= limit).collect()
    }

    /// How many files were looked through.
    pub fn files_read(&self) -> usize {
        let unread = |file: &SourceFile| self.unread.binary_search_by(|unread| unread.path.cmp(&file.path)).is_ok();
        let migratable = |file: &SourceFile| !matches!(file.language, Language::Settings | Language::Unmigrated);
        self.project.files.iter().filter(|file| migratable(file) && !file.excluded && !unread(file)).count()
    }

    /// The notes and the recipes on offer, a line each.
    pub fn advice(&self) -> Vec<String> {
        self.advice_at(|file, offset| self.project[file].line(offset))
    }

    /// As `advice`, for files whose lines have moved.
    pub fn advice_at(&self, line: impl Fn(FileId, usize) -> usize) -> Vec<String> {
        let notes = self.notes.iter().map(|note| match note.place {
            Some((file, offset)) => format!("{}:{}: {}", self.project[file].path, line(file, offset), note.message),
            None => note.message.clone(),
        });
        notes.chain(self.offered.iter().map(|(&recipe, &sites)| Plan::offer(recipe, sites))).collect()
    }

    pub fn offer(recipe: Recipe, sites: usize) -> String {
        format!("The optional recipe {recipe} applies to {}: run it with --recipe {recipe}.", count(sites, "site"))
    }

    /// The sites of each change.
    pub fn by_cause(&self) -> BTreeMap<&Cause, Vec<SiteId>> {
        let mut causes = FxHashMap::<_, Vec<_>>::default();
        for (id, site) in self.sites.iter().enumerate() {
            causes.entry(&*site.cause).or_default().push(id);
        }
        causes.into_iter().collect()
    }
}

fn place(site: &Site) -> (FileId, usize, usize) {
    (site.file, site.span.start, site.span.end)
}

fn order(site: &Site) -> impl Ord {
    (place(site), site.recipe, &site.cause, &site.message, &site.why)
}

/// Moves a site from a link to the file behind it, and takes away a rewrite that would touch what must stay.
fn settle_files(project: &Project, site: &mut Site) {
    for file in site.edits.iter_mut().map(|edit| &mut edit.file).chain([&mut site.file]) {
        if let Some(Link::To(target)) = project[*file].link {
            *file = target;
        }
    }
    let mut edited = site.edits.iter().map(|edit| &project[edit.file]);
    if let Some(file) = edited.find(|file| file.excluded || file.link == Some(Link::Outside)) {
        let state = if file.excluded { "is excluded" } else { "links to a file outside the folder" };
        site.message =
            format!("{}. That takes an edit in {}, which {state}.", site.message.trim_end_matches('.'), file.path);
        site.safety = Safety::Manual;
        site.edits.clear();
    }
}

impl Groups {
    fn new(sites: &[Site]) -> Groups {
        let mut by_key = FxHashMap::<&str, Vec<SiteId>>::default();
        for (id, site) in sites.iter().enumerate() {
            site.together.iter().for_each(|key| by_key.entry(key).or_default().push(id));
        }
        let (mut members, mut of_site) = (Vec::with_capacity(sites.len()), vec![0..0; sites.len()]);
        let (mut waiting, mut placed) = (Vec::new(), vec![false; sites.len()]);
        for first in 0..sites.len() {
            let start = members.len();
            waiting.push(first);
            while let Some(id) = waiting.pop() {
                if !std::mem::replace(&mut placed[id], true) {
                    members.push(id);
                    waiting.extend(sites[id].together.iter().filter_map(|key| by_key.remove(key.as_str())).flatten());
                }
            }
            members[start..].sort_unstable();
            members[start..].iter().for_each(|&id| of_site[id] = start..members.len());
        }
        Groups { members, of_site }
    }
}

/// Makes a group as weak as its weakest site. Without a dismissed site, the rest need a look.
fn share_safety(project: &Project, sites: &mut [Site], group: &[SiteId], dismissed: Option<SiteId>) {
    let weakest = group.iter().map(|&id| (sites[id].safety, id));
    let Some((safety, blamed)) = weakest.chain(dismissed.map(|id| (Safety::Review, id))).max() else { return };
    let file = &project[sites[blamed].file];
    let state = match safety {
        _ if dismissed == Some(blamed) => "is dismissed",
        Safety::Manual => "has to be done by hand",
        _ => "needs review",
    };
    for &id in group {
        if sites[id].safety < safety {
            let line = file.line(sites[blamed].span.start);
            let site = &mut sites[id];
            let message = site.message.trim_end_matches('.');
            site.message = format!("{message}. It only works together with {}:{line}, which {state}.", file.path);
            site.safety = safety;
        }
        if safety == Safety::Manual {
            sites[id].edits.clear();
        }
    }
}
