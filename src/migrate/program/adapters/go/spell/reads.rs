//! Gives a value that is read from the SDK the Go type it had.

use super::{Spelled, Speller};
use crate::migrate::Edit;
use crate::migrate::program::model::{Kind, NodeId, Operator, Timing, TypeForm};

/// A function from a value, or from a pointer that may be nil, to a list of it.
pub fn listing(ty: &str, is_pointer: bool) -> String {
    match is_pointer {
        true => format!("func(v *{ty}) []{ty} {{\n\tif v == nil {{\n\t\treturn nil\n\t}}\n\treturn []{ty}{{*v}}\n}}"),
        false => format!("func(v {ty}) []{ty} {{\n\treturn []{ty}{{v}}\n}}"),
    }
}

pub fn first_or_nil(ty: &str) -> String {
    format!("func(v []{ty}) *{ty} {{\n\tif len(v) == 0 {{\n\t\treturn nil\n\t}}\n\treturn &v[0]\n}}")
}

impl Speller<'_, '_> {
    /// Whether the output `node` goes where any type will do.
    pub(super) fn takes_any_output(&self, node: NodeId) -> bool {
        let program = self.program;
        let Some(parent) = program.parent(node) else { return false };
        match *program.kind(parent) {
            Kind::Call { callee, .. } => {
                matches!(program.key(callee), Some("Export" | "All" | "Sprintf" | "JSONMarshal" | "ToSecret"))
            }
            Kind::Entry { .. } | Kind::ComputedEntry { .. } => self.takes_any_output(parent),
            Kind::Record { ty: Some(ty), .. } | Kind::List { ty: Some(ty), .. } => {
                matches!(program.key(ty), Some("Map" | "Array"))
            }
            _ => false,
        }
    }

    /// The uses of the variable that is declared with `value` and never assigned again.
    pub(super) fn through_variable(&self, value: NodeId) -> Option<Vec<NodeId>> {
        let program = self.program;
        let Kind::Define { target, ty: None, .. } = program.parent_kind(value)? else { return None };
        let Kind::Name(Some(binding)) = *program.kind(*target) else { return None };
        let is_local = program.targets(binding).len() == 1 && program.enclosing_function(value).is_some();
        is_local.then(|| program.uses(binding).to_vec())
    }

    /// Gives the callback of `output.ApplyT` a parameter whose type begins with `lead`. `restore` is given the name of that and of
    /// the old parameter, and writes the lines that declare the old one.
    fn adapt_callback(&mut self, apply: NodeId, lead: &str, restore: impl Fn(&str, &str) -> String) -> Spelled {
        let (program, file) = (self.program, self.program.file(apply));
        let callback = program.arguments(apply).last().and_then(|&it| program.function(it));
        let parameter = callback.and_then(|function| function.parameters.last());
        let (Some(function), Some(&parameter)) = (callback, parameter) else {
            return Err("the callback of ApplyT is not written here, and its parameter's type has to change".to_owned());
        };
        let Kind::Parameter(declared) = program.kind(parameter) else { return Ok(()) };
        let (old, body) = (program.text(declared.target), program.span(function.body));
        let is_used = matches!(program.kind(declared.target), Kind::Name(Some(it)) if !program.uses(*it).is_empty());
        let is_free = |name: &&str| !program.text(function.body).contains(name) && *name != old;
        let new = ["value", "current", "given", "applied"]
            .into_iter()
            .find(is_free)
            .ok_or("no name is free for its parameter")?;
        // The name of the type stays, since it may be renamed.
        let element = match declared.ty.map(|ty| (ty, program.kind(ty))) {
            Some((_, Kind::Type(TypeForm::List, element))) => element[0],
            Some((_, Kind::Type(TypeForm::Any, _))) | None => {
                return Err("the callback of ApplyT takes any type".to_owned());
            }
            Some((ty, _)) => ty,
        };
        let written =
            if old.is_empty() { lead.to_owned() } else { format!("{} {lead}", if is_used { new } else { old }) };
        self.edits.push(Edit::replace(file.id, program.span(parameter).start..program.span(element).start, written));
        if is_used {
            let outer = file.indent_at(body.start);
            let lines = format!("\n{}", restore(new, old)).replace('\n', &format!("\n{outer}\t"));
            let rest = file.slice(body.start + 1..body.end - 1);
            if rest.contains('\n') {
                self.edits.push(Edit::insert(file.id, file.line_span(body.start).end, lines));
            } else {
                let code = body.end - 1 - rest.trim_start().len()..body.start + 1 + rest.trim_end().len();
                self.edits.push(Edit::new(
                    file.id,
                    body,
                    vec![format!("{{{lines}\n{outer}\t").into(), code.into(), format!("\n{outer}}}").into()],
                ));
            }
        }
        Ok(())
    }

    /// `value` was a list and is now its one element.
    pub(super) fn read_as_list(&mut self, value: NodeId) -> Spelled {
        let (program, is_pointer) = (self.program, self.rewrite.optional);
        if self.rewrite.timing != Timing::Output {
            if is_pointer && self.test_length(value) {
                return Ok(());
            }
            let ty = self.element_type(value)?;
            self.around(value, &if is_pointer { format!("{}($)", listing(&ty, true)) } else { format!("[]{ty}{{$}}") });
            return Ok(());
        }
        // The SDK has no output type for such a list any more, so each use of it is served by itself.
        if let Some(uses) = self.through_variable(value) {
            return uses.into_iter().try_for_each(|name| self.read_as_list(name));
        }
        let is_first =
            |call: &NodeId| program.arguments(*call).first().is_some_and(|&it| program.text(it).ends_with("Int(0)"));
        if let Some(access) = self.method(value, "Index").filter(is_first) {
            self.drop_index(value, access);
            return Ok(());
        }
        let ty = self.element_type(value)?;
        match self.method(value, "ApplyT") {
            Some(apply) if is_pointer => self.adapt_callback(apply, "*", |new, old| {
                format!("var {old} []{ty}\nif {new} != nil {{\n\t{old} = append({old}, *{new})\n}}")
            }),
            Some(apply) => self.adapt_callback(apply, "", |new, old| format!("{old} := []{ty}{{{new}}}")),
            None if self.takes_any_output(value) => {
                self.around(value, &format!("$.ApplyT({})", listing(&ty, is_pointer)));
                Ok(())
            }
            None => Err("the SDK has no output type for a list of it any more".to_owned()),
        }
    }

    /// Turns `len(value) > 0` and its like into a comparison with nil.
    fn test_length(&mut self, value: NodeId) -> bool {
        let program = self.program;
        let Some(length) = program.parent(value).filter(|&it| program.text(it).starts_with("len(")) else {
            return false;
        };
        let Some(test) =
            program.parent(length).filter(|&it| matches!(program.kind(it), Kind::Operation(Operator::Compare, _)))
        else {
            return false;
        };
        match program.text(test).strip_prefix(program.text(length)).map(|rest| rest.replace(' ', "")).as_deref() {
            Some(">0" | "!=0" | ">=1" | "==1") => self.fill(test, value, "$ != nil"),
            Some("==0" | "<1" | "!=1") => self.fill(test, value, "$ == nil"),
            _ => return false,
        }
        true
    }

    pub(super) fn drop_index(&mut self, value: NodeId, access: NodeId) {
        let template = match self.rewrite.timing {
            _ if !self.rewrite.optional => "$",
            Timing::Output => "$.Elem()",
            _ => self.pointed_to(access),
        };
        self.fill(access, value, template);
    }

    /// `value` was an object, or a pointer to one, and is now a list.
    pub(super) fn read_as_object(&mut self, value: NodeId) -> Spelled {
        let (program, was_pointer) = (self.program, self.rewrite.absence_allowed);
        if self.rewrite.timing != Timing::Output {
            match self.dereference(value) {
                Some(outer) => self.fill(outer, value, "$[0]"),
                None if !was_pointer || program.access_of(value).is_some() => self.around(value, "$[0]"),
                None if matches!(program.parent_kind(value), Some(Kind::Test(_))) => self.test_filled(value),
                None => {
                    let template = format!("{}($)", first_or_nil(&self.element_type(value)?));
                    self.around(value, &template);
                }
            }
            return Ok(());
        }
        if !was_pointer {
            let template = format!("$.Index({}Int(0))", self.core(value));
            self.around(value, &template);
            return Ok(());
        }
        // `Index` fails on an empty list, and the SDK has no output type for a pointer any more.
        if let Some(uses) = self.through_variable(value) {
            return uses.into_iter().try_for_each(|name| self.read_as_object(name));
        }
        let ty = self.element_type(value)?;
        if let Some(apply) = self.method(value, "ApplyT") {
            let restore =
                |new: &str, old: &str| format!("var {old} *{ty}\nif len({new}) > 0 {{\n\t{old} = &{new}[0]\n}}");
            return self.adapt_callback(apply, "[]", restore);
        }
        let output = self.wrapper_type(value)?;
        if self.rewrite.scalar.is_some() {
            self.around(value, &format!("$.ApplyT({}).({output}PtrOutput)", first_or_nil(&ty)));
            return Ok(());
        }
        let padded = format!("$.ApplyT(func(v []{ty}) {ty} {{\n\treturn append(v, {ty}{{}})[0]\n}}).({output}Output)");
        let entered = program.access_of(value).and_then(|it| program.call_of(it));
        match (self.method(value, "Elem"), entered) {
            (Some(element), _) => self.fill(element, value, &padded),
            (None, Some(_)) if self.rewrite.entered_optional => self.around(value, &padded),
            (None, Some(_)) => {
                return Err("the field that is read from it was a pointer, and cannot stay one".to_owned());
            }
            (None, None) if self.takes_any_output(value) => {
                self.around(value, &format!("$.ApplyT({})", first_or_nil(&ty)))
            }
            (None, None) => return Err("the SDK has no output type for a pointer to it any more".to_owned()),
        }
        Ok(())
    }

    pub(super) fn test_filled(&mut self, value: NodeId) {
        let program = self.program;
        if let Some(test) = program.parent(value).filter(|&it| matches!(program.kind(it), Kind::Test(_))) {
            self.fill(test, value, if program.text(test).contains("!=") { "len($) > 0" } else { "len($) == 0" });
        }
    }
}
