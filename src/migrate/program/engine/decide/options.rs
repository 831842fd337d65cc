//! Property paths in resource options, and callbacks that get at properties without a type.

use indexmap::IndexMap;

use super::Decider;
use crate::migrate::change::{Cause, path};
use crate::migrate::program::engine::flow::{Found, Invocation, Origin, Value, Values};
use crate::migrate::program::engine::surface::{Naming, ShapeId};
use crate::migrate::program::model::{Kind, NodeId};
use crate::migrate::{Edit, Recipe, Span};

/// The options that hold paths, as the schema would name them, and whether those are of outputs.
const PATH_OPTIONS: [(&str, bool); 4] =
    [("ignoreChanges", false), ("replaceOnChanges", false), ("hideDiffs", false), ("additionalSecretOutputs", true)];

/// The same as the languages spell them.
const SPELLINGS: &str = "ignore_changes replace_on_changes hide_diffs additional_secret_outputs IgnoreChanges \
                         ReplaceOnChanges HideDiffs AdditionalSecretOutputs";

/// What a path becomes for one resource.
struct Outcome {
    cause: Cause,
    /// Edits, or why there are none.
    result: Result<Vec<Edit>, String>,
    doubt: Option<String>,
    root: ShapeId,
}

impl<'a> Decider<'a> {
    pub(super) fn rewrite_options(&mut self) {
        if !self.flow.surface.is_upgrade {
            return;
        }
        let mut paths = IndexMap::<NodeId, Vec<Option<Outcome>>>::new();
        let mut foreign = IndexMap::<NodeId, NodeId>::new();
        for ((call, symbol), invocation) in self.flow.facts.invocations.clone() {
            let (symbol, options) = (self.flow.surface.symbol(symbol).clone(), self.options_of(call, invocation));
            let Some((inputs, outputs)) = symbol.inputs.zip(symbol.outputs).filter(|_| !options.is_empty()) else {
                continue;
            };
            for (name, of_outputs) in PATH_OPTIONS {
                let (lists, shape) = (self.option(&options, name), if of_outputs { outputs } else { inputs });
                let shared = lists.iter().find_map(|list| {
                    if let Origin::List(list) = list.origin { self.shared.get(&list).copied() } else { None }
                });
                let (bare, listed): (Vec<Value>, Vec<Value>) =
                    lists.iter().partition(|&&it| self.is_bare_element(&it.into()));
                for path in self.flow.elements(&listed.into_iter().collect()).iter().chain(&bare) {
                    match path.origin {
                        Origin::Literal(node) => {
                            let outcome = self.follow_path(node, shape);
                            paths.entry(node).or_default().push(outcome);
                            foreign.extend(shared.map(|user| (node, user)));
                        }
                        Origin::Absent => {}
                        _ => self.unfollowed(call, shape, &format!("The source does not show the paths in `{name}`")),
                    }
                }
            }
            for name in ["transformations", "transforms"] {
                let lists = self.option(&options, name);
                for callback in self.flow.elements(&lists).iter() {
                    if let Origin::Function(function) = callback.origin {
                        self.check_callback(function, inputs);
                    }
                }
            }
        }
        for (node, outcomes) in paths {
            self.report_path(node, &outcomes, foreign.get(&node).copied());
        }
        self.check_tokens();
    }

    /// The records that `call` is given as its options.
    pub(super) fn options_of(&mut self, call: NodeId, invocation: Invocation) -> Values {
        let Some(first) = invocation.options else { return Values::None };
        let keyword = self.program.conventions.options_keyword;
        let named = self.program.entry(call, keyword).map(|(_, value)| self.flow.values(value)).unwrap_or_default();
        let mut options = self.flow.member(&Origin::Record(call).into(), keyword).union(&named);
        for argument in self.program.positional(call).skip(first) {
            let values = self.flow.values(argument);
            let is_spread = matches!(self.program.kind(argument), Kind::Spread(_));
            options = options.union(&if is_spread { self.flow.elements(&values) } else { values });
        }
        options.iter().copied().filter(|option| matches!(option.origin, Origin::Record(_))).collect()
    }

    /// What the entries of `options` that are written somewhere give for `name`.
    fn option(&mut self, options: &Values, name: &'static str) -> Values {
        let spelled = self.program.adapter.property(name);
        let spelled = SPELLINGS.split(' ').find(|it| *it == spelled);
        let entries: Vec<NodeId> = [Some(name), spelled]
            .into_iter()
            .flatten()
            .flat_map(|key| self.flow.entries_under(options, key).1)
            .collect();
        let value = |entry: NodeId| match self.program.kind(entry) {
            Kind::Call { args, .. } if !self.program.conventions.is_class_based => {
                args.first().copied().unwrap_or(entry)
            }
            _ => entry,
        };
        entries.into_iter().fold(Values::None, |all, entry| all.union(&self.flow.values(value(entry))))
    }

    fn report_path(&mut self, node: NodeId, outcomes: &[Option<Outcome>], other_user: Option<NodeId>) {
        let Some(Outcome { cause, result, doubt, root }) = outcomes.iter().flatten().next() else { return };
        let agree = outcomes.iter().all(|other| other.as_ref().is_some_and(|other| other.result == *result));
        let why = format!("This is a path in the options of {}.", self.flow.surface.label(*root));
        let site =
            |message: &str| self.tied(self.site(node, cause.recipe(), cause.clone(), message), *root).because(&why);
        let site = match (result, other_user) {
            (Err(message), _) => site(message),
            _ if !agree => {
                site("This path also serves resources that did not change alike. Give each its own list of paths.")
            }
            (_, Some(user)) => site(&format!(
                "This path is also used at {}. Give this resource its own list of paths.",
                self.place(user)
            )),
            (Ok(edits), None) => site("Follows the property in the path.").rewrite_unless(doubt.clone(), edits.clone()),
        };
        self.sites.push(site);
    }

    fn follow_path(&self, node: NodeId, root: ShapeId) -> Option<Outcome> {
        let (program, file) = (self.program, self.program.file(node));
        let content = program
            .key_extent(node)
            .map_or_else(|| inside_quotes(program.text(node), program.span(node)), |it| it.span());
        let (text, start) = (file.slice(content.clone()), self.flow.surface.shape(root).change.clone());
        let followed = path::follow_spelled(start, text, &path::dotted(text)?, &|name| program.adapter.property(name));
        let edit = |(span, new): (Span, String)| {
            Edit::replace(file.id, content.start + span.start..content.start + span.end, new)
        };
        let result = followed.blocked.map_or_else(|| Ok(followed.edits.into_iter().map(edit).collect()), Err);
        Some(Outcome { cause: followed.cause?, result, doubt: followed.doubt, root })
    }

    /// A callback that picks resources by their type token gets their properties untyped.
    fn check_tokens(&mut self) {
        let program = self.program;
        for (id, node) in program.nodes() {
            if let Kind::Text(content) = node.kind
                && program.slice(id, content).bytes().filter(|&byte| byte == b':').count() == 2
                && let Some(function) = program.enclosing_function(id)
                && has_untyped_inputs(program.text(function))
                && let Some(inputs) = self.flow.surface.inputs_of_token(program.slice(id, content))
            {
                self.check_callback(function, inputs);
            }
        }
    }

    /// Reports the keys in `function` that are the old names of changed properties of `inputs`.
    fn check_callback(&mut self, function: NodeId, inputs: ShapeId) {
        let program = self.program;
        let extent = program.node(function).extent;
        let inside = (0..function.index)
            .rev()
            .map(|index| NodeId { index, ..function })
            .take_while(|&it| extent.contains(program.node(it).extent));
        let mut keyed: Vec<(NodeId, &str)> = inside.filter_map(|node| Some((node, program.key(node)?))).collect();
        keyed.retain(|&(node, _)| {
            !matches!(program.kind(node), Kind::Text(_)) || matches!(program.parent_kind(node), Some(Kind::Call { .. }))
        });
        let mut waiting = vec![inputs];
        let mut seen = Vec::new();
        while let Some(shape) = waiting.pop().filter(|shape| !seen.contains(shape)) {
            seen.push(shape);
            for &(node, key) in &keyed {
                let Some((property, Naming::Old | Naming::Same)) = self.flow.surface.find(shape, key) else { continue };
                if self.flow.surface.is_changed(property)
                    && !self
                        .flow
                        .facts
                        .reads
                        .get(&node)
                        .is_some_and(|hits| hits.iter().any(|hit| matches!(hit, Found::Property(..))))
                {
                    let message = format!(
                        "A callback gets at `{key}` without a type. Adapt it by hand, then dismiss this with a comment `schemaview: ignore`."
                    );
                    let why = format!("The callback is given the properties of {}.", self.flow.surface.label(inputs));
                    self.sites.push(
                        self.site(node, Recipe::UnfollowedValue, self.flow.surface.cause(property), message)
                            .because(why),
                    );
                }
                waiting.extend(
                    self.flow
                        .surface
                        .property(property)
                        .shape
                        .map(|inner| self.flow.surface.innermost(inner))
                        .filter(|it| !seen.contains(it)),
                );
            }
        }
    }
}

/// Whether the text of a callback has a word by which an SDK gives it a resource's inputs.
fn has_untyped_inputs(callback: &str) -> bool {
    callback.to_ascii_lowercase().contains("props") || callback.contains(".Args")
}

/// The span of a template's text without its prefix and its quotes.
fn inside_quotes(text: &str, span: Span) -> Span {
    let is_quote = |letter| "\"'`".contains(letter);
    let start = text.trim_start_matches(char::is_alphabetic).trim_start_matches(is_quote);
    let end = span.end - (start.len() - start.trim_end_matches(is_quote).len());
    (span.end - start.len()).min(end)..end
}
