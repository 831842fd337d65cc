//! Lowers what makes an object, a list, a map or a tuple.

use tree_sitter::Node;

use super::Lowering;
use crate::migrate::program::adapters::class_based::{LowerClasses, last_word};
use crate::migrate::program::model::{Kind, Lower, NodeId, TypeForm, children};
use crate::migrate::syntax::Fields;

/// Whether an initialiser has properties or keys, as opposed to elements.
fn has_entries(initializer: Node) -> bool {
    let is_entry = |part: &Node| match part.kind() {
        "initializer_expression" => children(*part).len() == 2,
        kind => kind == "assignment_expression",
    };
    children(initializer).iter().any(is_entry)
}

impl Lowering<'_, '_> {
    /// `None` if `node` makes nothing.
    pub fn creation(&mut self, node: Node) -> Option<Kind> {
        let parts = children(node);
        let initializer = parts.last().copied().filter(|last| last.kind() == "initializer_expression");
        Some(match node.kind() {
            "object_creation_expression" | "implicit_object_creation_expression" => {
                self.object_creation(node, initializer)
            }
            "initializer_expression" if has_entries(node) => {
                Kind::Record { entries: self.entries(node).into(), ty: None }
            }
            "initializer_expression" => Kind::List { items: self.all(node), ty: None },
            "implicit_array_creation_expression" => Kind::List { items: self.all(initializer?), ty: None },
            "array_creation_expression" => {
                let ty = self.annotation(node.field("type"));
                let Some(written) = initializer else {
                    // Its length is not that of a literal.
                    let unknown = Kind::Spread(self.unknown(node));
                    return Some(Kind::List { items: [self.out.add(unknown, node)].into(), ty });
                };
                Kind::List { items: self.all(written), ty }
            }
            "collection_expression" => {
                let elements = parts.into_iter().filter_map(|element| children(element).pop());
                Kind::List { items: elements.map(|element| self.element(element)).collect(), ty: None }
            }
            "tuple_expression" => {
                Kind::List { items: parts.into_iter().map(|item| self.tuple_item(item)).collect(), ty: None }
            }
            "anonymous_object_creation_expression" => {
                Kind::Record { entries: self.anonymous_entries(&parts).into(), ty: None }
            }
            "with_expression" => {
                let original = Kind::SpreadEntries(self.only_child(node));
                let mut entries = vec![self.out.add(original, *parts.first()?)];
                entries.extend(parts[1..].iter().flat_map(|&change| self.anonymous_entries(&children(change))));
                Kind::Record { entries: entries.into(), ty: None }
            }
            _ => return None,
        })
    }

    fn object_creation(&mut self, node: Node, initializer: Option<Node>) -> Kind {
        let written = node.field("type");
        let list = children(node).into_iter().find(|part| part.kind() == "argument_list");
        let arguments = list.map(children).unwrap_or_default();
        let class = written.map_or("", |ty| last_word(self.out.text(ty)));
        let is_generic = written.is_some_and(|ty| self.out.text(ty).ends_with('>'));
        let is_list = is_generic && matches!(class, "List" | "InputList" | "HashSet" | "Collection");
        let is_map = is_generic && matches!(class, "Dictionary" | "InputMap" | "SortedDictionary");
        if !is_list && !is_map && (!arguments.is_empty() || (written.is_some() && initializer.is_none())) {
            return self.construction(node, &arguments, initializer);
        }
        let start = node.start_byte();
        let has_elements = initializer.is_some_and(|it| !children(it).is_empty() && !has_entries(it));
        if is_list || has_elements {
            let (ty, mut items) = (self.annotation(written), self.sources(&arguments, Kind::Spread));
            items.extend(initializer.map(|it| self.all(it)).unwrap_or_default());
            return Kind::List { items: items.into(), ty };
        }
        let ty = self.annotation(written).unwrap_or_else(|| self.type_of_form(TypeForm::Expected, &[], start..start));
        let mut entries = self.sources(&arguments, Kind::SpreadEntries);
        entries.extend(initializer.map(|it| self.entries(it)).unwrap_or_default());
        Kind::Record { entries: entries.into(), ty: Some(ty) }
    }

    /// A call of a constructor. With an initialiser, it is a record over what that makes.
    fn construction(&mut self, node: Node, arguments: &[Node], initializer: Option<Node>) -> Kind {
        let callee = match node.field("type") {
            Some(ty) => self.constructed(ty),
            None => self.type_of_form(TypeForm::Expected, &[], node.start_byte()..node.start_byte()),
        };
        let call = Kind::Call { callee, args: arguments.iter().map(|&argument| self.expression(argument)).collect() };
        let Some(initializer) = initializer else { return call };
        let made = self.out.add(call, node.start_byte()..initializer.start_byte());
        if !has_entries(initializer) {
            return Kind::Opaque([&[made], &self.all(initializer)[..]].concat().into());
        }
        let made = self.out.add(Kind::SpreadEntries(made), self.out.extent(made));
        Kind::Record { entries: [vec![made], self.entries(initializer)].concat().into(), ty: None }
    }

    /// What the constructor of a list or a map copies. A literal is a capacity.
    fn sources(&mut self, arguments: &[Node], spread: fn(NodeId) -> Kind) -> Vec<NodeId> {
        let is_source = |it: &&Node| !self.out.text(**it).starts_with(|first: char| first.is_ascii_digit());
        let sources: Vec<Node> = arguments.iter().filter(is_source).copied().collect();
        let lower = |source: Node| {
            let kind = spread(self.expression(source));
            self.out.add(kind, source)
        };
        sources.into_iter().map(lower).collect()
    }

    fn entries(&mut self, initializer: Node) -> Vec<NodeId> {
        let entry = |part: Node| match children(part)[..] {
            [key, value] if part.kind() == "initializer_expression" => self.keyed(key, value, part),
            [name, value] if part.kind() == "assignment_expression" && name.kind() == "identifier" => {
                let value = self.expression(value);
                self.out.add(Kind::Entry { key: name.into(), value }, part)
            }
            [subscript, value] if let Some(key) = subscript.named_child(0).and_then(|it| it.named_child(0)) => {
                self.keyed(key, value, part)
            }
            _ => {
                let others = Kind::SpreadEntries(self.expression(part));
                self.out.add(others, part)
            }
        };
        children(initializer).into_iter().map(entry).collect()
    }

    /// From `A = 1, b, c.D`, whose names and values the grammar gives in one row.
    fn anonymous_entries(&mut self, mut parts: &[Node]) -> Vec<NodeId> {
        let mut entries = Vec::new();
        while let [first, rest @ ..] = parts {
            let is_name = first.next_sibling().is_some_and(|next| next.kind() == "=");
            let (written, rest) = rest.split_first().filter(|_| is_name).unwrap_or((first, rest));
            let (key, value) = (first.field("name").unwrap_or(*first).into(), self.expression(*written));
            entries.push(self.out.add(Kind::Entry { key, value }, first.start_byte()..written.end_byte()));
            parts = rest;
        }
        entries
    }

    fn element(&mut self, node: Node) -> NodeId {
        let value = self.only_child(node);
        if node.kind() == "spread_element" { self.out.add(Kind::Spread(value), node) } else { value }
    }

    /// An item with a name has that at the start of its text.
    fn tuple_item(&mut self, node: Node) -> NodeId {
        let value = self.expression_or_absent(children(node).pop(), node);
        if node.field("name").is_some() { self.out.add(Kind::Group(value), node) } else { value }
    }
}
