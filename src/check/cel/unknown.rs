//! Values that a manifest gets only on its way to the server, and whether a rule's failure depends on them.

use super::language::ast::Expr;
use super::language::interpreter::{Meter, evaluate};
use super::language::value::{List, Map, Value};
use super::rules::Rule;
use crate::check::cursor::Step;

#[derive(Default)]
pub struct Unknown<'a> {
    pub places: Vec<&'a [Step]>,
    pub old_places: Vec<&'a [Step]>,
    /// The strings that stand in for the values. `None` if it is unknown even which fields there are.
    pub stand_ins: Option<Vec<&'a str>>,
}

impl Unknown<'_> {
    pub(super) fn may_reach(&self, rule: &Rule, place: &[Step]) -> bool {
        let mut gaps = self.places.iter().chain(self.old_places.iter().filter(|_| rule.uses_old_self));
        gaps.any(|gap| match (gap.strip_prefix(place), &rule.fields_read) {
            (Some([Step::Key(key), ..]), Some(fields)) => fields.contains(key),
            (below, _) => below.is_some() || place.starts_with(gap),
        })
    }

    /// With an error in the place of each stand-in, CEL gives `false` only if that holds whatever they are.
    pub(super) fn cannot_mend(&self, condition: &Expr, variables: &[(&'static str, Value)], meter: &mut Meter) -> bool {
        let Some(stand_ins) = &self.stand_ins else { return false };
        let variables: Vec<_> = variables.iter().map(|(name, value)| (*name, masked(value, stand_ins))).collect();
        meter.has_unknowns = true;
        let outcome = evaluate(condition, &variables, meter);
        meter.has_unknowns = false;
        matches!(outcome, Ok(Value::Bool(false)))
    }
}

fn masked(value: &Value, stand_ins: &[&str]) -> Value {
    match value {
        Value::String(text) if stand_ins.contains(&&**text) => Value::Invalid("it is not known yet".into()),
        Value::Optional(Some(content)) => Value::optional(Some(masked(content, stand_ins))),
        Value::List(list) => {
            let mut copy = List::new(list.items.iter().map(|item| masked(item, stand_ins)), list.kind.clone());
            copy.is_from_resource = list.is_from_resource;
            Value::List(copy.into())
        }
        Value::Map(map) => Value::Map(Map::with_values(map, |field| masked(field, stand_ins)).into()),
        other => other.clone(),
    }
}
