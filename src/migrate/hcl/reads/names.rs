//! Resolves the name that a reference begins with.

use super::{Evaluator, Scope, Value};
use crate::migrate::Recipe;
use crate::migrate::hcl::ast::{Block, Expr, Kind, Step};
use crate::migrate::hcl::changed::Impact;
use crate::migrate::hcl::module::{At, is_test};
use crate::migrate::hcl::sites;
use crate::schema::EntryKind;

/// All instances of what `blocks` declare, from the value of one.
fn instances<'a>(mut blocks: impl Iterator<Item = &'a Block<'a>> + Clone, one: Value<'a>) -> Value<'a> {
    if blocks.clone().any(|block| block.attribute("count").is_some()) {
        one.in_list()
    } else if blocks.any(|block| block.attribute("for_each").is_some()) {
        one.in_map()
    } else {
        one
    }
}

/// Whether a type constraint lets an object's attribute called `name` through.
fn admits(constraint: &Expr, name: &str) -> bool {
    constraint.member(name).is_some()
        || matches!(constraint.kind, Kind::Variable("any"))
        || constraint.children().into_iter().any(|part| admits(part, name))
}

fn has_object_type(constraint: &Expr) -> bool {
    matches!(constraint.kind, Kind::Object(_)) || constraint.children().into_iter().any(has_object_type)
}

impl<'a> Evaluator<'a> {
    /// The value that a reference starts from, and how many of its steps it takes to name that.
    pub(super) fn root(
        &mut self,
        at: At<'a>,
        scope: &Scope<'a>,
        name: &'a str,
        steps: &'a [Step<'a>],
    ) -> (Value<'a>, usize) {
        if let Some((_, value)) = scope.iter().rev().find(|(bound, _)| *bound == name) {
            return (value.clone(), 0);
        }
        let module = &self.modules.all[at.module];
        let word = |position: usize| steps.get(position).and_then(Step::member).unwrap_or_default();
        match name {
            "output" if is_test(at.file) => (Value::Module(at.module), 0),
            "run" if is_test(at.file) => (Value::Module(at.module), 1),
            "local" => (self.local(at.module, word(0)), 1),
            "var" => (self.variable(at.module, word(0)), 1),
            "module" => {
                let call = module.calls.get(word(0));
                (call.map_or(Value::Plain, |&(target, block)| instances([block].into_iter(), Value::Module(target))), 1)
            }
            "data" => (self.resource(at, (EntryKind::Function, word(0), word(1)), steps.get(2)), 2),
            "ephemeral" => (self.resource(at, (EntryKind::EphemeralResource, word(0), word(1)), steps.get(2)), 2),
            "resource" => (self.resource(at, (EntryKind::Resource, word(0), word(1)), steps.get(2)), 2),
            "list" => (self.resource(at, (EntryKind::ListResource, word(0), word(1)), steps.get(2)), 2),
            _ => (self.resource(at, (EntryKind::Resource, name, word(0)), steps.get(1)), 1),
        }
    }

    fn resource(&mut self, at: At<'a>, address: (EntryKind, &'a str, &'a str), next: Option<&Step>) -> Value<'a> {
        let (module, (kind, type_name, _)) = (&self.modules.all[at.module], address);
        let blocks = module.resources.get(&address).into_iter().flatten().map(|&(_, block)| block);
        let first = blocks.clone().next();
        let mut object = |kind| {
            self.entries.of_type(module, kind, type_name, first).change().map_or(Value::Plain, |it| Value::object(&it))
        };
        let one = match kind {
            // What a `list` block finds is under `data`.
            EntryKind::ListResource => {
                let found = [("state", object(EntryKind::Resource)), ("identity", object(EntryKind::Identity))];
                Value::record([("data", Value::record(found).in_list())])
            }
            _ => object(kind),
        };
        if !matches!(one, Value::Plain) {
            self.affected.insert(at.configuration);
        }
        // Of one that is declared in a file that was not read, the reference tells whether it has instances.
        let is_indexed = |step: &Step| step.is_splat() || at.file.slice(step.span.clone()).starts_with('[');
        if first.is_none() && next.is_some_and(is_indexed) { one.in_list() } else { instances(blocks, one) }
    }

    /// The value of `expr`, which a name stands for. In a `module` block, `each` is that of the `call`.
    pub fn named(&mut self, at: At<'a>, expr: &'a Expr<'a>, call: Option<&'a Block<'a>>) -> Value<'a> {
        if let Some(value) = self.named.get(&std::ptr::from_ref(expr)) {
            return value.clone();
        }
        // A name that is defined by itself holds nothing.
        self.named.insert(expr, Value::Plain);
        let mut scope = call.map(|call| self.instance_scope(at, call)).unwrap_or_default();
        let mut value = self.evaluate(at, &mut scope, expr);
        if value.is_too_large() {
            self.escape(at, &expr.span, &std::mem::replace(&mut value, Value::Plain), "is too large to follow");
        }
        self.named.insert(expr, value.clone());
        value
    }

    /// Binds `each` for a block that has a `for_each`.
    pub fn instance_scope(&mut self, at: At<'a>, block: &'a Block<'a>) -> Scope<'a> {
        let Some(collection) = block.attribute("for_each") else { return Scope::new() };
        let value = self.named(at, collection, None);
        if let Value::Coerced(change) = &value
            && change.gains_order()
        {
            let message = "`for_each` does not take a list. Put it in `toset`.";
            self.ledger.add(sites::reading(at, &collection.span, Recipe::TypeChanged, change, message));
        }
        vec![("each", self.element(at, &collection.span, value).entry())]
    }

    fn definitions(&mut self, found: Option<&'a Vec<(At<'a>, &'a Expr<'a>)>>) -> Value<'a> {
        let Some(found) = found else { return Value::Plain };
        let values: Vec<Value> = found.iter().map(|&(at, expr)| self.named(at, expr, None)).collect();
        self.join_all(values)
    }

    pub fn local(&mut self, module: usize, name: &str) -> Value<'a> {
        self.definitions(self.modules.all[module].locals.get(name))
    }

    pub(super) fn output(&mut self, module: usize, name: &str) -> Value<'a> {
        self.definitions(self.modules.all[module].outputs.get(name))
    }

    pub(super) fn outputs(&mut self, module: usize) -> Value<'a> {
        if let Some(outputs) = self.outputs.get(&module) {
            return outputs.clone();
        }
        let names = self.modules.all[module].outputs.keys();
        let outputs = Value::record(names.map(|&name| (name, self.output(module, name))));
        self.outputs.insert(module, outputs.clone());
        outputs
    }

    /// Whatever any caller of the module passes.
    pub fn variable(&mut self, module: usize, name: &'a str) -> Value<'a> {
        if let Some(value) = self.variables.get(&(module, name)) {
            return value.clone();
        }
        self.variables.insert((module, name), Value::Plain);
        let called = &self.modules.all[module];
        let declaration = |part| called.variables.get(name).and_then(|block| block.attribute(part));
        let arguments = called.arguments.get(name).map_or(&[][..], Vec::as_slice);
        let mut all = match declaration("default") {
            _ if called.exported => Value::Plain,
            _ if arguments.len() == called.callers.len() => Value::Null,
            Some(default) if default.is_null() => Value::Null,
            Some(default) if !default.is_scalar_literal() && default.children().is_empty() => Value::Empty,
            _ => Value::Plain,
        };
        let constraint = declaration("type");
        for &(at, call, argument) in arguments {
            let value = self.named(at, argument, Some(call));
            let value = self.pass(at, argument, value, constraint);
            all = self.join(all, value);
        }
        self.variables.insert((module, name), all.clone());
        all
    }

    /// What a module's variable makes of `value`. Its interface stays as it is, so fields keep their old shape.
    fn pass(&mut self, at: At<'a>, argument: &Expr, value: Value<'a>, constraint: Option<&Expr>) -> Value<'a> {
        let objects = self.restore_all(&value);
        let Some(constraint) = constraint.filter(|constraint| has_object_type(constraint)) else { return value };
        let mut fields = objects.iter().flat_map(|object| &object.fields);
        if fields
            .any(|field| field.impact.max(field.inner.impact) >= Impact::Removal && admits(constraint, field.name()))
        {
            self.escape(at, &argument.span, &value, "is converted to the type of the module's variable");
        }
        Value::Plain
    }
}
