//! Makes a list of an input, or takes an input out of its list.

use rustc_hash::FxHashSet;

use super::inputs::Visit;
use super::{Attempt, Decider, Fix, Subject};
use crate::migrate::program::engine::flow::{Base, Origin, Part, Value, Values};
use crate::migrate::program::engine::surface::{Form, Naming, ShapeId};
use crate::migrate::program::model::{Kind, NodeId, Step, TypeForm};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    List,
    Single,
    Unknown,
}

/// The fewest and the most elements.
type Bounds = (usize, usize);

impl Decider<'_> {
    /// The expressions whose values `node` only passes on, if it is no more than that.
    pub(super) fn branches(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let program = self.program;
        Some(match *program.kind(node) {
            // A branch that throws has no value.
            Kind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().filter(|&it| !matches!(program.kind(it), Kind::Block(_))).collect()
            }
            Kind::Both(_, right) => vec![right],
            Kind::Group(inner)
                if matches!(program.kind(inner), Kind::Conditional { .. } | Kind::List { .. } | Kind::Both(..)) =>
            {
                vec![inner]
            }
            Kind::Cast { value, ty }
                if matches!(program.kind(ty), Kind::Type(TypeForm::Any, _))
                    && program.span(value) != program.span(node) =>
            {
                vec![value]
            }
            Kind::Call { .. } => {
                let callback = program
                    .inline_callback(node)
                    .filter(|&it| program.function(it).is_some_and(|it| it.returns.is_none()))?;
                program.returned(callback)
            }
            _ => return None,
        })
    }

    fn layout(&self, value: Value) -> Option<Layout> {
        let list_if = |is_list| if is_list { Layout::List } else { Layout::Single };
        Some(match value.origin {
            Origin::Absent => return None,
            // A list that was given a bare element is a list all the same.
            _ if self.program.conventions.lists_take_elements && self.is_declared_as_list(value) => Layout::List,
            Origin::List(_) | Origin::Pair(_) | Origin::Zipped(_) => Layout::List,
            Origin::Record(_) | Origin::Instance(_) | Origin::Scalar(_) | Origin::Literal(_) | Origin::Id(_) => {
                Layout::Single
            }
            Origin::Sdk(sdk) => match self.flow.surface.form(sdk.shape) {
                Form::ToList(_) => list_if(!self.has_old_form(sdk)),
                Form::ToObject(_) => list_if(self.has_old_form(sdk)),
                Form::Any | Form::Retyped => Layout::Unknown,
                form => list_if(matches!(form, Form::List(_))),
            },
            _ => match value.ty.map(|ty| &self.flow.declared(ty).base) {
                Some(base) => list_if(matches!(base, Base::List(_))),
                None => Layout::Unknown,
            },
        })
    }

    fn is_declared_as_list(&self, value: Value) -> bool {
        value.ty.is_some_and(|ty| matches!(self.flow.declared(ty).base, Base::List(_)))
    }

    /// Whether `values` are given to a list as its one element.
    pub(super) fn is_bare_element(&self, values: &Values) -> bool {
        self.program.conventions.lists_take_elements && !values.without_absent().is_empty() && self.all_single(values)
    }

    pub(super) fn all_single(&self, values: &Values) -> bool {
        values.iter().filter_map(|&value| self.layout(value)).all(|layout| layout == Layout::Single)
    }

    /// Gives the expression `node` the new form of `shape`.
    pub(super) fn reshape(&mut self, node: NodeId, visit: Visit, shape: ShapeId) -> Attempt {
        // Inside a callback, a list that takes elements has no spelling without its type.
        let stays_outside = self.program.conventions.lists_take_elements
            && matches!(self.program.kind(node), Kind::Call { .. })
            && matches!(self.flow.surface.form(shape), Form::ToList(_));
        if let Some(branches) = self.branches(node).filter(|_| !stays_outside) {
            return branches
                .into_iter()
                .try_fold(Fix::default(), |all, branch| Ok(all.and(self.reshape(branch, visit, shape)?)));
        }
        let (values, form) = (self.one_of_each_sort(node), self.flow.surface.form(shape));
        let values = match self.program.is_empty_list(node) && self.program.is_untyped_creation(node) {
            true if matches!(form, Form::ToObject(_)) && visit.naming != Naming::New => Origin::List(node).into(),
            _ => values,
        };
        let read = self.program.bare(node);
        let changed_alike = |value: &Value| {
            value.sdk().is_some_and(|sdk| {
                sdk.read == Some(read)
                    && !(sdk.loosened && self.program.conventions.unwraps_optionals())
                    && std::mem::discriminant(&self.flow.surface.form(sdk.shape)) == std::mem::discriminant(&form)
            })
        };
        if !values.without_absent().is_empty() && values.without_absent().iter().all(changed_alike) {
            self.passed.insert(read);
            return Ok(Fix::default());
        }
        let layouts: Vec<Layout> = values.iter().filter_map(|&value| self.layout(value)).collect();
        let (old, new) = if matches!(form, Form::ToList(_)) {
            (Layout::Single, Layout::List)
        } else {
            (Layout::List, Layout::Single)
        };
        let is_open = layouts.contains(&Layout::Unknown) || values.is_empty();
        let shows_new = visit.naming == Naming::New || (visit.naming == Naming::Same && layouts.contains(&new));
        if !layouts.contains(&old) && (!is_open || shows_new || self.is_marked(node)) {
            return Ok(Fix::default());
        }
        if layouts.contains(&new) {
            return Err(format!(
                "{} is a list in some cases and not in others. Give it the new shape in all of them by hand.",
                self.quoted(node)
            ));
        }
        let optional = (is_open || values.iter().any(Value::is_absent)) && !self.program.is_known_present(node);
        let absence_allowed = self.flow.surface.property(visit.property).is_optional;
        let subject = Subject { timing: values.timing(), optional, absence_allowed, is_read: false };
        if new == Layout::Single {
            let mut fix = self.take_element(node, &values, subject, shape)?;
            if self.length(&values).is_some_and(|(least, _)| least == 0) {
                fix.doubt = fix.doubt.or(self.flow.surface.change(visit.property).carried().doubt_of_absence());
            }
            let has_same_name = visit.naming == Naming::Same && self.flow.surface.moved_kind(shape).is_none();
            if has_same_name && self.has_unknown_element(&values) {
                fix.edits.push(self.mark(node)?);
            }
            return Ok(fix);
        }
        let doubt = (!layouts.contains(&old) && visit.naming == Naming::Same).then(|| {
            format!("The source does not show what {} is: check that it is not a list already.", self.quoted(node))
        });
        let field = self.flow.surface.change(visit.property).carried();
        let given = values.without_absent();
        let doubt = doubt.or_else(|| given.iter().find_map(|&it| field.doubt_of_joining(self.written_text(it))));
        Ok(Fix { doubt, ..self.spell(node, Step::Wrap, subject, Some(shape))? })
    }

    /// The text of a string literal. An id is one word too.
    fn written_text(&self, value: Value) -> Option<&str> {
        if matches!(value.origin, Origin::Id(_)) { Some("id") } else { self.flow.text_of(value) }
    }

    fn has_unknown_element(&mut self, lists: &Values) -> bool {
        let elements = self.flow.elements(lists);
        elements.iter().any(|&element| self.layout(element) == Some(Layout::Unknown))
    }

    /// The values of `node`. Of the lists and records in a crowd, one stands for all that are reshaped alike.
    fn one_of_each_sort(&mut self, node: NodeId) -> Values {
        let values = self.flow.values(node);
        let Some(crowd) = values.crowd() else { return values };
        if let Some(known) = self.samples.get(&crowd) {
            return known.clone();
        }
        let (mut sorts, mut sample) = (FxHashSet::default(), Vec::new());
        for &value in values.iter() {
            let alone = Values::from(value);
            let list = match value.origin {
                Origin::List(_) => Some((self.length(&alone), self.has_unknown_element(&alone))),
                _ => None,
            };
            if !matches!(value.origin, Origin::List(_) | Origin::Record(_)) || sorts.insert((value.timing, list)) {
                sample.push(value);
            }
        }
        let sample: Values = sample.into_iter().collect();
        self.samples.insert(crowd, sample.clone());
        sample
    }

    fn take_element(&mut self, node: NodeId, values: &Values, subject: Subject, shape: ShapeId) -> Attempt {
        let what_to_do = "Only one can be given now: decide which, and write it without the list.";
        let step = match (self.program.kind(node), self.length(values)) {
            (_, None) => {
                return Err(format!(
                    "The source does not show that {} has at most one element. {what_to_do}",
                    self.quoted(node)
                ));
            }
            (_, Some((least, most))) if most > 1 => {
                return Err(format!(
                    "This list {} {most} elements. {what_to_do}",
                    if least == most { "has" } else { "may have" }
                ));
            }
            (_, Some((_, 0))) if !subject.absence_allowed => {
                return Err("The list is empty, and a value is required now. Give one.".to_owned());
            }
            _ if self.program.is_untyped_creation(node) => Step::Clear,
            (Kind::List { items, ty }, _)
                if !items.iter().any(|&item| matches!(self.program.kind(item), Kind::Spread(_))) =>
            {
                self.dropped.extend(*ty);
                items.first().map_or(Step::Clear, |&item| Step::Unwrap { item })
            }
            (_, Some((least, _))) => Step::First { may_be_empty: least == 0 },
        };
        let fix = self.spell(node, step, subject, Some(shape))?;
        let may_lack = !subject.absence_allowed && matches!(step, Step::First { may_be_empty: true });
        Ok(Fix {
            doubt: may_lack.then(|| "A value is required now: check that the list is never empty.".to_owned()),
            ..fix
        })
    }

    /// `None` where the source puts no bound on the lists among `values`.
    pub(super) fn length(&mut self, values: &Values) -> Option<Bounds> {
        self.length_within(values, &mut FxHashSet::default())
    }

    fn length_within(&mut self, values: &Values, open: &mut FxHashSet<NodeId>) -> Option<Bounds> {
        let mut all: Option<Bounds> = None;
        for value in values.iter() {
            let (least, most) = match value.origin {
                Origin::Absent => (0, 0),
                Origin::List(list) => {
                    if self.exposed.contains(&list) || !open.insert(list) {
                        return None;
                    }
                    let bounds = self.length_of_list(list, open)?;
                    open.remove(&list);
                    bounds
                }
                Origin::Sdk(sdk) if matches!(self.flow.surface.form(sdk.shape), Form::ToObject(_)) => (0, 1),
                _ => return None,
            };
            all = Some(all.map_or((least, most), |(fewest, greatest)| (fewest.min(least), greatest.max(most))));
            // No answer gets better, and lists may be made of each other in many ways.
            if most > 1 {
                break;
            }
        }
        all
    }

    fn length_of_list(&mut self, list: NodeId, open: &mut FxHashSet<NodeId>) -> Option<Bounds> {
        let (mut least, mut most, mut is_filtered) = (0, self.most_before(list, open)?, false);
        for (part, stored_by) in self.flow.parts(list) {
            let (fewest, greatest) = match part {
                _ if stored_by.is_some_and(|by| !self.adds_once(by, list)) => return None,
                Part::Item(item) if self.may_be_spread(list, item) => return None,
                Part::Item(_) | Part::Computed { .. } | Part::Made => (1, 1),
                Part::Spread(source) | Part::Mapped(Some(source)) => {
                    self.length_within(&self.flow.values(source), open)?
                }
                Part::Mapped(None) => return None,
                Part::Filtered | Part::Entry { .. } | Part::Omit(_) => {
                    is_filtered = true;
                    (0, 0)
                }
            };
            least += if stored_by.is_some() { 0 } else { fewest };
            most += greatest;
        }
        Some((if is_filtered { 0 } else { least }, most))
    }

    /// How many elements may be there before those of `list`. `Items = { one }` adds to what a class puts in `Items`.
    fn most_before(&mut self, list: NodeId, open: &mut FxHashSet<NodeId>) -> Option<usize> {
        let program = self.program;
        let adds = program.conventions.lists_take_elements && program.text(list).starts_with('{');
        let entry = program.parent(list).filter(|&it| adds && matches!(program.kind(it), Kind::Entry { .. }));
        let Some(key) = entry.filter(|it| !self.sdk_entries.contains(it)).and_then(|it| program.key(it)) else {
            return Some(0);
        };
        self.flow.initial_values(key).into_iter().try_fold(0, |most: usize, initial| {
            Some(most.max(self.length_within(&self.flow.values(initial?), open)?.1))
        })
    }

    /// Whether `item` may stand for its own elements in `list`, as an array does in `List.of(array)`.
    fn may_be_spread(&self, list: NodeId, item: NodeId) -> bool {
        let is_call = self.program.text(list).ends_with(')');
        let is_spread = |layout| layout == Layout::List || (layout == Layout::Unknown && is_call);
        self.program.conventions.lists_take_elements
            && self.flow.values(item).iter().filter_map(|&value| self.layout(value)).any(is_spread)
    }

    /// Whether the node `by` adds at most once to each list that the node `list` makes.
    fn adds_once(&self, by: NodeId, list: NodeId) -> bool {
        let program = self.program;
        let receiver = match program.kind(by) {
            Kind::Call { callee, .. } => *callee,
            _ => by,
        };
        let receiver = match program.kind(receiver) {
            Kind::Member { object, .. } | Kind::Index { object, .. } => *object,
            Kind::Operation(_, operands) => operands.first().copied().unwrap_or(receiver),
            _ => receiver,
        };
        by.module == list.module
            && program.repeater(by) == program.repeater(list)
            && (program.repeater(by).is_none() || self.is_new_each_time(receiver, list, &mut FxHashSet::default()))
    }

    /// Whether `node` never stands for what `list` made in an earlier call, or an earlier turn of a loop.
    fn is_new_each_time(&self, node: NodeId, list: NodeId, seen: &mut FxHashSet<NodeId>) -> bool {
        let program = self.program;
        if node == list
            || !self.flow.values(node).iter().any(|it| it.origin == Origin::List(list))
            || !seen.insert(node)
        {
            return true;
        }
        let sources = match *program.kind(node) {
            Kind::Group(inner) | Kind::Present(inner) | Kind::Cast { value: inner, .. } => vec![inner],
            Kind::Conditional { then: one, otherwise: other, .. } | Kind::Either(one, other) => vec![one, other],
            Kind::Name(Some(binding)) if program.is_set_anew(node, binding) => {
                let value = |&target: &NodeId| match program.parent_kind(target)? {
                    Kind::Define { value, .. } => Some(*value),
                    _ => self.flow.values(target).iter().all(|it| it.origin != Origin::List(list)).then_some(list),
                };
                let Some(values) = program.reaching(node, binding).iter().map(value).collect() else { return false };
                values
            }
            _ => return false,
        };
        sources.into_iter().all(|source| self.is_new_each_time(source, list, seen))
    }
}
