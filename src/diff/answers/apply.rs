//! Finds the answers that hold at a place, in the names and shapes of its view.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Answer, Given, Says};
use crate::diff::pairing::{Deprecated, Stop};
use crate::diff::{Member, Pair, Place, Upgrade, ValueKind};
use crate::schema::{Entry, EntryKind, Path, Side, Step};

/// An entry or a named type that an old path passes through.
struct Scope<'a> {
    entry: &'a str,
    /// How many steps of the path lead to it.
    depth: usize,
    /// The rest of the path in the names on the wire, without `[]` and `{}`, which a view may lack.
    names: Vec<&'a str>,
}

/// The scopes of an old path, the outermost first, and the node at its end.
fn scopes<'a>(root: Place<'a>, path: &[Step<&str>]) -> Option<(Vec<Scope<'a>>, Place<'a>)> {
    let mut scopes = vec![Scope { entry: &root.entry.id, depth: 0, names: Vec::new() }];
    let mut place = root;
    for (depth, &step) in path.iter().enumerate() {
        let Step::Field(name) = step else {
            place = place.step(step, Side::Both)?;
            continue;
        };
        let (holder, member) =
            place.variants().into_iter().find_map(|holder| Some((holder, holder.member(name, Side::Both)?)))?;
        if holder.is_root() && depth > 0 {
            scopes.push(Scope { entry: &holder.entry.id, depth, names: Vec::new() });
        }
        scopes.iter_mut().for_each(|scope| scope.names.push(&member.field.name));
        place = member.value;
    }
    Some((scopes, place))
}

fn by_wire_name<'a>(object: Place<'a>, name: &str) -> Option<Member<'a>> {
    object.variants().into_iter().flat_map(|it| it.members(Side::Both)).find(|member| member.field.name == name)
}

/// `from` and then a path on the wire, as the view of `place` has it, with the node at its end.
fn in_view<'a>(mut from: Path, mut place: Place<'a>, wire: &Path) -> Option<(Path, Place<'a>)> {
    for step in &wire.0 {
        match step {
            Step::Field(name) => {
                let member = by_wire_name(place, name)?;
                from.0.push(Step::Field(member.name.to_owned()));
                place = member.value;
            }
            // A view may have a list of one item as that item.
            Step::Items if place.step(Step::Items, Side::Both).is_none() => {}
            element => {
                place = place.step(element.borrowed(), Side::Both)?;
                from.0.push(element.clone());
            }
        }
    }
    Some((from, place))
}

fn value_in_view(value: &Value, place: Place) -> Value {
    match (value, place.items()) {
        (Value::Array(items), Some(item)) => items.iter().map(|it| value_in_view(it, item)).collect(),
        (Value::Array(items), None) if items.len() == 1 && place.kind() != ValueKind::Any => {
            value_in_view(&items[0], place)
        }
        (Value::Object(members), _) => {
            let member = |(name, value): (&String, &Value)| match (by_wire_name(place, name), place.values()) {
                (Some(member), _) => (member.name.to_owned(), value_in_view(value, member.value)),
                (None, Some(element)) => (name.clone(), value_in_view(value, element)),
                (None, None) => (name.clone(), value.clone()),
            };
            Value::Object(members.iter().map(member).collect())
        }
        _ => value.clone(),
    }
}

impl Upgrade<'_> {
    fn given_of_old(&self) -> impl Iterator<Item = &Given> {
        self.answers.0.iter().filter(|given| !given.is_setting())
    }

    /// If an old entry is answered as a whole: the id of the new one, or `None` where it is left to people.
    pub(in crate::diff) fn entry_answer(&self, old: &Entry) -> Option<Option<&str>> {
        let given = self.given_of_old().find(|given| given.entry == old.id && given.path.is_root())?;
        Some(if let Says::Entry(new) = &given.says { Some(new) } else { None })
    }

    /// The answer about the old field at `path`, or with an empty path about the entry. One about a field of a named
    /// type holds wherever the type is used, unless that use has its own.
    pub fn answer(&self, root: Pair, path: &[Step<&str>]) -> Option<Answer> {
        let (_, depth) = self.find_answer(root, path)?;
        let stops = self.route(root, &path[..depth], Side::Both, Deprecated::Stays)?;
        self.answer_along(root, path, &stops)
    }

    /// `stops` lead at least to the named type that the answer is about.
    pub(in crate::diff) fn answer_along(&self, root: Pair, path: &[Step<&str>], stops: &[Stop]) -> Option<Answer> {
        let (answer, depth) = self.find_answer(root, path)?;
        let Some(wire) = &answer.to else { return Some(answer.clone()) };
        let Step::Field(first) = *path.get(depth)? else { return None };
        let start = stops.get(depth)?.clone().holding(first, Side::Both)?;
        let (to, _) = in_view(start.new_path, start.new?, wire)?;
        Some(Answer { to: Some(to), ..answer.clone() })
    }

    /// The answer as it is stored, and how many steps lead to the entry or type that it is about.
    fn find_answer(&self, root: Pair, path: &[Step<&str>]) -> Option<(&Answer, usize)> {
        if self.answers.is_empty() || matches!(path.last(), Some(Step::Items | Step::Values)) {
            return None;
        }
        scopes(root.old, path)?.0.iter().find_map(|scope| {
            let is_here =
                |given: &&Given| given.entry == scope.entry && given.path.names().eq(scope.names.iter().copied());
            match &self.given_of_old().find(is_here)?.says {
                Says::Answer(answer) => Some((answer, scope.depth)),
                _ => None,
            }
        })
    }

    /// The values to give where they are absent and their parent is there, by their new paths.
    pub fn settings(&self, root: Pair) -> Vec<(Path, Value)> {
        let setting = |given: &Given| {
            let Says::Set(value) = &given.says else { return None };
            let (path, place) = in_view(Path::default(), root.new, &given.path)?;
            Some((path, value_in_view(value, place)))
        };
        self.answers.0.iter().filter(|given| given.entry == root.new.entry.id).filter_map(setting).collect()
    }

    /// Whether any answer or setting is at or under an old path.
    pub fn is_answered_below(&self, root: Pair, path: &[Step<&str>]) -> bool {
        if self.answers.is_empty() {
            return false;
        }
        let Some((scopes, end)) = scopes(root.old, path) else { return false };
        let is_below = |given: &Given| {
            let holds = |scope: &Scope| given.path.names().take(scope.names.len()).eq(scope.names.iter().copied());
            scopes.iter().any(|scope| given.entry == scope.entry && holds(scope))
        };
        if self.given_of_old().any(is_below) || self.reaches_answered_type(end) {
            return true;
        }
        let settings = self.settings(root);
        let new_path = if settings.is_empty() { None } else { self.new_path(root, path, Side::Both) };
        new_path.is_some_and(|new_path| settings.iter().any(|(path, _)| path.0.starts_with(&new_path.0)))
    }

    fn reaches_answered_type(&self, from: Place) -> bool {
        let is_type = |id: &str| self.old_catalog().get(id).is_some_and(|entry| entry.kind == EntryKind::Type);
        let types: Vec<&str> = self.given_of_old().map(|given| &*given.entry).filter(|id| is_type(id)).collect();
        let search = || {
            let (mut waiting, mut seen) = (vec![from], FxHashSet::default());
            while let Some(place) = waiting.pop() {
                if place.is_root() && types.contains(&&*place.entry.id) {
                    return true;
                }
                if seen.insert(std::ptr::from_ref(place.schema)) {
                    waiting.extend(place.members(Side::Both).map(|member| member.value));
                    waiting.extend(place.items().into_iter().chain(place.values()).chain(place.variants()));
                }
            }
            false
        };
        !types.is_empty() && self.reaches_answer.get_or(Pair { old: from, new: from }.key(), search)
    }
}
