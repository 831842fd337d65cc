//! Gathers the fields around one object: the old ones that leave, and the new ones that could take their place.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::notice::{Advice, Mention};
use super::words::Name;
use crate::diff::pairing::{Stop, plain};
use crate::diff::{FieldPair, Member, Pair, Place, ValueKind};
use crate::schema::{Path, Side, Step};

/// How many objects a field may have moved out of, and into.
const MOST_UP: usize = 3;
const MOST_DOWN: usize = 3;
/// Named types make a tree of any size, so only the nearest fields are looked at.
const MOST_FIELDS: usize = 2000;
/// A shorter description may be that of many fields.
const SHORTEST_TELLING_DESCRIPTION: usize = 30;

/// A field of either schema.
pub struct Spot<'a> {
    pub member: Member<'a>,
    /// Of all its declarations.
    pub side: Side,
    pub name: Name,
    /// Its name without letter case and punctuation.
    pub plain: String,
    /// The path of the object that holds it, in the new names as far as there are any.
    pub parent: Rc<Path>,
    /// For a field of the object itself: its description, if that tells it from the others.
    pub description: Option<String>,
}

/// An old field that is removed or deprecated.
pub struct Leaving<'a> {
    pub spot: Spot<'a>,
    /// Whether either version deprecates it.
    pub is_deprecated: bool,
    /// What both versions say of its end.
    pub notice: String,
    /// The side that it stays on, if it leaves only the other.
    pub stays_on: Option<Side>,
}

pub struct Candidate<'a> {
    pub spot: Spot<'a>,
    /// What it was in the old schema.
    pub before: Option<Member<'a>>,
    pub is_deprecated: bool,
    /// A list or a map lies between, so no value can simply be carried there.
    pub is_apart: bool,
    /// For a field of the object itself: what its description says that it takes the place of.
    pub predecessors: Vec<Mention>,
}

#[derive(Default)]
pub struct Nearby<'a> {
    /// Those of the object itself.
    pub leaving: Vec<Leaving<'a>>,
    /// Those of the objects around it.
    pub rivals: Vec<Leaving<'a>>,
    pub candidates: Vec<Candidate<'a>>,
}

struct Object<'a> {
    old: Option<Place<'a>>,
    new: Option<Place<'a>>,
    path: Rc<Path>,
    /// The field that leads back to where the search began.
    entered_by: Option<Step>,
    down: usize,
    is_apart: bool,
}

impl Spot<'_> {
    pub fn path(&self) -> Path {
        self.parent.with(Step::Field(self.member.name))
    }

    pub fn parents(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.parent.names()
    }
}

impl<'a> Nearby<'a> {
    /// Around the last of `stops`.
    pub fn of(stops: &[Stop<'a>]) -> Self {
        let mut nearby = Self::default();
        let mut waiting = ancestors(stops);
        let mut is_home = true;
        while let Some(object) = waiting.pop_front() {
            for field in object.fields() {
                let parent = || Rc::clone(&object.path);
                let leaving = Leaving::of(&field, parent()).filter(|_| !object.is_apart);
                if is_home { &mut nearby.leaving } else { &mut nearby.rivals }.extend(leaving);
                nearby.candidates.extend(field.new.map(|(new, side)| Candidate {
                    spot: spot(new, side, parent()),
                    before: field.old.map(|(old, _)| old),
                    is_deprecated: new.deprecation().is_some(),
                    is_apart: object.is_apart,
                    predecessors: Vec::new(),
                }));
                waiting.extend(object.child(&field, is_home));
            }
            if nearby.leaving.is_empty() {
                break;
            }
            if std::mem::take(&mut is_home) {
                nearby.read_descriptions();
            }
            if nearby.candidates.len() + nearby.rivals.len() > MOST_FIELDS {
                break;
            }
        }
        nearby
    }

    fn read_descriptions(&mut self) {
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for new in &mut self.candidates {
            let prose = new.spot.member.field.schema.prose();
            new.predecessors = prose.map(|text| Advice::predecessors(text).mentions).unwrap_or_default();
            new.spot.description = description(new.spot.member);
            new.spot.description.iter().for_each(|text| *uses.entry(text.clone()).or_default() += 1);
        }
        for old in &mut self.leaving {
            old.spot.description = description(old.spot.member).filter(|text| uses.get(text) == Some(&1));
        }
    }
}

/// Without the field's own name, with which Go's comments begin.
fn description(member: Member) -> Option<String> {
    let words = member.field.schema.prose()?.split_whitespace();
    let rest: Vec<&str> = words.filter(|word| !word.eq_ignore_ascii_case(&member.field.name)).collect();
    Some(rest.join(" ")).filter(|text| text.len() >= SHORTEST_TELLING_DESCRIPTION)
}

/// The last of `stops` and the objects that hold it, the nearest first.
fn ancestors<'a>(stops: &[Stop<'a>]) -> VecDeque<Object<'a>> {
    let mut objects = VecDeque::new();
    let (mut is_apart, mut entered_by) = (false, None);
    for stop in stops.iter().rev() {
        if stop.old.kind() == ValueKind::Object && objects.len() <= MOST_UP {
            let (path, entered_by) = (Rc::new(stop.new_path.clone()), entered_by.take());
            objects.push_back(Object { old: Some(stop.old), new: stop.new, path, entered_by, down: 0, is_apart });
        }
        is_apart |= stop.is_apart;
        entered_by = stop.new_path.0.iter().rfind(|step| matches!(step, Step::Field(_))).cloned();
    }
    objects
}

fn spot<'a>(member: Member<'a>, side: Side, parent: Rc<Path>) -> Spot<'a> {
    Spot {
        member,
        side,
        name: Name::of(&member.field.name),
        plain: plain(&member.field.name),
        parent,
        description: None,
    }
}

/// A field in both versions, with the sides of all its declarations.
struct Versions<'a> {
    old: Option<(Member<'a>, Side)>,
    new: Option<(Member<'a>, Side)>,
}

impl<'a> Leaving<'a> {
    fn of(field: &Versions<'a>, parent: Rc<Path>) -> Option<Self> {
        let (old, side) = field.old?;
        let stays = |(new, now): (Member, Side)| (now == side || now == Side::Both) && new.deprecation().is_none();
        if field.new.is_some_and(stays) {
            return None;
        }
        let notices = [field.new, field.old].into_iter().flatten().filter_map(|(member, _)| {
            // Beside a bare flag, the description is all there is.
            let notice = member.deprecation()?;
            Some(if notice.is_empty() { member.field.schema.prose().unwrap_or_default() } else { notice })
        });
        let stays_on = field.new.filter(|(new, _)| new.deprecation().is_none()).map(|(_, now)| now);
        let notices: Vec<&str> = notices.collect();
        Some(Self {
            spot: spot(old, side, parent),
            is_deprecated: !notices.is_empty(),
            notice: notices.join(". "),
            stays_on,
        })
    }
}

impl<'a> Object<'a> {
    fn fields(&self) -> Vec<Versions<'a>> {
        let [olds, news] = [self.old, self.new].map(declared);
        let paired = self.old.zip(self.new).map(|(old, new)| Pair { old, new }.fields(Side::Both)).unwrap_or_default();
        let partner = |pair: &FieldPair<'a>| Some((pair.old?.name, pair.new?.name));
        let partners: FxHashMap<&str, &str> = paired.iter().filter_map(partner).collect();
        let mut news: indexmap::IndexMap<&str, _> = news.into_iter().map(|new| (new.0.name, Some(new))).collect();
        let mut beside = |old: (Member<'a>, Side)| {
            let new = partners.get(old.0.name).and_then(|name| news.get_mut(name)?.take());
            Versions { old: Some(old), new }
        };
        let mut fields: Vec<Versions> = olds.into_iter().map(&mut beside).collect();
        fields.extend(news.into_values().flatten().map(|new| Versions { old: None, new: Some(new) }));
        fields
    }

    /// The object that a field holds, if the search goes on there. It enters only the lists right beside its start.
    fn child(&self, field: &Versions<'a>, is_home: bool) -> Option<Self> {
        let (member, _) = field.new.or(field.old)?;
        let step = Step::Field(member.name);
        let is_way_back = self.entered_by.as_ref().is_some_and(|back| back.borrowed() == step);
        if is_way_back || self.is_apart || self.down == MOST_DOWN || member.value.single().kind() != ValueKind::Object {
            return None;
        }
        let is_apart = member.value.holds_several();
        if is_apart && !is_home {
            return None;
        }
        let mut path = self.path.with(step);
        path.0.extend(member.value.items().map(|_| Step::Items));
        let [old, new] = [field.old, field.new].map(|it| it.map(|(member, _)| member.value.single()));
        Some(Self { old, new, path: Rc::new(path), entered_by: None, down: self.down + 1, is_apart })
    }
}

/// An object's fields, each once. Pulumi declares some as an input and again as an output.
fn declared(object: Option<Place<'_>>) -> Vec<(Member<'_>, Side)> {
    let mut fields: indexmap::IndexMap<&str, (Member, Side)> = indexmap::IndexMap::new();
    for member in object.into_iter().flat_map(|object| object.members(Side::Both)) {
        fields.entry(member.name).and_modify(|(_, side)| *side = Side::Both).or_insert((member, member.side));
    }
    fields.into_values().collect()
}
