//! The providers that a file asks for, in either syntax and in what Terragrunt generates.

use super::ast::{Expr, blocks};
use super::{embedded, lower};
use crate::doc::{Doc, Kind, Member, Node};
use crate::migrate::{Language, SourceFile, Span, syntax};

/// An entry of `required_providers`, or a `provider` block with a `version`.
pub struct Required {
    /// The module's own name for the provider.
    pub name: String,
    pub source: Option<String>,
    /// Empty if there is none.
    pub constraint: String,
    /// Of the constraint, without its quotes.
    pub span: Span,
}

pub fn required(file: &SourceFile) -> Vec<Required> {
    let has = |word: &str| file.text.contains(word);
    let may_ask = || has("required_providers") || (has("version") && (has("provider \"") || has("\"provider\"")));
    let found = match file.language {
        Language::Hcl if may_ask() => in_hcl(file, &file.text),
        Language::HclJson if may_ask() => in_json(file),
        Language::Settings | Language::Template if may_ask() => {
            embedded::read(file.name(), &file.text).and_then(|it| in_hcl(file, &it.text))
        }
        _ => None,
    };
    found.unwrap_or_default()
}

/// `text` has the offsets of the file's own.
fn in_hcl(file: &SourceFile, text: &str) -> Option<Vec<Required>> {
    let items = lower::lower(text, &syntax::parse_text(Language::Hcl, text).ok()?);
    let required = |name: &str, source: Option<&Expr>, version: Option<&Expr>| {
        let span = version.map_or(0..0, |version| version.span.clone());
        let quote = usize::from(file.slice(span.clone()).starts_with('"'));
        let span = span.start + quote..span.end - quote;
        let (source, constraint) =
            (source.and_then(Expr::text).map(str::to_owned), file.slice(span.clone()).to_owned());
        Required { name: name.to_owned(), source, constraint, span }
    };
    let mut found = Vec::new();
    for block in blocks(&items) {
        if let ("provider", Some(version)) = (block.kind.text, block.attribute("version")) {
            found.push(required(block.label(0), None, Some(version)));
        }
        let lists = block.blocks().filter(|it| block.kind.text == "terraform" && it.kind.text == "required_providers");
        for entry in lists.flat_map(|list| list.attributes()) {
            let version = entry.value.member("version").or(Some(&entry.value).filter(|it| it.members().is_none()));
            found.push(required(entry.name.text, entry.value.member("source"), version));
        }
    }
    Some(found)
}

/// The members of a body, which JSON may also give as a list of bodies.
pub fn json_members(body: Node<'_>) -> Vec<Member<'_>> {
    body.items().chain([body]).flat_map(Node::written_members).filter(|member| member.name != "//").collect()
}

fn json_values<'d>(body: Node<'d>, name: &str) -> Vec<Node<'d>> {
    json_members(body).into_iter().filter(|member| member.name == name).map(|member| member.value).collect()
}

fn in_json(file: &SourceFile) -> Option<Vec<Required>> {
    let doc = Doc::parse_json(&file.text)?;
    let root = doc.roots().next()?;
    let required = |name: &str, source: Option<Node>, version: Option<Node>| {
        let text = |node: Option<Node>| node.and_then(Node::as_str).map(String::from);
        let span =
            version.filter(|it| it.kind() == Kind::String).map_or(0..0, |it| it.span().start + 1..it.span().end - 1);
        Required { name: name.to_owned(), source: text(source), constraint: text(version).unwrap_or_default(), span }
    };
    let lists = json_values(root, "terraform").into_iter().flat_map(|it| json_values(it, "required_providers"));
    let entries = lists.flat_map(json_members);
    let mut found: Vec<Required> = entries
        .map(|it| required(&it.name, it.value.get("source"), it.value.get("version").or(Some(it.value))))
        .collect();
    for provider in json_values(root, "provider").into_iter().flat_map(json_members) {
        found.extend(
            json_values(provider.value, "version").into_iter().map(|it| required(&provider.name, None, Some(it))),
        );
    }
    Some(found)
}
