//! Pairs the fields of two objects, renamed ones too.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Member, Pair, Place, Reshape, ValueKind};
use crate::projection::casing::snake;
use crate::projection::{plural, singular};
use crate::schema::{EntryKind, Form, Side};

/// Why two fields, or two entries, are taken for the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Evidence {
    /// The same name on the wire, or the same id. The SDK's name may differ all the same.
    SameName,
    /// The names differ in letter case or punctuation, or the tokens name the same class.
    Spelling,
    Plural,
    /// The new resource lists the old token among its aliases.
    Alias,
    /// Two parameters of a Terraform function, which is called by position.
    Position,
    SameFields,
    /// The new one has the old one's fields, or most of them, and others.
    SimilarFields,
    /// A person says so.
    Answer,
    /// It is the successor that is offered.
    Successor,
}

/// An old field beside its partner. Without `old` it is an addition, and without `new` a removal.
#[derive(Clone, Copy, Debug)]
pub struct FieldPair<'a> {
    pub old: Option<Member<'a>>,
    pub new: Option<Member<'a>>,
    pub evidence: Evidence,
}

impl Evidence {
    /// Whether a rewrite may rest on it without a person's review: a name or an alias does, a shape never.
    pub fn is_clear(self) -> bool {
        !matches!(self, Self::SameFields | Self::SimilarFields | Self::Successor)
    }

    /// As the end of a sentence about a rename.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::SameName => "the name on the wire is the same",
            Self::Spelling => "only the spelling differs",
            Self::Plural => "one name is the plural of the other",
            Self::Alias => "the old name is an alias of the new",
            Self::Position => "it has the same position",
            Self::SameFields => "the fields are the same",
            Self::SimilarFields => "the fields are much the same",
            Self::Answer => "an answer says so",
            Self::Successor => "the schemas suggest it as the successor",
        }
    }
}

impl<'a> FieldPair<'a> {
    /// The two values, unless the field was added or removed.
    pub fn values(&self) -> Option<Pair<'a>> {
        Some(Pair { old: self.old?.value, new: self.new?.value })
    }

    /// The new name, if it differs from the old.
    pub fn renamed_to(&self) -> Option<&'a str> {
        let (old, new) = (self.old?, self.new?);
        (old.name != new.name).then_some(new.name)
    }

    /// Whether the pairing rests on clear evidence, and on no prediction that could be wrong.
    pub fn is_clear(&self) -> bool {
        let predicted = |member: Option<Member>| member.is_some_and(|member| member.uncertain);
        self.evidence.is_clear() && predicted(self.old) == predicted(self.new)
    }

    /// The old and the new default, if they differ.
    pub fn defaults(&self) -> Option<[Option<&'a serde_json::Value>; 2]> {
        let [old, new] = [self.old?, self.new?].map(|member| member.field.schema.facts().default.as_ref());
        (old != new).then_some([old, new])
    }

    /// Whether a Terraform block became an attribute, or the reverse.
    pub fn changes_block_form(&self) -> bool {
        let is_block = |member: Member| member.field.form == Form::Block;
        self.old.zip(self.new).is_some_and(|(old, new)| is_block(old) != is_block(new))
    }

    /// Whether an input has to be given now, and did not have to be before.
    pub fn is_newly_required(&self) -> bool {
        let must_be_given = |member: Member| {
            member.side.is_input() && member.field.required && member.field.schema.facts().default.is_none()
        };
        self.new.is_some_and(must_be_given) && !self.old.is_some_and(must_be_given)
    }

    /// Whether an output may be absent now, and was always there before.
    pub fn is_newly_optional(&self) -> bool {
        let always_there = |member: Member| member.side.is_output() && member.field.always_output;
        self.old.is_some_and(always_there) && self.new.is_some_and(|new| new.side.is_output() && !always_there(new))
    }
}

impl<'a> Pair<'a> {
    /// The old field called `name` on `side` beside its partner; `None` if the old object has no such field.
    pub fn field(self, name: &str, side: Side) -> Option<FieldPair<'a>> {
        let old = self.old.member(name, side)?;
        match self.new.members_among(side, |new| new.name == old.field.name).next() {
            Some(new) => Some(FieldPair { old: Some(old), new: Some(new), evidence: Evidence::SameName }),
            None => self.fields(side).into_iter().find(|pair| pair.old.is_some_and(|old| old.name == name)),
        }
    }

    /// Whether a field of either object has a default.
    pub fn has_defaults(self) -> bool {
        [self.old, self.new]
            .iter()
            .flat_map(|it| it.schema.fields())
            .any(|field| field.schema.facts().default.is_some())
    }

    /// The old fields on `side` in their order, then the added ones. Empty unless both nodes are objects.
    pub fn fields(self, side: Side) -> Vec<FieldPair<'a>> {
        if self.old.kind() != ValueKind::Object || self.new.kind() != ValueKind::Object {
            return Vec::new();
        }
        if self.old.entry.kind == EntryKind::ProviderFunction && self.old.is_root() {
            return self.parameters(side);
        }
        let mut news: Vec<Option<Member>> = self.new.members(side).map(Some).collect();
        let mut by_name: Option<FxHashMap<&str, usize>> = None;
        let mut pairs = Vec::with_capacity(news.len());
        for (index, old) in self.old.members(side).enumerate() {
            let in_step = news.get(index).copied().flatten().is_some_and(|new| new.field.name == old.field.name);
            let at = if in_step {
                Some(index)
            } else {
                by_name.get_or_insert_with(|| positions(&news)).remove(&*old.field.name)
            };
            pairs.push(FieldPair {
                old: Some(old),
                new: at.and_then(|at| news[at].take()),
                evidence: Evidence::SameName,
            });
        }
        if pairs.iter().any(|pair| pair.new.is_none()) && news.iter().any(Option::is_some) {
            find_renames(&mut pairs, &mut news);
        }
        pairs.extend(news.into_iter().flatten().map(|new| FieldPair {
            old: None,
            new: Some(new),
            evidence: Evidence::SameName,
        }));
        pairs
    }

    /// The fixed parameters by position, then the variadic ones, then the results.
    fn parameters(self, side: Side) -> Vec<FieldPair<'a>> {
        let mut pairs = Vec::new();
        for role in [(Side::Input, true), (Side::Input, false), (Side::Output, true)] {
            let [mut olds, mut news] = [self.old, self.new]
                .map(|place| place.members(side).filter(move |member| (member.side, member.field.required) == role));
            let next = || Some(FieldPair { old: olds.next(), new: news.next(), evidence: Evidence::Position });
            pairs.extend(std::iter::from_fn(next).take_while(|pair| pair.old.or(pair.new).is_some()));
        }
        pairs
    }
}

fn positions<'a>(members: &[Option<Member<'a>>]) -> FxHashMap<&'a str, usize> {
    let named = members.iter().enumerate().rev();
    named.filter_map(|(index, member)| Some((member.as_ref()?.field.name.as_str(), index))).collect()
}

/// Objects with fewer fields, such as `{enabled}`, look alike by chance.
const FEWEST_TELLING_FIELDS: usize = 2;
/// Objects that have nothing in common have these.
const COMMON_FIELDS: [&str; 7] = ["description", "enabled", "id", "key", "name", "type", "value"];
/// Similar fields are found by trying every pair.
const MOST_PAIRS_TRIED: usize = 10_000;

fn find_renames<'a>(pairs: &mut [FieldPair<'a>], added: &mut [Option<Member<'a>>]) {
    let mut renames = Renames { pairs, added };
    renames.by_key(Evidence::Spelling, |member| Some(plain(&member.field.name)));
    renames.by_key(Evidence::Plural, |member| Some(plain(&plural(&singular(&member.field.name)))));
    if renames
        .pairs
        .iter()
        .any(|pair| pair.new.is_none() && pair.old.is_some_and(|old| !old.value.single().schema.fields().is_empty()))
    {
        renames.by_key(Evidence::SameFields, |member| {
            Some(signature(member.value)).filter(|fields| fields.len() >= FEWEST_TELLING_FIELDS)
        });
        renames.by_similar_fields();
    }
}

/// A name without letter case and punctuation.
pub fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether two names have a word in common, in the singular or the plural.
pub(super) fn share_a_word(a: &str, b: &str) -> bool {
    let [a, b] =
        [a, b].map(|name| snake(name).split('_').filter(|word| !word.is_empty()).map(singular).collect::<Vec<_>>());
    a.iter().any(|word| b.contains(word))
}

/// For fields that hold alike objects: they play the same part, and their names or the rest of their shape agree.
fn is_very_likely(old: Member, new: Member, reshape: Reshape) -> bool {
    // An output that only echoes a new input stands for nothing that was read before.
    if old.side != new.side {
        return false;
    }
    let telling = signature(old.value).into_iter().filter(|(name, _)| !COMMON_FIELDS.contains(&name.as_str()));
    share_a_word(&old.field.name, &new.field.name)
        || (reshape == Reshape::Same && telling.count() >= FEWEST_TELLING_FIELDS)
}

/// The names and kinds of an object's fields, or of those of a list's items, in order. A flattening leaves it as it is.
pub(super) fn signature(place: Place<'_>) -> Vec<(String, u8)> {
    let of = |member: Member| (singular(&member.field.name), member.value.single().kind() as u8);
    let mut fields: Vec<_> = place.single().members(Side::Both).map(of).collect();
    fields.sort_unstable();
    fields.dedup();
    fields
}

struct Renames<'p, 'a> {
    pairs: &'p mut [FieldPair<'a>],
    added: &'p mut [Option<Member<'a>>],
}

impl<'a> Renames<'_, 'a> {
    /// Joins a removed and an added field that alone have some key. A field that stayed and has the same fields too
    /// shows that they tell nothing, as with a container's three probes.
    fn by_key<Key: Eq + Hash>(&mut self, evidence: Evidence, key: impl Fn(Member<'a>) -> Option<Key>) {
        let mut holders: FxHashMap<Key, (Vec<usize>, Vec<usize>)> = FxHashMap::default();
        for (index, key) in self.added.iter().enumerate().filter_map(|(index, new)| Some((index, key((*new)?)?))) {
            holders.entry(key).or_default().1.push(index);
        }
        if holders.is_empty() {
            return;
        }
        let counts = |pair: &FieldPair| pair.new.is_none() || evidence == Evidence::SameFields;
        for (index, pair) in self.pairs.iter().enumerate().filter(|(_, pair)| counts(pair)) {
            if let Some(holder) = pair.old.and_then(&key).and_then(|key| holders.get_mut(&key)) {
                holder.0.push(index);
            }
        }
        for (olds, news) in holders.values() {
            if let (&[old], &[new]) = (olds.as_slice(), news.as_slice()) {
                self.join(old, new, evidence);
            }
        }
    }

    /// Joins an object to the only added one that has all its fields, if that has no other old object's too.
    fn by_similar_fields(&mut self) {
        if self.pairs.len() * self.added.iter().flatten().count() > MOST_PAIRS_TRIED {
            return;
        }
        let of = |member: Option<Member>| member.map(|member| signature(member.value)).unwrap_or_default();
        let olds: Vec<_> = self.pairs.iter().map(|pair| of(pair.old)).collect();
        let news: Vec<_> = self.added.iter().map(|new| of(*new)).collect();
        let grew = |old: usize, new: usize| {
            let (old, new) = (&olds[old], &news[new]);
            let telling = old.len() > FEWEST_TELLING_FIELDS && new.len() <= old.len() * 3 / 2;
            telling && old.iter().all(|field| new.binary_search(field).is_ok())
        };
        let links: Vec<(usize, usize)> = (0..olds.len())
            .flat_map(|old| (0..news.len()).map(move |new| (old, new)))
            .filter(|&(a, b)| grew(a, b))
            .collect();
        for &(old, new) in &links {
            if links.iter().filter(|link| link.0 == old || link.1 == new).count() == 1 {
                self.join(old, new, Evidence::SimilarFields);
            }
        }
    }

    fn join(&mut self, old: usize, new: usize, evidence: Evidence) {
        let joined = FieldPair { old: self.pairs[old].old, new: self.added[new], evidence };
        let (Some(before), Some(after), Some(values)) = (joined.old, joined.new, joined.values()) else { return };
        let scalars = values.old.kind().is_scalar() && values.new.kind().is_scalar();
        let fits = values.reshape() != Reshape::Retyped || (scalars && evidence == Evidence::Spelling);
        let share_a_side = before.side == Side::Both || after.side == Side::Both || before.side == after.side;
        let is_likely = evidence.is_clear() || is_very_likely(before, after, values.reshape());
        if self.pairs[old].new.is_none() && fits && share_a_side && is_likely {
            (self.pairs[old], self.added[new]) = (joined, None);
        }
    }
}
