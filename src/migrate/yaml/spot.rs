//! A node together with the way to it. Behind an alias, one node is at several spots.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Value;

use crate::doc::{Kind, Node, NodeId, Span, Style};

#[derive(Clone)]
pub struct Spot<'d>(Rc<Link<'d>>);

struct Link<'d> {
    node: Node<'d>,
    way: Option<(Spot<'d>, Turn<'d>)>,
}

enum Turn<'d> {
    Key(Cow<'d, str>),
    Index(usize),
}

impl<'d> Spot<'d> {
    pub fn root(node: Node<'d>) -> Self {
        Self(Rc::new(Link { node, way: None }))
    }

    fn child(&self, turn: Turn<'d>, node: Node<'d>) -> Self {
        Self(Rc::new(Link { node, way: Some((self.clone(), turn)) }))
    }

    pub fn node(&self) -> Node<'d> {
        self.0.node
    }

    pub fn parent(&self) -> Option<&Self> {
        self.0.way.as_ref().map(|(parent, _)| parent)
    }

    /// Itself first, the root last.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |spot| spot.parent())
    }

    /// The key that leads here; empty for an item or the root.
    pub fn name(&self) -> &str {
        match &self.0.way {
            Some((_, Turn::Key(name))) => name,
            _ => "",
        }
    }

    pub fn get(&self, name: &'d str) -> Option<Self> {
        Some(self.child(Turn::Key(name.into()), self.node().get(name)?))
    }

    pub fn members(&self) -> impl Iterator<Item = Self> + use<'d> {
        let parent = self.clone();
        self.node().members().into_iter().map(move |member| parent.child(Turn::Key(member.name), member.value))
    }

    pub fn items(&self) -> impl Iterator<Item = Self> + use<'d> {
        let parent = self.clone();
        self.node().items().enumerate().map(move |(index, item)| parent.child(Turn::Index(index), item))
    }

    /// The items of the list under `name`.
    pub fn items_of(&self, name: &'d str) -> impl Iterator<Item = Self> + use<'d> {
        self.get(name).into_iter().flat_map(|list| list.items())
    }

    /// The members of the map under `name`.
    pub fn members_of(&self, name: &'d str) -> impl Iterator<Item = Self> + use<'d> {
        self.get(name).into_iter().flat_map(|map| map.members())
    }

    /// Members or items.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'d> {
        self.members().chain(self.items())
    }

    /// What to point at: the key and a scalar beside it, or the first line of an item.
    pub fn span(&self) -> Span {
        let node = self.node();
        let whole = node.span_with_key();
        let first_line = node.doc().text()[whole.clone()].lines().next().unwrap_or_default().trim_end().len();
        match node.key() {
            Some(key) if matches!(node.kind(), Kind::List | Kind::Map) => key.span(),
            _ => whole.start..whole.start + first_line,
        }
    }

    /// Whether the text here may stand for something elsewhere too.
    pub fn is_shared(&self) -> bool {
        self.ancestry().any(|spot| {
            let merged =
                spot.parent().is_some_and(|parent| !parent.node().span().contains(&spot.node().span_with_key().start));
            merged || spot.node().has_anchor() || spot.node().style() == Style::Alias
        })
    }

    /// The same place in the document's value.
    pub fn within<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        match &self.0.way {
            None => Some(root),
            Some((parent, Turn::Key(name))) => parent.within(root)?.get(&**name),
            Some((parent, Turn::Index(index))) => parent.within(root)?.get(*index),
        }
    }

    /// The same place in `value`, which is that of the node `outer` around it.
    pub fn within_mut<'v>(&self, outer: NodeId, value: &'v mut Value) -> Option<&'v mut Value> {
        match self.0.way.as_ref().filter(|_| self.node().id() != outer) {
            None => Some(value),
            Some((parent, Turn::Key(name))) => parent.within_mut(outer, value)?.get_mut(&**name),
            Some((parent, Turn::Index(index))) => parent.within_mut(outer, value)?.get_mut(*index),
        }
    }
}
