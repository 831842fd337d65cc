//! Ranks the successors of the fields that leave one object, and decides which to offer.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::entry_words;
use super::likeness::{Comparison, Match, NAMED_BY_NOTICE, ONE_WORD_APART, SAME_WORDS, WEAKEST, may_match};
use super::nearby::{Candidate, Leaving, Nearby};
use super::notice::{Advice, Mention};
use super::words::{is_generic, is_padding};
use super::{MOST_NAMED, Successor};
use crate::diff::pairing::{Stop, plain};
use crate::diff::{Pair, Upgrade};
use crate::projection::plural;
use crate::schema::{Entry, EntryKind, Path, Side};

/// Every field that leaves is weighed against every candidate. Past this many pairs, an object gets no successors.
const MOST_PAIRS: usize = 250_000;
/// A candidate that ranks this far below the best is not worth a look.
const WIDEST_GAP: u32 = 45;
const BY_NOTICE: &str = "The deprecation notice names it.";

pub fn find(upgrade: &Upgrade, root: Pair, stops: &[Stop], side: Side) -> FxHashMap<String, Arc<[Successor]>> {
    let nearby = Nearby::of(stops);
    if nearby.leaving.len() * nearby.candidates.len() > MOST_PAIRS {
        return FxHashMap::default();
    }
    let finder = Finder { upgrade, entry: root.new.entry, words: entry_words(root.old.entry), nearby: &nearby };
    let leaving = nearby.leaving.iter().filter(|old| old.stays_on != Some(side));
    leaving.map(|old| (old.spot.member.name.to_owned(), finder.successors(old, side).into())).collect()
}

struct Finder<'f, 'a, 'c> {
    upgrade: &'f Upgrade<'c>,
    entry: &'f Arc<Entry>,
    words: Vec<String>,
    nearby: &'f Nearby<'a>,
}

#[derive(Clone, Copy)]
enum Target<'f, 'a> {
    Field(&'f Candidate<'a>),
    Entry(&'f Entry),
}

type Ranked<'f, 'a> = Vec<(Target<'f, 'a>, Match)>;

impl<'f, 'a> Finder<'f, 'a, '_> {
    fn compare<'s>(&'s self, old: &'s Leaving<'a>, new: &'s Candidate<'a>) -> Comparison<'s, 'a> {
        Comparison::new(old, new, &self.words)
    }

    /// The new fields, but for the old one itself and what is in it, where it is only deprecated.
    fn candidates(&self, old: &Leaving<'a>) -> impl Iterator<Item = &'f Candidate<'a>> {
        let own = old.spot.path();
        let (name, parent) = (old.spot.member.name, old.spot.parent.clone());
        let is_itself = move |new: &Candidate| {
            (new.before.is_some_and(|it| it.name == name) && new.spot.parent == parent)
                || new.spot.parent.0.starts_with(&own.0)
        };
        self.nearby.candidates.iter().filter(move |new| !is_itself(new))
    }

    fn judge(&self, old: &Leaving<'a>, new: &Candidate<'a>) -> Option<Match> {
        may_match(old, new).then(|| self.compare(old, new).judge())?
    }

    fn successors(&self, old: &Leaving<'a>, side: Side) -> Vec<Successor> {
        let mut ranked = self.ranked(old);
        let offered = self.choice(old, &ranked).filter(|&(new, rank)| !self.is_contested(old, new, rank));
        let is_on_side = |new: &Candidate| side == Side::Both || new.spot.side == Side::Both || new.spot.side == side;
        let best = ranked.first().map_or(0, |(_, found)| found.rank);
        let least =
            if offered.is_some() { best - WIDEST_GAP } else { best.min(ONE_WORD_APART).saturating_sub(WIDEST_GAP) };
        ranked
            .retain(|(target, found)| found.rank >= least && !matches!(target, Target::Field(new) if !is_on_side(new)));
        let successor = |(target, Match { evidence, .. })| match target {
            Target::Field(new) => {
                let offered = offered.is_some_and(|(chosen, _)| std::ptr::eq(chosen, new));
                let negate = offered && self.compare(old, new).is_inverted();
                Successor { entry: self.entry.id.clone(), path: new.spot.path(), offered, negate, evidence }
            }
            Target::Entry(entry) => {
                Successor { entry: entry.id.clone(), path: Path::default(), offered: false, negate: false, evidence }
            }
        };
        ranked.into_iter().take(MOST_NAMED).map(successor).collect()
    }

    fn ranked(&self, old: &Leaving<'a>) -> Ranked<'f, 'a> {
        let mut ranked = self.by_notice(old);
        let named = ranked.len();
        let alike = self.candidates(old).filter_map(|new| Some((Target::Field(new), self.judge(old, new)?)));
        for (target, found) in alike.chain(self.as_own_resource(old)) {
            match ranked[..named].iter_mut().find(|(known, _)| known.is(target)) {
                Some((_, known)) => known.is_sure |= found.is_sure && found.rank >= SAME_WORDS,
                None => ranked.push((target, found)),
            }
        }
        ranked.sort_by_key(|(_, found)| Reverse(found.rank));
        ranked
    }

    /// The first of `ranked` with its rank, if it is sure and stands alone.
    fn choice(&self, old: &Leaving<'a>, ranked: &Ranked<'f, 'a>) -> Option<(&'f Candidate<'a>, u32)> {
        let [(Target::Field(new), best), others @ ..] = &ranked[..] else { return None };
        if !best.is_sure || others.first().is_some_and(|(_, second)| second.rank == best.rank) {
            return None;
        }
        // A field that was split, as into a primary and a secondary one, has no single successor.
        let is_other_part =
            |other: &Candidate<'a>| !std::ptr::eq(other, *new) && self.compare(old, other).is_added_variant();
        let is_split = best.rank <= ONE_WORD_APART + 10 && self.candidates(old).any(is_other_part);
        (!is_split).then_some((*new, best.rank))
    }

    /// Whether another old field has as good a claim to `new`.
    fn is_contested(&self, old: &Leaving<'a>, new: &'f Candidate<'a>, rank: u32) -> bool {
        let mut rivals = self.nearby.leaving.iter().chain(&self.nearby.rivals).filter(|it| !std::ptr::eq(*it, old));
        rivals.any(|rival| {
            let by_notice = self.by_notice(rival).into_iter().find(|(target, _)| target.is(Target::Field(new)));
            let claim = by_notice.map(|(_, found)| found).or_else(|| self.judge(rival, new));
            claim.is_some_and(|claim| claim.is_sure && claim.rank >= rank)
        })
    }

    fn by_notice(&self, old: &Leaving<'a>) -> Ranked<'f, 'a> {
        if old.notice.is_empty() {
            return Vec::new();
        }
        let advice = Advice::of(&old.notice);
        let (mut targets, mut unknown): (Vec<Target>, usize) = (Vec::new(), 0);
        for mention in &advice.mentions {
            let entry = || self.upgrade.index().mentioned(self.upgrade.new_catalog(), mention, self.entry);
            let entry = || {
                entry().filter(|entry| {
                    mention.is_code && plural(mention.last()) != old.spot.plain && entry.id != self.entry.id
                })
            };
            match self.mentioned(old, mention).map(Target::Field).or_else(|| entry().map(|it| Target::Entry(it))) {
                Some(target) if targets.iter().any(|known| known.is(target)) => {}
                Some(target) => targets.push(target),
                None => unknown += usize::from(mention.is_code && mention.last() != old.spot.plain),
            }
        }
        // With more than one thing named, the notice gives a recipe and no mere name.
        let is_alone = targets.len() == 1 && unknown == 0;
        let judge = |target| {
            let is_sure = matches!(target, Target::Field(new) if {
                let comparison = self.compare(old, new);
                is_alone && comparison.takes_the_value() && (advice.is_rename || comparison.keeps_meaning())
            });
            (target, Match { rank: NAMED_BY_NOTICE, is_sure, evidence: BY_NOTICE.to_owned() })
        };
        let inside = match targets[..] {
            [Target::Field(object)] if is_alone => self.inside(old, object),
            _ => None,
        };
        inside.into_iter().chain(targets.into_iter().map(judge)).collect()
    }

    /// For a notice that names only the object that the field went into: the field of the same name there.
    fn inside(&self, old: &Leaving<'a>, object: &Candidate<'a>) -> Option<(Target<'f, 'a>, Match)> {
        let path = object.spot.path();
        let is_it = |new: &&Candidate<'a>| {
            let comparison = self.compare(old, new);
            comparison.has_same_name() && comparison.takes_the_value()
        };
        let mut found = self.candidates(old).filter(|new| new.spot.parents().eq(path.names())).filter(is_it);
        let only = found.next().filter(|_| found.next().is_none() && !self.compare(old, object).takes_the_value())?;
        let evidence = "It has the same name, in the object that the deprecation notice names.".to_owned();
        Some((Target::Field(only), Match { rank: NAMED_BY_NOTICE + 1, is_sure: true, evidence }))
    }

    /// The nearest field that a mention can mean. A bridged provider's notices have Terraform's names, in the singular.
    fn mentioned(&self, old: &Leaving<'a>, mention: &Mention) -> Option<&'f Candidate<'a>> {
        let is_called = |name: &str, part: &str| name == part || name == plural(part);
        let last = [mention.last().to_owned(), plural(mention.last())];
        let is_meant = |new: &&Candidate<'a>| {
            let mut parents = new.spot.parents().rev().zip(mention.parts.iter().rev().skip(1));
            // What stands before the path may be the resource's name, but no other's.
            let is_rooted = || {
                let before = mention.parts.iter().rev().nth(new.spot.parents().count() + 1);
                before.is_none_or(|before| before.ends_with(self.words.last().map_or("", String::as_str)))
            };
            last.contains(&new.spot.plain) && parents.all(|(name, part)| is_called(&plain(name), part)) && is_rooted()
        };
        let remoteness = |new: &Candidate<'a>| (self.compare(old, new).distance(), new.spot.plain != last[0]);
        let mut meant: Vec<_> = self.candidates(old).filter(is_meant).map(|new| (remoteness(new), new)).collect();
        meant.sort_by_key(|(remoteness, _)| *remoteness);
        match meant[..] {
            [(first, _), (second, _), ..] if first == second => None,
            // A bare word is as likely to be prose, unless a field of that name is close by.
            [((distance, _), new), ..] if mention.is_code || distance <= 1 => Some(new),
            _ => None,
        }
    }

    /// The resources that are named after this one and the field, as `bucket_logging` is for a bucket's `logging`.
    fn as_own_resource(&self, old: &Leaving<'a>) -> Ranked<'f, 'a> {
        if self.entry.kind != EntryKind::Resource
            || self.entry.kube.is_some()
            || !old.spot.parent.is_root()
            || !old.spot.side.is_input()
        {
            return Vec::new();
        }
        let field = &old.spot.name.words;
        let judge = |(entry, words): (&'f Arc<Entry>, &[String])| {
            if words.first() != self.words.first() {
                return None;
            }
            let extra: Vec<&String> = words.iter().filter(|word| !self.words.contains(word)).collect();
            if !extra.iter().any(|word| !is_generic(word) && field.contains(word))
                || !extra.iter().all(|it| field.contains(it) || is_padding(it))
            {
                return None;
            }
            let missing = field.iter().filter(|word| !words.contains(word) && !is_generic(word)).count();
            let kept = self.words.iter().filter(|word| words.contains(word)).count();
            let rank = WEAKEST + if missing == 0 { 15 + kept.min(10) as u32 } else { 0 };
            let evidence = "It is a resource of its own, named after this one and the field.".to_owned();
            (missing == 0 || (missing == 1 && kept > 1))
                .then_some((Target::Entry(entry), Match { rank, is_sure: false, evidence }))
        };
        self.upgrade.index().like(self.upgrade.new_catalog(), self.entry).filter_map(judge).collect()
    }
}

impl Target<'_, '_> {
    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Field(a), Self::Field(b)) => std::ptr::eq(a, b),
            (Self::Entry(a), Self::Entry(b)) => a.id == b.id,
            _ => false,
        }
    }
}
