//! Takes a value through the steps of a reference: members, indexes and splats.

use std::rc::Rc;

use super::super::ast::{Expr, Kind, Name, Step, StepKind};
use super::super::change::{FieldChange, Impact, Shift, is_set};
use super::super::ledger::site;
use super::super::module::At;
use super::{Certainty, Flow, Scope, Value};
use crate::migrate::{Edit, Recipe, Site, Span};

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
}

impl Reading<'_> {
    /// The `.*` around it, under which only dotted steps go to each element.
    pub fn dotted_splat(&self) -> Option<&Span> {
        self.splat.filter(|splat| matches!(splat.kind, StepKind::Splat { dotted: true })).map(|splat| &splat.span)
    }
}

impl<'a> Flow<'a> {
    pub(super) fn traverse(
        &mut self,
        at: At<'a>,
        scope: &mut Scope<'a>,
        whole: &'a Expr<'a>,
        value: Value<'a>,
        steps: &'a [Step<'a>],
    ) -> Value<'a> {
        steps.iter().filter_map(Step::index).for_each(|key| self.consume(at, scope, key, "is used as a key"));
        let start = Reading { at, span: whole.span.clone(), step: whole.span.clone(), next: None, splat: None };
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
        while let Some((step, rest)) = steps.split_first().filter(|_| !matches!(value, Value::Plain)) {
            let (span, next) = (outer.span.start..step.span.end, rest.first().or(after));
            let reading = Reading { span, step: step.span.clone(), next, ..outer.clone() };
            steps = rest;
            value = match &step.kind {
                StepKind::Member(name) => self.member(&reading, value, name),
                StepKind::Index(key) => self.index(&reading, value, key),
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

    /// A splat takes a single value for a list of one, so it reads the same under both schemas.
    fn splat(&mut self, value: Value<'a>) -> Value<'a> {
        match value {
            Value::Shifted(origin) => self.origins.take_either_way(origin),
            Value::Recast(_) => {
                let value = self.restore(value, Certainty::Doubtful);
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
        match value {
            Value::Shifted(origin) if self.origins.all[origin].change.shift == Shift::Wrapped && key.is_zero() => {
                return self.origins.take_as_new(origin, &mut self.ledger);
            }
            Value::Shifted(origin) if key.is_zero() => {
                let edit = Edit::delete(at.file.id, reading.step.clone());
                return self.origins.take_first(origin, reading, edit);
            }
            Value::Shifted(_)
                if matches!(key.kind, Kind::Number(_)) || at.file.slice(key.span.clone()) == "count.index" =>
            {
                let list = self.restore(value, Certainty::List);
                return self.element(at, &reading.span, list);
            }
            _ => self.require_order(at, &reading.span, &value),
        }
        self.element(at, &reading.span, value)
    }

    pub(super) fn require_order(&mut self, at: At<'a>, span: &Span, value: &Value<'a>) {
        if let Value::Recast(change) = value
            && change.shift == Shift::ListToSet
        {
            let message =
                "A set has no positions. Pick the element by its content, or with `one` if it is the only one.";
            self.ledger.add(site(at, span, Recipe::TypeChanged, change, message).because(change.reading()));
        }
    }

    pub(super) fn member(&mut self, reading: &Reading<'a>, value: Value<'a>, name: &Name<'a>) -> Value<'a> {
        match value {
            Value::Plain | Value::Null | Value::Empty | Value::Recast(_) => Value::Plain,
            Value::List(element) | Value::Map(element) => (*element).clone(),
            Value::Record(members) => members.get(name.text).cloned().unwrap_or(Value::Null),
            Value::Module(module) => self.output(module, name.text),
            Value::Shifted(origin) => {
                let object = self.member_of_shifted(reading, origin);
                self.member(reading, object, name)
            }
            Value::Object(object) if object.refuses_key(name.text) => {
                let message =
                    format!("`{}` is not among the fields that are left. Read the value elsewhere.", name.text);
                let cause = object.cause(name.text, "was removed");
                self.ledger.add(Site::new(reading.at.file.id, name.span.clone(), Recipe::Removed, cause, message));
                Value::Plain
            }
            Value::Object(object) => {
                object.field(name.text).map_or(Value::Plain, |field| self.field(reading, field, name))
            }
            Value::Mixed(choices) => self.member_of_any(reading, &choices, name),
        }
    }

    fn member_of_shifted(&mut self, reading: &Reading<'a>, origin: usize) -> Value<'a> {
        let change = &self.origins.all[origin].change;
        if change.shift == Shift::Unwrapped {
            return self.origins.take_as_new(origin, &mut self.ledger);
        }
        if change.new.is_some_and(|new| is_set(&new.schema)) {
            return self.restore(Value::Shifted(origin), Certainty::Object);
        }
        let first = if reading.dotted_splat().is_some() { ".0" } else { "[0]" };
        let edit = Edit::wrap(reading.at.file.id, reading.step.clone(), first, "");
        self.origins.take_member(origin, reading, edit)
    }

    /// One rewrite has to suit every value that the reference may read from.
    fn member_of_any(&mut self, reading: &Reading<'a>, choices: &[Value<'a>], name: &Name<'a>) -> Value<'a> {
        let rewritten = |choice: &Value<'a>| match choice {
            Value::Object(object) => object.field(name.text).filter(|it| it.impact() == Impact::Reshaping).cloned(),
            _ => None,
        };
        let may_have = |choice: &&Value| !matches!(choice, Value::Record(members) if !members.contains_key(name.text));
        let changes: Vec<_> = choices.iter().filter(may_have).map(rewritten).collect();
        let alike = |a: &FieldChange, b: &FieldChange| a.shift == b.shift && a.new_name() == b.new_name();
        if let Some(change) = changes.iter().flatten().next()
            && !changes.iter().all(|other| other.as_ref().is_some_and(|other| alike(change, other)))
        {
            let message = format!(
                "`{}` is read from several kinds of value here, and changes in only some. Read each by itself.",
                name.text
            );
            self.ledger
                .add(site(reading.at, &name.span, Recipe::UnfollowedValue, change, message).because(change.reading()));
            return Value::Plain;
        }
        let values: Vec<Value> = choices.iter().map(|choice| self.member(reading, choice.clone(), name)).collect();
        self.join_all(values)
    }

    fn field(&mut self, reading: &Reading<'a>, change: &Rc<FieldChange<'a>>, name: &Name<'a>) -> Value<'a> {
        if !self.reach(reading.at, change, name, &change.reading()) {
            return Value::Plain;
        }
        match change.shift {
            Shift::Unwrapped | Shift::Wrapped => {
                let origin = self.origins.add(reading, change);
                self.origins.all[origin].inner =
                    self.join(self.origins.all[origin].inner.clone(), Value::object(&change.inner));
                Value::Shifted(origin)
            }
            Shift::Converted | Shift::ListToSet | Shift::SetToList => Value::Recast(Rc::clone(change)),
            Shift::Same | Shift::Retyped => Value::of_type(&change.old.schema, &change.inner),
        }
    }

    /// Renames the field that a reference names. If it cannot be read as before, reports that and returns false.
    pub(super) fn reach(&mut self, at: At<'a>, change: &FieldChange, name: &Name, why: &str) -> bool {
        let (recipe, advice) = match change.new {
            None => (Recipe::Removed, "no longer exists. The provider's upgrade guide says what takes its place"),
            Some(_) if change.shift == Shift::Retyped => {
                (Recipe::TypeChanged, "has another type now. Rewrite what uses it")
            }
            Some(_) => {
                self.ledger.rename(at, change, name, why);
                return true;
            }
        };
        self.ledger.add(site(at, &name.span, recipe, change, format!("`{}` {advice}.", name.text)).because(why));
        false
    }
}
