//! Writes new fields of a struct, and reads that go through other fields.

use serde_json::Value;

use super::{Spelled, Speller, is_plain_place};
use crate::migrate::Edit;
use crate::migrate::program::adapters::go::imports;
use crate::migrate::program::model::{Fragment, Hop, Kind, NodeId, Program, Timing, layout};

pub fn compose(program: &Program, at: NodeId, fragment: Fragment, edits: &mut Vec<Edit>) -> Result<String, String> {
    match fragment {
        Fragment::Key { .. } if matches!(program.kind(at), Kind::Call { .. }) => {
            Err("its arguments are not written here".to_owned())
        }
        Fragment::Key { key, .. } => Ok(format!("{key}: ")),
        Fragment::Literal(value) if !value.is_array() && !value.is_object() => Ok(value.to_string()),
        _ if is_plain_place(program, at) => Err("the field may be a pointer".to_owned()),
        Fragment::Object { stem, library, is_list, .. } => {
            let path = imports::path_of(program, at, library).ok_or("the package of its type is not imported")?;
            let ty = imports::prefix(program, at, path, imports::package_name(path), edits) + stem;
            Ok(if is_list { format!("{ty}Array{{&{ty}Args{{$}}}}") } else { format!("&{ty}Args{{$}}") })
        }
        Fragment::Input { value, is_fraction } => {
            let wrapper = match value {
                Value::String(_) => "String",
                Value::Bool(_) => "Bool",
                Value::Number(_) if is_fraction => "Float64",
                Value::Number(_) => "Int",
                _ => return Err("only single values are written in Go".to_owned()),
            };
            Ok(format!("{}{wrapper}({value})", imports::core_prefix(program, at, edits)))
        }
        Fragment::Literal(_) => Err("only single values are written in Go".to_owned()),
    }
}

impl Speller<'_, '_> {
    pub(super) fn redirect(&mut self, value: NodeId, base: NodeId, hops: &[Hop], is_of_resource: bool) -> Spelled {
        let (program, is_output) = (self.program, self.rewrite.timing == Timing::Output);
        let parents = &hops[..hops.len().saturating_sub(1)];
        if parents.iter().any(|hop| hop.is_optional && (!is_output || hop.is_list)) {
            return Err("what holds it now may be nil or empty".to_owned());
        }
        let mut path = String::new();
        for (position, Hop { key, is_list, .. }) in hops.iter().enumerate() {
            // A resource has fields, and an output has a method for each.
            let call = if is_output && (position > 0 || !is_of_resource) { "()" } else { "" };
            let first = match (is_list, is_output) {
                (false, _) => String::new(),
                (true, false) => "[0]".to_owned(),
                (true, true) => format!(".Index({}Int(0))", self.core(value)),
            };
            path += &format!(".{key}{call}{first}");
        }
        self.edits.push(Edit::replace(program.file(value).id, program.span(base).end..program.span(value).end, path));
        Ok(())
    }

    pub(super) fn negate(&mut self, value: NodeId) -> Spelled {
        let program = self.program;
        let wrapped = match (program.kind(value), program.arguments(value)) {
            (Kind::Call { callee, .. }, &[inner])
                if matches!(program.key(*callee), Some("Bool" | "BoolPtr" | "BoolRef")) =>
            {
                Some(inner)
            }
            (Kind::Bool, _) => Some(value),
            _ => None,
        };
        let is_pointer = self.rewrite.optional || (self.rewrite.is_read && self.rewrite.absence_allowed);
        match wrapped.filter(|_| !self.rewrite.is_read) {
            Some(flag) => self.edits.push(layout::negate(program, flag, "!", ["true", "false"])),
            None if is_pointer || !self.rewrite.is_read => return Err("it may be a pointer".to_owned()),
            None if self.rewrite.timing == Timing::Output => {
                let template = format!("$.ApplyT(func(v bool) bool {{ return !v }}).({}BoolOutput)", self.core(value));
                self.around(value, &template);
            }
            None => self.around(value, "!$"),
        }
        Ok(())
    }
}
