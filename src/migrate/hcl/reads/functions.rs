//! What functions do with a value. One that is not known here takes it out of sight.

use std::rc::Rc;

use super::steps::Reading;
use super::{Evaluator, Expects, Scope, Value};
use crate::migrate::change::entry::EntryChange;
use crate::migrate::hcl::ast::{Expr, Kind, Name};
use crate::migrate::hcl::entries::Fate;
use crate::migrate::hcl::module::At;
use crate::migrate::hcl::sites;
use crate::migrate::hcl::writes::Writes;
use crate::migrate::{Edit, Site};
use crate::schema::RETURN_VALUE;

/// The built-in functions whose arguments are all strings, numbers or bools.
const OF_SCALARS: &str = "abs base64decode base64encode basename ceil chomp cidrhost cidrnetmask cidrsubnet dirname \
    endswith floor indent jsondecode lower md5 parseint regex regexall replace sha1 sha256 split startswith \
    strcontains substr title tobool tonumber tostring trim trimprefix trimspace trimsuffix upper urlencode \
    yamldecode";

/// Whether `format` may print a whole object.
fn prints_objects(specification: &Expr) -> bool {
    specification
        .text()
        .is_none_or(|text| text.split('%').skip(1).any(|verb| verb.matches(char::is_alphabetic).next() == Some("v")))
}

/// The site of a call of `provider::LOCAL_NAME::FUNCTION`, if another function takes its place.
fn renamed_call(at: At, call: &Expr, name: &str, change: &EntryChange) -> Option<Site> {
    let successor = change.new.filter(|_| change.changes_type())?.entry.unqualified_id();
    let (new, start, cause) = (successor.rsplit("::").next()?, call.span.start, change.cause());
    let edit = Edit::replace(at.file.id, start + name.rfind("::")? + 2..start + name.len(), new);
    let site =
        Site::new(at.file.id, call.span.clone(), cause.recipe(), cause, format!("`{name}` gives way to `{new}`."));
    // Safe on an answer or another spelling of the name.
    Some(sites::tied_in_block(at, site.rewrite_unless(change.doubt(), vec![edit])))
}

impl<'a> Evaluator<'a> {
    pub(super) fn call(
        &mut self,
        at: At<'a>,
        scope: &mut Scope<'a>,
        call: &'a Expr<'a>,
        name: &'a str,
        arguments: &'a [Expr<'a>],
    ) -> Value<'a> {
        let depth = self.origins.tried.len();
        match (name, arguments) {
            // Failing and being null come to the same here.
            ("try", [tried, fallback]) if fallback.is_null() && tried.reference().is_some() => {}
            ("try", [tried @ .., _]) | ("can", tried) => {
                self.origins.tried.extend(tried.iter().map(|it| (at.file.id, it.span.clone())))
            }
            _ => {}
        }
        let values = self.evaluate_all(at, scope, arguments);
        self.origins.tried.truncate(depth);
        let closing = call.span.end - 1..call.span.end;
        let reading = Reading::of(at, &call.span, closing);
        let is_plain = values.iter().all(|value| matches!(value, Value::Plain));
        let result = if is_plain { Value::Plain } else { self.apply(&reading, name, arguments, values) };
        let Fate::Known(change, function) = self.entries.of_function(&self.modules.all[at.module], name) else {
            return result;
        };
        self.ledger
            .findings
            .sites
            .extend(sites::entry_advice(at, &call.span, &change).or_else(|| renamed_call(at, call, name, &change)));
        let Some(function) = function else { return result };
        Writes::new(at, self.modules, &mut self.ledger).call(call, arguments, &function);
        let Some(returned) = function.field(RETURN_VALUE) else { return result };
        self.affected.insert(at.configuration);
        self.field(&reading, returned, &Name { text: RETURN_VALUE, span: call.span.clone() })
    }

    fn apply(
        &mut self,
        call: &Reading<'a>,
        name: &str,
        arguments: &'a [Expr<'a>],
        mut values: Vec<Value<'a>>,
    ) -> Value<'a> {
        let (at, span, first) = (call.at, &call.span, values[0].clone());
        if matches!(name, "element" | "slice" | "concat" | "index" | "coalescelist") {
            values.iter().for_each(|value| self.require_order(at, span, value));
        }
        match (name, arguments) {
            ("sensitive" | "nonsensitive" | "ephemeralasnull", _) => first,
            ("try", _) => self.join_all(values),
            ("can" | "issensitive", _) => {
                if let Value::Reshaped(origin) = first {
                    self.origins.take_either_way(origin);
                }
                Value::Plain
            }
            ("length" | "keys", _) => {
                self.restore(first, Expects::Either);
                Value::Plain
            }
            ("one", [list]) => self.only_element(call, list, first, true),
            ("element", [list, position]) => self.only_element(call, list, first, position.position() == Some(0)),
            ("coalesce", [.., last]) if matches!(last.kind, Kind::Tuple(_)) => {
                self.join_restored(values, Expects::List)
            }
            ("coalesce" | "tomap", _) => self.join_restored(values, Expects::Either),
            ("merge", _) => {
                // An object that is written out adds its own keys, and no others.
                for (argument, value) in arguments.iter().zip(&mut values) {
                    if let (Some(members), Value::Plain) = (argument.members(), &value) {
                        *value =
                            Value::Record(Rc::new(members.iter().map(|it| (it.name.text, Value::Plain)).collect()));
                    }
                }
                self.join_restored(values, Expects::Either)
            }
            ("concat" | "coalescelist" | "setunion", _) => self.join_restored(values, Expects::List),
            ("tolist" | "toset" | "reverse" | "distinct" | "slice", _) => self.restore(first, Expects::List),
            ("join", [_, _]) | ("compact" | "sort" | "sum", [_]) => self.take_scalars(values.pop(), Expects::List),
            ("format", [specification, ..]) if !prints_objects(specification) => {
                self.take_scalars(values, Expects::Single)
            }
            _ if OF_SCALARS.split(' ').any(|known| known == name) => self.take_scalars(values, Expects::Single),
            ("values", _) => self.element(at, span, first).in_list(),
            ("setproduct", _) => {
                let elements: Vec<Value> = values.into_iter().map(|value| self.element(at, span, value)).collect();
                self.join_all(elements).in_list().in_list()
            }
            ("jsonencode" | "yamlencode", [data]) => {
                self.export(at, &data.span, &first, &format!("goes to `{name}`"));
                Value::Plain
            }
            ("zipmap", [_, _]) => self.element(at, span, values.remove(1)).in_map(),
            ("flatten", _) => self.flatten(first).in_list(),
            ("lookup", [_, key, ..]) => {
                let found = match &key.kind {
                    Kind::Text(name) => {
                        let object = self.restore(first, Expects::Either);
                        self.member(call, object, name)
                    }
                    _ => self.element(at, span, first),
                };
                self.join(found, values.get(2).cloned().unwrap_or(Value::Null))
            }
            _ => {
                let how = format!("goes to `{name}`");
                arguments
                    .iter()
                    .zip(&values)
                    .for_each(|(argument, value)| self.escape(at, &argument.span, value, &how));
                Value::Plain
            }
        }
    }

    fn take_scalars(&mut self, values: impl IntoIterator<Item = Value<'a>>, expects: Expects) -> Value<'a> {
        for value in values {
            let value = self.restore(value, expects);
            self.escape_as_scalars(&value);
        }
        Value::Plain
    }

    fn join_restored(&mut self, values: Vec<Value<'a>>, expects: Expects) -> Value<'a> {
        let values: Vec<Value> = values.into_iter().map(|value| self.restore(value, expects)).collect();
        self.join_all(values)
    }

    /// `one(list)` or `element(list, ...)`. Of what is no longer a list, the first element is the value itself.
    fn only_element(&mut self, call: &Reading<'a>, list: &Expr, value: Value<'a>, is_first: bool) -> Value<'a> {
        let file = call.at.file;
        let around = [call.span.start..list.span.start, list.span.end..call.span.end];
        let is_bare =
            list.takes_a_step() && !around.into_iter().any(|span| file.slice(span).contains(['#', '/', '\n']));
        match value {
            Value::Reshaped(origin) if self.origins.all[origin].change.was_unwrapped() && is_first && is_bare => {
                let edit = Edit::new(file.id, call.span.clone(), vec![list.span.clone().into()]);
                match file.text[call.span.end..]
                    .strip_prefix('.')
                    .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
                {
                    true => self.origins.take_member(origin, call, edit),
                    false => self.origins.take_first(origin, call, edit),
                }
            }
            _ => {
                let list = self.restore(value, Expects::List);
                self.element(call.at, &call.span, list)
            }
        }
    }

    /// An element of the flattened `value`.
    fn flatten(&mut self, value: Value<'a>) -> Value<'a> {
        match self.restore(value, Expects::Either) {
            Value::List(element) => self.flatten((*element).clone()),
            Value::Mixed(choices) => {
                let elements: Vec<Value> = choices.iter().map(|choice| self.flatten(choice.clone())).collect();
                self.join_all(elements)
            }
            Value::Empty => Value::Null,
            other => other,
        }
    }
}
