//! The secret values of a file that parses. Findings are made on faulty Secrets, so slips are allowed for.

use super::{HINT, Secrets, unparsed};
use crate::doc::{Doc, Kind, Node, Span, Style, closest};

const SECTIONS: [&str; 2] = ["data", "stringData"];
const PUBLIC: [&str; 4] = ["apiVersion", "kind", "type", "immutable"];

pub(super) fn secrets(doc: &Doc) -> Secrets {
    let mut search = Search { text: doc.text(), hidden: Vec::new(), aliases: Vec::new() };
    doc.roots().for_each(|root| search.visit(root));
    let Search { mut hidden, aliases, .. } = search;
    // An alias of a secret value, anywhere, puts that value into messages. Its anchor always comes before it.
    let direct = Secrets::new(hidden.clone());
    let mut repeats: Vec<Span> = Vec::new();
    for alias in aliases {
        let target = alias.resolved().span();
        let next = repeats.get(repeats.partition_point(|repeat| repeat.end <= target.start));
        if direct.touch(alias.resolved()) || next.is_some_and(|repeat| repeat.start < target.end) {
            repeats.push(alias.span());
        }
    }
    hidden.extend(repeats);
    Secrets::new(hidden)
}

struct Search<'d> {
    text: &'d str,
    hidden: Vec<Span>,
    /// In the order of the text.
    aliases: Vec<Node<'d>>,
}

impl<'d> Search<'d> {
    /// A Secret may stand anywhere: in a List, or inside another resource.
    fn visit(&mut self, node: Node<'d>) {
        match node.kind() {
            _ if node.style() == Style::Alias => self.aliases.push(node),
            Kind::List => node.items().for_each(|item| self.visit(item)),
            Kind::Map => {
                self.object(node);
                node.written_members().for_each(|member| self.visit(member.value));
            }
            Kind::String => self.manifest_in_text(node),
            _ => {}
        }
    }

    fn object(&mut self, map: Node<'d>) {
        let has = |key: &str| map.get(key).is_some();
        match map.get_str("kind") {
            Some(kind) if kind.eq_ignore_ascii_case("SecretList") => {
                map.get("items").into_iter().flat_map(Node::items).for_each(|item| self.secret(item, true));
            }
            // A reference to a Secret has its kind too, and a custom resource may share the name.
            Some(kind) if closest(&kind, ["Secret"]).is_some() => {
                let is_core = !map.get_str("apiVersion").is_some_and(|version| version.contains('.'));
                self.secret(map, is_core && (has("metadata") || map.key().is_none() && !has("name")));
            }
            None if map.key().is_none() && (has("stringData") || has("Kind")) => self.secret(map, false),
            _ => {}
        }
        // A resource of a Pulumi YAML program.
        if map.get_str("type").is_some_and(|token| token.contains("core/v1:Secret")) {
            map.get("properties").into_iter().for_each(|properties| self.secret(properties, false));
        }
    }

    /// With `has_no_other_fields`, an unknown field is a misspelt section or a value that lost its indentation.
    fn secret(&mut self, secret: Node<'d>, has_no_other_fields: bool) {
        for member in secret.written_members() {
            match &*member.name {
                _ if member.is_merge() => {
                    let merged = member.value.items().chain([member.value]);
                    merged.for_each(|map| self.secret(map, has_no_other_fields));
                }
                "metadata" => self.metadata(member.value),
                name if PUBLIC.contains(&name) => {}
                name if has_no_other_fields || closest(name, SECTIONS).is_some() => {
                    self.section(member.key, member.value)
                }
                _ => {}
            }
        }
    }

    /// A section that is indented too far lands here. `kubectl apply` keeps a copy of all values in an annotation.
    fn metadata(&mut self, metadata: Node<'d>) {
        for member in metadata.written_members().filter(|member| SECTIONS.contains(&&*member.name)) {
            self.section(member.key, member.value);
        }
        let copy = metadata.get_in(&["annotations", "kubectl.kubernetes.io/last-applied-configuration"]);
        copy.into_iter().for_each(|copy| self.value(copy));
    }

    /// Hides all but the keys. What lies between them may be a value too: in a comment, or read as a tag or an anchor.
    fn section(&mut self, key: Node<'d>, values: Node<'d>) {
        if values.kind() != Kind::Map {
            self.between(key.span().end..self.with_comments(values.span().end, values));
            return self.value(values);
        }
        let map = values.resolved();
        let mut reached = if values.style() == Style::Alias { map.span().start } else { key.span().end };
        for member in map.written_members() {
            self.value(member.value);
            // Without a value, it may be the rest of the one before, as in `{word: a,b}`.
            if map.style() != Style::Flow || !member.value.span().is_empty() {
                self.between(reached..member.key.span().start);
                reached = member.key.span().end;
            }
        }
        self.between(reached..self.with_comments(map.span().end, map));
    }

    fn value(&mut self, value: Node<'d>) {
        let value = value.resolved();
        self.hidden.push(value.span());
        value.items().chain(value.written_members().map(|member| member.value)).for_each(|inner| self.value(inner));
    }

    /// Leaves the punctuation at both ends.
    fn between(&mut self, gap: Span) {
        let Some(text) = self.text.get(gap.clone()) else { return };
        let rest = text.trim_start_matches([':', '{', ' ', '\r', '\n']);
        let start = gap.end - rest.len();
        self.hidden.push(start..start + rest.trim_end_matches([',', '}', ' ', '\r', '\n']).len());
    }

    /// The end of the comments that follow `end`, which is the end of `node`.
    fn with_comments(&self, mut end: usize, node: Node) -> usize {
        let line_end = |from: usize| self.text[from..].find('\n').map_or(self.text.len(), |length| from + length);
        // An omitted value ends before its tag or anchor.
        let last = node.written_members().last().map_or(node, |member| member.value);
        if node.style() != Style::Flow && last.span().is_empty() {
            end = line_end(end);
        }
        while self.text[end..].trim_start().starts_with('#') {
            end = line_end(self.text.len() - self.text[end..].trim_start().len());
        }
        end
    }

    /// Such as a patch or a template. A description only shows an example.
    fn manifest_in_text(&mut self, string: Node<'d>) {
        if HINT.is_match(string.source()) && string.key().is_none_or(|key| !key.source().contains("description")) {
            self.hidden.extend(unparsed::spans(self.text, string.span()));
        }
    }
}
