//! Property paths in resource options, and callbacks that get at properties without a type.

use indexmap::IndexMap;

use super::{Decider, Fix};
use crate::migrate::engine::flow::{Hit, Invocation, Values, What};
use crate::migrate::engine::model::{Kind, NodeId};
use crate::migrate::engine::surface::{Form, ShapeId, SlotId, Spelled};
use crate::migrate::{Edit, Span};

/// The options that hold paths, as the schema would name them, and whether those are of outputs.
const PATH_OPTIONS: [(&str, bool); 4] =
    [("ignoreChanges", false), ("replaceOnChanges", false), ("hideDiffs", false), ("additionalSecretOutputs", true)];

/// A step of a path, with where it is written. An index includes its brackets.
enum Segment<'a> {
    Name(&'a str, Span),
    Index(&'a str, Span),
}

/// What a path becomes for one resource: edits, or why there are none.
type Outcome = Option<(SlotId, Result<Vec<Edit>, String>)>;

impl<'a> Decider<'a> {
    pub(super) fn rewrite_options(&mut self) {
        if !self.flow.surface.is_upgrade {
            return;
        }
        let mut paths = IndexMap::<NodeId, Vec<Outcome>>::new();
        let mut foreign = IndexMap::<NodeId, NodeId>::new();
        for ((call, symbol), invocation) in self.flow.facts.invocations.clone() {
            let (symbol, options) = (self.flow.surface.symbol(symbol).clone(), self.options_of(call, invocation));
            let Some((inputs, outputs)) = symbol.inputs.zip(symbol.outputs).filter(|_| !options.is_empty()) else {
                continue;
            };
            for (name, of_outputs) in PATH_OPTIONS {
                let (lists, shape) = (self.option(&options, name), if of_outputs { outputs } else { inputs });
                let shared = lists.iter().find_map(|list| {
                    if let What::List(list) = list.what { self.shared.get(&list).copied() } else { None }
                });
                for path in self.flow.elements(&lists).iter() {
                    match path.what {
                        What::Literal(node) => {
                            let outcome = self.follow_path(node, shape);
                            paths.entry(node).or_default().push(outcome);
                            foreign.extend(shared.map(|user| (node, user)));
                        }
                        What::Absent => {}
                        _ => self.unfollowed(call, shape, &format!("The source does not show the paths in `{name}`")),
                    }
                }
            }
            for name in ["transformations", "transforms"] {
                let lists = self.option(&options, name);
                for callback in self.flow.elements(&lists).iter() {
                    if let What::Function(function) = callback.what {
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
        let mut options = self.flow.member(&What::Record(call).into(), "opts");
        for argument in self.program.positional(call).skip(first) {
            let values = self.flow.values(argument);
            let is_spread = matches!(self.program.kind(argument), Kind::Spread(_));
            options = options.union(&if is_spread { self.flow.elements(&values) } else { values });
        }
        options.iter().copied().filter(|option| matches!(option.what, What::Record(_))).collect()
    }

    /// What the entries of `options` that are written somewhere give for `name`.
    fn option(&mut self, options: &Values, name: &'static str) -> Values {
        let spelled = self.program.adapter.property(name);
        let snake = ["ignore_changes", "replace_on_changes", "hide_diffs", "additional_secret_outputs"]
            .into_iter()
            .find(|it| *it == spelled);
        let entries: Vec<NodeId> =
            [Some(name), snake].into_iter().flatten().flat_map(|key| self.flow.entries_under(options, key).1).collect();
        let value = |entry: NodeId| match self.program.kind(entry) {
            Kind::Call { args, .. } => args.first().copied().unwrap_or(entry),
            _ => entry,
        };
        entries.into_iter().fold(Values::None, |all, entry| all.union(&self.flow.values(value(entry))))
    }

    fn report_path(&mut self, node: NodeId, outcomes: &[Outcome], other_user: Option<NodeId>) {
        let Some((slot, result)) = outcomes.iter().flatten().next().cloned() else { return };
        let agree = outcomes.iter().all(|other| other.as_ref().is_some_and(|(_, other)| *other == result));
        let why = format!(
            "This is a path in the options of {}.",
            self.flow.surface.shape(self.flow.surface.slot(slot).object).owner.name()
        );
        let site = |message: &str| self.slot_site(node, slot, message).because(&why);
        let site = match (result, other_user) {
            (Err(message), _) => site(&message),
            _ if !agree => {
                site("This path also serves resources that did not change alike. Give each its own list of paths.")
            }
            (_, Some(user)) => site(&format!(
                "This path is also used at {}. Give this resource its own list of paths.",
                self.place(user)
            )),
            (Ok(edits), None) => {
                self.fixed(site("Follows the property in the path."), Fix { edits, ..Fix::default() }, slot)
            }
        };
        self.sites.push(site);
    }

    fn follow_path(&mut self, node: NodeId, root: ShapeId) -> Outcome {
        let (program, file) = (self.program, self.program.file(node));
        let content = program
            .key_extent(node)
            .map_or_else(|| inside_quotes(program.text(node), program.span(node)), |it| it.span());
        let mut segments = segments(file.slice(content.clone()), content.start).into_iter().peekable();
        let (mut shape, mut edits, mut cause) = (root, Vec::new(), None);
        while let Some(segment) = segments.next() {
            let (name, span) = match (segment, self.flow.surface.form(shape)) {
                (Segment::Name(name, span), Form::Object) => (name, span),
                (_, Form::List(element) | Form::Map(element)) => {
                    shape = element;
                    continue;
                }
                _ => break,
            };
            let Some((slot, spelled)) = self.flow.surface.find(shape, name) else {
                let is_open = name.contains(['{', '*', '%']) && (name != "*" || segments.peek().is_some());
                let changed = self.flow.surface.changes(shape).first().copied().filter(|_| is_open);
                let problem =
                    "Part of this path is not written out. Check it against the new schema by hand.".to_owned();
                return changed.map(|slot| (slot, Err(problem))).or(cause.map(|slot| (slot, Ok(edits))));
            };
            let (before, found) = (edits.len(), self.flow.surface.slot(slot));
            let (Some(inner), Some(new)) = (found.shape, found.field.new) else {
                return Some((slot, Err(format!("`{name}` is gone. Take this path out."))));
            };
            if spelled == Spelled::Old {
                edits.push(Edit::replace(
                    file.id,
                    span.clone(),
                    if name == found.name() { new.name.to_owned() } else { self.flow.surface.new_key(slot, name) },
                ));
            }
            let after = span.end + file.slice(span.end..content.end).find(['.', '[']).unwrap_or(content.end - span.end);
            shape = match (self.flow.surface.form(inner), segments.peek()) {
                (Form::ToList(element), Some(Segment::Name(..))) => {
                    edits.push(Edit::insert(file.id, after, "[0]"));
                    element
                }
                (Form::ToObject(_), Some(Segment::Index(index, _)))
                    if index.parse::<usize>().is_ok_and(|index| index > 0) =>
                {
                    return Some((slot, Err(format!("`{name}` has only one value now. Take this path out."))));
                }
                (form @ (Form::ToList(element) | Form::ToObject(element)), _) => {
                    if let Some(Segment::Index(_, index)) = segments.next_if(|next| matches!(next, Segment::Index(..)))
                    {
                        edits.extend(matches!(form, Form::ToObject(_)).then(|| Edit::delete(file.id, index)));
                    }
                    element
                }
                (Form::Retyped, Some(_)) => {
                    return Some((slot, Err(format!("`{name}` has another type now. Check this path by hand."))));
                }
                _ => inner,
            };
            cause = cause.or((edits.len() > before).then_some(slot));
        }
        cause.map(|slot| (slot, Ok(edits)))
    }

    /// A callback that picks resources by their type token gets their properties untyped.
    fn check_tokens(&mut self) {
        let program = self.program;
        for (id, node) in program.nodes() {
            if let Kind::Text(content) = node.kind
                && program.slice(id, content).bytes().filter(|&byte| byte == b':').count() == 2
                && let Some(function) = program.enclosing_function(id)
                && program.text(function).to_ascii_lowercase().contains("props")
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
                let Some((slot, Spelled::Old | Spelled::Same)) = self.flow.surface.find(shape, key) else { continue };
                if self.flow.surface.is_changed(slot)
                    && !self
                        .flow
                        .facts
                        .reads
                        .get(&node)
                        .is_some_and(|hits| hits.iter().any(|hit| matches!(hit, Hit::Slot(..))))
                {
                    let message = format!(
                        "A callback gets at `{key}` without a type. Adapt it by hand, then dismiss this with a comment `schemaview: ignore`."
                    );
                    let why = format!("The callback is given the properties of {}.", self.flow.surface.label(inputs));
                    self.sites
                        .push(self.site(node, super::UNFOLLOWED, self.flow.surface.cause(slot), message).because(why));
                }
                waiting.extend(
                    self.flow
                        .surface
                        .slot(slot)
                        .shape
                        .map(|inner| self.flow.surface.innermost(inner))
                        .filter(|it| !seen.contains(it)),
                );
            }
        }
    }
}

/// The span of a template's text without its prefix and its quotes.
fn inside_quotes(text: &str, span: Span) -> Span {
    let is_quote = |letter| "\"'`".contains(letter);
    let start = text.trim_start_matches(char::is_alphabetic).trim_start_matches(is_quote);
    let end = span.end - (start.len() - start.trim_end_matches(is_quote).len());
    (span.end - start.len()).min(end)..end
}

/// The steps of `path`, which begins at `offset`. What a template puts in stays part of its step.
fn segments(path: &str, offset: usize) -> Vec<Segment<'_>> {
    let (mut found, mut at) = (Vec::new(), 0);
    let end_of = |from: usize, stops: &[char]| {
        let mut depth = 0;
        let mut is_stop = |letter: char| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            depth == 0 && stops.contains(&letter)
        };
        path[from..].char_indices().find(|&(_, letter)| is_stop(letter)).map_or(path.len(), |(length, _)| from + length)
    };
    while let Some(first) = path[at..].chars().next() {
        let end = match first {
            '.' => at + 1,
            '[' => {
                let close = end_of(at, &[']']);
                let (inner, end) = (&path[at + 1..close], (close + 1).min(path.len()));
                let name = inner.trim_matches(['"', '\'', '\\']);
                let start = offset + at + 1 + (inner.len() - inner.trim_start_matches(['"', '\'', '\\']).len());
                found.push(if name.len() < inner.len() {
                    Segment::Name(name, start..start + name.len())
                } else {
                    Segment::Index(inner, offset + at..offset + end)
                });
                end
            }
            _ => {
                let end = end_of(at, &['.', '[']);
                found.push(Segment::Name(&path[at..end], offset + at..offset + end));
                end
            }
        };
        at = end;
    }
    found
}
