//! Converts between strings and integers, in every form that a scalar has in the SDK.

use super::{Spelled, Speller, is_plain_place};
use crate::migrate::Edit;
use crate::migrate::program::adapters::go::imports;
use crate::migrate::program::model::{Kind, NodeId, Scalar, Timing, TypeForm, layout};

/// Go's name for a scalar, and the core SDK's.
pub fn names(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Text => ("string", "String"),
        Scalar::Number => ("int", "Int"),
        Scalar::Bool => ("bool", "Bool"),
    }
}

fn other(to: Scalar) -> Scalar {
    if to == Scalar::Text { Scalar::Number } else { Scalar::Text }
}

impl Speller<'_, '_> {
    fn function(&mut self, at: NodeId, to: Scalar) -> String {
        imports::prefix(self.program, at, "strconv", "strconv", &mut self.edits)
            + if to == Scalar::Text { "Itoa" } else { "Atoi" }
    }

    /// The lines that declare `converted` from `source`.
    fn conversion(&mut self, at: NodeId, to: Scalar, source: &str, depth: usize) -> String {
        let function = self.function(at, to);
        let lines = match to {
            Scalar::Text => format!("\nconverted := {function}({source})"),
            _ => format!("\nconverted, err := {function}({source})\nif err != nil {{\n\tpanic(err)\n}}"),
        };
        lines.replace('\n', &format!("\n{}", "\t".repeat(depth)))
    }

    /// The call `pulumi.String(x)`, or one like it, that `node` is: its callee, its suffix, and `x`.
    fn wrapping(&self, node: NodeId, from: Scalar) -> Option<(NodeId, &str, NodeId)> {
        let (program, Kind::Call { callee, args }) = (self.program, self.program.kind(node)) else { return None };
        let suffix = program.key(*callee)?.strip_prefix(names(from).1)?;
        (matches!(suffix, "" | "Ptr" | "Ref") && args.len() == 1).then(|| (*callee, suffix, args[0]))
    }

    fn rename(&mut self, member: NodeId, name: String) {
        let file = self.program.file(member).id;
        self.edits.extend(self.program.key_extent(member).map(|key| Edit::replace(file, key.span(), name)));
    }

    /// A literal list of the converted values has the other type.
    fn retype_list(&mut self, item: NodeId, to: Scalar) {
        let program = self.program;
        let Some(&Kind::List { ty: Some(ty), .. }) = program.parent_kind(item) else { return };
        let (old, new) = (names(other(to)), names(to));
        match program.kind(ty) {
            Kind::Type(TypeForm::List, element) if program.text(element[0]) == old.0 => {
                self.edits.push(Edit::replace(program.file(ty).id, program.span(element[0]), new.0));
            }
            _ if program.key(ty) == Some(&format!("{}Array", old.1)) => self.rename(ty, format!("{}Array", new.1)),
            _ => return,
        }
        let list = program.parent(item).unwrap_or(item);
        if let Some(Kind::Call { callee, .. }) = program.parent_kind(list)
            && program.key(*callee) == Some(&format!("To{}Array", old.1))
        {
            self.rename(*callee, format!("To{}Array", new.1));
        }
    }

    pub(super) fn convert(&mut self, value: NodeId, to: Scalar, is_list: bool) -> Spelled {
        let (program, from) = (self.program, other(to));
        let ((old, old_stem), (new, new_stem)) = (names(from), names(to));
        if is_list {
            return self.convert_list(value, to);
        }
        let is_wrapped = |it: &NodeId| !self.rewrite.is_read && self.wrapping(*it, from).is_some();
        let value = program.parent(value).filter(is_wrapped).unwrap_or(value);
        self.retype_list(value, to);
        if let Some((.., inner)) = self.wrapping(value, to) {
            // It compiles as it is, whatever it is called.
            if !program.text(inner).ends_with("ID()") {
                self.convert_plain(inner, to);
            }
            return Ok(());
        }
        if let Some((callee, suffix, inner)) = self.wrapping(value, from) {
            self.rename(callee, format!("{new_stem}{suffix}"));
            self.convert_plain(inner, to);
            return Ok(());
        }
        if self.rewrite.is_read && self.rewrite.optional != self.rewrite.absence_allowed {
            return self.convert_and_point(value, to);
        }
        let is_pointer = self.rewrite.optional;
        let is_plain = match self.rewrite.is_read {
            true => self.rewrite.timing != Timing::Output,
            false => is_plain_place(self.program, value) || matches!(program.kind(value), Kind::Text(_) | Kind::Number),
        };
        let mut through_pointer = || {
            let conversion = self.conversion(value, to, "*v", 1);
            format!(
                "func(v *{old}) *{new} {{\n\tif v == nil {{\n\t\treturn \
                 nil\n\t}}{conversion}\n\treturn &converted\n}}"
            )
        };
        let through_pointer = is_pointer.then(&mut through_pointer);
        if !is_plain {
            let form = if is_pointer { "PtrOutput" } else { "Output" };
            let function = through_pointer.unwrap_or_else(|| self.function(value, to));
            let is_output = self.rewrite.is_read || program.text(value).ends_with(&format!("{old_stem}{form}()"));
            let output = if is_output { String::new() } else { format!(".To{old_stem}{form}()") };
            let template = format!("${output}.ApplyT({function}).({}{new_stem}{form})", self.core(value));
            self.around(value, &template);
            return Ok(());
        }
        match (self.dereference(value), program.kind(value), through_pointer) {
            (Some(outer), _, Some(_)) => self.convert_plain(outer, to),
            _ if matches!(program.parent_kind(value), Some(Kind::Test(_))) => {}
            (_, &Kind::Group(inner), _) if program.text(value).starts_with('&') => {
                let template = format!("{}{new_stem}Ref($)", self.core(value));
                self.fill(value, inner, &template);
                self.convert_plain(inner, to);
            }
            (.., Some(function)) => self.around(value, &format!("{function}($)")),
            _ => self.convert_plain(value, to),
        }
        Ok(())
    }

    /// Converts a read that also became a pointer, or stopped being one.
    fn convert_and_point(&mut self, value: NodeId, to: Scalar) -> Spelled {
        let (program, stem, is_pointer) = (self.program, names(to).1, self.rewrite.optional);
        if self.rewrite.timing == Timing::Output {
            let (before, after) =
                if is_pointer { (".Elem()", String::new()) } else { ("", format!(".To{stem}PtrOutput()")) };
            let template =
                format!("${before}.ApplyT({}).({}{stem}Output){after}", self.function(value, to), self.core(value));
            self.around(value, &template);
        } else if is_pointer {
            let template = self.plain_conversion(value, to).replace('$', "*$");
            self.around(value, &template);
        } else if let Some(outer) = self.dereference(value) {
            let template = self.plain_conversion(value, to);
            self.fill(outer, value, &template);
        } else if matches!(program.parent_kind(value), Some(Kind::Test(_))) {
            self.around(value, "&$");
        } else {
            let template = format!("{}{stem}Ref({})", self.core(value), self.plain_conversion(value, to));
            self.around(value, &template);
        }
        Ok(())
    }

    fn plain_conversion(&mut self, at: NodeId, to: Scalar) -> String {
        match to {
            Scalar::Text => format!("{}($)", self.function(at, to)),
            _ => format!("func(v string) int {{{}\n\treturn converted\n}}($)", self.conversion(at, to, "v", 1)),
        }
    }

    /// `value` is read from, or given to, a property that went from `int` to `float64` or back.
    pub(super) fn renumber(&mut self, value: NodeId, is_integer: bool) -> Spelled {
        let (program, kinds) = (self.program, [("int", "Int"), ("float64", "Float64")]);
        let [old, new] = if is_integer { [kinds[1], kinds[0]] } else { kinds };
        let callee = |node| if let Kind::Call { callee, .. } = program.kind(node) { Some(*callee) } else { None };
        let called = |node| callee(node).map_or("", |it| program.key(it).unwrap_or(program.text(it)));
        let by_hand = || Err(format!("it has to become {} now", if self.rewrite.is_read { old.0 } else { new.0 }));
        if !self.rewrite.is_read {
            let is_whole = |node| program.text(node).parse::<i64>().is_ok();
            match (callee(value), called(value).strip_prefix(old.1), program.arguments(value)) {
                _ if is_whole(value) || called(value).starts_with(new.1) || called(value) == new.0 => {}
                (Some(callee), Some(""), &[inner]) if !is_integer || is_whole(inner) => {
                    self.rename(callee, new.1.to_owned())
                }
                (Some(callee), Some(suffix @ ("Ptr" | "Ref")), &[inner]) if is_whole(inner) => {
                    self.rename(callee, format!("{}{suffix}", new.1))
                }
                _ => return by_hand(),
            }
            return Ok(());
        }
        if self.rewrite.timing == Timing::Output {
            if self.applied_parameter(value).is_some_and(|it| it.ends_with(new.0)) || self.takes_any_output(value) {
                return Ok(());
            } else if self.rewrite.optional || self.rewrite.absence_allowed {
                return by_hand();
            }
            let template = format!(
                "$.ApplyT(func(v {}) {1} {{\n\treturn {1}(v)\n}}).({2}{3}Output)",
                new.0,
                old.0,
                self.core(value),
                old.1
            );
            self.around(value, &template);
            return Ok(());
        }
        let number = self.dereference(value).unwrap_or(value);
        let outer = program.parent(number).unwrap_or(number);
        match (self.rewrite.optional, self.rewrite.absence_allowed) {
            (true, true) if matches!(program.kind(outer), Kind::Test(_)) => {}
            (is, was) if is != was || (is && number == value) => return by_hand(),
            _ if matches!(called(outer), "int" | "float64" | "Int" | "Float64") => {}
            _ => self.around(number, &format!("{}($)", old.0)),
        }
        Ok(())
    }

    /// The list or map `value` is given where its elements have another type now.
    pub(super) fn retype_elements(&mut self, value: NodeId, scalar: Option<Scalar>) -> Spelled {
        let program = self.program;
        let (Kind::Record { ty: Some(ty), .. } | Kind::List { ty: Some(ty), .. }) = *program.kind(value) else {
            return Err("its Go type has to change with that of its elements".to_owned());
        };
        let name = program.key(ty).unwrap_or_default();
        let form = ["Map", "Array"].into_iter().find(|form| name.ends_with(form)).ok_or("its Go type has to change")?;
        let wanted = format!("{}{form}", scalar.map_or("", |scalar| names(scalar).1));
        if name != wanted {
            self.rename(ty, wanted);
        }
        Ok(())
    }

    fn convert_plain(&mut self, value: NodeId, to: Scalar) {
        let program = self.program;
        let undone = if to == Scalar::Number { "Itoa" } else { "" };
        let is_undone = |&it: &NodeId| matches!(program.kind(it), Kind::Call { callee, .. } if program.key(*callee) == Some(undone));
        if let Some(call) = program.parent(value).filter(is_undone) {
            return self.fill(call, value, "$");
        }
        let number = program.key(value).and_then(|it| it.parse::<i64>().ok());
        let template = match (program.kind(value), to) {
            (Kind::Text(_), _) if number.is_some() => number.unwrap_or_default().to_string(),
            _ if layout::is_plain_number(program, value) => "\"$\"".to_owned(),
            _ => self.plain_conversion(value, to),
        };
        self.around(value, &template);
    }

    fn convert_list(&mut self, value: NodeId, to: Scalar) -> Spelled {
        let ((old, old_stem), (new, new_stem)) = (names(other(to)), names(to));
        let conversion = self.conversion(value, to, "item", 2);
        let function = format!(
            "func(v []{old}) (items []{new}) {{\n\tfor _, item := range v {{{conversion}\n\
             \t\titems = append(items, converted)\n\t}}\n\treturn items\n}}"
        );
        let template = match (self.rewrite.is_read, self.rewrite.timing == Timing::Output) {
            (true, true) => format!("$.ApplyT({function}).({}{new_stem}ArrayOutput)", self.core(value)),
            (false, _) if !is_plain_place(self.program, value) => {
                format!("$.To{old_stem}ArrayOutput().ApplyT({function}).({}{new_stem}ArrayOutput)", self.core(value))
            }
            _ => format!("{function}($)"),
        };
        self.around(value, &template);
        Ok(())
    }
}
