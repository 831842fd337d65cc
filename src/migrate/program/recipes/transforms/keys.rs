//! In Python a transformation sees snake_case keys and `Args` objects, and a transform plain wire dictionaries.

use crate::migrate::Edit;
use crate::migrate::program::model::{Kind, Method, NodeId, Operator};
use crate::migrate::program::recipes::text::{self, nodes_in, statement_of};
use crate::migrate::program::recipes::trace::Trace;
use crate::migrate::program::recipes::verdict::Verdict;
use crate::migrate::program::recipes::views::{ANY, Action, Views};
use crate::projection::casing::bridge_camel;

const TYPED: &str = "A transform's props are plain dictionaries with the wire's camelCase keys, not `Args` objects.";

fn is_snake(name: &str) -> bool {
    name.contains('_')
        && name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '_'))
}

pub fn judge<'a>(trace: &Trace<'_, 'a>, function: NodeId, views: &Views<'a>, verdict: &mut Verdict) {
    let program = trace.program;
    for view in views.all.iter().filter(|view| view.path.len() > 1 && view.path[0] == "props") {
        let is_tested = program
            .parent(view.node)
            .and_then(|it| trace.callee_path(it))
            .is_some_and(|it| matches!(&*it, "isinstance" | "getattr" | "hasattr" | "setattr"));
        match *program.kind(view.node) {
            Kind::Member { .. } => {
                verdict.manual(view.node, format!("{TYPED} Read `{}` by its key.", program.text(view.node)))
            }
            _ if is_tested => verdict.manual(view.node, format!("{TYPED} Test for a key instead.")),
            _ if view.path == ["props", ANY] => {
                verdict.review(view.node, "Check the key: a transform's props have the wire's camelCase names.")
            }
            Kind::Index { object, index } if view.path.len() == 2 && view.action != Action::Replace => {
                verdict.review(
                    view.node,
                    "A transform's props lack the keys that are not set, where a transformation found `None`.",
                );
                if view.action == Action::Read && program.access_of(view.node).is_none()
                    || matches!(program.parent_kind(view.node), Some(Kind::Either(..) | Kind::Define { .. }))
                {
                    let pieces =
                        vec![program.span(object).into(), ".get(".into(), program.span(index).into(), ")".into()];
                    verdict.edit(Edit::new(program.file(object).id, program.span(view.node), pieces));
                }
            }
            _ => {}
        }
    }

    let keys = Keys { trace, views };
    for node in [&[function], &views.helpers[..]].concat().into_iter().flat_map(|it| nodes_in(program, it)) {
        match program.kind(node) {
            Kind::Entry { .. } | Kind::Text(_) if program.key(node).is_some_and(is_snake) => keys.snake(node, verdict),
            Kind::Call { .. }
                if trace
                    .callee_path(node)
                    .is_some_and(|it| it.starts_with('@') && !it.starts_with("@pulumi.") && it.contains("Args")) =>
            {
                verdict.review(node, format!("{TYPED} Later transforms will see this one as a dictionary."));
            }
            Kind::Name(_) if !program.node(node).is_target && !keys.holds_own_keys(node) => {
                let outside = trace.sole(node).filter(|&it| {
                    program.enclosing_function(it) != Some(function)
                        && matches!(program.kind(it), Kind::Record { .. } | Kind::List { .. })
                });
                let is_key = |&it: &NodeId| match program.kind(it) {
                    Kind::Entry { .. } => !keys.holds_own_keys(it) && program.access_of(node).is_none(),
                    Kind::Text(_) => keys.names_properties(node),
                    _ => false,
                };
                if let Some(key) = outside
                    .into_iter()
                    .flat_map(|it| nodes_in(program, it))
                    .filter(is_key)
                    .find_map(|it| program.key(it).filter(|key| is_snake(key)))
                {
                    verdict.manual(
                        node,
                        format!(
                            "`{}` has the name `{key}`, which a transform must write as `{}` if it is a property's.",
                            program.text(node),
                            bridge_camel(key)
                        ),
                    );
                }
            }
            _ => {}
        }
    }
}

struct Keys<'k, 'p, 'a> {
    trace: &'k Trace<'p, 'a>,
    views: &'k Views<'a>,
}

impl Keys<'_, '_, '_> {
    /// Judges a snake_case string or key.
    fn snake(&self, node: NodeId, verdict: &mut Verdict) {
        let program = self.trace.program;
        let (key, Some(parent)) = (program.key(node).unwrap_or_default(), program.parent(node)) else { return };
        let is_entry = matches!(program.kind(node), Kind::Entry { .. });
        let container = match *program.kind(parent) {
            Kind::Record { .. } => Some(parent),
            Kind::Index { object, .. } => Some(object),
            Kind::Call { .. } if is_entry && self.trace.callee_path(parent).as_deref() == Some("dict") => Some(parent),
            Kind::Call { callee, ref args } => match (program.kind(callee), program.method(callee)) {
                (Kind::Member { object, .. }, Some(Method::Extend)) if is_entry => Some(*object),
                (Kind::Member { object, .. }, Some(Method::Get | Method::Remove | Method::Set)) if args[0] == node => {
                    Some(*object)
                }
                _ => None,
            },
            _ => None,
        };
        let is_top = container.map_or(!is_entry && self.names_properties(node), |it| self.is_props(it, 8));
        let in_props = |it: NodeId| {
            is_entry || self.views.all.iter().any(|view| view.node == it && view.path.first() == Some(&"props"))
        };
        if is_top {
            verdict
                .review(node, format!("`{key}` becomes `{}`: a transform sees the wire's names.", bridge_camel(key)));
            verdict.edit(text::rename(program, node, &bridge_camel(key)));
        } else if container.is_some_and(in_props) && !self.holds_own_keys(node) {
            verdict.manual(
                node,
                format!("If `{key}` names a nested property, a transform must write it as `{}`.", bridge_camel(key)),
            );
        }
    }

    /// Whether `node` is the props, a copy of them, or is merged into them.
    fn is_props(&self, node: NodeId, steps: usize) -> bool {
        let (program, Some(steps)) = (self.trace.program, steps.checked_sub(1)) else { return false };
        let is_copy = |it: NodeId| self.is_copy(it, steps);
        is_copy(node)
            || program.parent(node).is_some_and(|parent| match program.kind(parent) {
                Kind::Operation(Operator::Add, _) => is_copy(parent),
                Kind::SpreadEntries(_) => program.parent(parent).is_some_and(|it| self.is_props(it, steps)),
                Kind::Call { callee, .. } if program.method(*callee) == Some(Method::Extend) => {
                    matches!(program.kind(*callee), Kind::Member { object, .. } if is_copy(*object))
                }
                Kind::Entry { .. } => program.key(parent) == Some("props"),
                _ => false,
            })
    }

    fn is_copy(&self, node: NodeId, steps: usize) -> bool {
        let (program, Some(steps)) = (self.trace.program, steps.checked_sub(1)) else { return false };
        let any = |parts: &[NodeId]| parts.iter().any(|&it| self.is_copy(it, steps));
        self.views.all.iter().any(|view| view.node == node && view.path == ["props"])
            || match program.kind(node) {
                Kind::Record { entries: parts, .. } | Kind::Operation(Operator::Add, parts) => any(parts),
                Kind::SpreadEntries(inner) | Kind::Group(inner) | Kind::Either(inner, _) => any(&[*inner]),
                Kind::Call { callee, args } => match program.kind(*callee) {
                    Kind::Member { object, .. } if program.method(*callee) == Some(Method::Same) && args.is_empty() => {
                        any(&[*object])
                    }
                    _ => self.trace.builtin(node).is_some() && any(args),
                },
                Kind::Name(_) => {
                    any(&self.trace.origins(node).ends.into_iter().filter(|&it| it != node).collect::<Vec<_>>())
                }
                _ => false,
            }
    }

    /// Whether `node` is in an option that lists properties.
    fn names_properties(&self, node: NodeId) -> bool {
        self.is_under(node, &["ignore_changes", "replace_on_changes", "additional_secret_outputs"])
    }

    /// Whether `node` is in a map whose keys are the user's own, and so stay as they are.
    fn holds_own_keys(&self, node: NodeId) -> bool {
        self.is_under(node, &["tags", "labels", "annotations"])
    }

    /// Whether an entry, an assignment or an access that leads to `node` has one of `words` in its name.
    fn is_under(&self, node: NodeId, words: &[&str]) -> bool {
        let program = self.trace.program;
        let statement = statement_of(program, node);
        let mut outer = program.ancestors(node).take_while(|&it| text::is_within(program, it, statement));
        outer.any(|it| {
            let name = match *program.kind(it) {
                Kind::Entry { .. } => program.key(it).unwrap_or_default(),
                Kind::Define { target: head, .. }
                | Kind::Index { object: head, .. }
                | Kind::Call { callee: head, .. } => program.text(head),
                _ => "",
            };
            words.iter().any(|word| name.to_ascii_lowercase().contains(word))
        })
    }
}
