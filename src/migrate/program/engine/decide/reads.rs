//! Gives what is read from the SDK its old shape back, at the place where it leaves the SDK.

use super::{Attempt, Decider, Fix, Subject, tie_to};
use crate::migrate::program::engine::flow::{Found, Origin, SdkValue, Usage, Value};
use crate::migrate::program::engine::surface::{Form, Naming, PropertyId, ShapeId};
use crate::migrate::program::model::{Kind, Method, NodeId, Operator, Optional, Step, Timing, layout};
use crate::migrate::{Edit, Site};
use crate::schema::RETURN_VALUE;

/// A read of a changed property.
#[derive(Clone, Copy)]
struct Read {
    node: NodeId,
    property: PropertyId,
    shape: ShapeId,
    naming: Naming,
    subject: Subject,
    /// Whether its value needs the old type back, where that went from integer to string or back.
    is_typed: bool,
}

impl Decider<'_> {
    pub(super) fn is_used(&self, read: NodeId, usage: Usage) -> bool {
        self.flow.facts.usages.contains(&(read, usage))
    }

    /// The first changed property that `read` meets under a name that it had before.
    fn property_read(&self, read: NodeId) -> Option<(PropertyId, Naming, Timing)> {
        self.flow.facts.reads.get(&read)?.iter().find_map(|hit| match *hit {
            Found::Property(property, naming, timing)
                if naming != Naming::New && self.flow.surface.is_changed(property) =>
            {
                Some((property, naming, timing))
            }
            _ => None,
        })
    }

    /// Whether the code after `read` is written for the new shape already.
    fn is_migrated(&self, read: NodeId) -> bool {
        let Some((property, Naming::Same, _)) = self.property_read(read) else { return false };
        let (as_list, as_object) = (self.is_used(read, Usage::AsList), self.is_used(read, Usage::AsObject));

        match self.flow.surface.property_form(property) {
            // The old class of a kind says what its reads are written for.
            _ if self.flow.surface.moved_kind(self.flow.surface.property(property).object).is_some() => false,
            Form::ToList(_) => as_list && !as_object,
            Form::ToObject(_) => !as_list && (as_object || self.is_used(read, Usage::Wrapped) || self.is_marked(read)),
            _ => false,
        }
    }

    /// Whether the code that has `sdk` will see it in its old form.
    pub(super) fn has_old_form(&self, sdk: SdkValue) -> bool {
        sdk.read.is_some_and(|read| !self.is_migrated(read))
    }

    pub(super) fn rewrite_reads(&mut self) {
        let mut reads: Vec<NodeId> = self.flow.facts.reads.keys().copied().collect();
        reads.sort_unstable();
        for node in reads {
            if let Some((property, Naming::Old | Naming::Same, _)) = self.property_met(node) {
                self.report_deprecation(node, property);
            }
            let Some((id, naming, timing)) = self.property_read(node).filter(|_| !self.is_migrated(node)) else {
                continue;
            };
            let (property, hits) = (self.flow.surface.property(id), &self.flow.facts.reads[&node]);
            let Some(shape) = property.shape else {
                let message = self.flow.surface.change(id).removal(self.program.key(node).unwrap_or(property.name()));
                self.sites.push(self.read_site(node, id, message));
                continue;
            };
            let is_mixed = hits.iter().any(|hit| match *hit {
                Found::Property(other, ..) => self.treatment(other) != self.treatment(id),
                Found::Missing => false,
                Found::Entry(_) | Found::Other => true,
            });
            let is_plain = |timing| matches!(timing, Timing::Plain | Timing::Resolved);
            let differs = |hit: &Found| matches!(*hit, Found::Property(_, _, other) if other != timing && !(is_plain(other) && is_plain(timing)));
            let may_miss = hits.contains(&Found::Missing);
            let subject = Subject {
                timing: if hits.iter().any(differs) { Timing::Input } else { timing },
                optional: property.is_optional || may_miss,
                absence_allowed: property.was_optional || may_miss,
                is_read: true,
            };
            let is_typed = self.is_used(node, Usage::Typed) || self.misjudges_presence(node, id);
            let read = Read { node, property: id, shape, naming, subject, is_typed };
            let attempt = self.fix_read(read).and_then(|fix| match is_mixed && !fix.edits.is_empty() {
                true => Err(format!(
                    "{} is also read from values that did not change alike. Give each kind of value its own code.",
                    self.quoted(node)
                )),
                false => Ok(fix),
            });
            self.add_read_site(read, attempt, None);
        }
    }

    /// A read of an entry that is rewritten in place.
    pub(super) fn restore_entry_read(&mut self, node: NodeId, property: PropertyId) {
        let (values, Some(shape)) = (self.flow.values(node), self.flow.surface.property(property).shape) else {
            return;
        };
        let absence_allowed = values.iter().any(Value::is_absent);
        let may_be_empty = matches!(self.flow.surface.form(shape), Form::ToObject(_))
            && self.length(&values).is_none_or(|(least, _)| least == 0);
        let subject = Subject {
            timing: values.timing(),
            optional: absence_allowed || may_be_empty,
            absence_allowed,
            is_read: true,
        };
        let read = Read { node, property, shape, naming: Naming::Old, subject, is_typed: true };
        let attempt = match self.flow.surface.is_changed(property) {
            true => self.fix_read(read),
            false => Err(format!(
                "{} reads a value that has to be converted for the SDK. Keep the two apart by hand.",
                self.quoted(node)
            )),
        };
        self.add_read_site(read, attempt, Some(tie_to(self.program, node)));
    }

    pub(super) fn read_site(&self, node: NodeId, property: PropertyId, message: String) -> Site {
        let surface = &self.flow.surface;
        let owner = surface.shape(surface.property(property).object).change.entry.name();
        let mut site = self.property_site(node, property, message);
        site.why = ["This reads `", &site.cause.path, "` of ", owner, "."].concat();
        site.span.start = self.start_of_key(node);
        site
    }

    fn add_read_site(&mut self, read: Read, attempt: Attempt, together: Option<String>) {
        let name = self.program.key(read.node).unwrap_or(self.flow.surface.property(read.property).name());
        let message = match (&attempt, self.flow.surface.form(read.shape)) {
            (Ok(fix), _) if fix.edits.is_empty() => return,
            (Err(message), _) => message.clone(),
            (Ok(_), _) if let Some(target) = self.flow.surface.change(read.property).target() => {
                format!("Reads `{name}` from `{target}`.")
            }
            (Ok(fix), _) if fix.nodes.is_empty() => format!("Reads `{name}` under its new name."),
            (_, Form::ToList(_)) => format!("Reads the list's first element, which is what `{name}` was before."),
            (_, Form::ToObject(_)) if self.unindexed.contains(&read.node) => {
                format!("Reads the value itself, where the first element of `{name}` was read.")
            }
            (_, Form::ToObject(_)) => {
                format!("Puts `{name}` in a list, so that the code after it sees what it saw before.")
            }
            _ => format!("Converts `{name}` back to its old type."),
        };
        let site = self.read_site(read.node, read.property, message);
        let mut site = match attempt {
            Ok(mut fix) => {
                let input = fix.nodes.iter().find_map(|node| self.site_of_input.get(node)).copied();
                let shorthands = fix
                    .nodes
                    .iter()
                    .filter(|node| !self.site_of_input.contains_key(node))
                    .filter_map(|&node| self.program.shorthand_of(node))
                    .filter(|_| !self.program.conventions.is_class_based);
                let written_out: Vec<Edit> =
                    shorthands.filter_map(|entry| self.rekey(entry, self.program.key(entry)?, true)).collect();
                fix.edits.extend(written_out);
                fix.edits.extend(self.implied_names(read.node, &fix.nodes));
                if let Some(input) = input {
                    self.join_input(input, fix, read.property);
                    return self.sites[input].together.extend(together);
                }
                self.fixed(site, fix, read.property)
            }
            Err(_) => site,
        };
        // A read that gets another pointer type too is rewritten whole, or not at all.
        let is_retyped = self.flow.surface.retyping(read.property).is_some();
        site.together.extend(together.or(is_retyped.then(|| tie_to(self.program, read.node))));
        self.sites.push(site);
    }

    /// Writes out the names that `read` and the `rewritten` expressions gave to members of what holds them.
    pub(super) fn implied_names(&self, read: NodeId, rewritten: &[NodeId]) -> Vec<Edit> {
        let (program, others) = (self.program, rewritten.iter().copied().filter(|&node| node != read));
        let write_out = |node| {
            Some(Edit::insert(
                program.file(node).id,
                program.span(node).start,
                program.adapter.implied_name(program, node)?,
            ))
        };
        others.chain([read]).filter_map(write_out).collect()
    }

    fn fix_read(&mut self, read: Read) -> Attempt {
        let (program, node) = (self.program, read.node);
        let form = self.flow.surface.form(read.shape);
        if form == Form::Retyped {
            let pair = self.flow.surface.shape(read.shape).change.pair;
            let (old, new) = (pair.old.type_label(), pair.new.type_label());
            return Err(format!(
                "This was {old} and is {new} now. Adapt the code that uses it, then dismiss this with a comment `schemaview: ignore`."
            ));
        }
        let is_deleted = matches!(program.parent_kind(node), Some(Kind::Operation(Operator::Delete, _)));
        let keeps_form = self.passed.contains(&node)
            || is_deleted
            || !(form.is_reshaped() || (read.is_typed && self.flow.surface.conversion(read.shape).is_some()));
        let only_addition = self.only_addition(node).filter(|_| matches!(form, Form::ToObject(_)));
        if form.is_reshaped() && self.is_used(node, Usage::Grown) && only_addition.is_none() {
            return Err(format!(
                "{} is added to, which a rewrite of the read would lose. Build the new value by hand.",
                self.quoted(node)
            ));
        }
        if read.naming == Naming::Same && self.is_used(node, Usage::AsList) && self.is_used(node, Usage::AsObject) {
            return Err(format!(
                "{} is used both as a list and as one value. Adapt its uses by hand.",
                self.quoted(node)
            ));
        }
        let is_result = self.flow.surface.property(read.property).name() == RETURN_VALUE;
        let is_keyed = matches!(program.kind(node), Kind::Index { .. }) && program.key(node).is_none();
        let mut fix = match program.kind(node) {
            _ if keeps_form => Fix::default(),
            _ if let Some((call, item)) = only_addition => {
                self.spell(node, Step::Assign { call, item }, Subject::PLAIN, Some(read.shape))?
            }
            _ if is_keyed => {
                return Err(format!("The key of {} is not written here. Adapt the read by hand.", self.quoted(node)));
            }
            Kind::Call { .. } if is_result && program.conventions.is_statically_typed() => {
                return Err(format!("{} gives another type now. Convert its result by hand.", self.quoted(node)));
            }
            Kind::Call { .. } if !is_result && self.has_fallback(node) => {
                return Err(format!("{} has a default of the old shape. Adapt both by hand.", self.quoted(node)));
            }
            Kind::Entry { value, .. } => self.restore_pattern(read, *value)?,
            Kind::Member { .. } | Kind::Index { .. } | Kind::Call { .. } | Kind::Name(_) => {
                self.restore(read, node, read.subject.timing)?
            }
            _ => return Err(format!("{} hands the key on to a parameter. Adapt both by hand.", self.quoted(node))),
        };
        if self.flow.surface.change(read.property).transfer().is_some() {
            // The redirection is innermost, so its edits come first.
            fix = self.redirect_read(node, read.property, read.subject)?.and(fix);
        } else if read.naming == Naming::Old {
            let unwritten = || format!("The key of {} is not written here. Rename it by hand.", self.quoted(node));
            let key = program.slice(node, program.name_extent(node).ok_or_else(unwritten)?);
            fix.edits.extend(self.rekey(node, &self.flow.surface.new_key(read.property, key), false));
        }
        let is_told = self.is_used(node, Usage::Entered) || self.flow.surface.moved_kind(read.shape).is_some();
        if read.naming == Naming::Same && self.unindexed.contains(&node) && !is_told {
            fix.edits.push(self.mark(node)?);
        }
        let joining = self.flow.surface.change(read.property).carried().doubt_of_joining(None).filter(|_| !keeps_form);
        Ok(Fix { doubt: fix.doubt.or(joining), ..fix })
    }

    /// The call that adds one item to `read`, and that item, if the source shows that the list has no other:
    /// `args.Subjects.Add(one)`, where `args` is made nearby without any and nothing else mentions them.
    fn only_addition(&self, read: NodeId) -> Option<(NodeId, NodeId)> {
        let (program, key) = (self.program, self.program.key(read)?);
        let Kind::Member { object, .. } = *program.kind(read) else { return None };
        let call = program.call_of(program.access_of(read).filter(|&it| program.method(it) == Some(Method::Push))?)?;
        let (made, &[item]) = (program.only_value(object)?, program.arguments(call)) else { return None };
        let Kind::Name(Some(binding)) = *program.kind(object) else { return None };
        let mentions = program
            .uses(binding)
            .iter()
            .filter(|&&it| program.access_of(it).and_then(|it| program.key(it)) == Some(key));
        let is_made_here = self.flow.facts.invocations.keys().any(|&(record, _)| record == made);
        let is_only = program.conventions.lists_take_elements
            && is_made_here
            && program.entry(made, key).is_none()
            && mentions.count() == 1
            && program.repeater(call) == program.repeater(made)
            && self.all_single(&self.flow.values(item));
        is_only.then_some((call, item))
    }

    /// Whether the call `read` gives something else where the property is missing: `get(key, default)`.
    fn has_fallback(&self, read: NodeId) -> bool {
        let program = self.program;
        let mut after_key =
            program.positional(read).skip_while(|&it| !matches!(program.kind(it), Kind::Text(_))).skip(1);
        after_key.next().is_some()
    }

    /// A property is taken out by destructuring, into `target`.
    fn restore_pattern(&mut self, read: Read, target: NodeId) -> Attempt {
        let (program, Subject { timing, optional, .. }) = (self.program, read.subject);
        let is_plain = matches!(timing, Timing::Plain | Timing::Resolved);
        let edit = match (program.kind(target), self.flow.surface.form(read.shape)) {
            (Kind::Name(_), _) => {
                return self.restore_uses(read, target, timing).unwrap_or_else(|| {
                    Err(format!(
                        "{} is exported or assigned again. Give it the property in a statement of its own, and run this again.",
                        self.quoted(target)
                    ))
                });
            }
            (Kind::Record { .. }, Form::ToList(_)) if is_plain && !optional => layout::around(program, target, "[$]"),
            (Kind::List { items, .. }, Form::ToObject(_)) if is_plain && !optional && read.naming == Naming::Old => {
                match items[..] {
                    [item] if !matches!(program.kind(item), Kind::Spread(_)) => {
                        layout::fill(program, target, item, "$")
                    }
                    _ => return Err(self.pattern_problem(target)),
                }
            }
            _ => return Err(self.pattern_problem(target)),
        };
        Ok(Fix { edits: vec![edit], nodes: vec![target], doubt: None })
    }

    fn pattern_problem(&self, target: NodeId) -> String {
        format!(
            "The pattern {} expects the old shape. Read the property into a name of its own, and run this again.",
            self.quoted(target)
        )
    }

    /// Restores the value at each use of the name `target`. `None` if that is not all that the name is for.
    fn restore_uses(&mut self, read: Read, target: NodeId, timing: Timing) -> Option<Attempt> {
        let program = self.program;
        let Kind::Name(Some(binding)) = *program.kind(target) else { return None };
        let is_exported = |&name: &NodeId| {
            matches!(program.parent_kind(name), Some(Kind::Export(..)))
                && program.parent(name).is_some_and(|it| !program.text(it).contains("exports"))
        };
        if program.targets(binding).len() > 1 || program.uses(binding).iter().any(is_exported) {
            return None;
        }
        Some(
            program
                .uses(binding)
                .iter()
                .try_fold(Fix::default(), |all, &name| Ok(all.and(self.restore(read, name, timing)?))),
        )
    }

    /// Makes `node`, which has the property's new value, stand for its old one.
    fn restore(&mut self, read: Read, node: NodeId, timing: Timing) -> Attempt {
        let program = self.program;
        if program.ancestors(node).any(|outer| matches!(program.kind(outer), Kind::Type(..))) {
            return Err(format!(
                "A type is taken from {}, and changes with it. Write that type out.",
                self.quoted(node)
            ));
        }
        let is_entered = program.access_of(node).is_some() && program.callback_of(node).is_none();
        let is_looped =
            matches!(program.parent_kind(program.parenthesized(node)), Some(Kind::Each { .. } | Kind::Test(_)));
        if timing != Timing::Input {
            return self.restore_at(read, node, timing);
        }
        // Code that reaches into an input takes it for plain.
        let fix = self.restore_at(read, node, if is_entered || is_looped { Timing::Plain } else { timing })?;
        let doubt = "It is an output after this, also where it was plain: check that its users take that.";
        Ok(Fix { doubt: (!is_entered && !is_looped && !fix.edits.is_empty()).then(|| doubt.to_owned()), ..fix })
    }

    fn restore_at(&mut self, read: Read, node: NodeId, timing: Timing) -> Attempt {
        let (program, shape) = (self.program, Some(read.shape));
        let (subject, form) = (Subject { timing, ..read.subject }, self.flow.surface.form(read.shape));
        let is_plain = matches!(timing, Timing::Plain | Timing::Resolved);
        // Inside a callback that is there already, the value is plain and the edit is the smallest.
        let goes_inside = matches!(form, Form::ToObject(_)) || subject.optional || subject.absence_allowed;
        if let Some(callback) =
            program.callback_of(node).and_then(|it| program.function(it)).filter(|_| goes_inside && form.is_reshaped())
            && let Some(Kind::Parameter(parameter)) = callback.parameters.first().map(|&it| program.kind(it))
            && parameter.ty.is_none()
            && parameter.default.is_none()
            && let Some(attempt) = self.restore_uses(read, parameter.target, Timing::Plain)
        {
            return attempt;
        }
        let outer = program.parenthesized(node);
        let is_tested = matches!(program.parent_kind(outer), Some(Kind::Test(_)));
        match form {
            Form::ToList(_) if is_tested && !is_plain => Ok(Fix::default()),
            Form::ToList(_) if is_tested => {
                self.spell(node, Step::TestFilled, Subject { absence_allowed: true, ..subject }, shape)
            }
            Form::ToList(_) => {
                let guards = matches!(program.parent_kind(outer), Some(Kind::Both(left, _) | Kind::Either(left, _)) if *left == outer);
                let subject = Subject { absence_allowed: subject.absence_allowed || guards, ..subject };
                self.spell(node, Step::First { may_be_empty: read.subject.absence_allowed }, subject, shape)
            }
            Form::ToObject(_)
                if is_tested || matches!(program.parent_kind(outer), Some(Kind::Both(left, _)) if *left == outer) =>
            {
                let was_always_true =
                    program.conventions.empty_list_is_true && is_plain && subject.optional && !subject.absence_allowed;
                match was_always_true && !program.guards_itself(node) {
                    true => Err(format!(
                        "{} was always true, also when empty, and may be absent now. Decide what the test should ask.",
                        self.quoted(node)
                    )),
                    false => Ok(Fix::default()),
                }
            }
            Form::ToObject(_) => match self.position_read(node) {
                Some((access, 0)) => {
                    self.unindexed.insert(read.node);
                    let is_entered = program.access_of(access).is_some() && program.callback_of(access).is_none();
                    if is_entered {
                        self.flow.facts.needed.remove(&program.parenthesized(access));
                    }
                    let fix = self.spell(
                        node,
                        Step::DropIndex { access },
                        Subject {
                            optional: subject.optional && is_entered && !program.is_tested(node),
                            absence_allowed: false,
                            ..subject
                        },
                        shape,
                    )?;
                    Ok(Fix { nodes: vec![access], ..fix })
                }
                Some(_) => Err(format!(
                    "There is only one value in {} now. Take out the code that reads the others.",
                    self.quoted(node)
                )),
                None => self.wrap_read(read, node, subject),
            },
            _ => {
                let Some((old, _)) = self.flow.surface.conversion(read.shape) else { return Ok(Fix::default()) };
                let each = matches!(form, Form::List(_)).then_some(Timing::Plain);
                self.spell(
                    node,
                    Step::Convert { to: old, each, is_fraction: self.has_fractions(read.shape) },
                    Subject { optional: subject.optional && subject.absence_allowed, ..subject },
                    None,
                )
            }
        }
    }

    fn wrap_read(&mut self, read: Read, node: NodeId, subject: Subject) -> Attempt {
        let program = self.program;
        let subject = Subject { optional: subject.optional && !program.is_known_present(node), ..subject };
        let fix = self.spell(node, Step::Wrap, subject, Some(read.shape))?;
        let is_tested_here = program.access_of(node).and_then(|it| program.method(it)) == Some(Method::IsPresent);
        let is_tested_later = program.conventions.optional == Optional::Nullable
            && subject.optional
            && !is_tested_here
            && self.is_used(read.node, Usage::Tested);
        let doubt = "An absent value is an empty list after this: check the code that asks whether the list is there.";
        Ok(Fix { doubt: is_tested_later.then(|| doubt.to_owned()), ..fix })
    }

    /// The access that takes one element of `node` by a literal position, and that position.
    fn position_read(&self, node: NodeId) -> Option<(NodeId, usize)> {
        let program = self.program;
        let access = program.access_of(node).filter(|&access| !program.node(access).is_target)?;
        let (access, index) = match program.kind(access) {
            Kind::Index { index, .. } => (access, *index),
            _ => {
                let call = program.call_of(access)?;
                match (program.method(access)?, program.arguments(call)) {
                    (Method::Get, &[index, ..]) => (call, index),
                    (Method::First | Method::Find, []) => return Some((call, 0)),
                    _ => return None,
                }
            }
        };
        match self.flow.values(index)[..] {
            [Value { origin: Origin::Literal(number), .. }] => Some((access, program.text(number).parse().ok()?)),
            _ => None,
        }
    }
}
