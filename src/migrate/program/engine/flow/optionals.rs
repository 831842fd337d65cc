//! Values that may be absent, in the languages that wrap those: `Optional<T>`, `int?`. The wrapper is not modelled. It
//! is its content or `Absent`, and its methods are noted as a usage.

use super::eval::awaited;
use super::{Flow, Origin, Usage, Value, Values};
use crate::migrate::program::model::{Method, NodeId, Optional};

impl Flow<'_> {
    /// Notes that the code takes `values` for something that may be absent.
    pub(super) fn note_optional(&mut self, values: &Values) {
        values.iter().filter_map(Value::sdk).for_each(|sdk| self.record_usage(sdk, Usage::AsOptional));
    }

    /// The same for the `objects` of the member `node`, if that is taken with `?.`.
    pub(super) fn note_chaining(&mut self, node: NodeId, object: NodeId, objects: &Values) {
        let program = self.program;
        let access = || program.file(node).slice(program.span(object).end..program.span(node).end);
        if program.conventions.optional == Optional::Nullable && access().trim_start().starts_with('?') {
            self.note_optional(objects);
        }
    }

    /// `x!`. Where null is a value like any other, that only quiets the compiler, unless something is taken from it.
    pub(super) fn promised(&mut self, node: NodeId, values: &Values) -> Values {
        self.note_optional(values);
        let is_handed_on = self.program.access_of(node).is_none();
        match self.program.conventions.optional == Optional::Nullable && is_handed_on {
            true => values.map(Value::present),
            false => values.without_absent(),
        }
    }

    pub(super) fn unwrap_optional(&mut self, values: &Values) -> Values {
        self.note_optional(values);
        values.without_absent().map(awaited)
    }

    /// `values` in a wrapper that the program makes, so that what is done to that says nothing about their read.
    pub(super) fn wrap_optional(&mut self, values: &Values) -> Values {
        self.note_typed(values);
        values.map(|mut value| {
            if let Origin::Sdk(sdk) = &mut value.origin
                && !self.surface.form(sdk.shape).is_reshaped()
            {
                sdk.read = None;
            }
            value
        })
    }

    /// Whether `map` and `filter` of `receiver` are those of a wrapper. Lists have neither where streams do.
    pub(super) fn is_wrapper(&self, receiver: Value) -> bool {
        let is_stream = match receiver.origin {
            Origin::List(made) => self.containers.streams.contains(&made),
            origin => origin == Origin::Unknown,
        };
        self.program.conventions.optional == Optional::Wrapped && !is_stream
    }

    /// `method` of the wrappers around `values`, which calls back with what is in them.
    pub(super) fn over_content(&mut self, values: &Values, method: Method, callback: Option<NodeId>) -> Values {
        let content = self.unwrap_optional(values);
        let results = callback.map(|callback| self.call_back(callback, std::slice::from_ref(&content)));
        let results = results.unwrap_or_default();
        if method == Method::FlatMap {
            self.note_optional(&results);
        }
        match method {
            Method::Map | Method::FlatMap => results.union(&Origin::Absent.into()),
            Method::Filter => content.union(&Origin::Absent.into()),
            _ => Values::None,
        }
    }

    /// What is in `values`, or else `fallback`, which is called if it is a function.
    pub(super) fn or_else(&mut self, values: &Values, fallback: Option<NodeId>) -> Values {
        let content = self.unwrap_optional(values);
        let Some(fallback) = fallback else { return content };
        let given = self.values(fallback);
        let is_code = given.iter().any(|it| matches!(it.origin, Origin::Function(_) | Origin::Library(_)));
        content.union(&if is_code { self.call_back(fallback, &[]) } else { given })
    }
}
