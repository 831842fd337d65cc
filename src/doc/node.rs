//! Reading a Doc. Values are seen through aliases and merge keys; spans are where the node itself is written.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde_json::{Number, Value};

use super::{Doc, JSON_ESCAPED, Kind, NodeId, Slot, Span, Style, Syntax, VERBATIM, scalar};
use crate::error::Error;

#[derive(Clone, Copy)]
pub struct Node<'d> {
    doc: &'d Doc,
    id: NodeId,
}

/// One key of a map with its value.
#[derive(Clone, Debug)]
pub struct Member<'d> {
    /// The key as kubectl sends it: a bare `on` is `"true"`. `key.text()` has it as written.
    pub name: Cow<'d, str>,
    pub key: Node<'d>,
    pub value: Node<'d>,
}

impl Member<'_> {
    /// Whether this is a `<<` key.
    pub fn is_merge(&self) -> bool {
        self.name == "<<" && self.key.style() == Style::Plain && matches!(self.value.kind(), Kind::Map | Kind::List)
    }
}

pub(super) fn unquoted(source: &str, style: Style) -> &str {
    match style {
        Style::Quoted => source.get(1..source.len().saturating_sub(1)).unwrap_or_default(),
        _ => source,
    }
}

impl<'d> Node<'d> {
    pub(super) fn new(doc: &'d Doc, id: NodeId) -> Self {
        Self { doc, id }
    }

    fn slot(self) -> Slot {
        self.doc.tree.slots[self.id.0 as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { doc: self.doc, id: NodeId(index) }
    }

    pub fn doc(self) -> &'d Doc {
        self.doc
    }

    pub fn id(self) -> NodeId {
        self.id
    }

    pub fn kind(self) -> Kind {
        self.slot().kind()
    }

    pub fn style(self) -> Style {
        self.slot().style()
    }

    pub fn has_anchor(self) -> bool {
        self.slot().has_anchor()
    }

    /// The anchored node if this is an alias, else the node itself.
    pub fn resolved(self) -> Self {
        if self.style() == Style::Alias { self.at(self.slot().link()) } else { self }
    }

    /// Without its anchor and tag. A block collection ends with its last value; an omitted value is empty.
    pub fn span(self) -> Span {
        self.slot().span()
    }

    /// The key that this node is the value of.
    pub fn key(self) -> Option<Self> {
        self.slot().has_key().then(|| self.at(self.id.0 - 1))
    }

    pub fn span_with_key(self) -> Span {
        self.key().unwrap_or(self).span().start..self.span().end
    }

    /// The node as it is written.
    pub fn source(self) -> &'d str {
        &self.doc.text[self.span()]
    }

    /// An error at this node's key, or at the node if it has none.
    pub fn error(self, cause: impl std::fmt::Display) -> Error {
        self.doc.error_at(self.span_with_key().start, cause)
    }

    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    /// The content of any scalar, whatever it resolves to.
    pub fn text(self) -> Option<Cow<'d, str>> {
        let node = self.resolved();
        let verbatim = || Cow::Borrowed(unquoted(node.source(), node.style()));
        match (node.kind(), node.slot().link()) {
            (Kind::List | Kind::Map, _) => None,
            (_, VERBATIM) => Some(verbatim()),
            // Half a surrogate pair is valid JSON but no string, so it stays as written.
            (_, JSON_ESCAPED) => Some(serde_json::from_str(node.source()).map_or_else(|_| verbatim(), Cow::Owned)),
            (_, index) => Some(Cow::Borrowed(&self.doc.tree.decoded[index as usize])),
        }
    }

    pub fn as_str(self) -> Option<Cow<'d, str>> {
        self.text().filter(|_| self.kind() == Kind::String)
    }

    pub fn as_bool(self) -> Option<bool> {
        scalar::boolean(&self.text().filter(|_| self.kind() == Kind::Bool)?)
    }

    /// A whole float such as `1.0` is an integer, as it is once kubectl has sent it. Infinity and NaN are `None`.
    pub fn as_number(self) -> Option<Number> {
        const INTEGER_RANGE: f64 = i64::MAX as f64;
        match self.kind() {
            Kind::Integer => Number::from_i128(scalar::integer(&self.text()?)?),
            Kind::Float => match scalar::float(&self.text()?)? {
                whole if whole.fract() == 0.0 && whole.abs() < INTEGER_RANGE => Some((whole as i64).into()),
                float => Number::from_f64(float),
            },
            _ => None,
        }
    }

    pub fn as_i64(self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    fn children(self, of_kind: Kind) -> impl Iterator<Item = Node<'d>> {
        let parent = self.resolved();
        let end = if parent.kind() == of_kind { parent.slot().link() } else { 0 };
        let mut next = parent.id.0 + 1;
        std::iter::from_fn(move || {
            let child = (next < end).then(|| parent.at(next))?;
            let has_children = matches!(child.kind(), Kind::List | Kind::Map) && child.style() != Style::Alias;
            next = if has_children { child.slot().link() } else { next + 1 };
            Some(child)
        })
    }

    /// A list's items; nothing for any other node.
    pub fn items(self) -> impl Iterator<Item = Node<'d>> {
        self.children(Kind::List)
    }

    /// A map's members as they are written, with duplicates and `<<` keys; nothing for any other node.
    pub fn written_members(self) -> impl Iterator<Item = Member<'d>> {
        let mut children = self.children(Kind::Map);
        std::iter::from_fn(move || {
            let (key, value) = (children.next()?, children.next()?);
            let name = match key.kind() {
                Kind::Bool | Kind::Integer | Kind::Float => Cow::Owned(key.to_json().to_string()),
                _ => key.text().unwrap_or_default(),
            };
            Some(Member { name, key, value })
        })
    }

    /// Visits members in the order in which kubectl assigns them, so that the last of a name is the one that counts.
    fn assign(self, visit: &mut impl FnMut(Member<'d>)) {
        for member in self.written_members() {
            if self.doc.syntax == Syntax::Yaml && member.is_merge() {
                member.value.assign(visit);
                member.value.items().collect::<Vec<_>>().into_iter().rev().for_each(|merged| merged.assign(visit));
            } else {
                visit(member);
            }
        }
    }

    /// A map's members with merges applied and each name once; empty for any other node.
    pub fn members(self) -> Vec<Member<'d>> {
        const SEARCHED_IN_PLACE: usize = 16;
        let mut members: Vec<Member<'d>> = Vec::new();
        let mut later: FxHashMap<Cow<'d, str>, usize> = FxHashMap::default();
        self.assign(&mut |member| {
            let early = members.iter().take(SEARCHED_IN_PLACE).position(|other| other.name == member.name);
            if let Some(index) = early.or_else(|| later.get(&member.name).copied()) {
                members[index] = member;
                return;
            }
            if members.len() >= SEARCHED_IN_PLACE {
                later.insert(member.name.clone(), members.len());
            }
            members.push(member);
        });
        members
    }

    /// The value of a key, even a null one. It scans the map, so use `members` for many keys of a large one.
    pub fn get(self, name: &str) -> Option<Node<'d>> {
        let mut found = None;
        self.assign(&mut |member| {
            if member.name == name {
                found = Some(member.value);
            }
        });
        found
    }

    /// `get`, key after key.
    pub fn get_in(self, names: &[&str]) -> Option<Node<'d>> {
        names.iter().try_fold(self, |node, name| node.get(name))
    }

    pub fn get_str(self, name: &str) -> Option<Cow<'d, str>> {
        self.get(name)?.as_str()
    }

    /// Whether the key is there and true.
    pub fn flag(self, name: &str) -> bool {
        self.get(name).and_then(Node::as_bool) == Some(true)
    }

    /// The strings of a list, leaving out anything else.
    pub fn strings(self) -> Vec<String> {
        self.items().filter_map(Node::as_str).map(Cow::into_owned).collect()
    }

    /// The value as kubectl would send it.
    pub fn to_json(self) -> Value {
        match self.kind() {
            Kind::Null => Value::Null,
            Kind::Bool => self.as_bool().into(),
            Kind::Integer | Kind::Float => self.as_number().into(),
            Kind::String => self.text().into(),
            Kind::List => self.items().map(Node::to_json).collect(),
            Kind::Map => self.members().into_iter().map(|member| (member.name, member.value.to_json())).collect(),
        }
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?} at {}:{:?}", self.kind(), self.doc.name, self.span())
    }
}
