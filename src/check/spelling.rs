//! What is lost between the YAML as it is written and the JSON that kubectl makes of it.

use rustc_hash::FxHashMap;

use super::cursor::Step;
use super::finding::Findings;
use crate::doc::{Kind, Member, Node, Style};
use crate::rules::Level;

/// `has_schemas` says whether `enum` and `default` are keywords in this document.
pub fn check(root: Node, has_schemas: bool, findings: &mut Findings) {
    Walk { way: Vec::new(), has_schemas, findings }.visit(root);
}

/// The hint for a word such as `no`, if the node is one.
pub fn bare_boolean(node: Node) -> Option<String> {
    let value = node.as_bool()?;
    let word = node.text().filter(|word| !word.eq_ignore_ascii_case("true") && !word.eq_ignore_ascii_case("false"))?;
    Some(format!("kubectl reads a bare `{word}` as {value}; write \"{word}\" in quotes"))
}

struct Walk<'d, 'f> {
    way: Vec<Result<Member<'d>, usize>>,
    has_schemas: bool,
    findings: &'f mut Findings,
}

impl<'d> Walk<'d, '_> {
    fn visit(&mut self, node: Node<'d>) {
        match node.kind() {
            _ if node.style() == Style::Alias => {}
            Kind::Map => self.map(node),
            Kind::List => {
                node.items().enumerate().for_each(|(index, item)| self.below(Err(index), |walk| walk.visit(item)))
            }
            Kind::Float if node.as_number().is_none() => {
                let message = format!("`{}` is a number that JSON does not have", node.source());
                self.report("syntax", Level::Error, message, "put it in quotes if it is text".to_owned(), false);
            }
            _ => {}
        }
    }

    fn map(&mut self, map: Node<'d>) {
        let mut firsts = FxHashMap::default();
        for member in map.written_members() {
            if member.is_merge() {
                self.visit(member.value);
                continue;
            }
            let first = *firsts.entry(member.name.clone()).or_insert(member.key);
            self.below(Ok(member.clone()), |walk| {
                walk.key(&member, first);
                if walk.has_schemas && matches!(&*member.name, "enum" | "default") {
                    walk.choices(map, member.value);
                }
                walk.visit(member.value);
            });
        }
    }

    fn key(&mut self, member: &Member, first: Node) {
        if let Some(hint) = bare_boolean(member.key) {
            let message = format!("the key `{}` becomes `{}`", member.key.source(), member.name);
            self.report("bare-boolean", Level::Warning, message, hint, true);
        }
        if member.key.is_null() {
            self.report(
                "syntax",
                Level::Error,
                "a key cannot be null".to_owned(),
                "put the key in quotes".to_owned(),
                true,
            );
        }
        // A template may choose between the two.
        if first.id() != member.key.id() && first.doc().templates().is_empty() {
            let hint =
                format!("the one on line {} is dropped; remove or rename one", first.doc().line_of(first.span().start));
            self.report(
                "duplicate-key",
                Level::Warning,
                format!("the key `{}` is written twice", member.name),
                hint,
                true,
            );
        }
    }

    fn choices(&mut self, schema: Node<'d>, values: Node<'d>) {
        let mut report = |step: Option<usize>, value: Node| {
            let takes_booleans = |schema: Node| schema.get_str("type").is_some_and(|name| name == "boolean");
            if let Some(hint) = bare_boolean(value)
                .filter(|_| !takes_booleans(schema) && !schema.get("items").is_some_and(takes_booleans))
            {
                let depth = self.way.len();
                self.way.extend(step.map(Err));
                self.report(
                    "bare-boolean",
                    Level::Warning,
                    format!("`{}` becomes a boolean", value.source()),
                    hint,
                    false,
                );
                self.way.truncate(depth);
            }
        };
        report(None, values);
        values.items().enumerate().for_each(|(index, value)| report(Some(index), value));
    }

    fn below(&mut self, step: Result<Member<'d>, usize>, visit: impl FnOnce(&mut Self)) {
        self.way.push(step);
        visit(self);
        self.way.pop();
    }

    fn report(&mut self, rule: &'static str, level: Level, message: String, hint: String, on_key: bool) {
        let step = |step: &Result<Member, usize>| match step {
            Ok(member) => Step::Key(member.name.to_string()),
            Err(index) => Step::Index(*index),
        };
        let finding = self.findings.add(rule, level, self.way.iter().map(step).collect(), message).hint(hint);
        if on_key {
            finding.on_key();
        }
    }
}
