//! Lists every change between two catalogs.

mod constraints;
mod declaration;
mod definition;
mod finding;
mod kinds;
mod named;
mod suggest;
mod validations;
mod walk;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use kinds::Kinds;

use super::{Answers, Change, ChangeKind, Diff, Evidence, Pair, Partner, Place, Severity, Upgrade, View};
use crate::projection::Projection;
use crate::schema::{Catalog, Entry, EntryKind, Family, Format, Side};
use finding::{Difference, Finding, Impact, Subject, listed, quoted};
use named::NamedTypes;
use walk::{Reference, Walked};

pub fn compare(old: &Catalog, new: &Catalog) -> Diff {
    compare_answered(old, new, Answers::NONE)
}

pub fn compare_answered(old: &Catalog, new: &Catalog, answers: &Answers) -> Diff {
    let upgrade = Upgrade::answered(old, new, answers);
    let comparison = Comparison { upgrade: &upgrade, kinds: [Kinds::of(old), Kinds::of(new)] };
    let roots = |catalog: &Catalog| -> Vec<usize> {
        (0..catalog.entries().len()).filter(|&at| catalog.entries()[at].kind != EntryKind::Type).collect()
    };
    let partners: Vec<_> =
        roots(old).into_iter().map(|at| &old.entries()[at]).map(|entry| (entry, upgrade.partner(entry))).collect();
    let compared: Vec<Compared> =
        partners.par_iter().map(|&(entry, partner)| comparison.entry(entry, partner)).collect();

    let (mut diff, mut named) = (Diff::default(), NamedTypes::default());
    for (&(entry, partner), Compared { changes, references }) in partners.iter().zip(compared) {
        diff.changes.extend(changes);
        named.used_by(entry, references);
        let respelled = partner.filter(|partner| is_respelled(entry, *partner));
        diff.respelled.extend(respelled.map(|partner| (entry.id.clone(), partner.entry.id.clone())));
    }
    let mut alone = Vec::new();
    for entry in named::unused(old) {
        match new.get(&entry.id) {
            Some(partner) => named.add_unused(upgrade.between(entry, partner, View::Wire)),
            None => alone.push(whole(
                entry,
                Difference::new(ChangeKind::Removed, Impact::SAFE, "the type is removed; nothing used it")
                    .in_sdk(Impact::BREAKING),
            )),
        }
    }
    let (mut in_types, respelled) = named.compare();
    in_types.append(&mut alone);
    in_types.sort_by_cached_key(|change| old.index_of(&change.entry));
    diff.changes.append(&mut in_types);
    diff.respelled.extend(respelled);
    diff.respelled.sort();

    let taken: FxHashSet<&str> =
        partners.iter().filter_map(|(_, partner)| Some(partner.as_ref()?.entry.id.as_str())).collect();
    let added = roots(new).into_iter().map(|at| &new.entries()[at]).chain(named::unused(new));
    let added = added.filter(|entry| !taken.contains(entry.id.as_str()) && old.counterpart(entry, new).is_none());
    diff.changes.extend(added.map(|entry| comparison.addition(entry)));
    diff.left_out = [&old.left_out[..], &new.left_out[..]].concat();
    diff.left_out.sort();
    diff.left_out.dedup();
    suggest::add_successors(&mut diff.changes, &upgrade);
    diff
}

/// One version against another, for each kind of a catalog that has both.
pub fn compare_versions(catalog: &Catalog, versions: &[String; 2], answers: &Answers) -> Diff {
    let upgrade = Upgrade::answered(catalog, catalog, answers);
    let comparison = Comparison { upgrade: &upgrade, kinds: [Kinds::of(catalog), Kinds::of(catalog)] };
    let pairs = comparison.kinds[0].with_versions(versions);
    let compared: Vec<Compared> = pairs.par_iter().map(|&[old, new]| comparison.versions(old, new)).collect();
    let (mut diff, mut named) = (Diff { left_out: catalog.left_out.clone(), ..Diff::default() }, NamedTypes::default());
    for ([old, _], Compared { changes, references }) in pairs.into_iter().zip(compared) {
        diff.changes.extend(changes);
        named.used_by(old, references);
    }
    diff.changes.extend(named.compare().0);
    suggest::add_successors(&mut diff.changes, &upgrade);
    diff
}

/// Whether the token differs only in the file of the SDK that it names, and no stack notices.
fn is_respelled(old: &Entry, partner: Partner) -> bool {
    partner.evidence == Evidence::Spelling && old.name() == partner.entry.name() && !partner.replaces(old)
}

fn whole(entry: &Entry, difference: Difference) -> Change {
    let [old_type, new_type] =
        [ChangeKind::Removed, ChangeKind::Added].map(|kind| (difference.kind == kind).then(|| entry.noun().to_owned()));
    Subject::new(entry, None).judge(Finding { old_type, new_type, ..difference.at_root() })
}

#[derive(Default)]
struct Compared<'c> {
    changes: Vec<Change>,
    references: Vec<Reference<'c>>,
}

impl<'c> Compared<'c> {
    fn add(&mut self, old: &Entry, new: &Entry, differences: impl IntoIterator<Item = Difference>) {
        let subject = Subject::new(old, Some(new));
        self.changes.extend(differences.into_iter().map(|difference| subject.judge(difference.at_root())));
    }

    fn append(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.references.extend(other.references);
    }

    fn add_walk(&mut self, old: &Entry, new: &Entry, walked: Walked<'c>) {
        let subject = Subject::new(old, Some(new));
        self.changes.extend(walked.findings.into_iter().map(|finding| subject.judge(finding)));
        self.references.extend(walked.references);
    }
}

struct Comparison<'c> {
    upgrade: &'c Upgrade<'c>,
    /// Of the old catalog and of the new.
    kinds: [Kinds<'c>; 2],
}

impl<'c> Comparison<'c> {
    fn addition(&self, entry: &Entry) -> Change {
        let is_version = !self.kinds[0].versions(entry.group(), entry.name()).is_empty();
        let message = format!("the {} is new", if is_version { "version" } else { entry.noun() });
        whole(entry, Difference::new(ChangeKind::Added, Impact::SAFE, message))
    }

    fn entry(&self, old: &'c Arc<Entry>, partner: Option<Partner<'c>>) -> Compared<'c> {
        let mut compared = Compared::default();
        let successor = old.kube.as_ref().and_then(|kube| self.kinds[1].main(&kube.group, &kube.kind));
        match (partner, old.kube.as_ref().zip(successor.and_then(|entry| entry.kube.as_ref()))) {
            (Some(partner @ Partner { entry: new, evidence }), _) => {
                if evidence != Evidence::SameName && !is_respelled(old, partner) {
                    let mut renamed = walk::rename(&new.id, evidence);
                    if partner.replaces(old) {
                        renamed.message += "; no alias has the old token, so a stack replaces the resource";
                    }
                    compared.add(old, new, [renamed]);
                }
                compared.add(old, new, signature(old, new));
                compared.append(self.versions(old, new));
            }
            (None, Some((kube, main))) => {
                compared.changes.extend(kinds::version_removed(kube, main).into_iter().map(|one| whole(old, one)));
            }
            (None, None) => {
                let message = format!("the {} is removed", old.noun());
                compared.changes.push(whole(old, Difference::new(ChangeKind::Removed, Impact::BREAKING, message)));
            }
        }
        if let (Some(kube), Some(successor)) = (&old.kube, successor)
            && self.kinds[0].main(&kube.group, &kube.kind).is_some_and(|main| main.id == old.id)
        {
            self.kind(old, successor, &mut compared);
        }
        compared
    }

    /// Two entries, without what holds for their kind as a whole.
    fn versions(&self, old: &'c Arc<Entry>, new: &'c Arc<Entry>) -> Compared<'c> {
        let mut compared = Compared::default();
        if let Some([before, after]) = &kinds::comparable(old, new) {
            compared.add(old, new, kinds::compare_versions(before, after));
        }
        compared.add_walk(old, new, self.walk(old, new));
        compared
    }

    fn walk(&self, old: &'c Arc<Entry>, new: &'c Arc<Entry>) -> Walked<'c> {
        let catalogs = [self.upgrade.old_catalog(), self.upgrade.new_catalog()];
        if [old, new].iter().any(|entry| matches!(entry.format, Format::OpenApi | Format::Pulumi)) {
            return walk::walk(self.upgrade.between(old, new, View::Wire), None);
        }
        // Nothing in the other formats refers to anything else, so no tree is kept.
        let is_dump = old.family() == Family::Terraform;
        if is_dump && old.doc.node(old.origin).source() == new.doc.node(new.origin).source() {
            return Walked::default();
        }
        let (before, after) = (old.schema_beside(new), new.schema_beside(old));
        let project = || [Projection::of(catalogs[0], old, &before), Projection::of(catalogs[1], new, &after)];
        let projections = is_dump.then(project);
        let pair =
            Pair { old: Place::new(catalogs[0], old, &before, None), new: Place::new(catalogs[1], new, &after, None) };
        Walked {
            findings: walk::walk(pair, projections.as_ref().map(<[_; 2]>::each_ref)).findings,
            references: Vec::new(),
        }
    }

    /// `old` and `new` are the main versions of one kind.
    fn kind(&self, old: &'c Arc<Entry>, new: &'c Arc<Entry>, compared: &mut Compared<'c>) {
        let Some([before, after]) = &kinds::comparable(old, new) else { return };
        compared.add(old, new, kinds::compare_kinds(before, after));
        let stays = self.upgrade.new_catalog().get(&old.id).is_some();
        if old.id != new.id && ((before.storage && after.storage) || !stays) {
            if before.storage && after.storage {
                let message = format!("objects are now stored as {}", quoted(&after.version));
                let moved = Difference::new(ChangeKind::StorageVersionMoved, Impact::RISKY, message);
                compared.add(old, new, [moved.in_sdk(Impact::SAFE)]);
            }
            let mut across = self.versions(old, new);
            // What changed in the old version too is said once.
            let said: FxHashSet<_> = compared.changes.iter().map(gist).collect();
            across.changes.retain(|change| !said.contains(&gist(change)));
            drop(said);
            compared.append(across);
        }
        if after.conversion.as_deref() != Some("Webhook") && after.storage && new.format != Format::OpenApi {
            let others = self.kinds[1].versions(&after.group, &after.kind).iter();
            let served = others.filter(|other| other.kube.as_ref().is_some_and(|kube| kube.served));
            for other in served.filter(|other| other.id != new.id && other.id != old.id) {
                compared.add(old, new, self.drift(other, new));
            }
        }
    }

    /// Without a webhook, what is written in one version is stored as it is. Reports what the storage version cannot
    /// take of another served one, unless that was so before.
    fn drift(&self, served: &Arc<Entry>, storage: &Arc<Entry>) -> Option<Difference> {
        let clashes = |catalog: &Catalog| {
            let (Some(from), Some(to)) = (catalog.get(&served.id), catalog.get(&storage.id)) else { return Vec::new() };
            let [old, new] = [from, to].map(|entry| Place::new(catalog, entry, entry.schema(), None));
            let subject = Subject::new(from, Some(to));
            let changes =
                walk::walk(Pair { old, new }, None).findings.into_iter().map(|finding| subject.judge(finding));
            changes
                .filter(|change| change.severity == Severity::Breaking)
                .map(|change| (change.path, change.kind))
                .collect()
        };
        let known: FxHashSet<_> = clashes(self.upgrade.old_catalog()).into_iter().collect();
        let fresh = clashes(self.upgrade.new_catalog()).into_iter().filter(|clash| !known.contains(clash));
        let places = listed(fresh.map(|(path, kind)| format!("{} ({})", quoted(path), kind.id())));
        let version = quoted(&served.kube.as_ref()?.version);
        let message = format!("no webhook converts {version} to the storage version, and they differ at {places}");
        (!places.is_empty()).then(|| Difference::new(ChangeKind::VersionsDiffer, Impact::RISKY, message))
    }
}

fn gist(change: &Change) -> (ChangeKind, &crate::schema::Path, &str) {
    (change.kind, &change.path, &change.message)
}

/// A Pulumi function without inputs has no parameter for them, so its first input moves the options along.
fn signature(old: &Entry, new: &Entry) -> Option<Difference> {
    if old.family() != Family::Pulumi || old.kind != EntryKind::Function {
        return None;
    }
    let takes_arguments = |entry: &Entry| entry.schema().fields().iter().any(|field| field.side != Side::Output);
    let message = match (takes_arguments(old), takes_arguments(new)) {
        (false, true) => "now takes arguments, which come before the options in a call",
        (true, false) => "no longer takes arguments, so the options come first in a call",
        _ => return None,
    };
    Some(Difference::new(ChangeKind::SignatureChanged, Impact::SAFE, message).in_sdk(Impact::BREAKING))
}
