//! Takes a value through the steps of a reference: members, indexes and splats.

use std::rc::Rc;

use super::{Evaluator, Expects, Scope, Value};
use crate::migrate::hcl::ast::{Expr, Name, Step, StepKind};
use crate::migrate::hcl::changed::ChangedField;
use crate::migrate::hcl::module::At;
use crate::migrate::hcl::sites;
use crate::migrate::{Edit, Recipe, Span};
use crate::schema::Side;

/// Where in a reference a value is being read.
#[derive(Clone)]
pub struct Reading<'a> {
    pub at: At<'a>,
    /// From the start of the reference to the end of this step.
    pub span: Span,
    pub step: Span,
    /// The next step, if there is one.
    pub next: Option<&'a Step<'a>>,
    /// The splat that applies this step to each element.
    pub splat: Option<&'a Step<'a>>,
    /// Where each of the steps begins that led straight here through fields that keep their name and shape.
    pub parents: Vec<usize>,
}

impl<'a> Reading<'a> {
    pub fn of(at: At<'a>, span: &Span, step: Span) -> Reading<'a> {
        Reading { at, span: span.clone(), step, next: None, splat: None, parents: Vec::new() }
    }

    /// The `.*` around it, under which only dotted steps go to each element.
    pub fn dotted_splat(&self) -> Option<&Span> {
        self.splat.filter(|splat| matches!(splat.kind, StepKind::Splat { dotted: true })).map(|splat| &splat.span)
    }
}

/// In `try(all[a][b].id, all[a].id)` each alternative is for another depth, and some meet the instances of a resource.
/// There `name` is the field that the code is after, and not the key of an instance.
fn is_instances_with(value: &Value, name: &str) -> bool {
    let (Value::Map(instance) | Value::List(instance)) = value else { return false };
    matches!(&**instance, Value::Object(object) if object.old.field(name).is_some() && object.field(name).is_none())
}

/// Whether `value` is an object for which `value[KEY].name` reads the same under both schemas, whatever the key.
fn is_unchanged_behind_key(value: &Value, name: &str) -> bool {
    matches!(value, Value::Object(object) if !object.changes_behind_key(name))
}

impl<'a> Evaluator<'a> {
    pub(super) fn traverse(
        &mut self,
        at: At<'a>,
        scope: &mut Scope<'a>,
        whole: &'a Expr<'a>,
        value: Value<'a>,
        steps: &'a [Step<'a>],
    ) -> Value<'a> {
        steps.iter().filter_map(Step::index).for_each(|key| self.consume_scalar(at, scope, key));
        let start = Reading::of(at, &whole.span, whole.span.clone());
        self.take(&start, value, steps, None)
    }

    /// `after` is the step that follows `steps`, outside the splat that they are under.
    fn take(
        &mut self,
        outer: &Reading<'a>,
        mut value: Value<'a>,
        mut steps: &'a [Step<'a>],
        after: Option<&'a Step<'a>>,
    ) -> Value<'a> {
        let (mut is_behind_key, mut parents) = (false, Vec::new());
        while let Some((step, rest)) = steps.split_first().filter(|_| !matches!(value, Value::Plain)) {
            let (span, next) = (outer.span.start..step.span.end, rest.first().or(after));
            let reading = Reading { span, step: step.span.clone(), next, parents: parents.clone(), ..outer.clone() };
            match (&step.kind, &value) {
                (StepKind::Member(name), Value::Object(object))
                    if object.field(name.text).is_some_and(|it| !it.is_respelt()) =>
                {
                    parents.push(step.span.start);
                }
                (StepKind::Index(key), _) if key.position() == Some(0) => {}
                _ => parents.clear(),
            }
            steps = rest;
            value = match &step.kind {
                StepKind::Member(name) if is_behind_key && next.is_none() => {
                    let value = self.without(value, |choice| is_instances_with(choice, name.text));
                    self.member(&reading, value, name)
                }
                StepKind::Member(name) => self.member(&reading, value, name),
                StepKind::Index(key) => {
                    is_behind_key |= key.position().is_none();
                    let wanted = rest.iter().find_map(Step::member);
                    let value =
                        self.without(value, |choice| wanted.is_some_and(|name| is_unchanged_behind_key(choice, name)));
                    self.index(&reading, value, key)
                }
                StepKind::Splat { dotted } => {
                    let is_dotted =
                        |step: &&Step| !step.is_splat() && outer.at.file.slice(step.span.clone()).starts_with('.');
                    let each;
                    (each, steps) =
                        rest.split_at(if *dotted { rest.iter().take_while(is_dotted).count() } else { rest.len() });
                    let element = self.splat(value);
                    self.take(&Reading { splat: Some(step), ..reading }, element, each, steps.first()).in_list()
                }
            };
        }
        value
    }

    /// `value`, with nothing that changed in the place of its choices that are `harmless`.
    fn without(&mut self, value: Value<'a>, harmless: impl Fn(&Value) -> bool) -> Value<'a> {
        if !value.choices().iter().any(&harmless) {
            return value;
        }
        self.join_all(value.choices().iter().map(|choice| if harmless(choice) { Value::Plain } else { choice.clone() }))
    }

    /// A splat takes a single value for a list of one, so it reads the same under both schemas.
    fn splat(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Reshaped(origin) => self.origins.take_either_way(origin),
            Value::Coerced(_) => {
                let value = self.restore(value, Expects::Either);
                self.splat(value)
            }
            Value::List(element) => (*element).clone(),
            Value::Mixed(choices) => {
                let elements: Vec<Value> = choices.iter().map(|choice| self.splat(choice.clone())).collect();
                self.join_all(elements)
            }
            Value::Empty => Value::Null,
            single => single,
        }
    }

    fn index(&mut self, reading: &Reading<'a>, value: Value<'a>, key: &Expr) -> Value<'a> {
        let at = reading.at;
        let Value::Reshaped(origin) = value else {
            self.require_order(at, &reading.span, &value);
            return self.element(at, &reading.span, value);
        };
        match key.position() {
            Some(_) if self.origins.all[origin].change.was_wrapped() => {
                self.origins.take_as_new(origin, &mut self.ledger)
            }
            Some(0) => self.origins.take_first(origin, reading, Edit::delete(at.file.id, reading.step.clone())),
            Some(_) => self.origins.take_later(origin, reading),
            None => {
                let is_number = at.file.slice(key.span.clone()) == "count.index";
                let whole = self.restore(value, if is_number { Expects::List } else { Expects::Either });
                self.element(at, &reading.span, whole)
            }
        }
    }

    pub(super) fn require_order(&mut self, at: At<'a>, span: &Span, value: &Value<'a>) {
        if let Value::Coerced(change) = value
            && change.loses_order()
        {
            let message =
                "A set has no positions. Pick the element by its content, or with `one` if it is the only one.";
            self.ledger.add(sites::reading(at, span, Recipe::TypeChanged, change, message));
        }
    }

    pub(super) fn member(&mut self, reading: &Reading<'a>, value: Value<'a>, name: &Name<'a>) -> Value<'a> {
        match value {
            Value::Plain | Value::Null | Value::Empty | Value::Coerced(_) => Value::Plain,
            Value::List(element) | Value::Map(element) => (*element).clone(),
            Value::Record(record) => record.members().get(name.text).cloned().unwrap_or(Value::Null),
            Value::Module(module) => self.output(module, name.text),
            Value::Reshaped(origin) => {
                let object = self.member_of_reshaped(reading, origin);
                self.member(reading, object, name)
            }
            Value::Object(object) => {
                self.ledger.findings.sites.extend(sites::lost_key(reading.at, name, &object));
                object.field(name.text).map_or(Value::Plain, |field| self.field(reading, field, name))
            }
            Value::Mixed(choices) => self.member_of_any(reading, &choices, name),
        }
    }

    fn member_of_reshaped(&mut self, reading: &Reading<'a>, origin: usize) -> Value<'a> {
        let change = &self.origins.all[origin].change;
        if change.was_unwrapped() {
            return self.origins.take_as_new(origin, &mut self.ledger);
        }
        if change.is_set() {
            return self.restore(Value::Reshaped(origin), Expects::Single);
        }
        let first = if reading.dotted_splat().is_some() { ".0" } else { "[0]" };
        let edit = Edit::wrap(reading.at.file.id, reading.step.clone(), first, "");
        self.origins.take_member(origin, reading, edit)
    }

    /// One rewrite has to suit every value that the reference may read from.
    fn member_of_any(&mut self, reading: &Reading<'a>, choices: &[Value<'a>], name: &Name<'a>) -> Value<'a> {
        let rewritten = |choice: &Value<'a>| match choice {
            Value::Object(object) => object.field(name.text).filter(|it| it.is_respelt()).cloned(),
            _ => None,
        };
        let may_have =
            |choice: &&Value| !matches!(choice, Value::Record(record) if !record.members().contains_key(name.text));
        let changes: Vec<_> = choices.iter().filter(may_have).map(rewritten).collect();
        let alike = |a: &ChangedField<'a>, b: &ChangedField<'a>| {
            let stay = a.moved.is_none() && b.moved.is_none();
            std::ptr::eq(a, b) || (stay && a.form == b.form && a.new_name() == b.new_name())
        };
        if let Some(change) = changes.iter().flatten().next()
            && !changes.iter().all(|other| other.as_ref().is_some_and(|other| alike(change, other)))
        {
            let message = format!(
                "`{}` is read from several kinds of value here, and changes in only some. Read each by itself.",
                name.text
            );
            self.ledger.add(sites::reading(reading.at, &name.span, Recipe::UnfollowedValue, change, message));
            return Value::Plain;
        }
        let values: Vec<Value> = choices.iter().map(|choice| self.member(reading, choice.clone(), name)).collect();
        self.join_all(values)
    }

    /// A read of a field that changed, which the code has as `name`.
    pub(super) fn field(&mut self, reading: &Reading<'a>, change: &Rc<ChangedField<'a>>, name: &Name<'a>) -> Value<'a> {
        self.ledger.findings.sites.extend(sites::deprecation(reading.at, name, change));
        if let Some(value) = self.moved_field(reading, change, name) {
            return value;
        }
        if let Some(site) = sites::obstacle(Side::Output, reading.at, name, change) {
            self.ledger.add(site);
            return Value::Plain;
        }
        let is_migrated = change.is_new_name(name.text);
        if change.form.is_reshaped() && !is_migrated {
            let origin = self.origins.add(reading, name, change);
            self.origins.all[origin].inner =
                self.join(self.origins.all[origin].inner.clone(), Value::object(&change.inner));
            return Value::Reshaped(origin);
        }
        self.ledger.rename(Side::Output, reading.at, name, change);
        match change.new {
            Some(new) if change.form.is_reshaped() => Value::of_type(&new.schema, &change.inner),
            _ if change.obstacle(Side::Output).is_some() => Value::Plain,
            _ if change.value.kind().is_some() => Value::Coerced(Rc::clone(change)),
            _ => Value::of_type(&change.old.schema, &change.inner),
        }
    }
}
