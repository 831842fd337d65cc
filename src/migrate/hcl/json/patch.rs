//! The edits that give a body in JSON the difference between two blocks in native syntax.

use indexmap::IndexMap;
use serde_json::Value;

use super::template;
use crate::doc::{self, Member, Node};
use crate::migrate::hcl::ast::{Block, Expr, Item, Kind};
use crate::migrate::{Edit, Piece, SourceFile};

/// Native syntax as JSON would have it.
#[derive(PartialEq)]
enum Tree {
    Object(IndexMap<String, Tree>),
    List(Vec<Tree>),
    /// JSON may give one block by itself, or in a list.
    Blocks(Vec<Tree>),
    Scalar(Value),
}

impl Tree {
    fn of_body(text: &str, block: &Block) -> Option<Tree> {
        let mut members = IndexMap::new();
        for item in &block.items {
            match item {
                Item::Attribute(it) => {
                    let value = Tree::of_value(text, &it.value, super::is_bare(block.kind.text, it.name.text))?;
                    members.insert(it.name.text.to_owned(), value);
                }
                Item::Block(inner) => {
                    let mut holder = &mut members;
                    if !inner.labels.is_empty() {
                        let labelled =
                            holder.entry(inner.kind.text.to_owned()).or_insert(Tree::Object(IndexMap::new()));
                        let Tree::Object(by_label) = labelled else { return None };
                        holder = by_label;
                    }
                    let name = inner.labels.first().unwrap_or(&inner.kind).text.to_owned();
                    let Tree::Blocks(all) = holder.entry(name).or_insert(Tree::Blocks(Vec::new())) else { return None };
                    all.push(Tree::of_body(text, inner)?);
                }
            }
        }
        Some(Tree::Object(members))
    }

    fn of_value(text: &str, expr: &Expr, is_bare: bool) -> Option<Tree> {
        let written = text.get(expr.span.clone())?;
        let scalar = match &expr.kind {
            Kind::Tuple(items) => {
                return items.iter().map(|it| Tree::of_value(text, it, is_bare)).collect::<Option<_>>().map(Tree::List);
            }
            Kind::Object(members) if expr.members().is_some() => {
                let members = members.iter().map(|it| {
                    Some((
                        template::unquoted(&format!("\"{}\"", it.name.text))?,
                        Tree::of_value(text, &it.value, is_bare)?,
                    ))
                });
                return members.collect::<Option<_>>().map(Tree::Object);
            }
            Kind::Null | Kind::Bool(_) | Kind::Number(_) => serde_json::from_str(written).ok()?,
            Kind::Text(_) | Kind::Template(_) | Kind::Enclosed(_) if written.starts_with('"') => {
                template::unquoted(written)?.into()
            }
            _ if is_bare && expr.reference().is_some() => written.into(),
            _ => format!("${{{written}}}").into(),
        };
        Some(Tree::Scalar(scalar))
    }

    fn items(&self) -> &[Tree] {
        match self {
            Tree::List(items) | Tree::Blocks(items) => items,
            one => std::slice::from_ref(one),
        }
    }

    /// As it stands for `node`, which may be one block by itself.
    fn like(&self, node: Node) -> &Tree {
        match self {
            Tree::Blocks(blocks) if blocks.len() == 1 && node.kind() == doc::Kind::Map => &blocks[0],
            other => other,
        }
    }

    fn to_json(&self) -> Value {
        match self {
            Tree::Object(members) => members.iter().map(|(name, value)| (name.clone(), value.to_json())).collect(),
            Tree::List(items) | Tree::Blocks(items) => items.iter().map(Tree::to_json).collect(),
            Tree::Scalar(value) => value.clone(),
        }
    }
}

/// Each block comes with the text that it is in. `None` if the difference cannot be spelt.
pub fn edits(file: &SourceFile, body: Node, before: (&str, &Block), after: (&str, &Block)) -> Option<Vec<Edit>> {
    let mut patch = Patch { file, edits: Vec::new() };
    patch.value(body, &Tree::of_body(before.0, before.1)?, &Tree::of_body(after.0, after.1)?)?;
    Some(patch.edits)
}

struct Patch<'a> {
    file: &'a SourceFile,
    edits: Vec<Edit>,
}

impl Patch<'_> {
    fn value(&mut self, node: Node, before: &Tree, after: &Tree) -> Option<()> {
        let (before, after, items) = (before.like(node), after.like(node), Vec::from_iter(node.items()));
        let is_list = node.kind() == doc::Kind::List;
        match (before, after) {
            _ if before == after => {}
            (Tree::Object(old), Tree::Object(new)) if !is_list => self.object(node, old, new)?,
            (_, Tree::List(new) | Tree::Blocks(new))
                if is_list && [items.len(), before.items().len()] == [new.len(); 2] =>
            {
                for ((item, old), new) in items.into_iter().zip(before.items()).zip(new) {
                    self.value(item, old, new)?;
                }
            }
            (Tree::List(old) | Tree::Blocks(old), Tree::Object(_)) if items.len() == 1 && old.len() == 1 => {
                let [outer, inner] = [node, items[0]].map(|it| self.file.indent_at(it.span().start).len() as isize);
                self.edits.push(Edit::new(
                    self.file.id,
                    node.span(),
                    vec![Piece::shifted(items[0].span(), outer - inner)],
                ));
                self.value(items[0], &old[0], after)?;
            }
            (_, Tree::List(new)) if !is_list && new.len() == 1 => {
                self.value(node, before, &new[0])?;
                self.edits.push(Edit::wrap(self.file.id, node.span(), "[", "]"));
            }
            _ => self.edits.push(Edit::replace(self.file.id, node.span(), after.to_json().to_string())),
        }
        Some(())
    }

    fn object(&mut self, node: Node, old: &IndexMap<String, Tree>, new: &IndexMap<String, Tree>) -> Option<()> {
        let members: Vec<Member> = node.written_members().collect();
        // Blocks may share a key, and then it is not known which of them changed.
        if members.iter().filter(|member| old.contains_key(&*member.name)).count() != old.len() {
            return None;
        }
        let mut added = new.iter().filter(|(name, _)| !old.contains_key(*name));
        let mut pieces: Vec<Piece> = Vec::new();
        for member in &members {
            match (old.get(&*member.name), new.get(&*member.name)) {
                (Some(before), Some(after)) => self.value(member.value, before, after)?,
                (Some(before), None) => {
                    // A new member takes the place of one that goes, which keeps the layout of a rename.
                    let Some((name, after)) = added.next() else { continue };
                    self.edits.push(Edit::replace(
                        self.file.id,
                        member.key.span(),
                        Value::from(name.as_str()).to_string(),
                    ));
                    self.value(member.value, before, after)?;
                }
                // A comment, which was not translated.
                (None, _) => {}
            }
            pieces.push(member.value.span_with_key().into());
        }
        pieces.extend(added.map(|(name, value)| format!("{}: {}", Value::from(name.as_str()), value.to_json()).into()));
        if old.len() == new.len() {
            return Some(());
        }
        let inside = node.span().start + 1..node.span().end - 1;
        let first = members.first().map_or(inside.start, |member| member.key.span().start);
        let last = members.last().map_or(inside.start, |member| member.value.span().end);
        let lead = self.file.slice(inside.start..first).replace('\r', "");
        let separator = format!(",{}", if lead.is_empty() { " " } else { &lead });
        let joined = pieces.into_iter().flat_map(|piece| [separator.as_str().into(), piece]).skip(1);
        self.edits.push(Edit::new(self.file.id, first..last, joined.collect()));
        Some(())
    }
}
