//! Resolves the name that a reference begins with.

use std::collections::BTreeMap;

use super::super::ast::{Block, Expr, Kind, Step};
use super::super::change::Shift;
use super::super::ledger::site;
use super::super::module::{At, is_test};
use super::{Certainty, Flow, Scope, Value};
use crate::migrate::Recipe;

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

impl<'a> Flow<'a> {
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
            "local" => (self.definitions(module.locals.get(word(0))), 1),
            "var" => (self.variable(at.module, word(0)), 1),
            "module" => {
                let call = module.calls.get(word(0));
                (call.map_or(Value::Plain, |&(target, block)| instances([block].into_iter(), Value::Module(target))), 1)
            }
            "data" => (self.resource(at, ["data", word(0), word(1)], steps.get(2)), 2),
            "resource" => (self.resource(at, ["resource", word(0), word(1)], steps.get(2)), 2),
            _ => (self.resource(at, ["resource", name, word(0)], steps.get(1)), 1),
        }
    }

    fn resource(&mut self, at: At<'a>, address @ [kind, type_name, _]: [&'a str; 3], next: Option<&Step>) -> Value<'a> {
        let module = &self.modules.all[at.module];
        let blocks = module.resources.get(&address).into_iter().flatten().map(|&(_, block)| block);
        let Some(change) = self.entries.resource(module, kind, type_name, blocks.clone().next()).change() else {
            return Value::Plain;
        };
        // Of one that is declared in a file that was not read, the reference tells whether it has instances.
        let undeclared = blocks.clone().next().is_none();
        match next.filter(|_| undeclared) {
            Some(step) if step.is_splat() || at.file.slice(step.span.clone()).starts_with('[') => {
                Value::object(&change).in_list()
            }
            _ => instances(blocks, Value::object(&change)),
        }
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
        if let Value::Recast(change) = &value
            && change.shift == Shift::SetToList
        {
            let message = "`for_each` does not take a list. Put it in `toset`.";
            self.ledger.add(site(at, &collection.span, Recipe::TypeChanged, change, message).because(change.reading()));
        }
        vec![("each", self.element(at, &collection.span, value).entry())]
    }

    fn definitions(&mut self, found: Option<&'a Vec<(At<'a>, &'a Expr<'a>)>>) -> Value<'a> {
        let Some(found) = found else { return Value::Plain };
        let values: Vec<Value> = found.iter().map(|&(at, expr)| self.named(at, expr, None)).collect();
        self.join_all(values)
    }

    pub(super) fn output(&mut self, module: usize, name: &str) -> Value<'a> {
        self.definitions(self.modules.all[module].outputs.get(name))
    }

    pub(super) fn outputs(&mut self, module: usize) -> BTreeMap<&'a str, Value<'a>> {
        self.modules.all[module].outputs.keys().map(|&name| (name, self.output(module, name))).collect()
    }

    /// Whatever any caller of the module passes.
    pub fn variable(&mut self, module: usize, name: &'a str) -> Value<'a> {
        if let Some(value) = self.variables.get(&(module, name)) {
            return value.clone();
        }
        self.variables.insert((module, name), Value::Plain);
        let called = &self.modules.all[module];
        let declaration = |part| called.variables.get(name).and_then(|block| block.attribute(part));
        let mut all = if called.exported { Value::Plain } else { Value::Null };
        for &(at, call) in &called.callers {
            let value = match (call.attribute(name), declaration("default")) {
                (Some(argument), _) => {
                    let value = self.named(at, argument, Some(call));
                    self.pass(at, argument, value, declaration("type"))
                }
                (None, Some(default)) if default.is_null() => Value::Null,
                (None, Some(default)) if matches!(default.kind, Kind::Tuple(_) | Kind::Object(_)) => {
                    if default.children().is_empty() { Value::Empty } else { Value::Plain }
                }
                (None, _) => Value::Plain,
            };
            all = self.join(all, value);
        }
        self.variables.insert((module, name), all.clone());
        all
    }

    /// What a module's variable makes of `value`. Its interface stays as it is, so fields keep their old shape.
    fn pass(&mut self, at: At<'a>, argument: &Expr, value: Value<'a>, constraint: Option<&Expr>) -> Value<'a> {
        let mut waiting = vec![value.clone()];
        let mut admitted = false;
        while let Some(part) = waiting.pop() {
            match (&part, constraint) {
                (Value::Shifted(_), _) => waiting.push(self.restore(part, Certainty::Doubtful)),
                (Value::Object(change), Some(constraint)) => {
                    admitted |= change.fields.iter().any(|field| admits(constraint, &field.old.name));
                }
                (Value::Module(_), _) => admitted = true,
                _ => waiting.extend(part.parts().into_iter().cloned()),
            }
        }
        let fixes_shapes = |constraint: &Expr| {
            let mut found = false;
            constraint.visit_unshadowed("", &mut |part| {
                found |= matches!(part.kind, Kind::Object(_));
                true
            });
            found
        };
        if !constraint.is_some_and(fixes_shapes) {
            return value;
        }
        if admitted {
            self.escape(at, &argument.span, &value, "is converted to the type of the module's variable");
        }
        Value::Plain
    }
}
