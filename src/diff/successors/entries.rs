//! Ranks the successors of a whole resource, function or kind.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::entry_words;
use super::notice::{Advice, deprecation};
use super::words::{Name, changes_meaning, is_generic, words};
use super::{MOST_NAMED, Successor};
use crate::diff::Upgrade;
use crate::doc::count;
use crate::schema::{Entry, EntryKind, Family, Field, Path};

/// Lowering an entry is the cost, so only those with the likest names have their fields compared.
const MOST_COMPARED: usize = 10;
/// One whose text is this many times longer is something else.
const MOST_GROWTH: usize = 12;
const LEAST_NAME_LIKENESS: f32 = 0.35;
const LEAST_NAMED: f32 = 0.5;
/// With fewer fields of their own, entries are alike by chance.
const FEWEST_TELLING_FIELDS: usize = 3;

/// The ranks of the kinds of evidence. A mere likeness ranks from 0 to 1.
const BY_NOTICE: f32 = 6.0;
const BY_ALIAS: f32 = 4.0;
const BY_MODULE: f32 = 3.5;
const BY_VERSION: f32 = 2.0;

struct Match<'c> {
    entry: &'c Arc<Entry>,
    rank: f32,
    is_sure: bool,
    evidence: String,
}

fn notice(entry: &Entry) -> Option<&str> {
    deprecation(entry.schema(), entry.name(), entry.family())
}

/// Whether it is deprecated, or a version that is not served.
pub fn is_retired(entry: &Entry) -> bool {
    notice(entry).is_some() || entry.kube.as_ref().is_some_and(|kube| !kube.served)
}

/// `partner` is the deprecated entry that `old` still is, if any.
pub fn find(upgrade: &Upgrade, old: &Arc<Entry>, partner: Option<&Arc<Entry>>) -> Vec<Successor> {
    if old.kind == EntryKind::Type {
        return Vec::new();
    }
    let finder = Finder { upgrade, old, partner, fields: fields(old), name: name(entry_words(old)) };
    let mut ranked = Vec::from_iter(finder.other_version());
    if ranked.is_empty() {
        for found in
            [finder.by_notice(), finder.by_alias(), finder.by_module(), finder.by_likeness()].into_iter().flatten()
        {
            match ranked.iter_mut().find(|known| known.entry.id == found.entry.id) {
                Some(known) => known.is_sure |= found.is_sure,
                None => ranked.push(found),
            }
        }
        // Another kind is another object, which no rewrite may put in a live one's place.
        ranked.iter_mut().for_each(|found| found.is_sure &= old.kube.is_none() && !is_retired(found.entry));
    }
    ranked.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    let is_offered = match &ranked[..] {
        [best, second, ..] => best.is_sure && best.rank > second.rank && (best.rank > 1.0 || !second.is_sure),
        all => all.iter().any(|only| only.is_sure),
    };
    let successor = |(index, found): (usize, Match)| Successor {
        entry: found.entry.id.clone(),
        path: Path::default(),
        offered: is_offered && index == 0,
        negate: false,
        evidence: found.evidence,
    };
    ranked.into_iter().take(MOST_NAMED).enumerate().map(successor).collect()
}

struct Finder<'f, 'c> {
    upgrade: &'f Upgrade<'c>,
    old: &'f Arc<Entry>,
    partner: Option<&'f Arc<Entry>>,
    fields: Fields,
    name: Name,
}

impl<'f> Finder<'f, '_> {
    fn others(&self) -> impl Iterator<Item = (&'f Arc<Entry>, &'f [String])> {
        let partner = self.partner.map(|partner| &partner.id);
        let all = self.upgrade.index().like(self.upgrade.new_catalog(), self.old);
        all.filter(move |(entry, _)| Some(&entry.id) != partner)
    }

    /// The version of the same kind that manifests move to.
    fn other_version(&self) -> Option<Match<'f>> {
        let kube = self.old.kube.as_ref()?;
        let is_version = |entry: &&Arc<Entry>| (entry.group(), entry.name()) == (&*kube.group, &*kube.kind);
        let entry = self.others().map(|(entry, _)| entry).filter(is_version).find(|entry| !is_retired(entry))?;
        let is_forwards = entry.kube.as_ref()?.version_rank() <= kube.version_rank();
        let is_served = self.partner.is_some_and(|it| it.kube.as_ref().is_some_and(|kube| kube.served));
        let evidence = "It is the highest version of the kind that is served and not deprecated.".to_owned();
        Some(Match { entry, rank: BY_VERSION, is_sure: is_forwards || !is_served, evidence })
    }

    fn by_notice(&self) -> Vec<Match<'f>> {
        let notices: Vec<&str> =
            [self.partner, Some(self.old)].into_iter().flatten().filter_map(|it| notice(it)).collect();
        let advice = Advice::of(&notices.join(". "));
        let mentioned = |mention| self.upgrade.index().mentioned(self.upgrade.new_catalog(), mention, self.old);
        let mut named: Vec<&Arc<Entry>> = advice.mentions.iter().filter_map(mentioned).collect();
        named.dedup_by_key(|entry| entry.id.clone());
        let is_alone = named.len() == 1;
        let judge = |entry: &'f Arc<Entry>| {
            let is_sure = is_alone && entry.kind == self.old.kind && self.fit(entry).inputs >= 0.7;
            Match { entry, rank: BY_NOTICE, is_sure, evidence: "The deprecation notice names it.".to_owned() }
        };
        named.into_iter().map(judge).collect()
    }

    fn by_alias(&self) -> Vec<Match<'f>> {
        let claiming = self.others().filter(|(entry, _)| entry.aliases.contains(&self.old.id));
        let evidence = || "It has the old token among its aliases.".to_owned();
        claiming.map(|(entry, _)| Match { entry, rank: BY_ALIAS, is_sure: true, evidence: evidence() }).collect()
    }

    /// A function has no aliases, but moves with the resources that do.
    fn by_module(&self) -> Vec<Match<'f>> {
        let has_moved = |entry: &&Arc<Entry>| {
            entry.name() == self.old.name() && self.upgrade.index().took_over_module(self.old, entry)
        };
        let judge = |entry: &'f Arc<Entry>| {
            let (fit, evidence) = (self.fit(entry), "It has the same name, in the module that resources moved to.");
            Match { entry, rank: BY_MODULE, is_sure: fit.inputs >= 0.9 && !fit.needs_more, evidence: evidence.into() }
        };
        let is_function = self.old.kind == EntryKind::Function && self.old.family() == Family::Pulumi;
        if is_function {
            self.others().map(|(entry, _)| entry).filter(has_moved).map(judge).collect()
        } else {
            Vec::new()
        }
    }

    fn by_likeness(&self) -> Vec<Match<'f>> {
        let size = |entry: &Entry| entry.doc.node(entry.origin).span().len();
        let stem = unversioned(&self.name.words);
        let mut alike: Vec<(f32, &Arc<Entry>, &[String])> = Vec::new();
        for (entry, words) in self.others() {
            let likeness = name_likeness(&self.name.words, words);
            let is_twin = words.first().is_some_and(|it| it.get(..2) == stem.get(..2)) && unversioned(words) == stem;
            if is_twin || (likeness >= LEAST_NAME_LIKENESS && size(entry) <= MOST_GROWTH * size(self.old)) {
                alike.push((if is_twin { BY_VERSION } else { likeness }, entry, words));
            }
        }
        alike.sort_by(|a, b| b.0.total_cmp(&a.0));
        alike.truncate(MOST_COMPARED);
        alike.into_iter().filter_map(|(likeness, entry, words)| self.judge(entry, words, likeness)).collect()
    }

    fn judge(&self, entry: &'f Arc<Entry>, words: &[String], likeness: f32) -> Option<Match<'f>> {
        if is_retired(entry) {
            return None;
        }
        let fit = self.fit(entry);
        let fields = format!("it has {} of the old one's {}", fit.kept, count(self.fields.len(), "field"));
        if likeness == BY_VERSION {
            let evidence = format!("Its name is the same but for a version or a module, and {fields}.");
            let is_sure = fit.inputs >= 0.9 && !fit.needs_more;
            return Some(Match { entry, rank: BY_VERSION + fit.inputs, is_sure, evidence });
        }
        let new = name(words.to_vec());
        let overlap = self.name.overlap(&new);
        if overlap.only_new.is_empty() && fit.new.contains_key(&overlap.only_old.concat()) {
            let evidence = "It has a field that is named after the old resource.".to_owned();
            return Some(Match { entry, rank: 0.9, is_sure: false, evidence });
        }
        // Every service has an account or a site, with a name and tags.
        let is_of_same_service =
            self.name.words.first().zip(words.first()).is_some_and(|(a, b)| a.contains(b) || b.contains(a));
        if !is_of_same_service
            && overlap.shared.len() < 2
            && fit.share < 0.85
            && fit.telling < 2 * FEWEST_TELLING_FIELDS
        {
            return None;
        }
        let is_added = self.upgrade.old_catalog().counterpart(entry, self.upgrade.new_catalog()).is_none();
        let is_variant = overlap.is_nested() && !overlap.differing().any(changes_meaning);
        // One that stood beside the old entry is another thing, unless that was deprecated and fits it whole.
        let fits = if is_added { fit.inputs >= 0.8 } else { fit.inputs == 1.0 && fit.share >= 0.95 };
        let is_timely = is_added || notice(self.old).or(self.partner.and_then(|it| notice(it))).is_some();
        let is_telling = fit.telling >= FEWEST_TELLING_FIELDS && fits && !fit.needs_more;
        let rank = (likeness + fit.share) / 2.0 + if is_added { 0.0 } else { -0.02 };
        let evidence = format!("{} is alike, and {fields}.", if is_added { "It is new, its name" } else { "Its name" });
        (rank >= LEAST_NAMED).then_some(Match { entry, rank, is_sure: is_variant && is_timely && is_telling, evidence })
    }

    fn fit(&self, entry: &Entry) -> Fit {
        let new = fields(entry);
        let kept = || self.fields.iter().filter(|(name, _)| new.contains_key(*name));
        let inputs = self.fields.values().filter(|role| role.is_input && !role.is_deprecated).count();
        let kept_inputs = kept().filter(|(_, role)| role.is_input && !role.is_deprecated).count();
        Fit {
            kept: kept().count(),
            telling: kept().filter(|(name, _)| !is_generic(name)).count(),
            share: kept().count() as f32 / self.fields.len().max(1) as f32,
            inputs: if inputs == 0 { 1.0 } else { kept_inputs as f32 / inputs as f32 },
            needs_more: new.iter().any(|(name, role)| role.is_required && !self.fields.contains_key(name)),
            new,
        }
    }
}

/// How the old entry's fields fit a new entry's.
struct Fit {
    kept: usize,
    /// Those kept that are not in any entry.
    telling: usize,
    /// Of all old fields, and of the inputs that were not deprecated, the share that is kept.
    share: f32,
    inputs: f32,
    /// It requires an input that the old one did not have.
    needs_more: bool,
    new: Fields,
}

struct Role {
    is_input: bool,
    is_required: bool,
    is_deprecated: bool,
}

/// By the words of their names, joined.
type Fields = FxHashMap<String, Role>;

/// Without what Terraform gives every resource. A Kubernetes kind's `spec` speaks for it.
fn fields(entry: &Entry) -> Fields {
    let root = entry.schema();
    let telling = entry.kube.as_ref().and_then(|_| root.field("spec")).map_or(root, |spec| &spec.schema);
    let role = |field: &Field| Role {
        is_input: field.side.is_input(),
        is_required: field.side.is_input() && field.required,
        is_deprecated: field.schema.facts().deprecated.is_some(),
    };
    let own = telling.fields().iter().rev().filter(|field| !matches!(&*field.name, "id" | "timeouts"));
    own.map(|field| (words(&field.name).concat(), role(field))).collect()
}

fn name(words: Vec<String>) -> Name {
    Name { words, is_negative: false }
}

/// The words as one, without any `v1` or `v2beta1` at a word's end.
fn unversioned(words: &[String]) -> String {
    let stem = |word: &'_ String| {
        let versioned =
            word.match_indices('v').find(|(at, _)| word[at + 1..].starts_with(|it: char| it.is_ascii_digit()));
        // `ipv6` is no version of `ip`.
        versioned.map(|(at, _)| at).filter(|&at| &word[..at] != "ip").unwrap_or(word.len())
    };
    words.iter().map(|word| &word[..stem(word)]).collect()
}

/// From 0 to 1. The last word says what the thing is, so it counts twice; `sql` is nearly `mssql`.
fn name_likeness(old: &[String], new: &[String]) -> f32 {
    let meets = |a: &String, b: &String| match (a.len().min(b.len()) >= 3, a == b) {
        (_, true) if is_generic(a) => 0.7,
        (_, true) => 1.0,
        (true, _) if a.ends_with(&**b) || b.ends_with(&**a) => 0.8,
        _ => 0.0,
    };
    let shared: f32 = old.iter().map(|a| new.iter().map(|b| meets(a, b)).fold(0.0, f32::max)).sum();
    let heads = old.last().zip(new.last()).map_or(0.0, |(a, b)| meets(a, b));
    (2.0 * (shared + heads) / (old.len() + new.len() + 2) as f32).min(1.0)
}
