//! Follows values through programs and decides every rewrite. It names no language.
//!
//! `flow` works out what every expression may stand for, in terms of the two SDKs that `surface` pairs. `decide` turns
//! that into sites, whose edits the adapter spells.

mod decide;
mod flow;
mod surface;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::flow::{Common, Flow};
use self::surface::{Release, Surface};
use crate::diff::Upgrade;
use crate::migrate::program::model::Program;
use crate::migrate::{Job, Site, SourceFile};
use crate::projection;
use crate::schema::Catalog;

/// The sites of the upgrade to `new` in the `parts` of `folder`, share by share.
pub fn follow(
    job: &Job,
    new: &Catalog,
    language: projection::Language,
    folder: &Program,
    parts: &[Program],
    generated: &[&SourceFile],
) -> Vec<Vec<Site>> {
    let (old, adapter) = (job.old.unwrap_or(new), folder.adapter);
    let upgrade = Upgrade::new(old, new);
    let mut units: FxHashSet<&str> = generated.iter().map(|file| adapter.unit(&file.path)).collect();
    // A package's own `__init__` or `index` may be generated while the program's files stand beside it.
    units.retain(|key| folder.unit(key).is_none_or(|unit| folder.units[unit as usize].modules.is_empty()));
    let releases = rayon::join(|| Release::new(old, language), || Release::new(new, language)).into();
    let follow_share = |share| {
        let mut common = Common::new(folder, Surface::new(&upgrade, adapter, &releases), &units);
        let mut sites = Vec::new();
        for part in share {
            let mut flow = Flow::solve(part, common);
            // Pulumi runs a project's main file also if a test imports it.
            flow.facts.imported.retain(|&unit| {
                let key = folder.units[unit as usize].key;
                !key.is_empty() && job.project.find(&format!("{key}/Pulumi.yaml")).is_none()
            });
            let (mut found, flow) = decide::sites(flow);
            sites.append(&mut found);
            common = flow.finish();
        }
        sites
    };
    folder.shares(parts).into_par_iter().with_max_len(1).map(follow_share).collect()
}
