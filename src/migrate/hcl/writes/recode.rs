//! Says a value in the terms of the field that it moves to: negated, or as another member of an enum.

use serde_json::Value;

use super::Writes;
use super::outline::Outline;
use super::values::null_or;
use crate::migrate::Edit;
use crate::migrate::change::Move;
use crate::migrate::hcl::ast::{Expr, Kind};
use crate::migrate::hcl::literal;

impl<'a> Writes<'a, '_> {
    /// The edits inside `value`. `None` if the source does not show which value it is.
    pub(super) fn recoded(&self, value: &Expr<'a>, way: &Move) -> Option<Vec<Edit>> {
        if !way.recodes() {
            return Some(Vec::new());
        }
        let (file, value) = (self.at.file.id, value.bare());
        let each = |parts: &[Expr<'a>]| parts.iter().map(|part| self.recoded(part, way)).collect::<Option<Vec<_>>>();
        let text = match &value.kind {
            Kind::Null => return Some(Vec::new()),
            Kind::Conditional(parts) => return Some(each(&parts[1..])?.concat()),
            Kind::Tuple(elements) => return Some(each(elements)?.concat()),
            Kind::Text(text) => text.text,
            Kind::Bool(_) | Kind::Number(_) => self.at.file.slice(value.span.clone()),
            _ if way.negate => return Some(vec![self.negation(value)]),
            _ => return None,
        };
        // HCL takes `"true"` for `true` and `1` for `"1"`.
        let readings = [Some(Value::from(text)), serde_json::from_str(text).ok()];
        match readings.iter().flatten().find_map(|old| way.recode(old)) {
            Some(new) => Some(vec![Edit::replace(file, value.span.clone(), literal::expression(&new))]),
            None => (!way.negate).then(Vec::new),
        }
    }

    /// `!var.on` becomes `var.on`, and `var.on` becomes `!var.on`. A null stays null, since `!` refuses it.
    fn negation(&self, value: &Expr<'a>) -> Edit {
        let pieces = match &value.kind {
            Kind::Operation(operands) if matches!(operands.as_slice(), [("!", _)]) => {
                vec![operands[0].1.span.clone().into()]
            }
            _ => {
                let (open, close) = if value.is_term() { ("!", "") } else { ("!(", ")") };
                null_or(
                    value,
                    &Outline::of(value, self.module),
                    vec![open.into(), value.span.clone().into(), close.into()],
                )
            }
        };
        Edit::new(self.at.file.id, value.span.clone(), pieces)
    }
}
