//! Tracing findings back to the text of a file.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cursor::{Step, dotted};
use super::finding::{Finding, Findings, Focus};
use super::report::{Coverage, Diagnostic, Report};
use super::spelling::bare_boolean;
use crate::doc::{Doc, Kind, Node, NodeId, Span, Style};
use crate::rules::Level;
use crate::schema::Path;
use crate::secrets::Secrets;

/// The findings about one object, each with the entry and the path that it belongs to.
pub struct Judged<'d> {
    root: Node<'d>,
    findings: Vec<(Option<(String, Path)>, Finding)>,
}

impl<'d> Judged<'d> {
    pub fn new(root: Node<'d>, findings: Findings, owner: impl Fn(&[Step]) -> Option<(String, Path)>) -> Self {
        Judged { root, findings: findings.0.into_iter().map(|finding| (owner(&finding.steps), finding)).collect() }
    }
}

/// Collects the findings of one file.
pub struct Locator<'d> {
    doc: &'d Arc<Doc>,
    diagnostics: Vec<Diagnostic>,
    objects: Vec<Coverage>,
    /// The first template action, once one is known.
    template: Option<Span>,
    fields: FxHashMap<NodeId, FxHashMap<Cow<'d, str>, Node<'d>>>,
    items: FxHashMap<NodeId, Vec<Node<'d>>>,
    /// Looked for only in a file with findings.
    secrets: OnceCell<Secrets>,
}

impl<'d> Locator<'d> {
    pub fn new(doc: &'d Arc<Doc>) -> Self {
        let template = doc.templates().first().cloned();
        Locator {
            doc,
            diagnostics: Vec::new(),
            objects: Vec::new(),
            template,
            fields: FxHashMap::default(),
            items: FxHashMap::default(),
            secrets: OnceCell::new(),
        }
    }

    pub fn count(&mut self, coverage: Coverage) {
        self.objects.push(coverage);
    }

    /// Counts an object, and traces its findings.
    pub fn add(&mut self, coverage: Coverage, judged: Judged<'d>) {
        let has_gaps = judged.findings.iter().any(|(_, finding)| finding.is_gap());
        self.count(if has_gaps && coverage == Coverage::Full { Coverage::Partial } else { coverage });
        self.trace(judged);
    }

    /// Whether the file has an error, or is a template whose actions may supply what it lacks.
    pub fn explains_a_failure(&self) -> bool {
        (self.template.is_some() && !self.is_empty()) || self.diagnostics.iter().any(|each| each.level == Level::Error)
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty() && self.diagnostics.is_empty()
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn trace(&mut self, Judged { root, findings }: Judged<'d>) {
        for (owner, mut finding) in findings {
            let (node, is_reached) = self.descend(root, &finding.steps);
            let span = underlined(node, if is_reached { &finding.focus } else { &Focus::Key });
            if let Some(action) = self.action_behind(&finding, node, is_reached) {
                self.template.get_or_insert(action);
                continue;
            }
            let at_fault = if finding.focus == Focus::Key { node.key() } else { Some(node) };
            let misread = at_fault.filter(|_| is_reached && blames_spelling(&finding)).and_then(bare_boolean);
            let is_secret = at_fault.is_some_and(|node| is_reached && self.secrets().touch(node));
            if is_secret {
                let public = self.public_steps(root, &finding.steps);
                finding.conceal(public);
            }
            let hint = misread
                .filter(|_| !is_secret)
                .or(finding.hint)
                .unwrap_or_else(|| format!("see `schemaview rules {}`", finding.rule));
            let (entry, path) = owner.unzip();
            self.diagnostics.push(Diagnostic {
                entry,
                path: path.unwrap_or_default(),
                field: dotted(&finding.steps),
                ..Diagnostic::new(finding.rule, finding.level, self.doc, span, finding.message, hint)
            });
        }
    }

    pub fn finish(mut self) -> Report {
        if let Some(action) = self.template.clone().filter(|_| !self.is_empty()) {
            let message = "this is a template, and what its actions produce is not checked".to_owned();
            let hint = "pipe the output of `helm template` in, with `-` as the file".to_owned();
            self.diagnostics.push(Diagnostic::new("not-checked", Level::Warning, self.doc, action, message, hint));
            self.objects.iter_mut().filter(|each| **each == Coverage::Full).for_each(|each| *each = Coverage::Partial);
        }
        let secrets = if self.diagnostics.is_empty() { Secrets::default() } else { self.secrets().clone() };
        Report::of_file(self.doc, &secrets, self.diagnostics, &self.objects)
    }

    fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| Secrets::of(self.doc))
    }

    /// How many of the steps can be named: the keys inside a secret value are part of it.
    fn public_steps(&mut self, root: Node<'d>, steps: &[Step]) -> usize {
        let is_secret = |taken: &usize| {
            let key = self.descend(root, &steps[..=*taken]).0.key();
            key.is_some_and(|key| self.secrets().touch(key))
        };
        (0..steps.len()).find(is_secret).unwrap_or(steps.len())
    }

    /// The node at the end of the steps, or the last one on the way that the file has.
    fn descend(&mut self, mut node: Node<'d>, steps: &[Step]) -> (Node<'d>, bool) {
        for step in steps {
            let next = match step {
                Step::Key(name) => {
                    let index = || node.members().into_iter().map(|member| (member.name, member.value)).collect();
                    self.fields.entry(node.id()).or_insert_with(index).get(name.as_str())
                }
                Step::Index(index) => self.items.entry(node.id()).or_insert_with(|| node.items().collect()).get(*index),
            };
            match next {
                Some(next) => node = *next,
                None => return (node, false),
            }
        }
        (node, true)
    }

    /// The template action that may mend a finding: one in the text at fault, or where something is missing.
    fn action_behind(&self, finding: &Finding, node: Node, is_reached: bool) -> Option<Span> {
        let (text, actions) = (self.doc.text(), self.doc.templates());
        let is_scalar = !matches!(node.kind(), Kind::Map | Kind::List);
        // An action inside quotes is valid YAML, so the parser did not set it aside.
        let is_helm = |source: &str| {
            [".Values.", ".Release.", ".Chart.", "include \"", "template \""].iter().any(|word| source.contains(word))
        };
        if is_scalar
            && finding.level == Level::Error
            && node.source().contains("{{")
            && (!actions.is_empty() || is_helm(node.source()))
        {
            return Some(node.span());
        }
        let reach = match node.key() {
            Some(key) if is_reached && finding.rule == "unknown-field" => key.span(),
            _ if finding.rule == "too-large-to-apply" => return None,
            // These compare places that may lie far apart.
            _ if ["crd-name", "storage-version", "version-name"].contains(&finding.rule) => 0..text.len(),
            _ if is_scalar && !node.is_null() => node.span_with_key(),
            _ => {
                node.span_with_key().start
                    ..text.len() - text[node.span().end..].trim_start_matches([':', ' ', '\r', '\n']).len() + 1
            }
        };
        // An action inside one of the node's fields can neither add another field nor take one away.
        let is_local = reach.len() < text.len() && (!is_reached || finding.rule == "missing-type");
        let is_inside_field = |action: &Span| {
            node.written_members()
                .any(|field| field.value.span().start <= action.start && action.end <= field.value.span().end)
        };
        let near = actions[actions.partition_point(|action| action.end <= reach.start)..].iter();
        near.take_while(|action| action.start < reach.end)
            .find(|action| !(is_local && is_inside_field(action)))
            .cloned()
    }
}

fn blames_spelling(finding: &Finding) -> bool {
    matches!(finding.rule, "unknown-field" | "wrong-type" | "not-in-enum" | "invalid-default" | "unchecked-default")
}

fn underlined(node: Node, focus: &Focus) -> Span {
    let is_collection = matches!(node.kind(), Kind::Map | Kind::List) && node.style() != Style::Alias;
    let spans_lines = || node.style() == Style::Block || node.source().contains('\n');
    match (focus, node.key()) {
        (Focus::Within(range), _) => within(node, range).unwrap_or_else(|| underlined(node, &Focus::Value)),
        (Focus::Key, Some(key)) => key.span(),
        (Focus::Value, Some(key)) if node.span().is_empty() || spans_lines() => key.span(),
        (Focus::Key, None) if is_collection => {
            node.written_members().next().map_or(node.span(), |member| member.key.span())
        }
        _ => node.span(),
    }
}

/// Finds bytes of a string in its source, which adds quotes, escapes, indentation and line breaks to them.
fn within(node: Node, range: &Span) -> Option<Span> {
    let node = node.resolved();
    let text = node.as_str()?;
    let opening = match node.style() {
        Style::Quoted => 1,
        Style::Block => node.source().find('\n')?,
        _ => 0,
    };
    let mut source = node.source().char_indices().skip_while(|(offset, _)| *offset < opening);
    let mut found: Option<Span> = None;
    for (offset, wanted) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        if offset >= range.end && found.is_some() {
            break;
        }
        let (at, _) = source.find(|(_, c)| *c == wanted)?;
        if offset >= range.start {
            found.get_or_insert(at..at).end = at + wanted.len_utf8();
        }
    }
    found.map(|span| node.span().start + span.start..node.span().start + span.end)
}
