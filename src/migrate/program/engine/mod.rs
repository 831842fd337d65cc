//! Follows values through programs and decides every rewrite. It names no language.
//!
//! `slice` picks the code that can reach the provider. `flow` works out what each expression there may stand for, in
//! terms of the two SDKs that `surface` pairs. `decide` turns that into sites, whose edits the adapter spells.

mod decide;
mod flow;
mod slice;
mod surface;

use rustc_hash::FxHashSet;

use self::flow::{Escape, Flow, Libraries, Origin};
use self::slice::{Provider, Slice};
use self::surface::{Release, Surface};
use crate::migrate::keywords::Keywords;
use crate::migrate::program::model::{NodeId, Program};
use crate::migrate::{Findings, Job, SourceFile, Unread};
use crate::schema::Catalog;

/// How often a program is followed, each time without the statements that used up the budget before.
const ATTEMPTS: usize = 4;

/// What the upgrade to `new` means for the `parts` of `folder`.
pub fn follow(job: &Job, new: &Catalog, folder: &Program, parts: &[Program], generated: &[&SourceFile]) -> Findings {
    let (old, adapter, keywords) = (job.old.unwrap_or(new), folder.adapter, Keywords::of(job));
    let Some(mut upgrade) = job.upgrade() else { return Findings::default() };
    upgrade.follows_deprecations &= job.old.is_some();
    let mut units: FxHashSet<&str> = generated.iter().map(|file| adapter.unit(&file.path)).collect();
    // A package's own `__init__` or `index` may be generated while the program's files stand beside it.
    units.retain(|key| folder.unit(key).is_none_or(|unit| folder.units[unit as usize].modules.is_empty()));
    let releases = rayon::join(|| Release::new(old, adapter), || Release::new(new, adapter)).into();
    let mut libraries =
        Libraries::new(Surface::new(&upgrade, adapter, &releases, job.options.to_version.as_deref()), units);
    let mut findings = Findings::default();
    for part in parts {
        libraries = follow_part(job, &keywords, Flow::new(part, libraries), &mut findings);
    }
    findings
}

fn follow_part<'a>(job: &Job, keywords: &Keywords, mut flow: Flow<'a>, findings: &mut Findings) -> Libraries<'a> {
    let program = flow.program;
    let slice = Slice::new(program, flow.resolver(), Provider { surface: &flow.surface, keywords });
    if slice.statements().next().is_none() {
        return flow.finish();
    }
    let (mut followed, mut given_up): (Vec<_>, Vec<_>) = (slice.statements().collect(), Vec::new());
    for _ in 0..ATTEMPTS {
        flow.solve(&followed, &given_up);
        flow.facts.imported = imported_units(job, program);
        let unread = blind_spots(&flow, &slice, keywords).map(|node| describe_blind_spot(program, node)).collect();
        let mut found = Findings::default();
        if !flow.is_over_budget() {
            (found, flow) = decide::findings(flow);
        }
        if !flow.is_over_budget() {
            findings.merge(Findings { unread, ..found });
            return flow.finish();
        }
        given_up.extend(followed.extract_if(.., |statement| flow.is_costly(statement)));
        flow = Flow::new(program, flow.finish());
    }
    // Nothing is known about this program, so each of its files that the upgrade may touch is named.
    let first_nodes = slice.statements().filter_map(|statement| statement.last());
    let first_nodes = first_nodes.filter(|&&node| !keywords.is_coincidence(&program.file(node).text));
    findings.unread.extend(first_nodes.map(|&node| not_followed(program, node)));
    flow.finish()
}

/// The units that are libraries. Any other may be the one that Pulumi runs.
fn imported_units(job: &Job, program: &Program) -> FxHashSet<u32> {
    let imports = program.own_modules().flat_map(|(_, module)| &module.imports);
    // Pulumi runs a project's main file also if a test imports it.
    let is_library = |&unit: &u32| {
        let key = program.units[unit as usize].key;
        !key.is_empty() && job.project.find(&format!("{key}/Pulumi.yaml")).is_none()
    };
    imports.filter_map(|&import| program.imported_unit(import)).filter(is_library).collect()
}

/// The nodes of code that was not parsed or not followed, where that code can use the provider without our seeing it.
/// What it does to single values needs no word here: those escape, and get sites.
fn blind_spots(flow: &Flow, slice: &Slice, keywords: &Keywords) -> impl Iterator<Item = NodeId> {
    let provider = Provider { surface: &flow.surface, keywords };
    let is_provider = |origin: Origin| match flow.path_of(origin) {
        Some(path) => provider.has_library(&path),
        None => matches!(origin, Origin::Symbol(_) | Origin::Static(..)),
    };
    let is_blind = |&&node: &&NodeId| {
        let escaped = flow.facts.escapes.get(&(node, Escape::Unknown));
        (slice.names_provider(node) && !keywords.is_coincidence(&flow.program.file(node).text))
            || flow.program.module(node).error.is_some()
            || escaped.is_some_and(|values| values.iter().any(|value| is_provider(value.origin)))
    };
    let mut nodes: Vec<NodeId> = flow.facts.unseen.iter().filter(is_blind).copied().collect();
    nodes.sort_unstable();
    nodes.dedup_by_key(|node| node.module);
    nodes.into_iter()
}

fn describe_blind_spot(program: &Program, node: NodeId) -> Unread {
    program.gap_around(node).map_or_else(|| not_followed(program, node), |gap| program.describe_gap(gap))
}

fn not_followed(program: &Program, node: NodeId) -> Unread {
    let reason = "was not followed, because its values take too many ways; migrate it by hand, then pass --exclude";
    Unread::at(program.file(node), program.span(node).start, reason)
}
