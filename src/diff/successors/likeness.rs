//! Weighs one new field as the successor of one old field, by their names, places, descriptions and children.

use super::nearby::{Candidate, Leaving};
use super::words::{Name, Overlap, changes_meaning, is_generic, is_padding, is_qualifier, words};
use crate::diff::{Member, Pair, Place, ValueKind};
use crate::schema::Side;

/// The ranks of the kinds of evidence. Each object between the two fields takes one off.
pub const NAMED_BY_NOTICE: u32 = 120;
const NAMES_THE_OLD: u32 = 110;
pub const SAME_WORDS: u32 = 100;
const SAME_IN_CONTEXT: u32 = 92;
const SAME_NAME_ELSEWHERE: u32 = 90;
const SAME_DESCRIPTION: u32 = 80;
const SAME_CHILDREN: u32 = 75;
pub const ONE_WORD_APART: u32 = 70;
/// Weaker likenesses rank from here up to `ONE_WORD_APART`, and are never offered.
pub const WEAKEST: u32 = 27;

#[derive(Clone, Debug)]
pub struct Match {
    pub rank: u32,
    /// Whether it may be offered, if no other candidate is as good.
    pub is_sure: bool,
    pub evidence: String,
}

pub struct Comparison<'s, 'a> {
    old: &'s Leaving<'a>,
    new: &'s Candidate<'a>,
    overlap: Overlap<'s>,
    /// The words of the entry's name.
    entry: &'s [String],
    /// The objects that hold only the old field, and only the new one.
    left: Vec<&'s str>,
    entered: Vec<&'s str>,
}

fn found(rank: u32, is_sure: bool, evidence: impl Into<String>) -> Option<Match> {
    Some(Match { rank, is_sure, evidence: evidence.into() })
}

/// A quick test that most pairs fail, and that every pair with any evidence passes.
pub fn may_match(old: &Leaving, new: &Candidate) -> bool {
    let spots = [&old.spot, &new.spot];
    let are_alike = || {
        (old.spot.description.is_some() && old.spot.description == new.spot.description)
            || spots.iter().all(|spot| spot.member.field.required)
            || spots.iter().all(|spot| spot.member.value.single().kind() == ValueKind::Object)
    };
    old.spot.name.may_meet(&new.spot.name)
        || spots.iter().any(|spot| spot.name.words.is_empty())
        || old.spot.plain == "name"
        || !new.predecessors.is_empty()
        || (new.before.is_none() && old.spot.parent == new.spot.parent && are_alike())
}

impl<'s, 'a> Comparison<'s, 'a> {
    pub fn new(old: &'s Leaving<'a>, new: &'s Candidate<'a>, entry: &'s [String]) -> Self {
        let common = old.spot.parents().zip(new.spot.parents()).take_while(|(a, b)| a == b).count();
        let [left, entered] = [&old.spot, &new.spot].map(|spot| spot.parents().skip(common).collect());
        Self { old, new, overlap: old.spot.name.overlap(&new.spot.name), entry, left, entered }
    }

    pub fn distance(&self) -> u32 {
        (self.left.len() + self.entered.len()) as u32
    }

    /// Whether one name has all the words of the other, and the new field came with this version.
    pub fn is_added_variant(&self) -> bool {
        self.distance() == 0 && self.is_added() && self.overlap.is_nested()
    }

    pub fn is_inverted(&self) -> bool {
        self.old.spot.name.is_negative != self.new.spot.name.is_negative
    }

    fn is_added(&self) -> bool {
        self.new.before.is_none()
    }

    fn values(&self) -> Pair<'a> {
        Pair { old: self.old.spot.member.value, new: self.new.spot.member.value }
    }

    fn are(&self, kind: ValueKind) -> bool {
        [self.values().old, self.values().new].iter().all(|value| value.single().kind() == kind)
    }

    /// Whether whoever gave the old field can give the new one, or whoever read it can read that.
    pub fn sides_fit(&self) -> bool {
        if self.old.spot.side.is_input() { self.new.spot.side.is_input() } else { self.new.spot.side.is_output() }
    }

    /// Whether the old value, at most wrapped in a list or negated, is one that the new field takes.
    pub fn takes_the_value(&self) -> bool {
        let (old, new) = (&self.old.spot.name, &self.new.spot.name);
        let is_reachable = !self.new.is_apart && !self.new.is_deprecated && self.sides_fit();
        let keeps_sense = !old.has_other_unit(new) && (!self.is_inverted() || self.is_plain_flag());
        is_reachable && keeps_sense && types_fit(self.values())
    }

    fn is_plain_flag(&self) -> bool {
        [self.values().old, self.values().new].iter().all(|value| value.kind() == ValueKind::Boolean)
    }

    /// Whether a notice's "use this instead" can be taken to mean "with the same value".
    pub fn keeps_meaning(&self) -> bool {
        let (old, new) = (&self.old.spot.name, &self.new.spot.name);
        if self.is_plain_flag() {
            // Other words may well mean the opposite, as `insecure` and `verify` do.
            let is_same_verb = self.overlap.shared.len() > 1 && old.words.first() == new.words.first();
            return self.has_same_name() || (is_same_verb && !self.overlap.differing().any(changes_meaning));
        }
        // `tags` holds less than `tags_all` did.
        let is_narrowed = self.overlap.is_nested() && self.overlap.only_old.iter().any(|word| is_qualifier(word));
        let Pair { old: before, new: after } = self.values();
        let is_missing =
            |child: Member| child.field.required && before.single().member(child.name, Side::Both).is_none();
        let has_children =
            || shared_children(self.values()) >= 0.75 && !after.single().members(Side::Input).any(is_missing);
        !is_narrowed && !old.identifies_otherwise(new) && (!self.are(ValueKind::Object) || has_children())
    }

    /// In the same words, or in those that its place does not say.
    pub fn has_same_name(&self) -> bool {
        self.overlap.is_whole() || self.is_same_in_context()
    }

    /// The strongest evidence besides the old field's notice.
    pub fn judge(&self) -> Option<Match> {
        // An output that only echoes a new input stands for nothing that was read before.
        let is_echo = self.old.spot.side == Side::Output && self.new.spot.side.is_input() && self.is_added();
        if !self.sides_fit() || (is_echo && !self.overlap.is_whole()) {
            return None;
        }
        let mut best = if self.distance() == 0 { self.as_sibling()? } else { self.as_moved()? };
        // Two fields that stood side by side in good standing meant different things, as do two that were both needed.
        let was_needed = self.new.before.is_some_and(|before| before.field.required && before.side.is_input());
        let is_timely = self.is_added() || (self.old.is_deprecated && !was_needed);
        best.is_sure &= is_timely && self.takes_the_value();
        best.rank -= self.distance() + u32::from(self.new.is_deprecated);
        Some(best)
    }

    fn as_sibling(&self) -> Option<Match> {
        self.by_predecessor()
            .or_else(|| self.by_same_words())
            .or_else(|| self.by_context())
            .or_else(|| self.by_description())
            .or_else(|| self.by_children())
            .or_else(|| self.by_one_word())
            .or_else(|| self.by_some_words())
    }

    fn as_moved(&self) -> Option<Match> {
        let name = &self.old.spot.name;
        let is_in_line = self.left.is_empty() || self.entered.is_empty();
        if !self.overlap.is_whole() {
            return self.by_context().filter(|_| is_in_line);
        }
        if let (&[left], &[entered]) = (&self.left[..], &self.entered[..])
            && name.is_generic()
            && Name::of(left).overlap(&Name::of(entered)).is_nested()
        {
            return found(WEAKEST + 10, false, "It has the same name, under a parent of much the same name.");
        }
        let is_plausible = !self.new.is_deprecated && (self.is_added() || (self.old.is_deprecated && is_in_line));
        if name.is_generic() || !is_plausible || self.overlap.is_loose || !types_fit(self.values()) {
            return None;
        }
        // `tls.timeout` is one of many timeouts, so a short name counts only if it is new and nearby.
        let is_telling = name.words.len() > 1 || (self.is_added() && is_in_line && self.distance() == 1);
        let changes_role =
            self.left.iter().chain(&self.entered).flat_map(|it| words(it)).any(|it| changes_meaning(&it));
        let is_sure = is_telling && !changes_role && self.has_its_children();
        found(SAME_NAME_ELSEWHERE, is_sure, "It has the same name, under another parent.")
    }

    /// Whether a new object has half of the old one's fields, or no others.
    fn has_its_children(&self) -> bool {
        let Pair { old, new } = self.values();
        !self.are(ValueKind::Object)
            || shared_children(self.values()) >= 0.5
            || shared_children(Pair { old: new, new: old }) == 1.0
    }

    fn by_predecessor(&self) -> Option<Match> {
        let is_named = self.new.predecessors.iter().any(|it| it.last() == self.old.spot.plain);
        is_named.then(|| found(NAMES_THE_OLD, self.keeps_meaning(), "Its description names the old field."))?
    }

    fn by_same_words(&self) -> Option<Match> {
        if !self.overlap.is_whole() {
            return None;
        }
        let evidence = match (self.is_inverted(), self.overlap.is_loose) {
            (true, _) => "Its name says the opposite in the same words.",
            (_, true) => "Its name has the same words, one of them spelt otherwise.",
            _ => "Its name has the same words.",
        };
        // `manager` is no other spelling of `managed`, unless other words or the children bear it out.
        let is_telling = !self.overlap.is_loose || self.overlap.shared.len() > 1 || self.are(ValueKind::Object);
        found(SAME_WORDS, is_telling && self.has_its_children(), evidence)
    }

    /// The words of what holds both fields: the parent's name, or at the top the entry's.
    fn owner(&self) -> Vec<String> {
        let parent = self.old.spot.parents().rev().nth(self.left.len());
        parent.filter(|name| *name != "spec").map_or_else(|| self.entry.to_vec(), words)
    }

    /// Whether the words that one name lacks are said by its place: `cpu_core_count` and `cpu_options.core_count`,
    /// or `queue_name` and `name` in a queue.
    fn is_same_in_context(&self) -> bool {
        let Overlap { shared, only_old, only_new, .. } = &self.overlap;
        if shared.is_empty() && !(self.is_plain_flag() && self.distance() > 0) {
            return false;
        }
        let owner = self.owner();
        let is_said = |extra: &[&str], parents: &[&str]| {
            let mut said: Vec<String> = parents.iter().flat_map(|parent| words(parent)).collect();
            // In a `topic_subscription`, `subscription_name` is its own name and `topic_name` is another's.
            if self.distance() == 0 && owner.last().is_some_and(|noun| extra.contains(&noun.as_str())) {
                said.clone_from(&owner);
            }
            let is_idle = |word: &str| self.are(ValueKind::Object) && is_padding(word);
            extra.iter().all(|word| is_idle(word) || said.iter().any(|it| it == word))
        };
        is_said(only_old, &self.entered) && is_said(only_new, &self.left)
    }

    fn by_context(&self) -> Option<Match> {
        let (old, new) = (&self.old.spot.name, &self.new.spot.name);
        if self.distance() == 0 && old.words == ["name"] && self.owner().last().is_some_and(|it| new.words == [&**it]) {
            return found(SAME_IN_CONTEXT, true, "It is named after the thing that the old field was the name of.");
        }
        if !self.is_same_in_context() {
            return None;
        }
        let is_repeated = self.overlap.differing().any(|word| self.overlap.shared.contains(&word));
        let is_sure = self.has_its_children() && !is_repeated && !self.is_own_id();
        found(SAME_IN_CONTEXT, is_sure, "Its name has the same words, but for those that its place already says.")
    }

    /// Terraform gives every resource an `id`, and says that it may be set.
    fn is_own_id(&self) -> bool {
        self.new.spot.plain == "id" && self.old.spot.side.is_input()
    }

    fn by_description(&self) -> Option<Match> {
        if !self.is_added() || self.old.spot.description.as_ref()? != self.new.spot.description.as_ref()? {
            return None;
        }
        let is_sure = self.keeps_meaning() && !self.overlap.differing().any(changes_meaning);
        found(SAME_DESCRIPTION, is_sure, "It is new, and has the same description.")
    }

    fn by_children(&self) -> Option<Match> {
        if !self.are(ValueKind::Object) || !self.is_added() {
            return None;
        }
        let Pair { old, new } = self.values();
        let telling = old.single().members(Side::Both).filter(|child| !Name::of(child.name).is_generic()).count();
        let (kept, old_share) = (shared_children(self.values()), shared_children(Pair { old: new, new: old }));
        if telling >= 2 && kept >= 0.75 && old_share >= 0.6 {
            let is_sure = kept == 1.0 && !self.overlap.differing().any(changes_meaning);
            return found(SAME_CHILDREN, is_sure, "It is new, and has much the same fields.");
        }
        (kept >= 0.75 && self.overlap.shared.is_empty())
            .then(|| found(WEAKEST + 10, false, "It is new, and has most of the old one's fields."))?
    }

    /// `source_arm_resource_id` and `source_resource_id`. A word that the place says counts for nothing.
    fn by_one_word(&self) -> Option<Match> {
        let (old, new) = (&self.old.spot.name, &self.new.spot.name);
        if !self.is_added() || self.overlap.shared.is_empty() || old.head() != new.head() || self.is_plain_flag() {
            return None;
        }
        let owner = self.owner();
        let differing: Vec<&str> = self.overlap.differing().filter(|word| !owner.iter().any(|it| it == word)).collect();
        let is_telling = self.overlap.shared.iter().any(|word| !is_generic(word));
        if differing.len() > 1 || !is_telling || old.identifies_otherwise(new) {
            return None;
        }
        let is_sure = !self.overlap.differing().any(changes_meaning) && self.has_its_children();
        found(ONE_WORD_APART, is_sure, "It is new, and its name is the same but for one word.")
    }

    fn by_some_words(&self) -> Option<Match> {
        let (old, new) = (&self.old.spot, &self.new.spot);
        let fits = types_fit(self.values());
        if self.overlap.shared.is_empty() {
            let are_required = [old, new].iter().all(|spot| spot.member.field.required && spot.side.is_input());
            let takes_over = self.is_added() && are_required && self.values().old.kind() == self.values().new.kind();
            return takes_over.then(|| found(WEAKEST + 1, false, "It is new, and required as the old one was."))?;
        }
        // Half of all fields are the name or the id of something.
        if !self.is_added() && !old.name.is_generic() && self.overlap.shared.iter().all(|word| is_generic(word)) {
            return None;
        }
        let points = [(self.is_added(), 10), (fits, 8), (self.overlap.is_nested(), 5)];
        let bonus: u32 = points.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum();
        let rank = (self.overlap.likeness() * 45.0) as u32 + bonus;
        let shared = self.overlap.shared.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
        let evidence = format!(
            "{} shares {shared}{}.",
            if self.is_added() { "It is new, and its name" } else { "Its name" },
            if fits { "" } else { ", but it takes another type" }
        );
        (rank >= WEAKEST).then(|| found(rank, false, evidence))?
    }
}

fn types_fit(values: Pair) -> bool {
    if values.old.items().is_some() && values.old.holds_several() && !values.new.holds_several() {
        return false;
    }
    let single = Pair { old: values.old.single(), new: values.new.single() };
    let inner = single.values().unwrap_or(single);
    let allowed = |place: Place| place.schema.facts().enum_values.iter().map(|it| it.value.clone()).collect::<Vec<_>>();
    let (before, after) = (allowed(inner.old), allowed(inner.new));
    let keeps_values = after.is_empty() || before.iter().all(|value| after.contains(value));
    let is_same =
        |pair: Pair| pair.old.kind() == pair.new.kind() || (pair.widens() && pair.new.kind() != ValueKind::Any);
    is_same(single) && is_same(inner) && keeps_values
}

/// The share of the old object's fields that the new one has, by much the same name. Deprecated ones may be missing.
fn shared_children(values: Pair) -> f32 {
    const MOST_COMPARED: usize = 200;
    let name = |child: &Member| Name::of(&child.field.name);
    let news: Vec<_> =
        values.new.single().members(Side::Both).map(|child| (name(&child), child.value.single())).collect();
    let (mut kept, mut all) = (0_u16, 0_u16);
    for child in values.old.single().members(Side::Both).take(MOST_COMPARED) {
        let (name, is_scalar) = (name(&child), child.value.single().kind().is_scalar());
        let is_kept = news.iter().any(|(new, value)| {
            let is_alike = is_scalar == value.kind().is_scalar();
            is_alike && (name.words == new.words || (name.may_meet(new) && name.overlap(new).is_whole()))
        });
        kept += u16::from(is_kept);
        all += u16::from(is_kept || child.deprecation().is_none());
    }
    f32::from(kept) / f32::from(all.max(1))
}
