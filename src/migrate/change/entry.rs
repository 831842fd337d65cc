//! What became of a whole resource, function or kind.

use std::sync::Arc;

use super::departure::Succession;
use super::{Cause, Kind, Typing, ValueChange};
use crate::diff::{self, Evidence, Pair, Partner, Upgrade, View};
use crate::schema::{Catalog, Entry, Kube, Side};

/// `new` is `None` for an entry that was removed.
pub fn cause(old: &Entry, new: Option<&Entry>) -> Cause {
    let is_same_kind = |new: &Entry| old.kube.is_some() && (new.group(), new.name()) == (old.group(), old.name());
    let (kind, summary) = match new {
        None => (Kind::Removed, format!("{} was removed", old.name())),
        Some(new) if is_same_kind(new) => return version_move(old.id.clone(), new),
        Some(new) => (Kind::Renamed, format!("{} is now {}", old.id, new.id)),
    };
    Cause { entry: old.id.clone(), path: String::new(), kind, summary }
}

/// The cause and the message for an object that stays in `entry`, if that is a deprecated version of its kind.
pub fn deprecated_version(entry: &Entry) -> Option<(Cause, String)> {
    let message = deprecation(&entry.kube.as_ref()?.api_version(), Some(notice(entry)?));
    let summary = format!("{} is deprecated", entry.id);
    Some((Cause { entry: entry.id.clone(), path: String::new(), kind: Kind::Deprecated, summary }, message))
}

/// Takes the old entry's id, since a manifest may name a version that neither catalog has.
pub fn version_move(old: String, new: &Entry) -> Cause {
    Cause { summary: format!("{old} moves to {}", new.id), entry: old, path: String::new(), kind: Kind::VersionMoved }
}

/// An old entry beside the one that code moves to.
#[derive(Clone, Copy)]
pub struct EntryChange<'a> {
    upgrade: &'a Upgrade<'a>,
    pub old: &'a Arc<Entry>,
    /// `None` if it is gone, and nothing is offered in its place.
    pub new: Option<Partner<'a>>,
    /// The entry in the new version, if it is still there and deprecated.
    deprecated: Option<&'a Arc<Entry>>,
}

impl<'a> EntryChange<'a> {
    pub fn of(upgrade: &'a Upgrade<'a>, old: &'a Arc<Entry>) -> Self {
        let partner = upgrade.partner(old);
        let kept = partner.filter(|it| it.evidence == Evidence::SameName).map(|it| it.entry);
        // A kind's deprecated version is left by a move to another version.
        let is_deprecated = |new: &&Arc<Entry>| new.kube.is_none() && notice(new).is_some();
        let deprecated = kept.filter(is_deprecated).filter(|_| upgrade.follows_deprecations);
        let is_wanted = |it: &Partner| it.evidence == Evidence::Answer || kept.is_none() || deprecated.is_some();
        let mut change = EntryChange { upgrade, old, new: upgrade.replacement(old).filter(is_wanted), deprecated };
        change.new = change.new.or(partner.filter(|_| kept.is_some() || change.manual().is_none()));
        change
    }

    /// For a pairing that the caller has made, such as of two versions of a kind.
    pub fn between(upgrade: &'a Upgrade<'a>, old: &'a Arc<Entry>, new: &'a Arc<Entry>) -> Self {
        EntryChange { upgrade, old, new: Some(Partner { entry: new, evidence: Evidence::SameName }), deprecated: None }
    }

    /// For a part of the entry that has no counterpart, such as a method.
    pub fn gone(self) -> Self {
        EntryChange { new: None, deprecated: None, ..self }
    }

    /// Whether code has to name another type.
    pub fn changes_type(&self) -> bool {
        self.new.is_some_and(|new| new.evidence != Evidence::SameName)
    }

    pub fn root(&self, view: View, side: Side, typing: Typing) -> Option<ValueChange<'a>> {
        Some(self.root_at(self.upgrade.between(self.old, self.new?.entry, view), view, side, typing))
    }

    /// As `root`, for a caller that has the `pair` of the roots.
    pub fn root_at(&self, pair: Pair<'a>, view: View, side: Side, typing: Typing) -> ValueChange<'a> {
        let mut root = ValueChange::of_entry(self.upgrade, pair, side, typing);
        if self.changes_type() {
            let kept = self.deprecated.map(|kept| self.upgrade.between(self.old, kept, view));
            let deprecation = kept.map(|_| self.cause());
            root.succession = Some(Succession { doubt: self.doubt(), deprecation, kept }.into());
        }
        root
    }

    /// What to check of the new type. `None` where an alias, the spelling or a person says that it is the same.
    pub fn doubt(&self) -> Option<String> {
        let evidence = self.new.map(|new| new.evidence).filter(|evidence| !evidence.is_clear())?;
        let successors = self.upgrade.entry_successors(self.old);
        let offer = successors.iter().find(|it| it.offered && evidence == Evidence::Successor);
        Some(offer.map_or_else(|| guess(evidence), |offer| suggestion(&offer.evidence, self.notice())))
    }

    pub fn cause(&self) -> Cause {
        let cause = cause(self.old, self.new.map(|new| &**new.entry));
        let (kind, summary) = match (self.deprecated, self.new.filter(|_| self.changes_type())) {
            (Some(_), Some(new)) => (Kind::Deprecated, format!("{} is deprecated for {}", self.old.id, new.entry.id)),
            (Some(_), None) => (Kind::Deprecated, format!("{} is deprecated", self.old.id)),
            (None, None) if self.new.is_some() && self.manual().is_some() => {
                (Kind::Answered, format!("{} has to be looked at", self.old.id))
            }
            _ => return cause,
        };
        Cause { kind, summary, ..cause }
    }

    /// What to tell someone whose code has the entry as `written`, where there is something to say and no new type.
    pub fn advice(&self, written: &str) -> Option<String> {
        let start = match (self.manual(), self.new, self.deprecated) {
            (Some(manual), ..) => return Some(manual),
            (_, None, _) => removal(written, self.notice()),
            (_, _, Some(_)) if !self.changes_type() => deprecation(written, self.notice()),
            _ => return None,
        };
        Some(start + &candidates(self.upgrade.entry_successors(self.old).iter().map(|it| it.entry.clone())))
    }

    fn notice(&self) -> Option<&'a str> {
        self.deprecated.and_then(|new| notice(new)).or(notice(self.old))
    }

    fn manual(&self) -> Option<String> {
        self.upgrade.answer(self.upgrade.between(self.old, self.old, View::Wire), &[])?.manual
    }
}

fn notice(entry: &Entry) -> Option<&str> {
    diff::deprecation(entry.schema(), entry.name(), entry.family())
}

/// A deprecation message as a sentence to append.
fn quoted(notice: Option<&str>) -> Option<String> {
    let words = notice?.split_whitespace().collect::<Vec<_>>().join(" ");
    (!words.is_empty()).then(|| format!(" The schema says: \"{words}\""))
}

/// What to tell someone whose code has a removed field or entry as `written`. `notice` is its deprecation message.
pub fn removal(written: &str, notice: Option<&str>) -> String {
    format!("`{written}` is gone.{}", quoted(notice).unwrap_or_default())
}

pub(super) fn deprecation(written: &str, notice: Option<&str>) -> String {
    format!("`{written}` is deprecated.{}", quoted(notice).unwrap_or_default())
}

/// What may take the place of something, as a sentence to append.
pub(super) fn candidates(names: impl Iterator<Item = String>) -> String {
    const MOST_NAMED: usize = 3;
    match names.take(MOST_NAMED).map(|name| format!("`{name}`")).collect::<Vec<_>>() {
        names if names.is_empty() => " See the upgrade guide for what takes its place.".to_owned(),
        names => format!(" Its place may be taken by {}.", names.join(" or ")),
    }
}

/// What to check of a rewrite to a successor that the schemas suggest.
pub(super) fn suggestion(evidence: &str, notice: Option<&str>) -> String {
    format!("Check that it means the same. {}.{}", evidence.trim_end_matches('.'), quoted(notice).unwrap_or_default())
}

/// What to check of a rewrite that rests on a likeness.
pub fn guess(evidence: Evidence) -> String {
    format!("The pairing is a guess ({}): check it against the upgrade guide.", evidence.phrase())
}

/// The version in `new` that an object of `kube` belongs in: `wanted` if the kind has that, else the highest that is
/// served and not deprecated. It stays in its own rather than go backwards. `None` if the kind is not served at all.
/// The result is a lower version only if that is wanted, or if nothing else is served.
pub fn destination<'a>(new: &'a Catalog, kube: &Kube, wanted: Option<&str>) -> Option<&'a Arc<Entry>> {
    let served = |entry: &'a Arc<Entry>| {
        let other = entry.kube.as_ref()?;
        (other.served && other.group == kube.group && other.kind == kube.kind).then_some((entry, other))
    };
    // A catalog has a kind's highest version first.
    let versions: Vec<_> = new.entries().iter().filter_map(served).collect();
    let named = |version: &str| versions.iter().find(|(_, other)| other.version == version);
    let recommended = versions.iter().find(|(entry, _)| entry.schema().facts().deprecated.is_none());
    let forwards = recommended.filter(|(_, other)| other.version_rank() <= kube.version_rank());
    let higher = versions.iter().find(|(_, other)| other.version_rank() < kube.version_rank());
    let found = wanted.and_then(named).or(forwards).or(named(&kube.version)).or(higher).or(recommended);
    found.or(versions.first()).map(|(entry, _)| *entry)
}
